//! Expressions as rational functions of their kernels, with no relation among the kernels.
//!
//! Unlike [`crate::rational::Kernels`], this keeps each exponential and each root whole, as the
//! thing to be inverted or eliminated.

use veracas_numeric::{Budget, Rational};

use crate::poly::{Poly, RationalFunction};
use crate::{Expr, Kind, Stop};

/// Higher powers are not multiplied out.
const MOST_DEGREE: i64 = 20_000;

/// Variable `k` of a polynomial stands for kernel `k`. `u^(p/q)` is a power of the kernel `u^(1/q)`.
#[derive(Clone, Default)]
pub(super) struct Kernels(Vec<Expr>);

impl Kernels {
    /// Numbers the given kernels first, from 0.
    pub fn starting_with(first: impl IntoIterator<Item = Expr>) -> Self {
        Self(first.into_iter().collect())
    }

    pub fn get(&self, var: usize) -> &Expr {
        &self.0[var]
    }

    pub fn number(&mut self, kernel: &Expr) -> usize {
        self.0
            .iter()
            .position(|known| known == kernel)
            .unwrap_or_else(|| {
                self.0.push(kernel.clone());
                self.0.len() - 1
            })
    }

    pub fn fraction(&mut self, expr: &Expr, budget: &Budget) -> Result<RationalFunction, Stop> {
        budget.poll()?;
        let mut each = |items: &[Expr]| {
            items
                .iter()
                .map(|item| self.fraction(item, budget))
                .collect::<Result<Vec<_>, _>>()
        };
        Ok(match expr.kind() {
            Kind::Undefined(why) => return Err(Stop::undefined(*why)),
            Kind::Number(value) => Poly::constant(value.clone()).into(),
            Kind::Add(terms) => RationalFunction::sum(&each(terms)?, budget)?,
            Kind::Mul(factors) => {
                let one = RationalFunction::from(Poly::one());
                each(factors)?
                    .iter()
                    .try_fold(one, |product, factor| product.times(factor, budget))?
            }
            Kind::Pow(base, exponent) if exponent.as_ratio().is_some_and(|(p, _)| p != 1) => {
                let (power, index) = exponent.as_ratio().unwrap_or((1, 1));
                if power.abs() > MOST_DEGREE {
                    return Err(Stop::unsupported("a degree is too high"));
                }
                let mut root = self.fraction(&base.pow(Expr::ratio(1, index)), budget)?;
                if power < 0 {
                    root = root
                        .recip()
                        .ok_or_else(|| Stop::undefined("it divides by zero"))?;
                }
                root.pow(power.unsigned_abs() as u32, budget)?
            }
            _ => Poly::variable(self.number(expr)).into(),
        })
    }

    pub fn numerator(&mut self, expr: &Expr, budget: &Budget) -> Result<Poly, Stop> {
        Ok(self.fraction(expr, budget)?.into_parts().0)
    }

    pub fn expr(&self, poly: &Poly) -> Expr {
        let terms = poly.terms().map(|(monomial, coefficient)| {
            let powers = monomial.powers().map(|(var, power)| self.0[var].pow(power));
            Expr::mul(powers.chain([coefficient.into()]))
        });
        Expr::add(terms)
    }

    pub fn quotient(&self, fraction: &RationalFunction) -> Expr {
        let part = |poly: &Poly| match poly.is_zero() {
            true => (Rational::ZERO, Expr::one()),
            false => (poly.content(), self.expr(&poly.primitive())),
        };
        let ((a, above), (b, below)) = (part(fraction.numerator()), part(fraction.denominator()));
        Expr::mul([(a / b).into(), above, below.recip()])
    }

    /// The variables of `poly` whose kernels mention `var`.
    pub fn dependent(&self, poly: &Poly, var: &str) -> Vec<usize> {
        poly.variables()
            .into_iter()
            .filter(|&k| self.0[k].contains(var))
            .collect()
    }

    pub fn coefficients(&self, poly: &Poly, var: usize) -> Vec<Expr> {
        poly.coefficients_in(var)
            .iter()
            .map(|c| self.expr(c))
            .collect()
    }
}

/// As one fraction in lowest terms, with powers of radicals reduced.
pub(super) fn normal(expr: &Expr, budget: &Budget) -> Result<Expr, Stop> {
    let mut current = expr.clone();
    for _ in 0..3 {
        if current.size() == 1 {
            break;
        }
        let mut kernels = Kernels::default();
        let fraction = kernels.fraction(&current, budget)?;
        let next = kernels.quotient(&fraction);
        if next == current {
            break;
        }
        current = next;
    }
    Ok(current)
}

/// A rational, and powers of irreducible polynomials in the kernels, whose product is `expr`.
pub(super) fn factors(expr: &Expr, budget: &Budget) -> Result<(Rational, Vec<(Expr, i64)>), Stop> {
    let mut kernels = Kernels::default();
    let fraction = kernels.fraction(&normal(expr, budget)?, budget)?;
    let (above, below) = (
        fraction.numerator().factor(budget)?,
        fraction.denominator().factor(budget)?,
    );
    let signed = |sign: i64| {
        let kernels = &kernels;
        move |(factor, power): &(Poly, u32)| (kernels.expr(factor), sign * i64::from(*power))
    };
    let all = above
        .factors
        .iter()
        .map(signed(1))
        .chain(below.factors.iter().map(signed(-1)));
    Ok((&above.unit / &below.unit, all.collect()))
}

pub(super) fn numerator(expr: &Expr, budget: &Budget) -> Result<Expr, Stop> {
    let mut kernels = Kernels::default();
    let poly = kernels.numerator(expr, budget)?;
    Ok(kernels.expr(&poly))
}

pub(super) fn factored(expr: &Expr, budget: &Budget) -> Result<Expr, Stop> {
    let (unit, factors) = factors(expr, budget)?;
    Ok(Expr::mul(
        factors
            .iter()
            .map(|(factor, power)| factor.pow(*power))
            .chain([unit.into()]),
    ))
}

/// `(a, b)` with `expr = a*var + b`, where `a` is not written as zero.
pub(super) fn linear(
    expr: &Expr,
    var: &Expr,
    budget: &Budget,
) -> Result<Option<(Expr, Expr)>, Stop> {
    let mut kernels = Kernels::starting_with([var.clone()]);
    let (above, below) = kernels.fraction(expr, budget)?.into_parts();
    let hidden = |poly: &Poly| {
        poly.variables()
            .iter()
            .any(|&k| k > 0 && kernels.get(k).has(var))
    };
    if above.degree(0) != 1 || below.contains(0) || hidden(&above) || hidden(&below) {
        return Ok(None);
    }
    let coefficient = |power| {
        normal(
            &(kernels.expr(&above.coefficient_in(0, power)) / kernels.expr(&below)),
            budget,
        )
    };
    Ok(Some((coefficient(1)?, coefficient(0)?)))
}
