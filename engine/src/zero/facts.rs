//! What is known of signs: recording it, and passing it from products to their factors.

use std::rc::Rc;

use veracas_numeric::Rational;

use super::signs::{power_signs, product_signs, sign_of, signs_where, sum_signs};
use super::tower::{Atom, Halt, Relation, Role, Step, Tower, Var};
use super::value::Value;
use crate::Signs;
use crate::poly::Poly;

impl Tower<'_> {
    /// From the signs of the variables alone.
    pub fn signs_by_terms(&self, poly: &Poly) -> Signs {
        poly.terms()
            .fold(Signs::ZERO, |sum, (monomial, coefficient)| {
                let powers = monomial
                    .powers()
                    .map(|(var, exponent)| power_signs(self.variable_signs(var), exponent.into()));
                sum_signs(sum, powers.fold(sign_of(&coefficient), product_signs))
            })
    }

    /// From what is recorded of its factors; [`Self::deduce`] looks further.
    pub fn signs(&self, value: &Value) -> Signs {
        let powers = value
            .entries()
            .map(|(atom, exponent)| power_signs(self.atoms[atom].signs, exponent));
        powers.fold(sign_of(&value.unit), product_signs)
    }

    /// As [`Self::signs`], with the factors split and the constraints on products looked up.
    pub fn known_signs(&mut self, value: &Value) -> Step<Signs> {
        let factored = self.factorise(value)?;
        for atom in factored.atoms() {
            self.update_by_terms(atom)?;
        }
        let mut signs = self.signs(value) & self.signs(&factored);
        for (product, allowed) in &self.constraints {
            if product.powers == factored.powers {
                signs = signs & product_signs(*allowed, sign_of(&(&product.unit * &factored.unit)));
            }
        }
        Ok(signs)
    }

    pub fn is_real(&self, value: &Value) -> bool {
        let is_real = |atom: Atom| {
            self.atoms[atom].signs.is_real()
                || self.signs_by_terms(&self.atoms[atom].poly).is_real()
        };
        value.atoms().all(is_real)
    }

    /// The signs of a function that is real where its arguments are.
    pub fn real_if(&self, args: &[Value]) -> Signs {
        if args.iter().all(|arg| self.is_real(arg)) {
            Signs::REAL
        } else {
            Signs::ANY
        }
    }

    pub fn update_by_terms(&mut self, atom: Atom) -> Step<()> {
        let poly = self.poly(atom);
        self.charge(poly.term_count() as u64)?;
        self.narrow(atom, self.signs_by_terms(&poly)).map(drop)
    }

    fn narrow(&mut self, atom: Atom, allowed: Signs) -> Step<bool> {
        let before = self.atoms[atom].signs;
        let after = before & allowed;
        if after == Signs::NONE {
            return Err(Halt::Empty);
        }
        self.atoms[atom].signs = after;
        Ok(after != before)
    }

    /// Records the signs of one atom, and tells whether that was news.
    pub fn restrict(&mut self, atom: Atom, allowed: Signs) -> Step<bool> {
        let changed = self.narrow(atom, allowed)?;
        self.atoms[atom].informative |= changed;
        Ok(changed)
    }

    /// Records that `value` has one of the `allowed` signs throughout the case.
    pub fn learn(&mut self, value: &Value, allowed: Signs) -> Step<()> {
        if self.signs(value).is_within(allowed) {
            return Ok(());
        }
        let factored = self.factorise(value)?;
        for (atom, exponent) in value.entries().chain(factored.entries()) {
            if exponent < 0 || !allowed.may_be(Signs::ZERO) {
                self.restrict(atom, Signs::NON_ZERO)?;
            }
        }
        let constraint = (factored, allowed);
        if !self.constraints.contains(&constraint) {
            self.constraints.push(constraint);
        }
        self.propagate()
    }

    /// Removes each sign of a factor that would give a product a sign it cannot have.
    pub fn propagate(&mut self) -> Step<()> {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (product, allowed) in self.constraints.clone() {
                self.charge(4 * product.powers.len().pow(2) as u64)?;
                for atom in product.atoms() {
                    self.update_by_terms(atom)?;
                }
                if !self.signs(&product).may_be(allowed) {
                    return Err(Halt::Empty);
                }
                for (atom, exponent) in product.entries() {
                    let mut others = product.clone();
                    others.powers.remove(&atom);
                    let others = self.signs(&others);
                    let fits =
                        |sign| product_signs(others, power_signs(sign, exponent)).may_be(allowed);
                    let possible = signs_where(fits);
                    changed |= self.restrict(atom, possible)?;
                }
            }
        }
        let mut constraints = std::mem::take(&mut self.constraints);
        constraints.retain(|(product, allowed)| !self.signs(product).is_within(*allowed));
        self.constraints = constraints;
        Ok(())
    }

    /// Turns polynomials known to vanish into relations, where one is monic in some variable.
    pub fn impose_equalities(&mut self) -> Step<()> {
        let mut atom = 0;
        while atom < self.atoms.len() {
            if self.atoms[atom].signs == Signs::ZERO {
                let poly = self.reduce(Poly::clone(&self.poly(atom)))?;
                let usable = |&(var, _): &(Var, u32)| {
                    poly.leading_in(var).is_constant() && self.can_eliminate(var, &poly)
                };
                let rank = |&(var, degree): &(Var, u32)| {
                    (
                        degree,
                        !matches!(self.variables[var].role, Role::Floor),
                        self.variables[var].integer,
                    )
                };
                if let Some((var, degree)) = poly
                    .degrees()
                    .into_iter()
                    .rev()
                    .filter(usable)
                    .min_by_key(rank)
                {
                    let lead = poly.leading_in(var).leading_coefficient();
                    let power = Poly::variable(var).pow(degree, self.budget())?;
                    self.impose(var, degree, power - poly.scale(&(Rational::ONE / lead)))?;
                }
            }
            atom += 1;
        }
        Ok(())
    }

    /// Whether a relation for `var` from `poly` would leave the relations without a cycle.
    fn can_eliminate(&self, var: Var, poly: &Poly) -> bool {
        if self.relations.contains_key(&var) || self.variables[var].constant.is_some() {
            return false;
        }
        let mut reached: Vec<Var> = poly
            .variables()
            .into_iter()
            .filter(|&other| other != var)
            .collect();
        let mut next = 0;
        while let Some(other) = reached.get(next) {
            let mut more = self
                .relations
                .get(other)
                .map(|relation| relation.poly.variables())
                .unwrap_or_default();
            more.retain(|new| !reached.contains(new));
            reached.extend(more);
            next += 1;
        }
        !reached.contains(&var)
    }

    /// Records `var^degree = poly`, and restates what is known in the new terms.
    pub fn impose(&mut self, var: Var, degree: u32, poly: Poly) -> Step<()> {
        let value = self.value_of(&poly);
        self.relations.insert(
            var,
            Rc::new(Relation {
                degree,
                value,
                poly,
            }),
        );
        let mut facts = std::mem::take(&mut self.constraints);
        for (atom, state) in self.atoms.iter().enumerate() {
            if (state.informative || state.var.is_some()) && state.poly.degree(var) >= degree {
                facts.push((Value::atom(atom), state.signs));
            }
        }
        for (fact, allowed) in facts {
            let fresh = self.refresh(&fact)?;
            self.learn(&fresh, allowed)?;
        }
        Ok(())
    }
}
