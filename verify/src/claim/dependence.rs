//! Derivatives and differentials of letters that the assumptions tie to each other.
//!
//! `diff(f, x)` holds every other letter fixed. Where that would make it 0 although an equation ties
//! `f` to `x`, it is the total derivative that is meant: it is worked out, or the claim is left open.

use std::collections::BTreeSet;

use veracas_parser::{Factor, Name, Node, Relation, Syntax};

use super::problem::Problem;
use super::shape::{comparison, rewrite};
use crate::answer::Refusal;

const HIGHEST_ORDER: u32 = 4;
/// After any other letter, `d` is a coefficient.
const VARYING: [&str; 10] = ["r", "s", "t", "u", "v", "w", "x", "y", "z", "theta"];

fn derivative(body: Syntax, var: &Name) -> Syntax {
    let (var, order) = (var.clone(), 1);
    Node::Derivative { body, var, order }.into()
}

fn as_variable(syntax: &Syntax) -> Option<&Name> {
    match syntax.node() {
        Node::Variable(name) => Some(name),
        _ => None,
    }
}

/// The name in `y` or in `y(x)`.
fn dependent<'s>(syntax: &'s Syntax, x: &Name) -> Option<&'s Name> {
    match syntax.node() {
        Node::Variable(name) if name != x => Some(name),
        Node::Unknown {
            name,
            primes: 0,
            args,
        } if matches!(&args[..], [only] if as_variable(only) == Some(x)) => Some(name),
        _ => None,
    }
}

/// The body and the variable of each derivative.
fn derivatives<'p>(problem: &'p Problem) -> Vec<(&'p Syntax, &'p Name)> {
    let mut found = Vec::new();
    for tree in problem.trees() {
        tree.walk(|part| {
            if let Node::Derivative { body, var, .. } = part.node() {
                found.push((body, var));
            }
        });
    }
    found
}

fn equations<'p>(problem: &'p Problem) -> impl Iterator<Item = (&'p Syntax, &'p Syntax)> {
    let compared = problem.assumptions.iter().filter_map(comparison);
    compared.filter_map(|(left, relation, right)| {
        (relation == Relation::Equal).then_some((left, right))
    })
}

/// Under an equation such as `x^2 + y^2 = 25`, writes `dy/dx` as `y'`, which that equation then governs.
pub(super) fn as_primes(problem: &mut Problem) {
    if equations(problem).next().is_none() {
        return;
    }
    let all = derivatives(problem);
    let Some((y, x)) = all
        .first()
        .and_then(|(body, x)| Some((dependent(body, x)?, *x)))
    else {
        return;
    };
    let is_y = |part: &Syntax| dependent(part, x) == Some(y);
    let count = |tree: &Syntax, test: &dyn Fn(&Syntax) -> bool| {
        let mut count = 0;
        tree.walk(|part| count += usize::from(test(part)));
        count
    };
    let is_call = |part: &Syntax| matches!(part.node(), Node::Unknown { name, args, .. } if name == y && !args.is_empty());
    let is_curve = |(left, right): (&Syntax, &Syntax)| {
        let gap = left.clone() - right.clone();
        // Each `y(x)` has an `x` of its own.
        let own = count(&gap, &|part| is_y(part) && is_call(part));
        !is_y(left)
            && !gap.any(|node| matches!(node, Node::Derivative { .. }))
            && count(&gap, &is_y) > 0
            && count(&gap, &|part| as_variable(part) == Some(x)) > own
    };
    // These are the variables that a bare prime is taken to be for.
    let is_usual = &**x == "x" || (&**x == "t" && !problem.trees().any(|tree| tree.mentions("x")));
    let is_plain = all.iter().all(|(body, var)| *var == x && is_y(body))
        && (problem.trees()).all(|tree| count(tree, &|part| is_call(part) && !is_y(part)) == 0);
    if !is_usual || !is_plain || !equations(problem).any(is_curve) {
        return;
    }
    let (y, x) = (y.clone(), x.clone());
    problem.change_trees(|tree| {
        rewrite(tree, &mut |part| match part.node() {
            Node::Derivative { order, .. } => Node::Unknown {
                name: y.clone(),
                primes: *order,
                args: Vec::new(),
            }
            .into(),
            _ if dependent(&part, &x) == Some(&y) => Syntax::variable(y.clone()),
            _ => part,
        })
    });
}

/// Whether one letter is both a function and a variable, as `u` is in `dy/du * du/dx`.
pub(super) fn has_two_roles(problem: &Problem) -> bool {
    let mut has_both = false;
    for (body, _) in derivatives(problem) {
        if let Node::Unknown { name, .. } = body.node() {
            has_both |= problem.trees().any(|tree| tree.mentions(name));
        }
    }
    has_both
}

/// Whether `diff(x^2 + y^2, x)` may be meant along a curve that an equation in `x` and `y` gives.
pub(super) fn may_follow_curve(problem: &Problem) -> bool {
    let is_curve = |(left, right): (&Syntax, &Syntax)| {
        ["x", "y"]
            .iter()
            .all(|name| left.mentions(name) || right.mentions(name))
    };
    equations(problem).any(is_curve)
        && (derivatives(problem).iter()).any(|(body, var)| &***var == "x" && body.mentions("y"))
}

/// Takes a derivative through the parameter of `x = g(t)`. True if it did.
pub(super) fn through_parameter(problem: &mut Problem) -> Result<bool, Refusal> {
    if equations(problem).next().is_none() {
        return Ok(false);
    }
    let ties = |body: &Syntax, x: &Name| {
        let moving = body.variables();
        let is_tie = move |side: &Syntax| side.variables().iter().any(|own| moving.contains(own));
        let x = x.clone();
        equations(problem).filter(move |(left, right)| {
            (left.mentions(&x) || right.mentions(&x)) && (is_tie(left) || is_tie(right))
        })
    };
    let mut all = derivatives(problem).into_iter();
    let Some((body, x)) = all.find(|(body, x)| !body.mentions(x) && ties(body, x).next().is_some())
    else {
        return Ok(false);
    };
    let parameter = ties(body, x).find_map(|(left, right)| {
        let is_curve = as_variable(left) == Some(x) && !right.mentions(x);
        let t = ["t", "theta"]
            .into_iter()
            .find(|t| is_curve && body.mentions(t) && right.mentions(t))?;
        // A second equation makes it a change of coordinates.
        let uses = equations(problem).filter(|(a, b)| a.mentions(t) || b.mentions(t));
        (uses.count() == 1).then(|| (Name::from(t), right.clone()))
    });
    let is_short = |tree: &Syntax| {
        !tree.any(|node| matches!(node, Node::Derivative { order, .. } if *order > HIGHEST_ORDER))
    };
    let Some((t, curve)) = parameter.filter(|_| problem.trees().all(is_short)) else {
        return Err(Refusal::Declined(format!(
            "An assumption ties `{}` to `{x}`, so its derivative depends on what is held fixed. Write it in terms of `{x}`.",
            crate::text::brief(body)
        )));
    };
    let x = x.clone();
    problem.change_trees(|tree| {
        rewrite(tree, &mut |part| match part.node() {
            Node::Derivative { body, var, order } if *var == x => (0..*order)
                .fold(body.with(&x, &curve), |inner, _| {
                    derivative(inner, &t) / derivative(curve.clone(), &t)
                }),
            _ => part,
        })
    });
    Ok(true)
}

/// With those of each product that it multiplies by.
fn factors(term: &Syntax) -> Vec<Factor> {
    let Node::Product(own) = term.node() else {
        let (value, divides) = (term.clone(), false);
        return vec![Factor { value, divides }];
    };
    let spread = |factor: &Factor| match factor.divides {
        true => vec![factor.clone()],
        false => factors(&factor.value),
    };
    own.iter().flat_map(spread).collect()
}

/// A term such as `c*d*u` or `c*du/2`, as its other factors and `u`.
fn differential(term: &Syntax) -> Option<(Vec<Factor>, Syntax)> {
    let factors = factors(term);
    let is_d = |own: &Factor| !own.divides && as_variable(&own.value).is_some_and(|d| &**d == "d");
    let (above, below) = factors.split_at(factors.iter().rposition(|own| !own.divides)? + 1);
    let (rest, of) = match above {
        [rest @ .., d, last] if is_d(d) => (rest, last.value.clone()),
        [rest @ .., last] => (
            rest,
            Syntax::variable(as_variable(&last.value)?.strip_prefix('d')?),
        ),
        [] => return None,
    };
    let is_usual = |name: &Name| VARYING.contains(&&**name);
    (of.variables().iter().all(is_usual) && !of.variables().is_empty())
        .then(|| ([rest, below].concat(), of))
}

/// A side with each differential replaced; `None` unless every term ends in one.
fn with_differentials(side: &Syntax, change: &mut dyn FnMut(Syntax) -> Syntax) -> Option<Syntax> {
    Some(match side.node() {
        Node::Negate(inner) => -with_differentials(inner, change)?,
        Node::Sum(terms) => {
            let terms = terms.iter().map(|term| with_differentials(term, change));
            Node::Sum(terms.collect::<Option<_>>()?).into()
        }
        _ => {
            let (rest, of) = differential(side)?;
            if of.mentions("d") || rest.iter().any(|own| own.value.mentions("d")) {
                return None;
            }
            rest.into_iter()
                .fold(change(of), |all, own| match own.divides {
                    true => all / own.value,
                    false => all * own.value,
                })
        }
    })
}

/// Reads `du = 2*x*dx` as an equation of derivatives, where `u` is defined. Where that is not clear,
/// it is judged as a product, but cannot be refuted.
pub(super) fn read_differentials(problem: &mut Problem) {
    let Some((left, Relation::Equal, right)) = comparison(&problem.formula) else {
        return;
    };
    let mut varied = Vec::new();
    let mut note = |of: Syntax| {
        varied.push(of.clone());
        of
    };
    let is_form = [left, right].map(|side| with_differentials(side, &mut note).is_some());
    if is_form != [true; 2] || problem.assumptions.iter().any(|own| own.mentions("d")) {
        return;
    }
    let defined: BTreeSet<&Name> = equations(problem)
        .filter_map(|(left, right)| as_variable(left).filter(|_| !right.variables().is_empty()))
        .collect();
    let letters: BTreeSet<&Name> = varied.iter().filter_map(as_variable).collect();
    let free: Vec<&Name> = letters.difference(&defined).copied().collect();
    if let [x] = free[..]
        && letters.len() > 1
    {
        let slope = |side| with_differentials(side, &mut |of| derivative(of, x));
        if let (Some(left), Some(right)) = (slope(left), slope(right)) {
            problem.formula = left.compare(Relation::Equal, right);
        }
    } else if !letters.is_empty() && varied.iter().any(|of| *of != varied[0]) {
        problem.has_hidden_ties |= problem.formula.mentions("d");
    }
}
