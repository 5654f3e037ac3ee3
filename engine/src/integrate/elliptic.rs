//! The square root `y` of a cubic or a quartic, reduced to Legendre's three integrals
//! (Byrd and Friedman, "Handbook of Elliptic Integrals", sections 230 to 260).
//!
//! Each answer carries a ratio of square roots that is constant between their zeros, so it holds
//! whatever their signs are.

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use crate::{Expr, Signs, Stop, rational};

/// The differential `g*dw/y`, where `y^2 = radicand`. All but `y` and `back` are written in `w`.
struct Differential {
    g: Expr,
    radicand: Expr,
    w: Name,
    /// `w` and `y` in the variable of integration.
    back: Expr,
    y: Expr,
}

/// A point of the line, or infinity.
type Point = Option<Expr>;

impl Integrator<'_> {
    /// The integral of `g/y`.
    pub fn elliptic(&mut self, g: &Expr, radicand: &Expr, y: &Expr, x: &Name) -> Found {
        let (w, _) = self.fresh(Signs::REAL);
        let square = Expr::from(x).pow(2);
        let even = self
            .in_terms_of(radicand, x, &square, &w)?
            .zip(self.in_terms_of(g, x, &square, &w)?);
        let differential = match even {
            Some((radicand, g)) => Differential {
                g: g / 2,
                radicand: radicand * &w,
                w,
                back: square,
                y: y * x,
            },
            None => Differential {
                g: g.substitute(x, &(&w).into()),
                radicand: radicand.substitute(x, &(&w).into()),
                w,
                back: x.into(),
                y: y.clone(),
            },
        };
        let (mut roots, mut pairs) = (Vec::new(), Vec::new());
        for factor in self.split_over_reals(&differential.radicand, &differential.w)? {
            match &factor[..] {
                [offset] => roots.push(Some(-offset)),
                [c, b] => pairs.push((c.clone(), b.clone())),
                _ => return Ok(None),
            }
        }
        match (&roots[..], &pairs[..]) {
            ([Some(root)], [(c, b)]) => self.with_one_real_root(&differential, root, c, b),
            ([_, _, _] | [_, _, _, _], []) => {
                roots.resize(4, None);
                self.with_real_roots(&differential, &roots, x)
            }
            _ => Ok(None),
        }
    }

    /// The amplitude is `2*atan(v)`, where `v^2` is the distance from the root, in units that make the radicand palindromic.
    fn with_one_real_root(
        &mut self,
        differential: &Differential,
        root: &Expr,
        c: &Expr,
        b: &Expr,
    ) -> Found {
        let Differential {
            g,
            radicand,
            w,
            back,
            y,
        } = differential;
        let leading = need!(need!(self.coefficients(radicand, w)?).pop());
        let side = if back.as_symbol().is_some() && self.leans_negative(&leading) {
            -1
        } else {
            1
        };
        let scale = self.any_root(&self.expanded(&(root * root + b * root + c))?, 2)? * side;
        let m = self.shortest(&self.plain(&((2 - (root * 2 + b) / &scale) / 4))?)?;
        let line = need!(
            self.coefficients(&g.substitute(w, &(&scale * w + root)), w)?
                .filter(|line| line.len() <= 2)
        );
        let [constant, slope] =
            [0, 1].map(|power| line.get(power).cloned().unwrap_or_else(Expr::zero));
        let square = (back - root) / &scale;
        let v = self.root_of_square(&square)?;
        let quartic = self
            .shortest(&((back * back + b * back + c) / scale.pow(2)))?
            .sqrt();
        let of = |function| Expr::call(function, [v.atan() * 2, m.clone()]);
        let (first, second) = (
            of(Function::EllipticF) / 2,
            of(Function::EllipticE) - &v * &quartic / (square + 1),
        );
        Ok(Some(
            &quartic * &v * scale * 2 / y * ((constant + &slope) * first - slope * second),
        ))
    }

    /// `u` is the Möbius function that takes three roots to 0, 1 and infinity, and the amplitude is `asin(sqrt(u))`.
    fn with_real_roots(&mut self, differential: &Differential, roots: &[Point], x: &Name) -> Found {
        let Differential { g, w, back, y, .. } = differential;
        let (u, m) = need!(self.best_cross_ratio(differential, roots, x)?);
        let (name, symbol) = self.fresh(Signs::REAL);
        let (above, below) = rational::numerator_denominator(&u, &self.context)?;
        let (slope, offset) = need!(self.linear(&(above - below * &symbol), w)?);
        let cubic = &symbol * (1 - &symbol) * (1 - &m * &symbol);
        let log_derivative = -self.derivative(&cubic, &name)? / cubic / 2;
        let (exact, rest) =
            self.reduce_exprs(&g.substitute(w, &(-offset / slope)), &log_derivative, &name)?;

        let in_x = |expr: &Expr| expr.substitute(w, back);
        let per_u = self.factored(&in_x(&self.derivative(&u, w)?))?.recip() / y;
        let u = in_x(&u);
        let sine = self.root_of_square(&u)?;
        let call = |function, characteristic: Option<Expr>| {
            Expr::call(
                function,
                Vec::from_iter(characteristic.into_iter().chain([sine.asin(), m.clone()])),
            )
        };
        let mut terms = Vec::new();
        for term in self.linear_fractions(&rest, &name)? {
            let (constant, term) = term.split_factors(&name);
            let integral = if term.is_one() {
                call(Function::EllipticF, None)
            } else if term == symbol {
                (call(Function::EllipticF, None) - call(Function::EllipticE, None)) / &m
            } else {
                let (slope, offset) = need!(self.linear(&term.recip(), &name)?);
                call(
                    Function::EllipticPi,
                    Some(self.shortest(&(-slope / &offset))?),
                ) / offset
            };
            terms.push(constant * integral);
        }
        let sine_cosine = if self.linear(&u, x)?.is_some() {
            self.expanded(&(&u * (1 - &u)))?.sqrt()
        } else {
            self.shortest(&(1 - &u))?.sqrt() * &sine
        };
        let level = sine_cosine * self.shortest(&(1 - &m * &u))?.sqrt() * &per_u * 2;
        Ok(Some(
            self.factored(&exact.substitute(&name, &u))? * per_u + level * Expr::add(terms),
        ))
    }

    /// `u` and the parameter `m`, for the order of the roots that makes the answer real most widely.
    fn best_cross_ratio(
        &mut self,
        differential: &Differential,
        roots: &[Point],
        x: &Name,
    ) -> Result<Option<(Expr, Expr)>, Stop> {
        let gap = |a: &Point, b: &Point| {
            a.as_ref()
                .zip(b.as_ref())
                .map_or_else(Expr::one, |(a, b)| a - b)
        };
        let mut choices = Vec::new();
        for (zero, one, pole) in (0..64)
            .map(|code| (code % 4, code / 4 % 4, code / 16))
            .filter(|(a, b, c)| a != b && b != c && a != c)
        {
            let ratio = |at: &Point| {
                gap(at, &roots[zero]) * gap(&roots[one], &roots[pole])
                    / gap(at, &roots[pole])
                    / gap(&roots[one], &roots[zero])
            };
            choices.push((
                ratio(&Some(Expr::from(&differential.w))),
                ratio(&roots[6 - zero - one - pole]).recip(),
                (
                    roots[pole].is_some(),
                    roots[zero] != roots[one].as_ref().map(|root| -root),
                ),
            ));
        }
        self.spend(200)?;
        let mut exprs = vec![differential.radicand.clone(), differential.y.clone()];
        exprs.extend(choices.iter().flat_map(|(u, m, _)| [u.clone(), m.clone()]));
        let exprs: Vec<Expr> = exprs
            .iter()
            .map(|expr| expr.substitute(&differential.w, &differential.back))
            .collect();
        let samples = self.samples(&exprs, x)?;
        let real: Vec<_> = samples
            .iter()
            .filter(|at| at[0] > 0.0 && at[1].is_finite())
            .collect();
        let rank = |index: &usize| {
            let covered = real
                .iter()
                .filter(|at| {
                    (0.0..1.0).contains(&at[2 + 2 * index])
                        && at[2 + 2 * index] * at[3 + 2 * index] < 1.0
                })
                .count();
            (
                std::cmp::Reverse(covered),
                choices[*index].2,
                choices[*index].0.size(),
            )
        };
        let (u, m, _) = &choices[need!((0..choices.len()).min_by_key(rank))];
        Ok(Some((self.shortest(u)?, self.shortest(m)?)))
    }

    /// Some square root, with even powers taken out as they are.
    fn root_of_square(&self, square: &Expr) -> Result<Expr, Stop> {
        let (even, rest) = super::shapes::partition(square, |factor| {
            factor
                .as_power()
                .1
                .as_i64()
                .is_some_and(|count| count % 2 == 0)
        });
        let halved = even
            .symbolic_factors()
            .iter()
            .map(|factor| factor.base().pow(factor.as_power().1 / 2));
        Ok(halved.product::<Expr>() * self.shortest(&rest)?.sqrt())
    }
}
