//! [`Syntax`] to code for other systems and languages.

mod calculus;
mod calls;
mod identifiers;
mod logic;
mod printer;
mod program;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::BTreeMap;

use self::identifiers::Identifiers;
use self::printer::Printer;
use crate::code::{self, Manner};
use crate::{Dialect, Name, Options, ParseError, Scope, Source, Syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Sympy,
    Latex,
    /// The standard library only.
    Python,
    C,
    Rust,
    Wolfram,
    Maxima,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sympy => "SymPy",
            Self::Latex => "LaTeX",
            Self::Python => "Python",
            Self::C => "C",
            Self::Rust => "Rust",
            Self::Wolfram => "Wolfram",
            Self::Maxima => "Maxima",
        }
    }

    fn dialect(self) -> Dialect {
        match self {
            Self::Sympy | Self::Python => Dialect::Python,
            Self::Latex => Dialect::Latex,
            Self::C | Self::Rust => Dialect::C,
            Self::Wolfram => Dialect::Wolfram,
            Self::Maxima => Dialect::Maxima,
        }
    }

    /// Whether it computes in floating point, and knows no symbols.
    fn is_numeric(self) -> bool {
        matches!(self, Self::Python | Self::C | Self::Rust)
    }
}

#[derive(Clone, Debug)]
pub struct Export {
    pub target: Target,
    /// One expression.
    pub code: String,
    /// For a programming language: source that runs or compiles as it is.
    pub program: Option<String>,
    /// Each name that could not be kept, and how the code spells it.
    pub renamed: BTreeMap<Name, String>,
    variables: Vec<Name>,
}

/// Why there is no export.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inexpressible {
    /// What the target lacks, as a phrase: "the function `zeta`".
    Lacks(String),
    TooLong,
}

/// `is_complex`: some value in it is not real, so that real functions will not do.
pub fn export(syntax: &Syntax, target: Target, is_complex: bool) -> Result<Export, Inexpressible> {
    let variables: Vec<Name> = syntax.variables().into_iter().collect();
    if target == Target::Latex {
        return Ok(Export {
            target,
            code: crate::latex(syntax),
            program: None,
            renamed: BTreeMap::new(),
            variables,
        });
    }
    // A first printing finds the library's names that the code needs, which no variable may hide.
    let draft = Printer::print(syntax, target, is_complex, &Identifiers::default())?;
    let identifiers = Identifiers::choose(syntax, target, &draft.library);
    let printed = Printer::print(syntax, target, is_complex, &identifiers)?;
    let program = program::program(syntax, target, &printed, &identifiers);
    Ok(Export {
        target,
        code: printed.code,
        program,
        renamed: identifiers.renamed,
        variables,
    })
}

impl Export {
    /// Reads the code by the rules of its own language. `scope` is that of what was exported.
    pub fn read_back(&self, scope: &Scope) -> Result<Syntax, ParseError> {
        if self.target == Target::Latex {
            let symbols: Vec<&str> = self.variables.iter().map(|name| &**name).collect();
            let options = Options {
                dialect: Dialect::Latex,
                symbols: &symbols,
            };
            return Ok(crate::read(&[Source::Expression(&self.code)], &options)?
                .parsed
                .swap_remove(0)
                .syntax);
        }
        let renamed = self
            .renamed
            .iter()
            .map(|(name, identifier)| (identifier.clone(), name.clone()))
            .collect();
        let manner = Manner {
            dialect: self.target.dialect(),
            by_name: self.target != Target::Python,
            scope,
            renamed: &renamed,
        };
        code::formula(&self.code, manner)
            .map(|(syntax, _)| syntax)
            .map_err(|fault| fault.locate(&self.code, 0, 0))
    }
}
