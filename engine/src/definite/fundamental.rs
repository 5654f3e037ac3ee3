//! The fundamental theorem of calculus, stretch by stretch, and the comparison test for divergence.

use std::collections::BTreeMap;

use veracas_numeric::{Effort, Field, Tape};
use veracas_parser::Function::*;
use veracas_parser::{Name, Side};

use super::cuts::{critical, own_critical};
use super::search::{Found, Search, need};
use super::span::Span;
use super::{Divergence, Outcome};
use crate::integrate::antiderivative;
use crate::limit::Limit;
use crate::simplify::complex_parts;
use crate::{Expr, Kind, Stop};

fn stretches(points: &[Expr]) -> impl Iterator<Item = Span> {
    points.windows(2).map(|ends| Span::new(&ends[0], &ends[1]))
}

/// Whether it has roots or inverse functions, whose antiderivative may hold on one stretch alone.
fn has_branches(f: &Expr, x: &Name) -> bool {
    f.any(|node| match node.kind() {
        Kind::Pow(base, by) => by.as_integer().is_none() && base.contains(x),
        Kind::Call(Sin | Cos | Tan | Cot | Sec | Csc | Sinh | Cosh | Tanh, _) => false,
        Kind::Call(..) => node.contains(x),
        _ => false,
    })
}

impl Search<'_> {
    fn breaks_at_an_end(&self, f: &Expr, span: &Span) -> Result<bool, Stop> {
        for end in [&span.low, &span.high]
            .into_iter()
            .filter(|end| !end.has_infinity())
        {
            for u in critical(f, &self.x) {
                if self.is_zero(&u.substitute(&self.x, end))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// An expression that breaks wherever a complex logarithm may cross its cut.
    fn crossings(&self, primitive: &Expr) -> Expr {
        let turns = |u: &Expr| u.has_i() && u.contains(&self.x);
        let logarithms = primitive.find_all(|node| node.argument_of(Log).is_some_and(turns));
        let parts = logarithms
            .iter()
            .filter_map(|node| complex_parts(node.argument_of(Log)?, &self.context));
        parts.map(|(_, im)| im.abs()).sum()
    }

    /// For bounds whose order is not known: both must lie on one side of each break.
    pub fn in_either_order(&mut self, f: &Expr, span: &Span) -> Found {
        let x = self.x.clone();
        let primitive = need!(antiderivative(f, &x, &self.context)?);
        let is_complex = span.low.has_i() || span.high.has_i();
        let breaks = [critical(f, &x), critical(&primitive, &x)].concat();
        if is_complex && !breaks.is_empty() {
            return Ok(None);
        }
        for u in breaks {
            for zero in need!(self.zeros(&u, &Span::line())?) {
                let gaps = [&span.low - &zero, &span.high - &zero];
                let is_below = gaps.iter().any(|gap| self.context.signs(gap).is_negative());
                let side = if is_below { -1 } else { 1 };
                if !gaps.iter().all(|gap| self.require(&(gap * side))) {
                    return Ok(None);
                }
            }
        }
        self.note_divisors(&primitive);
        let value = primitive.substitute(&x, &span.high) - primitive.substitute(&x, &span.low);
        self.antiderivative = Some(primitive);
        value.defined().map(Some)
    }

    pub fn fundamental(&mut self, f: &Expr, span: &Span) -> Found<Outcome> {
        let x = self.x.clone();
        let points = need!(self.partition(f, span)?);
        for stretch in stretches(&points) {
            if self.is_not_real(f, &stretch)? {
                return Ok(Some(Outcome::NotReal));
            }
        }
        let mut primitives: BTreeMap<Expr, Expr> = BTreeMap::new();
        let mut ends = Vec::new();
        for stretch in stretches(&points) {
            let own = need!(self.resolved(f, &stretch)?).defined()?;
            let primitive = match primitives.get(&own).filter(|_| !has_branches(&own, &x)) {
                Some(known) => known.clone(),
                None => need!(antiderivative(&own, &x, &span.around(&x, &self.context))?),
            };
            self.note_divisors(&primitive);
            // A sum over roots does not show the pole that one of them puts at an end.
            if primitive.any(|node| node.binder().is_some())
                && self.breaks_at_an_end(&own, &stretch)?
            {
                return Ok(None);
            }
            let breaking = match f.has_i() {
                true => &primitive + self.crossings(&primitive),
                false => primitive.clone(),
            };
            for part in stretches(&need!(self.partition(&breaking, &stretch)?)) {
                let local = self
                    .resolved(&primitive, &part)?
                    .unwrap_or_else(|| primitive.clone());
                ends.push((local.clone(), part.high.clone(), Side::Left));
                ends.push((-local, part.low.clone(), Side::Right));
                self.cuts.extend((part.low != span.low).then_some(part.low));
            }
            primitives.insert(own, primitive);
        }
        let (mut finite, mut failures, mut is_known) = (Vec::new(), Vec::new(), true);
        for (primitive, at, side) in &ends {
            let to = match self.end_value(primitive, at, *side)? {
                Some(Limit::Value(value)) if !value.has_infinity() => {
                    finite.push(value);
                    continue;
                }
                Some(Limit::Value(value)) if value.infinite_sign().is_some() => Some(value),
                Some(Limit::Oscillates) => None,
                _ => {
                    is_known = false;
                    continue;
                }
            };
            failures.push(Divergence {
                at: at.clone(),
                side: *side,
                to,
            });
        }
        if let Some(mut how) = failures.pop() {
            how.to = how.to.take().filter(|to| {
                is_known && failures.iter().all(|other| other.to.as_ref() == Some(to))
            });
            return Ok(Some(Outcome::Diverges(how)));
        }
        if ends.len() == 2 {
            self.antiderivative = primitives.into_values().next();
        }
        Ok(is_known.then(|| Outcome::Value(Expr::add(finite))))
    }

    /// Whether the field is real, and `f` certainly is not on `stretch`.
    fn is_not_real(&self, f: &Expr, stretch: &Span) -> Result<bool, Stop> {
        let (inside, budget) = (stretch.inside(), self.context.budget);
        if self.context.field == Field::Complex || !inside.is_constant() {
            return Ok(false);
        }
        let there = f.to_syntax().with(&self.x, &inside.to_syntax());
        let Ok(tape) = Tape::compile(&[there], &[], budget) else {
            return Ok(false);
        };
        let effort = Effort {
            bits: 64,
            exactness: false,
        };
        let outcomes = tape.evaluate(&[], Field::Real, effort, budget)?.outcomes;
        Ok(matches!(outcomes[..], [veracas_numeric::Outcome::NotReal]))
    }

    /// The limit of `f` at one end of a stretch.
    pub fn end_value(&mut self, f: &Expr, at: &Expr, side: Side) -> Found<Limit> {
        let x = self.x.clone();
        if at.has_infinity() {
            return self.limit(f, &x, at, Side::Both);
        }
        let direct = f.substitute(&x, at);
        let mut is_regular = !direct.is_undefined();
        // A positive power is continuous where its base is zero.
        let is_root = |node: &Expr| matches!(node.kind(), Kind::Pow(_, by) if by.is_number() && !by.looks_negative());
        let breaking = f.find_all(|node| !is_root(node));
        for u in breaking.iter().flat_map(|node| own_critical(node, &x)) {
            is_regular = is_regular && !self.is_zero(&u.substitute(&x, at))?;
        }
        let is_on_cut = |u: &Expr| {
            u.has_i() && u.contains(&x) && self.context.signs(&u.substitute(&x, at)).is_negative()
        };
        match is_regular && !f.any(|node| node.argument_of(Log).is_some_and(is_on_cut)) {
            true => Ok(Some(Limit::Value(direct))),
            false => self.limit(f, &x, at, side),
        }
    }

    /// A point next to which `f` is at least `1/(d*log(d))` in size, `d` being the distance.
    pub fn divergence(&mut self, f: &Expr, span: &Span) -> Found<Divergence> {
        let x = self.x.clone();
        let known = self.attempt(|search| search.partition(f, span))?;
        let points = known.unwrap_or_else(|| vec![span.low.clone(), span.high.clone()]);
        for stretch in stretches(&points) {
            for (at, side, sign) in [
                (stretch.low, Side::Right, 1),
                (stretch.high, Side::Left, -1),
            ] {
                let (distance, side) = match at.infinite_sign() {
                    Some(sign) => (self.var() * sign, Side::Both),
                    None if f.substitute(&x, &at).is_undefined() => {
                        ((self.var() - &at) * sign, side)
                    }
                    None => continue,
                };
                let weighted = f * &distance * distance.log();
                let mut trial = self.clone();
                if let Some(Limit::Value(value)) = trial.limit(&weighted, &x, &at, side)?
                    && (value.infinite_sign().is_some() || self.context.signs(&value).is_nonzero())
                {
                    *self = trial;
                    return Ok(Some(Divergence { at, side, to: None }));
                }
            }
        }
        Ok(None)
    }
}
