//! The order of the methods, the bounds on the search, and what the methods share.

use rustc_hash::FxHashMap;
use veracas_parser::Name;

use super::shapes::{is_linear, is_of_waves, is_rational};
use super::stepwise::{has_hidden_step, has_sign};
use crate::rational::{self, Kernels};
use crate::simplify::is_too_big;
use crate::{Context, Expr, Signs, Stop, derivative, distribute};

/// The total size of the integrands that one search may take up.
const WORK: usize = 8_000;
/// What an integrand costs beyond its size.
const WORK_PER_INTEGRAND: usize = 12;
const DEEPEST: usize = 24;
const LARGEST_INTEGRAND: usize = 1_200;
const LARGEST_ANSWER: usize = 6_000;

/// An antiderivative, or `None` if the method does not apply or leads nowhere.
pub(super) type Found = Result<Option<Expr>, Stop>;

type Method<'a> = fn(&mut Integrator<'a>, &Expr, &Name) -> Found;

/// Unwraps an `Option`, or leaves the method with nothing found.
macro_rules! need {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}
pub(super) use need;

pub(super) struct Integrator<'a> {
    pub context: Context<'a>,
    /// The same, with parameters of unknown sign taken as positive. It chooses among valid forms.
    hopeful: Context<'a>,
    /// `None` also while an integrand is being worked on, which stops cycles.
    known: FxHashMap<(Expr, Name), Option<Expr>>,
    work: usize,
    depth: usize,
    names: usize,
    /// Whether answers may use `i` and the elliptic and hypergeometric functions.
    pub is_bold: bool,
}

impl<'a> Integrator<'a> {
    pub fn new(integrand: &Expr, var: &Name, context: &Context<'a>) -> Self {
        let mut hopeful = context.clone();
        for parameter in integrand
            .symbols()
            .iter()
            .filter(|name| *name != var)
            .map(Expr::from)
        {
            if hopeful.signs(&parameter).may_be(Signs::POSITIVE) {
                hopeful.assume_signs(&parameter, Signs::POSITIVE);
            }
        }

        Self {
            context: context.clone(),
            hopeful,
            known: FxHashMap::default(),
            work: 0,
            depth: 0,
            names: 0,
            is_bold: false,
        }
    }

    /// Looks for a plain answer first, and only then for a bold one.
    pub fn search(&mut self, f: &Expr, x: &Name) -> Found {
        for is_bold in [false, true] {
            self.is_bold = is_bold;
            self.work = WORK + 2 * WORK_PER_INTEGRAND * f.size();
            self.known.retain(|_, found| found.is_some());
            if let Some(found) = self.integrate(f, x)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    pub fn integrate(&mut self, f: &Expr, x: &Name) -> Found {
        self.context.budget.poll()?;
        if f.is_undefined() {
            return Ok(None);
        }
        let (constant, f) = f.split_factors(x);
        if let Some(known) = self.table(&f, x)? {
            return Ok(Some(constant * known));
        }
        // The methods take derivatives, which do not see steps; only `stepwise` removes them.
        if !f.is_sum() && has_hidden_step(&f, x) {
            return Ok(None);
        }
        let key = (f.clone(), x.clone());
        if let Some(known) = self.known.get(&key) {
            return Ok(known.as_ref().map(|known| constant * known));
        }
        let cost = WORK_PER_INTEGRAND
            + if f.is_sum() {
                f.terms().len()
            } else {
                f.size()
            };
        if self.depth >= DEEPEST || cost > self.work {
            return Ok(None);
        }
        self.work -= cost;
        self.known.insert(key.clone(), None);
        self.depth += 1;
        let found = if f.is_sum() {
            self.sum(&f, x)
        } else {
            self.by_any_method(&f, x)
        };
        self.depth -= 1;
        let found = found?;
        self.known.insert(key, found.clone());
        Ok(found.map(|found| constant * found))
    }

    /// Term by term; the terms that fail alone are tried together.
    fn sum(&mut self, f: &Expr, x: &Name) -> Found {
        let (mut done, mut failed) = (Vec::new(), Vec::new());
        for term in f.terms() {
            match self.integrate(term, x)? {
                Some(found) => done.push(found),
                None => failed.push(term.clone()),
            }
        }
        if !failed.is_empty() {
            let rest = Expr::add(failed);
            if has_hidden_step(&rest, x) || has_sign(&rest, x) {
                return Ok(None);
            }
            let methods: [Method; 3] = [
                Self::derivative_divides,
                Self::trigonometric,
                Self::by_ansatz,
            ];
            done.push(need!(if rest.is_sum() {
                self.first_of(&methods, &rest, x)?
            } else {
                None
            }));
        }
        Ok(Some(Expr::add(done)))
    }

    fn by_any_method(&mut self, f: &Expr, x: &Name) -> Found {
        if has_sign(f, x) {
            return self.first_of(&[Self::stepwise, Self::derivative_divides], f, x);
        }
        let first: [Method; 8] = [
            Self::stepwise,
            Self::inverse_of_direct,
            Self::exponential_of_inverse,
            Self::power_of_variable,
            Self::power_rule,
            Self::rational,
            Self::algebraic,
            Self::hyperexponential,
        ];
        let rest: &[Method] = if self.log_derivative(f, x)?.is_some() {
            // Its reduction has shown that no method for elementary integrals will serve, but for a change of curve.
            &[
                Self::exponential,
                Self::root_beside_exponential,
                Self::power_inside,
                Self::by_terms_of_numerator,
                Self::hypergeometric,
                Self::multiplied_out,
                Self::split_powers,
                Self::inner_fraction,
                Self::inverse_function,
            ]
        } else if is_of_waves(f, x) {
            &[
                Self::complex_waves,
                Self::by_bold_parts,
                Self::trigonometric,
                Self::exponential,
                Self::derivative_divides,
                Self::by_parts,
                Self::multiplied_out,
            ]
        } else {
            &[
                Self::bessel,
                Self::wave,
                Self::trigonometric,
                Self::exponential,
                Self::derivative_divides,
                Self::root_of_linear,
                Self::dilogarithm,
                Self::logarithm_as_variable,
                Self::arctangent_as_logarithms,
                Self::inverse_function,
                Self::by_parts,
                Self::polynomial_times_exponential_fraction,
                Self::polynomial_times_wave_fraction,
                Self::multiplied_out,
                Self::rationalised,
                Self::by_ansatz,
                Self::euler,
                Self::split_powers,
                Self::inner_fraction,
                Self::over_each_root,
                Self::exponential_with_envelope,
                Self::power_inside,
                Self::through_complex_exponentials,
            ]
        };
        self.first_of(&[&first, rest].concat(), f, x)
    }

    fn first_of(&mut self, methods: &[Method<'a>], f: &Expr, x: &Name) -> Found {
        if f.size() > LARGEST_INTEGRAND {
            return Ok(None);
        }
        if is_too_big(f) {
            return self
                .power_rule(f, x)?
                .map_or_else(|| self.with_high_power(f, x), |found| Ok(Some(found)));
        }
        for method in methods {
            let found = Stop::attempt(method(self, f, x))?.flatten();
            if let Some(found) =
                found.filter(|found| !found.is_undefined() && found.size() <= LARGEST_ANSWER)
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Takes `amount` from the work that is left, or stops the method.
    pub fn spend(&mut self, amount: usize) -> Result<(), Stop> {
        self.work = self
            .work
            .checked_sub(amount)
            .ok_or_else(|| Stop::unsupported("the search is too long"))?;
        Ok(())
    }

    /// A symbol that no input can spell.
    pub fn fresh(&mut self, signs: Signs) -> (Name, Expr) {
        self.names += 1;
        let name: Name = format!("#{}", self.names).into();
        let symbol = Expr::from(&name);
        if signs != Signs::REAL {
            self.context.assume_signs(&symbol, signs);
            self.hopeful.assume_signs(&symbol, signs);
        }
        (name, symbol)
    }

    /// The integral of `g` in `t`, with `back` put for `t`.
    pub fn integrate_then_put(&mut self, g: &Expr, t: &Name, back: &Expr) -> Found {
        Ok(self.integrate(g, t)?.map(|found| found.substitute(t, back)))
    }

    pub fn derivative(&self, f: &Expr, x: &Name) -> Result<Expr, Stop> {
        derivative(f, x, &self.context)
    }

    pub fn expanded(&self, expr: &Expr) -> Result<Expr, Stop> {
        distribute(expr, &self.context)
    }

    /// In lowest terms and factored.
    pub fn factored(&self, expr: &Expr) -> Result<Expr, Stop> {
        if expr.is_number() {
            return Ok(expr.clone());
        }
        let mut kernels = Kernels::new(&[expr]);
        let fraction = kernels.reduced_fraction(expr, &self.context)?;
        Ok(Expr::mul([kernels.factored(&fraction, &self.context)?]))
    }

    /// The coefficients, lowest first, of a polynomial in `x`.
    pub fn coefficients(&self, expr: &Expr, x: &Name) -> Result<Option<Vec<Expr>>, Stop> {
        if is_rational(expr, x) && !is_too_big(expr) {
            rational::coefficients(expr, x, &self.context)
        } else {
            Ok(None)
        }
    }

    /// The slope and the offset.
    pub fn linear(&self, expr: &Expr, x: &Name) -> Result<Option<(Expr, Expr)>, Stop> {
        if !is_linear(expr, x) {
            return Ok(None);
        }
        let slope = self.derivative(expr, x)?;
        Ok((!slope.is_zero()).then(|| (slope, expr.substitute(x, &Expr::zero()))))
    }

    /// Whether a constant is negative, or would be if its parameters were positive.
    pub fn leans_negative(&self, constant: &Expr) -> bool {
        self.hopeful.signs(constant).is_nonpositive() && !constant.is_zero()
    }

    pub fn leans_positive(&self, constant: &Expr) -> bool {
        self.leans_negative(&-constant)
    }

    /// Some root of a constant, for formulas that hold with any: `a` for the square root of `a^2`.
    pub fn any_root(&self, constant: &Expr, order: i64) -> Result<Expr, Stop> {
        let (mut outside, mut inside) = (Vec::new(), Vec::new());
        let mut kernels = Kernels::new(&[constant]);
        let fraction = kernels.reduced_fraction(constant, &self.context)?;
        for factor in kernels.factored(&fraction, &self.context)?.factors() {
            let (base, exponent) = factor.as_power();
            // A square root is cleared from the denominator.
            let whole = |count: i64| {
                if order == 2 {
                    count.div_euclid(2)
                } else {
                    count / order
                }
            };
            let count = exponent
                .as_i64()
                .filter(|_| !base.is_number())
                .map_or(0, whole);
            outside.push(base.pow(count));
            inside.push(base.pow(exponent - count * order));
        }
        let inside = Expr::mul(inside);
        let inside = std::cmp::min_by_key(self.expanded(&inside)?, inside, crate::simplify::cost);
        let root = match order % 2 {
            1 if self.leans_negative(&inside) => -(-inside).pow(Expr::ratio(1, order)),
            _ => inside.pow(Expr::ratio(1, order)),
        };
        Ok(Expr::mul(outside) * root)
    }
}
