//! The checks of a definite integral: quadrature at sample values of the parameters, and the
//! fundamental theorem where an antiderivative is plainly continuous.

mod floats;
mod fundamental;
mod poles;

use veracas_numeric::{Effort, Field, Outcome, Tape, Value};
use veracas_parser::Function::*;
use veracas_parser::{Constant, Name, Node, Relation, Side, Syntax};

use self::floats::{Estimate, Integrand, Part};
use self::fundamental::{follows, is_approached};
pub(crate) use self::poles::pole_inside;
use super::Checked;
use super::approach::with_examples;
use super::solve::samples::{parameter_points, parameters};
use crate::answer::Refusal;
use crate::claim::shape::comparison;
use crate::setting::{Setting, mentions_complex};

const POINTS: usize = 6;
const BITS: usize = 80;
/// Agreement to fewer digits is no evidence.
const FEWEST_DIGITS: f64 = 4.0;
const AMPLE_DIGITS: f64 = 6.0;
const FLOAT_DIGITS: f64 = 12.0;

#[derive(Clone)]
pub(crate) struct Integral {
    pub body: Syntax,
    pub var: Name,
    pub from: Syntax,
    pub to: Syntax,
}

impl Integral {
    pub fn to_syntax(&self) -> Syntax {
        Node::Integral {
            body: self.body.clone(),
            var: self.var.clone(),
            bounds: Some((self.from.clone(), self.to.clone())),
        }
        .into()
    }

    /// With `value` for a parameter.
    pub fn with(&self, parameter: &Name, value: &Syntax) -> Self {
        Self {
            body: self.body.with(parameter, value),
            var: self.var.clone(),
            from: self.from.with(parameter, value),
            to: self.to.with(parameter, value),
        }
    }

    fn is_endless(&self) -> bool {
        [&self.from, &self.to]
            .iter()
            .any(|end| infinity(end).is_some())
    }

    /// Whether it has waves out to infinity.
    fn has_waves(&self) -> bool {
        let is_wave = |node: &Node| match node {
            Node::Power(base, by) if mentions_complex(by) => {
                by.mentions(&self.var) && !base.mentions(&self.var)
            }
            Node::Call(Exp, args) => mentions_complex(&args[0]) && args[0].mentions(&self.var),
            Node::Call(Sin | Cos | BesselJ | BesselY | Si | Ci | AiryAi, args) => {
                args.iter().any(|arg| arg.mentions(&self.var))
            }
            _ => false,
        };
        self.is_endless() && self.body.any(is_wave)
    }

    /// Whether it has waves that may die down too slowly for rigorous quadrature.
    fn has_slow_waves(&self) -> bool {
        let is_exponential = |node: &Node| match node {
            Node::Call(Exp, args) => !mentions_complex(&args[0]),
            Node::Power(_, by) => by.mentions(&self.var) && !mentions_complex(by),
            _ => false,
        };
        self.has_waves() && !self.body.any(is_exponential)
    }

    /// Rigorous quadrature, if it has no parameters.
    pub fn enclose(&self, bits: usize, setting: &Setting) -> Result<Outcome, Refusal> {
        evaluate(&self.to_syntax(), &[], &[], bits, setting)
    }
}

fn infinity(end: &Syntax) -> Option<f64> {
    match end.node() {
        Node::Constant(Constant::Infinity) => Some(f64::INFINITY),
        Node::Negate(inner) => infinity(inner).map(|value| -value),
        _ => None,
    }
}

fn compile(syntax: &Syntax, names: &[Name], setting: &Setting) -> Result<Option<Tape>, Refusal> {
    match Tape::compile(std::slice::from_ref(syntax), names, setting.budget).map_err(Refusal::from)
    {
        Err(Refusal::Declined(_)) => Ok(None),
        tape => tape.map(Some),
    }
}

fn evaluate(
    syntax: &Syntax,
    names: &[Name],
    point: &[Value],
    bits: usize,
    setting: &Setting,
) -> Result<Outcome, Refusal> {
    let Some(tape) = compile(syntax, names, setting)? else {
        return Ok(Outcome::Unknown);
    };
    let effort = Effort {
        bits,
        exactness: false,
    };
    let mut evaluation = tape.evaluate(point, setting.field, effort, setting.budget)?;
    Ok(evaluation.outcomes.pop().unwrap_or(Outcome::Unknown))
}

/// An integral, with values of its parameters that meet the assumptions.
struct Sampled<'a> {
    integral: &'a Integral,
    setting: Setting<'a>,
    names: Vec<Name>,
    /// Parameters that an assumption gives outright, in the order of their substitution.
    defined: Vec<(Name, Syntax)>,
    points: Vec<Vec<Value>>,
    /// Of the integrand.
    tape: Option<Tape>,
}

impl<'a> Sampled<'a> {
    fn new(integral: &'a Integral, setting: &Setting<'a>) -> Result<Self, Refusal> {
        let (mut setting, mut defined) = (setting.clone(), Vec::new());
        let definition = |formula: &Syntax| match comparison(formula)? {
            (left, Relation::Equal, right) => match left.node() {
                Node::Variable(name) if !right.mentions(name) => {
                    Some((name.clone(), right.clone()))
                }
                _ => None,
            },
            _ => None,
        };
        while let Some((place, (name, value))) = setting
            .assumptions
            .iter()
            .enumerate()
            .find_map(|(k, f)| Some((k, definition(f)?)))
        {
            setting.assumptions.remove(place);
            setting
                .assumptions
                .iter_mut()
                .for_each(|formula| *formula = formula.with(&name, &value));
            defined.push((name, value));
        }
        let fill = |syntax: &Syntax| {
            defined
                .iter()
                .fold(syntax.clone(), |syntax, (name, value)| {
                    syntax.with(name, value)
                })
        };
        let names = parameters([&fill(&integral.to_syntax())], &[], &setting);
        let points = parameter_points(&names, &[], POINTS, &setting)?;
        let own = Name::from("#x");
        let body = fill(
            &integral
                .body
                .with(&integral.var, &Syntax::variable(own.clone())),
        );
        let tape = compile(&body, &[&names[..], &[own]].concat(), &setting)?;
        Ok(Self {
            integral,
            setting,
            names,
            defined,
            points,
            tape,
        })
    }

    fn value(&self, syntax: &Syntax, point: &[Value], bits: usize) -> Result<Outcome, Refusal> {
        let filled = self
            .defined
            .iter()
            .fold(syntax.clone(), |syntax, (name, value)| {
                syntax.with(name, value)
            });
        evaluate(&filled, &self.names, point, bits, &self.setting)
    }

    /// NaN if it is not a real number or infinity.
    fn float(&self, syntax: &Syntax, point: &[Value]) -> Result<f64, Refusal> {
        Ok(match (infinity(syntax), self.value(syntax, point, BITS)?) {
            (Some(infinite), _) => infinite,
            (_, Outcome::Number(value)) if value.is_real() != Some(false) => value.approx().0,
            _ => f64::NAN,
        })
    }

    fn integrands(&self, point: &[Value]) -> impl Iterator<Item = Integrand<'_>> {
        let floats: Vec<f64> = point.iter().map(|value| value.approx().0).collect();
        let parts: &[Part] = match self.setting.field {
            Field::Real => &[Part::Whole],
            Field::Complex => &[Part::Real, Part::Imaginary],
        };
        parts.iter().filter_map(move |&part| {
            Some(Integrand::new(
                self.tape.as_ref()?,
                part,
                &floats,
                self.setting.budget,
            ))
        })
    }

    /// The real part, and the imaginary part if there may be one.
    fn estimate(&self, cuts: &[Syntax], point: &[Value]) -> Result<Option<Vec<Estimate>>, Refusal> {
        let (from, to) = (
            self.float(&self.integral.from, point)?,
            self.float(&self.integral.to, point)?,
        );
        let cuts: Vec<f64> = cuts
            .iter()
            .map(|cut| self.float(cut, point))
            .collect::<Result<_, _>>()?;
        let has_waves = self.integral.has_waves();
        let parts: Option<Vec<_>> = self
            .integrands(point)
            .map(|mut f| f.integral(from, to, &cuts, has_waves))
            .collect();
        self.setting.budget.poll()?;
        Ok(parts.filter(|parts| !parts.is_empty()))
    }

    fn place(&self, point: &[Value]) -> String {
        let each = self.names.iter().zip(point);
        let each: Vec<String> = each
            .map(|(name, value)| format!("{name} = {:.3}", value.approx().0))
            .collect();
        if each.is_empty() {
            String::new()
        } else {
            format!(" at {}", each.join(", "))
        }
    }
}

enum Finding {
    /// To this many digits.
    Agrees(f64),
    Differs,
    Unknown,
}

fn by_floats(parts: &[Estimate], answer: &Value) -> Finding {
    let (re, im) = answer.approx();
    let scale = parts
        .iter()
        .map(Estimate::scale)
        .fold(f64::MIN_POSITIVE, f64::max);
    let error: f64 = parts.iter().map(|part| part.error).sum();
    let gap: f64 = parts
        .iter()
        .zip([re, im])
        .map(|(part, own)| (part.value - own).abs())
        .sum();
    let digits = -((gap + error) / scale).log10();
    if gap > 1e-5 * scale + 100.0 * error {
        Finding::Differs
    } else if digits >= FEWEST_DIGITS {
        Finding::Agrees(digits.min(FLOAT_DIGITS))
    } else {
        Finding::Unknown
    }
}

/// `cuts` only say where quadrature should look. `antiderivative`, if given, may yield a proof.
pub(crate) fn value(
    integral: &Integral,
    answer: &Syntax,
    cuts: &[Syntax],
    antiderivative: Option<&Syntax>,
    setting: &Setting,
) -> Result<Checked, Refusal> {
    let is_unknown = |node: &Node| matches!(node, Node::Unknown { args, .. } if args.len() == 1);
    if integral.body.any(is_unknown) {
        let example = Integral {
            body: with_examples(&integral.body),
            ..integral.clone()
        };
        let checked = value(&example, &with_examples(answer), cuts, None, setting)?;
        return Ok(checked.by("with an example for each unknown function"));
    }
    let is_proved = match antiderivative {
        Some(primitive) => follows(integral, primitive, answer, setting)?,
        None => false,
    };
    // A real value may be written with `i`, or with logarithms of roots that are not all positive.
    let has_roots = answer.any(|node| matches!(node, Node::RootSum { .. }));
    let setting = &if mentions_complex(answer) || has_roots {
        setting.over(Field::Complex)
    } else {
        setting.clone()
    };
    let sampled = Sampled::new(integral, setting)?;
    let (mut agreed, mut digits, mut is_rigorous) = (0, f64::INFINITY, false);
    let count = if is_proved || setting.field == Field::Complex {
        POINTS / 2
    } else {
        POINTS
    };
    for point in sampled.points.iter().take(count) {
        let estimate = sampled.estimate(cuts, point)?;
        let claimed = sampled.value(answer, point, 2 * BITS)?;
        let mut finding = match (&estimate, &claimed) {
            (Some(parts), Outcome::Number(claimed)) => by_floats(parts, claimed),
            _ => Finding::Unknown,
        };
        // Balls are slow, and are kept for a constant, or for where floats leave doubt.
        let is_settled = matches!(finding, Finding::Agrees(own) if is_proved || integral.has_slow_waves() || (!point.is_empty() && own >= AMPLE_DIGITS));
        if !(is_settled || (is_proved && matches!(finding, Finding::Unknown))) {
            let gap = integral.to_syntax() - answer.clone();
            let whole = if matches!(claimed, Outcome::Number(_)) {
                gap
            } else {
                integral.to_syntax()
            };
            match (sampled.value(&whole, point, BITS)?, &claimed) {
                (Outcome::Number(gap), Outcome::Number(claimed)) => {
                    let mass = estimate.as_ref().map_or(1.0, |parts| parts[0].scale());
                    let scale = if claimed.is_zero() == Some(false) {
                        claimed.log2_upper()
                    } else {
                        mass.log2()
                    };
                    let own =
                        (scale - gap.log2_upper()).min(BITS as f64) * std::f64::consts::LOG10_2;
                    if gap.is_zero() == Some(false) {
                        finding = Finding::Differs;
                    } else if own >= FEWEST_DIGITS {
                        (finding, is_rigorous) = (Finding::Agrees(own), true);
                    }
                }
                (Outcome::Number(_), Outcome::Undefined | Outcome::NotReal)
                | (Outcome::Undefined, Outcome::Number(_)) => finding = Finding::Differs,
                (Outcome::NotReal, _) => finding = Finding::Unknown,
                _ => {}
            }
        }
        match finding {
            Finding::Agrees(own) => (agreed, digits) = (agreed + 1, digits.min(own)),
            Finding::Differs => {
                return Ok(Checked::failed(format!(
                    "it differs from quadrature{}",
                    sampled.place(point)
                )));
            }
            Finding::Unknown => {}
        }
    }
    Ok(if is_proved {
        Checked::proved("a continuous antiderivative, differentiated back and taken at the bounds")
    } else if agreed >= sampled.points.len().clamp(1, 2) {
        let method = if is_rigorous && agreed == 1 {
            "rigorous quadrature"
        } else {
            "numeric quadrature"
        };
        Checked::supported(method, Some(agreed), Some(digits as usize))
    } else if let Some(primitive) = antiderivative
        && is_approached(&sampled, primitive, answer)?
    {
        Checked::supported(
            "a continuous antiderivative, differentiated back and evaluated next to the bounds",
            Some(sampled.points.len()),
            None,
        )
    } else {
        Checked::failed("it could not be checked, since quadrature does not settle")
    })
}

/// That rigorous quadrature finds no integral.
pub(crate) fn absent(enclosure: &Outcome) -> Checked {
    Checked::exactly(
        matches!(enclosure, Outcome::Undefined),
        "rigorous bounds on the integrand next to a singular point",
    )
}

/// That there is no integral next to `at`, and that it grows to the infinity `to`, if that is given.
pub(crate) fn divergence(
    integral: &Integral,
    at: &Syntax,
    side: Side,
    to: Option<&Syntax>,
    setting: &Setting,
) -> Result<Checked, Refusal> {
    let sampled = Sampled::new(integral, setting)?;
    let (mut seen, mut certain) = (0, None);
    for point in sampled.points.iter().take(3) {
        let place = sampled.float(at, point)?;
        let direction = if side == Side::Left { -1.0 } else { 1.0 };
        let growth = sampled
            .integrands(point)
            .find_map(|mut f| f.keeps_growing(place, direction));
        let is_waving = || {
            place.is_infinite()
                && sampled
                    .integrands(point)
                    .any(|mut f| f.keeps_waving(place.signum()) == Some(true))
        };
        let is_seen = match to.and_then(infinity) {
            Some(to) => {
                let length =
                    sampled.float(&integral.to, point)? - sampled.float(&integral.from, point)?;
                if growth.is_some_and(|sign| sign * length.signum() != to.signum())
                    && !integral.has_waves()
                {
                    return Ok(Checked::failed(
                        "the integrand has the other sign where it diverges",
                    ));
                }
                growth.is_some()
            }
            None if integral.has_waves() && place.is_infinite() => is_waving() || growth.is_some(),
            None => growth.is_some(),
        };
        if is_seen && (integral.has_waves() && place.is_infinite() || !point.is_empty()) {
            seen += 1;
            continue;
        }
        match sampled.value(&integral.to_syntax(), point, BITS / 2)? {
            Outcome::Number(_) => {
                return Ok(Checked::failed(format!(
                    "quadrature finds that it converges{}",
                    sampled.place(point)
                )));
            }
            outcome @ Outcome::Undefined => (seen, certain) = (seen + 1, Some(absent(&outcome))),
            _ => seen += usize::from(is_seen),
        }
    }
    Ok(match certain {
        Some(checked) if sampled.names.is_empty() => checked,
        _ if seen > 0 && seen == sampled.points.len().min(3) => Checked::supported(
            "an exact limit, and pieces of the integral that do not shrink",
            Some(seen),
            None,
        ),
        _ => Checked::failed("its divergence could not be confirmed numerically"),
    })
}
