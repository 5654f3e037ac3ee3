//! Long rational functions, on which a search for a counterexample would take far longer than the
//! algebra. Both sides are multiplied out as written, and also evaluated modulo a prime.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use veracas_engine::poly::{Monomial, Poly, RationalFunction};
use veracas_numeric::literal::rational_of;
use veracas_numeric::primes::{add_mod, inverse_mod, mul_mod, pow_mod, residue, sub_mod};
use veracas_numeric::{Budget, Exhausted, Integer};
use veracas_parser::{Factor, Name, Node, Syntax};

use super::Checked;

const PRIME: u64 = (1 << 61) - 1;
/// So that the exponents of a product cannot overflow.
const MOST_PLAIN_POWERS: usize = 1 << 10;

/// Passes if the two are one rational function, and the answer has a value wherever the input has.
/// `None` if they are of another kind, or if that is not shown.
pub(super) fn same_function(
    input: &Syntax,
    answer: &Syntax,
    budget: &Budget,
) -> Result<Option<Checked>, Exhausted> {
    let Some([(before, excluded), (after, divisors)]) = read_both([input, answer], budget)? else {
        return Ok(None);
    };
    if before != after {
        return Ok(None);
    }
    for mut divisor in divisors {
        for known in &excluded {
            while !divisor.is_constant() {
                let common = Poly::gcd(&divisor, known, budget)?;
                if common.is_constant() {
                    break;
                }
                divisor = divisor.over(&common, budget)?;
            }
        }
        if !divisor.is_constant() {
            return Ok(None);
        }
    }
    Ok(Some(Checked::proved(
        "multiplied out exactly, and compared modulo a prime",
    )))
}

/// Whether `function` has the value zero at every root of a `polynomial` in its only variable.
pub(super) fn vanishes_at_roots(
    function: &Syntax,
    polynomial: &Syntax,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    let Some([(function, divisors), (polynomial, _)]) = read_both([function, polynomial], budget)?
    else {
        return Ok(false);
    };
    let Some(polynomial) = polynomial.0.as_poly() else {
        return Ok(false);
    };
    for divisor in &divisors {
        if !Poly::gcd(divisor, polynomial, budget)?.is_one() {
            return Ok(false);
        }
    }
    Ok(function
        .0
        .numerator()
        .div_exact(polynomial, budget)?
        .is_some())
}

/// A value, with what was divided by.
type Read = (Value, Vec<Poly>);

/// `None` unless both are rational functions.
fn read_both(pair: [&Syntax; 2], budget: &Budget) -> Result<Option<[Read; 2]>, Exhausted> {
    let is_other = |node: &Node| match node {
        Node::Power(_, exponent) => whole(exponent).is_none(),
        _ => !matches!(
            node,
            Node::Number(_) | Node::Variable(_) | Node::Negate(_) | Node::Sum(_) | Node::Product(_)
        ),
    };
    if pair.iter().any(|syntax| syntax.any(is_other)) {
        return Ok(None);
    }
    let mut names = BTreeMap::new();
    let mut read = |syntax| {
        let mut reader = Reader {
            names: &mut names,
            known: FxHashMap::default(),
            divisors: Vec::new(),
            budget,
        };
        Ok(reader.read(syntax)?.map(|value| (value, reader.divisors)))
    };
    Ok(read(pair[0])?.zip(read(pair[1])?).map(Into::into))
}

fn whole(exponent: &Syntax) -> Option<i32> {
    let value = rational_of(exponent).filter(|value| value.is_int())?;
    i32::try_from(value.numerator()).ok()
}

/// A function, and its value modulo the prime, which is found without polynomials.
#[derive(Clone, PartialEq)]
struct Value(RationalFunction, u64);

struct Reader<'a> {
    names: &'a mut BTreeMap<Name, usize>,
    /// Of shared subtrees.
    known: FxHashMap<usize, Value>,
    /// It has a value just where none of these is zero.
    divisors: Vec<Poly>,
    budget: &'a Budget,
}

impl Reader<'_> {
    /// `None` after a division by zero.
    fn read(&mut self, syntax: &Syntax) -> Result<Option<Value>, Exhausted> {
        if !syntax.is_shared() {
            return self.convert(syntax);
        } else if let Some(value) = self.known.get(&syntax.identity()) {
            return Ok(Some(value.clone()));
        }
        let value = self.convert(syntax)?;
        self.known
            .extend(value.clone().map(|value| (syntax.identity(), value)));
        Ok(value)
    }

    fn convert(&mut self, syntax: &Syntax) -> Result<Option<Value>, Exhausted> {
        self.budget.poll()?;
        Ok(match syntax.node() {
            Node::Variable(_) => self.product([(syntax, false)])?,
            Node::Product(factors) => self.product(
                factors
                    .iter()
                    .map(|Factor { value, divides }| (value, *divides)),
            )?,
            Node::Negate(inner) => self
                .read(inner)?
                .map(|v| Value(-&v.0, sub_mod(0, v.1, PRIME))),
            Node::Sum(terms) => {
                let (mut parts, mut image) = (Vec::with_capacity(terms.len()), 0);
                for term in terms {
                    let Some(value) = self.read(term)? else {
                        return Ok(None);
                    };
                    parts.push(value.0);
                    image = add_mod(image, value.1, PRIME);
                }
                Some(Value(RationalFunction::sum(&parts, self.budget)?, image))
            }
            Node::Power(base, exponent) => {
                let Some((base, count)) = self.read(base)?.zip(whole(exponent)) else {
                    return Ok(None);
                };
                let Some(base) = self.inverted_if(count < 0, base) else {
                    return Ok(None);
                };
                let count = count.unsigned_abs();
                Some(Value(
                    base.0.pow(count, self.budget)?,
                    pow_mod(base.1, count.into(), PRIME),
                ))
            }
            _ => rational_of(syntax).and_then(|number| {
                let below = residue(&Integer::from(number.denominator().clone()), PRIME);
                let image = mul_mod(
                    residue(number.numerator(), PRIME),
                    inverse_mod(below, PRIME)?,
                    PRIME,
                );
                Some(Value(RationalFunction::constant(number), image))
            }),
        })
    }

    fn inverted_if(&mut self, divides: bool, value: Value) -> Option<Value> {
        if !divides {
            return Some(value);
        } else if !value.0.numerator().is_constant() {
            self.divisors.push(value.0.numerator().clone());
        }
        Some(Value(value.0.recip()?, inverse_mod(value.1, PRIME)?))
    }

    /// Nearly all factors are plain powers of variables, which need no products of polynomials.
    fn product<'s>(
        &mut self,
        factors: impl IntoIterator<Item = (&'s Syntax, bool)>,
    ) -> Result<Option<Value>, Exhausted> {
        let (mut powers, mut rest, mut image) = (Vec::new(), None::<RationalFunction>, 1);
        for (factor, divides) in factors {
            if !divides
                && powers.len() < MOST_PLAIN_POWERS
                && let Some((var, count)) = self.plain_power(factor)
            {
                let at = (var as u64 + 1)
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    .rotate_left(29)
                    % PRIME;
                image = mul_mod(image, pow_mod(at, count.into(), PRIME), PRIME);
                powers.push((var, count));
                continue;
            }
            let Some(value) = self
                .read(factor)?
                .and_then(|v| self.inverted_if(divides, v))
            else {
                return Ok(None);
            };
            image = mul_mod(image, value.1, PRIME);
            rest = Some(match rest {
                Some(rest) => rest.times(&value.0, self.budget)?,
                None => value.0,
            });
        }
        let monomial = Monomial::new(powers);
        let function = match rest
            .as_ref()
            .map_or(Some(1.into()), RationalFunction::as_constant)
        {
            Some(coefficient) => Poly::term(monomial, coefficient).into(),
            None => {
                let monomial = RationalFunction::from(Poly::term(monomial, 1.into()));
                rest.iter()
                    .try_fold(monomial, |all, rest| all.times(rest, self.budget))?
            }
        };
        Ok(Some(Value(function, image)))
    }

    fn plain_power(&mut self, syntax: &Syntax) -> Option<(usize, u32)> {
        let (base, count) = match syntax.node() {
            Node::Power(base, exponent) => (base, u16::try_from(whole(exponent)?).ok()?),
            _ => (syntax, 1),
        };
        let Node::Variable(name) = base.node() else {
            return None;
        };
        let next = self.names.len();
        Some((
            *self.names.entry(name.clone()).or_insert(next),
            count.into(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::read;

    fn passes(input: &str, answer: &str) -> bool {
        same_function(&read(input), &read(answer), &Budget::unhurried())
            .unwrap()
            .is_some_and(|checked| checked.is_proved())
    }

    #[test]
    fn passes_only_an_equal_function_with_no_new_pole() {
        assert!(passes("(x - y/2)^2", "x^2 - x*y + 0.25*y^2"));
        assert!(passes("(x^2 - 1)/(x^2 - x)", "(x + 1)/x"));
        assert!(passes("1/x + x^(-2)", "(x + 1)/x^2"));
        assert!(!passes("(x + y)^2", "x^2 + y^2"));
        assert!(!passes("x", "y"));
        assert!(!passes("x + 1", "(x^2 - 1)/(x - 1)"));
        assert!(!passes("x", "1/(1/x)"));
        assert!(!passes("x/(y - y)", "x/(y - y)"));
        assert!(!passes("x^(1/2)", "x^(1/2)"));
    }

    #[test]
    fn a_function_must_have_a_value_at_each_root_and_be_zero_there() {
        let vanishes = |function: &str| {
            vanishes_at_roots(&read(function), &read("x^3 - x - 1"), &Budget::unhurried()).unwrap()
        };
        assert!(vanishes("x^2 - 1 - 1/x"));
        assert!(!vanishes("x^2 - 1"));
        assert!(!vanishes("(x^3 - x - 1)^2/(x^3 - x - 1)"));
    }
}
