//! The check of a limit: the distance to it must keep shrinking.

use veracas_numeric::{Outcome, Value};
use veracas_parser::Syntax;

use super::{Approach, DEEPEST_EXACT, Path, infinite_sign, made};
use crate::answer::Refusal;
use crate::check::Checked;
use crate::setting::Setting;

/// Pairs of depths. The later ones are for what converges slowly, such as `1/log(x)`.
const DEEP: [[u32; 2]; 3] = [[48, 96], [256, 1024], [1 << 12, 1 << 18]];
/// For towers of exponentials, which cannot be evaluated further out.
const SHALLOW: [[u32; 2]; 7] = [[16, 32], [8, 11], [6, 8], [4, 6], [3, 4], [2, 3], [1, 2]];
/// In bits: a fall that settles it, and the least that counts at the deepest pair.
const CLEAR_FALL: f64 = 16.0;
const LEAST_FALL: f64 = 0.15;

fn bits_for(depth: u32) -> usize {
    256 + if depth > DEEPEST_EXACT {
        0
    } else {
        2 * depth as usize
    }
}

/// `body` tends to `value`, which may be infinite.
pub(crate) fn tends_to(
    body: &Syntax,
    value: &Syntax,
    approach: &Approach,
    conditions: &[Syntax],
    setting: &Setting,
) -> Result<Checked, Refusal> {
    made(|| {
        let sign = infinite_sign(value);
        let root = match sign {
            Some(sign) => body.clone() * Syntax::integer(sign),
            None => body.clone() - value.clone(),
        };
        let path = Path::new(&[root], approach, conditions, setting)?;
        path.judge(
            "rigorous arithmetic at points ever closer",
            "the values near the point do not tend to it",
            |sample| {
                let mut verdict = None;
                for depths in DEEP.into_iter().chain(SHALLOW) {
                    let is_shallow = depths[0] < DEEP[0][0];
                    // What has no values at the first pair has none deeper.
                    if depths != DEEP[0] && is_shallow == verdict.is_some() {
                        continue;
                    }
                    let Some(near) = distance(&path, sample, depths[1], sign.is_some())? else {
                        continue;
                    };
                    let Some(far) = distance(&path, sample, depths[0], sign.is_some())? else {
                        continue;
                    };
                    let fall = if near.1 {
                        f64::INFINITY
                    } else {
                        far.0 - near.0
                    };
                    let agreed = if sign.is_some() { 0.0 } else { -near.0 };
                    verdict = Some((fall >= LEAST_FALL, agreed));
                    if fall >= CLEAR_FALL {
                        break;
                    }
                }
                Ok(verdict)
            },
        )
    })
}

/// The logarithm of the greatest distance from the limit at this depth, and whether it is too
/// small to measure. The distance from infinity is the reciprocal.
fn distance(
    path: &Path,
    sample: &[Value],
    depth: u32,
    is_infinite: bool,
) -> Result<Option<(f64, bool)>, Refusal> {
    let (mut greatest, mut is_negligible) = (f64::NEG_INFINITY, true);
    // A slow fall, or a sign, may be the luck of an oscillation unless many points show it.
    let is_doubtful = depth >= DEEP[usize::from(!is_infinite)][0] && !path.is_costly;
    let few = if path.approach.is_sequence { 4 } else { 2 };
    for variant in 0..if is_doubtful { 20 } else { few } {
        let Some(size) = path.size(sample, depth, variant, bits_for(depth))? else {
            return Ok(None);
        };
        let is_positive = |value: &Value| value.parts().0.sign().is_some_and(|sign| sign.is_gt());
        greatest = greatest.max(match &size.value {
            _ if !is_infinite => size.log2,
            Some(value) if is_positive(value) => -size.log2,
            _ => f64::INFINITY,
        });
        is_negligible &= !is_infinite && size.value.is_none();
    }
    Ok(Some((greatest, is_negligible)))
}

/// The values of `body` stay apart, however near the point they are taken.
pub(crate) fn oscillates(
    body: &Syntax,
    approach: &Approach,
    conditions: &[Syntax],
    setting: &Setting,
) -> Result<Checked, Refusal> {
    made(|| {
        let path = Path::new(std::slice::from_ref(body), approach, conditions, setting)?;
        path.judge(
            "the values stay apart at points ever closer",
            "the values near the point seem to settle",
            |sample| {
                for [far, near] in [[32, 128], [4, 8]] {
                    if let (Some(far), Some(near)) =
                        (spread(&path, sample, far)?, spread(&path, sample, near)?)
                    {
                        return Ok(Some((near > f64::NEG_INFINITY && near > far - 1.5, 0.0)));
                    }
                }
                Ok(None)
            },
        )
    })
}

/// The logarithm of how far the values at one depth certainly are from the first of them.
fn spread(path: &Path, sample: &[Value], depth: u32) -> Result<Option<f64>, Refusal> {
    let (bits, mut values) = (bits_for(depth) * 2, Vec::new());
    for variant in 0..24 {
        if let Outcome::Number(value) = path.at(sample, depth, variant, bits)?.swap_remove(0) {
            values.push(value.enclose(bits));
        }
    }
    let gaps = values
        .iter()
        .skip(1)
        .map(|value| (value - &values[0]).abs_lower().log2());
    Ok(gaps.reduce(f64::max))
}
