//! Formulas, laid out by RaTeX, and plain text, which is never read as markup.

use ratex_font::{FontId, katex_ttf_glyph_char};
use ratex_layout::LayoutOptions;
use ratex_types::display_item::DisplayItem;
use ratex_types::math_style::MathStyle;
use ratex_types::path_command::PathCommand;
use tiny_skia::{PathBuilder, Transform};
use unicode_normalization::UnicodeNormalization;

use super::font::Glyph;
use super::{Color, Drawing, Pen, Point, Shape, rectangle};

/// Longer LaTeX would be unreadable in any picture.
const MOST_LATEX_BYTES: usize = 20_000;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₋₊ₙ";

/// One line. Lengths are in em, and the origin is at the left of the baseline.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub width: f64,
    pub height: f64,
    pub depth: f64,
    ink: Drawing,
}

impl Text {
    fn empty(height: f64, depth: f64) -> Self {
        Self {
            width: 0.0,
            height,
            depth,
            ink: Drawing::new(0.0, 0.0, ""),
        }
    }

    /// `None` if it is too long, or nested too deeply.
    pub fn formula(latex: &str) -> Option<Self> {
        if latex.len() > MOST_LATEX_BYTES {
            return None;
        }
        let options = LayoutOptions::default().with_style(MathStyle::Display);
        let layout = ratex_layout::layout(&ratex_parser::parse(latex).ok()?, &options);
        ratex_layout::validate_layout(&layout).ok()?;
        let list = ratex_layout::to_display_list(&layout);
        let mut text = Self::empty(list.height, list.depth);
        text.width = list.width;
        for item in &list.items {
            text.add(item, list.height);
        }
        Some(text)
    }

    /// A number or a name that this crate wrote.
    pub fn short(latex: &str) -> Self {
        Self::formula(latex).unwrap_or_else(|| Self::plain(latex))
    }

    /// Each character as itself.
    pub fn plain(characters: &str) -> Self {
        let mut text = Self::empty(0.75, 0.25);
        for character in characters.nfc() {
            if character.is_whitespace() || character.is_control() {
                text.width += 0.3;
            } else if SUPERSCRIPTS.contains(character) {
                character
                    .nfkd()
                    .for_each(|bare| text.append(bare, -0.36, 0.7));
            } else if SUBSCRIPTS.contains(character) {
                character
                    .nfkd()
                    .for_each(|bare| text.append(bare, 0.15, 0.7));
            } else {
                text.append_letter(character);
            }
        }
        text
    }

    /// As much of the text as fits in `width`, ending in an ellipsis if that is not all.
    pub fn plain_within(characters: &str, width: f64) -> Self {
        let mut kept: Vec<char> = characters.chars().take(400).collect();
        let mut text = Self::plain(&String::from_iter(&kept));
        while text.width > width && !kept.is_empty() {
            let fitting = (kept.len() as f64 * width / text.width) as usize;
            kept.truncate(fitting.min(kept.len() - 1));
            text = Self::plain(&(String::from_iter(&kept) + "…"));
        }
        text
    }

    /// The fonts have accents, but no accented letters.
    fn append_letter(&mut self, character: char) {
        let parts: Vec<char> = character.nfkd().collect();
        let is_known = Glyph::find(FontId::MainRegular, character).is_some();
        match parts[..] {
            [other] if !is_known => self.append(other, 0.0, 1.0),
            [letter, mark] if !is_known => {
                let Some(accent) = spacing_accent(mark) else {
                    return self.append(character, 0.0, 1.0);
                };
                let start = self.width;
                self.append(if letter == 'i' { 'ı' } else { letter }, 0.0, 1.0);
                let is_raised = letter.is_uppercase() && accent != '¸';
                let at = [
                    start.midpoint(self.width) - 0.25,
                    if is_raised { -0.25 } else { 0.0 },
                ];
                self.glyph(FontId::MainRegular, accent, at, 1.0);
            }
            _ => self.append(character, 0.0, 1.0),
        }
    }

    fn append(&mut self, character: char, drop: f64, size: f64) {
        let character = if character == '·' { '⋅' } else { character };
        self.width += self.glyph(FontId::MainRegular, character, [self.width, drop], size);
    }

    /// Gives its advance.
    fn glyph(&mut self, font: FontId, character: char, at: Point, size: f64) -> f64 {
        if let Some(glyph) = Glyph::find(font, character) {
            self.ink.shapes.push(Shape::Glyph { glyph, at, size });
            return glyph.advance() * size;
        }
        let [x, y] = at;
        let outline = rectangle([x + 0.1 * size, y - 0.65 * size], [x + 0.55 * size, y]);
        self.ink
            .polygons(&[outline], Color::WHITE, Some(Pen::solid(Color::INK, 0.04)));
        self.ink.missing.push(character);
        0.65 * size
    }

    fn add(&mut self, item: &DisplayItem, baseline: f64) {
        match *item {
            DisplayItem::GlyphPath {
                x,
                y,
                scale,
                ref font,
                char_code,
                ..
            } => {
                let font = FontId::parse(font).unwrap_or(FontId::MainRegular);
                let character = katex_ttf_glyph_char(font, char_code);
                if !character.is_whitespace() {
                    self.glyph(font, character, [x, y - baseline], scale);
                }
            }
            DisplayItem::Line {
                x,
                y,
                width,
                thickness,
                ..
            } => self.bar([x, y - baseline - thickness / 2.0], width, thickness),
            DisplayItem::Rect {
                x,
                y,
                width,
                height,
                ..
            } => self.bar([x, y - baseline], width, height),
            DisplayItem::Path {
                x,
                y,
                ref commands,
                fill,
                ..
            } => {
                // The parts of a stacked bracket overlap, and may wind opposite ways.
                for part in commands.chunk_by(|_, next| !matches!(next, PathCommand::MoveTo { .. }))
                {
                    self.ink.path(
                        path_of(part, [x, y - baseline]),
                        fill.then_some(Color::INK),
                        (!fill).then_some(Pen::solid(Color::INK, 0.04)),
                    );
                }
            }
        }
    }

    fn bar(&mut self, [x, y]: Point, width: f64, height: f64) {
        let bar = rectangle([x, y], [x + width, y + height]);
        self.ink.polygons(&[bar], Color::INK, None);
    }
}

fn spacing_accent(mark: char) -> Option<char> {
    Some(match mark {
        '\u{300}' => 'ˋ',
        '\u{301}' => 'ˊ',
        '\u{302}' => 'ˆ',
        '\u{303}' => '˜',
        '\u{304}' => 'ˉ',
        '\u{306}' => '˘',
        '\u{307}' => '˙',
        '\u{308}' => '¨',
        '\u{30a}' => '˚',
        '\u{30b}' => '˝',
        '\u{30c}' => 'ˇ',
        '\u{327}' => '¸',
        _ => return None,
    })
}

fn path_of(commands: &[PathCommand], [left, top]: Point) -> PathBuilder {
    let (across, down) = (|x: f64| (left + x) as f32, |y: f64| (top + y) as f32);
    let mut path = PathBuilder::new();
    for command in commands {
        match *command {
            PathCommand::MoveTo { x, y } => path.move_to(across(x), down(y)),
            PathCommand::LineTo { x, y } => path.line_to(across(x), down(y)),
            PathCommand::QuadTo { x1, y1, x, y } => {
                path.quad_to(across(x1), down(y1), across(x), down(y));
            }
            PathCommand::CubicTo {
                x1,
                y1,
                x2,
                y2,
                x,
                y,
            } => path.cubic_to(
                across(x1),
                down(y1),
                across(x2),
                down(y2),
                across(x),
                down(y),
            ),
            PathCommand::Close => path.close(),
        }
    }
    path
}

impl Drawing {
    /// With the left of its baseline at `[x, y]`, and `size` pixels to the em.
    pub(crate) fn text(&mut self, text: &Text, [x, y]: Point, size: f64) {
        let scale = size as f32;
        let transform = Transform::from_row(scale, 0.0, 0.0, scale, x as f32, y as f32);
        let placed = text.ink.shapes.iter().filter_map(|shape| {
            Some(match shape.clone() {
                Shape::Glyph {
                    glyph,
                    at,
                    size: own,
                } => Shape::Glyph {
                    glyph,
                    at: [x + at[0] * size, y + at[1] * size],
                    size: own * size,
                },
                Shape::Path { path, fill, pen } => Shape::Path {
                    path: path.transform(transform)?,
                    fill,
                    pen: pen.map(|pen| Pen::solid(pen.color, pen.width * scale)),
                },
            })
        });
        self.shapes.extend(placed);
        for character in &text.ink.missing {
            if !self.missing.contains(character) {
                self.missing.push(*character);
            }
        }
    }

    /// With its middle at `[x, y]`, or with `lean` 1 its left end, or with -1 its right.
    pub(crate) fn label(&mut self, text: &Text, [x, y]: Point, size: f64, lean: f64) {
        let left = x + text.width * size * (lean - 1.0) / 2.0;
        self.text(text, [left, y + 0.3 * size], size);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_is_not_read_as_latex() {
        let source = r"\frac{a}{b}$^_&#%~<>|";
        let text = Text::plain(source);
        assert_eq!(text.ink.shapes.len(), source.len());
        assert_eq!(text.ink.missing, []);
    }

    #[test]
    fn only_characters_beyond_the_fonts_are_missing() {
        let text = Text::plain("Größe à 20 °C, İ ñ ç í, µ·m² ≤ Ω – α₁ 漢");
        assert_eq!(text.ink.missing, ['漢']);
    }

    #[test]
    fn long_text_is_cut_to_its_room() {
        let text = Text::plain_within(&"wide ".repeat(500), 20.0);
        assert!((17.0..=20.0).contains(&text.width), "{}", text.width);
    }
}
