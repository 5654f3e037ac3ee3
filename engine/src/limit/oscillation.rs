//! Parts that stay bounded but have no limit. Each becomes a symbol with a closed range, and the
//! expansion divides only by what is clear of 0 on that range, so that its result holds uniformly.
//! With the one such symbol pinned to a value, the result is the limit along a sequence of points.

use veracas_numeric::Integer;
use veracas_numeric::integer::lcm;
use veracas_parser::Function::*;
use veracas_parser::Name;

use super::Scale;
use crate::{Expr, Kind, Signs, Stop};

#[derive(Clone, Debug)]
enum Wave {
    /// An angle that grows without bound.
    Angle(Expr),
    /// The fractional part of a quantity that does.
    Fraction(Expr),
    /// Nothing is known of it but that it lies between -1 and 1.
    Bounded,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Waves {
    /// Each with the symbol, or the pinned value, that stands for it.
    all: Vec<(Wave, Expr)>,
    /// A share of the full cycle, at which every wave is held.
    pub pinned: Option<Expr>,
    /// The variable runs through the integers.
    pub is_sequence: bool,
    /// For a sequence: on each residue class of this modulus, some wave is constant.
    pub period: Option<Integer>,
}

impl Waves {
    pub fn occur_in(&self, expr: &Expr) -> bool {
        let mut names = self.all.iter().filter_map(|(_, symbol)| symbol.as_symbol());
        names.any(|name| expr.contains(name))
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether there is just one, and it comes back again and again to each share of its cycle.
    pub fn can_be_pinned(&self, var: &Name) -> bool {
        match &self.all[..] {
            // By Kronecker's theorem, since pi is irrational.
            [(Wave::Angle(angle), _)] if self.is_sequence => {
                (angle.split_terms(var).1 / var).is_number()
            }
            [(Wave::Angle(_) | Wave::Fraction(_), _)] => !self.is_sequence,
            _ => false,
        }
    }
}

impl Scale<'_> {
    fn add_wave(&mut self, wave: Wave) -> Result<Expr, Stop> {
        let symbol = Expr::symbol(format!("%w{}", self.waves.all.len()));
        let value = match (&wave, self.waves.pinned.clone()) {
            (Wave::Angle(moving) | Wave::Fraction(moving), Some(share)) => {
                self.require_nonzero(moving)?;
                match wave {
                    Wave::Angle(_) => share * Expr::pi() * 2,
                    _ => share,
                }
            }
            (Wave::Angle(_), None) => symbol,
            _ => {
                let low = if matches!(wave, Wave::Bounded) { -1 } else { 0 };
                self.context
                    .assume_signs(&(&symbol - low), Signs::NON_NEGATIVE);
                self.context
                    .assume_signs(&(&symbol - 1), Signs::NON_POSITIVE);
                symbol
            }
        };
        self.waves.all.push((wave, value.clone()));
        Ok(value)
    }

    /// Fails if an oscillating part may come near a singular point, as in `tan(x)/x`.
    pub(super) fn require_regular(&mut self, expr: &Expr) -> Result<(), Stop> {
        if self.waves.is_empty() {
            return Ok(());
        }
        for part in expr.find_all(|part| self.waves.occur_in(part)) {
            match part.kind() {
                Kind::Pow(base, by)
                    if self.waves.occur_in(base) && !self.context.signs(by).is_nonnegative() =>
                {
                    self.require_nonzero(base)?
                }
                Kind::Call(Log, args) => self.require_nonzero(&args[0])?,
                Kind::Call(
                    Sin | Cos | Sinh | Cosh | Tanh | Atan | Asinh | Erf | Erfc | Abs | Sign
                    | Heaviside | Floor | Ceiling | Min | Max,
                    _,
                ) => {}
                Kind::Call(Asin | Acos | Cbrt, _) if !part.contains(&self.var) => {}
                Kind::Call(..) => {
                    return Err(Stop::unsupported(
                        "an oscillating part may meet a singular point",
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A new quantity between -1 and 1.
    pub(super) fn bounded(&mut self) -> Result<Expr, Stop> {
        self.add_wave(Wave::Bounded)
    }

    /// The rational `r` for which `expr - r*unit` is bounded, and that difference.
    fn multiple_of(&mut self, expr: &Expr, unit: &Expr) -> Result<Option<(Expr, Expr)>, Stop> {
        let share = expr / unit;
        if self.growth(&share)?.is_ne() {
            return Ok(None);
        }
        let share = self.value(&share)?;
        let rest = self.normalise(expr - &share * unit)?;
        Ok((share.is_number() && self.growth(&rest)?.is_le()).then_some((share, rest)))
    }

    /// In a sequence, what is left of `expr` without whole cycles, if that is bounded.
    fn without_cycles(&mut self, expr: &Expr, cycle: &Expr) -> Result<Option<Expr>, Stop> {
        if !self.waves.is_sequence {
            return Ok(None);
        }
        let Some((share, rest)) = self.multiple_of(expr, &(cycle * &self.var))? else {
            return Ok(None);
        };
        let period = Integer::from(share.coefficient().denominator().clone());
        if period.is_one() {
            return Ok(Some(rest));
        }
        self.waves.period = Some(lcm(&period, self.waves.period.as_ref().unwrap_or(&period)));
        Ok(None)
    }

    /// A bounded angle with the sine and the cosine of an unbounded one.
    pub(super) fn reduced_angle(&mut self, angle: &Expr) -> Result<Expr, Stop> {
        if let Some(rest) = self.without_cycles(angle, &(Expr::pi() * 2))? {
            return Ok(rest);
        }
        for (wave, symbol) in self.waves.all.clone() {
            if let Wave::Angle(known) = wave
                && let Some((share, rest)) = self.multiple_of(angle, &known)?
            {
                return Ok(share * symbol + rest);
            }
        }
        self.add_wave(Wave::Angle(angle.clone()))
    }

    /// The floor of an unbounded quantity.
    pub(super) fn large_floor(&mut self, large: &Expr) -> Result<Expr, Stop> {
        if let Some(rest) = self.without_cycles(large, &Expr::one())? {
            return Ok(self.normalise(large - &rest)? + self.floor(&rest)?);
        }
        let known = self.waves.all.iter().find_map(|(wave, symbol)| match wave {
            Wave::Fraction(own) if (own - large).as_integer().is_some() => Some(symbol.clone()),
            _ => None,
        });
        Ok(match known {
            Some(symbol) => large - symbol,
            None => large - self.add_wave(Wave::Fraction(large.clone()))?,
        })
    }

    /// A coefficient with its waves written out again, where the variable is `large`.
    pub fn restored(&self, coefficient: &Expr, large: &Expr) -> Result<Expr, Stop> {
        let unknown = || Stop::unsupported("its expansion is not known to that order");
        let mut restored = coefficient.clone();
        for (wave, symbol) in self.waves.all.iter().rev() {
            let meaning = match wave {
                _ if !restored.has(symbol) => continue,
                Wave::Angle(angle) => angle.clone(),
                Wave::Fraction(whole) => whole - whole.floor(),
                Wave::Bounded => return Err(unknown()),
            };
            restored = restored.replace(symbol, &meaning.substitute(&self.var, large));
        }
        match restored.any(|part| self.germ_of(part).is_some()) {
            true => Err(unknown()),
            false => restored.defined(),
        }
    }
}
