//! Finds the broken step of a derivation: `cargo run --example check_steps`.

use veracas::CheckSteps;

fn main() {
    let report = CheckSteps::new(["(x+1)^2 - 1", "x^2 + 1 - 1", "x^2"]).run();
    println!("{}", report.summary.or(report.message).unwrap_or_default());
    for transition in report.details.transitions {
        println!("step {}: {:?}", transition.step, transition.claim.verdict);
    }
}
