//! Equations in logarithms: combine them, split them over common factors, or make the logarithm
//! the unknown.

use veracas_numeric::Rational;
use veracas_parser::Function;

use super::{Attempt, Finder, Unknown, Zeros, common_measure};
use crate::solve::kernels::{Kernels, factors, linear};
use crate::solve::tidy::{as_rational, split_logarithms};
use crate::{Expr, Kind, Stop};

const MOST_POWER: i64 = 200;

impl Finder<'_> {
    pub(super) fn by_logarithms(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        let f = &f.transform(|node| {
            if self.real && x.is_in(node) {
                through_log(node)
            } else {
                node.clone()
            }
        });
        let logs = f.find_all(|node| x.is_in(node) && node.argument_of(Function::Log).is_some());
        if logs.is_empty() {
            return Ok(None);
        }
        if let Some(zeros) = self.attempt(|finder| finder.combine(f, x))? {
            return Ok(Some(zeros));
        } else if !self.real {
            return Ok(None);
        }
        let split = self.split(f, &logs, x)?;
        if split != *f
            && let Some(zeros) = self.attempt(|finder| finder.zeros(&split, x).map(Some))?
        {
            return Ok(Some(zeros));
        }
        match logs.as_slice() {
            [only] if !self.in_logarithm => self.in_terms_of(f, only, x),
            _ => Ok(None),
        }
    }

    /// For `c*(n1*log(u1) + n2*log(u2) + ...) + rest`, with integers `n1, n2, ...`.
    fn combine(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        let mut kernels = Kernels::default();
        let mut rest = kernels.numerator(f, self.budget)?;
        let mut terms = Vec::new();
        for var in kernels.dependent(&rest, &x.name) {
            if let Some(u) = kernels.get(var).argument_of(Function::Log) {
                let [constant, weight] = &rest.coefficients_in(var)[..] else {
                    return Ok(None);
                };
                terms.push((u.clone(), kernels.expr(weight)));
                rest = constant.clone();
            }
        }
        let rest = kernels.expr(&rest);
        let undoes = terms.iter().any(|(u, _)| {
            u.any(|node| matches!(node.kind(), Kind::Pow(_, exponent) if x.is_in(exponent)))
        });
        let Some((_, first)) = terms
            .first()
            .filter(|(_, weight)| !x.is_in(weight) && (undoes || !x.is_in(&rest)))
        else {
            return Ok(None);
        };
        let mut shares = Vec::new();
        for (_, weight) in &terms {
            let Some(share) = as_rational(&(weight / first), self.oracle)? else {
                return Ok(None);
            };
            shares.push(share);
        }
        let unit = common_measure(&shares);
        let counts: Vec<Expr> = shares
            .iter()
            .map(|share| Expr::from(share / &unit))
            .collect();
        if self.vanishes(first)?
            || counts
                .iter()
                .any(|count| count.as_i64().is_none_or(|n| n.abs() > MOST_POWER))
        {
            return Ok(None);
        }
        let product: Expr = terms
            .iter()
            .zip(counts)
            .map(|((u, _), count)| u.pow(count))
            .product();
        let level =
            crate::solve::tidy::tidy_constant(&(-rest / (first * unit)).exp(), self.oracle)?;
        self.zeros(&(product - level), x).map(Some)
    }

    /// Writes each logarithm as a sum over the irreducible factors of its argument.
    fn split(&mut self, f: &Expr, logs: &[Expr], x: &Unknown) -> Result<Expr, Stop> {
        let mut positive = Vec::new();
        let mut factored = Vec::new();
        for log in logs {
            let (unit, parts) = factors(log.children()[0], self.budget)?;
            let product: Expr = parts
                .iter()
                .map(|(factor, power)| factor.pow(*power))
                .product();
            let (scale, varying) = (product * unit).split_factors(&x.name);
            // A positive argument fixes the sign of a lone factor that is not squared.
            let (base, power) = varying.as_power();
            if power
                .as_rational()
                .is_some_and(|power| !(power / Rational::from(2)).is_int())
            {
                let sign = x.ranges.enclose(&scale);
                positive.extend(
                    (sign.is_positive() || !power.as_rational().is_some_and(Rational::is_int))
                        .then(|| base.clone()),
                );
                positive
                    .extend((sign.is_negative() && power.as_integer().is_some()).then(|| -&base));
            }
            factored.push((scale, varying));
        }
        let log_of_size = |base: &Expr| {
            let mut ways = [base.clone(), -base].into_iter();
            match ways.find(|way| positive.contains(way) || x.ranges.enclose(way).low >= 0.0) {
                Some(way) => way.log(),
                None => base.pow(2).log() / 2,
            }
        };
        let mut pairs = Vec::new();
        for (log, (scale, varying)) in logs.iter().zip(factored) {
            let terms = varying
                .factors()
                .iter()
                .map(|factor| factor.as_power().1 * log_of_size(factor.base()));
            pairs.push((
                log.clone(),
                terms.sum::<Expr>() + self.oracle.magnitude(&scale)?.log(),
            ));
        }
        let changed = pairs.iter().any(|(old, new)| old != new);
        Ok(if changed {
            split_logarithms(&f.replace_all(&pairs))
        } else {
            f.clone()
        })
    }

    /// With `t = log(a*x + b)` as the unknown.
    fn in_terms_of(&mut self, f: &Expr, log: &Expr, x: &Unknown) -> Attempt {
        let Some((a, b)) = linear(log.children()[0], &x.symbol(), self.budget)? else {
            return Ok(None);
        };
        if self.vanishes(&a)? {
            return Ok(None);
        }
        let t = self.auxiliary(log, x);
        let back = |t: &Expr| (t.exp() - &b) / &a;
        // Powers of the argument are powers of exp(t), which is positive.
        let powers = f.find_all(|node| node.base() == log.children()[0] && node.base() != node);
        let mut pairs: Vec<_> = powers
            .iter()
            .map(|power| (power.clone(), (t.symbol() * power.as_power().1).exp()))
            .collect();
        pairs.push((log.clone(), t.symbol()));
        let g = f
            .replace_all(&pairs)
            .substitute(&x.name, &back(&t.symbol()));
        self.in_logarithm = true;
        let found = self.zeros(&g, &t);
        self.in_logarithm = false;
        self.carry(found?, |_, value| Ok(Zeros::at(back(value))))
            .map(Some)
    }
}

/// On the real domain of each function.
fn through_log(node: &Expr) -> Expr {
    let Some((function, u)) = node.as_unary() else {
        return node.clone();
    };
    let log = |value: Expr| value.log();
    match function {
        Function::Asinh => log(u + (u.pow(2) + 1).sqrt()),
        Function::Acosh => log(u + (u.pow(2) - 1).sqrt()),
        Function::Atanh => log((1 + u) / (1 - u)) / 2,
        Function::Acoth => log((u + 1) / (u - 1)) / 2,
        _ => node.clone(),
    }
}
