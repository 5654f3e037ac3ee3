//! Legendre's elliptic integrals in the parameter `m`, through Carlson's symmetric forms.
//!
//! Reference: Carlson, "Numerical computation of real or complex elliptic integrals" (1995);
//! DLMF 19.25 and 19.36.

use super::series::hypergeometric;
use super::{Enclosure, NO_METHOD, half};
use crate::{Ball, Budget, ComplexBall, Integer, Magnitude};

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    First,
    Second,
    /// With its characteristic `n`.
    Third(&'a ComplexBall),
}

/// Each duplication brings the arguments four times closer, which gains 12 bits.
fn most_duplications(bits: usize) -> usize {
    bits / 10 + 80
}

/// The arguments' offsets from their mean and a bound on them, once the series of degree 5 is enough.
fn offsets<const N: usize>(
    args: &[ComplexBall; N],
    mean: &ComplexBall,
) -> Option<([ComplexBall; N], Magnitude)> {
    let spread = args.iter().map(|x| (x - mean).abs_upper()).max()? / mean.abs_lower();
    let blur = mean.radius() / mean.abs_lower();
    let enough = spread.pow(6) <= blur.max(Magnitude::power_of_two(-(mean.bits() as i128)));
    // Term k of either series is below (k + 1) spread^k / 2.
    (enough && spread.exponent() < -2).then(|| {
        (
            args.each_ref().map(|x| 1 - x / mean),
            spread.pow(6).scaled(3),
        )
    })
}

fn lambda([x, y, z]: [&ComplexBall; 3]) -> ComplexBall {
    x * (y + z) + y * z
}

/// `R_F` of the squares of `roots`. Given as roots, an argument on the cut has a side.
fn carlson_rf(mut roots: [ComplexBall; 3], budget: &Budget) -> Enclosure {
    let mut args = roots.each_ref().map(ComplexBall::square);
    for _ in 0..most_duplications(args[1].bits()) {
        budget.poll()?;
        let shift = lambda(roots.each_ref());
        args = args.map(|x| (x + &shift).scaled(-2));
        let mean = (&args[0] + &args[1] + &args[2]) / 3;
        if let Some(([x, y, z], tail)) = offsets(&args, &mean) {
            let (e2, e3) = (&x * &y - z.square(), x * y * z);
            let sum = 1 - &e2 / 10 + &e3 / 14 + e2.square() / 24 - e2 * e3 * 3 / 44;
            return Ok(sum
                .widened(tail)
                .real_if(mean.on_real_axis() && args.iter().all(ComplexBall::on_real_axis))
                / mean.sqrt());
        }
        roots = args.each_ref().map(ComplexBall::sqrt);
    }
    NO_METHOD
}

/// `R_C(1, 1 + e)`.
fn carlson_rc(e: &ComplexBall, budget: &Budget) -> Enclosure {
    if e.abs_upper().exponent() < -6 {
        return hypergeometric(&[half()], &[half() + 1], &-e, budget);
    }
    let root = e.sqrt();
    Ok(root.atan() / root)
}

/// `R_J` of the squares of `roots` and of `p`, or with no `p`, `R_D`.
fn carlson_rj(mut roots: [ComplexBall; 3], p: Option<ComplexBall>, budget: &Budget) -> Enclosure {
    let [x, y, z] = roots.each_ref().map(ComplexBall::square);
    // Duplication is proved to keep the branch only in the right half-plane, or for R_D.
    if p.as_ref().is_some_and(|p| {
        !p.re.all_positive() || [&x, &y, &z].iter().any(|x| !x.re.all_nonnegative())
    }) {
        return NO_METHOD;
    }
    let mut product = p
        .as_ref()
        .map_or(ComplexBall::ZERO, |p| (p - &x) * (p - &y) * (p - &z));
    let mut args = [x, y, z.clone(), p.unwrap_or(z)];
    let mut total = ComplexBall::ZERO;
    for round in 0..most_duplications(args[1].bits()) as i128 {
        budget.poll()?;
        let ([x, y, z], p) = (&roots, args[3].sqrt());
        let shift = lambda([x, y, z]);
        let d = (&p + x) * (&p + y) * (&p + z);
        total = total + (carlson_rc(&(&product / d.square()), budget)? * 6 / d).scaled(-2 * round);
        product = product.scaled(-6);
        args = args.map(|x| (x + &shift).scaled(-2));
        let mean = (&args[0] + &args[1] + &args[2] + &args[3] * 2) / 5;
        if let Some(([x, y, z, p], tail)) = offsets(&args, &mean) {
            let (xyz, square) = (&x * &y * &z, p.square());
            let e2 = lambda([&x, &y, &z]) - &square * 3;
            let e3 = &xyz + (&e2 + &square * 2) * &p * 2;
            let e4 = (&xyz * 2 + (&e2 + &square * 3) * &p) * p;
            let e5 = xyz * square;
            let sum =
                1 - &e2 * 3 / 14 + &e3 / 6 + e2.square() * 9 / 88 - e4 * 3 / 22 - e2 * e3 * 9 / 52
                    + e5 * 3 / 26;
            let sum = sum
                .widened(tail)
                .real_if(args.iter().all(ComplexBall::on_real_axis));
            return Ok(total + (sum / (mean.sqrt() * mean)).scaled(-2 * (round + 1)));
        }
        roots = std::array::from_fn(|index| args[index].sqrt());
    }
    NO_METHOD
}

/// The integral up to an amplitude from `-pi/2` to `pi/2`, given its sine and cosine.
pub fn in_strip(
    kind: Kind,
    sine: &ComplexBall,
    cosine: ComplexBall,
    m: &ComplexBall,
    budget: &Budget,
) -> Enclosure {
    if matches!(kind, Kind::Second) && m.as_integer() == Some(1) {
        return Ok(sine.clone());
    }
    let square = sine.square();
    let args = [
        cosine,
        (1 - m * &square).sqrt(),
        ComplexBall::from_integer(1, m.bits()),
    ];
    let first = carlson_rf(args.clone(), budget)?;
    let correction = match kind {
        Kind::First => ComplexBall::ZERO,
        Kind::Second => -(m * carlson_rj(args, None, budget)?),
        Kind::Third(n) => n * carlson_rj(args, Some(1 - n * &square), budget)?,
    };
    Ok(sine * (first + correction * square / 3))
}

pub fn complete(kind: Kind, m: &ComplexBall, budget: &Budget) -> Enclosure {
    in_strip(
        kind,
        &1.into(),
        ComplexBall::ZERO.with_bits(m.bits()),
        m,
        budget,
    )
}

/// Each half turn of the amplitude adds twice the complete integral.
pub fn incomplete(
    kind: Kind,
    amplitude: &ComplexBall,
    m: &ComplexBall,
    budget: &Budget,
) -> Enclosure {
    let turns = &amplitude.re / Ball::pi(amplitude.bits());
    let (sine, cosine) = amplitude.sin_cos();

    let with_turns = |count: Integer| -> Enclosure {
        let sign = if &count % 2 == 0 { 1 } else { -1 };
        let part = in_strip(kind, &(&sine * sign), &cosine * sign, m, budget)?;
        if count.is_zero() {
            return Ok(part);
        }
        Ok(part + complete(kind, m, budget)? * ComplexBall::from_integer(count * 2, m.bits()))
    };
    if let Some(count) = (&turns + half().re).floor() {
        return with_turns(count);
    }
    // The ball lies across the edge of two strips.
    match turns.floor() {
        Some(count) => Ok(with_turns(&count + Integer::ONE)?.union(&with_turns(count)?)),
        None => NO_METHOD,
    }
}
