//! Where on the real line an algebraic formula holds, exactly and in few words.

use veracas_numeric::{Budget, Exhausted, Field, RealAlgebraic};
use veracas_parser::{Name, Relation, Syntax};

use super::Claim;
use super::algebra::tidied;
use super::fractions::within;
use super::point::Coordinate;
use super::probe::{Depth, Finding, Probe};
use super::problem::{Kind, Problem};
use super::proof::cells;
use super::shape::{all, any};
use crate::answer::Refusal;
use crate::setting::Setting;

/// Whether a formula is built from rationals, arithmetic, roots and corners alone.
pub(crate) fn is_algebraic(formula: &Syntax, setting: &Setting) -> Result<bool, Refusal> {
    let problem = Problem::new(
        &Claim::everywhere(formula.clone()),
        &Setting {
            assumptions: Vec::new(),
            ..setting.clone()
        },
    )?;
    Ok(within(cells::polynomials(&problem))?.is_some())
}

/// A formula that agrees with the claim wherever that counts; `None` unless it is algebraic in `var` alone.
pub(crate) fn region_on_line(
    claim: &Claim,
    var: &Name,
    setting: &Setting,
) -> Result<Option<Syntax>, Refusal> {
    let mut own = Setting {
        assumptions: Vec::new(),
        ..setting.clone()
    };
    for assumption in &setting.assumptions {
        let is_kind = matches!(assumption.node(), veracas_parser::Node::In(element, _) if *element == Syntax::variable(var.clone()));
        if assumption.variables().iter().all(|name| name == var)
            && (is_kind || is_algebraic(assumption, setting)?)
        {
            own.assumptions.push(assumption.clone());
        }
    }
    let mut problem = Problem::new(claim, &own)?;
    let [variable] = problem.variables.as_slice() else {
        return Ok(None);
    };
    if variable.kind == Kind::Complex || variable.name != *var {
        return Ok(None);
    }
    // Real variables under a formula without `i` are compared alike in both fields, roots aside.
    let Some((polys, is_rough)) = within(cells::polynomials(&problem))? else {
        return Ok(None);
    };
    if is_rough && problem.field == Field::Complex {
        return Ok(None);
    }
    problem.field = Field::Real;
    let mut roots = Vec::new();
    for poly in polys {
        let Some(dense) = poly.to_dense(0, problem.budget)? else {
            return Ok(None);
        };
        roots.extend(RealAlgebraic::real_roots(&dense, problem.budget)?);
    }
    roots.sort();
    roots.dedup();

    let probe = Probe::new(&problem)?;
    let samples = cells::samples(&roots, false);
    let mut states = Vec::new();
    for cell in 0..samples.len() {
        let at = &samples[if cell % 2 == 0 {
            cell / 2
        } else {
            roots.len() + 1 + cell / 2
        }];
        states.push(match probe.at(std::slice::from_ref(at), Depth::Certain)? {
            Finding::Holds => Some(true),
            Finding::Fails { .. } => Some(false),
            Finding::Outside | Finding::Undefined | Finding::NotReal => None,
            _ => return Ok(None),
        });
    }
    Ok(Some(describe(&states, &roots, var, problem.budget)?))
}

/// `states` has the gaps at even places and the roots at odd ones; `None` where it does not matter.
fn describe(
    states: &[Option<bool>],
    roots: &[RealAlgebraic],
    var: &Name,
    budget: &Budget,
) -> Result<Syntax, Exhausted> {
    let ends = roots
        .iter()
        .map(|root| tidied(&Coordinate::from(root.clone()).syntax(), budget))
        .collect::<Result<Vec<_>, _>>()?;
    let compare =
        |relation, root: usize| Syntax::variable(var.clone()).compare(relation, ends[root].clone());
    let is_hole = |cell: usize| {
        cell % 2 == 1
            && states[cell] == Some(false)
            && [cell - 1, cell + 1]
                .iter()
                .all(|beside| states[*beside] == Some(true))
    };
    let is_wall = |cell: &usize| states[*cell] == Some(false) && !is_hole(*cell);

    let mut runs = Vec::new();
    let mut start = 0;
    for end in (0..states.len()).filter(is_wall).chain([states.len()]) {
        let held: Vec<usize> = (start..end)
            .filter(|cell| states[*cell] == Some(true))
            .collect();
        if let (Some(&first), Some(&last)) = (held.first(), held.last()) {
            let mut parts = Vec::new();
            if first == last && first % 2 == 1 {
                parts.push(compare(Relation::Equal, first / 2));
            } else {
                if start > 0 {
                    parts.push(if first % 2 == 1 {
                        compare(Relation::GreaterEqual, first / 2)
                    } else {
                        compare(Relation::Greater, first / 2 - 1)
                    });
                }
                if end < states.len() {
                    parts.push(compare(
                        if last % 2 == 1 {
                            Relation::LessEqual
                        } else {
                            Relation::Less
                        },
                        last / 2,
                    ));
                }
                parts.extend(
                    (first..last)
                        .filter(|cell| is_hole(*cell))
                        .map(|cell| compare(Relation::NotEqual, cell / 2)),
                );
            }
            runs.push(all(parts));
        }
        start = end + 1;
    }
    Ok(any(runs))
}
