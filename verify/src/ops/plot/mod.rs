//! `plot`: a picture of curves, a surface or a formula.

mod findings;
mod subject;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use veracas_numeric::Field;
use veracas_parser::{Constant, Node, Syntax, Target};
use veracas_plot::{Drawing, Figure, Label, Trouble};

pub use self::findings::PlottedCurve;
use self::subject::{Shapes, Subject};
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call, Read};
use crate::check::{self, Checked};
use crate::claim::point::float;
use crate::claim::shape::is_scalar;
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::unfold::unfold;
use crate::{number, text, worker};

/// Past this, the colours and dashes of the legend would repeat.
const MOST_EXPRESSIONS: usize = 12;
const MOST_TERMS: f64 = 2000.0;

/// Draws a picture.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Plot {
    pub exprs: Vec<String>,
    pub var: Option<String>,
    pub from: Option<String>,
    pub to: Option<String>,
    /// Default: by the form of exprs.
    pub kind: Option<PlotKind>,
    pub y_from: Option<String>,
    pub y_to: Option<String>,
    /// Logarithmic axes.
    pub log: Option<LogAxes>,
    pub title: Option<String>,
    /// Plain text, one a curve.
    #[serde(default)]
    pub labels: Vec<String>,
    #[serde(default)]
    pub format: ImageFormat,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PlotKind {
    Curve,
    Parametric,
    Polar,
    Implicit,
    Surface,
    Error,
    Formula,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LogAxes {
    X,
    Y,
    Xy,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ImageFormat {
    #[default]
    Png,
    Svg,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PlotDetails {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<PlotKind>,
    /// The range of each axis, as a relation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub view: Vec<String>,
    /// Those in which sampling found something to tell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<PlottedCurve>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<Image>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Image {
    pub mime_type: &'static str,
    pub width: u32,
    pub height: u32,
    /// The bytes of the file; in JSON, Base64.
    #[serde(serialize_with = "as_base64")]
    pub data: Vec<u8>,
}

fn as_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

impl Plot {
    pub fn new(exprs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            exprs: exprs.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    pub fn run(self) -> Report<PlotDetails> {
        worker::run(self)
    }
}

impl Operation for Plot {
    const NAME: &'static str = "plot";
    const DESCRIPTION: &'static str = "Draw an image, and list the poles, jumps and gaps found. exprs: functions; pairs \"(cos(t), sin(t))\"; equations or inequalities in x and y; a surface in x and y; for `error`, a function and then its approximations; for `formula`, anything to typeset. Fix parameters with assume \"a = 2\".";
    const POSITIONAL: &'static [&'static str] = &["exprs"];
    const EXAMPLE: &'static str = r#"{"exprs": ["tan(x)", "x"], "from": "-pi", "to": "pi"}"#;

    type Details = PlotDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<PlotDetails>, Refusal> {
        let arguments = [
            Argument::Many("exprs", &self.exprs),
            Argument::Optional("from", self.from.as_deref()),
            Argument::Optional("to", self.to.as_deref()),
            Argument::Optional("y_from", self.y_from.as_deref()),
            Argument::Optional("y_to", self.y_to.as_deref()),
        ];
        count(self.exprs.len())?;
        let ([exprs, from, to, y_from, y_to], setting) =
            call.read_as_written(arguments, self.var.as_deref().as_slice())?;
        if self.kind == Some(PlotKind::Formula) {
            return self.typeset(exprs.items(), &setting, call);
        }
        let subject = Subject::of(exprs.items(), self.kind, self.var.as_deref(), &setting)?;
        count(subject.written.len())?;
        let is_log = [LogAxes::X, LogAxes::Y]
            .map(|axis| self.log == Some(axis) || self.log == Some(LogAxes::Xy));
        if self.log.is_some() && !matches!(subject.kind, PlotKind::Curve | PlotKind::Error) {
            return Err(Refusal::Invalid(
                "`log` is for the kinds `curve` and `error`. Leave it out, or plot a logarithm."
                    .into(),
            ));
        }
        let ends = Ends::new(["from", "to"], [&from, &to], &subject, &setting)?;
        let y_ends = Ends::new(["y_from", "y_to"], [&y_from, &y_to], &subject, &setting)?;
        let range = ends.range(Some(subject.usual_range(is_log[0])), is_log[0])?;
        let is_plane = matches!(subject.kind, PlotKind::Implicit | PlotKind::Surface);
        let has_y_range = y_ends.values != [None; 2];
        let figure = Figure {
            title: self.title.clone(),
            legend: self.legend(&subject.written)?,
            vars: subject.vars.clone(),
            range,
            y_range: has_y_range
                .then(|| y_ends.range(is_plane.then_some(range), is_log[1]))
                .transpose()?,
            in_radians: [
                ends.in_radians,
                y_ends.in_radians || is_plane && !has_y_range && ends.in_radians,
            ],
            is_log,
            field: setting.field,
            budget: call.budget,
        };
        let plotted = match &subject.shapes {
            Shapes::Curves(exprs) => veracas_plot::curves(exprs, &figure),
            Shapes::Sequences(_) if range[1] - range[0] > MOST_TERMS => {
                return Err(Refusal::Invalid(
                    "A sequence is drawn for at most 2,000 terms. Narrow the range, or leave out the assumption to draw a curve.".into(),
                ));
            }
            Shapes::Sequences(exprs) => veracas_plot::sequences(exprs, &figure),
            Shapes::Errors(exact, approximations) => {
                veracas_plot::errors(exact, approximations, &figure)
            }
            Shapes::Pairs(pairs) => veracas_plot::parametric(pairs, &figure),
            Shapes::Formulas(formulas) => veracas_plot::implicit(formulas, &figure),
            Shapes::Surfaces(exprs) => veracas_plot::surfaces(exprs, &figure),
        }?;
        let checked = check::picture(plotted.evidence);
        findings::warn(&plotted, &subject, &figure, &checked, call)?;
        let details = PlotDetails {
            kind: Some(subject.kind),
            view: findings::view(&plotted, &subject),
            curves: findings::curves(&plotted, &subject, call),
            image: Some(self.image(&plotted.drawing, call)?),
        };
        Ok(Answer::checked(checked, details))
    }
}

fn count(expressions: usize) -> Result<(), Refusal> {
    if (1..=MOST_EXPRESSIONS).contains(&expressions) {
        return Ok(());
    }
    Err(Refusal::Invalid(format!(
        "`exprs` has {expressions} entries, but the limit is 1 to {MOST_EXPRESSIONS} in one picture."
    )))
}

impl Plot {
    fn legend(&self, written: &[Syntax]) -> Result<Vec<Label>, Refusal> {
        if !self.labels.is_empty() && self.labels.len() != written.len() {
            return Err(Refusal::Invalid(format!(
                "`labels` has {} entries, but {} are drawn. Give one for each, or none.",
                self.labels.len(),
                written.len()
            )));
        }
        let label = |(at, expr): (usize, &Syntax)| match self.labels.get(at) {
            Some(text) if !text.is_empty() => Label {
                text: text.clone(),
                latex: None,
            },
            _ => Label {
                text: expr.to_string(),
                latex: Some(veracas_parser::latex(expr)),
            },
        };
        Ok(written.iter().enumerate().map(label).collect())
    }

    fn typeset(
        &self,
        exprs: &[Syntax],
        setting: &Setting,
        call: &mut Call,
    ) -> Result<Answer<PlotDetails>, Refusal> {
        let latex: Vec<String> = exprs.iter().map(veracas_parser::latex).collect();
        let description = text::shortened(call.print_all(exprs).join("; "));
        let drawing =
            veracas_plot::formulas(&latex, self.title.as_deref(), &description, call.budget)?;
        let mut checked: Option<Checked> = None;
        for expr in exprs {
            let export =
                veracas_parser::export(expr, Target::Latex, setting.field == Field::Complex);
            let read_back = export
                .ok()
                .and_then(|export| export.read_back(call.scope()).ok());
            let next = match read_back {
                Some(read_back) => {
                    check::translation(expr, &read_back, setting)?.by("read back as LaTeX")
                }
                None => Checked::failed("its LaTeX could not be read back"),
            };
            checked = Some(checked.map_or(next.clone(), |earlier| earlier.and(next)));
        }
        let details = PlotDetails {
            kind: Some(PlotKind::Formula),
            image: Some(self.image(&drawing, call)?),
            ..PlotDetails::default()
        };
        Ok(
            Answer::checked(checked.unwrap_or(Checked::failed("it is empty")), details)
                .summary("Typeset as it was given, without judging whether it is true.".into()),
        )
    }

    fn image(&self, drawing: &Drawing, call: &mut Call) -> Result<Image, Refusal> {
        if let missing @ [_, ..] = drawing.missing_characters() {
            let shown = String::from_iter(missing.iter().take(20));
            call.warn(
                "missing-glyph",
                format!("The built-in fonts lack `{shown}`, so a box stands for each. They hold Latin and Greek letters and mathematical signs."),
            );
        }
        let (mime_type, [width, height], data) = match self.format {
            ImageFormat::Png => ("image/png", drawing.pixels(), drawing.png(call.budget)?),
            ImageFormat::Svg => ("image/svg+xml", drawing.size(), drawing.svg().into_bytes()),
        };
        Ok(Image {
            mime_type,
            width,
            height,
            data,
        })
    }
}

/// The two arguments that give a range.
struct Ends {
    names: [&'static str; 2],
    values: [Option<f64>; 2],
    in_radians: bool,
}

impl Ends {
    fn new(
        names: [&'static str; 2],
        reads: [&Read; 2],
        subject: &Subject,
        setting: &Setting,
    ) -> Result<Self, Refusal> {
        let value = |at: usize| {
            let Some(given) = reads[at].items().first() else {
                return Ok(None);
            };
            let given = unfold(given, setting.budget)?.substitute(&subject.parameters);
            let is_infinite = given.any(|node| *node == Node::Constant(Constant::Infinity));
            if is_scalar(&given) && given.variables().is_empty() && !is_infinite {
                let [low, _] = number::real_bounds(&given, 80, setting)?;
                if float(&low).abs() <= 1e290 {
                    return Ok(Some(float(&low)));
                }
            }
            Err(Refusal::Invalid(format!(
                "`{}` must be a finite number, at most 1e290 in size.",
                names[at]
            )))
        };
        let has_pi = |read: &&Read| {
            read.syntax
                .any(|node| *node == Node::Constant(Constant::Pi))
        };
        Ok(Self {
            names,
            values: [value(0)?, value(1)?],
            in_radians: reads.iter().any(has_pi),
        })
    }

    /// An end that is left out is that of `usual`, or else as far from the other as those are apart.
    fn range(&self, usual: Option<[f64; 2]>, is_log: bool) -> Result<[f64; 2], Refusal> {
        let [first, second] = self.names;
        let [low, high] = match (self.values, usual) {
            ([Some(low), Some(high)], _) => [low, high],
            ([Some(low), None], Some([start, end])) if low >= end => {
                [low, low + (end - start).max(low)]
            }
            ([None, Some(high)], Some([start, end])) if high <= start && !is_log => {
                [high - (end - start).max(-high), high]
            }
            ([low, high], Some([start, end])) => [low.unwrap_or(start), high.unwrap_or(end)],
            (_, None) => {
                return Err(Refusal::Invalid(format!(
                    "Give both `{first}` and `{second}`, or neither."
                )));
            }
        };
        Err(Refusal::Invalid(if is_log && low <= 0.0 {
            format!("On a logarithmic axis, `{first}` must be positive.")
        } else if low >= high {
            format!("`{first}` must be less than `{second}`.")
        } else if high - low < (low.abs().max(high.abs()) * 1e-9).max(1e-280) {
            format!(
                "`{first}` and `{second}` are too close to draw. Shift or scale the variable: plot f(1 + h) near h = 0, not f(x) near 1."
            )
        } else {
            return Ok([low, high]);
        }))
    }
}

impl From<Trouble> for Refusal {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Uncomputable(veracas_numeric::CompileError::Unsupported { what, .. }) => Self::Declined(format!(
                "This cannot be drawn, since there is no numeric evaluation for {what}. Work it out first, and plot the result."
            )),
            Trouble::Uncomputable(error) => error.into(),
            Trouble::TooLarge => Self::Declined(
                "The formula is too long or too deeply nested for one picture. Typeset it in parts, or take its LaTeX from `export`.".into(),
            ),
        }
    }
}
