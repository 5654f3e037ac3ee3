//! Conditions as a reader would write them: `x != 1`, not `x^2 - 2*x + 1 != 0`.

use std::collections::BTreeMap;

use veracas_engine::solve::real_set;
use veracas_engine::{Context, Expr, Kind, Stop, rational};
use veracas_numeric::{Effort, Field};
use veracas_parser::{Function, Name, Node, NumberSet, Relation, Syntax};

use super::is_plain;
use crate::answer::Refusal;
use crate::claim::algebra::attempt;
use crate::claim::point::Coordinate;
use crate::claim::shape::{all, comparison, conjuncts, mirrored};
use crate::claim::{self, Claim};
use crate::setting::Setting;
use crate::text::size;

/// Larger conditions are left as they are written.
const MOST_NODES: usize = 60;
const MOST_CONDITIONS: usize = 40;

/// Plain conditions that suffice. A power with a real exponent asks for a positive base, although
/// it also has a value at some other points; and gamma for an argument beyond its poles.
pub(crate) fn tidy(conditions: &[Syntax], setting: &Setting) -> Result<Vec<Syntax>, Refusal> {
    let plain = |condition: &Syntax| match condition.node() {
        Node::Or(ways) => match (comparison(&ways[0]), &ways[1..]) {
            (Some((base, Relation::GreaterEqual, zero)), [whole])
                if matches!(whole.node(), Node::In(..)) && !base.variables().is_empty() =>
            {
                base.clone().compare(Relation::Greater, zero.clone())
            }
            (None, [beyond_poles])
                if matches!(ways[0].node(), Node::Not(whole) if matches!(whole.node(), Node::In(..)))
                    && comparison(beyond_poles).is_some() =>
            {
                beyond_poles.clone()
            }
            _ => condition.clone(),
        },
        _ => condition.clone(),
    };
    let mut chosen = Vec::new();
    for condition in super::not_implied(conditions.to_vec(), setting)? {
        let short = plain(&condition);
        let is_excluded = short != condition && is_impossible(&short, setting)?;
        chosen.push(if is_excluded { condition } else { short });
    }
    tidy_exactly(&chosen, setting)
}

/// Whether the assumptions plainly rule it out.
fn is_impossible(condition: &Syntax, setting: &Setting) -> Result<bool, Refusal> {
    let decided = setting
        .context()
        .and_then(|context| Ok(context.decide(&Expr::from_syntax(condition, &context)?)));
    Ok(attempt(decided)? == Some(Some(false)))
}

/// `a >= b` and `a != b` as one.
fn strengthened(known: &Syntax, unequal: &Syntax) -> Option<Syntax> {
    let (left, relation, right) = comparison(known)?;
    let strict = match relation {
        Relation::GreaterEqual => Relation::Greater,
        Relation::LessEqual => Relation::Less,
        _ => return None,
    };
    [(left, right), (right, left)]
        .into_iter()
        .any(|(a, b)| comparison(unequal) == Some((a, Relation::NotEqual, b)))
        .then(|| left.clone().compare(strict, right.clone()))
}

/// The same conditions, less those that follow from the assumptions or from each other.
pub(super) fn tidy_exactly(
    conditions: &[Syntax],
    setting: &Setting,
) -> Result<Vec<Syntax>, Refusal> {
    if conditions.is_empty() || conditions.len() > MOST_CONDITIONS {
        return Ok(conditions.to_vec());
    }
    let Some(context) = attempt(setting.context())? else {
        return Ok(conditions.to_vec());
    };
    let mut by_variable: BTreeMap<Name, Vec<Syntax>> = BTreeMap::new();
    let mut others = Vec::new();
    for condition in conditions {
        for part in
            attempt(plainer(condition, &context))?.unwrap_or_else(|| vec![condition.clone()])
        {
            let mut names = part.variables();
            match names.pop_first() {
                Some(name) if names.is_empty() && size(&part) <= MOST_NODES => {
                    by_variable.entry(name).or_default().push(part)
                }
                _ => others.push(part),
            }
        }
    }
    let mut kept = Vec::new();
    for (name, parts) in by_variable {
        let (mut algebraic, mut rest) = (Vec::new(), Vec::new());
        for part in parts {
            (if claim::is_algebraic(&part, setting)? {
                &mut algebraic
            } else {
                &mut rest
            })
            .push(part);
        }
        if let Some(region) = solved(&[algebraic.as_slice(), &rest].concat(), &name, setting)?
            .filter(|_| !rest.is_empty())
        {
            kept.extend(conjuncts(&region));
            continue;
        }
        match claim::region_on_line(&Claim::everywhere(all(algebraic.clone())), &name, setting)? {
            Some(region) => kept.extend(conjuncts(&region)),
            None => others.extend(algebraic),
        }
        others.extend(rest);
    }
    // Inequalities first, since `x > y` makes `x != y` needless.
    others.sort_by_key(|condition| {
        comparison(condition).map_or(3, |(_, relation, _)| match relation {
            Relation::Less | Relation::Greater => 0,
            Relation::NotEqual => 2,
            _ => 1,
        })
    });
    let Some(mut context) = attempt(setting.assuming(&kept).context())? else {
        return Ok([kept, others].concat());
    };
    for condition in others {
        if !kept.contains(&condition) && !is_plain(&condition, &context)? {
            attempt(context.assume(&condition))?;
            let mut known = kept.iter_mut();
            match known.find_map(|own| Some((strengthened(own, &condition)?, own))) {
                Some((strict, own)) => *own = strict,
                None => kept.push(condition),
            }
        }
    }
    Ok(kept)
}

/// The solver's form of conditions with `exp` or `log` in them, if it is certain and short.
fn solved(conditions: &[Syntax], var: &Name, setting: &Setting) -> Result<Option<Syntax>, Refusal> {
    let whole = all(conditions.to_vec());
    let is_open_ended = |node: &Node| {
        matches!(
            node,
            Node::In(..)
                | Node::Call(
                    Function::Sin
                        | Function::Cos
                        | Function::Tan
                        | Function::Cot
                        | Function::Sec
                        | Function::Csc,
                    _
                )
        )
    };
    if setting.field != Field::Real
        || size(&whole) > MOST_NODES
        || whole.any(is_open_ended)
        || claim::is_algebraic(&whole, setting)?
    {
        return Ok(None);
    }
    let set = attempt(real_set(
        &whole,
        var,
        &Context::new(setting.budget, Field::Real),
    ))?;
    Ok(set
        .filter(|set| set.proved && set.pieces.len() <= 4)
        .map(|set| set.to_syntax(var)))
}

fn plainer(condition: &Syntax, context: &Context) -> Result<Vec<Syntax>, Stop> {
    let Some((left, relation, right)) =
        comparison(condition).filter(|_| size(condition) <= MOST_NODES)
    else {
        return Ok(conjuncts(
            &without_known(&Expr::from_syntax(condition, context)?, context).to_syntax(),
        ));
    };
    let gap = Expr::from_syntax(&(left.clone() - right.clone()), context)?;
    if relation != Relation::NotEqual {
        return Ok(vec![balanced(&gap, relation)]);
    }
    let factored = rational::factor(&gap, context)?;
    let factors = factored
        .factors()
        .iter()
        .filter(|factor| !factor.is_constant())
        .filter_map(|factor| {
            let (base, exponent) = factor.as_power();
            match exponent.as_rational() {
                Some(power) => (*power > veracas_numeric::Rational::ZERO).then_some(base),
                None => Some(factor.clone()),
            }
        });
    Ok(factors.map(|factor| balanced(&factor, relation)).collect())
}

/// Without the alternatives that cannot hold.
fn without_known(condition: &Expr, context: &Context) -> Expr {
    match (context.decide(condition), condition.kind()) {
        (Some(value), _) => Expr::boolean(value),
        (None, Kind::Member(value, NumberSet::Integers))
            if value.is_constant()
                && Coordinate::Constant(value.to_syntax(), f64::NAN)
                    .value(
                        Effort {
                            bits: 128,
                            exactness: false,
                        },
                        context.budget,
                    )
                    .ok()
                    .flatten()
                    .is_some_and(|value| value.is_integer() == Some(false)) =>
        {
            Expr::boolean(false)
        }
        (None, Kind::Or(ways)) => Expr::or(ways.iter().map(|way| without_known(way, context))),
        _ => condition.clone(),
    }
}

/// `gap relation 0`, with the subtracted and the constant terms on the right.
fn balanced(gap: &Expr, relation: Relation) -> Syntax {
    let is_left = |term: &Expr| !term.is_constant() && !term.looks_negative();
    let (gap, relation) = if gap.terms().iter().any(is_left) {
        (gap.clone(), relation)
    } else {
        (-gap, mirrored(relation))
    };
    let (left, right): (Vec<Expr>, Vec<Expr>) = gap.terms().iter().cloned().partition(is_left);
    let (mut left, mut right) = (Expr::add(left), -Expr::add(right));
    if !left.is_sum() && !left.is_zero() && right.is_constant() {
        let scale = veracas_numeric::Rational::ONE / left.coefficient();
        (left, right) = (left.scale(&scale), right.scale(&scale));
    }
    left.to_syntax().compare(relation, right.to_syntax())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::Domain;
    use crate::testing::{read, with_setting};

    fn check(text: &str, assume: &[&str], expected: &[&str]) {
        let found = with_setting(assume, |setting| {
            tidy(
                &Domain::of(&read(text), setting).unwrap().conditions,
                setting,
            )
            .unwrap()
        });
        assert_eq!(
            found.iter().map(ToString::to_string).collect::<Vec<_>>(),
            expected,
            "{text}"
        );
    }

    #[test]
    fn says_it_plainly() {
        check("log(x) + log(x + 1)", &[], &["x > 0"]);
        check(
            "sqrt(x + 4)/(x^2 - 9)",
            &[],
            &["x >= -4", "x != -3", "x != 3"],
        );
        check("1/(x^2 - 9)", &["x > 0"], &["x != 3"]);
        check("sqrt(x^2 - 1)", &[], &["x <= -1 or x >= 1"]);
        check("1/(a*b - a*c) + 1/(x^2 + 1)", &[], &["a != 0", "b != c"]);
    }
}
