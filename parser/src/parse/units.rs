//! Units and currency marks, which are set aside and reported.

use super::Parser;
use crate::fault::{Fallible, fault};
use crate::lex::words::is_prose;
use crate::lex::{Bracket, Kind};
use crate::{Node, Syntax};

/// Each unit's symbol, then the words for it. Any other word after an answer is a unit as written.
const UNITS: &[&[&str]] = &[
    &["$", "dollar", "dollars", "USD"],
    &["€", "euro", "euros"],
    &["cents", "cent"],
    &[
        "mm",
        "millimeter",
        "millimeters",
        "millimetre",
        "millimetres",
    ],
    &[
        "cm",
        "centimeter",
        "centimeters",
        "centimetre",
        "centimetres",
    ],
    &["m", "meter", "meters", "metre", "metres"],
    &["km", "kilometer", "kilometers", "kilometre", "kilometres"],
    &["in", "inch", "inches"],
    &["ft", "foot", "feet"],
    &["yd", "yard", "yards"],
    &["mi", "mile", "miles"],
    &["g", "gram", "grams"],
    &["kg", "kilogram", "kilograms"],
    &["lb", "lbs", "pound", "pounds"],
    &["L", "liter", "liters", "litre", "litres"],
    &["mL", "ml"],
    &["s", "sec", "second", "seconds"],
    &["min", "minute", "minutes"],
    &["h", "hr", "hour", "hours"],
    &["days", "day"],
    &["years", "year"],
    &["mph"],
    &["Hz"],
    &["N"],
    &["J"],
    &["W"],
    &["V"],
    &["A"],
    &["K"],
    &["Pa"],
    &["mol"],
    &["kW"],
    &["kJ"],
    &["ms"],
    &["mg"],
    &["oz"],
    &["degrees", "degree"],
    &["rad", "radian", "radians"],
    &["units", "unit"],
];

fn symbol_of(word: &str) -> Option<&'static str> {
    UNITS
        .iter()
        .find(|spellings| spellings.contains(&word))
        .map(|spellings| spellings[0])
}

pub(crate) fn is_known_unit(words: &str) -> bool {
    words
        .trim_end_matches('.')
        .split([' ', '/'])
        .all(|word| symbol_of(word).is_some() || matches!(word, "square" | "cubic" | "per"))
}

/// One spelling for each unit: `square inches` is `in^2`.
fn canonical(words: &str) -> String {
    let words = words.trim_end_matches(['.', ',']).replace(" per ", "/");
    let (base, power) = match words.split_once(' ') {
        Some(("square" | "sq" | "sq.", base)) => (base, "^2"),
        Some(("cubic", base)) => (base, "^3"),
        _ => (&*words, ""),
    };
    base.split('/')
        .map(|word| symbol_of(word).unwrap_or(word))
        .collect::<Vec<_>>()
        .join("/")
        + power
}

/// Whether dropping these words would change the value or the claim.
fn carries_meaning(words: &str) -> bool {
    words.split([' ', ',', '.']).any(|word| {
        is_prose(word) && !matches!(word, "of" | "the" | "times" | "each")
            || word.starts_with(|c: char| c.is_ascii_digit())
            || matches!(
                word.trim_end_matches('s'),
                "or" | "and"
                    | "not"
                    | "cubed"
                    | "factorial"
                    | "dozen"
                    | "hundred"
                    | "thousand"
                    | "million"
                    | "billion"
                    | "trillion"
                    | "third"
                    | "quarter"
                    | "tenth"
                    | "hundredth"
                    | "half"
            )
    })
}

impl Parser<'_> {
    /// Whether the words that are next, after a factor, are its unit. In plain text that needs a
    /// known unit, after a number and a space, at the very end.
    pub(super) fn at_unit(&self) -> bool {
        match self.kind() {
            // Close up, as in `2\text{area}`, a word that is no unit is a variable.
            Kind::Text(words) => {
                *self.peek(1) != Kind::Open(Bracket::Round)
                    && (self.token(0).spaced && words.len() > 1
                        || is_known_unit(words)
                        || words.ends_with('s')
                        || !words.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            }
            Kind::Currency(_) => true,
            Kind::Degree => {
                matches!(self.peek(1), Kind::Text(scale) | Kind::Word(scale) | Kind::Letter(scale) if matches!(&**scale, "C" | "F"))
            }
            Kind::Word(word) if word.len() > 1 && self.token(0).spaced && !self.notes.is_answer => {
                let after_number = self.tokens[..self.at]
                    .iter()
                    .rev()
                    .take(8)
                    .all(|token| token.kind.name().is_none());
                after_number
                    && symbol_of(word).is_some()
                    && (*self.peek(1) == Kind::End
                        || *self.peek(1) == Kind::Caret && *self.peek(3) == Kind::End)
            }
            _ => false,
        }
    }

    /// Reads a unit such as `\text{ m}/\text{s}^2`, which must end its side of the relation.
    pub(super) fn unit(&mut self) -> Fallible<()> {
        let start = self.span();
        let mut unit = String::from(if self.eat(&Kind::Degree) { "°" } else { "" });
        loop {
            match self.kind() {
                Kind::Text(words) if carries_meaning(words) => {
                    return Err(fault(
                        self.span(),
                        format!("`{}` is prose, not a unit", crate::fault::excerpt(words)),
                        "write it as mathematics, or give a condition in `assume`",
                    ));
                }
                Kind::Text(words) | Kind::Word(words) | Kind::Letter(words) => {
                    unit += &canonical(words)
                }
                Kind::Currency(mark) => unit.push(*mark),
                _ => return Err(self.unexpected()),
            }
            self.at += 1;
            if self.eat(&Kind::Caret) {
                unit += &format!("^{}", self.argument()?);
            }
            match (self.kind(), self.peek(1)) {
                (Kind::Divide, Kind::Text(_)) => unit.push('/'),
                (Kind::Times, Kind::Text(_)) => unit.push('*'),
                (Kind::Text(_), _) => {
                    unit.push(' ');
                    continue;
                }
                _ => break,
            }
            self.at += 1;
        }
        let boxes = (0..)
            .take_while(|ahead| *self.peek(*ahead) == Kind::Close(Bracket::Frame))
            .count();
        if !matches!(
            self.peek(boxes),
            Kind::End | Kind::Relation(_) | Kind::Comma | Kind::Or | Kind::And
        ) {
            return Err(fault(
                self.since(start),
                format!(
                    "the unit or words `{}` stand inside the expression",
                    crate::fault::excerpt(&unit)
                ),
                "give one unit, at the end; write a long variable as `\\mathit{name}`",
            ));
        }
        self.notes.units.push((start, unit));
        Ok(())
    }

    /// `\$5`.
    pub(super) fn priced(&mut self, mark: char) -> Fallible<Syntax> {
        let start = self.span();
        self.notes.units.push((start, mark.into()));
        self.at += 1;
        let amount = self.nested(Self::factor)?;
        Ok(amount.at(self.since(start)))
    }

    /// `\text{area}` where an operand belongs: a name.
    pub(super) fn worded(&mut self, words: &str) -> Fallible<Syntax> {
        let start = self.span();
        let is_name = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        if !is_name(words)
            || is_prose(words)
            || !matches!(crate::lex::plain::word(words), Kind::Word(_))
            || self.peek(1).starts_operand() && *self.peek(1) != Kind::Open(Bracket::Round)
        {
            return Err(fault(
                start,
                format!(
                    "`{}` is prose, not mathematics",
                    crate::fault::excerpt(words)
                ),
                "remove it, or write a name as `\\mathit{name}`",
            ));
        }
        if *self.peek(1) == Kind::Open(Bracket::Round) {
            return self.name(&words.into(), true);
        }
        self.at += 1;
        Ok(self.node(Node::Variable(words.into()), start))
    }
}
