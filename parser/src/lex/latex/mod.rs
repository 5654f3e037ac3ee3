//! The tokens of LaTeX. Decoration (`$`, `\left`, spacing, labels) ends here.

mod commands;
mod delimiters;
mod names;
mod numbers;

use pest::Parser;

use super::symbols::{is_blank, symbol};
use super::{Bracket, Kind, Token, plain};
use crate::fault::{Fallible, fault};
use crate::{Relation, Span};

#[derive(pest_derive::Parser)]
#[grammar = "lex/latex/latex.pest"]
struct Grammar;

/// Whether `text` has a mark that only LaTeX has.
pub(crate) fn is_marked(text: &str) -> bool {
    text.contains(['\\', '$', '{', '_'])
        && (has_command(text) || has_dollars(text) || has_braced_script(text) || has_base(text))
}

fn has_command(text: &str) -> bool {
    text.split('\\').skip(1).any(|after| {
        after.starts_with(|c: char| c.is_ascii_alphabetic() || "()[]{}%$!,;|".contains(c))
    }) || text.contains(r"\\")
}

/// `$x$`, but not `$5 + $3`.
fn has_dollars(text: &str) -> bool {
    let mut closings = text.split('$').skip(2).step_by(2).peekable();
    text.contains("$$")
        || closings.peek().is_some()
            && closings.all(|after| !after.starts_with(|c: char| c.is_ascii_digit()))
}

/// Plain text takes `x^{2}` too, so that decides only where no plain spelling would be misread.
fn has_braced_script(text: &str) -> bool {
    let is_plain = |three: &[u8]| match three {
        [b'^', first, second] => first.is_ascii_digit() && second.is_ascii_digit(),
        [letter, next, last] => {
            letter.is_ascii_alphabetic()
                && (next.is_ascii_digit()
                    || next.is_ascii_alphabetic() && last.is_ascii_alphabetic())
        }
        _ => false,
    };
    text.contains("{,}")
        || (text.contains("^{") || text.contains("}_"))
            && !text.contains('*')
            && !text.as_bytes().windows(3).any(is_plain)
}

/// `1011_2`.
fn has_base(text: &str) -> bool {
    let is_numeral = |word: &str| {
        word.split_once('_').is_some_and(|(digits, base)| {
            digits.starts_with(|c: char| c.is_ascii_digit())
                && digits
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
                && match base.trim_start_matches('{').parse() {
                    Ok(base @ 2..=36) if !word.contains("_0") => {
                        digits.chars().all(|digit| digit.is_digit(base))
                    }
                    _ => false,
                }
        })
    };
    text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '{'))
        .any(is_numeral)
}

/// An open `{`, or the `[` of a root's index.
struct Brace {
    bracket: Bracket,
    /// Arguments that are still owed once it closes.
    owed: usize,
    is_index: bool,
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// Where the piece being read starts.
    start: usize,
    spaced: bool,
    tokens: Vec<Token>,
    /// How many of the next pieces are a command's arguments, and so one character long.
    owed: usize,
    braces: Vec<Brace>,
    /// The token of each open `\left`.
    lefts: Vec<usize>,
    /// Each open environment: its name, its place, and its bracket unless it only lays out rows.
    environments: Vec<(&'a str, Span, Option<Bracket>)>,
    in_math: bool,
    in_norm: bool,
}

pub(crate) fn tokens(text: &str) -> Fallible<Vec<Token>> {
    let mut lexer = Lexer {
        text,
        at: 0,
        start: 0,
        spaced: false,
        tokens: Vec::new(),
        owed: 0,
        braces: Vec::new(),
        lefts: Vec::new(),
        environments: Vec::new(),
        in_math: false,
        in_norm: false,
    };
    while lexer.at < text.len() {
        lexer.piece()?;
    }
    if let Some((name, span, _)) = lexer.environments.pop() {
        return Err(fault(
            span,
            format!("the environment `{name}` is never closed"),
            format!("add `\\end{{{name}}}`"),
        ));
    }
    Ok(lexer.tokens)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self) -> Span {
        Span {
            start: self.start,
            end: self.at,
        }
    }

    fn push(&mut self, kind: Kind) {
        self.tokens.push(Token {
            kind,
            span: self.span(),
            spaced: std::mem::take(&mut self.spaced),
        });
    }

    fn last(&self) -> Option<&Kind> {
        self.tokens.last().map(|token| &token.kind)
    }

    /// Takes `prefix`, and any spaces before it.
    fn eat(&mut self, prefix: &str) -> bool {
        let after = self.rest().trim_start_matches(' ').strip_prefix(prefix);
        after
            .inspect(|after| self.at = self.text.len() - after.len())
            .is_some()
    }

    /// The text of the argument that is next, and where it ends. Nothing is taken.
    fn peek_argument(&self, longest: usize) -> Option<(&'a str, usize)> {
        let rest = self.rest().trim_start();
        let start = self.text.len() - rest.len();
        let first = rest.chars().next()?;
        if first != '{' {
            let letters = if first == '\\' {
                rest[1..]
                    .bytes()
                    .take_while(u8::is_ascii_alphabetic)
                    .count()
            } else {
                0
            };
            let length = first.len_utf8() + letters;
            return Some((&rest[..length], start + length));
        }
        let (mut depth, mut escaped) = (0, false);
        for (at, byte) in rest.bytes().enumerate().take(longest) {
            match byte {
                b'{' if !escaped => depth += 1,
                b'}' if !escaped && depth == 1 => {
                    return Some((rest[1..at].trim(), start + at + 1));
                }
                b'}' if !escaped => depth -= 1,
                _ => {}
            }
            escaped = byte == b'\\' && !escaped;
        }
        None
    }

    fn take_argument(&mut self) -> Fallible<&'a str> {
        let (argument, end) = self.peek_argument(usize::MAX).ok_or_else(|| {
            fault(
                self.span(),
                format!(
                    "the argument of `{}` is missing or never closed",
                    self.span().quote(self.text)
                ),
                "give it between `{` and `}`",
            )
        })?;
        self.at = end;
        Ok(argument)
    }

    fn piece(&mut self) -> Fallible<()> {
        self.start = self.at;
        let rest = self.rest();
        let first = rest.as_bytes()[0];
        if matches!(first, b' ' | b'\t' | b'\r' | b'~') {
            self.at += 1;
            self.spaced = true;
            return Ok(());
        }
        let is_argument = self.owed > 0 && first != b'\n';
        self.owed -= usize::from(is_argument);
        if is_argument && first.is_ascii_alphanumeric() {
            self.at += 1;
            let kind = if first.is_ascii_digit() {
                Kind::Value(super::number(&rest[..1], self.span())?)
            } else {
                Kind::Letter(rest[..1].into())
            };
            self.push(kind);
            return Ok(());
        }
        if first.is_ascii_digit() && self.number_in_base()? {
            return Ok(());
        }
        if self.common_piece(is_argument)? {
            return Ok(());
        }
        let pair = Grammar::parse(Rule::piece, rest)
            .ok()
            .and_then(|mut pairs| pairs.next());
        let pair = pair.ok_or_else(|| {
            fault(
                self.span(),
                "this cannot be read as LaTeX",
                "check the text here",
            )
        })?;
        let written = pair.as_str();
        self.at += written.len();
        match pair.as_rule() {
            Rule::number => self.push(Kind::Value(numbers::value(pair))),
            Rule::letters => self.letters(written)?,
            Rule::degree => self.push(Kind::Degree),
            Rule::prime => self.push(Kind::Prime(written.matches('\\').count() as u32)),
            Rule::command => self.command(&written[1..], is_argument)?,
            Rule::superscript => self
                .tokens
                .extend(plain::superscript(written, self.span())?),
            _ => self.symbol(written)?,
        }
        Ok(())
    }

    /// Reads the pieces that no longer rule of the grammar can begin with. Starting the grammar
    /// takes several times as long as they do.
    fn common_piece(&mut self, is_argument: bool) -> Fallible<bool> {
        let rest = self.rest();
        let run = |text: &str, test: fn(&u8) -> bool| text.bytes().take_while(test).count();
        let mut take = |length: usize| {
            self.at += length;
            &rest[..length]
        };
        match rest.as_bytes() {
            [b'\\', letter, ..] if letter.is_ascii_alphabetic() => {
                let written = take(1 + run(&rest[1..], u8::is_ascii_alphabetic));
                self.command(&written[1..], is_argument)?;
            }
            [letter, ..] if letter.is_ascii_alphabetic() => {
                let written = take(run(rest, u8::is_ascii_alphabetic));
                self.letters(written)?;
            }
            [b'0'..=b'9', ..] => {
                let length = run(rest, u8::is_ascii_digit);
                let after = rest[length..].trim_start_matches(' ');
                let goes_on = after.starts_with(['.', ',', '{', 'e'])
                    || ["\\,", "\\overline", "\\bar", "\\dot"]
                        .iter()
                        .any(|mark| after.starts_with(mark));
                if goes_on {
                    return Ok(false);
                }
                let value = numbers::literal(take(length), "");
                self.push(Kind::Value(value));
            }
            [b'{', b'}', ..] | [b'-' | b'=', b'>' | b'=', ..] => return Ok(false),
            [b'^', b'0'..=b'9' | b'a'..=b'z', ..]
            | [b'^', b'{', b'0'..=b'9' | b'a'..=b'z' | b'-', ..]
            | [
                b'{' | b'}' | b'(' | b')' | b'+' | b'-' | b'=' | b'&' | b'/' | b'_' | b'\n',
                ..,
            ] => {
                let written = take(1);
                self.symbol(written)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn open_brace(&mut self, bracket: Bracket, is_index: bool) {
        self.braces.push(Brace {
            bracket,
            owed: std::mem::take(&mut self.owed),
            is_index,
        });
        self.push(Kind::Open(bracket));
    }

    fn close_brace(&mut self) {
        let brace = self.braces.pop();
        self.owed = brace.as_ref().map_or(0, |brace| brace.owed);
        self.push(Kind::Close(
            brace.map_or(Bracket::Group, |brace| brace.bracket),
        ));
    }

    fn symbol(&mut self, written: &str) -> Fallible<()> {
        match written {
            "{" if self.rest().starts_with('}')
                && !matches!(self.last(), Some(Kind::Caret))
                && self.owed == 0 =>
            {
                self.at += 1
            }
            "{" => match self.braced_name() {
                Some(name) => self.name(name)?,
                None => self.open_brace(Bracket::Group, false),
            },
            "}" => self.close_brace(),
            "]" if self.braces.last().is_some_and(|brace| brace.is_index) => self.close_brace(),
            "^" => {
                self.push(Kind::Caret);
                self.owed += 1;
            }
            "_" => {
                // TeX would cut `\log_10` after the 1, but no logarithm has that base.
                let whole =
                    matches!(self.last(), Some(Kind::Word(_))) && self.rest().starts_with('1');
                self.push(Kind::Underscore);
                self.owed += usize::from(!whole);
            }
            "&" => self.push(Kind::Align),
            "$" | "$$" => self.math(!self.in_math),
            "\n" if !self.environments.is_empty() || !self.braces.is_empty() || self.owed > 0 => {
                self.spaced = true
            }
            "\n" => self.push(if self.in_math {
                Kind::Wrap
            } else {
                Kind::Newline
            }),
            "!" if self.spaced && self.rest().starts_with("= ") => {
                self.at += 1;
                self.push(Kind::Relation(Relation::NotEqual));
            }
            "%" if self.at_comment() => {
                self.at += self.rest().find('\n').unwrap_or(self.rest().len())
            }
            _ if is_blank(written) => self.spaced = true,
            _ if written
                .chars()
                .all(|c| crate::spelling::greek_name(c).is_some()) =>
            {
                match plain::word(written) {
                    Kind::Letter(name) => self.name(name.to_string())?,
                    function => self.push(function),
                }
            }
            _ => self.push(symbol(written)),
        }
        Ok(())
    }

    /// Whether a `%` just read starts a comment. In `50%` and `a % b` the writer meant otherwise.
    fn at_comment(&self) -> bool {
        let before = self.text[..self.start].trim_end_matches([' ', '\t']);
        let after = self.rest().trim_start_matches([' ', '%']);
        let after_digit = self.text[..self.start].ends_with(|c: char| c.is_ascii_digit());
        let has_word = after
            .bytes()
            .take(3)
            .filter(u8::is_ascii_alphabetic)
            .count()
            >= 2;
        before.is_empty()
            || before.ends_with('\n')
            || before.ends_with(r"\\")
            || !after_digit
                && (has_word
                    || after.starts_with(['\n', '\r'])
                        && !before.ends_with(|c: char| c.is_ascii_digit()))
    }

    /// Enters or leaves `$...$` or `\[...\]`. Two of them side by side are two rows.
    fn math(&mut self, inside: bool) {
        self.in_math = inside;
        if self.braces.is_empty() {
            self.push(Kind::Break);
        }
    }
}
