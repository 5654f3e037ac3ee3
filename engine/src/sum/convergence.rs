//! Whether a series converges: Gauss's test for hypergeometric terms, the root test, the tests of
//! Leibniz and Dirichlet, and comparison with `1/(k*log(k)*log(log(k))*...)`.
//!
//! Terms built from `exp` and `log` are monotonic from some point on (Hardy, "Orders of infinity").

use std::cmp::Ordering;

use veracas_parser::Function::*;
use veracas_parser::{Relation, Side};

use super::Summer;
use super::term::{Piece, Ratio, Wave, pieces};
use crate::limit::{Limit, limit, limit_with_conditions};
use crate::rational::{fraction_in, linear};
use crate::simplify::refine;
use crate::{Expr, Kind, Stop, simplify};

/// How many nested logarithms the comparison goes through.
const LEVELS: usize = 4;

impl Summer<'_> {
    /// `None` if it is not known. Where it depends on parameters, they are assumed to be such that
    /// it does, and the condition is recorded.
    pub(super) fn converges(&mut self, term: &Expr) -> Result<Option<bool>, Stop> {
        let all = pieces(term, &self.k, &self.context)?;
        let mut trial = self.clone();
        let mut verdicts = Vec::new();
        for piece in &all {
            verdicts.push(trial.piece_converges(piece)?);
        }
        let diverging = verdicts
            .iter()
            .filter(|verdict| **verdict == Some(false))
            .count();
        if !verdicts.contains(&None) && diverging <= 1 {
            *self = trial;
            return Ok(Some(diverging == 0));
        }
        if all.len() > 1 {
            self.by_size(term)
        } else {
            Ok(None)
        }
    }

    /// The limit of a sequence; `None` if it is not found.
    pub(super) fn tends(&self, expr: &Expr) -> Result<Option<Limit>, Stop> {
        Stop::attempt(limit(
            expr,
            &self.k,
            &Expr::infinity(),
            Side::Both,
            &self.context,
        ))
    }

    pub(super) fn limit_value(&self, expr: &Expr) -> Result<Option<Expr>, Stop> {
        Ok(match self.tends(expr)? {
            Some(Limit::Value(value)) => Some(value),
            _ => None,
        })
    }

    /// Divergence rests on the leading part of the term, which a parameter may take away.
    pub(super) fn assume_leading_term(&mut self, term: &Expr) -> Result<(), Stop> {
        let parameters = term.symbols();
        if parameters.len() < 2 {
            return Ok(());
        }
        let sign = self.without_sign(term).0.sign();
        let found =
            limit_with_conditions(&sign, &self.k, &Expr::infinity(), Side::Both, &self.context);
        for condition in Stop::attempt(found)?
            .into_iter()
            .flat_map(|(_, conditions)| conditions)
        {
            if condition.symbols().is_subset(&parameters) {
                self.assume(condition);
            }
        }
        Ok(())
    }

    /// Whether it has a power whose base is negative for some values of the parameters.
    pub(super) fn may_alternate(&self, term: &Expr) -> bool {
        term.any(|part| match part.kind() {
            Kind::Pow(base, by) if by.contains(&self.k) => {
                base.symbols().iter().any(|name| *name != self.k)
                    && !self.context.signs(base).is_nonnegative()
            }
            _ => false,
        })
    }

    fn assume(&mut self, condition: Expr) {
        if self.context.decide(&condition) != Some(true) {
            self.context.assume_condition(&condition);
            self.conditions.push(condition);
        }
    }

    /// Orders `value` against `bound`; if that depends on parameters, it is assumed to be below.
    fn order(&mut self, value: &Expr, bound: &Expr) -> Result<Option<Ordering>, Stop> {
        use Ordering::*;
        let gap = simplify(&(value - bound), &self.context)?;
        let signs = self.context.signs(&gap);
        Ok(match signs {
            _ if signs.is_negative() => Some(Less),
            _ if signs.is_positive() => Some(Greater),
            _ if signs.is_zero() => Some(Equal),
            _ if gap.is_constant() || signs.is_nonnegative() || !signs.is_real() => None,
            _ => {
                self.assume(match value.looks_negative() {
                    true => (-value).compare(Relation::Greater, -bound),
                    false => value.compare(Relation::Less, bound),
                });
                Some(Less)
            }
        })
    }

    fn piece_converges(&mut self, piece: &Piece) -> Result<Option<bool>, Stop> {
        let (scale, moving) = piece.whole().split_factors(&self.k);
        let verdict = if let Some(ratio) = Ratio::of(&piece.rest, &self.k, &self.context)? {
            self.by_ratio(piece, &ratio)?
        } else if let Some(wave) = Wave::of(&piece.rest, &self.k, &self.context)? {
            self.by_dirichlet(&(&piece.rational * &wave.amplitude), &wave)?
        } else {
            self.by_size(&moving)?
        };
        if verdict == Some(false) {
            self.assume(scale.compare(Relation::NotEqual, 0));
        }
        Ok(verdict)
    }

    /// Orders `abs(z)` against the radius of convergence, as [`Self::order`] does.
    fn by_radius(&mut self, z: &Expr, radius: &Expr) -> Result<Option<Ordering>, Stop> {
        // `abs(x^2/4) < 1` is said as `abs(x) < 2`.
        let (fixed, moving): (Vec<_>, Vec<_>) =
            z.factors().iter().cloned().partition(Expr::is_constant);
        let (mut size, mut radius) = (Expr::mul(moving), radius / Expr::mul(fixed).abs());
        if let Some(exponent) = size.as_exp().filter(|exponent| !exponent.has_i()) {
            return self.order(&exponent.clone(), &radius.log());
        }
        if let (base, Some(count @ 2..)) = (size.base().clone(), size.as_power().1.as_i64()) {
            (size, radius) = (base, radius.pow(Expr::ratio(1, count)));
        }
        let [size, radius] = [size.abs(), radius].map(|side| simplify(&side, &self.context));
        self.order(&size?, &radius?)
    }

    fn by_ratio(&mut self, piece: &Piece, ratio: &Ratio) -> Result<Option<bool>, Stop> {
        let Some((kernels, fraction)) = fraction_in(&piece.rational, &self.k, &self.context)?
        else {
            return Ok(None);
        };
        let context = &self.context;
        let ends = ratio.above.iter().any(|a| match a.as_i64() {
            Some(a) => (1..=3).all(|j| {
                piece
                    .rest
                    .substitute(&self.k, &(j - Expr::from(a)))
                    .is_zero()
            }),
            None => context.is_integer(a) && context.signs(a).is_nonpositive(),
        });
        if ends
            || fraction.is_zero()
            || ratio.scale.is_zero()
            || ratio.above.len() < ratio.below.len()
        {
            return Ok(Some(true));
        }
        if ratio.above.len() > ratio.below.len() {
            self.assume(ratio.scale.compare(Relation::NotEqual, 0));
            return Ok(Some(false));
        }
        match self.by_radius(&ratio.scale, &Expr::one())? {
            Some(Ordering::Equal) => {}
            order => return Ok(order.map(|order| order.is_lt())),
        }
        let degree =
            i64::from(fraction.numerator().degree(0)) - i64::from(fraction.denominator().degree(0));
        let sum = |offsets: &[Expr]| Expr::add(offsets.to_vec());
        let exponent = sum(&ratio.above) - sum(&ratio.below) + degree;
        let at_one = simplify(&(&ratio.scale - 1), &self.context)?;
        if !at_one.is_zero() {
            self.assume(at_one.compare(Relation::NotEqual, 0));
        }
        let bound = Expr::from(if at_one.is_zero() { -1 } else { 0 });
        let verdict = self.order(&exponent, &bound)?.map(|order| order.is_lt());
        // A lower degree below could undo convergence, and one above, divergence.
        let deciding = match verdict {
            Some(true) => fraction.denominator(),
            _ => fraction.numerator(),
        };
        self.assume(
            kernels
                .expr(&deciding.leading_in(0))
                .compare(Relation::NotEqual, 0),
        );
        Ok(verdict)
    }

    fn by_dirichlet(&mut self, amplitude: &Expr, wave: &Wave) -> Result<Option<bool>, Stop> {
        let (size, alternates) = self.without_sign(amplitude);
        if !self.is_smooth(&size)? {
            return Ok(None);
        }
        if self.by_size(&size)? == Some(true) {
            return Ok(Some(true));
        }
        let angle = &wave.slope + Expr::pi() * i64::from(alternates);
        let is_moving = simplify(&(angle / 2).sin(), &self.context)?;
        if is_moving.is_zero() || simplify(&wave.slope.sin(), &self.context)?.is_zero() {
            return Ok(None);
        }
        let verdict = self.vanishes(&size)?;
        let moving = if verdict == Some(true) {
            is_moving
        } else {
            wave.slope.sin()
        };
        self.assume(moving.compare(Relation::NotEqual, 0));
        Ok(verdict)
    }

    /// The term with positive bases for its negative ones, and whether it alternates then.
    fn without_sign(&self, term: &Expr) -> (Expr, bool) {
        let mut alternates = false;
        let factors = term.factors().iter().map(|factor| {
            let (base, by) = factor.as_power();
            let step = super::term::shifted(&by, &self.k, 1) - &by;
            if base.is_constant()
                && self.context.signs(&base).is_negative()
                && step.as_integer().is_some()
                && by.contains(&self.k)
            {
                alternates ^= self.context.is_odd(&step);
                return (-base).pow(by);
            }
            factor.clone()
        });
        let size = factors.product();
        (size, alternates)
    }

    /// Whether nothing in it oscillates or jumps.
    fn is_smooth(&self, term: &Expr) -> Result<bool, Stop> {
        for part in term.find_all(|part| part.contains(&self.k)) {
            let is_smooth = match part.kind() {
                Kind::Pow(base, by) => {
                    !by.contains(&self.k)
                        || (!by.has_i()
                            && (base.contains(&self.k) || self.context.signs(base).is_positive()))
                }
                Kind::Call(Sin | Cos | Tan | Cot | Sec | Csc, args) => self
                    .limit_value(&args[0])?
                    .is_some_and(|angle| !angle.has_infinity()),
                Kind::Call(function, _) => !matches!(
                    function,
                    Floor
                        | Ceiling
                        | Round
                        | Trunc
                        | Mod
                        | Gcd
                        | Lcm
                        | BesselJ
                        | BesselY
                        | Si
                        | Ci
                        | FresnelS
                        | FresnelC
                        | AiryAi
                        | AiryBi
                ),
                Kind::Unknown { .. } | Kind::Piecewise(_) => false,
                _ => true,
            };
            if !is_smooth {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a smooth term tends to 0.
    fn vanishes(&mut self, size: &Expr) -> Result<Option<bool>, Stop> {
        if let Some(value) = self.limit_value(size)? {
            return Ok(if value.is_zero() {
                Some(true)
            } else {
                self.context.signs(&value).is_nonzero().then_some(false)
            });
        }
        let log = Expr::from(&self.k).log();
        Ok(match self.limit_value(&(size.abs().log() / log))? {
            Some(power) if !power.is_constant() => self
                .order(&power, &Expr::zero())?
                .filter(|order| order.is_ne())
                .map(|order| order.is_lt()),
            _ => None,
        })
    }

    /// By the asymptotic size of the term.
    fn by_size(&mut self, term: &Expr) -> Result<Option<bool>, Stop> {
        let k = self.k.clone();
        let (mut z, mut rest) = (Expr::one(), term.clone());
        for factor in term
            .factors()
            .iter()
            .filter(|factor| !factor.base().contains(&k))
        {
            let (base, by) = factor.as_power();
            if let Some((slope, _)) =
                linear(&by, &k, &self.context)?.filter(|(slope, _)| !base.pow(slope).is_constant())
            {
                z *= base.pow(slope);
                rest = rest / factor;
            }
        }
        if !z.is_one() {
            let Some(rate) = self.limit_value(&(self.without_sign(&rest).0.abs().log() / &k))?
            else {
                return Ok(None);
            };
            if rate.infinite_sign() == Some(1) {
                self.assume(z.compare(Relation::NotEqual, 0));
            }
            return Ok(match rate.infinite_sign() {
                Some(sign) => Some(sign < 0),
                None => self
                    .by_radius(&z, &(-rate).exp())?
                    .filter(|order| order.is_ne())
                    .map(|order| order.is_lt()),
            });
        }
        let (size, alternates) = self.without_sign(term);
        if self.is_smooth(&size)? {
            return if alternates {
                self.vanishes(&size)
            } else {
                self.by_comparison(&size)
            };
        }
        match self.tends(term)? {
            Some(Limit::Value(value)) if value.is_zero() => {}
            Some(Limit::Value(value)) => {
                return Ok(self.context.signs(&value).is_nonzero().then_some(false));
            }
            Some(_) => return Ok(Some(false)),
            None => return Ok(None),
        }
        let weight = Expr::from(&k).pow(Expr::ratio(17, 16));
        if self
            .limit_value(&(term * weight))?
            .is_some_and(|value| value.is_zero())
        {
            return Ok(Some(true));
        }
        let at = |j: i64| {
            refine(
                &term.substitute(&k, &(Expr::from(&k) * 2 + j)),
                &self.context,
            )
        };
        let pair = at(0) + at(1);
        self.by_comparison(if self.is_smooth(&pair)? { &pair } else { term })
    }

    /// For a term that keeps one sign from some point on.
    fn by_comparison(&mut self, term: &Expr) -> Result<Option<bool>, Stop> {
        let sign = match self.limit_value(&term.sign())? {
            Some(sign) if sign.is_zero() => return Ok(Some(true)),
            Some(sign) if !sign.has_i() => sign,
            _ => return Ok(None),
        };
        let (mut size, mut unit) = (term * sign, Expr::from(&self.k));
        for _ in 0..LEVELS {
            let Some(power) = self.limit_value(&(size.log() / unit.log()))? else {
                return Ok(None);
            };
            if let Some(sign) = power.infinite_sign() {
                return Ok(Some(sign < 0));
            }
            match self.order(&power, &(-1).into())? {
                Some(Ordering::Equal) => (size, unit) = (size * &unit, unit.log()),
                order => return Ok(order.map(|order| order.is_lt())),
            }
        }
        Ok(None)
    }
}
