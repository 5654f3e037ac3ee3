//! Arithmetic modulo a prime below 2^31, on numbers and on dense polynomials in one variable.

use veracas_numeric::primes::{inverse_mod, is_prime_u64, residue};
use veracas_numeric::{Budget, Exhausted, Integer};

/// A fixed pseudo-random sequence (SplitMix64), so that every run takes the same path.
#[derive(Default)]
pub(super) struct Sequence(u64);

impl Sequence {
    pub fn starting_at(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ (z >> 31)) % bound
    }
}

#[derive(Clone, Copy)]
pub(super) struct Prime {
    value: u64,
    /// 2^64 over it, for Barrett's reduction.
    reciprocal: u64,
}

impl Prime {
    /// A prime above 2^30.
    pub fn draw(sequence: &mut Sequence) -> Self {
        loop {
            let candidate = 1 << 30 | sequence.below(1 << 30) | 1;
            if is_prime_u64(candidate) {
                return Self {
                    value: candidate,
                    reciprocal: u64::MAX / candidate,
                };
            }
        }
    }

    pub fn value(self) -> u64 {
        self.value
    }

    pub fn residue(self, word: u64) -> u64 {
        let quotient = ((u128::from(word) * u128::from(self.reciprocal)) >> 64) as u64;
        self.add(word - quotient * self.value, 0)
    }

    /// The residue of a number below 2^96.
    pub fn wide(self, sum: u128) -> u64 {
        self.residue(self.residue((sum >> 32) as u64) << 32 | u64::from(sum as u32))
    }

    pub fn dot(self, a: &[u64], b: &[u64]) -> u64 {
        self.wide(a.iter().zip(b).map(|(x, y)| u128::from(x * y)).sum())
    }

    /// Multiplies by `z - root`.
    pub fn times_linear(self, poly: &mut Vec<u64>, root: u64) {
        poly.insert(0, 0);
        for i in 0..poly.len() - 1 {
            poly[i] = self.sub(poly[i], self.mul(poly[i + 1], root));
        }
    }

    pub fn reduce(self, value: &Integer) -> u64 {
        residue(value, self.value)
    }

    pub fn unit(self, sequence: &mut Sequence) -> u64 {
        1 + sequence.below(self.value - 1)
    }

    pub fn add(self, a: u64, b: u64) -> u64 {
        let sum = a + b;
        sum.min(sum.wrapping_sub(self.value))
    }

    pub fn sub(self, a: u64, b: u64) -> u64 {
        self.add(a, self.value - b)
    }

    pub fn mul(self, a: u64, b: u64) -> u64 {
        self.residue(a * b)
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
        inverse_mod(a, self.value).unwrap_or(0)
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

/// The powers of one residue, with the low ones at hand.
pub(super) struct Powers {
    low: [u64; 32],
    prime: Prime,
}

impl Powers {
    pub fn of(base: u64, prime: Prime) -> Self {
        let mut low = [1; 32];
        low[1] = base;
        for k in 2..low.len() {
            low[k] = prime.mul(low[k / 2], low[k - k / 2]);
        }
        Self { low, prime }
    }

    pub fn get(&self, exponent: u32) -> u64 {
        let known = self.low.get(exponent as usize).copied();
        known.unwrap_or_else(|| self.prime.pow(self.low[1], exponent.into()))
    }
}
