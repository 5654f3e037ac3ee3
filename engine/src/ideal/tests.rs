use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use veracas_numeric::budget::{DEFAULT_MEMORY_BYTES, Signals};
use veracas_numeric::{Budget, Exhausted};

use super::*;
use crate::poly::Poly;
use crate::poly::testing::{any_poly, poly, seeded};

#[test]
fn cyclic_five_has_its_known_size() {
    let cyclic = [
        "x+y+z+w+a",
        "x*y+y*z+z*w+w*a+a*x",
        "x*y*z+y*z*w+z*w*a+w*a*x+a*x*y",
        "x*y*z*w+y*z*w*a+z*w*a*x+w*a*x*y+a*x*y*z",
        "x*y*z*w*a-1",
    ];
    let budget = Budget::unhurried();
    for modulus in [None, Some(32003)] {
        let ring = Ring::new(5, modulus, &budget);
        let size = |order| ring.basis(&cyclic.map(poly), &order).unwrap().len();
        assert_eq!((size(Order::grevlex(5)), size(Order::lex(5))), (20, 11));
    }
}

#[test]
fn a_long_run_reports_progress_and_can_be_cancelled() {
    let term = |start: usize, length: usize| {
        (start..start + length).fold(Poly::one(), |all, k| all * Poly::variable(k % 11))
    };
    let mut cyclic: Vec<Poly> = (1..11).map(|n| (0..11).map(|k| term(k, n)).sum()).collect();
    cyclic.push(term(0, 11) - Poly::one());
    let signals = Arc::new(Signals::default());
    let shared = signals.clone();
    let worker = std::thread::spawn(move || {
        let budget = Budget::new(Duration::MAX, DEFAULT_MEMORY_BYTES, shared);
        Ring::new(11, None, &budget).ideal(&cyclic)
    });
    while signals.progress().is_none() {
        std::thread::yield_now();
    }
    signals.cancel();
    assert_eq!(worker.join().unwrap(), Err(Exhausted::Cancelled));
    assert!(
        signals
            .progress()
            .unwrap()
            .starts_with("computing, prime 1, F4: degree")
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn f4_agrees_with_buchberger(
        generators in prop::collection::vec(any_poly(3), 1..4),
        modulus in prop::sample::select(vec![None, Some(5), Some(32003), Some(2147483647)]),
        order in prop::sample::select(vec![Order::grevlex(3), Order::lex(3), Order::eliminating(3, |var| var == 1)]),
    ) {
        let budget = Budget::unhurried();
        let ring = Ring::new(3, modulus, &budget);
        let generators: Vec<Poly> = generators.into_iter().map(|g| ring.reduce(g)).collect();
        let exact = exact_basis(ring, &generators, &order, 20_000).unwrap();
        prop_assume!(exact.is_some());
        prop_assert_eq!(ring.basis(&generators, &order).ok(), exact);
    }

    #[test]
    fn cofactors_multiply_back(
        generators in prop::collection::vec(any_poly(2), 2..4),
        modulus in prop::sample::select(vec![None, Some(5), Some(32003)]),
    ) {
        let budget = Budget::unhurried();
        let ring = Ring::new(2, modulus, &budget);
        let generators: Vec<Poly> = generators.into_iter().map(|g| ring.reduce(g)).collect();
        for member in ring.ideal(&generators).unwrap() {
            let found = cofactors(ring, &generators, &member, u64::MAX).unwrap().unwrap();
            let sum = found.iter().zip(&generators).map(|(a, b)| a * b).sum();
            prop_assert_eq!(ring.reduce(sum), member);
        }
    }
}
