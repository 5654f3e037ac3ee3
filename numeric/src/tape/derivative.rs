//! Forward differentiation on the tape: each step's derivative is more steps.
//!
//! Steps are shared and derivatives remembered, so the coefficients of a jet of any order, in any
//! mix of variables, cost polynomially many steps. At a kink or a jump the result is unknown.
//!
//! Reference: Griewank and Walther, "Evaluating Derivatives" (2008), chapters 3 and 13.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use smallvec::smallvec;
use veracas_parser::{Function, Name, NumberSet, Relation, Syntax};

use super::compile::{Compiled, Compiler, unsupported};
use super::program::{Loop, LoopKind, Place, Slot, Slots, Step};
use super::slopes::{Rule, rule};
use crate::Rational;

const MAX_STEPS: usize = 1 << 21;

/// The derivative of each operand; `None` where it is identically zero.
type Rates = Vec<Option<Slot>>;

impl Compiler<'_> {
    pub fn derivative(
        &mut self,
        mut body: Slot,
        var: Slot,
        order: u32,
        whole: &Syntax,
    ) -> Compiled {
        for _ in 0..order {
            let Some(slope) = self.differentiate(body, var, whole)? else {
                let zero = self.program.integer(0);
                return Ok(self.program.guard(zero, smallvec![body]));
            };
            body = self.program.push(Step::Slope { body, slope });
        }
        Ok(body)
    }

    /// Takes the steps under `root` in order, since a long product is a chain too deep to recurse on.
    fn differentiate(&mut self, root: Slot, var: Slot, whole: &Syntax) -> Compiled<Option<Slot>> {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![root]);
        while let Some(slot) = pending.pop() {
            if !self.derivatives.contains_key(&(slot, var)) && seen.insert(slot) {
                pending.extend(self.program.steps[slot].operands());
            }
        }
        let mut order: Vec<Slot> = seen.into_iter().collect();
        order.sort_unstable();
        for slot in order {
            self.budget.poll()?;
            if self.program.steps.len() > MAX_STEPS {
                return unsupported("a derivative of so high an order", whole);
            }
            let operands = self.program.steps[slot].operands();
            let rates: Rates = operands
                .iter()
                .map(|&operand| self.derivatives[&(operand, var)])
                .collect();
            let rate = if slot == var {
                Some(self.program.integer(1))
            } else if rates.iter().all(Option::is_none) {
                None
            } else {
                self.rate(slot, &rates, var, whole)?
            };
            self.derivatives.insert((slot, var), rate);
        }
        Ok(self.derivatives[&(root, var)])
    }

    fn times(&mut self, rate: Option<Slot>, factor: Slot) -> Option<Slot> {
        rate.map(|rate| self.program.mul(rate, factor))
    }

    fn total(&mut self, terms: impl IntoIterator<Item = Option<Slot>>) -> Option<Slot> {
        let terms: Slots = terms.into_iter().flatten().collect();
        (!terms.is_empty()).then(|| self.program.add(terms))
    }

    fn or_zero(&mut self, rate: Option<Slot>) -> Slot {
        rate.unwrap_or_else(|| self.program.integer(0))
    }

    /// 0 where `operand` is clear of `place` and moves smoothly.
    fn flat(&mut self, place: Place, operand: Slot, rates: &[Option<Slot>]) -> Option<Slot> {
        let clear = self.program.push(Step::Clear(place, operand));
        Some(
            self.program
                .guard(clear, rates.iter().flatten().copied().collect()),
        )
    }

    /// The derivative of a formula is 0 where its truth cannot change, and otherwise unknown.
    fn rate(
        &mut self,
        slot: Slot,
        rates: &[Option<Slot>],
        var: Slot,
        whole: &Syntax,
    ) -> Compiled<Option<Slot>> {
        let last = rates[rates.len() - 1];
        Ok(match self.program.steps[slot].clone() {
            Step::Neg(_) => last.map(|rate| self.program.neg(rate)),
            Step::Add(_) | Step::Not(_) | Step::And(_) | Step::Or(_) | Step::Xor(_) => {
                self.total(rates.to_vec())
            }
            Step::Mul(a, b) => {
                let terms = [self.times(rates[0], b), self.times(last, a)];
                self.total(terms)
            }
            Step::Div(_, divisor) => {
                let lost = self.times(last, slot).map(|lost| self.program.neg(lost));
                self.total([rates[0], lost])
                    .map(|top| self.program.push(Step::Div(top, divisor)))
            }
            Step::Pow(base, exponent) => self.power_rate(slot, base, exponent, rates),
            Step::Call(function, args) => self.call_rate(function, &args, rates, var, whole)?,
            Step::PowerMod { .. } | Step::Guard { .. } | Step::Slope { .. } => last,
            Step::Clear(..) => Some(slot),
            Step::If { condition, .. } => {
                let (then, otherwise) = (self.or_zero(rates[1]), self.or_zero(last));
                let chosen = self.program.push(Step::If {
                    condition,
                    then,
                    otherwise,
                });
                Some(self.program.guard(chosen, rates[0].into_iter().collect()))
            }
            Step::Compare(_, a, b) => {
                let terms = smallvec![a, self.program.neg(b)];
                let gap = self.program.add(terms);
                self.flat(Place::Zero, gap, rates)
            }
            Step::Member(NumberSet::Integers | NumberSet::Naturals, a) => {
                self.flat(Place::Integer, a, rates)
            }
            Step::Member(NumberSet::Reals | NumberSet::Complexes, a) => {
                self.flat(Place::NonReal, a, rates)
            }
            Step::Loop(repeat)
                if matches!(
                    repeat.kind,
                    LoopKind::Integral | LoopKind::ProperIntegral | LoopKind::At
                ) =>
            {
                self.leibniz_rate(*repeat, rates, whole)?
            }
            Step::Loop(repeat) if rates[..rates.len() - 1].iter().all(Option::is_none) => {
                last.map(|rate| self.loop_rate(slot, *repeat, rate))
            }
            _ => return unsupported("the derivative of a root, or of a sum by its bounds", whole),
        })
    }

    fn power_rate(
        &mut self,
        power: Slot,
        base: Slot,
        exponent: Slot,
        rates: &[Option<Slot>],
    ) -> Option<Slot> {
        let lowered = match self.program.rational_at(exponent) {
            Some(constant) if constant.is_zero() => return None,
            Some(constant) if constant.is_one() => return rates[0],
            Some(constant) => self.program.push(Step::Rational(constant - Rational::ONE)),
            None => {
                let terms = smallvec![exponent, self.program.integer(-1)];
                self.program.add(terms)
            }
        };
        let by_base = rates[0].map(|rate| {
            let lower = self.program.push(Step::Pow(base, lowered));
            let slope = self.program.mul(exponent, lower);
            self.program.mul(slope, rate)
        });
        let by_exponent = rates[1].map(|rate| {
            let log = self
                .program
                .push(Step::Call(Function::Log, smallvec![base]));
            let growth = self.program.mul(log, rate);
            self.program.mul(power, growth)
        });
        self.total([by_base, by_exponent])
    }

    /// The change of the body, and that of each bound times the body's rate of growth there.
    fn leibniz_rate(
        &mut self,
        repeat: Loop,
        rates: &[Option<Slot>],
        whole: &Syntax,
    ) -> Compiled<Option<Slot>> {
        let Loop {
            kind,
            range,
            variable,
            body,
            ..
        } = repeat;
        let inner = if kind == LoopKind::At {
            kind
        } else {
            LoopKind::ProperIntegral
        };
        let mut terms = vec![
            rates[range.len()]
                .map(|rate| self.program.repeat(inner, range.clone(), variable, rate)),
        ];
        for (index, (&bound, &rate)) in range
            .iter()
            .zip(rates)
            .enumerate()
            .filter(|(_, (_, rate))| rate.is_some())
        {
            let slope = self.derivative(body, variable, 1, whole)?;
            // An integrand with a slope is continuous, as the fundamental theorem needs.
            let mut growth = if kind == LoopKind::At {
                slope
            } else {
                self.program.guard(body, smallvec![slope])
            };
            if kind != LoopKind::At && index == 0 {
                growth = self.program.neg(growth);
            }
            let at_bound = self
                .program
                .repeat(LoopKind::At, smallvec![bound], variable, growth);
            terms.push(self.times(rate, at_bound));
        }
        Ok(self.total(terms))
    }

    fn loop_rate(&mut self, slot: Slot, repeat: Loop, rate: Slot) -> Slot {
        let Loop {
            kind,
            range,
            variable,
            body,
            ..
        } = repeat;
        if kind != LoopKind::Product {
            return self.program.repeat(kind, range, variable, rate);
        }
        let relative = self.program.push(Step::Div(rate, body));
        let sum = self
            .program
            .repeat(LoopKind::Sum, range, variable, relative);
        self.program.mul(slot, sum)
    }

    fn call_rate(
        &mut self,
        function: Function,
        args: &[Slot],
        rates: &[Option<Slot>],
        var: Slot,
        whole: &Syntax,
    ) -> Compiled<Option<Slot>> {
        let none = || {
            unsupported(
                format!("this derivative of the function {function:?}"),
                whole,
            )
        };
        let mut names: Vec<(Name, Slot)> = ["a", "b", "c", "d", "f", "g"]
            .into_iter()
            .map(Name::from)
            .zip(args.iter().copied())
            .collect();
        match rule(function, args.len()) {
            Rule::Slopes(slopes) => {
                let mut terms = Vec::new();
                for (rate, slope) in rates.iter().zip(slopes).filter(|(rate, _)| rate.is_some()) {
                    if slope.is_empty() {
                        return none();
                    }
                    let slope = self.instance(slope, &names, whole)?;
                    terms.push(self.times(*rate, slope));
                }
                Ok(self.total(terms))
            }
            Rule::Definition(formula) => {
                let definition = self.instance(formula, &names, whole)?;
                self.differentiate(definition, var, whole)
            }
            Rule::AlongReals(formula) => {
                names.push(("r".into(), self.or_zero(rates[0])));
                names.push(("u".into(), self.program.push(Step::Unit)));
                let rate = self.instance(formula, &names, whole)?;
                let real = self.program.push(Step::Clear(Place::NonReal, var));
                Ok(Some(self.program.guard(rate, smallvec![real])))
            }
            Rule::Jumps(place, formula) => {
                let operand = self.instance(formula, &names, whole)?;
                Ok(self.flat(place, operand, rates))
            }
            Rule::Extreme => {
                let wins = if function == Function::Max {
                    Relation::Greater
                } else {
                    Relation::Less
                };
                let choice = args[1..].iter().fold(args[0], |otherwise, &then| {
                    let condition = self.program.push(Step::Compare(wins, then, otherwise));
                    self.program.push(Step::If {
                        condition,
                        then,
                        otherwise,
                    })
                });
                self.differentiate(choice, var, whole)
            }
            Rule::Airy => {
                let slope = if let [x] = *args {
                    self.program.push(Step::Call(function, smallvec![x, x]))
                } else {
                    let value = self.program.push(Step::Call(function, smallvec![args[0]]));
                    self.program.mul(args[0], value)
                };
                Ok(self.times(rates[0], slope))
            }
            Rule::Counted => {
                let taken = args
                    .get(1)
                    .and_then(|count| self.program.rational_at(*count))
                    .cloned()
                    .unwrap_or_default();
                let count = self
                    .program
                    .push(Step::Rational(taken + crate::Rational::ONE));
                let slope = self
                    .program
                    .push(Step::Call(function, smallvec![args[0], count]));
                Ok(self.times(rates[0], slope))
            }
            Rule::None => none(),
        }
    }

    /// Compiles one of the rules' formulas.
    fn instance(&mut self, text: &'static str, names: &[(Name, Slot)], whole: &Syntax) -> Compiled {
        thread_local! {
            static PARSED: RefCell<FxHashMap<&'static str, Option<Syntax>>> = RefCell::default();
        }
        let parse = || veracas_parser::parse(text).ok();
        let Some(formula) =
            PARSED.with_borrow_mut(|all| all.entry(text).or_insert_with(parse).clone())
        else {
            return unsupported(format!("the rule {text}"), whole);
        };
        self.with_names(names, |inner| inner.number(&formula))
    }
}
