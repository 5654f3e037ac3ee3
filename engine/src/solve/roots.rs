//! Roots of polynomials in one variable: factor, then radicals where they are short, else `root_of`.

use veracas_numeric::poly::IntPoly;
use veracas_numeric::{Field, RealAlgebraic};
use veracas_parser::Name;

use super::closed_form::closed_form;
use super::kernels::Kernels;
use super::oracle::{Oracle, Verdict};
use super::tidy::tidy;
use super::zeros::norm;
use crate::poly::Poly;
use crate::{Context, Expr, Stop, expand};

/// Every complex root, once, with its multiplicity. Symbols in the coefficients are taken to be
/// generic: roots that coincide only at special values count as different.
pub fn polynomial_roots(
    poly: &Expr,
    var: &Name,
    context: &Context,
) -> Result<Vec<(Expr, u32)>, Stop> {
    let oracle = &Oracle::new(context.over(Field::Complex), 0, false);
    let mut kernels = Kernels::starting_with([var.into()]);
    let (above, below) = kernels.fraction(poly, context.budget)?.into_parts();
    if kernels.dependent(&above, var).iter().any(|&k| k > 0)
        || !kernels.dependent(&below, var).is_empty()
    {
        return Err(Stop::unsupported(format!(
            "`{poly}` is not a polynomial in `{var}`"
        )));
    }
    let mut coefficients = kernels.coefficients(&above, 0);
    while let Some(leading) = coefficients.last()
        && oracle.judge(leading)? == Verdict::Zero
    {
        coefficients.pop();
    }
    if coefficients.is_empty() {
        return Err(Stop::unsupported(
            "every number is a root of the zero polynomial",
        ));
    }
    let mut found: Vec<(Expr, u32)> = Vec::new();
    // Only relations among the coefficients can make roots of different factors coincide.
    let may_coincide = above
        .variables()
        .iter()
        .any(|&k| kernels.get(k).as_symbol().is_none());
    'roots: for (root, multiplicity) in roots(&coefficients, oracle)? {
        let root = tidy(&root, oracle)?;
        for (known, count) in found.iter_mut().filter(|_| may_coincide) {
            if oracle.judge(&(&*known - &root))? == Verdict::Zero {
                *count += multiplicity;
                continue 'roots;
            }
        }
        found.push((root, multiplicity));
    }
    Ok(found)
}

/// The roots in the oracle's field. With parameters, each is a root where it has a value.
pub(super) fn distinct_roots(coefficients: &[Expr], oracle: &Oracle) -> Result<Vec<Expr>, Stop> {
    Ok(roots(coefficients, oracle)?
        .into_iter()
        .map(|(root, _)| root)
        .collect())
}

fn roots(coefficients: &[Expr], oracle: &Oracle) -> Result<Vec<(Expr, u32)>, Stop> {
    let budget = oracle.context.budget;
    let t = Expr::symbol(oracle.fresh());
    let mut kernels = Kernels::starting_with([t.clone()]);
    let poly = kernels.numerator(
        &coefficients
            .iter()
            .enumerate()
            .map(|(k, c)| c * t.pow(k))
            .sum(),
        budget,
    )?;
    let mut found = Vec::new();
    for (factor, multiplicity) in poly
        .factor(budget)?
        .factors
        .iter()
        .filter(|(factor, _)| factor.contains(0))
    {
        let each = match factor.to_dense(0, budget)? {
            Some(dense) => rational_roots(&dense, oracle)?,
            None => symbolic_roots(factor, &mut kernels, oracle)?,
        };
        found.extend(each.into_iter().map(|root| (root, *multiplicity)));
    }
    Ok(found)
}

/// Of a polynomial that is irreducible over the rationals. Real roots are ascending.
fn rational_roots(poly: &IntPoly, oracle: &Oracle) -> Result<Vec<Expr>, Stop> {
    let budget = oracle.context.budget;
    let count = match oracle.is_real() {
        true => RealAlgebraic::roots_of_irreducible(poly, budget)?.len(),
        false => poly.degree().unwrap_or(0),
    };
    let coefficients: Vec<Expr> = poly.coefficients().iter().map(Expr::from).collect();
    let mut radicals = Vec::new();
    if count > 0 {
        for root in Stop::attempt(closed_form(&coefficients, oracle))?
            .flatten()
            .unwrap_or_default()
        {
            if oracle.may_have_value(&root)? {
                radicals.push(expand(&root, &oracle.context)?);
            }
        }
    }
    if radicals.len() == count && (!oracle.is_real() || sort_real(&mut radicals, oracle)?) {
        return Ok(radicals);
    }
    let x: Name = "x".into();
    let polynomial = polynomial_expr(poly, &(&x).into());
    Ok((0..count as u32)
        .map(|index| Expr::root_of(polynomial.clone(), x.clone(), index))
        .collect())
}

/// False if some two could not be told apart.
fn sort_real(values: &mut [Expr], oracle: &Oracle) -> Result<bool, Stop> {
    for next in 1..values.len() {
        for k in (0..next).rev() {
            match oracle.judge(&(&values[k + 1] - &values[k]))? {
                Verdict::Positive => break,
                Verdict::Negative => values.swap(k, k + 1),
                _ => return Ok(false),
            }
        }
    }
    Ok(true)
}

/// Repeated by multiplicity, where relations among the kernels hide a repeated factor.
fn symbolic_roots(poly: &Poly, kernels: &mut Kernels, oracle: &Oracle) -> Result<Vec<Expr>, Stop> {
    let budget = oracle.context.budget;
    let coefficients = kernels.coefficients(poly, 0);
    let is_short =
        coefficients.iter().filter(|c| !c.is_zero()).count() <= 2 || coefficients.len() <= 3;
    let product = if is_short {
        None
    } else {
        norm(poly, kernels, Expr::is_constant, budget)?
    };
    let mut found = Vec::new();
    if let Some(dense) = product
        .map(|product| product.to_dense(0, budget))
        .transpose()?
        .flatten()
        .filter(|dense| !dense.is_zero())
    {
        for (factor, _) in dense.factor(budget)?.1 {
            for root in rational_roots(&factor, oracle)? {
                let mut derivative = poly.clone();
                while derivative.contains(0) {
                    match oracle.judge(&kernels.expr(&derivative).replace(kernels.get(0), &root))? {
                        Verdict::Zero => found.push(root.clone()),
                        Verdict::Unknown => return Err(no_formula(poly)),
                        _ => break,
                    }
                    derivative = derivative.derivative(0);
                }
            }
        }
        return Ok(found);
    }
    for root in closed_form(&coefficients, oracle)?.ok_or_else(|| no_formula(poly))? {
        if oracle.may_have_value(&root)? {
            found.push(root);
        }
    }
    Ok(found)
}

fn no_formula(poly: &Poly) -> Stop {
    Stop::unsupported(format!(
        "a polynomial of degree {} with these coefficients has no formula for its roots",
        poly.degree(0)
    ))
}

pub(super) fn polynomial_expr(poly: &IntPoly, var: &Expr) -> Expr {
    poly.coefficients()
        .iter()
        .enumerate()
        .map(|(k, c)| var.pow(k) * c)
        .sum()
}

pub(super) fn algebraic_expr(number: &RealAlgebraic, oracle: &Oracle) -> Result<Expr, Stop> {
    let mut all = rational_roots(
        number.polynomial(),
        &oracle.with(oracle.context.over(Field::Real)),
    )?;
    Ok(all.swap_remove(number.index()))
}
