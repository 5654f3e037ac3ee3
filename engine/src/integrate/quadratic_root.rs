//! Simple poles over the square root `y` of a quadratic `Q`.
//!
//! Each integral is that of `1/(a + b*w^2)`, for `w` a linear polynomial over `y`.

use veracas_parser::{Function, Name};

use super::algebraic::Curve;
use super::reduction::X;
use super::search::{Found, Integrator, need};
use super::shapes::as_radical;
use crate::rational::fraction_in;
use crate::{Expr, Stop};

/// Coefficients, lowest first.
type Quadratic = [Expr; 3];

fn discriminant([c, b, a]: &Quadratic) -> Expr {
    b * b - a * c * 4
}

impl Integrator<'_> {
    /// The integral of `r/y`, where `r` is a constant plus simple fractions.
    pub fn over_root_of_quadratic(&mut self, r: &Expr, curve: &Curve, x: &Name) -> Found {
        let q: Quadratic = need!(
            need!(self.coefficients(&curve.radicand(), x)?)
                .try_into()
                .ok()
        );
        let (kernels, fraction) = need!(fraction_in(r, x, &self.context)?);
        let (whole, fractions) = fraction.apart(X, self.context.budget)?;
        if whole.contains(X) {
            return Ok(None);
        }
        let mut terms = Vec::new();
        if !whole.is_zero() {
            terms.push(kernels.expr_of_fraction(&whole) * self.reciprocal_root(&q, &curve.y, x)?);
        }
        for part in fractions {
            let above = need!(self.coefficients(&kernels.expr_of_fraction(&part.numerator), x)?);
            let pole: Vec<Expr> = part
                .base
                .coefficients_in(X)
                .iter()
                .map(|by| kernels.expr(by))
                .collect();
            terms.push(match (&pole[..], part.power) {
                ([offset, slope], 1) => {
                    &above[0] / slope * self.linear_pole(&(-offset / slope), &q, &curve.y, x)?
                }
                ([c, b, a], 1) => {
                    let above = [
                        above[0].clone(),
                        above.get(1).cloned().unwrap_or_else(Expr::zero),
                    ];
                    self.quadratic_pole(
                        &above,
                        &[c.clone(), b.clone(), a.clone()],
                        &q,
                        &curve.y,
                        x,
                    )?
                }
                _ => return Ok(None),
            });
        }
        Ok(Some(Expr::add(terms)))
    }

    /// The integral of `1/y`.
    fn reciprocal_root(&mut self, q: &Quadratic, y: &Expr, x: &Name) -> Result<Expr, Stop> {
        let ([_, b, a], discriminant) = (q, self.expanded(&discriminant(q))?);
        let half_slope = a * x + b / 2;
        let is_principal = y
            .factors()
            .iter()
            .all(|factor| as_radical(factor).is_some());
        // These two forms take `y` to be positive, and so need principal roots of the constants.
        let scaled =
            |square: Expr| crate::simplify(&(&half_slope * 2 / square.sqrt()), &self.context);
        if self.leans_negative(a) {
            if is_principal {
                return Ok(-scaled(discriminant)?.asin() / (-a).sqrt());
            }
            return self.inverse_square(a, &Expr::from(-1), &(half_slope / y));
        }
        if is_principal
            && self.context.signs(&discriminant).is_negative()
            && self.context.signs(a).is_positive()
        {
            return Ok(scaled(-discriminant)?.apply(Function::Asinh) / a.sqrt());
        }
        let root = self.any_root(a, 2)?;
        Ok(self.expanded(&(half_slope / &root + y))?.log() / root)
    }

    /// The integral of `1/((x - at)*y)`.
    fn linear_pole(
        &mut self,
        at: &Expr,
        [c, b, a]: &Quadratic,
        y: &Expr,
        x: &Name,
    ) -> Result<Expr, Stop> {
        let height = self.expanded(&(a * at * at + b * at + c))?;
        let tangent = self.expanded(&((a * at + b / 2) * x + b * at / 2 + c))?;
        // With `y` above the line the answer is defined at its zeros, but not at those of the tangent.
        if !tangent.contains(x) {
            return Ok(-self.inverse_square(&Expr::one(), &-height, &(y / tangent))?);
        }
        Ok(-self.inverse_square(&height, &Expr::from(-1), &(tangent / y))?)
    }

    /// The integral of a linear polynomial over `P*y`.
    ///
    /// For two values of `k`, `Q - k*P` is a square `s*l^2`, and `l/y` then serves as `w`.
    fn quadratic_pole(
        &mut self,
        above: &[Expr; 2],
        p: &Quadratic,
        q: &Quadratic,
        y: &Expr,
        x: &Name,
    ) -> Result<Expr, Stop> {
        let mixed = &p[1] * &q[1] - (&p[0] * &q[2] + &p[2] * &q[0]) * 2;
        let spread = self.expanded(&(&mixed * &mixed - discriminant(p) * discriminant(q)))?;
        if self.leans_negative(&spread) || spread.has_i() {
            return self.split_pole(above, p, q, y, x);
        }
        let root = self.any_root(&spread, 2)?;
        let mut parts = Vec::new();
        for sign in [1, -1] {
            let k = self.expanded(&((&mixed + &root * sign) / discriminant(p)))?;
            let [c, b, a] = [0, 1, 2].map(|power| self.factored(&(&q[power] - &k * &p[power])));
            let (c, b, a) = (c?, b?, a?);
            let (scale, line) = if a.is_zero() {
                (c, [Expr::one(), Expr::zero()])
            } else {
                (a.clone(), [self.plain(&(b / a / 2))?, Expr::one()])
            };
            // The derivative of `l/y` is this over `y^3`.
            let rate = [
                &line[1] * &q[0] - &line[0] * &q[1] / 2,
                &line[1] * &q[1] / 2 - &line[0] * &q[2],
            ];
            let w = (&line[0] + &line[1] * x) / y;
            parts.push((rate, k * self.inverse_square(&Expr::one(), &-scale, &w)?));
        }
        let cross = |u: &[Expr; 2], v: &[Expr; 2]| &u[0] * &v[1] - &u[1] * &v[0];
        let determinant = cross(&parts[0].0, &parts[1].0);
        let first = self.plain(&(cross(above, &parts[1].0) / &determinant))?;
        let second = self.plain(&(cross(&parts[0].0, above) / &determinant))?;
        Ok(first * &parts[0].1 + second * &parts[1].1)
    }

    fn split_pole(
        &mut self,
        above: &[Expr; 2],
        p: &Quadratic,
        q: &Quadratic,
        y: &Expr,
        x: &Name,
    ) -> Result<Expr, Stop> {
        let root = self.any_root(&discriminant(p), 2)?;
        let mut terms = Vec::new();
        for slope in [root.clone(), -root] {
            let at = self.expanded(&((&slope - &p[1]) / &p[2] / 2))?;
            terms.push(
                self.plain(&((&above[0] + &above[1] * &at) / slope))?
                    * self.linear_pole(&at, q, y, x)?,
            );
        }
        Ok(Expr::add(terms))
    }

    /// In lowest terms, with no square root below the line.
    pub fn plain(&self, expr: &Expr) -> Result<Expr, Stop> {
        let mut kernels = crate::rational::Kernels::new(&[expr]);
        let fraction = kernels.reduced_fraction(expr, &self.context)?;
        let fraction = kernels
            .rationalise(&fraction, &self.context)?
            .unwrap_or(fraction);
        Ok(kernels.expr_of_fraction(&fraction))
    }
}
