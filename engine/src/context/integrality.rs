//! Whether a value is an integer, and its parity.
//!
//! A polynomial in integers whose coefficients have the common denominator `d` is an integer
//! everywhere if it is one at every residue modulo `d`. That shows it of `n*(n + 1)/2`.

use veracas_numeric::integer::lcm;
use veracas_numeric::{Integer, Rational};
use veracas_parser::Function::*;

use super::{Context, affine};
use crate::{Expr, Kind};

const MOST_RESIDUES: u64 = 512;
const MOST_NODES: usize = 2_000;
const HIGHEST_POWER: i64 = 64;

/// A part that is `step*k + start` for an integer `k`.
struct Atom {
    part: Expr,
    step: Rational,
    start: Rational,
}

impl Context<'_> {
    /// True is certain; false says nothing.
    pub fn is_integer(&self, expr: &Expr) -> bool {
        self.is_integer_given(expr, &|part| self.is_integer_call(part))
    }

    pub fn is_even(&self, expr: &Expr) -> bool {
        self.is_integer(&(expr / 2))
    }

    pub fn is_odd(&self, expr: &Expr) -> bool {
        self.is_even(&(expr + 1))
    }

    /// As [`Self::is_integer`], but it never asks for a sign.
    pub(super) fn is_integer_polynomial(&self, expr: &Expr) -> bool {
        self.is_integer_given(expr, &|_| false)
    }

    fn is_integer_given(&self, expr: &Expr, is_whole: &dyn Fn(&Expr) -> bool) -> bool {
        if expr.is_number() || expr.size() > MOST_NODES {
            return expr.as_integer().is_some();
        }
        let (scale, core, offset) = affine(expr);
        if let Some((step, start)) = self.assumed.lattices.get(&core) {
            return (&scale * step).denominator().is_one()
                && (scale * start + offset).denominator().is_one();
        }
        let mut atoms = Vec::new();
        let period = self.denominator(expr, &mut atoms, is_whole);
        let Some(period) = period.and_then(|period| u64::try_from(period).ok()) else {
            return false;
        };
        let count = period
            .checked_pow(atoms.len() as u32)
            .filter(|count| *count <= MOST_RESIDUES);
        period == 1
            || count.is_some_and(|count| {
                (0..count).all(|code| {
                    let residues = std::iter::successors(Some(code), |rest| Some(rest / period));
                    let value = |(atom, rest): (&Atom, u64)| {
                        (
                            atom.part.clone(),
                            (&atom.step * Rational::from(rest % period) + &atom.start).into(),
                        )
                    };
                    let values: Vec<_> = atoms.iter().zip(residues).map(value).collect();
                    expr.replace_all(&values).as_integer().is_some()
                })
            })
    }

    /// A common denominator of `expr` as a polynomial in integers, if it is one.
    fn denominator(
        &self,
        expr: &Expr,
        atoms: &mut Vec<Atom>,
        is_whole: &dyn Fn(&Expr) -> bool,
    ) -> Option<Integer> {
        let below = |value: &Rational| Integer::from(value.denominator().clone());
        let (step, start) = match expr.kind() {
            Kind::Number(value) => return Some(below(value)),
            _ if self.assumed.lattices.contains_key(expr) => {
                self.assumed.lattices.get(expr)?.clone()
            }
            Kind::Add(terms) => {
                return terms.iter().try_fold(Integer::ONE, |all, term| {
                    Some(lcm(&all, &self.denominator(term, atoms, is_whole)?))
                });
            }
            Kind::Mul(factors) => {
                return factors.iter().try_fold(Integer::ONE, |all, factor| {
                    Some(all * self.denominator(factor, atoms, is_whole)?)
                });
            }
            Kind::Pow(base, exponent) if matches!(exponent.as_i64(), Some(1..=HIGHEST_POWER)) => {
                let inner = u32::try_from(self.denominator(base, atoms, is_whole)?).ok()?;
                return Some(Integer::from(inner).pow(exponent.as_i64()? as usize));
            }
            _ if is_whole(expr) => (Rational::ONE, Rational::ZERO),
            _ => return None,
        };
        let common = lcm(&below(&step), &below(&start));
        if atoms.iter().all(|atom| atom.part != *expr) {
            atoms.push(Atom {
                part: expr.clone(),
                step,
                start,
            });
        }
        Some(common)
    }

    fn is_integer_call(&self, expr: &Expr) -> bool {
        let all = |items: &[Expr]| items.iter().all(|item| self.is_integer(item));
        match expr.kind() {
            _ if expr.has_infinity() => false,
            Kind::Pow(base, exponent) => {
                self.is_integer(base)
                    && self.is_integer(exponent)
                    && (base.as_i64() == Some(-1) || self.signs(exponent).is_nonnegative())
            }
            Kind::Call(Floor | Ceiling | Trunc | Round | Sign, args) => {
                self.signs(&args[0]).is_real()
            }
            Kind::Call(Factorial2, args) => {
                all(args) && self.signs(&(&args[0] + 1)).is_nonnegative()
            }
            Kind::Call(CatalanNumber, args) => all(args) && self.signs(&args[0]).is_nonnegative(),
            Kind::Call(
                Abs | Mod | Min | Max | Gcd | Lcm | Factorial | Gamma | Binomial | Stirling1
                | Stirling2 | Bell | Partitions | Fibonacci | Lucas,
                args,
            ) => all(args),
            Kind::Piecewise(pieces) => pieces.iter().all(|(value, _)| self.is_integer(value)),
            _ => false,
        }
    }
}
