//! Buchberger's algorithm, with the criteria of Gebauer and Möller (J. Symbolic Computation 6,
//! 1988) and the sugar strategy (Giovini and others, ISSAC 1991).

use veracas_numeric::{Budget, Exhausted};

use super::ordered::{Key, Ordered, Ring, coprime, degree, divides};
use crate::poly::Poly;

/// The least is treated first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    sugar: u64,
    lcm: Key,
    members: [usize; 2],
}

struct State<'a> {
    ring: &'a Ring,
    members: Vec<Ordered>,
    /// The members whose leading monomials no other's divides.
    active: Vec<usize>,
    pairs: Vec<Pair>,
    budget: &'a Budget,
}

/// The reduced basis, by descending leading monomial, each member up to a constant.
pub(super) fn basis(
    ring: &Ring,
    generators: &[Poly],
    budget: &Budget,
) -> Result<Vec<Ordered>, Exhausted> {
    let mut state = State {
        ring,
        members: Vec::new(),
        active: Vec::new(),
        pairs: Vec::new(),
        budget,
    };
    let present = generators.iter().filter(|poly| !poly.is_zero());
    let mut generators: Vec<Ordered> = present.map(|poly| ring.ordered(poly)).collect();
    generators.sort_by(|a, b| a.leading().cmp(b.leading()));
    for generator in generators {
        state.insert(generator)?;
    }
    while let Some(Pair {
        lcm,
        members: [i, j],
        ..
    }) = state.pairs.pop()
    {
        let mut difference = state.members[i].raised_to(&lcm)?;
        difference.cancel(0, &state.members[j])?;
        state.insert(difference)?;
    }
    let mut basis: Vec<Ordered> = state
        .active
        .iter()
        .map(|&i| state.members[i].clone())
        .collect();
    basis.sort_by(|a, b| b.leading().cmp(a.leading()));
    Ok(basis)
}

impl State<'_> {
    fn reduce(&self, poly: &mut Ordered, from: usize) -> Result<(), Exhausted> {
        let basis: Vec<&Ordered> = self.active.iter().map(|&i| &self.members[i]).collect();
        self.ring.reduce(poly, from, &basis, self.budget).map(drop)
    }

    fn insert(&mut self, mut poly: Ordered) -> Result<(), Exhausted> {
        self.budget.poll()?;
        self.reduce(&mut poly, 0)?;
        if poly.terms.is_empty() {
            return Ok(());
        }
        let leading = poly.leading().clone();
        self.update_pairs(&poly);
        self.active
            .retain(|&i| !divides(&leading, self.members[i].leading()));
        self.active.push(self.members.len());
        self.members.push(poly);
        // Keeping the tails reduced keeps the coefficients small.
        for i in self.active.clone() {
            if self.members[i].terms[1..]
                .iter()
                .any(|(key, _)| divides(&leading, key))
            {
                let mut member = self.members[i].clone();
                self.reduce(&mut member, 1)?;
                self.members[i] = member;
            }
        }
        Ok(())
    }

    fn update_pairs(&mut self, new: &Ordered) {
        let (members, leading) = (&self.members, new.leading());
        let lcm_with = |i: usize| self.ring.lcm(members[i].leading(), leading);
        self.pairs.retain(|pair| {
            !divides(leading, &pair.lcm) || pair.members.iter().any(|&i| lcm_with(i) == pair.lcm)
        });
        // By ascending lcm, so that a divisor comes before its multiples; coprime pairs first.
        let candidates = self
            .active
            .iter()
            .map(|&i| (lcm_with(i), !coprime(members[i].leading(), leading), i));
        let mut candidates: Vec<_> = candidates.collect();
        candidates.sort();
        let mut kept: Vec<Key> = Vec::new();
        for (lcm, needed, i) in candidates {
            if kept.iter().any(|other| divides(other, &lcm)) {
                continue;
            }
            kept.push(lcm.clone());
            if needed {
                let sugar = |poly: &Ordered| poly.sugar + degree(&lcm) - degree(poly.leading());
                let sugar = sugar(&members[i]).max(sugar(new));
                self.pairs.push(Pair {
                    sugar,
                    lcm,
                    members: [i, members.len()],
                });
            }
        }
        self.pairs.sort_by(|a, b| b.cmp(a));
    }
}
