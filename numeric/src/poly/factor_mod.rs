//! Factoring modulo a prime: square-free parts, distinct degrees, then Cantor and Zassenhaus's
//! splitting (von zur Gathen and Gerhard, "Modern Computer Algebra", chapter 14).

use super::ModPoly;
use crate::{Budget, Exhausted};

impl ModPoly {
    /// The leading coefficient, and the monic irreducible factors by rising degree.
    pub fn factor(&self, budget: &Budget) -> Result<(u64, Vec<(Self, u32)>), Exhausted> {
        let mut factors = Vec::new();
        for (part, multiplicity) in self.square_free(budget)? {
            for (product, degree) in part.distinct_degrees(budget)? {
                let split = product.split_equal_degree(degree, budget)?;
                factors.extend(split.into_iter().map(|factor| (factor, multiplicity)));
            }
        }
        factors.sort_by(|a, b| (a.0.degree(), a).cmp(&(b.0.degree(), b)));
        Ok((self.leading(), factors))
    }

    /// Monic, square-free and coprime parts, with their multiplicities.
    pub fn square_free(&self, budget: &Budget) -> Result<Vec<(Self, u32)>, Exhausted> {
        let mut parts = Vec::new();
        let (mut rest, mut unit) = (self.monic(), 1u32);
        while !rest.is_constant() {
            let mut repeated = rest.gcd(&rest.derivative(), budget)?;
            let mut distinct = rest.quotient(&repeated);
            let mut multiplicity = unit;
            while !distinct.is_constant() {
                let staying = distinct.gcd(&repeated, budget)?;
                let leaving = distinct.quotient(&staying);
                if !leaving.is_constant() {
                    parts.push((leaving, multiplicity));
                }
                repeated = repeated.quotient(&staying);
                distinct = staying;
                multiplicity += unit;
            }
            // What is left is a p-th power.
            let step = usize::try_from(self.prime()).unwrap_or(usize::MAX);
            rest = self.with(
                repeated
                    .coefficients()
                    .iter()
                    .step_by(step)
                    .copied()
                    .collect(),
            );
            unit = unit.saturating_mul(u32::try_from(step).unwrap_or(u32::MAX));
        }
        Ok(parts)
    }

    /// For a monic square-free polynomial: the product of the factors of each degree.
    pub(super) fn distinct_degrees(
        &self,
        budget: &Budget,
    ) -> Result<Vec<(Self, usize)>, Exhausted> {
        let x = self.with(vec![0, 1]);
        let (mut rest, mut frobenius) = (self.clone(), x.clone());
        let mut groups = Vec::new();
        let mut degree = 1;
        while rest.degree() >= Some(2 * degree) {
            frobenius = frobenius.pow_mod(self.prime(), &rest, budget)?;
            let group = rest.gcd(&(&frobenius - &x), budget)?;
            if !group.is_constant() {
                rest = rest.quotient(&group);
                groups.push((group, degree));
            }
            degree += 1;
        }
        groups.extend(rest.degree().filter(|&d| d > 0).map(|d| (rest, d)));
        Ok(groups)
    }

    pub(super) fn split_equal_degree(
        &self,
        degree: usize,
        budget: &Budget,
    ) -> Result<Vec<Self>, Exhausted> {
        let mut state = 0x9E37_79B9_7F4A_7C15_u64;
        let mut random = || {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            state.wrapping_mul(0x2545_F491_4F6C_DD1D).rotate_left(32)
        };
        let (mut pending, mut factors) = (vec![self.clone()], Vec::new());
        while let Some(product) = pending.pop() {
            let Some(size) = product.degree().filter(|&size| size > degree) else {
                factors.push(product);
                continue;
            };
            let element = self.with((0..size).map(|_| random()).collect());
            let part = product.gcd(&product.halving(&element, degree, budget)?, budget)?;
            let pieces = [product.quotient(&part), part];
            pending.extend(pieces.into_iter().filter(|piece| !piece.is_constant()));
        }
        Ok(factors)
    }

    /// Vanishes modulo about half of the factors. The element's trace lies in the prime field,
    /// where Euler's criterion splits the values.
    fn halving(&self, element: &Self, degree: usize, budget: &Budget) -> Result<Self, Exhausted> {
        let (mut trace, mut conjugate) = (element.clone(), element.clone());
        for _ in 1..degree {
            conjugate = conjugate.pow_mod(self.prime(), self, budget)?;
            trace = &trace + &conjugate;
        }
        Ok(&trace.pow_mod(self.prime() / 2, self, budget)? - &self.with(vec![1]))
    }
}
