//! The structure of a script. What a statement says is left to the interpreter.
//!
//! ```text
//! script    = statement*                     (one a line, or parted by `;`)
//! statement = simple
//!           | ("for" | "while") head block
//!           | "if" head block ("elif" head block)* ("else" block)?
//! block     = the rest of the line | the indented lines | statement* "end" | "{" statement* "}"
//! ```

mod pieces;
#[cfg(test)]
mod tests;
pub mod text;

use std::iter::Peekable;
use std::ops::Range;

use pieces::{Mark, Piece};
use serde_json::{Value, json};
use veracas_verify::registry::failed;

const MOST_BYTES: usize = 1 << 20;
const MOST_STATEMENTS: usize = 10_000;
const MOST_DEPTH: usize = 32;

pub struct Script {
    pub code: String,
    pub statements: Vec<Statement>,
}

pub struct Statement {
    /// As written, with the whole of its block.
    pub code: String,
    /// The comments on the lines before it.
    pub remarks: Vec<String>,
    pub line: usize,
    pub kind: Kind,
}

pub enum Kind {
    Simple(Passage),
    For(Passage, Vec<Statement>),
    While(Passage, Vec<Statement>),
    /// The condition of an `else` is `None`.
    If(Vec<(Option<Passage>, Vec<Statement>)>),
}

/// A part of the script, without comments, and where it starts.
pub struct Passage {
    pub text: String,
    pub line: usize,
    pub column: usize,
}

/// A script whose blocks do not fit together.
#[derive(Debug)]
pub struct Malformed {
    pub message: String,
    pub line: usize,
    pub column: usize,
    /// More lines could mend it.
    pub is_unfinished: bool,
}

impl Malformed {
    pub fn report(&self) -> Value {
        let Self { line, column, .. } = self;
        let mut report = failed(format!(
            "Cannot read line {line}: {}. Nothing was run.",
            self.message
        ));
        report["position"] = json!({"argument": "code", "line": line, "column": column});
        report
    }
}

/// `code` with `\n` for its line endings, and no byte-order mark.
pub fn normalised(code: &str) -> String {
    let code = code.trim_start_matches('\u{feff}');
    code.replace("\r\n", "\n").replace('\r', "\n")
}

impl Script {
    pub fn read(code: &str) -> Result<Self, Malformed> {
        let code = normalised(code);
        let past = |limit: &str| Malformed {
            message: format!("the script is past the limit of {limit}; split it into several"),
            line: 1,
            column: 1,
            is_unfinished: false,
        };
        if code.len() > MOST_BYTES {
            return Err(past("1 MB"));
        }
        let clean = pieces::without_comments(&code);
        let pieces = pieces::split(&clean);
        if pieces.len() > MOST_STATEMENTS {
            return Err(past("10,000 statements"));
        }
        let breaks = clean.match_indices('\n').map(|(at, _)| at + 1);
        let mut reader = Reader {
            code: &code,
            clean: &clean,
            line_starts: [0].into_iter().chain(breaks).collect(),
            pieces: pieces.into_iter().peekable(),
            end: 0,
        };
        let mut statements = Vec::new();
        while let Some(piece) = reader.pieces.next() {
            statements.push(reader.statement(piece, 0)?);
        }
        Ok(Self { code, statements })
    }
}

/// Whether what was typed so far needs another line: a bracket or a block is open. A block that
/// is indented is closed by an empty line.
pub fn is_unfinished(code: &str) -> bool {
    let last = code.rsplit('\n').next().unwrap_or_default();
    if last.trim().is_empty() {
        return false;
    }
    let clean = pieces::without_comments(code);
    let is_open = |(_, symbol, depth)| depth > 0 || "([{".contains(symbol);
    match Script::read(code) {
        Err(malformed) => malformed.is_unfinished,
        Ok(_) if text::depths(&clean).last().is_some_and(is_open) => true,
        Ok(script) => script.statements.last().is_some_and(|statement| {
            !matches!(statement.kind, Kind::Simple(_))
                && pieces::indent(last) > pieces::indent(code)
        }),
    }
}

/// How a block is told from what follows it.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    RestOfLine,
    Indented,
    UntilEnd,
}

struct Reader<'t> {
    code: &'t str,
    clean: &'t str,
    line_starts: Vec<usize>,
    pieces: Peekable<std::vec::IntoIter<Piece>>,
    /// Of the last piece that was taken.
    end: usize,
}

impl Reader<'_> {
    /// From 1.
    fn line(&self, at: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= at)
    }

    fn indent(&self, at: usize) -> usize {
        pieces::indent(&self.clean[self.line_starts[self.line(at) - 1]..])
    }

    fn passage(&self, span: Range<usize>) -> Passage {
        let line = self.line(span.start);
        let before = &self.clean[self.line_starts[line - 1]..span.start];
        Passage {
            text: self.clean[span].trim_end().to_owned(),
            line,
            column: before.chars().count() + 1,
        }
    }

    fn malformed(&self, piece: &Piece, message: &str) -> Malformed {
        let Passage { line, column, .. } = self.passage(piece.span.clone());
        Malformed {
            message: message.to_owned(),
            line,
            column,
            is_unfinished: false,
        }
    }

    fn statement(&mut self, piece: Piece, depth: usize) -> Result<Statement, Malformed> {
        if depth > MOST_DEPTH {
            return Err(self.malformed(&piece, "blocks nest deeper than the limit of 32"));
        }
        let gap = self.code[self.end..piece.span.start].lines();
        let remarks = gap
            .skip(usize::from(self.end > 0))
            .filter_map(|line| line.trim().strip_prefix('#'))
            .map(|remark| remark.trim().to_owned())
            .collect();
        self.end = piece.span.end;
        let head = self.passage(piece.text.clone());
        let kind = match piece.mark {
            Mark::Simple => Kind::Simple(head),
            Mark::For => Kind::For(head, self.block(&piece, depth)?.0),
            Mark::While => Kind::While(head, self.block(&piece, depth)?.0),
            Mark::If => {
                let (body, mut next) = self.block(&piece, depth)?;
                let mut branches = vec![(Some(head), body)];
                while let Some(branch) = next {
                    let condition = self.passage(branch.text.clone());
                    let body;
                    (body, next) = self.block(&branch, depth)?;
                    branches.push(((branch.mark == Mark::ElseIf).then_some(condition), body));
                }
                Kind::If(branches)
            }
            Mark::ElseIf | Mark::Else => {
                return Err(self.malformed(&piece, "this has no `if`; indent it as its `if` is"));
            }
            Mark::End => return Err(self.malformed(&piece, "this ends no block; remove it")),
        };
        Ok(Statement {
            code: self.code[piece.span.start..self.end].to_owned(),
            remarks,
            line: self.line(piece.span.start),
            kind,
        })
    }

    /// The statements under `head`, and the `else` or `elif` that goes on from them.
    fn block(
        &mut self,
        head: &Piece,
        depth: usize,
    ) -> Result<(Vec<Statement>, Option<Piece>), Malformed> {
        self.end = head.span.end;
        let (line, indent) = (self.line(head.span.start), self.indent(head.span.start));
        let extent = match self.pieces.peek().map(|first| first.span.start) {
            _ if head.is_braced => Extent::UntilEnd,
            Some(at) if self.line(at) == line => Extent::RestOfLine,
            Some(at) if self.indent(at) > indent => Extent::Indented,
            _ => Extent::UntilEnd,
        };
        let has_branches = matches!(head.mark, Mark::If | Mark::ElseIf);
        let mut body = Vec::new();
        let mut is_closed = false;
        while let Some(next) = self.pieces.peek().cloned() {
            let at = next.span.start;
            let is_within = match extent {
                _ if self.line(at) == self.line(self.end) => true,
                _ if is_closed => false,
                Extent::RestOfLine => false,
                Extent::Indented => self.indent(at) > indent,
                Extent::UntilEnd => true,
            };
            let is_own = is_within || self.indent(at) == indent;
            match next.mark {
                Mark::Else | Mark::ElseIf if has_branches && is_own => {
                    return Ok((body, self.pieces.next()));
                }
                _ if is_closed => break,
                Mark::End if is_within || is_own && self.ends_no_outer(extent, depth, &next) => {
                    self.end = next.span.end;
                    self.pieces.next();
                    is_closed = true;
                    if !head.is_braced {
                        break;
                    }
                }
                Mark::Else | Mark::ElseIf if extent != Extent::UntilEnd => break,
                _ if is_within => {
                    self.pieces.next();
                    body.push(self.statement(next, depth + 1)?);
                }
                _ => break,
            }
        }
        if extent == Extent::UntilEnd && !is_closed {
            let message = "this block never ends; indent its statements, or close it with `end`";
            return Err(Malformed {
                is_unfinished: true,
                ..self.malformed(head, message)
            });
        }
        Ok((body, None))
    }

    /// After a block on one line, an `end` on the next is that of the block around it, if any.
    fn ends_no_outer(&self, extent: Extent, depth: usize, end: &Piece) -> bool {
        !self.clean[end.span.clone()].starts_with('}') && (extent == Extent::Indented || depth == 0)
    }
}
