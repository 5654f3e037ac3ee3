//! Checks of continued fractions, by their convergents.

use veracas_numeric::{Budget, Exhausted, Integer, Rational, RealAlgebraic};

use super::Checked;

/// The values of the terms as they are, and with the last one greater by 1. The numbers whose
/// expansions go on from these terms lie strictly between. `None` unless the terms are valid.
fn ends<'a>(
    terms: impl Iterator<Item = &'a Integer>,
    budget: &Budget,
) -> Result<Option<(Rational, Rational)>, Exhausted> {
    let (mut last, mut before) = ((Integer::ONE, Integer::ZERO), (Integer::ZERO, Integer::ONE));
    for (place, term) in terms.enumerate() {
        budget.poll()?;
        if place > 0 && *term < Integer::ONE {
            return Ok(None);
        }
        (last, before) = ((term * &last.0 + before.0, term * &last.1 + before.1), last);
    }
    let beyond = (&last.0 + before.0, &last.1 + before.1);
    Ok((!last.1.is_zero()).then(|| {
        (
            Rational::from_parts_signed(last.0, last.1),
            Rational::from_parts_signed(beyond.0, beyond.1),
        )
    }))
}

pub(crate) fn finite(
    value: &Rational,
    terms: &[Integer],
    budget: &Budget,
) -> Result<Checked, Exhausted> {
    Ok(Checked::exactly(
        ends(terms.iter(), budget)?.is_some_and(|(exact, _)| exact == *value),
        "folded back into a fraction",
    ))
}

/// Every number from `low` to `high` has an expansion that starts with `terms`.
pub(crate) fn leading(
    low: &Rational,
    high: &Rational,
    terms: &[Integer],
    budget: &Budget,
) -> Result<Checked, Exhausted> {
    let between = ends(terms.iter(), budget)?.is_some_and(|(exact, beyond)| {
        (exact <= *low && *high < beyond) || (beyond < *low && *high <= exact)
    });
    Ok(Checked::exactly(
        between,
        "the value lies in the interval that these terms define",
    ))
}

/// The terms are right through one period, after which the rest is what it was before the period.
pub(crate) fn periodic(
    value: &RealAlgebraic,
    terms: &[Integer],
    period: &[Integer],
    budget: &Budget,
) -> Result<Checked, Exhausted> {
    // If x is a root of the quadratic, the next rest 1/(x - term) is a root of this one.
    let shifted = |[c, b, a]: [Integer; 3], term: &Integer| {
        [a.clone(), &a * term * 2u8 + &b, (a * term + b) * term + c]
    };
    let is_right = match (
        value.polynomial().coefficients(),
        ends(terms.iter().chain(period), budget)?,
    ) {
        ([c, b, a], Some((exact, beyond)))
            if !period.is_empty() && value.cmp_rational(&exact) != value.cmp_rational(&beyond) =>
        {
            let start = terms
                .iter()
                .fold([c.clone(), b.clone(), a.clone()], shifted);
            let end = period.iter().fold(start.clone(), shifted);
            // Both rests are positive, so they are equal if the quadratic has only one such root.
            &start[0] * &start[2] < Integer::ZERO
                && (end == start || end.map(|coefficient| -coefficient) == start)
        }
        _ => false,
    };
    Ok(Checked::exactly(
        is_right,
        "the rest before and after a period is the same root of one quadratic",
    ))
}

#[cfg(test)]
mod tests {
    use veracas_numeric::poly::IntPoly;

    use super::*;

    #[test]
    fn lazy_wrong_answers_fail() {
        let budget = Budget::unhurried();
        let list = |values: &[i64]| {
            values
                .iter()
                .map(|&value| Integer::from(value))
                .collect::<Vec<_>>()
        };
        let roots = RealAlgebraic::real_roots(&IntPoly::new(list(&[-3, 0, 1])), &budget).unwrap();
        let repeats = |root: usize, period| {
            periodic(&roots[root], &list(&[1]), &list(period), &budget)
                .unwrap()
                .passed()
        };
        assert!(
            repeats(1, &[1, 2])
                && !repeats(1, &[1])
                && !repeats(1, &[1, 2, 1])
                && !repeats(0, &[1, 2])
        );
        let value: Rational = "7/3".parse().unwrap();
        assert!(!finite(&value, &list(&[2]), &budget).unwrap().passed());
        assert!(
            !finite(&value, &list(&[3, -2, 2]), &budget)
                .unwrap()
                .passed()
        );
        assert!(
            !leading(&value, &value, &list(&[2, 2]), &budget)
                .unwrap()
                .passed()
        );
    }
}
