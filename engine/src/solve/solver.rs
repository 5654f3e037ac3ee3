//! The choice of a method for a whole problem.

use std::collections::{BTreeMap, BTreeSet};

use veracas_numeric::Field;
use veracas_parser::{Function, Name, NumberSet, Relation};

use super::admit::Admission;
use super::cartesian::cartesian;
use super::conditions::simplest;
use super::formula::{alternatives, conjuncts, differences, equation, read};
use super::integer::{Search, integer_hull, members};
use super::oracle::Oracle;
use super::periodic::{families, period};
use super::range::Ranges;
use super::region::{boundary, region};
use super::set::{Piece, Ways, pieces, ways, ways_to_syntax};
use super::system::{Candidate, System};
use super::tidy::presented;
use super::{Domain, Problem, Region, Solutions, Solved};
use crate::{Context, Expr, Kind, Stop};

const MOST_SPECIAL_CASES: usize = 4;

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
                None => (
                    self.candidates(&equations, &bounds, &mut solved.generic)?,
                    way,
                ),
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

    /// The constraints that repeat, with their period, and the others; unless the range is bounded.
    fn periodic_part(&self, formula: &Expr) -> Result<Option<(Expr, Expr, Expr)>, Stop> {
        let [var] = self.vars else { return Ok(None) };
        let (mut repeating, mut others) = (Vec::new(), Vec::new());
        for part in conjuncts(formula).iter().filter(|_| self.oracle.is_real()) {
            if period(part, var, &self.oracle)?.is_some() {
                &mut repeating
            } else {
                &mut others
            }
            .push(part.clone());
        }
        let (repeating, others) = (Expr::and(repeating), Expr::and(others));
        let Some(period) = period(&repeating, var, &self.oracle)? else {
            return Ok(None);
        };
        let range = Ranges::default().narrow(var, &others);
        let periods = (range.high - range.low) / Ranges::default().enclose(&period).low;
        Ok((periods > 200.0).then_some((repeating, period, others)))
    }

    fn counter(&self) -> Expr {
        let used: Vec<Expr> = self.given.iter().map(Expr::from).collect();
        Expr::symbol(Expr::fresh_name("n", &used.iter().collect::<Vec<_>>()))
    }

    /// Families that meet the repeating constraints, and the constraints left to meet.
    fn periodic_points(&self, formula: &Expr) -> Result<Option<(Vec<Candidate>, Expr)>, Stop> {
        let Some((repeating, period, others)) = self.periodic_part(formula)? else {
            return Ok(None);
        };
        if conjuncts(&others)
            .iter()
            .any(|part| equation(part).is_some())
        {
            return Ok(None);
        }
        let Some(families) = families(&repeating, &self.vars[0], &period, &self.oracle)? else {
            return Ok(None);
        };
        let candidate = |(piece, step): &(Piece, Expr)| {
            Some(Candidate::default().with(
                &self.vars[0],
                &(self.counter() * step + piece.as_point()?),
                &[],
            ))
        };
        Ok(families
            .iter()
            .map(candidate)
            .collect::<Option<_>>()
            .map(|found| (found, others)))
    }

    fn by_chart(&self, formula: &Expr) -> Result<Solved, Stop> {
        let var = self
            .vars
            .iter()
            .find(|var| formula.contains(var))
            .unwrap_or(&self.vars[0]);
        if self.domain == Domain::Complex || formula.has_i() {
            if let Some(truth) = self.oracle.truth(formula)? {
                return self.described(&if truth { vec![Vec::new()] } else { Vec::new() });
            }
            return Err(Stop::unsupported(
                "the solutions are not isolated points, and complex regions are not described",
            ));
        }
        let Some((repeating, period, others)) = self.periodic_part(formula)? else {
            return self.described(&region(formula, var, &self.oracle)?);
        };
        let repeated = match families(&repeating, var, &period, &self.oracle)? {
            Some(families) => families
                .iter()
                .flat_map(|(piece, step)| ways(&[piece.shifted(&(self.counter() * step))], var))
                .collect(),
            None => vec![Vec::new()],
        };
        let bounds = region(&others, var, &self.oracle)?;
        self.described(
            &bounds
                .iter()
                .flat_map(|bound| repeated.iter().map(move |way| [&way[..], bound].concat()))
                .collect(),
        )
    }

    fn described(&self, exact: &Ways) -> Result<Solved, Stop> {
        let ways: Ways = exact
            .iter()
            .map(|way| {
                way.iter()
                    .map(|part| self.oracle.approximate(part))
                    .collect()
            })
            .collect();
        let on_unknown = |part: &Expr| match part.kind() {
            Kind::Compare(relation, left, right)
                if self.vars.iter().any(|var| *left == var.into()) =>
            {
                Some((*relation, right.clone()))
            }
            _ => None,
        };
        let point = |way: &Vec<Expr>| match (way.as_slice(), self.vars) {
            ([only], [_]) => on_unknown(only)
                .filter(|(relation, _)| *relation == Relation::Equal)
                .map(|(_, value)| value),
            _ => None,
        };
        let points: Option<Vec<Expr>> = ways.iter().map(point).collect();
        let points = points.map(|points| Solutions {
            solutions: points
                .into_iter()
                .map(|value| super::Solution {
                    values: vec![value],
                    conditions: Vec::new(),
                    approximate: ways != *exact,
                })
                .collect(),
            complete: true,
            ..Solutions::default()
        });
        let ends = ways
            .iter()
            .flatten()
            .filter_map(on_unknown)
            .map(|(_, value)| value)
            .collect();
        let region = Some(Region {
            formula: ways_to_syntax(&ways),
            ends,
        });
        Ok(Solved {
            points,
            region,
            approximate: ways != *exact,
            ..Solved::default()
        })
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

    fn finish(&self, mut solved: Solved) -> Result<Solved, Stop> {
        let oracle = &self.oracle;
        let generic = simplest(&Expr::and(std::mem::take(&mut solved.generic)), oracle)?;
        solved.generic = conjuncts(&generic).to_vec();
        let mut symbols: BTreeSet<Name> = solved
            .region
            .iter()
            .flat_map(|region| region.formula.variables())
            .collect();
        if let Some(points) = &mut solved.points {
            points.complete &= !self.vars.iter().any(|var| generic.contains(var));
            if points.solutions.is_empty() && !points.complete {
                return Err(Stop::unsupported(
                    "no solution was found, but it could not be shown that there is none",
                ));
            }
            let mut keyed = Vec::new();
            for mut solution in std::mem::take(&mut points.solutions) {
                let mut key = Vec::new();
                for value in &mut solution.values {
                    let near = oracle.approximate(value);
                    solution.approximate |= near != *value;
                    solved.approximate |= solution.approximate;
                    *value = presented(&near, oracle)?;
                    symbols.extend(value.symbols());
                    let start = value.substitute(
                        self.counter().as_symbol().unwrap_or(&self.vars[0]),
                        &Expr::zero(),
                    );
                    let (re, im) = oracle
                        .value(&start, 64, false)?
                        .map_or((f64::INFINITY, 0.0), |value| value.approx());
                    key.extend([
                        f64::from(u8::from(im.abs() > 1e-15)),
                        f64::from(re as f32),
                        im,
                    ]);
                }
                keyed.push((key, solution));
            }
            keyed.sort_by(|a, b| {
                a.0.iter()
                    .zip(&b.0)
                    .fold(std::cmp::Ordering::Equal, |order, (a, b)| {
                        order.then(a.total_cmp(b))
                    })
            });
            points.solutions = keyed.into_iter().map(|(_, solution)| solution).collect();
            let solutions = &points.solutions;
            points
                .rejected
                .retain(|values| solutions.iter().all(|solution| solution.values != *values));
        }
        solved.counters = symbols.difference(&self.given).cloned().collect();
        Ok(solved)
    }

    fn special_cases(
        &self,
        formula: &Expr,
        generic: &[Expr],
    ) -> Result<Vec<(Name, Expr, Solved)>, Stop> {
        let mut cases = Vec::new();
        let excluding = generic
            .iter()
            .filter(|condition| matches!(condition.kind(), Kind::Compare(Relation::NotEqual, ..)));
        for gap in excluding.flat_map(differences).take(MOST_SPECIAL_CASES) {
            for (name, value) in Stop::attempt(boundary(&gap, &self.oracle))?.unwrap_or_default() {
                let special = formula.substitute(&name, &value);
                // Where the constraints have no value, there is no case to speak of.
                let is_undefined = differences(formula)
                    .iter()
                    .any(|f| f.substitute(&name, &value).is_undefined());
                if is_undefined || self.vars.iter().any(|var| gap.contains(var)) {
                    continue;
                }
                if let Some(solved) =
                    Stop::attempt(self.solve(&special))?.filter(|solved| !solved.approximate)
                {
                    cases.push((name, value, solved));
                }
            }
        }
        Ok(cases)
    }
}
