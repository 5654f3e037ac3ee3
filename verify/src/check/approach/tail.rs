//! Certain digits of a convergent sum with no closed form: its first terms, and a bound on the rest
//! from a geometric envelope, or from the Euler-Maclaurin or the Boole formula with its remainder.
//!
//! Reference: NIST DLMF, sections 2.10 and 24.17.

use veracas_numeric::{ComplexBall, Effort, Magnitude, Outcome, Tape, Value, literal};
use veracas_parser::Function::*;
use veracas_parser::{Constant, Name, Node, Syntax};

use super::envelope::Envelope;
use super::sum::Endless;
use crate::answer::Refusal;
use crate::setting::Setting;

const MOST_TERMS: i64 = 1 << 14;
const FEWEST_DIGITS: usize = 3;

/// The decimal, with as many of `digits` as are certain, and a bound on its error.
pub(crate) fn enclose_sum(
    series: &Endless,
    digits: usize,
    setting: &Setting,
) -> Result<Option<(String, String)>, Refusal> {
    let first = literal::rational_of(series.from).and_then(|from| i32::try_from(from.floor()).ok());
    let Some(first) = first.filter(|_| {
        series
            .term
            .variables()
            .iter()
            .all(|name| name == series.var)
    }) else {
        return Ok(None);
    };
    let bits = digits * 10 / 3 + 96;
    let first = i64::from(first);
    let mut best = by_envelope(series, first, digits, bits, setting)?;
    if best
        .as_ref()
        .is_none_or(|value| value.decimal(digits.min(12)).is_none())
    {
        best = by_formula(series, first, bits, setting)?.or(best);
    }
    let Some(value) = best else {
        return Ok(None);
    };
    let known = ((value.log2_upper() - value.log2_radius()) * std::f64::consts::LOG10_2)
        .min(digits as f64) as usize;
    Ok((FEWEST_DIGITS.min(digits)..=known)
        .rev()
        .take(4)
        .find_map(|digits| {
            let last_place =
                (value.log2_upper() * std::f64::consts::LOG10_2).floor() as i64 + 1 - digits as i64;
            Some((value.decimal(digits)?, format!("1e{last_place}")))
        }))
}

fn ball(constant: &Syntax, bits: usize, setting: &Setting) -> Result<Option<ComplexBall>, Refusal> {
    at(constant, None, bits, setting)
}

fn at(
    syntax: &Syntax,
    point: Option<(&Name, i64)>,
    bits: usize,
    setting: &Setting,
) -> Result<Option<ComplexBall>, Refusal> {
    let (names, values): (Vec<_>, Vec<_>) = point
        .into_iter()
        .map(|(name, value)| (name.clone(), Value::from(value)))
        .unzip();
    let tape = match Tape::compile(std::slice::from_ref(syntax), &names, setting.budget)
        .map_err(Refusal::from)
    {
        Err(Refusal::Declined(_)) => return Ok(None),
        tape => tape?,
    };
    let effort = Effort {
        bits,
        exactness: false,
    };
    Ok(
        match tape
            .evaluate(&values, setting.field, effort, setting.budget)?
            .outcomes
            .pop()
        {
            Some(Outcome::Number(value)) => Some(value.enclose(bits)),
            _ => None,
        },
    )
}

/// The terms before `end`, with a tail of the sum or of the logarithm of the product.
fn completed(
    series: &Endless,
    end: i64,
    tail: ComplexBall,
    error: Magnitude,
    bits: usize,
    setting: &Setting,
) -> Result<Option<Value>, Refusal> {
    let head = Node::Iterated {
        body: series.term.clone(),
        var: series.var.clone(),
        from: series.from.clone(),
        to: Syntax::integer(end - 1),
        product: series.is_product,
    };
    let tail = match setting.field {
        veracas_numeric::Field::Real => ComplexBall::from(tail.re.widened(error)),
        veracas_numeric::Field::Complex => tail.widened(error),
    };
    let whole = |head: ComplexBall| {
        if series.is_product {
            head * tail.with_bits(bits).exp()
        } else {
            head + tail
        }
    };
    Ok(ball(&head.into(), bits, setting)?
        .map(whole)
        .and_then(Value::from_ball))
}

fn by_envelope(
    series: &Endless,
    first: i64,
    digits: usize,
    bits: usize,
    setting: &Setting,
) -> Result<Option<Value>, Refusal> {
    // Of a factor `1 + u`, the logarithm is at most twice as large as a small `u`.
    let small = match series.term.node() {
        _ if !series.is_product => series.term,
        Node::Sum(terms) if terms.len() == 2 && terms[0] == Syntax::integer(1) => &terms[1],
        _ => return Ok(None),
    };
    let (mut count, mut best) = (32, None);
    while count <= MOST_TERMS {
        let end = first.max(0) + count;
        count *= 2;
        let envelope = Envelope {
            var: series.var,
            start: end as f64,
            setting,
        };
        let Some(line) = envelope
            .size(small)
            .0
            .high
            .filter(|line| line.slope < -1e-3 && line.at < -8.0)
        else {
            continue;
        };
        // Three bits and a small share cover the rounding of the bounds.
        let log2 = (line.at * 0.999 - (1.0 - line.slope.exp2()).log2() + 3.0).max(-1e9);
        let error = Magnitude::power_of_two(log2.ceil() as i128);
        best = completed(series, end, ComplexBall::ZERO, error, bits, setting)?;
        if best
            .as_ref()
            .is_none_or(|value| value.decimal(digits).is_some())
        {
            break;
        }
    }
    Ok(best)
}

/// The term with its factor `(-1)^(k + c)` held at its value at `end`, if it has one.
fn without_alternation(term: &Syntax, envelope: &Envelope, end: i64) -> Option<Syntax> {
    match term.node() {
        Node::Power(base, by) if *base == Syntax::integer(-1) => {
            let line = envelope.value(by).exact()?;
            (line.slope.abs() == 1.0).then(|| term.with(envelope.var, &Syntax::integer(end)))
        }
        Node::Negate(_) | Node::Product(_) => {
            let mut count = 0;
            let held = term.map(|part| {
                without_alternation(part, envelope, end)
                    .inspect(|_| count += 1)
                    .unwrap_or_else(|| part.clone())
            });
            (count == 1).then_some(held)
        }
        _ => None,
    }
}

fn by_formula(
    series: &Endless,
    first: i64,
    bits: usize,
    setting: &Setting,
) -> Result<Option<Value>, Refusal> {
    // High derivatives of a long term are slow to bound, so it gets more terms and fewer corrections.
    let (count, head, quadrature_bits) = match crate::text::size(series.term) {
        ..=7 => (3, 2_000, 80),
        8..=9 => (2, 4_000, 56),
        _ => (1, 16_000, 40),
    };
    let (var, end) = (series.var, first.max(0) + head);
    let term = match series.is_product {
        true => Syntax::call(Log, [series.term.clone()]),
        false => series.term.clone(),
    };
    let held = without_alternation(
        &term,
        &Envelope {
            var,
            start: end as f64,
            setting,
        },
        end,
    );
    let f = held.as_ref().unwrap_or(&term);
    let is_smooth = !f.any(|node| match node {
        Node::Call(function, _) => !matches!(
            function,
            Sqrt | Cbrt | Exp | Log | Sin | Cos | Tan | Atan | Sinh | Cosh | Tanh | Asinh
        ),
        Node::Power(base, by) => base.mentions(var) && by.mentions(var),
        Node::Piecewise(_) | Node::Iterated { .. } => true,
        _ => false,
    });
    if !is_smooth {
        return Ok(None);
    }
    let derivative = |order: u32| {
        Syntax::from(Node::Derivative {
            body: f.clone(),
            var: var.clone(),
            order,
        })
    };
    let beyond = |body: Syntax| {
        let bounds = Some((
            Syntax::integer(end),
            Node::Constant(Constant::Infinity).into(),
        ));
        Syntax::from(Node::Integral {
            body,
            var: var.clone(),
            bounds,
        })
    };
    let divisors = if held.is_some() {
        [-4, 48, -480]
    } else {
        [-12, 720, -30_240]
    };
    let corrections = [1, 3, 5]
        .into_iter()
        .zip(divisors)
        .take(count)
        .map(|(order, divisor)| derivative(order) / Syntax::integer(divisor));
    let corrections = Node::Sum(
        corrections
            .chain([f.clone() / Syntax::integer(2)])
            .collect(),
    );
    let Some(mut tail) = at(&corrections.into(), Some((var, end)), bits, setting)? else {
        return Ok(None);
    };
    let Some(variation) = ball(
        &beyond(Syntax::call(Abs, [derivative(2 * count as u32)])),
        16,
        setting,
    )?
    else {
        return Ok(None);
    };
    if held.is_none() {
        let Some(area) = ball(&beyond(f.clone()), quadrature_bits, setting)? else {
            return Ok(None);
        };
        tail = tail + area;
    }
    completed(
        series,
        end,
        tail,
        (variation / divisors[count - 1]).abs_upper(),
        bits,
        setting,
    )
}
