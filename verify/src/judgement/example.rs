//! A counterexample as the caller sees it.

use veracas_engine::Context;
use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_numeric::{Field, Outcome};
use veracas_parser::{Node, Syntax};

use super::Counterexample;
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::Witness;
use crate::claim::algebra::{self, attempt};
use crate::claim::shape::{difference, is_scalar};
use crate::number;
use crate::setting::Setting;
use crate::text::{shortened, size};

/// An exact value longer than this says less than its decimal.
const LONGEST_EXACT: usize = 48;
const MOST_DIGITS: usize = 400;

impl Counterexample {
    /// With the sides given in words.
    pub(crate) fn worded(
        witness: &Witness,
        left: String,
        right: String,
        call: &Call,
    ) -> Result<Self, Refusal> {
        let at = witness
            .assignments(call.budget)?
            .iter()
            .map(|(name, value)| (call.print(name), call.print(value)))
            .collect();
        Ok(Self {
            at,
            left,
            right,
            left_decimal: None,
            right_decimal: None,
            rounded: witness.is_rounded(),
        })
    }

    /// With enough digits to tell the sides apart. Also says how many they share.
    pub(crate) fn of_sides(
        witness: &Witness,
        sides: [&Syntax; 2],
        call: &Call,
        setting: &Setting,
    ) -> Result<(Self, usize), Refusal> {
        let [left, right] = sides.map(|side| witness.restate(side, call.budget));
        let outcomes = [
            outcome(&left, witness, setting)?,
            outcome(&right, witness, setting)?,
        ];
        let shared = shared_digits(&left, &right, &outcomes, witness, setting)?;
        let [left_outcome, right_outcome] = outcomes;
        let digits = call.options.digits().max((shared + 4).min(MOST_DIGITS));
        let (left, left_decimal) = value(&left, left_outcome, witness, digits, call, setting)?;
        let (right, right_decimal) = value(&right, right_outcome, witness, digits, call, setting)?;
        Ok((
            Self {
                left_decimal,
                right_decimal,
                ..Self::worded(witness, left, right, call)?
            },
            shared,
        ))
    }

    /// "at x = 1, y = 2 ", or nothing.
    pub(crate) fn place(&self) -> String {
        let pairs: Vec<String> = self
            .at
            .iter()
            .map(|(name, value)| {
                format!(
                    "{name} {} {}",
                    if self.rounded { "≈" } else { "=" },
                    shortened(value.clone())
                )
            })
            .collect();
        if pairs.is_empty() {
            String::new()
        } else {
            format!("at {} ", pairs.join(", "))
        }
    }

    /// "at x = 1 the left is 2 and the right is 3".
    pub(crate) fn in_words(&self) -> String {
        let word = |exact: &String, decimal: &Option<String>| {
            let is_fraction = exact
                .chars()
                .all(|letter| letter.is_ascii_digit() || "-/".contains(letter));
            shortened(
                decimal
                    .as_ref()
                    .filter(|_| {
                        !is_fraction
                            && (exact.len() > 10 || self.at.is_empty())
                            && decimal.as_ref().is_some_and(|digits| digits.len() <= 80)
                    })
                    .unwrap_or(exact)
                    .clone(),
            )
        };
        format!(
            "{}the left is {} and the right is {}",
            self.place(),
            word(&self.left, &self.left_decimal),
            word(&self.right, &self.right_decimal)
        )
    }
}

/// `Unknown` for what cannot be evaluated.
fn outcome(side: &Syntax, witness: &Witness, setting: &Setting) -> Result<Outcome, Refusal> {
    match is_scalar(side).then(|| number::outcome_at(side, &witness.values, setting)) {
        None | Some(Err(Refusal::Declined(_))) => Ok(Outcome::Unknown),
        Some(result) => result,
    }
}

fn shared_digits(
    left: &Syntax,
    right: &Syntax,
    outcomes: &[Outcome; 2],
    witness: &Witness,
    setting: &Setting,
) -> Result<usize, Refusal> {
    let Outcome::Number(side) = &outcomes[0] else {
        return Ok(0);
    };
    if !is_scalar(right) {
        return Ok(0);
    }
    let rough = match &outcomes[1] {
        Outcome::Number(other) => Some(side.enclose(128) - other.enclose(128)),
        _ => None,
    };
    let gap = match rough.filter(|gap| gap.radius().scaled(16) < gap.abs_lower()) {
        Some(gap) => gap.abs_upper().log2(),
        None => match outcome(&difference(left, right), witness, setting)? {
            Outcome::Number(gap) if gap.is_zero() == Some(false) => gap.log2_upper(),
            _ => return Ok(0),
        },
    };
    Ok(((side.log2_upper() - gap) * std::f64::consts::LOG10_2).min(1e9) as usize)
}

fn value(
    side: &Syntax,
    outcome: Outcome,
    witness: &Witness,
    digits: usize,
    call: &Call,
    setting: &Setting,
) -> Result<(String, Option<String>), Refusal> {
    let written = || shortened(call.print(&side.substitute(&witness.values)));
    if side.any(|node| matches!(node, Node::Number(number) if number.exponent < 0))
        && rational_of(side).is_some()
    {
        return Ok((call.print(side), None));
    }
    let number = match outcome {
        Outcome::Number(number) => number,
        Outcome::Undefined => return Ok(("undefined".into(), None)),
        Outcome::NotReal => return Ok(("not real".into(), None)),
        Outcome::Truth(truth) => return Ok((truth.to_string(), None)),
        Outcome::Unknown => return Ok((written(), None)),
    };
    let is_moderate = number.log2_upper().abs() < 160.0 || number.is_zero() == Some(true);
    let rational = number.as_rational().filter(|_| is_moderate);
    if let Some(integer) = rational.filter(|value| value.is_int()) {
        return Ok((integer.to_string(), None));
    }
    let decimal = match number.decimal(digits) {
        None => number::decimal_at(side, &witness.values, digits, setting)?,
        found => found,
    };
    let Some(decimal) = decimal else {
        return Ok((written(), None));
    };
    let exact = match rational {
        Some(rational) => Some(syntax_of(rational)),
        None if is_moderate && size(side) <= 60 => attempt(algebra::at(
            side,
            &witness.values,
            &Context::new(call.budget, Field::Complex),
        ))?
        .map(|value| value.to_syntax()),
        None => None,
    };
    if let Some(exact) = exact {
        let text = call.print(&exact);
        if text.len() <= LONGEST_EXACT
            && (rational.is_some()
                || number::decimal(&exact, digits, setting)
                    .ok()
                    .flatten()
                    .as_ref()
                    == Some(&decimal))
        {
            return Ok((text, Some(decimal)));
        }
    }
    Ok((decimal, None))
}
