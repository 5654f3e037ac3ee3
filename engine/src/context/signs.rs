//! The set of signs that a value may have.

use std::ops::{BitAnd, BitOr};

/// Which of negative, zero, positive and non-real are possible. Each `is_` method is certain when
/// it is true, and says nothing when it is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Self = Self(0);
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const POSITIVE: Self = Self(4);
    pub const NON_REAL: Self = Self(8);
    pub const NON_POSITIVE: Self = Self(1 | 2);
    pub const NON_NEGATIVE: Self = Self(2 | 4);
    pub const REAL: Self = Self(1 | 2 | 4);
    pub const NON_ZERO: Self = Self(1 | 4 | 8);
    pub const ANY: Self = Self(15);

    /// Whether any of `other` is possible.
    pub fn may_be(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn is_positive(self) -> bool {
        self.is_within(Self::POSITIVE)
    }

    pub fn is_negative(self) -> bool {
        self.is_within(Self::NEGATIVE)
    }

    pub fn is_zero(self) -> bool {
        self.is_within(Self::ZERO)
    }

    pub fn is_nonnegative(self) -> bool {
        self.is_within(Self::NON_NEGATIVE)
    }

    pub fn is_nonpositive(self) -> bool {
        self.is_within(Self::NON_POSITIVE)
    }

    pub fn is_nonzero(self) -> bool {
        self.is_within(Self::NON_ZERO)
    }

    pub fn is_real(self) -> bool {
        self.is_within(Self::REAL)
    }

    pub fn is_non_real(self) -> bool {
        self.is_within(Self::NON_REAL)
    }

    /// The signs of the negated value.
    pub fn negated(self) -> Self {
        Self((self.0 & (2 | 8)) | ((self.0 & 1) << 2) | ((self.0 & 4) >> 2))
    }
}

impl BitOr for Signs {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Signs {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
