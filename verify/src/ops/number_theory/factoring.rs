//! The ops that start from a prime factorisation.

use veracas_engine::number_theory::{self as engine, PrimePowers};
use veracas_numeric::integer::UnsignedAbs;
use veracas_numeric::{Integer, Natural};
use veracas_parser::{Factor, Node, Syntax};

use super::integers::{list, literal, read_all, read_back};
use super::{Ending, NumberTheoryDetails, NumberTheoryOp};
use crate::answer::{Answer, Refusal};
use crate::call::{Call, Shown};
use crate::check::{self, Checked};

pub(super) fn by_factoring(call: &Call, op: NumberTheoryOp, n: &Integer) -> Ending {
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
