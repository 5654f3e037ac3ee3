//! Dimension, degree, and the Hilbert series and polynomial, each against a series that is found
//! another way: by adding one leading monomial at a time.

use veracas_engine::Stop;
use veracas_engine::poly::{Monomial, Poly};
use veracas_numeric::{Budget, Rational};

use super::{Audit, Outcome};
use crate::check::Checked;

/// Polynomials are in variable 0.
pub(crate) enum Invariant {
    Dimension(Poly),
    Degree(Poly),
    Series { numerator: Poly, denominator: Poly },
    Polynomial(Poly),
}

impl Audit<'_> {
    pub fn invariant(mut self, generators: &[Poly], answer: &Invariant) -> Outcome {
        let (vars, budget) = (self.ring.vars, self.ring.budget);
        let (ideal, order) = (self.ideal(generators)?, self.ring.grevlex());
        if !self.is_exact && !self.passes_criterion(generators, &order, &ideal)? {
            return Ok(Checked::failed("an S-pair of the basis leaves a remainder"));
        }
        let own = numerator(order.leads(&ideal), budget)?;
        let holds = match answer {
            Invariant::Dimension(found) => {
                let dimension =
                    zero_at_one(&own, budget)?.map_or(-1, |(order, _)| vars as i64 - order);
                *found == Poly::constant(dimension)
            }
            Invariant::Degree(found) => {
                *found
                    == Poly::constant(
                        zero_at_one(&own, budget)?.map_or(Rational::ZERO, |zero| zero.1),
                    )
            }
            Invariant::Series {
                numerator,
                denominator,
            } => {
                let all_poles = (Poly::one() - power(1)).pow(vars as u32, budget)?;
                !denominator.is_zero()
                    && numerator.times(&all_poles, budget)? == own.times(denominator, budget)?
            }
            Invariant::Polynomial(found) => {
                let mut agrees = (found.degree(0) as usize) < vars;
                for degree in (u64::from(own.degree(0))..).take(vars) {
                    agrees &= found.substitute(0, &Poly::constant(degree), budget)?
                        == Poly::constant(coefficient(&own, vars, degree));
                }
                agrees
            }
        };
        Ok(self.conclude(holds, "the leading monomials of a second Gröbner basis, counted another way, give the same value"))
    }
}

pub(super) fn power(degree: u64) -> Poly {
    Poly::term(Monomial::power(0, degree as u32), Rational::ONE)
}

/// The Hilbert series of the quotient by `monomials`, times `(1 - T)^vars`.
pub(super) fn numerator(mut monomials: Vec<Monomial>, budget: &Budget) -> Result<Poly, Stop> {
    monomials.sort_by(|a, b| a.total_degree().cmp(&b.total_degree()).then(b.cmp(a)));
    let (mut series, mut earlier) = (Poly::one(), Vec::<Monomial>::new());
    for monomial in monomials {
        budget.poll()?;
        if earlier.iter().any(|other| other.divides(&monomial)) {
            continue;
        }
        let colon: Vec<Monomial> = earlier
            .iter()
            .filter_map(|other| other.lcm(&monomial).div_exact(&monomial))
            .collect();
        let lost = if colon == earlier {
            series.clone()
        } else {
            numerator(colon, budget)?
        };
        series = series - lost.times(&power(monomial.total_degree()), budget)?;
        earlier.push(monomial);
    }
    Ok(series)
}

/// The first term of `poly` in powers of `1 - T`: its exponent and its coefficient.
fn zero_at_one(poly: &Poly, budget: &Budget) -> Result<Option<(i64, Rational)>, Stop> {
    let (mut rest, mut order) = (poly.clone(), 0);
    while !rest.is_zero() {
        let value = rest.substitute(0, &Poly::one(), budget)?;
        if !value.is_zero() {
            return Ok(Some((order, value.leading_coefficient())));
        }
        order += 1;
        rest = rest
            .derivative(0)
            .scale(&(Rational::ONE / Rational::from(-order)));
    }
    Ok(None)
}

/// Of `T^degree` in `numerator / (1 - T)^vars`, for a degree no less than the numerator's.
fn coefficient(numerator: &Poly, vars: usize, degree: u64) -> Rational {
    numerator.terms().fold(Rational::ZERO, |sum, (m, c)| {
        let left = degree - m.total_degree();
        sum + (1..vars as u64).fold(c, |product, k| {
            product * Rational::from(left + k) / Rational::from(k)
        })
    })
}
