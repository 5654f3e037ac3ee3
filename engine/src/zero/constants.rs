//! The signs of constants: by ball arithmetic, and for algebraic zeros by a separation bound.
//!
//! An algebraic constant is `U/L` for algebraic integers whose conjugates are at most `u` and `l`.
//! If `U` has degree at most `D` and is not zero, its norm is at least 1, so the constant is at
//! least `1/(u^(D - 1) * l)` in magnitude (Burnikel, Funke, Mehlhorn, Schirra and Schmitt, 2001).

use std::cmp::Ordering;
use std::collections::BTreeSet;

use veracas_numeric::integer::{BitTest, UnsignedAbs, lcm};
use veracas_numeric::{CompileError, Effort, Field, Integer, Outcome, Tape};
use veracas_parser::{Constant, Function};

use super::tower::{Halt, Step, Tower};
use super::value::Value;
use crate::poly::Poly;
use crate::{Expr, Kind, Signs};

const MOST_BITS: f64 = 30_000.0;
const LARGEST_CONSTANT: usize = 20_000;

impl Tower<'_> {
    pub fn constant(&self, value: &Value) -> Option<Expr> {
        let powers = value.entries().map(|(atom, exponent)| {
            Some(self.poly_constant(&self.atoms[atom].poly)?.pow(exponent))
        });
        Some(powers.product::<Option<Expr>>()? * &value.unit)
    }

    pub fn poly_constant(&self, poly: &Poly) -> Option<Expr> {
        let terms = poly.terms().map(|(monomial, coefficient)| {
            let powers = monomial
                .powers()
                .map(|(var, exponent)| Some(self.variables[var].constant.as_ref()?.pow(exponent)));
            Some(powers.product::<Option<Expr>>()? * coefficient)
        });
        terms.sum()
    }

    /// The real part of a constant, roughly.
    pub fn estimate(&self, value: &Value) -> Step<Option<f64>> {
        let Some(constant) = self.constant(value) else {
            return Ok(None);
        };
        Ok(self.enclose(&constant, 128)?.map(|ball| ball.approx().0))
    }

    fn enclose(&self, constant: &Expr, bits: usize) -> Step<Option<veracas_numeric::Value>> {
        if constant.size() > LARGEST_CONSTANT || constant.is_undefined() {
            return Ok(None);
        }
        self.charge(constant.size() as u64 * (20 + bits as u64 / 32))?;
        let tape = match Tape::compile(&[constant.to_syntax()], &[], self.budget()) {
            Ok(tape) => tape,
            Err(CompileError::Exhausted(exhausted)) => return Err(Halt::from(exhausted)),
            Err(CompileError::Unsupported { .. }) => return Ok(None),
        };
        let evaluation = tape.evaluate(
            &[],
            Field::Complex,
            Effort {
                bits,
                exactness: false,
            },
            self.budget(),
        )?;
        Ok(match evaluation.outcomes.into_iter().next() {
            Some(Outcome::Number(ball)) => Some(ball),
            _ => None,
        })
    }

    /// `real` says that the constant is known to be real.
    pub fn constant_signs(&self, constant: &Expr, real: bool) -> Step<Signs> {
        let gap = separation_bits(constant).filter(|gap| *gap <= MOST_BITS);
        let last = gap.map_or(512, |gap| 2 * gap as usize + 256);
        for bits in [96, last] {
            let Some(ball) = self.enclose(constant, bits)? else {
                continue;
            };
            match ball.sign() {
                Some(Ordering::Less) => return Ok(Signs::NEGATIVE),
                Some(Ordering::Equal) => return Ok(Signs::ZERO),
                Some(Ordering::Greater) => return Ok(Signs::POSITIVE),
                None if ball.is_zero() == Some(false) && real => {
                    return self
                        .constant_signs(&Expr::call(Function::Re, [constant.clone()]), false);
                }
                None if ball.is_zero() == Some(false) => return Ok(Signs::NON_ZERO),
                None if gap.is_some_and(|gap| ball.log2_upper() < -gap) => return Ok(Signs::ZERO),
                None => {}
            }
        }
        Ok(Signs::ANY)
    }
}

/// A non-zero value of `constant` is at least 2 to the minus this. `None` if not plainly algebraic.
fn separation_bits(constant: &Expr) -> Option<f64> {
    let mut field = NumberField {
        radicals: BTreeSet::new(),
        roots_of_unity: Integer::ONE,
    };
    let (above, below) = field.heights(constant)?;
    let order = u32::try_from(&field.roots_of_unity)
        .ok()
        .filter(|order| *order <= 1 << 16)?;
    let totient = (1..=order)
        .filter(|k| veracas_numeric::integer::gcd(&(*k).into(), &order.into()).is_one())
        .count();
    let degree = field
        .radicals
        .iter()
        .fold(totient as f64, |degree, (_, order)| degree * *order as f64);
    // The margin covers the rounding of these floats.
    Some(((degree - 1.0) * above + below) * 1.001 + 8.0)
}

/// The generators of a field that holds the constant.
struct NumberField {
    radicals: BTreeSet<(Expr, i64)>,
    /// The order of a root of unity.
    roots_of_unity: Integer,
}

impl NumberField {
    /// Upper bounds on `log2(u)` and `log2(l)`, neither negative.
    fn heights(&mut self, constant: &Expr) -> Option<(f64, f64)> {
        match constant.kind() {
            Kind::Number(number) => Some((
                number.numerator().unsigned_abs().bit_len() as f64,
                log2_upper(number.denominator()),
            )),
            Kind::Constant(Constant::I) => {
                self.roots_of_unity = lcm(&self.roots_of_unity, &4.into());
                Some((0.0, 0.0))
            }
            Kind::Add(terms) => {
                let heights = terms
                    .iter()
                    .map(|term| self.heights(term))
                    .collect::<Option<Vec<_>>>()?;
                let below: f64 = heights.iter().map(|(_, below)| below).sum();
                let largest = heights
                    .iter()
                    .map(|(above, own)| above + below - own)
                    .fold(0.0, f64::max);
                Some((largest + (terms.len() as f64).log2(), below))
            }
            Kind::Mul(factors) => factors
                .iter()
                .try_fold((0.0, 0.0), |(above, below), factor| {
                    self.heights(factor)
                        .map(|(more_above, more_below)| (above + more_above, below + more_below))
                }),
            Kind::Pow(base, exponent) => {
                let ((above, below), (count, order)) = (self.heights(base)?, exponent.as_ratio()?);
                self.radicals.insert((base.clone(), order));
                // The root is `(U*L^(order - 1))^(1/order) / L`.
                let above = (above + below * (order - 1) as f64) / order as f64;
                let times = count.abs() as f64;
                Some(if count < 0 {
                    (below * times, above * times)
                } else {
                    (above * times, below * times)
                })
            }
            Kind::Call(Function::Sin | Function::Cos, args) => {
                let half_turns = (&args[0] / Expr::pi()).as_rational()?.clone();
                let order = Integer::from(half_turns.denominator().clone()) * Integer::from(2);
                self.roots_of_unity = lcm(&lcm(&self.roots_of_unity, &order), &4.into());
                Some((1.0, 1.0))
            }
            _ => None,
        }
    }
}

fn log2_upper(number: &veracas_numeric::Natural) -> f64 {
    if number.is_one() {
        0.0
    } else {
        number.bit_len() as f64
    }
}

pub(super) fn is_algebraic(constant: &Expr) -> bool {
    NumberField {
        radicals: BTreeSet::new(),
        roots_of_unity: Integer::ONE,
    }
    .heights(constant)
    .is_some()
}
