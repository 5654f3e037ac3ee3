//! Checks of matrix operations, each by its defining identity. They take nothing from the engine
//! but its container for arrays.

mod exact;
mod factors;
mod rank;
mod sample;
mod singular;
mod spectral;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use factors::{cholesky, lu, qr, svd};
pub(crate) use rank::{nullspace, rank, rref, solution};
pub(crate) use singular::singular_digits;
pub(crate) use spectral::{Part, Space, charpoly, eigenvalues, eigenvectors, exp, jordan, power};
pub(crate) use table::Table;

use rustc_hash::FxHashSet;
use veracas_numeric::Integer;
use veracas_numeric::integer::{BitTest, Signed, UnsignedAbs};
use veracas_numeric::literal::rational_of;
use veracas_parser::Syntax;

use self::table::{identity, product, same_pairs, same_tables, shape, sum};
use super::Checked;
use crate::answer::Refusal;
use crate::setting::Setting;

type Outcome = Result<Checked, Refusal>;

/// Larger determinants of numbers are compared modulo primes.
const MAX_EXACT_SIZE: usize = 64;

pub(crate) fn determinant(a: &Table, answer: &Syntax, setting: &Setting) -> Outcome {
    if a.rows() > MAX_EXACT_SIZE
        && let Some((a, answer)) = a.map_all(rational_of).zip(rational_of(answer))
    {
        return Ok(
            match exact::determinant_agrees_modulo_primes(&a, &answer, setting.budget)? {
                true => Checked::supported(
                    "determinant recomputed modulo three 61-bit primes",
                    None,
                    None,
                ),
                false => Checked::failed("the determinant differs modulo a prime"),
            },
        );
    }
    Ok(
        same_pairs([(answer.clone(), table::determinant(a, setting)?)], setting)?
            .by("determinant recomputed"),
    )
}

pub(crate) fn inverse(a: &Table, answer: &Table, setting: &Setting) -> Outcome {
    if shape(a) != shape(answer) {
        return Ok(wrong_shape());
    }
    Ok(
        same_tables(&product(a, answer, setting)?, &identity(a.rows()), setting)?
            .by("multiplied back to the identity"),
    )
}

pub(crate) fn transpose(a: &Table, answer: &Table, setting: &Setting) -> Outcome {
    Ok(same_tables(&a.transposed(), answer, setting)?.by("entries compared"))
}

pub(crate) fn trace(a: &Table, answer: &Syntax, setting: &Setting) -> Outcome {
    let diagonal = sum((0..a.rows()).map(|k| a[(k, k)].clone()));
    Ok(same_pairs([(answer.clone(), diagonal)], setting)?.by("diagonal summed"))
}

pub(crate) fn multiply(a: &Table, b: &Table, answer: &Table, setting: &Setting) -> Outcome {
    Ok(same_tables(&product(a, b, setting)?, answer, setting)?.by("product recomputed"))
}

pub(crate) fn kron(a: &Table, b: &Table, answer: &Table, setting: &Setting) -> Outcome {
    let (rows, columns) = shape(b);
    if shape(answer) != (a.rows() * rows, a.columns() * columns) {
        return Ok(wrong_shape());
    }
    let (mut seen, mut pairs) = (FxHashSet::default(), Vec::new());
    for i in 0..answer.rows() {
        setting.budget.poll()?;
        for (j, entry) in answer.row(i).iter().enumerate() {
            let (x, y) = (&a[(i / rows, j / columns)], &b[(i % rows, j % columns)]);
            if seen.insert([x, y, entry].map(Syntax::identity)) {
                let exact = rational_of(x).zip(rational_of(y)).map(|(x, y)| x * y);
                if exact.is_none() || exact != rational_of(entry) {
                    pairs.push((entry.clone(), x.clone() * y.clone()));
                }
            }
        }
    }
    Ok(same_pairs(pairs, setting)?.by("every entry recomputed"))
}

pub(crate) fn integer_power(
    a: &Table,
    exponent: &Integer,
    answer: &Table,
    setting: &Setting,
) -> Outcome {
    if shape(a) != shape(answer) {
        return Ok(wrong_shape());
    }
    let count = exponent.unsigned_abs();
    let power = match a.map_all(rational_of) {
        Some(a) => {
            exact::power(&a, &count, setting.budget)?.map(veracas_numeric::literal::syntax_of)
        }
        None => (0..count.bit_len())
            .rev()
            .try_fold(identity(a.rows()), |power, bit| {
                let square = product(&power, &power, setting)?;
                if count.bit(bit) {
                    product(&square, a, setting)
                } else {
                    Ok(square)
                }
            })?,
    };
    if exponent.is_negative() {
        return inverse(&power, answer, setting);
    }
    Ok(same_tables(&power, answer, setting)?.by("power recomputed"))
}

/// No point can be shown to meet a condition on an unknown function, so checks do without those.
pub(crate) fn mentions_unknown(formula: &Syntax) -> bool {
    formula.any(|node| matches!(node, veracas_parser::Node::Unknown { .. }))
}

fn wrong_shape() -> Checked {
    Checked::failed("it has the wrong shape")
}
