//! From rational functions of kernels to short expressions.

use super::{Relation, Scalar, Scalars};
use crate::matrix::{Grid, Matrix};
use crate::poly::Poly;
use crate::{Expr, Kind, Stop, simplify};

/// Past these sizes a shorter form is not looked for.
const MAX_TERMS_TO_FACTOR: usize = 6000;
const MAX_SIZE_TO_SIMPLIFY: usize = 200;
const MAX_NESTED_SIZE_TO_SIMPLIFY: usize = 40;

impl Scalars<'_, '_> {
    pub fn expanded(&self, poly: &Poly) -> Expr {
        let terms = poly.terms().map(|(monomial, coefficient)| {
            let powers = monomial
                .powers()
                .map(|(var, exponent)| self.kernels[var].expr.pow(exponent));
            Expr::mul(powers.chain([coefficient.into()]))
        });
        terms.sum()
    }

    /// With squared cosines turned to sines, in each angle where that leaves fewer terms.
    pub fn with_fewest_terms(&self, value: &Scalar) -> Result<Scalar, Stop> {
        let length =
            |value: &Scalar| value.numerator().term_count() + value.denominator().term_count();
        let mut best = value.clone();
        for (sine, kernel) in self.kernels.iter().enumerate() {
            if let Relation::Pythagoras(relation) = &kernel.relation
                && best.contains(sine - 1)
            {
                let turn = |poly: &Poly| {
                    poly.pseudo_div_rem(relation, sine - 1, self.budget)
                        .map(|parts| parts.2)
                };
                let turned = Scalar::new(
                    &turn(best.numerator())?,
                    &turn(best.denominator())?,
                    self.budget,
                )?;
                best = turned
                    .filter(|turned| length(turned) < length(&best))
                    .unwrap_or(best);
            }
        }
        Ok(best)
    }

    /// Factored if that is clearly shorter.
    fn write_poly(&mut self, poly: &Poly) -> Result<Expr, Stop> {
        if let Some(known) = self.written_polys.get(poly) {
            return Ok(known.clone());
        }
        let mut best = self.expanded(poly);
        if (2..=MAX_TERMS_TO_FACTOR).contains(&poly.term_count())
            && poly.total_degree() <= 64
            && !self.is_constant(poly)
        {
            let factored = poly.factor(self.budget)?;
            let powers = factored
                .factors
                .iter()
                .map(|(factor, power)| self.expanded(factor).pow(*power));
            let product = Expr::mul(powers.chain([factored.unit.into()]));
            if product.size() + 1 < best.size() {
                best = product;
            }
        }
        self.written_polys.insert(poly.clone(), best.clone());
        Ok(best)
    }

    /// The expression, with no note of what its denominator needs.
    pub fn write_unconditionally(&mut self, value: &Scalar) -> Result<Expr, Stop> {
        if let Some(number) = value.as_constant() {
            return Ok(number.into());
        }
        if let Some(known) = self.written.get(value) {
            return Ok(known.clone());
        }
        let (top, bottom) = self.with_fewest_terms(&self.normal(value)?)?.into_parts();
        let mut expr = if self.is_constant(&top)
            && top.term_count() > 1
            && Stop::attempt(self.is_zero(&top))? == Some(true)
        {
            Expr::zero()
        } else if bottom.is_one() {
            self.write_poly(&top)?
        } else {
            let content = top.content();
            let (above, below) = (
                self.write_poly(&top.primitive())?,
                self.write_poly(&bottom)?.recip(),
            );
            let whole = Expr::mul([content.clone().into(), above.clone(), below.clone()]);
            let signed = Expr::mul([(-&content).into(), -&above, below.clone()]);
            let spread = above
                .terms()
                .iter()
                .map(|term| term * &below * &content)
                .sum();
            [whole, signed, spread]
                .into_iter()
                .min_by_key(Expr::size)
                .unwrap_or(above)
        };
        if [&top, &bottom].iter().any(|poly| {
            self.kernels_of(poly).any(|kernel| {
                kernel.expr.as_symbol().is_none()
                    && !(kernel.independent && kernel.expr.is_constant())
            })
        }) {
            expr = self.simplified(expr)?;
        }
        self.written.insert(value.clone(), expr.clone());
        Ok(expr)
    }

    pub fn simplified(&self, expr: Expr) -> Result<Expr, Stop> {
        let is_root = |part: &Expr| {
            part.as_power()
                .1
                .as_ratio()
                .is_some_and(|ratio| ratio.1 > 1)
        };
        let is_nested = expr.any(|part| is_root(part) && part.base().any(is_root));
        if expr.size()
            > if is_nested {
                MAX_NESTED_SIZE_TO_SIMPLIFY
            } else {
                MAX_SIZE_TO_SIMPLIFY
            }
            || expr.any(|part| matches!(part.kind(), Kind::RootOf { .. }))
        {
            return Ok(expr);
        }
        Ok(Stop::attempt(simplify(&expr, self.context))?.unwrap_or(expr))
    }

    /// The expression; that its denominator is not zero becomes a condition.
    pub fn write(&mut self, value: &Scalar) -> Result<Expr, Stop> {
        if !value.denominator().is_one() {
            self.require_nonzero(self.with_fewest_terms(&self.normal(value)?)?.denominator())?;
        }
        self.write_unconditionally(value)
    }

    pub fn write_matrix(&mut self, grid: &Grid<Scalar>) -> Result<Matrix, Stop> {
        grid.try_map(|entry| self.write(entry))
    }

    /// The square root of a value that is not negative.
    pub fn write_root(&mut self, value: &Scalar) -> Result<Expr, Stop> {
        let root = self.write(value)?.sqrt();
        if value.as_constant().is_some() {
            Ok(root)
        } else {
            self.simplified(root)
        }
    }

    /// The expression or its normal form, whichever is shorter.
    pub fn tidied(&mut self, expr: Expr) -> Result<Expr, Stop> {
        if expr.size() <= 3 || expr.has_infinity() {
            return expr.defined();
        }
        let value = self.read(&expr)?;
        let normal = self.write_unconditionally(&value)?;
        Ok(if normal.size() <= expr.size() {
            normal
        } else {
            expr
        })
    }
}
