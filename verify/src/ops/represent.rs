//! `represent`: a number in a base, in fixed point, as a float, or in polar form.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::formats::{Layout, in_base};
use veracas_engine::{Expr, simplify};
use veracas_numeric::integer::RemEuclid;
use veracas_numeric::literal::syntax_of;
use veracas_numeric::{Field, Integer, Outcome, Rational};
use veracas_parser::{Constant, Function, Node, Relation, Syntax};

use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::check::{self, Checked};
use crate::claim::shape::is_scalar;
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::{number, worker};

const MOST_WORD_BITS: usize = 4096;
/// Of a phase as a fraction of pi; enough for quarters of a degree.
const LARGEST_DENOMINATOR: i64 = 720;

/// Shows how a number is written or stored.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Represent {
    /// A constant.
    pub value: String,
    pub format: NumberFormat,
    /// For base: 2 to 36; default 2.
    pub base: Option<u32>,
    /// For fixed: all the bits, the sign too.
    pub word_bits: Option<usize>,
    /// For fixed: the bits after the point; default 0.
    pub fraction_bits: Option<i64>,
    /// For fixed: two's complement; default true.
    pub signed: Option<bool>,
    /// For float; default f64.
    pub float_type: Option<FloatType>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NumberFormat {
    Base,
    Fixed,
    Float,
    Polar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FloatType {
    F16,
    Bf16,
    F32,
    F64,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RepresentDetails {
    /// The integer that a fixed-point word holds, or a float's bits as an integer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hex: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<String>,
    /// The value that is really held, exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<String>,
    /// How far that is from the value asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saturated: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modulus: Option<String>,
    /// In radians, above `-pi` and up to `pi`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
}

impl Represent {
    pub fn new(value: impl Into<String>, format: NumberFormat) -> Self {
        Self {
            value: value.into(),
            format,
            base: None,
            word_bits: None,
            fraction_bits: None,
            signed: None,
            float_type: None,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<RepresentDetails> {
        worker::run(self)
    }

    fn fixed_layout(&self) -> Result<Layout, Refusal> {
        let fraction_bits = self.fraction_bits.unwrap_or(0);
        match self.word_bits {
            Some(word_bits @ 1..=MOST_WORD_BITS) if fraction_bits.unsigned_abs() <= MOST_WORD_BITS as u64 => Ok(Layout::Fixed { word_bits, fraction_bits, signed: self.signed.unwrap_or(true) }),
            _ => Err(Refusal::Invalid("Fixed point needs `word_bits` from 1 to 4,096, and `fraction_bits` of at most that size: Q15 is 16 and 15.".into())),
        }
    }

    fn float_layout(&self) -> Layout {
        let (exponent_bits, fraction_bits) = match self.float_type.unwrap_or(FloatType::F64) {
            FloatType::F16 => (5, 10),
            FloatType::Bf16 => (8, 7),
            FloatType::F32 => (8, 23),
            FloatType::F64 => (11, 52),
        };
        Layout::Float {
            exponent_bits,
            fraction_bits,
        }
    }
}

impl Operation for Represent {
    const NAME: &'static str = "represent";
    const DESCRIPTION: &'static str = "Show a number in a base, in fixed point, as IEEE 754 bits, or in polar form. Rounds to nearest, ties to even; gives the raw word, hex, the value really stored, the error, and whether it saturated.";
    const POSITIONAL: &'static [&'static str] = &["value", "format"];
    const EXAMPLE: &'static str = r#"{"value": "0.1", "format": "float", "float_type": "f32"}"#;

    type Details = RepresentDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<RepresentDetails>, Refusal> {
        let ([value], setting) = call.read([Argument::One("value", &self.value)], &[])?;
        let value = &value.syntax;
        if !is_scalar(value) || !value.variables().is_empty() {
            return Err(Refusal::Invalid(
                "`value` must be one number, with no variables in it.".into(),
            ));
        }
        if self.format == NumberFormat::Base
            && (self.word_bits.is_some() || self.fraction_bits.is_some())
        {
            return Err(Refusal::Invalid("`word_bits` and `fraction_bits` are for the format `fixed`, which gives two's complement. Use it, or leave them out.".into()));
        }
        match self.format {
            NumberFormat::Base => positional(value, self.base.unwrap_or(2), call, &setting),
            NumberFormat::Fixed => stored(value, self.fixed_layout()?, call, &setting),
            NumberFormat::Float => stored(value, self.float_layout(), call, &setting),
            NumberFormat::Polar => polar(value, call, &setting.over(Field::Complex)),
        }
    }
}

fn distance(
    value: &Syntax,
    stored: &Rational,
    call: &Call,
    setting: &Setting,
) -> Result<Option<String>, Refusal> {
    number::decimal(
        &Syntax::call(Function::Abs, [value.clone() - syntax_of(stored)]),
        call.options.digits(),
        setting,
    )
}

fn positional(
    value: &Syntax,
    base: u32,
    call: &Call,
    setting: &Setting,
) -> Result<Answer<RepresentDetails>, Refusal> {
    if !(2..=36).contains(&base) {
        return Err(Refusal::Invalid(format!(
            "`base` is {base}, but it must be from 2 to 36."
        )));
    }
    let places = call
        .options
        .digits
        .unwrap_or(if base == 2 { 64 } else { 20 });
    let ends = number::real_bounds(value, 6 * places + 128, setting)?;
    let written = in_base(&ends[0], base, places, ends[0] == ends[1], call.budget)?;
    let checked = check::digits_in_base(&written.text, base, written.rounded.is_some(), &ends);
    let error = written
        .rounded
        .as_ref()
        .map(|rounded| distance(value, rounded, call, setting))
        .transpose()?
        .flatten();
    Ok(Answer::checked(
        checked,
        RepresentDetails {
            error,
            ..RepresentDetails::default()
        },
    )
    .text(written.text))
}

fn stored(
    value: &Syntax,
    layout: Layout,
    call: &Call,
    setting: &Setting,
) -> Result<Answer<RepresentDetails>, Refusal> {
    let width = layout.word_bits();
    let ends = number::real_bounds(value, 2 * width + 256, setting)?;
    let word = layout.encode(&ends[0]);
    let held = layout.decode(&word.raw);
    let pattern = (&word.raw).rem_euclid(Integer::ONE << width);
    let exact = match &held {
        Some(held) => syntax_of(held),
        None if ends[0] < Rational::ZERO => -Syntax::from(Node::Constant(Constant::Infinity)),
        None => Node::Constant(Constant::Infinity).into(),
    };
    let shown = call.show(&exact)?;
    let details = RepresentDetails {
        raw: Some(word.raw.to_string()),
        hex: Some(format!("0x{pattern:0digits$X}", digits = width.div_ceil(4))),
        bits: Some(format!("{pattern:0width$b}")),
        stored: Some(shown.text.clone()),
        error: held
            .as_ref()
            .map(|held| distance(value, held, call, setting))
            .transpose()?
            .flatten(),
        saturated: Some(word.saturated),
        ..RepresentDetails::default()
    };
    let checked = if word.saturated {
        Checked::failed(
            "the value is out of the format's range, so it saturated; use more integer bits or a wider type",
        )
    } else {
        check::nearest_word(layout, &word.raw, &ends)
    };
    Ok(Answer::checked(checked, details)
        .result(&shown)
        .decimal(number::decimal(&exact, call.options.digits(), setting)?))
}

fn turn(phase: &Syntax) -> Syntax {
    Syntax::call(
        Function::Exp,
        [Syntax::from(Node::Constant(Constant::I)) * phase.clone()],
    )
}

/// A `phase` that holds a function, as a rational multiple of pi: guessed from its digits, and
/// kept only if it gives `value` back.
fn fraction_of_pi(
    phase: &Syntax,
    value: &Syntax,
    modulus: &Syntax,
    setting: &Setting,
) -> Result<Option<Syntax>, Refusal> {
    if !phase.any(|node| matches!(node, Node::Call(..))) {
        return Ok(None);
    }
    let Outcome::Number(angle) = number::outcome(phase, setting)? else {
        return Ok(None);
    };
    let half_turns = angle.approx().0 / std::f64::consts::PI;
    let guess = (1..=LARGEST_DENOMINATOR).find_map(|below| {
        let above = half_turns * below as f64;
        ((above - above.round()).abs() < 1e-11 * above.abs())
            .then(|| Expr::ratio(above.round() as i64, below))
    });
    let Some(guess) = guess.map(|ratio| (ratio * Expr::pi()).to_syntax()) else {
        return Ok(None);
    };
    let checked = check::same_value(value, &(modulus.clone() * turn(&guess)), setting)?;
    Ok(checked.passed().then_some(guess))
}

fn polar(
    value: &Syntax,
    call: &Call,
    setting: &Setting,
) -> Result<Answer<RepresentDetails>, Refusal> {
    let context = setting.context()?;
    let number = Expr::from_syntax(value, &context)?;
    let part = |function| {
        Ok::<_, Refusal>(simplify(&Expr::call(function, [number.clone()]), &context)?.to_syntax())
    };
    let modulus = call.show(&part(Function::Abs)?)?;
    let phase = call.show(&if modulus.text == "0" {
        Syntax::integer(0)
    } else {
        let phase = part(Function::Arg)?;
        fraction_of_pi(&phase, value, &modulus.syntax, setting)?.unwrap_or(phase)
    })?;
    let pi = Syntax::from(Node::Constant(Constant::Pi));
    let shown = call.show(&(modulus.syntax.clone() * turn(&phase.syntax)))?;
    let in_range = Node::And(vec![
        modulus
            .syntax
            .compare(Relation::GreaterEqual, Syntax::integer(0)),
        Node::Chain(
            -pi.clone(),
            vec![(Relation::Less, phase.syntax), (Relation::LessEqual, pi)],
        )
        .into(),
    ]);
    let checked = check::same_value(value, &shown.syntax, setting)?
        .and(check::holds(&in_range.into(), setting)?);
    Ok(Answer::checked(
        checked,
        RepresentDetails {
            modulus: Some(modulus.text),
            phase: Some(phase.text),
            ..RepresentDetails::default()
        },
    )
    .result(&shown))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;

    fn hex(value: &str, change: impl FnOnce(&mut Represent)) -> (Status, String) {
        let mut request = Represent::new(value, NumberFormat::Float);
        change(&mut request);
        let report = request.run();
        (report.status, report.details.hex.unwrap())
    }

    #[test]
    fn gives_the_bits() {
        let q7 = |request: &mut Represent| {
            (request.format, request.word_bits, request.fraction_bits) =
                (NumberFormat::Fixed, Some(8), Some(7))
        };
        assert_eq!(
            hex("0.1", |_| {}),
            (Status::Solved, "0x3FB999999999999A".into())
        );
        assert_eq!(
            hex("-2^-24", |request| request.float_type =
                Some(FloatType::F16)),
            (Status::Solved, "0x8001".into())
        );
        assert_eq!(
            hex("65520", |request| request.float_type = Some(FloatType::F16)),
            (Status::Suspect, "0x7C00".into())
        );
        assert_eq!(hex("-1/sqrt(2)", q7), (Status::Solved, "0xA5".into()));
        assert_eq!(hex("1", q7), (Status::Suspect, "0x7F".into()));
    }

    #[test]
    fn gives_the_exact_polar_form() {
        for (value, modulus, phase) in [
            ("-1 + sqrt(3)*i", "2", "2*pi/3"),
            ("(1 - i)/(sqrt(3) + i)", "sqrt(2)/2", "-5*pi/12"),
        ] {
            let details = Represent::new(value, NumberFormat::Polar).run().details;
            assert_eq!(
                (details.modulus.as_deref(), details.phase.as_deref()),
                (Some(modulus), Some(phase))
            );
        }
        let near = Represent::new("1 + (1 + 10^-30)*i", NumberFormat::Polar).run();
        assert!(near.details.phase.unwrap().contains("atan"));
    }
}
