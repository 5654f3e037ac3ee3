//! The algebra. It proposes answers; `veracas-verify` decides whether they stand.

pub mod boolean;
pub mod context;
pub mod definite;
pub mod derivative;
pub mod domain;
mod expand;
mod expr;
pub mod formats;
pub mod functions;
pub mod ideal;
pub mod integrate;
pub mod leibniz;
pub mod limit;
pub mod matrix;
pub mod number_theory;
pub mod ode;
pub mod poly;
#[cfg(test)]
mod properties;
pub mod rational;
pub mod rewrite;
mod sampling;
pub mod series;
pub mod simplify;
pub mod solve;
mod stop;
pub mod sum;
#[cfg(test)]
mod testing;
pub mod zero;

pub use context::{Context, Signs};
pub use derivative::{derivative, nth_derivative};
pub use expand::{distribute, expand};
pub use expr::{Expr, Kind};
pub use simplify::simplify;
pub use stop::Stop;
