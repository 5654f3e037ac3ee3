//! Exponentials and general powers, by Hermite interpolation on the spectrum (Higham, "Functions of
//! Matrices", 1.2): `f(A)` is the sum of `f^(k)(v)/k! * Z(v, k)` over the eigenvalues `v`.
//!
//! The `Z` are polynomials in the matrix, so no choice of eigenvectors adds a condition.

use std::collections::BTreeMap;

use veracas_numeric::Rational;
use veracas_parser::{Function, NumberSet, Relation};

use super::arithmetic::{identity, product};
use super::scalars::{Scalar, Scalars, UNKNOWN};
use super::spectrum::Spectrum;
use super::{Conditional, Grid, Matrix, require_square};
use crate::poly::Poly;
use crate::{Context, Expr, Stop};

/// The part of a matrix that belongs to one eigenvalue.
#[derive(Clone, Debug)]
pub struct Component<T = Expr> {
    pub eigenvalue: T,
    /// The projection, then its products with the powers of `A - eigenvalue*I`, while not zero.
    pub matrices: Vec<Grid<T>>,
}

/// A function of a matrix, with the components that it was made from.
#[derive(Clone, Debug)]
pub struct Spectral {
    pub matrix: Matrix,
    pub components: Vec<Component>,
}

enum Analytic<'e> {
    Exp,
    Power(&'e Expr),
}

pub fn exp(matrix: &Matrix, context: &Context) -> Result<Conditional<Spectral>, Stop> {
    apply(matrix, &Analytic::Exp, context)
}

/// The principal power, for any exponent.
pub fn power(
    matrix: &Matrix,
    exponent: &Expr,
    context: &Context,
) -> Result<Conditional<Spectral>, Stop> {
    apply(matrix, &Analytic::Power(exponent), context)
}

fn apply(
    matrix: &Matrix,
    function: &Analytic,
    context: &Context,
) -> Result<Conditional<Spectral>, Stop> {
    let size = require_square(matrix)?;
    let mut scalars = Scalars::new(context);
    let spectrum = Spectrum::of(&scalars.read_matrix(matrix)?, &mut scalars)?;
    let components = components(&spectrum, &scalars)?;

    // Each function of the eigenvalues, with the matrix that it multiplies.
    let mut sum: BTreeMap<Expr, Grid<Scalar>> = BTreeMap::new();
    for component in &components {
        if let Analytic::Power(exponent) = function
            && scalars.is_zero(component.eigenvalue.numerator())?
        {
            let vanishes = exponent.compare(Relation::Greater, component.matrices.len() - 1);
            if context.decide(&vanishes) == Some(false) {
                return Err(Stop::undefined(format!(
                    "the matrix is singular, and has this power only for an exponent above {}",
                    component.matrices.len() - 1
                )));
            }
            scalars.require(vanishes);
            continue;
        }
        for (order, part) in component.matrices.iter().enumerate() {
            let weight = function.weight(order, &mut scalars)?;
            for (basis, factor) in
                function.values(&component.eigenvalue, order, &components, &mut scalars)?
            {
                let factor = -&scalars.product(&weight, &factor)?;
                let so_far = sum
                    .entry(basis)
                    .or_insert_with(|| part.map(|_| Scalar::zero()));
                *so_far = Grid::try_new(size, size, |i, j| {
                    scalars.subtract_multiple(&so_far[(i, j)], &factor, &part[(i, j)])
                })?;
            }
        }
    }
    let matrix = Grid::try_new(size, size, |i, j| {
        let terms = sum
            .iter()
            .map(|(basis, part)| Ok(scalars.write(&part[(i, j)])? * basis));
        let entry = terms.sum::<Result<Expr, Stop>>()?.defined()?;
        if entry.is_constant() && matches!(function, Analytic::Power(_)) {
            scalars.tidied(entry)
        } else {
            Ok(entry)
        }
    })?;

    let plain = |value: &Scalar| {
        scalars.expanded(value.numerator()) / scalars.expanded(value.denominator())
    };
    let written = |component: &Component<Scalar>| Component {
        eigenvalue: plain(&component.eigenvalue),
        matrices: component
            .matrices
            .iter()
            .map(|part| part.map(plain))
            .collect(),
    };
    let components = components.iter().map(written).collect();
    Ok(scalars.finish(Spectral { matrix, components }))
}

impl Analytic<'_> {
    /// The factor of the Taylor coefficient of this order that is the same for every eigenvalue.
    fn weight(&self, order: usize, scalars: &mut Scalars) -> Result<Scalar, Stop> {
        let factor = |k: usize| match self {
            Self::Exp => Expr::from(k + 1).recip(),
            Self::Power(exponent) => (*exponent - k) / (k + 1),
        };
        scalars.read(&(0..order).map(factor).product())
    }

    /// The rest of that coefficient, as a combination of functions. An eigenvalue whose conjugate
    /// or negative is also one is written so that the pair adds up to real functions.
    fn values(
        &self,
        value: &Scalar,
        order: usize,
        all: &[Component<Scalar>],
        scalars: &mut Scalars,
    ) -> Result<Vec<(Expr, Scalar)>, Stop> {
        let has = |partner: &Scalar| {
            partner != value && all.iter().any(|other| other.eigenvalue == *partner)
        };
        let i = Scalar::from(scalars.imaginary_unit());
        let (real, imaginary) = split(value, &i, scalars)?;
        let conjugate = scalars.subtract_multiple(&real, &i, &imaginary)?;
        let whole = scalars.write(value)?;
        let (real, imaginary) = (scalars.write(&real)?, scalars.write(&imaginary)?);
        // The sign goes outside, so that both members of a pair use the same two functions.
        let pair = |size: Expr, angle: &Expr, even: Function, odd: Function, unit: &Scalar| {
            let (angle, unit) = if angle.looks_negative() {
                (-angle, -unit)
            } else {
                (angle.clone(), unit.clone())
            };
            vec![
                (&size * angle.apply(even), Scalar::one()),
                (size * angle.apply(odd), unit),
            ]
        };
        let exponent = match self {
            Self::Exp if has(&conjugate) => {
                return Ok(pair(
                    real.exp(),
                    &imaginary,
                    Function::Cos,
                    Function::Sin,
                    &i,
                ));
            }
            Self::Exp if has(&-value) => {
                return Ok(pair(
                    Expr::one(),
                    &whole,
                    Function::Cosh,
                    Function::Sinh,
                    &Scalar::one(),
                ));
            }
            Self::Exp => return Ok(vec![(whole.exp(), Scalar::one())]),
            Self::Power(exponent) => *exponent - order,
        };
        if has(&conjugate)
            && !exponent.is_constant()
            && let Some((size, angle)) = polar(&real, &imaginary, &exponent, scalars)
        {
            return Ok(pair(
                size.pow(&exponent),
                &(angle * exponent),
                Function::Cos,
                Function::Sin,
                &i,
            ));
        }
        let power = whole.pow(exponent);
        // Assumptions may tell the parity of the exponent.
        let power = if whole.as_i64() == Some(-1) {
            scalars.simplified(power)?
        } else {
            power
        };
        Ok(vec![(power, Scalar::one())])
    }
}

/// The parts without and with the kernel `i`. They need not be real for `value = a + i*b` to hold.
fn split(value: &Scalar, i: &Scalar, scalars: &Scalars) -> Result<(Scalar, Scalar), Stop> {
    let var = i.numerator().variables()[0];
    let part = |power| {
        scalars.fraction(
            &value.numerator().coefficient_in(var, power),
            value.denominator(),
        )
    };
    Ok((part(0)?, part(1)?))
}

/// The modulus and an argument of `real + i*imaginary` that give its principal power.
fn polar(
    real: &Expr,
    imaginary: &Expr,
    exponent: &Expr,
    scalars: &mut Scalars,
) -> Option<(Expr, Expr)> {
    let (sign, height) = if imaginary.looks_negative() {
        (-1, -imaginary)
    } else {
        (1, imaginary.clone())
    };
    if let Some(angle) = real.argument_of(Function::Cos)
        && height.argument_of(Function::Sin) == Some(angle)
    {
        scalars.require(exponent.member(NumberSet::Integers));
        return Some((Expr::one(), angle * sign));
    }
    let (context, size) = (
        scalars.context.over(veracas_numeric::Field::Complex),
        (real.pow(2) + height.pow(2)),
    );
    let off_the_cut = context.signs(real).is_real()
        && context.signs(&height).is_real()
        && context.signs(&height).is_nonzero();
    let size = scalars.tidied(size).ok().filter(|_| off_the_cut)?;
    Some((
        size.sqrt(),
        Expr::call(Function::Atan2, [height, real.clone()]) * sign,
    ))
}

fn components(spectrum: &Spectrum, scalars: &Scalars) -> Result<Vec<Component<Scalar>>, Stop> {
    let (budget, size) = (scalars.budget, spectrum.core.rows());
    let mut powers = vec![identity(size)];
    let mut at_core = |poly: &Poly| {
        let coefficients = poly.coefficients_in(UNKNOWN);
        while powers.len() < coefficients.len() {
            powers.push(product(&powers[powers.len() - 1], &spectrum.core, scalars)?);
        }
        Grid::try_new(size, size, |i, j| {
            scalars.dot(&coefficients, powers.iter().map(|power| &power[(i, j)]))
        })
    };

    // For a diagonalisable matrix each factor is needed once, which saves most of the powers.
    let with_powers = |limit: u32| {
        spectrum
            .factors
            .iter()
            .try_fold(Poly::one(), |so_far, (factor, power)| {
                so_far.times(&factor.pow(limit.min(*power), budget)?, budget)
            })
    };
    let mut annihilator = with_powers(1)?;
    if spectrum.factors.iter().any(|factor| factor.1 > 1)
        && !at_core(&annihilator)?.entries().iter().all(Poly::is_zero)
    {
        annihilator = with_powers(u32::MAX)?;
    }
    let annihilator = scalars.reduce(&annihilator)?;

    let mut components = Vec::new();
    for (root, _) in &spectrum.roots {
        let (mut interpolant, denominator, count) = projection(&annihilator, root, scalars)?;
        let mut matrices = Vec::new();
        for order in 0..count {
            let scale = scalars.quotient(
                &spectrum.scale.pow(order, budget)?,
                &denominator.clone().into(),
            )?;
            let matrix = at_core(&interpolant)?
                .try_map(|entry| scalars.product(&scale, &entry.clone().into()))?;
            if matrix.entries().iter().all(Scalar::is_zero) {
                break;
            }
            matrices.push(matrix);
            let next = interpolant.times(&(Poly::variable(UNKNOWN) - root), budget)?;
            interpolant = scalars.reduce(&next.pseudo_div_rem(&annihilator, UNKNOWN, budget)?.2)?;
        }
        components.push(Component {
            eigenvalue: spectrum.eigenvalue(root, scalars)?,
            matrices,
        });
    }
    Ok(components)
}

/// The polynomial, as a numerator and a denominator, that is 1 at `root` and 0 at the other roots
/// of `annihilator`, each to its multiplicity; and the multiplicity of `root`.
fn projection(
    annihilator: &Poly,
    root: &Poly,
    scalars: &Scalars,
) -> Result<(Poly, Poly, u32), Stop> {
    let (budget, linear) = (scalars.budget, Poly::variable(UNKNOWN) - root);
    let divide = |poly: &Poly| {
        let (_, quotient, rest) = poly.pseudo_div_rem(&linear, UNKNOWN, budget)?;
        Ok::<_, Stop>((scalars.reduce(&quotient)?, scalars.reduce(&rest)?))
    };
    let (mut others, mut count) = (divide(annihilator)?.0, 1);
    let at_root = loop {
        match divide(&others)? {
            (quotient, rest) if scalars.is_zero(&rest)? => (others, count) = (quotient, count + 1),
            (_, rest) => break rest,
        }
    };
    // `1 - (1 - others/at_root)^count` is divisible by `others`, and is 1 to that order at the root.
    let (mut power, step) = (Poly::one(), &at_root - &others);
    for _ in 0..count {
        power = scalars.reduce(
            &power
                .times(&step, budget)?
                .pseudo_div_rem(annihilator, UNKNOWN, budget)?
                .2,
        )?;
    }
    let denominator = scalars.reduce(&at_root.pow(count, budget)?)?;
    let scale = Rational::ONE / denominator.content();
    Ok((
        (&denominator - power).scale(&scale),
        denominator.scale(&scale),
        count,
    ))
}
