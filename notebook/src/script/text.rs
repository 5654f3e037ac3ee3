//! Cutting text at the marks that lie outside all brackets and quotes.

/// The characters outside double quotes, each with its offset and the depth of brackets around it.
/// A bracket counts as outside itself, and one that closes nothing has depth -1.
pub fn depths(text: &str) -> impl Iterator<Item = (usize, char, i64)> {
    let (mut depth, mut quoted_until) = (0, 0);
    text.char_indices().filter_map(move |(at, symbol)| {
        if at < quoted_until {
            return None;
        }
        match symbol {
            '"' => {
                let rest = &text[at + 1..];
                if let Some(end) = rest.find(['"', '\n'])
                    && rest[end..].starts_with('"')
                {
                    quoted_until = at + end + 2;
                }
            }
            '(' | '[' | '{' => {
                depth += 1;
                return Some((at, symbol, depth - 1));
            }
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        Some((at, symbol, depth))
    })
}

/// What is before and after the first `mark` outside brackets, trimmed.
pub fn split_once<'t>(text: &'t str, mark: &str) -> Option<(&'t str, &'t str)> {
    let is_word = mark.starts_with(is_word_character);
    let (at, ..) = depths(text).find(|&(at, _, depth)| {
        depth == 0 && text[at..].starts_with(mark) && (!is_word || word_at(text, at) == mark)
    })?;
    Some((text[..at].trim(), text[at + mark.len()..].trim()))
}

/// The parts between the commas outside brackets, trimmed. A last comma is allowed.
pub fn items(text: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, symbol, depth) in depths(text) {
        if symbol == ',' && depth == 0 && !text[..at].ends_with('\\') {
            parts.push(text[start..at].trim());
            start = at + 1;
        }
    }
    parts.extend(Some(text[start..].trim()).filter(|last| !last.is_empty()));
    parts
}

/// The inside of a text that is all within one pair of these brackets.
pub fn inside(text: &str, open: char, close: char) -> Option<&str> {
    let inner = text.strip_prefix(open)?.strip_suffix(close)?;
    depths(inner).all(|(.., depth)| depth >= 0).then_some(inner)
}

/// The name and the arguments of a text that is one call.
pub fn call(text: &str) -> Option<(&str, Vec<&str>)> {
    let name = word_at(text, 0);
    let arguments = inside(text[name.len()..].trim_start(), '(', ')')?;
    (!name.is_empty()).then(|| (name, items(arguments)))
}

/// The inside of a text that is in quotes.
pub fn unquoted(text: &str) -> Option<&str> {
    let double = text.strip_prefix('"').and_then(|t| t.strip_suffix('"'));
    double.or_else(|| text.strip_prefix('\'')?.strip_suffix('\''))
}

pub fn is_word_character(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}

/// The word that starts at `at`; empty if none does.
pub fn word_at(text: &str, at: usize) -> &str {
    if text[..at].ends_with(|before| is_word_character(before) || before == '\\') {
        return "";
    }
    let rest = &text[at..];
    &rest[..rest.find(|s| !is_word_character(s)).unwrap_or(rest.len())]
}

/// Each name in `text`, with what follows it. The `2` of `2x` is no part of a name.
pub fn names(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.find(char::is_alphabetic)?..];
        let (name, after) = rest.split_at(word_at(rest, 0).len());
        rest = after;
        Some((name, after))
    })
}
