//! The real solution set of a formula in one variable, by a sign chart.
//!
//! The line is cut wherever a relation, or a condition of its domain, can change its truth. One
//! point then speaks for each cell.

use std::collections::BTreeSet;

use veracas_numeric::Rational;
use veracas_numeric::algebraic::simplest_between;
use veracas_parser::{Function, Name, NumberSet, Relation};

use super::formula::{conjuncts, differences, equation};
use super::oracle::{Oracle, Verdict};
use super::range::{Range, Ranges, is_continuous};
use super::sample::{Sampled, sample};
use super::set::{End, Piece};
use super::tails::{confined, through_floor};
use super::tidy::tidy;
use super::zeros::{Finder, Unknown, steps};
use crate::{Expr, Kind, Stop};

pub(super) enum Chart {
    Pieces(Vec<Piece>),
    /// The picture depends on the sign of this expression in the parameters.
    DependsOn(Expr),
}

pub(super) fn chart(formula: &Expr, var: &Name, oracle: &Oracle) -> Result<Chart, Stop> {
    let has_parameters = oracle.parameters(formula).iter().any(|name| name != var);
    let ranges = oracle.ranges(formula, &Ranges::default().with(var, Range::ALL));
    let range = if has_parameters {
        Range::ALL
    } else {
        ranges.narrow(var, formula)
    };
    if range.is_empty() {
        return Ok(Chart::Pieces(Vec::new()));
    }
    // The formula is false outside the range, which is widened so that no cut lies on its ends.
    let margin = |end: f64| end.abs() * 1e-9 + 1e-9;
    let range = Range::new(
        range.low - margin(range.low),
        range.high + margin(range.high),
    );
    let x = Unknown {
        name: var.clone(),
        ranges: ranges.with(var, range),
    };
    let [first, last] =
        [range.low, range.high].map(|end| Rational::try_from(end).ok().map(Expr::from));

    let taken = BTreeSet::new();
    let mut finder = Finder::new(oracle, &taken);
    let (roots, only_points) = candidates(formula, &x, &mut finder, oracle)?;
    let mut cuts: Vec<Expr> = Vec::new();
    if let Some(open) = finder.generic.first() {
        return depends_on(open, var);
    }
    for (value, conditions) in roots {
        if oracle
            .parameters(&value)
            .iter()
            .any(|name| !formula.contains(name))
        {
            return Err(Stop::unsupported(
                "the truth of the constraints changes at infinitely many points",
            ));
        }
        let needed = oracle.reduce(&Expr::and([conditions, oracle.domain(&value)?]))?;
        match needed.as_boolean() {
            Some(true) if oracle.may_have_value(&value)? => {}
            Some(_) => continue,
            None => return depends_on(&needed, var),
        }
        if let Some(gap) = insert(&mut cuts, tidy(&value, oracle)?, oracle)? {
            return depends_on(&gap.compare(Relation::Equal, 0), var);
        }
    }
    for (end, outside) in [(&first, Verdict::Negative), (&last, Verdict::Positive)] {
        if let Some(end) = end {
            let sides = cuts
                .iter()
                .map(|cut| oracle.judge(&(cut - end)))
                .collect::<Result<Vec<_>, _>>()?;
            let mut sides = sides.into_iter();
            cuts.retain(|_| {
                sides
                    .next()
                    .is_some_and(|side| side != outside && side != Verdict::Zero)
            });
        }
    }

    let mut pieces: Vec<Piece> = Vec::new();
    let mut open: Option<Option<End>> = None;
    for k in 0..=cuts.len() {
        let (before, after) = (k.checked_sub(1).map(|k| &cuts[k]), cuts.get(k));
        let reaches_outside =
            (before.is_none() && first.is_some()) || (after.is_none() && last.is_some());
        let holds = match only_points || reaches_outside {
            true => Expr::boolean(false),
            false => truth(
                &on_cell(formula, &between(before, after, oracle)?, var, oracle)?,
                var,
                oracle,
            )?,
        };
        let at_cut = match before {
            Some(cut) => truth(&formula.substitute(var, cut), var, oracle)?,
            None => Expr::boolean(false),
        };
        let (Some(on_cell), Some(closed)) = (holds.as_boolean(), at_cut.as_boolean()) else {
            return depends_on(
                if holds.as_boolean().is_none() {
                    &holds
                } else {
                    &at_cut
                },
                var,
            );
        };
        let end = before.map(|value| End {
            value: value.clone(),
            closed,
        });
        if !(closed && on_cell) {
            match (open.take(), before) {
                (Some(low), _) => pieces.push(Piece::Interval {
                    low,
                    high: end.clone(),
                }),
                (None, Some(value)) if closed => pieces.push(Piece::Point(value.clone())),
                _ => {}
            }
        }
        if on_cell && open.is_none() {
            open = Some(end);
        }
    }
    pieces.extend(open.map(|low| Piece::Interval { low, high: None }));
    Ok(Chart::Pieces(pieces))
}

/// The cuts with their conditions, and whether the formula can hold only at them.
fn candidates(
    formula: &Expr,
    x: &Unknown,
    finder: &mut Finder,
    oracle: &Oracle,
) -> Result<(Vec<(Expr, Expr)>, bool), Stop> {
    let listed = |roots: Vec<super::zeros::Root>| {
        roots
            .into_iter()
            .map(|root| (root.value, Expr::and(root.conditions)))
            .collect()
    };
    for f in conjuncts(formula).iter().filter_map(equation) {
        if let Some(zeros) = Stop::attempt(finder.find(&f, x))?.filter(|zeros| !zeros.flat) {
            return Ok((listed(zeros.roots), true));
        }
    }
    let mut changes = BTreeSet::new();
    for f in differences(formula).iter().filter(|f| f.contains(&x.name)) {
        changes.extend(jumps(f, x, oracle)?);
        changes.insert(f.clone());
    }
    let mut roots = Vec::new();
    for f in &changes {
        roots.extend(finder.find(f, x)?.roots);
    }
    Ok((listed(roots), false))
}

/// Expressions whose zeros include every place where `f` changes sign by a jump.
fn jumps(f: &Expr, x: &Unknown, oracle: &Oracle) -> Result<Vec<Expr>, Stop> {
    let f = &through_floor(f, &x.name);
    let mut found = Vec::new();
    for node in f.find_all(|node| node.contains(&x.name)) {
        match node.kind() {
            Kind::Call(Function::Floor, args) => {
                let ranges = x
                    .ranges
                    .with(&x.name, confined(f, &x.name, &x.ranges, oracle)?);
                found.extend(steps(ranges.enclose(&args[0]))?.map(|step| &args[0] - step));
            }
            Kind::Call(
                Function::Sign
                | Function::Heaviside
                | Function::Acot
                | Function::Atan2
                | Function::Arg,
                args,
            ) => found.extend(args.iter().cloned()),
            Kind::Call(function, _) if is_continuous(*function) => {}
            Kind::Pow(base, exponent) if !exponent.is_plainly_positive() => {
                found.push(base.clone())
            }
            Kind::Call(..)
            | Kind::Unknown { .. }
            | Kind::RootOf { .. }
            | Kind::RootSum { .. }
            | Kind::Member(..) => {
                return Err(Stop::unsupported(format!(
                    "it is not known where `{node}` is continuous"
                )));
            }
            _ => {}
        }
    }
    found.retain(|change| change.contains(&x.name));
    Ok(found)
}

/// Puts `value` in its place, or gives a difference whose sign is not known.
fn insert(cuts: &mut Vec<Expr>, value: Expr, oracle: &Oracle) -> Result<Option<Expr>, Stop> {
    let (mut low, mut high) = (0, cuts.len());
    while low < high {
        let middle = (low + high) / 2;
        let gap = &value - &cuts[middle];
        match oracle.judge(&gap)? {
            Verdict::Negative => high = middle,
            Verdict::Positive => low = middle + 1,
            Verdict::Zero => {
                if oracle.approximate(&value) == value
                    && oracle.approximate(&cuts[middle]) != cuts[middle]
                {
                    cuts[middle] = value;
                }
                return Ok(None);
            }
            _ => return Ok(Some(gap)),
        }
    }
    cuts.insert(low, value);
    Ok(None)
}

fn depends_on(open: &Expr, var: &Name) -> Result<Chart, Stop> {
    match differences(open)
        .into_iter()
        .find(|gap| !gap.is_constant() && !gap.contains(var))
    {
        Some(gap) => Ok(Chart::DependsOn(gap)),
        None => Err(Stop::unsupported(format!("`{open}` could not be decided"))),
    }
}

/// A point inside a cell: a simple rational if its ends are constants.
fn between(low: Option<&Expr>, high: Option<&Expr>, oracle: &Oracle) -> Result<Expr, Stop> {
    let (low, high) = match (low, high) {
        (Some(low), Some(high)) => (low.clone(), high.clone()),
        (Some(low), None) => (low.clone(), low + 2),
        (None, Some(high)) => (high - 2, high.clone()),
        (None, None) => return Ok(Expr::one()),
    };
    for bits in [128, 1024] {
        let bounds = |end: &Expr| {
            Ok::<_, Stop>(
                oracle
                    .value(end, bits, false)?
                    .and_then(|value| value.enclose(bits).re.bounds()),
            )
        };
        if let Some(((_, a), (b, _))) = bounds(&low)?.zip(bounds(&high)?)
            && a < b
        {
            return Ok(simplest_between(a, b).into());
        }
    }
    Ok((low + high) / 2)
}

/// The formula at a point of a cell. What is true only at scattered points of the cell, such as
/// being an integer, is left open; so is a relation without a value, unless its domain says why.
fn on_cell(formula: &Expr, point: &Expr, var: &Name, oracle: &Oracle) -> Result<Expr, Stop> {
    Ok(match formula.kind() {
        Kind::And(_) | Kind::Or(_) => formula.try_map(|part| on_cell(part, point, var, oracle))?,
        Kind::Compare(_, left, right)
            if !oracle.may_have_value(&(left - right).substitute(var, point))? =>
        {
            formula.clone()
        }
        Kind::Compare(..) | Kind::Member(_, NumberSet::Reals | NumberSet::Complexes) => {
            formula.substitute(var, point)
        }
        _ => formula.clone(),
    })
}

/// The cuts keep their order for all values of the parameters, so samples can speak for them.
fn truth(formula: &Expr, var: &Name, oracle: &Oracle) -> Result<Expr, Stop> {
    let open = oracle.reduce(formula)?;
    let is_plain = !open.any(|node| {
        matches!(node.kind(), Kind::Call(..)) || node.as_power().1.as_integer().is_none()
    });
    if oracle.is_constant(&open) || is_plain || open.contains(var) {
        return Ok(open);
    }
    oracle.note_unproved();
    Ok(match sample(&open, &Expr::boolean(true), oracle)? {
        Sampled::Always => Expr::boolean(true),
        // An equation may hold on a curve that no sample meets.
        Sampled::Never if !open.any(|node| equation(node).is_some()) => Expr::boolean(false),
        _ => open,
    })
}
