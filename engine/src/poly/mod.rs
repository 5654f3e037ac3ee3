//! Sparse polynomials and rational functions over Q, in variables numbered from 0.
//!
//! This is trusted code: proofs rest on it, and it knows nothing of expressions. Where it guesses
//! (a gcd, a factor), the guess is confirmed by exact division before it is returned.

mod apart;
mod blocks;
mod division;
mod factor;
mod fraction;
mod gcd;
mod integral;
mod interpolation;
mod layout;
mod monomial;
mod operators;
mod polynomial;
mod product;
mod resultant;
mod word;

#[cfg(test)]
pub(crate) mod testing;

pub use apart::PartialFraction;
pub use factor::Factored;
pub use fraction::RationalFunction;
pub use monomial::Monomial;
pub use polynomial::Poly;
