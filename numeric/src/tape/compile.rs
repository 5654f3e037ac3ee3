//! From a syntax tree to steps: the terms that have a number as their value.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use veracas_parser::{Constant, Function, Name, Node, Number, Syntax};

use super::program::{LoopKind, MAX_DEPTH, Program, Slot, Slots, Step};
use super::{CompileError, Tape};
use crate::{Budget, literal};

pub(super) type Compiled<T = Slot> = Result<T, CompileError>;

pub(super) fn unsupported<T>(what: impl Into<String>, syntax: &Syntax) -> Compiled<T> {
    Err(CompileError::Unsupported {
        what: what.into(),
        span: syntax.span,
    })
}

pub(super) struct Compiler<'a> {
    pub program: Program,
    pub budget: &'a Budget,
    /// The derivative of a step by a variable's step; `None` if it is identically zero.
    pub derivatives: FxHashMap<(Slot, Slot), Option<Slot>>,
    names: FxHashMap<Name, Slot>,
    depth: u32,
    visits: u32,
    /// The shared nodes already compiled under the present names.
    shared: FxHashMap<usize, Slot>,
}

impl Tape {
    /// Compiles numbers and formulas in the variables `vars`, which a point gives in that order.
    pub fn compile(roots: &[Syntax], vars: &[Name], budget: &Budget) -> Result<Self, CompileError> {
        let mut program = Program::with_capacity(64);
        let names = vars
            .iter()
            .enumerate()
            .map(|(index, name)| (name.clone(), program.push(Step::Input(index))))
            .collect();
        let mut compiler = Compiler {
            program,
            budget,
            derivatives: FxHashMap::default(),
            names,
            depth: 0,
            visits: 0,
            shared: FxHashMap::default(),
        };
        let roots = roots
            .iter()
            .map(|root| compiler.any(root))
            .collect::<Compiled<Vec<_>>>()?;
        let schedule = compiler.program.schedule(&roots, 0);
        Ok(Self {
            steps: compiler.program.steps,
            schedule,
            roots,
            floats: OnceLock::new(),
        })
    }
}

/// Whether writing out its value may take long.
fn is_long_literal(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::Number(number) => number.digits.len() > 100 || number.exponent.unsigned_abs() > 100,
        Node::Negate(inner) => is_long_literal(inner),
        Node::Product(factors) => {
            factors.len() == 2
                && factors.iter().any(|factor| {
                    matches!(factor.value.node(), Node::Number(_)) && is_long_literal(&factor.value)
                })
        }
        _ => false,
    }
}

impl Compiler<'_> {
    pub fn any(&mut self, syntax: &Syntax) -> Compiled {
        let shared = syntax.is_shared();
        if shared && let Some(&slot) = self.shared.get(&syntax.identity()) {
            return Ok(slot);
        }
        self.visits = self.visits.wrapping_add(1);
        if self.visits.is_multiple_of(32) || is_long_literal(syntax) {
            self.budget.poll()?;
        }
        let slot = if syntax.is_formula() {
            self.formula(syntax)?
        } else {
            self.term(syntax)?
        };
        if shared {
            self.shared.insert(syntax.identity(), slot);
        }
        Ok(slot)
    }

    pub fn number(&mut self, syntax: &Syntax) -> Compiled {
        if syntax.is_formula() {
            return unsupported("a formula in the place of a number", syntax);
        }
        self.any(syntax)
    }

    fn numbers(&mut self, all: &[Syntax]) -> Compiled<Slots> {
        all.iter().map(|syntax| self.number(syntax)).collect()
    }

    /// Runs `compile` with these names standing for these steps.
    pub fn with_names<T>(
        &mut self,
        names: &[(Name, Slot)],
        compile: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let shared = std::mem::take(&mut self.shared);
        let hidden: Vec<_> = names
            .iter()
            .map(|(name, slot)| self.names.insert(name.clone(), *slot))
            .collect();
        let result = compile(self);
        for ((name, _), slot) in names.iter().zip(hidden) {
            match slot {
                Some(slot) => self.names.insert(name.clone(), slot),
                None => self.names.remove(name),
            };
        }
        self.shared = shared;
        result
    }

    fn variable(&self, name: &Name, syntax: &Syntax) -> Compiled {
        match self.names.get(name) {
            Some(&slot) => Ok(slot),
            None => unsupported(format!("the variable {name}, which has no value"), syntax),
        }
    }

    fn term(&mut self, syntax: &Syntax) -> Compiled {
        if let Some(value) = literal::rational_of(syntax) {
            return Ok(self.program.push(Step::Rational(value)));
        }
        let step = match syntax.node() {
            Node::Number(number) => return self.huge_literal(number),
            Node::Constant(Constant::Infinity) => {
                return unsupported("infinity as a number", syntax);
            }
            Node::Constant(constant) => Step::Constant(*constant),
            Node::Variable(name) => return self.variable(name, syntax),
            Node::Negate(inner) => {
                let inner = self.number(inner)?;
                return Ok(self.program.neg(inner));
            }
            Node::Sum(terms) => {
                let terms = self.numbers(terms)?;
                return Ok(self.program.add(terms));
            }
            Node::Product(factors) => {
                let one = self.program.integer(1);
                return factors.iter().try_fold(one, |product, factor| {
                    let next = self.number(&factor.value)?;
                    Ok(if factor.divides {
                        self.program.push(Step::Div(product, next))
                    } else {
                        self.program.mul(product, next)
                    })
                });
            }
            Node::Power(base, exponent) if *base.node() == Node::Constant(Constant::E) => {
                Step::Call(Function::Exp, smallvec![self.number(exponent)?])
            }
            Node::Power(base, exponent) => Step::Pow(self.number(base)?, self.number(exponent)?),
            Node::Call(function, args) => {
                let args = self.numbers(args)?;
                return Ok(self.call(*function, args));
            }
            Node::Piecewise(pieces) => {
                return self.piecewise(pieces);
            }
            Node::Derivative { body, var, order } => {
                let (body, var) = (self.number(body)?, self.variable(var, syntax)?);
                return self.derivative(body, var, *order, syntax);
            }
            Node::Iterated {
                body,
                var,
                from,
                to,
                product,
            } => {
                let range = smallvec![self.number(from)?, self.number(to)?];
                return self.repeat(
                    if *product {
                        LoopKind::Product
                    } else {
                        LoopKind::Sum
                    },
                    range,
                    var,
                    body,
                );
            }
            Node::RootOf {
                polynomial,
                var,
                index,
            } => Step::RootOf {
                coefficients: self.coefficients(polynomial, var)?,
                index: *index as usize,
            },
            Node::RootSum {
                polynomial,
                var,
                body,
            } => {
                let range = self.coefficients(polynomial, var)?;
                return self.repeat(LoopKind::RootSum, range, var, body);
            }
            Node::Integral { bounds: None, .. } => {
                return unsupported("an indefinite integral", syntax);
            }
            Node::Integral { body, .. }
                if body.any(|node| matches!(node, Node::Integral { .. })) =>
            {
                return unsupported("an integral inside another", syntax);
            }
            Node::Integral {
                body,
                var,
                bounds: Some((from, to)),
            } => {
                let range = smallvec![self.bound(from)?, self.bound(to)?];
                return self.repeat(LoopKind::Integral, range, var, body);
            }
            Node::Limit { .. } => return unsupported("a limit", syntax),
            Node::Unknown { name, .. } => {
                return unsupported(format!("the unknown function {name}"), syntax);
            }
            Node::PlusMinus(_) => return unsupported("a choice of sign", syntax),
            _ => return unsupported("a list, set or matrix in the place of a number", syntax),
        };
        Ok(self.program.push(step))
    }

    fn piecewise(&mut self, pieces: &[(Syntax, Syntax)]) -> Compiled {
        let mut otherwise = self.program.push(Step::Undefined);
        for (value, condition) in pieces.iter().rev() {
            let (then, condition) = (self.number(value)?, self.truth(condition)?);
            // After `x < 1` fails, `x >= 1` needs no test, which balls could not always make.
            if let Step::If {
                condition: next,
                then: chosen,
                ..
            } = self.program.steps[otherwise]
                && self.program.are_opposite(condition, next)
            {
                otherwise = chosen;
            }
            otherwise = self.program.push(Step::If {
                condition,
                then,
                otherwise,
            });
        }
        Ok(otherwise)
    }

    /// A number, or infinity with its sign.
    fn bound(&mut self, syntax: &Syntax) -> Compiled {
        let Some(sign) = super::logic::infinite_sign(syntax) else {
            return self.number(syntax);
        };
        let infinity = self.program.push(Step::Constant(Constant::Infinity));
        Ok(if sign.is_lt() {
            self.program.neg(infinity)
        } else {
            infinity
        })
    }

    fn huge_literal(&mut self, number: &Number) -> Compiled {
        let digits = self.term(
            &Node::Number(Number {
                digits: number.digits.clone(),
                exponent: 0,
            })
            .into(),
        )?;
        let scale = Step::Pow(
            self.program.integer(10),
            self.program.integer(number.exponent),
        );
        let scale = self.program.push(scale);
        Ok(self.program.mul(digits, scale))
    }

    fn call(&mut self, function: Function, args: Slots) -> Slot {
        let plain = self.program.push(Step::Call(function, args.clone()));
        if let (Function::Mod, &[power, modulus]) = (function, args.as_slice())
            && let Step::Pow(base, exponent) = self.program.steps[power]
        {
            return self.program.push(Step::PowerMod {
                operands: [base, exponent, modulus],
                plain,
            });
        }
        plain
    }

    fn repeat(&mut self, kind: LoopKind, range: Slots, var: &Name, body: &Syntax) -> Compiled {
        if self.depth == MAX_DEPTH {
            return unsupported(format!("sums nested more than {MAX_DEPTH} deep"), body);
        }
        let variable = self.program.push(Step::Bound(self.depth));
        self.depth += 1;
        let body = self.with_names(&[(var.clone(), variable)], |inner| inner.number(body))?;
        self.depth -= 1;
        Ok(self.program.repeat(kind, range, variable, body))
    }
}
