//! `number_theory`: factoring, primes, congruences and continued fractions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::Expr;
use veracas_engine::number_theory::{self as engine, Congruence, PrimePowers, QuadraticSurd};
use veracas_numeric::integer::{UnsignedAbs, gcd, lcm};
use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_numeric::primes::{Primality, primality};
use veracas_numeric::{Effort, Integer, Natural, Outcome, Rational, Tape, Value};
use veracas_parser::{Factor, Node, Syntax};

use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call, Shown};
use crate::check::{self, Checked};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::text::brief;
use crate::{number, worker};

/// Terms of a continued fraction that neither ends nor repeats, unless a count is given.
const DEFAULT_TERMS: usize = 20;
const MAX_TERMS: usize = 10_000;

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

/// `["12, 18"]` and `[[2, 3], [3, 5]]` are lists of arguments too.
fn flattened(args: &[Syntax]) -> Vec<Syntax> {
    let spread = |arg: &Syntax| match arg.node() {
        Node::List(items) | Node::Tuple(items) => flattened(items),
        _ => vec![arg.clone()],
    };
    args.iter().flat_map(spread).collect()
}

fn constant(arg: &Syntax, setting: &Setting) -> Result<Value, Refusal> {
    if let Some(name) = arg.variables().first() {
        return Err(Refusal::Invalid(format!(
            "`{}` is not a number, since it has the variable `{name}`. For polynomials, use `rewrite` with form `factor`.",
            brief(arg)
        )));
    }
    match number::outcome(arg, setting)? {
        Outcome::Number(value) => Ok(value),
        Outcome::Unknown => Err(Refusal::Declined(format!(
            "The value of `{}` could not be found; write it out.",
            brief(arg)
        ))),
        _ => Err(Refusal::Invalid(format!(
            "`{}` is not a real number.",
            brief(arg)
        ))),
    }
}

/// The value of a constant, if it is known to be rational. The tape rounds very large ones.
fn rational(arg: &Syntax, value: &Value, setting: &Setting) -> Result<Option<Rational>, Refusal> {
    if value.is_exact() {
        return Ok(value.as_rational().cloned());
    }
    let context = setting.context()?;
    let simplified = veracas_engine::simplify(&Expr::from_syntax(arg, &context)?, &context)?;
    let Some(exact) = simplified.as_rational() else {
        return Ok(None);
    };
    Ok(check::same_value(arg, &syntax_of(exact), setting)?
        .passed()
        .then(|| exact.clone()))
}

fn integer(arg: &Syntax, setting: &Setting) -> Result<Integer, Refusal> {
    let exact = match rational_of(arg) {
        Some(literal) => Some(literal),
        None => {
            let value = constant(arg, setting)?;
            let exact = rational(arg, &value, setting)?;
            if exact.is_none() && value.is_integer() != Some(false) {
                return Err(Refusal::Declined(format!(
                    "`{}` is too large to write out, or could not be shown to be an integer.",
                    brief(arg)
                )));
            }
            exact
        }
    };
    match exact.map(Rational::into_parts) {
        Some((value, denominator)) if denominator.is_one() => Ok(value),
        _ => Err(Refusal::Invalid(format!(
            "`{}` is not an integer, and this op takes only integers.",
            brief(arg)
        ))),
    }
}

fn literal(value: impl Into<Integer>) -> Syntax {
    syntax_of(&value.into().into())
}

fn list(values: impl IntoIterator<Item = impl Into<Integer>>) -> Vec<Syntax> {
    values.into_iter().map(literal).collect()
}

/// An integer of an answer that has been read back.
fn read_back(syntax: &Syntax) -> Result<Integer, Refusal> {
    let value = rational_of(syntax).filter(|value| value.denominator().is_one());
    value
        .map(|value| value.into_parts().0)
        .ok_or_else(|| Refusal::Internal("an integer did not read back as one".into()))
}

fn read_all(items: &[&Syntax]) -> Result<Vec<Integer>, Refusal> {
    items.iter().map(|item| read_back(item)).collect()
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

fn by_factoring(call: &Call, op: NumberTheoryOp, n: &Integer) -> Ending {
    if n.is_zero() {
        return Err(Refusal::Invalid(
            "0 has no prime factorisation, and every integer divides it; give another number."
                .into(),
        ));
    }
    let is_negative = *n < Integer::ZERO;
    if is_negative && op == NumberTheoryOp::Totient {
        return Err(Refusal::Invalid(
            "The totient is defined for positive integers only.".into(),
        ));
    }
    let (magnitude, budget) = (n.unsigned_abs(), call.budget);
    let found = engine::factor(&magnitude, budget);
    let texts = |powers: &PrimePowers| {
        powers
            .iter()
            .map(|(base, exponent)| (base.to_string(), *exponent))
            .collect::<Vec<_>>()
    };
    let factors = is_negative
        .then(|| ("-1".to_owned(), 1))
        .into_iter()
        .chain(texts(&found.primes))
        .collect();
    let details = NumberTheoryDetails {
        factors: Some(factors),
        unfactored: texts(&found.unfactored),
        ..Default::default()
    };
    if let Some(exhausted) = found.stopped {
        return Ok(Answer::cut_short(exhausted, details));
    }
    let powers: Vec<(Natural, u64)> = found.primes.clone().into_iter().collect();
    let factored = match check::primes::factorisation(&magnitude, &powers, budget) {
        Ok(checked) => checked,
        Err(exhausted) => return Ok(Answer::cut_short(exhausted, details)),
    };
    let (shown, checked): (Shown, Checked);
    match op {
        NumberTheoryOp::Totient => {
            shown = call.show(&literal(engine::totient(&found.primes)))?;
            checked = check::primes::totient(&magnitude, &powers, &read_back(&shown.syntax)?)
                .and(factored);
        }
        NumberTheoryOp::DivisorCount => {
            shown = call.show(&literal(engine::divisor_count(&found.primes)))?;
            checked =
                check::primes::divisor_count(&powers, &read_back(&shown.syntax)?).and(factored);
        }
        NumberTheoryOp::Divisors => {
            shown =
                call.show(&Node::List(list(engine::divisors(&found.primes, budget)?)).into())?;
            checked =
                check::primes::divisors(&magnitude, &powers, &read_all(&shown.syntax.children())?)
                    .and(factored);
        }
        _ => {
            let product = product_of_powers(&powers, is_negative);
            shown = call.show(&product)?;
            checked = factored.and(check::round_trip(
                &call.print(&product),
                &call.print(&shown.syntax),
            ));
        }
    }
    Ok(Answer::checked(checked, details).result(&shown))
}

fn product_of_powers(powers: &[(Natural, u64)], is_negative: bool) -> Syntax {
    let factor = |(base, exponent): &(Natural, u64)| {
        let base = literal(base.clone());
        Factor {
            value: if *exponent == 1 {
                base
            } else {
                base.pow(literal(*exponent))
            },
            divides: false,
        }
    };
    let product = match powers {
        [] => literal(1),
        [only] => factor(only).value,
        _ => Node::Product(powers.iter().map(factor).collect()).into(),
    };
    if is_negative { -product } else { product }
}

fn continued_fraction(
    call: &Call,
    arg: &Syntax,
    count: Option<&Syntax>,
    setting: &Setting,
) -> Ending {
    let budget = call.budget;
    let count = count
        .map(|count| integer(count, setting))
        .transpose()?
        .map(|count| {
            let valid = usize::try_from(count)
                .ok()
                .filter(|count| (1..=MAX_TERMS).contains(count));
            valid.ok_or_else(|| {
                Refusal::Invalid("The count of terms must be from 1 to 10,000.".into())
            })
        });
    let count = count.transpose()?;
    let value = constant(arg, setting)?;
    if value.is_real() != Some(true) {
        return Err(Refusal::Invalid(format!(
            "`{}` is not known to be real, and only a real number has a continued fraction.",
            brief(arg)
        )));
    }
    let tape = Tape::compile(std::slice::from_ref(arg), &[], budget)?;
    let evaluated = |bits, exactness| {
        Ok::<_, Refusal>(
            match tape
                .evaluate(&[], setting.field, Effort { bits, exactness }, budget)?
                .outcomes
                .pop()
            {
                Some(Outcome::Number(value)) => value,
                _ => value.clone(),
            },
        )
    };
    let finest = evaluated(256, true)?;
    let exact = rational(arg, &finest, setting)?;
    let details = |complete| NumberTheoryDetails {
        complete: Some(complete),
        ..Default::default()
    };
    if let Some(exact) = &exact {
        let terms = engine::expand_rational(exact, budget)?;
        if count.is_none_or(|count| count >= terms.len()) {
            let shown = call.show(&Node::List(list(terms)).into())?;
            let checked = check::continued_fraction::finite(
                exact,
                &read_all(&shown.syntax.children())?,
                budget,
            )?;
            return Ok(Answer::checked(checked, details(true)).result(&shown));
        }
    }
    if let Some(surd) = finest.to_algebraic().filter(|_| count.is_none())
        && let [c, b, a] = surd.polynomial().coefficients()
        && let Some(root) =
            QuadraticSurd::root(&[c.clone(), b.clone(), a.clone()], surd.index() == 1)
        && let Some(expansion) = root.expand(MAX_TERMS, budget)?
    {
        let period = expansion.period.iter().map(ToString::to_string).collect();
        let shown = call.show(
            &Node::List(
                [
                    list(expansion.terms),
                    vec![Node::List(list(expansion.period)).into()],
                ]
                .concat(),
            )
            .into(),
        )?;
        let mut terms = shown.syntax.children();
        let repeated = terms.pop().map(Syntax::children).unwrap_or_default();
        let checked = check::continued_fraction::periodic(
            &surd,
            &read_all(&terms)?,
            &read_all(&repeated)?,
            budget,
        )?;
        return Ok(Answer::checked(
            checked,
            NumberTheoryDetails {
                period,
                ..details(true)
            },
        )
        .result(&shown));
    }
    let count = count.unwrap_or(DEFAULT_TERMS);
    // A term takes about 3.4 bits, by Lévy's theorem, but nothing bounds a single one.
    for bits in (0..7).map(|doublings| (4 * count + 64) << doublings) {
        let bounds = match &exact {
            Some(exact) => Some((exact.clone(), exact.clone())),
            None => evaluated(bits, false)?.enclose(bits).re.bounds(),
        };
        let Some((low, high)) = bounds else { continue };
        let terms = engine::common_terms(&low, &high, count, budget)?;
        if terms.len() == count {
            let shown = call.show(&Node::List(list(terms)).into())?;
            let checked = check::continued_fraction::leading(
                &low,
                &high,
                &read_all(&shown.syntax.children())?,
                budget,
            )?;
            return Ok(Answer::checked(checked, details(false)).result(&shown));
        }
    }
    Err(Refusal::Declined(format!(
        "The terms could not be made certain: `{}` may be rational, or very near a rational. Simplify it first, or ask for fewer terms.",
        brief(arg)
    )))
}

#[cfg(test)]
mod tests {
    use super::NumberTheoryOp::*;
    use super::*;
    use crate::report::Status;

    /// `expected` is the result, or else part of the message of a refusal.
    #[track_caller]
    fn check(op: NumberTheoryOp, args: &[&str], expected: &str) {
        let mut call = NumberTheory::new(op, args.iter().copied());
        call.options.timeout_ms = Some(600_000);
        let report = call.run();
        match report.status {
            Status::Solved => assert_eq!(report.result.as_deref(), Some(expected)),
            _ => assert!(
                report.status == Status::Failed
                    && report
                        .message
                        .as_ref()
                        .is_some_and(|message| expected.len() > 9 && message.contains(expected)),
                "{report:?}"
            ),
        }
    }

    #[test]
    fn factors_and_primes() {
        check(Factor, &["2^67 - 1"], "193707721*761838257287");
        check(Factor, &["-360"], "-2^3*3^2*5");
        check(Factor, &["1"], "1");
        check(Totient, &["360"], "96");
        check(Divisors, &["28"], "[1, 2, 4, 7, 14, 28]");
        check(DivisorCount, &["10!"], "270");
        check(IsPrime, &["561"], "false");
        check(IsPrime, &["-7"], "false");
        check(IsPrime, &["2^127 - 1"], "true");
        check(NextPrime, &["10^20"], "100000000000000000039");
    }

    #[test]
    fn congruences() {
        check(Gcd, &["0", "-12", "18"], "6");
        check(Lcm, &["12, 50, 125"], "1500");
        check(ModInverse, &["17", "3120"], "2753");
        check(ModPow, &["7", "10^18", "10^9 + 7"], "259616729");
        check(ModPow, &["2", "-3", "9"], "8");
        check(Crt, &["3", "4", "5", "6"], "11");
    }

    #[test]
    fn continued_fractions() {
        check(ContinuedFraction, &["415/93"], "[4, 2, 6, 7]");
        check(ContinuedFraction, &["415/93", "2"], "[4, 2]");
        check(ContinuedFraction, &["sqrt(7)"], "[2, [1, 1, 1, 4]]");
        check(ContinuedFraction, &["(1 + sqrt(5))/2"], "[[1]]");
        check(ContinuedFraction, &["-sqrt(2)", "5"], "[-2, 1, 1, 2, 2]");
        check(ContinuedFraction, &["pi", "5"], "[3, 7, 15, 1, 292]");
    }

    #[test]
    fn bad_input_is_named() {
        check(Factor, &["0"], "0 has no prime factorisation");
        check(Factor, &["x^2 - 1"], "has the variable `x`");
        check(IsPrime, &["sqrt(2)"], "is not an integer");
        check(ModInverse, &["6", "9"], "share the factor 3");
        check(ModPow, &["2", "3", "0"], "must be positive");
        check(Crt, &["1", "4", "2", "6"], "congruence 2 contradicts");
        check(Crt, &["1", "4", "2"], "residue, modulus");
    }
}
