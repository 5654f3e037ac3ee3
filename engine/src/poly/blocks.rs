//! Products of dense polynomials. The last variables index an array that fits the cache, so the inner
//! loop needs no hashing and no comparing; the first variables pick the block that is worked on.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use veracas_numeric::Integer;

use super::Monomial;
use super::integral::ZPoly;
use super::layout::{Layout, Packed};
use super::product::{Operands, POLL_INTERVAL};

const MAX_SLOTS: u64 = 1 << 15;
/// Below this many pairs of terms, planning costs more than it saves.
const MIN_PAIRS: u64 = 1 << 10;
/// Costs, in products of words that are added to the array.
const BLOCK_PAIR_COST: u64 = 60;
const HASHED_PAIR_COST: u64 = 8;

/// By descending key and slot.
type Blocks<C> = Vec<(u128, Vec<(u32, C)>)>;

pub(super) struct Blocking {
    outer: Packed,
    /// Each inner variable with its stride, ascending by variable.
    inner: Vec<(usize, u32)>,
    slots: usize,
}

impl Blocking {
    /// For a product with these degrees; `None` if a hash table would be faster.
    pub fn plan(a: &ZPoly, b: &ZPoly, degrees: &BTreeMap<usize, u32>) -> Option<Self> {
        let pairs = a.len() as u64 * b.len() as u64;
        if pairs < MIN_PAIRS {
            return None;
        }
        let mut outer = degrees.clone();
        let (mut inner, mut slots) = (Vec::new(), 1);
        let (mut best, mut least) = (None, pairs.saturating_mul(HASHED_PAIR_COST));
        while let Some((var, degree)) = outer.pop_last() {
            inner.insert(0, (var, slots as u32));
            slots *= u64::from(degree) + 1;
            if slots > MAX_SLOTS {
                break;
            }
            let count = |poly: &ZPoly| {
                let same = |x: &Monomial, y: &Monomial| before(x, var).eq(before(y, var));
                poly.terms.chunk_by(|x, y| same(&x.0, &y.0)).count() as u64
            };
            let block_pairs = count(a) * count(b);
            let keys = outer
                .values()
                .fold(1_u64, |keys, &d| keys.saturating_mul(u64::from(d) + 1));
            let cost = pairs + BLOCK_PAIR_COST * block_pairs + keys.min(block_pairs) * slots;
            if cost < least
                && let Some(outer) = Packed::fitting(&outer)
            {
                least = cost;
                best = Some(Self {
                    outer,
                    inner: inner.clone(),
                    slots: slots as usize,
                });
            }
        }
        best
    }

    fn split<C>(&self, poly: &ZPoly, coefficients: Vec<C>) -> Blocks<C> {
        let mut blocks: Blocks<C> = Vec::new();
        for ((monomial, _), c) in poly.terms.iter().zip(coefficients) {
            let head = Monomial::from_sorted(before(monomial, self.inner[0].0));
            let key = self.outer.pack(&head);
            let places = self.inner.iter();
            let slot = places.map(|&(v, stride)| monomial.degree(v) * stride).sum();
            match blocks.last_mut() {
                Some((last, terms)) if *last == key => terms.push((slot, c)),
                _ => blocks.push((key, vec![(slot, c)])),
            }
        }
        blocks
    }

    fn monomial(&self, head: &Monomial, mut slot: u32) -> Monomial {
        let tail = self.inner.iter().map(|&(var, stride)| {
            let exponent = slot / stride;
            slot %= stride;
            (var, exponent)
        });
        Monomial::from_sorted(head.powers().chain(tail))
    }

    pub fn product<C, S: Clone + Default + PartialEq + AddAssign + Into<Integer>, E>(
        &self,
        [a, b]: Operands<C>,
        cost: u64,
        multiply: impl Fn(&C, &C) -> S,
        poll: impl Fn(usize) -> Result<(), E>,
    ) -> Result<ZPoly, E> {
        let (a, b) = (self.split(a.0, a.1), self.split(b.0, b.1));
        // Each block of `a` waits at the key of its product with the next block of `b`.
        let mut waiting: BTreeMap<u128, Vec<(usize, usize)>> = BTreeMap::new();
        for (i, block) in a.iter().enumerate() {
            waiting.insert(block.0 + b[0].0, vec![(i, 0)]);
        }
        let (mut sums, mut terms) = (vec![S::default(); self.slots], Vec::new());
        let mut work = 0;
        while let Some((key, pairs)) = waiting.pop_last() {
            let mut highest = 0;
            for (i, j) in pairs {
                let (mut short, mut long) = (&a[i].1, &b[j].1);
                if short.len() > long.len() {
                    (short, long) = (long, short);
                }
                highest = highest.max(short[0].0 + long[0].0);
                for (start, x) in short {
                    let row = &mut sums[*start as usize..];
                    for (slot, y) in long {
                        row[*slot as usize] += multiply(x, y);
                    }
                    work += cost * long.len() as u64;
                    if work > POLL_INTERVAL {
                        work = 0;
                        poll(terms.len())?;
                    }
                }
                if let Some(next) = b.get(j + 1) {
                    waiting.entry(a[i].0 + next.0).or_default().push((i, j + 1));
                }
            }
            let (head, zero) = (self.outer.unpack(&key), S::default());
            for (slot, sum) in sums[..=highest as usize].iter_mut().enumerate().rev() {
                if *sum != zero {
                    terms.push((
                        self.monomial(&head, slot as u32),
                        std::mem::take(sum).into(),
                    ));
                }
            }
        }
        Ok(ZPoly { terms })
    }
}

fn before(monomial: &Monomial, var: usize) -> impl Iterator<Item = (usize, u32)> {
    monomial.powers().take_while(move |power| power.0 < var)
}
