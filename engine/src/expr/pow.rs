//! Principal powers.

use veracas_numeric::integer::{BitTest, Signed, UnsignedAbs};
use veracas_numeric::{Budget, Exhausted, Integer, Rational, cost};
use veracas_parser::{Constant, Function};

use super::{Expr, Kind, radical};

/// With no budget at hand, a power of a number larger than this is left as it is written.
const UNCHECKED_BITS: u64 = 1 << 20;

/// The working space of a long multiplication, and of the decimal text, for each bit of a result.
const BYTES_PER_BIT: u64 = 8;

impl Expr {
    pub fn pow(&self, exponent: impl Into<Self>) -> Self {
        power(self, exponent.into())
    }

    /// As [`Self::pow`], but a power of a number is worked out if the budget allows, at any size.
    pub fn try_pow(&self, exponent: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        let (coefficient, rest) = self.split_coefficient();
        let Some(value) = exponent.as_rational() else {
            return Ok(self.pow(exponent));
        };
        let whole = value.trunc();
        let bits = power_bits(&coefficient, &whole);
        if bits <= UNCHECKED_BITS {
            return Ok(self.pow(exponent));
        }
        budget.require(bits.saturating_mul(BYTES_PER_BIT))?;
        let raise = |base: Integer| {
            let count = (&whole).unsigned_abs();
            let mut result = Integer::ONE;
            for bit in (0..count.bit_len()).rev() {
                budget.poll()?;
                result = cost::product(&result, &result);
                if count.bit(bit) {
                    result *= &base;
                }
            }
            Ok(Self::integer(result))
        };
        let above = raise(coefficient.numerator().clone())?;
        let below = raise(coefficient.denominator().clone().into())?;
        let number = if whole.is_negative() {
            below / above
        } else {
            above / below
        };
        Ok(Self::mul([
            number,
            rest.pow(whole),
            self.pow(value.fract()),
        ]))
    }

    pub fn recip(&self) -> Self {
        self.pow(-1)
    }

    pub fn sqrt(&self) -> Self {
        self.pow(Self::ratio(1, 2))
    }

    pub fn exp(&self) -> Self {
        Self::e().pow(self)
    }
}

/// About how many bits `base^exponent` has; 0 if it is no larger than the base.
fn power_bits(base: &Rational, exponent: &Integer) -> u64 {
    let bits = base
        .numerator()
        .unsigned_abs()
        .bit_len()
        .max(base.denominator().bit_len()) as u64;
    let count = u64::try_from(exponent.unsigned_abs()).unwrap_or(u64::MAX);
    if bits <= 1 || count <= 1 {
        0
    } else {
        bits.saturating_mul(count)
    }
}

/// `base` is not zero, and the result is known to be small.
pub(super) fn rational_power(base: &Rational, exponent: &Integer) -> Rational {
    let count = usize::try_from(exponent.unsigned_abs()).unwrap_or(0);
    let raised = Rational::from_parts(base.numerator().pow(count), base.denominator().pow(count));
    if exponent.is_negative() {
        Rational::ONE / raised
    } else {
        raised
    }
}

fn held(base: &Expr, exponent: Expr) -> Expr {
    Expr::raw(Kind::Pow(base.clone(), exponent))
}

fn power(base: &Expr, exponent: Expr) -> Expr {
    if exponent.is_undefined() {
        return exponent;
    }
    if base.is_undefined() || exponent.is_one() {
        return base.clone();
    }
    if base.has_infinity() || exponent.has_infinity() {
        return infinite_power(base, exponent);
    }
    if exponent.is_zero() || base.is_one() {
        return Expr::one();
    }
    let whole = exponent.as_integer().is_some();
    match (base.kind(), exponent.as_rational()) {
        (Kind::Number(value), Some(by)) => number_power(value, by),
        (Kind::Constant(Constant::I), Some(by)) => minus_one_power(&(by / Rational::from(2))),
        (Kind::Constant(Constant::E), None) => exponential(exponent),
        (Kind::Pow(inner, first), _) if whole || keeps_argument(inner, first) => {
            inner.pow(first * exponent)
        }
        (Kind::Mul(factors), _) if whole => factors.iter().map(|f| f.pow(&exponent)).product(),
        (Kind::Mul(_), Some(_)) => power_of_product(base, exponent),
        (Kind::Call(Function::Cbrt, args), _) if whole && is_multiple(&exponent, &3.into()) => {
            args[0].pow(exponent / 3)
        }
        (Kind::Call(Function::RealRoot, args), _) if whole && is_multiple(&exponent, &args[1]) => {
            args[0].pow(exponent / &args[1])
        }
        _ => held(base, exponent),
    }
}

fn is_multiple(exponent: &Expr, of: &Expr) -> bool {
    of.as_integer().is_some() && (exponent / of).as_integer().is_some()
}

/// Whether `log(base^exponent)` is `exponent*log(base)`.
fn keeps_argument(base: &Expr, exponent: &Expr) -> bool {
    let small = |by: &Rational| Rational::NEG_ONE < *by && *by < Rational::ONE;
    exponent.as_rational().is_some_and(small)
        || (base.is_plainly_positive() && exponent.is_plainly_real())
}

/// Only positive factors leave a root.
fn power_of_product(base: &Expr, exponent: Expr) -> Expr {
    let (mut positive, mut rest) = (Vec::new(), Vec::new());
    for factor in base.factors() {
        if factor.is_plainly_positive() {
            positive.push(factor.clone());
        } else if factor.is_number() && factor.as_i64() != Some(-1) {
            positive.push(-factor);
            rest.push(Expr::from(-1));
        } else {
            rest.push(factor.clone());
        }
    }
    if positive.is_empty() && !matches!(base.symbolic_factors(), [sum] if sum.is_sum()) {
        return held(base, exponent);
    }
    positive.push(Expr::mul(rest));
    positive
        .iter()
        .map(|factor| factor.pow(&exponent))
        .product()
}

fn number_power(base: &Rational, exponent: &Rational) -> Expr {
    if base.is_zero() {
        return if exponent.is_negative() {
            Expr::division_by_zero()
        } else {
            Expr::zero()
        };
    }
    if *base == Rational::NEG_ONE {
        return minus_one_power(exponent);
    }
    if base.is_negative() {
        return minus_one_power(exponent) * number_power(&-base, exponent);
    }
    if power_bits(base, &exponent.trunc()) > UNCHECKED_BITS {
        return held(&base.into(), exponent.into());
    }
    if exponent.denominator().is_one() {
        return rational_power(base, exponent.numerator()).into();
    }
    let (below, negated) = (base.denominator().clone().into(), -exponent);
    let (outside, mut inside) =
        radical::normalise([(base.numerator(), exponent), (&below, &negated)]);
    inside.sort();
    Expr::assemble(outside, &inside)
}

/// Reduces the exponent to `[0, 1)`.
fn minus_one_power(exponent: &Rational) -> Expr {
    let whole = exponent.floor();
    let sign = Rational::from(if (&whole).unsigned_abs().bit(0) {
        -1
    } else {
        1
    });
    let fraction = Expr::from(exponent - Rational::from(whole));
    match fraction.as_ratio() {
        Some((0, _)) => sign.into(),
        Some((1, 2)) => Expr::assemble(sign, &[Expr::i()]),
        _ => Expr::assemble(sign, &[held(&Expr::from(-1), fraction)]),
    }
}

/// Takes rational multiples of a logarithm, and quarter turns, out of `exp`.
fn exponential(exponent: Expr) -> Expr {
    let (mut outside, mut inside) = (Vec::new(), Vec::new());
    for term in exponent.terms() {
        let by = term.coefficient();
        match term.symbolic_factors() {
            [only] if only.argument_of(Function::Log).is_some() => {
                outside.extend(only.argument_of(Function::Log).map(|arg| arg.pow(by)));
            }
            [pi, i]
                if pi.is(Constant::Pi) && i.is(Constant::I) && *by.denominator() <= 2u8.into() =>
            {
                outside.push(minus_one_power(by));
            }
            _ => inside.push(term.clone()),
        }
    }
    if outside.is_empty() {
        return held(&Expr::e(), Expr::add(inside));
    }
    Expr::mul(outside) * Expr::add(inside).exp()
}

fn infinite_power(base: &Expr, exponent: Expr) -> Expr {
    let indeterminate = || Expr::undefined("it is an indeterminate power");
    if let (Some(sign), Some(by)) = (base.infinite_sign(), exponent.as_rational()) {
        return match by {
            _ if by.is_zero() => indeterminate(),
            _ if by.is_negative() => Expr::zero(),
            _ => Expr::from(sign).pow(by) * Expr::infinity(),
        };
    }
    let above_one = match base.kind() {
        Kind::Number(value) if value.is_one() => return indeterminate(),
        Kind::Number(value) if *value > Rational::ZERO => Some(*value > Rational::ONE),
        Kind::Constant(Constant::E | Constant::Pi | Constant::Infinity) => Some(true),
        _ => None,
    };
    match (above_one, exponent.infinite_sign()) {
        (Some(grows), Some(sign)) if grows == (sign > 0) => Expr::infinity(),
        (Some(_), Some(_)) => Expr::zero(),
        _ => held(base, exponent),
    }
}
