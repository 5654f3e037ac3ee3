//! The places where a claim can change: subterms, each with the levels at which it matters.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use veracas_engine::domain::conditions;
use veracas_numeric::literal::rational_of;
use veracas_numeric::{Budget, Effort, Exhausted, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Function, Node, Relation, Syntax};

use crate::claim::logic::{Atom, Atoms, admits};
use crate::claim::point::{exactly, float, fraction};
use crate::claim::probe::{Guess, Probe};
use crate::claim::shape::{comparison, conjuncts};

/// Past this many, only the watches that matter most are kept.
const MOST_WATCHES: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// A function's argument, to be seen at each size where the function does something.
    Scale,
    /// The claim can differ on the two sides of a level.
    Branch,
    /// It can also differ exactly on the level.
    Sharp,
}

#[derive(Clone, Debug)]
pub(super) struct Watch {
    pub term: Syntax,
    pub role: Role,
    /// The claim has a value on both sides of a level, by different formulas.
    pub is_corner: bool,
    /// Ascending.
    pub levels: Vec<Rational>,
    pub rough_levels: Vec<f64>,
    /// The side of 0 that it must be on for a point to count.
    pub required: Option<Ordering>,
    /// Which variables it has.
    pub variables: Vec<bool>,
}

impl Watch {
    /// How many levels lie below `value`; one more than any such count if it has no value.
    pub fn cell(&self, value: f64) -> usize {
        if value.is_nan() {
            self.levels.len() + 1
        } else {
            self.rough_levels.partition_point(|level| *level < value)
        }
    }
}

pub(super) struct Watches {
    pub list: Vec<Watch>,
    /// Some that could hide a counterexample were left out.
    pub is_partial: bool,
    /// The probe's roots, then the terms.
    tape: Option<Tape>,
    is_blind: bool,
    /// Real values pass through complex ones, so balls must stand in for floats.
    needs_balls: bool,
    first_term: usize,
}

impl Watches {
    pub fn new(probe: &Probe) -> Result<Self, Exhausted> {
        let problem = probe.problem;
        let mut finder = Finder::default();
        finder.formulas(probe);
        let trees: Syntax = Node::List(problem.trees().cloned().collect()).into();
        for condition in conditions(&trees, Field::Real) {
            finder.condition(
                &condition,
                problem.field == Field::Real && !problem.total,
                if problem.total {
                    Role::Sharp
                } else {
                    Role::Branch
                },
            );
        }
        finder.is_real = problem.field == Field::Real;
        trees.walk(|part| finder.node(part.node()));

        let mut list = finder.list;
        list.sort_by_key(|watch| std::cmp::Reverse(watch.role));
        let mut kept: Vec<Watch> = Vec::new();
        let mut is_partial = false;
        for mut watch in list {
            problem.budget.poll()?;
            let names = watch.term.variables();
            watch.variables = problem
                .variables
                .iter()
                .map(|variable| names.contains(&variable.name))
                .collect();
            // A term under a binder may have the bound variable, and then cannot be placed.
            if names.is_empty() || watch.variables.iter().filter(|has| **has).count() < names.len()
            {
                continue;
            }
            if kept.len() == MOST_WATCHES {
                is_partial = watch.role > Role::Scale;
                break;
            }
            watch.rough_levels = watch.levels.iter().map(float).collect();
            kept.push(watch);
        }
        // An identity is left out where floats would be slow over it, or have no value for it.
        let is_blind =
            probe.claim.is_identity() && (probe.is_slow || problem.field == Field::Complex);
        let mut roots = probe.roots.clone();
        if is_blind {
            roots[..3 * probe.claim_atoms].fill(Syntax::integer(0));
            roots[3 * probe.atoms.list.len()..].fill(Syntax::integer(0));
        }
        roots.extend(kept.iter().map(|watch| watch.term.clone()));
        let tape = Tape::compile(&roots, &problem.names(), problem.budget).ok();
        problem.budget.poll()?;
        Ok(Self {
            is_partial: is_partial || tape.is_none(),
            list: kept,
            is_blind,
            needs_balls: problem.field == Field::Complex
                && !probe.is_slow
                && !probe.claim.is_identity(),
            tape,
            first_term: probe.roots.len(),
        })
    }

    /// The estimates of the probe's roots and of the terms.
    pub fn estimate(&self, point: &[f64]) -> Vec<f64> {
        let mut values = Vec::new();
        match &self.tape {
            Some(tape) if self.needs_balls => {
                values = in_balls(tape, point)
                    .unwrap_or_else(|| vec![f64::NAN; self.first_term + self.list.len()])
            }
            Some(tape) => tape.estimate(point, &mut values),
            None => values.resize(self.first_term + self.list.len(), f64::NAN),
        }
        values
    }

    pub fn guess(&self, probe: &Probe, values: &[f64]) -> Guess {
        let is_unmet = |(watch, value): (&Watch, &f64)| {
            watch.required.is_some_and(|side| {
                value
                    .partial_cmp(&0.0)
                    .is_none_or(|found| found == side.reverse())
            })
        };
        match probe.guess(values) {
            Guess::Outside => Guess::Outside,
            _ if self.is_blind && self.list.iter().zip(self.terms(values)).any(is_unmet) => {
                Guess::NoValue
            }
            _ if self.is_blind => Guess::Blind,
            guess => guess,
        }
    }

    pub fn terms<'v>(&self, values: &'v [f64]) -> &'v [f64] {
        &values[self.first_term..]
    }
}

/// NaN for each value that is not real.
fn in_balls(tape: &Tape, point: &[f64]) -> Option<Vec<f64>> {
    let point: Vec<Value> = point
        .iter()
        .map(|at| exactly(*at).map(Value::from))
        .collect::<Option<_>>()?;
    let evaluation = tape
        .evaluate(
            &point,
            Field::Complex,
            Effort {
                bits: 64,
                exactness: false,
            },
            &Budget::unhurried(),
        )
        .ok()?;
    let rough = |outcome: Outcome| match outcome {
        Outcome::Number(value) if value.is_real() != Some(false) => value.approx().0,
        Outcome::Truth(truth) => truth.into(),
        _ => f64::NAN,
    };
    Some(evaluation.outcomes.into_iter().map(rough).collect())
}

#[derive(Default)]
struct Finder {
    is_real: bool,
    list: Vec<Watch>,
    places: FxHashMap<(Syntax, Vec<Rational>), usize>,
}

impl Finder {
    fn add(&mut self, term: &Syntax, role: Role, levels: Vec<Rational>) -> &mut Watch {
        let place = *self
            .places
            .entry((term.clone(), levels.clone()))
            .or_insert_with(|| {
                self.list.push(Watch {
                    term: term.clone(),
                    role,
                    is_corner: false,
                    levels,
                    rough_levels: Vec::new(),
                    required: None,
                    variables: Vec::new(),
                });
                self.list.len() - 1
            });
        let watch = &mut self.list[place];
        watch.role = watch.role.max(role);
        watch
    }

    fn zero(&mut self, term: &Syntax, role: Role) -> &mut Watch {
        // Each factor apart, since the zeros of one can be far from those of another.
        match term.node() {
            Node::Product(factors) if role == Role::Sharp => factors
                .iter()
                .filter(|factor| !factor.divides)
                .for_each(|factor| _ = self.zero(&factor.value, role)),
            Node::Power(inner, _) | Node::Negate(inner) => _ = self.zero(inner, role),
            _ => {}
        }
        self.add(term, role, vec![Rational::ZERO])
    }

    fn corner(&mut self, term: &Syntax, role: Role) {
        self.zero(term, role).is_corner = true;
    }

    fn scale(&mut self, term: &Syntax) {
        self.add(
            term,
            Role::Scale,
            [-7, -4, -2, -1, 0, 1, 2, 4, 7].map(Rational::from).to_vec(),
        );
    }

    fn steps(&mut self, term: &Syntax, offset: &Rational) {
        self.add(
            term,
            Role::Sharp,
            (-3..=4)
                .map(|level| Rational::from(level) + offset)
                .collect(),
        )
        .is_corner = true;
    }

    fn formulas(&mut self, probe: &Probe) {
        let is_identity = probe.claim.is_identity();
        for (logic, is_claim) in [(&probe.claim, true), (&probe.assumed, false)] {
            logic.uses(is_claim, &mut |atom, relation, wanted| {
                let Atom::Compare { difference, .. } = &probe.atoms.list[atom] else {
                    return;
                };
                let fails_on_level = admits(relation, Ordering::Equal) != wanted;
                match (is_claim, fails_on_level) {
                    (true, false) if matches!(relation, Relation::Equal | Relation::NotEqual) => {}
                    (true, true) => _ = self.zero(difference, Role::Sharp),
                    (false, true) if !is_identity || relation == Relation::Equal => {
                        _ = self.zero(difference, Role::Sharp)
                    }
                    _ => _ = self.zero(difference, Role::Branch),
                }
            });
        }
        for assumption in &probe.problem.assumptions {
            self.condition(assumption, true, Role::Branch);
        }
    }

    fn condition(&mut self, condition: &Syntax, is_required: bool, role: Role) {
        let mut atoms = Atoms::default();
        atoms.read(condition);
        for atom in &atoms.list {
            let Atom::Compare { difference, .. } = atom else {
                continue;
            };
            let watch = self.zero(difference, role);
            if let (true, [only]) = (is_required, conjuncts(condition).as_slice()) {
                watch.required = watch.required.or(match comparison(only) {
                    Some((_, Relation::Greater | Relation::GreaterEqual, _)) => {
                        Some(Ordering::Greater)
                    }
                    Some((_, Relation::Less | Relation::LessEqual, _)) => Some(Ordering::Less),
                    _ => None,
                });
            }
        }
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Power(base, exponent) if *base == Syntax::integer(0) => {
                self.corner(exponent, Role::Sharp)
            }
            Node::Power(base, exponent) if rational_of(exponent).is_none() => {
                self.scale(base);
                self.scale(exponent);
            }
            Node::Piecewise(pieces) => pieces.iter().for_each(|(_, when)| {
                when.walk(|part| {
                    if let Node::Chain(first, links) = part.node() {
                        let lefts =
                            std::iter::once(first).chain(links.iter().map(|(_, next)| next));
                        lefts.zip(links).for_each(|(left, (_, right))| {
                            self.corner(&(left.clone() - right.clone()), Role::Sharp)
                        });
                    }
                })
            }),
            Node::In(element, _) => {
                self.add(
                    element,
                    Role::Branch,
                    (-2..=2).map(Rational::from).collect(),
                )
                .role = Role::Branch
            }
            Node::Call(function, args) => self.call(*function, args),
            _ => {}
        }
    }

    fn call(&mut self, function: Function, args: &[Syntax]) {
        use Function as F;
        match (function, args) {
            (F::Sign | F::Heaviside, [arg]) => self.corner(arg, Role::Sharp),
            (F::Abs, [arg]) => self.corner(arg, Role::Branch),
            (F::Sqrt | F::Cbrt | F::RealRoot, [arg, ..]) => _ = self.zero(arg, Role::Branch),
            (F::Floor | F::Ceiling | F::Trunc, [arg]) => self.steps(arg, &Rational::ZERO),
            (F::Round, [arg, ..]) => self.steps(arg, &fraction(-1, 2)),
            (F::Mod, [a, b]) => self.steps(&(a.clone() / b.clone()), &Rational::ZERO),
            (F::Min | F::Max, _) => {
                for (place, a) in args.iter().enumerate().take(MOST_WATCHES) {
                    args[..place]
                        .iter()
                        .for_each(|b| self.corner(&(a.clone() - b.clone()), Role::Branch));
                }
            }
            (F::Re | F::Im | F::Conjugate, _) => {}
            (F::Hyp2f1, [a, b, _, z]) => {
                let ends = |top: &Syntax| {
                    rational_of(top).is_some_and(|top| top.is_int() && top <= Rational::ZERO)
                };
                let is_cut = self.is_real && !ends(a) && !ends(b);
                self.scale(z);
                self.zero(&(z.clone() - Syntax::integer(1)), Role::Branch)
                    .required = is_cut.then_some(Ordering::Less);
            }
            _ => {
                for arg in args {
                    match function {
                        F::Atan2 | F::Acot if self.is_real => self.corner(arg, Role::Sharp),
                        F::Atan2 | F::Arg | F::Acot => _ = self.zero(arg, Role::Branch),
                        _ => {}
                    }
                    self.scale(arg);
                }
            }
        }
    }
}
