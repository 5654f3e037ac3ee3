//! Changes of variable that lead to constant coefficients, or to Airy's or Bessel's equation
//! (Kamke, "Differentialgleichungen: Lösungsmethoden und Lösungen", part A, section 25).

use veracas_parser::{Function, Name, Relation};

use super::linear::{General, Linear};
use super::solver::{Found, Solver, need};
use crate::rational::{coefficients, linear};
use crate::simplify::{cost, refine};
use crate::{Expr, Kind, Signs, Stop, distribute};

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
        let var = Expr::from(x);
        if let Some((slope, offset)) = linear(r, x, &self.context)? {
            if self.shows_slopes {
                let side = self.sign(&(&offset / &slope + x)).unwrap_or(1);
                let distance = (offset / &slope + x) * side;
                self.region.push(distance.compare(Relation::Greater, 0));
                let argument = distance.pow(Expr::ratio(3, 2));
                let (a, order) = (slope * side * Expr::ratio(4, 9), Expr::ratio(1, 3));
                return self.cylinder_pair(&a, &order, &argument, &distance.sqrt());
            }
            let scale = slope.apply(Function::Cbrt);
            let argument = self.tidy(&(scale * (offset / &slope + x)))?;
            return Ok(Some(
                [Function::AiryAi, Function::AiryBi]
                    .map(|f| argument.apply(f))
                    .into(),
            ));
        }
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
        let step = &k * need!(self.sign(&k)) / 2;
        let order = self.tidy(&(self.root(&order)? / &step))?;
        self.cylinder_pair(&a, &order, &(base.pow(exponent / 2) / step), &envelope)
    }

    /// Two Bessel functions of `sqrt(abs(a))*shape`, the modified ones if `a` is positive.
    fn cylinder_pair(
        &self,
        a: &Expr,
        order: &Expr,
        shape: &Expr,
        envelope: &Expr,
    ) -> Found<Vec<Expr>> {
        let side = need!(self.sign(a).filter(|_| !order.has_i()));
        let argument = self.root(&(a * side))? * shape;
        let [first, second] = match side {
            1 => [Function::BesselI, Function::BesselK],
            _ => [Function::BesselJ, Function::BesselY],
        };
        let solution = |kind, order: Expr| envelope * Expr::call(kind, [order, argument.clone()]);
        // Opposite orders have the plainer derivatives and the plainer values at 0.
        let other = match self.shows_slopes && order.is_number() && order.as_integer().is_none() {
            true => solution(first, -order),
            false => solution(second, order.clone()),
        };
        Ok(Some(vec![solution(first, order.clone()), other]))
    }

    /// The derivative of a multiple of a Bessel function, with one neighbouring order where that is shorter.
    pub fn short_slope(&self, u: &Expr, x: &Name) -> Result<Expr, Stop> {
        let mut forms = vec![self.slope(u, x)?];
        for factor in u.factors() {
            let Kind::Call(kind @ (Function::BesselJ | Function::BesselI), args) = factor.kind()
            else {
                continue;
            };
            let neighbour = |by: i64| Expr::call(*kind, [&args[0] + by, args[1].clone()]);
            let middle = factor * &args[0] * 2 / &args[1];
            for by in [1, -1] {
                let equal = match kind {
                    Function::BesselJ => &middle - neighbour(-by),
                    _ => neighbour(-by) - &middle * by,
                };
                forms.push(distribute(
                    &forms[0].replace(&neighbour(by), &equal),
                    &self.context,
                )?);
            }
        }
        Ok(forms
            .into_iter()
            .min_by_key(cost)
            .unwrap_or_else(Expr::zero))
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
