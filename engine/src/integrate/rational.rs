//! Rational functions: partial fractions, Hermite reduction, then logarithms and arctangents over
//! the real factors of each pole, or a sum over its roots if those have no plain form.

use veracas_parser::{Function, Name};

use super::reduction::X;
use super::search::{Found, Integrator, need};
use super::shapes::{is_polynomial, is_rational};
use super::table::power_integral;
use crate::poly::{Poly, RationalFunction};
use crate::rational::{Kernels, fraction_in};
use crate::{Expr, Stop};

const HIGHEST_DEGREE: u32 = 200;

impl Integrator<'_> {
    pub fn rational(&mut self, f: &Expr, x: &Name) -> Found {
        if !is_rational(f, x) {
            return Ok(None);
        }
        if is_polynomial(f, x) {
            if let Some(found) = self.with_high_power(f, x)? {
                return Ok(Some(found));
            }
            let expanded = self.expanded(f)?;
            return if expanded.is_sum() {
                self.integrate(&expanded, x)
            } else {
                Ok(None)
            };
        }
        let (mut kernels, fraction) = need!(fraction_in(f, x, &self.context)?);
        // Factors that are coprime as polynomials in `i` or `sqrt(2)` may share a root; then a coefficient is undefined.
        match self.by_partial_fractions(&fraction, &kernels, x)? {
            Some(found) if found.is_undefined() => {
                let cleared = need!(kernels.rationalise(&fraction, &self.context)?);
                self.by_partial_fractions(&cleared, &kernels, x)
            }
            found => Ok(found),
        }
    }

    fn by_partial_fractions(
        &mut self,
        fraction: &RationalFunction,
        kernels: &Kernels,
        x: &Name,
    ) -> Found {
        let budget = self.context.budget;
        if fraction
            .numerator()
            .degree(X)
            .max(fraction.denominator().degree(X))
            > HIGHEST_DEGREE
        {
            return Ok(None);
        }
        self.spend_on(fraction)?;
        let (whole, fractions) = fraction.apart(X, budget)?;
        let below = kernels.expr(whole.denominator());
        let powers = whole.numerator().collect(X).into_iter();
        let mut terms: Vec<Expr> = powers
            .map(|(power, by)| {
                kernels.expr(&by) / &below * Expr::from(x).pow(power + 1) / (power + 1)
            })
            .collect();
        for group in fractions.chunk_by(|a, b| a.base == b.base) {
            let pole = &group[0].base;
            let mut rest = Vec::new();
            for part in group {
                if pole.degree(X) == 1 && part.power > 1 {
                    let raised = 1 - i64::from(part.power);
                    let slope = kernels.expr(&pole.leading_in(X));
                    terms.push(
                        kernels.expr_of_fraction(&part.numerator) / slope / raised
                            * kernels.expr(pole).pow(raised),
                    );
                } else {
                    rest.extend(
                        part.numerator
                            .divided_by(&pole.pow(part.power, budget)?.into(), budget)?,
                    );
                }
            }
            let (exact, simple) = self.reduce(
                RationalFunction::sum(&rest, budget)?,
                &RationalFunction::zero(),
            )?;
            terms.push(kernels.expr_of_fraction(&exact));
            let numerator = simple.times(&pole.clone().into(), budget)?;
            if !numerator.is_zero() {
                terms.push(need!(self.over_irreducible(&numerator, pole, kernels, x)?));
            }
        }
        Ok(Some(Expr::add(terms)))
    }

    /// A short polynomial times a high power of a linear one, in powers of that.
    pub fn with_high_power(&mut self, f: &Expr, x: &Name) -> Found {
        let power = need!(
            f.factors()
                .iter()
                .filter(|factor| factor.base().is_sum())
                .max_by_key(|factor| factor.as_power().1.as_i64())
        );
        let (base, exponent) = power.as_power();
        let (slope, offset) = need!(self.linear(&base, x)?);
        let shifted =
            need!(self.coefficients(&(f / power).substitute(x, &((-offset + x) / &slope)), x)?);
        if exponent
            .as_i64()
            .is_some_and(|exponent| exponent <= shifted.len() as i64)
        {
            return Ok(None);
        }
        let terms = shifted
            .iter()
            .enumerate()
            .map(|(count, by)| by / &slope * power_integral(&base, &(&exponent + count)));
        Ok(Some(terms.sum()))
    }

    /// The integral of `numerator/pole`, a proper fraction.
    fn over_irreducible(
        &mut self,
        numerator: &RationalFunction,
        pole: &Poly,
        kernels: &Kernels,
        x: &Name,
    ) -> Found {
        let budget = self.context.budget;
        let ratio = need!(numerator.divided_by(&pole.derivative(X).into(), budget)?);
        if !ratio.contains(X) {
            return Ok(Some(
                kernels.expr_of_fraction(&ratio) * kernels.expr(pole).log(),
            ));
        }
        let coefficients = |fraction: &RationalFunction| -> Vec<Expr> {
            let below = kernels.expr(fraction.denominator());
            fraction
                .numerator()
                .coefficients_in(X)
                .iter()
                .map(|by| kernels.expr(by) / &below)
                .collect()
        };
        let pole_coefficients = coefficients(&pole.clone().into());
        if let [c, b, a] = &pole_coefficients[..] {
            return self
                .over_quadratic(&coefficients(numerator), [c, b, a], x)
                .map(Some);
        }
        self.spend(10 * pole.term_count() * pole.degree(X) as usize)?;
        // The residue at each root is this polynomial's value there.
        let inverse = need!(pole.derivative(X).inverse_mod(pole, X, budget)?);
        let (_, residue) = numerator
            .times(&inverse, budget)?
            .div_rem(pole, X, budget)?;
        self.spend_on(&residue)?;
        if let Some(found) = self.over_conjugate_residues(&residue, pole, kernels)? {
            return Ok(Some(found));
        }
        let Some(factors) = self.real_factors(&pole_coefficients)? else {
            let (polynomial, residue) = (kernels.expr(pole), kernels.expr_of_fraction(&residue));
            let root = Expr::fresh_name("t", &[&polynomial, &residue, &x.into()]);
            let body = residue.substitute(x, &(&root).into()) * (Expr::from(x) - &root).log();
            return Ok(Some(Expr::root_sum(
                polynomial.substitute(x, &(&root).into()),
                root,
                body,
            )));
        };
        let residue = coefficients(&residue);
        let terms = factors
            .iter()
            .map(|factor| self.over_real_factor(&residue, factor, x));
        terms.sum::<Result<Expr, Stop>>().map(Some)
    }

    /// The part of the integral that belongs to a monic factor, given by its lower coefficients.
    fn over_real_factor(
        &mut self,
        residue: &[Expr],
        factor: &[Expr],
        x: &Name,
    ) -> Result<Expr, Stop> {
        let [c, b] = factor else {
            let value = residue.iter().rev().try_fold(Expr::zero(), |value, by| {
                self.expanded(&(by - value * &factor[0]))
            })?;
            return Ok(value * (&factor[0] + x).log());
        };
        // Horner's rule modulo the factor; then the numerator is the residue times the factor's derivative.
        let times_x = |(low, high): &(Expr, Expr)| (-high * c, low - high * b);
        let mut value = (Expr::zero(), Expr::zero());
        for by in residue.iter().rev() {
            let (low, high) = times_x(&value);
            value = (self.expanded(&(low + by))?, self.expanded(&high)?);
        }
        let (low, high) = times_x(&value);
        let numerator = [
            self.expanded(&(low * 2 + &value.0 * b))?,
            self.expanded(&(high * 2 + &value.1 * b))?,
        ];
        self.over_quadratic(&numerator, [c, b, &Expr::one()], x)
    }

    /// The integral of a linear polynomial over `a*x^2 + b*x + c`.
    fn over_quadratic(
        &mut self,
        numerator: &[Expr],
        [c, b, a]: [&Expr; 3],
        x: &Name,
    ) -> Result<Expr, Stop> {
        let x = Expr::from(x);
        let of_log = numerator
            .get(1)
            .map_or_else(Expr::zero, |slope| slope / a / 2);
        let rest = self.factored(&(&numerator[0] - &of_log * b))?;
        let discriminant = self.expanded(&(b * b - a * c * 4))?;
        let angle = self.inverse_square(&-discriminant, &Expr::one(), &(a * &x * 2 + b))?;
        Ok(of_log * (a * x.pow(2) + b * &x + c).log() + rest * angle * 2)
    }

    /// The integral of `1/(a + b*w^2)` in `w`.
    pub fn inverse_square(&mut self, a: &Expr, b: &Expr, w: &Expr) -> Result<Expr, Stop> {
        if a.is_zero() {
            return Ok(-(b * w).recip());
        }
        let ratio = self.factored(&(b / a))?;
        let is_hyperbolic = self.leans_negative(&ratio);
        let scale = self.any_root(&if is_hyperbolic { -ratio } else { ratio }, 2)?;
        let argument = self.shortest(&(&scale * w))?;
        Ok(argument.apply(if is_hyperbolic {
            Function::Atanh
        } else {
            Function::Atan
        }) / (a * scale))
    }

    /// For residues that are the two roots `u + k*v` of a quadratic, with `v^2` rational and `k` either sign.
    ///
    /// The pole is then `(A + v*B)*(A - v*B)` up to a constant, as Lazard, Rioboo and Trager show.
    fn over_conjugate_residues(
        &mut self,
        residue: &RationalFunction,
        pole: &Poly,
        kernels: &Kernels,
    ) -> Found {
        let budget = self.context.budget;
        let Some(residue) = residue
            .as_poly()
            .filter(|residue| residue.variables() == [X] && pole.variables() == [X])
        else {
            return Ok(None);
        };
        let remainder = |a: &Poly, b: &Poly| Ok::<_, Stop>(a.pseudo_div_rem(b, X, budget)?.2);
        let square = remainder(&(residue * residue), pole)?;
        let centre = square
            .coefficient_in(X, residue.degree(X))
            .leading_coefficient()
            / residue.leading_coefficient()
            / veracas_numeric::Rational::from(2);
        let offset = residue - Poly::constant(centre.clone());
        let spread = need!(remainder(&(&offset * &offset), pole)?.as_constant());
        // Euclid's algorithm, stopped half way, gives the least `A` and `B` with `A = -offset*B` at each root.
        let (mut before, mut now) = ((pole.clone(), Poly::zero()), (offset, -Poly::one()));
        while 2 * now.0.degree(X) > pole.degree(X) {
            let (_, quotient, rest) = before.0.pseudo_div_rem(&now.0, X, budget)?;
            let next = (rest, &before.1 - quotient * &now.1);
            before = std::mem::replace(&mut now, next);
        }
        let (a, b) = now;
        let logarithm = kernels.expr(pole).log() * centre;
        if spread > 0.into() {
            let (root, a, b) = (
                Expr::from(spread).sqrt(),
                kernels.expr(&a),
                kernels.expr(&b),
            );
            return Ok(Some(
                logarithm + &root * ((&a + &root * &b).log() - (&a - &root * &b).log()),
            ));
        }
        let root = Expr::from(-&spread).sqrt();
        Ok(Some(
            logarithm + self.polynomial_arctangents(a, b, &-spread, kernels)? * root * 2,
        ))
    }

    /// `atan(a/(v*b))` up to a step function, as arctangents of polynomials (Rioboo). `square` is `v^2`.
    fn polynomial_arctangents(
        &mut self,
        a: Poly,
        b: Poly,
        square: &veracas_numeric::Rational,
        kernels: &Kernels,
    ) -> Result<Expr, Stop> {
        let (budget, root) = (self.context.budget, Expr::from(square).sqrt());
        if let Some(quotient) = a.div_exact(&b, budget)? {
            return Ok((kernels.expr(&quotient) / root).atan());
        }
        if a.degree(X) < b.degree(X) {
            return self.polynomial_arctangents(-b.scale(square), a, square, kernels);
        }
        // With `b*d - a*c = 1`, the angles of `(a, v*b)` and `(d, v*c)` differ by that of a polynomial.
        let failure = || Stop::unsupported("the parts of a pole share a factor");
        let d = b
            .inverse_mod(&a, X, budget)?
            .and_then(|d| d.as_poly().cloned())
            .ok_or_else(failure)?;
        let c = (&b * &d - Poly::one())
            .div_exact(&a, budget)?
            .ok_or_else(failure)?;
        let tangent = kernels.expr(&(&a * &d + (&b * &c).scale(square))) / &root;
        Ok(tangent.atan()
            + if c.is_zero() {
                Expr::zero()
            } else {
                self.polynomial_arctangents(d, c, square, kernels)?
            })
    }

    /// The shorter of an expression multiplied out and factored.
    pub fn shortest(&self, expr: &Expr) -> Result<Expr, Stop> {
        let forms = [expr.clone(), self.expanded(expr)?, self.factored(expr)?];
        Ok(forms
            .into_iter()
            .min_by_key(crate::simplify::cost)
            .unwrap_or_else(|| expr.clone()))
    }
}
