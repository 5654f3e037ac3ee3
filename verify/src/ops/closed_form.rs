//! Limits, sums and definite integrals inside an expression or a claim, replaced by their checked values.

use veracas_parser::{Name, Node, Syntax};

use super::definite::{by_regions, integral_of};
use super::exceptions::{Negligible, is_exception};
use super::limit::checked_limit;
use super::operations::carry_out;
use super::series::{closed_series, is_series};
use super::sum::{Range, checked_sum};
use crate::answer::Refusal;
use crate::call::{Call, Shown};
use crate::check::Checked;
use crate::check::approach::infinite_sign;
use crate::claim::shape::{all, is_scalar};
use crate::claim::{self, Claim};
use crate::domain::{Domain, tidy};
use crate::setting::Setting;
use crate::text::brief;

/// What a limit, a sum or an integral came to.
pub(super) struct ClosedForm {
    /// `None` if it does not exist, or diverges to no infinity.
    pub value: Option<Shown>,
    pub checked: Checked,
    pub conditions: Vec<Syntax>,
    /// What is to be said of it, after its name: "diverges".
    pub remark: Option<String>,
}

pub(super) fn require_number(argument: &str, syntax: &Syntax) -> Result<(), Refusal> {
    match is_scalar(syntax) {
        true => Ok(()),
        false => Err(Refusal::Invalid(format!(
            "`{argument}` must be one expression, not a list, a set or a relation. For a matrix, write the operation inside `simplify`."
        ))),
    }
}

/// What was assumed on the way, and what the value needs of the parameters to be defined.
pub(super) fn conditions_of(
    value: Option<&Syntax>,
    mut assumed: Vec<Syntax>,
    var: &Name,
    setting: &Setting,
) -> Result<Vec<Syntax>, Refusal> {
    if let Some(value) = value {
        let own = Domain::of(value, &setting.assuming(&assumed))?.conditions;
        assumed.extend(own.into_iter().filter(|condition| !condition.mentions(var)));
    }
    tidy(&assumed, setting)
}

/// An expression whose limits and sums are replaced.
pub(crate) struct Replaced {
    pub syntax: Syntax,
    /// `None` if nothing was.
    pub checked: Option<Checked>,
    pub conditions: Vec<Syntax>,
}

impl Replaced {
    fn record(&mut self, checked: Checked, conditions: Vec<Syntax>) {
        self.checked = Some(self.checked.take().into_iter().fold(checked, Checked::and));
        for condition in conditions {
            if !self.conditions.contains(&condition) {
                self.conditions.push(condition);
            }
        }
    }

    /// Adds its checks and conditions to those of the operation around it.
    pub(super) fn before(mut self, outer: ClosedForm) -> ClosedForm {
        self.record(outer.checked.clone(), outer.conditions);
        ClosedForm {
            checked: self.checked.unwrap_or(outer.checked),
            conditions: self.conditions,
            ..outer
        }
    }
}

pub(super) fn holds_throughout(conditions: &[Syntax], setting: &Setting) -> Result<bool, Refusal> {
    Ok(conditions.is_empty()
        || claim::judge(&Claim::everywhere(all(conditions.to_vec())), setting)?
            .ruling
            .holds())
}

/// The body of a limit, a series or a sum in `var`, with the operations inside it carried out for
/// the values of `var` that meet `inside`.
pub(super) fn within(
    body: &Syntax,
    var: &Name,
    inside: &[Syntax],
    negligible: Negligible,
    setting: &Setting,
    call: &mut Call,
) -> Result<Replaced, Refusal> {
    let done = carry_out(body, &setting.assuming(inside), call)?;
    if done.is_changed() && infinite_sign(&done.syntax).is_some() {
        return Err(Refusal::Declined(format!(
            "`{}` is infinite there, so it has no values to work with.",
            brief(body)
        )));
    }
    // Where the formula for a derivative fails it has no value, but a limit or a sum has another.
    let is_derivative = !body.any(|node| {
        matches!(
            node,
            Node::Limit { .. } | Node::Iterated { .. } | Node::Integral { .. }
        )
    });
    let is_harmless = |condition: &&Syntax| {
        !condition.mentions(var)
            || (is_derivative && is_exception(condition))
            || negligible.covers(condition, var)
    };
    for condition in done.conditions.iter().filter(|own| !is_harmless(own)) {
        if !holds_throughout(std::slice::from_ref(condition), &setting.assuming(inside))? {
            return Err(Refusal::Declined(format!(
                "An operation inside was carried out only for {}. Work that one out first.",
                brief(condition)
            )));
        }
    }
    Ok(Replaced {
        conditions: done
            .conditions
            .iter()
            .filter(|condition| !condition.mentions(var))
            .cloned()
            .collect(),
        checked: done.checked,
        syntax: done.syntax,
    })
}

pub(super) fn is_infinite(node: &Node) -> bool {
    match node {
        Node::Limit { .. } => true,
        Node::Iterated { from, to, .. } => infinite_sign(from).or(infinite_sign(to)).is_some(),
        _ => false,
    }
}

/// The value of a limit, a series, a sum or a definite integral; `None` for any other node.
pub(super) fn closed_form(
    syntax: &Syntax,
    setting: &Setting,
    call: &mut Call,
) -> Result<Option<ClosedForm>, Refusal> {
    if let Some(integral) = integral_of(syntax) {
        return by_regions(&integral, setting, call);
    }
    match syntax.node() {
        node @ Node::Unknown { args, .. } if is_series(node) => {
            closed_series(args, setting, call).map(Some)
        }
        Node::Limit {
            body,
            var,
            to,
            side,
        } => match body.node() {
            Node::Iterated {
                body: term,
                var: k,
                from,
                to: end,
                product,
            } if *end == Syntax::variable(var.clone())
                && infinite_sign(to) == Some(1)
                && !term.mentions(var)
                && !from.mentions(var) =>
            {
                checked_sum(
                    term,
                    &Range {
                        var: k,
                        from,
                        to,
                        is_product: *product,
                    },
                    setting,
                    call,
                )
                .map(Some)
            }
            _ => checked_limit(body, var, to, *side, setting, call).map(Some),
        },
        Node::Iterated {
            body,
            var,
            from,
            to,
            product,
        } => checked_sum(
            body,
            &Range {
                var,
                from,
                to,
                is_product: *product,
            },
            setting,
            call,
        )
        .map(Some),
        _ => Ok(None),
    }
}

/// For `carry_out`: the value of a limit or a sum. `None` leaves the node to be written out.
pub(super) fn carried_out(
    syntax: &Syntax,
    setting: &Setting,
    call: &mut Call,
) -> Result<Option<super::entries::Rewritten>, Refusal> {
    let is_finite = !is_infinite(syntax.node()) && !is_series(syntax.node());
    if let Node::Iterated {
        body,
        var,
        from,
        to,
        product,
    } = syntax.node()
        && (Range {
            var,
            from,
            to,
            is_product: *product,
        })
        .is_short()
        && !body.any(|node| matches!(node, Node::Limit { .. } | Node::Iterated { .. }))
    {
        return Ok(None);
    }
    let found = match closed_form(syntax, setting, call) {
        Err(Refusal::Declined(_)) if is_finite => None,
        found => found?,
    };
    let Some(found) = found else {
        return Ok(None);
    };
    match found.value {
        Some(shown) => Ok(Some(super::entries::Rewritten {
            shown,
            checked: found.checked,
            conditions: found.conditions,
        })),
        None if found.checked.passed() => Err(Refusal::Invalid(format!(
            "`{}` {}.",
            brief(syntax),
            found.remark.unwrap_or_default()
        ))),
        None => Err(Refusal::Declined(format!(
            "The value of `{}` was not found.",
            brief(syntax)
        ))),
    }
}
