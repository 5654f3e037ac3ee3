//! Products and powers: terms are accumulated in a hash table on packed exponents, in machine
//! integers when a bound shows that they fit. Sizes are predicted before the work starts.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::{AddAssign, Mul};

use rustc_hash::FxHashMap;
use veracas_numeric::{Budget, Exhausted, Integer};

use super::Monomial;
use super::integral::{Term, ZPoly, bits};
use super::layout::{Layout, Packed, Unpacked};
use super::monomial::MAX_DEGREE;

const TERM_BYTES: u64 = size_of::<Term>() as u64;
/// Word operations between two looks at the budget.
const POLL_INTERVAL: u64 = 1 << 14;

impl ZPoly {
    pub fn times(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        if self.is_zero() || other.is_zero() {
            return Ok(Self::default());
        }
        if self.total_degree() + other.total_degree() > MAX_DEGREE {
            return Err(Exhausted::Memory);
        }
        let term_bytes = TERM_BYTES + (self.height_bits() + other.height_bits()) / 8;
        // Without a common variable no two products fall together.
        let pairs = (self.len() as u64).saturating_mul(other.len() as u64);
        if pairs > POLL_INTERVAL {
            let mine = self.degrees();
            if other.degrees().keys().all(|var| !mine.contains_key(var)) {
                budget.require(pairs.saturating_mul(TERM_BYTES))?;
            }
        }
        budget.require(term_bytes)?;
        product(self, other, |terms| {
            budget.require(TERM_BYTES.saturating_mul(2 * terms as u64))
        })
    }

    pub fn pow(&self, exponent: u32, budget: &Budget) -> Result<Self, Exhausted> {
        if exponent == 0 {
            return Ok(Self::one());
        }
        if exponent == 1 || self.is_zero() {
            return Ok(self.clone());
        }
        if self.total_degree().saturating_mul(exponent.into()) > MAX_DEGREE {
            return Err(Exhausted::Memory);
        }
        budget.require(self.power_bytes(exponent))?;
        match self.terms.as_slice() {
            [(m, c)] => Ok(Self::term(raised(m, exponent), c.pow(exponent as usize))),
            [first, second] => binomial_power(first, second, exponent, budget),
            // Squaring a sparse polynomial costs more than multiplying by it again and again.
            _ => (1..exponent).try_fold(self.clone(), |power, _| power.times(self, budget)),
        }
    }

    /// An estimate from above: the fewest terms by three counts, at the largest coefficient's size.
    fn power_bytes(&self, exponent: u32) -> u64 {
        let n = f64::from(exponent);
        let choose = |top: f64, k: f64| {
            let k = k.min(top - k).min(2000.0) as u32;
            (0..k).fold(1.0, |count, i| {
                count * (top - f64::from(i)) / f64::from(i + 1)
            })
        };
        let degrees = self.degrees();
        let vars = degrees.len() as f64;
        let as_multisets = choose(n + self.len() as f64 - 1.0, n);
        let in_box: f64 = degrees.values().map(|&d| f64::from(d) * n + 1.0).product();
        let in_simplex = choose(self.total_degree() as f64 * n + vars, vars);
        let coefficient_bytes = n * bits(&(self.one_norm() - 1)) as f64 / 8.0;
        (as_multisets.min(in_box).min(in_simplex) * (TERM_BYTES as f64 + coefficient_bytes)) as u64
    }
}

fn raised(monomial: &Monomial, exponent: u32) -> Monomial {
    Monomial::from_sorted(monomial.powers().map(|(var, e)| (var, e * exponent)))
}

fn binomial_power(a: &Term, b: &Term, n: u32, budget: &Budget) -> Result<ZPoly, Exhausted> {
    let mut coefficient = a.1.pow(n as usize);
    let mut terms = Vec::new();
    for k in 0..=n {
        budget.poll()?;
        let next = &coefficient * (&b.1 * (n - k)) / (&a.1 * (k + 1));
        terms.push((raised(&a.0, n - k).times(&raised(&b.0, k)), coefficient));
        coefficient = next;
    }
    Ok(ZPoly { terms })
}

impl Mul for &ZPoly {
    type Output = ZPoly;
    fn mul(self, other: Self) -> ZPoly {
        let Ok(product) = product(self, other, |_| Ok::<_, Infallible>(()));
        product
    }
}

/// `poll` is told how many terms there are so far.
fn product<E>(a: &ZPoly, b: &ZPoly, poll: impl Fn(usize) -> Result<(), E>) -> Result<ZPoly, E> {
    let (a, b) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match a.terms.as_slice() {
        [] => return Ok(ZPoly::default()),
        [(m, c)] => return Ok(b.times_term(m, c)),
        _ if a.len() * b.len() <= 16 => {
            let rows = a.terms.iter().flat_map(|(m, c)| b.times_term(m, c).terms);
            return Ok(ZPoly::from_terms(rows));
        }
        _ => {}
    }
    match product_degrees(a, b).and_then(|degrees| Packed::fitting(&degrees)) {
        Some(packed) => product_in(&packed, a, b, poll),
        None => product_in(&Unpacked, a, b, poll),
    }
}

fn product_degrees(a: &ZPoly, b: &ZPoly) -> Option<BTreeMap<usize, u32>> {
    let mut degrees = b.degrees();
    for (var, degree) in a.degrees() {
        let sum = degrees.entry(var).or_insert(0);
        *sum = sum.checked_add(degree)?;
    }
    Some(degrees)
}

fn product_in<L: Layout, E>(
    layout: &L,
    a: &ZPoly,
    b: &ZPoly,
    poll: impl Fn(usize) -> Result<(), E>,
) -> Result<ZPoly, E> {
    let sum_bits = a.height_bits() + b.height_bits() + u64::from(a.len().ilog2()) + 1;
    let small = |poly: &ZPoly| -> Option<Vec<_>> {
        let pack = |(m, c): &Term| Some((layout.pack(m), i128::try_from(c).ok()?));
        poly.terms.iter().map(pack).collect()
    };
    if sum_bits < 127
        && let (Some(a), Some(b)) = (small(a), small(b))
    {
        return accumulate(layout, &a, &b, 1, |x, y| x * y, poll);
    }
    let large = |poly: &ZPoly| -> Vec<_> {
        let pack = |(m, c): &Term| (layout.pack(m), c.clone());
        poly.terms.iter().map(pack).collect()
    };
    accumulate(
        layout,
        &large(a),
        &large(b),
        sum_bits / 8,
        |x, y| x * y,
        poll,
    )
}

fn accumulate<L: Layout, C: Default + AddAssign + Into<Integer>, E>(
    layout: &L,
    a: &[(L::Key, C)],
    b: &[(L::Key, C)],
    cost: u64,
    multiply: impl Fn(&C, &C) -> C,
    poll: impl Fn(usize) -> Result<(), E>,
) -> Result<ZPoly, E> {
    let mut sums: FxHashMap<L::Key, C> = FxHashMap::default();
    let mut work = 0;
    for (key_a, x) in a {
        for (key_b, y) in b {
            *sums.entry(L::times(key_a, key_b)).or_default() += multiply(x, y);
            work += cost;
            if work > POLL_INTERVAL {
                work = 0;
                poll(sums.len())?;
            }
        }
    }
    let mut sums: Vec<_> = sums.into_iter().collect();
    sums.sort_unstable_by(|x, y| y.0.cmp(&x.0));
    let unpack = |(key, sum): (L::Key, C)| (layout.unpack(&key), sum.into());
    Ok(ZPoly::from_sorted(sums.into_iter().map(unpack)))
}
