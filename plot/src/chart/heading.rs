//! The title and the legend. They stand above the plot, where they hide none of it.

use super::{SIZE, WIDTH, color, pen};
use crate::drawing::{Drawing, Pen, Text, rectangle};
use crate::figure::{Figure, Label};

const MARGIN: f64 = 24.0;
const TITLE_SIZE: f64 = 20.0;
const SWATCH: f64 = 26.0;
/// Between a swatch and its label, and after the label.
const GAPS: [f64; 2] = [8.0, 24.0];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Swatch {
    Line,
    Dot,
    Patch,
    None,
}

struct Entry {
    series: usize,
    text: Text,
    size: f64,
}

impl Entry {
    fn new(series: usize, label: &Label) -> Self {
        let room = WIDTH - 2.0 * MARGIN - SWATCH - GAPS[0];
        let fitting = |text: &Text| (room / text.width).min(90.0 / (text.height + text.depth));
        let typeset = label.latex.as_deref().and_then(Text::formula);
        let (text, size) = match typeset.filter(|text| fitting(text) >= 0.65 * SIZE) {
            Some(text) => {
                let size = fitting(&text).min(SIZE);
                (text, size)
            }
            None => (Text::plain_within(&label.text, room / SIZE), SIZE),
        };
        Self { series, text, size }
    }

    fn width(&self) -> f64 {
        SWATCH + GAPS[0] + self.text.width * self.size + GAPS[1]
    }
}

fn width_of(row: &[Entry]) -> f64 {
    row.iter().map(Entry::width).sum::<f64>() - GAPS[1]
}

/// A drawing with the heading at its top and `room` below that, and where that room starts.
pub(crate) fn page(figure: &Figure, swatch: impl Fn(usize) -> Swatch, room: f64) -> (Drawing, f64) {
    let mut rows: Vec<Vec<Entry>> = Vec::new();
    for (series, label) in figure.legend.iter().enumerate() {
        let entry = Entry::new(series, label);
        match rows.last_mut() {
            Some(row) if width_of(row) + entry.width() <= WIDTH - 2.0 * MARGIN => row.push(entry),
            _ => rows.push(vec![entry]),
        }
    }
    let mut y = if figure.title.is_some() { 42.0 } else { 10.0 };
    let mut baselines = Vec::new();
    for row in &rows {
        let reach = |length: fn(&Text) -> f64, least: f64| {
            let lengths = row.iter().map(|entry| length(&entry.text) * entry.size);
            lengths.fold(least * SIZE, f64::max)
        };
        y += reach(|text| text.height, 0.8);
        baselines.push(y);
        y += reach(|text| text.depth, 0.3) + 6.0;
    }

    let mut drawing = Drawing::new(WIDTH, y + room, &figure.description());
    if let Some(title) = &figure.title {
        let text = Text::plain_within(title, (WIDTH - 2.0 * MARGIN) / TITLE_SIZE);
        drawing.label(&text, [WIDTH / 2.0, 22.0], TITLE_SIZE, 0.0);
    }
    for (row, baseline) in rows.iter().zip(baselines) {
        let mut x = (WIDTH - width_of(row)) / 2.0;
        let level = baseline - 0.25 * SIZE;
        for entry in row {
            let color = color(entry.series);
            match swatch(entry.series) {
                Swatch::Line => drawing.line(&[[x, level], [x + SWATCH, level]], pen(entry.series)),
                Swatch::Dot => {
                    drawing.circle(
                        [x + SWATCH - 6.0, level],
                        3.0,
                        color,
                        Pen::solid(color, 1.0),
                    );
                }
                Swatch::Patch => {
                    let patch = rectangle([x + 6.0, level - 6.0], [x + SWATCH, level + 6.0]);
                    drawing.polygons(
                        &[patch],
                        color.with_opacity(90),
                        Some(Pen::solid(color, 1.2)),
                    );
                }
                Swatch::None => x -= (SWATCH + GAPS[0]) / 2.0,
            }
            drawing.text(&entry.text, [x + SWATCH + GAPS[0], baseline], entry.size);
            x += entry.width();
        }
    }
    (drawing, y)
}
