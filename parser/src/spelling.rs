//! How functions, constants, relations and codes are spelled. The first spelling is canonical.

use std::ops::RangeInclusive;

use crate::{Composite, Constant, Dialect, Distribution, Function, NumberSet, Relation, TrapCode};

const MANY: usize = usize::MAX;

macro_rules! spellings {
    ($kind:ident: $([$($variant:tt)+] $arity:expr, $name:literal $(| $alias:literal)*;)+) => {
        impl $kind {
            pub const ALL: &'static [Self] = &[$(Self::$($variant)+),+];

            /// The canonical spelling.
            pub fn name(self) -> &'static str {
                match self { $(Self::$($variant)+ => $name),+ }
            }

            /// The other spellings that are read.
            pub fn aliases(self) -> &'static [&'static str] {
                match self { $(Self::$($variant)+ => &[$($alias),*]),+ }
            }

            /// How many arguments it takes.
            pub fn arity(self) -> RangeInclusive<usize> {
                match self { $(Self::$($variant)+ => $arity),+ }
            }

            /// The one with exactly this name or alias.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name $(| $alias)* => Some(Self::$($variant)+),)+ _ => None }
            }
        }
    };
}

spellings! { Function:
    [Sqrt] 1..=1, "sqrt";
    [Cbrt] 1..=1, "cbrt";
    [RealRoot] 2..=2, "real_root" | "nthroot" | "surd";
    [Exp] 1..=1, "exp";
    [Log] 1..=2, "log" | "ln";
    [Sin] 1..=1, "sin";
    [Cos] 1..=1, "cos";
    [Tan] 1..=1, "tan" | "tg";
    [Cot] 1..=1, "cot" | "cotan" | "ctg";
    [Sec] 1..=1, "sec";
    [Csc] 1..=1, "csc" | "cosec";
    [Asin] 1..=1, "asin" | "arcsin";
    [Acos] 1..=1, "acos" | "arccos";
    [Atan] 1..=1, "atan" | "arctan" | "arctg";
    [Acot] 1..=1, "acot" | "arccot";
    [Asec] 1..=1, "asec" | "arcsec";
    [Acsc] 1..=1, "acsc" | "arccsc";
    [Atan2] 2..=2, "atan2" | "arctan2";
    [Sinh] 1..=1, "sinh";
    [Cosh] 1..=1, "cosh";
    [Tanh] 1..=1, "tanh";
    [Coth] 1..=1, "coth";
    [Sech] 1..=1, "sech";
    [Csch] 1..=1, "csch" | "cosech";
    [Asinh] 1..=1, "asinh" | "arcsinh" | "arsinh";
    [Acosh] 1..=1, "acosh" | "arccosh" | "arcosh";
    [Atanh] 1..=1, "atanh" | "arctanh" | "artanh";
    [Acoth] 1..=1, "acoth" | "arccoth" | "arcoth";
    [Asech] 1..=1, "asech" | "arcsech" | "arsech";
    [Acsch] 1..=1, "acsch" | "arccsch" | "arcsch";
    [Abs] 1..=1, "abs" | "fabs";
    [Sign] 1..=1, "sign" | "sgn" | "signum";
    [Re] 1..=1, "re" | "real";
    [Im] 1..=1, "im" | "imag";
    [Arg] 1..=1, "arg";
    [Conjugate] 1..=1, "conjugate" | "conj";
    [Heaviside] 1..=1, "Heaviside" | "heaviside";
    [Floor] 1..=1, "floor";
    [Ceiling] 1..=1, "ceiling" | "ceil";
    [Trunc] 1..=1, "trunc";
    [Round] 1..=1, "round";
    [Mod] 2..=2, "mod";
    [Min] 1..=MANY, "min";
    [Max] 1..=MANY, "max";
    [Gcd] 1..=MANY, "gcd";
    [Lcm] 1..=MANY, "lcm";
    [Factorial] 1..=1, "factorial";
    [Factorial2] 1..=1, "factorial2";
    [Binomial] 2..=2, "binomial" | "binom" | "choose" | "comb" | "nCr";
    [Multinomial] 1..=MANY, "multinomial";
    [CatalanNumber] 1..=1, "catalan";
    [Stirling1] 2..=2, "stirling1";
    [Stirling2] 2..=2, "stirling2";
    [Bell] 1..=1, "bell";
    [Partitions] 1..=1, "partitions" | "partition" | "npartitions";
    [Fibonacci] 1..=1, "fibonacci" | "fib";
    [Lucas] 1..=1, "lucas";
    [Harmonic] 1..=1, "harmonic";
    [Gamma] 1..=1, "gamma";
    [LogGamma] 1..=1, "loggamma";
    [Digamma] 1..=1, "digamma";
    [Polygamma] 2..=2, "polygamma";
    [Beta] 2..=2, "beta";
    [UpperGamma] 2..=2, "uppergamma";
    [LowerGamma] 2..=2, "lowergamma";
    [Zeta] 1..=1, "zeta";
    [Polylog] 2..=2, "polylog";
    [Erf] 1..=1, "erf";
    [Erfc] 1..=1, "erfc";
    [Erfi] 1..=1, "erfi";
    [ErfInv] 1..=1, "erfinv";
    [FresnelS] 1..=1, "fresnels";
    [FresnelC] 1..=1, "fresnelc";
    [Ei] 1..=1, "Ei";
    [ExpInt] 2..=2, "expint";
    [Li] 1..=1, "li";
    [Si] 1..=1, "Si";
    [Ci] 1..=1, "Ci";
    [Shi] 1..=1, "Shi";
    [Chi] 1..=1, "Chi";
    [LambertW] 1..=2, "LambertW" | "lambertw";
    [BesselJ] 2..=2, "besselj";
    [BesselY] 2..=2, "bessely";
    [BesselI] 2..=2, "besseli";
    [BesselK] 2..=2, "besselk";
    [AiryAi] 1..=1, "airyai";
    [AiryBi] 1..=1, "airybi";
    [Hyp2f1] 4..=4, "hyp2f1";
    [AppellF1] 6..=6, "appellf1";
    [EllipticK] 1..=1, "elliptic_k";
    [EllipticF] 2..=2, "elliptic_f";
    [EllipticE] 1..=2, "elliptic_e";
    [EllipticPi] 2..=3, "elliptic_pi";
}

spellings! { Composite:
    [Det] 1..=1, "det" | "determinant";
    [Trace] 1..=1, "trace" | "tr";
    [Transpose] 1..=1, "transpose";
    [Inverse] 1..=1, "inverse" | "inv";
    [Kron] 2..=MANY, "kron";
    [Dot] 2..=2, "dot";
    [Cross] 2..=2, "cross";
    [Norm] 1..=1, "norm";
    [Grad] 2..=2, "grad" | "gradient";
    [Div] 2..=2, "div" | "divergence";
    [Curl] 2..=2, "curl";
    [Laplacian] 2..=2, "laplacian";
    [Mean] 1..=MANY, "mean";
    [Median] 1..=MANY, "median";
    [Variance] 1..=MANY, "variance";
    [StandardDeviation] 1..=MANY, "std" | "standard_deviation";
    [SampleVariance] 1..=MANY, "sample_variance";
    [Pdf] 2..=2, "pdf" | "pmf";
    [Cdf] 2..=2, "cdf";
    [Quantile] 2..=2, "quantile";
    [Distribution(Distribution::Normal)] 2..=2, "Normal";
    [Distribution(Distribution::LogNormal)] 2..=2, "LogNormal";
    [Distribution(Distribution::Uniform)] 2..=2, "Uniform";
    [Distribution(Distribution::Exponential)] 1..=1, "Exponential";
    [Distribution(Distribution::Bernoulli)] 1..=1, "Bernoulli";
    [Distribution(Distribution::Binomial)] 2..=2, "BinomialDistribution";
    [Distribution(Distribution::Poisson)] 1..=1, "Poisson";
    [Distribution(Distribution::Geometric)] 1..=1, "Geometric";
}

impl Function {
    /// The inverse of a circular or hyperbolic function: what `sin^-1` means.
    pub(crate) fn inverse(self) -> Option<Self> {
        Some(match self {
            Self::Sin => Self::Asin,
            Self::Cos => Self::Acos,
            Self::Tan => Self::Atan,
            Self::Cot => Self::Acot,
            Self::Sec => Self::Asec,
            Self::Csc => Self::Acsc,
            Self::Sinh => Self::Asinh,
            Self::Cosh => Self::Acosh,
            Self::Tanh => Self::Atanh,
            Self::Coth => Self::Acoth,
            Self::Sech => Self::Asech,
            Self::Csch => Self::Acsch,
            _ => return None,
        })
    }

    pub(crate) fn takes_angle(self) -> bool {
        matches!(
            self,
            Self::Sin | Self::Cos | Self::Tan | Self::Cot | Self::Sec | Self::Csc
        )
    }
}

impl Constant {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pi => "pi",
            Self::E => "e",
            Self::I => "i",
            Self::EulerGamma => "EulerGamma",
            Self::Catalan => "Catalan",
            Self::Infinity => "oo",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "pi" | "Pi" | "PI" => Self::Pi,
            "e" => Self::E,
            "i" => Self::I,
            "EulerGamma" | "euler_gamma" => Self::EulerGamma,
            "Catalan" => Self::Catalan,
            "oo" | "inf" | "Inf" | "infty" | "infinity" | "Infinity" => Self::Infinity,
            _ => return None,
        })
    }
}

impl Relation {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::Approx => "≈",
        }
    }
}

impl NumberSet {
    /// The letter that names it after `in`, and the word that names it anywhere.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Naturals => ("N", "Naturals0"),
            Self::Integers => ("Z", "Integers"),
            Self::Rationals => ("Q", "Rationals"),
            Self::Reals => ("R", "Reals"),
            Self::Complexes => ("C", "Complexes"),
        }
    }

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        Some(match word {
            "Naturals0" => Self::Naturals,
            "Integers" => Self::Integers,
            "Rationals" => Self::Rationals,
            "Reals" => Self::Reals,
            "Complexes" => Self::Complexes,
            _ => return None,
        })
    }

    /// The set that a name means where only a set can stand.
    pub(crate) fn from_letter(name: &str) -> Option<Self> {
        Some(match name {
            "N" | "NN" | "N0" | "N_0" | "naturals" => Self::Naturals,
            "Z" | "ZZ" | "integers" => Self::Integers,
            "Q" | "QQ" | "rationals" => Self::Rationals,
            "R" | "RR" | "reals" => Self::Reals,
            "C" | "CC" | "complexes" => Self::Complexes,
            _ => return None,
        })
    }
}

impl Dialect {
    pub const ALL: &'static [Self] = &[
        Self::Auto,
        Self::Plain,
        Self::Latex,
        Self::Python,
        Self::Wolfram,
        Self::Maxima,
        Self::C,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Plain => "plain",
            Self::Latex => "latex",
            Self::Python => "python",
            Self::Wolfram => "wolfram",
            Self::Maxima => "maxima",
            Self::C => "c",
        }
    }
}

impl TrapCode {
    pub fn code(self) -> &'static str {
        match self {
            Self::TrailingDigit => "trailing-digit",
            Self::AmbiguousDivision => "ambiguous-division",
            Self::AmbiguousExponent => "ambiguous-exponent",
            Self::AmbiguousArgument => "ambiguous-argument",
            Self::UnknownFunction => "unknown-function",
            Self::JoinedVariables => "joined-variables",
            Self::ReservedConstant => "reserved-constant",
            Self::LogBase => "log-base",
            Self::Degrees => "degrees",
            Self::PrincipalRoot => "principal-root",
            Self::IntegerDivision => "integer-division",
            Self::CaretXor => "caret-xor",
            Self::AmbiguousComma => "ambiguous-comma",
            Self::IgnoredRemark => "ignored-remark",
        }
    }
}

/// Greek letters, by name.
pub(crate) const GREEK: &[(&str, char)] = &[
    ("alpha", 'α'),
    ("beta", 'β'),
    ("gamma", 'γ'),
    ("delta", 'δ'),
    ("epsilon", 'ε'),
    ("zeta", 'ζ'),
    ("eta", 'η'),
    ("theta", 'θ'),
    ("iota", 'ι'),
    ("kappa", 'κ'),
    ("lambda", 'λ'),
    ("mu", 'μ'),
    ("nu", 'ν'),
    ("xi", 'ξ'),
    ("pi", 'π'),
    ("rho", 'ρ'),
    ("sigma", 'σ'),
    ("tau", 'τ'),
    ("upsilon", 'υ'),
    ("phi", 'φ'),
    ("chi", 'χ'),
    ("psi", 'ψ'),
    ("omega", 'ω'),
    ("Gamma", 'Γ'),
    ("Delta", 'Δ'),
    ("Theta", 'Θ'),
    ("Lambda", 'Λ'),
    ("Xi", 'Ξ'),
    ("Sigma", 'Σ'),
    ("Upsilon", 'Υ'),
    ("Phi", 'Φ'),
    ("Psi", 'Ψ'),
    ("Omega", 'Ω'),
];

pub(crate) fn greek_name(letter: char) -> Option<&'static str> {
    let letter = match letter {
        'ϵ' => 'ε',
        'ϑ' => 'θ',
        'ϕ' => 'φ',
        'ϱ' => 'ρ',
        'ς' => 'σ',
        '\u{b5}' => 'μ',
        '\u{2126}' => 'Ω',
        '\u{2206}' => 'Δ',
        other => other,
    };
    GREEK
        .iter()
        .find(|(_, greek)| *greek == letter)
        .map(|(name, _)| *name)
}

pub(crate) fn is_greek(name: &str) -> bool {
    GREEK.iter().any(|(greek, _)| *greek == name)
}

/// The first of the `known` spellings that is nearest to `word`, if one is a slip away.
pub(crate) fn nearest(
    word: &str,
    known: impl Iterator<Item = &'static str>,
) -> Option<&'static str> {
    let slips = if word.len() > 5 { 2 } else { 1 };
    let close = known.filter(|known| {
        word.len() > 2 && known.len() > 1 && known.len().abs_diff(word.len()) <= slips
    });
    let distances = close.map(|known| (strsim::osa_distance(word, known), known));
    distances
        .filter(|(distance, _)| *distance <= slips)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, known)| known)
}
