//! Residue classes: congruences in one unknown, an unknown that is a polynomial over a constant,
//! and equations that are impossible modulo a small number.

use veracas_numeric::integer::{Abs, BitTest, UnsignedAbs, lcm};
use veracas_numeric::poly::IntPoly;
use veracas_numeric::primes::{pow_mod, residue};
use veracas_numeric::{Budget, Integer, Natural};
use veracas_parser::{Function, Name, Relation};

use super::{Found, MOST_MEMBERS, Search};
use crate::number_theory::{Congruence, crt, factor, roots_modulo};
use crate::poly::Poly;
use crate::solve::formula::conjuncts;
use crate::solve::kernels::Kernels;
use crate::solve::system::Candidate;
use crate::{Expr, Kind, Stop, expand};

const MOST_RESIDUES: i64 = 200_000;
/// A modulus is factored.
const MOST_MODULUS_BITS: usize = 180;
const MODULI: [u64; 12] = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19];

impl Search<'_> {
    pub(super) fn by_residues(
        &mut self,
        formula: &Expr,
        equations: &[Expr],
        vars: &[Name],
    ) -> Found {
        let budget = self.oracle.context.budget;
        if let [var] = vars {
            return self.by_congruences(formula, var);
        }
        for f in equations {
            let mut kernels = Kernels::starting_with(vars.iter().map(Expr::from));
            let poly = kernels.numerator(f, budget)?.primitive();
            if poly.variables().iter().any(|&var| var >= vars.len()) {
                continue;
            } else if MODULI
                .iter()
                .any(|&modulus| is_impossible(&poly, vars.len(), modulus))
            {
                return Ok(Some(Vec::new()));
            }
            for (y, x) in [(1, 0), (0, 1)]
                .into_iter()
                .filter(|_| vars.len() == 2 && equations.len() == 1)
            {
                let [rest, slope] = &kernels.coefficients(&poly, y)[..] else {
                    continue;
                };
                let Some(modulus) = slope.as_integer() else {
                    continue;
                };
                let divisible =
                    Expr::call(Function::Mod, [rest.clone(), modulus.clone().abs().into()])
                        .compare(Relation::Equal, 0);
                let Some(classes) = self.by_congruences(&divisible, &vars[x])? else {
                    continue;
                };
                let completed = classes.into_iter().map(|class| {
                    let value = expand(
                        &(-rest / slope).substitute_all(&class.values),
                        &self.oracle.context,
                    )?;
                    Ok(class.with(&vars[y], &value, &[]))
                });
                return completed.collect::<Result<_, Stop>>().map(Some);
            }
        }
        Ok(None)
    }

    /// Solves the constraints in which the unknown occurs only inside `mod` of integer polynomials.
    fn by_congruences(&mut self, formula: &Expr, var: &Name) -> Found {
        let budget = self.oracle.context.budget;
        let mut period = Integer::ONE;
        let mut hidden = Vec::new();
        for node in formula.find_all(|node| node.contains(var)) {
            let Kind::Call(Function::Mod, args) = node.kind() else {
                continue;
            };
            let (above, below) = Kernels::starting_with([var.into()])
                .fraction(&args[0], budget)?
                .into_parts();
            let integral = below.is_one() && above.variables() == [0] && above.content().is_int();
            if let Some(modulus) = args[1].as_integer().filter(|_| integral) {
                period = lcm(&period, modulus);
                hidden.push((node.clone(), Expr::symbol(self.oracle.fresh())));
            }
        }
        let periodic = Expr::and(
            conjuncts(formula)
                .iter()
                .filter(|part| !part.replace_all(&hidden).contains(var))
                .cloned(),
        );
        let Some(period) = i64::try_from(period)
            .ok()
            .filter(|&period| period <= MOST_RESIDUES)
        else {
            return self.by_modular_roots(&periodic, var);
        };
        if periodic.as_boolean().is_some() && formula.as_boolean().is_none() {
            return Ok(None);
        }
        let mut holds = Vec::new();
        for value in 0..period {
            budget.poll()?;
            let Some(truth) = self
                .oracle
                .truth(&periodic.substitute(var, &value.into()))?
            else {
                return Ok(None);
            };
            holds.push(truth);
        }
        let repeats =
            |&step: &usize| holds.len() % step == 0 && holds[step..] == holds[..holds.len() - step];
        let step = (1..=holds.len()).find(repeats).unwrap_or(1);
        let n = self.counter();
        self.taken.remove(&n);
        let classes = (0..step)
            .filter(|&start| holds[start])
            .map(|start| Candidate::default().with(var, &(Expr::from(&n) * step + start), &[]));
        Ok(Some(classes.collect()))
    }

    /// For equations `mod(p, m) = r`, whose period is too long to try every residue.
    fn by_modular_roots(&mut self, periodic: &Expr, var: &Name) -> Found {
        let budget = self.oracle.context.budget;
        let (mut starts, mut period) = (vec![Integer::ZERO], Natural::ONE);
        for part in conjuncts(periodic) {
            let Some((poly, modulus)) = congruence(part, var, budget)? else {
                return Ok(None);
            };
            let factors = factor(&modulus, budget);
            budget.poll()?;
            let roots = roots_modulo(&poly, &factors.primes, budget)?;
            let Some(roots) = roots.filter(|roots| {
                factors.unfactored.is_empty() && roots.len() * starts.len() <= MOST_MEMBERS
            }) else {
                return Ok(None);
            };
            let mut joined = Vec::new();
            for (start, root) in starts
                .iter()
                .flat_map(|a| roots.iter().map(move |b| (a, b)))
            {
                let both =
                    [(start, &period), (root, &modulus)].map(|(residue, modulus)| Congruence {
                        residue: residue.clone(),
                        modulus: modulus.clone(),
                    });
                joined.extend(crt(&both, budget)?.map(|class| class.residue));
            }
            (starts, period) = (joined, lcm(&period.into(), &modulus.into()).unsigned_abs());
        }
        let n = self.counter();
        self.taken.remove(&n);
        let multiple = Expr::from(&n) * Integer::from(period);
        let class = |start: Integer| Candidate::default().with(var, &(&multiple + start), &[]);
        Ok(Some(starts.into_iter().map(class).collect()))
    }
}

/// `mod(p, m) = r` as a polynomial that `m` divides. `p` has integer coefficients.
fn congruence(
    part: &Expr,
    var: &Name,
    budget: &Budget,
) -> Result<Option<(IntPoly, Natural)>, Stop> {
    let Kind::Compare(Relation::Equal, left, right) = part.kind() else {
        return Ok(None);
    };
    let (call, rest) = if left.is_number() {
        (right, left)
    } else {
        (left, right)
    };
    let (Kind::Call(Function::Mod, args), Some(rest)) = (call.kind(), rest.as_integer()) else {
        return Ok(None);
    };
    let Some(modulus) = args[1]
        .as_integer()
        .filter(|m| m.bit_len() <= MOST_MODULUS_BITS)
    else {
        return Ok(None);
    };
    if !(&Integer::ZERO..modulus).contains(&rest) {
        return Ok(None);
    }
    let gap = Kernels::starting_with([var.into()]).fraction(&(&args[0] - rest), budget)?;
    let Some(gap) = gap.as_poly().filter(|gap| gap.denominator().is_one()) else {
        return Ok(None);
    };
    Ok(gap
        .to_dense(0, budget)?
        .map(|poly| (poly, modulus.unsigned_abs())))
}

fn is_impossible(poly: &Poly, count: usize, modulus: u64) -> bool {
    let Some(points) = modulus
        .checked_pow(count as u32)
        .filter(|&points| points <= 10_000)
    else {
        return false;
    };
    let terms: Vec<_> = poly
        .terms()
        .map(|(monomial, c)| (monomial, residue(c.numerator(), modulus)))
        .collect();
    (0..points).all(|point| {
        let each = terms.iter().map(|(monomial, coefficient)| {
            let powers = monomial.powers().map(|(var, power)| {
                pow_mod(
                    point / modulus.pow(var as u32) % modulus,
                    power.into(),
                    modulus,
                )
            });
            powers.fold(*coefficient, |product, power| product * power % modulus)
        });
        each.sum::<u64>() % modulus != 0
    })
}
