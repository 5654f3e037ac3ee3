//! One differential equation of any kind: lowers its order until a first integral is enough.

use veracas_parser::{Function, Name, Relation};

use super::solver::{Found, Solver, need};
use crate::rational::numerator_denominator;
use crate::{Expr, Stop};

/// `expr` is zero, where `jets[k]` stands for the derivative of order `k`.
pub(super) struct Equation<'e> {
    pub expr: Expr,
    pub x: &'e Name,
    pub jets: &'e [Name],
}

#[derive(Clone, PartialEq)]
pub(super) enum Curve {
    Graph(Expr),
    /// A function of the variable and the unknown, and the constant that it equals.
    Level(Expr, Expr),
}

#[derive(Clone)]
pub(super) struct Branch {
    pub curve: Curve,
    pub region: Vec<Expr>,
}

impl Branch {
    fn graph(value: Expr) -> Self {
        Self {
            curve: Curve::Graph(value),
            region: Vec::new(),
        }
    }
}

type Branches = Result<Vec<Branch>, Stop>;

impl Solver<'_> {
    /// The variable and the lower derivatives at the starting point, if all are known.
    fn start(&self, equation: &Equation) -> Option<(Expr, Vec<Expr>)> {
        let lower = &equation.jets[..equation.jets.len() - 1];
        let values = lower.iter().map(|jet| self.near.get(jet).cloned());
        Some((
            self.near.get(equation.x)?.clone(),
            values.collect::<Option<_>>()?,
        ))
    }

    /// The solutions through the starting point, or the general one. Empty if none is found.
    pub fn scalar(&mut self, equation: &Equation) -> Branches {
        self.context.budget.poll()?;
        if let Some(found) = self.as_if_linear(equation)? {
            return Ok(vec![Branch::graph(found)]);
        }
        let Equation { expr, x, jets } = equation;
        let found = match jets {
            [y] => {
                let roots = self.isolate(expr, y)?.into_iter();
                roots.map(|(value, _)| Branch::graph(value)).collect()
            }
            [y, p] => self.first_order(expr, x, y, p)?,
            [y, ..] if !expr.contains(y) => self.without_unknown(equation)?,
            _ => match self.autonomous(equation)? {
                found if found.iter().any(|b| matches!(b.curve, Curve::Graph(_))) => found,
                found => match self.by_logarithm(equation)? {
                    other if other.is_empty() => found,
                    other => other,
                },
            },
        };
        let mut distinct: Vec<Branch> = Vec::new();
        'branches: for branch in found {
            for known in &distinct {
                if let (Curve::Graph(a), Curve::Graph(b)) = (&known.curve, &branch.curve)
                    && self.is_zero(&(a - b))?
                {
                    continue 'branches;
                }
            }
            distinct.push(branch);
        }
        Ok(distinct)
    }

    fn as_if_linear(&mut self, equation: &Equation) -> Found {
        let linear = need!(self.as_linear(&equation.expr, equation.jets)?);
        let general = need!(self.linear(&linear, equation.x)?);
        let general = self.combination(&general);
        let Some((x0, values)) = self.start(equation) else {
            return Ok(Some(general));
        };
        let mut conditions = Vec::new();
        let jets = self.derivatives(&general, equation.x, values.len())?;
        for (jet, value) in jets.iter().zip(&values) {
            conditions.push(need!(self.value_at(jet, equation.x, &x0)?) - value);
        }
        let constants = self.constants_in(&conditions);
        let fitted = need!(self.solve_linear(&conditions, &constants, true)?);
        self.tidy(&general.substitute_all(&fitted)).map(Some)
    }

    fn first_order(&mut self, expr: &Expr, x: &Name, y: &Name, p: &Name) -> Branches {
        let n = self.slope(expr, p)?;
        if !n.contains(p) {
            return self.solved_for_slope(&expr.substitute(p, &Expr::zero()), &n, x, y);
        }
        let mut found = self.clairaut(expr, x, y, p)?;
        if found.is_empty() {
            for (slope, _) in self.isolate(expr, p)? {
                found.extend(self.solved_for_slope(&-slope, &Expr::one(), x, y)?);
            }
        }
        Ok(found)
    }

    /// `m + n*y' = 0`, with the constant solutions that the family leaves out.
    fn solved_for_slope(&mut self, m: &Expr, n: &Expr, x: &Name, y: &Name) -> Branches {
        let start = self.near.get(y).cloned();
        let mut resting = Vec::new();
        let candidates = match &start {
            Some(y0) => vec![y0.clone()],
            None => self.rest_points(m, x, y)?,
        };
        for value in candidates {
            if self.is_zero(&m.substitute(y, &value))? && !self.is_zero(&n.substitute(y, &value))? {
                resting.push(value);
            }
        }
        // Where the slope is smooth in `y`, no other solution leaves a rest point.
        if let (Some(y0), [_]) = (&start, &resting[..])
            && !self
                .slope(&(m / n), y)?
                .substitute_all(&self.near)
                .is_undefined()
        {
            return Ok(vec![Branch::graph(y0.clone())]);
        }
        let mut found = self.by_first_integral(m, n, x, y)?;
        if found.is_empty() && start.is_none() {
            return Ok(found);
        }
        for value in resting {
            let is_member = |branch: &Branch| match &branch.curve {
                Curve::Graph(graph) => {
                    let constants = self.constants_in(std::slice::from_ref(graph));
                    let at_zero = |c: &Name| graph.substitute(c, &Expr::zero()) == value;
                    constants.iter().any(at_zero)
                }
                Curve::Level(..) => false,
            };
            if !found.iter().any(is_member) {
                found.push(Branch::graph(value));
            }
        }
        Ok(found)
    }

    /// The roots of the factors of `m` that have only `y` in them.
    fn rest_points(&self, m: &Expr, x: &Name, y: &Name) -> Result<Vec<Expr>, Stop> {
        let (above, _) = numerator_denominator(m, &self.context)?;
        let mut points = Vec::new();
        for factor in self.factored(&above)?.factors() {
            if factor.contains(y) && !factor.contains(x) {
                points.extend(
                    self.isolate(factor.base(), y)?
                        .into_iter()
                        .map(|root| root.0),
                );
            }
        }
        points.retain(|point| self.constants_in(std::slice::from_ref(point)).is_empty());
        Ok(points)
    }

    /// `y = x*y' + g(y')`: a family of lines, and their envelope.
    fn clairaut(&mut self, expr: &Expr, x: &Name, y: &Name, p: &Name) -> Branches {
        let weight = need!(self.free_of(&self.slope(expr, y)?, &[y])?);
        let line = self.tidy(&(-expr.substitute(y, &Expr::zero()) / weight))?;
        if !self.is_zero(&(self.slope(&line, x)? - p))? {
            return Ok(Vec::new());
        }
        let mut slopes = match self.near.get(y) {
            Some(y0) => self.isolate(&(line.substitute(x, &self.near[x]) - y0), p)?,
            None => vec![(self.constant(), Vec::new())],
        };
        slopes.extend(self.isolate(&self.slope(&line, p)?, p)?);
        let mut found = Vec::new();
        for (slope, region) in slopes {
            found.push(Branch {
                curve: Curve::Graph(self.tidy(&line.substitute(p, &slope))?),
                region,
            });
        }
        Ok(found)
    }

    /// Solves for the first derivative, and integrates.
    fn without_unknown(&mut self, equation: &Equation) -> Branches {
        let Equation { expr, x, jets } = equation;
        let slopes = self.scalar(&Equation {
            expr: expr.clone(),
            x,
            jets: &jets[1..],
        })?;
        self.continued(slopes, x, &jets[0], |slope| slope)
    }

    /// With no `x` in it, the slope meets an equation of lower order as a function of `y`.
    fn autonomous(&mut self, equation: &Equation) -> Branches {
        let Equation { expr, x, jets } = equation;
        let ([y, p, second], false) = (jets, expr.contains(x)) else {
            return Ok(Vec::new());
        };
        let start = self.start(equation);
        let is_at_rest = self.is_zero(
            &expr
                .substitute(second, &0.into())
                .substitute_all(&self.near),
        )?;
        if let Some((_, values)) = &start
            && values[1].is_zero()
            && is_at_rest
        {
            return Ok(vec![Branch::graph(values[0].clone())]);
        }
        let by_y = self.fresh();
        let lower = self.factored(&expr.substitute(second, &(Expr::from(p) * &by_y)))?;
        let factors = lower.factors().iter().filter(|f| f.contains(&by_y));
        let slopes = self.scalar(&Equation {
            expr: factors.map(|factor| factor.base().clone()).product(),
            x: y,
            jets: &[p.clone(), by_y],
        })?;
        let mut found = self.continued(slopes, x, y, |slope| slope)?;
        // A turning point is a rest point of the lower equation only.
        found.retain(|branch| match &branch.curve {
            Curve::Graph(value) if !value.contains(x) => {
                let flat = expr.substitute(second, &0.into()).substitute(p, &0.into());
                start.is_none() && flat.substitute(y, value).is_zero()
            }
            _ => true,
        });
        Ok(found)
    }

    /// Homogeneous in `y` and its derivatives: `y'/y` meets an equation of lower order.
    fn by_logarithm(&mut self, equation: &Equation) -> Branches {
        let Equation { expr, x, jets } = equation;
        let [y, p, second] = jets else {
            return Ok(Vec::new());
        };
        let (rate, change) = (self.fresh(), self.fresh());
        let lower = expr
            .substitute(p, &(Expr::from(&rate) * y))
            .substitute(second, &((Expr::from(&rate).pow(2) + &change) * y));
        let (lower, rest) = self.factored(&lower)?.split_factors(y);
        if rest.contains(&rate) || rest.contains(&change) {
            return Ok(Vec::new());
        }
        if let Some((_, values)) = self.start(equation) {
            let start = need!((&values[1] / &values[0]).defined().ok());
            self.near.insert(rate.clone(), start);
        }
        let rates = self.scalar(&Equation {
            expr: lower,
            x,
            jets: &[rate, change],
        })?;
        self.continued(rates, x, y, |rate| rate * y)
    }

    /// Solves `y' = slope(value)` for the value of each branch.
    fn continued(
        &mut self,
        branches: Vec<Branch>,
        x: &Name,
        y: &Name,
        slope: impl Fn(Expr) -> Expr,
    ) -> Branches {
        let mut found = Vec::new();
        for Branch { curve, region } in branches {
            let Curve::Graph(value) = curve else {
                return Ok(Vec::new());
            };
            let mut region = region;
            let slope = slope(value).transform(|node| match node.argument_of(Function::Abs) {
                Some(u) => {
                    let signed = u * self.sign(u).unwrap_or(1);
                    region.push(signed.compare(Relation::GreaterEqual, 0));
                    signed
                }
                None => node.clone(),
            });
            let p = self.fresh();
            let next = self.scalar(&Equation {
                expr: -slope + &p,
                x,
                jets: &[y.clone(), p],
            })?;
            if next.is_empty() {
                return Ok(next);
            }
            for mut branch in next {
                if let Curve::Graph(value) = &branch.curve {
                    branch
                        .region
                        .extend(region.iter().map(|c| c.substitute(y, value)));
                }
                found.push(branch);
            }
        }
        Ok(found)
    }
}
