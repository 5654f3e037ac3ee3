//! Interval arithmetic on rational ends, open or closed.

use std::cmp::Ordering;

use veracas_numeric::integer::{BitTest, Signed, UnsignedAbs};
use veracas_numeric::{Natural, Rational};

use super::Signs;

/// An end longer than this is widened to a short one.
const MOST_BITS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    pub value: Rational,
    pub open: bool,
}

/// Where a value may lie: in the interval if it is real, and with one of the signs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    /// `None` is unbounded.
    pub low: Option<End>,
    pub high: Option<End>,
    pub signs: Signs,
}

impl End {
    pub fn new(value: impl Into<Rational>, open: bool) -> Option<Self> {
        Some(Self {
            value: value.into(),
            open,
        })
    }

    fn negated(&self) -> Self {
        Self {
            value: -&self.value,
            open: self.open,
        }
    }

    /// Orders lower ends, the one that excludes more being greater.
    fn cmp_low(&self, other: &Self) -> Ordering {
        (&self.value, self.open).cmp(&(&other.value, other.open))
    }

    fn cmp_high(&self, other: &Self) -> Ordering {
        (&self.value, !self.open).cmp(&(&other.value, !other.open))
    }

    /// A lower end that is no higher, and short.
    fn shortened(self) -> Option<Self> {
        if !is_long(&self.value) {
            return Some(self);
        }
        [1, 0, -1]
            .into_iter()
            .find(|n| self.value > Rational::from(*n))
            .and_then(|n| Self::new(n, true))
    }
}

fn is_long(value: &Rational) -> bool {
    value.numerator().bit_len() + value.denominator().bit_len() > MOST_BITS
}

fn either(a: Option<End>, b: Option<End>, pick: impl Fn(End, End) -> End) -> Option<End> {
    match (a, b) {
        (Some(a), Some(b)) => Some(pick(a, b)),
        (a, b) => a.or(b),
    }
}

impl Range {
    /// Makes the ends and the signs agree.
    pub fn new(low: Option<End>, high: Option<End>, signs: Signs) -> Self {
        if low.is_none() && high.is_none() {
            return Self::of(signs);
        }
        let floor = |end: Option<End>, signs: Signs| {
            let implied =
                End::new(0, !signs.may_be(Signs::ZERO)).filter(|_| !signs.may_be(Signs::NEGATIVE));
            let mut end = either(end.and_then(End::shortened), implied, |a, b| {
                std::cmp::max_by(a, b, End::cmp_low)
            });
            let allowed = match &mut end {
                Some(end) if end.value.is_negative() => Signs::ANY,
                Some(end) if end.value.is_zero() && !end.open && signs.may_be(Signs::ZERO) => {
                    Signs::NON_NEGATIVE
                }
                Some(end) => {
                    end.open |= end.value.is_zero();
                    Signs::POSITIVE
                }
                None => Signs::ANY,
            };
            (end, signs & (allowed | Signs::NON_REAL))
        };
        let (low, signs) = floor(low, signs);
        let (high, signs) = floor(high.map(|end| end.negated()), signs.negated());
        Self {
            low,
            high: high.map(|end| end.negated()),
            signs: signs.negated(),
        }
    }

    pub fn of(signs: Signs) -> Self {
        let end = |beyond: Signs| {
            (!signs.may_be(beyond)).then(|| End {
                value: Rational::ZERO,
                open: !signs.may_be(Signs::ZERO),
            })
        };
        Self {
            low: end(Signs::NEGATIVE),
            high: end(Signs::POSITIVE),
            signs,
        }
    }

    pub fn real(low: Option<End>, high: Option<End>) -> Self {
        Self::new(low, high, Signs::REAL)
    }

    pub fn point(value: &Rational) -> Self {
        let end = End::new(value.clone(), false);
        match value {
            _ if is_long(value) => Self::real(end.clone(), end),
            _ => Self {
                low: end.clone(),
                high: end,
                signs: match (value.is_zero(), value.is_negative()) {
                    (true, _) => Signs::ZERO,
                    (_, true) => Signs::NEGATIVE,
                    _ => Signs::POSITIVE,
                },
            },
        }
    }

    /// Whether it says no more than that the value is real.
    fn is_line(&self) -> bool {
        self.signs == Signs::REAL && self.low.is_none() && self.high.is_none()
    }

    /// The one real value that it allows.
    fn only_value(&self) -> Option<&Rational> {
        let (low, high) = (self.low.as_ref()?, self.high.as_ref()?);
        (self.signs.is_real() && !low.open && low == high).then_some(&low.value)
    }

    /// A real range times a number that is not zero.
    fn scaled(&self, by: &Rational) -> Self {
        if by.is_negative() {
            return self.negated().scaled(&-by);
        }
        if by.is_one() {
            return self.clone();
        }
        let scale = |end: &Option<End>| {
            end.as_ref()
                .and_then(|end| End::new(&end.value * by, end.open))
        };
        Self::new(scale(&self.low), scale(&self.high), self.signs)
    }

    pub fn closed(low: impl Into<Rational>, high: impl Into<Rational>) -> Self {
        Self::real(End::new(low, false), End::new(high, false))
    }

    pub fn meet(self, other: Self) -> Self {
        if other.low.is_none() && other.high.is_none() && self.signs.is_within(other.signs) {
            return self;
        }
        Self::new(
            either(self.low, other.low, |a, b| {
                std::cmp::max_by(a, b, End::cmp_low)
            }),
            either(self.high, other.high, |a, b| {
                std::cmp::min_by(a, b, End::cmp_high)
            }),
            self.signs & other.signs,
        )
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(
            self.low
                .zip(other.low)
                .map(|(a, b)| std::cmp::min_by(a, b, End::cmp_low)),
            self.high
                .zip(other.high)
                .map(|(a, b)| std::cmp::max_by(a, b, End::cmp_high)),
            self.signs | other.signs,
        )
    }

    pub fn negated(&self) -> Self {
        Self {
            low: self.high.as_ref().map(End::negated),
            high: self.low.as_ref().map(End::negated),
            signs: self.signs.negated(),
        }
    }

    /// The signs of the value less `offset`.
    pub fn against(&self, offset: impl Into<Rational>) -> Signs {
        self.plus(&Self::point(&-offset.into())).signs
    }

    pub fn plus(&self, other: &Self) -> Self {
        let add = |a: &Option<End>, b: &Option<End>| {
            let (a, b) = (a.as_ref()?, b.as_ref()?);
            End::new(&a.value + &b.value, a.open || b.open)
        };
        match (self.signs, other.signs) {
            (_, b) if b.is_zero() => self.clone(),
            (a, _) if a.is_zero() => other.clone(),
            (a, b) if a.is_real() && b.is_real() => {
                Self::real(add(&self.low, &other.low), add(&self.high, &other.high))
            }
            (a, b) if (a.is_real() && b.is_non_real()) || (b.is_real() && a.is_non_real()) => {
                Self::of(Signs::NON_REAL)
            }
            _ => Self::of(Signs::ANY),
        }
    }

    /// The absolute values of the negative and of the positive part, with zero in both.
    fn halves(&self) -> impl Iterator<Item = (bool, Self)> {
        let has_negative = self.signs.may_be(Signs::NEGATIVE);
        let has_positive = self.signs.may_be(Signs::POSITIVE) || !has_negative;
        let half = |range: Self| range.meet(Self::of(Signs::NON_NEGATIVE));
        let negative = has_negative.then(|| (true, half(self.negated())));
        negative
            .into_iter()
            .chain(has_positive.then(|| (false, half(self.clone()))))
    }

    fn union(parts: impl Iterator<Item = (bool, Self)>) -> Self {
        let signed = parts.map(|(negative, part)| if negative { part.negated() } else { part });
        signed
            .reduce(Self::join)
            .unwrap_or_else(|| Self::of(Signs::REAL))
    }

    pub fn times(&self, other: &Self) -> Self {
        let (a, b) = (self.signs, other.signs);
        let zero = if a.is_nonzero() && b.is_nonzero() {
            Signs::NON_ZERO
        } else {
            Signs::ANY
        };
        if !a.is_real() || !b.is_real() {
            let turns = (a.is_real() && b.is_non_real()) || (b.is_real() && a.is_non_real());
            return Self::of(if turns {
                (Signs::NON_REAL | Signs::ZERO) & zero
            } else {
                zero
            });
        }
        for (range, factor) in [(self, other), (other, self)] {
            if let Some(by) = factor.only_value().filter(|by| !by.is_zero()) {
                return range.scaled(by);
            }
            if range.is_line() && factor.signs.may_be(Signs::NON_ZERO) {
                return range.clone();
            }
        }
        let multiply = |a: &Option<End>, b: &Option<End>| {
            let is_zero = |end: &Option<End>| {
                end.as_ref()
                    .is_some_and(|end| end.value.is_zero() && !end.open)
            };
            if is_zero(a) || is_zero(b) {
                return End::new(0, false);
            }
            let (a, b) = (a.as_ref()?, b.as_ref()?);
            End::new(&a.value * &b.value, a.open || b.open)
        };
        Self::union(self.halves().flat_map(|(left, a)| {
            other.halves().map(move |(right, b)| {
                let signs = Signs::NON_NEGATIVE & zero;
                (
                    left != right,
                    Self::new(multiply(&a.low, &b.low), multiply(&a.high, &b.high), signs),
                )
            })
        }))
    }

    pub fn abs(&self) -> Self {
        match self.signs {
            signs if signs.is_real() => Self::union(self.halves().map(|(_, half)| (false, half))),
            signs if signs.is_nonzero() => Self::of(Signs::POSITIVE),
            _ => Self::of(Signs::NON_NEGATIVE),
        }
    }

    /// Of the values other than zero.
    pub fn recip(&self) -> Self {
        if !self.signs.is_real() {
            return Self::of(self.signs & Signs::NON_ZERO);
        }
        let invert = |end: Option<End>| {
            end.filter(|end| end.value > Rational::ZERO)
                .and_then(|end| End::new(Rational::ONE / end.value, end.open))
        };
        let flip = |half: Self| Self::new(invert(half.high), invert(half.low), Signs::POSITIVE);
        Self::union(self.halves().map(|(negative, half)| (negative, flip(half))))
    }

    /// A positive whole power.
    pub fn power(&self, count: u64) -> Self {
        if count == 1 {
            return self.clone();
        }
        if !self.signs.is_real() {
            return Self::of(if self.signs.is_nonzero() {
                Signs::NON_ZERO
            } else {
                Signs::ANY
            });
        }
        if self.is_line() {
            return Self::of(if count.is_multiple_of(2) {
                Signs::NON_NEGATIVE
            } else {
                Signs::REAL
            });
        }
        let raise = |half: Self| {
            let bits = (0..u64::BITS - count.leading_zeros()).rev();
            bits.fold(Self::point(&Rational::ONE), |so_far, bit| {
                let square = so_far.times(&so_far);
                if (count >> bit) & 1 == 1 {
                    square.times(&half)
                } else {
                    square
                }
            })
        };
        Self::union(
            self.halves()
                .map(|(negative, half)| (negative && count % 2 == 1, raise(half))),
        )
    }

    /// The real root of the values that are not negative.
    pub fn root(&self, index: usize) -> Self {
        const BITS: usize = 48;
        let bound = |end: Option<End>, upwards: bool| {
            let end = end.filter(|end| !end.value.is_negative())?;
            let below = end.value.denominator();
            let scaled =
                (end.value.numerator().unsigned_abs() * below.pow(index - 1)) << (BITS * index);
            let root = scaled.nth_root(index);
            let is_exact = root.pow(index) == scaled;

            if is_exact {
                return End::new(Rational::from_parts(root.into(), below << BITS), end.open);
            }
            // On a fixed grid, the ends of nested roots do not grow.
            let on_grid = root / below + u8::from(upwards);
            End::new(
                Rational::from_parts(on_grid.into(), Natural::ONE << BITS),
                true,
            )
        };
        let half = self.clone().meet(Self::of(Signs::NON_NEGATIVE));
        Self::new(bound(half.low, false), bound(half.high, true), half.signs)
    }

    /// Moves the ends in to integers, for a value known to be one.
    pub fn whole(self) -> Self {
        let up = |end: End| End {
            value: if end.open {
                end.value.floor() + 1
            } else {
                end.value.ceil()
            }
            .into(),
            open: false,
        };
        let high = self.high.map(|end| up(end.negated()).negated());
        Self::new(self.low.map(up), high, self.signs & Signs::REAL)
    }
}
