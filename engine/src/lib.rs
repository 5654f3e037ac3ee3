//! The algebra. It proposes answers; `veracas-verify` decides whether they stand.

pub mod number_theory;
pub mod poly;
