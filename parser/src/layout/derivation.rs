//! The members of a derivation, which are all expressions or all relations.

use std::collections::BTreeSet;

use super::alternatives::{as_formula, subject};
use super::rows::outermost;
use crate::assumption::is_statement;
use crate::fault::{Fault, fault};
use crate::lex::{Kind, Token};
use crate::{Link, Member, Name, Node, Span, Syntax};

const MAX_STEPS: usize = 10_000;

/// Cuts a statement at its outermost arrows. Each piece comes with the link that leads to it.
/// In an `entry` of a list that is all logic, such as `p => q`, the arrows are connectives.
pub(crate) fn steps(statement: &[Token], is_entry: bool) -> Vec<(Link, &[Token])> {
    use Kind::{And, Arrow, Close, Iff, Implies, Letter, Not, Open, Or, Word, Xor};
    let is_logic = is_entry
        && statement.iter().all(|token| {
            matches!(
                token.kind,
                Word(_)
                    | Letter(_)
                    | Open(_)
                    | Close(_)
                    | Not
                    | And
                    | Or
                    | Xor
                    | Implies
                    | Iff
                    | Arrow
            )
        });
    let (mut steps, mut link, mut start) = (Vec::new(), Link::Unmarked, 0);
    for (at, kind) in outermost(statement) {
        let next = match kind {
            _ if is_logic && at > 0 => break,
            Kind::Implies | Kind::Arrow => Link::Implies,
            Kind::Iff => Link::Iff,
            Kind::Relation(relation) if at == 0 => Link::Relation(*relation),
            Kind::Comma if at == start && at > 0 => link,
            _ => continue,
        };
        if at > start {
            let end = at
                - usize::from(matches!(
                    statement[at - 1].kind,
                    Kind::Comma | Kind::Stop | Kind::Semicolon
                ));
            steps.push((link, &statement[start..end]));
        }
        (link, start) = (next, at + 1);
    }
    // An arrow with nothing after it stays, for the parser to refuse.
    steps.push((
        link,
        &statement[start.min(statement.len().saturating_sub(1))..],
    ));
    steps
}

/// One step as parsed.
pub(crate) struct Step {
    pub link: Link,
    pub syntax: Syntax,
    /// Which text it is in.
    pub part: usize,
}

/// `x_1 = 2, x_2 = 3` or `x_{1,2} = ±1` with `x` for each numbered root, if `x` is among the
/// `unknowns` and they are not.
fn without_root_numbers(step: &Syntax, unknowns: &BTreeSet<Name>) -> Syntax {
    match step.node() {
        Node::List(_) | Node::And(_) | Node::Or(_) => {
            step.map(|item| without_root_numbers(item, unknowns))
        }
        Node::Chain(left, links) => {
            let stem = subject(step)
                .filter(|name| !unknowns.contains(*name))
                .map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_'));
            match stem.and_then(|stem| unknowns.get(stem)) {
                Some(unknown) => Syntax::new(
                    Node::Chain(
                        Syntax::variable(unknown.clone()).at(left.span),
                        links.clone(),
                    ),
                    step.span,
                ),
                None => step.clone(),
            }
        }
        _ => step.clone(),
    }
}

/// A step cut at its relations: `a = b < c` is three.
fn sides(step: Step) -> Vec<Step> {
    let Node::Chain(first, links) = step.syntax.node() else {
        return vec![step];
    };
    let later = links
        .iter()
        .map(|(relation, side)| (Link::Relation(*relation), side));
    [(step.link, first)]
        .into_iter()
        .chain(later)
        .map(|(link, side)| Step {
            link,
            syntax: side.clone(),
            part: step.part,
        })
        .collect()
}

/// Sides put together again.
fn rejoin(sides: Vec<Step>) -> Option<Step> {
    let mut sides = sides.into_iter();
    let mut first = sides.next()?;
    let relation = |side: Step| match side.link {
        Link::Relation(relation) => Some((relation, side.syntax)),
        _ => None,
    };
    let links: Vec<_> = sides.filter_map(relation).collect();
    if let Some((_, last)) = links.last() {
        let span = first.syntax.span.to(last.span);
        first.syntax = Syntax::new(Node::Chain(first.syntax, links), span);
    }
    Some(first)
}

/// The members that `steps` make. `describe` gives the line and unit of a span in a text.
pub(crate) fn members(
    steps: Vec<Step>,
    describe: impl Fn(usize, Span) -> (usize, Option<String>),
) -> Result<Vec<Member>, (usize, Box<Fault>)> {
    let mut chains: Vec<Vec<Step>> = Vec::new();
    let unknowns = steps
        .first()
        .map(|step| step.syntax.variables())
        .unwrap_or_default();
    for mut step in steps {
        step.syntax = as_formula(without_root_numbers(&step.syntax, &unknowns));
        match (chains.last_mut(), step.link) {
            (Some(chain), Link::Relation(_)) => chain.extend(sides(step)),
            (None, Link::Relation(_)) => {
                return Err((
                    step.part,
                    fault(
                        step.syntax.span,
                        "nothing comes before the first relation",
                        "start with the expression that is being transformed",
                    ),
                ));
            }
            _ => chains.push(sides(step)),
        }
    }
    let is_relation = |chain: &Vec<Step>| chain.len() > 1 || is_statement(&chain[0].syntax);
    // Expressions may end in a chain: `a`, `b`, `= c`.
    let of_expressions = chains.iter().rev().skip(1).all(|chain| !is_relation(chain))
        && chains
            .iter()
            .flatten()
            .all(|side| !is_statement(&side.syntax));
    let steps: Vec<Step> = if of_expressions {
        let unmark = |step: Step| {
            if matches!(step.link, Link::Relation(_)) {
                step
            } else {
                Step {
                    link: Link::Unmarked,
                    ..step
                }
            }
        };
        chains.into_iter().flatten().map(unmark).collect()
    } else if let Some(chain) = chains.iter().find(|chain| !is_relation(chain)) {
        return Err((
            chain[0].part,
            fault(
                chain[0].syntax.span,
                "this step is an expression, but others are relations",
                "start it with `=` if it goes on from the step before, or make it an equation",
            ),
        ));
    } else {
        chains.into_iter().filter_map(rejoin).collect()
    };
    if let Some(step) = steps.get(MAX_STEPS + 1) {
        return Err((
            step.part,
            fault(
                step.syntax.span,
                "the derivation is longer than the limit of 10,000 steps",
                "check it in several parts",
            ),
        ));
    }
    let member = |(at, step): (usize, Step)| {
        let (line, unit) = describe(step.part, step.syntax.span);
        Member {
            link: if at == 0 { Link::Unmarked } else { step.link },
            syntax: step.syntax,
            line,
            unit,
        }
    };
    Ok(steps.into_iter().enumerate().map(member).collect())
}
