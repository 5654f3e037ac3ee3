//! The range of an expression, and the part of a range in which a formula may hold.

use std::collections::BTreeMap;
use std::f64::consts::{E, PI};

use veracas_parser::{Constant, Function, Name, NumberSet, Relation};

use super::{Range, around, special};
use crate::{Expr, Kind};

/// The ranges of symbols. One that is not listed may be any real number.
#[derive(Clone, Debug, Default)]
pub(in crate::solve) struct Ranges(pub BTreeMap<Name, Range>);

impl Ranges {
    pub fn get(&self, name: &Name) -> Range {
        self.0.get(name).copied().unwrap_or(Range::ALL)
    }

    pub fn with(&self, name: &Name, range: Range) -> Self {
        let mut changed = self.clone();
        changed.0.insert(name.clone(), range);
        changed
    }

    pub fn enclose(&self, expr: &Expr) -> Range {
        veracas_parser::halt::checkpoint();
        let each = |items: &'_ [Expr]| {
            items
                .iter()
                .map(|item| self.enclose(item))
                .collect::<Vec<_>>()
        };
        match expr.kind() {
            Kind::Number(value) => Range::of(value),
            Kind::Constant(Constant::Pi) => around(PI, 0.0),
            Kind::Constant(Constant::E) => around(E, 0.0),
            Kind::Symbol(name) => self.get(name),
            Kind::Add(terms) => each(terms).into_iter().fold(Range::point(0.0), Range::add),
            Kind::Mul(factors) => each(factors)
                .into_iter()
                .fold(Range::point(1.0), Range::mul),
            Kind::Pow(base, exponent) if base.is(Constant::E) => self.enclose(exponent).exp(),
            Kind::Pow(base, exponent) => self.enclose(base).power(self.enclose(exponent)),
            Kind::Call(function, args) => call(*function, &each(args)),
            Kind::Piecewise(pieces) => {
                let possible = pieces.iter().filter(|(_, when)| self.may_hold(when));
                possible.fold(Range::EMPTY, |all, (value, _)| {
                    all.hull(self.enclose(value))
                })
            }
            Kind::Undefined(_) => Range::EMPTY,
            _ => special::constant(expr),
        }
    }

    /// False only if the formula holds nowhere in these ranges.
    pub fn may_hold(&self, formula: &Expr) -> bool {
        match formula.kind() {
            Kind::Boolean(value) => *value,
            Kind::Undefined(_) => false,
            Kind::And(parts) => parts.iter().all(|part| self.may_hold(part)),
            Kind::Or(parts) => parts.iter().any(|part| self.may_hold(part)),
            Kind::Member(value, NumberSet::Integers) => {
                let range = self.enclose(value);
                range.low.ceil() <= range.high
            }
            Kind::Compare(relation, left, right) => {
                let gap = self.enclose(left).add(self.enclose(right).neg());
                let (below, level, above) = (gap.low < 0.0, !gap.avoids_zero(), gap.high > 0.0);
                !gap.is_empty()
                    && match relation {
                        Relation::Equal => level,
                        Relation::NotEqual => below || above,
                        Relation::Less => below,
                        Relation::LessEqual => below || level,
                        Relation::Greater => above,
                        Relation::GreaterEqual => above || level,
                        Relation::Approx => true,
                    }
            }
            _ => true,
        }
    }

    /// The range of `name`, less the stretches at its ends where the formula cannot hold.
    pub fn narrow(&self, name: &Name, formula: &Expr) -> Range {
        const PASSES: usize = 4;
        let mut trial = self.clone();
        let start = self.get(name);
        let mut fails = |low: f64, high: f64| {
            trial.0.insert(name.clone(), Range { low, high, ..start });
            !trial.may_hold(formula)
        };
        let mut range = start;
        for _ in 0..PASSES {
            if range.is_empty() || fails(range.low, range.high) {
                return Range::EMPTY;
            }
            let (from, to) = (range.low, range.high);
            range.low = last_passing(from, to, |cut| fails(from, cut));
            range.high = -last_passing(-to, -range.low, |cut| fails(-cut, to));
            if (from, to) == (range.low, range.high) {
                break;
            }
        }
        range.nonzero |= fails(0.0, 0.0);
        range
    }

    /// Narrows each of `names` in turn, a few times over.
    pub fn narrowed(&self, names: &[Name], formula: &Expr) -> Self {
        let mut ranges = self.clone();
        let rounds = if names.len() > 1 { 3 } else { 1 };
        for name in std::iter::repeat_n(names, rounds).flatten() {
            let range = ranges.narrow(name, formula);
            ranges.0.insert(name.clone(), range);
        }
        ranges
    }
}

/// A float from `from` towards `to` that passes, by bisection over the floats in order; else `from`.
fn last_passing(from: f64, to: f64, mut passes: impl FnMut(f64) -> bool) -> f64 {
    let rank = |x: f64| (x.abs().to_bits() as i64) * if x < 0.0 { -1 } else { 1 };
    let value = |rank: i64| f64::from_bits(rank.unsigned_abs()).copysign(rank as f64);
    // An infinite end is worth moving only as far as numbers of a usable size.
    let first = from.max(-1e30);
    if first > to || !passes(first) {
        return from;
    }
    let (mut good, mut bad) = (rank(first), rank(to));
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        if passes(value(middle)) {
            good = middle
        } else {
            bad = middle
        }
    }
    value(good)
}

fn call(function: Function, args: &[Range]) -> Range {
    let continuous = args.iter().all(|arg| arg.continuous);
    let ends = |pick: fn(f64, f64) -> f64| {
        let picked = args
            .iter()
            .copied()
            .reduce(|a, b| Range::new(pick(a.low, b.low), pick(a.high, b.high)));
        picked.map(|range| Range {
            continuous,
            ..range
        })
    };
    let known = match (function, args) {
        _ if args.iter().any(|arg| arg.is_empty()) => Some(Range::EMPTY),
        (Function::Min, _) => ends(f64::min),
        (Function::Max, _) => ends(f64::max),
        (Function::Mod, [_, modulus]) => Some(modulus.hull(Range::point(0.0))),
        (Function::Atan2, _) => Some(Range::new(-4.0, 4.0).broken()),
        (_, [only]) => only.unary(function),
        _ => None,
    };
    known.unwrap_or_else(|| special::call(function, args))
}
