//! Real roots, logarithms, and the special values of the higher functions.

use veracas_numeric::Rational;
use veracas_numeric::integer::Signed;
use veracas_parser::Constant;
use veracas_parser::Function::{self, *};

use super::pole;
use super::stepwise::{plain_parts, plain_sign};
use crate::expr::radical::coprime_powers;
use crate::{Expr, Kind};

/// Sums and recurrences for a special value are not run past this many terms.
const MOST_TERMS: i64 = 200;

pub(super) fn real_root(x: &Expr, index: &Expr) -> Option<Expr> {
    let is_odd = index.as_i64()? % 2 != 0;
    match plain_sign(x) {
        Some(-1) if is_odd => Some(-(-x).pow(index.recip())),
        None if is_odd && !index.is_one() => None,
        _ => Some(x.pow(index.recip())),
    }
}

pub(super) fn logarithm(x: &Expr, base: Option<&Expr>) -> Option<Expr> {
    if let Some(base) = base {
        return Some(exact_logarithm(x, base).unwrap_or_else(|| x.log() / base.log()));
    }
    match x.kind() {
        _ if x.is_zero() => Some(Expr::undefined("it takes the logarithm of zero")),
        _ if x.is_one() => Some(Expr::zero()),
        Kind::Constant(Constant::E) => Some(Expr::one()),
        Kind::Constant(Constant::Infinity) => Some(x.clone()),
        Kind::Number(value) if value.numerator().is_one() => Some(-x.recip().log()),
        Kind::Pow(base, exponent) if base.is_plainly_positive() && exponent.is_plainly_real() => {
            Some(exponent * base.log())
        }
        _ if plain_sign(x) == Some(-1) && !x.has_infinity() => {
            Some((-x).log() + Expr::i() * Expr::pi())
        }
        _ if x.has_i() => {
            let (re, im) = plain_parts(x)?;
            let side = plain_sign(&im).filter(|_| re.is_zero())?;
            Some((im * side).log() + Expr::i() * Expr::pi() * side / 2)
        }
        _ => None,
    }
}

/// `log(x, base)` for positive rationals that are powers of one number.
fn exact_logarithm(x: &Expr, base: &Expr) -> Option<Expr> {
    let powers = |value: &Expr| {
        let value = value
            .as_rational()
            .filter(|value| **value > Rational::ZERO)?;
        let below = value.denominator().clone().into();
        Some(coprime_powers([
            (value.numerator(), &Rational::ONE),
            (&below, &Rational::NEG_ONE),
        ]))
    };
    let (of_x, of_base) = (powers(x)?, powers(base)?);
    let (first, count) = of_base.first_key_value()?;
    let ratio = of_x.get(first)? / count;
    let agrees = of_x.len() == of_base.len()
        && of_base
            .iter()
            .all(|(p, count)| of_x.get(p) == Some(&(count * &ratio)));
    agrees.then(|| ratio.into())
}

/// The Bernoulli number, by Akiyama and Tanigawa's triangle; `B(1)` is `+1/2`.
fn bernoulli(n: usize) -> Rational {
    let mut row: Vec<_> = (1..=n + 1)
        .map(|k| Rational::ONE / Rational::from(k))
        .collect();
    for length in (1..=n).rev() {
        for k in 0..length {
            row[k] = (&row[k] - &row[k + 1]) * Rational::from(k + 1);
        }
    }
    row.swap_remove(0)
}

fn zeta(s: &Expr) -> Option<Expr> {
    match s
        .as_i64()
        .filter(|n| n.unsigned_abs() <= MOST_TERMS as u64)?
    {
        1 => pole(),
        n if n <= 0 => Some(-Expr::from(bernoulli((1 - n) as usize)) / (1 - n)),
        n if n % 2 == 0 => Some(
            (Expr::from(bernoulli(n as usize)) * (Expr::pi() * 2).pow(n) / s.factorial() / 2).abs(),
        ),
        _ => None,
    }
}

/// At integers and half-integers, from the value at 1 or 1/2 by the recurrence.
fn polygamma(order: i64, x: &Expr) -> Option<Expr> {
    let (above, below) = x
        .as_ratio()
        .filter(|(above, below)| *below <= 2 && *above <= MOST_TERMS)?;
    if above <= 0 {
        return if below == 1 { pole() } else { None };
    }
    let scale = Expr::from(-1).pow(order) * Expr::from(order).factorial();
    let start = match (order, below) {
        (0, 1) => -Expr::constant(Constant::EulerGamma),
        (0, _) => -Expr::constant(Constant::EulerGamma) - Expr::from(2).log() * 2,
        (_, 1) => -&scale * Expr::from(order + 1).apply(Zeta),
        _ => &scale * (1 - Expr::from(2).pow(order + 1)) * Expr::from(order + 1).apply(Zeta),
    };
    let steps = (1..above)
        .step_by(below as usize)
        .map(|k| Expr::ratio(below, k).pow(order + 1));
    Some(start + scale * Expr::add(steps))
}

fn polylog(s: &Expr, z: &Expr) -> Option<Expr> {
    match (s.as_i64(), z.as_ratio()) {
        (_, Some((0, 1))) => Some(Expr::zero()),
        (Some(1), _) => Some(-(1 - z).log()),
        (Some(0), _) => Some(z / (1 - z)),
        (Some(-1), _) => Some(z / (1 - z).pow(2)),
        (Some(2..), Some((1, 1))) => Some(s.apply(Zeta)),
        (Some(2..), Some((-1, 1))) => Some((Expr::from(2).pow(1 - s) - 1) * s.apply(Zeta)),
        (Some(2), Some((1, 2))) => Some(Expr::pi().pow(2) / 12 - Expr::from(2).log().pow(2) / 2),
        _ => None,
    }
}

/// The principal branch at `w*exp(w)`, for a rational `w >= -1` or the logarithm of a rational.
fn lambert(x: &Expr) -> Option<Expr> {
    let (coefficient, rest) = x.split_coefficient();
    let candidates = [Expr::from(&coefficient), rest];
    let is_principal = |w: &Expr| {
        w.is_plainly_positive() || w.as_rational().is_some_and(|w| *w >= Rational::NEG_ONE)
    };
    candidates
        .into_iter()
        .find(|w| is_principal(w) && w * w.exp() == *x)
}

pub(super) fn special(function: Function, args: &[Expr]) -> Option<Expr> {
    let infinite = args[0].infinite_sign();
    let is_pole_of_gamma = |x: &Expr| {
        x.as_integer()
            .is_some_and(|n| n.is_negative() || n.is_zero())
    };
    match (function, args) {
        (Erf | Erfi | ErfInv | FresnelS | FresnelC | Si | Shi | Li, [x]) if x.is_zero() => {
            Some(Expr::zero())
        }
        (Ei | Ci | Chi, [x]) if x.is_zero() => pole(),
        (Li | ErfInv | EllipticK, [x]) if x.is_one() => pole(),
        (Erfc, [x]) if x.is_zero() || infinite.is_some() => Some(1 - x.apply(Erf)),
        (Erf, _) if infinite == Some(1) => Some(Expr::one()),
        (Si, _) if infinite == Some(1) => Some(Expr::pi() / 2),
        (Ci, _) if infinite == Some(1) => Some(Expr::zero()),
        (Ei, _) if infinite == Some(-1) => Some(Expr::zero()),
        (FresnelS | FresnelC, _) if infinite == Some(1) => Some(Expr::ratio(1, 2)),
        (Zeta, [s]) => zeta(s),
        (LogGamma, [x]) if is_pole_of_gamma(x) => pole(),
        (LogGamma, [x]) => x.as_i64().filter(|n| *n <= 20).map(|_| x.gamma().log()),
        (Digamma, [x]) => polygamma(0, x),
        (Polygamma, [n, x]) if n.is_zero() => Some(x.apply(Digamma)),
        (Polygamma, [n, x]) => polygamma(n.as_i64().filter(|n| (1..MOST_TERMS).contains(n))?, x),
        (UpperGamma, [a, x]) if a.is_one() => Some((-x).exp()),
        (LowerGamma, [a, x]) if a.is_one() => Some(1 - (-x).exp()),
        (UpperGamma, [a, x]) if x.is_zero() && a.is_plainly_positive() => Some(a.gamma()),
        (LowerGamma, [a, x]) if x.is_zero() && a.is_plainly_positive() => Some(Expr::zero()),
        (Polylog, [s, z]) => polylog(s, z),
        (ExpInt, [n, x]) if n.is_zero() => Some((-x).exp() / x),
        (LambertW, [x]) => lambert(x),
        (LambertW, [x, branch]) if branch.is_zero() => Some(x.apply(LambertW)),
        (BesselJ | BesselI, [n, x]) if x.is_zero() && n.as_integer().is_some() => {
            Some(i32::from(n.is_zero()).into())
        }
        (BesselJ | BesselI, [n, x]) if x.is_zero() && n.is_plainly_positive() => Some(Expr::zero()),
        (BesselJ | BesselI | BesselY | BesselK, [n, x]) if x.is_zero() && n.is_number() => pole(),
        (Hyp2f1, [.., z]) if z.is_zero() => Some(Expr::one()),
        (AppellF1, [.., x, y]) if x.is_zero() && y.is_zero() => Some(Expr::one()),
        (EllipticK | EllipticE, [m]) if m.is_zero() => Some(Expr::pi() / 2),
        (EllipticE, [m]) if m.is_one() => Some(Expr::one()),
        (EllipticF | EllipticE, [phi, m]) if m.is_zero() || phi.is_zero() => Some(phi.clone()),
        (EllipticF, [phi, m]) if *phi == Expr::pi() / 2 => Some(m.apply(EllipticK)),
        (EllipticE, [phi, m]) if *phi == Expr::pi() / 2 => Some(m.apply(EllipticE)),
        _ => None,
    }
}
