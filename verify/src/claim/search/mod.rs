//! The hunt for a counterexample. Floats choose where to look; only the probe decides.

mod coverage;
mod crossings;
mod descent;
mod ends;
mod integers;
mod lines;
mod random;
mod scan;
mod simplest;
mod survey;
mod watch;

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashSet};
use veracas_numeric::Exhausted;

use self::coverage::Coverage;
use self::random::Random;
use self::watch::{Role, Watches};
use super::point::{Coordinate, Point, floats, moved};
use super::probe::{Depth, Finding, Guess, Probe};
use super::problem::Problem;
use super::roots::Formulas;

/// Floats can suggest a failure by rounding alone; after this many such, they are not believed.
const FALSE_ALARMS: u32 = 12;
/// An integer that may bound a sum is not taken further than this.
const LONGEST_SUM: f64 = 1100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Counterexample,
    /// A point in general position where everything has a value.
    Region,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    /// In general position: what is true here is true nearby.
    Generic,
    Special,
    /// So huge or tiny that failing to judge it says nothing.
    Extreme,
    /// The claim may be false here alone, so not knowing leaves it open.
    Sharp,
}

/// Why a search ended before its last phase.
enum Halt {
    Found,
    Exhausted(Exhausted),
}

impl From<Exhausted> for Halt {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

/// A value, and the point that gave it.
type Reading = (f64, Vec<f64>);

type Step<T = ()> = Result<T, Halt>;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub point: Point,
    pub atom: Option<usize>,
    pub faint: bool,
}

/// What the search has seen so far.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub failure: Option<Failure>,
    /// Points in general position where everything had a value.
    pub generic: Vec<Point>,
    /// All the points where everything had a value.
    pub usable: usize,
    /// Those of them that are evidence, and the fewest digits that agreed at any inexact one.
    pub evidence: usize,
    pub digits: Option<usize>,
    /// Some point in general position met the assumptions but had a value that is not real.
    pub not_real: bool,
    pub undefined: usize,
    pub unknown: usize,
    /// A place that could not be judged, and where the claim may fail.
    pub doubt: Option<String>,
}

pub(crate) struct Search<'s, 'p, 'a> {
    pub tally: Tally,
    probe: &'s Probe<'p, 'a>,
    problem: &'p Problem<'a>,
    goal: Goal,
    depth: Depth,
    random: Random,
    equations: Vec<veracas_parser::Syntax>,
    tried: FxHashSet<u64>,
    /// Cells of the watches that a point has been judged in.
    seen: FxHashSet<u64>,
    coverage: Coverage,
    /// For each watch, the usable points where it was least and greatest.
    extremes: Vec<[Option<Reading>; 2]>,
    false_alarms: u32,
    formulas: Formulas,
    /// How many more points the present phase may judge only because they are new.
    allowance: usize,
}

impl<'s, 'p, 'a> Search<'s, 'p, 'a> {
    pub fn new(probe: &'s Probe<'p, 'a>) -> Self {
        let problem = probe.problem;
        Self {
            tally: Tally::default(),
            probe,
            problem,
            goal: Goal::Counterexample,
            depth: Depth::Glance,
            random: Random::new(problem),
            equations: problem.equations(),
            tried: FxHashSet::default(),
            seen: FxHashSet::default(),
            coverage: Coverage::default(),
            extremes: Vec::new(),
            false_alarms: 0,
            formulas: Formulas::default(),
            allowance: 0,
        }
    }

    /// A few simple points and a few in general position: cheap enough for every claim.
    pub fn glance(&mut self) -> Result<(), Exhausted> {
        finished(self.survey())
    }

    /// False if the field is real, and values are real on no open region but complex somewhere.
    pub fn finds_region(&mut self) -> Result<bool, Exhausted> {
        if self.tally.generic.is_empty() && !self.problem.variables.is_empty() {
            self.hunt(Goal::Region, Depth::Glance)?;
        }
        Ok(!(self.tally.generic.is_empty() && self.tally.not_real))
    }

    /// Aims at every place where something changes, until `goal` is met.
    pub fn hunt(&mut self, goal: Goal, depth: Depth) -> Result<(), Exhausted> {
        (self.goal, self.depth) = (goal, depth);
        self.tried.clear();
        if self.problem.variables.is_empty() {
            // A glance at a constant is not evidence.
            (self.tally.evidence, self.tally.digits) = (0, None);
            return self.glance();
        }
        let watches = Watches::new(self.probe)?;
        if watches.is_partial {
            self.doubt(|| "it has more breakpoints than can be searched".into());
        }
        self.extremes = vec![[None, None]; watches.list.len()];
        self.coverage = Coverage::default();
        finished(self.aim(&watches))?;
        if let Some(point) = self.coverage.gap(&watches) {
            let place = self.problem.describe(&point);
            self.doubt(|| {
                format!(
                    "it could not be evaluated precisely enough around {place}, beyond a breakpoint"
                )
            });
        }
        Ok(())
    }

    fn aim(&mut self, watches: &Watches) -> Step {
        self.simple_points(true)?;
        self.scatter(watches)?;
        let has_several = self.problem.variables.len() > 1;
        if self.tally.generic.is_empty() && has_several {
            self.descend_to_region(watches)?;
        }
        // Lines from a point outside the region may find it; then they are drawn again from there.
        for _ in 0..2 {
            let was_lost = self.tally.generic.is_empty();
            for base in self.bases() {
                self.lines_through(&base, watches)?;
            }
            if !(has_several && was_lost) || self.tally.generic.is_empty() {
                break;
            }
        }
        if has_several && self.goal == Goal::Counterexample {
            self.descend_to_unseen(watches)?;
        }
        self.far_and_near()?;
        self.irrational_points()?;
        self.beyond_reach()?;
        self.integer_runs()
    }

    /// How many points a phase may judge, if `small` is right for a small claim.
    fn share(&self, small: usize) -> usize {
        (small * 150 / (self.probe.cost + 100)).clamp(small.div_ceil(8), small)
    }

    /// Places on a line where `term` may be zero.
    fn solved(
        &mut self,
        term: &veracas_parser::Syntax,
        base: &[Coordinate],
        index: usize,
    ) -> Step<Vec<Coordinate>> {
        Ok(self.formulas.roots(term, base, index, self.problem)?)
    }

    fn doubt(&mut self, why: impl FnOnce() -> String) {
        self.tally.doubt.get_or_insert_with(why);
    }

    /// Judges a point, after moving variables other than `fixed` to meet the assumed equations.
    fn test(&mut self, point: &[Coordinate], origin: Origin, fixed: Option<usize>) -> Step {
        if self.equations.is_empty() {
            return self.judge(point, origin).map(drop);
        }
        self.judge(point, origin)?;
        let mut points = vec![point.to_vec()];
        let mut is_fixed: Vec<bool> = (0..point.len()).map(|index| Some(index) == fixed).collect();
        for equation in self.equations.clone() {
            let names = equation.variables();
            let has = |index: &usize| names.contains(&self.problem.variables[*index].name);
            let free: Vec<usize> = (0..point.len())
                .filter(|index| has(index) && !is_fixed[*index])
                .collect();
            if free.is_empty() {
                continue;
            }
            let index = free[self.random.below(free.len())];
            (0..point.len())
                .filter(has)
                .for_each(|index| is_fixed[index] = true);
            let mut next = Vec::new();
            for point in points.iter().take(4) {
                let found = self.solved(&equation, point, index)?;
                next.extend(found.into_iter().map(|root| moved(point, index, root)));
            }
            points = next;
        }
        let origin = if origin == Origin::Sharp {
            Origin::Special
        } else {
            origin
        };
        points
            .iter()
            .take(64)
            .try_for_each(|point| self.judge(point, origin).map(drop))
    }

    /// `None` if the point was judged before, or is not of the variables' kinds.
    fn judge(&mut self, point: &[Coordinate], origin: Origin) -> Step<Option<Finding>> {
        let fits = self
            .problem
            .variables
            .iter()
            .zip(point)
            .all(|(variable, at)| variable.admits(at));
        let is_too_long = self.probe.has_sum
            && self
                .problem
                .variables
                .iter()
                .zip(point)
                .any(|(variable, at)| {
                    variable.is_discrete()
                        && at.approx().abs() > LONGEST_SUM + variable.low.clamp(0.0, 2e4)
                });
        if !fits || is_too_long || !self.tried.insert(fingerprint(point)) {
            return Ok(None);
        }
        let finding = self.probe.at(point, self.depth)?;
        if origin == Origin::Generic {
            match finding {
                Finding::Holds | Finding::Agrees(_) => self.coverage.note(point, true),
                // A glance is not meant to be evidence.
                Finding::Overlaps | Finding::Unknown => {
                    self.coverage.note(point, self.depth == Depth::Glance)
                }
                _ => {}
            }
        }
        // Across a step, a ball covers the values on both sides.
        if origin == Origin::Sharp && finding == Finding::Overlaps && self.depth != Depth::Glance {
            let problem = self.problem;
            self.doubt(|| format!("it could not be judged at {}", problem.describe(point)));
        }
        let tally = &mut self.tally;
        match finding {
            Finding::Outside | Finding::Borderline => {}
            Finding::Undefined => tally.undefined += 1,
            Finding::NotReal => tally.not_real = true,
            Finding::Unknown | Finding::Doubtful => {
                tally.unknown += 1;
                if (finding == Finding::Doubtful && origin != Origin::Extreme)
                    || origin == Origin::Sharp
                {
                    let problem = self.problem;
                    self.doubt(|| format!("it could not be judged at {}", problem.describe(point)));
                }
            }
            Finding::Fails { .. } | Finding::Holds | Finding::Agrees(_) | Finding::Overlaps => {
                self.note_usable(point, origin, &finding)?
            }
        }
        Ok(Some(finding))
    }

    fn note_usable(&mut self, point: &[Coordinate], origin: Origin, finding: &Finding) -> Step {
        let tally = &mut self.tally;
        tally.usable += 1;
        let is_generic = origin == Origin::Generic
            || self
                .problem
                .variables
                .iter()
                .all(|variable| variable.is_discrete());
        if is_generic && tally.generic.len() < 64 {
            tally.generic.push(point.to_vec());
        }
        match *finding {
            Finding::Fails { atom, faint } => {
                if tally
                    .failure
                    .as_ref()
                    .is_none_or(|known| known.faint && !faint)
                {
                    tally.failure = Some(Failure {
                        point: point.to_vec(),
                        atom,
                        faint,
                    });
                }
                // A point on the edge of the domain refutes nothing if the claim turns out complex.
                if !faint && (!tally.generic.is_empty() || self.problem.total) {
                    return Err(Halt::Found);
                }
            }
            Finding::Holds => tally.evidence += 1,
            Finding::Agrees(digits) => {
                tally.evidence += 1;
                tally.digits = Some(tally.digits.map_or(digits, |fewest| fewest.min(digits)));
            }
            _ => {}
        }
        let is_refuted = tally.failure.as_ref().is_some_and(|failure| !failure.faint);
        if is_generic && (self.goal == Goal::Region || is_refuted) {
            Err(Halt::Found)
        } else {
            Ok(())
        }
    }

    /// Whether a point with these estimates is worth judging: it seems to fail, or is in a new cell.
    fn is_promising(&mut self, at: &[f64], values: &[f64], watches: &Watches) -> bool {
        let guess = watches.guess(self.probe, values);
        if guess == Guess::Outside {
            return false;
        }
        let terms = watches.terms(values);
        // Far out, rounding makes up values that a term never has.
        if guess != Guess::NoValue
            && guess != Guess::Fails
            && at.iter().all(|value| value.abs() < 1e9)
        {
            self.note_extremes(at, terms);
        }
        if guess == Guess::Fails && self.false_alarms < FALSE_ALARMS {
            self.false_alarms += 1;
            return true;
        }
        if self.goal == Goal::Counterexample
            && guess != Guess::NoValue
            && self.coverage.wants(terms, watches)
        {
            return true;
        }
        if self.allowance == 0 || (guess == Guess::NoValue && self.tally.not_real) {
            return false;
        }
        // Special functions are slow at large arguments, so only a new branch takes them there.
        let is_costly = self.probe.is_slow
            && (at.iter().any(|value| value.abs() > 100.0)
                || watches
                    .list
                    .iter()
                    .zip(terms)
                    .any(|(watch, value)| watch.role == Role::Scale && value.abs() > 100.0));
        let mut pattern = FxBuildHasher.build_hasher();
        let mut is_new = false;
        for (place, (watch, value)) in watches.list.iter().zip(terms).enumerate() {
            let cell = watch.cell(*value);
            is_new |= (watch.role > Role::Scale || !is_costly)
                && self
                    .seen
                    .insert(FxBuildHasher.hash_one((place, cell, guess == Guess::NoValue)));
            if watch.role > Role::Scale {
                cell.hash(&mut pattern);
            }
        }
        is_new |= !is_costly && self.seen.insert(pattern.finish());
        self.allowance -= usize::from(is_new);
        is_new
    }

    fn note_extremes(&mut self, at: &[f64], terms: &[f64]) {
        for ([least, greatest], value) in self
            .extremes
            .iter_mut()
            .zip(terms)
            .filter(|(_, value)| value.is_finite())
        {
            if least.as_ref().is_none_or(|(known, _)| value < known) {
                *least = Some((*value, at.to_vec()));
            }
            if greatest.as_ref().is_none_or(|(known, _)| value > known) {
                *greatest = Some((*value, at.to_vec()));
            }
        }
    }

    /// Judges an exact point if its estimates are promising.
    fn offer(
        &mut self,
        point: &[Coordinate],
        origin: Origin,
        fixed: Option<usize>,
        watches: &Watches,
    ) -> Step {
        let at = floats(point);
        let is_wanted = if self.equations.is_empty() {
            self.is_promising(&at, &watches.estimate(&at), watches)
        } else {
            self.spend()
        };
        if is_wanted {
            self.test(point, origin, fixed)
        } else {
            Ok(())
        }
    }

    fn spend(&mut self) -> bool {
        let could = self.allowance > 0;
        self.allowance -= usize::from(could);
        could
    }

    /// An exact point in general position near `at`.
    fn generic_near(&mut self, at: &[f64], complex: bool) -> Option<Point> {
        let pairs = self.problem.variables.iter().zip(at);
        pairs
            .map(|(variable, value)| {
                if complex {
                    self.random.complex_coordinate(variable, *value)
                } else {
                    self.random.coordinate(variable, *value)
                }
            })
            .collect()
    }
}

fn finished(step: Step) -> Result<(), Exhausted> {
    match step {
        Ok(()) | Err(Halt::Found) => Ok(()),
        Err(Halt::Exhausted(exhausted)) => Err(exhausted),
    }
}

fn fingerprint(point: &[Coordinate]) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    for at in point {
        match at {
            Coordinate::Rational(value) => value.hash(&mut hasher),
            other => other.syntax().hash(&mut hasher),
        }
    }
    hasher.finish()
}
