//! Checks that rest on a rank: an identity bounds it from above, and a minor from below.

use veracas_engine::matrix::Grid;
use veracas_numeric::literal::rational_of;
use veracas_parser::{Name, Relation, Syntax};

use super::table::{
    Table, are_large, determinant, evident, is_digit, product, same_tables, shape, unrefuted,
};
use super::{Outcome, exact, mentions_unknown, sample, wrong_shape};
use crate::check::Checked;
use crate::claim::{Ruling, decide, shape::any};
use crate::setting::Setting;

/// With more minors than this, or larger ones, the conditions are not searched for a gap.
const MAX_MINORS: usize = 40;
const MAX_MINOR_SIZE: usize = 4;

/// That the rank is at least `rank` at some point, and so in general.
pub(super) fn reaches_rank(a: &Table, rank: usize, setting: &Setting) -> Outcome {
    let too_low = "its vectors could not be shown to be independent";
    if rank == 0 || rank > a.rows().min(a.columns()) {
        return Ok(evident(rank == 0, too_low));
    }
    if let Some(a) = a.map_all(rational_of) {
        return Ok(evident(
            exact::has_rank_at_least(&a, rank, setting.budget)?,
            too_low,
        ));
    }
    // By Cauchy and Binet, mixing rows and columns gives a combination of all the minors.
    let mut next = sample::pseudo_random();
    let mut mixer =
        |rows, columns| Grid::new(rows, columns, |_, _| Syntax::integer(next() % 100_003 + 1));
    let mut square = a.clone();
    if a.rows() > rank {
        square = product(&mixer(rank, a.rows()), &square, setting)?;
    }
    if a.columns() > rank {
        square = product(&square, &mixer(a.columns(), rank), setting)?;
    }
    let minor = determinant(&square, setting)?;
    let vanishes = minor.clone().compare(Relation::Equal, Syntax::integer(0));
    let found = sample::is_somewhere_nonzero(&minor, setting)?
        || matches!(decide(&vanishes, setting)?.ruling, Ruling::Refuted(_));
    Ok(evident(found, too_low))
}

/// That the rank is at least `rank` wherever the assumptions hold.
pub(super) fn keeps_rank(a: &Table, rank: usize, setting: &Setting) -> Outcome {
    let somewhere = reaches_rank(a, rank, setting)?;
    if !somewhere.passed()
        || rank == 0
        || a.entries().iter().all(|entry| entry.variables().is_empty())
    {
        return Ok(somewhere);
    }
    let (rows, columns) = (choices(a.rows(), rank), choices(a.columns(), rank));
    let has_unknown = a.entries().iter().any(mentions_unknown);
    if rank > MAX_MINOR_SIZE
        || has_unknown
        || are_large(a.entries())
        || rows.len() * columns.len() > MAX_MINORS
    {
        return Ok(Checked::supported(
            "exact identities, and a minor that is not zero at a sample point",
            Some(1),
            None,
        ));
    }
    let mut nonzero = Vec::new();
    for (rows, columns) in rows
        .iter()
        .flat_map(|rows| columns.iter().map(move |columns| (rows, columns)))
    {
        nonzero.push(
            determinant(&a.select(rows, columns), setting)?
                .compare(Relation::NotEqual, Syntax::integer(0)),
        );
    }
    unrefuted(
        &any(nonzero),
        "the rank falls at a point that its conditions allow",
        setting,
    )
}

/// The ways to choose `size` of `count`; cut short once there are too many.
fn choices(count: usize, size: usize) -> Vec<Vec<usize>> {
    (0..size).fold(vec![Vec::new()], |shorter, place| {
        let extend = |start: &Vec<usize>| {
            let first = start.last().map_or(0, |last| last + 1);
            (first..=count + place - size)
                .map(|next| [start.as_slice(), &[next]].concat())
                .collect::<Vec<_>>()
        };
        shorter
            .iter()
            .flat_map(extend)
            .take(MAX_MINORS + 1)
            .collect()
    })
}

/// The pivot columns, if the table is written in reduced row echelon form.
fn pivots(reduced: &Table) -> Option<Vec<usize>> {
    let firsts = (0..reduced.rows()).map(|row| {
        reduced
            .row(row)
            .iter()
            .position(|entry| !is_digit(entry, "0"))
    });
    let firsts: Vec<Option<usize>> = firsts.collect();
    let pivots: Vec<usize> = firsts.iter().map_while(|first| *first).collect();
    let is_unit = |(row, &column): (usize, &usize)| {
        reduced
            .column(column)
            .enumerate()
            .all(|(k, entry)| is_digit(entry, if k == row { "1" } else { "0" }))
    };
    let ordered =
        pivots.is_sorted_by(|a, b| a < b) && firsts[pivots.len()..].iter().all(Option::is_none);
    (ordered && pivots.iter().enumerate().all(is_unit)).then_some(pivots)
}

/// That the rows of `a` are combinations of those of the reduced form.
fn spans(a: &Table, reduced: &Table, pivots: &[usize], setting: &Setting) -> Outcome {
    let rows = Grid::new(pivots.len(), reduced.columns(), |i, j| {
        reduced[(i, j)].clone()
    });
    same_tables(
        &product(&a.select_columns(pivots), &rows, setting)?,
        a,
        setting,
    )
}

pub(crate) fn rref(a: &Table, answer: &Table, setting: &Setting) -> Outcome {
    let Some(pivots) = pivots(answer).filter(|_| shape(a) == shape(answer)) else {
        return Ok(Checked::failed("it is not in reduced row echelon form"));
    };
    let independent = keeps_rank(&a.select_columns(&pivots), pivots.len(), setting)?;
    Ok(spans(a, answer, &pivots, setting)?
        .and(independent)
        .by("the independent pivot columns times the answer give the input"))
}

/// `reduced` is the engine's evidence that the rank is no greater.
pub(crate) fn rank(a: &Table, answer: usize, reduced: &Table, setting: &Setting) -> Outcome {
    let Some(pivots) =
        pivots(reduced).filter(|pivots| pivots.len() == answer && reduced.columns() == a.columns())
    else {
        return Ok(Checked::failed(
            "it differs from the rank of the echelon form",
        ));
    };
    let at_least = keeps_rank(a, answer, setting)?;
    let checked = if answer == a.rows().min(a.columns()) {
        at_least
    } else {
        spans(a, reduced, &pivots, setting)?.and(at_least)
    };
    Ok(checked.by("bounded above by a factorisation, and below by a minor"))
}

/// The vectors are the rows of `answer`.
pub(crate) fn nullspace(a: &Table, answer: &Table, setting: &Setting) -> Outcome {
    let (count, width) = shape(answer);
    if width != a.columns() || count > width {
        return Ok(wrong_shape());
    }
    let images = product(a, &answer.transposed(), setting)?;
    let vanish = same_tables(&images, &images.map(|_| Syntax::integer(0)), setting)?;
    let checked = vanish
        .and(keeps_rank(answer, count, setting)?)
        .and(keeps_rank(a, width - count, setting)?);
    Ok(checked.by("independent vectors multiplied back to zero, as many as the rank allows"))
}

/// That `a*x = b` for all values of the parameters, and that no solution is left out.
pub(crate) fn solution(
    a: &Table,
    b: &Table,
    x: &Table,
    parameters: &[Name],
    setting: &Setting,
) -> Outcome {
    let free = parameters.len() / b.columns();
    if shape(x) != (a.columns(), b.columns()) || free > a.columns() {
        return Ok(wrong_shape());
    }
    let is_entry = |name: &Name| x.entries().contains(&Syntax::variable(name.clone()));
    let complete = evident(parameters.iter().all(is_entry), "a parameter is not free")
        .and(keeps_rank(a, a.columns() - free, setting)?);
    Ok(same_tables(&product(a, x, setting)?, b, setting)?
        .and(complete)
        .by("substituted back, with as many parameters as the rank allows"))
}
