//! Times ball functions beside MPFR's, in turns, and prints the ratios.
//!
//! Run with `cargo bench -p veracas-numeric --features oracle --bench mpfr`.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use rug::Float;
use rug::float::{Constant, FreeCache, free_cache};
use veracas_numeric::{Ball, Rational};

const ROUNDS: usize = 60;
/// Each lies on another rung of our cache of pi, and the first is 100,000 digits.
const PI_BITS: [u32; 3] = [332_193, 400_000, 460_000];

type Pair = (&'static str, fn(&Ball) -> Ball, fn(Float) -> Float);
const FUNCTIONS: [Pair; 4] = [
    ("exp", Ball::exp, Float::exp),
    ("log", Ball::log, Float::ln),
    ("sin", Ball::sin, Float::sin),
    ("atan", Ball::atan, Float::atan),
];

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// Prints one row, and says whether the ratio is at most `goal`.
fn row(work: &str, ours: f64, theirs: f64, goal: f64) -> bool {
    let [ours, theirs] = [ours, theirs].map(|time| time * 1e6);
    println!(
        "| {work} | {ours:.2} µs | {theirs:.2} µs | {:.2} |",
        ours / theirs
    );
    ours <= goal * theirs
}

fn main() -> ExitCode {
    let mut is_met = true;
    println!("| Work | Veracas | MPFR | Ratio |\n|---|--:|--:|--:|");
    // From 0.1 to 20, with full mantissas.
    let fractions: Vec<(u32, u32)> = (1..=200).map(|k| (101 * k + 2, 1009)).collect();
    for bits in [128, 256] {
        let balls: Vec<Ball> = fractions
            .iter()
            .map(|&(p, q)| {
                Ball::from_rational(&Rational::from_parts(p.into(), q.into()), bits as usize)
            })
            .collect();
        let floats: Vec<Float> = fractions
            .iter()
            .map(|&(p, q)| Float::with_val(bits, p) / q)
            .collect();
        for (name, ours, theirs) in FUNCTIONS {
            let mut best = [f64::INFINITY; 2];
            for _ in 0..ROUNDS {
                let inputs = floats.clone();
                best[0] = best[0].min(seconds(|| balls.iter().map(ours).collect::<Vec<_>>()));
                best[1] = best[1].min(seconds(|| {
                    inputs.into_iter().map(theirs).collect::<Vec<_>>()
                }));
            }
            let [ours, theirs] = best.map(|time| time / fractions.len() as f64);
            is_met &= row(&format!("{name}, {bits} bits"), ours, theirs, 2.0);
        }
    }
    for bits in PI_BITS {
        free_cache(FreeCache::All);
        is_met &= row(
            &format!(
                "pi, {:.0} digits",
                f64::from(bits) * std::f64::consts::LOG10_2
            ),
            seconds(|| Ball::pi(bits as usize)),
            seconds(|| Float::with_val(bits, Constant::Pi)),
            3.0,
        );
    }
    ExitCode::from(u8::from(!is_met))
}
