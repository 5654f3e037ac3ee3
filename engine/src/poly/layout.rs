//! Exponent vectors packed into one machine integer, so that the inner loops of products and
//! quotients multiply monomials by one addition (Monagan and Pearce, CASC 2007).

use std::collections::BTreeMap;
use std::hash::Hash;

use super::Monomial;

/// A form of monomials that keeps their order.
pub(super) trait Layout {
    type Key: Clone + Ord + Hash;
    fn pack(&self, monomial: &Monomial) -> Self::Key;
    fn unpack(&self, key: &Self::Key) -> Monomial;
    fn times(a: &Self::Key, b: &Self::Key) -> Self::Key;
}

pub(super) struct Unpacked;

impl Layout for Unpacked {
    type Key = Monomial;

    fn pack(&self, monomial: &Monomial) -> Monomial {
        monomial.clone()
    }

    fn unpack(&self, key: &Monomial) -> Monomial {
        key.clone()
    }

    fn times(a: &Monomial, b: &Monomial) -> Monomial {
        a.times(b)
    }
}

pub(super) struct Packed {
    /// `(variable, shift, width)`, by ascending variable.
    fields: Vec<(usize, u32, u32)>,
}

impl Packed {
    /// A layout for monomials within these degrees, if one fits.
    pub fn fitting(degrees: &BTreeMap<usize, u32>) -> Option<Self> {
        let mut fields = Vec::new();
        let mut shift = 0;
        for (&var, degree) in degrees.iter().rev() {
            let width = u32::BITS - degree.leading_zeros();
            fields.push((var, shift, width));
            shift += width;
            if shift >= u128::BITS {
                return None;
            }
        }
        fields.reverse();
        Some(Self { fields })
    }
}

impl Layout for Packed {
    type Key = u128;

    fn pack(&self, monomial: &Monomial) -> u128 {
        let place = |(var, exponent): (usize, u32)| {
            let (_, shift, _) = self.fields[self.fields.partition_point(|field| field.0 < var)];
            u128::from(exponent) << shift
        };
        monomial.powers().map(place).sum()
    }

    fn unpack(&self, key: &u128) -> Monomial {
        let read = |&(var, shift, width): &(usize, u32, u32)| {
            (var, (key >> shift & ((1 << width) - 1)) as u32)
        };
        Monomial::from_sorted(self.fields.iter().map(read))
    }

    fn times(a: &u128, b: &u128) -> u128 {
        a + b
    }
}
