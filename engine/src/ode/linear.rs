//! One linear differential equation: a basis, reduction of order and variation of parameters.

use std::collections::BTreeMap;

use veracas_parser::{Function, Name};

use super::solver::{Found, Solver, need};
use crate::matrix::{Grid, determinant};
use crate::rewrite::angles::CIRCULAR;
use crate::simplify::cost;
use crate::{Expr, Stop, distribute};

/// The sum of `coefficients[k]` times the derivative or shift of order `k` is `forcing`.
#[derive(Clone)]
pub(super) struct Linear {
    pub coefficients: Vec<Expr>,
    pub forcing: Expr,
}

pub(super) struct General {
    pub basis: Vec<Expr>,
    pub particular: Expr,
}

impl Solver<'_> {
    pub fn as_linear(&self, equation: &Expr, jets: &[Name]) -> Found<Linear> {
        let vars: Vec<&Name> = jets.iter().collect();
        let zeros = jets.iter().map(|jet| (jet.clone(), Expr::zero())).collect();
        let mut coefficients = Vec::new();
        for jet in jets {
            let coefficient = need!(Stop::attempt(self.slope(equation, jet))?);
            if vars.iter().any(|var| coefficient.contains(var)) {
                return Ok(None);
            }
            coefficients.push(coefficient);
        }
        let forcing = need!((-equation.substitute_all(&zeros)).defined().ok());
        Ok(Some(Linear {
            coefficients,
            forcing,
        }))
    }

    /// The same equation with leading coefficient 1.
    pub fn monic(&mut self, linear: &Linear) -> Found<Linear> {
        let mut kept = &linear.coefficients[..];
        while let [lower @ .., leading] = kept
            && self.is_zero(leading)?
        {
            kept = lower;
        }
        let leading = need!(kept.last());
        self.take_nonzero(leading);
        let scaled = kept.iter().map(|a| self.tidy(&(a / leading)));
        Ok(Some(Linear {
            coefficients: scaled.collect::<Result<_, _>>()?,
            forcing: &linear.forcing / leading,
        }))
    }

    pub fn combination(&mut self, general: &General) -> Expr {
        let terms = general.basis.iter().map(|y| self.constant() * y);
        terms.sum::<Expr>() + &general.particular
    }

    pub fn linear(&mut self, linear: &Linear, x: &Name) -> Found<General> {
        let monic = need!(self.monic(linear)?);
        let a = &monic.coefficients;
        if a.len() > 2
            && let Some(general) = self.euler(&monic, x)?
        {
            return Ok(Some(general));
        }
        let basis = need!(self.basis(a, x)?);
        let (mut particular, rest) =
            self.undetermined(&linear.coefficients[..a.len()], &linear.forcing, x, false)?;
        if !rest.is_zero() {
            let scale = &linear.coefficients[a.len() - 1];
            particular += match self.variation(a, &basis, &(rest / scale), x)? {
                Some(found) => found,
                None if particular.is_zero() => return Ok(None),
                None => need!(self.variation(a, &basis, &monic.forcing, x)?) - &particular,
            };
        }
        let particular = self.gathered(&particular, x)?;
        Ok(Some(General { basis, particular }))
    }

    /// Independent solutions of the monic equation with no forcing.
    pub fn basis(&mut self, a: &[Expr], x: &Name) -> Found<Vec<Expr>> {
        self.context.budget.poll()?;
        let var = Expr::from(x);
        if a.len() == 1 {
            return Ok(Some(Vec::new()));
        }
        if !a.iter().any(|coefficient| coefficient.contains(x)) {
            let modes = need!(self.modes(a)?);
            let each = modes.iter().flat_map(|mode| {
                mode.solutions(&(&mode.rate * x).exp(), &(&mode.frequency * x), &var)
            });
            return Ok(Some(each.collect()));
        }
        if let [rate, _] = a {
            let growth = need!(self.growth(&-rate, x)?);
            return Ok(Some(vec![self.tidy(&growth)?]));
        }
        let unforced = Linear {
            coefficients: a.to_vec(),
            forcing: Expr::zero(),
        };
        if let Some(general) = self.euler(&unforced, x)? {
            return Ok(Some(general.basis));
        }
        let mut known = match a {
            [q, p, _] if !q.is_zero() => self.second_order(p, q, x)?,
            _ => Vec::new(),
        };
        if known.is_empty() {
            known.extend(self.guess(a, x)?);
        }
        match &known[..] {
            [] => Ok(None),
            [first] => self.reduce_order(a, first, x),
            _ => Ok(Some(known)),
        }
    }

    /// The first of a few simple functions that is a solution.
    fn guess(&self, a: &[Expr], x: &Name) -> Found {
        let var = Expr::from(x);
        let mut guesses: Vec<Expr> = [0, 1, -1, 2, -2, 3].map(|k| var.pow(k)).into();
        guesses.extend([1, -1, 2, -2].map(|k| (&var * k).exp()));
        guesses.extend([var.sin(), var.cos(), var.log()]);
        for coefficient in a {
            let calls = coefficient.find_all(|node| node.as_unary().is_some() && node.contains(x));
            guesses.extend(calls.iter().flat_map(|call| [call.clone(), call.recip()]));
        }
        if let [_, p, _] = a {
            // This one solves an exact equation.
            guesses.extend(self.growth(&-p, x)?);
        }
        for guess in guesses {
            let Some(jets) = Stop::attempt(self.derivatives(&guess, x, a.len()))? else {
                continue;
            };
            if self.is_zero(&a.iter().zip(jets).map(|(a, y)| a * y).sum())? {
                return Ok(Some(guess));
            }
        }
        Ok(None)
    }

    /// `y` and its derivatives: `count` in all.
    pub fn derivatives(&self, y: &Expr, x: &Name, count: usize) -> Result<Vec<Expr>, Stop> {
        let mut jets = vec![y.clone()];
        for k in 1..count {
            jets.push(self.slope(&jets[k - 1], x)?);
        }
        Ok(jets)
    }

    /// With `y = first*u`, the derivative of `u` meets an equation of lower order.
    fn reduce_order(&mut self, a: &[Expr], first: &Expr, x: &Name) -> Found<Vec<Expr>> {
        let lower_basis = if let [_, p, _] = a {
            vec![need!(self.growth(&-p, x)?) / first.pow(2)]
        } else {
            let jets = self.derivatives(first, x, a.len())?;
            let coefficient = |j: usize| {
                let weight = |k: usize| Expr::call(Function::Binomial, [k.into(), j.into()]);
                let terms = (j..a.len()).map(|k| weight(k) * &a[k] * &jets[k - j] / first);
                self.tidy(&terms.sum())
            };
            let lower: Vec<Expr> = (1..a.len()).map(coefficient).collect::<Result<_, _>>()?;
            need!(self.basis(&lower, x)?)
        };
        let mut basis = vec![first.clone()];
        for slope in lower_basis {
            let next = self.tidy(&(first * need!(self.integrate(&slope, x)?)))?;
            basis.push(next.split_factors(x).1);
        }
        Ok(Some(basis))
    }

    /// Variation of parameters, by Cramer's rule.
    fn variation(&self, a: &[Expr], basis: &[Expr], forcing: &Expr, x: &Name) -> Found {
        let order = basis.len();
        if order == 0 {
            return Ok(Some(forcing.clone()));
        }
        let columns = basis.iter().map(|y| self.derivatives(y, x, order));
        let columns: Vec<Vec<Expr>> = columns.collect::<Result<_, _>>()?;
        let minor = |columns: &[Vec<Expr>]| match columns.len() {
            0 => Ok(Expr::one()),
            size => self.tidy(&determinant(
                &Grid::new(size, size, |i, j| columns[j][i].clone()),
                &self.context,
            )?),
        };
        let mut wronskian = minor(&columns)?;
        // Abel's formula gives it up to a constant factor, in a form that is often far shorter.
        if let Some(abel) = self.growth(&-&a[order - 1], x)?
            && let Some(scale) = self.free_of(&(&wronskian / &abel), &[x])?
        {
            wronskian = scale * abel;
        }
        let mut particular = Expr::zero();
        for (k, y) in basis.iter().enumerate() {
            let others = [&columns[..k], &columns[k + 1..]].concat();
            let slope = Expr::from(-1).pow(order - 1 + k) * minor(&others)? * forcing / &wronskian;
            particular += y * need!(self.integrate(&slope, x)?);
        }
        Ok(Some(particular))
    }

    /// The shortest of a few forms of a sum of functions of `x`, with each constant in one place.
    pub fn gathered(&self, sum: &Expr, x: &Name) -> Result<Expr, Stop> {
        let constants = self.constants_in(std::slice::from_ref(sum));
        let zeros = constants
            .iter()
            .map(|c| (c.clone(), Expr::zero()))
            .collect();
        let slopes = constants.iter().map(|constant| self.slope(sum, constant));
        let slopes: Vec<Expr> = slopes.collect::<Result<_, _>>()?;
        // A constant from a nonlinear equation may stand inside a function.
        if !self.constants_in(&slopes).is_empty() {
            return self.shortest(sum, x);
        }
        let mut whole = self.shortest(&sum.substitute_all(&zeros), x)?;
        for (slope, constant) in slopes.iter().zip(&constants) {
            whole += self.shortest(slope, x)? * constant;
        }
        Ok(whole)
    }

    fn shortest(&self, sum: &Expr, x: &Name) -> Result<Expr, Stop> {
        let spread = distribute(sum, &self.context)?;
        let mut forms = Vec::new();
        for form in [CIRCULAR.linearise(&spread, &self.context)?, spread] {
            let mut groups: BTreeMap<Expr, Expr> = BTreeMap::new();
            for term in distribute(&form, &self.context)?.terms() {
                let (coefficient, function) = term.split_factors(x);
                *groups.entry(function).or_insert_with(Expr::zero) += coefficient;
            }
            let terms = groups.iter().map(|(f, c)| Ok(self.tidy(c)? * f));
            forms.push(terms.sum::<Result<Expr, Stop>>()?);
        }
        let best = forms
            .into_iter()
            .min_by_key(cost)
            .unwrap_or_else(Expr::zero);
        let short = self.tidy(&best)?;
        // A sum of modes is the form that readers expect, so another must be clearly shorter.
        Ok(match 4 * cost(&short) < 3 * cost(&best) {
            true => short,
            false => best,
        })
    }
}
