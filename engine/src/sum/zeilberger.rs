//! Sums over the whole range of a binomial term: a recurrence of first order by creative
//! telescoping, or else the generating function of the term.
//!
//! Reference: Petkovšek, Wilf and Zeilberger, "A = B" (1996), chapter 6.

use veracas_parser::Name;

use super::gosper::telescope;
use super::term::{Piece, Ratio, shifted, split};
use super::{Summer, not_found};
use crate::rational::cancel;
use crate::zero::prove_zero;
use crate::{Expr, Stop, simplify};

/// The recurrence must be regular from some value of the bound below this.
const LATEST_START: i64 = 6;
/// At how many values of the bound a closed form is compared with the sum written out.
const TRIALS: i64 = 4;

impl Summer<'_> {
    pub(super) fn binomial_sum(&self, piece: &Piece, from: &Expr, to: &Expr) -> Result<Expr, Stop> {
        let ratio = Ratio::of(&piece.rest, &self.k, &self.context)?;
        let ratio = ratio
            .filter(|ratio| !ratio.is_geometric())
            .ok_or_else(not_found)?;
        let term = piece.whole();
        let n = to
            .symbols()
            .into_iter()
            .find(|n| term.contains(n))
            .ok_or_else(not_found)?;
        if let Some((step, certificate)) = self.recurrence(piece, &ratio, &n)? {
            // The recurrence is homogeneous only if the range leaves out no term that is not zero.
            for (before, after) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let (low, high) = (from - before, to + after);
                if let Some(whole) =
                    Stop::attempt(self.solved(&term, (&step, &Expr::zero()), &n, &low, &high))?
                {
                    let end = |k: &Expr, count: i64| {
                        if count == 0 {
                            Expr::zero()
                        } else {
                            term.substitute(&self.k, k)
                        }
                    };
                    return Ok(whole - end(&low, before) - end(&high, after));
                }
            }
            let source = -(certificate * &piece.rest).substitute(&self.k, from);
            if let Some(whole) = Stop::attempt(self.solved(&term, (&step, &source), &n, from, to))?
            {
                return Ok(whole);
            }
        }
        let last = ratio
            .above
            .iter()
            .find_map(|offset| (-offset - to).as_i64());
        let beyond = last
            .filter(|count| (-2..=2).contains(count))
            .ok_or_else(not_found)?;
        let extra = (1..=beyond).map(|j| term.substitute(&self.k, &(to + j)));
        Ok(self.by_generating_function(piece, &ratio, from)? - extra.sum::<Expr>())
    }

    /// The ratio of the sum at `n + 1` to the sum at `n`, if the boundary terms vanish; and
    /// the certificate that gives those terms.
    fn recurrence(
        &self,
        piece: &Piece,
        ratio: &Ratio,
        n: &Name,
    ) -> Result<Option<(Expr, Expr)>, Stop> {
        let in_n = split(&piece.whole(), n, Expr::one());
        let Some(step) = Ratio::of(&in_n.rest, n, &self.context)? else {
            return Ok(None);
        };
        let step = step.to_expr(n) * shifted(&in_n.rational, n, 1) / &in_n.rational;
        if !super::term::is_rational(&step, &self.k) {
            return Ok(None);
        }
        let rationals = [step * &piece.rational, piece.rational.clone()];
        let found = telescope(&ratio.to_expr(&self.k), &rationals, &self.k, &self.context)?;
        Ok(found.map(|found| (-&found.multipliers[0], found.certificate)))
    }

    /// The solution of `S(n + 1) = step*S(n) + source`, if the sum written out obeys that.
    fn solved(
        &self,
        term: &Expr,
        (step, source): (&Expr, &Expr),
        n: &Name,
        from: &Expr,
        to: &Expr,
    ) -> Result<Expr, Stop> {
        let step = cancel(step, &self.context)?;
        let at = |expr: &Expr, value: i64| expr.substitute(n, &value.into());
        let written = |value: i64| {
            let ends = at(from, value).as_i64().zip(at(to, value).floor().as_i64());
            let (low, high) = ends
                .filter(|(low, high)| high.saturating_sub(*low) < 200)
                .ok_or_else(not_found)?;
            let terms = (low..=high).map(|k| at(&term.substitute(&self.k, &k.into()), value));
            terms.sum::<Expr>().defined()
        };
        let is_singular =
            |value: &i64| at(&step, *value).is_undefined() || at(&step, *value).is_zero();
        let first = (0..LATEST_START)
            .rev()
            .find(is_singular)
            .map_or(0, |value| value + 1);
        'starts: for start in first..first + 3 {
            let Some(initial) = Stop::attempt(written(start))? else {
                continue;
            };
            let mut expected = initial.clone();
            for value in start..start + TRIALS {
                expected = expected * at(&step, value) + at(source, value);
                let gap = written(value + 1)? - &expected;
                if prove_zero(&gap, &self.context)?.is_none() {
                    continue 'starts;
                }
            }
            let inner = Summer::new(&"%j".into(), &self.context);
            let (j, first, last) = (Expr::from(&inner.k), Expr::from(start), Expr::from(n) - 1);
            let product = inner.finite_product(&step.substitute(n, &j), &first, &last)?;
            let gain = simplify(
                &(source.substitute(n, &j) / product.substitute(n, &(&j + 1))),
                &inner.context,
            )?;
            return Ok((simplify(&initial, &self.context)?
                + inner.finite(&gain, &first, &last)?)
                * product);
        }
        Err(not_found())
    }
}
