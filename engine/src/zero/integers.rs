//! Floors, and the cases of an integer variable by its residue.

use veracas_numeric::Rational;
use veracas_parser::Function;

use super::tower::{Head, Role, Step, Tower, Var};
use super::value::Value;
use crate::Signs;
use crate::poly::{Monomial, Poly};

const LARGEST_MODULUS: u32 = 128;

impl Tower<'_> {
    /// Notes that `by*monomial` would be a known number plus an integer, given residues.
    pub fn wish_residues(&mut self, monomial: &Monomial, by: &Rational) {
        if let Ok(modulus @ 2..=LARGEST_MODULUS) = u32::try_from(by.denominator()) {
            self.residues
                .extend(monomial.powers().map(|(var, _)| (var, modulus)));
        }
    }

    /// Narrows the case to `var = modulus*k + residue`, for a new integer `k`.
    pub fn fix_residue(&mut self, var: Var, modulus: u32, residue: u32) -> Step<()> {
        let quotient = self.adjoin(Role::Plain, Signs::REAL, None);
        self.variables[quotient].integer = true;
        self.impose(
            var,
            1,
            Poly::variable(quotient).scale(&modulus.into()) + Poly::constant(residue),
        )
    }

    pub fn floor(&mut self, value: &Value) -> Step<Option<Value>> {
        if !self.is_real(value) {
            return Ok(None);
        }
        let (whole, rest) = self.split_whole_part(value)?;
        let floor = match self.constant_floor(&rest)? {
            Some(floor) => floor,
            None => {
                let var = self.kernel(
                    Head::Call(Function::Floor),
                    vec![rest.clone()],
                    Role::Floor,
                    Signs::REAL,
                )?;
                self.variables[var].integer = true;
                let floor = self.variable(var);
                let fraction = self.subtract(&rest, &floor)?;
                self.learn(&fraction, Signs::NON_NEGATIVE)?;
                let headroom = self.subtract(&1.into(), &fraction)?;
                self.learn(&headroom, Signs::POSITIVE)?;
                floor
            }
        };
        self.add(&whole, &floor).map(Some)
    }

    /// An integer-valued part, and the rest.
    fn split_whole_part(&mut self, value: &Value) -> Step<(Value, Value)> {
        if !value.is_polynomial() {
            return Ok((0.into(), value.clone()));
        }
        let poly = self.expand(value)?;
        let mut whole = Vec::new();
        for (monomial, coefficient) in poly.terms() {
            if self.is_integer_monomial(monomial) {
                self.wish_residues(monomial, &coefficient);
                whole.push((monomial.clone(), coefficient.floor().into()));
            }
        }
        let whole = Poly::from_terms(whole);
        Ok((self.value_of(&whole), self.value_of(&(poly - whole))))
    }

    fn constant_floor(&mut self, value: &Value) -> Step<Option<Value>> {
        if let Some(number) = value.as_rational() {
            return Ok(Some(Rational::from(number.floor()).into()));
        }
        let Some(estimate) = self
            .estimate(value)?
            .filter(|estimate| estimate.abs() < 1e12)
        else {
            return Ok(None);
        };
        let nearest = estimate.round() as i64;
        let mut signs = Vec::new();
        for shift in [-1, 0, 1] {
            let difference = self.subtract(value, &(nearest + shift).into())?;
            signs.push(self.deduced_signs(&difference, 1)?);
        }
        Ok(match signs[..] {
            [_, at, Signs::NEGATIVE] if at.is_nonnegative() => Some(nearest.into()),
            [Signs::POSITIVE, Signs::NEGATIVE, _] => Some((nearest - 1).into()),
            _ => None,
        })
    }
}
