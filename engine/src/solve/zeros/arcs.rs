//! Sums of inverse trigonometric functions: the sine of the sum is algebraic.

use veracas_numeric::Rational;
use veracas_parser::Function;

use super::{Attempt, Finder, Unknown, common_measure};
use crate::Expr;
use crate::solve::kernels::normal;

const MOST_ANGLES: i64 = 8;

impl Finder<'_> {
    pub(super) fn by_arcs(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        let (rest, varying) = f.split_terms(&x.name);
        let (weights, arcs): (Vec<Rational>, Vec<Expr>) =
            varying.terms().iter().map(Expr::split_coefficient).unzip();
        let Some(directions) = arcs
            .iter()
            .map(direction)
            .collect::<Option<Vec<_>>>()
            .filter(|_| self.real)
        else {
            return Ok(None);
        };
        let unit = common_measure(&weights);
        let rest = rest / &unit;
        let (mut sin, mut cos) = (rest.apply(Function::Sin), rest.apply(Function::Cos));
        let mut angles = 0;
        for (weight, (rise, run)) in weights.iter().zip(directions) {
            let count = Expr::from(weight / &unit).as_i64().unwrap_or(i64::MAX);
            angles = count.saturating_abs().saturating_add(angles);
            if angles > MOST_ANGLES {
                return Ok(None);
            }
            let rise = rise * count.signum();
            for _ in 0..count.abs() {
                (sin, cos) = (&sin * &run + &cos * &rise, cos * &run - sin * &rise);
            }
        }
        // Where the sine vanishes on a stretch, the continuous sum is constant there.
        self.zeros(&normal(&sin, self.budget)?, x).map(Some)
    }
}

/// A nonzero multiple of the sine and cosine of an arc.
fn direction(arc: &Expr) -> Option<(Expr, Expr)> {
    if let crate::Kind::Call(Function::Atan2, args) = arc.kind() {
        return Some((args[0].clone(), args[1].clone()));
    }
    let (function, u) = arc.as_unary()?;
    let other_leg = |leg: &Expr| (1 - leg.pow(2)).sqrt();
    Some(match function {
        Function::Asin => (u.clone(), other_leg(u)),
        Function::Acos => (other_leg(u), u.clone()),
        Function::Atan => (u.clone(), Expr::one()),
        Function::Acot => (Expr::one(), u.clone()),
        Function::Asec => (other_leg(&u.recip()), u.recip()),
        Function::Acsc => (u.recip(), other_leg(&u.recip())),
        _ => return None,
    })
}
