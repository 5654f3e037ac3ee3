//! `solve`: equations, inequalities and systems.

#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::solve::{self, Domain, Problem, Solved};
use veracas_numeric::Field;
use veracas_parser::{Name, Node, NumberSet, Relation, Syntax};

use self::write::{Writer, Written};
use super::closed_form::{holds_throughout, is_infinite};
use super::definite::is_definite;
use super::operations::carry_out;
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call, variable};
use crate::check::Checked;
use crate::check::solve::{Question, member};
use crate::claim::shape::{all, comparison, conjuncts, holds_plus_minus, is_formula, with_signs};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::worker;

/// Solves equations, inequalities and systems.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Solve {
    /// Equations and inequalities that all hold. A bare expression means "= 0".
    pub constraints: Vec<String>,
    /// The unknowns; other symbols are parameters. May be left out if there are no parameters.
    #[serde(default)]
    pub vars: Vec<String>,
    /// Where the unknowns lie; default real.
    #[serde(default)]
    pub domain: SolveDomain,
    /// Give certified decimals, also for roots with no closed form. Bound the range if it has many.
    #[serde(default)]
    pub numeric: bool,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SolveDomain {
    #[default]
    Real,
    Complex,
    Integer,
}

/// A value for each unknown.
pub type Assignment = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SolveDetails {
    /// Absent if the solutions fill an interval; then `result` describes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solutions: Option<Vec<Assignment>>,
    /// The same solutions in decimals, where some are irrational numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decimals: Vec<Assignment>,
    /// For each solution, what it needs beyond `conditions`. Absent if all need the same.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub valid_when: Vec<Vec<String>>,
    /// What the solutions range over, such as `n in Z`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<String>,
    /// Whether there is an exact argument that no solution is missing, where `conditions` hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    /// Roots that arose on the way, and fail the constraints.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<Assignment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub special_cases: Vec<SpecialCase>,
}

/// The answer at a value of a parameter that `conditions` excludes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SpecialCase {
    pub when: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    #[serde(flatten)]
    pub details: SolveDetails,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
}

impl Solve {
    pub fn new(
        constraints: impl IntoIterator<Item = impl Into<String>>,
        vars: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            constraints: constraints.into_iter().map(Into::into).collect(),
            vars: vars.into_iter().map(Into::into).collect(),
            domain: SolveDomain::Real,
            numeric: false,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<SolveDetails> {
        worker::run(self)
    }
}

impl Operation for Solve {
    const NAME: &'static str = "solve";
    const DESCRIPTION: &'static str = "Solve equations, inequalities and systems exactly. Each solution is substituted back, extraneous roots go in `rejected`, and `complete` says that none is missing. Also rearranges a formula for one symbol, with its conditions; add bounds such as \"d > 0\" to keep one branch. Inequalities give `result`.";
    const POSITIONAL: &'static [&'static str] = &["constraints"];
    const EXAMPLE: &'static str = r#"{"constraints": ["sqrt(2*x + 3) = x"], "vars": ["x"]}"#;

    type Details = SolveDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<SolveDetails>, Refusal> {
        let named: Vec<&str> = self
            .vars
            .iter()
            .flat_map(|text| text.split(','))
            .map(str::trim)
            .collect();
        let ([constraints], setting) =
            call.read([Argument::Many("constraints", &self.constraints)], &named)?;
        if let ([_, .., last], []) = (constraints.items(), &named[..])
            && let Node::Variable(name) = last.node()
        {
            return Err(Refusal::Invalid(format!(
                "The constraint `{name}` would mean `{name} = 0`. To solve for it, give it in `vars`."
            )));
        }
        let mut stated = Vec::new();
        for constraint in constraints.items() {
            flatten(constraint, &mut stated)?;
        }
        let vars = &unknowns(&named, &stated, self.domain)?;
        let (stated, inner) = worked_out(stated, vars, &setting, call)?;
        let question = self.question(stated, vars, setting);
        call.judged_over(question.setting.field);
        if let ([var], Domain::Real, Field::Complex) =
            (&vars[..], question.domain, question.setting.field)
            && !is_bounded(var, &question.formula)
        {
            call.warn(
                "real-variable",
                format!(
                    "Only real values of `{var}` were sought. For all, give `domain: complex`."
                ),
            );
        }
        let problem = Problem {
            constraints: &conjuncts(&question.formula),
            vars,
            domain: question.domain,
            digits: self.options.digits(),
        };
        let solved = solve::solve(&problem, &question.setting.context()?)?;
        self.answer(&question, &solved, inner, call)
    }
}

impl Solve {
    /// What is assumed of an unknown is one more constraint.
    fn question<'a>(
        &self,
        mut stated: Vec<Syntax>,
        vars: &'a [Name],
        mut setting: Setting<'a>,
    ) -> Question<'a> {
        let (own, others) = setting
            .assumptions
            .into_iter()
            .partition(|formula| vars.iter().any(|var| formula.mentions(var)));
        setting.assumptions = others;
        stated.extend::<Vec<_>>(own);
        let declared =
            |var: &Name, set| stated.contains(&member(&Syntax::variable(var.clone()), set));
        let domain = match self.domain {
            SolveDomain::Complex => Domain::Complex,
            SolveDomain::Integer => Domain::Integer,
            _ if vars.iter().any(|var| declared(var, NumberSet::Complexes)) => Domain::Complex,
            _ if vars.iter().all(|var| {
                declared(var, NumberSet::Integers) || declared(var, NumberSet::Naturals)
            }) =>
            {
                Domain::Integer
            }
            _ => Domain::Real,
        };
        if domain == Domain::Complex {
            setting.field = Field::Complex;
            let real = vars.iter().filter(|var| {
                self.domain == SolveDomain::Real && !declared(var, NumberSet::Complexes)
            });
            let real: Vec<_> = real
                .map(|var| member(&Syntax::variable(var.clone()), NumberSet::Reals))
                .collect();
            stated.extend(real);
        }
        Question {
            formula: all(stated),
            vars,
            domain,
            setting,
        }
    }

    fn answer(
        &self,
        question: &Question,
        solved: &Solved,
        inner: Option<Checked>,
        call: &Call,
    ) -> Result<Answer<SolveDetails>, Refusal> {
        let writer = Writer {
            call,
            question,
            numeric: self.numeric || solved.approximate,
        };
        let mut written = writer.write(solved)?;
        if solved.approximate && !self.numeric && written.checked.passed() {
            let near = match (&written.details.solutions, &written.result) {
                (Some(solutions), _) => solutions
                    .iter()
                    .take(6)
                    .flatten()
                    .map(|(var, value)| format!("{var} = {value}"))
                    .collect::<Vec<_>>()
                    .join(", "),
                (None, result) => result.iter().map(|shown| shown.text.clone()).collect(),
            };
            return Err(Refusal::Declined(format!(
                "Some root has no closed form that could be found. Set `numeric` to true for certified decimals: {near}."
            )));
        }
        for (name, value, special) in &solved.special_cases {
            let value = call.show(&value.to_syntax())?;
            let assumptions = question
                .setting
                .assumptions
                .iter()
                .map(|formula| formula.with(name, &value.syntax))
                .collect();
            let setting = Setting {
                assumptions,
                ..question.setting.clone()
            };
            let question = &Question {
                formula: question.formula.with(name, &value.syntax),
                setting,
                ..question.clone()
            };
            let Written {
                checked,
                details,
                result,
                conditions,
            } = Writer { question, ..writer }.write(special)?;
            if checked.passed() {
                let (when, result) = (
                    format!("{name} = {}", value.text),
                    result.map(|shown| shown.text),
                );
                written.details.special_cases.push(SpecialCase {
                    when,
                    result,
                    details,
                    conditions,
                });
            }
        }
        let checked = inner.into_iter().fold(written.checked, Checked::and);
        let answer = Answer::checked(checked, written.details).conditions(written.conditions);
        Ok(match &written.result {
            Some(result) => answer.result(result),
            None => answer,
        })
    }
}

/// Whether the variable is one side of an inequality, and so plainly real.
fn is_bounded(var: &Name, formula: &Syntax) -> bool {
    let own = Syntax::variable(var.clone());
    let parts = conjuncts(formula);
    parts
        .iter()
        .filter_map(comparison)
        .any(|(left, relation, right)| {
            !matches!(relation, Relation::Equal | Relation::NotEqual)
                && [left, right].contains(&&own)
        })
}

/// The constraints with their definite integrals, limits and series replaced by checked values.
fn worked_out(
    stated: Vec<Syntax>,
    vars: &[Name],
    setting: &Setting,
    call: &mut Call,
) -> Result<(Vec<Syntax>, Option<Checked>), Refusal> {
    let formula = all(stated.clone());
    let has_calculus = |part: &Syntax| part.any(|node| is_definite(node) || is_infinite(node));
    // The value of a sum says nothing of a bound that is not a count.
    let ends_at_unknown = |node: &Node| matches!(node, Node::Iterated { from, to, .. } if vars.iter().any(|var| from.mentions(var) || to.mentions(var)));
    if !has_calculus(&formula) || formula.any(ends_at_unknown) {
        return Ok((stated, None));
    }
    // Only bounds are assumed: an equation would be put into the integrand.
    let is_bound = |part: &&Syntax| {
        !has_calculus(part) && comparison(part).is_some_and(|own| own.1 != Relation::Equal)
    };
    let known: Vec<Syntax> = stated.iter().filter(is_bound).cloned().collect();
    let inside = setting.assuming(&known);
    let (mut constraints, mut checks) = (Vec::new(), Vec::new());
    for constraint in &stated {
        if !has_calculus(constraint) {
            constraints.push(constraint.clone());
            continue;
        }
        let done = carry_out(constraint, &inside, call)?;
        if !holds_throughout(&done.conditions, &inside)? {
            return Err(Refusal::Declined(format!(
                "An integral, a limit or a sum was worked out only for {}. Add that to the constraints.",
                call.print(&all(done.conditions))
            )));
        }
        constraints.push(done.syntax);
        checks.extend(done.checked);
    }
    Ok((constraints, checks.into_iter().reduce(Checked::and)))
}

/// Lists become their members, a bare expression an equation, and equal lists equal entries.
fn flatten(constraint: &Syntax, found: &mut Vec<Syntax>) -> Result<(), Refusal> {
    fn entries(syntax: &Syntax) -> Option<&[Syntax]> {
        match syntax.node() {
            Node::List(items) | Node::Tuple(items) => Some(items),
            _ => None,
        }
    }
    match (constraint.node(), comparison(constraint)) {
        (Node::List(items) | Node::Tuple(items) | Node::Set(items) | Node::And(items), _) => {
            return items.iter().try_for_each(|item| flatten(item, found));
        }
        (Node::Chain(first, links), None) => {
            let lefts = std::iter::once(first).chain(links.iter().map(|(_, side)| side));
            return lefts.zip(links).try_for_each(|(left, (relation, right))| {
                flatten(&left.clone().compare(*relation, right.clone()), found)
            });
        }
        (_, Some((left, Relation::Equal, right))) if entries(left).or(entries(right)).is_some() => {
            let Some((left, right)) = entries(left)
                .zip(entries(right))
                .filter(|(left, right)| left.len() == right.len())
            else {
                return Err(Refusal::Invalid(format!(
                    "The sides of `{}` differ in shape.",
                    crate::text::brief(constraint)
                )));
            };
            return left.iter().zip(right).try_for_each(|(a, b)| {
                flatten(&a.clone().compare(Relation::Equal, b.clone()), found)
            });
        }
        _ if is_formula(constraint) => found.push(constraint.clone()),
        _ => found.push(
            constraint
                .clone()
                .compare(Relation::Equal, Syntax::integer(0)),
        ),
    }
    if let Some(last) = found.last_mut().filter(|last| holds_plus_minus(last)) {
        *last = Node::Or([true, false].map(|upper| with_signs(last, upper)).to_vec()).into();
    }
    Ok(())
}

fn unknowns(
    named: &[&str],
    constraints: &[Syntax],
    domain: SolveDomain,
) -> Result<Vec<Name>, Refusal> {
    if constraints.is_empty() {
        return Err(Refusal::Invalid(
            "`constraints` is empty; give an equation or an inequality, such as `x^2 = 2`.".into(),
        ));
    }
    let present: Vec<Name> = all(constraints.to_vec()).variables().into_iter().collect();
    let mut vars: Vec<Name> = Vec::new();
    for text in named {
        let var = variable("vars", text)?;
        if vars.contains(&var) {
            return Err(Refusal::Invalid(format!(
                "`vars` names `{var}` twice; list each unknown once."
            )));
        } else if !present.contains(&var) {
            let others = if present.is_empty() {
                "none".into()
            } else {
                present.join(", ")
            };
            return Err(Refusal::Invalid(format!(
                "The unknown `{var}` does not occur in the constraints, whose variables are: {others}."
            )));
        }
        vars.push(var);
    }
    let equations = constraints
        .iter()
        .filter(|constraint| matches!(comparison(constraint), Some((_, Relation::Equal, _))))
        .count();
    match present.len() {
        _ if !vars.is_empty() => Ok(vars),
        0 => Err(Refusal::Invalid("The constraints have no variable to solve for. To test a statement, use `verify_claim`.".into())),
        count if count <= equations.max(1) || matches!(domain, SolveDomain::Integer) => Ok(present),
        _ => Err(Refusal::Invalid(format!("There are several variables ({}); name the unknowns in `vars`.", present.join(", ")))),
    }
}
