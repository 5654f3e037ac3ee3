//! The trigonometric functions and their inverses: periods, and the values in radicals.

use std::sync::OnceLock;

use veracas_numeric::Rational;
use veracas_numeric::integer::RemEuclid;
use veracas_parser::{Constant, Function};

use super::{over_i, pole};
use crate::{Expr, Kind};

/// An angle of the first quadrant, as a multiple of pi, with its sine and tangent.
struct Angle {
    multiple: Rational,
    sine: Expr,
    tangent: Expr,
}

fn angles() -> &'static [Angle] {
    static ANGLES: OnceLock<Vec<Angle>> = OnceLock::new();
    ANGLES.get_or_init(tabulate)
}

fn tabulate() -> Vec<Angle> {
    let root = |n: i64| Expr::from(n).sqrt();
    let table = [
        (0, 1, Expr::zero(), Expr::zero()),
        (1, 12, (root(6) - root(2)) / 4, 2 - root(3)),
        (1, 10, (root(5) - 1) / 4, (25 - 10 * root(5)).sqrt() / 5),
        (1, 8, (2 - root(2)).sqrt() / 2, root(2) - 1),
        (1, 6, Expr::ratio(1, 2), root(3) / 3),
        (
            1,
            5,
            (10 - 2 * root(5)).sqrt() / 4,
            (5 - 2 * root(5)).sqrt(),
        ),
        (1, 4, root(2) / 2, Expr::one()),
        (3, 10, (root(5) + 1) / 4, (25 + 10 * root(5)).sqrt() / 5),
        (1, 3, root(3) / 2, root(3)),
        (3, 8, (2 + root(2)).sqrt() / 2, root(2) + 1),
        (
            2,
            5,
            (10 + 2 * root(5)).sqrt() / 4,
            (5 + 2 * root(5)).sqrt(),
        ),
        (5, 12, (root(6) + root(2)) / 4, 2 + root(3)),
        (
            1,
            2,
            Expr::one(),
            Expr::undefined("it takes a function at a pole"),
        ),
    ];
    let angle = |(above, below, sine, tangent)| Angle {
        multiple: Expr::ratio(above, below).coefficient().clone(),
        sine,
        tangent,
    };
    table.into_iter().map(angle).collect()
}

fn half() -> Rational {
    Rational::ONE / Rational::from(2)
}

/// The rational `k` and the rest, for `x = k*pi + rest`.
pub fn split_pi(x: &Expr) -> (Rational, Expr) {
    let is_multiple = |term: &&Expr| matches!(term.symbolic_factors(), [pi] if pi.is(Constant::Pi));
    match x.terms().iter().find(is_multiple) {
        Some(term) => (term.coefficient().clone(), x - term),
        None => (Rational::ZERO, x.clone()),
    }
}

/// `f(k*pi)` in radicals, for `k` in `[0, 1/2]` with a denominator that divides 8, 10 or 12.
/// Construction applies it only to multiples of 30 and 45 degrees.
pub fn in_radicals(function: Function, multiple: &Rational) -> Option<Expr> {
    let find = |multiple: &Rational| angles().iter().find(|angle| angle.multiple == *multiple);
    let (own, other) = (find(multiple)?, find(&(half() - multiple))?);
    let invert = |value: &Expr| {
        if value.is_zero() {
            pole()
        } else {
            Some(value.recip())
        }
    };
    match function {
        Function::Sin => Some(own.sine.clone()),
        Function::Cos => Some(other.sine.clone()),
        Function::Tan => Some(own.tangent.clone()),
        Function::Cot => Some(other.tangent.clone()),
        Function::Csc => invert(&own.sine),
        Function::Sec => invert(&other.sine),
        _ => None,
    }
}

/// `f(x + pi/2)` is this sign times this function of `x`.
fn quarter_turn(function: Function) -> (i64, Function) {
    match function {
        Function::Sin => (1, Function::Cos),
        Function::Cos => (-1, Function::Sin),
        Function::Tan => (-1, Function::Cot),
        Function::Cot => (-1, Function::Tan),
        Function::Sec => (-1, Function::Csc),
        _ => (1, Function::Sec),
    }
}

pub(super) fn direct(function: Function, x: &Expr) -> Option<Expr> {
    use Function::*;
    if x.infinite_sign().is_some() {
        return Some(Expr::undefined("it takes a periodic function at infinity"));
    }
    let (multiple, rest) = split_pi(x);
    let doubled = &multiple * Rational::from(2);
    if rest.is_zero()
        && [1u8, 2, 3]
            .iter()
            .any(|d| *doubled.denominator() == (*d).into())
        && let Some(value) = in_radicals(function, &multiple)
    {
        return Some(value);
    }
    // Quarter turns leave if nothing of pi remains; else half turns, to the nearest.
    let quarters = if doubled.denominator().is_one() {
        doubled.floor()
    } else {
        multiple.round() * 2
    };
    if !quarters.is_zero() {
        let remainder = rest + Expr::pi() * (multiple - Rational::from(quarters.clone()) * half());
        let turns = u8::try_from(quarters.rem_euclid(veracas_numeric::Integer::from(4))).ok()?;
        let (sign, turned) = (0..turns).fold((1, function), |(sign, turned), _| {
            let (flip, next) = quarter_turn(turned);
            (sign * flip, next)
        });
        return Some(sign * remainder.apply(turned));
    }
    if let Some(y) = over_i(x) {
        return Some(match function {
            Sin => Expr::i() * y.sinh(),
            Cos => y.cosh(),
            Tan => Expr::i() * y.tanh(),
            Cot => -Expr::i() * y.apply(Coth),
            Sec => y.apply(Sech),
            _ => -Expr::i() * y.apply(Csch),
        });
    }
    let Kind::Call(inner, args) = x.kind() else {
        return None;
    };
    let leg = |u: &Expr| (1 - u.pow(2)).sqrt();
    let (up, across, slant) = match (inner, args.as_slice()) {
        _ if x.has_infinity() => return None,
        (Asin, [u]) => (u.clone(), leg(u), Expr::one()),
        (Acos, [u]) => (leg(u), u.clone(), Expr::one()),
        (Acsc, [u]) => (u.recip(), leg(&u.recip()), Expr::one()),
        (Asec, [u]) => (leg(&u.recip()), u.recip(), Expr::one()),
        (Atan, [u]) => (u.clone(), Expr::one(), (u.pow(2) + 1).sqrt()),
        (Acot, [u]) if matches!(function, Tan | Cot) => (Expr::one(), u.clone(), Expr::one()),
        (Atan2, [y, u]) => (y.clone(), u.clone(), (u.pow(2) + y.pow(2)).sqrt()),
        _ => return None,
    };
    Some(match function {
        Sin => up / slant,
        Cos => across / slant,
        Tan => up / across,
        Cot => across / up,
        Sec => slant / across,
        _ => slant / up,
    })
}

/// The angle in `[-pi/2, pi/2]` at which a column of the table has this value.
fn look_up(x: &Expr, column: fn(&Angle) -> &Expr) -> Option<Expr> {
    if !x.is_constant() || x.size() > 16 {
        return None;
    }
    let find = |value: &Expr| angles().iter().find(|angle| column(angle) == value);
    let multiple = find(x)
        .map(|angle| angle.multiple.clone())
        .or_else(|| find(&-x).map(|angle| -&angle.multiple))?;
    Some(Expr::pi() * multiple)
}

pub(super) fn inverse(function: Function, x: &Expr) -> Option<Expr> {
    use Function::*;
    let right = || Expr::pi() / 2;
    let arcsine = |x: &Expr| look_up(x, |angle| &angle.sine);
    let arctangent = |x: &Expr| look_up(x, |angle| &angle.tangent);
    match function {
        Asin => arcsine(x),
        Acos => arcsine(x).map(|angle| right() - angle),
        Asec | Acsc if x.is_zero() => pole(),
        Acsc => arcsine(&x.recip()),
        Asec => arcsine(&x.recip()).map(|angle| right() - angle),
        _ if x.has_i() && x.pow(2).as_i64() == Some(-1) => pole(),
        Atan => x
            .infinite_sign()
            .map(|sign| right() * sign)
            .or_else(|| arctangent(x)),
        _ if x.infinite_sign().is_some() => Some(Expr::zero()),
        _ => arctangent(x).map(|angle| {
            if angle.looks_negative() {
                -right() - angle
            } else {
                right() - angle
            }
        }),
    }
}

/// `atan2(up, across)`.
pub(super) fn angle(up: &Expr, across: &Expr) -> Option<Expr> {
    if !up.is_plainly_real() || !across.is_plainly_real() {
        return None;
    }
    let sign = super::stepwise::plain_sign;
    match (sign(up)?, sign(across)?) {
        (0, 0) => Some(Expr::undefined("it takes the angle of the origin")),
        (_, 1) => Some((up / across).atan()),
        (side, 0) => Some(Expr::pi() * side / 2),
        (-1, _) => Some((up / across).atan() - Expr::pi()),
        _ => Some((up / across).atan() + Expr::pi()),
    }
}
