//! Runs a ball method again at higher precision while cancellation, not the input, limits it.

use smallvec::SmallVec;

use super::{Calculator, Computed};
use crate::special::Enclosure;
use crate::{ComplexBall, Effort, Value};

const GUARD_BITS: usize = 24;

/// How many leading bits are right: none if the ball holds zero, and very many if it is exact.
fn accuracy(ball: &ComplexBall) -> i128 {
    if ball.radius().is_zero() {
        i128::from(i64::MAX)
    } else {
        (ball.abs_lower().exponent() - ball.radius().exponent()).max(0)
    }
}

impl Calculator<'_> {
    pub(super) fn refined<const N: usize>(
        &self,
        args: [&Value; N],
        method: impl Fn([&ComplexBall; N]) -> Enclosure,
    ) -> Computed {
        let bits = self.effort.bits;
        let given: SmallVec<[i128; 6]> = args
            .iter()
            .filter(|arg| !arg.is_exact())
            .map(|arg| accuracy(&self.ball(arg)))
            .collect();
        let wanted = given
            .iter()
            .map(|given| given - 16)
            .fold(bits as i128 - 4, i128::min);
        let (mut extra, mut best) = (GUARD_BITS, ComplexBall::INDETERMINATE);
        while extra <= 6 * bits + 512 {
            let finer = Self {
                effort: Effort {
                    bits: bits + extra,
                    ..self.effort
                },
                ..*self
            };
            let ball = method(args.map(|arg| finer.argument(arg)).each_ref())?;
            let (reached, stalled) = (accuracy(&ball), ball.radius() > best.radius().scaled(-16));
            let hopeless = !ball.is_finite() && (extra > GUARD_BITS || !given.is_empty());
            if ball.radius() < best.radius() {
                best = ball;
            }
            if (reached >= wanted && best.is_finite())
                || hopeless
                || (stalled && extra > GUARD_BITS)
            {
                break;
            }
            extra += if reached > 0 {
                (wanted - reached).max(0) as usize + GUARD_BITS
            } else {
                bits + extra
            };
        }
        self.inexact(best.rounded(bits))
    }
}
