//! The shortest spelling of a solution. Constants are recognised from their digits, and a guess is
//! kept only if the oracle finds it equal.

use veracas_numeric::algebraic::simplest_between;
use veracas_numeric::integer::{Abs, BitTest};
use veracas_numeric::{Integer, Rational, Value};
use veracas_parser::Function;

use super::kernels::{factored, normal};
use super::oracle::{Oracle, Verdict};
use super::roots::algebraic_expr;
use super::zeros::common_measure;
use crate::expr::radical::split;
use crate::{Expr, Kind, Stop, expand, simplify};

const BITS: usize = 256;
/// A guess has at most this many bits above or below its bar.
const GUESS_BITS: usize = 48;
/// Larger expressions are left as they are.
const MOST_SIZE: usize = 400;

pub(super) fn tidy(value: &Expr, oracle: &Oracle) -> Result<Expr, Stop> {
    if value.size() == 1 || value.size() > MOST_SIZE {
        return Ok(value.clone());
    }
    let (context, budget) = (&oracle.context, oracle.context.budget);
    let value = tidy_constant(value, oracle)?;
    let mut forms = vec![value.clone(), through_lambert(&value)];
    for form in [
        normal(&forms[1], budget),
        factored(&forms[1], budget),
        expand(&forms[1], context),
        simplify(&forms[1], context),
    ] {
        forms.extend(Stop::attempt(form)?);
    }
    let gathered: Vec<_> = forms.iter().map(gather_logarithms).collect();
    let usable = |form: &Expr| !form.is_undefined() && (value.has_i() || !form.has_i());
    Ok(forms
        .into_iter()
        .chain(gathered)
        .filter(usable)
        .min_by_key(weight)
        .unwrap_or(value))
}

/// For a final answer, which may keep a number outside a sum: `(1 + sqrt(5))/2`, `a/(b - c)`.
pub(super) fn presented(value: &Expr, oracle: &Oracle) -> Result<Expr, Stop> {
    if value.size() == 1 || value.size() > MOST_SIZE {
        return Ok(value.clone());
    }
    let mut forms = Vec::new();
    for form in [
        Some(value.clone()),
        Stop::attempt(normal(value, oracle.context.budget))?,
    ]
    .into_iter()
    .flatten()
    {
        let content = Some(form.content())
            .filter(|content| form.is_sum() && !content.is_int())
            .unwrap_or(Rational::ONE);
        let held = Expr::factored([form.scale(&(Rational::ONE / &content)), content.into()]);
        for (place, factor) in held.factors().iter().enumerate() {
            if let (sum, Some(power @ (1 | -1))) = (factor.base(), factor.as_power().1.as_i64())
                && sum.is_sum()
                && held.factors().len() > 1
            {
                let mut factors = held.factors().to_vec();
                factors[place] = (-sum).pow(power);
                forms.push(Expr::factored(factors.into_iter().chain([(-1).into()])));
            }
        }
        forms.insert(0, held);
    }
    forms.push(value.clone());
    Ok(forms
        .into_iter()
        .min_by_key(weight)
        .unwrap_or_else(|| value.clone()))
}

/// The length of the text, with a price on a sum of radicals or of imaginary terms below a bar.
fn weight(expr: &Expr) -> usize {
    let is_surd = |term: &Expr| {
        term.has_i() || term.any(|node| node.as_power().1.as_ratio().is_some_and(|(_, q)| q > 1))
    };
    let awkward = expr.any(|node| {
        node.is_constant() && node.as_power().1.looks_negative() && is_surd(node.base())
    });
    expr.to_string().len() + if awkward { 20 } else { 0 }
}

/// Anything but a constant is returned as it is.
pub(super) fn tidy_constant(value: &Expr, oracle: &Oracle) -> Result<Expr, Stop> {
    if value.is_number() || matches!(value.kind(), Kind::RootOf { .. }) {
        return Ok(value.clone());
    }
    let Some(number) = oracle.value(value, BITS, false)? else {
        return Ok(value.clone());
    };
    let (re, im) = number.parts();
    if let Some((re, im)) = guess(&re).zip(guess(&im)) {
        let guessed = re + im * Expr::i();
        if guessed == *value || oracle.judge(&(value - &guessed))? == Verdict::Zero {
            return Ok(guessed);
        }
    }
    let transcendental = |node: &Expr| match node.kind() {
        Kind::Call(function, _) => !matches!(
            function,
            Function::Cbrt | Function::RealRoot | Function::Abs
        ),
        kind => matches!(kind, Kind::Constant(_)),
    };
    if value.size() > 8
        && !value.any(|node| node.is_constant() && transcendental(node))
        && !value.has_i()
    {
        let exact = oracle
            .value(value, BITS, true)?
            .and_then(|exact| exact.to_algebraic());
        if let Some(exact) = exact {
            let spelt = algebraic_expr(&exact, oracle)?;
            let hides_radicals =
                spelt.binder().is_some() && !value.any(|node| node.binder().is_some());
            if !hides_radicals && (exact.degree() == 2 || weight(&spelt) < weight(value)) {
                return Ok(spelt);
            }
        }
    }
    Ok(value.clone())
}

/// A simple rational, or such a multiple of `pi`, very near a real number.
fn guess(number: &Value) -> Option<Expr> {
    let near = number.enclose(BITS).re.midpoint_rational()?;
    let pi = Value::pi_times(Rational::ONE)
        .enclose(BITS)
        .re
        .midpoint_rational()?;
    let simple = |near: Rational| {
        let slack = Rational::ONE / Rational::from(Integer::ONE << (3 * GUESS_BITS));
        let guess = simplest_between(&near - &slack, near + slack);
        (guess
            .denominator()
            .bit_len()
            .max(guess.numerator().bit_len())
            <= GUESS_BITS)
            .then_some(guess)
    };
    simple(near.clone())
        .map(Expr::from)
        .or_else(|| Some(Expr::pi() * simple(near / pi)?))
}

/// The value of a quotient that may be a rational in disguise.
pub(super) fn as_rational(quotient: &Expr, oracle: &Oracle) -> Result<Option<Rational>, Stop> {
    let Some(reduced) = Stop::attempt(normal(quotient, oracle.context.budget))? else {
        return Ok(None);
    };
    Ok(tidy_constant(&reduced, oracle)?.as_rational().cloned())
}

fn logarithm_of_rational(expr: &Expr) -> Option<&Rational> {
    expr.argument_of(Function::Log)?
        .as_rational()
        .filter(|value| **value > Rational::ZERO)
}

/// `log(12)` as `2*log(2) + log(3)`.
pub(super) fn split_logarithms(expr: &Expr) -> Expr {
    let of_integer = |value: &Integer| {
        split(value)
            .into_iter()
            .map(|(base, count)| Expr::from(base).log() * count)
            .sum::<Expr>()
    };
    expr.transform(|node| match logarithm_of_rational(node) {
        Some(value) => {
            of_integer(value.numerator()) - of_integer(&value.denominator().clone().into())
        }
        None => node.clone(),
    })
}

fn gather_logarithms(expr: &Expr) -> Expr {
    expr.transform(|node| {
        let is_log = |term: &&Expr| logarithm_of_rational(&term.split_coefficient().1).is_some();
        let (logs, others): (Vec<&Expr>, Vec<&Expr>) = node.terms().iter().partition(is_log);
        let weights: Vec<_> = logs.iter().map(|term| term.coefficient().clone()).collect();
        let unit = common_measure(&weights);
        if logs.len() < 2
            || weights
                .iter()
                .any(|weight| (weight / &unit).abs() > 20.into())
        {
            return node.clone();
        }
        let product: Expr = logs.iter().map(|&term| (term / &unit).exp()).product();
        product.log() * unit + Expr::add(others.into_iter().cloned())
    })
}

/// `exp(LambertW(z))` as `z/LambertW(z)`, where `z` is not zero.
fn through_lambert(expr: &Expr) -> Expr {
    expr.transform(|node| {
        let Some(exponent) = node.as_exp() else {
            return node.clone();
        };
        let each = exponent.terms().iter().map(|term| {
            let (count, w) = term.split_coefficient();
            match w.kind() {
                Kind::Call(Function::LambertW, args) if args[0].is_constant() && count.is_int() => {
                    (&args[0] / &w).pow(count)
                }
                _ => term.exp(),
            }
        });
        each.product()
    })
}
