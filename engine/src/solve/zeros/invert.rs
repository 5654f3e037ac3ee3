//! Undoing the outermost function of `g(u) = c`, on every branch.

use veracas_parser::{Constant, Function, NumberSet, Relation};

use super::{Attempt, Finder, Unknown, Zeros, stuck};
use crate::solve::closed_form::nth_roots;
use crate::solve::oracle::Verdict;
use crate::solve::tidy::tidy_constant;
use crate::{Expr, Kind, Stop};

/// Past this many members in range, a family keeps its parameter.
const MOST_MEMBERS: f64 = 2000.0;

impl Finder<'_> {
    pub(super) fn invert(&mut self, kernel: &Expr, c: &Expr, x: &Unknown) -> Attempt {
        if !self.oracle.may_have_value(c)? {
            return Ok(Some(Zeros::default()));
        }
        match kernel.kind() {
            Kind::Symbol(_) => Ok(Some(Zeros::at(c.clone()))),
            Kind::Pow(base, exponent) if !x.is_in(exponent) => {
                self.invert_power(base, exponent, c, x).map(Some)
            }
            Kind::Pow(base, exponent) if !x.is_in(base) => {
                self.invert_exponential(base, exponent, c, x).map(Some)
            }
            Kind::Call(function, args) => match args.as_slice() {
                [u] => self.invert_unary(*function, u, c, x),
                [u, other] if !x.is_in(other) => self.invert_binary(*function, u, other, c, x),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    fn invert_power(
        &mut self,
        u: &Expr,
        exponent: &Expr,
        c: &Expr,
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        let positive = || c.compare(Relation::Greater, 0);
        if self.oracle.judge(c)? == Verdict::Zero {
            return self.levels_if(
                exponent.compare(Relation::Greater, 0),
                u,
                &[Expr::zero()],
                x,
            );
        }
        match exponent.as_ratio() {
            Some((power, 1)) => {
                let c = if power < 0 { c.recip() } else { c.clone() };
                let roots = nth_roots(&c, power.unsigned_abs() as usize, self.oracle)?;
                self.levels(u, &roots, x)
            }
            Some((power, index)) if !self.real => {
                let roots = nth_roots(
                    &c.pow(index * power.signum()),
                    power.unsigned_abs() as usize,
                    self.oracle,
                )?;
                self.levels(u, &roots, x)
            }
            _ if !self.real || self.vanishes(exponent)? => Err(stuck()),
            _ => {
                self.grant_positive_base(u, exponent, x)?;
                let allowed = if exponent.is_plainly_positive() {
                    c.compare(Relation::GreaterEqual, 0)
                } else {
                    positive()
                };
                self.levels_if(allowed, u, &[c.pow(exponent.recip())], x)
            }
        }
    }

    /// Only an integer exponent lets the base be negative.
    pub(super) fn grant_positive_base(
        &mut self,
        base: &Expr,
        exponent: &Expr,
        x: &Unknown,
    ) -> Result<(), Stop> {
        let fractional = self.oracle.truth(&exponent.member(NumberSet::Integers))? == Some(false);
        if !fractional && x.ranges.enclose(base).low < 0.0 {
            let positive = base.compare(Relation::Greater, 0);
            self.generic
                .extend((self.oracle.truth(&positive)? != Some(true)).then_some(positive));
        }
        Ok(())
    }

    pub(super) fn invert_exponential(
        &mut self,
        base: &Expr,
        u: &Expr,
        c: &Expr,
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        let log = |value: &Expr| value.log();
        if self.real && self.oracle.judge(base)? == Verdict::Negative {
            // The exponent is an integer, and the test of candidates settles the sign.
            if base.as_i64() == Some(-1) {
                return Ok(Zeros::everywhere());
            }
            return self.levels(u, &[log(&c.abs()) / log(&-base)], x);
        }
        let (relation, scale) = (
            if self.real {
                Relation::Greater
            } else {
                Relation::NotEqual
            },
            log(base),
        );
        self.grant(base.compare(relation, 0))?;
        if !base.is(Constant::E) {
            self.grant(base.compare(Relation::NotEqual, 1))?;
        }
        let allowed = c.compare(relation, 0);
        if self.real {
            return self.levels_if(allowed, u, &[log(c) / scale], x);
        } else if self.oracle.truth(&allowed)? == Some(false) {
            return Ok(Zeros::default());
        }
        self.family(
            u,
            &(log(c) / &scale),
            &(Expr::pi() * Expr::i() * 2 / scale),
            x,
        )
    }

    /// Where `u = start + n*period` for an integer `n`.
    pub(super) fn family(
        &mut self,
        u: &Expr,
        start: &Expr,
        period: &Expr,
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        if !self.oracle.may_have_value(start)? {
            return Ok(Zeros::default());
        }
        let start = tidy_constant(start, self.oracle)?;
        let turns = x
            .ranges
            .enclose(u)
            .add(x.ranges.enclose(&start).neg())
            .mul(x.ranges.enclose(period).recip());
        let listed = self.real && turns.high - turns.low < MOST_MEMBERS && turns.high.abs() < 1e15;
        let multiples: Vec<Expr> = if self.real && turns.is_empty() {
            Vec::new()
        } else if listed {
            (turns.low.ceil() as i64..=turns.high.floor() as i64)
                .map(Expr::from)
                .collect()
        } else {
            let mut used = self.open.clone();
            used.extend(self.taken.iter().map(Expr::from));
            vec![Expr::symbol(Expr::fresh_name(
                "n",
                &used.iter().collect::<Vec<_>>(),
            ))]
        };
        let mut all = Zeros::default();
        for (place, n) in multiples.iter().enumerate() {
            let mut found = self.levels(u, &[&start + n * period], x)?;
            // The outermost members may be out of range, which does not make them extraneous.
            if listed && (place == 0 || place + 1 == multiples.len()) {
                found.roots.iter_mut().for_each(|root| root.edge = true);
            }
            all.join(found);
        }
        Ok(all)
    }

    /// For `sin(u) = c` or `cos(u) = c`.
    pub(super) fn invert_wave(
        &mut self,
        function: Function,
        u: &Expr,
        c: &Expr,
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        let (pi, sine) = (Expr::pi(), function == Function::Sin);
        let c = tidy_constant(c, self.oracle)?;
        let angle = c.apply(if sine { Function::Asin } else { Function::Acos });
        if c.is_zero() {
            return self.family(u, &angle, &pi, x);
        }
        let mut zeros = self.family(u, &angle, &(&pi * 2), x)?;
        if !matches!(c.as_i64(), Some(1 | -1)) {
            let other = if sine { &pi - &angle } else { -&angle };
            zeros.join(self.family(u, &other, &(&pi * 2), x)?);
        }
        Ok(zeros)
    }

    fn invert_unary(&mut self, function: Function, u: &Expr, c: &Expr, x: &Unknown) -> Attempt {
        use Function as F;
        use Relation::{Greater, GreaterEqual, Less, LessEqual};
        let (pi, always) = (Expr::pi(), Expr::boolean(true));
        let of = |function| c.apply(function);
        let between = |low: Expr, relations: [Relation; 2], high: Expr| {
            Expr::and([c.compare(relations[0], low), c.compare(relations[1], high)])
        };
        let half_turn = |relations| between(-&pi / 2, relations, &pi / 2);
        let (condition, values) = match function {
            F::Sin | F::Cos => return self.invert_wave(function, u, c, x).map(Some),
            F::Tan => return self.family(u, &of(F::Atan), &pi, x).map(Some),
            F::Cot => return self.family(u, &(&pi / 2 - of(F::Atan)), &pi, x).map(Some),
            F::Sec => return self.invert_unary(F::Cos, u, &c.recip(), x),
            F::Csc => return self.invert_unary(F::Sin, u, &c.recip(), x),
            _ if c.is_undefined() => return Ok(Some(Zeros::default())),
            F::Log => (always, vec![c.exp()]),
            F::Cbrt => (always, vec![c.pow(3)]),
            F::Asin => (half_turn([GreaterEqual, LessEqual]), vec![of(F::Sin)]),
            F::Acsc => (half_turn([GreaterEqual, LessEqual]), vec![of(F::Csc)]),
            F::Atan => (half_turn([Greater, Less]), vec![of(F::Tan)]),
            F::Acot => (half_turn([Greater, LessEqual]), vec![of(F::Cot)]),
            F::Acos => (
                between(0.into(), [GreaterEqual, LessEqual], pi.clone()),
                vec![of(F::Cos)],
            ),
            F::Asec => (
                between(0.into(), [GreaterEqual, LessEqual], pi.clone()),
                vec![of(F::Sec)],
            ),
            F::Asinh => (always, vec![of(F::Sinh)]),
            F::Atanh => (always, vec![of(F::Tanh)]),
            F::Acoth => (always, vec![of(F::Coth)]),
            F::Acsch => (always, vec![of(F::Csch)]),
            F::Acosh => (c.compare(GreaterEqual, 0), vec![of(F::Cosh)]),
            F::Asech => (c.compare(GreaterEqual, 0), vec![of(F::Sech)]),
            F::LambertW => (c.compare(GreaterEqual, -1), vec![c * c.exp()]),
            F::ErfInv => (always, vec![of(F::Erf)]),
            _ if !self.real => return Ok(None),
            F::Abs => (c.compare(GreaterEqual, 0), vec![-c, c.clone()]),
            F::Sinh => (always, vec![of(F::Asinh)]),
            F::Tanh => (always, vec![of(F::Atanh)]),
            F::Coth => (always, vec![of(F::Acoth)]),
            F::Csch => (always, vec![of(F::Acsch)]),
            F::Cosh => (always, vec![-of(F::Acosh), of(F::Acosh)]),
            F::Sech => (always, vec![-of(F::Asech), of(F::Asech)]),
            F::Erf => (always, vec![of(F::ErfInv)]),
            F::Erfc => (always, vec![(1 - c).apply(F::ErfInv)]),
            _ => return Ok(None),
        };
        let condition = if self.real {
            condition
        } else {
            Expr::boolean(true)
        };
        self.levels_if(condition, u, &values, x).map(Some)
    }

    fn invert_binary(
        &mut self,
        function: Function,
        u: &Expr,
        other: &Expr,
        c: &Expr,
        x: &Unknown,
    ) -> Attempt {
        match function {
            Function::RealRoot => self.levels(u, &[c.pow(other)], x).map(Some),
            Function::LambertW => self.levels(u, &[c * c.exp()], x).map(Some),
            Function::Mod if self.real => self.family(u, c, other, x).map(Some),
            _ => Ok(None),
        }
    }
}
