//! A notebook's names: what they stand for, and reading a call in their presence.

mod expansion;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

pub use expansion::Expansion;

use crate::callee::Callee;
use crate::read::{Defined, read_among};
use crate::{Name, Node, Options, ParseError, Reading, Scope, Source, Span, Syntax, TrapCode};

/// A value, a function or an assumption, kept as canonical text.
#[derive(Debug, Default)]
pub struct Definition {
    /// Empty unless it is a function.
    pub parameters: Vec<Name>,
    pub text: String,
    /// What must hold for `text` to be its value.
    pub conditions: Vec<String>,
    /// The names of constants that are variables in these texts.
    pub symbols: Vec<String>,
    /// It calls an operation that no expression can hold, such as `factor`.
    pub calls_operation: bool,
    /// Filled on first use, since reading needs a large stack.
    pub trees: OnceLock<Result<Trees, String>>,
}

/// A [`Definition`]'s texts, read.
#[derive(Debug)]
pub struct Trees {
    pub value: Syntax,
    pub conditions: Vec<Syntax>,
    is_constant: bool,
}

impl Definition {
    /// The error is a sentence.
    pub fn trees(&self) -> Result<&Trees, String> {
        let read_all = || {
            let value = self.read(&self.text)?;
            let conditions = self.conditions.iter().map(|text| self.read(text));
            Ok(Trees {
                is_constant: value.variables().is_empty(),
                conditions: conditions.collect::<Result<_, String>>()?,
                value,
            })
        };
        self.trees
            .get_or_init(read_all)
            .as_ref()
            .map_err(Clone::clone)
    }

    fn read(&self, text: &str) -> Result<Syntax, String> {
        let mut scope = Scope::default();
        for symbol in &self.symbols {
            scope.declare(&symbol.as_str().into());
        }
        loop {
            let syntax = scope.read_answer(text).map_err(|error| {
                let text = crate::fault::excerpt(text);
                format!("`{text}` is not an expression: {}.", error.problem)
            })?;
            if !scope.declare_all(&syntax) {
                return Ok(syntax);
            }
        }
    }
}

/// Cheap to clone; a change to a clone leaves the original as it was.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    names: Arc<BTreeMap<Name, Arc<Definition>>>,
    assumptions: Arc<Vec<Arc<Definition>>>,
    /// Names that stand for any function on purpose.
    arbitrary: Arc<BTreeSet<Name>>,
}

impl Definitions {
    pub fn get(&self, name: &str) -> Option<&Arc<Definition>> {
        self.names.get(name)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = (&Name, &Arc<Definition>)> {
        self.names.iter()
    }

    pub fn assumptions(&self) -> &[Arc<Definition>] {
        &self.assumptions
    }

    pub fn arbitrary(&self) -> &BTreeSet<Name> {
        &self.arbitrary
    }

    pub fn define(&mut self, name: Name, definition: Arc<Definition>) {
        Arc::make_mut(&mut self.names).insert(name, definition);
    }

    pub fn remove(&mut self, name: &str) {
        Arc::make_mut(&mut self.names).remove(name);
        Arc::make_mut(&mut self.arbitrary).remove(name);
    }

    pub fn declare_arbitrary(&mut self, name: Name) {
        self.remove(&name);
        Arc::make_mut(&mut self.arbitrary).insert(name);
    }

    pub fn assume(&mut self, assumption: Arc<Definition>) {
        self.withdraw(&assumption.text);
        Arc::make_mut(&mut self.assumptions).push(assumption);
    }

    pub fn withdraw(&mut self, assumption: &str) {
        Arc::make_mut(&mut self.assumptions).retain(|known| known.text != assumption);
    }

    /// Reads a call as [`crate::read`] does, but knows the defined functions for functions and the
    /// other names for variables. Nothing is written out: that is for an [`Expansion`].
    pub fn read(&self, sources: &[Source], options: &Options) -> Result<Reading, ParseError> {
        let mut defined = Defined {
            functions: (*self.arbitrary).clone(),
            ..Defined::default()
        };
        for (name, definition) in self.names.iter() {
            let kind = match definition.trees() {
                _ if !definition.parameters.is_empty() => &mut defined.functions,
                Ok(trees) if trees.is_constant => &mut defined.constants,
                _ => &mut defined.formulas,
            };
            kind.insert(name.clone());
        }
        let mut reading = read_among(sources, options, &defined)?;
        for parsed in &mut reading.parsed {
            let mut calls: Vec<Span> = Vec::new();
            parsed.syntax.walk(|part| {
                if matches!(part.node(), Node::Unknown { name, .. } if defined.functions.contains(name))
                {
                    calls.push(part.span);
                }
            });
            parsed.traps.retain(|trap| {
                trap.code != TrapCode::UnknownFunction || !calls.contains(&trap.span)
            });
        }
        Ok(reading)
    }

    /// The functions that `syntax` applies, but which are neither defined, nor declared, nor
    /// differentiated as the unknown of an equation is.
    pub fn undefined_in(&self, syntax: &Syntax) -> BTreeSet<Name> {
        let (mut applied, mut unknowns) = (BTreeSet::new(), BTreeSet::new());
        syntax.walk(|part| match part.node() {
            Node::Unknown { name, primes, .. } => {
                applied.insert(name.clone());
                unknowns.extend((*primes > 0).then(|| name.clone()));
            }
            Node::Derivative { body, .. } => {
                if let Node::Unknown { name, .. } = body.node() {
                    unknowns.insert(name.clone());
                }
            }
            _ => {}
        });
        applied.retain(|name| {
            !unknowns.contains(name)
                && !self.arbitrary.contains(name)
                && !self.names.contains_key(name)
        });
        applied
    }
}

/// Whether `name` before a bracket already means a function, such as `sin` or `sum`.
pub fn is_known_function(name: &str) -> bool {
    Callee::named(name).is_some()
}
