use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{RealAlgebraic, complex_roots, power_of_two};
use crate::integer::Abs;
use crate::poly::IntPoly;
use crate::{Budget, Integer, Rational};

fn ratio(numerator: i64, denominator: i64) -> Rational {
    Rational::from(numerator) / Rational::from(denominator)
}

fn root(radicand: i64, n: u32) -> RealAlgebraic {
    let root = RealAlgebraic::from(radicand).nth_root(n, &Budget::unhurried());
    root.unwrap().unwrap()
}

/// Compares the roots with `(re, im)` pairs, in order.
fn check(coefficients: &[i64], expected: &[(f64, f64)]) {
    let roots = complex_roots(&IntPoly::from_i64(coefficients), 60, &Budget::unhurried()).unwrap();
    assert_eq!(roots.len(), expected.len());
    for (root, (re, im)) in roots.iter().zip(expected) {
        let error = (root.re.to_f64().value() - re).hypot(root.im.to_f64().value() - im);
        assert!(error < 1e-6, "{roots:?}");
        assert_eq!(root.im.is_zero(), *im == 0.0);
    }
}

#[test]
fn complex_roots_come_in_order() {
    check(&[], &[]);
    check(&[5], &[]);
    check(
        &[0, 0, -1, 0, 1],
        &[(-1., 0.), (0., 0.), (0., 0.), (1., 0.)],
    );
    check(
        &[-1, 0, 0, 1],
        &[(1., 0.), (-0.5, -0.866_025), (-0.5, 0.866_025)],
    );
    check(
        &[1, 0, 2, 0, 1],
        &[(0., -1.), (0., -1.), (0., 1.), (0., 1.)],
    );
    // (x^2 - 2x + 2)(x^2 - 2x + 5): four roots with one real part.
    check(
        &[10, -14, 11, -4, 1],
        &[(1., -2.), (1., -1.), (1., 1.), (1., 2.)],
    );
}

#[test]
fn real_parts_that_nearly_tie_are_told_apart() {
    let budget = Budget::unhurried();
    let tiny = Rational::from_parts(1.into(), Integer::from(10).pow(80).try_into().unwrap());
    let moved = IntPoly::from_i64(&[1, 0, 1])
        .shift_roots(&tiny, &budget)
        .unwrap();
    let roots = complex_roots(&(&moved * &IntPoly::from_i64(&[4, 0, 1])), 20, &budget).unwrap();
    let heights: Vec<_> = roots.iter().map(|root| root.im.round()).collect();
    assert_eq!(heights, [-2, 2, -1, 1].map(Integer::from));
}

#[test]
fn close_roots_are_parted() {
    // Mignotte's x^20 - 2(1000x - 1)^2 has two roots within 1e-32 of 1/1000.
    let budget = Budget::unhurried();
    let poly = &IntPoly::from_i64(&[0, 1]).inflate(20) - &IntPoly::from_i64(&[2, -4000, 2_000_000]);
    let roots = RealAlgebraic::real_roots(&poly, &budget).unwrap();
    let sides: Vec<_> = roots
        .iter()
        .map(|r| r.cmp_rational(&ratio(1, 1000)).is_gt())
        .collect();
    assert_eq!(sides, [false, false, true, true]);
    let discs = complex_roots(&poly, 30, &budget).unwrap();
    assert_eq!(discs.iter().filter(|disc| disc.im.is_zero()).count(), 4);
}

#[test]
fn the_simplest_rational_avoids_an_end_at_zero() {
    let [low, zero, high] = [-1, 0, 1].map(RealAlgebraic::from);
    assert_eq!(low.rational_before(&zero), Some(ratio(-1, 2)));
    assert_eq!(zero.rational_before(&high), Some(ratio(1, 2)));
    assert_eq!(high.rational_before(&root(2, 2)), Some(ratio(4, 3)));
}

#[test]
fn bounds_reach_any_precision() {
    let (low, high) = root(2, 2).bounds(30_000);
    assert!(&low * &low < 2.into() && &high * &high > 2.into());
    assert!(high - low <= power_of_two(-30_000));
}

#[test]
fn identities_hold_exactly() {
    let budget = &Budget::unhurried();
    let sum = root(2, 2).add(&root(3, 2), budget).unwrap().unwrap();
    let square = root(24, 2).add(&5.into(), budget).unwrap().unwrap();
    assert_eq!(square.nth_root(2, budget), Ok(Some(sum.clone())));
    assert_eq!(sum.recip(budget), root(3, 2).sub(&root(2, 2), budget));
    assert_eq!(root(-2, 3).mul(&root(4, 3), budget), Ok(Some((-2).into())));
    assert_eq!(root(2, 4).pow(-8, budget), Ok(Some(ratio(1, 4).into())));
    assert_eq!(RealAlgebraic::from(-4).nth_root(2, budget), Ok(None));
    assert_eq!(sum.neg().floor(), (-4).into());
    assert_eq!(root(2, 7).add(&root(3, 7), budget), Ok(None));
}

#[test]
fn cosines_of_rational_angles() {
    for denominator in 1..=18 {
        for numerator in -denominator..=2 * denominator {
            let exact = RealAlgebraic::cos_pi(&ratio(numerator, denominator), &Budget::unhurried());
            let expected = (std::f64::consts::PI * numerator as f64 / denominator as f64).cos();
            assert!((exact.unwrap().unwrap().to_f64() - expected).abs() < 1e-14);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(2), ..Default::default() })]

    #[test]
    fn two_methods_find_the_same_real_roots(
        terms in prop::collection::vec((-9i64..9, 0usize..60), 2..9),
    ) {
        let budget = Budget::unhurried();
        let poly = IntPoly::new(terms.iter().map(|&(c, e)| Integer::from(c) << (e * (e % 2))).collect());
        let exact = RealAlgebraic::real_roots(&poly, &budget).unwrap();
        let mut discs = complex_roots(&poly, 100, &budget).unwrap();
        prop_assert_eq!(discs.len(), poly.degree().unwrap_or(0));
        discs.retain(|disc| disc.im.is_zero());
        discs.dedup();
        prop_assert_eq!(exact.len(), discs.len());
        for (root, disc) in exact.iter().zip(discs) {
            prop_assert!(root.cmp_rational(&(&disc.re - &disc.radius)).is_ge());
            prop_assert!(root.cmp_rational(&(&disc.re + &disc.radius)).is_le());
            let (low, high) = root.bounds(200);
            prop_assert!(root.cmp_rational(&low).is_ge() && root.cmp_rational(&high).is_le());
            prop_assert!(&high - &low <= low.abs().min(Rational::ONE) * power_of_two(-200));
            prop_assert_eq!(root.sign_of(&poly, &budget), Ok(std::cmp::Ordering::Equal));
        }
    }

    #[test]
    fn operations_undo_each_other(a in 2i64..30, b in -30i64..30, m in 2u32..4) {
        let budget = &Budget::unhurried();
        let (x, y) = (root(a, m), root(2 * b + 1, 3));
        let sum = x.add(&y, budget).unwrap().unwrap();
        prop_assert_eq!(sum.sub(&y, budget), Ok(Some(x.clone())));
        let product = x.mul(&y, budget).unwrap().unwrap();
        prop_assert_eq!(product.mul(&y.recip(budget).unwrap().unwrap(), budget), Ok(Some(x)));
    }
}
