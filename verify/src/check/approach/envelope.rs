//! Geometric bounds on a term, valid for every index from some `start` on, read off its structure.

use std::f64::consts::LOG2_E;

use veracas_numeric::Outcome;
use veracas_parser::Function::*;
use veracas_parser::{Name, Node, Syntax};

use crate::number;
use crate::setting::Setting;

/// `at + slope*j`, at the index `start + j`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Line {
    pub at: f64,
    pub slope: f64,
}

impl Line {
    fn is_nonnegative(&self) -> bool {
        self.at >= 0.0 && self.slope >= 0.0
    }
}

/// Lines below and above a quantity.
#[derive(Clone, Copy, Default)]
pub(super) struct Band {
    pub low: Option<Line>,
    pub high: Option<Line>,
}

impl Band {
    fn exactly(at: f64, slope: f64) -> Self {
        let line = (at.is_finite() && slope.is_finite()).then_some(Line { at, slope });
        Self {
            low: line,
            high: line,
        }
    }

    fn between(low: Self, high: Self) -> Self {
        Self {
            low: low.low,
            high: high.high,
        }
    }

    /// The line, if the quantity is one.
    pub fn exact(self) -> Option<Line> {
        self.low.filter(|low| Some(*low) == self.high)
    }

    fn plus(self, other: Self) -> Self {
        let add = |(a, b): (Line, Line)| Line {
            at: a.at + b.at,
            slope: a.slope + b.slope,
        };
        Self {
            low: self.low.zip(other.low).map(add),
            high: self.high.zip(other.high).map(add),
        }
    }

    fn times(self, by: f64) -> Self {
        let scale = |line: Line| Line {
            at: line.at * by,
            slope: line.slope * by,
        };
        let (low, high) = if by < 0.0 {
            (self.high, self.low)
        } else {
            (self.low, self.high)
        };
        Self {
            low: low.map(scale),
            high: high.map(scale),
        }
    }
}

pub(super) struct Envelope<'s> {
    pub var: &'s Name,
    pub start: f64,
    pub setting: &'s Setting<'s>,
}

impl Envelope<'_> {
    fn constant(&self, syntax: &Syntax) -> Option<f64> {
        match (!syntax.mentions(self.var)).then(|| number::outcome(syntax, self.setting)) {
            Some(Ok(Outcome::Number(value))) if value.is_real() == Some(true) => {
                Some(value.approx().0)
                    .filter(|approx| approx.is_normal() || value.is_zero() == Some(true))
            }
            _ => None,
        }
    }

    /// Bounds on the value itself.
    pub fn value(&self, syntax: &Syntax) -> Band {
        if let Some(value) = self.constant(syntax) {
            return Band::exactly(value, 0.0);
        }
        match syntax.node() {
            Node::Variable(name) if name == self.var => Band::exactly(self.start, 1.0),
            Node::Negate(inner) => self.value(inner).times(-1.0),
            Node::Sum(terms) => terms.iter().fold(Band::exactly(0.0, 0.0), |sum, term| {
                sum.plus(self.value(term))
            }),
            Node::Product(factors) => {
                let (mut scale, mut moving) = (1.0, None);
                for factor in factors {
                    match self.constant(&factor.value) {
                        Some(value) => scale *= if factor.divides { value.recip() } else { value },
                        None if moving.is_none() && !factor.divides => {
                            moving = Some(self.value(&factor.value))
                        }
                        None => return Band::default(),
                    }
                }
                moving.unwrap_or_default().times(scale)
            }
            // A convex power lies above its tangent.
            Node::Power(base, by) => match (self.value(base).low, self.constant(by)) {
                (Some(line), Some(by)) if line.is_nonnegative() && by >= 1.0 => Band::between(
                    Band::exactly(line.at.powf(by), by * line.at.powf(by - 1.0) * line.slope),
                    Band::default(),
                ),
                _ => Band::default(),
            },
            _ => Band::default(),
        }
    }

    /// Bounds on the binary logarithm of its size, and its sign: 1, -1, or 0 if that is unknown.
    pub fn size(&self, syntax: &Syntax) -> (Band, f64) {
        if let Some(value) = self.constant(syntax) {
            return (
                Band::exactly(value.abs().log2(), 0.0),
                if value == 0.0 { 0.0 } else { value.signum() },
            );
        }
        if let Some(line) = self
            .value(syntax)
            .exact()
            .filter(|line| line.at > 0.0 && line.slope >= 0.0)
        {
            let [low, high] = [0.0, (1.0 + line.slope / line.at).log2()]
                .map(|slope| Band::exactly(line.at.log2(), slope));
            return (Band::between(low, high), 1.0);
        }
        let at_most = |log: f64| (Band::between(Band::default(), Band::exactly(log, 0.0)), 0.0);
        match syntax.node() {
            Node::Negate(inner) => {
                let (band, sign) = self.size(inner);
                (band, -sign)
            }
            Node::Sum(terms) => self.of_sum(terms),
            Node::Product(factors) => {
                factors
                    .iter()
                    .fold((Band::exactly(0.0, 0.0), 1.0), |(all, sign), factor| {
                        let (band, own) = self.size(&factor.value);
                        (
                            all.plus(band.times(if factor.divides { -1.0 } else { 1.0 })),
                            sign * own,
                        )
                    })
            }
            Node::Power(base, by) => self.of_power(self.size(base), by),
            Node::Call(function, args) => {
                let (value, (size, sign)) = (self.value(&args[0]), self.size(&args[0]));
                let is_large = sign > 0.0
                    && size
                        .low
                        .is_some_and(|low| low.is_nonnegative() && low.at >= 2.0);
                match (function, &args[1..]) {
                    (Sqrt, _) => (size.times(0.5), sign.max(0.0)),
                    (Abs, _) => (size, sign.abs()),
                    (Exp, _) => (
                        value.times(LOG2_E),
                        f64::from(value.low.or(value.high).is_some()),
                    ),
                    (Sin | Cos | Tanh | Atan, _) if sign != 0.0 => at_most(1.0),
                    (Log | Harmonic, []) if is_large => {
                        (Band::between(Band::exactly(0.0, 0.0), size), 1.0)
                    }
                    (Floor | Ceiling | Round, _) if is_large => (
                        Band::between(
                            size.plus(Band::exactly(-1.0, 0.0)),
                            size.plus(Band::exactly(1.0, 0.0)),
                        ),
                        1.0,
                    ),
                    (Fibonacci | Lucas, _) if is_large => (
                        Band::between(value.plus(Band::exactly(-2.0, 0.0)).times(0.69), value),
                        1.0,
                    ),
                    (Factorial | Gamma, _) => {
                        match value.low.filter(|low| low.at >= 4.0 && low.slope >= 0.0) {
                            Some(Line { at, slope }) => {
                                let n = at - 1.0;
                                (
                                    Band::between(
                                        Band::exactly(n * (n.log2() - LOG2_E), slope * n.log2()),
                                        Band::default(),
                                    ),
                                    1.0,
                                )
                            }
                            None => (Band::default(), 0.0),
                        }
                    }
                    // `(n/m)^m <= binomial(n, m) <= 2^n`.
                    (Binomial, [lower]) => match (value.exact(), self.value(lower).exact()) {
                        (Some(n), Some(m))
                            if m.at >= 1.0
                                && m.slope > 0.0
                                && n.at >= m.at
                                && n.slope >= m.slope =>
                        {
                            let least = (n.at / m.at).min(n.slope / m.slope).log2();
                            (Band::between(self.value(lower).times(least), value), 1.0)
                        }
                        _ => (Band::default(), 0.0),
                    },
                    _ => (Band::default(), 0.0),
                }
            }
            _ => (Band::default(), 0.0),
        }
    }

    fn of_power(&self, (base, sign): (Band, f64), by: &Syntax) -> (Band, f64) {
        let sign = sign.max(0.0);
        if let Some(by) = self.constant(by) {
            return (base.times(by), sign);
        }
        let by = self.value(by);
        let (rises, falls) = (
            by.low.filter(Line::is_nonnegative),
            by.times(-1.0).low.filter(Line::is_nonnegative),
        );
        let above_one = base.low.filter(Line::is_nonnegative).map(|line| line.at);
        let band = match (base.exact().filter(|line| line.slope == 0.0), above_one) {
            (Some(fixed), _) => by.times(fixed.at),
            (_, Some(least)) if rises.is_some() => Band::between(by.times(least), Band::default()),
            (_, Some(least)) if falls.is_some() => Band::between(Band::default(), by.times(least)),
            _ => Band::default(),
        };
        (
            band,
            if by.low.or(by.high).is_some() {
                sign
            } else {
                0.0
            },
        )
    }

    fn of_sum(&self, terms: &[Syntax]) -> (Band, f64) {
        let all: Vec<_> = terms.iter().map(|term| self.size(term)).collect();
        let above = |bands: Vec<Band>| {
            let count = (bands.len() as f64).log2();
            let highest = |a: Line, b: Line| Line {
                at: a.at.max(b.at),
                slope: a.slope.max(b.slope),
            };
            let lines: Option<Vec<Line>> = bands.iter().map(|band| band.high).collect();
            lines?.into_iter().reduce(highest).map(|line| Line {
                at: line.at + count,
                ..line
            })
        };
        let high = above(all.iter().map(|(band, _)| *band).collect());
        let lows = all
            .iter()
            .enumerate()
            .filter_map(|(index, (band, sign))| Some((index, band.low?, *sign)));
        let Some((index, low, sign)) = lows.max_by(|a, b| a.1.at.total_cmp(&b.1.at)) else {
            return (Band { low: None, high }, 0.0);
        };
        // The terms that may work against the largest must stay below half of it.
        let against = all
            .iter()
            .enumerate()
            .filter(|(own, term)| *own != index && term.1 * sign <= 0.0);
        let against: Vec<Band> = against.map(|(_, (band, _))| *band).collect();
        if against.is_empty()
            || above(against).is_some_and(|line| line.at < low.at - 1.0 && line.slope <= low.slope)
        {
            return (
                Band {
                    low: Some(Line {
                        at: low.at - 1.0,
                        ..low
                    }),
                    high,
                },
                sign,
            );
        }
        (Band { low: None, high }, 0.0)
    }
}
