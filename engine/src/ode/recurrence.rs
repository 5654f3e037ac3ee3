//! One linear recurrence: constant coefficients, or rational ones with a hypergeometric solution to
//! lower the order by.

use veracas_parser::{Function, Name, Relation};

use super::linear::{General, Linear};
use super::solver::{Found, Solver, need};
use crate::rational::linear;
use crate::sum::{Total, total};
use crate::{Expr, Signs, Stop};

impl Solver<'_> {
    pub fn recurrence(&mut self, linear: &Linear, n: &Name) -> Found<General> {
        let monic = need!(self.monic(linear)?);
        let a = &monic.coefficients;
        let basis = match &a[..] {
            _ if !a.iter().any(|coefficient| coefficient.contains(n)) => need!(self.powers(a, n)?),
            [ratio, _] => vec![need!(self.product(&-ratio, n)?)],
            _ => {
                let ratio = need!(self.hypergeometric_ratio(a, n)?);
                return self.lowered(&monic, &ratio, n);
            }
        };
        let (mut particular, rest) =
            self.undetermined(&linear.coefficients[..a.len()], &linear.forcing, n, true)?;
        if !rest.is_zero() {
            let ([unforced], leading) = (&basis[..], &linear.coefficients[a.len() - 1]) else {
                let modes = need!(self.modes(a)?);
                let real = need!(modes.iter().find(|mode| mode.frequency.is_zero()));
                return self.lowered(&monic, &real.rate, n);
            };
            let next = unforced.substitute(n, &(Expr::from(n) + 1));
            let step = self.tidy(&(rest / leading / next))?;
            particular += unforced * need!(self.antidifference(&step, n)?);
        }
        let particular = self.gathered(&particular, n)?;
        Ok(Some(General { basis, particular }))
    }

    /// With `y = first*u`, where `first` is a solution with this ratio, the differences of `u` meet a
    /// recurrence of lower order.
    fn lowered(&mut self, monic: &Linear, ratio: &Expr, n: &Name) -> Found<General> {
        let first = need!(self.product(ratio, n)?);
        let (mut weighted, mut growth) = (Vec::new(), Expr::one());
        for (k, coefficient) in monic.coefficients.iter().enumerate() {
            weighted.push(coefficient * &growth);
            growth *= ratio.substitute(n, &(Expr::from(n) + k));
        }
        let coefficients =
            (1..weighted.len()).map(|j| self.cancel(&weighted[j..].iter().cloned().sum()));
        let lower = Linear {
            coefficients: coefficients.collect::<Result<_, _>>()?,
            forcing: self.tidy(&(&monic.forcing / &first))?,
        };
        let lower = need!(self.recurrence(&lower, n)?);
        let mut basis = vec![first.clone()];
        for step in &lower.basis {
            let sum = need!(self.antidifference(step, n)?).split_terms(n).1;
            basis.push(self.tidy(&(&first * sum))?.split_factors(n).1);
        }
        let sum = need!(self.antidifference(&lower.particular, n)?);
        let particular = self.gathered(&(first * sum), n)?;
        Ok(Some(General { basis, particular }))
    }

    /// A basis for constant coefficients.
    fn powers(&mut self, a: &[Expr], n: &Name) -> Found<Vec<Expr>> {
        let mut basis = Vec::new();
        for mode in need!(self.modes(a)?) {
            let (modulus, angle) = if mode.frequency.is_zero() {
                (mode.rate.clone(), Expr::zero())
            } else {
                let modulus = self
                    .tidy(&(mode.rate.pow(2) + mode.frequency.pow(2)))?
                    .sqrt();
                let angle = self.tidy(&(&mode.rate / &modulus))?.apply(Function::Acos);
                (modulus, angle)
            };
            self.take_nonzero(&modulus);
            basis.extend(mode.solutions(&modulus.pow(n), &(angle * n), &n.into()));
        }
        Ok(Some(basis))
    }

    /// A solution of `a(n + 1) = ratio*a(n)`.
    fn product(&self, ratio: &Expr, n: &Name) -> Found {
        let var = Expr::from(n);
        let (mut scale, varying) = self.factored(ratio)?.split_factors(n);
        let mut product = Expr::one();
        for factor in varying.factors().iter().filter(|own| own.contains(n)) {
            let (base, exponent) = factor.as_power();
            if exponent.contains(n) {
                let (slope, offset) = need!(linear(&exponent, n, &self.context)?);
                let total = slope * n * (&var - 1) / 2 + offset * n;
                product *= need!(self.free_of(&base, &[n])?).pow(total);
                continue;
            }
            let (slope, offset) = need!(linear(&base, n, &self.context)?);
            let shift = offset / &slope;
            scale *= slope.pow(&exponent);
            product *= match shift.as_integer() {
                Some(_) => (&var + shift - 1).apply(Function::Factorial),
                None => (&var + shift).apply(Function::Gamma),
            }
            .pow(exponent);
        }
        self.tidy(&(scale.pow(n) * product)).map(Some)
    }

    /// A solution of `s(n + 1) - s(n) = step`.
    fn antidifference(&mut self, step: &Expr, n: &Name) -> Found {
        let (found, rest) = self.undetermined(&[(-1).into(), 1.into()], step, n, true)?;
        if rest.is_zero() {
            return Ok(Some(found));
        }
        let k = self.fresh();
        let mut starts = self
            .near
            .get(n)
            .cloned()
            .into_iter()
            .chain([0, 1, 2].map(Expr::from));
        let start = need!(starts.find(|start| !rest.substitute(n, start).is_undefined()));
        let range = (&start, &(Expr::from(n) - 1));
        let context = self
            .context
            .with_signs(&(Expr::from(n) - &start), Signs::NON_NEGATIVE);
        let sum = total(
            &rest.substitute(n, &(&k).into()),
            &k,
            range,
            false,
            &context,
        );
        let (Total::Value(sum), conditions) = need!(Stop::attempt(sum)?) else {
            return Ok(None);
        };
        conditions.into_iter().for_each(|c| self.take(c));
        self.region
            .push(Expr::from(n).compare(Relation::GreaterEqual, start));
        Ok(Some(found + sum))
    }
}
