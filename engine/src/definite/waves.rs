//! Fourier transforms of hyperbolic kernels on the half line (Gradshteyn and Ryzhik, "Table of
//! Integrals, Series, and Products", sections 3.911 and 3.98).

use veracas_parser::Function::*;

use super::search::{Found, Search, need};
use crate::Expr;

impl Search<'_> {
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
