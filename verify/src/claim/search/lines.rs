//! Along a line on which one variable moves: every cut where a watch meets a level, and every cell
//! between two cuts.

use veracas_numeric::literal::syntax_of;
use veracas_numeric::{Effort, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Node, Syntax};

use super::watch::{Role, Watch, Watches};
use super::{Goal, Origin, Search, Step, scan};
use crate::claim::point::{
    Coordinate, exactly, float, floats, fraction, guesses, moved, simplest_between,
};
use crate::claim::probe::{Depth, Finding};
use crate::claim::problem::Kind;
use crate::claim::proof::may_jump;
use crate::claim::roots;

/// Of a watch that keeps crossing a level, this many crossings nearest to 0 are looked at.
const CROSSINGS: usize = 8;

struct Cut {
    /// `None` if it is only known to lie between the bounds.
    exact: Option<Coordinate>,
    low: Rational,
    high: Rational,
    role: Role,
}

impl Cut {
    fn at(exact: Coordinate, role: Role) -> Option<Self> {
        let (low, high) = exact.bounds()?;
        Some(Self {
            exact: Some(exact),
            low,
            high,
            role,
        })
    }

    fn near(place: f64, slack: f64, role: Role) -> Option<Self> {
        Some(Self {
            exact: None,
            low: exactly(place - slack)?,
            high: exactly(place + slack)?,
            role,
        })
    }
}

struct Line<'w> {
    base: &'w [Coordinate],
    index: usize,
    watches: &'w Watches,
}

impl Line<'_> {
    fn floats(&self, place: f64) -> Vec<f64> {
        let mut at = floats(self.base);
        at[self.index] = place;
        at
    }
}

impl Search<'_, '_, '_> {
    pub(super) fn lines_through(&mut self, base: &[Coordinate], watches: &Watches) -> Step {
        let count = self.problem.variables.len();
        let is_bent = |index: &usize| watches.list.iter().any(|watch| watch.variables[*index]);
        for index in (0..count).filter(is_bent).take(self.share(48)) {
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
        for place in inexact.into_iter().take(self.share(48)) {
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

    /// The cuts of a watch that is not a rational function on this line.
    fn rough_cuts(
        &mut self,
        line: &Line,
        place: usize,
        level: usize,
        grid: &[f64],
        column: &[f64],
    ) -> Step<Vec<Cut>> {
        let watch = &line.watches.list[place];
        let height = watch.rough_levels[level];
        let f =
            |at: f64| line.watches.terms(&line.watches.estimate(&line.floats(at)))[place] - height;
        let value = |row: usize| column[row] - height;
        let nearest = |mut rows: Vec<usize>| {
            rows.sort_by(|a, b| grid[*a].abs().total_cmp(&grid[*b].abs()));
            rows.truncate(if self.problem.variables.len() == 1 {
                CROSSINGS
            } else {
                CROSSINGS / 3
            });
            rows
        };
        let crossings = nearest(
            (1..grid.len())
                .filter(|row| value(row - 1) * value(*row) < 0.0)
                .collect(),
        );
        let is_dip = |row: &usize| {
            [row - 1, row + 1]
                .into_iter()
                .all(|beside| value(beside) / value(*row) > 1.0 + 1e-9)
        };
        let mut dips: Vec<usize> = (1..grid.len().saturating_sub(1)).filter(is_dip).collect();
        let deepest = dips
            .iter()
            .copied()
            .min_by(|a, b| value(*a).abs().total_cmp(&value(*b).abs()));
        dips = nearest(dips);
        dips.extend(deepest.filter(|row| !dips.contains(row)));

        let mut brackets: Vec<(f64, f64)> = crossings
            .into_iter()
            .map(|row| (grid[row - 1], grid[row]))
            .collect();
        let mut cuts = Vec::new();
        for row in dips {
            self.problem.budget.poll()?;
            let (low, high, side) = (grid[row - 1], grid[row + 1], value(row).signum());
            let bottom = scan::minimum(&|at| side * f(at), low, high);
            let depth = side * f(bottom) / value(row - 1).abs().min(value(row + 1).abs());
            if depth < 0.0 {
                brackets.extend([(low, bottom), (bottom, high)]);
            }
            if depth.abs() < 1e-7 {
                cuts.extend(self.resolve(line, watch, level, (low, bottom, high), true)?);
            }
        }
        for (low, high) in brackets {
            self.problem.budget.poll()?;
            if let Some(root) = scan::crossing(&f, low, high) {
                cuts.extend(self.resolve(line, watch, level, (low, root, high), false)?);
            }
        }
        Ok(cuts)
    }

    /// Names exactly a zero that floats found, or a dip that they cannot tell from one.
    fn resolve(
        &mut self,
        line: &Line,
        watch: &Watch,
        level: usize,
        (low, place, high): (f64, f64, f64),
        is_dip: bool,
    ) -> Step<Option<Cut>> {
        let slack = if is_dip { 2e-4 } else { 1e-12 } * place.abs().max((high - low).min(1.0));
        let rough = Cut::near(
            place,
            if is_dip { 1e-15 * place.abs() } else { slack },
            watch.role,
        );
        let is_inequality_dip = is_dip && !self.probe.claim.is_identity();
        if (watch.role < Role::Sharp && !is_inequality_dip)
            || self.problem.variables[line.index].is_discrete()
        {
            let simple = guesses(place, slack)
                .into_iter()
                .find(|guess| guess.complexity() < 40);
            return Ok(simple.map_or(rough, |guess| Cut::at(guess, watch.role)));
        }
        let gap = watch.term.clone() - syntax_of(&watch.levels[level]);
        let Ok(tape) = Tape::compile(
            std::slice::from_ref(&gap),
            &self.problem.names(),
            self.problem.budget,
        ) else {
            return Ok(rough);
        };
        let slacks = if is_dip {
            vec![slack, slack * 1e-3]
        } else {
            vec![slack]
        };
        for guess in slacks.into_iter().flat_map(|slack| guesses(place, slack)) {
            if self
                .value_on(line, &tape, guess.clone())?
                .is_some_and(|value| value.is_zero() != Some(false))
            {
                return Ok(Cut::at(guess, watch.role));
            }
        }
        // A glance at several variables is not worth the solver.
        if self.depth == Depth::Glance && self.problem.variables.len() > 1 {
            return Ok(rough);
        }
        let mut named = self
            .solved(&gap, line.base, line.index)?
            .into_iter()
            .find(|root| (root.approx() - place).abs() <= 1e3 * slack);
        if named.is_none() && is_dip {
            let var = self.problem.variables[line.index].name.clone();
            let slope = Node::Derivative {
                body: gap.clone(),
                var,
                order: 1,
            }
            .into();
            named = self
                .solved(&slope, line.base, line.index)?
                .into_iter()
                .find(|root| (root.approx() - place).abs() <= 10.0 * slack);
        }
        if let Some(root) = &named {
            self.judge(&moved(line.base, line.index, root.clone()), Origin::Special)?;
        }
        let mut sizes = Vec::new();
        for at in [low, place, high].into_iter().filter_map(exactly) {
            sizes.extend(
                self.value_on(line, &tape, Coordinate::Rational(at))?
                    .map(|value| (value.sign(), value.log2_upper())),
            );
        }
        // Rounding makes up zeros where a term is tiny throughout; those hide nothing.
        let is_true_zero = matches!(sizes[..], [(before, a), (_, b), (after, c)] if b < a.min(c) - 20.0 && before.is_some() && (is_dip || before != after));
        if is_true_zero {
            let root = if is_dip {
                None
            } else {
                self.bracket(line, &tape, &watch.term, place, slack)?
                    .filter(|_| watch.levels[level].is_zero())
            };
            let is_certain = root.is_some();
            let at =
                root.unwrap_or_else(|| Coordinate::Rational(exactly(place).unwrap_or_default()));
            let finding = self.judge(&moved(line.base, line.index, at), Origin::Special)?;
            let is_settled =
                match finding {
                    Some(
                        Finding::Holds | Finding::Outside | Finding::Undefined | Finding::NotReal,
                    ) if is_certain => true,
                    Some(Finding::Outside) => self.equations.is_empty(),
                    _ => false,
                };
            if !is_settled && named.is_none() {
                let name = &self.problem.variables[line.index].name;
                self.doubt(|| format!("`{}` is zero or nearly so near {name} = {place:.6}, a point that could not be named exactly", crate::text::brief(&without_zero(&gap, watch, level))));
            }
        }
        Ok(named.map_or(rough, |root| Cut::at(root, watch.role)))
    }

    /// A zero of `term` near `place` that the intermediate value theorem vouches for.
    fn bracket(
        &self,
        line: &Line,
        tape: &Tape,
        term: &Syntax,
        place: f64,
        slack: f64,
    ) -> Step<Option<Coordinate>> {
        let Some((low, high)) = exactly(place - 10.0 * slack)
            .zip(exactly(place + 10.0 * slack))
            .filter(|_| !term.any(may_jump) && self.problem.field == Field::Real)
        else {
            return Ok(None);
        };
        let sign = |at: &Rational| {
            Ok::<_, super::Halt>(
                self.value_on(line, tape, Coordinate::Rational(at.clone()))?
                    .and_then(|value| value.sign()),
            )
        };
        let changes = matches!((sign(&low)?, sign(&high)?), (Some(before), Some(after)) if before.is_ne() && before == after.reverse());
        let root = Coordinate::Between {
            low,
            high,
            of: term.clone(),
        };
        let is_continuous = changes
            && self
                .value_on(line, tape, root.clone())?
                .is_some_and(|value| value.is_real() == Some(true));
        Ok(is_continuous.then_some(root))
    }

    fn value_on(&self, line: &Line, tape: &Tape, at: Coordinate) -> Step<Option<Value>> {
        let effort = Effort {
            bits: 192,
            exactness: false,
        };
        let point = moved(line.base, line.index, at);
        let Some(values) = point
            .iter()
            .map(|at| at.value(effort, self.problem.budget))
            .collect::<Result<Option<Vec<_>>, _>>()?
        else {
            return Ok(None);
        };
        Ok(
            match tape
                .evaluate(&values, Field::Complex, effort, self.problem.budget)?
                .outcomes
                .pop()
            {
                Some(Outcome::Number(value)) => Some(value),
                _ => None,
            },
        )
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
            if (is_between_branches || is_beyond_floats)
                && spare > 0
                && (is_beyond_floats || self.problem.variables.len() == 1)
            {
                spare -= 1;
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

fn without_zero(gap: &Syntax, watch: &Watch, level: usize) -> Syntax {
    if watch.levels[level].is_zero() {
        watch.term.clone()
    } else {
        gap.clone()
    }
}
