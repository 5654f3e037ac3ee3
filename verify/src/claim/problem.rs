//! A claim made ready to judge: elementary formulas over typed variables, definitions put in.

use std::collections::{BTreeMap, BTreeSet};

use veracas_engine::domain::conditions;
use veracas_numeric::literal::rational_of;
use veracas_numeric::{Budget, Effort, Field, Rational};
use veracas_parser::{Constant, Name, Node, NumberSet, Relation, Syntax};

use super::normal::elementary;
use super::point::Coordinate;
use super::shape::{all, comparison, conjuncts, disjuncts, mirrored, whole};
use super::{Claim, algebra, dependence, unknown};
use crate::answer::Refusal;
use crate::setting::Setting;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Real,
    Integer,
    Complex,
    /// 0 or 1.
    Boolean,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Name,
    pub kind: Kind,
    /// Rough ends of its assumed range, for aiming only.
    pub low: f64,
    pub high: f64,
}

impl Variable {
    pub fn new(name: Name, kind: Kind) -> Self {
        let (low, high) = if kind == Kind::Boolean {
            (0.0, 1.0)
        } else {
            (f64::NEG_INFINITY, f64::INFINITY)
        };
        Self {
            name,
            kind,
            low,
            high,
        }
    }

    pub fn admits(&self, at: &Coordinate) -> bool {
        match self.kind {
            Kind::Complex => true,
            Kind::Real => at.is_real(),
            Kind::Integer => at.as_rational().is_some_and(Rational::is_int),
            Kind::Boolean => at
                .as_rational()
                .is_some_and(|value| value.is_zero() || value.is_one()),
        }
    }

    pub fn is_discrete(&self) -> bool {
        matches!(self.kind, Kind::Integer | Kind::Boolean)
    }
}

#[derive(Clone)]
pub(crate) struct Problem<'a> {
    pub budget: &'a Budget,
    pub field: Field,
    pub formula: Syntax,
    /// A comparison with no value is false, where otherwise its point would not count.
    pub total: bool,
    /// Further expressions that must have a value for a point to count.
    pub defined: Vec<Syntax>,
    /// None is an `And`, and none only gives a variable's kind.
    pub assumptions: Vec<Syntax>,
    pub variables: Vec<Variable>,
    /// The variables that the assumptions define, in terms of `variables`.
    pub definitions: BTreeMap<Name, Syntax>,
    /// The unknown functions that have been replaced.
    pub functions: Vec<unknown::Definition>,
    /// Letters may depend on each other in a way that no assumption states, so no point is a counterexample.
    pub has_hidden_ties: bool,
}

impl<'a> Problem<'a> {
    pub fn new(claim: &Claim, setting: &Setting<'a>) -> Result<Self, Refusal> {
        let mut booleans = BTreeSet::new();
        let formula = elementary(&claim.formula, &mut booleans)?;
        let mut kinds = BTreeMap::new();
        let mut assumptions = Vec::new();
        for assumption in setting.assumptions.iter().chain(&counting(&formula)) {
            for part in conjuncts(&elementary(assumption, &mut booleans)?) {
                assumptions.extend(note_kind(part, &mut kinds));
            }
        }
        kinds.extend(booleans.into_iter().map(|name| (name, Kind::Boolean)));
        let mut problem = Self {
            budget: setting.budget,
            field: setting.field,
            formula,
            total: claim.total,
            defined: claim.defined.clone(),
            assumptions,
            variables: Vec::new(),
            definitions: BTreeMap::new(),
            functions: Vec::new(),
            has_hidden_ties: false,
        };
        dependence::read_differentials(&mut problem);
        dependence::as_primes(&mut problem);
        problem.has_hidden_ties |=
            dependence::has_two_roles(&problem) || dependence::has_subscripted_derivative(&problem);
        unknown::define_functions(&mut problem)?;
        // A value of the parameter says where a derivative is taken, so it is put in afterwards.
        if problem
            .formula
            .any(|node| matches!(node, Node::Derivative { .. }))
        {
            let is_point = |own: &mut Syntax| {
                comparison(own).is_some_and(|(left, relation, right)| {
                    relation == Relation::Equal && dependence::gives_value(left, right)
                })
            };
            let points: Vec<Syntax> = problem.assumptions.extract_if(.., is_point).collect();
            problem.put_in_definitions(&kinds)?;
            let definitions = &problem.definitions;
            let points = points.iter().map(|point| point.substitute(definitions));
            problem.assumptions.extend(points.collect::<Vec<_>>());
            dependence::through_parameter(&mut problem)?;
        }
        problem.put_in_definitions(&kinds)?;
        problem.has_hidden_ties |= dependence::may_follow_curve(&problem);

        let mut names = BTreeSet::new();
        problem
            .trees()
            .chain(problem.definitions.values())
            .for_each(|tree| names.extend(tree.variables()));
        problem.variables = names
            .into_iter()
            .map(|name| {
                Variable::new(
                    name.clone(),
                    kinds.get(&name).copied().unwrap_or(Kind::Real),
                )
            })
            .collect();
        problem.find_ranges();
        Ok(problem)
    }

    pub fn trees(&self) -> impl Iterator<Item = &Syntax> {
        std::iter::once(&self.formula)
            .chain(&self.defined)
            .chain(&self.assumptions)
    }

    pub fn change_trees(&mut self, mut change: impl FnMut(&Syntax) -> Syntax) {
        let trees = std::iter::once(&mut self.formula)
            .chain(&mut self.defined)
            .chain(&mut self.assumptions)
            .chain(self.definitions.values_mut());
        trees.for_each(|tree| *tree = change(tree));
    }

    pub fn names(&self) -> Vec<Name> {
        self.variables
            .iter()
            .map(|variable| variable.name.clone())
            .collect()
    }

    /// A point, for a message.
    pub fn describe(&self, point: &[Coordinate]) -> String {
        let pairs = self
            .variables
            .iter()
            .zip(point)
            .filter(|(variable, _)| !unknown::is_coefficient(&variable.name));
        let shown = |at: &Coordinate| {
            algebra::tidied(&at.syntax(), self.budget).unwrap_or_else(|_| at.syntax())
        };
        pairs
            .map(|(variable, at)| format!("{} = {}", variable.name, crate::text::brief(&shown(at))))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The assumptions with each variable's kind, for the engine or for a further claim.
    pub fn setting(&self) -> Setting<'a> {
        let kinds = self.variables.iter().filter_map(|variable| {
            let set = match variable.kind {
                Kind::Real => return None,
                Kind::Integer | Kind::Boolean => NumberSet::Integers,
                Kind::Complex => NumberSet::Complexes,
            };
            Some(
                Node::In(
                    Syntax::variable(variable.name.clone()),
                    Node::NumberSet(set).into(),
                )
                .into(),
            )
        });
        Setting {
            budget: self.budget,
            field: self.field,
            assumptions: kinds.chain(self.assumptions.iter().cloned()).collect(),
        }
    }

    /// The sides of each assumed equation that no definition has used up.
    pub fn equated(&self) -> impl Iterator<Item = (&Syntax, &Syntax)> {
        let parts = self.assumptions.iter().filter_map(comparison);
        parts.filter_map(|(left, relation, right)| {
            (relation == Relation::Equal).then_some((left, right))
        })
    }

    /// The same equations, each as `left - right`.
    pub fn equations(&self) -> Vec<Syntax> {
        self.equated()
            .map(|(left, right)| left.clone() - right.clone())
            .collect()
    }

    /// Uses each equation that gives a variable outright, so that every point satisfies it.
    fn put_in_definitions(&mut self, kinds: &BTreeMap<Name, Kind>) -> Result<(), Refusal> {
        if self.equations().is_empty() {
            return Ok(());
        }
        let (mut differentiated, mut dependent) = (BTreeSet::new(), BTreeSet::new());
        for tree in self.trees() {
            tree.walk(|part| {
                if let Node::Derivative { var, body, .. }
                | Node::Integral {
                    var,
                    body,
                    bounds: None,
                    ..
                } = part.node()
                {
                    differentiated.insert(var.clone());
                    if let Node::Variable(name) = body.node() {
                        dependent.insert(name.clone());
                    }
                }
            });
        }
        let is_free =
            |name: &Name| !differentiated.contains(name) && kinds.get(name) != Some(&Kind::Boolean);
        for outright in [true, false] {
            let mut place = 0;
            while let Some(assumption) = self.assumptions.get(place) {
                self.budget.poll()?;
                // `y = x^2` defines `y` under a derivative in `x`, but `x = L/2` only says where it is taken.
                let names_a_place = differentiated.iter().any(|var| assumption.mentions(var));
                let subject = comparison(assumption).map(|(left, ..)| left.node());
                let is_free = |name: &Name| {
                    is_free(name)
                        && (!names_a_place
                            || dependent.contains(name)
                            || subject == Some(&Node::Variable(name.clone())))
                };
                let found = match comparison(assumption) {
                    Some((left, Relation::Equal, right)) if outright => {
                        isolated(left, right).filter(|(name, _)| is_free(name))
                    }
                    Some((left, Relation::Equal, right)) if self.field == Field::Real => {
                        algebra::solved_linearly(
                            left,
                            right,
                            &|name| is_free(name) && !kinds.contains_key(name),
                            self.budget,
                        )?
                    }
                    _ => None,
                };
                let Some((name, value)) = found else {
                    place += 1;
                    continue;
                };
                let used = self.assumptions.remove(place);
                self.assumptions.extend(conjuncts(&elementary(
                    &all(conditions(&used, self.field)),
                    &mut BTreeSet::new(),
                )?));
                if kinds.get(&name) == Some(&Kind::Integer) {
                    self.assumptions.push(whole(value.clone()));
                }
                self.change_trees(|tree| tree.with(&name, &value));
                self.definitions.insert(name, value);
                place = 0;
            }
        }
        Ok(())
    }

    pub fn find_ranges(&mut self) {
        for variable in &mut self.variables {
            for assumption in &self.assumptions {
                let (low, high) = range(assumption, &variable.name, self.budget);
                variable.low = variable.low.max(low);
                variable.high = variable.high.min(high);
            }
        }
    }
}

/// What a sum takes for granted: its bounds are integers, and it does not run backwards.
pub(crate) fn counting(syntax: &Syntax) -> Vec<Syntax> {
    let mut found = Vec::new();
    syntax.walk(|part| {
        let Node::Iterated { from, to, .. } = part.node() else {
            return;
        };
        let names: BTreeSet<Name> = from.variables().union(&to.variables()).cloned().collect();
        if !names.is_empty()
            && names.is_subset(&syntax.variables())
            && !to.any(|node| *node == Node::Constant(Constant::Infinity))
        {
            found.extend(names.into_iter().map(|name| whole(Syntax::variable(name))));
            // A sum from 0 to `n` is not meant for `n = -1`, as one to `n - 1` is for `n = 0`.
            let is_plain =
                *from == Syntax::integer(0) && !to.any(|node| matches!(node, Node::Negate(_)));
            let least = if is_plain {
                from.clone()
            } else {
                from.clone() - Syntax::integer(1)
            };
            found.push(to.clone().compare(Relation::GreaterEqual, least));
        }
    });
    found
}

/// Notes `x in Z` and the like, and gives back what else the formula says.
fn note_kind(formula: Syntax, kinds: &mut BTreeMap<Name, Kind>) -> Option<Syntax> {
    let Node::In(element, set) = formula.node() else {
        return Some(formula);
    };
    let (Node::Variable(name), Node::NumberSet(set)) = (element.node(), set.node()) else {
        return Some(formula);
    };
    let kind = kinds.entry(name.clone()).or_insert(Kind::Complex);
    match set {
        NumberSet::Integers | NumberSet::Naturals => *kind = Kind::Integer,
        NumberSet::Reals | NumberSet::Rationals if *kind == Kind::Complex => *kind = Kind::Real,
        _ => {}
    }
    match set {
        NumberSet::Naturals => Some(
            element
                .clone()
                .compare(Relation::GreaterEqual, Syntax::integer(0)),
        ),
        NumberSet::Rationals => Some(formula.clone()),
        _ => None,
    }
}

fn isolated(left: &Syntax, right: &Syntax) -> Option<(Name, Syntax)> {
    [(left, right), (right, left)]
        .into_iter()
        .find_map(|(side, value)| match side.node() {
            Node::Variable(name) if !value.mentions(name) => Some((name.clone(), value.clone())),
            _ => None,
        })
}

/// The ends that one assumption plainly puts on `name`.
fn range(formula: &Syntax, name: &Name, budget: &Budget) -> (f64, f64) {
    const WHOLE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
    if let Node::Or(_) = formula.node() {
        let ranges = disjuncts(formula)
            .into_iter()
            .map(|way| range(&way, name, budget));
        return ranges.fold((WHOLE.1, WHOLE.0), |hull, next| {
            (hull.0.min(next.0), hull.1.max(next.1))
        });
    }
    if let Node::And(parts) = formula.node() {
        return parts
            .iter()
            .map(|part| range(part, name, budget))
            .fold(WHOLE, |common, next| {
                (common.0.max(next.0), common.1.min(next.1))
            });
    }
    let Some((left, relation, right)) = comparison(formula) else {
        return WHOLE;
    };
    for (side, relation, other) in [(left, relation, right), (right, mirrored(relation), left)] {
        let is_variable =
            |part: &Syntax| matches!(part.node(), Node::Variable(found) if found == name);
        let is_size = matches!(side.node(), Node::Call(veracas_parser::Function::Abs, args) if is_variable(&args[0]));
        if let Some(end) = (is_variable(side) || is_size)
            .then(|| constant(other, budget))
            .flatten()
        {
            return match relation {
                Relation::Less | Relation::LessEqual | Relation::Equal if is_size => (-end, end),
                _ if is_size => WHOLE,
                Relation::Less | Relation::LessEqual => (WHOLE.0, end),
                Relation::Greater | Relation::GreaterEqual => (end, WHOLE.1),
                Relation::Equal => (end, end),
                Relation::NotEqual | Relation::Approx => WHOLE,
            };
        }
    }
    WHOLE
}

/// The value of a real constant, right to the last places of a float.
pub(crate) fn constant(syntax: &Syntax, budget: &Budget) -> Option<f64> {
    let value = match rational_of(syntax) {
        Some(value) => value.into(),
        None if syntax.variables().is_empty() => Coordinate::Constant(syntax.clone(), f64::NAN)
            .value(
                Effort {
                    bits: 128,
                    exactness: false,
                },
                budget,
            )
            .ok()??,
        None => return None,
    };
    let is_sharp = value.is_exact() || value.log2_radius() < value.log2_upper() - 56.0;
    Some(value.approx().0)
        .filter(|rough| is_sharp && value.is_real() == Some(true) && rough.is_finite())
}
