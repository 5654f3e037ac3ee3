//! Getting a claim ready for the judge, which knows no limits, series, infinite sums or order terms.

mod edges;
mod estimates;
mod order_terms;
mod primes;

use veracas_parser::{Link, Member, Node, Relation, Syntax};

use super::asymptotic::{order_term, refuse_little_o};
use super::closed_form::{ClosedForm, closed_form, holds_throughout, is_infinite};
use super::definite::is_definite;
use super::open_integrals::{at_bounds, spelled_like};
use super::series::is_series;
use crate::answer::Refusal;
use crate::call::Call;
use crate::judgement::{Grounds, no_value};
use crate::setting::Setting;
use crate::text::brief;
use crate::unfold::unfold;

/// Whether a claim is better judged with its value in its place.
fn is_settled(node: &Node) -> bool {
    is_infinite(node) || is_definite(node) || is_series(node)
}

/// Replaces the limits, sums and definite integrals in the parts of a claim. One that is
/// not found, or fails its check, stays: an integral is then left to quadrature.
pub(super) fn settle<'s>(
    parts: impl IntoIterator<Item = &'s mut Syntax>,
    setting: &Setting,
    call: &mut Call,
) -> Result<Grounds, Refusal> {
    let mut parts: Vec<&mut Syntax> = parts.into_iter().collect();
    parts
        .iter()
        .try_for_each(|part| refuse_little_o(part, setting))?;
    primes::give_arguments(&mut parts, setting);
    let written: Vec<Syntax> = parts.iter().map(|part| (**part).clone()).collect();
    let mut grounds = replace(&mut parts, setting, call)?;
    for (old, new) in written.iter().zip(&parts) {
        note_changes(old, new, call);
        new.walk(|part| {
            if is_infinite(part.node()) {
                grounds.unknown.get_or_insert_with(|| brief(part));
            }
        });
    }
    call.rests_on_estimates = grounds.is_estimated();
    Ok(grounds)
}

/// Notes each side that is no longer as the caller wrote it.
fn note_changes(old: &Syntax, new: &Syntax, call: &mut Call) {
    if old == new {
        return;
    }
    call.worked_out.push(new.clone());
    if old.is_formula() {
        for (old, new) in old.children().into_iter().zip(new.children()) {
            note_changes(old, new, call);
        }
    }
}

fn replace(
    parts: &mut [&mut Syntax],
    setting: &Setting,
    call: &mut Call,
) -> Result<Grounds, Refusal> {
    let mut settler = Settler {
        grounds: Grounds::default(),
        known: Vec::new(),
    };
    for part in parts.iter_mut() {
        **part = settler.visit(part, setting, call)?;
    }
    let mut grounds = settler.grounds;
    if !parts
        .iter()
        .any(|part| part.any(|node| is_infinite(node) || order_term(node).is_some()))
    {
        return Ok(grounds);
    }
    let mut finish = |members: &mut [Syntax]| {
        order_terms::fill(members, &mut grounds, setting, call)?;
        estimates::fill(members, &mut grounds, setting, call)
    };
    if !parts.iter().any(|part| part.is_formula()) {
        let mut members: Vec<Syntax> = parts.iter().map(|part| (**part).clone()).collect();
        finish(&mut members)?;
        parts
            .iter_mut()
            .zip(members)
            .for_each(|(part, member)| **part = member);
    }
    for part in parts {
        if let Node::Chain(_, links) = part.node() {
            let is_equality = links
                .iter()
                .all(|(relation, _)| *relation == Relation::Equal);
            if is_equality || !part.any(|node| order_term(node).is_some()) {
                let mut members: Vec<Syntax> = part.children().into_iter().cloned().collect();
                finish(&mut members)?;
                let mut members = members.into_iter();
                **part = part.map(|old| members.next().unwrap_or_else(|| old.clone()));
            }
        }
        if part.any(|node| order_term(node).is_some()) {
            return Err(order_terms::unreadable());
        }
    }
    Ok(grounds)
}

/// The members of a derivation come to [`settle`] without their links, and are then taken to be equated.
pub(super) fn require_equated_order_terms(members: &[Member]) -> Result<(), Refusal> {
    let is_unequal = |member: &Member| matches!(member.link, Link::Relation(relation) if relation != Relation::Equal);
    let has_order_term = |member: &Member| order_terms::has_order_term(&member.syntax);
    match members.iter().any(is_unequal) && members.iter().any(has_order_term) {
        true => Err(order_terms::unreadable()),
        false => Ok(()),
    }
}

struct Settler {
    grounds: Grounds,
    known: Vec<(Syntax, Syntax)>,
}

fn has_free_bounds(node: &Node) -> bool {
    matches!(node, Node::Iterated { from, to, .. } if !(from.variables().is_empty() && to.variables().is_empty()))
}

impl Settler {
    /// Its formula, if that needs no conditions. Otherwise the sum stays, and is sampled.
    fn finite_sum(
        &mut self,
        sum: &Syntax,
        setting: &Setting,
        call: &mut Call,
    ) -> Result<Syntax, Refusal> {
        let found = match closed_form(sum, setting, call) {
            Err(Refusal::Declined(_) | Refusal::Invalid(_)) => None,
            found => found?.filter(|found| found.checked.passed()),
        };
        let understood = crate::claim::counting(sum);
        if let Some(found) = &found
            && !holds_throughout(&found.conditions, &setting.assuming(&understood))?
        {
            return Ok(sum.clone());
        }
        let Some(ClosedForm {
            value: Some(shown),
            checked,
            ..
        }) = found
        else {
            return Ok(sum.clone());
        };
        self.grounds.understood.extend(understood);
        self.grounds
            .facts
            .push(format!("`{}` is {}", brief(sum), brief(&shown.syntax)));
        self.grounds.add(checked, Vec::new());
        Ok(shown.syntax)
    }

    fn visit(
        &mut self,
        syntax: &Syntax,
        setting: &Setting,
        call: &mut Call,
    ) -> Result<Syntax, Refusal> {
        if !syntax.any(|node| is_settled(node) || has_free_bounds(node)) {
            return Ok(syntax.clone());
        }
        if has_free_bounds(syntax.node()) && !is_infinite(syntax.node()) {
            return self.finite_sum(syntax, setting, call);
        }
        if !is_settled(syntax.node()) {
            // Under a binder or in one piece, a value's conditions would not be those of the whole.
            if syntax.binder().is_some() || matches!(syntax.node(), Node::Piecewise(_)) {
                return Ok(syntax.clone());
            }
            let inner = syntax.try_map(|part| self.visit(part, setting, call))?;
            return Ok(at_bounds(&inner, setting.field).unwrap_or(inner));
        }
        let syntax = &unfold(syntax, call.budget)?;
        if !is_settled(syntax.node()) {
            return self.visit(syntax, setting, call);
        }
        if let Some((_, value)) = self.known.iter().find(|(own, _)| own == syntax) {
            return Ok(value.clone());
        }
        let found = match closed_form(syntax, setting, call) {
            Err(Refusal::Declined(_)) if !is_series(syntax.node()) => None,
            Ok(Some(found)) if is_infinite(syntax.node()) => {
                Some(edges::with_edges(syntax, found, setting, call)?)
            }
            found => found?,
        };
        let found = found.filter(|found| found.checked.passed());
        if found.is_none() && is_series(syntax.node()) {
            return Err(Refusal::Declined(format!(
                "The terms of `{}` could not be checked.",
                brief(syntax)
            )));
        }
        let mut open = self.known.iter().filter(|(own, value)| own == value);
        let mut value = open
            .find_map(|(own, _)| spelled_like(syntax, own))
            .unwrap_or_else(|| syntax.clone());
        if let Some(ClosedForm {
            value: Some(shown),
            checked,
            ..
        }) = &found
            && is_definite(syntax.node())
            && checked.is_proved()
        {
            value = shown.syntax.clone();
        } else if let Some(found) = found {
            let name = brief(syntax);
            self.grounds.facts.push(match &found.value {
                Some(shown) => format!("`{name}` is {}", brief(&shown.syntax)),
                None => format!("`{name}` {}", found.remark.unwrap_or_default()),
            });
            self.grounds.add(found.checked, found.conditions);
            value = found.value.map_or_else(no_value, |shown| shown.syntax);
        }
        self.known.push((syntax.clone(), value.clone()));
        Ok(value)
    }
}
