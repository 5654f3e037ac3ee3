//! Arithmetic on truncated series in a small positive `w`, with any real exponents.
//!
//! A series keeps a fixed count of terms and knows the order of what it left out, so cancellation
//! shows as a shortage of terms and never as a wrong one.

use std::cmp::Ordering;

use super::expander::Expander;
use crate::{Expr, Stop};

/// Up to this whole power, a series is multiplied out, which needs no leading term.
const HIGHEST_MULTIPLIED_POWER: i64 = 64;

#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// `(exponent, coefficient)`, ascending. A coefficient may be a zero in disguise.
    pub terms: Vec<(Expr, Expr)>,
    /// The least exponent of what is left out; `None` if nothing is.
    pub order: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Halt {
    /// Every term cancelled; a longer expansion may do.
    Short,
    Stop(Stop),
}

impl<T: Into<Stop>> From<T> for Halt {
    fn from(stop: T) -> Self {
        Self::Stop(stop.into())
    }
}

pub(crate) type Step<T> = Result<T, Halt>;

impl Series {
    pub fn monomial(exponent: Expr, coefficient: Expr) -> Self {
        let term = (!coefficient.is_zero()).then_some((exponent, coefficient));
        Self {
            terms: term.into_iter().collect(),
            order: None,
        }
    }

    pub fn constant(value: Expr) -> Self {
        Self::monomial(Expr::zero(), value)
    }

    /// No term has a lower exponent; `None` for an exact zero.
    fn valuation(&self) -> Option<&Expr> {
        let first = self.terms.first().map(|(exponent, _)| exponent);
        first.or(self.order.as_ref())
    }
}

impl Expander<'_, '_> {
    fn lesser(&mut self, a: Option<Expr>, b: Option<Expr>) -> Step<Option<Expr>> {
        Ok(match (a, b) {
            (Some(a), Some(b)) if self.scale.compare(&a, &b)?.is_le() => Some(a),
            (a, b) => b.or(a),
        })
    }

    fn is_kept(&mut self, exponent: &Expr, order: &Option<Expr>) -> Step<bool> {
        Ok(match order {
            Some(order) => self.scale.compare(exponent, order)?.is_lt(),
            None => true,
        })
    }

    /// Sorts and merges terms, and cuts the series to length.
    fn collect(&mut self, raw: Vec<(Expr, Expr)>, mut order: Option<Expr>) -> Step<Series> {
        let mut groups: Vec<(Expr, Vec<Expr>)> = Vec::new();
        'terms: for (exponent, coefficient) in raw {
            if !self.is_kept(&exponent, &order)? {
                continue;
            }
            let (mut low, mut high) = (0, groups.len());
            while low < high {
                let middle = (low + high) / 2;
                match self.scale.compare(&exponent, &groups[middle].0)? {
                    Ordering::Less => high = middle,
                    Ordering::Greater => low = middle + 1,
                    Ordering::Equal => {
                        groups[middle].1.push(coefficient);
                        continue 'terms;
                    }
                }
            }
            groups.insert(low, (exponent, vec![coefficient]));
        }
        let mut terms = Vec::new();
        for (exponent, parts) in groups {
            if terms.len() == self.length {
                order = Some(exponent);
                break;
            }
            let coefficient = self.scale.normalise(Expr::add(parts))?;
            if !coefficient.is_zero() {
                terms.push((exponent, coefficient));
            }
        }
        Ok(Series { terms, order })
    }

    pub(super) fn sum(&mut self, parts: Vec<Series>) -> Step<Series> {
        let (mut raw, mut order) = (Vec::new(), None);
        for part in parts {
            order = self.lesser(order, part.order)?;
            raw.extend(part.terms);
        }
        self.collect(raw, order)
    }

    pub(super) fn product(&mut self, a: &Series, b: &Series) -> Step<Series> {
        self.product_below(a, b, None)
    }

    fn product_below(&mut self, a: &Series, b: &Series, cap: Option<Expr>) -> Step<Series> {
        let (Some(a_first), Some(b_first)) = (a.valuation(), b.valuation()) else {
            return Ok(Series::constant(Expr::zero()));
        };
        let order = self.lesser(
            a.order.as_ref().map(|order| order + b_first),
            b.order.as_ref().map(|order| order + a_first),
        )?;
        let order = self.lesser(order, cap)?;
        let mut raw = Vec::new();
        for (p, x) in &a.terms {
            self.scale.context.budget.poll()?;
            for (q, y) in &b.terms {
                let exponent = p + q;
                if !self.is_kept(&exponent, &order)? {
                    break;
                }
                raw.push((exponent, x * y));
            }
        }
        self.collect(raw, order)
    }

    /// The power series with these first coefficients, at a series that tends to 0.
    pub(super) fn compose(&mut self, coefficients: &[Expr], small: &Series) -> Step<Series> {
        let Some(step) = small.valuation().cloned() else {
            let value = coefficients.first().ok_or(Halt::Short)?;
            return Ok(Series::constant(value.clone()));
        };
        let mut order = Some(&step * coefficients.len());
        let (mut raw, mut power) = (Vec::new(), Series::constant(Expr::one()));
        for (k, coefficient) in coefficients.iter().enumerate() {
            if !self.is_kept(&(&step * k), &order)? {
                break;
            }
            if k > 0 {
                power = self.product_below(&power, small, order.clone())?;
            }
            if !coefficient.is_zero() {
                order = self.lesser(order, power.order.clone())?;
                let scaled = power.terms.iter();
                raw.extend(scaled.map(|(exponent, own)| (exponent.clone(), own * coefficient)));
            }
        }
        self.collect(raw, order)
    }

    /// Drops the leading coefficients that are zeros in disguise.
    pub(crate) fn settled(&mut self, mut series: Series) -> Step<Series> {
        while let Some((_, first)) = series.terms.first()
            && self.scale.is_zero(first)?
        {
            series.terms.remove(0);
        }
        Ok(series)
    }

    /// The constant term, and the rest, of a series with no negative exponent.
    pub(super) fn split_constant(&mut self, series: Series) -> Step<(Expr, Series)> {
        let mut series = self.settled(series)?;
        let Some(first) = series.valuation().cloned() else {
            return Ok((Expr::zero(), series));
        };
        match self.scale.compare(&first, &Expr::zero())? {
            Ordering::Greater => Ok((Expr::zero(), series)),
            _ if series.terms.is_empty() => Err(Halt::Short),
            Ordering::Equal => Ok((series.terms.remove(0).1, series)),
            Ordering::Less => {
                Err(Stop::unsupported("it has an essential singularity there").into())
            }
        }
    }

    /// `(e, c, u)` for `c*w^e*(1 + u)`; `None` for an exact zero.
    fn split_leading(&mut self, series: Series) -> Step<Option<(Expr, Expr, Series)>> {
        let mut series = self.settled(series)?;
        if series.terms.is_empty() {
            return series.order.map_or(Ok(None), |_| Err(Halt::Short));
        }
        let (exponent, coefficient) = series.terms.remove(0);
        self.scale.require_nonzero(&coefficient)?;
        let rest = self.product(&series, &Series::monomial(-&exponent, coefficient.recip()))?;
        Ok(Some((exponent, coefficient, rest)))
    }

    pub(super) fn power(&mut self, base: Series, by: &Expr) -> Step<Series> {
        if let Some(count @ 1..=HIGHEST_MULTIPLIED_POWER) = by.as_i64() {
            let mut result = base.clone();
            for bit in (0..count.ilog2()).rev() {
                result = self.product(&result, &result)?;
                if (count >> bit) & 1 == 1 {
                    result = self.product(&result, &base)?;
                }
            }
            return Ok(result);
        }
        let Some((exponent, coefficient, rest)) = self.split_leading(base)? else {
            return Ok(Series::constant(Expr::zero().pow(by).defined()?));
        };
        let mut binomials = vec![Expr::one()];
        for k in 0..if rest.valuation().is_some() {
            self.length
        } else {
            0
        } {
            let next = &binomials[k] * (by - k) / (k + 1);
            binomials.push(self.scale.normalise(next)?);
        }
        let leading = Series::monomial(
            self.scale.normalise(exponent * by)?,
            self.positive_parts(&coefficient, |base, own| base.pow(own * by))
                .product(),
        );
        let rest = self.compose(&binomials, &rest)?;
        self.product(&leading, &rest)
    }

    pub(super) fn logarithm(&mut self, argument: Series) -> Step<Series> {
        let Some((exponent, coefficient, rest)) = self.split_leading(argument)? else {
            return Err(Stop::undefined("it takes the logarithm of zero").into());
        };
        let logs = self.positive_parts(&coefficient, |base, own| base.log() * own);
        let mut coefficients = vec![logs.sum::<Expr>() + exponent * &self.log_small];
        let counts = 1..=self.length as i64;
        coefficients.extend(counts.map(|k| Expr::ratio(if k % 2 == 0 { -1 } else { 1 }, k)));
        self.compose(&coefficients, &rest)
    }

    /// Applies `change` to each real power of a positive base in a product, and to the rest as one.
    fn positive_parts(
        &self,
        product: &Expr,
        change: impl Fn(&Expr, &Expr) -> Expr,
    ) -> std::vec::IntoIter<Expr> {
        let context = &self.scale.context;
        let (positive, rest): (Vec<_>, Vec<_>) =
            product.factors().iter().cloned().partition(|factor| {
                let (base, own) = factor.as_power();
                !own.has_i() && context.signs(&base).is_positive()
            });
        let powers = positive.iter().map(Expr::as_power);
        let all = powers.chain([(Expr::mul(rest), Expr::one())]);
        Vec::from_iter(all.map(|(base, own)| change(&base, &own))).into_iter()
    }
}
