//! Undetermined coefficients, for forcing by polynomials times exponentials and waves.

use std::collections::BTreeMap;

use veracas_parser::{Function, Name};

use super::solver::{Found, Solver, need};
use crate::rational::linear;
use crate::rewrite::angles::CIRCULAR;
use crate::rewrite::hyperbolic_to_exp;
use crate::{Expr, Stop, distribute};

const HIGHEST_DEGREE: i64 = 60;

/// `envelope*cos(frequency*x)` and `envelope*sin(frequency*x)`, where `envelope` is exponential.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Wave {
    envelope: Expr,
    frequency: Expr,
}

/// The polynomials that multiply the cosine and the sine of a wave.
#[derive(Clone)]
struct Amplitude {
    parts: [Expr; 2],
    degree: i64,
}

impl Solver<'_> {
    /// A particular solution for as much of `forcing` as has this form, and the rest of `forcing`.
    pub fn undetermined(
        &mut self,
        coefficients: &[Expr],
        forcing: &Expr,
        x: &Name,
        is_recurrence: bool,
    ) -> Result<(Expr, Expr), Stop> {
        let spread = distribute(&hyperbolic_to_exp(forcing), &self.context)?;
        let mut waves: BTreeMap<Wave, (Amplitude, Expr)> = BTreeMap::new();
        let (mut particular, mut rest) = (Expr::zero(), Expr::zero());
        for term in spread.terms().iter().filter(|term| !term.is_zero()) {
            let flat = distribute(&CIRCULAR.linearise(term, &self.context)?, &self.context)?;
            let read = flat.terms().iter().map(|part| self.read_wave(part, x));
            let Some(read) = read.collect::<Result<Option<Vec<_>>, _>>()? else {
                rest += term;
                continue;
            };
            for ((wave, amplitude), part) in read.into_iter().zip(flat.terms()) {
                let empty = Amplitude {
                    parts: [Expr::zero(), Expr::zero()],
                    degree: 0,
                };
                let (sum, whole) = waves.entry(wave).or_insert((empty, Expr::zero()));
                sum.parts = [0, 1].map(|k| &sum.parts[k] + &amplitude.parts[k]);
                sum.degree = sum.degree.max(amplitude.degree);
                *whole += part;
            }
        }
        for (wave, (amplitude, whole)) in waves {
            match self.response(coefficients, &wave, &amplitude, x, is_recurrence)? {
                Some(response) => particular += response,
                None => rest += whole,
            }
        }
        Ok((particular, rest))
    }

    fn read_wave(&self, term: &Expr, x: &Name) -> Found<(Wave, Amplitude)> {
        let (mut scale, varying) = term.split_factors(x);
        let (mut envelope, mut degree, mut wave) = (Expr::one(), 0, None);
        for factor in varying.factors().iter().filter(|factor| !factor.is_one()) {
            let (base, exponent) = factor.as_power();
            if base.as_symbol() == Some(x) {
                degree = need!(
                    exponent
                        .as_i64()
                        .filter(|k| (0..HIGHEST_DEGREE).contains(k))
                );
            } else if !base.contains(x) {
                let (slope, offset) = need!(linear(&exponent, x, &self.context)?);
                envelope *= base.pow(slope * x);
                scale *= base.pow(offset);
            } else {
                let (function, angle) = need!(factor.as_unary().filter(|_| wave.is_none()));
                let (slope, phase) = need!(linear(angle, x, &self.context)?);
                wave = Some(match function {
                    Function::Cos => (slope, [phase.cos(), -phase.sin()]),
                    Function::Sin => (slope, [phase.sin(), phase.cos()]),
                    _ => return Ok(None),
                });
            }
        }
        let (frequency, weights) = wave.unwrap_or((Expr::zero(), [Expr::one(), Expr::zero()]));
        let parts = weights.map(|weight| weight * &scale * Expr::from(x).pow(degree));
        Ok(Some((
            Wave {
                envelope,
                frequency,
            },
            Amplitude { parts, degree },
        )))
    }

    fn response(
        &mut self,
        coefficients: &[Expr],
        wave: &Wave,
        amplitude: &Amplitude,
        x: &Name,
        is_recurrence: bool,
    ) -> Found {
        let (b, var) = (&wave.frequency, Expr::from(x));
        let mut unknowns = Vec::new();
        let mut trial = [Expr::zero(), Expr::zero()];
        for power in 0..amplitude.degree + coefficients.len() as i64 {
            for part in &mut trial[..if b.is_zero() { 1 } else { 2 }] {
                let name = self.fresh();
                *part += var.pow(power) * &name;
                unknowns.push(name);
            }
        }
        let gain = match is_recurrence {
            true => wave.envelope.substitute(x, &Expr::one()),
            false => self.slope(&wave.envelope, x)?.substitute(x, &Expr::zero()),
        };
        let mut residual = amplitude.parts.clone();
        let [mut p, mut q] = trial.clone();
        for coefficient in coefficients {
            residual[0] -= coefficient * &p;
            residual[1] -= coefficient * &q;
            let next = if is_recurrence {
                let [p, q] = [p, q].map(|part| &gain * part.substitute(x, &(&var + 1)));
                [&p * b.cos() + &q * b.sin(), q * b.cos() - p * b.sin()]
            } else {
                [
                    self.slope(&p, x)? + &gain * &p + b * &q,
                    self.slope(&q, x)? + &gain * &q - b * &p,
                ]
            };
            p = distribute(&next[0], &self.context)?;
            q = distribute(&next[1], &self.context)?;
        }
        let mut equations = need!(self.identically(&residual[0], x)?);
        equations.extend(need!(self.identically(&residual[1], x)?));
        let values = need!(self.solve_linear(&equations, &unknowns, false)?);
        let [p, q] = trial.map(|part| part.substitute_all(&values));
        let angle = b * x;
        Ok(Some(&wave.envelope * (p * angle.cos() + q * angle.sin())))
    }
}
