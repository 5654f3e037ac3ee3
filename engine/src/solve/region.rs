//! Solution sets with parameters: one sign chart for each case of the signs that matter.

use veracas_parser::{Name, Relation};

use super::chart::{Chart, chart};
use super::conditions::simplest;
use super::formula::conjuncts;
use super::kernels::{factors, linear};
use super::oracle::Oracle;
use super::set::{Ways, pieces, ways};
use crate::{Expr, Signs, Stop};

const MOST_SPLITS: usize = 6;

pub(super) fn region(formula: &Expr, var: &Name, oracle: &Oracle) -> Result<Ways, Stop> {
    let (own, others): (Vec<_>, Vec<_>) = conjuncts(formula)
        .iter()
        .cloned()
        .partition(|part| part.contains(var));
    let others = simplest(&Expr::and(others), oracle)?;
    if others.as_boolean() == Some(false) {
        return Ok(Ways::new());
    } else if oracle.is_constant(&others) && others.as_boolean().is_none() {
        return Err(Stop::unsupported(format!(
            "`{others}` could not be decided"
        )));
    }
    let found = split(&Expr::and(own), var, &oracle.assuming(&others), &[])?;
    let mut all = Ways::new();
    for way in found {
        let (own, cases): (Vec<_>, Vec<_>) = way.into_iter().partition(|part| part.contains(var));
        let cases = simplest(
            &Expr::and(cases.into_iter().chain([others.clone()])),
            oracle,
        )?;
        all.extend((cases.as_boolean() != Some(false)).then(|| [conjuncts(&cases), &own].concat()));
    }
    Ok(all)
}

fn split(formula: &Expr, var: &Name, oracle: &Oracle, asked: &[Expr]) -> Result<Ways, Stop> {
    let gap = match chart(formula, var, oracle)? {
        Chart::Pieces(pieces) => return Ok(ways(&pieces, var)),
        Chart::DependsOn(gap) => deciding_factor(&gap, oracle)?,
    };
    if asked.len() == MOST_SPLITS || asked.contains(&gap) {
        return Err(Stop::unsupported(format!(
            "the solution set depends on the sign of `{gap}`; assume it"
        )));
    }
    let asked = [asked, std::slice::from_ref(&gap)].concat();
    let mut all = Ways::new();
    for relation in [Relation::Greater, Relation::Less, Relation::Equal] {
        let case = gap.compare(relation, 0);
        if oracle.truth(&case)? == Some(false) {
            continue;
        }
        let mut found = Ways::new();
        if relation == Relation::Equal {
            for (name, value) in boundary(&gap, oracle)? {
                let context = &oracle.context;
                let mut narrower = context.forgetting(&name);
                for (fact, signs) in context
                    .facts()
                    .iter()
                    .filter(|(fact, _)| fact.contains(&name))
                {
                    narrower.assume_signs(&fact.substitute(&name, &value), *signs);
                }
                let there = Expr::from(&name).compare(Relation::Equal, &value);
                if oracle.truth(&there)? != Some(false) {
                    let inner = split(
                        &formula.substitute(&name, &value),
                        var,
                        &oracle.with(narrower),
                        &asked,
                    )?;
                    found.extend(
                        inner
                            .into_iter()
                            .map(|way| [vec![there.clone()], way].concat()),
                    );
                }
            }
        } else if let Some(shown) = simplest(&case, oracle)
            .map(|shown| (shown.as_boolean() != Some(false)).then_some(shown))?
        {
            let inner = split(
                formula,
                var,
                &oracle.assuming(&case).assuming(&shown),
                &asked,
            )?;
            found.extend(
                inner
                    .into_iter()
                    .map(|way| [conjuncts(&shown), &way].concat()),
            );
        }
        all.extend(found);
    }
    Ok(all)
}

/// A factor of `gap` whose sign is not known; the radicand, if that factor is a radical.
fn deciding_factor(gap: &Expr, oracle: &Oracle) -> Result<Expr, Stop> {
    for (factor, _) in factors(gap, oracle.context.budget)?.1 {
        let signs = oracle.signs(&factor)?;
        if signs != Signs::POSITIVE && signs != Signs::NEGATIVE {
            let is_radical = factor.as_power().1.is_number() && factor.base() != &factor;
            return if is_radical {
                deciding_factor(factor.base(), oracle)
            } else {
                Ok(factor)
            };
        }
    }
    Ok(gap.clone())
}

/// Values of one parameter that together cover the zeros of `gap`.
pub(super) fn boundary(gap: &Expr, oracle: &Oracle) -> Result<Vec<(Name, Expr)>, Stop> {
    let names = oracle.parameters(gap);
    if let [only] = names.as_slice() {
        let zeros = pieces(
            &gap.compare(Relation::Equal, 0),
            only,
            &oracle.with(oracle.context.forgetting(only)),
        )?;
        let points: Option<Vec<_>> = zeros
            .iter()
            .map(|piece| Some((only.clone(), piece.as_point()?.clone())))
            .collect();
        if let Some(points) = points {
            return Ok(points);
        }
    }
    for name in names {
        if let Some((slope, offset)) = linear(gap, &(&name).into(), oracle.context.budget)?
            && oracle.signs(&slope)?.is_nonzero()
        {
            return Ok(vec![(name, -offset / slope)]);
        }
    }
    Err(Stop::unsupported(format!(
        "the case `{gap} = 0` could not be set apart; assume the sign of `{gap}`"
    )))
}
