//! The conditions of an answer: only those that can fail, in their simplest form.

use std::collections::BTreeSet;

use veracas_numeric::Budget;
use veracas_parser::Relation::NotEqual;

use super::{Relation, Scalars};
use crate::ideal::{Ring, certain_ideal};
use crate::matrix::Conditional;
use crate::poly::Poly;
use crate::{Expr, Stop};

/// Past these sizes, a Gröbner basis could cost more than the answer did.
const MAX_DEGREE_FOR_BASIS: u64 = 4;
const MAX_VARIABLES_FOR_BASIS: usize = 5;

impl Scalars<'_, '_> {
    /// The irreducible factors that may be zero where the input is defined, of a polynomial that
    /// is not zero everywhere.
    pub fn doubtful_factors(&self, poly: &Poly) -> Result<BTreeSet<Poly>, Stop> {
        let mut doubtful = BTreeSet::new();
        let poly = self.reduce(poly)?;
        if self.is_constant(&poly) {
            return Ok(doubtful);
        }
        for (factor, _) in self
            .with_fewest_terms(&poly.into())?
            .numerator()
            .factor(self.budget)?
            .factors
        {
            let mut safe = self.required.contains(&factor)
                || self.is_constant(&factor)
                || self.context.signs(&self.expanded(&factor)).is_nonzero();
            for divisor in &self.divisors {
                safe = safe || divisor.div_exact(&factor, self.budget)?.is_some();
            }
            if !safe {
                doubtful.insert(factor);
            }
        }
        Ok(doubtful)
    }

    pub fn require_nonzero(&mut self, poly: &Poly) -> Result<(), Stop> {
        if !self.required.contains(poly) {
            for factor in self.doubtful_factors(poly)?.into_iter().rev() {
                self.require(self.nonzero(&factor));
                self.required.insert(factor);
            }
            self.required.insert(poly.clone());
        }
        Ok(())
    }

    /// Requires that some product is not zero; each is given by its doubtful factors.
    pub fn require_any_nonzero(&mut self, products: &[BTreeSet<Poly>]) -> Result<(), Stop> {
        let in_all = |factor: &&Poly| products.iter().all(|product| product.contains(*factor));
        let common: BTreeSet<Poly> = products
            .iter()
            .take(1)
            .flatten()
            .filter(in_all)
            .cloned()
            .collect();
        common
            .iter()
            .rev()
            .try_for_each(|factor| self.require_nonzero(factor))?;
        let mut rests: Vec<BTreeSet<Poly>> =
            products.iter().map(|product| product - &common).collect();
        rests.sort_by_key(BTreeSet::len);
        let mut kept: Vec<BTreeSet<Poly>> = Vec::new();
        for rest in rests {
            if !kept.iter().any(|shorter| shorter.is_subset(&rest)) {
                kept.push(rest);
            }
        }
        let mut polys: Vec<Poly> = kept
            .iter()
            .map(|rest| rest.iter().fold(Poly::one(), |a, b| a * b))
            .collect();
        let vars: BTreeSet<usize> = polys.iter().flat_map(Poly::variables).collect();
        if vars.len() <= MAX_VARIABLES_FOR_BASIS
            && polys
                .iter()
                .all(|poly| poly.total_degree() <= MAX_DEGREE_FOR_BASIS)
        {
            let relations = vars
                .iter()
                .filter_map(|&var| match &self.kernels[var].relation {
                    Relation::Root(relation) | Relation::Pythagoras(relation) => {
                        Some(relation.clone())
                    }
                    Relation::None => None,
                });
            let generators: Vec<Poly> = polys.iter().cloned().chain(relations).collect();
            let basis = graded_basis(&generators, self.budget)?;
            let basis = basis
                .iter()
                .map(|member| self.reduce(member))
                .collect::<Result<Vec<_>, _>>()?;
            let basis: Vec<Poly> = basis
                .iter()
                .filter(|member| !member.is_zero())
                .map(Poly::primitive)
                .collect();
            let length = |polys: &[Poly]| polys.iter().map(Poly::term_count).sum::<usize>();
            if length(&basis) <= length(&polys) {
                polys = basis;
            }
        }
        let alternatives = polys
            .iter()
            .map(|poly| self.doubtful_factors(poly))
            .collect::<Result<Vec<_>, _>>()?;
        let all_nonzero =
            |factors: &BTreeSet<Poly>| Expr::and(factors.iter().map(|factor| self.nonzero(factor)));
        self.require(Expr::or(alternatives.iter().map(all_nonzero)));
        Ok(())
    }

    /// `x != 2` and `a != b`, but `a*d - b*c != 0`.
    fn nonzero(&self, factor: &Poly) -> Expr {
        let mut terms = factor.terms();
        match (terms.next(), terms.next(), terms.next()) {
            (Some((first, scale)), Some((second, offset)), None)
                if first.total_degree() == 1 || second.is_one() =>
            {
                let side = |monomial: &crate::poly::Monomial, by| {
                    self.expanded(&Poly::term(monomial.clone(), by))
                };
                side(first, 1.into()).compare(NotEqual, side(second, -offset / scale))
            }
            _ => {
                let expr = self.expanded(factor);
                match expr.as_power() {
                    (base, exponent) if exponent.is_number() => base.compare(NotEqual, 0),
                    _ => expr.compare(NotEqual, 0),
                }
            }
        }
    }

    pub fn require(&mut self, condition: Expr) {
        if self.context.decide(&condition) != Some(true) && !self.conditions.contains(&condition) {
            self.conditions.push(condition);
        }
    }

    pub fn finish<T>(mut self, value: T) -> Conditional<T> {
        self.conditions.sort_by_key(Expr::size);
        Conditional {
            value,
            conditions: self.conditions,
        }
    }
}

/// In a ring of just the variables that occur, since kernels may have large numbers.
fn graded_basis(generators: &[Poly], budget: &Budget) -> Result<Vec<Poly>, Stop> {
    let vars: BTreeSet<usize> = generators.iter().flat_map(Poly::variables).collect();
    let vars = Vec::from_iter(vars);
    let renamed = |poly: &Poly| poly.rename(|var| vars.partition_point(|&other| other < var));
    let basis = certain_ideal(
        Ring::new(vars.len().max(1), None, budget),
        &generators.iter().map(renamed).collect::<Vec<_>>(),
    )?;
    Ok(basis
        .iter()
        .map(|member| member.rename(|place| vars[place]))
        .collect())
}
