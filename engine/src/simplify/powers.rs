//! The laws of powers and of absolute values, in both directions, where the signs allow.

use std::collections::BTreeMap;

use veracas_numeric::Rational;
use veracas_numeric::integer::Signed;
use veracas_parser::Function::{Abs, Cos, Cosh, Log, Sign};

use super::cost::is_too_big;
use super::forms::{cheapest, tidy};
use super::refine::refine_node;
use crate::expr::radical::coprime_powers;
use crate::rewrite::logs::expand_logs;
use crate::{Context, Expr, Kind, Stop, distribute, rational};

/// Takes powers of products, of rationals and of factorable sums apart.
pub fn split_powers(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    expr.try_transform(|node| {
        let Kind::Pow(base, exponent) = node.kind() else {
            return Ok(node.clone());
        };
        if exponent.as_integer().is_some() || (base.is_number() && exponent.is_number()) {
            return Ok(node.clone());
        }
        if node.as_exp().is_some() {
            return exp_of_logs(exponent, context);
        }
        if exponent.any(|part| part.argument_of(Log).is_some()) && context.signs(base).is_positive()
        {
            return exp_of_logs(
                &expand_logs(&(exponent * base.log()), false, context)?,
                context,
            );
        }
        if let Some(root) = denest(base, exponent, context)? {
            return Ok(root);
        }
        let is_factored = exponent.is_number() && base.size() <= 80 && !is_too_big(base);
        let factored = if is_factored {
            rational::factor(base, context)?
        } else {
            base.clone()
        };
        let factored = Expr::factored(factored.factors().iter().map(as_half_angle));
        let is_whole = context.is_integer(exponent);
        let (mut outside, mut inside) = (Vec::new(), Vec::new());
        for factor in factored.factors() {
            let signs = context.signs(factor);
            match factor.as_rational() {
                Some(value) if !value.is_zero() => {
                    let (above, below) = (
                        veracas_numeric::integer::Abs::abs(value.numerator()),
                        value.denominator().clone().into(),
                    );
                    let primes =
                        coprime_powers([(&above, &Rational::ONE), (&below, &Rational::NEG_ONE)]);
                    outside.extend(
                        primes
                            .into_iter()
                            .map(|(prime, count)| Expr::from(prime).pow(exponent * count)),
                    );
                    inside.extend(value.is_negative().then(|| Expr::from(-1)));
                }
                _ if is_whole || signs.is_nonnegative() => {
                    outside.push(refine_node(&factor.pow(exponent), context))
                }
                _ => inside.push(factor.clone()),
            }
        }
        // Where a factor vanishes the others may be negative, and have no real root.
        let rest = Expr::mul(inside);
        let may_vanish = factored.factors().iter().any(|f| {
            !context.signs(f).is_nonzero()
                && context.signs(f).is_nonnegative()
                && !f.as_power().1.looks_negative()
        });
        if !is_whole
            && may_vanish
            && context.field == veracas_numeric::Field::Real
            && !context.signs(&rest).is_nonnegative()
        {
            return Ok(node.clone());
        }
        let rest = cheapest(rest.clone(), [distribute(&rest, context)?]);
        Ok(Expr::mul(outside) * rest.pow(exponent))
    })
}

/// `1 - cos(x)` is `2*sin(x/2)^2`, which has a square root; and likewise its kin.
fn as_half_angle(factor: &Expr) -> Expr {
    let (offset, wave) = factor.split_offset();
    match (Expr::from(offset).as_i64(), wave.as_unary()) {
        (Some(1), Some((function @ (Cos | Cosh), x))) => (x / 2).apply(function).pow(2) * 2,
        (Some(-1), Some((Cos, x))) => (x / 2).sin().pow(2) * -2,
        (Some(-1), Some((Cosh, x))) => (x / 2).sinh().pow(2) * 2,
        _ => factor.clone(),
    }
}

/// `sqrt(a + b)`, where `b` has a square root in it, is `sqrt((a + d)/2) ± sqrt((a - d)/2)` if
/// `a^2 - b^2` is a square `d^2` and neither new radicand is negative.
fn denest(base: &Expr, exponent: &Expr, context: &Context) -> Result<Option<Expr>, Stop> {
    let has_root = |term: &&Expr| {
        term.factors()
            .iter()
            .any(|factor| factor.as_power().1.as_ratio() == Some((1, 2)))
    };
    let is_usable = base.is_sum()
        && base.size() <= 40
        && !base.is_constant()
        && !is_too_big(base)
        && matches!(exponent.as_ratio(), Some((_, 2)));
    let Some(b) = base.terms().iter().find(has_root).filter(|_| is_usable) else {
        return Ok(None);
    };
    let a = base - b;
    let square = rational::factor(&distribute(&(a.pow(2) - b.pow(2)), context)?, context)?;
    let halved = square
        .factors()
        .iter()
        .map(|factor| match factor.as_power() {
            _ if factor.is_number() => Some(factor.sqrt()).filter(Expr::is_number),
            (base, count) => Some(count / 2)
                .filter(|half| half.as_integer().is_some())
                .map(|half| base.pow(half)),
        });
    let Some(d) = halved.product::<Option<Expr>>() else {
        return Ok(None);
    };
    let (first, second) = (
        distribute(&((&a + &d) / 2), context)?,
        distribute(&((a - d) / 2), context)?,
    );
    let root = match context.signs(b) {
        _ if !context.signs(&first).is_nonnegative()
            || !context.signs(&second).is_nonnegative() =>
        {
            return Ok(None);
        }
        signs if signs.is_nonnegative() => first.sqrt() + second.sqrt(),
        signs if signs.is_nonpositive() => (first.sqrt() - second.sqrt()).abs(),
        _ => return Ok(None),
    };
    Ok(Some(root.pow(exponent * 2)))
}

/// `exp(a*log(b))` is `b^a`, by definition.
fn exp_of_logs(exponent: &Expr, context: &Context) -> Result<Expr, Stop> {
    if is_too_big(exponent) {
        return Ok(exponent.exp());
    }
    let power = |term: &Expr| {
        let found = term
            .factors()
            .iter()
            .find_map(|factor| Some((factor, factor.argument_of(Log)?)));
        found.map_or_else(|| term.exp(), |(log, base)| base.pow(term / log))
    };
    Ok(distribute(exponent, context)?
        .terms()
        .iter()
        .map(power)
        .product())
}

/// Joins the factors of a product that have one exponent, and takes a coefficient into a power of
/// the same number: `2^x*3^x` is `6^x`, and `2*2^x` is `2^(x + 1)`.
pub fn join_powers(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    if expr.is_sum() {
        return expr.try_map(|term| join_powers(term, context));
    }
    let mut groups = BTreeMap::<Expr, Vec<Expr>>::new();
    let mut others = Vec::new();
    for factor in expr.factors() {
        let (base, exponent) = factor.as_power();
        let is_joinable = || context.signs(&base).is_nonnegative() || context.is_integer(&exponent);
        if exponent.as_integer().is_some() || factor.as_exp().is_some() || !is_joinable() {
            others.push(factor.clone());
        } else if base.is_number()
            && !exponent.is_number()
            && exponent.content().denominator().is_one()
            && exponent.content() <= 64.into()
        {
            let count =
                exponent.content() * Rational::from(if exponent.looks_negative() { -1 } else { 1 });
            groups
                .entry(exponent / &count)
                .or_default()
                .push(base.pow(count));
        } else if exponent.looks_negative()
            && (exponent.is_number() || context.signs(&base).is_nonzero())
        {
            groups.entry(-exponent).or_default().push(base.recip());
        } else {
            groups.entry(exponent).or_default().push(base);
        }
    }
    for (exponent, bases) in groups {
        let power = |base: Expr| refine_node(&base.pow(&exponent), context);
        let joined = Expr::mul(bases);
        let is_safe = exponent.is_number() || context.signs(&joined).is_nonzero();
        let inverted = (is_safe && context.signs(&joined).is_positive())
            .then(|| tidy(&joined.recip(), context))
            .transpose()?;
        others.push(cheapest(
            power(tidy(&joined, context)?),
            inverted.map(|base| base.pow(-&exponent)),
        ));
    }
    let joined = Expr::factored(others);
    Ok(cheapest(absorb(&joined), [absorb(expr), joined]))
}

fn absorb(product: &Expr) -> Expr {
    let mut best = product.clone();
    for factor in product.factors() {
        let Kind::Pow(base, exponent) = factor.kind() else {
            continue;
        };
        if !base.is_number()
            || base.is_zero()
            || exponent.is_number()
            || !best.factors().contains(factor)
        {
            continue;
        }
        let rest = &best / factor;
        let shifted = (-8..=8).map(|shift: i64| {
            Expr::factored([&rest * base.pow(-shift), base.pow(exponent + shift)])
        });
        best = cheapest(best.clone(), shifted);
    }
    best
}

/// Products of a real value, its absolute value and its sign, and of several absolute values.
pub fn join_absolutes(product: &Expr, context: &Context) -> Vec<Expr> {
    let rewrite = |change: &dyn Fn(&Expr) -> Option<Expr>| {
        let each = product.factors().iter().map(|factor| {
            match (change(factor.base()), factor.as_power().1) {
                (Some(new), count) if count.as_integer().is_some() => new.pow(count),
                _ => factor.clone(),
            }
        });
        each.product::<Expr>()
    };
    let refined = |expr: Expr| {
        expr.factors()
            .iter()
            .map(|factor| refine_node(factor, context))
            .product::<Expr>()
    };
    let mut forms = Vec::new();
    for factor in product.factors() {
        let Some((Abs | Sign, x)) = factor.base().as_unary() else {
            continue;
        };
        if !context.signs(x).is_real() {
            continue;
        }
        let has = |base: &Expr| product.factors().iter().any(|other| other.base() == base);
        if has(x) || (has(&x.abs()) && has(&x.sign())) {
            forms.push(refined(rewrite(&|base| {
                (base == x).then(|| x.abs() * x.sign())
            })));
            forms.push(refined(rewrite(&|base| {
                (*base == x.abs()).then(|| x * x.sign())
            })));
            if has(x) || factor.base() == &x.abs() {
                // `x*sign(x)` is `abs(x)`, and `abs(x)*sign(x)` is `x`.
                let (from, to) = if has(x) {
                    (x.clone(), x.abs())
                } else {
                    (x.abs(), x.clone())
                };
                let is_upright = |base: &Expr| {
                    product
                        .factors()
                        .iter()
                        .any(|f| f.base() == base && !f.as_power().1.looks_negative())
                };
                if has(&x.sign()) {
                    let power = if is_upright(&from) { 1 } else { -1 };
                    forms.push(refined(product / x.sign() * (to / from).pow(power)));
                }
            }
        }
    }
    let is_absolute = |factor: &Expr| {
        factor.base().argument_of(Abs).is_some() && factor.as_power().1.as_integer().is_some()
    };
    let (absolutes, others): (Vec<_>, Vec<_>) =
        product.factors().iter().cloned().partition(is_absolute);
    if absolutes.len() > 1 {
        let inside = absolutes
            .iter()
            .filter_map(|factor| Some(factor.base().argument_of(Abs)?.pow(factor.as_power().1)));
        if let Ok(inside) = tidy(&inside.product(), context) {
            forms.push(refine_node(&inside.abs(), context) * Expr::mul(others));
        }
    }
    forms
}
