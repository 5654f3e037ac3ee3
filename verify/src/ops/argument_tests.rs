//! An argument or an assumption is either heeded or refused.

use crate::{CheckDomain, CompareNumeric, Differentiate, NumberFormat, Represent, Solve, Status};

#[test]
fn a_comparison_does_not_ignore_an_assumed_range() {
    let assuming = |assumption: &str| {
        let mut request = CompareNumeric::new("x^2", "x", "0", "1");
        request.options.assume = vec![assumption.into()];
        request.run()
    };
    assert_eq!(assuming("x < 0.1").status, Status::Failed);
    let details = assuming("x >= 0").details;
    assert_eq!(details.max_error.as_deref(), Some("0.25"));
    assert_eq!(details.max_relative_error.as_deref(), Some("oo"));
}

#[test]
fn a_derivative_follows_a_definition() {
    let mut request = Differentiate::new("y^2", "x");
    request.options.assume = vec!["y = x^2".into()];
    assert_eq!(request.run().result.as_deref(), Some("4*x^3"));
}

#[test]
fn a_base_takes_no_word_length() {
    let mut request = Represent::new("-5", NumberFormat::Base);
    request.word_bits = Some(8);
    assert_eq!(request.run().status, Status::Failed);
}

#[test]
fn a_real_unknown_among_complex_values_is_named() {
    let report = Solve::new(["z^2 = i"], ["z"]).run();
    assert_eq!(report.warnings[0].code, "real-variable");
}

#[test]
fn a_fractional_order_has_a_domain() {
    let report = CheckDomain::new("besselj(1/2, x)").run();
    assert_eq!(report.result.as_deref(), Some("x >= 0"));
}
