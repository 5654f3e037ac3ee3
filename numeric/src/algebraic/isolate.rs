//! Real root isolation by Descartes' rule of signs and bisection (Collins and Akritas, 1976).

use super::power_of_two;
use crate::integer::{Abs, BitTest};
use crate::poly::IntPoly;
use crate::{Budget, Exhausted, Integer, Rational};

/// Open intervals, ascending, with one root each. The polynomial is square-free and has no
/// rational root, so no root falls on a cut.
pub(super) fn isolate(
    poly: &IntPoly,
    budget: &Budget,
) -> Result<Vec<(Rational, Rational)>, Exhausted> {
    let negative = positive_roots(&poly.mirrored(), budget)?.into_iter().rev();
    let mut intervals: Vec<_> = negative.map(|(low, high)| (-high, -low)).collect();
    intervals.extend(positive_roots(poly, budget)?);
    Ok(intervals)
}

/// At least the number of roots in the open interval, and exactly that number if 0 or 1.
pub(super) fn most_roots_between(
    poly: &IntPoly,
    low: &Rational,
    high: &Rational,
    budget: &Budget,
) -> Result<usize, Exhausted> {
    let moved = poly.shift_roots(&-low, budget)?;
    most_roots_below_one(&moved.scale_roots(&(Rational::ONE / (high - low))), budget)
}

fn most_roots_below_one(poly: &IntPoly, budget: &Budget) -> Result<usize, Exhausted> {
    Ok(sign_changes(
        &poly.reversed().taylor_shift(&Integer::ONE, budget)?,
    ))
}

fn sign_changes(poly: &IntPoly) -> usize {
    let present = poly.coefficients().iter().filter(|c| !c.is_zero());
    let mut signs: Vec<_> = present.map(Integer::sign).collect();
    signs.dedup();
    signs.len().saturating_sub(1)
}

/// Every root is smaller than 2 to this power, by Fujiwara's bound.
fn root_bound(poly: &IntPoly) -> isize {
    let bits = |c: &Integer| c.clone().abs().bit_len() as isize;
    let leading = bits(&poly.leading());
    let lower = poly.coefficients().iter().rev().zip(0..).skip(1);
    let ratios = lower.filter(|(c, _)| !c.is_zero());
    let largest = ratios
        .map(|(c, k)| (bits(c) - leading + k).div_euclid(k))
        .max();
    largest.unwrap_or(0) + 1
}

fn positive_roots(poly: &IntPoly, budget: &Budget) -> Result<Vec<(Rational, Rational)>, Exhausted> {
    let (floor, ceiling) = (-root_bound(&poly.reversed()), root_bound(poly));
    match sign_changes(poly) {
        0 => return Ok(Vec::new()),
        1 => return Ok(vec![(power_of_two(floor), power_of_two(ceiling))]),
        _ => {}
    }
    let mut intervals = Vec::new();
    // Each polynomial has in (0, 1) the roots that the original has in (start, start + width).
    let scaled = poly.scale_roots(&power_of_two(-ceiling));
    let mut pending = vec![(scaled, Rational::ZERO, power_of_two(ceiling))];
    while let Some((local, start, width)) = pending.pop() {
        match most_roots_below_one(&local, budget)? {
            0 => {}
            1 => intervals.push((start.clone().max(power_of_two(floor)), start + width)),
            _ => {
                let half = width / Rational::from(2);
                let left = local.scale_roots(&Rational::from(2));
                let right = left.taylor_shift(&Integer::ONE, budget)?;
                pending.push((right, &start + &half, half.clone()));
                pending.push((left, start, half));
            }
        }
    }
    Ok(intervals)
}
