//! Limits of functions and of sequences.

mod gruntz;
mod oscillation;
mod prepare;
mod special;
#[cfg(test)]
mod tests;

use veracas_parser::Function::*;
use veracas_parser::{Constant, Name, Relation, Side};

pub(crate) use self::gruntz::Scale;
use crate::series::expansion;
use crate::simplify::refine;
use crate::zero::prove_zero;
use crate::{Context, Expr, Kind, Stop, simplify};

/// A sequence is not split into more residue classes than this.
const LONGEST_PERIOD: i64 = 24;
/// The shares of a cycle at which an oscillation is sampled.
const PINS: [(i64, i64); 6] = [(0, 1), (1, 4), (1, 2), (3, 4), (1, 8), (1, 12)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Finite, `oo` or `-oo`.
    Value(Expr),
    /// The limits from the left and from the right, which differ.
    Sides(Expr, Expr),
    /// There are different limits along different sequences of points.
    Oscillates,
}

/// The limit for all but special values of the parameters. At infinity, a variable that is assumed
/// to be an integer makes it the limit of a sequence.
pub fn limit(
    expr: &Expr,
    var: &Name,
    to: &Expr,
    side: Side,
    context: &Context,
) -> Result<Limit, Stop> {
    Ok(limit_with_conditions(expr, var, to, side, context)?.0)
}

/// As [`limit`], with what was taken for granted of the parameters.
pub fn limit_with_conditions(
    expr: &Expr,
    var: &Name,
    to: &Expr,
    side: Side,
    context: &Context,
) -> Result<(Limit, Vec<Expr>), Stop> {
    let mut search = Search {
        var,
        to,
        is_sequence: to.has_infinity() && context.is_integer(&var.into()),
        context: context.forgetting(var),
        conditions: Vec::new(),
    };
    let found = if !expr.contains(var) || (!to.has_infinity() && is_continuous(expr, var)) {
        Limit::Value(simplify(&expr.substitute(var, to), &search.context)?)
    } else if context.is_complex(var) && side == Side::Both {
        search.in_the_plane(expr)?
    } else if to.has_infinity() || side != Side::Both {
        search.one_sided(expr, side)?
    } else {
        search.two_sided(expr)?
    };
    if to.has_infinity() && matches!(&found, Limit::Value(value) if value.has_infinity()) {
        search.require_positive_bases(expr);
    }
    Ok((found, search.conditions))
}

/// Whether it is built only of operations that are continuous everywhere.
fn is_continuous(expr: &Expr, var: &Name) -> bool {
    !expr.any(|part| {
        part.contains(var)
            && !match part.kind() {
                Kind::Symbol(_) | Kind::Add(_) | Kind::Mul(_) => true,
                Kind::Pow(base, by) => base.is(Constant::E) || by.as_i64().is_some_and(|by| by > 0),
                Kind::Call(function, _) => {
                    matches!(function, Sin | Cos | Sinh | Cosh | Erf | Abs | Min | Max)
                }
                _ => false,
            }
    })
}

struct Search<'a> {
    var: &'a Name,
    to: &'a Expr,
    is_sequence: bool,
    context: Context<'a>,
    conditions: Vec<Expr>,
}

impl<'a> Search<'a> {
    /// Every path gives one limit if the function is analytic around the point, and bounded.
    fn in_the_plane(&mut self, expr: &Expr) -> Result<Limit, Stop> {
        let is_meromorphic = !expr.any(|part| {
            part.contains(self.var)
                && match part.kind() {
                    Kind::Pow(base, by) => !base.is(Constant::E) && by.as_integer().is_none(),
                    Kind::Call(function, _) => {
                        !matches!(function, Sin | Cos | Tan | Cot | Sec | Csc)
                    }
                    Kind::Symbol(_) | Kind::Add(_) | Kind::Mul(_) => false,
                    _ => true,
                }
        });
        let unknown = || Stop::unsupported("the limit may depend on the path in the complex plane");
        if !is_meromorphic {
            return Err(unknown());
        }
        let expand =
            |part: &Expr| expansion(part, self.var, self.to, Side::Right, 0, &self.context);
        // A pole in an exponent or an angle is an essential singularity.
        for part in expr.find_all(|part| part.contains(self.var)) {
            if let Some(inner) = part.as_exp().or(part.as_unary().map(|(_, angle)| angle))
                && expand(inner)?
                    .terms
                    .iter()
                    .any(|(power, _)| Expr::from(power).looks_negative())
            {
                return Err(unknown());
            }
        }
        let series = expand(expr)?;
        self.conditions = series.conditions;
        match &series.terms[..] {
            [] => Ok(Limit::Value(Expr::zero())),
            [(exponent, value)] if exponent.is_zero() => Ok(Limit::Value(value.clone())),
            _ => Err(unknown()),
        }
    }

    /// A power is expanded through the logarithm of its base, which hides a sign that alternates.
    fn require_positive_bases(&mut self, expr: &Expr) {
        for power in
            expr.find_all(|part| matches!(part.kind(), Kind::Pow(_, by) if by.contains(self.var)))
        {
            let base = power.base();
            let condition = base.compare(Relation::Greater, 0);
            if !base.is_constant()
                && !base.contains(self.var)
                && !self.context.signs(base).is_positive()
                && !self.conditions.contains(&condition)
            {
                self.conditions.push(condition);
            }
        }
    }

    fn two_sided(&mut self, expr: &Expr) -> Result<Limit, Stop> {
        let right = self.one_sided(expr, Side::Right)?;
        if right == Limit::Oscillates {
            return Ok(right);
        }
        Ok(match (self.one_sided(expr, Side::Left)?, right) {
            (Limit::Value(left), Limit::Value(right)) => match self.differ(&left, &right)? {
                Some(false) => Limit::Value(right),
                Some(true) => Limit::Sides(left, right),
                None if left.is_constant() && right.is_constant() => {
                    return Err(Stop::unsupported(
                        "it is not known whether the two sides agree",
                    ));
                }
                None => {
                    self.conditions
                        .push(left.compare(Relation::NotEqual, &right));
                    Limit::Sides(left, right)
                }
            },
            _ => Limit::Oscillates,
        })
    }

    fn differ(&self, a: &Expr, b: &Expr) -> Result<Option<bool>, Stop> {
        Ok(if a == b || a.has_infinity() || b.has_infinity() {
            Some(a != b)
        } else if self.context.signs(&(a - b)).is_nonzero() {
            Some(true)
        } else {
            prove_zero(&(a - b), &self.context)?.map(|_| false)
        })
    }

    fn one_sided(&mut self, expr: &Expr, side: Side) -> Result<Limit, Stop> {
        match self.as_written(expr, side) {
            // An identity may hide a cancellation that no expansion gets to the end of.
            Err(stop @ Stop::Unsupported(_)) => match simplify(expr, &self.context)? {
                simpler if simpler != *expr => self.as_written(&simpler, side),
                _ => Err(stop),
            },
            done => done,
        }
    }

    fn scale(&self) -> Scale<'a> {
        let mut scale = Scale::new(self.var, &self.context);
        scale.waves.is_sequence = self.is_sequence;
        scale
    }

    fn as_written(&mut self, expr: &Expr, side: Side) -> Result<Limit, Stop> {
        let mut scale = self.scale();
        let expr = scale.approaching(expr, self.var, self.to, side)?;
        let stop = match self.uniformly(&expr, &mut scale) {
            Ok(value) => return Ok(Limit::Value(value)),
            Err(stop @ Stop::Unsupported(_)) if !scale.waves.is_empty() => stop,
            Err(stop) => return Err(stop),
        };
        let period = scale
            .waves
            .period
            .as_ref()
            .and_then(|period| i64::try_from(period).ok());
        let mut values = Vec::new();
        if let Some(period @ ..=LONGEST_PERIOD) = period {
            for residue in 0..period {
                let class =
                    expr.substitute(&scale.var, &(Expr::from(&scale.var) * period + residue));
                values.push(Stop::attempt(self.uniformly(&class, &mut self.scale()))?);
            }
        } else {
            values.push(None);
            for (above, below) in PINS {
                let mut scale = self.scale();
                scale.waves.pinned = Some(Expr::ratio(above, below));
                let value = Stop::attempt(self.uniformly(&expr, &mut scale))?;
                values.push(value.filter(|_| scale.waves.can_be_pinned(&scale.var)));
            }
        }
        let mut is_settled = !values.contains(&None);
        let values: Vec<Expr> = values.into_iter().flatten().collect();
        for other in &values {
            match self.differ(&values[0], other)? {
                Some(true) => return Ok(Limit::Oscillates),
                differs => is_settled &= differs.is_some(),
            }
        }
        let value = values.into_iter().next().filter(|_| is_settled);
        value.map(Limit::Value).ok_or(stop)
    }

    /// The limit, if it is the same whatever the oscillating parts do.
    fn uniformly(&mut self, expr: &Expr, scale: &mut Scale) -> Result<Expr, Stop> {
        let mut whole = scale.context.clone();
        whole.assume_integer(&(&scale.var).into());
        let expr = if self.is_sequence {
            refine(expr, &whole)
        } else {
            expr.clone()
        };
        let prepared = scale.prepare(&expr)?;
        let value = scale.value(&prepared)?;
        let value = simplify(&value, &scale.context)?;
        if scale.waves.occur_in(&value) {
            return Err(Stop::unsupported(
                "it has a bounded part whose limit is not known",
            ));
        }
        for condition in &scale.conditions {
            if !self.conditions.contains(condition) {
                self.conditions.push(condition.clone());
            }
        }
        Ok(value)
    }
}
