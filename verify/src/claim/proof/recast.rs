//! Equalities that follow from a claim of another shape, which the provers can take.

use veracas_engine::Expr;
use veracas_numeric::Field;
use veracas_numeric::literal::rational_of;
use veracas_parser::{Function, Node, Relation, Syntax};

use super::residues;
use crate::answer::Refusal;
use crate::claim::algebra::attempt;
use crate::claim::problem::{Kind, Problem, Variable, constant};
use crate::claim::shape::{all, comparison, rewrite};

/// Problems of which any one implies this.
pub(super) fn stronger<'a>(problem: &Problem<'a>) -> Result<Vec<Problem<'a>>, Refusal> {
    Ok([
        as_bounds(problem)?,
        between_squares(problem)?,
        with_a_letter(problem),
    ]
    .into_iter()
    .flatten()
    .collect())
}

/// `floor(a) = k`, for a whole `k`, is `k <= a < k + 1`.
fn as_bounds<'a>(problem: &Problem<'a>) -> Result<Option<Problem<'a>>, Refusal> {
    let Some((left, Relation::Equal, right)) =
        comparison(&problem.formula).filter(|_| !problem.total)
    else {
        return Ok(None);
    };
    let Some(context) = attempt(problem.setting().context())? else {
        return Ok(None);
    };
    for (stepped, whole) in [(left, right), (right, left)] {
        let Node::Call(function @ (Function::Floor | Function::Ceiling), args) = stepped.node()
        else {
            continue;
        };
        if attempt(Expr::from_syntax(whole, &context))?
            .is_some_and(|whole| context.is_integer(&whole))
        {
            let (low, high) = if *function == Function::Floor {
                (whole, &args[0])
            } else {
                (&args[0], whole)
            };
            let bounds = vec![
                low.clone().compare(Relation::LessEqual, high.clone()),
                high.clone()
                    .compare(Relation::Less, low.clone() + Syntax::integer(1)),
            ];
            return Ok(Some(Problem {
                formula: all(bounds),
                ..problem.clone()
            }));
        }
    }
    Ok(None)
}

/// `floor(a) = floor(sqrt(p))`, for a whole `p`, holds if no square separates `a^2` from `p`.
fn between_squares<'a>(problem: &Problem<'a>) -> Result<Option<Problem<'a>>, Refusal> {
    let Some((left, Relation::Equal, right)) =
        comparison(&problem.formula).filter(|_| !problem.total && problem.field == Field::Real)
    else {
        return Ok(None);
    };
    let argument = |syntax: &Syntax, wanted| match syntax.node() {
        Node::Call(function, args) if *function == wanted => Some(args[0].clone()),
        _ => None,
    };
    let [Some(left), Some(right)] = [left, right].map(|side| argument(side, Function::Floor))
    else {
        return Ok(None);
    };
    for (value, root) in [(&left, &right), (&right, &left)] {
        let Some(whole) = argument(root, Function::Sqrt).filter(residues::is_integer_polynomial)
        else {
            continue;
        };
        let shifted = |offset| whole.clone() + Syntax::integer(offset);
        let (mut low, mut high) = (0, 1);
        while low > -4 && residues::is_never_square(&shifted(low), problem)? {
            low -= 1;
        }
        while high < 5 && residues::is_never_square(&shifted(high), problem)? {
            high += 1;
        }
        if high - low > 1 {
            let square = value.clone().pow(Syntax::integer(2));
            let formula = all(vec![
                value
                    .clone()
                    .compare(Relation::GreaterEqual, Syntax::integer(0)),
                shifted(low).compare(Relation::LessEqual, square.clone()),
                square.compare(Relation::Less, shifted(high)),
            ]);
            return Ok(Some(Problem {
                formula,
                ..problem.clone()
            }));
        }
    }
    Ok(None)
}

/// The same for every large integer in the place of one that is too large to compute with.
fn with_a_letter<'a>(problem: &Problem<'a>) -> Option<Problem<'a>> {
    let is_whole = |part: &Syntax| rational_of(part).is_some_and(|value| value.is_int());
    let mut large = None;
    problem.formula.walk(|part| {
        let is_integer = matches!(part.node(), Node::Power(base, exponent) if is_whole(base) && is_whole(exponent)) || is_whole(part);
        if large.is_none() && is_integer && constant(part, problem.budget).is_some_and(|value| value >= 1e5) {
            large = Some(part.clone());
        }
    });
    let (large, letter) = (
        large.filter(|_| !problem.total)?,
        Variable {
            low: 1e4,
            ..Variable::new("#large".into(), Kind::Integer)
        },
    );
    let name = Syntax::variable(letter.name.clone());
    let mut general = problem.clone();
    general.formula = rewrite(&problem.formula, &mut |part| {
        if part == large { name.clone() } else { part }
    });
    general
        .assumptions
        .push(name.compare(Relation::GreaterEqual, Syntax::integer(10_000)));
    general.variables.push(letter);
    Some(general)
}
