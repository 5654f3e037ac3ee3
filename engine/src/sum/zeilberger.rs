//! Sums over the whole range of a binomial term: a recurrence by creative
//! telescoping, or else the generating function of the term.
//!
//! Reference: Petkovšek, Wilf and Zeilberger, "A = B" (1996), chapter 6.

use veracas_parser::Name;

use super::gosper::{Telescoper, telescope};
use super::term::{Piece, Ratio, shifted, split};
use super::{Summer, not_found};
use crate::ode::{self, Form, Problem};
use crate::rational::{cancel, factor, linear};
use crate::sampling::seems_zero;
use crate::zero::prove_zero;
use crate::{Expr, Stop, simplify};

/// The recurrence must be regular from this value of the bound on.
const LATEST_START: i64 = 100;
/// At how many values of the bound a closed form is compared with the sum written out.
const TRIALS: i64 = 4;
const HIGHEST_ORDER: i64 = 3;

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
        if let Some(first) = self.recurrence(piece, &ratio, &n, 1)? {
            let (step, certificate) = (-&first.multipliers[0], first.certificate);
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
        } else {
            // With parameters, the linear algebra of a third order is too slow for what it finds.
            let highest = if term.symbols().len() > 2 {
                2
            } else {
                HIGHEST_ORDER
            };
            for order in 2..=highest {
                if let Some(found) = self.recurrence(piece, &ratio, &n, order)? {
                    let whole =
                        self.solved_at_higher_order(&term, &found.multipliers, &n, (from, to));
                    if let Some(whole) = Stop::attempt(whole)? {
                        return Ok(whole);
                    }
                    break;
                }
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

    /// A recurrence that the sum obeys if the boundary terms vanish, and the certificate that gives
    /// those terms. The multipliers are of the sums at `n + order - 1` down to `n`.
    fn recurrence(
        &self,
        piece: &Piece,
        ratio: &Ratio,
        n: &Name,
        order: i64,
    ) -> Result<Option<Telescoper>, Stop> {
        let in_n = split(&piece.whole(), n, Expr::one());
        let Some(step) = Ratio::of(&in_n.rest, n, &self.context)? else {
            return Ok(None);
        };
        let step = step.to_expr(n) * shifted(&in_n.rational, n, 1) / &in_n.rational;
        if !super::term::is_rational(&step, &self.k) {
            return Ok(None);
        }
        let mut rationals = vec![piece.rational.clone()];
        for j in 0..order {
            rationals.insert(0, shifted(&step, n, j) * &rationals[0]);
        }
        telescope(&ratio.to_expr(&self.k), &rationals, &self.k, &self.context)
    }

    /// The sum at one value of `n`, term by term.
    fn written(
        &self,
        term: &Expr,
        n: &Name,
        (from, to): (&Expr, &Expr),
        value: i64,
    ) -> Result<Expr, Stop> {
        let at = |expr: &Expr| expr.substitute(n, &value.into());
        let ends = at(from).as_i64().zip(at(to).floor().as_i64());
        let (low, high) = ends
            .filter(|(low, high)| high.saturating_sub(*low) < 200)
            .ok_or_else(not_found)?;
        let terms = (low..=high).map(|k| at(&term.substitute(&self.k, &k.into())));
        terms.sum::<Expr>().defined()
    }

    /// The solution of a homogeneous recurrence, if the sum written out agrees with it.
    fn solved_at_higher_order(
        &self,
        term: &Expr,
        multipliers: &[Expr],
        n: &Name,
        range: (&Expr, &Expr),
    ) -> Result<Expr, Stop> {
        let (name, order) = (Name::from("%S"), multipliers.len() as i64);
        let sum_at = |index: Expr| Expr::unknown(name.clone(), vec![0], vec![index]);
        let lower = (0..order).rev().zip(multipliers);
        let equation = sum_at(order + Expr::from(n))
            + lower
                .map(|(j, by)| sum_at(j + Expr::from(n)) * by)
                .sum::<Expr>();
        // The first sums may lack a term of the solution, or hold one that dies at once.
        let start = 2;
        let conditions = (start..start + order)
            .map(|value| Ok(sum_at(value.into()) - self.written(term, n, range, value)?));
        let problem = Problem {
            equations: &[equation],
            unknowns: std::slice::from_ref(&name),
            var: n,
            conditions: &conditions.collect::<Result<Vec<_>, Stop>>()?,
            is_recurrence: true,
        };
        let solution = ode::solve(&problem, &self.context)?.solutions.pop();
        let Some(Form::Explicit(values)) = solution
            .filter(|own| own.constants.is_empty())
            .map(|own| own.form)
        else {
            return Err(not_found());
        };
        for value in start + order..start + order + TRIALS {
            let gap =
                values[0].substitute(n, &value.into()) - self.written(term, n, range, value)?;
            if !seems_zero(&gap, &self.context)? {
                return Err(not_found());
            }
        }
        Ok(values[0].clone())
    }

    /// The value of `n`, at least 0, from which `step` has neither a zero nor a pole.
    fn first_regular(&self, step: &Expr, n: &Name) -> Result<i64, Stop> {
        let mut first = 0;
        for part in factor(step, &self.context)?.factors() {
            if let Some((slope, offset)) = linear(part.base(), n, &self.context)?
                && let Some(root) = (-offset / slope).as_i64()
            {
                first = first.max(root.saturating_add(1));
            }
        }
        (first <= LATEST_START)
            .then_some(first)
            .ok_or_else(not_found)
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
        let written = |value: i64| self.written(term, n, (from, to), value);
        let first = self.first_regular(&step, n)?;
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
