//! The shape of a term: rational functions times other factors, and the ratio of consecutive terms.

use std::collections::BTreeMap;

use veracas_parser::Function::*;
use veracas_parser::Name;

use crate::rational::linear;
use crate::rewrite::angles::CIRCULAR;
use crate::rewrite::hyperbolic_to_exp;
use crate::simplify::refine;
use crate::{Context, Expr, Kind, Stop};

const HIGHEST_POWER: i64 = 12;
const STEEPEST_SLOPE: i64 = 12;
const MOST_PIECES: usize = 200;

/// `rational*rest`, where `rest` has no rational factor.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub rational: Expr,
    pub rest: Expr,
}

impl Piece {
    pub fn whole(&self) -> Expr {
        &self.rational * &self.rest
    }
}

pub(super) fn is_rational(expr: &Expr, k: &Name) -> bool {
    !expr.any(|part| match part.kind() {
        Kind::Symbol(_) | Kind::Add(_) | Kind::Mul(_) => false,
        Kind::Pow(_, by) if by.as_integer().is_some() => false,
        _ => part.contains(k),
    })
}

pub(super) fn shifted(expr: &Expr, k: &Name, by: impl Into<Expr>) -> Expr {
    expr.substitute(k, &(by.into() + k))
}

/// Writes the counting sequences in powers and factorials, and products of waves as sums.
pub(super) fn standard(term: &Expr, k: &Name, context: &Context) -> Result<Expr, Stop> {
    let term = refine(term, context).transform(|node| match node.as_unary() {
        _ if !node.contains(k) => node.clone(),
        Some((function @ (Fibonacci | Lucas), n)) => {
            let root = Expr::from(5).sqrt();
            let (large, small) = (((1 + &root) / 2).pow(n), ((1 - &root) / 2).pow(n));
            if function == Lucas {
                large + small
            } else {
                (large - small) / root
            }
        }
        Some((CatalanNumber, n)) => Expr::call(Binomial, [n * 2, n.clone()]) / (n + 1),
        Some((Factorial2, n)) if context.is_even(n) => {
            Expr::from(2).pow(n / 2) * (n / 2).factorial()
        }
        Some((Factorial2, n)) if context.is_odd(n) => {
            let half = (n + 1) / 2;
            (n + 1).factorial() / Expr::from(2).pow(&half) / half.factorial()
        }
        Some((Sinh | Cosh, _)) => hyperbolic_to_exp(node),
        _ => node.clone(),
    });
    let has_waves =
        term.any(|part| matches!(part.as_unary(), Some((Sin | Cos, angle)) if angle.contains(k)));
    if has_waves {
        CIRCULAR.linearise(&term, context)
    } else {
        Ok(term)
    }
}

/// The term as a sum of pieces, no two with the same `rest`.
pub(super) fn pieces(term: &Expr, k: &Name, context: &Context) -> Result<Vec<Piece>, Stop> {
    let piece = |rational: Expr, rest: Expr| Ok(vec![Piece { rational, rest }]);
    let multiply = |factors: &[Expr]| {
        let mut product = piece(Expr::one(), Expr::one())?;
        for factor in factors {
            let mut all = Vec::new();
            for own in pieces(factor, k, context)? {
                all.extend(product.iter().map(|known| {
                    split(
                        &(&known.rest * &own.rest),
                        k,
                        &known.rational * &own.rational,
                    )
                }));
            }
            product = merged(all)?;
        }
        Ok(product)
    };
    context.budget.poll()?;
    match term.kind() {
        _ if is_rational(term, k) => piece(term.clone(), Expr::one()),
        Kind::Add(terms) => {
            let each = terms.iter().map(|term| pieces(term, k, context));
            merged(each.collect::<Result<Vec<_>, _>>()?.concat())
        }
        Kind::Mul(factors) => multiply(factors),
        Kind::Pow(base, by) if base.is_sum() && matches!(by.as_i64(), Some(2..=HIGHEST_POWER)) => {
            multiply(&vec![base.clone(); by.as_i64().unwrap_or(0) as usize])
        }
        Kind::Pow(base, by) if !base.contains(k) && !base.is_zero() => {
            match linear(by, k, context)? {
                Some((slope, offset)) => piece(base.pow(offset), base.pow(slope * k)),
                None => piece(Expr::one(), term.clone()),
            }
        }
        _ => piece(Expr::one(), term.clone()),
    }
}

/// One product as a piece, times `scale`.
pub(super) fn split(product: &Expr, k: &Name, scale: Expr) -> Piece {
    let factors = product.factors().iter().cloned();
    let (rational, rest): (Vec<_>, Vec<_>) = factors.partition(|factor| is_rational(factor, k));
    Piece {
        rational: Expr::mul(rational) * scale,
        rest: Expr::mul(rest),
    }
}

fn merged(all: Vec<Piece>) -> Result<Vec<Piece>, Stop> {
    let mut groups: BTreeMap<Expr, Vec<Expr>> = BTreeMap::new();
    for piece in all {
        groups.entry(piece.rest).or_default().push(piece.rational);
    }
    if groups.len() > MOST_PIECES {
        return Err(Stop::unsupported("the term has too many parts"));
    }
    let each = groups.into_iter().map(|(rest, parts)| Piece {
        rational: Expr::add(parts),
        rest,
    });
    Ok(each.filter(|piece| !piece.rational.is_zero()).collect())
}

/// The ratio of consecutive terms, as `scale*product(k + above)/product(k + below)`.
#[derive(Clone, Debug)]
pub(super) struct Ratio {
    pub scale: Expr,
    pub above: Vec<Expr>,
    pub below: Vec<Expr>,
}

impl Ratio {
    /// Of a product of geometric and factorial factors; `None` of anything else.
    pub fn of(rest: &Expr, k: &Name, context: &Context) -> Result<Option<Self>, Stop> {
        let mut ratio = Self {
            scale: Expr::one(),
            above: Vec::new(),
            below: Vec::new(),
        };
        for factor in rest.factors().iter().filter(|factor| factor.contains(k)) {
            let (base, by) = factor.as_power();
            if !base.contains(k) {
                let Some((slope, _)) = linear(&by, k, context)? else {
                    return Ok(None);
                };
                ratio.scale *= base.pow(slope);
                continue;
            }
            let gammas = match base.kind() {
                Kind::Call(Gamma, args) => vec![(args[0].clone(), 1)],
                Kind::Call(Factorial, args) => vec![(&args[0] + 1, 1)],
                Kind::Call(Binomial, args) => {
                    vec![
                        (&args[0] + 1, 1),
                        (&args[1] + 1, -1),
                        (&args[0] - &args[1] + 1, -1),
                    ]
                }
                _ => return Ok(None),
            };
            let Some(count) = by.as_i64().filter(|count| count.abs() <= HIGHEST_POWER) else {
                return Ok(None);
            };
            for (argument, sign) in gammas.iter().filter(|(argument, _)| argument.contains(k)) {
                let line = linear(argument, k, context)?;
                let line = line.and_then(|(slope, offset)| Some((slope.as_i64()?, offset)));
                let Some((slope, offset)) = line.filter(|(slope, _)| slope.abs() <= STEEPEST_SLOPE)
                else {
                    return Ok(None);
                };
                ratio.scale *= Expr::from(slope).pow(slope * count * sign);
                let side = if slope * count * sign > 0 {
                    &mut ratio.above
                } else {
                    &mut ratio.below
                };
                for _ in 0..count.abs() {
                    side.extend((slope.min(0)..slope.max(0)).map(|j| (&offset + j) / slope));
                }
            }
        }
        Ok(Some(ratio))
    }

    pub fn is_geometric(&self) -> bool {
        self.above.is_empty() && self.below.is_empty()
    }

    pub fn to_expr(&self, k: &Name) -> Expr {
        let all = |offsets: &[Expr]| offsets.iter().map(|offset| offset + k).product::<Expr>();
        &self.scale * all(&self.above) / all(&self.below)
    }
}

/// `function(slope*k + offset)`, for a sine or a cosine.
pub(super) struct Wave {
    pub is_sine: bool,
    pub slope: Expr,
    pub offset: Expr,
    /// The other factors.
    pub amplitude: Expr,
}

impl Wave {
    pub fn of(rest: &Expr, k: &Name, context: &Context) -> Result<Option<Self>, Stop> {
        for factor in rest.factors() {
            if let Some((function @ (Sin | Cos), angle)) = factor.as_unary()
                && let Some((slope, offset)) = linear(angle, k, context)?
            {
                let amplitude = rest / factor;
                return Ok(Some(Self {
                    is_sine: function == Sin,
                    slope,
                    offset,
                    amplitude,
                }));
            }
        }
        Ok(None)
    }

    /// The amplitude times the exponential of which the wave is a part.
    pub fn exponential(&self, k: &Name) -> Expr {
        &self.amplitude * (Expr::i() * &self.slope * k).exp()
    }

    /// The sum with the wave, from the sum with the exponential.
    pub fn part_of(&self, total: &Expr, context: &Context) -> Expr {
        let total = total * (Expr::i() * &self.offset).exp();
        match crate::simplify::complex_parts(&total, context) {
            Some((re, im)) => {
                if self.is_sine {
                    im
                } else {
                    re
                }
            }
            None => total.apply(if self.is_sine { Im } else { Re }),
        }
    }
}
