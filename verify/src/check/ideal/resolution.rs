//! A graded complex is exact if each image has the Hilbert series of the next cokernel, and is then
//! minimal if no entry is a unit.

use veracas_engine::Stop;
use veracas_engine::ideal::{Map, Order, exact_basis};
use veracas_engine::poly::Poly;

use super::hilbert::{numerator, power};
use super::{Audit, EXACT_WORK, Outcome, dot, products};
use crate::check::Checked;

/// A module is written with a variable for each generator, which suits only a small rank.
const MAX_RANK: usize = 16;

impl Audit<'_> {
    /// If the ideal is not homogeneous, `maps` resolve its homogenisation by one more variable.
    pub fn resolution(mut self, generators: &[Poly], maps: &[Map]) -> Outcome {
        let mut ideal = self.ideal(generators)?;
        if let Some(homogeneous) = self.ring.homogenised(&ideal) {
            (ideal, self.ring) = (homogeneous, self.ring.extended(1));
        }
        let mut degrees: Vec<&[u64]> = vec![&[0]];
        degrees.extend(maps.iter().map(|map| map.degrees.as_slice()));
        if !maps
            .iter()
            .zip(&degrees)
            .all(|(map, rows)| is_graded_without_units(map, rows))
        {
            return Ok(Checked::failed(
                "a map has a unit, a zero column, or an entry of the wrong degree",
            ));
        }
        let first = maps
            .first()
            .map(|map| map.columns.concat())
            .unwrap_or_default();
        if self.ideal(&first)? != ideal {
            return Ok(Checked::failed("the first map does not generate the ideal"));
        }
        for (pair, rows) in maps.windows(2).zip(&degrees) {
            for column in &pair[1].columns {
                for row in 0..rows.len() {
                    if !dot(
                        self.ring,
                        pair[0].columns.iter().map(|c| &c[row]).zip(column),
                    )?
                    .is_zero()
                    {
                        return Ok(Checked::failed("two maps do not compose to zero"));
                    }
                }
            }
        }
        // If all is exact up to a map, its cokernel has this series.
        let mut expected = numerator(self.ring.grevlex().leads(&ideal), self.ring.budget)?;
        let mut all_compared = true;
        for (place, rows) in degrees.iter().enumerate() {
            if all_compared
                && place > 0
                && let Some(map) = maps.get(place)
            {
                match self.cokernel(map, rows)? {
                    Some(series) if series != expected => {
                        return Ok(Checked::failed("the complex is not exact"));
                    }
                    Some(_) => {}
                    None => all_compared = false,
                }
            }
            expected = rows.iter().map(|&degree| power(degree)).sum::<Poly>() - expected;
        }
        Ok(match (expected.is_zero(), all_compared && self.is_exact) {
            (false, _) => Checked::failed("the Betti numbers do not give the Hilbert series"),
            (true, true) => Checked::proved(
                "the maps compose to zero and have no units, and the Hilbert series of their cokernels show exactness",
            ),
            (true, false) => Checked::supported(
                "the maps compose to zero and have no units, and the Betti numbers give the Hilbert series",
                None,
                None,
            ),
        })
    }

    /// The numerator of its Hilbert series; `None` if that is too much work.
    fn cokernel(&self, map: &Map, rows: &[u64]) -> Result<Option<Poly>, Stop> {
        if rows.len() > MAX_RANK {
            return Ok(None);
        }
        let (vars, ring) = (self.ring.vars, self.ring.extended(rows.len()));
        let units: Vec<Poly> = (vars..ring.vars).map(Poly::variable).collect();
        let mut module = products(&units);
        module.extend(map.columns.iter().map(|column| {
            column
                .iter()
                .zip(&units)
                .map(|(entry, unit)| entry * unit)
                .sum::<Poly>()
        }));
        let order = Order::grevlex(ring.vars);
        let Some(basis) = exact_basis(ring, &module, &order, EXACT_WORK)? else {
            return Ok(None);
        };
        let leads = order.leads(&basis);
        let mut series = Poly::zero();
        for (unit, &degree) in (vars..).zip(rows) {
            let own = leads.iter().filter(|lead| {
                lead.powers()
                    .filter(|power| power.0 >= vars)
                    .eq([(unit, 1)])
            });
            let part = numerator(own.map(|lead| lead.without(unit)).collect(), ring.budget)?;
            series = series + part.times(&power(degree), ring.budget)?;
        }
        Ok(Some(series))
    }
}

fn is_graded_without_units(map: &Map, rows: &[u64]) -> bool {
    let fits = |(column, degree): (&Vec<Poly>, &u64)| {
        let entry_fits = |(entry, row): (&Poly, &u64)| {
            entry
                .terms()
                .all(|(m, _)| !m.is_one() && m.total_degree() + row == *degree)
        };
        column.len() == rows.len()
            && !column.iter().all(Poly::is_zero)
            && column.iter().zip(rows).all(entry_fits)
    };
    map.columns.len() == map.degrees.len() && map.columns.iter().zip(&map.degrees).all(fits)
}
