//! The integers of the arguments, and of an answer.

use veracas_engine::Expr;
use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_numeric::{Integer, Outcome, Rational, Value};
use veracas_parser::{Node, Syntax};

use crate::answer::Refusal;
use crate::setting::Setting;
use crate::text::brief;
use crate::{check, number};

/// `["12, 18"]` and `[[2, 3], [3, 5]]` are lists of arguments too.
pub(super) fn flattened(args: &[Syntax]) -> Vec<Syntax> {
    let spread = |arg: &Syntax| match arg.node() {
        Node::List(items) | Node::Tuple(items) => flattened(items),
        _ => vec![arg.clone()],
    };
    args.iter().flat_map(spread).collect()
}

pub(super) fn constant(arg: &Syntax, setting: &Setting) -> Result<Value, Refusal> {
    if let Some(name) = arg.variables().first() {
        return Err(Refusal::Invalid(format!(
            "`{}` is not a number, since it has the variable `{name}`. For polynomials, use `rewrite` with form `factor`.",
            brief(arg)
        )));
    }
    match number::outcome(arg, setting)? {
        Outcome::Number(value) => Ok(value),
        Outcome::Unknown => Err(Refusal::Declined(format!(
            "The value of `{}` could not be found; write it out.",
            brief(arg)
        ))),
        _ => Err(Refusal::Invalid(format!(
            "`{}` is not a real number.",
            brief(arg)
        ))),
    }
}

/// The value of a constant, if it is known to be rational. The tape rounds very large ones.
pub(super) fn rational(
    arg: &Syntax,
    value: &Value,
    setting: &Setting,
) -> Result<Option<Rational>, Refusal> {
    if value.is_exact() {
        return Ok(value.as_rational().cloned());
    }
    let context = setting.context()?;
    let simplified = veracas_engine::simplify(&Expr::from_syntax(arg, &context)?, &context)?;
    let Some(exact) = simplified.as_rational() else {
        return Ok(None);
    };
    Ok(check::same_value(arg, &syntax_of(exact), setting)?
        .passed()
        .then(|| exact.clone()))
}

pub(super) fn integer(arg: &Syntax, setting: &Setting) -> Result<Integer, Refusal> {
    let exact = match rational_of(arg) {
        Some(literal) => Some(literal),
        None => {
            let value = constant(arg, setting)?;
            let exact = rational(arg, &value, setting)?;
            if exact.is_none() && value.is_integer() != Some(false) {
                return Err(Refusal::Declined(format!(
                    "`{}` is too large to write out, or could not be shown to be an integer.",
                    brief(arg)
                )));
            }
            exact
        }
    };
    match exact.map(Rational::into_parts) {
        Some((value, denominator)) if denominator.is_one() => Ok(value),
        _ => Err(Refusal::Invalid(format!(
            "`{}` is not an integer, and this op takes only integers.",
            brief(arg)
        ))),
    }
}

pub(super) fn literal(value: impl Into<Integer>) -> Syntax {
    syntax_of(&value.into().into())
}

pub(super) fn list(values: impl IntoIterator<Item = impl Into<Integer>>) -> Vec<Syntax> {
    values.into_iter().map(literal).collect()
}

/// An integer of an answer that has been read back.
pub(super) fn read_back(syntax: &Syntax) -> Result<Integer, Refusal> {
    let value = rational_of(syntax).filter(|value| value.denominator().is_one());
    value
        .map(|value| value.into_parts().0)
        .ok_or_else(|| Refusal::Internal("an integer did not read back as one".into()))
}

pub(super) fn read_all(items: &[&Syntax]) -> Result<Vec<Integer>, Refusal> {
    items.iter().map(|item| read_back(item)).collect()
}
