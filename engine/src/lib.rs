//! The algebra. It proposes answers; `veracas-verify` decides whether they stand.

pub mod context;
pub mod derivative;
pub mod domain;
mod expr;
pub mod functions;
pub mod number_theory;
pub mod poly;
mod stop;
pub mod zero;

pub use context::{Context, Signs};
pub use derivative::{derivative, nth_derivative};
pub use expr::{Expr, Kind};
pub use stop::Stop;
