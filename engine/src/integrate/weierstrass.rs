//! The tangent of the half angle, and the way back from a tangent without false jumps or poles
//! (Jeffrey and Rich, "The evaluation of trigonometric integrals avoiding spurious discontinuities").

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use super::shapes::{is_rational, rewrite};
use super::trigonometric::Circular;
use crate::rewrite::angles::{CIRCULAR, Family};
use crate::{Expr, Signs, Stop};

impl Integrator<'_> {
    pub fn by_half_angle(&mut self, circular: &Circular) -> Found {
        let (t, symbol) = self.fresh(Signs::REAL);
        let norm = 1 + symbol.pow(2);
        let g = circular
            .g
            .substitute(&circular.sin, &(&symbol * 2 / &norm))
            .substitute(&circular.cos, &((1 - symbol.pow(2)) / &norm))
            * 2
            / norm;
        let (found, half) = (need!(self.integrate(&g, &t)?), &circular.angle / 2);
        if is_rational(&g, &t) {
            self.leave_tangent(&found, &t, &half, CIRCULAR).map(Some)
        } else {
            Ok(Some(found.substitute(&t, &half.tan())))
        }
    }

    /// Puts the tangent of `angle` for `t`, in the integral of a rational function.
    pub fn leave_tangent(
        &mut self,
        found: &Expr,
        t: &Name,
        angle: &Expr,
        family: Family,
    ) -> Result<Expr, Stop> {
        let (mut terms, mut rest) = (Vec::new(), Vec::new());
        for term in self.expanded(found)?.terms() {
            let (constant, call) = term.split_factors(t);
            let rewritten = match call.as_unary() {
                Some((Function::Atan, u)) if family == CIRCULAR => {
                    self.continuous_arctangent(u, t, angle)?
                }
                Some((Function::Log, u)) => self.logarithm_of_form(u, t, angle, family)?,
                Some((Function::Atanh, u)) => {
                    let logs = self
                        .logarithm_of_form(&(1 + u), t, angle, family)?
                        .zip(self.logarithm_of_form(&(1 - u), t, angle, family)?);
                    logs.filter(|_| family == CIRCULAR)
                        .map(|(above, below)| (above - below) / 2)
                }
                _ => None,
            };
            match rewritten {
                Some(rewritten) => terms.push(self.expanded(&(constant * rewritten))?),
                None => rest.push(term.clone()),
            }
        }
        let rest = Expr::add(rest);
        let in_waves = if family == CIRCULAR {
            self.in_waves(&rest, t, angle)?
        } else {
            None
        };
        let in_tangent = || {
            rewrite(&rest, t, &|node| match node.as_power() {
                (base, exponent) if base.as_symbol().is_some() && exponent.looks_negative() => {
                    Some(angle.apply(family.cot).pow(-exponent))
                }
                _ => node.as_symbol().map(|_| angle.apply(family.tan)),
            })
        };
        Ok(Expr::add(terms) + in_waves.unwrap_or_else(in_tangent))
    }

    /// `atan(p*tan(angle) + q)` up to a step function, as the angle plus a periodic function.
    fn continuous_arctangent(&mut self, u: &Expr, t: &Name, angle: &Expr) -> Found {
        let (p, q) = need!(self.linear(u, t)?);
        let sign = match self.context.signs(&p) {
            Signs::POSITIVE => 1,
            Signs::NEGATIVE => -1,
            _ => return Ok(None),
        };
        let (p, q) = (p * sign, q * sign);
        let (sin, cos) = CIRCULAR.pair(&(angle * 2));
        let (even, odd) = (1 - &p * &p + &q * &q, &p * &q * 2);
        let tangent =
            (&odd * &cos - &even * &sin) / ((&p + 1).pow(2) + &q * &q + even * cos + odd * sin);
        Ok(Some(
            (angle + crate::rational::cancel(&tangent, &self.context)?.atan()) * sign,
        ))
    }

    /// The logarithm of a polynomial in the tangent, with the power of the cosine taken out.
    fn logarithm_of_form(&mut self, u: &Expr, t: &Name, angle: &Expr, family: Family) -> Found {
        let coefficients = need!(self.coefficients(u, t)?);
        let (degree, (sin, cos)) = (coefficients.len() - 1, family.pair(angle));
        if let [c, b, a] = &coefficients[..]
            && b.is_zero()
            && *a == c * family.sign
        {
            return Ok(Some(cos.log() * -2));
        }
        if let ([c, a], false) = (&coefficients[..], family == CIRCULAR)
            && (a == c || *a == -c)
        {
            return Ok(Some(angle * (a / c) - cos.log()));
        }
        let form: Expr = coefficients
            .iter()
            .enumerate()
            .map(|(power, by)| by * sin.pow(power) * cos.pow(degree - power))
            .sum();
        Ok(Some(form.log() - cos.log() * degree))
    }

    /// A rational function that is finite where the tangent is not, in the sine and the cosine.
    fn in_waves(&mut self, r: &Expr, t: &Name, angle: &Expr) -> Found {
        if !is_rational(r, t) {
            return Ok(None);
        }
        let (above, below) = crate::rational::numerator_denominator(r, &self.context)?;
        let degree = need!(self.coefficients(&below, t)?).len() - 1;
        let (constant, poles) = self.factored(&below)?.split_factors(t);
        let above = need!(self.coefficients(&above, t)?);
        if above.len() > degree + 1 || poles.base().as_symbol().is_some() {
            return Ok(None);
        }
        let (sin, cos) = CIRCULAR.pair(angle);
        let form = |coefficients: &[Expr], degree: usize| {
            let form: Expr = coefficients
                .iter()
                .enumerate()
                .map(|(power, by)| by * sin.pow(power) * cos.pow(degree - power))
                .sum();
            let linear = CIRCULAR.linearise(&form, &self.context)?;
            Ok::<_, Stop>(std::cmp::min_by_key(linear, form, crate::simplify::cost))
        };
        let mut quotient = form(&above, degree)? / constant;
        for pole in poles.symbolic_factors() {
            let coefficients = need!(self.coefficients(pole.base(), t)?);
            quotient =
                quotient / form(&coefficients, coefficients.len() - 1)?.pow(pole.as_power().1);
        }
        Ok(Some(quotient))
    }
}
