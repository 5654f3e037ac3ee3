//! Integration by parts.

use veracas_parser::Function::{self, *};
use veracas_parser::Name;

use super::inverse::is_inverse;
use super::search::{Found, Integrator, need};
use super::shapes::{is_polynomial, is_rational, nodes_with, partition};
use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use crate::{Expr, Kind, Stop, rational};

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
    /// Where no elementary answer was found, parts lead to polylogarithms more directly than a substitution.
    pub fn by_bold_parts(&mut self, f: &Expr, x: &Name) -> Found {
        if self.is_bold {
            self.by_parts(f, x)
        } else {
            Ok(None)
        }
    }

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
            let is_rising = rest.any(|node| matches!(node.kind(), Kind::Call(Polylog, args) if args[1].any(|part| part.as_exp().is_some())));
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

    /// Chooses the constant of integration in `outer` so that it cancels the one pole of `slope`.
    fn vanishing_at_pole(&mut self, outer: &Expr, slope: &Expr, x: &Name) -> Result<Expr, Stop> {
        let rational_part = self.factored(&partition(slope, |factor| is_rational(factor, x)).0)?;
        let poles = partition(&rational_part, |factor| {
            factor.contains(x) && factor.as_power().1.looks_negative()
        })
        .0;
        let Some((rate, offset)) = self.linear(&poles.recip(), x)? else {
            return Ok(outer.clone());
        };
        let at_pole = |expr: &Expr| expr.substitute(x, &(-&offset / &rate));
        let (constant, varying) = outer.split_factors(x);
        let shifted = match varying.argument_of(Log) {
            Some(u) if is_polynomial(u, x) => constant * self.shortest(&(u / at_pole(u)))?.log(),
            _ if is_rational(outer, x) => outer - at_pole(outer),
            _ => outer.clone(),
        };
        Ok(if shifted.is_undefined() {
            outer.clone()
        } else {
            shifted
        })
    }

    /// `u*V` less the integral of `u'*V`, where `V` is the integral of `f/u`.
    fn parts_with(&mut self, f: &Expr, u: &Expr, x: &Name) -> Found {
        let is_dead_end = |node: &Expr| {
            matches!(
                node.kind(),
                Kind::RootSum { .. }
                    | Kind::Call(Hyp2f1 | AppellF1 | EllipticE | EllipticF | EllipticPi, _)
            )
        };
        let mut outer = need!(
            self.integrate(&(f / u), x)?
                .filter(|outer| !outer.any(is_dead_end))
        );
        // A logarithm beside other terms is met again under the integral; partial fractions part them.
        let is_log = |node: &Expr| is_primitive(node) && node.contains(x);
        if is_rational(&(f / u), x)
            && outer.any(is_log)
            && outer.split_factors(x).1.is_sum()
            && u.any(is_log)
        {
            return Ok(None);
        }
        // A polynomial times the logarithm of a wave or an exponential is no plainer than what it came from.
        let is_growing = |node: &Expr| {
            node.as_power().1.contains(x) || CIRCULAR.read(node).or(HYPERBOLIC.read(node)).is_some()
        };
        if is_polynomial(u, x)
            && !nodes_with(&outer, x, |node| {
                is_primitive(node) && !f.has(node) && node.any(is_growing)
            })
            .is_empty()
            && !f.any(is_log)
        {
            return Ok(None);
        }
        let slope = self.derivative(u, x)?;
        outer = self.vanishing_at_pole(&outer, &slope, x)?;
        let (r, rest) = partition(&(&slope * &outer), |factor| is_rational(factor, x));
        let inner = self.factored(&r)? * rest;
        // Terms that are the integrand again move to the other side.
        let (mut again, mut others) = (Expr::one(), Vec::new());
        let terms = if is_rational(&outer, x) {
            vec![inner]
        } else {
            super::finish::grouped(&outer, x)
                .into_iter()
                .map(|(functions, by)| functions * by * &slope)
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
}
