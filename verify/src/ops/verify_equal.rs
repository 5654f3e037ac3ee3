//! `verify_equal`: whether two things are the same.

use schemars::JsonSchema;
use serde::Deserialize;
use veracas_numeric::literal::rational_of;
use veracas_parser::{Node, Relation, Syntax};

use super::settle::settle;
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call, Read, variable};
use crate::claim::normal::members;
use crate::claim::shape::{comparison, fresh_variable, is_formula, is_scalar, is_set};
use crate::claim::with_complex_unknowns;
use crate::judgement::{
    ClaimDetails, Comparison, Judgement, Relations, has_added_constant, warn_of_rescues,
};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::{number, worker};

/// Checks that two expressions are equal, or that two relations have the same solutions.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct VerifyEqual {
    /// An expression, equation, inequality, tuple, set, interval, matrix or Boolean formula.
    pub left: String,
    /// The same kind of thing.
    pub right: String,
    /// A variable: the sides may differ by a constant in it, as antiderivatives do.
    pub up_to_constant: Option<String>,
    /// Refute if one side is defined at a point where the other is not.
    #[serde(default)]
    pub strict: bool,
    /// Absolute. Without a tolerance, decimals are exact.
    pub tolerance: Option<String>,
    /// A share of the larger side.
    pub relative_tolerance: Option<String>,
    #[serde(flatten)]
    pub options: Options,
}

impl VerifyEqual {
    pub fn new(left: impl Into<String>, right: impl Into<String>) -> Self {
        Self {
            left: left.into(),
            right: right.into(),
            up_to_constant: None,
            strict: false,
            tolerance: None,
            relative_tolerance: None,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<ClaimDetails> {
        worker::run(self)
    }
}

impl Operation for VerifyEqual {
    const NAME: &'static str = "verify_equal";
    const DESCRIPTION: &'static str = "Check that two expressions are equal. Call it on any identity, simplification, derivative, antiderivative or final answer before you rely on it, above all when you feel sure: sign slips, lost factors and sqrt(x^2) = x all look right. Also compares equations and inequalities (same solutions), sets, intervals, matrices and Boolean formulas, in plain text, LaTeX or code. Gives a verdict (proved, supported, refuted, undecided); if refuted, a counterexample, the difference and the edit that repairs it.";
    const POSITIONAL: &'static [&'static str] = &["left", "right"];
    const EXAMPLE: &'static str = r#"{"left": "sqrt(x^2)", "right": "x"}"#;

    type Details = ClaimDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<ClaimDetails>, Refusal> {
        let arguments = [
            Argument::One("left", &self.left),
            Argument::One("right", &self.right),
            Argument::Optional("tolerance", self.tolerance.as_deref()),
            Argument::Optional("relative_tolerance", self.relative_tolerance.as_deref()),
        ];
        let bound: Vec<&str> = self.up_to_constant.as_deref().into_iter().collect();
        let ([mut left, mut right, absolute, relative], setting) =
            call.read_as_written(arguments, &bound)?;
        let grounds = settle([&mut left.syntax, &mut right.syntax], &setting, call)?;
        let setting = grounds.setting(&setting);
        let mut step = Comparison {
            strict: self.strict,
            tolerance: tolerance("tolerance", &absolute, &setting)?,
            relative_tolerance: tolerance("relative_tolerance", &relative, &setting)?,
            ..Comparison::new(&left.syntax, Relation::Equal, &right.syntax)
        };
        if let Some(var) = &self.up_to_constant {
            step.up_to_constant = Some(variable("up_to_constant", var)?);
        }
        if let (Some(first), Some(second)) = (&left.unit, &right.unit)
            && first != second
        {
            return crate::judgement::different_units(&step, [first, second], call, &setting)?
                .into_answer(call);
        }
        let judgement = judge(&step, call, &setting)?;
        if judgement.is_refuted() {
            let traps: Vec<_> = left.traps.iter().chain(&right.traps).collect();
            warn_of_rescues(&traps, &[&step.left, &step.right], call, &|sides| {
                holds(&step.between(sides[0].clone(), sides[1].clone()), &setting)
            })?;
            warn_of_constant(&step, call, &setting)?;
        } else if judgement.ruling.holds() && may_be_intervals(&step) {
            let message = "`(a, b)` and `[a, b]` were compared as pairs of numbers; as intervals they differ. For intervals, write `x in (a, b)` and `x in [a, b]`.";
            call.warn("ambiguous-interval", message.into());
        }
        grounds.under(judgement, call).into_answer(call)
    }
}

fn may_be_intervals(step: &Comparison) -> bool {
    let ends = match (step.left.node(), step.right.node()) {
        (Node::Tuple(ends), Node::List(_)) | (Node::List(_), Node::Tuple(ends)) => ends,
        _ => return false,
    };
    matches!(&ends[..], [low, high] if is_scalar(low) && is_scalar(high)
        && rational_of(low).zip(rational_of(high)).is_none_or(|(low, high)| low < high))
}

/// Here `C` is a variable like any other, which a caller who compares antiderivatives did not mean.
fn warn_of_constant(step: &Comparison, call: &mut Call, setting: &Setting) -> Result<(), Refusal> {
    if !has_added_constant(&step.left) && !has_added_constant(&step.right) {
        return Ok(());
    }
    let mut names = &step.left.variables() | &step.right.variables();
    names.remove("C");
    let Some(var) = names.first().filter(|_| names.len() == 1) else {
        return Ok(());
    };
    let loose = Comparison {
        up_to_constant: Some(var.clone()),
        ..step.clone()
    };
    if setting.extra(|setting| holds(&loose, setting))? == Some(true) {
        let message = format!(
            "The sides differ only by a constant. If `C` is a constant of integration, set `up_to_constant` to `{var}`."
        );
        call.warn("integration-constant", message);
    }
    Ok(())
}

fn tolerance(name: &str, given: &Read, setting: &Setting) -> Result<Option<Syntax>, Refusal> {
    let Some(value) = given.items().first() else {
        return Ok(None);
    };
    if is_scalar(value)
        && value.variables().is_empty()
        && number::is_true(
            &value
                .clone()
                .compare(Relation::GreaterEqual, Syntax::integer(0)),
            setting,
        )?
    {
        return Ok(Some(value.clone()));
    }
    Err(Refusal::Invalid(format!(
        "`{name}` must be a number that is not negative, such as 1e-6."
    )))
}

fn judge(step: &Comparison, call: &Call, setting: &Setting) -> Result<Judgement, Refusal> {
    match kind_of(step)? {
        Sides::Values(step) => step.judge(call, setting),
        Sides::Relations([first, second]) => {
            let setting = with_complex_unknowns(&[&first, &second], setting);
            Relations::compare(&first, &second, &setting)?.as_equivalence(call, &setting)
        }
    }
}

fn holds(step: &Comparison, setting: &Setting) -> Result<bool, Refusal> {
    Ok(match kind_of(step)? {
        Sides::Values(step) => step.rule(setting)?.ruling.holds(),
        Sides::Relations([first, second]) => Relations::compare(
            &first,
            &second,
            &with_complex_unknowns(&[&first, &second], setting),
        )?
        .are_equivalent(),
    })
}

enum Sides {
    Values(Comparison),
    Relations([Syntax; 2]),
}

/// `x = value`, if that is what the formula is.
fn assignment(formula: &Syntax) -> Option<(&Syntax, &Syntax)> {
    let (name, relation, value) = comparison(formula)?;
    let Node::Variable(var) = name.node() else {
        return None;
    };
    (relation == Relation::Equal && !value.mentions(var)).then_some((name, value))
}

fn kind_of(step: &Comparison) -> Result<Sides, Refusal> {
    let sides = [&step.left, &step.right];
    let is_infinite = |side: &Syntax| is_set(side) && members(side).is_none();
    let is_loose = !step.is_exact_equality() || step.up_to_constant.is_some();
    let member = |element: &Syntax, set: &Syntax| {
        let is_range = is_set(set) || matches!(set.node(), Node::Tuple(ends) if ends.len() == 2);
        let set = if is_range {
            set.clone()
        } else {
            Node::Set(members(set).unwrap_or_default()).into()
        };
        Syntax::from(Node::In(element.clone(), set))
    };
    match sides.map(is_formula) {
        [true, true] if !is_loose => Ok(Sides::Relations(sides.map(Syntax::clone))),
        [true, true] => match sides.map(assignment) {
            [Some((a, left)), Some((b, right))] if a == b => Ok(Sides::Values(step.between(left.clone(), right.clone()))),
            _ => Err(Refusal::Invalid("A tolerance or `up_to_constant` applies to expressions, not to relations. Compare their sides instead.".into())),
        },
        [false, false] if sides.into_iter().any(is_infinite) => {
            let element = Syntax::variable(fresh_variable("x", &sides));
            // Beside an interval, `[a, b]` is one too.
            Ok(Sides::Relations(sides.map(|side| if matches!(side.node(), Node::List(ends) if ends.len() == 2) { Node::In(element.clone(), side.clone()).into() } else { member(&element, side) })))
        }
        [false, false] => Ok(Sides::Values(step.clone())),
        [is_left, _] => {
            let (formula, other) = if is_left { (sides[0], sides[1]) } else { (sides[1], sides[0]) };
            let ordered = |own: Syntax, other: Syntax| if is_left { [own, other] } else { [other, own] };
            let names = formula.variables();
            let has_order = formula.any(|node| matches!(node, Node::In(..)) || matches!(node, Node::Chain(_, links) if links[0].0 != Relation::Equal));
            match (assignment(formula), names.first()) {
                _ if !formula.any(|node| matches!(node, Node::Chain(..) | Node::In(..))) && matches!(other.node(), Node::Variable(_)) => Ok(Sides::Relations(sides.map(Syntax::clone))),
                (Some((_, value)), _) if !is_set(other) => {
                    let [left, right] = ordered(value.clone(), other.clone());
                    Ok(Sides::Values(step.between(left, right)))
                }
                (_, Some(var)) if names.len() == 1 && other.variables().is_empty() && !is_loose => {
                    let element = Syntax::variable(var.clone());
                    let is_interval = has_order && matches!(other.node(), Node::List(ends) if ends.len() == 2);
                    Ok(Sides::Relations(ordered(formula.clone(), if is_interval { Node::In(element, other.clone()).into() } else { member(&element, other) })))
                }
                _ => Err(Refusal::Invalid(format!("`{}` is a relation and the other side is not. Give two expressions or two relations; for one whole claim, use `verify_claim`.", if is_left { "left" } else { "right" }))),
            }
        }
    }
}
