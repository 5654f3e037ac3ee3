//! Text to tokens. Plain text and LaTeX give the same tokens, and so share one parser.

pub(crate) mod commas;
pub(crate) mod latex;
pub(crate) mod phrases;
pub(crate) mod plain;
mod symbols;
pub(crate) mod words;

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
    Norm,
    /// `\boxed{...}` and other decoration.
    Frame,
    /// `\underbrace{...}`, whose script is a label.
    Labelled,
    Matrix,
    Determinant,
    Cases,
}

impl Bracket {
    pub fn is_table(self) -> bool {
        matches!(self, Self::Matrix | Self::Determinant | Self::Cases)
    }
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
    Fraction,
    /// A command that applies a function to its arguments: `\sqrt`, `\binom`.
    Apply(Function),
    Over,
    Choose,
    Integral,
    Iterated {
        product: bool,
    },
    Partial,
    Currency(char),
    /// What `\text` holds: a unit, a remark or a name.
    Text(Name),
    Relation(Relation),
    Congruent,
    /// `\pmod`: the modulus of a whole relation.
    Modulo,
    Divides {
        negated: bool,
    },
    /// "For all", and the words that describe its variables: "positive integers".
    ForAll(Name),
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
    /// A line's end inside `$...$` or `\[...\]`.
    Wrap,
    /// `\\`.
    Row,
    /// The edge of a display or an environment.
    Break,
    /// `&`.
    Align,
    /// `\quad`.
    Gap,
    /// `\,`.
    Thin,
    /// `\left.`.
    Invisible,
    // The next four are errors, unless they are in a remark.
    /// A character with no meaning here.
    Stray,
    Dots,
    Prose,
    /// An unknown command, and a known one like it.
    Unknown(Option<&'static str>),
    End,
}

impl Kind {
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Word(name) | Self::Letter(name) => Some(name),
            _ => None,
        }
    }

    /// The `d` or `∂` of a derivative.
    pub fn is_differential(&self) -> bool {
        *self == Self::Partial || self.name().is_some_and(|name| &**name == "d")
    }

    /// The `x` of plain text's `dx`.
    pub fn differential_word(&self) -> Option<&str> {
        let Self::Word(word) = self else { return None };
        word.strip_prefix('d').filter(|var| {
            var.len() == 1 && var.starts_with(char::is_alphabetic) || crate::spelling::is_greek(var)
        })
    }

    pub fn starts_operand(&self) -> bool {
        matches!(
            self,
            Self::Value(_)
                | Self::Word(_)
                | Self::Letter(_)
                | Self::Open(_)
                | Self::Root(_)
                | Self::Fraction
                | Self::Apply(_)
                | Self::Integral
                | Self::Iterated { .. }
                | Self::Partial
        )
    }

    pub fn ends_operand(&self) -> bool {
        matches!(
            self,
            Self::Value(_)
                | Self::Word(_)
                | Self::Letter(_)
                | Self::Close(_)
                | Self::Bar
                | Self::Bang
                | Self::Degree
                | Self::Percent
                | Self::Prime(_)
                | Self::Text(_)
        )
    }

    /// Whether it needs an operand after it, and can have one before.
    pub fn is_infix(&self) -> bool {
        matches!(
            self,
            Self::Plus
                | Self::Minus
                | Self::PlusMinus
                | Self::MinusPlus
                | Self::Times
                | Self::Divide
                | Self::Caret
                | Self::Relation(_)
                | Self::Congruent
                | Self::Modulo
                | Self::Divides { .. }
                | Self::In
                | Self::Union
                | Self::Intersect
                | Self::And
                | Self::Or
                | Self::Implies
                | Self::Iff
                | Self::Arrow
        )
    }

    pub fn ends_row(&self) -> bool {
        matches!(self, Self::Newline | Self::Wrap | Self::Row | Self::Break)
    }

    pub fn is_layout(&self) -> bool {
        self.ends_row() || matches!(self, Self::Align | Self::Gap | Self::Thin | Self::Invisible)
    }

    /// How it changes the depth of brackets.
    pub fn nesting(&self) -> isize {
        isize::from(matches!(self, Self::Open(_))) - isize::from(matches!(self, Self::Close(_)))
    }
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
