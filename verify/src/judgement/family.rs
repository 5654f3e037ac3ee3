//! A family of solutions such as `x = pi/6 + 2*pi*k`, which holds if some integer `k` fits.

use std::collections::BTreeSet;

use veracas_engine::{Expr, rational};
use veracas_parser::{Constant, Name, Node, Relation, Syntax};

use crate::answer::Refusal;
use crate::claim::normal::elementary;
use crate::claim::shape::{all, any, comparison, conjuncts, disjuncts, whole};
use crate::setting::Setting;

/// Whether `name` stands in a product with `pi`.
fn counts_turns(formula: &Syntax, name: &Name) -> bool {
    let mut found = false;
    formula.walk(|part| {
        found |= matches!(part.node(), Node::Product(_))
            && part.mentions(name)
            && part.any(|node| *node == Node::Constant(Constant::Pi))
    });
    found
}

/// The integers that `formula` has and `other` has not. Beside `pi`, `k`, `m` and `n` are integers.
pub(super) fn counters(formula: &Syntax, other: &Syntax, setting: &Setting) -> Vec<Name> {
    let (own, mut shared) = (formula.variables(), other.variables());
    // Two families may use one letter, each for its own count.
    shared.retain(|name| {
        !(counts_turns(formula, name)
            && counts_turns(other, name)
            && matches!(&**name, "k" | "m" | "n"))
    });
    let is_counter = |name: &&Name| {
        let said = whole(Syntax::variable((*name).clone()));
        let is_usual = matches!(&***name, "k" | "m" | "n")
            && counts_turns(formula, name)
            && !setting
                .assumptions
                .iter()
                .any(|assumption| assumption.mentions(name));
        is_usual || setting.assumptions.contains(&said) || formula.any(|node| node == said.node())
    };
    let is_bounded = |name: &Name| {
        setting.assumptions.iter().any(|assumption| {
            assumption.mentions(name) && !matches!(assumption.node(), Node::In(..))
        })
    };
    let is_family = !own.is_disjoint(&shared);
    own.difference(&shared)
        .filter(is_counter)
        .filter(|name| is_family && !is_bounded(name))
        .cloned()
        .collect()
}

/// Whether the counter stands in a `!=`, and so means "for every".
pub(super) fn is_excluded(formula: &Syntax, counter: &Name) -> bool {
    let mut found = false;
    formula.walk(|part| {
        found |=
            matches!(comparison(part), Some((_, Relation::NotEqual, _))) && part.mentions(counter);
    });
    found
}

/// The formula that holds where `formula` does for some value of the counters.
pub(super) fn for_some(
    formula: &Syntax,
    counters: &[Name],
    setting: &Setting,
) -> Result<Syntax, Refusal> {
    let says_whole = |premise: &Syntax| {
        (counters.iter()).any(|name| *premise == whole(Syntax::variable(name.clone())))
    };
    let formula = match formula.node() {
        Node::Implies(premise, family) if says_whole(premise) => family,
        _ => formula,
    };
    let mut formula = elementary(formula, &mut BTreeSet::new())?;
    for counter in counters {
        formula = without(&formula, counter, setting)?;
    }
    Ok(formula)
}

fn without(formula: &Syntax, counter: &Name, setting: &Setting) -> Result<Syntax, Refusal> {
    let beyond = || {
        Refusal::Declined(format!(
            "The values of `{counter}` that fit could not be found."
        ))
    };
    let said = whole(Syntax::variable(counter.clone()));
    let (with, rest): (Vec<_>, Vec<_>) = conjuncts(formula)
        .into_iter()
        .filter(|part| *part != said)
        .partition(|part| part.mentions(counter));
    // `x != pi*k` excludes the whole family.
    let excluded = |part: &Syntax| match comparison(part)? {
        (left, Relation::NotEqual, right) => {
            Some(left.clone().compare(Relation::Equal, right.clone()))
        }
        _ => None,
    };
    if let Some(families) = with.iter().map(excluded).collect::<Option<Vec<_>>>() {
        let mut parts = rest;
        for family in &families {
            parts.push(Node::Not(without(family, counter, setting)?).into());
        }
        return Ok(all(parts));
    }
    let found = match with.as_slice() {
        [ways] if matches!(ways.node(), Node::Or(_)) => any(disjuncts(ways)
            .iter()
            .map(|way| without(way, counter, setting))
            .collect::<Result<_, _>>()?),
        [only] => {
            let Some((left, Relation::Equal, right)) = comparison(only) else {
                return Err(beyond());
            };
            let context = setting.context()?;
            let gap = Expr::from_syntax(&(left.clone() - right.clone()), &context)?;
            let (slope, offset) = rational::linear(&gap, counter, &context)?
                .filter(|(slope, _)| context.signs(slope).is_nonzero())
                .ok_or_else(beyond)?;
            whole(offset.to_syntax() / slope.to_syntax())
        }
        _ => return Err(beyond()),
    };
    Ok(all([rest, vec![found]].concat()))
}
