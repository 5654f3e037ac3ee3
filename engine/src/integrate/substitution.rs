//! Substitutions that need no class: a part whose derivative divides the integrand, a power of the
//! variable, and rewriting a product as a sum.

use veracas_parser::{Function, Name};

use super::search::{
    Found, Integrator, common_measure, is_rational, need, nodes_with, partition, rewrite,
};
use super::table::power_integral;
use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use crate::rewrite::hyperbolic_to_exp;
use crate::simplify::is_too_big;
use crate::{Expr, Kind, Signs, Stop, rational};

const MOST_CANDIDATES: usize = 10;
const MOST_TERMS: usize = 120;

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
        let (variable, scaled) = (Expr::from(x), f * x);
        let mut powers = Vec::new();
        scaled.descend(|node| {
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
        let inner = partition(&scaled, |factor| *factor.base() == variable).1;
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
        let pairs: Vec<_> = powers
            .into_iter()
            .zip(multiples)
            .map(|(power, multiple)| (power, symbol.pow(multiple)))
            .collect();
        let g = scaled.replace_all(&pairs) / &symbol / &unit;
        self.integrate_then_put(&g, &t, &variable.pow(unit))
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

    /// As a sum: by multiplying out, by product-to-sum formulas, or by partial fractions.
    pub fn multiplied_out(&mut self, f: &Expr, x: &Name) -> Found {
        let (r, rest) = partition(f, |factor| is_rational(factor, x));
        let fractions = rational::apart(&r, x, &self.context)?;
        let mut forms = vec![
            fractions.terms().iter().map(|term| term * &rest).sum(),
            self.expanded(f)?,
        ];
        for family in [CIRCULAR, HYPERBOLIC]
            .into_iter()
            .filter(|family| family.occurs_in(f))
        {
            forms.insert(
                0,
                self.expanded(&family.linearise(&family.to_sin_cos(f), &self.context)?)?,
            );
        }
        if HYPERBOLIC.occurs_in(f) {
            forms.push(self.expanded(&hyperbolic_to_exp(f))?);
        }
        for form in forms {
            if form.split_factors(x).1 != *f
                && form.terms().len() <= MOST_TERMS
                && let Some(found) = self.integrate(&form, x)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// `t = log(u)` for a linear `u`, or `log(c*u^n)`, which is linear in that up to a step function.
    pub fn logarithm_as_variable(&mut self, f: &Expr, x: &Name) -> Found {
        let [log] = &nodes_with(f, x, |node| node.argument_of(Function::Log).is_some())[..] else {
            return Ok(None);
        };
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
            &super::exponential::split_powers(&g, &t, &self.context),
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
