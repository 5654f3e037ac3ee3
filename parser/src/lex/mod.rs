//! Text to tokens. Plain text and LaTeX give the same tokens, and so share one parser.

pub(crate) mod plain;
mod symbols;

use crate::fault::{Fallible, fault};
use crate::{Function, Name, Node, Number, Relation, Span, Syntax};

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Whether white space comes before it.
    pub spaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Round,
    Square,
    /// A set's braces.
    Curly,
    /// What only groups: LaTeX's braces, a run of superscripts.
    Group,
    /// Brackets that stand for a function: floor, ceiling, `\left|`.
    Of(Function),
    Angle,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A number, or anything else that is complete in itself: `½`, `∞`, `ℤ`.
    Value(Syntax),
    /// A name that may be a known function.
    Word(Name),
    /// A name that is never a known function, as `γ` is not `gamma`.
    Letter(Name),
    /// The text between quotation marks.
    Quoted(Name),
    Open(Bracket),
    Close(Bracket),
    Bar,
    Plus,
    Minus,
    PlusMinus,
    MinusPlus,
    Times,
    Divide,
    Mod,
    Caret,
    Underscore,
    Bang,
    Prime(u32),
    Degree,
    Percent,
    /// A radical sign, and its index.
    Root(u8),
    Relation(Relation),
    In,
    NotIn,
    Union,
    Intersect,
    Without,
    Not,
    And,
    Or,
    Xor,
    Implies,
    Iff,
    /// `->`: "tends to" in a limit, else "implies".
    Arrow,
    Comma,
    Semicolon,
    Colon,
    Stop,
    Newline,
    /// A character with no meaning here.
    Stray,
    End,
}

/// The literal `whole.fraction` times ten to the `exponent`.
pub(crate) fn decimal(whole: &str, fraction: &str, exponent: i64) -> Number {
    let mut digits = [whole, fraction].concat();
    let zeros = digits.bytes().take_while(|digit| *digit == b'0').count();
    digits.drain(..zeros.min(digits.len().saturating_sub(1)));
    Number {
        digits,
        exponent: exponent - fraction.len() as i64,
    }
}

/// Reads `12`, `.5` or `1.5e-3`.
pub(crate) fn number(text: &str, span: Span) -> Fallible<Syntax> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        None => (text, 0),
        Some((mantissa, exponent)) => {
            let exponent = exponent.replace('−', "-").parse::<i32>().map_err(|_| {
                fault(
                    span,
                    "this number's exponent is too large",
                    "write it as a power, `10^n`",
                )
            })?;
            (mantissa, exponent.into())
        }
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    Ok(Syntax::new(
        Node::Number(decimal(whole, fraction, exponent)),
        span,
    ))
}
