//! Checks of decompositions: the factors have their forms, and multiply back.

use veracas_parser::{Relation, Syntax};

use super::table::{
    Table, adjoint, evident, identity, is_digit, product, same_tables, shape, unrefuted,
};
use super::{Outcome, wrong_shape};
use crate::check::Checked;
use crate::setting::Setting;

fn is_upper(a: &Table) -> bool {
    (0..a.rows()).all(|row| {
        a.row(row)
            .iter()
            .take(row)
            .all(|entry| is_digit(entry, "0"))
    })
}

fn is_permutation(a: &Table) -> bool {
    let one_in_each_row = |a: &Table| {
        (0..a.rows()).all(|row| {
            let count = |digit| {
                a.row(row)
                    .iter()
                    .filter(|entry| is_digit(entry, digit))
                    .count()
            };
            (count("1"), count("0") + 1) == (1, a.columns())
        })
    };
    one_in_each_row(a) && one_in_each_row(&a.transposed())
}

fn orthonormal(a: &Table, setting: &Setting) -> Outcome {
    same_tables(
        &product(&adjoint(a, setting), a, setting)?,
        &identity(a.columns()),
        setting,
    )
}

pub(crate) fn lu(a: &Table, [p, l, u]: &[Table; 3], setting: &Setting) -> Outcome {
    let square = (a.rows(), a.rows());
    if [p, l, u].map(shape) != [square, square, shape(a)] {
        return Ok(wrong_shape());
    }
    let is_unit_lower =
        is_upper(&l.transposed()) && (0..l.rows()).all(|k| is_digit(&l[(k, k)], "1"));
    let forms = evident(
        is_permutation(p) && is_unit_lower && is_upper(u),
        "a factor is not of its form",
    );
    Ok(
        same_tables(&product(p, a, setting)?, &product(l, u, setting)?, setting)?
            .and(forms)
            .by("P*A compared with L*U"),
    )
}

pub(crate) fn qr(a: &Table, [q, r]: &[Table; 2], setting: &Setting) -> Outcome {
    let size = a.rows().min(a.columns());
    if [q, r].map(shape) != [(a.rows(), size), (size, a.columns())] {
        return Ok(wrong_shape());
    }
    let checked = same_tables(&product(q, r, setting)?, a, setting)?.and(orthonormal(q, setting)?);
    Ok(checked
        .and(evident(is_upper(r), "R is not upper triangular"))
        .by("Q is orthonormal, and Q*R multiplied back"))
}

pub(crate) fn cholesky(a: &Table, l: &Table, setting: &Setting) -> Outcome {
    if shape(a) != shape(l) {
        return Ok(wrong_shape());
    }
    let mut checked = same_tables(&product(l, &adjoint(l, setting), setting)?, a, setting)?.and(
        evident(is_upper(&l.transposed()), "it is not lower triangular"),
    );
    for k in 0..l.rows() {
        let positive = l[(k, k)]
            .clone()
            .compare(Relation::Greater, Syntax::integer(0));
        checked = checked.and(unrefuted(
            &positive,
            "its diagonal is not positive",
            setting,
        )?);
    }
    Ok(checked.by("multiplied back"))
}

pub(crate) fn svd(a: &Table, [u, s, v]: &[Table; 3], setting: &Setting) -> Outcome {
    let size = a.rows().min(a.columns());
    if [u, s, v].map(shape) != [(a.rows(), size), (size, size), (a.columns(), size)] {
        return Ok(wrong_shape());
    }
    if !is_upper(s) || !is_upper(&s.transposed()) {
        return Ok(Checked::failed("S is not diagonal"));
    }
    let whole = product(&product(u, s, setting)?, &adjoint(v, setting), setting)?;
    let mut checked = same_tables(&whole, a, setting)?
        .and(orthonormal(u, setting)?)
        .and(orthonormal(v, setting)?);
    let values: Vec<Syntax> = (0..size)
        .map(|k| s[(k, k)].clone())
        .chain([Syntax::integer(0)])
        .collect();
    for pair in values.windows(2).filter(|pair| pair[0] != pair[1]) {
        let descends = pair[0]
            .clone()
            .compare(Relation::GreaterEqual, pair[1].clone());
        checked = checked.and(unrefuted(
            &descends,
            "the singular values do not descend to zero or above",
            setting,
        )?);
    }
    Ok(checked.by("U and V are orthonormal, and U*S*V^H multiplied back"))
}
