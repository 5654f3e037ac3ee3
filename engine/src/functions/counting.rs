//! Factorials, the gamma function at integers and half-integers, and the counting sequences.

use veracas_numeric::integer::Signed;
use veracas_numeric::{Budget, Effort, Exhausted, Integer, Rational, cost};
use veracas_parser::Function::{self, *};

use super::pole;
use crate::context::enclosure;
use crate::{Expr, Kind};

/// With no budget at hand, a product of more factors than this is left as a call.
const UNCHECKED_FACTORS: u64 = 5_000;
const UNCHECKED_INDEX: u64 = 300;
/// The working space for each factor of a long product, decimal text included.
const BYTES_PER_FACTOR: u64 = 256;

/// `start*(start + step)*...`, of `count` factors; `None` if there are too many.
fn progression(
    start: &Integer,
    step: &Integer,
    count: &Integer,
    budget: Option<&Budget>,
) -> Result<Option<Integer>, Exhausted> {
    fn halves(
        start: &Integer,
        step: &Integer,
        count: u64,
        budget: Option<&Budget>,
    ) -> Result<Integer, Exhausted> {
        if count <= 16 {
            return Ok((0..count).fold(Integer::ONE, |product, k| product * (start + step * k)));
        }
        budget.map_or(Ok(()), Budget::poll)?;
        let half = count / 2;
        Ok(cost::product(
            &halves(start, step, half, budget)?,
            &halves(&(start + step * half), step, count - half, budget)?,
        ))
    }
    let count = u64::try_from(count).unwrap_or(u64::MAX);
    match budget {
        Some(budget) => budget.require(count.saturating_mul(BYTES_PER_FACTOR))?,
        None if count > UNCHECKED_FACTORS => return Ok(None),
        None => {}
    }
    halves(start, step, count, budget).map(Some)
}

fn gamma(x: &Rational, budget: Option<&Budget>) -> Result<Option<Expr>, Exhausted> {
    let (one, whole) = (Integer::ONE, x.floor());
    if x.denominator().is_one() {
        if whole < one {
            return Ok(pole());
        }
        return Ok(progression(&one, &one, &(whole - 1), budget)?.map(Expr::from));
    }
    if *x.denominator() != 2u8.into() {
        return Ok(None);
    }
    let count = if whole.is_negative() {
        -&whole
    } else {
        whole.clone()
    };
    Ok(progression(&one, &2.into(), &count, budget)?.map(|odd| {
        let ratio = Expr::from(odd) / Expr::from(2).pow(&count);
        let ratio = if whole.is_negative() {
            Expr::from(-1).pow(&count) / ratio
        } else {
            ratio
        };
        ratio * Expr::pi().sqrt()
    }))
}

fn binomial(n: &Expr, k: &Expr, budget: Option<&Budget>) -> Result<Option<Expr>, Exhausted> {
    let (Some(top), Some(count)) = (n.as_rational(), k.as_integer()) else {
        return Ok(match k.as_i64() {
            Some(0) => Some(Expr::one()),
            Some(1) => Some(n.clone()),
            _ => None,
        });
    };
    let count = match n.as_integer() {
        Some(top) if !top.is_negative() => count.clone().min(top - count),
        // Systems differ where both are negative integers.
        Some(_) if count.is_negative() => return Ok(None),
        _ => count.clone(),
    };
    if count.is_negative() {
        return Ok(Some(Expr::zero()));
    }
    let unit = Integer::from(top.denominator().clone());
    let above = progression(top.numerator(), &-&unit, &count, budget)?;
    let below = progression(&unit, &unit, &count, budget)?;
    Ok(above.zip(below).map(|(above, below)| {
        if unit.is_one() {
            (above / below).into()
        } else {
            Expr::from(above) / below
        }
    }))
}

/// A term of a counting sequence, which the numeric crate knows exactly while it is not huge.
fn from_sequence(
    function: Function,
    args: &[Expr],
    budget: Option<&Budget>,
) -> Result<Option<Expr>, Exhausted> {
    let limit = if budget.is_some() {
        u64::MAX
    } else {
        UNCHECKED_INDEX
    };
    if !args
        .iter()
        .all(|arg| arg.as_i64().is_some_and(|n| n.unsigned_abs() <= limit))
    {
        return Ok(None);
    }
    let unhurried = Budget::unhurried();
    let budget = budget.unwrap_or(&unhurried);
    let call = Expr::raw(Kind::Call(function, args.to_vec()));
    let value = enclosure::value(
        &call,
        Effort {
            bits: 64,
            exactness: true,
        },
        budget,
    );
    budget.poll()?;
    Ok(value.and_then(|value| value.as_rational().map(Expr::from)))
}

pub(super) fn evaluate(
    function: Function,
    args: &[Expr],
    budget: Option<&Budget>,
) -> Result<Option<Expr>, Exhausted> {
    let gamma_of = |x: Expr| x.as_rational().map_or(Ok(None), |x| gamma(x, budget));
    let is_natural = |x: &Expr| x.as_integer().is_some_and(|n| !n.is_negative());
    Ok(match (function, args) {
        (Gamma, [x]) => gamma_of(x.clone())?,
        (Factorial, [x]) => gamma_of(x + 1)?,
        (Binomial, [n, k]) => binomial(n, k, budget)?,
        (Beta, [a, b]) if a.is_plainly_positive() && b.is_plainly_positive() => {
            let parts = gamma_of(a.clone())?
                .zip(gamma_of(b.clone())?)
                .zip(gamma_of(a + b)?);
            parts.map(|((a, b), both)| a * b / both)
        }
        (Factorial2, [x]) if is_natural(&(x + 1)) => {
            let n = x.coefficient().numerator();
            progression(n, &(-2).into(), &((n + 1) / 2), budget)?.map(Expr::from)
        }
        (CatalanNumber, [n]) if is_natural(n) => {
            binomial(&(n * 2), n, budget)?.map(|middle| middle / (n + 1))
        }
        (Multinomial, _) if args.iter().all(is_natural) => {
            let (mut total, mut product) = (Expr::zero(), Some(Expr::one()));
            for k in args {
                total += k;
                product = product
                    .zip(binomial(&total, k, budget)?)
                    .map(|(a, b)| a * b);
            }
            product
        }
        (Stirling1 | Stirling2 | Bell | Partitions | Fibonacci | Lucas | Harmonic, _) => {
            from_sequence(function, args, budget)?
        }
        _ => None,
    })
}
