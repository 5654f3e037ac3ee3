//! Exact arguments. This folder is trusted code.

mod abstraction;
pub(super) mod cells;
mod induction;
mod intervals;
mod recast;
mod residues;
mod signs;

use veracas_engine::boolean::Diagram;
use veracas_engine::domain::conditions;
use veracas_engine::solve::real_set;
use veracas_engine::zero::prove_zero;
use veracas_engine::{Context, Expr, rational};
use veracas_numeric::{Exhausted, Field};
use veracas_parser::{Node, NumberSet, Relation, Syntax};

pub(crate) use self::intervals::may_jump;
use super::algebra::attempt;
use super::point::Point;
use super::problem::{Kind, Problem};
use super::shape::{all, comparison};
use crate::answer::Refusal;

const MOST_NODES_IN_A_FACT: usize = 150;

pub(crate) enum Proof {
    /// By this method.
    Found(&'static str),
    /// The claim fails here.
    Broken(Point),
    Missing,
}

/// The methods that are quick, or quick to give up.
pub(crate) fn prove(problem: &Problem) -> Result<Proof, Refusal> {
    if problem.formula == super::shape::truth(true) {
        return Ok(Proof::Found("it is plainly true"));
    }
    if !problem.variables.is_empty()
        && problem
            .variables
            .iter()
            .all(|variable| variable.kind == Kind::Boolean)
    {
        return by_diagram(problem);
    }
    let Some(Task {
        goal,
        facts,
        context,
    }) = Task::new(problem)?
    else {
        return Ok(Proof::Missing);
    };
    if let Some(method) = part_by_part(&goal, &context)? {
        return Ok(Proof::Found(method));
    }
    if !is_lone_identity(problem) && signs::follows(&goal, &facts, &context)? {
        return Ok(Proof::Found("the signs of the factors"));
    }
    if residues::holds_for_each(problem)? || residues::holds_for_powers(problem)? {
        return Ok(Proof::Found("every residue"));
    }
    cells::decompose(problem)
}

/// The methods that take longer than the search, and so come after it.
pub(crate) fn prove_slowly(problem: &Problem) -> Result<Proof, Refusal> {
    match by_bounds(problem)? {
        Proof::Missing => {}
        proof => return Ok(proof),
    }
    for stronger in recast::stronger(problem)? {
        if let Some(method) = any_direct_method(&stronger)? {
            return Ok(Proof::Found(method));
        }
    }
    Ok(match () {
        _ if induction::holds(problem)? => Proof::Found("induction"),
        _ if by_solving(problem)? => Proof::Found("the exact solution set"),
        _ => Proof::Missing,
    })
}

fn any_direct_method(problem: &Problem) -> Result<Option<&'static str>, Refusal> {
    let proof = match prove(problem)? {
        Proof::Missing => by_bounds(problem)?,
        proof => proof,
    };
    Ok(if let Proof::Found(method) = proof {
        Some(method)
    } else {
        None
    })
}

fn by_bounds(problem: &Problem) -> Result<Proof, Refusal> {
    let Some(task) = Task::new(problem)?.filter(|_| !is_lone_identity(problem)) else {
        return Ok(Proof::Missing);
    };
    match intervals::prove(problem, &task.goal, &task.facts)? {
        Proof::Missing => abstraction::prove(problem, &task.context),
        proof => Ok(proof),
    }
}

fn is_lone_identity(problem: &Problem) -> bool {
    problem.equations().is_empty()
        && comparison(&problem.formula).is_some_and(|(_, relation, _)| relation == Relation::Equal)
}

/// What is to be shown and what may be used, with all that is said of domains written out.
struct Task<'a> {
    goal: Syntax,
    facts: Vec<Syntax>,
    context: Context<'a>,
}

impl<'a> Task<'a> {
    fn new(problem: &Problem<'a>) -> Result<Option<Self>, Exhausted> {
        let goal = if problem.total {
            guarded(&problem.formula, problem.field)
        } else {
            problem.formula.clone()
        };
        let mut facts: Vec<Syntax> = problem
            .assumptions
            .iter()
            .map(|assumption| guarded(assumption, problem.field))
            .collect();
        for tree in problem
            .defined
            .iter()
            .chain((!problem.total).then_some(&problem.formula))
        {
            facts.extend(conditions(tree, problem.field));
        }
        // Leaving a fact out is safe, and very large ones cost more than they give.
        facts.retain(|fact| crate::text::size(fact) <= MOST_NODES_IN_A_FACT);
        Ok(
            attempt(problem.setting().assuming(&facts).context())?.map(|context| Self {
                goal,
                facts,
                context,
            }),
        )
    }
}

fn by_diagram(problem: &Problem) -> Result<Proof, Refusal> {
    let mut diagram = Diagram::new(problem.budget);
    let broken = all([
        problem.assumptions.as_slice(),
        &[Node::Not(problem.formula.clone()).into()],
    ]
    .concat());
    let Some(broken) = attempt(diagram.read(&broken))? else {
        return Ok(Proof::Missing);
    };
    let Some(row) = diagram.true_rows(broken, 1).pop() else {
        return Ok(Proof::Found("a binary decision diagram"));
    };
    let value = |name| {
        diagram
            .variables
            .iter()
            .position(|known| known == name)
            .is_some_and(|place| row[place])
    };
    Ok(Proof::Broken(
        problem
            .variables
            .iter()
            .map(|variable| i64::from(value(&variable.name)).into())
            .collect(),
    ))
}

/// Whether the solver shows, in one variable, that no counterexample exists. It is a larger body
/// of code than the provers, so it is asked only after the search has found none.
fn by_solving(problem: &Problem) -> Result<bool, Refusal> {
    let [variable] = problem.variables.as_slice() else {
        return Ok(false);
    };
    let mut parts = problem.assumptions.clone();
    parts.push(Node::Not(problem.formula.clone()).into());
    let broken = all(parts);
    if is_lone_identity(problem)
        || problem.field != Field::Real
        || variable.kind != Kind::Real
        || crate::text::size(&broken) > 80
    {
        return Ok(false);
    }
    // The solver leaves out the points with no value, so each way of having none is asked apart.
    let needs = if problem.total {
        conditions(&problem.formula, Field::Real)
    } else {
        Vec::new()
    };
    let gaps = needs
        .into_iter()
        .map(|need| all([problem.assumptions.as_slice(), &[Node::Not(need).into()]].concat()));
    let context = Context::new(problem.budget, Field::Real);
    for formula in [broken].into_iter().chain(gaps) {
        if !attempt(real_set(&formula, &variable.name, &context))?
            .is_some_and(|set| set.proved && set.pieces.is_empty())
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The formula in which each comparison also says that its sides have values.
fn guarded(formula: &Syntax, field: Field) -> Syntax {
    match formula.node() {
        Node::Chain(..) | Node::In(..) => all(conditions(formula, field)
            .into_iter()
            .chain([formula.clone()])
            .collect()),
        _ => formula.map(|part| guarded(part, field)),
    }
}

fn part_by_part(goal: &Syntax, context: &Context) -> Result<Option<&'static str>, Exhausted> {
    context.budget.poll()?;
    match goal.node() {
        Node::And(parts) => {
            let mut method = None;
            for part in parts {
                match part_by_part(part, context)? {
                    Some(found) => method = Some(found),
                    None => return Ok(None),
                }
            }
            Ok(method)
        }
        Node::Or(parts) => {
            if let Some(method) = parts
                .iter()
                .find_map(|part| part_by_part(part, context).transpose())
            {
                return method.map(Some);
            }
            // One of several values is zero if their product is.
            let gap = |part| {
                comparison(part)
                    .filter(|(_, relation, _)| *relation == Relation::Equal)
                    .map(|(left, _, right)| left.clone() - right.clone())
            };
            match parts
                .iter()
                .map(gap)
                .reduce(|product, gap| Some(product? * gap?))
                .flatten()
            {
                Some(product) if parts.len() <= 8 && !product.variables().is_empty() => {
                    is_zero(&product, context)
                }
                _ => Ok(None),
            }
        }
        Node::In(value, set) if *set.node() == Node::NumberSet(NumberSet::Integers) => {
            let reduced = Expr::from_syntax(value, context).and_then(|value| {
                if context.is_integer(&value) {
                    Ok(value)
                } else {
                    rational::cancel(&value, context)
                }
            });
            Ok(attempt(reduced)?
                .is_some_and(|value| context.is_integer(&value))
                .then_some("integer arithmetic"))
        }
        _ => match comparison(goal) {
            Some((left, Relation::Equal, right)) if left == right => {
                Ok(Some("the sides are written alike"))
            }
            Some((left, Relation::Equal, right)) => {
                is_zero(&super::shape::difference(left, right), context)
            }
            found => {
                if attempt(Expr::from_syntax(goal, context))?
                    .is_some_and(|condition| context.decide(&condition) == Some(true))
                {
                    return Ok(Some("bounds on the terms"));
                }
                match found {
                    Some((left, Relation::LessEqual | Relation::GreaterEqual, right))
                        if context.field == Field::Real =>
                    {
                        is_zero(&super::shape::difference(left, right), context)
                    }
                    _ => Ok(None),
                }
            }
        },
    }
}

fn is_zero(gap: &Syntax, context: &Context) -> Result<Option<&'static str>, Exhausted> {
    Ok(
        attempt(Expr::from_syntax(gap, context).and_then(|gap| prove_zero(&gap, context)))?
            .flatten(),
    )
}
