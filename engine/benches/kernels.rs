//! Times one piece of arithmetic for `benches/kernels.py`, which writes the input and checks the output.
//!
//! The first line of stdin names the work. Each other line is a row of integers, or a polynomial:
//! terms separated by `;`, each a coefficient and then its exponents. The first line of stdout is the
//! least time of a few runs, in seconds, and the others are the answer.

use std::error::Error;
use std::time::Instant;

use veracas_engine::matrix::{Grid, integer_determinant};
use veracas_engine::poly::{Monomial, Poly};
use veracas_numeric::{Budget, Exhausted, Integer};

const RUNS: usize = 5;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn read(line: &str) -> Outcome<Poly> {
    let term = |text: &str| -> Outcome<(Monomial, Integer)> {
        let mut words = text.split_whitespace();
        let coefficient = words.next().ok_or("an empty term")?.parse()?;
        let exponents: Vec<u32> = words.map(str::parse).collect::<Result<_, _>>()?;
        Ok((
            Monomial::new(exponents.into_iter().enumerate()),
            coefficient,
        ))
    };
    let terms: Vec<_> = line.split(';').map(term).collect::<Result<_, _>>()?;
    Ok(Poly::from_integer_terms(terms, Integer::ONE))
}

fn written(poly: &Poly) -> String {
    let vars = poly.variables().last().map_or(0, |last| last + 1);
    let term = |(monomial, coefficient): (&Monomial, &Integer)| {
        let exponents = (0..vars).map(|var| format!(" {}", monomial.degree(var)));
        format!("{coefficient}{}", exponents.collect::<String>())
    };
    poly.integer_terms().map(term).collect::<Vec<_>>().join(";")
}

fn time(work: impl Fn(&Budget) -> Result<Vec<Poly>, Exhausted>) -> Outcome<()> {
    let (mut least, mut answer) = (f64::INFINITY, Vec::new());
    for _ in 0..RUNS {
        let start = Instant::now();
        let found = work(&Budget::unhurried()).map_err(|_| "out of memory")?;
        least = least.min(start.elapsed().as_secs_f64());
        answer = found;
    }
    println!("{least}");
    answer.iter().for_each(|poly| println!("{}", written(poly)));
    Ok(())
}

fn main() -> Outcome<()> {
    // A plain `cargo bench` has no input to give.
    if !std::env::args().any(|argument| argument == "--stdin") {
        return Ok(());
    }
    let input = std::io::read_to_string(std::io::stdin())?;
    let (work, lines) = input.split_once('\n').ok_or("no input")?;
    if work == "determinant" {
        let entries = lines.split_whitespace().map(str::parse);
        let entries: Vec<Integer> = entries.collect::<Result<_, _>>()?;
        let size = entries.len().isqrt();
        let grid = Grid::new(size, size, |i, j| entries[i * size + j].clone());
        return time(|budget| Ok(vec![Poly::constant(integer_determinant(&grid, budget)?)]));
    }
    let polys: Vec<Poly> = lines.lines().map(read).collect::<Result<_, _>>()?;
    match (work, &polys[..]) {
        ("product", [a, b]) => time(|budget| Ok(vec![a.times(b, budget)?])),
        ("gcd", [a, b]) => time(|budget| Ok(vec![Poly::gcd(a, b, budget)?])),
        ("factor", [poly]) => time(|budget| {
            let factors = poly.factor(budget)?.factors.into_iter();
            Ok(factors.map(|(factor, _)| factor).collect())
        }),
        _ => Err("unknown work".into()),
    }
}
