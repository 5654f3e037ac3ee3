//! Resultants, and inverses modulo a polynomial, by the subresultant remainder sequence (Collins
//! 1967, Brown and Traub 1971; as in Cohen, "A Course in Computational Algebraic Number Theory",
//! 3.3.7). Other variables are parameters.

use veracas_numeric::{Budget, Exhausted, Rational};

use super::integral::ZPoly;
use super::{Poly, RationalFunction};

/// Two consecutive members of the sequence, the second of no higher degree.
struct Remainders<'a> {
    previous: ZPoly,
    current: ZPoly,
    /// Cohen's `g` and `h`: the next pseudo-remainder is divisible by `g * h^gap`.
    g: ZPoly,
    h: ZPoly,
    var: usize,
    budget: &'a Budget,
}

impl<'a> Remainders<'a> {
    fn new(a: &Poly, b: &Poly, var: usize, budget: &'a Budget) -> Self {
        let (previous, current) = (a.numerator.clone(), b.numerator.clone());
        Self {
            previous,
            current,
            g: ZPoly::one(),
            h: ZPoly::one(),
            var,
            budget,
        }
    }

    fn degrees(&self) -> (u32, u32) {
        (
            self.previous.degree(self.var),
            self.current.degree(self.var),
        )
    }

    fn is_done(&self) -> bool {
        self.current.degree(self.var) == 0
    }

    /// `leading^gap / h^(gap - 1)`.
    fn next_h(&self, leading: &ZPoly, gap: u32) -> Result<ZPoly, Exhausted> {
        match gap {
            0 => Ok(self.h.clone()),
            _ => leading
                .pow(gap, self.budget)?
                .over(&self.h.pow(gap - 1, self.budget)?, self.budget),
        }
    }

    /// Moves on by one member. `cofactors`, if given, follow the same recurrence.
    fn advance(&mut self, cofactors: Option<&mut [ZPoly; 2]>) -> Result<(), Exhausted> {
        let (budget, (high, low)) = (self.budget, self.degrees());
        let (gap, leading) = (high - low, self.current.leading_in(self.var));
        let (quotient, rest) = self
            .previous
            .pseudo_div_rem(&self.current, self.var, budget)?;
        let divisor = self.g.times(&self.h.pow(gap, budget)?, budget)?;
        if let Some([previous, current]) = cofactors {
            let scaled = previous.times(&leading.pow(gap + 1, budget)?, budget)?;
            let next = (&scaled - &quotient.times(current, budget)?).over(&divisor, budget)?;
            *previous = std::mem::replace(current, next);
        }
        self.previous = std::mem::replace(&mut self.current, rest.over(&divisor, budget)?);
        self.h = self.next_h(&leading, gap)?;
        self.g = leading;
        Ok(())
    }
}

impl Poly {
    /// The determinant of Sylvester's matrix in `var`; zero if either is.
    pub fn resultant(a: &Self, b: &Self, var: usize, budget: &Budget) -> Result<Self, Exhausted> {
        let (m, n) = (a.degree(var), b.degree(var));
        if a.is_zero() || b.is_zero() {
            return Ok(Self::zero());
        }
        if m < n {
            let swapped = Self::resultant(b, a, var, budget)?;
            return Ok(if m & n & 1 == 1 { -swapped } else { swapped });
        }
        let mut sequence = Remainders::new(a, b, var, budget);
        let mut negative = false;
        while !sequence.is_done() {
            let (high, low) = sequence.degrees();
            negative ^= high & low & 1 == 1;
            sequence.advance(None)?;
        }
        let value = sequence.next_h(&sequence.current, sequence.degrees().0)?;
        let denominator = a.denominator.pow(n as usize) * b.denominator.pow(m as usize);
        Ok(Self::reduced(
            value,
            if negative { -denominator } else { denominator },
        ))
    }

    /// Zero if `var` does not occur.
    pub fn discriminant(&self, var: usize, budget: &Budget) -> Result<Self, Exhausted> {
        if !self.contains(var) {
            return Ok(Self::zero());
        }
        let resultant = Self::resultant(self, &self.derivative(var), var, budget)?;
        let value = resultant.over(&self.leading_in(var), budget)?;
        Ok(if self.degree(var) % 4 >= 2 {
            -value
        } else {
            value
        })
    }

    /// The non-zero members of the subresultant remainder sequence, each up to a constant factor,
    /// by descending degree. The first two are the inputs.
    pub fn subresultants(
        a: &Self,
        b: &Self,
        var: usize,
        budget: &Budget,
    ) -> Result<Vec<Self>, Exhausted> {
        let (a, b) = if a.degree(var) < b.degree(var) {
            (b, a)
        } else {
            (a, b)
        };
        let mut sequence = Remainders::new(a, b, var, budget);
        let mut members = vec![a.clone(), b.clone()];
        while !sequence.is_done() {
            sequence.advance(None)?;
            members.push(Self::integral(sequence.current.clone()));
        }
        members.retain(|member| !member.is_zero());
        Ok(members)
    }

    /// The inverse modulo a polynomial in which `var` occurs, with a denominator free of `var`;
    /// `None` if they have a common factor that holds it.
    pub fn inverse_mod(
        &self,
        modulus: &Self,
        var: usize,
        budget: &Budget,
    ) -> Result<Option<RationalFunction>, Exhausted> {
        let (multiplier, _, rest) = self.pseudo_div_rem(modulus, var, budget)?;
        let mut sequence = Remainders::new(modulus, &rest, var, budget);
        let mut cofactors = [ZPoly::default(), ZPoly::one()];
        while !sequence.is_done() {
            sequence.advance(Some(&mut cofactors))?;
        }
        let [_, cofactor] = cofactors;
        let top = Self::integral(cofactor).times(&multiplier, budget)?;
        let top = top.scale(&Rational::from(rest.denominator));
        RationalFunction::new(&top, &Self::integral(sequence.current), budget)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::poly::testing::{any_poly, poly, seeded};

    fn check(a: &str, b: &str, expected: &str) {
        assert_eq!(
            Poly::resultant(&poly(a), &poly(b), 0, &Budget::unhurried()),
            Ok(poly(expected))
        );
    }

    #[test]
    fn eliminates_a_variable() {
        check("x-a", "x-b", "a-b");
        check("x-a", "x^3+y", "a^3+y");
        check("x^2+y^2-1", "x*y-1", "y^4-y^2+1");
        check("x^2-1", "x^3-1", "0");
        check("x^3+1", "y", "y^3");
        check(
            "x^8+x^6-3*x^4-3*x^3+8*x^2+2*x-5",
            "3*x^6+5*x^4-4*x^2-9*x+21",
            "260708",
        );
        let cubic = poly("x^3+a*x+b").discriminant(0, &Budget::unhurried());
        assert_eq!(cubic, Ok(poly("-4*a^3-27*b^2")));
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn is_multiplicative(a in any_poly(2), b in any_poly(2), c in any_poly(2)) {
            let budget = Budget::unhurried();
            let with_c = |poly: &Poly| Poly::resultant(poly, &c, 0, &budget).unwrap();
            prop_assert_eq!(with_c(&(&a * &b)), with_c(&a) * with_c(&b));
        }
    }
}
