//! Which sides of each breakpoint have evidence. Agreement on one side says nothing of the other.

use std::collections::BTreeMap;

use super::watch::{Role, Watches};
use crate::claim::point::{Coordinate, Point, floats};

/// A side that lacks evidence is tried this often, whatever else the search can still afford.
const TRIES: u8 = 4;

/// A watch's place in the list, and the cell between two of its levels.
type Side = (usize, usize);

#[derive(Default)]
struct Record {
    tries: u8,
    has_evidence: bool,
    /// The first point on this side where the claim could not be told.
    blurred: Option<Point>,
}

#[derive(Default)]
pub(super) struct Coverage {
    records: BTreeMap<Side, Record>,
    /// Points judged since the last look, each with whether it was evidence.
    unfiled: Vec<(Point, bool)>,
}

impl Coverage {
    /// Takes note of a point in general position where the claim may have a value.
    pub fn note(&mut self, point: &[Coordinate], is_evidence: bool) {
        self.unfiled.push((point.to_vec(), is_evidence));
    }

    /// Whether a point with these terms is on a side that still needs evidence. It counts as a try.
    pub fn wants(&mut self, terms: &[f64], watches: &Watches) -> bool {
        self.file(watches);
        let mut is_wanted = false;
        for side in sides(terms, watches) {
            let record = self.records.entry(side).or_default();
            if !record.has_evidence && record.tries < TRIES {
                record.tries += 1;
                is_wanted = true;
            }
        }
        is_wanted
    }

    /// Whether this watch has evidence on more than one side.
    pub fn is_crossed(&mut self, place: usize, watches: &Watches) -> bool {
        self.file(watches);
        let own = self.records.range((place, 0)..(place + 1, 0));
        own.filter(|(_, record)| record.has_evidence).count() > 1
    }

    /// A point on a side that was reached and has no evidence.
    pub fn gap(&mut self, watches: &Watches) -> Option<Point> {
        self.file(watches);
        self.records
            .values()
            .filter(|record| !record.has_evidence)
            .find_map(|record| record.blurred.clone())
    }

    fn file(&mut self, watches: &Watches) {
        for (point, is_evidence) in std::mem::take(&mut self.unfiled) {
            let values = watches.estimate(&floats(&point));
            for side in sides(watches.terms(&values), watches) {
                let record = self.records.entry(side).or_default();
                record.has_evidence |= is_evidence;
                if !record.has_evidence {
                    record.blurred.get_or_insert_with(|| point.clone());
                }
            }
        }
    }
}

/// A term that has no value, or is on a level, is on no side.
fn sides<'w>(terms: &'w [f64], watches: &'w Watches) -> impl Iterator<Item = Side> + 'w {
    watches
        .list
        .iter()
        .zip(terms)
        .enumerate()
        .filter(|(_, (watch, value))| {
            watch.role > Role::Scale && !value.is_nan() && !watch.rough_levels.contains(value)
        })
        .map(|(place, (watch, value))| (place, watch.cell(*value)))
}
