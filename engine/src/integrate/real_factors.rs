//! Real linear and quadratic factors of a polynomial that is irreducible over the rationals:
//! binomials, quadratics in a power of the variable, and quartics whose resolvent has a rational root.

use super::search::{Integrator, need};
use crate::simplify::refine;
use crate::{Context, Expr, Signs, Stop};

const HIGHEST_DEGREE: usize = 24;

/// Monic factors, each as its one or two lower coefficients.
type Factors = Vec<Vec<Expr>>;

impl Integrator<'_> {
    /// `coefficients` are lowest first.
    pub fn real_factors(&mut self, coefficients: &[Expr]) -> Result<Option<Factors>, Stop> {
        let degree = coefficients.len() - 1;
        if degree > HIGHEST_DEGREE {
            return Ok(None);
        }
        let monic: Vec<Expr> = coefficients
            .iter()
            .map(|by| by / &coefficients[degree])
            .collect();
        let inner: Vec<usize> = (1..degree)
            .filter(|&power| !monic[power].is_zero())
            .collect();
        match inner[..] {
            [] => self.binomial_factors(degree as i64, &-&monic[0]).map(Some),
            [middle] if 2 * middle == degree => self
                .trinomial_factors(middle as i64, &monic[middle], &monic[0])
                .map(Some),
            _ => match self.centred_factors(&monic)? {
                None if degree == 4 => self.quartic_factors(&monic),
                found => Ok(found),
            },
        }
    }

    /// Of `x^degree - value`.
    fn binomial_factors(&mut self, degree: i64, value: &Expr) -> Result<Factors, Stop> {
        let is_turned = degree % 2 == 0 && !self.leans_positive(value);
        if degree == 2 {
            return Ok(vec![vec![-value, Expr::zero()]]);
        }
        let radius = self.any_root(&if is_turned { -value } else { value.clone() }, degree)?;
        let half_turns = (i64::from(is_turned)..=degree).step_by(2);
        let factor = |count| match count {
            0 => vec![-&radius],
            _ if count == degree => vec![radius.clone()],
            _ => conjugate_pair(
                &radius,
                &(Expr::pi() * Expr::ratio(count, degree)),
                &self.context,
            ),
        };
        Ok(half_turns.map(factor).collect())
    }

    /// Of `x^(2*half) + p*x^half + q`.
    fn trinomial_factors(&mut self, half: i64, p: &Expr, q: &Expr) -> Result<Factors, Stop> {
        let discriminant = self.expanded(&(p * p - q * 4))?;
        if !self.leans_negative(&discriminant) {
            let root = self.any_root(&discriminant, 2)?;
            return Ok([
                self.binomial_factors(half, &((&root - p) / 2))?,
                self.binomial_factors(half, &((-root - p) / 2))?,
            ]
            .concat());
        }
        let modulus = self.any_root(q, 2)?;
        if half == 2 {
            let middle = self.any_root(&(&modulus * 2 - p), 2)?;
            return Ok(vec![
                vec![modulus.clone(), middle.clone()],
                vec![modulus, -middle],
            ]);
        }
        let (radius, angle) = (self.any_root(&modulus, half)?, (-p / &modulus / 2).acos());
        Ok((0..half)
            .map(|turn| {
                conjugate_pair(
                    &radius,
                    &((&angle + Expr::pi() * (2 * turn)) / half),
                    &self.context,
                )
            })
            .collect())
    }

    /// After the shift that removes the second term, if there is one.
    fn centred_factors(&mut self, monic: &[Expr]) -> Result<Option<Factors>, Stop> {
        let degree = monic.len() - 1;
        let shift = &monic[degree - 1] / degree;
        if shift.is_zero() {
            return Ok(None);
        }
        let (y, symbol) = self.fresh(Signs::REAL);
        let shifted = monic
            .iter()
            .zip(0i64..)
            .map(|(by, power)| by * (&symbol - &shift).pow(power))
            .sum();
        let centred = need!(self.coefficients(&shifted, &y)?);
        let centred = centred
            .iter()
            .map(|by| self.factored(by))
            .collect::<Result<Vec<_>, _>>()?;
        if !centred[degree - 1].is_zero() {
            return Ok(None);
        }
        let factors = need!(self.real_factors(&centred)?);
        let restore = |factor: &Vec<Expr>| match &factor[..] {
            [c, b] => Ok(vec![
                self.expanded(&(c + b * &shift + &shift * &shift))?,
                b + &shift * 2,
            ]),
            _ => Ok(vec![&factor[0] + &shift]),
        };
        factors
            .iter()
            .map(restore)
            .collect::<Result<_, Stop>>()
            .map(Some)
    }

    /// Of `x^4 + p*x^2 + q*x + r`, by Descartes's method.
    fn quartic_factors(&mut self, monic: &[Expr]) -> Result<Option<Factors>, Stop> {
        let [r, q, p, cubic, _] = monic else {
            return Ok(None);
        };
        if !cubic.is_zero() {
            return Ok(None);
        }
        let (name, z) = self.fresh(Signs::REAL);
        let resolvent = z.pow(3) + p * 2 * z.pow(2) + (p * p - r * 4) * &z - q * q;
        let mut squares = Vec::new();
        for factor in self.factored(&resolvent)?.factors() {
            match self.coefficients(factor.base(), &name)?.as_deref() {
                Some([offset, slope]) => squares.insert(0, -offset / slope),
                Some([c, b, a]) => {
                    squares.push(((b * b - a * c * 4).sqrt() * a.sign() - b) / a / 2)
                }
                _ => {}
            }
        }
        let square = need!(
            squares
                .into_iter()
                .find(|square| self.leans_positive(square))
        );
        let middle = self.any_root(&square, 2)?;
        let constant = |sign: i64| self.expanded(&((p + &square - q / &middle * sign) / 2));
        Ok(Some(vec![
            vec![constant(1)?, middle.clone()],
            vec![constant(-1)?, -&middle],
        ]))
    }
}

fn conjugate_pair(radius: &Expr, angle: &Expr, context: &Context) -> Vec<Expr> {
    vec![radius.pow(2), radius * refine(&angle.cos(), context) * -2]
}
