//! Roots with no closed form. Bisection drops boxes whose range avoids zero; a box on which the
//! function is monotone holds at most one root, which Newton's method then sharpens.

use veracas_numeric::algebraic::simplest_between;
use veracas_numeric::{Ball, Integer, Rational};

use super::{Attempt, Finder, Unknown, Zeros, stuck};
use crate::solve::formula::through_sine_and_cosine;
use crate::solve::kernels::numerator;
use crate::solve::oracle::Verdict;
use crate::solve::range::Range;
use crate::solve::tails::confined;
use crate::solve::tidy::tidy_constant;
use crate::{Expr, Stop, derivative};

const MOST_BOXES: usize = 100_000;
const MOST_MULTIPLICITY: usize = 8;
/// Below this width a box is searched for a simple point that is a multiple root.
const NARROW: f64 = 0.05;

impl Finder<'_> {
    pub(super) fn by_isolation(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        if !self.may_isolate
            || !self.real
            || !self.oracle.is_constant(&f.substitute(&x.name, &Expr::pi()))
        {
            return Ok(None);
        }
        // The numerator has the zeros without the poles.
        let f = &numerator(&through_sine_and_cosine(f), self.budget)?;
        let range = confined(f, &x.name, &x.ranges, self.oracle)?;
        if !range.is_bounded() {
            return Ok(None);
        }
        let slope = derivative(f, &x.name, &self.oracle.context)?;
        let over = |expr: &Expr, low: f64, high: f64| {
            x.ranges.with(&x.name, Range::new(low, high)).enclose(expr)
        };
        let mut all = Zeros::default();
        let mut pending = vec![(range.low, range.high)];
        for _ in 0..MOST_BOXES {
            self.budget.poll()?;
            let Some((low, high)) = pending.pop() else {
                return Ok(Some(all));
            };
            let middle = low.midpoint(high);
            let (mut values, slopes) = (over(f, low, high), over(&slope, low, high));
            if values.continuous && slopes.continuous {
                let steps = Range::new(low, high).add(Range::point(-middle));
                values = values.meet(over(f, middle, middle).add(slopes.mul(steps)));
            }
            if low > high || values.is_empty() || values.avoids_zero() {
                continue;
            } else if values.continuous && (slopes.is_positive() || slopes.is_negative()) {
                all.join(self.monotone_root(f, &slope, (low, high), x)?);
            } else if let Some(root) = self.multiple_root(f, (low, high), x)? {
                all.join(Zeros::at(root));
            } else if high - low > 1e-13 * middle.abs().max(1e-30) {
                pending.extend([(middle, high), (low, middle)]);
            } else {
                return Ok(None);
            }
        }
        Ok(None)
    }

    fn monotone_root(
        &mut self,
        f: &Expr,
        slope: &Expr,
        (low, high): (f64, f64),
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        let sign = |point: &Rational| self.oracle.judge(&f.substitute(&x.name, &point.into()));
        let (mut low, mut high) = (exact(low)?, exact(high)?);
        let first = match (sign(&low)?, sign(&high)?) {
            (Verdict::Zero, _) => return Ok(Zeros::at(low.into())),
            (_, Verdict::Zero) => return Ok(Zeros::at(high.into())),
            (Verdict::Positive, Verdict::Positive) | (Verdict::Negative, Verdict::Negative) => {
                return Ok(Zeros::default());
            }
            (
                first @ (Verdict::Positive | Verdict::Negative),
                Verdict::Positive | Verdict::Negative,
            ) => first,
            _ => return Err(stuck()),
        };
        if low < Rational::ZERO && Rational::ZERO < high && sign(&Rational::ZERO)? == Verdict::Zero
        {
            return Ok(Zeros::at(Expr::zero()));
        }
        for _ in 0..40 {
            for _ in 0..8 {
                let middle = (&low + &high) / Rational::from(2);
                match sign(&middle)? {
                    Verdict::Zero => return Ok(Zeros::at(middle.into())),
                    Verdict::Unknown => return Err(stuck()),
                    side if side == first => low = middle,
                    _ => high = middle,
                }
            }
            if let Some(enclosure) = self.newton(f, slope, (&low, &high), x)? {
                return Ok(Zeros::at(tidy_constant(
                    &self.oracle.name_root(enclosure),
                    self.oracle,
                )?));
            }
        }
        Err(stuck())
    }

    /// A tiny interval inside the bracket across which `f` changes sign.
    fn newton(
        &self,
        f: &Expr,
        slope: &Expr,
        (low, high): (&Rational, &Rational),
        x: &Unknown,
    ) -> Result<Option<Ball>, Stop> {
        let wanted = self.oracle.isolation_bits();
        let t = x.symbol();
        let next = &t - f / slope;
        let mut point = (low + high) / Rational::from(2);
        let doubling = std::iter::successors(Some(2 * wanted), |&bits| {
            Some(bits / 2 + 16).filter(|_| bits > 128)
        });
        let precisions: Vec<usize> = doubling.chain([128; 4]).collect();
        for bits in precisions.into_iter().rev() {
            let value = self
                .oracle
                .value(&next.replace(&t, &point.into()), bits, false)?;
            match value.and_then(|value| value.enclose(bits).rounded(bits).re.midpoint_rational()) {
                Some(better) if *low < better && better < *high => point = better,
                _ => return Ok(None),
            }
        }
        let radius = &point / Rational::from(Integer::ONE << wanted);
        let mut ends = [&point - &radius, point + radius];
        ends.sort();
        let mut signs = Vec::new();
        for end in &ends {
            let value = self
                .oracle
                .value(&f.replace(&t, &end.into()), 2 * wanted, false)?;
            signs.extend(value.and_then(|value| value.sign()));
        }
        let crosses =
            matches!(signs[..], [a, b] if a == b.reverse()) && *low <= ends[0] && ends[1] <= *high;
        Ok(crosses.then(|| Ball::between(&ends[0], &ends[1], 2 * wanted)))
    }

    /// A simple point near the box at which `f` vanishes to some order `k`, where the `k`-th
    /// derivative has no zero between them. By Rolle's theorem no other root is in the box.
    fn multiple_root(
        &mut self,
        f: &Expr,
        (low, high): (f64, f64),
        x: &Unknown,
    ) -> Result<Option<Expr>, Stop> {
        if high - low > NARROW {
            return Ok(None);
        }
        let reach = (low - 2.0 * NARROW, high + 2.0 * NARROW);
        for (unit, size) in [
            (Expr::one(), 1.0),
            (Expr::pi(), std::f64::consts::PI),
            (Expr::e(), std::f64::consts::E),
        ] {
            let point = unit * simplest_between(exact(reach.0 / size)?, exact(reach.1 / size)?);
            let place = x.ranges.enclose(&point);
            let (there, hull) = (
                x.within(place),
                x.within(Range::new(low.min(place.low), high.max(place.high))),
            );
            let mut current = f.clone();
            for _ in 0..MOST_MULTIPLICITY {
                let possible = !there.ranges.enclose(&current).avoids_zero()
                    && hull.ranges.enclose(&current).continuous;
                if !possible
                    || self.oracle.judge(&current.substitute(&x.name, &point))? != Verdict::Zero
                {
                    break;
                }
                current = derivative(&current, &x.name, &self.oracle.context)?;
                let range = hull.ranges.enclose(&current);
                if range.is_positive() || range.is_negative() {
                    return Ok(Some(point));
                }
            }
        }
        Ok(None)
    }
}

fn exact(value: f64) -> Result<Rational, Stop> {
    Rational::try_from(value).map_err(|_| stuck())
}
