//! Marks and phrases whose meaning depends on their neighbours: `6 | n`, "15% of", "for all".

use super::{Bracket, Kind, Token};
use crate::assumption::is_description;
use crate::callee::small_integer;
use crate::{Relation, Span};

fn written<'a>(token: &Token, text: &'a str) -> &'a str {
    text.get(token.span.start..token.span.end)
        .unwrap_or_default()
}

/// Only in a `statement` are words read as logic; elsewhere they are remarks or prose.
pub(crate) fn mark(mut tokens: Vec<Token>, text: &str, statement: bool) -> Vec<Token> {
    mark_operators(&mut tokens, text);
    split_factorials(&mut tokens, text);
    mark_higher_derivatives(&mut tokens);
    if statement {
        with_logic_words(tokens, text)
    } else {
        tokens
    }
}

/// `5!=120` and `(n+1)!=(n+1)*n!` have a factorial before `=`.
fn split_factorials(tokens: &mut Vec<Token>, text: &str) {
    let is_joined = |token: &Token| {
        token.kind == Kind::Relation(Relation::NotEqual)
            && !token.spaced
            && written(token, text) == "!="
    };
    if !tokens.iter().any(is_joined) {
        return;
    }
    let has_factorial = (tokens.windows(2))
        .any(|pair| pair[1].kind == Kind::Bang && !pair[1].spaced && pair[0].kind.ends_operand());
    let has_several_claims = tokens.iter().any(|token| {
        matches!(
            token.kind,
            Kind::And
                | Kind::Or
                | Kind::Implies
                | Kind::Iff
                | Kind::Arrow
                | Kind::Comma
                | Kind::Prose
        )
    });
    let count = |at: usize| match &tokens.get(at)?.kind {
        Kind::Value(value) => small_integer(value).map(f64::from),
        _ => None,
    };
    // `5!=100` is a slip in a factorial, and `3!=4` is an inequation.
    let starts_with_count = tokens.get(1).is_some_and(is_joined)
        && count(0).zip(count(2)).is_some_and(|(n, value)| {
            let is_near = || value >= (1..=n as u32).map(f64::from).product::<f64>() / 3.0;
            (3.0..=20.0).contains(&n) && value >= 2.0 * n && is_near()
        });
    let is_not_zero =
        (0..tokens.len()).any(|at| is_joined(&tokens[at]) && count(at + 1) == Some(0.0));
    let is_chain = tokens.iter().filter(|token| is_joined(token)).count() > 1
        && tokens.iter().all(|token| token.kind.name().is_none());
    if has_several_claims || is_not_zero || !(has_factorial || starts_with_count || is_chain) {
        return;
    }
    let mut split: Vec<Token> = Vec::new();
    for token in tokens.drain(..) {
        if !is_joined(&token) || !split.last().is_some_and(|last| last.kind.ends_operand()) {
            split.push(token);
            continue;
        }
        let halves = [Kind::Bang, Kind::Relation(Relation::Equal)];
        split.extend((token.span.start..).zip(halves).map(|(start, kind)| Token {
            kind,
            span: Span {
                start,
                end: start + 1,
            },
            spaced: false,
        }));
    }
    *tokens = split;
}

/// `y^{(4)}` is `y` with four primes.
fn mark_higher_derivatives(tokens: &mut Vec<Token>) {
    let order = |run: &[Token; 7]| match run.each_ref().map(|token| &token.kind) {
        [
            y,
            Kind::Caret,
            Kind::Open(Bracket::Group | Bracket::Curly),
            Kind::Open(Bracket::Round),
            Kind::Value(order),
            Kind::Close(_),
            Kind::Close(_),
        ] if y.name().is_some_and(|name| &**name == "y") => {
            small_integer(order).filter(|order| (2..=24).contains(order))
        }
        _ => None,
    };
    for at in (0..tokens.len().saturating_sub(6)).rev() {
        if let Some(run) = tokens[at..].first_chunk()
            && let Some(order) = order(run)
        {
            let (kind, span) = (Kind::Prime(order), run[1].span.to(run[6].span));
            tokens.splice(
                at + 1..at + 7,
                [Token {
                    kind,
                    span,
                    spaced: false,
                }],
            );
        }
    }
}

fn mark_operators(tokens: &mut [Token], text: &str) {
    let bars = tokens
        .iter()
        .filter(|token| token.kind == Kind::Bar)
        .count();
    // For each open bracket, whether a bar in it separates: `P(A \mid B)`, `\{x \mid x > 0\}`.
    let mut separates = Vec::new();
    let mut incongruent = false;
    for at in 0..tokens.len() {
        let before = at.checked_sub(1).map_or(&Kind::End, |at| &tokens[at].kind);
        let may_divide = separates.last() != Some(&true) && before.ends_operand();
        let spelling = || written(&tokens[at], text);
        tokens[at].kind = match &tokens[at].kind {
            Kind::Open(bracket) => {
                separates.push(
                    before.ends_operand() || !matches!(bracket, Bracket::Round | Bracket::Frame),
                );
                continue;
            }
            Kind::Close(_) => {
                separates.pop();
                continue;
            }
            Kind::Relation(Relation::NotEqual) => {
                incongruent |= spelling().ends_with("equiv") || spelling() == "≢";
                continue;
            }
            Kind::Mod if incongruent && (before.ends_operand() || before.is_layout()) => {
                Kind::Modulo
            }
            Kind::Colon if may_divide && spelling() == r"\mid" => Kind::Divides { negated: false },
            Kind::Bar if may_divide && bars == 1 && at == 1 && is_divisor(tokens) => {
                Kind::Divides { negated: false }
            }
            Kind::Prose | Kind::Word(_) if *before == Kind::Percent && spelling() == "of" => {
                Kind::Times
            }
            Kind::Text(words) if *before == Kind::Percent && &**words == "of" => Kind::Times,
            _ => continue,
        };
    }
}

/// `6 | n`. Without the number and the spaces, a lone bar may be "or", or half of `|x|`.
fn is_divisor(tokens: &[Token]) -> bool {
    matches!(tokens, [Token { kind: Kind::Value(value), .. }, bar, next, ..]
        if bar.spaced && next.spaced && small_integer(value).is_some_and(|value| value > 1))
}

/// The words that start `tokens`, in lower case, each with how many tokens hold it and those before.
fn words(tokens: &[Token], text: &str) -> Vec<(String, usize)> {
    const LONGEST_PHRASE: usize = 8;
    let mut found = Vec::new();
    for (token, count) in tokens.iter().zip(1..=LONGEST_PHRASE) {
        let phrase = match &token.kind {
            Kind::Text(phrase) => phrase,
            Kind::Word(_) | Kind::Prose | Kind::And | Kind::Implies => written(token, text),
            _ => break,
        };
        let each = phrase.split([' ', ',']).filter(|word| !word.is_empty());
        found.extend(each.map(|word| (word.to_lowercase(), count)));
    }
    found
}

fn with_logic_words(tokens: Vec<Token>, text: &str) -> Vec<Token> {
    let mut marked: Vec<Token> = Vec::with_capacity(tokens.len());
    let (mut at, mut open_if) = (0, None);
    while let Some(token) = tokens.get(at) {
        let found = words(&tokens[at..], text);
        let phrase: Vec<&str> = found.iter().map(|(word, _)| word.as_str()).collect();
        let meaning = match phrase.as_slice() {
            ["forall", ..] => Some((Kind::ForAll("".into()), 1)),
            ["for", "all" | "every" | "any" | "each", rest @ ..] => {
                let count = rest.iter().take_while(|word| is_description(word)).count();
                Some((Kind::ForAll(rest[..count].join(" ").into()), 2 + count))
            }
            ["if", "and", "only", "if", ..] => Some((Kind::Iff, 4)),
            ["if", ..]
                if marked.last().is_none_or(|last| {
                    matches!(last.kind, Kind::Comma | Kind::Colon | Kind::Break)
                }) =>
            {
                Some((Kind::Prose, 1))
            }
            ["then", ..] if open_if.is_some() => Some((Kind::Implies, 1)),
            _ => None,
        };
        // A phrase must end where a token does, or the rest of a `\text` would be lost.
        let ends = |length: usize| {
            found
                .get(length)
                .is_none_or(|next| next.1 > found[length - 1].1)
        };
        let Some((kind, length)) = meaning.filter(|(_, length)| ends(*length)) else {
            marked.push(token.clone());
            at += 1;
            continue;
        };
        at += found[length - 1].1;
        if kind == Kind::Prose {
            open_if = Some(marked.len());
        } else if kind == Kind::Implies
            && let Some(place) = open_if.take()
        {
            marked.remove(place);
            marked.pop_if(|last| last.kind == Kind::Comma);
        }
        let span = Span {
            start: token.span.start,
            end: tokens[at - 1].span.end,
        };
        marked.push(Token {
            kind,
            span,
            spaced: true,
        });
    }
    // The parts of "for all $x > 0$, $x^3 > 0$" are one statement.
    if marked
        .iter()
        .any(|token| matches!(token.kind, Kind::ForAll(_)))
    {
        marked.retain(|token| token.kind != Kind::Break);
    }
    marked
}
