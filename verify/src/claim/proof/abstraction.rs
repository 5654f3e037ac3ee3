//! Proof by forgetting: each transcendental part becomes a variable of which only bounds are known.
//! What then holds for all values holds for the true ones.

use veracas_engine::{Context, Expr, Signs};
use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_parser::{Function, Node, Relation, Syntax};

use super::{Proof, cells};
use crate::answer::Refusal;
use crate::claim::algebra::attempt;
use crate::claim::point::simplest_near;
use crate::claim::problem::{Kind, Problem, Variable, constant};
use crate::claim::shape::comparison;
use crate::number;

pub(super) fn prove(problem: &Problem, context: &Context) -> Result<Proof, Refusal> {
    // A variable always has a value, so a part that must be shown to have one cannot be forgotten.
    if problem.total
        && !veracas_engine::domain::conditions(&problem.formula, problem.field).is_empty()
    {
        return Ok(Proof::Missing);
    }
    let mut parts = Vec::new();
    let mut wider = problem.clone();
    wider
        .assumptions
        .retain(|assumption| comparison(assumption).is_some());
    wider.defined.clear();
    wider.change_trees(|tree| forget(tree, &mut parts));
    if parts.is_empty() || parts.len() > 4 {
        return Ok(Proof::Missing);
    }
    let mut variables = Vec::new();
    for (place, part) in parts.iter().enumerate() {
        wider
            .assumptions
            .extend(bounds(part, &stand_in(place), problem, context)?);
        if let Node::Call(Function::Cos, args) = part.node()
            && let Some(sine) = parts
                .iter()
                .position(|other| *other == Syntax::call(Function::Sin, args.clone()))
        {
            let square = |place| stand_in(place).pow(Syntax::integer(2));
            wider
                .assumptions
                .push((square(place) + square(sine)).compare(Relation::Equal, Syntax::integer(1)));
        }
        variables.push(Variable::new(format!("#{place}").into(), Kind::Real));
    }
    let still_used: Vec<_> = problem
        .variables
        .iter()
        .filter(|variable| wider.trees().any(|tree| tree.mentions(&variable.name)))
        .cloned()
        .collect();
    variables.extend(still_used);
    wider.variables = variables;
    wider.find_ranges();
    Ok(match cells::decompose(&wider)? {
        Proof::Found(_) => {
            Proof::Found("bounds on the transcendental parts, then one exact point in each cell")
        }
        _ => Proof::Missing,
    })
}

fn stand_in(place: usize) -> Syntax {
    Syntax::variable(format!("#{place}"))
}

fn forget(syntax: &Syntax, parts: &mut Vec<Syntax>) -> Syntax {
    use Function as F;
    let is_algebraic = match syntax.node() {
        Node::Call(function, _) => matches!(function, F::Sqrt | F::Abs | F::Min | F::Max | F::Sign),
        Node::Power(_, exponent) => rational_of(exponent).is_some(),
        Node::Constant(_)
        | Node::Unknown { .. }
        | Node::Derivative { .. }
        | Node::Piecewise(_)
        | Node::Integral { .. } => false,
        _ => syntax.binder().is_none(),
    };
    if parts.len() > 4 {
        return syntax.clone();
    }
    if is_algebraic {
        return syntax.map(|child| forget(child, parts));
    }
    stand_in(
        parts
            .iter()
            .position(|known| known == syntax)
            .unwrap_or_else(|| {
                parts.push(syntax.clone());
                parts.len() - 1
            }),
    )
}

fn bounds(
    part: &Syntax,
    name: &Syntax,
    problem: &Problem,
    context: &Context,
) -> Result<Vec<Syntax>, Refusal> {
    let mut found = Vec::new();
    if let Some(value) = constant(part, problem.budget) {
        for (relation, side) in [(Relation::Greater, -1.0), (Relation::Less, 1.0)] {
            let Some(end) = simplest_near(value + side * 2e-14 * value.abs(), 1e-14 * value) else {
                continue;
            };
            if number::is_true(
                &part.clone().compare(relation, syntax_of(&end)),
                &problem.setting(),
            )? {
                found.push(name.clone().compare(relation, syntax_of(&end)));
            }
        }
        return Ok(found);
    }
    let Some(value) = attempt(Expr::from_syntax(part, context))? else {
        return Ok(found);
    };
    let tests = [
        (Signs::POSITIVE, Relation::Greater),
        (Signs::NON_NEGATIVE, Relation::GreaterEqual),
    ]
    .map(|test| (test, [1, 0, -1]));
    let mirrored = [
        (Signs::NEGATIVE, Relation::Less),
        (Signs::NON_POSITIVE, Relation::LessEqual),
    ]
    .map(|test| (test, [-1, 0, 1]));
    for side in [tests, mirrored] {
        let ways = (0..3).flat_map(|rank| {
            side.map(|((signs, relation), levels)| (signs, relation, levels[rank]))
        });
        let mut known = ways.filter(|(signs, _, level)| {
            context
                .signs(&(&value - &Expr::integer(*level)))
                .is_within(*signs)
        });
        found.extend(
            known
                .next()
                .map(|(_, relation, level)| name.clone().compare(relation, Syntax::integer(level))),
        );
    }
    Ok(found)
}
