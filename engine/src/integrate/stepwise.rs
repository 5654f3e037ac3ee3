//! Absolute values and signs: integrates with the sign as a constant, then removes the jump
//! (Jeffrey, Labahn, von Mohrenschildt and Rich, "Integration of the signum, piecewise and related functions").

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, is_rational, need, nodes_with};
use crate::{Expr, Kind, Signs};

impl Integrator<'_> {
    pub fn stepwise(&mut self, f: &Expr, x: &Name) -> Found {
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
