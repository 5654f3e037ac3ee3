use super::Target::{C, Latex, Maxima, Python, Rust, Sympy, Wolfram};
use super::*;
use crate::{Function, parse};

#[track_caller]
fn check(input: &str, target: Target, expected: &str) {
    let exported = export(&parse(input).unwrap(), target, false).unwrap();
    assert_eq!(exported.code, expected);
    exported.read_back(&Scope::default()).unwrap();
}

#[test]
fn no_quotient_is_of_integers() {
    check(
        "1/2*x + x^(1/3) - 2^(-3)",
        Sympy,
        "Rational(1, 2)*x + x**Rational(1, 3) - Integer(2)**(-3)",
    );
    check(
        "-(1 + 2)*3/4/x + 0.25 + x/2",
        Sympy,
        "-Rational((1 + 2)*3, 4)/x + Rational(25, 100) + x/2",
    );
    check("4/3*pi*r^3", C, "4.0/3.0*M_PI*pow(r, 3.0)");
    check(
        "1/2*(x + 1)^2*y^-1*sqrt(2)",
        Rust,
        "1.0/2.0*f64::powi(x + 1.0, 2)*y.powi(-1)*f64::sqrt(2.0)",
    );
    check("0.5*x^2", Wolfram, "5/10*x^2");
}

#[test]
fn brackets_keep_the_order_of_operations() {
    check(
        "-x^2 - (a - b) + (-x)^(y^2) - -z",
        Python,
        "-x**2 - (a - b) + (-x)**(y**2) - (-z)",
    );
    check(
        "-mod(x, 3) + a/sec(x) - mod(-x, 2*y)",
        Python,
        "-(x % 3) + a/(1/math.cos(x)) - ((-x) % (2*y))",
    );
    check("2*sign(x)", C, "2.0*(x > 0.0 ? 1.0 : x < 0.0 ? -1.0 : 0.0)");
    check(
        "not x > 0 and 0 < y <= 1",
        C,
        "(!(x > 0.0)) && (0.0 < y && y <= 1.0)",
    );
}

#[test]
fn unsafe_names_are_escaped() {
    check(
        "lambda*math + max(max, 1)",
        Python,
        "lambda_*math_ + max(max_, 1)",
    );
    check(
        "E*I*lambda*x_1*exp(i)",
        Sympy,
        "Symbol('E')*Symbol('I')*Symbol('lambda')*x_1*exp(I)",
    );
    check("double*pow^2", C, "double_*pow(pow_, 2.0)");
    check("type + self", Rust, "type_ + self_");
    check(
        "E*v_0 + x_1*x + e",
        Wolfram,
        "Global`E*Subscript[v, 0] + x$1*x + E",
    );
    check("step*pi", Maxima, "step_*%pi");
}

#[test]
fn algebra_systems_read_back_the_same_expression() {
    let inputs = [
        "-x^2 + a/(b*c) - (a - b)*sqrt(x)^(1/3)",
        "e^(i*pi*x) + atan2(y, x) + abs(E*v_0)",
        "diff(f(x), x, 2) + integrate(sin(x)/x, x, 0, oo) + integrate(x, x)",
        "limit(1/x, x, 0, left) + limit(x, x, 1) + sum(1/k^2, k, 1, n)*product(k, k, 1, n)",
        "piecewise((x, x > 0 and y <= 1), (0, x < -1))",
        "[[a, b], [c, lambda]]",
        "polylog(2, x) + hyp2f1(a, b, c, x) + LambertW(x, -1)",
    ];
    for input in inputs {
        let syntax = parse(input).unwrap();
        for target in [Wolfram, Maxima, Latex] {
            let exported = export(&syntax, target, false).unwrap();
            assert_eq!(
                exported
                    .read_back(&Scope::default())
                    .map(|back| back.to_string()),
                Ok(syntax.to_string()),
                "{}",
                exported.code
            );
        }
    }
}

#[test]
fn each_name_reads_back_as_its_function() {
    for &function in Function::ALL {
        for count in function
            .arity()
            .take(2)
            .filter(|&count| count > 1 || *function.arity().end() < 9)
        {
            let call = Syntax::call(
                function,
                ["p", "q", "r", "s", "t", "u"][..count]
                    .iter()
                    .map(|name| Syntax::variable(*name))
                    .collect::<Vec<_>>(),
            );
            for target in [Sympy, Python, C, Rust, Wolfram, Maxima] {
                let Ok(exported) = export(&call, target, false) else {
                    continue;
                };
                let back = exported.read_back(&Scope::default()).unwrap();
                let by_name = matches!(
                    vocabulary::spelling(function, count, target),
                    Some(vocabulary::Spelling::Name(_) | vocabulary::Spelling::Reversed(_))
                );
                // `lgamma` is the real part, which is all there is where ours is real.
                if by_name && !exported.code.contains("lgamma") {
                    assert_eq!(back, call, "{}", exported.code);
                }
            }
        }
    }
}

#[test]
fn what_a_target_lacks_is_named() {
    let refusal = |input, target| export(&parse(input).unwrap(), target, false).unwrap_err();
    assert_eq!(
        refusal("zeta(x)", C),
        Inexpressible::Lacks("the function `zeta`".into())
    );
    assert_eq!(
        refusal("1e400", Rust),
        Inexpressible::Lacks("a number of this size in 64-bit floating point".into())
    );
}
