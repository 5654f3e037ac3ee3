//! The numbers inside a list, a matrix, a set or a formula, which are rewritten one by one.

use veracas_numeric::{Field, Outcome};
use veracas_parser::{Node, Syntax};

use crate::answer::{Answer, Refusal};
use crate::call::{Call, Shown};
use crate::check::{self, Checked};
use crate::claim::shape::{holds_plus_minus, is_formula, is_set, with_signs};
use crate::setting::{Setting, mentions_complex};
use crate::{number, text};

fn is_container(syntax: &Syntax) -> bool {
    is_formula(syntax) || is_set(syntax) || matches!(syntax.node(), Node::List(_) | Node::Tuple(_))
}

pub(crate) fn entries(syntax: &Syntax) -> Vec<&Syntax> {
    match is_container(syntax) {
        true => syntax.children().into_iter().flat_map(entries).collect(),
        false => vec![syntax],
    }
}

pub(crate) fn map_entries(
    syntax: &Syntax,
    change: &mut dyn FnMut(&Syntax) -> Result<Syntax, Refusal>,
) -> Result<Syntax, Refusal> {
    match is_container(syntax) {
        true => syntax.try_map(|child| map_entries(child, change)),
        false => change(syntax),
    }
}

/// `a ± b` as the list of its two values, and a formula with `±` as either of its two readings.
pub(crate) fn without_plus_minus(syntax: &Syntax) -> Syntax {
    if !holds_plus_minus(syntax) {
        return syntax.clone();
    }
    let both = vec![with_signs(syntax, true), with_signs(syntax, false)];
    if is_formula(syntax) {
        Node::Or(both)
    } else {
        Node::List(both)
    }
    .into()
}

/// The setting in which `input` has values. Refuses a constant entry that has none.
pub(crate) fn fit<'a>(
    input: &Syntax,
    setting: &Setting<'a>,
    call: &mut Call,
) -> Result<Setting<'a>, Refusal> {
    let setting = if mentions_complex(input) {
        setting.over(Field::Complex)
    } else {
        setting.fitting(&[input])?
    };
    call.judged_over(setting.field);
    let may_fail = |entry: &&Syntax| {
        entry.variables().is_empty()
            && !veracas_engine::domain::conditions(entry, setting.field).is_empty()
    };
    for entry in entries(input).into_iter().filter(may_fail) {
        match number::outcome(entry, &setting) {
            Ok(Outcome::Undefined) => {
                return Err(Refusal::Invalid(format!(
                    "`{}` is undefined: it divides by zero, or takes a function at a pole or outside its domain.",
                    text::brief(entry)
                )));
            }
            Ok(_) | Err(Refusal::Declined(_)) => {}
            Err(refusal) => return Err(refusal),
        }
    }
    Ok(setting)
}

/// Whether two texts have the same characters, as they do if only the order of terms differs.
pub(crate) fn is_reordering(a: &str, b: &str) -> bool {
    let sorted = |text: &str| {
        let mut bytes: Vec<u8> = text.bytes().filter(|byte| !b" +".contains(byte)).collect();
        bytes.sort_unstable();
        bytes
    };
    a.len().abs_diff(b.len()) <= 2 && sorted(a) == sorted(b)
}

/// A rewritten form, with its check.
pub(crate) struct Rewritten {
    pub shown: Shown,
    pub checked: Checked,
    pub conditions: Vec<Syntax>,
}

impl Rewritten {
    /// Checks each entry of `answer` against that of `input`.
    pub fn check(
        input: &Syntax,
        answer: &Syntax,
        setting: &Setting,
        call: &mut Call,
    ) -> Result<Self, Refusal> {
        let shown = call.show(answer)?;
        let setting = &if mentions_complex(&shown.syntax) {
            setting.over(Field::Complex)
        } else {
            setting.clone()
        };
        call.judged_over(setting.field);
        let (before, after) = (entries(input), entries(&shown.syntax));
        let mut checked = (before.len() != after.len())
            .then(|| Checked::failed("its shape is not that of the input"));
        let mut conditions = Vec::new();
        for (old, new) in before
            .into_iter()
            .zip(after)
            .filter(|(old, new)| old != new)
        {
            if checked.as_ref().is_some_and(|checked| !checked.passed()) {
                break;
            }
            let (entry, lost) = match check::extended_value(old, new, setting)? {
                Some(checked) => (checked, Vec::new()),
                None => check::rewriting(old, new, setting)?,
            };
            checked = Some(checked.into_iter().fold(entry, Checked::and));
            for condition in lost {
                if !conditions.contains(&condition) {
                    conditions.push(condition);
                }
            }
        }
        let checked = checked.unwrap_or_else(|| check::round_trip(&call.print(input), &shown.text));
        Ok(Self {
            shown,
            checked,
            conditions,
        })
    }

    pub fn answer<D>(
        self,
        details: D,
        setting: &Setting,
        call: &Call,
    ) -> Result<Answer<D>, Refusal> {
        let is_shown = self.checked.passed();
        let decimal = if is_shown {
            number::decimal(&self.shown.syntax, call.options.digits(), setting)?
        } else {
            None
        };
        Ok(Answer::checked(self.checked, details)
            .result(&self.shown)
            .decimal(decimal)
            .conditions(call.print_all(&self.conditions)))
    }
}
