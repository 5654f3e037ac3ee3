//! What sampling found, in words, for a caller that cannot see the picture or read places off it.

use serde::Serialize;
use veracas_numeric::Field;
use veracas_plot::{BreakKind, Figure, Place, Plotted, Series};

use super::PlotKind;
use super::subject::{Shapes, Subject};
use crate::answer::Refusal;
use crate::call::Call;
use crate::check::Checked;
use crate::text::{brief, shortened};

const MOST_LISTED: usize = 20;

/// Places are those that sampling found, so a list may be incomplete. A longer one ends in `...`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlottedCurve {
    pub expr: String,
    /// Where it grows without bound.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub poles: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub jumps: Vec<String>,
    /// Single points with no value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<String>,
    /// Stretches with no real value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<String>,
    /// The largest that was seen, to six digits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_error_at: Option<String>,
}

pub(super) fn view(plotted: &Plotted, subject: &Subject) -> Vec<String> {
    let names = match subject.shapes {
        Shapes::Pairs(_) => ["x", "y", ""],
        _ => [&*subject.vars[0], &*subject.vars[1], "height"],
    };
    let relation = |(range, name): (&[f64; 2], &str)| {
        let [low, high] = range.map(|end| Place::rounded(end, range[1] - range[0]));
        format!("{low} <= {name} <= {high}")
    };
    plotted.view.iter().zip(names).map(relation).collect()
}

pub(super) fn curves(plotted: &Plotted, subject: &Subject, call: &Call) -> Vec<PlottedCurve> {
    let all = plotted
        .series
        .iter()
        .map(|series| curve(series, &subject.vars[0]));
    all.zip(&subject.written)
        .filter(|(curve, _)| *curve != PlottedCurve::default())
        .map(|(curve, expr)| PlottedCurve {
            expr: shortened(call.print(expr)),
            ..curve
        })
        .collect()
}

fn curve(series: &Series, var: &str) -> PlottedCurve {
    let places = |kind: BreakKind| {
        let breaks = series.breaks.iter().filter(|at| at.kind == kind);
        listed(breaks.map(|at| at.place.to_string()).collect())
    };
    let gaps = series
        .gaps
        .iter()
        .map(|[low, high]| format!("{var} from {low} to {high}"));
    PlottedCurve {
        expr: String::new(),
        poles: places(BreakKind::Pole),
        jumps: places(BreakKind::Jump),
        holes: places(BreakKind::Hole),
        gaps: listed(gaps.collect()),
        max_error: series
            .worst_error
            .map(|peak| Place::rounded(peak.size, peak.size).to_string()),
        max_error_at: series.worst_error.map(|peak| peak.at.to_string()),
    }
}

fn listed(mut places: Vec<String>) -> Vec<String> {
    places.dedup();
    if places.len() > MOST_LISTED {
        places.truncate(MOST_LISTED);
        places.push("...".into());
    }
    places
}

/// Warns of what the picture lacks, and refuses one that lacks everything.
pub(super) fn warn(
    plotted: &Plotted,
    subject: &Subject,
    figure: &Figure,
    checked: &Checked,
    call: &mut Call,
) -> Result<(), Refusal> {
    let why = match subject.kind {
        _ if !checked.passed() => "it could not be evaluated here. Try `evaluate` at one point",
        PlotKind::Implicit => {
            "no point of it was found in the view. Change `from` and `to`; a curve is seen only where its equation changes sign"
        }
        _ if figure.field == Field::Complex => {
            "no real value was found in the view. Plot its `re`, `im`, `abs` or `arg`"
        }
        _ if figure.is_log[1] => {
            "no positive value was found in the view. Change the range, or leave out `log`"
        }
        _ if figure.y_range.is_some() => "no value was found in the view. Change the ranges",
        _ => {
            "no real value was found in the range. Change `from` and `to`; `check_domain` says to what"
        }
    };
    let is_empty = plotted.series.iter().all(|series| series.is_absent);
    for (series, expr) in plotted.series.iter().zip(&subject.written) {
        let expr = brief(expr);
        if series.is_absent {
            let message = format!("Nothing of `{expr}` can be drawn: {why}.");
            if is_empty {
                return Err(Refusal::Declined(message));
            }
            call.warn("not-in-view", message);
        } else if series.is_crowded {
            call.warn(
                "too-fine",
                format!("`{expr}` has more detail than the picture can show, and some breaks may be missed. Narrow the range."),
            );
        }
    }
    Ok(())
}
