//! Reading a call: every text is split into tokens, the names are resolved together, and then
//! each text is parsed.

use crate::assumption::{Sentence, conjoin};
use crate::fault::{Fallible, MAX_BYTES, fault};
use crate::lex::{self, Kind, Token};
use crate::parse::Parser;
use crate::scope::Usage;
use crate::{
    Dialect, Link, Member, Name, Node, ParseError, Parsed, Reading, Scope, Source, Span, Syntax,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub dialect: Dialect,
    /// Names that are variables whatever else they could mean, such as `e` or `i`.
    pub symbols: &'a [&'a str],
}

struct Lexed<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    sentence: Option<Sentence>,
}

fn texts<'a>(source: &'a Source<'a>) -> &'a [&'a str] {
    match source {
        Source::Expression(text) | Source::Assumption(text) => std::slice::from_ref(text),
        Source::Derivation(texts) => texts,
    }
}

fn lex<'a>(text: &'a str, source: &Source) -> Fallible<Lexed<'a>> {
    if text.len() > MAX_BYTES {
        return Err(fault(
            Span::default(),
            "the text is longer than the limit of 1 MB",
            "split it into smaller parts",
        ));
    }
    let sentence = matches!(source, Source::Assumption(_))
        .then(|| Sentence::split(text))
        .flatten();
    let end = sentence
        .as_ref()
        .map_or(text.len(), |sentence| sentence.subjects.end);
    let mut tokens = lex::plain::tokens(&text[..end], 0)?;
    tokens.retain(|token| token.kind != Kind::Newline);
    Ok(Lexed {
        text,
        tokens,
        sentence,
    })
}

/// Reads every argument of a call, giving each name one meaning throughout.
pub fn read(sources: &[Source], options: &Options) -> Result<Reading, ParseError> {
    let (mut scope, mut usage) = (Scope::default(), Usage::default());
    for symbol in options
        .symbols
        .iter()
        .filter_map(|symbol| name(symbol).ok())
    {
        scope.declare(&symbol);
        usage.variables.insert(symbol);
    }
    let mut lexed = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let parts = texts(source)
            .iter()
            .enumerate()
            .map(|(part, text)| lex(text, source).map_err(|fault| fault.locate(text, index, part)));
        lexed.push(parts.collect::<Result<Vec<_>, _>>()?);
    }
    lexed
        .iter()
        .flatten()
        .for_each(|part| usage.record(&part.tokens));
    loop {
        let mut parsed = Vec::new();
        for (index, (source, parts)) in sources.iter().zip(&lexed).enumerate() {
            let mut members = Vec::new();
            for (part, lexed) in parts.iter().enumerate() {
                let syntax = Parser::new(lexed.text, &lexed.tokens, &scope, &usage)
                    .whole()
                    .and_then(|syntax| match (&lexed.sentence, source) {
                        (Some(sentence), _) => sentence.about(&syntax),
                        (None, Source::Assumption(_)) => Ok(conjoin(syntax)),
                        _ => Ok(syntax),
                    })
                    .map_err(|fault| fault.locate(lexed.text, index, part))?;
                members.push(Member {
                    syntax,
                    link: Link::Unmarked,
                    line: part + 1,
                    unit: None,
                });
            }
            let syntax = match source {
                Source::Derivation(_) => {
                    Node::List(members.iter().map(|member| member.syntax.clone()).collect()).into()
                }
                _ => members.remove(0).syntax,
            };
            parsed.push(Parsed {
                syntax,
                members,
                dialect: Dialect::Plain,
                traps: Vec::new(),
                unit: None,
            });
        }
        if !parsed.iter().fold(false, |changed, parsed| {
            scope.declare_all(&parsed.syntax) | changed
        }) {
            return Ok(Reading { parsed, scope });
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
    let located = |fault: Box<crate::fault::Fault>| fault.locate(text, 0, 0);
    match lex::plain::tokens(text, 0).map_err(located)?.as_slice() {
        [
            Token {
                kind: Kind::Word(name) | Kind::Letter(name),
                ..
            },
        ] => Ok(name.clone()),
        _ => {
            let span = Span {
                start: 0,
                end: text.len(),
            };
            Err(located(fault(
                span,
                format!("`{}` is not a variable's name", span.quote(text)),
                "give one name, such as `x`, `v_0` or `theta`",
            )))
        }
    }
}

impl Scope {
    /// Reads text that [`Scope::print`] wrote. It has no limit on length, and sets no traps.
    pub fn read_answer(&self, text: &str) -> Result<Syntax, ParseError> {
        // Canonical text writes every `*`, so no name is recorded as a factor.
        lex::plain::tokens(text, 0)
            .and_then(|tokens| Parser::new(text, &tokens, self, &Usage::default()).whole())
            .map_err(|fault| fault.locate(text, 0, 0))
    }
}
