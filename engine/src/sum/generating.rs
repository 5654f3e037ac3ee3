//! Hypergeometric series. The term is brought to `R(k)*h(k)`, with `R` rational and `h` one of a few
//! whose generating function `F(v)` is known. Then a power of `k` is `v*d/dv` applied to `F`, and
//! `1/(k + c)` is the integral of `v^(c - 1)*F` from 0 to 1.

use veracas_numeric::Integer;
use veracas_numeric::integer::lcm;
use veracas_parser::Function::*;
use veracas_parser::{Name, Side};

use super::polygamma::Pole;
use super::term::{Piece, Ratio, shifted};
use super::{Summer, not_found};
use crate::integrate::antiderivative;
use crate::limit::{Limit, limit};
use crate::rational::coefficients;
use crate::series::rising;
use crate::{Context, Expr, Signs, Stop, derivative, simplify};

/// No more terms than this are split off, and no parameter is moved further.
const LONGEST_SHIFT: i64 = 60;
const MOST_EARLY: i64 = 12;

impl Summer<'_> {
    /// The sum from `from` on, which is known to converge or to end.
    pub(super) fn by_generating_function(
        &self,
        piece: &Piece,
        ratio: &Ratio,
        from: &Expr,
    ) -> Result<Expr, Stop> {
        let (k, plain) = (&self.k, (from.clone(), Expr::zero()));
        let (from, early) = &self.past_zeros(piece, ratio, from).unwrap_or(plain);
        let (_, poles) = self.partial_fractions(&piece.rational)?;
        let offsets = ratio
            .above
            .iter()
            .chain(&ratio.below)
            .chain(poles.iter().map(|pole| &pole.offset));
        let lacking = offsets.filter_map(|offset| (1 - offset - from).floor().as_i64());
        let count = lacking.max().unwrap_or(0).max(0);
        if count > LONGEST_SHIFT {
            return Err(not_found());
        }
        let head: Expr = (0..count)
            .map(|j| piece.whole().substitute(k, &(from + j)))
            .sum::<Expr>()
            - early;
        let start = from + count;
        let first = piece.rest.substitute(k, &start).defined()?;
        if first.is_zero() {
            return head.defined();
        }
        let moved = |offsets: &[Expr]| offsets.iter().map(|offset| offset + &start).collect();
        let mut ratio = Ratio {
            scale: simplify(&ratio.scale, &self.context)?,
            above: moved(&ratio.above),
            below: moved(&ratio.below),
        };
        let rational = shifted(&piece.rational, k, &start) * cancel_parameters(&mut ratio, k);
        let mut reduced = ratio.clone();
        let scaled = &rational * reduce_parameters(&mut reduced, k);
        let total = match Stop::attempt(self.operated(&scaled, &reduced))? {
            Some(total) => total,
            None => self.operated(&rational, &ratio)?,
        };
        (head + first * total).defined()
    }

    /// Where the terms start, if a factorial below makes a symbolic count of the first ones zero;
    /// and the terms from there that may come before `from`.
    fn past_zeros(&self, piece: &Piece, ratio: &Ratio, from: &Expr) -> Option<(Expr, Expr)> {
        let at = |k: &Expr| piece.whole().substitute(&self.k, k).defined().ok();
        ratio.below.iter().find_map(|offset| {
            let start = 1 - offset;
            let count = &start - from;
            (!count.is_number() && self.context.is_integer(&count)).then_some(())?;
            let most = if from.is_number() { MOST_EARLY } else { 0 };
            let early = (0..=most).find(|j| self.context.signs(&(&count + *j)).is_nonnegative())?;
            let head: Option<Expr> = (1..=early).map(|j| at(&(from - j))).sum();
            at(&start).and(Some((start, head?)))
        })
    }

    /// The sum from 0 of `rational` times the term that starts at 1 and has this ratio.
    fn operated(&self, rational: &Expr, ratio: &Ratio) -> Result<Expr, Stop> {
        let (whole, mut poles) = self.partial_fractions(rational)?;
        let mut total = Expr::zero();
        if ratio.is_geometric() {
            let (plain, other): (Vec<_>, _) = poles
                .into_iter()
                .partition(|pole| matches!(pole.offset.as_i64(), Some(1..=LONGEST_SHIFT)));
            total = plain
                .iter()
                .map(|pole| by_polylog(pole, &ratio.scale))
                .sum();
            poles = other;
        }
        let mut degree = Integer::from(
            if ratio.below.len() > ratio.above.len() + 1 || !ratio.below.iter().all(Expr::is_one) {
                2
            } else {
                1
            },
        );
        for pole in &poles {
            let offset = pole
                .offset
                .as_rational()
                .filter(|_| !ratio.scale.has_i())
                .ok_or_else(not_found)?;
            degree = lcm(&degree, &offset.denominator().clone().into());
        }
        let (name, degree) = (Name::from("%v"), Expr::from(degree));
        let v = Expr::from(&name);
        let context = self
            .context
            .with_signs(&v, Signs::POSITIVE)
            .with_signs(&(&v - 1), Signs::NEGATIVE);
        let function = generating_function(ratio, &v.pow(&degree / 2)).ok_or_else(not_found)?;
        let (mut top, mut power) = (Expr::zero(), function.clone());
        for (count, coefficient) in coefficients(&whole, &self.k, &context)?
            .unwrap_or_default()
            .iter()
            .enumerate()
        {
            if count > 0 {
                power = crate::distribute(
                    &(derivative(&power, &name, &context)? * &v / &degree),
                    &context,
                )?;
            }
            top += coefficient * &power;
        }
        if !poles.is_empty() {
            let kernels = poles.iter().map(|pole| {
                let count = Expr::from(pole.power - 1);
                &pole.coefficient
                    * &degree
                    * v.pow(&degree * &pole.offset - 1)
                    * (-&degree * v.log()).pow(&count)
                    / count.factorial()
            });
            let integrand = kernels.sum::<Expr>() * function;
            let integral = antiderivative(&integrand, &name, &context)?.ok_or_else(not_found)?;
            total -= end_value(&integral, &name, 0, Side::Right, &context)?;
            top += integral;
        }
        Ok(total + end_value(&top, &name, 1, Side::Left, &context)?)
    }
}

fn end_value(expr: &Expr, v: &Name, end: i64, side: Side, context: &Context) -> Result<Expr, Stop> {
    let value = expr.substitute(v, &end.into());
    if !value.is_undefined() && !expr.any(|part| part.argument_of(Sign).is_some()) {
        return Ok(value);
    }
    match limit(expr, v, &end.into(), side, context)? {
        Limit::Value(value) if !value.has_infinity() => Ok(value),
        _ => Err(not_found()),
    }
}

/// The sum from 0 of `z^k` times a pole at a negative integer.
fn by_polylog(pole: &Pole, z: &Expr) -> Expr {
    let before =
        (1..pole.offset.as_i64().unwrap_or(1)).map(|j| z.pow(j) / Expr::from(j).pow(pole.power));
    let all = Expr::call(Polylog, [pole.power.into(), z.clone()]);
    &pole.coefficient * (all - before.sum::<Expr>()) / z.pow(&pole.offset)
}

/// `rising(a, k)/rising(b, k)`, where `a - b` is a small integer.
fn quotient(a: &Expr, b: &Expr, k: &Name) -> Option<Expr> {
    let gap = (a - b).as_i64().filter(|gap| gap.abs() <= LONGEST_SHIFT)?;
    let (lower, count) = (if gap < 0 { a } else { b }, gap.unsigned_abs() as usize);
    Some((rising(&(lower + k), count) / rising(lower, count)).pow(gap.signum()))
}

/// Takes out the pairs of parameters that differ by an integer, as a rational factor.
fn cancel_parameters(ratio: &mut Ratio, k: &Name) -> Expr {
    let mut factor = Expr::one();
    for a in std::mem::take(&mut ratio.above) {
        let pairs = ratio
            .below
            .iter()
            .enumerate()
            .filter_map(|(index, b)| Some((quotient(&a, b, k)?, index)));
        match pairs.min_by_key(|(quotient, _)| quotient.size()) {
            Some((quotient, index)) => {
                factor *= quotient;
                ratio.below.remove(index);
            }
            None => ratio.above.push(a),
        }
    }
    factor
}

/// Moves each rational parameter into `(0, 1]`, and gives the rational factor that makes up for it.
fn reduce_parameters(ratio: &mut Ratio, k: &Name) -> Expr {
    let mut factor = Expr::one();
    for (offsets, sign) in [(&mut ratio.above, 1), (&mut ratio.below, -1)] {
        for offset in offsets.iter_mut().filter(|offset| offset.is_number()) {
            let reduced = &*offset - offset.coefficient().ceil() + 1;
            if let Some(quotient) = quotient(offset, &reduced, k) {
                factor *= quotient.pow(sign);
                *offset = reduced;
            }
        }
    }
    factor
}

/// Some square root. It is used only in even functions.
fn any_root(z: &Expr) -> Expr {
    let (even, odd): (Vec<_>, Vec<_>) = (z.factors().iter().cloned())
        .partition(|factor| (factor.as_power().1 / 2).as_integer().is_some());
    let halved = even
        .iter()
        .map(|factor| factor.base().pow(factor.as_power().1 / 2));
    halved.product::<Expr>() * Expr::mul(odd).sqrt()
}

/// The series with this ratio, its scale multiplied by `u^2`.
fn generating_function(ratio: &Ratio, u: &Expr) -> Option<Expr> {
    let z = &ratio.scale * u.pow(2);
    let is_negative = ratio.scale.looks_negative();
    let root = any_root(&if is_negative {
        -&ratio.scale
    } else {
        ratio.scale.clone()
    }) * u;
    let pick = |negative, positive| if is_negative { negative } else { positive };
    let (one, half) = (Expr::one(), Expr::ratio(1, 2));
    // Without the `k!` that a hypergeometric series has below, it has a 1 above.
    let (mut above, mut below) = (ratio.above.clone(), ratio.below.clone());
    match below.iter().position(Expr::is_one) {
        Some(index) => _ = below.remove(index),
        None => above.push(one.clone()),
    }
    Some(match (&above[..], &below[..]) {
        ([], []) => z.exp(),
        ([a], []) => (1 - z).pow(-a),
        ([], [b]) if *b == half => (root * 2).apply(pick(Cos, Cosh)),
        ([], [b]) => {
            b.gamma() * root.pow(1 - b) * Expr::call(pick(BesselJ, BesselI), [b - 1, &root * 2])
        }
        ([a], [b]) if a.is_one() && *b == half => {
            1 + Expr::pi().sqrt()
                * z.exp()
                * &root
                * root.apply(pick(Erfi, Erf))
                * if is_negative { -1 } else { 1 }
        }
        ([a], [b]) if a.is_one() && !is_negative => {
            1 + z.exp() * z.pow(1 - b) * Expr::call(LowerGamma, [b.clone(), z.clone()])
        }
        ([a, b], [c]) if a.is_one() && b.is_one() && *c == half => {
            let arc = &root * root.apply(pick(Asinh, Asin)) * if is_negative { -1 } else { 1 };
            (1 - &z).recip() + arc / (1 - z).pow(half * 3)
        }
        ([a, b], [c]) if *a == half && *b == half && c.is_one() => {
            z.apply(EllipticK) * 2 / Expr::pi()
        }
        ([a, b], [c]) => Expr::call(Hyp2f1, [a.clone(), b.clone(), c.clone(), z]),
        _ => return None,
    })
}
