//! Minimal graded free resolutions. Schreyer's theorem gives the syzygies of a Gröbner basis as a
//! Gröbner basis again, by division alone (Eröcal, Motsak, Schreyer and Steenpaß, J. Symbolic
//! Computation 74, 2016); then the units in the maps are cancelled.

use std::collections::BTreeMap;

use veracas_numeric::{Integer, Rational};

use super::division::{Divider, Sum};
use super::order::Order;
use super::ring::Ring;
use super::vector::{Power, Vector, critical_powers, lead, vector};
use crate::Stop;
use crate::poly::Poly;

/// A map of graded free modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    /// Of the generators of the source, ascending.
    pub degrees: Vec<u64>,
    /// The image of each generator.
    pub columns: Vec<Vec<Poly>>,
}

/// A generator's degree, and the entries of its image by row.
type Column = (u64, BTreeMap<usize, Poly>);

/// The maps of the resolution of the quotient by a homogeneous ideal other than the whole ring.
/// The first is to the ring itself.
pub fn resolution(ring: Ring, ideal: &[Poly]) -> Result<Vec<Map>, Stop> {
    let order = ring.grevlex();
    // A term holds its monomial times the lead of its component, which makes `Ord` Schreyer's order.
    let mut level: Vec<Vector> = ideal.iter().map(|member| vector(member, &order)).collect();
    level.sort_by_key(|member| lead(member).rank());
    let mut below = vec![Power::new(&vec![0; ring.vars], &order)];
    let mut maps: Vec<BTreeMap<usize, Column>> = Vec::new();
    while !level.is_empty() {
        maps.push(
            level
                .iter()
                .enumerate()
                .map(|(key, member)| Ok((key, column(ring, member, &below)?)))
                .collect::<Result<_, Stop>>()?,
        );
        below = level.iter().map(|member| lead(member).clone()).collect();
        ring.report(format_args!(
            "the syzygies of {} vectors in module {}",
            level.len(),
            maps.len()
        ));
        level = syzygies(ring, &level, &order)?;
    }
    for place in 1..maps.len() {
        ring.report(format_args!(
            "minimising map {} of {}",
            place + 1,
            maps.len()
        ));
        for (row, column) in cancel_units(ring, &mut maps[place])? {
            maps[place - 1].remove(&row);
            for (_, entries) in maps
                .get_mut(place + 1)
                .into_iter()
                .flat_map(BTreeMap::values_mut)
            {
                entries.remove(&column);
            }
        }
    }
    let mut rows = vec![0];
    let mut minimal = Vec::new();
    for map in maps.iter().take_while(|map| !map.is_empty()) {
        ring.budget
            .require((rows.len() * map.len() * size_of::<Poly>()) as u64)?;
        let mut kept: Vec<usize> = map.keys().copied().collect();
        kept.sort_by_key(|key| map[key].0);
        let dense = |key: &usize| {
            rows.iter()
                .map(|row| map[key].1.get(row).cloned().unwrap_or_default())
                .collect()
        };
        minimal.push(Map {
            degrees: kept.iter().map(|key| map[key].0).collect(),
            columns: kept.iter().map(dense).collect(),
        });
        rows = kept;
    }
    Ok(minimal)
}

fn column(ring: Ring, member: &Vector, below: &[Power]) -> Result<Column, Stop> {
    ring.budget.poll()?;
    let mut terms: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for ((power, row), c) in member {
        terms
            .entry(*row)
            .or_default()
            .push((power.over(&below[*row]).monomial(), c.clone()));
    }
    let entries = terms.into_iter().map(|(row, terms)| {
        (
            row,
            ring.reduce(Poly::from_integer_terms(terms, member[0].1.clone())),
        )
    });
    Ok((lead(member).degree(), entries.collect()))
}

/// The members of `level` ascend by the component of their lead, and so do the syzygies.
fn syzygies(ring: Ring, level: &[Vector], order: &Order) -> Result<Vec<Vector>, Stop> {
    let component = |member: &Vector| member[0].0.1;
    let start = |of: usize| level.partition_point(|member| component(member) < of);
    let mut divider = Divider::unlimited(ring);
    let mut found = Vec::new();
    for (index, member) in level.iter().enumerate() {
        ring.budget.poll()?;
        let earlier = &level[start(component(member))..index];
        for (power, _) in critical_powers(earlier, member, order) {
            let mut sum = Sum::new(vec![((power.clone(), component(member)), Integer::NEG_ONE)]);
            let own = divider.subtract_tail(&mut sum, level, (index, power), 1)?;
            let division = divider.divide(sum, level, |(power, of)| {
                (start(*of)..start(of + 1)).find(|&other| lead(&level[other]).divides(power))
            })?;
            if !division.rest.is_empty() {
                return Err(Stop::unsupported("a syzygy of the basis left a remainder"));
            }
            let terms = std::iter::once(own).chain(division.taken).map(|m| {
                let numerator = &division.denominator / m.denominator * m.numerator;
                ((m.power, m.divisor), numerator)
            });
            let mut syzygy = terms.collect();
            divider.normalise(&mut syzygy)?;
            found.push(syzygy);
        }
    }
    Ok(found)
}

/// Clears the row of each constant entry, and drops its column. Gives the rows and columns.
fn cancel_units(
    ring: Ring,
    map: &mut BTreeMap<usize, Column>,
) -> Result<Vec<(usize, usize)>, Stop> {
    let mut cancelled = Vec::new();
    // A column with no unit never gains one, since the entries are homogeneous.
    for key in map.keys().copied().collect::<Vec<_>>() {
        let unit = map[&key]
            .1
            .iter()
            .rev()
            .find_map(|(&row, entry)| Some((row, entry.as_constant()?)));
        let Some((row, unit)) = unit else { continue };
        let (_, mut pivot) = map.remove(&key).unwrap_or_default();
        pivot.remove(&row);
        let inverse = ring.scalar(Rational::ONE / unit);
        for (_, entries) in map.values_mut() {
            let Some(factor) = entries.remove(&row) else {
                continue;
            };
            let factor = factor.scale(&inverse);
            for (&other, entry) in &pivot {
                let old = entries.remove(&other).unwrap_or_default();
                let new = ring.reduce(old - factor.times(entry, ring.budget)?);
                if !new.is_zero() {
                    entries.insert(other, new);
                }
            }
        }
        cancelled.push((row, key));
    }
    Ok(cancelled)
}
