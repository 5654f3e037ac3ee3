//! Sines and cosines, as rational functions of homogeneous half-angle coordinates.
//!
//! Each angle `t` of a rational basis gets variables `s` and `c`, proportional to `sin(t/2)` and
//! `cos(t/2)`. Then `sin(t) = 2*s*c/(s^2 + c^2)` and `cos(t) = (c^2 - s^2)/(s^2 + c^2)` at every
//! point, with no relation to keep; and, unlike `exp(i*t)`, the factors are real and have signs.

use veracas_numeric::Rational;
use veracas_parser::Function;

use super::radicals::{refined_order, small_fraction};
use super::tower::{Halt, Head, I, PI, Role, Step, Tower, Var};
use super::value::{Value, ratio};
use crate::poly::{Monomial, Poly};
use crate::{Expr, Signs};

#[derive(Clone)]
pub(super) struct Rotation {
    pub cos: Value,
    pub sin: Value,
}

/// How the rotation by a generator is known.
#[derive(Clone)]
pub(super) enum Angle {
    Pi,
    /// The generator is this variable, an arcsine or an arctangent.
    Inverse(Var),
    /// If made yet, the coordinates of the generator over this order.
    Free(Option<(u32, HalfAngle)>),
}

#[derive(Clone, Copy)]
pub(super) struct HalfAngle {
    pub sin: Var,
    pub cos: Var,
}

impl Tower<'_> {
    pub fn rotation(&mut self, angle: &Value) -> Step<Rotation> {
        let (plain, turned) = self.split_on_i(angle)?;
        let circular = self.plain_rotation(&plain)?;
        if turned.is_zero() {
            return Ok(circular);
        }
        let rising = self.plain_exp(&turned)?.scale(&ratio(1, 2));
        let falling = self.power(&rising, -1)?.scale(&ratio(1, 4));
        let sinh = self.subtract(&rising, &falling)?;
        let hyperbolic = Rotation {
            cos: self.add(&rising, &falling)?,
            sin: self.multiply(&self.variable(I), &sinh)?,
        };
        self.compose(&circular, &hyperbolic)
    }

    pub fn plain_rotation(&mut self, angle: &Value) -> Step<Rotation> {
        let (half_turns, angle) = self.split_half_turns(angle)?;
        let mut rotation = self.rotation_by_pi(&half_turns)?;
        if angle.is_zero() {
            return Ok(rotation);
        }
        for var in self.variables_of(&angle) {
            let known = match self.variables[var].role {
                Role::Asin(_) | Role::Atan(_) => Angle::Inverse(var),
                _ if var == PI => Angle::Pi,
                _ => continue,
            };
            self.express(|tower| &mut tower.angles, &self.variable(var), known)?;
        }
        for (index, by) in self.express(|tower| &mut tower.angles, &angle, Angle::Free(None))? {
            let part = self.multiple_of_generator(index, &by)?;
            rotation = self.compose(&rotation, &part)?;
        }
        Ok(rotation)
    }

    /// Takes out the rational multiple of pi, and drops whole turns.
    fn split_half_turns(&mut self, angle: &Value) -> Step<(Rational, Value)> {
        if !angle.is_polynomial() || !self.variables_of(angle).contains(&PI) {
            return Ok((Rational::ZERO, angle.clone()));
        }
        let (mut half_turns, mut kept) = (Rational::ZERO, Vec::new());
        for (monomial, coefficient) in self.expand(angle)?.terms() {
            let count = monomial.without(PI);
            if monomial.degree(PI) != 1 || !self.is_integer_monomial(&count) {
                kept.push((monomial.clone(), coefficient));
            } else if count.is_one() {
                half_turns = coefficient;
            } else {
                let turns = coefficient / Rational::from(2);
                let turns = &turns - Rational::from(turns.floor());
                self.wish_residues(&count, &turns);
                kept.push((monomial.clone(), turns * Rational::from(2)));
            }
        }
        Ok((half_turns, self.value_of(&Poly::from_terms(kept))))
    }

    pub fn is_integer_monomial(&self, monomial: &Monomial) -> bool {
        monomial
            .powers()
            .all(|(var, _)| self.variables[var].integer)
    }

    fn multiple_of_generator(&mut self, index: usize, by: &Rational) -> Step<Rotation> {
        let (generator, angle) = self.angles.generators[index].clone();
        let known = match angle {
            Angle::Pi => return self.rotation_by_pi(by),
            Angle::Inverse(var) if *by.denominator() <= 2u8.into() => {
                return self.multiple_of_inverse(var, by);
            }
            Angle::Inverse(_) => None,
            Angle::Free(known) => known,
        };
        let order = refined_order(known.map_or(1, |(order, _)| order), by)?;
        let half = match known {
            Some((own, half)) if own == order => half,
            coarser => {
                let half_angle = self.constant(&generator.scale(&ratio(1, 2 * i64::from(order))));
                let [sin, cos] = [Function::Sin, Function::Cos].map(|function| {
                    let constant = half_angle
                        .clone()
                        .map(|angle| Expr::call(function, [angle]));
                    self.adjoin(Role::HalfAngle(index), Signs::ANY, constant)
                });
                self.angles.generators[index].1 =
                    Angle::Free(Some((order, HalfAngle { sin, cos })));
                if coarser.is_some() {
                    return Err(Halt::Stale);
                }
                HalfAngle { sin, cos }
            }
        };
        if self.is_real(&generator) {
            self.restrict(self.variables[half.sin].atom, Signs::REAL)?;
            // Only the ratio matters, so unless their values are on record both may be negated.
            let is_free = self.variables[half.cos].constant.is_none();
            self.restrict(
                self.variables[half.cos].atom,
                if is_free {
                    Signs::NON_NEGATIVE
                } else {
                    Signs::REAL
                },
            )?;
        }
        let once = self.rotation_from(half)?;
        self.repeat(&once, small_fraction(&(by * Rational::from(order)))?.0)
    }

    pub fn rotation_from(&mut self, half: HalfAngle) -> Step<Rotation> {
        let (s, c) = (self.variable(half.sin), self.variable(half.cos));
        let squares = vec![self.power(&s, 2)?, self.power(&c, 2)?];
        let norm = self.sum(squares)?;
        let is_real = self.is_real(&s) && self.is_real(&c);
        self.learn(
            &norm,
            if is_real {
                Signs::POSITIVE
            } else {
                Signs::NON_ZERO
            },
        )?;
        let (inverse, below, above) = (
            self.power(&norm, -1)?,
            self.subtract(&c, &s)?,
            self.add(&c, &s)?,
        );
        Ok(Rotation {
            cos: self.product([&below, &above, &inverse])?,
            sin: self.product([&2.into(), &s, &c, &inverse])?,
        })
    }

    /// A multiple of a half of an arcsine or an arctangent.
    fn multiple_of_inverse(&mut self, var: Var, by: &Rational) -> Step<Rotation> {
        let once = match self.variables[var].role.clone() {
            Role::Asin(sin) => {
                let square = self.power(&sin, 2)?;
                let rest = self.subtract(&1.into(), &square)?;
                Rotation {
                    cos: self.sqrt(&rest)?,
                    sin,
                }
            }
            Role::Atan(tan) => {
                let square = self.power(&tan, 2)?;
                let secant_squared = self.add(&1.into(), &square)?;
                let cos = self.rational_power(&secant_squared, &ratio(-1, 2))?;
                Rotation {
                    sin: self.multiply(&tan, &cos)?,
                    cos,
                }
            }
            _ => return Err(Halt::GaveUp),
        };
        let (count, halves) = small_fraction(by)?;
        if halves == 1 {
            return self.repeat(&once, count);
        }
        // The real part of the angle is within a quarter turn, so its half has a cosine in the right half-plane.
        let cos_squared = self.add(&1.into(), &once.cos)?.scale(&ratio(1, 2));
        let cos = self.sqrt(&cos_squared)?;
        let sin = self.divide(&once.sin, &cos)?.scale(&ratio(1, 2));
        self.repeat(&Rotation { cos, sin }, count)
    }

    fn compose(&mut self, a: &Rotation, b: &Rotation) -> Step<Rotation> {
        let cos = vec![
            self.multiply(&a.cos, &b.cos)?,
            self.multiply(&a.sin, &b.sin)?.negated(),
        ];
        let sin = vec![
            self.multiply(&a.sin, &b.cos)?,
            self.multiply(&a.cos, &b.sin)?,
        ];
        Ok(Rotation {
            cos: self.sum(cos)?,
            sin: self.sum(sin)?,
        })
    }

    fn repeat(&mut self, once: &Rotation, count: i64) -> Step<Rotation> {
        match count {
            0 => Ok(Rotation {
                cos: 1.into(),
                sin: 0.into(),
            }),
            1 => Ok(once.clone()),
            -1 => Ok(Rotation {
                cos: once.cos.clone(),
                sin: once.sin.negated(),
            }),
            _ => {
                let (half, odd) = (self.repeat(once, count / 2)?, self.repeat(once, count % 2)?);
                let even = self.compose(&half, &half)?;
                self.compose(&even, &odd)
            }
        }
    }

    fn rotation_by_pi(&mut self, by: &Rational) -> Step<Rotation> {
        Ok(Rotation {
            cos: self.cos_pi(by)?,
            sin: self.cos_pi(&(ratio(1, 2) - by))?,
        })
    }

    fn cos_pi(&mut self, by: &Rational) -> Step<Value> {
        let two = Rational::from(2);
        let within_turn = by - Rational::from((by / &two).floor()) * &two;
        let by = within_turn.clone().min(two - within_turn);
        if by > ratio(1, 2) {
            return Ok(self.cos_pi(&(Rational::ONE - by))?.negated());
        }
        match small_fraction(&by)? {
            (0, _) => Ok(1.into()),
            (1, 2) => Ok(0.into()),
            (1, 3) => Ok(ratio(1, 2).into()),
            (1, 4) => self.sqrt(&ratio(1, 2).into()),
            (1, 6) => self.sqrt(&ratio(3, 4).into()),
            _ => {
                let var =
                    self.kernel(Head::CosPi, vec![by.into()], Role::Plain, Signs::POSITIVE)?;
                Ok(self.variable(var))
            }
        }
    }

    /// An arcsine or an arctangent. Both are odd, on their cuts too.
    pub fn inverse_angle(&mut self, function: Function, value: &Value) -> Step<Value> {
        if value.is_zero() {
            return Ok(0.into());
        }
        if value.unit < Rational::ZERO {
            return Ok(self.inverse_angle(function, &value.negated())?.negated());
        }
        let is_tangent = function == Function::Atan;
        let role = if is_tangent {
            Role::Atan(value.clone())
        } else {
            Role::Asin(value.clone())
        };
        let is_real = self.over_reals() || (is_tangent && self.is_real(value));
        let signs = if is_real {
            self.signs(value) & Signs::REAL
        } else {
            Signs::ANY
        };
        let var = self.kernel(Head::Call(function), vec![value.clone()], role, signs)?;
        Ok(self.variable(var))
    }
}
