//! Differentiating an expression that has integrals in it, by Leibniz's rule.
//!
//! Each integral stands as a symbol, whose derivative is its boundary terms and the integral of the
//! integrand's derivative. That needs a smooth enough integrand, so the result is a proposal.

use std::collections::BTreeMap;

use veracas_numeric::Field;
use veracas_parser::{Name, Node, Syntax};

use crate::{Context, Expr, Stop, derivative, nth_derivative, simplify};

struct Integral {
    symbol: Name,
    body: Expr,
    var: Name,
    bounds: Option<(Expr, Expr)>,
}

struct Integrals<'a> {
    found: Vec<Integral>,
    context: Context<'a>,
}

/// The simplified derivative in each variable in turn, each to its order.
pub fn differentiate(
    syntax: &Syntax,
    steps: &[(Name, u32)],
    context: &Context,
) -> Result<Syntax, Stop> {
    let mut integrals = Integrals {
        found: Vec::new(),
        context: context.clone(),
    };
    let named = integrals.name_all(syntax)?;
    let mut slope = Expr::from_syntax(&named, &integrals.context)?;
    for (var, order) in steps {
        if integrals.found.is_empty() {
            slope = nth_derivative(&slope, var, *order, context)?;
            continue;
        }
        for _ in 0..*order {
            context.budget.poll()?;
            slope = integrals.total_derivative(&slope, var)?;
        }
    }
    let written = integrals.found.iter().map(|integral| {
        let bounds = integral
            .bounds
            .as_ref()
            .map(|(from, to)| (from.to_syntax(), to.to_syntax()));
        let node = Node::Integral {
            body: integral.body.to_syntax(),
            var: integral.var.clone(),
            bounds,
        };
        (integral.symbol.clone(), node.into())
    });
    let written: BTreeMap<Name, Syntax> = written.collect();
    Ok(simplify(&slope.defined()?, &integrals.context)?
        .to_syntax()
        .substitute(&written))
}

impl Integrals<'_> {
    fn name(&mut self, body: Expr, var: &Name, bounds: Option<(Expr, Expr)>) -> Name {
        let symbol: Name = format!("~{}", self.found.len()).into();
        if self.context.field == Field::Complex {
            self.context.assume_complex(&symbol);
        }
        self.found.push(Integral {
            symbol: symbol.clone(),
            body,
            var: var.clone(),
            bounds,
        });
        symbol
    }

    fn name_all(&mut self, syntax: &Syntax) -> Result<Syntax, Stop> {
        match syntax.node() {
            Node::Integral { body, var, bounds } => {
                let read = |part: &Syntax| Expr::from_syntax(part, &self.context);
                let bounds = bounds
                    .as_ref()
                    .map(|(from, to)| Ok::<_, Stop>((read(from)?, read(to)?)))
                    .transpose()?;
                let body = Expr::from_syntax(body, &self.context.forgetting(var))?;
                Ok(Syntax::variable(self.name(body, var, bounds)))
            }
            // A symbol would hide that the integral depends on their variable.
            Node::Derivative { .. } => Ok(syntax.clone()),
            _ if syntax.binder().is_some()
                || !syntax.any(|node| matches!(node, Node::Integral { .. })) =>
            {
                Ok(syntax.clone())
            }
            _ => syntax.try_map(|child| self.name_all(child)),
        }
    }

    fn total_derivative(&mut self, expr: &Expr, var: &Name) -> Result<Expr, Stop> {
        let mut total = derivative(expr, var, &self.context)?;
        for at in 0..self.found.len() {
            let outer = derivative(expr, &self.found[at].symbol, &self.context)?;
            if !outer.is_zero() {
                total += outer * self.of_integral(at, var)?;
            }
        }
        Ok(total)
    }

    fn of_integral(&mut self, at: usize, var: &Name) -> Result<Expr, Stop> {
        let Integral {
            body,
            var: bound,
            bounds,
            ..
        } = &self.found[at];
        let mut total = if bounds.is_none() && bound == var {
            body.clone()
        } else {
            Expr::zero()
        };
        for (end, sign) in bounds.iter().flat_map(|(from, to)| [(from, -1), (to, 1)]) {
            if end.contains(var) {
                total += body.substitute(bound, end) * derivative(end, var, &self.context)? * sign;
            }
        }
        if bound != var && body.contains(var) {
            let inside = self.context.forgetting(bound);
            let slope = simplify(&derivative(body, var, &inside)?, &inside)?;
            let (bound, bounds) = (bound.clone(), bounds.clone());
            total += &self.name(slope, &bound, bounds);
        }
        Ok(total)
    }
}
