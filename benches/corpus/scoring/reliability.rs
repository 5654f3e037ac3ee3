//! The reliability page: the corpus score, with nothing in it that depends on the machine.
//!
//! The page names the cases that ran out of time when it was written. Its test counts those as
//! missed without running them, and gives every other case all the time that it needs.

use std::time::Duration;

use super::{Case, LATE, Scored, group, tally};

pub const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reliability.md");
pub const TIME_ALLOWED: Duration = Duration::from_secs(2);
pub const LATE_LIST: &str = "Missed for want of time: ";

pub fn page(scores: &[Scored]) -> String {
    let claims: Vec<&Scored> = scores
        .iter()
        .filter(|scored| {
            scored
                .case
                .expect
                .get("holds")
                .is_some_and(|holds| holds == true)
        })
        .collect();
    let proved = claims
        .iter()
        .filter(|scored| scored.report["verdict"] == "proved")
        .count();
    let mut late: Vec<String> = scores
        .iter()
        .filter(|scored| scored.why == LATE)
        .map(|scored| format!("`{}`", scored.case.id))
        .collect();
    late.sort();
    format!(
        "# Reliability\n\n\
         How Veracas scores on its own corpus. The cases are model-labelled and were at hand while it was built, so \
         expect more misses on new problems.\n\n\
         | Grade | Meaning |\n|---|---|\n\
         | right | The report has the expected answer or verdict |\n\
         | missed | There is no answer, or one that lacks something, such as a warning or a short form |\n\
         | wrong | A false answer or verdict was given as `solved`, or the call crashed |\n\
         | unjudged | The scorer cannot evaluate the answer |\n\n\
         ## By tool\n\n{}\n## By category\n\n{}\n\
         Of the {} true claims, {proved} are `proved`.\n\n\
         {LATE_LIST}{}.\n\n\
         `cargo bench --bench corpus -- --write` writes this page, giving each case {} seconds. `corpus/README.md` \
         describes the categories.\n",
        table("Tool", scores, |case| &case.tool),
        table("Category", scores, |case| &case.file),
        claims.len(),
        if late.is_empty() {
            "none".to_owned()
        } else {
            late.join(", ")
        },
        TIME_ALLOWED.as_secs(),
    )
}

fn table(title: &str, scores: &[Scored], category: impl Fn(&Case) -> &String) -> String {
    let row = |(name, members): (&str, Vec<&Scored>)| {
        let [right, missed, wrong, unjudged] = tally(&members);
        // Rounded down, so that only a full score shows as 100%.
        let rate = 100 * right / members.len().max(1);
        format!(
            "| {name} | {} | {right} | {missed} | {wrong} | {unjudged} | {rate}% |\n",
            members.len()
        )
    };
    let rows: String = group(scores, category).into_iter().map(row).collect();
    format!(
        "| {title} | Cases | Right | Missed | Wrong | Unjudged | Pass rate |\n|---|--:|--:|--:|--:|--:|--:|\n{rows}"
    )
}
