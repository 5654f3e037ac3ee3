//! Systems of equations: solve one for one unknown, substitute, and go on. Wherever that divides
//! by an expression in the other unknowns, the case in which it vanishes is solved too.

use std::collections::{BTreeMap, BTreeSet};

use veracas_parser::{Name, Relation};

use super::kernels::{factors, linear};
use super::linear::solve_linear;
use super::oracle::{Oracle, Verdict};
use super::polynomial_system::PolynomialSystem;
use super::range::Ranges;
use super::zeros::{Finder, Root, Unknown};
use crate::{Expr, Kind, Stop};

const MOST_FAILURES: usize = 40;
const MOST_DEPTH: usize = 200;

/// Values for some of the unknowns, in terms of the others and of the parameters.
#[derive(Clone, Debug, Default)]
pub(super) struct Candidate {
    pub values: BTreeMap<Name, Expr>,
    pub conditions: Vec<Expr>,
    /// Not worth reporting as extraneous, if it fails.
    pub quiet: bool,
}

impl Candidate {
    /// With one more unknown, whose value may mention those that this one fixes.
    pub fn with(mut self, var: &Name, value: &Expr, conditions: &[Expr]) -> Self {
        let conditions: Vec<_> = conditions
            .iter()
            .map(|condition| condition.substitute_all(&self.values))
            .collect();
        self.conditions.extend(conditions);
        self.values
            .insert(var.clone(), value.substitute_all(&self.values));
        self
    }
}

pub(super) struct System<'a> {
    /// May assume whatever every solution satisfies.
    oracle: Oracle<'a>,
    ranges: Ranges,
    taken: BTreeSet<Name>,
    /// What was taken for granted. The candidates cover every solution at which it holds.
    pub generic: Vec<Expr>,
    failures: usize,
    depth: usize,
}

impl<'a> System<'a> {
    pub fn new(oracle: Oracle<'a>, ranges: Ranges, taken: BTreeSet<Name>) -> Self {
        Self {
            oracle,
            ranges,
            taken,
            generic: Vec::new(),
            failures: 0,
            depth: 0,
        }
    }

    pub fn candidates(
        &mut self,
        equations: &[Expr],
        vars: &[Name],
    ) -> Result<Vec<Candidate>, Stop> {
        self.solve(equations, vars, false)
    }

    fn solve(
        &mut self,
        given: &[Expr],
        vars: &[Name],
        triangular: bool,
    ) -> Result<Vec<Candidate>, Stop> {
        let budget = self.oracle.context.budget;
        let mut equations = Vec::new();
        for f in given {
            if vars.iter().any(|var| f.contains(var)) {
                equations.push(f.clone());
            } else if !matches!(self.oracle.judge(f)?, Verdict::Zero | Verdict::Unknown) {
                return Ok(Vec::new());
            }
        }
        let vars: &[Name] = &vars
            .iter()
            .filter(|var| equations.iter().any(|f| f.contains(var)))
            .cloned()
            .collect::<Vec<_>>();
        if equations.is_empty() {
            return Ok(vec![Candidate::default()]);
        }
        if equations.len() > 1 && vars.len() > 1 {
            if let Some((candidate, determinant)) =
                Stop::attempt(solve_linear(&equations, vars, &self.oracle))?.flatten()
            {
                for (factor, _) in factors(&determinant, budget)?.1 {
                    let condition = factor.compare(Relation::NotEqual, 0);
                    self.generic.extend(
                        (self.oracle.truth(&condition)? != Some(true)).then_some(condition),
                    );
                }
                return Ok(vec![Candidate {
                    quiet: true,
                    ..candidate
                }]);
            }
            if !triangular
                && let Some(system) =
                    Stop::attempt(PolynomialSystem::read(&equations, vars, &self.oracle))?.flatten()
            {
                if system.has_rational_coefficients()
                    && let Some(candidates) = system.finite_solutions(&self.oracle)?
                {
                    return Ok(candidates);
                } else if self
                    .choices(&equations, vars)?
                    .first()
                    .is_none_or(|(rank, ..)| *rank > 1)
                {
                    let basis = system.triangular(&self.oracle)?;
                    return self.solve(&basis, vars, true);
                }
            }
        }
        let choices = self.choices(&equations, vars)?;
        self.eliminate_any(&choices, &equations, vars, triangular)
    }

    /// Pairs of an equation and an unknown, the most promising first.
    fn choices(
        &self,
        equations: &[Expr],
        vars: &[Name],
    ) -> Result<Vec<(usize, usize, Name)>, Stop> {
        let (mut choices, mut doubtful) = (Vec::new(), BTreeSet::new());
        for (place, f) in equations.iter().enumerate() {
            let own: Vec<_> = vars.iter().filter(|var| f.contains(var)).collect();
            for &var in &own {
                let slope = Stop::attempt(linear(f, &var.into(), self.oracle.context.budget))?
                    .flatten()
                    .map(|(slope, _)| slope);
                let occurrences = f
                    .find_all(|node| node.children().contains(&&var.into()))
                    .len();
                let rank = match &slope {
                    Some(slope) if !vars.iter().any(|other| slope.contains(other)) => 0,
                    _ if own.len() == 1 => 1,
                    Some(_) => 2,
                    None => 2 + occurrences,
                };
                choices.push((rank, place, var.clone()));
                if let Some(slope) = slope.filter(|slope| !slope.is_constant()) {
                    doubtful.extend(
                        (!self.oracle.signs(&slope)?.is_nonzero()).then(|| (place, var.clone())),
                    );
                }
            }
        }
        let in_one = |place: usize| {
            vars.iter()
                .filter(|var| equations[place].contains(var))
                .count()
                == 1
        };
        choices.sort_by_key(|(rank, place, var)| {
            (
                *rank,
                doubtful.contains(&(*place, var.clone())),
                !in_one(*place),
                equations[*place].size(),
            )
        });
        Ok(choices)
    }

    fn eliminate_any(
        &mut self,
        choices: &[(usize, usize, Name)],
        equations: &[Expr],
        vars: &[Name],
        triangular: bool,
    ) -> Result<Vec<Candidate>, Stop> {
        let mut first_failure = None;
        for (_, place, var) in choices {
            if self.failures > MOST_FAILURES || self.depth > MOST_DEPTH {
                break;
            }
            let granted = self.generic.len();
            self.depth += 1;
            let found = self.eliminate(equations, *place, var, vars, triangular);
            self.depth -= 1;
            match found {
                Err(stop @ (Stop::Unsupported(_) | Stop::Undefined(_))) => {
                    first_failure = first_failure.or(Some(stop))
                }
                found => return found,
            }
            self.generic.truncate(granted);
            self.failures += 1;
        }
        Err(first_failure.unwrap_or_else(|| {
            Stop::unsupported("the unknowns could not be eliminated one at a time")
        }))
    }

    fn eliminate(
        &mut self,
        equations: &[Expr],
        place: usize,
        var: &Name,
        vars: &[Name],
        triangular: bool,
    ) -> Result<Vec<Candidate>, Stop> {
        let f = &equations[place];
        let mut finder = Finder::new(&self.oracle, &self.taken);
        let zeros = finder.find(
            f,
            &Unknown {
                name: var.clone(),
                ranges: self.oracle.ranges(f, &self.ranges),
            },
        )?;
        let mut generic = finder.generic;
        generic.sort();
        generic.dedup();
        let others: Vec<Name> = vars.iter().filter(|&other| other != var).cloned().collect();
        let rest = [&equations[..place], &equations[place + 1..]].concat();
        if zeros.flat {
            return match self.oracle.judge(f)? {
                Verdict::Zero => self.solve(&rest, vars, triangular),
                _ => Err(Stop::unsupported(format!(
                    "`{f}` may vanish on a whole interval"
                ))),
            };
        }
        let mut all = Vec::new();
        for Root {
            value,
            conditions,
            edge,
        } in zeros.roots
        {
            let remaining: Vec<_> = rest.iter().map(|g| g.substitute(var, &value)).collect();
            let (outer_names, outer_oracle) = (self.taken.clone(), self.oracle.clone());
            for name in self.oracle.parameters(&value) {
                if self.taken.insert(name.clone()) {
                    self.oracle.context.assume_integer(&(&name).into());
                }
            }
            for (fact, signs) in outer_oracle
                .context
                .facts()
                .iter()
                .filter(|(fact, _)| fact.contains(var))
            {
                self.oracle
                    .context
                    .assume_signs(&fact.substitute(var, &value), *signs);
            }
            let found = self.solve(&remaining, &others, triangular);
            (self.taken, self.oracle) = (outer_names, outer_oracle);
            all.extend(found?.into_iter().map(|found| Candidate {
                quiet: found.quiet || edge,
                ..found.with(var, &value, &conditions)
            }));
        }
        for condition in generic {
            match condition.kind() {
                Kind::Compare(Relation::NotEqual, left, right)
                    if others.iter().any(|other| condition.contains(other)) =>
                {
                    let special = [&[left - right], equations].concat();
                    let choices = self.choices(&special[..1], &others)?;
                    let found = self.eliminate_any(&choices, &special, vars, false)?;
                    all.extend(found.into_iter().map(|found| Candidate {
                        quiet: true,
                        ..found
                    }));
                }
                _ => self.generic.push(condition),
            }
        }
        Ok(all)
    }
}
