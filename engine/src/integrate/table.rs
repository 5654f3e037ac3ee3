//! Integrals of one function of a linear argument.

use veracas_parser::Function::{self, *};
use veracas_parser::Name;

use super::search::{Found, Integrator, need};
use crate::{Expr, Kind};

impl Integrator<'_> {
    /// `f` has no factor free of `x`, or is 1.
    pub fn table(&mut self, f: &Expr, x: &Name) -> Found {
        if f.is_one() {
            return Ok(Some(x.into()));
        }
        let (argument, integral) = match f.kind() {
            Kind::Symbol(_) => (f, f.pow(2) / 2),
            Kind::Pow(base, exponent) if !base.contains(x) => (exponent, f / base.log()),
            Kind::Pow(base, exponent) if !exponent.contains(x) => match base.as_unary() {
                Some((function, u)) => (u, need!(of_power(function, u, need!(exponent.as_i64())))),
                None => (base, power_integral(base, exponent)),
            },
            Kind::Call(function, args) if args.len() == 1 => {
                (&args[0], need!(of_call(*function, &args[0])))
            }
            Kind::Unknown { name, orders, args } if matches!((&orders[..], &args[..]), ([order], [_]) if *order > 0) => {
                (
                    &args[0],
                    Expr::unknown(name.clone(), vec![orders[0] - 1], args.clone()),
                )
            }
            _ => return Ok(None),
        };
        let (slope, _) = need!(self.linear(argument, x)?);
        Ok(Some(integral / slope).filter(|integral| !integral.is_undefined()))
    }
}

/// The integral of `u^exponent` in `u`.
pub(super) fn power_integral(u: &Expr, exponent: &Expr) -> Expr {
    let raised = exponent + 1;
    if raised.is_zero() {
        u.log()
    } else {
        u.pow(&raised) / raised
    }
}

fn of_call(function: Function, u: &Expr) -> Option<Expr> {
    let of = |function| u.apply(function);
    Some(match function {
        Sin => -of(Cos),
        Cos => of(Sin),
        Tan => -of(Cos).log(),
        Cot => of(Sin).log(),
        Sec => (of(Sec) + of(Tan)).log(),
        Csc => -(of(Csc) + of(Cot)).log(),
        Sinh => of(Cosh),
        Cosh => of(Sinh),
        Tanh => of(Cosh).log(),
        Coth => of(Sinh).log(),
        Sech => of(Sinh).atan(),
        Csch => (u / 2).tanh().log(),
        Floor => of(Floor) * (u * 2 - of(Floor) - 1) / 2,
        Ceiling => of(Ceiling) * (u * 2 - of(Ceiling) + 1) / 2,
        Log => u * of(Log) - u,
        LambertW => u * (of(LambertW) - 1) + of(LambertW).exp(),
        Li => u * of(Li) - (u.log() * 2).apply(Ei),
        Digamma => of(Gamma).log(),
        _ => return None,
    })
}

fn of_power(function: Function, u: &Expr, exponent: i64) -> Option<Expr> {
    let of = |function| u.apply(function);
    Some(match (function, exponent) {
        (Sec, 2) | (Cos, -2) => of(Tan),
        (Csc, 2) | (Sin, -2) => -of(Cot),
        (Sech, 2) | (Cosh, -2) => of(Tanh),
        (Csch, 2) | (Sinh, -2) => -of(Coth),
        (Cos, -1) => of_call(Sec, u)?,
        (Sin, -1) => of_call(Csc, u)?,
        (Log, -1) => of(Li),
        _ => return None,
    })
}
