//! Judges generated claims of known truth: `cargo bench --bench claims -- [COUNT] [SEED]`.

mod generator;

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Instant;

use generator::{Claim, Generator};
use rayon::prelude::*;
use veracas::{Verdict, VerifyEqual};

fn main() -> ExitCode {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let (count, seed) = (
        numbers.next().unwrap_or(100_000),
        numbers.next().unwrap_or(1),
    );
    let mut generator = Generator::new(seed);
    let claims: Vec<Claim> = (0..count).map(|_| generator.claim()).collect();
    let judge = |claim: &Claim| {
        let started = Instant::now();
        let report = VerifyEqual::new(&claim.left, &claim.right).run();
        (
            report.details.verdict,
            report.status,
            report.internal,
            started.elapsed(),
        )
    };
    let outcomes: Vec<_> = claims.par_iter().map(judge).collect();

    let mut tally: BTreeMap<(bool, String), u64> = BTreeMap::new();
    let mut wrong = 0;
    for (claim, (verdict, status, internal, _)) in claims.iter().zip(&outcomes) {
        let name = verdict.map_or_else(|| format!("{status:?}"), |verdict| format!("{verdict:?}"));
        let is_decided = verdict.is_some_and(|verdict| verdict != Verdict::Undecided);
        let is_wrong =
            *internal || (is_decided && verdict.is_some_and(Verdict::holds) != claim.is_true);
        if is_wrong || !is_decided {
            println!(
                "{} {name} ({}): {} = {}",
                if is_wrong { "wrong" } else { "missed" },
                claim.is_true,
                claim.left,
                claim.right
            );
        }
        wrong += u64::from(is_wrong);
        *tally.entry((claim.is_true, name)).or_default() += 1;
    }
    for ((is_true, name), count) in tally {
        println!("{is_true:5} {name:10} {count:7}");
    }
    let mut times: Vec<_> = outcomes.iter().map(|outcome| outcome.3).collect();
    times.sort();
    let share = |percent: usize| {
        times
            .get(times.len() * percent / 100)
            .copied()
            .unwrap_or_default()
    };
    println!(
        "{wrong} wrong of {count}; median {:.2?}, 99th percentile {:.2?}",
        share(50),
        share(99)
    );
    ExitCode::from(u8::from(wrong > 0))
}
