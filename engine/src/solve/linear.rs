//! Linear systems, by Gauss–Jordan elimination over the field of the parameters.

use veracas_parser::Name;

use super::kernels::Kernels;
use super::oracle::{Oracle, Verdict};
use super::system::Candidate;
use crate::poly::{Poly, RationalFunction};
use crate::{Expr, Stop};

/// The general solution, and the determinant that must not vanish for it to be the only one.
/// Equations that are left over are for the caller to test. `None` if the system is not linear.
pub(super) fn solve_linear(
    equations: &[Expr],
    vars: &[Name],
    oracle: &Oracle,
) -> Result<Option<(Candidate, Expr)>, Stop> {
    let budget = oracle.context.budget;
    let count = vars.len();
    let mut kernels = Kernels::starting_with(vars.iter().map(Expr::from));
    let mut rows: Vec<Vec<RationalFunction>> = Vec::new();
    for equation in equations {
        let mut row = vec![RationalFunction::from(Poly::zero()); count + 1];
        for (monomial, coefficient) in kernels
            .numerator(equation, budget)?
            .collect_by(|var| var < count)
        {
            let hides_unknown = |&k: &usize| vars.iter().any(|var| kernels.get(k).contains(var));
            if monomial.total_degree() > 1 || coefficient.variables().iter().any(hides_unknown) {
                return Ok(None);
            }
            row[monomial.powers().next().map_or(count, |(var, _)| var)] = coefficient.into();
        }
        rows.push(row);
    }
    let mut pivots = Vec::new();
    let mut determinant = RationalFunction::from(Poly::one());
    for column in 0..count {
        let rank = pivots.len();
        let mut choices: Vec<usize> = (rank..rows.len())
            .filter(|&k| !rows[k][column].numerator().is_zero())
            .collect();
        choices.sort_by_key(|&k| {
            (
                !rows[k][column].numerator().is_constant(),
                rows[k][column].numerator().term_count(),
            )
        });
        let mut chosen = None;
        for k in choices {
            let entry = rows[k][column].numerator();
            let independent = entry
                .variables()
                .iter()
                .all(|&var| kernels.get(var).as_symbol().is_some());
            if independent && oracle.context.facts().is_empty()
                || oracle.judge(&kernels.expr(entry))? != Verdict::Zero
            {
                chosen = Some(k);
                break;
            }
            rows[k][column] = Poly::zero().into();
        }
        let Some((chosen, inverse)) = chosen.and_then(|k| Some((k, rows[k][column].recip()?)))
        else {
            continue;
        };
        rows.swap(rank, chosen);
        determinant = determinant.times(&rows[rank][column], budget)?;
        let pivot_row = rows[rank]
            .iter()
            .map(|entry| entry.times(&inverse, budget))
            .collect::<Result<Vec<_>, _>>()?;
        for row in &mut rows {
            let multiple = row[column].clone();
            for (entry, pivot) in row
                .iter_mut()
                .zip(&pivot_row)
                .filter(|(_, pivot)| !pivot.numerator().is_zero())
            {
                *entry = entry.minus(&pivot.times(&multiple, budget)?, budget)?;
            }
        }
        rows[rank] = pivot_row;
        pivots.push(column);
    }
    let mut candidate = Candidate::default();
    for (row, &column) in rows.iter().zip(&pivots) {
        let free = (0..count)
            .filter(|&k| k != column)
            .map(|k| kernels.quotient(&row[k]) * &vars[k]);
        candidate.values.insert(
            vars[column].clone(),
            -(free.sum::<Expr>() + kernels.quotient(&row[count])),
        );
    }
    Ok(Some((candidate, kernels.quotient(&determinant))))
}
