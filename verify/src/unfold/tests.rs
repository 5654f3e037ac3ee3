use super::*;
use crate::check::same_value;
use crate::testing::{read, with_setting};

fn unfolded(input: &str) -> Result<Syntax, Refusal> {
    unfold(&read(input), &Budget::unhurried())
}

#[track_caller]
fn check(input: &str, expected: &str) {
    let checked = with_setting(&[], |setting| {
        same_value(&unfolded(input).unwrap(), &read(expected), setting)
    });
    assert!(
        checked.as_ref().is_ok_and(|checked| checked.passed()),
        "{input}: {checked:?}"
    );
}

#[track_caller]
fn refused(input: &str, cause: &str) {
    let ending = unfolded(input);
    assert!(
        matches!(&ending, Err(Refusal::Invalid(message)) if message.contains(cause)),
        "{ending:?}"
    );
}

const FIVE: &str =
    "[[x, 1, 0, 0, 2], [1, x, 1, 0, 0], [0, 1, x, 1, 0], [0, 0, 1, x, 1], [0, 0, 0, 1, x]]";

#[test]
fn what_has_nothing_to_unfold_is_kept() {
    let syntax = read("[x + 1, (2, 3)] = y");
    assert_eq!(
        unfold(&syntax, &Budget::unhurried()).unwrap().identity(),
        syntax.identity()
    );
}

#[test]
fn matrix_arithmetic() {
    check(
        "2*[[1, x], [0, 1]]^(2 + 3)/4 - [[a, b], [c, d]]",
        "[[1/2 - a, 5*x/2 - b], [-c, 1/2 - d]]",
    );
    check("[[1, 2, 3], [4, 5, x]]*[1, 0, y]", "[1 + 3*y, 4 + x*y]");
    check(
        "[1, y]*[[1, 2, 3], [4, 5, x]]",
        "[1 + 4*y, 2 + 5*y, 3 + x*y]",
    );
    check(
        "[[a, b], [c, d]]^(-1)*[[a, b], [c, d]]^0",
        "[[d/(a*d - b*c), -b/(a*d - b*c)], [-c/(a*d - b*c), a/(a*d - b*c)]]",
    );
    check(
        "sqrt(transpose([3, 4])*[3, 4]) + trace(kron([[1, 2], [3, x]], [[y, 1], [0, 1]]))",
        "5 + (1 + x)*(y + 1)",
    );
    check("diff([[t^2, 1], [t, 0]]^T, t)", "[[2*t, 1], [0, 0]]");
}

#[test]
fn determinants_and_inverses() {
    check("det([[0, 2, 1], [3, 1/2, 0], [1, 1, 1]])", "-7/2");
    check("inverse([[0, 2], [4, 6]])", "[[-3/4, 1/4], [1/2, 0]]");
    check(
        "det([[1, a, a^2], [1, b, b^2], [1, c, c^2]])",
        "(b - a)*(c - a)*(c - b)",
    );
    check(&format!("det({FIVE})"), "x^5 - 4*x^3 + 3*x + 2");
    check(
        &format!("inverse({FIVE})*({FIVE}*[1, 2, 3, 4, 5])"),
        "[1, 2, 3, 4, 5]",
    );
}

#[test]
fn vectors() {
    check(
        "cross([1, 2, 3], [x, y, z])",
        "[2*z - 3*y, 3*x - z, y - 2*x]",
    );
    check("dot((1, 2), (x, y)) + norm([3, 4*i])", "x + 2*y + 5");
    check("grad([x*y, y], [x, y])", "[[y, x], [0, 1]]");
    check("curl([-y, x, x*z], [x, y, z])", "[0, -z, 2]");
    check(
        "div(grad(x^3*y, [x, y]), [x, y]) + laplacian(y^2, [x, y]) + curl([0, x^2], [x, y])",
        "6*x*y + 2 + 2*x",
    );
    assert_eq!(
        unfolded("-[x, y] = 0").unwrap().to_string(),
        "[-x, -y] = [0, 0]"
    );
}

#[test]
fn statistics() {
    check(
        "[mean(1, 2, x), variance([2, 4, 4, 4, 5, 5, 7, 9]), sample_variance([1, 2, 4]), std([-3, 3])]",
        "[1 + x/3, 4, 7/3, 3]",
    );
    check("median([5, 1/2, -3, 4])", "9/4");
    // By the zero-one principle, a network that orders every list of 0s and 1s orders all.
    for size in 1..=6 {
        for bits in 0..1u32 << size {
            let entries: Vec<String> = (0..size)
                .map(|k| format!("abs({})", bits >> k & 1))
                .collect();
            check(
                &format!("median([{}])", entries.join(", ")),
                &format!("Heaviside({} - {size})", 2 * bits.count_ones()),
            );
        }
    }
}

#[test]
fn distributions() {
    check("pdf(Normal(1, 2), x)", "exp(-(x - 1)^2/8)/sqrt(8*pi)");
    check(
        "[cdf(Uniform(1, 5), 2), cdf(Uniform(1, 5), 9), pdf(Exponential(2), -1), quantile(Exponential(2), 1/2)]",
        "[1/4, 1, 0, log(2)/2]",
    );
    check(
        "[pdf(BinomialDistribution(4, 1/3), 2), cdf(BinomialDistribution(4, 1/2), 2.5), pdf(Poisson(3), 1/2)]",
        "[8/27, 11/16, 0]",
    );
    check(
        "[cdf(Poisson(k), 1), variance(Geometric(1/4)), cdf(Geometric(1/2), 3), pdf(Bernoulli(1/3), 0)]",
        "[(1 + k)*exp(-k), 12, 7/8, 2/3]",
    );
    check(
        "[median(BinomialDistribution(9, 1/3)), quantile(Poisson(4), 0.95), quantile(Geometric(1/2), 0.9)]",
        "[3, 8, 4]",
    );
    assert_eq!(
        unfolded("quantile(Poisson(4), 0.95)").unwrap().to_string(),
        "8"
    );
    assert_eq!(
        unfolded("mean(Normal(m, s))").unwrap().to_string(),
        "piecewise((m, 0 < s))"
    );
}

#[test]
fn the_cause_of_a_refusal_is_named() {
    refused(
        "[1, 2] + [1, 2, 3]",
        "a vector of length 2 and a vector of length 3",
    );
    refused("[[1, 2], [3, 4]] + 1", "a 2×2 matrix and a scalar");
    refused(
        "[[1, 2, 3]]*[[1, 2, 3]]",
        "a 1×3 matrix cannot be multiplied by a 1×3 matrix",
    );
    refused("det([[1, 2], 3])", "ragged: row 2");
    refused("det([[1, 2, 3], [4, 5, 6]])", "square");
    refused("inverse([[1, 2], [2, 4]])", "singular");
    refused("[1, 2]*[3, 4]", "dot(u, v)");
    refused("[[1, 2, 3]]^2", "square");
    refused("sin([1, 2])", "`sin`");
    refused("grad(x, [x, x])", "distinct variables");
    refused("mean(Normal(0, -1))", "positive standard deviation");
    refused("pdf(BinomialDistribution(2.5, 1/2), 1)", "whole number");
    refused("Normal(0, 1) + 1", "is a distribution");
}

#[test]
fn a_zero_in_another_argument_takes_the_shape() {
    let report = crate::VerifyEqual::new("curl(grad(x*y, [x, y, z]), [x, y, z])", "0").run();
    assert!(
        report
            .summary
            .is_some_and(|summary| summary.starts_with("Equal"))
    );
}
