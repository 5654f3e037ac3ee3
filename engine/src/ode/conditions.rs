//! Initial and boundary conditions: where the solution starts, and the constants that meet them.

use std::collections::BTreeMap;

use veracas_parser::{Function, Name, Side};

use super::solver::{Found, Solver, need};
use super::{Form, Problem, System};
use crate::limit::{Limit, limit};
use crate::simplify::refine;
use crate::{Expr, Stop};

/// Whether `expr` has a `sign` that turns at `point`, where its value is that of neither side.
pub fn steps_at(expr: &Expr, x: &Name, point: &Expr) -> bool {
    expr.any(|node| {
        node.argument_of(Function::Sign)
            .is_some_and(|u| u.contains(x) && u.substitute(x, point).is_zero())
    })
}

impl Solver<'_> {
    /// Notes the first point of the conditions, and the values there if they fix the whole state.
    pub fn aim(&mut self, problem: &Problem, system: &System) -> Result<(), Stop> {
        let uses: Vec<_> = problem.conditions.iter().map(|c| problem.uses(c)).collect();
        let points = uses.iter().flatten().map(|used| &used.at);
        let point = need!(points.clone().find(|point| !point.has_infinity()));
        self.near.insert(problem.var.clone(), point.clone());
        let mut state = BTreeMap::new();
        for (condition, uses) in problem.conditions.iter().zip(&uses) {
            let name = self.fresh();
            if let [used] = &uses[..]
                && used.at == *point
                && let Some((_, lower)) = system.jets[used.unknown].split_last()
                && let Some(jet) = lower.get(used.order)
                && let [(value, _)] =
                    &self.isolate(&condition.replace(&used.node, &(&name).into()), &name)?[..]
            {
                state.insert(jet.clone(), value.clone());
            }
        }
        if state.len() == system.jets.iter().map(|jets| jets.len() - 1).sum::<usize>() {
            self.near.extend(state);
        }
        Ok(())
    }

    /// The value or the limit at `point`, if it is finite.
    pub fn value_at(&self, expr: &Expr, x: &Name, point: &Expr) -> Found {
        let value = refine(&expr.substitute(x, point), &self.context);
        let is_endless = point.has_infinity() && expr.contains(x);
        let is_special = value.is_undefined() || value.has_infinity() || is_endless;
        if !is_special && !steps_at(expr, x, point) {
            return Ok(Some(value));
        }
        Ok(
            match Stop::attempt(limit(expr, x, point, Side::Right, &self.context))? {
                Some(Limit::Value(value)) if !value.has_infinity() => Some(value),
                _ => None,
            },
        )
    }

    /// The conditions as equations in the constants of `values`. If `is_linear`, a part of the
    /// solution that has no finite value at a point must be absent.
    fn on_constants(
        &self,
        problem: &Problem,
        values: &[Expr],
        is_linear: bool,
    ) -> Found<Vec<Expr>> {
        let x = problem.var;
        let constants = if is_linear {
            self.constants_in(values)
        } else {
            Vec::new()
        };
        let zeros = constants
            .iter()
            .map(|c| (c.clone(), Expr::zero()))
            .collect();
        let mut equations = Vec::new();
        for condition in problem.conditions {
            let mut pairs = Vec::new();
            for used in problem.uses(condition) {
                let jets = self.derivatives(&values[used.unknown], x, used.order + 1)?;
                let jet = &jets[used.order];
                let mut value = need!(self.value_at(&jet.substitute_all(&zeros), x, &used.at)?);
                for constant in &constants {
                    match self.value_at(&self.slope(jet, constant)?, x, &used.at)? {
                        Some(weight) => value += weight * constant,
                        None => equations.push(constant.into()),
                    }
                }
                pairs.push((used.node, value));
            }
            equations.push(need!(condition.replace_all(&pairs).defined().ok()));
        }
        Ok(Some(equations))
    }

    /// `None` if no choice of the constants meets the conditions.
    pub fn fit_linear(&mut self, problem: &Problem, general: &[Expr]) -> Found<Vec<Expr>> {
        if problem.conditions.is_empty() {
            return Ok(Some(general.to_vec()));
        }
        let constants = self.constants_in(general);
        let equations = self.on_constants(problem, general, true)?.ok_or_else(|| {
            Stop::unsupported("the general solution has no value at a point of the conditions")
        })?;
        self.unbounded = equations.len() - problem.conditions.len();
        for equation in &equations {
            if self.as_linear(equation, &constants)?.is_none() {
                return Err(Stop::unsupported(
                    "a condition is not linear in the unknowns",
                ));
            }
        }
        let fitted = need!(self.solve_linear(&equations, &constants, true)?);
        let values = general.iter().map(|y| y.substitute_all(&fitted));
        let values = values.map(|y| self.gathered(&y, problem.var));
        values.collect::<Result<_, _>>().map(Some)
    }

    /// The members of a family that meet the conditions.
    pub fn fit_nonlinear(
        &mut self,
        problem: &Problem,
        form: Form,
        region: Vec<Expr>,
    ) -> Result<Vec<(Form, Vec<Expr>)>, Stop> {
        let values = match &form {
            _ if problem.conditions.is_empty() => return Ok(vec![(form, region)]),
            Form::Explicit(values) => values,
            Form::Implicit(..) if self.near.contains_key(&problem.unknowns[0]) => {
                return Ok(vec![(form, region)]);
            }
            Form::Implicit(..) => return Ok(Vec::new()),
        };
        let equations = need!(self.on_constants(problem, values, false)?);
        let constants = self.constants_in(&equations);
        if constants.is_empty() {
            need!(self.solve_linear(&equations, &[], false)?);
            return Ok(vec![(form, region)]);
        }
        let mut found = Vec::new();
        for (choice, _) in self.solve_for(&equations, &constants)? {
            let choice = constants.iter().cloned().zip(choice).collect();
            let fixed = values.iter().map(|y| self.tidy(&y.substitute_all(&choice)));
            let region = region.iter().map(|c| c.substitute_all(&choice)).collect();
            found.push((Form::Explicit(fixed.collect::<Result<_, _>>()?), region));
        }
        Ok(found)
    }
}
