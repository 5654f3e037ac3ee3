//! Integration by parts, and the dilogarithms in which a logarithm over a linear factor ends.

use veracas_parser::Function::{self, *};
use veracas_parser::Name;

use super::inverse::is_inverse;
use super::search::{Found, Integrator, is_polynomial, is_rational, need, nodes_with, partition};
use crate::{Expr, Kind, rational};

/// Whether differentiating it leads to something plainer.
fn is_primitive(node: &Expr) -> bool {
    let is_special = |function: Function| {
        matches!(
            function,
            Log | Erf
                | Erfc
                | Erfi
                | Ei
                | Li
                | Si
                | Ci
                | Shi
                | Chi
                | FresnelS
                | FresnelC
                | Polylog
                | UpperGamma
        )
    };
    matches!(node.kind(), Kind::Call(function, _) if is_inverse(*function) || is_special(*function))
}

/// A whole positive power of a primitive, or of a linear polynomial in one.
fn is_power_of_primitive(factor: &Expr, x: &Name) -> bool {
    let (base, exponent) = factor.as_power();
    exponent.as_i64().is_some_and(|count| count > 0)
        && is_primitive(&base.split_terms(x).1.split_factors(x).1)
}

impl Integrator<'_> {
    pub fn by_parts(&mut self, f: &Expr, x: &Name) -> Found {
        let mut choices: Vec<Expr> = f
            .factors()
            .iter()
            .filter(|factor| is_power_of_primitive(factor, x))
            .cloned()
            .collect();
        if choices.len() > 1 {
            choices.insert(0, choices.iter().cloned().product());
        }
        let (polynomial, rest) = partition(f, |factor| is_polynomial(factor, x));
        if !polynomial.is_one()
            && !nodes_with(&rest, x, |node| {
                matches!(node.kind(), Kind::Call(..)) || node.as_power().1.contains(x)
            })
            .is_empty()
        {
            // A polylogarithm of an exponential rises in order as the polynomial falls in degree.
            let is_rising = rest.any(|node| node.as_exp().is_some());
            if choices.is_empty() || is_rising {
                choices.insert(0, polynomial);
            }
        }
        for u in choices {
            if let Some(found) = self.parts_with(f, &u, x)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// `u*V` less the integral of `u'*V`, where `V` is the integral of `f/u`.
    fn parts_with(&mut self, f: &Expr, u: &Expr, x: &Name) -> Found {
        let is_dead_end =
            |node: &Expr| matches!(node.kind(), Kind::RootSum { .. } | Kind::Call(Hyp2f1, _));
        let mut outer = need!(
            self.integrate(&(f / u), x)?
                .filter(|outer| !outer.any(is_dead_end))
        );
        let slope = self.derivative(u, x)?;
        // The constant of integration is chosen to cancel a linear denominator.
        if is_polynomial(&outer, x)
            && let [pole] =
                &nodes_with(&slope, x, |node| node.as_power().1.as_i64() == Some(-1))[..]
            && let Some((slope, offset)) = self.linear(pole.base(), x)?
        {
            outer = &outer - outer.substitute(x, &(-offset / slope));
        }
        let (r, rest) = partition(&(&slope * &outer), |factor| is_rational(factor, x));
        let inner = self.factored(&r)? * rest;
        // Terms that are the integrand again move to the other side.
        let (mut again, mut others) = (Expr::one(), Vec::new());
        let terms = if is_rational(&outer, x) {
            vec![inner]
        } else {
            self.expanded(&outer)?
                .terms()
                .iter()
                .map(|term| term * &slope)
                .collect()
        };
        for term in terms {
            match rational::cancel(&(&term / f), &self.context)? {
                ratio if !ratio.contains(x) => again += ratio,
                _ => others.push(term),
            }
        }
        if again.is_zero() {
            return Ok(None);
        }
        Ok(self
            .integrate(&Expr::add(others), x)?
            .map(|rest| (u * outer - rest) / again))
    }

    /// A logarithm or a polylogarithm over a linear polynomial.
    pub fn dilogarithm(&mut self, f: &Expr, x: &Name) -> Found {
        let (r, call) = partition(f, |factor| is_rational(factor, x));
        let (slope, offset) = need!(self.linear(&r.recip(), x)?);
        let pole = -offset / &slope;
        let polylog = |order: Expr, z: &Expr| Expr::call(Polylog, [order, z.clone()]);
        if let Kind::Call(Polylog, args) = call.kind() {
            let order = rational::cancel(
                &(self.derivative(&args[1], x)? / &args[1] / &r),
                &self.context,
            )?;
            return Ok((!order.contains(x) && !args[0].contains(x))
                .then(|| polylog(&args[0] + 1, &args[1]) / order));
        }
        let u = need!(call.argument_of(Log));
        if self.linear(u, x)?.is_none() {
            return self.split_logarithm(&r, u, x);
        }
        let height = self.expanded(&u.substitute(x, &pole))?;
        if height.is_zero() {
            return Ok(Some(call.pow(2) / slope / 2));
        }
        let z = self.shortest(&(1 - u / &height))?;
        // Of the two forms, the one whose dilogarithm is real where `u` is positive.
        let found = if self.leans_negative(&height) {
            &call * z.log() + polylog(2.into(), &(u / height))
        } else {
            height.log() * r.recip().log() - polylog(2.into(), &z)
        };
        Ok(Some(found / slope))
    }

    /// The logarithm of a product is the sum of those of its factors, plus a step function.
    fn split_logarithm(&mut self, r: &Expr, u: &Expr, x: &Name) -> Found {
        let mut logs = Vec::new();
        for factor in self.factored(u)?.split_factors(x).1.factors() {
            let (base, exponent) = factor.as_power();
            need!(self.linear(&base, x)?.filter(|_| !exponent.contains(x)));
            logs.push(exponent * base.log());
        }
        let step = u.log() - Expr::add(logs.clone());
        let rest = need!(self.integrate(&logs.iter().map(|log| log * r).sum(), x)?);
        Ok(self.integrate(r, x)?.map(|outer| step * outer + rest))
    }
}
