//! Rules for one node that follow from the signs and the integrality of its parts.

use veracas_numeric::{Effort, Outcome, Rational, Tape};
use veracas_parser::Function::{self, *};
use veracas_parser::{Constant, Relation};

use super::complex::{complex_parts, conjugate};
use crate::functions::circular::{in_radicals, split_pi};

use crate::{Context, Expr, Kind, Signs};

/// More arguments of `min` or `max` than this are not compared in pairs.
const MOST_COMPARED: usize = 24;
const MOST_ROUNDED_BITS: f64 = 16_000.0;

/// Applies the assumptions everywhere: `sqrt(x^2)` is `abs(x)` for real `x`, and `x` if `x >= 0`.
pub fn refine(expr: &Expr, context: &Context) -> Expr {
    expr.transform(|node| refine_node(node, context))
}

/// For a node whose children are refined.
pub(super) fn refine_node(node: &Expr, context: &Context) -> Expr {
    let refined = match node.kind() {
        _ if node.has_infinity() => None,
        Kind::Pow(base, exponent) => power(base, exponent, context),
        Kind::Call(function, args) => call(*function, args, context),
        Kind::Compare(..) | Kind::Member(..) => context.decide(node).map(Expr::boolean),
        _ => None,
    };
    refined.unwrap_or_else(|| node.clone())
}

fn refined_abs(x: &Expr, context: &Context) -> Expr {
    refine_node(&x.abs(), context)
}

fn refined_power(base: &Expr, exponent: &Expr, context: &Context) -> Expr {
    power(base, exponent, context).unwrap_or_else(|| base.pow(exponent))
}

fn power(base: &Expr, exponent: &Expr, context: &Context) -> Option<Expr> {
    let signs = |x: &Expr| context.signs(x);
    let is_whole = exponent.as_integer().is_some();
    match base.kind() {
        Kind::Call(Abs, args)
            if is_whole && context.is_even(exponent) && signs(&args[0]).is_real() =>
        {
            Some(args[0].pow(exponent))
        }
        Kind::Call(Sign, args) if is_whole && signs(&args[0]).is_real() => match context
            .is_odd(exponent)
        {
            true => Some(base.clone()),
            false => (exponent.looks_negative() || signs(&args[0]).is_nonzero()).then(Expr::one),
        },
        _ if is_whole => None,
        Kind::Number(_) if base.is_zero() => signs(exponent).is_positive().then(Expr::zero),
        Kind::Number(_) if base.as_i64() == Some(-1) => alternation(exponent, context),
        Kind::Constant(Constant::I) if context.is_even(exponent) => {
            Some(refined_power(&Expr::from(-1), &(exponent / 2), context))
        }
        Kind::Constant(Constant::E) => {
            let half_turns = |term: &Expr| term / (Expr::i() * Expr::pi());
            let (turning, rest): (Vec<_>, Vec<_>) = exponent
                .terms()
                .iter()
                .cloned()
                .partition(|term| term.has_i() && context.is_integer(&half_turns(term)));
            let turns: Expr = turning.iter().map(half_turns).sum();
            (!turning.is_empty())
                .then(|| refined_power(&Expr::from(-1), &turns, context) * Expr::add(rest).exp())
        }
        Kind::Pow(inner, first) => {
            let product = first * exponent;
            let keeps_zero =
                signs(inner).is_nonzero() || signs(first).is_positive() || first.is_number();
            if keeps_zero
                && (context.is_integer(exponent)
                    || (signs(inner).is_nonnegative() && signs(first).is_real()))
            {
                return Some(inner.pow(product));
            }
            (context.is_even(first) && signs(inner).is_real() && keeps_zero).then(|| {
                let size = refined_abs(inner, context);
                if size.argument_of(Abs).is_some() {
                    refined_power(&size, &product, context)
                } else {
                    size.pow(&product)
                }
            })
        }
        // Squares leave a root; other factors stay, since `sqrt(x)*sqrt(y)` is no simpler.
        Kind::Mul(factors) if exponent.is_number() => {
            let leaves = |factor: &Expr| {
                matches!(factor.kind(), Kind::Pow(_, own) if (own * exponent).coefficient().denominator().is_one())
                    && signs(factor).is_nonnegative()
            };
            let (outside, inside): (Vec<_>, Vec<_>) = factors.iter().cloned().partition(leaves);
            // A factor that may vanish hides the sign of the others.
            let stays_real = signs(&Expr::mul(inside.clone())).is_nonnegative()
                || outside.iter().all(|factor| {
                    signs(factor).is_nonzero() || factor.as_power().1.looks_negative()
                });
            (!outside.is_empty()
                && (stays_real || context.field == veracas_numeric::Field::Complex))
                .then(|| {
                    outside
                        .iter()
                        .map(|factor| refined_power(factor, exponent, context))
                        .product::<Expr>()
                        * Expr::mul(inside).pow(exponent)
                })
        }
        _ => None,
    }
}

/// `(-1)^exponent`, without the even terms of the exponent.
fn alternation(exponent: &Expr, context: &Context) -> Option<Expr> {
    if exponent.is_number() {
        return None;
    }
    if context.is_even(exponent) || context.is_odd(exponent) {
        return Some(Expr::from(if context.is_even(exponent) { 1 } else { -1 }));
    }
    let reduce = |term: &Expr| match term.split_coefficient() {
        _ if context.is_even(term) => Expr::zero(),
        (multiple, rest) if context.is_odd(&Expr::from(&multiple)) && context.is_integer(&rest) => {
            rest
        }
        _ => term.clone(),
    };
    Some(Expr::from(-1).pow(exponent.terms().iter().map(reduce).sum::<Expr>()))
}

fn call(function: Function, args: &[Expr], context: &Context) -> Option<Expr> {
    let x = &args[0];
    let signs = || context.signs(x);
    match function {
        Abs => absolute(x, context),
        Sign | Heaviside | Arg => {
            let sign = [
                (Signs::POSITIVE, 1),
                (Signs::NEGATIVE, -1),
                (Signs::ZERO, 0),
            ]
            .into_iter()
            .find(|(only, _)| signs().is_within(*only));
            match sign {
                Some((_, sign)) => Some(Expr::from(sign).apply(function)),
                None if function == Arg => complex_parts(x, context)
                    .filter(|(_, im)| !im.is_zero())
                    .map(|(re, im)| Expr::call(Atan2, [im, re])),
                None => None,
            }
        }
        Re => complex_parts(x, context).map(|(re, _)| re),
        Im => complex_parts(x, context).map(|(_, im)| im),
        Conjugate => conjugate(x, context),
        Floor | Ceiling | Trunc | Round => rounded(function, x, context),
        Mod if context.is_integer(&(x / &args[1])) => Some(Expr::zero()),
        Mod => {
            let whole = rounded(Floor, &(x / &args[1]), context).filter(|whole| whole.is_number());
            let kept = x
                .terms()
                .iter()
                .filter(|term| !context.is_integer(&(*term / &args[1])))
                .cloned();
            Some(whole.map_or_else(
                || Expr::call(Mod, [kept.sum(), args[1].clone()]),
                |whole| x - whole * &args[1],
            ))
        }
        Min | Max if args.len() <= MOST_COMPARED => {
            let relation = if function == Min {
                Relation::LessEqual
            } else {
                Relation::GreaterEqual
            };
            let beats = |a: &Expr, b: &Expr| context.decide(&a.compare(relation, b)) == Some(true);
            let mut kept: Vec<Expr> = Vec::new();
            for arg in args {
                if !kept.iter().any(|other| beats(other, arg)) {
                    kept.retain(|other| !beats(arg, other));
                    kept.push(arg.clone());
                }
            }
            Some(match kept.as_slice() {
                [a, b] if (a + b).is_zero() => {
                    refined_abs(a, context) * if function == Max { 1 } else { -1 }
                }
                _ => Expr::call(function, kept),
            })
        }
        Cbrt | RealRoot => {
            let index = args.get(1).cloned().unwrap_or_else(|| 3.into());
            let is_power = |factor: &Expr| {
                factor.is_number()
                    || ((factor.as_power().1 / &index).as_integer().is_some()
                        && context.signs(factor.base()).is_real())
            };
            let (outside, inside): (Vec<_>, Vec<_>) =
                x.factors().iter().cloned().partition(is_power);
            let root = |x: Expr| Expr::call(RealRoot, [x, index.clone()]);
            let extract = |factor: Expr| {
                if factor.is_number() {
                    root(factor)
                } else {
                    factor.base().pow(factor.as_power().1 / &index)
                }
            };
            (index.as_integer().is_some() && context.is_odd(&index) && signs().is_real()).then(
                || outside.into_iter().map(extract).product::<Expr>() * root(Expr::mul(inside)),
            )
        }
        Log => x
            .as_exp()
            .filter(|exponent| context.signs(exponent).is_real())
            .cloned(),
        Sin | Cos | Tan | Cot | Sec | Csc => periodic(function, x, context),
        Asin | Acos | Atan | Asinh | Acosh | Atanh => undo(function, x, context),
        Atan2 if context.signs(&args[1]).is_positive() && signs().is_real() => {
            Some((x / &args[1]).atan())
        }
        Atan2 if x.is_zero() && context.signs(&args[1]).is_negative() => Some(Expr::pi()),
        Atan2 => {
            let angle = x
                .factors()
                .iter()
                .find_map(|factor| factor.argument_of(Sin))?;
            let radius = x / angle.sin();
            let is_polar =
                &radius * angle.cos() == args[1] && context.signs(&radius).is_nonnegative();
            (is_polar
                && context.signs(&(angle + Expr::pi())).is_positive()
                && context.signs(&(angle - Expr::pi())).is_nonpositive())
            .then(|| angle.clone())
        }
        Binomial if *x == args[1] && signs().is_nonnegative() => Some(Expr::one()),
        Binomial if (x - &args[1]).is_one() && signs().is_nonnegative() => Some(x.clone()),
        LambertW if args.len() == 1 => {
            let exponent = x.factors().iter().find_map(Expr::as_exp)?;
            (exponent * exponent.exp() == *x && context.signs(&(exponent + 1)).is_nonnegative())
                .then(|| exponent.clone())
        }
        _ => None,
    }
}

fn absolute(x: &Expr, context: &Context) -> Option<Expr> {
    let signs = context.signs(x);
    if signs.is_nonnegative() {
        return Some(x.clone());
    }
    if signs.is_nonpositive() {
        return Some(-x);
    }
    match x.kind() {
        Kind::Mul(factors) => {
            let (mut outside, mut inside) = (Vec::new(), Vec::new());
            for factor in factors {
                match absolute(factor, context)
                    .filter(|size| !size.any(|node| node.argument_of(Abs).is_some()))
                {
                    Some(size) => outside.push(size),
                    None => inside.push(factor.clone()),
                }
            }
            if !outside.is_empty() {
                return Some(Expr::mul(outside) * refined_abs(&Expr::mul(inside), context));
            }
        }
        Kind::Pow(base, exponent) if base.is(Constant::E) => {
            return complex_parts(exponent, context).map(|(re, _)| re.exp());
        }
        Kind::Pow(base, exponent) if base.is_number() && context.signs(exponent).is_real() => {
            return Some(base.abs().pow(exponent));
        }
        _ => {}
    }
    let (re, im) = complex_parts(x, context).filter(|(_, im)| !im.is_zero())?;
    Some(refined_power(
        &(re.pow(2) + im.pow(2)),
        &Expr::ratio(1, 2),
        context,
    ))
}

fn rounded(function: Function, x: &Expr, context: &Context) -> Option<Expr> {
    if context.is_integer(x) {
        return Some(x.clone());
    }
    let range = context.range(x);
    if let (Some(low), Some(high), true) = (&range.low, &range.high, range.signs.is_real()) {
        // An open end is tested just inside, which is nearer than any jump can be.
        let inside = |end: &crate::context::End, towards: i64| {
            let step = Rational::from(towards * i64::from(end.open))
                / Rational::from(end.value.denominator() * 4u8);
            Expr::from(&end.value + step).apply(function)
        };
        if inside(low, 1) == inside(high, -1) {
            return Some(inside(low, 1));
        }
    }
    if let Some(whole) = rounded_constant(function, x, context) {
        return Some(whole);
    }
    let (whole, rest): (Vec<_>, Vec<_>) = x
        .terms()
        .iter()
        .cloned()
        .partition(|term| context.is_integer(term));
    (matches!(function, Floor | Ceiling) && !whole.is_empty())
        .then(|| Expr::add(whole) + refine_node(&Expr::add(rest).apply(function), context))
}

/// The integer, if a ball around the constant `x` lies between two jumps.
fn rounded_constant(function: Function, x: &Expr, context: &Context) -> Option<Expr> {
    if !x.is_constant() {
        return None;
    }
    let value = |expr: &Expr, bits| {
        let tape = Tape::compile(&[expr.to_syntax()], &[], context.budget).ok()?;
        let effort = Effort {
            bits,
            exactness: false,
        };
        match tape
            .evaluate(&[], context.field, effort, context.budget)
            .ok()?
            .outcomes
            .pop()?
        {
            Outcome::Number(value) => Some(value),
            _ => None,
        }
    };
    let size = value(x, 64)?.log2_upper().max(0.0);
    if size > MOST_ROUNDED_BITS {
        return None;
    }
    // A power of a Pisot number is as near to an integer as it is large.
    let whole = value(&x.apply(function), 2 * size as usize + 256)?;
    whole.as_rational().cloned().map(Expr::from)
}

/// Whole half turns leave a circular function, and a simple angle gives a number.
fn periodic(function: Function, angle: &Expr, context: &Context) -> Option<Expr> {
    let (multiple, rest) = split_pi(angle);
    if rest.is_zero() {
        return in_radicals(function, &multiple).filter(|value| {
            value.size() <= 12
                && matches!(function, Sin | Cos | Tan | Cot)
                && !value.any(|node| node.base().is_sum() && node.base() != node)
        });
    }
    if !angle.has(&Expr::pi()) || super::is_too_big(angle) {
        return None;
    }
    let terms = crate::distribute(angle, context).ok()?.terms().to_vec();
    let (whole, rest): (Vec<_>, Vec<_>) = terms
        .into_iter()
        .partition(|term| context.is_integer(&(term / Expr::pi())));
    let turns: Expr = whole.iter().map(|term| term / Expr::pi()).sum();
    let sign = if matches!(function, Tan | Cot) {
        Expr::one()
    } else {
        refined_power(&Expr::from(-1), &turns, context)
    };
    (!whole.is_empty()).then(|| sign * Expr::add(rest).apply(function))
}

/// An inverse function of its own function, where the argument stays on one branch.
fn undo(function: Function, x: &Expr, context: &Context) -> Option<Expr> {
    let (inner, angle) = x.as_unary()?;
    if !context.signs(angle).is_real() {
        return None;
    }
    let right = Expr::pi() / 2;
    // The count of half turns past `start`, if it is the same for every value of the angle.
    let branch = |angle: &Expr, start: Expr| {
        let turns = context.range(&((angle - &start) / Expr::pi()));
        let count =
            Expr::from(((turns.low?.value + turns.high?.value) / Rational::from(2)).floor());
        let past = angle - start - &count * Expr::pi();
        (context.signs(&past).is_nonnegative()
            && context.signs(&(Expr::pi() - past)).is_nonnegative())
        .then_some(count)
    };
    let arcsine = |angle: &Expr| {
        branch(angle, -&right).map(|k| Expr::from(-1).pow(&k) * (angle - k * Expr::pi()))
    };
    match (function, inner) {
        (Asinh, Sinh) | (Atanh, Tanh) => Some(angle.clone()),
        (Acosh, Cosh) => Some(refined_abs(angle, context)),
        (Atan, Tan) => branch(angle, -&right).map(|k| angle - k * Expr::pi()),
        (Asin, Sin) => arcsine(angle),
        (Asin, Cos) => arcsine(&(&right - angle)),
        (Acos, Cos) => arcsine(&(&right - angle)).map(|value| &right - value),
        (Acos, Sin) => arcsine(angle).map(|value| &right - value),
        _ => None,
    }
}
