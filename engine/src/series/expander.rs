//! The series of a prepared expression in the smallest quantity `w` of its scale. Whatever varies
//! more slowly than the powers of `w`, such as `log(w)`, stays in the coefficients.
//!
//! Reference: Richardson, Salvy, Shackell and van der Hoeven, "Asymptotic expansions of exp-log
//! functions" (ISSAC 1996).

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use veracas_parser::Function::*;
use veracas_parser::Name;

use super::truncated::{Series, Step};
use crate::limit::Scale;
use crate::{Expr, Kind, Stop, derivative};

pub(crate) struct Expander<'s, 'a> {
    pub(super) scale: &'s mut Scale<'a>,
    var: Name,
    /// The variable is this power of `w`; with 0 it varies more slowly, and is a coefficient.
    var_power: i64,
    pub(super) log_small: Expr,
    /// How many terms each series keeps.
    pub(super) length: usize,
    known: FxHashMap<Expr, Series>,
}

impl<'s, 'a> Expander<'s, 'a> {
    /// In `w = exp(log_small)`, which is smaller than every power of `1/x`.
    pub fn in_exponential(scale: &'s mut Scale<'a>, log_small: Expr, length: usize) -> Self {
        Self {
            var: scale.var.clone(),
            scale,
            var_power: 0,
            log_small,
            length,
            known: FxHashMap::default(),
        }
    }

    /// In `w = 1/x`. In the coefficients, the variable then stands for `log(x)`.
    pub fn in_reciprocal(scale: &'s mut Scale<'a>, length: usize) -> Self {
        let log_small = -Expr::from(&scale.var);
        Self {
            var_power: -1,
            ..Self::in_exponential(scale, log_small, length)
        }
    }

    pub fn expand(&mut self, expr: &Expr) -> Step<Series> {
        let is_slow = || self.var_power == 0 && !expr.any(|part| part.as_exp().is_some());
        if !expr.contains(&self.var) || is_slow() {
            return Ok(Series::constant(expr.clone().defined()?));
        }
        if let Some(done) = self.known.get(expr) {
            return Ok(done.clone());
        }
        let done = self.expand_node(expr)?;
        self.known.insert(expr.clone(), done.clone());
        Ok(done)
    }

    fn expand_node(&mut self, expr: &Expr) -> Step<Series> {
        match expr.kind() {
            Kind::Symbol(_) => Ok(Series::monomial(self.var_power.into(), Expr::one())),
            Kind::Add(terms) => {
                let parts = terms.iter().map(|term| self.expand(term));
                let parts = parts.collect::<Step<_>>()?;
                self.sum(parts)
            }
            Kind::Mul(factors) => {
                let mut product = Series::constant(Expr::one());
                for factor in factors {
                    let factor = self.expand(factor)?;
                    product = self.product(&product, &factor)?;
                }
                Ok(product)
            }
            Kind::Pow(base, exponent) if exponent.contains(&self.var) => {
                let exponent = self.expand(&(exponent * base.log()))?;
                self.exponential(exponent)
            }
            Kind::Pow(base, exponent) => {
                let base = self.expand(base)?;
                self.power(base, exponent)
            }
            Kind::Call(Log, args) => {
                let argument = self.expand(&args[0])?;
                self.logarithm(argument)
            }
            Kind::Call(_, args) | Kind::Unknown { args, .. } => self.call(expr, args),
            _ => Err(Stop::unsupported("a part of it has no known expansion").into()),
        }
    }

    fn exponential(&mut self, exponent: Series) -> Step<Series> {
        let exponent = self.settled(exponent)?;
        if let Some((first, coefficient)) = exponent.terms.first()
            && self.var_power < 0
            && self.scale.compare(first, &Expr::zero())?.is_lt()
            && self.scale.sign(coefficient)?.is_lt()
        {
            // It is smaller than every power.
            return Ok(Series {
                terms: Vec::new(),
                order: Some(self.length.into()),
            });
        }
        let (slow, small) = self.split_constant(exponent)?;
        let mut power = Expr::zero();
        if self.var_power <= 0 && slow.contains(&self.scale.var) {
            let share = &slow / &self.log_small;
            if self.scale.growth(&share)? == Ordering::Greater {
                return Err(Stop::unsupported("it has an essential singularity there").into());
            }
            let share = self.scale.value(&share)?;
            power = crate::simplify(&share, &self.scale.context)?;
        }
        let slow = self.scale.normalise(slow - &power * &self.log_small)?;
        let coefficients = over_factorials(self.length, |_| Expr::one());
        let rest = self.compose(&coefficients, &small)?;
        self.product(&Series::monomial(power, slow.exp()), &rest)
    }

    /// A function that is analytic where its one varying argument tends.
    fn call(&mut self, call: &Expr, args: &[Expr]) -> Step<Series> {
        let varying: Vec<_> = args.iter().filter(|arg| arg.contains(&self.var)).collect();
        let [argument] = varying[..] else {
            return Err(Stop::unsupported("a function varies in several arguments at once").into());
        };
        let inner = self.expand(argument)?;
        let (centre, small) = self.split_constant(inner)?;
        let count = match small.terms.is_empty() && small.order.is_none() {
            true => 0,
            false => self.length,
        };
        let coefficients = match self.scale.germ_of(call) {
            Some((germ, derivatives)) if centre.is_zero() => germ.coefficients(derivatives, count),
            _ => {
                let t = Expr::fresh_name("%t", &[call, &centre]);
                let outer = call.map(|arg| {
                    if arg == argument {
                        (&t).into()
                    } else {
                        arg.clone()
                    }
                });
                self.taylor(&outer, &t, &centre, count)?
            }
        };
        self.compose(&coefficients, &small)
    }

    /// The Taylor coefficients of a call at `t = centre`, up to the power `count` where known.
    fn taylor(&mut self, call: &Expr, t: &Name, centre: &Expr, count: usize) -> Step<Vec<Expr>> {
        let context = self.scale.context.clone();
        let at_centre = |expr: &Expr| match expr.substitute(t, centre) {
            value if value.is_undefined() => Err(Stop::unsupported(
                "a function is taken at a singular point where its expansion is not known",
            )),
            value => Ok(value),
        };
        let mut coefficients = vec![at_centre(call)?];
        match call.as_unary() {
            _ if count == 0 => {}
            Some((function @ (Sin | Cos | Sinh | Cosh), _)) => {
                let (value, slope) = (
                    &coefficients[0],
                    &at_centre(&derivative(call, t, &context)?)?,
                );
                let turn = Expr::from(if matches!(function, Sin | Cos) { -1 } else { 1 });
                coefficients = over_factorials(count, |k| turn.pow(k / 2) * [value, slope][k % 2]);
            }
            // The slopes of these are elementary, and their series are cheaper than derivatives.
            Some((
                Asin | Acos | Atan | Asinh | Acosh | Atanh | Erf | Erfc | Erfi | FresnelS
                | FresnelC | Ei | Si | Ci | Shi | Chi,
                _,
            )) => {
                let slope = derivative(call, t, &context)?.substitute(t, &(centre + t));
                let mut inner = Expander {
                    var: t.clone(),
                    var_power: 1,
                    ..Expander::in_exponential(self.scale, Expr::zero(), count)
                };
                let slope = inner.expand(&slope)?;
                let known = slope.order.and_then(|order| order.as_i64());
                let count = known.map_or(count, |known| count.min(known.max(0) as usize));
                coefficients.resize(count + 1, Expr::zero());
                for (exponent, coefficient) in slope.terms {
                    let Some(k @ 0..) = exponent.as_i64() else {
                        return Err(Stop::unsupported("it is taken at a branch point").into());
                    };
                    if let Some(slot) = coefficients.get_mut(k as usize + 1) {
                        *slot = coefficient / (k + 1);
                    }
                }
            }
            _ => {
                let mut current = call.clone();
                for k in 1..=count {
                    let Some(next) = Stop::attempt(derivative(&current, t, &context))? else {
                        break;
                    };
                    current = self.scale.normalise(next / k)?;
                    coefficients.push(at_centre(&current)?);
                }
            }
        }
        Ok(coefficients)
    }
}

/// `derivative(k)/k!` for `k` from 0 to `count`.
fn over_factorials(count: usize, derivative: impl Fn(usize) -> Expr) -> Vec<Expr> {
    let mut factorial = Expr::one();
    let each = (0..=count).map(|k| {
        factorial *= k.max(1);
        derivative(k) / &factorial
    });
    each.collect()
}
