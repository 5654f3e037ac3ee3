//! Systems: by a function of the matrix if they are linear, else one unknown after another.

use std::collections::BTreeMap;

use veracas_numeric::Field;
use veracas_parser::Name;

use super::nonlinear::{Curve, Equation};
use super::solver::{Found, Solver, need};
use super::{Form, System};
use crate::matrix::{self, Grid, Matrix};
use crate::{Expr, Stop, distribute};

/// A system with more families of solutions than this is declined.
const MOST_BRANCHES: usize = 32;

impl Solver<'_> {
    /// The general solution of a linear system whose matrix is constant, or a multiple of one.
    pub fn linear_system(
        &mut self,
        system: &System,
        x: &Name,
        is_recurrence: bool,
    ) -> Found<Vec<Expr>> {
        let all = system.jets.concat();
        for equation in &system.equations {
            need!(self.as_linear(equation, &all)?);
        }
        let highest: Vec<Name> = system
            .jets
            .iter()
            .filter_map(|j| j.last().cloned())
            .collect();
        let solved = need!(self.solve_linear(&system.equations, &highest, true)?);
        let rate = |jet: &Name| solved.get(jet).cloned().unwrap_or_else(|| jet.into());
        if !self
            .constants_in(&highest.iter().map(rate).collect::<Vec<_>>())
            .is_empty()
        {
            return Ok(None);
        }
        let steps = || system.jets.iter().flat_map(|jets| jets.windows(2));
        let state: Vec<Name> = steps().map(|step| step[0].clone()).collect();
        let (mut rows, mut forcing) = (Vec::new(), Vec::new());
        for step in steps() {
            let row = need!(self.as_linear(&rate(&step[1]), &state)?);
            rows.push(row.coefficients);
            forcing.push(-row.forcing);
        }
        let a = Grid::try_new(state.len(), state.len(), |i, j| self.tidy(&rows[i][j]))?;
        let constants: Vec<Expr> = state.iter().map(|_| self.constant()).collect();
        let values = need!(match is_recurrence {
            true => self.iterated(&a, &forcing, &constants, x)?,
            false => self.flow(&a, &forcing, &constants, x)?,
        });
        let values: BTreeMap<Name, Expr> = state.into_iter().zip(values).collect();
        let each = system
            .jets
            .iter()
            .map(|jets| rate(&jets[0]).substitute_all(&values));
        each.map(|y| self.gathered(&y, x))
            .collect::<Result<_, _>>()
            .map(Some)
    }

    /// Solves `y' = a*y + forcing` by the exponential of the integral of `a`.
    fn flow(
        &mut self,
        a: &Matrix,
        forcing: &[Expr],
        constants: &[Expr],
        x: &Name,
    ) -> Found<Vec<Expr>> {
        let varying = a.entries().iter().find(|entry| entry.contains(x));
        let speed = varying.map_or_else(Expr::one, |entry| entry.split_factors(x).1);
        let fixed = a.try_map(|entry| self.free_of(&(entry / &speed), &[x]))?;
        let fixed = need!(fixed.map_all(Clone::clone));
        let (t, time) = (self.fresh(), need!(self.integrate(&speed, x)?));
        let context = self.context.over(Field::Complex);
        let found = need!(Stop::attempt(matrix::exp(
            &fixed.map(|entry| entry * &t),
            &context
        ))?);
        found.conditions.into_iter().for_each(|c| self.take(c));
        let at = |time: &Expr| found.value.matrix.map(|entry| entry.substitute(&t, time));
        let mut weights = Vec::new();
        for (slope, constant) in apply(&at(&-&time), forcing).iter().zip(constants) {
            weights.push(need!(self.integrate(&distribute(slope, &self.context)?, x)?) + constant);
        }
        Ok(Some(apply(&at(&time), &weights)))
    }

    /// Solves `y(n + 1) = a*y(n) + forcing`, where a constant forcing is one more state.
    fn iterated(
        &mut self,
        a: &Matrix,
        forcing: &[Expr],
        constants: &[Expr],
        n: &Name,
    ) -> Found<Vec<Expr>> {
        if a.entries()
            .iter()
            .chain(forcing)
            .any(|entry| entry.contains(n))
        {
            return Ok(None);
        }
        let size = a.rows();
        let widened = Grid::new(size + 1, size + 1, |i, j| match (i < size, j < size) {
            (true, true) => a[(i, j)].clone(),
            (true, false) => forcing[i].clone(),
            (false, is_state) => usize::from(!is_state).into(),
        });
        let context = self.context.over(Field::Complex);
        let found = need!(Stop::attempt(matrix::power(&widened, &n.into(), &context))?);
        for condition in found.conditions {
            match condition.contains(n) {
                true => self.region.push(condition),
                false => self.take(condition),
            }
        }
        let start = [constants, &[Expr::one()]].concat();
        Ok(Some(apply(&found.value.matrix, &start)))
    }

    /// Solves an equation that has one unknown, puts that in the rest, and so on.
    pub fn one_by_one(
        &mut self,
        system: &System,
        x: &Name,
    ) -> Result<Vec<(Form, Vec<Expr>)>, Stop> {
        let (mut found, start) = (Vec::new(), (system.equations.clone(), BTreeMap::new()));
        let mut open = vec![(start, Vec::new())];
        while let Some(((mut pending, known), region)) = open.pop() {
            if pending.is_empty() {
                let values = system.jets.iter().map(|jets| known.get(&jets[0]).cloned());
                found.push((Form::Explicit(need!(values.collect::<Option<_>>())), region));
                continue;
            }
            let only_unknown = |(k, equation): (usize, &Expr)| {
                let occurs = |jets: &&Vec<Name>| jets.iter().any(|jet| equation.contains(jet));
                let mut own = system.jets.iter().filter(occurs);
                own.next()
                    .filter(|_| own.next().is_none())
                    .map(|jets| (k, jets))
            };
            let (k, jets) = need!(pending.iter().enumerate().find_map(only_unknown));
            let expr = pending.remove(k);
            let branches = self.scalar(&Equation { expr, x, jets })?;
            need!(
                (1..=MOST_BRANCHES - found.len() - open.len())
                    .contains(&branches.len())
                    .then_some(())
            );
            for branch in branches.into_iter().rev() {
                let Curve::Graph(value) = branch.curve else {
                    return Ok(Vec::new());
                };
                let mut known = known.clone();
                let derivatives = self.derivatives(&value, x, jets.len())?;
                known.extend(jets.iter().cloned().zip(derivatives));
                let rest = pending.iter().map(|e| e.substitute_all(&known)).collect();
                open.push(((rest, known), [&region[..], &branch.region].concat()));
            }
        }
        Ok(found)
    }
}

fn apply(matrix: &Matrix, vector: &[Expr]) -> Vec<Expr> {
    let entry = |i| matrix.row(i).iter().zip(vector).map(|(a, v)| a * v).sum();
    (0..matrix.rows()).map(entry).collect()
}
