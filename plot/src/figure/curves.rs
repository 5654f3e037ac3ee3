//! Graphs of functions of one variable, of sequences, and of the errors of approximations.

use veracas_numeric::Exhausted;
use veracas_parser::{Function, Syntax};

use super::{Figure, Peak, Plotted, Series, Trouble, view};
use crate::chart::{self, Mark, Panel};
use crate::drawing::Point;
use crate::sample::{Break, BreakKind, Evidence, HUGE, Place, Reading, Sampler, Survey, extent};

/// More dots or asymptotes than these would hide the curve.
const MOST_MARKED_BREAKS: usize = 48;

/// Each expression against the variable.
pub fn curves(exprs: &[Syntax], figure: &Figure) -> Result<Plotted, Trouble> {
    let mut evidence = Evidence::default();
    let (panel, series) = panel(exprs, 0, figure, &mut evidence)?;
    Ok(plotted(figure, &[panel], series, evidence))
}

/// The first expression and its approximations, and below them each approximation less the first.
///
/// The figure's `y_range` and logarithmic y axis apply to the errors.
pub fn errors(
    exact: &Syntax,
    approximations: &[Syntax],
    figure: &Figure,
) -> Result<Plotted, Trouble> {
    let mut evidence = Evidence::default();
    let upper_figure = Figure {
        y_range: None,
        is_log: [figure.is_log[0], false],
        in_radians: [figure.in_radians[0], false],
        ..figure.clone()
    };
    let all = [std::slice::from_ref(exact), approximations].concat();
    let (upper, mut series) = panel(&all, 0, &upper_figure, &mut evidence)?;
    let error = |approximation: &Syntax| {
        let error = approximation.clone() - exact.clone();
        if figure.is_log[1] {
            Syntax::call(Function::Abs, [error])
        } else {
            error
        }
    };
    let errors: Vec<Syntax> = approximations.iter().map(error).collect();
    let (mut lower, found) = panel(&errors, 1, figure, &mut evidence)?;
    lower.axes[1].name = if figure.is_log[1] {
        r"|\text{error}|"
    } else {
        r"\text{error}"
    }
    .into();
    for (series, error) in series[1..].iter_mut().zip(found) {
        series.worst_error = error.worst_error;
    }
    Ok(plotted(figure, &[upper, lower], series, evidence))
}

/// Each expression at the integers of the range.
pub fn sequences(exprs: &[Syntax], figure: &Figure) -> Result<Plotted, Trouble> {
    let integers = figure.range[0].ceil() as i64..=figure.range[1].floor() as i64;
    let mut evidence = Evidence::default();
    let mut all: Vec<Vec<Point>> = Vec::new();
    for expr in exprs {
        let mut function = figure.of_one_variable(expr)?;
        all.push(function.checked(|function| {
            let mut points = Vec::new();
            for n in integers.clone().map(|n| n as f64) {
                let value = function.at(n)?.value();
                points.extend(
                    value
                        .filter(|y| !figure.is_log[1] || *y > 0.0)
                        .map(|y| [n, y]),
                );
            }
            Ok(points)
        })?);
        evidence += function.evidence();
    }
    let y_range = figure.y_range.unwrap_or_else(|| {
        view::holding(
            extent(all.iter().flatten().map(|point| point[1])),
            figure.is_log[1],
        )
    });
    let series = all.iter().map(|points| Series {
        is_absent: !points
            .iter()
            .any(|point| (y_range[0]..=y_range[1]).contains(&point[1])),
        ..Series::default()
    });
    let dots = all
        .iter()
        .enumerate()
        .flat_map(|(series, points)| points.iter().map(move |point| (series, Mark::Dot(*point))));
    let panel = Panel {
        axes: [
            figure.axis(0, view::holding([figure.range], figure.is_log[0])),
            figure.axis(1, y_range),
        ],
        marks: dots.collect(),
    };
    Ok(plotted(figure, &[panel], series.collect(), evidence))
}

fn plotted(figure: &Figure, panels: &[Panel], series: Vec<Series>, evidence: Evidence) -> Plotted {
    Plotted {
        drawing: chart::flat(figure, panels, false),
        view: panels[0].axes.iter().map(|axis| axis.range).collect(),
        series,
        evidence,
    }
}

/// Series are numbered from `first`. Those from 1 are errors, whose worst is sought.
pub(super) fn panel(
    exprs: &[Syntax],
    first: usize,
    figure: &Figure,
    evidence: &mut Evidence,
) -> Result<(Panel, Vec<Series>), Trouble> {
    let across = figure.axis(0, figure.range);
    let mut surveys = Vec::new();
    let mut peaks = Vec::new();
    for expr in exprs {
        let mut function = figure.of_one_variable(expr)?;
        let survey = function.checked(|function| {
            Survey::of(function, figure.range, figure.y_range, figure.is_log)
        })?;
        peaks.push(if first > 0 {
            peak(&function, &survey)?
        } else {
            None
        });
        surveys.push(survey);
        *evidence += function.evidence();
    }
    let is_log = figure.is_log[1];
    let y_range = figure.y_range.unwrap_or_else(|| {
        let shown = |survey| view::worth_showing(survey, |x| across.share(x), is_log);
        view::holding(surveys.iter().filter_map(shown), is_log)
    });
    let (mut marks, mut series) = (Vec::new(), Vec::new());
    for ((survey, worst_error), number) in surveys.into_iter().zip(peaks).zip(first..) {
        let points = survey.samples.iter().map(|sample| {
            let y = sample.reading.value().filter(|y| !is_log || *y >= 0.0);
            (sample.x, y.map(|y| [sample.x, y]))
        });
        let lines = lines(points, &survey.breaks);
        let is_in_view = |two: &[Point]| {
            two[0][1].min(two[1][1]) <= y_range[1] && two[0][1].max(two[1][1]) >= y_range[0]
        };
        let is_absent = !lines.iter().any(|line| line.windows(2).any(is_in_view));
        marks.extend(lines.into_iter().map(|line| (number, Mark::Line(line))));
        if survey.breaks.len() <= MOST_MARKED_BREAKS {
            marks.extend(
                survey
                    .breaks
                    .iter()
                    .flat_map(marks_of)
                    .map(|mark| (number, mark)),
            );
        }
        series.push(Series {
            is_absent,
            is_crowded: survey.is_crowded,
            gaps: survey.gaps(),
            breaks: survey.breaks,
            worst_error,
        });
    }
    let axes = [across, figure.axis(1, y_range)];
    Ok((Panel { axes, marks }, series))
}

/// Joins points, each with its parameter, except across a break or a point that is missing.
pub(super) fn lines(
    points: impl Iterator<Item = (f64, Option<Point>)>,
    breaks: &[Break],
) -> Vec<Vec<Point>> {
    let mut lines = vec![Vec::new()];
    let mut breaks = breaks.iter().peekable();
    for (t, point) in points {
        let mut is_cut = false;
        while breaks.next_if(|next| next.between[1] < t).is_some() {
            is_cut = true;
        }
        let point = point.filter(|_| breaks.peek().is_none_or(|next| t < next.between[0]));
        if is_cut || point.is_none() {
            lines.push(Vec::new());
        }
        if let Some(line) = lines.last_mut() {
            line.extend(point);
        }
    }
    lines.retain(|line| line.len() > 1);
    lines
}

fn marks_of(at: &Break) -> Vec<Mark> {
    let x = at.place.float();
    let mut marks = Vec::new();
    if at.kind == BreakKind::Pole {
        marks.push(Mark::Asymptote(x));
    }
    // A dot is drawn over the ring of the limit that it equals.
    if at.reading != Reading::Unknown {
        marks.extend(at.limits.iter().flatten().map(|&y| Mark::Ring([x, y])));
    }
    marks.extend(at.reading.value().map(|y| Mark::Dot([x, y])));
    marks
}

/// The largest size of the function, by ternary search round its largest sample.
fn peak(function: &Sampler, survey: &Survey) -> Result<Option<Peak>, Exhausted> {
    let size = |reading: Reading| reading.value().map_or(-1.0, f64::abs);
    let samples = &survey.samples;
    let largest = (0..samples.len())
        .max_by(|&a, &b| size(samples[a].reading).total_cmp(&size(samples[b].reading)));
    let has_pole = survey.breaks.iter().any(|at| at.kind == BreakKind::Pole);
    let Some(at) =
        largest.filter(|&at| !has_pole && (0.0..HUGE).contains(&size(samples[at].reading)))
    else {
        return Ok(None);
    };
    let mut best = (samples[at].x, size(samples[at].reading));
    let (mut low, mut high) = (
        samples[at.saturating_sub(1)].x,
        samples[(at + 1).min(samples.len() - 1)].x,
    );
    for _ in 0..32 {
        let [left, right] = [1.0, 2.0].map(|thirds| low + (high - low) * thirds / 3.0);
        let sizes = [size(function.at(left)?), size(function.at(right)?)];
        let (at, size) = if sizes[0] < sizes[1] {
            low = left;
            (right, sizes[1])
        } else {
            high = right;
            (left, sizes[0])
        };
        if size > best.1 {
            best = (at, size);
        }
    }
    Ok(Some(Peak {
        at: Place::rounded(best.0, samples[samples.len() - 1].x - samples[0].x),
        size: best.1,
    }))
}
