//! Finding, in floats, where a function of one variable crosses or approaches zero.

/// Ascending places to sample: all sizes, denser near 0, near the ends and between the `marks`.
pub(super) fn grid(low: f64, high: f64, marks: &[f64], fine: bool) -> Vec<f64> {
    let ratio: f64 = if fine { 1.21 } else { 1.77 };
    let middle = (0..)
        .map(|step| 1.03e-3 * ratio.powi(step))
        .take_while(|size| *size < 3e4);
    let outer = [
        1.1e-12, 1.3e-9, 1.7e-7, 1.9e-5, 2.3e-4, 1.1e5, 3.7e5, 1.3e6, 4.1e6, 1.7e7, 1.9e8, 2.3e9,
        2.9e11, 3.1e14, 3.7e20, 4.1e50,
    ];
    let sizes: Vec<f64> = middle.chain(outer).collect();
    let mut places: Vec<f64> = sizes.iter().flat_map(|size| [*size, -size]).collect();
    let steps = if fine { 96 } else { 24 };
    let evenly = |from: f64, to: f64, steps: u32| {
        (0..steps).map(move |step| from + (to - from) * (f64::from(step) + 0.47) / f64::from(steps))
    };
    places.extend(evenly(-12.0, 12.0, steps));
    if low.is_finite() && high.is_finite() {
        places.extend(evenly(low, high, 2 * steps));
    }
    for (end, inward) in [(low, 1.0), (high, -1.0)]
        .into_iter()
        .filter(|(end, _)| end.is_finite() && *end != 0.0)
    {
        places.extend(sizes.iter().step_by(2).map(|size| end + inward * size));
    }
    let between = (4 * steps / marks.len().max(1) as u32).min(8);
    places.extend(
        marks
            .windows(2)
            .flat_map(|pair| evenly(pair[0], pair[1], between)),
    );
    places.retain(|place| low < *place && *place < high && place.is_finite());
    places.sort_by(f64::total_cmp);
    places.dedup();
    places
}

/// Where `f` changes sign between two places, by bisection. `None` at a pole or a gap.
pub(super) fn crossing(f: &dyn Fn(f64) -> f64, mut low: f64, mut high: f64) -> Option<f64> {
    let (start, end) = (f(low), f(high));
    for _ in 0..120 {
        let middle = 0.5 * (low + high);
        let value = f(middle);
        if value.is_nan() {
            return None;
        }
        if value == 0.0 {
            return Some(middle);
        }
        if high - low <= 4e-16 * middle.abs() + 1e-24 {
            break;
        }
        *(if (value > 0.0) == (start > 0.0) {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    (f(low).abs().min(f(high).abs()) <= start.abs().max(end.abs())).then_some(0.5 * (low + high))
}

/// Where `f` is least between two places, by golden-section search.
pub(crate) fn minimum(f: &dyn Fn(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    const SHORT: f64 = 0.381_966_011_250_105;
    let mut best = low + SHORT * (high - low);
    let mut least = f(best);
    for _ in 0..64 {
        let next = if high - best > best - low {
            best + SHORT * (high - best)
        } else {
            best - SHORT * (best - low)
        };
        let value = f(next);
        if value < least {
            *(if next > best { &mut low } else { &mut high }) = best;
            (best, least) = (next, value);
        } else {
            *(if next > best { &mut high } else { &mut low }) = next;
        }
        if high - low <= 1e-11 * best.abs() {
            break;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_root_from_a_pole() {
        assert!((crossing(&|x| x * x - 2.0, 0.0, 3.0).unwrap() - 2f64.sqrt()).abs() < 1e-14);
        assert_eq!(crossing(&f64::tan, 1.0, 2.0), None);
    }

    #[test]
    fn finds_the_bottom_of_a_dip() {
        assert!((minimum(&|x| (x - 7.3).powi(2), 1.0, 20.0) - 7.3).abs() < 1e-9);
    }
}
