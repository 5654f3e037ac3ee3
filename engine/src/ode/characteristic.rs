//! The roots of a characteristic polynomial, with conjugate pairs in real form.

use veracas_parser::{Function, Name};

use super::solver::{Found, Solver, need};
use crate::rational::coefficients;
use crate::simplify::complex_parts;
use crate::solve::polynomial_roots;
use crate::{Expr, Stop};

/// The root `rate`, or if `frequency` is not zero the pair `rate ± i*frequency`.
pub(super) struct Mode {
    pub rate: Expr,
    pub frequency: Expr,
    pub count: i64,
}

impl Mode {
    /// `envelope` times the cosine and the sine of `angle`, times each power of `t` that it needs.
    pub fn solutions(&self, envelope: &Expr, angle: &Expr, t: &Expr) -> Vec<Expr> {
        let waves = match self.frequency.is_zero() {
            true => vec![Expr::one()],
            false => vec![angle.cos(), angle.sin()],
        };
        (0..self.count)
            .flat_map(|k| waves.iter().map(move |wave| t.pow(k) * envelope * wave))
            .collect()
    }
}

impl Solver<'_> {
    /// `polynomial` has its lowest coefficient first.
    pub fn modes(&mut self, polynomial: &[Expr]) -> Found<Vec<Mode>> {
        let r = self.fresh();
        let terms = (0..).zip(polynomial);
        let whole: Expr = terms.map(|(k, a)| a * Expr::from(&r).pow(k)).sum();
        let mut modes: Vec<Mode> = Vec::new();
        for factor in self.factored(&whole)?.factors() {
            if !factor.contains(&r) {
                continue;
            }
            let (base, count) = factor.as_power();
            let count = need!(count.as_i64());
            for (rate, frequency, repeats) in need!(self.roots_of_factor(&base, &r)?) {
                modes.push(Mode {
                    rate: self.tidy(&rate)?,
                    frequency: self.tidy(&frequency)?,
                    count: count * repeats,
                });
            }
        }
        for (k, a) in modes.iter().enumerate() {
            for b in &modes[..k] {
                match (a.frequency.is_zero(), b.frequency.is_zero()) {
                    (true, true) => self.take_nonzero(&self.tidy(&(&a.rate - &b.rate))?),
                    (false, false) if a.rate == b.rate => {
                        self.take_nonzero(&(a.frequency.pow(2) - b.frequency.pow(2)))
                    }
                    _ => {}
                }
            }
            if !a.frequency.is_zero() {
                self.take_nonzero(&a.frequency);
            }
        }
        Ok(Some(modes))
    }

    fn roots_of_factor(&self, factor: &Expr, r: &Name) -> Found<Vec<(Expr, Expr, i64)>> {
        let single = |root: Expr, count: i64| (root, Expr::zero(), count);
        let is_real = !factor.has_i();
        Ok(Some(
            match &need!(coefficients(factor, r, &self.context)?)[..] {
                [b, a] => vec![single(-b / a, 1)],
                [c, b, a] => {
                    let (centre, discriminant) = (-b / (a * 2), b.pow(2) - a * c * 4);
                    if self.is_zero(&discriminant)? {
                        return Ok(Some(vec![single(centre, 2)]));
                    }
                    let gap = self.root(&discriminant)? / (a * 2);
                    match is_real && gap.has_i() {
                        true => {
                            let frequency = gap / Expr::i();
                            let sign = self.sign(&frequency).unwrap_or(1);
                            vec![(centre, frequency * sign, 1)]
                        }
                        false => vec![single(&centre - &gap, 1), single(centre + gap, 1)],
                    }
                }
                _ => {
                    let mut found = Vec::new();
                    for (root, count) in
                        need!(Stop::attempt(polynomial_roots(factor, r, &self.context))?)
                    {
                        let (re, im) = complex_parts(&root, &self.context).unwrap_or_else(|| {
                            (root.apply(Function::Re), root.apply(Function::Im))
                        });
                        match self.sign(&im).filter(|_| is_real) {
                            _ if self.is_zero(&im)? => found.push(single(root, count.into())),
                            Some(1) => found.push((re, im, count.into())),
                            Some(_) => {}
                            None => found.push(single(root, count.into())),
                        }
                    }
                    found
                }
            },
        ))
    }
}
