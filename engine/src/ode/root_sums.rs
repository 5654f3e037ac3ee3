//! Initial values of an unforced equation whose characteristic roots have no short form. By the
//! residues of its Laplace transform, or of its generating function, the solution is a sum over them.

use veracas_parser::Name;

use super::solver::{Found, Solver, need};
use super::{Problem, System};
use crate::Expr;
use crate::rational::{coefficients, linear};

impl Solver<'_> {
    pub fn over_roots(&self, problem: &Problem, system: &System) -> Found {
        let ([equation], [jets]) = (&system.equations[..], &system.jets[..]) else {
            return Ok(None);
        };
        need!((jets.len() > 3 && problem.conditions.len() == jets.len() - 1).then_some(()));
        let form = need!(self.as_linear(equation, jets)?);
        let a = &form.coefficients;
        let t = Expr::fresh_name("r", &problem.given());
        let r = Expr::from(&t);
        let polynomial: Expr = (0..).zip(a).map(|(k, a)| a * r.pow(k)).sum();
        let is_regular = form.forcing.is_zero() && !a[0].is_zero() && a.iter().all(Expr::is_number);
        need!((is_regular && self.has_unwieldy_roots(&polynomial, &t)?).then_some(()));
        let (start, values) = need!(self.first_values(problem)?);
        let mut above = Expr::zero();
        for (k, coefficient) in a.iter().enumerate() {
            for (j, value) in values.iter().enumerate().take(k) {
                above += coefficient * value * r.pow(k - 1 - j);
            }
        }
        let elapsed = -start + problem.var;
        let mode = match problem.is_recurrence {
            true => r.pow(elapsed),
            false => (&r * elapsed).exp(),
        };
        let body = self.tidy(&(above / self.slope(&polynomial, &t)?))? * mode;
        let monic = (0..)
            .zip(a)
            .map(|(k, own)| own / &a[a.len() - 1] * r.pow(k));
        Ok(Some(Expr::root_sum(monic.sum(), t, body)))
    }

    /// Whether its roots are distinct, and some are those of neither a binomial nor a quadratic in `t^2` or `t + 1/t`.
    fn has_unwieldy_roots(&self, polynomial: &Expr, t: &Name) -> Result<bool, crate::Stop> {
        let mut is_unwieldy = false;
        for factor in self.factored(polynomial)?.factors() {
            let (base, count) = factor.as_power();
            if base.contains(t) && !count.is_one() {
                return Ok(false);
            }
            let all = coefficients(&base, t, &self.context)?.unwrap_or_default();
            let has_half_degree =
                matches!(&all[..], [a, b, _, d, e] if b == d && (b.is_zero() || a == e));
            is_unwieldy |= all.len() > 3 && base.terms().len() > 2 && !has_half_degree;
        }
        Ok(is_unwieldy)
    }

    /// The starting point and the successive derivatives or terms there, if the conditions give just those.
    fn first_values(&self, problem: &Problem) -> Found<(Expr, Vec<Expr>)> {
        let name = Name::from("#value");
        let mut given = Vec::new();
        for condition in problem.conditions {
            let [used] = &problem.uses(condition)[..] else {
                return Ok(None);
            };
            let plain = condition.replace(&used.node, &(&name).into());
            let (slope, offset) = need!(linear(&plain, &name, &self.context)?);
            need!((slope.is_number() && !used.at.has_infinity()).then_some(()));
            given.push((used.at.clone(), used.order, -offset / slope));
        }
        given.sort();
        let start = need!(given.first()).0.clone();
        let is_in_turn =
            given
                .iter()
                .enumerate()
                .all(|(k, (at, order, _))| match problem.is_recurrence {
                    true => *order == 0 && *at == &start + k,
                    false => *order == k && *at == start,
                });
        Ok(is_in_turn.then(|| (start, given.into_iter().map(|own| own.2).collect())))
    }
}
