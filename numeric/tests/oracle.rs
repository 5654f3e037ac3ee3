//! Every ball function that MPFR or MPC has must enclose its value, and tightly.
//!
//! Run with `cargo test -p veracas-numeric --features oracle --test oracle`.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseError, TestRunner};
use rug::float::Constant;
use rug::ops::Pow;
use rug::{Complex, Float};
use veracas_numeric::{Ball, Budget, ComplexBall, Effort, Field, Magnitude, Outcome, Tape, Value};
use veracas_parser::parse;

/// `mantissa * 2^exponent`.
type Dyadic = (i64, i32);

fn dyadic(largest: i32) -> impl Strategy<Value = Dyadic> + Clone {
    prop_oneof![
        2 => (-8_i64..=8, -2..=0),
        4 => (any::<i64>(), -66..-59),
        2 => (any::<i64>(), -400..largest - 63),
        1 => (-3_i64..=3, -9_i64..=9).prop_map(|(whole, hair)| ((whole << 60) + hair, -60)),
    ]
}

/// A radius, as a power of two below the size of the midpoint; none for an exact point.
fn blur() -> impl Strategy<Value = Option<i32>> {
    prop_oneof![3 => Just(None), 1 => (-2..16).prop_map(Some), 1 => (16..100).prop_map(Some)]
}

/// A ball, and an exact point of it: `place` eighths of the radius from the midpoint.
fn ball_and_point(
    (mantissa, exponent): Dyadic,
    blur: Option<i32>,
    place: i32,
    precision: u32,
) -> (Ball, Float) {
    let ball = Ball::from_integer(mantissa, 64).scaled(exponent.into());
    let point = Float::with_val(precision, mantissa) << exponent;
    match (blur, point.get_exp()) {
        (Some(blur), Some(size)) => {
            let offset = Float::with_val(precision, place) << (size - blur - 3);
            (
                ball.widened(Magnitude::power_of_two((size - blur).into())),
                point + offset,
            )
        }
        _ => (ball, point),
    }
}

fn ball_of(value: &Float) -> Ball {
    let (mantissa, exponent) = value.to_integer_exp().unwrap();
    let mantissa: veracas_numeric::Integer = mantissa.to_string().parse().unwrap();
    Ball::from_integer(mantissa, value.prec() as usize).scaled(if value.is_zero() {
        0
    } else {
        exponent.into()
    })
}

fn evaluate(tape: &Tape, point: [ComplexBall; 2], field: Field, bits: usize) -> Outcome {
    let point =
        point.map(
            |ball| match (ball.radius().is_zero(), ball.re.bounds(), ball.im.bounds()) {
                (true, Some((re, _)), Some((im, _))) => Value::gaussian(re, im),
                _ => Value::from_ball(ball).unwrap(),
            },
        );
    tape.evaluate(
        &point,
        field,
        Effort {
            bits,
            exactness: false,
        },
        &Budget::unhurried(),
    )
    .unwrap()
    .outcomes
    .remove(0)
}

/// At an exact point an answer is required, and it may lose at most 72 bits.
fn check(
    outcome: Outcome,
    expected: &Complex,
    exact: bool,
    bits: usize,
) -> Result<(), TestCaseError> {
    let finite = expected.real().is_finite() && expected.imag().is_finite();
    match outcome {
        Outcome::Number(value) => {
            prop_assert!(finite, "a value where there is none");
            let (found, expected) = (
                value.enclose(bits),
                ComplexBall::new(ball_of(expected.real()), ball_of(expected.imag())),
            );
            let slack = expected.abs_upper().scaled(32 - expected.bits() as i128);
            prop_assert!(
                (&found - &expected).widened(slack).contains_zero(),
                "{found:?} misses {expected:?}"
            );
            let allowed = expected
                .abs_upper()
                .max(Magnitude::ONE)
                .scaled(72 - bits as i128);
            prop_assert!(!exact || found.radius() <= allowed, "{found:?} is wide");
        }
        Outcome::Unknown => prop_assert!(!exact, "unknown at an exact point"),
        _ => prop_assert!(!finite, "no value, but {expected} is one"),
    }
    Ok(())
}

fn run<S: Strategy>(
    text: &str,
    strategy: S,
    test: impl Fn(&Tape, usize, S::Value) -> Result<(), TestCaseError>,
) {
    let tape = Tape::compile(
        &[parse(text).unwrap()],
        &["x".into(), "y".into()],
        &Budget::unhurried(),
    )
    .unwrap();
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    };
    let bits = prop_oneof![20 => 96_usize..300, 1 => 900_usize..1300];
    let result =
        TestRunner::new(config).run(&(bits, strategy), |(bits, input)| test(&tape, bits, input));
    assert!(result.is_ok(), "{text}: {}", result.err().unwrap());
}

/// Arguments go up to `2^largest`.
fn check_real(text: &str, largest: i32, oracle: fn(Float, Float) -> Float) {
    let argument = (dyadic(largest), -8..=8);
    run(
        text,
        (argument.clone(), argument, blur()),
        |tape, bits, (x, y, blur)| {
            let [(a, x), (b, y)] =
                [x, y].map(|(value, place)| ball_and_point(value, blur, place, bits as u32 + 600));
            let expected = Complex::from(oracle(x, y));
            check(
                evaluate(tape, [a.into(), b.into()], Field::Real, bits),
                &expected,
                blur.is_none(),
                bits,
            )
        },
    );
}

/// Half of the arguments lie on an axis, where the cuts are.
fn check_complex(text: &str, largest: i32, oracle: fn(Complex, Complex) -> Complex) {
    let part = prop_oneof![1 => Just(((0, 0), 0)), 3 => (dyadic(largest), -8..=8)];
    run(
        text,
        ([part.clone(), part.clone(), part.clone(), part], blur()),
        |tape, bits, (parts, blur)| {
            let [re, im, other_re, other_im] =
                parts.map(|(value, place)| ball_and_point(value, blur, place, bits as u32 + 600));
            let point = [
                ComplexBall::new(re.0, im.0),
                ComplexBall::new(other_re.0, other_im.0),
            ];
            let expected = oracle(
                Complex::from((re.1, im.1)),
                Complex::from((other_re.1, other_im.1)),
            );
            check(
                evaluate(tape, point, Field::Complex, bits),
                &expected,
                blur.is_none(),
                bits,
            )
        },
    );
}

/// MPC picks the side of a cut by the sign of zero. These give it SymPy's side.
fn from_below_on_the_right(z: Complex) -> Complex {
    if z.imag().is_zero() && *z.real() > 0 {
        z.conj()
    } else {
        z
    }
}

fn from_left_at_the_bottom(z: Complex) -> Complex {
    if z.real().is_zero() && *z.imag() < 0 {
        -z.conj()
    } else {
        z
    }
}

#[test]
fn real_arithmetic() {
    check_real("x + y", 400, |x, y| x + y);
    check_real("x*y", 400, |x, y| x * y);
    check_real("x/y", 400, |x, y| x / y);
    check_real("x^2", 400, |x, _| x.square());
    check_real("x^(-7)", 400, |x, _| x.pow(-7));
    check_real("x^y", 12, |x, y| x.pow(y));
    check_real("sqrt(x)", 400, |x, _| x.sqrt());
    check_real("cbrt(x)", 400, |x, _| x.cbrt());
    check_real("abs(x)", 400, |x, _| x.abs());
    check_real("floor(x)", 80, |x, _| x.floor());
    check_real("ceiling(x)", 80, |x, _| x.ceil());
    check_real("max(x, y)", 20, |x, y| x.max(&y));
    check_real("min(x, y)", 20, |x, y| x.min(&y));
}

#[test]
fn real_elementary_functions() {
    check_real("exp(x)", 28, |x, _| x.exp());
    check_real("log(x)", 4000, |x, _| x.ln());
    check_real("sin(x)", 4000, |x, _| x.sin());
    check_real("cos(x)", 4000, |x, _| x.cos());
    check_real("tan(x)", 400, |x, _| x.tan());
    check_real("cot(x)", 400, |x, _| x.cot());
    check_real("sec(x)", 400, |x, _| x.sec());
    check_real("csc(x)", 400, |x, _| x.csc());
    check_real("asin(x)", 1, |x, _| x.asin());
    check_real("acos(x)", 1, |x, _| x.acos());
    check_real("atan(x)", 400, |x, _| x.atan());
    check_real("atan2(x, y)", 400, |x, y| {
        if x.is_zero() && y.is_zero() {
            x / y
        } else {
            x.atan2(&y)
        }
    });
    check_real("sinh(x)", 28, |x, _| x.sinh());
    check_real("cosh(x)", 28, |x, _| x.cosh());
    check_real("tanh(x)", 400, |x, _| x.tanh());
    check_real("coth(x)", 400, |x, _| x.coth());
    check_real("sech(x)", 28, |x, _| x.sech());
    check_real("csch(x)", 28, |x, _| x.csch());
    check_real("asinh(x)", 400, |x, _| x.asinh());
    check_real("acosh(x)", 400, |x, _| x.acosh());
    check_real("atanh(x)", 1, |x, _| x.atanh());
}

#[test]
fn real_special_functions() {
    check_real("gamma(x)", 20, |x, _| x.gamma());
    check_real("loggamma(abs(x))", 200, |x, _| x.abs().ln_gamma());
    check_real("digamma(x)", 60, |x, _| x.digamma());
    check_real("zeta(x)", 10, |x, _| x.zeta());
    check_real("erf(x)", 200, |x, _| x.erf());
    check_real("erfc(x)", 12, |x, _| x.erfc());
    check_real("Ei(x)", 20, |x, _| x.eint());
    check_real("polylog(2, 1 - abs(x))", 100, |x, _| {
        (1_i32 - x.abs()).li2()
    });
    check_real("besselj(0, x)", 100, |x, _| x.j0());
    check_real("besselj(-3, x)", 9, |x, _| x.jn(-3));
    check_real("bessely(0, x)", 100, |x, _| x.y0());
    check_real("bessely(3, abs(x))", 9, |x, _| x.abs().yn(3));
    check_real("airyai(x)", 5, |x, _| x.ai());
    check_real("uppergamma(5/4, x)", 6, |x, _| {
        Float::with_val(x.prec(), 1.25).gamma_inc(&x)
    });
    check_real("pi/(2*elliptic_k(1 - x^2))", 100, |x, _| {
        let one = Float::with_val(x.prec(), 1);
        if x.is_zero() {
            one / x
        } else {
            x.abs().agm(&one)
        }
    });
}

#[test]
fn complex_elementary_functions() {
    check_complex("x*y", 200, |x, y| x * y);
    check_complex("x/y", 200, |x, y| x / y);
    check_complex("x^5", 200, |x, _| x.pow(5));
    check_complex("(x + 1/1024)^y", 6, |x, y| (x + 1.0 / 1024.0_f64).pow(y));
    check_complex("sqrt(x)", 200, |x, _| x.sqrt());
    check_complex("abs(x)", 200, |x, _| x.abs());
    check_complex("exp(x)", 20, |x, _| x.exp());
    check_complex("log(x)", 200, |x, _| x.ln());
    check_complex("sin(x)", 20, |x, _| x.sin());
    check_complex("cos(x)", 20, |x, _| x.cos());
    check_complex("tan(x)", 8, |x, _| x.tan());
    check_complex("sinh(x)", 20, |x, _| x.sinh());
    check_complex("cosh(x)", 20, |x, _| x.cosh());
    check_complex("tanh(x)", 8, |x, _| x.tanh());
}

#[test]
fn complex_inverse_functions() {
    check_complex("asin(x)", 200, |x, _| from_below_on_the_right(x).asin());
    check_complex("acos(x)", 200, |x, _| from_below_on_the_right(x).acos());
    check_complex("atanh(x)", 200, |x, _| from_below_on_the_right(x).atanh());
    check_complex("atan(x)", 200, |x, _| from_left_at_the_bottom(x).atan());
    check_complex("asinh(x)", 200, |x, _| from_left_at_the_bottom(x).asinh());
    check_complex("acosh(x)", 200, |x, _| x.acosh());
}

#[test]
fn constants_and_functions_at_high_precision() {
    for bits in [100, 255, 256, 5000, 20_000] {
        let float = |value: f64| Float::with_val(bits as u32 + 600, value);
        let constant = |constant| Float::with_val(bits as u32 + 600, constant);
        for (text, expected) in [
            ("pi", constant(Constant::Pi)),
            ("log(2)", constant(Constant::Log2)),
            ("EulerGamma", constant(Constant::Euler)),
            ("Catalan", constant(Constant::Catalan)),
            (
                "zeta(3)",
                Float::with_val(bits as u32 + 600, Float::zeta_u(3)),
            ),
            ("exp(10.5)", float(10.5).exp()),
            ("log(10.5)", float(10.5).ln()),
            ("sin(10.5)", float(10.5).sin()),
            ("atan(1.5)", float(1.5).atan()),
            ("erf(1.5)", float(1.5).erf()),
            ("gamma(-9/4)^2", {
                // The lemniscate's closed form, since MPFR's gamma is slow at this precision.
                let quarter = (constant(Constant::Pi) * 2_i32).pow(float(1.5))
                    / float(2.0).sqrt().agm(&float(1.0));
                constant(Constant::Pi).square() * 2 / quarter / float(2.25 * 1.25 * 0.25).square()
            }),
        ] {
            let tape = Tape::compile(&[parse(text).unwrap()], &[], &Budget::unhurried()).unwrap();
            let outcome = evaluate(
                &tape,
                [ComplexBall::ZERO, ComplexBall::ZERO],
                Field::Real,
                bits,
            );
            assert!(
                check(outcome, &expected.into(), true, bits).is_ok(),
                "{text} at {bits} bits"
            );
        }
    }
}
