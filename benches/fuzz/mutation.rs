//! Changes a text: in a way that keeps it readable, so that it reaches an algorithm, or in any way.

use super::expressions::{EXTREMES, expand};
use super::random::Random;

const STRAYS: &str = "( § ) § [ § ] § { § } § | § , § ; § : § := § ' § \" § ` § _ § ^ § . § \\ § \\\\ § & § $ § % § # § ! § = § \n § \r § \t § \0 § \
    \u{a0} § \u{200b} § \u{301} § \u{202e} § \u{feff} § é § İ § ß § 𝑥 § 𝟙 § ½ § ⁻ § ₁ § ∑ § ∫ § ∂ § … § 漢 § 😀 § ٣ § \\left § \\right § \\begin{ § \\text{";

/// Runs of letters, runs of digits, and each other character alone.
fn tokens(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let joins = |a: &char, b: &char| {
        (a.is_ascii_alphabetic() || *a == '\\') && b.is_ascii_alphabetic()
            || a.is_ascii_digit() && b.is_ascii_digit()
    };
    characters.chunk_by(joins).map(String::from_iter).collect()
}

pub fn in_one_variable(text: &str) -> String {
    let renamed = |token: String| {
        if ["y", "z", "a", "n"].contains(&&*token) {
            "x".into()
        } else {
            token
        }
    };
    tokens(text).into_iter().map(renamed).collect()
}

/// With one number or variable replaced.
pub fn varied(text: &str, random: &mut Random) -> String {
    let mut tokens = tokens(text);
    let is_operand = |token: &String| {
        token.bytes().all(|byte| byte.is_ascii_digit())
            || token.len() == 1 && token.as_bytes()[0].is_ascii_lowercase()
    };
    let places: Vec<usize> = (0..tokens.len())
        .filter(|&at| is_operand(&tokens[at]))
        .collect();
    if !places.is_empty() {
        let at = *random.pick(&places);
        tokens[at] = if random.one_in(2) {
            random.choose(EXTREMES).into()
        } else {
            expand(random.choose("@c § @d § (@e)"), 1, random)
        };
    }
    tokens.concat()
}

/// With tokens dropped, repeated or swapped, or taken from one of `donors`.
pub fn garbled(text: &str, donors: &[String], random: &mut Random) -> String {
    let mut own = tokens(text);
    for _ in 0..=random.below(3) {
        let at = random.below(own.len() + 1);
        let end = (at + 1 + random.below(4)).min(own.len());
        match random.below(7) {
            0 => drop(own.drain(at..end)),
            1 => own.truncate(at),
            2 => own.insert(
                at,
                own[at..end]
                    .concat()
                    .repeat(*random.pick(&[1, 1, 2, 40, 3000])),
            ),
            3 => own[at..end].reverse(),
            4 => own.insert(at, random.choose(STRAYS).into()),
            _ => {
                let donor = tokens(random.pick::<String>(donors));
                let start = random.below(donor.len());
                let length = 1 + random.below(donor.len() - start);
                own.insert(at, donor.iter().skip(start).take(length).cloned().collect());
            }
        }
    }
    own.concat()
}
