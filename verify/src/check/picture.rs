//! The check of a plot: ball arithmetic gave its points, or confirmed a spread of them.

use veracas_plot::Evidence;

use super::Checked;

pub(crate) fn picture(evidence: Evidence) -> Checked {
    let Evidence {
        confirmed,
        unknown,
        has_floats,
    } = evidence;
    // The search crowds round the ends of a domain, where a few points cannot be told.
    if unknown * 4 > confirmed {
        return Checked::failed(format!(
            "ball arithmetic could not evaluate {unknown} of {} points, so parts of the picture may be missing or wrong",
            confirmed + unknown
        ));
    }
    let method = if has_floats {
        "samples in floats, a spread of them confirmed in ball arithmetic"
    } else {
        "samples in ball arithmetic"
    };
    Checked::supported(method, Some(confirmed), None)
}
