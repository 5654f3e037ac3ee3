//! Taylor, Laurent, Puiseux and logarithmic series, at a point or at infinity.

mod expander;
mod germ;
#[cfg(test)]
mod tests;
mod truncated;

use veracas_numeric::Rational;
use veracas_parser::{Name, Node, Side, Syntax};

pub(crate) use self::expander::Expander;
pub(crate) use self::germ::{Germ, rising};
pub(crate) use self::truncated::{Halt, Series};
use crate::limit::Scale;
use crate::rational::{coefficients, factor};
use crate::simplify::{cost, is_too_big};
use crate::{Context, Expr, Stop, simplify};

/// How many times an expansion that fell short is made longer.
const MOST_ROUNDS: usize = 6;

#[derive(Clone, Debug)]
pub struct Expansion {
    /// What the terms are powers of: `x - at`, or `at - x` where only that is real; `1/x` or `-1/x`.
    pub small: Expr,
    /// `(exponent, coefficient)`, ascending. A coefficient may hold logarithms of `small`.
    pub terms: Vec<(Rational, Expr)>,
    /// What is left out is of the order of this term; `None` if nothing is.
    pub remainder: Option<(Rational, Expr)>,
    /// What was taken for granted of the parameters.
    pub conditions: Vec<Expr>,
}

/// The terms up to the power `order`, as `var` tends to `at`: from the right unless `side` is left.
pub fn expansion(
    expr: &Expr,
    var: &Name,
    at: &Expr,
    side: Side,
    order: i64,
    context: &Context,
) -> Result<Expansion, Stop> {
    let mut scale = Scale::new(var, context);
    let prepared = scale.prepare(&scale.approaching(expr, var, at, side)?)?;
    let series = long_enough(&prepared, order, &mut scale)?;
    let x = Expr::from(var);
    let small = match (at.infinite_sign(), side) {
        (Some(sign), _) => (x * sign).recip(),
        (None, Side::Left) => at - x,
        (None, _) => x - at,
    };
    let log_large = match at.infinite_sign() {
        Some(_) => small.recip().log(),
        None => -small.log(),
    };
    let restore = |coefficient: &Expr| {
        let coefficient = simplify(coefficient, &scale.context)?;
        let coefficient = shortest(coefficient, &scale.context)?;
        scale.restored(
            &coefficient.substitute(&scale.var, &log_large),
            &small.recip(),
        )
    };
    let (last, next) = (Rational::from(order), Rational::from(order + 1));
    let rational = |exponent: &Expr| exponent.as_rational().cloned().ok_or_else(irrational_power);
    let unknown = series.order.as_ref().map(rational).transpose()?;
    let mut remainder = unknown.map(|unknown| (unknown.min(next.clone()), Expr::one()));
    let mut terms = Vec::new();
    for (exponent, coefficient) in &series.terms {
        let exponent = rational(exponent)?;
        if exponent <= last {
            terms.push((exponent, restore(coefficient)?));
            continue;
        }
        let size = match coefficients(coefficient, &scale.var, &scale.context)? {
            _ if exponent > next => Expr::one(),
            Some(all) if all.is_empty() => continue,
            Some(all) => log_large.pow(all.len() - 1).split_coefficient().1,
            None => restore(coefficient)?,
        };
        remainder = Some((exponent.min(next), size));
        break;
    }
    terms.retain(|(_, coefficient)| !coefficient.is_zero());
    let expansion = Expansion {
        small,
        terms,
        remainder,
        conditions: scale.conditions,
    };
    Ok(expansion.unmirrored(
        at.infinite_sign()
            .map_or(side == Side::Left, |sign| sign < 0),
    ))
}

fn irrational_power() -> Stop {
    Stop::unsupported("it has a power whose exponent is not a rational number")
}

fn shortest(coefficient: Expr, context: &Context) -> Result<Expr, Stop> {
    if coefficient.is_constant() || is_too_big(&coefficient) {
        return Ok(coefficient);
    }
    Ok(std::cmp::min_by_key(
        factor(&coefficient, context)?,
        coefficient,
        cost,
    ))
}

/// A series that is known past the power `order`, and past the next one if it can be.
fn long_enough(prepared: &Expr, order: i64, scale: &mut Scale) -> Result<Series, Stop> {
    let mut length = order.max(0) as usize + 3;
    let mut best: Option<(Series, Expr)> = None;
    for _ in 0..MOST_ROUNDS {
        match Expander::in_reciprocal(scale, length).expand(prepared) {
            Err(Halt::Stop(stop)) => return Err(stop),
            Err(Halt::Short) => length *= 2,
            Ok(series) => {
                let Some(reached) = series.order.clone() else {
                    return Ok(series);
                };
                if !reached.is_number() {
                    return Err(irrational_power());
                }
                if scale.compare(&reached, &(order + 1).into())?.is_gt() {
                    return Ok(series);
                }
                let missing = (order + 2 - &reached).floor().as_i64().unwrap_or(0) as usize;
                length += match &best {
                    Some((_, before)) if *before == reached && length > 12 => break,
                    None if reached.as_integer().is_some() => missing.min(length) + 1,
                    _ => length,
                };
                best = Some((series, reached));
            }
        }
    }
    match best {
        Some((series, reached)) if scale.compare(&reached, &order.into())?.is_gt() => Ok(series),
        _ => Err(Stop::unsupported(
            "its expansion is not known to that order",
        )),
    }
}

impl Expansion {
    /// Whole powers of `at - x` are written as powers of `x - at`.
    fn unmirrored(mut self, is_mirrored: bool) -> Self {
        let mut all = self.terms.iter().chain(&self.remainder);
        if is_mirrored && all.all(|(exponent, _)| exponent.denominator().is_one()) {
            self.small = -self.small;
            for (exponent, coefficient) in &mut self.terms {
                *coefficient *= Expr::from(-1).pow(&*exponent);
            }
        }
        self
    }

    fn term(&self, (exponent, coefficient): &(Rational, Expr)) -> Expr {
        let (base, own) = self.small.as_power();
        Expr::factored([coefficient.clone(), base.pow(own * exponent)])
    }

    /// The sum of the terms, the largest first.
    pub fn to_syntax(&self) -> Syntax {
        let mut terms: Vec<Syntax> = Vec::new();
        for term in self.terms.iter().map(|term| self.term(term)) {
            let (coefficient, rest) = term.split_coefficient();
            let term = match coefficient < Rational::ZERO && !terms.is_empty() {
                true => -Expr::factored([(-coefficient).into(), rest]).to_syntax(),
                false => term.to_syntax(),
            };
            match term.node() {
                Node::Sum(parts) if terms.is_empty() => terms.extend(parts.iter().cloned()),
                _ => terms.push(term),
            }
        }
        match terms.len() {
            0 | 1 => terms.pop().unwrap_or_else(|| Syntax::integer(0)),
            _ => Node::Sum(terms).into(),
        }
    }

    /// What goes inside the `O` of the remainder.
    pub fn remainder_size(&self) -> Option<Expr> {
        let size = self.term(self.remainder.as_ref()?);
        Some(size.split_coefficient().1)
    }
}
