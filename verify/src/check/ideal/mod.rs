//! Checks of answers about ideals. Each rests on bases that an [`Audit`] finds for itself, and is a
//! proof if they all came from Buchberger's algorithm in exact arithmetic.

mod hilbert;
mod primes;
mod resolution;
#[cfg(test)]
mod tests;

use veracas_engine::Stop;
use veracas_engine::ideal::{Divisors, Order, Ring, exact_basis};
use veracas_engine::poly::{Monomial, Poly};
use veracas_numeric::Rational;
use veracas_numeric::primes::pow_mod;

pub(crate) use self::hilbert::Invariant;
use super::Checked;

/// Operations on small numbers that one exact basis may take: a few tenths of a second.
const EXACT_WORK: u64 = 4_000_000;
/// An exact basis costs more than this for each of its members and each of all their terms.
const LEAST_WORK_PER_PAIRING: u64 = 16;

type Outcome = Result<Checked, Stop>;

pub(crate) struct Audit<'a> {
    ring: Ring<'a>,
    /// Until an exact basis takes too long.
    is_exact: bool,
}

impl<'a> Audit<'a> {
    pub fn new(ring: Ring<'a>) -> Self {
        Self {
            ring: Ring {
                seed: ring.seed + 1,
                activity: "checking",
                ..ring
            },
            is_exact: true,
        }
    }

    /// Spares the exact attempt, if the engine's `basis` is too large for it to succeed.
    pub fn expecting(mut self, generators: &[Poly], basis: &[Poly]) -> Self {
        let terms = |polys: &[Poly]| polys.iter().map(Poly::term_count).sum::<usize>();
        let pairings = terms(basis).saturating_sub(2 * terms(generators)) * basis.len();
        self.is_exact &= pairings as u64 * LEAST_WORK_PER_PAIRING <= EXACT_WORK;
        self
    }

    fn basis(&mut self, generators: &[Poly], order: &Order) -> Result<Vec<Poly>, Stop> {
        let ring = Ring {
            vars: order.vars(),
            ..self.ring
        };
        if self.is_exact
            && let Some(basis) = exact_basis(ring, generators, order, EXACT_WORK)?
        {
            return Ok(basis);
        }
        self.is_exact = false;
        let Some(prime) = ring.modulus.map(u64::from) else {
            return Ok(ring.basis(generators, order)?);
        };
        // There is no other prime to try, but scaling the variables changes every number in the run.
        let unit = |var: usize| 1 + (var as u64 + 1) * 1_000_003 % (prime - 1);
        let units: Vec<u64> = (0..ring.vars).map(unit).collect();
        let inverses: Vec<u64> = units
            .iter()
            .map(|&u| pow_mod(u, prime - 2, prime))
            .collect();
        let weight = |m: &Monomial, at: &[u64]| {
            let product = m.powers().fold(1, |product, (var, e)| {
                product * pow_mod(at[var], e.into(), prime) % prime
            });
            Rational::from(product)
        };
        let scaled = |poly: &Poly| {
            Poly::from_terms(
                poly.terms()
                    .map(|(m, c)| (m.clone(), c * weight(m, &units))),
            )
        };
        let basis = ring.basis(&generators.iter().map(scaled).collect::<Vec<_>>(), order)?;
        let restored = basis.iter().zip(order.leads(&basis)).map(|(member, lead)| {
            ring.budget.poll()?;
            let first = weight(&lead, &units);
            let terms = member
                .terms()
                .map(|(m, c)| (m.clone(), c * &first * weight(m, &inverses)));
            Ok(ring.reduce(Poly::from_terms(terms)))
        });
        restored.collect()
    }

    fn ideal(&mut self, generators: &[Poly]) -> Result<Vec<Poly>, Stop> {
        self.basis(generators, &self.ring.grevlex())
    }

    fn members(&mut self, generators: &[Poly]) -> Result<Divisors<'a>, Stop> {
        Divisors::of(self.ring, &self.ideal(generators)?)
    }

    /// Eliminates from the ring with `more` variables. What is left is a reduced basis in grevlex.
    fn without(
        &mut self,
        generators: &[Poly],
        more: usize,
        dropped: impl Fn(usize) -> bool,
    ) -> Result<Vec<Poly>, Stop> {
        let mut basis = self.basis(
            generators,
            &Order::eliminating(self.ring.vars + more, &dropped),
        )?;
        basis.retain(|member| !member.variables().into_iter().any(&dropped));
        Ok(basis)
    }

    fn meet(&mut self, a: &[Poly], b: &[Poly]) -> Result<Vec<Poly>, Stop> {
        let vars = self.ring.vars;
        let t = Poly::variable(vars);
        let generators = a.iter().map(|f| f - f * &t).chain(b.iter().map(|g| g * &t));
        self.without(&generators.collect::<Vec<_>>(), 1, |var| var == vars)
    }

    /// Away from the zeros of `by`, some combination of its members is 1.
    fn saturated(&mut self, generators: &[Poly], by: &[Poly]) -> Result<Vec<Poly>, Stop> {
        let vars = self.ring.vars;
        let combination: Poly = by
            .iter()
            .zip(vars..)
            .map(|(g, var)| g * Poly::variable(var))
            .sum();
        self.without(
            &[generators, &[combination - Poly::one()]].concat(),
            by.len(),
            |var| var >= vars,
        )
    }

    fn conclude(&self, holds: bool, method: &str) -> Checked {
        match (holds && !self.is_exact, self.ring.modulus) {
            (false, _) => Checked::exactly(holds, method),
            (true, None) => Checked::supported(
                format!("{method}, with bases lifted from other primes"),
                None,
                None,
            ),
            (true, Some(_)) => Checked::supported(
                format!("{method}, with bases from a second run of F4"),
                None,
                None,
            ),
        }
    }

    /// Whether `answer` is the reduced basis in `order` of an `ideal` known by its basis in grevlex.
    fn is_basis_of(
        &mut self,
        answer: &[Poly],
        ideal: &[Poly],
        order: &Order,
    ) -> Result<bool, Stop> {
        Ok(if *order == self.ring.grevlex() {
            answer == ideal
        } else {
            answer == self.basis(ideal, order)?
        })
    }

    pub fn groebner(mut self, generators: &[Poly], order: &Order, answer: &[Poly]) -> Outcome {
        let same = self.basis(generators, order)? == answer;
        if self.is_exact {
            return Ok(self.conclude(
                same,
                "Buchberger's algorithm, in exact arithmetic, gives the same reduced basis",
            ));
        }
        let holds = same && self.passes_criterion(generators, order, answer)?;
        Ok(self.conclude(
            holds,
            "the generators and a random sum of all the S-pairs divide to zero, and the basis is found again",
        ))
    }

    /// That `basis` is a Gröbner basis of an ideal that holds the generators. This is plain division,
    /// which shares nothing with F4; over Q it is done modulo a prime.
    fn passes_criterion(
        &self,
        generators: &[Poly],
        order: &Order,
        basis: &[Poly],
    ) -> Result<bool, Stop> {
        let primes = veracas_numeric::primes::primes_below(1 << 29).map(|prime| prime as u32);
        let mut rings = self
            .ring
            .modulus
            .into_iter()
            .chain(primes)
            .map(|prime| Ring {
                modulus: Some(prime),
                ..self.ring
            });
        let Some(ring) =
            rings.find(|ring| generators.iter().chain(basis).all(|poly| ring.admits(poly)))
        else {
            return Ok(false);
        };
        ring.report(format_args!("the S-pairs of {} polynomials", basis.len()));
        let members = Divisors::new(ring, basis, order)?;
        Ok(members.contains(generators)? && members.seem_a_basis()?)
    }

    pub fn combination(
        self,
        generators: &[Poly],
        members: &[Poly],
        cofactors: &[Vec<Poly>],
    ) -> Outcome {
        let mut holds = cofactors.len() == members.len();
        for (member, cofactors) in members.iter().zip(cofactors) {
            holds &= cofactors.len() == generators.len()
                && dot(self.ring, generators.iter().zip(cofactors))? == *member;
        }
        Ok(Checked::exactly(
            holds,
            "the cofactors times the generators sum to the polynomial",
        ))
    }

    /// `remainders` are the normal forms of `polys`; the answer is whether they are all zero.
    pub fn membership(
        mut self,
        generators: &[Poly],
        order: &Order,
        polys: &[Poly],
        remainders: &[Poly],
        answer: bool,
    ) -> Outcome {
        let members = Divisors::new(self.ring, &self.basis(generators, order)?, order)?;
        let own = polys
            .iter()
            .map(|poly| members.remainder(poly))
            .collect::<Result<Vec<_>, _>>()?;
        let holds = own == remainders && answer == own.iter().all(Poly::is_zero);
        Ok(self.conclude(
            holds,
            "division by a second Gröbner basis leaves the same remainder",
        ))
    }

    pub fn elimination(
        mut self,
        generators: &[Poly],
        dropped: &[usize],
        order: &Order,
        answer: &[Poly],
    ) -> Outcome {
        let ideal = self.without(generators, 0, |var| dropped.contains(&var))?;
        let holds = self.is_basis_of(answer, &ideal, order)?;
        Ok(self.conclude(holds, "a second elimination gives the same reduced basis"))
    }

    pub fn intersection(
        mut self,
        a: &[Poly],
        b: &[Poly],
        order: &Order,
        answer: &[Poly],
    ) -> Outcome {
        let ideal = self.meet(a, b)?;
        let holds = self.is_basis_of(answer, &ideal, order)?
            && self.members(a)?.contains(&ideal)?
            && self.members(b)?.contains(&ideal)?;
        Ok(self.conclude(
            holds,
            "it lies in both ideals, and a second elimination gives the same reduced basis",
        ))
    }

    pub fn quotient(
        mut self,
        generators: &[Poly],
        by: &[Poly],
        order: &Order,
        answer: &[Poly],
    ) -> Outcome {
        // In the module spanned by e + Σ g_i e_i and the I e_i, the multiples of e alone are (I : J) e.
        let vars = self.ring.vars;
        let units: Vec<Poly> = (vars..=vars + by.len()).map(Poly::variable).collect();
        let mut module = products(&units);
        module.push(
            by.iter()
                .zip(&units[1..])
                .map(|(g, unit)| g * unit)
                .sum::<Poly>()
                + &units[0],
        );
        module.extend(
            units[1..]
                .iter()
                .flat_map(|unit| generators.iter().map(move |f| f * unit)),
        );
        let left = self.without(&module, units.len(), |var| var > vars)?;
        let linear = left.iter().filter(|member| member.degree(vars) == 1);
        let ideal: Vec<Poly> = linear
            .map(|member| member.coefficient_in(vars, 1))
            .collect();
        let holds = self.is_basis_of(answer, &ideal, order)?;
        Ok(self.conclude(
            holds,
            "the syzygies of the divisor modulo the ideal give the same reduced basis",
        ))
    }

    pub fn saturation(
        mut self,
        generators: &[Poly],
        by: &[Poly],
        order: &Order,
        answer: &[Poly],
    ) -> Outcome {
        let ideal = self.saturated(generators, by)?;
        let holds = self.is_basis_of(answer, &ideal, order)?;
        Ok(self.conclude(holds, "setting a combination of the divisor to 1 and eliminating gives the same reduced basis"))
    }
}

fn dot<'p>(ring: Ring, pairs: impl Iterator<Item = (&'p Poly, &'p Poly)>) -> Result<Poly, Stop> {
    let products = pairs.map(|(a, b)| a.times(b, ring.budget));
    Ok(ring.reduce(products.sum::<Result<Poly, _>>()?))
}

/// With these in an ideal, its members that are linear in the `units` are a module.
fn products(units: &[Poly]) -> Vec<Poly> {
    let pairs =
        (0..units.len()).flat_map(|i| units[i..].iter().map(move |other| &units[i] * other));
    pairs.collect()
}
