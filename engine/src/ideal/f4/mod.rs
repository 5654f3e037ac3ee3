//! Gröbner bases modulo a prime below 2^31, by Faugère's F4 (J. Pure and Applied Algebra 139, 1999):
//! all the pairs of the least degree are reduced together, as one sparse matrix.
//!
//! Other orders are reached from grevlex: by FGLM if the quotient ring is finite, and otherwise
//! through the homogenised basis, where F4 can go degree by degree in any order.

mod echelon;
mod fglm;
mod matrix;
mod pairs;
mod table;

use std::cmp::Reverse;
use std::fmt::Arguments;

use veracas_numeric::{Budget, Exhausted};

use self::echelon::make_monic;
use self::matrix::{Builder, Matrix};
use self::table::{Id, Table};
use super::order::{Order, divides};

/// A polynomial that is not zero, with no zero coefficient.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sparse {
    /// The exponent vectors of the terms, end to end.
    pub exponents: Vec<u32>,
    pub coefficients: Vec<u32>,
}

impl Sparse {
    pub fn monomials(&self) -> impl Iterator<Item = &[u32]> {
        self.exponents
            .chunks(self.exponents.len() / self.coefficients.len())
    }

    pub fn lead(&self) -> &[u32] {
        &self.exponents[..self.exponents.len() / self.coefficients.len()]
    }

    fn degree(&self) -> u32 {
        self.monomials().map(|m| m.iter().sum()).max().unwrap_or(0)
    }

    fn push(&mut self, exponents: &[u32], coefficient: u32) {
        self.exponents.extend(exponents);
        self.coefficients.push(coefficient);
    }

    /// Monic, with its terms descending.
    fn arranged(&self, order: &Order, prime: u32) -> Self {
        let mut terms: Vec<_> = self.monomials().zip(&self.coefficients).collect();
        terms.sort_by_cached_key(|(m, _)| Reverse(order.key(m)));
        let mut sorted = Self::default();
        for (m, &c) in terms {
            sorted.push(m, c);
        }
        make_monic(&mut sorted.coefficients, prime);
        sorted
    }

    fn map_monomials(&self, change: impl Fn(&[u32]) -> Vec<u32>) -> Self {
        Self {
            exponents: self.monomials().flat_map(change).collect(),
            coefficients: self.coefficients.clone(),
        }
    }
}

/// The reduced monic basis, with its members and their terms descending.
pub(super) fn basis(
    generators: &[Sparse],
    order: &Order,
    prime: u32,
    budget: &Budget,
    report: &dyn Fn(Arguments),
) -> Result<Vec<Sparse>, Exhausted> {
    let vars = order.vars();
    let grevlex = Order::grevlex(vars);
    let graded = complete(generators, &grevlex, prime, budget, report)?;
    if *order == grevlex {
        return Ok(graded);
    }
    let mut arranged: Vec<Sparse> = graded.iter().map(|m| m.arranged(order, prime)).collect();
    // One initial ideal cannot lie properly inside another.
    if arranged
        .iter()
        .zip(&graded)
        .all(|(a, b)| a.lead() == b.lead())
    {
        arranged.sort_by_cached_key(|member| Reverse(order.key(member.lead())));
        return Ok(arranged);
    }
    report(format_args!(
        "changing the order of {} polynomials",
        graded.len()
    ));
    if let Some(changed) = fglm::change(&Basis::of(graded.clone(), &grevlex, prime, budget), order)?
    {
        return Ok(changed);
    }
    let homogenise = |member: &Sparse| {
        let degree = member.degree();
        member.map_monomials(|m| [m, &[degree - m.iter().sum::<u32>()]].concat())
    };
    let homogeneous: Vec<Sparse> = graded.iter().map(homogenise).collect();
    let members = complete(&homogeneous, &order.extended(), prime, budget, report)?;
    let members = members
        .iter()
        .map(|member| member.map_monomials(|m| m[..vars].to_vec()));
    Basis::of(members.collect(), order, prime, budget).reduced()
}

fn complete(
    generators: &[Sparse],
    order: &Order,
    prime: u32,
    budget: &Budget,
    report: &dyn Fn(Arguments),
) -> Result<Vec<Sparse>, Exhausted> {
    let mut waiting: Vec<(u32, Sparse)> = generators
        .iter()
        .map(|g| (g.degree(), g.arranged(order, prime)))
        .collect();
    let mut basis = Basis::of(Vec::new(), order, prime, budget);
    let mut pairs: Vec<pairs::Pair> = Vec::new();
    loop {
        let degrees = pairs.iter().map(|pair| pair.degree);
        let Some(degree) = degrees.chain(waiting.iter().map(|entry| entry.0)).min() else {
            return basis.reduced();
        };
        report(format_args!(
            "F4: degree {degree}, {} polynomials, {} pairs left",
            basis.minimal.len(),
            pairs.len()
        ));
        let entering: Vec<_> = waiting.extract_if(.., |entry| entry.0 == degree).collect();
        let mut multiples = Vec::new();
        for pair in pairs.extract_if(.., |pair| pair.degree == degree) {
            let entry = |m: usize| (pair.lcm.clone(), basis.members[m].monomials.len(), m);
            multiples.extend(pair.members.map(entry));
        }
        multiples.sort_unstable();
        multiples.dedup();

        let mut builder = Builder::new(&basis);
        for (lead, _, member) in &multiples {
            builder.add_multiple(*member, lead)?;
        }
        for (_, generator) in &entering {
            builder.add(generator.monomials(), &generator.coefficients);
        }
        let Matrix {
            echelon,
            rows,
            columns,
        } = builder.finish()?;
        let found = echelon.extend(rows)?.into_iter();
        let found: Vec<_> = found
            .map(|row| (row.columns, row.coefficients.into_owned()))
            .collect();

        // Greatest first, so no lead is a multiple of one that is there already.
        for (places, coefficients) in found {
            budget.poll()?;
            let new = basis.push(places.iter().map(|&place| columns.get(place)), coefficients);
            pairs::update(&mut pairs, &basis, new);
            basis.make_minimal(new);
            if basis.degree(new) == 0 {
                return basis.reduced();
            }
        }
    }
}

/// Monic, with its terms descending.
struct Member {
    monomials: Vec<Id>,
    coefficients: Vec<u32>,
}

struct Basis<'a> {
    order: &'a Order,
    prime: u32,
    budget: &'a Budget,
    table: Table,
    members: Vec<Member>,
    /// The members whose lead is a multiple of no other.
    minimal: Vec<usize>,
}

impl<'a> Basis<'a> {
    /// From monic polynomials whose terms descend.
    fn of(mut members: Vec<Sparse>, order: &'a Order, prime: u32, budget: &'a Budget) -> Self {
        let table = Table::new(order.vars());
        let mut basis = Self {
            order,
            prime,
            budget,
            table,
            members: Vec::new(),
            minimal: Vec::new(),
        };
        members.sort_by_cached_key(|member| Reverse(order.key(member.lead())));
        for member in members {
            let new = basis.push(member.monomials(), member.coefficients.clone());
            basis.make_minimal(new);
        }
        basis
    }

    fn lead(&self, member: usize) -> &[u32] {
        self.table.get(self.members[member].monomials[0])
    }

    fn degree(&self, member: usize) -> u32 {
        self.table.degree(self.members[member].monomials[0])
    }

    fn push<'e>(
        &mut self,
        monomials: impl Iterator<Item = &'e [u32]>,
        coefficients: Vec<u32>,
    ) -> usize {
        let monomials = monomials.map(|m| self.table.insert(m)).collect();
        self.members.push(Member {
            monomials,
            coefficients,
        });
        self.members.len() - 1
    }

    fn make_minimal(&mut self, new: usize) {
        let mut minimal = std::mem::take(&mut self.minimal);
        minimal.retain(|&old| !divides(self.lead(new), self.lead(old)));
        minimal.push(new);
        self.minimal = minimal;
    }

    fn reduced(&self) -> Result<Vec<Sparse>, Exhausted> {
        let mut chosen = self.minimal.clone();
        chosen.sort_by_cached_key(|&member| Reverse(self.order.key(self.lead(member))));
        let mut builder = Builder::new(self);
        for member in chosen.iter().map(|&member| &self.members[member]) {
            let tail = member.monomials[1..].iter().map(|&id| self.table.get(id));
            builder.add(tail, &member.coefficients[1..]);
        }
        let matrix = builder.finish()?;
        let tails = matrix.echelon.remainders(&matrix.rows)?;
        let members = chosen.iter().zip(tails).map(|(&member, tail)| {
            let mut reduced = Sparse::default();
            reduced.push(self.lead(member), 1);
            for (&column, &c) in tail.columns.iter().zip(tail.coefficients.iter()) {
                reduced.push(matrix.columns.get(column), c);
            }
            reduced
        });
        Ok(members.collect())
    }
}
