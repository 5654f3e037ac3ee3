//! Exponentials and symbolic powers, as monomials in the exponentials of a rational basis.
//!
//! This is the easy half of the Risch structure theorem: `exp` of a rational combination of
//! logarithms and earlier exponents is algebraic over what is already there.

use veracas_numeric::Rational;
use veracas_parser::Function;

use super::radicals::{refined_order, small_fraction};
use super::tower::{Halt, Head, I, Role, Step, Tower, Var};
use super::value::{Value, ratio};
use crate::Signs;

/// How the exponential of a generator is known.
#[derive(Clone)]
pub(super) enum Exponential {
    /// The generator is the logarithm of this radicand.
    OfLog(usize),
    /// It is this value; its roots are not known.
    Known(Value),
    /// If made yet, the variable for the exponential of the generator over this order.
    Free(Option<(u32, Var)>),
}

/// A power with a symbolic exponent, whose base may be zero and so has no logarithm.
#[derive(Clone)]
pub(super) struct LooseBase {
    base: Value,
    /// The least, of the exponents met that differ from it by a rational.
    exponent: Value,
    var: Var,
}

impl Tower<'_> {
    pub fn exp(&mut self, exponent: &Value) -> Step<Value> {
        let (plain, turned) = self.split_on_i(exponent)?;
        let (modulus, phase) = (self.plain_exp(&plain)?, self.exp_i(&turned)?);
        self.multiply(&modulus, &phase)
    }

    /// `exp(i*angle)`.
    pub fn exp_i(&mut self, angle: &Value) -> Step<Value> {
        if angle.is_zero() {
            return Ok(1.into());
        }
        let rotation = self.plain_rotation(angle)?;
        let imaginary = self.multiply(&self.variable(I), &rotation.sin)?;
        let phase = self.add(&rotation.cos, &imaginary)?;
        self.learn(&phase, Signs::NON_ZERO)?;
        Ok(phase)
    }

    /// `(a, b)` with `value = a + i*b`, both free of `i` where that can be had. They need not be real.
    pub fn split_on_i(&mut self, value: &Value) -> Step<(Value, Value)> {
        let (with, without): (Vec<_>, Vec<_>) = value
            .entries()
            .partition(|&(atom, _)| self.atoms[atom].poly.contains(I));
        if with.is_empty() {
            return Ok((value.clone(), 0.into()));
        }
        let mut outside = Value::product(without).scale(&value.unit);
        let mut above = Value::product(with.iter().copied().filter(|&(_, exponent)| exponent > 0));
        for (atom, exponent) in with.into_iter().filter(|&(_, exponent)| exponent < 0) {
            // The conjugate of what is non-zero is non-zero.
            let Some(conjugate) = self.conjugate(&Value::atom(atom))? else {
                return Ok((value.clone(), 0.into()));
            };
            let norm = self.multiply(&conjugate, &Value::atom(atom))?;
            let norm = self.flatten(&norm)?;
            outside.absorb(&self.power(&norm, exponent)?)?;
            above.absorb(&self.power(&conjugate, -exponent)?)?;
        }
        let above = self.expand(&above)?;
        let [plain, turned] = [0, 1].map(|power| self.value_of(&above.coefficient_in(I, power)));
        Ok((
            self.multiply(&plain, &outside)?,
            self.multiply(&turned, &outside)?,
        ))
    }

    pub fn plain_exp(&mut self, exponent: &Value) -> Step<Value> {
        if exponent.is_zero() {
            return Ok(1.into());
        }
        for var in self.variables_of(exponent) {
            if let Role::Log(radicand) = self.variables[var].role {
                self.express(
                    |tower| &mut tower.exponentials,
                    &self.variable(var),
                    Exponential::OfLog(radicand),
                )?;
            }
        }
        let mut factors = Vec::new();
        for (index, by) in self.express(
            |tower| &mut tower.exponentials,
            exponent,
            Exponential::Free(None),
        )? {
            factors.push(match self.exponentials.generators[index].clone() {
                (_, Exponential::OfLog(radicand)) => self.radicand_power(radicand, &by)?,
                (_, Exponential::Known(value)) if by.denominator().is_one() => {
                    self.power(&value, small_fraction(&by)?.0)?
                }
                (generator, Exponential::Known(_)) => {
                    let log = generator.scale(&by);
                    let var = self.kernel(
                        Head::Exp,
                        vec![log.clone()],
                        Role::Exp(log),
                        Signs::NON_ZERO,
                    )?;
                    self.variable(var)
                }
                (generator, Exponential::Free(known)) => {
                    let order = refined_order(known.map_or(1, |(order, _)| order), &by)?;
                    let var = match known {
                        Some((own, var)) if own == order => var,
                        _ => self.adjoin_exponential(index, &generator, order),
                    };
                    if known.is_some_and(|(own, _)| own != order) {
                        return Err(Halt::Stale);
                    }
                    if self.is_real(&generator) {
                        self.restrict(self.variables[var].atom, Signs::POSITIVE)?;
                    }
                    self.power(
                        &self.variable(var),
                        small_fraction(&(by * Rational::from(order)))?.0,
                    )?
                }
            });
        }
        self.product(&factors)
    }

    fn adjoin_exponential(&mut self, index: usize, generator: &Value, order: u32) -> Var {
        let log = generator.scale(&ratio(1, order.into()));
        let constant = self.constant(&log).map(|log| log.exp());
        let var = self.adjoin(Role::Exp(log), Signs::NON_ZERO, constant);
        self.exponentials.generators[index].1 = Exponential::Free(Some((order, var)));
        var
    }

    /// A power that occurs in the input, and so is defined.
    pub fn symbolic_power(&mut self, base: &Value, exponent: &Value) -> Step<Value> {
        let signs = self.known_signs(base)?;
        if signs == Signs::ZERO {
            return self.power_of_zero(exponent);
        }
        if !signs.may_be(Signs::ZERO) {
            let log = self.log(base)?;
            let product = self.multiply(exponent, &log)?;
            return self.exp(&product);
        }
        let base = self.factorise(base)?;
        let power = self.loose_power(&base, exponent)?;
        self.ask(&base, true, &power);
        Ok(power)
    }

    fn power_of_zero(&mut self, exponent: &Value) -> Step<Value> {
        if self.is_real(exponent) {
            self.learn(exponent, Signs::NON_NEGATIVE)?;
        }
        match self.known_signs(exponent)? {
            Signs::ZERO => Ok(1.into()),
            signs if !signs.may_be(Signs::ZERO) => Ok(0.into()),
            _ => {
                let var = self.kernel(
                    Head::ZeroPower,
                    vec![exponent.clone()],
                    Role::Plain,
                    Signs::NON_NEGATIVE,
                )?;
                let (power, factored) = (self.variable(var), self.factorise(exponent)?);
                self.ask(&factored, true, &power);
                Ok(power)
            }
        }
    }

    /// `u^(s + r) = u^s * u^r` holds at `u = 0` too, if `u^s` is defined and `r >= 0`.
    fn loose_power(&mut self, base: &Value, exponent: &Value) -> Step<Value> {
        let mut superseded = None;
        for (index, known) in self
            .loose_bases
            .clone()
            .iter()
            .enumerate()
            .filter(|(_, known)| known.base == *base)
        {
            match self.subtract(exponent, &known.exponent)?.as_rational() {
                Some(excess) if *excess >= Rational::ZERO => {
                    let more = self.rational_power(base, excess)?;
                    return self.multiply(&self.variable(known.var), &more);
                }
                Some(_) => superseded = Some(index),
                None => {}
            }
        }
        let signs = if self.signs(base).is_nonnegative() && self.is_real(exponent) {
            Signs::NON_NEGATIVE
        } else {
            self.signs_of_any_node()
        };
        let var = self.adjoin(Role::Plain, signs, None);
        self.loose_bases.push(LooseBase {
            base: base.clone(),
            exponent: exponent.clone(),
            var,
        });
        if let Some(index) = superseded {
            self.loose_bases.remove(index);
            return Err(Halt::Stale);
        }
        Ok(self.variable(var))
    }

    /// `W(u)*exp(W(u)) = u`, which makes the exponential of `W(u)` rational where `u` is non-zero.
    pub fn lambert(&mut self, value: &Value) -> Step<Value> {
        let w = self.opaque(Function::LambertW, vec![value.clone()])?;
        if self.known_signs(value)?.may_be(Signs::ZERO) {
            let factored = self.factorise(value)?;
            self.ask(&factored, true, &w);
            return Ok(w);
        }
        self.learn(&w, Signs::NON_ZERO)?;
        let exponential = Exponential::Known(self.divide(value, &w)?);
        for (index, _) in self.express(|tower| &mut tower.exponentials, &w, exponential.clone())? {
            if self.exponentials.generators[index].0 == w {
                self.exponentials.generators[index].1 = exponential.clone();
            }
        }
        Ok(w)
    }
}
