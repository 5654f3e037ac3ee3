//! The field that a matrix's entries lie in: rational functions of kernels, with the algebraic
//! relations among them that are plain to see, such as `i^2 = -1` and `sin^2 + cos^2 = 1`.
//!
//! Relations that are not seen cost nothing but tidiness, since [`Scalars::is_zero`] goes back to
//! the expression whenever a kernel might hide one.

mod conditions;
mod reading;
mod writing;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use veracas_numeric::{Budget, Effort, Field, Outcome, Tape, Value};

use crate::poly::{Poly, RationalFunction};
use crate::zero::prove_zero;
use crate::{Context, Expr, Stop};

pub(super) type Scalar = RationalFunction;

/// The variable of characteristic polynomials, numbered beyond any kernel.
pub(super) const UNKNOWN: usize = u32::MAX as usize - 1;

/// A longer denominator that holds variables is not worth trying to rationalise.
const MAX_TERMS_TO_RATIONALISE: usize = 24;

enum Relation {
    None,
    /// Monic in this kernel, with coefficients in earlier ones.
    Root(Poly),
    /// Between this sine and the cosine just before it; monic, up to sign, in either.
    Pythagoras(Poly),
}

struct Kernel {
    expr: Expr,
    relation: Relation,
    /// No relation but the listed ones holds among all the kernels that have this mark.
    independent: bool,
    known_real: bool,
}

pub(super) struct Scalars<'c, 'a> {
    pub context: &'c Context<'a>,
    pub budget: &'a Budget,
    kernels: Vec<Kernel>,
    numbers: FxHashMap<Expr, usize>,
    /// Denominators in the input, which are not zero wherever it is defined.
    divisors: BTreeSet<Poly>,
    /// Factors that a condition already says, or need not say, are not zero.
    required: BTreeSet<Poly>,
    conditions: Vec<Expr>,
    written: FxHashMap<Scalar, Expr>,
    written_polys: FxHashMap<Poly, Expr>,
}

/// Enclosures of constants, if all can be had.
pub(super) fn enclosures(
    constants: &[Expr],
    bits: usize,
    budget: &Budget,
) -> Result<Option<Vec<Value>>, Stop> {
    let formulas: Vec<_> = constants.iter().map(Expr::to_syntax).collect();
    let Ok(tape) = Tape::compile(&formulas, &[], budget) else {
        budget.poll()?;
        return Ok(None);
    };
    let evaluation = tape.evaluate(
        &[],
        Field::Complex,
        Effort {
            bits,
            exactness: false,
        },
        budget,
    )?;
    let number = |outcome| {
        if let Outcome::Number(value) = outcome {
            Some(value)
        } else {
            None
        }
    };
    Ok(evaluation.outcomes.into_iter().map(number).collect())
}

pub(super) fn enclosure(
    constant: &Expr,
    bits: usize,
    budget: &Budget,
) -> Result<Option<Value>, Stop> {
    Ok(enclosures(std::slice::from_ref(constant), bits, budget)?
        .and_then(|mut values| values.pop()))
}

impl<'c, 'a> Scalars<'c, 'a> {
    pub fn new(context: &'c Context<'a>) -> Self {
        Self {
            context,
            budget: context.budget,
            kernels: Vec::new(),
            numbers: FxHashMap::default(),
            divisors: BTreeSet::new(),
            required: BTreeSet::new(),
            conditions: Vec::new(),
            written: FxHashMap::default(),
            written_polys: FxHashMap::default(),
        }
    }

    fn kernels_of(&self, poly: &Poly) -> impl Iterator<Item = &Kernel> {
        poly.variables()
            .into_iter()
            .filter_map(|var| self.kernels.get(var))
    }

    /// Whether its value depends on no variable.
    pub fn is_constant(&self, poly: &Poly) -> bool {
        self.kernels_of(poly)
            .all(|kernel| kernel.expr.is_constant())
    }

    /// Whether it is a polynomial in free symbols, so that its form tells all.
    pub fn is_plain(&self, poly: &Poly) -> bool {
        self.kernels_of(poly)
            .all(|kernel| kernel.independent && matches!(kernel.relation, Relation::None))
    }

    /// Whether its kernels are all algebraic numbers with known equations.
    pub fn is_algebraic(&self, poly: &Poly) -> bool {
        self.kernels_of(poly).all(|kernel| match &kernel.relation {
            Relation::Root(relation) => {
                self.kernels_of(relation)
                    .all(|below| matches!(below.relation, Relation::Root(_)))
                    && kernel.expr.is_constant()
            }
            _ => false,
        })
    }

    /// The remainder by the relations.
    pub fn reduce(&self, poly: &Poly) -> Result<Poly, Stop> {
        let mut poly = poly.clone();
        let mut pending: BTreeSet<usize> = poly.variables().into_iter().collect();
        while let Some(var) = pending.pop_last() {
            if let Some(Relation::Root(relation) | Relation::Pythagoras(relation)) =
                self.kernels.get(var).map(|kernel| &kernel.relation)
                && poly.degree(var) >= relation.degree(var)
            {
                poly = poly.pseudo_div_rem(relation, var, self.budget)?.2;
                pending.extend(
                    relation
                        .variables()
                        .into_iter()
                        .filter(|&below| below < var),
                );
            }
        }
        Ok(poly)
    }

    /// Whether it is zero everywhere. For a constant both answers are certain. With variables,
    /// `false` means that no proof was found, and the caller must state it as a condition.
    pub fn is_zero(&self, poly: &Poly) -> Result<bool, Stop> {
        let poly = self.reduce(poly)?;
        if self.kernels_of(&poly).all(|kernel| kernel.independent) {
            return Ok(poly.is_zero());
        }
        let expr = self.expanded(&poly);
        let by_digits = |bits| {
            Ok::<_, Stop>(enclosure(&expr, bits, self.budget)?.and_then(|value| value.is_zero()))
        };
        if expr.is_constant()
            && let Some(certain) = by_digits(192)?
        {
            return Ok(certain);
        }
        let proved = Stop::attempt(prove_zero(&expr, self.context))?
            .flatten()
            .is_some();
        if proved || !expr.is_constant() {
            return Ok(proved);
        }
        for bits in [2048, 16_384] {
            if let Some(certain) = by_digits(bits)? {
                return Ok(certain);
            }
        }
        Err(Stop::unsupported(format!(
            "it is not known whether {expr} is zero"
        )))
    }

    /// In lowest terms, with roots cleared from the denominator if that does not make it larger.
    /// The denominator must not be zero.
    pub fn fraction(&self, numerator: &Poly, denominator: &Poly) -> Result<Scalar, Stop> {
        let Some(mut value) = Scalar::new(
            &self.reduce(numerator)?,
            &self.reduce(denominator)?,
            self.budget,
        )?
        else {
            return Err(Stop::undefined("an entry divides by zero"));
        };
        let mut pending = value.denominator().variables();
        while let Some(var) = pending.pop() {
            let bottom = value.denominator();
            let Some(Relation::Root(relation)) =
                self.kernels.get(var).map(|kernel| &kernel.relation)
            else {
                continue;
            };
            let numeric = self.is_algebraic(bottom);
            if !numeric
                && (bottom.term_count() > MAX_TERMS_TO_RATIONALISE || relation.degree(var) > 2)
            {
                continue;
            }
            let Some(inverse) = bottom.inverse_mod(relation, var, self.budget)? else {
                continue;
            };
            let top = self.reduce(&value.numerator().times(inverse.numerator(), self.budget)?)?;
            if let Some(cleared) =
                Scalar::new(&top, &self.reduce(inverse.denominator())?, self.budget)?
                && self.free_degree(cleared.denominator()) <= self.free_degree(bottom)
            {
                value = cleared;
                pending = value.denominator().variables();
                pending.retain(|&below| below < var);
            }
        }
        Ok(value)
    }

    /// The total degree in the kernels that are not roots.
    fn free_degree(&self, poly: &Poly) -> u64 {
        let is_root = |var: usize| {
            self.kernels
                .get(var)
                .is_some_and(|kernel| matches!(kernel.relation, Relation::Root(_)))
        };
        let degrees = poly.terms().map(|(m, _)| {
            m.powers()
                .filter(|power| !is_root(power.0))
                .map(|power| u64::from(power.1))
                .sum()
        });
        degrees.max().unwrap_or(0)
    }

    pub fn normal(&self, value: &Scalar) -> Result<Scalar, Stop> {
        self.fraction(value.numerator(), value.denominator())
    }

    pub fn product(&self, a: &Scalar, b: &Scalar) -> Result<Scalar, Stop> {
        self.normal(&a.times(b, self.budget)?)
    }

    /// The divisor must not be zero.
    pub fn quotient(&self, a: &Scalar, b: &Scalar) -> Result<Scalar, Stop> {
        self.fraction(
            &a.numerator().times(b.denominator(), self.budget)?,
            &a.denominator().times(b.numerator(), self.budget)?,
        )
    }

    /// `a - factor * b`.
    pub fn subtract_multiple(
        &self,
        a: &Scalar,
        factor: &Scalar,
        b: &Scalar,
    ) -> Result<Scalar, Stop> {
        self.normal(&a.minus(&factor.times(b, self.budget)?, self.budget)?)
    }

    /// The sum of the products of corresponding entries.
    pub fn dot<'s>(
        &self,
        a: impl IntoIterator<Item = &'s Poly>,
        b: impl IntoIterator<Item = &'s Poly>,
    ) -> Result<Poly, Stop> {
        let pairs = a
            .into_iter()
            .zip(b)
            .filter(|(x, y)| !x.is_zero() && !y.is_zero());
        self.reduce(
            &pairs
                .map(|(x, y)| x.times(y, self.budget))
                .sum::<Result<Poly, _>>()?,
        )
    }

    /// Numerators over one denominator, with integer coefficients.
    pub fn over_common_denominator(&self, values: &[Scalar]) -> Result<(Vec<Poly>, Poly), Stop> {
        let distinct: BTreeSet<&Poly> = values.iter().map(Scalar::denominator).collect();
        let common = distinct.into_iter().try_fold(Poly::one(), |so_far, next| {
            Poly::lcm(&so_far, next, self.budget)
        })?;
        let numerators = values.iter().map(|value| {
            value
                .numerator()
                .times(&common.over(value.denominator(), self.budget)?, self.budget)
        });
        let numerators: Vec<Poly> = numerators.collect::<Result<_, _>>()?;
        let lcm = |so_far, poly: &Poly| {
            veracas_numeric::integer::lcm(&so_far, &poly.content().into_parts().1.into())
        };
        let scale = numerators.iter().fold(1.into(), lcm).into();
        Ok((
            numerators.iter().map(|poly| poly.scale(&scale)).collect(),
            common.scale(&scale),
        ))
    }

    /// The vector without denominators or a common factor. Only a factor with variables, or a
    /// positive number, is taken out.
    pub fn primitive(&self, vector: &[Scalar]) -> Result<Vec<Poly>, Stop> {
        let (entries, _) = self.over_common_denominator(vector)?;
        let entries = entries
            .iter()
            .map(|entry| self.reduce(entry))
            .collect::<Result<Vec<_>, _>>()?;
        let mut common = entries.iter().try_fold(Poly::zero(), |so_far, next| {
            Poly::gcd(&so_far, next, self.budget)
        })?;
        if self.is_constant(&common) {
            common = Poly::one();
        }
        let gcd = |so_far, poly: &Poly| {
            veracas_numeric::integer::gcd(&so_far, poly.content().numerator())
        };
        let common = common.scale(&entries.iter().fold(0.into(), gcd).max(1.into()).into());
        Ok(entries
            .iter()
            .map(|entry| entry.over(&common, self.budget))
            .collect::<Result<_, _>>()?)
    }
}
