//! Whether agreement at sampled points is evidence for a claim, or its truth can hide between them.

use std::cmp::Ordering;

use veracas_numeric::literal::rational_of;
use veracas_numeric::{Field, Rational};
use veracas_parser::{Function, Node, NumberSet, Syntax};

use super::logic::admits;
use super::probe::Probe;
use super::problem::{Kind, Problem};

/// Why only a proof will do, as a clause.
pub(crate) fn obstacle(probe: &Probe) -> Option<&'static str> {
    let problem = probe.problem;
    let has_windows = !probe.claim.is_identity() || problem.formula.any(is_corner);
    let equations = problem.equations();
    let are_entangled = equations.iter().enumerate().any(|(place, a)| {
        equations[..place]
            .iter()
            .any(|b| !a.variables().is_disjoint(&b.variables()))
    });
    let is_in_equation = |kind: Kind| {
        problem.variables.iter().any(|variable| {
            variable.kind == kind
                && equations
                    .iter()
                    .any(|equation| equation.mentions(&variable.name))
        })
    };
    if problem
        .variables
        .iter()
        .any(|variable| super::unknown::is_coefficient(&variable.name))
    {
        Some("a few examples say little about every function")
    } else if hides_among_integers(probe) || is_in_equation(Kind::Integer) {
        Some("a claim of this kind can fail at a single integer, however large")
    } else if hides_among_rationals(probe) {
        Some("a claim of this kind can turn on whether one number is rational")
    } else if problem
        .variables
        .iter()
        .any(|variable| variable.kind == Kind::Boolean)
    {
        Some("it has too many cases to try them all")
    } else if problem.trees().any(|tree| tree.any(steps_irregularly)) {
        Some("its steps are irregular, so it can fail between any two samples")
    } else if !problem.variables.is_empty() && problem.formula.any(hides_a_corner) {
        Some("an integrand has a corner or a step that the samples may not have passed")
    } else if has_windows && beats(problem) {
        Some("its periods may come into step only far out")
    } else if problem.field == Field::Complex && hides_among_complex(probe) {
        Some("among complex values it can fail in a small region that the search cannot aim at")
    } else if are_entangled || is_in_equation(Kind::Complex) {
        Some("not every solution of the assumed equations could be tried")
    } else {
        None
    }
}

pub(crate) fn hides_among_integers(probe: &Probe) -> bool {
    let problem = probe.problem;
    let integers: Vec<_> = problem
        .variables
        .iter()
        .filter(|variable| variable.kind == Kind::Integer)
        .collect();
    if integers.is_empty() {
        return false;
    }
    let is_rough = |node: &Node| match node {
        _ if is_root_of_square(node) => true,
        Node::Power(base, _) => *base == Syntax::integer(0),
        Node::Call(Function::Binomial, args) => !args.iter().all(is_affine),
        Node::Call(
            Function::Abs | Function::Sign | Function::Heaviside | Function::Min | Function::Max,
            args,
        ) => args.iter().any(|arg| {
            !is_affine(arg) && integers.iter().any(|variable| arg.mentions(&variable.name))
        }),
        Node::Call(Function::Sin | Function::Cos | Function::Tan, args) => args[0].any(
            |node| matches!(node, Node::Call(function, _) if *function >= Function::Factorial),
        ),
        Node::Call(function, _) => is_stepwise(*function),
        Node::Piecewise(_) | Node::In(..) => true,
        _ => false,
    };
    let is_sieve = |assumption: &Syntax| {
        assumption.any(|node| matches!(node, Node::In(element, _) if !is_affine(element)))
    };
    !probe.claim.is_identity()
        || problem.formula.any(is_rough)
        || (probe.has_sum && problem.formula.any(is_corner))
        || problem.assumptions.iter().any(is_sieve)
}

/// Whether it has waves or steps of unrelated periods on an unbounded range.
fn beats(problem: &Problem) -> bool {
    let is_unbounded = |arg: &Syntax| {
        problem
            .variables
            .iter()
            .any(|variable| variable.high - variable.low > 100.0 && arg.mentions(&variable.name))
            || arg.any(|node| matches!(node, Node::Product(factors) if factors.iter().any(|factor| factor.divides && !is_constant(&factor.value))))
    };
    let mut angles: Vec<Syntax> = Vec::new();
    problem.formula.walk(|part| {
        if let Node::Call(
            Function::Sin
            | Function::Cos
            | Function::Tan
            | Function::Cot
            | Function::Sec
            | Function::Csc,
            args,
        ) = part.node()
            && is_unbounded(&args[0])
            && !angles.contains(&args[0])
        {
            angles.push(args[0].clone());
        }
    });
    let is_plain = |angle: &Syntax| {
        is_affine(angle) && !angle.any(|node| matches!(node, Node::Call(..) | Node::Power(..)) || matches!(node, Node::Number(number) if number.digits.len() > 1 || number.exponent != 0) || matches!(node, Node::Product(factors) if factors.iter().any(|factor| !is_constant(&factor.value)) && factors.iter().any(|factor| factor.value.any(|node| matches!(node, Node::Constant(_))))))
    };
    let mut steps = Vec::new();
    problem.formula.walk(|part| {
    if matches!(part.node(), Node::Call(function, args) if is_stepwise(*function) && is_unbounded(&args[0])) && !steps.contains(&part) {
        steps.push(part);
    }
});
    let has_long_period = |step: &&Syntax| {
        step.any(|node| {
            matches!(node, Node::Number(number) if number.digits.len() > 1)
                || (steps.len() > 1 && matches!(node, Node::Constant(_)))
        })
    };
    (angles.len() > 1 && !angles.iter().all(is_plain))
        || (steps.len() + angles.len() > 1 && steps.iter().any(has_long_period))
}

/// Whether the claim is false where two of its sides are equal, which may be at a single point.
fn fails_on_a_level(probe: &Probe) -> bool {
    let mut fails = false;
    probe.claim.uses(true, &mut |_, relation, wanted| {
        fails |= admits(relation, Ordering::Equal) != wanted
    });
    fails
}

/// Every sample is rational, but few rationals on a curve are sampled.
fn hides_among_rationals(probe: &Probe) -> bool {
    let problem = probe.problem;
    let asks = |tree: &Syntax| tree.any(|node| *node == Node::NumberSet(NumberSet::Rationals));
    asks(&problem.formula)
        || (problem.assumptions.iter().any(asks)
            && (fails_on_a_level(probe) || !problem.equations().is_empty()))
}

/// Lines run along real values only, and so can miss a point or a small disc off them.
fn hides_among_complex(probe: &Probe) -> bool {
    let has_complex = probe
        .problem
        .variables
        .iter()
        .any(|variable| variable.kind == Kind::Complex);
    (has_complex && fails_on_a_level(probe))
        || (probe.is_slow && !probe.claim.is_identity())
        || probe.problem.formula.any(is_complex_window)
}

fn is_corner(node: &Node) -> bool {
    use Function as F;
    matches!(
        node,
        Node::Piecewise(_) | Node::Call(F::Abs | F::Sign | F::Heaviside | F::Min | F::Max, _)
    ) || is_root_of_square(node)
}

/// `sqrt(u^2)` is `abs(u)`.
fn is_root_of_square(node: &Node) -> bool {
    let radicand = match node {
        Node::Call(Function::Sqrt, args) => &args[0],
        Node::Power(base, exponent)
            if rational_of(exponent).is_some_and(|power| !power.is_int()) =>
        {
            base
        }
        _ => return false,
    };
    matches!(radicand.node(), Node::Power(base, exponent) if !is_affine(base) && rational_of(exponent).is_some_and(|power| (power / Rational::from(2)).is_int()))
}

fn hides_a_corner(node: &Node) -> bool {
    let breaks = |inner: &Node| {
        is_corner(inner) || matches!(inner, Node::Call(function, _) if is_stepwise(*function))
    };
    matches!(node, Node::Integral { body, bounds: Some(_), .. } if body.any(breaks))
}

/// A corner in a modulus or in a part of a complex value.
fn is_complex_window(node: &Node) -> bool {
    use Function as F;
    match node {
        Node::Call(F::Abs, args) => args[0].any(|inner| matches!(inner, Node::Call(F::Abs, _))),
        Node::Call(F::Sign | F::Heaviside | F::Min | F::Max, args) => args.iter().any(|arg| {
            arg.any(|inner| matches!(inner, Node::Call(F::Abs | F::Re | F::Im | F::Arg, _)))
        }),
        _ => false,
    }
}

fn is_stepwise(function: Function) -> bool {
    use Function as F;
    matches!(
        function,
        F::Floor | F::Ceiling | F::Trunc | F::Round | F::Mod | F::Gcd | F::Lcm
    )
}

fn steps_irregularly(node: &Node) -> bool {
    match node {
        Node::Call(Function::Gcd | Function::Lcm, args) => args.iter().any(|arg| !is_constant(arg)),
        Node::Call(Function::Mod, args) if !is_constant(&args[1]) => !args.iter().all(is_affine),
        Node::Call(function, args) => is_stepwise(*function) && !is_affine(&args[0]),
        Node::In(element, _) => !is_affine(element),
        _ => false,
    }
}

fn is_constant(syntax: &Syntax) -> bool {
    !syntax.any(|node| matches!(node, Node::Variable(_)))
}

pub(crate) fn is_affine(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::Variable(_) => true,
        Node::Sum(_) | Node::Negate(_) => syntax.children().into_iter().all(is_affine),
        Node::Product(factors) => match factors
            .iter()
            .filter(|factor| !is_constant(&factor.value))
            .collect::<Vec<_>>()
            .as_slice()
        {
            [] => true,
            [moving] => !moving.divides && is_affine(&moving.value),
            _ => false,
        },
        _ => is_constant(syntax),
    }
}
