//! The values of series that are known to converge.
//!
//! Reference: NIST DLMF, sections 24.8 (Fourier series), 25.2, 25.12 and 25.16 (Euler sums).

use veracas_parser::Function::{Binomial, Harmonic, Polylog, Zeta};
use veracas_parser::Side;

use super::term::{Piece, Ratio, Wave, pieces, split};
use super::{Summer, not_found};
use crate::limit::{Limit, limit};
use crate::rational::linear;
use crate::{Expr, Signs, Stop, simplify};

/// A series that starts later than its formula has at most this many terms taken off.
const LONGEST_HEAD: i64 = 200;

impl Summer<'_> {
    pub(super) fn infinite(&self, term: &Expr, from: &Expr) -> Result<Expr, Stop> {
        let all = pieces(term, &self.k, &self.context)?;
        let by_pieces = all.iter().map(|piece| {
            if all.len() > 1 && self.clone().converges(&piece.whole())? != Some(true) {
                return Err(not_found());
            }
            self.infinite_piece(piece, from)?.defined()
        });
        if let Some(total) = Stop::attempt(by_pieces.sum())? {
            return Ok(total);
        }
        match self.in_the_limit(from, |inner, to| inner.finite(term, from, to))? {
            Limit::Value(total) if !total.has_infinity() => Ok(total),
            _ => Err(not_found()),
        }
    }

    /// The limit of a partial sum or product, as its upper bound grows.
    pub(super) fn in_the_limit(
        &self,
        from: &Expr,
        partial: impl FnOnce(&Self, &Expr) -> Result<Expr, Stop>,
    ) -> Result<Limit, Stop> {
        let name = Expr::fresh_name("%n", &[from]);
        let mut inner = self.clone();
        inner.context.assume_integer(&(&name).into());
        inner
            .context
            .assume_signs(&(-from + &name), Signs::POSITIVE);
        let partial = partial(&inner, &(&name).into())?;
        limit(
            &partial,
            &name,
            &Expr::infinity(),
            Side::Both,
            &inner.context,
        )
    }

    fn infinite_piece(&self, piece: &Piece, from: &Expr) -> Result<Expr, Stop> {
        let (k, context) = (&self.k, &self.context);
        if let Some(ratio) = Ratio::of(&piece.rest, k, context)? {
            return self.hypergeometric(piece, &ratio, from);
        }
        if let Some(wave) = Wave::of(&piece.rest, k, context)? {
            if let Some(total) = self.fourier(piece, &wave)? {
                return self.started_at(total, piece, 1, from);
            }
            let inner = split(&wave.exponential(k), k, piece.rational.clone());
            let ratio = Ratio::of(&inner.rest, k, context)?.ok_or_else(not_found)?;
            return Ok(wave.part_of(&self.by_generating_function(&inner, &ratio, from)?, context));
        }
        let harmonic = Expr::from(k).apply(Harmonic);
        if piece.rest == harmonic {
            return self.euler_sum(piece, from);
        }
        if piece.rest.factors().contains(&harmonic) {
            // By Abel's summation; the far boundary term vanishes, since the series converges.
            let other = split(&(&piece.rest / harmonic), k, piece.rational.clone());
            let partial = self.certificate(&other)?.ok_or_else(not_found)? * other.rest;
            let rest = self.infinite(&(&partial / k), &(from + 1))?;
            return Ok(-partial.substitute(k, from) * from.apply(Harmonic) - rest);
        }
        self.dirichlet(piece, from)
    }

    fn hypergeometric(&self, piece: &Piece, ratio: &Ratio, from: &Expr) -> Result<Expr, Stop> {
        let k = &self.k;
        match ratio.scale.as_i64().filter(|_| ratio.is_geometric()) {
            Some(1) => {
                return Ok(
                    self.rational_series(&piece.rational, from)? * piece.rest.substitute(k, from)
                );
            }
            Some(-1) => {
                let at = |j: i64| {
                    piece
                        .rational
                        .substitute(k, &(Expr::from(k) * 2 + from + j))
                };
                return Ok(self.rational_series(&(at(0) - at(1)), &Expr::zero())?
                    * piece.rest.substitute(k, from));
            }
            _ => {}
        }
        if !ratio.is_geometric()
            && self.certificate(piece)?.is_some()
            && let Some(Limit::Value(total)) = Stop::attempt(
                self.in_the_limit(from, |inner, to| inner.finite(&piece.whole(), from, to)),
            )?
        {
            return Ok(total);
        }
        self.by_generating_function(piece, ratio, from)
    }

    /// The sum from `from`, given the sum from `start`.
    fn started_at(
        &self,
        total: Expr,
        piece: &Piece,
        start: i64,
        from: &Expr,
    ) -> Result<Expr, Stop> {
        let from = from
            .as_i64()
            .filter(|from| from.abs_diff(start) <= LONGEST_HEAD as u64)
            .ok_or_else(not_found)?;
        let between = (start.min(from)..start.max(from))
            .map(|j| piece.whole().substitute(&self.k, &j.into()));
        Ok(total - between.sum::<Expr>() * (from - start).signum())
    }

    /// The sum from 1 of `cos(k*x)/k^n` for even `n`, and of the sine for odd `n`: a Bernoulli polynomial.
    fn fourier(&self, piece: &Piece, wave: &Wave) -> Result<Option<Expr>, Stop> {
        let (k, turn) = (&self.k, Expr::pi() * 2);
        let (scale, moving) = piece.rational.split_factors(k);
        let (base, by) = moving.as_power();
        let sign = Ratio::of(&wave.amplitude, k, &self.context)?.filter(Ratio::is_geometric);
        let angle = match sign.and_then(|ratio| ratio.scale.as_i64()) {
            _ if base != k.into() || !wave.offset.is_zero() => return Ok(None),
            Some(1) => wave.slope.clone(),
            Some(-1) => &wave.slope + Expr::pi(),
            _ => return Ok(None),
        };
        let n = match (-by).as_i64() {
            Some(1) if !wave.is_sine => {
                return Ok(Some(-scale * ((angle / 2).sin().abs() * 2).log()));
            }
            Some(n @ 1..=40) if (n % 2 == 1) == wave.is_sine => n,
            _ => return Ok(None),
        };
        let turns = &angle / &turn;
        let is_first_turn = self.context.signs(&angle).is_nonnegative()
            && self.context.signs(&(&turn - &angle)).is_nonnegative();
        let t = if is_first_turn {
            turns
        } else {
            &turns - turns.floor()
        };
        let bernoulli = |j: i64| match j {
            0 => Expr::one(),
            1 => Expr::ratio(-1, 2),
            _ => Expr::from(1 - j).apply(Zeta) * -j,
        };
        let polynomial = (0..=n)
            .map(|j| Expr::call(Binomial, [n.into(), j.into()]) * bernoulli(j) * t.pow(n - j));
        let factor = Expr::from(-1).pow(n / 2 + 1) * turn.pow(n) / Expr::from(n).factorial() / 2;
        Ok(Some(scale * factor * polynomial.sum::<Expr>()))
    }

    /// `harmonic(k)` over a power of `k` or of `k + 1`.
    fn euler_sum(&self, piece: &Piece, from: &Expr) -> Result<Expr, Stop> {
        let zeta = |s: i64| Expr::from(s).apply(Zeta);
        let (_, poles) = self.partial_fractions(&piece.rational)?;
        let (mut total, mut simple) = (Expr::zero(), Expr::zero());
        for pole in poles {
            let m = pole.power;
            let offset = pole
                .offset
                .as_i64()
                .filter(|offset| (0..=1).contains(offset) && m <= 40);
            let offset = offset.ok_or_else(not_found)?;
            if m == 1 {
                // The two simple poles have opposite residues, and `H(k)/(k*(k + 1))` adds up to `zeta(2)`.
                simple += pole.coefficient * (1 - offset);
                continue;
            }
            let products: Expr = (1..m - 1).map(|j| zeta(m - j) * zeta(j + 1)).sum();
            total += pole.coefficient * (zeta(m + 1) * (m + 2 - 2 * offset) - products) / 2;
        }
        self.started_at(total + simple * zeta(2), piece, 1, from)
    }

    /// A geometric factor over any power of a linear function.
    fn dirichlet(&self, piece: &Piece, from: &Expr) -> Result<Expr, Stop> {
        let (k, context) = (&self.k, &self.context);
        let (scale, moving) = simplify(&piece.whole(), context)?.split_factors(k);
        let (powers, others): (Vec<_>, Vec<_>) =
            (moving.factors().iter().cloned()).partition(|factor| factor.base().contains(k));
        let others = Expr::mul(others);
        let ratio = Ratio::of(&others, k, context)?.ok_or_else(not_found)?;
        let [power] = &powers[..] else {
            return Err(not_found());
        };
        let (base, s) = (power.base(), -power.as_power().1);
        let (slope, offset) = linear(base, k, context)?
            .filter(|_| !s.contains(k))
            .ok_or_else(not_found)?;
        let (shift, z) = (offset / &slope, &ratio.scale);
        let two = Expr::from(2);
        // The series from the first positive value of `k + shift`.
        let start = 1 - Expr::from(shift.coefficient().ceil());
        let whole = match ((&shift + &start).as_ratio(), z.as_i64()) {
            (Some((1, 1)), Some(1)) => s.apply(Zeta),
            (Some((1, 1)), Some(-1)) => (1 - two.pow(1 - &s)) * s.apply(Zeta),
            (Some((1, 1)), _) => Expr::call(Polylog, [s.clone(), z.clone()]) / z,
            (Some((1, 2)), Some(1)) => (two.pow(&s) - 1) * s.apply(Zeta),
            _ => return Err(not_found()),
        };
        let total = scale * others.substitute(k, &start) * slope.pow(-s) * whole;
        self.started_at(total, piece, start.as_i64().ok_or_else(not_found)?, from)
    }
}
