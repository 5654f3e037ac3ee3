//! Certified complex roots. Aberth's iteration in fixed point proposes them (Bini, "Numerical
//! computation of polynomial zeros by means of Aberth's method", 1996). Exact arithmetic then
//! confirms them: some root lies within `degree * |p(z) / p'(z)|` of any `z`, so if there are as
//! many disjoint discs as roots, each holds one.

use std::cell::RefCell;
use std::f64::consts::TAU;

use super::isolate::most_roots_between;
use super::power_of_two;
use crate::integer::{Abs, BitTest, SquareRoot, UnsignedAbs};
use crate::poly::IntPoly;
use crate::{Budget, Exhausted, Integer, Rational};

/// A closed disc with one distinct root in it. The root is real exactly if `im` is zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootDisc {
    pub re: Rational,
    pub im: Rational,
    pub radius: Rational,
}

const MOST_REMEMBERED: usize = 48;
const MOST_REMEMBERED_BITS: usize = 1 << 18;

type Remembered = (IntPoly, usize, Vec<RootDisc>);

thread_local! {
    /// A check evaluates the same `root_of` at thousands of points.
    static RECENT: RefCell<Vec<Remembered>> = const { RefCell::new(Vec::new()) };
}

/// Every root, repeated by multiplicity, in `root_of`'s order: real roots ascending, then the
/// others by real and imaginary part. A radius is below `2^-bits` of both 1 and its root.
pub fn complex_roots(
    poly: &IntPoly,
    bits: usize,
    budget: &Budget,
) -> Result<Vec<RootDisc>, Exhausted> {
    // Near precisions share an entry. The result depends on the arguments alone.
    let bits = bits.saturating_add(63) / 64 * 64;
    let is_asked = |entry: &&Remembered| entry.0 == *poly && entry.1 == bits;
    if let Some(roots) =
        RECENT.with_borrow(|recent| recent.iter().find(is_asked).map(|entry| entry.2.clone()))
    {
        return Ok(roots);
    }
    let roots = find_roots(poly, bits, budget)?;
    if roots
        .len()
        .saturating_mul(bits.saturating_add(poly.height_bits()))
        <= MOST_REMEMBERED_BITS
    {
        RECENT.with_borrow_mut(|recent| {
            recent.truncate(MOST_REMEMBERED - 1);
            recent.insert(0, (poly.clone(), bits, roots.clone()));
        });
    }
    Ok(roots)
}

fn find_roots(poly: &IntPoly, bits: usize, budget: &Budget) -> Result<Vec<RootDisc>, Exhausted> {
    let zeros = poly
        .coefficients()
        .iter()
        .take_while(|c| c.is_zero())
        .count();
    let poly = IntPoly::new(poly.coefficients()[zeros..].to_vec());
    let mut scale = 96 + poly.height_bits() - poly.coefficient(0).abs().bit_len();
    let mut parts = Vec::new();
    for (part, multiplicity) in poly.square_free(budget)? {
        let points = starting_points(&part, scale);
        parts.push((part, multiplicity as usize, points));
    }
    let mut ties = Ties {
        poly: &poly,
        sums: None,
    };
    loop {
        let mut discs = Vec::new();
        for (part, multiplicity, points) in &mut parts {
            budget.require((points.len() as u64 + 8).saturating_mul(scale as u64))?;
            iterate(part, points, scale, budget)?;
            discs.push(certify(part, points, scale, *multiplicity, budget)?);
        }
        let mut wanted = 2 * scale;
        if let Some(discs) = discs.into_iter().collect::<Option<Vec<_>>>() {
            let mut discs = discs.concat();
            let sharpness = discs.iter().map(|disc| disc.sharpness(scale)).min();
            let missing = bits.max(8).saturating_sub(sharpness.unwrap_or(usize::MAX));
            if missing > 0 {
                wanted = wanted.min(scale + missing + 32);
            } else if disjoint(&discs) && ties.sort(&mut discs, scale, budget)? {
                return Ok(finish(&discs, zeros, scale));
            }
        }
        for point in parts.iter_mut().flat_map(|part| &mut part.2) {
            *point = point.shifted_up(wanted - scale);
        }
        scale = wanted;
    }
}

#[derive(Clone, Default)]
struct Gaussian {
    re: Integer,
    im: Integer,
}

impl Gaussian {
    fn real(re: Integer) -> Self {
        let im = Integer::ZERO;
        Self { re, im }
    }

    fn plus(&self, other: &Self) -> Self {
        let (re, im) = (&self.re + &other.re, &self.im + &other.im);
        Self { re, im }
    }

    fn minus(&self, other: &Self) -> Self {
        let (re, im) = (&self.re - &other.re, &self.im - &other.im);
        Self { re, im }
    }

    /// The product, over `2^scale`.
    fn times(&self, other: &Self, scale: usize) -> Self {
        Self {
            re: (&self.re * &other.re - &self.im * &other.im) >> scale,
            im: (&self.re * &other.im + &self.im * &other.re) >> scale,
        }
    }

    /// The quotient, times `2^scale`.
    fn over(&self, other: &Self, scale: usize) -> Option<Self> {
        let norm = other.norm();
        (!norm.is_zero()).then(|| Self {
            re: ((&self.re * &other.re + &self.im * &other.im) << scale) / &norm,
            im: ((&self.im * &other.re - &self.re * &other.im) << scale) / &norm,
        })
    }

    fn shifted_up(&self, bits: usize) -> Self {
        let (re, im) = (&self.re << bits, &self.im << bits);
        Self { re, im }
    }

    fn norm(&self) -> Integer {
        &self.re * &self.re + &self.im * &self.im
    }

    fn bit_len(&self) -> usize {
        let bits = |part: &Integer| part.unsigned_abs().bit_len();
        bits(&self.re).max(bits(&self.im))
    }
}

/// In units of `2^-scale`.
#[derive(Clone)]
struct Disc {
    centre: Gaussian,
    radius: Integer,
    multiplicity: usize,
}

impl Disc {
    fn sharpness(&self, scale: usize) -> usize {
        let size = self.centre.bit_len().min(scale);
        size.saturating_sub(self.radius.bit_len() + 2)
    }
}

/// On circles whose radii come from the Newton polygon of the coefficients' sizes.
fn starting_points(poly: &IntPoly, scale: usize) -> Vec<Gaussian> {
    let size = |k: usize| poly.coefficients()[k].clone().abs().bit_len() as f64;
    let degree = poly.degree().unwrap_or(0);
    let mut points = Vec::new();
    while points.len() < degree {
        let corner = points.len();
        let slope = |k: usize| (size(k) - size(corner)) / (k - corner) as f64;
        let present = (corner + 1..=degree).filter(|&k| size(k) > 0.0);
        let next = present.max_by(|&a, &b| slope(a).total_cmp(&slope(b)));
        let next = next.unwrap_or(degree);
        let exponent = (scale as f64 - slope(next) - 40.0).max(0.0);
        let part = |value: f64| {
            Integer::from((value * (40.0 + exponent.fract()).exp2()) as i64) << exponent as usize
        };
        points.extend((corner..next).map(|k| {
            let angle = TAU * k as f64 / (next - corner) as f64 + 0.7 + 0.37 * corner as f64;
            let (re, im) = (part(angle.cos()), part(angle.sin()));
            Gaussian { re, im }
        }));
    }
    points
}

fn iterate(
    poly: &IntPoly,
    points: &mut [Gaussian],
    scale: usize,
    budget: &Budget,
) -> Result<(), Exhausted> {
    let one = Gaussian::real(Integer::ONE << scale);
    let mut moving: Vec<usize> = (0..points.len()).collect();
    for _ in 0..scale {
        let mut still_moving = Vec::new();
        for k in moving {
            budget.poll()?;
            let point = &points[k];
            let (mut value, mut slope) = (Gaussian::default(), Gaussian::default());
            // A running bound on the rounding error in `value`.
            let modulus = Integer::from(point.norm().unsigned_abs().sqrt());
            let mut noise = Integer::ZERO;
            for c in poly.coefficients().iter().rev() {
                veracas_parser::halt::checkpoint();
                slope = slope.times(point, scale).plus(&value);
                value = value.times(point, scale);
                value.re += c << scale;
                noise = ((noise * &modulus) >> scale) + 3u8;
            }
            if value.bit_len() <= noise.bit_len() {
                continue;
            }
            let others = points
                .iter()
                .filter_map(|other| one.over(&point.minus(other), scale));
            let repulsion = others.fold(Gaussian::default(), |sum, term| sum.plus(&term));
            let step = value.over(&slope.minus(&value.times(&repulsion, scale)), scale);
            // The nudge parts points that have met, or that sit on a line of symmetry.
            let nudge = Gaussian {
                re: (k % 3).into(),
                im: (k / 3 % 3).into(),
            };
            let step = step.unwrap_or_default();
            points[k] = point.minus(&step).plus(&nudge);
            if step.bit_len() > 4 {
                still_moving.push(k);
            }
        }
        moving = still_moving;
    }
    Ok(())
}

/// `2^(scale * degree) * p(point / 2^scale)`.
fn exact_value(poly: &IntPoly, point: &Gaussian, scale: usize) -> Gaussian {
    let terms = poly.coefficients().iter().rev().enumerate();
    terms.fold(Gaussian::default(), |value, (k, c)| {
        value
            .times(point, 0)
            .plus(&Gaussian::real(c << (k * scale)))
    })
}

/// A disc with a root for each point, in a set that is symmetric about the real axis. Once the
/// discs prove disjoint, one that is centred on the axis holds a real root.
fn certify(
    poly: &IntPoly,
    points: &[Gaussian],
    scale: usize,
    multiplicity: usize,
    budget: &Budget,
) -> Result<Option<Vec<Disc>>, Exhausted> {
    let derivative = poly.derivative();
    let mut discs = Vec::new();
    for point in points {
        budget.poll()?;
        let slope = exact_value(&derivative, point, scale).norm();
        if slope.is_zero() {
            return Ok(None);
        }
        let ratio = (exact_value(poly, point, scale).norm() / slope).unsigned_abs();
        let radius = Integer::from((ratio.sqrt() + 1u8) * points.len());
        let disc = |im: Integer, radius: Integer| Disc {
            centre: Gaussian {
                re: point.re.clone(),
                im,
            },
            radius,
            multiplicity,
        };
        if point.im > radius {
            discs.push(disc(-&point.im, radius.clone()));
            discs.push(disc(point.im.clone(), radius));
        } else if -&point.im <= radius {
            discs.push(disc(Integer::ZERO, radius << 1));
        }
    }
    Ok((discs.len() == points.len()).then_some(discs))
}

fn disjoint(discs: &[Disc]) -> bool {
    discs.iter().enumerate().all(|(k, a)| {
        discs[..k].iter().all(|b| {
            let (gap, reach) = (a.centre.minus(&b.centre), &a.radius + &b.radius);
            gap.re.abs() > reach || gap.im.abs() > reach
        })
    })
}

/// Decides whether real parts that look equal are equal.
struct Ties<'a> {
    poly: &'a IntPoly,
    /// Has twice each real part as a simple root.
    sums: Option<IntPoly>,
}

impl Ties<'_> {
    /// Sorts disjoint discs, or says that they are too wide to tell their order.
    fn sort(
        &mut self,
        discs: &mut [Disc],
        scale: usize,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        discs.sort_by_key(|disc| (!disc.centre.im.is_zero(), &disc.centre.re - &disc.radius));
        let mut first = discs.partition_point(|disc| disc.centre.im.is_zero());
        while let Some(disc) = discs.get(first) {
            let (low, mut high) = (
                &disc.centre.re - &disc.radius,
                &disc.centre.re + &disc.radius,
            );
            let mut end = first;
            while let Some(next) = discs.get(end).filter(|d| &d.centre.re - &d.radius <= high) {
                high = high.max(&next.centre.re + &next.radius);
                end += 1;
            }
            // Two alone are a conjugate pair.
            if end - first > 2 && !self.one_real_part(low, high, scale, budget)? {
                return Ok(false);
            }
            discs[first..end].sort_by(|a, b| a.centre.im.cmp(&b.centre.im));
            first = end;
        }
        Ok(true)
    }

    fn one_real_part(
        &mut self,
        low: Integer,
        high: Integer,
        scale: usize,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let sums = match &self.sums {
            Some(sums) => sums,
            None => {
                let distinct = self.poly.square_free_part(budget)?;
                let sums = distinct.composed_sum(&distinct, budget)?;
                self.sums.insert(sums.square_free_part(budget)?)
            }
        };
        // Short ends keep the count cheap.
        let dropped = scale / 4;
        let twice =
            |end: Integer| Rational::from(end) * power_of_two(1 - (scale - dropped) as isize);
        let (low, high) = (
            twice((low >> dropped) - 1u8),
            twice((high >> dropped) + 1u8),
        );
        Ok(most_roots_between(sums, &low, &high, budget)? == 1)
    }
}

fn finish(discs: &[Disc], zeros: usize, scale: usize) -> Vec<RootDisc> {
    let unit = power_of_two(-(scale as isize));
    let mut roots = Vec::new();
    for disc in discs {
        let [re, im, radius] = [&disc.centre.re, &disc.centre.im, &disc.radius].map(|n| n * &unit);
        roots.extend(vec![RootDisc { re, im, radius }; disc.multiplicity]);
    }
    let place = roots.partition_point(|root| root.im.is_zero() && root.re < Rational::ZERO);
    let [re, im, radius] = [Rational::ZERO; 3];
    roots.splice(place..place, vec![RootDisc { re, im, radius }; zeros]);
    roots
}
