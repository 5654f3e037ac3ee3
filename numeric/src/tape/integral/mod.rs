//! Rigorous quadrature of a definite integral with real or infinite bounds.
//!
//! The widest panel is refined first. Where the integrand is analytic around a panel, a
//! Gauss-Legendre rule has a proven error; elsewhere the panel is bounded as an interval, or at a
//! singular end by the integrand's order there. Only absolutely convergent integrals get a value.
//!
//! Reference: Petras, "Self-validating integration and approximation of piecewise analytic
//! functions" (2002); Johansson, "Numerical integration in arbitrary-precision ball arithmetic" (2018).

mod analytic;
mod germ;
mod singular;

use std::collections::BTreeMap;

use veracas_parser::Constant;

use super::evaluate::Run;
use super::program::{Loop, LoopKind, Slot, Step};
use crate::algebraic::simplest_between;
use crate::calculator::{Computed, Failure};
use crate::integer::BitTest;
use crate::special::legendre::{self, SIZES};
use crate::value::fraction;
use crate::{Ball, ComplexBall, Magnitude, Rational, Value};

/// Quadrature aims at no more bits than this.
const MOST_BITS: usize = 1200;
/// A panel that still has no bound after this many halvings ends the attempt.
const MOST_BLIND_DEPTH: usize = 48;
/// From this depth on, a panel with no bound is searched for a simple singular point.
const SEARCH_DEPTH: usize = 8;
/// A run of the integrand on an interval costs about as much as this many at points.
const INTERVAL_COST: usize = 4;

#[derive(Clone)]
enum End {
    At(Value),
    /// With its sign.
    Infinite(i64),
}

/// The points `origin + step * u`, for `u` from 0 to 1, or to infinity if `endless`.
struct Ray {
    origin: Value,
    step: Value,
    endless: bool,
    /// Whether the integral runs against the ray.
    reversed: bool,
}

struct Panel {
    ray: usize,
    low: Rational,
    /// `None` for infinity.
    high: Option<Rational>,
    depth: usize,
    /// Encloses the integral over `u`.
    bound: ComplexBall,
}

enum Attempt {
    Done(ComplexBall),
    SplitAt(Value),
}

struct Quadrature<'r, 'a> {
    run: &'r mut Run<'a>,
    repeat: &'r Loop,
    rays: Vec<Ray>,
    bits: usize,
    /// The largest part of the integral so far, to which the tolerance is relative.
    scale: Magnitude,
}

impl Run<'_> {
    pub fn integral(&mut self, repeat: &Loop) -> Computed {
        let (from, to) = (self.end(repeat.range[0])?, self.end(repeat.range[1])?);
        let (calculator, spread_bits) = (self.calculator, self.spread_bits);
        let value = self.between(repeat, from, to);
        // The tiny values at the far ends of panels cancel nothing.
        (self.calculator, self.spread_bits) = (calculator, spread_bits);
        calculator.inexact(value?)
    }

    fn end(&self, slot: Slot) -> Computed<End> {
        match self.steps[slot] {
            Step::Constant(Constant::Infinity) => Ok(End::Infinite(1)),
            Step::Neg(inner) if self.steps[inner] == Step::Constant(Constant::Infinity) => {
                Ok(End::Infinite(-1))
            }
            _ => Some(self.number(slot)?)
                .filter(|value| value.is_real() == Some(true))
                .cloned()
                .map(End::At)
                .ok_or(Failure::Unknown),
        }
    }

    fn between(&mut self, repeat: &Loop, from: End, to: End) -> Computed<ComplexBall> {
        let calculator = self.calculator;
        let ray = |origin: &Value, step, endless, reversed| Ray {
            origin: origin.clone(),
            step,
            endless,
            reversed,
        };
        let rays = match (&from, &to) {
            (End::At(a), End::At(b)) => {
                let step = calculator.mul(&calculator.sub(b, a)?, &fraction(1, 2).into())?;
                if step.is_zero() == Some(true) {
                    return Ok(ComplexBall::ZERO);
                }
                vec![ray(b, step.neg(), false, true), ray(a, step, false, false)]
            }
            (End::At(a), End::Infinite(sign)) => vec![ray(a, (*sign).into(), true, false)],
            (End::Infinite(sign), End::At(b)) => vec![ray(b, (*sign).into(), true, true)],
            (End::Infinite(a), End::Infinite(b)) => vec![
                ray(&Value::ZERO, (*a).into(), true, true),
                ray(&Value::ZERO, (*b).into(), true, false),
            ],
        };
        let bits = calculator.effort.bits.min(MOST_BITS);
        let attempt = Quadrature {
            run: self,
            repeat,
            rays,
            bits,
            scale: Magnitude::ZERO,
        }
        .refine();
        self.calculator = calculator;
        match attempt? {
            Attempt::Done(value) => Ok(value),
            Attempt::SplitAt(point) => Ok(self.between(repeat, from, End::At(point.clone()))?
                + self.between(repeat, End::At(point), to)?),
        }
    }
}

impl Quadrature<'_, '_> {
    fn refine(&mut self) -> Computed<Attempt> {
        let mut totals = vec![ComplexBall::ZERO; self.rays.len()];
        // Keyed by width, and then by age, so that the order is fixed.
        let (mut pending, mut age) = (BTreeMap::new(), 0);
        let mut add = |pending: &mut BTreeMap<_, _>, panel: Panel| {
            age += 1;
            pending.insert((panel.bound.radius(), age), panel);
        };
        for ray in 0..self.rays.len() {
            let high = (!self.rays[ray].endless).then_some(Rational::ONE);
            add(&mut pending, self.panel(ray, Rational::ZERO, high, 0)?);
        }
        while let Some((_, panel)) = pending.pop_last() {
            let finite = panel.bound.is_finite();
            if !finite && (panel.depth > MOST_BLIND_DEPTH || self.run.rounds_left == 0) {
                return Err(Failure::Unknown);
            }
            if !finite
                && panel.depth >= SEARCH_DEPTH
                && let Some(point) = self.singular_point(&panel)?
            {
                return Ok(Attempt::SplitAt(point));
            }
            let mut value = panel.bound.clone();
            if panel.bound.radius() > self.tolerance() && self.run.rounds_left > 0 {
                if let Some(narrow) = self.gauss(&panel)? {
                    value = narrow;
                } else {
                    let middle = match &panel.high {
                        Some(high) => (&panel.low + high) * fraction(1, 2),
                        None => (&panel.low * Rational::from(2)).max(Rational::ONE),
                    };
                    let near =
                        self.panel(panel.ray, panel.low, Some(middle.clone()), panel.depth + 1)?;
                    let far = self.panel(panel.ray, middle, panel.high, panel.depth + 1)?;
                    // Once inexact constants blur a panel, halving it gains nothing.
                    let blurred = panel.depth > MOST_BLIND_DEPTH
                        && !(near.bound.is_finite() && far.bound.is_finite());
                    if !blurred {
                        add(&mut pending, near);
                        add(&mut pending, far);
                        continue;
                    }
                }
            }
            self.scale = self.scale.max(value.abs_lower());
            totals[panel.ray] = &totals[panel.ray] + value;
        }
        Ok(Attempt::Done(totals.into_iter().zip(&self.rays).fold(
            ComplexBall::ZERO,
            |sum, (total, ray)| {
                let part = total * ray.step.enclose(self.bits + 16);
                if ray.reversed { sum - part } else { sum + part }
            },
        )))
    }

    fn tolerance(&self) -> Magnitude {
        self.scale.scaled(-(self.bits as i128))
    }

    /// Sets a precision that tells the points of a panel from the ray's origin.
    fn focus(&mut self, ray: usize, end: &Rational) -> usize {
        let nearness = end
            .denominator()
            .bit_len()
            .saturating_sub(end.numerator().bit_len());
        let at_zero = self.rays[ray].origin.is_zero() == Some(true);
        self.run.calculator.effort.bits = self.bits
            + 16
            + if at_zero {
                nearness.min(self.bits)
            } else {
                nearness
            };
        self.run.calculator.effort.bits
    }

    fn point(&self, ray: usize, u: ComplexBall) -> Computed {
        let (ray, bits) = (&self.rays[ray], self.run.calculator.effort.bits);
        self.run
            .calculator
            .inexact(ray.origin.enclose(bits) + ray.step.enclose(bits) * u)
    }

    fn spend(&mut self, rounds: usize) {
        self.run.rounds_left = self.run.rounds_left.saturating_sub(rounds);
    }

    /// The integrand for all `u` in a ball; indeterminate unless it has a value at each.
    fn integrand(&mut self, ray: usize, u: Ball) -> Computed<ComplexBall> {
        self.spend(1);
        let bits = self.run.calculator.effort.bits;
        match self.run.body_at(self.repeat, self.point(ray, u.into())?) {
            Ok(value) => Ok(value.enclose(bits)),
            Err(Failure::Exhausted(reason)) => Err(reason.into()),
            Err(_) => Ok(ComplexBall::INDETERMINATE),
        }
    }

    /// The middle of a panel, and half of its length.
    fn extent(&mut self, ray: usize, low: &Rational, high: &Rational) -> (Ball, Ball) {
        let half = (high - low) * fraction(1, 2);
        let bits = self.focus(ray, &half);
        (
            Ball::from_rational(&(low + &half), bits),
            Ball::from_rational(&half, bits),
        )
    }

    fn panel(
        &mut self,
        ray: usize,
        low: Rational,
        high: Option<Rational>,
        depth: usize,
    ) -> Computed<Panel> {
        self.spend(INTERVAL_COST);
        let mut bound = ComplexBall::INDETERMINATE;
        if let Some(high) = &high {
            let (middle, half) = self.extent(ray, &low, high);
            bound = self.integrand(ray, middle.widened(half.abs_upper()))?
                * ComplexBall::from(half.scaled(1));
            // With no value on a whole panel there is no integral.
            if let Err(failure @ (Failure::Undefined | Failure::NotReal)) =
                self.run.number(self.repeat.body)
            {
                return Err(failure);
            }
        }
        if !bound.is_finite() && self.repeat.kind == LoopKind::Integral {
            let ray = &self.rays[ray];
            match &high {
                Some(high) if low.is_zero() => {
                    bound = self.run.near_origin(self.repeat, ray, high)?.into()
                }
                None if !low.is_zero() => {
                    bound = self.run.near_infinity(self.repeat, ray, &low)?.into()
                }
                _ => {}
            }
        }
        Ok(Panel {
            ray,
            low,
            high,
            depth,
            bound,
        })
    }

    /// A simple number in the panel, other than a bound, at which the integrand may be singular.
    fn singular_point(&mut self, panel: &Panel) -> Computed<Option<Value>> {
        let Some(high) = panel
            .high
            .as_ref()
            .filter(|_| !panel.low.is_zero() || self.rays.len() > 1 && self.rays[0].endless)
        else {
            return Ok(None);
        };
        let (middle, half) = self.extent(panel.ray, &panel.low, high);
        let range = self
            .point(panel.ray, middle.widened(half.abs_upper()).into())?
            .enclose(64)
            .re;
        for unit in [Value::ONE, Value::pi_times(Rational::ONE)] {
            let Some((low, high)) = (&range / unit.enclose(64).re)
                .widened(range.radius().scaled(-4))
                .bounds()
            else {
                continue;
            };
            let calculator = self.run.calculator;
            let width = &high - &low;
            let simplest = simplest_between(low, high);
            // A number much simpler than chance would put there may be a zero under a root.
            let striking = width * Rational::from(simplest.denominator().sqr()) < fraction(1, 256);
            let point = calculator.mul(&unit, &simplest.into())?;
            let ahead = |ray: &Ray| {
                Ok::<_, Failure>(
                    calculator
                        .div(&calculator.sub(&point, &ray.origin)?, &ray.step)?
                        .sign()
                        .is_some_and(|sign| sign.is_gt()),
                )
            };
            let mut inside = true;
            for ray in self
                .rays
                .iter()
                .filter(|ray| !ray.endless || self.rays.len() == 1)
            {
                inside &= ahead(ray)?;
            }
            match self.run.body_at(self.repeat, point.clone()) {
                Err(Failure::Undefined) if inside => return Ok(Some(point)),
                Ok(_) if inside && striking => return Ok(Some(point)),
                Err(Failure::Exhausted(reason)) => return Err(reason.into()),
                _ => {}
            }
        }
        Ok(None)
    }

    /// With `|f| <= M` inside the ellipse of size `rho`, the error of `n` nodes on a range of length
    /// 2 is below `(64/15) M rho^(2 - 2n) / (rho^2 - 1)`, which for `rho >= 2` is below `6 M rho^-2n`.
    fn gauss(&mut self, panel: &Panel) -> Computed<Option<ComplexBall>> {
        let Some(high) = panel.high.as_ref().filter(|_| panel.bound.is_finite()) else {
            return Ok(None);
        };
        let (middle, half) = self.extent(panel.ray, &panel.low, high);
        let sample = self.integrand(panel.ray, &middle + &half / 7)?;
        let length = half.abs_upper();
        let local = (sample.abs_upper().scaled(-(self.bits as i128)) + sample.radius()) * length;
        let tolerance = self.tolerance().max(local);
        self.integrand(panel.ray, middle.clone().widened(length))?;
        let on_path = self.run.snapshot(self.repeat);
        let mut best: Option<(usize, Magnitude)> = None;
        for log_rho in [1_i128, 2, 4, 8, 16, 32] {
            self.spend(INTERVAL_COST);
            let (rho, inverse) = (
                Magnitude::power_of_two(log_rho - 1),
                Magnitude::power_of_two(-log_rho - 1),
            );
            let around = ComplexBall::new(
                middle.clone().widened((rho + inverse) * length),
                Ball::around_zero(rho * length, 32),
            );
            let Some(most) =
                self.run
                    .analytic_bound(self.repeat, self.point(panel.ray, around)?, &on_path)?
            else {
                break;
            };
            let error = |size: usize| {
                (Magnitude::above(6) * most * length).scaled(-2 * log_rho * SIZES[size] as i128)
            };
            let affordable = (0..SIZES.len()).take_while(|&size| SIZES[size] <= self.bits / 3 + 16);
            if let Some(size) = affordable
                .into_iter()
                .find(|&size| error(size) <= tolerance)
            {
                if best.is_some_and(|(fewest, _)| fewest <= size) {
                    break;
                }
                best = Some((size, error(size)));
            }
        }
        let Some((size, error)) = best else {
            return Ok(None);
        };
        let mut sum = ComplexBall::ZERO;
        for (node, weight) in legendre::rule(size, self.bits + 16, self.run.calculator.budget)? {
            let offset = &half * node.clone().rounded(self.bits + 16);
            let pair = self.integrand(panel.ray, &middle + &offset)?
                + self.integrand(panel.ray, &middle - offset)?;
            sum = sum + pair * ComplexBall::from(weight.clone().rounded(self.bits + 16));
        }
        let value = (sum * ComplexBall::from(half)).widened(error);
        Ok(value.is_finite().then(|| {
            if panel.bound.on_real_axis() {
                value.re.into()
            } else {
                value
            }
        }))
    }
}
