use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{IntPoly, ModPoly};
use crate::{Budget, Integer};

fn poly(coefficients: &[i64]) -> IntPoly {
    IntPoly::from_i64(coefficients)
}

/// Factors, multiplies back, and compares the degrees.
fn check(input: &IntPoly, expected: &[usize]) {
    let (content, factors) = input.factor(&Budget::unhurried()).unwrap();
    let repeated = || factors.iter().flat_map(|(f, m)| vec![f; *m as usize]);
    let product = repeated().fold(IntPoly::constant(content), |p, f| &p * f);
    assert_eq!(&product, input);
    let degrees: Vec<_> = repeated().filter_map(IntPoly::degree).collect();
    assert_eq!(degrees, expected);
}

#[test]
fn factors_over_the_integers() {
    check(&poly(&[]), &[]);
    check(&poly(&[-6]), &[]);
    check(&poly(&[0, 0, 4, 0, -4]), &[1, 1, 1, 1]);
    check(&poly(&[4, 0, 0, 0, 1]), &[2, 2]);
    check(&poly(&[1, 1, 0, 0, 0, 1]), &[2, 3]);
    check(&poly(&[-1, 1]).inflate(105), &[1, 2, 4, 6, 8, 12, 24, 48]);
    check(&poly(&[1, 1]).inflate(12), &[4, 8]);
    check(&poly(&[-2, 1]).inflate(1000), &[1000]);
    check(&poly(&[-64, 1]).inflate(12), &[2, 2, 4, 4]);
}

#[test]
fn sums_of_square_roots_split_modulo_every_prime_but_not_over_the_integers() {
    let budget = Budget::unhurried();
    let sum = |radicands: &[i64]| {
        radicands.iter().fold(poly(&[0, 1]), |p, &n| {
            p.composed_sum(&poly(&[-n, 0, 1]), &budget).unwrap()
        })
    };
    assert_eq!(sum(&[2, 3]), poly(&[1, 0, -10, 0, 1]));
    check(&sum(&[2, 3, 5, 7, 11]), &[32]);
    check(&sum(&[2, 3, 6]), &[4, 4]);
}

#[test]
fn products_and_powers_of_roots() {
    let budget = Budget::unhurried();
    let (a, b) = (poly(&[1, -5, 6]), poly(&[-5, 7]));
    assert_eq!(a.composed_product(&b, &budget), Ok(poly(&[25, -175, 294])));
    assert_eq!(a.power_of_roots(2, &budget), Ok(poly(&[1, -13, 36])));
}

fn small_poly() -> impl Strategy<Value = IntPoly> {
    prop::collection::vec(-40i64..40, 1..7).prop_map(|c| poly(&c))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_product_of_eisenstein_factors_is_recovered(parts in prop::collection::vec(small_poly(), 1..5)) {
        let mut factors: Vec<_> = parts.iter().map(|part| {
            let mut coefficients = part.scale(&4.into()).coefficients().to_vec();
            coefficients.insert(0, 2.into());
            coefficients.push(15.into());
            IntPoly::new(coefficients)
        }).collect();
        factors.sort_by_key(IntPoly::degree);
        let degrees: Vec<_> = factors.iter().filter_map(IntPoly::degree).collect();
        check(&factors.iter().fold(IntPoly::one(), |p, f| &p * f), &degrees);
    }

    #[test]
    fn the_gcd_leaves_coprime_cofactors(a in small_poly(), b in small_poly(), c in small_poly()) {
        prop_assume!(!a.is_zero() && !b.is_zero() && !c.is_zero());
        let budget = Budget::unhurried();
        let c = &c + &IntPoly::constant(Integer::from(10).pow(30));
        let (a, b) = (&a * &c, &b * &c);
        let common = a.gcd(&b, &budget).unwrap();
        prop_assert!(common.div_exact(&c).is_some());
        let rest = a.div_exact(&common).unwrap().resultant(&b.div_exact(&common).unwrap(), &budget);
        prop_assert_ne!(rest, Ok(Integer::ZERO));
    }

    #[test]
    fn the_resultant_is_the_product_of_values(roots in prop::collection::vec(-30i64..30, 1..6), b in small_poly()) {
        let a = roots.iter().fold(IntPoly::one(), |p, &r| &p * &poly(&[-r, 1]));
        let values: Integer = roots.iter().map(|&r| b.eval_homogeneous(&r.into(), &Integer::ONE)).product();
        prop_assert_eq!(a.resultant(&b, &Budget::unhurried()), Ok(values));
    }

    #[test]
    fn modular_factors_multiply_back(a in small_poly(), b in small_poly(), prime in prop::sample::select(vec![2, 3, 7, 65_521, u64::MAX - 58])) {
        let budget = Budget::unhurried();
        let input = (&(&(&a * &a) * &a) * &b).reduce(prime);
        let (unit, factors) = input.factor(&budget).unwrap();
        let mut product = ModPoly::new(vec![unit], prime);
        for (factor, multiplicity) in &factors {
            prop_assert!(factor.degree() == Some(1) || (0..7).all(|x| factor.eval(x) != 0));
            product = (0..*multiplicity).fold(product, |p, _| &p * factor);
        }
        prop_assert_eq!(product, input);
    }
}
