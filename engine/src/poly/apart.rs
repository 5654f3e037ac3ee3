//! Division with remainder and partial fractions in one variable; the others are parameters.

use veracas_numeric::{Budget, Exhausted};

use super::{Poly, RationalFunction};

/// `numerator / base^power`. The base is irreducible and primitive. The numerator is a polynomial
/// in the variable, of lower degree than the base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartialFraction {
    pub numerator: RationalFunction,
    pub base: Poly,
    pub power: u32,
}

impl RationalFunction {
    /// The quotient and the remainder, where `var` does not occur in this one's denominator and
    /// the divisor is not zero.
    pub fn div_rem(
        &self,
        divisor: &Poly,
        var: usize,
        budget: &Budget,
    ) -> Result<(Self, Self), Exhausted> {
        let (multiplier, quotient, rest) = self.numerator().pseudo_div_rem(divisor, var, budget)?;
        let bottom = multiplier.times(self.denominator(), budget)?;
        Ok((
            Self::reduced(&quotient, &bottom, budget)?,
            Self::reduced(&rest, &bottom, budget)?,
        ))
    }

    /// The polynomial part in `var`, and the fractions that add up to the rest.
    pub fn apart(
        &self,
        var: usize,
        budget: &Budget,
    ) -> Result<(Self, Vec<PartialFraction>), Exhausted> {
        let (whole, proper) =
            Self::from(self.numerator().clone()).div_rem(self.denominator(), var, budget)?;
        let mut fractions = Vec::new();
        for (base, highest) in self.denominator().factor(budget)?.factors {
            if !base.contains(var) {
                continue;
            }
            let cofactor = self
                .denominator()
                .over(&base.pow(highest, budget)?, budget)?;
            let Some(inverse) = cofactor.inverse_mod(&base, var, budget)? else {
                unreachable!("distinct irreducible factors are coprime");
            };
            let (cofactor, mut rest) = (Self::from(cofactor), proper.clone());
            let first = fractions.len();
            for power in (1..=highest).rev() {
                let (_, residue) = rest.div_rem(&base, var, budget)?;
                let (_, numerator) = residue
                    .times(&inverse, budget)?
                    .div_rem(&base, var, budget)?;
                if power > 1 {
                    let left = rest.minus(&numerator.times(&cofactor, budget)?, budget)?;
                    (rest, _) = left.div_rem(&base, var, budget)?;
                }
                if !numerator.is_zero() {
                    fractions.push(PartialFraction {
                        numerator,
                        base: base.clone(),
                        power,
                    });
                }
            }
            fractions[first..].reverse();
        }
        Ok((whole, fractions))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::poly::testing::{any_poly, seeded};

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn proper_fractions_add_up(top in any_poly(2), a in any_poly(2), b in any_poly(2)) {
            prop_assume!(!a.is_zero() && !b.is_zero());
            let budget = Budget::unhurried();
            let input = RationalFunction::reduced(&(&top * &top), &(&a * &a * b), &budget).unwrap();
            let (mut sum, fractions) = input.apart(0, &budget).unwrap();
            prop_assert!(!sum.denominator().contains(0));
            for PartialFraction { numerator, base, power } in fractions {
                prop_assert!(numerator.numerator().degree(0) < base.degree(0));
                prop_assert!(!numerator.denominator().contains(0));
                let term = numerator.divided_by(&base.pow(power, &budget).unwrap().into(), &budget);
                sum = sum.plus(&term.unwrap().unwrap(), &budget).unwrap();
            }
            prop_assert_eq!(sum, input);
        }
    }
}
