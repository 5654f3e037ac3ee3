//! Waves on the half line: Fourier transforms of hyperbolic kernels, and Laplace transforms of Bessel's
//! (Gradshteyn and Ryzhik, "Table of Integrals, Series, and Products", sections 3.911, 3.98 and 6.611).

use veracas_parser::Function::*;
use veracas_parser::Name;

use super::search::{Found, Search, need};
use crate::{Expr, Kind, nth_derivative};

const HIGHEST_POWER: i64 = 8;

impl Search<'_> {
    /// A whole power of `x` times `exp(-p*x)*besselj(n, a*x)`.
    pub fn damped_bessel(&mut self, f: &Expr) -> Found {
        let (scale, varying) = f.split_factors(&self.x);
        let (mut decay, mut wave, mut power) = (None, None, 0);
        for factor in varying.factors() {
            match (factor.kind(), factor.as_exp(), factor.as_power().1.as_i64()) {
                (_, Some(exponent), _) => decay = Some(-exponent / self.var()),
                (Kind::Call(BesselJ, args), ..) if wave.is_none() => {
                    wave = Some((&args[0], &args[1] / self.var()))
                }
                (_, _, Some(count @ 1..=HIGHEST_POWER)) if *factor.base() == self.var() => {
                    power = count
                }
                _ => return Ok(None),
            }
        }
        let (p, (n, a)) = need!(decay.zip(wave));
        let needs = [p.clone(), a.clone(), n + 1];
        need!(
            needs
                .iter()
                .all(|own| !own.contains(&self.x) && self.require(own))
                .then_some(())
        );
        let s = Name::from("#s");
        let radius = (Expr::from(&s).pow(2) + a.pow(2)).sqrt();
        let transform = (&a / (&radius + &s)).pow(n) / radius;
        let derived = nth_derivative(&transform, &s, power as u32, &self.context)?;
        Ok(Some(
            scale * derived.substitute(&s, &p) * Expr::from(-1).pow(power),
        ))
    }

    pub fn hyperbolic_wave(&mut self, f: &Expr) -> Found {
        let (scale, varying) = f.split_factors(&self.x);
        let is_wave = |factor: &&Expr| matches!(factor.as_unary(), Some((Sin | Cos, _)));
        let wave = need!(varying.factors().iter().find(is_wave));
        let (function, angle) = need!(wave.as_unary());
        let kernel = &varying / wave;
        let inner = kernel.find_all(|node| node.as_unary().is_some() || node.as_exp().is_some());
        let inner = need!(inner.iter().find(|node| node.contains(&self.x)));
        let argument = need!(inner.as_exp().or(inner.as_unary().map(|(_, u)| u)));
        let (a, b) = (angle / self.var(), argument / self.var());
        need!((!a.contains(&self.x) && !b.contains(&self.x) && self.require(&b)).then_some(()));
        let quarter = Expr::pi() / (&b * 2);
        let (turn, half) = (&quarter * &a, (&a * 2).recip());
        let table = [
            (Cos, argument.apply(Sech), &quarter / turn.apply(Cosh)),
            (
                Cos,
                argument.apply(Sech).pow(2),
                &turn / &b / turn.apply(Sinh),
            ),
            (Sin, argument.apply(Csch), &quarter * turn.apply(Tanh)),
            (
                Sin,
                (argument.exp() - 1).recip(),
                &quarter / (&turn * 2).apply(Tanh) - &half,
            ),
            (
                Sin,
                (argument.exp() + 1).recip(),
                half - quarter / (turn * 2).apply(Sinh),
            ),
        ];
        for (own, shape, value) in table {
            if own == function && self.is_zero(&(&kernel - shape))? {
                return Ok(Some(scale * value));
            }
        }
        Ok(None)
    }
}
