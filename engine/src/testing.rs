//! Helpers for the tests of this crate.

use veracas_numeric::{Budget, Field};
use veracas_parser::Syntax;

use crate::Context;

pub(crate) fn read(text: &str) -> Syntax {
    veracas_parser::parse(text).unwrap()
}

/// Runs in the real field, under these assumptions.
pub(crate) fn with_context<T>(assume: &[&str], run: impl FnOnce(&Context) -> T) -> T {
    let budget = Budget::unhurried();
    let mut context = Context::new(&budget, Field::Real);
    for text in assume {
        context.assume(&read(text)).unwrap();
    }
    run(&context)
}
