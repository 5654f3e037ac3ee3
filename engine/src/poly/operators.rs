//! The arithmetic operators of [`Poly`], on references and on values.

use std::ops::{Add, Mul, Neg, Sub};

use veracas_numeric::Integer;
use veracas_numeric::integer::lcm;

use super::Poly;
use super::integral::ZPoly;

impl Poly {
    fn combine(&self, other: &Self, operation: fn(&ZPoly, &ZPoly) -> ZPoly) -> Self {
        if self.denominator == other.denominator {
            return self.with_numerator(operation(&self.numerator, &other.numerator));
        }
        let common = lcm(&self.denominator, &other.denominator);
        let [a, b] = [self, other].map(|poly| poly.numerator.scale(&(&common / &poly.denominator)));
        Self::reduced(operation(&a, &b), common)
    }
}

/// One sort of all the terms, where repeated `+` would be quadratic.
impl std::iter::Sum for Poly {
    fn sum<I: Iterator<Item = Self>>(polys: I) -> Self {
        let polys: Vec<Self> = polys.collect();
        let common = polys
            .iter()
            .fold(Integer::ONE, |l, poly| lcm(&l, &poly.denominator));
        let terms = polys.into_iter().flat_map(|poly| {
            let scale = &common / poly.denominator;
            poly.numerator
                .terms
                .into_iter()
                .map(move |(m, c)| (m, c * &scale))
        });
        Self::reduced(ZPoly::from_terms(terms), common)
    }
}

impl Add for &Poly {
    type Output = Poly;
    fn add(self, other: Self) -> Poly {
        self.combine(other, |a, b| a + b)
    }
}

impl Sub for &Poly {
    type Output = Poly;
    fn sub(self, other: Self) -> Poly {
        self.combine(other, |a, b| a - b)
    }
}

impl Mul for &Poly {
    type Output = Poly;
    fn mul(self, other: Self) -> Poly {
        Poly::reduced(
            &self.numerator * &other.numerator,
            &self.denominator * &other.denominator,
        )
    }
}

impl Neg for &Poly {
    type Output = Poly;
    fn neg(self) -> Poly {
        Poly {
            numerator: -&self.numerator,
            denominator: self.denominator.clone(),
        }
    }
}

impl Neg for Poly {
    type Output = Self;
    fn neg(self) -> Self {
        -&self
    }
}

macro_rules! by_value {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Poly {
            type Output = Poly;
            fn $method(self, other: Poly) -> Poly {
                (&self).$method(&other)
            }
        }

        impl $operator<&Poly> for Poly {
            type Output = Poly;
            fn $method(self, other: &Poly) -> Poly {
                (&self).$method(other)
            }
        }

        impl $operator<Poly> for &Poly {
            type Output = Poly;
            fn $method(self, other: Poly) -> Poly {
                self.$method(&other)
            }
        }
    )*};
}

by_value!(Add add, Sub sub, Mul mul);
