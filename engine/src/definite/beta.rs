//! Euler's beta integral and its derivatives, on any finite range.

use veracas_parser::Function::*;
use veracas_parser::Name;

use super::search::{Found, Search, need};
use super::span::Span;
use crate::rewrite::angles::CIRCULAR;
use crate::{Expr, distribute, nth_derivative};

const MOST_TERMS: usize = 40;
const MOST_LOGARITHMS: i64 = 6;
/// The reflection formula is used if the arguments add up to a whole number no larger than this.
const LONGEST_REFLECTION: i64 = 12;

/// The beta function, in sines if it can be.
pub(super) fn beta(p: &Expr, q: &Expr) -> Expr {
    match (p + q).as_i64() {
        Some(sum @ 1..=LONGEST_REFLECTION) if p.as_integer().is_none() => {
            let rising: Expr = (1..sum).map(|j| (j - p) / j).product();
            rising * Expr::pi() / (Expr::pi() * p).sin()
        }
        _ if q.is_one() => p.recip(),
        _ => p.apply(Gamma) * q.apply(Gamma) / (p + q).apply(Gamma),
    }
}

impl Search<'_> {
    pub fn beta(&mut self, f: &Expr, span: &Span) -> Found {
        let (x, var) = (self.x.clone(), self.var());
        let g = if *span == Span::new(&Expr::zero(), &(Expr::pi() / 2)) && CIRCULAR.occurs_in(f) {
            let cosine = (1 - var.pow(2)).sqrt();
            let plain = CIRCULAR.expand(&CIRCULAR.to_sin_cos(f), &self.context)?;
            let (s, c) = (Name::from("#sin"), Name::from("#cos"));
            let plain = plain.replace_all(&[(var.sin(), (&s).into()), (var.cos(), (&c).into())]);
            need!((!plain.contains(&x)).then_some(()));
            plain.substitute(&s, &var).substitute(&c, &cosine) / cosine
        } else {
            let length = &span.high - &span.low;
            f.substitute(&x, &(&span.low + &length * &var)) * length
        };
        let separated = self.separated(&g, &Span::unit())?;
        // A product is not multiplied out unless it must be: `(1 - x)^100` is one term.
        if let Some(value) = self.attempt(|search| search.beta_term(&separated))? {
            return Ok(Some(value));
        }
        let spread = distribute(&separated, &self.context)?;
        need!(
            (2..=MOST_TERMS)
                .contains(&spread.terms().len())
                .then_some(())
        );
        let mut total = Expr::zero();
        for term in spread.terms() {
            total += need!(self.beta_term(term)?);
        }
        Ok(Some(total))
    }

    /// `x^(p - 1)*(1 - x^k)^(q - 1)` times powers of the logarithms of both, from 0 to 1.
    fn beta_term(&mut self, term: &Expr) -> Found {
        let (mut scale, varying) = term.split_factors(&self.x);
        let (mut exponents, mut logarithms) = ([Expr::one(), Expr::one()], [0, 0]);
        let mut step = None;
        for factor in varying.factors().iter().filter(|factor| !factor.is_one()) {
            let (base, power) = factor.as_power();
            let logarithm = base.argument_of(Log);
            let inner = logarithm.unwrap_or(&base);
            let is_far = *inner != self.var();
            need!((!power.contains(&self.x)).then_some(()));
            if is_far {
                let (b, a, k) = need!(self.binomial(inner)?);
                let fits = self.is_zero(&(a + &b))?
                    && *step.get_or_insert(k.clone()) == k
                    && self.require(&k);
                need!((fits && (b.is_one() || logarithm.is_none())).then_some(()));
                need!((power.as_integer().is_some() || self.require(&b)).then_some(()));
                scale *= b.pow(&power);
            }
            match logarithm {
                Some(_) => {
                    logarithms[usize::from(is_far)] +=
                        need!(power.as_i64().filter(|n| (1..=MOST_LOGARITHMS).contains(n)))
                }
                None => exponents[usize::from(is_far)] += power,
            }
        }
        let k = step.unwrap_or_else(Expr::one);
        let [p, q] = exponents;
        // Each logarithm is zero at the other end, and helps the integral to converge there.
        if !self.require(&(&p + &k * logarithms[1])) || !self.require(&(&q + logarithms[0])) {
            return Ok(None);
        }
        let shifts = [Name::from("#p"), Name::from("#q")];
        let moved = |own: Expr, end: usize| {
            if logarithms == [0, 0]
                || (logarithms[end] == 0 && self.context.signs(&own).is_positive())
            {
                own
            } else {
                own + &shifts[end]
            }
        };
        let mut value = beta(&(moved(p, 0) / &k), &moved(q.clone(), 1)) / k;
        let order = if self.context.signs(&q).is_positive() {
            [1, 0]
        } else {
            [0, 1]
        };
        for end in order {
            let derived =
                nth_derivative(&value, &shifts[end], logarithms[end] as u32, &self.context)?;
            value = need!(self.at_zero(&derived, &shifts[end])?);
        }
        Ok(Some(scale * value))
    }
}
