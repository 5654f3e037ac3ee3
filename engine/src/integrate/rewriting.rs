//! Methods that only write the integrand another way.

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use super::shapes::{
    as_radical, is_of_waves, is_polynomial, is_rational, nodes_with, partition, rewrite,
};
use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use crate::rewrite::hyperbolic_to_exp;
use crate::{Expr, Kind, Signs, Stop, rational};

const MOST_TERMS: usize = 120;

impl Integrator<'_> {
    /// The first of `forms` that differs from `f` and can be integrated.
    fn first_form(&mut self, f: &Expr, forms: impl IntoIterator<Item = Expr>, x: &Name) -> Found {
        for form in forms {
            if form.split_factors(x).1 != *f
                && form.terms().len() <= MOST_TERMS
                && let Some(found) = self.integrate(&form, x)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// As a sum: by product-to-sum formulas, by partial fractions, or by multiplying out.
    pub fn multiplied_out(&mut self, f: &Expr, x: &Name) -> Found {
        let (r, rest) = partition(f, |factor| is_rational(factor, x));
        let is_wave = |node: &Expr| {
            [CIRCULAR, HYPERBOLIC]
                .iter()
                .any(|family| family.read(node).is_some())
        };
        let is_polynomial_in_waves = |form: &Expr| {
            form.factors().iter().all(|factor| {
                !factor.any(is_wave) || factor.as_power().1.as_i64().is_some_and(|count| count > 0)
            })
        };
        let mut forms = Vec::new();
        for family in [CIRCULAR, HYPERBOLIC]
            .into_iter()
            .filter(|family| family.occurs_in(f))
        {
            let plain = family.to_sin_cos(&rest);
            if is_polynomial_in_waves(&plain) {
                forms.push(
                    self.expanded(&family.linearise(&plain, &self.context)?)?
                        .terms()
                        .iter()
                        .map(|term| term * &r)
                        .sum(),
                );
            }
        }
        forms.push(
            rational::apart(&r, x, &self.context)?
                .terms()
                .iter()
                .map(|term| term * &rest)
                .sum(),
        );
        forms.push(
            self.expanded(&rest)?
                .terms()
                .iter()
                .map(|term| term * &r)
                .sum(),
        );
        forms.push(self.expanded(f)?);
        if HYPERBOLIC.occurs_in(f) {
            forms.push(self.expanded(&hyperbolic_to_exp(f))?);
        }
        self.first_form(f, forms, x)
    }

    /// A transcendental function over a polynomial, by partial fractions over all its roots.
    pub fn over_each_root(&mut self, f: &Expr, x: &Name) -> Found {
        let (r, rest) = partition(f, |factor| is_rational(factor, x));
        if nodes_with(&rest, x, |node| {
            matches!(node.kind(), Kind::Call(..)) || node.as_exp().is_some()
        })
        .is_empty()
        {
            return Ok(None);
        }
        let fractions = self.linear_fractions(&r, x)?;
        self.first_form(
            f,
            (fractions.len() > 1).then(|| fractions.iter().map(|term| term * &rest).sum()),
            x,
        )
    }

    /// The exponential of an inverse hyperbolic function, or of `i` times an arctangent, is algebraic.
    pub fn exponential_of_inverse(&mut self, f: &Expr, x: &Name) -> Found {
        let algebraic = rewrite(f, x, &|node| {
            let (by, call) = node.as_exp()?.split_factors(x);
            let (function, u) = call.as_unary()?;
            let turned = u * Expr::i();
            Some(match function {
                Function::Atanh => (1 + u).pow(&by / 2) / (1 - u).pow(by / 2),
                Function::Acoth => ((u + 1) / (u - 1)).pow(by / 2),
                Function::Atan if by.has_i() => {
                    (1 + &turned).pow(&by / Expr::i() / 2) / (1 - turned).pow(by / Expr::i() / 2)
                }
                Function::Asech if by.as_integer().is_some() => {
                    (u.recip() + (u.recip() - 1).sqrt() * (u.recip() + 1).sqrt()).pow(by)
                }
                Function::Acsch if by.as_integer().is_some() => {
                    (u.recip() + (u.pow(-2) + 1).sqrt()).pow(by)
                }
                _ => return None,
            })
        });
        self.first_form(f, [algebraic], x)
    }

    /// A function of its own inverse, such as `atanh(tanh(u))`, is `u` plus a locally constant term.
    pub fn inverse_of_direct(&mut self, f: &Expr, x: &Name) -> Found {
        let undone = |node: &Expr| match node.as_unary()? {
            (Function::Log, power) => power.split_factors(x).1.as_exp().cloned(),
            (Function::Atanh | Function::Acoth, call) => call
                .argument_of(Function::Tanh)
                .or(call.argument_of(Function::Coth))
                .cloned(),
            _ => None,
        };
        let call = need!(nodes_with(f, x, |node| undone(node).is_some()).pop());
        let varying = need!(undone(&call)).split_terms(x).1;
        let (name, offset) = self.fresh(Signs::REAL);
        let found = need!(self.integrate(&f.replace(&call, &(&varying + offset)), x)?);
        Ok(Some(found.substitute(&name, &(call - varying))))
    }

    /// Shares a power out over the factors of its base. What that changes is a locally constant factor.
    pub fn split_powers(&mut self, f: &Expr, x: &Name) -> Found {
        let mut factors = Vec::new();
        for factor in f.factors() {
            factors.push(self.split_power(factor, &Expr::one(), x)?);
        }
        let split = Expr::mul(factors);
        let found = need!(self.first_form(f, [split.clone()], x)?);
        let level = f / split;
        Ok(Some(
            self.expanded(&found)?
                .terms()
                .iter()
                .map(|term| term * &level)
                .sum(),
        ))
    }

    fn split_power(&self, expr: &Expr, exponent: &Expr, x: &Name) -> Result<Expr, Stop> {
        Ok(match expr.kind() {
            _ if !expr.contains(x) => Expr::one(),
            Kind::Mul(factors) => factors
                .iter()
                .map(|factor| self.split_power(factor, exponent, x))
                .product::<Result<_, _>>()?,
            Kind::Pow(base, own) if !own.contains(x) => {
                self.split_power(base, &(own * exponent), x)?
            }
            Kind::Pow(base, own) => base.pow(own * exponent),
            Kind::Add(_) if exponent.as_integer().is_none() => {
                // Only a monomial is taken out of a sum, or a perfect power seen in it: other factors may be negative.
                let factored = self.factored(expr)?.split_factors(x).1;
                let (sums, monomial) = partition(&factored, |factor| factor.base().is_sum());
                match sums.as_power() {
                    (base, own) if base.is_sum() && own.as_i64() != Some(1) => {
                        self.split_power(&monomial, exponent, x)? * base.pow(own * exponent)
                    }
                    _ if monomial.is_one() => expr.pow(exponent),
                    _ => {
                        self.split_power(&monomial, exponent, x)?
                            * self.expanded(&(expr / monomial))?.pow(exponent)
                    }
                }
            }
            _ => expr.pow(exponent),
        })
    }

    /// A polynomial times a fraction in circular functions ends in polylogarithms of complex exponentials.
    pub fn polynomial_times_wave_fraction(&mut self, f: &Expr, x: &Name) -> Found {
        let rest = CIRCULAR.to_sin_cos(&partition(f, |factor| is_polynomial(factor, x)).1);
        let has_pole = rest
            .factors()
            .iter()
            .any(|factor| factor.as_power().1.looks_negative());
        if has_pole
            && is_of_waves(&rest, x)
            && nodes_with(&rest, x, |node| as_radical(node).is_some()).is_empty()
        {
            self.through_complex_exponentials(f, x)
        } else {
            Ok(None)
        }
    }

    /// An arctangent over a polynomial ends in dilogarithms of complex arguments.
    pub fn arctangent_as_logarithms(&mut self, f: &Expr, x: &Name) -> Found {
        let call = need!(f.factors().iter().find(|factor| {
            factor
                .argument_of(Function::Atan)
                .is_some_and(|u| is_polynomial(u, x))
        }));
        let rest = f / call;
        if !self.is_bold
            || !rest
                .factors()
                .iter()
                .all(|factor| is_rational(factor, x) || factor.argument_of(Function::Log).is_some())
        {
            return Ok(None);
        }
        let turned = call.children()[0] * Expr::i();
        let half = rest * Expr::i() / 2;
        self.integrate(
            &(&half * (1 - &turned).log() - &half * (1 + turned).log()),
            x,
        )
    }

    /// A rational function of waves that has `i` in it, such as one of `1 + i*tan(x)`, is plain in `exp(i*x)`.
    pub fn complex_waves(&mut self, f: &Expr, x: &Name) -> Found {
        if f.has_i() && nodes_with(f, x, |node| as_radical(node).is_some()).is_empty() {
            self.through_complex_exponentials(f, x)
        } else {
            Ok(None)
        }
    }

    /// Circular functions as exponentials of an imaginary argument.
    pub fn through_complex_exponentials(&mut self, f: &Expr, x: &Name) -> Found {
        if !self.is_bold && !f.has_i() {
            return Ok(None);
        }
        let complex = rewrite(f, x, &|node| {
            let (angle, of_sin, of_cos) = CIRCULAR.read(node)?;
            let turn = (self.expanded(&(angle * Expr::i())).ok()?).exp();
            Some(
                ((&turn - turn.recip()) / Expr::i() / 2).pow(of_sin)
                    * ((&turn + turn.recip()) / 2).pow(of_cos),
            )
        });
        // Inside a function, the change only hides what the other methods would see.
        let is_nested = |node: &Expr| matches!(node.kind(), Kind::Call(_, args) if args.iter().any(|arg| arg.has_i() && !f.has(arg)));
        if complex.any(is_nested) {
            Ok(None)
        } else {
            self.first_form(f, [complex], x)
        }
    }
}
