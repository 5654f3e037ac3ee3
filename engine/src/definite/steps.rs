//! An integrand with `floor(x)` between whole bounds, as the sum of its integrals over each step.

use veracas_parser::Function::{Ceiling, Floor, Heaviside, Mod, Round, Sign, Trunc};
use veracas_parser::{Name, Side};

use super::search::{Found, Search, need};
use super::span::Span;
use super::{Outcome, definite};
use crate::limit::{Limit, limit};
use crate::sum::{Total, total};
use crate::{Expr, Kind, Signs, Stop};

/// Whether it has jumps, which its derivative does not show.
pub(super) fn has_step(f: &Expr, x: &Name) -> bool {
    f.any(|node| {
        matches!(
            node.kind(),
            Kind::Piecewise(_)
                | Kind::Call(Floor | Ceiling | Trunc | Round | Mod | Sign | Heaviside, _)
        ) && node.contains(x)
    })
}

impl Search<'_> {
    /// Integrals over whole steps may add up although the integrand swings within each for ever.
    /// `inside` is its value in step `k`. A parameter is left to the sum's own conditions.
    pub fn dies_away(&self, inside: &Expr, k: &Name) -> Result<bool, Stop> {
        let mut context = self.context.clone();
        context.assume_integer(&k.into());
        let found = Stop::attempt(limit(inside, k, &Expr::infinity(), Side::Both, &context))?;
        Ok(match found {
            Some(found) => found == Limit::Value(Expr::zero()),
            None => inside.symbols().len() > 1,
        })
    }

    pub fn by_unit_steps(&mut self, f: &Expr, span: &Span) -> Found {
        let (var, k) = (self.var(), Name::from("#k"));
        let is_whole = |end: &Expr| self.context.is_integer(end);
        let is_endless = span.high.has_infinity();
        need!(
            (has_step(f, &self.x) && is_whole(&span.low) && (is_endless || is_whole(&span.high)))
                .then_some(())
        );
        let index = Expr::from(&k);
        let piece = f.replace_all(&[
            (var.floor(), index.clone()),
            (var.apply(Ceiling), &index + 1),
            (Expr::call(Mod, [var.clone(), Expr::one()]), &var - &index),
        ]);
        need!((!has_step(&piece, &self.x)).then_some(()));
        let inside = piece.substitute(&self.x, &Span::new(&index, &(&index + 1)).inside());
        need!((!is_endless || self.dies_away(&inside, &k)?).then_some(()));
        let mut context = self
            .context
            .with_signs(&(&index - &span.low), Signs::NON_NEGATIVE);
        context.assume_integer(&index);
        let each = need!(definite(
            &piece,
            &self.x,
            (&index, &(&index + 1)),
            &context
        )?);
        let (Outcome::Value(term), true) = (
            &each.outcome,
            each.conditions.is_empty() && each.special_cases.is_empty(),
        ) else {
            return Ok(None);
        };
        Ok(
            match total(
                term,
                &k,
                (&span.low, &(&span.high - 1)),
                false,
                &self.context,
            )? {
                (Total::Value(value), conditions) if conditions.is_empty() => Some(value),
                _ => None,
            },
        )
    }
}
