//! What a claim does at one exact point. Every counterexample comes from here.

use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use veracas_numeric::{Effort, Exhausted, Field, Outcome, Tape};
use veracas_parser::{Function, Node, Relation, Syntax};

use super::algebra;
use super::logic::{Atom, Atoms, Logic, admits};
use super::point::Coordinate;
use super::problem::Problem;
use super::shape::all;
use crate::answer::Refusal;

/// Thirty digits.
const MARGIN_BITS: f64 = 100.0;
const FIRST_BITS: usize = 192;
/// A difference this much smaller than the sides, or too small for a float, is certain, but a reader cannot see it.
const FAINT_BITS: f64 = 1000.0;
/// How many times one search may ask the prover whether a value at a point is zero.
const ZERO_TESTS: u32 = 48;
/// How many points that cannot be evidence are still evaluated at a high precision.
const DEEP_LOOKS: u32 = 6;

/// How hard to look at a point where the sides seem to agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Once: enough to cross-check a proof.
    Glance,
    /// With algebraic numbers, and the zero test, to be certain if that is possible.
    Certain,
    /// Thirty digits beyond the spread of the intermediate values.
    Evidence,
    /// Far beyond that, since a constant offers no other point.
    Only,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    /// An assumption fails.
    Outside,
    /// An assumption fails if values that may be equal are so.
    Borderline,
    Undefined,
    NotReal,
    Fails {
        atom: Option<usize>,
        faint: bool,
    },
    Holds,
    /// The balls overlap, with this many digits in common.
    Agrees(usize),
    /// The balls overlap, but are too wide to be evidence.
    Overlaps,
    /// It would fail if values that may be equal are so.
    Doubtful,
    Unknown,
}

/// What floats suggest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guess {
    Outside,
    NoValue,
    Fails,
    Holds,
    Blind,
}

/// How the sides of an atom compare at a point. A true membership is `Order(Equal)`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
    Order(Ordering),
    /// Certainly unequal, and not both real, or not known to be.
    Apart,
    /// Perhaps equal.
    Near,
    Undefined,
    NotReal,
    Unknown,
}

pub(crate) struct Probe<'p, 'a> {
    pub problem: &'p Problem<'a>,
    pub atoms: Atoms,
    pub claim: Logic,
    pub assumed: Logic,
    /// Three for each atom (left, right, difference), then `problem.defined`.
    pub roots: Vec<Syntax>,
    /// The cost of one evaluation, in simple operations.
    pub cost: usize,
    /// It has special functions or integrals, which even a float estimate takes long over.
    pub is_slow: bool,
    pub has_sum: bool,
    /// The claim's atoms come first.
    pub claim_atoms: usize,
    tape: Tape,
    literal_bits: usize,
    zero_tests: Cell<u32>,
    deep_looks: Cell<u32>,
    /// At some point it turned on the order of values that are not real.
    pub is_unordered: Cell<bool>,
}

impl<'p, 'a> Probe<'p, 'a> {
    pub fn new(problem: &'p Problem<'a>) -> Result<Self, Refusal> {
        let mut atoms = Atoms::default();
        let claim = atoms.read(&problem.formula);
        let claim_atoms = atoms.list.len();
        let assumed = atoms.read(&all(problem.assumptions.clone()));
        let roots: Vec<Syntax> = atoms
            .list
            .iter()
            .flat_map(|atom| match atom {
                Atom::Compare {
                    left,
                    right,
                    difference,
                } => [left, right, difference].map(Syntax::clone),
                Atom::Member(formula) => [formula; 3].map(Syntax::clone),
            })
            .chain(problem.defined.iter().cloned())
            .collect();

        let (mut cost, mut literal_digits, mut is_slow, mut has_sum) = (0, 0, false, false);
        Syntax::from(Node::List(problem.trees().cloned().collect())).walk(|part| {
            cost += weight(part.node());
            let is_sum = matches!(part.node(), Node::Iterated { .. });
            has_sum |= is_sum;
            // Off the integers a factorial is a gamma function.
            let is_gamma = || {
                weight(part.node()) == 60
                    && problem
                        .variables
                        .iter()
                        .any(|variable| !variable.is_discrete() && part.mentions(&variable.name))
            };
            is_slow = is_slow || (weight(part.node()) >= 200 && !is_sum) || is_gamma();

            if let Node::Number(number) = part.node() {
                literal_digits = literal_digits.max(number.digits.len());
            }
        });

        let tape = Tape::compile(&roots, &problem.names(), problem.budget)?;

        Ok(Self {
            problem,
            atoms,
            claim,
            assumed,
            roots,
            cost,
            is_slow,
            has_sum,
            claim_atoms,
            tape,
            literal_bits: 7 * literal_digits,
            zero_tests: Cell::new(0),
            deep_looks: Cell::new(0),
            is_unordered: Cell::new(false),
        })
    }

    /// Quadrature is so slow that a point is not looked at twice without need.
    pub fn has_integral(&self) -> bool {
        self.is_slow && self.cost >= 5000
    }

    pub fn estimate(&self, point: &[f64], values: &mut Vec<f64>) -> Guess {
        self.tape.estimate(point, values);
        self.guess(values)
    }

    /// `values` begins with the estimates of `roots`.
    pub fn guess(&self, values: &[f64]) -> Guess {
        let lost = if self.problem.field == Field::Real {
            Standing::NotReal
        } else {
            Standing::Unknown
        };
        let standings: Vec<Standing> = self
            .atoms
            .list
            .iter()
            .zip(values.chunks(3))
            .map(|(atom, values)| match (atom, values) {
                _ if values.iter().any(|value| value.is_nan()) => lost,
                (Atom::Member(_), [truth, ..]) => {
                    if *truth == 1.0 {
                        Standing::Order(Ordering::Equal)
                    } else {
                        Standing::Apart
                    }
                }
                (_, [left, right, gap])
                    if left.is_finite()
                        && right.is_finite()
                        && gap.abs() <= 1e-9 * (left.abs() + right.abs()) =>
                {
                    Standing::Near
                }
                (_, [_, _, gap]) => Standing::Order(gap.total_cmp(&0.0)),
                _ => Standing::Unknown,
            })
            .collect();
        let guards = values[3 * standings.len()..self.roots.len()]
            .iter()
            .map(|value| if value.is_nan() { lost } else { Standing::Near });
        match self.judge(&standings, guards) {
            Finding::Outside | Finding::Borderline => Guess::Outside,
            Finding::Undefined | Finding::NotReal => Guess::NoValue,
            Finding::Fails { .. } | Finding::Doubtful => Guess::Fails,
            Finding::Unknown => Guess::Blind,
            Finding::Holds | Finding::Agrees(_) | Finding::Overlaps => Guess::Holds,
        }
    }

    pub fn at(&self, point: &[Coordinate], depth: Depth) -> Result<Finding, Exhausted> {
        let (most_bits, reach) = match depth {
            Depth::Glance | Depth::Certain => (1 << 10, 1.0),
            Depth::Evidence => (
                if self.cost > 5000 {
                    1 << 9
                } else if self.is_slow {
                    768
                } else if self.cost > 400 {
                    1 << 11
                } else {
                    1 << 13
                },
                1.0,
            ),
            Depth::Only => (
                if self.cost > 5000 {
                    1 << 10
                } else if self.is_slow || self.cost > 400 {
                    1 << 12
                } else {
                    1 << 16
                },
                if self.cost > 5000 { 1.0 } else { 8.0 },
            ),
        };
        let mut effort = Effort {
            bits: FIRST_BITS + self.literal_bits.min(most_bits / 2),
            exactness: depth == Depth::Only,
        };
        let mut rounds_left = if self.has_integral() { 2 } else { 4 };
        loop {
            let Some(values) = point
                .iter()
                .map(|at| at.value(effort, self.problem.budget))
                .collect::<Result<Option<Vec<_>>, _>>()?
            else {
                return Ok(Finding::Unknown);
            };
            let evaluation =
                self.tape
                    .evaluate(&values, self.problem.field, effort, self.problem.budget)?;
            let outcomes = &evaluation.outcomes;
            let mut standings: Vec<Standing> = outcomes
                .chunks(3)
                .take(self.atoms.list.len())
                .map(standing)
                .collect();
            for (atom, standing) in self
                .atoms
                .list
                .iter()
                .zip(&mut standings)
                .filter(|(_, standing)| **standing == Standing::Near)
            {
                if point.iter().any(|at| matches!((at, atom), (Coordinate::Between { of, .. }, Atom::Compare { difference, .. }) if of == difference)) {
        *standing = Standing::Order(Ordering::Equal);
    }
            }
            let guards = outcomes[3 * standings.len()..self.roots.len()]
                .iter()
                .map(|outcome| absence(outcome).unwrap_or(Standing::Near));
            let mut finding = self.judge(&standings, guards.clone());
            if finding == Finding::Unknown && !self.problem.total {
                self.note_disorder(outcomes);
            }

            let spread = evaluation.spread_bits as f64;
            // A difference can be a power of a tiny value, as in `cos(t) - 1`.
            let wanted = reach * (MARGIN_BITS + spread)
                + if self.cost < 200 { 8.0 } else { 3.0 } * (spread - 32.0).max(0.0)
                + self.literal_bits as f64;
            if finding == Finding::Overlaps && depth != Depth::Certain {
                let near = (0..self.claim_atoms).filter(|atom| standings[*atom] == Standing::Near);
                let sizes: Vec<(f64, f64)> =
                    near.map(|atom| sizes(&outcomes[3 * atom..])).collect();
                if spread <= effort.bits as f64 && sizes.iter().all(|(_, gap)| *gap <= -wanted) {
                    let bits = sizes
                        .iter()
                        .map(|(scale, gap)| scale.max(-spread) - gap)
                        .fold(effort.bits as f64, f64::min);
                    return Ok(Finding::Agrees((bits * std::f64::consts::LOG10_2) as usize));
                }
            }
            let mut next_bits = (wanted + spread + 64.0).max(1.5 * effort.bits as f64);
            // Too wide to be evidence, but a term of the smallest size could still be seen.
            let revealing = (2.0 * spread + 256.0).min(most_bits as f64);
            if finding == Finding::Overlaps
                && next_bits > most_bits as f64
                && spread + 128.0 <= revealing
                && (effort.bits as f64) < revealing
                && depth != Depth::Glance
                && self.deep_looks.get() < DEEP_LOOKS
            {
                self.deep_looks.set(self.deep_looks.get() + 1);
                next_bits = revealing;
            }
            let is_open = matches!(finding, Finding::Doubtful | Finding::Unknown)
                || (matches!(depth, Depth::Certain | Depth::Only)
                    && finding == Finding::Borderline)
                || (depth == Depth::Certain && finding == Finding::Overlaps);
            if !point.iter().all(Coordinate::is_named) {
                return Ok(finding);
            }
            rounds_left -= 1;
            if is_open && !effort.exactness && rounds_left > 0 && !self.has_integral() {
                effort = Effort {
                    bits: (next_bits as usize).min(most_bits),
                    exactness: true,
                };
            } else if finding == Finding::Overlaps
                && matches!(depth, Depth::Evidence | Depth::Only)
                && rounds_left > 0
                && next_bits <= most_bits as f64
            {
                effort = Effort {
                    bits: next_bits as usize,
                    exactness: false,
                };
            } else {
                if is_open && finding != Finding::Unknown {
                    self.prove_zeros(point, &mut standings)?;
                    finding = self.judge(&standings, guards.clone());
                }
                if finding == Finding::Overlaps
                    && next_bits > most_bits as f64
                    && matches!(depth, Depth::Evidence | Depth::Only)
                    && self.tell_apart(point, &mut standings)?
                {
                    finding = self.judge(&standings, guards);
                }
                if let Finding::Fails {
                    atom: Some(atom),
                    faint,
                } = &mut finding
                {
                    let (scale, gap) = sizes(&outcomes[3 * *atom..]);
                    *faint = gap.is_finite() && gap < scale.max(-400.0) - FAINT_BITS;
                }
                return Ok(finding);
            }
        }
    }

    fn note_disorder(&self, outcomes: &[Outcome]) {
        let is_complex = |side: &Outcome| matches!(side, Outcome::Number(value) if value.is_real() == Some(false));
        self.claim.uses(true, &mut |atom, relation, _| {
            if !matches!(relation, Relation::Equal | Relation::NotEqual)
                && outcomes[3 * atom..][..2].iter().any(is_complex)
            {
                self.is_unordered.set(true);
            }
        });
    }

    /// Turns `Near` into `Apart` where another form of the difference has less cancellation.
    fn tell_apart(
        &self,
        point: &[Coordinate],
        standings: &mut [Standing],
    ) -> Result<bool, Exhausted> {
        let Some(Atom::Compare { difference, .. }) = self
            .atoms
            .list
            .first()
            .filter(|_| standings[0] == Standing::Near && self.zero_tests.get() < ZERO_TESTS)
        else {
            return Ok(false);
        };
        self.zero_tests.set(self.zero_tests.get() + ZERO_TESTS / 3);
        let values = self
            .problem
            .names()
            .into_iter()
            .zip(point.iter().map(Coordinate::syntax))
            .collect();
        let is_apart =
            algebra::is_nonzero_at(difference, &values, self.problem.field, self.problem.budget)?;
        if is_apart {
            standings[0] = Standing::Apart;
        }
        Ok(is_apart)
    }

    /// Turns `Near` into equal where the exact zero test shows it.
    fn prove_zeros(
        &self,
        point: &[Coordinate],
        standings: &mut [Standing],
    ) -> Result<(), Exhausted> {
        let values: BTreeMap<_, _> = self
            .problem
            .names()
            .into_iter()
            .zip(point.iter().map(Coordinate::syntax))
            .collect();
        for (atom, standing) in self.atoms.list.iter().zip(standings) {
            if let (Atom::Compare { difference, .. }, Standing::Near) = (atom, *standing)
                && self.zero_tests.get() < ZERO_TESTS
            {
                self.zero_tests.set(self.zero_tests.get() + 1);
                if algebra::is_zero_at(
                    difference,
                    &values,
                    self.problem.field,
                    self.problem.budget,
                )? {
                    *standing = Standing::Order(Ordering::Equal);
                }
            }
        }
        Ok(())
    }

    fn judge(&self, standings: &[Standing], guards: impl Iterator<Item = Standing>) -> Finding {
        let truth = |presume: bool| {
            move |atom: usize, relation: Relation| {
                let is_order = !matches!(relation, Relation::Equal | Relation::NotEqual);
                match standings[atom] {
                    Standing::Order(order) => Some(admits(relation, order)),
                    Standing::Apart if !is_order => Some(relation == Relation::NotEqual),
                    Standing::Near if presume => Some(admits(relation, Ordering::Equal)),
                    Standing::Undefined | Standing::NotReal => Some(false),
                    Standing::Apart | Standing::Near | Standing::Unknown => None,
                }
            }
        };
        let (certain, presumed) = (truth(false), truth(true));
        if self.assumed.truth(&presumed) == Some(false) {
            return if self.assumed.truth(&certain) == Some(false) {
                Finding::Outside
            } else {
                Finding::Borderline
            };
        }
        let needed = if self.problem.total {
            0
        } else {
            self.claim_atoms
        };
        let needed: Vec<Standing> = standings[..needed].iter().copied().chain(guards).collect();
        for (standing, finding) in [
            (Standing::NotReal, Finding::NotReal),
            (Standing::Undefined, Finding::Undefined),
            (Standing::Unknown, Finding::Unknown),
        ] {
            if needed.contains(&standing) {
                return finding;
            }
        }
        match (
            self.claim.truth(&certain),
            self.claim.truth(&presumed),
            self.assumed.truth(&presumed),
        ) {
            (_, None, _) | (_, _, None) => Finding::Unknown,
            (Some(true), ..) => Finding::Holds,
            (Some(false), ..) if self.assumed.truth(&certain) == Some(true) => {
                let mut culprit = None;
                self.claim.uses(true, &mut |atom, relation, wanted| {
                    culprit = culprit.or((certain(atom, relation) == Some(!wanted)).then_some(atom))
                });
                Finding::Fails {
                    atom: culprit,
                    faint: false,
                }
            }
            (_, Some(true), _) => Finding::Overlaps,
            (_, Some(false), _) => Finding::Doubtful,
        }
    }
}

fn absence(outcome: &Outcome) -> Option<Standing> {
    match outcome {
        Outcome::Number(_) | Outcome::Truth(_) => None,
        Outcome::Undefined => Some(Standing::Undefined),
        Outcome::NotReal => Some(Standing::NotReal),
        Outcome::Unknown => Some(Standing::Unknown),
    }
}

fn standing(outcomes: &[Outcome]) -> Standing {
    let absent: Vec<Standing> = outcomes.iter().filter_map(absence).collect();
    if let Some(worst) = [Standing::NotReal, Standing::Undefined, Standing::Unknown]
        .into_iter()
        .find(|kind| absent.contains(kind))
    {
        return worst;
    }
    match outcomes {
        [Outcome::Truth(true), ..] => Standing::Order(Ordering::Equal),
        [Outcome::Truth(false), ..] => Standing::Apart,
        [
            Outcome::Number(left),
            Outcome::Number(right),
            Outcome::Number(gap),
        ] => match (gap.is_zero(), gap.sign()) {
            (Some(true), _) => Standing::Order(Ordering::Equal),
            (None, _) => Standing::Near,
            (_, Some(order)) if left.is_real() != Some(false) && right.is_real() != Some(false) => {
                Standing::Order(order)
            }
            _ => Standing::Apart,
        },
        _ => Standing::Unknown,
    }
}

/// Bounds on the binary logarithms of an atom's larger side and of its difference.
fn sizes(outcomes: &[Outcome]) -> (f64, f64) {
    let size = |outcome: &Outcome| match outcome {
        Outcome::Number(value) => value.log2_upper(),
        _ => f64::NEG_INFINITY,
    };
    (
        size(&outcomes[0]).max(size(&outcomes[1])),
        size(&outcomes[2]),
    )
}

fn weight(node: &Node) -> usize {
    match node {
        Node::Number(_) | Node::Variable(_) => 0,
        Node::Call(function, _) if *function >= Function::Gamma => 200,
        Node::Call(function, _) if *function >= Function::Factorial => 60,
        Node::Call(..) => 8,
        Node::Iterated { .. } => 200,
        Node::Integral { .. } => 5000,
        _ => 1,
    }
}
