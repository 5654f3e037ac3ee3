//! The points at which an expression may be singular, jump or change its formula.

use veracas_parser::Function::*;
use veracas_parser::{Name, Relation};

use super::search::{Found, Search, need};
use super::span::{Span, gap};
use crate::rational::{factor, linear, numerator_denominator};
use crate::solve::{Piece, real_set};
use crate::{Expr, Kind, Signs, Stop};

const MOST_CUTS: usize = 400;

/// Expressions in `x`, one of which is zero wherever `f` may break.
pub(super) fn critical(f: &Expr, x: &Name) -> Vec<Expr> {
    let mut found = Vec::new();
    f.descend(|node| {
        found.extend(own_critical(node, x));
        node.binder().is_none() && node.contains(x)
    });
    found.sort();
    found.dedup();
    found
}

/// The same for one node, whose children are taken not to break.
pub(super) fn own_critical(node: &Expr, x: &Name) -> Vec<Expr> {
    let whole = |u: &Expr| (u * Expr::pi()).sin();
    let mut found = match node.kind() {
        Kind::Pow(base, by) if by.as_i64().is_none_or(|by| by < 0) => vec![base.clone()],
        Kind::Compare(_, left, right) => vec![left - right],
        Kind::Call(function, args) => match (function, &args[..]) {
            (Tan | Sec, [u]) => vec![u.cos()],
            (Cot | Csc, [u]) => vec![u.sin()],
            (Asin | Acos | Atanh | Acosh | Acoth, [u]) => vec![u - 1, u + 1],
            (Asec | Acsc | Asech, [u]) => vec![u.clone(), u - 1, u + 1],
            (
                Log | Abs | Sign | Heaviside | Cbrt | RealRoot | Acot | Acsch | Coth | Csch | Ei
                | Ci | Chi | Atan2 | Arg,
                [u, ..],
            ) => vec![u.clone()],
            (UpperGamma | LowerGamma | ExpInt | BesselY | BesselK, [_, u]) => vec![u.clone()],
            (Li, [u]) => vec![u.clone(), u - 1],
            (Polylog | Hyp2f1 | Zeta | EllipticK, [.., u]) => vec![u - 1],
            (Floor | Ceiling | Trunc | Gamma | LogGamma | Digamma | Factorial, [u]) => {
                vec![whole(u)]
            }
            (Round, [u]) => vec![(u * Expr::pi()).cos()],
            (Mod, [a, b]) => vec![whole(&(a / b))],
            (Min | Max, _) => (0..args.len())
                .flat_map(|i| (0..i).map(move |j| &args[i] - &args[j]))
                .collect(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    found.retain(|u| u.contains(x));
    found
}

impl Search<'_> {
    /// Points that include every zero of `u` inside `span`.
    pub fn zeros(&self, u: &Expr, span: &Span) -> Found<Vec<Expr>> {
        let x = &self.x;
        let inner = span.around(x, &self.context);
        if inner.signs(u).is_nonzero() {
            return Ok(Some(Vec::new()));
        }
        let (above, _) = numerator_denominator(u, &self.context)?;
        let mut found = Vec::new();
        for part in factor(&above, &self.context)?
            .factors()
            .iter()
            .filter(|part| part.as_exp().is_none())
        {
            let base = part.base();
            if !base.contains(x) || inner.signs(base).is_nonzero() {
                continue;
            }
            if let Some((slope, offset)) = linear(base, x, &self.context)? {
                found.push(-offset / slope);
                continue;
            }
            // A complex expression is zero only where its real part is.
            let base = match base.has_i() {
                true => need!(crate::simplify::complex_parts(base, &self.context)).0,
                false => base.clone(),
            };
            let mut formula = vec![base.compare(Relation::Equal, 0)];
            for (end, relation) in [(&span.low, Relation::Greater), (&span.high, Relation::Less)] {
                if !end.has_infinity() {
                    formula.push(self.var().compare(relation, end));
                }
            }
            let attempt =
                |formula: &Expr| Stop::attempt(real_set(&formula.to_syntax(), x, &self.context));
            let set = match attempt(&Expr::and(formula.clone()))? {
                None if !span.low.is_constant() || !span.high.is_constant() => {
                    attempt(&formula[0])?
                }
                set => set,
            };
            found.extend(need!(set).pieces.iter().flat_map(Piece::values).cloned());
        }
        found.retain(|zero| !self.context.signs(zero).is_non_real());
        Ok(Some(found))
    }

    /// The ends of `span` and the points between at which `f` may break, ascending. A point whose
    /// place depends on the parameters is required to lie outside.
    pub fn partition(&mut self, f: &Expr, span: &Span) -> Found<Vec<Expr>> {
        let mut points = vec![span.low.clone(), span.high.clone()];
        for u in critical(f, &self.x) {
            for zero in need!(self.zeros(&u, span)?) {
                self.context.budget.poll()?;
                if points.len() > MOST_CUTS {
                    return Ok(None);
                }
                need!(self.insert(&mut points, zero)?);
            }
        }
        Ok(Some(points))
    }

    fn insert(&mut self, points: &mut Vec<Expr>, zero: Expr) -> Found<()> {
        let last = points.len() - 1;
        let (after, before) = (gap(&points[0], &zero), gap(&zero, &points[last]));
        let signs = [&after, &before].map(|gap| self.context.signs(gap));
        if signs.iter().any(|signs| signs.is_nonpositive())
            || self.is_zero(&after)?
            || self.is_zero(&before)?
        {
            return Ok(Some(()));
        }
        if !signs.iter().all(|signs| signs.is_nonnegative()) {
            let mut hopeful = self.context.clone();
            for name in zero.symbols() {
                hopeful.assume_signs(&Expr::symbol(name), Signs::POSITIVE);
            }
            let outside = if hopeful.signs(&after).is_nonnegative() {
                before
            } else {
                after
            };
            return Ok(self.require(&-outside).then_some(()));
        }
        for place in 1..=last {
            let ahead = gap(&zero, &points[place]);
            let signs = self.context.signs(&ahead);
            if signs.is_negative() {
                continue;
            }
            if !self.is_zero(&ahead)? {
                if !signs.is_nonnegative() && !self.require(&ahead) {
                    continue;
                }
                points.insert(place, zero);
            }
            break;
        }
        Ok(Some(()))
    }

    /// `f` with each stepwise function replaced by the formula that it has on `span`, inside which it does not break.
    pub fn resolved(&self, f: &Expr, span: &Span) -> Found {
        let (x, inside) = (&self.x, span.inside());
        let at = |u: &Expr| u.substitute(x, &inside);
        let sign = |u: &Expr| match self.context.signs(&at(u)) {
            signs if signs.is_nonnegative() => Some(1),
            signs if signs.is_nonpositive() => Some(-1),
            _ => None,
        };
        let step = |function, u: &Expr| {
            let level = at(u).apply(function);
            let range = self.context.range(&level);
            match range.low.zip(range.high) {
                _ if level.is_number() => Some(level),
                Some((low, high)) if low == high => Some(low.value.into()),
                _ => None,
            }
        };
        let resolve = |node: &Expr| match node.kind() {
            _ if !node.contains(x) => Some(node.clone()),
            Kind::Call(function, args) => match (function, &args[..]) {
                (Abs, [u]) if u.has_i() => Some(node.clone()),
                (Abs, [u]) => Some(u * sign(u)?),
                (Sign, [u]) => Some(sign(u)?.into()),
                (Heaviside, [u]) => Some(((1 + sign(u)?) / 2).into()),
                (Cbrt, [u]) => sign(u).map(|s| (u * s).pow(Expr::ratio(1, 3)) * s),
                (RealRoot, [u, n]) if self.context.is_odd(n) => {
                    sign(u).map(|s| (u * s).pow(n.recip()) * s)
                }
                (Floor | Ceiling | Trunc | Round, [u]) => step(*function, u),
                (Mod, [a, b]) => Some(a - b * step(Floor, &(a / b))?),
                (Min | Max, [first, others @ ..]) => {
                    others.iter().try_fold(first.clone(), |best, next| {
                        let is_larger = sign(&(next - &best))? > 0;
                        Some(if is_larger == (*function == Max) {
                            next.clone()
                        } else {
                            best
                        })
                    })
                }
                _ => Some(node.clone()),
            },
            Kind::Piecewise(pieces) => {
                for (value, condition) in pieces {
                    if self.context.decide(&at(condition))? {
                        return Some(value.clone());
                    }
                }
                None
            }
            _ => Some(node.clone()),
        };
        Ok(f.try_transform(|node| resolve(node).ok_or(())).ok())
    }
}
