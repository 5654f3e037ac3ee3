//! Along a line on which one variable moves: every cut where a watch meets a level, and every cell
//! between two cuts.

use veracas_numeric::Rational;
use veracas_parser::Syntax;

use super::watch::{Role, Watches};
use super::{Goal, Origin, Search, Step, scan};
use crate::claim::point::{Coordinate, exactly, float, floats, fraction, moved, simplest_between};
use crate::claim::problem::Kind;
use crate::claim::roots;

pub(super) struct Cut {
    /// `None` if it is only known to lie between the bounds.
    exact: Option<Coordinate>,
    low: Rational,
    high: Rational,
    role: Role,
}

impl Cut {
    pub(super) fn at(exact: Coordinate, role: Role) -> Option<Self> {
        let (low, high) = exact.bounds()?;
        Some(Self {
            exact: Some(exact),
            low,
            high,
            role,
        })
    }

    pub(super) fn near(place: f64, slack: f64, role: Role) -> Option<Self> {
        Some(Self {
            exact: None,
            low: exactly(place - slack)?,
            high: exactly(place + slack)?,
            role,
        })
    }
}

pub(super) struct Line<'w> {
    pub base: &'w [Coordinate],
    pub index: usize,
    pub watches: &'w Watches,
}

impl Line<'_> {
    pub(super) fn floats(&self, place: f64) -> Vec<f64> {
        let mut at = floats(self.base);
        at[self.index] = place;
        at
    }
}

impl Search<'_, '_, '_> {
    pub(super) fn lines_through(&mut self, base: &[Coordinate], watches: &Watches) -> Step {
        let count = self.problem.variables.len();
        let is_bent = |index: &usize| watches.list.iter().any(|watch| watch.variables[*index]);
        let has_corner = |index: &usize| {
            watches
                .list
                .iter()
                .any(|watch| watch.is_corner && watch.variables[*index])
        };
        let (cornered, smooth): (Vec<usize>, Vec<usize>) =
            (0..count).filter(is_bent).partition(has_corner);
        let most = self.share(48).max(cornered.len());
        for index in cornered.into_iter().chain(smooth).take(most) {
            self.false_alarms = self.false_alarms.min(super::FALSE_ALARMS - 2);
            self.allowance = self.share(if count == 1 { 160 } else { 24 });
            self.along(&Line {
                base,
                index,
                watches,
            })?;
        }
        Ok(())
    }

    fn along(&mut self, line: &Line) -> Step {
        let mut cuts = Vec::new();
        let mut inexact = Vec::new();
        for (place, watch) in line
            .watches
            .list
            .iter()
            .enumerate()
            .filter(|(_, watch)| watch.variables[line.index])
        {
            if watch.role == Role::Scale && self.goal == Goal::Region {
                continue;
            }
            if self.problem.variables[line.index].kind == Kind::Complex
                && watch.role > Role::Scale
                && watch.levels.len() == 1
                && self.goal == Goal::Counterexample
            {
                for root in self
                    .solved(&watch.term, line.base, line.index)?
                    .into_iter()
                    .take(6)
                {
                    self.test(
                        &moved(line.base, line.index, root),
                        Origin::Special,
                        Some(line.index),
                    )?;
                }
                if !watch.is_corner {
                    self.on_the_cut(line, &watch.term)?;
                }
            }
            match roots::at_levels(
                &watch.term,
                &watch.levels,
                line.base,
                line.index,
                self.problem,
            )? {
                Some(found) => cuts.extend(
                    found
                        .into_iter()
                        .filter_map(|root| Cut::at(root, watch.role)),
                ),
                None if watch.role > Role::Scale => inexact.push(place),
                None => {}
            }
        }
        cuts.sort_by(|a, b| a.low.cmp(&b.low));

        let variable = &self.problem.variables[line.index];
        let marks: Vec<f64> = cuts.iter().map(|cut| float(&cut.low)).collect();
        let is_fine = self.problem.variables.len() == 1
            || (self.probe.cost < 100 && !self.probe.claim.is_identity());
        let grid = if inexact.is_empty() && self.goal == Goal::Region {
            Vec::new()
        } else {
            scan::grid(variable.low, variable.high, &marks, is_fine)
        };
        let mut rows = Vec::new();
        for place in &grid {
            self.problem.budget.poll()?;
            rows.push(line.watches.estimate(&line.floats(*place)));
        }
        // What has been seen on one side only is the likelier to hide something.
        let (crossed, mut one_sided): (Vec<usize>, Vec<usize>) = inexact
            .into_iter()
            .partition(|place| self.coverage.is_crossed(*place, line.watches));
        one_sided.sort_by_key(|place| !line.watches.list[*place].is_corner);
        let corners = one_sided
            .iter()
            .filter(|place| line.watches.list[**place].is_corner)
            .count();
        for place in one_sided
            .into_iter()
            .chain(crossed)
            .take(self.share(48).max(corners))
        {
            let column: Vec<f64> = rows
                .iter()
                .map(|row| line.watches.terms(row)[place])
                .collect();
            for level in 0..line.watches.list[place].levels.len() {
                cuts.extend(self.rough_cuts(line, place, level, &grid, &column)?);
            }
        }
        cuts.sort_by(|a, b| a.low.cmp(&b.low).then(b.role.cmp(&a.role)));
        cuts.dedup_by(|later, first| later.low == first.low && later.high == first.high);

        self.visit_cuts(line, &cuts)?;
        self.visit_cells(line, &cuts)?;
        let mut order: Vec<usize> = (0..grid.len()).collect();
        order.sort_by(|a, b| {
            grid[*a]
                .abs()
                .ln()
                .abs()
                .total_cmp(&grid[*b].abs().ln().abs())
        });
        for row in order {
            if self.equations.is_empty()
                && self.is_promising(&line.floats(grid[row]), &rows[row], line.watches)
                && let Some(at) = self.random.coordinate(variable, grid[row])
            {
                self.test(
                    &moved(line.base, line.index, at),
                    Origin::Generic,
                    Some(line.index),
                )?;
            }
        }
        Ok(())
    }

    /// A branch cut lies where its term is negative, which may be far from both axes.
    fn on_the_cut(&mut self, line: &Line, term: &Syntax) -> Step {
        let shifted = term.clone() + Syntax::integer(1);
        for root in self
            .solved(&shifted, line.base, line.index)?
            .into_iter()
            .take(2)
        {
            self.test(
                &moved(line.base, line.index, root),
                Origin::Sharp,
                Some(line.index),
            )?;
        }
        Ok(())
    }

    fn visit_cuts(&mut self, line: &Line, cuts: &[Cut]) -> Step {
        let variable = &self.problem.variables[line.index];
        let is_in_range = |cut: &&Cut| {
            float(&cut.high) >= variable.low - 1e-9 * variable.low.abs()
                && float(&cut.low) <= variable.high + 1e-9 * variable.high.abs()
        };
        let mut spare = self.share(if self.problem.variables.len() == 1 {
            64
        } else {
            8
        });
        let mut nearest_first: Vec<&Cut> = cuts.iter().filter(is_in_range).collect();
        nearest_first.sort_by(|a, b| float(&a.low).abs().total_cmp(&float(&b.low).abs()));
        for cut in nearest_first {
            if variable.is_discrete() {
                let below = cut.low.floor();
                for step in -1..=2 {
                    let at = Coordinate::Rational(
                        (&below + veracas_numeric::Integer::from(step)).into(),
                    );
                    self.test(
                        &moved(line.base, line.index, at),
                        Origin::Generic,
                        Some(line.index),
                    )?;
                }
                continue;
            }
            let Some(at) = cut.exact.clone() else {
                continue;
            };
            let point = moved(line.base, line.index, at);
            match cut.role {
                Role::Sharp => self.test(&point, Origin::Sharp, Some(line.index))?,
                Role::Branch if spare > 0 => {
                    spare -= 1;
                    self.test(&point, Origin::Special, Some(line.index))?;
                }
                _ => self.offer(&point, Origin::Special, Some(line.index), line.watches)?,
            }
        }
        Ok(())
    }

    fn visit_cells(&mut self, line: &Line, cuts: &[Cut]) -> Step {
        let variable = &self.problem.variables[line.index];
        let (Some(first), Some(last)) = (cuts.first(), cuts.last()) else {
            return Ok(());
        };
        let mut cells: Vec<(Rational, Rational, bool)> = cuts
            .windows(2)
            .filter(|pair| pair[0].high < pair[1].low)
            .map(|pair| {
                (
                    pair[0].high.clone(),
                    pair[1].low.clone(),
                    pair[0].role.min(pair[1].role) > Role::Scale,
                )
            })
            .collect();
        let span = &last.high - &first.low + Rational::ONE;
        for reach in [Rational::ONE, span] {
            cells.extend([
                (&first.low - &reach, first.low.clone(), true),
                (last.high.clone(), &last.high + &reach, true),
            ]);
        }
        let mut spare = self.share(if self.problem.variables.len() == 1 {
            96
        } else {
            4
        });
        for (low, high, is_between_branches) in cells {
            let (from, to) = (float(&low), float(&high));
            if to < variable.low || from > variable.high {
                continue;
            }
            let third = (&high - &low) * fraction(1, 3);
            let inside = simplest_between(&(&low + &third), &(&high - &third));
            let inside = if variable.is_discrete() {
                inside.floor().into()
            } else {
                inside + third * fraction(1 + self.random.below(9000) as i64, 100_003)
            };
            let point = moved(line.base, line.index, Coordinate::Rational(inside.clone()));
            let is_beyond_floats =
                !(to - from).is_normal() || to - from < 1e-7 * to.abs().max(from.abs());
            let is_owed = is_between_branches && is_beyond_floats;
            let is_welcome =
                is_beyond_floats || (is_between_branches && self.problem.variables.len() == 1);
            if is_owed || (is_welcome && spare > 0) {
                spare -= usize::from(!is_owed);
                self.test(&point, Origin::Generic, Some(line.index))?;
            } else {
                self.offer(&point, Origin::Generic, Some(line.index), line.watches)?;
            }
            if variable.kind == Kind::Complex && self.spend() {
                let turned = Coordinate::Gaussian(&inside * fraction(1, 97), inside);
                self.test(
                    &moved(line.base, line.index, turned),
                    Origin::Generic,
                    Some(line.index),
                )?;
            }
        }
        Ok(())
    }
}
