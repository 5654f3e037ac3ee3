//! Arithmetic modulo a prime below 2^31, on numbers and on dense polynomials in one variable.

use veracas_numeric::primes::{is_prime_u64, residue};
use veracas_numeric::{Budget, Exhausted, Integer};

/// A fixed pseudo-random sequence (SplitMix64), so that every run takes the same path.
#[derive(Default)]
pub(super) struct Sequence(u64);

impl Sequence {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ (z >> 31)) % bound
    }
}

#[derive(Clone, Copy)]
pub(super) struct Prime(pub u64);

impl Prime {
    /// A prime above 2^30.
    pub fn draw(sequence: &mut Sequence) -> Self {
        loop {
            let candidate = 1 << 30 | sequence.below(1 << 30) | 1;
            if is_prime_u64(candidate) {
                return Self(candidate);
            }
        }
    }

    pub fn reduce(self, value: &Integer) -> u64 {
        residue(value, self.0)
    }

    pub fn unit(self, sequence: &mut Sequence) -> u64 {
        1 + sequence.below(self.0 - 1)
    }

    pub fn add(self, a: u64, b: u64) -> u64 {
        let sum = a + b;
        if sum >= self.0 { sum - self.0 } else { sum }
    }

    pub fn sub(self, a: u64, b: u64) -> u64 {
        if a >= b { a - b } else { a + self.0 - b }
    }

    pub fn mul(self, a: u64, b: u64) -> u64 {
        a * b % self.0
    }

    pub fn pow(self, mut base: u64, mut exponent: u64) -> u64 {
        let mut power = 1;
        while exponent > 0 {
            if exponent & 1 == 1 {
                power = self.mul(power, base);
            }
            base = self.mul(base, base);
            exponent >>= 1;
        }
        power
    }

    pub fn inverse(self, a: u64) -> u64 {
        self.pow(a, self.0 - 2)
    }

    /// The monic gcd of two polynomials, lowest coefficient first, with no zeros on top.
    pub fn gcd(
        self,
        mut a: Vec<u64>,
        mut b: Vec<u64>,
        budget: &Budget,
    ) -> Result<Vec<u64>, Exhausted> {
        while let Some(&leading) = b.last() {
            let inverse = self.inverse(leading);
            while a.len() >= b.len() {
                if b.len() > 64 {
                    budget.poll()?;
                }
                let factor = self.mul(a[a.len() - 1], inverse);
                let offset = a.len() - b.len();
                for (x, &y) in a[offset..].iter_mut().zip(&b) {
                    *x = self.sub(*x, self.mul(factor, y));
                }
                while a.last() == Some(&0) {
                    a.pop();
                }
            }
            std::mem::swap(&mut a, &mut b);
        }
        let inverse = self.inverse(a.last().copied().unwrap_or(1));
        Ok(a.into_iter().map(|c| self.mul(c, inverse)).collect())
    }
}
