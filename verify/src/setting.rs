//! What a call is judged under: its budget, its assumptions and its field.

use veracas_engine::{Context, Stop};
use veracas_numeric::{Budget, Field};
use veracas_parser::{Constant, Node, NumberSet, Syntax};

use crate::answer::Refusal;

#[derive(Clone)]
pub(crate) struct Setting<'a> {
    pub budget: &'a Budget,
    /// Formulas that all hold; none is an `And`.
    pub assumptions: Vec<Syntax>,
    pub field: Field,
}

impl<'a> Setting<'a> {
    /// Over the complex numbers if the input mentions `i` or a complex variable.
    pub fn new<'s>(
        budget: &'a Budget,
        assumptions: &'s [Syntax],
        inputs: impl Iterator<Item = &'s Syntax>,
    ) -> Result<Self, Refusal> {
        let complex = inputs.chain(assumptions).any(mentions_complex);
        let field = if complex { Field::Complex } else { Field::Real };
        Ok(Self {
            budget,
            assumptions: Vec::new(),
            field,
        }
        .assuming(assumptions))
    }

    pub fn assuming(&self, more: &[Syntax]) -> Self {
        let mut setting = self.clone();
        let mut pending: Vec<&Syntax> = more.iter().rev().collect();
        while let Some(formula) = pending.pop() {
            match formula.node() {
                Node::And(parts) | Node::List(parts) => pending.extend(parts.iter().rev()),
                _ => setting.assumptions.push(formula.clone()),
            }
        }
        setting
    }

    pub fn over(&self, field: Field) -> Self {
        Self {
            field,
            ..self.clone()
        }
    }

    /// The same setting, for the engine.
    pub fn context(&self) -> Result<Context<'a>, Stop> {
        let mut context = Context::new(self.budget, self.field);
        for assumption in &self.assumptions {
            context.assume(assumption)?;
        }
        Ok(context)
    }
}

pub(crate) fn mentions_complex(syntax: &Syntax) -> bool {
    syntax.any(|node| {
        matches!(
            node,
            Node::Constant(Constant::I) | Node::NumberSet(NumberSet::Complexes)
        )
    })
}
