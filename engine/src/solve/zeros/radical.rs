//! Removing radicals: by a substitution that makes them rational, or by resultants.

use veracas_numeric::integer::lcm;
use veracas_numeric::{Budget, Integer, RealAlgebraic};
use veracas_parser::{Constant, Function, Relation};

use super::{Attempt, Finder, Unknown, Zeros};
use crate::poly::Poly;
use crate::solve::kernels::{Kernels, linear};
use crate::solve::roots::polynomial_expr;
use crate::{Expr, Kind, Stop};

/// On the product of the indices, which is the degree of the extension.
const MOST_DEGREE: u64 = 64;

/// `(u, p/q, real)` for `u^(p/q)`; `real` if it is the real root of a radicand of either sign.
fn radical(node: &Expr) -> Option<(&Expr, Expr, bool)> {
    match node.kind() {
        Kind::Pow(base, exponent) if exponent.as_ratio().is_some_and(|(_, q)| q > 1) => {
            Some((base, exponent.clone(), false))
        }
        Kind::Call(Function::Cbrt, args) => Some((&args[0], Expr::ratio(1, 3), true)),
        Kind::Call(Function::RealRoot, args) => {
            let index = args[1].as_i64().filter(|&index| index > 1)?;
            Some((&args[0], Expr::ratio(1, index), index % 2 == 1))
        }
        _ => None,
    }
}

impl Finder<'_> {
    /// Where all the radicals share one linear radicand, a root of it becomes the unknown.
    pub(super) fn by_rationalising(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        let nodes = f.find_all(|node| x.is_in(node) && radical(node).is_some());
        let radicals: Vec<_> = nodes.iter().filter_map(radical).collect();
        let Some(&(u, ..)) = radicals
            .first()
            .filter(|first| self.real && radicals.iter().all(|other| other.0 == first.0))
        else {
            return Ok(None);
        };
        let Some((a, b)) = linear(u, &x.symbol(), self.budget)? else {
            return Ok(None);
        };
        let indices = radicals.iter().filter_map(|(_, power, _)| power.as_ratio());
        let index = Expr::from(indices.fold(Integer::ONE, |all, (_, q)| lcm(&all, &q.into())));
        if self.vanishes(&a)? {
            return Ok(None);
        }
        let either_sign = radicals.iter().all(|(.., real)| *real);
        let root = if either_sign {
            Expr::call(Function::RealRoot, vec![u.clone(), index.clone()])
        } else {
            u.pow(index.recip())
        };
        let t = self.auxiliary(&root, x);
        let back = |t: &Expr| (t.pow(&index) - &b) / &a;
        let pairs = nodes
            .iter()
            .zip(&radicals)
            .map(|(node, (_, power, _))| (node.clone(), t.symbol().pow(power * &index)));
        let g = f
            .replace_all(&pairs.collect::<Vec<_>>())
            .substitute(&x.name, &back(&t.symbol()));
        let found = self.zeros(&g, &t)?;
        let carried = self.carry(found, |finder, value| {
            if either_sign {
                return Ok(Zeros::at(back(value)));
            }
            // A constant of the wrong sign is kept, to be reported as extraneous.
            let is_constant = finder.oracle.is_constant(value);
            Ok(Zeros::at(back(value)).given(&[if is_constant {
                Expr::boolean(true)
            } else {
                value.compare(Relation::GreaterEqual, 0)
            }]))
        });
        carried.map(Some)
    }

    pub(super) fn by_norm(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        if !f.any(|node| x.is_in(node) && radical(node).is_some()) {
            return Ok(None);
        }
        let mut kernels = Kernels::starting_with([Expr::symbol(self.oracle.fresh())]);
        let numerator = kernels.numerator(f, self.budget)?;
        let Some(mut product) = norm(&numerator, &mut kernels, |node| x.is_in(node), self.budget)?
        else {
            return Ok(None);
        };
        let flat = product.is_zero();
        if flat {
            // Some conjugate vanishes identically. The product of the others is the lowest
            // coefficient of the polynomial whose roots are all the conjugates.
            let shifted = &numerator - &Poly::variable(0);
            let Some(all) = norm(&shifted, &mut kernels, |node| x.is_in(node), self.budget)? else {
                return Ok(None);
            };
            let Some(lowest) = all.collect(0).into_values().next() else {
                return Ok(None);
            };
            product = lowest;
        }
        let zeros = self.zeros(&kernels.expr(&product), x)?;
        // Where the norm vanishes on a whole stretch, it says nothing of the zeros there.
        Ok((!zeros.flat).then_some(Zeros { flat, ..zeros }))
    }
}

/// A multiple of `poly` that is free of the chosen algebraic kernels. `None` if it has none of
/// them, or too many.
pub(in crate::solve) fn norm(
    poly: &Poly,
    kernels: &mut Kernels,
    chosen: impl Fn(&Expr) -> bool,
    budget: &Budget,
) -> Result<Option<Poly>, Stop> {
    let (mut poly, mut degree) = (poly.clone(), 1);
    loop {
        // The largest first, since its radicand may hold the others.
        let mut vars = poly.variables();
        vars.retain(|&var| chosen(kernels.get(var)));
        vars.sort_by_key(|&var| std::cmp::Reverse(kernels.get(var).size()));
        let mut next = None;
        for var in vars {
            if next.is_none() {
                next = relation(var, kernels, budget)?.map(|relation| (var, relation));
            }
        }
        let Some((var, relation)) = next else {
            return Ok((degree > 1).then_some(poly));
        };
        degree *= u64::from(relation.degree(var).max(2));
        if degree > MOST_DEGREE {
            return Ok(None);
        }
        poly = Poly::resultant(&relation, &poly, var, budget)?;
    }
}

/// A polynomial in the kernels that vanishes, if kernel `var` is algebraic over the others.
fn relation(var: usize, kernels: &mut Kernels, budget: &Budget) -> Result<Option<Poly>, Stop> {
    let kernel = kernels.get(var).clone();
    let power = |index: i64| Poly::variable(var).pow(index as u32, budget);
    if let Some((radicand, exponent, _)) = radical(&kernel) {
        let Some((1, index)) = exponent.as_ratio() else {
            return Ok(None);
        };
        let (above, below) = kernels.fraction(radicand, budget)?.into_parts();
        return Ok(Some(power(index)?.times(&below, budget)? - above));
    }
    let in_own_variable = |poly: Expr, name: &Expr, kernels: &mut Kernels| {
        let own = kernels.number(name);
        Ok(Some(
            kernels
                .numerator(&poly, budget)?
                .rename(|k| if k == own { var } else { k }),
        ))
    };
    match kernel.kind() {
        Kind::Constant(Constant::I) => Ok(Some(power(2)? + Poly::one())),
        Kind::RootOf {
            polynomial,
            var: name,
            ..
        } => in_own_variable(polynomial.clone(), &name.into(), kernels),
        Kind::Call(function @ (Function::Sin | Function::Cos), args) => {
            let shift = Expr::ratio(i64::from(*function == Function::Sin), 2);
            let turns = &args[0] / Expr::pi() - shift;
            let value = turns
                .as_rational()
                .map(|turns| RealAlgebraic::cos_pi(turns, budget))
                .transpose()?;
            let Some(value) = value.flatten() else {
                return Ok(None);
            };
            let name = Expr::symbol("#cos");
            in_own_variable(polynomial_expr(value.polynomial(), &name), &name, kernels)
        }
        _ => Ok(None),
    }
}
