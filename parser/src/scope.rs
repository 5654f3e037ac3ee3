//! What each name means, decided once for all the texts of a call.

use std::collections::BTreeSet;

use crate::lex::{Bracket, Kind, Token};
use crate::{Constant, Name, Node, Syntax};

/// The meanings of a call's names. An answer is printed and read back in its call's scope.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Names of constants that are variables in this call.
    shadowed: BTreeSet<Name>,
}

impl Scope {
    /// The constant that `name` means here, if any.
    pub(crate) fn constant(&self, name: &str) -> Option<Constant> {
        Constant::from_name(name).filter(|_| !self.shadowed.contains(name))
    }

    /// Makes `name` a variable. True if it was a constant until now.
    pub(crate) fn declare(&mut self, name: &Name) -> bool {
        Constant::from_name(name).is_some() && self.shadowed.insert(name.clone())
    }

    /// Declares every name that `syntax` binds or uses as a variable. True if one was a constant
    /// until now, so that the call must be read again.
    pub(crate) fn declare_all(&mut self, syntax: &Syntax) -> bool {
        let mut changed = false;
        syntax.walk(|syntax| {
            let name = match syntax.node() {
                Node::Variable(var) | Node::Derivative { var, .. } | Node::Integral { var, .. } => {
                    Some(var)
                }
                _ => syntax.binder().map(|(var, _)| var),
            };
            changed |= name.is_some_and(|name| self.declare(name));
        });
        changed
    }
}

/// How a call's tokens use each name. It tells the product `x(x+1)` from the call `f(x+1)`.
#[derive(Debug, Default)]
pub(crate) struct Usage {
    /// Declared, or seen with no bracket after it.
    pub variables: BTreeSet<Name>,
    /// Seen with a prime or under `diff`: the unknown of a differential equation.
    pub differentiated: BTreeSet<Name>,
}

impl Usage {
    pub fn record(&mut self, tokens: &[Token]) {
        let kind = |at: usize| tokens.get(at).map(|token| &token.kind);
        for (at, token) in tokens.iter().enumerate() {
            let (Kind::Word(name) | Kind::Letter(name)) = &token.kind else {
                continue;
            };
            match kind(at + 1) {
                Some(Kind::Prime(_)) => {
                    self.differentiated.insert(name.clone());
                }
                Some(Kind::Open(Bracket::Round)) => {
                    if let (
                        "diff",
                        Some(Kind::Word(unknown) | Kind::Letter(unknown)),
                        Some(Kind::Comma),
                    ) = (&**name, kind(at + 2), kind(at + 3))
                    {
                        self.differentiated.insert(unknown.clone());
                    }
                }
                _ if self.variables.contains(name) => {}
                _ => {
                    self.variables.insert(name.clone());
                }
            }
        }
    }
}
