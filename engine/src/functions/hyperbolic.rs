//! The hyperbolic functions and their inverses.

use veracas_parser::Function::{self, *};

use super::{over_i, pole};
use crate::Expr;

pub(super) fn direct(function: Function, x: &Expr) -> Option<Expr> {
    if x.infinite_sign() == Some(1) {
        return Some(match function {
            Sinh | Cosh => Expr::infinity(),
            Tanh | Coth => Expr::one(),
            _ => Expr::zero(),
        });
    }
    if let Some(y) = over_i(x) {
        return Some(match function {
            Sinh => Expr::i() * y.sin(),
            Cosh => y.cos(),
            Tanh => Expr::i() * y.tan(),
            Coth => -Expr::i() * y.apply(Cot),
            Sech => y.apply(Sec),
            _ => -Expr::i() * y.apply(Csc),
        });
    }
    let (sinh, cosh) = match (x.as_unary(), function) {
        _ if x.is_zero() => (Expr::zero(), Expr::one()),
        _ if x.has_infinity() => return None,
        (Some((Asinh, u)), _) => (u.clone(), (u.pow(2) + 1).sqrt()),
        (Some((Acosh, u)), _) => ((u - 1).sqrt() * (u + 1).sqrt(), u.clone()),
        (Some((Atanh, u)), _) => {
            let cosh = (1 - u.pow(2)).sqrt().recip();
            (u * &cosh, cosh)
        }
        (Some((Log, u)), _) if u.is_number() => ((u - u.recip()) / 2, (u + u.recip()) / 2),
        (Some((Acoth, u)), Coth) | (Some((Asech, u)), Sech) | (Some((Acsch, u)), Csch) => {
            return Some(u.clone());
        }
        _ => return None,
    };
    Some(match function {
        Sinh => sinh,
        Cosh => cosh,
        Tanh => sinh / cosh,
        Coth => cosh / sinh,
        Sech => cosh.recip(),
        _ => sinh.recip(),
    })
}

pub(super) fn inverse(function: Function, x: &Expr) -> Option<Expr> {
    match (function, x.as_i64()) {
        (Asinh | Atanh, Some(0)) | (Acosh | Asech, Some(1)) => Some(Expr::zero()),
        (Atanh | Acoth, Some(1 | -1)) | (Asech | Acsch, Some(0)) => pole(),
        (Acosh, Some(0 | -1)) => Some(Expr::i() * x.acos()),
        (Asinh | Acosh, _) if x.infinite_sign() == Some(1) => Some(Expr::infinity()),
        (Acoth | Acsch, _) if x.infinite_sign().is_some() => Some(Expr::zero()),
        _ => None,
    }
}
