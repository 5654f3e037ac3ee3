//! What the methods share: fresh names, the point that the solution starts from, and small steps.

use std::collections::{BTreeMap, BTreeSet};

use veracas_parser::{Function, Name, Relation};

use super::Problem;
use crate::integrate::antiderivative;
use crate::matrix::{self, Grid};
use crate::rational::{self, coefficients, numerator_denominator};
use crate::rewrite::inverse_hyperbolic_to_logs;
use crate::sampling::seems_zero;
use crate::simplify::is_too_big;
use crate::{Context, Expr, Kind, Signs, Stop, derivative, distribute, simplify};

const LARGEST_TO_SIMPLIFY: usize = 400;

/// `None` if the method does not apply or leads nowhere.
pub(super) type Found<T = Expr> = Result<Option<T>, Stop>;

/// Unwraps an `Option`, or leaves the method with nothing found.
macro_rules! need {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(Default::default()),
        }
    };
}
pub(super) use need;

pub(super) struct Solver<'a> {
    pub context: Context<'a>,
    /// The same, with parameters of unknown sign taken as positive. It chooses among valid forms.
    hopeful: Context<'a>,
    /// Values at the starting point, for the symbols whose value there is known.
    pub near: BTreeMap<Name, Expr>,
    /// What has been taken for granted of the variable.
    pub region: Vec<Expr>,
    /// The answer will show the derivative of the basis, which Airy's functions have no name for.
    pub shows_slopes: bool,
    /// See [`super::Solved::unbounded`].
    pub unbounded: usize,
    parameters: BTreeSet<Name>,
    generic: Vec<Expr>,
    constants: Vec<Name>,
    names: usize,
}

impl<'a> Solver<'a> {
    pub fn new(problem: &Problem, context: &Context<'a>) -> Self {
        let given = problem.equations.iter().chain(problem.conditions);
        let mut parameters: BTreeSet<Name> = given.flat_map(Expr::symbols).collect();
        parameters.remove(problem.var);
        let mut hopeful = context.clone();
        for parameter in parameters.iter().map(Expr::from) {
            if hopeful.signs(&parameter).may_be(Signs::POSITIVE) {
                hopeful.assume_signs(&parameter, Signs::POSITIVE);
            }
        }
        Self {
            context: context.clone(),
            hopeful,
            near: BTreeMap::new(),
            region: Vec::new(),
            shows_slopes: false,
            unbounded: 0,
            parameters,
            generic: Vec::new(),
            constants: Vec::new(),
            names: 0,
        }
    }

    /// A name that no input can have, and that the integrator does not make.
    pub fn fresh(&mut self) -> Name {
        self.names += 1;
        format!("#ode{}", self.names).into()
    }

    pub fn is_internal(name: &Name) -> bool {
        name.starts_with('#')
    }

    /// A new arbitrary constant.
    pub fn constant(&mut self) -> Expr {
        let name = self.fresh();
        self.constants.push(name.clone());
        Expr::symbol(name)
    }

    pub fn constants_in(&self, exprs: &[Expr]) -> Vec<Name> {
        let occurs = |name: &&Name| exprs.iter().any(|expr| expr.contains(name));
        self.constants.iter().filter(occurs).cloned().collect()
    }

    /// Notes that a function of the parameters is taken not to be zero.
    pub fn take_nonzero(&mut self, expr: &Expr) {
        if !self.context.signs(expr).is_nonzero() {
            self.take(expr.compare(Relation::NotEqual, 0));
        }
    }

    pub fn take(&mut self, condition: Expr) {
        let symbols = condition.symbols();
        if !symbols.is_empty()
            && symbols.is_subset(&self.parameters)
            && !self.generic.contains(&condition)
        {
            self.generic.push(condition);
        }
    }

    pub fn generic(&self) -> Vec<Expr> {
        self.generic.clone()
    }

    /// 1 or -1: the likely sign at the starting point.
    pub fn sign(&self, expr: &Expr) -> Option<i64> {
        [expr.substitute_all(&self.near), expr.clone()]
            .iter()
            .filter(|value| !value.is_undefined() && !value.is_zero())
            .map(|value| self.hopeful.signs(value))
            .find_map(
                |signs| match (signs.is_nonnegative(), signs.is_nonpositive()) {
                    (true, false) => Some(1),
                    (false, true) => Some(-1),
                    _ => None,
                },
            )
    }

    pub fn is_zero(&self, expr: &Expr) -> Result<bool, Stop> {
        seems_zero(expr, &self.context)
    }

    pub fn slope(&self, expr: &Expr, x: &Name) -> Result<Expr, Stop> {
        derivative(expr, x, &self.context)
    }

    /// A short equal form.
    pub fn tidy(&self, expr: &Expr) -> Result<Expr, Stop> {
        if expr.size() > LARGEST_TO_SIMPLIFY || expr.is_undefined() {
            return Ok(expr.clone());
        }
        let short = Stop::attempt(simplify(expr, &self.context))?;
        Ok(Expr::mul([short.unwrap_or_else(|| expr.clone())]))
    }

    /// In lowest terms.
    pub fn cancel(&self, expr: &Expr) -> Result<Expr, Stop> {
        if is_too_big(expr) || expr.is_undefined() {
            return Ok(expr.clone());
        }
        Ok(Stop::attempt(rational::cancel(expr, &self.context))?.unwrap_or_else(|| expr.clone()))
    }

    /// As a product of powers of irreducible factors.
    pub fn factored(&self, expr: &Expr) -> Result<Expr, Stop> {
        if is_too_big(expr) || expr.is_undefined() {
            return Ok(expr.clone());
        }
        Ok(Stop::attempt(rational::factor(expr, &self.context))?.unwrap_or_else(|| expr.clone()))
    }

    /// `expr` written without `vars`, if it does not depend on them.
    pub fn free_of(&self, expr: &Expr, vars: &[&Name]) -> Found {
        let mut expr = need!(expr.clone().defined().ok());
        for var in vars {
            if expr.contains(var) && !self.is_zero(&self.slope(&expr, var)?)? {
                return Ok(None);
            }
        }
        if vars.iter().any(|var| expr.contains(var)) {
            expr = self.tidy(&self.cancel(&expr)?)?;
        }
        for var in vars {
            let values = [Expr::one(), Expr::zero(), Expr::ratio(1, 2), 3.into()];
            let mut fixed = values.iter().map(|value| expr.substitute(var, value));
            expr = need!(fixed.find(|value| !value.is_undefined()));
        }
        Ok(Some(expr))
    }

    /// An antiderivative that is real near the starting point.
    pub fn integrate(&self, f: &Expr, x: &Name) -> Found {
        if f.is_undefined() {
            return Ok(None);
        }
        let attempt =
            |f: &Expr| Stop::attempt(antiderivative(f, x, &self.context)).map(Option::flatten);
        let short = self.tidy(f)?;
        let found = match attempt(&short)? {
            None if short != *f => attempt(f)?,
            found => found,
        };
        // Around the unit circle such a function crosses its cut, where a solution would jump.
        let circles = |node: &Expr| {
            matches!(node.kind(), Kind::Call(Function::Hyp2f1 | Function::Polylog, args)
                if args.last().is_some_and(|z| z.any(|own| own.as_exp().is_some_and(|by| by.has_i() && by.contains(x)))))
        };
        let found = found.filter(|found| !found.any(circles));
        Ok(Some(need!(found).transform(|node| {
            let magnitude = node.argument_of(Function::Log);
            let signed = magnitude
                .and_then(|magnitude| magnitude.argument_of(Function::Abs))
                .and_then(|u| Some(u * self.sign(u)?));
            signed.map_or_else(|| node.clone(), |u| u.log())
        })))
    }

    /// A multiple of `exp(exponent)`, with multiples of logarithms turned to powers.
    pub fn exponential(&self, exponent: &Expr, vars: &[&Name]) -> Result<Expr, Stop> {
        let varies = |expr: &Expr| vars.iter().any(|var| expr.contains(var));
        let (mut powers, mut rest) = (BTreeMap::<Expr, Expr>::new(), Vec::new());
        for term in distribute(&inverse_hyperbolic_to_logs(exponent), &self.context)?.terms() {
            let (varying, fixed): (Vec<_>, Vec<_>) =
                term.factors().iter().cloned().partition(varies);
            match Expr::mul(varying).argument_of(Function::Log) {
                Some(u) => gather_powers(u, &Expr::mul(fixed), &mut powers),
                None if varies(term) => rest.push(term.clone()),
                None => {}
            }
        }
        let mut product = self.tidy(&Expr::add(rest))?.exp();
        for (base, power) in powers.into_iter().filter(|(base, _)| varies(base)) {
            let power = self.cancel(&power)?;
            product *= match power.as_integer() {
                Some(_) => base.pow(power),
                None => (&base * self.sign(&base).unwrap_or(1)).pow(power),
            };
        }
        Ok(product)
    }

    /// A solution of `y' = rate*y`.
    pub fn growth(&self, rate: &Expr, x: &Name) -> Found {
        self.exponential(&need!(self.integrate(rate, x)?), &[x])
            .map(Some)
    }

    /// One of the two square roots, with squares taken out and `i` shown if the rest is negative.
    pub fn root(&self, square: &Expr) -> Result<Expr, Stop> {
        let (mut outside, mut above, mut below) = (Expr::one(), Expr::one(), Expr::one());
        for factor in self.factored(square)?.factors() {
            let (base, exponent) = factor.as_power();
            match exponent.as_i64() {
                _ if factor.as_exp().is_some() => outside *= base.pow(exponent / 2),
                Some(count) => {
                    outside *= base.pow(count / 2);
                    *(if count < 0 { &mut below } else { &mut above }) *= base.pow(count.abs() % 2);
                }
                None => above *= factor,
            }
        }
        let (above, below) = (self.tidy(&above)?, self.tidy(&below)?);
        Ok(match (self.sign(&above), self.sign(&below)) {
            (Some(a), Some(b)) => {
                let unit = if a == b { Expr::one() } else { Expr::i() };
                outside * unit * (above * a).sqrt() / (below * b).sqrt()
            }
            _ => outside * (above / below).sqrt(),
        })
    }

    /// The coefficients that must all be zero for a rational function of `x` to be zero.
    pub fn identically(&self, expr: &Expr, x: &Name) -> Found<Vec<Expr>> {
        let (above, _) = need!(Stop::attempt(numerator_denominator(expr, &self.context))?);
        coefficients(&above, x, &self.context)
    }

    /// Solves linear equations. What they leave free is zero, or new constants if `keep_free`.
    pub fn solve_linear(
        &mut self,
        equations: &[Expr],
        unknowns: &[Name],
        keep_free: bool,
    ) -> Found<BTreeMap<Name, Expr>> {
        let zeros: BTreeMap<Name, Expr> =
            unknowns.iter().map(|u| (u.clone(), Expr::zero())).collect();
        if unknowns.is_empty() {
            for equation in equations {
                if !self.is_zero(equation)? {
                    return Ok(None);
                }
            }
            return Ok(Some(zeros));
        }
        // A row of zeros keeps the matrix from being empty.
        let rows: Vec<Expr> = equations.iter().cloned().chain([Expr::zero()]).collect();
        let a = Grid::try_new(rows.len(), unknowns.len(), |i, j| {
            self.slope(&rows[i], &unknowns[j])
        })?;
        let b = Grid::new(rows.len(), 1, |i, _| -rows[i].substitute_all(&zeros));
        let found = match matrix::solve(&a, &b, &self.context) {
            Err(Stop::Undefined(_)) => return Ok(None),
            other => other?,
        };
        found.conditions.into_iter().for_each(|c| self.take(c));
        let mut free = BTreeMap::new();
        for name in found.value.parameters {
            let value = if keep_free { self.constant() } else { 0.into() };
            free.insert(name, value);
        }
        let values = found.value.matrix.entries().iter();
        let values = values.map(|value| value.substitute_all(&free));
        Ok(Some(unknowns.iter().cloned().zip(values).collect()))
    }
}

/// Adds the factors of `u^power` to `powers`, whatever their signs.
fn gather_powers(u: &Expr, power: &Expr, powers: &mut BTreeMap<Expr, Expr>) {
    match (u.kind(), u.argument_of(Function::Abs)) {
        (_, Some(inner)) => gather_powers(inner, power, powers),
        (Kind::Mul(factors), _) => factors
            .iter()
            .for_each(|factor| gather_powers(factor, power, powers)),
        (Kind::Pow(base, exponent), _) if exponent.is_number() => {
            gather_powers(base, &(power * exponent), powers)
        }
        _ => *powers.entry(u.clone()).or_insert_with(Expr::zero) += power,
    }
}
