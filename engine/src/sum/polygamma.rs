//! Sums of rational functions, through partial fractions and the polygamma functions.
//!
//! Reference: NIST DLMF, sections 5.4, 5.5 and 5.15.

use veracas_parser::Function::{Cot, Coth, Digamma, Harmonic, Polygamma};
use veracas_parser::{Constant, Name, Side};

use super::{Summer, not_found};
use crate::poly::RationalFunction;
use crate::rational::{coefficients, fraction_in};
use crate::series::expansion;
use crate::simplify::complex_parts;
use crate::solve::polynomial_roots;
use crate::{Expr, Stop, distribute, nth_derivative};

/// An argument is moved by no more steps than this.
const LONGEST_SHIFT: i64 = 400;
/// Gauss's formula is not used for a larger denominator.
const FINEST_FRACTION: i64 = 12;

/// A formula in larger roots, such as Cardano's, says less than its digits.
const LARGEST_ROOT: usize = 32;

/// `coefficient/(k + offset)^power`.
#[derive(Clone, Debug)]
pub(super) struct Pole {
    pub coefficient: Expr,
    pub offset: Expr,
    pub power: i64,
}

/// A multiple of `polygamma(order, argument)`.
struct Value {
    coefficient: Expr,
    order: i64,
    argument: Expr,
}

impl Pole {
    /// Its antidifference at `k`, times `sign`.
    fn antidifference(&self, k: Expr, sign: i64) -> Value {
        let order = self.power - 1;
        Value {
            coefficient: &self.coefficient * sign * Expr::from(-1).pow(order)
                / Expr::from(order).factorial(),
            order,
            argument: k + &self.offset,
        }
    }
}

impl Summer<'_> {
    /// The polynomial part and the poles of a rational function.
    pub(super) fn partial_fractions(&self, rational: &Expr) -> Result<(Expr, Vec<Pole>), Stop> {
        let (k, context) = (&self.k, &self.context.forgetting(&self.k));
        let (kernels, fraction) = fraction_in(rational, k, context)?.ok_or_else(not_found)?;
        let (whole, parts) = fraction.apart(0, context.budget)?;
        let mut poles = Vec::new();
        for part in parts {
            let (base, above) = (
                kernels.expr(&part.base),
                kernels.expr_of_fraction(&part.numerator),
            );
            let power = i64::from(part.power);
            if let Some([offset, slope]) = coefficients(&base, k, context)?.as_deref() {
                poles.push(Pole {
                    coefficient: above / slope.pow(power),
                    offset: offset / slope,
                    power,
                });
                continue;
            }
            if part.base.degree(0) > 4 {
                return Err(not_found());
            }
            let slope = kernels.expr_of_fraction(&RationalFunction::from(part.base.derivative(0)));
            for (root, _) in polynomial_roots(&base, k, context)? {
                if root.size() > LARGEST_ROOT || root.any(|part| part.binder().is_some()) {
                    return Err(not_found());
                }
                let terms = match power {
                    1 => vec![((-1).into(), (&above / &slope).substitute(k, &root))],
                    _ => {
                        expansion(
                            &(&above / base.pow(power)),
                            k,
                            &root,
                            Side::Right,
                            -1,
                            context,
                        )?
                        .terms
                    }
                };
                for (exponent, coefficient) in terms {
                    let power = Expr::from(-exponent).as_i64().ok_or_else(not_found)?;
                    poles.push(Pole {
                        coefficient,
                        offset: distribute(&-&root, context)?,
                        power,
                    });
                }
            }
        }
        Ok((kernels.expr_of_fraction(&whole), poles))
    }

    pub(super) fn finite_poles(
        &self,
        poles: &[Pole],
        from: &Expr,
        to: &Expr,
    ) -> Result<Expr, Stop> {
        let mut values = Vec::new();
        for pole in poles {
            // Counted from the other end, `1/(n - k)` stays clear of the poles of polygamma.
            if pole.offset.looks_negative() && !pole.offset.is_constant() {
                let mirrored = Pole {
                    coefficient: &pole.coefficient * Expr::from(-1).pow(pole.power),
                    offset: -&pole.offset,
                    power: pole.power,
                };
                values.extend([
                    mirrored.antidifference(1 - from, 1),
                    mirrored.antidifference(-to, -1),
                ]);
            } else {
                values.extend([
                    pole.antidifference(to + 1, 1),
                    pole.antidifference(from.clone(), -1),
                ]);
            }
        }
        self.combined(values)
    }

    /// The sum to infinity, which is known to converge.
    pub(super) fn rational_series(&self, rational: &Expr, from: &Expr) -> Result<Expr, Stop> {
        let (_, poles) = self.partial_fractions(rational)?;
        self.combined(
            poles
                .iter()
                .map(|pole| pole.antidifference(from.clone(), -1))
                .collect(),
        )
    }

    /// Brings arguments that differ by integers, or add up to one, to the same argument.
    fn combined(&self, values: Vec<Value>) -> Result<Expr, Stop> {
        let mut seen: Vec<(i64, Expr)> = Vec::new();
        let mut terms = Vec::new();
        for Value {
            coefficient,
            order,
            argument,
        } in values
        {
            let steps = Expr::from(argument.split_offset().0.ceil()) - 1;
            let is_near = steps
                .as_i64()
                .is_some_and(|steps| steps.abs() <= LONGEST_SHIFT);
            let base = if is_near {
                &argument - steps
            } else {
                argument.clone()
            };
            let mirror = seen.iter().find(|(own, other)| {
                *own == order
                    && *other != base
                    && (other + &base).as_i64().is_some_and(|sum| sum.abs() <= 2)
            });
            let value = match mirror {
                Some((_, other)) => {
                    let t = Name::from("%t");
                    let cotangent = (Expr::pi() * &t).apply(Cot) * Expr::pi();
                    let cotangent = nth_derivative(&cotangent, &t, order as u32, &self.context)?;
                    Expr::from(-1).pow(order)
                        * (self.polygamma(order, other)
                            + self.in_real_functions(&cotangent.substitute(&t, other))?)
                        + recurrence(order, &(1 - other), &argument)
                }
                None => {
                    let value = self.polygamma(order, &base) + recurrence(order, &base, &argument);
                    seen.push((order, base));
                    value
                }
            };
            terms.push(coefficient * value);
        }
        distribute(&Expr::add(terms).defined()?, &self.context)
    }

    /// Writes each cotangent of a complex number in functions of its two parts.
    fn in_real_functions(&self, expr: &Expr) -> Result<Expr, Stop> {
        expr.try_transform(|node| {
            let Some(angle) = node.argument_of(Cot).filter(|angle| angle.has_i()) else {
                return Ok(node.clone());
            };
            let Some((re, im)) = complex_parts(&distribute(angle, &self.context)?, &self.context)
            else {
                return Ok(node.clone());
            };
            let (re, twice) = (re * 2, &im * 2);
            Ok(match re.cos().as_i64() {
                Some(1) => -Expr::i() * im.apply(Coth),
                Some(-1) => -Expr::i() * im.tanh(),
                _ => (re.sin() - Expr::i() * twice.sinh()) / (twice.cosh() - re.cos()),
            })
        })
    }

    fn polygamma(&self, order: i64, x: &Expr) -> Expr {
        let (euler, pi) = (Expr::constant(Constant::EulerGamma), Expr::pi());
        match (order, x.as_ratio()) {
            (0, Some((p, q @ 3..=FINEST_FRACTION))) if (1..q).contains(&p) => {
                let logs =
                    (1..=(q - 1) / 2).map(|n| (&pi * x * 2 * n).cos() * (&pi * n / q).sin().log());
                logs.sum::<Expr>() * 2
                    - euler
                    - Expr::from(2 * q).log()
                    - (&pi * x).apply(Cot) * pi / 2
            }
            (1, Some((p @ (1 | 3), 4))) => {
                pi.pow(2) + Expr::constant(Constant::Catalan) * (16 - 8 * p)
            }
            (0, _) if self.context.is_integer(x) => (x - 1).apply(Harmonic) - euler,
            (0, _) => x.apply(Digamma),
            _ => Expr::call(Polygamma, [order.into(), x.clone()]),
        }
    }
}

/// `polygamma(order, to) - polygamma(order, from)`, where they are an integer apart.
fn recurrence(order: i64, from: &Expr, to: &Expr) -> Expr {
    let steps = (to - from).as_i64().unwrap_or(0);
    let terms = (steps.min(0)..steps.max(0)).map(|j| (from + j).pow(-order - 1));
    terms.sum::<Expr>() * steps.signum() * Expr::from(-1).pow(order) * Expr::from(order).factorial()
}
