//! The conjugate, and the real and imaginary parts, of an expression in real variables.

use veracas_parser::Constant;
use veracas_parser::Function::*;

use crate::{Context, Expr, Kind};

pub fn conjugate(x: &Expr, context: &Context) -> Option<Expr> {
    match x.kind() {
        _ if context.signs(x).is_real() => Some(x.clone()),
        Kind::Constant(Constant::I) => Some(-x),
        Kind::Add(_) | Kind::Mul(_) => x.try_map(|part| conjugate(part, context).ok_or(())).ok(),
        Kind::Pow(base, exponent)
            if exponent.as_integer().is_some() || base.is_plainly_positive() =>
        {
            Some(conjugate(base, context)?.pow(conjugate(exponent, context)?))
        }
        _ => complex_parts(x, context).map(|(re, im)| re - im * Expr::i()),
    }
}

/// The real and the imaginary part, if they can be written without `re` and `im`.
pub fn complex_parts(x: &Expr, context: &Context) -> Option<(Expr, Expr)> {
    const MOST_NODES: usize = 2_000;
    let is_complex_power = x.is_constant() && x.base().has_i() && x.base() != x;
    if !is_complex_power && context.signs(x).is_real() {
        return Some((x.clone(), Expr::zero()));
    }
    let times = |(a, b): (Expr, Expr), (c, d): &(Expr, Expr)| {
        let part = |sum: Expr| {
            crate::distribute(&sum, context)
                .ok()
                .filter(|part| part.size() <= MOST_NODES)
        };
        part(&a * c - &b * d).zip(part(a * d + b * c))
    };
    let polar = |size: Expr, angle: Expr| (&size * angle.cos(), size * angle.sin());
    match x.kind() {
        Kind::Constant(Constant::I) => Some((Expr::zero(), Expr::one())),
        Kind::Add(terms) => {
            let (re, im): (Vec<_>, Vec<_>) = terms
                .iter()
                .map(|term| complex_parts(term, context))
                .collect::<Option<_>>()?;
            Some((Expr::add(re), Expr::add(im)))
        }
        Kind::Mul(factors) => factors
            .iter()
            .try_fold((Expr::one(), Expr::zero()), |product, factor| {
                times(product, &complex_parts(factor, context)?)
            }),
        Kind::Pow(base, exponent) => match exponent.as_i64() {
            Some(count @ -32..=32) => {
                let (mut re, mut im) = complex_parts(base, context)?;
                if count < 0 {
                    let norm = re.pow(2) + im.pow(2);
                    (re, im) = (re / &norm, -im / norm);
                }
                let parts = (re, im);
                (0..count.abs()).try_fold((Expr::one(), Expr::zero()), |product, _| {
                    times(product, &parts)
                })
            }
            _ if context.signs(base).is_positive() || base.is_constant() => {
                let (re, im) = times(
                    complex_parts(exponent, context)?,
                    &complex_parts(&base.log(), context)?,
                )?;
                Some(polar(re.exp(), im))
            }
            _ => None,
        },
        Kind::Call(function @ (Log | Sin | Cos | Sinh | Cosh), args) => {
            let (a, b) = complex_parts(&args[0], context)?;
            Some(match function {
                Log => ((a.pow(2) + b.pow(2)).log() / 2, Expr::call(Atan2, [b, a])),
                Sin => (a.sin() * b.cosh(), a.cos() * b.sinh()),
                Cos => (a.cos() * b.cosh(), -a.sin() * b.sinh()),
                Sinh => (a.sinh() * b.cos(), a.cosh() * b.sin()),
                _ => (a.cosh() * b.cos(), a.sinh() * b.sin()),
            })
        }
        _ => None,
    }
}
