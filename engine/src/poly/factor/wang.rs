//! Factoring in several variables: factor an image in one variable, share out the leading
//! coefficient, and lift (Wang, Mathematics of Computation 32, 1978).
//!
//! An image that keeps the degree has at least as many factors as the polynomial. So if all of its
//! factors lift, each is irreducible. If they do not, Hilbert's irreducibility theorem says that
//! most other points will do.

use veracas_numeric::integer::{Abs, gcd};
use veracas_numeric::poly::IntPoly;
use veracas_numeric::{Budget, Exhausted, Integer, Rational};

use super::hensel::Hensel;
use super::{Factored, dense};
use crate::poly::Poly;
use crate::poly::integral::{ZPoly, bits};
use crate::poly::interpolation::{Attempt, Problem};
use crate::poly::word::Sequence;

/// Interpolation misses a monomial whose coefficient vanishes at the point, so with more than two
/// variables the values are not small.
const FIRST_REACH: [u64; 2] = [3, 200];

struct Image {
    point: Vec<(usize, Integer)>,
    factors: Vec<IntPoly>,
    /// The leading coefficient of each factor once lifted, up to a number.
    leading: Vec<Poly>,
}

/// For a primitive square-free polynomial in several variables, with no content in any.
pub(super) fn factor(poly: &Poly, budget: &Budget) -> Result<Vec<Poly>, Exhausted> {
    let mut others = poly.variables();
    others.sort_by_cached_key(|&var| {
        let leading = poly.leading_in(var);
        (
            leading.term_count(),
            !leading.is_constant(),
            poly.degree(var),
        )
    });
    let main = others.remove(0);
    others.sort_unstable();
    let leading = poly.leading_in(main).factor(budget)?;
    let mut sequence = Sequence::default();
    let mut fewest = usize::MAX;
    let mut reach = FIRST_REACH[usize::from(others.len() > 1)];
    loop {
        budget.poll()?;
        reach = (reach + 1 + reach / 8).min(1 << 60);
        let mut draw = || Integer::from(sequence.below(2 * reach + 1)) - reach;
        let point = others.iter().map(|&var| (var, draw())).collect();
        let Some(image) = image_at(poly, main, &leading, point, budget)? else {
            continue;
        };
        fewest = fewest.min(image.factors.len());
        if fewest == 1 {
            return Ok(vec![poly.clone()]);
        } else if image.factors.len() == fewest
            && let Some(factors) = lift(poly, main, &leading.unit, &image, &mut sequence, budget)?
        {
            return Ok(factors);
        }
    }
}

/// `unit` is the number in the leading coefficient, which the shares of the image leave out.
fn lift(
    poly: &Poly,
    main: usize,
    unit: &Rational,
    image: &Image,
    sequence: &mut Sequence,
    budget: &Budget,
) -> Attempt<Vec<Poly>> {
    // The image shows most of each factor's part of the number. All of them take what is left.
    let mut parts = Vec::new();
    for (factor, share) in image.factors.iter().zip(&image.leading) {
        let value = at(share, &image.point, budget)?
            .numerator
            .leading_coefficient();
        parts.push(factor.leading() / gcd(&factor.leading(), &value));
    }
    let left = unit / Rational::from(parts.iter().product::<Integer>());
    if !left.is_int() {
        return Ok(None);
    }
    let left = left.numerator();
    let shares = image.leading.iter().zip(&parts);
    let mut inputs = vec![poly.numerator.scale(&left.pow(parts.len() - 1))];
    inputs.extend(shares.map(|(share, part)| share.numerator.scale(&(part * left))));
    let problem = Problem {
        inputs: &inputs.iter().collect::<Vec<&ZPoly>>(),
        main,
        point: &image.point,
        most_bits: poly.numerator.factor_bits() + bits(left),
        budget,
    };
    let method = Hensel {
        starts: &image.factors,
        budget,
    };
    let Some(lifted) = problem.solve(&method, sequence)? else {
        return Ok(None);
    };
    let factors: Vec<Poly> = lifted
        .iter()
        .map(|f| Poly::integral(f.primitive()))
        .collect();
    let product = factors
        .iter()
        .try_fold(Poly::one(), |all, f| all.times(f, budget))?;
    let is_split = product == *poly && factors.iter().all(|f| f.contains(main));
    Ok(is_split.then_some(factors))
}

fn at(poly: &Poly, point: &[(usize, Integer)], budget: &Budget) -> Result<Poly, Exhausted> {
    let mut steps = point.iter().rev();
    let value = steps.try_fold(poly.numerator.clone(), |p, (var, a)| {
        p.evaluate(*var, a, budget)
    })?;
    Ok(Poly::integral(value))
}

fn image_at(
    poly: &Poly,
    main: usize,
    leading: &Factored,
    point: Vec<(usize, Integer)>,
    budget: &Budget,
) -> Result<Option<Image>, Exhausted> {
    let image = dense(&at(poly, &point, budget)?, main, budget)?;
    if image.degree() != Some(poly.degree(main) as usize) {
        return Ok(None);
    }
    // Each factor of the leading coefficient needs a mark: a divisor of its value that is coprime
    // to the contents and to the values before it.
    let mut earlier = image.content() * leading.unit.numerator();
    let mut marks = Vec::new();
    for (factor, _) in &leading.factors {
        let value = at(factor, &point, budget)?
            .numerator
            .leading_coefficient()
            .abs();
        let mut mark = value.clone();
        while let Some(common) = Some(gcd(&mark, &earlier)).filter(|common| !common.is_one()) {
            mark /= common;
        }
        if mark.is_one() {
            return Ok(None);
        }
        earlier *= &value;
        marks.push((value, mark));
    }
    let (_, factors) = image.factor(budget)?;
    if factors.iter().any(|&(_, power)| power > 1) {
        return Ok(None);
    }
    let factors: Vec<IntPoly> = factors.into_iter().map(|(factor, _)| factor).collect();
    let mut numbers: Vec<Integer> = factors.iter().map(IntPoly::leading).collect();
    let mut shares = vec![Poly::one(); factors.len()];
    for ((factor, power), (value, mark)) in leading.factors.iter().zip(&marks).rev() {
        let mut given = 0;
        for (number, share) in numbers.iter_mut().zip(&mut shares) {
            while (&*number % mark).is_zero() {
                *number /= gcd(number, value);
                *share = share.times(factor, budget)?;
                given += 1;
            }
        }
        if given != *power {
            return Ok(None);
        }
    }
    Ok(Some(Image {
        point,
        factors,
        leading: shares,
    }))
}
