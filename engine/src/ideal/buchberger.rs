//! Buchberger's algorithm in exact arithmetic, with his two criteria (Cox, Little and O'Shea, 2.10)
//! and the sugar strategy. It is slow beside F4, but certain, and it knows how each member arose.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use veracas_numeric::Rational;

use super::division::{Divider, Multiple, Power, Sum, Vector, lead, poly, quotients, vector};
use super::order::Order;
use super::ring::Ring;
use crate::Stop;
use crate::poly::Poly;

/// The same basis as [`Ring::basis`]. `None` if it takes more than `work`.
pub fn exact_basis(
    ring: Ring,
    generators: &[Poly],
    order: &Order,
    work: u64,
) -> Result<Option<Vec<Poly>>, Stop> {
    Stop::attempt(Run::new(Divider { ring, work }, generators, order).reduced_basis())
}

/// For a `member` of the ideal, what to multiply the generators by so that they sum to it. `None`
/// if it is no member, or if that takes more than `work`.
pub fn cofactors(
    ring: Ring,
    generators: &[Poly],
    member: &Poly,
    work: u64,
) -> Result<Option<Vec<Poly>>, Stop> {
    let order = ring.grevlex();
    let mut run = Run::new(Divider { ring, work }, generators, &order);
    Ok(Stop::attempt(run.express(member))?.flatten())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Generator(usize),
    Pair(usize, usize),
}

/// A member is `scale` times: its generator, if any, less the multiples of earlier members.
struct Origin {
    generator: Option<usize>,
    taken: Vec<Multiple>,
    scale: Rational,
    sugar: u64,
}

struct Run<'a> {
    divider: Divider<'a>,
    generators: &'a [Poly],
    order: &'a Order,
    members: Vec<Vector>,
    origins: Vec<Origin>,
    /// By sugar, then by leading monomial.
    tasks: BTreeSet<(u64, Power, Task)>,
    open_pairs: FxHashSet<(usize, usize)>,
}

impl<'a> Run<'a> {
    fn new(divider: Divider<'a>, generators: &'a [Poly], order: &'a Order) -> Self {
        let present = generators.iter().enumerate().filter(|(_, g)| !g.is_zero());
        let task = |(i, g): (usize, &Poly)| {
            (
                g.total_degree(),
                lead(&vector(g, order)).clone(),
                Task::Generator(i),
            )
        };
        Self {
            divider,
            generators,
            order,
            members: Vec::new(),
            origins: Vec::new(),
            tasks: present.map(task).collect(),
            open_pairs: FxHashSet::default(),
        }
    }

    /// Adds one member; false if the basis is complete.
    fn grow(&mut self) -> Result<bool, Stop> {
        while let Some((sugar, lcm, task)) = self.tasks.pop_first() {
            let (mut sum, mut taken, mut generator) = (Sum::new(), Vec::new(), None);
            match task {
                Task::Generator(i) => {
                    sum.extend(vector(&self.generators[i], self.order));
                    generator = Some(i);
                }
                Task::Pair(i, j) => {
                    self.open_pairs.remove(&(i, j));
                    self.divider.spend(1 + self.members.len() as u64 / 16)?;
                    if self.is_chained(i, j, &lcm) {
                        continue;
                    }
                    for (divisor, coefficient) in [(i, Rational::ONE), (j, Rational::NEG_ONE)] {
                        let multiple = Multiple {
                            divisor,
                            power: lcm.clone(),
                            coefficient,
                        };
                        self.divider
                            .subtract_tail(&mut sum, &multiple, &self.members)?;
                        taken.push(multiple);
                    }
                }
            }
            let (mut rest, more) = self.divider.reduce(sum, &self.members)?;
            if !rest.is_empty() {
                self.divider.spend(self.members.len() as u64)?;
                taken.extend(more);
                let scale = self.divider.make_monic(&mut rest);
                let sugar = rest
                    .iter()
                    .map(|term| term.0.0.degree())
                    .fold(sugar, u64::max);
                self.add(
                    rest,
                    Origin {
                        generator,
                        taken,
                        scale,
                        sugar,
                    },
                );
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_chained(&self, i: usize, j: usize, lcm: &Power) -> bool {
        let is_done =
            |a: usize, b: usize| a != b && !self.open_pairs.contains(&(a.min(b), a.max(b)));
        (0..self.members.len())
            .any(|k| lead(&self.members[k]).divides(lcm) && is_done(i, k) && is_done(j, k))
    }

    fn add(&mut self, member: Vector, origin: Origin) {
        let (new, own) = (self.members.len(), lead(&member));
        if own.degree() == 0 {
            self.tasks.clear();
        }
        for (old, other) in self.members.iter().map(lead).enumerate() {
            let lcm = own.lcm(other, self.order);
            if lcm.degree() < own.degree() + other.degree() {
                let excess =
                    (origin.sugar - own.degree()).max(self.origins[old].sugar - other.degree());
                self.tasks
                    .insert((lcm.degree() + excess, lcm, Task::Pair(old, new)));
                self.open_pairs.insert((old, new));
            }
        }
        self.members.push(member);
        self.origins.push(origin);
    }

    fn reduced_basis(&mut self) -> Result<Vec<Poly>, Stop> {
        while self.grow()? {}
        let mut members = std::mem::take(&mut self.members);
        members.sort_by(|a, b| lead(a).cmp(lead(b)));
        let mut reduced: Vec<Vector> = Vec::new();
        for member in members {
            if !reduced
                .iter()
                .any(|smaller| lead(smaller).divides(lead(&member)))
            {
                reduced.push(
                    self.divider
                        .reduce(member.into_iter().collect(), &reduced)?
                        .0,
                );
            }
        }
        Ok(reduced.iter().rev().map(poly).collect())
    }

    fn express(&mut self, target: &Poly) -> Result<Option<Vec<Poly>>, Stop> {
        let ring = self.divider.ring;
        let (mut rest, mut taken) = (vector(target, self.order), Vec::new());
        while !rest.is_empty() {
            if !self.grow()? {
                return Ok(None);
            }
            let (left, more) = self
                .divider
                .reduce(rest.into_iter().collect(), &self.members)?;
            rest = left;
            taken.extend(more);
        }
        // Last member first, each is replaced by what it was made from.
        let mut weights = quotients(&taken, &self.members);
        let mut found = vec![Poly::zero(); self.generators.len()];
        while let Some((member, weight)) = weights.pop_last() {
            let origin = &self.origins[member];
            let weight = ring.reduce(weight.scale(&origin.scale));
            for (earlier, quotient) in quotients(&origin.taken, &self.members) {
                self.divider
                    .spend((weight.term_count() * quotient.term_count()) as u64)?;
                let entry = weights.entry(earlier).or_default();
                *entry = &*entry - ring.times(&weight, &quotient)?;
            }
            if let Some(generator) = origin.generator {
                found[generator] = weight;
            }
        }
        Ok(Some(found))
    }
}
