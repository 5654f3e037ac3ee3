//! Integrals with integrals, sums or limits inside them.

use veracas_engine::integrate::antiderivative;
use veracas_engine::{Expr, Signs, derivative};
use veracas_parser::{Function, Node, Relation, Syntax};

use super::{Evaluated, by_regions, checked_integral, integral_of, is_definite};
use crate::answer::Refusal;
use crate::call::Call;
use crate::check::Checked;
use crate::check::definite::Integral;
use crate::domain::Domain;
use crate::ops::closed_form::{ClosedForm, carried_out, holds_throughout};
use crate::ops::exceptions::{Negligible, is_exception};
use crate::setting::Setting;
use crate::text::brief;

fn is_inner(node: &Node) -> bool {
    is_definite(node) || matches!(node, Node::Iterated { .. } | Node::Limit { .. })
}

/// The single integral that a double one becomes in the other order, if the inner integrand is free of
/// the outer variable and the inner range closes at one end, as it does over a triangle.
///
/// It is integration by parts, with both boundary terms zero.
pub(super) fn exchanged(outer: &Integral, setting: &Setting) -> Result<Option<Integral>, Refusal> {
    let (x, mut inner) = (&outer.var, None);
    let weight = match outer.body.node() {
        Node::Product(factors) => {
            let Some(factor) = factors
                .iter()
                .find(|own| !own.divides && is_definite(own.value.node()))
            else {
                return Ok(None);
            };
            outer
                .body
                .map(|part| match inner.is_none() && *part == factor.value {
                    true => {
                        inner = integral_of(part);
                        Syntax::integer(1)
                    }
                    false => part.clone(),
                })
        }
        _ => {
            inner = integral_of(&outer.body);
            Syntax::integer(1)
        }
    };
    let Some(inner) = inner.filter(|inner| {
        inner.var != *x
            && !inner
                .to_syntax()
                .children()
                .iter()
                .any(|part| part.any(is_inner))
    }) else {
        return Ok(None);
    };
    let context = setting.context()?;
    let read = |part: &Syntax| veracas_engine::Stop::attempt(Expr::from_syntax(part, &context));
    let parts = [
        &weight,
        &inner.body,
        &inner.from,
        &inner.to,
        &outer.from,
        &outer.to,
    ]
    .map(read);
    let Some(parts) = parts.into_iter().collect::<Result<Option<Vec<_>>, _>>()? else {
        return Ok(None);
    };
    let [weight, body, low, high, a, b] = &parts[..] else {
        return Ok(None);
    };
    let (of_x, of_y) = body.split_factors(&inner.var);
    let (moving, fixed, sign) = if high.contains(x) {
        (high, low, 1)
    } else {
        (low, high, -1)
    };
    let weight = weight * of_x;
    let range = [(a, Relation::Greater), (b, Relation::Less)]
        .map(|(end, relation)| Expr::from(x).compare(relation, end).to_syntax());
    let is_rough = |node: &Node| {
        matches!(node, Node::Call(function, _) if !matches!(function, Function::Sqrt | Function::Cbrt | Function::Exp | Function::Log | Function::Sin | Function::Cos | Function::Asin | Function::Acos | Function::Atan))
            || matches!(node, Node::Piecewise(_))
    };
    let edge = Node::List(vec![moving.to_syntax(), weight.to_syntax()]).into();
    if of_y.contains(x)
        || fixed.contains(x)
        || parts.iter().any(Expr::has_infinity)
        || Syntax::any(&edge, is_rough)
        || !context.signs(&(b - a)).is_positive()
    {
        return Ok(None);
    }
    let inside = setting.assuming(&range);
    let signs = inside.context()?.signs(&weight);
    let start = match [a, b].map(|end| moving.substitute(x, end) == *fixed) {
        _ if signs != Signs::POSITIVE && signs != Signs::NEGATIVE => return Ok(None),
        [true, _] => b,
        [_, true] => a,
        _ => return Ok(None),
    };
    if !holds_throughout(&Domain::of(&edge, &inside)?.conditions, &inside)? {
        return Ok(None);
    }
    // An antiderivative that is made of powers has no jump.
    let is_power = |node: &Expr| node.as_unary().is_none() || !node.contains(x);
    let Some(area) =
        antiderivative(&weight, x, &context)?.filter(|area| !area.any(|node| !is_power(node)))
    else {
        return Ok(None);
    };
    let body = (area.substitute(x, start) - area)
        * of_y.substitute(&inner.var, moving)
        * derivative(moving, x, &context)?
        * sign;
    Ok((!body.is_undefined()).then(|| Integral {
        body: body.to_syntax(),
        ..outer.clone()
    }))
}

/// An integral whose integrand has no integral, sum or limit left in it, with what that took.
pub(super) struct Flattened {
    pub integral: Integral,
    pub checks: Vec<Checked>,
    pub conditions: Vec<Syntax>,
}

impl Flattened {
    pub fn new(integral: &Integral, setting: &Setting, call: &mut Call) -> Result<Self, Refusal> {
        let mut flat = Self {
            integral: integral.clone(),
            checks: Vec::new(),
            conditions: Vec::new(),
        };
        let Integral {
            body,
            var,
            from,
            to,
        } = integral;
        if !integral
            .to_syntax()
            .children()
            .iter()
            .any(|part| part.any(is_inner))
        {
            return Ok(flat);
        }
        flat.integral.from = flat.visit(from, setting, call)?;
        flat.integral.to = flat.visit(to, setting, call)?;
        let context = setting.context()?;
        let ends =
            [&flat.integral.from, &flat.integral.to].map(|end| Expr::from_syntax(end, &context));
        let [from, to] = ends;
        let (from, to) = (from?, to?);
        let length = match from
            .infinite_sign()
            .map(|sign| -sign)
            .or(to.infinite_sign())
        {
            Some(sign) => sign.into(),
            None => &to - &from,
        };
        let signs = context.signs(&length);
        let (low, high) = if signs.is_nonpositive() {
            (to, from)
        } else {
            (from, to)
        };
        if !signs.is_nonpositive() && !signs.is_nonnegative() {
            flat.conditions
                .push(length.compare(Relation::Greater, 0).to_syntax());
        }
        let limits = [(low, Relation::Greater), (high, Relation::Less)]
            .into_iter()
            .filter(|(end, _)| !end.has_infinity());
        let range: Vec<Syntax> = limits
            .map(|(end, relation)| Expr::from(var).compare(relation, end).to_syntax())
            .collect();
        flat.integral.body = flat.visit(
            body,
            &setting.assuming(&flat.conditions).assuming(&range),
            call,
        )?;
        flat.conditions
            .retain(|own| !(own.mentions(var) && Negligible::Isolated.covers(own, var)));
        let (of_variable, others): (Vec<_>, Vec<_>) = flat
            .conditions
            .iter()
            .cloned()
            .partition(|condition| condition.mentions(var));
        let inside = setting.assuming(&others).assuming(&range);
        for condition in of_variable {
            if !holds_throughout(std::slice::from_ref(&condition), &inside)? {
                return Err(Refusal::Declined(format!(
                    "An inner integral or sum was found only for {}. Split the outer range there.",
                    brief(&condition)
                )));
            }
        }
        Ok(Self {
            conditions: others,
            ..flat
        })
    }

    fn visit(
        &mut self,
        syntax: &Syntax,
        setting: &Setting,
        call: &mut Call,
    ) -> Result<Syntax, Refusal> {
        let Some(inner) = integral_of(syntax) else {
            if let Some(done) = carried_out(syntax, setting, call)? {
                self.checks.push(done.checked);
                self.conditions.extend(done.conditions);
                return Ok(done.shown.syntax);
            }
            return match syntax.binder() {
                None if syntax.any(is_inner) => {
                    syntax.try_map(|part| self.visit(part, setting, call))
                }
                _ => Ok(syntax.clone()),
            };
        };
        match checked_integral(&inner, setting, call)? {
            Some(Evaluated {
                value: Some(shown),
                diverges_at: None,
                checked,
                conditions,
                field,
                ..
            }) if field == setting.field => {
                let cuts_the_range =
                    |own: &Syntax| own.mentions(&self.integral.var) && !is_exception(own);
                if conditions.iter().any(cuts_the_range)
                    && let Some(ClosedForm {
                        value: Some(pieces),
                        checked,
                        ..
                    }) = by_regions(&inner, setting, call)?
                {
                    self.checks.push(checked);
                    return Ok(pieces.syntax);
                }
                self.checks.push(checked);
                self.conditions.extend(conditions);
                Ok(shown.syntax)
            }
            _ => Err(Refusal::Declined(format!(
                "No finite closed form was found for the inner integral `{}`. Try the other order of integration.",
                brief(syntax)
            ))),
        }
    }
}
