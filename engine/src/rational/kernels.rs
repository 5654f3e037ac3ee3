//! The bridge between expressions and polynomials.
//!
//! Whatever is not a sum, a product or a whole power is a kernel, and becomes a variable. Powers of
//! one base share a kernel: with `k = exp(x/2)`, `exp(x)` is `k^2` and `exp(-x + y)` is
//! `exp(y)/k^2`. Other relations between kernels are not known here, so a polynomial that is not
//! zero may still be worth zero.

use rustc_hash::FxHashMap;
use veracas_numeric::integer::{Signed, gcd, lcm};
use veracas_numeric::{Integer, Rational};

use crate::expr::radical;
use crate::poly::{Poly, RationalFunction};
use crate::{Context, Expr, Kind, Stop};

/// A finer kernel is not shared where it would have to be raised to more than this.
const HIGHEST_SHARED_POWER: u32 = 1 << 10;
/// A higher whole power is a kernel itself.
const HIGHEST_POWER: u32 = 1 << 28;
const BYTES_PER_TERM: u64 = 256;

/// Numbers kernels from 0, as they are met.
#[derive(Clone, Debug, Default)]
pub struct Kernels {
    kernels: Vec<Expr>,
    numbers: FxHashMap<Expr, usize>,
    /// For a base and a term `t` of its exponents, the `u` for which `base^(u*t)` is the kernel.
    units: FxHashMap<(Expr, Expr), Rational>,
    /// The first kernels, which stand for themselves whatever roots of them occur.
    fixed: usize,
    known: FxHashMap<Expr, RationalFunction>,
}

/// A power as factors `base^(multiple*term)`.
fn pieces(expr: &Expr) -> Vec<(Expr, Expr, Rational)> {
    if let Some(root) = radical::parts(expr) {
        let primes = radical::coprime_powers([root]).into_iter();
        return primes
            .map(|(prime, by)| (prime.into(), Expr::one(), by))
            .collect();
    }
    let (base, exponent) = expr.as_power();
    let each = exponent.terms().iter().map(Expr::split_coefficient);
    each.map(|(multiple, term)| (base.clone(), term, multiple))
        .collect()
}

fn is_arithmetic(expr: &Expr) -> bool {
    matches!(
        expr.kind(),
        Kind::Number(_) | Kind::Add(_) | Kind::Mul(_) | Kind::Pow(..)
    )
}

fn common_unit(a: &Rational, b: &Rational) -> Rational {
    let below = |value: &Rational| Integer::from(value.denominator().clone());
    Rational::from(gcd(a.numerator(), b.numerator())) / Rational::from(lcm(&below(a), &below(b)))
}

impl Kernels {
    /// Ready for these expressions. Others can be converted too, but may share fewer kernels.
    pub fn new(exprs: &[&Expr]) -> Self {
        Self::with_variables(&[], exprs)
    }

    /// As [`Self::new`], with `variables` numbered first. `x` stays a variable beside `sqrt(x)`.
    pub fn with_variables(variables: &[Expr], exprs: &[&Expr]) -> Self {
        let mut kernels = Self::default();
        for variable in variables {
            kernels.index(variable);
        }
        kernels.fixed = kernels.kernels.len();
        for expr in exprs {
            expr.descend(|node| {
                // A whole power of anything but a number leaves the unit of its base as it is.
                if matches!(node.kind(), Kind::Pow(base, by) if base.is_number() || by.as_integer().is_none()) {
                    for (base, term, multiple) in pieces(node) {
                        let start = Rational::from(u8::from(term.is_one()));
                        let unit = kernels.units.entry((base, term)).or_insert(start);
                        *unit = common_unit(unit, &multiple);
                    }
                }
                is_arithmetic(node)
            });
        }
        kernels
    }

    /// The number of a kernel, which is added if it is new.
    pub fn index(&mut self, kernel: &Expr) -> usize {
        *self.numbers.entry(kernel.clone()).or_insert_with(|| {
            self.kernels.push(kernel.clone());
            self.kernels.len() - 1
        })
    }

    pub fn kernels(&self) -> &[Expr] {
        &self.kernels
    }

    fn is_fixed(&self, expr: &Expr) -> bool {
        self.fixed > 0
            && self
                .numbers
                .get(expr)
                .is_some_and(|index| *index < self.fixed)
    }

    /// Whether it is a kernel as it is: no root of it is known.
    fn stands_alone(&self, expr: &Expr) -> bool {
        !is_arithmetic(expr)
            && (self.units.is_empty()
                || self
                    .units
                    .get(&(expr.clone(), Expr::one()))
                    .is_none_or(Rational::is_one))
    }

    /// `None` if it has a denominator.
    pub fn polynomial(&mut self, expr: &Expr, context: &Context) -> Result<Option<Poly>, Stop> {
        Ok(self.fraction(expr, context)?.as_poly().cloned())
    }

    /// In lowest terms.
    pub fn fraction(&mut self, expr: &Expr, context: &Context) -> Result<RationalFunction, Stop> {
        if let Some(known) = self.known.get(expr) {
            return Ok(known.clone());
        }
        let budget = context.budget;
        budget.poll()?;
        let fraction = match expr.kind() {
            Kind::Number(value) => return Ok(RationalFunction::constant(value.clone())),
            Kind::Undefined(why) => return Err(Stop::undefined(*why)),
            _ if expr.has_infinity() => return Err(Stop::unsupported("infinity is not a number")),
            _ if self.is_fixed(expr) => return Ok(RationalFunction::variable(self.index(expr))),
            _ if self.stands_alone(expr) => {
                return Ok(RationalFunction::variable(self.index(expr)));
            }
            Kind::Pow(base, exponent)
                if self.stands_alone(base) && matches!(exponent.as_i64(), Some(-1_000..=1_000)) =>
            {
                let count = exponent.as_i64().unwrap_or(1);
                raise(
                    &RationalFunction::variable(self.index(base)),
                    count,
                    context,
                )?
            }
            Kind::Add(terms) => {
                let terms = terms.iter().map(|term| self.fraction(term, context));
                RationalFunction::sum(&terms.collect::<Result<Vec<_>, _>>()?, budget)?
            }
            Kind::Mul(factors) => {
                let mut product = self.fraction(&factors[0], context)?;
                for factor in &factors[1..] {
                    product = product.times(&self.fraction(factor, context)?, budget)?;
                }
                product
            }
            _ => {
                let mut product = RationalFunction::one();
                for (base, term, multiple) in pieces(expr) {
                    product =
                        product.times(&self.piece(&base, term, multiple, context)?, budget)?;
                }
                product
            }
        };
        if expr.is_sum() {
            self.known.insert(expr.clone(), fraction.clone());
        }
        Ok(fraction)
    }

    fn piece(
        &mut self,
        base: &Expr,
        term: Expr,
        mut multiple: Rational,
        context: &Context,
    ) -> Result<RationalFunction, Stop> {
        let small = |count: &Rational, limit: u32| {
            let count = i64::try_from(count.numerator())
                .ok()
                .filter(|_| count.denominator().is_one());
            count.filter(|count| count.unsigned_abs() <= limit.into())
        };
        let mut outside = RationalFunction::one();
        if term.is_one() && (is_arithmetic(base) || self.is_fixed(base)) {
            // The whole part of the exponent multiplies out.
            let whole = Rational::from(multiple.trunc());
            let limit = if base.is_number() {
                HIGHEST_SHARED_POWER
            } else {
                HIGHEST_POWER
            };
            if let Some(count) = small(&whole, limit).filter(|count| *count != 0) {
                outside = raise(&self.fraction(base, context)?, count, context)?;
                multiple -= whole;
            }
            if multiple.is_zero() {
                return Ok(outside);
            }
        }
        let key = (base.clone(), term);
        let unit = self.units.get(&key).cloned().unwrap_or(Rational::ONE);
        let limit = if unit.is_one() && key.1.is_one() {
            HIGHEST_POWER
        } else {
            HIGHEST_SHARED_POWER
        };
        let count = small(&(&multiple / unit), limit).unwrap_or(if multiple.is_negative() {
            -1
        } else {
            1
        });
        let kernel = base
            .pow(key.1.scale(&(multiple / Rational::from(count))))
            .defined()?;
        let kernel = RationalFunction::variable(self.index(&kernel));
        Ok(outside.times(&raise(&kernel, count, context)?, context.budget)?)
    }

    /// The polynomial with its kernels put back. Powers of roots and of `i` reduce as it is built.
    pub fn expr(&self, poly: &Poly) -> Expr {
        let terms = poly.terms().map(|(monomial, coefficient)| {
            let powers = monomial
                .powers()
                .map(|(index, count)| self.kernels[index].pow(count));
            Expr::mul(powers.chain([coefficient.into()]))
        });
        terms.sum()
    }

    /// As [`Self::expr`], if the result fits in the budget.
    pub fn try_expr(&self, poly: &Poly, context: &Context) -> Result<Expr, Stop> {
        context
            .budget
            .require(poly.term_count() as u64 * BYTES_PER_TERM)?;
        Ok(self.expr(poly))
    }

    pub fn expr_of_fraction(&self, fraction: &RationalFunction) -> Expr {
        self.expr(fraction.numerator()) / self.expr(fraction.denominator())
    }
}

fn raise(base: &RationalFunction, count: i64, context: &Context) -> Result<RationalFunction, Stop> {
    if count == 1 {
        return Ok(base.clone());
    }
    let power = base.pow(count.unsigned_abs() as u32, context.budget)?;
    if count < 0 {
        power
            .recip()
            .ok_or_else(|| Stop::undefined("it divides by zero"))
    } else {
        Ok(power)
    }
}
