//! Gcds and resultants in `Z[x]` from their images modulo primes, and Yun's square-free
//! decomposition (von zur Gathen and Gerhard, "Modern Computer Algebra", 6.7, 6.11 and 14.6).

use super::{IntPoly, ModPoly};
use crate::integer::{BitTest, gcd};
use crate::primes::{inverse_mod, primes_below, residue};
use crate::{Budget, Exhausted, Integer};

/// A polynomial known modulo a growing product of primes, with the least coefficients.
struct Remainders {
    value: IntPoly,
    modulus: Integer,
}

impl Remainders {
    fn new() -> Self {
        Self {
            value: IntPoly::default(),
            modulus: Integer::ONE,
        }
    }

    /// Whether the value changed.
    fn include(&mut self, image: &ModPoly) -> bool {
        let prime = image.prime();
        let inverse = inverse_mod(residue(&self.modulus, prime), prime).unwrap_or(0);
        let digits = (image - &self.value.reduce(prime)).scale(inverse);
        let correction = digits.lift().centred(&prime.into()).scale(&self.modulus);
        self.value = &self.value + &correction;
        self.modulus *= prime;
        !correction.is_zero()
    }
}

/// Primes modulo which neither polynomial loses its degree. Products of residues fit a word.
fn faithful_primes(a: &IntPoly, b: &IntPoly) -> impl Iterator<Item = u64> + use<> {
    let leading = a.leading() * b.leading();
    // Most problems need only the first few, and testing for them would cost more than using them.
    const LARGEST: [u64; 3] = [(1 << 32) - 5, (1 << 32) - 17, (1 << 32) - 65];
    let primes = LARGEST.into_iter().chain(primes_below(LARGEST[2] - 1));
    primes.filter(move |&prime| residue(&leading, prime) != 0)
}

impl IntPoly {
    /// The greatest common divisor, content included, with a positive leading coefficient.
    pub fn gcd(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        let content = gcd(&self.content(), &other.content());
        let (a, b) = (self.primitive(), other.primitive());
        if a.is_zero() || b.is_zero() {
            return Ok((&a + &b).scale(&content));
        }
        let leading = gcd(&a.leading(), &b.leading());
        let mut known = Remainders::new();
        for prime in faithful_primes(&a, &b) {
            let image = a.reduce(prime).gcd(&b.reduce(prime), budget)?;
            if image.is_constant() {
                return Ok(Self::constant(content));
            }
            // An image never has too low a degree, so the lowest seen is the one to trust.
            if known.value.is_zero() || image.degree() < known.value.degree() {
                known = Remainders::new();
            } else if image.degree() > known.value.degree() {
                continue;
            }
            if !known.include(&image.scale(residue(&leading, prime))) {
                let candidate = known.value.primitive();
                if a.div_exact(&candidate).is_some() && b.div_exact(&candidate).is_some() {
                    return Ok(candidate.scale(&content));
                }
            }
        }
        Err(Exhausted::Memory)
    }

    pub fn resultant(&self, other: &Self, budget: &Budget) -> Result<Integer, Exhausted> {
        let (Some(m), Some(n)) = (self.degree(), other.degree()) else {
            return Ok(Integer::ZERO);
        };
        let hadamard_bits = n * self.norm_bits() + m * other.norm_bits();
        let mut known = Remainders::new();
        for prime in faithful_primes(self, other) {
            let image = self.reduce(prime).resultant(&other.reduce(prime), budget)?;
            known.include(&ModPoly::new(vec![image], prime));
            if known.modulus.bit_len() > hadamard_bits + 1 {
                return Ok(known.value.leading());
            }
        }
        Err(Exhausted::Memory)
    }

    /// Primitive, square-free and coprime parts, by rising multiplicity. The content is left out.
    pub fn square_free(&self, budget: &Budget) -> Result<Vec<(Self, u32)>, Exhausted> {
        let mut parts = Vec::new();
        let mut rest = self.primitive();
        let mut cofactor = rest.derivative();
        let mut multiplicity = 0;
        while !rest.is_constant() {
            let common = rest.gcd(&cofactor, budget)?;
            rest = rest.cofactor(&common);
            cofactor = &cofactor.cofactor(&common) - &rest.derivative();
            if multiplicity > 0 && !common.is_constant() {
                parts.push((common, multiplicity));
            }
            multiplicity += 1;
        }
        Ok(parts)
    }

    /// The primitive polynomial with the same roots, each once.
    pub fn square_free_part(&self, budget: &Budget) -> Result<Self, Exhausted> {
        Ok(self
            .cofactor(&self.gcd(&self.derivative(), budget)?)
            .primitive())
    }

    /// The quotient by a known divisor.
    pub(super) fn cofactor(&self, divisor: &Self) -> Self {
        self.div_exact(divisor).unwrap_or_default()
    }
}
