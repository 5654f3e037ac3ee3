//! Eigenvalues, as the roots of the factored characteristic polynomial.

use std::collections::BTreeSet;

use veracas_numeric::integer::Abs;
use veracas_numeric::{Rational, Value};

use super::arithmetic::Scaled;
use super::determinant::characteristic;
use super::scalars::{Scalar, Scalars, UNKNOWN, enclosures};
use super::{Grid, Matrix, require_square};
use crate::poly::Poly;
use crate::solve::polynomial_roots;

use crate::{Context, Expr, Stop};

const MAX_SYMBOLIC_ROOT_SIZE: usize = 100;

/// A matrix as `shift*I + scale*core`. Taking out the parameters that act alike on all eigenvalues,
/// such as the `t` of `A*t`, often leaves a matrix of numbers.
pub(super) struct Spectrum {
    pub core: Grid<Poly>,
    shift: Scalar,
    pub scale: Scalar,
    /// Of the core's characteristic polynomial, with their multiplicities.
    pub factors: Vec<(Poly, u32)>,
    /// The core's distinct eigenvalues; ascending, real part first, if the matrix's are numbers.
    pub roots: Vec<(Poly, usize)>,
}

/// The distinct eigenvalues, complex ones included, with their multiplicities.
pub fn eigenvalues(matrix: &Matrix, context: &Context) -> Result<Vec<(Expr, usize)>, Stop> {
    require_square(matrix)?;
    let mut scalars = Scalars::new(context);
    let spectrum = Spectrum::with_roots(&scalars.read_matrix(matrix)?, &mut scalars)?;
    let values = spectrum.roots.iter().map(|(root, multiplicity)| {
        let value = spectrum.eigenvalue(root, &scalars)?;
        Ok((scalars.write_unconditionally(&value)?, *multiplicity))
    });
    values.collect()
}

impl Spectrum {
    /// With the factors, but not yet the roots.
    pub fn factored(grid: &Grid<Scalar>, scalars: &Scalars) -> Result<Self, Stop> {
        let mut spectrum = Self::shifted(grid, Scalar::zero(), scalars)?;
        if spectrum.parameters(scalars) > 0 {
            let other = Self::shifted(grid, grid[(0, 0)].clone(), scalars)?;
            if other.parameters(scalars) == 0 {
                spectrum = other;
            }
        }
        // Reducing first would hide factors: a triangular matrix with `i` in it shows them only now.
        for (piece, power) in characteristic(&spectrum.core, scalars.budget)?
            .factor(scalars.budget)?
            .factors
        {
            let reduced = scalars.reduce(&piece)?;
            let factors = if reduced == piece {
                vec![(piece, 1)]
            } else {
                reduced.factor(scalars.budget)?.factors
            };
            for (factor, inner) in factors {
                match spectrum.factors.iter_mut().find(|known| known.0 == factor) {
                    Some(known) => known.1 += inner * power,
                    None => spectrum.factors.push((factor, inner * power)),
                }
            }
        }
        Ok(spectrum)
    }

    /// For building on the eigenvalues, which is hopeless with a general cubic's formula in them.
    pub fn of(grid: &Grid<Scalar>, scalars: &mut Scalars) -> Result<Self, Stop> {
        let spectrum = Self::with_roots(grid, scalars)?;
        let has_high_degree = spectrum
            .factors
            .iter()
            .any(|(factor, _)| factor.degree(UNKNOWN) > 2);
        let is_long = |root: &Poly| {
            !scalars.is_constant(root) && scalars.expanded(root).size() > MAX_SYMBOLIC_ROOT_SIZE
        };
        if has_high_degree && spectrum.roots.iter().any(|(root, _)| is_long(root)) {
            return Err(Stop::unsupported(
                "the eigenvalues have only very long formulas in the parameters; give the parameters values, or use `charpoly`",
            ));
        }
        Ok(spectrum)
    }

    fn with_roots(grid: &Grid<Scalar>, scalars: &mut Scalars) -> Result<Self, Stop> {
        let mut spectrum = Self::factored(grid, scalars)?;
        // Over free symbols, distinct irreducible factors have distinct roots.
        let distinct = spectrum
            .factors
            .iter()
            .all(|(factor, _)| scalars.is_plain(factor));
        for (factor, power) in &spectrum.factors {
            'roots: for (root, count) in roots(factor, scalars)? {
                let count = count * *power as usize;
                for (known, total) in spectrum.roots.iter_mut().filter(|_| !distinct) {
                    if scalars.is_zero(&(&root - &*known))? {
                        *total += count;
                        continue 'roots;
                    }
                }
                spectrum.roots.push((root, count));
            }
        }
        spectrum.sort(scalars)?;
        Ok(spectrum)
    }

    fn shifted(grid: &Grid<Scalar>, shift: Scalar, scalars: &Scalars) -> Result<Self, Stop> {
        let budget = scalars.budget;
        let moved = Grid::try_new(grid.rows(), grid.columns(), |i, j| {
            if i == j {
                grid[(i, j)].minus(&shift, budget)
            } else {
                Ok(grid[(i, j)].clone())
            }
        })?;
        let Scaled {
            numerators,
            denominator,
        } = Scaled::of(&moved, scalars)?;
        let common = numerators
            .entries()
            .iter()
            .try_fold(Poly::zero(), |so_far, entry| {
                Poly::gcd(&so_far, entry, budget)
            })?;
        let common = if common.is_zero() || scalars.is_zero(&common)? {
            Poly::one()
        } else {
            common
        };
        // A number stays in, so that `root_of` shows the matrix's own polynomial.
        let number = denominator.as_constant().unwrap_or(Rational::ONE);
        let common = common.scale(&number);
        let core = numerators.try_map(|entry| entry.over(&common, budget))?;
        Ok(Self {
            core,
            shift,
            scale: scalars.fraction(&common, &denominator)?,
            factors: Vec::new(),
            roots: Vec::new(),
        })
    }

    fn parameters(&self, scalars: &Scalars) -> usize {
        let vars: BTreeSet<usize> = self
            .core
            .entries()
            .iter()
            .flat_map(Poly::variables)
            .collect();
        vars.into_iter()
            .filter(|&var| !scalars.is_algebraic(&Poly::variable(var)))
            .count()
    }

    /// The matrix's eigenvalue for one of the core's.
    pub fn eigenvalue(&self, root: &Poly, scalars: &Scalars) -> Result<Scalar, Stop> {
        scalars.subtract_multiple(&self.shift, &-&self.scale, &root.clone().into())
    }

    /// `core - root*I`.
    pub fn less_root(&self, root: &Poly) -> Grid<Poly> {
        let size = self.core.rows();
        Grid::new(size, size, |i, j| {
            if i == j {
                &self.core[(i, j)] - root
            } else {
                self.core[(i, j)].clone()
            }
        })
    }

    fn sort(&mut self, scalars: &Scalars) -> Result<(), Stop> {
        let mut constants = Vec::new();
        for (root, _) in &self.roots {
            let (top, bottom) = self.eigenvalue(root, scalars)?.into_parts();
            constants.push(
                match scalars.is_constant(&top) && scalars.is_constant(&bottom) {
                    true => scalars.expanded(&top) / scalars.expanded(&bottom),
                    false if scalars.is_constant(root) => scalars.expanded(root),
                    false => return Ok(()),
                },
            );
        }
        let Some(values) = enclosures(&constants, 128, scalars.budget)? else {
            return Ok(());
        };
        // Rounded parts come first, so that a conjugate pair ties and goes by its imaginary parts.
        let key = |value: &Value| {
            let ((re, im), real_part) = (value.approx(), value.parts().0);
            let re = if real_part.is_zero() == Some(false) {
                re
            } else {
                0.0
            };
            (re, im, real_part.enclose(4096).re.bounds())
        };
        let mut keyed: Vec<_> = values.iter().map(key).zip(self.roots.drain(..)).collect();
        keyed.sort_by(|(a, _), (b, _)| {
            a.0.total_cmp(&b.0)
                .then(a.1.total_cmp(&b.1))
                .then_with(|| a.2.cmp(&b.2))
        });
        self.roots = keyed.into_iter().map(|(_, root)| root).collect();
        Ok(())
    }
}

/// Of a polynomial in [`UNKNOWN`] whose leading coefficient is a number.
fn roots(factor: &Poly, scalars: &mut Scalars) -> Result<Vec<(Poly, usize)>, Stop> {
    let monic = factor.over(&factor.leading_in(UNKNOWN), scalars.budget)?;
    if let Some(roots) = biquadratic_roots(&monic, scalars)? {
        return Ok(roots);
    }
    Ok(match monic.coefficients_in(UNKNOWN).as_slice() {
        [constant, _] => vec![(-constant, 1)],
        [constant, linear, _] => {
            let centre = linear.scale(&(Rational::NEG_ONE / Rational::from(2)));
            let radius = square_root(
                &(centre.times(&centre, scalars.budget)? - constant),
                scalars,
            )?;
            vec![(&centre - &radius, 1), (centre + radius, 1)]
        }
        _ => {
            let coefficients: Vec<Expr> = factor
                .coefficients_in(UNKNOWN)
                .iter()
                .map(|c| scalars.expanded(c))
                .collect();
            let var = Expr::fresh_name("x", &coefficients.iter().collect::<Vec<_>>());
            let polynomial = coefficients
                .iter()
                .enumerate()
                .map(|(power, c)| c * Expr::from(&var).pow(power))
                .sum();
            let mut roots = Vec::new();
            for (root, count) in
                polynomial_roots(&polynomial, &var, &scalars.context.forgetting(&var))?
            {
                let value = scalars.read(&root)?;
                // Only the equation itself ties a complicated root to the coefficients.
                let solves = |poly: &&Poly| {
                    monic
                        .substitute(UNKNOWN, poly, scalars.budget)
                        .ok()
                        .and_then(|rest| scalars.reduce(&rest).ok())
                        .is_some_and(|rest| rest.is_zero())
                };
                let simple = value
                    .as_poly()
                    .filter(|poly| poly.term_count() <= 4)
                    .filter(solves)
                    .cloned();
                roots.push((
                    simple.unwrap_or_else(|| scalars.adjoin(&root, &monic)),
                    count as usize,
                ));
            }
            roots
        }
    })
}

/// A quartic that is even about its centre, as those of coupled oscillators are, has nested square
/// roots, whose equations the field can then use.
fn biquadratic_roots(
    monic: &Poly,
    scalars: &mut Scalars,
) -> Result<Option<Vec<(Poly, usize)>>, Stop> {
    if monic.degree(UNKNOWN) != 4 {
        return Ok(None);
    }
    let centre = monic
        .coefficient_in(UNKNOWN, 3)
        .scale(&(Rational::NEG_ONE / Rational::from(4)));
    let moved = monic.substitute(
        UNKNOWN,
        &(Poly::variable(UNKNOWN) + &centre),
        scalars.budget,
    )?;
    let moved = scalars.reduce(&moved)?;
    let [constant, linear, quadratic] = [0, 1, 2].map(|power| moved.coefficient_in(UNKNOWN, power));
    let discriminant = quadratic.times(&quadratic, scalars.budget)? - constant.scale(&4.into());
    let is_complex = scalars
        .context
        .signs(&scalars.expanded(&discriminant))
        .is_negative();
    if !linear.is_zero() || (is_complex && discriminant.is_constant()) {
        return Ok(None);
    }
    let in_square = Poly::from_coefficients(UNKNOWN, &[constant, quadratic, Poly::one()]);
    let mut found = Vec::new();
    for (square, _) in roots(&in_square, scalars)? {
        let radius = square_root(&square, scalars)?;
        found.extend([(&centre - &radius, 1), (&centre + radius, 1)]);
    }
    Ok(Some(found))
}

/// Either square root, with squares taken out: the sign is of no account, so no `abs` appears.
fn square_root(value: &Poly, scalars: &mut Scalars) -> Result<Poly, Stop> {
    if scalars.is_zero(value)? {
        return Ok(Poly::zero());
    }
    let reduced = scalars.reduce(value)?;
    let turned = scalars
        .with_fewest_terms(&reduced.clone().into())?
        .into_parts()
        .0;
    let mut splits = Vec::new();
    for form in [&reduced, &turned, value] {
        let parts = form.square_free(scalars.budget)?;
        let (mut outside, mut inside) = (Poly::one(), Poly::one());
        for (part, power) in parts.factors {
            outside = outside.times(&part.pow(power / 2, scalars.budget)?, scalars.budget)?;
            inside = inside.times(&part.pow(power % 2, scalars.budget)?, scalars.budget)?;
        }
        let square = Expr::from(parts.unit.clone().abs())
            .sqrt()
            .coefficient()
            .clone();
        splits.push((
            outside.scale(&square),
            inside.scale(&(parts.unit / square.sqr())),
        ));
    }
    splits.sort_by_key(|(_, inside)| (inside.term_count(), inside.total_degree()));
    let (mut outside, mut inside) = splits.remove(0);
    let signs = scalars.context.signs(&scalars.expanded(&inside));
    if signs.is_nonpositive()
        || (!signs.is_nonnegative() && inside.terms().all(|(_, c)| c < Rational::ZERO))
    {
        (outside, inside) = (outside * scalars.imaginary_unit(), -inside);
    }
    let root = scalars.expanded(&inside).sqrt();
    let root = if scalars.is_constant(&inside) && !inside.is_constant() {
        scalars.simplified(root)?
    } else {
        root
    };
    let root = match scalars.read(&root)?.as_poly() {
        Some(poly) => poly.clone(),
        None => scalars.adjoin(
            &root,
            &(Poly::variable(UNKNOWN) * Poly::variable(UNKNOWN) - inside),
        ),
    };
    scalars.reduce(&(outside * root))
}
