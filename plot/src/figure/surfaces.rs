//! Graphs of functions of two variables.

use veracas_numeric::Exhausted;
use veracas_parser::Syntax;

use super::{Figure, Plotted, Series, Trouble, view};
use crate::chart::solid::{Vertex, solid};
use crate::chart::{Axis, Scale};
use crate::drawing::Point;
use crate::sample::contour::{Corner, Grid, Probe, bisect};
use crate::sample::{Evidence, Sampler, extent, nodes, trimmed_extent};

const CELLS: usize = 56;

pub fn surfaces(exprs: &[Syntax], figure: &Figure) -> Result<Plotted, Trouble> {
    let ground = [figure.range, figure.y_range.unwrap_or(figure.range)];
    let mut evidence = Evidence::default();
    let (mut faces, mut series, mut heights) = (Vec::new(), Vec::new(), Vec::new());
    for (number, expr) in exprs.iter().enumerate() {
        let mut function = Sampler::new(expr, &figure.vars, figure.field, false, figure.budget)?;
        let (own, shown) = function.checked(|function| mesh(function, ground))?;
        evidence += function.evidence();
        series.push(Series {
            is_absent: own.is_empty(),
            ..Series::default()
        });
        heights.extend(shown);
        faces.extend(own.into_iter().map(|face| (number, face)));
    }
    let upright = Axis {
        range: view::holding(heights, false),
        scale: Scale::Linear,
        name: if figure.vars.contains(&"z".into()) {
            ""
        } else {
            "z"
        }
        .into(),
    };
    let axes = [
        figure.axis(0, ground[0]),
        figure.axis(1, ground[1]),
        upright,
    ];
    Ok(Plotted {
        drawing: solid(figure, &axes, &faces),
        view: axes.iter().map(|axis| axis.range).collect(),
        series,
        evidence,
    })
}

type Face = Vec<Vertex>;

/// The faces, and the range of heights that is worth showing.
fn mesh(
    function: &Sampler,
    ground: [[f64; 2]; 2],
) -> Result<(Vec<Face>, Option<[f64; 2]>), Exhausted> {
    let grid = Grid::of(function, ground.map(|range| nodes(range, CELLS, false)))?;
    let heights: Vec<f64> = grid
        .corners()
        .filter_map(|corner| grid.value(corner))
        .collect();
    let Some(usual) = trimmed_extent(heights.clone(), 0.03) else {
        return Ok((Vec::new(), None));
    };
    let mut shown = extent(heights).unwrap_or(usual);
    for (end, sign) in [(0, -1.0), (1, 1.0)] {
        if climbs_forever(function, &grid, sign)? {
            shown[end] = usual[end] + sign * (usual[1] - usual[0]) / 2.0;
        }
    }
    let mut faces = Vec::new();
    for cell in grid.cells() {
        faces.extend(face(function, &grid, cell, (shown[1] - shown[0]) / 60.0)?);
    }
    // A surface may be steep where its domain ends, and reach well past its last node.
    let room = (shown[1] - shown[0]) / 2.0;
    let reached = faces.iter().flatten().map(|vertex| vertex[2]);
    let near = reached.filter(|z| (shown[0] - room..=shown[1] + room).contains(z));
    let shown = extent(near.chain(shown));
    Ok((faces, shown))
}

/// Whether a compass search from the highest node, in the direction `sign`, finds a pole.
fn climbs_forever(function: &Sampler, grid: &Grid, sign: f64) -> Result<bool, Exhausted> {
    let nodes = grid
        .corners()
        .filter_map(|corner| Some((grid.point(corner), sign * grid.value(corner)?)));
    let nodes: Vec<(Point, f64)> = nodes.collect();
    let Some([lowest, highest]) = extent(nodes.iter().map(|node| node.1)) else {
        return Ok(false);
    };
    let mut best = nodes
        .into_iter()
        .find(|node| node.1 == highest)
        .unwrap_or_default();
    let mut step = 0.6;
    for _ in 0..60 {
        let before = best;
        for (axis, way) in [(0, -step), (0, step), (1, -step), (1, step)] {
            let ticks = &grid.axes[axis];
            let mut point = before.0;
            point[axis] = (point[axis] + way * (ticks[1] - ticks[0])).clamp(ticks[0], ticks[CELLS]);
            match function.at_point(point)?.value() {
                Some(height) if sign * height > best.1 => best = (point, sign * height),
                _ => {}
            }
        }
        if best == before {
            step *= 0.4;
        }
    }
    // A node that rounding put just beside a pole cannot be bettered, but stands alone.
    let usual = grid
        .corners()
        .filter_map(|corner| grid.value(corner))
        .collect();
    let spread = trimmed_extent(usual, 0.03).map_or(0.0, |[low, high]| high - low);
    let is_beside_pole = highest > 1e10 * spread && highest > 1e10 && spread > 0.0;
    Ok(is_beside_pole || best.1 - highest > 20.0 * (highest - lowest))
}

/// The part of a cell that has values. None if it holds a pole or a jump higher than `visible`.
fn face(
    function: &Sampler,
    grid: &Grid,
    cell: [Corner; 4],
    visible: f64,
) -> Result<Option<Face>, Exhausted> {
    let probes: [Probe; 4] = cell.map(|corner| (grid.point(corner), grid.value(corner)));
    let vertex = |([x, y], z): Probe| Some([x, y, z?]);
    let mut face = Vec::new();
    for (at, &here) in probes.iter().enumerate() {
        let next = probes[(at + 1) % 4];
        face.extend(vertex(here));
        match (here.1, next.1) {
            (Some(a), Some(b)) if (a - b).abs() > visible && is_torn(function, [here, next])? => {
                return Ok(None);
            }
            (Some(_), None) => {
                face.extend(vertex(bisect(function, [here, next], |z| z.is_some())?[0]))
            }
            (None, Some(_)) => {
                face.extend(vertex(bisect(function, [next, here], |z| z.is_some())?[0]))
            }
            _ => {}
        }
    }
    Ok((face.len() >= 3).then_some(face))
}

/// Follows the half that changes more, in which a jump or a pole keeps most of the change.
fn is_torn(function: &Sampler, mut ends: [Probe; 2]) -> Result<bool, Exhausted> {
    let change = |a: Probe, b: Probe| a.1.zip(b.1).map_or(0.0, |(a, b)| (a - b).abs());
    let whole = change(ends[0], ends[1]);
    for _ in 0..12 {
        let point = [0, 1].map(|axis| ends[0].0[axis] * 0.51 + ends[1].0[axis] * 0.49);
        let middle = (point, function.at_point(point)?.value());
        ends[usize::from(change(ends[0], middle) > change(middle, ends[1]))] = middle;
        if middle.1.is_some() && change(ends[0], ends[1]) < 0.6 * whole {
            return Ok(false);
        }
    }
    Ok(true)
}
