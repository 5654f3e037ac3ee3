//! Conversions and arithmetic operators: `&x * 2 + 1 / &y`.

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use veracas_numeric::{Integer, Rational};
use veracas_parser::Name;

use super::Expr;

macro_rules! from_number {
    ($($number:ty),*) => {$(
        impl From<$number> for Expr {
            fn from(value: $number) -> Self {
                Self::number(value)
            }
        }
    )*};
}
from_number!(i32, i64, u32, u64, usize, Integer, Rational);

impl From<&Rational> for Expr {
    fn from(value: &Rational) -> Self {
        Self::number(value.clone())
    }
}

impl From<&Integer> for Expr {
    fn from(value: &Integer) -> Self {
        Self::number(value.clone())
    }
}

impl From<&Name> for Expr {
    fn from(name: &Name) -> Self {
        Self::symbol(name.clone())
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $combine:expr) => {
        impl<T: Into<Expr>> $trait<T> for Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                $combine(self, other.into())
            }
        }
        impl<T: Into<Expr>> $trait<T> for &Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                $combine(self.clone(), other.into())
            }
        }
        impl $trait<Expr> for i64 {
            type Output = Expr;
            fn $method(self, other: Expr) -> Expr {
                $combine(Expr::from(self), other)
            }
        }
        impl $trait<&Expr> for i64 {
            type Output = Expr;
            fn $method(self, other: &Expr) -> Expr {
                $combine(Expr::from(self), other.clone())
            }
        }
    };
}
operator!(Add, add, |a, b| Expr::add([a, b]));
operator!(Sub, sub, |a, b: Expr| Expr::add([a, b.neg()]));
operator!(Mul, mul, |a, b| Expr::mul([a, b]));
operator!(Div, div, |a, b: Expr| Expr::mul([a, b.recip()]));

impl Neg for &Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        self.scale(&Rational::NEG_ONE)
    }
}

impl Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        -&self
    }
}

impl<T: Into<Expr>> AddAssign<T> for Expr {
    fn add_assign(&mut self, other: T) {
        *self = &*self + other;
    }
}

impl<T: Into<Expr>> SubAssign<T> for Expr {
    fn sub_assign(&mut self, other: T) {
        *self = &*self - other;
    }
}

impl<T: Into<Expr>> MulAssign<T> for Expr {
    fn mul_assign(&mut self, other: T) {
        *self = &*self * other;
    }
}

impl std::iter::Sum for Expr {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Expr::add(terms)
    }
}

impl std::iter::Product for Expr {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        Expr::mul(factors)
    }
}
