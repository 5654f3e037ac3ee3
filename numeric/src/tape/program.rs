//! The steps of a tape, and the builder that shares equal ones.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use veracas_parser::{Constant, Function, NumberSet, Relation};

use crate::Rational;

/// The place of a step, and of its outcome. A step reads only earlier places.
pub(super) type Slot = usize;
pub(super) type Slots = SmallVec<[Slot; 3]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Rational(Rational),
    Constant(Constant),
    /// `i`, allowed in any field, since a derivative only multiplies it by an imaginary part.
    Unit,
    Truth(bool),
    Undefined,
    Input(usize),
    /// The variable of the loop at this depth.
    Bound(u32),
    Neg(Slot),
    Add(Slots),
    Mul(Slot, Slot),
    Div(Slot, Slot),
    Pow(Slot, Slot),
    Call(Function, Slots),
    /// `plain`, which is `mod(base^exponent, modulus)`, by a faster way where there is one.
    PowerMod {
        operands: [Slot; 3],
        plain: Slot,
    },
    /// `value`, where all of `needs` have one.
    Guard {
        value: Slot,
        needs: Slots,
    },
    /// `slope`, where `body` has a value. That the formula fails does not show that no slope exists.
    Slope {
        body: Slot,
        slope: Slot,
    },
    /// 0 where the operand is certainly clear of such places, and otherwise unknown.
    Clear(Place, Slot),
    If {
        condition: Slot,
        then: Slot,
        otherwise: Slot,
    },
    Compare(Relation, Slot, Slot),
    Member(NumberSet, Slot),
    Not(Slot),
    And(Slots),
    Or(Slots),
    Xor(Slots),
    RootOf {
        coefficients: Slots,
        index: usize,
    },
    Loop(Box<Loop>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Zero,
    Integer,
    NonReal,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Loop {
    pub kind: LoopKind,
    /// The bounds, or a polynomial's coefficients from the lowest.
    pub range: Slots,
    pub variable: Slot,
    pub body: Slot,
    /// The steps to repeat for each value of the variable.
    pub schedule: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum LoopKind {
    Sum,
    Product,
    RootSum,
    Integral,
    /// An integral whose integrand must be bounded, as differentiating under the sign needs.
    ProperIntegral,
    /// The body at the one value in the range.
    At,
}

impl Step {
    pub fn operands(&self) -> Slots {
        match self {
            Self::Rational(_)
            | Self::Constant(_)
            | Self::Unit
            | Self::Truth(_)
            | Self::Undefined
            | Self::Input(_)
            | Self::Bound(_) => Slots::new(),
            Self::Neg(a) | Self::Clear(_, a) | Self::Member(_, a) | Self::Not(a) => smallvec![*a],
            Self::Mul(a, b)
            | Self::Div(a, b)
            | Self::Pow(a, b)
            | Self::Compare(_, a, b)
            | Self::Slope { body: a, slope: b } => smallvec![*a, *b],
            Self::Add(all)
            | Self::Call(_, all)
            | Self::And(all)
            | Self::Or(all)
            | Self::Xor(all)
            | Self::RootOf {
                coefficients: all, ..
            } => all.clone(),
            Self::PowerMod { operands, plain } => operands.iter().chain([plain]).copied().collect(),
            Self::Guard { value, needs } => needs.iter().chain([value]).copied().collect(),
            Self::If {
                condition,
                then,
                otherwise,
            } => smallvec![*condition, *then, *otherwise],
            Self::Loop(repeat) => repeat.range.iter().chain([&repeat.body]).copied().collect(),
        }
    }
}

/// Loops nest at most this deep, so that a set of depths is one word.
pub(super) const MAX_DEPTH: u32 = u64::BITS;

pub(super) struct Program {
    pub steps: Vec<Step>,
    /// For each step, the depths of the loop variables that it reads.
    depths: Vec<u64>,
    known: FxHashMap<Step, Slot>,
}

impl Program {
    pub fn with_capacity(steps: usize) -> Self {
        Self {
            steps: Vec::with_capacity(steps),
            depths: Vec::with_capacity(steps),
            known: FxHashMap::with_capacity_and_hasher(steps, FxBuildHasher),
        }
    }

    pub fn push(&mut self, step: Step) -> Slot {
        if let Some(&slot) = self.known.get(&step) {
            return slot;
        }
        let read = |slots: &[Slot]| slots.iter().fold(0, |all, &slot| all | self.depths[slot]);
        self.depths.push(match &step {
            Step::Bound(depth) => 1 << depth,
            Step::Loop(repeat) => {
                read(&repeat.range) | (self.depths[repeat.body] & !self.depths[repeat.variable])
            }
            _ => read(&step.operands()),
        });
        self.known.insert(step.clone(), self.steps.len());
        self.steps.push(step);
        self.steps.len() - 1
    }

    pub fn integer(&mut self, value: i64) -> Slot {
        self.push(Step::Rational(value.into()))
    }

    pub fn rational_at(&self, slot: Slot) -> Option<&Rational> {
        match &self.steps[slot] {
            Step::Rational(value) => Some(value),
            _ => None,
        }
    }

    /// Whether two comparisons of the same operands always disagree.
    pub fn are_opposite(&self, first: Slot, second: Slot) -> bool {
        use Relation::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        let (Step::Compare(p, a, b), Step::Compare(q, c, d)) =
            (&self.steps[first], &self.steps[second])
        else {
            return false;
        };
        (a, b) == (c, d)
            && matches!(
                (p.min(q), p.max(q)),
                (Equal, NotEqual) | (Less, GreaterEqual) | (LessEqual, Greater)
            )
    }

    pub fn neg(&mut self, a: Slot) -> Slot {
        match &self.steps[a] {
            Step::Rational(value) => self.push(Step::Rational(-value)),
            Step::Neg(inner) => *inner,
            _ => self.push(Step::Neg(a)),
        }
    }

    /// A sum in which a term and its negative cancel exactly, and are only required to exist.
    pub fn add(&mut self, mut terms: Slots) -> Slot {
        let signed = |slot: Slot| match self.steps[slot] {
            Step::Neg(inner) => (inner, true),
            _ => (slot, false),
        };
        terms.sort_unstable_by_key(|&slot| signed(slot));
        let (mut kept, mut needs) = (Slots::new(), Slots::new());
        for term in terms {
            match signed(term) {
                (inner, true) if kept.last() == Some(&inner) => needs.extend(kept.pop()),
                _ => kept.push(term),
            }
        }
        let value = match kept.as_slice() {
            [] => self.integer(0),
            [only] => *only,
            _ => self.push(Step::Add(kept)),
        };
        self.guard(value, needs)
    }

    pub fn mul(&mut self, a: Slot, b: Slot) -> Slot {
        match (self.rational_at(a), self.rational_at(b)) {
            (Some(one), _) if one.is_one() => b,
            (_, Some(one)) if one.is_one() => a,
            _ => self.push(Step::Mul(a.min(b), a.max(b))),
        }
    }

    pub fn guard(&mut self, value: Slot, needs: Slots) -> Slot {
        if needs.is_empty() {
            value
        } else {
            self.push(Step::Guard { value, needs })
        }
    }

    pub fn repeat(&mut self, kind: LoopKind, range: Slots, variable: Slot, body: Slot) -> Slot {
        let mut schedule = self.schedule(&[body], self.depths[variable]);
        schedule.retain(|&slot| slot != variable);
        self.push(Step::Loop(Box::new(Loop {
            kind,
            range,
            variable,
            body,
            schedule,
        })))
    }

    /// The steps under `roots` whose innermost loop variable is the one bit of `depth`, or none.
    pub fn schedule(&self, roots: &[Slot], depth: u64) -> Vec<Slot> {
        if depth == 0 {
            return self.outer_schedule(roots);
        }
        let mut seen = FxHashSet::default();
        let (mut pending, mut order) = (roots.to_vec(), Vec::new());
        while let Some(slot) = pending.pop() {
            if self.depths[slot] >= depth && seen.insert(slot) {
                if self.depths[slot] & !depth.saturating_sub(1) == depth {
                    order.push(slot);
                }
                pending.extend(self.steps[slot].operands());
            }
        }
        order.sort_unstable();
        order
    }

    fn outer_schedule(&self, roots: &[Slot]) -> Vec<Slot> {
        let mut is_needed = vec![false; self.steps.len()];
        roots.iter().for_each(|&root| is_needed[root] = true);
        for (slot, step) in self.steps.iter().enumerate().rev() {
            if is_needed[slot] {
                step.operands()
                    .iter()
                    .for_each(|&operand| is_needed[operand] = true);
            }
        }
        let mut order = Vec::with_capacity(self.steps.len());
        order.extend(
            (0..self.steps.len()).filter(|&slot| is_needed[slot] && self.depths[slot] == 0),
        );
        order
    }
}
