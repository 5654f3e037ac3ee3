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
        let shared = shared_digits(&left, &right, witness, setting)?;
        let digits = call.options.digits().max((shared + 4).min(MOST_DIGITS));
        let (left, left_decimal) = value(&left, witness, digits, call, setting)?;
        let (right, right_decimal) = value(&right, witness, digits, call, setting)?;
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
    witness: &Witness,
    setting: &Setting,
) -> Result<usize, Refusal> {
    if !is_scalar(left) || !is_scalar(right) {
        return Ok(0);
    }
    Ok(
        match (
            outcome(left, witness, setting)?,
            outcome(&difference(left, right), witness, setting)?,
        ) {
            (Outcome::Number(side), Outcome::Number(gap)) if gap.is_zero() == Some(false) => {
                ((side.log2_upper() - gap.log2_upper()) * std::f64::consts::LOG10_2).min(1e9)
                    as usize
            }
            _ => 0,
        },
    )
}

fn value(
    side: &Syntax,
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
    let number = match outcome(side, witness, setting)? {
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
    let Some(decimal) = number::decimal_at(side, &witness.values, digits, setting)? else {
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
            && number::decimal(&exact, digits, setting)
                .ok()
                .flatten()
                .as_ref()
                == Some(&decimal)
        {
            return Ok((text, Some(decimal)));
        }
    }
    Ok((decimal, None))
}
