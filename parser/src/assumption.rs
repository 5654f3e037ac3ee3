//! Assumptions written in words: "n is a positive integer", "x, y real".

use crate::fault::{Fallible, fault};
use crate::{Function, Node, NumberSet, Relation, Span, Syntax};

#[derive(Clone, Copy)]
enum Property {
    In(NumberSet),
    Sign(Relation),
    Parity(i64),
}

fn property(word: &str) -> Option<Property> {
    let word = word.to_ascii_lowercase().replace('-', "");
    Some(match word.as_str() {
        "natural" | "naturals" => Property::In(NumberSet::Naturals),
        "integer" | "integers" | "int" | "whole" => Property::In(NumberSet::Integers),
        "rational" | "rationals" => Property::In(NumberSet::Rationals),
        "real" | "reals" => Property::In(NumberSet::Reals),
        "complex" => Property::In(NumberSet::Complexes),
        "positive" => Property::Sign(Relation::Greater),
        "negative" => Property::Sign(Relation::Less),
        "nonnegative" => Property::Sign(Relation::GreaterEqual),
        "nonpositive" => Property::Sign(Relation::LessEqual),
        "nonzero" => Property::Sign(Relation::NotEqual),
        "even" => Property::Parity(0),
        "odd" => Property::Parity(1),
        _ => return None,
    })
}

/// An assumption in words: the text of its subjects, and what it says of each.
pub(crate) struct Sentence {
    pub subjects: Span,
    properties: Vec<Property>,
}

impl Sentence {
    /// Splits off the closing words of `text` that name properties, if there are any.
    pub fn split(text: &str) -> Option<Self> {
        // The words may be in `\text{...}`. Blanking its opening keeps every other byte in place.
        let blanked = text.replace(r"\text{", "      ");
        let mut rest = blanked.trim_end_matches([' ', '\n', '\r', '.', '$']);
        if blanked != text {
            rest = rest.strip_suffix('}')?.trim_end_matches([' ', '.']);
        }
        let mut properties = Vec::new();
        let mut subjects_end = rest.len();
        let mut linked = false;
        while let Some((before, word)) = rest.trim_end().rsplit_once([' ', ':']) {
            let word = word.trim_end_matches(',');
            match (property(word), word) {
                (Some(property), _) if !linked && properties.len() < 8 => properties.push(property),
                (_, "is" | "are" | "be") => linked = true,
                (
                    _,
                    "number" | "numbers" | "a" | "an" | "and" | "both" | "all" | "strictly" | "",
                ) if !linked => {
                    // In "a and b real" these are subjects, unless a property or verb precedes.
                    rest = before;
                    continue;
                }
                _ => break,
            }
            rest = before;
            subjects_end = before.trim_end_matches([' ', ':', ',']).len();
            if linked {
                break;
            }
        }
        let subjects = &blanked[..subjects_end];
        let dangling = subjects.ends_with(" in")
            || subjects.ends_with(['∈', '+', '-', '*', '/', '<', '>', '=', '^']);
        properties.reverse();
        (!properties.is_empty() && !dangling).then_some(Self {
            subjects: Span {
                start: 0,
                end: subjects_end,
            },
            properties,
        })
    }

    pub fn about(&self, subjects: &Syntax) -> Fallible<Syntax> {
        let mut facts = Vec::new();
        for item in conjuncts(subjects) {
            if is_statement(&item) {
                facts.push(item);
                continue;
            }
            facts.extend(facts_about(&item, self.properties.iter().copied()));
        }
        if conjuncts(subjects).last().is_none_or(is_statement) {
            return Err(fault(
                subjects.span,
                "these words do not describe a variable",
                "give each assumption by itself, as `n is an integer` or `n > 0`",
            ));
        }
        facts.dedup();
        Ok(all(facts, subjects.span))
    }
}

fn facts_about(item: &Syntax, properties: impl Iterator<Item = Property>) -> Vec<Syntax> {
    let mut facts = Vec::new();
    let member = |set| Syntax::from(Node::In(item.clone(), Node::NumberSet(set).into()));
    for property in properties {
        match property {
            Property::In(set) => facts.push(member(set)),
            Property::Sign(relation) => {
                facts.push(item.clone().compare(relation, Syntax::integer(0)))
            }
            Property::Parity(remainder) => {
                facts.push(member(NumberSet::Integers));
                let parity = Syntax::call(Function::Mod, [item.clone(), Syntax::integer(2)]);
                facts.push(parity.compare(Relation::Equal, Syntax::integer(remainder)));
            }
        }
    }
    facts
}

/// Whether `word` may stand before a variable to describe it, as in "positive real numbers x".
pub(crate) fn is_description(word: &str) -> bool {
    property(word).is_some() || matches!(word, "number" | "numbers")
}

/// What such `words` say of `subject`.
pub(crate) fn described(subject: &Syntax, words: &str) -> Vec<Syntax> {
    facts_about(subject, words.split(' ').filter_map(property))
}

pub(crate) fn conjuncts(syntax: &Syntax) -> Vec<Syntax> {
    match syntax.node() {
        Node::List(items) | Node::And(items) => items.iter().flat_map(conjuncts).collect(),
        _ => vec![syntax.clone()],
    }
}

pub(crate) fn all(facts: Vec<Syntax>, span: Span) -> Syntax {
    match <[Syntax; 1]>::try_from(facts) {
        Ok([only]) => only,
        Err(facts) => Syntax::new(Node::And(facts), span),
    }
}

pub(crate) fn is_statement(syntax: &Syntax) -> bool {
    matches!(
        syntax.node(),
        Node::Chain(..)
            | Node::In(..)
            | Node::Not(_)
            | Node::And(_)
            | Node::Or(_)
            | Node::Xor(_)
            | Node::Implies(..)
            | Node::Iff(..)
            | Node::Boolean(_)
    )
}

/// A list of assumptions as one formula. `a, b > 0` and `m, n in Z` say the same of each name.
pub(crate) fn conjoin(syntax: Syntax) -> Syntax {
    let Node::List(items) = syntax.node() else {
        return syntax;
    };
    let mut facts = Vec::new();
    let mut pattern: Option<(&Syntax, &Syntax)> = None;
    for item in items.iter().rev() {
        if is_statement(item) {
            let first = if let Node::And(parts) = item.node() {
                &parts[0]
            } else {
                item
            };
            pattern = match first.node() {
                Node::Chain(subject, _) | Node::In(subject, _)
                    if matches!(subject.node(), Node::Variable(_)) && item.is_small() =>
                {
                    Some((item, subject))
                }
                _ => None,
            };
            facts.push(item.clone());
        } else if let (Node::Variable(_), Some((statement, subject))) = (item.node(), pattern) {
            facts.push(replace(statement, subject, item));
        } else {
            return syntax;
        }
    }
    facts.reverse();
    if facts.is_empty() {
        syntax
    } else {
        all(facts, syntax.span)
    }
}

fn replace(syntax: &Syntax, old: &Syntax, new: &Syntax) -> Syntax {
    if syntax == old {
        new.clone()
    } else {
        syntax.map(|child| replace(child, old, new))
    }
}
