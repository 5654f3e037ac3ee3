//! Factorials, binomials and the gamma function: `gamma(x + 1) = x*gamma(x)`, and reflection.

use std::collections::BTreeMap;

use veracas_numeric::Rational;
use veracas_parser::Function::{Beta, Binomial, Factorial, Gamma};

use super::forms::{orient, tidy};
use super::{cost, is_too_big};
use crate::{Context, Expr, Kind, Stop, distribute, rational};

/// Arguments further apart than this are not related to each other.
const LONGEST_SHIFT: i64 = 24;

fn is_relative(node: &Expr) -> bool {
    matches!(
        node.kind(),
        Kind::Call(Gamma | Factorial | Binomial | Beta, _)
    )
}

fn to_gamma(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let gamma = |x: Expr| {
        Ok::<_, Stop>(
            if is_too_big(&x) {
                x
            } else {
                distribute(&x, context)?
            }
            .gamma(),
        )
    };
    expr.try_transform(|node| match node.kind() {
        Kind::Call(Gamma, args) => gamma(args[0].clone()),
        Kind::Call(Factorial, args) => gamma(&args[0] + 1),
        Kind::Call(Binomial, args) => {
            Ok(gamma(&args[0] + 1)? / gamma(&args[1] + 1)? / gamma(&args[0] - &args[1] + 1)?)
        }
        Kind::Call(Beta, args) => {
            Ok(gamma(args[0].clone())? * gamma(args[1].clone())? / gamma(&args[0] + &args[1])?)
        }
        _ => Ok(node.clone()),
    })
}

/// Writes each gamma function in the lowest of those whose arguments differ from its by integers.
fn shift_down(expr: &Expr) -> Expr {
    let class = |x: &Expr| {
        let offset = x.split_offset().0.floor();
        (x - &offset, Expr::from(offset).as_i64().unwrap_or(0))
    };
    let mut lowest = BTreeMap::new();
    for call in expr.find_all(|node| node.argument_of(Gamma).is_some()) {
        let (key, offset) = class(call.children()[0]);
        lowest
            .entry(key)
            .and_modify(|least: &mut i64| *least = offset.min(*least))
            .or_insert(offset);
    }
    expr.transform(|node| {
        let shifted = node
            .argument_of(Gamma)
            .map(class)
            .and_then(|(key, offset)| {
                let least = *lowest
                    .get(&key)
                    .filter(|least| offset.saturating_sub(**least) <= LONGEST_SHIFT)?;
                Some((least..offset).map(|k| &key + k).product::<Expr>() * (&key + least).gamma())
            });
        shifted.unwrap_or_else(|| node.clone())
    })
}

/// The gamma functions among the factors, with their whole exponents.
fn gammas(product: &Expr) -> Vec<(Expr, i64)> {
    let each = product.factors().iter();
    each.filter_map(|factor| {
        Some((
            factor.base().argument_of(Gamma)?.clone(),
            factor.as_power().1.as_i64()?,
        ))
    })
    .collect()
}

/// Takes linear factors into the gamma function beside them.
fn absorb(product: &Expr) -> Expr {
    let mut product = product.clone();
    for (mut x, count) in gammas(&product) {
        for _ in 0..LONGEST_SHIFT {
            let is_multiple = |factor: &&Expr| {
                let own = factor.as_power().1.as_i64().unwrap_or(0);
                own.signum() == count.signum()
                    && own.abs() >= count.abs()
                    && [x.clone(), -&x].contains(
                        &factor
                            .base()
                            .scale(&(x.content() / factor.base().content())),
                    )
            };
            let Some(linear) = product
                .factors()
                .iter()
                .find(is_multiple)
                .map(|factor| factor.base().clone())
            else {
                break;
            };
            let ratio = linear.content() / x.content()
                * Rational::from(if linear.looks_negative() == x.looks_negative() {
                    1
                } else {
                    -1
                });
            product = Expr::factored([
                product,
                linear.pow(-count),
                x.gamma().pow(-count),
                (&x + 1).gamma().pow(count),
                Expr::from(ratio).pow(count),
            ]);
            x += 1;
        }
    }
    product
}

/// `gamma(x)*gamma(1 - x)` is `pi/sin(pi*x)`, and `gamma(x)*gamma(x + 1/2)` doubles the argument.
fn pair_up(product: &Expr) -> Expr {
    let all = gammas(product);
    for (x, count) in &all {
        for (y, _) in all.iter().filter(|(y, own)| own == count && y != x) {
            let value = match (x + y).as_i64() {
                Some(total @ 0..=LONGEST_SHIFT) => {
                    let shift = if total == 0 {
                        y.recip()
                    } else {
                        (1..total).map(|k| k - x).product()
                    };
                    Expr::pi() * shift / (Expr::pi() * x).sin()
                }
                _ if y - x == Expr::ratio(1, 2) => {
                    Expr::from(2).pow(1 - x * 2) * Expr::pi().sqrt() * (x * 2).gamma()
                }
                _ => continue,
            };
            return product * (value / x.gamma() / y.gamma()).pow(*count);
        }
    }
    product.clone()
}

fn to_binomial(product: &Expr) -> Expr {
    let all = gammas(product);
    for (top, count) in &all {
        for (k, _) in all.iter().filter(|(_, own)| own * count < 0) {
            let other = top - k + 1;
            if all
                .iter()
                .any(|(x, own)| *x == other && own * count < 0 && (x != k || own.abs() > 1))
            {
                let quotient = top.gamma() / k.gamma() / other.gamma();
                return product
                    * (Expr::call(
                        Binomial,
                        [
                            top - 1,
                            std::cmp::min_by_key(k - 1, other - 1, |x| {
                                (cost(x), x.symbols().len())
                            }),
                        ],
                    ) / quotient)
                        .pow(count.signum());
            }
        }
    }
    product.clone()
}

pub fn gamma_forms(expr: &Expr, context: &Context) -> Result<Vec<Expr>, Stop> {
    if !expr.any(is_relative) {
        return Ok(Vec::new());
    }
    let shifted = shift_down(&to_gamma(expr, context)?).defined()?;
    if is_too_big(&shifted) {
        return Ok(Vec::new());
    }
    let has =
        |function| expr.any(|node| matches!(node.kind(), Kind::Call(own, _) if *own == function));
    let factored = rational::factor(&rational::together(&shifted, context)?, context)?;
    let absorbed = absorb(&factored);
    let mut forms = vec![
        to_binomial(&absorbed),
        to_binomial(&factored),
        pair_up(&absorbed),
        pair_up(&factored),
        absorbed,
        tidy(&factored, context)?,
    ];
    if has(Binomial) {
        // A binomial has values where its gamma functions have poles.
        forms.retain(|form| {
            !form.any(|node| {
                node.argument_of(Gamma)
                    .is_some_and(|x| !context.signs(x).is_positive())
            })
        });
    }
    let as_given = |node: &Expr| match node.argument_of(Gamma) {
        Some(x) if !has(Gamma) || (has(Factorial) && x.split_offset().0.is_one()) => {
            (x - 1).factorial()
        }
        _ => node.clone(),
    };
    Ok(forms
        .iter()
        .map(|form| orient(&form.transform(as_given)))
        .collect())
}
