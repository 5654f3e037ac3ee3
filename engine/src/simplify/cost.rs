//! The measure that simplifying lowers, and a guess at the work that multiplying out would be.

use smallvec::SmallVec;
use veracas_numeric::Natural;
use veracas_numeric::integer::{BitTest, UnsignedAbs};
use veracas_parser::Constant;
use veracas_parser::Function::*;

use crate::{Expr, Kind};

/// Nothing is multiplied out that may have more terms than this.
const MOST_TERMS: f64 = 4_000.0;
const HIGHEST_DEGREE: f64 = 400.0;
/// Larger trees are measured by their count of nodes, since they may share much.
const MOST_NODES: usize = 1 << 20;

/// What a nested root costs beyond its length.
const SURD_PENALTY: usize = 8;
/// Of two forms of one length, the one with fewer transcendental functions is the simpler.
const CALL_PENALTY: usize = 2;

fn digits(value: &Natural) -> usize {
    match u64::try_from(value) {
        Ok(small) => small.checked_ilog10().unwrap_or(0) as usize + 1,
        Err(_) => value.bit_len() * 30_103 / 100_000 + 1,
    }
}

/// About the length of the text, with each name counted as one character.
pub fn cost(expr: &Expr) -> usize {
    let list = |items: &[Expr]| items.iter().map(|item| cost(item) + 1).sum::<usize>();
    match expr.kind() {
        _ if expr.size() > MOST_NODES => expr.size().saturating_mul(2),
        Kind::Undefined(_) => usize::MAX / 1024,
        Kind::Symbol(_) | Kind::Constant(_) => 1,
        Kind::Number(_) | Kind::Mul(_) | Kind::Pow(..) => {
            magnitude(expr) + usize::from(expr.looks_negative())
        }
        Kind::Add(terms) => {
            let has_positive = !terms.iter().all(Expr::looks_negative);
            let fractions = terms
                .iter()
                .filter(|term| !term.coefficient().denominator().is_one() && !term.is_constant())
                .count();
            terms.iter().map(|term| magnitude(term) + 1).sum::<usize>()
                + fractions.saturating_sub(1)
                - usize::from(has_positive)
        }
        Kind::Call(function, args) => {
            list(args)
                + match function {
                    Abs | Min | Max => 4,
                    Sign | Cbrt => 5,
                    Sinh | Cosh | Tanh | Cot | Sec | Csc | Asin | Acos | Atan => 5 + CALL_PENALTY,
                    Coth | Sech | Csch | Gamma | Factorial | Binomial => 6 + CALL_PENALTY,
                    _ => 4 + CALL_PENALTY,
                }
        }
        _ => {
            expr.children()
                .into_iter()
                .map(|child| cost(child) + 2)
                .sum::<usize>()
                + 4
        }
    }
}

/// The cost of a term, without its sign.
fn magnitude(term: &Expr) -> usize {
    let (mut above, mut below) = (SmallVec::<[usize; 8]>::new(), SmallVec::<[usize; 8]>::new());
    let (numerator, denominator) = (
        term.coefficient().numerator().unsigned_abs(),
        term.coefficient().denominator(),
    );
    above.extend((!numerator.is_one()).then(|| digits(&numerator)));
    below.extend((!denominator.is_one()).then(|| digits(denominator)));
    for factor in term.symbolic_factors() {
        match factor.kind() {
            Kind::Pow(base, exponent) if base.is(Constant::E) => {
                above.push(cost(exponent) + 5 + CALL_PENALTY)
            }
            Kind::Pow(base, exponent) if exponent.is_number() && exponent.looks_negative() => {
                below.push(power(base, &-exponent) + divisor_penalty(base, exponent));
            }
            Kind::Pow(base, exponent) => above.push(power(base, exponent)),
            _ => above.push(operand(factor)),
        }
    }
    let joined = |parts: &[usize]| parts.iter().sum::<usize>() + parts.len();
    joined(&above).max(2) - 1 + joined(&below) + if below.len() > 1 { 2 } else { 0 }
}

/// A sum of rationals, their roots and `i`.
fn is_surd(expr: &Expr) -> bool {
    let is_root = |factor: &Expr| {
        factor.is(Constant::I) || (factor.base().is_number() && factor.as_power().1.is_number())
    };
    expr.is_sum()
        && expr
            .terms()
            .iter()
            .all(|term| term.factors().iter().all(is_root))
}

/// It is worth some length to clear a surd from a denominator, or to lower its degree.
fn divisor_penalty(base: &Expr, exponent: &Expr) -> usize {
    let degree = |term: &Expr| {
        term.symbolic_factors()
            .iter()
            .map(|factor| {
                factor.as_power().1.as_i64().map_or(1, |count| {
                    count.unsigned_abs().min(4) + u64::from(count < 0)
                }) as usize
            })
            .sum::<usize>()
    };
    match exponent.as_i64() {
        _ if is_surd(base) => SURD_PENALTY * base.terms().len(),
        // A transfer function is written over `1 + i*w`, not over `i - w`.
        _ if base
            .terms()
            .iter()
            .any(|term| term.has_i() && term.is_constant()) =>
        {
            2 * SURD_PENALTY
        }
        Some(count) if base.is_sum() => {
            3 * base
                .terms()
                .iter()
                .map(degree)
                .max()
                .unwrap_or(0)
                .saturating_mul(count.unsigned_abs().min(4) as usize)
                .min(4)
        }
        _ if base.as_symbol().is_some() => 1,
        _ => 0,
    }
}

fn operand(expr: &Expr) -> usize {
    let is_bare = match expr.kind() {
        Kind::Number(_) => expr.as_integer().is_some() && !expr.looks_negative(),
        Kind::Add(_) | Kind::Mul(_) | Kind::Pow(..) => false,
        _ => true,
    };
    cost(expr) + if is_bare { 0 } else { 2 }
}

fn power(base: &Expr, exponent: &Expr) -> usize {
    match exponent.as_ratio() {
        Some((1, 1)) => operand(base),
        Some((1, 2)) if is_surd(base) => cost(base) + 6 + SURD_PENALTY,
        Some((1, 2)) => cost(base) + 6,
        _ if base.has_i() && base.is_constant() && exponent.is_constant() => {
            operand(base) + operand(exponent) + 2 * SURD_PENALTY
        }
        _ => operand(base) + operand(exponent) + 1,
    }
}

/// Bounds on the terms of the numerator and the denominator, and on their degree.
#[derive(Clone, Copy)]
struct Growth {
    above: f64,
    below: f64,
    degree: f64,
}

fn choose(extra: f64, count: f64) -> f64 {
    let (small, large) = (extra.min(count), extra.max(count));
    (1..=small.min(64.0) as u32).fold(1.0, |product, k| {
        product * (large + f64::from(k)) / f64::from(k)
    })
}

fn growth<'a>(expr: &'a Expr, kernels: &mut Vec<&'a Expr>) -> Growth {
    let one = Growth {
        above: 1.0,
        below: 1.0,
        degree: 0.0,
    };
    match expr.kind() {
        Kind::Number(_) => one,
        Kind::Add(terms) => {
            let mut denominators = Vec::new();
            terms
                .iter()
                .fold(Growth { above: 0.0, ..one }, |sum, term| {
                    let next = growth(term, kernels);
                    let divisors: Vec<_> = term
                        .factors()
                        .iter()
                        .filter(|f| f.base().is_sum() && f.as_power().1.looks_negative())
                        .collect();
                    if next.below <= 1.0
                        || (!divisors.is_empty() && denominators.contains(&divisors))
                    {
                        let above = sum.above + next.above * (sum.below / next.below).max(1.0);
                        return Growth {
                            above,
                            below: sum.below,
                            degree: sum.degree.max(next.degree),
                        };
                    }
                    denominators.push(divisors);
                    Growth {
                        above: sum.above * next.below + next.above * sum.below,
                        below: sum.below * next.below,
                        degree: sum.degree + next.degree,
                    }
                })
        }
        Kind::Mul(factors) => factors.iter().fold(one, |product, factor| {
            let next = growth(factor, kernels);
            Growth {
                above: product.above * next.above,
                below: product.below * next.below,
                degree: product.degree + next.degree,
            }
        }),
        Kind::Pow(base, exponent) if !base.is_number() && !base.is(Constant::E) => {
            let whole = exponent.terms()[0]
                .as_rational()
                .map_or(0.0, |value| value.to_f64().value().trunc());
            if exponent.as_integer().is_none() {
                kernels.push(expr);
            }
            let (inner, count) = (growth(base, kernels), whole.abs());
            let (above, below) = (
                choose(inner.above - 1.0, count),
                choose(inner.below - 1.0, count),
            );
            let (above, below) = if whole < 0.0 {
                (below, above)
            } else {
                (above, below)
            };
            Growth {
                above,
                below,
                degree: (inner.degree * count).max(1.0),
            }
        }
        _ => {
            kernels.push(expr);
            Growth { degree: 1.0, ..one }
        }
    }
}

/// Whether putting it over one denominator and multiplying out might take long.
pub fn is_too_big(expr: &Expr) -> bool {
    expanded_terms(expr).is_none()
}

/// About how many terms that would give, if not too many.
pub fn expanded_terms(expr: &Expr) -> Option<usize> {
    if expr.size() > 4 * MOST_TERMS as usize {
        return None;
    }
    let mut kernels = Vec::new();
    let Growth {
        above,
        below,
        degree,
    } = growth(expr, &mut kernels);
    kernels.sort();
    kernels.dedup();
    let dense = choose(kernels.len() as f64, degree);
    let terms = (above + below).min(dense);
    (degree <= HIGHEST_DEGREE && terms <= MOST_TERMS).then_some(terms as usize)
}
