//! The Gauss–Newton method in hardware floats, with differences for derivatives.

const MOST_STEPS: usize = 40;

pub(super) type Residuals<'a> = dyn FnMut(&[f64]) -> Option<Vec<f64>> + 'a;

/// One column for each unknown.
pub(super) struct Jacobian(Vec<Vec<f64>>);

pub(super) fn norm(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |norm, entry| entry.hypot(norm))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Jacobian {
    fn at(residuals: &mut Residuals, point: &[f64], here: &[f64]) -> Option<Self> {
        let column = |k: usize| {
            let mut moved = point.to_vec();
            moved[k] += 1e-7 * point[k].abs().max(1e-3);
            let there = residuals(&moved)?;
            Some(
                there
                    .iter()
                    .zip(here)
                    .map(|(a, b)| (a - b) / (moved[k] - point[k]))
                    .collect(),
            )
        };
        (0..point.len())
            .map(column)
            .collect::<Option<_>>()
            .map(Self)
    }

    /// The least-squares solution, by Gram–Schmidt. `None` if the columns are nearly dependent.
    pub fn solve(&self, target: &[f64]) -> Option<Vec<f64>> {
        let count = self.0.len();
        let (mut basis, mut upper): (Vec<Vec<f64>>, _) =
            (Vec::new(), vec![vec![0.0; count]; count]);
        for (k, column) in self.0.iter().enumerate() {
            let mut rest = column.clone();
            for (j, unit) in basis.iter().enumerate() {
                upper[j][k] = dot(unit, &rest);
                rest.iter_mut()
                    .zip(unit)
                    .for_each(|(entry, unit)| *entry -= upper[j][k] * unit);
            }
            upper[k][k] = Some(norm(&rest)).filter(|&size| size > 1e-6 * norm(column))?;
            basis.push(rest.iter().map(|entry| entry / upper[k][k]).collect());
        }
        let mut solution = vec![0.0; count];
        for k in (0..count).rev() {
            solution[k] = (dot(&basis[k], target) - dot(&upper[k], &solution)) / upper[k][k];
        }
        Some(solution).filter(|solution| norm(solution).is_finite())
    }
}

/// A point at which the steps have died out, and the Jacobian there.
pub(super) fn settle(
    residuals: &mut Residuals,
    mut point: Vec<f64>,
) -> Option<(Vec<f64>, Jacobian)> {
    let mut here = residuals(&point)?;
    for _ in 0..MOST_STEPS {
        let jacobian = Jacobian::at(residuals, &point, &here)?;
        let step = jacobian.solve(&here)?;
        if norm(&step) <= 1e-10 * norm(&point).max(1e-3) {
            return Some((point, jacobian));
        }
        (point, here) = [1.0, 0.5, 0.125, 0.01].into_iter().find_map(|share| {
            let next: Vec<f64> = point
                .iter()
                .zip(&step)
                .map(|(x, step)| x - share * step)
                .collect();
            residuals(&next)
                .filter(|there| norm(there) < norm(&here))
                .map(|there| (next, there))
        })?;
    }
    None
}
