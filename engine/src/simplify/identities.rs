//! Changes of vocabulary that may be longer in themselves, but let terms cancel.

use veracas_parser::Function::*;
use veracas_parser::Relation;

use super::forms::tidy;
use super::refine::{refine, refine_node};
use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use crate::rewrite::inverse_hyperbolic_to_logs;
use crate::rewrite::logs::expand_logs;
use crate::{Context, Expr, Kind, Signs, Stop, rational};

/// Only so many assumed equations are tried, each solved for so many of its terms.
const MOST_EQUATIONS: usize = 4;

/// Equal forms of `expr` in other functions.
pub fn restatements(expr: &Expr, context: &Context) -> Result<Vec<Expr>, Stop> {
    let mut forms = vec![expr.transform(|node| complement(node, context))];
    let has = |functions: &[_]| {
        expr.any(|node| {
            node.as_unary()
                .is_some_and(|(own, _)| functions.contains(&own))
        })
    };
    if has(&[Asinh, Acosh, Atanh]) && has(&[Log]) {
        forms.push(expand_logs(
            &inverse_hyperbolic_to_logs(expr),
            true,
            context,
        )?);
    }
    if has(&[Asin, Acos, Atan, Asinh, Acosh, Atanh]) {
        for family in [CIRCULAR, HYPERBOLIC] {
            let is_inverse = |term: &Expr| {
                let (multiple, call) = term.split_coefficient();
                matches!(Expr::from(multiple).as_i64(), Some(-6..=6))
                    && matches!(
                        call.as_unary(),
                        Some((Asin | Acos | Atan | Asinh | Acosh | Atanh, _))
                    )
            };
            let undoes =
                |angle: &Expr| angle.terms().len() <= 3 && angle.terms().iter().all(is_inverse);
            forms.push(expr.try_transform(|node| match family.read(node) {
                Some((angle, ..)) if undoes(angle) => family.expand(node, context),
                _ => Ok(node.clone()),
            })?);
        }
    }
    if has(&[Conjugate, Re, Im]) {
        forms.extend(in_parts(expr, context));
    }
    let equations = context.facts().iter().filter(|(_, signs)| signs.is_zero());
    for (zero, _) in equations.take(MOST_EQUATIONS) {
        for term in zero
            .terms()
            .iter()
            .filter(|term| !term.is_constant())
            .take(MOST_EQUATIONS)
        {
            let (multiple, part) = term.split_coefficient();
            forms.push(expr.replace(&part, &(&part - zero / multiple)));
        }
    }
    forms.retain(|form| form != expr);
    Ok(forms)
}

fn complement(node: &Expr, context: &Context) -> Expr {
    let right = Expr::pi() / 2;
    let is_reciprocal = |x: &Expr| {
        !x.is_number()
            && x.factors()
                .last()
                .is_some_and(|last| last.as_power().1.looks_negative())
    };
    match node.as_unary() {
        Some((Acos, x)) => right - x.asin(),
        Some((Erfc, x)) => 1 - x.apply(Erf),
        Some((Ceiling, x)) => -(-x).floor(),
        Some((Acot, x)) if context.signs(x).is_nonnegative() => right - x.atan(),
        Some((Atan, x))
            if is_reciprocal(x)
                && (context.signs(x).is_positive() || context.signs(x).is_negative()) =>
        {
            right * refine_node(&x.sign(), context) - x.recip().atan()
        }
        _ => node.clone(),
    }
}

/// With each complex variable as its real and imaginary parts; and the same with its modulus.
fn in_parts(expr: &Expr, context: &Context) -> Vec<Expr> {
    let (mut apart, mut moduli) = (Vec::new(), Vec::new());
    for name in expr
        .symbols()
        .iter()
        .filter(|name| context.is_complex(name))
    {
        let z = Expr::from(name);
        let (re, im) = (z.apply(Re), z.apply(Im));
        moduli.push((im.pow(2), z.abs().pow(2) - re.pow(2)));
        apart.extend([
            (z, &re + &im * Expr::i()),
            (re.clone(), re),
            (im.clone(), im),
        ]);
    }
    let split = refine(&expr.replace_all(&apart), context);
    let flat = Some(&split)
        .filter(|split| !super::is_too_big(split))
        .and_then(|split| crate::distribute(split, context).ok());
    flat.map(|flat| flat.replace_all(&moduli))
        .into_iter()
        .chain([split])
        .collect()
}

/// Splits on the sign at one corner, and joins the two cases again if one expression gives both.
pub fn across_corner(expr: &Expr, context: &Context) -> Result<Vec<Expr>, Stop> {
    let corner = |node: &Expr| match node.kind() {
        Kind::Call(Abs, args) => Some(args[0].clone()),
        Kind::Call(Min | Max, args) if args.len() == 2 => Some(&args[0] - &args[1]),
        _ => None,
    };
    let corners = expr.find_all(|node| corner(node).is_some());
    let Some(gap) = corners
        .first()
        .and_then(corner)
        .filter(|gap| context.signs(gap).is_real())
    else {
        return Ok(Vec::new());
    };
    let on_side = |signs| {
        let side = context.with_signs(&gap, signs);
        tidy(&refine(expr, &side), &side)
    };
    let (upper, lower) = (on_side(Signs::NON_NEGATIVE)?, on_side(Signs::NON_POSITIVE)?);
    let cases = Expr::piecewise([
        (upper, gap.compare(Relation::GreaterEqual, 0)),
        (lower, Expr::boolean(true)),
    ]);
    Ok(Vec::from_iter(
        if matches!(cases.kind(), Kind::Piecewise(_)) {
            unsplit(&cases, context)
        } else {
            Some(cases)
        },
    ))
}

/// Two pieces that meet, as one expression: `piecewise((x, x >= 0), (-x, true))` is `abs(x)`.
pub fn unsplit(piecewise: &Expr, context: &Context) -> Option<Expr> {
    let Kind::Piecewise(pieces) = piecewise.kind() else {
        return None;
    };
    let [(first, condition), (second, otherwise)] = pieces.as_slice() else {
        return None;
    };
    let (Kind::Compare(relation, left, right), Some(true)) =
        (condition.kind(), otherwise.as_boolean())
    else {
        return None;
    };
    let upper = match relation {
        Relation::Greater | Relation::GreaterEqual => left - right,
        Relation::Less | Relation::LessEqual => right - left,
        _ => return None,
    };
    let slope = rational::cancel(&((first - second) / &upper), context)
        .ok()
        .filter(Expr::is_number)?;
    let is_entire = |value: &Expr| {
        value.terms().iter().all(|term| {
            super::is_monomial(term) && !term.any(|node| node.as_power().1.looks_negative())
        })
    };
    let extreme = if slope.looks_negative() { Min } else { Max };
    (is_entire(first) && is_entire(second)).then(|| {
        refine_node(
            &Expr::call(extreme, [first.clone(), second.clone()]),
            context,
        )
    })
}
