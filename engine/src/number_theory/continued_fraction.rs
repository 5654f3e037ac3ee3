//! Simple continued fractions: Euclid's algorithm, and Lagrange's recurrence for quadratic surds.

use veracas_numeric::integer::{DivRemEuclid, SquareRoot, UnsignedAbs};
use veracas_numeric::{Budget, Exhausted, Integer, Natural, Rational};

/// `terms`, then `period` repeated for ever.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expansion {
    pub terms: Vec<Integer>,
    pub period: Vec<Integer>,
}

fn terms_of(value: &Rational) -> impl Iterator<Item = Integer> {
    let mut top = value.numerator().clone();
    let mut bottom = Integer::from(value.denominator().clone());
    std::iter::from_fn(move || {
        if bottom.is_zero() {
            return None;
        }
        let (term, rest) = (&top).div_rem_euclid(&bottom);
        top = std::mem::replace(&mut bottom, rest.into());
        Some(term)
    })
}

/// The shorter of its two expansions.
pub fn expand_rational(value: &Rational, budget: &Budget) -> Result<Vec<Integer>, Exhausted> {
    terms_of(value)
        .map(|term| budget.poll().map(|()| term))
        .collect()
}

/// The leading terms, at most `count`, that every number from `low` to `high` has.
pub fn common_terms(
    low: &Rational,
    high: &Rational,
    count: usize,
    budget: &Budget,
) -> Result<Vec<Integer>, Exhausted> {
    let shared = terms_of(low)
        .zip(terms_of(high))
        .take_while(|(a, b)| a == b);
    shared
        .take(count)
        .map(|(term, _)| budget.poll().map(|()| term))
        .collect()
}

/// `(shift + sqrt(radicand))/divisor`, where the divisor divides `radicand - shift^2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QuadraticSurd {
    shift: Integer,
    radicand: Natural,
    divisor: Integer,
}

impl QuadraticSurd {
    /// A root of `a*x^2 + b*x + c`, given as `[c, b, a]`. `None` unless it is real and irrational.
    pub fn root([c, b, a]: &[Integer; 3], larger: bool) -> Option<Self> {
        let radicand = Natural::try_from(b * b - a * c * 4u8).ok()?;
        let sign = if larger { a.signum() } else { -a.signum() };
        (radicand.sqrt().sqr() != radicand).then(|| Self {
            shift: -b * &sign,
            radicand,
            divisor: a * sign * 2u8,
        })
    }

    /// `None` if the period has not closed after `max_terms`.
    pub fn expand(
        &self,
        max_terms: usize,
        budget: &Budget,
    ) -> Result<Option<Expansion>, Exhausted> {
        let root = Integer::from(self.radicand.sqrt());
        let (mut shift, mut divisor) = (self.shift.clone(), self.divisor.clone());
        let mut expansion = Expansion::default();
        let mut period_start = None;
        for _ in 0..=max_terms {
            budget.poll()?;
            // Galois: the expansion is purely periodic from the first reduced surd.
            let reduced = shift <= root && &root - &shift < divisor && divisor <= &root + &shift;
            match &period_start {
                Some(start) if *start == (shift.clone(), divisor.clone()) => {
                    return Ok(Some(expansion));
                }
                None if reduced => period_start = Some((shift.clone(), divisor.clone())),
                _ => {}
            }
            let top = if divisor > Integer::ZERO {
                &shift + &root
            } else {
                -(&shift + &root + 1u8)
            };
            let term = Rational::from_parts(top, (&divisor).unsigned_abs()).floor();
            shift = &term * &divisor - shift;
            divisor = (&self.radicand - &shift * &shift) / divisor;
            match period_start {
                Some(_) => expansion.period.push(term),
                None => expansion.terms.push(term),
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn integers(values: &[i64]) -> Vec<Integer> {
        values.iter().map(|&value| value.into()).collect()
    }

    fn check(polynomial: [i64; 3], larger: bool, terms: &[i64], period: &[i64]) {
        let surd = QuadraticSurd::root(&polynomial.map(Integer::from), larger).unwrap();
        let expected = Expansion {
            terms: integers(terms),
            period: integers(period),
        };
        assert_eq!(surd.expand(100, &Budget::unhurried()), Ok(Some(expected)));
    }

    #[test]
    fn surds_are_periodic() {
        check([-7, 0, 1], true, &[2], &[1, 1, 1, 4]);
        check([-1, -1, 1], true, &[], &[1]);
        check([-2, 0, 1], false, &[-2, 1, 1], &[2]);
        check([1, 0, -3], true, &[0, 1], &[1, 2]);
        assert_eq!(
            QuadraticSurd::root(&[-4, 0, 1].map(Integer::from), true),
            None
        );
    }

    #[test]
    fn rationals_end() {
        let budget = Budget::unhurried();
        let value = |text: &str| text.parse::<Rational>().unwrap();
        assert_eq!(
            expand_rational(&value("-415/93"), &budget),
            Ok(integers(&[-5, 1, 1, 6, 7]))
        );
        assert_eq!(
            common_terms(&value("314159/100000"), &value("314160/100000"), 9, &budget),
            Ok(integers(&[3, 7]))
        );
    }
}
