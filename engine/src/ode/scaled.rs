//! Recurrences that divide their argument, as `T(n) = 2*T(n/2) + n`. At `n = 2^m` they step by one in `m`.

use veracas_parser::{Name, Relation};

use super::{Form, Problem, Solved, solve};
use crate::rational::linear;
use crate::{Context, Expr, Kind, Signs, Stop, distribute, simplify};

const MOST_STEPS: i64 = 24;

/// The least factor above 1 by which an argument differs from the variable, if all are multiples of it.
pub(super) fn base_of(problem: &Problem) -> Option<Expr> {
    let [_] = problem.unknowns else {
        return None;
    };
    let uses = problem.equations.iter().flat_map(|own| problem.uses(own));
    let ratios = uses.map(|used| {
        let ratio = &used.at / problem.var;
        let is_plain = used.order == 0 && ratio.is_number() && ratio.is_plainly_positive();
        is_plain.then(|| ratio.recip().max(ratio))
    });
    let ratios: Vec<Expr> = ratios.collect::<Option<_>>()?;
    ratios.into_iter().filter(|ratio| !ratio.is_one()).min()
}

pub(super) fn solve_scaled(
    problem: &Problem,
    base: &Expr,
    context: &Context,
) -> Result<Solved, Stop> {
    let (n, m) = (problem.var, Name::from("%m"));
    let mut counting = context.forgetting(n);
    counting.assume_integer(&(&m).into());
    let level = |size: &Expr| {
        let found = (-MOST_STEPS..=MOST_STEPS).find(|&count| base.pow(count) == *size);
        found.ok_or_else(|| Stop::unsupported(format!("{size} is not a power of {base}")))
    };
    let restate = |expr: &Expr| {
        let mut pairs = Vec::new();
        for used in problem.uses(expr) {
            let at = match used.at.contains(n) {
                true => Expr::from(&m) + level(&(&used.at / n))?,
                false => level(&used.at)?.into(),
            };
            pairs.push((
                used.node,
                Expr::unknown(problem.unknowns[used.unknown].clone(), vec![0], vec![at]),
            ));
        }
        let stepped = expr
            .replace_all(&pairs)
            .replace(&Expr::from(n).log(), &(base.log() * &m));
        simplify(&stepped.substitute(n, &base.pow(Expr::from(&m))), &counting)
    };
    let stepped = Problem {
        equations: &problem
            .equations
            .iter()
            .map(restate)
            .collect::<Result<Vec<_>, _>>()?,
        conditions: &problem
            .conditions
            .iter()
            .map(restate)
            .collect::<Result<Vec<_>, _>>()?,
        var: &m,
        ..*problem
    };
    let mut solved = solve(&stepped, &counting)?;
    if solved.unfitted.is_some() {
        return Err(Stop::unsupported(
            "no solution was found that meets all the values given",
        ));
    }
    let (positive, depth) = (
        context.with_signs(&n.into(), Signs::POSITIVE),
        Expr::from(n).log() / base.log(),
    );
    let in_size = |node: &Expr| {
        Ok::<_, Stop>(match node.kind() {
            Kind::Pow(rate, by) if !rate.contains(&m) && context.signs(rate).is_positive() => {
                match linear(by, &m, context)? {
                    Some((slope, offset)) => {
                        let degree =
                            level(rate).map_or_else(|_| rate.log() / base.log(), Expr::from);
                        rate.pow(offset) * Expr::from(n).pow(simplify(&(degree * slope), context)?)
                    }
                    None => node.clone(),
                }
            }
            _ => node.clone(),
        })
    };
    for solution in &mut solved.solutions {
        solution.region.clear();
        if let Form::Explicit(values) = &mut solution.form {
            for value in values {
                *value = distribute(
                    &value.try_transform(in_size)?.substitute(&m, &depth),
                    &positive,
                )?;
            }
        }
    }
    solved
        .generic
        .push(Expr::from(n).compare(Relation::Greater, 0));
    solved.depth = Some(depth);
    Ok(solved)
}
