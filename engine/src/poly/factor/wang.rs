//! Factoring in several variables: factor an image in one variable, share out the leading
//! coefficient, and lift (Wang, Mathematics of Computation 32, 1978).
//!
//! An image that keeps the degree has at least as many factors as the polynomial. So if all of its
//! factors lift, each is irreducible. If they do not, Hilbert's irreducibility theorem says that
//! most other points will do.

use veracas_numeric::integer::{Abs, gcd};
use veracas_numeric::poly::IntPoly;
use veracas_numeric::{Budget, Exhausted, Integer, Rational};

use super::{Factored, dense, hensel};
use crate::poly::Poly;
use crate::poly::word::Sequence;

/// Images compared before a lift is tried, since a failed lift costs more than an image.
const IMAGES: usize = 2;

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
    let leading = poly.leading_in(main).factor(budget)?;
    let mut sequence = Sequence::default();
    let mut images = Vec::new();
    let mut fewest = usize::MAX;
    let mut reach = 2;
    loop {
        budget.poll()?;
        reach += 1;
        let mut draw = || Integer::from(sequence.below(2 * reach + 1)) - reach;
        let point = others.iter().map(|&var| (var, draw())).collect();
        match image_at(poly, main, &leading, point, budget)? {
            Some(image) if image.factors.len() == 1 => return Ok(vec![poly.clone()]),
            Some(image) => {
                fewest = fewest.min(image.factors.len());
                images.push(image);
            }
            None => continue,
        }
        if images.len() < IMAGES {
            continue;
        }
        let Some(image) = images.drain(..).find(|image| image.factors.len() == fewest) else {
            continue;
        };
        let target = poly.scale(&(Rational::ONE / &leading.unit));
        let starts = image
            .factors
            .iter()
            .map(|f| Poly::from_dense(f, main))
            .collect();
        if let Some(lifted) =
            hensel::lift(&target, main, &image.point, starts, &image.leading, budget)?
        {
            return Ok(lifted.iter().map(Poly::primitive).collect());
        }
    }
}

fn at(poly: &Poly, point: &[(usize, Integer)], budget: &Budget) -> Result<Poly, Exhausted> {
    let mut steps = point.iter();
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
