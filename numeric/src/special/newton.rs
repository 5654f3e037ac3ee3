//! A root of an analytic function: found by Newton's method, then proved by a contraction.
//!
//! Reference: Krawczyk, "Newton-Algorithmen zur Bestimmung von Nullstellen mit Fehlerschranken",
//! Computing 4 (1969).

use super::{Enclosure, NO_METHOD};
use crate::{Budget, ComplexBall, Magnitude};

const MOST_STEPS: usize = 100;

/// A ball that holds a root of `function`, whose derivative is `slope`.
///
/// A real guess must be given only for a real function; the root is then real.
pub fn root(
    guess: ComplexBall,
    function: impl Fn(&ComplexBall) -> Enclosure,
    slope: impl Fn(&ComplexBall) -> Enclosure,
    budget: &Budget,
) -> Enclosure {
    let mut point = guess.midpoint();
    for _ in 0..MOST_STEPS {
        budget.poll()?;
        let fixed = slope(&point)?.midpoint();
        let step = function(&point)? / &fixed;
        if !step.is_finite() {
            break;
        }
        let size = step.abs_upper();
        if size <= step.radius().scaled(2) || point.hides(size.scaled(-2)) {
            // On this disc `w - function(w)/fixed` halves distances, and so maps it into itself.
            let real = point.on_real_axis() && step.on_real_axis();
            let region = point.widened(size.scaled(1)).real_if(real);
            let contraction = (1 - slope(&region)? / fixed).abs_upper();
            return if contraction <= Magnitude::power_of_two(-1) {
                Ok(region)
            } else {
                NO_METHOD
            };
        }
        point = (point - step).midpoint();
    }
    NO_METHOD
}
