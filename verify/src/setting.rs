//! What a call is judged under: its budget, its assumptions and its field.

use veracas_engine::{Context, Stop};
use veracas_numeric::{Budget, Exhausted, Field};
use veracas_parser::{Constant, Name, Node, NumberSet, Syntax};

use crate::answer::Refusal;
use crate::claim::shape::{is_scalar, truth};
use crate::claim::{self, Claim, Ruling};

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
        let unconstrained = Self {
            budget,
            assumptions: Vec::new(),
            field,
        };
        let setting = unconstrained.assuming(assumptions);
        // `j = sqrt(-1)` defines an imaginary unit.
        let is_imaginary = |assumption: &Syntax| matches!(claim::shape::comparison(assumption), Some((name, veracas_parser::Relation::Equal, value)) if matches!(name.node(), Node::Variable(_)) && value.variables().is_empty() && matches!(crate::number::outcome(value, &unconstrained), Ok(veracas_numeric::Outcome::NotReal)));
        let setting = if setting.assumptions.iter().any(is_imaginary) {
            setting.over(Field::Complex)
        } else {
            setting
        };
        if setting.is_contradictory()? {
            let listed: Vec<String> = setting
                .assumptions
                .iter()
                .take(8)
                .map(crate::text::brief)
                .collect();
            let gives_constant = |own: &Syntax| {
                claim::shape::comparison(own).is_some_and(|(left, ..)| {
                    matches!(left.node(), Node::Constant(Constant::E | Constant::I))
                })
            };
            let advice = match setting.assumptions.iter().any(gives_constant) {
                true => "To use `e` or `i` as a variable, list it in `symbols`.",
                false => "Remove or correct one of them.",
            };
            return Err(Refusal::Invalid(format!(
                "The assumptions contradict each other: no value meets {}. {advice}",
                listed.join(" and ")
            )));
        }
        Ok(setting)
    }

    fn is_contradictory(&self) -> Result<bool, Refusal> {
        if self.assumptions.is_empty() {
            return Ok(false);
        }
        Ok(matches!(
            claim::judge(&Claim::everywhere(truth(false)), self)?.ruling,
            Ruling::Proved(_)
        ))
    }

    /// The same, but over the complex numbers if the inputs are real on no open region.
    pub fn fitting(&self, inputs: &[&Syntax]) -> Result<Self, Refusal> {
        let mut numbers = Vec::new();
        let mut pending = inputs.to_vec();
        while let Some(next) = pending.pop() {
            match next.node() {
                _ if veracas_engine::domain::conditions(next, Field::Real).is_empty() => {}
                _ if is_scalar(next) => numbers.push(next.clone()),
                Node::List(_)
                | Node::Tuple(_)
                | Node::Set(_)
                | Node::Chain(..)
                | Node::And(_)
                | Node::Or(_)
                | Node::Not(_) => pending.extend(next.children()),
                _ => {}
            }
        }
        if self.field == Field::Complex || numbers.is_empty() {
            return Ok(self.clone());
        }
        match claim::is_real_somewhere(numbers, self) {
            Ok(false) => Ok(self.over(Field::Complex)),
            Ok(true) | Err(Refusal::Declined(_)) => Ok(self.clone()),
            Err(refusal) => Err(refusal),
        }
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

    /// The same, with `value` in the place of a variable.
    pub fn at(&self, name: &Name, value: &Syntax) -> Self {
        let assumptions = self.assumptions.iter().map(|own| own.with(name, value));
        Self {
            assumptions: assumptions.collect(),
            ..*self
        }
    }

    pub fn over(&self, field: Field) -> Self {
        Self {
            field,
            ..self.clone()
        }
    }

    /// Runs work that adds to an answer which already stands. It is `None` if it has no result, or
    /// would use up the budget and so lose the answer.
    pub fn extra<T>(
        &self,
        work: impl FnOnce(&Setting) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Refusal> {
        let budget = self.budget.sooner(0.4);
        match work(&Setting {
            budget: &budget,
            assumptions: self.assumptions.clone(),
            field: self.field,
        }) {
            Ok(found) => Ok(Some(found)),
            Err(
                Refusal::Declined(_)
                | Refusal::Invalid(_)
                | Refusal::Exhausted(Exhausted::Time | Exhausted::Memory),
            ) => Ok(None),
            Err(refusal) => Err(refusal),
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
