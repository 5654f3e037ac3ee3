//! Values of the parameters at which an answer is tried, and evaluation there.

use veracas_numeric::{CompileError, Effort, Outcome, Rational, Tape, Value};
use veracas_parser::{Name, Node, NumberSet, Syntax};

use crate::answer::Refusal;
use crate::claim::shape::all;
use crate::setting::Setting;

pub(super) const BITS: usize = 128;
const TRIES: usize = 300;

pub(super) struct Compiled<'a> {
    pub tape: Tape,
    setting: &'a Setting<'a>,
}

impl<'a> Compiled<'a> {
    /// `None` if there is no rigorous evaluation.
    pub fn new(
        roots: &[Syntax],
        names: &[Name],
        setting: &'a Setting<'a>,
    ) -> Result<Option<Self>, Refusal> {
        match Tape::compile(roots, names, setting.budget) {
            Ok(tape) => Ok(Some(Self { tape, setting })),
            Err(CompileError::Exhausted(exhausted)) => Err(exhausted.into()),
            Err(CompileError::Unsupported { .. }) => Ok(None),
        }
    }

    pub fn at(&self, point: &[Value], bits: usize) -> Result<Vec<Outcome>, Refusal> {
        let effort = Effort {
            bits,
            exactness: false,
        };
        Ok(self
            .tape
            .evaluate(point, self.setting.field, effort, self.setting.budget)?
            .outcomes)
    }

    /// Of the first root, where it is certain. A formula with no value is false.
    pub fn truth(&self, point: &[Value]) -> Result<Option<bool>, Refusal> {
        Ok(match self.at(point, BITS)?.first() {
            Some(Outcome::Truth(holds)) => Some(*holds),
            Some(Outcome::Undefined | Outcome::NotReal) => Some(false),
            _ => None,
        })
    }
}

pub(super) fn number(outcome: &Outcome) -> Option<&Value> {
    match outcome {
        Outcome::Number(value) => Some(value),
        _ => None,
    }
}

/// A fixed stream of numbers in `[0, 1)`.
pub(super) struct Stream(u64);

impl Stream {
    pub fn new() -> Self {
        Self(0x9E37_79B9_7F4A_7C15)
    }

    pub fn uniform(&mut self) -> f64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Of either sign, within a factor of `spread` from 1.
    pub fn scattered(&mut self, spread: f64) -> f64 {
        spread
            .powf(2.0 * self.uniform() - 1.0)
            .copysign(self.uniform() - 0.5)
    }
}

/// Up to `count` values of `names` at which the assumptions and `more` hold.
pub(in crate::check) fn parameter_points(
    names: &[Name],
    more: &[Syntax],
    count: usize,
    setting: &Setting,
) -> Result<Vec<Vec<Value>>, Refusal> {
    let relevant = setting
        .assumptions
        .iter()
        .chain(more)
        .filter(|formula| formula.variables().iter().all(|name| names.contains(name)));
    let Some(tape) = Compiled::new(&[all(relevant.cloned().collect())], names, setting)? else {
        return Ok(Vec::new());
    };
    let is_whole = |name: &Name| {
        let is_listed = |set| {
            setting.assumptions.contains(
                &Node::In(Syntax::variable(name.clone()), Node::NumberSet(set).into()).into(),
            )
        };
        is_listed(NumberSet::Integers) || is_listed(NumberSet::Naturals)
    };
    let mut stream = Stream::new();
    let mut points = Vec::new();
    for attempt in 0..if names.is_empty() { 1 } else { TRIES } {
        let mut draw = |name: &Name| {
            let denominator = if attempt % 4 == 3 || is_whole(name) {
                1
            } else {
                97
            };
            let value =
                stream.scattered(if attempt < 100 { 5.0 } else { 300.0 }) * denominator as f64;
            let numerator = if attempt % 3 == 0 { value.abs() } else { value }.round() as i64;
            Value::from(Rational::from(numerator) / Rational::from(denominator))
        };
        let point: Vec<Value> = names.iter().map(&mut draw).collect();
        if points.len() < count && tape.truth(&point)? == Some(true) {
            points.push(point);
        }
    }
    Ok(points)
}

/// The symbols of the trees and of the assumptions, less those in `bound`.
pub(in crate::check) fn parameters<'s>(
    trees: impl IntoIterator<Item = &'s Syntax>,
    bound: &[&[Name]],
    setting: &'s Setting,
) -> Vec<Name> {
    let mut names: std::collections::BTreeSet<Name> = trees
        .into_iter()
        .chain(&setting.assumptions)
        .flat_map(Syntax::variables)
        .collect();
    names.retain(|name| !bound.iter().any(|list| list.contains(name)));
    names.into_iter().collect()
}
