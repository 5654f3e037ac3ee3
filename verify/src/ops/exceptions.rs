//! An inner result often holds except at some points. Whether the operation around it may overlook them.

use veracas_engine::rational::linear;
use veracas_engine::{Expr, Stop};
use veracas_numeric::literal::rational_of;
use veracas_parser::{Function, Name, Node, Relation, Syntax};

use crate::claim::shape::comparison;
use crate::setting::Setting;

/// The values of its variable that cannot change an operation's result.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Negligible {
    /// Of a sum.
    Nothing,
    /// Of a limit at infinity.
    FinitelyMany,
    /// Of an integral, or a limit at a point.
    Isolated,
}

impl Negligible {
    /// Whether the values of `var` that fail `condition` are plainly of this kind.
    pub(super) fn covers(self, condition: &Syntax, var: &Name) -> bool {
        use Function as F;
        let mut is_covered = self != Self::Nothing && is_exception(condition);
        condition.walk(|part| {
            is_covered &= match part.node() {
                _ if !part.mentions(var) => true,
                Node::Call(F::Sin | F::Cos | F::Tan, args) => {
                    self == Self::Isolated && is_polynomial(&args[0], var)
                }
                Node::Call(F::Exp | F::Log | F::Sinh | F::Cosh | F::Tanh, _) => true,
                // A root can hide an absolute value, and `(-1)^n` is a wave.
                Node::Power(base, exponent) => {
                    rational_of(exponent).is_some_and(|power| power.is_int())
                        || (self == Self::Isolated && !base.mentions(var))
                }
                Node::Call(..) | Node::Piecewise(_) => false,
                _ => true,
            };
        });
        is_covered
    }
}

/// Whether it has the form `a != b`.
pub(super) fn is_exception(condition: &Syntax) -> bool {
    matches!(comparison(condition), Some((_, Relation::NotEqual, _)))
}

/// A real parameter, and the value of it at which the sides of a linear condition are equal.
pub(super) fn edge_of(
    condition: &Syntax,
    setting: &Setting,
) -> Result<Option<(Name, Syntax)>, Stop> {
    let Some((left, _, right)) = comparison(condition) else {
        return Ok(None);
    };
    let context = setting.context()?;
    let gap = Expr::from_syntax(&(left.clone() - right.clone()), &context)?;
    if gap.has_i() || gap.symbols().iter().any(|name| context.is_complex(name)) {
        return Ok(None);
    }
    for name in gap.symbols() {
        if let Some((slope, offset)) = linear(&gap, &name, &context)?
            && slope.is_constant()
        {
            return Ok(Some((name, (-offset / slope).to_syntax())));
        }
    }
    Ok(None)
}

fn is_polynomial(syntax: &Syntax, var: &Name) -> bool {
    !syntax.mentions(var)
        || match syntax.node() {
            Node::Variable(_) | Node::Negate(_) | Node::Sum(_) => {
                (syntax.children().iter()).all(|part| is_polynomial(part, var))
            }
            Node::Product(factors) => factors.iter().all(|factor| match factor.divides {
                true => !factor.value.mentions(var),
                false => is_polynomial(&factor.value, var),
            }),
            Node::Power(base, exponent) => is_count(exponent) && is_polynomial(base, var),
            _ => false,
        }
}

/// Whether it is a literal positive integer.
pub(super) fn is_count(syntax: &Syntax) -> bool {
    rational_of(syntax).is_some_and(|value| value.is_int() && value > 0.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::read;

    #[test]
    fn each_operation_overlooks_only_what_it_cannot_see() {
        let kinds = [
            Negligible::Nothing,
            Negligible::FinitelyMany,
            Negligible::Isolated,
        ];
        for (condition, expected) in [
            ("x^2 != 1", [false, true, true]),
            ("sin(x/2) != 0", [false, false, true]),
            ("sin(1/x) != 0", [false; 3]),
            ("floor(x) != 0", [false; 3]),
            ("x + sqrt(x^2) != 0", [false; 3]),
            ("x > 0", [false; 3]),
        ] {
            let covered = kinds.map(|kind| kind.covers(&read(condition), &"x".into()));
            assert_eq!(covered, expected, "{condition}");
        }
    }
}
