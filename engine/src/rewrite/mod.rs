//! Rewrites towards a named form. Each keeps the value wherever its input has one.

pub mod angles;
mod exponential;
mod grouping;
pub mod logs;

pub use exponential::{
    exp_to_hyperbolic, exp_to_trig, hyperbolic_to_exp, inverse_hyperbolic_to_logs, to_exp, to_trig,
};
pub use grouping::{collect, factor_modulo, horner};
