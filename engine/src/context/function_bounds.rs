//! The range of a call, from the ranges of its arguments.

use veracas_numeric::Rational;
use veracas_parser::Constant;
use veracas_parser::Function::{self, *};

use super::bounds::{Bounder, of_constant};
use super::{End, Range, Signs};
use crate::Expr;

/// From `low*pi/2` to `high*pi/2`.
fn quarter_turns(low: i64, high: i64) -> Range {
    let half = Rational::ONE / Rational::from(2);
    Range::closed(low, high)
        .times(&of_constant(Constant::Pi))
        .times(&Range::point(&half))
}

fn within_one() -> Range {
    Range::real(End::new(-1, true), End::new(1, true))
}

impl Bounder<'_> {
    pub(super) fn of_call(&mut self, call: &Expr, function: Function, args: &[Expr]) -> Range {
        let ranges: Vec<_> = args.iter().map(|arg| self.range(arg)).collect();
        let (x, range) = (&args[0], &ranges[0]);
        let any = Range::of(Signs::ANY);
        match function {
            _ if call.has_infinity() => return any,
            Abs => return range.abs(),
            Re | Im => return Range::of(Signs::REAL),
            Arg => return quarter_turns(-2, 2),
            _ if !ranges.iter().all(|range| range.signs.is_real()) => return any,
            _ => {}
        }
        let signs = range.signs;
        let same_sign = Range::of(signs);
        let positive = Range::of(Signs::POSITIVE);
        // What holds on the function's real domain holds if the argument is in it, or must be.
        let must_be_real = self.takes_as_real(call);
        let on = |inside: bool, range: Range| {
            if inside || must_be_real {
                range
            } else {
                Range::of(Signs::ANY)
            }
        };
        let (to_one, size_to_one) = (|| range.against(1), || range.abs().against(1));
        match function {
            Log if signs.is_negative() => Range::of(Signs::NON_REAL),
            Log => on(
                signs.is_nonnegative(),
                Range::new(None, range.plus(&Range::closed(-1, -1)).high, to_one()),
            ),
            Sin => self.of_sine(x),
            Cos => self.of_sine(&(x + Expr::pi() / 2)),
            Csc => self.of_sine(x).recip(),
            Sec => self.of_sine(&(x + Expr::pi() / 2)).recip(),
            Tan => self
                .of_sine(x)
                .times(&self.of_sine(&(x + Expr::pi() / 2)).recip()),
            Cot => self
                .of_sine(&(x + Expr::pi() / 2))
                .times(&self.of_sine(x).recip()),
            Asin => on(
                size_to_one().is_nonpositive(),
                quarter_turns(-1, 1).meet(same_sign),
            ),
            Acos => on(size_to_one().is_nonpositive(), quarter_turns(0, 2)),
            Acsc => on(
                size_to_one().is_nonnegative(),
                quarter_turns(-1, 1).meet(same_sign),
            ),
            Asec => on(size_to_one().is_nonnegative(), quarter_turns(0, 2)),
            Atan => quarter_turns(-1, 1).meet(same_sign),
            Acot if signs.is_nonnegative() => quarter_turns(0, 1).meet(positive),
            Acot => quarter_turns(-1, 1),
            Atan2 => quarter_turns(-2, 2),
            Sinh | Asinh | Erfi | Si | Shi | Cbrt | Csch | Acsch | FresnelS | FresnelC => same_sign,
            Conjugate => range.clone(),
            Cosh => Range::real(End::new(1, signs.is_nonzero()), None),
            Sech => Range::real(End::new(0, true), End::new(1, false)),
            Tanh | Erf => within_one().meet(same_sign),
            Coth => within_one().meet(same_sign).recip(),
            Erfc => Range::real(End::new(0, true), End::new(2, true)),
            Acosh => on(to_one().is_nonnegative(), Range::of(Signs::NON_NEGATIVE)),
            Atanh | ErfInv => on(size_to_one().is_nonpositive(), same_sign),
            Acoth => on(size_to_one().is_nonnegative(), same_sign),
            Sign => {
                let each = [
                    (Signs::NEGATIVE, -1),
                    (Signs::ZERO, 0),
                    (Signs::POSITIVE, 1),
                ]
                .into_iter();
                let possible = each
                    .filter(|(sign, _)| signs.may_be(*sign))
                    .map(|(_, n)| Range::closed(n, n));
                possible.reduce(Range::join).unwrap_or(any)
            }
            Heaviside => Range::closed(0, 1),
            Floor => range
                .plus(&Range::real(End::new(-1, true), End::new(0, false)))
                .whole(),
            Ceiling => range
                .plus(&Range::real(End::new(0, false), End::new(1, true)))
                .whole(),
            Trunc | Round => range.plus(&within_one()).whole(),
            Mod => ranges[1].times(&Range::real(End::new(0, false), End::new(1, true))),
            Min | Max => {
                let hull = ranges.iter().cloned().reduce(Range::join).unwrap_or(any);
                ranges.iter().fold(hull, |all, one| {
                    let (low, high) = if function == Max {
                        (one.low.clone(), None)
                    } else {
                        (None, one.high.clone())
                    };
                    all.meet(Range::real(low, high))
                })
            }
            RealRoot if signs.is_nonnegative() => Range::of(Signs::NON_NEGATIVE),
            RealRoot if self.context.is_odd(&args[1]) => same_sign,
            Gcd | Lcm => Range::of(Signs::NON_NEGATIVE),
            Factorial if self.context.is_integer(x) => Range::real(End::new(1, false), None),
            Factorial if range.against(-1).is_nonnegative() => positive,
            Gamma if signs.is_nonnegative() => positive,
            Gamma | Factorial => Range::of(Signs::NEGATIVE | Signs::POSITIVE),
            Beta if ranges.iter().all(|range| range.signs.is_positive()) => positive,
            Binomial
                if ranges[1].signs.is_nonnegative()
                    && self.range(&(x - &args[1])).signs.is_nonnegative() =>
            {
                positive
            }
            Binomial | Beta | Digamma | Zeta if args.len() == 1 || function != Zeta => {
                Range::of(Signs::REAL)
            }
            AiryAi | AiryBi | Ei => Range::of(Signs::REAL),
            LambertW if args.len() == 1 => on(
                signs.is_nonnegative(),
                Range::new(End::new(-1, false), None, signs),
            ),
            LogGamma | Ci | Chi | Li if signs.is_nonnegative() => Range::of(Signs::REAL),
            BesselJ | BesselY | BesselI | BesselK if ranges[1].signs.is_nonnegative() => {
                Range::of(Signs::REAL)
            }
            _ => any,
        }
    }

    /// The sine of a real angle has one sign if the angle stays between two multiples of pi.
    fn of_sine(&mut self, angle: &Expr) -> Range {
        let (unit, range) = (Range::closed(-1, 1), self.range(angle));
        if range.low.is_none() || range.high.is_none() {
            return unit;
        }
        let turns = range.times(&of_constant(Constant::Pi).recip());
        let Some((low, high)) = turns.low.zip(turns.high) else {
            return unit;
        };
        if &high.value - &low.value > Rational::from(2) {
            return unit;
        }
        let count = ((low.value + high.value) / Rational::from(2)).floor();
        let past = angle - Expr::pi() * &count;
        let (after, before) = (
            self.range(&past).signs,
            self.range(&(Expr::pi() - past)).signs,
        );
        if !after.is_nonnegative() || !before.is_nonnegative() {
            return unit;
        }
        let signs = after | before | Signs::POSITIVE;
        unit.meet(Range::of(if count % 2 == 0 {
            signs
        } else {
            signs.negated()
        }))
    }
}
