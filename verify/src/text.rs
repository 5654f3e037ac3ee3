//! Small helpers for the wording of messages.

use veracas_parser::Syntax;

/// A message quotes at most this many characters of an expression.
const QUOTED: usize = 80;

/// Canonical text, cut short if it is long.
pub(crate) fn brief(syntax: &Syntax) -> String {
    shortened(syntax.to_string())
}

pub(crate) fn shortened(text: String) -> String {
    match text.char_indices().nth(QUOTED) {
        // The end is kept, since that is where a decimal has its exponent.
        Some(_) => {
            let letters: Vec<char> = text.chars().collect();
            format!(
                "{}...{}",
                String::from_iter(&letters[..QUOTED - 20]),
                String::from_iter(&letters[letters.len() - 16..])
            )
        }
        None => text,
    }
}

/// A sentence made fit to stand inside another.
pub(crate) fn clause(sentence: &str) -> String {
    let sentence = sentence.trim_end_matches('.');
    // One that starts with a formula, such as `L = 2`, keeps its case.
    let (word, rest) = sentence.split_once(' ').unwrap_or((sentence, ""));
    if word.contains(['_', '(']) || rest.starts_with(['=', '≈', '<', '>']) {
        return sentence.to_owned();
    }
    let mut letters = sentence.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_lowercase)
        .chain(letters)
        .collect()
}

/// The count of distinct nodes.
pub(crate) fn size(syntax: &Syntax) -> usize {
    let mut count = 0;
    syntax.walk(|_| count += 1);
    count
}

#[cfg(test)]
mod tests {
    use super::clause;

    #[test]
    fn a_clause_keeps_the_case_of_a_variable() {
        assert_eq!(clause("A term is missing."), "a term is missing");
        assert_eq!(clause("L = 2 satisfies it."), "L = 2 satisfies it");
    }
}
