//! The check of a solved differential equation or recurrence: the residual, the conditions, and
//! the count of independent constants.

use std::collections::BTreeMap;

use veracas_engine::limit::{Limit, limit};
use veracas_engine::ode::steps_at;
use veracas_engine::{Expr, Stop};
use veracas_parser::{Composite, Function, Name, Node, Relation, Side, Syntax};

use super::approach::{Approach, tends_to};
use super::{Checked, holds, same_value};
use crate::answer::Refusal;
use crate::claim::shape::{all, comparison, rewrite};
use crate::claim::{self, Claim, Ruling};
use crate::setting::Setting;
use crate::unfold::unfold;

/// Every unknown in it is a `Node::Unknown` of one argument.
pub(crate) struct Question<'a> {
    pub equations: Vec<Syntax>,
    pub conditions: Vec<Syntax>,
    pub unknowns: Vec<Name>,
    pub var: Name,
    /// For each unknown, its highest derivative, or the span of its shifts.
    pub orders: Vec<usize>,
    pub is_recurrence: bool,
    pub setting: Setting<'a>,
}

/// A solution as the caller sees it.
pub(crate) enum Offered {
    Explicit(Vec<Syntax>),
    /// A function of the variable and the unknown, and the constant that it equals.
    Implicit(Syntax, Syntax),
}

impl Question<'_> {
    /// Replaces each use of an unknown, given its place, its count of primes and its argument.
    fn filled(
        &self,
        syntax: &Syntax,
        mut value: impl FnMut(usize, u32, &Syntax) -> Syntax,
    ) -> Syntax {
        rewrite(syntax, &mut |part| {
            let Node::Unknown { name, primes, args } = part.node() else {
                return part;
            };
            match (self.unknowns.iter().position(|own| own == name), &args[..]) {
                (Some(place), [at]) => value(place, *primes, at),
                _ => part,
            }
        })
    }

    /// The derivative of the unknown of this order along the curves on which `integral` is constant.
    fn along(&self, integral: &Syntax, order: u32) -> Syntax {
        let (x, y) = (&self.var, &self.unknowns[0]);
        let slope = -integral.clone().derivative(x, 1) / integral.clone().derivative(y, 1);
        (0..order).fold(Syntax::variable(y.clone()), |lower, k| match k {
            0 => slope.clone(),
            _ => lower.clone().derivative(x, 1) + lower.clone().derivative(y, 1) * slope.clone(),
        })
    }

    /// The equations hold, where `assumed` does.
    pub fn residual(&self, offered: &Offered, assumed: &[Syntax]) -> Result<Checked, Refusal> {
        let setting = self.setting.assuming(assumed);
        let x = &self.var;
        let mut checks = Vec::new();
        for equation in &self.equations {
            let filled = match offered {
                Offered::Explicit(values) => self.filled(equation, |k, primes, at| match primes {
                    0 => values[k].with(x, at),
                    _ => values[k].clone().derivative(x, primes),
                }),
                Offered::Implicit(integral, _) => {
                    let primed = rewrite(equation, &mut |part| primed(part, x));
                    self.filled(&primed, |_, primes, _| self.along(integral, primes))
                }
            };
            checks.push(holds(&filled, &setting)?.by("substituted into the equations"));
        }
        if let (Offered::Explicit(values), false) = (offered, self.is_recurrence) {
            for (value, &order) in values.iter().zip(&self.orders) {
                checks.extend(self.step_in(value, order, &setting)?);
            }
        }
        let none = || Checked::failed("there is no equation");
        Ok(checks.into_iter().reduce(Checked::and).unwrap_or_else(none))
    }

    /// A failure if `value`, or a derivative below `order`, has a step that the residual cannot show.
    fn step_in(
        &self,
        value: &Syntax,
        order: usize,
        setting: &Setting,
    ) -> Result<Option<Checked>, Refusal> {
        let mut signs = Vec::new();
        value.walk(|part| {
            if let Node::Call(Function::Sign, args) = part.node()
                && args[0].mentions(&self.var)
                && !signs.contains(&(part, &args[0]))
            {
                signs.push((part, &args[0]));
            }
        });
        for (sign, argument) in signs {
            let side = |own: i64| {
                rewrite(value, &mut |part| match part.node() {
                    _ if part == *sign => Syntax::integer(own),
                    Node::Call(Function::Abs, args) if args[0] == *argument => {
                        Syntax::integer(own) * argument.clone()
                    }
                    _ => part,
                })
            };
            let at_step = setting.assuming(&[argument
                .clone()
                .compare(Relation::Equal, Syntax::integer(0))]);
            for k in 0..order as u32 {
                let gap = Expr::from_syntax(
                    &(side(1) - side(-1)).derivative(&self.var, k),
                    &setting.context()?,
                )?;
                let meets = gap.to_syntax().compare(Relation::Equal, Syntax::integer(0));
                if matches!(claim::decide(&meets, &at_step)?.ruling, Ruling::Refuted(_)) {
                    return Ok(Some(Checked::failed("it or one of its derivatives jumps")));
                }
            }
        }
        Ok(None)
    }

    /// The conditions with the solution put in, and the checks of the steps that this took.
    fn stated(
        &self,
        offered: &Offered,
        setting: &Setting,
    ) -> Result<(Vec<Syntax>, Vec<Checked>), Refusal> {
        let x = &self.var;
        let (mut formulas, mut checks, mut start) = (Vec::new(), Vec::new(), BTreeMap::new());
        if let Offered::Implicit(integral, level) = offered {
            let (x0, y0) = self.conditions.iter().find_map(point).ok_or_else(|| {
                Refusal::Declined("Only an implicit solution was found; give its value at a point, such as `y(0) = 1`.".into())
            })?;
            start.extend([(x.clone(), x0), (self.unknowns[0].clone(), y0)]);
            formulas.push(
                integral
                    .substitute(&start)
                    .compare(Relation::Equal, level.clone()),
            );
        }
        for condition in &self.conditions {
            let mut failure = Ok(());
            formulas.push(self.filled(condition, |k, primes, at| {
                let value = match offered {
                    Offered::Explicit(values) => worked_out(
                        values[k].clone().derivative(x, primes),
                        &mut checks,
                        setting,
                    )
                    .and_then(|jet| self.at_point(&jet, at, &mut checks, setting)),
                    Offered::Implicit(integral, _) => {
                        worked_out(self.along(integral, primes), &mut checks, setting).map(|jet| {
                            if start[x] == *at {
                                jet.substitute(&start)
                            } else {
                                jet
                            }
                        })
                    }
                };
                value.unwrap_or_else(|refusal| {
                    failure = Err(refusal);
                    at.clone()
                })
            }));
            failure?;
        }
        Ok((formulas, checks))
    }

    /// The value at a point, or the limit from the right if it has none or steps there.
    fn at_point(
        &self,
        jet: &Syntax,
        at: &Syntax,
        checks: &mut Vec<Checked>,
        setting: &Setting,
    ) -> Result<Syntax, Refusal> {
        let context = setting.context()?;
        let (value, point) = (jet.with(&self.var, at), Expr::from_syntax(at, &context)?);
        let has_sign = jet.any(|node| matches!(node, Node::Call(Function::Sign, _)));
        let steps = has_sign
            && !self.is_recurrence
            && steps_at(&Expr::from_syntax(jet, &context)?, &self.var, &point);
        if !point.has_infinity()
            && !steps
            && Stop::attempt(Expr::from_syntax(&value, &context))?.is_some()
        {
            return Ok(value);
        }
        let found = limit(
            &Expr::from_syntax(jet, &context)?,
            &self.var,
            &point,
            Side::Right,
            &context,
        )?;
        let Limit::Value(found) = found else {
            return Ok(value);
        };
        let approach = Approach {
            var: self.var.clone(),
            to: at.clone(),
            side: Side::Right,
            is_sequence: self.is_recurrence,
        };
        checks.push(tends_to(jet, &found.to_syntax(), &approach, &[], setting)?);
        Ok(found.to_syntax())
    }

    /// Adds the check of the initial and boundary conditions to `checked`.
    pub fn with_conditions(
        &self,
        checked: Checked,
        offered: &Offered,
        assumed: &[Syntax],
    ) -> Result<Checked, Refusal> {
        if self.conditions.is_empty() || !checked.passed() {
            return Ok(checked);
        }
        let setting = self.apart_from_variable(assumed);
        let (formulas, mut checks) = self.stated(offered, &setting)?;
        for formula in formulas {
            checks.push(holds(&formula, &setting)?.by("substituted into the conditions"));
        }
        Ok(checks.into_iter().fold(checked, Checked::and))
    }

    /// No choice of the constants makes the general solution meet the conditions.
    pub fn unmet(&self, general: &Offered, assumed: &[Syntax]) -> Result<Checked, Refusal> {
        let setting = self.apart_from_variable(assumed);
        let (formulas, checks) = self.stated(general, &setting)?;
        let context = setting.context()?;
        let plain = formulas
            .iter()
            .map(|formula| Ok(Expr::from_syntax(formula, &context)?.to_syntax()));
        let met = all(plain.collect::<Result<_, Refusal>>()?);
        let never = claim::decide(&Node::Not(met).into(), &setting)?;
        let checked = Checked::exactly(
            matches!(never.ruling, Ruling::Proved(_)),
            "the general solution meets the conditions for no choice of its constants",
        );
        Ok(checks.into_iter().fold(checked, Checked::and))
    }

    fn apart_from_variable(&self, assumed: &[Syntax]) -> Setting<'_> {
        let mut setting = self.setting.assuming(assumed);
        setting
            .assumptions
            .retain(|known| !known.mentions(&self.var));
        setting
    }

    /// Whether there are as many constants as `given` conditions leave free, and no two could be
    /// merged: the state, as a function of them, has full rank at some point.
    pub fn is_general(
        &self,
        offered: &Offered,
        constants: &[Name],
        given: usize,
        assumed: &[Syntax],
    ) -> Result<bool, Refusal> {
        let is_enough = constants.len() + given >= self.orders.iter().sum();
        if !is_enough || constants.is_empty() {
            return Ok(is_enough);
        }
        let flat = self
            .spread(offered, constants)?
            .compare(Relation::Equal, Syntax::integer(0));
        let decision = claim::decide(&flat, &self.setting.assuming(assumed))?;
        Ok(matches!(decision.ruling, Ruling::Refuted(_)))
    }

    /// Whether the solution of a linear problem takes every state at every point, and so is all there is.
    pub fn is_complete(
        &self,
        offered: &Offered,
        constants: &[Name],
        assumed: &[Syntax],
    ) -> Result<bool, Refusal> {
        if constants.len() != self.orders.iter().sum::<usize>() {
            return Ok(false);
        }
        let setting = self.setting.assuming(assumed);
        let spread = Expr::from_syntax(&self.spread(offered, constants)?, &setting.context()?)?;
        let spread = veracas_engine::simplify(&spread, &setting.context()?)?.to_syntax();
        let Offered::Explicit(values) = offered else {
            return Ok(false);
        };
        let defined = values
            .iter()
            .flat_map(|y| veracas_engine::domain::conditions(y, setting.field));
        let regular = defined.chain([spread.compare(Relation::NotEqual, Syntax::integer(0))]);
        let decision = claim::judge(&Claim::everywhere(all(regular.collect())), &setting)?;
        Ok(matches!(decision.ruling, Ruling::Proved(_)))
    }

    /// Zero where the constants fail to move the state independently.
    fn spread(&self, offered: &Offered, constants: &[Name]) -> Result<Syntax, Refusal> {
        let x = &self.var;
        match offered {
            Offered::Explicit(values) => {
                let step = |value: &Syntax, k: usize| match self.is_recurrence {
                    true => value.with(
                        x,
                        &(Syntax::variable(x.clone()) + Syntax::integer(k as i64)),
                    ),
                    false => value.clone().derivative(x, k as u32),
                };
                let each = values.iter().zip(&self.orders);
                let state =
                    each.flat_map(|(value, &order)| (0..order).map(move |k| step(value, k)));
                self.volume(state.collect(), constants)
            }
            Offered::Implicit(integral, level) => {
                let lower = (1..self.orders[0]).map(|k| self.along(integral, k as u32));
                self.volume(
                    lower.chain([integral.clone() - level.clone()]).collect(),
                    constants,
                )
            }
        }
    }

    /// The determinant of the Jacobian, or of its Gram matrix if it is not square.
    fn volume(&self, state: Vec<Syntax>, constants: &[Name]) -> Result<Syntax, Refusal> {
        let list = |items: Vec<Syntax>| Syntax::from(Node::List(items));
        let row = |y: &Syntax| {
            list(
                constants
                    .iter()
                    .map(|c| y.clone().derivative(c, 1))
                    .collect(),
            )
        };
        let mut matrix = list(state.iter().map(row).collect());
        if state.len() != constants.len() {
            matrix =
                Syntax::from(Node::Composite(Composite::Transpose, vec![matrix.clone()])) * matrix;
        }
        unfold(
            &Node::Composite(Composite::Det, vec![matrix]).into(),
            self.setting.budget,
        )
    }
}

/// With its derivatives carried out, so that a point can be put in.
fn worked_out(
    written: Syntax,
    checks: &mut Vec<Checked>,
    setting: &Setting,
) -> Result<Syntax, Refusal> {
    if !written.any(|node| matches!(node, Node::Derivative { .. })) {
        return Ok(written);
    }
    let worked = Expr::from_syntax(&written, &setting.context()?)?.to_syntax();
    checks.push(same_value(&written, &worked, setting)?);
    Ok(worked)
}

/// `diff(y(x), x)` as `y'(x)`.
fn primed(part: Syntax, x: &Name) -> Syntax {
    if let Node::Derivative { body, var, order } = part.node()
        && let Node::Unknown { name, primes, args } = body.node()
        && var == x
        && *args == [Syntax::variable(x.clone())]
    {
        return Node::Unknown {
            name: name.clone(),
            primes: primes + order,
            args: args.clone(),
        }
        .into();
    }
    part
}

/// The point of a condition `y(a) = b`.
fn point(condition: &Syntax) -> Option<(Syntax, Syntax)> {
    let (left, _, right) = comparison(condition)?;
    match left.node() {
        Node::Unknown {
            primes: 0, args, ..
        } => Some((args.first()?.clone(), right.clone())),
        _ => None,
    }
}
