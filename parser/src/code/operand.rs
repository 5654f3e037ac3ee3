//! A subexpression with as much of its type as changes what an operator does to it.

use crate::fault::{Fallible, fault};
use crate::{Composite, Function, Node, Relation, Span, Syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// Of an integer type in C, so that `/` truncates.
    Integer,
    Scalar,
    Array {
        is_vector: bool,
        /// Its language multiplies it entry by entry, as NumPy, Wolfram and Maxima do.
        entrywise: bool,
    },
}

impl Sort {
    pub fn is_array(self) -> bool {
        matches!(self, Self::Array { .. })
    }

    pub fn is_vector(self) -> bool {
        matches!(
            self,
            Self::Array {
                is_vector: true,
                ..
            }
        )
    }

    pub fn is_entrywise(self) -> bool {
        matches!(
            self,
            Self::Array {
                entrywise: true,
                ..
            }
        )
    }

    /// Of a sum or a product.
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer, _) => other,
            (_, Self::Array { .. }) if !self.is_vector() => other,
            _ => self,
        }
    }

    /// Of a call whose first argument has this sort.
    pub fn after(self, call: &Syntax) -> Self {
        let entrywise = self.is_entrywise();
        match call.node() {
            Node::Composite(
                Composite::Transpose
                | Composite::Inverse
                | Composite::Kron
                | Composite::Cross
                | Composite::Curl,
                _,
            )
            | Node::Call(Function::Re | Function::Im | Function::Conjugate, _)
            | Node::Derivative { .. }
            | Node::Integral { .. }
                if self.is_array() =>
            {
                self
            }
            Node::Composite(Composite::Grad, _) => Self::Array {
                is_vector: !self.is_array(),
                entrywise,
            },
            _ => Self::Scalar,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub syntax: Syntax,
    pub sort: Sort,
}

impl From<Syntax> for Operand {
    fn from(syntax: Syntax) -> Self {
        Self {
            syntax,
            sort: Sort::Scalar,
        }
    }
}

/// What `NAN` and `Indeterminate` stand for: a choice with no piece that holds.
pub(super) fn no_value() -> Syntax {
    Node::Piecewise(vec![(Syntax::integer(0), Node::Boolean(false).into())]).into()
}

/// The pieces, then `otherwise` where none holds. A chain of choices stays one flat node.
pub(super) fn choice(mut pieces: Vec<(Syntax, Syntax)>, otherwise: Syntax) -> Syntax {
    match otherwise.node() {
        Node::Piecewise(rest) => pieces.extend(
            rest.iter()
                .filter(|(_, when)| *when.node() != Node::Boolean(false))
                .cloned(),
        ),
        _ => pieces.push((otherwise, Node::Boolean(true).into())),
    }
    Node::Piecewise(pieces).into()
}

impl Operand {
    /// As a number: a comparison is 1 or 0, as in `(x > 0)*x`.
    pub fn number(self) -> Self {
        if !self.syntax.is_formula() {
            return self;
        }
        let span = self.syntax.span;
        Self {
            syntax: choice(vec![(Syntax::integer(1), self.syntax)], Syntax::integer(0)).at(span),
            sort: Sort::Integer,
        }
    }

    /// As what a choice tests: a number holds unless it is 0.
    pub fn condition(self) -> Syntax {
        if self.syntax.is_formula() {
            return self.syntax;
        }
        let span = self.syntax.span;
        self.syntax
            .compare(Relation::NotEqual, Syntax::integer(0))
            .at(span)
    }

    /// As an operand of the connective at `operator`.
    pub fn logical(self, operator: Span) -> Fallible<Syntax> {
        if self.syntax.is_formula() || matches!(self.syntax.node(), Node::Variable(_)) {
            return Ok(self.syntax);
        }
        Err(fault(
            operator,
            "this operator joins conditions, but is given a number; operations on bits are not read",
            "put each comparison in brackets, and write equality as `==`",
        ))
    }

    pub fn truncated(self) -> Self {
        let Self { syntax, sort } = self.number();
        let span = syntax.span;
        let syntax = if sort == Sort::Integer {
            syntax
        } else {
            Syntax::call(Function::Trunc, [syntax]).at(span)
        };
        Self {
            syntax,
            sort: Sort::Integer,
        }
    }
}
