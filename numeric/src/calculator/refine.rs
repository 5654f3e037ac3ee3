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

/// The bits that a ball needs just to tell a rational from the nonzero integer next to it.
fn nearness(value: &Value) -> usize {
    let gap = value.as_rational().and_then(|x| {
        Some(x.round())
            .filter(|whole| !whole.is_zero())
            .map(|whole| x - whole)
    });
    gap.and_then(|gap| Value::from(gap).scale())
        .map_or(0, |scale| (-scale).clamp(0, 1 << 12) as usize)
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
        let start = bits + args.map(nearness).into_iter().max().unwrap_or(0);
        let (mut extra, mut best) = (GUARD_BITS, ComplexBall::INDETERMINATE);
        while extra <= 6 * bits + 512 {
            let finer = Self {
                effort: Effort {
                    bits: start + extra,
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
