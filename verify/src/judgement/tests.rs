use crate::{
    CheckSteps, ClaimDetails, Report, SolutionSets, Status, StepsDetails, Verdict, VerifyClaim,
    VerifyEqual,
};

fn equal(left: &str, right: &str) -> Report<ClaimDetails> {
    VerifyEqual::new(left, right).run()
}

fn steps(text: &str, assume: &[&str]) -> Report<StepsDetails> {
    let mut request = CheckSteps::new([text]);
    request.options.assume = assume.iter().map(ToString::to_string).collect();
    request.run()
}

fn codes<D>(report: &Report<D>) -> Vec<&str> {
    report.warnings.iter().map(|warning| warning.code).collect()
}

#[test]
fn a_summary_carries_its_conditions() {
    let report = equal("log(x) + log(x + 1)", "log(x*(x + 1))");
    assert_eq!(
        report.summary.as_deref(),
        Some("Equal where both sides are defined, x > 0; at x = -2 only the right is.")
    );
    assert_eq!(
        (codes(&report), &report.conditions[..]),
        (vec!["domain-differs"], &["x > 0".to_owned()][..])
    );
    assert!(codes(&equal("tan(x)", "sin(x)/cos(x)")).is_empty());
}

#[test]
fn a_system_written_as_steps_gets_a_hint() {
    let system = steps("x + y = 5\nx - y = 1\n2x = 6\nx = 3", &[]);
    assert!(codes(&system).contains(&"system-as-steps"));
    let slip = steps("x + y = 5\ny = 5 + x\ny - x = 5", &[]);
    assert!(!codes(&slip).contains(&"system-as-steps"));
}

#[test]
fn school_derivations_are_read_as_they_are_meant() {
    for (text, holds) in [
        ("(x-1)(x-2) = 0\nx - 1 = 0, x - 2 = 0\nx = 1, x = 2", true),
        ("x^2 > 4\nx < -2, x > 2", true),
        ("x^2 > 4\nx < -2 and x > 2", false),
        ("x^2 < 4\nx > -2, x < 2", true),
        ("x*y = 6, x + y = 5\nx = 2, y = 3 or x = 3, y = 2", true),
        ("x^2 = 4\nx = {2, -2}", true),
        ("x = 3\ny = 2x + 1\ny = 7", true),
        ("x = 3\ny = 2x + 1\ny = 8", false),
        ("2x = 6\ny = 3", false),
        ("2x = 3 + 4 = 8\nx = 4", false),
        ("2x = 3 + 5 = 8\nx = 8/2 = 4", true),
        ("not (p or q)\nnot p or not q", false),
        ("not (p or q)\nnot p and not q", true),
        (
            "x^4 - 3x^2 = 4\nu = x^2\nu^2 - 3u = 4\nu = -1, u = 4\nu = 4\nx = ±2",
            true,
        ),
        (
            "x^4 - 3x^2 = 4\nu = x^2\nu^2 - 3u = 4\nu = -7, u = 4",
            false,
        ),
        ("3x ≡ 1 (mod 7)\nx ≡ 5 (mod 7)", true),
        ("3x ≡ 1 (mod 7)\nx ≡ 4 (mod 7)", false),
    ] {
        let report = steps(text, &[]);
        let expected = if holds {
            Verdict::Proved
        } else {
            Verdict::Refuted
        };
        assert_eq!(report.details.verdict, Some(expected), "{text}: {report:?}");
    }
}

#[test]
fn an_arrow_in_an_entry_of_logic_is_a_connective() {
    let verdict = |entries: [&str; 2]| CheckSteps::new(entries).run().details.verdict;
    assert_eq!(verdict(["p => q", "not q => not p"]), Some(Verdict::Proved));
    assert_eq!(verdict(["p => q", "q => p"]), Some(Verdict::Refuted));
}

#[test]
fn a_range_after_a_comma_is_a_premise() {
    let verdict = |claim: &str| VerifyClaim::new(claim).run().details.verdict;
    assert_eq!(
        verdict(r"\sqrt{x^2} = x, \quad x \ge 0"),
        Some(Verdict::Proved)
    );
    assert_eq!(verdict("sqrt(x^2) = x, x >= -1"), Some(Verdict::Refuted));
    assert_eq!(verdict("x^2 >= 0, x^2 >= x"), Some(Verdict::Refuted));
}

#[test]
fn a_step_that_holds_for_a_poor_reason_says_so() {
    assert_eq!(
        steps("x^2 < 4\nx < 2", &[]).details.end_result_holds,
        Some(false)
    );
    assert_eq!(
        codes(&steps("x^2 + x + 1 = 0\nx^2 - x + 7 = 0", &[])),
        ["no-real-solution"]
    );
    assert!(codes(&steps("x^2 + 2x + 2 = 0\n(x + 1)^2 = -1", &[])).is_empty());
}

#[test]
fn notation_from_another_field_is_doubted() {
    for (claim, code) in [
        ("conjugate(z) = z", Some("real-variable")),
        ("conjugate(x + i*y) = x - i*y", None),
        ("(A*B)^T = A^T*B^T", Some("ambiguous-exponent")),
        ("(A*B)^(-1) = A^(-1)*B^(-1)", Some("ambiguous-exponent")),
        ("(R*C)^(-1) = 1/(R*C)", None),
        ("x > 1 => x > 2 => x > 0", Some("ambiguous-argument")),
        ("x > 1 <=> x - 1 > 0 <=> 2x > 2", Some("ambiguous-argument")),
        ("x > 1 => (x > 2 => x > 0)", None),
        ("17 = 12 mod 5", Some("ambiguous-argument")),
        ("2 = 17 mod 5", None),
        ("mod(3^(-1), 7) = 5", Some("ambiguous-exponent")),
        ("(3 + 4*j)*(3 - 4*j) = 25", Some("reserved-constant")),
    ] {
        let report = VerifyClaim::new(claim).run();
        assert_eq!(codes(&report).first().copied(), code, "{claim}");
    }
    assert_eq!(
        VerifyClaim::new("1/2 ≡ 4 (mod 7)").run().status,
        Status::Failed
    );
}

#[test]
fn strict_refutes_at_a_hole() {
    let report = VerifyEqual {
        strict: true,
        ..VerifyEqual::new("(x^2 - 1)/(x - 1)", "x + 1")
    }
    .run();
    let example = report.details.counterexample.unwrap();
    assert_eq!(
        (&*example.at["x"], &*example.left, &*example.right),
        ("1", "undefined", "2")
    );
}

#[test]
fn says_where_a_false_claim_does_hold() {
    for (left, right, region) in [
        ("sqrt(x^2)", "x", "x >= 0"),
        ("abs(a - b)", "a - b", "a >= b"),
        ("min(v, 7)", "v", "v <= 7"),
    ] {
        assert_eq!(
            equal(left, right).details.holds_when.as_deref(),
            Some(region)
        );
    }
}

#[test]
fn decimals_are_exact_unless_a_tolerance_is_given() {
    assert_eq!(
        equal("0.3333", "1/3").details.verdict,
        Some(Verdict::Refuted)
    );
    let within = |tolerance: &str| {
        VerifyEqual {
            tolerance: Some(tolerance.into()),
            ..VerifyEqual::new("0.3333", "1/3")
        }
        .run()
        .details
        .verdict
    };
    assert_eq!(
        [within("1e-4"), within("1e-5")],
        [Some(Verdict::Proved), Some(Verdict::Refuted)]
    );
    let rounds = |claim| VerifyClaim::new(claim).run().details.verdict;
    assert_eq!(
        [rounds("pi ≈ 3.142"), rounds("pi ≈ 3.141")],
        [Some(Verdict::Proved), Some(Verdict::Refuted)]
    );
}

#[test]
fn a_decimal_inside_an_approximation_is_a_rounding() {
    use Verdict::{Proved, Refuted, Undecided};
    for (claim, verdict) in [
        ("5*sqrt(2) ≈ 5*1.414", Proved),
        ("5*sqrt(2) ≈ 5*1.441", Refuted),
        ("2*pi*r ≈ r*6.28", Proved),
        ("log(2)/0.05 ≈ 0.693/0.05", Proved),
        ("log(2)/0.05 ≈ 0.963/0.05", Refuted),
        ("sqrt(2) - sqrt(3) ≈ 1.414 - 1.732", Proved),
        ("sqrt(2) - sqrt(3) ≈ 1.732 - 1.414", Refuted),
        ("1.5*pi ≈ 0.5*9.42", Proved),
        ("sqrt(2)*sqrt(3) ≈ 1.732*1.414", Proved),
        ("sqrt(2)*sqrt(3) ≈ 1.5*1.7", Refuted),
        ("(1/3)^50 ≈ 0.3^50", Refuted),
        ("3.14*r^2 ≈ 3.14159*r^2", Proved),
        ("0.67 ≈ 66.7%", Proved),
        ("0.1234 ≈ 12%", Proved),
        ("2/3 ≈ 66.6%", Refuted),
        ("atan(3/4) ≈ 36.87°", Proved),
        ("exp(-i) ≈ 0.540 - 0.841i", Proved),
        ("exp(-i) ≈ 0.540 + 0.841i", Refuted),
        ("1000*x ≈ 1000*0.5", Undecided),
        ("sin(0.1) ≈ 0.1 - 0.1^3/6", Undecided),
    ] {
        let found = VerifyClaim::new(claim).run().details.verdict;
        assert_eq!(found, Some(verdict), "{claim}");
    }
}

#[test]
fn marks_beside_a_relation_are_read_as_on_paper() {
    use Verdict::{Proved, Refuted};
    for (claim, verdict) in [
        ("5!=120", Proved),
        ("5!=100", Refuted),
        ("3!+4!=7!", Refuted),
        ("2 + 2 != 5", Proved),
        ("2^10 = 1 mod 11", Proved),
        ("2^10 = 2 mod 11", Refuted),
        ("3^4 = 81 = 1 mod 5", Proved),
        ("(5-2)!=3!=6", Proved),
        ("1!=0", Proved),
        ("pi!=3", Proved),
        (
            r"\left[\frac{|x-1|}{x-1}\right]_2^1 = 0",
            Verdict::Supported,
        ),
        ("3/4 ÷ 3/8 = 2", Proved),
        ("abs(x - a) = x - a, x >= a", Proved),
        ("x^2 >= 0, x + 1 < x", Refuted),
        (r"\left[x y^2\right]_0^x = x^3", Proved),
        (r"\int_0^x 2ax \, dx = \left[a x^2\right]_0^x", Proved),
    ] {
        let report = VerifyClaim::new(claim).run();
        assert_eq!(report.details.verdict, Some(verdict), "{claim}");
        assert!(report.warnings.is_empty(), "{claim}");
    }
    for unclear in [
        "max(sin(x) + cos(x)) = sqrt(2)",
        r"\sum_{j=1}^2 a_{ij} = 2a_{ij}",
        r"\left[xy\right]_0^1 = y",
        r"\left. t^2 \right|_{x=2} = t^2",
        "(uv)' = 1",
        "x + 1 = x + 2, x - y > 0, y - x > 0",
    ] {
        let status = VerifyClaim::new(unclear).run().status;
        assert_eq!(status, crate::Status::Failed, "{unclear}");
    }
    for (doubtful, code) in [
        ("(5-2)!=7", "ambiguous-argument"),
        ("2(e-1) = 2e-2", "ambiguous-exponent"),
        ("6 × 10^8 ÷ 2 × 10^3 = 3 × 10^5", "ambiguous-division"),
    ] {
        assert_eq!(VerifyClaim::new(doubtful).run().warnings[0].code, code);
    }
    let pairs = VerifyEqual::new("(-2, 3)", "[-2, 3]").run();
    assert_eq!(pairs.warnings[0].code, "ambiguous-interval");
}

#[test]
fn an_excluded_family_is_excluded_whole() {
    let holds = |family| {
        let verdict = VerifyEqual::new(family, "sin(x) != 0")
            .run()
            .details
            .verdict;
        verdict
            .filter(|own| *own != Verdict::Undecided)
            .map(Verdict::holds)
    };
    assert_eq!(holds("x != k*pi"), Some(true));
    assert_eq!(holds("x != k*pi, k in Z"), Some(true));
    assert_eq!(holds("x != 2*k*pi"), Some(false));
}

#[test]
fn antiderivatives_that_differ_by_a_constant_get_a_hint() {
    let hints = |right| VerifyEqual::new("sin(x)^2/2 + C", right).run().warnings;
    assert_eq!(hints("-cos(2*x)/4 + C")[0].code, "integration-constant");
    assert!(hints("cos(2*x)/4 + C").is_empty());
}

#[test]
fn the_answer_is_blamed_before_the_problem() {
    let broken = steps("2 + 3*4 = 20", &[]).details.transitions.remove(0);
    let diagnosis = broken.claim.diagnosis.unwrap();
    assert_eq!(diagnosis.message, "On the right, `20` should be `14`.");
}

#[test]
fn compares_sets_and_relations() {
    for (left, right, holds) in [
        ("x^2 < 4", "(-2, 2)", true),
        ("[0, 1) ∪ [1, oo)", "[0, oo)", true),
        ("(0, 1]", "[0, 1]", false),
        ("1 ± sqrt(2)", "{1 - sqrt(2), 1 + sqrt(2)}", true),
        ("x^2 + 1 = 0", "x = ±i", true),
        ("x^2 + 1 = 0", "x = ±2i", false),
        ("exp(x) = 5", "x = log(5)", true),
        ("x + y = 3 and x - y = 1", "x = 2 and y = 1", true),
        ("(1, 2)", "(2, 1)", false),
        ("x = pi/2 + pi*k", "x = -pi/2 + pi*k", true),
        ("sin(x) = x/2", "x = 0", false),
        ("2^x = x^2 + 1", "x = 0 or x = 1", false),
        (
            "sin(x) = 1/2",
            "x = pi/6 + 2*pi*k or x = 5*pi/6 + 2*pi*k",
            true,
        ),
        ("sin(x) = 0", "x = 2*pi*n", false),
    ] {
        assert_eq!(
            equal(left, right)
                .details
                .verdict
                .filter(|verdict| *verdict != Verdict::Undecided)
                .map(Verdict::holds),
            Some(holds),
            "{left} and {right}"
        );
    }
}

#[test]
fn names_the_smallest_repair() {
    for (left, right, message) in [
        (
            "(x - 3)^2",
            "x^2 + 6x + 9",
            "On the right, the term `6*x` should be `-6*x`.",
        ),
        (
            "(x + 1)^2",
            "x^2 + 1",
            "A term `2*x` is missing on the right.",
        ),
        (
            "x*(x + 2)",
            "x^2 + x",
            "On the right, the term `x` should be `2*x`.",
        ),
        (
            "sin(x)*cos(x)",
            "sin(2x)",
            "The right side is 2 times too large.",
        ),
        ("17*23", "381", "On the right, `381` should be `391`."),
        ("sqrt(x^2)", "x", "It holds only for x >= 0."),
    ] {
        assert_eq!(
            equal(left, right).details.diagnosis.unwrap().message,
            message
        );
    }
}

#[test]
fn goes_on_past_a_broken_step() {
    let details = steps("2(x + 1)\n= 2x + 1\n= 2x + 2", &[]).details;
    assert_eq!(
        (
            details.first_invalid,
            details.line,
            details.end_result_holds
        ),
        (Some(1), Some(2), Some(true))
    );
}

#[test]
fn equality_where_defined_is_not_transitive() {
    assert_eq!(
        steps("x = sqrt(x)^2 = sqrt(x^2) = sqrt(-x)^2 = -x", &[])
            .details
            .verdict,
        Some(Verdict::Refuted)
    );
}

#[test]
fn tracks_roots_lost_and_gained() {
    let relations = |report: &Report<StepsDetails>| {
        report
            .details
            .transitions
            .iter()
            .map(|step| step.claim.relation.unwrap())
            .collect::<Vec<_>>()
    };
    let rejected = steps("sqrt(x + 2) = x\nx + 2 = x^2\nx = 2 or x = -1\nx = 2", &[]);
    assert_eq!(
        relations(&rejected),
        [
            SolutionSets::Widens,
            SolutionSets::Equivalent,
            SolutionSets::Narrows
        ]
    );
    assert_eq!(
        (rejected.details.verdict, codes(&rejected)),
        (Some(Verdict::Proved), vec![])
    );
    assert_eq!(
        codes(&steps("sqrt(x + 2) = x\nx + 2 = x^2", &[])),
        ["extraneous-roots"]
    );
    assert_eq!(
        steps("sqrt(x) = -3\nx = 9\nx = 3", &[])
            .details
            .first_invalid,
        Some(2)
    );
    assert!(codes(&steps("2^t = 5\nt ≈ 2.32", &[])).is_empty());
    assert_eq!(
        steps("x + y = 10 and x - y = 2\n2x = 12\nx = 6\ny = 4", &[])
            .details
            .verdict,
        Some(Verdict::Proved)
    );
    assert_eq!(
        steps("x = 2 <=> x^2 = 4", &[]).details.first_invalid,
        Some(1)
    );
    assert_eq!(
        steps("x^2 + 2x + 10 = 0\nx + 1 = ±sqrt(-11)", &[])
            .details
            .first_invalid,
        Some(1)
    );
    assert_eq!(steps("x^2 = 3x\nx = 3", &[]).details.first_invalid, Some(1));
    assert_eq!(
        steps("-2x < 6\nx < -3", &[]).details.transitions[0]
            .claim
            .diagnosis
            .as_ref()
            .unwrap()
            .kind,
        "direction"
    );
}

#[test]
fn nothing_follows_from_a_false_sum() {
    assert_eq!(
        CheckSteps::new(["2 + 3 = 6", "6*2 = 12"])
            .run()
            .details
            .first_invalid,
        Some(1)
    );
}

#[test]
fn reads_labels_orders_and_antiderivatives() {
    for (text, assume) in [
        ("S = (x + 1)^2 = x^2 + 2x + 1", &[][..]),
        ("2x*y <= x^2 + y^2 < x^2 + y^2 + 1", &[]),
        (
            "integrate(2x*cos(x^2), x) = integrate(cos(u), u) = sin(u) + C = sin(x^2) + C",
            &["u = x^2"],
        ),
    ] {
        assert_eq!(
            steps(text, assume).details.verdict,
            Some(Verdict::Proved),
            "{text}"
        );
    }
}

#[test]
fn warns_when_the_other_reading_would_hold() {
    let report = equal("log(1000)", "3");
    assert!(
        report.warnings[0].message.contains("the claim holds"),
        "{:?}",
        report.warnings
    );
}

#[test]
fn a_step_function_is_not_a_constant() {
    let report = VerifyEqual {
        up_to_constant: Some("x".into()),
        ..VerifyEqual::new("floor(x) + x", "x")
    }
    .run();
    assert_eq!(report.details.verdict, Some(Verdict::Undecided));
}

#[test]
fn refuses_what_cannot_hold() {
    assert_ne!(
        VerifyClaim::new("x < 0 => sqrt(x) > 5")
            .run()
            .details
            .verdict,
        Some(Verdict::Proved)
    );
    assert_eq!(equal("1/(x - x)", "1").status, Status::Failed);
    assert_eq!(
        steps("x = x + 1", &["x > 2", "x^2 < 1"]).status,
        Status::Failed
    );
}
