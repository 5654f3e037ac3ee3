//! Generated claims of known truth. `cargo bench --bench claims` runs many more.

#[path = "../../benches/claims/generator.rs"]
mod generator;

use veracas::{Verdict, VerifyEqual};

#[test]
fn no_false_claim_is_accepted_and_no_true_one_refuted() {
    let mut generator = generator::Generator::new(7);
    let mut decided = 0;
    for claim in (0..120).map(|_| generator.claim()) {
        let mut request = VerifyEqual::new(&claim.left, &claim.right);
        request.options.timeout_ms = Some(120_000);
        let verdict = request.run().details.verdict.unwrap();
        if verdict != Verdict::Undecided {
            assert_eq!(
                verdict.holds(),
                claim.is_true,
                "{} = {}",
                claim.left,
                claim.right
            );
            decided += 1;
        }
    }
    assert!(decided >= 115, "only {decided} were decided");
}
