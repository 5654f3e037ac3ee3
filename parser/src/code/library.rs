//! The names of each language's library, defined by formulas in plain text.
//!
//! A formula's parameters are `a`, `b`, `c`, ... in order, and it applies to calls with that many
//! arguments. A bare name stands for that function, with any arguments. A name that is in no table
//! here has the meaning that plain text gives it.

use crate::fault::{Fallible, fault};
use crate::{Dialect, Node, Scope, Span, Syntax};

/// What a name was qualified with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Module {
    None,
    /// NumPy, and the libraries that follow its names.
    Numpy,
    Sympy,
    Statistics,
    /// SciPy's normal distribution.
    Normal,
    /// `math`, `cmath`, `mpmath`, and `Math` in Java or JavaScript.
    Math,
    /// Any path of C++ or Rust.
    C,
}

impl Module {
    /// What `word` is before a point, when it comes after `outer`.
    pub fn named(word: &str, outer: Self) -> Option<Self> {
        Some(match word {
            "np" | "numpy" | "jnp" | "jax" | "torch" | "tf" | "scipy" | "cupy" | "special"
            | "stats" => Self::Numpy,
            "linalg" | "nn" | "functional" | "math" | "S" if outer != Self::None => outer,
            "sp" | "sym" | "sympy" | "smp" | "S" => Self::Sympy,
            "norm" => Self::Normal,
            "statistics" => Self::Statistics,
            "math" | "cmath" | "mpmath" | "mp" | "Math" | "Mathf" | "MathF" => Self::Math,
            _ => return None,
        })
    }
}

/// Names, separated by spaces, and their meaning.
type Table = &'static [(&'static str, &'static str)];

/// Halves go to the even neighbour.
const ROUND_TO_EVEN: &str = "piecewise((2*round(a/2), mod(a, 1) = 1/2), (round(a), true))";

const SHARED: Table = &[
    ("exp2", "2^a"),
    ("exp10", "10^a"),
    ("exp_m1", "expm1"),
    ("ln_1p", "log1p"),
    ("powi powf float_power Pow", "pow"),
    ("square", "a^2"),
    ("recip reciprocal", "1/a"),
    ("rsqrt inversesqrt", "1/sqrt(a)"),
    ("isqrt", "floor(sqrt(a))"),
    ("absolute labs llabs cabs", "abs"),
    ("creal realpart", "re"),
    ("cimag imagpart", "im"),
    ("carg angle phase", "arg"),
    ("maximum fmax", "max"),
    ("minimum fmin", "min"),
    ("clip clamp", "min(max(a, b), c)"),
    ("saturate", "min(max(a, 0), 1)"),
    ("lerp mix", "a + c*(b - a)"),
    ("fma mul_add", "a*b + c"),
    ("fdim", "max(a - b, 0)"),
    ("copysign", "piecewise((-abs(a), b < 0), (abs(a), true))"),
    ("fmod", "a - b*trunc(a/b)"),
    ("rem_euclid", "mod(a, abs(b))"),
    ("rint nearbyint round_ties_even", ROUND_TO_EVEN),
    ("lround llround", "round"),
    ("radians deg2rad to_radians toRadians", "a*pi/180"),
    ("degrees rad2deg to_degrees toDegrees", "a*180/pi"),
    ("tgamma", "gamma"),
    ("lgamma gammaln", "re(loggamma(a))"),
    ("j0", "besselj(0, a)"),
    ("j1", "besselj(1, a)"),
    ("sigmoid expit", "1/(1 + exp(-a))"),
    ("logit", "log(a/(1 - a))"),
    ("softplus", "log(1 + exp(a))"),
    ("relu", "max(a, 0)"),
    ("logaddexp", "log(exp(a) + exp(b))"),
];

const C: Table = &[
    ("fract", "a - trunc(a)"),
    ("signum", "piecewise((-1, a < 0), (1, true))"),
    ("ldexp scalbn", "a*2^b"),
];

const PYTHON: Table = &[
    ("round around", ROUND_TO_EVEN),
    ("pow", "mod(a^b, c)"),
    ("ldexp", "a*2^b"),
    ("int", "trunc"),
    (
        "float Float Integer S sympify mpf float32 float64 nsimplify simplify expand factor trigsimp together cancel doit",
        "a",
    ),
    ("Rational Fraction", "a/b"),
    ("Rational Fraction", "a"),
    ("complex", "a + b*i"),
    ("fsum", "sum"),
    ("sinc", "piecewise((1, a = 0), (sin(a)/a, true))"),
    ("real_root", "sqrt(a)"),
    ("frac", "a - floor(a)"),
    ("rf RisingFactorial", "gamma(a + b)/gamma(a)"),
    ("ff FallingFactorial", "binomial(a, b)*factorial(b)"),
    ("igcd", "gcd"),
    ("ilcm", "lcm"),
    ("Lt", "a < b"),
    ("Le", "a <= b"),
    ("Gt", "a > b"),
    ("Ge", "a >= b"),
    ("Not logical_not", "not a"),
    ("logical_and", "a and b"),
    ("logical_or", "a or b"),
    ("Implies", "a => b"),
    ("Equivalent", "a <=> b"),
    ("Contains", "a in b"),
    ("Determinant", "det"),
    ("kronecker_product KroneckerProduct", "kron"),
    ("matrix_power", "pow"),
    ("jacobian", "grad"),
    ("T", "transpose"),
];

const NUMPY: Table = &[
    ("sinc", "piecewise((1, a = 0), (sin(pi*a)/(pi*a), true))"),
    ("heaviside", "piecewise((0, a < 0), (b, a = 0), (1, true))"),
    ("add", "a + b"),
    ("subtract", "a - b"),
    ("multiply", "a*b"),
    ("divide true_divide", "a/b"),
    ("floor_divide", "floor(a/b)"),
    ("negative", "-a"),
    ("remainder", "mod"),
    ("fix", "trunc"),
    ("var", "variance"),
    ("average", "mean"),
    ("psi", "digamma"),
    ("expi", "Ei"),
    ("exp1", "expint(1, a)"),
    ("ndtr", "(1 + erf(a/sqrt(2)))/2"),
    ("gammainc", "lowergamma(a, b)/gamma(a)"),
    ("gammaincc", "uppergamma(a, b)/gamma(a)"),
    ("jv", "besselj"),
    ("yv", "bessely"),
    ("iv", "besseli"),
    ("kv", "besselk"),
    ("ellipk", "elliptic_k"),
    ("ellipe", "elliptic_e(a)"),
];

const NORMAL: Table = &[
    ("pdf", "pdf(Normal(0, 1), a)"),
    ("pdf", "pdf(Normal(b, c), a)"),
    ("cdf", "cdf(Normal(0, 1), a)"),
    ("cdf", "cdf(Normal(b, c), a)"),
    ("sf", "1 - cdf(Normal(0, 1), a)"),
    ("ppf", "quantile(Normal(0, 1), a)"),
    ("ppf", "quantile(Normal(b, c), a)"),
];

const SYMPY: Table = &[("cbrt", "a^(1/3)")];

const STATISTICS: Table = &[
    ("variance", "sample_variance"),
    ("stdev", "sqrt(sample_variance(a))"),
    ("pvariance", "variance"),
    ("pstdev", "std"),
    ("fmean", "mean"),
];

/// Besides the names that are ours with capitals: `Sin`, `ArcTanh`, `BesselJ`, `PolyLog`.
const WOLFRAM: Table = &[
    ("Log", "log(b, a)"),
    ("ArcTan", "atan2(b, a)"),
    ("CubeRoot", "cbrt"),
    ("RealAbs", "abs"),
    ("RealSign", "sign"),
    ("Round", ROUND_TO_EVEN),
    ("IntegerPart", "trunc"),
    ("FractionalPart", "a - trunc(a)"),
    ("Quotient", "floor(a/b)"),
    ("HeavisideTheta", "Heaviside"),
    ("UnitStep", "piecewise((0, a < 0), (1, true))"),
    ("Ramp", "max(a, 0)"),
    ("Boole", "piecewise((1, a), (0, true))"),
    ("Sinc", "piecewise((1, a = 0), (sin(a)/a, true))"),
    ("LogisticSigmoid", "1/(1 + exp(-a))"),
    ("Rational Divide", "a/b"),
    ("Complex", "a + b*i"),
    ("MatrixPower", "pow"),
    (
        "N Simplify FullSimplify Expand Factor Together Apart Cancel TrigExpand TrigReduce TrigToExp ExpToTrig Evaluate MatrixForm",
        "a",
    ),
    ("Gamma", "uppergamma(a, b)"),
    ("Gamma", "uppergamma(a, b) - uppergamma(a, c)"),
    ("PolyGamma", "digamma(a)"),
    ("Pochhammer", "gamma(a + b)/gamma(a)"),
    ("CatalanNumber", "catalan"),
    ("StirlingS1", "(-1)^(a - b)*stirling1(a, b)"),
    ("StirlingS2", "stirling2"),
    ("BellB", "bell"),
    ("PartitionsP", "partitions"),
    ("LucasL", "lucas"),
    ("HarmonicNumber", "harmonic"),
    ("InverseErf", "erfinv"),
    ("ExpIntegralEi", "Ei"),
    ("ExpIntegralE", "expint"),
    ("LogIntegral", "li"),
    ("SinIntegral", "Si"),
    ("CosIntegral", "Ci"),
    ("SinhIntegral", "Shi"),
    ("CoshIntegral", "Chi"),
    ("ProductLog", "LambertW(a)"),
    ("ProductLog LambertW", "LambertW(b, a)"),
    ("Hypergeometric2F1", "hyp2f1"),
    ("EllipticK", "elliptic_k"),
    ("EllipticF", "elliptic_f"),
    ("EllipticE", "elliptic_e"),
    ("EllipticPi", "elliptic_pi"),
    ("KroneckerProduct", "kron"),
    ("StandardDeviation", "std"),
    ("NormalDistribution", "Normal"),
    ("LogNormalDistribution", "LogNormal"),
    ("ExponentialDistribution", "Exponential"),
    ("BernoulliDistribution", "Bernoulli"),
    ("PoissonDistribution", "Poisson"),
    ("InverseCDF", "quantile"),
    ("Equal", "a = b"),
    ("Unequal", "a != b"),
    ("Less", "a < b"),
    ("LessEqual", "a <= b"),
    ("Greater", "a > b"),
    ("GreaterEqual", "a >= b"),
    ("Not", "not a"),
    ("Implies", "a => b"),
    ("Equivalent", "a <=> b"),
    ("Element", "a in b"),
    ("NIntegrate", "integrate"),
];

const MAXIMA: Table = &[
    ("round", ROUND_TO_EVEN),
    ("entier fix", "floor"),
    ("truncate", "trunc"),
    ("hstep", "Heaviside"),
    ("unit_step", "piecewise((1, a > 0), (0, true))"),
    (
        "float bfloat ratsimp fullratsimp radcan trigsimp trigexpand trigreduce expand factor",
        "a",
    ),
    ("equal is_equal", "a = b"),
    ("notequal", "a != b"),
    ("is", "a"),
    ("double_factorial", "factorial2"),
    ("multinomial_coeff", "multinomial"),
    ("stirling1", "(-1)^(a - b)*stirling1(a, b)"),
    ("belln", "bell"),
    ("num_partitions", "partitions"),
    ("log_gamma", "loggamma"),
    ("gamma_incomplete", "uppergamma"),
    ("gamma_incomplete_lower gamma_greek", "lowergamma"),
    ("inverse_erf", "erfinv"),
    ("fresnel_s", "fresnels"),
    ("fresnel_c", "fresnelc"),
    ("expintegral_ei", "Ei"),
    ("expintegral_e", "expint"),
    ("expintegral_e1", "expint(1, a)"),
    ("expintegral_li", "li"),
    ("expintegral_si", "Si"),
    ("expintegral_ci", "Ci"),
    ("expintegral_shi", "Shi"),
    ("expintegral_chi", "Chi"),
    ("lambert_w", "LambertW(a)"),
    ("generalized_lambert_w", "LambertW(b, a)"),
    ("bessel_j", "besselj"),
    ("bessel_y", "bessely"),
    ("bessel_i", "besseli"),
    ("bessel_k", "besselk"),
    ("airy_ai", "airyai"),
    ("airy_bi", "airybi"),
    ("elliptic_kc", "elliptic_k"),
    ("elliptic_ec", "elliptic_e(a)"),
    ("invert", "inverse"),
    ("mat_trace", "trace"),
    ("kronecker_product", "kron"),
    ("jacobian", "grad"),
    ("var", "variance"),
    ("var1", "sample_variance"),
];

pub(super) enum Meaning {
    Function(&'static str),
    Formula(&'static str),
}

/// What the library of `dialect` means by `name`, called on `count` arguments.
pub(super) fn meaning(
    name: &str,
    count: usize,
    dialect: Dialect,
    module: Module,
) -> Option<Meaning> {
    let tables: &[Table] = match (dialect, module) {
        (Dialect::Wolfram, _) => &[WOLFRAM],
        (Dialect::Maxima, _) => &[MAXIMA, SHARED],
        (Dialect::C, _) => &[C, SHARED],
        (_, Module::Numpy) => &[NUMPY, PYTHON, SHARED],
        (_, Module::Sympy) => &[SYMPY, PYTHON, SHARED],
        (_, Module::Statistics) => &[STATISTICS],
        (_, Module::Normal) => &[NORMAL],
        _ => &[PYTHON, SHARED],
    };
    let mut entries = tables
        .iter()
        .copied()
        .flatten()
        .filter(|(names, _)| lists(names, name));
    entries.find_map(|&(_, meaning)| match parameters(meaning) {
        0 => Some(Meaning::Function(meaning)),
        taken => (taken == count).then_some(Meaning::Formula(meaning)),
    })
}

pub(super) fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn parameter(word: &str) -> Option<usize> {
    ["a", "b", "c", "d"].iter().position(|known| *known == word)
}

fn parameters(formula: &str) -> usize {
    formula
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter_map(parameter)
        .max()
        .map_or(0, |last| last + 1)
}

pub(super) fn is_wolfram_function(word: &str) -> bool {
    word.len() > 2
        && word.starts_with(|first: char| first.is_ascii_uppercase())
        && (crate::callee::Callee::named(word).is_some()
            || WOLFRAM.iter().any(|(names, _)| lists(names, word)))
}

/// Whether `x.word` is a function of `x`, rather than a member of it.
pub(super) fn is_property(word: &str) -> bool {
    matches!(word, "T" | "real" | "imag")
}

/// The formula of a named constant, which is empty for "not a number".
pub(super) fn constant(
    word: &str,
    dialect: Dialect,
    qualified: bool,
    is_sympy: bool,
) -> Option<&'static str> {
    Some(match (word, dialect) {
        ("True" | "true", _) => "true",
        ("False" | "false", _) => "false",
        ("pi" | "Pi" | "PI", _) if qualified => "pi",
        ("e" | "E" | "Exp1", _) if qualified => "e",
        ("I" | "ImaginaryUnit", _) if qualified => "i",
        ("tau" | "TAU", _) if qualified => "2*pi",
        ("inf" | "oo" | "Inf" | "Infinity" | "infty", _) if qualified => "oo",
        ("euler_gamma" | "EulerGamma", _) if qualified => "EulerGamma",
        ("Catalan", _) if qualified => "Catalan",
        ("Half", _) if qualified => "1/2",
        ("One", _) if qualified => "1",
        ("Zero", _) if qualified => "0",
        ("E", Dialect::Python) if is_sympy => "e",
        ("I", Dialect::Python) if is_sympy => "i",
        ("E" | "\\[ExponentialE]", Dialect::Wolfram) | ("%e", _) | ("M_E", _) => "e",
        ("I" | "\\[ImaginaryI]", Dialect::Wolfram) | ("%i", _) => "i",
        ("%pi" | "M_PI" | "M_PIf", _) => "pi",
        ("Degree" | "\\[Degree]", Dialect::Wolfram) => "pi/180",
        ("GoldenRatio" | "%phi", _) => "(1 + sqrt(5))/2",
        ("%gamma", _) => "EulerGamma",
        ("%catalan", _) => "Catalan",
        ("minf" | "NEG_INFINITY", Dialect::Maxima | Dialect::C) => "-oo",
        ("INFINITY" | "HUGE_VAL", Dialect::C) => "oo",
        ("nan" | "NaN" | "NAN" | "Indeterminate", _) | ("und", Dialect::Maxima) => "",
        ("TAU", Dialect::C) => "2*pi",
        ("M_PI_2" | "FRAC_PI_2", _) => "pi/2",
        ("FRAC_PI_3", _) => "pi/3",
        ("M_PI_4" | "FRAC_PI_4", _) => "pi/4",
        ("FRAC_PI_6", _) => "pi/6",
        ("FRAC_PI_8", _) => "pi/8",
        ("M_1_PI" | "FRAC_1_PI", _) => "1/pi",
        ("M_2_PI" | "FRAC_2_PI", _) => "2/pi",
        ("M_2_SQRTPI" | "FRAC_2_SQRT_PI", _) => "2/sqrt(pi)",
        ("M_SQRT2" | "SQRT_2", _) => "sqrt(2)",
        ("M_SQRT1_2" | "FRAC_1_SQRT_2", _) => "1/sqrt(2)",
        ("M_LN2" | "LN_2", _) => "log(2)",
        ("M_LN10" | "LN_10", _) => "log(10)",
        ("M_LOG2E" | "LOG2_E", _) => "1/log(2)",
        ("M_LOG10E" | "LOG10_E", _) => "1/log(10)",
        ("FLT_EPSILON", Dialect::C) => "2^(-23)",
        ("DBL_EPSILON", Dialect::C) => "2^(-52)",
        _ => return None,
    })
}

/// `formula` with `args` for its parameters, placed at `span`.
pub(crate) fn define(formula: &str, args: &[Syntax], span: Span) -> Fallible<Syntax> {
    fn fill(syntax: &Syntax, args: &[Syntax], span: Span) -> Syntax {
        let given = match syntax.node() {
            Node::Variable(name) => parameter(name).and_then(|place| args.get(place)),
            _ => None,
        };
        given
            .cloned()
            .unwrap_or_else(|| syntax.map(|child| fill(child, args, span)).at(span))
    }
    let template = Scope::default()
        .read_answer(formula)
        .map_err(|error| fault(span, error.problem, error.fix))?;
    Ok(fill(&template, args, span))
}
