//! Operators and Unicode mathematics, which mean the same in plain text and in LaTeX.

use super::{Bracket, Kind};
use crate::spelling::greek_name;
use crate::{Constant, Function, Name, Node, NumberSet, Relation, Syntax};

pub(super) fn is_blank(symbol: &str) -> bool {
    symbol.chars().all(|c| {
        c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}'..='\u{2062}')
    })
}

pub(super) fn symbol(text: &str) -> Kind {
    let value = |node: Node| Kind::Value(node.into());
    let fraction = |top, bottom| Kind::Value(Syntax::integer(top) / Syntax::integer(bottom));
    match text {
        "(" | "（" => Kind::Open(Bracket::Round),
        ")" | "）" => Kind::Close(Bracket::Round),
        "*" | "×" | "·" | "⋅" | "∙" | "∗" => Kind::Times,
        "+" | "＋" => Kind::Plus,
        "-" | "−" | "–" | "‐" | "‑" | "－" => Kind::Minus,
        "/" | "÷" | "∕" | "⁄" => Kind::Divide,
        "^" | "**" => Kind::Caret,
        "," => Kind::Comma,
        "[" => Kind::Open(Bracket::Square),
        "]" => Kind::Close(Bracket::Square),
        "{" => Kind::Open(Bracket::Curly),
        "}" => Kind::Close(Bracket::Curly),
        "⌊" => Kind::Open(Bracket::Of(Function::Floor)),
        "⌋" => Kind::Close(Bracket::Of(Function::Floor)),
        "⌈" => Kind::Open(Bracket::Of(Function::Ceiling)),
        "⌉" => Kind::Close(Bracket::Of(Function::Ceiling)),
        "⟨" => Kind::Open(Bracket::Angle),
        "⟩" => Kind::Close(Bracket::Angle),
        "|" | "∣" => Kind::Bar,
        "±" | "+/-" => Kind::PlusMinus,
        "∓" => Kind::MinusPlus,
        "_" => Kind::Underscore,
        "!" => Kind::Bang,
        "'" | "′" | "’" => Kind::Prime(1),
        "″" => Kind::Prime(2),
        "‴" => Kind::Prime(3),
        "°" | "º" => Kind::Degree,
        "%" => Kind::Percent,
        "√" => Kind::Root(2),
        "∛" => Kind::Root(3),
        "∜" => Kind::Root(4),
        "∫" => Kind::Integral,
        "∑" => Kind::Iterated { product: false },
        "∏" => Kind::Iterated { product: true },
        "∂" => Kind::Partial,
        "$" | "€" | "£" | "¥" => text.chars().next().map_or(Kind::Stray, Kind::Currency),
        "..." | "…" | "⋯" => Kind::Dots,
        "≡" => Kind::Congruent,
        "=" | "==" | "＝" => Kind::Relation(Relation::Equal),
        "!=" | "<>" | "≠" | "≢" => Kind::Relation(Relation::NotEqual),
        "<" => Kind::Relation(Relation::Less),
        "<=" | "≤" | "⩽" | "≦" => Kind::Relation(Relation::LessEqual),
        ">" => Kind::Relation(Relation::Greater),
        ">=" | "≥" | "⩾" | "≧" => Kind::Relation(Relation::GreaterEqual),
        "~=" | "≈" | "≃" => Kind::Relation(Relation::Approx),
        "∤" => Kind::Divides { negated: true },
        "∀" => Kind::ForAll("".into()),
        "∈" => Kind::In,
        "∉" => Kind::NotIn,
        "∪" => Kind::Union,
        "∩" => Kind::Intersect,
        "∖" => Kind::Without,
        "~" | "¬" => Kind::Not,
        "&" | "&&" | "∧" => Kind::And,
        "∨" => Kind::Or,
        "⊕" | "⊻" => Kind::Xor,
        "=>" | "==>" | "⇒" | "⟹" | "∴" => Kind::Implies,
        "<=>" | "<==>" | "<->" | "⇔" | "⟺" | "↔" => Kind::Iff,
        "->" | "→" | "⟶" => Kind::Arrow,
        ";" => Kind::Semicolon,
        ":" => Kind::Colon,
        "." => Kind::Stop,
        "\n" => Kind::Newline,
        "∞" => value(Node::Constant(Constant::Infinity)),
        "ⅇ" | "ℯ" => value(Node::Constant(Constant::E)),
        "ⅈ" => value(Node::Constant(Constant::I)),
        "⊤" => value(Node::Boolean(true)),
        "⊥" => value(Node::Boolean(false)),
        "∅" => value(Node::Set(Vec::new())),
        "ℕ" => value(Node::NumberSet(NumberSet::Naturals)),
        "ℤ" => value(Node::NumberSet(NumberSet::Integers)),
        "ℚ" => value(Node::NumberSet(NumberSet::Rationals)),
        "ℝ" => value(Node::NumberSet(NumberSet::Reals)),
        "ℂ" => value(Node::NumberSet(NumberSet::Complexes)),
        "½" => fraction(1, 2),
        "⅓" => fraction(1, 3),
        "⅔" => fraction(2, 3),
        "¼" => fraction(1, 4),
        "¾" => fraction(3, 4),
        "⅕" => fraction(1, 5),
        "⅙" => fraction(1, 6),
        "⅛" => fraction(1, 8),
        "⅜" => fraction(3, 8),
        "⅝" => fraction(5, 8),
        "⅞" => fraction(7, 8),
        _ => text
            .parse()
            .ok()
            .and_then(italic)
            .map_or(Kind::Stray, |letter| {
                Kind::Letter(canonical_name(&letter.to_string()))
            }),
    }
}

/// The letter that a mathematical italic stands for, as pasted from a PDF or an equation editor.
fn italic(character: char) -> Option<char> {
    let from =
        |first: char, plain: char| char::from_u32(character as u32 - first as u32 + plain as u32);
    match character {
        '𝐴'..='𝑍' => from('𝐴', 'A'),
        '𝑎'..='𝑧' => from('𝑎', 'a'),
        '𝛼'..='𝜔' => from('𝛼', 'α').filter(|letter| greek_name(*letter).is_some()),
        'ℎ' => Some('h'),
        _ => None,
    }
}

/// A run of superscripts, on the line: `⁻¹` is `-1`.
pub(super) fn lowered(superscripts: &str) -> String {
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱˣᵏ⁽⁾";
    const LEVEL: &str = "0123456789+-nixk()";
    superscripts
        .chars()
        .filter_map(|raised| translate(raised, RAISED, LEVEL))
        .collect()
}

fn translate(character: char, from: &str, to: &str) -> Option<char> {
    from.chars()
        .zip(to.chars())
        .find(|(known, _)| *known == character)
        .map(|(_, plain)| plain)
}

/// The canonical spelling of a name: `θ₁` and `theta_{1}` are `theta_1`.
pub(super) fn canonical_name(text: &str) -> Name {
    if text.is_ascii() && !text.contains('{') {
        return text.into();
    }
    let mut name = String::new();
    let mut in_subscript = false;
    for character in text.chars().filter(|c| !matches!(c, '{' | '}')) {
        let lowered = translate(character, "₀₁₂₃₄₅₆₇₈₉ₙₖₘₓᵢⱼ", "0123456789nkmxij");
        let after_delta = name == "Delta" && character.is_ascii_alphabetic();
        if lowered.is_some() && !in_subscript || after_delta {
            name.push('_');
        }
        in_subscript = lowered.is_some();
        match (greek_name(character), character) {
            (Some(greek), _) => name.push_str(greek),
            (_, 'ħ' | 'ℏ') => name.push_str("hbar"),
            (_, 'ℓ') => name.push_str("ell"),
            _ => name.push(lowered.unwrap_or(character)),
        }
    }
    name.into()
}
