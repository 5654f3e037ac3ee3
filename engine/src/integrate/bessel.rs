//! Powers times a Bessel function, by the recurrences that step its order (NIST DLMF, 10.22 and 10.43).

use veracas_parser::Function::{BesselI, BesselJ, BesselK, BesselY};
use veracas_parser::Name;

use super::search::{Found, Integrator, need};
use crate::{Expr, Kind};

const MOST_STEPS: i64 = 40;

impl Integrator<'_> {
    /// `x^m*Z(n, a*x)`, where `m - n` or `m + n` is odd and positive, so that the steps end.
    pub fn bessel(&mut self, f: &Expr, x: &Name) -> Found {
        let (call, kind, args) = need!(f.factors().iter().find_map(|factor| match factor.kind() {
            Kind::Call(kind @ (BesselJ | BesselY | BesselI | BesselK), args) =>
                Some((factor, *kind, args)),
            _ => None,
        }));
        let (order, argument, var) = (&args[0], &args[1], Expr::from(x));
        let m = match (f / call).as_power() {
            (base, _) if base.is_one() => Expr::zero(),
            (base, m) if base == var => m,
            _ => return Ok(None),
        };
        let a = argument / &var;
        if [&a, &m, order].iter().any(|part| part.contains(x)) {
            return Ok(None);
        }
        let ways = [1, -1].into_iter().filter_map(|way: i64| {
            let excess = (&m - order * way - 1).as_i64()?;
            ((0..=2 * MOST_STEPS).contains(&excess) && excess % 2 == 0).then_some((excess, way))
        });
        let (excess, way) = need!(ways.min_by_key(|(excess, way)| (*excess, -way)));
        let sign = match kind {
            BesselI => 1,
            BesselK => -1,
            _ => way,
        };
        let (mut terms, mut weight) = (Vec::new(), sign / &a);
        for step in 0..=excess / 2 {
            let stepped = Expr::call(kind, [order + way * (step + 1), argument.clone()]);
            terms.push(&weight * var.pow(&m - step) * stepped);
            weight *= (2 * step - excess) * sign / &a;
        }
        Ok(Some(Expr::add(terms)))
    }
}
