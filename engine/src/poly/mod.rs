//! Sparse polynomials and rational functions over Q, in variables numbered from 0.
//!
//! This is trusted code: proofs rest on it, and it knows nothing of expressions. Where it guesses
//! (a gcd, a factor), the guess is confirmed by exact division before it is returned.

mod division;
mod fraction;
mod gcd;
mod integral;
mod layout;
mod monomial;
mod polynomial;
mod product;
mod word;

#[cfg(test)]
pub(crate) mod testing;

pub use fraction::RationalFunction;
pub use monomial::Monomial;
pub use polynomial::Poly;
