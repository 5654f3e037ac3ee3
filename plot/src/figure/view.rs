//! Chooses the range of an axis from the values on it.

use crate::sample::{BreakKind, HUGE, Survey, extent};

const COLUMNS: f64 = 256.0;

/// The range of a curve's values that is worth showing: all of it, apart from the reach of its poles.
pub(super) fn worth_showing(
    survey: &Survey,
    share: impl Fn(f64) -> f64,
    is_log: bool,
) -> Option<[f64; 2]> {
    let poles = survey.breaks.iter().filter(|at| at.kind == BreakKind::Pole);
    let poles: Vec<f64> = poles.map(|pole| share(pole.place.float())).collect();
    let reach = (0.06 / poles.len() as f64).min(if is_log { 0.002 } else { 0.04 });
    let is_clear = |x: f64| {
        let x = share(x);
        let next = poles.partition_point(|pole| *pole < x - reach);
        poles.get(next).is_none_or(|pole| *pole > x + reach)
    };
    let points = || {
        let all = survey.samples.iter();
        all.filter_map(|sample| Some((sample.x, sample.reading.value()?)))
            .filter(|(_, y)| !is_log || *y > 0.0)
    };
    let whole = extent(points().map(|(_, y)| y))?;
    let [low, high] =
        extent(points().filter(|(x, _)| is_clear(*x)).map(|(_, y)| y)).unwrap_or(whole);
    if is_log {
        // Beside a zero, samples fall as far as they were refined, which says nothing of the curve.
        let points: Vec<(f64, f64)> = points().collect();
        let column = |x: f64| (share(x) * COLUMNS) as usize;
        let tops = points
            .chunk_by(|a, b| column(a.0) == column(b.0))
            .map(|run| run.iter().map(|(_, y)| *y).fold(0.0, f64::max));
        return Some([tops.fold(high, f64::min), high]);
    }
    let room = (high - low) * 0.35;
    Some([whole[0].max(low - room), whole[1].min(high + room)])
}

/// A range that holds all the others, with a margin, and is wide enough to have ticks.
///
/// It stops short of `HUGE`, so that a curve leaves the frame before its values are cut off.
pub(super) fn holding(ranges: impl IntoIterator<Item = [f64; 2]>, is_log: bool) -> [f64; 2] {
    let range = extent(
        ranges
            .into_iter()
            .flatten()
            .map(|end| end.clamp(-HUGE / 2.0, HUGE / 2.0)),
    );
    if is_log {
        let padded = padded(
            range
                .unwrap_or([1.0, 1.0])
                .map(|end| end.log10().max(-306.0)),
            1.0,
        );
        return padded.map(|power| 10_f64.powf(power.clamp(-307.0, HUGE.log10() - 0.1)));
    }
    padded(range.unwrap_or([0.0, 0.0]), 0.0)
}

fn padded([low, high]: [f64; 2], least_size: f64) -> [f64; 2] {
    let size = low.abs().max(high.abs()).max(least_size);
    let margin = if size < 1e-290 {
        1.0
    } else if high - low > size * 1e-11 {
        (high - low) * 0.05
    } else {
        size / 2.0
    };
    [low - margin, high + margin]
}
