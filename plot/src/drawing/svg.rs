//! A drawing as SVG. The only text in it is the escaped description.

use tiny_skia::{Path, PathSegment};

use super::font::{Glyph, UNITS};
use super::{Color, Drawing, Pen, Shape, Text};

const OPENING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" role="img""#;
const ROUND: &str = r#"stroke-linecap="round" stroke-linejoin="round""#;

/// A formula as an `<svg>` element to stand in a line of HTML, in that line's size and colour.
///
/// It has no ids, so a page can hold any number. `None` if the LaTeX is too long or too deep.
pub fn formula_svg(latex: &str) -> Option<String> {
    const EM: f64 = 100.0;
    /// Italic letters overhang their box.
    const MARGIN: f64 = 0.1;
    let text = Text::formula(latex)?;
    let (width, height) = (
        text.width + 2.0 * MARGIN,
        text.height + text.depth + 2.0 * MARGIN,
    );
    let mut drawing = Drawing::new(width * EM, height * EM, latex);
    drawing.text(&text, [MARGIN * EM, (text.height + MARGIN) * EM], EM);
    if !drawing.missing.is_empty() {
        return None;
    }
    let body = drawing.body(|glyph| format!(r#"path d="{}""#, outline(glyph)));
    Some(format!(
        r#"{OPENING} width="{width:.3}em" height="{height:.3}em" viewBox="0 0 {:.1} {:.1}" style="vertical-align:-{:.3}em" fill="currentColor"><title>{}</title>{body}</svg>"#,
        width * EM,
        height * EM,
        text.depth + MARGIN,
        escape(latex),
    ))
}

impl Drawing {
    /// The width and height of the SVG.
    pub fn size(&self) -> [u32; 2] {
        [self.width as u32, self.height as u32]
    }

    pub fn svg(&self) -> String {
        let mut used: Vec<Glyph> = Vec::new();
        let body = self.body(|glyph| {
            let id = used.iter().position(|known| *known == glyph);
            let id = id.unwrap_or_else(|| {
                used.push(glyph);
                used.len() - 1
            });
            format!(r##"use href="#g{id}""##)
        });
        let definitions: String = used
            .iter()
            .zip(0..)
            .map(|(glyph, id)| format!("<path id=\"g{id}\" d=\"{}\"/>\n", outline(*glyph)))
            .collect();
        let [width, height] = self.size();
        format!(
            "{OPENING} width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" color=\"{}\" fill=\"currentColor\" {ROUND}>\n\
             <title>{}</title>\n<defs>\n{definitions}</defs>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n",
            hex(Color::INK),
            escape(&self.description),
        )
    }

    /// `element` gives the start of a glyph's tag.
    fn body(&self, mut element: impl FnMut(Glyph) -> String) -> String {
        let tag = |shape: &Shape| match shape {
            Shape::Glyph { glyph, at, size } => format!(
                "<{} transform=\"translate({} {}) scale({:.5})\"/>\n",
                element(*glyph),
                number(at[0] as f32),
                number(at[1] as f32),
                size / UNITS
            ),
            Shape::Path { path, fill, pen } => format!(
                "<path d=\"{}\"{}{}/>\n",
                data(path),
                fill.map_or(r#" fill="none""#.into(), |fill| paint("fill", fill)),
                pen.map(stroke).unwrap_or_default()
            ),
        };
        self.shapes.iter().map(tag).collect()
    }
}

fn hex(Color([red, green, blue, _]): Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn paint(attribute: &str, color: Color) -> String {
    match color.0[3] {
        _ if color == Color::INK => format!(r#" {attribute}="currentColor""#),
        255 => format!(r#" {attribute}="{}""#, hex(color)),
        opacity => format!(
            r#" {attribute}="{}" {attribute}-opacity="{:.2}""#,
            hex(color),
            f64::from(opacity) / 255.0
        ),
    }
}

fn stroke(pen: Pen) -> String {
    let dashes = pen
        .dashes
        .map(|[dash, gap]| format!(r#" stroke-dasharray="{dash} {gap}""#));
    format!(
        r#"{} stroke-width="{}"{}"#,
        paint("stroke", pen.color),
        number(pen.width),
        dashes.unwrap_or_default()
    )
}

fn number(value: f32) -> f32 {
    // Adding zero turns -0 into 0.
    (value * 10.0).round() / 10.0 + 0.0
}

fn outline(glyph: Glyph) -> String {
    glyph.outline().as_ref().map(data).unwrap_or_default()
}

fn data(path: &Path) -> String {
    let command = |letter: char, points: &[tiny_skia::Point]| {
        let pairs: Vec<String> = points
            .iter()
            .map(|point| format!("{} {}", number(point.x), number(point.y)))
            .collect();
        format!("{letter}{}", pairs.join(" "))
    };
    path.segments()
        .map(|segment| match segment {
            PathSegment::MoveTo(to) => command('M', &[to]),
            PathSegment::LineTo(to) => command('L', &[to]),
            PathSegment::QuadTo(by, to) => command('Q', &[by, to]),
            PathSegment::CubicTo(first, second, to) => command('C', &[first, second, to]),
            PathSegment::Close => command('Z', &[]),
        })
        .collect()
}

fn escape(text: &str) -> String {
    text.chars()
        .map(|character| match character {
            '&' => "&amp;".into(),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            // XML cannot hold these, even escaped.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => " ".into(),
            _ => character.to_string(),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inline_formula_stands_alone() {
        let svg = formula_svg(r"\frac{x}{2} < \text{</title><b>}").unwrap();
        assert!(svg.contains(r"<title>\frac{x}{2} &lt; \text{&lt;/title&gt;&lt;b&gt;}</title>"));
        assert!(!svg.contains("id=") && !svg.contains("<text"));
        // Three glyphs and a bar, then the eleven of the text.
        assert_eq!(svg.matches("<path").count(), 15);
        assert_eq!(formula_svg(&"x+".repeat(20_000)), None);
        assert_eq!(formula_svg(r"\frac{1}"), None);
    }
}
