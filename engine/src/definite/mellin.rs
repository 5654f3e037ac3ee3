//! Integrals over the half line, as Mellin transforms of a few kernels (Erdélyi and others, "Tables
//! of Integral Transforms", chapter 6).
//!
//! Each term is transformed as if it converged, and the sum is continued to the wanted exponent. So
//! terms may diverge alone, as in Frullani's integral, provided that their sum does not.

use veracas_parser::Function::*;
use veracas_parser::{Name, Side};

use super::search::{Found, Search, need};
use super::span::Span;
use crate::limit::Limit;
use crate::rational::{apart, coefficients, fraction_in};
use crate::rewrite::angles::CIRCULAR;
use crate::{Expr, Kind, distribute, nth_derivative};

const MOST_TERMS: usize = 300;
const MOST_LOGARITHMS: i64 = 8;

/// `scale * x^(exponent - 1) * log(x)^logarithms * kernel`.
struct Term {
    scale: Expr,
    exponent: Expr,
    logarithms: u32,
    kernel: Expr,
}

/// The integral of `u^(s - 1)*kernel(u)`, which converges for `s` between `low` and `high`.
pub(super) struct Transform {
    pub value: Expr,
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    /// Whether it ends in a wave, which no other term can make up for.
    pub oscillates: bool,
}

impl Transform {
    pub fn above(low: impl Into<Expr>, value: Expr) -> Self {
        Self {
            value,
            low: Some(low.into()),
            high: None,
            oscillates: false,
        }
    }

    fn between(low: impl Into<Expr>, high: impl Into<Expr>, value: Expr) -> Self {
        Self {
            high: Some(high.into()),
            ..Self::above(low, value)
        }
    }

    fn waving(self) -> Self {
        Self {
            oscillates: true,
            ..self
        }
    }
}

/// `besselk` of half an odd order in elementary functions; anything else as it is.
fn elementary_bessel(node: &Expr) -> Expr {
    if let Kind::Call(BesselK, args) = node.kind()
        && let (Some((twice @ -19..=19, 2)), z) = (args[0].as_ratio(), &args[1])
    {
        let (mut before, mut ratio) = (Expr::one(), Expr::one());
        for odd in (1..twice.abs()).step_by(2) {
            (before, ratio) = (ratio.clone(), before + ratio * odd / z);
        }
        return (Expr::pi() / (z * 2)).sqrt() * (-z).exp() * ratio;
    }
    node.clone()
}

impl Search<'_> {
    pub fn mellin(&mut self, f: &Expr) -> Found {
        let x = self.x.clone();
        let (shift, s) = (Name::from("#shift"), Name::from("#s"));
        let mut total = Vec::new();
        // What must be positive for each term to converge at zero, and at infinity.
        let mut margins = [Vec::new(), Vec::new()];
        let terms = need!(self.terms(f)?);
        for Term {
            scale,
            exponent,
            logarithms,
            kernel,
        } in &terms
        {
            self.context.budget.poll()?;
            if kernel.is_one() {
                margins[0].push(exponent.clone());
                margins[1].push(-exponent);
                continue;
            }
            let (k, transform) = match self.transform(kernel, &(&s).into())? {
                Some(found) => found,
                None if *logarithms == 0
                    && (terms.len() == 1 || self.context.signs(&(exponent - 1)).is_positive()) =>
                {
                    need!(self.dirichlet(kernel, exponent)?)
                }
                None => need!(self.dirichlet(kernel, &(exponent + &shift))?),
            };
            let sign = need!(self.required_sign(&k));
            let own = exponent / &k;
            let low = transform.low.map(|low| (&own - low) * &k * sign);
            let mut high = transform.high.map(|high| (high - &own) * &k * sign);
            if transform.oscillates
                && !high.take().is_some_and(|margin| {
                    self.require(&distribute(&margin, &self.context).unwrap_or(margin))
                })
            {
                return Ok(None);
            }
            margins[usize::from(sign < 0)].extend(low);
            margins[usize::from(sign > 0)].extend(high);
            let value = transform.value.substitute(&s, &((exponent + &shift) / &k)) / k * sign;
            total.push(scale * nth_derivative(&value, &shift, *logarithms, &self.context)?);
        }
        for (margins, end) in margins.iter().zip([Expr::zero(), Expr::infinity()]) {
            let margins = margins
                .iter()
                .map(|margin| distribute(margin, &self.context));
            let margins: Vec<Expr> = margins.collect::<Result<_, _>>()?;
            if margins
                .iter()
                .all(|margin| self.context.signs(margin).is_positive())
            {
                continue;
            }
            // The waves have been seen to, and would only hide the limit of the rest.
            let is_smooth = |term: &&Term| end.is_zero() || !CIRCULAR.occurs_in(&term.kernel);
            let whole = |term: &Term| {
                &term.scale
                    * self.var().pow(&term.exponent)
                    * self.var().log().pow(term.logarithms)
                    * &term.kernel
            };
            let weighted: Expr = terms.iter().filter(is_smooth).map(whole).sum();
            let weighted = if end.is_zero() { f * &x } else { weighted };
            let side = if end.is_zero() {
                Side::Right
            } else {
                Side::Both
            };
            let cancels = terms.len() > 1
                && self.limit(&weighted, &x, &end, side)? == Some(Limit::Value(Expr::zero()));
            if !cancels && !margins.iter().all(|margin| self.require(margin)) {
                return Ok(None);
            }
        }
        let value = need!(self.at_zero(&Expr::add(total), &shift)?);
        Ok(Some(value.transform(elementary_bessel)))
    }

    fn terms(&self, f: &Expr) -> Found<Vec<Term>> {
        let separated = self.separated(f, &Span::half_line())?;
        let mut terms = Vec::new();
        let spread = distribute(
            &CIRCULAR.linearise(&separated, &self.context)?,
            &self.context,
        )?;
        if spread.terms().len() > MOST_TERMS {
            return Ok(None);
        }
        for part in spread.terms() {
            let term = need!(self.term(part));
            let is_single =
                term.kernel.factors().len() == 1 && self.binomial(term.kernel.base())?.is_some();
            if is_single
                || term.kernel.is_one()
                || fraction_in(&term.kernel, &self.x, &self.context)?.is_none()
            {
                terms.push(term);
                continue;
            }
            let fractions = apart(&term.kernel, &self.x, &self.context)?;
            for fraction in distribute(&fractions, &self.context)?.terms() {
                terms.push(need!(self.term(&(part / &term.kernel * fraction))));
            }
        }
        Ok(Some(terms))
    }

    fn term(&self, product: &Expr) -> Option<Term> {
        let (scale, varying) = product.split_factors(&self.x);
        let (mut exponent, mut logarithms, mut kernel) = (Expr::one(), 0, Expr::one());
        for factor in varying.factors() {
            match factor.as_power() {
                (base, power) if base == self.var() && !power.contains(&self.x) => {
                    exponent += power
                }
                (base, power) if base == self.var().log() => {
                    logarithms = power
                        .as_i64()
                        .filter(|count| (1..=MOST_LOGARITHMS).contains(count))?
                        as u32
                }
                _ => kernel *= factor,
            }
        }
        Some(Term {
            scale,
            exponent,
            logarithms,
            kernel,
        })
    }

    /// `(b, a, k)` for `b + a*x^k`.
    pub fn binomial(&self, sum: &Expr) -> Found<(Expr, Expr, Expr)> {
        let (b, varying) = sum.split_terms(&self.x);
        let (a, k) = need!(self.monomial(&varying)?);
        Ok((!b.is_zero()).then_some((b, a, k)))
    }

    /// The `k` for which the kernel is a function of `u = x^k`, and its transform in `u`.
    fn transform(&mut self, kernel: &Expr, s: &Expr) -> Found<(Expr, Transform)> {
        let x = self.x.clone();
        let is_exponential = |factor: &Expr| !factor.base().contains(&x);
        let (exponentials, others): (Vec<Expr>, Vec<Expr>) =
            kernel.factors().iter().cloned().partition(is_exponential);
        let exponent: Expr = exponentials
            .iter()
            .map(|e| e.as_power().1 * e.base().log())
            .sum();
        let exponent = distribute(&exponent, &self.context)?;
        self.attempt(|search| match (&others[..], exponentials.is_empty()) {
            ([], _) => search.decay(&exponent, s),
            ([only], true) => search.single(only, s),
            ([wave], false) => search.damped(&exponent, wave, s),
            _ => Ok(None),
        })
    }

    /// `exp(-a*u)`, or `exp(-a*u - b/u)`.
    fn decay(&mut self, exponent: &Expr, s: &Expr) -> Found<(Expr, Transform)> {
        let (offset, varying) = exponent.split_terms(&self.x);
        if let Some((a, k)) = self.monomial(&-&varying)? {
            let value = offset.exp() * s.apply(Gamma) / a.pow(s);
            return Ok(self.require(&a).then(|| (k, Transform::above(0, value))));
        }
        let [first, second] = varying.terms() else {
            return Ok(None);
        };
        let ((a, k), (b, opposite)) = (
            need!(self.monomial(&-first)?),
            need!(self.monomial(&-second)?),
        );
        if !(&k + opposite).is_zero() || !self.require(&a) || !self.require(&b) {
            return Ok(None);
        }
        let bessel = Expr::call(BesselK, [s.clone(), (&a * &b).sqrt() * 2]);
        let value = offset.exp() * (b / a).pow(s / 2) * bessel * 2;
        Ok(Some((
            k,
            Transform {
                low: None,
                ..Transform::above(0, value)
            },
        )))
    }

    /// `exp(-p*u)` times the sine or the cosine of `a*u`.
    fn damped(&mut self, exponent: &Expr, wave: &Expr, s: &Expr) -> Found<(Expr, Transform)> {
        let (offset, varying) = exponent.split_terms(&self.x);
        let (function, angle) = need!(wave.as_unary().filter(|(f, _)| matches!(f, Sin | Cos)));
        let ((p, k), (a, own)) = (
            need!(self.monomial(&-varying)?),
            need!(self.monomial(angle)?),
        );
        if k != own || !self.require(&p) {
            return Ok(None);
        }
        let turn = (s * (&a / &p).apply(Atan)).apply(function);
        let value = offset.exp() * s.apply(Gamma) * turn / (p.pow(2) + a.pow(2)).pow(s / 2);
        Ok(Some((
            k,
            Transform::above(if function == Sin { -1 } else { 0 }, value),
        )))
    }

    fn single(&mut self, kernel: &Expr, s: &Expr) -> Found<(Expr, Transform)> {
        let pi = Expr::pi();
        let Kind::Call(function, args) = kernel.kind() else {
            return self.algebraic(kernel, s);
        };
        let (argument, order) = need!(args.split_last());
        let argument = if *function == Log {
            argument - 1
        } else {
            argument.clone()
        };
        let (a, k) = need!(self.monomial(&argument)?);
        let sign = need!(self.required_sign(&a));
        let gamma = |u: Expr| u.apply(Gamma);
        let mut transform = match (function, order, sign) {
            (Sin, ..) => {
                Transform::between(-1, 1, s.apply(Gamma) * (&pi * s / 2).sin() * sign).waving()
            }
            (Cos, ..) => Transform::between(0, 1, s.apply(Gamma) * (&pi * s / 2).cos()).waving(),
            (Atan, ..) => Transform::between(-1, 0, -&pi / (s * (&pi * s / 2).cos() * 2) * sign),
            (Log, _, 1) => Transform::between(-1, 0, &pi / (s * (&pi * s).sin())),
            (Erfc, _, 1) => Transform::above(0, gamma((s + 1) / 2) / (s * pi.sqrt())),
            (BesselJ, [n], 1) if !n.contains(&self.x) => {
                let value = Expr::from(2).pow(s - 1) * gamma((n + s) / 2) / gamma((n - s) / 2 + 1);
                Transform::between(-n, Expr::ratio(3, 2), value).waving()
            }
            (BesselK, [n], 1) if !n.contains(&self.x) => Transform::above(
                n.abs(),
                Expr::from(2).pow(s - 2) * gamma((s - n) / 2) * gamma((s + n) / 2),
            ),
            _ => return Ok(None),
        };
        transform.value *= (a * sign).pow(-s);
        Ok(Some((k, transform)))
    }

    /// A power of `b + a*u`, or one over a quadratic with no real root.
    fn algebraic(&mut self, kernel: &Expr, s: &Expr) -> Found<(Expr, Transform)> {
        let (base, power) = kernel.as_power();
        if power.contains(&self.x) {
            return Ok(None);
        }
        if let Some((b, a, k)) = self.binomial(&base)? {
            if !self.require(&a) || !self.require(&b) {
                return Ok(None);
            }
            let value = b.pow(&power + s) / a.pow(s) * super::beta::beta(s, &(-&power - s));
            return Ok(Some((k, Transform::between(0, -power, value))));
        }
        let all = need!(coefficients(&base, &self.x, &self.context)?);
        let k = all.len() / 2;
        let (c, b, a) = (&all[0], &all[k], &all[all.len() - 1]);
        let is_trinomial =
            all.len() % 2 == 1 && all.iter().filter(|c| !c.is_zero()).count() == 3 && !b.is_zero();
        if !is_trinomial
            || power.as_i64() != Some(-1)
            || !self.require(a)
            || !self.require(&(a * c * 4 - b.pow(2)))
        {
            return Ok(None);
        }
        let angle = (b / ((a * c).sqrt() * 2)).apply(Acos);
        let pi = Expr::pi();
        let value = (c / a).pow(s / 2) / c * &pi * ((1 - s) * &angle).sin()
            / ((pi * s).sin() * angle.sin());
        Ok(Some((k.into(), Transform::between(0, 2, value))))
    }
}
