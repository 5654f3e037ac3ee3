use super::NumberTheoryOp::*;
use super::*;
use crate::report::Status;

/// `expected` is the result, or else part of the message of a refusal.
#[track_caller]
fn check(op: NumberTheoryOp, args: &[&str], expected: &str) {
    let mut call = NumberTheory::new(op, args.iter().copied());
    call.options.timeout_ms = Some(600_000);
    let report = call.run();
    match report.status {
        Status::Solved => assert_eq!(report.result.as_deref(), Some(expected)),
        _ => assert!(
            report.status == Status::Failed
                && report
                    .message
                    .as_ref()
                    .is_some_and(|message| expected.len() > 9 && message.contains(expected)),
            "{report:?}"
        ),
    }
}

#[test]
fn factors_and_primes() {
    check(Factor, &["2^67 - 1"], "193707721*761838257287");
    check(Factor, &["-360"], "-2^3*3^2*5");
    check(Factor, &["1"], "1");
    check(Totient, &["360"], "96");
    check(Divisors, &["28"], "[1, 2, 4, 7, 14, 28]");
    check(DivisorCount, &["10!"], "270");
    check(IsPrime, &["561"], "false");
    check(IsPrime, &["-7"], "false");
    check(IsPrime, &["2^127 - 1"], "true");
    check(NextPrime, &["10^20"], "100000000000000000039");
}

#[test]
fn congruences() {
    check(Gcd, &["0", "-12", "18"], "6");
    check(Lcm, &["12, 50, 125"], "1500");
    check(ModInverse, &["17", "3120"], "2753");
    check(ModPow, &["7", "10^18", "10^9 + 7"], "259616729");
    check(ModPow, &["2", "-3", "9"], "8");
    check(Crt, &["3", "4", "5", "6"], "11");
}

#[test]
fn continued_fractions() {
    check(ContinuedFraction, &["415/93"], "[4, 2, 6, 7]");
    check(ContinuedFraction, &["415/93", "2"], "[4, 2]");
    check(ContinuedFraction, &["sqrt(7)"], "[2, [1, 1, 1, 4]]");
    check(ContinuedFraction, &["(1 + sqrt(5))/2"], "[[1]]");
    check(ContinuedFraction, &["-sqrt(2)", "5"], "[-2, 1, 1, 2, 2]");
    check(ContinuedFraction, &["pi", "5"], "[3, 7, 15, 1, 292]");
}

#[test]
fn bad_input_is_named() {
    check(Factor, &["0"], "0 has no prime factorisation");
    check(Factor, &["x^2 - 1"], "has the variable `x`");
    check(IsPrime, &["sqrt(2)"], "is not an integer");
    check(ModInverse, &["6", "9"], "share the factor 3");
    check(ModPow, &["2", "3", "0"], "must be positive");
    check(Crt, &["1", "4", "2", "6"], "congruence 2 contradicts");
    check(Crt, &["1", "4", "2"], "residue, modulus");
}
