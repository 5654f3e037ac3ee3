//! Factoring modulo a prime. Several variables are folded into one by Kronecker's substitution,
//! and products of the factors there are tried as divisors (von zur Gathen and Gerhard, "Modern
//! Computer Algebra", 16.6). That needs no lucky point, so it works in the smallest fields too,
//! but its cost grows with the product of the degrees.

use veracas_numeric::poly::ModPoly;
use veracas_numeric::primes::{inverse_mod, residue};
use veracas_numeric::{Budget, Exhausted, Integer};

use super::Factored;
use crate::poly::integral::ZPoly;
use crate::poly::word::Sequence;
use crate::poly::{Monomial, Poly};

/// With more factors than this, a translate of the polynomial is tried for fewer.
const FEW_FACTORS: usize = 8;
const TRANSLATIONS: usize = 4;

impl Poly {
    /// Monic irreducible factors, with coefficients from 0 up to `prime`, which must be one.
    /// `None` if it divides a denominator.
    pub fn factor_modulo(
        &self,
        prime: u64,
        budget: &Budget,
    ) -> Result<Option<Factored>, Exhausted> {
        let field = PrimeField { prime, budget };
        let Some(inverse) = inverse_mod(residue(&self.denominator, prime), prime) else {
            return Ok(None);
        };
        let reduced = field.reduce(&self.numerator.scale(&inverse.into()));
        let unit = reduced.leading_coefficient().into();
        let mut factors = Vec::new();
        if Self::integral(reduced.clone()).variables().len() <= 1 {
            factors = field.factor(&reduced)?;
        } else {
            // Factors over Z are found far faster, and each is a smaller problem.
            for (piece, power) in self.factor(budget)?.factors {
                let found = field.factor(&field.reduce(&piece.numerator))?;
                factors.extend(found.into_iter().map(|(f, e)| (f, e * power)));
            }
        }
        let factors = factors
            .iter()
            .map(|(f, e)| (Self::integral(field.monic(f)), *e));
        Ok(Some(Factored::new(unit, factors)))
    }
}

struct PrimeField<'a> {
    prime: u64,
    budget: &'a Budget,
}

/// Each variable with its radix: one more than its degree.
struct Folding(Vec<(usize, u64)>);

impl Folding {
    fn fold(&self, poly: &ZPoly, field: &PrimeField) -> Result<ModPoly, Exhausted> {
        let length = self
            .0
            .iter()
            .fold(1_u64, |length, digit| length.saturating_mul(digit.1));
        field.budget.require(length.saturating_mul(64))?;
        let mut dense = vec![0; length as usize];
        for (m, c) in &poly.terms {
            let place = self.0.iter().rev().fold(0, |place, &(var, radix)| {
                place * radix + u64::from(m.degree(var))
            });
            dense[place as usize] = residue(c, field.prime);
        }
        Ok(ModPoly::new(dense, field.prime))
    }

    fn unfold(&self, poly: &ModPoly) -> ZPoly {
        let present = (0_u64..).zip(poly.coefficients()).filter(|&(_, &c)| c != 0);
        ZPoly::from_terms(present.map(|(mut place, &c)| {
            let digits = self.0.iter().map(|&(var, radix)| {
                let digit = place % radix;
                place /= radix;
                (var, digit as u32)
            });
            (Monomial::new(digits), c.into())
        }))
    }
}

impl PrimeField<'_> {
    fn reduce(&self, poly: &ZPoly) -> ZPoly {
        poly.map_coefficients(|c| residue(c, self.prime).into())
    }

    fn monic(&self, poly: &ZPoly) -> ZPoly {
        let inverse = inverse_mod(residue(&poly.leading_coefficient(), self.prime), self.prime);
        self.reduce(&poly.scale(&inverse.unwrap_or(0).into()))
    }

    fn div_exact(&self, poly: &ZPoly, divisor: &ZPoly) -> Result<Option<ZPoly>, Exhausted> {
        poly.quotient_by(&self.monic(divisor), self.budget, |c, _| {
            Some(residue(c, self.prime).into())
        })
    }

    fn translate(
        &self,
        poly: &ZPoly,
        by: &[(usize, Integer)],
        sign: i8,
    ) -> Result<ZPoly, Exhausted> {
        by.iter().try_fold(poly.clone(), |poly, (var, step)| {
            let moved = Poly::variable(*var) + Poly::constant(step * sign);
            Ok(self.reduce(
                &Poly::integral(poly)
                    .substitute(*var, &moved, self.budget)?
                    .numerator,
            ))
        })
    }

    /// Up to constants, and with repeats not always joined.
    fn factor(&self, poly: &ZPoly) -> Result<Vec<(ZPoly, u32)>, Exhausted> {
        let monomial = poly.monomial_content();
        let mut factors: Vec<_> = monomial
            .powers()
            .map(|(v, e)| (Poly::variable(v).numerator, e))
            .collect();
        let rest = Poly::integral(poly.divided_by_monomial(&monomial));
        if let Some(var) = rest.redundant_variable() {
            let found = self.factor(&rest.map_monomials(|m| m.without(var)).numerator)?;
            factors.extend(
                found
                    .into_iter()
                    .map(|(f, e)| (Poly::integral(f).homogenised(var).numerator, e)),
            );
        } else if rest.total_degree() == 1 {
            factors.push((rest.numerator, 1));
        } else if !rest.is_constant() {
            factors.extend(self.factor_folded(&rest.numerator)?);
        }
        Ok(factors)
    }

    fn factor_folded(&self, poly: &ZPoly) -> Result<Vec<(ZPoly, u32)>, Exhausted> {
        let folding = Folding(
            poly.degrees()
                .into_iter()
                .map(|(v, d)| (v, u64::from(d) + 1))
                .collect(),
        );
        let (_, mut pieces) = folding.fold(poly, self)?.factor(self.budget)?;
        if folding.0.len() == 1 {
            return Ok(pieces
                .iter()
                .map(|(piece, e)| (folding.unfold(piece), *e))
                .collect());
        }
        let count =
            |pieces: &[(ModPoly, u32)]| pieces.iter().map(|piece| piece.1 as usize).sum::<usize>();
        let (mut translation, mut sequence) = (Vec::new(), Sequence::default());
        for _ in 0..TRANSLATIONS {
            if count(&pieces) > FEW_FACTORS {
                let by: Vec<_> = folding
                    .0
                    .iter()
                    .map(|digit| (digit.0, sequence.below(self.prime).into()))
                    .collect();
                let (_, others) = folding
                    .fold(&self.translate(poly, &by, 1)?, self)?
                    .factor(self.budget)?;
                if count(&others) < count(&pieces) {
                    (pieces, translation) = (others, by);
                }
            }
        }
        let mut pieces: Vec<ModPoly> = pieces
            .into_iter()
            .flat_map(|(piece, e)| vec![piece; e as usize])
            .collect();
        let mut rest = self.translate(poly, &translation, 1)?;
        let mut factors = Vec::new();
        let mut size = 1;
        // The divisor made of the fewest pieces is irreducible.
        while 2 * size <= pieces.len() {
            let one = ModPoly::new(vec![1], self.prime);
            match self.find_divisor(&rest, &folding, &one, &pieces, size)? {
                Some((chosen, quotient)) => {
                    let product = chosen
                        .iter()
                        .fold(one, |product, &index| &product * &pieces.remove(index));
                    factors.push(folding.unfold(&product));
                    rest = quotient;
                }
                None => size += 1,
            }
        }
        factors.push(rest);
        factors
            .iter()
            .map(|f| Ok((self.translate(f, &translation, -1)?, 1)))
            .collect()
    }

    /// The descending indices of `size` pieces that make a divisor with `so_far`, and the quotient.
    fn find_divisor(
        &self,
        poly: &ZPoly,
        folding: &Folding,
        so_far: &ModPoly,
        pieces: &[ModPoly],
        size: usize,
    ) -> Result<Option<(Vec<usize>, ZPoly)>, Exhausted> {
        self.budget.poll()?;
        if size == 0 {
            let quotient = self.div_exact(poly, &folding.unfold(so_far))?;
            return Ok(quotient.map(|quotient| (Vec::new(), quotient)));
        }
        for index in (size - 1..pieces.len()).filter(|&i| pieces.get(i + 1) != Some(&pieces[i])) {
            let product = so_far * &pieces[index];
            if let Some((mut chosen, quotient)) =
                self.find_divisor(poly, folding, &product, &pieces[..index], size - 1)?
            {
                chosen.insert(0, index);
                return Ok(Some((chosen, quotient)));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::testing::poly;

    fn check(input: &str, prime: u64, unit: i32, factors: &[(&str, u32)]) {
        let expected = Factored::new(unit.into(), factors.iter().map(|&(f, e)| (poly(f), e)));
        assert_eq!(
            poly(input).factor_modulo(prime, &Budget::unhurried()),
            Ok(Some(expected))
        );
    }

    #[test]
    fn factors_modulo_a_prime() {
        check("3*x^2+3", 5, 3, &[("x+2", 1), ("x+3", 1)]);
        check("7*x*y", 7, 0, &[]);
        check("x^2+y^2+1", 2, 1, &[("x+y+1", 2)]);
        check("x^2+y^2+1", 3, 1, &[("x^2+y^2+1", 1)]);
        check(
            "x^4+y^4",
            3,
            1,
            &[("x^2+x*y+2*y^2", 1), ("x^2+2*x*y+2*y^2", 1)],
        );
        check(
            "x^2*z^2+y^4+2*y^2+1",
            5,
            1,
            &[("x*z+2*y^2+2", 1), ("x*z+3*y^2+3", 1)],
        );
        check(
            "(x^3+y+1)*(x*y^2+z)+7*x^2",
            7,
            1,
            &[("x^3+y+1", 1), ("x*y^2+z", 1)],
        );
    }
}
