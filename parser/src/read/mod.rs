//! Reading a call: every text is split into tokens, the names are resolved together, and then
//! each text is parsed.

mod lexing;
mod parsing;
mod quantifier;

use std::collections::{BTreeMap, BTreeSet};

use self::lexing::{lex_source, split_words_as_in_latex, texts};
use self::parsing::parse_derivation;
use crate::fault::{Fault, fault};
use crate::lex::{self, Kind, Token};
use crate::parse::{Notes, Parser, as_set, is_interval};
use crate::scope::{Usage, spell_out_dependence};
use crate::{
    Dialect, Name, ParseError, Parsed, Reading, Scope, Source, Span, Syntax, circuit, code, traps,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub dialect: Dialect,
    /// Names that are variables whatever else they could mean, such as `e` or `i`.
    pub symbols: &'a [&'a str],
}

/// The names that a notebook defines.
#[derive(Default)]
pub(crate) struct Defined {
    pub functions: BTreeSet<Name>,
    /// Values without a variable, which multiply a bracket after them.
    pub constants: BTreeSet<Name>,
    /// Values with one, before which a bracket may well be meant as a call.
    pub formulas: BTreeSet<Name>,
}

/// Reads every argument of a call, giving each name one meaning throughout.
pub fn read(sources: &[Source], options: &Options) -> Result<Reading, ParseError> {
    read_among(sources, options, &Defined::default())
}

pub(crate) fn read_among(
    sources: &[Source],
    options: &Options,
    defined: &Defined,
) -> Result<Reading, ParseError> {
    let locate = |index: usize, (part, fault): (usize, Box<Fault>)| {
        fault.locate(texts(&sources[index]).get(part).unwrap_or(&""), index, part)
    };
    let mut declared: BTreeSet<Name> = options
        .symbols
        .iter()
        .filter_map(|symbol| name(symbol).ok())
        .collect();
    let functions = &defined.functions - &declared;
    declared.extend(defined.constants.iter().cloned());
    let variables = declared.clone();
    declared.extend(defined.formulas.iter().cloned());
    let every_text: Vec<&str> = sources.iter().flat_map(texts).copied().collect();
    let mut code = code::dialects(options.dialect, &every_text).into_iter();
    let lexed = sources.iter().enumerate().map(|(index, source)| {
        lex_source(source, options.dialect, &mut code).map_err(|fault| locate(index, fault))
    });
    let mut lexed = lexed.collect::<Result<Vec<_>, _>>()?;
    split_words_as_in_latex(&mut lexed, &declared);

    let mut scope = Scope::default();
    scope.formulas = &defined.formulas - &variables;
    let mut usage = Usage {
        variables,
        functions,
        declared: BTreeMap::from_iter(declared.iter().map(|name| (name.to_string(), name.clone()))),
        ..Usage::default()
    };
    for symbol in &declared {
        scope.declare(symbol);
    }
    for statement in lexed.iter().flatten().flat_map(|part| &part.statements) {
        usage.record(statement);
        scope.declare_sequences(statement);
    }
    loop {
        let mut parsed = Vec::with_capacity(sources.len());
        for (index, (source, parts)) in sources.iter().zip(&lexed).enumerate() {
            let result = match source {
                Source::Derivation(_) => parse_derivation(parts, &scope, &usage),
                Source::Logic(text) => circuit::read(text, options.dialect, &declared)
                    .unwrap_or_else(|| parts[0].formula(source, &scope, &usage))
                    .map_err(|fault| (0, fault)),
                _ => parts[0]
                    .formula(source, &scope, &usage)
                    .map_err(|fault| (0, fault)),
            };
            parsed.push(result.map_err(|fault| locate(index, fault))?);
        }
        let mut changed = false;
        for (source, parsed) in sources.iter().zip(&parsed) {
            changed |= scope.declare_all(&parsed.syntax);
            changed |= matches!(source, Source::Assumption(_))
                && scope.declare_defined_sequence(&parsed.syntax);
        }
        if !changed {
            read_pairs_as_intervals(&mut parsed);
            spell_out_dependence(&mut parsed, &declared);
            traps::complete(&mut parsed, &declared);
            return Ok(Reading { parsed, scope });
        }
    }
}

/// A pair that is compared with an interval is an interval.
fn read_pairs_as_intervals(parsed: &mut [Parsed]) {
    if parsed.iter().any(|source| is_interval(&source.syntax)) {
        for source in parsed.iter_mut().filter(|source| source.members.is_empty()) {
            source.syntax = as_set(source.syntax.clone());
        }
    }
}

/// Reads one text, in whichever dialect it seems to be.
pub fn parse(text: &str) -> Result<Syntax, ParseError> {
    let mut reading = read(&[Source::Expression(text)], &Options::default())?;
    Ok(reading.parsed.swap_remove(0).syntax)
}

/// The canonical spelling of a variable's name: `\theta` and `θ` are `theta`, `x_{1}` is `x_1`.
pub fn name(text: &str) -> Result<Name, ParseError> {
    let tokens = if text.contains(['\\', '$', '{']) {
        lex::latex::tokens(text)
    } else {
        lex::plain::tokens(text)
    };
    let name = tokens.and_then(|mut tokens| {
        tokens.retain(|token| !token.kind.is_layout());
        match tokens.as_slice() {
            [
                Token {
                    kind: Kind::Word(name) | Kind::Letter(name),
                    ..
                },
            ] => Ok(name.clone()),
            [
                Token {
                    kind: Kind::Text(name),
                    ..
                },
            ] if name.bytes().all(|byte| byte.is_ascii_alphabetic()) => Ok(name.clone()),
            _ => {
                let span = Span {
                    start: 0,
                    end: text.len(),
                };
                Err(fault(
                    span,
                    format!("`{}` is not a variable's name", span.quote(text)),
                    "give one name, such as `x`, `v_0` or `theta`",
                ))
            }
        }
    });
    name.map_err(|fault| fault.locate(text, 0, 0))
}

impl Scope {
    /// Reads text that [`Scope::print`] wrote. It has no limit on length, and sets no traps.
    pub fn read_answer(&self, text: &str) -> Result<Syntax, ParseError> {
        // Canonical text writes every `*`, so no name is recorded as a factor.
        lex::plain::tokens(text)
            .and_then(|tokens| {
                Parser::new(
                    text,
                    &tokens,
                    false,
                    self,
                    &Usage::default(),
                    &mut Notes::for_answer(),
                )
                .whole()
            })
            .map_err(|fault| fault.locate(text, 0, 0))
    }
}
