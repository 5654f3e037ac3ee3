//! Exact division, and pseudo-division in one variable (Knuth, TAOCP 2, 4.6.1).

use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;
use veracas_numeric::integer::DivRem;
use veracas_numeric::{Budget, Exhausted, Integer};

use super::Monomial;
use super::integral::ZPoly;
use super::layout::{Layout, Packed, Unpacked};

impl ZPoly {
    /// The quotient over Z, if there is one. Nothing is divisible by zero.
    pub fn div_exact(&self, divisor: &Self, budget: &Budget) -> Result<Option<Self>, Exhausted> {
        self.quotient_by(divisor, budget, |c, leading| {
            let (quotient, rest) = c.div_rem(leading);
            rest.is_zero().then_some(quotient)
        })
    }

    /// For a divisor that is known to divide.
    pub fn over(&self, divisor: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        match self.div_exact(divisor, budget)? {
            Some(quotient) => Ok(quotient),
            None => unreachable!("a known divisor left a remainder"),
        }
    }

    /// Exact division, where `divide` divides a coefficient by the divisor's first.
    pub fn quotient_by(
        &self,
        divisor: &Self,
        budget: &Budget,
        divide: impl Fn(&Integer, &Integer) -> Option<Integer>,
    ) -> Result<Option<Self>, Exhausted> {
        let (Some(last), Some(divisor_last)) = (self.terms.last(), divisor.terms.last()) else {
            return Ok((!divisor.is_zero()).then(Self::default));
        };
        if let [(monomial, leading)] = divisor.terms.as_slice() {
            let terms = self.terms.iter();
            let terms = terms.map(|(m, c)| Some((m.div_exact(monomial)?, divide(c, leading)?)));
            return Ok(terms.collect::<Option<Vec<_>>>().map(Self::from_sorted));
        }
        if !divisor_last.0.divides(&last.0) || divide(&last.1, &divisor_last.1).is_none() {
            return Ok(None);
        }
        let degrees = self.degrees();
        let mut room = degrees.clone();
        for (var, degree) in divisor.degrees() {
            match room.get_mut(&var) {
                Some(left) if *left >= degree => *left -= degree,
                _ => return Ok(None),
            }
        }
        match Packed::fitting(&degrees) {
            Some(packed) => long_division(&packed, self, divisor, &room, budget, divide),
            None => long_division(&Unpacked, self, divisor, &room, budget, divide),
        }
    }

    /// `(q, r)` with `l^(m - n + 1) * self = q * divisor + r`, where `l` is the divisor's leading
    /// coefficient in `var`, and `m >= n` are the degrees. If `m < n`, `(0, self)`.
    pub fn pseudo_div_rem(
        &self,
        divisor: &Self,
        var: usize,
        budget: &Budget,
    ) -> Result<(Self, Self), Exhausted> {
        assert!(!divisor.is_zero(), "pseudo-division by zero");
        let (degree, leading) = (divisor.degree(var), divisor.leading_in(var));
        let (mut quotient, mut rest) = (Self::default(), self.clone());
        let mut unused = (self.degree(var) + 1).saturating_sub(degree);
        while !rest.is_zero() && rest.degree(var) >= degree {
            let step = rest.leading_in(var).shifted(var, rest.degree(var) - degree);
            rest = &rest.times(&leading, budget)? - &step.times(divisor, budget)?;
            quotient = &quotient.times(&leading, budget)? + &step;
            unused -= 1;
        }
        let scale = leading.pow(unused, budget)?;
        Ok((quotient.times(&scale, budget)?, rest.times(&scale, budget)?))
    }
}

/// An exact quotient has the degrees in `room`. Stopping at any term beyond them ends a failing
/// division early, and keeps every product inside the layout.
fn long_division<L: Layout>(
    layout: &L,
    dividend: &ZPoly,
    divisor: &ZPoly,
    room: &BTreeMap<usize, u32>,
    budget: &Budget,
    divide: impl Fn(&Integer, &Integer) -> Option<Integer>,
) -> Result<Option<ZPoly>, Exhausted> {
    let pack = |(m, c): &(Monomial, Integer)| (layout.pack(m), c.clone());
    let mut rest: FxHashMap<L::Key, Integer> = dividend.terms.iter().map(pack).collect();
    let mut keys: BinaryHeap<L::Key> = rest.keys().cloned().collect();
    let (first, leading) = &divisor.terms[0];
    let tail: Vec<_> = divisor.terms[1..].iter().map(pack).collect();
    let fits = |m: &Monomial| m.powers().all(|(var, e)| room.get(&var) >= Some(&e));
    let mut terms = Vec::new();
    while let Some(key) = keys.pop() {
        let coefficient = rest.remove(&key).unwrap_or_default();
        let Some(factor) = divide(&coefficient, leading) else {
            return Ok(None);
        };
        if factor.is_zero() {
            continue;
        }
        let Some(monomial) = layout.unpack(&key).div_exact(first).filter(fits) else {
            return Ok(None);
        };
        budget.poll()?;
        let key = layout.pack(&monomial);
        for (other, c) in &tail {
            let entry = rest.entry(L::times(&key, other)).or_insert_with_key(|key| {
                keys.push(key.clone());
                Integer::ZERO
            });
            *entry -= &factor * c;
        }
        terms.push((monomial, factor));
    }
    Ok(Some(ZPoly { terms }))
}
