//! Cuts lines to the frame, and drops the points that do not show.

use crate::drawing::Point;

/// The parts of a line that are in the unit square (Liang and Barsky, 1984).
pub(super) fn clipped(line: &[Point]) -> Vec<Vec<Point>> {
    let mut parts: Vec<Vec<Point>> = Vec::new();
    let mut is_joined = false;
    for ends in line.windows(2) {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (start, end) in ends[0].into_iter().zip(ends[1]) {
            if start != end {
                let [first, second] = [0.0, 1.0].map(|wall| (wall - start) / (end - start));
                enter = enter.max(first.min(second));
                leave = leave.min(first.max(second));
            } else if !(0.0..=1.0).contains(&start) {
                leave = -1.0;
            }
        }
        let at =
            |share: f64| [0, 1].map(|axis| ends[0][axis] + (ends[1][axis] - ends[0][axis]) * share);
        match parts.last_mut() {
            _ if enter > leave => {}
            Some(part) if is_joined => part.push(at(leave)),
            _ => parts.push(vec![at(enter), at(leave)]),
        }
        is_joined = enter <= leave && leave == 1.0;
    }
    parts
}

/// The line within `tolerance`, in fewer points (Douglas and Peucker, 1973).
pub(super) fn simplified(line: &[Point], tolerance: f64) -> Vec<Point> {
    /// Pieces are taken apart, so that a zigzag does not cost the square of its length.
    const PIECE: usize = 256;
    let Some(last) = line.len().checked_sub(1) else {
        return Vec::new();
    };
    let mut kept = vec![line[0]];
    let starts = (0..last).step_by(PIECE).rev();
    let mut pending: Vec<[usize; 2]> = starts.map(|at| [at, last.min(at + PIECE)]).collect();
    while let Some([from, to]) = pending.pop() {
        let furthest = (from + 1..to)
            .map(|at| (distance(line[at], line[from], line[to]), at))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        match furthest {
            Some((off, at)) if off > tolerance => pending.extend([[at, to], [from, at]]),
            _ => kept.push(line[to]),
        }
    }
    kept
}

fn distance([x, y]: Point, from: Point, to: Point) -> f64 {
    let (x, y, across, down) = (x - from[0], y - from[1], to[0] - from[0], to[1] - from[1]);
    let length = (across * across + down * down).max(f64::MIN_POSITIVE);
    let share = ((x * across + y * down) / length).clamp(0.0, 1.0);
    (x - share * across).hypot(y - share * down)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_leaves_and_returns_is_two() {
        assert_eq!(
            clipped(&[[0.0, 0.0], [0.5, 2.0], [1.0, 0.0], [3.0, 0.0]]),
            [
                vec![[0.0, 0.0], [0.25, 1.0]],
                vec![[0.75, 1.0], [1.0, 0.0], [1.0, 0.0]]
            ]
        );
    }

    #[test]
    fn a_thin_spike_is_kept() {
        let line = [
            [0.0, 0.0],
            [1.0, 0.0],
            [2.0, 0.0],
            [2.0, 9.0],
            [2.0, 0.0],
            [4.0, 0.0],
        ];
        assert_eq!(simplified(&line, 0.1), [&line[..1], &line[2..]].concat());
    }
}
