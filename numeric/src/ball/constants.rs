//! Constants from series with proven tails, kept at a fixed ladder of precisions.
//!
//! A request is served from the next rung up, so the result never depends on earlier calls.
//!
//! Reference: Haible and Papanikolaou, "Fast multiprecision evaluation of series of rational
//! numbers" (1998); Brent and McMillan, Math. Comp. 34 (1980).

use std::convert::Infallible;
use std::sync::OnceLock;

use super::{Ball, Magnitude};
use crate::{Budget, Exhausted, Integer};

/// Four rungs to each doubling, from 256 bits to two million.
struct Ladder([OnceLock<Ball>; 52]);

impl Ladder {
    const fn new() -> Self {
        Self([const { OnceLock::new() }; 52])
    }

    fn try_get<E>(
        &self,
        bits: usize,
        compute: impl Fn(usize) -> Result<Ball, E>,
    ) -> Result<Ball, E> {
        let wanted = bits.max(256);
        let shift = wanted.ilog2() as usize - 2;
        let quarter = wanted >> shift;
        let Some(rung) = self.0.get(4 * (shift - 6) + quarter - 4) else {
            return Ok(compute(bits + 32)?.rounded(bits));
        };
        if let Some(known) = rung.get() {
            return Ok(known.clone().rounded(bits));
        }
        let value = compute(((quarter + 1) << shift) + 32)?;
        Ok(rung.get_or_init(|| value).clone().rounded(bits))
    }

    fn get(&self, bits: usize, compute: impl Fn(usize) -> Ball) -> Ball {
        let Ok(value) = self.try_get(bits, |bits| Ok::<_, Infallible>(compute(bits)));
        value
    }
}

/// `[P, Q, T]` for the terms `from..to` of the sum of `a(k) p(0)...p(k) / (q(0)...q(k))`.
pub(crate) fn split<E>(
    from: i64,
    to: i64,
    term: &impl Fn(i64) -> Result<[Integer; 3], E>,
) -> Result<[Integer; 3], E> {
    if to - from == 1 {
        let [p, q, a] = term(from)?;
        let t = &p * a;
        return Ok([p, q, t]);
    }
    let middle = from.midpoint(to);
    let ([p1, q1, t1], [p2, q2, t2]) = (split(from, middle, term)?, split(middle, to, term)?);
    veracas_parser::halt::checkpoint();
    Ok([&p1 * p2, q1 * &q2, t1 * q2 + p1 * t2])
}

/// Sums a series whose tail after `n` terms is below `2^(100 - n * gain)`. `term` gives `[p, q, a]`.
fn series(bits: usize, gain: usize, term: impl Fn(i64) -> [Integer; 3]) -> Ball {
    let Ok([_, q, t]) = split(0, ((bits + 100) / gain + 1) as i64, &|k| {
        Ok::<_, Infallible>(term(k))
    });
    (Ball::from_integer(t, bits) / Ball::from_integer(q, bits))
        .widened(Magnitude::power_of_two(-(bits as i128)))
}

impl Ball {
    /// By the Chudnovskys' series.
    pub fn pi(bits: usize) -> Self {
        static LADDER: Ladder = Ladder::new();
        LADDER.get(bits, |bits| {
            let sum = series(bits, 47, |k| {
                let a = Integer::from(k) * 545_140_134 + 13_591_409;
                if k == 0 {
                    return [Integer::ONE, Integer::ONE, a];
                }
                let p = Integer::from(5 - 6 * k) * (2 * k - 1) * (6 * k - 1);
                [p, Integer::from(k).pow(3) * 10_939_058_860_032_000_i64, a]
            });
            Self::from_integer(10005, bits).sqrt() * 426_880 / sum
        })
    }

    /// As `3/4` of the sum of `(-1)^k k!^2 / (2^k (2k+1)!)`.
    pub fn ln2(bits: usize) -> Self {
        static LADDER: Ladder = Ladder::new();
        LADDER.get(bits, |bits| {
            series(bits, 3, |k| {
                if k == 0 {
                    [3, 4, 1]
                } else {
                    [-k, 8 * k + 4, 1]
                }
                .map(Integer::from)
            })
        })
    }

    /// By Lupas's series, whose terms shrink by more than 4 apart from a quadratic factor.
    pub fn catalan(bits: usize) -> Self {
        static LADDER: Ladder = Ladder::new();
        LADDER.get(bits, |bits| {
            series(bits + 64, 2, |k| {
                let a = Integer::from(k) * (40 * k + 56) + 19;
                if k == 0 {
                    return [Integer::ONE, Integer::from(18), a];
                }
                let p = Integer::from(k).pow(3) * (32 - 64 * k);
                [p, (Integer::from(4 * k + 1) * (4 * k + 3)).pow(2), a]
            })
        })
    }

    /// `zeta(3)`, by the series of Amdeberhan and Zeilberger.
    pub fn apery(bits: usize) -> Self {
        static LADDER: Ladder = Ladder::new();
        LADDER.get(bits, |bits| {
            series(bits, 10, |k| {
                let a = Integer::from(k) * (205 * k + 250) + 77;
                if k == 0 {
                    return [Integer::ONE, Integer::from(64), a];
                }
                [-Integer::from(k).pow(5), Integer::from(4 * k + 2).pow(5), a]
            })
        })
    }

    /// Euler's constant, as `A/B - log(n)` from the series of `K_0(2n)` and `I_0(2n)`.
    pub fn euler_gamma(bits: usize, budget: &Budget) -> Result<Self, Exhausted> {
        static LADDER: Ladder = Ladder::new();
        LADDER.try_get(bits, |bits| {
            // The method's error is below pi * exp(-4n), which is below 2^(2 - 5n).
            let n = bits as i64 / 5 + 2;
            let mut term = Self::from_integer(1, bits);
            let (mut weighted, mut a, mut b) = (Self::ZERO, Self::ZERO, term.clone());
            for k in 1..=4 * n {
                budget.poll()?;
                term = term * (n * n) / (k * k);
                weighted = (weighted * (n * n) / k + &term) / k;
                a = a + &weighted;
                b = b + &term;
            }
            // From here on each term is under half of the one before.
            let ratio = a.widened(weighted.abs_upper()) / b.widened(term.abs_upper());
            Ok((ratio - Self::from_integer(n, bits).log())
                .widened(Magnitude::power_of_two(i128::from(2 - 5 * n))))
        })
    }
}
