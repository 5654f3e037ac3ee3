//! Symmetry, changes of variable and parts, each of which reduces an integral to others.
//!
//! They run once the comparison test has found no divergence.

use veracas_parser::Function::*;
use veracas_parser::{Name, Relation, Side};

use super::search::{Found, Search, need};
use super::span::Span;
use super::steps::has_step;
use super::{Definite, Outcome, definite};
use crate::integrate::antiderivative;
use crate::limit::Limit;
use crate::rational::{fraction_in, linear};
use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use crate::rewrite::hyperbolic_to_exp;
use crate::simplify::{cost, refine};
use crate::{Expr, Kind, derivative, distribute};

const MOST_TERMS: usize = 6;

impl Search<'_> {
    pub fn transformed(&mut self, f: &Expr, span: &Span) -> Found {
        type Method<'a> = fn(&mut Search<'a>, &Expr, &Span) -> Found;
        let methods: [Method; 11] = [
            Self::by_unit_steps,
            Self::on_the_line,
            Self::in_halves,
            Self::by_parameter,
            Self::rescaled,
            Self::by_exponential,
            Self::reflected,
            Self::moved,
            Self::termwise,
            Self::by_parts,
            Self::by_periods,
        ];
        // The last three need antiderivatives.
        for method in &methods[..if self.is_hasty { 8 } else { 11 }] {
            let found = self.attempt(|search| method(search, f, span))?;
            if let Some(value) = found.filter(|value| !value.is_undefined()) {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Puts `map` for `x`, which runs over `span` as the integral runs forwards if `direction` is 1.
    fn substituted(&mut self, f: &Expr, map: &Expr, direction: i64, span: &Span) -> Found {
        let g = f.substitute(&self.x, map) * derivative(map, &self.x, &self.context)? * direction;
        let g = self.separated(&g, span)?;
        self.reduced(&g, span, false)
    }

    fn mirrored(&self, f: &Expr, centre_twice: &Expr) -> Expr {
        f.substitute(&self.x, &(centre_twice - self.var()))
    }

    /// The whole line, or half of it for an even function.
    fn on_the_line(&mut self, f: &Expr, span: &Span) -> Found {
        let is_half =
            *span == Span::half_line() && self.is_zero(&(f - self.mirrored(f, &Expr::zero())))?;
        need!((is_half || *span == Span::line()).then_some(()));
        let whole = match self.attempt(|search| search.gaussian(f))? {
            Some(value) => value,
            None => need!(self.residues(f)?),
        };
        self.note_divisors(&whole);
        Ok(Some(if is_half { whole / 2 } else { whole }))
    }

    /// A range about zero as two, each from zero.
    fn in_halves(&mut self, f: &Expr, span: &Span) -> Found {
        need!((*span == Span::line()).then_some(()));
        let half = Span::half_line();
        let context = half.around(&self.x, &self.context);
        let (right, left) = (
            refine(f, &context),
            refine(&self.mirrored(f, &Expr::zero()), &context),
        );
        let value = need!(self.reduced(&right, &half, true)?);
        Ok(Some(match () {
            _ if right == left => value * 2,
            _ if (&right + &left).is_zero() => Expr::zero(),
            _ => value + need!(self.reduced(&left, &half, true)?),
        }))
    }

    /// Differentiates by a parameter, if that leaves a rational function, and integrates back from zero.
    fn by_parameter(&mut self, f: &Expr, span: &Span) -> Found {
        let x = self.x.clone();
        need!((span.low.is_constant() && span.high.is_constant()).then_some(()));
        let is_handle = |p: &Name| *p != x && f.substitute(p, &Expr::zero()).is_zero();
        let p = need!(f.symbols().into_iter().find(is_handle));
        // The derivative shows neither a jump, nor the corners of `atan(tan(p*x))`.
        let turns = f.any(|node| CIRCULAR.read(node).is_some() && node.contains(&p));
        need!((!has_step(f, &p) && !turns).then_some(()));
        let slope = derivative(f, &p, &self.context)?;
        let is_rational = |g: &Expr| fraction_in(g, &x, &self.context).map(|found| found.is_some());
        need!((is_rational(&slope)? && !is_rational(f)?).then_some(()));
        need!(self.require(&(&p).into()).then_some(()));
        let rate = need!(definite(
            &slope,
            &x,
            (&span.low, &span.high),
            &self.context
        )?);
        let is_unconditional = |found: &Definite| {
            found
                .conditions
                .iter()
                .all(|c| matches!(c.kind(), Kind::Compare(Relation::NotEqual, ..)))
        };
        let (Outcome::Value(value), true) = (&rate.outcome, is_unconditional(&rate)) else {
            return Ok(None);
        };
        let t = Name::from("#t");
        let total = need!(definite(
            &value.substitute(&p, &(&t).into()),
            &t,
            (&Expr::zero(), &(&p).into()),
            &self.context
        )?);
        let (Outcome::Value(value), true) = (&total.outcome, total.conditions.is_empty()) else {
            return Ok(None);
        };
        Ok(Some(value.clone()))
    }

    /// Makes the one angle of the circular functions the variable.
    fn rescaled(&mut self, f: &Expr, span: &Span) -> Found {
        let waves = f.find_all(|node| CIRCULAR.read(node).is_some() && node.contains(&self.x));
        let angle = need!(waves.first().and_then(|wave| wave.as_unary())).1;
        let (slope, offset) = need!(linear(angle, &self.x, &self.context)?);
        let is_shared = waves
            .iter()
            .all(|wave| wave.as_unary().is_some_and(|(_, own)| own == angle));
        need!((is_shared && span.is_finite() && offset.is_zero() && !slope.is_one()).then_some(()));
        need!(self.context.signs(&slope).is_positive().then_some(()));
        let wider = Span::new(&(&span.low * &slope), &(&span.high * &slope));
        self.substituted(f, &(self.var() / slope), 1, &wider)
    }

    /// Between logarithms on the unit interval and exponentials on the half line or the line.
    fn by_exponential(&mut self, f: &Expr, span: &Span) -> Found {
        let (var, half) = (self.var(), Span::half_line());
        let has_logarithm = |u: &Expr| {
            f.any(|node| {
                node.argument_of(Log)
                    .is_some_and(|own| own == u || *own == u.recip())
            })
        };
        if *span == Span::unit() && has_logarithm(&var) {
            return self.substituted(f, &(-var).exp(), -1, &half);
        } else if *span == Span::unit() && has_logarithm(&(1 - &var)) {
            return self.substituted(f, &(1 - var), -1, span);
        } else if *span == Span::new(&Expr::one(), &Expr::infinity()) && has_logarithm(&var) {
            return self.substituted(f, &var.exp(), 1, &half);
        }
        need!((HYPERBOLIC.occurs_in(f) || f.any(|node| node.as_exp().is_some())).then_some(()));
        let (direction, target) = match span {
            _ if *span == Span::line() => (1, half),
            _ if *span == half => (-1, Span::unit()),
            _ => return Ok(None),
        };
        let powers = hyperbolic_to_exp(f).try_transform(|node| {
            let exponent = node
                .as_exp()
                .map(|u| linear(u, &self.x, &self.context))
                .transpose()?;
            Ok::<_, crate::Stop>(match exponent.flatten() {
                Some((slope, offset)) => offset.exp() * Expr::symbol("#u").pow(slope * direction),
                None => node.clone(),
            })
        })?;
        need!(powers.contains("#u").then_some(()));
        let g = powers
            .substitute(&self.x, &(var.log() * direction))
            .substitute("#u", &var)
            / var;
        let g = self.separated(&g, &target)?;
        self.reduced(&g, &target, false)
    }

    /// Adds the integrand to its mirror image about the middle.
    fn reflected(&mut self, f: &Expr, span: &Span) -> Found {
        need!(span.is_finite().then_some(()));
        let x = self.x.clone();
        let centre_twice = &span.low + &span.high;
        let mirror = self.mirrored(f, &centre_twice);
        let half = Span::new(&span.low, &(&centre_twice / 2));
        // Sampled inside the range, outside which an identity of roots and logarithms may fail.
        let inside = |g: &Expr| g.substitute(&x, &(&span.low + (&span.high - &span.low) * &x));
        if self.is_zero(&inside(&(f - &mirror)))? {
            return Ok(self.reduced(f, &half, false)?.map(|value| value * 2));
        }
        let sum = f + &mirror;
        if !has_step(&sum, &x) && self.is_zero(&inside(&derivative(&sum, &x, &self.context)?))? {
            // With no value at the middle, the two halves might diverge and cancel.
            let level = need!(f.substitute(&x, &half.high).defined().ok());
            let ends = [(&span.low, Side::Right), (&span.high, Side::Left)];
            let weighted = |end: &Expr| f * (self.var() - end).abs().pow(Expr::ratio(9, 10));
            let weighted = ends.map(|(end, side)| (weighted(end), end, side));
            for (g, end, side) in weighted {
                need!(
                    (self.end_value(&g, end, side)? == Some(Limit::Value(Expr::zero())))
                        .then_some(())
                );
            }
            need!(
                self.partition(f, span)?
                    .filter(|points| points.iter().all(|p| *p == span.low
                        || *p == span.high
                        || !f.substitute(&x, p).is_undefined()))
            );
            return Ok(Some(level * (&span.high - &span.low)));
        }
        let sum = self.simplified(&sum, span)?;
        need!((cost(&sum.split_factors(&x).1) <= cost(f)).then_some(()));
        Ok(self.reduced(&sum, span, true)?.map(|value| value / 2))
    }

    /// Brings the range to one that a family has.
    fn moved(&mut self, f: &Expr, span: &Span) -> Found {
        let (var, half) = (self.var(), Span::half_line());
        let circle = var.pow(2) + 1;
        if span.low.is_zero() && f.has(&circle.recip()) && (span.high.is_one() || *span == half) {
            let end = Expr::pi() / if span.high.is_one() { 4 } else { 2 };
            let arc = Span::new(&Expr::zero(), &end);
            let angle = Expr::symbol("#angle");
            let pairs = [
                (circle.clone(), angle.cos().pow(-2)),
                (var.apply(Atan), angle.clone()),
            ];
            let g = (f * circle)
                .replace_all(&pairs)
                .substitute(&self.x, &angle.apply(Tan));
            return self.reduced(&g.substitute("#angle", &var), &arc, false);
        }
        match (span.low.has_infinity(), span.high.has_infinity()) {
            (true, false) => {
                self.substituted(f, &-var, -1, &Span::new(&-&span.high, &Expr::infinity()))
            }
            (false, true) if !span.low.is_zero() => {
                let shifted =
                    self.attempt(|search| search.substituted(f, &(&var + &span.low), 1, &half))?;
                match shifted {
                    None if self.context.signs(&span.low).is_positive() => {
                        self.substituted(f, &(&span.low / var), -1, &Span::unit())
                    }
                    shifted => Ok(shifted),
                }
            }
            (false, false) if !span.low.is_zero() && CIRCULAR.occurs_in(f) => {
                let from_zero = Span::new(&Expr::zero(), &(&span.high - &span.low));
                self.substituted(f, &(var + &span.low), 1, &from_zero)
            }
            _ => Ok(None),
        }
    }

    fn termwise(&mut self, f: &Expr, span: &Span) -> Found {
        let spread = distribute(f, &self.context)?;
        need!(
            (2..=MOST_TERMS)
                .contains(&spread.terms().len())
                .then_some(())
        );
        let mut total = Expr::zero();
        for term in spread.terms() {
            total += need!(self.reduced(term, span, true)?);
        }
        Ok(Some(total))
    }

    /// Differentiates a logarithm, an inverse function or a power of `x`.
    fn by_parts(&mut self, f: &Expr, span: &Span) -> Found {
        let x = self.x.clone();
        let (scale, varying) = f.split_factors(&x);
        let is_whole_power = |factor: &&Expr| factor.as_power().1.as_i64().is_some_and(|k| k > 0);
        let powers = || varying.factors().iter().filter(is_whole_power);
        let is_inverse = |factor: &&Expr| {
            matches!(
                factor.base().kind(),
                Kind::Call(
                    Log | Atan | Asin | Acos | Acot | Atanh | Asinh | Erf | Erfc,
                    _
                )
            )
        };
        let u = need!(
            powers()
                .find(is_inverse)
                .or_else(|| powers().find(|factor| *factor.base() == self.var()))
        );
        let rest = &varying / u;
        let v = need!(antiderivative(&rest, &x, &span.around(&x, &self.context))?);
        // One formula for a stepwise function serves only a range in which it does not break.
        for part in [u, &v] {
            need!(
                self.partition(part, span)?
                    .filter(|points| points.len() == 2)
            );
        }
        let v = need!(self.resolved(&v, span)?);
        let mut total = Expr::zero();
        for (end, side, sign) in [(&span.high, Side::Left, 1), (&span.low, Side::Right, -1)] {
            match self.end_value(&(u * &v), end, side)? {
                Some(Limit::Value(value)) if !value.has_infinity() => total += value * sign,
                _ => return Ok(None),
            }
        }
        self.note_divisors(&v);
        let remaining = derivative(u, &x, &self.context)? * v;
        Ok(Some(
            scale * (total - need!(self.reduced(&remaining, span, false)?)),
        ))
    }
}
