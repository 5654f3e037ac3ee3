//! Roots in radicals: quadratics, binomials, polynomials in a power, palindromes, Cardano's cubic,
//! and Ferrari's quartic where its resolvent has a root in the coefficient field.
//!
//! In the real field every real root is listed, by a formula that is real throughout.

use veracas_numeric::integer::{Abs, gcd};
use veracas_numeric::{Integer, Rational};
use veracas_parser::{Function, Relation};

use super::conditions::simplest;
use super::kernels::{Kernels, factors, normal};
use super::oracle::{Oracle, Verdict};
use super::tidy::tidy_constant;
use crate::{Expr, Stop, expand};

const MOST_ROOTS: usize = 2000;

type Roots = Result<Option<Vec<Expr>>, Stop>;

/// The coefficients are lowest first, and the last is not zero.
pub(super) fn closed_form(coefficients: &[Expr], oracle: &Oracle) -> Roots {
    let budget = oracle.context.budget;
    let powers = (1..coefficients.len()).filter(|&k| !coefficients[k].is_zero());
    let step =
        usize::try_from(powers.fold(Integer::ZERO, |all, k| gcd(&all, &k.into()))).unwrap_or(0);
    match coefficients {
        [] | [_] => Ok(Some(Vec::new())),
        [constant, slope] => Ok(Some(vec![normal(&(-constant / slope), budget)?])),
        _ if step > 1 => {
            let inner: Vec<_> = coefficients.iter().step_by(step).cloned().collect();
            let Some(powers) = closed_form(&inner, oracle)? else {
                return Ok(None);
            };
            Ok(Some(
                powers
                    .iter()
                    .map(|power| nth_roots(power, step, oracle))
                    .collect::<Result<Vec<_>, _>>()?
                    .concat(),
            ))
        }
        [c, b, a] => {
            let root = square_root(&(b.pow(2) - a * c * 4), oracle)?;
            Ok(Some(vec![(-b - &root) / (a * 2), (-b + root) / (a * 2)]))
        }
        _ if coefficients.len() > 25 => Ok(None),
        [.., second, leading] => {
            if let Some(roots) = palindrome(coefficients, oracle)? {
                return Ok(Some(roots));
            }
            let centre = normal(&(-second / (leading * (coefficients.len() - 1))), budget)?;
            let mut shifted: Vec<Expr> = coefficients.iter().map(|c| c / leading).collect();
            for done in 1..shifted.len() {
                for k in (done..shifted.len()).rev() {
                    shifted[k - 1] = normal(&(&shifted[k - 1] + &shifted[k] * &centre), budget)?;
                }
            }
            let roots = match shifted.as_slice() {
                [q, p, _, _] if !p.is_zero() => cubic(p, q, oracle)?,
                [r, q, p, _, _] if !q.is_zero() => quartic(p, q, r, oracle)?,
                _ if centre.is_zero() => None,
                _ => closed_form(&shifted, oracle)?,
            };
            Ok(roots.map(|roots| roots.iter().map(|root| root + &centre).collect()))
        }
    }
}

/// Through `z = x + 1/x`.
fn palindrome(coefficients: &[Expr], oracle: &Oracle) -> Roots {
    let half = coefficients.len() / 2;
    if coefficients.len().is_multiple_of(2)
        || half > 2
        || !coefficients.iter().eq(coefficients.iter().rev())
    {
        return Ok(None);
    }
    let [a, b, c, ..] = coefficients else {
        return Ok(None);
    };
    let mut roots = Vec::new();
    for z in closed_form(&[c - a * 2, b.clone(), a.clone()], oracle)?.unwrap_or_default() {
        if oracle.may_have_value(&z)? {
            roots.extend(closed_form(&[Expr::one(), -z, Expr::one()], oracle)?.unwrap_or_default());
        }
    }
    Ok(Some(roots))
}

/// Of `t^3 + p*t + q`.
fn cubic(p: &Expr, q: &Expr, oracle: &Oracle) -> Roots {
    let discriminant = normal(&(q.pow(2) / 4 + p.pow(3) / 27), oracle.context.budget)?;
    let sign = oracle.judge(&discriminant)?;
    let real_coefficients = oracle.signs(p)?.is_real() && oracle.signs(q)?.is_real();
    let pair = |u: Expr, v: Expr| {
        let (mean, gap) = (
            -(&u + &v) / 2,
            (&u - &v) * Expr::from(3).sqrt() * Expr::i() / 2,
        );
        vec![u + v, &mean - &gap, mean + gap]
    };
    let mut roots = Vec::new();
    let has_real_form = real_coefficients && matches!(sign, Verdict::Positive | Verdict::Negative);
    if !oracle.is_real() && !has_real_form {
        let u = (-q / 2 + discriminant.sqrt()).pow(Expr::ratio(1, 3));
        return Ok(Some(pair(u.clone(), -p / (u * 3))));
    }
    if sign != Verdict::Negative {
        let [u, v] =
            [1, -1].map(|side| odd_root(&(-q / 2 + discriminant.sqrt() * side), 3, oracle));
        roots = pair(u?, v?);
        roots.truncate(if oracle.is_real() { 1 } else { 3 });
    }
    if sign != Verdict::Positive {
        // Three real roots have no formula in real radicals; Viète's is in cosines.
        let radius = (-p / 3).sqrt();
        let angle = tidy_constant(&(q * 3 / (p * 2 * &radius)).apply(Function::Acos), oracle)?;
        if p.is_number() && q.is_number() && !(&angle / Expr::pi()).is_number() {
            return Ok(None);
        }
        roots.extend(
            (0..3)
                .map(|k| &radius * 2 * ((&angle + Expr::pi() * (2 * k)) / 3).apply(Function::Cos)),
        );
    }
    Ok(Some(roots))
}

/// Of `t^4 + p*t^2 + q*t + r`, as `(t^2 + p/2 + m)^2 = 2*m*(t - q/(4*m))^2`.
fn quartic(p: &Expr, q: &Expr, r: &Expr, oracle: &Oracle) -> Roots {
    let budget = oracle.context.budget;
    let m = Expr::symbol(oracle.fresh());
    let resolvent = m.pow(3) * 8 + m.pow(2) * p * 8 + &m * (p.pow(2) * 2 - r * 8) - q.pow(2);
    let mut kernels = Kernels::starting_with([m]);
    for (factor, _) in kernels
        .numerator(&resolvent, budget)?
        .factor(budget)?
        .factors
    {
        let [constant, slope] = &kernels.coefficients(&factor, 0)[..] else {
            continue;
        };
        let m = normal(&(-constant / slope), budget)?;
        if oracle.judge(&m)? != Verdict::Positive {
            continue;
        }
        let mut roots = Vec::new();
        for s in [-(&m * 2).sqrt(), (&m * 2).sqrt()] {
            roots.extend(
                closed_form(&[p / 2 + &m + q / (&s * 2), -s, Expr::one()], oracle)?
                    .unwrap_or_default(),
            );
        }
        return Ok(Some(roots));
    }
    Ok(None)
}

fn odd_root(radicand: &Expr, index: usize, oracle: &Oracle) -> Result<Expr, Stop> {
    let principal = |positive: &Expr| positive.pow(Expr::from(index).recip());
    Ok(match oracle.signs(radicand)? {
        signs if signs.is_nonnegative() => principal(radicand),
        signs if signs.is_nonpositive() => -principal(&-radicand),
        _ if index == 3 => radicand.apply(Function::Cbrt),
        _ => Expr::call(Function::RealRoot, [radicand.clone(), index.into()]),
    })
}

/// The solutions of `t^index = radicand`.
pub(super) fn nth_roots(radicand: &Expr, index: usize, oracle: &Oracle) -> Result<Vec<Expr>, Stop> {
    if !oracle.may_have_value(radicand)? {
        return Ok(Vec::new());
    } else if index == 1 {
        return Ok(vec![radicand.clone()]);
    } else if index == 2 {
        let root = square_root(radicand, oracle)?;
        return Ok(vec![-&root, root]);
    }
    if !oracle.is_constant(radicand) {
        let (outside, inside) = without_powers(radicand, index as i64, oracle)?;
        if !outside.is_number() {
            return Ok(nth_roots(&inside, index, oracle)?
                .iter()
                .map(|root| root * &outside)
                .collect());
        }
    }
    let principal = |value: &Expr| value.pow(Expr::from(index).recip());
    let sign = oracle.judge(radicand)?;
    if oracle.is_real() {
        return Ok(match sign {
            _ if index % 2 == 1 => vec![odd_root(radicand, index, oracle)?],
            Verdict::Negative => Vec::new(),
            _ => vec![-principal(radicand), principal(radicand)],
        });
    } else if index > MOST_ROOTS {
        return Err(Stop::unsupported("there are too many roots to list"));
    }
    let angle = tidy_constant(&radicand.apply(Function::Arg), oracle)?;
    let (size, angle) = match sign {
        Verdict::Negative => (-radicand, Expr::pi()),
        Verdict::NonZero if (&angle / Expr::pi()).is_number() => {
            (tidy_constant(&radicand.abs(), oracle)?, angle)
        }
        _ => (radicand.clone(), Expr::zero()),
    };
    let each = (0..index).map(|k| {
        let turn = (&angle + Expr::pi() * (2 * k)) / index;
        principal(&size) * turn.apply(Function::Cos)
            + principal(&size) * turn.apply(Function::Sin) * Expr::i()
    });
    Ok(each.collect())
}

/// `(a, b)` with `radicand = a^index * b`, for a radicand with parameters.
fn without_powers(radicand: &Expr, index: i64, oracle: &Oracle) -> Result<(Expr, Expr), Stop> {
    let budget = oracle.context.budget;
    let (unit, parts) = factors(radicand, budget)?;
    let whole = Expr::from(unit.clone().abs())
        .pow(Expr::ratio(1, index))
        .split_coefficient()
        .0;
    if unit.is_zero() {
        return Ok((Expr::zero(), Expr::one()));
    }
    let outside: Expr = parts
        .iter()
        .map(|(factor, power)| factor.pow(power / index))
        .product();
    let inside: Expr = parts
        .iter()
        .map(|(factor, power)| factor.pow(power % index))
        .product();
    let inside = normal(&(inside * unit / Expr::from(&whole).pow(index)), budget)?;
    // Where `a` vanishes an even root is real, whatever the sign of `b`.
    let lost = Expr::and([
        outside.compare(Relation::Equal, 0),
        inside.compare(Relation::Less, 0),
    ]);
    if oracle.is_real() && index % 2 == 0 && simplest(&lost, oracle)?.as_boolean() != Some(false) {
        return Ok((whole.into(), outside.pow(index) * inside));
    }
    Ok((outside * whole, inside))
}

/// One of the two square roots, with squares taken out and one level of nesting undone.
fn square_root(radicand: &Expr, oracle: &Oracle) -> Result<Expr, Stop> {
    if !oracle.is_constant(radicand) {
        let (outside, inside) = without_powers(radicand, 2, oracle)?;
        let imaginary = !oracle.is_real() && oracle.signs(&inside)?.is_nonpositive();
        return Ok(outside
            * if imaginary {
                (-inside).sqrt() * Expr::i()
            } else {
                inside.sqrt()
            });
    }
    let radicand = tidy_constant(&expand(radicand, &oracle.context)?, oracle)?;
    match oracle.judge(&radicand)? {
        Verdict::Zero => return Ok(Expr::zero()),
        Verdict::Negative => return Ok(square_root(&-radicand, oracle)? * Expr::i()),
        _ => {}
    }
    // With s^2 = a^2 - b^2, the root of a + b is sqrt((a + s)/2) ± sqrt((a - s)/2).
    let (a, b) = radicand.split_offset();
    let s = (Expr::from(&a * &a) - b.pow(2)).sqrt();
    let denests = !b.is_zero()
        && b.pow(2).is_number()
        && (b.has_i() || (s.is_number() && a > Rational::ZERO));
    if !denests {
        return Ok(radicand.sqrt());
    }
    let other = if b.has_i() {
        ((&s - &a) / 2).sqrt() * Expr::i()
    } else {
        ((-&s + &a) / 2).sqrt()
    };
    Ok(((s + a) / 2).sqrt() + if b.looks_negative() { -other } else { other })
}
