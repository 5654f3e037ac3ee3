//! From expressions to rational functions of kernels.

use veracas_numeric::Rational;
use veracas_numeric::poly::IntPoly;
use veracas_numeric::primes::is_prime_u64;
use veracas_parser::{Constant, Function};

use super::{Kernel, Relation, Scalar, Scalars, UNKNOWN};
use crate::expr::radical;
use crate::matrix::{Grid, Matrix};
use crate::poly::{Monomial, Poly};
use crate::{Expr, Kind, Stop};

/// A higher power of a sum is kept whole, as a kernel; and so is a higher root.
const MAX_EXPANDED_POWER: i64 = 24;
const MAX_ROOT_OF_UNITY: i64 = 128;
/// Degrees are the lengths of arrays in the gcd.
const MAX_KERNEL_POWER: i64 = 1000;

impl Scalars<'_, '_> {
    pub fn read_matrix(&mut self, matrix: &Matrix) -> Result<Grid<Scalar>, Stop> {
        if matrix.entries().iter().any(Expr::has_infinity) {
            return Err(Stop::undefined("an entry of the matrix is infinite"));
        }
        let grid = matrix.try_map(|entry| self.read(entry))?;
        for denominator in grid.entries().iter().map(Scalar::denominator) {
            if !self.divisors.contains(denominator) {
                // Squaring shows the radicand of a square root.
                let square = self.reduce(&denominator.times(denominator, self.budget)?)?;
                self.divisors.extend([denominator.clone(), square]);
            }
        }
        Ok(grid)
    }

    pub fn read(&mut self, expr: &Expr) -> Result<Scalar, Stop> {
        let value = self.read_unreduced(expr)?;
        if value.denominator().is_one() && self.is_plain(value.numerator()) {
            return Ok(value);
        }
        self.normal(&value)
    }

    fn read_unreduced(&mut self, expr: &Expr) -> Result<Scalar, Stop> {
        let budget = self.budget;
        budget.poll()?;
        Ok(match expr.kind() {
            Kind::Number(value) => Scalar::constant(value.clone()),
            Kind::Undefined(why) => return Err(Stop::undefined(*why)),
            Kind::Add(terms) => {
                let terms = terms.iter().map(|term| self.read_unreduced(term));
                Scalar::sum(&terms.collect::<Result<Vec<_>, _>>()?, budget)?
            }
            Kind::Mul(factors) => {
                let mut product = Scalar::one();
                for factor in factors {
                    product = product.times(&self.read_unreduced(factor)?, budget)?;
                }
                product
            }
            Kind::Pow(base, exponent) => match exponent.as_ratio() {
                Some((top, bottom)) => {
                    let limit = if base.is_sum() {
                        MAX_EXPANDED_POWER
                    } else {
                        MAX_KERNEL_POWER
                    };
                    if top.abs() > limit || bottom > MAX_EXPANDED_POWER {
                        return Ok(self.opaque(expr).into());
                    }
                    let root = self.read_root(base, bottom)?;
                    self.raised(&root, top)?
                }
                None if base.is(Constant::E) => self.read_exponential(exponent)?,
                None => self.opaque(expr).into(),
            },
            Kind::Constant(Constant::I) => self.imaginary_unit().into(),
            Kind::Symbol(name) => {
                let tied = self
                    .context
                    .facts()
                    .iter()
                    .any(|(fact, signs)| signs.is_zero() && fact.contains(name));
                self.kernel(expr, !tied, |_| Relation::None).into()
            }
            Kind::Call(Function::Cos, args) => self.sine_and_cosine(&args[0], false).1.into(),
            Kind::Call(Function::Sin, args) => self.sine_and_cosine(&args[0], false).0.into(),
            Kind::Call(Function::Cosh, args) => self.sine_and_cosine(&args[0], true).1.into(),
            Kind::Call(Function::Sinh, args) => self.sine_and_cosine(&args[0], true).0.into(),
            _ => self.opaque(expr).into(),
        })
    }

    fn kernel(
        &mut self,
        expr: &Expr,
        independent: bool,
        relation: impl FnOnce(usize) -> Relation,
    ) -> Poly {
        let number = *self
            .numbers
            .entry(expr.clone())
            .or_insert(self.kernels.len());
        if number == self.kernels.len() {
            self.kernels.push(Kernel {
                expr: expr.clone(),
                relation: relation(number),
                independent,
                known_real: false,
            });
        }
        Poly::variable(number)
    }

    fn opaque(&mut self, expr: &Expr) -> Poly {
        self.kernel(expr, false, |_| Relation::None)
    }

    pub fn imaginary_unit(&mut self) -> Poly {
        self.kernel(&Expr::i(), true, |var| {
            Relation::Root(power_of(var, 2) + Poly::one())
        })
    }

    /// A kernel for a root of `equation`, whose leading coefficient in [`UNKNOWN`] is a number.
    pub fn adjoin(&mut self, root: &Expr, equation: &Poly) -> Poly {
        // A fresh number, since a kernel made earlier for this root would not know the equation.
        self.numbers.remove(root);
        self.kernel(root, false, |new| {
            Relation::Root(equation.rename(|var| if var == UNKNOWN { new } else { var }))
        })
    }

    fn raised(&self, base: &Scalar, exponent: i64) -> Result<Scalar, Stop> {
        let power = base.pow(exponent.unsigned_abs() as u32, self.budget)?;
        if exponent >= 0 {
            return Ok(power);
        }
        let vanishes = Stop::attempt(self.is_zero(base.numerator()))? == Some(true);
        power
            .recip()
            .filter(|_| !vanishes)
            .ok_or_else(|| Stop::undefined("an entry divides by zero"))
    }

    fn read_root(&mut self, base: &Expr, index: i64) -> Result<Scalar, Stop> {
        if index == 1 {
            return self.read_unreduced(base);
        }
        let root_of = |radicand: &Expr| radicand.pow(Expr::ratio(1, index));
        let equation =
            |radicand: Poly| move |var| Relation::Root(power_of(var, index as u32) - radicand);
        if let Some(integer) = base.as_integer().filter(|integer| **integer > 0.into()) {
            let mut product = Poly::one();
            for (factor, count) in radical::split(integer) {
                let independent = index == 2 && u64::try_from(&factor).is_ok_and(is_prime_u64);
                let root = self.kernel(
                    &root_of(&(&factor).into()),
                    independent,
                    equation(Poly::constant(factor)),
                );
                product = product * root.pow(count as u32, self.budget)?;
            }
            return Ok(product.into());
        }
        Ok(match self.read(base)?.as_poly() {
            Some(radicand) => self.kernel(&root_of(base), false, equation(radicand.clone())),
            None => self.opaque(&root_of(base)),
        }
        .into())
    }

    /// `exp(2*x - y/3)` is `exp(x)^2 / exp(y/3)`.
    fn read_exponential(&mut self, exponent: &Expr) -> Result<Scalar, Stop> {
        let mut product = Scalar::one();
        for term in exponent.terms() {
            if let Some((turns, order)) = (term / (2 * Expr::pi() * Expr::i())).as_ratio()
                && order <= MAX_ROOT_OF_UNITY
            {
                let cyclotomic = IntPoly::cyclotomic(order as usize, self.budget)?;
                let root = (2 * Expr::pi() * Expr::i() / order).exp();
                let root = self.kernel(&root, false, |var| {
                    Relation::Root(Poly::from_dense(&cyclotomic, var))
                });
                product = product.times(
                    &root
                        .pow(turns.rem_euclid(order) as u32, self.budget)?
                        .into(),
                    self.budget,
                )?;
                continue;
            }
            let count = i64::try_from(term.coefficient().numerator())
                .ok()
                .filter(|count| count.unsigned_abs() <= MAX_EXPANDED_POWER as u64);
            let count = count.unwrap_or(1);
            let unit = self.opaque(&term.scale(&(Rational::ONE / Rational::from(count))).exp());
            let power = Scalar::from(unit).pow(count.unsigned_abs() as u32, self.budget)?;
            let power = if count < 0 {
                power.recip().unwrap_or(power)
            } else {
                power
            };
            product = product.times(&power, self.budget)?;
        }
        Ok(product)
    }

    fn sine_and_cosine(&mut self, angle: &Expr, hyperbolic: bool) -> (Poly, Poly) {
        let (sine, cosine, sign) = match hyperbolic {
            true => (Function::Sinh, Function::Cosh, -1),
            false => (Function::Sin, Function::Cos, 1),
        };
        let (sine, cosine) = (angle.apply(sine), angle.apply(cosine));
        let independent = angle.as_symbol().is_some()
            && self
                .context
                .facts()
                .iter()
                .all(|(_, signs)| !signs.is_zero());
        let is_new = !self.numbers.contains_key(&cosine);
        let cosine = self.kernel(&cosine, independent, |_| Relation::None);
        let relation = |var| match is_new {
            true => Relation::Pythagoras(
                power_of(var, 2).scale(&sign.into()) + &cosine * &cosine - Poly::one(),
            ),
            false => Relation::None,
        };
        (self.kernel(&sine, independent && is_new, relation), cosine)
    }

    /// Notes that the kernels made since there were `count` are real.
    pub fn declare_real_since(&mut self, count: usize) {
        for kernel in self.kernels[count..]
            .iter_mut()
            .filter(|kernel| !kernel.expr.is(Constant::I))
        {
            kernel.known_real = true;
        }
    }

    pub fn kernel_count(&self) -> usize {
        self.kernels.len()
    }

    pub fn conjugate(&mut self, value: &Scalar) -> Result<Scalar, Stop> {
        let vars = [
            value.numerator().variables(),
            value.denominator().variables(),
        ]
        .concat();
        let mut images = Vec::new();
        for var in std::collections::BTreeSet::from_iter(vars) {
            let kernel = &self.kernels[var];
            let image = if kernel.known_real {
                kernel.expr.clone()
            } else {
                self.conjugate_expr(&kernel.expr)
            };
            if image != kernel.expr {
                images.push((var, self.read(&image)?));
            }
        }
        // The substitution is simultaneous: the kernels that change first step out of the way.
        let aside = |var: usize| {
            if images.iter().any(|image| image.0 == var) {
                UNKNOWN - var
            } else {
                var
            }
        };
        let mut conjugate = Scalar::new(
            &value.numerator().rename(aside),
            &value.denominator().rename(aside),
            self.budget,
        )?;
        for (var, image) in &images {
            conjugate = conjugate
                .map(|so_far| so_far.substitute(UNKNOWN - var, image, self.budget))
                .transpose()?
                .flatten();
        }
        self.normal(&conjugate.ok_or_else(|| Stop::undefined("an entry divides by zero"))?)
    }

    fn conjugate_expr(&self, expr: &Expr) -> Expr {
        use Function::{Cos, Cosh, Sin, Sinh};
        match expr.kind() {
            _ if self.context.signs(expr).is_real() => expr.clone(),
            Kind::Constant(Constant::I) => -expr,
            Kind::Call(Function::Conjugate, args) => args[0].clone(),
            Kind::Add(_) | Kind::Mul(_) | Kind::Call(Sin | Cos | Sinh | Cosh, _) => {
                expr.map(|part| self.conjugate_expr(part))
            }
            Kind::Pow(base, exponent)
                if base.is_plainly_positive() || exponent.as_integer().is_some() =>
            {
                expr.map(|part| self.conjugate_expr(part))
            }
            _ => expr.apply(Function::Conjugate),
        }
    }
}

fn power_of(var: usize, exponent: u32) -> Poly {
    Poly::term(Monomial::power(var, exponent), Rational::ONE)
}
