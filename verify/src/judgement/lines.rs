//! A derivation whose members are equations, inequalities or formulas.

use std::collections::BTreeSet;

use veracas_numeric::Field;
use veracas_parser::{Link, Member, Name, Node, NumberSet, Relation, Syntax, Trap};

use super::derivation::{Derivation, MOST_DIAGNOSED};
use super::relations::implies;
use super::{Judgement, Relations, SolutionSets, judge_statement, warn_of_rescues};
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::shape::{all, comparison, truth};
use crate::claim::{self, Decision, Ruling};
use crate::setting::Setting;
use crate::text::{brief, clause};

pub(super) fn of_relations(
    members: &[Member],
    traps: &[&Trap],
    call: &mut Call,
    setting: &Setting,
) -> Result<Derivation, Refusal> {
    let formulas: Vec<&Syntax> = members.iter().map(|member| &member.syntax).collect();
    let setting = &claim::with_complex_unknowns(&formulas, setting);
    let (first, last) = (formulas[0], formulas[formulas.len() - 1]);
    let mut steps: Vec<Judgement> = Vec::new();
    let mut has_widened = false;
    let (mut defined, mut before) = (setting.clone(), first);
    let mut known = first.variables();
    known.extend(setting.assumptions.iter().flat_map(Syntax::variables));
    for (place, &line) in formulas[1..].iter().enumerate() {
        let is_definition = defines_a_letter(line, &known);
        known.extend(line.variables());
        if is_definition {
            defined = defined.assuming(std::slice::from_ref(line));
            steps.push(Judgement::new(Decision {
                ruling: Ruling::Proved("it defines a new letter"),
                field: setting.field,
            }));
            continue;
        }
        let pair = &[std::mem::replace(&mut before, line), line];
        // Anything follows from a false statement, so one about numbers alone is checked itself.
        if place == 0 && first.variables().is_empty() {
            let mut own = judge_statement(first, false, call, setting)?;
            if !own.ruling.holds() {
                own.summary = format!("The first line is itself at fault. {}", own.summary);
                steps.push(own);
                continue;
            }
        }
        let unchecked = &pair[usize::from(place > 0)..];
        if let Some(slip) = slip_in_arithmetic(unchecked, call, setting)? {
            steps.push(slip);
            continue;
        }
        let is_intact = steps.iter().all(|step| !step.is_refuted());
        let (relations, setting) = compare(pair, setting, &defined)?;
        let mut step =
            relations.as_step((place > 0 && is_intact).then_some(first), call, setting)?;
        let link = members[place + 1].link;
        // Boolean formulas are rewritten as expressions are, unless an arrow says otherwise.
        let is_rewriting = link != Link::Implies && pair.iter().all(|formula| is_boolean(formula));
        if (link == Link::Iff || is_rewriting) && step.ruling.holds() && !relations.are_equivalent()
        {
            step = relations.as_equivalence(call, setting)?;
        } else if pair.iter().all(|formula| formula.variables().is_empty()) && !is_intact {
            step = judge_statement(pair[1], false, call, setting)?;
        } else if step.is_refuted()
            && steps.iter().filter(|step| step.is_refuted()).count() < MOST_DIAGNOSED
        {
            relations.diagnose(&mut step, call, setting)?;
            warn_of_rescues(traps, pair, call, &|sides| {
                Ok(Relations::compare(&sides[0], &sides[1], setting)?.are_equivalent())
            })?;
        }
        has_widened |= step.warning.is_some();
        if relations.are_equivalent()
            && let Some(place) = complex_difference(pair, setting)?
        {
            let message = format!(
                "Neither line has a real solution, so either follows from the other. But {place} satisfies only the first"
            );
            step.warning = Some(("no-real-solution", message));
        }
        steps.push(step);
    }
    let setting = &defined;
    let mut derivation = Derivation::new(steps);
    let is_broken = matches!(derivation.ruling, Ruling::Refuted(_));
    if is_broken && formulas.len() > 2 && !first.variables().is_empty() {
        derivation.end_result_holds = Relations::compare(first, last, setting)?.concludes();
        if derivation.steps[0].is_refuted() && is_system(&formulas, setting)? {
            let hint = "Each line is read as following from the one before. If the first lines are a system, join them with `and`";
            derivation.steps[0].warning = Some(("system-as-steps", hint.into()));
        }
    } else if has_widened && !is_broken {
        match implies(last, first, setting)? {
            Ruling::Refuted(witness) => {
                derivation.end_result_holds = Some(false);
                derivation.summary = format!(
                    ", but {} satisfies the last line and not the first",
                    witness.place("", call.budget)?
                )
            }
            // The extraneous roots were rejected again, so there is nothing to warn of.
            ruling if ruling.holds() => derivation.steps.iter_mut().for_each(|step| {
                _ = step
                    .warning
                    .take_if(|(code, _)| *code == "extraneous-roots")
            }),
            _ => derivation.summary = ", but solutions were gained on the way".into(),
        }
    }
    Ok(derivation)
}

/// Whether the last line follows from the first ones taken together, one for each unknown.
fn is_system(formulas: &[&Syntax], setting: &Setting) -> Result<bool, Refusal> {
    let unknowns = all(formulas[..2].iter().copied().cloned().collect())
        .variables()
        .len();
    let last = formulas[formulas.len() - 1];
    if !(2..formulas.len()).contains(&unknowns) || last.variables().len() >= unknowns {
        return Ok(false);
    }
    let system = all(formulas[..unknowns].iter().copied().cloned().collect());
    let follows = setting.extra(|setting| {
        let is_consistent = !implies(&system, &truth(false), setting)?.holds();
        Ok(is_consistent && implies(&system, last, setting)?.holds())
    })?;
    Ok(follows == Some(true))
}

/// Whether the line is such as `u = x^2`: a letter not seen before, given by some that were.
fn defines_a_letter(line: &Syntax, known: &BTreeSet<Name>) -> bool {
    let Some((left, Relation::Equal, right)) = comparison(line) else {
        return false;
    };
    let used = right.variables();
    matches!(left.node(), Node::Variable(name) if !known.contains(name) && !name.contains('\''))
        && !right.any(|node| matches!(node, Node::Unknown { .. } | Node::PlusMinus(_)))
        && !used.is_empty()
        && used.is_subset(known)
}

/// Two lines in the same letters are compared without the definitions, since `u = x^2` would hide a
/// wrong negative root. Those may still reject a root.
fn compare<'s, 'a>(
    [before, line]: &[&Syntax; 2],
    plain: &'s Setting<'a>,
    defined: &'s Setting<'a>,
) -> Result<(Relations, &'s Setting<'a>), Refusal> {
    let has_definitions = defined.assumptions.len() > plain.assumptions.len();
    if !has_definitions || before.variables() == line.variables() {
        let relations = Relations::compare(before, line, plain)?;
        if !has_definitions || relations.relation() != Some(SolutionSets::Narrows) {
            return Ok((relations, plain));
        }
    }
    Ok((Relations::compare(before, line, defined)?, defined))
}

/// A complex root of the first polynomial equation that the second lacks, if neither has a real one.
fn complex_difference(
    [before, line]: &[&Syntax; 2],
    setting: &Setting,
) -> Result<Option<String>, Refusal> {
    let is_polynomial = |formula: &Syntax| {
        matches!(comparison(formula), Some((_, Relation::Equal, _)))
            && formula.any(|node| matches!(node, Node::Power(..)))
            && !formula.any(|node| matches!(node, Node::Call(..) | Node::Unknown { .. }) || matches!(node, Node::Power(_, by) if !matches!(by.node(), Node::Number(number) if number.exponent >= 0)))
    };
    let names = Vec::from_iter(before.variables());
    let ([name], true) = (
        names.as_slice(),
        setting.assumptions.is_empty() && is_polynomial(before) && is_polynomial(line),
    ) else {
        return Ok(None);
    };
    let found = setting.extra(|setting| {
        if !implies(before, &truth(false), setting)?.holds() {
            return Ok(None);
        }
        let kind = Node::In(
            Syntax::variable(name.clone()),
            Node::NumberSet(NumberSet::Complexes).into(),
        );
        Ok(
            match implies(
                before,
                line,
                &setting.over(Field::Complex).assuming(&[kind.into()]),
            )? {
                Ruling::Refuted(witness) => Some(witness.place("", setting.budget)?),
                _ => None,
            },
        )
    })?;
    Ok(found.flatten())
}

fn is_boolean(formula: &Syntax) -> bool {
    !formula.any(|node| matches!(node, Node::Chain(..) | Node::In(..)))
}

/// A false link between numbers, as in `2*x = 3 + 4 = 8`, from which anything would follow.
fn slip_in_arithmetic(
    lines: &[&Syntax],
    call: &Call,
    setting: &Setting,
) -> Result<Option<Judgement>, Refusal> {
    for line in lines {
        let Node::Chain(first, links) = line.node() else {
            continue;
        };
        let lefts = std::iter::once(first).chain(links.iter().map(|(_, side)| side));
        for (left, (relation, right)) in lefts.zip(links).filter(|_| links.len() > 1) {
            let link = left.clone().compare(*relation, right.clone());
            if link.variables().is_empty() && !line.variables().is_empty() {
                let mut own = judge_statement(&link, false, call, setting)?;
                if own.is_refuted() {
                    own.summary = format!("In `{}`: {}", brief(&link), clause(&own.summary));
                    return Ok(Some(own));
                }
            }
        }
    }
    Ok(None)
}
