//! Integers: factoring, primality certificates, congruences and continued fractions.

mod certificate;
mod continued_fraction;
mod divisors;
mod ecm;
mod factor;
mod modular;
mod rho;
mod ring;

pub use certificate::{Certificate, PocklingtonPrime, certify};
pub use continued_fraction::{Expansion, QuadraticSurd, common_terms, expand_rational};
pub use divisors::{divisor_count, divisors, totient};
pub use factor::{Factorisation, PrimePowers, factor};
pub use modular::{Congruence, bezout, crt, inverse_mod, next_prime, pow_mod};
