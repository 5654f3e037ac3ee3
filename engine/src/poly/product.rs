//! Products and powers: terms are accumulated in an array if they are dense, and otherwise in a hash
//! table on packed exponents; in machine integers when a bound shows that they fit. Sizes are
//! predicted before the work starts.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::{AddAssign, Mul};

use rustc_hash::FxHashMap;
use veracas_numeric::{Budget, Exhausted, Integer};

use super::Monomial;
use super::blocks::Blocking;
use super::integral::{Term, ZPoly, bits};
use super::layout::{Layout, Packed, Unpacked};
use super::monomial::MAX_DEGREE;

const TERM_BYTES: u64 = size_of::<Term>() as u64;
/// Word operations between two looks at the budget.
pub(super) const POLL_INTERVAL: u64 = 1 << 14;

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
    let sum_bits = a.height_bits() + b.height_bits() + u64::from(a.len().ilog2()) + 1;
    if sum_bits < 127 {
        if let Some(operands) = converted(a, b, |c| i64::try_from(c).ok()) {
            return product_by(operands, 1, |&x, &y| i128::from(x) * i128::from(y), poll);
        } else if let Some(operands) = converted(a, b, |c| i128::try_from(c).ok()) {
            return product_by(operands, 1, |x, y| x * y, poll);
        }
    }
    let operands = [a, b].map(|poly| (poly, poly.terms.iter().map(|(_, c)| c).collect()));
    product_by(operands, sum_bits / 8, |&x, &y| x * y, poll)
}

/// Two polynomials, each with its coefficients in the form that the inner loop takes.
pub(super) type Operands<'a, C> = [(&'a ZPoly, Vec<C>); 2];

fn converted<'a, C>(
    a: &'a ZPoly,
    b: &'a ZPoly,
    convert: impl Fn(&Integer) -> Option<C>,
) -> Option<Operands<'a, C>> {
    let all = |poly: &ZPoly| {
        poly.terms
            .iter()
            .map(|(_, c)| convert(c))
            .collect::<Option<_>>()
    };
    Some([(a, all(a)?), (b, all(b)?)])
}

/// `cost` is that of one `multiply`, in operations on words.
fn product_by<C, S: Clone + Default + PartialEq + AddAssign + Into<Integer>, E>(
    operands: Operands<C>,
    cost: u64,
    multiply: impl Fn(&C, &C) -> S,
    poll: impl Fn(usize) -> Result<(), E>,
) -> Result<ZPoly, E> {
    let (a, b) = (operands[0].0, operands[1].0);
    if let Some(degrees) = product_degrees(a, b) {
        if let Some(blocking) = Blocking::plan(a, b, &degrees) {
            return blocking.product(operands, cost, multiply, poll);
        } else if let Some(packed) = Packed::fitting(&degrees) {
            return accumulate(&packed, operands, cost, multiply, poll);
        }
    }
    accumulate(&Unpacked, operands, cost, multiply, poll)
}

fn product_degrees(a: &ZPoly, b: &ZPoly) -> Option<BTreeMap<usize, u32>> {
    let mut degrees = b.degrees();
    for (var, degree) in a.degrees() {
        let sum = degrees.entry(var).or_insert(0);
        *sum = sum.checked_add(degree)?;
    }
    Some(degrees)
}

fn accumulate<L: Layout, C, S: Default + AddAssign + Into<Integer>, E>(
    layout: &L,
    operands: Operands<C>,
    cost: u64,
    multiply: impl Fn(&C, &C) -> S,
    poll: impl Fn(usize) -> Result<(), E>,
) -> Result<ZPoly, E> {
    let [a, b] = &operands.map(|(poly, coefficients)| -> Vec<_> {
        let keys = poly.terms.iter().map(|(m, _)| layout.pack(m));
        keys.zip(coefficients).collect()
    });
    let mut sums: FxHashMap<L::Key, S> = FxHashMap::default();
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
    let unpack = |(key, sum): (L::Key, S)| (layout.unpack(&key), sum.into());
    Ok(ZPoly::from_sorted(sums.into_iter().map(unpack)))
}
