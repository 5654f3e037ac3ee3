//! Absolute values and signs: integrates with the sign as a constant, then removes the jump
//! (Jeffrey, Labahn, von Mohrenschildt and Rich, "Integration of the signum, piecewise and related functions").

use veracas_parser::{Function, Name, Relation};

use super::search::{Found, Integrator, need};
use super::shapes::{is_rational, nodes_with};
use crate::{Expr, Kind, Signs};

/// Whether it has a jump that no method here can remove.
pub(super) fn has_hidden_step(f: &Expr, x: &Name) -> bool {
    use Function::{Arg, Atan2, Ceiling, Floor, Mod, Round, Trunc};
    !nodes_with(f, x, |node| {
        matches!(
            node.kind(),
            Kind::Call(Floor | Ceiling | Round | Trunc | Mod | Arg | Atan2, _)
        )
    })
    .is_empty()
}

/// Whether it has a jump that must go before any other method is tried.
pub(super) fn has_sign(f: &Expr, x: &Name) -> bool {
    !nodes_with(f, x, |node| {
        matches!(
            node.kind(),
            Kind::Call(Function::Sign | Function::Heaviside, _) | Kind::Piecewise(_)
        )
    })
    .is_empty()
}

/// 1 where a condition holds and 0 where it fails, but for its boundary.
fn indicator(condition: &Expr) -> Option<Expr> {
    Some(match condition.kind() {
        Kind::Boolean(truth) => i64::from(*truth).into(),
        Kind::Compare(Relation::Less | Relation::LessEqual, left, right) => {
            ((right - left).sign() + 1) / 2
        }
        Kind::Compare(Relation::Greater | Relation::GreaterEqual, left, right) => {
            ((left - right).sign() + 1) / 2
        }
        Kind::And(parts) => parts.iter().map(indicator).product::<Option<Expr>>()?,
        Kind::Or(parts) => {
            1 - parts
                .iter()
                .map(|part| Some(1 - indicator(part)?))
                .product::<Option<Expr>>()?
        }
        _ => return None,
    })
}

impl Integrator<'_> {
    pub fn stepwise(&mut self, f: &Expr, x: &Name) -> Found {
        if let Some(whole) =
            nodes_with(f, x, |node| matches!(node.kind(), Kind::Piecewise(_))).first()
            && let Kind::Piecewise(pieces) = whole.kind()
        {
            let mut value = Expr::zero();
            for (piece, condition) in pieces.iter().rev() {
                let chosen = need!(
                    indicator(condition)
                        .filter(|_| condition.contains(x) || condition.as_boolean().is_some())
                );
                value = &chosen * piece + (1 - chosen) * value;
            }
            return self.integrate(&f.replace(whole, &value), x);
        }
        let is_stepwise = |node: &Expr| {
            matches!(
                node.kind(),
                Kind::Call(
                    Function::Abs
                        | Function::Sign
                        | Function::Heaviside
                        | Function::Min
                        | Function::Max,
                    _
                )
            )
        };
        let call = need!(nodes_with(f, x, is_stepwise).pop());
        let Kind::Call(function, args) = call.kind() else {
            return Ok(None);
        };
        let u = match (function, &args[..]) {
            (Function::Heaviside, [u]) => {
                return self.integrate(&f.replace(&call, &((u.sign() + 1) / 2)), x);
            }
            (Function::Min | Function::Max, [a, b]) => {
                let gap = (a - b).abs() * if *function == Function::Max { 1 } else { -1 };
                return self.integrate(&f.replace(&call, &((a + b + gap) / 2)), x);
            }
            (_, [u]) if is_rational(u, x) => u,
            _ => return Ok(None),
        };
        let Some((slope, offset)) = self.linear(u, x)? else {
            let factored = self.factored(u)?;
            let split = factored
                .factors()
                .iter()
                .map(|factor| factor.base().apply(*function).pow(factor.as_power().1))
                .product();
            return if factored.is_sum() {
                Ok(None)
            } else {
                self.integrate(&f.replace(&call, &split), x)
            };
        };
        let (name, sign) = self.fresh(Signs::REAL);
        let g = f.replace_all(&[(u.abs(), &sign * u), (u.sign(), sign)]);
        let mut sides = Vec::new();
        for side in [1, -1] {
            let found = need!(self.integrate(&g.substitute(&name, &side.into()), x)?);
            let at_root = found.substitute(x, &(-&offset / &slope));
            sides.push(if at_root.is_undefined() || at_root.has_infinity() {
                found
            } else {
                found - at_root
            });
        }
        // A root of `u` or of `-u` is real on its own side only, and there it is a root of `abs(u)`.
        let unsigned = |found: &Expr, own: Expr| {
            found.transform(|node| {
                if node.as_power().1.as_integer().is_none() && *node.base() == own {
                    u.abs().pow(node.as_power().1)
                } else {
                    node.clone()
                }
            })
        };
        let (right, left) = (unsigned(&sides[0], u.clone()), unsigned(&sides[1], -u));
        Ok(Some(
            self.expanded(&((&right + &left) / 2))?
                + self.expanded(&((right - left) / 2))? * u.sign(),
        ))
    }
}
