//! Certified nodes and weights of Gauss-Legendre quadrature, kept for a fixed set of sizes.

use std::f64::consts::PI;
use std::sync::OnceLock;

use super::newton;
use crate::{Ball, Budget, ComplexBall, Exhausted};

/// The counts of nodes that there are rules for. All are even.
pub const SIZES: [usize; 12] = [2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192];
pub const PRECISIONS: [usize; 3] = [320, 640, 1280];

/// The positive nodes on the range from -1 to 1, with their weights.
type Rule = Vec<(Ball, Ball)>;

/// The Legendre polynomial and its derivative.
fn legendre(n: i64, x: &ComplexBall) -> (ComplexBall, ComplexBall) {
    let (mut before, mut value) = (ComplexBall::from(1), x.clone());
    for k in 1..n {
        let next = (x * &value * (2 * k + 1) - before * k) / (k + 1);
        (before, value) = (value, next);
    }
    let slope = (x * &value - before) * n / (x.square() - 1);
    (value, slope)
}

fn compute(size: usize, bits: usize, budget: &Budget) -> Result<Rule, Exhausted> {
    let n = size as i64;
    let mut rule: Rule = Vec::new();
    for k in 0..size / 2 {
        let angle = PI * (4 * k + 3) as f64 / (4 * size + 2) as f64;
        // The recurrence and then the weight each widen a ball by up to 1.3 bits a step.
        let guess = Ball::from_f64(angle.cos(), bits + 3 * size + 32).into();
        let mut node = newton::root(
            guess,
            |x| Ok(legendre(n, x).0),
            |x| Ok(legendre(n, x).1),
            budget,
        )?;
        // Distinct positive roots, as many as this, are all of them.
        if !node.re.all_positive()
            || rule
                .last()
                .is_some_and(|(last, _)| !(last - &node.re).all_positive())
        {
            node = ComplexBall::INDETERMINATE;
        }
        let weight = 2 / ((1 - node.square()) * legendre(n, &node).1.square());
        rule.push((node.re.rounded(bits), weight.re.rounded(bits)));
    }
    Ok(rule)
}

/// The rule with `SIZES[size]` nodes, right to `bits` or to the last of `PRECISIONS`.
pub fn rule(size: usize, bits: usize, budget: &Budget) -> Result<&'static Rule, Exhausted> {
    static RULES: [[OnceLock<Rule>; SIZES.len()]; PRECISIONS.len()] =
        [const { [const { OnceLock::new() }; SIZES.len()] }; PRECISIONS.len()];
    let precision = PRECISIONS
        .iter()
        .position(|&kept| kept >= bits)
        .unwrap_or(PRECISIONS.len() - 1);
    let place = &RULES[precision][size];
    if let Some(known) = place.get() {
        return Ok(known);
    }
    let rule = compute(SIZES[size], PRECISIONS[precision], budget)?;
    Ok(place.get_or_init(|| rule))
}
