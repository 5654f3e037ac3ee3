//! Any formula, for all values of its variables.

use veracas_numeric::Budget;
use veracas_parser::{Node, Syntax};

use super::{Comparison, Counterexample, Judgement, Relations, caveats, listed, region};
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::shape::{all, comparison, is_formula};
use crate::claim::{self, Claim, Decision, Ruling};
use crate::domain::{Domain, tidy};
use crate::setting::Setting;
use crate::text::{brief, clause};
use crate::unfold::unfold;

/// The ruling alone, with no explanation.
pub(crate) fn rule_on_statement(formula: &Syntax, setting: &Setting) -> Result<Decision, Refusal> {
    let formula = &unfold(formula, setting.budget)?;
    let implies = |premise, conclusion: &Syntax| {
        claim::implies(premise, &Claim::where_defined(conclusion.clone()), setting)
    };
    let decided = match formula.node() {
        Node::Implies(premise, conclusion) => match implies(premise, conclusion) {
            // A premise that nothing meets gives no point to stand on, and is judged whole.
            Ok(Ruling::Undecided(_))
                if veracas_engine::domain::conditions(conclusion, setting.field).is_empty() =>
            {
                claim::decide(formula, setting)
            }
            ruling => ruling.map(|ruling| Decision {
                ruling,
                field: setting.field,
            }),
        },
        Node::Chain(first, links) if !is_formula(first) => {
            let lefts = std::iter::once(first).chain(links.iter().map(|(_, next)| next));
            let parts = lefts.zip(links).map(|(left, (relation, right))| {
                Comparison::new(left, *relation, right).as_stated(setting.budget)
            });
            parts
                .collect::<Result<Vec<_>, _>>()
                .and_then(|parts| claim::decide(&all(parts), setting))
        }
        _ => claim::decide(formula, setting),
    };
    match decided {
        Err(Refusal::Declined(why)) => Ok(Decision {
            ruling: Ruling::Undecided(clause(&why)),
            field: setting.field,
        }),
        decided => decided,
    }
}

impl Comparison {
    /// In a statement `x = 1 ± 2` offers a choice, where as two sides it would be a set.
    fn as_stated(&self, budget: &Budget) -> Result<Syntax, Refusal> {
        if self.up_to_constant.is_some() {
            self.formula(budget)
        } else {
            unfold(
                &self.left.clone().compare(self.relation, self.right.clone()),
                budget,
            )
        }
    }
}

pub(crate) fn judge_statement(
    formula: &Syntax,
    strict: bool,
    call: &Call,
    setting: &Setting,
) -> Result<Judgement, Refusal> {
    if let Some((left, relation, right)) = comparison(formula)
        && ![left, right]
            .into_iter()
            .any(|side| is_formula(side) || claim::shape::holds_plus_minus(side))
    {
        return Comparison {
            strict,
            ..Comparison::new(left, relation, right)
        }
        .judge(call, setting);
    }
    let formula = &unfold(formula, setting.budget)?;
    if let Node::Iff(first, second) = formula.node() {
        let setting = claim::with_complex_unknowns(&[first, second], setting);
        return Relations::compare(first, second, &setting)?.as_equivalence(call, &setting);
    }
    let mut judgement = Judgement::new(rule_on_statement(formula, setting)?);
    let setting = &setting.over(judgement.field);
    let caveats = caveats(&judgement.ruling, judgement.field);
    if let Ruling::Refuted(witness) = &judgement.ruling {
        let is_numeric = |(left, _): &&(Syntax, Syntax)| !witness.is_boolean(left);
        let (example, detail) = match witness.sides.as_ref().filter(is_numeric) {
            Some((left, right)) => {
                let (example, _) = Counterexample::of_sides(witness, [left, right], call, setting)?;
                let detail = format!(
                    "`{}` is {} and `{}` is {}",
                    brief(left),
                    example.left,
                    brief(right),
                    example.right
                );
                let detail = if *right.to_string() == example.right {
                    format!("`{}` is {}", brief(left), example.left)
                } else {
                    detail
                };
                (example, detail)
            }
            None => (
                Counterexample::worded(witness, "false".into(), "true".into(), call)?,
                "it is false".into(),
            ),
        };
        judgement.summary = format!("It does not hold{caveats}: {}{detail}", example.place());
        judgement.details.counterexample = Some(example);
        judgement.details.holds_when = setting
            .extra(|setting| region::holds_when(formula, setting))?
            .flatten()
            .map(|region| call.print(&region.formula));
    } else if judgement.ruling.holds() {
        let (judged, setting) = match formula.node() {
            Node::Implies(premise, conclusion) => {
                (conclusion, setting.assuming(std::slice::from_ref(premise)))
            }
            _ => (formula, setting.clone()),
        };
        judgement.conditions = tidy(&Domain::of(judged, &setting)?.conditions, &setting)?;
        let scope = if judgement.conditions.is_empty() {
            String::new()
        } else {
            format!(
                " where it is defined, {}",
                listed(&judgement.conditions, call)
            )
        };
        judgement.summary = format!("It holds{scope}{caveats}");
    }
    Ok(judgement)
}
