//! The normal form of a product of roots of positive integers: `sqrt(6)*sqrt(10)` is `2*sqrt(15)`.
//!
//! The radicands are split over a coprime base (small primes, then factor refinement by gcds).
//! Whole parts of the exponents leave, and what stays is grouped by the index of its root.

use std::collections::BTreeMap;

use veracas_numeric::integer::{BitTest, UnsignedAbs, gcd, lcm};
use veracas_numeric::{Integer, Rational};

use super::pow::rational_power;
use super::{Expr, Kind};

const TRIAL_LIMIT: u64 = 1 << 12;
/// Longer integers are tested only for being squares.
const TRIAL_BITS: usize = 1 << 14;
/// Past this index, unequal powers are not put under one root, as the radicand would be huge.
const SHARED_INDEX: u8 = 12;

/// The base and the exponent of a root of a positive integer, in normal form.
pub(crate) fn parts(expr: &Expr) -> Option<(&Integer, &Rational)> {
    let Kind::Pow(base, exponent) = expr.kind() else {
        return None;
    };
    let (base, exponent) = (base.as_integer()?, exponent.as_rational()?);
    (*base > Integer::ZERO && *exponent > Rational::ZERO && *exponent < Rational::ONE)
        .then_some((base, exponent))
}

/// Writes a positive integer as powers of coprime integers, which are prime where they are small.
pub(crate) fn split(value: &Integer) -> Vec<(Integer, usize)> {
    let mut rest = value.unsigned_abs();
    let mut found = Vec::new();
    let short = rest.bit_len() <= TRIAL_BITS;
    let mut divisor = 2;
    while short && divisor < TRIAL_LIMIT && rest >= (divisor * divisor).into() {
        let mut count = 0;
        while &rest % divisor == 0 {
            rest /= divisor;
            count += 1;
        }
        if count > 0 {
            found.push((divisor.into(), count));
        }
        divisor += 1 + divisor % 2;
    }
    let mut count = 1;
    for index in [2, 3, 5, 7, 11, 13] {
        while rest.bit_len() > 12 * index && (short || index == 2) {
            let root = rest.nth_root(index);
            if root.pow(index) != rest {
                break;
            }
            rest = root;
            count *= index;
        }
    }
    if !rest.is_one() && !rest.is_zero() {
        found.push((rest.into(), count));
    }
    found
}

/// Rewrites a product of powers of positive integers over pairwise coprime bases.
pub(crate) fn coprime_powers<'a>(
    powers: impl IntoIterator<Item = (&'a Integer, &'a Rational)>,
) -> BTreeMap<Integer, Rational> {
    let mut pending: Vec<_> = powers
        .into_iter()
        .map(|(b, e)| (b.clone(), e.clone()))
        .collect();
    let mut exponents = BTreeMap::<Integer, Rational>::new();
    let large = Integer::from(TRIAL_LIMIT);
    while let Some((value, exponent)) = pending.pop() {
        for (base, count) in split(&value) {
            let exponent = &exponent * Rational::from(count);
            let overlap = (base >= large && !exponents.contains_key(&base))
                .then(|| {
                    exponents
                        .range(&large..)
                        .find(|(other, _)| !gcd(other, &base).is_one())
                })
                .flatten()
                .map(|(other, its)| (other.clone(), its.clone()));
            match overlap {
                None => *exponents.entry(base).or_default() += exponent,
                Some((other, its)) => {
                    exponents.remove(&other);
                    let common = gcd(&other, &base);
                    pending.push((&other / &common, its.clone()));
                    pending.push((&base / &common, exponent.clone()));
                    pending.push((common, its + exponent));
                }
            }
        }
    }
    exponents.retain(|_, exponent| !exponent.is_zero());
    exponents
}

/// The rational part of a product of powers of positive integers, and its roots.
pub(super) fn normalise<'a>(
    powers: impl IntoIterator<Item = (&'a Integer, &'a Rational)>,
) -> (Rational, Vec<Expr>) {
    let mut outside = Rational::ONE;
    let mut groups = BTreeMap::<_, Vec<(Integer, Integer)>>::new();
    for (base, exponent) in coprime_powers(powers) {
        let whole = exponent.floor();
        outside *= rational_power(&base.clone().into(), &whole);
        let (count, index) = (exponent - Rational::from(whole)).into_parts();
        if !count.is_zero() {
            let apart = (index > SHARED_INDEX.into()).then(|| count.clone());
            groups
                .entry((index, apart))
                .or_default()
                .push((base, count));
        }
    }
    let roots = groups.into_iter().map(|((index, _), members)| {
        let common = members
            .iter()
            .fold(Integer::ZERO, |all, (_, count)| gcd(&all, count));
        let radicand = members
            .into_iter()
            .fold(Rational::ONE, |product, (base, count)| {
                product * rational_power(&base.into(), &(count / &common))
            });
        Expr::raw(Kind::Pow(
            radicand.into(),
            Rational::from_parts(common, index).into(),
        ))
    });
    let roots = roots.collect();
    (outside, roots)
}

/// The roots among `factors` as one root of a fraction, with the new coefficient, if that has
/// fewer digits: `(21/20)^(1/12)` for `2^(5/6)*1025390625^(1/12)/10`. It is not in normal form.
pub(super) fn as_one_root(coefficient: &Rational, factors: &[Expr]) -> Option<(Rational, Expr)> {
    const HIGHEST_INDEX: u16 = 1_000;
    let roots: Vec<_> = factors.iter().filter_map(parts).collect();
    let index = roots.iter().fold(Integer::ONE, |all, (_, by)| {
        lcm(&all, &by.denominator().clone().into())
    });
    if index <= 2.into() || index > HIGHEST_INDEX.into() {
        return None;
    }
    let mut outside = coefficient.clone();
    let mut counts = Vec::new();
    for (prime, mut by) in coprime_powers(roots.iter().copied()) {
        if (Integer::from(coefficient.denominator().clone()) % &prime).is_zero() {
            outside *= Rational::from(prime.clone());
            by -= Rational::ONE;
        }
        counts.push((prime, (by * Rational::from(index.clone())).floor()));
    }
    let common = counts
        .iter()
        .fold(Integer::ZERO, |all, (_, count)| gcd(&all, count));
    let radicand = counts
        .into_iter()
        .fold(Rational::ONE, |all, (prime, count)| {
            all * rational_power(&prime.into(), &(count / &common))
        });
    let bits = |x: &Rational| x.numerator().unsigned_abs().bit_len() + x.denominator().bit_len();
    // A root costs some six characters beside its radicand.
    let before = bits(coefficient)
        + roots
            .iter()
            .map(|(base, _)| base.bit_len() + 20)
            .sum::<usize>();
    (bits(&outside) + bits(&radicand) + 28 < before).then(|| {
        let exponent = Rational::from(common) / Rational::from(index);
        (
            outside,
            Expr::raw(Kind::Pow(radicand.into(), exponent.into())),
        )
    })
}
