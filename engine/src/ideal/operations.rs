//! Elimination, and what reduces to it (Cox, Little and O'Shea, 3.1, 4.3 and 4.4). The arguments
//! are any generators, and the results are ideals.

use super::division::Divisors;
use super::order::Order;
use super::ring::Ring;
use crate::Stop;
use crate::poly::Poly;

impl Ring<'_> {
    pub fn eliminate(
        &self,
        generators: &[Poly],
        dropped: impl Fn(usize) -> bool,
    ) -> Result<Vec<Poly>, Stop> {
        let order = Order::eliminating(self.vars, &dropped);
        Ok(self.basis_without(generators, &order, dropped)?)
    }

    /// Eliminates the one variable that comes after the ring's own.
    fn project(&self, generators: &[Poly]) -> Result<Vec<Poly>, Stop> {
        self.extended(1)
            .eliminate(generators, |var| var == self.vars)
    }

    pub fn intersect(&self, a: &[Poly], b: &[Poly]) -> Result<Vec<Poly>, Stop> {
        let t = Poly::variable(self.vars);
        let rest = Poly::one() - &t;
        let generators = a.iter().map(|f| f * &t).chain(b.iter().map(|g| g * &rest));
        self.project(&generators.collect::<Vec<_>>())
    }

    /// Of ideals; the whole ring if there are none.
    pub fn intersect_all(&self, ideals: &[&[Poly]]) -> Result<Vec<Poly>, Stop> {
        match ideals {
            [] => Ok(vec![Poly::one()]),
            [only] => Ok(only.to_vec()),
            _ => {
                let (left, right) = ideals.split_at(ideals.len() / 2);
                self.intersect(&self.intersect_all(left)?, &self.intersect_all(right)?)
            }
        }
    }

    /// `ideal : by`, where `ideal` is a basis in grevlex.
    pub fn quotient(&self, ideal: &[Poly], by: &[Poly]) -> Result<Vec<Poly>, Stop> {
        let members = Divisors::of(*self, ideal)?;
        let mut found = vec![Poly::one()];
        for g in by.iter().rev() {
            // found ∩ (ideal : g) = (g*found ∩ ideal) / g
            let multiples = found
                .iter()
                .map(|f| self.times(f, g))
                .collect::<Result<Vec<_>, _>>()?;
            if !members.contains(&multiples)? {
                let divisor = Divisors::of(*self, std::slice::from_ref(g))?;
                let common = self.intersect(ideal, &multiples)?;
                let parts = common.iter().map(|f| divisor.quotient(f));
                found = self.ideal(&parts.collect::<Result<Vec<_>, _>>()?)?;
            }
        }
        Ok(found)
    }

    /// `generators : g^∞`.
    pub(super) fn invert(&self, generators: &[Poly], g: &Poly) -> Result<Vec<Poly>, Stop> {
        let inverse = g * Poly::variable(self.vars) - Poly::one();
        self.project(&[generators, &[inverse]].concat())
    }

    /// `generators : by^∞`.
    pub fn saturate(&self, generators: &[Poly], by: &[Poly]) -> Result<Vec<Poly>, Stop> {
        let mut parts = by
            .iter()
            .map(|g| self.invert(generators, g))
            .collect::<Result<Vec<_>, _>>()?;
        parts.sort();
        parts.dedup();
        self.intersect_all(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }
}
