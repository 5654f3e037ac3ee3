//! Many large formulas on one tape, in ball arithmetic at points in general position. The entries
//! of a matrix share most of their subterms, so this costs about as much as one entry would.

use std::collections::BTreeSet;

use veracas_numeric::{Effort, Outcome, Rational, Tape, Value};
use veracas_parser::{Name, Node, Syntax};

use crate::answer::Refusal;
use crate::check::Checked;
use crate::setting::Setting;

const POINTS: usize = 8;
const ATTEMPTS: usize = 200;
/// The digits that must agree beyond any cancellation, and the same in bits.
const DIGITS: usize = 30;
const MARGIN_BITS: f64 = 100.0;
const MOST_BITS: usize = 1 << 15;

/// Lehmer's generator, so that every run takes the same numbers.
pub(super) fn pseudo_random() -> impl FnMut() -> i64 {
    let mut state = 20_011;
    move || {
        state = state * 48_271 % 2_147_483_647;
        state
    }
}

enum Finding {
    AllZero,
    NotZero,
    Unusable,
}

struct Sampler<'s, 'a> {
    /// The assumptions, then the formulas.
    tape: Tape,
    variables: usize,
    setting: &'s Setting<'a>,
}

impl<'s, 'a> Sampler<'s, 'a> {
    /// `None` where real points on a tape are not evidence: for a complex variable, or an unknown
    /// function.
    fn new(formulas: &[Syntax], setting: &'s Setting<'a>) -> Result<Option<Self>, Refusal> {
        if setting.assumptions.iter().any(|formula| {
            formula
                .any(|node| matches!(node, Node::NumberSet(veracas_parser::NumberSet::Complexes)))
        }) {
            return Ok(None);
        }
        let roots = [setting.assumptions.as_slice(), formulas].concat();
        let names: BTreeSet<Name> = Syntax::from(Node::List(roots.clone())).variables();
        let tape = Tape::compile(
            &roots,
            &Vec::from_iter(names.iter().cloned()),
            setting.budget,
        )
        .ok();
        setting.budget.poll()?;
        Ok(tape.map(|tape| Self {
            tape,
            variables: names.len(),
            setting,
        }))
    }

    /// In turn of either sign, positive, between 0 and 1, and whole, to meet the usual assumptions.
    fn points(&self) -> impl Iterator<Item = Vec<Value>> {
        let (mut next, variables) = (pseudo_random(), self.variables);
        (0..if variables == 0 { 1 } else { ATTEMPTS }).map(move |attempt| {
            let mut coordinate = || {
                let (top, bottom) = match attempt % 4 {
                    0 => (next() % 6007 - 3003, 1009),
                    1 => (next() % 5003 + 1, 1013),
                    2 => (next() % 1018 + 1, 1019),
                    _ => (next() % 31 - 8, 1),
                };
                Value::from(Rational::from(top) / Rational::from(bottom))
            };
            (0..variables).map(|_| coordinate()).collect()
        })
    }

    fn at(&self, point: &[Value]) -> Result<Finding, Refusal> {
        let mut bits = 384;
        while bits <= MOST_BITS {
            let evaluation = self.tape.evaluate(
                point,
                self.setting.field,
                Effort {
                    bits,
                    exactness: false,
                },
                self.setting.budget,
            )?;
            let (assumptions, outcomes) =
                evaluation.outcomes.split_at(self.setting.assumptions.len());
            let number = |outcome: &Outcome| {
                if let Outcome::Number(value) = outcome {
                    Some(value.clone())
                } else {
                    None
                }
            };
            let values: Option<Vec<Value>> = outcomes.iter().map(number).collect();
            let Some(values) = values.filter(|_| {
                assumptions
                    .iter()
                    .all(|outcome| matches!(outcome, Outcome::Truth(true)))
            }) else {
                break;
            };
            if values.iter().any(|value| value.is_zero() == Some(false)) {
                return Ok(Finding::NotZero);
            }
            if values
                .iter()
                .all(|value| value.log2_upper() < -MARGIN_BITS - evaluation.spread_bits as f64)
            {
                return Ok(Finding::AllZero);
            }
            bits *= 3;
        }
        Ok(Finding::Unusable)
    }
}

/// Whether the formulas are all zero; `None` if too few points could be used.
pub(super) fn vanish(formulas: &[Syntax], setting: &Setting) -> Result<Option<Checked>, Refusal> {
    let Some(sampler) = Sampler::new(formulas, setting)? else {
        return Ok(None);
    };
    let (wanted, mut agreed) = (if sampler.variables == 0 { 1 } else { POINTS }, 0);
    for point in sampler.points() {
        match sampler.at(&point)? {
            Finding::NotZero => {
                return Ok(Some(Checked::failed(
                    "its defining identity fails at a sample point",
                )));
            }
            Finding::AllZero => agreed += 1,
            Finding::Unusable => {}
        }
        if agreed == wanted {
            return Ok(Some(Checked::supported(
                "rigorous arithmetic at sample points",
                Some(agreed),
                Some(DIGITS),
            )));
        }
    }
    Ok(None)
}

/// `true` is certain: the formula is not zero at some point that meets the assumptions.
pub(super) fn is_somewhere_nonzero(formula: &Syntax, setting: &Setting) -> Result<bool, Refusal> {
    if let Some(sampler) = Sampler::new(std::slice::from_ref(formula), setting)? {
        for point in sampler.points().take(POINTS) {
            if matches!(sampler.at(&point)?, Finding::NotZero) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
