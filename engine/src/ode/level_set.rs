//! From a first integral to the curves on which it is constant, as graphs where they can be.

use veracas_parser::{Function, Name};

use super::nonlinear::{Branch, Curve};
use super::solver::{Found, Solver, need};
use crate::rational::{coefficients, numerator_denominator};
use crate::rewrite::{hyperbolic_to_exp, inverse_hyperbolic_to_logs};
use crate::simplify::cost;
use crate::solve::{self, Domain, Problem};
use crate::{Expr, Stop, distribute};

/// An explicit solution larger than this is less use than the implicit one.
const LARGEST_EXPLICIT: usize = 300;
const DIGITS: usize = 20;

/// A value, and the conditions under which it is a root.
pub(super) type Root<T = Expr> = (T, Vec<Expr>);

impl Solver<'_> {
    /// The one through the starting point if that is known, else the whole family.
    pub fn level_sets(&mut self, integral: &Expr, x: &Name, y: &Name) -> Result<Vec<Branch>, Stop> {
        let mut integral = self.without_logarithms(integral, x, y)?;
        let start = self.near.get(x).cloned().zip(self.near.get(y).cloned());
        let level = if let Some((x0, y0)) = &start {
            let level;
            (integral, level) = need!(self.starting_level(integral, (x, x0), (y, y0))?);
            self.tidy(&level)?
        } else {
            // A constant factor is taken up by the arbitrary constant.
            let scale = integral.split_terms(y).1.terms()[0].coefficient().clone();
            integral = integral / scale;
            self.constant()
        };
        let mut branches = Vec::new();
        for (value, region) in self.isolate(&(&integral - &level), y)? {
            let forms = [self.tidy(&value)?, self.tidy(&hyperbolic_to_exp(&value))?];
            let value = forms.into_iter().min_by_key(cost).unwrap_or(value);
            if let Some((x0, y0)) = &start {
                let passes = match self.value_at(&value, x, x0)? {
                    Some(at_start) => self.passes_through(&at_start, y0)?,
                    None => false,
                };
                let fails = |c: &Expr| self.context.decide(&c.substitute(x, x0)) == Some(false);
                if !passes || region.iter().any(fails) {
                    continue;
                }
            }
            branches.push(Branch {
                curve: Curve::Graph(value),
                region,
            });
        }
        if branches.is_empty() {
            branches.push(Branch {
                curve: Curve::Level(self.tidy(&integral)?, level),
                region: Vec::new(),
            });
        }
        Ok(branches)
    }

    /// The integral or its reciprocal, whichever has a value at the start, or else a limit; and that value.
    fn starting_level(
        &self,
        integral: Expr,
        (x, x0): (&Name, &Expr),
        (y, y0): (&Name, &Expr),
    ) -> Found<(Expr, Expr)> {
        let at_start = |form: &Expr| {
            Some((
                form.clone(),
                form.substitute_all(&self.near).defined().ok()?,
            ))
        };
        if let Some(found) = at_start(&integral) {
            return Ok(Some(found));
        }
        let inverse = self.cancel(&integral.recip())?;
        if let Some(found) = at_start(&inverse) {
            return Ok(Some(found));
        }
        for form in [integral, inverse] {
            let level = form.substitute(y, y0);
            if level.contains(x)
                && let Some(level) = self.value_at(&level, x, x0)?
            {
                return Ok(Some((form, level)));
            }
        }
        Ok(None)
    }

    /// Whether they are equal, at least for parameters of the likely sign, which is then noted.
    fn passes_through(&mut self, value: &Expr, wanted: &Expr) -> Result<bool, Stop> {
        let passes = self.is_zero(&(value - wanted))?;
        if passes && !wanted.is_constant() && !self.tidy(&(value - wanted))?.is_zero() {
            self.take(value.compare(veracas_parser::Relation::Equal, wanted));
        }
        Ok(passes)
    }

    /// Its exponential, if `y` occurs only in logarithms with commensurable coefficients.
    fn without_logarithms(&self, integral: &Expr, x: &Name, y: &Name) -> Result<Expr, Stop> {
        let has_atanh = integral.any(|node| node.argument_of(Function::Atanh).is_some());
        let spread = match has_atanh {
            true => distribute(&inverse_hyperbolic_to_logs(integral), &self.context)?,
            false => distribute(integral, &self.context)?,
        };
        let own = spread.split_terms(y).1;
        let unit = own.terms()[0].split_factors(y).0;
        let mut scaled = Vec::new();
        for term in own.terms() {
            let (coefficient, function) = term.split_factors(y);
            let ratio = self.cancel(&(coefficient / &unit))?;
            if function.argument_of(Function::Log).is_none() || !ratio.is_number() {
                return Ok(integral.clone());
            }
            scaled.push(ratio * function);
        }
        if unit.contains(x) {
            return Ok(integral.clone());
        }
        let scale = unit * Expr::add(scaled).content();
        self.exponential(&(spread / scale), &[x, y])
    }

    /// The real roots of `equation` in `y`. Empty if they are not found, or are not worth having.
    pub fn isolate(&self, equation: &Expr, y: &Name) -> Result<Vec<Root>, Stop> {
        let (above, _) = need!(Stop::attempt(numerator_denominator(
            equation,
            &self.context
        ))?);
        let mut roots = Vec::new();
        if coefficients(&above, y, &self.context)?.is_some() {
            let factored = self.factored(&above)?;
            for factor in factored.factors().iter().filter(|f| f.contains(y)) {
                roots.extend(need!(self.polynomial_roots(factor.base(), y)?));
            }
        } else {
            let found = self.solve_for(std::slice::from_ref(equation), std::slice::from_ref(y))?;
            roots.extend(
                found
                    .into_iter()
                    .map(|(values, when)| (values[0].clone(), when)),
            );
        }
        let is_unwieldy = |(value, _): &Root| value.size() > LARGEST_EXPLICIT || value.contains(y);
        if roots.iter().any(is_unwieldy) {
            roots.clear();
        }
        Ok(roots)
    }

    fn polynomial_roots(&self, polynomial: &Expr, y: &Name) -> Found<Vec<Root>> {
        let values = match &need!(coefficients(polynomial, y, &self.context)?)[..] {
            [b, a] => vec![-b / a],
            [c, b, a] => {
                let centre = -b / (a * 2);
                let gap = self.root(&self.cancel(&(centre.pow(2) - c / a))?)?;
                match gap.has_i() && !polynomial.has_i() {
                    true => Vec::new(),
                    false => vec![&centre + &gap, centre - gap],
                }
            }
            all @ [.., b, a] => {
                // Only a power of a linear form has roots that are short.
                let degree = all.len() - 1;
                let centre = -b / (a * degree);
                let rest = (-&centre + y).pow(degree) - polynomial / a;
                let power = self.tidy(&need!(self.free_of(&rest, &[y])?))?;
                match degree {
                    3 => vec![centre + power.apply(Function::Cbrt)],
                    _ if degree % 2 == 1 => {
                        vec![centre + Expr::call(Function::RealRoot, [power, degree.into()])]
                    }
                    _ => [1, -1]
                        .map(|sign| &centre + power.pow(Expr::from(degree).recip()) * sign)
                        .into(),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(values.into_iter().map(|v| (v, Vec::new())).collect()))
    }

    /// Real solutions with their conditions. Of a periodic family, a few members are taken.
    pub fn solve_for(
        &self,
        equations: &[Expr],
        vars: &[Name],
    ) -> Result<Vec<Root<Vec<Expr>>>, Stop> {
        let constraints: Vec<_> = equations.iter().map(Expr::to_syntax).collect();
        let problem = Problem {
            constraints: &constraints,
            vars,
            domain: Domain::Real,
            digits: DIGITS,
        };
        let solved = need!(Stop::attempt(solve::solve(&problem, &self.context))?);
        let is_started = vars.iter().all(|var| self.near.contains_key(var));
        let turns: &[i64] = match is_started && !solved.counters.is_empty() {
            true => &[0, 1, -1, 2, -2],
            false => &[0],
        };
        let mut found = Vec::new();
        for solution in need!(solved.points).solutions {
            for &turn in turns.iter().filter(|_| !solution.approximate) {
                let counters = solved.counters.iter().map(|n| (n.clone(), turn.into()));
                let counters = counters.collect();
                let fixed = |exprs: &[Expr]| -> Vec<Expr> {
                    exprs.iter().map(|e| e.substitute_all(&counters)).collect()
                };
                found.push((fixed(&solution.values), fixed(&solution.conditions)));
            }
        }
        Ok(found)
    }
}
