//! The search: evaluate, learn what the facts imply, and split on a sign or a residue.

use super::tower::{Atom, Halt, Question, Step, Tower, Var};
use super::value::Value;
use crate::{Expr, Signs};

const MOST_PASSES: usize = 60;
const DEEPEST_SPLIT: usize = 14;
/// The cost of copying a tower and starting a pass, for each of its atoms.
const CASE_COST: u64 = 4;

/// An expression to be shown zero, where each assumed expression has one of its signs.
pub(super) struct Goal {
    pub expr: Expr,
    pub assumptions: Vec<(Expr, Signs)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    /// The case has no point, so it proves nothing alone.
    Empty,
    Zero,
    ZeroByCases,
    Open,
}

enum Split {
    Sign(Atom, [Signs; 2]),
    Residue(Var, u32),
}

impl Goal {
    pub fn settle(&self, mut tower: Tower, depth: usize) -> Step<Outcome> {
        let residual = match self.residual(&mut tower) {
            Ok(Some(residual)) => residual,
            Ok(None) => return Ok(Outcome::Zero),
            Err(Halt::Empty) => return Ok(Outcome::Empty),
            Err(halt) => return Err(halt),
        };
        let Some(split) = tower
            .choose_split(&residual)
            .filter(|_| depth < DEEPEST_SPLIT)
        else {
            return Ok(Outcome::Open);
        };
        let count = match split {
            Split::Sign(..) => 2,
            Split::Residue(_, modulus) => modulus,
        };
        let mut outcome = Outcome::Empty;
        for index in 0..count {
            tower.charge(CASE_COST * tower.atoms.len() as u64)?;
            let mut case = tower.clone();
            let narrowed = match split {
                Split::Sign(atom, parts) => case
                    .restrict(atom, parts[index as usize])
                    .and_then(|_| case.propagate()),
                Split::Residue(var, modulus) => case.fix_residue(var, modulus, index),
            };
            match narrowed.and_then(|()| self.settle(case, depth + 1)) {
                Ok(Outcome::Open) => return Ok(Outcome::Open),
                Ok(Outcome::Empty) | Err(Halt::Empty) => {}
                Ok(_) => outcome = Outcome::ZeroByCases,
                Err(halt) => return Err(halt),
            }
        }
        Ok(outcome)
    }

    /// What is left once nothing more can be learnt without a split; `None` if that is zero.
    fn residual(&self, tower: &mut Tower) -> Step<Option<Value>> {
        for _ in 0..MOST_PASSES {
            match self.pass(tower) {
                Err(Halt::Stale) => {}
                result => return result,
            }
        }
        Err(Halt::GaveUp)
    }

    fn pass(&self, tower: &mut Tower) -> Step<Option<Value>> {
        tower.values.clear();
        for (assumed, signs) in &self.assumptions {
            match tower
                .evaluate(assumed)
                .and_then(|value| tower.learn(&value, *signs))
            {
                Ok(()) | Err(Halt::GaveUp) => {}
                Err(halt) => return Err(halt),
            }
        }
        tower.impose_equalities()?;
        tower.values.clear();
        tower.questions.clear();
        tower.residues.clear();
        let value = tower.evaluate(&self.expr)?;
        if value.is_zero() {
            return Ok(None);
        }
        tower.relate_hypergeometric()?;
        tower.answer_questions()?;
        if tower.vanishes(&value)? {
            return Ok(None);
        }
        tower.answer_questions()?;
        let is_gamma = |var: &&Var| {
            matches!(
                tower.variables[**var].role,
                super::tower::Role::ReciprocalGamma
            )
        };
        if !tower.splits_gamma && tower.variables_of(&value).iter().filter(is_gamma).count() > 1 {
            tower.splits_gamma = true;
            return Err(Halt::Stale);
        }
        Ok(Some(value))
    }
}

impl Tower<'_> {
    /// Deduces what it can of the signs asked for. The pass is stale if one is no longer as it was.
    fn answer_questions(&mut self) -> Step<()> {
        let mut asked: Vec<Atom> = self
            .questions
            .iter()
            .map(|question| question.atom)
            .collect();
        asked.sort_unstable();
        asked.dedup();
        if !asked.is_empty() {
            let constrained: Vec<Atom> = self
                .constraints
                .iter()
                .flat_map(|(product, _)| product.atoms())
                .collect();
            for atom in asked.into_iter().chain(constrained) {
                self.deduce(atom, 3)?;
            }
            self.propagate()?;
        }
        let is_answered = |question: &Question| self.atoms[question.atom].signs != question.signs;
        if self.questions.iter().any(is_answered) {
            Err(Halt::Stale)
        } else {
            Ok(())
        }
    }

    /// Prefers a question about a kernel that is still in the residual.
    fn choose_split(&self, residual: &Value) -> Option<Split> {
        if let Some(&(var, _)) = self
            .residues
            .iter()
            .find(|(var, _)| !self.relations.contains_key(var))
        {
            let modulus = self
                .residues
                .iter()
                .filter(|(own, _)| *own == var)
                .map(|(_, modulus)| *modulus)
                .max()?;
            return Some(Split::Residue(var, modulus));
        }
        let present = self.variables_of(residual);
        let is_relevant = |question: &&Question| {
            self.variables_of(&question.kernel)
                .iter()
                .any(|var| present.binary_search(var).is_ok())
        };
        let (relevant, others): (Vec<_>, Vec<_>) = self.questions.iter().partition(is_relevant);
        let asked = relevant
            .into_iter()
            .chain(others)
            .map(|question| (question.atom, question.strict));
        // A product that can only be zero: one of its factors is.
        let thin = self
            .constraints
            .iter()
            .filter(|(product, allowed)| self.signs(product) & *allowed == Signs::ZERO);
        thin.flat_map(|(product, _)| product.atoms().map(|atom| (atom, true)))
            .chain(asked)
            .find_map(|(atom, strict)| {
                let signs = self.atoms[atom].signs;
                let is_two_sided = signs.is_real()
                    && signs.may_be(Signs::POSITIVE)
                    && signs.may_be(Signs::NEGATIVE);
                if strict && signs.may_be(Signs::ZERO) && signs != Signs::ZERO {
                    Some(Split::Sign(atom, [Signs::NON_ZERO, Signs::ZERO]))
                } else {
                    is_two_sided
                        .then_some(Split::Sign(atom, [Signs::NON_NEGATIVE, Signs::NEGATIVE]))
                }
            })
    }
}
