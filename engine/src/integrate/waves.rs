//! One sine or cosine, circular or hyperbolic, times a rational function and an exponential.

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use super::shapes::{is_polynomial, is_rational, partition};
use crate::rewrite::angles::{CIRCULAR, Family, HYPERBOLIC};
use crate::{Expr, rational};

/// `cos*cos(angle) + sin*sin(angle)` in a family.
struct Wave {
    family: Family,
    angle: Expr,
    cos: Expr,
    sin: Expr,
}

impl Wave {
    fn read(factor: &Expr) -> Option<Self> {
        let (function, angle) = factor.as_unary()?;
        let family = [CIRCULAR, HYPERBOLIC]
            .into_iter()
            .find(|family| function == family.sin || function == family.cos)?;
        let is_sine = i64::from(function == family.sin);
        Some(Self {
            family,
            angle: angle.clone(),
            cos: (1 - is_sine).into(),
            sin: is_sine.into(),
        })
    }

    fn expr(&self) -> Expr {
        &self.cos * self.angle.apply(self.family.cos)
            + &self.sin * self.angle.apply(self.family.sin)
    }

    /// The coefficients of the cosine and the sine of `angle - shift`.
    fn shifted(&self, shift: &Expr) -> (Expr, Expr) {
        let (sin, cos) = (shift.apply(self.family.sin), shift.apply(self.family.cos));
        (
            &self.cos * &cos + &self.sin * &sin,
            &self.sin * cos - &self.cos * sin * self.family.sign,
        )
    }
}

impl Integrator<'_> {
    pub fn wave(&mut self, f: &Expr, x: &Name) -> Found {
        let (r, rest) = partition(f, |factor| is_rational(factor, x));
        let (call, envelope) = partition(&rest, |factor| Wave::read(factor).is_some());
        let wave = need!(Wave::read(&call));
        let growth = need!(
            self.log_derivative(&envelope, x)?
                .filter(|growth| !growth.contains(x))
        );
        match need!(self.coefficients(&wave.angle, x)?).as_slice() {
            [_, frequency] if is_polynomial(&r, x) => Ok(self
                .repeated_parts(r, wave, &growth, frequency, x)?
                .map(|found| found * envelope)),
            [_, frequency] if envelope.is_one() => self.wave_over_pole(&r, &wave, frequency, x),
            [c, b, a] if envelope.is_one() => self.chirp(&r, &wave, [c, b, a], x),
            _ => Ok(None),
        }
    }

    /// The integral of `polynomial*wave*exp(growth*x)`, over that exponential.
    fn repeated_parts(
        &mut self,
        mut polynomial: Expr,
        mut wave: Wave,
        growth: &Expr,
        frequency: &Expr,
        x: &Name,
    ) -> Found {
        let sign = wave.family.sign;
        let norm = self.expanded(&(growth * growth + frequency * frequency * sign))?;
        if norm.is_zero() {
            return Ok(None);
        }
        let mut terms = Vec::new();
        while !polynomial.is_zero() {
            self.spend(4 + polynomial.size())?;
            (wave.cos, wave.sin) = (
                self.factored(&((growth * &wave.cos - frequency * &wave.sin) / &norm))?,
                self.factored(&((frequency * &wave.cos * sign + growth * &wave.sin) / &norm))?,
            );
            terms.push(&polynomial * wave.expr());
            polynomial = -self.derivative(&polynomial, x)?;
        }
        Ok(Some(Expr::add(terms)))
    }

    /// Over a power of a linear polynomial: by parts down to the sine and cosine integrals.
    fn wave_over_pole(&mut self, r: &Expr, wave: &Wave, frequency: &Expr, x: &Name) -> Found {
        let (pole, exponent) = r.as_power();
        let (slope, offset) = need!(self.linear(&pole, x)?.filter(|_| exponent.looks_negative()));
        if exponent.as_i64() != Some(-1) {
            let outer = super::table::power_integral(&pole, &exponent) / slope;
            let rest = need!(self.integrate(&(&outer * self.derivative(&wave.expr(), x)?), x)?);
            return Ok(Some(outer * wave.expr() - rest));
        }
        let argument = self.shortest(&(frequency * (offset / &slope + x)))?;
        let (cos, sin) = wave.shifted(&rational::cancel(
            &(&wave.angle - &argument),
            &self.context,
        )?);
        let (even, odd) = if wave.family == CIRCULAR {
            (Function::Ci, Function::Si)
        } else {
            (Function::Chi, Function::Shi)
        };
        Ok(Some(
            (cos * argument.apply(even) + sin * argument.apply(odd)) / slope,
        ))
    }

    /// A polynomial times a wave of the angle `a*x^2 + b*x + c`: by parts down to the Fresnel integrals.
    fn chirp(&mut self, r: &Expr, wave: &Wave, [c, b, a]: [&Expr; 3], x: &Name) -> Found {
        if wave.family != CIRCULAR {
            return Ok(None);
        }
        let coefficients = need!(self.coefficients(r, x)?);
        if let [_, .., leading] = &coefficients[..] {
            let quotient = leading / a / 2 * Expr::from(x).pow(coefficients.len() - 2);
            let integral = &wave.cos * wave.angle.sin() - &wave.sin * wave.angle.cos();
            let lower = self.expanded(&(r - &quotient * (a * x * 2 + b)))?;
            let first = need!(self.integrate(&(lower * wave.expr()), x)?);
            let second = need!(self.integrate(&(self.derivative(&quotient, x)? * &integral), x)?);
            return Ok(Some(quotient * integral + first - second));
        }
        let sign = if self.leans_negative(a) { -1 } else { 1 };
        let scale = self.any_root(&(a * sign * 2), 2)? / Expr::pi().sqrt();
        let argument = &scale * (b / a / 2 + x);
        let (cos, sin) = wave.shifted(&(c - b * b / a / 4));
        Ok(Some(
            r * (cos * argument.apply(Function::FresnelC)
                + sin * argument.apply(Function::FresnelS) * sign)
                / scale,
        ))
    }
}
