//! The operations: each pairs an engine call with its check.

mod parse;

pub use parse::{Parse, ParseDetails};
