//! The test of a candidate in the original constraints, and the conditions that it leaves.

use std::collections::{BTreeMap, BTreeSet};

use veracas_parser::{Name, NumberSet, Relation};

use super::conditions::{set_of, simplest};
use super::formula::{conjuncts, equation};
use super::integer::members;
use super::oracle::{Oracle, Verdict};
use super::sample::{Sampled, sample};
use super::set::Piece;
use super::system::Candidate;
use super::tidy::tidy;
use super::{Solution, Solutions};
use crate::{Expr, Kind, Stop};

/// More extraneous roots than this are not worth showing.
const MOST_REJECTED: usize = 12;

pub(super) struct Admission<'a> {
    pub oracle: &'a Oracle<'a>,
    pub formula: &'a Expr,
    pub vars: &'a [Name],
    /// The symbols of the problem. Any other is an integer parameter.
    pub given: &'a BTreeSet<Name>,
    pub found: Solutions,
}

impl Admission<'_> {
    pub fn admit(&mut self, candidate: &Candidate) -> Result<(), Stop> {
        let value_of = |var: &Name| {
            candidate
                .values
                .get(var)
                .cloned()
                .unwrap_or_else(|| var.into())
        };
        let raw: Vec<Expr> = self.vars.iter().map(value_of).collect();
        let mut context = self.oracle.context.clone();
        let symbols: BTreeSet<Name> = raw
            .iter()
            .flat_map(|value| self.oracle.parameters(value))
            .collect();
        let counters: Vec<Name> = symbols.difference(self.given).cloned().collect();
        counters
            .iter()
            .for_each(|name| context.assume_integer(&name.into()));
        let oracle = &self.oracle.with(context);

        let mut values = Vec::new();
        let mut needs = candidate.conditions.clone();
        for value in &raw {
            if !oracle.may_have_value(value)? {
                return Ok(());
            }
            let tidied = tidy(value, oracle)?;
            needs.extend([oracle.domain(value)?, oracle.domain(&tidied)?]);
            values.push(tidied);
        }
        let point: BTreeMap<Name, Expr> = self
            .vars
            .iter()
            .cloned()
            .zip(values.iter().cloned())
            .collect();
        let (equations, others): (Vec<&Expr>, Vec<&Expr>) = conjuncts(self.formula)
            .iter()
            .partition(|part| equation(part).is_some());
        let at_point =
            |parts: &[&Expr]| Expr::and(parts.iter().map(|part| part.substitute_all(&point)));
        needs.push(at_point(&others));
        let mut needs = simplest(&Expr::and(needs), oracle)?;
        let mut in_doubt = false;
        for residual in conjuncts(&at_point(&equations)) {
            if needs.as_boolean() == Some(false) {
                break;
            }
            let residual = oracle.assuming(&needs).reduce(residual)?;
            let is_rational = !residual.any(|node| !node.is_constant() && is_irrational(node));
            let sampled = if is_rational {
                Sampled::Unclear
            } else {
                sample(&residual, &needs, oracle)?
            };
            if sampled != Sampled::Always && residual.as_boolean() != Some(true) {
                needs = simplest(&Expr::and([needs, residual]), oracle)?;
                let is_unsolved = |part: &Expr| {
                    equation(part).is_some()
                        && part.any(|node| !node.is_constant() && is_irrational(node))
                };
                in_doubt |= sampled == Sampled::Never && conjuncts(&needs).iter().any(is_unsolved);
            }
        }
        // A condition of equality holds too rarely for samples to speak against it.
        let is_open = |part: &Expr| {
            equation(part).is_none() && !matches!(part.kind(), Kind::Member(..) | Kind::Or(_))
        };
        let several = conjuncts(&needs)
            .iter()
            .any(|part| oracle.parameters(part).len() > 1 && part.any(is_irrational));
        if several && conjuncts(&needs).iter().all(is_open) {
            in_doubt = sample(&needs, &Expr::boolean(true), oracle)? == Sampled::Never;
        }
        if needs.as_boolean() == Some(false) || in_doubt {
            self.found.complete &= needs.as_boolean() == Some(false);
            if !candidate.quiet && !others.iter().any(|bound| self.is_open_end(bound, &values)) {
                self.reject(values);
            }
            return Ok(());
        } else if oracle.is_constant(&needs) && needs.as_boolean().is_none() {
            return Err(Stop::unsupported(format!(
                "it could not be decided whether `{needs}` holds"
            )));
        }

        let free = self.vars.iter().filter(|var| symbols.contains(*var));
        for name in counters.iter().chain(free) {
            if let Some(choices) = self.finite_choices(&needs, name, oracle)? {
                for choice in choices {
                    let values = point
                        .iter()
                        .map(|(var, value)| (var.clone(), value.substitute(name, &choice)))
                        .collect();
                    let conditions = vec![needs.substitute(name, &choice)];
                    self.admit(&Candidate {
                        values,
                        conditions,
                        quiet: true,
                    })?;
                }
                return Ok(());
            }
        }
        let pinned = pinned(conjuncts(&needs));
        let values = values
            .iter()
            .map(|value| value.substitute_all(&pinned))
            .collect();
        self.keep(
            Solution {
                values,
                conditions: conjuncts(&needs).to_vec(),
                approximate: false,
            },
            oracle,
        )
    }

    /// The values that the conditions leave to a parameter of the solution, if they are few.
    fn finite_choices(
        &self,
        needs: &Expr,
        name: &Name,
        oracle: &Oracle,
    ) -> Result<Option<Vec<Expr>>, Stop> {
        let membership = Expr::from(name).member(NumberSet::Integers);
        let own = conjuncts(needs).iter().filter(|part| {
            oracle.parameters(part) == [name.clone()] && !matches!(part.kind(), Kind::Member(..))
        });
        let Some(set) = set_of(&Expr::and(own.cloned()), name, oracle)? else {
            return Ok(None);
        };
        if conjuncts(needs).contains(&membership) || oracle.context.is_integer(&name.into()) {
            return members(&set, oracle);
        }
        Ok(set
            .iter()
            .map(|piece| Piece::as_point(piece).cloned())
            .collect())
    }

    /// A root at the end of a range such as `x < 2*pi` is no news.
    fn is_open_end(&self, bound: &Expr, values: &[Expr]) -> bool {
        let Kind::Compare(Relation::Less | Relation::Greater, left, right) = bound.kind() else {
            return false;
        };
        let is_at =
            |var: Expr, value| (*left == var && right == value) || (*right == var && left == value);
        self.vars
            .iter()
            .zip(values)
            .any(|(var, value)| is_at(var.into(), value))
    }

    fn reject(&mut self, values: Vec<Expr>) {
        let exact = values
            .iter()
            .all(|value| self.oracle.approximate(value) == *value);
        let rejected = &mut self.found.rejected;
        if exact && rejected.len() < MOST_REJECTED && !rejected.contains(&values) {
            rejected.push(values);
        }
    }

    fn keep(&mut self, solution: Solution, oracle: &Oracle) -> Result<(), Stop> {
        let is_rational = |solution: &Solution| solution.values.iter().all(Expr::is_number);
        for known in &mut self.found.solutions {
            if known.values == solution.values {
                if known.conditions != solution.conditions {
                    let either = Expr::or(
                        [&known.conditions, &solution.conditions]
                            .map(|parts| Expr::and(parts.iter().cloned())),
                    );
                    known.conditions = conjuncts(&simplest(&either, oracle)?).to_vec();
                }
                return Ok(());
            } else if is_rational(known) && is_rational(&solution) {
                continue;
            } else if covers(known, &solution, self.vars, oracle)? {
                return Ok(());
            } else if covers(&solution, known, self.vars, oracle)? {
                *known = solution;
                return Ok(());
            }
        }
        self.found.solutions.push(solution);
        Ok(())
    }
}

/// The symbols to which the conditions give constant values.
fn pinned(conditions: &[Expr]) -> BTreeMap<Name, Expr> {
    let each = conditions
        .iter()
        .filter_map(|condition| match condition.kind() {
            Kind::Compare(Relation::Equal, left, right) if right.is_constant() => {
                Some((left.as_symbol()?.clone(), right.clone()))
            }
            _ => None,
        });
    each.collect()
}

fn is_irrational(node: &Expr) -> bool {
    matches!(node.kind(), Kind::Call(..) | Kind::Piecewise(_))
        || node.as_power().1.as_integer().is_none()
}

/// Whether `narrow` is `wide` with its free unknowns given values.
fn covers(
    wide: &Solution,
    narrow: &Solution,
    vars: &[Name],
    oracle: &Oracle,
) -> Result<bool, Stop> {
    let mut point = pinned(&narrow.conditions);
    point.extend(vars.iter().cloned().zip(narrow.values.iter().cloned()));
    for (general, special) in wide.values.iter().zip(&narrow.values) {
        let gap = general.substitute_all(&point) - special;
        if (!oracle.is_constant(&gap) && gap.any(is_irrational))
            || oracle.judge(&gap)? != Verdict::Zero
        {
            return Ok(false);
        }
    }
    let needs = Expr::and(
        wide.conditions
            .iter()
            .map(|condition| condition.substitute_all(&point)),
    );
    let given = Expr::and(
        narrow
            .conditions
            .iter()
            .filter(|part| !matches!(part.kind(), Kind::Compare(Relation::Equal, ..)))
            .cloned(),
    );
    Ok(oracle.assuming(&given).truth(&needs)? == Some(true))
}
