//! Writing out a notebook's definitions in the arguments of a call.

use std::collections::{BTreeMap, BTreeSet};

use veracas_parser::{Definitions, Expansion, Name, Reading, Syntax};

use crate::answer::Refusal;
use crate::call::Origin;

type Point = BTreeMap<Name, Syntax>;

/// Arguments that lie outside the reach of a call's variable, as a sum's bounds do.
const OUTSIDE: [&str; 4] = ["from", "to", "at", "modulus"];
/// Arguments whose unknown functions are the point of the call.
const ABOUT_UNKNOWNS: [&str; 2] = ["equations", "initial"];

/// What the definitions add to a call.
#[derive(Default)]
pub(crate) struct Brought {
    /// Those of the notebook that bear on the call.
    pub assumptions: Vec<Syntax>,
    /// What the definitions used need in order to hold.
    pub conditions: Vec<Syntax>,
    pub undefined: BTreeSet<Name>,
}

/// There is an origin for each source. `symbols` and `bound` stay variables.
pub(crate) fn write_out(
    definitions: &Definitions,
    reading: &mut Reading,
    origins: &[Origin],
    symbols: &[&str],
    bound: &[&str],
) -> Result<Brought, Refusal> {
    let arguments: Vec<&str> = origins.iter().map(|(name, _)| *name).collect();
    let (symbols, bound) = (names(symbols), names(bound));
    let variables = [symbols.as_slice(), &bound].concat();
    let mut expansion = Expansion::new(definitions);
    let mut undefined = BTreeSet::new();
    for (parsed, argument) in reading.parsed.iter_mut().zip(&arguments) {
        let mut expand = |syntax: &Syntax| match *argument {
            _ if OUTSIDE.contains(argument) => expansion.expand(syntax, &symbols),
            "expr" if arguments.contains(&"to") => {
                expansion.expand_over(syntax, &variables, &bound)
            }
            _ => expansion.expand(syntax, &variables),
        };
        let members = parsed.members.iter_mut().map(|member| &mut member.syntax);
        for syntax in members.chain([&mut parsed.syntax]) {
            *syntax = expand(syntax).map_err(Refusal::Invalid)?;
        }
        for trap in &mut parsed.traps {
            let expand = |syntax| Expansion::new(definitions).expand(syntax, &variables).ok();
            trap.other_reading = (trap.other_reading.as_ref())
                .and_then(|(read, meant)| expand(read).zip(expand(meant)));
        }
        if !ABOUT_UNKNOWNS.contains(argument) {
            undefined.extend(definitions.undefined_in(&parsed.syntax));
        }
    }
    let point = point(reading, origins, &bound);
    let mut conditions: Vec<Syntax> = Vec::new();
    for condition in expansion.conditions {
        let condition = condition.substitute(&point);
        if !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    let trees = reading.parsed.iter().map(|parsed| &parsed.syntax);
    let trees: Vec<&Syntax> = trees.chain(&conditions).collect();
    let mut free: BTreeSet<Name> = trees.iter().flat_map(|tree| tree.variables()).collect();
    if arguments.contains(&"from") {
        free.retain(|name| !bound.contains(name));
    }
    let assumptions =
        bearing_on(definitions, free, &variables, &point).map_err(Refusal::Invalid)?;
    let is_gone = |name: &Name| definitions.get(name).is_some() && !variables.contains(name);
    (reading.scope).resettle(is_gone, trees.into_iter().chain(&assumptions));
    Ok(Brought {
        assumptions,
        conditions,
        undefined,
    })
}

/// The constants that a call puts in the place of variables. The names of `at` come first in `bound`.
fn point(reading: &Reading, origins: &[Origin], bound: &[Name]) -> Point {
    let sources = reading.parsed.iter().zip(origins);
    let values = sources.filter(|(_, origin)| matches!(origin, ("at", Some(_))));
    let pairs = bound.iter().zip(values.map(|(parsed, _)| &parsed.syntax));
    let constant = pairs.filter(|(_, value)| value.variables().is_empty());
    constant
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

fn names(texts: &[&str]) -> Vec<Name> {
    let names = texts.iter().map(|text| veracas_parser::name(text));
    names.filter_map(Result::ok).collect()
}

/// The assumptions that mention a `free` variable, or one that is tied to it by another of them.
/// The rest are left out, so that `z in C` does not make every call complex.
fn bearing_on(
    definitions: &Definitions,
    mut free: BTreeSet<Name>,
    variables: &[Name],
    point: &Point,
) -> Result<Vec<Syntax>, String> {
    let mut all = Vec::new();
    for assumption in definitions.assumptions() {
        let syntax = Expansion::new(definitions).expand(&assumption.trees()?.value, variables)?;
        let syntax = syntax.substitute(point);
        all.push((syntax.variables(), syntax, false));
    }
    while let Some((own, _, bears)) = all
        .iter_mut()
        .find(|(own, _, bears)| !bears && !own.is_disjoint(&free))
    {
        *bears = true;
        free.extend(own.iter().cloned());
    }
    let kept = all.into_iter().filter(|(_, _, bears)| *bears);
    Ok(kept.map(|(_, syntax, _)| syntax).collect())
}
