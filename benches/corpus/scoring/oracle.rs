//! Compares canonical texts by their values in ball arithmetic, with no use of the engine or the checks.

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Effort, Field, Outcome, Tape, Value};
use veracas_parser::{Constant, Name, Node, Scope, Syntax};

use super::judge::text;

/// Far more than the digits compared, so that cancellation does not eat them.
const BITS: usize = 600;
/// What counts as 0, where 0 is wanted: 1e-45.
const LOG2_NOTHING: f64 = -150.0;

/// The text cannot be read or evaluated here.
#[derive(Debug, PartialEq, Eq)]
pub struct Unjudged;

pub type Judged<T> = Result<T, Unjudged>;
type Point = BTreeMap<Name, Value>;

/// Chooses positive points, but for the variables that a case fixes.
pub struct Sampler {
    fixed: BTreeMap<Name, Syntax>,
}

impl Sampler {
    pub fn fixing(at: &serde_json::Value) -> Judged<Self> {
        let pairs = at
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| Ok((name.as_str().into(), read(&text(value))?)));
        Ok(Self {
            fixed: pairs.collect::<Judged<_>>()?,
        })
    }

    pub fn same(&self, given: &str, wanted: &str, digits: f64) -> Judged<bool> {
        self.same_value(&read(given)?, &read(wanted)?, digits)
    }

    pub fn same_set(&self, given: &str, wanted: &str, digits: f64) -> Judged<bool> {
        match (entries(&read(given)?), entries(&read(wanted)?)) {
            (Some(given), Some(wanted)) => {
                pair_off(given, wanted, |a, b| self.same_value(a, b, digits))
            }
            _ => Ok(false),
        }
    }

    fn same_value(&self, given: &Syntax, wanted: &Syntax, digits: f64) -> Judged<bool> {
        match (entries(given), entries(wanted)) {
            (Some(given), Some(wanted)) => {
                let mut pairs = given.iter().zip(wanted);
                return pairs.try_fold(given.len() == wanted.len(), |all, (a, b)| {
                    Ok(all && self.same_value(a, b, digits)?)
                });
            }
            (None, None) => {}
            _ => return Ok(false),
        }
        let is_exotic = |syntax: &Syntax| {
            matches!(syntax.node(), Node::Boolean(_)) || mentions(syntax, Constant::Infinity)
        };
        if given == wanted || is_exotic(given) || is_exotic(wanted) {
            return Ok(given == wanted);
        }
        let (given, wanted) = (
            given.substitute(&self.fixed),
            wanted.substitute(&self.fixed),
        );
        let names = &given.variables() | &wanted.variables();
        let points = (0..if names.is_empty() { 1 } else { 6 }).map(|index| {
            names
                .iter()
                .map(|name| (name.clone(), sample(name, index, false)))
                .collect()
        });
        all_of(points.filter_map(|point| agree(&given, &wanted, &point, digits)))
    }
}

/// Whether the two lists are equal in some order.
pub fn pair_off<T>(
    given: &[T],
    wanted: &[T],
    equal: impl Fn(&T, &T) -> Judged<bool>,
) -> Judged<bool> {
    let mut left: Vec<&T> = given.iter().collect();
    for item in wanted {
        let verdicts: Vec<Judged<bool>> = left
            .iter()
            .map(|candidate| equal(candidate, item))
            .collect();
        match verdicts.iter().position(|verdict| *verdict == Ok(true)) {
            Some(place) => left.swap_remove(place),
            None if verdicts.contains(&Err(Unjudged)) => return Err(Unjudged),
            None => return Ok(false),
        };
    }
    Ok(left.is_empty())
}

/// The truth of a relation when its variable has `value`.
pub fn holds_at(relation: &str, value: &str) -> Judged<bool> {
    let (relation, value) = (read(relation)?, read(value)?);
    let values = relation
        .variables()
        .into_iter()
        .map(|name| (name, value.clone()))
        .collect();
    match evaluate(
        &[relation.substitute(&values)],
        &Point::new(),
        Field::Real,
        true,
    )
    .as_deref()
    {
        Some([Outcome::Truth(truth)]) => Ok(*truth),
        _ => Err(Unjudged),
    }
}

/// Tries points of both signs where the integrand is real; if there are none, its complex values.
pub fn is_antiderivative(
    answer: &str,
    integrand: &str,
    var: Option<&str>,
    guards: &[String],
) -> Judged<bool> {
    let (answer, integrand) = (read(answer)?, read(integrand)?);
    let var: Name = var
        .map(Name::from)
        .or_else(|| integrand.variables().pop_first())
        .unwrap_or_else(|| "x".into());
    let slope = Syntax::from(Node::Derivative {
        body: answer,
        var,
        order: 1,
    });
    let guards: Vec<Syntax> = guards.iter().filter_map(|guard| read(guard).ok()).collect();
    let names: Vec<Name> = guards
        .iter()
        .chain([&slope, &integrand])
        .flat_map(Syntax::variables)
        .collect();
    let over = |field: Field| {
        let points = (0..60).map(|index| {
            names
                .iter()
                .map(|name| (name.clone(), sample(name, index, index % 4 > 1)))
                .collect::<Point>()
        });
        let usable = points.filter(|point| {
            let outcome = |syntax: &Syntax| {
                evaluate(std::slice::from_ref(syntax), point, field, false)?.pop()
            };
            matches!(outcome(&integrand), Some(Outcome::Number(_)))
                && guards
                    .iter()
                    .all(|guard| matches!(outcome(guard), Some(Outcome::Truth(true))))
        });
        all_of(
            usable
                .filter_map(|point| agree(&slope, &integrand, &point, 20.0))
                .take(8),
        )
    };
    over(Field::Real).or_else(|Unjudged| over(Field::Complex))
}

pub fn has_needless_i(answer: &str, integrand: &str) -> Judged<bool> {
    Ok(mentions(&read(answer)?, Constant::I) && !mentions(&read(integrand)?, Constant::I))
}

fn read(text: &str) -> Judged<Syntax> {
    Scope::default().read_answer(text).map_err(|_| Unjudged)
}

fn mentions(syntax: &Syntax, constant: Constant) -> bool {
    syntax.any(|node| *node == Node::Constant(constant))
}

fn entries(syntax: &Syntax) -> Option<&[Syntax]> {
    match syntax.node() {
        Node::List(items) | Node::Tuple(items) | Node::Set(items) => Some(items),
        _ => None,
    }
}

/// With no verdict at all, nothing was shown.
fn all_of(verdicts: impl Iterator<Item = bool>) -> Judged<bool> {
    verdicts.reduce(|all, next| all && next).ok_or(Unjudged)
}

/// A value between 0.1 and 3 in size that depends only on the name and the index.
fn sample(name: &str, index: u64, signed: bool) -> Value {
    let mix = |state: u64, byte: u8| {
        (state ^ u64::from(byte))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
    };
    let drawn = name.bytes().chain([1, 2]).fold(index + 1, mix);
    let size = 1009 + (drawn >> 8) % if index % 2 == 1 { 8000 } else { 29_000 };
    let sign = if signed && drawn % 2 == 1 { -1 } else { 1 };
    (veracas_numeric::Rational::from(sign * size as i64) / veracas_numeric::Rational::from(10_007))
        .into()
}

fn evaluate(
    roots: &[Syntax],
    point: &Point,
    field: Field,
    exactness: bool,
) -> Option<Vec<Outcome>> {
    let budget = Budget::unhurried();
    let (names, values): (Vec<Name>, Vec<Value>) = point.clone().into_iter().unzip();
    let tape = Tape::compile(roots, &names, &budget).ok()?;
    Some(
        tape.evaluate(
            &values,
            field,
            Effort {
                bits: BITS,
                exactness,
            },
            &budget,
        )
        .ok()?
        .outcomes,
    )
}

/// `None` if the point shows nothing.
fn agree(given: &Syntax, wanted: &Syntax, point: &Point, digits: f64) -> Option<bool> {
    let roots = [wanted.clone(), given.clone() - wanted.clone()];
    match evaluate(&roots, point, Field::Complex, false)?.as_slice() {
        [Outcome::Number(wanted), Outcome::Number(gap)] => {
            let allowed = if wanted.is_zero() == Some(false) {
                wanted.log2_upper() - digits * 10f64.log2()
            } else {
                LOG2_NOTHING
            };
            if gap.log2_upper() <= allowed {
                Some(true)
            } else {
                (gap.is_zero() == Some(false)).then_some(false)
            }
        }
        _ => None,
    }
}
