//! The points that a closed form leaves out, at which the limit or the series may have another value.

use veracas_engine::rational::linear;
use veracas_engine::{Expr, Stop};
use veracas_parser::{Name, Node, Relation, Syntax};

use crate::answer::Refusal;
use crate::call::Call;
use crate::check::approach::infinite_sign;
use crate::check::same_value;
use crate::claim::shape::{all, any, comparison, truth};
use crate::ops::closed_form::{ClosedForm, closed_form};
use crate::setting::Setting;

const MOST_EDGES: usize = 6;

/// A value of a parameter at which one of the conditions just fails.
struct Edge {
    condition: usize,
    name: Name,
    value: Syntax,
    /// The sides of the condition are equal nowhere else.
    is_only: bool,
}

/// `found`, widened to each edge of its conditions at which `operation` has a finite value.
pub(super) fn with_edges(
    operation: &Syntax,
    mut found: ClosedForm,
    setting: &Setting,
    call: &mut Call,
) -> Result<ClosedForm, Refusal> {
    let finite = |found: &ClosedForm| {
        let value = found.value.as_ref().map(|shown| shown.syntax.clone());
        value.filter(|value| infinite_sign(value).is_none() && found.checked.passed())
    };
    let Some(general) = finite(&found) else {
        return Ok(found);
    };
    let mut pieces = Vec::new();
    for Edge {
        condition,
        name,
        value,
        is_only,
    } in edges(&found.conditions, setting)?
    {
        let there = setting.at(&name, &value);
        let special =
            there.extra(|there| closed_form(&operation.with(&name, &value), there, call))?;
        let Some((own, special)) = special
            .flatten()
            .and_then(|special| Some((finite(&special)?, special)))
        else {
            continue;
        };
        let is_covered = there
            .assuming(&special.conditions)
            .extra(|there| same_value(&own, &general.with(&name, &value), there))?;
        let point = Syntax::variable(name).compare(Relation::Equal, value);
        let is_whole = is_only && special.conditions.is_empty();
        let when = all([vec![point], special.conditions].concat());
        let old = &found.conditions[condition];
        found.conditions[condition] = match closure(old).filter(|_| is_whole) {
            Some(wider) => wider,
            None => any(vec![old.clone(), when.clone()]),
        };
        found.checked = found.checked.and(special.checked);
        if !is_covered.is_some_and(|same| same.passed()) {
            pieces.push((own, when));
        }
    }
    found
        .conditions
        .retain(|condition| *condition != truth(true));
    if !pieces.is_empty() {
        pieces.push((general, truth(true)));
        found.value = Some(call.show(&Node::Piecewise(pieces).into())?);
    }
    Ok(found)
}

/// The condition, or else that its sides are equal.
fn closure(condition: &Syntax) -> Option<Syntax> {
    let (left, relation, right) = comparison(condition)?;
    let weak = match relation {
        Relation::NotEqual => return Some(truth(true)),
        Relation::Less => Relation::LessEqual,
        Relation::Greater => Relation::GreaterEqual,
        _ => return None,
    };
    Some(left.clone().compare(weak, right.clone()))
}

/// The roots of linear conditions, and the simplest roots of others, that the assumptions allow.
fn edges(conditions: &[Syntax], setting: &Setting) -> Result<Vec<Edge>, Stop> {
    let (context, mut found) = (setting.context()?, Vec::new());
    let mut simple: Vec<Expr> = [0, 1, -1].map(Expr::from).into();
    simple.extend([1, -1, 2].map(|count| Expr::pi() * count));
    for (condition, formula) in conditions.iter().enumerate() {
        let Some((left, Relation::NotEqual | Relation::Less | Relation::Greater, right)) =
            comparison(formula)
        else {
            continue;
        };
        let Some(gap) =
            Stop::attempt(Expr::from_syntax(&(left.clone() - right.clone()), &context))?
        else {
            continue;
        };
        for name in gap.symbols() {
            let line = linear(&gap, &name, &context)?.filter(|(slope, _)| slope.is_constant());
            let is_root = |value: &&Expr| gap.substitute(&name, value).is_zero();
            let roots = match &line {
                Some((slope, offset)) => vec![-offset / slope],
                None => simple.iter().filter(is_root).cloned().collect(),
            };
            for value in roots.iter().map(Expr::to_syntax) {
                if is_allowed(&setting.at(&name, &value), setting)? {
                    let is_only = line.is_some();
                    found.push(Edge {
                        condition,
                        name: name.clone(),
                        value,
                        is_only,
                    });
                }
            }
            if line.is_some() {
                break;
            }
        }
    }
    found.truncate(MOST_EDGES);
    Ok(found)
}

/// Whether no assumption plainly fails `there`.
fn is_allowed(there: &Setting, setting: &Setting) -> Result<bool, Stop> {
    let context = setting.context()?;
    for assumption in &there.assumptions {
        let read = Stop::attempt(Expr::from_syntax(assumption, &context))?;
        if read.is_none_or(|own| context.decide(&own) == Some(false)) {
            return Ok(false);
        }
    }
    Ok(true)
}
