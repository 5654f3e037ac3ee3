//! Claims about integers that depend only on their residues, decided by trying each residue.

use veracas_numeric::literal::rational_of;
use veracas_numeric::{Budget, Integer, Rational};
use veracas_parser::{Function, Node, NumberSet, Relation, Syntax};

use crate::answer::Refusal;
use crate::claim::evidence::is_affine;
use crate::claim::probe::{Depth, Finding, Probe};
use crate::claim::problem::{Kind, Problem, constant};
use crate::claim::shape::{all, comparison, rewrite};

const MOST_CASES: u64 = 100_000;

pub(super) fn holds_for_each(problem: &Problem) -> Result<bool, Refusal> {
    let is_whole = !problem.variables.is_empty()
        && problem
            .variables
            .iter()
            .all(|variable| variable.kind == Kind::Integer);
    let Some(own) = (is_whole && crate::text::size(&problem.formula) <= 200)
        .then(|| period(&problem.formula, problem.budget))
        .flatten()
    else {
        return Ok(false);
    };
    // With fewer assumptions the claim is only stronger.
    let mut periodic = problem.clone();
    periodic
        .assumptions
        .retain(|assumption| period(assumption, problem.budget).is_some());
    periodic.defined.clear();
    let modulus = periodic
        .assumptions
        .iter()
        .filter_map(|assumption| period(assumption, problem.budget))
        .try_fold(own, common);
    let Some((modulus, cases)) = modulus
        .and_then(|modulus| {
            Some((
                modulus,
                modulus.checked_pow(problem.variables.len() as u32)?,
            ))
        })
        .filter(|(_, cases)| *cases <= MOST_CASES)
    else {
        return Ok(false);
    };
    let probe = Probe::new(&periodic)?;
    for case in 0..cases {
        let point: Vec<_> = (0..problem.variables.len() as u32)
            .map(|place| ((case / modulus.pow(place) % modulus) as i64).into())
            .collect();
        if !matches!(
            probe.at(&point, Depth::Certain)?,
            Finding::Holds | Finding::Outside | Finding::Undefined
        ) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The same for `mod(7^n - 1, 6)`: powers repeat too, once the exponent is past the modulus's bits.
pub(super) fn holds_for_powers(problem: &Problem) -> Result<bool, Refusal> {
    const SETTLED: i64 = 32;
    let [variable] = problem.variables.as_slice() else {
        return Ok(false);
    };
    let Some((left, _, right)) = comparison(&problem.formula)
        .filter(|_| variable.kind == Kind::Integer && (-1.0..=100.0).contains(&variable.low))
    else {
        return Ok(false);
    };
    let Node::Call(Function::Mod, args) = left.node() else {
        return Ok(false);
    };
    let whole = |number: &Syntax| {
        rational_of(number)
            .filter(Rational::is_int)
            .and_then(|value| i64::try_from(value.numerator()).ok())
    };
    let Some(modulus) = whole(&args[1])
        .filter(|modulus| (1..=300).contains(modulus) && right.variables().is_empty())
    else {
        return Ok(false);
    };
    // With a letter for each power, a polynomial with integer coefficients must be left.
    let is_rising = |exponent: &Syntax| {
        let at = |n: i64| {
            constant(
                &exponent.with(&variable.name, &Syntax::integer(n)),
                problem.budget,
            )
        };
        is_affine(exponent)
            && denominator(exponent) == Some(1)
            && at(0)
                .zip(at(1))
                .is_some_and(|(start, next)| start >= -8.0 && next > start)
    };
    let lettered = rewrite(&args[0], &mut |part| match part.node() {
        Node::Power(base, exponent) if whole(base).is_some() && is_rising(exponent) => {
            Syntax::variable(variable.name.clone())
        }
        _ => part,
    });
    let totient = (1..=modulus)
        .filter(|k| veracas_numeric::integer::gcd(&(*k).into(), &modulus.into()).is_one())
        .count() as u64;
    let Some(period) = common(modulus as u64, totient)
        .filter(|period| *period <= 5000 && denominator(&lettered) == Some(1))
    else {
        return Ok(false);
    };
    let bare = Problem {
        assumptions: Vec::new(),
        ..problem.clone()
    };
    let (early, late, first) = (
        Probe::new(problem)?,
        Probe::new(&bare)?,
        variable.low.floor() as i64,
    );
    for step in 0..SETTLED + period as i64 {
        if !matches!(
            (if step < SETTLED { &early } else { &late })
                .at(&[(first + step).into()], Depth::Certain)?,
            Finding::Holds | Finding::Outside
        ) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn is_integer_polynomial(syntax: &Syntax) -> bool {
    denominator(syntax) == Some(1)
}

/// Whether a polynomial in integers misses every square modulo some small number.
pub(super) fn is_never_square(polynomial: &Syntax, problem: &Problem) -> Result<bool, Refusal> {
    for modulus in [5, 7, 9, 16] {
        let residue = Syntax::call(
            Function::Mod,
            [polynomial.clone(), Syntax::integer(modulus)],
        );
        let misses = |root: i64| {
            residue
                .clone()
                .compare(Relation::NotEqual, Syntax::integer(root * root % modulus))
        };
        let formula = all((0..=modulus / 2).map(misses).collect());
        if holds_for_each(&Problem {
            formula,
            ..problem.clone()
        })? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn common(a: u64, b: u64) -> Option<u64> {
    u64::try_from(veracas_numeric::integer::lcm(&a.into(), &b.into()))
        .ok()
        .filter(|both| *both <= MOST_CASES)
}

/// A step in any variable that leaves the value as it is.
fn period(syntax: &Syntax, budget: &Budget) -> Option<u64> {
    let whole = |number: &Syntax| {
        rational_of(number)
            .filter(Rational::is_int)
            .and_then(|value| u64::try_from(value.numerator()).ok())
            .filter(|value| (1..=MOST_CASES).contains(value))
    };
    let by_residue = match syntax.node() {
        Node::Variable(_) | Node::Derivative { .. } | Node::Unknown { .. } => return None,
        Node::Call(Function::Gcd, args)
            if args.len() == 2 && syntax.variables().len() == 1 && whole(&args[1]).is_none() =>
        {
            syntax.variables().first().and_then(|var| {
                u64::try_from(crate::claim::divisor::resultant(
                    &args[0], &args[1], var, budget,
                )?)
                .ok()
            })
        }
        Node::Call(Function::Mod | Function::Gcd, args) if args.len() == 2 => whole(&args[1])
            .zip(denominator(&args[0]))
            .filter(|(_, under)| *under == 1)
            .map(|(modulus, _)| modulus),
        Node::Power(base, exponent) if rational_of(base) == Some(-Rational::ONE) => {
            denominator(exponent).and_then(|under| under.checked_mul(2))
        }
        Node::In(element, set) if *set.node() == Node::NumberSet(NumberSet::Integers) => {
            denominator(element)
        }
        _ => None,
    };
    by_residue.or_else(|| {
        syntax
            .children()
            .into_iter()
            .try_fold(1, |so_far, child| common(so_far, period(child, budget)?))
    })
}

/// For a polynomial with rational coefficients, an integer that clears their denominators.
fn denominator(syntax: &Syntax) -> Option<u64> {
    let small = |value: Option<u64>| value.filter(|value| (1..=MOST_CASES).contains(value));
    match syntax.node() {
        Node::Variable(_) => Some(1),
        Node::Number(_) => small(u64::try_from(rational_of(syntax)?.denominator()).ok()),
        Node::Sum(_) | Node::Negate(_) => syntax
            .children()
            .into_iter()
            .try_fold(1, |so_far, child| common(so_far, denominator(child)?)),
        Node::Product(factors) => factors.iter().try_fold(1u64, |so_far, factor| {
            let own = if factor.divides {
                u64::try_from(rational_of(&factor.value)?.numerator()).ok()
            } else {
                denominator(&factor.value)
            };
            small(so_far.checked_mul(own?))
        }),
        Node::Power(base, exponent) => {
            let power = rational_of(exponent)
                .filter(|power| power.is_int() && *power.numerator() >= Integer::ZERO)?;
            small(denominator(base)?.checked_pow(u32::try_from(power.numerator()).ok()?))
        }
        _ => None,
    }
}
