//! The check of a series: what it leaves out, divided by the stated remainder, must not grow.
//! A wrong or a missing term makes that quotient grow by a power of the distance.

use veracas_numeric::Value;
use veracas_parser::Syntax;

use super::{Approach, Path, made};
use crate::answer::Refusal;
use crate::check::Checked;
use crate::setting::Setting;

/// Later pairs are for series whose coefficients grow fast.
const DEPTHS: [[u32; 2]; 3] = [[48, 96], [256, 512], [1024, 2048]];
/// For functions that are out of range at the first pair.
const SHALLOW: [[u32; 2]; 2] = [[24, 48], [8, 24]];
/// In bits; an oscillating remainder varies by about this much.
const MOST_GROWTH: f64 = 5.0;

/// `body - series` is of the order of `remainder`, which is about the power `order + 1`.
pub(crate) fn remainder_is(
    body: &Syntax,
    series: &Syntax,
    (remainder, order): (&Syntax, i64),
    approach: &Approach,
    conditions: &[Syntax],
    setting: &Setting,
) -> Result<Checked, Refusal> {
    made(|| {
        let quotient = (body.clone() - series.clone()) / remainder.clone();
        let path = Path::new(&[quotient], approach, conditions, setting)?;
        let largest = |sample: &[Value], depth: u32| {
            let bits = 256 + depth as usize * (order.unsigned_abs() as usize + 3);
            let mut largest = f64::NEG_INFINITY;
            for variant in 0..2 {
                match path.size(sample, depth, variant, bits)? {
                    Some(size) if size.value.is_some() => largest = largest.max(size.log2),
                    Some(_) => {}
                    None => return Ok::<_, Refusal>(None),
                }
            }
            Ok(Some(largest))
        };
        path.judge(
            "the order of the remainder, in rigorous arithmetic",
            "it differs from the input by more than the remainder",
            |sample| {
                let mut verdict = None;
                for (place, [far, near]) in DEPTHS.into_iter().chain(SHALLOW).enumerate() {
                    if place > 0 && (place >= DEPTHS.len()) == verdict.is_some() {
                        continue;
                    }
                    let (Some(far), Some(near)) = (largest(sample, far)?, largest(sample, near)?)
                    else {
                        continue;
                    };
                    if near <= far + MOST_GROWTH {
                        return Ok(Some((true, 0.0)));
                    }
                    verdict = Some((false, 0.0));
                    if order > 20 {
                        break;
                    }
                }
                Ok(verdict)
            },
        )
    })
}
