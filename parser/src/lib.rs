//! Text to [`Syntax`] and back. This crate never computes.

mod function;
mod reading;
mod substitute;
mod syntax;

pub use function::{Composite, Distribution, Function};
pub use reading::{
    Dialect, Link, Member, ParseError, Parsed, Position, Reading, Source, Trap, TrapCode,
};
pub use syntax::{Constant, Factor, Name, Node, Number, NumberSet, Relation, Side, Span, Syntax};
