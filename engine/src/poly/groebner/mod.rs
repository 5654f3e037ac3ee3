//! Reduced Gröbner bases over Q. Variable 0 is the greatest in every order.

mod buchberger;
mod fglm;
mod ordered;

use veracas_numeric::{Budget, Exhausted, Rational};

use self::ordered::{Ordered, Ring};
use super::Poly;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Lex,
    /// By total degree, then by the smaller power of the last variable.
    Grevlex,
}

/// The reduced monic basis, by descending leading monomial: `[1]` for the whole ring, and `[]` for
/// the zero ideal.
pub fn groebner(
    generators: &[Poly],
    order: Order,
    budget: &Budget,
) -> Result<Vec<Poly>, Exhausted> {
    let ring = Ring::of(generators, Order::Grevlex);
    let graded = buchberger::basis(&ring, generators, budget)?;
    if order == Order::Grevlex {
        return Ok(graded.iter().map(|member| ring.monic(member)).collect());
    }
    if ring.is_zero_dimensional(&graded) {
        return fglm::to_lex(&ring, &graded, budget);
    }
    let ring = Ring::of(generators, Order::Lex);
    let basis = buchberger::basis(&ring, generators, budget)?;
    Ok(basis.iter().map(|member| ring.monic(member)).collect())
}

/// The remainder on division by `basis`. For a Gröbner basis in this order it is unique, and zero
/// exactly for the members of the ideal.
pub fn normal_form(
    poly: &Poly,
    basis: &[Poly],
    order: Order,
    budget: &Budget,
) -> Result<Poly, Exhausted> {
    let ring = Ring::of(basis.iter().chain([poly]), order);
    let present = basis.iter().filter(|member| !member.is_zero());
    let basis: Vec<Ordered> = present.map(|member| ring.ordered(member)).collect();
    remainder(&ring, poly, &basis, budget)
}

fn remainder(
    ring: &Ring,
    poly: &Poly,
    basis: &[Ordered],
    budget: &Budget,
) -> Result<Poly, Exhausted> {
    let mut rest = ring.ordered(poly);
    let scale = ring.reduce(&mut rest, 0, &basis.iter().collect::<Vec<_>>(), budget)?;
    let scale: Rational = poly.content() / scale;
    Ok(ring.poly(&rest).scale(&scale))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::poly::testing::{any_poly, poly, seeded};

    fn check(generators: &[&str], order: Order, expected: &[&str]) {
        let generators: Vec<Poly> = generators.iter().map(|text| poly(text)).collect();
        let basis = groebner(&generators, order, &Budget::unhurried()).unwrap();
        let expected: Vec<Poly> = expected.iter().map(|text| poly(text).primitive()).collect();
        assert_eq!(
            basis.iter().map(Poly::primitive).collect::<Vec<_>>(),
            expected
        );
    }

    #[test]
    fn finds_known_bases() {
        check(&["0"], Order::Lex, &[]);
        check(&["x*y-1", "x"], Order::Lex, &["1"]);
        check(
            &["x^3-2*x*y", "x^2*y-2*y^2+x"],
            Order::Grevlex,
            &["x^2", "x*y", "2*y^2-x"],
        );
        check(
            &["x^2-y", "x^3-z"],
            Order::Lex,
            &["x^2-y", "x*y-z", "x*z-y^2", "y^3-z^2"],
        );
        check(
            &["x^2+y+z-1", "x+y^2+z-1", "x+y+z^2-1"],
            Order::Lex,
            &[
                "x+y+z^2-1",
                "y^2-y-z^2+z",
                "2*y*z^2+z^4-z^2",
                "z^6-4*z^4+4*z^3-z^2",
            ],
        );
    }

    #[test]
    fn cyclic_five_has_its_known_size() {
        let cyclic = [
            "x+y+z+w+a",
            "x*y+y*z+z*w+w*a+a*x",
            "x*y*z+y*z*w+z*w*a+w*a*x+a*x*y",
            "x*y*z*w+y*z*w*a+z*w*a*x+w*a*x*y+a*x*y*z",
            "x*y*z*w*a-1",
        ];
        let size = |order| {
            groebner(&cyclic.map(poly), order, &Budget::unhurried())
                .unwrap()
                .len()
        };
        assert_eq!((size(Order::Grevlex), size(Order::Lex)), (20, 11));
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn changing_the_order_agrees_with_a_direct_run(a in any_poly(2), b in any_poly(2), c in any_poly(2)) {
            let budget = Budget::unhurried();
            let generators = [a.clone(), b.clone()];
            let basis = groebner(&generators, Order::Lex, &budget).unwrap();
            let ring = Ring::of(&generators, Order::Lex);
            let direct = buchberger::basis(&ring, &generators, &budget).unwrap();
            prop_assert_eq!(&basis, &direct.iter().map(|member| ring.monic(member)).collect::<Vec<_>>());
            let rest = |poly: &Poly| normal_form(poly, &basis, Order::Lex, &budget).unwrap();
            prop_assert_eq!(rest(&(&a * &c - b + &c)), rest(&c));
        }
    }
}
