//! Integer solutions: linear systems as lattices, divisors of a constant, conics, residues, and
//! search within bounds that the constraints imply.

mod conic;
mod divisors;
mod lattice;
mod residues;

use std::collections::BTreeSet;

use veracas_numeric::Integer;
use veracas_parser::{Name, NumberSet, Relation};

use super::formula::{conjuncts, equation};
use super::kernels::Kernels;
use super::oracle::{Oracle, Verdict};
use super::range::{Range, Ranges};
use super::set::{End, Piece, pieces};
use super::system::{Candidate, System};
use crate::{Expr, Kind, Stop};

/// More solutions than this are described, not listed.
const MOST_MEMBERS: usize = 5000;
const MOST_TRIALS: f64 = 300_000.0;

type Found = Result<Option<Vec<Candidate>>, Stop>;

/// Takes the formula, its equations and the unknowns.
type Method<S> = fn(&mut S, &Expr, &[Expr], &[Name]) -> Found;

pub(super) struct Search<'a> {
    oracle: &'a Oracle<'a>,
    taken: BTreeSet<Name>,
    trials: f64,
}

impl<'a> Search<'a> {
    pub fn new(oracle: &'a Oracle<'a>, taken: BTreeSet<Name>) -> Self {
        Self {
            oracle,
            taken,
            trials: 0.0,
        }
    }

    /// Candidates that cover the integer solutions. An unknown that they do not fix is free.
    pub fn candidates(&mut self, formula: &Expr, vars: &[Name]) -> Result<Vec<Candidate>, Stop> {
        self.oracle.context.budget.poll()?;
        let stated = |part: &&Expr| !matches!(part.kind(), Kind::Member(value, NumberSet::Integers) if value.as_symbol().is_some());
        let formula = &Expr::and(conjuncts(formula).iter().filter(stated).cloned());
        let vars: &[Name] = &vars
            .iter()
            .filter(|var| formula.contains(var))
            .cloned()
            .collect::<Vec<_>>();
        if vars.is_empty() {
            let possible = self.oracle.truth(formula)? != Some(false);
            return Ok(if possible {
                vec![Candidate {
                    quiet: true,
                    ..Candidate::default()
                }]
            } else {
                Vec::new()
            });
        } else if self
            .oracle
            .parameters(formula)
            .iter()
            .any(|name| !vars.contains(name))
        {
            return Err(Stop::unsupported(
                "integer solutions are found only where every symbol is an unknown",
            ));
        }
        let equations: Vec<Expr> = conjuncts(formula).iter().filter_map(equation).collect();
        let methods: [Method<Self>; 8] = [
            Self::by_one_unknown,
            Self::by_line,
            Self::by_divisors,
            Self::by_conic,
            Self::by_real_points,
            Self::by_bounds,
            Self::by_lattice,
            Self::by_residues,
        ];
        for method in methods {
            if let Some(found) = Stop::attempt(method(self, formula, &equations, vars))?.flatten() {
                return Ok(found);
            }
        }
        if equations.is_empty() {
            return Ok(vec![Candidate::default()]);
        }
        Err(Stop::unsupported(
            "these Diophantine equations are not linear, and their solutions could not be bounded; add bounds",
        ))
    }

    /// Tries each value of `var` in turn.
    fn branch(
        &mut self,
        formula: &Expr,
        var: &Name,
        values: impl IntoIterator<Item = Expr>,
        vars: &[Name],
    ) -> Found {
        let mut all = Vec::new();
        for value in values {
            let found = self.candidates(&formula.substitute(var, &value), vars)?;
            all.extend(found.into_iter().map(|found| found.with(var, &value, &[])));
            if all.len() > MOST_MEMBERS {
                return Err(Stop::unsupported("there are too many solutions to list"));
            }
        }
        Ok(Some(all))
    }

    fn by_one_unknown(&mut self, formula: &Expr, equations: &[Expr], vars: &[Name]) -> Found {
        let budget = self.oracle.context.budget;
        for f in equations {
            let [var] = &self.oracle.parameters(f)[..] else {
                continue;
            };
            let mut kernels = Kernels::starting_with([var.into()]);
            if let Some(dense) = kernels
                .numerator(f, budget)?
                .to_dense(0, budget)?
                .filter(|dense| !dense.is_zero())
            {
                let factors = dense.factor(budget)?.1;
                let roots = factors
                    .iter()
                    .filter(|(factor, _)| factor.degree() == Some(1) && factor.leading().is_one());
                return self.branch(
                    formula,
                    var,
                    roots.map(|(factor, _)| Expr::from(-factor.coefficient(0))),
                    vars,
                );
            }
        }
        let [var] = vars else { return Ok(None) };
        let Some(values) = members(&pieces(formula, var, self.oracle)?, self.oracle)? else {
            return Ok(None);
        };
        self.branch(formula, var, values, vars)
    }

    /// For as many equations as unknowns, whose real solutions are few.
    fn by_real_points(&mut self, formula: &Expr, equations: &[Expr], vars: &[Name]) -> Found {
        if equations.len() < vars.len() || vars.len() == 1 {
            return Ok(None);
        }
        let ranges = Ranges::default().narrowed(vars, formula);
        let mut system = System::new(self.oracle.clone(), ranges, self.taken.clone());
        let found = system.candidates(equations, vars)?;
        let is_point = |found: &Candidate| {
            vars.iter().all(|var| {
                found
                    .values
                    .get(var)
                    .is_some_and(|value| self.oracle.is_constant(value))
            })
        };
        Ok((system.generic.is_empty() && found.iter().all(is_point)).then_some(found))
    }

    fn by_bounds(&mut self, formula: &Expr, equations: &[Expr], vars: &[Name]) -> Found {
        let whole = vars
            .iter()
            .map(|var| Expr::from(var).member(NumberSet::Integers));
        let bounded =
            Expr::and(whole.chain([formula.clone(), self.discriminant_bounds(equations, vars)?]));
        let mut ranges = Ranges::default().narrowed(vars, &bounded);
        // A bound may show only once the others follow it, as in `x <= y` with `1/x + 1/y = 1`.
        for var in vars {
            let range = ranges.get(var);
            if vars.len() > 4
                || vars.iter().any(|var| ranges.get(var).is_bounded())
                || !range.low.is_finite()
            {
                continue;
            }
            let is_beyond = |&cut: &f64| {
                ranges
                    .with(var, Range::new(cut, range.high))
                    .narrowed(vars, &bounded)
                    .get(var)
                    .is_empty()
            };
            if let Some(high) = [16.0, 128.0, 4096.0]
                .into_iter()
                .map(|step| range.low + step)
                .find(is_beyond)
            {
                ranges = ranges.with(var, Range { high, ..range });
            }
        }
        let width = |range: Range| (range.high.floor() - range.low.ceil()).max(-1.0) + 1.0;
        let Some(var) = vars
            .iter()
            .min_by(|a, b| width(ranges.get(a)).total_cmp(&width(ranges.get(b))))
        else {
            return Ok(None);
        };
        let range = ranges.get(var);
        let endless = equations.is_empty() && vars.iter().any(|var| !ranges.get(var).is_bounded());
        if range.is_empty() {
            return Ok(Some(Vec::new()));
        } else if endless || self.trials + width(range) > MOST_TRIALS || range.high.abs() > 1e15 {
            return Ok(None);
        }
        self.trials += width(range);
        self.branch(
            formula,
            var,
            (range.low.ceil() as i64..=range.high.floor() as i64).map(Expr::from),
            vars,
        )
    }

    /// An equation that is quadratic in one of two unknowns has a discriminant that is not negative.
    fn discriminant_bounds(&self, equations: &[Expr], vars: &[Name]) -> Result<Expr, Stop> {
        let budget = self.oracle.context.budget;
        let mut bounds = Vec::new();
        for f in equations.iter().filter(|_| vars.len() == 2) {
            let mut kernels = Kernels::starting_with(vars.iter().map(Expr::from));
            let poly = kernels.numerator(f, budget)?;
            for (square, other) in [(0, 1), (1, 0)] {
                if poly.variables() == [0, 1] && poly.degree(square) == 2 {
                    let real = kernels
                        .expr(&poly.discriminant(square, budget)?)
                        .compare(Relation::GreaterEqual, 0);
                    let set = pieces(&real, &vars[other], self.oracle)?;
                    bounds.push(super::set::ways_to_formula(&super::set::ways(
                        &set,
                        &vars[other],
                    )));
                }
            }
        }
        Ok(Expr::and(bounds))
    }

    fn counter(&mut self) -> Name {
        let used: Vec<Expr> = self.taken.iter().map(Expr::from).collect();
        let name = Expr::fresh_name("n", &used.iter().collect::<Vec<_>>());
        self.taken.insert(name.clone());
        name
    }
}

/// The integers in a set, unless they are too many to list.
pub(super) fn members(set: &[Piece], oracle: &Oracle) -> Result<Option<Vec<Expr>>, Stop> {
    let mut found = Vec::new();
    for piece in set {
        let (Some(mut next), Some(last)) = integer_ends(piece, oracle)? else {
            return Ok(None);
        };
        if &last - &next + found.len() > MOST_MEMBERS.into() {
            return Ok(None);
        }
        while next <= last {
            found.push((&next).into());
            next += 1u8;
        }
    }
    Ok(Some(found))
}

/// Pieces with integer ends that hold the same integers.
pub(super) fn integer_hull(set: &[Piece], oracle: &Oracle) -> Result<Vec<Piece>, Stop> {
    let closed = |value: Integer| End {
        value: value.into(),
        closed: true,
    };
    let mut hull = Vec::new();
    for piece in set {
        match integer_ends(piece, oracle)? {
            (Some(first), Some(last)) if first > last => {}
            (Some(first), Some(last)) if first == last => hull.push(Piece::Point(first.into())),
            (first, last) => hull.push(Piece::Interval {
                low: first.map(closed),
                high: last.map(closed),
            }),
        }
    }
    Ok(hull)
}

fn integer_ends(
    piece: &Piece,
    oracle: &Oracle,
) -> Result<(Option<Integer>, Option<Integer>), Stop> {
    let (low, high) = match piece {
        Piece::Point(value) => {
            let end = End {
                value: value.clone(),
                closed: true,
            };
            (Some(end.clone()), Some(end))
        }
        Piece::Interval { low, high } => (low.clone(), high.clone()),
    };
    let first = low.map(|low| first_integer(&low, oracle)).transpose()?;
    let last = high
        .map(|high| {
            first_integer(
                &End {
                    value: -high.value,
                    ..high
                },
                oracle,
            )
        })
        .transpose()?;
    Ok((first, last.map(|last| -last)))
}

/// The least integer that a lower end allows.
fn first_integer(low: &End, oracle: &Oracle) -> Result<Integer, Stop> {
    let unclear = || {
        Stop::unsupported(format!(
            "`{}` could not be placed among the integers",
            low.value
        ))
    };
    let near = match low.value.as_rational() {
        Some(value) => Some(value.clone()),
        None => oracle
            .value(&low.value, 1024, false)?
            .and_then(|value| value.enclose(1024).re.midpoint_rational()),
    };
    let nearest = near.ok_or_else(unclear)?.round();
    match oracle.judge(&(&low.value - &nearest))? {
        Verdict::Negative => Ok(nearest),
        Verdict::Zero if low.closed => Ok(nearest),
        Verdict::Zero | Verdict::Positive => Ok(nearest + 1u8),
        _ => Err(unclear()),
    }
}
