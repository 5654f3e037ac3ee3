//! Rational functions of the tower's variables, kept as products of powers of polynomials.
//!
//! Products and quotients cost nothing, and a sum multiplies out only what its terms do not share.
//! A polynomial gets a negative exponent only if it is non-zero at every point of the case. No
//! denominator comes from a gcd or a conjugate, so none can vanish modulo the relations.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use veracas_numeric::integer::{BitTest, UnsignedAbs};
use veracas_numeric::{Integer, Rational};

use super::expansion::weight;
use super::tower::{Atom, Halt, Step, Tower};
use crate::Signs;
use crate::expr::radical;
use crate::poly::Poly;

/// A power of a number with more bits than this is kept as a power.
const LARGEST_POWER_BITS: u64 = 1 << 16;
/// Before a sum multiplies out a power above this, it looks for factors that its terms share.
const HIGH_POWER: i64 = 24;
const MOST_TERMS_TO_FACTOR: usize = 150;
const HIGHEST_DEGREE_TO_FACTOR: u64 = 48;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Value {
    pub unit: Rational,
    /// No exponent is 0, and zero has no powers.
    pub powers: BTreeMap<Atom, i64>,
}

impl From<Rational> for Value {
    fn from(unit: Rational) -> Self {
        Self {
            unit,
            powers: BTreeMap::new(),
        }
    }
}

impl From<i64> for Value {
    fn from(unit: i64) -> Self {
        Rational::from(unit).into()
    }
}

pub(super) fn ratio(numerator: i64, denominator: i64) -> Rational {
    Rational::from(numerator) / Rational::from(denominator)
}

impl Value {
    pub fn atom(atom: Atom) -> Self {
        Self::product([(atom, 1)])
    }

    /// Of distinct atoms.
    pub fn product(powers: impl IntoIterator<Item = (Atom, i64)>) -> Self {
        let mut product = Self::from(Rational::ONE);
        let present = powers.into_iter().filter(|&(_, exponent)| exponent != 0);
        product.powers.extend(present);
        product
    }

    pub fn is_zero(&self) -> bool {
        self.unit.is_zero()
    }

    pub fn as_rational(&self) -> Option<&Rational> {
        self.powers.is_empty().then_some(&self.unit)
    }

    pub fn as_i64(&self) -> Option<i64> {
        let value = self
            .as_rational()
            .filter(|value| value.denominator().is_one())?;
        i64::try_from(value.numerator()).ok()
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> + '_ {
        self.powers.keys().copied()
    }

    pub fn entries(&self) -> impl Iterator<Item = (Atom, i64)> + '_ {
        self.powers
            .iter()
            .map(|(&atom, &exponent)| (atom, exponent))
    }

    pub fn is_polynomial(&self) -> bool {
        self.entries().all(|(_, exponent)| exponent > 0)
    }

    pub fn scale(&self, by: &Rational) -> Self {
        if by.is_zero() {
            return 0.into();
        }
        Self {
            unit: &self.unit * by,
            powers: self.powers.clone(),
        }
    }

    pub fn negated(&self) -> Self {
        self.scale(&Rational::NEG_ONE)
    }

    /// Multiplies by `other`, without regard to the relations.
    pub fn absorb(&mut self, other: &Self) -> Step<()> {
        self.unit *= &other.unit;
        if self.is_zero() {
            self.powers.clear();
            return Ok(());
        }
        for (atom, exponent) in other.entries() {
            let own = self.powers.get(&atom).copied().unwrap_or(0);
            match bounded(own.checked_add(exponent))? {
                0 => self.powers.remove(&atom),
                sum => self.powers.insert(atom, sum),
            };
        }
        Ok(())
    }
}

/// Leaves room to add and subtract exponents without overflow.
fn bounded(exponent: Option<i64>) -> Step<i64> {
    exponent
        .filter(|exponent| exponent.unsigned_abs() < 1 << 61)
        .ok_or(Halt::GaveUp)
}

pub(super) fn bits(number: &Rational) -> u64 {
    (number.numerator().unsigned_abs().bit_len() + number.denominator().bit_len() - 1) as u64
}

impl Tower<'_> {
    pub fn multiply(&mut self, a: &Value, b: &Value) -> Step<Value> {
        self.product([a, b])
    }

    pub fn product<'v>(&mut self, factors: impl IntoIterator<Item = &'v Value>) -> Step<Value> {
        let mut product = Value::from(1);
        for factor in factors {
            self.charge(2 + factor.powers.len() as u64 + bits(&product.unit) / 512)?;
            product.absorb(factor)?;
        }
        self.lower_powers(product)
    }

    /// The caller knows that `b` is non-zero throughout the case.
    pub fn divide(&mut self, a: &Value, b: &Value) -> Step<Value> {
        let inverse = self.power(b, -1)?;
        self.multiply(a, &inverse)
    }

    /// For a negative exponent, the caller knows that `base` is non-zero throughout the case.
    pub fn power(&mut self, base: &Value, exponent: i64) -> Step<Value> {
        let raised = self.raise(base, exponent)?;
        self.lower_powers(raised)
    }

    fn raise(&mut self, base: &Value, exponent: i64) -> Step<Value> {
        if exponent == 0 {
            return Ok(1.into());
        }
        if base.is_zero() {
            return if exponent < 0 {
                Err(Halt::Empty)
            } else {
                Ok(0.into())
            };
        }
        let mut raised = self.number_power(&base.unit, exponent)?;
        let mut powers = Vec::new();
        for (atom, own) in base.entries() {
            powers.push((atom, bounded(own.checked_mul(exponent))?));
        }
        raised.absorb(&Value::product(powers))?;
        Ok(raised)
    }

    fn number_power(&mut self, base: &Rational, exponent: i64) -> Step<Value> {
        let count = exponent.unsigned_abs();
        if count == 1 || bits(base).saturating_mul(count) <= LARGEST_POWER_BITS {
            let count = count as usize;
            let raised =
                Rational::from_parts(base.numerator().pow(count), base.denominator().pow(count));
            return Ok(if exponent < 0 {
                Rational::ONE / raised
            } else {
                raised
            }
            .into());
        }
        let mut raised = Value::from(if *base < Rational::ZERO && count % 2 == 1 {
            -1
        } else {
            1
        });
        for (factor, own) in self.integer_factors(base)? {
            let atom = self.intern(Poly::constant(factor));
            raised.absorb(&Value::product([(
                atom,
                bounded(own.checked_mul(exponent))?,
            )]))?;
        }
        Ok(raised)
    }

    /// The magnitude of a non-zero number, as powers of integers above 1.
    pub fn integer_factors(&self, number: &Rational) -> Step<Vec<(Integer, i64)>> {
        self.charge(bits(number).saturating_mul(20))?;
        let parts = [
            (number.numerator().unsigned_abs(), 1),
            (number.denominator().clone(), -1),
        ];
        let mut factors = Vec::new();
        for (part, sign) in parts.into_iter().filter(|(part, _)| !part.is_one()) {
            let split = radical::split(&part.into());
            factors.extend(
                split
                    .into_iter()
                    .map(|(factor, count)| (factor, sign * count as i64)),
            );
        }
        Ok(factors)
    }

    /// Brings the exponent of each variable that has a relation below that relation's degree.
    fn lower_powers(&mut self, mut value: Value) -> Step<Value> {
        loop {
            let excess = value.entries().find_map(|(atom, exponent)| {
                let relation = self.relations.get(&self.atoms[atom].var?)?;
                let count = exponent.div_euclid(relation.degree.into());
                (count != 0).then(|| (atom, count, relation.clone()))
            });
            let Some((atom, count, relation)) = excess else {
                return Ok(value);
            };
            self.charge(8)?;
            value.absorb(&Value::product([(
                atom,
                -count * i64::from(relation.degree),
            )]))?;
            value.absorb(&self.raise(&relation.value, count)?)?;
        }
    }

    pub fn add(&mut self, a: &Value, b: &Value) -> Step<Value> {
        self.sum(vec![a.clone(), b.clone()])
    }

    pub fn subtract(&mut self, a: &Value, b: &Value) -> Step<Value> {
        self.sum(vec![a.clone(), b.negated()])
    }

    pub fn sum(&mut self, mut terms: Vec<Value>) -> Step<Value> {
        terms.retain(|term| !term.is_zero());
        if terms.len() <= 1 {
            return Ok(terms.pop().unwrap_or_else(|| 0.into()));
        }
        let is_high = |(atom, exponent): (Atom, i64)| {
            exponent.abs() > HIGH_POWER && self.atoms[atom].var.is_none()
        };
        if terms.iter().any(|term| term.entries().any(is_high)) {
            terms = terms
                .iter()
                .map(|term| self.factorise(term))
                .collect::<Step<_>>()?;
        }
        let mut shared = shared_factor(&terms);
        let divisor = Value::product(shared.entries().map(|(atom, exponent)| (atom, -exponent)));
        let mut powers = FxHashMap::default();
        let mut polys = Vec::with_capacity(terms.len());
        for mut term in terms {
            term.absorb(&divisor)?;
            polys.push(self.expand_with(&term, &mut powers)?);
        }
        let mut total: Poly = polys.into_iter().sum();
        if total.is_zero() {
            return Ok(0.into());
        }
        for (atom, exponent) in divisor.entries() {
            let denominator = self.poly(atom);
            for _ in 0..exponent {
                if denominator.term_count() == 1 || total.term_count() < 2 {
                    break;
                }
                self.charge(total.term_count() as u64)?;
                let Some(quotient) = total.div_exact(&denominator, self.budget())? else {
                    break;
                };
                total = quotient;
                shared.absorb(&Value::atom(atom))?;
            }
        }
        let total = self.value_of(&total);
        self.multiply(&shared, &total)
    }

    pub fn value_of(&mut self, poly: &Poly) -> Value {
        if let Some(constant) = poly.as_constant() {
            return constant.into();
        }
        let common = poly.monomial_content();
        let mut powers: Vec<_> = common
            .powers()
            .map(|(var, exponent)| (self.variables[var].atom, exponent.into()))
            .collect();
        if poly.term_count() > 1 {
            let mut rest = poly.primitive();
            if !common.is_one() {
                rest = rest.map_monomials(|monomial| {
                    monomial
                        .div_exact(&common)
                        .unwrap_or_else(|| monomial.clone())
                });
            }
            powers.push((self.intern(rest), 1));
        }
        if powers
            .iter()
            .any(|&(atom, _)| self.atoms[atom].signs == Signs::ZERO)
        {
            return 0.into();
        }
        Value::product(powers).scale(&poly.content())
    }

    /// The same value, with each small polynomial split into irreducible ones.
    pub fn factorise(&mut self, value: &Value) -> Step<Value> {
        let mut product = Value::from(value.unit.clone());
        for (atom, exponent) in value.entries() {
            let factors = self.factors_of(atom)?;
            product.absorb(&self.raise(&factors, exponent)?)?;
        }
        self.lower_powers(product)
    }

    fn factors_of(&mut self, atom: Atom) -> Step<Value> {
        if let Some(factors) = &self.atoms[atom].factors {
            return Ok(factors.clone());
        }
        let poly = self.poly(atom);
        let is_large = poly.term_count() > MOST_TERMS_TO_FACTOR
            || poly.total_degree() > HIGHEST_DEGREE_TO_FACTOR;
        // A factor free of a variable of degree 1 divides that variable's coefficient.
        let is_linear = || {
            poly.degrees()
                .into_iter()
                .any(|(var, degree)| degree == 1 && poly.leading_in(var).term_count() == 1)
        };
        let mut product = Value::atom(atom);
        if !(is_large || poly.is_constant() || is_linear()) {
            self.charge(100 * weight(&poly) * poly.total_degree())?;
            let factored = poly.factor(self.budget())?;
            product = factored.unit.into();
            for (factor, count) in factored.factors {
                product.absorb(&self.number_power(&factor.content(), count.into())?)?;
                let part = self.intern(factor.primitive());
                self.atoms[part].factors = Some(Value::atom(part));
                product.absorb(&Value::product([(part, count.into())]))?;
            }
        }
        self.atoms[atom].factors = Some(product.clone());
        Ok(product)
    }

    /// The same value, with equalities that were learnt after it was built put to use.
    pub fn refresh(&mut self, value: &Value) -> Step<Value> {
        let mut product = Value::from(value.unit.clone());
        for (atom, exponent) in value.entries() {
            let poly = self.poly(atom);
            let fresh = if poly.is_constant() {
                Value::atom(atom)
            } else {
                self.value_of(&self.reduce(Poly::clone(&poly))?)
            };
            product.absorb(&self.raise(&fresh, exponent)?)?;
        }
        self.lower_powers(product)
    }
}

/// The lowest power of each atom over all the terms.
fn shared_factor(terms: &[Value]) -> Value {
    let mut lowest: BTreeMap<Atom, (i64, usize)> = BTreeMap::new();
    for (atom, exponent) in terms.iter().flat_map(Value::entries) {
        let (least, count) = lowest.entry(atom).or_insert((exponent, 0));
        *least = exponent.min(*least);
        *count += 1;
    }
    Value::product(lowest.into_iter().map(|(atom, (least, count))| {
        (
            atom,
            if count == terms.len() {
                least
            } else {
                least.min(0)
            },
        )
    }))
}
