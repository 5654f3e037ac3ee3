//! Reading a call: every text is split into tokens, the names are resolved together, and then
//! each text is parsed.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::assumption::{Sentence, conjoin, is_statement};
use crate::callee::Callee;
use crate::code::{self, Manner};
use crate::fault::{Fallible, Fault, MAX_BYTES, fault};
use crate::layout::{derivation, margins, rows};
use crate::lex::{self, Kind, Token};
use crate::parse::{Notes, Parser, as_set, is_interval};
use crate::scope::{Usage, spell_out_dependence};
use crate::{
    Constant, Dialect, Name, Node, ParseError, Parsed, Reading, Scope, Source, Span, Syntax, Trap,
    traps,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub dialect: Dialect,
    /// Names that are variables whatever else they could mean, such as `e` or `i`.
    pub symbols: &'a [&'a str],
}

/// One text, as tokens.
struct Lexed<'a> {
    /// With its margins blanked.
    text: Cow<'a, str>,
    dialect: Dialect,
    statements: Vec<Vec<Token>>,
    sentence: Option<Sentence>,
    traps: Vec<Trap>,
    /// For code, which has no tokens here: whether its dialect was asked for by name.
    code_by_name: Option<bool>,
}

/// A fault, and which of a source's texts it is in.
type InPart<T> = Result<T, (usize, Box<Fault>)>;

fn texts<'a>(source: &'a Source<'a>) -> &'a [&'a str] {
    match source {
        Source::Expression(text) | Source::Assumption(text) => std::slice::from_ref(text),
        Source::Derivation(texts) => texts,
    }
}

/// `code` gives, for each text in turn, its dialect if it is code.
fn lex_source<'a>(
    source: &'a Source<'a>,
    dialect: Dialect,
    code: &mut impl Iterator<Item = Option<Dialect>>,
) -> InPart<Vec<Lexed<'a>>> {
    if let Some(part) = texts(source).iter().position(|text| text.len() > MAX_BYTES) {
        return Err((
            part,
            fault(
                Span::default(),
                "the text is longer than the limit of 1 MB",
                "split it into smaller parts",
            ),
        ));
    }
    // An assumption in words, or with `in`, is read as plain text beside any code.
    let code: Vec<_> = texts(source)
        .iter()
        .zip(code)
        .map(|(text, code)| {
            code.filter(|code| {
                !matches!(source, Source::Assumption(_))
                    || (Sentence::split(text).is_none() && code::reads_as(text, *code))
            })
        })
        .collect();
    let mut bare: Vec<_> = texts(source)
        .iter()
        .zip(&code)
        .map(|(text, code)| {
            if code.is_some() {
                Cow::Borrowed(*text)
            } else {
                margins::without_fences(text)
            }
        })
        .collect();
    if matches!(source, Source::Derivation(_)) {
        margins::strip_marks(&mut bare);
    }
    bare.into_iter()
        .enumerate()
        .map(|(part, text)| match code[part] {
            Some(code) => Ok(Lexed {
                text,
                dialect: code,
                statements: Vec::new(),
                sentence: None,
                traps: Vec::new(),
                code_by_name: Some(code == dialect),
            }),
            None => lex_text(text, source, dialect).map_err(|fault| (part, fault)),
        })
        .collect()
}

fn lex_text<'a>(mut text: Cow<'a, str>, source: &Source, asked: Dialect) -> Fallible<Lexed<'a>> {
    let is_derivation = matches!(source, Source::Derivation(_));
    let sentence = matches!(source, Source::Assumption(_))
        .then(|| Sentence::split(&text))
        .flatten();
    let dialect = match asked {
        Dialect::Auto if lex::latex::is_marked(&text) => Dialect::Latex,
        Dialect::Latex => Dialect::Latex,
        _ => Dialect::Plain,
    };
    let is_latex = dialect == Dialect::Latex;
    let mut traps = Vec::new();
    if is_derivation && !text.contains("\\begin") {
        traps = margins::strip_remarks(&mut text);
    }
    let read = &text[..sentence
        .as_ref()
        .map_or(text.len(), |sentence| sentence.subjects.end)];

    let tokens = if is_latex {
        lex::latex::tokens(read)?
    } else {
        lex::plain::tokens(read)?
    };
    let tokens = lex::commas::join_thousands(tokens, read, is_latex, &mut traps)?;
    let statements = rows::statements(tokens, is_derivation, is_latex, read, &mut traps);
    Ok(Lexed {
        text,
        dialect,
        statements,
        sentence,
        traps,
        code_by_name: None,
    })
}

/// Beside LaTeX that uses `x` and `y`, the `xy` of an unmarked text is their product too.
fn split_words_as_in_latex(lexed: &mut [Vec<Lexed>], declared: &BTreeSet<Name>) {
    let latex = lexed
        .iter()
        .flatten()
        .filter(|part| part.dialect == Dialect::Latex);
    let names: BTreeSet<Name> = latex
        .flat_map(|part| part.statements.iter().flatten())
        .filter_map(|token| token.kind.name().cloned())
        .collect();
    if names.is_empty() {
        return;
    }
    let is_product = |word: &Name| {
        let has_meaning = names.contains(word)
            || declared.contains(word)
            || Callee::named(word).is_some()
            || Constant::from_name(word).is_some()
            || crate::spelling::is_greek(word);
        !has_meaning && word.is_ascii() && (0..word.len()).all(|at| names.contains(&word[at..=at]))
    };
    for statement in lexed
        .iter_mut()
        .flatten()
        .filter(|part| part.dialect == Dialect::Plain)
        .flat_map(|part| &mut part.statements)
    {
        for token in std::mem::take(statement) {
            match &token.kind {
                Kind::Word(word) if is_product(word) => {
                    statement.extend((0..word.len()).map(|at| Token {
                        kind: Kind::Letter(word[at..=at].into()),
                        span: Span {
                            start: token.span.start + at,
                            end: token.span.start + at + 1,
                        },
                        spaced: token.spaced && at == 0,
                    }))
                }
                _ => statement.push(token),
            }
        }
    }
}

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
    fn formula(&self, is_assumption: bool, scope: &Scope, usage: &Usage) -> Fallible<Parsed> {
        let mut notes = self.notes();
        let mut rows = Vec::new();
        if let Some(manner) = self.manner(scope, usage) {
            let (syntax, traps) = code::formula(&self.text, manner)?;
            (rows, notes) = (vec![syntax], Notes::new(traps));
        }
        for tokens in &self.statements {
            rows.push(self.parse(tokens, scope, usage, &mut notes)?);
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
            None if is_assumption => conjoin(syntax),
            None if matches!(syntax.node(), Node::List(_)) => derivation::as_alternatives(syntax),
            None => syntax,
        };
        let unit = notes.only_unit()?;
        Ok(Parsed {
            syntax,
            members: Vec::new(),
            dialect: self.dialect,
            traps: notes.into_traps(),
            unit,
        })
    }
}

fn parse_derivation(parts: &[Lexed], scope: &Scope, usage: &Usage) -> InPart<Parsed> {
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
            .flat_map(|statement| derivation::steps(statement))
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
        traps: notes.into_iter().flat_map(Notes::into_traps).collect(),
        unit: None,
    })
}

/// Reads every argument of a call, giving each name one meaning throughout.
pub fn read(sources: &[Source], options: &Options) -> Result<Reading, ParseError> {
    let locate = |index: usize, (part, fault): (usize, Box<Fault>)| {
        fault.locate(texts(&sources[index]).get(part).unwrap_or(&""), index, part)
    };
    let declared: BTreeSet<Name> = options
        .symbols
        .iter()
        .filter_map(|symbol| name(symbol).ok())
        .collect();
    let every_text: Vec<&str> = sources.iter().flat_map(texts).copied().collect();
    let mut code = code::dialects(options.dialect, &every_text).into_iter();
    let lexed = sources.iter().enumerate().map(|(index, source)| {
        lex_source(source, options.dialect, &mut code).map_err(|fault| locate(index, fault))
    });
    let mut lexed = lexed.collect::<Result<Vec<_>, _>>()?;
    split_words_as_in_latex(&mut lexed, &declared);

    let mut scope = Scope::default();
    let mut usage = Usage {
        variables: declared.clone(),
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
                _ => parts[0]
                    .formula(matches!(source, Source::Assumption(_)), &scope, &usage)
                    .map_err(|fault| (0, fault)),
            };
            parsed.push(result.map_err(|fault| locate(index, fault))?);
        }
        if !parsed.iter().fold(false, |changed, parsed| {
            scope.declare_all(&parsed.syntax) | changed
        }) {
            read_pairs_as_intervals(&mut parsed);
            if !usage.differentiated.is_empty() {
                spell_out_dependence(&mut parsed, &declared);
            }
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
