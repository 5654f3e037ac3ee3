//! [`Syntax`] to text.

mod canonical;
mod latex;

pub use latex::latex;

use crate::{Node, Number, Syntax};

/// How tightly a node holds together, loosest first. A child that binds less tightly than its
/// place needs is bracketed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    Iff,
    Implies,
    Or,
    Xor,
    And,
    Not,
    Relation,
    Union,
    Intersection,
    Sum,
    Signed,
    Product,
    Power,
    Atom,
}

pub(crate) fn binding(syntax: &Syntax) -> Binding {
    match syntax.node() {
        Node::Iff(..) => Binding::Iff,
        Node::Implies(..) => Binding::Implies,
        Node::Or(_) => Binding::Or,
        Node::Xor(_) => Binding::Xor,
        Node::And(_) => Binding::And,
        Node::Not(_) => Binding::Not,
        Node::Chain(..) | Node::In(..) => Binding::Relation,
        Node::Union(_) | Node::Without(..) => Binding::Union,
        Node::Intersection(_) => Binding::Intersection,
        Node::Sum(_) => Binding::Sum,
        Node::Negate(_) | Node::PlusMinus(_) => Binding::Signed,
        Node::Product(_) => Binding::Product,
        Node::Power(..) => Binding::Power,
        _ => Binding::Atom,
    }
}

/// The sign that a term starts with, and the rest of it: `(-2)*x` is `-` and `2*x`.
fn split_sign(term: &Syntax) -> Option<(char, Syntax)> {
    match term.node() {
        Node::Negate(inner) => Some(match inner.node() {
            Node::PlusMinus(inner) => ('∓', inner.clone()),
            _ => ('-', inner.clone()),
        }),
        Node::PlusMinus(inner) => Some(('±', inner.clone())),
        Node::Product(factors) => {
            let (sign, first) = split_sign(&factors.first()?.value)?;
            let mut factors = factors.clone();
            factors[0].value = first;
            Some((sign, Node::Product(factors).into()))
        }
        _ => None,
    }
}

fn starts_with_sign(term: &Syntax) -> bool {
    match term.node() {
        Node::Product(factors) => factors
            .first()
            .is_some_and(|first| starts_with_sign(&first.value)),
        node => matches!(node, Node::Negate(_) | Node::PlusMinus(_)),
    }
}

impl Number {
    /// The digits with their decimal point, and the power of ten that is left over. Every digit
    /// that was written is kept.
    pub(crate) fn mantissa_and_exponent(&self) -> (String, i64) {
        let (digits, length) = (&self.digits, self.digits.len() as i64);
        let whole = length + self.exponent;
        if self.exponent == 0 {
            (digits.clone(), 0)
        } else if self.exponent < 0 && whole > 0 {
            let (whole, fraction) = digits.split_at(whole as usize);
            (format!("{whole}.{fraction}"), 0)
        } else if self.exponent < 0 && whole > -6 {
            (format!("0.{}{digits}", "0".repeat(-whole as usize)), 0)
        } else if length <= 1 {
            (digits.clone(), self.exponent)
        } else {
            (format!("{}.{}", &digits[..1], &digits[1..]), whole - 1)
        }
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.mantissa_and_exponent() {
            (mantissa, 0) => out.write_str(&mantissa),
            (mantissa, exponent) => write!(out, "{mantissa}e{exponent}"),
        }
    }
}
