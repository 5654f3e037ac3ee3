//! Signs of expressions with parameters, factor by factor.

use veracas_parser::Function;

use super::Oracle;
use crate::solve::kernels::{Kernels, factors, normal};
use crate::zero::prove_zero;
use crate::{Expr, Kind, Signs, Stop};

/// Larger expressions are not factored for their sign.
const MOST_SIZE: usize = 600;

impl Oracle<'_> {
    pub(super) fn symbolic_signs(&self, expr: &Expr) -> Result<Signs, Stop> {
        let plain = self.context.signs(expr);
        let settled = |signs: Signs| signs.is_positive() || signs.is_negative() || signs.is_zero();
        if settled(plain) || expr.size() == 1 || expr.size() > MOST_SIZE {
            return Ok(plain);
        }
        let (unit, parts) = factors(expr, self.context.budget)?;
        let mut product = self.context.signs(&unit.into());
        for (factor, power) in &parts {
            let signs = if self.is_constant(factor) {
                self.signs(factor)?
            } else {
                self.context.signs(factor) & self.surd_signs(factor)? & self.arc_signs(factor)?
            };
            let signs = if *power < 0 {
                signs & Signs::NON_ZERO
            } else {
                signs
            };
            product = times(
                product,
                if power % 2 == 0 {
                    squared(signs)
                } else {
                    signs
                },
            );
        }
        let signs = plain & product;
        let has_functions = expr.any(|node| {
            matches!(node.kind(), Kind::Call(..)) || node.as_power().1.as_integer().is_none()
        });
        if !settled(signs)
            && signs.may_be(Signs::ZERO)
            && has_functions
            && prove_zero(expr, &self.context)?.is_some()
        {
            return Ok(Signs::ZERO);
        }
        Ok(signs)
    }

    /// For `a + b*sqrt(c)`: the larger of `a^2` and `b^2*c` gives its sign.
    fn surd_signs(&self, expr: &Expr) -> Result<Signs, Stop> {
        let budget = self.context.budget;
        if expr
            .as_power()
            .1
            .as_ratio()
            .is_some_and(|(p, q)| p == 1 && q > 1)
        {
            return Ok(if self.signs(expr.base())?.is_positive() {
                Signs::POSITIVE
            } else {
                Signs::ANY
            });
        }
        let mut kernels = Kernels::default();
        let poly = kernels.numerator(expr, budget)?;
        let is_surd = |&var: &usize| {
            kernels.get(var).as_power().1.as_ratio() == Some((1, 2)) && poly.degree(var) == 1
        };
        let surd = poly
            .variables()
            .into_iter()
            .filter(is_surd)
            .max_by_key(|&var| kernels.get(var).size());
        let Some(var) = surd.filter(|_| self.is_real() && expr.is_sum()) else {
            return Ok(Signs::ANY);
        };
        let [a, b] = [0, 1].map(|power| kernels.expr(&poly.coefficient_in(var, power)));
        let excess = self.signs(&normal(
            &(a.pow(2) - b.pow(2) * kernels.get(var).base()),
            budget,
        )?)?;
        let (a, b) = (self.signs(&a)?, self.signs(&b)?);
        let tie = if excess.may_be(Signs::ZERO) {
            Signs::ZERO
        } else {
            Signs::NONE
        };
        Ok(match excess {
            _ if excess.is_nonnegative() => a | tie,
            _ if excess.is_nonpositive() => b | tie,
            _ => Signs::ANY,
        })
    }

    /// For a constant plus a multiple of an inverse sine, cosine or tangent, from its two extremes.
    fn arc_signs(&self, expr: &Expr) -> Result<Signs, Stop> {
        let varying: Vec<_> = expr
            .terms()
            .iter()
            .filter(|term| !term.is_constant())
            .collect();
        let (&[term], true) = (varying.as_slice(), self.is_real()) else {
            return Ok(Signs::ANY);
        };
        let arc = term.split_coefficient().1;
        let turns = match arc.as_unary() {
            Some((Function::Asin | Function::Atan, _)) => [-1, 1],
            Some((Function::Acos, _)) => [0, 2],
            _ => return Ok(Signs::ANY),
        };
        let [low, high] =
            turns.map(|turn| self.signs(&expr.replace(&arc, &(Expr::pi() * turn / 2))));
        let ends = low? | high?;
        Ok(if ends.is_nonnegative() || ends.is_nonpositive() {
            ends
        } else {
            Signs::ANY
        })
    }
}

fn times(a: Signs, b: Signs) -> Signs {
    let when = |possible: bool, signs: Signs| if possible { signs } else { Signs::NONE };
    when(a.may_be(Signs::POSITIVE), b)
        | when(a.may_be(Signs::NEGATIVE), b.negated())
        | when(a.may_be(Signs::ZERO), Signs::ZERO)
        | when(
            a.may_be(Signs::NON_REAL),
            (b & Signs::ZERO) | Signs::NON_ZERO,
        )
}

fn squared(signs: Signs) -> Signs {
    if signs.is_real() {
        (signs | signs.negated()) & Signs::NON_NEGATIVE
    } else {
        times(signs, signs)
    }
}
