//! The whole domain of an expression, and the part to blame for each gap in it.

use veracas_engine::domain::conditions;
use veracas_engine::{Context, Expr};
use veracas_numeric::Outcome;
use veracas_numeric::literal::rational_of;
use veracas_parser::{Function, Node, Relation, Syntax};

use super::tidy::tidy_exactly;
use crate::answer::Refusal;
use crate::claim::algebra::attempt;
use crate::claim::shape::{all, any, comparison, conjuncts, disjuncts, truth};
use crate::number;
use crate::setting::Setting;

const MOST_HAZARDS: usize = 40;

/// Conditions that together say exactly where it has a value, given the assumptions.
pub(crate) fn real_domain(syntax: &Syntax, setting: &Setting) -> Result<Vec<Syntax>, Refusal> {
    settled(conditions(syntax, setting.field), setting)
}

fn settled(conditions: Vec<Syntax>, setting: &Setting) -> Result<Vec<Syntax>, Refusal> {
    let (constant, moving): (Vec<_>, Vec<_>) = conditions
        .into_iter()
        .partition(|condition| condition.variables().is_empty());
    for condition in constant {
        if let Outcome::Truth(false) = number::outcome(&condition, setting)? {
            return Ok(vec![truth(false)]);
        }
    }
    let parts = tidy_exactly(&moving, setting)?;
    Ok(if parts.contains(&truth(false)) {
        vec![truth(false)]
    } else {
        parts
    })
}

/// The kind, the part, and where it has no value though its arguments have; outermost first.
pub(crate) fn hazards(
    syntax: &Syntax,
    setting: &Setting,
) -> Result<Vec<(&'static str, Syntax, Syntax)>, Refusal> {
    let mut suspects = Vec::new();
    syntax.walk(|part| match part.node() {
        Node::Product(factors) => suspects.extend(
            factors
                .iter()
                .filter(|factor| factor.divides)
                .map(|factor| {
                    (
                        "division-by-zero",
                        Syntax::integer(1) / factor.value.clone(),
                    )
                }),
        ),
        node => suspects.extend(kind(node).map(|kind| (kind, part.clone()))),
    });
    let mut found = Vec::new();
    for (kind, part) in suspects {
        setting.budget.poll()?;
        let inherited: Vec<Syntax> = part
            .children()
            .into_iter()
            .flat_map(|child| conditions(child, setting.field))
            .collect();
        let own = conditions(&part, setting.field)
            .into_iter()
            .filter(|condition| !inherited.contains(condition))
            .collect();
        let needed = all(settled(own, setting)?);
        let hazard = (
            kind,
            part,
            negation(&needed, &Context::new(setting.budget, setting.field))?,
        );
        if needed != truth(true) && !found.contains(&hazard) {
            found.push(hazard);
        }
        if found.len() == MOST_HAZARDS {
            break;
        }
    }
    Ok(found)
}

fn kind(node: &Node) -> Option<&'static str> {
    use Function as F;
    Some(match node {
        Node::Power(_, exponent) => match rational_of(exponent) {
            Some(power) if power.is_int() => "division-by-zero",
            Some(_) => "negative-root",
            None => "power",
        },
        Node::Call(F::Sqrt | F::RealRoot, _) => "negative-root",
        Node::Call(F::Log, _) => "logarithm",
        Node::Call(F::Mod, _) => "division-by-zero",
        Node::Call(
            F::Tan
            | F::Cot
            | F::Sec
            | F::Csc
            | F::Coth
            | F::Csch
            | F::Gamma
            | F::Factorial
            | F::Digamma
            | F::Polygamma
            | F::Zeta,
            _,
        ) => "pole",
        Node::Call(..) | Node::Iterated { .. } => "out-of-range",
        Node::Derivative { .. } => "not-differentiable",
        Node::Piecewise(_) => "no-case",
        _ => return None,
    })
}

fn negation(formula: &Syntax, context: &Context) -> Result<Syntax, Refusal> {
    let each = |parts: Vec<Syntax>| {
        parts
            .iter()
            .map(|part| negation(part, context))
            .collect::<Result<Vec<_>, _>>()
    };
    if let Some((left, relation, right)) = comparison(formula) {
        let opposite = match relation {
            Relation::Equal | Relation::Approx => Relation::NotEqual,
            Relation::NotEqual => Relation::Equal,
            Relation::Less => Relation::GreaterEqual,
            Relation::LessEqual => Relation::Greater,
            Relation::Greater => Relation::LessEqual,
            Relation::GreaterEqual => Relation::Less,
        };
        return Ok(left.clone().compare(opposite, right.clone()));
    }
    Ok(match formula.node() {
        Node::And(_) => any(each(conjuncts(formula))?),
        Node::Or(_) => all(each(disjuncts(formula))?),
        _ => attempt(Expr::from_syntax(formula, context))?.map_or_else(
            || Node::Not(formula.clone()).into(),
            |condition| condition.negation().to_syntax(),
        ),
    })
}
