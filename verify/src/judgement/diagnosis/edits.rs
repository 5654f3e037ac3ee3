//! The single signs and numbers whose change would close a gap, found numerically.
//!
//! Every number of a side becomes a variable, and every term gets a variable factor of 1, so that
//! one tape can try all the edits.

use std::collections::BTreeMap;

use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_numeric::{Effort, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Function, Name, Node, Number, Syntax};

use crate::answer::Refusal;
use crate::claim::point::{exactly, float, simplest_near};
use crate::number::Values;
use crate::setting::Setting;

const MOST_SITES: usize = 160;
/// In steps of a tape of floats.
const MOST_WORK: usize = 4_000_000;

/// The places of children that lead from the side down to a node.
type Path = Vec<usize>;

/// From the likeliest slip to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slip {
    Sign,
    Digit,
    Number,
}

#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub slip: Slip,
    path: Path,
    to: Syntax,
}

impl Edit {
    pub fn apply(&self, side: &Syntax) -> Syntax {
        replaced(side, &self.path, &self.to)
    }

    /// The innermost term around the change, before and after; and what it is a term of.
    pub fn in_context(&self, side: &Syntax) -> (Syntax, Syntax, Syntax) {
        let is_sum = |depth: &usize| {
            matches!(
                node_at(side, &self.path[..*depth]).node(),
                Node::Sum(_) | Node::List(_) | Node::Tuple(_)
            )
        };
        let depth = (0..self.path.len())
            .rev()
            .find(is_sum)
            .map_or(0, |sum| sum + 1);
        let term = node_at(side, &self.path[..depth]);
        (
            term.clone(),
            replaced(term, &self.path[depth..], &self.to),
            node_at(side, &self.path[..depth.saturating_sub(1)]).clone(),
        )
    }

    pub fn change<'s>(&'s self, side: &'s Syntax) -> (&'s Syntax, &'s Syntax) {
        (node_at(side, &self.path), &self.to)
    }
}

fn node_at<'s>(side: &'s Syntax, path: &[usize]) -> &'s Syntax {
    path.iter()
        .fold(side, |node, place| node.children()[*place])
}

fn replaced(syntax: &Syntax, path: &[usize], to: &Syntax) -> Syntax {
    let Some((first, rest)) = path.split_first() else {
        return to.clone();
    };
    let mut places = 0..;
    syntax.map(|child| {
        if places.next() == Some(*first) {
            replaced(child, rest, to)
        } else {
            child.clone()
        }
    })
}

pub(super) fn negated(term: &Syntax) -> Syntax {
    match term.node() {
        Node::Negate(inner) => inner.clone(),
        Node::Product(factors) if matches!(factors[0].value.node(), Node::Negate(_)) => {
            replaced(term, &[0], &negated(&factors[0].value))
        }
        _ => -term.clone(),
    }
}

struct Site {
    path: Path,
    /// `None` for the sign of a term.
    number: Option<Number>,
    value: Rational,
}

fn knob(place: usize) -> Name {
    format!("#knob{place}").into()
}

fn with_knobs(syntax: &Syntax, is_term: bool, path: &mut Path, sites: &mut Vec<Site>) -> Syntax {
    // The tape needs these as they are written.
    if sites.len() >= MOST_SITES
        || matches!(syntax.node(), Node::RootOf { .. } | Node::RootSum { .. })
    {
        return syntax.clone();
    }
    let site = |number, value, sites: &mut Vec<Site>, path: &Path| {
        sites.push(Site {
            path: path.clone(),
            number,
            value,
        });
        Syntax::variable(knob(sites.len() - 1))
    };
    let sign = (is_term || matches!(syntax.node(), Node::Negate(_)))
        .then(|| site(None, Rational::ONE, sites, path));
    let inner = match (syntax.node(), rational_of(syntax)) {
        (Node::Number(number), Some(value)) => site(Some(number.clone()), value, sites, path),
        (Node::Power(base, exponent), _) if base.any(|node| matches!(node, Node::List(_))) => {
            path.push(0);
            let base = with_knobs(base, false, path, sites);
            path.pop();
            base.pow(exponent.clone())
        }
        (node, _) => {
            let mut places = 0..;
            syntax.map(|child| {
                path.extend(places.next());
                let changed = with_knobs(
                    child,
                    matches!(
                        node,
                        Node::Sum(_) | Node::Chain(..) | Node::List(_) | Node::Tuple(_)
                    ) && !matches!(child.node(), Node::List(_)),
                    path,
                    sites,
                );
                path.pop();
                changed
            })
        }
    };
    sign.map_or(inner.clone(), |sign| sign * inner)
}

/// The gap at some points, as a function of the knobs.
struct Meter<'m> {
    tape: Tape,
    points: Vec<Vec<Value>>,
    knobs: Vec<Rational>,
    setting: &'m Setting<'m>,
    /// Floats give the gap as it is written, so they can stand in for balls.
    is_float: bool,
}

impl Meter<'_> {
    /// The gap and the size of the sides, with one knob turned.
    fn read(&self, point: usize, knob: usize, value: &Rational) -> Option<((f64, f64), f64)> {
        let knobs = self
            .knobs
            .iter()
            .enumerate()
            .map(|(place, own)| if place == knob { value } else { own });
        if self.is_float {
            let at: Vec<f64> = self.points[point]
                .iter()
                .map(|value| value.approx().0)
                .chain(knobs.map(float))
                .collect();
            let mut values = Vec::new();
            self.tape.estimate(&at, &mut values);
            return values[2]
                .is_finite()
                .then(|| ((values[2], 0.0), values[0].abs() + values[1].abs()));
        }
        let at: Vec<Value> = self.points[point]
            .iter()
            .cloned()
            .chain(knobs.cloned().map(Value::from))
            .collect();
        match &self
            .tape
            .evaluate(
                &at,
                Field::Complex,
                Effort {
                    bits: 128,
                    exactness: false,
                },
                self.setting.budget,
            )
            .ok()?
            .outcomes[..]
        {
            [
                Outcome::Number(left),
                Outcome::Number(right),
                Outcome::Number(gap),
            ] => Some((
                gap.approx(),
                left.log2_upper().max(right.log2_upper()).exp2(),
            )),
            _ => None,
        }
    }

    fn closes(&self, knob: usize, value: &Rational, first_gap: f64) -> bool {
        (0..self.points.len()).all(|point| {
            self.read(point, knob, value)
                .map_or(point > 0, |((re, im), size)| {
                    let gap = re.hypot(im);
                    gap <= 1e-9 * size.max(first_gap) && (point > 0 || gap <= 1e-3 * first_gap)
                })
        })
    }

    /// A short number that may close the gap, by the secant method.
    fn solve(&self, knob: usize) -> Option<Rational> {
        let gap = |at: f64| {
            self.read(0, knob, &exactly(at)?)
                .map(|((re, im), _)| re + im)
        };
        let (mut before, mut now) = (float(&self.knobs[knob]), float(&self.knobs[knob]) + 1.0);
        let mut earlier_gap = gap(before)?;
        for _ in 0..if self.is_float { 24 } else { 6 } {
            let Some(this_gap) = gap(now).filter(|gap| *gap != 0.0 && *gap != earlier_gap) else {
                break;
            };
            (before, now, earlier_gap) = (
                now,
                now - this_gap * (now - before) / (this_gap - earlier_gap),
                this_gap,
            );
            if (now - before).abs() <= 1e-12 * now.abs() {
                break;
            }
        }
        simplest_near(now, 1e-10 * now.abs().max(1.0))
    }
}

/// The edits of `side` after which the two trees that `compared` makes of it agree at `points`.
/// They differ at the first point.
pub(super) fn closing_edits(
    side: &Syntax,
    compared: &dyn Fn(&Syntax) -> Option<[Syntax; 2]>,
    points: &[Values],
    setting: &Setting,
) -> Result<Vec<Edit>, Refusal> {
    let mut sites = Vec::new();
    let is_expression = !matches!(side.node(), Node::Chain(..) | Node::Sum(_));
    let Some([left, right]) = compared(&with_knobs(
        side,
        is_expression,
        &mut Vec::new(),
        &mut sites,
    )) else {
        return Ok(Vec::new());
    };
    let Some(first) = points.first() else {
        return Ok(Vec::new());
    };
    let names: Vec<Name> = first
        .keys()
        .cloned()
        .chain((0..sites.len()).map(knob))
        .collect();
    let left_and_right = left.clone() - right.clone();
    let tape = Tape::compile(
        &[left, right, left_and_right.clone()],
        &names,
        setting.budget,
    )?;
    let points = points
        .iter()
        .map(|point| values_of(point, setting))
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();
    let is_real = points
        .iter()
        .flatten()
        .all(|value| value.is_real() == Some(true));
    let mut meter = Meter {
        tape,
        points,
        knobs: sites.iter().map(|site| site.value.clone()).collect(),
        setting,
        is_float: is_real,
    };
    let unturned = |meter: &Meter| {
        (!meter.points.is_empty())
            .then(|| meter.read(0, usize::MAX, &Rational::ONE))
            .flatten()
            .map(|((re, im), size)| (re.hypot(im), size))
    };
    meter.is_float &= unturned(&meter).is_some_and(|(gap, size)| gap > 1e-8 * size);
    let Some((first_gap, _)) = unturned(&meter) else {
        return Ok(Vec::new());
    };

    let mut slow = 0;
    left_and_right.walk(|part| {
        slow += usize::from(
            matches!(part.node(), Node::Integral { .. })
                || matches!(part.node(), Node::Call(function, _) if *function >= Function::Gamma),
        )
    });
    let mut tries_left =
        MOST_WORK / (meter.tape.size() * if meter.is_float { 1 } else { 40 } + 20_000 * slow + 100);
    let mut edits = Vec::new();
    for (place, site) in sites.iter().enumerate() {
        setting.budget.poll()?;
        let mut edit = |slip, to| {
            edits.push(Edit {
                slip,
                path: site.path.clone(),
                to,
            })
        };
        let Some(number) = &site.number else {
            let Some(left) = tries_left.checked_sub(4) else {
                break;
            };
            tries_left = left;
            if meter.closes(place, &-Rational::ONE, first_gap) {
                edit(Slip::Sign, negated(node_at(side, &site.path)));
            } else if meter.is_float
                && let Some(times) = meter.solve(place).filter(|times| {
                    times.is_int()
                        && *times > Rational::ONE
                        && meter.closes(place, times, first_gap)
                })
            {
                let term = node_at(side, &site.path);
                if !site.path.is_empty()
                    && !term.variables().is_empty()
                    && !term
                        .to_string()
                        .trim_start_matches('-')
                        .starts_with(|letter: char| letter.is_ascii_digit())
                {
                    edit(
                        Slip::Number,
                        if let Node::Negate(inner) = term.node() {
                            -(syntax_of(&times) * inner.clone())
                        } else {
                            syntax_of(&times) * term.clone()
                        },
                    );
                }
            }
            continue;
        };
        let typos = typos(number);
        let Some(left) = tries_left.checked_sub(typos.len() + 8) else {
            continue;
        };
        tries_left = left;
        if let Some(typo) = typos.into_iter().find(|typo| {
            rational_of(typo).is_some_and(|value| meter.closes(place, &value, first_gap))
        }) {
            edit(Slip::Digit, typo);
        } else if let Some(value) = meter
            .solve(place)
            .filter(|value| meter.closes(place, value, first_gap))
            && let Some(to) = spelled_like(number, &value)
        {
            edit(Slip::Number, to);
        }
    }
    Ok(edits)
}

fn values_of(
    point: &BTreeMap<Name, Syntax>,
    setting: &Setting,
) -> Result<Option<Vec<Value>>, Refusal> {
    let constants: Vec<Syntax> = point.values().cloned().collect();
    let evaluation = Tape::compile(&constants, &[], setting.budget)?.evaluate(
        &[],
        Field::Complex,
        Effort {
            bits: 128,
            exactness: false,
        },
        setting.budget,
    )?;
    Ok(evaluation
        .outcomes
        .into_iter()
        .map(|outcome| {
            if let Outcome::Number(value) = outcome {
                Some(value)
            } else {
                None
            }
        })
        .collect())
}

fn literal(digits: &str, exponent: i64) -> Syntax {
    let digits = digits.trim_start_matches('0');
    Node::Number(Number {
        digits: if digits.is_empty() {
            "0".into()
        } else {
            digits.into()
        },
        exponent,
    })
    .into()
}

/// The numbers that differ in one digit.
fn typos(number: &Number) -> Vec<Syntax> {
    let digits = &number.digits;
    let changes = (0..digits.len().min(12)).flat_map(|place| {
        ('0'..='9').map(move |digit| format!("{}{digit}{}", &digits[..place], &digits[place + 1..]))
    });
    changes
        .filter(|changed| changed != digits)
        .map(|changed| literal(&changed, number.exponent))
        .collect()
}

/// `value` as an integer, as a decimal if `number` is one, or as a very small fraction.
fn spelled_like(number: &Number, value: &Rational) -> Option<Syntax> {
    if *value < Rational::ZERO || value.is_int() {
        return value.is_int().then(|| syntax_of(value));
    }
    let as_decimal = (1..=number.exponent.unsigned_abs().min(12) + 2).find_map(|places| {
        let scaled = value * Rational::from(10u64.pow(places as u32));
        scaled
            .is_int()
            .then(|| literal(&scaled.to_string(), -(places as i64)))
    });
    if number.exponent < 0 {
        as_decimal
    } else {
        (*value.denominator() <= 4u8.into()).then(|| syntax_of(value))
    }
}
