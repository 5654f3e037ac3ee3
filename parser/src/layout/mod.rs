//! How a text is laid out: margins, rows, remarks, and the members of a derivation.

pub(crate) mod alternatives;
pub(crate) mod derivation;
pub(crate) mod margins;
pub(crate) mod rows;
