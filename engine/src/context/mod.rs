//! What goes down every call: the budget, the field, and what is assumed of the variables.

mod bounds;
pub(crate) mod enclosure;
mod function_bounds;
mod integrality;
mod range;
mod signs;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use veracas_numeric::{Budget, Field, Rational};
use veracas_parser::{Function, Name, NumberSet, Relation, Syntax};

pub use range::{End, Range};
pub use signs::Signs;

use crate::{Expr, Kind, Stop};

/// Cheap to clone, so a case split is a clone with one more assumption.
#[derive(Clone, Debug)]
pub struct Context<'a> {
    pub budget: &'a Budget,
    pub field: Field,
    assumed: Arc<Assumed>,
}

#[derive(Clone, Debug, Default)]
struct Assumed {
    facts: Vec<(Expr, Signs)>,
    /// Keyed by the core that [`affine`] gives.
    ranges: BTreeMap<Expr, Range>,
    /// A core that is `step*k + start` for an integer `k`.
    lattices: BTreeMap<Expr, (Rational, Rational)>,
    complex: BTreeSet<Name>,
}

/// `(scale, core, offset)` for `scale*core + offset`; the core is the same for all such multiples.
fn affine(expr: &Expr) -> (Rational, Expr, Rational) {
    let (offset, rest) = expr.split_offset();
    if rest.is_zero() {
        return (Rational::ONE, rest, offset);
    }
    let scale = rest.terms()[0].coefficient().clone();
    let core = rest.scale(&(Rational::ONE / &scale));
    (scale, core, offset)
}

impl<'a> Context<'a> {
    pub fn new(budget: &'a Budget, field: Field) -> Self {
        Self {
            budget,
            field,
            assumed: Arc::default(),
        }
    }

    /// The same assumptions in another field.
    pub fn over(&self, field: Field) -> Self {
        Self {
            field,
            ..self.clone()
        }
    }

    /// Takes in a relation, a membership or a conjunction, and ignores what it cannot use.
    pub fn assume(&mut self, assumption: &Syntax) -> Result<(), Stop> {
        if let veracas_parser::Node::And(parts) = assumption.node() {
            return parts.iter().try_for_each(|part| self.assume(part));
        }
        if let Some(condition) = Stop::attempt(Expr::from_syntax(assumption, self))? {
            self.assume_condition(&condition);
        }
        Ok(())
    }

    /// As [`Self::assume`], for a condition such as those of a piecewise expression.
    pub fn assume_condition(&mut self, condition: &Expr) {
        match condition.kind() {
            Kind::And(parts) => parts.iter().for_each(|part| self.assume_condition(part)),
            Kind::Compare(relation, left, right) => {
                if let Some(signs) = signs_allowed(*relation) {
                    self.assume_signs(&(left - right), signs);
                }
                if let (Relation::Equal, Kind::Call(Function::Mod, args)) = (relation, left.kind())
                    && args[1].is_number()
                {
                    self.assume_integer(&((&args[0] - right) / &args[1]));
                }
            }
            Kind::Member(element, NumberSet::Complexes) => {
                Arc::make_mut(&mut self.assumed)
                    .complex
                    .extend(element.as_symbol().cloned());
            }
            Kind::Member(element, NumberSet::Naturals) => {
                self.assume_integer(element);
                self.assume_signs(element, Signs::NON_NEGATIVE);
            }
            Kind::Member(element, NumberSet::Integers) => self.assume_integer(element),
            Kind::Member(element, _) => self.narrow(element, Range::of(Signs::REAL)),
            _ => {}
        }
    }

    pub fn assume_signs(&mut self, expr: &Expr, signs: Signs) {
        if expr.is_number() || expr.has_infinity() || expr.is_undefined() {
            return;
        }
        Arc::make_mut(&mut self.assumed)
            .facts
            .push((expr.clone(), signs));
        self.narrow(expr, Range::of(signs));
    }

    /// A copy in which `expr` has one of these signs.
    pub fn with_signs(&self, expr: &Expr, signs: Signs) -> Self {
        let mut narrower = self.clone();
        narrower.assume_signs(expr, signs);
        narrower
    }

    pub fn assume_integer(&mut self, expr: &Expr) {
        let (scale, core, offset) = affine(expr);
        let lattice = (Rational::ONE / &scale, -offset / scale);
        let lattices = &mut Arc::make_mut(&mut self.assumed).lattices;
        if lattices
            .get(&core)
            .is_none_or(|(step, _)| (&lattice.0 / step).denominator().is_one())
        {
            lattices.insert(core, lattice);
        }
    }

    pub fn assume_complex(&mut self, var: &Name) {
        Arc::make_mut(&mut self.assumed).complex.insert(var.clone());
    }

    /// A copy that knows nothing of `var`, for use under a binder.
    pub fn forgetting(&self, var: &str) -> Self {
        let mut wider = self.clone();
        let assumed = Arc::make_mut(&mut wider.assumed);
        assumed.facts.retain(|(expr, _)| !expr.contains(var));
        assumed.ranges.retain(|expr, _| !expr.contains(var));
        assumed.lattices.retain(|expr, _| !expr.contains(var));
        assumed.complex.remove(var);
        wider
    }

    /// Each assumed relation, as its left side less its right, with the signs which that may have.
    pub fn facts(&self) -> &[(Expr, Signs)] {
        &self.assumed.facts
    }

    /// Whether `var in C` was assumed.
    pub fn is_complex(&self, var: &str) -> bool {
        self.assumed.complex.contains(var)
    }

    /// Records the range of `expr`, and what follows for its parts.
    fn narrow(&mut self, expr: &Expr, range: Range) {
        let (scale, core, offset) = affine(expr);
        let range = range
            .plus(&Range::point(&-offset))
            .times(&Range::point(&(Rational::ONE / scale)));
        let known = Arc::make_mut(&mut self.assumed).ranges.entry(core.clone());
        let known = known.or_insert_with(|| Range::of(Signs::ANY));
        *known = known.clone().meet(range);
        let range = known.clone();
        let symmetric = |size: Range| {
            let size = size.meet(Range::of(Signs::NON_NEGATIVE));
            size.negated().join(size)
        };
        match core.kind() {
            Kind::Mul(factors) if range.signs.is_nonzero() => {
                factors
                    .iter()
                    .for_each(|factor| self.narrow(factor, Range::of(Signs::NON_ZERO)));
            }
            Kind::Call(Function::Abs, args) if self.is_declared_real(&args[0]) => {
                self.narrow(&args[0], symmetric(range))
            }
            Kind::Pow(base, exponent) if self.is_declared_real(base) => match exponent.as_ratio() {
                Some((2, 1)) => self.narrow(base, symmetric(range.root(2))),
                Some((-1, 1)) => self.narrow(base, range.recip()),
                Some((1, 2)) if range.signs.is_real() => self.narrow(base, range.power(2)),
                _ => {}
            },
            _ => {}
        }
    }

    /// Whether it is real in the real field, where no later assumption can make a variable complex.
    fn is_declared_real(&self, expr: &Expr) -> bool {
        self.field == Field::Real && self.over(Field::Complex).signs(expr).is_real()
    }

    /// The signs that `expr` may have where the assumptions hold and it is defined.
    ///
    /// In the real field, a part with variables and no `i` is taken to be real, since it has no
    /// value elsewhere. To learn whether it is real everywhere, ask [over](Self::over) the complex.
    pub fn signs(&self, expr: &Expr) -> Signs {
        self.range(expr).signs
    }

    /// Certain bounds, on the same terms as [`Self::signs`].
    pub fn range(&self, expr: &Expr) -> Range {
        bounds::Bounder::new(self).range(expr)
    }

    /// Whether a condition certainly holds, or certainly fails.
    pub fn decide(&self, condition: &Expr) -> Option<bool> {
        let of_parts = |parts: &[Expr], all: bool| {
            let each: Vec<_> = parts.iter().map(|part| self.decide(part)).collect();
            if each.contains(&Some(!all)) {
                Some(!all)
            } else {
                (!each.contains(&None)).then_some(all)
            }
        };
        match condition.kind() {
            Kind::Boolean(value) => Some(*value),
            Kind::Compare(relation, left, right) => {
                let (allowed, possible) = (signs_allowed(*relation)?, self.signs(&(left - right)));
                (possible.is_within(allowed) || !possible.may_be(allowed))
                    .then(|| possible.may_be(allowed))
            }
            Kind::Member(element, set) => match set {
                NumberSet::Naturals => {
                    self.is_integer(element) && self.signs(element).is_nonnegative()
                }
                NumberSet::Integers | NumberSet::Rationals => self.is_integer(element),
                NumberSet::Reals => self.over(Field::Complex).signs(element).is_real(),
                NumberSet::Complexes => !element.has_infinity(),
            }
            .then_some(true),
            Kind::Not(inner) => self.decide(inner).map(|value| !value),
            Kind::And(parts) => of_parts(parts, true),
            Kind::Or(parts) => of_parts(parts, false),
            _ => None,
        }
    }
}

/// The signs of the left side less the right for which a relation holds.
fn signs_allowed(relation: Relation) -> Option<Signs> {
    match relation {
        Relation::Equal => Some(Signs::ZERO),
        Relation::NotEqual => Some(Signs::NON_ZERO),
        Relation::Less => Some(Signs::NEGATIVE),
        Relation::LessEqual => Some(Signs::NON_POSITIVE),
        Relation::Greater => Some(Signs::POSITIVE),
        Relation::GreaterEqual => Some(Signs::NON_NEGATIVE),
        Relation::Approx => None,
    }
}
