//! Equality up to a constant, which is equality of derivatives.

use veracas_parser::{Factor, Name, Node, Syntax};

use crate::answer::Refusal;

/// The variables of the indefinite integrals, outermost first.
pub(crate) fn integration_variables(syntax: &Syntax) -> Vec<Name> {
    let mut found = Vec::new();
    syntax.walk(|part| {
        if let Node::Integral {
            var, bounds: None, ..
        } = part.node()
            && !found.contains(var)
        {
            found.push(var.clone());
        }
    });
    found
}

/// Whether it ends in `+ C`, and `C` is not one of `A`, `B`, `C` or used in another way.
pub(crate) fn has_added_constant(syntax: &Syntax) -> bool {
    let Node::Sum(terms) = syntax.node() else {
        return false;
    };
    let Some((last, others)) = terms.split_last() else {
        return false;
    };
    *last == Syntax::variable("C")
        && !others
            .iter()
            .any(|term| ["A", "B", "C"].iter().any(|name| term.mentions(name)))
}

/// The derivative, in which each indefinite integral has given way to its integrand.
pub(crate) fn slope(syntax: &Syntax, var: &Name) -> Result<Syntax, Refusal> {
    let derivative = |body: &Syntax| {
        Syntax::from(Node::Derivative {
            body: body.clone(),
            var: var.clone(),
            order: 1,
        })
    };
    let has_integral = |part: &Syntax| !integration_variables(part).is_empty();
    match syntax.node() {
        _ if !has_integral(syntax) => return Ok(derivative(syntax)),
        Node::Sum(_) | Node::Negate(_) | Node::List(_) | Node::Tuple(_) => {
            return syntax.try_map(|term| slope(term, var));
        }
        Node::Integral {
            body,
            var: own,
            bounds: None,
        } if !has_integral(body) => {
            return Ok(if own == var {
                body.clone()
            } else {
                body.clone() * derivative(&Syntax::variable(own.clone()))
            });
        }
        Node::Product(factors) => {
            let moving: Vec<&Factor> = factors
                .iter()
                .filter(|factor| has_integral(&factor.value) || factor.value.mentions(var))
                .collect();
            if let [only] = moving[..]
                && !only.divides
            {
                return syntax.try_map(|factor| {
                    if has_integral(factor) {
                        slope(factor, var)
                    } else {
                        Ok(factor.clone())
                    }
                });
            }
        }
        _ => {}
    }
    Err(Refusal::Declined("An indefinite integral can be compared only as a term, times a constant; elsewhere its own constant matters.".into()))
}

/// The same, with each derivative of an indefinite integral replaced by the integrand.
pub(crate) fn without_undone_integrals(syntax: &Syntax) -> Syntax {
    if integration_variables(syntax).is_empty() {
        return syntax.clone();
    }
    crate::claim::shape::rewrite(syntax, &mut |part| match part.node() {
        Node::Derivative { body, var, order } if integration_variables(body) == [var.clone()] => {
            match slope(body, var) {
                Ok(once) if *order == 1 => once,
                Ok(once) => Node::Derivative {
                    body: once,
                    var: var.clone(),
                    order: order - 1,
                }
                .into(),
                Err(_) => part,
            }
        }
        _ => part,
    })
}
