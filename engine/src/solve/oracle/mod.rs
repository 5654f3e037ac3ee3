//! Signs of expressions and truth of formulas, by balls for constants and by assumptions otherwise.
//!
//! A sign is certain. A constant counts as zero if it is proved so, or if it vanishes to hundreds
//! of bits beyond any cancellation; the oracle remembers whether it ever had to rely on that.

mod symbolic;
mod truth;

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use veracas_numeric::{Ball, CompileError, Effort, Field, Outcome, Tape, Value};
use veracas_parser::Name;

pub(super) use truth::allowed;

use crate::solve::formula::{domain_of, through_sine_and_cosine};
use crate::solve::range::{Range, Ranges};
use crate::zero::prove_zero;
use crate::{Context, Expr, Kind, Signs, Stop};

const NEGLIGIBLE_BITS: u64 = 256;
const MOST_SPREAD: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Negative,
    Zero,
    Positive,
    /// Of either sign, or not real.
    NonZero,
    /// In the real field, not real counts as undefined.
    Undefined,
    Unknown,
}

#[derive(Clone)]
pub(super) struct Oracle<'a> {
    pub context: Context<'a>,
    shared: Rc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// Symbols that stand for roots with no closed form.
    isolated: RefCell<BTreeMap<Name, Ball>>,
    names: Cell<usize>,
    digits: usize,
    /// Whether every zero so far was proved. Once it is false, no proof is tried.
    proved: Cell<bool>,
}

impl<'a> Oracle<'a> {
    pub fn new(context: Context<'a>, digits: usize, wants_proofs: bool) -> Self {
        let shared = Shared {
            digits,
            proved: Cell::new(wants_proofs),
            ..Shared::default()
        };
        Self {
            context,
            shared: Rc::new(shared),
        }
    }

    pub fn with(&self, context: Context<'a>) -> Self {
        Self {
            context,
            shared: self.shared.clone(),
        }
    }

    pub fn assuming(&self, condition: &Expr) -> Self {
        let mut context = self.context.clone();
        context.assume_condition(condition);
        self.with(context)
    }

    pub fn is_real(&self) -> bool {
        self.context.field == Field::Real
    }

    pub fn all_proved(&self) -> bool {
        self.shared.proved.get()
    }

    pub fn note_unproved(&self) {
        self.shared.proved.set(false);
    }

    /// A name that no input can hold.
    pub fn fresh(&self) -> Name {
        format!(
            "#{}",
            self.shared.names.replace(self.shared.names.get() + 1)
        )
        .into()
    }

    pub fn isolation_bits(&self) -> usize {
        1024 + 4 * self.shared.digits
    }

    pub fn name_root(&self, enclosure: Ball) -> Expr {
        let name = self.fresh();
        self.shared
            .isolated
            .borrow_mut()
            .insert(name.clone(), enclosure);
        Expr::symbol(name)
    }

    /// With each isolated root replaced by a rational very near it.
    pub fn approximate(&self, expr: &Expr) -> Expr {
        let isolated = self.shared.isolated.borrow();
        let middles = isolated
            .iter()
            .filter_map(|(name, ball)| Some((name.clone(), ball.midpoint_rational()?.into())));
        expr.substitute_all(&middles.collect())
    }

    /// The free symbols, less the isolated roots.
    pub fn parameters(&self, expr: &Expr) -> Vec<Name> {
        let isolated = self.shared.isolated.borrow();
        expr.symbols()
            .into_iter()
            .filter(|name| !isolated.contains_key(name))
            .collect()
    }

    pub fn is_constant(&self, expr: &Expr) -> bool {
        expr.is_constant()
            || (self.parameters(expr).is_empty()
                && !expr.any(|node| matches!(node.kind(), Kind::Unknown { .. })))
    }

    /// `known`, with what this oracle knows of the other symbols of `expr`.
    pub fn ranges(&self, expr: &Expr, known: &Ranges) -> Ranges {
        let mut ranges = known.clone();
        for name in expr
            .symbols()
            .into_iter()
            .filter(|name| !known.0.contains_key(name))
        {
            let assumed = self.context.range(&(&name).into());
            let (low, high) = match self
                .shared
                .isolated
                .borrow()
                .get(&name)
                .and_then(Ball::bounds)
            {
                Some((low, high)) => (Some(low), Some(high)),
                None => (
                    assumed.low.map(|end| end.value),
                    assumed.high.map(|end| end.value),
                ),
            };
            let low = low.map_or(f64::NEG_INFINITY, |end| Range::of(&end).low);
            let high = high.map_or(f64::INFINITY, |end| Range::of(&end).high);
            ranges.0.insert(
                name,
                Range {
                    nonzero: assumed.signs.is_nonzero(),
                    ..Range::new(low, high)
                },
            );
        }
        ranges
    }

    fn evaluate(&self, expr: &Expr, effort: Effort) -> Result<(Outcome, u64), Stop> {
        let names: Vec<Name> = expr.symbols().into_iter().collect();
        let isolated = self.shared.isolated.borrow();
        let point: Option<Vec<_>> = names
            .iter()
            .map(|name| Value::from_ball(isolated.get(name)?.clone().into()))
            .collect();
        let budget = self.context.budget;
        match (point, Tape::compile(&[expr.to_syntax()], &names, budget)) {
            (_, Err(CompileError::Exhausted(exhausted))) => Err(exhausted.into()),
            (Some(point), Ok(tape)) => {
                let mut evaluation = tape.evaluate(&point, self.context.field, effort, budget)?;
                Ok((
                    evaluation.outcomes.pop().unwrap_or(Outcome::Unknown),
                    evaluation.spread_bits,
                ))
            }
            _ => Ok((Outcome::Unknown, 0)),
        }
    }

    pub fn value(&self, expr: &Expr, bits: usize, exactness: bool) -> Result<Option<Value>, Stop> {
        if expr.is_undefined() || !self.is_constant(expr) {
            return Ok(None);
        }
        Ok(match self.evaluate(expr, Effort { bits, exactness })?.0 {
            Outcome::Number(value) => Some(value),
            _ => None,
        })
    }

    pub fn judge(&self, expr: &Expr) -> Result<Verdict, Stop> {
        Ok(match self.signs(expr)? {
            Signs::NONE => Verdict::Undefined,
            Signs::NEGATIVE => Verdict::Negative,
            Signs::ZERO => Verdict::Zero,
            Signs::POSITIVE => Verdict::Positive,
            signs if signs.is_nonzero() => Verdict::NonZero,
            _ => Verdict::Unknown,
        })
    }

    /// Empty where it has no value.
    pub fn signs(&self, expr: &Expr) -> Result<Signs, Stop> {
        match expr.kind() {
            Kind::Undefined(_) => Ok(Signs::NONE),
            Kind::Number(_) => Ok(self.context.signs(expr)),
            _ if self.is_constant(expr) => match self.constant_signs(expr)? {
                Signs::ANY => {
                    let snapped = self.snapped(expr)?;
                    if snapped.is_undefined() {
                        Ok(Signs::NONE)
                    } else {
                        self.constant_signs(&snapped)
                    }
                }
                signs => Ok(signs),
            },
            _ => Ok(Stop::attempt(self.symbolic_signs(expr))?.unwrap_or(Signs::ANY)),
        }
    }

    fn constant_signs(&self, expr: &Expr) -> Result<Signs, Stop> {
        let mut bits = 128;
        for round in 0..3 {
            let (outcome, spread) = self.evaluate(
                expr,
                Effort {
                    bits,
                    exactness: false,
                },
            )?;
            let spread = spread.min(MOST_SPREAD);
            let negligible = |value: &Value| {
                round > 0 && value.log2_upper() < -((NEGLIGIBLE_BITS + 2 * spread) as f64)
            };
            match outcome {
                Outcome::Undefined | Outcome::NotReal => return Ok(Signs::NONE),
                Outcome::Number(value) => {
                    let (re, im) = value.parts();
                    if im.is_zero() == Some(false) {
                        return Ok(Signs::NON_REAL);
                    } else if value.is_zero() == Some(true) {
                        return Ok(Signs::ZERO);
                    } else if let Some(sign) = re
                        .sign()
                        .filter(|sign| sign.is_ne() && (im.is_exact() || negligible(&im)))
                    {
                        return Ok(if sign == Ordering::Less {
                            Signs::NEGATIVE
                        } else {
                            Signs::POSITIVE
                        });
                    } else if negligible(&value) && spread < MOST_SPREAD {
                        self.try_to_prove_zero(expr)?;
                        return Ok(Signs::ZERO);
                    }
                }
                _ if round > 0 => break,
                _ => {}
            }
            bits = (4 * (bits + spread as usize)).next_multiple_of(256);
        }
        Ok(Signs::ANY)
    }

    fn try_to_prove_zero(&self, expr: &Expr) -> Result<(), Stop> {
        if self.all_proved() {
            let exactly = self
                .value(expr, 128, true)?
                .is_some_and(|value| value.is_zero() == Some(true));
            if !exactly
                && Stop::attempt(prove_zero(expr, &self.context))?
                    .flatten()
                    .is_none()
            {
                self.note_unproved();
            }
        }
        Ok(())
    }

    /// Balls cannot tell a point on the edge of a domain, or on a jump. Such edges lie at integers
    /// in most functions, so arguments that equal one are replaced by it.
    fn snapped(&self, expr: &Expr) -> Result<Expr, Stop> {
        through_sine_and_cosine(expr).try_transform(|node| match node.kind() {
            Kind::Pow(..) | Kind::Call(..) => {
                node.try_map(|arg| Ok(self.integer_value(arg)?.unwrap_or_else(|| arg.clone())))
            }
            Kind::Compare(..) | Kind::Member(..) => Ok(self
                .truth(node)?
                .map_or_else(|| node.clone(), Expr::boolean)),
            _ => Ok(node.clone()),
        })
    }

    fn nearest_integer(&self, expr: &Expr) -> Result<Option<Expr>, Stop> {
        let value = self.value(expr, 512, false)?;
        Ok(value
            .and_then(|value| value.enclose(512).re.midpoint_rational())
            .map(|near| near.round().into()))
    }

    fn integer_value(&self, expr: &Expr) -> Result<Option<Expr>, Stop> {
        match self.nearest_integer(expr)? {
            Some(whole)
                if !expr.is_number() && self.constant_signs(&(expr - &whole))? == Signs::ZERO =>
            {
                Ok(Some(whole))
            }
            _ => Ok(None),
        }
    }

    /// False only if it is certainly undefined, or not real in the real field.
    pub fn may_have_value(&self, expr: &Expr) -> Result<bool, Stop> {
        if expr.is_undefined() || (self.is_real() && expr.has_i()) {
            return Ok(false);
        }
        Ok(!self.is_constant(expr) || self.signs(expr)? != Signs::NONE)
    }

    /// Where an expression in the parameters has a value.
    pub fn domain(&self, expr: &Expr) -> Result<Expr, Stop> {
        if self.is_constant(expr) {
            Ok(Expr::boolean(true))
        } else {
            domain_of(&expr.to_syntax(), &self.context)
        }
    }

    /// `abs(expr)`, with the sign resolved where it is known.
    pub fn magnitude(&self, expr: &Expr) -> Result<Expr, Stop> {
        Ok(match self.signs(expr)? {
            signs if signs.is_nonnegative() => expr.clone(),
            signs if signs.is_nonpositive() => -expr,
            _ => expr.abs(),
        })
    }
}
