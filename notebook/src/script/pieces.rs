//! From a script's text to its pieces: simple statements, and the heads and ends of blocks.

use std::ops::Range;

use super::text::{depths, word_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Simple,
    For,
    While,
    If,
    ElseIf,
    Else,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub mark: Mark,
    /// All of it, from its keyword.
    pub span: Range<usize>,
    /// The statement, or what follows the keyword.
    pub text: Range<usize>,
    /// Whether its block is opened by `{`.
    pub is_braced: bool,
}

const ENDS: [&str; 7] = ["end", "od", "fi", "done", "endfor", "endif", "endwhile"];

/// `text` with spaces for its comments and Markdown fences, so that every offset stays as it was.
pub(super) fn without_comments(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let body = line.trim_end_matches('\n');
        let is_skipped = ["//", "```"]
            .iter()
            .any(|mark| body.trim_start().starts_with(mark));
        let hash = || {
            let mut marks = depths(body);
            marks.find(|&(at, symbol, _)| symbol == '#' && !body[..at].ends_with('\\'))
        };
        let kept = match is_skipped {
            true => 0,
            false => hash().map_or(body.len(), |(at, ..)| at),
        };
        clean += &body[..kept];
        clean.extend(std::iter::repeat_n(' ', body.len() - kept));
        clean += &line[body.len()..];
    }
    clean
}

pub(super) fn split(text: &str) -> Vec<Piece> {
    let mut scanner = Scanner {
        text,
        has_head_on_line: false,
        open_braces: 0,
        has_unclosed_bracket: false,
    };
    let (mut pieces, mut at) = (Vec::new(), 0);
    while let Some(gap) = text[at..].find(|symbol: char| !symbol.is_whitespace() && symbol != ';') {
        scanner.has_head_on_line &= !text[at..at + gap].contains('\n');
        let piece = scanner.piece(at + gap);
        at = piece.span.end;
        pieces.push(piece);
    }
    pieces
}

struct Scanner<'t> {
    text: &'t str,
    /// Only then can `end` or `else` stand in the middle of a line.
    has_head_on_line: bool,
    open_braces: usize,
    /// Once a bracket has run to the end of the script, no later one is followed past its line.
    has_unclosed_bracket: bool,
}

impl Scanner<'_> {
    fn piece(&mut self, start: usize) -> Piece {
        let word = word_at(self.text, start);
        let after = start + word.len();
        let next_at = self.skip_spaces(after);
        let (next, rest) = (word_at(self.text, next_at), &self.text[next_at..]);
        let after_next = next_at + next.len();
        let plain = |mark, end| Piece {
            mark,
            span: start..end,
            text: start..end,
            is_braced: false,
        };
        let stands_alone = rest.is_empty() || rest.starts_with(['\n', ';', '}']);
        match (word, next) {
            _ if self.open_braces > 0 && self.text[start..].starts_with('}') => {
                self.open_braces -= 1;
                plain(Mark::End, start + 1)
            }
            ("for", "all" | "every" | "any") => plain(Mark::Simple, self.end_of_simple(start)),
            ("for", "each") => self.head(Mark::For, start, after_next),
            ("for", _) => self.head(Mark::For, start, after),
            ("while", _) => self.head(Mark::While, start, after),
            ("if", _) => self.head(Mark::If, start, after),
            ("elif" | "elseif", _) => self.head(Mark::ElseIf, start, after),
            ("else", "if") => self.head(Mark::ElseIf, start, after_next),
            ("else", _) => {
                let end = if rest.starts_with([':', '{']) {
                    next_at + 1
                } else {
                    after
                };
                self.opened(Mark::Else, start..end, after..after, rest.starts_with('{'))
            }
            ("end", "for" | "if" | "while" | "do") => plain(Mark::End, after_next),
            _ if ENDS.contains(&word) && (stands_alone || is_closer(next)) => {
                plain(Mark::End, after)
            }
            _ => plain(Mark::Simple, self.end_of_simple(start)),
        }
    }

    fn skip_spaces(&self, at: usize) -> usize {
        let rest = self.text[at..].trim_start_matches(|s: char| s.is_whitespace() && s != '\n');
        self.text.len() - rest.len()
    }

    /// A head runs to its `:`, `do`, `then` or `{`, or else to the end of its line.
    fn head(&mut self, mark: Mark, start: usize, from: usize) -> Piece {
        let rest = &self.text[from..];
        let opener = depths(rest).find_map(|(at, symbol, depth)| {
            let (before, after) = (&rest[..at], &rest[at + symbol.len_utf8()..]);
            let is_set = || before.trim_end().ends_with(" in") || !before.ends_with([' ', ')']);
            let is_range = || after.starts_with(|next: char| next.is_ascii_digit() || next == '=');
            match (symbol, word_at(rest, at)) {
                ('\n', _) => Some((at, 0)),
                _ if depth != 0 => None,
                (';', _) => Some((at, 0)),
                ('{', _) if !is_set() => Some((at, 1)),
                (':', _) if !is_range() => Some((at, 1)),
                (_, word @ ("do" | "then")) => Some((at, word.len())),
                _ => None,
            }
        });
        let (at, width) = opener.unwrap_or((rest.len(), 0));
        let text = self.skip_spaces(from).min(from + at)..from + at;
        let is_braced = rest[at..].starts_with('{');
        self.opened(mark, start..from + at + width, text, is_braced)
    }

    fn opened(
        &mut self,
        mark: Mark,
        span: Range<usize>,
        text: Range<usize>,
        is_braced: bool,
    ) -> Piece {
        self.has_head_on_line = true;
        self.open_braces += usize::from(is_braced);
        Piece {
            mark,
            span,
            text,
            is_braced,
        }
    }

    /// A statement goes on past its line inside a bracket, or after an operator if the next line
    /// is indented. A line with `:=` always starts anew, so that one slip spoils one statement.
    fn end_of_simple(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        let ending = |at: usize| start + rest[..at].trim_end().len();
        let (mut first_break, mut is_open) = (None, false);
        for (at, symbol, depth) in depths(rest) {
            is_open = depth > 0 || "([{".contains(symbol);
            match symbol {
                '\n' => {
                    let first = *first_break.get_or_insert(at);
                    let next = rest[at + 1..].lines().next().unwrap_or_default();
                    let goes_on = if is_open {
                        !self.has_unclosed_bracket
                    } else {
                        rest[..at].trim_end().ends_with(['+', '-', '*', '/', '='])
                            && indent(next) > indent(line_of(self.text, start))
                    };
                    if !goes_on || next.contains(":=") {
                        return ending(if is_open { first } else { at });
                    }
                }
                ';' if depth <= 0 && !rest[..at].ends_with('\\') => return ending(at),
                '}' if depth < 0 && self.open_braces > 0 => return ending(at),
                _ if self.has_head_on_line
                    && depth == 0
                    && rest[..at].ends_with(' ')
                    && is_closer(word_at(rest, at)) =>
                {
                    return ending(at);
                }
                _ => {}
            }
        }
        self.has_unclosed_bracket |= is_open;
        ending(first_break.filter(|_| is_open).unwrap_or(rest.len()))
    }
}

fn is_closer(word: &str) -> bool {
    ENDS.contains(&word) || ["else", "elif", "elseif"].contains(&word)
}

/// From the start of the line that holds `at`.
fn line_of(text: &str, at: usize) -> &str {
    &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..]
}

/// A tab counts as four spaces.
pub(super) fn indent(line: &str) -> usize {
    let margin = line.chars().take_while(|s| s.is_whitespace() && *s != '\n');
    margin.map(|s| if s == '\t' { 4 } else { 1 }).sum()
}
