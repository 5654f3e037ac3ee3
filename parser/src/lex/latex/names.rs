//! Letters, subscripts, accents, fonts and `\text`.

use super::Lexer;
use crate::callee::Callee;
use crate::fault::{Fallible, fault};
use crate::lex::words::{is_prose, is_step_word, looks_like_a_word};
use crate::lex::{Bracket, Kind, plain};
use crate::spelling::{greek_name, is_greek};
use crate::{Constant, Function, Node, NumberSet};

/// No name is longer, and looking further ahead at every subscript would take quadratic time.
const LONGEST_NAME: usize = 80;

const FONTS: [&str; 8] = [
    r"\mathrm",
    r"\mathit",
    r"\mathsf",
    r"\textrm",
    r"\textit",
    r"\text",
    r"\operatorname",
    r"\rm",
];

/// The name that a command such as `\varphi` stands for.
pub(super) fn letter(command: &str) -> Option<&str> {
    let plain = command.strip_prefix("var").unwrap_or(command);
    (is_greek(plain) || matches!(command, "ell" | "hbar")).then_some(plain)
}

/// `x` or `\theta`, as a name.
fn single_letter(text: &str) -> Option<&str> {
    match text.strip_prefix('\\') {
        Some(command) => letter(command),
        None if text.len() == 1 => text
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic())
            .then_some(text),
        None => text.parse().ok().and_then(greek_name),
    }
}

/// A subscript that only labels (`1`, `ij`, `\text{max}`, `1,2`), unlike the index in `a_{n+1}`.
fn label(subscript: &str) -> Option<String> {
    let mut text = subscript.to_owned();
    for font in FONTS {
        text = text.replace(font, "");
    }
    let mut label = String::new();
    for character in text.replace(r"\_", "_").replace(r"\infty", "inf").chars() {
        match character {
            '{' | '}' | ' ' | '\\' => {}
            ',' | '_' => label.push('_'),
            _ if character.is_ascii_alphanumeric() => label.push(character),
            _ => label.push_str(greek_name(character)?),
        }
    }
    let commands_are_names = text.split('\\').skip(1).all(|rest| {
        let command = rest
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        letter(command).is_some() || matches!(command, "" | "max" | "min" | "infty")
    });
    let is_multiple = matches!(label.as_bytes(), [b'2'..=b'9', b'i'..=b'n']);
    (commands_are_names && !is_multiple && label.split('_').all(|part| !part.is_empty()))
        .then_some(label)
}

/// The function whose name starts `letters`, written with no backslash.
fn function_prefix<'t>(letters: &'t str, after: &str) -> Option<&'t str> {
    let bracket = after.starts_with(['(', '{']) || after.starts_with(r"\left");
    (2..=letters.len().min(12))
        .rev()
        .map(|length| &letters[..length])
        .find(|name| {
            let called = name.len() == letters.len() && bracket;
            let is_operator = matches!(*name, "lim" | "sum" | "prod")
                && name.len() == letters.len()
                && after.starts_with('_');
            is_operator
                || name.starts_with(|c: char| c.is_ascii_lowercase())
                    && Callee::named(name).is_some_and(|callee| match name.len() {
                        2 => {
                            *name == "ln"
                                && (called || letters.len() == 2 && after.starts_with(' '))
                        }
                        _ => called || callee.takes_bare_argument(),
                    })
        })
}

impl Lexer<'_> {
    /// A run of letters, just read: a product of one-letter variables, unless it spells a word.
    pub(super) fn letters(&mut self, run: &str) -> Fallible<()> {
        let after = self.rest();
        let stands_alone = (self.spaced || self.last().is_none_or(Kind::ends_row))
            && after.starts_with([' ', ',', ':', '\n']);
        if is_greek(run) && run.len() > 2 {
            return self.name(run.to_owned());
        }
        let keyword = match run {
            "and" | "or" | "in" | "mod"
                if stands_alone
                    && !self.after_operator()
                    && !after.trim_start().starts_with(['+', '=']) =>
            {
                Some(plain::word(run))
            }
            _ if stands_alone && is_step_word(run) => Some(Kind::Implies),
            _ if stands_alone && is_prose(run)
                || looks_like_a_word(run) && function_prefix(run, after).is_none() =>
            {
                Some(Kind::Prose)
            }
            _ => None,
        };
        if let Some(kind) = keyword {
            self.push(kind);
            return Ok(());
        }
        let (mut rest, end) = (run, self.at);
        while !rest.is_empty() {
            let function = function_prefix(rest, after);
            let (first, later) = rest.split_at(function.map_or(1, str::len));
            (self.start, self.at, rest) = (end - rest.len(), end - later.len(), later);
            match function {
                Some(name) => self.push(Kind::Word(name.into())),
                None => self.name(first.to_owned())?,
            }
        }
        Ok(())
    }

    fn after_operator(&self) -> bool {
        self.last()
            .is_some_and(|kind| kind.is_infix() || matches!(kind, Kind::Open(_)))
    }

    /// The `m` of `{m}_{1}` or the `d` of `{\rm d}`, after its `{`.
    pub(super) fn braced_name(&mut self) -> Option<String> {
        let end = self.rest().bytes().take(12).position(|byte| byte == b'}')?;
        if self.eat(r"\rm d}") {
            return Some("d".to_owned());
        }
        let is_script = matches!(self.last(), Some(Kind::Caret | Kind::Underscore));
        let name = single_letter(&self.rest()[..end])
            .filter(|_| !is_script && self.rest()[end + 1..].starts_with('_'))?;
        self.at += end + 1;
        Some(name.to_owned())
    }

    /// A variable, with the subscript that follows if that only labels it.
    pub(super) fn name(&mut self, mut name: String) -> Fallible<()> {
        let before = self.at;
        let is_script = matches!(self.last(), Some(Kind::Caret | Kind::Underscore));
        match (!is_script && self.eat("_"))
            .then(|| self.subscript())
            .flatten()
        {
            Some(label) => name = format!("{name}_{label}"),
            None => self.at = before,
        }
        if !is_script
            && ["^*", "^{*}", r"^\ast", r"^{\ast}", r"^\star", r"^{\star}"]
                .iter()
                .any(|star| self.eat(star))
        {
            name += "_star";
        }
        self.push(Kind::Letter(name.into()));
        Ok(())
    }

    fn subscript(&mut self) -> Option<String> {
        let rest = self.rest();
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        // TeX would lower only the first character of `x_10` or `V_out`; the writer meant all.
        let whole = if letters > 2 || &rest[..letters] == "in" {
            letters
        } else {
            digits
        };
        if whole > 0 {
            self.at += whole;
            return Some(rest[..whole].to_owned());
        }
        let (mut subscript, mut end) = self.peek_argument(LONGEST_NAME)?;
        if FONTS.contains(&subscript) {
            self.at = end;
            (subscript, end) = self.peek_argument(LONGEST_NAME)?;
        }
        self.at = end;
        label(subscript)
    }

    /// `\Delta x` is one name.
    pub(super) fn delta(&mut self) -> Fallible<()> {
        let next = self
            .peek_argument(0)
            .and_then(|(next, end)| Some((single_letter(next)?, end)));
        let Some((letter, end)) = next.filter(|(letter, _)| *letter != "Delta") else {
            return self.name("Delta".to_owned());
        };
        self.at = end;
        self.name(format!("Delta_{letter}"))
    }

    /// `\hat{x}` is `x_hat`, and `\dot{x}` is `x'`. A bar is a conjugate over `z`, `w` and formulas.
    pub(super) fn accent(&mut self, accent: &str) -> Fallible<()> {
        let named = self
            .peek_argument(LONGEST_NAME)
            .and_then(|(argument, end)| {
                let (base, subscript) = argument
                    .split_once('_')
                    .map_or((argument, None), |(base, subscript)| {
                        (base, Some(subscript))
                    });
                let is_segment =
                    base.len() > 1 && base.bytes().all(|byte| byte.is_ascii_uppercase());
                let suffix = match subscript {
                    Some(subscript) => format!("_{}", label(subscript)?),
                    None => String::new(),
                };
                Some((
                    single_letter(base).or(is_segment.then_some(base))?,
                    suffix,
                    end,
                ))
            });
        match (accent, named) {
            ("bar", Some(("z" | "w" | "omega" | "zeta", ..)) | None) => {
                self.push(Kind::Apply(Function::Conjugate));
                self.owed += 1;
            }
            ("dot" | "ddot", Some((base, suffix, end))) => {
                self.at = end;
                self.name(format!("{base}{suffix}"))?;
                self.push(Kind::Prime(accent.len() as u32 - 2));
            }
            (_, Some((base, suffix, end))) => {
                self.at = end;
                self.name(format!("{base}_{accent}{suffix}"))?;
            }
            ("vec", None) => self.frame(),
            (_, None) => {
                return Err(fault(
                    self.span(),
                    "this accent is not on one letter",
                    "put it on a variable, as in `\\hat{x}`",
                ));
            }
        }
        Ok(())
    }

    /// A command that only changes how its argument looks, such as `\boxed`.
    pub(super) fn frame(&mut self) {
        if self.eat("{") {
            self.open_brace(Bracket::Frame, false);
        }
    }

    pub(super) fn number_set(&mut self) -> Fallible<()> {
        let letter = self.take_argument()?;
        match NumberSet::from_letter(letter) {
            Some(set) => {
                self.eat("_0");
                self.push(Kind::Value(Node::NumberSet(set).into()));
            }
            None => {
                return Err(fault(
                    self.span(),
                    format!("`{}` is not a number set", self.span().quote(self.text)),
                    "use N, Z, Q, R or C; for an expectation, write `mean(Normal(0, 1))`",
                ));
            }
        }
        Ok(())
    }

    /// `\text{...}`, `\mathrm{...}` or `\operatorname{...}`: a keyword, a name, a unit or a remark.
    pub(super) fn upright(&mut self, command: &str) -> Fallible<()> {
        self.eat("*");
        let is_text = !command.starts_with("math") && command != "operatorname";
        let Some((argument, end)) =
            self.peek_argument(if is_text { usize::MAX } else { LONGEST_NAME })
        else {
            if is_text {
                self.take_argument()?;
            }
            self.frame();
            return Ok(());
        };
        let spaced_out = [r"\,", r"\;", r"\ ", r"\!", "~"]
            .iter()
            .fold(argument.replace(r"\_", "_"), |text, space| {
                text.replace(space, " ")
            });
        let words = spaced_out.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_name = words.starts_with(|c: char| c.is_ascii_alphabetic())
            && words
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let has_letter = words.contains(char::is_alphabetic);
        let is_formula = !is_text && !is_name && words.contains(['+', '=', '(']);
        if !has_letter && !matches!(&*words, "" | "." | "," | r"\%") || is_formula {
            self.frame();
            return Ok(());
        }
        let is_spaced = self.last() == Some(&Kind::Thin)
            || argument.len() != words.len()
            || self.rest().starts_with("{ ");
        let after_number = self
            .tokens
            .iter()
            .rev()
            .take(2)
            .any(|token| matches!(token.kind, Kind::Value(_) | Kind::Degree))
            && !self.after_operator();
        self.at = end;
        let is_called = self.rest().trim_start().starts_with(['(', '{', '\\', '^'])
            || self.rest().trim_start().starts_with(char::is_alphanumeric);
        let kind = match words.trim_matches([',', ' ', ':']) {
            "" if words.is_empty() => return Ok(()),
            "" => Kind::Comma,
            "." => Kind::Stop,
            "percent" | r"\%" => Kind::Percent,
            "mod" if self.rest().starts_with('(') || self.rest().starts_with(r"\left(") => {
                Kind::Word(words.into())
            }
            keyword @ ("and" | "or" | "not" | "xor" | "mod" | "implies" | "iff" | "true"
            | "false" | "True" | "False") => plain::word(keyword),
            word if is_step_word(word) => Kind::Implies,
            "d" | "e" | "i" => Kind::Letter(words.into()),
            _ if command == "operatorname" && is_name => Kind::Word(words.into()),
            _ if is_name
                && is_called
                && command != "mathit"
                && Callee::named(&words).is_some()
                && !(after_number && is_spaced && matches!(&*words, "sec" | "min")) =>
            {
                Kind::Word(words.into())
            }
            _ if is_name
                && (command == "mathit"
                    || !is_text
                        && (words.len() == 1 && !after_number
                            || Constant::from_name(&words).is_some())) =>
            {
                return self.name(words);
            }
            _ if is_name && self.rest().starts_with('_') => return self.name(words),
            _ => {
                self.spaced |= is_spaced;
                Kind::Text(words.into())
            }
        };
        self.push(kind);
        Ok(())
    }
}
