//! Divergence at a pole whose place has no closed form.
//!
//! Where `h` changes sign and has a bounded slope, `abs(h)` is at most a multiple of the distance
//! from its zero. So `g/h^p`, with `p >= 1` and `g` clear of 0, has no integral there.

use veracas_engine::{Expr, Stop};
use veracas_numeric::{Ball, Effort, Field, Outcome, Rational, Tape, Value};
use veracas_parser::Function::*;
use veracas_parser::Node;

use super::{Integral, Sampled, compile};
use crate::answer::Refusal;
use crate::check::Checked;
use crate::claim::point::{exactly, float};
use crate::setting::Setting;

const EFFORT: Effort = Effort {
    bits: 128,
    exactness: false,
};
const CELLS: u32 = 256;
const HALVINGS: usize = 48;
/// How far an infinite range is searched.
const REACH: f64 = 64.0;
const MARGIN: f64 = 1e-9;

/// The check that an integral with no parameters diverges, and about where, if such a pole is found.
pub(crate) fn pole_inside(
    integral: &Integral,
    setting: &Setting,
) -> Result<Option<(Checked, f64)>, Refusal> {
    let Some(f) = Stop::attempt(Expr::from_syntax(&integral.body, &setting.context()?))? else {
        return Ok(None);
    };
    let sampled = Sampled::new(integral, setting)?;
    let (from, to) = (
        sampled.float(&integral.from, &[])?,
        sampled.float(&integral.to, &[])?,
    );
    if from.is_nan() || to.is_nan() {
        return Ok(None);
    }
    let (low, high) = (from.min(to), from.max(to));
    let range = match (low.is_finite(), high.is_finite()) {
        (true, true) => (low, high),
        (true, false) => (low, low + REACH),
        (false, true) => (high - REACH, high),
        (false, false) => (-REACH, REACH),
    };
    for factor in f.factors() {
        let (base, power) = factor.as_power();
        let h = base.argument_of(Abs).unwrap_or(&base).to_syntax();
        if power
            .as_rational()
            .is_none_or(|power| *power > Rational::NEG_ONE)
            || h.any(is_rough)
        {
            continue;
        }
        let slope = Node::Derivative {
            body: h.clone(),
            var: integral.var.clone(),
            order: 1,
        };
        let names = std::slice::from_ref(&integral.var);
        let tapes =
            [h, slope.into(), (&f / factor).to_syntax()].map(|part| compile(&part, names, setting));
        let [h, slope, rest] = tapes;
        let (Some(h), Some(slope), Some(rest)) = (h?, slope?, rest?) else {
            continue;
        };
        for (left, right) in sign_changes(&h, range, setting)? {
            let around = Value::from_ball(Ball::between(&left, &right, EFFORT.bits).into());
            // The bounds are known as floats, so a zero that is very near one does not count.
            let margin = MARGIN * float(&left).abs().max(1.0);
            let is_inside = low + margin < float(&left) && float(&right) < high - margin;
            if let Some(around) = around.filter(|_| is_inside)
                && at(&h, around.clone(), setting)?.is_some()
                && at(&slope, around.clone(), setting)?.is_some()
                && at(&rest, around, setting)?.is_some_and(|value| value.is_zero() == Some(false))
            {
                let checked = Checked::proved("rigorous bounds around a zero of the denominator");
                return Ok(Some((checked, float(&left))));
            }
        }
    }
    Ok(None)
}

/// Whether it may jump where it has values, so that a change of sign need not be a zero.
fn is_rough(node: &Node) -> bool {
    match node {
        Node::Call(function, _) => !matches!(
            function,
            Sqrt | Exp | Log | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Erf
        ),
        Node::Piecewise(_) => true,
        _ => false,
    }
}

fn at(tape: &Tape, x: Value, setting: &Setting) -> Result<Option<Value>, Refusal> {
    Ok(
        match tape
            .evaluate(&[x], Field::Real, EFFORT, setting.budget)?
            .outcomes
            .pop()
        {
            Some(Outcome::Number(value)) => Some(value),
            _ => None,
        },
    )
}

/// Narrow intervals at whose ends `h` certainly has opposite signs.
fn sign_changes(
    h: &Tape,
    (low, high): (f64, f64),
    setting: &Setting,
) -> Result<Vec<(Rational, Rational)>, Refusal> {
    let sign = |x: &Rational| {
        let value = at(h, x.clone().into(), setting)?;
        Ok::<_, Refusal>(
            value
                .and_then(|value| value.sign())
                .filter(|sign| sign.is_ne()),
        )
    };
    let mut signed = Vec::new();
    for cell in 0..=CELLS {
        if let Some(x) = exactly(low + (high - low) * f64::from(cell) / f64::from(CELLS)) {
            signed.extend(sign(&x)?.map(|sign| (x, sign)));
        }
    }
    let mut found = Vec::new();
    for pair in signed.windows(2).filter(|pair| pair[0].1 != pair[1].1) {
        let (mut left, mut right) = (pair[0].0.clone(), pair[1].0.clone());
        for _ in 0..HALVINGS {
            let middle = (&left + &right) / Rational::from(2);
            match sign(&middle)? {
                Some(own) if own == pair[0].1 => left = middle,
                Some(_) => right = middle,
                None => break,
            }
        }
        found.push((left, right));
    }
    Ok(found)
}
