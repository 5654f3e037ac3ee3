//! Equality up to a constant, which is equality of derivatives.

use veracas_parser::{Factor, Member, Name, Node, Relation, Syntax};

use super::Comparison;
use crate::answer::Refusal;
use crate::claim;
use crate::setting::Setting;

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

/// How the members of a chain of antiderivatives are compared.
pub(super) struct Antiderivatives {
    /// The variables of integration, in order; empty if it is no such chain.
    variables: Vec<Name>,
    /// The assumptions tie each later one to the first.
    is_linked: bool,
    has_integral: bool,
}

impl Antiderivatives {
    pub(super) fn of(members: &[Member], setting: &Setting) -> Self {
        let all: Syntax = Node::List(
            members
                .iter()
                .map(|member| without_undone_integrals(&member.syntax))
                .collect(),
        )
        .into();
        let mut variables = integration_variables(&all);
        let has_integral = !variables.is_empty();
        if !has_integral
            && members
                .iter()
                .any(|member| has_added_constant(&member.syntax))
        {
            let names: Vec<Name> = all
                .variables()
                .into_iter()
                .filter(|name| &**name != "C")
                .collect();
            variables.extend(
                names
                    .iter()
                    .find(|name| names.len() == 1 || &***name == "x")
                    .cloned(),
            );
        }
        let is_defined = |name: &Name| {
            setting.assumptions.iter().any(|assumption| {
                claim::shape::comparison(assumption)
                    .is_some_and(|(_, relation, _)| relation == Relation::Equal)
                    && assumption.mentions(name)
            })
        };
        Self {
            is_linked: variables.iter().skip(1).all(is_defined),
            variables,
            has_integral,
        }
    }

    pub(super) fn comparison(
        &self,
        left: &Syntax,
        relation: Relation,
        right: &Syntax,
    ) -> Comparison {
        let mut step = Comparison::new(left, relation, right);
        let is_family = step.up_to_constant.is_some()
            || [left, right].into_iter().any(|side| {
                has_added_constant(side)
                    || (self.has_integral
                        && ["C", "c", "K"].iter().any(|name| ends_with(side, name)))
            });
        if is_family && relation == Relation::Equal {
            let own = || {
                self.variables
                    .iter()
                    .find(|name| left.mentions(name) || right.mentions(name))
            };
            step.up_to_constant = if self.is_linked {
                self.variables.first()
            } else {
                own()
            }
            .cloned();
        }
        step
    }

    /// Why a step that changes the variable of integration cannot be judged.
    pub(super) fn unlinked(&self, step: &Comparison) -> Option<String> {
        let used: Vec<&Name> = self
            .variables
            .iter()
            .filter(|name| step.left.mentions(name) || step.right.mentions(name))
            .collect();
        match used[..] {
            [old, new, ..] if !self.is_linked => Some(format!(
                "it changes between the variables {old} and {new}, so `assume` needs the substitution, as in `{new} = {old}^2 + 1`"
            )),
            _ => None,
        }
    }
}

fn ends_with(side: &Syntax, name: &str) -> bool {
    matches!(side.node(), Node::Sum(terms) if terms.last() == Some(&Syntax::variable(name)))
}
