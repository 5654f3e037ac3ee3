//! Buchberger's algorithm in exact arithmetic, with his two criteria (Cox, Little and O'Shea, 2.10)
//! and the sugar strategy. It is slow beside F4, but certain, and it knows how each member arose.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use veracas_numeric::Rational;

use super::division::{Divider, Division, Divisors, Multiple, Sum, quotients};
use super::order::Order;
use super::ring::Ring;
use super::vector::{Power, Vector, lead, poly, vector};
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

/// A basis in grevlex, however long it takes.
pub fn certain_ideal(ring: Ring, generators: &[Poly]) -> Result<Vec<Poly>, Stop> {
    Run::new(Divider::unlimited(ring), generators, &ring.grevlex()).reduced_basis()
}

/// F4's basis in another order, of an `ideal` from [`certain_ideal`]. Exact division shows that it
/// generates the same ideal.
pub fn certainly_reordered(ring: Ring, ideal: &[Poly], order: &Order) -> Result<Vec<Poly>, Stop> {
    let basis = ring.basis(ideal, order)?;
    let is_same = Divisors::of(ring, ideal)?.contains(&basis)?
        && Divisors::new(ring, &basis, order)?.contains(ideal)?;
    is_same
        .then_some(basis)
        .ok_or_else(|| Stop::unsupported("two Gröbner bases of one ideal disagree"))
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
    run.origins = Some(Vec::new());
    Ok(Stop::attempt(run.express(member))?.flatten())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Generator(usize),
    Pair(usize, usize),
}

/// A monic version is `scale` times: the numerator of its generator, if any, less the multiples of
/// earlier versions.
struct Origin {
    generator: Option<usize>,
    taken: Vec<Multiple>,
    scale: Rational,
}

struct Member {
    lead: Power,
    /// The latest: reducing its tail makes a new one.
    version: usize,
    sugar: u64,
}

struct Run<'a> {
    divider: Divider<'a>,
    generators: &'a [Poly],
    order: &'a Order,
    members: Vec<Member>,
    versions: Vec<Vector>,
    /// Of each version, if they are wanted.
    origins: Option<Vec<Origin>>,
    /// The members whose lead is a multiple of no other.
    minimal: Vec<usize>,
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
            versions: Vec::new(),
            origins: None,
            minimal: Vec::new(),
            tasks: present.map(task).collect(),
            open_pairs: FxHashSet::default(),
        }
    }

    /// Divides by the minimal members other than `except`, shortest first.
    fn reduce(&mut self, sum: Sum, except: Option<usize>) -> Result<Division, Stop> {
        let others = self.minimal.iter().filter(|&&i| Some(i) != except);
        let mut usable: Vec<usize> = others.map(|&i| self.members[i].version).collect();
        usable.sort_by_key(|&version| self.versions[version].len());
        self.divider.reduce(sum, &self.versions, &usable)
    }

    /// Adds one member; false if the basis is complete.
    fn grow(&mut self) -> Result<bool, Stop> {
        while let Some((sugar, lcm, task)) = self.tasks.pop_first() {
            let (mut sum, mut taken, mut generator) = (Sum::new(Vec::new()), Vec::new(), None);
            match task {
                Task::Generator(i) => {
                    sum = Sum::new(vector(&self.generators[i], self.order));
                    generator = Some(i);
                }
                Task::Pair(i, j) => {
                    self.open_pairs.remove(&(i, j));
                    self.divider.spend(1 + self.members.len() as u64 / 8)?;
                    if self.is_chained(i, j, &lcm) {
                        continue;
                    }
                    self.divider.ring.report(format_args!(
                        "exact basis: degree {sugar}, {} pairs left",
                        self.tasks.len()
                    ));
                    for (member, sign) in [(i, 1), (j, -1)] {
                        let start = (self.members[member].version, lcm.clone());
                        taken.push(self.divider.subtract_tail(
                            &mut sum,
                            &self.versions,
                            start,
                            sign,
                        )?);
                    }
                }
            }
            let mut division = self.reduce(sum, None)?;
            if !division.rest.is_empty() {
                self.divider.spend(8 * self.members.len() as u64)?;
                division.taken.extend(taken);
                let degrees = division.rest.iter().map(|term| term.0.0.degree());
                let sugar = degrees.fold(sugar, u64::max);
                let version = self.record(division, generator)?;
                self.add(version, sugar)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes a version of a remainder that is not zero.
    fn record(&mut self, mut division: Division, generator: Option<usize>) -> Result<usize, Stop> {
        if let Some(origins) = &mut self.origins {
            let first = division.rest[0].1.clone();
            origins.push(Origin {
                generator,
                taken: division.taken,
                scale: Rational::from_parts_signed(division.denominator, first),
            });
        }
        self.divider.normalise(&mut division.rest)?;
        self.versions.push(division.rest);
        Ok(self.versions.len() - 1)
    }

    fn is_chained(&self, i: usize, j: usize, lcm: &Power) -> bool {
        let is_done =
            |a: usize, b: usize| a != b && !self.open_pairs.contains(&(a.min(b), a.max(b)));
        (0..self.members.len())
            .any(|k| self.members[k].lead.divides(lcm) && is_done(i, k) && is_done(j, k))
    }

    fn add(&mut self, version: usize, sugar: u64) -> Result<(), Stop> {
        let (new, own) = (self.members.len(), lead(&self.versions[version]).clone());
        if own.degree() == 0 {
            self.tasks.clear();
        }
        for (old, other) in self.members.iter().enumerate() {
            let lcm = own.lcm(&other.lead, self.order);
            if lcm.degree() < own.degree() + other.lead.degree() {
                let excess = (sugar - own.degree()).max(other.sugar - other.lead.degree());
                self.tasks
                    .insert((lcm.degree() + excess, lcm, Task::Pair(old, new)));
                self.open_pairs.insert((old, new));
            }
        }
        self.minimal
            .retain(|&old| !own.divides(&self.members[old].lead));
        let is_stale = |&old: &usize| {
            let terms = self.versions[self.members[old].version].iter();
            let mut candidates = terms.take_while(|term| term.0.0 >= own);
            candidates.any(|term| own.divides(&term.0.0))
        };
        let mut stale: Vec<usize> = self.minimal.iter().copied().filter(is_stale).collect();
        self.minimal.push(new);
        self.members.push(Member {
            lead: own,
            version,
            sugar,
        });
        // Tails are kept reduced, which keeps the coefficients small.
        stale.sort_by(|&a, &b| self.members[a].lead.cmp(&self.members[b].lead));
        stale.into_iter().try_for_each(|old| self.reduce_tail(old))
    }

    fn reduce_tail(&mut self, member: usize) -> Result<(), Stop> {
        let old = self.members[member].version;
        let (power, first) = (lead(&self.versions[old]), &self.versions[old][0].1);
        let itself = Multiple {
            divisor: old,
            power: power.clone(),
            numerator: -first,
            denominator: 1.into(),
        };
        let mut division = self.reduce(Sum::new(self.versions[old].clone()), Some(member))?;
        division.taken.push(itself);
        self.members[member].version = self.record(division, None)?;
        self.versions[old].truncate(1);
        Ok(())
    }

    fn reduced_basis(&mut self) -> Result<Vec<Poly>, Stop> {
        while self.grow()? {}
        let minimal = self.minimal.iter().map(|&i| self.members[i].version);
        let mut basis: Vec<&Vector> = minimal.map(|version| &self.versions[version]).collect();
        basis.sort_by(|a, b| lead(b).cmp(lead(a)));
        let monic = |member: &Vector| self.divider.ring.reduce(poly(member, &member[0].1));
        Ok(basis.into_iter().map(monic).collect())
    }

    fn express(&mut self, target: &Poly) -> Result<Option<Vec<Poly>>, Stop> {
        let ring = self.divider.ring;
        let (mut rest, mut taken) = (vector(target, self.order), Vec::new());
        let mut denominator = target.denominator().clone();
        while !rest.is_empty() {
            if !self.grow()? {
                return Ok(None);
            }
            let division = self.reduce(Sum::over(rest, denominator), None)?;
            (rest, denominator) = (division.rest, division.denominator);
            taken.extend(division.taken);
        }
        // Last version first, each is replaced by what it was made from.
        let origins = self.origins.take().unwrap_or_default();
        let mut weights = quotients(ring, &taken, &self.versions)?;
        let mut found = vec![Poly::zero(); self.generators.len()];
        while let Some((version, weight)) = weights.pop_last() {
            let origin = &origins[version];
            let weight = ring.reduce(weight.scale(&origin.scale));
            for (earlier, quotient) in quotients(ring, &origin.taken, &self.versions)? {
                self.divider
                    .spend(4 * (weight.term_count() * quotient.term_count()) as u64)?;
                let entry = weights.entry(earlier).or_default();
                *entry = &*entry - ring.times(&weight, &quotient)?;
            }
            if let Some(generator) = origin.generator {
                let cleared = self.generators[generator].denominator().clone();
                found[generator] = ring.reduce(weight.scale(&cleared.into()));
            }
        }
        Ok(Some(found))
    }
}
