//! The diagnosis of a broken step between equations or inequalities.

use veracas_parser::{Relation, Syntax};

use super::edits::{Edit, closing_edits};
use super::{MOST_CHECKED, MOST_NODES, Side, on_right, optional, worded};
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::shape::{comparison, is_scalar, mirrored};
use crate::claim::{self, Witness};
use crate::domain::{Domain, tidy};
use crate::judgement::relations::implies;
use crate::judgement::{Diagnosis, Relations, listed};
use crate::setting::Setting;
use crate::text::{shortened, size};

/// An edit of `second` that gives it the solutions of `first`, one of which is `witness`.
pub(crate) fn of_relations(
    first: &Syntax,
    second: &Syntax,
    witness: &Witness,
    call: &Call,
    setting: &Setting,
) -> Result<Option<Diagnosis>, Refusal> {
    let Some((left, relation, right)) =
        comparison(second).filter(|_| size(second) <= MOST_NODES / 4)
    else {
        return Ok(None);
    };
    let mends =
        |new: &Syntax| Ok::<_, Refusal>(Relations::compare(first, new, setting)?.are_equivalent());
    let flipped = left.clone().compare(mirrored(relation), right.clone());
    if flipped != *second && mends(&flipped)? {
        return Ok(Some(on_right(
            "direction",
            format!(
                "The inequality points the wrong way: it should be `{}`.",
                shortened(call.print(&flipped))
            ),
            &flipped,
            call,
        )));
    }
    let divisors = tidy(
        &Domain::of(second, setting)?.beyond(&Domain::of(first, setting)?, setting)?,
        setting,
    )?;
    if !divisors.is_empty() && implies(first, second, &setting.assuming(&divisors))?.holds() {
        let (region, place) = (listed(&divisors, call), witness.place("", call.budget)?);
        return Ok(Some(Diagnosis::remark(
            "region",
            format!(
                "It holds only for {region}, so {place} is lost. If that case cannot arise, say so in `assume`."
            ),
        )));
    }
    // An inequality changes where its sides are equal, so that is the point to fit.
    let boundary = match comparison(first) {
        Some((a, own, b)) if own != Relation::Equal => optional(claim::counterexample(
            &claim::Claim::everywhere(claim::shape::truth(false)),
            &setting.assuming(&[a.clone().compare(Relation::Equal, b.clone())]),
        ))?,
        _ => None,
    };
    let witness = boundary.as_ref().unwrap_or(witness);
    let compared = |new: &Syntax| {
        comparison(new)
            .filter(|(left, _, right)| is_scalar(left) && is_scalar(right))
            .map(|(left, _, right)| [left, right].map(|side| witness.restate(side, call.budget)))
    };
    let mut edits = optional(closing_edits(
        second,
        &compared,
        std::slice::from_ref(&witness.values),
        setting,
    ))?;
    // The part that this step changed is the likelier place for a slip.
    let was_there = |edit: &Edit| {
        let (term, ..) = edit.in_context(second);
        first.any(|node| node == term.node())
    };
    // Best of all is an edit after which the step only moves terms.
    let only_moves = |edit: &Edit| {
        let new = edit.apply(second);
        let Some(((a, _, b), (c, _, d))) = comparison(first).zip(comparison(&new)) else {
            return false;
        };
        let same = (a.clone() - b.clone()).pow(Syntax::integer(2)).compare(
            Relation::Equal,
            (c.clone() - d.clone()).pow(Syntax::integer(2)),
        );
        claim::seems_to_hold(&same, setting).unwrap_or(false)
    };
    edits.truncate(6 * MOST_CHECKED);
    edits.sort_by_cached_key(|edit| (!only_moves(edit), was_there(edit), edit.slip));
    for edit in edits.iter().take(2 * MOST_CHECKED) {
        if mends(&edit.apply(second))? {
            let found = worded(edit, Side::Right, second, call);
            return Ok(Some(Diagnosis {
                message: found.message.replacen("On the right, t", "T", 1).replacen(
                    "On the right, ",
                    "",
                    1,
                ),
                ..found
            }));
        }
    }
    Ok(None)
}
