//! The greatest common divisor of two integer polynomials' values, which divides their resultant.

use veracas_engine::number_theory::inverse_mod;
use veracas_engine::poly::{Poly, RationalFunction};
use veracas_numeric::integer::{RemEuclid, UnsignedAbs, gcd};
use veracas_numeric::{Budget, Integer};
use veracas_parser::{Name, Node, Syntax};

use super::fractions::Reader;

fn polynomials(a: &Syntax, b: &Syntax, var: &Name, budget: &Budget) -> Option<[Poly; 2]> {
    let mut leaf = |part: &Syntax| {
        matches!(part.node(), Node::Variable(name) if name == var)
            .then(|| RationalFunction::variable(0))
    };
    let mut reader = Reader::new(&mut leaf, None, budget);
    let mut read = |syntax| {
        reader
            .read(syntax)
            .ok()?
            .as_poly()
            .filter(|poly| poly.content().is_int() && (1..=40).contains(&poly.degree(0)))
            .cloned()
    };
    let both = [read(a)?, read(b)?];
    reader.critical.is_empty().then_some(both)
}

/// A step in `var` that leaves `gcd(a, b)` as it is; never 0.
pub(crate) fn resultant(a: &Syntax, b: &Syntax, var: &Name, budget: &Budget) -> Option<Integer> {
    let [a, b] = polynomials(a, b, var, budget)?;
    Some(Integer::from(
        Poly::resultant(&a, &b, 0, budget)
            .ok()?
            .as_constant()?
            .numerator()
            .unsigned_abs(),
    ))
    .filter(|value| !value.is_zero())
}

/// A value of `var` at which they probably have a large common factor, and that factor.
pub(crate) fn common_root(
    a: &Syntax,
    b: &Syntax,
    var: &Name,
    budget: &Budget,
) -> Option<(Integer, Integer)> {
    let mut modulus = resultant(a, b, var, budget)?;
    let [a, b] = polynomials(a, b, var, budget)?;
    let line = Poly::subresultants(&a, &b, 0, budget)
        .ok()?
        .into_iter()
        .rfind(|poly| poly.degree(0) == 1)?
        .to_dense(0, budget)
        .ok()??;
    let (offset, slope) = (line.coefficient(0), line.coefficient(1));
    while !gcd(&modulus, &slope).is_one() {
        modulus /= gcd(&modulus, &slope);
    }
    let root = -offset * Integer::from(inverse_mod(&slope, &(&modulus).unsigned_abs())?);
    Some((root.rem_euclid(&modulus).into(), modulus))
}
