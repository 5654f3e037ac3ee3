//! Last steps, for a value that is not zero as written: relations that the tower does not hold.

use veracas_numeric::Rational;

use super::tower::{Atom, PI, Role, Step, Tower, Var};
use super::value::{Value, ratio};
use crate::Signs;
use crate::poly::Poly;

const DEPTH: u32 = 5;
const MOST_TERMS: usize = 400;
const MOST_FLOORS: usize = 5;

impl Tower<'_> {
    pub fn vanishes(&mut self, value: &Value) -> Step<bool> {
        if self.vanishes_algebraically(value)? {
            return Ok(true);
        }
        if self.numerator_size(value) > MOST_TERMS {
            return Ok(false);
        }
        for (atom, exponent) in self.factorise(value)?.entries() {
            if exponent > 0
                && self.atoms[atom].signs.may_be(Signs::ZERO)
                && (self.is_null_logarithm(atom)? || self.is_null_angle(atom)?)
            {
                return Ok(true);
            }
        }
        self.compare_floors(value)?;
        Ok(false)
    }

    fn numerator_size(&self, value: &Value) -> usize {
        value
            .entries()
            .filter(|&(_, exponent)| exponent > 0)
            .map(|(atom, _)| self.atoms[atom].poly.term_count())
            .sum()
    }

    fn vanishes_algebraically(&mut self, value: &Value) -> Step<bool> {
        if value.is_zero() {
            return Ok(true);
        }
        let may_vanish = |&(atom, exponent): &(Atom, i64)| {
            exponent > 0 && self.atoms[atom].signs.may_be(Signs::ZERO)
        };
        let mut suspects: Vec<Atom> = value
            .entries()
            .filter(may_vanish)
            .map(|(atom, _)| atom)
            .collect();
        let is_bound = |atom: &Atom| {
            self.atoms[*atom]
                .poly
                .variables()
                .iter()
                .any(|var| self.relations.contains_key(var))
        };
        let bound = Value::product(
            suspects
                .iter()
                .copied()
                .filter(is_bound)
                .map(|atom| (atom, 1)),
        );
        if bound.powers.len() > 1 && self.numerator_size(&bound) <= MOST_TERMS {
            let product = self.flatten(&bound)?;
            if product.is_zero() {
                return Ok(true);
            }
            suspects.extend(product.atoms());
        }
        for atom in suspects {
            let poly = self.poly(atom);
            if self.has_null_coefficients(&poly)? || self.follows_from_equalities(&poly)? {
                return Ok(true);
            }
            if poly.term_count() <= MOST_TERMS
                && self.may_be_pinned(&poly)
                && self.deduced_signs(&Value::atom(atom), DEPTH)? == Signs::ZERO
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether inequalities could show it to be zero. A polynomial in free variables is not worth the search.
    fn may_be_pinned(&self, poly: &Poly) -> bool {
        let is_tied = |var: Var| {
            matches!(
                self.variables[var].role,
                Role::Root { order: 2, .. } | Role::Floor
            )
        };
        poly.term_count() <= 40
            && (poly.total_degree() == 1 || poly.variables().into_iter().any(is_tied))
    }

    /// Whether each coefficient, as a polynomial in what is not constant, is a constant worth zero.
    fn has_null_coefficients(&mut self, poly: &Poly) -> Step<bool> {
        let is_algebraic = |var: Var| {
            self.variables[var]
                .constant
                .as_ref()
                .is_some_and(super::constants::is_algebraic)
        };
        if !poly.variables().into_iter().any(is_algebraic) {
            return Ok(false);
        }
        let coefficients = poly.collect_by(|var| !is_algebraic(var));
        if coefficients.values().any(Poly::is_constant) {
            return Ok(false);
        }
        for coefficient in coefficients.values() {
            match self.poly_constant(coefficient) {
                Some(constant) if self.constant_signs(&constant, false)? == Signs::ZERO => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Divides by the polynomials known to vanish, where the leading coefficient is known not to.
    fn follows_from_equalities(&mut self, poly: &Poly) -> Step<bool> {
        let vanishing: Vec<Atom> = (0..self.atoms.len())
            .filter(|&atom| self.atoms[atom].signs == Signs::ZERO)
            .collect();
        let mut rest = poly.clone();
        for atom in vanishing {
            let equality = self.reduce(Poly::clone(&self.poly(atom)))?;
            if equality.is_zero() || rest.term_count() > MOST_TERMS || rest.total_degree() > 40 {
                continue;
            }
            self.charge((100 * rest.term_count() * equality.term_count()) as u64)?;
            if rest.div_exact(&equality, self.budget())?.is_some() {
                return Ok(true);
            }
            for var in equality.variables().into_iter().rev() {
                let leading = self.value_of(&equality.leading_in(var));
                // A monomial that divides the equality's other terms to a non-zero number cannot vanish.
                let is_unit = equality.term_count() == 2
                    && equality
                        .coefficient_in(var, 0)
                        .as_constant()
                        .is_some_and(|number| !number.is_zero());
                if rest.degree(var) >= equality.degree(var)
                    && (is_unit || !self.known_signs(&leading)?.may_be(Signs::ZERO))
                {
                    rest = self.reduce(rest.pseudo_div_rem(&equality, var, self.budget())?.2)?;
                    break;
                }
            }
        }
        Ok(rest.is_zero())
    }

    /// The atom, scaled so that the chosen variables occur in it with coprime integer coefficients.
    fn as_combination(
        &mut self,
        atom: Atom,
        chosen: fn(&Role) -> bool,
    ) -> Option<(Value, Vec<Var>)> {
        let poly = self.poly(atom);
        let vars: Vec<Var> = poly
            .variables()
            .into_iter()
            .filter(|&var| chosen(&self.variables[var].role))
            .collect();
        if vars.is_empty()
            || !vars
                .iter()
                .all(|&var| poly.degree(var) == 1 && poly.leading_in(var).is_constant())
        {
            return None;
        }
        let part: Poly = vars
            .iter()
            .map(|&var| poly.leading_in(var) * Poly::variable(var))
            .sum();
        Some((
            Value::atom(atom).scale(&(Rational::ONE / part.content())),
            vars,
        ))
    }

    /// A real number whose exponential is 1 is zero.
    fn is_null_logarithm(&mut self, atom: Atom) -> Step<bool> {
        let Some((sum, _)) = self.as_combination(atom, |role| matches!(role, Role::Log(_))) else {
            return Ok(false);
        };
        if !self.is_real(&sum) || self.is_nonzero_constant(atom)? {
            return Ok(false);
        }
        let exponential = self.exp(&sum)?;
        let difference = self.subtract(&exponential, &1.into())?;
        self.vanishes_algebraically(&difference)
    }

    fn is_nonzero_constant(&mut self, atom: Atom) -> Step<bool> {
        self.deduce(atom, 0)?;
        Ok(!self.atoms[atom].signs.may_be(Signs::ZERO))
    }

    /// An angle is zero if it is under half a turn with sine 0, or under a turn with cosine 1.
    /// This proves Machin's formula.
    fn is_null_angle(&mut self, atom: Atom) -> Step<bool> {
        let Some((angle, inverses)) =
            self.as_combination(atom, |role| matches!(role, Role::Asin(_) | Role::Atan(_)))
        else {
            return Ok(false);
        };
        if !self.is_real(&angle) || self.is_nonzero_constant(atom)? {
            return Ok(false);
        }
        let rotation = self.rotation(&angle)?;
        if !self.vanishes_algebraically(&rotation.sin)? {
            return Ok(false);
        }
        let difference = self.subtract(&rotation.cos, &1.into())?;
        let half_turns = if self.vanishes_algebraically(&difference)? {
            2
        } else {
            1
        };
        for &var in &inverses {
            self.bound_inverse_angle(var, &angle)?;
        }
        let bound = self.variable(PI).scale(&half_turns.into());
        let (above, below) = (self.subtract(&bound, &angle)?, self.add(&bound, &angle)?);
        Ok(self.deduced_signs(&above, 0)? == Signs::POSITIVE
            && self.deduced_signs(&below, 0)? == Signs::POSITIVE)
    }

    fn bound_inverse_angle(&mut self, var: Var, within: &Value) -> Step<()> {
        let (argument, margin) = match self.variables[var].role.clone() {
            Role::Atan(argument) => (argument, Signs::POSITIVE),
            Role::Asin(argument) => (argument, Signs::NON_NEGATIVE),
            _ => return Ok(()),
        };
        let angle = self.variable(var);
        if !self.is_real(&angle) {
            return Ok(());
        }
        self.deduced_signs(&angle, 2)?;
        let factored = self.factorise(&argument)?;
        self.ask(&factored, false, within);
        for side in [angle.clone(), angle.negated()] {
            let room = self.add(&self.variable(PI).scale(&ratio(1, 2)), &side)?;
            self.learn(&room, margin)?;
        }
        Ok(())
    }

    /// Asks how the floors in `value` compare: those of nearby arguments are equal or differ by 1.
    fn compare_floors(&mut self, value: &Value) -> Step<()> {
        let mut floors = self.variables_of(value);
        floors.retain(|&var| matches!(self.variables[var].role, Role::Floor));
        if floors.len() > MOST_FLOORS {
            return Ok(());
        }
        for (index, &first) in floors.iter().enumerate() {
            for &second in &floors[..index] {
                for multiple in [1, 2] {
                    let difference = self.subtract(
                        &self.variable(first),
                        &self.variable(second).scale(&multiple.into()),
                    )?;
                    let (above, below) = (
                        self.subtract(&difference, &2.into())?,
                        self.add(&difference, &2.into())?,
                    );
                    if self.deduced_signs(&above, 0)? == Signs::NEGATIVE
                        && self.deduced_signs(&below, 0)? == Signs::POSITIVE
                    {
                        self.ask(&difference, true, value);
                    }
                }
            }
        }
        Ok(())
    }
}
