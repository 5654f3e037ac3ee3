//! Traps of convention: degrees, roots of negative numbers, and powers that mean something else elsewhere.

use crate::callee::small_integer;
use crate::fault::excerpt;
use crate::parse::degrees;
use crate::{Constant, Function, Node, Syntax, Trap, TrapCode};

fn magnitude(syntax: &Syntax) -> &Syntax {
    match syntax.node() {
        Node::Negate(inner) => inner,
        _ => syntax,
    }
}

fn is_literal(syntax: &Syntax) -> bool {
    match magnitude(syntax).node() {
        Node::Product(factors) => factors
            .iter()
            .all(|factor| matches!(factor.value.node(), Node::Number(_))),
        node => matches!(node, Node::Number(_)),
    }
}

pub(super) fn is_suspect(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::Call(function, _) if gives_angle(*function) => {
            syntax.is_small() && syntax.variables().is_empty()
        }
        Node::Call(Function::Mod, args) => {
            is_reciprocal(&args[0]) && small_integer(&args[1]).is_some_and(|modulus| modulus > 1)
        }
        Node::Power(base, exponent) if is_of_matrices(base, exponent) => true,
        Node::Call(function, args) => {
            function.takes_angle() && matches!(magnitude(&args[0]).node(), Node::Number(_))
        }
        Node::Power(base, _) => matches!(base.node(), Node::Negate(_)) && is_literal(base),
        _ => false,
    }
}

pub(super) fn trap(syntax: &Syntax) -> Option<Trap> {
    match syntax.node() {
        _ if !is_suspect(syntax) => None,
        Node::Call(function, _) if gives_angle(*function) => Some(inverse_angle(syntax)),
        Node::Call(Function::Mod, _) => Some(remark(
            syntax,
            "is the remainder of a fraction. For an inverse modulo a number, use `mod_inverse` of `number_theory`",
        )),
        Node::Power(base, exponent) if is_of_matrices(base, exponent) => Some(remark(
            syntax,
            "is a power of numbers, since a letter never stands for a matrix. For matrices, write out their entries; for numbers, other letters silence this",
        )),
        Node::Call(function, args) => angle(syntax, *function, &args[0]),
        Node::Power(base, exponent) => odd_root(syntax, base, exponent),
        _ => None,
    }
}

fn remark(power: &Syntax, what: &str) -> Trap {
    let message = format!("`{}` {what}.", excerpt(&power.to_string()));
    Trap::new(TrapCode::AmbiguousExponent, power.span, message)
}

fn is_reciprocal(syntax: &Syntax) -> bool {
    matches!(syntax.node(), Node::Power(base, exponent) if small_integer(base).is_some() && matches!(exponent.node(), Node::Negate(size) if small_integer(size).is_some()))
}

/// `(A*B)^T` or `(A*B)^(-1)`.
fn is_of_matrices(base: &Syntax, exponent: &Syntax) -> bool {
    let is = |syntax: &Syntax, letter: &str| matches!(syntax.node(), Node::Variable(name) if &**name == letter);
    let has = |letter| base.children().into_iter().any(|part| is(part, letter));
    (is(exponent, "T")
        || matches!(exponent.node(), Node::Negate(size) if small_integer(size) == Some(1)))
        && has("A")
        && has("B")
}

fn angle(call: &Syntax, function: Function, angle: &Syntax) -> Option<Trap> {
    let whole = small_integer(magnitude(angle));
    if whole == Some(0) {
        return None;
    }
    let is_familiar = whole.is_some_and(|whole| {
        whole <= 720
            && (whole % 15 == 0
                || (18..90).contains(&whole) && (whole % 10 == 0 || whole % 18 == 0))
    });
    let (name, shown) = (function.name(), excerpt(&angle.to_string()));
    let message = format!(
        "In `{name}({shown})` the angle is in radians. For degrees, write `{name}({shown}°)`."
    );
    let meant = Syntax::call(function, [degrees(angle.clone()).into()]);
    Some(
        Trap::new(TrapCode::Degrees, call.span, message)
            .or_else(call.clone(), meant)
            .quiet_if(!is_familiar),
    )
}

fn gives_angle(function: Function) -> bool {
    use Function::*;
    matches!(
        function,
        Asin | Acos | Atan | Acot | Asec | Acsc | Atan2 | Arg
    )
}

fn inverse_angle(call: &Syntax) -> Trap {
    let meant = call.clone() * Syntax::integer(180) / Node::Constant(Constant::Pi).into();
    let shown = excerpt(&call.to_string());
    let message = format!("`{shown}` is in radians. For degrees, write `{shown}*180/pi`.");
    Trap::new(TrapCode::Degrees, call.span, message)
        .or_else(call.clone(), meant)
        .quiet_if(true)
}

fn odd_root(power: &Syntax, base: &Syntax, exponent: &Syntax) -> Option<Trap> {
    let Node::Product(factors) = magnitude(exponent).node() else {
        return None;
    };
    let [top, bottom] = factors.as_slice() else {
        return None;
    };
    let numerator = small_integer(&top.value)?;
    let index = small_integer(&bottom.value)
        .filter(|index| bottom.divides && index % 2 == 1 && numerator % index != 0)?;
    let root = Syntax::from(crate::parse::root(
        base.clone(),
        Syntax::integer(index.into()),
    ));
    let sign = if magnitude(exponent) == exponent {
        1
    } else {
        -1
    };
    let meant = match sign * i64::from(numerator) {
        1 => root,
        times => root.pow(Syntax::integer(times)),
    };
    let message = format!(
        "`{}` is the principal root, which is not real. For the real root, write `{}`.",
        excerpt(&power.to_string()),
        excerpt(&meant.to_string())
    );
    Some(Trap::new(TrapCode::PrincipalRoot, power.span, message).or_else(power.clone(), meant))
}
