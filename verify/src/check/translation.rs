//! The check of an export: the code, read by the rules of its own language, is the input.

use veracas_parser::{Node, Syntax};

use super::{Checked, holds, same_value};
use crate::answer::Refusal;
use crate::claim::shape::is_formula;
use crate::setting::Setting;

/// Compares part by part while the trees have one shape, since an integral or an unknown function
/// need not be evaluated to be seen to be the same.
pub(crate) fn translation(
    input: &Syntax,
    read_back: &Syntax,
    setting: &Setting,
) -> Result<Checked, Refusal> {
    setting.budget.poll()?;
    let same = Checked::proved("it is the same expression");
    if input == read_back {
        return Ok(same);
    }
    if shell(input) == shell(read_back) {
        let mut parts = same.clone();
        for (before, after) in input.children().into_iter().zip(read_back.children()) {
            parts = parts.and(translation(before, after, setting)?);
            if !parts.passed() {
                break;
            }
        }
        if parts.passed() {
            return Ok(parts);
        }
    }
    if input.to_string() == read_back.to_string() {
        return Ok(same);
    }
    let by_value = if is_formula(input) || is_formula(read_back) {
        holds(&Node::Iff(input.clone(), read_back.clone()).into(), setting)
    } else {
        same_value(input, read_back, setting)
    };
    match by_value {
        Err(Refusal::Declined(_) | Refusal::Invalid(_)) => Ok(Checked::failed(
            "the code reads back as another expression, and their values could not be compared",
        )),
        other => other,
    }
}

/// The node without its children. Code has one kind of list.
fn shell(syntax: &Syntax) -> Syntax {
    let blank = syntax.map(|_| Node::Boolean(true).into());
    match blank.node() {
        Node::Tuple(items) => Node::List(items.clone()).into(),
        _ => blank,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{read, with_setting};

    fn check(input: &str, read_back: &str, expected: bool) {
        let checked = with_setting(&[], |setting| {
            translation(&read(input), &read(read_back), setting)
        });
        assert_eq!(
            checked.map(|checked| checked.passed()),
            Ok(expected),
            "{input}"
        );
    }

    #[test]
    fn a_slip_in_the_code_fails() {
        check(
            "limit(f(x)*sec(x), x, 0.5)",
            "limit(f(x)*(1/cos(x)), x, 5/10)",
            true,
        );
        check("0 < x < 1", "0 < x and x < 1", true);
        check("1/2*x", "trunc(1/2)*x", false);
        check("-x^2", "(-x)^2", false);
        check("0 < x < 1", "0 < x or x < 1", false);
        check("limit(1/x, x, 0, left)", "limit(1/x, x, 0, right)", false);
    }
}
