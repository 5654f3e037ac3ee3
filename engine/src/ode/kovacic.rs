//! Solutions of `u'' = r*u` whose logarithmic derivative is rational: the first case of Kovacic,
//! "An algorithm for solving second order linear homogeneous differential equations" (1986).

use veracas_parser::Name;

use super::solver::{Found, Solver, need};
use crate::rational::{coefficients, numerator_denominator};
use crate::solve::polynomial_roots;
use crate::{Expr, Stop};

const MOST_POLES: usize = 6;
const HIGHEST_DEGREE: i64 = 40;

/// How a solution may behave at one singular point.
#[derive(Clone, PartialEq)]
struct Behaviour {
    /// Its share of the logarithmic derivative.
    rate: Expr,
    /// Its share of the degree of the polynomial factor.
    degree: Expr,
}

impl Solver<'_> {
    /// Up to two independent solutions, each multiplied by the function whose logarithmic
    /// derivative is `gauge`.
    pub fn kovacic(&mut self, r: &Expr, gauge: &Expr, x: &Name) -> Result<Vec<Expr>, Stop> {
        let mut found: Vec<Expr> = Vec::new();
        for Behaviour { rate, degree } in need!(self.behaviours(r, x)?) {
            let degree = self.cancel(&degree)?.as_i64();
            let Some(degree) = degree.filter(|d| (0..=HIGHEST_DEGREE).contains(d)) else {
                continue;
            };
            let rate = self.cancel(&rate)?;
            let Some(polynomial) = self.polynomial_factor(r, &rate, degree, x)? else {
                continue;
            };
            for y in self.real_solutions(&polynomial, &(rate + gauge), x)? {
                let is_new = match found.first() {
                    Some(first) => !self.is_zero(&self.slope(&(&y / first), x)?)?,
                    None => !self.is_zero(&y)?,
                };
                if is_new && found.len() < 2 {
                    found.push(self.tidy(&y)?.split_factors(x).1);
                }
            }
            if found.len() == 2 {
                break;
            }
        }
        Ok(found)
    }

    /// Every way to choose one behaviour at each pole and at infinity.
    fn behaviours(&self, r: &Expr, x: &Name) -> Found<Vec<Behaviour>> {
        let (above, below) = numerator_denominator(r, &self.context)?;
        let var = Expr::from(x);
        let about = |polynomial: &Expr, centre: &Expr| {
            coefficients(
                &polynomial.substitute(x, &(&var + centre)),
                x,
                &self.context,
            )
        };
        let mut top = need!(about(&above, &Expr::zero())?);
        let mut bottom = need!(about(&below, &Expr::zero())?);
        let poles = need!(Stop::attempt(polynomial_roots(&below, x, &self.context))?);
        if poles.len() > MOST_POLES || poles.iter().any(|(pole, _)| pole.binder().is_some()) {
            return Ok(None);
        }
        top.reverse();
        bottom.reverse();
        let mut all = need!(self.at_infinity(&top, &bottom, &var)?);
        for (pole, order) in poles {
            let (top, bottom) = (need!(about(&above, &pole)?), need!(about(&below, &pole)?));
            let bottom = need!(bottom.get(order as usize..));
            let own = need!(self.at_pole(&top, bottom, order as usize, &(&var - pole))?);
            let join = |(a, b): (&Behaviour, &Behaviour)| Behaviour {
                rate: &a.rate + &b.rate,
                degree: &a.degree + &b.degree,
            };
            let pairs = all.iter().flat_map(|a| own.iter().map(move |b| (a, b)));
            all = pairs.map(join).collect();
        }
        Ok(Some(all))
    }

    /// There `r` is `top(z)/(bottom(z)*z^order)`.
    fn at_pole(
        &self,
        top: &[Expr],
        bottom: &[Expr],
        order: usize,
        z: &Expr,
    ) -> Found<Vec<Behaviour>> {
        let (centre, spread, polar) = match order {
            1 => (Expr::one(), Expr::zero(), Expr::zero()),
            2 => (
                Expr::ratio(1, 2),
                self.exponent_gap(top, bottom)?,
                Expr::zero(),
            ),
            _ if order % 2 == 1 => return Ok(None),
            _ => {
                let half = order / 2;
                let series = self.root_series(top, bottom, half)?;
                let terms = (0..half - 1).map(|k| &series[k] / z.pow(half - k));
                (Expr::from(half) / 2, series[half - 1].clone(), terms.sum())
            }
        };
        Ok(Some(both_signs(|sign| Behaviour {
            rate: &polar * sign + (&centre + &spread * sign) / z,
            degree: -(&centre + &spread * sign),
        })))
    }

    /// The coefficients of `r` come highest first.
    fn at_infinity(&self, top: &[Expr], bottom: &[Expr], x: &Expr) -> Found<Vec<Behaviour>> {
        let (centre, spread, polynomial) = match top.len() as i64 - bottom.len() as i64 {
            ..-2 => (Expr::ratio(1, 2), Expr::ratio(1, 2), Expr::zero()),
            -2 => (
                Expr::ratio(1, 2),
                self.exponent_gap(top, bottom)?,
                Expr::zero(),
            ),
            degree if degree % 2 != 0 => return Ok(None),
            degree => {
                let half = degree as usize / 2;
                let series = self.root_series(top, bottom, half + 2)?;
                let terms = (0..=half).map(|k| &series[k] * x.pow(half - k));
                (-Expr::from(half) / 2, series[half + 1].clone(), terms.sum())
            }
        };
        Ok(Some(both_signs(|sign| Behaviour {
            rate: &polynomial * sign,
            degree: &centre + &spread * sign,
        })))
    }

    /// Half the difference of the two exponents at a regular singular point.
    fn exponent_gap(&self, top: &[Expr], bottom: &[Expr]) -> Result<Expr, Stop> {
        self.root(&self.cancel(&(&top[0] / &bottom[0] + Expr::ratio(1, 4)))?)
    }

    /// The first coefficients of the square root of a quotient of two series.
    fn root_series(&self, top: &[Expr], bottom: &[Expr], count: usize) -> Result<Vec<Expr>, Stop> {
        let at = |series: &[Expr], k: usize| series.get(k).cloned().unwrap_or_else(Expr::zero);
        let (mut quotient, mut root): (Vec<Expr>, Vec<Expr>) = (Vec::new(), Vec::new());
        for k in 0..count {
            let known: Expr = (0..k).map(|j| &quotient[j] * at(bottom, k - j)).sum();
            quotient.push(self.cancel(&((at(top, k) - known) / &bottom[0]))?);
            let known: Expr = (1..k).map(|j| &root[j] * &root[k - j]).sum();
            root.push(match k {
                0 => self.root(&quotient[0])?,
                _ => self.cancel(&((&quotient[k] - known) / (&root[0] * 2)))?,
            });
        }
        Ok(root)
    }

    /// The monic `P` for which `P*exp(integral(rate))` is a solution.
    fn polynomial_factor(&mut self, r: &Expr, rate: &Expr, degree: i64, x: &Name) -> Found {
        let unknowns: Vec<Name> = (0..degree).map(|_| self.fresh()).collect();
        let lower = (0..).zip(&unknowns).map(|(k, c)| Expr::from(x).pow(k) * c);
        let trial = lower.sum::<Expr>() + Expr::from(x).pow(degree);
        let jets = self.derivatives(&trial, x, 3)?;
        let weight = self.cancel(&(self.slope(rate, x)? + rate.pow(2) - r))?;
        let residual = &jets[2] + rate * &jets[1] * 2 + weight * &trial;
        let equations = need!(self.identically(&residual, x)?);
        let values = need!(self.solve_linear(&equations, &unknowns, false)?);
        Ok(Some(trial.substitute_all(&values)))
    }

    /// `polynomial*exp(integral(rate))`, or its real and imaginary parts.
    fn real_solutions(&self, polynomial: &Expr, rate: &Expr, x: &Name) -> Result<Vec<Expr>, Stop> {
        let parts = |z: &Expr| {
            let conjugate = z.replace(&Expr::i(), &-Expr::i());
            let im = self.cancel(&((z - &conjugate) / (Expr::i() * 2)))?;
            Ok::<_, Stop>((self.cancel(&((z + conjugate) / 2))?, im))
        };
        let ((growth, spin), (re, im)) = (parts(rate)?, parts(polynomial)?);
        let envelope = need!(self.growth(&growth, x)?);
        let angle = need!(self.integrate(&spin, x)?);
        Ok(vec![
            &envelope * (&re * angle.cos() - &im * angle.sin()),
            envelope * (re * angle.sin() + im * angle.cos()),
        ])
    }
}

fn both_signs(behaviour: impl Fn(i64) -> Behaviour) -> Vec<Behaviour> {
    let mut both = vec![behaviour(-1), behaviour(1)];
    both.dedup();
    both
}
