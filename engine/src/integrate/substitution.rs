//! Substitutions that need no class: a part whose derivative divides the integrand, a power of the
//! variable, a linear or Möbius argument, and a logarithm.

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use super::shapes::{common_measure, is_polynomial, is_rational, nodes_with, partition, rewrite};
use super::table::power_integral;
use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};

use crate::simplify::is_too_big;
use crate::{Expr, Kind, Signs, Stop, rational};

const MOST_CANDIDATES: usize = 10;

type CommonPower = (Expr, Vec<(Expr, Expr)>, Name);

impl Integrator<'_> {
    /// `u^p` times a multiple of the derivative of `u`.
    pub fn power_rule(&mut self, f: &Expr, x: &Name) -> Found {
        for factor in f.factors() {
            let (base, exponent) = factor.as_power();
            let rest = f / factor;
            if !base.is_sum()
                || exponent.contains(x)
                || exponent.is_one()
                || is_too_big(&rest)
                || is_too_big(&base)
            {
                continue;
            }
            let ratio = rest / self.derivative(&base, x)?;
            if let Some(ratio) = Stop::attempt(rational::cancel(&ratio, &self.context))?
                .filter(|ratio| !ratio.contains(x))
            {
                return Ok(Some(ratio * power_integral(&base, &exponent)));
            }
        }
        Ok(None)
    }

    /// `t = x^k`, where `x*f` has `x` only in powers of that.
    pub fn power_of_variable(&mut self, f: &Expr, x: &Name) -> Found {
        let scaled = f * x;
        let (unit, pairs, t) = need!(self.common_power(&scaled, x)?);
        self.integrate_then_put(
            &(scaled.replace_all(&pairs) / &t / &unit),
            &t,
            &Expr::from(x).pow(unit),
        )
    }

    /// An exponent `k` other than 1, each power of `x` in `expr` as one of `t = x^k`, and `t`.
    fn common_power(&mut self, expr: &Expr, x: &Name) -> Result<Option<CommonPower>, Stop> {
        let variable = Expr::from(x);
        let mut powers = Vec::new();
        expr.descend(|node| {
            let is_power = *node.base() == variable;
            if is_power && !powers.contains(node) {
                powers.push(node.clone());
            }
            !is_power
        });
        let exponents: Vec<Expr> = powers.iter().map(|power| power.as_power().1).collect();
        if exponents.iter().any(|exponent| exponent.contains(x)) {
            return Ok(None);
        }
        let (mut unit, mut multiples) = need!(common_measure(&exponents, &self.context)?);
        // A negative power serves only if it is what the functions and the radicands hold.
        let inner = partition(expr, |factor| *factor.base() == variable).1;
        let is_inverted = !is_rational(&inner, x)
            && powers
                .iter()
                .filter(|power| inner.has(power))
                .all(|power| power.as_power().1.looks_negative());
        if unit.looks_negative() != is_inverted {
            unit = -unit;
            multiples
                .iter_mut()
                .for_each(|multiple| *multiple = -*multiple);
        }
        if unit.is_one() {
            return Ok(None);
        }
        let is_signed = unit.as_i64().is_some_and(|unit| unit % 2 != 0);
        let (t, symbol) = self.fresh(if is_signed {
            Signs::REAL
        } else {
            Signs::POSITIVE
        });
        let pairs = powers
            .into_iter()
            .zip(multiples)
            .map(|(power, multiple)| (power, symbol.pow(multiple)));
        Ok(Some((unit, pairs.collect(), t)))
    }

    pub fn derivative_divides(&mut self, f: &Expr, x: &Name) -> Found {
        for u in candidates(f, x) {
            let (t, symbol) = self.fresh(self.context.signs(&u) & Signs::REAL | Signs::POSITIVE);
            let put = |expr: &Expr| {
                rewrite(expr, x, &|node| {
                    as_power_of(node, &u).map(|count| symbol.pow(count))
                })
            };
            let slope = self.derivative(&u, x)?;
            let mut g = put(&(f / &slope));
            if g.contains(x) {
                self.spend(2)?;
                let quotient = [CIRCULAR, HYPERBOLIC]
                    .iter()
                    .fold(put(f) / put(&slope), |quotient, family| {
                        family.to_sin_cos(&quotient)
                    });
                let Some(reduced) = Stop::attempt(rational::cancel(&quotient, &self.context))?
                else {
                    continue;
                };
                g = put(&reduced);
            }
            if !g.contains(x)
                && g.substitute(&t, &x.into()) != *f
                && let Some(found) = self.integrate_then_put(&g, &t, &u)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// `t = x^n`, where every `x` inside a sum or a function is in a power of that. Outside, any power may stand.
    pub fn power_inside(&mut self, f: &Expr, x: &Name) -> Found {
        let variable = Expr::from(x);
        let (outer, inner) = partition(f, |factor| {
            *factor.base() == variable && !factor.as_power().1.contains(x)
        });
        let (r, rest) = partition(&inner, |factor| is_rational(factor, x));
        let (shift, inner) = partition(&(rational::cancel(&r, &self.context)? * rest), |factor| {
            *factor.base() == variable && !factor.as_power().1.contains(x)
        });
        let outer = outer * shift;
        let (unit, pairs, t) = need!(self.common_power(&inner, x)?);
        // A root of `t` goes back to a power of `x`, which a root of `x^n` in the integrand is not.
        if pairs.iter().any(|(power, _)| {
            inner.any(|node| node.base() == power && node.as_power().1.as_integer().is_none())
        }) {
            return Ok(None);
        }
        let count = if outer.is_one() {
            Expr::zero()
        } else {
            outer.as_power().1
        };
        let g = inner.replace_all(&pairs)
            * Expr::from(&t).pow(self.expanded(&((count + 1) / &unit - 1))?)
            / &unit;
        let found = need!(self.integrate(&g, &t)?);
        let loses_sign = unit.as_i64().is_some_and(|unit| unit % 2 == 0)
            && !self.context.signs(&variable).is_nonnegative();
        let back = |node: &Expr| {
            // This is `t^s` times a power series, and that power is of `x`, with its sign.
            if let Kind::Call(Function::UpperGamma, args) = node.kind()
                && loses_sign
                && args[1].as_symbol() == Some(&t)
            {
                let (s, inside) = (&args[0], variable.pow(&unit));
                let turn = variable.pow(self.expanded(&(s * &unit)).ok()?) / inside.pow(s);
                return Some(turn * Expr::call(Function::UpperGamma, [s.clone(), inside]));
            }
            (node.base().as_symbol() == Some(&t))
                .then(|| {
                    self.expanded(&(node.as_power().1 * &unit))
                        .ok()
                        .map(|exponent| variable.pow(exponent))
                })
                .flatten()
        };
        Ok(Some(rewrite(&found, &t, &back)))
    }

    /// Beside a function of `x^n`, each term of a numerator has a substitution of its own.
    pub fn by_terms_of_numerator(&mut self, f: &Expr, x: &Name) -> Found {
        let (numerator, rest) = partition(f, |factor| is_polynomial(factor, x));
        need!(self.common_power(
            &partition(&rest, |factor| factor.base().as_symbol().is_none()).0,
            x
        )?);
        let numerator = self.expanded(&numerator)?;
        if !numerator.is_sum() || self.common_power(&numerator, x)?.is_some() {
            return Ok(None);
        }
        self.integrate(&numerator.terms().iter().map(|term| term * &rest).sum(), x)
    }

    /// `t = u`, where `u` is linear or Möbius and is the base of a fractional power or inside a logarithm.
    pub fn inner_fraction(&mut self, f: &Expr, x: &Name) -> Found {
        let mut inner = Vec::new();
        for node in nodes_with(f, x, |node| {
            matches!(node.kind(), Kind::Call(..)) || node.as_power().1.contains(x)
        }) {
            let mut core = need!(node.children().last().copied()).clone();
            while !is_rational(&core, x) || matches!(core.kind(), Kind::Pow(..)) {
                let next = core.split_terms(x).1.split_factors(x).1.base().clone();
                if next == core {
                    break;
                }
                core = next;
            }
            inner.push(core.split_factors(x).1);
        }
        let u = need!(
            inner
                .first()
                .filter(|u| u.as_symbol().is_none() && is_rational(u, x))
        );
        let (t, symbol) = self.fresh(Signs::REAL);
        let (above, below) = rational::numerator_denominator(u, &self.context)?;
        let (slope, offset) = need!(self.linear(&(above - below * &symbol), x)?);
        let value = -offset / slope;
        let g = rewrite(f, x, &|node| {
            let (constant, varying) = node.split_factors(x);
            if varying == *u {
                Some(constant * &symbol)
            } else {
                node.as_symbol().map(|_| value.clone())
            }
        });
        let (r, rest) = partition(&(g * self.derivative(&value, &t)?), |factor| {
            is_rational(factor, &t)
        });
        self.integrate_then_put(&(self.factored(&r)? * rest), &t, u)
    }

    /// `t = log(u)` for a linear `u`, or `log(c*u^n)`, which is linear in that up to a step function.
    pub fn logarithm_as_variable(&mut self, f: &Expr, x: &Name) -> Found {
        let [log] = &nodes_with(f, x, |node| node.argument_of(Function::Log).is_some())[..] else {
            return Ok(None);
        };
        // A polynomial in the logarithm is for integration by parts.
        if is_polynomial(&f.replace(log, &Expr::symbol("#")), "#") {
            return Ok(None);
        }
        let (u, exponent) = need!(log.argument_of(Function::Log))
            .split_factors(x)
            .1
            .as_power();
        let (slope, offset) = need!(self.linear(&u, x)?.filter(|_| !exponent.contains(x)));
        let ((t, symbol), (k, scale)) = (self.fresh(Signs::REAL), self.fresh(Signs::POSITIVE));
        // `u = k*exp(t/n)`, where `k` is locally constant.
        let value = &scale * (&symbol / &exponent).exp();
        let g = f
            .replace(log, &symbol)
            .replace(&u, &value)
            .substitute(x, &((&value - offset) / &slope))
            * value
            / slope
            / &exponent;
        let g = crate::simplify::refine(
            &super::exponential::split_growth(&g, &t, &self.context),
            &self.context,
        );
        let found = need!(self.integrate_then_put(&g, &t, log)?);
        Ok(Some(found.substitute(&k, &(u * (-log / exponent).exp()))))
    }
}

/// The `k` for which `node` is `u^k`, if that is whole.
fn as_power_of(node: &Expr, u: &Expr) -> Option<i64> {
    if node == u {
        return Some(1);
    }
    let ((base, exponent), (own_base, own_exponent)) = (node.as_power(), u.as_power());
    (base == own_base && own_exponent.as_integer().is_none())
        .then(|| (exponent / own_exponent).as_i64())
        .flatten()
}

/// The functions in `f` and their arguments, the largest first.
fn candidates(f: &Expr, x: &Name) -> Vec<Expr> {
    let mut found = Vec::new();
    for node in nodes_with(f, x, |node| {
        matches!(
            node.kind(),
            Kind::Pow(..) | Kind::Call(..) | Kind::Unknown { .. }
        )
    }) {
        found.extend(node.children().into_iter().cloned());
        if !is_rational(&node, x)
            && node
                .as_power()
                .1
                .as_integer()
                .is_none_or(|count| count.is_one())
        {
            found.push(node);
        }
    }
    found.retain(|u| u.contains(x) && u.as_symbol().is_none() && u != f);
    found.sort_by_key(|u| (std::cmp::Reverse(u.size()), u.clone()));
    found.dedup();
    found.truncate(MOST_CANDIDATES);
    found
}
