//! The check of a worst error: a certain bound over the whole range, close to it.

use super::Checked;

/// `seen` is the error at a point, and `bound` is certain, or infinite.
pub(crate) fn worst_error(seen: f64, bound: f64) -> Checked {
    if bound < seen * (1.0 - 1e-9) {
        Checked::failed("the bound is below an error that was seen")
    } else if bound <= seen * (1.0 + 1e-5) {
        Checked::proved(
            "branch and bound in ball arithmetic; the relative and RMS errors are from samples",
        )
    } else {
        Checked::supported(
            "samples in ball arithmetic, refined at each peak; no bound this close was shown",
            None,
            None,
        )
    }
}
