//! Bounds the piece of an integral next to a singular or infinite end, by running the integrand's
//! steps on germs.

use rustc_hash::FxHashMap;
use veracas_parser::Function;

use super::Ray;
use super::germ::{Germ, Germs};
use crate::calculator::{Computed, Failure};
use crate::tape::evaluate::Run;
use crate::tape::program::{Loop, Slot, Step};
use crate::value::fraction;
use crate::{Ball, Magnitude, Rational, Value};

/// A function that grows exponentially has no order, but its reciprocal has.
#[derive(Clone)]
enum Behaviour {
    Plain(Germ),
    /// One over a germ that is nowhere zero, though its ball may hold zero.
    Reciprocal(Germ),
}

use Behaviour::{Plain, Reciprocal};

fn constant(value: impl Into<Value>) -> Behaviour {
    Plain(Germ::constant(value.into()))
}

fn bounded(values: Ball) -> Option<Germ> {
    values
        .is_finite()
        .then(|| Germ::power(Rational::ZERO, values))
}

impl Behaviour {
    fn neg(&self) -> Self {
        match self {
            Plain(germ) => Plain(germ.neg()),
            Reciprocal(germ) => Reciprocal(germ.neg()),
        }
    }
}

impl Germs<'_> {
    fn recip(&self, germ: &Germ) -> Option<Germ> {
        self.pow(germ, &(-1).into())
    }

    fn sum(&self, a: &Behaviour, b: &Behaviour) -> Option<Behaviour> {
        match (a, b) {
            (Plain(a), Plain(b)) => self.add(a, b).map(Plain),
            (Reciprocal(small), Plain(other)) | (Plain(other), Reciprocal(small)) => {
                let correction = self.add(&Germ::constant(Value::ONE), &self.mul(small, other)?)?;
                self.mul(small, &self.recip(&correction)?).map(Reciprocal)
            }
            _ => None,
        }
    }

    fn product(&self, a: &Behaviour, b: &Behaviour) -> Option<Behaviour> {
        match (a, b) {
            (Plain(a), Plain(b)) => self.mul(a, b).map(Plain),
            (Reciprocal(a), Reciprocal(b)) => self.mul(a, b).map(Reciprocal),
            (Reciprocal(small), Plain(other)) | (Plain(other), Reciprocal(small)) => {
                self.mul(small, &self.recip(other)?).map(Reciprocal)
            }
        }
    }

    fn power(&self, base: &Behaviour, exponent: &Value) -> Option<Behaviour> {
        match (base, exponent.sign()?.is_lt()) {
            (Plain(germ), _) => self.pow(germ, exponent).map(Plain),
            (Reciprocal(germ), true) => self.pow(germ, &exponent.neg()).map(Plain),
            (Reciprocal(germ), false) => self.pow(germ, exponent).map(Reciprocal),
        }
    }

    fn quotient(&self, a: &Behaviour, b: &Behaviour) -> Option<Behaviour> {
        self.product(a, &self.power(b, &(-1).into())?)
    }

    fn call(&self, function: Function, argument: &Behaviour) -> Option<Behaviour> {
        use Function as F;
        let call = |function| self.call(function, argument);
        let unbounded = !matches!(argument, Plain(germ) if germ.order >= Rational::ZERO);
        let within =
            |size| bounded(Ball::around_zero(Magnitude::above(size), self.reach.bits())).map(Plain);
        match (function, argument) {
            (F::Sqrt, _) => self.power(argument, &fraction(1, 2).into()),
            (F::Tan, _) => self.quotient(&call(F::Sin)?, &call(F::Cos)?),
            (F::Cot, _) => self.quotient(&call(F::Cos)?, &call(F::Sin)?),
            (F::Sec, _) => self.quotient(&constant(1), &call(F::Cos)?),
            (F::Csc, _) => self.quotient(&constant(1), &call(F::Sin)?),
            (F::Sech, _) => self.quotient(&constant(1), &call(F::Cosh)?),
            (F::Csch, _) => self.quotient(&constant(1), &call(F::Sinh)?),
            (F::Coth, _) => self.quotient(&constant(1), &call(F::Tanh)?),
            (F::Sinh | F::Cosh, _) if unbounded => {
                let mirrored = self.call(F::Exp, &argument.neg())?;
                let sum = self.sum(
                    &call(F::Exp)?,
                    &if function == F::Sinh {
                        mirrored.neg()
                    } else {
                        mirrored
                    },
                )?;
                self.product(&sum, &constant(fraction(1, 2)))
            }
            (F::Sin | F::Cos | F::Tanh | F::Erf, _) if unbounded => within(1),
            (F::Atan | F::Si, _) if unbounded => within(2),
            (_, Reciprocal(_)) => None,
            (F::Exp, Plain(germ)) if unbounded => self
                .decay(germ)
                .map(Plain)
                .or_else(|| self.decay(&germ.neg()).map(Reciprocal)),
            (F::Log, Plain(germ)) => self.log(germ).map(Plain),
            (F::Abs | F::Cbrt, Plain(germ)) => {
                let factor = self.pure(germ).factor;
                let flip = factor.all_nonpositive();
                if !flip && !factor.all_nonnegative() {
                    return (function == F::Abs)
                        .then(|| Plain(Germ::power(self.pure(germ).order, factor.abs())));
                }
                let size = if flip {
                    argument.neg()
                } else {
                    argument.clone()
                };
                if function == F::Abs {
                    return Some(size);
                }
                self.power(&size, &fraction(1, 3).into())
                    .map(|root| if flip { root.neg() } else { root })
            }
            (_, Plain(germ)) => self
                .near_limit(function, germ, true)
                .or_else(|| bounded(self.on_range(function, germ)?))
                .map(Plain),
        }
    }

    fn on_range(&self, function: Function, germ: &Germ) -> Option<Ball> {
        let value = self
            .calculator
            .call(
                function,
                &[&self.calculator.inexact(self.range(germ)).ok()?],
            )
            .ok()?;
        (value.is_real() == Some(true)).then(|| self.ball(&value))
    }

    /// With `second_order`, a slope that vanishes at the limit is followed one step further.
    fn near_limit(&self, function: Function, germ: &Germ, second_order: bool) -> Option<Germ> {
        use Function as F;
        if !germ.converges() {
            return None;
        }
        let x = self.range(germ);
        let partner = |function| {
            let between = Germ {
                factor: &germ.factor * Ball::up_to(Magnitude::ONE, 32),
                ..germ.clone()
            };
            if second_order {
                self.near_limit(function, &between, false)
            } else {
                bounded(self.on_range(function, germ)?)
            }
        };
        let slope = match function {
            F::Sin => partner(F::Cos)?,
            F::Cos => partner(F::Sin)?.neg(),
            F::Sinh => partner(F::Cosh)?,
            F::Cosh => partner(F::Sinh)?,
            F::Exp => bounded(x.exp())?,
            F::Tanh => bounded(x.cosh().powi(-2))?,
            F::Atan => bounded((1 + x.square()).recip())?,
            F::Atanh => bounded((1 - x.square()).recip())?,
            F::Asin => bounded((1 - x.square()).sqrt().recip())?,
            F::Asinh => bounded((1 + x.square()).sqrt().recip())?,
            F::Erf => bounded((-x.square()).exp() * 2 / Ball::pi(64).sqrt())?,
            _ => return None,
        };
        let at_limit = self
            .calculator
            .call(function, &[&germ.limit])
            .ok()
            .filter(|value| value.is_real() == Some(true))?;
        self.smooth(germ, at_limit, &slope)
    }

    /// The integral from 0 to the reach. Undefined if it certainly diverges.
    fn integral(&self, behaviour: Option<Behaviour>) -> Computed<Ball> {
        self.calculator.budget.poll()?;
        let Some(Plain(germ)) = behaviour else {
            return Ok(Ball::INDETERMINATE);
        };
        let order = germ.order + Rational::ONE;
        if order <= Rational::ZERO {
            return if germ.factor.contains_zero() {
                Ok(Ball::INDETERMINATE)
            } else {
                Err(Failure::Undefined)
            };
        }
        Ok(self.ball(&germ.limit) * &self.reach
            + germ.factor * self.reach_to(&order) / Ball::from_rational(&order, self.reach.bits()))
    }
}

impl Run<'_> {
    /// The integral over `u` from 0 to `high`.
    pub(super) fn near_origin(&self, repeat: &Loop, ray: &Ray, high: &Rational) -> Computed<Ball> {
        let germs = self.germs(high);
        let variable = Germ {
            limit: ray.origin.clone(),
            order: Rational::ONE,
            factor: germs.ball(&ray.step),
        };
        germs.integral(self.behaviour(repeat, &germs, variable))
    }

    /// The integral over `u` from `low` on, in `t = 1/u`.
    pub(super) fn near_infinity(&self, repeat: &Loop, ray: &Ray, low: &Rational) -> Computed<Ball> {
        let germs = self.germs(&(Rational::ONE / low));
        let variable = germs.add(
            &Germ::constant(ray.origin.clone()),
            &Germ::power(Rational::NEG_ONE, germs.ball(&ray.step)),
        );
        let stretch = Plain(Germ::power((-2).into(), 1.into()));
        germs.integral(variable.and_then(|variable| {
            germs.product(&self.behaviour(repeat, &germs, variable)?, &stretch)
        }))
    }

    fn germs(&self, reach: &Rational) -> Germs<'_> {
        let calculator = crate::calculator::Calculator {
            field: crate::Field::Real,
            ..self.calculator
        };
        Germs {
            calculator,
            reach: Ball::from_rational(reach, 64),
        }
    }

    fn behaviour(&self, repeat: &Loop, germs: &Germs, variable: Germ) -> Option<Behaviour> {
        let mut known = FxHashMap::from_iter([(repeat.variable, Plain(variable))]);
        let fixed = |slot: &Slot| {
            let outside = *slot != repeat.variable && repeat.schedule.binary_search(slot).is_err();
            self.number(*slot)
                .ok()
                .filter(|value| outside && value.is_real() == Some(true))
        };
        for &slot in &repeat.schedule {
            self.calculator.budget.poll().ok()?;
            let at = |slot: &Slot| {
                known
                    .get(slot)
                    .cloned()
                    .or_else(|| fixed(slot).cloned().map(constant))
            };
            let behaviour = match &self.steps[slot] {
                Step::Neg(a) => at(a)?.neg(),
                Step::Add(terms) => terms
                    .iter()
                    .try_fold(constant(0), |sum, term| germs.sum(&sum, &at(term)?))?,
                Step::Mul(a, b) => germs.product(&at(a)?, &at(b)?)?,
                Step::Div(a, b) => germs.quotient(&at(a)?, &at(b)?)?,
                Step::Pow(a, b) => match fixed(b) {
                    Some(exponent) => germs.power(&at(a)?, exponent)?,
                    None => germs.call(
                        Function::Exp,
                        &germs.product(&at(b)?, &germs.call(Function::Log, &at(a)?)?)?,
                    )?,
                },
                Step::Call(function, args) if args.len() == 1 => {
                    germs.call(*function, &at(&args[0])?)?
                }
                Step::Guard { value, needs } if needs.iter().all(|need| at(need).is_some()) => {
                    at(value)?
                }
                Step::Slope { body, slope } if at(body).is_some() => at(slope)?,
                _ => return None,
            };
            known.insert(slot, behaviour);
        }
        known
            .remove(&repeat.body)
            .or_else(|| fixed(&repeat.body).cloned().map(constant))
    }
}
