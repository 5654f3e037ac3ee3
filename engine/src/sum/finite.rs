//! Sums between symbolic bounds: each piece of the term goes to the method for its shape.

use veracas_parser::Function::{Harmonic, Log, UpperGamma};

use super::gosper::telescope;
use super::term::{Piece, Ratio, Wave, pieces, shifted, split};
use super::{Summer, not_found};
use crate::rational::{Kernels, factor, linear};
use crate::simplify::cost;
use crate::{Expr, Kind, Stop, distribute, expand, simplify};

/// Terms of a telescoping sum are at most this far apart.
const WIDEST_GAP: i64 = 4;
/// A part of the exponential series starts at this power at the latest.
const LATEST_POWER: i64 = 20;

/// Writes `2^(k + 1)` as `2*2^k`.
fn without_offsets(expr: &Expr) -> Expr {
    expr.transform(|node| match node.kind() {
        Kind::Pow(base, by) if base.is_number() && by.is_sum() => {
            let (offset, rest) = by.split_offset();
            base.pow(offset) * base.pow(rest)
        }
        _ => node.clone(),
    })
}

impl Summer<'_> {
    pub(super) fn finite(&self, term: &Expr, from: &Expr, to: &Expr) -> Result<Expr, Stop> {
        let (mut done, mut left) = (Vec::new(), Vec::new());
        for piece in pieces(term, &self.k, &self.context)? {
            match Stop::attempt(self.finite_piece(&piece, from, to).and_then(Expr::defined))? {
                Some(total) => done.push(total),
                None => left.push(piece.whole()),
            }
        }
        if left.is_empty() {
            return Ok(Expr::add(done));
        }
        let left = Expr::add(left);
        let mut kernels = Kernels::new(&[&left]);
        let fraction = kernels.reduced_fraction(&left, &self.context)?;
        let fraction = kernels.rationalise(&fraction, &self.context)?;
        for form in [
            Some(left),
            fraction.map(|fraction| kernels.expr_of_fraction(&fraction)),
        ]
        .iter()
        .flatten()
        {
            if let Some(total) = self.telescoped(form, from, to)? {
                return (Expr::add(done) + total).defined();
            }
        }
        self.telescoped(term, from, to)?.ok_or_else(not_found)
    }

    /// The rational function whose product with `rest` is an antidifference of the piece.
    pub(super) fn certificate(&self, piece: &Piece) -> Result<Option<Expr>, Stop> {
        let Some(ratio) = Ratio::of(&piece.rest, &self.k, &self.context)? else {
            return Ok(None);
        };
        let rational = std::slice::from_ref(&piece.rational);
        let found = telescope(&ratio.to_expr(&self.k), rational, &self.k, &self.context)?;
        Ok(found.map(|found| found.certificate))
    }

    fn finite_piece(&self, piece: &Piece, from: &Expr, to: &Expr) -> Result<Expr, Stop> {
        let (k, context) = (&self.k, &self.context);
        if let Some(certificate) = self.certificate(piece)? {
            let at = |rational: &Expr, end: &Expr| {
                let rational = factor(
                    &factor(rational, context)?.substitute(k, end).defined()?,
                    context,
                )?;
                (rational * piece.rest.substitute(k, end)).defined()
            };
            // Past the last term the certificate may have a pole where the term has a zero.
            let ends = [
                at(&certificate, &(to + 1)),
                at(&(&certificate + &piece.rational), to),
            ];
            let mut best = Vec::new();
            for end in ends {
                best.extend(Stop::attempt(end.and_then(|end| simplify(&end, context)))?);
            }
            let last = best.into_iter().min_by_key(cost).ok_or_else(not_found)?;
            return Ok(last - at(&certificate, from)?);
        }
        if piece.rest.is_one() {
            let (whole, poles) = self.partial_fractions(&piece.rational)?;
            if poles.is_empty() {
                return Err(not_found());
            }
            return Ok(self.finite(&whole, from, to)? + self.finite_poles(&poles, from, to)?);
        }
        if let Some(wave) = Wave::of(&piece.rest, k, context)? {
            let total = self.finite(&(&piece.rational * wave.exponential(k)), from, to)?;
            return Ok(wave.part_of(&total, context));
        }
        if let Some(argument) = piece
            .rest
            .argument_of(Log)
            .filter(|_| !piece.rational.contains(k))
        {
            return Ok(&piece.rational
                * simplify(&self.finite_product(argument, from, to)?, context)?.log());
        }
        let harmonic = Expr::from(k).apply(Harmonic);
        if piece.rest.factors().contains(&harmonic) {
            return self.by_parts(
                &split(&(&piece.rest / harmonic), k, piece.rational.clone()),
                from,
                to,
            );
        }
        match self.exponential_series(piece, from, to)? {
            Some(total) => Ok(total),
            None => self.binomial_sum(piece, from, to),
        }
    }

    /// The terms `z^j/j!` below `j = m` add up to `exp(z)*uppergamma(m, z)/(m - 1)!`.
    fn exponential_series(
        &self,
        piece: &Piece,
        from: &Expr,
        to: &Expr,
    ) -> Result<Option<Expr>, Stop> {
        let (k, context) = (&self.k, &self.context);
        let Some(ratio) = Ratio::of(&piece.rest, k, context)? else {
            return Ok(None);
        };
        let fall = &piece.rational / shifted(&piece.rational, k, 1) / ratio.to_expr(k);
        let Some((slope, offset)) = linear(&fall, k, context)? else {
            return Ok(None);
        };
        let (z, shift) = (slope.recip(), offset / slope);
        let Some(first @ 0..=LATEST_POWER) = (from + &shift - 1).as_i64() else {
            return Ok(None);
        };
        let term = |j: i64| z.pow(j) / Expr::from(j).factorial();
        let end = to + shift;
        let all =
            z.exp() * Expr::call(UpperGamma, [end.clone(), z.clone()]) / (end - 1).factorial();
        let scale = piece.whole().substitute(k, from) / term(first);
        Ok(Some(scale * (all - (0..first).map(term).sum::<Expr>())))
    }

    /// The sum of `harmonic(k)` times a piece, by Abel's summation.
    fn by_parts(&self, piece: &Piece, from: &Expr, to: &Expr) -> Result<Expr, Stop> {
        let k = &self.k;
        let partial = self.certificate(piece)?.ok_or_else(not_found)? * &piece.rest;
        let rest = self.finite(&shifted(&(&partial / k), k, 1), from, &(to - 1))?;
        Ok(partial.substitute(k, &(to + 1)) * to.apply(Harmonic)
            - partial.substitute(k, from) * from.apply(Harmonic)
            - rest)
    }

    /// The `gap` for which `later` is `earlier` at `k + gap`.
    pub(super) fn gap_between(&self, earlier: &Expr, later: &Expr) -> Result<Option<i64>, Stop> {
        let plain = |expr: &Expr| expand(&without_offsets(expr), &self.context);
        let later = plain(later)?;
        for gap in -WIDEST_GAP..=WIDEST_GAP {
            if Stop::attempt(plain(&shifted(earlier, &self.k, gap)))?.as_ref() == Some(&later) {
                return Ok(Some(gap));
            }
        }
        Ok(None)
    }

    /// For terms that are shifts of a few functions, with coefficients that cancel for each.
    fn telescoped(&self, term: &Expr, from: &Expr, to: &Expr) -> Result<Option<Expr>, Stop> {
        let k = &self.k;
        let spread = distribute(term, &self.context)?;
        for terms in [term.terms(), spread.terms()] {
            let mut classes: Vec<(Expr, Expr)> = Vec::new();
            let mut total = Vec::new();
            'terms: for (coefficient, moving) in
                terms.iter().take(64).map(|term| term.split_factors(k))
            {
                for (function, weight) in &mut classes {
                    if let Some(gap) = self.gap_between(function, &moving)? {
                        *weight += &coefficient;
                        let steps = gap.min(0)..gap.max(0);
                        let ends = steps.map(|j| {
                            function.substitute(k, &(to + 1 + j))
                                - function.substitute(k, &(from + j))
                        });
                        total.push(ends.sum::<Expr>() * coefficient * gap.signum());
                        continue 'terms;
                    }
                }
                classes.push((moving, coefficient));
            }
            if terms.len() <= 64 && classes.iter().all(|(_, weight)| weight.is_zero()) {
                return Stop::attempt(Expr::add(total).defined());
            }
        }
        Ok(None)
    }
}
