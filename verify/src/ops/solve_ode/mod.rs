//! `solve_ode`: differential equations and recurrences, with each solution substituted back.

mod question;
mod stretch;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::ode::{self, Form, Problem, Solution, Solved};
use veracas_engine::{Expr, Stop};
use veracas_parser::{Name, Node, Relation, Syntax};

use super::Assignment;
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call, variable};
use crate::check::Checked;
use crate::check::ode::{Offered, Question};
use crate::claim::shape::{all, any, whole};
use crate::domain::{self, Domain};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::worker;

/// Solves ordinary differential equations and recurrences.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SolveOde {
    /// One for each unknown: "y'' + y = 0", "dy/dx = x*y" or "a(n + 1) = 2*a(n)".
    pub equations: Vec<String>,
    /// The unknown functions; by default, those that are differentiated or shifted.
    #[serde(default)]
    pub unknowns: Vec<String>,
    /// The independent variable; by default the one in the equations, or x.
    #[serde(default)]
    pub var: Option<String>,
    /// Initial or boundary values, such as "y(0) = 1" and "y'(0) = 0".
    #[serde(default)]
    pub initial: Vec<String>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SolveOdeDetails {
    /// Empty if the conditions cannot be met; absent if every solution is implicit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solutions: Option<Vec<Assignment>>,
    /// Solutions that could not be solved for the unknown, as equations.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub implicit: Vec<String>,
    /// The arbitrary constants.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<String>,
    /// For each solution in `result`, what it needs beyond `conditions`. Absent if all need the same.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub valid_when: Vec<Vec<String>>,
}

impl SolveOde {
    pub fn new(
        equations: impl IntoIterator<Item = impl Into<String>>,
        initial: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            equations: equations.into_iter().map(Into::into).collect(),
            unknowns: Vec::new(),
            var: None,
            initial: initial.into_iter().map(Into::into).collect(),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<SolveOdeDetails> {
        worker::run(self)
    }
}

impl Operation for SolveOde {
    const NAME: &'static str = "solve_ode";
    const DESCRIPTION: &'static str = "Solve ordinary differential equations and linear recurrences. Takes systems, and initial or boundary values; without them the constants are C1, C2. Each solution is substituted back. One that cannot be solved for the unknown goes in `implicit`. A nonlinear equation may have singular solutions that are not listed.";
    const POSITIONAL: &'static [&'static str] = &["equations"];
    const EXAMPLE: &'static str =
        r#"{"equations": ["y'' + y = 0"], "initial": ["y(0) = 0", "y'(0) = 2"]}"#;

    type Details = SolveOdeDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<SolveOdeDetails>, Refusal> {
        let arguments = [
            Argument::Many("equations", &self.equations),
            Argument::Many("initial", &self.initial),
        ];
        let ([equations, initial], setting) =
            call.read(arguments, self.var.as_deref().as_slice())?;
        // `y(x)` names the unknown `y`.
        let named = self.unknowns.iter().flat_map(|text| text.split(','));
        let named =
            named.map(|text| variable("unknowns", text.split('(').next().unwrap_or(text).trim()));
        let mut question = question::question(
            equations.items(),
            initial.items(),
            named.collect::<Result<_, _>>()?,
            self.var
                .as_deref()
                .map(|text| variable("var", text))
                .transpose()?,
            setting,
        )?;
        call.judged_over(question.setting.field);
        let context = question.setting.context()?;
        let residuals = |equations: &[Syntax]| -> Result<Vec<Expr>, _> {
            let each = equations.iter().map(question::residual);
            each.map(|residual| Expr::from_syntax(&residual, &context))
                .collect()
        };
        let problem = Problem {
            equations: &residuals(&question.equations)?,
            unknowns: &question.unknowns,
            var: &question.var,
            conditions: &residuals(&question.conditions)?,
            is_recurrence: question.is_recurrence,
        };
        let solved = ode::solve(&problem, &context)?;
        // The order of a recurrence that divides its argument does not show in shifts.
        if let (Some(_), [only]) = (&solved.depth, &solved.solutions[..]) {
            question.orders = vec![only.constants.len()];
        }
        answer(&question, &solved, call)
    }
}

/// One solution, as it is shown and after its check.
struct Written {
    offered: Offered,
    checked: Checked,
    /// What was assumed in the check.
    assumed: Vec<Syntax>,
}

fn written(
    question: &Question,
    solution: &Solution,
    generic: &[Syntax],
    call: &Call,
) -> Result<Written, Refusal> {
    let show = |expr: &Expr| call.show(&expr.to_syntax()).map(|shown| shown.syntax);
    let offered = match &solution.form {
        Form::Explicit(values) => {
            Offered::Explicit(values.iter().map(show).collect::<Result<_, _>>()?)
        }
        Form::Implicit(integral, level) => Offered::Implicit(show(integral)?, show(level)?),
    };
    let mut assumed = generic.to_vec();
    if let Form::Explicit(values) = &solution.form {
        assumed
            .extend(Stop::attempt(stretch::between_jumps(question, values))?.unwrap_or_default());
    }
    let mut checked = question.residual(&offered, &assumed)?;
    if !checked.passed() && !solution.region.is_empty() {
        assumed.extend(solution.region.iter().map(Expr::to_syntax));
        checked = question.residual(&offered, &assumed)?;
    }
    Ok(Written {
        offered,
        checked,
        assumed,
    })
}

fn answer(
    question: &Question,
    solved: &Solved,
    call: &Call,
) -> Result<Answer<SolveOdeDetails>, Refusal> {
    let generic: Vec<Syntax> = solved.generic.iter().map(Expr::to_syntax).collect();
    if let Some(general) = &solved.unfitted {
        return no_solution(question, general, &generic, call);
    }
    let mut details = SolveOdeDetails::default();
    let (mut checks, mut formulas, mut needs) = (Vec::new(), Vec::new(), Vec::new());
    let mut is_general = false;
    for solution in &solved.solutions {
        let Written {
            offered,
            checked,
            mut assumed,
        } = written(question, solution, &generic, call)?;
        checks.push(question.with_conditions(checked, &offered, &assumed)?);
        is_general = is_general
            || question.is_general(
                &offered,
                &solution.constants,
                question.conditions.len() + solved.unbounded,
                &assumed,
            )?;
        if solution.constants.len() > details.constants.len() {
            details.constants = solution.constants.iter().map(ToString::to_string).collect();
        }
        match offered {
            Offered::Explicit(values) => {
                let pairs = || question.unknowns.iter().zip(&values);
                let assignment = pairs().map(|(y, value)| (y.to_string(), call.print(value)));
                details
                    .solutions
                    .get_or_insert_default()
                    .push(assignment.collect());
                let equal = |(y, value): (&Name, &Syntax)| {
                    Syntax::variable(y.clone()).compare(Relation::Equal, value.clone())
                };
                formulas.push(all(pairs().map(equal).collect()));
                // Where a family has a value depends on its constants, and is plain to see.
                let mut domain =
                    Domain::of(&Node::List(values.clone()).into(), &question.setting)?.conditions;
                domain
                    .retain(|condition| !solution.constants.iter().any(|c| condition.mentions(c)));
                assumed.extend(domain);
            }
            Offered::Implicit(integral, level) => {
                let formula = integral.compare(Relation::Equal, level);
                details.implicit.push(call.print(&formula));
                formulas.push(formula);
            }
        }
        needs.push(call.print_all(&domain::tidy(&assumed, &question.setting)?));
    }
    let mut shared = needs.first().cloned().unwrap_or_default();
    shared.retain(|condition| needs.iter().all(|own| own.contains(condition)));
    needs
        .iter_mut()
        .for_each(|own| own.retain(|condition| !shared.contains(condition)));
    let on_powers = solved
        .depth
        .as_ref()
        .map(|depth| call.print(&whole(depth.to_syntax())));
    shared.extend(on_powers.filter(|condition| !shared.contains(condition)));
    if needs.iter().any(|own| !own.is_empty()) {
        details.valid_when = needs;
    }
    if !is_general && question.is_recurrence && question.unknowns.len() > 1 {
        return Err(Refusal::Declined("The matrix of the system is singular, so no one formula gives both the first terms and the later ones. Take its power with `matrix`.".into()));
    }
    if !is_general {
        checks.push(Checked::failed(
            "it has too few independent constants to be the general solution",
        ));
    }
    let checked = checks.into_iter().reduce(Checked::and);
    let checked = checked.unwrap_or_else(|| Checked::failed("there is no solution to check"));
    let result = crate::call::Shown {
        text: call.print(&any(formulas.clone())),
        syntax: any(formulas),
    };
    Ok(Answer::checked(checked, details)
        .result(&result)
        .conditions(shared))
}

/// Certain only where the general solution is all there is.
fn no_solution(
    question: &Question,
    general: &Solution,
    generic: &[Syntax],
    call: &Call,
) -> Result<Answer<SolveOdeDetails>, Refusal> {
    let order: usize = question.orders.iter().sum();
    // `a(n + 2) = 2*a(n + 1)` leaves `a(0)` free if it is meant from `n = 0` on.
    if question.is_recurrence && question.conditions.len() > order {
        return Err(Refusal::Declined(format!(
            "The recurrence has order {order}, and no one formula meets all the values given. If it is meant to hold only after the first terms, leave those out."
        )));
    }
    let Written {
        offered,
        checked,
        assumed,
    } = written(question, general, generic, call)?;
    let Offered::Explicit(values) = &offered else {
        return Err(Refusal::Internal(
            "a linear problem has an implicit solution".into(),
        ));
    };
    let values: Syntax = Node::List(values.clone()).into();
    let checked = match question.unmet(&offered, &assumed) {
        Err(Refusal::Declined(why)) => Checked::failed(why),
        unmet => unmet?.and(checked),
    };
    if !checked.passed() || !question.is_complete(&offered, &general.constants, &assumed)? {
        return Err(Refusal::Declined(format!(
            "No choice of the constants in the general solution, {}, was found to meet the conditions. Check them, and whether one is at a singular point.",
            crate::text::brief(&values)
        )));
    }
    let details = SolveOdeDetails {
        solutions: Some(Vec::new()),
        ..SolveOdeDetails::default()
    };
    let conditions = call.print_all(&domain::tidy(&assumed, &question.setting)?);
    Ok(Answer::checked(checked, details).conditions(conditions))
}
