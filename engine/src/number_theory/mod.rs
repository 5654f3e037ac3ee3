//! Integers: factoring, primality certificates, congruences and continued fractions.

mod certificate;
mod continued_fraction;
mod divisors;
mod ecm;
mod factor;
mod modular;
mod modular_roots;
mod pell;
mod quadratic_sieve;
mod rho;
mod ring;
mod squares;

pub use certificate::{Certificate, PocklingtonPrime, certify};
pub use continued_fraction::{Expansion, QuadraticSurd, common_terms, expand_rational};
pub use divisors::{divisor_count, divisors, totient};
pub use factor::{Factorisation, PrimePowers, factor};
pub use modular::{Congruence, bezout, crt, inverse_mod, next_prime, pow_mod};
pub use modular_roots::roots_modulo;
pub use pell::pell_abscissas;
