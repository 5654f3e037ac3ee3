//! Faces in a box, in parallel projection, painted from the back to the front.

use super::heading::{self, Swatch};
use super::{Axis, FRAME, SIZE, WIDTH, color, name};
use crate::drawing::{Color, Drawing, Pen, Point};
use crate::figure::Figure;

pub(crate) type Vertex = [f64; 3];

/// The lengths on the page of the three edges of the box, and their directions.
const EDGES: [Point; 3] = [[318.0, 84.0], [214.0, -124.0], [0.0, -250.0]];
const ROOM: f64 = 520.0;
/// From low to high: five points of the viridis scale (van der Walt and Smith, CC0).
const HEIGHTS: [u32; 5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725];
const WALL: Color = Color::hex(0xf6f6f6);
const GRID: Pen = Pen::solid(Color::hex(0xd8d8d8), 0.8);

/// Each face has the number of its series.
pub(crate) fn solid(figure: &Figure, axes: &[Axis; 3], faces: &[(usize, Vec<Vertex>)]) -> Drawing {
    let is_alone = figure.legend.len() == 1;
    let swatch = if is_alone {
        Swatch::None
    } else {
        Swatch::Patch
    };
    let (mut drawing, top) = heading::page(figure, |_| swatch, ROOM);
    let origin = [
        (WIDTH - EDGES[0][0] - EDGES[1][0]) / 2.0 + 14.0,
        top + 386.0,
    ];
    let project = |vertex: Vertex| -> Point {
        [0, 1].map(|on| {
            origin[on]
                + (0..3)
                    .map(|axis| vertex[axis] * EDGES[axis][on])
                    .sum::<f64>()
        })
    };
    draw_box(&mut drawing, axes, &project);

    let mut faces: Vec<(usize, Vec<Vertex>)> = faces
        .iter()
        .map(|(series, face)| {
            let shares = face
                .iter()
                .map(|vertex| [0, 1, 2].map(|axis| axes[axis].share(vertex[axis])));
            (
                *series,
                below(&below(&shares.collect::<Vec<_>>(), 1.0, 1.0), -1.0, 0.0),
            )
        })
        .filter(|(_, face)| face.len() >= 3)
        .collect();
    // Over one cell, the upper face hides the lower.
    let nearness = |face: &[Vertex]| {
        let [x, y, z] = centre(face);
        x * EDGES[0][1] + y * EDGES[1][1] + z * 1e-3
    };
    faces.sort_by(|a, b| nearness(&a.1).total_cmp(&nearness(&b.1)));
    for (series, face) in &faces {
        let height = centre(face)[2];
        let hue = if is_alone {
            by_height(height)
        } else {
            color(*series).mix(Color::WHITE, 0.15 + 0.35 * height)
        };
        let lit = hue.mix(Color::INK, 0.3 * (1.0 - light(face)));
        let outline = face.iter().map(|vertex| project(*vertex)).collect();
        drawing.polygons(
            &[outline],
            lit,
            Some(Pen::solid(lit.mix(Color::INK, 0.28), 0.5)),
        );
    }
    drawing
}

fn draw_box(drawing: &mut Drawing, axes: &[Axis; 3], project: &impl Fn(Vertex) -> Point) {
    // The floor and the two far walls: which axis each is across, and where.
    const WALLS: [(usize, f64); 3] = [(2, 0.0), (0, 0.0), (1, 1.0)];
    let on_wall = |(across, at): (usize, f64), along: usize, share: f64, other: f64| {
        let mut vertex = [other; 3];
        vertex[across] = at;
        vertex[along] = share;
        project(vertex)
    };
    for wall in WALLS {
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
            .map(|[share, other]| on_wall(wall, (wall.0 + 1) % 3, share, other));
        drawing.polygons(&[corners.into()], WALL, Some(GRID));
    }
    // For each axis: the start of the edge that has its ticks, and the way they point.
    let rulers = [
        ([0.0, 0.0, 0.0], [-0.55, 0.85]),
        ([1.0, 0.0, 0.0], [0.9, 0.6]),
        ([0.0, 0.0, 0.0], [-1.0, 0.0]),
    ];
    for (along, (start, outward)) in rulers.into_iter().enumerate() {
        let beside = |share: f64, distance: f64| {
            let mut vertex: Vertex = start;
            vertex[along] = share;
            [0, 1].map(|on| project(vertex)[on] + outward[on] * distance)
        };
        drawing.line(&[beside(0.0, 0.0), beside(1.0, 0.0)], FRAME);
        let lean = [-0.6, 1.0, -1.0][along];
        let ticks = axes[along].ticks([22.0, 15.0, 17.0][along], along == 0);
        for (share, text) in &ticks {
            for wall in WALLS.into_iter().filter(|wall| wall.0 != along) {
                drawing.line(
                    &[0.0, 1.0].map(|end| on_wall(wall, along, *share, end)),
                    GRID,
                );
            }
            drawing.line(&[beside(*share, 0.0), beside(*share, 5.0)], FRAME);
            let distance = [16.0, 12.0, 9.0][along];
            drawing.label(text, beside(*share, distance), 0.9 * SIZE, lean);
        }
        let widest = ticks
            .iter()
            .map(|(_, text)| text.width * SIZE)
            .fold(0.0, f64::max);
        let at = match along {
            0 => beside(0.5, 46.0),
            1 => beside(0.45, 26.0 + widest),
            _ => beside(1.08, 4.0),
        };
        drawing.label(&name(&axes[along]), at, 1.1 * SIZE, lean);
    }
}

/// The part of a face where `sign * z <= limit` (Sutherland and Hodgman, 1974).
fn below(face: &[Vertex], sign: f64, limit: f64) -> Vec<Vertex> {
    let excess = |vertex: &Vertex| sign * vertex[2] - limit;
    let mut kept = Vec::new();
    for (here, next) in face.iter().zip(face.iter().cycle().skip(1)) {
        if excess(here) <= 0.0 {
            kept.push(*here);
        }
        if (excess(here) <= 0.0) != (excess(next) <= 0.0) {
            let share = excess(here) / (excess(here) - excess(next));
            kept.push([0, 1, 2].map(|axis| here[axis] + (next[axis] - here[axis]) * share));
        }
    }
    kept
}

fn centre(face: &[Vertex]) -> Vertex {
    [0, 1, 2].map(|axis| face.iter().map(|vertex| vertex[axis]).sum::<f64>() / face.len() as f64)
}

/// From 0 for a face turned from the light to 1 for one that faces it. The normal is Newell's.
fn light(face: &[Vertex]) -> f64 {
    const TOWARDS_LIGHT: Vertex = [-0.2, -0.6, 0.77];
    let normal = [0, 1, 2].map(|axis| {
        let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
        let edges = face.iter().zip(face.iter().cycle().skip(1));
        edges
            .map(|(a, b)| (a[first] - b[first]) * (a[second] + b[second]))
            .sum::<f64>()
    });
    let dot = |other: Vertex| (0..3).map(|axis| normal[axis] * other[axis]).sum::<f64>();
    (dot(TOWARDS_LIGHT) / dot(normal).sqrt()).max(0.0)
}

fn by_height(share: f64) -> Color {
    let place = share.clamp(0.0, 0.999) * (HEIGHTS.len() - 1) as f64;
    let [lower, upper] = [0, 1].map(|step| Color::hex(HEIGHTS[place as usize + step]));
    lower.mix(upper, place.fract()).mix(Color::WHITE, 0.12)
}
