//! Roots, logarithms and absolute values: the functions that split over factors of known sign.
//!
//! For `p >= 0` and any complex `z`, `(p*z)^s = p^s * z^s` and `log(p*z) = log(p) + log(z)`. So
//! factors of known sign are taken out one by one, and the others stay together in one radicand.

use std::rc::Rc;

use veracas_numeric::Rational;
use veracas_parser::Function;

use super::tower::{Halt, Head, I, PI, Relation, Role, Step, Tower, Var};
use super::value::{Value, ratio};
use crate::poly::Poly;
use crate::{Expr, Signs};

const HIGHEST_ORDER: u32 = 5040;

#[derive(Clone)]
pub(super) struct Radicand {
    pub base: Value,
    /// The finest principal root so far, with its order.
    root: Option<(u32, Value)>,
    log: Option<Var>,
}

/// A value as a product on which the principal logarithm is additive.
struct Pieces {
    negative: bool,
    powers: Vec<(usize, Rational)>,
    /// Real exponents of `e`.
    exponents: Vec<Value>,
    /// The factors whose signs would split it further.
    open: Value,
}

/// The numerator and denominator of an exponent.
pub(super) fn small_fraction(by: &Rational) -> Step<(i64, u32)> {
    let numerator = i64::try_from(by.numerator()).map_err(|_| Halt::GaveUp)?;
    Ok((
        numerator,
        u32::try_from(by.denominator()).map_err(|_| Halt::GaveUp)?,
    ))
}

/// The least multiple of `order` that makes `order*by` an integer.
pub(super) fn refined_order(order: u32, by: &Rational) -> Step<u32> {
    let (_, missing) = small_fraction(&(by * Rational::from(order)))?;
    order.checked_mul(missing).ok_or(Halt::GaveUp)
}

impl Tower<'_> {
    fn radicand(&mut self, base: Value) -> Step<usize> {
        self.charge(self.radicands.len() as u64)?;
        Ok(self
            .radicands
            .iter()
            .position(|known| known.base == base)
            .unwrap_or_else(|| {
                self.radicands.push(Radicand {
                    base,
                    root: None,
                    log: None,
                });
                self.radicands.len() - 1
            }))
    }

    /// `value` is not written as zero.
    fn pieces(&mut self, value: &Value) -> Step<Pieces> {
        let value = self.factorise(value)?;
        let mut pieces = Pieces {
            negative: value.unit < Rational::ZERO,
            powers: Vec::new(),
            exponents: Vec::new(),
            open: 1.into(),
        };
        for (factor, exponent) in self.integer_factors(&value.unit)? {
            pieces.powers.push((
                self.radicand(Rational::from(factor).into())?,
                exponent.into(),
            ));
        }
        let mut rest = Value::from(1);
        for (atom, exponent) in value.entries() {
            self.update_by_terms(atom)?;
            let signs = self.atoms[atom].signs;
            let role = self.atoms[atom]
                .var
                .map(|var| self.variables[var].role.clone());
            let power = Value::product([(atom, exponent)]);
            match role {
                Some(Role::Exp(log)) if self.is_real(&log) => {
                    pieces.exponents.push(log.scale(&exponent.into()))
                }
                Some(Role::Root { radicand, order }) if signs.is_nonnegative() => {
                    pieces
                        .powers
                        .push((radicand, ratio(exponent, order.into())));
                }
                _ if signs.is_nonnegative() => {
                    let base = self
                        .poly(atom)
                        .as_constant()
                        .map_or_else(|| Value::atom(atom), Value::from);
                    pieces.powers.push((self.radicand(base)?, exponent.into()));
                }
                _ if signs.is_nonpositive() => {
                    pieces.negative ^= exponent % 2 != 0;
                    pieces
                        .powers
                        .push((self.radicand(Value::atom(atom).negated())?, exponent.into()));
                }
                _ if signs.is_real() && exponent % 2 == 0 => {
                    pieces.powers.push((
                        self.radicand(Value::product([(atom, 2)]))?,
                        (exponent / 2).into(),
                    ));
                    pieces.open.absorb(&power)?;
                }
                _ => {
                    rest.absorb(&power)?;
                    pieces.open.absorb(&power)?;
                }
            }
        }
        if !rest.powers.is_empty() {
            let base = if std::mem::take(&mut pieces.negative) {
                rest.negated()
            } else {
                rest
            };
            pieces.powers.push((self.radicand(base)?, Rational::ONE));
        }
        Ok(pieces)
    }

    /// The principal power. For a negative exponent, the caller knows that `base` is non-zero.
    pub fn rational_power(&mut self, base: &Value, by: &Rational) -> Step<Value> {
        let (numerator, denominator) = small_fraction(by)?;
        if denominator == 1 || base.is_zero() {
            return self.power(base, numerator);
        }
        let pieces = self.pieces(base)?;
        let mut factors = Vec::new();
        if pieces.negative {
            factors.push(self.exp_i(&self.variable(PI).scale(by))?);
        }
        for exponent in &pieces.exponents {
            factors.push(self.exp(&exponent.scale(by))?);
        }
        for (radicand, exponent) in &pieces.powers {
            factors.push(self.radicand_power(*radicand, &(exponent * by))?);
        }
        let power = self.product(&factors)?;
        self.ask(&pieces.open, false, &power);
        Ok(power)
    }

    pub fn sqrt(&mut self, base: &Value) -> Step<Value> {
        self.rational_power(base, &ratio(1, 2))
    }

    pub fn radicand_power(&mut self, radicand: usize, by: &Rational) -> Step<Value> {
        let Radicand { base, root, .. } = self.radicands[radicand].clone();
        if by.denominator().is_one() {
            return self.power(&base, small_fraction(by)?.0);
        }
        let order = refined_order(root.as_ref().map_or(1, |(order, _)| *order), by)?;
        let root = match root {
            Some((known, root)) if known == order => root,
            coarser => {
                let constant = self
                    .constant(&base)
                    .map(|base| base.pow(Expr::ratio(1, order.into())));
                let root =
                    self.adjoin_root(&base, order, Role::Root { radicand, order }, constant)?;
                self.radicands[radicand].root = Some((order, root.clone()));
                if coarser.is_some() {
                    return Err(Halt::Stale);
                }
                root
            }
        };
        let signs = self.known_signs(&base)?;
        let of_others = if signs.is_nonnegative() {
            Signs::NONE
        } else {
            Signs::NON_REAL
        };
        self.learn(&root, (signs & Signs::NON_NEGATIVE) | of_others)?;
        self.power(&root, small_fraction(&(by * Rational::from(order)))?.0)
    }

    /// A new root of `base`. Its variable is the root times a denominator, so that the relation is monic.
    fn adjoin_root(
        &mut self,
        base: &Value,
        order: u32,
        role: Role,
        constant: Option<Expr>,
    ) -> Step<Value> {
        if order > HIGHEST_ORDER {
            return Err(Halt::GaveUp);
        }
        let outside = Value::product(
            base.entries()
                .map(|(atom, exponent)| (atom, exponent.div_euclid(order.into()).min(0))),
        );
        let mut value = base.clone();
        value.absorb(&Value::product(
            outside
                .entries()
                .map(|(atom, exponent)| (atom, -exponent * i64::from(order))),
        ))?;
        let poly = self.expand(&value)?;
        let constant = constant
            .zip(self.constant(&outside))
            .map(|(root, outside)| root / outside);
        let var = self.adjoin(
            if outside.powers.is_empty() {
                role
            } else {
                Role::Plain
            },
            Signs::ANY,
            constant,
        );
        self.relations.insert(
            var,
            Rc::new(Relation {
                degree: order,
                value,
                poly,
            }),
        );
        self.multiply(&self.variable(var), &outside)
    }

    /// The principal logarithm. The caller knows that `value` is non-zero.
    pub fn log(&mut self, value: &Value) -> Step<Value> {
        if value.is_zero() {
            return Err(Halt::Empty);
        }
        let pieces = self.pieces(value)?;
        let mut terms = pieces.exponents;
        if pieces.negative {
            terms.push(self.multiply(&self.variable(I), &self.variable(PI))?);
        }
        for (radicand, exponent) in &pieces.powers {
            terms.push(self.radicand_log(*radicand)?.scale(exponent));
        }
        let log = self.sum(terms)?;
        self.ask(&pieces.open, false, &log);
        Ok(log)
    }

    fn radicand_log(&mut self, radicand: usize) -> Step<Value> {
        let Radicand { base, log, .. } = self.radicands[radicand].clone();
        if base.powers == self.variable(I).powers {
            let half_turn = self.multiply(&base, &self.variable(PI))?;
            return Ok(half_turn.scale(&ratio(1, 2)));
        }
        let var = log.unwrap_or_else(|| {
            let constant = self
                .constant(&base)
                .map(|base| Expr::call(Function::Log, [base]));
            self.adjoin(Role::Log(radicand), Signs::ANY, constant)
        });
        self.radicands[radicand].log = Some(var);
        if self.known_signs(&base)?.is_nonnegative() {
            self.restrict(self.variables[var].atom, Signs::REAL)?;
        }
        Ok(self.variable(var))
    }

    pub fn abs(&mut self, value: &Value) -> Step<Option<Value>> {
        let value = self.factorise(value)?;
        let (real, other): (Vec<_>, Vec<_>) = value
            .entries()
            .partition(|&(atom, _)| self.is_real(&Value::atom(atom)));
        let mut square = self.power(&Value::product(real).scale(&value.unit), 2)?;
        for (atom, exponent) in other {
            let factor = Value::atom(atom);
            let Some(mirrored) = self.conjugate(&factor)? else {
                return Ok(None);
            };
            let norm = self.multiply(&factor, &mirrored)?;
            let norm = self.flatten(&norm)?;
            self.learn(&norm, Signs::NON_NEGATIVE)?;
            square.absorb(&self.power(&norm, exponent)?)?;
        }
        self.sqrt(&square).map(Some)
    }

    /// Multiplies out the factors above the line, so that the relations act on their product.
    pub fn flatten(&mut self, value: &Value) -> Step<Value> {
        let above = self.expand(&Value::product(
            value.entries().filter(|&(_, exponent)| exponent > 0),
        ))?;
        let below = Value::product(value.entries().filter(|&(_, exponent)| exponent < 0))
            .scale(&value.unit);
        let above = self.value_of(&above);
        self.multiply(&above, &below)
    }

    /// Known only where `i` is the one variable that is not real.
    pub fn conjugate(&mut self, value: &Value) -> Step<Option<Value>> {
        let mut factors = vec![Value::from(value.unit.clone())];
        for (atom, exponent) in value.entries() {
            let mut factor = Value::atom(atom);
            if !self.is_real(&factor) {
                let poly = self.poly(atom);
                if !poly
                    .variables()
                    .into_iter()
                    .all(|var| var == I || self.variable_signs(var).is_real())
                {
                    return Ok(None);
                }
                factor = self.value_of(&poly.substitute(I, &-Poly::variable(I), self.budget())?);
            }
            factors.push(self.power(&factor, exponent)?);
        }
        self.product(&factors).map(Some)
    }

    pub fn sign(&mut self, value: &Value) -> Step<Option<Value>> {
        let signs = self.known_signs(value)?;
        if signs == Signs::ZERO {
            return Ok(Some(0.into()));
        }
        if !signs.may_be(Signs::ZERO) {
            return self
                .abs(value)?
                .map(|abs| self.divide(value, &abs))
                .transpose();
        }
        let factored = self.factorise(value)?;
        let whole = self.opaque(Function::Sign, vec![factored.clone()])?;
        self.ask(&factored, true, &whole);
        Ok(Some(whole))
    }

    /// The real root of odd order of a real value.
    pub fn odd_root(&mut self, value: &Value, order: i64) -> Step<Option<Value>> {
        if !self.is_real(value) {
            return Ok(None);
        }
        let (value, by) = (self.factorise(value)?, ratio(1, order));
        let signs = self.signs(&value);
        if signs.is_nonnegative() {
            return self.rational_power(&value, &by).map(Some);
        }
        if signs.is_nonpositive() {
            return Ok(Some(self.rational_power(&value.negated(), &by)?.negated()));
        }
        let args = vec![value.clone(), order.into()];
        let var = self.kernel(
            Head::Call(Function::RealRoot),
            args,
            Role::Plain,
            Signs::REAL,
        )?;
        if value.is_polynomial() && !self.relations.contains_key(&var) {
            let (degree, poly) = (
                u32::try_from(order).map_err(|_| Halt::GaveUp)?,
                self.expand(&value)?,
            );
            self.relations.insert(
                var,
                Rc::new(Relation {
                    degree,
                    value: value.clone(),
                    poly,
                }),
            );
        }
        let root = self.variable(var);
        self.ask(&value, false, &root);
        Ok(Some(root))
    }
}
