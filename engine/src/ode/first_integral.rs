//! A function of `x` and `y` that is constant along the solutions of `y' = f(x, y)`, by the
//! classical methods (Ince, "Ordinary Differential Equations", chapter 2).

use std::collections::BTreeMap;

use veracas_parser::{Name, Relation};

use super::nonlinear::{Branch, Curve};
use super::solver::{Found, Solver, need};
use crate::rational::{coefficients, numerator_denominator};
use crate::{Expr, Kind, Stop, distribute};

/// After this many first integrals that cannot be solved for `y`, the first is kept.
const MOST_INTEGRALS: usize = 2;

impl Solver<'_> {
    /// The solutions of `m + n*y' = 0`, from the first method that gives them as graphs, if any does.
    pub fn by_first_integral(
        &mut self,
        m: &Expr,
        n: &Expr,
        x: &Name,
        y: &Name,
    ) -> Result<Vec<Branch>, Stop> {
        let f = need!((-m / n).defined().ok());
        let methods: [&dyn Fn(&mut Self) -> Found; 10] = [
            &|solver| solver.separable(&f, x, y),
            &|solver| solver.bernoulli(&f, x, y),
            &|solver| solver.exact(m, n, x, y),
            &|solver| solver.along_a_line(&f, x, y),
            &|solver| solver.scaling(&f, x, y),
            &|solver| solver.riccati(&f, x, y),
            &|solver| solver.bernoulli(&f.recip(), y, x),
            &|solver| solver.exact_fraction(&f, x, y),
            &|solver| solver.shifted(&f, x, y),
            &|solver| solver.in_a_kernel(&f, x, y),
        ];
        let (mut implicit, mut tries) = (Vec::new(), 0);
        for method in methods {
            let integral = Stop::attempt(method(self))?.flatten();
            let Some(integral) = integral.filter(|integral| integral.contains(y)) else {
                continue;
            };
            let found = self.level_sets(&integral, x, y)?;
            if found
                .iter()
                .any(|branch| matches!(branch.curve, Curve::Graph(_)))
            {
                return Ok(found);
            }
            if implicit.is_empty() {
                implicit = found;
            }
            tries += 1;
            if tries == MOST_INTEGRALS {
                break;
            }
        }
        Ok(implicit)
    }

    fn separable(&mut self, f: &Expr, x: &Name, y: &Name) -> Found {
        let (mut of_x, mut of_y) = f.split_factors(y);
        if of_y.contains(x) {
            let mixed = self.slope(&(self.slope(f, x)? / f), y)?;
            if !self.is_zero(&mixed)? {
                return Ok(None);
            }
            (of_x, of_y) = self.factored(f)?.split_factors(y);
        }
        if of_y.contains(x) {
            let points = self.near.get(x).cloned().into_iter();
            let points = points.chain([0, 1, 2].map(Expr::from));
            let mut slices = points.map(|point| f.substitute(x, &point));
            of_y = need!(slices.find(|slice| slice.contains(y)));
            of_x = need!(self.free_of(&(f / &of_y), &[y])?);
        }
        let left = need!(self.integrate(&of_y.recip(), y)?);
        Ok(Some(left - need!(self.integrate(&of_x, x)?)))
    }

    /// `f = p*y + q*y^n`, linear equations included.
    fn bernoulli(&mut self, f: &Expr, x: &Name, y: &Name) -> Found {
        let mut by_power: BTreeMap<Expr, Expr> = BTreeMap::new();
        for term in distribute(f, &self.context)?.terms() {
            let (coefficient, own) = term.split_factors(y);
            let power = match own.as_power() {
                _ if own.is_one() => Expr::zero(),
                (base, power) if base.as_symbol() == Some(y) => power,
                _ => return Ok(None),
            };
            *by_power.entry(power).or_insert_with(Expr::zero) += coefficient;
        }
        let p = by_power.remove(&Expr::one()).unwrap_or_else(Expr::zero);
        let (n, q) = need!(by_power.pop_first().filter(|_| by_power.is_empty()));
        if n.contains(x) || n.contains(y) {
            return Ok(None);
        }
        let k = 1 - n;
        let factor = need!(self.growth(&(-&k * p), x)?);
        let driven = need!(self.integrate(&(&k * &factor * q), x)?);
        self.take_nonzero(&k);
        Ok(Some(factor * Expr::from(y).pow(k) - driven))
    }

    /// Exact as it stands, or after a factor in one of the variables or in their product.
    fn exact(&mut self, m: &Expr, n: &Expr, x: &Name, y: &Name) -> Found {
        let curl = self.slope(m, y)? - self.slope(n, x)?;
        let factor = if self.is_zero(&curl)? {
            Expr::one()
        } else if let Some(rate) = self.free_of(&(&curl / n), &[y])? {
            need!(self.growth(&rate, x)?)
        } else if let Some(rate) = self.free_of(&(-&curl / m), &[x])? {
            need!(self.growth(&rate, y)?)
        } else {
            let product = self.standing_for(&(Expr::from(x) * y));
            let rate = (curl / (n * y - m * x)).substitute(y, &(Expr::from(&product) / x));
            let rate = need!(self.free_of(&rate, &[x])?);
            need!(self.growth(&rate, &product)?).substitute(&product, &(Expr::from(x) * y))
        };
        let (m, n) = (m * &factor, n * factor);
        for (m, n, x, y) in [(&m, &n, x, y), (&n, &m, y, x)] {
            if let Some(part) = self.integrate(m, x)?
                && let Some(rest) = self.free_of(&(n - self.slope(&part, y)?), &[x])?
                && let Some(rest) = self.integrate(&rest, y)?
            {
                return Ok(Some(part + rest));
            }
        }
        Ok(None)
    }

    fn exact_fraction(&mut self, f: &Expr, x: &Name, y: &Name) -> Found {
        let (above, below) = numerator_denominator(f, &self.context)?;
        self.exact(&-above, &below, x, y)
    }

    /// A new variable that stands for `meaning`.
    fn standing_for(&mut self, meaning: &Expr) -> Name {
        let name = self.fresh();
        let start = meaning.substitute_all(&self.near);
        if !start.is_undefined() {
            self.near.insert(name.clone(), start);
        }
        name
    }

    /// `f` is a function of `y + k*x`.
    fn along_a_line(&mut self, f: &Expr, x: &Name, y: &Name) -> Found {
        let k = need!(self.free_of(&(self.slope(f, x)? / self.slope(f, y)?), &[x, y])?);
        let meaning = &k * x + y;
        let v = self.standing_for(&meaning);
        let rate = need!(self.free_of(&(f.substitute(y, &(-&k * x + &v)) + k), &[x])?);
        let time = need!(self.integrate(&rate.recip(), &v)?);
        Ok(Some(time.substitute(&v, &meaning) - x))
    }

    /// Unchanged when `x` is scaled by `s` and `y` by `s^k`; for `k = 1` it is homogeneous.
    fn scaling(&mut self, f: &Expr, x: &Name, y: &Name) -> Found {
        let weight = (self.slope(f, x)? * x + f) / (f - self.slope(f, y)? * y);
        let k = need!(self.free_of(&weight, &[x, y])?);
        let side = self.sign(&x.into()).unwrap_or(1);
        let distance = Expr::from(x) * side;
        let meaning = Expr::from(y) / distance.pow(&k);
        let v = self.standing_for(&meaning);
        let on_line = f.substitute(x, &side.into()).substitute(y, &(&v).into());
        let time = need!(self.integrate(&(on_line * side - k * &v).recip(), &v)?);
        self.region.push(distance.compare(Relation::Greater, 0));
        Ok(Some(time.substitute(&v, &meaning) - distance.log()))
    }

    /// A quotient of two linear forms is homogeneous about the point where both are zero.
    fn shifted(&mut self, f: &Expr, x: &Name, y: &Name) -> Found {
        let (above, below) = numerator_denominator(f, &self.context)?;
        let unknowns = [x.clone(), y.clone()];
        need!(self.as_linear(&above, &unknowns)?);
        need!(self.as_linear(&below, &unknowns)?);
        let centre = need!(self.solve_linear(&[above, below], &unknowns, false)?);
        let offsets = unknowns.clone().map(|var| -&centre[&var] + &var);
        let [u, v] = offsets.clone().map(|offset| self.standing_for(&offset));
        let moved = f
            .substitute(x, &(&centre[x] + &u))
            .substitute(y, &(&centre[y] + &v));
        let found = need!(self.scaling(&self.cancel(&moved)?, &u, &v)?);
        Ok(Some(
            found
                .substitute(&u, &offsets[0])
                .substitute(&v, &offsets[1]),
        ))
    }

    /// `f = a*y^2 + b*y + c`: from a simple solution, or through `y = -u'/(a*u)` with `u` linear.
    fn riccati(&mut self, f: &Expr, x: &Name, y: &Name) -> Found {
        let [c, b, a] = &need!(coefficients(f, y, &self.context)?)[..] else {
            return Ok(None);
        };
        let var = Expr::from(x);
        let mut shapes = vec![Expr::one(), var.clone(), var.recip(), var.pow(2)];
        let is_special = |node: &Expr| node.as_unary().is_some() || node.as_exp().is_some();
        let special = f.find_all(|node| is_special(node) && node.contains(x));
        shapes.extend(special.iter().flat_map(|s| [s.clone(), s.recip()]));
        for guess in shapes.iter().flat_map(|s| [1, -1, 2, -2].map(|k| s * k)) {
            if self.is_zero(&(self.slope(&guess, x)? - f.substitute(y, &guess)))?
                && let Some(factor) = self.growth(&(a * &guess * 2 + b), x)?
                && let Some(driven) = self.integrate(&(a * &factor), x)?
            {
                return Ok(Some(factor / (-guess + y) + driven));
            }
        }
        let p = self.tidy(&(-b - self.slope(a, x)? / a))?;
        let q = self.tidy(&(a * c))?;
        self.shows_slopes = true;
        let basis = self.basis(&[q, p, Expr::one()], x);
        self.shows_slopes = false;
        let [first, second] = &need!(basis?)[..] else {
            return Ok(None);
        };
        let side = |u: &Expr| Ok::<_, Stop>(a * u * y + self.short_slope(u, x)?);
        Ok(Some(side(first)? / side(second)?))
    }

    /// Linear in a function of `y` that occurs in `f`.
    fn in_a_kernel(&mut self, f: &Expr, x: &Name, y: &Name) -> Found {
        let is_kernel = |node: &Expr| {
            matches!(node.kind(), Kind::Call(..) | Kind::Pow(..))
                && node.contains(y)
                && !node.contains(x)
        };
        for kernel in f.find_all(is_kernel).into_iter().take(6) {
            // The rate of the kernel is linear in it if the slope by it does not depend on `y`.
            let gain = self.slope(&kernel, y)?;
            let rate = f * &gain;
            let Some(p) = self.free_of(&(self.slope(&rate, y)? / gain), &[y])? else {
                continue;
            };
            let q = need!(self.free_of(&(rate - &p * &kernel), &[y])?);
            let v = self.fresh();
            let found = need!(self.bernoulli(&(p * &v + q), x, &v)?);
            return Ok(Some(found.substitute(&v, &kernel)));
        }
        Ok(None)
    }
}
