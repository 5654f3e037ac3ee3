//! A picture as a list of shapes, in CSS pixels with y downwards.

mod font;
mod raster;
mod svg;
mod typeset;

use tiny_skia::{Path, PathBuilder};

use self::font::Glyph;
pub use self::svg::formula_svg;
pub(crate) use self::typeset::Text;

pub(crate) type Point = [f64; 2];

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const INK: Self = Self::hex(0x111111);

    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    pub const fn with_opacity(self, opacity: u8) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, opacity])
    }

    /// This colour at `share` 0, and `other` at 1.
    pub fn mix(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|at| {
            (f64::from(self.0[at]) * (1.0 - share) + f64::from(other.0[at]) * share).round() as u8
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pen {
    pub color: Color,
    pub width: f32,
    /// The lengths of a dash and of the gap after it.
    pub dashes: Option<[f32; 2]>,
}

impl Pen {
    pub const fn solid(color: Color, width: f32) -> Self {
        Self {
            color,
            width,
            dashes: None,
        }
    }
}

#[derive(Clone, Debug)]
enum Shape {
    Path {
        path: Path,
        fill: Option<Color>,
        pen: Option<Pen>,
    },
    /// In ink. `at` is on the baseline.
    Glyph { glyph: Glyph, at: Point, size: f64 },
}

/// A finished picture, on a white ground.
#[derive(Clone, Debug)]
pub struct Drawing {
    width: f64,
    height: f64,
    /// What a screen reader says of the SVG.
    description: String,
    shapes: Vec<Shape>,
    /// Characters that no font has. Each is drawn as an empty box.
    missing: Vec<char>,
}

impl Drawing {
    pub(crate) fn new(width: f64, height: f64, description: &str) -> Self {
        Self {
            width: width.ceil(),
            height: height.ceil(),
            description: description.to_owned(),
            shapes: Vec::new(),
            missing: Vec::new(),
        }
    }

    pub fn missing_characters(&self) -> &[char] {
        &self.missing
    }

    pub(crate) fn line(&mut self, points: &[Point], pen: Pen) {
        let mut path = PathBuilder::new();
        trace(&mut path, points);
        self.path(path, None, Some(pen));
    }

    /// One shape, so that polygons which meet show no seam.
    pub(crate) fn polygons(&mut self, polygons: &[Vec<Point>], fill: Color, pen: Option<Pen>) {
        let mut path = PathBuilder::new();
        for polygon in polygons {
            trace(&mut path, polygon);
            path.close();
        }
        self.path(path, Some(fill), pen);
    }

    pub(crate) fn circle(&mut self, [x, y]: Point, radius: f32, fill: Color, pen: Pen) {
        let mut path = PathBuilder::new();
        path.push_circle(x as f32, y as f32, radius);
        self.path(path, Some(fill), Some(pen));
    }

    fn path(&mut self, path: PathBuilder, fill: Option<Color>, pen: Option<Pen>) {
        self.shapes
            .extend(path.finish().map(|path| Shape::Path { path, fill, pen }));
    }
}

fn trace(path: &mut PathBuilder, points: &[Point]) {
    for (at, &[x, y]) in points.iter().enumerate() {
        if at == 0 {
            path.move_to(x as f32, y as f32);
        } else {
            path.line_to(x as f32, y as f32);
        }
    }
}

pub(crate) fn rectangle([left, top]: Point, [right, bottom]: Point) -> Vec<Point> {
    vec![[left, top], [right, top], [right, bottom], [left, bottom]]
}
