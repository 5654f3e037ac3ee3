//! Points in general position, seeded from the claim so that a call always gives the same report.
//!
//! The generator is SplitMix64 (Steele, Lea and Flood, 2014).

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use veracas_numeric::Rational;

use crate::claim::point::{Coordinate, exactly};
use crate::claim::problem::{Kind, Problem, Variable};

/// No period or factor in a claim is likely to have one of these.
const DENOMINATORS: [u32; 6] = [10_007, 12_583, 14_969, 17_393, 19_801, 22_159];

pub(super) struct Random(u64);

impl Random {
    pub fn new(problem: &Problem) -> Self {
        Self(FxBuildHasher.hash_one(&problem.formula))
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// In `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Within `decades` of 1 in size, each way.
    pub fn signed(&mut self, decades: f64) -> f64 {
        let size = self.size(decades);
        if self.unit() < 0.5 { size } else { -size }
    }

    fn size(&mut self, decades: f64) -> f64 {
        10f64.powf(decades * (2.0 * self.unit() - 1.0))
    }

    /// A value in the variable's range; positive, if asked, where the range is not bounded.
    pub fn value(&mut self, variable: &Variable, decades: f64, positive: bool) -> f64 {
        let Variable { low, high, .. } = *variable;
        let stretch = if variable.is_discrete() { 4.0 } else { 1.0 };
        let value = match (low.is_finite(), high.is_finite()) {
            (true, true) if variable.is_discrete() => low - 0.5 + (high - low + 1.0) * self.unit(),
            (true, true) => low + (high - low) * self.unit(),
            (true, false) => low + stretch * self.size(decades),
            (false, true) => high - stretch * self.size(decades),
            (false, false) if positive => stretch * self.size(decades),
            (false, false) => stretch * self.signed(decades),
        };
        if variable.is_discrete() {
            value.round()
        } else {
            value
        }
    }

    /// A rational with an awkward denominator, within a ten-thousandth of `scale` of `value`.
    pub fn rational_near(&mut self, value: f64, scale: f64) -> Option<Rational> {
        let halvings = (-scale.log2()).clamp(0.0, 1000.0).ceil();
        let denominator = f64::from(DENOMINATORS[self.below(DENOMINATORS.len())]) * halvings.exp2();
        Some(exactly((value * denominator).round())? / exactly(denominator)?)
    }

    pub fn coordinate(&mut self, variable: &Variable, value: f64) -> Option<Coordinate> {
        if variable.is_discrete() {
            return exactly(value.round()).map(Coordinate::Rational);
        }
        let room = (value - variable.low)
            .abs()
            .min((variable.high - value).abs())
            .min(value.abs());
        if room == 0.0 {
            exactly(value)
        } else {
            self.rational_near(value, room)
        }
        .map(Coordinate::Rational)
    }

    /// The same, but off the real line for a complex variable.
    pub fn complex_coordinate(&mut self, variable: &Variable, value: f64) -> Option<Coordinate> {
        match self.coordinate(variable, value)? {
            Coordinate::Rational(re) if variable.kind == Kind::Complex => {
                let im = self.signed(0.7) * value;
                Some(Coordinate::Gaussian(re, self.rational_near(im, im.abs())?))
            }
            real => Some(real),
        }
    }
}
