//! The last touches: order, spelling, and the cases that the general answer leaves out.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use veracas_parser::{Name, Relation};

use super::Solver;
use crate::solve::conditions::simplest;
use crate::solve::formula::{conjuncts, differences};
use crate::solve::region::boundary;
use crate::solve::tidy::presented;
use crate::solve::{Solution, Solved};
use crate::{Expr, Kind, Stop};

const MOST_SPECIAL_CASES: usize = 4;

impl Solver<'_> {
    pub(super) fn finish(&self, mut solved: Solved) -> Result<Solved, Stop> {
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
            points.rejected.retain(|values| {
                points
                    .solutions
                    .iter()
                    .all(|solution| solution.values != *values)
            });
            for solution in &mut points.solutions {
                for value in &mut solution.values {
                    let near = oracle.approximate(value);
                    solution.approximate |= near != *value;
                    symbols.extend(near.symbols());
                    *value = presented(&near, oracle)?;
                }
                solved.approximate |= solution.approximate;
            }
            points.solutions = self.sorted(std::mem::take(&mut points.solutions))?;
        }
        solved.counters = symbols.difference(&self.given).cloned().collect();
        Ok(solved)
    }

    /// Real values ascending, then the others by real and imaginary part, then those with parameters.
    fn sorted(&self, solutions: Vec<Solution>) -> Result<Vec<Solution>, Stop> {
        let mut keyed = Vec::new();
        for solution in solutions {
            let mut key = Vec::new();
            for value in &solution.values {
                let start = self.oracle.value(
                    &value.replace(&self.counter(), &Expr::zero()),
                    128,
                    false,
                )?;
                // Rounding lets equal real parts tie.
                key.extend(match start.map(|value| value.approx()) {
                    Some((re, im)) if im.abs() > 1e-30 => [1.0, f64::from(re as f32), im],
                    Some((re, _)) => [0.0, re, 0.0],
                    None => [2.0; 3],
                });
            }
            keyed.push((key, solution));
        }
        keyed.sort_by(|a, b| {
            a.0.iter()
                .zip(&b.0)
                .fold(Ordering::Equal, |order, (a, b)| order.then(a.total_cmp(b)))
        });
        Ok(keyed.into_iter().map(|(_, solution)| solution).collect())
    }

    pub(super) fn special_cases(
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
