//! Changes of variable that lead to constant coefficients, or to Airy's or Bessel's equation
//! (Kamke, "Differentialgleichungen: Lösungsmethoden und Lösungen", part A, section 25).

use veracas_parser::{Function, Name, Relation};

use super::linear::{General, Linear};
use super::solver::{Found, Solver, need};
use crate::rational::{coefficients, linear};
use crate::simplify::refine;
use crate::{Expr, Signs, Stop, distribute};

impl Solver<'_> {
    /// Euler's equation about any centre has constant coefficients in `t = log(x - centre)`.
    pub fn euler(&mut self, monic: &Linear, x: &Name) -> Found<General> {
        let a = &monic.coefficients;
        let order = a.len() - 1;
        let (k, varying) = need!(a.iter().enumerate().find(|(_, a)| a.contains(x)));
        let ratio = varying * (k as i64 - order as i64) / self.slope(varying, x)?;
        let distance = self.cancel(&need!(ratio.defined().ok()))?;
        let (_, offset) = need!(linear(&distance, x, &self.context)?.filter(|(s, _)| s.is_one()));

        let (r, t) = (self.fresh(), self.fresh());
        let (mut indicial, mut falling) = (Expr::zero(), Expr::one());
        for (k, coefficient) in a.iter().enumerate() {
            let constant = need!(self.free_of(&(coefficient * distance.pow(order - k)), &[x])?);
            indicial += constant * &falling;
            falling *= Expr::from(&r) - k;
        }
        let side = self.sign(&distance).unwrap_or(1);
        let positive = &distance * side;
        let forcing = (&monic.forcing * distance.pow(order))
            .substitute(x, &(Expr::from(&t).exp() * side - offset));
        let in_t = Linear {
            coefficients: need!(coefficients(&indicial, &r, &self.context)?),
            forcing: refine(&forcing, &self.context),
        };
        let general = need!(self.linear(&in_t, &t)?);
        self.region.push(positive.compare(Relation::Greater, 0));
        let context = self.context.with_signs(&positive, Signs::POSITIVE);
        let back = |y: &Expr| self.tidy(&refine(&at_logarithm(y, &t, &positive), &context));
        Ok(Some(General {
            basis: general.basis.iter().map(back).collect::<Result<_, _>>()?,
            particular: back(&general.particular)?,
        }))
    }

    /// Up to two independent solutions of `y'' + p*y' + q*y = 0`.
    pub fn second_order(&mut self, p: &Expr, q: &Expr, x: &Name) -> Result<Vec<Expr>, Stop> {
        // With `y = u*exp(-integral(p)/2)` it becomes `u'' = r*u`.
        let r = self.tidy(&(p.pow(2) / 4 + self.slope(p, x)? / 2 - q))?;
        let Some(gauge) = self.growth(&(-p / 2), x)? else {
            return Ok(self.by_phase(p, q, x)?.unwrap_or_default());
        };
        let normal = Linear {
            coefficients: vec![-&r, Expr::zero(), Expr::one()],
            forcing: Expr::zero(),
        };
        let plain = match r.contains(x) {
            true => self.euler(&normal, x)?.map(|general| general.basis),
            false => self.basis(&normal.coefficients, x)?,
        };
        let found = match plain {
            Some(basis) => basis,
            None => {
                let found = self.kovacic(&r, &(-p / 2), x)?;
                if found.len() < 2
                    && let Some(both) = self.by_phase(p, q, x)?
                {
                    return Ok(both);
                }
                if !found.is_empty() {
                    return Ok(found);
                }
                self.bessel(&r, x)?.unwrap_or_default()
            }
        };
        found.iter().map(|u| self.tidy(&(u * &gauge))).collect()
    }

    /// Constant coefficients in `t`, where `t'^2` is a multiple of `q`.
    fn by_phase(&mut self, p: &Expr, q: &Expr, x: &Name) -> Found<Vec<Expr>> {
        let (scale, shape) = self.factored(q)?.split_factors(x);
        let inside = shape.substitute(x, &Expr::ratio(1, 2));
        let side = self
            .sign(&shape)
            .or_else(|| self.sign(&inside))
            .unwrap_or(1);
        let speed = self.root(&(shape * side))?;
        let damping = (self.slope(&speed, x)? + p * &speed) / speed.pow(2);
        let damping = need!(self.free_of(&damping, &[x])?);
        let phase = need!(self.integrate(&speed, x)?);
        let t = self.fresh();
        let basis = need!(self.basis(&[scale * side, damping, Expr::one()], &t)?);
        let back = basis.iter().map(|y| self.tidy(&y.substitute(&t, &phase)));
        back.collect::<Result<_, _>>().map(Some)
    }

    /// Solves `u'' = r*u` where `r` is linear, `a*x^k + b/x^2` or `a*exp(k*x) + b`.
    fn bessel(&mut self, r: &Expr, x: &Name) -> Found<Vec<Expr>> {
        if let Some((slope, offset)) = linear(r, x, &self.context)? {
            let scale = slope.apply(Function::Cbrt);
            let argument = self.tidy(&(scale * (offset / &slope + x)))?;
            return Ok(Some(
                [Function::AiryAi, Function::AiryBi]
                    .map(|f| argument.apply(f))
                    .into(),
            ));
        }
        let var = Expr::from(x);
        let is_exponential = r.any(|node| node.as_exp().is_some_and(|u| u.contains(x)));
        let scaled = if is_exponential {
            r.clone()
        } else {
            r * var.pow(2)
        };
        let (b, varying) = distribute(&scaled, &self.context)?.split_terms(x);
        let (a, shape) = self.factored(&varying)?.split_factors(x);
        let (base, exponent) = shape.as_power();
        let (k, order, envelope) = match shape.as_exp() {
            Some(u) => (need!(self.free_of(&(u / x), &[x])?), b, Expr::one()),
            None if base == var && !exponent.contains(x) => {
                self.region.push(var.compare(Relation::Greater, 0));
                (exponent.clone(), b + Expr::ratio(1, 4), var.sqrt())
            }
            None => return Ok(None),
        };
        let (side, step) = (need!(self.sign(&a)), &k * need!(self.sign(&k)) / 2);
        let order = self.tidy(&(self.root(&order)? / &step))?;
        let argument = self.root(&(a * side))? * base.pow(exponent / 2) / step;
        let kinds = match side {
            _ if order.has_i() => return Ok(None),
            1 => [Function::BesselI, Function::BesselK],
            _ => [Function::BesselJ, Function::BesselY],
        };
        let solution = |kind| &envelope * Expr::call(kind, [order.clone(), argument.clone()]);
        Ok(Some(kinds.map(solution).into()))
    }
}

/// Puts `log(positive)` for `t`, so that `exp(k*t)` becomes a power.
fn at_logarithm(expr: &Expr, t: &Name, positive: &Expr) -> Expr {
    let powers = expr.transform(|node| {
        let Some(exponent) = node.as_exp() else {
            return node.clone();
        };
        let factor = |term: &Expr| match term.split_factors(t) {
            (rate, own) if own.as_symbol() == Some(t) => positive.pow(rate),
            _ => term.exp(),
        };
        exponent.terms().iter().map(factor).product()
    });
    powers.substitute(t, &positive.log())
}
