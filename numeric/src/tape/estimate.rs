//! Runs a tape in hardware floats: fast and not rigorous, for aiming a search.

use std::f64::consts::{E, FRAC_PI_2, PI};

use smallvec::SmallVec;
use veracas_parser::{Constant, Function, NumberSet, Relation};

use super::evaluate::Run;
use super::program::{Loop, LoopKind, Place, Slot, Step};
use super::roots::KnownRoots;
use super::{Effort, Outcome, Tape};
use crate::calculator::{Calculator, Computed};
use crate::{Ball, Budget, Field, Value, literal};

const MAX_ROUNDS: f64 = 1e5;
const ROUGH: Effort = Effort {
    bits: 64,
    exactness: false,
};

struct Estimate<'a> {
    tape: &'a Tape,
    point: &'a [f64],
    values: Vec<f64>,
    rounds_left: f64,
    known_roots: KnownRoots,
}

impl Tape {
    /// Replaces `out` by a value for each root: NaN where it is undefined or not real, and 1 or 0
    /// for a formula.
    pub fn estimate(&self, point: &[f64], out: &mut Vec<f64>) {
        let mut run = Estimate::new(self, point);
        run.all(&self.schedule);
        out.clear();
        out.extend(self.roots.iter().map(|&root| run.values[root]));
    }

    /// Estimates at `point`, and then at points that differ from it in one coordinate.
    pub fn variation(&self, point: &[f64]) -> Variation<'_> {
        let mut run = Estimate::new(self, point);
        run.all(&self.schedule);
        Variation {
            tape: self,
            point: point.to_vec(),
            base: run.values.clone(),
            values: run.values,
            varied: None,
            dependents: Vec::new(),
        }
    }
}

/// Repeats only the steps that read the coordinate which is varied.
pub struct Variation<'a> {
    tape: &'a Tape,
    point: Vec<f64>,
    base: Vec<f64>,
    values: Vec<f64>,
    varied: Option<usize>,
    dependents: Vec<Slot>,
}

impl Variation<'_> {
    /// The estimate of a root at the point itself.
    pub fn base(&self, root: usize) -> f64 {
        self.base[self.tape.roots[root]]
    }

    /// The estimates of the first `N` roots, with one coordinate changed.
    pub fn with<const N: usize>(&mut self, index: usize, value: f64) -> [f64; N] {
        if self.varied.replace(index) != Some(index) {
            self.values.copy_from_slice(&self.base);
            self.find_dependents(index);
        }
        let own = std::mem::replace(&mut self.point[index], value);
        let mut run = Estimate::on(self.tape, &self.point, std::mem::take(&mut self.values));
        run.all(&self.dependents);
        self.values = run.values;
        self.point[index] = own;
        std::array::from_fn(|root| self.values[self.tape.roots[root]])
    }

    fn find_dependents(&mut self, index: usize) {
        let mut depends = Vec::with_capacity(self.tape.steps.len());
        for step in &self.tape.steps {
            let reads = |slot: &Slot| depends[*slot];
            depends.push(match step {
                Step::Input(input) => *input == index,
                Step::Rational(_) => false,
                Step::Mul(a, b) | Step::Div(a, b) | Step::Pow(a, b) => reads(a) || reads(b),
                _ => step.operands().iter().any(reads),
            });
        }
        self.dependents.clear();
        self.dependents
            .extend(self.tape.schedule.iter().filter(|slot| depends[**slot]));
    }
}

fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.5 => base.sqrt(),
        2.0 => base * base,
        3.0 => base * base * base,
        _ => base.powf(exponent),
    }
}

fn quotient(a: f64, b: f64) -> f64 {
    if b == 0.0 { f64::NAN } else { a / b }
}

fn log(x: f64) -> f64 {
    if x == 0.0 { f64::NAN } else { x.ln() }
}

fn atanh(x: f64) -> f64 {
    if x.abs() == 1.0 { f64::NAN } else { x.atanh() }
}

fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

fn elementary(function: Function, args: &[f64]) -> Option<f64> {
    use Function as F;
    let recip = |x| quotient(1.0, x);
    Some(match (function, args) {
        (F::Sqrt, &[x]) => x.sqrt(),
        (F::Cbrt, &[x]) => x.cbrt(),
        (F::RealRoot, &[x, n]) if n.rem_euclid(2.0) == 1.0 => x.abs().powf(1.0 / n).copysign(x),
        (F::RealRoot, &[x, n]) => x.powf(recip(n)),
        (F::Exp, &[x]) => x.exp(),
        (F::Log, &[x]) => log(x),
        (F::Log, &[x, base]) => quotient(log(x), log(base)),
        (F::Sin, &[x]) => x.sin(),
        (F::Cos, &[x]) => x.cos(),
        (F::Tan, &[x]) => x.tan(),
        (F::Cot, &[x]) => recip(x.tan()),
        (F::Sec, &[x]) => recip(x.cos()),
        (F::Csc, &[x]) => recip(x.sin()),
        (F::Asin, &[x]) => x.asin(),
        (F::Acos, &[x]) => x.acos(),
        (F::Atan, &[x]) => x.atan(),
        (F::Acot, &[0.0]) => FRAC_PI_2,
        (F::Acot, &[x]) => recip(x).atan(),
        (F::Asec, &[x]) => recip(x).acos(),
        (F::Acsc, &[x]) => recip(x).asin(),
        (F::Atan2, &[0.0, 0.0]) | (F::Arg, &[0.0]) => f64::NAN,
        (F::Atan2, &[y, x]) => (y + 0.0).atan2(x),
        (F::Arg, &[x]) => 0_f64.atan2(x),
        (F::Sinh, &[x]) => x.sinh(),
        (F::Cosh, &[x]) => x.cosh(),
        (F::Tanh, &[x]) => x.tanh(),
        (F::Coth, &[x]) => recip(x.tanh()),
        (F::Sech, &[x]) => recip(x.cosh()),
        (F::Csch, &[x]) => recip(x.sinh()),
        (F::Asinh, &[x]) => x.asinh(),
        (F::Acosh, &[x]) => x.acosh(),
        (F::Atanh, &[x]) => atanh(x),
        (F::Acoth, &[x]) => atanh(recip(x)),
        (F::Asech, &[x]) => recip(x).acosh(),
        (F::Acsch, &[x]) => recip(x).asinh(),
        (F::Abs, &[x]) => x.abs(),
        (F::Sign, &[x]) => sign(x),
        (F::Re | F::Conjugate, &[x]) => x,
        (F::Im, _) => 0.0,
        (F::Heaviside, &[x]) => sign(x).midpoint(1.0),
        (F::Floor, &[x]) => x.floor(),
        (F::Ceiling, &[x]) => x.ceil(),
        (F::Trunc, &[x]) => x.trunc(),
        (F::Round, &[x]) => x.round(),
        (F::Mod, &[a, b]) => a - b * quotient(a, b).floor(),
        (F::Min, _) => args.iter().copied().fold(f64::INFINITY, f64::min),
        (F::Max, _) => args.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        _ => return None,
    })
}

fn value_of(x: f64) -> Option<Value> {
    Ball::from_f64(x, ROUGH.bits)
        .midpoint_rational()
        .map(Value::from)
}

/// Falls back on balls of low precision, at which every method gives up after few steps.
fn on_balls(compute: impl FnOnce(Calculator) -> Option<Computed>) -> f64 {
    let budget = Budget::unhurried();
    let calculator = Calculator {
        field: Field::Real,
        effort: ROUGH,
        budget: &budget,
    };
    match compute(calculator).map(|value| calculator.admit(value?)) {
        Some(Ok(value)) if value.log2_radius() <= value.log2_upper().max(0.0) - 8.0 => {
            value.approx().0
        }
        _ => f64::NAN,
    }
}

impl<'a> Estimate<'a> {
    fn new(tape: &'a Tape, point: &'a [f64]) -> Self {
        let float = |step: &Step| match step {
            Step::Rational(value) => literal::float_of(value),
            _ => f64::NAN,
        };
        let floats = tape
            .floats
            .get_or_init(|| tape.steps.iter().map(float).collect());
        Self::on(tape, point, floats.clone())
    }

    fn on(tape: &'a Tape, point: &'a [f64], values: Vec<f64>) -> Self {
        Self {
            tape,
            point,
            values,
            rounds_left: MAX_ROUNDS,
            known_roots: KnownRoots::default(),
        }
    }

    fn all(&mut self, schedule: &[Slot]) {
        for &slot in schedule {
            self.values[slot] = self.step(slot);
        }
    }

    fn step(&mut self, slot: Slot) -> f64 {
        let at = |slot: &Slot| self.values[*slot];
        let unless_nan = |slots: &[Slot], value: f64| {
            if slots.iter().map(at).any(f64::is_nan) {
                f64::NAN
            } else {
                value
            }
        };
        let truth = |slots: &[Slot], truth: bool| unless_nan(slots, truth.into());
        match &self.tape.steps[slot] {
            Step::Rational(_) => at(&slot),
            Step::Constant(Constant::Pi) => PI,
            Step::Constant(Constant::E) => E,
            Step::Constant(Constant::EulerGamma) => 0.577_215_664_901_532_9,
            Step::Constant(Constant::Catalan) => 0.915_965_594_177_219,
            Step::Constant(Constant::Infinity) => f64::INFINITY,
            Step::Constant(Constant::I) | Step::Undefined | Step::Bound(_) => f64::NAN,
            Step::Unit => 0.0,
            Step::Truth(value) => (*value).into(),
            Step::Input(index) => self.point.get(*index).copied().unwrap_or(f64::NAN),
            Step::Neg(a) => -at(a),
            Step::Add(terms) => terms.iter().map(at).sum(),
            Step::Mul(a, b) => at(a) * at(b),
            Step::Div(a, b) => quotient(at(a), at(b)),
            Step::Pow(a, b) if at(a) == 0.0 && at(b) < 0.0 => f64::NAN,
            Step::Pow(a, b) => unless_nan(&[*a, *b], power(at(a), at(b))),
            Step::Call(_, slots) if slots.iter().map(at).any(f64::is_nan) => f64::NAN,
            Step::Call(function, slots) => {
                let args: SmallVec<[f64; 4]> = slots.iter().map(at).collect();
                elementary(*function, &args).unwrap_or_else(|| {
                    on_balls(|calculator| {
                        let values = args
                            .iter()
                            .copied()
                            .map(value_of)
                            .collect::<Option<Vec<_>>>()?;
                        Some(calculator.call(*function, &values.iter().collect::<Vec<_>>()))
                    })
                })
            }
            Step::PowerMod { plain, .. } => at(plain),
            Step::Guard { value, needs } => unless_nan(needs, at(value)),
            Step::Slope { body, slope } => unless_nan(&[*body], at(slope)),
            Step::Clear(Place::Zero, a) if at(a) == 0.0 => f64::NAN,
            Step::Clear(Place::Integer, a) if at(a).fract() == 0.0 => f64::NAN,
            Step::Clear(_, a) => unless_nan(&[*a], 0.0),
            Step::If {
                condition,
                then,
                otherwise,
            } => unless_nan(
                &[*condition],
                at(if at(condition) == 1.0 {
                    then
                } else {
                    otherwise
                }),
            ),
            Step::Compare(relation, a, b) => truth(
                &[*a, *b],
                match relation {
                    Relation::Equal | Relation::Approx => at(a) == at(b),
                    Relation::NotEqual => at(a) != at(b),
                    Relation::Less => at(a) < at(b),
                    Relation::LessEqual => at(a) <= at(b),
                    Relation::Greater => at(a) > at(b),
                    Relation::GreaterEqual => at(a) >= at(b),
                },
            ),
            Step::Member(NumberSet::Integers, a) => truth(&[*a], at(a).fract() == 0.0),
            Step::Member(NumberSet::Naturals, a) => {
                truth(&[*a], at(a).fract() == 0.0 && at(a) >= 0.0)
            }
            Step::Member(_, a) => truth(&[*a], true),
            Step::Not(a) => 1.0 - at(a),
            Step::And(all) if all.iter().any(|slot| at(slot) == 0.0) => 0.0,
            Step::Or(all) if all.iter().any(|slot| at(slot) == 1.0) => 1.0,
            Step::And(all) => truth(all, true),
            Step::Or(all) => truth(all, false),
            Step::Xor(all) => all.iter().map(at).sum::<f64>() % 2.0,
            Step::RootOf {
                coefficients,
                index,
            } => self.with_run(|run| run.root_of(coefficients, *index)),
            Step::Loop(repeat) => match repeat.kind {
                LoopKind::Sum | LoopKind::Product => self.iterate(repeat),
                LoopKind::RootSum => self.with_run(|run| run.root_sum(repeat)),
                LoopKind::Integral | LoopKind::ProperIntegral => self.integral(repeat),
                LoopKind::At => self.body_at(repeat, self.values[repeat.range[0]]),
            },
        }
    }

    fn body_at(&mut self, repeat: &Loop, x: f64) -> f64 {
        veracas_parser::halt::checkpoint();
        self.values[repeat.variable] = x;
        self.all(&repeat.schedule);
        self.values[repeat.body]
    }

    /// By the double-exponential rules of Takahasi and Mori, with a fixed step.
    fn integral(&mut self, repeat: &Loop) -> f64 {
        const STEP: f64 = 1.0 / 16.0;
        let (from, to) = (self.values[repeat.range[0]], self.values[repeat.range[1]]);
        let sum: f64 = (-48..=48_i32)
            .map(|k| {
                let t = f64::from(k) * STEP;
                let s = FRAC_PI_2 * t.sinh();
                let (x, stretch) = match (from.is_infinite(), to.is_infinite()) {
                    (false, false) => (
                        from.midpoint(to) + (to - from) / 2.0 * s.tanh(),
                        (to - from) / 2.0 / s.cosh().powi(2),
                    ),
                    (false, true) => (from + s.exp().copysign(to), s.exp().copysign(to)),
                    (true, false) => (to + s.exp().copysign(from), -s.exp().copysign(from)),
                    (true, true) => (s.sinh(), s.cosh() * (to.signum() - from.signum()) / 2.0),
                };
                let term = self.body_at(repeat, x) * stretch * t.cosh();
                // Far out, floats overflow or land on the singular end itself.
                if term.is_finite() || k.abs() < 24 {
                    term
                } else {
                    0.0
                }
            })
            .sum();
        sum * STEP * FRAC_PI_2
    }

    /// Computes on balls, from the floats so far.
    fn with_run(&mut self, compute: impl FnOnce(&mut Run) -> Computed) -> f64 {
        on_balls(|calculator| {
            let mut run = Run::new(self.tape, &[], calculator).ok()?;
            for (outcome, &value) in run.outcomes.iter_mut().zip(&self.values) {
                *outcome = value_of(value).map_or(Outcome::Unknown, Outcome::Number);
            }
            run.known_roots = std::mem::take(&mut self.known_roots);
            let value = compute(&mut run);
            self.known_roots = run.known_roots;
            Some(value)
        })
    }

    fn iterate(&mut self, repeat: &Loop) -> f64 {
        let (from, to) = (self.values[repeat.range[0]], self.values[repeat.range[1]]);
        let count = to - from + 1.0;
        if from.fract() != 0.0 || to.fract() != 0.0 || !(0.0..=self.rounds_left).contains(&count) {
            return f64::NAN;
        }
        self.rounds_left -= count;
        let terms = (0..count as u32).map(|offset| self.body_at(repeat, from + f64::from(offset)));
        if repeat.kind == LoopKind::Product {
            terms.product()
        } else {
            terms.sum()
        }
    }
}
