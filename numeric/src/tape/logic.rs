//! From a syntax tree to steps: relations, memberships and connectives.

use std::cmp::Ordering;

use smallvec::smallvec;
use veracas_parser::{Constant, Node, NumberSet, Relation, Syntax};

use super::compile::{Compiled, Compiler, unsupported};
use super::program::{Slot, Slots, Step};

/// An operand of a relation.
#[derive(Clone, Copy)]
enum Extended {
    Finite(Slot),
    Infinite(Ordering),
}

pub(super) fn infinite_sign(syntax: &Syntax) -> Option<Ordering> {
    match syntax.node() {
        Node::Constant(Constant::Infinity) => Some(Ordering::Greater),
        Node::Negate(inner) => infinite_sign(inner).map(Ordering::reverse),
        _ => None,
    }
}

impl Compiler<'_> {
    pub fn truth(&mut self, syntax: &Syntax) -> Compiled {
        if syntax.is_formula() {
            self.any(syntax)
        } else {
            unsupported("a number in the place of a formula", syntax)
        }
    }

    fn truths(&mut self, all: &[Syntax]) -> Compiled<Slots> {
        all.iter().map(|syntax| self.truth(syntax)).collect()
    }

    pub fn formula(&mut self, syntax: &Syntax) -> Compiled {
        let step = match syntax.node() {
            Node::Boolean(truth) => Step::Truth(*truth),
            Node::Not(inner) => Step::Not(self.truth(inner)?),
            Node::And(all) => Step::And(self.truths(all)?),
            Node::Or(all) => Step::Or(self.truths(all)?),
            Node::Xor(all) => Step::Xor(self.truths(all)?),
            Node::Implies(premise, conclusion) => {
                let premise = self.truth(premise)?;
                Step::Or(smallvec![
                    self.program.push(Step::Not(premise)),
                    self.truth(conclusion)?
                ])
            }
            Node::Iff(a, b) => Step::Xor(smallvec![
                self.truth(a)?,
                self.truth(b)?,
                self.program.push(Step::Truth(true))
            ]),
            Node::In(element, set) => {
                let element = self.number(element)?;
                return self.member(element, set);
            }
            Node::Chain(first, links) => return self.chain(first, links),
            _ => return self.truth(syntax),
        };
        Ok(self.program.push(step))
    }

    fn extended(&mut self, syntax: &Syntax) -> Compiled<Extended> {
        match infinite_sign(syntax) {
            Some(sign) => Ok(Extended::Infinite(sign)),
            None => self.number(syntax).map(Extended::Finite),
        }
    }

    fn chain(&mut self, first: &Syntax, links: &[(Relation, Syntax)]) -> Compiled {
        let mut operands = vec![self.extended(first)?];
        let mut relations = Slots::new();
        for (index, (relation, next)) in links.iter().enumerate() {
            if *relation == Relation::Approx {
                return unsupported("an approximate equality", next);
            }
            operands.push(self.extended(next)?);
            relations.push(self.relate(*relation, operands[index], operands[index + 1]));
        }
        if let [only] = relations.as_slice() {
            return Ok(*only);
        }
        let finite = |operand| {
            if let Extended::Finite(slot) = operand {
                Some(slot)
            } else {
                None
            }
        };
        let all = self.program.push(Step::And(relations));
        Ok(self
            .program
            .guard(all, operands.into_iter().filter_map(finite).collect()))
    }

    fn relate(&mut self, relation: Relation, a: Extended, b: Extended) -> Slot {
        let (order, finite) = match (a, b) {
            (Extended::Finite(a), Extended::Finite(b)) => {
                return self.program.push(Step::Compare(relation, a, b));
            }
            (Extended::Infinite(a), Extended::Infinite(b)) => (a.cmp(&b), None),
            (Extended::Infinite(sign), Extended::Finite(slot)) => (sign, Some(slot)),
            (Extended::Finite(slot), Extended::Infinite(sign)) => (sign.reverse(), Some(slot)),
        };
        let holds = self.program.push(Step::Truth(match relation {
            Relation::Equal | Relation::Approx => order.is_eq(),
            Relation::NotEqual => order.is_ne(),
            Relation::Less => order.is_lt(),
            Relation::LessEqual => order.is_le(),
            Relation::Greater => order.is_gt(),
            Relation::GreaterEqual => order.is_ge(),
        }));
        // A number can be compared with infinity wherever it can be compared with itself.
        let needs = finite.map(|slot| self.program.push(Step::Compare(relation, slot, slot)));
        self.program.guard(holds, needs.into_iter().collect())
    }

    fn member(&mut self, element: Slot, set: &Syntax) -> Compiled {
        self.budget.poll()?;
        let mut members = |sets: &[Syntax]| {
            sets.iter()
                .map(|set| self.member(element, set))
                .collect::<Compiled<Slots>>()
        };
        let step = match set.node() {
            Node::NumberSet(numbers) => Step::Member(*numbers, element),
            Node::Union(sets) => Step::Or(members(sets)?),
            Node::Intersection(sets) => Step::And(members(sets)?),
            Node::Without(kept, removed) => {
                let removed = self.member(element, removed)?;
                Step::And(smallvec![
                    self.member(element, kept)?,
                    self.program.push(Step::Not(removed))
                ])
            }
            Node::Set(items) => {
                let mut equalities = Slots::new();
                for item in items {
                    let item = self.extended(item)?;
                    equalities.push(self.relate(Relation::Equal, Extended::Finite(element), item));
                }
                Step::Guard {
                    value: self.program.push(Step::Or(equalities)),
                    needs: smallvec![element],
                }
            }
            Node::Interval {
                low,
                high,
                low_closed,
                high_closed,
            } => {
                let below = |closed| {
                    if closed {
                        Relation::LessEqual
                    } else {
                        Relation::Less
                    }
                };
                let (low, inside, high) = (
                    self.extended(low)?,
                    Extended::Finite(element),
                    self.extended(high)?,
                );
                Step::And(smallvec![
                    self.program.push(Step::Member(NumberSet::Reals, element)),
                    self.relate(below(*low_closed), low, inside),
                    self.relate(below(*high_closed), inside, high),
                ])
            }
            _ => return unsupported("membership of something that is not a set", set),
        };
        Ok(self.program.push(step))
    }
}
