//! The cuts on a line that floats find, named exactly or bracketed where that can be done.

use veracas_numeric::literal::syntax_of;
use veracas_numeric::{Effort, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Node, Syntax};

use super::lines::{Cut, Line};
use super::watch::{Role, Watch};
use super::{Origin, Search, Step, scan};
use crate::claim::point::{Coordinate, exactly, guesses, moved};
use crate::claim::probe::{Depth, Finding};
use crate::claim::proof::may_jump;

/// Of a watch that keeps crossing a level, this many crossings nearest to 0 are looked at.
const CROSSINGS: usize = 8;

impl Search<'_, '_, '_> {
    /// The cuts of a watch that is not a rational function on this line.
    pub(super) fn rough_cuts(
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
            let origin = match watch.role {
                Role::Sharp if watch.is_corner => Origin::Sharp,
                _ => Origin::Special,
            };
            self.judge(&moved(line.base, line.index, root.clone()), origin)?;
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
            if !is_settled && named.is_none() && watch.role == Role::Sharp {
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
}

fn without_zero(gap: &Syntax, watch: &Watch, level: usize) -> Syntax {
    if watch.levels[level].is_zero() {
        watch.term.clone()
    } else {
        gap.clone()
    }
}
