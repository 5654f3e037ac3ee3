//! Interval arithmetic in hardware floats with infinite ends (Moore, "Interval Analysis", 1966).
//!
//! A range covers the values that an expression takes where it is defined and real.

use std::collections::BTreeMap;
use std::f64::consts::{E, FRAC_PI_2, PI, TAU};

use veracas_numeric::Rational;
use veracas_parser::{Constant, Function, Name, NumberSet, Relation};

use super::special_range;
use crate::{Expr, Kind};

const INFINITY: f64 = f64::INFINITY;
/// Far more than the error of any platform's elementary functions.
const LIBRARY_ERROR: f64 = 1e-14;

#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
    /// Zero is not a value, even if it is an end.
    pub nonzero: bool,
    /// Defined and continuous at every point.
    pub continuous: bool,
}

impl Range {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);
    pub const UNKNOWN: Self = Self::ALL.broken();
    const EMPTY: Self = Self::new(INFINITY, -INFINITY).broken();

    pub const fn new(low: f64, high: f64) -> Self {
        Self {
            low,
            high,
            nonzero: false,
            continuous: true,
        }
    }

    pub const fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn of(value: &Rational) -> Self {
        let near = value.to_f64().value();
        if Rational::try_from(near).is_ok_and(|exact| exact == *value) {
            return Self::point(near);
        }
        Self {
            nonzero: true,
            ..Self::new(near.next_down(), near.next_up())
        }
    }

    const fn broken(self) -> Self {
        Self {
            continuous: false,
            ..self
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_bounded(self) -> bool {
        self.low > -INFINITY && self.high < INFINITY
    }

    pub fn is_positive(self) -> bool {
        self.low > 0.0 || (self.low == 0.0 && self.nonzero)
    }

    pub fn is_negative(self) -> bool {
        self.neg().is_positive()
    }

    pub fn avoids_zero(self) -> bool {
        self.nonzero || self.low > 0.0 || self.high < 0.0
    }

    pub fn meet(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
            nonzero: self.nonzero || other.nonzero,
            continuous: self.continuous,
        }
    }

    fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high)).broken()
    }

    pub fn neg(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
            ..self
        }
    }

    pub fn add(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let upper_sum = |a: f64, b: f64| {
            let sum = a + b;
            if sum - a == b && sum - b == a {
                sum
            } else {
                sum.next_up()
            }
        };
        let rises = |a: Self, b: Self| a.is_positive() && b.low >= 0.0;
        let one_sided = |a: Self, b: Self| rises(a, b) || rises(b, a);
        Self {
            low: -upper_sum(-self.low, -other.low),
            high: upper_sum(self.high, other.high),
            nonzero: one_sided(self, other) || one_sided(self.neg(), other.neg()),
            continuous: self.continuous && other.continuous,
        }
    }

    pub fn mul(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let mut product = Self::EMPTY;
        for a in [self.low, self.high] {
            for b in [other.low, other.high] {
                let corner = match a * b {
                    _ if a == 0.0 || b == 0.0 => Self::point(0.0),
                    exact if a.abs() == 1.0 || b.abs() == 1.0 => Self::point(exact),
                    rounded => around(rounded, 0.0),
                };
                product = product.hull(corner);
            }
        }
        Self {
            nonzero: self.avoids_zero() && other.avoids_zero(),
            continuous: self.continuous && other.continuous,
            ..product
        }
    }

    pub fn recip(self) -> Self {
        let result = match self {
            _ if self.is_empty() || (self.low == 0.0 && self.high == 0.0) => return Self::EMPTY,
            _ if self.low >= 0.0 => self.neg().rising(|x| 1.0 / x.abs(), f64::NAN),
            _ if self.high <= 0.0 => return self.neg().recip().neg(),
            _ => Self::UNKNOWN,
        };
        Self {
            nonzero: true,
            continuous: result.continuous && self.avoids_zero(),
            ..result
        }
    }

    fn abs(self) -> Self {
        match self {
            _ if self.low >= 0.0 => self,
            _ if self.high <= 0.0 => self.neg(),
            _ => Self {
                low: 0.0,
                high: self.high.max(-self.low),
                ..self
            },
        }
    }

    /// Through a strictly increasing function that vanishes only at `root`, if anywhere.
    fn rising(self, function: impl Fn(f64) -> f64, root: f64) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let at = |x: f64| {
            if x == root {
                Self::point(0.0)
            } else {
                around(function(x), LIBRARY_ERROR)
            }
        };
        let nonzero = root.is_nan() || (root == 0.0 && self.avoids_zero());
        Self {
            low: at(self.low).low,
            high: at(self.high).high,
            nonzero,
            ..self
        }
    }

    /// The part inside a closed domain.
    fn within(self, low: f64, high: f64) -> Self {
        let inside = self.meet(Self::new(low, high));
        if low <= self.low && self.high <= high {
            inside
        } else {
            inside.broken()
        }
    }

    fn exp(self) -> Self {
        self.rising(f64::exp, f64::NAN)
    }

    fn log(self) -> Self {
        if self.high <= 0.0 {
            return Self::EMPTY;
        }
        let result = self.within(0.0, INFINITY).rising(f64::ln, 1.0);
        if self.is_positive() {
            result
        } else {
            result.broken()
        }
    }

    fn power(self, exponent: Self) -> Self {
        if exponent.low == exponent.high && exponent.low.fract() == 0.0 {
            let n = exponent.low.abs();
            let base = if n % 2.0 == 0.0 { self.abs() } else { self };
            let raised = base.rising(|x| x.abs().powf(n).copysign(x), 0.0);
            return match exponent.low {
                0.0 => Self {
                    continuous: self.continuous,
                    ..Self::point(1.0)
                },
                ..0.0 => raised.recip(),
                _ => raised,
            };
        }
        let mut result = self.log().mul(exponent).exp();
        if self.low <= 0.0 && 0.0 <= self.high && !self.nonzero && exponent.high >= 0.0 {
            let continuous =
                self.continuous && exponent.continuous && self.low == 0.0 && exponent.low > 0.0;
            let at_zero = Self::new(0.0, if exponent.avoids_zero() { 0.0 } else { 1.0 });
            result = Self {
                continuous,
                ..result.hull(at_zero)
            };
        }
        if self.low < 0.0 && exponent.low.ceil() <= exponent.high {
            let size = self.neg().log().mul(exponent).exp();
            let avoids = self.avoids_zero();
            result = Self {
                nonzero: avoids,
                ..result.hull(size).hull(size.neg())
            };
        }
        result
    }

    /// Whether it may hold `phase + k*period` for an integer `k`.
    fn meets_lattice(self, phase: f64, period: f64) -> bool {
        let slack = LIBRARY_ERROR * (1.0 + self.low.abs().max(self.high.abs()));
        !self.is_bounded()
            || ((self.low - phase) / period - slack).ceil() <= (self.high - phase) / period + slack
    }

    /// `crest` is where the sine or cosine is 1.
    fn wave(self, function: fn(f64) -> f64, crest: f64) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let at = |x: f64| {
            if x == 0.0 {
                Self::point(function(x))
            } else {
                around(function(x), LIBRARY_ERROR)
            }
        };
        let ends = at(self.low).hull(at(self.high));
        let low = if self.meets_lattice(crest + PI, TAU) {
            -1.0
        } else {
            ends.low.max(-1.0)
        };
        let high = if self.meets_lattice(crest, TAU) {
            1.0
        } else {
            ends.high.min(1.0)
        };
        Self {
            low,
            high,
            nonzero: false,
            ..self
        }
    }

    fn steps(self, function: fn(f64) -> f64) -> Self {
        let (low, high) = (function(self.low), function(self.high));
        Self {
            low,
            high,
            nonzero: false,
            continuous: self.continuous && low == high,
        }
    }

    fn unary(self, function: Function) -> Option<Self> {
        use Function as F;
        let of = |function| self.unary(function);
        let sign = |x: f64| if x == 0.0 { 0.0 } else { x.signum() };
        Some(match function {
            F::Cbrt => self.rising(f64::cbrt, 0.0),
            F::Log => self.log(),
            F::Sin => self.wave(f64::sin, FRAC_PI_2),
            F::Cos => self.wave(f64::cos, 0.0),
            F::Tan => of(F::Sin)?.mul(of(F::Cos)?.recip()),
            F::Cot => of(F::Cos)?.mul(of(F::Sin)?.recip()),
            F::Sec => of(F::Cos)?.recip(),
            F::Csc => of(F::Sin)?.recip(),
            F::Asin => self.within(-1.0, 1.0).rising(f64::asin, 0.0),
            F::Acos => self.within(-1.0, 1.0).neg().rising(|x| (-x).acos(), -1.0),
            F::Atan => self.rising(f64::atan, 0.0),
            F::Acot if self.avoids_zero() => self.recip().unary(F::Atan)?,
            F::Acot => Self::ALL.unary(F::Atan)?.broken(),
            F::Asec => self.recip().unary(F::Acos)?,
            F::Acsc => self.recip().unary(F::Asin)?,
            F::Sinh => self.rising(f64::sinh, 0.0),
            F::Cosh => self.abs().rising(f64::cosh, f64::NAN),
            F::Tanh => self.rising(f64::tanh, 0.0).meet(Self::new(-1.0, 1.0)),
            F::Coth => of(F::Tanh)?.recip(),
            F::Sech => of(F::Cosh)?.recip(),
            F::Csch => of(F::Sinh)?.recip(),
            F::Abs => self.abs(),
            F::Re | F::Conjugate => self,
            F::Sign => self.steps(sign),
            F::Heaviside => of(F::Sign)?.add(Self::point(1.0)).mul(Self::point(0.5)),
            F::Floor => self.steps(f64::floor),
            F::Ceiling => self.steps(f64::ceil),
            F::Trunc => self.steps(f64::trunc),
            F::Round => self.steps(f64::round),
            _ => return None,
        })
    }
}

/// Covers the true value behind a rounded one, and keeps its sign.
fn around(value: f64, error: f64) -> Range {
    let size = value.abs();
    let range = Range::new(
        (size * (1.0 - error)).next_down().clamp(0.0, f64::MAX),
        (size * (1.0 + error)).next_up(),
    );
    if value.is_sign_negative() {
        range.neg()
    } else {
        range
    }
}

/// The ranges of symbols. One that is not listed may be any real number.
#[derive(Clone, Debug, Default)]
pub(super) struct Ranges(pub BTreeMap<Name, Range>);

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
            _ => special_range::constant(expr),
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
    known.unwrap_or_else(|| special_range::call(function, args))
}
