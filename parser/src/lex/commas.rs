//! A comma between digits: a thousands separator, a list, or a decimal comma.

use super::{Bracket, Kind, Token, number};
use crate::fault::Fallible;
use crate::{Node, Span, Syntax, Trap, TrapCode};

/// The numbers from `at` on that are joined by commas with no spaces, as written.
fn run<'t>(tokens: &[Token], at: usize, text: &'t str) -> Vec<&'t str> {
    let digits = |token: &Token| {
        Some(&text[token.span.start..token.span.end]).filter(|written| {
            matches!(token.kind, Kind::Value(_))
                && written
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || byte == b'.')
        })
    };
    let mut groups = Vec::from_iter(digits(&tokens[at]));
    while let Some([comma, next]) = tokens
        .get(at + 2 * groups.len().max(1) - 1..)
        .and_then(|rest| rest.first_chunk())
        && !groups.is_empty()
        && comma.kind == Kind::Comma
        && !comma.spaced
        && !next.spaced
        && let Some(group) = digits(next)
    {
        groups.push(group);
    }
    groups
}

fn is_thousands(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else {
        return false;
    };
    let is_group = |group: &&str| group.len() == 3 && !group.contains('.');
    first.len() <= 3
        && !first.starts_with('0')
        && !first.contains('.')
        && middle.iter().all(is_group)
        && last.split('.').next().as_ref().is_some_and(is_group)
}

/// Joins `15,600` into one number, except directly in brackets, where it is a pair.
pub(crate) fn join_thousands(
    tokens: Vec<Token>,
    text: &str,
    is_latex: bool,
    traps: &mut Vec<Trap>,
) -> Fallible<Vec<Token>> {
    if !text
        .as_bytes()
        .windows(3)
        .any(|three| three[1] == b',' && three[0].is_ascii_digit() && three[2].is_ascii_digit())
    {
        return Ok(tokens);
    }
    let (mut joined, mut lists, mut at) = (Vec::with_capacity(tokens.len()), Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        match token.kind {
            Kind::Open(bracket) => lists.push(matches!(
                bracket,
                Bracket::Round | Bracket::Square | Bracket::Curly | Bracket::Angle
            )),
            Kind::Close(_) => drop(lists.pop()),
            _ => {}
        }
        let groups = run(&tokens, at, text);
        let width = (2 * groups.len()).max(2) - 1;
        let span = token.span.to(tokens[at + width - 1].span);
        let in_list = lists.last() == Some(&true);
        let padded = groups.iter().skip(1).any(|group| group.starts_with('0'));
        if is_thousands(&groups) && (!in_list || padded && is_latex) {
            let value = number(&groups.concat(), span)?;
            if !padded {
                traps.push(thousands_trap(&value, &groups, span, text)?.quiet_if(is_latex));
            }
            joined.push(Token {
                kind: Kind::Value(value),
                span,
                spaced: token.spaced,
            });
        } else {
            if !in_list && groups.len() == 2 && !groups.concat().contains('.') {
                let message = format!(
                    "The comma in `{}` was read as separating two items. For a decimal, write `{}`; for a list, put a space after the comma.",
                    span.quote(text),
                    span.quote(text).replace(',', ".")
                );
                traps.push(Trap::new(TrapCode::AmbiguousComma, span, message));
            }
            joined.extend_from_slice(&tokens[at..at + width]);
        }
        at += width;
    }
    Ok(joined)
}

fn thousands_trap(value: &Syntax, groups: &[&str], span: Span, text: &str) -> Fallible<Trap> {
    let items = groups
        .iter()
        .map(|group| number(group, span))
        .collect::<Fallible<_>>()?;
    Ok(Trap::between(
        TrapCode::AmbiguousComma,
        &span.quote(text),
        value.clone(),
        Node::List(items).into(),
    ))
}
