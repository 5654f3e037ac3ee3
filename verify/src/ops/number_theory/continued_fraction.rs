//! The continued fraction of a constant: whole, periodic, or its first terms.

use veracas_engine::number_theory::{self as engine, QuadraticSurd};
use veracas_numeric::{Effort, Outcome, Tape};
use veracas_parser::{Node, Syntax};

use super::integers::{constant, integer, list, rational, read_all};
use super::{Ending, NumberTheoryDetails};
use crate::answer::{Answer, Refusal};
use crate::call::Call;
use crate::check;
use crate::setting::Setting;
use crate::text::brief;

/// Terms of a continued fraction that neither ends nor repeats, unless a count is given.
const DEFAULT_TERMS: usize = 20;
const MAX_TERMS: usize = 10_000;

pub(super) fn continued_fraction(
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
