//! The tokens of plain text, from `plain.pest`.

use pest::Parser;

use super::symbols::{canonical_name, is_blank, lowered, symbol};
use super::{Bracket, Kind, Token, number};
use crate::fault::{Fallible, fault};
use crate::{Node, Span};

#[derive(pest_derive::Parser)]
#[grammar = "lex/plain.pest"]
struct Grammar;

/// The tokens of `text`, whose spans start at `offset`.
pub(crate) fn tokens(text: &str, offset: usize) -> Fallible<Vec<Token>> {
    let pairs = Grammar::parse(Rule::text, text)
        .map_err(|error| fault(Span::default(), error.variant.message(), "check the text"))?;
    let mut tokens: Vec<Token> = Vec::with_capacity(pairs.len());
    let mut end = offset;
    for pair in pairs {
        let written = pair.as_str();
        let start = offset + pair.as_span().start();
        let span = Span {
            start,
            end: start + written.len(),
        };
        let spaced = start > end;
        let kind = match pair.as_rule() {
            Rule::number => Kind::Value(number(written, span)?),
            Rule::name => word(written),
            Rule::superscript => {
                tokens.extend(superscript(written, span)?);
                end = span.end;
                continue;
            }
            _ if written != "\n" && is_blank(written) => continue,
            _ => symbol(written),
        };
        end = span.end;
        tokens.push(Token { kind, span, spaced });
        fold_quotation(&mut tokens, text, offset);
    }
    Ok(tokens)
}

pub(super) fn word(written: &str) -> Kind {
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
    let inner = tokens(&lowered(written), 0)?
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
fn fold_quotation(tokens: &mut Vec<Token>, text: &str, offset: usize) {
    let is_quote = |token: &Token| {
        matches!(
            &text[token.span.start - offset..token.span.end - offset],
            "'" | "\""
        )
    };
    if let [.., before, open, inner, close] = tokens.as_slice()
        && matches!(before.kind, Kind::Comma | Kind::Relation(_))
        && is_quote(open)
        && is_quote(close)
    {
        let quoted = Token {
            kind: Kind::Quoted(text[inner.span.start - offset..inner.span.end - offset].into()),
            span: open.span.to(close.span),
            spaced: open.spaced,
        };
        tokens.truncate(tokens.len() - 3);
        tokens.push(quoted);
    }
}
