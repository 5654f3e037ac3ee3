//! From a text's tokens to its statements: rows are split, tidied, and joined where one goes on
//! from the last.

use crate::lex::words::is_condition;
use crate::lex::{Bracket, Kind, Token};
use crate::{Relation, Trap};

/// One line, or one row of an environment, with no layout left in it.
struct Row {
    tokens: Vec<Token>,
    /// It started with `&` or a wide space, as a continuation does.
    indented: bool,
    /// Only a line's end in LaTeX source, which TeX reads as a space, comes before it.
    wrapped: bool,
    has_relation: bool,
}

/// The tokens outside all brackets, with their places.
pub(crate) fn outermost(tokens: &[Token]) -> impl Iterator<Item = (usize, &Kind)> {
    let mut depth = 0_usize;
    tokens
        .iter()
        .map(|token| &token.kind)
        .enumerate()
        .filter(move |(_, kind)| {
            let outside = depth == 0;
            depth = depth.saturating_add_signed(kind.nesting());
            outside
        })
}

fn is_relation(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Relation(_) | Kind::Congruent | Kind::Divides { .. } | Kind::In
    )
}

/// The statements of a text. In a `derivation`, remarks are dropped, and a line that starts with
/// a minus sign may be a statement of its own.
pub(crate) fn statements(
    tokens: Vec<Token>,
    derivation: bool,
    is_latex: bool,
    text: &str,
    traps: &mut Vec<Trap>,
) -> Vec<Vec<Token>> {
    if !tokens.iter().any(|token| {
        token.kind.is_layout() || matches!(token.kind, Kind::Text(_) | Kind::Congruent | Kind::Mod)
    }) {
        return Vec::from_iter(
            Some(without_closing_mark(tokens)).filter(|tokens| !tokens.is_empty()),
        );
    }
    // Where rows are marked with `\\`, the ends of source lines mean nothing.
    let has_rows = outermost(&tokens).any(|(_, kind)| *kind == Kind::Row);
    let mut rows = Vec::new();
    for (mut tokens, before) in split(tokens, has_rows) {
        let indented = tokens
            .first()
            .is_some_and(|token| matches!(token.kind, Kind::Align | Kind::Gap));
        drop_remark(&mut tokens, derivation, text, traps);
        let tokens = tidy(tokens);
        let has_relation = outermost(&tokens).any(|(_, kind)| is_relation(kind));
        let wrapped = before == Kind::Wrap || before == Kind::Newline && is_latex && !derivation;
        rows.extend((!tokens.is_empty()).then_some(Row {
            tokens,
            indented,
            wrapped,
            has_relation,
        }));
    }
    let chained = rows.iter().any(|row| is_relation(&row.tokens[0].kind));
    let mut joined: Vec<Row> = Vec::new();
    for mut row in rows {
        match joined.last_mut() {
            Some(last) if continues(last, &row, chained || !derivation) => last.extend(row),
            _ => {
                row.tokens[0].spaced = true;
                joined.push(row);
            }
        }
    }
    joined
        .into_iter()
        .map(|row| mark_modulus(without_closing_mark(row.tokens)))
        .filter(|tokens| !tokens.is_empty())
        .collect()
}

/// The rows, each with the mark that came before it. A bracket that is open carries its row on.
fn split(tokens: Vec<Token>, has_rows: bool) -> Vec<(Vec<Token>, Kind)> {
    let (mut rows, mut row, mut before) = (Vec::new(), Vec::new(), Kind::Break);
    let mut brackets = Vec::new();
    let mut spaced = false;
    for mut token in tokens {
        match token.kind {
            Kind::Open(bracket) => brackets.push(bracket),
            Kind::Close(_) => drop(brackets.pop()),
            _ => {}
        }
        let in_table = brackets.last().is_some_and(|bracket| bracket.is_table());
        let is_source_line = matches!(token.kind, Kind::Newline | Kind::Wrap);
        if token.kind.ends_row() && brackets.is_empty() && !(has_rows && is_source_line) {
            if !row.is_empty() || !is_source_line {
                rows.push((
                    std::mem::take(&mut row),
                    std::mem::replace(&mut before, token.kind),
                ));
            }
        } else if token.kind.ends_row() && !(in_table && token.kind == Kind::Row)
            || token.kind == Kind::Align && !brackets.is_empty() && !in_table
        {
            spaced = true;
        } else {
            token.spaced |= std::mem::take(&mut spaced);
            row.push(token);
        }
    }
    rows.push((row, before));
    rows
}

/// Drops a remark such as `&& \text{by parts}` or `\qquad (2)`, from there to the end of the row.
fn drop_remark(row: &mut Vec<Token>, derivation: bool, text: &str, traps: &mut Vec<Trap>) {
    let kind = |at: usize| row.get(at).map_or(&Kind::End, |token| &token.kind);
    let (mut last, mut apart, mut columns) = (None::<&Kind>, false, 0);
    let start = outermost(row).find(|&(at, current)| {
        if current.is_layout() {
            apart |= matches!(current, Kind::Align | Kind::Gap);
            columns += usize::from(*current == Kind::Align);
            return false;
        }
        let bracketed = matches!(current, Kind::Open(Bracket::Round | Bracket::Square));
        let follows = last.is_some_and(|last| {
            last.ends_operand() || matches!(last, Kind::Open(_) | Kind::Comma | Kind::Stop)
        });
        let is_remark = match kind(at + usize::from(bracketed)) {
            Kind::Text(words) => {
                let is_aside = bracketed || is_aside(words);
                follows
                    && (is_aside
                        || derivation
                            && apart
                            && (columns > 1 || !crate::parse::is_known_unit(words))
                        || derivation && is_condition(words))
                    && !is_relation(kind(at + 1))
            }
            Kind::Value(_) => follows && apart && bracketed && derivation && at + 3 == row.len(),
            _ => false,
        };
        (last, apart, columns) = (Some(current), false, 0);
        is_remark
    });
    let Some((start, _)) = start else { return };
    let span = row[start].span.to(row[row.len() - 1].span);
    let states_condition = row[start..]
        .iter()
        .any(|token| matches!(&token.kind, Kind::Text(words) if is_condition(words)));
    // After `\quad \text{while}`, a relation may be a step rather than a reason.
    let may_be_step = matches!(&row[start].kind, Kind::Text(words) if !is_aside(words) && !words.contains(' '))
        && row[start..].iter().any(|token| is_relation(&token.kind));
    if states_condition || may_be_step || !derivation {
        traps.push(Trap::ignored(span, text));
    }
    row.truncate(start);
}

fn is_aside(words: &str) -> bool {
    ["(", "[", "by ", "since", "because", "using"]
        .iter()
        .any(|start| words.starts_with(start))
        || matches!(words, "by" | "as")
}

/// Removes spacing and alignment. A wide space or a new column between two relations is a comma.
fn tidy(row: Vec<Token>) -> Vec<Token> {
    let relations = outermost(&row)
        .filter(|(_, kind)| is_relation(kind))
        .count();
    let mut tidied: Vec<Token> = Vec::with_capacity(row.len());
    let (mut depth, mut seen, mut gap, mut thin) = (0_usize, 0, None, false);
    for mut token in row {
        match token.kind {
            Kind::Invisible => continue,
            Kind::Thin => thin = true,
            Kind::Gap | Kind::Align if depth == 0 => gap = Some(token.span),
            Kind::Gap => thin = true,
            _ => {
                let between = tidied.last().is_some_and(|last| last.kind.ends_operand())
                    && token.kind.starts_operand();
                if let Some(span) = gap.filter(|_| between && 0 < seen && seen < relations) {
                    tidied.push(Token {
                        kind: Kind::Comma,
                        span,
                        spaced: true,
                    });
                }
                token.spaced |= gap.take().is_some() | std::mem::take(&mut thin);
                seen += usize::from(depth == 0 && is_relation(&token.kind));
                depth = depth.saturating_add_signed(token.kind.nesting());
                tidied.push(token);
            }
        }
    }
    tidied
}

fn without_closing_mark(mut tokens: Vec<Token>) -> Vec<Token> {
    // The mark may be inside a box: `\boxed{5.}`.
    let boxes = tokens
        .iter()
        .rev()
        .take_while(|token| matches!(token.kind, Kind::Close(Bracket::Frame) | Kind::Stop))
        .count();
    let end = tokens.split_off(tokens.len() - boxes);
    if tokens
        .last()
        .is_some_and(|token| matches!(token.kind, Kind::Comma | Kind::Semicolon))
    {
        tokens.pop();
    }
    tokens.extend(end.into_iter().filter(|token| token.kind != Kind::Stop));
    tokens
}

/// After `≡`, or in `(mod n)`, `mod` gives the modulus of the whole relation.
fn mark_modulus(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut congruent = false;
    for at in 0..tokens.len() {
        congruent |= tokens[at].kind == Kind::Congruent;
        if tokens[at].kind != Kind::Mod || at == 0 {
            continue;
        }

        if tokens[at - 1].kind == Kind::Open(Bracket::Round) {
            tokens[at].kind = std::mem::replace(&mut tokens[at - 1].kind, Kind::Modulo);
        } else if congruent && tokens[at - 1].kind.ends_operand() {
            tokens[at].kind = Kind::Modulo;
        }
    }
    tokens
}

/// Whether `row` goes on from `last`. Where rows are `chained` by relations, each new statement
/// has one, so a row without one cannot be new.
fn continues(last: &Row, row: &Row, chained: bool) -> bool {
    let (end, start) = (
        &last.tokens[last.tokens.len() - 1].kind,
        &row.tokens[0].kind,
    );
    match start {
        _ if end.is_infix() => true,
        Kind::Implies | Kind::Iff | Kind::Arrow | Kind::Stop | Kind::Comma => true,
        Kind::Minus | Kind::PlusMinus | Kind::MinusPlus if row.has_relation => {
            !last.has_relation || chained && row.indented
        }
        Kind::Minus | Kind::PlusMinus | Kind::MinusPlus => {
            chained || last.has_relation || row.wrapped
        }
        _ => start.is_infix() || row.wrapped && !(row.has_relation && last.has_relation),
    }
}

impl Row {
    fn extend(&mut self, mut row: Self) {
        let start = &row.tokens[0].kind;
        // A sign may be repeated after the break, and a comma may come before it.
        let repeated = matches!(
            start,
            Kind::Relation(Relation::Equal) | Kind::Plus | Kind::Times
        );
        if self.tokens.last().is_some_and(|end| {
            repeated && end.kind == *start
                || matches!(end.kind, Kind::Comma | Kind::Stop) && start.is_infix()
        }) {
            self.tokens.pop();
        }
        row.tokens[0].spaced = true;
        self.has_relation |= row.has_relation;
        self.tokens.append(&mut row.tokens);
    }
}
