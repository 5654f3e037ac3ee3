//! Ideals of polynomial rings over Q and prime fields.
//!
//! An ideal is its reduced monic basis in grevlex, by descending leading monomial, so equal ideals
//! are equal lists. Over Q bases are lifted from prime fields, which is very likely right but no
//! proof; [`exact_basis`] shares no algorithm with that, and is what proofs rest on.

mod buchberger;
mod division;
mod f4;
mod fibre;
mod hilbert;
mod multimodular;
mod operations;
mod order;
mod primary;
mod primes;
mod resolution;
mod ring;
mod vector;

#[cfg(test)]
mod tests;

pub use buchberger::{certain_ideal, certainly_reordered, cofactors, exact_basis};
pub use division::Divisors;
pub use fibre::Fibre;
pub use hilbert::HilbertSeries;
pub use order::Order;
pub use primary::{Component, primary_decomposition};
pub use primes::{Primality, Prime, factors_in, minimal_primes, primality};
pub use resolution::{Map, resolution};
pub use ring::{MODULUS_LIMIT, Ring};
