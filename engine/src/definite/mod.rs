//! Definite and improper integrals.
//!
//! The range is cut wherever the integrand or its antiderivative may break, and each stretch gets
//! the difference of two limits. With no antiderivative, the classical families and a few changes
//! of variable are tried. The caller checks each value against quadrature.

mod beta;
mod circle;
mod cuts;
mod dirichlet;
mod fundamental;
mod line;
mod mellin;
mod periods;
mod search;
mod span;
mod steps;
mod transforms;
mod waves;

use std::collections::BTreeSet;

use veracas_parser::{Name, Relation, Side};

use crate::rational::{factor, linear};
use crate::simplify::{complex_parts, refine};
use crate::{Context, Expr, Signs, Stop, simplify};
use search::Search;
use span::Span;

/// Special values of special values are followed this far.
const DEEPEST_SPECIAL: usize = 2;
const MOST_SPECIAL: usize = 8;
const LARGEST_TO_SIMPLIFY: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Value(Expr),
    Diverges(Divergence),
    /// The field is real, and the integrand is not on some stretch.
    NotReal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// A point, or an infinite bound, next to which there is no integral.
    pub at: Expr,
    /// The side of a finite point on which that is so.
    pub side: Side,
    /// `oo` or `-oo`, if the whole is known to grow that way.
    pub to: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Definite {
    pub outcome: Outcome,
    /// On the parameters; enough for the outcome to hold, outside the special cases.
    pub conditions: Vec<Expr>,
    pub special_cases: Vec<SpecialCase>,
    /// Where the range was cut.
    pub cuts: Vec<Expr>,
    /// The antiderivative, if one served for the whole range.
    pub antiderivative: Option<Expr>,
}

/// The integral where a parameter has a value at which the general method divides by zero.
#[derive(Clone, Debug)]
pub struct SpecialCase {
    pub parameter: Name,
    pub equals: Expr,
    pub value: Expr,
    /// Whether the general formula has a value there too, and so does not show the exception.
    pub is_hidden: bool,
}

impl SpecialCase {
    pub fn when(&self) -> Expr {
        Expr::from(&self.parameter).compare(Relation::Equal, &self.equals)
    }
}

/// `general`, but for the given cases.
pub fn by_cases<'c>(general: &Expr, cases: impl IntoIterator<Item = &'c SpecialCase>) -> Expr {
    let special = cases
        .into_iter()
        .map(|case| (case.value.clone(), case.when()));
    Expr::piecewise(special.chain([(general.clone(), Expr::boolean(true))]))
}

/// The integral from `from` to `to`, either of which may be infinite. `None` if no method finds it.
pub fn definite(
    integrand: &Expr,
    var: &Name,
    (from, to): (&Expr, &Expr),
    context: &Context,
) -> Result<Option<Definite>, Stop> {
    // The bounds may have the variable's own name in them.
    let x = match from.contains(var) || to.contains(var) {
        true => Expr::fresh_name(var, &[integrand, from, to]),
        false => var.clone(),
    };
    let f = integrand.substitute(var, &(&x).into());
    let found = with_special_cases(&f, &x, &Span::new(from, to), &context.forgetting(&x), 0)?;
    Ok(found.map(|found| Definite {
        antiderivative: found.antiderivative.filter(|_| x == *var),
        ..found
    }))
}

fn with_special_cases(
    f: &Expr,
    x: &Name,
    span: &Span,
    context: &Context,
    depth: usize,
) -> Result<Option<Definite>, Stop> {
    let Some((mut outcome, search)) = generic(f, x, span, context)? else {
        return Ok(None);
    };
    let mut conditions = search.conditions;
    let mut special_cases: Vec<SpecialCase> = Vec::new();
    if let Outcome::Value(value) = &mut outcome {
        *value = refine(value, &search.context);
        if value.size() <= LARGEST_TO_SIMPLIFY {
            *value = Stop::attempt(simplify(value, &search.context))?.unwrap_or(value.clone());
        }
    }
    let mut divisors = Vec::new();
    for divisor in &search.divisors {
        let factored = Stop::attempt(factor(divisor, context))?.unwrap_or(divisor.clone());
        for base in factored.factors().iter().map(Expr::base) {
            if !is_never_zero(base, &search.context)
                && !base.is_constant()
                && !divisors.contains(base)
            {
                divisors.push(base.clone());
            }
        }
    }
    for divisor in divisors {
        let root = root_of(&divisor, &search.context)?;
        if let Some((parameter, equals)) = &root
            && search.context.is_integer(&parameter.into())
            && equals.is_number()
            && equals.as_integer().is_none()
        {
            continue;
        }
        if let (Outcome::Value(general), Some((parameter, equals))) = (&outcome, root)
            && depth < DEEPEST_SPECIAL
            && special_cases.len() < MOST_SPECIAL
        {
            let at = |expr: &Expr| expr.substitute(&parameter, &equals);
            let (there, span) = (at(f), Span::new(&at(&span.low), &at(&span.high)));
            let found =
                match there.is_undefined() || span.low.is_undefined() || span.high.is_undefined() {
                    true => None,
                    false => Stop::attempt(with_special_cases(
                        &there,
                        x,
                        &span,
                        &search.context,
                        depth + 1,
                    ))?
                    .flatten(),
                };
            if let Some(found) = found.filter(|found| found.conditions.is_empty())
                && let Outcome::Value(value) = &found.outcome
            {
                let (value, general) = (by_cases(value, &found.special_cases), at(general));
                if value != general {
                    let is_hidden = !general.is_undefined();
                    special_cases.push(SpecialCase {
                        parameter,
                        equals,
                        value,
                        is_hidden,
                    });
                }
                continue;
            }
        }
        conditions.push(divisor.compare(Relation::NotEqual, 0));
    }
    Ok(Some(Definite {
        outcome,
        conditions,
        special_cases,
        cuts: search.cuts,
        antiderivative: search.antiderivative,
    }))
}

fn is_never_zero(value: &Expr, context: &Context) -> bool {
    let is_clear = |part: &Expr| context.signs(part).is_nonzero();
    is_clear(value)
        || (value.has_i()
            && complex_parts(value, context).is_some_and(|(re, im)| is_clear(&re) || is_clear(&im)))
}

/// A parameter, and the value of it at which `divisor` is zero.
fn root_of(divisor: &Expr, context: &Context) -> Result<Option<(Name, Expr)>, Stop> {
    for parameter in divisor.symbols() {
        if let Some((slope, offset)) = linear(divisor, &parameter, context)?
            && slope.is_constant()
            && !divisor.has_i()
        {
            return Ok(Some((parameter, -offset / slope)));
        }
    }
    Ok(None)
}

/// For all but special values of the parameters; failing that, for positive ones.
fn generic<'a>(
    f: &Expr,
    x: &Name,
    span: &Span,
    context: &Context<'a>,
) -> Result<Option<(Outcome, Search<'a>)>, Stop> {
    let mut search = Search::new(x, context);
    if let Some(outcome) = search.oriented(f, span)? {
        return Ok(Some((outcome, search)));
    }
    let symbols = [f, &span.low, &span.high]
        .into_iter()
        .flat_map(Expr::symbols);
    let parameters: BTreeSet<Name> = symbols.filter(|name| name != x).collect();
    let mut unsigned: Vec<Expr> = parameters.iter().map(Expr::from).collect();
    unsigned.retain(|parameter| {
        let signs = context.signs(parameter);
        signs.may_be(Signs::POSITIVE) && signs.is_real() && !signs.is_positive()
    });
    let mut choices: Vec<&[Expr]> = unsigned.chunks(1).take(4).collect();
    if unsigned.len() > 1 {
        choices.push(&unsigned);
    }
    for positive in choices {
        let mut search = Search::new(x, context);
        if positive.iter().all(|parameter| search.require(parameter))
            && let Some(outcome @ Outcome::Value(_)) = search.oriented(f, span)?
        {
            return Ok(Some((outcome, search)));
        }
    }
    Ok(None)
}
