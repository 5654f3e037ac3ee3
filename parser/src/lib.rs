//! Text to [`Syntax`] and back. This crate never computes.
//!
//! [`read`] takes each text through `layout` (margins and rows), `lex` (a pest grammar for each of
//! plain text and LaTeX), `scope` (one meaning for each name), `parse` and `traps`.

mod assumption;
mod callee;
mod circuit;
mod code;
mod definitions;
mod export;
mod fault;
mod function;
pub mod halt;
mod layout;
mod lex;
mod parse;
mod print;
mod read;
mod reading;
mod scope;
mod spelling;
mod substitute;
mod syntax;
mod traps;
mod traverse;

pub use definitions::{Definition, Definitions, Expansion, Trees, is_known_function};
pub use export::{Export, Inexpressible, Target, export};
pub use function::{Composite, Distribution, Function};
pub use print::latex;
pub use read::{Options, name, parse, read};
pub use reading::{
    Dialect, Link, Member, ParseError, Parsed, Position, Reading, Source, Trap, TrapCode,
};
pub use scope::Scope;
pub use syntax::{Constant, Factor, Name, Node, Number, NumberSet, Relation, Side, Span, Syntax};
