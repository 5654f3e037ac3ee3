//! Functions written in more basic ones.
//!
//! Each formula holds on principal branches wherever the function is defined, and all its parts
//! are defined there too, and real where the function and its arguments are.

use veracas_parser::Function::{self, *};

use super::tower::{Step, Tower};
use super::value::Value;
use crate::{Expr, Signs};

/// The largest integer parameter for which a special function is written out.
const LARGEST_ORDER: i64 = 24;

fn of(function: Function, arg: impl Into<Expr>) -> Expr {
    Expr::call(function, [arg.into()])
}

pub(super) fn definition(function: Function, args: &[Expr]) -> Option<Expr> {
    Some(match (function, args) {
        (Tan, [u]) => of(Sin, u) / of(Cos, u),
        (Cot, [u]) => of(Cos, u) / of(Sin, u),
        (Sec, [u]) => of(Cos, u).recip(),
        (Csc, [u]) => of(Sin, u).recip(),
        (Sinh, [u]) => (u.exp() - (-u).exp()) / 2,
        (Cosh, [u]) => (u.exp() + (-u).exp()) / 2,
        (Tanh, [u]) => of(Sinh, u) / of(Cosh, u),
        (Coth, [u]) => of(Cosh, u) / of(Sinh, u),
        (Sech, [u]) => of(Cosh, u).recip(),
        (Csch, [u]) => of(Sinh, u).recip(),
        (Acos, [u]) => Expr::pi() / 2 - of(Asin, u),
        (Asec, [u]) => of(Acos, u.recip()),
        (Acsc, [u]) => of(Asin, u.recip()),
        (Asinh, [u]) => of(Log, u + (u.pow(2) + 1).sqrt()),
        (Acosh, [u]) => of(Log, u + (u + 1).sqrt() * (u - 1).sqrt()),
        (Atanh, [u]) => (of(Log, 1 + u) - of(Log, 1 - u)) / 2,
        (Asech, [u]) => of(Acosh, u.recip()),
        (Acsch, [u]) => of(Asinh, u.recip()),
        (Re, [u]) => (u + of(Conjugate, u)) / 2,
        (Im, [u]) => (u - of(Conjugate, u)) / 2 / Expr::i(),
        (Ceiling, [u]) => -of(Floor, -u),
        (Mod, [a, b]) => a - b * of(Floor, a / b),
        (Factorial, [u]) => of(Gamma, u + 1),
        (Erfc, [u]) => 1 - of(Erf, u),
        (Polylog, [order, u]) => polylog(order.as_i64()?, u)?,
        (UpperGamma, [order, u]) => upper_gamma(order.as_i64()?, u)?,
        _ => return None,
    })
}

fn polylog(order: i64, u: &Expr) -> Option<Expr> {
    match order {
        1 => Some(-of(Log, 1 - u)),
        0 => Some(u / (1 - u)),
        -1 => Some(u / (1 - u).pow(2)),
        _ => None,
    }
}

/// By `G(n + 1, u) = n*G(n, u) + u^n*exp(-u)`.
fn upper_gamma(order: i64, u: &Expr) -> Option<Expr> {
    let polynomial = || (1..order).fold(Expr::one(), |lower, n| lower * n + u.pow(n));
    (1..=LARGEST_ORDER)
        .contains(&order)
        .then(|| polynomial() * (-u).exp())
}

impl Tower<'_> {
    /// A formula that holds only for some signs of the arguments, if they are known to have them.
    pub fn conditional_definition(
        &mut self,
        function: Function,
        args: &[Expr],
        values: &[Value],
    ) -> Step<Option<Value>> {
        let real = self.real_if(values) == Signs::REAL;
        let half_turn = Expr::pi();
        let formula = match (function, args) {
            (Min | Max, [first, rest @ ..]) if real => {
                let sign = if function == Max { 1 } else { -1 };
                rest.iter().fold(first.clone(), |best, next| {
                    (&best + next + of(Abs, &best - next) * sign) / 2
                })
            }
            (Heaviside, [u]) if real => (of(Sign, u) + 1) / 2,
            (Trunc, [u]) if real => of(Sign, u) * of(Floor, of(Abs, u)),
            (Round, [u]) if real => of(Sign, u) * of(Floor, of(Abs, u) + Expr::ratio(1, 2)),
            (Acot | Acoth, [u]) if !self.known_signs(&values[0])?.may_be(Signs::ZERO) => {
                of(if function == Acot { Atan } else { Atanh }, u.recip())
            }
            (Acoth, [u]) if self.over_reals() => of(Atanh, u.recip()),
            (Atan2, [y, x]) if real => {
                match (self.known_signs(&values[0])?, self.known_signs(&values[1])?) {
                    (_, Signs::POSITIVE) => of(Atan, y / x),
                    (Signs::POSITIVE, _) => half_turn / 2 - of(Atan, x / y),
                    (Signs::NEGATIVE, _) => -half_turn / 2 - of(Atan, x / y),
                    (Signs::ZERO, Signs::NEGATIVE) => half_turn,
                    _ => return self.undecided(function, values),
                }
            }
            (Acot, _) => return self.undecided(function, values),
            (Beta, [a, b])
                if self.known_signs(&values[0])? == Signs::POSITIVE
                    && self.known_signs(&values[1])? == Signs::POSITIVE =>
            {
                of(Gamma, a) * of(Gamma, b) / of(Gamma, a + b)
            }
            _ => return Ok(None),
        };
        let call = Expr::call(function, args.to_vec());
        if formula.has(&call) {
            Ok(None)
        } else {
            self.evaluate(&formula).map(Some)
        }
    }

    /// Leaves the call whole, and asks for the signs of its arguments.
    fn undecided(&mut self, function: Function, values: &[Value]) -> Step<Option<Value>> {
        let whole = self.opaque(function, values.to_vec())?;
        for value in values {
            let factored = self.factorise(value)?;
            self.ask(&factored, true, &whole);
        }
        Ok(Some(whole))
    }
}
