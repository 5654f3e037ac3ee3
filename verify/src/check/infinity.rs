//! The check of a constant in which `oo` is a number: arithmetic of the extended reals, applied to
//! the input as written. Indeterminate forms have no rule.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use veracas_numeric::Outcome;
use veracas_parser::{Constant, Factor, Function, Node, Syntax};

use super::{Checked, same_value};
use crate::answer::Refusal;
use crate::number;
use crate::setting::Setting;

const METHOD: &str = "arithmetic of the extended reals";

/// A value and its sign. `finite` is `None` for an infinity.
struct Extended {
    finite: Option<Syntax>,
    sign: Ordering,
}

/// `None` if `input` has no infinity, or if the rules do not give its value.
pub(crate) fn extended_value(
    input: &Syntax,
    answer: &Syntax,
    setting: &Setting,
) -> Result<Option<Checked>, Refusal> {
    if !has_infinity(input)
        || !input.variables().is_empty()
        || input.any(|node| {
            matches!(
                node,
                Node::Limit { .. } | Node::Iterated { .. } | Node::Integral { .. }
            )
        })
    {
        return Ok(None);
    }
    let (expected, given) = (reduce(input, setting), reduce(answer, setting));
    setting.budget.poll()?;
    let (Some(expected), Some(given)) = (expected, given) else {
        return Ok(None);
    };
    Ok(Some(match (&expected.finite, &given.finite) {
        (Some(expected), Some(given)) => same_value(expected, given, setting)?.by(METHOD),
        (None, None) => Checked::exactly(expected.sign == given.sign, METHOD),
        _ => Checked::exactly(false, METHOD),
    }))
}

fn has_infinity(syntax: &Syntax) -> bool {
    syntax.any(|node| *node == Node::Constant(Constant::Infinity))
}

fn infinite(sign: Ordering) -> Option<Extended> {
    (sign != Equal).then_some(Extended { finite: None, sign })
}

/// `None` unless it is certainly real, with a known sign.
fn finite(value: Syntax, setting: &Setting) -> Option<Extended> {
    let Ok(Outcome::Number(number)) = number::outcome(&value, setting) else {
        return None;
    };
    Some(Extended {
        sign: number.sign()?,
        finite: Some(value),
    })
}

fn reduce(syntax: &Syntax, setting: &Setting) -> Option<Extended> {
    if !has_infinity(syntax) {
        return finite(syntax.clone(), setting);
    }
    let parts = syntax
        .children()
        .into_iter()
        .map(|part| reduce(part, setting))
        .collect::<Option<Vec<_>>>()?;
    let Some(infinity) = parts.iter().find(|part| part.finite.is_none()) else {
        let mut values = parts.into_iter().filter_map(|part| part.finite);
        return match syntax.node() {
            Node::Constant(Constant::Infinity) => infinite(Greater),
            _ => finite(syntax.try_map(|_| values.next().ok_or(())).ok()?, setting),
        };
    };
    match (syntax.node(), parts.as_slice()) {
        (Node::Negate(_), _) => infinite(infinity.sign.reverse()),
        (Node::Sum(_), _)
            if parts
                .iter()
                .all(|part| part.finite.is_some() || part.sign == infinity.sign) =>
        {
            infinite(infinity.sign)
        }
        (Node::Product(factors), _) => product(factors, &parts, setting),
        (Node::Power(..), [base, exponent]) => power(base, exponent, setting),
        (Node::Call(function, _), [only]) => at_infinity(*function, only.sign, setting),
        (Node::Call(function @ (Function::Min | Function::Max), _), _) => {
            let winner = if *function == Function::Max {
                Greater
            } else {
                Less
            };
            let others: Vec<_> = parts
                .iter()
                .filter_map(|part| part.finite.clone())
                .collect();
            match others.as_slice() {
                _ if parts
                    .iter()
                    .any(|part| part.finite.is_none() && part.sign == winner) =>
                {
                    infinite(winner)
                }
                [] => infinite(infinity.sign),
                [only] => finite(only.clone(), setting),
                _ => finite(Syntax::call(*function, others), setting),
            }
        }
        _ => None,
    }
}

fn product(factors: &[Factor], parts: &[Extended], setting: &Setting) -> Option<Extended> {
    let has = |divides: bool, test: fn(&Extended) -> bool| {
        factors
            .iter()
            .zip(parts)
            .any(|(factor, part)| factor.divides == divides && test(part))
    };
    let is_infinite = |part: &Extended| part.finite.is_none();
    let is_zero = |part: &Extended| part.sign == Equal;
    match (has(false, is_infinite), has(true, is_infinite)) {
        _ if has(true, is_zero) => None,
        (false, _) => finite(Syntax::integer(0), setting),
        (true, false) if !has(false, is_zero) => {
            let negatives = parts.iter().filter(|part| part.sign == Less).count();
            infinite(if negatives % 2 == 0 { Greater } else { Less })
        }
        _ => None,
    }
}

fn power(base: &Extended, exponent: &Extended, setting: &Setting) -> Option<Extended> {
    // How the size of the base compares with 1.
    let size = match &base.finite {
        Some(base) => {
            finite(
                Syntax::call(Function::Abs, [base.clone()]) - Syntax::integer(1),
                setting,
            )?
            .sign
        }
        None => Greater,
    };
    if size == Equal || exponent.sign == Equal {
        return None;
    }
    if size != exponent.sign {
        return finite(Syntax::integer(0), setting);
    }
    match (base.sign, &exponent.finite) {
        (Greater, _) => infinite(Greater),
        (Less, Some(exponent)) => {
            let sign = finite(Syntax::integer(-1).pow(exponent.clone()), setting)?.sign;
            infinite(sign)
        }
        _ => None,
    }
}

fn at_infinity(function: Function, sign: Ordering, setting: &Setting) -> Option<Extended> {
    use Function::*;
    let unit = Syntax::integer(sign as i64);
    let quarter_turn = Syntax::from(Node::Constant(Constant::Pi)) / Syntax::integer(2);
    let value = match (function, sign) {
        (Sinh | Asinh | Cbrt | Floor | Ceiling | Trunc | Round | Erfi, _)
        | (Exp | Log | Sqrt | Acosh | Gamma | Factorial, Greater) => return infinite(sign),
        (Abs | Cosh, _) => return infinite(Greater),
        (Exp, _) | (Acot | Acsc | Acoth | Acsch | Sech | Csch, _) => Syntax::integer(0),
        (Sign | Tanh | Coth | Erf, _) | (Zeta, Greater) => unit,
        (Erfc, _) => Syntax::integer(1) - unit,
        (Atan | Si, _) => unit * quarter_turn,
        (Asec, _) => quarter_turn,
        _ => return None,
    };
    finite(value, setting)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{read, with_setting};

    #[test]
    fn passes_only_the_right_value() {
        for (input, answer, expected) in [
            ("2*atan(-oo) + 1/oo", "-pi", Some(true)),
            ("(-oo)^3 + 1", "-oo", Some(true)),
            ("(1/2)^oo", "0", Some(true)),
            ("-2*oo", "oo", Some(false)),
            ("exp(-oo)", "1", Some(false)),
            ("0*oo", "0", None),
            ("oo - oo", "0", None),
            ("1^oo", "1", None),
        ] {
            let checked = with_setting(&[], |setting| {
                extended_value(&read(input), &read(answer), setting).unwrap()
            });
            assert_eq!(checked.map(|checked| checked.passed()), expected, "{input}");
        }
    }
}
