//! The Risch–Norman method: guesses the form of the integral, and solves for its coefficients.
//!
//! The kernels of the integrand and of their derivatives are taken as independent variables. The
//! guess is a polynomial of bounded degree over the repeated part of the denominator, plus
//! logarithms of the denominator's factors (Bronstein, "Symbolic Integration I", chapter 10).

use std::collections::BTreeMap;

use veracas_numeric::Budget;
use veracas_parser::Name;

use super::search::{Found, Integrator, need};
use super::shapes::is_rational;
use crate::poly::{Monomial, Poly, RationalFunction};
use crate::rational::{Kernels, as_root};
use crate::rewrite::angles::CIRCULAR;
use crate::rewrite::hyperbolic_to_exp;
use crate::{Expr, Stop};

const MOST_KERNELS: usize = 6;
const MOST_UNKNOWNS: usize = 260;
const MOST_TERMS: usize = 60;

/// A differential field: the derivative of each kernel that holds the variable, times `scale`.
struct Field {
    kernels: Kernels,
    derivatives: BTreeMap<usize, Poly>,
    scale: Poly,
    /// `(kernel, degree, polynomial)`: the polynomial is zero, and of that degree in the kernel.
    relations: Vec<(usize, u32, Poly)>,
}

impl Field {
    fn differentiate(&self, poly: &Poly) -> Poly {
        self.derivatives
            .iter()
            .map(|(&var, rate)| poly.derivative(var) * rate)
            .sum()
    }

    fn reduce(&self, poly: Poly, budget: &Budget) -> Result<Poly, Stop> {
        self.relations
            .iter()
            .try_fold(poly, |poly, (var, _, relation)| {
                Ok(poly.pseudo_div_rem(relation, *var, budget)?.2)
            })
    }

    fn varies(&self, poly: &Poly) -> bool {
        self.derivatives.keys().any(|&var| poly.contains(var))
    }
}

impl Integrator<'_> {
    pub fn by_ansatz(&mut self, f: &Expr, x: &Name) -> Found {
        if is_rational(f, x) {
            return Ok(None);
        }
        let budget = self.context.budget;
        let plain = CIRCULAR.expand(&CIRCULAR.to_sin_cos(&hyperbolic_to_exp(f)), &self.context)?;
        let (field, fraction) = need!(self.differential_field(&plain, x)?);
        let (above, below) = (fraction.numerator(), fraction.denominator());
        if above.term_count() + below.term_count() > MOST_TERMS {
            return Ok(None);
        }
        let mut poles: BTreeMap<Poly, u32> = field
            .scale
            .factor(budget)?
            .factors
            .into_iter()
            .map(|(pole, _)| (pole, 0))
            .collect();
        poles.extend(below.factor(budget)?.factors);
        poles.retain(|pole, _| field.varies(pole));
        let mut denominator = Poly::one();
        for (pole, order) in &poles {
            // The order of a pole falls by 1, unless the pole divides its own derivative or is tied to a relation.
            let is_special = field.differentiate(pole).div_exact(pole, budget)?.is_some()
                || field.relations.iter().any(|(var, ..)| pole.contains(*var))
                || (!field.relations.is_empty() && *order == 1);
            denominator =
                denominator * pole.pow(order.saturating_sub(u32::from(!is_special)), budget)?;
        }
        let mut monomials = vec![Monomial::one()];
        for &var in field.derivatives.keys() {
            let highest = match field.relations.iter().find(|(own, ..)| *own == var) {
                Some((_, degree, _)) => degree - 1,
                None => {
                    1 + (above.degree(var) + denominator.degree(var))
                        .saturating_sub(below.degree(var))
                        .max(denominator.degree(var))
                }
            };
            if monomials.len() * (highest as usize + 1) > MOST_UNKNOWNS {
                return Ok(None);
            }
            monomials = (0..=highest)
                .flat_map(|power| {
                    monomials
                        .iter()
                        .map(move |known| known.times(&Monomial::power(var, power)))
                })
                .collect();
        }
        self.spend(2 * monomials.len())?;

        // Every derivative is written over `scale*common`.
        let square = &denominator * &denominator;
        let common = poles
            .keys()
            .chain([below])
            .try_fold(square.clone(), |common, pole| {
                Poly::lcm(&common, pole, budget)
            })?;
        let (cofactor, slope) = (
            common.over(&square, budget)?,
            field.differentiate(&denominator),
        );
        let (mut guesses, mut columns) = (Vec::new(), Vec::new());
        for monomial in monomials {
            let term = Poly::term(monomial, 1.into());
            columns.push(
                field.reduce(
                    (field.differentiate(&term) * &denominator - &term * &slope)
                        .times(&cofactor, budget)?,
                    budget,
                )?,
            );
            guesses.push(field.kernels.expr(&term) / field.kernels.expr(&denominator));
        }
        for pole in poles.keys() {
            columns.push(field.reduce(
                field.differentiate(pole) * common.over(pole, budget)?,
                budget,
            )?);
            guesses.push(field.kernels.expr(pole).log());
        }
        columns.push(field.reduce(above * &field.scale * common.over(below, budget)?, budget)?);
        let solution = need!(self.solve_for_last(&columns, &field)?);
        Ok(Some(
            solution
                .into_iter()
                .map(|(index, by)| field.kernels.expr_of_fraction(&by) * &guesses[index])
                .sum(),
        ))
    }

    /// The kernels of `f`, closed under differentiation, and `f` in them.
    fn differential_field(
        &mut self,
        f: &Expr,
        x: &Name,
    ) -> Result<Option<(Field, RationalFunction)>, Stop> {
        let budget = self.context.budget;
        let mut kernels = Kernels::with_variables(&[x.into()], &[f]);
        let fraction = kernels.fraction(f, &self.context)?;
        let (mut rates, mut relations) = (BTreeMap::new(), Vec::new());
        let mut var = 0;
        while let Some(kernel) = kernels.kernels().get(var).cloned() {
            if kernel.contains(x) {
                let rate = CIRCULAR.to_sin_cos(&self.derivative(&kernel, x)?);
                rates.insert(var, kernels.fraction(&rate, &self.context)?);
            }
            let power = match (as_root(&kernel), CIRCULAR.read(&kernel)) {
                (Some((degree, base)), _) => Some((degree, base)),
                (_, Some((angle, 1, 0))) if kernel.contains(x) => Some((2, 1 - angle.cos().pow(2))),
                _ => None,
            };
            if let Some((degree, value)) = power
                && let Some(value) = kernels
                    .polynomial(&value, &self.context)?
                    .filter(|value| !value.contains(var))
            {
                relations.push((
                    var,
                    degree,
                    Poly::variable(var).pow(degree, budget)? - value,
                ));
            }
            if rates.len() > MOST_KERNELS {
                return Ok(None);
            }
            var += 1;
        }
        let scale = rates.values().try_fold(Poly::one(), |scale, rate| {
            Poly::lcm(&scale, rate.denominator(), budget)
        })?;
        let mut derivatives = BTreeMap::new();
        for (var, rate) in rates {
            derivatives.insert(
                var,
                rate.numerator() * scale.over(rate.denominator(), budget)?,
            );
        }
        Ok(Some((
            Field {
                kernels,
                derivatives,
                scale,
                relations,
            },
            fraction,
        )))
    }

    /// Constant coefficients that write the last column in the others, by sparse elimination.
    fn solve_for_last(
        &mut self,
        columns: &[Poly],
        field: &Field,
    ) -> Result<Option<Vec<(usize, RationalFunction)>>, Stop> {
        /// The entries of a column, and then those of the combination that gave it.
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
        enum Place {
            Combination(usize),
            Entry(Monomial),
        }
        let budget = self.context.budget;
        let mut pivots: BTreeMap<Place, BTreeMap<Place, RationalFunction>> = BTreeMap::new();
        for (index, column) in columns.iter().enumerate() {
            let entries = column.collect_by(|var| field.derivatives.contains_key(&var));
            let mut row: BTreeMap<Place, RationalFunction> = entries
                .into_iter()
                .map(|(monomial, by)| (Place::Entry(monomial), by.into()))
                .collect();
            row.insert(Place::Combination(index), RationalFunction::one());
            while let Some((place, lead)) = row.last_key_value()
                && let Some(pivot) = pivots.get(place)
            {
                let by = need!(lead.divided_by(&pivot[place], budget)?);
                let weight = by.numerator().term_count() + by.denominator().term_count();
                self.spend(pivot.len() * weight * weight / 400)?;
                for (place, entry) in pivot {
                    let rest = row
                        .remove(place)
                        .unwrap_or_else(RationalFunction::zero)
                        .minus(&entry.times(&by, budget)?, budget)?;
                    if !rest.is_zero() {
                        row.insert(place.clone(), rest);
                    }
                }
            }
            match row.last_key_value() {
                Some((place @ Place::Entry(_), _)) => drop(pivots.insert(place.clone(), row)),
                _ if index + 1 == columns.len() => {
                    let others = row.into_iter().filter_map(|(place, by)| match place {
                        Place::Combination(own) if own != index => Some((own, -&by)),
                        _ => None,
                    });
                    return Ok(Some(others.collect()));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
