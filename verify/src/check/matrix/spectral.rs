//! Checks of eigenvalues, and of what is built on them.

use veracas_engine::matrix::Grid;
use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_parser::{Function, Name, Node, Relation, Syntax};

use super::rank::{keeps_rank, reaches_rank};
use super::table::{
    Table, determinant, evident, identity, is_digit, less_diagonal, product, same_pairs,
    same_tables, shape, sum, times,
};
use super::{Outcome, exact, wrong_shape};
use crate::check::{Checked, holds};
use crate::claim::shape::fresh_variable;
use crate::setting::Setting;

/// The characteristic polynomial of a larger matrix of numbers is compared at a few points.
const MAX_EXACT_SIZE: usize = 32;

pub(crate) fn charpoly(a: &Table, var: &Name, answer: &Syntax, setting: &Setting) -> Outcome {
    let negated = a
        .map(|entry| rational_of(entry).map_or_else(|| -entry.clone(), |value| syntax_of(&-value)));
    let at = |point: &Syntax| determinant(&less_diagonal(&negated, &-point.clone()), setting);
    let x = Syntax::variable(var.clone());
    let checked = match a.map_all(rational_of) {
        None => same_pairs([(answer.clone(), at(&x)?)], setting)?,
        Some(a) if a.rows() <= MAX_EXACT_SIZE => {
            let coefficients = exact::characteristic(&a, setting.budget)?;
            let terms = (0..)
                .zip(coefficients.iter().rev())
                .map(|(power, c)| times(&syntax_of(c), &x.clone().pow(Syntax::integer(power))));
            same_pairs([(answer.clone(), sum(terms))], setting)?
        }
        Some(_) => {
            let points = [-7, 12, 101].map(Syntax::integer);
            let pairs = points
                .iter()
                .map(|point| Ok((answer.with(var, point), at(point)?)));
            let agree = same_pairs(
                pairs.collect::<Result<Vec<_>, crate::answer::Refusal>>()?,
                setting,
            )?;
            agree.and(Checked::supported(
                "exact determinants at integer points",
                Some(points.len()),
                None,
            ))
        }
    };
    Ok(checked.by("compared with det(x*I - A)"))
}

/// `values` are repeated by multiplicity.
pub(crate) fn eigenvalues(a: &Table, values: &[Syntax], setting: &Setting) -> Outcome {
    // Numeric roots are costly, and coefficients need them at one point only.
    let has_roots = values
        .iter()
        .any(|value| value.any(|node| matches!(node, Node::RootOf { .. })));
    if has_roots
        && values.len() == a.rows()
        && a.rows() <= MAX_EXACT_SIZE
        && let Some(a) = a.map_all(rational_of)
    {
        let mut coefficients = vec![Syntax::integer(1)];
        for value in values {
            coefficients.push(Syntax::integer(0));
            for k in (1..coefficients.len()).rev() {
                coefficients[k] = coefficients[k].clone() - times(value, &coefficients[k - 1]);
            }
        }
        let expected = exact::characteristic(&a, setting.budget)?;
        return Ok(same_pairs(
            coefficients.into_iter().zip(expected.iter().map(syntax_of)),
            setting,
        )?
        .by("compared with det(x*I - A)"));
    }
    let trees: Vec<&Syntax> = a
        .entries()
        .iter()
        .chain(values)
        .chain(&setting.assumptions)
        .collect();
    let var = fresh_variable("x", &trees);
    let factors = values
        .iter()
        .map(|value| Syntax::variable(var.clone()) - value.clone());
    match factors
        .reduce(|product, factor| product * factor)
        .filter(|_| values.len() == a.rows())
    {
        Some(product) => charpoly(a, &var, &product, setting),
        None => Ok(Checked::failed("it has the wrong number of eigenvalues")),
    }
}

/// An eigenvalue, its multiplicity, and its vectors as rows.
pub(crate) struct Space {
    pub value: Syntax,
    pub multiplicity: usize,
    pub vectors: Table,
}

pub(crate) fn eigenvectors(a: &Table, spaces: &[Space], setting: &Setting) -> Outcome {
    let size = a.rows();
    if spaces.iter().any(|space| {
        space.vectors.columns() != size || !(1..=space.multiplicity).contains(&space.vectors.rows())
    }) {
        return Ok(wrong_shape());
    }
    let values: Vec<Syntax> = spaces
        .iter()
        .flat_map(|space| vec![space.value.clone(); space.multiplicity])
        .collect();
    let spectrum = eigenvalues(a, &values, setting)?;
    if !spectrum.passed() {
        return Ok(spectrum);
    }
    let mut checked = None;
    for space in spaces {
        let (columns, count) = (space.vectors.transposed(), space.vectors.rows());
        let shifted = less_diagonal(a, &space.value);
        let mut next = same_tables(
            &product(a, &columns, setting)?,
            &columns.map(|entry| times(&space.value, entry)),
            setting,
        )?;
        next = next.and(keeps_rank(&columns, count, setting)?);
        if count < space.multiplicity {
            next = next.and(keeps_rank(&shifted, size - count, setting)?);
        }
        checked = Some(checked.map_or(next.clone(), |so_far: Checked| so_far.and(next)));
    }
    // An eigenvalue listed twice could hide a missing vector.
    let values = Grid::new(spaces.len(), spaces.len(), |i, j| {
        (0..j).fold(Syntax::integer(1), |entry, k| {
            times(&entry, &(spaces[i].value.clone() - spaces[k].value.clone()))
        })
    });
    let mut checked = checked
        .map_or_else(wrong_shape, |checked| {
            checked.by("A*v compared with lambda*v for a full set of independent vectors")
        })
        .and(spectrum);
    for k in 1..spaces.len() {
        checked = checked.and(reaches_rank(&values.select(&[k], &[k]), 1, setting)?);
    }
    Ok(checked)
}

pub(crate) fn jordan(a: &Table, [p, j]: &[Table; 2], setting: &Setting) -> Outcome {
    if [p, j].map(shape) != [shape(a); 2] {
        return Ok(wrong_shape());
    }
    let fits = |row: usize, column: usize| {
        let entry = &j[(row, column)];
        row == column
            || is_digit(entry, "0")
            || (column == row + 1 && is_digit(entry, "1") && j[(row, row)] == j[(column, column)])
    };
    let form = evident(
        (0..j.rows()).all(|row| (0..j.columns()).all(|column| fits(row, column))),
        "J is not made of Jordan blocks",
    );
    let similar = same_tables(&product(a, p, setting)?, &product(p, j, setting)?, setting)?;
    Ok(similar
        .and(form)
        .and(keeps_rank(p, p.rows(), setting)?)
        .by("A*P compared with P*J, and P is invertible"))
}

/// The engine's evidence for a function of a matrix: an eigenvalue `v`, and matrices `Z` with
/// `(A - v*I)*Z[k] = Z[k+1]`, ending in zero. If the first of each add up to the identity, then
/// `f(A)` is the sum of all `f^(k)(v)/k! * Z[k]`.
pub(crate) struct Part {
    pub eigenvalue: Syntax,
    pub matrices: Vec<Table>,
}

fn function(
    a: &Table,
    answer: &Table,
    parts: &[Part],
    coefficient: impl Fn(&Syntax, i64) -> Syntax,
    setting: &Setting,
) -> Outcome {
    let size = a.rows();
    if parts
        .iter()
        .flat_map(|part| &part.matrices)
        .chain([answer])
        .any(|table| shape(table) != shape(a))
    {
        return Ok(wrong_shape());
    }
    let terms = parts.iter().flat_map(|part| {
        (0..)
            .zip(&part.matrices)
            .map(|(order, matrix)| (coefficient(&part.eigenvalue, order), matrix))
    });
    let terms: Vec<(Syntax, &Table)> = terms.collect();
    let expected = Grid::new(size, size, |i, j| {
        sum(terms
            .iter()
            .map(|(factor, matrix)| times(factor, &matrix[(i, j)])))
    });
    let mut checked = same_tables(answer, &expected, setting)?;

    let projections = Grid::new(size, size, |i, j| {
        sum(parts
            .iter()
            .filter_map(|part| part.matrices.first())
            .map(|first| first[(i, j)].clone()))
    });
    checked = checked.and(same_tables(&projections, &identity(size), setting)?);
    let zero = a.map(|_| Syntax::integer(0));
    for part in parts {
        let shifted = less_diagonal(a, &part.eigenvalue);
        for (matrix, next) in part
            .matrices
            .iter()
            .zip(part.matrices.iter().skip(1).chain([&zero]))
        {
            checked = checked.and(same_tables(
                &product(&shifted, matrix, setting)?,
                next,
                setting,
            )?);
        }
    }
    Ok(checked.by("compared with the sum over verified spectral projections"))
}

fn over_factorial(value: Syntax, order: i64) -> Syntax {
    (2..=order).fold(value, |so_far, k| so_far / Syntax::integer(k))
}

pub(crate) fn exp(a: &Table, answer: &Table, parts: &[Part], setting: &Setting) -> Outcome {
    function(
        a,
        answer,
        parts,
        |value, order| over_factorial(Syntax::call(Function::Exp, [value.clone()]), order),
        setting,
    )
}

pub(crate) fn power(
    a: &Table,
    exponent: &Syntax,
    answer: &Table,
    parts: &[Part],
    setting: &Setting,
) -> Outcome {
    let less = |k: i64| {
        if k == 0 {
            exponent.clone()
        } else {
            exponent.clone() - Syntax::integer(k)
        }
    };
    let coefficient = |value: &Syntax, order| match is_digit(value, "0") {
        true => value.clone(),
        false => over_factorial(
            (0..order).fold(value.clone().pow(less(order)), |so_far, k| so_far * less(k)),
            order,
        ),
    };
    let mut checked = function(a, answer, parts, coefficient, setting)?;
    for part in parts.iter().filter(|part| is_digit(&part.eigenvalue, "0")) {
        let high_enough = exponent.clone().compare(
            Relation::Greater,
            Syntax::integer(part.matrices.len() as i64 - 1),
        );
        checked = checked.and(holds(&high_enough, setting)?);
    }
    Ok(checked)
}
