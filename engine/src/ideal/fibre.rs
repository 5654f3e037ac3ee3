//! An ideal with some variables taken as parameters, so that it has finitely many zeros over the
//! field of their rational functions (Greuel and Pfister, "A Singular Introduction to Commutative
//! Algebra", 4.3).

use veracas_numeric::{Budget, Exhausted, Rational};

use super::hilbert::HilbertSeries;
use super::order::Order;
use crate::poly::{Monomial, Poly};

pub struct Fibre {
    /// The dimension of the quotient ring over that field.
    pub degree: Rational,
    /// Polynomials in the parameters. Saturating by them all gives the polynomials that lie in the
    /// ideal over that field.
    pub denominators: Vec<Poly>,
}

impl Fibre {
    pub fn order(vars: usize, parameters: &[usize]) -> Order {
        Order::eliminating(vars, |var| !parameters.contains(&var))
    }

    /// From a basis in [`Self::order`]. `None` if there are infinitely many zeros.
    pub fn of(
        basis: &[Poly],
        vars: usize,
        parameters: &[usize],
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let is_unknown = |var: usize| !parameters.contains(&var);
        let (mut leads, mut denominators) = (Vec::<Monomial>::new(), Vec::new());
        for (member, lead) in basis
            .iter()
            .zip(Self::order(vars, parameters).leads(basis))
            .rev()
        {
            let lead = Monomial::new(lead.powers().filter(|power| is_unknown(power.0)));
            if !leads.iter().any(|smaller| smaller.divides(&lead)) {
                let coefficient = member.collect_by(is_unknown).remove(&lead);
                denominators.extend(coefficient.filter(|c| !c.is_constant()));
                leads.push(lead);
            }
        }
        denominators.sort();
        denominators.dedup();
        let unknowns = (0..vars).filter(|&var| is_unknown(var)).count();
        let series = HilbertSeries::of(&leads, unknowns, budget)?;
        Ok((series.poles == 0).then(|| Self {
            degree: series.degree(),
            denominators,
        }))
    }
}

/// A largest set of variables of which none of `leads` is a product. No lead is 1.
pub(super) fn independent_set(
    leads: &[Monomial],
    vars: usize,
    budget: &Budget,
) -> Result<Vec<usize>, Exhausted> {
    let size = vars - HilbertSeries::of(leads, vars, budget)?.poles;
    let mut cover = Vec::new();
    complete_cover(leads, size, &mut cover, &mut Vec::new(), budget)?;
    Ok((0..vars).filter(|var| !cover.contains(var)).collect())
}

/// Extends `cover` to `size` variables, none `barred`, so that every lead has one of them.
fn complete_cover(
    leads: &[Monomial],
    size: usize,
    cover: &mut Vec<usize>,
    barred: &mut Vec<usize>,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    budget.poll()?;
    let missed = leads
        .iter()
        .filter(|lead| !lead.powers().any(|power| cover.contains(&power.0)));
    let choices = missed.map(|lead| {
        lead.powers()
            .filter(|power| !barred.contains(&power.0))
            .collect::<Vec<_>>()
    });
    let Some(mut choices) = choices.min_by_key(Vec::len) else {
        return Ok(true);
    };
    if cover.len() == size {
        return Ok(false);
    }
    // Low powers first, for a fibre of low degree.
    choices.sort_by_key(|power| power.1);
    let before = barred.len();
    for (var, _) in choices {
        cover.push(var);
        if complete_cover(leads, size, cover, barred, budget)? {
            return Ok(true);
        }
        barred.extend(cover.pop());
    }
    barred.truncate(before);
    Ok(false)
}
