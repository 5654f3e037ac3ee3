//! A range of integration.

use veracas_parser::Name;

use crate::{Context, Expr, Signs};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub low: Expr,
    pub high: Expr,
}

impl Span {
    pub fn new(low: &Expr, high: &Expr) -> Self {
        Self {
            low: low.clone(),
            high: high.clone(),
        }
    }

    pub fn unit() -> Self {
        Self::new(&Expr::zero(), &Expr::one())
    }

    pub fn half_line() -> Self {
        Self::new(&Expr::zero(), &Expr::infinity())
    }

    pub fn line() -> Self {
        Self::new(&-Expr::infinity(), &Expr::infinity())
    }

    pub fn is_finite(&self) -> bool {
        !self.low.has_infinity() && !self.high.has_infinity()
    }

    /// A point inside, away from the middle, where a symmetric function might be zero.
    pub fn inside(&self) -> Expr {
        let share = Expr::ratio(37, 89);
        match (self.low.has_infinity(), self.high.has_infinity()) {
            (false, false) => &self.low + (&self.high - &self.low) * share,
            (false, true) => &self.low + share,
            (true, false) => &self.high - share,
            (true, true) => share,
        }
    }

    /// `context`, with `x` inside.
    pub fn around<'a>(&self, x: &Name, context: &Context<'a>) -> Context<'a> {
        let (x, mut inner) = (Expr::from(x), context.clone());
        for (end, sign) in [(&self.low, 1), (&self.high, -1)] {
            if !end.has_infinity() {
                inner.assume_signs(&((&x - end) * sign), Signs::POSITIVE);
                if !end.is_number() && context.signs(&(end * sign)).is_nonnegative() {
                    inner.assume_signs(&(&x * sign), Signs::POSITIVE);
                }
            }
        }
        inner
    }
}

/// `high - low`, or 1 or -1 for its sign if either is infinite.
pub(super) fn gap(low: &Expr, high: &Expr) -> Expr {
    match (low.infinite_sign(), high.infinite_sign()) {
        (None, None) => high - low,
        (low, high) => (high.unwrap_or(0) - low.unwrap_or(0)).signum().into(),
    }
}
