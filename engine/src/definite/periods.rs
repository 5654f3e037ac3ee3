//! An integrand with a corner in each period of a wave, as the sum of its integrals over each period.

use veracas_parser::Function::{Cos, Sin};
use veracas_parser::Name;

use super::cuts::critical;
use super::search::{Found, Search, need};
use super::span::Span;
use super::{Outcome, definite};
use crate::rational::linear;
use crate::simplify::refine;
use crate::sum::{Total, total};
use crate::{Expr, Signs, distribute};

impl Search<'_> {
    pub fn by_periods(&mut self, f: &Expr, span: &Span) -> Found {
        let (x, k) = (self.x.clone(), Name::from("#k"));
        let is_wave =
            |node: &Expr| matches!(node.as_unary(), Some((Sin | Cos, angle)) if angle.contains(&x));
        let corner = need!(critical(f, &x).into_iter().find(|u| u.any(is_wave)));
        let waves = corner.find_all(is_wave);
        let angle = need!(waves.first().and_then(Expr::as_unary)).1;
        let (rate, _) = need!(linear(angle, &x, &self.context)?);
        need!((!span.low.has_infinity() && self.context.signs(&rate).is_positive()).then_some(()));
        let index = Expr::from(&k);
        let mut context = self.context.with_signs(&index, Signs::NON_NEGATIVE);
        context.assume_integer(&index);
        for half_turns in [1, 2] {
            let period = Expr::pi() * half_turns / &rate;
            let count = match span.high.has_infinity() {
                true => Expr::infinity(),
                false => distribute(&((&span.high - &span.low) / &period), &self.context)?,
            };
            let piece = refine(
                &f.substitute(&x, &(self.var() + &period * &index)),
                &context,
            );
            let still_moves = |u: &Expr| u.contains(&k) && u.any(is_wave);
            // A fixed count of corners is left to the cuts.
            let is_whole =
                count.has_infinity() || (self.context.is_integer(&count) && !count.is_number());
            if !is_whole || critical(&piece, &x).iter().any(still_moves) {
                continue;
            }
            let inside = Span::new(&span.low, &(&span.low + &period)).inside();
            if count.has_infinity() && !self.dies_away(&piece.substitute(&x, &inside), &k)? {
                return Ok(None);
            }
            let each = need!(definite(
                &piece,
                &x,
                (&span.low, &(&span.low + &period)),
                &context
            )?);
            let (Outcome::Value(term), true) = (
                each.outcome,
                each.conditions.is_empty() && each.special_cases.is_empty(),
            ) else {
                return Ok(None);
            };
            let (Total::Value(value), conditions) = total(
                &term,
                &k,
                (&Expr::zero(), &(count - 1)),
                false,
                &self.context,
            )?
            else {
                return Ok(None);
            };
            for condition in conditions {
                self.context.assume_condition(&condition);
                self.conditions.push(condition);
            }
            return Ok(Some(value));
        }
        Ok(None)
    }
}
