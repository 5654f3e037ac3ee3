//! Rewriting an expression, for large values of the variable, in powers, `exp`, `log`, and functions
//! that are analytic where their arguments tend. Steps and corners are settled by eventual signs.

use std::cmp::Ordering;

use veracas_parser::Function::{self, *};
use veracas_parser::{Constant, Relation};

use super::Scale;
use crate::rewrite::hyperbolic_to_exp;
use crate::simplify::complex_parts;
use crate::{Expr, Kind, Signs, Stop};

impl Scale<'_> {
    pub fn prepare(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        let prepared = self.rewritten(expr)?;
        self.require_regular(&prepared)?;
        Ok(prepared)
    }

    fn rewritten(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        if !expr.contains(&self.var) {
            return expr.clone().defined();
        }
        self.context.budget.poll()?;
        match expr.kind() {
            Kind::Piecewise(pieces) => {
                for (value, when) in pieces {
                    if self.holds(when)? {
                        return self.prepare(value);
                    }
                }
                Err(Stop::undefined("no piece applies near that point"))
            }
            Kind::Pow(base, exponent) => {
                let (base, exponent) = (self.prepare(base)?, self.prepare(exponent)?);
                self.power(&base, &exponent)
            }
            Kind::Call(function, args) => {
                let args = args.iter().map(|arg| self.prepare(arg));
                let args = args.collect::<Result<Vec<_>, _>>()?;
                self.call(*function, &args)
            }
            Kind::Unknown { args, .. } if self.germ_of(expr).is_none() => {
                let prepared = expr.try_map(|arg| self.prepare(arg))?;
                for arg in args {
                    let arg = self.prepare(arg)?;
                    if self.growth(&arg)?.is_gt() {
                        return Err(Stop::unsupported(
                            "an unknown function is taken at infinity",
                        ));
                    }
                }
                Ok(prepared)
            }
            _ => expr.try_map(|part| self.prepare(part))?.defined(),
        }
    }

    /// Whether a condition holds from some point on.
    fn holds(&mut self, condition: &Expr) -> Result<bool, Stop> {
        let unknown = || Stop::unsupported("it is not known which piece applies");
        match condition.kind() {
            Kind::Compare(relation, left, right) => {
                let gap = self.prepare(&(left - right))?;
                let sign = self.sign(&gap)?;
                Ok(match relation {
                    Relation::Equal => sign.is_eq(),
                    Relation::NotEqual => sign.is_ne(),
                    Relation::Less => sign.is_lt(),
                    Relation::LessEqual => sign.is_le(),
                    Relation::Greater => sign.is_gt(),
                    Relation::GreaterEqual => sign.is_ge(),
                    Relation::Approx => return Err(unknown()),
                })
            }
            Kind::Not(inner) => Ok(!self.holds(inner)?),
            Kind::And(parts) | Kind::Or(parts) => {
                let decisive = matches!(condition.kind(), Kind::Or(_));
                for part in parts {
                    if self.holds(part)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            _ => self.context.decide(condition).ok_or_else(unknown),
        }
    }

    /// The power of two prepared expressions.
    pub(super) fn power(&mut self, base: &Expr, exponent: &Expr) -> Result<Expr, Stop> {
        if exponent.as_integer().is_none() && self.is_below_cut(base)? {
            let turn = self.power(&Expr::e(), &(-Expr::i() * Expr::pi() * exponent))?;
            return Ok(self.power(&-base, exponent)? * turn);
        }
        if !exponent.contains(&self.var) {
            return base.pow(exponent).defined();
        }
        if base.is_zero() {
            return base.pow(self.sign(exponent)? as i32).defined();
        }
        if !base.is(Constant::E) && !base.has_i() && self.growth(exponent)?.is_gt() {
            let leading = self.constant(base)?;
            let signs = self.context.signs(&leading);
            if signs.is_negative() {
                let turn = self.turn(&(exponent * Expr::pi()))?;
                return Ok(self.power(&-base, exponent)? * turn);
            }
            let is_inside = self.context.signs(&(base.abs() - 1)).is_negative();
            if signs.may_be(Signs::NEGATIVE) && !base.contains(&self.var) && is_inside {
                return Ok((exponent * base.abs().log()).exp() * self.bounded()?);
            }
        }
        let exponent = exponent * base.log();
        if exponent.has_i() && self.growth(&exponent)?.is_gt() {
            let (re, im) = self.parts(&exponent)?;
            return Ok(re.exp() * self.turn(&im)?);
        }
        exponent.exp().defined()
    }

    /// Whether it comes to the negative axis from below, where logarithms and roots jump.
    fn is_below_cut(&mut self, u: &Expr) -> Result<bool, Stop> {
        if !u.has_i() || !u.contains(&self.var) {
            return Ok(false);
        }
        let leading = Stop::attempt(self.constant(u))?;
        if !leading.is_some_and(|leading| self.context.signs(&leading).is_negative()) {
            return Ok(false);
        }
        let (_, im) = self.parts(u)?;
        Ok(self.sign(&im)?.is_lt())
    }

    fn turn(&mut self, angle: &Expr) -> Result<Expr, Stop> {
        Ok(self.unary(Cos, angle)? + Expr::i() * self.unary(Sin, angle)?)
    }

    fn parts(&mut self, expr: &Expr) -> Result<(Expr, Expr), Stop> {
        let (re, im) = complex_parts(expr, &self.context)
            .ok_or_else(|| Stop::unsupported("its real and imaginary parts were not found"))?;
        Ok((self.prepare(&re)?, self.prepare(&im)?))
    }

    pub(super) fn unary(&mut self, function: Function, u: &Expr) -> Result<Expr, Stop> {
        self.call(function, std::slice::from_ref(u))
    }

    /// A call with prepared arguments.
    pub(super) fn call(&mut self, function: Function, args: &[Expr]) -> Result<Expr, Stop> {
        if !args.iter().any(|arg| arg.contains(&self.var)) {
            return Expr::call(function, args).defined();
        }
        let is_bounded = matches!(function, Sin | Cos | Atan | Tanh | Erf | Sign | Heaviside)
            && self.waves.occur_in(&args[0])
            && !args[0].has_i();
        match self.elementary(function, args) {
            Err(Stop::Unsupported(_)) if is_bounded => {
                Ok(self.bounded()? * if function == Atan { 2 } else { 1 })
            }
            done => done?.defined(),
        }
    }

    /// The eventual sign of a real quantity, which may be that of a parameter.
    pub(super) fn direction(&mut self, u: &Expr) -> Result<Expr, Stop> {
        let leading = self.constant(u)?;
        if (leading.is_constant() || self.context.signs(&leading).is_nonzero())
            && let Some(sign) = Stop::attempt(self.sign(u))?
        {
            return Ok((sign as i32).into());
        }
        self.require_nonzero(&leading)?;
        Ok(leading.sign())
    }

    fn magnitude(&mut self, u: &Expr) -> Result<Expr, Stop> {
        let (fixed, moving) = u.split_factors(&self.var);
        let size = match moving.has_i() {
            true => {
                let (re, im) = self.parts(&moving)?;
                (re.pow(2) + im.pow(2)).sqrt()
            }
            false => self.direction(&moving)? * moving,
        };
        Ok(fixed.abs() * size)
    }

    pub(super) fn floor(&mut self, u: &Expr) -> Result<Expr, Stop> {
        if self.growth(u)?.is_gt() {
            return self.large_floor(u);
        }
        let limit = self.value(u)?;
        let below = match self.context.range(&limit).low {
            Some(low) if !limit.is_constant() => low.value.floor().into(),
            _ => limit.floor(),
        };
        let below = if self.context.is_integer(&limit) {
            limit
        } else {
            below
        };
        if !u.contains(&self.var) && self.waves.occur_in(u) {
            return Ok(u.floor());
        }
        for candidate in [&below - 1, below.clone(), &below + 1] {
            if self.sign(&(u - &candidate - 1))?.is_lt() {
                return Ok(candidate);
            }
        }
        Err(Stop::unsupported(
            "it is not known on which side of a step it ends",
        ))
    }

    fn elementary(&mut self, function: Function, args: &[Expr]) -> Result<Expr, Stop> {
        let u = &args[0];
        let quarter = Expr::pi() / 2;
        Ok(match function {
            Log if self.is_below_cut(u)? => (-u).log() - Expr::i() * Expr::pi(),
            // Stirling's formula is an exponential, whose logarithm has a series although it has none.
            Log => match u
                .factors()
                .iter()
                .find_map(|factor| Some((factor, factor.as_exp()?)))
            {
                Some((factor, exponent)) if !u.has_i() && exponent.contains(&self.var) => {
                    exponent + (u / factor).log()
                }
                _ => u.log(),
            },
            Sin | Cos | Tan | Cot | Sec | Csc => {
                let angle = match self.growth(u)? {
                    Ordering::Greater if u.has_i() => {
                        return Err(Stop::unsupported("an angle grows in a complex direction"));
                    }
                    Ordering::Greater => self.reduced_angle(u)?,
                    _ => u.clone(),
                };
                let (sin, cos) = (angle.sin(), angle.cos());
                match function {
                    Sin => sin,
                    Cos => cos,
                    Tan => sin / cos,
                    Cot => cos / sin,
                    Sec => cos.recip(),
                    _ => sin.recip(),
                }
            }
            Sinh | Cosh | Tanh | Coth | Sech | Csch if self.growth(u)?.is_gt() => {
                let t = Expr::symbol("%t");
                let exponential = self.power(&Expr::e(), u)?;
                hyperbolic_to_exp(&t.apply(function)).substitute("%t", &exponential.log())
            }
            Sinh | Cosh => u.apply(function),
            Tanh => u.sinh() / u.cosh(),
            Coth => u.cosh() / u.sinh(),
            Sech => u.cosh().recip(),
            Csch => u.sinh().recip(),
            Acot => self.unary(Atan, &u.recip())?,
            Asec => self.unary(Acos, &u.recip())?,
            Acsc => self.unary(Asin, &u.recip())?,
            Acoth => self.unary(Atanh, &u.recip())?,
            Asech => self.unary(Acosh, &u.recip())?,
            Acsch => self.unary(Asinh, &u.recip())?,
            Atan | Asinh if self.growth(u)?.is_gt() => {
                let sign = self.direction(u)?;
                match function {
                    Atan => sign * quarter - u.recip().atan(),
                    _ => &sign * (&sign * u + (u.pow(2) + 1).sqrt()).log(),
                }
            }
            Atan | Asinh => u.apply(function),
            Asin | Acos | Acosh | Atanh => {
                let limit = self.value(u)?;
                let half_gap = |end: i64| ((1 - u * end) / 2).sqrt();
                match (function, limit.as_i64(), limit.has_infinity()) {
                    (Asin, Some(end @ (1 | -1)), _) => (quarter - half_gap(end).asin() * 2) * end,
                    (Acos, Some(1), _) => half_gap(1).asin() * 2,
                    (Acos, Some(-1), _) => Expr::pi() - half_gap(-1).asin() * 2,
                    (Acosh, Some(1), _) => ((u - 1) / 2).sqrt().apply(Asinh) * 2,
                    (Acosh, _, true) => (u + (u - 1).sqrt() * (u + 1).sqrt()).log(),
                    (Atanh, Some(1 | -1), _) | (Atanh, _, true) => {
                        ((1 + u).log() - (1 - u).log()) / 2
                    }
                    _ => u.apply(function),
                }
            }
            Atan2 => match (self.sign(&args[1])?, &args[1]) {
                (Ordering::Greater, across) => self.unary(Atan, &(u / across))?,
                _ if self.sign(u)?.is_eq() => Expr::pi(),
                (_, across) => self.direction(u)? * quarter - self.unary(Atan, &(across / u))?,
            },
            Cbrt | RealRoot => {
                let index = args.get(1).cloned().unwrap_or_else(|| 3.into());
                let sign = match self.context.is_odd(&index) && !u.has_i() {
                    true => self.direction(u)?,
                    false => Expr::one(),
                };
                self.power(&(&sign * u), &index.recip())? * sign
            }
            Abs => self.magnitude(u)?,
            Sign if u.has_i() => u / self.magnitude(u)?,
            Sign => self.direction(u)?,
            Heaviside => (self.direction(u)? + 1) / 2,
            Re | Im | Conjugate | Arg => {
                let (re, im) = self.parts(u)?;
                match function {
                    Re => re,
                    Im => im,
                    Conjugate => re - Expr::i() * im,
                    _ => self.call(Atan2, &[im, re])?,
                }
            }
            Floor => self.floor(u)?,
            Ceiling => -self.floor(&-u)?,
            Trunc | Round => {
                let sign = Expr::from(self.sign(u)? as i32);
                let lift = Expr::ratio(i64::from(function == Round), 2);
                self.floor(&(&sign * u + lift))? * sign
            }
            Mod => u - &args[1] * self.floor(&(u / &args[1]))?,
            Min | Max => {
                let mut best = u;
                for other in &args[1..] {
                    if self.sign(&(other - best))?.is_gt() == (function == Max) {
                        best = other;
                    }
                }
                best.clone()
            }
            _ => self.special(function, args)?,
        })
    }
}
