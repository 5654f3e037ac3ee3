//! Derivatives and differentials of letters that the assumptions tie to each other.
//!
//! `diff(f, x)` holds every other letter fixed. Where that would make it 0 although an equation ties
//! `f` to `x`, it is the total derivative that is meant: it is worked out, or the claim is left open.

use std::collections::BTreeSet;

use veracas_parser::{Factor, Name, Node, Relation, Syntax};

use super::problem::Problem;
use super::shape::{all, comparison, multiplied, rewrite};
use crate::answer::Refusal;

const HIGHEST_ORDER: u32 = 4;
/// Before any other letter that is not defined, `d` is a coefficient.
const VARYING: [&str; 10] = ["r", "s", "t", "u", "v", "w", "x", "y", "z", "theta"];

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

/// Whether the equation names a point, as `t = 2` and `y(x) = 4` do.
pub(super) fn gives_value(left: &Syntax, right: &Syntax) -> bool {
    matches!(left.node(), Node::Variable(_) | Node::Unknown { .. }) && right.variables().is_empty()
}

/// Under an equation such as `x^2 + y^2 = 25`, writes `dy/dx` as `y'`, which that equation then governs.
pub(super) fn as_primes(problem: &mut Problem) {
    if problem.equated().next().is_none() {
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
    // A second equation makes it a change of coordinates.
    let moves = |(left, right): &(&Syntax, &Syntax)| {
        count(left, &is_y) + count(right, &is_y) > 0 && !gives_value(left, right)
    };
    let is_only = problem.equated().filter(moves).count() == 1;
    // Any other letter may be a constant of the curve.
    let is_alone = problem.equated().filter(moves).all(|(left, right)| {
        (&left.variables() | &right.variables())
            .iter()
            .all(|name| name == x || name == y)
    });
    if !(&**y == "y" || is_alone)
        || !is_usual
        || !is_plain
        || !is_only
        || !problem.equated().any(is_curve)
    {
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
    derivatives(problem).iter().any(|(body, _)| {
        matches!(body.node(), Node::Unknown { name, .. } if problem.trees().any(|tree| tree.mentions(name)))
    })
}

/// Whether a name such as `u_xx` may be a partial derivative of something that is defined.
pub(super) fn has_subscripted_derivative(problem: &Problem) -> bool {
    let is_partial = |name: &Name| {
        let (stem, letters) = name.split_once('_').unwrap_or_default();
        problem.equated().any(|(left, right)| {
            matches!(left.node(), Node::Variable(own) | Node::Unknown { name: own, .. } if &**own == stem)
                && (letters.len() > 1 || (right.mentions("x") && right.mentions("y")))
                && letters.chars().all(|letter| right.mentions(&letter.to_string()))
        }) && problem.equated().all(|(left, _)| !left.mentions(name))
    };
    problem.equated().next().is_some()
        && problem.formula.any(
            |node| matches!(node, Node::Variable(name) | Node::Unknown { name, .. } if is_partial(name)),
        )
}

/// Whether `diff(x^2 + y^2, x)` may be meant along a curve that an equation in `x` and `y` gives.
pub(super) fn may_follow_curve(problem: &Problem) -> bool {
    let is_curve = |(left, right): (&Syntax, &Syntax)| {
        ["x", "y"]
            .iter()
            .all(|name| left.mentions(name) || right.mentions(name))
    };
    problem.equated().any(is_curve)
        && (derivatives(problem).iter()).any(|(body, var)| &***var == "x" && body.mentions("y"))
}

/// Takes a derivative through the parameter of `x = g(t)`.
pub(super) fn through_parameter(problem: &mut Problem) -> Result<(), Refusal> {
    if problem.equated().next().is_none() {
        return Ok(());
    }
    let ties = |body: &Syntax, x: &Name| {
        let moving = body.variables();
        let is_tie = move |side: &Syntax| side.variables().iter().any(|own| moving.contains(own));
        let x = x.clone();
        problem.equated().filter(move |(left, right)| {
            (left.mentions(&x) || right.mentions(&x)) && (is_tie(left) || is_tie(right))
        })
    };
    let mut all = derivatives(problem).into_iter();
    let Some((body, x)) = all.find(|(body, x)| !body.mentions(x) && ties(body, x).next().is_some())
    else {
        return Ok(());
    };
    let parameter = ties(body, x).find_map(|(left, right)| {
        let is_curve = as_variable(left) == Some(x) && !right.mentions(x);
        let t = ["t", "theta"]
            .into_iter()
            .find(|t| is_curve && body.mentions(t) && right.mentions(t))?;
        // A second equation makes it a change of coordinates.
        let uses = problem
            .equated()
            .filter(|(a, b)| (a.mentions(t) || b.mentions(t)) && !gives_value(a, b));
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
                    inner.derivative(&t, 1) / curve.clone().derivative(&t, 1)
                }),
            _ => part,
        })
    });
    Ok(())
}

/// With those of the product that it starts with, as a fraction does.
fn factors(term: &Syntax) -> Vec<Factor> {
    match term.node() {
        Node::Product(own) => [factors(&own[0].value), own[1..].to_vec()].concat(),
        _ => vec![Factor {
            value: term.clone(),
            divides: false,
        }],
    }
}

/// A term such as `c*d*u` or `c*du/2`, as its other factors and `u`.
fn differential(term: &Syntax) -> Option<(Vec<Factor>, Syntax)> {
    let factors = factors(term);
    let is_d = |own: &Factor| !own.divides && as_variable(&own.value).is_some_and(|d| &**d == "d");
    let (above, below) = factors.split_at(factors.iter().rposition(|own| !own.divides)? + 1);
    let (rest, of) = match above {
        // With a sign of multiplication after it, `d` is a factor.
        [rest @ .., d, last] if is_d(d) && d.value.span.end == last.value.span.start => {
            (rest, last.value.clone())
        }
        [rest @ .., last] => {
            let letter = as_variable(&last.value)?.strip_prefix('d')?;
            (letter.len() == 1 || VARYING.contains(&letter)).then_some(())?;
            (rest, Syntax::variable(letter))
        }
        [] => return None,
    };
    let rest = [rest, below].concat();
    let has_other_d = of.mentions("d") || rest.iter().any(|own| own.value.mentions("d"));
    (!has_other_d && !of.variables().is_empty()).then_some((rest, of))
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
            multiplied(change(of), rest)
        }
    })
}

/// What stands under each `d`, if the formula is an equation of differentials.
fn varied(formula: &Syntax) -> Option<Vec<Syntax>> {
    let (left, Relation::Equal, right) = comparison(formula)? else {
        return None;
    };
    let mut found = Vec::new();
    for side in [left, right] {
        with_differentials(side, &mut |of| {
            found.push(of.clone());
            of
        })?;
    }
    Some(found)
}

/// Reads `du = 2*x*dx` as an equation of derivatives, where `u` is defined. Where that is not clear,
/// it is judged as a product, but cannot be refuted.
pub(super) fn read_differentials(problem: &mut Problem) {
    let Some(parts) = varied(&problem.formula) else {
        return;
    };
    let (forms, others): (Vec<Syntax>, Vec<Syntax>) =
        (problem.assumptions.iter().cloned()).partition(|own| varied(own).is_some());
    let mut marks = problem.formula.variables();
    marks.retain(|name| name.starts_with('d'));
    if others
        .iter()
        .any(|own| !own.variables().is_disjoint(&marks))
    {
        return;
    }
    let letters: BTreeSet<Name> = parts.iter().flat_map(Syntax::variables).collect();
    let definition = |name: &Name| {
        let defines = |(left, right): &(&Syntax, &Syntax)| {
            as_variable(left) == Some(name) && !right.variables().is_empty()
        };
        problem
            .equated()
            .find(defines)
            .map(|(_, value)| value.variables())
    };
    let mut free = letters.clone();
    free.retain(|name| definition(name).is_none());
    let is_usual = free.iter().all(|name| VARYING.contains(&&**name));
    let is_bare = parts.iter().all(|of| as_variable(of).is_some());
    if free == letters || free.is_empty() || !(is_usual || is_bare) {
        let differ = parts.iter().any(|of| *of != parts[0]);
        problem.has_hidden_ties |= is_usual && differ && problem.formula.mentions("d");
        return;
    }
    // Letters with no `d` are held fixed, unless a defined one would then not move at all.
    for own in letters.iter().filter_map(definition) {
        if own.is_disjoint(&letters) && !own.iter().any(|name| definition(name).is_some()) {
            free.extend(own);
        }
    }
    let along = |x: &Name| {
        let mut slope = |of: Syntax| of.derivative(x, 1);
        (problem.formula).map(|side| with_differentials(side, &mut slope).unwrap_or(side.clone()))
    };
    let formula = all(free.iter().map(along).collect());
    // An assumed `dv = dx` is left out, and matters only if the claim has its letter.
    let given = forms
        .iter()
        .filter_map(|form| varied(form)?.into_iter().next());
    problem.has_hidden_ties |= given
        .flat_map(|of| of.variables())
        .any(|name| letters.contains(&name));
    (problem.formula, problem.assumptions) = (formula, others);
}
