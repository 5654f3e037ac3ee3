//! The tokens of plain text, from `plain.pest`.

use pest::Parser;

use super::symbols::{canonical_name, is_blank, lowered, symbol};
use super::words::mark_prose;
use super::{Bracket, Kind, Token, number};
use crate::fault::{Fallible, fault};
use crate::{Node, Span, Syntax};

#[derive(pest_derive::Parser)]
#[grammar = "lex/plain.pest"]
struct Grammar;

pub(crate) fn tokens(text: &str) -> Fallible<Vec<Token>> {
    let pairs = Grammar::parse(Rule::text, text)
        .map_err(|error| fault(Span::default(), error.variant.message(), "check the text"))?;
    let mut tokens: Vec<Token> = Vec::with_capacity(pairs.len());
    let mut end = 0;
    for pair in pairs {
        let written = pair.as_str();
        let span = Span {
            start: pair.as_span().start(),
            end: pair.as_span().end(),
        };
        let spaced = span.start > end;
        let token = |kind| Token { kind, span, spaced };
        match pair.as_rule() {
            Rule::arithmetic => tokens.push(token(symbol(written))),
            Rule::prefixed => tokens.push(token(Kind::Value(prefixed(written, span)?))),
            Rule::number => tokens.push(token(Kind::Value(number(written, span)?))),
            Rule::name if written.starts_with("log") => {
                tokens.extend(logarithm(written)?.into_iter().map(token))
            }
            Rule::name if written == "mod" && text[span.end..].starts_with('(') => {
                tokens.push(token(Kind::Word(written.into())))
            }
            Rule::name => tokens.push(token(word(written))),
            Rule::superscript => tokens.extend(superscript(written, span)?),
            _ if written != "\n" && is_blank(written) => continue,
            _ => {
                tokens.push(token(symbol(written)));
                fold_quotation(&mut tokens, text);
            }
        }
        end = span.end;
    }
    mark_prose(&mut tokens);
    Ok(tokens)
}

/// `0xFF` or `0b101`.
fn prefixed(written: &str, span: Span) -> Fallible<Syntax> {
    let radix = if written.starts_with("0x") { 16 } else { 2 };
    let value = u128::from_str_radix(&written[2..], radix).map_err(|_| {
        fault(
            span,
            "this number has more than 128 bits",
            "write it in decimal, or as a sum of parts",
        )
    })?;
    number(&value.to_string(), span)
}

/// `log_2` and `log_b` have a base; `log_price` is a name.
fn logarithm(written: &str) -> Fallible<Vec<Kind>> {
    let name = canonical_name(written);
    let Some(base) = name
        .strip_prefix("log_")
        .filter(|base| base.len() == 1 || base.starts_with(|c: char| c.is_ascii_digit()))
    else {
        return Ok(vec![word(written)]);
    };
    let base = tokens(base)?.into_iter().map(|token| token.kind);
    Ok([Kind::Word("log".into()), Kind::Underscore]
        .into_iter()
        .chain(base)
        .collect())
}

pub(crate) fn word(written: &str) -> Kind {
    match written {
        "and" | "AND" => Kind::And,
        "or" | "OR" => Kind::Or,
        "not" | "NOT" => Kind::Not,
        "xor" | "XOR" => Kind::Xor,
        "implies" => Kind::Implies,
        "iff" => Kind::Iff,
        "in" => Kind::In,
        "mod" => Kind::Mod,
        "union" => Kind::Union,
        "intersect" => Kind::Intersect,
        "without" => Kind::Without,
        "true" | "True" => Kind::Value(Node::Boolean(true).into()),
        "false" | "False" => Kind::Value(Node::Boolean(false).into()),
        _ if written.is_ascii() || matches!(written, "Γ" | "ζ") => {
            Kind::Word(canonical_name(written))
        }
        _ => Kind::Letter(canonical_name(written)),
    }
}

/// `²` as `^{2}`.
pub(super) fn superscript(written: &str, span: Span) -> Fallible<Vec<Token>> {
    let inner = tokens(&lowered(written))?
        .into_iter()
        .map(|token| token.kind);
    let kinds = [Kind::Caret, Kind::Open(Bracket::Group)]
        .into_iter()
        .chain(inner)
        .chain([Kind::Close(Bracket::Group)]);
    Ok(kinds
        .map(|kind| Token {
            kind,
            span,
            spaced: false,
        })
        .collect())
}

/// Makes one token of a quoted option after a comma or `=`, as in `limit(f, x, 0, '+')`.
fn fold_quotation(tokens: &mut Vec<Token>, text: &str) {
    let is_quote = |token: &Token| matches!(&text[token.span.start..token.span.end], "'" | "\"");
    if let [.., before, open, inner, close] = tokens.as_slice()
        && matches!(before.kind, Kind::Comma | Kind::Relation(_))
        && is_quote(open)
        && is_quote(close)
    {
        let quoted = Token {
            kind: Kind::Quoted(text[inner.span.start..inner.span.end].into()),
            span: open.span.to(close.span),
            spaced: open.spaced,
        };
        tokens.truncate(tokens.len() - 3);
        tokens.push(quoted);
    }
}
