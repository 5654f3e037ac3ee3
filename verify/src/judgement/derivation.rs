//! A whole derivation: each step, and then the first member against the last.

use veracas_numeric::Field;
use veracas_parser::{Link, Member, Node, Relation, Syntax, Trap};

use super::constant::Antiderivatives;
use super::lines::of_relations;
use super::{Comparison, Judgement, caveats, different_units, listed, warn_of_rescues};
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::shape::is_formula;
use crate::claim::{Decision, Ruling};
use crate::domain::{Domain, tidy};
use crate::setting::Setting;
use crate::text::clause;

/// Only this many broken steps are diagnosed; the later ones still get their counterexample.
pub(super) const MOST_DIAGNOSED: usize = 5;

pub(crate) struct Derivation {
    pub steps: Vec<Judgement>,
    pub ruling: Ruling,
    /// One sentence, without its full stop.
    pub summary: String,
    pub conditions: Vec<Syntax>,
    pub end_result_holds: Option<bool>,
}

impl Derivation {
    pub fn judge(
        members: &[Member],
        traps: &[Trap],
        call: &mut Call,
        setting: &Setting,
    ) -> Result<Self, Refusal> {
        let [first, _, ..] = members else {
            return Err(Refusal::Invalid("A derivation needs at least two members. Give a list of steps, one step a line, or `a = b = c`.".into()));
        };
        let traps: Vec<&Trap> = traps.iter().collect();
        let mut derivation = if is_formula(&first.syntax) {
            of_relations(members, &traps, call, setting)?
        } else if is_labelled(members, setting) {
            let mut rest = of_expressions(&members[1..], &traps, call, setting)?;
            let named = Decision {
                ruling: Ruling::Proved("a name for what follows"),
                field: Field::Real,
            };
            rest.steps.insert(0, Judgement::new(named));
            Derivation {
                summary: format!(
                    ", with `{}` read as a name for the next member",
                    call.print(&first.syntax)
                ),
                ..rest
            }
        } else {
            of_expressions(members, &traps, call, setting)?
        };
        let field = if derivation
            .steps
            .iter()
            .any(|step| step.field == Field::Complex)
        {
            Field::Complex
        } else {
            Field::Real
        };
        call.judged_over(field);
        for (step, number) in derivation.steps.iter_mut().zip(1..) {
            if let Some((code, message)) = step.warning.take() {
                call.warn(code, format!("Step {number}: {}.", clause(&message)));
            }
        }
        derivation.summary = derivation.summarise(field, call);
        Ok(derivation)
    }

    pub(super) fn new(steps: Vec<Judgement>) -> Self {
        let ruling = steps
            .iter()
            .map(|step| step.ruling.clone())
            .reduce(Ruling::and)
            .unwrap_or(Ruling::Nowhere);
        Self {
            steps,
            ruling,
            summary: String::new(),
            conditions: Vec::new(),
            end_result_holds: None,
        }
    }

    fn summarise(&self, field: Field, call: &Call) -> String {
        let count = self.steps.len();
        let place = |test: &dyn Fn(&Judgement) -> bool| {
            self.steps.iter().zip(1..).find(|(step, _)| test(step))
        };
        if let Some((step, number)) = place(&Judgement::is_refuted) {
            let why = clause(
                step.details
                    .diagnosis
                    .as_ref()
                    .map_or(&step.summary, |diagnosis| &diagnosis.message),
            );
            let ending = match self.end_result_holds {
                Some(true) => "; the end result is right anyway",
                Some(false) => "; the end result is wrong too",
                None => "",
            };
            return format!("Step {number} of {count} is broken: {why}{ending}");
        }
        if let Some((step, number)) = place(&|step| !step.ruling.holds()) {
            return format!(
                "No step is refuted, but step {number} of {count} is open: {}",
                clause(
                    step.summary
                        .trim_start_matches("Undecided: ")
                        .trim_start_matches("It does not hold: ")
                )
            );
        }
        let holding = match count {
            1 => "The step holds".into(),
            2 => "Both steps hold".into(),
            _ => format!("All {count} steps hold"),
        };
        let scope = if self.conditions.is_empty() {
            String::new()
        } else {
            format!(
                " where every member is defined, {}",
                listed(&self.conditions, call)
            )
        };
        let sampled = if matches!(self.ruling, Ruling::Supported { .. }) {
            ", at every point tried but not all proved"
        } else {
            ""
        };
        format!(
            "{holding}{scope}{}{sampled}{}",
            caveats(&Ruling::Nowhere, field),
            self.summary
        )
    }
}

fn of_expressions(
    members: &[Member],
    traps: &[&Trap],
    call: &mut Call,
    setting: &Setting,
) -> Result<Derivation, Refusal> {
    let antiderivatives = Antiderivatives::of(members, setting);
    let comparisons: Vec<Comparison> = members
        .windows(2)
        .map(|pair| {
            antiderivatives.comparison(&pair[0].syntax, relation_of(&pair[1]), &pair[1].syntax)
        })
        .collect();
    let rule_all = |setting: &Setting| {
        comparisons
            .iter()
            .map(|step| step.rule(setting))
            .collect::<Result<Vec<_>, _>>()
    };
    let mut decisions = rule_all(setting)?;
    let mut setting = setting.clone();
    // A step that holds only with complex values makes the whole chain complex.
    if setting.field == Field::Real
        && decisions
            .iter()
            .any(|decision| decision.field == Field::Complex)
        && decisions.iter().all(|decision| decision.ruling.holds())
    {
        setting = setting.over(Field::Complex);
        decisions = rule_all(&setting)?;
    }
    let mut steps = Vec::new();
    for ((step, decision), pair) in comparisons.iter().zip(decisions).zip(members.windows(2)) {
        steps.push(
            match (&pair[0].unit, &pair[1].unit, antiderivatives.unlinked(step)) {
                (Some(first), Some(second), _) if first != second => {
                    different_units(step, [first, second], call, &setting)?
                }
                (_, _, Some(why)) => Judgement::undecided(why, setting.field),
                _ => step.explain(decision, call, &setting)?,
            },
        );
    }
    let broken: Vec<usize> = (0..steps.len())
        .filter(|place| steps[*place].is_refuted())
        .collect();
    for place in broken.iter().take(MOST_DIAGNOSED) {
        let next = comparisons
            .get(place + 1)
            .filter(|_| broken.contains(&(place + 1)));
        let step = &comparisons[*place];
        let left_is_sound = *place > 0 && steps[place - 1].ruling.holds();
        step.diagnose(
            &mut steps[*place],
            super::Neighbours {
                left_is_sound,
                is_step: true,
                broken_next: next,
            },
            call,
            &setting,
        )?;
        warn_of_rescues(traps, &[&step.left, &step.right], call, &|sides| {
            Ok(step
                .between(sides[0].clone(), sides[1].clone())
                .rule(&setting)?
                .ruling
                .holds())
        })?;
    }

    let from_first = |last: usize| {
        let relation = members[1..=last]
            .iter()
            .map(relation_of)
            .try_fold(Relation::Equal, composed)?;
        let whole = antiderivatives.comparison(&members[0].syntax, relation, &members[last].syntax);
        (antiderivatives.unlinked(&whole).is_none() && members[0].unit == members[last].unit)
            .then_some(whole)
    };
    let mut conditions = Vec::new();
    let mut end_result_holds = None;
    let has_gaps = steps.iter().any(|step| step.has_gaps);
    if let Some(whole) =
        from_first(steps.len()).filter(|_| steps.len() > 1 && (has_gaps || !broken.is_empty()))
    {
        let ruling = whole.rule(&setting)?.ruling;
        let is_refuted = matches!(ruling, Ruling::Refuted(_));
        end_result_holds =
            (!broken.is_empty() && (is_refuted || ruling.holds())).then_some(!is_refuted);
        // Equality where both sides are defined is not transitive: blame the step that parts from the first.
        for last in (2..=steps.len()).filter(|_| is_refuted && broken.is_empty()) {
            let Some(so_far) = from_first(last) else {
                continue;
            };
            let mut judgement = so_far.explain(so_far.rule(&setting)?, call, &setting)?;
            if judgement.is_refuted() {
                judgement.summary = format!(
                    "Each step holds where its own sides are defined, but this member no longer matches the first. {}",
                    judgement.summary
                );
                steps[last - 1] = judgement;
                end_result_holds = Some(false);
                break;
            }
        }
    }
    if has_gaps && steps.iter().all(|step| !step.is_refuted()) {
        for step in &comparisons {
            for side in step.sides(setting.budget).into_iter().flatten() {
                conditions.extend(
                    Domain::of(&side, &setting)?
                        .conditions
                        .into_iter()
                        .filter(|condition| !conditions.contains(condition))
                        .collect::<Vec<_>>(),
                );
            }
        }
    }
    Ok(Derivation {
        conditions: tidy(&conditions, &setting)?,
        end_result_holds,
        ..Derivation::new(steps)
    })
}

/// Whether the chain starts by naming its subject, as `S = 1 + 2 = 3` and `f'(x) = 2*(x + 1) = 2*x + 2` do.
fn is_labelled(members: &[Member], setting: &Setting) -> bool {
    let [label, rest @ ..] = members else {
        return false;
    };
    let head = match label.syntax.node() {
        Node::Derivative { body, .. } => body,
        _ => &label.syntax,
    };
    let (Node::Variable(name) | Node::Unknown { name, .. }) = head.node() else {
        return false;
    };
    let mentions = |tree: &Syntax| {
        tree.any(|node| matches!(node, Node::Variable(other) | Node::Unknown { name: other, .. } if other == name))
    };
    rest.len() > 1
        && relation_of(&rest[0]) == Relation::Equal
        && !rest
            .iter()
            .map(|member| &member.syntax)
            .chain(&setting.assumptions)
            .any(mentions)
}

fn relation_of(member: &Member) -> Relation {
    if let Link::Relation(relation) = member.link {
        relation
    } else {
        Relation::Equal
    }
}

/// What `a first b second c` says of `a` and `c`.
fn composed(first: Relation, second: Relation) -> Option<Relation> {
    use Relation::{Equal, Greater, GreaterEqual, Less, LessEqual};
    match (first, second) {
        (Equal, other) | (other, Equal) => Some(other),
        (LessEqual, LessEqual) | (GreaterEqual, GreaterEqual) => Some(first),
        (Less | LessEqual, Less | LessEqual) => Some(Less),
        (Greater | GreaterEqual, Greater | GreaterEqual) => Some(Greater),
        _ => None,
    }
}
