//! What constructing a call works out: special values, poles and symmetries.

pub mod circular;
mod counting;
mod hyperbolic;
mod stepwise;
mod transcendental;

use veracas_numeric::{Budget, Exhausted};
use veracas_parser::Function;

use crate::{Expr, Kind};

macro_rules! unary {
    ($($method:ident $function:ident),*) => {$(
        pub fn $method(&self) -> Self {
            self.apply(Function::$function)
        }
    )*};
}

impl Expr {
    /// `args` has a valid count for the function. Huge factorials and the like are left as calls.
    pub fn call(function: Function, args: impl Into<Vec<Self>>) -> Self {
        let args = args.into();
        match evaluate(function, &args, None) {
            Ok(Some(value)) => value,
            _ => Self::raw(Kind::Call(function, args)),
        }
    }

    /// As [`Self::call`], but huge integers are worked out if the budget allows.
    pub fn try_call(
        function: Function,
        args: Vec<Self>,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let value = evaluate(function, &args, Some(budget))?;
        Ok(value.unwrap_or_else(|| Self::raw(Kind::Call(function, args))))
    }

    /// A call with this as its one argument.
    pub fn apply(&self, function: Function) -> Self {
        Self::call(function, [self.clone()])
    }

    unary!(log Log, sin Sin, cos Cos, tan Tan, asin Asin, acos Acos, atan Atan, sinh Sinh, cosh Cosh,
        tanh Tanh, abs Abs, sign Sign, floor Floor, factorial Factorial, gamma Gamma);
}

fn pole() -> Option<Expr> {
    Some(Expr::undefined("it takes a function at a pole"))
}

/// The other factor, if `i` is a factor of every term.
fn over_i(x: &Expr) -> Option<Expr> {
    let i = Expr::i();
    let is_imaginary = x.has_i() && x.terms().iter().all(|term| term.factors().contains(&i));
    is_imaginary.then(|| x.terms().iter().map(|term| term / &i).sum())
}

fn evaluate(
    function: Function,
    args: &[Expr],
    budget: Option<&Budget>,
) -> Result<Option<Expr>, Exhausted> {
    use Function::*;
    if let Some(undefined) = args.iter().find(|arg| arg.is_undefined()) {
        return Ok(Some(undefined.clone()));
    }
    let Some(x) = args.first() else {
        return Ok(None);
    };
    let is_odd = matches!(
        function,
        Sin | Tan
            | Cot
            | Csc
            | Asin
            | Atan
            | Acsc
            | Sinh
            | Tanh
            | Coth
            | Csch
            | Asinh
            | Atanh
            | Acsch
            | Sign
            | Re
            | Im
            | Conjugate
            | Trunc
            | Round
            | Erf
            | Erfi
            | ErfInv
            | FresnelS
            | FresnelC
            | Si
            | Shi
    );
    let is_even = matches!(function, Cos | Sec | Cosh | Sech | Abs);
    if (is_odd || is_even) && x.looks_negative() {
        let mirrored = (-x).apply(function);
        return Ok(Some(if is_odd { -mirrored } else { mirrored }));
    }
    Ok(match function {
        Sqrt => Some(x.sqrt()),
        Exp => Some(x.exp()),
        Cbrt => transcendental::real_root(x, &3.into()),
        RealRoot => args.get(1).and_then(|index| match index.as_i64() {
            Some(3) => Some(x.apply(Cbrt)),
            _ => transcendental::real_root(x, index),
        }),
        Log => transcendental::logarithm(x, args.get(1)),
        Sin | Cos | Tan | Cot | Sec | Csc => circular::direct(function, x),
        Asin | Acos | Atan | Acot | Asec | Acsc => circular::inverse(function, x),
        Atan2 => args.get(1).and_then(|across| circular::angle(x, across)),
        Sinh | Cosh | Tanh | Coth | Sech | Csch => hyperbolic::direct(function, x),
        Asinh | Acosh | Atanh | Acoth | Asech | Acsch => hyperbolic::inverse(function, x),
        Abs | Sign | Re | Im | Arg | Conjugate | Heaviside => stepwise::part(function, x),
        Floor | Ceiling | Trunc | Round => stepwise::rounded(function, x),
        Mod | Min | Max | Gcd | Lcm => stepwise::of_several(function, args),
        Factorial | Factorial2 | Binomial | Multinomial | CatalanNumber | Stirling1 | Stirling2
        | Bell | Partitions | Fibonacci | Lucas | Harmonic | Gamma | Beta => {
            counting::evaluate(function, args, budget)?
        }
        LogGamma | Digamma | Polygamma | UpperGamma | LowerGamma | Zeta | Polylog | Erf | Erfc
        | Erfi | ErfInv | FresnelS | FresnelC | Ei | ExpInt | Li | Si | Ci | Shi | Chi
        | LambertW | BesselJ | BesselY | BesselI | BesselK | AiryAi | AiryBi | Hyp2f1
        | AppellF1 | EllipticK | EllipticF | EllipticE | EllipticPi => {
            transcendental::special(function, args)
        }
    })
}
