//! Derivatives, integrals, limits, sums and products, in each target's spelling.

use super::Target::{Maxima, Python, Sympy, Wolfram};
use super::printer::{Hold, Printer, Written, lacks};
use crate::callee::is_infinite;
use crate::{Node, Side, Syntax};

impl Printer<'_> {
    pub(super) fn calculus(&mut self, syntax: &Syntax) -> Written {
        let target = self.target;
        let (var, names, kind) = match syntax.node() {
            Node::Derivative { var, .. } => (
                var,
                ["diff", "D", "diff"],
                "derivatives; call `differentiate` first",
            ),
            Node::Integral { var, .. } => (
                var,
                ["integrate", "Integrate", "integrate"],
                "integrals; call `integrate` first",
            ),
            Node::Limit { var, .. } => (
                var,
                ["limit", "Limit", "limit"],
                "limits; call `limit` first",
            ),
            Node::Iterated {
                var,
                product: false,
                ..
            } => (
                var,
                ["Sum", "Sum", "sum"],
                "sums over an index; call `sum` first",
            ),
            Node::Iterated { var, .. } => (
                var,
                ["Product", "Product", "product"],
                "products over an index; call `sum` first",
            ),
            _ => return lacks("this operation"),
        };
        let var = self.identifiers.of(var).to_owned();
        if let (
            Python,
            Node::Iterated {
                body,
                from,
                to,
                product,
                ..
            },
        ) = (target, syntax.node())
            && !is_infinite(to)
            && !is_infinite(from)
        {
            let (body, from, to) = (
                self.write(body)?.within(Hold::Choice),
                self.write(from)?.code,
                self.write(to)?.within(Hold::Relation),
            );
            let terms = format!(
                "{body} for {var} in {}({from}, {to} + 1)",
                self.word("range")
            );
            return Ok(self.applied(if *product { "math.prod" } else { "sum" }, &[terms]));
        }
        let Some(name) = [Sympy, Wolfram, Maxima]
            .iter()
            .position(|known| *known == target)
            .map(|column| names[column])
        else {
            return lacks(kind);
        };
        let mut args = self.all(syntax.children())?;
        let mut range = args.split_off(1);
        range.insert(0, var);
        match syntax.node() {
            Node::Derivative { order, .. } if *order != 1 => range.push(order.to_string()),
            Node::Limit { side, .. } => {
                let sides = match target {
                    Sympy => ["'+-'", "'-'", "'+'"],
                    Wolfram => [
                        "",
                        "Direction -> \"FromBelow\"",
                        "Direction -> \"FromAbove\"",
                    ],
                    _ => ["", "minus", "plus"],
                };
                let at_infinity = syntax.children().last().is_some_and(|to| is_infinite(to));
                args.push(range.join(if target == Wolfram { " -> " } else { ", " }));
                args.extend(
                    [Side::Both, Side::Left, Side::Right]
                        .iter()
                        .zip(sides)
                        .filter(|(known, word)| *known == side && !word.is_empty() && !at_infinity)
                        .map(|(_, word)| word.to_owned()),
                );
                return Ok(self.applied(name, &args));
            }
            _ => {}
        }
        args.push(match (target, range.len(), range.join(", ")) {
            (Wolfram, 2.., range) => format!("{{{range}}}"),
            (Sympy, 3, range) => format!("({range})"),
            (.., range) => range,
        });
        Ok(self.applied(name, &args))
    }
}
