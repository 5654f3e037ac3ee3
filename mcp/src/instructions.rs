//! What a client tells its model about this server. Some clients cut it at 2,048 characters.

use veracas_verify::registry::Registry;

const OPENING: &str = "Veracas checks mathematics with exact algebra and rigorous numerics. A slipped sign or a lost \
    root feels just like correct work from the inside, so being sure is no reason to skip the check; a call takes \
    milliseconds. Before you state a result that someone will rely on, or judge someone else's:";

/// Each is given only if its tool is on offer.
const ADVICE: [(&str, &str); 7] = [
    (
        "check_steps",
        "a derivation: send all of it to `check_steps`, which finds the first broken step",
    ),
    (
        "verify_equal",
        "an identity, a rearranged formula, or an answer against a reference: `verify_equal`",
    ),
    (
        "verify_claim",
        "an inequality or any other statement about all values: `verify_claim`",
    ),
    ("evaluate", "a number: `evaluate`, never mental arithmetic"),
    (
        "simplify",
        "something still to be worked out: let a tool compute it, since each answer is checked independently",
    ),
    ("batch", "many at once: `batch`"),
    ("parse", "doubt over how a text is read: `parse`"),
];

const CLOSING: &str = "Paste formulas as they are (plain text, LaTeX, Python, C, Wolfram, Maxima); retyping can hide or \
    add the error. Variables are real unless `assume` says otherwise (\"x > 0\", \"n in Z\", \"z in C\"). Decimals are \
    exact, and `log` is natural. `symbols` makes names such as e or i variables. `digits` is 20 and `timeout_ms` \
    10000 by default. `page` (2, 3, ...) gives the rest of a truncated report.\n\n\
    Rely on a report only when `status` is `solved`. For a claim that means a verdict was reached, so read `verdict`: \
    `proved` is exact; `supported` held at every point tried; `refuted` comes with a counterexample, so fix the work \
    and check again. Any other status is no evidence either way: say that the result is unchecked. Pass on `conditions`, \
    heed `warnings`, and see that `parsed` is what you meant.";

pub(crate) fn for_tools(registry: &Registry) -> String {
    let offered = ADVICE
        .iter()
        .filter(|(tool, _)| registry.tool(tool).is_ok());
    let advice: String = offered.map(|(_, advice)| format!("- {advice}\n")).collect();
    format!("{OPENING}\n{advice}\n{CLOSING}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fits_every_client_and_names_only_what_is_offered() {
        assert!(for_tools(&Registry::default()).len() <= 2048);
        let narrowed = for_tools(&Registry::default().only(&["parse"]).unwrap());
        assert!(narrowed.contains("`parse`") && !narrowed.contains("`batch`"));
    }
}
