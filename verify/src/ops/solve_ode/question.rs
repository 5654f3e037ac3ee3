//! Reads the many spellings of an unknown function, and finds the unknowns and the variable.

use std::collections::BTreeSet;

use veracas_engine::{Expr, Kind};
use veracas_numeric::Field;
use veracas_parser::{Constant, Factor, Name, Node, Relation, Syntax};

use crate::answer::Refusal;
use crate::check::ode::Question;
use crate::claim::shape::{comparison, is_scalar, rewrite, whole};
use crate::setting::{Setting, mentions_complex};
use crate::text::brief;

/// Above this order the determinants of the check grow too large.
const HIGHEST_ORDER: usize = 24;

pub(super) fn question<'a>(
    equations: &[Syntax],
    conditions: &[Syntax],
    mut unknowns: Vec<Name>,
    var: Option<Name>,
    mut setting: Setting<'a>,
) -> Result<Question<'a>, Refusal> {
    let (equations, conditions) = (equalities(equations)?, equalities(conditions)?);
    if unknowns.is_empty() {
        unknowns = likely_unknowns(&equations);
    }
    if unknowns.is_empty() || equations.is_empty() {
        return Err(invalid(
            "There is no unknown function. Write derivatives as `y'`, `y''` or `diff(y, x, 4)`, and a recurrence as `a(n + 1) = 2*a(n)`.",
        ));
    }
    if unknowns.len() != equations.len() {
        return Err(invalid(&format!(
            "There are {} equations for the unknowns {}. Give one equation for each, and put values such as `y(0) = 1` in `initial`.",
            equations.len(),
            unknowns.join(", ")
        )));
    }
    let var = var.map_or_else(|| likely_variable(&equations, &unknowns), Ok)?;
    if unknowns.contains(&var) {
        return Err(invalid(&format!(
            "`{var}` is both the variable and an unknown; give another `var`."
        )));
    }
    let spelling = Spelling {
        unknowns: &unknowns,
        var: &var,
    };
    let equations: Vec<Syntax> = equations.iter().map(|e| spelling.equation(e)).collect();
    let conditions = conditions.iter().map(|c| spelling.condition(c));
    let conditions: Vec<Syntax> = conditions.collect::<Result<_, _>>()?;
    if !equations
        .iter()
        .chain(&conditions)
        .chain(&setting.assumptions)
        .any(mentions_complex)
    {
        setting.field = Field::Real;
    }

    let context = setting.context()?;
    let mut orders = vec![0; unknowns.len()];
    let mut is_recurrence = false;
    for equation in &equations {
        let mut levels = Vec::new();
        for node in Expr::from_syntax(equation, &context)?.find_all(|_| true) {
            if let Kind::Unknown { name, orders, args } = node.kind()
                && let Some(place) = unknowns.iter().position(|own| own == name)
                && let ([order], [at]) = (&orders[..], &args[..])
            {
                let shift = (at - &var).as_i64();
                is_recurrence |= shift != Some(0);
                levels.push((place, i64::from(*order), shift.unwrap_or(0)));
            }
        }
        let lowest = levels.iter().map(|level| level.2).min().unwrap_or(0);
        for (place, order, shift) in levels {
            let level = order.saturating_add(shift.saturating_sub(lowest));
            orders[place] = orders[place].max(level.min(1 << 20) as usize);
        }
    }
    match orders.iter().sum() {
        0 if !is_recurrence => {
            return Err(invalid(
                "No unknown is differentiated or shifted. Write derivatives as `y'`, `y''` or `diff(y, x, 4)`; for an equation without them, use `solve`.",
            ));
        }
        0..=HIGHEST_ORDER => {}
        order => {
            return Err(Refusal::Declined(format!(
                "The order is {order}; no method applies above {HIGHEST_ORDER}."
            )));
        }
    }
    if is_recurrence {
        let n = Syntax::variable(var.clone());
        setting = setting.assuming(&[whole(n.clone())]);
    }
    Ok(Question {
        equations,
        conditions,
        unknowns,
        var,
        orders,
        is_recurrence,
        setting,
    })
}

fn invalid(message: &str) -> Refusal {
    Refusal::Invalid(message.into())
}

/// Each as one equation: a bare expression is zero, and `a = b = c` is two.
fn equalities(items: &[Syntax]) -> Result<Vec<Syntax>, Refusal> {
    let mut found = Vec::new();
    for item in items {
        match item.node() {
            Node::List(parts) | Node::And(parts) | Node::Set(parts) => {
                found.extend(equalities(parts)?)
            }
            Node::Chain(_, links) if links.iter().all(|link| link.0 == Relation::Equal) => {
                if let [others @ .., last] = &item.children()[..] {
                    let equal =
                        |side: &&Syntax| (*side).clone().compare(Relation::Equal, (*last).clone());
                    found.extend(others.iter().map(equal));
                }
            }
            _ if is_scalar(item) => {
                found.push(item.clone().compare(Relation::Equal, Syntax::integer(0)))
            }
            _ => {
                return Err(invalid(&format!(
                    "`{}` is not an equation. Put bounds on the variable or the parameters in `assume`.",
                    brief(item)
                )));
            }
        }
    }
    Ok(found)
}

/// The left side less the right.
pub(super) fn residual(equation: &Syntax) -> Syntax {
    comparison(equation).map_or_else(
        || equation.clone(),
        |(left, _, right)| left.clone() - right.clone(),
    )
}

/// What is differentiated, or else what is called.
fn likely_unknowns(equations: &[Syntax]) -> Vec<Name> {
    let (mut differentiated, mut called) = (Vec::new(), Vec::new());
    let note = |names: &mut Vec<Name>, name: &Name| {
        if !names.contains(name) {
            names.push(name.clone());
        }
    };
    for equation in equations {
        equation.walk(|part| match part.node() {
            Node::Unknown {
                name, primes: 0, ..
            } => note(&mut called, name),
            Node::Unknown { name, .. } => note(&mut differentiated, name),
            Node::Derivative { body, .. } => {
                if let Node::Unknown { name, .. } | Node::Variable(name) = body.node() {
                    note(&mut differentiated, name);
                }
            }
            Node::Variable(name) if &**name == "dy" => note(&mut differentiated, &"y".into()),
            _ => {}
        });
    }
    if differentiated.is_empty() {
        called
    } else {
        differentiated
    }
}

/// What the unknowns are differentiated by or called with; else `x` or `t`.
fn likely_variable(equations: &[Syntax], unknowns: &[Name]) -> Result<Name, Refusal> {
    let (mut named, mut free) = (BTreeSet::new(), BTreeSet::new());
    for equation in equations {
        free.extend(equation.variables());
        equation.walk(|part| match part.node() {
            Node::Derivative { var, .. } => named.extend([var.clone()]),
            Node::Unknown { name, args, .. } if unknowns.contains(name) => {
                named.extend(args.iter().flat_map(Syntax::variables))
            }
            _ => {}
        });
    }
    named.retain(|name| !unknowns.contains(name));
    free.retain(|name| !unknowns.contains(name));
    if named.is_empty() {
        named.extend(
            ["x", "t"]
                .map(Name::from)
                .into_iter()
                .filter(|name| free.contains(name)),
        );
    }
    match &Vec::from_iter(named)[..] {
        [only] => Ok(only.clone()),
        [] if unknowns.iter().any(|name| &**name == "x") => Ok("t".into()),
        [] => Ok("x".into()),
        several => Err(invalid(&format!(
            "There are several variables ({}); name one in `var`.",
            several.join(", ")
        ))),
    }
}

struct Spelling<'a> {
    unknowns: &'a [Name],
    var: &'a Name,
}

impl Spelling<'_> {
    fn unknown(&self, name: &str) -> Option<&Name> {
        self.unknowns.iter().find(|own| &***own == name)
    }

    /// With every use of an unknown called at one argument.
    fn equation(&self, equation: &Syntax) -> Syntax {
        let x = Syntax::variable(self.var.clone());
        let has_differentials = equation.mentions(&format!("d{}", self.var));
        rewrite(equation, &mut |part| {
            let (name, primes, args) = match part.node() {
                Node::Variable(name) => {
                    match name.strip_prefix('d').filter(|_| has_differentials) {
                        Some(rest) if rest == &**self.var => return Syntax::integer(1),
                        Some(rest) if self.unknown(rest).is_some() => (rest, 1, &[][..]),
                        _ => (&**name, 0, &[][..]),
                    }
                }
                Node::Constant(Constant::I) => ("i", 0, &[][..]),
                Node::Constant(Constant::E) => ("e", 0, &[][..]),
                Node::Unknown { name, primes, args } => (&**name, *primes, &args[..]),
                _ => return part,
            };
            let Some(name) = self.unknown(name) else {
                return part;
            };
            let is_unknown = |node: &Node| matches!(node, Node::Unknown { name, .. } if self.unknowns.contains(name));
            match args {
                [] => call(name, primes, x.clone()),
                // `y(1 - y)` is a product.
                [factor] if factor.any(is_unknown) => {
                    call(name, primes, x.clone()) * factor.clone()
                }
                _ => part,
            }
        })
    }

    /// Where the equations have `y` only as a variable, `y(0)` has been read as a product.
    fn with_calls(&self, factors: &[Factor]) -> Syntax {
        let mut joined: Vec<Factor> = Vec::new();
        for factor in factors {
            // In `y(1)^2` the power is not part of the argument.
            let is_argument = !factor.divides && !matches!(factor.value.node(), Node::Power(..));
            if let Some(last) = joined.last_mut().filter(|_| is_argument)
                && let Node::Variable(name) = last.value.node()
                && let Some(name) = self.unknown(name)
            {
                last.value = call(name, 0, factor.value.clone());
            } else {
                joined.push(factor.clone());
            }
        }
        match &joined[..] {
            [only] => only.value.clone(),
            _ => Node::Product(joined).into(),
        }
    }

    /// Also takes `a_0` for `a(0)`.
    fn condition(&self, condition: &Syntax) -> Result<Syntax, Refusal> {
        let spelled = rewrite(condition, &mut |part| {
            if let Node::Product(factors) = part.node() {
                return self.with_calls(factors);
            }
            if let Node::Variable(name) = part.node()
                && let Some((stem, index)) = name.split_once('_')
                && let (Some(name), Ok(index)) = (self.unknown(stem), index.parse())
                && comparison(condition).is_some_and(|(left, ..)| *left == part)
            {
                return call(name, 0, Syntax::integer(index));
            }
            part
        });
        let is_placed = |node: &Node| matches!(node, Node::Unknown { name, args, .. } if self.unknowns.contains(name) && args.len() == 1);
        let is_loose = |node: &Node| match node {
            Node::Unknown { name, args, .. } => self.unknowns.contains(name) && args.len() != 1,
            Node::Variable(name) => self.unknowns.contains(name) || name == self.var,
            _ => false,
        };
        if !spelled.any(is_placed) || spelled.any(is_loose) {
            let y = &self.unknowns[0];
            return Err(invalid(&format!(
                "`{}` does not give an unknown at a point. Write conditions such as `{y}(0) = 1` or `{y}'(0) = 2`.",
                brief(condition)
            )));
        }
        Ok(spelled)
    }
}

fn call(name: &Name, primes: u32, at: Syntax) -> Syntax {
    Node::Unknown {
        name: name.clone(),
        primes,
        args: vec![at],
    }
    .into()
}
