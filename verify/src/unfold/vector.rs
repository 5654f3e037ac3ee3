//! Vector algebra, and vector calculus in Cartesian coordinates.

use std::collections::BTreeSet;

use veracas_numeric::Budget;
use veracas_parser::{Function, Name, Node, Syntax};

use super::array::{Array, items, require_nodes};
use super::formula::{sqrt, squared, sum, sum_of_products};
use crate::answer::Refusal;

/// Neither side is conjugated.
pub(super) fn dot(left: &Array, right: &Array) -> Result<Syntax, Refusal> {
    let (u, v) = (left.components("dot")?, right.components("dot")?);
    if u.len() != v.len() {
        return Err(Refusal::Invalid(format!(
            "`dot` needs vectors of one length, but these have lengths {} and {}.",
            u.len(),
            v.len()
        )));
    }
    Ok(sum_of_products(u, v))
}

pub(super) fn cross(left: &Array, right: &Array) -> Result<Syntax, Refusal> {
    match (left.components("cross")?, right.components("cross")?) {
        (u @ [_, _, _], v @ [_, _, _]) => Ok(left
            .with(alternating(|j, k| u[j].clone() * v[k].clone()))
            .into()),
        (u, v) => Err(Refusal::Invalid(format!(
            "`cross` needs two vectors of length 3, but these have lengths {} and {}.",
            u.len(),
            v.len()
        ))),
    }
}

fn alternating(term: impl Fn(usize, usize) -> Syntax) -> [Syntax; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(j, k)| term(j, k) - term(k, j))
}

/// Euclid's for a vector, and Frobenius's for a matrix.
pub(super) fn norm(array: &Array) -> Syntax {
    sqrt(sum(array.entries.iter().map(|entry| {
        squared(Syntax::call(Function::Abs, [entry.clone()]))
    })))
}

/// The second argument of the operator `name`.
pub(super) fn coordinates(list: &Syntax, name: &str) -> Result<Vec<Name>, Refusal> {
    let mut seen = BTreeSet::new();
    let variable = |item: &Syntax| match item.node() {
        Node::Variable(var) if seen.insert(var.clone()) => Some(var.clone()),
        _ => None,
    };
    let vars: Option<Vec<Name>> = items(list)
        .unwrap_or(std::slice::from_ref(list))
        .iter()
        .map(variable)
        .collect();
    vars.filter(|vars| !vars.is_empty())
        .ok_or_else(|| Refusal::Invalid(format!("The second argument of `{name}` must list distinct variables, as in `{name}(f, [x, y, z])`.")))
}

fn partial(body: &Syntax, var: &Name, order: u32) -> Syntax {
    Node::Derivative {
        body: body.clone(),
        var: var.clone(),
        order,
    }
    .into()
}

/// Of a vector: the Jacobian, with a row for each component.
pub(super) fn gradient(field: &Syntax, vars: &[Name], budget: &Budget) -> Result<Syntax, Refusal> {
    let Some(array) = Array::of(field)? else {
        return Ok(Node::List(vars.iter().map(|var| partial(field, var, 1)).collect()).into());
    };
    let components = array.components("grad")?;
    require_nodes(&[components.len(), vars.len()], budget)?;
    Ok(Array::matrix(components.len(), vars.len(), |row, column| {
        partial(&components[row], &vars[column], 1)
    })
    .into())
}

fn one_for_each<'a>(field: &'a Array, vars: &[Name], name: &str) -> Result<&'a [Syntax], Refusal> {
    let components = field.components(name)?;
    if components.len() != vars.len() {
        return Err(Refusal::Invalid(format!(
            "`{name}` needs one component for each variable, but has {} for {}.",
            components.len(),
            vars.len()
        )));
    }
    Ok(components)
}

pub(super) fn divergence(field: &Array, vars: &[Name]) -> Result<Syntax, Refusal> {
    Ok(sum(one_for_each(field, vars, "div")?
        .iter()
        .zip(vars)
        .map(|(component, var)| partial(component, var, 1))))
}

/// In the plane it is a scalar.
pub(super) fn curl(field: &Array, vars: &[Name]) -> Result<Syntax, Refusal> {
    let components = one_for_each(field, vars, "curl")?;
    let term = |j: usize, k: usize| partial(&components[k], &vars[j], 1);
    match vars.len() {
        2 => Ok(term(0, 1) - term(1, 0)),
        3 => Ok(field.with(alternating(term)).into()),
        other => Err(Refusal::Invalid(format!(
            "`curl` needs 2 or 3 dimensions, but was given {other}."
        ))),
    }
}

pub(super) fn laplacian(field: &Syntax, vars: &[Name], budget: &Budget) -> Result<Syntax, Refusal> {
    let of_scalar = |scalar: Syntax| sum(vars.iter().map(|var| partial(&scalar, var, 2)));
    let Some(array) = Array::of(field)? else {
        return Ok(of_scalar(field.clone()));
    };
    require_nodes(&[array.entries.len(), vars.len()], budget)?;
    Ok(array.map(of_scalar).into())
}
