//! Ranges of the functions that hardware floats lack, from ball arithmetic.

use veracas_numeric::{Ball, Budget, Effort, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Function, Name, Syntax};

use super::Range;
use crate::Expr;

const BITS: usize = 64;
/// Up to this size an evaluation is short, and needs no deadline.
const LARGEST: f64 = 1e4;

pub(super) fn constant(expr: &Expr) -> Range {
    if !expr.is_constant() || expr.size() > 200 {
        return Range::UNKNOWN;
    }
    evaluate(expr.to_syntax(), &[], &[]).unwrap_or(Range::UNKNOWN)
}

pub(super) fn call(function: Function, args: &[Range]) -> Range {
    let names: Vec<Name> = (0..args.len()).map(|k| format!("x{k}").into()).collect();
    let syntax = Syntax::call(
        function,
        names
            .iter()
            .cloned()
            .map(Syntax::variable)
            .collect::<Vec<_>>(),
    );
    let point: Option<Vec<Value>> = args.iter().map(|&arg| value(arg)).collect();
    let range = point.and_then(|point| evaluate(syntax, &names, &point));
    let continuous = is_continuous(function) && args.iter().all(|arg| arg.continuous);
    match (range, function) {
        (Some(range), _) => Range {
            continuous,
            ..range
        },
        (None, Function::Erf) => Range {
            continuous,
            ..Range::new(-1.0, 1.0)
        },
        (None, Function::Erfc) => Range {
            continuous,
            ..Range::new(0.0, 2.0)
        },
        // From 2 on, these rise.
        (None, Function::Factorial | Function::Gamma) if args[0].low >= 2.0 => {
            let start = call(function, &[Range::point(args[0].low.min(100.0).floor())]);
            Range {
                continuous,
                ..Range::new(start.low, f64::INFINITY)
            }
        }
        (None, _) => Range::UNKNOWN,
    }
}

/// Whether a function of real numbers is continuous on every interval on which it has values.
pub(in crate::solve) fn is_continuous(function: Function) -> bool {
    use Function as F;
    !matches!(
        function,
        F::Acot
            | F::Atan2
            | F::Sign
            | F::Arg
            | F::Heaviside
            | F::Floor
            | F::Ceiling
            | F::Trunc
            | F::Round
            | F::Mod
            | F::Gcd
            | F::Lcm
            | F::Factorial2
            | F::Stirling1
            | F::Stirling2
            | F::Bell
            | F::Partitions
    )
}

fn value(range: Range) -> Option<Value> {
    if range.low.abs().max(range.high.abs()) > LARGEST {
        return None;
    }
    let (low, high) = (
        Rational::try_from(range.low).ok()?,
        Rational::try_from(range.high).ok()?,
    );
    if low == high {
        Some(low.into())
    } else {
        Value::from_ball(Ball::between(&low, &high, BITS).into())
    }
}

fn evaluate(syntax: Syntax, names: &[Name], point: &[Value]) -> Option<Range> {
    let budget = Budget::unhurried();
    let tape = Tape::compile(&[syntax], names, &budget).ok()?;
    let effort = Effort {
        bits: BITS,
        exactness: false,
    };
    let Outcome::Number(value) = tape
        .evaluate(point, Field::Real, effort, &budget)
        .ok()?
        .outcomes
        .pop()?
    else {
        return None;
    };
    let (low, high) = value.enclose(BITS).re.bounds()?;
    Some(Range::new(Range::of(&low).low, Range::of(&high).high))
}
