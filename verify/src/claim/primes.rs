//! A bare `y'` is judged as a variable of its own, so each equation in `y` is assumed with its derivatives.
//!
//! A prime that an assumption gives outright, as in `x' = x - v*t`, may be a new coordinate. Nothing
//! is then derived of it.

use std::collections::BTreeMap;

use veracas_engine::{Context, Expr, Stop, derivative};
use veracas_numeric::Exhausted;
use veracas_parser::{Name, Node, Relation, Syntax};

use super::algebra::attempt;
use super::problem::Problem;
use super::shape::comparison;

/// The greatest count of primes on each name that has some.
pub(super) type Orders = BTreeMap<Name, u32>;

const HIGHEST_ORDER: u32 = 12;

pub(super) fn primed(name: &str, primes: u32) -> Name {
    format!("{name}{}", "'".repeat(primes as usize)).into()
}

pub(super) fn highest_orders<'s>(trees: impl Iterator<Item = &'s Syntax>) -> Orders {
    let mut orders = Orders::new();
    for tree in trees {
        tree.walk(|part| {
            if let Node::Unknown { name, primes, args } = part.node()
                && args.is_empty()
            {
                let known = orders.entry(name.clone()).or_default();
                *known = (*known).max(*primes);
            }
        });
    }
    orders
}

/// The variables of `tree` that stand for a function or a derivative, each with its count of primes.
fn jets(tree: &Syntax, orders: &Orders) -> Vec<(Name, u32)> {
    let read = |own: Name| {
        let stem = own.trim_end_matches('\'');
        let (name, _) = orders.get_key_value(stem)?;
        Some((name.clone(), (own.len() - stem.len()) as u32))
    };
    tree.variables().into_iter().filter_map(read).collect()
}

/// The sides of `name = value`.
fn outright(formula: &Syntax) -> Option<(&Name, &Syntax)> {
    let (left, Relation::Equal, right) = comparison(formula)? else {
        return None;
    };
    match left.node() {
        Node::Variable(name) if !right.mentions(name) => Some((name, right)),
        _ => None,
    }
}

pub(super) fn tie(problem: &mut Problem, orders: &Orders) -> Result<(), Exhausted> {
    if orders.is_empty() {
        return Ok(());
    }
    let top = |tree: &Syntax| jets(tree, orders).iter().map(|(_, order)| *order).max();
    // Passing to a lower order is integration, whose constants the two sides need not share.
    let assumed_order = problem.assumptions.iter().filter_map(top).max();
    problem.has_hidden_ties |=
        problem.total && top(&problem.formula).is_some_and(|own| Some(own) < assumed_order);

    let mut equations: Vec<(Syntax, Option<Name>)> = problem
        .equations()
        .into_iter()
        .map(|gap| (gap, None))
        .collect();
    for function in problem
        .functions
        .iter()
        .filter(|own| orders.contains_key(&own.name))
    {
        if let [var] = &function.parameters[..] {
            equations.push((
                Syntax::variable(function.name.clone()) - function.body.clone(),
                Some(var.clone()),
            ));
        }
    }
    let given: Vec<(Name, Syntax)> = (problem.assumptions.iter().filter_map(outright))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    let is_helper = |name: &Name| {
        !matches!(&**name, "x" | "t") && !orders.contains_key(name.trim_end_matches('\''))
    };
    let context = Context::new(problem.budget, problem.field);
    for (mut gap, var) in equations {
        // With `u = x^2`, an equation in `u` is one in `x`.
        for _ in 0..given.len() {
            let helpers = given
                .iter()
                .filter(|(name, _)| is_helper(name) && var.as_ref() != Some(name));
            gap = helpers.fold(gap, |gap, (name, value)| gap.with(name, value));
            problem.budget.poll()?;
        }
        let own = jets(&gap, orders);
        let Some(own_order) = top(&gap) else {
            continue;
        };
        let room = own
            .iter()
            .map(|(name, _)| orders[name].saturating_sub(own_order))
            .max()
            .unwrap_or(0);
        // `y = 3` may speak of one point.
        let is_value = var.is_none() && gap.variables().len() == 1;
        if room == 0 || (is_value && own[0].1 == 0) {
            continue;
        }
        let is_given = |(name, order): &(Name, u32)| {
            let next = primed(name, order + 1);
            *order == own_order && given.iter().any(|(known, _)| *known == next)
        };
        let derived = match is_value || room > HIGHEST_ORDER || own.iter().any(is_given) {
            true => None,
            false => attempt(derivatives(&gap, var, room, orders, &context))?,
        };
        match derived {
            Some(derived) => problem.assumptions.extend(derived),
            None => problem.has_hidden_ties = true,
        }
    }
    Ok(())
}

/// That the first `count` derivatives of `gap` are zero.
fn derivatives(
    gap: &Syntax,
    var: Option<Name>,
    count: u32,
    orders: &Orders,
    context: &Context,
) -> Result<Vec<Syntax>, Stop> {
    let mut others = gap.variables();
    others.retain(|name| !orders.contains_key(name.trim_end_matches('\'')));
    let var = var.or_else(|| {
        ["x", "t"]
            .iter()
            .find_map(|name| others.get(*name).cloned())
    });
    let functions: Vec<Name> = jets(gap, orders)
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    let var = match var {
        Some(var) => Some(var),
        // Beside a derivative or a second function, other letters are constants.
        None if functions.len() > 1 => None,
        None if others.len() == 1 => others.pop_first(),
        None => return Err(Stop::unsupported("it is not clear what the variable is")),
    };
    let (mut current, mut found) = (Expr::from_syntax(gap, context)?, Vec::new());
    for _ in 0..count {
        let mut next = match &var {
            Some(var) => derivative(&current, var, context)?,
            None => Expr::zero(),
        };
        for (name, order) in jets(&current.to_syntax(), orders) {
            next += derivative(&current, &primed(&name, order), context)?
                * Expr::symbol(primed(&name, order + 1));
        }
        found.push(
            next.to_syntax()
                .compare(Relation::Equal, Syntax::integer(0)),
        );
        current = next;
    }
    Ok(found)
}
