//! `number_theory`: factoring, primes, congruences and continued fractions.

mod continued_fraction;
mod factoring;
mod integers;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::number_theory::{self as engine, Congruence};
use veracas_numeric::integer::{UnsignedAbs, gcd, lcm};
use veracas_numeric::primes::{Primality, primality};
use veracas_numeric::{Integer, Natural};
use veracas_parser::Node;

use self::continued_fraction::continued_fraction;
use self::factoring::by_factoring;
use self::integers::{flattened, integer, literal, read_back};
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::check::{self, Checked};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::text::brief;
use crate::worker;

/// Exact arithmetic of integers.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NumberTheory {
    pub op: NumberTheoryOp,
    /// Integers, or expressions such as "2^67 - 1". mod_inverse: a, m. mod_pow: a, n, m. crt: residue, modulus, residue, modulus, ... continued_fraction: any real constant, then optionally a count of terms.
    pub args: Vec<String>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NumberTheoryOp {
    Factor,
    IsPrime,
    Gcd,
    Lcm,
    Totient,
    Divisors,
    DivisorCount,
    ModInverse,
    ModPow,
    Crt,
    NextPrime,
    ContinuedFraction,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct NumberTheoryDetails {
    /// Each prime with its exponent, ascending, after `-1` if the number is negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factors: Option<Vec<(String, u64)>>,
    /// If time ran out: the parts not yet factored. With `factors`, they multiply to the number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unfactored: Vec<(String, u64)>,
    /// For `crt`: the solutions are `result` plus any multiple of this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modulus: Option<String>,
    /// The terms of a continued fraction that repeat for ever. They are the inner list of `result`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub period: Vec<String>,
    /// Whether `result` is the whole continued fraction, rather than its first terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
}

type Ending = Result<Answer<NumberTheoryDetails>, Refusal>;

impl NumberTheory {
    pub fn new(op: NumberTheoryOp, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            op,
            args: args.into_iter().map(Into::into).collect(),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<NumberTheoryDetails> {
        worker::run(self)
    }
}

impl Operation for NumberTheory {
    const NAME: &'static str = "number_theory";
    const DESCRIPTION: &'static str = "Factor integers, test primes, and solve congruences, exactly. Also gcd, lcm, totient, divisors and continued fractions (a repeating period is the inner list). A prime without a certificate is checked as `supported`. If time runs out, the factors found so far come back.";
    const POSITIONAL: &'static [&'static str] = &["op", "args"];
    const EXAMPLE: &'static str = r#"{"op": "factor", "args": ["2^67 - 1"]}"#;

    type Details = NumberTheoryDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Ending {
        use NumberTheoryOp::*;
        let ([args], setting) = call.read([Argument::Many("args", &self.args)], &[])?;
        let args = flattened(args.items());
        if let (ContinuedFraction, [value, count @ ..]) = (self.op, args.as_slice())
            && count.len() <= 1
        {
            return continued_fraction(call, value, count.first(), &setting);
        }
        let values = args
            .iter()
            .map(|arg| integer(arg, &setting))
            .collect::<Result<Vec<_>, _>>()?;
        let budget = call.budget;
        match (self.op, values.as_slice()) {
            (Factor | Totient | Divisors | DivisorCount, [n]) => by_factoring(call, self.op, n),
            (IsPrime, [n]) => {
                let is_prime = Natural::try_from(n.clone())
                    .map_or(Ok(Primality::NotPrime), |n| primality(&n, budget))?
                    != Primality::NotPrime;
                let shown = call.show(&Node::Boolean(is_prime).into())?;
                let checked = check::primes::is_prime(
                    n,
                    *shown.syntax.node() == Node::Boolean(true),
                    budget,
                )?;
                Ok(Answer::checked(checked, NumberTheoryDetails::default()).result(&shown))
            }
            (NextPrime, [n]) => one(call, engine::next_prime(n, budget)?, |answer| {
                Ok(check::primes::next_prime(n, answer, budget)?)
            }),
            (Gcd, [_, ..]) => one(
                call,
                values.iter().fold(Integer::ZERO, |a, b| gcd(&a, b)),
                |answer| Ok(check::congruence::gcd(&values, answer)),
            ),
            (Lcm, [_, ..]) => {
                let multiple = values
                    .iter()
                    .try_fold(Integer::ONE, |a, b| budget.poll().map(|()| lcm(&a, b)))?;
                one(call, multiple, |answer| {
                    Ok(check::congruence::lcm(&values, answer))
                })
            }
            (ModInverse, [value, m]) => {
                let m = modulus(m)?;
                one(call, inverse(value, &m)?, |answer| {
                    Ok(check::congruence::inverse(value, &m, answer))
                })
            }
            (ModPow, [base, exponent, m]) => {
                let m = modulus(m)?;
                let unit = if *exponent < Integer::ZERO {
                    inverse(base, &m)?.into()
                } else {
                    base.clone()
                };
                let power = engine::pow_mod(&unit, &exponent.unsigned_abs(), &m, budget)?;
                one(call, power, |answer| {
                    Ok(check::congruence::power(
                        base, exponent, &m, answer, budget,
                    )?)
                })
            }
            (Crt, [_, ..]) if values.len().is_multiple_of(2) => congruences(call, &values),
            _ => {
                let wanted = match self.op {
                    Gcd | Lcm => "one or more integers",
                    ModInverse => "a number and a modulus",
                    ModPow => "a base, an exponent and a modulus",
                    Crt => "pairs: residue, modulus, residue, modulus",
                    ContinuedFraction => "a real constant, then optionally a count of terms",
                    _ => "one integer",
                };
                Err(Refusal::Invalid(format!(
                    "For this op, `args` must be {wanted}, but it has {} entries.",
                    values.len()
                )))
            }
        }
    }
}

/// An answer that is one integer.
fn one(
    call: &Call,
    answer: impl Into<Integer>,
    check: impl FnOnce(&Integer) -> Result<Checked, Refusal>,
) -> Ending {
    let shown = call.show(&literal(answer))?;
    Ok(Answer::checked(
        check(&read_back(&shown.syntax)?)?,
        NumberTheoryDetails::default(),
    )
    .result(&shown))
}

fn modulus(value: &Integer) -> Result<Natural, Refusal> {
    let positive = Natural::try_from(value.clone())
        .ok()
        .filter(|value| !value.is_zero());
    positive.ok_or_else(|| {
        Refusal::Invalid(format!(
            "A modulus must be positive, but this one is {}.",
            brief(&literal(value.clone()))
        ))
    })
}

fn inverse(value: &Integer, modulus: &Natural) -> Result<Natural, Refusal> {
    engine::inverse_mod(value, modulus).ok_or_else(|| {
        let [value, modulus, common] = [
            value.clone(),
            modulus.clone().into(),
            gcd(value, &modulus.clone().into()),
        ]
        .map(|n| brief(&literal(n)));
        Refusal::Invalid(format!(
            "{value} has no inverse modulo {modulus}, since they share the factor {common}."
        ))
    })
}

fn congruences(call: &Call, values: &[Integer]) -> Ending {
    let congruence = |pair: &[Integer]| {
        Ok(Congruence {
            residue: pair[0].clone(),
            modulus: modulus(&pair[1])?,
        })
    };
    let system = values
        .chunks(2)
        .map(congruence)
        .collect::<Result<Vec<_>, Refusal>>()?;
    let solution = engine::crt(&system, call.budget)?.map_err(|index| {
        Refusal::Invalid(format!("There is no solution: congruence {} contradicts those before it, modulo a factor that their moduli share.", index + 1))
    })?;
    let shown = call.show(&literal(solution.residue))?;
    let checked = check::congruence::system(
        &system,
        &read_back(&shown.syntax)?,
        &solution.modulus.clone().into(),
    );
    Ok(Answer::checked(
        checked,
        NumberTheoryDetails {
            modulus: Some(solution.modulus.to_string()),
            ..Default::default()
        },
    )
    .result(&shown))
}
