//! From the tokens of one source to its formula, or to the members of its derivation.

use super::lexing::{InPart, Lexed};
use super::quantifier;
use crate::assumption::{conjoin, is_statement};
use crate::code::{self, Manner};
use crate::fault::{Fallible, fault};
use crate::layout::{alternatives, derivation};
use crate::lex::Token;
use crate::parse::{Notes, Parser};
use crate::scope::Usage;
use crate::{Dialect, Node, Parsed, Scope, Source, Span, Syntax};

impl Lexed<'_> {
    fn parse(
        &self,
        tokens: &[Token],
        scope: &Scope,
        usage: &Usage,
        notes: &mut Notes,
    ) -> Fallible<Syntax> {
        Parser::new(
            &self.text,
            tokens,
            self.dialect == Dialect::Latex,
            scope,
            usage,
            notes,
        )
        .whole()
    }

    fn manner<'s>(&self, scope: &'s Scope, usage: &'s Usage) -> Option<Manner<'s>> {
        self.code_by_name.map(|by_name| Manner {
            dialect: self.dialect,
            by_name,
            scope,
            renamed: &usage.declared,
        })
    }

    fn notes(&self) -> Notes {
        Notes::new(self.traps.clone())
    }

    /// The text as one formula. Several rows must be relations, which then all hold.
    pub(super) fn formula(
        &self,
        source: &Source,
        scope: &Scope,
        usage: &Usage,
    ) -> Fallible<Parsed> {
        let mut notes = self.notes();
        let mut rows = Vec::new();
        if let Some(manner) = self.manner(scope, usage) {
            let (syntax, traps) = code::formula(&self.text, manner)?;
            (rows, notes) = (vec![syntax], Notes::new(traps));
        }
        for tokens in &self.statements {
            let mut parse = |tokens: &[Token]| self.parse(tokens, scope, usage, &mut notes);
            rows.push(match source {
                Source::Claim(_) => quantifier::claim(tokens, &mut parse)?,
                _ => parse(tokens)?,
            });
        }
        let syntax = match rows.as_slice() {
            [] => self.parse(&[], scope, usage, &mut notes)?,
            [only] => only.clone(),
            [first, .., last] if rows.iter().all(is_statement) => {
                Syntax::new(Node::And(rows.clone()), first.span.to(last.span))
            }
            [_, second, ..] => {
                return Err(fault(
                    second.span,
                    "a second expression starts here",
                    "join the lines with an operator, or give a derivation to `check_steps`",
                ));
            }
        };
        let syntax = match &self.sentence {
            Some(sentence) => sentence.about(&syntax)?,
            None if matches!(source, Source::Assumption(_)) => conjoin(syntax),
            None if matches!(syntax.node(), Node::List(_)) => alternatives::as_alternatives(syntax),
            None => syntax,
        };
        let unit = notes.only_unit()?;
        Ok(Parsed {
            syntax,
            members: Vec::new(),
            dialect: self.dialect,
            integers: notes.integers.clone(),
            traps: notes.into_traps(),
            unit,
        })
    }
}

pub(super) fn parse_derivation(parts: &[Lexed], scope: &Scope, usage: &Usage) -> InPart<Parsed> {
    let (mut steps, mut notes) = (Vec::new(), Vec::new());
    for (part, lexed) in parts.iter().enumerate() {
        let mut noted = lexed.notes();
        if let Some(manner) = lexed.manner(scope, usage) {
            let (rows, traps) = code::rows(&lexed.text, manner).map_err(|fault| (part, fault))?;
            steps.extend(rows.into_iter().map(|(link, syntax)| derivation::Step {
                link,
                syntax,
                part,
            }));
            noted = Notes::new(traps);
        }
        for (link, tokens) in lexed
            .statements
            .iter()
            .flat_map(|statement| derivation::steps(statement, parts.len() > 1))
        {
            let syntax = lexed
                .parse(tokens, scope, usage, &mut noted)
                .map_err(|fault| (part, fault))?;
            steps.push(derivation::Step { link, syntax, part });
        }
        notes.push(noted);
    }
    if steps.is_empty() {
        return Err((
            0,
            fault(
                Span::default(),
                "there are no steps",
                "give at least two, such as `2(x + 1) = 2x + 2`",
            ),
        ));
    }
    let newlines: Vec<usize> = parts[0]
        .text
        .match_indices('\n')
        .map(|(at, _)| at)
        .collect();
    let members = derivation::members(steps, |part, span| {
        let line = if parts.len() == 1 {
            newlines.partition_point(|newline| *newline < span.start)
        } else {
            part
        };
        (line + 1, notes[part].unit_within(span))
    })?;
    Ok(Parsed {
        syntax: Node::List(members.iter().map(|member| member.syntax.clone()).collect()).into(),
        members,
        dialect: parts
            .iter()
            .map(|part| part.dialect)
            .find(|dialect| *dialect != Dialect::Plain)
            .unwrap_or(Dialect::Plain),
        integers: notes
            .iter()
            .flat_map(|noted| noted.integers.clone())
            .collect(),
        traps: notes.into_iter().flat_map(Notes::into_traps).collect(),
        unit: None,
    })
}
