//! A rational function times a product of radicals.
//!
//! The product is taken as one `y` with `y^q` a polynomial, and no more is used of it than that.
//! So `sqrt(x)*sqrt(1 - x)` and `sqrt(x^2*(1 - x))` need no case on signs. The curves that are
//! parametrised are those of Chebyshev's theorem on binomials, and the conics.

use std::collections::BTreeMap;

use veracas_numeric::{Integer, Rational};
use veracas_parser::Name;

use super::reduction::X;
use super::search::{Found, Integrator, need};
use super::shapes::{as_radical, is_polynomial, is_rational, partition};
use crate::poly::Poly;
use crate::rational::Kernels;
use crate::{Expr, Signs, Stop};

const HIGHEST_ORDER: i64 = 24;
const HIGHEST_DEGREE: u32 = 24;

/// `y^order = unit * product of factor^count`, with the factors irreducible and `0 < count < order`.
pub(super) struct Curve {
    pub y: Expr,
    order: i64,
    unit: Expr,
    factors: Vec<(Expr, u32, i64)>,
}

/// How far to go with a curve that is not rational.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Rational,
    /// Also to its quotients by symmetries.
    Folded,
    Elliptic,
}

impl Curve {
    /// `y^order`.
    pub fn radicand(&self) -> Expr {
        self.factors
            .iter()
            .map(|(factor, _, count)| factor.pow(*count))
            .product::<Expr>()
            * &self.unit
    }

    fn degree(&self) -> u32 {
        self.factors.iter().map(|(_, degree, _)| degree).sum()
    }
}

impl Integrator<'_> {
    pub fn algebraic(&mut self, f: &Expr, x: &Name) -> Found {
        let (mut r, radicals) = partition(f, |factor| is_rational(factor, x));
        let mut roots = Vec::new();
        for radical in radicals.factors() {
            let (base, exponent) =
                need!(as_radical(radical).filter(|(base, _)| is_rational(base, x)));
            r *= base.pow(exponent.floor());
            roots.push((base, exponent - Rational::from(exponent.floor())));
        }
        let order = roots.iter().fold(Integer::ONE, |order, (_, exponent)| {
            veracas_numeric::integer::lcm(&order, &exponent.denominator().clone().into())
        });
        let order = need!(
            Expr::from(order)
                .as_i64()
                .filter(|order| *order <= HIGHEST_ORDER)
        );
        let y = roots
            .iter()
            .map(|(base, exponent)| base.pow(exponent))
            .product();
        let power = roots
            .iter()
            .map(|(base, exponent)| base.pow(exponent * Rational::from(order)))
            .product();
        let (outside, curve) = need!(self.curve(y, &power, order, x)?);
        self.on_curve(&(r * outside), &curve, x, Reach::Elliptic)
    }

    /// Writes a `y` with `y^order = power` as a rational function times the `y` of a curve.
    fn curve(
        &mut self,
        y: Expr,
        power: &Expr,
        order: i64,
        x: &Name,
    ) -> Result<Option<(Expr, Curve)>, Stop> {
        let mut kernels = Kernels::with_variables(&[x.into()], &[power]);
        let (mut unit, mut counts) = (Expr::one(), BTreeMap::<Poly, i64>::new());
        for given in power.factors() {
            let (base, times) = if given.contains(x) {
                given.as_power()
            } else {
                (given.clone(), Expr::one())
            };
            let (times, fraction) = (
                need!(times.as_i64()),
                kernels.reduced_fraction(&base, &self.context)?,
            );
            self.spend_on(&fraction)?;
            for (poly, times) in [
                (fraction.numerator(), times),
                (fraction.denominator(), -times),
            ] {
                let factored = poly.factor(self.context.budget)?;
                unit *= Expr::from(factored.unit).pow(times);
                for (factor, count) in factored.factors {
                    *counts.entry(factor).or_default() += i64::from(count) * times;
                }
            }
        }
        let (mut outside, mut factors) = (Expr::one(), Vec::new());
        for (poly, count) in counts {
            let factor = kernels.expr(&poly);
            outside *= factor.pow(count.div_euclid(order));
            match count.rem_euclid(order) {
                0 => {}
                count if poly.contains(X) => factors.push((factor, poly.degree(X), count)),
                count => unit *= factor.pow(count),
            }
        }
        let curve = Curve {
            y: y / &outside,
            order,
            unit,
            factors,
        };
        Ok((curve.degree() <= HIGHEST_DEGREE).then_some((outside, curve)))
    }

    /// The integral of `r*y`.
    fn on_curve(&mut self, r: &Expr, curve: &Curve, x: &Name, reach: Reach) -> Found {
        if curve.factors.is_empty() {
            return Ok(self.integrate(r, x)?.map(|found| found * &curve.y));
        }
        // Dividing by each factor once leaves a remainder of the least degree.
        let branches: Expr = curve
            .factors
            .iter()
            .map(|(factor, ..)| factor.clone())
            .product();
        let mut log_derivative = Expr::zero();
        for (factor, _, count) in &curve.factors {
            log_derivative += self.derivative(factor, x)? / factor
                * Expr::ratio(count - curve.order, curve.order);
        }
        let (exact, rest) = self.reduce_exprs(&(r * &branches), &log_derivative, x)?;
        let exact = self.factored(&(exact / &branches))? * &curve.y;
        if rest.is_zero() {
            return Ok(Some(exact));
        }
        // The root of a quotient is itself the best variable.
        let is_quotient = curve
            .y
            .any(|node| as_radical(node).is_some_and(|(base, _)| !is_polynomial(base, x)))
            && curve.factors.len() == 2;
        let mut found = if curve.order == 2 && curve.degree() == 2 && !is_quotient {
            self.over_root_of_quadratic(&(&rest * &curve.unit), curve, x)?
        } else {
            None
        };
        let rest = rest / branches;
        if found.is_none() {
            found = self.on_rational_curve(&rest, curve, x)?;
        }
        if found.is_none() && reach >= Reach::Folded {
            found = self.folded(&rest, curve, x)?;
            if found.is_none()
                && !exact.is_zero()
                && let Some(whole) = self.folded(r, curve, x)?
            {
                return Ok(Some(whole));
            }
        }
        if found.is_none()
            && reach == Reach::Elliptic
            && self.is_bold
            && curve.order == 2
            && curve.degree() <= 4
        {
            found = self.elliptic(&(rest * curve.radicand()), &curve.radicand(), &curve.y, x)?;
        }
        Ok(found.map(|found| exact + found))
    }

    /// Where the radicand is a power of a linear or a Möbius function `m`: some `t` has `t^order = k*m`.
    fn on_rational_curve(&mut self, r: &Expr, curve: &Curve, x: &Name) -> Found {
        let order = curve.order;
        let (above, below, count) = match &curve.factors[..] {
            [(above, 1, count)] => (above, Expr::one(), *count),
            [(first, 1, low), (second, 1, high)] | [(second, 1, high), (first, 1, low)]
                if low + high == order
                    && (low < high
                        || low == high
                            && (&curve.y / second).size() <= (&curve.y / first).size()) =>
            {
                (first, second.clone(), *low)
            }
            _ => return Ok(None),
        };
        let inverse = need!((1..order).find(|inverse| inverse * count % order == 1));
        let excess = (inverse * count - 1) / order;
        let back = (&curve.y / &below).pow(inverse) / (above / &below).pow(excess);
        let (t, symbol) = self.fresh(Signs::REAL);
        let equation = curve.unit.pow(inverse) * above - symbol.pow(order) * &below;
        let (slope, offset) = need!(self.linear(&equation, x)?);
        let value = -offset / slope;
        let g = (r * below).substitute(x, &value) * symbol.pow(count) / curve.unit.pow(excess)
            * self.derivative(&value, &t)?;
        let g = self.factored(&g)?;
        self.integrate_then_put(&g, &t, &back)
    }

    /// Substitutes a function `u` under whose symmetry the differential keeps its form.
    fn folded(&mut self, r: &Expr, curve: &Curve, x: &Name) -> Found {
        let radicand = curve.radicand();
        for u in self.symmetries(&radicand, x)? {
            let slope = self.derivative(&u, x)?;
            let scale = self.factored(&(r / slope))?;
            let (t, _) = self.fresh(Signs::REAL);
            let Some(power) = self.in_terms_of(&(scale.pow(curve.order) * &radicand), x, &u, &t)?
            else {
                continue;
            };
            let (name, whole) = self.fresh(Signs::REAL);
            let (outside, image) = need!(self.curve(whole, &power, curve.order, &t)?);
            let (y_name, y) = self.fresh(Signs::REAL);
            let y_back =
                self.factored(&image.y.substitute(&name, &scale).substitute(&t, &u))? * &curve.y;
            if let Some(found) = self.on_curve(
                &outside,
                &Curve { y, ..image },
                &t,
                if u.is_sum() {
                    Reach::Rational
                } else {
                    Reach::Folded
                },
            )? {
                return Ok(Some(found.substitute(&t, &u).substitute(&y_name, &y_back)));
            }
        }
        Ok(None)
    }

    /// Powers of the variable, taken from the radicand's centre, and for a quartic `x + k/x`.
    fn symmetries(&mut self, radicand: &Expr, x: &Name) -> Result<Vec<Expr>, Stop> {
        let Some(coefficients) = self.coefficients(radicand, x)? else {
            return Ok(Vec::new());
        };
        let (degree, x) = (coefficients.len() - 1, Expr::from(x));
        let powers: Vec<usize> = (0..=degree)
            .filter(|&power| !coefficients[power].is_zero())
            .collect();
        let is_period = |step: &usize| {
            powers
                .iter()
                .all(|power| (power - powers[0]).is_multiple_of(*step))
        };
        let mut found: Vec<Expr> = (2..=degree)
            .rev()
            .filter(is_period)
            .map(|step| x.pow(step))
            .collect();
        let centre =
            self.factored(&(&coefficients[degree - 1] / &coefficients[degree] / degree))?;
        if !centre.is_zero() {
            found.extend(
                (2..=degree.min(4))
                    .rev()
                    .map(|step| (&x + &centre).pow(step)),
            );
        }
        let (low, high) = (powers[0], degree);
        let ratio = &coefficients[low] / &coefficients[high];
        match high - low {
            4 if !self.leans_negative(&ratio) => {
                let product = self.any_root(&ratio, 2)?;
                found.extend([&x + &product / &x, &x - &product / &x]);
            }
            2 if low > 0 => found.push(&x + ratio / &x),
            _ => {}
        }
        Ok(found)
    }
}
