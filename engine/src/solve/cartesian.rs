//! Real and imaginary parts of expressions in real symbols.

use veracas_numeric::Field;
use veracas_parser::{Constant, Function};

use crate::{Context, Expr, Kind};

const MOST_POWER: i64 = 32;

type Parts = (Expr, Expr);

/// `None` if some part is not known to be real, and cannot be split.
pub(super) fn cartesian(expr: &Expr, context: &Context) -> Option<Parts> {
    let each = |items: &[Expr]| {
        items
            .iter()
            .map(|item| cartesian(item, context))
            .collect::<Option<Vec<_>>>()
    };
    let real = |value: Expr| (value, Expr::zero());
    if !expr.has_i() && context.over(Field::Complex).signs(expr).is_real() {
        return Some(real(expr.clone()));
    }
    Some(match expr.kind() {
        Kind::Constant(Constant::I) => (Expr::zero(), Expr::one()),
        Kind::Add(terms) => each(terms)?
            .into_iter()
            .reduce(|a, b| (a.0 + b.0, a.1 + b.1))?,
        Kind::Mul(factors) => each(factors)?.into_iter().reduce(|a, b| times(&a, &b))?,
        Kind::Pow(base, exponent) if base.is(Constant::E) => {
            let (re, im) = cartesian(exponent, context)?;
            (
                re.exp() * im.apply(Function::Cos),
                re.exp() * im.apply(Function::Sin),
            )
        }
        Kind::Pow(base, exponent) => {
            let count = exponent
                .as_i64()
                .filter(|count| count.abs() <= MOST_POWER)?;
            let (re, im) = cartesian(base, context)?;
            let norm = re.pow(2) + im.pow(2);
            let factor = if count < 0 {
                (re / &norm, -im / norm)
            } else {
                (re, im)
            };
            (0..count.abs()).fold(real(Expr::one()), |power, _| times(&power, &factor))
        }
        _ => {
            let (function, arg) = expr.as_unary()?;
            let (re, im) = cartesian(arg, context)?;
            match function {
                Function::Re => real(re),
                Function::Im => real(im),
                Function::Conjugate => (re, -im),
                Function::Abs => real((re.pow(2) + im.pow(2)).sqrt()),
                Function::Arg => real(Expr::call(Function::Atan2, [im, re])),
                _ => return None,
            }
        }
    })
}

fn times(a: &Parts, b: &Parts) -> Parts {
    (&a.0 * &b.0 - &a.1 * &b.1, &a.0 * &b.1 + &a.1 * &b.0)
}
