//! Runs a tape at one point, rigorously.
//!
//! A term with an operand that has no value has none itself. `and` and `or` follow Kleene's logic,
//! so `x > 0 and log(x) < 1` is false at -1.

use smallvec::SmallVec;
use veracas_parser::{Constant, Function, NumberSet, Relation};

use super::program::{Loop, LoopKind, Place, Slot, Step};
use super::roots::KnownRoots;
use super::{Effort, Evaluation, Outcome, Tape};
use crate::calculator::{Calculator, Computed, Failure};
use crate::value::Form;
use crate::{Ball, Budget, Exhausted, Field, Integer, Rational, Value};

pub(super) struct Run<'a> {
    pub steps: &'a [Step],
    pub calculator: Calculator<'a>,
    pub outcomes: Vec<Outcome>,
    point: &'a [Value],
    pub spread_bits: u64,
    pub rounds_left: usize,
    /// Whether a step that is not analytic on its operands is unknown.
    pub analytic: bool,
    pub known_roots: KnownRoots,
}

impl Tape {
    /// One outcome for each root. `point` has a value for each variable.
    pub fn evaluate(
        &self,
        point: &[Value],
        field: Field,
        effort: Effort,
        budget: &Budget,
    ) -> Result<Evaluation, Exhausted> {
        let mut run = Run::new(
            self,
            point,
            Calculator {
                field,
                effort,
                budget,
            },
        )?;
        run.all(&self.schedule)?;
        Ok(Evaluation {
            outcomes: self
                .roots
                .iter()
                .map(|&root| run.outcomes[root].clone())
                .collect(),
            spread_bits: run.spread_bits,
        })
    }
}

fn failure(outcome: &Outcome) -> Option<Failure> {
    match outcome {
        Outcome::Number(_) | Outcome::Truth(_) => None,
        Outcome::Undefined => Some(Failure::Undefined),
        Outcome::NotReal => Some(Failure::NotReal),
        Outcome::Unknown => Some(Failure::Unknown),
    }
}

/// About how many leading bits of a function's value are those of its limit at infinity.
fn hidden_bits(function: Function, args: &[&Value]) -> f64 {
    let size = |index: usize| args.get(index).map_or(0.0, |x| x.approx().0.abs());
    match function {
        Function::Tanh | Function::Coth | Function::Sinh | Function::Cosh => 2.9 * size(0),
        Function::Tan | Function::Cot if args[0].is_real() != Some(true) => {
            2.9 * args[0].approx().1.abs()
        }
        Function::Erf | Function::Erfc => 1.5 * size(0) * size(0),
        Function::Zeta | Function::Polylog => size(0),
        Function::LowerGamma => 1.5 * size(1),
        _ => 0.0,
    }
}

fn is_member(value: &Value, set: NumberSet) -> Option<bool> {
    match set {
        NumberSet::Complexes => Some(true),
        NumberSet::Reals => value.is_real(),
        NumberSet::Rationals if value.is_exact() => Some(value.as_rational().is_some()),
        NumberSet::Rationals => value.is_real().filter(|real| !real),
        NumberSet::Naturals if value.sign().is_some_and(|sign| sign.is_lt()) => Some(false),
        NumberSet::Naturals | NumberSet::Integers => value.is_integer(),
    }
}

impl<'a> Run<'a> {
    pub fn new(
        tape: &'a Tape,
        point: &'a [Value],
        calculator: Calculator<'a>,
    ) -> Result<Self, Exhausted> {
        calculator
            .budget
            .require((tape.steps.len() as u64).saturating_mul(calculator.effort.bits as u64 / 8))?;
        Ok(Self {
            steps: &tape.steps,
            calculator,
            outcomes: vec![Outcome::Unknown; tape.steps.len()],
            point,
            spread_bits: 0,
            rounds_left: calculator.step_limit(),
            analytic: false,
            known_roots: KnownRoots::default(),
        })
    }

    pub fn all(&mut self, schedule: &[Slot]) -> Result<(), Exhausted> {
        let Effort { bits, exactness } = self.calculator.effort;
        for (count, &slot) in schedule.iter().enumerate() {
            // Reading the clock takes about as long as a product of short numbers.
            if count % 8 == 0
                || bits > 1024
                || exactness
                || matches!(self.steps[slot], Step::Call(..))
            {
                self.calculator.budget.poll()?;
            }
            self.outcomes[slot] = match self.step(slot) {
                Ok(_) if self.analytic && !self.is_analytic(&self.steps[slot]) => Outcome::Unknown,
                Ok(outcome) => outcome,
                Err(Failure::Undefined) => Outcome::Undefined,
                Err(Failure::NotReal) => Outcome::NotReal,
                Err(Failure::Unknown) => Outcome::Unknown,
                Err(Failure::Exhausted(reason)) => return Err(reason),
            };
        }
        Ok(())
    }

    pub fn number(&self, slot: Slot) -> Computed<&Value> {
        match &self.outcomes[slot] {
            Outcome::Number(value) => Ok(value),
            other => Err(failure(other).unwrap_or(Failure::Unknown)),
        }
    }

    fn truth(&self, slot: Slot) -> Computed<bool> {
        match &self.outcomes[slot] {
            Outcome::Truth(truth) => Ok(*truth),
            other => Err(failure(other).unwrap_or(Failure::Unknown)),
        }
    }

    /// Fails unless all have values; for certain, if any certainly has none.
    fn exist(&self, slots: &[Slot]) -> Computed<()> {
        let failures = || {
            slots
                .iter()
                .filter_map(|&slot| failure(&self.outcomes[slot]))
        };
        match failures().next() {
            None => Ok(()),
            Some(first) => Err(failures()
                .find(|failure| *failure != Failure::Unknown)
                .unwrap_or(first)),
        }
    }

    pub fn numbers(&self, slots: &[Slot]) -> Computed<SmallVec<[&Value; 4]>> {
        self.exist(slots)?;
        slots.iter().map(|&slot| self.number(slot)).collect()
    }

    fn pair(&self, a: Slot, b: Slot) -> Computed<(&Value, &Value)> {
        self.exist(&[a, b])?;
        Ok((self.number(a)?, self.number(b)?))
    }

    fn copy(&self, slot: Slot) -> Computed<Outcome> {
        self.exist(&[slot])?;
        Ok(self.outcomes[slot].clone())
    }

    fn step(&mut self, slot: Slot) -> Computed<Outcome> {
        let calculator = self.calculator;
        let truth = |truth| Ok(Outcome::Truth(truth));
        let value = match &self.steps[slot] {
            Step::Rational(value) => value.clone().into(),
            Step::Constant(constant) => self.constant(*constant)?,
            Step::Unit => return self.constant(Constant::I).map(Outcome::Number),
            Step::Truth(value) => return truth(*value),
            Step::Undefined => return Err(Failure::Undefined),
            Step::Input(index) => self.input(*index)?,
            Step::Bound(_) => return Err(Failure::Unknown),
            Step::Neg(a) => self.number(*a)?.neg(),
            Step::Add(terms) => self.sum(terms)?,
            Step::Mul(a, b) if a == b => calculator.pow(self.number(*a)?, &2.into())?,
            Step::Mul(a, b) => self.pair(*a, *b).and_then(|(a, b)| calculator.mul(a, b))?,
            Step::Div(a, b) if a == b && self.number(*a)?.is_zero() == Some(false) => Value::ONE,
            Step::Div(_, b) if self.number(*b).is_ok_and(|b| b.is_zero() == Some(true)) => {
                return Err(Failure::Undefined);
            }
            Step::Div(a, b) => self.pair(*a, *b).and_then(|(a, b)| calculator.div(a, b))?,
            Step::Pow(a, b) => self.pair(*a, *b).and_then(|(a, b)| calculator.pow(a, b))?,
            Step::Call(function, args) => {
                let args = self.numbers(args)?;
                let (value, hidden) = (
                    calculator.call(*function, &args)?,
                    hidden_bits(*function, &args),
                );
                drop(args);
                self.spread_bits = self.spread_bits.max(hidden as u64);
                value
            }
            Step::PowerMod { operands, plain } => {
                let fast =
                    match operands.map(|slot| self.number(slot).ok().and_then(Value::as_integer)) {
                        [Some(base), Some(exponent), Some(modulus)] => {
                            calculator.power_modulo([base, exponent, modulus])
                        }
                        _ => None,
                    };
                return fast.map_or_else(|| self.copy(*plain), |value| value.map(Outcome::Number));
            }
            step @ Step::Guard { value, .. } => {
                self.exist(&step.operands())?;
                return self.copy(*value);
            }
            Step::Slope { body, slope } => {
                self.exist(&[*body])?;
                return self.copy(*slope).or(Err(Failure::Unknown));
            }
            Step::Clear(place, a) => {
                let a = self.number(*a)?;
                let clear = match place {
                    Place::Zero => a.is_zero() == Some(false),
                    Place::Integer => a.is_real() == Some(true) && a.is_integer() == Some(false),
                    Place::NonReal => a.is_real() == Some(true),
                };
                clear.then_some(Value::ZERO).ok_or(Failure::Unknown)?
            }
            Step::If {
                condition,
                then,
                otherwise,
            } => {
                if !self.is_tied(*condition) {
                    return self.copy(if self.truth(*condition)? {
                        *then
                    } else {
                        *otherwise
                    });
                }
                let (a, b) = self.pair(*then, *otherwise).or(Err(Failure::Unknown))?;
                calculator.inexact(
                    a.enclose(calculator.effort.bits)
                        .union(&b.enclose(calculator.effort.bits)),
                )?
            }
            Step::Compare(relation, a, b) => {
                return self.compare(*relation, *a, *b).and_then(truth);
            }
            Step::Member(set, a) => {
                return truth(is_member(self.number(*a)?, *set).ok_or(Failure::Unknown)?);
            }
            Step::Not(a) => return truth(!self.truth(*a)?),
            Step::And(all) => return self.connective(all, false).and_then(truth),
            Step::Or(all) => return self.connective(all, true).and_then(truth),
            Step::Xor(all) => {
                self.exist(all)?;
                return truth(
                    all.iter()
                        .filter(|&&slot| self.truth(slot) == Ok(true))
                        .count()
                        % 2
                        == 1,
                );
            }
            Step::RootOf {
                coefficients,
                index,
            } => self.root_of(coefficients, *index)?,
            Step::Loop(repeat) => match repeat.kind {
                LoopKind::Sum | LoopKind::Product => self.iterate(repeat)?,
                LoopKind::RootSum => self.root_sum(repeat)?,
                LoopKind::Integral | LoopKind::ProperIntegral => self.integral(repeat)?,
                LoopKind::At => self.body_at(repeat, self.number(repeat.range[0])?.clone())?,
            },
        };
        if let Some(scale) = value.scale() {
            self.spread_bits = self
                .spread_bits
                .max(u64::try_from(scale.unsigned_abs()).unwrap_or(u64::MAX));
        } else if !value.is_exact() && value.is_zero().is_none() && value.log2_upper() < -1e9 {
            // No cancellation leaves a ball this small, so it is an underflow.
            self.spread_bits = u64::MAX;
        }
        calculator.admit(value).map(Outcome::Number)
    }

    fn constant(&self, constant: Constant) -> Computed {
        let Calculator { effort, budget, .. } = self.calculator;
        match constant {
            Constant::Pi => Ok(Value::pi_times(Rational::ONE)),
            Constant::I => Ok(Value::gaussian(Rational::ZERO, Rational::ONE)),
            Constant::E => self.calculator.exp(&Value::ONE),
            Constant::EulerGamma => self
                .calculator
                .inexact(Ball::euler_gamma(effort.bits, budget)?),
            Constant::Catalan => self.calculator.inexact(Ball::catalan(effort.bits)),
            Constant::Infinity => Err(Failure::Unknown),
        }
    }

    fn input(&self, index: usize) -> Computed {
        let value = self.point.get(index).ok_or(Failure::Unknown)?;
        let effort = self.calculator.effort;
        match &value.0 {
            Form::Algebraic(_) if !effort.exactness => {
                self.calculator.inexact(value.enclose(effort.bits))
            }
            Form::Ball(ball, origin) => Ok(Value(Form::Ball(
                ball.clone().with_bits(effort.bits),
                origin.clone(),
            ))),
            _ => Ok(value.clone()),
        }
    }

    /// Adds the terms that are not rational first, so that multiples of pi meet.
    fn sum(&self, terms: &[Slot]) -> Computed {
        let (mut rational, mut rest) = (Value::ZERO, Value::ZERO);
        for (index, term) in self.numbers(terms)?.into_iter().enumerate() {
            if index % 16 == 15 {
                self.calculator.budget.poll()?;
            }
            let total = if term.as_rational().is_some() {
                &mut rational
            } else {
                &mut rest
            };
            *total = self.calculator.add(total, term)?;
        }
        self.calculator.add(&rational, &rest)
    }

    fn compare(&self, relation: Relation, a: Slot, b: Slot) -> Computed<bool> {
        let (left, right) = self.pair(a, b)?;
        if a == b
            && (left.is_real() == Some(true)
                || matches!(relation, Relation::Equal | Relation::NotEqual))
        {
            return self
                .calculator
                .compare(relation, &Value::ZERO, &Value::ZERO);
        }
        self.calculator.compare(relation, left, right)
    }

    /// Whether this is a comparison that is certainly true or false, though it is not known which.
    fn is_tied(&self, condition: Slot) -> bool {
        let real = |slot| {
            self.number(slot)
                .is_ok_and(|value| value.is_real() == Some(true))
        };
        self.truth(condition) == Err(Failure::Unknown)
            && matches!(self.steps[condition], Step::Compare(_, a, b) if real(a) && real(b))
    }

    /// `or` if `decisive` is true, else `and`.
    fn connective(&self, operands: &[Slot], decisive: bool) -> Computed<bool> {
        let any = |wanted: Computed<bool>| operands.iter().any(|&slot| self.truth(slot) == wanted);
        if any(Ok(decisive)) {
            Ok(decisive)
        } else if any(Err(Failure::Unknown)) {
            Err(Failure::Unknown)
        } else {
            self.exist(operands).map(|()| !decisive)
        }
    }

    /// The body of a loop at one value of its variable.
    pub fn body_at(&mut self, repeat: &Loop, value: Value) -> Computed {
        self.calculator.budget.poll()?;
        self.outcomes[repeat.variable] = Outcome::Number(value);
        self.all(&repeat.schedule)?;
        self.number(repeat.body).cloned()
    }

    /// Empty if the bounds are one apart the wrong way. Further apart, conventions differ, and it
    /// is undefined.
    fn iterate(&mut self, repeat: &Loop) -> Computed {
        let bounds = self.numbers(&repeat.range)?;
        if bounds.iter().any(|bound| bound.is_integer() == Some(false)) {
            return Err(Failure::Undefined);
        }
        let (from, to) = bounds[0]
            .as_integer()
            .zip(bounds[1].as_integer())
            .ok_or(Failure::Unknown)?;
        let (from, count) = (from.clone(), to - from + Integer::ONE);
        drop(bounds);
        if count < Integer::ZERO {
            return Err(Failure::Undefined);
        }
        let count = usize::try_from(count)
            .ok()
            .filter(|&count| count <= self.rounds_left)
            .ok_or(Failure::Unknown)?;
        self.rounds_left -= count;
        let product = repeat.kind == LoopKind::Product;
        let mut total = Value::from(i64::from(product));
        for offset in 0..count {
            let term = self.body_at(repeat, (&from + offset).into())?;
            total = if product {
                self.calculator.mul(&total, &term)?
            } else {
                self.calculator.add(&total, &term)?
            };
        }
        Ok(total)
    }
}
