//! The power series at 0, convergent or asymptotic, that special functions are rewritten in.
//!
//! Reference: NIST DLMF, sections 4.13, 5.11, 10.8, 10.31, 16.2, 25.2 and 25.12.

use veracas_parser::Constant;
use veracas_parser::Function::{Digamma, Zeta};

use crate::Expr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Germ {
    /// The generalised hypergeometric series with these upper and lower parameters.
    Hypergeometric(Vec<Expr>, Vec<Expr>),
    /// What Stirling's formula leaves of `loggamma(1/w)`.
    Stirling,
    Lambert,
    /// The series with digamma values in `bessely` and `besselk` of this whole order.
    BesselLogarithm(i64),
    Polylog(Expr),
    /// `polylog(n, exp(w))`, less its term in `w^(n - 1)`.
    PolylogAtOne(i64),
    /// `zeta(1 + w) - 1/w`. The Stieltjes constants have no names here, so one term is known.
    ZetaAtOne,
}

pub(crate) fn rising(start: &Expr, count: usize) -> Expr {
    (0..count).map(|j| start + j).product()
}

impl Germ {
    /// Those of a derivative, up to the power `count` where they are known.
    pub fn coefficients(&self, derivatives: usize, count: usize) -> Vec<Expr> {
        let each = (0..=count).map_while(|k| {
            Some(self.coefficient(k + derivatives)? * rising(&(k + 1).into(), derivatives))
        });
        each.collect()
    }

    fn coefficient(&self, k: usize) -> Option<Expr> {
        let index = Expr::from(k);
        Some(match self {
            Self::Hypergeometric(above, below) => {
                let all = |list: &[Expr]| list.iter().map(|a| rising(a, k)).product::<Expr>();
                all(above) / all(below) / index.factorial()
            }
            Self::Stirling | Self::Lambert | Self::Polylog(_) if k == 0 => Expr::zero(),
            Self::Stirling => -(-&index).apply(Zeta) / index,
            Self::Lambert => (-&index).pow(k - 1) / index.factorial(),
            Self::BesselLogarithm(n) => {
                let digammas = (&index + 1).apply(Digamma) + (&index + *n + 1).apply(Digamma);
                digammas / index.factorial() / (index + *n).factorial()
            }
            Self::Polylog(s) => index.pow(-s),
            Self::PolylogAtOne(n) if *n == k as i64 + 1 => Expr::zero(),
            Self::PolylogAtOne(n) => (*n - &index).apply(Zeta) / index.factorial(),
            Self::ZetaAtOne => (k == 0).then(|| Expr::constant(Constant::EulerGamma))?,
        })
    }
}
