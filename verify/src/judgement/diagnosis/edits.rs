//! The single signs and numbers whose change would close a gap, found numerically.
//!
//! Every number of a side becomes a variable, and every term gets a variable factor of 1, so that
//! one tape can try all the edits.

use std::collections::BTreeMap;

use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_numeric::{Effort, Integer, Rational, Tape, Value};
use veracas_parser::{Function, Name, Node, Number, Syntax};

use super::meter::Meter;
use super::without_ones;
use crate::answer::Refusal;
use crate::number::{Values, point_of};
use crate::setting::Setting;
use crate::text::size;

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

    /// Whether it is a sign or a digit. Nobody writes `1*x`, so there the digit is not what slipped.
    pub fn is_small(&self, side: &Syntax) -> bool {
        self.slip < Slip::Number
            && size(&without_ones(&self.apply(side))) + 1 >= size(&without_ones(side))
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
        (Node::Number(number), Some(value)) if number.exponent.unsigned_abs() < 1000 => {
            site(Some(number.clone()), value, sites, path)
        }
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
    let knobs = sites.iter().map(|site| site.value.clone()).collect();
    let Some(mut meter) = Meter::new(&tape, points, knobs, setting.budget) else {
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
        MOST_WORK / (tape.size() * if meter.is_float() { 1 } else { 40 } + 20_000 * slow + 100);
    let mut affords = |tries| {
        tries_left
            .checked_sub(tries)
            .map(|left| tries_left = left)
            .is_some()
    };
    let mut edits = Vec::new();
    // A number is solved for only where no sign or digit will do.
    for is_solving in [false, true] {
        for (place, site) in sites.iter().enumerate() {
            setting.budget.poll()?;
            let found = match (&site.number, is_solving) {
                (None, false) => (affords(1) && meter.closes(place, &-Rational::ONE))
                    .then(|| (Slip::Sign, negated(node_at(side, &site.path)))),
                (Some(number), false) => {
                    let mut typos = typos(number, &site.value);
                    typos.truncate(if affords(typos.len()) { usize::MAX } else { 0 });
                    let typo = typos
                        .into_iter()
                        .find(|(value, ..)| meter.closes(place, value));
                    typo.map(|(_, place, digit)| (Slip::Digit, with_digit(number, place, digit)))
                }
                (_, true) if !affords(8) => None,
                (None, true) => {
                    let term = node_at(side, &site.path);
                    (meter.is_float() && !site.path.is_empty() && !term.variables().is_empty())
                        .then(|| multiplied(term, &meter.solve(place)?))
                        .flatten()
                        .map(|to| (Slip::Number, to))
                }
                (Some(number), true) => meter
                    .solve(place)
                    .and_then(|value| Some((Slip::Number, spelled_like(number, &value)?))),
            };
            edits.extend(found.map(|(slip, to)| Edit {
                slip,
                path: site.path.clone(),
                to,
            }));
        }
        if edits.iter().any(|edit| edit.is_small(side)) {
            break;
        }
    }
    Ok(edits)
}

/// A term that lacked a whole coefficient, with it.
fn multiplied(term: &Syntax, times: &Rational) -> Option<Syntax> {
    let has_coefficient = || {
        term.to_string()
            .trim_start_matches('-')
            .starts_with(|letter: char| letter.is_ascii_digit())
    };
    (times.is_int() && *times > Rational::ONE && !has_coefficient()).then(|| match term.node() {
        Node::Negate(inner) => -(syntax_of(times) * inner.clone()),
        _ => syntax_of(times) * term.clone(),
    })
}

fn values_of(
    point: &BTreeMap<Name, Syntax>,
    setting: &Setting,
) -> Result<Option<Vec<Value>>, Refusal> {
    let constants: Vec<Syntax> = point.values().cloned().collect();
    let effort = Effort {
        bits: 128,
        exactness: false,
    };
    point_of(&constants, effort, setting.budget)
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

/// The numbers that differ in one digit, each with the place and the digit.
fn typos(number: &Number, value: &Rational) -> Vec<(Rational, usize, u8)> {
    let digits = number.digits.as_bytes();
    let mut found = Vec::with_capacity(9 * digits.len().min(12));
    for (place, own) in digits.iter().enumerate().take(12) {
        let power = number.exponent + (digits.len() - 1 - place) as i64;
        let unit = Rational::from(10).pow(power as isize);
        for digit in (b'0'..=b'9').filter(|digit| digit != own) {
            let change = &unit * Integer::from(i32::from(digit) - i32::from(*own));
            found.push((value + change, place, digit));
        }
    }
    found
}

fn with_digit(number: &Number, place: usize, digit: u8) -> Syntax {
    let (before, after) = (&number.digits[..place], &number.digits[place + 1..]);
    literal(
        &format!("{before}{}{after}", char::from(digit)),
        number.exponent,
    )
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
