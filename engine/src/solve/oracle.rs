//! Signs of expressions and truth of formulas, by balls for constants and by assumptions otherwise.
//!
//! A sign is certain. A constant counts as zero if it is proved so, or if it vanishes to hundreds
//! of bits beyond any cancellation; the oracle remembers whether it ever had to rely on that.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use veracas_numeric::{Ball, CompileError, Effort, Field, Outcome, Tape, Value};
use veracas_parser::{Function, Name, NumberSet, Relation};

use super::formula::{domain_of, through_sine_and_cosine};
use super::kernels::{Kernels, factors, normal};
use super::range::{Range, Ranges};
use crate::zero::prove_zero;
use crate::{Context, Expr, Kind, Signs, Stop};

const NEGLIGIBLE_BITS: u64 = 256;
const MOST_SPREAD: u64 = 20_000;
/// Larger expressions are not factored for their sign.
const MOST_SIZE: usize = 600;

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
            bits = 4 * (bits + spread as usize);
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

    fn symbolic_signs(&self, expr: &Expr) -> Result<Signs, Stop> {
        let plain = self.context.signs(expr);
        let settled = |signs: Signs| signs.is_positive() || signs.is_negative() || signs.is_zero();
        if settled(plain) || expr.size() == 1 || expr.size() > MOST_SIZE {
            return Ok(plain);
        }
        let (unit, parts) = factors(expr, self.context.budget)?;
        let mut product = self.context.signs(&unit.into());
        for (factor, power) in &parts {
            let signs = if self.is_constant(factor) {
                self.signs(factor)?
            } else {
                self.context.signs(factor) & self.surd_signs(factor)? & self.arc_signs(factor)?
            };
            let signs = if *power < 0 {
                signs & Signs::NON_ZERO
            } else {
                signs
            };
            product = times(
                product,
                if power % 2 == 0 {
                    squared(signs)
                } else {
                    signs
                },
            );
        }
        let signs = plain & product;
        let has_functions = expr.any(|node| {
            matches!(node.kind(), Kind::Call(..)) || node.as_power().1.as_integer().is_none()
        });
        if !settled(signs)
            && signs.may_be(Signs::ZERO)
            && has_functions
            && prove_zero(expr, &self.context)?.is_some()
        {
            return Ok(Signs::ZERO);
        }
        Ok(signs)
    }

    /// For `a + b*sqrt(c)`: the larger of `a^2` and `b^2*c` gives its sign.
    fn surd_signs(&self, expr: &Expr) -> Result<Signs, Stop> {
        let budget = self.context.budget;
        if expr
            .as_power()
            .1
            .as_ratio()
            .is_some_and(|(p, q)| p == 1 && q > 1)
        {
            return Ok(if self.signs(expr.base())?.is_positive() {
                Signs::POSITIVE
            } else {
                Signs::ANY
            });
        }
        let mut kernels = Kernels::default();
        let poly = kernels.numerator(expr, budget)?;
        let is_surd = |&var: &usize| {
            kernels.get(var).as_power().1.as_ratio() == Some((1, 2)) && poly.degree(var) == 1
        };
        let surd = poly
            .variables()
            .into_iter()
            .filter(is_surd)
            .max_by_key(|&var| kernels.get(var).size());
        let Some(var) = surd.filter(|_| self.is_real() && expr.is_sum()) else {
            return Ok(Signs::ANY);
        };
        let [a, b] = [0, 1].map(|power| kernels.expr(&poly.coefficient_in(var, power)));
        let excess = self.signs(&normal(
            &(a.pow(2) - b.pow(2) * kernels.get(var).base()),
            budget,
        )?)?;
        let (a, b) = (self.signs(&a)?, self.signs(&b)?);
        let tie = if excess.may_be(Signs::ZERO) {
            Signs::ZERO
        } else {
            Signs::NONE
        };
        Ok(match excess {
            _ if excess.is_nonnegative() => a | tie,
            _ if excess.is_nonpositive() => b | tie,
            _ => Signs::ANY,
        })
    }

    /// For a constant plus a multiple of an inverse sine, cosine or tangent, from its two extremes.
    fn arc_signs(&self, expr: &Expr) -> Result<Signs, Stop> {
        let varying: Vec<_> = expr
            .terms()
            .iter()
            .filter(|term| !term.is_constant())
            .collect();
        let (&[term], true) = (varying.as_slice(), self.is_real()) else {
            return Ok(Signs::ANY);
        };
        let arc = term.split_coefficient().1;
        let turns = match arc.as_unary() {
            Some((Function::Asin | Function::Atan, _)) => [-1, 1],
            Some((Function::Acos, _)) => [0, 2],
            _ => return Ok(Signs::ANY),
        };
        let [low, high] =
            turns.map(|turn| self.signs(&expr.replace(&arc, &(Expr::pi() * turn / 2))));
        let ends = low? | high?;
        Ok(if ends.is_nonnegative() || ends.is_nonpositive() {
            ends
        } else {
            Signs::ANY
        })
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

    pub fn truth(&self, formula: &Expr) -> Result<Option<bool>, Stop> {
        Ok(self.reduce(formula)?.as_boolean())
    }

    /// The formula less the relations that are decided. One that has no value is false.
    pub fn reduce(&self, formula: &Expr) -> Result<Expr, Stop> {
        let mut parts = Vec::new();
        match formula.kind() {
            Kind::And(items) | Kind::Or(items) => {
                let all = matches!(formula.kind(), Kind::And(_));
                for item in items {
                    let part = self.reduce(item)?;
                    if part.as_boolean() == Some(!all) {
                        return Ok(part);
                    }
                    parts.push(part);
                }
                Ok(if all {
                    Expr::and(parts)
                } else {
                    Expr::or(parts)
                })
            }
            _ => Ok(self
                .decide(formula)?
                .map_or_else(|| formula.clone(), Expr::boolean)),
        }
    }

    fn decide(&self, relation: &Expr) -> Result<Option<bool>, Stop> {
        let within = |signs: Signs, allowed: Signs| {
            (signs.is_within(allowed) || !signs.may_be(allowed)).then(|| signs.may_be(allowed))
        };
        Ok(match relation.kind() {
            Kind::Undefined(_) => Some(false),
            Kind::Compare(relation, left, right) => {
                within(self.signs(&(left - right))?, allowed(*relation))
            }
            Kind::Member(value, NumberSet::Integers) if self.is_constant(value) => {
                match self.nearest_integer(value)? {
                    Some(whole) => within(self.signs(&(value - whole))?, Signs::ZERO),
                    None => (!self.may_have_value(value)?).then_some(false),
                }
            }
            Kind::Member(value, NumberSet::Reals) if self.is_real() => {
                Some(self.may_have_value(value)?)
            }
            Kind::Member(value, NumberSet::Reals) if self.is_constant(value) => {
                within(self.signs(value)?, Signs::REAL)
            }
            Kind::Member(value, NumberSet::Rationals) => {
                let exact = self
                    .value(value, 128, true)?
                    .and_then(|value| value.to_algebraic());
                exact
                    .map(|number| number.as_rational().is_some())
                    .or(self.context.decide(relation))
            }
            Kind::Not(inner) => self.decide(inner)?.map(|holds| !holds),
            _ => self.context.decide(relation),
        })
    }
}

pub(super) fn allowed(relation: Relation) -> Signs {
    match relation {
        Relation::Equal | Relation::Approx => Signs::ZERO,
        Relation::NotEqual => Signs::NON_ZERO,
        Relation::Less => Signs::NEGATIVE,
        Relation::LessEqual => Signs::NON_POSITIVE,
        Relation::Greater => Signs::POSITIVE,
        Relation::GreaterEqual => Signs::NON_NEGATIVE,
    }
}

fn times(a: Signs, b: Signs) -> Signs {
    let when = |possible: bool, signs: Signs| if possible { signs } else { Signs::NONE };
    when(a.may_be(Signs::POSITIVE), b)
        | when(a.may_be(Signs::NEGATIVE), b.negated())
        | when(a.may_be(Signs::ZERO), Signs::ZERO)
        | when(
            a.may_be(Signs::NON_REAL),
            (b & Signs::ZERO) | Signs::NON_ZERO,
        )
}

fn squared(signs: Signs) -> Signs {
    if signs.is_real() {
        (signs | signs.negated()) & Signs::NON_NEGATIVE
    } else {
        times(signs, signs)
    }
}
