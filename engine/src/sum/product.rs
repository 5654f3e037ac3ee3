//! Products: each linear factor gives a quotient of gamma functions, and a power gives a sum.

use veracas_parser::Function::{Cos, Gamma};

use super::term::is_rational;
use super::{Summer, Total, not_found};
use crate::limit::Limit;
use crate::rational::{coefficients, factor, together};
use crate::simplify::refine;
use crate::solve::polynomial_roots;
use crate::{Expr, Stop, distribute, simplify};

/// A term as `scale*product((k + offset)^power)*product(others)`.
struct Factors {
    scale: Expr,
    linear: Vec<(Expr, Expr)>,
    /// `(base, exponent)`.
    others: Vec<(Expr, Expr)>,
    /// `(f, gap, power)` for `(f(k + gap)/f(k))^power`.
    telescoping: Vec<(Expr, i64, Expr)>,
}

impl Summer<'_> {
    fn factors(&self, term: &Expr) -> Result<Factors, Stop> {
        let (k, context) = (&self.k, &self.context.forgetting(&self.k));
        let whole = if let Some(angle) = term.argument_of(Cos) {
            // Viète's product telescopes in this form.
            (angle * 2).sin() / angle.sin() / 2
        } else if term.is_sum() {
            together(term, context)?
        } else {
            term.clone()
        };
        let (scale, moving) = factor(&whole, context)?.split_factors(k);
        let mut pending: Vec<_> = moving
            .factors()
            .iter()
            .filter(|own| own.contains(k))
            .map(Expr::as_power)
            .collect();
        let mut found = Factors {
            scale,
            linear: Vec::new(),
            others: Vec::new(),
            telescoping: Vec::new(),
        };
        'factors: while let Some((base, by)) = pending.pop() {
            let polynomial = match by.contains(k) || !is_rational(&base, k) {
                true => None,
                false => coefficients(&base, k, context)?,
            };
            if let Some([offset, slope]) = polynomial.as_deref() {
                found.scale *= slope.pow(&by);
                found.linear.push((offset / slope, by));
                continue;
            }
            for (index, (other, own)) in pending.iter().enumerate() {
                if (own + &by).is_zero()
                    && !by.contains(k)
                    && let Some(gap) = self.gap_between(other, &base)?
                {
                    found.telescoping.push((pending.remove(index).0, gap, by));
                    continue 'factors;
                }
            }
            match polynomial.as_deref() {
                Some([.., leading]) => {
                    found.scale *= leading.pow(&by);
                    for (root, count) in polynomial_roots(&base, k, context)? {
                        found
                            .linear
                            .push((distribute(&-root, context)?, &by * count));
                    }
                }
                _ => found.others.push((base, by)),
            }
        }
        Ok(found)
    }

    pub(super) fn finite_product(&self, term: &Expr, from: &Expr, to: &Expr) -> Result<Expr, Stop> {
        let (k, found) = (&self.k, self.factors(term)?);
        let count = to - from + 1;
        let mut all = vec![found.scale.pow(&count)];
        for (offset, by) in &found.linear {
            // Counted from the other end, `n - k` stays clear of the poles of gamma.
            let run = match offset.looks_negative() && !offset.is_constant() {
                true => {
                    Expr::from(-1).pow(&count) * self.gamma(1 - from - offset)
                        / self.gamma(-to - offset)
                }
                false => self.gamma(to + 1 + offset) / self.gamma(from + offset),
            };
            all.push(run.pow(by));
        }
        for (function, gap, by) in &found.telescoping {
            let ends = (0.min(*gap)..0.max(*gap)).map(|j| {
                function.substitute(k, &(to + 1 + j)) / function.substitute(k, &(from + j))
            });
            all.push(ends.product::<Expr>().pow(by * gap.signum()));
        }
        for (base, by) in &found.others {
            if base.contains(k) {
                return Err(not_found());
            }
            all.push(base.pow(self.finite(by, from, to)?));
        }
        Stop::attempt(Expr::mul(all).defined())?.ok_or_else(not_found)
    }

    /// In factorials where the argument is an integer or half of one.
    fn gamma(&self, x: Expr) -> Expr {
        let below = &x - Expr::ratio(1, 2);
        if self.context.is_integer(&x) {
            (x - 1).factorial()
        } else if self.context.is_integer(&below) && !x.is_number() {
            Expr::pi().sqrt() * (&below * 2).factorial()
                / Expr::from(2).pow(&below * 2)
                / below.factorial()
        } else {
            x.apply(Gamma)
        }
    }

    pub(super) fn infinite_product(&mut self, term: &Expr, from: &Expr) -> Result<Total, Stop> {
        if let Some(value) = Stop::attempt(self.balanced(term, from))? {
            return Ok(Total::Value(value));
        }
        if let Some(value) = Stop::attempt(self.in_pairs(term, from))? {
            return Ok(Total::Value(value));
        }
        match Stop::attempt(
            self.in_the_limit(from, |inner, to| inner.finite_product(term, from, to)),
        )? {
            Some(Limit::Value(value)) if value.has_infinity() => {
                return Ok(Total::Diverges(Some(value)));
            }
            Some(Limit::Value(value)) => return Ok(Total::Value(value)),
            Some(_) => return Ok(Total::Diverges(None)),
            None => {}
        }
        let log = term.log();
        let is_positive = self
            .limit_value(&term.sign())?
            .is_some_and(|sign| sign.is_one());
        Ok(
            match self
                .converges(&log)?
                .filter(|_| is_positive)
                .ok_or_else(not_found)?
            {
                true => match term.as_power() {
                    (base, by) if !base.contains(&self.k) => {
                        Stop::attempt(self.infinite(&by, from))?
                            .map_or(Total::Converges, |sum| Total::Value(base.pow(sum)))
                    }
                    _ => Total::Converges,
                },
                false => match self
                    .limit_value(&log.sign())?
                    .and_then(|sign| sign.as_i64())
                {
                    Some(-1) => Total::Value(Expr::zero()),
                    Some(1) => Total::Diverges(None),
                    _ => return Err(not_found()),
                },
            },
        )
    }

    /// Factors that alternate about 1 and tend to it, taken two at a time.
    fn in_pairs(&self, term: &Expr, from: &Expr) -> Result<Expr, Stop> {
        let alternates =
            term.any(|part| part.base().as_i64() == Some(-1) && part.contains(&self.k));
        if !alternates || !self.limit_value(term)?.is_some_and(|end| end.is_one()) {
            return Err(not_found());
        }
        let at = |j: i64| term.substitute(&self.k, &(Expr::from(&self.k) * 2 + from + j));
        let mut whole = self.context.forgetting(&self.k);
        whole.assume_integer(&(&self.k).into());
        let pair = together(&refine(&(at(0) * at(1)), &whole), &whole)?;
        self.balanced(&pair, &Expr::zero())
    }

    /// A rational term that is `1 + O(1/k^2)`: the gamma functions at the far end cancel.
    fn balanced(&self, term: &Expr, from: &Expr) -> Result<Expr, Stop> {
        let found = self.factors(term)?;
        let degree: Expr = found.linear.iter().map(|(_, by)| by.clone()).sum();
        let drift: Expr = found.linear.iter().map(|(offset, by)| offset * by).sum();
        let is_plain =
            found.others.is_empty() && found.telescoping.is_empty() && found.scale.is_one();
        if !is_plain || !degree.is_zero() || !simplify(&drift, &self.context)?.is_zero() {
            return Err(not_found());
        }
        let each = found
            .linear
            .iter()
            .map(|(offset, by)| (from + offset).gamma().pow(-by));
        each.product::<Expr>().defined()
    }
}
