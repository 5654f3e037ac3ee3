//! Symbolic differentiation. The result is right wherever the derivative exists.

use rustc_hash::FxHashMap;
use veracas_parser::Function::{self, *};
use veracas_parser::Name;
use veracas_parser::Relation::{Equal, Greater, GreaterEqual, Less, LessEqual};

use crate::simplify::is_too_big;
use crate::{Context, Expr, Kind, Stop, distribute};

pub fn derivative(expr: &Expr, var: &Name, context: &Context) -> Result<Expr, Stop> {
    Differentiator {
        var,
        context,
        known: FxHashMap::default(),
    }
    .of(expr)
}

pub fn nth_derivative(
    expr: &Expr,
    var: &Name,
    order: u32,
    context: &Context,
) -> Result<Expr, Stop> {
    let mut differentiator = Differentiator {
        var,
        context,
        known: FxHashMap::default(),
    };
    let mut result = expr.clone();
    for _ in 0..order {
        context.budget.poll()?;
        if result.is_zero() {
            break;
        }
        result = differentiator.of(&result)?;
        // Like terms meet only when multiplied out, and without that high orders swell.
        if order > 2 && !is_too_big(&result) {
            let flat = distribute(&result, context)?;
            result = std::cmp::min_by_key(result, flat, Expr::size);
        }
    }
    Ok(result)
}

struct Differentiator<'a> {
    var: &'a Name,
    context: &'a Context<'a>,
    known: FxHashMap<Expr, Expr>,
}

impl Differentiator<'_> {
    fn of(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        if let Some(done) = self.known.get(expr) {
            return Ok(done.clone());
        }
        let is_bare =
            |node: &Expr| matches!(node.kind(), Kind::Unknown { args, .. } if args.is_empty());
        if !expr.contains(self.var) && !expr.is_undefined() && !expr.any(is_bare) {
            return Ok(Expr::zero());
        }
        self.context.budget.poll()?;
        let done = self.of_node(expr)?;
        self.known.insert(expr.clone(), done.clone());
        Ok(done)
    }

    fn of_node(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        match expr.kind() {
            Kind::Number(_) | Kind::Constant(_) => Ok(Expr::zero()),
            Kind::Symbol(_) => Ok(Expr::one()),
            Kind::Undefined(_) => Ok(expr.clone()),
            Kind::Add(terms) => terms.iter().map(|term| self.of(term)).sum(),
            Kind::Mul(factors) => self.chain(factors, |k| {
                Ok(factors[..k]
                    .iter()
                    .chain(&factors[k + 1..])
                    .cloned()
                    .product())
            }),
            Kind::Pow(base, exponent) => {
                self.chain(&[base.clone(), exponent.clone()], |k| match k {
                    0 => Ok(exponent * base.pow(exponent - 1)),
                    _ if base.is_zero() => Ok(Expr::zero()),
                    _ => Ok(expr * base.log()),
                })
            }
            Kind::Call(function, args) => self.of_call(expr, *function, args),
            Kind::Unknown { args, .. } if args.is_empty() => Err(Stop::unsupported(
                "a primed name with no argument cannot be differentiated",
            )),
            Kind::Unknown { name, orders, args } => self.chain(args, |k| {
                let mut orders = orders.clone();
                orders[k] = orders[k].saturating_add(1);
                Ok(Expr::unknown(name.clone(), orders, args.clone()))
            }),
            Kind::Piecewise(pieces) => {
                let each = pieces
                    .iter()
                    .map(|(value, when)| Ok((self.of(value)?, when.clone())));
                Ok(Expr::piecewise(each.collect::<Result<Vec<_>, Stop>>()?))
            }
            Kind::RootOf {
                polynomial, var, ..
            } => Ok(self.root_velocity(polynomial, var)?.substitute(var, expr)),
            Kind::RootSum {
                polynomial,
                var,
                body,
            } => {
                let mut slope = self.of(body)?;
                if polynomial.contains(self.var) {
                    slope += derivative(body, var, self.context)?
                        * self.root_velocity(polynomial, var)?;
                }
                Ok(Expr::root_sum(polynomial.clone(), var.clone(), slope))
            }
            Kind::Boolean(_)
            | Kind::Compare(..)
            | Kind::Member(..)
            | Kind::Not(_)
            | Kind::And(_)
            | Kind::Or(_) => Err(Stop::unsupported("a formula has no derivative")),
        }
    }

    /// The chain rule. `partial` is asked only about the arguments that vary.
    fn chain(
        &mut self,
        args: &[Expr],
        partial: impl Fn(usize) -> Result<Expr, Stop>,
    ) -> Result<Expr, Stop> {
        let mut terms = Vec::new();
        for (k, arg) in args.iter().enumerate() {
            let inner = self.of(arg)?;
            if !inner.is_zero() {
                self.context.budget.poll()?;
                terms.push(partial(k)? * inner);
            }
        }
        Ok(Expr::add(terms))
    }

    /// How a simple root `root` of `polynomial` moves with the variable.
    fn root_velocity(&mut self, polynomial: &Expr, root: &Name) -> Result<Expr, Stop> {
        Ok(-self.of(polynomial)? / derivative(polynomial, root, self.context)?)
    }

    fn of_call(&mut self, call: &Expr, function: Function, args: &[Expr]) -> Result<Expr, Stop> {
        let u = &args[0];
        if matches!(function, Min | Max) {
            let beats = if function == Min {
                LessEqual
            } else {
                GreaterEqual
            };
            let pieces = args.iter().enumerate().map(|(k, arg)| {
                let wins = args[k + 1..].iter().map(|later| arg.compare(beats, later));
                Ok((self.of(arg)?, Expr::and(wins)))
            });
            return Ok(Expr::piecewise(pieces.collect::<Result<Vec<_>, Stop>>()?));
        }
        let is_analytic = !matches!(function, Abs | Sign | Re | Im | Arg | Conjugate);
        if is_analytic || self.context.signs(u).is_real() {
            return self.chain(args, |k| {
                partial(call, function, args, k).ok_or_else(|| {
                    Stop::Unsupported(format!(
                        "{call} has no known derivative in argument {}",
                        k + 1
                    ))
                })
            });
        }
        if !self.context.signs(&self.var.into()).is_real() {
            return Err(Stop::Unsupported(format!(
                "{call} has no complex derivative"
            )));
        }
        let slope = self.of(u)?;
        Ok(match function {
            Abs => (u.apply(Conjugate) * slope).apply(Re) / call,
            Arg => (slope / u).apply(Im),
            Sign => Expr::i() * call * (slope / u).apply(Im),
            _ => slope.apply(function),
        })
    }
}

/// The derivative of `call` in its argument `k`; for `abs` and its kin, along the real line.
fn partial(call: &Expr, function: Function, args: &[Expr], k: usize) -> Option<Expr> {
    let (u, z) = (&args[0], args.last()?);
    let is_last = k + 1 == args.len();
    let root_pi = || Expr::pi().sqrt();
    let psi = |x: Expr| x.apply(Digamma);
    let with_first = |first: Expr| Expr::call(function, [first, z.clone()]);
    Some(match function {
        Sqrt => (call * 2).recip(),
        Exp => call.clone(),
        Cbrt => call.pow(-2) / 3,
        RealRoot if k == 0 => call / (u * z),
        Log => u.recip(),
        Sin => u.cos(),
        Cos => -u.sin(),
        Tan => call.pow(2) + 1,
        Cot => -call.pow(2) - 1,
        Sec => call * u.tan(),
        Csc => -call * u.apply(Cot),
        Asin => (1 - u.pow(2)).sqrt().recip(),
        Acos => -(1 - u.pow(2)).sqrt().recip(),
        Atan => (u.pow(2) + 1).recip(),
        Acot => -(u.pow(2) + 1).recip(),
        Asec => (u.pow(2) * (1 - u.pow(-2)).sqrt()).recip(),
        Acsc => -(u.pow(2) * (1 - u.pow(-2)).sqrt()).recip(),
        Atan2 => (if k == 0 { z.clone() } else { -u }) / (u.pow(2) + z.pow(2)),
        Sinh => u.cosh(),
        Cosh => u.sinh(),
        Tanh | Coth => 1 - call.pow(2),
        Sech => -call * u.tanh(),
        Csch => -call * u.apply(Coth),
        Asinh => (u.pow(2) + 1).sqrt().recip(),
        Acosh => ((u - 1).sqrt() * (u + 1).sqrt()).recip(),
        Atanh | Acoth => (1 - u.pow(2)).recip(),
        Asech => -(u.pow(2) * (u.recip() - 1).sqrt() * (u.recip() + 1).sqrt()).recip(),
        Acsch => -(u.pow(2) * (u.pow(-2) + 1).sqrt()).recip(),
        Abs => u.sign(),
        Re | Conjugate => Expr::one(),
        Sign | Im | Arg | Heaviside | Floor | Ceiling | Trunc | Round => Expr::zero(),
        Mod if k == 0 => Expr::one(),
        Mod => -(u / z).floor(),
        Factorial => call * psi(u + 1),
        Binomial if k == 0 => match z.as_i64() {
            Some(count @ 0..=64) => {
                let without = |skip| {
                    (0..count)
                        .filter(|j| *j != skip)
                        .map(|j| u - j)
                        .product::<Expr>()
                };
                (0..count).map(without).sum::<Expr>() / z.factorial()
            }
            _ => call * (psi(u + 1) - psi(u - z + 1)),
        },
        Binomial => call * (psi(u - z + 1) - psi(z + 1)),
        Multinomial => call * (psi(Expr::add(args.to_vec()) + 1) - psi(&args[k] + 1)),
        CatalanNumber => call * (psi(u + Expr::ratio(1, 2)) - psi(u + 2) + Expr::from(4).log()),
        Harmonic if args.len() == 1 => Expr::call(Polygamma, [Expr::one(), u + 1]),
        Gamma => call * psi(u.clone()),
        LogGamma => psi(u.clone()),
        Digamma => Expr::call(Polygamma, [Expr::one(), u.clone()]),
        Polygamma if is_last => with_first(u + 1),
        Beta => call * (psi(args[k].clone()) - psi(u + z)),
        UpperGamma if is_last => -z.pow(u - 1) * (-z).exp(),
        LowerGamma if is_last => z.pow(u - 1) * (-z).exp(),
        Zeta if k == 1 => -u * with_first(u + 1),
        Polylog if is_last => with_first(u - 1) / z,
        Erf => (-u.pow(2)).exp() * 2 / root_pi(),
        Erfc => (-u.pow(2)).exp() * -2 / root_pi(),
        Erfi => u.pow(2).exp() * 2 / root_pi(),
        ErfInv => call.pow(2).exp() * root_pi() / 2,
        FresnelS => (Expr::pi() * u.pow(2) / 2).sin(),
        FresnelC => (Expr::pi() * u.pow(2) / 2).cos(),
        Ei => u.exp() / u,
        ExpInt if is_last => -with_first(u - 1),
        Li => u.log().recip(),
        Si => u.sin() / u,
        Ci => u.cos() / u,
        Shi => u.sinh() / u,
        Chi => u.cosh() / u,
        LambertW if k == 0 => call / (u * (call + 1)),
        BesselJ | BesselY | BesselK if is_last && u.is_zero() => -with_first(Expr::one()),
        BesselI if is_last && u.is_zero() => with_first(Expr::one()),
        BesselJ | BesselY if is_last => (with_first(u - 1) - with_first(u + 1)) / 2,
        BesselI if is_last => (with_first(u - 1) + with_first(u + 1)) / 2,
        BesselK if is_last => -(with_first(u - 1) + with_first(u + 1)) / 2,
        AiryAi | AiryBi => airy_slope(function, u),
        Hyp2f1 if is_last => {
            let (b, c) = (&args[1], &args[2]);
            u * b / c * Expr::call(Hyp2f1, [u + 1, b + 1, c + 1, z.clone()])
        }
        AppellF1 if k >= 4 => {
            let mut raised = args.to_vec();
            for at in [0, k - 3, 3] {
                raised[at] += 1;
            }
            u * &args[k - 3] / &args[3] * Expr::call(AppellF1, raised)
        }
        EllipticK | EllipticF | EllipticE | EllipticPi => elliptic_partial(call, function, args, k),
        Min | Max | RealRoot | Gcd | Lcm | Factorial2 | Stirling1 | Stirling2 | Bell
        | Partitions | Fibonacci | Lucas | Harmonic | Polygamma | UpperGamma | LowerGamma
        | Zeta | Polylog | ExpInt | LambertW | BesselJ | BesselY | BesselI | BesselK | Hyp2f1
        | AppellF1 => {
            return None;
        }
    })
}

/// There is no `Ai'` or `Bi'` among the functions, so they are written in Bessel functions of
/// order 2/3, on each half of the real line.
fn airy_slope(function: Function, x: &Expr) -> Expr {
    let bessel = |kind, sign: i64, x: &Expr| {
        Expr::call(
            kind,
            [Expr::ratio(2 * sign, 3), x.pow(Expr::ratio(3, 2)) * 2 / 3],
        )
    };
    let (root, y) = (Expr::from(3).sqrt(), -x);
    let at_zero = (Expr::from(3).pow(Expr::ratio(1, 3)) * Expr::ratio(1, 3).gamma()).recip();
    let (right, left, middle) = match function {
        AiryAi => (
            -x * bessel(BesselK, 1, x) / (Expr::pi() * &root),
            &y * (bessel(BesselJ, 1, &y) - bessel(BesselJ, -1, &y)) / 3,
            -at_zero,
        ),
        _ => (
            x * (bessel(BesselI, 1, x) + bessel(BesselI, -1, x)) / &root,
            &y * (bessel(BesselJ, 1, &y) + bessel(BesselJ, -1, &y)) / &root,
            at_zero * &root,
        ),
    };
    Expr::piecewise([
        (right, x.compare(Greater, 0)),
        (left, x.compare(Less, 0)),
        (middle, x.compare(Equal, 0)),
    ])
}

/// A complete integral is the incomplete one at `pi/2`, where the boundary terms vanish.
fn elliptic_partial(call: &Expr, function: Function, args: &[Expr], k: usize) -> Expr {
    let (n, m) = (&args[0], &args[args.len() - 1]);
    let is_complete = args.len() == if function == EllipticPi { 2 } else { 1 };
    let phi = if is_complete {
        Expr::pi() / 2
    } else {
        args[args.len() - 2].clone()
    };
    let first = Expr::call(EllipticF, [phi.clone(), m.clone()]);
    let second = Expr::call(EllipticE, [phi.clone(), m.clone()]);
    let (square, double) = (phi.sin().pow(2), (&phi * 2).sin());
    let delta = (1 - m * &square).sqrt();
    match (function, k + 1 == args.len()) {
        (EllipticE, true) => (second - first) / (m * 2),
        (EllipticE, false) => delta,
        (EllipticPi, true) => {
            (second / (m - 1) + call - m * double / ((m - 1) * delta * 2)) / ((n - m) * 2)
        }
        (EllipticPi, false) if k == 0 => {
            let boundary = n * delta * double / ((1 - n * square) * 2);
            (second + (m - n) * first / n + (n.pow(2) - m) * call / n - boundary)
                / ((m - n) * (n - 1) * 2)
        }
        (EllipticPi, false) => ((1 - n * square) * delta).recip(),
        (_, true) => second / (m * (1 - m) * 2) - first / (m * 2) - double / ((1 - m) * delta * 4),
        (_, false) => delta.recip(),
    }
}
