//! What reading a call's texts takes and gives.

use std::sync::Arc;

use crate::{Relation, Scope, Span, Syntax};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Auto,
    Plain,
    Latex,
    Python,
    Wolfram,
    Maxima,
    C,
}

/// One argument of a call.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// An expression, a relation, a formula, a list, a set or a matrix.
    Expression(&'a str),
    /// The same, but spellings such as "n is an integer" are read too.
    Assumption(&'a str),
    /// A statement about all values of its variables, so it may say "for all".
    Claim(&'a str),
    /// A formula in truth values, where `|`, `^`, `+` and `'` are connectives.
    Logic(&'a str),
    /// A whole derivation: one text of any number of lines, or one text a step.
    Derivation(&'a [&'a str]),
}

/// Every source of a call, read with one meaning for each name.
#[derive(Clone, Debug)]
pub struct Reading {
    /// One for each source, in order.
    pub parsed: Vec<Parsed>,
    pub scope: Scope,
}

#[derive(Clone, Debug)]
pub struct Parsed {
    /// For a derivation, the `Node::List` of its members.
    pub syntax: Syntax,
    /// For a derivation, one for each member; else empty.
    pub members: Vec<Member>,
    /// Never `Auto`.
    pub dialect: Dialect,
    pub traps: Vec<Trap>,
    /// The variables that the notation takes for integers, as a congruence does.
    pub integers: Vec<crate::Name>,
    /// A unit or currency mark that was set aside.
    pub unit: Option<String>,
}

/// One member of a derivation. Members are all expressions, or all relations.
#[derive(Clone, Debug)]
pub struct Member {
    pub syntax: Syntax,
    /// How it follows from the member before.
    pub link: Link,
    /// From 1: its line in a single text, or its place in a list of steps.
    pub line: usize,
    pub unit: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// The first member, or one that only follows on the next line.
    Unmarked,
    Relation(Relation),
    Implies,
    Iff,
}

/// Valid input that is probably not what was meant.
#[derive(Clone, Debug)]
pub struct Trap {
    pub code: TrapCode,
    /// How the text was read, and how to write each meaning.
    pub message: String,
    pub span: Span,
    /// A subtree of what was read, and what the writer may have meant in its place.
    pub other_reading: Option<(Syntax, Syntax)>,
    /// Too likely to be meant as written: worth a warning only if the other reading rescues a
    /// refuted claim, as with `log(x)` for base 10.
    pub quiet: bool,
    /// The other readings of the same habit elsewhere in the call.
    pub(crate) alike: Arc<[(Syntax, Syntax)]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TrapCode {
    TrailingDigit,
    AmbiguousDivision,
    AmbiguousExponent,
    AmbiguousArgument,
    UnknownFunction,
    JoinedVariables,
    ReservedConstant,
    LogBase,
    Degrees,
    PrincipalRoot,
    IntegerDivision,
    CaretXor,
    AmbiguousComma,
    IgnoredRemark,
}

impl TrapCode {
    /// Whether every warning of this code says the same, so that one is enough.
    pub fn is_convention(self) -> bool {
        matches!(self, Self::LogBase | Self::Degrees | Self::CaretXor)
    }
}

/// Counted from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// Which source it is in.
    pub source: usize,
    /// Which text of a derivation given as several; else 0.
    pub part: usize,
    pub span: Span,
    pub position: Position,
    /// What is wrong, as a clause: "this `(` is never closed".
    pub problem: String,
    /// What to do, as a clause: "add `)` at the end".
    pub fix: String,
}
