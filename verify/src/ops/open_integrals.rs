//! Rules that hold of a definite integral with no closed form, such as one of an unknown function.

use veracas_engine::domain::conditions;
use veracas_numeric::Field;
use veracas_parser::Function::*;
use veracas_parser::{Constant, Node, Syntax};

use super::definite::integral_of;
use super::exceptions::is_count;
use crate::check::approach::infinite_sign;

/// The derivative of an integral by the fundamental theorem, if only its bounds vary and its
/// integrand is plainly continuous everywhere.
pub(super) fn at_bounds(syntax: &Syntax, field: Field) -> Option<Syntax> {
    let Node::Derivative { body, var, order } = syntax.node() else {
        return None;
    };
    let integral = integral_of(body)?;
    let may_jump = |node: &Node| match node {
        Node::Call(function, _) => !matches!(
            function,
            Exp | Sin | Cos | Sinh | Cosh | Tanh | Atan | Erf | Abs
        ),
        Node::Power(_, exponent) => !is_count(exponent),
        Node::Piecewise(_)
        | Node::Integral { .. }
        | Node::Iterated { .. }
        | Node::Limit { .. }
        | Node::Derivative { .. } => true,
        _ => false,
    };
    let is_exponential = |node: &Node| matches!(node, Node::Power(base, _) if *base.node() == Node::Constant(Constant::E));
    let is_fit = field == Field::Real
        && (integral.var == *var || !integral.body.mentions(var))
        && infinite_sign(&integral.from)
            .or(infinite_sign(&integral.to))
            .is_none()
        && !integral
            .body
            .any(|node| may_jump(node) && !is_exponential(node))
        && conditions(&integral.body, field).is_empty();
    let flow = |end: &Syntax| {
        integral.body.with(&integral.var, end) * Syntax::derivative(end.clone(), var, 1)
    };
    let lower = order.checked_sub(1).filter(|_| is_fit)?;
    Some(Syntax::derivative(
        flow(&integral.to) - flow(&integral.from),
        var,
        lower,
    ))
}

/// `syntax` in terms of `model`, if the integrals differ only in their variable or the order of their bounds.
pub(super) fn spelled_like(syntax: &Syntax, model: &Syntax) -> Option<Syntax> {
    let (own, other) = (integral_of(syntax)?, integral_of(model)?);
    let shared = Syntax::variable("#t");
    if own.body.with(&own.var, &shared) != other.body.with(&other.var, &shared) {
        return None;
    }
    match (&own.from, &own.to) {
        ends if ends == (&other.from, &other.to) => Some(model.clone()),
        ends if ends == (&other.to, &other.from) => Some(-model.clone()),
        _ => None,
    }
}
