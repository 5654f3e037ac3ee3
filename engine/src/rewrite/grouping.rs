//! A polynomial grouped by powers, nested, or factored modulo a prime.

use std::collections::BTreeMap;

use veracas_parser::{Factor, Name, Node, Syntax};

use crate::rational::Kernels;
use crate::{Context, Expr, Kind, Stop, distribute};

/// Each level of nesting is two deep in a tree, and a tree may be 1,000 deep.
const MOST_NESTED_TERMS: usize = 450;

/// The factors of each term that have `var` in them, with the sum of what multiplies them.
fn groups(expr: &Expr, var: &Name, context: &Context) -> Result<BTreeMap<Expr, Expr>, Stop> {
    let mut groups = BTreeMap::<Expr, Vec<Expr>>::new();
    for term in distribute(expr, context)?.terms() {
        context.budget.poll()?;
        let (coefficient, power) = term.split_factors(var);
        groups.entry(power).or_default().push(coefficient);
    }
    Ok(groups
        .into_iter()
        .map(|(power, terms)| (power, Expr::add(terms)))
        .collect())
}

/// `coefficient*rest`, with the coefficient written first and its sign outside.
fn times(coefficient: &Expr, rest: &Expr) -> Syntax {
    match coefficient {
        _ if !coefficient.is_sum() => {
            Expr::factored([coefficient.clone(), rest.clone()]).to_syntax()
        }
        _ if coefficient.terms().iter().all(Expr::looks_negative) => -times(&-coefficient, rest),
        _ => {
            let (first, rest) = (
                Factor {
                    value: coefficient.to_syntax(),
                    divides: false,
                },
                rest.to_syntax(),
            );
            match rest.node() {
                Node::Product(factors) if factors[0].value == Syntax::integer(1) => {
                    Node::Product([&[first], &factors[1..]].concat()).into()
                }
                Node::Product(factors) => Node::Product([&[first], &factors[..]].concat()).into(),
                _ => first.value * rest,
            }
        }
    }
}

fn sum(mut terms: Vec<Syntax>) -> Syntax {
    if terms.len() > 1 {
        Node::Sum(terms).into()
    } else {
        terms.pop().unwrap_or_else(|| Syntax::integer(0))
    }
}

/// Groups the terms by their power of `var`, highest first. The order is not the canonical one,
/// so the result is a tree as written.
pub fn collect(expr: &Expr, var: &Name, context: &Context) -> Result<Syntax, Stop> {
    let groups = groups(expr, var, context)?;
    let powers = Expr::add(groups.keys().cloned());
    let mut terms = Vec::new();
    for power in powers.ordered_terms() {
        let Some(coefficient) = groups.get(power) else {
            return Ok(distribute(expr, context)?.to_syntax());
        };
        if power.is_one() {
            terms.extend(coefficient.ordered_terms().into_iter().map(Expr::to_syntax));
        } else {
            terms.push(times(coefficient, power));
        }
    }
    Ok(sum(terms))
}

/// Horner's form, `x*(x*(2*x - 3) + 1) + 7`; a quotient has it above and below.
pub fn horner(expr: &Expr, var: &Name, context: &Context) -> Result<Syntax, Stop> {
    if let Some(nested) = nest(expr, var, context)? {
        return Ok(nested);
    }
    let (above, below) = crate::rational::numerator_denominator(expr, context)?;
    match (nest(&above, var, context)?, nest(&below, var, context)?) {
        (Some(above), Some(below)) => Ok(above / below),
        _ => Err(Stop::Unsupported(format!(
            "it is not a polynomial in {var}, or a quotient of two"
        ))),
    }
}

fn nest(expr: &Expr, var: &Name, context: &Context) -> Result<Option<Syntax>, Stop> {
    let x = Expr::from(var);
    let mut by_degree = BTreeMap::new();
    for (power, coefficient) in groups(expr, var, context)? {
        let degree = match power.kind() {
            Kind::Number(_) => Some(0),
            _ if *power.base() == x => power.as_power().1.as_i64().filter(|degree| *degree > 0),
            _ => None,
        };
        let Some(degree) = degree else {
            return Ok(None);
        };
        by_degree.insert(degree, coefficient);
    }
    if by_degree.len() > MOST_NESTED_TERMS {
        return Err(Stop::unsupported(
            "its Horner form would be nested too deeply",
        ));
    }
    let Some((mut previous, leading)) = by_degree.pop_last() else {
        return Ok(None);
    };
    if previous == 0 {
        return Ok(Some(leading.to_syntax()));
    }
    by_degree.entry(0).or_insert_with(Expr::zero);
    let mut nested = None;
    for (degree, coefficient) in by_degree.into_iter().rev() {
        let step = x.pow(previous - degree);
        let mut terms =
            vec![nested.map_or_else(|| times(&leading, &step), |inner| step.to_syntax() * inner)];
        terms.extend(
            coefficient
                .ordered_terms()
                .into_iter()
                .filter(|term| !term.is_zero())
                .map(Expr::to_syntax),
        );
        (nested, previous) = (Some(sum(terms)), degree);
    }
    Ok(nested)
}

/// The monic irreducible factors of a polynomial modulo a prime, after its leading coefficient.
pub fn factor_modulo(expr: &Expr, prime: u64, context: &Context) -> Result<Expr, Stop> {
    let mut kernels = Kernels::new(&[expr]);
    let poly = kernels.polynomial(expr, context)?;
    let Some(poly) = poly.filter(|_| {
        kernels
            .kernels()
            .iter()
            .all(|kernel| kernel.as_symbol().is_some())
    }) else {
        return Err(Stop::unsupported(
            "only a polynomial with rational coefficients can be factored modulo a prime",
        ));
    };
    let Some(factored) = poly.factor_modulo(prime, context.budget)? else {
        return Err(Stop::Undefined(format!(
            "the modulus {prime} divides a denominator"
        )));
    };
    let factors = factored
        .factors
        .iter()
        .map(|(factor, count)| kernels.expr(factor).pow(*count));
    Ok(Expr::factored(
        factors.chain([factored.unit.clone().into()]),
    ))
}
