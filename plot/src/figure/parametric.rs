//! Curves given by both their coordinates.

use veracas_parser::Syntax;

use super::{Figure, Plotted, Series, Trouble, curves, view};
use crate::chart::{self, Axis, Mark, Panel, Scale};
use crate::sample::{Evidence, Survey};

/// Each pair is `x` and `y`, in the first variable.
pub fn parametric(pairs: &[[Syntax; 2]], figure: &Figure) -> Result<Plotted, Trouble> {
    let parameter = figure.axis(0, figure.range);
    let mut evidence = Evidence::default();
    let (mut marks, mut series) = (Vec::new(), Vec::new());
    let mut shown = [Vec::new(), Vec::new()];
    for (number, [x, y]) in pairs.iter().enumerate() {
        let mut coordinates = [figure.of_one_variable(x)?, figure.of_one_variable(y)?];
        let (mut ts, mut found) = (Vec::new(), Series::default());
        for (function, shown) in coordinates.iter_mut().zip(&mut shown) {
            let survey = function
                .checked(|function| Survey::of(function, figure.range, None, [false; 2]))?;
            shown.extend(view::worth_showing(&survey, |t| parameter.share(t), false));
            ts.extend(survey.samples.iter().map(|sample| sample.x));
            found.is_crowded |= survey.is_crowded;
            found.gaps.extend(survey.gaps());
            found.breaks.extend(survey.breaks);
        }
        ts.sort_by(f64::total_cmp);
        ts.dedup();
        found
            .gaps
            .sort_by(|a, b| a[0].float().total_cmp(&b[0].float()));
        found
            .breaks
            .sort_by(|a, b| a.between[0].total_cmp(&b.between[0]));
        let mut points = Vec::new();
        for t in ts {
            let (x, y) = (coordinates[0].at(t)?.value(), coordinates[1].at(t)?.value());
            points.push((t, x.zip(y).map(Into::into)));
        }
        let lines = curves::lines(points.into_iter(), &found.breaks);
        found.is_absent = lines.is_empty();
        marks.extend(lines.into_iter().map(|line| match line[..] {
            [first, ..] if line.iter().all(|point| *point == first) => (number, Mark::Dot(first)),
            _ => (number, Mark::Line(line)),
        }));
        series.push(found);
        coordinates
            .iter()
            .for_each(|function| evidence += function.evidence());
    }
    let [x, y] = shown.map(|ranges| view::holding(ranges, false));
    let view = [x, figure.y_range.unwrap_or(y)];
    let axes = [(view[0], "x"), (view[1], "y")].map(|(range, name)| Axis {
        range,
        scale: Scale::Linear,
        name: name.into(),
    });
    Ok(Plotted {
        drawing: chart::flat(figure, &[Panel { axes, marks }], true),
        view: view.into(),
        series,
        evidence,
    })
}
