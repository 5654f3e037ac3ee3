//! Proof by the signs of factors, in any number of variables.
//!
//! Each comparison is the sign of a product of irreducible factors. If the goal holds for every
//! choice of their signs that the facts allow, it holds. That covers moving terms, factoring, and
//! multiplying through by something of known sign.

use std::cmp::Ordering;

use veracas_engine::poly::{Poly, RationalFunction};
use veracas_engine::{Context, Expr, Signs};
use veracas_numeric::{Exhausted, Field, Rational};
use veracas_parser::{Relation, Syntax};

use crate::claim::algebra::attempt;
use crate::claim::fractions::{Reader, within};
use crate::claim::logic::{Atom, Atoms, Logic, admits};
use crate::claim::shape::all;

const MOST_STEPS: u32 = 20_000;

/// A sign, times these factors to these powers.
struct Product {
    unit: Ordering,
    powers: Vec<(usize, i64)>,
}

struct Table<'t> {
    goal: Logic,
    facts: Logic,
    /// For each atom; `None` if nothing is known of it.
    products: Vec<Option<Product>>,
    /// The signs that each factor may have.
    choices: Vec<Vec<Ordering>>,
    context: &'t Context<'t>,
}

pub(super) fn follows(
    goal: &Syntax,
    facts: &[Syntax],
    context: &Context,
) -> Result<bool, Exhausted> {
    let mut atoms = Atoms::default();
    let (goal, facts) = (atoms.read(goal), atoms.read(&all(facts.to_vec())));
    let mut kernels: Vec<Syntax> = Vec::new();
    let mut leaf = |part: &Syntax| {
        let place = kernels
            .iter()
            .position(|known| known == part)
            .unwrap_or_else(|| {
                kernels.push(part.clone());
                kernels.len() - 1
            });
        Some(RationalFunction::variable(place))
    };
    let mut reader = Reader::new(&mut leaf, None, context.budget);
    let mut factors: Vec<Poly> = Vec::new();
    let mut products = Vec::new();
    for atom in &atoms.list {
        let mut product = None;
        if let Atom::Compare { difference, .. } = atom
            && let Some(gap) = attempt(Expr::from_syntax(difference, context))?
            && let Some(gap) = within(reader.read(&gap.to_syntax()))?
        {
            product = Some(factored(&gap, &mut factors, context)?);
        }
        products.push(product);
    }
    let mut choices = Vec::new();
    for factor in &factors {
        let signs = attempt(Expr::from_syntax(&written(factor, &kernels), context))?
            .map_or(Signs::ANY, |value| context.signs(&value));
        let signs = if signs == Signs::NONE {
            Signs::ANY
        } else {
            signs
        };
        // Over the complex numbers only zero is told from the rest, which `Greater` stands for.
        let ways = match context.field {
            Field::Real if !signs.is_non_real() => vec![
                (Signs::NEGATIVE, Ordering::Less),
                (Signs::ZERO, Ordering::Equal),
                (Signs::POSITIVE, Ordering::Greater),
            ],
            Field::Real => vec![
                (Signs::ANY, Ordering::Less),
                (Signs::ANY, Ordering::Equal),
                (Signs::ANY, Ordering::Greater),
            ],
            Field::Complex => vec![
                (Signs::ZERO, Ordering::Equal),
                (Signs::NON_ZERO, Ordering::Greater),
            ],
        };
        choices.push(
            ways.into_iter()
                .filter(|(sign, _)| signs.may_be(*sign))
                .map(|(_, order)| order)
                .collect(),
        );
    }
    Table {
        goal,
        facts,
        products,
        choices,
        context,
    }
    .holds_for_all(&mut Vec::new(), &mut 0)
}

fn factored(
    value: &RationalFunction,
    factors: &mut Vec<Poly>,
    context: &Context,
) -> Result<Product, Exhausted> {
    if value.is_zero() {
        return Ok(Product {
            unit: Ordering::Equal,
            powers: Vec::new(),
        });
    }
    let mut product = Product {
        unit: Ordering::Greater,
        powers: Vec::new(),
    };
    for (part, direction) in [(value.numerator(), 1), (value.denominator(), -1)] {
        let found = part.factor(context.budget)?;
        let mut is_negative = found.unit < Rational::ZERO;
        for (factor, power) in found.factors {
            is_negative ^= power % 2 == 1 && factor.leading_coefficient() < Rational::ZERO;
            let factor = factor.monic();
            let place = factors
                .iter()
                .position(|known| *known == factor)
                .unwrap_or(factors.len());
            if place == factors.len() {
                factors.push(factor);
            }
            product.powers.push((place, direction * i64::from(power)));
        }
        if is_negative {
            product.unit = product.unit.reverse();
        }
    }
    Ok(product)
}

pub(crate) fn written(poly: &Poly, variables: &[Syntax]) -> Syntax {
    let terms = poly.terms().map(|(monomial, coefficient)| {
        monomial.powers().fold(
            veracas_numeric::literal::syntax_of(&coefficient),
            |term, (var, power)| term * variables[var].clone().pow(Syntax::integer(power.into())),
        )
    });
    veracas_parser::Node::Sum([Syntax::integer(0)].into_iter().chain(terms).collect()).into()
}

impl Table<'_> {
    /// `chosen` gives the signs of the first factors.
    fn holds_for_all(
        &self,
        chosen: &mut Vec<Ordering>,
        steps: &mut u32,
    ) -> Result<bool, Exhausted> {
        self.context.budget.poll()?;
        *steps += 1;
        let truth = |atom: usize, relation: Relation| self.truth(atom, relation, chosen);
        if self.facts.truth(&truth) == Some(false) || self.goal.truth(&truth) == Some(true) {
            return Ok(true);
        }
        let Some(ways) = self
            .choices
            .get(chosen.len())
            .filter(|_| *steps < MOST_STEPS)
        else {
            return Ok(false);
        };
        for way in ways {
            chosen.push(*way);
            let holds = self.holds_for_all(chosen, steps)?;
            chosen.pop();
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn truth(&self, atom: usize, relation: Relation, chosen: &[Ordering]) -> Option<bool> {
        if self.context.field == Field::Complex
            && !matches!(relation, Relation::Equal | Relation::NotEqual)
        {
            return None;
        }
        let product = self.products[atom].as_ref()?;
        let mut sign = product.unit;
        for (factor, power) in &product.powers {
            sign = match chosen.get(*factor)? {
                Ordering::Equal if *power < 0 => return None,
                Ordering::Equal => Ordering::Equal,
                Ordering::Less if power % 2 != 0 => sign.reverse(),
                _ => sign,
            };
        }
        Some(admits(relation, sign))
    }
}
