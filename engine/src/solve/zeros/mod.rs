//! The zeros of one expression in one unknown.
//!
//! Every step keeps all the zeros, and may gain some: callers test each candidate in the original
//! constraints. A method either accounts for every zero or gives up.

mod arcs;
mod branches;
mod exponential;
mod invert;
mod isolate;
mod logarithm;
mod radical;
mod trigonometric;

use std::collections::BTreeSet;

use veracas_numeric::Budget;
use veracas_parser::{Name, Relation};

pub(super) use branches::steps;
pub(super) use exponential::common_measure;
pub(super) use radical::norm;

use super::kernels::{Kernels, factors};
use super::oracle::{Oracle, Verdict};
use super::range::{Range, Ranges};
use super::roots::distinct_roots;
use crate::poly::Poly;
use crate::{Expr, Kind, Stop};

const MOST_DEPTH: usize = 100;
const MOST_STEPS: usize = 20_000;

#[derive(Clone, Debug)]
pub(super) struct Root {
    /// May hold new integer parameters.
    pub value: Expr,
    /// On the parameters; necessary for it to be a zero.
    pub conditions: Vec<Expr>,
    /// Listed only because a formula or a range ends there, so not extraneous if it fails.
    pub edge: bool,
}

/// Between neighbouring roots, the expression is never zero or, if `flat`, perhaps always zero.
#[derive(Clone, Debug, Default)]
pub(super) struct Zeros {
    pub roots: Vec<Root>,
    pub flat: bool,
}

impl Zeros {
    fn at(value: Expr) -> Self {
        Self {
            roots: vec![Root {
                value,
                conditions: Vec::new(),
                edge: false,
            }],
            flat: false,
        }
    }

    fn everywhere() -> Self {
        Self {
            roots: Vec::new(),
            flat: true,
        }
    }

    fn join(&mut self, other: Self) {
        self.roots.extend(other.roots);
        self.flat |= other.flat;
    }

    fn edges(self) -> Self {
        let roots = self
            .roots
            .into_iter()
            .map(|root| Root { edge: true, ..root });
        Self {
            roots: roots.collect(),
            flat: false,
        }
    }

    fn given(mut self, conditions: &[Expr]) -> Self {
        for root in &mut self.roots {
            root.conditions.extend_from_slice(conditions);
        }
        self
    }
}

/// Zeros outside the unknown's range may be left out.
#[derive(Clone)]
pub(super) struct Unknown {
    pub name: Name,
    /// Of the parameters too.
    pub ranges: Ranges,
}

impl Unknown {
    fn symbol(&self) -> Expr {
        (&self.name).into()
    }

    fn range(&self) -> Range {
        self.ranges.get(&self.name)
    }

    fn within(&self, range: Range) -> Self {
        Self {
            name: self.name.clone(),
            ranges: self.ranges.with(&self.name, range),
        }
    }

    fn where_holds(&self, condition: &Expr) -> Self {
        self.within(self.ranges.narrow(&self.name, condition))
    }

    fn is_in(&self, expr: &Expr) -> bool {
        expr.contains(&self.name)
    }
}

type Attempt = Result<Option<Zeros>, Stop>;

pub(super) struct Finder<'a> {
    oracle: &'a Oracle<'a>,
    budget: &'a Budget,
    real: bool,
    /// Names that an integer parameter must avoid.
    taken: &'a BTreeSet<Name>,
    /// What was taken for granted of the parameters, such as a divisor not being zero.
    pub generic: Vec<Expr>,
    may_isolate: bool,
    /// Whether an unknown has been replaced by its logarithm, which must not go on for ever.
    in_logarithm: bool,
    open: Vec<Expr>,
    steps: usize,
}

impl<'a> Finder<'a> {
    pub fn new(oracle: &'a Oracle<'a>, taken: &'a BTreeSet<Name>) -> Self {
        Self {
            oracle,
            budget: oracle.context.budget,
            real: oracle.is_real(),
            taken,
            generic: Vec::new(),
            may_isolate: false,
            in_logarithm: false,
            open: Vec::new(),
            steps: 0,
        }
    }

    /// In closed form if any method gives one, else with numerically isolated roots.
    pub fn find(&mut self, f: &Expr, x: &Unknown) -> Result<Zeros, Stop> {
        for may_isolate in [false, true] {
            (self.may_isolate, self.steps) = (may_isolate, 0);
            if let Some(zeros) = self.attempt(|finder| finder.zeros(f, x).map(Some))? {
                return Ok(zeros);
            }
        }
        Err(Stop::unsupported(format!(
            "the zeros of `{f}` could not all be found"
        )))
    }

    /// Runs a method, and forgets what it took for granted if it gives up.
    fn attempt(&mut self, method: impl FnOnce(&mut Self) -> Attempt) -> Attempt {
        let granted = self.generic.len();
        let result = Stop::attempt(method(self))?.flatten();
        if result.is_none() {
            self.generic.truncate(granted);
        }
        Ok(result)
    }

    fn zeros(&mut self, f: &Expr, x: &Unknown) -> Result<Zeros, Stop> {
        self.budget.poll()?;
        if f.is_undefined() || x.range().is_empty() {
            return Ok(Zeros::default());
        } else if !x.is_in(f) {
            return Ok(if self.vanishes(f)? {
                Zeros::everywhere()
            } else {
                Zeros::default()
            });
        } else if f.as_symbol().is_some() {
            return Ok(Zeros::at(Expr::zero()));
        }
        self.steps += 1;
        if self.steps > MOST_STEPS || self.open.len() > MOST_DEPTH || self.open.contains(f) {
            return Err(stuck());
        }
        self.open.push(f.clone());
        let found = self.by_shape(f, x);
        self.open.pop();
        match found {
            Err(Stop::Unsupported(_)) if self.real && x.ranges.enclose(f).avoids_zero() => {
                Ok(Zeros::default())
            }
            found => found,
        }
    }

    fn by_shape(&mut self, f: &Expr, x: &Unknown) -> Result<Zeros, Stop> {
        if let Kind::Mul(factors) = f.kind() {
            return self.union(factors, x);
        }
        let (rest, dependent) = f.split_terms(&x.name);
        let (scale, core) = dependent.split_factors(&x.name);
        if !matches!(core.kind(), Kind::Add(_) | Kind::Mul(_)) {
            if self.vanishes(&scale)? {
                return self.zeros(&rest, x);
            }
            if let Some(zeros) =
                self.attempt(|finder| finder.invert(&core, &(-&rest / &scale), x))?
            {
                return Ok(zeros);
            }
        }
        self.of_fraction(f, x)
    }

    fn union(&mut self, each: &[Expr], x: &Unknown) -> Result<Zeros, Stop> {
        let mut all = Zeros::default();
        for f in each {
            all.join(self.zeros(f, x)?);
        }
        Ok(all)
    }

    /// Whether an expression free of the unknown is zero. In doubt, the parameters are generic.
    fn vanishes(&mut self, value: &Expr) -> Result<bool, Stop> {
        match self.oracle.judge(value)? {
            Verdict::Zero => Ok(true),
            Verdict::Unknown if self.oracle.is_constant(value) => Err(stuck()),
            Verdict::Unknown => {
                for (factor, power) in factors(value, self.budget)?.1 {
                    if power > 0 {
                        self.grant(factor.compare(Relation::NotEqual, 0))?;
                    }
                }
                Ok(false)
            }
            _ => Ok(false),
        }
    }

    fn grant(&mut self, condition: Expr) -> Result<(), Stop> {
        match self.oracle.truth(&condition)? {
            Some(true) => {}
            Some(false) => return Err(stuck()),
            None => self.generic.push(condition),
        }
        Ok(())
    }

    /// Where `u` equals any of `values`.
    fn levels(&mut self, u: &Expr, values: &[Expr], x: &Unknown) -> Result<Zeros, Stop> {
        let mut all = Zeros::default();
        for value in values {
            if self.oracle.may_have_value(value)? {
                let x = &Unknown {
                    name: x.name.clone(),
                    ranges: self.oracle.ranges(value, &x.ranges),
                };
                all.join(
                    self.zeros(&(u - value), x)?
                        .given(&[self.oracle.domain(value)?]),
                );
            }
        }
        Ok(all)
    }

    /// As [`Self::levels`], unless `condition`, which is needed for any solution, is false.
    fn levels_if(
        &mut self,
        condition: Expr,
        u: &Expr,
        values: &[Expr],
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        if self.oracle.truth(&condition)? == Some(false) {
            return Ok(Zeros::default());
        }
        Ok(self.levels(u, values, x)?.given(&[condition]))
    }

    fn of_fraction(&mut self, f: &Expr, x: &Unknown) -> Result<Zeros, Stop> {
        let mut kernels = Kernels::default();
        let numerator = kernels.numerator(f, self.budget)?;
        if numerator.is_zero() {
            return Ok(Zeros::everywhere());
        }
        let mut all = Zeros::default();
        for (factor, _) in numerator.factor(self.budget)?.factors {
            all.join(self.of_irreducible(&factor, &kernels, x)?);
        }
        Ok(all)
    }

    fn of_irreducible(
        &mut self,
        poly: &Poly,
        kernels: &Kernels,
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        let f = kernels.expr(poly);
        match kernels.dependent(poly, &x.name)[..] {
            [] => return self.zeros(&f, x),
            [only] => {
                let coefficients = kernels.coefficients(poly, only);
                let inverted = self.attempt(|finder| {
                    finder
                        .each_root(coefficients, |finder, root| {
                            finder.invert(kernels.get(only), root, x)?.ok_or_else(stuck)
                        })
                        .map(Some)
                })?;
                if let Some(zeros) = inverted {
                    return Ok(zeros);
                }
            }
            _ => {}
        }
        if self.real && x.ranges.enclose(&f).avoids_zero() {
            return Ok(Zeros::default());
        }
        let methods: [fn(&mut Self, &Expr, &Unknown) -> Attempt; 10] = [
            Self::by_substitution,
            Self::by_branches,
            Self::by_symbolic_powers,
            Self::by_exponentials,
            Self::by_logarithms,
            Self::by_trigonometry,
            Self::by_arcs,
            Self::by_rationalising,
            Self::by_norm,
            Self::by_isolation,
        ];
        for method in methods {
            if let Some(zeros) = self.attempt(|finder| method(finder, &f, x))? {
                return Ok(zeros);
            }
        }
        Err(stuck())
    }

    /// Joins what `then` finds for each root of a polynomial, given lowest coefficient first.
    fn each_root(
        &mut self,
        mut coefficients: Vec<Expr>,
        mut then: impl FnMut(&mut Self, &Expr) -> Result<Zeros, Stop>,
    ) -> Result<Zeros, Stop> {
        while let Some(leading) = coefficients.last()
            && self.vanishes(leading)?
        {
            coefficients.pop();
        }
        if coefficients.is_empty() {
            return Ok(Zeros::everywhere());
        }
        let mut all = Zeros::default();
        for root in distinct_roots(&coefficients, self.oracle)? {
            all.join(then(self, &root)?.given(&[self.oracle.domain(&root)?]));
        }
        Ok(all)
    }

    /// A new unknown that stands for `u`.
    fn auxiliary(&self, u: &Expr, x: &Unknown) -> Unknown {
        let name = self.oracle.fresh();
        let range = Range {
            continuous: true,
            ..x.ranges.enclose(u)
        };
        Unknown {
            ranges: x.ranges.with(&name, range),
            name,
        }
    }

    /// Carries zeros in an auxiliary unknown over to the original one.
    fn carry(
        &mut self,
        inner: Zeros,
        mut back: impl FnMut(&mut Self, &Expr) -> Result<Zeros, Stop>,
    ) -> Result<Zeros, Stop> {
        let mut all = Zeros {
            roots: Vec::new(),
            flat: inner.flat,
        };
        for root in inner.roots {
            let found = back(self, &root.value)?.given(&root.conditions);
            all.join(if root.edge {
                Zeros {
                    flat: found.flat,
                    ..found.edges()
                }
            } else {
                found
            });
        }
        Ok(all)
    }

    /// For an unknown that occurs only inside one subexpression.
    fn by_substitution(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        let inner = f
            .find_all(|node| node != f && node.size() > 1 && x.is_in(node) && node.is_arithmetic());
        for u in inner {
            let t = self.auxiliary(&u, x);
            let outer = f.replace(&u, &t.symbol());
            let occurrences = outer
                .find_all(|node| node.children().contains(&&t.symbol()))
                .len();
            if !x.is_in(&outer) && occurrences > 1 {
                let found = self.zeros(&outer, &t)?;
                return self
                    .carry(found, |finder, value| {
                        finder.levels(&u, std::slice::from_ref(value), x)
                    })
                    .map(Some);
            }
        }
        Ok(None)
    }
}

impl Expr {
    fn is_arithmetic(&self) -> bool {
        matches!(
            self.kind(),
            Kind::Add(_) | Kind::Mul(_) | Kind::Pow(..) | Kind::Call(..)
        )
    }
}

fn stuck() -> Stop {
    Stop::unsupported("no method finds every zero")
}
