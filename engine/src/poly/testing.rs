//! Polynomials for tests, from text or at random.

use std::iter::Peekable;
use std::str::Chars;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use veracas_numeric::{Budget, Rational};

use super::{Monomial, Poly};

/// The letters of variables 0, 1, 2 and so on.
const LETTERS: &str = "xyzwabcdefgh";

/// Reads integers, letters, brackets and `+ - * ^`, without spaces.
pub fn poly(text: &str) -> Poly {
    let mut chars = text.chars().peekable();
    let poly = sum(&mut chars);
    assert_eq!(chars.next(), None, "left over in {text}");
    poly
}

fn sum(chars: &mut Peekable<Chars>) -> Poly {
    let mut total = Poly::zero();
    while chars.peek().is_some_and(|&c| c != ')') {
        let sign = chars.next_if(|c| "+-".contains(*c));
        let mut term = power(chars);
        while chars.next_if_eq(&'*').is_some() {
            term = term * power(chars);
        }
        total = if sign == Some('-') {
            total - term
        } else {
            total + term
        };
    }
    total
}

fn power(chars: &mut Peekable<Chars>) -> Poly {
    let base = if chars.next_if_eq(&'(').is_some() {
        let inner = sum(chars);
        chars.next();
        inner
    } else if let Some(letter) = chars.next_if(char::is_ascii_alphabetic) {
        Poly::variable(LETTERS.find(letter).unwrap())
    } else {
        Poly::constant(number(chars))
    };
    match chars.next_if_eq(&'^') {
        Some(_) => base.pow(number(chars), &Budget::unhurried()).unwrap(),
        None => base,
    }
}

fn number(chars: &mut Peekable<Chars>) -> u32 {
    let digits: String = std::iter::from_fn(|| chars.next_if(char::is_ascii_digit)).collect();
    digits.parse().unwrap()
}

/// Up to five terms, with small rational coefficients and degrees up to 2.
pub fn any_poly(vars: usize) -> impl Strategy<Value = Poly> {
    let term = (prop::collection::vec(0..3_u32, vars), -9..10, 1..4).prop_map(|(powers, n, d)| {
        (
            Monomial::new(powers.into_iter().enumerate()),
            Rational::from(n) / Rational::from(d),
        )
    });
    prop::collection::vec(term, 1..6).prop_map(Poly::from_terms)
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
