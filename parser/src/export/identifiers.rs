//! Spells each name so that the target takes it for a plain variable.

use std::collections::{BTreeMap, BTreeSet};

use super::Target;
use crate::code::is_keyword;
use crate::spelling::is_greek;
use crate::{Name, Node, Syntax};

#[derive(Default)]
pub(super) struct Identifiers {
    /// Names that became other names.
    pub renamed: BTreeMap<Name, String>,
    /// Names that are kept, inside a form such as `Symbol('E')` or `Subscript[v, 0]`.
    wrapped: BTreeMap<Name, String>,
}

impl Identifiers {
    /// `library` holds the target's own names that the code uses.
    pub fn choose(syntax: &Syntax, target: Target, library: &BTreeSet<&str>) -> Self {
        let (mut names, mut functions) = (syntax.variables(), BTreeSet::new());
        syntax.walk(|part| {
            names.extend(part.binder().map(|(var, _)| var.clone()));
            if let Node::Unknown { name, .. } = part.node() {
                functions.insert(name.clone());
            }
        });
        names.extend(functions.iter().cloned());
        let mut taken: BTreeSet<String> = names.iter().map(ToString::to_string).collect();
        let mut chosen = Self::default();
        for name in &names {
            let is_function = functions.contains(name);
            let wrapped = match target {
                Target::Sympy if name.is_ascii() && !is_function && !is_safe_in_sympy(name) => {
                    Some(format!("Symbol('{name}')"))
                }
                Target::Wolfram if name.is_ascii() => in_wolfram(name, is_function, &names),
                _ => None,
            };
            if let Some(form) = wrapped {
                chosen.wrapped.insert(name.clone(), form);
            } else if !name.is_ascii()
                || is_keyword(name, target.dialect())
                || library.contains(&**name)
            {
                let suffix = if target == Target::Wolfram { "x" } else { "_" };
                let mut identifier = name
                    .chars()
                    .map(|c| {
                        if c.is_ascii() {
                            c.to_string()
                        } else {
                            format!("u{:x}", u32::from(c))
                        }
                    })
                    .collect::<String>()
                    + suffix;
                while !taken.insert(identifier.clone()) {
                    identifier.push_str(suffix);
                }
                chosen.renamed.insert(name.clone(), identifier);
            }
        }
        chosen
    }

    pub fn of<'a>(&'a self, name: &'a str) -> &'a str {
        self.wrapped
            .get(name)
            .or_else(|| self.renamed.get(name))
            .map_or(name, String::as_str)
    }

    pub fn is_wrapped(&self, name: &str) -> bool {
        self.wrapped.contains_key(name)
    }
}

/// SymPy exports hundreds of words, so only names of shapes that it never uses stand bare.
fn is_safe_in_sympy(name: &str) -> bool {
    let stem = name
        .split('_')
        .next()
        .unwrap_or(name)
        .trim_end_matches(|c: char| c.is_ascii_digit());
    let is_letter = stem.len() == 1 || is_greek(stem);
    is_letter
        && !matches!(
            name,
            "E" | "I"
                | "N"
                | "O"
                | "Q"
                | "S"
                | "E1"
                | "beta"
                | "gamma"
                | "zeta"
                | "lambda"
                | "Lambda"
                | "pi"
        )
}

/// In Wolfram an underscore makes a pattern, and names with capitals may be built in.
fn in_wolfram(name: &str, is_function: bool, names: &BTreeSet<Name>) -> Option<String> {
    let is_built_in = |word: &str| {
        matches!(word, "C" | "D" | "E" | "I" | "K" | "N" | "O")
            || (word.starts_with(|c: char| c.is_ascii_uppercase())
                && word.chars().nth(1).is_some_and(|c| c.is_ascii_alphabetic()))
    };
    if !name.contains('_') {
        return is_built_in(name).then(|| format!("Global`{name}"));
    }
    // `Subscript[x, 0]` would change with `x`.
    let is_inert = |part: &str| {
        let is_number = part.bytes().all(|digit| digit.is_ascii_digit())
            && (part == "0" || !part.starts_with('0'));
        is_number
            || (part.starts_with(|c: char| c.is_ascii_alphabetic())
                && !names.contains(part)
                && !is_built_in(part))
    };
    Some(if !is_function && name.split('_').all(is_inert) {
        format!("Subscript[{}]", name.replace('_', ", "))
    } else {
        name.replace('_', "$")
    })
}
