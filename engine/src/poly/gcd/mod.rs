//! The greatest common divisor over Z.
//!
//! Images in one variable modulo a prime bound the gcd's degrees. That settles coprime inputs, the
//! commonest case, and certifies any candidate: a common divisor that reaches the bounds is the gcd.

mod heuristic;
mod image;
mod zippel;

use std::collections::BTreeMap;

use veracas_numeric::integer::gcd as integer_gcd;
use veracas_numeric::{Budget, Exhausted};

use super::Monomial;
use super::integral::ZPoly;
use super::word::Sequence;

/// With a positive first coefficient, or zero if both are.
pub(super) fn gcd(a: &ZPoly, b: &ZPoly, budget: &Budget) -> Result<ZPoly, Exhausted> {
    let content = integer_gcd(&a.content(), &b.content());
    if a.is_zero() || b.is_zero() {
        return Ok((a + b).primitive().scale(&content));
    }
    let (low_a, low_b) = (a.monomial_content(), b.monomial_content());
    let monomial = low_a.gcd(&low_b);
    if a.len() == 1 || b.len() == 1 {
        return Ok(ZPoly::term(monomial, content));
    }
    let a = a.divided_by_monomial(&low_a).primitive();
    let b = b.divided_by_monomial(&low_b).primitive();
    Ok(deflated_gcd(&a, &b, budget)?.times_term(&monomial, &content))
}

/// The gcd of many, smallest first, since it usually falls to 1 at once.
pub(super) fn gcd_of_all(
    polys: impl IntoIterator<Item = ZPoly>,
    budget: &Budget,
) -> Result<ZPoly, Exhausted> {
    let mut polys: Vec<ZPoly> = polys.into_iter().collect();
    polys.sort_by_key(ZPoly::len);
    let mut common = ZPoly::default();
    for poly in &polys {
        if common.is_one() {
            break;
        }
        common = gcd(&common, poly, budget)?;
    }
    Ok(common)
}

/// The gcd of the coefficients of the powers of `var`.
pub(super) fn content_in(poly: &ZPoly, var: usize, budget: &Budget) -> Result<ZPoly, Exhausted> {
    gcd_of_all(poly.collect(var).into_values(), budget)
}

/// Works in `x^k` where every exponent of `x` is a multiple of `k`.
fn deflated_gcd(a: &ZPoly, b: &ZPoly, budget: &Budget) -> Result<ZPoly, Exhausted> {
    let mut strides: BTreeMap<usize, u32> = BTreeMap::new();
    for (var, mut exponent) in a.terms.iter().chain(&b.terms).flat_map(|(m, _)| m.powers()) {
        let stride = strides.entry(var).or_insert(0);
        while exponent > 0 {
            (*stride, exponent) = (exponent, *stride % exponent);
        }
    }
    if strides.values().all(|&stride| stride == 1) {
        return primitive_gcd(a, b, budget);
    }
    let rescale = |poly: &ZPoly, by: fn(u32, u32) -> u32| {
        poly.map_monomials(|m| {
            Monomial::from_sorted(m.powers().map(|(v, e)| (v, by(e, strides[&v]))))
        })
    };
    let common = primitive_gcd(&rescale(a, |e, k| e / k), &rescale(b, |e, k| e / k), budget)?;
    Ok(rescale(&common, |e, k| e * k))
}

fn primitive_gcd(a: &ZPoly, b: &ZPoly, budget: &Budget) -> Result<ZPoly, Exhausted> {
    if a == b {
        return Ok(a.clone());
    }
    let (degrees_a, degrees_b) = (a.degrees(), b.degrees());
    let mut sequence = Sequence::default();
    let mut bounds = degrees_a.clone();
    bounds.retain(|var, _| degrees_b.contains_key(var));
    loop {
        image::tighten(&mut bounds, a, b, &mut sequence, budget)?;
        if bounds.is_empty() {
            return Ok(ZPoly::one());
        }
        if bounds.len() < degrees_a.len().max(degrees_b.len()) {
            let absent = |var| !bounds.contains_key(&var);
            let parts = [a, b].map(|poly| poly.collect_by(absent).into_values());
            return gcd_of_all(parts.into_iter().flatten(), budget);
        }
        for (small, degrees, large) in [(a, &degrees_a, b), (b, &degrees_b, a)] {
            if *degrees == bounds && large.div_exact(small, budget)?.is_some() {
                return Ok(small.clone());
            }
        }
        let certain = |candidate: &ZPoly| {
            Ok(candidate.degrees() == bounds
                && a.div_exact(candidate, budget)?.is_some()
                && b.div_exact(candidate, budget)?.is_some())
        };
        if let Some(candidate) = heuristic::candidate(a, b, budget)?
            && certain(&candidate)?
        {
            return Ok(candidate);
        }
        // Each round draws new points and primes, and only finitely many are unlucky.
        if let Some(candidate) = zippel::candidate(a, b, &bounds, &mut sequence, budget)?
            && certain(&candidate)?
        {
            return Ok(candidate);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::poly::Poly;
    use crate::poly::testing::{any_poly, poly, seeded};

    fn check(common: &str, a: &str, b: &str) {
        let (common, budget) = (poly(common), Budget::unhurried());
        let (a, b) = (&common * &poly(a), &common * &poly(b));
        assert_eq!(Poly::gcd(&a, &b, &budget), Ok(common.primitive()));
    }

    #[test]
    fn finds_the_common_factor() {
        check("1", "x+1", "x-1");
        check("x+1", "3", "0");
        check("x*y^2*(x-y)", "x^2", "y*(x+y)");
        check("2*x^2+3*y*z-1", "x*y+z", "x*y-z+7");
        check("y+z", "x^2+1", "w*x+y");
        check("x^1000000-1", "x^1000000+1", "x^2000000+3");
        check("2147483647*x+y", "x+y+1", "x-y");
    }

    #[test]
    fn interpolates_in_many_variables() {
        check(
            "a*b*c^3+d*e^2*f-g*h^4+a*h+3",
            "a^3*h+b*g+c*f+d*e^5",
            "a*b+c*d^4+e*f+g*h+1",
        );
        check(
            "(a*b+c)*(d*e+f^3)*(g-h^5+a)",
            "(a+b)^2*c+d+e+f+g*h",
            "(a+b)*c^3-d*e*f*g*h",
        );
        check(
            "10^40*a^7*b+3^70*c^9*d-e^8*a",
            "(a+b+c+d+e)^3",
            "(a-b)^4+c*d*e",
        );
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_planted_factor_divides_the_gcd(g in any_poly(5), a in any_poly(5), b in any_poly(5)) {
            let budget = Budget::unhurried();
            let found = Poly::gcd(&(&g * &a), &(&g * &b), &budget).unwrap();
            let rest = Poly::gcd(&a, &b, &budget).unwrap();
            prop_assert_eq!(found, (&g * &rest).primitive());
        }
    }
}
