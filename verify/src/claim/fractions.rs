//! Reads input as written into rational functions, with each root or corner as a further variable.
//!
//! `abs(u)` is a square root of `u^2`, and a choice between two pieces is a square root of 1. The
//! sign of `a + b*s`, where `s^2 = r`, follows from those of `a`, `b` and `a^2 - b^2*r`; so all
//! signs are constant on a connected set where the polynomials of [`Reader::breaks`] keep theirs.

use rustc_hash::FxHashMap;
use veracas_engine::poly::{Poly, RationalFunction};
use veracas_numeric::literal::rational_of;
use veracas_numeric::{Budget, Exhausted, Rational};
use veracas_parser::{Function, Node, Syntax};

use super::point::fraction;

const MOST_ROOTS: usize = 6;
const MOST_DEGREE: u64 = 120;
const MOST_TERMS: usize = 400;

/// Why a tree was not read.
pub(crate) enum Unread {
    /// It is not algebraic, or too large.
    Beyond,
    Exhausted(Exhausted),
}

impl From<Exhausted> for Unread {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

/// `None` for what is beyond the reader.
pub(crate) fn within<T>(result: Result<T, Unread>) -> Result<Option<T>, Exhausted> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Unread::Beyond) => Ok(None),
        Err(Unread::Exhausted(exhausted)) => Err(exhausted),
    }
}

type Leaf<'l> = &'l mut dyn FnMut(&Syntax) -> Option<RationalFunction>;

pub(crate) struct Reader<'l> {
    /// Reads a variable, or anything else that the reader cannot.
    leaf: Leaf<'l>,
    budget: &'l Budget,
    /// The number of the first variable that stands for a root; `None` leaves roots to `leaf`.
    first_root: Option<usize>,
    /// Each root's index and radicand.
    roots: Vec<(u32, RationalFunction)>,
    /// Denominators, radicands and the conditions of pieces.
    pub critical: Vec<RationalFunction>,
    /// Some value read can jump, or be defined on a thin set only.
    pub is_rough: bool,
    done: FxHashMap<Syntax, RationalFunction>,
}

impl<'l> Reader<'l> {
    pub fn new(leaf: Leaf<'l>, first_root: Option<usize>, budget: &'l Budget) -> Self {
        Self {
            leaf,
            budget,
            first_root,
            roots: Vec::new(),
            critical: Vec::new(),
            is_rough: false,
            done: FxHashMap::default(),
        }
    }

    pub fn has_roots(&self) -> bool {
        !self.roots.is_empty()
    }

    pub fn read(&mut self, syntax: &Syntax) -> Result<RationalFunction, Unread> {
        if let Some(known) = self.done.get(syntax) {
            return Ok(known.clone());
        }
        self.budget.poll()?;
        let value = self.read_new(syntax)?;
        self.done.insert(syntax.clone(), value.clone());
        Ok(value)
    }

    fn read_new(&mut self, syntax: &Syntax) -> Result<RationalFunction, Unread> {
        let budget = self.budget;
        match syntax.node() {
            Node::Number(_) => rational_of(syntax)
                .map(RationalFunction::constant)
                .ok_or(Unread::Beyond),
            Node::Negate(inner) => Ok(-&self.read(inner)?),
            Node::Sum(terms) => terms
                .iter()
                .try_fold(RationalFunction::zero(), |sum, term| {
                    small(sum.plus(&self.read(term)?, budget)?)
                }),
            Node::Product(factors) => {
                factors
                    .iter()
                    .try_fold(RationalFunction::one(), |product, factor| {
                        let value = self.read(&factor.value)?;
                        small(product.times(
                            &if factor.divides {
                                self.recip(&value)?
                            } else {
                                value
                            },
                            budget,
                        )?)
                    })
            }
            Node::Power(base, exponent) => match rational_of(exponent) {
                Some(power) if power.is_int() || self.first_root.is_some() => {
                    self.power(base, &power)
                }
                _ => (self.leaf)(syntax).ok_or(Unread::Beyond),
            },
            Node::Call(function, args) if self.first_root.is_some() => {
                self.call(syntax, *function, args)
            }
            Node::Piecewise(pieces) if self.first_root.is_some() => self.pieces(pieces),
            _ => (self.leaf)(syntax).ok_or(Unread::Beyond),
        }
    }

    fn recip(&mut self, value: &RationalFunction) -> Result<RationalFunction, Unread> {
        self.critical.push(value.clone());
        value.recip().ok_or(Unread::Beyond)
    }

    fn power(&mut self, base: &Syntax, power: &Rational) -> Result<RationalFunction, Unread> {
        let index = u32::try_from(power.denominator())
            .ok()
            .filter(|index| *index <= 6)
            .ok_or(Unread::Beyond)?;
        let times = i32::try_from(power.numerator()).map_err(|_| Unread::Beyond)?;
        let mut value = self.read(base)?;
        if index > 1 {
            self.is_rough = true;
            value = self.root(index, value)?;
        }
        let parts = [value.numerator(), value.denominator()];
        let count = u64::from(times.unsigned_abs());
        let degree = parts
            .iter()
            .map(|part| part.total_degree())
            .max()
            .unwrap_or(0);
        let terms = parts
            .iter()
            .map(|part| part.term_count())
            .max()
            .unwrap_or(0);
        let variables = parts
            .iter()
            .map(|part| part.variables().len())
            .max()
            .unwrap_or(0);
        let growth = ((degree * count + 1) as f64)
            .powi(variables as i32)
            .min((terms as f64).powf(count as f64));
        let height: usize = parts
            .iter()
            .map(|part| super::point::Coordinate::Rational(part.leading_coefficient()).complexity())
            .sum();
        if degree * count > MOST_DEGREE
            || growth > 50.0 * MOST_TERMS as f64
            || height as u64 * count > 100_000
        {
            return Err(Unread::Beyond);
        }
        let base = if times < 0 {
            self.recip(&value)?
        } else {
            value
        };
        small(base.pow(times.unsigned_abs(), self.budget)?)
    }

    fn root(&mut self, index: u32, radicand: RationalFunction) -> Result<RationalFunction, Unread> {
        let first = self
            .first_root
            .filter(|_| self.roots.len() < MOST_ROOTS)
            .ok_or(Unread::Beyond)?;
        self.critical.push(radicand.clone());
        self.roots.push((index, radicand));
        Ok(RationalFunction::variable(first + self.roots.len() - 1))
    }

    /// `a` or `b`, the same one throughout a cell.
    fn either(
        &mut self,
        a: &RationalFunction,
        b: &RationalFunction,
    ) -> Result<RationalFunction, Unread> {
        let swing = self
            .root(2, RationalFunction::one())?
            .times(&a.minus(b, self.budget)?, self.budget)?;
        small(
            a.plus(b, self.budget)?
                .plus(&swing, self.budget)?
                .scale(&fraction(1, 2)),
        )
    }

    fn call(
        &mut self,
        syntax: &Syntax,
        function: Function,
        args: &[Syntax],
    ) -> Result<RationalFunction, Unread> {
        match (function, args) {
            (Function::Sqrt, [arg]) => self.power(arg, &fraction(1, 2)),
            (Function::Cbrt, [arg]) => self.power(arg, &fraction(1, 3)),
            (Function::Abs, [arg]) => {
                let value = self.read(arg)?;
                self.critical.push(value.clone());
                self.either(&value, &-&value)
            }
            (Function::Sign | Function::Heaviside, [arg]) => {
                let value = self.read(arg)?;
                self.critical.push(value);
                self.is_rough = true;
                let sign = self.either(&RationalFunction::one(), &-&RationalFunction::one())?;
                let sign = self.either(&sign, &RationalFunction::zero())?;
                Ok(if function == Function::Sign {
                    sign
                } else {
                    sign.plus(&RationalFunction::one(), self.budget)?
                        .scale(&fraction(1, 2))
                })
            }
            (Function::Min | Function::Max, [first, rest @ ..]) => {
                rest.iter().try_fold(self.read(first)?, |best, arg| {
                    let value = self.read(arg)?;
                    self.critical.push(best.minus(&value, self.budget)?);
                    self.either(&best, &value)
                })
            }
            _ => (self.leaf)(syntax).ok_or(Unread::Beyond),
        }
    }

    fn pieces(&mut self, pieces: &[(Syntax, Syntax)]) -> Result<RationalFunction, Unread> {
        self.is_rough = true;
        let mut chosen: Option<RationalFunction> = None;
        for (value, when) in pieces {
            self.condition(when)?;
            let value = self.read(value)?;
            chosen = Some(match chosen {
                Some(earlier) => self.either(&earlier, &value)?,
                None => value,
            });
        }
        chosen.ok_or(Unread::Beyond)
    }

    /// Makes the difference of each comparison in a formula critical.
    pub fn condition(&mut self, formula: &Syntax) -> Result<(), Unread> {
        match formula.node() {
            Node::Boolean(_) => Ok(()),
            Node::Not(_) | Node::And(_) | Node::Or(_) | Node::Iff(..) => formula
                .children()
                .into_iter()
                .try_for_each(|part| self.condition(part)),
            Node::Chain(..) => formula.children().windows(2).try_for_each(|pair| {
                let gap = self
                    .read(pair[0])?
                    .minus(&self.read(pair[1])?, self.budget)?;
                self.critical.push(small(gap)?);
                Ok(())
            }),
            _ => Err(Unread::Beyond),
        }
    }

    /// Polynomials free of roots, whose signs fix that of `poly`; none is constant.
    pub fn breaks(&self, poly: &Poly) -> Result<Vec<Poly>, Unread> {
        let mut polys = vec![poly.clone()];
        for (place, (index, radicand)) in self.roots.iter().enumerate().rev() {
            let var = self.first_root.unwrap_or(0) + place;
            let (over, under) = (radicand.numerator(), radicand.denominator());
            let relation = &(under * &Poly::variable(var).pow(*index, self.budget)?) - over;
            let mut next = Vec::new();
            for poly in polys {
                if !poly.contains(var) {
                    next.push(poly);
                    continue;
                }
                let (_, _, reduced) = poly.pseudo_div_rem(&relation, var, self.budget)?;
                let (a, b) = (
                    reduced.coefficient_in(var, 0),
                    reduced.coefficient_in(var, 1),
                );
                if *index == 2 && over == under {
                    next.extend([&a + &b, &a - &b]);
                } else if *index == 2 {
                    next.extend([&(&(&a * &a) * under) - &(&(&b * &b) * over), a, b]);
                } else if reduced.contains(var) {
                    next.push(
                        Some(Poly::resultant(&reduced, &relation, var, self.budget)?)
                            .filter(|norm| !norm.is_zero())
                            .ok_or(Unread::Beyond)?,
                    );
                } else {
                    next.push(reduced);
                }
            }
            polys = Vec::new();
            for poly in next
                .iter()
                .filter(|poly| !poly.is_constant())
                .map(Poly::primitive)
            {
                if !is_small(&poly) {
                    return Err(Unread::Beyond);
                }
                if !polys.contains(&poly) {
                    polys.push(poly);
                }
            }
        }
        polys.retain(|poly| !poly.is_constant());
        Ok(polys)
    }
}

pub(crate) fn is_small(poly: &Poly) -> bool {
    poly.term_count() <= MOST_TERMS && poly.total_degree() <= MOST_DEGREE
}

fn small(value: RationalFunction) -> Result<RationalFunction, Unread> {
    if is_small(value.numerator()) && is_small(value.denominator()) {
        Ok(value)
    } else {
        Err(Unread::Beyond)
    }
}
