//! Certain digits of a singular value decomposition, from approximate right singular vectors.
//!
//! For a unit vector `v`, the Hermitian `G = A^H*A` has an eigenvalue within `r = |G*v - m*v|` of
//! `m = |A*v|^2`. If these intervals are disjoint, each holds exactly one, and the sine of the angle
//! from `v` to its eigenvector is at most `r` over the gap to the others (Parlett, "The Symmetric
//! Eigenvalue Problem", 4.5 and 11.7).

use veracas_engine::matrix::Grid;
use veracas_numeric::{Ball, Budget, ComplexBall, Exhausted, Magnitude, Value};

use crate::check::Checked;

/// `U`, `S` and `V` as decimals.
pub(crate) struct Digits {
    pub parts: [Grid<String>; 3],
    pub checked: Checked,
}

fn image(a: &Grid<ComplexBall>, vector: &[ComplexBall]) -> Vec<ComplexBall> {
    let dot = |row| {
        a.row(row)
            .iter()
            .zip(vector)
            .fold(ComplexBall::from(0), |sum, (x, y)| sum + x * y)
    };
    (0..a.rows()).map(dot).collect()
}

fn norm(vector: &[ComplexBall]) -> Ball {
    vector
        .iter()
        .fold(Ball::from(0), |sum, entry| sum + entry.norm())
}

fn divided(vector: &[ComplexBall], by: Ball) -> Vec<ComplexBall> {
    let factor = ComplexBall::from(by.recip());
    vector.iter().map(|entry| entry * &factor).collect()
}

/// An entry of a unit vector that may be zero is right to as many places after the point.
fn decimal(ball: &ComplexBall, digits: usize) -> Option<String> {
    let is_negligible =
        ball.contains_zero() && ball.abs_upper() < Magnitude::power_of_two(-4 * digits as i128 - 1);
    if is_negligible {
        Some(format!("0.{}", "0".repeat(digits)))
    } else {
        Value::from_ball(ball.clone())?.decimal(digits)
    }
}

/// `a` has no fewer rows than columns. `None` if the vectors are not good enough, which they never
/// are for a repeated or zero singular value.
pub(crate) fn singular_digits(
    a: &Grid<ComplexBall>,
    vectors: &Grid<ComplexBall>,
    digits: usize,
    budget: &Budget,
) -> Result<Option<Digits>, Exhausted> {
    let size = a.columns();
    if (vectors.rows(), vectors.columns()) != (size, size) {
        return Ok(None);
    }
    let adjoint = a.transposed().map(ComplexBall::conjugate);
    let mut estimates = Vec::new();
    for vector in vectors.map(ComplexBall::midpoint).to_columns() {
        budget.poll()?;
        let unit = divided(&vector, norm(&vector).sqrt());
        let mapped = image(a, &unit);
        let quotient = norm(&mapped);
        let errors = image(&adjoint, &mapped)
            .into_iter()
            .zip(&unit)
            .map(|(x, v)| x - ComplexBall::from(quotient.clone()) * v);
        let residual = norm(&errors.collect::<Vec<_>>()).abs_upper().sqrt();
        estimates.push((unit, quotient.widened(residual), residual));
    }
    let gaps: Vec<Ball> = estimates
        .windows(2)
        .map(|pair| &pair[0].1 - &pair[1].1)
        .collect();
    if !gaps
        .iter()
        .chain(estimates.iter().map(|estimate| &estimate.1))
        .all(Ball::all_positive)
    {
        return Ok(None);
    }

    let is_real = a
        .entries()
        .iter()
        .chain(vectors.entries())
        .all(ComplexBall::on_real_axis);
    let (mut u, mut values, mut v) = (Vec::new(), Vec::new(), Vec::new());
    for (k, (unit, square, residual)) in estimates.into_iter().enumerate() {
        budget.poll()?;
        let gap = gaps[k.saturating_sub(1)..gaps.len().min(k + 1)]
            .iter()
            .map(Ball::abs_lower)
            .min();
        let widen = |entry: ComplexBall| match gap.map(|gap| residual.scaled(1) / gap) {
            None => entry,
            Some(error) if is_real => entry.re.widened(error).into(),
            Some(error) => entry.widened(error),
        };
        let right: Vec<ComplexBall> = unit.into_iter().map(widen).collect();
        u.push(divided(&image(a, &right), square.sqrt()));
        values.push(Value::from_ball(square.sqrt().into()).and_then(|value| value.decimal(digits)));
        v.push(right);
    }
    let [u, v] = [(a.rows(), u), (size, v)].map(|(rows, columns)| {
        Grid::from_columns(rows, &columns).map_all(|entry| decimal(entry, digits))
    });
    let s =
        Grid::diagonal(size, &Some("0".to_owned()), |k| values[k].clone()).map_all(Clone::clone);
    let checked = Checked::proved(
        "every digit enclosed, from residuals and the gaps between singular values",
    );
    Ok(u.zip(s).zip(v).map(|((u, s), v)| Digits {
        parts: [u, s, v],
        checked,
    }))
}
