//! What each target calls the functions and constants, or how it makes them from others.

use super::Target::{self, C, Maxima, Python, Rust, Sympy, Wolfram};
use crate::{Constant, Function};

pub(super) enum Spelling {
    Name(&'static str),
    /// A name whose two arguments come in the other order.
    Reversed(&'static str),
    /// Plain text, whose parameters are `a`, `b`, ...
    Formula(&'static str),
}

/// Names in SymPy, Wolfram, Maxima, Python, C and Rust. Those left out or empty are lacking.
fn names(function: Function) -> &'static [&'static str] {
    use Function::*;
    match function {
        Sqrt => &["sqrt", "Sqrt", "sqrt", "math.sqrt", "sqrt", "sqrt"],
        Cbrt => &["", "CubeRoot", "", "math.cbrt", "cbrt", "cbrt"],
        RealRoot => &["real_root", "Surd"],
        Exp => &["exp", "Exp", "exp", "math.exp", "exp", "exp"],
        Log => &["log", "Log", "log", "math.log", "log", "ln"],
        Sin => &["sin", "Sin", "sin", "math.sin", "sin", "sin"],
        Cos => &["cos", "Cos", "cos", "math.cos", "cos", "cos"],
        Tan => &["tan", "Tan", "tan", "math.tan", "tan", "tan"],
        Cot => &["cot", "Cot", "cot"],
        Sec => &["sec", "Sec", "sec"],
        Csc => &["csc", "Csc", "csc"],
        Asin => &["asin", "ArcSin", "asin", "math.asin", "asin", "asin"],
        Acos => &["acos", "ArcCos", "acos", "math.acos", "acos", "acos"],
        Atan => &["atan", "ArcTan", "atan", "math.atan", "atan", "atan"],
        Acot => &["acot", "ArcCot", "acot"],
        Asec => &["asec", "ArcSec", "asec"],
        Acsc => &["acsc", "ArcCsc", "acsc"],
        Atan2 => &["atan2", "", "atan2", "math.atan2", "atan2", "atan2"],
        Sinh => &["sinh", "Sinh", "sinh", "math.sinh", "sinh", "sinh"],
        Cosh => &["cosh", "Cosh", "cosh", "math.cosh", "cosh", "cosh"],
        Tanh => &["tanh", "Tanh", "tanh", "math.tanh", "tanh", "tanh"],
        Coth => &["coth", "Coth", "coth"],
        Sech => &["sech", "Sech", "sech"],
        Csch => &["csch", "Csch", "csch"],
        Asinh => &["asinh", "ArcSinh", "asinh", "math.asinh", "asinh", "asinh"],
        Acosh => &["acosh", "ArcCosh", "acosh", "math.acosh", "acosh", "acosh"],
        Atanh => &["atanh", "ArcTanh", "atanh", "math.atanh", "atanh", "atanh"],
        Acoth => &["acoth", "ArcCoth", "acoth"],
        Asech => &["asech", "ArcSech", "asech"],
        Acsch => &["acsch", "ArcCsch", "acsch"],
        Abs => &["Abs", "Abs", "abs", "abs", "fabs", "abs"],
        Sign => &["sign", "Sign", "signum"],
        Re => &["re", "Re", "realpart"],
        Im => &["im", "Im", "imagpart"],
        Arg => &["arg", "Arg", "carg", "cmath.phase"],
        Conjugate => &["conjugate", "Conjugate", "conjugate"],
        Heaviside => &["Heaviside", "", "hstep"],
        Floor => &["floor", "Floor", "floor", "math.floor", "floor", "floor"],
        Ceiling => &["ceiling", "Ceiling", "ceiling", "math.ceil", "ceil", "ceil"],
        Trunc => &[
            "",
            "IntegerPart",
            "truncate",
            "math.trunc",
            "trunc",
            "trunc",
        ],
        Round => &["", "", "", "", "round", "round"],
        Mod => &["Mod", "Mod", "mod"],
        Min => &["Min", "Min", "min", "min", "fmin", "min"],
        Max => &["Max", "Max", "max", "max", "fmax", "max"],
        // On symbols, SymPy's and Maxima's are of polynomials, and would give 1 at once.
        Gcd => &["", "GCD", "", "math.gcd"],
        Lcm => &["", "LCM", "", "math.lcm"],
        Factorial => &["factorial", "Factorial", "factorial"],
        Factorial2 => &["factorial2", "Factorial2", "double_factorial"],
        Binomial => &["binomial", "Binomial", "binomial"],
        Multinomial => &["", "Multinomial"],
        CatalanNumber => &["catalan", "CatalanNumber"],
        Stirling1 => &[],
        Stirling2 => &["", "StirlingS2", "stirling2"],
        Bell => &["bell", "BellB", "belln"],
        Partitions => &["partition", "PartitionsP", "num_partitions"],
        Fibonacci => &["fibonacci", "Fibonacci", "fib"],
        Lucas => &["lucas", "LucasL", "lucas"],
        Harmonic => &["harmonic", "HarmonicNumber"],
        Gamma => &["gamma", "Gamma", "gamma", "math.gamma", "tgamma"],
        LogGamma => &["loggamma", "LogGamma", "log_gamma", "math.lgamma", "lgamma"],
        Digamma => &["digamma", "PolyGamma"],
        Polygamma => &["polygamma", "PolyGamma", "psi"],
        Beta => &["beta", "Beta", "beta"],
        UpperGamma => &["uppergamma", "Gamma", "gamma_incomplete"],
        LowerGamma => &["lowergamma", "", "gamma_incomplete_lower"],
        Zeta => &["zeta", "Zeta", "zeta"],
        Polylog => &["polylog", "PolyLog", "li"],
        Erf => &["erf", "Erf", "erf", "math.erf", "erf"],
        Erfc => &["erfc", "Erfc", "erfc", "math.erfc", "erfc"],
        Erfi => &["erfi", "Erfi", "erfi"],
        ErfInv => &["erfinv", "InverseErf", "inverse_erf"],
        FresnelS => &["fresnels", "FresnelS", "fresnel_s"],
        FresnelC => &["fresnelc", "FresnelC", "fresnel_c"],
        Ei => &["Ei", "ExpIntegralEi", "expintegral_ei"],
        ExpInt => &["expint", "ExpIntegralE", "expintegral_e"],
        Li => &["li", "LogIntegral", "expintegral_li"],
        Si => &["Si", "SinIntegral", "expintegral_si"],
        Ci => &["Ci", "CosIntegral", "expintegral_ci"],
        Shi => &["Shi", "SinhIntegral", "expintegral_shi"],
        Chi => &["Chi", "CoshIntegral", "expintegral_chi"],
        LambertW => &["LambertW", "ProductLog", "lambert_w"],
        BesselJ => &["besselj", "BesselJ", "bessel_j"],
        BesselY => &["bessely", "BesselY", "bessel_y"],
        BesselI => &["besseli", "BesselI", "bessel_i"],
        BesselK => &["besselk", "BesselK", "bessel_k"],
        AiryAi => &["airyai", "AiryAi", "airy_ai"],
        AiryBi => &["airybi", "AiryBi", "airy_bi"],
        Hyp2f1 => &["hyper", "Hypergeometric2F1", "hypergeometric"],
        AppellF1 => &["appellf1", "AppellF1"],
        EllipticK => &["elliptic_k", "EllipticK", "elliptic_kc"],
        EllipticF => &["elliptic_f", "EllipticF", "elliptic_f"],
        EllipticE => &["elliptic_e", "EllipticE", "elliptic_e"],
        EllipticPi => &["elliptic_pi", "EllipticPi", "elliptic_pi"],
    }
}

fn column(target: Target) -> usize {
    [Sympy, Wolfram, Maxima, Python, C, Rust]
        .iter()
        .position(|known| *known == target)
        .unwrap_or(usize::MAX)
}

/// How `target` writes `function` of `count` arguments.
pub(super) fn spelling(function: Function, count: usize, target: Target) -> Option<Spelling> {
    use Function::*;
    use Spelling::{Formula, Name, Reversed};
    let own = names(function)
        .get(column(target))
        .filter(|name| !name.is_empty());
    Some(match (function, count, target, own) {
        (Log, 2, Wolfram, _) => Reversed("Log"),
        (Log, 2, Maxima | C, _) => Formula("log(a)/log(b)"),
        (Log, 2, Rust, _) => Name("log"),
        (Atan2, _, Wolfram, _) => Reversed("ArcTan"),
        (LambertW, 2, Wolfram, _) => Reversed("ProductLog"),
        (LambertW, 2, Maxima, _) => Reversed("generalized_lambert_w"),
        (EllipticE, 1, Maxima, _) => Name("elliptic_ec"),
        (EllipticPi, 2, Maxima, _) => Formula("elliptic_pi(a, pi/2, b)"),
        (.., Some(name)) => Name(name),
        (Cbrt, _, Sympy, _) => Formula("real_root(a, 3)"),
        (Cbrt, ..) => Formula("sign(a)*abs(a)^(1/3)"),
        (RealRoot, ..) => {
            Formula("piecewise((-(-a)^(1/b), a < 0 and mod(b, 2) = 1), (a^(1/b), true))")
        }
        (Cot, ..) => Formula("cos(a)/sin(a)"),
        (Sec, ..) => Formula("1/cos(a)"),
        (Csc, ..) => Formula("1/sin(a)"),
        (Acot, ..) => Formula("piecewise((pi/2, a = 0), (atan(1/a), true))"),
        (Asec, ..) => Formula("acos(1/a)"),
        (Acsc, ..) => Formula("asin(1/a)"),
        (Coth, ..) => Formula("1/tanh(a)"),
        (Sech, ..) => Formula("1/cosh(a)"),
        (Csch, ..) => Formula("1/sinh(a)"),
        (Acoth, ..) => Formula("atanh(1/a)"),
        (Asech, ..) => Formula("acosh(1/a)"),
        (Acsch, ..) => Formula("asinh(1/a)"),
        (Sign, ..) => Formula("piecewise((1, a > 0), (-1, a < 0), (0, true))"),
        (Re | Conjugate, _, C | Rust, _) => Formula("a"),
        (Arg, ..) => Formula("atan2(0, a)"),
        (Heaviside, _, Wolfram, _) => Formula("(1 + sign(a))/2"),
        (Heaviside, ..) => Formula("piecewise((1, a > 0), (0, a < 0), (1/2, true))"),
        (Trunc, ..) => Formula("sign(a)*floor(abs(a))"),
        (Round, ..) => Formula("sign(a)*floor(abs(a) + 1/2)"),
        (Mod, ..) => Formula("a - b*floor(a/b)"),
        (Factorial, _, Python | C, _) => Formula("gamma(a + 1)"),
        (Binomial, _, Python | C, _) => Formula("gamma(a + 1)/(gamma(b + 1)*gamma(a - b + 1))"),
        (Beta, _, Python | C, _) => Formula("gamma(a)*gamma(b)/gamma(a + b)"),
        (CatalanNumber, ..) => Formula("binomial(2*a, a)/(a + 1)"),
        (Digamma, _, Maxima, _) => Formula("polygamma(0, a)"),
        (Harmonic, _, Maxima, _) => Formula("polygamma(0, a + 1) + EulerGamma"),
        (LowerGamma, _, Wolfram, _) => Formula("gamma(a) - uppergamma(a, b)"),
        _ => return None,
    })
}

/// The name in `cmath` of a function in `math` that has one.
pub(super) fn for_complex_numbers(function: Function) -> Option<&'static str> {
    use Function::*;
    Some(match function {
        Sqrt => "cmath.sqrt",
        Exp => "cmath.exp",
        Log => "cmath.log",
        Sin => "cmath.sin",
        Cos => "cmath.cos",
        Tan => "cmath.tan",
        Asin => "cmath.asin",
        Acos => "cmath.acos",
        Atan => "cmath.atan",
        Sinh => "cmath.sinh",
        Cosh => "cmath.cosh",
        Tanh => "cmath.tanh",
        Asinh => "cmath.asinh",
        Acosh => "cmath.acosh",
        Atanh => "cmath.atanh",
        _ => return None,
    })
}

pub(super) fn constant(constant: Constant, target: Target) -> Option<&'static str> {
    let names: &[&str] = match constant {
        Constant::Pi => &["pi", "Pi", "%pi", "math.pi", "M_PI", "std::f64::consts::PI"],
        Constant::E => &["E", "E", "%e", "math.e", "M_E", "std::f64::consts::E"],
        Constant::I => &["I", "I", "%i", "1j"],
        Constant::EulerGamma => &["EulerGamma", "EulerGamma", "%gamma"],
        Constant::Catalan => &["Catalan", "Catalan", "%catalan"],
        Constant::Infinity => &[
            "oo",
            "Infinity",
            "inf",
            "math.inf",
            "INFINITY",
            "f64::INFINITY",
        ],
    };
    names.get(column(target)).copied()
}

/// What a choice gives where none of its conditions holds.
pub(super) fn no_value(target: Target) -> &'static str {
    ["nan", "Indeterminate", "und", "math.nan", "NAN", "f64::NAN"]
        .get(column(target))
        .unwrap_or(&"")
}
