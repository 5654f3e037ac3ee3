//! Induction on one integer, for an inequality whose sides grow at rates that can be compared.

use veracas_engine::domain::conditions;
use veracas_engine::zero::prove_zero;
use veracas_engine::{Context, Expr, simplify};
use veracas_numeric::Field;
use veracas_parser::{Relation, Syntax};

use crate::answer::Refusal;
use crate::claim::algebra::attempt;
use crate::claim::probe::{Depth, Finding, Probe};
use crate::claim::problem::{Kind, Problem};
use crate::claim::shape::{all, comparison};
use crate::text::size;

/// The step may hold only from a little above the first case; those before are tried one by one.
const STARTS: [i64; 3] = [0, 4, 40];

pub(super) fn holds(problem: &Problem) -> Result<bool, Refusal> {
    let ([variable], Some((left, relation, right))) =
        (problem.variables.as_slice(), comparison(&problem.formula))
    else {
        return Ok(false);
    };
    let (larger, smaller) = match relation {
        Relation::Greater | Relation::GreaterEqual => (left, right),
        Relation::Less | Relation::LessEqual => (right, left),
        _ => return Ok(false),
    };
    if variable.kind != Kind::Integer
        || variable.low.abs() > 1e6
        || problem.field != Field::Real
        || size(&problem.formula) > 60
    {
        return Ok(false);
    }
    let (name, first) = (&variable.name, variable.low.floor() as i64);
    let n = Syntax::variable(name.clone());
    let next = |side: &Syntax| side.with(name, &(n.clone() + Syntax::integer(1)));
    let bare = Problem {
        assumptions: Vec::new(),
        defined: Vec::new(),
        ..problem.clone()
    };
    let (probe, bare_probe) = (Probe::new(problem)?, Probe::new(&bare)?);
    for start in STARTS.map(|offset| first + offset) {
        for case in first..start {
            if !matches!(
                probe.at(&[case.into()], Depth::Certain)?,
                Finding::Holds | Finding::Outside
            ) {
                return Ok(false);
            }
        }
        let mut tail = Problem {
            assumptions: vec![
                n.clone()
                    .compare(Relation::GreaterEqual, Syntax::integer(start)),
            ],
            total: true,
            ..bare.clone()
        };
        tail.variables[0].low = start as f64;
        tail.variables[0].high = f64::INFINITY;
        let Some(context) = attempt(tail.setting().context())? else {
            return Ok(false);
        };
        let shown = |formula: Syntax| {
            Ok::<_, Refusal>(
                super::any_direct_method(&Problem {
                    formula,
                    ..tail.clone()
                })?
                .is_some(),
            )
        };
        if bare_probe.at(&[start.into()], Depth::Certain)? != Finding::Holds
            || !shown(all(conditions(&problem.formula, Field::Real)))?
        {
            continue;
        }
        let zero = Syntax::integer(0);
        let rise = (next(larger) - next(smaller)) - (larger.clone() - smaller.clone());
        if let Some(rise) = shorter(&rise, &context)?
            && shown(rise.compare(Relation::GreaterEqual, zero.clone()))?
        {
            return Ok(true);
        }
        let are_positive = all([larger, smaller]
            .map(|side| side.clone().compare(Relation::Greater, zero.clone()))
            .to_vec());
        let growth = next(larger) * smaller.clone() / (larger.clone() * next(smaller));
        if shown(are_positive)?
            && let Some(growth) = shorter(&growth, &context)?
            && shown(growth.compare(Relation::GreaterEqual, Syntax::integer(1)))?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The simplifier's form, if the zero test confirms it.
fn shorter(syntax: &Syntax, context: &Context) -> Result<Option<Syntax>, Refusal> {
    let found = Expr::from_syntax(syntax, context).and_then(|whole| {
        let short = simplify(&whole, context)?;
        Ok(prove_zero(&(&whole - &short), context)?.map(|_| short.to_syntax()))
    });
    Ok(attempt(found)?.flatten())
}
