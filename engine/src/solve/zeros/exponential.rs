//! Polynomials in exponentials. A factor in one exponential is solved as a polynomial, and one of
//! the form `R(x)*exp(g(x)) = 1` by Lambert's function (Corless et al., "On the Lambert W
//! function", 1996).

use std::collections::BTreeMap;

use veracas_numeric::integer::{gcd, lcm};
use veracas_numeric::{Integer, Rational};
use veracas_parser::{Function, Relation};

use super::{Attempt, Finder, Unknown, Zeros, stuck};
use crate::poly::Poly;
use crate::solve::kernels::{Kernels, factors, normal};
use crate::solve::oracle::Verdict;
use crate::solve::tidy::{as_rational, split_logarithms};
use crate::{Expr, Kind, Stop, derivative, expand};

const MOST_DEGREE: i64 = 400;

impl Finder<'_> {
    /// A power with an irrational or symbolic exponent is an exponential of a logarithm.
    pub(super) fn by_symbolic_powers(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        let powers = f.find_all(|node| matches!(node.kind(), Kind::Pow(base, exponent) if x.is_in(base) && !x.is_in(exponent) && !exponent.is_number()));
        if powers.is_empty() || !self.real {
            return Ok(None);
        }
        let (mut all, mut pairs, mut positive) = (Zeros::default(), Vec::new(), x.clone());
        for power in powers {
            let (base, exponent) = power.as_power();
            self.grant_positive_base(&base, &exponent, x)?;
            all.join(self.zeros(&base, x)?.edges());
            positive = positive.where_holds(&base.compare(Relation::Greater, 0));
            pairs.push((power, (exponent * base.log()).exp()));
        }
        all.join(self.zeros(&f.replace_all(&pairs), &positive)?);
        Ok(Some(all))
    }

    pub(super) fn by_exponentials(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        let f = f.transform(|node| {
            if x.is_in(node) {
                through_exp(node)
            } else {
                node.clone()
            }
        });
        let mut powers = Vec::new();
        f.descend(|node| match node.kind() {
            Kind::Pow(base, exponent) if !x.is_in(base) && x.is_in(exponent) => {
                powers.push(node.clone());
                false
            }
            Kind::Pow(_, exponent) => exponent.as_integer().is_some(),
            kind => matches!(kind, Kind::Add(_) | Kind::Mul(_)),
        });
        if powers.is_empty() {
            return Ok(None);
        }
        let (rewritten, symbols, rates) = self.over_basis(&f, &powers, x)?;
        let mut kernels = Kernels::starting_with(symbols.iter().cloned());
        let numerator = kernels.numerator(&rewritten, self.budget)?;
        if numerator.is_zero() {
            return Ok(Some(Zeros::everywhere()));
        }
        let plain = numerator
            .variables()
            .iter()
            .all(|&k| !x.is_in(kernels.get(k)));
        let pieces = match along_one_line(&numerator, rates.len()) {
            Some((_, coefficients))
                if plain || coefficients.len() == 2 && numerator.total_degree() > 20 =>
            {
                vec![numerator]
            }
            _ if numerator.total_degree() > MOST_DEGREE as u64 => return Ok(None),
            _ => numerator
                .factor(self.budget)?
                .factors
                .into_iter()
                .map(|(factor, _)| factor)
                .collect(),
        };
        let restore: Vec<_> = symbols
            .into_iter()
            .zip(rates.iter().map(Expr::exp))
            .collect();
        let mut all = Zeros::default();
        for piece in &pieces {
            let restored = |poly: &Poly| kernels.expr(poly).replace_all(&restore);
            let Some((direction, coefficients)) = along_one_line(piece, rates.len()) else {
                if pieces.len() == 1 {
                    return Ok(None);
                }
                all.join(self.zeros(&restored(piece), x)?);
                continue;
            };
            let exponent: Expr = rates
                .iter()
                .zip(direction)
                .map(|(rate, count)| rate * count)
                .sum();
            let coefficients: Vec<_> = coefficients.iter().map(restored).collect();
            all.join(match coefficients.as_slice() {
                [only] => self.zeros(only, x)?,
                _ if !coefficients.iter().any(|c| x.is_in(c)) => self
                    .each_root(coefficients, |finder, root| {
                        finder.invert_exponential(&Expr::e(), &exponent, root, x)
                    })?,
                [constant, slope] if self.real => {
                    self.exponential_equals(&exponent, constant, slope, x)?
                }
                _ => return Ok(None),
            });
        }
        Ok(Some(all))
    }

    /// `f` with each power as a monomial in new symbols, those symbols, and their logarithms.
    fn over_basis(
        &mut self,
        f: &Expr,
        powers: &[Expr],
        x: &Unknown,
    ) -> Result<(Expr, Vec<Expr>, Vec<Expr>), Stop> {
        let mut basis: Vec<(Expr, Vec<Rational>)> = Vec::new();
        let mut parts = Vec::new();
        for power in powers {
            let (base, exponent) = power.as_power();
            self.grant(base.compare(
                if self.real {
                    Relation::Greater
                } else {
                    Relation::NotEqual
                },
                0,
            ))?;
            let (offset, varying) = expand(&exponent, &self.oracle.context)?.split_terms(&x.name);
            let logarithm = split_logarithms(&base.log());
            let mut shares = Vec::new();
            for term in expand(&(varying * logarithm), &self.oracle.context)?.terms() {
                let mut place = None;
                for (k, (rate, _)) in basis.iter().enumerate() {
                    place =
                        place.or(as_rational(&(term / rate), self.oracle)?.map(|share| (k, share)));
                }
                let (k, share) = place.unwrap_or_else(|| {
                    basis.push((term.clone(), Vec::new()));
                    (basis.len() - 1, Rational::ONE)
                });
                basis[k].1.push(share.clone());
                shares.push((k, share));
            }
            parts.push((base.pow(offset), shares));
        }
        let units: Vec<Rational> = basis
            .iter()
            .map(|(_, shares)| common_measure(shares))
            .collect();
        let symbols: Vec<Expr> = basis
            .iter()
            .map(|_| Expr::symbol(self.oracle.fresh()))
            .collect();
        let pairs = powers.iter().zip(parts).map(|(power, (scale, shares))| {
            let monomial = shares
                .into_iter()
                .map(|(k, share)| symbols[k].pow(share / &units[k]));
            (power.clone(), monomial.product::<Expr>() * scale)
        });
        let rewritten = f.replace_all(&pairs.collect::<Vec<_>>());
        let rates: Vec<_> = basis
            .iter()
            .zip(&units)
            .map(|((rate, _), unit)| rate * unit)
            .collect();
        // A power may also stand deeper, inside another function, where it must stay as it is.
        let restore: Vec<_> = symbols
            .iter()
            .cloned()
            .zip(rates.iter().map(Expr::exp))
            .collect();
        let rewritten = rewritten.transform(|node| match node.kind() {
            Kind::Add(_) | Kind::Mul(_) | Kind::Symbol(_) => node.clone(),
            Kind::Pow(_, exponent) if exponent.as_integer().is_some() => node.clone(),
            _ => node.replace_all(&restore),
        });
        Ok((rewritten, symbols, rates))
    }

    /// Where `constant + slope*exp(g) = 0`, with the unknown in the coefficients too.
    fn exponential_equals(
        &mut self,
        g: &Expr,
        constant: &Expr,
        slope: &Expr,
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        let ratio = -slope / constant;
        let mut all = match self.attempt(|finder| finder.by_lambert(&ratio, g, x))? {
            Some(zeros) => zeros,
            None if g.any(|node| x.is_in(node) && node.argument_of(Function::Log).is_some()) => {
                self.zeros(&(g + ratio.log()), x)?
            }
            None => return Err(stuck()),
        };
        if x.is_in(constant) && x.is_in(slope) {
            all.join(self.zeros(constant, x)?.edges());
        }
        Ok(all)
    }

    /// For `ratio*exp(g) = 1`, where `ratio = c*B^p` and `g = a*B^m + b`.
    fn by_lambert(&mut self, ratio: &Expr, g: &Expr, x: &Unknown) -> Attempt {
        let (unit, parts) = factors(ratio, self.budget)?;
        let product: Expr = parts
            .iter()
            .map(|(factor, power)| factor.pow(*power))
            .product();
        let (c, varying) = (product * unit).split_factors(&x.name);
        let exponents: Option<Vec<_>> = varying
            .factors()
            .iter()
            .map(|f| f.as_power().1.as_rational().cloned())
            .collect();
        let Some(p) = exponents.map(|exponents| common_measure(&exponents)) else {
            return Ok(None);
        };
        let base: Expr = varying
            .factors()
            .iter()
            .map(|f| f.base().pow(f.as_power().1 / &p))
            .product();
        let slope = |u: &Expr| derivative(u, &x.name, &self.oracle.context);
        for (above, below) in [
            (1, 1),
            (-1, 1),
            (2, 1),
            (-2, 1),
            (3, 1),
            (4, 1),
            (1, 2),
            (-1, 2),
            (1, 3),
        ] {
            let m = Expr::ratio(above, below);
            let y = base.pow(&m);
            let Some(a) = Stop::attempt(normal(&(slope(g)? / slope(&y)?), self.budget))? else {
                continue;
            };
            let b = normal(&(g - &a * &y), self.budget)?;
            if x.is_in(&a) || x.is_in(&b) || self.vanishes(&a)? || self.vanishes(&c)? {
                continue;
            }
            // Raised to the power m/p, the equation is y*exp(rate*y) = size.
            let (power, level) = (&m / &p, (-b).exp() / &c);
            let rate = a * &power;
            let sizes = match power.as_integer() {
                Some(_) => vec![level.pow(&power)],
                None => {
                    let size = self.oracle.magnitude(&level)?.pow(&power);
                    vec![-&size, size]
                }
            };
            let mut values = Vec::new();
            for size in sizes {
                values.extend(
                    self.lambert_values(&(size * &rate))?
                        .iter()
                        .map(|w| w / &rate),
                );
            }
            return self.levels(&y, &values, x).map(Some);
        }
        Ok(None)
    }

    /// The real `w` with `w*exp(w) = z`.
    fn lambert_values(&self, z: &Expr) -> Result<Vec<Expr>, Stop> {
        let principal = z.apply(Function::LambertW);
        Ok(match self.oracle.judge(&(z + Expr::from(-1).exp()))? {
            Verdict::Negative => Vec::new(),
            Verdict::Zero => vec![Expr::from(-1)],
            _ if self.oracle.truth(&z.compare(Relation::GreaterEqual, 0))? == Some(true) => {
                vec![principal]
            }
            _ => vec![
                principal,
                Expr::call(Function::LambertW, vec![z.clone(), (-1).into()]),
            ],
        })
    }
}

fn through_exp(node: &Expr) -> Expr {
    let Some((function, u)) = node.as_unary() else {
        return node.clone();
    };
    let (sinh, cosh) = (|| (u.exp() - (-u).exp()) / 2, || (u.exp() + (-u).exp()) / 2);
    match function {
        Function::Sinh => sinh(),
        Function::Cosh => cosh(),
        Function::Tanh => sinh() / cosh(),
        Function::Coth => cosh() / sinh(),
        Function::Sech => cosh().recip(),
        Function::Csch => sinh().recip(),
        _ => node.clone(),
    }
}

/// The largest positive rational of which all are integer multiples.
pub(in crate::solve) fn common_measure(values: &[Rational]) -> Rational {
    let above = values
        .iter()
        .fold(Integer::ZERO, |all, value| gcd(&all, value.numerator()));
    let below = values.iter().fold(Integer::ONE, |all, value| {
        lcm(&all, &value.denominator().clone().into())
    });
    Rational::from(above.max(Integer::ONE)) / below
}

/// If `poly` is a monomial times a polynomial in one Laurent monomial of the first `count`
/// variables: the exponents of that monomial, and the coefficients.
fn along_one_line(poly: &Poly, count: usize) -> Option<(Vec<i64>, Vec<Poly>)> {
    let groups = poly.collect_by(|var| var < count);
    let first = groups.keys().next()?;
    let offsets = groups.keys().map(|monomial| {
        (0..count)
            .map(|k| i64::from(monomial.degree(k)) - i64::from(first.degree(k)))
            .collect::<Vec<_>>()
    });
    let offsets: Vec<_> = offsets.collect();
    let Some(axis) = offsets.last()?.iter().position(|&step| step != 0) else {
        return Some((vec![0; count], groups.into_values().collect()));
    };
    let farthest = offsets.last()?.clone();
    let along: Vec<Rational> = offsets.iter().map(|offset| offset[axis].into()).collect();
    let unit = i64::try_from(common_measure(&along).numerator()).ok()?;
    let degree = farthest[axis].abs() / unit;
    let direction: Vec<i64> = farthest.iter().map(|step| step / degree).collect();
    let mut coefficients = BTreeMap::new();
    for (offset, coefficient) in offsets.iter().zip(groups.values()) {
        let place = offset[axis] / direction[axis];
        if !(0..=MOST_DEGREE).contains(&place)
            || offset
                .iter()
                .zip(&direction)
                .any(|(own, step)| *own != place * step)
        {
            return None;
        }
        coefficients.insert(place, coefficient.clone());
    }
    Some((
        direction,
        (0..=degree)
            .map(|k| coefficients.remove(&k).unwrap_or_else(Poly::zero))
            .collect(),
    ))
}
