//! A formula may meet an equation on both sides of a point and jump there. It is then the solution
//! only between the jumps nearest to where it starts.

use veracas_engine::limit::{Limit, limit};
use veracas_engine::solve::{Piece, real_set};
use veracas_engine::{Context, Expr, Kind, Stop, derivative};
use veracas_parser::{Function, Name, Relation, Side, Syntax};

use crate::check::ode::Question;

/// The distances from the start within which jumps are sought, until a candidate turns up.
const RADII: [i64; 3] = [8, 128, 2048];
/// How many candidates are tried on each side.
const MOST_TRIED: usize = 4;

/// Bounds on the variable, if the solution or a derivative below the order of the equation jumps.
pub(super) fn between_jumps(question: &Question, values: &[Expr]) -> Result<Vec<Syntax>, Stop> {
    let (x, context) = (&question.var, question.setting.context()?);
    let Some(start) = start(question, &context)?.filter(|_| values.iter().any(|y| may_jump(y, x)))
    else {
        return Ok(Vec::new());
    };
    let mut jets = Vec::new();
    for (value, &order) in values.iter().zip(&question.orders) {
        let mut jet = value.clone();
        for _ in 1..order {
            let next = derivative(&jet, x, &context)?;
            jets.push(std::mem::replace(&mut jet, next));
        }
        jets.push(jet);
    }
    let jumps_at = |point: &Expr| {
        for jet in &jets {
            if let Some(Limit::Sides(left, right)) =
                Stop::attempt(limit(jet, x, point, Side::Both, &context))?
                && !left.has_infinity()
                && !right.has_infinity()
            {
                return Ok(true);
            }
        }
        Ok::<_, Stop>(false)
    };
    let mut bounds = Vec::new();
    // A condition at a jump was met from the right.
    for (near, direction, bound) in [
        (Relation::LessEqual, -1, Relation::Greater),
        (Relation::Greater, 1, Relation::Less),
    ] {
        let mut points = Vec::new();
        for u in breaks(&jets, x) {
            points.extend(zeros(&u, x, (&start, near), direction, &context)?);
        }
        let mut placed: Vec<_> = points
            .into_iter()
            .map(|point| {
                (
                    context
                        .range(&((&point - &start) * direction))
                        .low
                        .map(|end| end.value),
                    point,
                )
            })
            .collect();
        placed.sort();
        placed.dedup();
        for (_, point) in placed.iter().take(MOST_TRIED) {
            if jumps_at(point)? {
                bounds.push(Expr::from(x).compare(bound, point).to_syntax());
                break;
            }
        }
    }
    Ok(bounds)
}

/// The point of the conditions of a differential equation, if they have just one.
fn start(question: &Question, context: &Context) -> Result<Option<Expr>, Stop> {
    let mut points = Vec::new();
    for condition in &question.conditions {
        for node in Expr::from_syntax(condition, context)?.find_all(|_| true) {
            if let Kind::Unknown { args, .. } = node.kind() {
                points.extend(args.first().cloned());
            }
        }
    }
    points.dedup();
    let only = points
        .pop()
        .filter(|_| points.is_empty() && !question.is_recurrence);
    Ok(only.filter(|point| point.is_constant() && !point.has_infinity()))
}

fn may_jump(value: &Expr, x: &Name) -> bool {
    value.any(|node| match node.kind() {
        Kind::Pow(base, by) => by.as_integer().is_none() && base.contains(x),
        Kind::Call(
            Function::Abs
            | Function::Sign
            | Function::Atan
            | Function::Acot
            | Function::Asin
            | Function::Acos,
            _,
        ) => node.contains(x),
        _ => false,
    })
}

/// Expressions, one of which is zero wherever a value may jump.
fn breaks(values: &[Expr], x: &Name) -> Vec<Expr> {
    let own = |node: &Expr| match (node.kind(), node.as_unary()) {
        (Kind::Pow(base, by), _) if by.as_i64().is_none_or(|by| by < 0) => Some(base.clone()),
        (_, Some((Function::Abs | Function::Sign | Function::Acot, u))) => Some(u.clone()),
        (_, Some((Function::Tan | Function::Sec, u))) => Some(u.cos()),
        (_, Some((Function::Cot | Function::Csc, u))) => Some(u.sin()),
        _ => None,
    };
    let nodes = values.iter().flat_map(|value| value.find_all(|_| true));
    let mut found: Vec<Expr> = nodes.filter_map(|node| own(&node)).collect();
    found.retain(|u| u.contains(x) && u.symbols().len() == 1);
    found.sort();
    found.dedup();
    found
}

/// The nearest zeros of `u` on one side of the start.
fn zeros(
    u: &Expr,
    x: &Name,
    (start, near): (&Expr, Relation),
    direction: i64,
    context: &Context,
) -> Result<Vec<Expr>, Stop> {
    let var = Expr::from(x);
    for radius in RADII {
        let formula = Expr::and([
            u.compare(Relation::Equal, 0),
            var.compare(near, start),
            ((&var - start) * direction).compare(Relation::Less, radius),
        ]);
        let Some(set) = Stop::attempt(real_set(&formula.to_syntax(), x, context))? else {
            break;
        };
        if !set.pieces.is_empty() {
            return Ok(set.pieces.iter().flat_map(Piece::values).cloned().collect());
        }
    }
    Ok(Vec::new())
}
