//! Factoring over Q. Contents and repeated factors are split off first (Yun, SYMSAC 1976); what is
//! left goes to the dense code in one variable, or to Wang's algorithm.

mod hensel;
mod kronecker;
mod wang;

use std::collections::BTreeMap;

use veracas_numeric::poly::IntPoly;
use veracas_numeric::{Budget, Exhausted, Integer, Rational};

use super::integral::ZPoly;
use super::{Monomial, Poly};

/// `unit` times the powers of the factors, which are distinct and not constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factored {
    pub unit: Rational,
    pub factors: Vec<(Poly, u32)>,
}

impl Factored {
    /// Joins repeats, and sorts by total degree.
    fn new(unit: Rational, factors: impl IntoIterator<Item = (Poly, u32)>) -> Self {
        let mut joined = BTreeMap::new();
        for (factor, power) in factors {
            let first = factor.terms().next().and_then(|(m, _)| m.powers().next());
            let key = (factor.total_degree(), first.map(|(var, _)| var), factor);
            *joined.entry(key).or_insert(0) += power;
        }
        let factors = joined.into_iter().map(|(key, power)| (key.2, power));
        Self {
            unit,
            factors: factors.collect(),
        }
    }
}

impl Poly {
    /// Primitive, square-free and coprime parts, one for each multiplicity, ascending.
    pub fn square_free(&self, budget: &Budget) -> Result<Factored, Exhausted> {
        let mut parts = BTreeMap::new();
        let (mut pieces, mut rest) = self.split_monomial();
        while let Some(&var) = rest.variables().first() {
            let content = rest.content_in(var, budget)?;
            pieces.extend(yun(&rest.over(&content, budget)?, var, budget)?);
            rest = content;
        }
        for (piece, power) in pieces {
            let part = parts.entry(power).or_insert_with(Self::one);
            *part = part.times(&piece, budget)?;
        }
        let factors = parts.into_iter().map(|(power, part)| (part, power));
        Ok(Factored {
            unit: self.content(),
            factors: factors.collect(),
        })
    }

    /// Primitive irreducible factors, by ascending total degree.
    pub fn factor(&self, budget: &Budget) -> Result<Factored, Exhausted> {
        let (mut factors, rest) = self.split_monomial();
        let mut pending = vec![(rest, 1)];
        while let Some((poly, power)) = pending.pop() {
            match split(&poly, budget)? {
                Split::Irreducible(found) => {
                    factors.extend(found.into_iter().map(|(f, e)| (f, e * power)));
                }
                Split::Partly(parts) => {
                    pending.extend(parts.into_iter().map(|(f, e)| (f, e * power)));
                }
            }
        }
        Ok(Factored::new(self.content(), factors))
    }

    /// The variables that divide this, and the primitive part of the rest.
    fn split_monomial(&self) -> (Vec<(Self, u32)>, Self) {
        let monomial = self.monomial_content();
        let variables = monomial.powers().map(|(var, e)| (Self::variable(var), e));
        let rest = self.numerator.divided_by_monomial(&monomial).primitive();
        (variables.collect(), Self::integral(rest))
    }

    /// The dense form of the numerator over Z; `None` if a variable other than `var` occurs.
    pub fn to_dense(&self, var: usize, budget: &Budget) -> Result<Option<IntPoly>, Exhausted> {
        if self.variables().iter().any(|&other| other != var) {
            return Ok(None);
        }
        dense(self, var, budget).map(Some)
    }

    pub fn from_dense(poly: &IntPoly, var: usize) -> Self {
        let terms = poly.coefficients().iter().enumerate().rev();
        let terms = terms.map(|(e, c)| (Monomial::power(var, e as u32), c.clone()));
        Self::integral(ZPoly::from_sorted(terms))
    }

    /// A variable whose removal loses nothing, because all terms have one total degree.
    fn redundant_variable(&self) -> Option<usize> {
        let degree = self.total_degree();
        let homogeneous = self
            .numerator
            .terms
            .iter()
            .all(|(m, _)| m.total_degree() == degree);
        self.variables().pop().filter(|_| homogeneous)
    }

    fn homogenised(&self, var: usize) -> Self {
        let degree = self.total_degree();
        self.map_monomials(|m| m.times(&Monomial::power(var, (degree - m.total_degree()) as u32)))
    }
}

/// For a polynomial in `var` alone.
fn dense(poly: &Poly, var: usize, budget: &Budget) -> Result<IntPoly, Exhausted> {
    let length = poly.degree(var) as usize + 1;
    budget.require((4 * length * size_of::<Integer>()) as u64)?;
    let mut coefficients = vec![Integer::ZERO; length];
    for (monomial, coefficient) in &poly.numerator.terms {
        coefficients[monomial.degree(var) as usize] = coefficient.clone();
    }
    Ok(IntPoly::new(coefficients))
}

enum Split {
    Irreducible(Vec<(Poly, u32)>),
    Partly(Vec<(Poly, u32)>),
}

/// For a primitive polynomial that no variable divides.
fn split(poly: &Poly, budget: &Budget) -> Result<Split, Exhausted> {
    let mut degrees: Vec<(usize, u32)> = poly.degrees().into_iter().collect();
    degrees.sort_by_key(|&(_, degree)| degree);
    match degrees[..] {
        [] => return Ok(Split::Irreducible(Vec::new())),
        [(var, _)] => {
            let (_, factors) = dense(poly, var, budget)?.factor(budget)?;
            let factors = factors.iter().map(|(f, e)| (Poly::from_dense(f, var), *e));
            return Ok(Split::Irreducible(factors.collect()));
        }
        _ => {}
    }
    for &(var, degree) in &degrees {
        let content = poly.content_in(var, budget)?;
        if !content.is_one() {
            return Ok(Split::Partly(vec![
                (poly.over(&content, budget)?, 1),
                (content, 1),
            ]));
        }
        if degree == 1 {
            return Ok(Split::Irreducible(vec![(poly.clone(), 1)]));
        }
    }
    if let Some(var) = poly.redundant_variable() {
        let factors = poly
            .map_monomials(|m| m.without(var))
            .factor(budget)?
            .factors;
        let factors = factors
            .iter()
            .map(|(f, e)| (f.homogenised(var).primitive(), *e));
        return Ok(Split::Irreducible(factors.collect()));
    }
    let parts = yun(poly, degrees[0].0, budget)?;
    if !matches!(parts[..], [(_, 1)]) {
        return Ok(Split::Partly(parts));
    }
    let factors = wang::factor(poly, budget)?;
    Ok(Split::Irreducible(
        factors.into_iter().map(|f| (f, 1)).collect(),
    ))
}

/// For a polynomial with no content in `var`.
fn yun(poly: &Poly, var: usize, budget: &Budget) -> Result<Vec<(Poly, u32)>, Exhausted> {
    let mut parts = Vec::new();
    let (mut rest, mut slope, mut power) = (poly.clone(), poly.derivative(var), 0);
    while !rest.is_constant() {
        budget.poll()?;
        let common = Poly::gcd(&rest, &slope, budget)?;
        rest = rest.over(&common, budget)?;
        slope = slope.over(&common, budget)? - rest.derivative(var);
        if power > 0 && !common.is_constant() {
            parts.push((common, power));
        }
        power += 1;
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::poly::testing::{any_poly, poly, seeded};

    fn check(irreducibles: &[(&str, u32)]) {
        let budget = Budget::unhurried();
        let factors: Vec<_> = irreducibles
            .iter()
            .map(|&(f, e)| (poly(f).primitive(), e))
            .collect();
        let powers = factors.iter().map(|(f, e)| f.pow(*e, &budget).unwrap());
        let product = powers.fold(Poly::constant(-6), |a, b| a * b);
        assert_eq!(
            product.factor(&budget),
            Ok(Factored::new((-6).into(), factors))
        );
    }

    #[test]
    fn recovers_irreducible_factors() {
        check(&[]);
        check(&[("x", 2), ("2*x-y", 3)]);
        check(&[("x+y+z", 1), ("x^2+y^2+z^2-x*y-y*z-x*z", 1)]);
        check(&[("x^2+2*x*y+2*y^2", 1), ("x^2-2*x*y+2*y^2", 1)]);
        check(&[("x^2-y^3", 1), ("x^2-y", 2), ("x^2+y^3+1", 1)]);
        check(&[("x^4+y^4+z^4+1", 1)]);
    }

    #[test]
    fn shares_out_the_leading_coefficient() {
        check(&[
            ("(y^2-z^2)*x^2+y-z^2", 1),
            ("4*(y+z)*x^2+x*y*z-1", 1),
            ("y*z^2*x^2+3*x*z+2*y", 1),
        ]);
        check(&[
            ("6*x*y*z+w^2*y+1", 1),
            ("10*x*y*w+z^2*x+3", 1),
            ("15*y*z*w+x^2*z+y", 1),
        ]);
        check(&[("a*b*c^2+d*e*f+g*h^2+1", 1), ("a*h*c+b*d*g+e^2*f-2", 1)]);
    }

    #[test]
    fn lifts_long_coefficients_and_many_factors() {
        check(&[("10^30*x*y+3^50*z^2+1", 1), ("7^40*x^2*z-2^90*y^3+x", 1)]);
        check(&[
            ("x+y^2", 1),
            ("x-y^2+1", 1),
            ("2*x^2+y", 1),
            ("4*x^2+y^3+x", 1),
        ]);
        check(&[("(y-z)*x^2+(y^2-y)*x+z", 1), ("2*x^2+(z+1)*(y-2)*x+y*z", 1)]);
    }

    #[test]
    fn groups_repeated_factors() {
        let found = poly("3*x*y^2*(x+y)^2*(z+1)*(x*z-1)^4")
            .square_free(&Budget::unhurried())
            .unwrap();
        let parts = [("x*(z+1)", 1), ("y*(x+y)", 2), ("x*z-1", 4)];
        assert_eq!(found.factors, parts.map(|(part, e)| (poly(part), e)));
        assert_eq!(found.unit, 3.into());
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_product_has_the_factors_of_its_parts(parts in prop::collection::vec(any_poly(3), 2..4)) {
            let budget = Budget::unhurried();
            let product = parts.iter().fold(Poly::one(), |a, b| a * b);
            prop_assume!(!product.is_zero());
            let found = product.factor(&budget).unwrap();
            let separately = parts.iter().flat_map(|part| part.factor(&budget).unwrap().factors);
            prop_assert_eq!(&found, &Factored::new(product.content(), separately));
            let powers = found.factors.iter().map(|(f, e)| f.pow(*e, &budget).unwrap());
            prop_assert_eq!(powers.fold(Poly::constant(found.unit.clone()), |a, b| a * b), product);
        }
    }
}
