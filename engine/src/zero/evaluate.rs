//! From an expression to its value in the tower.
//!
//! Every node met here is defined throughout the case (and real, over the reals), so a denominator
//! is learnt to be non-zero and a radicand to be non-negative.

use veracas_parser::{Constant, Function, Relation};

use super::definitions::definition;
use super::tower::{Halt, Head, I, PI, Role, Step, Tower};
use super::value::Value;
use crate::{Expr, Kind, Signs};

impl Tower<'_> {
    pub fn evaluate(&mut self, expr: &Expr) -> Step<Value> {
        if let Some(number) = expr.as_rational() {
            return Ok(number.clone().into());
        }
        if let Some(value) = self.values.get(expr) {
            return Ok(value.clone());
        }
        self.charge(10)?;
        let mut value = self.build(expr)?;
        if value
            .atoms()
            .any(|atom| self.atoms[atom].signs == Signs::ZERO)
        {
            value = self.refresh(&value)?;
        }
        self.values.insert(expr.clone(), value.clone());
        Ok(value)
    }

    fn evaluate_all(&mut self, exprs: &[Expr]) -> Step<Vec<Value>> {
        exprs.iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn build(&mut self, expr: &Expr) -> Step<Value> {
        match expr.kind() {
            Kind::Constant(Constant::I) => Ok(self.variable(I)),
            Kind::Constant(Constant::Pi) => Ok(self.variable(PI)),
            Kind::Constant(Constant::E) => self.exp(&1.into()),
            Kind::Constant(Constant::EulerGamma | Constant::Catalan) => {
                self.leaf(expr, Signs::POSITIVE)
            }
            Kind::Symbol(_) => self.leaf(expr, self.context.signs(expr)),
            Kind::RootOf { .. } | Kind::RootSum { .. } => self.leaf(expr, self.signs_of_any_node()),
            Kind::Add(terms) => {
                let terms = self.evaluate_all(terms)?;
                self.sum(terms)
            }
            Kind::Mul(factors) => {
                let factors = self.evaluate_all(factors)?;
                self.product(&factors)
            }
            Kind::Pow(base, exponent) => self.build_power(base, exponent),
            Kind::Call(function, args) => {
                let values = self.evaluate_all(args)?;
                match definition(*function, args) {
                    Some(defined) if !defined.has(expr) => self.evaluate(&defined),
                    _ => self.call(*function, args, values),
                }
            }
            Kind::Unknown { name, orders, args } => {
                let args = self.evaluate_all(args)?;
                let var = self.kernel(
                    Head::Unknown(name.clone(), orders.clone()),
                    args,
                    Role::Plain,
                    self.signs_of_any_node(),
                )?;
                Ok(self.variable(var))
            }
            Kind::Piecewise(pieces) => self.choose(expr, pieces),
            _ => Err(Halt::GaveUp),
        }
    }

    pub fn signs_of_any_node(&self) -> Signs {
        if self.over_reals() {
            Signs::REAL
        } else {
            Signs::ANY
        }
    }

    /// A variable for an expression that is not looked into.
    fn leaf(&mut self, expr: &Expr, signs: Signs) -> Step<Value> {
        if let Some(known) = self.leaves.get(expr).cloned() {
            return self.refresh(&known);
        }
        let value = if self.cartesian && expr.as_symbol().is_some() && !signs.is_real() {
            let [re, im] = [(); 2].map(|()| self.adjoin(Role::Plain, Signs::REAL, None));
            let imaginary = self.multiply(&self.variable(I), &self.variable(im))?;
            self.add(&self.variable(re), &imaginary)?
        } else {
            let var = self.adjoin(Role::Plain, signs, expr.is_constant().then(|| expr.clone()));
            self.variables[var].integer = self.context.is_integer(expr);
            self.variable(var)
        };
        self.leaves.insert(expr.clone(), value.clone());
        Ok(value)
    }

    fn build_power(&mut self, base: &Expr, exponent: &Expr) -> Step<Value> {
        let exponent = self.evaluate(exponent)?;
        if base.is(Constant::E) {
            return self.exp(&exponent);
        }
        let mut base = self.evaluate(base)?;
        if self.signs(&exponent).is_within(Signs::NEGATIVE) {
            self.learn(&base, Signs::NON_ZERO)?;
            base = self.factorise(&base)?;
        }
        let Some(by) = exponent.as_rational() else {
            return self.symbolic_power(&base, &exponent);
        };
        if !self.over_reals() || by.denominator().is_one() {
            return self.rational_power(&base, by);
        }
        self.learn(&base, Signs::NON_NEGATIVE)?;
        let root = self.rational_power(&base, by)?;
        self.learn(&root, Signs::NON_NEGATIVE)?;
        Ok(root)
    }

    fn call(&mut self, function: Function, args: &[Expr], values: Vec<Value>) -> Step<Value> {
        let known = match (function, values.as_slice()) {
            (Function::Log, [u]) => {
                self.learn(
                    u,
                    if self.over_reals() {
                        Signs::POSITIVE
                    } else {
                        Signs::NON_ZERO
                    },
                )?;
                Some(self.log(u)?)
            }
            (Function::Sin, [u]) => Some(self.rotation(u)?.sin),
            (Function::Cos, [u]) => Some(self.rotation(u)?.cos),
            (Function::Asin | Function::Atan, [u]) => Some(self.inverse_angle(function, u)?),
            (Function::Abs, [u]) => self.abs(u)?,
            (Function::Sign, [u]) => self.sign(u)?,
            (Function::Conjugate, [u]) => self.conjugate(u)?,
            (Function::Cbrt, [u]) => self.odd_root(u, 3)?,
            (Function::RealRoot, [u, order]) => match order.as_i64() {
                Some(order) if order > 0 && order % 2 == 1 => self.odd_root(u, order)?,
                _ => None,
            },
            (Function::Floor, [u]) => self.floor(u)?,
            (Function::Gamma, [u]) => Some(self.gamma(u)?),
            (Function::Binomial, [n, k]) => self.binomial(n, k)?,
            (Function::Digamma | Function::Fibonacci | Function::Harmonic, [u]) => {
                self.recurrent(function, u)?
            }
            (Function::Polylog, [order, u]) if order.as_i64() == Some(2) => self.dilogarithm(u)?,
            (Function::Hyp2f1, [.., z]) if z.is_zero() => Some(1.into()),
            (Function::LambertW, [u]) => Some(self.lambert(u)?),
            _ => self.conditional_definition(function, args, &values)?,
        };
        known.map_or_else(|| self.opaque(function, values), Ok)
    }

    /// A call that is known only by its arguments, up to the function's parity.
    pub fn opaque(&mut self, function: Function, mut args: Vec<Value>) -> Step<Value> {
        use Function::{Erf, ErfInv, Erfi, FresnelC, FresnelS, Shi, Si};
        let flips = matches!(
            function,
            Erf | Erfi | ErfInv | FresnelS | FresnelC | Si | Shi
        ) && args[0].unit < 0.into();
        if flips {
            args[0] = args[0].negated();
        }
        let var = self.kernel(
            Head::Call(function),
            args,
            Role::Plain,
            self.signs_of_any_node(),
        )?;
        Ok(if flips {
            self.variable(var).negated()
        } else {
            self.variable(var)
        })
    }

    /// The first piece whose condition holds, once signs decide that.
    fn choose(&mut self, expr: &Expr, pieces: &[(Expr, Expr)]) -> Step<Value> {
        for (piece, condition) in pieces {
            let mut open = Vec::new();
            match self.truth(condition, &mut open)? {
                Some(true) => return self.evaluate(piece),
                Some(false) => {}
                None => {
                    let whole = self.leaf(expr, self.signs_of_any_node())?;
                    open.iter()
                        .for_each(|difference| self.ask(difference, true, &whole));
                    return Ok(whole);
                }
            }
        }
        Err(Halt::Empty)
    }

    /// The truth of a condition, if it is known. Values whose signs would tell go in `open`.
    fn truth(&mut self, condition: &Expr, open: &mut Vec<Value>) -> Step<Option<bool>> {
        match condition.kind() {
            Kind::Boolean(truth) => Ok(Some(*truth)),
            Kind::And(parts) | Kind::Or(parts) => {
                let decisive = matches!(condition.kind(), Kind::Or(_));
                let truths = parts
                    .iter()
                    .map(|part| self.truth(part, open))
                    .collect::<Step<Vec<_>>>()?;
                Ok(if truths.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    (!truths.contains(&None)).then_some(!decisive)
                })
            }
            // A condition need not have a value where the whole has, so it must teach nothing.
            Kind::Compare(relation, left, right) if is_total(left) && is_total(right) => {
                let allowed = match relation {
                    Relation::Equal => Signs::ZERO,
                    Relation::NotEqual => Signs::NON_ZERO,
                    Relation::Less => Signs::NEGATIVE,
                    Relation::LessEqual => Signs::NON_POSITIVE,
                    Relation::Greater => Signs::POSITIVE,
                    Relation::GreaterEqual => Signs::NON_NEGATIVE,
                    Relation::Approx => return Ok(None),
                };
                let difference = self.evaluate(&(left - right))?;
                let signs = self.known_signs(&difference)?;
                if signs.is_within(allowed) || !signs.may_be(allowed) {
                    return Ok(Some(signs.is_within(allowed)));
                }
                open.push(self.factorise(&difference)?);
                Ok(None)
            }
            _ => Ok(None),
        }
    }
}

/// Whether it is defined at every point, and real at every real one.
fn is_total(expr: &Expr) -> bool {
    !expr.any(|part| match part.kind() {
        Kind::Number(_) | Kind::Symbol(_) | Kind::Add(_) | Kind::Mul(_) => false,
        Kind::Constant(constant) => matches!(constant, Constant::I | Constant::Infinity),
        Kind::Pow(base, exponent) => {
            !(base.is_plainly_positive() || exponent.as_i64().is_some_and(|count| count > 0))
        }
        Kind::Call(function, _) => {
            !matches!(function, Function::Abs | Function::Sin | Function::Cos)
        }
        _ => true,
    })
}
