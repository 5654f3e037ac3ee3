//! Whether every solution of one relation is a solution of another.

use std::collections::BTreeSet;

use veracas_numeric::Field;
use veracas_parser::{Constant, Function, Node, NumberSet, Relation, Syntax};

use super::normal::elementary;
use super::problem::constant;
use super::shape::{all, comparison, conjuncts, disjuncts};
use super::{Claim, Ruling, judge};
use crate::answer::Refusal;
use crate::setting::Setting;

const MOST_CASES: usize = 64;

/// The premise is assumed, case by case, so that the points tried lie on its solutions.
pub(crate) fn implies(
    premise: &Syntax,
    conclusion: &Claim,
    setting: &Setting,
) -> Result<Ruling, Refusal> {
    let mut booleans = BTreeSet::new();
    let plain = elementary(premise, &mut booleans)?;
    if !booleans.is_empty() {
        let formula = Node::Implies(premise.clone(), conclusion.formula.clone()).into();
        return Ok(judge(
            &Claim {
                formula,
                ..conclusion.clone()
            },
            setting,
        )?
        .ruling);
    }
    let mut ruling: Option<Ruling> = None;
    for case in cases(&plain) {
        let found = judge(conclusion, &setting.assuming(&[case]))?.ruling;
        if matches!(found, Ruling::Refuted(_)) {
            return Ok(found);
        }
        ruling = Some(ruling.map_or(found.clone(), |earlier| earlier.and(found)));
    }
    Ok(ruling.unwrap_or(Ruling::Proved("there are no solutions")))
}

/// Conjunctions whose union is the formula, as far as they stay few.
fn cases(formula: &Syntax) -> Vec<Syntax> {
    let ways = disjuncts(formula);
    if ways.len() != 1 {
        return ways.iter().flat_map(cases).collect();
    }
    let mut found = vec![Vec::new()];
    for part in conjuncts(formula) {
        let ways = if let Node::Or(_) = part.node() {
            cases(&part)
        } else {
            vec![part.clone()]
        };
        let ways = if found.len() * ways.len() > MOST_CASES {
            vec![part]
        } else {
            ways
        };
        found = found
            .iter()
            .flat_map(|earlier| {
                ways.iter()
                    .map(move |way| [earlier.clone(), vec![way.clone()]].concat())
            })
            .collect();
    }
    found.into_iter().map(all).collect()
}

/// Makes complex each variable that one of the formulas gives a value with `i` in it, as in
/// `x = 1 ± i`. As a real variable it would have no such solution, and any value would pass.
pub(crate) fn with_complex_unknowns<'a>(
    formulas: &[&Syntax],
    setting: &Setting<'a>,
) -> Setting<'a> {
    let mut kinds: Vec<Syntax> = Vec::new();
    for formula in formulas
        .iter()
        .filter_map(|formula| elementary(formula, &mut BTreeSet::new()).ok())
    {
        formula.walk(|part| {
            let Some((left, Relation::Equal, right)) = comparison(part) else {
                return;
            };
            for (side, value) in [(left, right), (right, left)] {
                if matches!(side.node(), Node::Variable(_))
                    && value.any(|node| *node == Node::Constant(Constant::I))
                {
                    kinds.push(
                        Node::In(side.clone(), Node::NumberSet(NumberSet::Complexes).into()).into(),
                    );
                }
            }
        });
    }
    // So does the only unknown of equations with `i` or with the root of a negative number.
    let all: Syntax = Node::List(formulas.iter().copied().cloned().collect()).into();
    let is_imaginary = |node: &Node| {
        *node == Node::Constant(Constant::I)
            || matches!(node, Node::Call(Function::Sqrt, args) if constant(&args[0], setting.budget).is_some_and(|value| value < 0.0))
    };
    let needs_real = |node: &Node| {
        matches!(
            node,
            Node::Call(
                Function::Abs | Function::Re | Function::Im | Function::Exp,
                _
            ) | Node::In(..)
                | Node::Constant(Constant::E)
        ) || matches!(node, Node::Chain(_, links) if links[0].0 != Relation::Equal)
    };
    let names = all.variables();
    if let (Some(name), 1) = (names.first(), names.len())
        && all.any(is_imaginary)
        && !all.any(needs_real)
    {
        kinds.push(
            Node::In(
                Syntax::variable(name.clone()),
                Node::NumberSet(NumberSet::Complexes).into(),
            )
            .into(),
        );
        return setting.over(Field::Complex).assuming(&kinds);
    }
    setting.assuming(&kinds)
}
