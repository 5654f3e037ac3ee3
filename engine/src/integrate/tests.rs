use veracas_numeric::{Budget, Effort, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Node, Syntax};

use super::antiderivative;
use crate::{Context, Expr};

fn integral(integrand: &str) -> Option<Syntax> {
    let budget = Budget::unhurried();
    let context = Context::new(&budget, Field::Real);
    let integrand =
        Expr::from_syntax(&veracas_parser::parse(integrand).unwrap(), &context).unwrap();
    antiderivative(&integrand, &"x".into(), &context)
        .unwrap()
        .map(|found| found.to_syntax())
}

/// Wherever on a grid of both signs the integrand is real, so is the answer, with that derivative.
fn fault(integrand: &str) -> Option<String> {
    let Some(answer) = integral(integrand) else {
        return Some(format!("{integrand}: none found"));
    };
    let (budget, f) = (
        Budget::unhurried(),
        veracas_parser::parse(integrand).unwrap(),
    );
    let field = if answer.any(|node| {
        matches!(
            node,
            Node::RootSum { .. } | Node::Constant(veracas_parser::Constant::I)
        )
    }) {
        Field::Complex
    } else {
        Field::Real
    };
    let error = Syntax::from(Node::Derivative {
        body: answer.clone(),
        var: "x".into(),
        order: 1,
    }) - f.clone();
    let tape = Tape::compile(&[f, error], &["x", "a", "b", "n"].map(Into::into), &budget).unwrap();
    let mut tried = 0;
    for x in [-47, -19, -6, 3, 8, 16, 29, 53] {
        let point =
            [x, 31, 12, 7].map(|count| Value::from(Rational::from(count) / Rational::from(11)));
        let outcomes = tape
            .evaluate(
                &point,
                field,
                Effort {
                    bits: 80,
                    exactness: false,
                },
                &budget,
            )
            .unwrap()
            .outcomes;
        match &outcomes[..] {
            [Outcome::Number(_), Outcome::Number(error)] if error.log2_upper() < -30.0 => {
                tried += 1
            }
            [Outcome::Number(_), _] => {
                return Some(format!("{integrand}: {answer} fails at {x}/11"));
            }
            _ => {}
        }
    }
    (tried == 0).then(|| format!("{integrand}: real nowhere"))
}

/// Integrands in `x`, with `;` between them.
fn check(integrands: &str) {
    let faults: Vec<_> = integrands
        .split(';')
        .filter_map(|integrand| fault(integrand.trim()))
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn answers_are_the_usual_ones() {
    for (integrand, expected) in [
        ("1/x", "log(abs(x))"),
        ("x/(x^2 + 1)", "log(x^2 + 1)/2"),
        ("1/sqrt(1 - x^2)", "asin(x)"),
        ("tan(x)", "-log(abs(cos(x)))"),
        ("x^n", "x^(n + 1)/(n + 1)"),
        ("1/(x^2 + a^2)", "atan(x/a)/a"),
    ] {
        assert_eq!(integral(integrand).unwrap().to_string(), expected);
    }
}

#[test]
fn rational_functions() {
    check(
        "(x^3 + 2)/(x^2 - 1)^2; 1/(x^4 + 1); 1/(x^5 - a^5); (x + 3)/(x^2 + x + 1)^3; 1/(a + b*x^2)^2; x*(x^2 - 1)^9;
        1/(x^4 - 3*x^2 - 1); (x^4 - 3*x^2 + 6)/(x^6 - 5*x^4 + 5*x^2 + 4); 1/(x^3 + x + 1); 1/(x^6 + x^3 + 1)",
    );
}

#[test]
fn radicals() {
    check(
        "x^2*sqrt(a + b*x); sqrt(x)/(1 + x^(1/3)); x^2*sqrt(4 - x^2); 1/(x*sqrt(x^2 + x + 1)); 1/((x^2 + 3)*sqrt(2 - x^2));
        1/((x^2 + x + 1)*sqrt(x^2 - x + 2)); sqrt((1 - x)/(1 + x)); 1/(1 + x^3)^(1/3); sqrt(x^2 + x^3); 1/(x + sqrt(x^2 + 1));
        sqrt(1 + sqrt(x)); (x^2 - 1)/((x^2 + 1)*sqrt(x^4 + 1)); 1/(sqrt(x + 1) + sqrt(x - 1)); x^2*(a + b*x)^n",
    );
}

#[test]
fn circular_and_hyperbolic_functions() {
    check(
        "sin(x)^4*cos(x)^2; sin(x)^3/cos(x)^6; tan(x)^4; sec(x)^3; sin(2*x)*cos(5*x); 1/(3 + cos(x)); 1/(1 + tan(x));
        sqrt(tan(x)); sqrt(1 + sin(x)); 1/(sin(x) + cos(x)); tanh(x)^3; 1/(2 + cosh(x)); cos(x)/sqrt(2 + sin(x)^2)",
    );
}

#[test]
fn exponentials_logarithms_and_inverses() {
    check(
        "x^3*exp(a*x); x*exp(x)*sin(2*x); 1/(1 + exp(x)); x*exp(x)/(1 + x)^2; 2^x*x; x^2*log(x)^2; log(x^2 + 1); sin(log(x));
        x*atan(x); asin(x)^2; x*asin(x)/sqrt(1 - x^2); exp(sqrt(x)); x*sec(x)^2; x^2/(x*cos(x) - sin(x))^2; x*asec(x); asin(sqrt(1 - x^2))/sqrt(1 - x^2)",
    );
}

#[test]
fn special_functions() {
    check(
        "x^2*exp(-x^2); exp(x)/x^2; sin(x)/x; cos(x)/(x + 1)^2; sin(x^2); x/log(x); log(x)/(1 + x); x/(1 + exp(x)); sqrt(1 + x^4); erf(x);
        sqrt(1 + x^3); sqrt(2 + cos(x)); 1/sqrt(3 - sin(x)^2); sqrt(sin(x)); (x + 1)^2*cot(x)*csc(x)^2; 1/sqrt((1 - x^2)*(3 + x^2)); (1 + x^2)^(1/3); x*tan(x); log(cos(x)); atan(x)/x; (1 + exp(x))^n; log(x)^2/(1 + x); sqrt(x)*exp(x)",
    );
}

#[test]
fn absolute_values() {
    check(
        "abs(x - 1); x*abs(x); exp(-abs(x)); abs(x^2 - 3*x + 2); max(x, 1); floor(x/2); piecewise((x, x > 1), (2, x <= 1)); x*heaviside(x - 1)",
    );
}

#[test]
fn a_periodic_integrand_without_poles_gets_an_answer_without_jumps() {
    let budget = Budget::unhurried();
    let tape = Tape::compile(
        &[integral("1/(5 + 3*cos(x))").unwrap()],
        &["x".into()],
        &budget,
    )
    .unwrap();
    let at = |x: f64| {
        let mut values = Vec::new();
        tape.estimate(&[x], &mut values);
        values[0]
    };
    assert!((at(std::f64::consts::TAU) - at(0.0) - std::f64::consts::FRAC_PI_2).abs() < 1e-12);
}

#[test]
fn what_has_no_closed_form_is_declined() {
    for integrand in [
        "x^x",
        "sin(sin(x))",
        "exp(x)/log(x)",
        "f(x)",
        "x*floor(x)",
        "mod(x, 2)",
    ] {
        assert_eq!(integral(integrand), None, "{integrand}");
    }
}
