//! Numbers as LaTeX writes them: with separators, repeating digits, or a base.

use pest::iterators::Pair;

use super::{Lexer, Rule};
use crate::fault::{Fallible, fault};
use crate::lex::{Kind, decimal};
use crate::{Node, Syntax};

pub(super) fn literal(whole: &str, fraction: &str) -> Syntax {
    let whole = if whole.is_empty() { "0" } else { whole };
    Node::Number(decimal(whole, fraction, 0)).into()
}

/// The value of a `number`. `0.1\overline{6}` is `0.1 + 6/90`.
pub(super) fn value(number: Pair<Rule>) -> Syntax {
    let (mut whole, mut fraction, mut repeat) = (String::new(), String::new(), String::new());
    let mut exponent = None;
    for part in number.into_inner() {
        if part.as_rule() == Rule::exponent {
            exponent = part.as_str()[1..].parse().ok();
            continue;
        }
        let digits = match part.as_rule() {
            Rule::whole => &mut whole,
            Rule::fraction => &mut fraction,
            _ => &mut repeat,
        };
        digits.extend(part.as_str().chars().filter(char::is_ascii_digit));
    }
    if let Some(exponent) = exponent {
        return Node::Number(decimal(&whole, &fraction, exponent)).into();
    }
    let head = literal(&whole, &fraction);
    if repeat.is_empty() {
        return head;
    }
    let nines = "9".repeat(repeat.len()) + &"0".repeat(fraction.len());
    let tail = literal(&repeat, "") / literal(&nines, "");
    if head == Syntax::integer(0) {
        tail
    } else {
        head + tail
    }
}

impl Lexer<'_> {
    /// Reads `1011_2` or `1A_{16}`, if that is next, as a sum of digits times powers of the base.
    pub(super) fn number_in_base(&mut self) -> Fallible<bool> {
        let rest = self.rest();
        let length = rest
            .bytes()
            .take(256)
            .take_while(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase() || *byte == b'.')
            .count();
        let Some(subscript) = rest[length..].strip_prefix('_') else {
            return Ok(false);
        };
        let braced = subscript.starts_with('{');
        let subscript = &subscript[usize::from(braced)..];
        let width = subscript.bytes().take_while(u8::is_ascii_digit).count();
        let (whole, fraction) = rest[..length]
            .split_once('.')
            .unwrap_or((&rest[..length], ""));
        let Ok(base @ 2..=36) = subscript[..width].parse::<u32>() else {
            return Ok(false);
        };
        let digits: Option<Vec<u32>> = whole
            .chars()
            .chain(fraction.chars())
            .map(|digit| digit.to_digit(base))
            .collect();
        if braced && !subscript[width..].starts_with('}')
            || digits.is_none() && rest[..length].contains(|c: char| c.is_ascii_uppercase())
        {
            return Ok(false);
        }
        self.at += length + 1 + width + 2 * usize::from(braced);
        let digits = digits.ok_or_else(|| {
            fault(
                self.span(),
                format!("`{}` has a digit that base {base} lacks", &rest[..length]),
                format!("use digits below {base}"),
            )
        })?;
        let places = (i64::MIN..whole.len() as i64).rev();
        let term = |(digit, place): (u32, i64)| {
            let (digit, base) = (Syntax::integer(digit.into()), Syntax::integer(base.into()));
            match place {
                0 => digit,
                1 => digit * base,
                _ => digit * base.pow(Syntax::integer(place)),
            }
        };
        let value = match <[Syntax; 1]>::try_from(
            digits.into_iter().zip(places).map(term).collect::<Vec<_>>(),
        ) {
            Ok([only]) => only,
            Err(terms) => Node::Sum(terms).into(),
        };
        self.push(Kind::Value(value));
        Ok(true)
    }
}
