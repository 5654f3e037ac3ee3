//! The derivative of each function, in its arguments `a`, `b`, `c`, `d`, `f`, `g`.
//!
//! Each formula also holds along the function's branch cuts.
//!
//! Reference: NIST Digital Library of Mathematical Functions, chapters 4 to 10, 15, 19 and 25.

use veracas_parser::Function;

use super::program::Place;

pub(super) enum Rule {
    /// The partial derivative by each argument; empty where there is no closed form.
    Slopes(&'static [&'static str]),
    /// Differentiate this instead.
    Definition(&'static str),
    /// Not analytic: the derivative by a real variable, where `r` is that of `a`, and `u` is `i`.
    AlongReals(&'static str),
    /// Constant, except where this formula is at such a place.
    Jumps(Place, &'static str),
    /// That of the argument that is chosen.
    Extreme,
    /// The same call with a second argument, whose own derivative follows from Airy's equation.
    Airy,
    /// The same call with a second argument that counts the derivatives.
    Counted,
    None,
}

pub(super) fn rule(function: Function, arguments: usize) -> Rule {
    use Function as F;
    Rule::Slopes(match (function, arguments) {
        (F::Sqrt, _) => &["1/(2*sqrt(a))"],
        (F::Cbrt, _) => &["cbrt(a)/(3*a)"],
        (F::RealRoot, _) => &["real_root(a, b)/(a*b)", "-real_root(a, b)*log(a)/b^2"],
        (F::Exp, _) => &["exp(a)"],
        (F::Log, 1) => &["1/a"],
        (F::Log, _) => &["1/(a*log(b))", "-log(a, b)/(b*log(b))"],
        (F::Sin, _) => &["cos(a)"],
        (F::Cos, _) => &["-sin(a)"],
        (F::Tan, _) => &["sec(a)^2"],
        (F::Cot, _) => &["-csc(a)^2"],
        (F::Sec, _) => &["sec(a)*tan(a)"],
        (F::Csc, _) => &["-csc(a)*cot(a)"],
        (F::Asin, _) => &["1/sqrt(1 - a^2)"],
        (F::Acos, _) => &["-1/sqrt(1 - a^2)"],
        (F::Atan, _) => &["1/(1 + a^2)"],
        (F::Acot, _) => return Rule::Definition("atan(1/a)"),
        (F::Asec, _) => return Rule::Definition("acos(1/a)"),
        (F::Acsc, _) => return Rule::Definition("asin(1/a)"),
        (F::Atan2, _) => &["b/(a^2 + b^2)", "-a/(a^2 + b^2)"],
        (F::Sinh, _) => &["cosh(a)"],
        (F::Cosh, _) => &["sinh(a)"],
        (F::Tanh, _) => &["sech(a)^2"],
        (F::Coth, _) => &["-csch(a)^2"],
        (F::Sech, _) => &["-sech(a)*tanh(a)"],
        (F::Csch, _) => &["-csch(a)*coth(a)"],
        (F::Asinh, _) => &["1/sqrt(1 + a^2)"],
        (F::Acosh, _) => &["1/(sqrt(a - 1)*sqrt(a + 1))"],
        (F::Atanh, _) => &["1/(1 - a^2)"],
        (F::Acoth, _) => return Rule::Definition("atanh(1/a)"),
        (F::Asech, _) => return Rule::Definition("acosh(1/a)"),
        (F::Acsch, _) => return Rule::Definition("asinh(1/a)"),
        (F::Abs, _) => return Rule::AlongReals("re(conjugate(a)*r)/abs(a)"),
        (F::Sign, _) => return Rule::AlongReals("u*(sign(a)*im(r/a))"),
        (F::Re, _) => return Rule::AlongReals("re(r)"),
        (F::Im, _) => return Rule::AlongReals("im(r)"),
        (F::Arg, _) => return Rule::AlongReals("im(r/a)"),
        (F::Conjugate, _) => return Rule::AlongReals("conjugate(r)"),
        (F::Heaviside, _) => return Rule::Jumps(Place::Zero, "a"),
        (F::Floor | F::Ceiling | F::Trunc, _) => return Rule::Jumps(Place::Integer, "a"),
        (F::Round, _) => return Rule::Jumps(Place::Integer, "a + 1/2"),
        (F::Mod, _) => return Rule::Definition("a - b*floor(a/b)"),
        (F::Min | F::Max, _) => return Rule::Extreme,
        (F::Gcd | F::Lcm | F::Factorial2 | F::Multinomial | F::Stirling1 | F::Stirling2, _)
        | (F::Bell | F::Partitions | F::Fibonacci | F::Lucas, _) => return Rule::None,
        (F::Factorial, _) => &["factorial(a)*digamma(a + 1)"],
        (F::Binomial, _) => &[
            "binomial(a, b)*(digamma(a + 1) - digamma(a - b + 1))",
            "binomial(a, b)*(digamma(a - b + 1) - digamma(b + 1))",
        ],
        (F::CatalanNumber, _) => return Rule::Definition("binomial(2*a, a)/(a + 1)"),
        (F::Harmonic, _) => &["polygamma(1, a + 1)"],

        (F::Gamma, _) => &["gamma(a)*digamma(a)"],
        (F::LogGamma, _) => &["digamma(a)"],
        (F::Digamma, _) => &["polygamma(1, a)"],
        (F::Polygamma, _) => &["", "polygamma(a + 1, b)"],
        (F::Beta, _) => &[
            "beta(a, b)*(digamma(a) - digamma(a + b))",
            "beta(a, b)*(digamma(b) - digamma(a + b))",
        ],
        (F::UpperGamma, _) => &["", "-b^(a - 1)*exp(-b)"],
        (F::LowerGamma, _) => &["", "b^(a - 1)*exp(-b)"],
        (F::Zeta, _) => return Rule::Counted,
        (F::Polylog, _) => &["", "polylog(a - 1, b)/b"],
        (F::Erf, _) => &["2/sqrt(pi)*exp(-a^2)"],
        (F::Erfc, _) => &["-2/sqrt(pi)*exp(-a^2)"],
        (F::Erfi, _) => &["2/sqrt(pi)*exp(a^2)"],
        (F::ErfInv, _) => &["sqrt(pi)/2*exp(erfinv(a)^2)"],
        (F::FresnelS, _) => &["sin(pi*a^2/2)"],
        (F::FresnelC, _) => &["cos(pi*a^2/2)"],
        (F::Ei, _) => &["exp(a)/a"],
        (F::ExpInt, _) => &["", "-expint(a - 1, b)"],
        (F::Li, _) => &["1/log(a)"],
        (F::Si, _) => &["piecewise((1, a = 0), (sin(a)/a, a != 0))"],
        (F::Ci, _) => &["cos(a)/a"],
        (F::Shi, _) => &["piecewise((1, a = 0), (sinh(a)/a, a != 0))"],
        (F::Chi, _) => &["cosh(a)/a"],
        (F::LambertW, 1) => &["exp(-LambertW(a))/(1 + LambertW(a))"],
        (F::LambertW, _) => &["exp(-LambertW(a, b))/(1 + LambertW(a, b))", ""],
        (F::BesselJ, _) => &["", "(besselj(a - 1, b) - besselj(a + 1, b))/2"],
        (F::BesselY, _) => &["", "(bessely(a - 1, b) - bessely(a + 1, b))/2"],
        (F::BesselI, _) => &["", "(besseli(a - 1, b) + besseli(a + 1, b))/2"],
        (F::BesselK, _) => &["", "-(besselk(a - 1, b) + besselk(a + 1, b))/2"],
        (F::AiryAi | F::AiryBi, _) => return Rule::Airy,
        (F::Hyp2f1, _) => &["", "", "", "a*b/c*hyp2f1(a + 1, b + 1, c + 1, d)"],
        (F::AppellF1, _) => &[
            "",
            "",
            "",
            "",
            "a*b/d*appellf1(a + 1, b + 1, c, d + 1, f, g)",
            "a*c/d*appellf1(a + 1, b, c + 1, d + 1, f, g)",
        ],
        (F::EllipticK, _) => &["(elliptic_e(a) - (1 - a)*elliptic_k(a))/(2*a*(1 - a))"],
        (F::EllipticF, _) => &[
            "1/sqrt(1 - b*sin(a)^2)",
            "(elliptic_e(a, b)/(b*(1 - b)) - elliptic_f(a, b)/b - sin(a)*cos(a)/((1 - b)*sqrt(1 - b*sin(a)^2)))/2",
        ],
        (F::EllipticE, 1) => &["(elliptic_e(a) - elliptic_k(a))/(2*a)"],
        (F::EllipticE, _) => &[
            "sqrt(1 - b*sin(a)^2)",
            "(elliptic_e(a, b) - elliptic_f(a, b))/(2*b)",
        ],
        (F::EllipticPi, 2) => &[
            "(elliptic_e(b) + (b - a)*elliptic_k(b)/a + (a^2 - b)*elliptic_pi(a, b)/a)/(2*(b - a)*(a - 1))",
            "(elliptic_e(b)/(b - 1) + elliptic_pi(a, b))/(2*(a - b))",
        ],
        (F::EllipticPi, _) => &[
            "(elliptic_e(b, c) + (c - a)*elliptic_f(b, c)/a + (a^2 - c)*elliptic_pi(a, b, c)/a \
             - a*sqrt(1 - c*sin(b)^2)*sin(b)*cos(b)/(1 - a*sin(b)^2))/(2*(c - a)*(a - 1))",
            "1/((1 - a*sin(b)^2)*sqrt(1 - c*sin(b)^2))",
            "(elliptic_e(b, c)/(c - 1) + elliptic_pi(a, b, c) - c*sin(b)*cos(b)/((c - 1)*sqrt(1 - c*sin(b)^2)))/(2*(a - c))",
        ],
    })
}
