//! Functions of the sine and cosine of one angle, circular or hyperbolic: Bioche's rules choose the
//! sine, the cosine or the tangent as the new variable, and else the tangent of the half angle.

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use super::shapes::{
    as_radical, common_measure, is_polynomial, is_rational, nodes_with, partition, rewrite,
};
use crate::poly::{Poly, RationalFunction};
use crate::rational::Kernels;
use crate::rewrite::angles::{CIRCULAR, Family, HYPERBOLIC};
use crate::{Expr, Kind, Signs, Stop};

const HIGHEST_MULTIPLE: i64 = 24;

/// An integrand as a function of the symbols `sin` and `cos`, to be integrated in `angle`.
pub(super) struct Circular {
    pub family: Family,
    pub angle: Expr,
    pub sin: Name,
    pub cos: Name,
    pub g: Expr,
}

/// A new variable `t`, in which the integrand still has the symbol `other`, whose square is rational in `t`.
struct Chart {
    t: Name,
    back: Expr,
    g: Expr,
    other: Name,
    other_back: Expr,
    square: Expr,
    is_tangent: bool,
}

/// How many poles, with multiplicity, partial fractions would have to part.
fn poles_apart_from_zero(g: &Expr, t: &Name) -> i64 {
    let order = |factor: &Expr| {
        factor
            .as_power()
            .1
            .as_i64()
            .filter(|_| factor.base().is_sum() && factor.contains(t))
    };
    g.factors()
        .iter()
        .filter_map(order)
        .map(|order| (-order).max(0))
        .sum()
}

impl Integrator<'_> {
    pub fn trigonometric(&mut self, f: &Expr, x: &Name) -> Found {
        for family in [CIRCULAR, HYPERBOLIC] {
            let calls = nodes_with(f, x, |node| {
                family
                    .read(node)
                    .is_some_and(|(angle, ..)| is_polynomial(angle, x))
            });
            if calls.is_empty() {
                continue;
            }
            // A product of waves of several frequencies is shortest as a sum of waves.
            let plain = family.to_sin_cos(f);
            let is_wave = |factor: &Expr| {
                family.read(factor.base()).is_some()
                    && factor.as_power().1.as_i64().is_some_and(|count| count > 0)
            };
            let has_one_angle = calls
                .iter()
                .all(|call| call.children() == calls[0].children());
            let is_even = plain.factors().iter().all(|factor| {
                factor
                    .as_power()
                    .1
                    .as_i64()
                    .is_some_and(|count| count % 2 == 0)
            });
            if plain.factors().iter().all(is_wave) && (is_even || !has_one_angle) {
                let sum = family.linearise(&plain, &self.context)?;
                return self.integrate(&sum, x);
            }
            if let Some(circular) = self.in_one_angle(f, &calls, family, x)? {
                return self.by_bioche(&circular);
            }
        }
        Ok(None)
    }

    fn in_one_angle(
        &mut self,
        f: &Expr,
        calls: &[Expr],
        family: Family,
        x: &Name,
    ) -> Result<Option<Circular>, Stop> {
        let mut slopes = Vec::new();
        for call in calls {
            slopes.push(need!(self.linear(call.children()[0], x)?).0);
        }
        let (slope, multiples) = need!(common_measure(&slopes, &self.context)?);
        if multiples
            .iter()
            .any(|multiple| multiple.abs() > HIGHEST_MULTIPLE)
        {
            return Ok(None);
        }
        let angle = calls[0].children()[0] / multiples[0];
        let ((sin, s), (cos, c)) = (
            self.fresh(Signs::REAL),
            self.fresh(if family == CIRCULAR {
                Signs::REAL
            } else {
                Signs::POSITIVE
            }),
        );
        let mut pairs = Vec::new();
        for (call, multiple) in calls.iter().zip(multiples) {
            let (own, of_sin, of_cos) = need!(family.read(call));
            let offset = self.expanded(&(own - &angle * multiple))?;
            let turned = family.multiple(&(s.clone(), c.clone()), multiple, &self.context)?;
            let (sin, cos) = family.add(&turned, &family.pair(&offset), &self.context)?;
            pairs.push((call.clone(), sin.pow(of_sin) * cos.pow(of_cos)));
        }
        let g = f.replace_all(&pairs) / slope;
        Ok((!g.contains(x)).then_some(Circular {
            family,
            angle,
            sin,
            cos,
            g,
        }))
    }

    fn by_bioche(&mut self, circular: &Circular) -> Found {
        let charts = self.charts(circular);
        // The root of a polynomial in the sine is in Legendre's form already, and the tangent would take it out of that.
        let is_legendre = |node: &Expr| {
            as_radical(node).is_some_and(|(base, _)| {
                base.is_sum()
                    && is_polynomial(base, &circular.sin)
                    && is_polynomial(base, &circular.cos)
            })
        };
        if self.is_bold
            && circular.family == CIRCULAR
            && circular.g.factors().iter().any(is_legendre)
        {
            let has_cosine = circular
                .g
                .factors()
                .iter()
                .any(|factor| is_legendre(factor) && !factor.contains(&circular.sin));
            if let Some(found) =
                self.with_signed_root(&charts[usize::from(has_cosine)], circular)?
            {
                return Ok(Some(found));
            }
        }
        let mut exact = Vec::new();
        for chart in &charts {
            exact.extend(
                self.eliminate(&chart.g, &chart.other, &chart.square)?
                    .map(|g| (g, chart)),
            );
        }
        exact.sort_by_key(|(g, chart)| (poles_apart_from_zero(g, &chart.t), g.size()));
        for (g, chart) in exact {
            if let Some(found) = self.integrate(&g, &chart.t)? {
                return self
                    .leave_chart(&found, chart, circular, is_rational(&g, &chart.t))
                    .map(Some);
            }
        }
        if is_rational(&circular.g, &circular.sin) && is_rational(&circular.g, &circular.cos) {
            return if circular.family == CIRCULAR {
                self.by_half_angle(circular)
            } else {
                Ok(None)
            };
        }
        let mut charts = Vec::from(charts);
        charts.sort_by_key(|chart| !is_rational(&chart.g, &chart.other));
        for chart in &charts {
            if let Some(found) = self.with_signed_root(chart, circular)? {
                return Ok(Some(found));
            }
        }
        if circular.family == CIRCULAR {
            self.by_half_angle(circular)
        } else {
            Ok(None)
        }
    }

    fn charts(&mut self, circular: &Circular) -> [Chart; 3] {
        let Circular {
            family,
            angle,
            sin,
            cos,
            g,
        } = circular;
        let (s, c, sign) = (Expr::from(sin), Expr::from(cos), family.sign);
        let (sine, cosine) = family.pair(angle);
        let (t, tangent) = self.fresh(Signs::REAL);
        let chart =
            |t: &Name, back: &Expr, g, other: &Name, other_back: &Expr, square, is_tangent| Chart {
                t: t.clone(),
                back: back.clone(),
                g,
                other: other.clone(),
                other_back: other_back.clone(),
                square,
                is_tangent,
            };
        let in_tangent = g.substitute(sin, &(&tangent * &c)) * c.pow(2);
        [
            chart(sin, &sine, g / &c, cos, &cosine, 1 - s.pow(2) * sign, false),
            chart(
                cos,
                &cosine,
                g / &s * -sign,
                sin,
                &sine,
                (1 - c.pow(2)) * sign,
                false,
            ),
            chart(
                &t,
                &angle.apply(family.tan),
                in_tangent,
                cos,
                &cosine,
                (1 + tangent.pow(2) * sign).recip(),
                true,
            ),
        ]
    }

    fn leave_chart(
        &mut self,
        found: &Expr,
        chart: &Chart,
        circular: &Circular,
        is_of_rational: bool,
    ) -> Result<Expr, Stop> {
        if chart.is_tangent && is_of_rational {
            return self.leave_tangent(found, &chart.t, &circular.angle, circular.family);
        }
        Ok(found.substitute(&chart.t, &chart.back))
    }

    /// Writes the other symbol as a sign times a square root, and takes the sign for a constant.
    fn with_signed_root(&mut self, chart: &Chart, circular: &Circular) -> Found {
        let (sign_name, sign) = self.fresh(Signs::REAL);
        let (radicand, half) = if chart.is_tangent {
            (chart.square.recip(), -1)
        } else {
            (chart.square.clone(), 1)
        };
        let inner = self.eliminate_inside(&chart.g, &chart.other, &chart.square)?;
        let (r, roots) = partition(&inner, |factor| is_rational(factor, &chart.other));
        if roots.any(|node| node.is_sum() && node.contains(&chart.other)) {
            return Ok(None);
        }
        let (other, mirrored) = (
            Expr::from(&chart.other),
            r.substitute(&chart.other, &-Expr::from(&chart.other)),
        );
        let even = need!(self.eliminate(&((&r + &mirrored) / 2), &chart.other, &chart.square)?);
        let odd =
            need!(self.eliminate(&((r - mirrored) / &other / 2), &chart.other, &chart.square)?);
        let g = (even * &roots + odd * other * roots)
            .substitute(&chart.other, &(&sign * radicand.pow(Expr::ratio(half, 2))));
        let without_squares = |expr: &Expr| {
            rewrite(expr, &sign_name, &|node| match node.kind() {
                Kind::Pow(base, exponent) if *base == sign => {
                    exponent.as_i64().map(|count| sign.pow(count.rem_euclid(2)))
                }
                _ => None,
            })
        };
        let found = need!(self.integrate(&without_squares(&g), &chart.t)?);
        let found = self.with_plain_amplitudes(&found, chart, circular, &sign);
        let unrooted = rewrite(&found, &chart.t, &|node| match node.kind() {
            Kind::Pow(base, exponent) if *base == radicand => (exponent * 2)
                .as_i64()
                .map(|count| (&sign * &chart.other_back).pow(count * half)),
            _ => None,
        });
        let found = without_squares(&self.expanded(&unrooted)?)
            .substitute(&sign_name, &(&chart.other_back / chart.other_back.abs()));
        self.leave_chart(&found, chart, circular, false).map(Some)
    }

    /// An elliptic integral whose amplitude is the arcsine of a sine is, but for a sign and a step, that of the angle.
    fn with_plain_amplitudes(
        &self,
        found: &Expr,
        chart: &Chart,
        circular: &Circular,
        sign: &Expr,
    ) -> Expr {
        if chart.is_tangent || circular.family != CIRCULAR {
            return found.clone();
        }
        let (t, quarter) = (Expr::from(&chart.t), Expr::pi() / 2);
        // `t` is the cosine of this angle, and `sign` is that of its sine.
        let angle = if chart.t == circular.cos {
            circular.angle.clone()
        } else {
            &quarter - &circular.angle
        };
        let amplitudes = [
            (t.asin(), &quarter - &angle),
            (((1 - &t) / 2).sqrt().asin(), &angle / 2),
            (((1 + &t) / 2).sqrt().asin(), quarter - angle / 2),
        ];
        found.transform(|node| {
            let Kind::Call(
                function @ (Function::EllipticE | Function::EllipticF | Function::EllipticPi),
                args,
            ) = node.kind()
            else {
                return node.clone();
            };
            // Above 1 the integral is not real beyond the first stretch, which the arcsine never leaves.
            if args
                .last()
                .is_some_and(|m| self.context.signs(&(m - 1)).is_nonnegative())
            {
                return node.clone();
            }
            let plain: Vec<Expr> = args
                .iter()
                .map(|arg| arg.replace_all(&amplitudes))
                .collect();
            let is_amplitude = |arg: &Expr| amplitudes.iter().any(|(known, _)| known == arg);
            if args.iter().any(is_amplitude) {
                sign * Expr::call(*function, plain)
            } else {
                node.clone()
            }
        })
    }

    /// Removes `symbol` from each argument and radicand that is even in it.
    fn eliminate_inside(
        &mut self,
        expr: &Expr,
        symbol: &Name,
        square: &Expr,
    ) -> Result<Expr, Stop> {
        if is_rational(expr, symbol) {
            return Ok(expr.clone());
        }
        let is_arithmetic = match expr.kind() {
            Kind::Pow(_, exponent) => exponent.as_integer().is_some(),
            kind => matches!(kind, Kind::Add(_) | Kind::Mul(_)),
        };
        expr.try_map(|child| {
            let even = if is_arithmetic {
                None
            } else {
                self.eliminate(child, symbol, square)?
            };
            even.map_or_else(|| self.eliminate_inside(child, symbol, square), Ok)
        })
    }

    /// `expr` without `symbol`, whose square is `square`, if it is even in it.
    pub fn eliminate(&mut self, expr: &Expr, symbol: &Name, square: &Expr) -> Found {
        if !expr.contains(symbol) {
            return Ok(Some(expr.clone()));
        }
        let inner = self.eliminate_inside(expr, symbol, square)?;
        // Factors without the symbol stay as they are written, for the methods that come next.
        let (free, bound) = inner.split_factors(symbol);
        if !is_rational(&bound, symbol) {
            return Ok(None);
        }
        let budget = self.context.budget;
        let mut kernels = Kernels::with_variables(&[symbol.into()], &[&bound, square]);
        let (fraction, square) = (
            kernels.fraction(&bound, &self.context)?,
            kernels.fraction(square, &self.context)?,
        );
        self.spend_on(&fraction)?;
        let relation =
            square.denominator() * Poly::variable(0).pow(2, budget)? - square.numerator();
        let lowered = |poly: &Poly| {
            RationalFunction::from(poly.clone())
                .div_rem(&relation, 0, budget)
                .map(|(_, rest)| rest)
        };
        match lowered(fraction.numerator())?
            .divided_by(&lowered(fraction.denominator())?, budget)?
        {
            Some(even) if !even.contains(0) => {
                Ok(Some(free * kernels.factored(&even, &self.context)?))
            }
            _ => Ok(None),
        }
    }
}
