//! Where the method for a finite sum divides by zero, although its result may no longer show that.

use veracas_parser::Relation;

use super::Summer;
use super::term::{Piece, Ratio, Wave, pieces, split};
use crate::rational::{factor, numerator_denominator};
use crate::{Expr, Kind, Stop, simplify};

impl Summer<'_> {
    /// What `total`, as the sum of `term`, needs of the parameters beyond having a value.
    pub(super) fn exceptions(&self, term: &Expr, total: &Expr) -> Result<Vec<Expr>, Stop> {
        let mut found = Vec::new();
        if term.symbols().iter().all(|name| *name == self.k) {
            return Ok(found);
        }
        for piece in pieces(term, &self.k, &self.context)? {
            let divisors = match Wave::of(&piece.rest, &self.k, &self.context)? {
                Some(wave) => self.resonance(&piece, &wave)?.into_iter().collect(),
                None => self.divisors(&piece)?,
            };
            let turn = self.turn(&piece)?;
            for divisor in divisors.into_iter().filter(|own| !divides_by(total, own)) {
                let divisor = match turn.as_ref().filter(|_| divisor.has_i()) {
                    Some(angle) if divides_by(total, &((angle * Expr::i()).exp() - 1)) => continue,
                    Some(angle) => (angle / 2).sin(),
                    None => divisor,
                };
                let condition = divisor.compare(Relation::NotEqual, 0);
                if !divisor.is_constant()
                    && !self.context.signs(&divisor).is_nonzero()
                    && !found.contains(&condition)
                {
                    found.push(condition);
                }
            }
        }
        Ok(found)
    }

    /// The factors, free of the index, of the denominator of Gosper's certificate.
    fn divisors(&self, piece: &Piece) -> Result<Vec<Expr>, Stop> {
        let Some(certificate) = Stop::attempt(self.certificate(piece))?.flatten() else {
            return Ok(Vec::new());
        };
        let (_, below) = numerator_denominator(&certificate, &self.context)?;
        let below = factor(&below, &self.context)?;
        let fixed = below
            .factors()
            .iter()
            .filter(|part| !part.contains(&self.k));
        Ok(fixed.map(|part| part.base().clone()).collect())
    }

    /// The angle by which a geometric term turns at each step, if it keeps its size.
    fn turn(&self, piece: &Piece) -> Result<Option<Expr>, Stop> {
        let ratio = Ratio::of(&piece.rest, &self.k, &self.context)?.filter(Ratio::is_geometric);
        let angle = ratio.and_then(|ratio| Some(ratio.scale.as_exp()? / Expr::i()));
        Ok(angle.filter(|angle| !angle.has_i() && !piece.rational.has_i()))
    }

    /// What is zero where a wave times a geometric factor stands still from one term to the next.
    fn resonance(&self, piece: &Piece, wave: &Wave) -> Result<Option<Expr>, Stop> {
        let amplitude = split(&wave.amplitude, &self.k, piece.rational.clone());
        let ratio = Ratio::of(&amplitude.rest, &self.k, &self.context)?;
        let Some(Ratio { scale, .. }) = ratio.filter(Ratio::is_geometric) else {
            return Ok(None);
        };
        let divisor = match scale.as_i64() {
            Some(1) => (&wave.slope / 2).sin(),
            Some(-1) => (&wave.slope / 2).cos(),
            _ if scale.is_number() => return Ok(None),
            _ => scale.pow(2) - scale * wave.slope.cos() * 2 + 1,
        };
        simplify(&divisor, &self.context).map(Some)
    }
}

fn divides_by(total: &Expr, divisor: &Expr) -> bool {
    total.any(|node| match node.kind() {
        Kind::Pow(base, by) if by.is_number() && by.looks_negative() => {
            base == divisor || (base + divisor).is_zero()
        }
        _ => false,
    })
}
