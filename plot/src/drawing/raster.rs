//! A drawing as PNG.

use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Pixmap, Stroke, StrokeDash, Transform};
use veracas_numeric::{Budget, Exhausted};

use super::font::UNITS;
use super::{Color, Drawing, Shape};

/// Image pixels to a CSS pixel: enough for small text to be read, by a model too.
const DENSITY: f64 = 1.5;

impl Drawing {
    /// The width and height of the PNG.
    pub fn pixels(&self) -> [u32; 2] {
        [self.width, self.height].map(|length| (length * DENSITY).ceil() as u32)
    }

    pub fn png(&self, budget: &Budget) -> Result<Vec<u8>, Exhausted> {
        let [width, height] = self.pixels();
        budget.require(u64::from(width) * u64::from(height) * 8)?;
        let mut pixmap = Pixmap::new(width, height).ok_or(Exhausted::Memory)?;
        pixmap.fill(tiny_skia::Color::WHITE);
        for shape in &self.shapes {
            budget.poll()?;
            draw(&mut pixmap, shape);
        }
        // The ground is opaque, so premultiplied colours are the colours.
        encode(pixmap.data(), width, height).map_err(|_| Exhausted::Memory)
    }
}

fn paint(Color([red, green, blue, opacity]): Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

fn draw(pixmap: &mut Pixmap, shape: &Shape) {
    let dense = Transform::from_scale(DENSITY as f32, DENSITY as f32);
    match shape {
        Shape::Glyph { glyph, at, size } => {
            let Some(outline) = glyph.outline() else {
                return;
            };
            let scale = (size / UNITS) as f32;
            let placed = dense
                .pre_translate(at[0] as f32, at[1] as f32)
                .pre_scale(scale, scale);
            pixmap.fill_path(
                &outline,
                &paint(Color::INK),
                FillRule::Winding,
                placed,
                None,
            );
        }
        Shape::Path { path, fill, pen } => {
            if let Some(fill) = fill {
                pixmap.fill_path(path, &paint(*fill), FillRule::Winding, dense, None);
            }
            if let Some(pen) = pen {
                let stroke = Stroke {
                    width: pen.width,
                    line_cap: LineCap::Round,
                    line_join: LineJoin::Round,
                    dash: pen
                        .dashes
                        .and_then(|dashes| StrokeDash::new(dashes.into(), 0.0)),
                    ..Stroke::default()
                };
                pixmap.stroke_path(path, &paint(pen.color), &stroke, dense, None);
            }
        }
    }
}

fn encode(rgba: &[u8], width: u32, height: u32) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgba)?;
    writer.finish()?;
    Ok(bytes)
}
