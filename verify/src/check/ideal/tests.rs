//! Each check meets the laziest wrong answers that might pass it.

use veracas_engine::ideal::{Component, Map, Prime};
use veracas_numeric::Budget;

use super::*;

fn x() -> Poly {
    Poly::variable(0)
}

fn y() -> Poly {
    Poly::variable(1)
}

/// In a ring of two variables, by exact bases and then by F4.
#[track_caller]
fn check_rejected(run: impl Fn(Audit, &Order) -> Outcome) {
    let budget = Budget::unhurried();
    for (modulus, is_exact) in [(None, true), (None, false), (Some(101), false)] {
        let ring = Ring::new(2, modulus, &budget);
        assert!(
            !run(Audit { ring, is_exact }, &ring.grevlex())
                .unwrap()
                .passed()
        );
    }
}

#[test]
fn wrong_ideals_fail() {
    let ideal = [x() * x(), x() * y()];
    for wrong in [vec![Poly::one()], vec![], vec![x() * x()]] {
        check_rejected(|audit, order| audit.groebner(&ideal, order, &wrong));
        check_rejected(|audit, order| audit.intersection(&[x()], &[y()], order, &wrong));
        check_rejected(|audit, order| audit.quotient(&ideal, &[y()], order, &wrong));
        check_rejected(|audit, order| audit.saturation(&ideal, &[y()], order, &wrong));
        check_rejected(|audit, order| audit.elimination(&[x() - y(), y()], &[1], order, &wrong));
    }
    let no_basis = [x() * x() - y(), x() * y()];
    check_rejected(|audit, order| audit.groebner(&no_basis, order, &no_basis));
    check_rejected(|audit, _| audit.combination(&ideal, &[x()], &[vec![Poly::one(), y()]]));
    check_rejected(|audit, order| audit.membership(&ideal, order, &[x()], &[Poly::zero()], true));
}

#[test]
fn one_bad_pair_fails_the_criterion() {
    let budget = Budget::unhurried();
    // Of all the pairs, only the two greatest leave a remainder.
    let mut basis: Vec<Poly> = (0..=6)
        .map(|k| Poly::term(Monomial::new([(0, k), (1, 6 - k)]), 1.into()))
        .collect();
    for modulus in [None, Some(2), Some(101)] {
        let ring = Ring::new(2, modulus, &budget);
        let passes = |basis: &[Poly]| {
            let audit = Audit::new(ring);
            audit
                .passes_criterion(basis, &ring.grevlex(), basis)
                .unwrap()
        };
        assert!(passes(&basis));
        basis[6] = &basis[6] + x();
        assert!(!passes(&basis));
        basis[6] = &basis[6] - x();
    }
}

#[test]
fn wrong_invariants_fail() {
    let two = Poly::constant(2);
    let series = Invariant::Series {
        numerator: Poly::zero(),
        denominator: Poly::zero(),
    };
    for wrong in [
        Invariant::Dimension(two.clone()),
        Invariant::Degree(two.clone()),
        Invariant::Polynomial(two),
        series,
    ] {
        check_rejected(|audit, _| audit.invariant(&[x() * x(), x() * y()], &wrong));
    }
}

#[test]
fn wrong_resolutions_fail() {
    let first = Map {
        degrees: vec![1, 1],
        columns: vec![vec![x()], vec![y()]],
    };
    for (degree, column) in [
        (2, vec![y(), x()]),
        (3, vec![x() * y(), -(x() * x())]),
        (2, vec![Poly::zero(); 2]),
    ] {
        let second = Map {
            degrees: vec![degree],
            columns: vec![column],
        };
        let audit = |audit: Audit| audit.resolution(&[x(), y()], &[first.clone(), second.clone()]);
        check_rejected(|fresh, _| audit(fresh));
    }
    check_rejected(|audit, _| audit.resolution(&[x(), y()], std::slice::from_ref(&first)));
}

#[test]
fn wrong_primes_fail() {
    let t = || Poly::variable(2);
    let prime = |ideal: &[Poly], parameters: &[usize], minimal_polynomial: Poly| Prime {
        ideal: ideal.to_vec(),
        parameters: parameters.to_vec(),
        element: x(),
        minimal_polynomial,
    };
    let (square, cross, both) = ([x() * x()], [x() * y()], [x() * x(), x() * y()]);
    for wrong in [
        prime(&cross, &[1], t()),
        prime(&square, &[1], t()),
        prime(&square, &[1], t() * t()),
    ] {
        check_rejected(|audit, _| audit.prime(&wrong.ideal, &wrong));
        check_rejected(|audit, order| {
            audit.radical(
                &wrong.ideal,
                std::slice::from_ref(&wrong),
                order,
                &wrong.ideal,
            )
        });
    }
    let (line, origin) = (prime(&[x()], &[1], t()), prime(&[x(), y()], &[], t()));
    check_rejected(|audit, order| {
        audit.radical(&cross, std::slice::from_ref(&line), order, &[x()])
    });
    check_rejected(|audit, _| audit.zero_divisors(&[x()], &[x(), y()]));
    check_rejected(|audit, _| audit.whole_ring(&[x()]));

    let part = |primary: &[Poly], prime: &Prime, embedded| Component {
        primary: primary.to_vec(),
        prime: prime.clone(),
        embedded,
    };
    let fat = [x() * x(), y()];
    check_rejected(|audit, _| audit.decomposition(&both, &[part(&both, &line, false)]));
    check_rejected(|audit, _| audit.decomposition(&both, &[part(&[x()], &line, false)]));
    check_rejected(|audit, _| {
        audit.decomposition(
            &both,
            &[part(&[x()], &line, false), part(&fat, &origin, false)],
        )
    });
    check_rejected(|audit, _| {
        audit.decomposition(
            &[x()],
            &[
                part(&[x()], &line, false),
                part(&origin.ideal, &origin, true),
            ],
        )
    });
}
