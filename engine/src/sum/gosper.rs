//! Gosper's algorithm, with the free multipliers that Zeilberger's needs.
//!
//! Reference: Petkovšek, Wilf and Zeilberger, "A = B" (1996), chapters 5 and 6.

use veracas_numeric::{Budget, Exhausted};
use veracas_parser::Name;

use crate::poly::{Poly, RationalFunction};
use crate::rational::Kernels;
use crate::{Context, Expr, Stop};

/// Factors further apart than this are not matched, and no higher degree is tried.
const WIDEST: i64 = 400;

pub(super) struct Telescoper {
    /// One for each rational function but the first, whose own is 1.
    pub multipliers: Vec<Expr>,
    pub certificate: Expr,
}

/// For a term `h` with this ratio, finds a combination of `rationals`, free of `k`, whose product
/// with `h` is the difference in `k` of `certificate*h`.
pub(super) fn telescope(
    ratio: &Expr,
    rationals: &[Expr],
    k: &Name,
    context: &Context,
) -> Result<Option<Telescoper>, Stop> {
    let budget = context.budget;
    let all: Vec<&Expr> = rationals.iter().chain([ratio]).collect();
    let mut kernels = Kernels::with_variables(&[k.into()], &all);
    let (top, bottom) = kernels.reduced_fraction(ratio, context)?.into_parts();
    let fractions = rationals
        .iter()
        .map(|own| kernels.reduced_fraction(own, context));
    let fractions = fractions.collect::<Result<Vec<_>, _>>()?;
    let mut common = Poly::one();
    for fraction in &fractions {
        common = Poly::lcm(&common, fraction.denominator(), budget)?;
    }
    let (a, b) = RationalFunction::reduced(
        &top.times(&common, budget)?,
        &bottom.times(&shift(&common, 1, budget)?, budget)?,
        budget,
    )?
    .into_parts();
    let (a, b, c) = normal_form(a, b, budget)?;
    let b = shift(&b, -1, budget)?;
    let mut sides = Vec::new();
    for fraction in &fractions {
        let scale = common
            .over(fraction.denominator(), budget)?
            .times(&c, budget)?;
        sides.push(fraction.numerator().times(&scale, budget)?);
    }
    let highest = sides.iter().map(|side| side.degree(0)).max().unwrap_or(0);
    let degree = degree_bound(&a, &b, highest.into(), budget)?;
    if degree > WIDEST {
        return Ok(None);
    }
    // The unknowns are the coefficients of `x` in `a*x(k + 1) - b*x(k)`, highest first.
    let mut columns = Vec::new();
    let (mut next, mut own) = (a, b.clone());
    for _ in 0..=degree {
        columns.push(&next - &own);
        next = next.times(&(Poly::variable(0) + Poly::one()), budget)?;
        own = own.times(&Poly::variable(0), budget)?;
    }
    columns.reverse();
    let count = columns.len();
    columns.extend(sides[1..].iter().map(|side| -side));
    let Some(solution) = solve(&columns, &sides[0], budget)? else {
        return Ok(None);
    };
    let mut x = RationalFunction::zero();
    for coefficient in &solution[..count] {
        x = x
            .times(&RationalFunction::variable(0), budget)?
            .plus(coefficient, budget)?;
    }
    let scale = RationalFunction::reduced(&b, &c.times(&common, budget)?, budget)?;
    Ok(Some(Telescoper {
        multipliers: solution[count..]
            .iter()
            .map(|own| kernels.expr_of_fraction(own))
            .collect(),
        certificate: kernels.expr_of_fraction(&x.times(&scale, budget)?),
    }))
}

fn shift(poly: &Poly, by: i64, budget: &Budget) -> Result<Poly, Exhausted> {
    poly.substitute(0, &(Poly::variable(0) + Poly::constant(by)), budget)
}

/// `(p - q)/by`, if that is a small integer.
fn whole_gap(p: &Poly, q: &Poly, by: &Poly, budget: &Budget) -> Result<Option<i64>, Exhausted> {
    let gap = RationalFunction::reduced(&(p - q), by, budget)?.as_constant();
    Ok(gap.and_then(|gap| Expr::from(gap).as_i64()))
}

/// Writes `a/b` as `a'/b' * c(k + 1)/c(k)`, where no shift of `b'` to the right meets `a'`.
fn normal_form(mut a: Poly, mut b: Poly, budget: &Budget) -> Result<(Poly, Poly, Poly), Exhausted> {
    let mut c = Poly::one();
    let below = b.factor(budget)?.factors;
    for (f, _) in a
        .factor(budget)?
        .factors
        .iter()
        .filter(|(f, _)| f.contains(0))
    {
        let (degree, leading) = (f.degree(0), f.leading_in(0));
        for (g, _) in below.iter().filter(|(g, _)| g.degree(0) == degree) {
            let g = if g.leading_in(0) == leading {
                g.clone()
            } else {
                -g
            };
            let [p, q] = [f, &g].map(|poly| poly.coefficient_in(0, degree - 1));
            let unit = leading.scale(&degree.into());
            let Some(gap @ 1..=WIDEST) = whole_gap(&p, &q, &unit, budget)? else {
                continue;
            };
            if shift(f, -gap, budget)? != g {
                continue;
            }
            while let (Some(new_a), Some(new_b)) =
                (a.div_exact(f, budget)?, b.div_exact(&g, budget)?)
            {
                (a, b) = (new_a, new_b);
                for step in 1..=gap {
                    c = c.times(&shift(f, -step, budget)?, budget)?;
                }
            }
        }
    }
    Ok((a, b, c))
}

fn degree_bound(a: &Poly, b: &Poly, right: i64, budget: &Budget) -> Result<i64, Exhausted> {
    let degree = a.degree(0).max(b.degree(0));
    let leading = a.coefficient_in(0, degree);
    if leading != b.coefficient_in(0, degree) {
        return Ok(right - i64::from(degree));
    }
    let special = match degree.checked_sub(1) {
        Some(next) => whole_gap(
            &b.coefficient_in(0, next),
            &a.coefficient_in(0, next),
            &leading,
            budget,
        )?,
        None => None,
    };
    Ok((right - i64::from(degree) + 1).max(special.unwrap_or(-1)))
}

/// A combination of `columns`, free of variable 0, that is `target`. Free unknowns are 0.
fn solve(
    columns: &[Poly],
    target: &Poly,
    budget: &Budget,
) -> Result<Option<Vec<RationalFunction>>, Exhausted> {
    let all = || columns.iter().chain([target]);
    let height = all().map(|poly| poly.degree(0)).max().unwrap_or(0) as usize + 1;
    let mut rows = vec![vec![RationalFunction::zero(); columns.len() + 1]; height];
    for (column, poly) in all().enumerate() {
        for (degree, entry) in poly.collect(0) {
            rows[height - 1 - degree as usize][column] = entry.into();
        }
    }
    let mut pivots = Vec::new();
    for column in 0..columns.len() {
        let Some(found) = rows.iter().position(|row| !row[column].is_zero()) else {
            continue;
        };
        let pivot = rows.remove(found);
        let inverse = pivot[column].recip().unwrap_or_else(RationalFunction::zero);
        for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
            budget.poll()?;
            let multiple = row[column].times(&inverse, budget)?;
            for (entry, own) in row.iter_mut().zip(&pivot).filter(|(_, own)| !own.is_zero()) {
                *entry = entry.minus(&own.times(&multiple, budget)?, budget)?;
            }
        }
        pivots.push((column, inverse, pivot));
    }
    if rows.iter().any(|row| !row[columns.len()].is_zero()) {
        return Ok(None);
    }
    let mut solution = vec![RationalFunction::zero(); columns.len()];
    for (column, inverse, row) in pivots.iter().rev() {
        let mut rest = row[columns.len()].clone();
        for (entry, known) in row.iter().zip(&solution).skip(column + 1) {
            rest = rest.minus(&entry.times(known, budget)?, budget)?;
        }
        solution[*column] = rest.times(inverse, budget)?;
    }
    Ok(Some(solution))
}
