//! The functions with corners or jumps, and the parts of a complex number.

use veracas_numeric::Integer;
use veracas_numeric::integer::{gcd, lcm};
use veracas_parser::Function::{self, *};

use crate::{Expr, Kind};

/// The sign of a constant that shows it on its face.
pub(super) fn plain_sign(x: &Expr) -> Option<i32> {
    match x {
        _ if x.is_zero() => Some(0),
        _ if !x.is_constant() => None,
        _ if x.is_plainly_positive() => Some(1),
        _ if (-x).is_plainly_positive() => Some(-1),
        _ => x.infinite_sign(),
    }
}

/// The real and imaginary parts of a constant that shows them on its face.
pub(super) fn plain_parts(x: &Expr) -> Option<(Expr, Expr)> {
    if !x.is_constant() {
        return None;
    }
    let (real, other): (Vec<_>, Vec<_>) =
        x.terms().iter().cloned().partition(Expr::is_plainly_real);
    let imaginary: Expr = other.iter().map(|term| term / Expr::i()).sum();
    imaginary
        .is_plainly_real()
        .then(|| (Expr::add(real), imaginary))
}

pub(super) fn part(function: Function, x: &Expr) -> Option<Expr> {
    match (function, plain_sign(x)) {
        (Abs, Some(sign)) => return Some(x * sign),
        (Sign, Some(sign)) => return Some(sign.into()),
        (Heaviside, Some(sign)) => return Some(Expr::from(sign + 1) / 2),
        (Heaviside, None) => return None,
        (Arg, Some(0)) => return Some(Expr::undefined("it takes the angle of the origin")),
        _ => {}
    }
    if let Some((re, im)) = plain_parts(x) {
        let modulus = || (re.pow(2) + im.pow(2)).sqrt();
        match function {
            Re => return Some(re),
            Im => return Some(im),
            Conjugate => return Some(re - im * Expr::i()),
            Arg => return Some(Expr::call(Atan2, [im, re])),
            Abs if !im.is_zero() => return Some(modulus()),
            Sign if plain_sign(&im).is_some_and(|sign| sign != 0) => return Some(x / modulus()),
            _ => {}
        }
    }
    if let Kind::Mul(factors) = x.kind() {
        let (scale, rest): (Vec<_>, Vec<_>) =
            factors.iter().cloned().partition(Expr::is_plainly_positive);
        if !scale.is_empty() {
            let inner = Expr::mul(rest).apply(function);
            return Some(if matches!(function, Sign | Arg) {
                inner
            } else {
                Expr::mul(scale) * inner
            });
        }
    }
    match (function, x.as_unary()?) {
        (Abs, (Abs, _)) | (Sign, (Sign, _)) | (Re | Conjugate, (Abs | Re | Im | Arg, _)) => {
            Some(x.clone())
        }
        (Im, (Abs | Re | Im | Arg, _)) => Some(Expr::zero()),
        (Conjugate, (Conjugate, inner)) => Some(inner.clone()),
        _ => None,
    }
}

pub(super) fn rounded(function: Function, x: &Expr) -> Option<Expr> {
    if let Some(value) = x.as_rational() {
        return Some(Expr::integer(match function {
            Floor => value.floor(),
            Ceiling => value.ceil(),
            Trunc => value.trunc(),
            _ => value.round(),
        }));
    }
    if matches!(x.as_unary(), Some((Floor | Ceiling | Trunc | Round, _))) {
        return Some(x.clone());
    }
    let whole = x.terms()[0].as_rational()?.floor();
    (matches!(function, Floor | Ceiling) && !whole.is_zero())
        .then(|| (x - &whole).apply(function) + whole)
}

pub(super) fn of_several(function: Function, args: &[Expr]) -> Option<Expr> {
    match (function, args) {
        (Mod, [_, b]) if b.is_zero() => Some(b.recip()),
        (Mod, [a, b]) => {
            let quotient = a / b;
            quotient.is_number().then(|| a - b * quotient.floor())
        }
        (Min | Max, _) => Some(extreme(function, args)),
        (Gcd | Lcm, _) => {
            let integers: Vec<_> = args.iter().map(Expr::as_integer).collect::<Option<_>>()?;
            Some(Expr::integer(match function {
                Gcd => integers
                    .into_iter()
                    .fold(Integer::ZERO, |all, n| gcd(&all, n)),
                _ => integers
                    .into_iter()
                    .fold(Integer::ONE, |all, n| lcm(&all, n)),
            }))
        }
        _ => None,
    }
}

fn extreme(function: Function, args: &[Expr]) -> Expr {
    let mut flat = Vec::new();
    for arg in args {
        match arg.kind() {
            Kind::Call(inner, nested) if *inner == function => flat.extend_from_slice(nested),
            _ => flat.push(arg.clone()),
        }
    }
    flat.sort();
    flat.dedup();
    let numbers = flat.iter().take_while(|arg| arg.is_number()).count();
    if numbers > 1 {
        flat.drain(if function == Min {
            1..numbers
        } else {
            0..numbers - 1
        });
    }
    if flat.len() == 1 {
        flat.swap_remove(0)
    } else {
        Expr::raw(Kind::Call(function, flat))
    }
}
