//! Reading an expression as a number, a sum, a product or a power.

use std::slice;

use veracas_numeric::integer::{Signed, gcd, lcm};
use veracas_numeric::{Integer, Rational};
use veracas_parser::{Constant, Function, Name};

use super::to_syntax::precedence;
use super::{Expr, Kind};
use crate::Stop;

impl Expr {
    pub fn as_rational(&self) -> Option<&Rational> {
        match self.kind() {
            Kind::Number(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<&Integer> {
        let value = self.as_rational()?;
        value.denominator().is_one().then(|| value.numerator())
    }

    pub fn as_i64(&self) -> Option<i64> {
        i64::try_from(self.as_integer()?).ok()
    }

    /// The numerator and the positive denominator of a small rational.
    pub fn as_ratio(&self) -> Option<(i64, i64)> {
        let value = self.as_rational()?;
        let numerator = i32::try_from(value.numerator()).ok()?;
        let denominator = i32::try_from(value.denominator()).ok()?;
        Some((numerator.into(), denominator.into()))
    }

    pub fn as_symbol(&self) -> Option<&Name> {
        match self.kind() {
            Kind::Symbol(name) => Some(name),
            _ => None,
        }
    }

    /// The argument of `function`, if this is a call of it with one argument.
    pub fn argument_of(&self, function: Function) -> Option<&Self> {
        self.as_unary()
            .and_then(|(called, arg)| (called == function).then_some(arg))
    }

    /// The function and the argument of a call with one argument.
    pub fn as_unary(&self) -> Option<(Function, &Self)> {
        match self.kind() {
            Kind::Call(function, args) if args.len() == 1 => Some((*function, &args[0])),
            _ => None,
        }
    }

    /// The `u` of `exp(u)`. The bare constant `e` is not included.
    pub fn as_exp(&self) -> Option<&Self> {
        match self.kind() {
            Kind::Pow(base, exponent) if base.is(Constant::E) => Some(exponent),
            _ => None,
        }
    }

    /// The base and the exponent, which is 1 for anything but a power.
    pub fn as_power(&self) -> (Self, Self) {
        match self.kind() {
            Kind::Pow(base, exponent) => (base.clone(), exponent.clone()),
            _ => (self.clone(), Self::one()),
        }
    }

    /// The base of a power; anything else is its own.
    pub fn base(&self) -> &Self {
        match self.kind() {
            Kind::Pow(base, _) => base,
            _ => self,
        }
    }

    pub fn is(&self, constant: Constant) -> bool {
        matches!(self.kind(), Kind::Constant(own) if *own == constant)
    }

    /// Whether it is written as 0. For a proof that it is worth 0, see `zero::prove_zero`.
    pub fn is_zero(&self) -> bool {
        self.as_rational().is_some_and(Rational::is_zero)
    }

    pub fn is_one(&self) -> bool {
        self.as_rational().is_some_and(Rational::is_one)
    }

    pub fn is_number(&self) -> bool {
        self.as_rational().is_some()
    }

    pub fn is_sum(&self) -> bool {
        matches!(self.kind(), Kind::Add(_))
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self.kind(), Kind::Undefined(_))
    }

    /// Itself, or the error that says why it has no value.
    pub fn defined(self) -> Result<Self, Stop> {
        match self.kind() {
            Kind::Undefined(why) => Err(Stop::undefined(*why)),
            _ => Ok(self),
        }
    }

    /// 1 for `oo`, -1 for `-oo`.
    pub fn infinite_sign(&self) -> Option<i32> {
        matches!(self.symbolic_factors(), [only] if only.is(Constant::Infinity))
            .then(|| if self.looks_negative() { -1 } else { 1 })
    }

    /// The terms of a sum; anything else is its own one term.
    pub fn terms(&self) -> &[Self] {
        match self.kind() {
            Kind::Add(terms) => terms,
            _ => slice::from_ref(self),
        }
    }

    /// The factors of a product; anything else is its own one factor.
    pub fn factors(&self) -> &[Self] {
        match self.kind() {
            Kind::Mul(factors) => factors,
            _ => slice::from_ref(self),
        }
    }

    /// The factors after the rational coefficient.
    pub fn symbolic_factors(&self) -> &[Self] {
        let factors = self.factors();
        &factors[usize::from(factors[0].is_number())..]
    }

    /// The rational factor of a product, or 1.
    pub fn coefficient(&self) -> &Rational {
        static ONE: Rational = Rational::ONE;
        self.factors()[0].as_rational().unwrap_or(&ONE)
    }

    /// The rational factor, and the rest.
    pub fn split_coefficient(&self) -> (Rational, Self) {
        if !self.factors()[0].is_number() {
            return (Rational::ONE, self.clone());
        }
        let rest = Self::assemble(Rational::ONE, self.symbolic_factors());
        (self.coefficient().clone(), rest)
    }

    /// The rational term, and the rest.
    pub fn split_offset(&self) -> (Rational, Self) {
        match self.terms()[0].as_rational() {
            Some(offset) => (offset.clone(), Self::add(self.terms()[1..].to_vec())),
            None => (Rational::ZERO, self.clone()),
        }
    }

    /// The product of the factors free of `var`, and that of the others.
    pub fn split_factors(&self, var: &str) -> (Self, Self) {
        let factors = self.factors().iter().cloned();
        let (with, without): (Vec<_>, Vec<_>) = factors.partition(|factor| factor.contains(var));
        (Self::mul(without), Self::mul(with))
    }

    /// The sum of the terms free of `var`, and that of the others.
    pub fn split_terms(&self, var: &str) -> (Self, Self) {
        let terms = self.terms().iter().cloned();
        let (with, without): (Vec<_>, Vec<_>) = terms.partition(|term| term.contains(var));
        (Self::add(without), Self::add(with))
    }

    /// The positive rational that leaves the coefficients of the terms coprime integers; 1 for 0.
    pub fn content(&self) -> Rational {
        if self.is_zero() {
            return Rational::ONE;
        }
        let (mut above, mut below) = (Integer::ZERO, Integer::ONE);
        for coefficient in self.terms().iter().map(Self::coefficient) {
            above = gcd(&above, coefficient.numerator());
            below = lcm(&below, &coefficient.denominator().clone().into());
        }
        Rational::from(above) / Rational::from(below)
    }

    /// A matter of form, not of value: true of exactly one of `a` and `-a`, unless they are 0.
    pub fn looks_negative(&self) -> bool {
        veracas_parser::halt::checkpoint();
        let leader = match self.terms() {
            [only] => Some(only),
            [number, other] if number.is_number() => Some(other),
            terms => terms
                .iter()
                .filter(|term| !term.is_number())
                .min_by_key(|term| precedence(term)),
        };
        leader.is_some_and(|term| term.coefficient().is_negative())
    }

    /// Whether it is a positive constant on its face, such as `2*pi + sqrt(3)`.
    pub fn is_plainly_positive(&self) -> bool {
        match self.kind() {
            Kind::Number(value) => *value > Rational::ZERO,
            Kind::Constant(constant) => !matches!(constant, Constant::I | Constant::Infinity),
            Kind::Add(items) | Kind::Mul(items) => items.iter().all(Self::is_plainly_positive),
            Kind::Pow(base, exponent) => base.is_plainly_positive() && exponent.is_plainly_real(),
            Kind::Call(Function::Log, args) => {
                args[0].as_rational().is_some_and(|x| *x > Rational::ONE)
            }
            _ => false,
        }
    }

    /// Whether it is a real constant on its face.
    pub fn is_plainly_real(&self) -> bool {
        match self.kind() {
            Kind::Number(_) => true,
            Kind::Add(items) | Kind::Mul(items) => items.iter().all(Self::is_plainly_real),
            _ => self.is_plainly_positive(),
        }
    }
}
