//! The choice of a method for a whole problem.

mod charts;
mod finish;

use std::collections::{BTreeMap, BTreeSet};

use veracas_numeric::Field;
use veracas_parser::{Function, Name, NumberSet};

use super::admit::Admission;
use super::cartesian::cartesian;
use super::conditions::simplest;
use super::formula::{alternatives, conjuncts, equation, read};
use super::integer::{Search, integer_hull, members};
use super::oracle::Oracle;
use super::range::Ranges;
use super::set::{pieces, ways};
use super::system::{Candidate, System};
use super::{Domain, Problem, Solutions, Solved};
use crate::{Context, Expr, Kind, Signs, Stop};

pub fn solve(problem: &Problem, context: &Context) -> Result<Solved, Stop> {
    let mut context = problem
        .vars
        .iter()
        .fold(context.clone(), |context, var| context.forgetting(var));
    if problem.domain == Domain::Complex {
        context.field = Field::Complex;
        problem
            .vars
            .iter()
            .for_each(|var| context.assume_complex(var));
    }
    let parts = problem
        .constraints
        .iter()
        .map(|constraint| read(constraint, &context));
    let formula = Expr::and(parts.collect::<Result<Vec<_>, _>>()?);
    let written = problem
        .constraints
        .iter()
        .flat_map(|constraint| constraint.variables());
    let assumed = context.facts().iter().flat_map(|(fact, _)| fact.symbols());
    let given = written
        .chain(assumed)
        .chain(problem.vars.iter().cloned())
        .collect();
    let solver = Solver {
        oracle: Oracle::new(context, problem.digits, false),
        vars: problem.vars,
        domain: problem.domain,
        given,
    };
    let mut solved = solver.solve(&formula)?;
    solved.special_cases = solver.special_cases(&formula, &solved.generic)?;
    Ok(solved)
}

struct Solver<'a> {
    oracle: Oracle<'a>,
    vars: &'a [Name],
    domain: Domain,
    given: BTreeSet<Name>,
}

impl Solver<'_> {
    fn solve(&self, formula: &Expr) -> Result<Solved, Stop> {
        let whole = |var: &Name| Expr::from(var).member(NumberSet::Integers);
        let mut solved = Solved::default();
        if self.domain == Domain::Integer
            || self
                .vars
                .iter()
                .all(|var| conjuncts(formula).contains(&whole(var)))
        {
            return self.finish(self.over_integers(formula)?);
        }
        let failure = match self.by_equations(formula, &mut solved) {
            Err(stop @ Stop::Exhausted(_)) => return Err(stop),
            Ok(true) => return self.finish(solved),
            Ok(false) => None,
            Err(stop) => Some(stop),
        };
        match (self.by_chart(formula), failure) {
            (Err(Stop::Unsupported(_)), Some(stop)) => Err(stop),
            (solved, _) => self.finish(solved?),
        }
    }

    fn over_integers(&self, formula: &Expr) -> Result<Solved, Stop> {
        let whole = Expr::and(
            self.vars
                .iter()
                .map(|var| Expr::from(var).member(NumberSet::Integers)),
        );
        let knowing = self.oracle.assuming(&whole).context;
        let formula = &formula.transform(|node| match node.kind() {
            Kind::Member(..) if knowing.decide(node) == Some(true) => Expr::boolean(true),
            _ => node.clone(),
        });
        let mut solved = Solved::default();
        if let ([var], false) = (self.vars, formula.any(|node| equation(node).is_some()))
            && let Some(set) = Stop::attempt(pieces(formula, var, &self.oracle))?
        {
            let set = integer_hull(&set, &self.oracle)?;
            solved.region = self.described(&ways(&set, var))?.region;
            if members(&set, &self.oracle)?.is_none() {
                return Ok(solved);
            }
        }
        let mut search = Search::new(&self.oracle, self.given.clone());
        let each = alternatives(formula)?.into_iter().map(|way| {
            Ok((
                search.candidates(&way, self.vars)?,
                Expr::and([way, whole.clone()]),
            ))
        });
        let mut points = self.admit(each.collect::<Result<_, Stop>>()?, &[])?;
        // That a free unknown is an integer goes without saying.
        for solution in &mut points.solutions {
            solution
                .conditions
                .retain(|condition| knowing.decide(condition) != Some(true));
        }
        solved.points = Some(points);
        Ok(solved)
    }

    /// False if some alternative has no equation to pin it down.
    fn by_equations(&self, formula: &Expr, solved: &mut Solved) -> Result<bool, Stop> {
        let mut all = Vec::new();
        for way in alternatives(formula)? {
            let (equations, bounds): (Vec<Expr>, Vec<Expr>) = conjuncts(&way)
                .iter()
                .cloned()
                .partition(|part| equation(part).is_some());
            let equations: Vec<Expr> = equations.iter().filter_map(equation).collect();
            if !equations
                .iter()
                .any(|f| self.vars.iter().any(|var| f.contains(var)))
                && (self.vars.len() == 1 && self.oracle.is_real() || !bounds.is_empty())
            {
                return Ok(false);
            }
            let bounds = Expr::and(bounds);
            let (candidates, way) = match self.periodic_points(&way)? {
                Some(found) => found,
                None => {
                    let found = self.candidates(&equations, &bounds, &mut solved.generic)?;
                    (self.with_one_sign(found, &bounds)?, way)
                }
            };
            if self.vars.len() == 1
                && self.oracle.is_real()
                && candidates
                    .iter()
                    .any(|candidate| candidate.values.is_empty())
            {
                return Ok(false);
            }
            all.push((candidates, way));
        }
        solved.points = Some(self.admit(all, &solved.generic)?);
        Ok(true)
    }

    fn candidates(
        &self,
        equations: &[Expr],
        bounds: &Expr,
        generic: &mut Vec<Expr>,
    ) -> Result<Vec<Candidate>, Stop> {
        let mut run = |oracle: Oracle, equations: &[Expr], vars: &[Name]| {
            let known = oracle.ranges(bounds, &Ranges::default());
            let ranges = if oracle.is_real() {
                known.narrowed(vars, bounds)
            } else {
                known
            };
            // A bound on an unknown may settle a side condition, unless it is the only unknown.
            let oracle = if vars.len() > 1 {
                oracle.assuming(bounds)
            } else {
                oracle
            };
            let mut system = System::new(oracle, ranges, self.given.clone());
            let found = system.candidates(equations, vars)?;
            generic.append(&mut system.generic);
            Ok(found)
        };
        let is_conjugating = |node: &Expr| {
            matches!(
                node.kind(),
                Kind::Call(
                    Function::Abs
                        | Function::Re
                        | Function::Im
                        | Function::Arg
                        | Function::Conjugate,
                    _
                )
            ) && self.vars.iter().any(|var| node.contains(var))
        };
        let analytic =
            self.domain == Domain::Complex && !equations.iter().any(|f| f.any(is_conjugating));
        if self.oracle.is_real() || analytic {
            return run(self.oracle.clone(), equations, self.vars);
        }
        // Real and imaginary parts become real unknowns and real equations.
        let mut parts = Vec::new();
        let mut point: BTreeMap<Name, Expr> = BTreeMap::new();
        for var in self.vars {
            let own = if self.domain == Domain::Complex {
                vec![self.oracle.fresh(), self.oracle.fresh()]
            } else {
                vec![var.clone()]
            };
            point.insert(
                var.clone(),
                own.iter()
                    .zip([Expr::one(), Expr::i()])
                    .map(|(part, unit)| unit * part)
                    .sum(),
            );
            parts.extend(own);
        }
        let split: Option<Vec<_>> = equations
            .iter()
            .map(|f| cartesian(&f.substitute_all(&point), &self.oracle.context))
            .collect();
        let Some(split) = split else {
            return run(self.oracle.clone(), equations, self.vars);
        };
        let split: Vec<Expr> = split.into_iter().flat_map(<[Expr; 2]>::from).collect();
        let mut all = Vec::new();
        for found in run(
            self.oracle.with(self.oracle.context.over(Field::Real)),
            &split,
            &parts,
        )? {
            if self.domain == Domain::Complex
                && parts.iter().any(|part| !found.values.contains_key(part))
            {
                return Err(Stop::unsupported(
                    "the solutions fill a curve in the complex plane",
                ));
            }
            let values = point
                .iter()
                .map(|(var, value)| (var.clone(), value.substitute_all(&found.values)));
            all.push(Candidate {
                values: values.collect(),
                ..found
            });
        }
        Ok(all)
    }

    /// Where the unknown cannot be negative, `v` and `-v` of unknown sign are the one root `abs(v)`.
    fn with_one_sign(
        &self,
        mut found: Vec<Candidate>,
        bounds: &Expr,
    ) -> Result<Vec<Candidate>, Stop> {
        let ([var], [first, second]) = (self.vars, &mut found[..]) else {
            return Ok(found);
        };
        let nonnegative = self.oracle.is_real()
            && self
                .oracle
                .ranges(bounds, &Ranges::default())
                .narrow(var, bounds)
                .low
                >= 0.0;
        if let (true, Some(value), Some(other)) = (
            nonnegative,
            first.values.get_mut(var),
            second.values.get(var),
        ) && (&*value + other).is_zero()
            && self.oracle.signs(value)?.may_be(Signs::NEGATIVE)
            && self.oracle.signs(value)?.may_be(Signs::POSITIVE)
        {
            *value = value.abs();
            first.conditions = vec![Expr::or(
                [&first.conditions, &second.conditions]
                    .map(|parts| Expr::and(parts.iter().cloned())),
            )];
            found.pop();
        }
        Ok(found)
    }

    fn counter(&self) -> Expr {
        let used: Vec<Expr> = self.given.iter().map(Expr::from).collect();
        Expr::symbol(Expr::fresh_name("n", &used.iter().collect::<Vec<_>>()))
    }

    fn admit(
        &self,
        ways: Vec<(Vec<Candidate>, Expr)>,
        generic: &[Expr],
    ) -> Result<Solutions, Stop> {
        let (own, granted): (Vec<_>, Vec<_>) = generic
            .iter()
            .cloned()
            .partition(|condition| self.vars.iter().any(|var| condition.contains(var)));
        let granted = Expr::and(granted);
        let oracle = &self
            .oracle
            .assuming(&granted)
            .assuming(&simplest(&granted, &self.oracle)?);
        let mut found = Solutions {
            complete: true,
            ..Solutions::default()
        };
        for (candidates, way) in ways {
            let real = self
                .vars
                .iter()
                .filter(|_| self.domain != Domain::Complex && !self.oracle.is_real());
            let formula = &Expr::and(
                real.map(|var| Expr::from(var).member(NumberSet::Reals))
                    .chain([way])
                    .chain(own.clone()),
            );
            let mut admission = Admission {
                oracle,
                formula,
                vars: self.vars,
                given: &self.given,
                found,
            };
            for candidate in &candidates {
                admission.admit(candidate)?;
            }
            found = admission.found;
        }
        Ok(found)
    }
}
