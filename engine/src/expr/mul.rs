//! Products: flatten, sort, and merge powers of one base.

use smallvec::SmallVec;
use veracas_numeric::integer::Signed;
use veracas_numeric::{Rational, cost};
use veracas_parser::Constant;

use super::{Expr, Kind, radical};

type Factors = SmallVec<[Expr; 8]>;

impl Expr {
    /// A number times one sum is multiplied out; no other product of sums is.
    pub fn mul(factors: impl IntoIterator<Item = Self>) -> Self {
        Self::factored(factors).with_number_spread()
    }

    fn with_number_spread(self) -> Self {
        match self.factors() {
            [number, sum] if number.is_number() && sum.is_sum() => sum.scale(number.coefficient()),
            _ => self,
        }
    }

    /// As [`Self::mul`], but `2*(x + 1)` stays. It is for a final answer: arithmetic undoes it.
    pub fn factored(factors: impl IntoIterator<Item = Self>) -> Self {
        Self::product_of(&mut factors.into_iter())
    }

    /// Not generic, as the sum is not.
    fn product_of(factors: &mut dyn Iterator<Item = Self>) -> Self {
        let mut coefficient = Rational::ONE;
        let (mut radicals, mut others) = (Vec::new(), Factors::new());
        for given in factors {
            for factor in given.factors() {
                match factor.kind() {
                    Kind::Undefined(_) => return factor.clone(),
                    Kind::Number(value) if coefficient.is_one() => coefficient = value.clone(),
                    Kind::Number(value) => {
                        cost::before_combining(&coefficient, value);
                        coefficient *= value;
                    }
                    _ if radical::parts(factor).is_some() => radicals.push(factor.clone()),
                    _ => others.push(factor.clone()),
                }
            }
        }
        if coefficient.is_zero() {
            return if others.iter().any(Self::has_infinity) {
                Self::undefined("it multiplies zero by infinity")
            } else {
                Self::zero()
            };
        }
        if radicals.len() > 1 {
            let (outside, inside) = radical::normalise(radicals.iter().filter_map(radical::parts));
            coefficient *= outside;
            radicals = inside;
        }
        let (mut merged, settled) = merge_powers(others);
        let is_sorted = radicals.is_empty() && !merged.iter().any(Self::has_infinity);
        merged.extend(radicals);
        if !settled {
            merged.push(coefficient.into());
            return Self::factored(merged);
        }
        if merged.iter().any(|factor| factor.is(Constant::Infinity)) {
            merged.retain(|factor| !factor.is_plainly_positive());
            coefficient = Rational::from(if coefficient.is_negative() { -1 } else { 1 });
        }
        if !is_sorted {
            merged.sort_by(|a, b| a.base().cmp(b.base()).then_with(|| a.cmp(b)));
        }
        Self::assemble(coefficient, &merged)
    }

    /// The product with a rational.
    pub fn scale(&self, by: &Rational) -> Self {
        match self.kind() {
            _ if by.is_one() => self.clone(),
            Kind::Add(terms) if self.has_infinity() => Self::add(terms.iter().map(|t| t.scale(by))),
            _ if by.is_zero() || self.has_infinity() || self.is_undefined() => {
                Self::factored([by.into(), self.clone()])
            }
            Kind::Add(terms) => Self::raw(Kind::Add(terms.iter().map(|t| t.scale(by)).collect())),
            _ => {
                cost::before_combining(self.coefficient(), by);
                let coefficient = match self.coefficient() {
                    own if own.is_one() => by.clone(),
                    own if *by == Rational::NEG_ONE => -own,
                    own => own * by,
                };
                Self::assemble(coefficient, self.symbolic_factors())
            }
        }
    }

    /// Joins a coefficient to factors that are already merged and in order.
    pub(super) fn assemble(coefficient: Rational, factors: &[Self]) -> Self {
        match factors {
            [] => coefficient.into(),
            [only] if coefficient.is_one() => only.clone(),
            _ => {
                let number = (!coefficient.is_one()).then(|| coefficient.into());
                Self::raw(Kind::Mul(
                    number.into_iter().chain(factors.iter().cloned()).collect(),
                ))
            }
        }
    }
}

/// Adds the exponents of each base. The flag is false if a result may merge further.
fn merge_powers(mut factors: Factors) -> (Factors, bool) {
    factors.sort_by(|a, b| a.base().cmp(b.base()));
    if factors
        .windows(2)
        .all(|pair| pair[0].base() != pair[1].base())
    {
        return (factors, true);
    }
    let mut merged = Factors::new();
    let mut settled = true;
    // An infinite base is never merged, so that it cannot cancel.
    for like in factors.chunk_by(|a, b| a.base() == b.base() && !a.base().has_infinity()) {
        if let [only] = like {
            merged.push(only.clone());
            continue;
        }
        let base = like[0].base();
        let power = base.pow(Expr::add(like.iter().map(|factor| factor.as_power().1)));
        settled &=
            power.base() == base && !base.is_number() && !matches!(power.kind(), Kind::Mul(_));
        merged.push(power);
    }
    merged.dedup_by(|a, b| a.is(Constant::Infinity) && b.is(Constant::Infinity));
    (merged, settled)
}
