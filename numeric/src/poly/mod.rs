//! Dense polynomials in one variable, over the integers and modulo a prime.

mod composed;
mod cyclotomic;
mod factor_mod;
mod gcd;
mod hensel;
mod int_poly;
mod mod_poly;
#[cfg(test)]
mod tests;
mod zassenhaus;

pub use int_poly::IntPoly;
pub use mod_poly::ModPoly;
