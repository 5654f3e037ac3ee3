//! `exp`, `sin` and `cos` near zero, in fixed point on a few machine words, with no allocation.
//!
//! Errors are counted in units of the last place. Every product is cut off, and so is under one unit
//! too small. The bounds below leave ample room, since 24 bits are spare.
//!
//! Reference: Johansson, "Efficient implementation of elementary functions in the medium-precision
//! range", ARITH 22 (2015).

use super::{Ball, Magnitude};
use crate::integer::{DoubleWord, Sign, Word};
use crate::{Integer, Natural};

const WORD_BITS: usize = Word::BITS as usize;
const MOST_WORDS: usize = 8;
const SPARE_BITS: usize = 24;
/// Enough terms for an argument below `2^-8` in the most words.
const MOST_TERMS: usize = 80;

/// A number from 0 to below 1, least significant word first.
#[derive(Clone, Copy)]
struct Fraction<const N: usize>([Word; N]);

impl<const N: usize> Fraction<N> {
    const BITS: usize = N * WORD_BITS;
    /// `1/k!` from `k = 2`, each under 2 units too small.
    const INVERSE_FACTORIALS: [Self; MOST_TERMS] = {
        let mut table = [Self([0; N]); MOST_TERMS];
        table[2].0[N - 1] = 1 << (WORD_BITS - 1);
        let mut k = 3;
        while k < MOST_TERMS {
            let (mut place, mut rest) = (N, 0);
            while place > 0 {
                place -= 1;
                let part = rest << WORD_BITS | table[k - 1].0[place] as DoubleWord;
                table[k].0[place] = (part / k as DoubleWord) as Word;
                rest = part % k as DoubleWord;
            }
            k += 1;
        }
        table
    };

    /// `|x| * 2^-halvings`, under one unit off, if that is below 1.
    fn of(x: &Ball, halvings: usize) -> Option<Self> {
        let fixed = x.fixed_point((Self::BITS - halvings) as i128)?;
        let words = fixed.as_sign_words().1;
        let mut fraction = Self([0; N]);
        fraction.0.get_mut(..words.len())?.copy_from_slice(words);
        Some(fraction)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        // Each row moves the running sum down by one word, whose value is then final and dropped.
        let mut sum = [0; N];
        for factor in other.0 {
            let mut carry = 0;
            for place in 0..N {
                let part = DoubleWord::from(self.0[place]) * DoubleWord::from(factor)
                    + DoubleWord::from(sum[place])
                    + carry;
                if place > 0 {
                    sum[place - 1] = part as Word;
                }
                carry = part >> WORD_BITS;
            }
            sum[N - 1] = carry as Word;
        }
        Self(sum)
    }

    /// Modulo 1; likewise `minus`.
    #[inline]
    fn plus(mut self, other: &Self) -> Self {
        let mut carry = 0;
        for (word, added) in self.0.iter_mut().zip(other.0) {
            let part = DoubleWord::from(*word) + DoubleWord::from(added) + carry;
            (*word, carry) = (part as Word, part >> WORD_BITS);
        }
        self
    }

    #[inline]
    fn minus(mut self, other: &Self) -> Self {
        let mut borrow = false;
        for (word, taken) in self.0.iter_mut().zip(other.0) {
            let (part, first) = word.overflowing_sub(taken);
            let (part, second) = part.overflowing_sub(Word::from(borrow));
            (*word, borrow) = (part, first || second);
        }
        self
    }

    /// `1 + self` or `1 - self`, give or take `2^error_bits` units.
    fn beside_one(&self, sign: Sign, error_bits: usize, bits: usize) -> Ball {
        let mut words = [0; MOST_WORDS + 1];
        let is_below = sign == Sign::Negative && self.0 != [0; N];
        words[..N].copy_from_slice(
            &if is_below {
                Self([0; N]).minus(self)
            } else {
                *self
            }
            .0,
        );
        words[N] = Word::from(!is_below);
        let unit = -(Self::BITS as i128);
        Ball::new(
            Integer::from(Natural::from_words(&words[..=N])),
            unit,
            Magnitude::power_of_two(unit + error_bits as i128),
            bits,
        )
    }

    /// The least `k` for which `x^k/k!` is under half a unit, if `x < 2^-smallness`.
    fn terms(smallness: usize) -> usize {
        let mut gained = 0;
        (1..MOST_TERMS)
            .find(|k| {
                gained += smallness + k.ilog2() as usize;
                gained > Self::BITS
            })
            .unwrap_or(MOST_TERMS)
    }

    /// The series gives `|exp(y) - 1|` within 8 units. A doubling multiplies the error by
    /// `2 exp(y)`, and adds a unit; the product of those `exp(y)` is below 2.
    fn exp(x: &Ball, bits: usize) -> Option<Ball> {
        const SMALLNESS: usize = 8;
        let (halvings, smallness) = halvings_to(x, SMALLNESS)?;
        let sign = x.mantissa.sign();
        let join = |large: Self, small: Self| match sign {
            Sign::Positive => large.plus(&small),
            Sign::Negative => large.minus(&small),
        };
        let y = Self::of(x, halvings)?;
        let mut tail = Self([0; N]);
        for k in (2..Self::terms(smallness)).rev() {
            tail = join(Self::INVERSE_FACTORIALS[k], tail.times(&y));
        }
        let mut gap = join(y, tail.times(&y).times(&y));
        for _ in 0..halvings {
            gap = join(gap.plus(&gap), gap.times(&gap));
        }
        Some(gap.beside_one(sign, halvings + 6, bits + 8))
    }

    /// The series give `1 - sin(y)/y` and `1 - cos(y)` within 8 units. A doubling multiplies the
    /// larger error by at most 4, and adds 2 units.
    fn sinc_cos(x: &Ball, bits: usize) -> Option<(Ball, Ball)> {
        const SMALLNESS: usize = 4;
        let (halvings, smallness) = halvings_to(x, SMALLNESS)?;
        let y = Self::of(x, halvings)?;
        let square = y.times(&y);
        let (mut shortfall, mut versine) = (Self([0; N]), Self([0; N]));
        for k in (1..=Self::terms(smallness) / 2).rev() {
            shortfall = Self::INVERSE_FACTORIALS
                .get(2 * k + 1)?
                .minus(&shortfall)
                .times(&square);
            versine = Self::INVERSE_FACTORIALS[2 * k]
                .minus(&versine)
                .times(&square);
        }
        for _ in 0..halvings {
            shortfall = shortfall.plus(&versine).minus(&shortfall.times(&versine));
            let half = versine.plus(&versine).minus(&versine.times(&versine));
            versine = half.plus(&half);
        }
        let near_one = |gap: Self| gap.beside_one(Sign::Negative, 2 * halvings + 6, bits + 8);
        Some((near_one(shortfall), near_one(versine)))
    }
}

/// How many halvings bring a midpoint below 1 under `2^-wanted`, and the power it is then under.
fn halvings_to(x: &Ball, wanted: usize) -> Option<(usize, usize)> {
    let smallness = usize::try_from(-x.top()).ok()?;
    Some((wanted.saturating_sub(smallness), smallness.max(wanted)))
}

macro_rules! in_fewest_words {
    ($function:ident, $x:expr, $bits:expr) => {
        match ($bits + SPARE_BITS).div_ceil(WORD_BITS) {
            // Floating point keeps more of so small an argument.
            _ if $x.top() < -64 => None,
            0..=2 => Fraction::<2>::$function($x, $bits),
            3 => Fraction::<3>::$function($x, $bits),
            4 => Fraction::<4>::$function($x, $bits),
            5 => Fraction::<5>::$function($x, $bits),
            6 => Fraction::<6>::$function($x, $bits),
            7..=MOST_WORDS => Fraction::<MOST_WORDS>::$function($x, $bits),
            _ => None,
        }
    };
}

/// `exp` of the midpoint, if that is under 1/2 in size and `bits` is low enough.
pub(super) fn exp(x: &Ball, bits: usize) -> Option<Ball> {
    if x.top() >= 0 {
        return None;
    }
    in_fewest_words!(exp, x, bits)
}

/// `(sin(x)/x, cos(x))` of the midpoint, if that is under 1 in size and `bits` is low enough.
pub(super) fn sinc_cos(x: &Ball, bits: usize) -> Option<(Ball, Ball)> {
    in_fewest_words!(sinc_cos, x, bits)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

        /// At 1,000 bits other code computes them.
        #[test]
        fn encloses_the_value_tightly(high: i64, low: u128, shift in 0..60, bits in 32..480_usize) {
            let x = Ball::from_integer((Integer::from(high | 1) << 128) + low, 1000);
            let x = x.clone().scaled(-x.top() - i128::from(shift));
            let half = x.clone().scaled(-1);
            let (sinc, cosine) = sinc_cos(&x, bits).unwrap();
            let growth = exp(&half, bits).unwrap();
            for (found, exact) in [(sinc, x.sin() / &x), (cosine, x.cos()), (growth, half.exp())] {
                prop_assert!(found.encloses(&exact));
                prop_assert!(found.radius().exponent() < -(bits as i128));
            }
        }
    }
}
