//! What the judge asks of the engine. Only [`is_zero_at`], [`is_nonzero_at`] and [`solved_linearly`] are believed.

use std::collections::BTreeMap;

use veracas_engine::rewrite::hyperbolic_to_exp;
use veracas_engine::solve::{Domain, Problem, solve};
use veracas_engine::zero::prove_zero;
use veracas_engine::{Context, Expr, Stop, derivative, rational};
use veracas_numeric::{Budget, Effort, Exhausted, Field};
use veracas_parser::{Function, Name, Syntax};

use super::point::Coordinate;

const MOST_NODES_SOLVED: usize = 60;

/// `None` where the engine has no method, or finds no value.
pub(crate) fn attempt<T>(result: Result<T, Stop>) -> Result<Option<T>, Exhausted> {
    match result {
        Ok(value) => Ok(Some(value)),
        // Something predicted to be too large only closes this route.
        Err(Stop::Exhausted(Exhausted::Memory) | Stop::Undefined(_) | Stop::Unsupported(_)) => {
            Ok(None)
        }
        Err(Stop::Exhausted(exhausted)) => Err(exhausted),
    }
}

/// `syntax` with `values` put in after its derivatives are taken.
pub(crate) fn at(
    syntax: &Syntax,
    values: &BTreeMap<Name, Syntax>,
    context: &Context,
) -> Result<Expr, Stop> {
    let mut wider = context.clone();
    values
        .keys()
        .filter(|name| {
            values[*name]
                .any(|node| *node == veracas_parser::Node::Constant(veracas_parser::Constant::I))
        })
        .for_each(|name| wider.assume_complex(name));
    let derived = Expr::from_syntax(syntax, &wider)?.to_syntax();
    Expr::from_syntax(&derived.substitute(values), context)
}

/// Whether `syntax`, which has a value at this point, is certainly 0 there.
pub(crate) fn is_zero_at(
    syntax: &Syntax,
    values: &BTreeMap<Name, Syntax>,
    field: Field,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    let context = Context::new(budget, field);
    Ok(
        attempt(at(syntax, values, &context).and_then(|value| prove_zero(&value, &context)))?
            .flatten()
            .is_some(),
    )
}

/// Whether `syntax` is certainly not 0 at this point, by a form that is proved equal and cancels less.
pub(crate) fn is_nonzero_at(
    syntax: &Syntax,
    values: &BTreeMap<Name, Syntax>,
    field: Field,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    let context = Context::new(budget, field);
    let find = || {
        let gap = Expr::from_syntax(syntax, &context)?;
        if gap.size() > MOST_NODES_SOLVED {
            return Ok(None);
        }
        let tails = gap.transform(|part| {
            part.argument_of(Function::Erf)
                .map_or_else(|| part.clone(), |arg| 1 - arg.apply(Function::Erfc))
        });
        let plain = rational::cancel(&hyperbolic_to_exp(&tails), &context)?;
        Ok(prove_zero(&(&tails - &plain), &context)?.map(|_| plain.to_syntax().substitute(values)))
    };
    let Some(Some(plain)) = attempt(find())? else {
        return Ok(false);
    };
    let value = Coordinate::Constant(plain, f64::NAN).value(
        Effort {
            bits: 256,
            exactness: false,
        },
        budget,
    )?;
    Ok(value.is_some_and(|value| value.is_zero() == Some(false)))
}

/// The engine's form of a constant, for showing.
pub(crate) fn tidied(syntax: &Syntax, budget: &Budget) -> Result<Syntax, Exhausted> {
    Ok(attempt(Expr::from_syntax(
        syntax,
        &Context::new(budget, Field::Complex),
    ))?
    .map_or_else(|| syntax.clone(), |value| value.to_syntax()))
}

/// A real equation solved for a wanted variable that has a rational coefficient in it.
pub(crate) fn solved_linearly(
    left: &Syntax,
    right: &Syntax,
    is_wanted: &dyn Fn(&Name) -> bool,
    budget: &Budget,
) -> Result<Option<(Name, Syntax)>, Exhausted> {
    let Some(gap) = attempt(Expr::from_syntax(
        &(left.clone() - right.clone()),
        &Context::new(budget, Field::Real),
    ))?
    else {
        return Ok(None);
    };
    for name in gap.symbols().into_iter().rev().filter(is_wanted) {
        let (rest, moving) = gap.split_terms(&name);
        let (slope, core) = moving.split_coefficient();
        if core.as_symbol() == Some(&name) && !rest.contains(&name) {
            return Ok(Some((
                name,
                rest.scale(&(-veracas_numeric::Rational::ONE / slope))
                    .to_syntax(),
            )));
        }
    }
    Ok(None)
}

/// Values of `var`, in terms of the other variables, that may make `term` zero.
pub(crate) fn suggest_roots(
    term: &Syntax,
    var: &Name,
    is_complex: bool,
    budget: &Budget,
) -> Result<Vec<Syntax>, Exhausted> {
    // A suggestion is not worth much of the time.
    let brief = budget.sooner(0.05);
    let mut context = Context::new(
        &brief,
        if is_complex {
            Field::Complex
        } else {
            Field::Real
        },
    );
    if is_complex {
        context.assume_complex(var);
    }
    let find = || {
        let gap = Expr::from_syntax(term, &context)?;
        let slope = derivative(&gap, var, &context)?;
        if slope.is_zero() || gap.size() > MOST_NODES_SOLVED {
            return Ok(Vec::new());
        } else if slope.contains(var) {
            let domain = if is_complex {
                Domain::Complex
            } else {
                Domain::Real
            };
            let solved = solve(
                &Problem {
                    constraints: &[gap.to_syntax()],
                    vars: std::slice::from_ref(var),
                    domain,
                    digits: 20,
                },
                &context,
            )?;
            let exact = solved
                .points
                .into_iter()
                .flat_map(|points| points.solutions)
                .filter(|solution| !solution.approximate)
                .flat_map(|solution| solution.values);
            let turns: &[i64] = if solved.counters.is_empty() {
                &[0]
            } else {
                &[0, -1, 1, -2, 2]
            };
            let members = exact.flat_map(|root| {
                turns
                    .iter()
                    .map(|turn| {
                        solved.counters.iter().fold(root.clone(), |root, counter| {
                            root.substitute(counter, &Expr::integer(*turn))
                        })
                    })
                    .collect::<Vec<_>>()
            });
            return Ok(members
                .filter(|root| !root.contains(var) && !root.is_undefined())
                .map(|root| root.to_syntax())
                .collect());
        }
        Ok(vec![
            (-gap.substitute(var, &Expr::zero()) / slope)
                .defined()?
                .to_syntax(),
        ])
    };
    let found = attempt(find());
    budget.poll()?;
    Ok(found.ok().flatten().unwrap_or_default())
}
