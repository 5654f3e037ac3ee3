//! The checks of limits, series and infinite sums: the input as written is evaluated in ball
//! arithmetic at points ever closer to where it tends. That is evidence, and never a proof.

mod envelope;
mod limit;
mod series;
mod sum;
mod tail;

use veracas_numeric::{Ball, Effort, Field, Integer, Outcome, Rational, Tape, Value};
use veracas_parser::{Constant, Function, Name, Node, Side, Syntax};

pub(crate) use self::limit::{oscillates, tends_to};
pub(crate) use self::series::remainder_is;
pub(crate) use self::sum::{Endless, adds_up_to, diverges, keeps_sign};
pub(crate) use self::tail::enclose_sum;
use super::Checked;
use super::solve::samples::{parameter_points, parameters};
use crate::answer::Refusal;
use crate::claim::shape::{all, rewrite};
use crate::setting::Setting;

const CANDIDATES: usize = 24;
/// How many values of the parameters an answer is tried at.
const SAMPLES: usize = 3;
/// Deeper than this, a point is a ball and not a rational, and nothing may cancel.
const DEEPEST_EXACT: u32 = 2048;

const MOST_COSTLY_BITS: usize = 1_100;

/// The way a variable tends to a point.
#[derive(Clone)]
pub(crate) struct Approach {
    pub var: Name,
    pub to: Syntax,
    /// At a finite point, anything but `Left` is from the right.
    pub side: Side,
    /// Through the integers.
    pub is_sequence: bool,
}

/// 1 for `oo`, -1 for `-oo`.
pub(crate) fn infinite_sign(syntax: &Syntax) -> Option<i64> {
    match syntax.node() {
        Node::Constant(Constant::Infinity) => Some(1),
        Node::Negate(inner) => infinite_sign(inner).map(|sign| -sign),
        _ => None,
    }
}

impl Approach {
    pub fn on_side(&self, side: Side) -> Self {
        Self {
            side,
            ..self.clone()
        }
    }

    /// Whether `body` has values, and the assumptions hold, arbitrarily near on this side.
    pub fn is_open(&self, body: &Syntax, setting: &Setting) -> Result<bool, Refusal> {
        let on_var = setting
            .assumptions
            .iter()
            .filter(|formula| formula.mentions(&self.var));
        let roots = [body.clone(), all(on_var.cloned().collect())];
        let path = match Path::new(&roots, self, &[], setting) {
            Err(Refusal::Declined(_)) => return Ok(true),
            path => path?,
        };
        for sample in &path.samples {
            for variant in 0..4 {
                if !path.at(sample, 64, variant, 256)?.iter().any(|outcome| {
                    matches!(
                        outcome,
                        Outcome::Undefined | Outcome::NotReal | Outcome::Truth(false)
                    )
                }) {
                    return Ok(true);
                }
            }
        }
        Ok(path.samples.is_empty())
    }
}

/// An unknown function of one argument is tried as `exp(u/2) + sin(u)/3`.
pub(super) fn with_examples(syntax: &Syntax) -> Syntax {
    rewrite(syntax, &mut |part| match part.node() {
        Node::Unknown { primes, args, .. } if args.len() == 1 => {
            let (number, count) = (Syntax::integer, i64::from(*primes));
            let shift = Syntax::from(Node::Constant(Constant::Pi)) * number(count) / number(2);
            Syntax::call(Function::Exp, [args[0].clone() / number(2)])
                / number(2).pow(number(count))
                + Syntax::call(Function::Sin, [args[0].clone() + shift]) / number(3)
        }
        _ => part,
    })
}

/// Expressions along an approach, at some values of their parameters.
struct Path<'a> {
    approach: &'a Approach,
    /// The point, from the step to it and the parameters.
    place: Tape,
    tape: Tape,
    names: Vec<Name>,
    /// It has special functions, which are slow at high precision.
    is_costly: bool,
    samples: Vec<Vec<Value>>,
    setting: &'a Setting<'a>,
}

/// The size of a value, as a power of two.
#[derive(Clone, Debug)]
struct Size {
    log2: f64,
    /// `None` if it could not be told from 0, and `log2` is only an upper bound.
    value: Option<Value>,
}

impl<'a> Path<'a> {
    fn new(
        roots: &[Syntax],
        approach: &'a Approach,
        conditions: &[Syntax],
        setting: &'a Setting<'a>,
    ) -> Result<Self, Refusal> {
        let bound = std::slice::from_ref(&approach.var);
        let trees = roots.iter().chain(conditions).chain([&approach.to]);
        let others = parameters(trees, &[bound], setting);
        let names = [bound, &others].concat();
        let step = Syntax::variable(approach.var.clone());
        let place = match (infinite_sign(&approach.to), approach.side) {
            (Some(sign), _) => step * Syntax::integer(sign),
            (None, Side::Left) => approach.to.clone() - step,
            (None, _) => approach.to.clone() + step,
        };
        let roots: Vec<Syntax> = roots.iter().map(with_examples).collect();
        Ok(Self {
            approach,
            place: Tape::compile(&[place], &names, setting.budget)?,
            tape: Tape::compile(&roots, &names, setting.budget)?,
            samples: parameter_points(&others, conditions, CANDIDATES, setting)?,
            names,
            is_costly: roots.iter().any(|root| root.any(|node| matches!(node, Node::Call(function, _) if *function >= Function::Factorial))),
            setting,
        })
    }

    /// A further expression in the same variables.
    fn beside(&self, root: &Syntax) -> Result<Tape, Refusal> {
        Ok(Tape::compile(
            std::slice::from_ref(root),
            &self.names,
            self.setting.budget,
        )?)
    }

    fn evaluate(
        &self,
        tape: &Tape,
        first: Value,
        sample: &[Value],
        bits: usize,
    ) -> Result<Vec<Outcome>, Refusal> {
        let point = [&[first], sample].concat();
        let effort = Effort {
            bits,
            exactness: false,
        };
        Ok(tape
            .evaluate(&point, self.setting.field, effort, self.setting.budget)?
            .outcomes)
    }

    /// The roots at about `2^-depth` from the point, or at `2^depth`. Variants are points near by.
    fn at(
        &self,
        sample: &[Value],
        depth: u32,
        variant: u32,
        bits: usize,
    ) -> Result<Vec<Outcome>, Refusal> {
        let is_far = infinite_sign(&self.approach.to).is_some();
        let share = Rational::from(1021 + 97 * variant * (variant + 2)) / Rational::from(1019);
        let step = if depth > DEEPEST_EXACT {
            let shift = i128::from(depth) * if is_far { 1 } else { -1 };
            Value::from_ball(Ball::from_rational(&share, bits).scaled(shift).into())
        } else {
            let power = Rational::from(Integer::ONE << depth as usize);
            Some(Value::from(match (is_far, self.approach.is_sequence) {
                (true, true) => power + Rational::from(variant),
                (true, false) => power * share,
                (false, _) => share / power,
            }))
        };
        let place = match step {
            Some(step) => self.evaluate(&self.place, step, sample, bits)?.pop(),
            None => None,
        };
        match place {
            Some(Outcome::Number(x)) => self.evaluate(&self.tape, x, sample, bits),
            _ => Ok(vec![Outcome::Unknown]),
        }
    }

    /// The size of the first root, with the precision raised from `bits` until it is known or is
    /// negligible.
    fn size(
        &self,
        sample: &[Value],
        depth: u32,
        variant: u32,
        bits: usize,
    ) -> Result<Option<Size>, Refusal> {
        let mut bound = None;
        let most = if self.is_costly {
            bits.max(MOST_COSTLY_BITS)
        } else {
            usize::MAX
        };
        for bits in [bits, bits * 4, bits * 16]
            .into_iter()
            .filter(|bits| *bits <= most)
        {
            let value = match self.at(sample, depth, variant, bits)?.swap_remove(0) {
                Outcome::Number(value) => value,
                Outcome::Unknown => continue,
                _ => return Ok(None),
            };
            let log2 = value.log2_upper();
            if value.log2_radius() < log2 - 8.0 {
                return Ok(Some(Size {
                    log2,
                    value: Some(value),
                }));
            }
            let is_negligible = log2 < -(bits as f64) / 2.0;
            if is_negligible && (bound.is_some() || value.is_exact()) {
                return Ok(Some(Size { log2, value: None }));
            }
            bound = is_negligible.then_some(Size { log2, value: None });
            if log2 > bits as f64 * 16.0 {
                break;
            }
        }
        Ok(bound)
    }

    /// Tries samples until enough have passed. `test` gives `None` where it has no values, and else
    /// whether it passed, with the bits that agreed.
    fn judge(
        &self,
        method: &str,
        fault: &str,
        mut test: impl FnMut(&[Value]) -> Result<Option<(bool, f64)>, Refusal>,
    ) -> Result<Checked, Refusal> {
        let (mut passed, mut bits) = (0, f64::INFINITY);
        for sample in &self.samples {
            match test(sample)? {
                Some((false, _)) => return Ok(Checked::failed(fault)),
                Some((true, own)) => (passed, bits) = (passed + 1, bits.min(own)),
                None => {}
            }
            if passed == SAMPLES {
                break;
            }
        }
        if passed == 0 {
            return Ok(Checked::failed(
                "it could not be checked, since no values were found near enough",
            ));
        }
        let digits = (bits.min(256.0) * std::f64::consts::LOG10_2) as usize;
        let points = (passed > 1).then_some(passed);
        Ok(Checked::supported(
            method,
            points,
            (digits > 0).then_some(digits),
        ))
    }
}

/// A check that could not be made has failed.
pub(super) fn made(check: impl FnOnce() -> Result<Checked, Refusal>) -> Result<Checked, Refusal> {
    match check() {
        Err(Refusal::Declined(why)) => Ok(Checked::failed(crate::text::clause(&why))),
        done => done,
    }
}

/// The sides of `approach.to` from which `body` is approached, and the setting in which it has
/// values there. A side where it is not real, or that the assumptions rule out, is left out.
pub(crate) fn open_sides<'a>(
    body: &Syntax,
    approach: &Approach,
    setting: &Setting<'a>,
) -> Result<(Vec<Side>, Setting<'a>), Refusal> {
    let asked = match approach.side {
        Side::Both if infinite_sign(&approach.to).is_none() => vec![Side::Left, Side::Right],
        side => vec![side],
    };
    let mut unconstrained = setting.clone();
    unconstrained
        .assumptions
        .retain(|formula| !formula.mentions(&approach.var));
    for (judge, field) in [
        (setting, setting.field),
        (&unconstrained, setting.field),
        (setting, Field::Complex),
    ] {
        let mut open = Vec::new();
        for side in &asked {
            if approach.on_side(*side).is_open(body, &judge.over(field))? {
                open.push(*side);
            }
        }
        if !open.is_empty() {
            return Ok((open, setting.over(field)));
        }
    }
    Ok((asked, setting.clone()))
}
