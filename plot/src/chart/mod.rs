//! Lays out a picture: the heading, the frames with their ticks, and the marks in them.

mod axis;
mod heading;
mod polyline;
pub(crate) mod solid;

pub(crate) use self::axis::{Axis, Scale};
use self::heading::Swatch;
use crate::drawing::{Color, Drawing, Pen, Point, Text, rectangle};
use crate::figure::Figure;

const WIDTH: f64 = 720.0;
/// Of all text but the title.
const SIZE: f64 = 15.0;
const GRID: Pen = Pen::solid(Color::hex(0xe4e4e4), 0.8);
const FRAME: Pen = Pen::solid(Color::hex(0x555555), 1.0);
const ORIGIN: Pen = Pen::solid(Color::hex(0x999999), 1.0);
/// From Okabe and Ito's set, which those with colour blindness can tell apart.
const PALETTE: [u32; 6] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9];
const ABOVE_FRAME: f64 = 22.0;
const BELOW_FRAME: f64 = 32.0;

fn color(series: usize) -> Color {
    Color::hex(PALETTE[series % PALETTE.len()])
}

fn pen(series: usize) -> Pen {
    Pen {
        dashes: (series >= PALETTE.len()).then_some([7.0, 5.0]),
        ..Pen::solid(color(series), 2.0)
    }
}

/// Points are in the units of the axes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mark {
    Region(Vec<Vec<Point>>),
    Asymptote(f64),
    Line(Vec<Point>),
    /// The edge of a region that does not include it.
    Dashed(Vec<Point>),
    /// A point that is approached, but is not on the curve.
    Ring(Point),
    Dot(Point),
}

impl Mark {
    fn layer(&self) -> u8 {
        match self {
            Self::Region(_) | Self::Asymptote(_) => 0,
            Self::Line(_) | Self::Dashed(_) => 1,
            Self::Ring(_) => 2,
            Self::Dot(_) => 3,
        }
    }
}

pub(crate) struct Panel {
    pub axes: [Axis; 2],
    /// Each with the number of its series.
    pub marks: Vec<(usize, Mark)>,
}

/// Panels one above another. With `is_square`, a unit is as long on both axes, within reason.
pub(crate) fn flat(figure: &Figure, panels: &[Panel], is_square: bool) -> Drawing {
    let mut height = if panels.len() == 1 { 380.0 } else { 215.0 };
    let mut widest = WIDTH;
    if let ([Panel { axes: [x, y], .. }], true) = (panels, is_square) {
        let aspect = (x.range[1] - x.range[0]) / (y.range[1] - y.range[0]);
        if (0.4..=4.0).contains(&aspect) {
            height = (600.0 / aspect).min(460.0);
            widest = height * aspect;
        }
    }
    let uprights: Vec<_> = panels
        .iter()
        .map(|panel| panel.axes[1].ticks(height / SIZE, false))
        .collect();
    let labels = uprights.iter().flatten().map(|(_, text)| text.width * SIZE);
    let left = labels.fold(20.0, f64::max) + 20.0;
    let right = (name(&panels[0].axes[0]).width * SIZE + 24.0).max(44.0);
    let width = widest.min(WIDTH - left - right);
    let left = left + (WIDTH - left - right - width) / 2.0;

    let swatch = |series: usize| {
        let marks = panels.iter().flat_map(|panel| &panel.marks);
        let own: Vec<&Mark> = marks
            .filter(|mark| mark.0 == series)
            .map(|mark| &mark.1)
            .collect();
        if own.iter().any(|mark| matches!(mark, Mark::Region(_))) {
            Swatch::Patch
        } else if !own.is_empty() && own.iter().all(|mark| matches!(mark, Mark::Dot(_))) {
            Swatch::Dot
        } else {
            Swatch::Line
        }
    };
    let pitch = ABOVE_FRAME + height + BELOW_FRAME;
    let (mut drawing, mut top) = heading::page(figure, swatch, pitch * panels.len() as f64);
    for (panel, upright) in panels.iter().zip(&uprights) {
        let frame = Frame {
            axes: &panel.axes,
            corner: [left, top + ABOVE_FRAME],
            size: [width, height],
        };
        frame.draw_axes(&mut drawing, upright);
        let mut marks: Vec<_> = panel.marks.iter().collect();
        marks.sort_by_key(|(_, mark)| mark.layer());
        for (series, mark) in marks {
            frame.draw_mark(&mut drawing, *series, mark);
        }
        top += pitch;
    }
    drawing
}

/// A name too long for its place is left to the legend.
fn name(axis: &Axis) -> Text {
    Some(Text::short(&axis.name))
        .filter(|text| text.width <= 9.0)
        .unwrap_or_else(|| Text::plain(""))
}

struct Frame<'a> {
    axes: &'a [Axis; 2],
    corner: Point,
    size: [f64; 2],
}

impl Frame<'_> {
    fn shares(&self, point: Point) -> Point {
        [0, 1].map(|axis| self.axes[axis].share(point[axis]))
    }

    fn pixel(&self, [across, up]: Point) -> Point {
        [
            self.corner[0] + across * self.size[0],
            self.corner[1] + (1.0 - up) * self.size[1],
        ]
    }

    fn rule(&self, drawing: &mut Drawing, axis: usize, share: f64, pen: Pen) {
        let ends = [0.0, 1.0].map(|end| {
            self.pixel(if axis == 0 {
                [share, end]
            } else {
                [end, share]
            })
        });
        if (0.0..=1.0).contains(&share) {
            drawing.line(&ends, pen);
        }
    }

    fn draw_axes(&self, drawing: &mut Drawing, upright: &[(f64, Text)]) {
        for (share, text) in &self.axes[0].ticks(self.size[0] / SIZE, true) {
            let [x, y] = self.pixel([*share, 0.0]);
            self.rule(drawing, 0, *share, GRID);
            drawing.line(&[[x, y], [x, y + 4.0]], FRAME);
            drawing.label(text, [x, y + 16.0], SIZE, 0.0);
        }
        for (share, text) in upright {
            let [x, y] = self.pixel([0.0, *share]);
            self.rule(drawing, 1, *share, GRID);
            drawing.line(&[[x - 4.0, y], [x, y]], FRAME);
            drawing.label(text, [x - 8.0, y], SIZE, -1.0);
        }
        for (at, axis) in self.axes.iter().enumerate() {
            self.rule(drawing, at, axis.share(0.0), ORIGIN);
        }
        let ([left, top], [right, bottom]) = (self.pixel([0.0, 1.0]), self.pixel([1.0, 0.0]));
        let mut outline = rectangle([left, top], [right, bottom]);
        outline.push([left, top]);
        drawing.line(&outline, FRAME);
        drawing.label(
            &name(&self.axes[0]),
            [right + 10.0, bottom - 3.0],
            SIZE,
            1.0,
        );
        drawing.label(&name(&self.axes[1]), [left - 3.0, top - 14.0], SIZE, 1.0);
    }

    fn draw_mark(&self, drawing: &mut Drawing, series: usize, mark: &Mark) {
        let (color, pen) = (color(series), pen(series));
        match mark {
            Mark::Line(line) => self.draw_line(drawing, line, pen),
            Mark::Dashed(line) => {
                let dashes = Some([4.0, 5.0]);
                self.draw_line(drawing, line, Pen { dashes, ..pen });
            }
            Mark::Asymptote(x) => {
                let pen = Pen {
                    dashes: Some([4.0, 5.0]),
                    ..Pen::solid(color.with_opacity(150), 1.0)
                };
                self.rule(drawing, 0, self.axes[0].share(*x), pen);
            }
            Mark::Region(polygons) => {
                let held = |point: &Point| {
                    self.pixel(self.shares(*point).map(|share| share.clamp(0.0, 1.0)))
                };
                let polygons: Vec<Vec<Point>> = polygons
                    .iter()
                    .map(|polygon| polygon.iter().map(held).collect())
                    .collect();
                drawing.polygons(&polygons, color.with_opacity(60), None);
            }
            Mark::Dot(point) | Mark::Ring(point) => {
                let shares = self.shares(*point);
                let (radius, fill) = match mark {
                    Mark::Dot(_) => (2.6, color),
                    _ => (3.3, Color::WHITE),
                };
                if shares
                    .iter()
                    .all(|share| (-1e-6..=1.0 + 1e-6).contains(share))
                {
                    drawing.circle(self.pixel(shares), radius, fill, Pen::solid(color, 1.5));
                }
            }
        }
    }

    fn draw_line(&self, drawing: &mut Drawing, line: &[Point], pen: Pen) {
        /// A path that crosses itself thousands of times is slow to fill, and nothing polls meanwhile.
        const LONGEST_PATH: usize = 400;
        let shares: Vec<Point> = line.iter().map(|point| self.shares(*point)).collect();
        for part in polyline::clipped(&shares) {
            let pixels: Vec<Point> = part.into_iter().map(|point| self.pixel(point)).collect();
            let pixels = polyline::simplified(&pixels, 0.08);
            for start in (0..pixels.len()).step_by(LONGEST_PATH) {
                drawing.line(
                    &pixels[start..pixels.len().min(start + LONGEST_PATH + 1)],
                    pen,
                );
            }
        }
    }
}
