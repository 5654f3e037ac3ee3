//! The addition theorems, forwards and backwards, for circular and hyperbolic functions alike.

use veracas_parser::Function::{self, *};

use crate::{Context, Expr, Stop, distribute};

/// A higher multiple of an angle is not written out.
const HIGHEST_MULTIPLE: i64 = 64;

/// Six functions with `cos^2 + sign*sin^2 = 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    pub sin: Function,
    pub cos: Function,
    pub tan: Function,
    pub cot: Function,
    pub sec: Function,
    pub csc: Function,
    pub sign: i64,
}

pub const CIRCULAR: Family = Family {
    sin: Sin,
    cos: Cos,
    tan: Tan,
    cot: Cot,
    sec: Sec,
    csc: Csc,
    sign: 1,
};
pub const HYPERBOLIC: Family = Family {
    sin: Sinh,
    cos: Cosh,
    tan: Tanh,
    cot: Coth,
    sec: Sech,
    csc: Csch,
    sign: -1,
};

impl Family {
    /// The angle of a call in this family, and the powers of its sine and cosine that it is.
    pub fn read<'a>(&self, expr: &'a Expr) -> Option<(&'a Expr, i64, i64)> {
        let (function, angle) = expr.as_unary()?;
        let table = [
            (self.sin, 1, 0),
            (self.cos, 0, 1),
            (self.tan, 1, -1),
            (self.cot, -1, 1),
            (self.sec, 0, -1),
            (self.csc, -1, 0),
        ];
        let (_, sines, cosines) = table.into_iter().find(|row| row.0 == function)?;
        Some((angle, sines, cosines))
    }

    pub fn occurs_in(&self, expr: &Expr) -> bool {
        expr.any(|node| self.read(node).is_some())
    }

    /// Writes the other four functions in the sine and the cosine.
    pub fn to_sin_cos(&self, expr: &Expr) -> Expr {
        expr.transform(|node| match self.read(node) {
            Some((angle, sines, cosines)) => {
                angle.apply(self.sin).pow(sines) * angle.apply(self.cos).pow(cosines)
            }
            None => node.clone(),
        })
    }

    /// The sine and the cosine of a sum of two angles, from theirs.
    pub fn add(
        &self,
        a: &(Expr, Expr),
        b: &(Expr, Expr),
        context: &Context,
    ) -> Result<(Expr, Expr), Stop> {
        Ok((
            distribute(&(&a.0 * &b.1 + &a.1 * &b.0), context)?,
            distribute(&(&a.1 * &b.1 - &a.0 * &b.0 * self.sign), context)?,
        ))
    }

    /// The sine and the cosine of `count` times an angle, from those of the angle.
    pub fn multiple(
        &self,
        of: &(Expr, Expr),
        count: i64,
        context: &Context,
    ) -> Result<(Expr, Expr), Stop> {
        let mut pair = (Expr::zero(), Expr::one());
        for _ in 0..count.unsigned_abs() {
            pair = self.add(&pair, of, context)?;
        }
        Ok((pair.0 * count.signum(), pair.1))
    }

    pub fn pair(&self, angle: &Expr) -> (Expr, Expr) {
        (angle.apply(self.sin), angle.apply(self.cos))
    }

    /// Writes functions of sums and whole multiples in functions of the single angles.
    pub fn expand(&self, expr: &Expr, context: &Context) -> Result<Expr, Stop> {
        expr.try_transform(|node| {
            let Some((angle, sines, cosines)) = self.read(node) else {
                return Ok(node.clone());
            };
            let mut pair = (Expr::zero(), Expr::one());
            for term in angle.terms() {
                let count = match Expr::from(term.coefficient()).as_i64() {
                    Some(count) if !term.is_constant() && count.abs() <= HIGHEST_MULTIPLE => count,
                    _ => 1,
                };
                pair = self.add(
                    &pair,
                    &self.multiple(&self.pair(&(term / count)), count, context)?,
                    context,
                )?;
            }
            Ok(if pair == self.pair(angle) {
                node.clone()
            } else {
                pair.0.pow(sines) * pair.1.pow(cosines)
            })
        })
    }

    /// Turns products and powers of sines and cosines into sums, as in a Fourier series.
    pub fn linearise(&self, expr: &Expr, context: &Context) -> Result<Expr, Stop> {
        let mut expr = distribute(expr, context)?;
        loop {
            context.budget.poll()?;
            let next: Expr = expr
                .terms()
                .iter()
                .map(|term| self.split_product(term).unwrap_or_else(|| term.clone()))
                .sum();
            if next == expr {
                return Ok(expr);
            }
            expr = distribute(&next, context)?;
        }
    }

    /// The term with two of its sines or cosines turned into a sum.
    fn split_product(&self, term: &Expr) -> Option<Expr> {
        let mut waves = term.factors().iter().flat_map(|factor| {
            let count = factor.as_power().1.as_i64().unwrap_or(0).clamp(0, 2);
            let wave = self
                .read(factor.base())
                .filter(|(_, sines, cosines)| sines + cosines == 1);
            std::iter::repeat_n(
                wave.map(|(angle, sines, _)| (factor.base(), angle, sines == 1)),
                count as usize,
            )
            .flatten()
        });
        let ((first, a, a_is_sine), (second, b, b_is_sine)) = (waves.next()?, waves.next()?);
        let (sum, difference) = (self.pair(&(a + b)), self.pair(&(a - b)));
        let doubled = match (a_is_sine, b_is_sine) {
            (true, true) => (difference.1 - sum.1) * self.sign,
            (false, false) => difference.1 + sum.1,
            (true, false) => sum.0 + difference.0,
            (false, true) => sum.0 - difference.0,
        };
        Some(term / first / second * doubled / 2)
    }
}
