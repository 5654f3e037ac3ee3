//! Integer points on an ellipse or a hyperbola, which completing two squares turns into Pell's form.

use veracas_numeric::integer::{Abs, BitTest, Signed, SquareRootRem, UnsignedAbs};
use veracas_numeric::{Integer, Rational};
use veracas_parser::Name;

use super::{Found, Search};
use crate::Expr;
use crate::number_theory::pell_abscissas;
use crate::solve::kernels::Kernels;
use crate::solve::range::Ranges;

/// The constant of the form is factored.
const MOST_BITS: usize = 180;

impl Search<'_> {
    pub(super) fn by_conic(&mut self, formula: &Expr, equations: &[Expr], vars: &[Name]) -> Found {
        let ([equation], [first, second]) = (equations, vars) else {
            return Ok(None);
        };
        let ranges = Ranges::default().narrowed(vars, formula);
        let reach = |var: &Name| ranges.get(var).low.abs().max(ranges.get(var).high.abs());
        let (x, y) = match reach(first) < reach(second) {
            true => (second, first),
            false => (first, second),
        };
        let budget = self.oracle.context.budget;
        let mut kernels = Kernels::starting_with([x.into(), y.into()]);
        let conic = kernels.numerator(equation, budget)?.primitive();
        if conic.variables() != [0, 1] || conic.total_degree() != 2 || conic.degree(0) != 2 {
            return Ok(None);
        }
        // The discriminant in x is `d*y^2 + 2*g*y + h`, and must be a square.
        let discriminant = conic.discriminant(0, budget)?;
        let at = |power| {
            discriminant
                .coefficient_in(1, power)
                .leading_coefficient()
                .floor()
        };
        let (d, g, h) = (at(2), at(1) / 2_u8, at(0));
        let n: Integer = &g * &g - &d * h;
        let is_square = !d.is_negative() && (&d).unsigned_abs().sqrt_rem().1.is_zero();
        if is_square || n.bit_len() > MOST_BITS {
            return Ok(None);
        }
        let bound = Rational::try_from(reach(y)).ok();
        let bound = bound.map(|reach| reach.ceil() * (&d).abs() + (&g).abs());
        let Some(shifted) = pell_abscissas(&d, &n, bound.as_ref(), budget)? else {
            return Ok(None);
        };
        let whole = shifted
            .into_iter()
            .map(|value| value - &g)
            .filter(|value| (value % &d).is_zero());
        self.branch(formula, y, whole.map(|value| Expr::from(value / &d)), vars)
    }
}
