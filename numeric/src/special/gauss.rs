//! Gauss's hypergeometric function on the whole plane, taking the limit from below on its cut.
//!
//! A series in `z`, `z/(z - 1)`, `1/z` or `1 - z` where one converges fast and has no pole in the
//! parameters. Everywhere else, Taylor steps along the differential equation.
//!
//! Reference: DLMF 15.8 and 15.10; Johansson, "Computing hypergeometric functions rigorously".

use super::gamma::{gamma, reciprocal_gamma};
use super::series::hypergeometric;
use super::{Enclosure, NO_METHOD, most_terms};
use crate::{Ball, Budget, ComplexBall, Exhausted, Magnitude};

/// A series is used up to this size of its argument.
const FAST: f64 = 0.75;
const MOST_STEPS: usize = 400;

type Parameters<'a> = [&'a ComplexBall; 3];

fn series([a, b, c]: Parameters, z: &ComplexBall, budget: &Budget) -> Enclosure {
    hypergeometric(&[a.clone(), b.clone()], &[c.clone(), 1.into()], z, budget)
}

/// `gamma(c) gamma(top) / (gamma(first) gamma(second))`.
fn connection(
    c: &ComplexBall,
    top: &ComplexBall,
    first: &ComplexBall,
    second: &ComplexBall,
    budget: &Budget,
) -> Enclosure {
    Ok(gamma(c, budget)?
        * gamma(top, budget)?
        * reciprocal_gamma(first, budget)?
        * reciprocal_gamma(second, budget)?)
}

pub fn hyp2f1([a, b, c]: Parameters, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let small = |w: &ComplexBall| w.abs_upper().to_f64() <= FAST;
    let ends = |a: &ComplexBall| a.as_integer().is_some_and(|a| a <= 0);
    let (rest, excess) = (1 - z, c - a - b);
    let value = if small(z) || ends(a) || ends(b) {
        return series([a, b, c], z, budget);
    } else if rest.is_exact_zero() && excess.re.all_positive() {
        return connection(c, &excess, &(c - a), &(c - b), budget);
    } else if rest.contains_zero() || rest.crosses_negative_axis() {
        return NO_METHOD;
    } else if small(&(z / &rest)) {
        rest.raised(&-a) * series([a, &(c - b), c], &-(z / &rest), budget)?
    } else if small(&z.recip()) && !(a - b).may_be_integer() {
        let part = |a: &ComplexBall, b: &ComplexBall| -> Enclosure {
            let sum = series([a, &(a - c + 1), &(a - b + 1)], &z.recip(), budget)?;
            Ok(connection(c, &(b - a), b, &(c - a), budget)? * (-z).raised(&-a) * sum)
        };
        part(a, b)? + part(b, a)?
    } else if small(&rest) && !excess.may_be_integer() {
        let regular = series([a, b, &(1 - &excess)], &rest, budget)?;
        let singular =
            series([&(c - a), &(c - b), &(&excess + 1)], &rest, budget)? * rest.pow(&excess);
        connection(c, &excess, &(c - a), &(c - b), budget)? * regular
            + connection(c, &-&excess, a, b, budget)? * singular
    } else {
        continued([a, b, c], z, budget)?
    };
    Ok(value.real_if([a, b, c].iter().all(|p| p.on_real_axis()) && rest.all_positive()))
}

/// A solution of the equation and its slope, at an exact point.
struct Germ {
    at: ComplexBall,
    value: ComplexBall,
    slope: ComplexBall,
}

fn continued([a, b, c]: Parameters, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    let mut path = vec![z.clone()];
    if !(1 - &z.re).all_positive() {
        let side = if z.im.all_positive() { 1 } else { -1 };
        path.insert(0, ComplexBall::new(Ball::from(1), Ball::from(side)));
    }
    let towards = |gap: &ComplexBall, length: Magnitude| {
        (gap.midpoint() * ComplexBall::from(Ball::from_magnitude(length / gap.abs_upper(), 32)))
            .rounded(32)
            .midpoint()
    };
    let at = towards(&path[0], Magnitude::power_of_two(-1)).with_bits(bits);
    let slope = series([&(a + 1), &(b + 1), &(c + 1)], &at, budget)? * a * b / c;
    let mut germ = Germ {
        value: series([a, b, c], &at, budget)?,
        slope,
        at,
    };
    for _ in 0..MOST_STEPS {
        let gap = &path[0] - &germ.at;
        let reach = germ
            .at
            .abs_lower()
            .min((1 - &germ.at).abs_lower())
            .scaled(-2);
        let next = if gap.abs_upper() <= reach + reach.scaled(-4) {
            path.remove(0)
        } else {
            (&germ.at + towards(&gap, reach)).midpoint()
        };
        germ = taylor_step([a, b, c], &germ, next.with_bits(bits), budget)?;
        if path.is_empty() || !germ.value.is_finite() {
            return Ok(germ.value);
        }
    }
    NO_METHOD
}

/// Moves about a quarter of the way to the nearest singular point.
///
/// The terms obey `|t(k+2)| <= p |t(k+1)| + q |t(k)|`. Once `7p/8 + q <= (7/8)^2` for all later
/// `k`, they are below a geometric series of ratio `7/8`.
fn taylor_step(
    [a, b, c]: Parameters,
    germ: &Germ,
    to: ComplexBall,
    budget: &Budget,
) -> Result<Germ, Exhausted> {
    let step = &to - &germ.at;
    let scale = &step / (&germ.at * (1 - &germ.at));
    let linear = (1 - &germ.at * 2) * &scale;
    let constant = (c - (a + b + 1) * &germ.at) * &scale;
    let quadratic = scale * &step;
    let (mut term, mut next) = (germ.value.clone(), &germ.slope * &step);
    let (mut value, mut moment) = (ComplexBall::ZERO, ComplexBall::ZERO);
    for k in 0..most_terms(to.bits()) {
        budget.poll()?;
        let size = term.abs_upper().max(next.abs_upper().scaled(1));
        if k > 0 && value.hides(size) {
            let above =
                |p: &ComplexBall| Magnitude::ONE + p.abs_upper() / Magnitude::below(k as u64);
            let p = linear.abs_upper() + constant.abs_upper() / Magnitude::below(k as u64);
            let q = quadratic.abs_upper() * above(a) * above(b);
            if p * Magnitude::above(56) + q.scaled(6) <= Magnitude::below(49) {
                let real = value.on_real_axis()
                    && germ.slope.on_real_axis()
                    && constant.on_real_axis()
                    && to.on_real_axis()
                    && a.on_real_axis()
                    && b.on_real_axis();
                let slope = moment
                    .widened(size * Magnitude::above(8 * k as u64 + 56))
                    .real_if(real)
                    / step;
                return Ok(Germ {
                    at: to,
                    value: value.widened(size.scaled(3)).real_if(real),
                    slope,
                });
            }
        }
        let after = ((a + k) * (b + k) * &quadratic * &term / (k + 1)
            - (&linear * k + &constant) * &next)
            / (k + 2);
        moment = moment + &term * k;
        value = value + term;
        (term, next) = (next, after);
    }
    Ok(Germ {
        at: to,
        value: ComplexBall::INDETERMINATE,
        slope: ComplexBall::INDETERMINATE,
    })
}
