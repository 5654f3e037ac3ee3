//! Products of powers of variables, stored sparsely so that their size does not grow with the
//! number of variables in play.

use std::cmp::Ordering;
use std::fmt;

use smallvec::SmallVec;

/// The largest exponent that a budgeted product or power will make.
pub(super) const MAX_DEGREE: u64 = 1 << 30;

/// Ordered lexicographically, with variable 0 the greatest.
///
/// Each word holds the complement of a variable above its non-zero exponent, and the words
/// descend, so comparing them as slices is that order.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial(SmallVec<[u64; 3]>);

fn word(var: usize, exponent: u32) -> u64 {
    assert!(u32::try_from(var).is_ok(), "variable number out of range");
    u64::from(!(var as u32)) << 32 | u64::from(exponent)
}

fn split(word: u64) -> (usize, u32) {
    (!((word >> 32) as u32) as usize, word as u32)
}

impl Monomial {
    pub fn one() -> Self {
        Self::default()
    }

    pub fn power(var: usize, exponent: u32) -> Self {
        Self::from_sorted([(var, exponent)])
    }

    /// From `(variable, exponent)` pairs in any order; repeats multiply.
    pub fn new(powers: impl IntoIterator<Item = (usize, u32)>) -> Self {
        Self::merged(powers.into_iter().collect())
    }

    fn merged(mut powers: SmallVec<[(usize, u32); 8]>) -> Self {
        powers.sort_unstable();
        powers.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = add_exponents(kept.1, next.1);
            }
            same
        });
        Self::from_sorted(powers)
    }

    pub(super) fn from_sorted(powers: impl IntoIterator<Item = (usize, u32)>) -> Self {
        let present = powers.into_iter().filter(|&(_, exponent)| exponent > 0);
        Self(present.map(|(var, exponent)| word(var, exponent)).collect())
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    /// `(variable, exponent)` by ascending variable, without zero exponents.
    pub fn powers(&self) -> impl DoubleEndedIterator<Item = (usize, u32)> + ExactSizeIterator + '_ {
        self.0.iter().map(|&word| split(word))
    }

    pub fn degree(&self, var: usize) -> u32 {
        self.powers()
            .find(|&(other, _)| other >= var)
            .filter(|&(other, _)| other == var)
            .map_or(0, |(_, exponent)| exponent)
    }

    pub fn total_degree(&self) -> u64 {
        self.powers().map(|(_, exponent)| u64::from(exponent)).sum()
    }

    /// With the exponent of `var` set to zero.
    pub fn without(&self, var: usize) -> Self {
        let others = self.0.iter().filter(|&&word| split(word).0 != var);
        Self(others.copied().collect())
    }

    pub fn times(&self, other: &Self) -> Self {
        self.merge(other, add_exponents)
    }

    pub fn gcd(&self, other: &Self) -> Self {
        self.merge(other, u32::min)
    }

    pub fn lcm(&self, other: &Self) -> Self {
        self.merge(other, u32::max)
    }

    pub fn divides(&self, other: &Self) -> bool {
        let mut theirs = other.0.iter();
        self.0.iter().all(|&mine| {
            let next = theirs.find(|&&word| word >> 32 <= mine >> 32);
            next.is_some_and(|&word| word >= mine)
        })
    }

    pub fn div_exact(&self, divisor: &Self) -> Option<Self> {
        divisor
            .divides(self)
            .then(|| self.merge(divisor, |a, b| a - b))
    }

    fn merge(&self, other: &Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        let mut words = SmallVec::new();
        let (mut left, mut right) = (self.0.as_slice(), other.0.as_slice());
        while !(left.is_empty() && right.is_empty()) {
            let (a, b) = (left.first().copied(), right.first().copied());
            let (key_a, key_b) = (a.map(|word| word >> 32), b.map(|word| word >> 32));
            let (a, b) = (a.unwrap_or(0), b.unwrap_or(0));
            let (key, exponent) = match key_a.cmp(&key_b) {
                Ordering::Greater => {
                    left = &left[1..];
                    (a, combine(a as u32, 0))
                }
                Ordering::Less => {
                    right = &right[1..];
                    (b, combine(0, b as u32))
                }
                Ordering::Equal => {
                    (left, right) = (&left[1..], &right[1..]);
                    (a, combine(a as u32, b as u32))
                }
            };
            if exponent > 0 {
                words.push(key >> 32 << 32 | u64::from(exponent));
            }
        }
        Self(words)
    }
}

/// Budgeted operations stop at [`MAX_DEGREE`], well short of this guard against a wrong result.
fn add_exponents(a: u32, b: u32) -> u32 {
    let (sum, overflowed) = a.overflowing_add(b);
    assert!(!overflowed, "exponent out of range");
    sum
}

impl fmt::Debug for Monomial {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let powers = self.powers().map(|(var, exponent)| match exponent {
            1 => format!("x{var}"),
            _ => format!("x{var}^{exponent}"),
        });
        if self.is_one() {
            out.write_str("1")
        } else {
            out.write_str(&powers.collect::<Vec<_>>().join("*"))
        }
    }
}
