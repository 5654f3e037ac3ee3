//! Typeset formulas, one below another. A long one is broken at its outermost signs.

use veracas_numeric::Budget;

use super::Trouble;
use crate::drawing::{Drawing, Text};

const SIZE: f64 = 26.0;
/// Lengths in em.
const MARGIN: f64 = 0.7;
const LINE: f64 = 38.0;
const INDENT: f64 = 1.5;
const LEADING: f64 = 0.45;
const TITLE: f64 = 0.8;
/// In pixels. A picture that would be larger has smaller type, down to `LEAST_SIZE`.
const LONGEST_SIDE: f64 = 1320.0;
const LEAST_SIZE: f64 = 8.0;

/// `description` is for a screen reader.
pub fn formulas(
    latex: &[String],
    title: Option<&str>,
    description: &str,
    budget: &Budget,
) -> Result<Drawing, Trouble> {
    let title = title.map(|title| Text::plain_within(title, LINE / TITLE));
    let mut width = title.as_ref().map_or(0.0, |title| title.width * TITLE);
    let mut height = if title.is_some() { 1.5 } else { 0.0 };
    let mut placed = Vec::new();
    for formula in latex {
        for (number, line) in lines(formula, budget)?.into_iter().enumerate() {
            let mut x = if number == 0 { 0.0 } else { INDENT };
            let baseline = height + line.iter().map(|text| text.height).fold(0.7, f64::max);
            height = baseline + line.iter().map(|text| text.depth).fold(0.2, f64::max) + LEADING;
            for text in line {
                let advance = text.width;
                placed.push((text, [x, baseline]));
                x += advance;
            }
            width = width.max(x);
        }
    }
    let [width, height] = [width, height - LEADING].map(|length| length + 2.0 * MARGIN);
    let size = SIZE.min(LONGEST_SIDE / width.max(height));
    if size < LEAST_SIZE {
        return Err(Trouble::TooLarge);
    }
    let mut drawing = Drawing::new(width * size, height * size, description);
    if let Some(title) = &title {
        drawing.text(title, [MARGIN * size, (MARGIN + 0.6) * size], TITLE * size);
    }
    for (text, at) in &placed {
        drawing.text(text, at.map(|length| (length + MARGIN) * size), size);
    }
    Ok(drawing)
}

fn lines(latex: &str, budget: &Budget) -> Result<Vec<Vec<Text>>, Trouble> {
    let mut lines: Vec<Vec<Text>> = Vec::new();
    let mut room = 0.0;
    for piece in pieces(latex) {
        budget.poll()?;
        // The empty group makes a leading sign binary, with the space that goes with that.
        let group = if lines.is_empty() { "" } else { "{}" };
        let text = Text::formula(&format!("{group}{piece}")).ok_or(Trouble::TooLarge)?;
        if lines.len() as f64 > LONGEST_SIDE / LEAST_SIZE {
            return Err(Trouble::TooLarge);
        }
        match lines.last_mut() {
            Some(line) if text.width <= room => {
                room -= text.width;
                line.push(text);
            }
            _ => {
                room = LINE - text.width;
                lines.push(vec![text]);
            }
        }
    }
    Ok(lines)
}

/// Splits our printer's LaTeX before each sign or relation that is in no group.
fn pieces(latex: &str) -> Vec<&str> {
    const BREAKS: [&str; 9] = [
        " + ", " - ", " = ", " < ", " > ", r" \leq ", r" \geq ", r" \land ", r" \lor ",
    ];
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0_i64);
    for (at, _) in latex.char_indices() {
        let starts = |marks: &[&str]| marks.iter().any(|mark| latex[at..].starts_with(mark));
        depth += i64::from(starts(&["{", r"\left", r"\begin"]))
            - i64::from(starts(&["}", r"\right", r"\end"]));
        if depth == 0 && at > start && starts(&BREAKS) {
            pieces.push(&latex[start..at]);
            start = at;
        }
    }
    pieces.push(&latex[start..]);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_outermost_signs_break_a_line() {
        assert_eq!(
            pieces(r"\frac{a + b}{2} - \left\{c + d\right\} = e"),
            [r"\frac{a + b}{2}", r" - \left\{c + d\right\}", " = e"]
        );
    }
}
