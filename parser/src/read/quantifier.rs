//! "For all" at the start or the end of a claim. A claim is about all values already, so the
//! quantifier leaves only its range, as the premise of an implication.

use crate::assumption::{all, conjoin, conjuncts, described, is_statement};
use crate::fault::{Fallible, fault};
use crate::layout::rows::outermost;
use crate::lex::{Kind, Token};
use crate::{Node, NumberSet, Syntax};

type Parse<'a> = &'a mut dyn FnMut(&[Token]) -> Fallible<Syntax>;

fn is_quantifier(kind: &Kind) -> bool {
    matches!(kind, Kind::ForAll(_))
}

fn without_comma(tokens: &[Token]) -> &[Token] {
    match tokens {
        [
            rest @ ..,
            Token {
                kind: Kind::Comma, ..
            },
        ] => rest,
        _ => tokens,
    }
}

/// `sqrt(x^2) = x, x >= 0`: a range is no claim about all values, so it is a condition of the first.
fn with_ranges_as_premises(syntax: Syntax) -> Syntax {
    let is_range = |item: &Syntax| {
        let is_bound = match item.node() {
            Node::Chain(_, links) => links
                .iter()
                .all(|(relation, _)| *relation != crate::Relation::Equal),
            node => matches!(node, Node::In(..)),
        };
        is_bound && is_of_first_degree(item)
    };
    if let Node::List(items) = syntax.node()
        && let [claim, ranges @ ..] = items.as_slice()
        && !ranges.is_empty()
        && is_statement(claim)
        && !is_range(claim)
        && ranges.iter().all(is_range)
    {
        let premise = all(ranges.to_vec(), syntax.span);
        return Syntax::new(Node::Implies(premise, claim.clone()), syntax.span);
    }
    syntax
}

/// Whether each variable stands once, and in no power or function. Then it neither always holds nor never.
fn is_of_first_degree(item: &Syntax) -> bool {
    let mut uses = 0;
    item.walk(|part| uses += usize::from(matches!(part.node(), Node::Variable(_))));
    let is_curved = |node: &Node| match node {
        Node::Power(base, exponent) => {
            !(base.variables().is_empty() && exponent.variables().is_empty())
        }
        Node::Call(_, args) => args.iter().any(|arg| !arg.variables().is_empty()),
        _ => matches!(node, Node::Unknown { .. }),
    };
    uses > 0 && uses == item.variables().len() && !item.any(is_curved)
}

pub(super) fn claim(tokens: &[Token], parse: Parse) -> Fallible<Syntax> {
    let Some((start, _)) = outermost(tokens).find(|(_, kind)| is_quantifier(kind)) else {
        return parse(tokens).map(with_ranges_as_premises);
    };
    let quantifier = tokens[start].span;
    let (ranges, body) = if start > 0 {
        (&tokens[start..], without_comma(&tokens[..start]))
    } else {
        let places = |mark: Kind| outermost(tokens).filter(move |(_, kind)| **kind == mark);
        let (end, _) = places(Kind::Colon)
            .last()
            .or_else(|| places(Kind::Comma).last())
            .ok_or_else(|| {
                fault(
                    quantifier,
                    "it is not clear where this quantifier's range ends",
                    "put `:` before the statement, as in `for all x > 0: x^3 > 0`",
                )
            })?;
        (&tokens[..end], &tokens[end + 1..])
    };
    let mut premises = Vec::new();
    for part in ranges.chunk_by(|_, next| !is_quantifier(&next.kind)) {
        if let [
            Token {
                kind: Kind::ForAll(words),
                span,
                ..
            },
            range @ ..,
        ] = part
        {
            if range.is_empty() {
                return Err(fault(
                    *span,
                    "this quantifier has no variable",
                    "write it as in `for all x > 0`",
                ));
            }
            premises.extend(premises_of(parse(without_comma(range))?, words)?);
        }
    }
    if body.is_empty() {
        return Err(fault(
            quantifier,
            "no statement follows this quantifier",
            "add one, as in `for all x > 0: x^3 > 0`",
        ));
    }
    let body = parse(body)?;
    if !is_statement(&body) {
        return Err(fault(
            body.span,
            "this is not one statement",
            "write a relation, or join several with `and`",
        ));
    }
    let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
    Ok(if premises.is_empty() {
        body
    } else {
        Syntax::new(Node::Implies(all(premises, quantifier), body), span)
    })
}

/// What a range such as `x, y > 0` says, and the `words` before it.
fn premises_of(range: Syntax, words: &str) -> Fallible<Vec<Syntax>> {
    let is_variable = |part: &&Syntax| matches!(part.node(), Node::Variable(_));
    let mut facts = Vec::new();
    for item in conjuncts(&conjoin(range)) {
        let subject = match item.node() {
            Node::Variable(_) => Some(&item),
            Node::Chain(..) | Node::In(..) => item.children().into_iter().find(is_variable),
            _ => None,
        };
        let subject = subject.ok_or_else(|| {
            fault(item.span, "this is not a variable or the range of one", "put other conditions in `assume`, and list `i` or `e` in `symbols` to use it as a variable")
        })?;
        for fact in described(subject, words)
            .into_iter()
            .chain(is_statement(&item).then(|| item.clone()))
        {
            let set = match fact.node() {
                Node::In(_, set) => Some(set.node()),
                _ => None,
            };
            match set {
                Some(Node::NumberSet(NumberSet::Reals)) => {}
                // A premise can only narrow the reals.
                Some(_) if fact.any(|node| *node == Node::NumberSet(NumberSet::Complexes)) => {
                    return Err(fault(
                        item.span,
                        "a quantifier cannot make a variable complex",
                        format!("remove it, and put `{subject} in C` in `assume`"),
                    ));
                }
                _ => facts.push(fact),
            }
        }
    }
    Ok(facts)
}
