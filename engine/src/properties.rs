//! Random expressions, with the engine's answers compared against rigorous evaluation.

use std::cmp::Ordering;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use veracas_numeric::{Budget, Effort, Field, Outcome, Tape, Value};
use veracas_parser::{Node, Syntax};

use crate::testing::read;
use crate::{Context, Expr, Signs, Stop, derivative, expand, rational, simplify};

const REAL_POINTS: &[&str] = &["0", "1", "-1", "2", "-3", "1/2", "-2/7", "13/3"];
const COMPLEX_POINTS: &[&str] = &[
    "0",
    "1",
    "-1",
    "-3",
    "2",
    "i",
    "-2*i",
    "1/2 + 4*i",
    "-5 - i/3",
];
const FUNCTIONS: &[&str] = &[
    "sqrt",
    "sqrt",
    "cbrt",
    "exp",
    "exp",
    "log",
    "log",
    "sin",
    "sin",
    "cos",
    "cos",
    "tan",
    "cot",
    "sec",
    "asin",
    "acos",
    "atan",
    "acot",
    "asec",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "acosh",
    "atanh",
    "abs",
    "abs",
    "sign",
    "floor",
    "factorial",
    "gamma",
    "re",
    "arg",
    "conjugate",
    "-",
];

fn expression(with_i: bool) -> impl Strategy<Value = String> {
    let mut leaves = vec![
        "x", "x", "x", "y", "y", "1", "2", "(-1)", "(1/2)", "pi", "(2*x)", "(x + 1)", "(x^2)",
        "(x*y)",
    ];
    leaves.extend(with_i.then_some("i"));
    select(leaves).prop_map(String::from).prop_recursive(4, 12, 2, |inner| {
        let exponents = select(vec!["2", "3", "-1", "-2", "1/2", "-1/2", "3/2", "1/3", "y"]);
        prop_oneof![
            5 => (inner.clone(), select(vec!["+", "-", "*", "/"]), inner.clone()).prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            2 => (inner.clone(), exponents).prop_map(|(a, by)| format!("(({a})^({by}))")),
            4 => (select(FUNCTIONS), inner.clone()).prop_map(|(f, a)| format!("({f}({a}))")),
            // Only a repeated part gives the simplifier much to do.
            3 => (select(FUNCTIONS), select(FUNCTIONS), select(vec!["+", "-", "*", "/"]), inner)
                .prop_map(|(f, g, sign, a)| format!("({f}({a}) {sign} ({g}({a})))")),
        ]
    })
}

/// The outcomes of `roots` at each point of a grid, with the point's name.
fn on_grid(
    roots: &[Syntax],
    field: Field,
    xs: &[&str],
    budget: &Budget,
) -> Vec<(String, Vec<Outcome>)> {
    let effort = Effort {
        bits: 128,
        exactness: false,
    };
    let value = |text: &str| -> Value {
        let tape = Tape::compile(&[read(text)], &[], budget).unwrap();
        match tape
            .evaluate(&[], Field::Complex, effort, budget)
            .unwrap()
            .outcomes
            .remove(0)
        {
            Outcome::Number(value) => value,
            other => panic!("{other:?}"),
        }
    };
    let Ok(tape) = Tape::compile(roots, &["x".into(), "y".into()], budget) else {
        return Vec::new();
    };
    let points = xs
        .iter()
        .flat_map(|x| ["0", "-2", "3", "1/3"].map(|y| (x, y)));
    points
        .map(|(x, y)| {
            (
                format!("x = {x}, y = {y}"),
                tape.evaluate(&[value(x), value(y)], field, effort, budget)
                    .unwrap()
                    .outcomes,
            )
        })
        .collect()
}

/// Where the input has a value, the answer has the same one; unless `may_lose`, it has one.
fn agrees(
    input: &Syntax,
    answer: Result<Expr, Stop>,
    xs: &[&str],
    may_lose: bool,
    context: &Context,
) -> Result<(), TestCaseError> {
    let answer = match answer {
        Ok(answer) => read(&answer.to_string()),
        Err(Stop::Undefined(_)) => read("1/0"),
        Err(_) => return Ok(()),
    };
    let roots = [
        input.clone(),
        answer.clone(),
        input.clone() - answer.clone(),
    ];
    for (point, outcomes) in on_grid(&roots, context.field, xs, context.budget) {
        let is_wrong = match &outcomes[..] {
            [Outcome::Number(_), Outcome::Undefined | Outcome::NotReal, _] => !may_lose,
            [.., Outcome::Number(gap)] => gap.is_zero() == Some(false),
            _ => false,
        };
        prop_assert!(!is_wrong, "{input} became {answer}, at {point}");
    }
    Ok(())
}

fn keeps_its_value(text: &str, xs: &[&str], context: &Context) -> Result<(), TestCaseError> {
    let input = read(text);
    let built = Expr::from_syntax(&input, context);
    agrees(&input, built.clone(), xs, false, context)?;
    let Ok(expr) = built else { return Ok(()) };
    for rewrite in [simplify, expand, rational::together, rational::factor] {
        agrees(&input, rewrite(&expr, context), xs, false, context)?;
    }
    let signs = context.signs(&expr);
    for (point, outcomes) in on_grid(&[input], context.field, xs, context.budget) {
        let Outcome::Number(value) = &outcomes[0] else {
            continue;
        };
        let found = match (value.sign(), value.is_real()) {
            (Some(Ordering::Less), _) => Signs::NEGATIVE,
            (Some(Ordering::Equal), _) => Signs::ZERO,
            (Some(Ordering::Greater), _) => Signs::POSITIVE,
            (_, Some(false)) => Signs::NON_REAL,
            _ => continue,
        };
        prop_assert!(
            signs.may_be(found),
            "{expr} has {signs:?}, but {found:?} at {point}"
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn real_rewrites_keep_the_value_and_the_domain(text in expression(false)) {
        keeps_its_value(&text, REAL_POINTS, &Context::new(&Budget::unhurried(), Field::Real))?;
    }

    #[test]
    fn complex_rewrites_keep_the_branch(text in expression(true)) {
        let budget = Budget::unhurried();
        let mut context = Context::new(&budget, Field::Complex);
        keeps_its_value(&text, REAL_POINTS, &context)?;
        context.assume_complex(&"x".into());
        keeps_its_value(&text, COMPLEX_POINTS, &context)?;
    }

    #[test]
    fn assumptions_are_used_soundly(text in expression(false), case in 0..3usize) {
        let cases: [(&str, &[&str]); 3] = [("x < 0", &["-1", "-3", "-2/7"]), ("0 <= x <= 1", &["0", "1/2", "1"]), ("x in N", &["0", "1", "2", "5"])];
        let budget = Budget::unhurried();
        let mut context = Context::new(&budget, Field::Real);
        context.assume(&read(cases[case].0)).unwrap();
        keeps_its_value(&text, cases[case].1, &context)?;
    }

    #[test]
    fn derivatives_agree_with_the_tape(text in expression(false)) {
        let budget = Budget::unhurried();
        let context = Context::new(&budget, Field::Real);
        let body = read(&text);
        if let Ok(expr) = Expr::from_syntax(&body, &context) {
            let written = Node::Derivative { body, var: "x".into(), order: 1 }.into();
            agrees(&written, derivative(&expr, &"x".into(), &context), &["-3", "-2/7", "2/5", "13/3"], true, &context)?;
        }
    }
}

#[test]
fn special_functions_have_the_derivatives_of_the_tape() {
    let budget = Budget::unhurried();
    let context = Context::new(&budget, Field::Real);
    let calls = "csc(x); acsc(1/x); atan2(x, 2 - x); coth(x); sech(x); csch(x); acoth(1/x); asech(x); acsch(x); real_root(x, 5); \
        mod(3, x); binomial(x, 3); binomial(5, x); loggamma(x); digamma(x); polygamma(2, x); beta(x, 2*x); uppergamma(3/2, x); \
        lowergamma(3/2, x); polylog(3, x); erf(x); erfc(x); erfi(x); erfinv(x); fresnels(x); fresnelc(x); Ei(x); expint(2, x); \
        li(x); Si(x); Ci(x); Shi(x); Chi(x); LambertW(x); besselj(2, x); bessely(0, x); besseli(1, x); besselk(1, x); airyai(x); \
        airybi(x); airyai(-x); airybi(-x); hyp2f1(1/2, 1/3, 2, x); appellf1(1/2, 1/3, 1/4, 2, x, x/2); elliptic_k(x); elliptic_e(x); \
        elliptic_f(x, x/2); elliptic_e(x, x/2); elliptic_pi(x, x/2); elliptic_pi(x/3, x, x/2)";
    for text in calls.split(';') {
        let written = read(&format!("diff({text}, x)"));
        let gap = written.clone() - Expr::from_syntax(&written, &context).unwrap().to_syntax();
        let (_, outcomes) = on_grid(&[gap], Field::Real, &["2/5"], &budget).remove(0);
        assert!(
            matches!(&outcomes[0], Outcome::Number(gap) if gap.log2_upper() < -60.0),
            "{text}: {outcomes:?}"
        );
    }
}
