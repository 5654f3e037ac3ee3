//! Ordinary differential equations and recurrences.
//!
//! A linear problem gets a basis and a particular solution, and its constants are then fitted. A
//! nonlinear one is lowered to first order and given a first integral, with the initial values
//! carried along so that they choose signs and branches. Nothing here is trusted: the caller puts
//! each answer back in the equations.

mod characteristic;
mod conditions;
mod first_integral;
mod kovacic;
mod level_set;
mod linear;
mod nonlinear;
mod petkovsek;
mod recurrence;
mod root_sums;
mod scaled;
mod solver;
mod system;
mod transforms;
mod undetermined;

use std::collections::BTreeMap;

use veracas_parser::Name;

pub use conditions::steps_at;

use crate::{Context, Expr, Kind, Stop};
use nonlinear::{Curve, Equation};
use solver::Solver;

#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    /// Each is zero. An unknown is a [`Kind::Unknown`] of one argument.
    pub equations: &'a [Expr],
    pub unknowns: &'a [Name],
    pub var: &'a Name,
    /// Initial or boundary conditions; each is zero.
    pub conditions: &'a [Expr],
    pub is_recurrence: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// A value for each unknown.
    Explicit(Vec<Expr>),
    /// A function of the variable and the one unknown, as a symbol, and the constant that it equals.
    Implicit(Expr, Expr),
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub form: Form,
    /// The arbitrary constants in it.
    pub constants: Vec<Name>,
    /// What the method took for granted of the variable. The solution may hold more widely.
    pub region: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct Solved {
    pub solutions: Vec<Solution>,
    /// The general solution of a linear problem, if no choice of its constants meets the conditions.
    pub unfitted: Option<Solution>,
    /// What is taken for granted of the parameters.
    pub generic: Vec<Expr>,
    /// Of a recurrence that divides its argument: the solutions hold where this is an integer.
    pub depth: Option<Expr>,
    /// How many constants are 0 because their part has no value at the point of a condition.
    pub unbounded: usize,
}

impl Problem<'_> {
    /// The distinct uses of the unknowns in `expr`.
    fn uses(&self, expr: &Expr) -> Vec<Use> {
        let read = |node: &Expr| match node.kind() {
            Kind::Unknown { name, orders, args } => Some(Use {
                node: node.clone(),
                unknown: self.unknowns.iter().position(|own| own == name)?,
                order: *orders.first()? as usize,
                at: args.first()?.clone(),
            }),
            _ => None,
        };
        let nodes = expr.find_all(|node| matches!(node.kind(), Kind::Unknown { .. }));
        nodes.iter().filter_map(read).collect()
    }

    fn given(&self) -> Vec<&Expr> {
        self.equations.iter().chain(self.conditions).collect()
    }

    /// `C1`, `C2` and so on, less those that the problem has.
    fn constant_names(&self) -> impl Iterator<Item = Name> {
        let given = self.given();
        (1..)
            .map(|k| Name::from(format!("C{k}")))
            .filter(move |name| !given.iter().any(|expr| expr.contains(name)))
    }
}

/// An unknown, or a derivative of it, at some argument.
struct Use {
    node: Expr,
    unknown: usize,
    order: usize,
    at: Expr,
}

/// The equations in plain symbols: `jets[j][k]` is unknown `j`, differentiated or shifted `k` times.
struct System {
    equations: Vec<Expr>,
    jets: Vec<Vec<Name>>,
}

impl System {
    fn read(problem: &Problem, solver: &mut Solver) -> Result<Self, Stop> {
        let x = Expr::from(problem.var);
        let mut jets: Vec<Vec<Name>> = problem.unknowns.iter().map(|y| vec![y.clone()]).collect();
        let mut equations = Vec::new();
        for equation in problem.equations {
            let shift = |used: &Use| (&used.at - &x).as_i64().filter(|k| k.abs() < 100);
            let lowest = problem.uses(equation).iter().filter_map(shift).min();
            let equation = equation.substitute(problem.var, &(&x - lowest.unwrap_or(0)));
            let mut pairs = Vec::new();
            for used in problem.uses(&equation) {
                let level = match (shift(&used), problem.is_recurrence) {
                    (Some(0), false) => used.order,
                    (Some(shift), true) if used.order == 0 => shift as usize,
                    _ => {
                        return Err(Stop::unsupported(format!(
                            "`{}` belongs neither to a differential equation nor to a recurrence with whole steps",
                            used.node
                        )));
                    }
                };
                let own = &mut jets[used.unknown];
                while own.len() <= level {
                    own.push(solver.fresh());
                }
                pairs.push((used.node, (&own[level]).into()));
            }
            equations.push(equation.replace_all(&pairs));
        }
        Ok(Self { equations, jets })
    }
}

pub fn solve(problem: &Problem, context: &Context) -> Result<Solved, Stop> {
    if let Some(base) = scaled::base_of(problem) {
        return scaled::solve_scaled(problem, &base, context);
    }
    let mut solver = Solver::new(problem, context);
    let system = System::read(problem, &mut solver)?;
    solver.aim(problem, &system)?;
    let x = problem.var;
    let mut unfitted = None;
    let mut found = Vec::new();
    if let Some(value) = solver.over_roots(problem, &system)? {
        found.push((Form::Explicit(vec![value]), Vec::new()));
    } else if let Some(general) = solver.linear_problem(&system, x, problem.is_recurrence)? {
        match solver.fit_linear(problem, &general)? {
            Some(values) => found.push((Form::Explicit(values), Vec::new())),
            None => unfitted = Some(Form::Explicit(general)),
        }
    } else if !problem.is_recurrence {
        for (form, region) in solver.nonlinear_problem(&system, x)? {
            for (form, region) in solver.fit_nonlinear(problem, form, region)? {
                if !found.iter().any(|(known, _)| *known == form) {
                    found.push((form, region));
                }
            }
        }
    }
    if found.is_empty() && unfitted.is_none() {
        return Err(Stop::unsupported(
            "no solution was found in the known functions",
        ));
    }
    let named = |(form, region)| solver.named(problem, form, region);
    Ok(Solved {
        solutions: found.into_iter().map(named).collect(),
        unfitted: unfitted.map(|form| named((form, Vec::new()))),
        generic: solver.generic(),
        depth: None,
        unbounded: solver.unbounded,
    })
}

impl Solver<'_> {
    /// The general solution, if the problem is linear and a method applies.
    fn linear_problem(
        &mut self,
        system: &System,
        x: &Name,
        is_recurrence: bool,
    ) -> Result<Option<Vec<Expr>>, Stop> {
        let ([equation], [jets]) = (&system.equations[..], &system.jets[..]) else {
            return self.linear_system(system, x, is_recurrence);
        };
        let Some(linear) = self.as_linear(equation, jets)? else {
            return Ok(None);
        };
        let general = match is_recurrence {
            true => self.recurrence(&linear, x)?,
            false => self.linear(&linear, x)?,
        };
        match general {
            Some(general) => Ok(Some(vec![self.combination(&general)])),
            None => Err(Stop::unsupported(
                "it is linear, but no solution was found in the known functions",
            )),
        }
    }

    fn nonlinear_problem(
        &mut self,
        system: &System,
        x: &Name,
    ) -> Result<Vec<(Form, Vec<Expr>)>, Stop> {
        let ([equation], [jets]) = (&system.equations[..], &system.jets[..]) else {
            return self.one_by_one(system, x);
        };
        let branches = self.scalar(&Equation {
            expr: equation.clone(),
            x,
            jets,
        })?;
        let forms = branches.into_iter().map(|branch| match branch.curve {
            Curve::Graph(value) => (Form::Explicit(vec![value]), branch.region),
            Curve::Level(integral, level) => (Form::Implicit(integral, level), branch.region),
        });
        Ok(forms.collect())
    }

    /// Gives the constants that are left the names that the caller sees.
    fn named(&self, problem: &Problem, form: Form, mut region: Vec<Expr>) -> Solution {
        let parts = match &form {
            Form::Explicit(values) => values.clone(),
            Form::Implicit(integral, level) => vec![integral.clone(), level.clone()],
        };
        let own = self.constants_in(&parts);
        let constants: Vec<Name> = problem.constant_names().take(own.len()).collect();
        let names: BTreeMap<Name, Expr> = own
            .into_iter()
            .zip(constants.iter().map(Expr::from))
            .collect();
        let rename = |expr: &Expr| expr.substitute_all(&names);
        region.extend(self.region.iter().cloned());
        let is_shown = |name: &Name| !Solver::is_internal(name);
        Solution {
            form: match form {
                Form::Explicit(values) => Form::Explicit(values.iter().map(rename).collect()),
                Form::Implicit(integral, level) => {
                    Form::Implicit(rename(&integral), rename(&level))
                }
            },
            region: region
                .iter()
                .map(rename)
                .filter(|condition| !condition.is_undefined() && !condition.is_constant())
                .filter(|condition| condition.symbols().iter().all(is_shown))
                .collect(),
            constants,
        }
    }
}
