//! The boundary of a region of the plane, by marching squares with each crossing found by bisection.

use std::collections::BTreeMap;

use veracas_numeric::Exhausted;

use super::Sampler;
use crate::drawing::Point;

const BISECTIONS: usize = 14;

/// A node of the grid, as its column and row.
pub(crate) type Corner = [usize; 2];
/// The lesser corner first.
type Edge = [Corner; 2];

/// A function's values at the nodes.
pub(crate) struct Grid {
    pub axes: [Vec<f64>; 2],
    values: Vec<Option<f64>>,
}

impl Grid {
    pub fn of(function: &Sampler, axes: [Vec<f64>; 2]) -> Result<Self, Exhausted> {
        let mut values = Vec::new();
        for &y in &axes[1] {
            for &x in &axes[0] {
                values.push(function.at_point([x, y])?.value());
            }
        }
        Ok(Self { axes, values })
    }

    pub fn point(&self, [column, row]: Corner) -> Point {
        [self.axes[0][column], self.axes[1][row]]
    }

    pub fn value(&self, [column, row]: Corner) -> Option<f64> {
        self.values[row * self.axes[0].len() + column]
    }

    pub fn corners(&self) -> impl Iterator<Item = Corner> {
        let [columns, rows] = [0, 1].map(|axis| self.axes[axis].len());
        (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
    }

    /// The corners of each cell in turn round it, row by row.
    pub fn cells(&self) -> impl Iterator<Item = [Corner; 4]> {
        self.corners()
            .filter(|&[column, row]| column > 0 && row > 0)
            .map(|[x, y]| [[x - 1, y - 1], [x, y - 1], [x, y], [x - 1, y]])
    }
}

/// A point, and the function's value there.
pub(crate) type Probe = (Point, Option<f64>);

/// Narrows `ends`, of which only the first passes `test`.
pub(crate) fn bisect(
    function: &Sampler,
    mut ends: [Probe; 2],
    test: impl Fn(Option<f64>) -> bool,
) -> Result<[Probe; 2], Exhausted> {
    for _ in 0..BISECTIONS {
        let middle = [0, 1].map(|axis| ends[0].0[axis].midpoint(ends[1].0[axis]));
        let value = function.at_point(middle)?.value();
        ends[usize::from(!test(value))] = (middle, value);
    }
    Ok(ends)
}

#[derive(Default)]
pub(crate) struct Contour {
    pub lines: Vec<Vec<Point>>,
    /// Polygons that tile where the function is positive.
    pub inside: Vec<Vec<Point>>,
}

fn is_positive(value: Option<f64>) -> bool {
    value.is_some_and(|value| value > 0.0)
}

impl Contour {
    /// With `zeros_only`, a change of sign at a pole, a jump or the end of the domain is no line.
    pub fn of(function: &Sampler, grid: &Grid, zeros_only: bool) -> Result<Self, Exhausted> {
        let mut crossings: BTreeMap<Edge, (Point, bool)> = BTreeMap::new();
        let mut links: BTreeMap<Edge, Vec<Edge>> = BTreeMap::new();
        let mut inside: Vec<Vec<Point>> = Vec::new();
        let mut is_running = false;
        for cell in grid.cells() {
            let signs = cell.map(|corner| is_positive(grid.value(corner)));
            let is_full = signs == [true; 4];
            if let (true, Some(run)) = (is_full && is_running && cell[0][0] > 0, inside.last_mut())
            {
                run[1] = grid.point(cell[1]);
                run[2] = grid.point(cell[2]);
                continue;
            }
            is_running = is_full;
            let (mut polygon, mut cut) = (Vec::new(), Vec::new());
            for (at, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                if signs[at] {
                    polygon.push(grid.point(cell[at]));
                }
                if signs[at] == signs[next] {
                    continue;
                }
                let edge = [cell[at].min(cell[next]), cell[at].max(cell[next])];
                let (point, is_zero) = match crossings.get(&edge) {
                    Some(known) => *known,
                    None => crossing(function, grid, edge)?,
                };
                crossings.insert(edge, (point, is_zero));
                polygon.push(point);
                if is_zero || !zeros_only {
                    cut.push(edge);
                }
            }
            if cut.len() == 4 {
                // At a saddle, the centre says which pair of corners is joined.
                let centre = [0, 1]
                    .map(|axis| grid.point(cell[0])[axis].midpoint(grid.point(cell[2])[axis]));
                if is_positive(function.at_point(centre)?.value()) != signs[0] {
                    cut.rotate_left(1);
                }
            }
            for pair in cut.chunks_exact(2) {
                links.entry(pair[0]).or_default().push(pair[1]);
                links.entry(pair[1]).or_default().push(pair[0]);
            }
            if !polygon.is_empty() {
                inside.push(polygon);
            }
        }
        let lines = chains(links)
            .iter()
            .map(|chain| chain.iter().map(|edge| crossings[edge].0).collect())
            .collect();
        Ok(Self { lines, inside })
    }
}

/// Where the sign changes, and whether the values go to zero there.
fn crossing(function: &Sampler, grid: &Grid, edge: Edge) -> Result<(Point, bool), Exhausted> {
    let mut ends = edge.map(|corner| (grid.point(corner), grid.value(corner)));
    if !is_positive(ends[0].1) {
        ends.reverse();
    }
    let rise = |[high, low]: [Probe; 2]| Some(high.1? - low.1?);
    let narrowed = bisect(function, ends, is_positive)?;
    let is_zero =
        rise(narrowed).is_some_and(|after| rise(ends).is_none_or(|before| after < before / 8.0));
    Ok((narrowed[0].0, is_zero))
}

/// Joins the links into lines: the open ones first, so that none is started in its middle.
fn chains(mut links: BTreeMap<Edge, Vec<Edge>>) -> Vec<Vec<Edge>> {
    let mut starts: Vec<Edge> = links.keys().copied().collect();
    starts.sort_by_key(|edge| links[edge].len());
    let mut chains = Vec::new();
    for mut last in starts {
        let mut chain = vec![last];
        while let Some(next) = links.get_mut(&last).and_then(Vec::pop) {
            if let Some(back) = links.get_mut(&next) {
                back.retain(|edge| *edge != last);
            }
            chain.push(next);
            last = next;
        }
        if chain.len() > 1 {
            chains.push(chain);
        }
    }
    chains
}
