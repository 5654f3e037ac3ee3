//! A plain region in which a refuted claim does hold.

use veracas_parser::{Constant, Function, Node, Relation, Syntax};

use crate::answer::Refusal;
use crate::claim::shape::{all, comparison, conjuncts, disjuncts};
use crate::claim::{self, Claim};
use crate::domain::tidy;
use crate::setting::Setting;
use crate::text::size;

const MOST_NODES: usize = 44;
const MOST_GUESSES: usize = 12;

pub(super) struct Region {
    pub formula: Syntax,
    /// The claim is known to hold nowhere else.
    pub is_whole: bool,
}

pub(super) fn holds_when(formula: &Syntax, setting: &Setting) -> Result<Option<Region>, Refusal> {
    let names = formula.variables();
    let is_identity =
        comparison(formula).is_some_and(|(_, relation, _)| relation == Relation::Equal);
    let guesses = guesses(formula);
    if names.is_empty() || size(formula) > MOST_NODES || (is_identity && guesses.is_empty()) {
        return Ok(None);
    }
    if let (Some(var), 1) = (names.first(), names.len())
        && let Some(region) =
            claim::region_on_line(&Claim::where_defined(formula.clone()), var, setting)?
    {
        // A few isolated points are roots, not a region.
        let is_point = |way: &Syntax| {
            comparison(way).is_some_and(|(_, relation, _)| relation == Relation::Equal)
        };
        let ways = disjuncts(&region);
        return Ok((!ways.iter().all(is_point)
            && ways.len() <= 3
            && region.to_string().len() <= 80)
            .then_some(Region {
                formula: region,
                is_whole: true,
            }));
    }
    for guess in guesses.into_iter().take(MOST_GUESSES) {
        let inside = setting.assuming(std::slice::from_ref(&guess));
        if claim::seems_to_hold(formula, &inside)? {
            let decision = claim::decide(formula, &inside)?;
            if decision.ruling.holds() && decision.field == setting.field {
                let guess = match comparison(&guess) {
                    // The boundary is left out if the claim has no value on it.
                    Some((
                        value,
                        relation @ (Relation::GreaterEqual | Relation::LessEqual),
                        zero,
                    )) if !claim::seems_to_hold(
                        formula,
                        &setting.assuming(&[value.clone().compare(Relation::Equal, zero.clone())]),
                    )? =>
                    {
                        value.clone().compare(
                            if relation == Relation::GreaterEqual {
                                Relation::Greater
                            } else {
                                Relation::Less
                            },
                            zero.clone(),
                        )
                    }
                    _ => guess,
                };
                return Ok(Some(Region {
                    formula: all(tidy(&conjuncts(&guess), setting)?),
                    is_whole: false,
                }));
            }
        }
    }
    Ok(None)
}

/// The regions where a branch in the formula is the usual one, or the other.
fn guesses(formula: &Syntax) -> Vec<Syntax> {
    use Function as F;
    let zero = || Syntax::integer(0);
    let pi = Syntax::from(Node::Constant(Constant::Pi));
    let half = || pi.clone() / Syntax::integer(2);
    let between = |low: Syntax, value: &Syntax, high: Syntax, relation| {
        all(vec![
            low.compare(relation, value.clone()),
            value.clone().compare(relation, high),
        ])
    };
    let (mut found, mut signed, mut has_branch) = (Vec::new(), Vec::new(), false);
    formula.walk(|part| match part.node() {
        Node::Call(outer @ (F::Asin | F::Acos | F::Atan | F::Acosh), args) => {
            has_branch = true;
            match (outer, args[0].node()) {
                (F::Asin, Node::Call(F::Sin, inner)) => {
                    found.push(between(-half(), &inner[0], half(), Relation::LessEqual))
                }
                (F::Acos, Node::Call(F::Cos, inner)) => {
                    found.push(between(zero(), &inner[0], pi.clone(), Relation::LessEqual))
                }
                (F::Atan, Node::Call(F::Tan, inner)) => {
                    found.push(between(-half(), &inner[0], half(), Relation::Less))
                }
                (F::Acosh, Node::Call(F::Cosh, inner)) => {
                    found.push(inner[0].clone().compare(Relation::GreaterEqual, zero()))
                }
                (F::Atan, Node::Product(factors)) => signed.extend(
                    factors
                        .iter()
                        .filter(|factor| factor.divides)
                        .map(|factor| factor.value.clone()),
                ),
                _ => {}
            }
        }
        Node::Call(F::Abs | F::Sign, args) => signed.push(args[0].clone()),
        Node::Call(F::Min | F::Max, args) if args.len() == 2 => {
            signed.push(args[0].clone() - args[1].clone())
        }
        Node::Call(F::Sqrt | F::Log | F::Atan2 | F::Acot | F::Arg, _) => has_branch = true,
        Node::Power(_, exponent) => {
            has_branch |=
                !veracas_numeric::literal::rational_of(exponent).is_some_and(|power| power.is_int())
        }
        Node::Chain(_, links) => has_branch |= links[0].0 != Relation::Equal,
        _ => {}
    });
    if has_branch {
        let variables: Vec<Syntax> = formula
            .variables()
            .into_iter()
            .map(Syntax::variable)
            .collect();
        signed.extend(variables.iter().cloned());
        if let Some((left, Relation::Equal, right)) = comparison(formula) {
            // A square root is not negative, so neither can the other side be.
            signed.extend(
                [(left, right), (right, left)]
                    .into_iter()
                    .filter(|(root, _)| matches!(root.node(), Node::Call(F::Sqrt, _)))
                    .map(|(_, other)| other.clone()),
            );
        }
        signed.retain(|value| !value.variables().is_empty());
        found.extend(signed.drain(..).flat_map(|value| {
            [Relation::GreaterEqual, Relation::Greater]
                .map(|relation| value.clone().compare(relation, zero()))
        }));
        found.push(all(variables
            .into_iter()
            .map(|variable| variable.compare(Relation::Greater, zero()))
            .collect()));
    }
    signed.retain(|value| !value.variables().is_empty());
    found.extend(signed.into_iter().flat_map(|value| {
        [Relation::GreaterEqual, Relation::LessEqual]
            .map(|relation| value.clone().compare(relation, zero()))
    }));
    found
}
