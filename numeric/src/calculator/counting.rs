//! Factorials and the other counting functions: exact on integers while the result is short enough.

use veracas_parser::Function;

use super::steps::integer_of;
use super::{Calculator, Computed, Failure, half};
use crate::integer::BitTest;
use crate::value::{fraction, height};
use crate::{Ball, Integer, Rational, Value};

/// A count; undefined if it is negative or not an integer.
fn count_of(value: &Value) -> Computed<usize> {
    let count = integer_of(value)?;
    if *count < Integer::ZERO {
        return Err(Failure::Undefined);
    }
    usize::try_from(count).map_err(|_| Failure::Unknown)
}

impl Calculator<'_> {
    /// The product of `first + k*step` for `k` below `count`, by binary splitting.
    pub(super) fn progression(
        &self,
        first: &Integer,
        step: &Integer,
        count: usize,
    ) -> Computed<Integer> {
        if count <= 16 {
            return Ok((0..count).map(|k| first + step * k).product());
        }
        self.budget.poll()?;
        let half = count / 2;
        Ok(self.progression(first, step, half)?
            * self.progression(&(first + step * half), step, count - half)?)
    }

    /// `count`, if a product of that many factors of `length` bits is short enough to keep.
    pub(super) fn few(&self, count: &Integer, length: usize) -> Option<usize> {
        usize::try_from(count)
            .ok()
            .filter(|count| count.saturating_mul(length) <= self.exact_limit(true))
    }

    fn afford(&self, steps: usize) -> Computed<()> {
        if steps <= 8 * self.step_limit() {
            Ok(())
        } else {
            Err(Failure::Unknown)
        }
    }

    pub(super) fn factorial(&self, x: &Value) -> Computed {
        self.gamma(&self.add(x, &Value::ONE)?)
    }

    pub(super) fn double_factorial(&self, x: &Value) -> Computed {
        let n = integer_of(x)?;
        if *n < Integer::NEG_ONE {
            return Err(Failure::Undefined);
        }
        let factors = (n + Integer::ONE) >> 1;
        if let Some(count) = self.few(&factors, n.bit_len()) {
            return Ok(self.progression(n, &Integer::from(-2), count)?.into());
        }
        let mut value = self.mul(
            &self.integer_power(&2.into(), &factors)?,
            &self.factorial(&self.halved(x)?)?,
        )?;
        if n.bit(0) {
            value = self.div(&value, &self.gamma(&half())?)?;
        }
        Ok(value)
    }

    /// As a polynomial in `n` for an integer `k`, and otherwise through the gamma function.
    pub(super) fn binomial(&self, n: &Value, k: &Value) -> Computed {
        let rest = self.sub(n, k)?;
        let negative = |value: &Value| {
            value
                .as_integer()
                .is_some_and(|value| *value < Integer::ZERO)
        };
        if negative(k) {
            return Ok(Value::ZERO);
        }
        if negative(n)
            && let Some(count) = k.as_integer()
        {
            let mirrored = self.binomial(&self.sub(&rest.neg(), &Value::ONE)?, k)?;
            return Ok(if count.bit(0) {
                mirrored.neg()
            } else {
                mirrored
            });
        }
        if negative(&rest) {
            return Ok(Value::ZERO);
        }
        if let Some(count) = [k, &rest].into_iter().filter_map(Value::as_integer).min() {
            if let Some(n) = n.as_rational()
                && let Some(count) = self.few(count, height(n).max(count.bit_len()))
            {
                let step = Integer::from(n.denominator().clone());
                let top = self.progression(n.numerator(), &-&step, count)?;
                let bottom = self.progression(&step, &step, count)?;
                return self.kept(if n.is_int() {
                    (top / bottom).into()
                } else {
                    Rational::from_parts_signed(top, bottom)
                });
            }
            if let Ok(count) = u8::try_from(count) {
                return (0..i64::from(count)).try_fold(Value::ONE, |product, j| {
                    self.div(
                        &self.mul(&product, &self.sub(n, &j.into())?)?,
                        &(j + 1).into(),
                    )
                });
            }
        }
        self.div(
            &self.factorial(n)?,
            &self.mul(&self.factorial(k)?, &self.factorial(&rest)?)?,
        )
    }

    pub(super) fn multinomial(&self, parts: &[&Value]) -> Computed {
        let (mut total, mut product) = (Value::ZERO, Value::ONE);
        for part in parts {
            self.budget.poll()?;
            total = self.add(&total, part)?;
            product = self.mul(&product, &self.binomial(&total, part)?)?;
        }
        Ok(product)
    }

    pub(super) fn catalan_number(&self, n: &Value) -> Computed {
        if n.as_i64() == Some(-1) {
            return Ok(fraction(-1, 2).into());
        }
        self.div(
            &self.binomial(&self.add(n, n)?, n)?,
            &self.add(n, &Value::ONE)?,
        )
    }

    /// The Stirling numbers of `n` up to `k`, by the triangle's recurrence.
    pub(super) fn stirling_row(&self, cycles: bool, n: usize, k: usize) -> Computed<Vec<Integer>> {
        self.afford(n.saturating_mul(k + 1))?;
        let mut row = vec![Integer::ZERO; k + 1];
        row[0] = Integer::ONE;
        for size in 0..n {
            self.budget.poll()?;
            for parts in (1..=k.min(size + 1)).rev() {
                row[parts] = &row[parts] * if cycles { size } else { parts } + &row[parts - 1];
            }
            row[0] = Integer::ZERO;
        }
        Ok(row)
    }

    pub(super) fn stirling(&self, cycles: bool, n: &Value, k: &Value) -> Computed {
        let (n, k) = (count_of(n)?, count_of(k)?);
        if k >= n {
            return Ok(i64::from(k == n).into());
        }
        self.afford(n.saturating_mul(16))?;
        Ok(self.stirling_row(cycles, n, k)?.swap_remove(k).into())
    }

    pub(super) fn bell(&self, n: &Value) -> Computed {
        let n = count_of(n)?;
        self.afford(n)?;
        Ok(self
            .stirling_row(false, n, n)?
            .into_iter()
            .sum::<Integer>()
            .into())
    }

    /// By Euler's pentagonal recurrence.
    pub(super) fn partitions(&self, n: &Value) -> Computed {
        if *integer_of(n)? < Integer::ZERO {
            return Ok(Value::ZERO);
        }
        let n = count_of(n)?;
        self.afford(n.saturating_mul(n.isqrt()) / 8)?;
        let mut known = vec![Integer::ONE];
        for m in 1..=n {
            self.budget.poll()?;
            let mut total = Integer::ZERO;
            let pentagonal =
                (1_usize..).flat_map(|k| [(k, k * (3 * k - 1) / 2), (k, k * (3 * k + 1) / 2)]);
            for (k, gap) in pentagonal.take_while(|&(_, gap)| gap <= m) {
                if k % 2 == 1 {
                    total += &known[m - gap]
                } else {
                    total -= &known[m - gap]
                }
            }
            known.push(total);
        }
        Ok(known.swap_remove(n).into())
    }

    /// By doubling, or by Binet's formula once the result is too long.
    pub(super) fn fibonacci(&self, lucas: bool, n: &Value) -> Computed {
        let index = integer_of(n)?;
        if *index < Integer::ZERO {
            let mirrored = self.fibonacci(lucas, &n.neg())?;
            return Ok(if index.bit(0) == lucas {
                mirrored.neg()
            } else {
                mirrored
            });
        }
        if self.few(index, 1).is_none() {
            let bits = self.effort.bits + index.bit_len().min(128);
            let root = Ball::from_integer(5, bits).sqrt();
            let power = (&root + 1)
                .scaled(-1)
                .pow(&Ball::from_integer(index.clone(), bits));
            let leading = if lucas { power } else { power / root };
            return self.inexact(
                leading
                    .widened(crate::Magnitude::ONE)
                    .rounded(self.effort.bits),
            );
        }
        let (mut current, mut next) = (Integer::ZERO, Integer::ONE);
        for place in (0..index.bit_len()).rev() {
            self.budget.poll()?;
            let even = &current * (&next * 2 - &current);
            let odd = &current * &current + &next * &next;
            (current, next) = if index.bit(place) {
                (odd.clone(), even + odd)
            } else {
                (even, odd)
            };
        }
        Ok(if lucas { next * 2 - current } else { current }.into())
    }

    pub(super) fn harmonic(&self, n: &Value) -> Computed {
        let direct = if self.effort.exactness {
            1 << 16
        } else {
            1 << 8
        };
        if let Some(count) = n.as_i64().filter(|count| (0..direct).contains(count)) {
            return self.reciprocal_sum(1, count + 1);
        }
        let euler = self.inexact(Ball::euler_gamma(self.effort.bits, self.budget)?)?;
        self.add(
            &self.call(Function::Digamma, &[&self.add(n, &Value::ONE)?])?,
            &euler,
        )
    }

    fn reciprocal_sum(&self, from: i64, to: i64) -> Computed {
        self.budget.poll()?;
        let middle = from.midpoint(to);
        match to - from {
            0 => Ok(Value::ZERO),
            1 => self.recip(&from.into()),
            _ => self.add(
                &self.reciprocal_sum(from, middle)?,
                &self.reciprocal_sum(middle, to)?,
            ),
        }
    }
}
