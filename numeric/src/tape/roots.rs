//! `root_of` and `root_sum`: a polynomial's coefficients as steps, and its certified roots.

use smallvec::smallvec;
use veracas_parser::{Constant, Function, Name, Node, Syntax};

use super::compile::{Compiled, Compiler, unsupported};
use super::evaluate::Run;
use super::program::{Loop, Slot, Slots, Step};
use crate::calculator::{Computed, Failure};
use crate::poly::IntPoly;
use crate::{Ball, ComplexBall, Field, Rational, RealAlgebraic, Value, complex_roots, literal};

const MAX_DEGREE: usize = 1000;
/// Above this degree a real root is found alone, which is far quicker than finding them all.
const MOST_DEGREE_TOGETHER: usize = 8;

/// The roots already isolated, by polynomial and precision. Past a few, they are forgotten.
#[derive(Default)]
pub(super) struct KnownRoots(Vec<(IntPoly, usize, Vec<Value>)>);

const MOST_KNOWN: usize = 16;

/// The terms of each coefficient, from the lowest power.
type Terms = Vec<Slots>;

impl Compiler<'_> {
    pub fn coefficients(&mut self, polynomial: &Syntax, var: &Name) -> Compiled<Slots> {
        Ok(self
            .terms(polynomial, var)?
            .into_iter()
            .map(|terms| self.program.add(terms))
            .collect())
    }

    fn terms(&mut self, syntax: &Syntax, var: &Name) -> Compiled<Terms> {
        if !syntax.mentions(var) {
            return Ok(vec![smallvec![self.number(syntax)?]]);
        }
        let one = self.program.integer(1);
        let mut result: Terms = vec![smallvec![one]];
        match syntax.node() {
            Node::Variable(_) => result.insert(0, Slots::new()),
            Node::Negate(inner) => {
                result = self.terms(inner, var)?;
                result
                    .iter_mut()
                    .flatten()
                    .for_each(|term| *term = self.program.neg(*term));
            }
            Node::Sum(parts) => {
                result.clear();
                for part in parts {
                    let part = self.terms(part, var)?;
                    result.resize(result.len().max(part.len()), Slots::new());
                    result
                        .iter_mut()
                        .zip(part)
                        .for_each(|(all, more)| all.extend(more));
                }
            }
            Node::Product(factors)
                if factors
                    .iter()
                    .all(|factor| !factor.divides || !factor.value.mentions(var)) =>
            {
                for factor in factors {
                    let terms = if factor.divides {
                        let divisor = self.number(&factor.value)?;
                        vec![smallvec![self.program.push(Step::Div(one, divisor))]]
                    } else {
                        self.terms(&factor.value, var)?
                    };
                    result = self.multiply(&result, &terms, syntax)?;
                }
            }
            Node::Power(base, exponent) => {
                let count = literal::rational_of(exponent).filter(Rational::is_int);
                let Some(count) = count.and_then(|count| u16::try_from(count.numerator()).ok())
                else {
                    return unsupported("a root of something that is not a polynomial", syntax);
                };
                let base = self.terms(base, var)?;
                for _ in 0..count {
                    result = self.multiply(&result, &base, syntax)?;
                }
            }
            _ => return unsupported("a root of something that is not a polynomial", syntax),
        }
        Ok(result)
    }

    fn multiply(&mut self, a: &Terms, b: &Terms, whole: &Syntax) -> Compiled<Terms> {
        if a.len() + b.len() > MAX_DEGREE + 2 {
            return unsupported(
                format!("a root of a polynomial of degree above {MAX_DEGREE}"),
                whole,
            );
        }
        let mut present = |all: &Terms| -> Vec<(usize, Slot)> {
            let powers = all
                .iter()
                .enumerate()
                .filter(|(_, terms)| !terms.is_empty());
            powers
                .map(|(power, terms)| (power, self.program.add(terms.clone())))
                .collect()
        };
        let mut product = vec![Slots::new(); a.len() + b.len() - 1];
        let (a, b) = (present(a), present(b));
        for (i, x) in a {
            self.budget.poll()?;
            for &(j, y) in &b {
                product[i + j].push(self.program.mul(x, y));
            }
        }
        Ok(product)
    }
}

impl Run<'_> {
    /// The coefficients must be rational.
    fn polynomial(&mut self, coefficients: &[Slot]) -> Computed<IntPoly> {
        let rationals: Option<Vec<_>> = self
            .numbers(coefficients)?
            .iter()
            .map(|value| value.as_rational().cloned())
            .collect();
        let polynomial = IntPoly::from_rationals(&rationals.ok_or(Failure::Unknown)?);
        if polynomial.is_zero() {
            return Err(Failure::Undefined);
        }
        Ok(polynomial)
    }

    /// Every root, by multiplicity and in `root_of`'s order.
    fn roots(&mut self, polynomial: IntPoly) -> Computed<Vec<Value>> {
        let bits = self.calculator.effort.bits;
        if let Some((.., roots)) = self
            .known_roots
            .0
            .iter()
            .find(|known| known.0 == polynomial && known.1 == bits)
        {
            return Ok(roots.clone());
        }
        let roots = self.isolate(&polynomial)?;
        self.known_roots.0.truncate(MOST_KNOWN - 1);
        self.known_roots
            .0
            .insert(0, (polynomial, bits, roots.clone()));
        Ok(roots)
    }

    fn isolate(&self, polynomial: &IntPoly) -> Computed<Vec<Value>> {
        let (effort, budget) = (self.calculator.effort, self.calculator.budget);
        let exact = if effort.exactness {
            RealAlgebraic::real_roots(polynomial, budget)?
        } else {
            Vec::new()
        };
        let discs = complex_roots(polynomial, effort.bits, budget)?;
        let mut distinct = 0;
        let mut roots = Vec::new();
        for (index, disc) in discs.iter().enumerate() {
            distinct += usize::from(index > 0 && discs[index - 1] != *disc);
            let radius = Ball::from_rational(&disc.radius, 32).abs_upper();
            let part = |centre| Ball::from_rational(centre, effort.bits).widened(radius);
            roots.push(match exact.get(distinct) {
                Some(root) => Value::algebraic(root.clone()),
                None if disc.im.is_zero() => self.calculator.inexact(part(&disc.re))?,
                None => self
                    .calculator
                    .inexact(ComplexBall::new(part(&disc.re), part(&disc.im)))?,
            });
        }
        Ok(roots)
    }

    pub fn root_of(&mut self, coefficients: &[Slot], index: usize) -> Computed {
        let polynomial = self.polynomial(coefficients)?;
        let (effort, budget) = (self.calculator.effort, self.calculator.budget);
        if polynomial.degree() > Some(MOST_DEGREE_TOGETHER)
            && let Some(root) = RealAlgebraic::nth_real_root(&polynomial, index, budget)?
        {
            let exact = Value::algebraic(root);
            return match effort.exactness || exact.as_rational().is_some() {
                true => Ok(exact),
                false => self.calculator.inexact(exact.enclose(effort.bits)),
            };
        }
        self.roots(polynomial)?
            .into_iter()
            .nth(index)
            .ok_or(Failure::Undefined)
    }

    /// Over the reals, a root that is not real may be used, since its conjugate cancels it.
    pub fn root_sum(&mut self, repeat: &Loop) -> Computed {
        let field = self.calculator.field;
        let (mut total, mut paired) = (Value::ZERO, true);
        let polynomial = self.polynomial(&repeat.range)?;
        for root in self.roots(polynomial)? {
            let real = root.is_real() == Some(true);
            self.calculator.field = if real { field } else { Field::Complex };
            let term = self.body_at(repeat, root);
            self.calculator.field = field;
            total = self.calculator.add(&total, &term?)?;
            paired &= real
                || repeat
                    .schedule
                    .iter()
                    .all(|&slot| self.commutes_with_conjugation(slot));
        }
        Ok(if paired && field == Field::Real {
            total.parts().0
        } else {
            total
        })
    }

    /// Whether conjugating the present operands of this step certainly conjugates its value.
    fn commutes_with_conjugation(&self, slot: Slot) -> bool {
        let off_cut = |slot| {
            self.number(slot).is_ok_and(|z| {
                z.is_real() == Some(false) || z.parts().0.sign().is_some_and(|sign| sign.is_gt())
            })
        };
        let step = &self.steps[slot];
        let unit = |&operand: &Slot| {
            matches!(
                self.steps[operand],
                Step::Unit | Step::Constant(Constant::I)
            )
        };
        !step.operands().iter().any(unit)
            && match step {
                Step::Neg(_)
                | Step::Add(_)
                | Step::Mul(..)
                | Step::Div(..)
                | Step::Guard { .. }
                | Step::Slope { .. }
                | Step::Clear(..) => true,
                Step::Pow(base, exponent) => {
                    off_cut(*base)
                        || self
                            .number(*exponent)
                            .is_ok_and(|n| n.as_integer().is_some())
                }
                Step::Call(Function::Log | Function::Sqrt, args) => {
                    args.iter().all(|&arg| off_cut(arg))
                }
                Step::Call(Function::Atan, args) => self
                    .number(args[0])
                    .is_ok_and(|z| z.parts().0.is_zero() == Some(false)),
                Step::Call(function, _) => {
                    matches!(
                        function,
                        Function::Exp
                            | Function::Sin
                            | Function::Cos
                            | Function::Tan
                            | Function::Abs
                    )
                }
                _ => false,
            }
    }
}
