//! Sums and products, finite and infinite.

mod convergence;
mod exceptions;
mod finite;
mod generating;
mod gosper;
mod infinite;
mod polygamma;
mod product;
mod term;
mod zeilberger;

use veracas_parser::Function::Log;
use veracas_parser::Name;

use crate::rational::{factor, fraction_in};
use crate::simplify::{cost, is_too_big};
use crate::{Context, Expr, Kind, Stop, simplify};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Total {
    Value(Expr),
    /// No closed form was found.
    Converges,
    /// With `oo` or `-oo`, if the partial results are known to tend there.
    Diverges(Option<Expr>),
}

/// The sum, or the product, for `k` from `from` to `to`, which may be `oo`; and the conditions on
/// the parameters under which that is so. A closed form may fail for the very first bounds.
pub fn total(
    term: &Expr,
    k: &Name,
    (from, to): (&Expr, &Expr),
    is_product: bool,
    context: &Context,
) -> Result<(Total, Vec<Expr>), Stop> {
    let mut summer = Summer::new(k, context);
    if summer.has_zero_in_range(term, from, to)? && is_product {
        return Ok((Total::Value(Expr::zero()), Vec::new()));
    }
    summer
        .context
        .assume_signs(&(-from + k), crate::Signs::NON_NEGATIVE);
    let mut finite_term = None;
    let total = match (is_product, to.has_infinity()) {
        (true, true) => summer.infinite_product(term, from)?,
        (true, false) => Total::Value(summer.finite_product(term, from, to)?),
        (false, is_infinite) => {
            let term = term::standard(term, k, &summer.context)?;
            match is_infinite {
                true => summer.series(&term, from)?,
                false => Total::Value(summer.finite(finite_term.insert(term), from, to)?),
            }
        }
    };
    let Total::Value(value) = total else {
        return Ok((total, summer.conditions));
    };
    let context = summer.context.forgetting(k);
    let mut value = simplify(&value, &context)?;
    if !value.is_constant() && !is_too_big(&value) {
        value = std::cmp::min_by_key(factor(&value, &context)?, value, cost);
    }
    if let Some(term) = finite_term {
        let exceptions = summer.exceptions(&term, &value)?;
        summer.conditions.extend(exceptions);
    }
    Ok((Total::Value(value), summer.conditions))
}

fn not_found() -> Stop {
    Stop::unsupported("no closed form was found")
}

#[derive(Clone)]
struct Summer<'a> {
    k: Name,
    /// In it `k` is an integer, and the conditions hold.
    context: Context<'a>,
    conditions: Vec<Expr>,
}

impl<'a> Summer<'a> {
    fn new(k: &Name, context: &Context<'a>) -> Self {
        let mut context = context.forgetting(k);
        context.assume_integer(&k.into());
        Self {
            k: k.clone(),
            context,
            conditions: Vec::new(),
        }
    }

    fn series(&mut self, term: &Expr, from: &Expr) -> Result<Total, Stop> {
        match self.converges(term)? {
            Some(true) => Ok(
                Stop::attempt(self.infinite(term, from))?.map_or(Total::Converges, Total::Value)
            ),
            Some(false) => {
                self.assume_leading_term(term)?;
                let sign = match self.may_alternate(term) {
                    true => None,
                    false => self.limit_value(&term.sign())?,
                };
                let sign = sign.filter(|sign| matches!(sign.as_i64(), Some(1 | -1)));
                Ok(Total::Diverges(sign.map(|sign| sign * Expr::infinity())))
            }
            None => Err(Stop::unsupported(
                "it is not known whether the series converges",
            )),
        }
    }

    /// The first integer of the range at which a rational function is zero.
    fn root_in_range(&self, expr: &Expr, from: &Expr, to: &Expr) -> Result<Option<Expr>, Stop> {
        let Some((_, fraction)) =
            fraction_in(expr, &self.k, &self.context)?.filter(|_| expr.contains(&self.k))
        else {
            return Ok(None);
        };
        let mut roots = Vec::new();
        for (own, _) in fraction.numerator().factor(self.context.budget)?.factors {
            if let [offset, slope] = &own.coefficients_in(0)[..]
                && let (Some(offset), Some(slope)) = (offset.as_constant(), slope.as_constant())
            {
                roots.push(Expr::from(-offset / slope));
            }
        }
        roots.sort();
        Ok(roots.into_iter().find(|root| {
            root.as_integer().is_some()
                && self.context.signs(&(root - from)).is_nonnegative()
                && !self.context.signs(&(to - root)).is_negative()
        }))
    }

    /// Whether some term is certainly zero. Fails if some term has no value, since a closed form
    /// would pass over it.
    fn has_zero_in_range(&self, term: &Expr, from: &Expr, to: &Expr) -> Result<bool, Stop> {
        let k = &self.k;
        let is_reached =
            |root: &Expr| root == from || self.context.signs(&(to - root)).is_nonnegative();
        for part in term.find_all(|part| part.contains(k)) {
            let vanishing = match part.kind() {
                Kind::Pow(base, by) if self.context.signs(by).is_negative() => base
                    .argument_of(Log)
                    .map_or(base.clone(), |argument| argument - 1),
                Kind::Call(Log, args) => args[0].clone(),
                _ => continue,
            };
            if let Some(root) = self.root_in_range(&vanishing, from, to)? {
                let clause = format!("the term has no value at {k} = {root}");
                return Err(if is_reached(&root) {
                    Stop::Undefined(clause)
                } else {
                    Stop::Unsupported(clause)
                });
            }
        }
        if term.substitute(k, from).is_undefined() {
            return Err(Stop::Undefined(format!(
                "the term has no value at {k} = {from}"
            )));
        }
        Ok(self
            .root_in_range(term, from, to)?
            .is_some_and(|root| is_reached(&root)))
    }
}
