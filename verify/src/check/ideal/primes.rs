//! Prime and primary ideals. An ideal is prime if nothing is lost by inverting the polynomials in
//! some parameters, and the quotient is then a field: one that holds an element whose irreducible
//! polynomial has the degree of the whole. That polynomial's irreducibility rests on the factoriser.

use veracas_engine::Stop;
use veracas_engine::ideal::{Component, Divisors, Fibre, Order, Prime, factors_in};
use veracas_engine::poly::Poly;
use veracas_numeric::Rational;

use super::{Audit, Outcome};
use crate::check::Checked;

/// Squarings tried before the slower test of membership in a radical.
const SQUARINGS: usize = 3;

impl Audit<'_> {
    /// The degree over the rational functions in `parameters`, if it is finite and no polynomial in
    /// them is a zero divisor.
    fn generic_degree(
        &mut self,
        ideal: &[Poly],
        parameters: &[usize],
    ) -> Result<Option<Rational>, Stop> {
        let (vars, budget) = (self.ring.vars, self.ring.budget);
        let basis = self.basis(ideal, &Fibre::order(vars, parameters))?;
        let Some(fibre) = Fibre::of(&basis, vars, parameters, budget)? else {
            return Ok(None);
        };
        let members = self.members(ideal)?;
        for denominator in fibre.denominators {
            if !members.contains(&self.saturated(ideal, &[denominator])?)? {
                return Ok(None);
            }
        }
        Ok(Some(fibre.degree).filter(|degree| !degree.is_zero()))
    }

    fn is_certified(&mut self, prime: &Prime) -> Result<bool, Stop> {
        let (t, polynomial) = (self.ring.vars, &prime.minimal_polynomial);
        Ok(polynomial
            .variables()
            .iter()
            .all(|var| *var == t || prime.parameters.contains(var))
            && self.generic_degree(&prime.ideal, &prime.parameters)?
                == Some(polynomial.degree(t).into())
            && self
                .members(&prime.ideal)?
                .evaluate(polynomial, t, &prime.element)?
                .is_zero()
            && matches!(factors_in(self.ring, polynomial, t)?[..], [(_, 1)]))
    }

    /// Whether `larger` holds `ideal`, and a power of each of its members lies in `ideal`.
    fn has_same_zeros(&mut self, ideal: &[Poly], larger: &[Poly]) -> Result<bool, Stop> {
        let members = self.members(ideal)?;
        for member in larger {
            let mut power = members.remainder(member)?;
            for _ in 0..SQUARINGS {
                if power.term_count() <= 64 {
                    power = members.remainder(&self.ring.times(&power, &power)?)?;
                }
            }
            if !power.is_zero()
                && self.saturated(ideal, std::slice::from_ref(member))? != [Poly::one()]
            {
                return Ok(false);
            }
        }
        self.members(larger)?.contains(ideal)
    }

    fn meet_all(&mut self, ideals: &[&[Poly]]) -> Result<Vec<Poly>, Stop> {
        match ideals {
            [] => Ok(vec![Poly::one()]),
            [only] => self.ideal(only),
            _ => {
                let (left, right) = ideals.split_at(ideals.len() / 2);
                let (left, right) = (self.meet_all(left)?, self.meet_all(right)?);
                self.meet(&left, &right)
            }
        }
    }

    pub fn prime(mut self, generators: &[Poly], prime: &Prime) -> Outcome {
        let holds = self.ideal(generators)? == prime.ideal && self.is_certified(prime)?;
        Ok(self.conclude(
            holds,
            "the quotient ring embeds in a field, given by an irreducible polynomial",
        ))
    }

    pub fn whole_ring(mut self, generators: &[Poly]) -> Outcome {
        let holds = self.ideal(generators)? == [Poly::one()];
        Ok(self.conclude(
            holds,
            "a second Gröbner basis is [1], and the whole ring is not prime",
        ))
    }

    pub fn zero_divisors(mut self, generators: &[Poly], pair: &[Poly]) -> Outcome {
        let members = self.members(generators)?;
        let is_member = |poly: &Poly| members.contains(std::slice::from_ref(poly));
        let holds = match pair {
            [f, g] => !is_member(f)? && !is_member(g)? && is_member(&self.ring.times(f, g)?)?,
            _ => false,
        };
        Ok(self.conclude(
            holds,
            "the product of the zero divisors is in the ideal, and neither of them is",
        ))
    }

    pub fn radical(
        mut self,
        generators: &[Poly],
        primes: &[Prime],
        order: &Order,
        answer: &[Poly],
    ) -> Outcome {
        let meet = self.meet_all(
            &primes
                .iter()
                .map(|prime| prime.ideal.as_slice())
                .collect::<Vec<_>>(),
        )?;
        let mut holds =
            self.is_basis_of(answer, &meet, order)? && self.has_same_zeros(generators, &meet)?;
        for prime in primes {
            holds = holds && self.is_certified(prime)?;
        }
        Ok(self.conclude(
            holds,
            "it has the zeros of the ideal, and is an intersection of certified primes",
        ))
    }

    pub fn decomposition(mut self, generators: &[Poly], components: &[Component]) -> Outcome {
        let ideal = self.ideal(generators)?;
        let primaries: Vec<&[Poly]> = components.iter().map(|c| c.primary.as_slice()).collect();
        if self.meet_all(&primaries)? != ideal {
            return Ok(Checked::failed(
                "the components do not intersect to the ideal",
            ));
        }
        for (
            place,
            Component {
                primary,
                prime,
                embedded,
            },
        ) in components.iter().enumerate()
        {
            let fault = |what: &str| Ok(Checked::failed(format!("component {} {what}", place + 1)));
            // With a maximal radical over the rational functions it is primary there, and so here.
            let is_primary = self.is_certified(prime)?
                && (*primary == prime.ideal
                    || self.has_same_zeros(primary, &prime.ideal)?
                        && self.generic_degree(primary, &prime.parameters)?.is_some());
            if !is_primary {
                return fault("is not shown to be primary to its prime");
            }
            let members = Divisors::of(self.ring, &self.ideal(&prime.ideal)?)?;
            let mut below = Vec::new();
            for other in components[..place].iter().chain(&components[place + 1..]) {
                if members.contains(&other.prime.ideal)? {
                    if other.prime.parameters.len() == prime.parameters.len() {
                        return fault("has the prime of another");
                    }
                    below.push(other.primary.as_slice());
                }
            }
            if *embedded == below.is_empty() {
                return fault("is wrongly marked as embedded or not");
            }
            // Near this prime only the components below it count.
            if *embedded && self.members(primary)?.contains(&self.meet_all(&below)?)? {
                return fault("is redundant");
            }
        }
        Ok(self.conclude(true, "the components intersect to the ideal, each is primary to a certified prime, and none is redundant"))
    }
}
