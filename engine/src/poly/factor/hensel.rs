//! Multivariate Hensel lifting over Q, one variable at a time, with the leading coefficients known
//! (Geddes, Czapor and Labahn, "Algorithms for Computer Algebra", chapter 6).

use veracas_numeric::{Budget, Exhausted, Integer, Rational};

use crate::poly::{Monomial, Poly};

/// Taylor coefficients in one variable, lowest first.
type Series = Vec<Poly>;

/// Factors of `target` with these leading coefficients in `main`, whose images at the point are
/// multiples of the coprime `factors`; `None` if there are none.
pub(super) fn lift(
    target: &Poly,
    main: usize,
    point: &[(usize, Integer)],
    mut factors: Vec<Poly>,
    leading: &[Poly],
    budget: &Budget,
) -> Result<Option<Vec<Poly>>, Exhausted> {
    // The target and the leading coefficients, with more and more variables fixed.
    let mut stages = Vec::new();
    let mut stage = (target.clone(), leading.to_vec());
    for (var, at) in point.iter().rev() {
        let fix = |poly: &Poly| poly.substitute(*var, &Poly::constant(at.clone()), budget);
        let fixed = (
            fix(&stage.0)?,
            stage.1.iter().map(fix).collect::<Result<_, _>>()?,
        );
        stages.push(std::mem::replace(&mut stage, fixed));
    }
    for (factor, leading) in factors.iter_mut().zip(&stage.1) {
        *factor = factor.monic() * leading;
    }
    let Some(mut solver) = Diophantine::new(&factors, main, budget)? else {
        return Ok(None);
    };
    for ((var, at), (stage, leading)) in point.iter().zip(stages.iter().rev()) {
        let mut series = Vec::new();
        for (factor, leading) in factors.iter().zip(leading) {
            let top = leading.times_monomial(&Monomial::power(main, factor.degree(main)));
            let mut known = taylor(&top, *var, at, budget)?;
            known[0] = factor.clone();
            series.push(known);
        }
        let Some(series) = lift_series(&taylor(stage, *var, at, budget)?, series, &solver)? else {
            return Ok(None);
        };
        factors = series
            .iter()
            .map(|s| summed(s, *var, at, budget))
            .collect::<Result<_, _>>()?;
        if product(factors.iter(), budget)? != *stage {
            return Ok(None);
        }
        if stage != target {
            solver.add_variable(&factors, *var, at, target.degree(*var))?;
        } else {
            break;
        }
    }
    Ok(Some(factors))
}

fn taylor(poly: &Poly, var: usize, at: &Integer, budget: &Budget) -> Result<Series, Exhausted> {
    let moved = Poly::variable(var) + Poly::constant(at.clone());
    Ok(poly.substitute(var, &moved, budget)?.coefficients_in(var))
}

fn summed(series: &[Poly], var: usize, at: &Integer, budget: &Budget) -> Result<Poly, Exhausted> {
    let moved = Poly::variable(var) - Poly::constant(at.clone());
    Poly::from_coefficients(var, series).substitute(var, &moved, budget)
}

fn product<'a>(
    mut polys: impl Iterator<Item = &'a Poly>,
    budget: &Budget,
) -> Result<Poly, Exhausted> {
    polys.try_fold(Poly::one(), |so_far, poly| so_far.times(poly, budget))
}

fn cofactor(factors: &[Poly], index: usize, budget: &Budget) -> Result<Poly, Exhausted> {
    product(factors[..index].iter().chain(&factors[index + 1..]), budget)
}

/// One coefficient of a product of series.
fn convolution(a: &[Poly], b: &[Poly], order: usize, budget: &Budget) -> Result<Poly, Exhausted> {
    let pairs = a
        .iter()
        .enumerate()
        .filter_map(|(k, x)| Some((x, b.get(order.checked_sub(k)?)?)));
    pairs.map(|(x, y)| x.times(y, budget)).sum()
}

/// Adds `term` to one coefficient, keeping the series as short as it can be.
fn add_at(series: &mut Series, order: usize, term: Poly) {
    if !term.is_zero() {
        series.resize(series.len().max(order + 1), Poly::zero());
        series[order] = &series[order] + term;
    }
}

fn lift_series(
    target: &[Poly],
    mut factors: Vec<Series>,
    solver: &Diophantine,
) -> Result<Option<Vec<Series>>, Exhausted> {
    // `partial[k]` is the product of the first `k` factors.
    let mut partial = vec![Series::new(); factors.len() + 1];
    partial[0].push(Poly::one());
    let mut multiply = |factors: &[Series], order: usize| {
        for (k, factor) in factors.iter().enumerate() {
            let coefficient = convolution(factor, &partial[k], order, solver.budget)?;
            partial[k + 1].truncate(order);
            partial[k + 1].push(coefficient);
        }
        Ok::<_, Exhausted>(partial[factors.len()][order].clone())
    };
    for (order, wanted) in target.iter().enumerate() {
        let error = wanted - multiply(&factors, order)?;
        if error.is_zero() {
            continue;
        }
        let Some(corrections) = solver.solve(&error, solver.levels.len())? else {
            return Ok(None);
        };
        for (factor, correction) in factors.iter_mut().zip(corrections) {
            add_at(factor, order, correction);
        }
        if factors.iter().map(|factor| factor.len() - 1).sum::<usize>() >= target.len() {
            return Ok(None);
        }
        multiply(&factors, order)?;
    }
    Ok(Some(factors))
}

/// Solves `sum of s_i * (product of the factors but the i-th) = c`, with each `s_i` of lower degree
/// in the main variable than its factor.
struct Diophantine<'a> {
    main: usize,
    /// For each factor, its `s` when `c` is each power of the main variable.
    units: Vec<Vec<Poly>>,
    levels: Vec<Level>,
    budget: &'a Budget,
}

struct Level {
    var: usize,
    at: Integer,
    degree: usize,
    cofactors: Vec<Series>,
}

impl<'a> Diophantine<'a> {
    fn new(factors: &[Poly], main: usize, budget: &'a Budget) -> Result<Option<Self>, Exhausted> {
        let degree: u32 = factors.iter().map(|factor| factor.degree(main)).sum();
        let mut units = Vec::new();
        for (index, factor) in factors.iter().enumerate() {
            let Some(inverse) =
                cofactor(factors, index, budget)?.inverse_mod(factor, main, budget)?
            else {
                return Ok(None);
            };
            let (mut unit, _) = inverse.into_parts();
            let mut row = Vec::new();
            for _ in 0..degree {
                let next = (&unit * Poly::variable(main))
                    .pseudo_div_rem(factor, main, budget)?
                    .2;
                row.push(std::mem::replace(&mut unit, next));
            }
            units.push(row);
        }
        Ok(Some(Self {
            main,
            units,
            levels: Vec::new(),
            budget,
        }))
    }

    fn add_variable(
        &mut self,
        factors: &[Poly],
        var: usize,
        at: &Integer,
        degree: u32,
    ) -> Result<(), Exhausted> {
        let expand = |index| {
            taylor(
                &cofactor(factors, index, self.budget)?,
                var,
                at,
                self.budget,
            )
        };
        let cofactors = (0..factors.len()).map(expand).collect::<Result<_, _>>()?;
        self.levels.push(Level {
            var,
            at: at.clone(),
            degree: degree as usize,
            cofactors,
        });
        Ok(())
    }

    fn solve(&self, wanted: &Poly, depth: usize) -> Result<Option<Vec<Poly>>, Exhausted> {
        let Some(level) = self.levels[..depth].last() else {
            let combine = |row: &Vec<Poly>| {
                let part = |(m, c): (&Monomial, Rational)| {
                    Some(row.get(m.degree(self.main) as usize)?.scale(&c))
                };
                wanted.terms().map(part).sum::<Option<Poly>>()
            };
            return Ok(self.units.iter().map(combine).collect());
        };
        let wanted = taylor(wanted, level.var, &level.at, self.budget)?;
        let mut solution = vec![Series::new(); self.units.len()];
        for order in 0..=level.degree {
            let mut error = wanted.get(order).cloned().unwrap_or_default();
            for (series, cofactor) in solution.iter().zip(&level.cofactors) {
                error = error - convolution(series, cofactor, order, self.budget)?;
            }
            if error.is_zero() {
                continue;
            }
            let Some(terms) = self.solve(&error, depth - 1)? else {
                return Ok(None);
            };
            for ((series, cofactor), term) in solution.iter_mut().zip(&level.cofactors).zip(terms) {
                // A true factor's degree and its cofactor's add up to the target's.
                if !term.is_zero() && order + cofactor.len() > level.degree + 1 {
                    return Ok(None);
                }
                add_at(series, order, term);
            }
        }
        let polys = solution
            .iter()
            .map(|series| summed(series, level.var, &level.at, self.budget));
        polys.collect::<Result<_, _>>().map(Some)
    }
}
