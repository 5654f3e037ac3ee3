//! `x^2 - d*y^2 = n`, for a `d` that is no square. Each class of coprime solutions has `x = z*y` for a
//! square root `z` of `d` modulo `n`. It is found by reducing that lattice if `d` is negative, and
//! otherwise by a continued fraction (Matthews, Expositiones Mathematicae 18, 2000).

use std::collections::BTreeSet;

use veracas_numeric::integer::{Abs, DivEuclid, Signed, SquareRoot, UnsignedAbs};
use veracas_numeric::poly::IntPoly;
use veracas_numeric::{Budget, Exhausted, Integer};

use super::factor::{PrimePowers, factor};
use super::modular_roots::roots_modulo;

const MOST_TERMS: usize = 20_000;
const MOST_SQUARE_DIVISORS: usize = 1000;

type Point = [Integer; 2];
type Attempt<T> = Result<Option<T>, Exhausted>;

/// The values of `x` that are at most `bound` in size. `None` if that is too much work, or if there
/// is no bound and they are infinitely many.
pub fn pell_abscissas(
    d: &Integer,
    n: &Integer,
    bound: Option<&Integer>,
    budget: &Budget,
) -> Attempt<BTreeSet<Integer>> {
    if n.is_zero() {
        return Ok(Some([Integer::ZERO].into()));
    }
    let Some(mut points) = classes(d, n, budget)? else {
        return Ok(None);
    };
    if d.is_positive() && !points.is_empty() {
        let unit = expansion(d, &Integer::ONE, &Integer::ZERO, budget)?;
        let (Some(bound), Some(Some([u, v]))) = (bound, unit) else {
            return Ok(None);
        };
        // Along the powers of the unit, the size of `x` falls and then rises for ever.
        for (start, v) in points
            .clone()
            .iter()
            .flat_map(|p| [(p, v.clone()), (p, -&v)])
        {
            let [mut x, mut y] = start.clone();
            loop {
                budget.poll()?;
                let next = &x * &u + &y * &v * d;
                if (&next).abs() > bound.max(&(&x).abs()).clone() {
                    break;
                }
                (y, x) = (x * &v + y * &u, next);
                points.push([x.clone(), y.clone()]);
            }
        }
    }
    let values = points.into_iter().flat_map(|[x, _]| [-&x, x]);
    Ok(Some(
        values
            .filter(|x| bound.is_none_or(|bound| x.abs() <= *bound))
            .collect(),
    ))
}

/// Up to signs and the powers of a unit, every solution is among these.
fn classes(d: &Integer, n: &Integer, budget: &Budget) -> Attempt<Vec<Point>> {
    let factors = factor(&n.unsigned_abs(), budget);
    budget.poll()?;
    // Each common factor of `x` and `y`, with what its square leaves of `n`.
    let mut splits = vec![(Integer::ONE, PrimePowers::new())];
    for (prime, &exponent) in &factors.primes {
        let mut more = Vec::new();
        for ((common, rest), k) in splits
            .iter()
            .flat_map(|s| (0..=exponent / 2).map(move |k| (s, k)))
        {
            let mut rest = rest.clone();
            rest.extend((exponent > 2 * k).then(|| (prime.clone(), exponent - 2 * k)));
            more.push((common * prime.pow(k as usize), rest));
            if more.len() > MOST_SQUARE_DIVISORS {
                return Ok(None);
            }
        }
        splits = more;
    }
    let (square, mut found) = (
        IntPoly::new(vec![-d, Integer::ZERO, Integer::ONE]),
        Vec::new(),
    );
    for (common, primes) in splits {
        let m = n / (&common * &common);
        let Some(roots) = roots_modulo(&square, &primes, budget)? else {
            return Ok(None);
        };
        for z in roots {
            let points = if d.is_negative() {
                shortest(d, &m, z)
            } else if let Some(point) = expansion(d, &m, &z, budget)? {
                Vec::from_iter(point)
            } else {
                return Ok(None);
            };
            found.extend(points.into_iter().map(|point| point.map(|c| c * &common)));
        }
    }
    Ok(factors.unfactored.is_empty().then_some(found))
}

/// The form takes only multiples of `m` on the lattice, so a solution is a shortest vector.
fn shortest(d: &Integer, m: &Integer, z: Integer) -> Vec<Point> {
    let dot = |a: &Point, b: &Point| &a[0] * &b[0] - d * &a[1] * &b[1];
    let (mut long, mut short) = ([m.clone(), Integer::ZERO], [z, Integer::ONE]);
    loop {
        let length = dot(&short, &short);
        let times = (dot(&long, &short) * 2_u8 + &length).div_euclid(&length * 2_u8);
        long = [0, 1].map(|k| &long[k] - &times * &short[k]);
        if dot(&long, &long) >= length {
            return [short, long]
                .into_iter()
                .filter(|p| dot(p, p) == *m)
                .collect();
        }
        std::mem::swap(&mut long, &mut short);
    }
}

/// The first solution among the convergents of `(z + sqrt(d))/|m|`, if it has one. `None` if its
/// period is too long.
fn expansion(d: &Integer, m: &Integer, z: &Integer, budget: &Budget) -> Attempt<Option<Point>> {
    let root = Integer::from(d.unsigned_abs().sqrt());
    let (mut p, mut q) = (z.clone(), m.abs());
    let (mut earlier, mut point) = ([-z, Integer::ONE], [q.clone(), Integer::ZERO]);
    // The sign of the form alternates, so an odd period is gone through twice.
    let mut seen = BTreeSet::new();
    for step in 0..MOST_TERMS {
        budget.poll()?;
        if !seen.insert((p.clone(), q.clone(), step % 2)) {
            return Ok(Some(None));
        }
        let term = match q.is_negative() {
            true => (-&p - &root - 1_u8).div_euclid(-&q),
            false => (&p + &root).div_euclid(&q),
        };
        let next = [0, 1].map(|k| &term * &point[k] + &earlier[k]);
        earlier = std::mem::replace(&mut point, next);
        p = term * &q - p;
        q = (d - &p * &p) / q;
        if (&q).abs().is_one() && &point[0] * &point[0] - d * &point[1] * &point[1] == *m {
            return Ok(Some(Some(point)));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn abscissas(d: i64, n: i64, bound: i64) -> Option<BTreeSet<Integer>> {
        pell_abscissas(
            &d.into(),
            &n.into(),
            Some(&bound.into()),
            &Budget::unhurried(),
        )
        .unwrap()
    }

    #[test]
    fn agrees_with_a_search() {
        let is_square = |value: i64| value >= 0 && value.isqrt().pow(2) == value;
        for d in (-12..=40).filter(|&d| !is_square(d)) {
            for n in (-40..=40).chain([-108, 144, 325]) {
                let fits = |x: &i64| (x * x - n) % d == 0 && is_square((x * x - n) / d);
                let expected = (-300..=300).filter(fits).map(Integer::from).collect();
                assert_eq!(abscissas(d, n, 300), Some(expected), "d = {d}, n = {n}");
            }
        }
    }

    #[test]
    fn reaches_what_no_search_could() {
        let found = abscissas(61, 1, 1 << 40).unwrap();
        assert_eq!(found.last(), Some(&1_766_319_049.into()));
    }
}
