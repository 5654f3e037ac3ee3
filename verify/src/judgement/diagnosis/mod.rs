//! Why a step broke: the smallest edit that makes it true. No repair is shown unless it is checked.

mod edits;
mod meter;
mod relations;

use veracas_engine::{Expr, simplify};
use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_numeric::{Outcome, Rational};
use veracas_parser::{Node, Relation, Syntax};

use self::edits::{Edit, Slip, closing_edits, negated};
pub(super) use self::relations::of_relations;
use super::{Comparison, Diagnosis, Neighbours};
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::algebra::attempt;
use crate::claim::point::fraction;
use crate::claim::shape::{comparison, is_scalar, mirrored};
use crate::claim::{self, Witness};

use crate::number::{self, Values};
use crate::setting::Setting;
use crate::text::{shortened, size};

const MOST_NODES: usize = 400;
/// How many edits that fit the samples are put to the full check.
const MOST_CHECKED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

impl Side {
    fn name(self) -> &'static str {
        if self == Self::Left { "left" } else { "right" }
    }
}

/// A diagnosis is a help, so what cannot be evaluated only means that there is none.
fn optional<T: Default>(result: Result<T, Refusal>) -> Result<T, Refusal> {
    match result {
        Err(Refusal::Declined(_) | Refusal::Invalid(_)) => Ok(T::default()),
        other => other,
    }
}

pub(super) fn of_comparison(
    step: &Comparison,
    witness: &Witness,
    difference: Option<&Syntax>,
    in_region: Option<String>,
    neighbours: Neighbours,
    call: &Call,
    setting: &Setting,
) -> Result<Option<Diagnosis>, Refusal> {
    let in_region = in_region.map(|message| Diagnosis::remark("region", message));
    if !matches!(
        step.relation,
        Relation::Equal | Relation::NotEqual | Relation::Approx
    ) {
        let turned = Comparison {
            relation: mirrored(step.relation),
            ..step.clone()
        };
        let repaired = call.print(
            &step
                .left
                .clone()
                .compare(turned.relation, step.right.clone()),
        );
        let flipped = Diagnosis {
            repaired: Some(repaired),
            ..Diagnosis::remark("direction", "The inequality points the wrong way.".into())
        };
        return Ok(if turned.rule(setting)?.ruling.holds() {
            Some(flipped)
        } else {
            in_region
        });
    }
    if in_region.is_some()
        || !step.is_exact_equality()
        || size(&step.left) + size(&step.right) > MOST_NODES
    {
        return Ok(in_region);
    }
    let is_decimal = |side: &Syntax| {
        side.any(|node| matches!(node, Node::Number(number) if number.exponent < 0))
            && rational_of(side).is_some()
    };
    if [&step.left, &step.right]
        .into_iter()
        .filter(|side| is_decimal(side))
        .count()
        == 1
        && witness.values.is_empty()
    {
        let (decimal, other) = if is_decimal(&step.left) {
            (&step.left, &step.right)
        } else {
            (&step.right, &step.left)
        };
        if Comparison::new(other, Relation::Approx, decimal)
            .rule(setting)?
            .ruling
            .holds()
        {
            return Ok(Some(Diagnosis::remark(
                "rounding",
                format!(
                    "`{}` is rounded correctly, but is not exact. Write `≈`, or give a `tolerance`.",
                    shortened(call.print(decimal))
                ),
            )));
        }
    }
    let mut edits = optional(ranked_edits(step, witness, neighbours, setting))?;
    edits.truncate(MOST_CHECKED);
    let (slips, others): (Vec<_>, Vec<_>) = edits
        .into_iter()
        .partition(|(_, edit)| edit.slip < Slip::Number);
    let has_variables = !witness.values.is_empty();
    let first_that_works = |edits: Vec<(Side, Edit)>| -> Result<Option<Diagnosis>, Refusal> {
        for (side, edit) in edits {
            let old = if side == Side::Left {
                &step.left
            } else {
                &step.right
            };
            if repairs(step, side, &edit.apply(old), setting)? {
                return Ok(Some(worded(&edit, side, old, call)));
            }
        }
        Ok(None)
    };
    if let Some(found) = first_that_works(slips)? {
        return Ok(Some(found));
    }
    if has_variables && let Some(found) = optional(factor(step, witness, call, setting))? {
        return Ok(Some(found));
    }
    match first_that_works(others)? {
        Some(found) => Ok(Some(found)),
        None => difference.map_or(Ok(None), |difference| {
            optional(missing(step, difference, call, setting))
        }),
    }
}

fn repairs(
    step: &Comparison,
    side: Side,
    new: &Syntax,
    setting: &Setting,
) -> Result<bool, Refusal> {
    let repaired = if side == Side::Left {
        step.between(new.clone(), step.right.clone())
    } else {
        step.between(step.left.clone(), new.clone())
    };
    Ok(repaired.rule(setting)?.ruling.holds())
}

/// The counterexample, and a few points near it that are in general position.
fn points_near(witness: &Witness, setting: &Setting) -> Vec<Values> {
    let is_whole = setting.assumptions.iter().any(|assumption| {
        matches!(assumption.node(), Node::In(..))
            || comparison(assumption).is_some_and(|(_, relation, _)| relation == Relation::Equal)
    });
    let shifted = |round: i64| {
        let shifts = (1..).map(|place| {
            if is_whole {
                Rational::from(round * place)
            } else {
                fraction(round * (37 + 11 * place), 257)
            }
        });
        witness
            .values
            .iter()
            .zip(shifts)
            .map(|((name, value), shift)| (name.clone(), value.clone() + syntax_of(&shift)))
            .collect()
    };
    let is_bounded = setting
        .assumptions
        .iter()
        .any(|assumption| !matches!(assumption.node(), Node::In(..)));
    let mut points = vec![witness.values.clone()];
    points.extend(
        [1, 2]
            .into_iter()
            .filter(|_| !witness.values.is_empty())
            .map(shifted)
            .filter(|point: &Values| {
                !is_bounded
                    || setting.assumptions.iter().all(|assumption| {
                        !matches!(
                            number::outcome_at(assumption, point, setting),
                            Ok(Outcome::Truth(false))
                        )
                    })
            }),
    );
    points
}

/// The sum of all entries, weighted so that errors in two of them do not cancel.
fn as_one_number(side: &Syntax) -> Option<Syntax> {
    match side.node() {
        Node::List(items) | Node::Tuple(items) => items
            .iter()
            .map(as_one_number)
            .reduce(|sum, item| Some(sum? * syntax_of(&fraction(7, 5)) + item?))?,

        _ => is_scalar(side).then(|| side.clone()),
    }
}

fn ranked_edits(
    step: &Comparison,
    witness: &Witness,
    neighbours: Neighbours,
    setting: &Setting,
) -> Result<Vec<(Side, Edit)>, Refusal> {
    let points = points_near(witness, setting);
    let mut ranked = Vec::new();
    for side in [Side::Right, Side::Left]
        .into_iter()
        .take(if neighbours.left_is_sound { 1 } else { 2 })
    {
        if !neighbours.is_step && !ranked.is_empty() {
            break;
        }
        let compared = |new: &Syntax| {
            let trial = if side == Side::Left {
                step.between(new.clone(), step.right.clone())
            } else {
                step.between(step.left.clone(), new.clone())
            };
            let [left, right] = trial.sides(setting.budget).ok()?;
            Some(
                [as_one_number(&left)?, as_one_number(&right)?]
                    .map(|side| witness.restate(&side, setting.budget)),
            )
        };
        let old = if side == Side::Left {
            &step.left
        } else {
            &step.right
        };
        // The first member is the problem, so its numbers are changed only if those of the answer cannot be.
        let is_last_resort = !ranked.is_empty();
        for mut edit in closing_edits(old, &compared, &points, setting)? {
            if is_last_resort && edit.slip != Slip::Sign {
                continue;
            }
            if !edit.is_small(old) {
                edit.slip = Slip::Number;
            }
            // One slip in a middle line breaks two steps, and its repair mends both.
            let mends_next = match neighbours.broken_next {
                Some(next) if side == Side::Right && ranked.len() < 8 => claim::seems_to_hold(
                    &next
                        .between(edit.apply(old), next.right.clone())
                        .formula(setting.budget)?,
                    setting,
                )?,
                _ => false,
            };
            let is_whole_side = edit.change(old).0 == old && edit.slip == Slip::Number;
            ranked.push((
                (
                    !mends_next,
                    edit.slip == Slip::Number && !is_whole_side,
                    edit.slip == Slip::Number,
                    side == Side::Left,
                    edit.slip,
                ),
                side,
                edit,
            ));
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    // Almost any number in a constant can be solved for, which explains nothing.
    ranked.retain(|(_, side, edit)| {
        edit.slip < Slip::Number || *side == Side::Right || !witness.values.is_empty()
    });
    Ok(ranked
        .into_iter()
        .map(|(_, side, edit)| (side, edit))
        .collect())
}

fn worded(edit: &Edit, side: Side, old: &Syntax, call: &Call) -> Diagnosis {
    let show = |syntax: &Syntax| shortened(call.print(&without_ones(syntax)));
    let (term, new_term, sum) = edit.in_context(old);
    let (from, to) = if edit.slip == Slip::Sign || size(&term) <= 12 {
        (&term, &new_term)
    } else {
        edit.change(old)
    };
    let (what, within) = match () {
        _ if from == old => ("", String::new()),
        _ if *from != term => ("the number ", format!(" in `{}`", show(&term))),
        _ if matches!(sum.node(), Node::List(_) | Node::Tuple(_)) => {
            ("the entry ", format!(" in `{}`", show(&sum)))
        }
        _ if sum == *old => ("the term ", String::new()),
        _ => ("the term ", format!(" in `{}`", show(&sum))),
    };
    Diagnosis {
        kind: if edit.slip == Slip::Sign {
            "sign"
        } else {
            "number"
        },
        message: format!(
            "On the {}, {what}`{}`{within} should be `{}`.",
            side.name(),
            show(from),
            show(to)
        ),
        side: Some(side.name()),
        from: Some(call.print(from)),
        to: Some(call.print(&without_ones(to))),
        repaired: Some(call.print(&without_ones(&edit.apply(old)))),
    }
}

/// `x` for `1*x` and `x^1`.
fn without_ones(syntax: &Syntax) -> Syntax {
    let one = Syntax::integer(1);
    claim::shape::rewrite(syntax, &mut |part| match part.node() {
        Node::Power(base, exponent) if *exponent == one => base.clone(),
        Node::Product(factors)
            if factors[0].value == one
                && !factors[1].divides
                && !factors[1].value.variables().is_empty() =>
        {
            match &factors[1..] {
                [only] => only.value.clone(),
                rest => Node::Product(rest.to_vec()).into(),
            }
        }
        _ => part,
    })
}

fn simplified(syntax: &Syntax, setting: &Setting) -> Result<Option<Syntax>, Refusal> {
    let context = setting.context()?;
    let Some(whole) = attempt(Expr::from_syntax(syntax, &context))?
        .filter(super::difference::is_quick_to_simplify)
    else {
        return Ok(None);
    };
    Ok(attempt(simplify(&whole, &context))?.map(|value| value.to_syntax()))
}

fn on_right(kind: &'static str, message: String, repaired: &Syntax, call: &Call) -> Diagnosis {
    Diagnosis {
        side: Some("right"),
        repaired: Some(call.print(repaired)),
        ..Diagnosis::remark(kind, message)
    }
}

/// The right side is off by a short factor.
fn factor(
    step: &Comparison,
    witness: &Witness,
    call: &Call,
    setting: &Setting,
) -> Result<Option<Diagnosis>, Refusal> {
    let [left, right] = step.sides(setting.budget)?;
    if !is_scalar(&left)
        || !is_scalar(&right)
        || size(&left) + size(&right) > 100
        || super::difference::has_huge_power(&(left.clone() - right.clone()))
    {
        return Ok(None);
    }
    let Some(ratio) = simplified(&(left / right), setting)?
        .filter(|ratio| size(ratio) <= 7 && 2 * size(ratio) <= size(&step.right) + 2)
    else {
        return Ok(None);
    };
    let is_own = ratio
        .variables()
        .iter()
        .all(|name| witness.values.contains_key(name));
    let repaired = ratio.clone() * step.right.clone();
    if !is_own || ratio == Syntax::integer(0) || !repairs(step, Side::Right, &repaired, setting)? {
        return Ok(None);
    }
    let message = match rational_of(&ratio) {
        Some(ratio) if ratio == -Rational::ONE => "The right side has the wrong sign.".into(),
        Some(ratio) if ratio > Rational::ONE => {
            format!("The right side is {ratio} times too small.")
        }
        Some(ratio) if ratio > Rational::ZERO => format!(
            "The right side is {} times too large.",
            Rational::ONE / ratio
        ),
        _ => format!("A factor `{}` is missing on the right.", call.print(&ratio)),
    };
    Ok(Some(on_right("factor", message, &repaired, call)))
}

/// A term is missing or extra; or, failing that, the value that the right side should have.
fn missing(
    step: &Comparison,
    difference: &Syntax,
    call: &Call,
    setting: &Setting,
) -> Result<Option<Diagnosis>, Refusal> {
    let terms = if let Node::Sum(terms) = step.right.node() {
        terms.clone()
    } else {
        vec![step.right.clone()]
    };
    let joined = |mut terms: Vec<Syntax>| {
        if terms.len() == 1 {
            terms.remove(0)
        } else {
            Node::Sum(terms).into()
        }
    };
    let surplus = call.print(&negated(difference));
    let is_constant = step.left.variables().is_empty() && step.right.variables().is_empty();
    let (kind, message, repaired) = match terms
        .iter()
        .position(|term| terms.len() > 1 && call.print(term) == surplus)
    {
        Some(place) => (
            "term",
            format!("The term `{surplus}` on the right does not belong."),
            joined([&terms[..place], &terms[place + 1..]].concat()),
        ),
        None if !is_constant
            && !matches!(difference.node(), Node::Sum(_))
            && size(difference) <= 16 =>
        {
            (
                "term",
                format!(
                    "A term `{}` is missing on the right.",
                    call.print(difference)
                ),
                joined([terms, vec![difference.clone()]].concat()),
            )
        }
        None => match simplified(&step.left, setting)?
            .filter(|value| size(value) <= 2 * size(&step.right) + 4 && *value != step.left)
        {
            Some(value) => (
                "value",
                format!(
                    "The right side should be `{}`.",
                    shortened(call.print(&value))
                ),
                value,
            ),
            None if size(difference) > size(&step.left) => return Ok(None),
            None => (
                "term",
                format!(
                    "The right side lacks `{}`.",
                    shortened(call.print(difference))
                ),
                step.right.clone() + difference.clone(),
            ),
        },
    };
    Ok(repairs(step, Side::Right, &repaired, setting)?
        .then(|| on_right(kind, message, &repaired, call)))
}
