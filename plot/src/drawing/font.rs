//! Glyphs of the embedded KaTeX fonts (SIL Open Font License 1.1).

use std::borrow::Cow;

use ratex_font::FontId;
use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

/// The size of the em in every one of the fonts.
pub const UNITS: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Glyph {
    font: FontId,
    id: u16,
}

fn face(font: FontId) -> Option<Face<'static>> {
    match ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{}.ttf", font.as_str()))? {
        Cow::Borrowed(bytes) => Face::parse(bytes, 0).ok(),
        Cow::Owned(_) => None,
    }
}

impl Glyph {
    /// From `preferred` if it has the character, or else from another font that has.
    pub fn find(preferred: FontId, character: char) -> Option<Self> {
        [
            preferred,
            FontId::MainRegular,
            FontId::MathItalic,
            FontId::AmsRegular,
            FontId::Size1Regular,
        ]
        .into_iter()
        .find_map(|font| {
            let GlyphId(id) = face(font)?.glyph_index(character)?;
            Some(Self { font, id })
        })
    }

    /// In em.
    pub fn advance(self) -> f64 {
        let units = face(self.font).and_then(|face| face.glyph_hor_advance(GlyphId(self.id)));
        f64::from(units.unwrap_or(0)) / UNITS
    }

    /// In font units, with y downwards. A space has none.
    pub fn outline(self) -> Option<Path> {
        let mut outline = Outline(PathBuilder::new());
        face(self.font)?.outline_glyph(GlyphId(self.id), &mut outline)?;
        outline.0.finish()
    }
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, -y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, -y1, x, -y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, -y1, x2, -y2, x, -y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
