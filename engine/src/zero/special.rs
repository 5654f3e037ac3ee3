//! The functional equations of gamma, the dilogarithm and some sequences (DLMF 5.5 and 25.12).
//!
//! The kernel for gamma is its reciprocal `R`, which is entire: `R(z) = z*R(z + 1)` has no exception.

use veracas_numeric::Rational;
use veracas_numeric::integer::Abs;
use veracas_parser::Function;

use super::tower::{Halt, Head, PI, Role, Step, Tower};
use super::value::{Value, ratio};
use crate::Signs;
use crate::poly::{Monomial, Poly};

const LONGEST_SHIFT: i64 = 200;
const LARGEST_MULTIPLIER: i64 = 6;

impl Tower<'_> {
    /// A gamma function that occurs in the input, and so is finite.
    pub fn gamma(&mut self, z: &Value) -> Step<Value> {
        let reciprocal = self.reciprocal_gamma(z)?;
        self.learn(&reciprocal, Signs::NON_ZERO)?;
        self.power(&reciprocal, -1)
    }

    fn reciprocal_gamma(&mut self, z: &Value) -> Step<Value> {
        if let Some(count) = z.as_i64().filter(|count| *count <= LONGEST_SHIFT) {
            return if count <= 0 {
                Ok(0.into())
            } else {
                self.rising(&1.into(), count - 1)
                    .and_then(|factorial| self.power(&factorial, -1))
            };
        }
        if let Some(halves) = z
            .scale(&2.into())
            .as_i64()
            .filter(|halves| halves.abs() <= LONGEST_SHIFT)
        {
            let root = self.rational_power(&self.variable(PI), &ratio(-1, 2))?;
            let steps = (halves - 1) / 2;
            let shift = self.rising(
                &if steps < 0 {
                    z.clone()
                } else {
                    ratio(1, 2).into()
                },
                steps.abs(),
            )?;
            return if steps < 0 {
                self.multiply(&root, &shift)
            } else {
                self.divide(&root, &shift)
            };
        }
        if self.splits_gamma
            && let Some(split) = self.split_gamma(z)?
        {
            return Ok(split);
        }
        self.shifted_reciprocal_gamma(z)
    }

    /// In terms of the kernel furthest to the right, of those whose arguments differ by integers.
    fn shifted_reciprocal_gamma(&mut self, z: &Value) -> Step<Value> {
        let head = Head::Call(Function::Gamma);
        let mut superseded = None;
        for (index, (args, var)) in self
            .kernels
            .get(&head)
            .cloned()
            .unwrap_or_default()
            .into_iter()
            .enumerate()
        {
            match self.subtract(&args[0], z)?.as_i64() {
                Some(steps @ 0..=LONGEST_SHIFT) => {
                    if self.known_signs(&args[0])? == Signs::POSITIVE {
                        self.restrict(self.variables[var].atom, Signs::POSITIVE)?;
                    }
                    let shift = self.rising(z, steps)?;
                    return self.multiply(&self.variable(var), &shift);
                }
                Some(steps) if (-LONGEST_SHIFT..0).contains(&steps) => superseded = Some(index),
                _ => {}
            }
        }
        let signs = self.real_if(std::slice::from_ref(z));
        let var = self.kernel(head.clone(), vec![z.clone()], Role::ReciprocalGamma, signs)?;
        if let Some((index, kernels)) = superseded.zip(self.kernels.get_mut(&head)) {
            kernels.remove(index);
            return Err(Halt::Stale);
        }
        Ok(self.variable(var))
    }

    /// `z*(z + 1)*...`, with `count` factors.
    fn rising(&mut self, z: &Value, count: i64) -> Step<Value> {
        let factors = (0..count)
            .map(|step| self.add(z, &step.into()))
            .collect::<Step<Vec<_>>>()?;
        self.product(&factors)
    }

    /// By reflection towards a positive leading term, and Gauss's formula towards a leading 1.
    fn split_gamma(&mut self, z: &Value) -> Step<Option<Value>> {
        if !z.is_polynomial() {
            return Ok(None);
        }
        let poly = self.expand(z)?;
        let varying = Poly::from_terms(
            poly.terms()
                .filter(|(monomial, _)| **monomial != Monomial::one())
                .map(|(monomial, by)| (monomial.clone(), by)),
        );
        let reflects = match z.as_rational() {
            Some(number) => number - Rational::from(number.floor()) > ratio(1, 2),
            None => varying.content() < Rational::ZERO,
        };
        if reflects {
            let mirrored = self.subtract(&1.into(), z)?;
            let partner = self.shifted_reciprocal_gamma(&mirrored)?;
            if mirrored
                .as_rational()
                .is_some_and(|number| !number.denominator().is_one())
            {
                self.learn(&partner, Signs::NON_ZERO)?;
            }
            if !self.signs(&partner).may_be(Signs::ZERO) {
                let angle = self.multiply(&self.variable(PI), z)?;
                let (sine, below) = (
                    self.rotation(&angle)?.sin,
                    self.multiply(&self.variable(PI), &partner)?,
                );
                return self.divide(&sine, &below).map(Some);
            }
        }
        let Some(count @ 2..=LARGEST_MULTIPLIER) = Value::from(varying.content().abs()).as_i64()
        else {
            return Ok(None);
        };
        let mut factors = Vec::new();
        for step in 0..count {
            let argument = self.add(z, &step.into())?.scale(&ratio(1, count));
            factors.push(self.shifted_reciprocal_gamma(&argument)?);
        }
        factors
            .push(self.rational_power(&self.variable(PI).scale(&2.into()), &ratio(count - 1, 2))?);
        let exponent = self.subtract(&ratio(1, 2).into(), z)?;
        factors.push(self.symbolic_power(&count.into(), &exponent)?);
        self.product(&factors).map(Some)
    }

    /// A polynomial for a small whole `k`; else through gamma, if `n` is no negative integer.
    pub fn binomial(&mut self, n: &Value, k: &Value) -> Step<Option<Value>> {
        let (above, rest) = (self.add(n, &1.into())?, self.subtract(n, k)?);
        let rest = self.add(&rest, &1.into())?;
        if let Some(count @ 0..=LONGEST_SHIFT) = k.as_i64() {
            let (falling, factorial) = (self.rising(&rest, count)?, self.rising(&1.into(), count)?);
            return self.divide(&falling, &factorial).map(Some);
        }
        let top = self.reciprocal_gamma(&above)?;
        if self.signs(&top).may_be(Signs::ZERO) && self.deduced_signs(&above, 1)? != Signs::POSITIVE
        {
            let whole = self.opaque(Function::Binomial, vec![n.clone(), k.clone()])?;
            self.ask(&top, true, &whole);
            return Ok(Some(whole));
        }
        let next = self.add(k, &1.into())?;
        let factors = [
            self.gamma(&above)?,
            self.reciprocal_gamma(&next)?,
            self.reciprocal_gamma(&rest)?,
        ];
        self.product(&factors).map(Some)
    }

    /// A function with a recurrence, in terms of earlier kernels whose arguments differ by integers.
    pub fn recurrent(&mut self, function: Function, z: &Value) -> Step<Option<Value>> {
        for (args, var) in self
            .kernels
            .get(&Head::Call(function))
            .cloned()
            .unwrap_or_default()
        {
            let Some(steps) = self
                .subtract(z, &args[0])?
                .as_i64()
                .filter(|steps| steps.abs() <= LONGEST_SHIFT)
            else {
                continue;
            };
            let known = self.variable(var);
            if function == Function::Fibonacci {
                return self.shifted_fibonacci(&args[0], known, steps).map(Some);
            }
            // Both ends are finite, so no pole lies between them.
            let start = if function == Function::Harmonic { 1 } else { 0 };
            let mut terms = vec![known];
            for step in steps.min(0)..steps.max(0) {
                let below = self.add(&args[0], &(step + start).into())?;
                terms.push(self.divide(&steps.signum().into(), &below)?);
            }
            return self.sum(terms).map(Some);
        }
        Ok(None)
    }

    fn shifted_fibonacci(&mut self, z: &Value, at_z: Value, steps: i64) -> Step<Value> {
        if steps == 0 {
            return Ok(at_z);
        }
        let next = self.add(z, &1.into())?;
        let mut pair = (at_z, self.opaque(Function::Fibonacci, vec![next])?);
        for _ in 0..steps.abs() {
            pair = if steps > 0 {
                (pair.1.clone(), self.add(&pair.0, &pair.1)?)
            } else {
                (self.subtract(&pair.1, &pair.0)?, pair.0)
            };
        }
        Ok(pair.0)
    }

    /// In terms of an earlier dilogarithm, by reflection, inversion, Landen's identity or duplication.
    pub fn dilogarithm(&mut self, z: &Value) -> Step<Option<Value>> {
        if !self.kernels.contains_key(&Head::Call(Function::Polylog))
            || self.known_dilogarithm(z)?.is_some()
        {
            return Ok(None);
        }
        let complement = self.subtract(&1.into(), z)?;
        let (signs, complement_signs) = (self.known_signs(z)?, self.known_signs(&complement)?);
        let zeta_two = self.power(&self.variable(PI), 2)?.scale(&ratio(1, 6));
        if !(signs | complement_signs).may_be(Signs::ZERO)
            && let Some(other) = self.known_dilogarithm(&complement)?
        {
            let logs = [self.log(z)?, self.log(&complement)?];
            let logs = self.product(&logs)?;
            return self
                .sum(vec![zeta_two, logs.negated(), other.negated()])
                .map(Some);
        }
        let mut partners = Vec::new();
        if signs == Signs::NEGATIVE {
            partners.push((self.power(z, -1)?, z.negated(), zeta_two));
        }
        if complement_signs == Signs::POSITIVE {
            partners.push((self.divide(z, &complement)?.negated(), complement, 0.into()));
        }
        for (partner, positive, constant) in partners {
            if let Some(other) = self.known_dilogarithm(&partner)? {
                let log = self.log(&positive)?;
                let square = self.power(&log, 2)?.scale(&ratio(1, 2));
                return Ok(Some(self.sum(vec![constant, square, other])?.negated()));
            }
        }
        self.duplicated_dilogarithm(z)
    }

    /// `Li(u^2) = 2*Li(u) + 2*Li(-u)`, off the cuts.
    fn duplicated_dilogarithm(&mut self, z: &Value) -> Step<Option<Value>> {
        if !self.over_reals() {
            return Ok(None);
        }
        let square = self.power(z, 2)?;
        let opposite = self.known_dilogarithm(&z.negated())?;
        if let Some((opposite, of_square)) = opposite.zip(self.known_dilogarithm(&square)?) {
            return self
                .subtract(&of_square.scale(&ratio(1, 2)), &opposite)
                .map(Some);
        }
        for (args, var) in self
            .kernels
            .get(&Head::Call(Function::Polylog))
            .cloned()
            .unwrap_or_default()
        {
            let square = self.power(&args[1], 2)?;
            if args[0].as_i64() == Some(2)
                && self.subtract(&square, z)?.is_zero()
                && let Some(opposite) = self.known_dilogarithm(&args[1].negated())?
            {
                return Ok(Some(
                    self.add(&self.variable(var), &opposite)?.scale(&2.into()),
                ));
            }
        }
        Ok(None)
    }

    fn known_dilogarithm(&mut self, z: &Value) -> Step<Option<Value>> {
        let var = self.find_kernel(&Head::Call(Function::Polylog), &[2.into(), z.clone()])?;
        Ok(var.map(|var| self.variable(var)))
    }
}
