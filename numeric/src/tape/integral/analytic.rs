//! Bounds the analytic continuation of an integrand on a complex box, if there provably is one.
//!
//! What is constant along the real path stays so, and `abs`, `min` and `max` keep the branch that
//! they have there. Any other function must be clear of its cuts; a finite ball rules out a pole.

use smallvec::SmallVec;
use veracas_parser::{Function, Relation};

use crate::calculator::{Computed, Failure};
use crate::tape::Outcome;
use crate::tape::evaluate::Run;
use crate::tape::program::{Loop, LoopKind, Slot, Step};
use crate::{ComplexBall, Field, Magnitude, Value};

fn off_negative_axis(z: &ComplexBall) -> bool {
    z.re.all_positive() || !z.im.contains_zero()
}

fn clear_of_cuts(function: Function, args: &[&Value]) -> bool {
    use Function as F;
    let Some((last, rest)) = args.split_last() else {
        return false;
    };
    let z = last.enclose(64);
    let off_real_ends =
        |z: ComplexBall| off_negative_axis(&(1 - &z)) && off_negative_axis(&(1 + z));
    match function {
        F::Exp
        | F::Sin
        | F::Cos
        | F::Tan
        | F::Cot
        | F::Sec
        | F::Csc
        | F::Sinh
        | F::Cosh
        | F::Tanh
        | F::Coth
        | F::Sech
        | F::Csch
        | F::Erf
        | F::Erfc
        | F::Erfi
        | F::FresnelS
        | F::FresnelC
        | F::Si
        | F::Shi
        | F::AiryAi
        | F::AiryBi
        | F::Gamma
        | F::Factorial
        | F::Beta
        | F::Binomial
        | F::Digamma
        | F::Polygamma
        | F::Harmonic
        | F::Zeta => true,
        F::BesselJ | F::BesselI if rest.iter().all(|order| order.as_integer().is_some()) => true,
        F::Log => args.iter().all(|z| off_negative_axis(&z.enclose(64))),
        F::Sqrt
        | F::LogGamma
        | F::Ei
        | F::Ci
        | F::Chi
        | F::UpperGamma
        | F::LowerGamma
        | F::ExpInt
        | F::BesselJ
        | F::BesselI
        | F::BesselY
        | F::BesselK => off_negative_axis(&z),
        F::Li => off_negative_axis(&z) && off_negative_axis(&z.log()),
        F::Polylog | F::Hyp2f1 => off_negative_axis(&(1 - z)),
        F::EllipticK | F::EllipticE if rest.is_empty() => off_negative_axis(&(1 - z)),
        F::LambertW if rest.is_empty() => off_negative_axis(&(z * 3 + 1)),
        F::Asin | F::Acos | F::Atanh => off_real_ends(z),
        F::Atan | F::Asinh => off_real_ends(z.times_i()),
        F::Acsc | F::Asec | F::Acoth => off_real_ends(z.recip()),
        F::Acot | F::Acsch => off_real_ends(z.recip().times_i()),
        F::Acosh => off_negative_axis(&(z - 1)),
        F::Asech => off_negative_axis(&(z.recip() - 1)),
        _ => false,
    }
}

impl Run<'_> {
    /// The outcomes of a loop's steps, in the order of its schedule, and last its variable's.
    pub(super) fn snapshot(&self, repeat: &Loop) -> Vec<Outcome> {
        repeat
            .schedule
            .iter()
            .chain([&repeat.variable])
            .map(|&slot| self.outcomes[slot].clone())
            .collect()
    }

    /// Whether this step is analytic in its operands on their present balls.
    pub(in crate::tape) fn is_analytic(&self, step: &Step) -> bool {
        let Ok(args) = self.numbers(&step.operands()) else {
            // A choice is analytic if it can be made at all, since a complex box decides no order.
            return matches!(step, Step::Guard { .. } | Step::If { .. });
        };
        match step {
            Step::Loop(repeat) => matches!(repeat.kind, LoopKind::Sum | LoopKind::Product),
            Step::Neg(_)
            | Step::Add(_)
            | Step::Mul(..)
            | Step::Div(..)
            | Step::Guard { .. }
            | Step::Slope { .. } => true,
            _ if args.iter().all(|arg| arg.is_exact()) => true,
            Step::Pow(..) => {
                args[0].is_exact()
                    || args[1].as_integer().is_some()
                    || off_negative_axis(&args[0].enclose(64))
            }
            Step::Call(function, _) => clear_of_cuts(*function, &args),
            _ => false,
        }
    }

    /// `on_path` is the snapshot on the part of the real line that the box surrounds.
    pub(super) fn analytic_bound(
        &mut self,
        repeat: &Loop,
        around: Value,
        on_path: &[Outcome],
    ) -> Computed<Option<Magnitude>> {
        let field = self.calculator.field;
        (self.calculator.field, self.analytic) = (Field::Complex, true);
        self.outcomes[repeat.variable] = Outcome::Number(around);
        let finished = repeat
            .schedule
            .iter()
            .zip(on_path)
            .try_for_each(|(&slot, along)| {
                match along {
                    Outcome::Number(value) if !value.is_exact() => {
                        match self.branch_on_path(repeat, slot, on_path) {
                            Some(value) => self.outcomes[slot] = Outcome::Number(value),
                            None => self.all(&[slot])?,
                        }
                    }
                    constant => self.outcomes[slot] = constant.clone(),
                }
                Ok::<_, Failure>(())
            });
        (self.calculator.field, self.analytic) = (field, false);
        finished?;
        Ok(self
            .number(repeat.body)
            .ok()
            .map(|value| value.enclose(64).abs_upper()))
    }

    /// For a function with real branches, the one that it takes all along the path.
    fn branch_on_path(&self, repeat: &Loop, slot: Slot, on_path: &[Outcome]) -> Option<Value> {
        let Step::Call(function, args) = &self.steps[slot] else {
            return None;
        };
        let along = |&arg: &Slot| {
            let place = if arg == repeat.variable {
                Ok(repeat.schedule.len())
            } else {
                repeat.schedule.binary_search(&arg)
            };
            match place.map_or(&self.outcomes[arg], |place| &on_path[place]) {
                Outcome::Number(value) if value.is_real() == Some(true) => Some(value),
                _ => None,
            }
        };
        let path: SmallVec<[&Value; 3]> = args.iter().map(along).collect::<Option<_>>()?;
        let (calculator, around) = (self.calculator, self.numbers(args).ok()?);
        let signed = |value: &Value| match path[0].end_signs()? {
            (low, _) if low.is_ge() => Some(value.clone()),
            (_, high) => high.is_le().then(|| value.neg()),
        };
        match function {
            Function::Abs => signed(around[0]),
            Function::Re | Function::Conjugate => Some(around[0].clone()),
            Function::Cbrt | Function::RealRoot => {
                let degree = if *function == Function::Cbrt {
                    3.into()
                } else {
                    path[1].as_integer()?.clone()
                };
                let size = signed(around[0]).filter(|size| off_negative_axis(&size.enclose(64)))?;
                let root = calculator
                    .pow(&size, &calculator.recip(&degree.clone().into()).ok()?)
                    .ok()?;
                if &degree % 2 != 0 || path[0].sign()?.is_gt() {
                    signed(&root)
                } else {
                    None
                }
            }
            Function::Min | Function::Max => {
                let wins = if *function == Function::Max {
                    Relation::GreaterEqual
                } else {
                    Relation::LessEqual
                };
                let beats = |a: usize, b: usize| {
                    a == b || calculator.compare(wins, path[a], path[b]) == Ok(true)
                };
                let best = (0..args.len())
                    .reduce(|best, next| if beats(next, best) { next } else { best })?;
                (0..args.len())
                    .all(|other| beats(best, other))
                    .then(|| around[best].clone())
            }
            Function::Mod => {
                let quotient = calculator
                    .call(Function::Floor, &[&calculator.div(path[0], path[1]).ok()?])
                    .ok()?;
                let taken = calculator
                    .mul(around[1], &quotient)
                    .ok()
                    .filter(|_| quotient.is_exact())?;
                calculator.sub(around[0], &taken).ok()
            }
            _ => None,
        }
    }
}
