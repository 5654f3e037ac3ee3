//! The sign of a polynomial in the tower, from the facts. The methods run cheapest first.

use std::collections::BTreeMap;

use veracas_numeric::poly::IntPoly;
use veracas_numeric::{Rational, RealAlgebraic};

use super::angles::Angle;
use super::signs::{power_signs, product_signs, sign_of, sum_signs};
use super::tower::{Atom, Halt, PI, Role, Step, Tower, Var};
use super::value::{Value, ratio};
use crate::Signs;
use crate::poly::Poly;

const MOST_TERMS_TO_SQUARE: usize = 80;
const HIGHEST_DEGREE_TO_ISOLATE: u32 = 24;
/// An angle is looked for within this many quarter turns of zero.
const QUARTER_TURNS: i64 = 4;

/// Signs that an atom may have, found within a depth.
type Method<'a> = fn(&mut Tower<'a>, Atom, u32) -> Step<Signs>;

impl<'a> Tower<'a> {
    /// `depth` bounds how many further signs one sign may be made to depend on, in a chain.
    pub fn deduced_signs(&mut self, value: &Value, depth: u32) -> Step<Signs> {
        let factored = self.factorise(value)?;
        for atom in factored.atoms() {
            self.deduce(atom, depth)?;
        }
        self.known_signs(value)
    }

    /// Narrows the recorded signs of `atom`.
    pub fn deduce(&mut self, atom: Atom, depth: u32) -> Step<()> {
        self.update_by_terms(atom)?;
        let methods: [Method<'a>; 7] = [
            Self::signs_as_constant,
            Self::signs_as_linear,
            Self::signs_on_line,
            Self::signs_by_monotony,
            Self::signs_by_squaring,
            Self::signs_by_discriminant,
            Self::signs_by_quadrant,
        ];
        for (index, method) in methods.into_iter().enumerate() {
            let is_settled = matches!(
                self.atoms[atom].signs,
                Signs::NEGATIVE | Signs::ZERO | Signs::POSITIVE
            );
            if is_settled || (depth == 0 && index >= 3) {
                break;
            }
            let signs = method(self, atom, depth.saturating_sub(1))?;
            self.restrict(atom, signs)?;
        }
        Ok(())
    }

    fn is_real_atom(&self, atom: Atom) -> bool {
        self.atoms[atom].signs.is_real()
    }

    fn signs_as_constant(&mut self, atom: Atom, _: u32) -> Step<Signs> {
        match self.poly_constant(&self.poly(atom)) {
            Some(constant) => self.constant_signs(&constant, self.is_real_atom(atom)),
            None => Ok(Signs::ANY),
        }
    }

    fn signs_as_linear(&mut self, atom: Atom, _: u32) -> Step<Signs> {
        if self.is_real_atom(atom) {
            self.linear_signs(atom)
        } else {
            Ok(Signs::ANY)
        }
    }

    /// In one real variable: tries every root of the facts about it, and a point between each two.
    fn signs_on_line(&mut self, atom: Atom, _: u32) -> Step<Signs> {
        let [var] = self.poly(atom).variables()[..] else {
            return Ok(Signs::ANY);
        };
        let is_on_line = |own: Atom| {
            let poly = &self.atoms[own].poly;
            poly.variables() == [var] && poly.degree(var) <= HIGHEST_DEGREE_TO_ISOLATE
        };
        if !self.variable_signs(var).is_real() || !is_on_line(atom) {
            return Ok(Signs::ANY);
        }
        let recorded = (0..self.atoms.len()).filter(|&own| {
            (self.atoms[own].informative || self.atoms[own].var.is_some()) && is_on_line(own)
        });
        let mut facts: Vec<(Value, Signs)> = recorded
            .map(|own| (Value::atom(own), self.atoms[own].signs))
            .collect();
        facts.extend(
            self.constraints
                .iter()
                .filter(|(product, _)| product.atoms().all(is_on_line))
                .cloned(),
        );
        let dense = |own: Atom| {
            let coefficients: Vec<Rational> = self.atoms[own]
                .poly
                .coefficients_in(var)
                .iter()
                .map(Poly::leading_coefficient)
                .collect();
            // An atom is primitive with a positive leading coefficient, so this is the atom itself.
            (
                own,
                IntPoly::new(
                    coefficients
                        .iter()
                        .map(|coefficient| coefficient.numerator().clone())
                        .collect(),
                ),
            )
        };
        let polys: BTreeMap<Atom, IntPoly> = facts
            .iter()
            .flat_map(|(product, _)| product.atoms())
            .chain([atom])
            .map(dense)
            .collect();
        let mut roots = Vec::new();
        for poly in polys.values() {
            self.charge(
                200 * (poly.coefficients().len() as u64).pow(2)
                    + (poly.height_bits() as u64).pow(2) / 64,
            )?;
            roots.extend(RealAlgebraic::real_roots(poly, self.budget())?);
        }
        roots.sort();
        roots.dedup();
        let mut points = vec![RealAlgebraic::from(Rational::ZERO)];
        points.extend(
            roots
                .first()
                .map(|first| RealAlgebraic::from(first.bounds(1).0 - Rational::ONE)),
        );
        points.extend(
            roots
                .last()
                .map(|last| RealAlgebraic::from(last.bounds(1).1 + Rational::ONE)),
        );
        for pair in roots.windows(2) {
            points.push(
                pair[0]
                    .rational_before(&pair[1])
                    .ok_or(Halt::GaveUp)?
                    .into(),
            );
        }
        points.extend(roots);
        let mut possible = Signs::NONE;
        for point in &points {
            self.charge(50 * facts.len() as u64)?;
            let mut signs = BTreeMap::new();
            for (own, poly) in &polys {
                signs.insert(
                    *own,
                    sign_of(&Rational::from(point.sign_of(poly, self.budget())? as i8)),
                );
            }
            let sign_at = |own: Atom| signs[&own];
            let holds = |(product, allowed): &(Value, Signs)| {
                let powers = product
                    .entries()
                    .map(|(own, exponent)| power_signs(sign_at(own), exponent));
                powers
                    .fold(sign_of(&product.unit), product_signs)
                    .may_be(*allowed)
            };
            if facts.iter().all(holds) {
                possible = possible | sign_at(atom);
            }
        }
        Ok(possible)
    }

    /// A rising function of a real value, less its value at a plain point.
    fn signs_by_monotony(&mut self, atom: Atom, depth: u32) -> Step<Signs> {
        let poly = self.poly(atom);
        let ([var], true) = (&poly.variables()[..], self.is_real_atom(atom)) else {
            return Ok(Signs::ANY);
        };
        let is_bare = self.atoms[atom].var.is_some();
        let argument = match self.variables[*var].role.clone() {
            Role::Exp(log) if *poly == Poly::variable(*var) - Poly::one() && self.is_real(&log) => {
                log
            }
            Role::Log(radicand) if is_bare => {
                self.subtract(&self.radicands[radicand].base.clone(), &1.into())?
            }
            Role::Asin(value) | Role::Atan(value) if is_bare => value,
            Role::Root { radicand, .. } if is_bare && self.atoms[atom].signs.is_nonnegative() => {
                self.radicands[radicand].base.clone()
            }
            _ => return Ok(Signs::ANY),
        };
        self.deduced_signs(&argument, depth)
    }

    /// For `a + b*r` with `r` a real square root: where the terms disagree, `a^2 - b^2*r^2` decides.
    fn signs_by_squaring(&mut self, atom: Atom, depth: u32) -> Step<Signs> {
        let poly = self.poly(atom);
        let is_square_root = |var: &Var| {
            matches!(self.variables[*var].role, Role::Root { order: 2, .. })
                && self.variable_signs(*var).is_real()
        };
        let Some(root) = poly.variables().into_iter().rev().find(is_square_root) else {
            return Ok(Signs::ANY);
        };
        if poly.term_count() > MOST_TERMS_TO_SQUARE
            || poly.term_count() == 1
            || !self.is_real_atom(atom)
        {
            return Ok(Signs::ANY);
        }
        let plain = poly.coefficient_in(root, 0);
        let rooted = &*poly - &plain;
        let norm = self.poly_product(&(&plain + &rooted), &(&plain - &rooted))?;
        let [plain, rooted, norm] = [plain, rooted, norm].map(|poly| self.value_of(&poly));
        let of_norm = self.deduced_signs(&norm, depth)?;
        let (of_plain, of_rooted) = (
            self.deduced_signs(&plain, depth)?,
            self.deduced_signs(&rooted, depth)?,
        );
        if !(of_plain | of_rooted).is_real() {
            return Ok(Signs::ANY);
        }
        if of_norm == Signs::ZERO {
            let (product, whole) = (self.multiply(&plain, &rooted)?, Value::atom(atom));
            let factored = self.factorise(&product)?;
            self.ask(&factored, false, &whole);
        }
        let mut possible = Signs::NONE;
        if of_norm.may_be(Signs::POSITIVE) {
            possible = possible | (of_plain & Signs::NON_ZERO);
        }
        if of_norm.may_be(Signs::NEGATIVE) {
            possible = possible | (of_rooted & Signs::NON_ZERO);
        }
        if of_norm.may_be(Signs::ZERO) {
            // The terms are equal in magnitude: they cancel, or they agree.
            possible = possible | (of_plain & of_rooted);
            if product_signs(of_plain, of_rooted).may_be(Signs::NEGATIVE) {
                possible = possible | Signs::ZERO;
            }
        }
        Ok(possible & sum_signs(of_plain, of_rooted))
    }

    /// A real quadratic with no two real roots has the sign of its leading coefficient, or is zero.
    fn signs_by_discriminant(&mut self, atom: Atom, depth: u32) -> Step<Signs> {
        let poly = self.poly(atom);
        let all_real = poly
            .variables()
            .into_iter()
            .all(|var| self.variable_signs(var).is_real());
        let quadratic = poly
            .degrees()
            .into_iter()
            .find(|&(var, degree)| degree == 2 && poly.leading_in(var).is_constant());
        let Some((var, _)) = quadratic.filter(|_| all_real && poly.term_count() <= 12) else {
            return Ok(Signs::ANY);
        };
        let [c, b, a] = [0, 1, 2].map(|power| poly.coefficient_in(var, power));
        let discriminant =
            self.poly_product(&b, &b)? - c.scale(&(a.leading_coefficient() * Rational::from(4)));
        let discriminant = self.value_of(&discriminant);
        let leading = sign_of(&a.leading_coefficient());
        Ok(match self.deduced_signs(&discriminant, depth)? {
            Signs::NEGATIVE => leading,
            signs if signs.is_nonpositive() => leading | Signs::ZERO,
            _ => Signs::ANY,
        })
    }

    /// Learns the signs of the sine and cosine of an angle in `atom`, from bounds on the angle.
    fn signs_by_quadrant(&mut self, atom: Atom, _: u32) -> Step<Signs> {
        for var in self.poly(atom).variables() {
            let Role::HalfAngle(index) = self.variables[var].role else {
                continue;
            };
            let (generator, Angle::Free(Some((order, half)))) =
                self.angles.generators[index].clone()
            else {
                continue;
            };
            if var == half.sin && self.is_real(&generator) && self.variables[var].constant.is_none()
            {
                self.locate_angle(&generator.scale(&ratio(1, order.into())), half)?;
            }
        }
        Ok(Signs::ANY)
    }

    fn locate_angle(&mut self, angle: &Value, half: super::angles::HalfAngle) -> Step<()> {
        let rotation = self.rotation_from(half)?;
        let mut offsets = Vec::new();
        for quarter in -QUARTER_TURNS..=QUARTER_TURNS {
            let offset = self.subtract(angle, &self.variable(PI).scale(&ratio(quarter, 2)))?;
            offsets.push((quarter, self.deduced_signs(&offset, 0)?));
            if !offsets[0].1.is_nonnegative() {
                return Ok(());
            }
        }
        for window in offsets.windows(3) {
            let ((start, above), (_, below)) = (window[0], window[2]);
            if above.is_nonnegative() && below.is_nonpositive() {
                // The half turn from `start` quarter turns.
                let positive = match start.rem_euclid(4) {
                    0 => rotation.sin.clone(),
                    1 => rotation.cos.negated(),
                    2 => rotation.sin.negated(),
                    _ => rotation.cos.clone(),
                };
                self.learn(&positive, Signs::POSITIVE | ((above | below) & Signs::ZERO))?;
            }
        }
        Ok(())
    }
}
