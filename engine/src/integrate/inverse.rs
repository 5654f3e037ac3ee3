//! An inverse circular or hyperbolic function of a linear argument as the new variable.

use std::collections::BTreeMap;

use veracas_numeric::Field;
use veracas_parser::Function::{self, *};
use veracas_parser::Name;

use super::search::{Found, Integrator, need};
use super::shapes::{as_radical, is_rational, nodes_with, partition, rewrite};
use crate::rewrite::angles::{CIRCULAR, Family, HYPERBOLIC};
use crate::{Expr, Signs, Stop};

/// The family, the function inverted, and the signs of the sine and the cosine on the principal range.
fn inverted(function: Function) -> Option<(Family, Function, [Signs; 2])> {
    let (any, positive) = (Signs::REAL, Signs::POSITIVE);
    Some(match function {
        Asin => (CIRCULAR, Sin, [any, positive]),
        Acos => (CIRCULAR, Cos, [positive, any]),
        Atan => (CIRCULAR, Tan, [any, positive]),
        Acot => (CIRCULAR, Cot, [any, positive]),
        Asec => (CIRCULAR, Sec, [positive, any]),
        Acsc => (CIRCULAR, Csc, [any, positive]),
        Asinh => (HYPERBOLIC, Sinh, [any, positive]),
        Acosh => (HYPERBOLIC, Cosh, [positive, positive]),
        Atanh => (HYPERBOLIC, Tanh, [any, positive]),
        Acoth => (HYPERBOLIC, Coth, [any, positive]),
        Asech => (HYPERBOLIC, Sech, [positive, positive]),
        Acsch => (HYPERBOLIC, Csch, [any, positive]),
        _ => return None,
    })
}

pub(super) fn is_inverse(function: Function) -> bool {
    inverted(function).is_some()
}

impl Integrator<'_> {
    pub fn inverse_function(&mut self, f: &Expr, x: &Name) -> Found {
        let [call] = &nodes_with(f, x, |node| {
            node.as_unary()
                .is_some_and(|(function, _)| is_inverse(function))
        })[..] else {
            return Ok(None);
        };
        // Alone to the first power, it is better removed by parts.
        if !self.is_bold
            && f.factors().contains(call)
            && !(f / call).has(call)
            && let Some(found) = self.by_parts(f, x)?
        {
            return Ok(Some(found));
        }
        let (function, u) = need!(call.as_unary());
        let ((family, direct, signs), (slope, offset)) =
            (need!(inverted(function)), need!(self.linear(u, x)?));
        let (t, angle) = self.fresh(Signs::REAL);
        let (sin, cos) = family.pair(&angle);
        self.context.assume_signs(&sin, signs[0]);
        self.context.assume_signs(&cos, signs[1]);
        let value = (family.to_sin_cos(&angle.apply(direct)) - offset) / slope;
        let mut f = f.replace(call, &angle);
        if function == Acosh {
            let below = self.expanded(&(u - 1))?;
            f = rewrite(&f, x, &|node| {
                as_radical(node)
                    .filter(|(base, _)| **base == below)
                    .map(|(_, by)| sin.pow(by).pow(2) / (u + 1).pow(by))
            });
        }
        let g = f.substitute(x, &value) * self.derivative(&value, &t)?;
        let (g, levels) = self.with_plain_sums(&g, &t, family)?;
        let found =
            need!(self.integrate(&g, &t)?).try_transform(|node| match family.read(node) {
                Some((own, ..)) if own.symbols() == [t.clone()].into() => {
                    family.expand(node, &self.context)
                }
                _ => Ok(node.clone()),
            })?;
        let found = found.substitute_all(&levels);
        Ok(Some(
            rewrite(&found, &t, &|node| {
                family.read(node).map(|_| family.to_sin_cos(node))
            })
            .substitute(&t, call),
        ))
    }

    /// Turns sums that are monomials in the sine and the cosine into those, and takes their roots.
    /// Also gives the locally constant factors that this brings in.
    fn with_plain_sums(
        &mut self,
        g: &Expr,
        t: &Name,
        family: Family,
    ) -> Result<(Expr, BTreeMap<Name, Expr>), Stop> {
        let mut levels = BTreeMap::new();
        let (sin, cos) = family.pair(&t.into());
        let ((s_name, s), (c_name, c)) = (self.fresh(Signs::REAL), self.fresh(Signs::REAL));
        let back = [(s.clone(), sin.clone()), (c.clone(), cos.clone())];
        let is_monomial = |expr: &Expr| {
            expr.factors().iter().all(|factor| {
                !factor.base().is_sum() || !(factor.contains(&s_name) || factor.contains(&c_name))
            })
        };
        let plain = g
            .replace_all(&[(sin.clone(), s.clone()), (cos.clone(), c.clone())])
            .try_transform(|node| {
                if node.is_sum()
                    && !node.contains(t)
                    && is_rational(node, &s_name)
                    && is_rational(node, &c_name)
                {
                    let squares = [
                        (&s_name, (1 - c.pow(2)) * family.sign),
                        (&c_name, 1 - s.pow(2) * family.sign),
                    ];
                    let (above, below) =
                        crate::rational::numerator_denominator(node, &self.context)?;
                    for (symbol, square) in &squares {
                        if let Some(form) = self
                            .eliminate(&above, symbol, square)?
                            .map(|above| above / &below)
                            .filter(is_monomial)
                        {
                            return Ok::<_, Stop>(form);
                        }
                    }
                }
                let Some((base, exponent)) = as_radical(node).filter(|(base, _)| is_monomial(base))
                else {
                    return Ok(node.clone());
                };
                let (waves, constant) =
                    partition(base, |factor| *factor.base() == s || *factor.base() == c);
                if waves.is_one() || constant.contains(t) {
                    return Ok(node.clone());
                }
                let root: Expr = waves
                    .factors()
                    .iter()
                    .map(|wave| wave.base().pow(wave.as_power().1 * exponent))
                    .product();
                let is_positive = |wave: &Expr| {
                    self.context
                        .signs(if *wave.base() == s { &sin } else { &cos })
                        .is_positive()
                };
                if waves.factors().iter().all(is_positive)
                    && !self.leans_negative(&constant)
                    && self.context.field == Field::Real
                {
                    return Ok(root * constant.pow(exponent));
                }
                let (name, level) = self.fresh(Signs::REAL);
                levels.insert(name, (node / &root).replace_all(&back));
                Ok(root * level)
            })?;
        Ok((plain.replace_all(&back), levels))
    }
}
