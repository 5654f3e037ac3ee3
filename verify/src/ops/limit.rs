//! `limit`: of a function or a sequence, checked at points ever closer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::Expr;
use veracas_engine::limit::{self, limit_with_conditions};
use veracas_parser::{Constant, Function, Name, Node, Side, Syntax};

use super::asymptotic::near;
use super::closed_form::{ClosedForm, Replaced, conditions_of, require_number};
use crate::answer::{Answer, Refusal};
use crate::call::{self, Argument, Call};
use crate::check::Checked;
use crate::check::approach::{self, Approach};
use crate::claim::shape::whole;
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::{number, worker};

/// An integral with no closed form is expanded to this power.
const INNER_ORDER: i64 = 9;

/// The side from which a point is approached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LimitSide {
    #[default]
    Both,
    Left,
    Right,
}

/// Finds a limit, or shows that there is none.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Limit {
    /// The expression.
    pub expr: String,
    /// The variable; may be left out if there is only one.
    #[serde(default)]
    pub var: Option<String>,
    /// Where it tends: a value, oo or -oo.
    pub to: String,
    /// The side from which it comes.
    #[serde(default)]
    pub side: LimitSide,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LimitDetails {
    /// False if the sides differ or the values oscillate. An infinite limit exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exists: Option<bool>,
}

impl Limit {
    pub fn new(expr: impl Into<String>, var: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            expr: expr.into(),
            var: Some(var.into()),
            to: to.into(),
            side: LimitSide::Both,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<LimitDetails> {
        worker::run(self)
    }
}

impl Operation for Limit {
    const NAME: &'static str = "limit";
    const DESCRIPTION: &'static str = "Find a limit, checked numerically. The result may be oo or -oo. Where the sides differ or the values oscillate, `exists` is false; `declined` means only that none was found. For a sequence, assume n in Z; give the signs of parameters in `assume`.";
    const POSITIONAL: &'static [&'static str] = &["expr", "var", "to", "side"];
    const EXAMPLE: &'static str = r#"{"expr": "(1 - cos(x))/x^2", "var": "x", "to": "0"}"#;

    type Details = LimitDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<LimitDetails>, Refusal> {
        let arguments = [
            Argument::One("expr", &self.expr),
            Argument::One("to", &self.to),
        ];
        let ([expr, to], setting) = call.read(arguments, self.var.as_deref().as_slice())?;
        let var = call::variable_or_only(self.var.as_deref(), &expr.syntax)?;
        let side = match self.side {
            LimitSide::Both => Side::Both,
            LimitSide::Left => Side::Left,
            LimitSide::Right => Side::Right,
        };
        let found = checked_limit(&expr.syntax, &var, &to.syntax, side, &setting, call)?;
        let details = LimitDetails {
            exists: Some(found.value.is_some()),
        };
        let mut answer =
            Answer::checked(found.checked, details).conditions(call.print_all(&found.conditions));
        if let Some(remark) = found.remark {
            answer = answer.summary(format!("The limit {remark}."));
        }
        let Some(value) = found.value else {
            return Ok(answer);
        };
        let decimal = number::decimal(&value.syntax, self.options.digits(), &setting)?;
        Ok(answer.result(&value).decimal(decimal))
    }
}

/// The point as the engine reads it, and as the checks need it: an infinite one is just `oo` or `-oo`.
pub(super) fn read_point(
    name: &str,
    point: &Syntax,
    var: &Name,
    setting: &Setting,
) -> Result<(Expr, Syntax), Refusal> {
    require_number(name, point)?;
    if point.mentions(var) {
        return Err(Refusal::Invalid(format!(
            "`{name}` holds the variable {var} itself. Give a value that does not depend on it."
        )));
    }
    let value = Expr::from_syntax(point, &setting.context()?)?;
    let plain = if value.has_infinity() {
        value.to_syntax()
    } else {
        point.clone()
    };
    Ok((value, plain))
}

/// Whether the expression makes sense only at integers, as `(-1)^n` and a sum up to `n` do.
fn needs_integers(body: &Syntax, var: &Name) -> bool {
    body.any(|node| match node {
        Node::Power(base, exponent) => {
            let leading = match base.node() {
                Node::Product(factors) => &factors[0].value,
                _ => base,
            };
            matches!(leading.node(), Node::Negate(_))
                && !base.mentions(var)
                && exponent.mentions(var)
        }
        Node::Call(Function::Fibonacci | Function::Lucas | Function::Factorial2, args) => {
            args[0].mentions(var)
        }
        Node::Call(Function::Sin | Function::Cos | Function::Tan | Function::Mod, args) => args[0].any(
            |inner| matches!(inner, Node::Call(Function::Factorial, own) if own[0].mentions(var)),
        ),
        Node::Iterated { from, to, .. } => from.mentions(var) || to.mentions(var),
        _ => false,
    })
}

pub(super) fn checked_limit(
    body: &Syntax,
    var: &Name,
    to: &Syntax,
    side: Side,
    setting: &Setting,
    call: &mut Call,
) -> Result<ClosedForm, Refusal> {
    require_number("expr", body)?;
    let (point, to) = read_point("to", to, var, setting)?;
    let mut setting = setting.clone();
    if point.has_infinity() && needs_integers(body, var) {
        setting = setting.assuming(&[whole(Syntax::variable(var.clone()))]);
    }
    let approach = Approach {
        is_sequence: point.has_infinity() && setting.context()?.is_integer(&var.into()),
        var: var.clone(),
        to,
        side,
    };
    near(
        body,
        &approach,
        INNER_ORDER,
        &setting,
        call,
        |inner, call| {
            let body = inner.syntax.clone();
            let done = limit_of(inner, &approach, &point, &setting, call)?;
            // That there is no limit rests on the whole body: an error term could cancel a jump or a wave.
            let basis = done
                .value
                .as_ref()
                .map_or(body, |shown| shown.syntax.clone());
            let shown = [vec![basis], done.conditions.clone()].concat();
            Ok((done, shown))
        },
    )
}

/// The body along a line through the point at an angle that no power brings back to the real axis.
fn turned(body: &Syntax, approach: &Approach) -> Syntax {
    let direction = Syntax::integer(3) + Syntax::integer(4) * Node::Constant(Constant::I).into();
    let step = Syntax::variable(approach.var.clone()) - approach.to.clone();
    body.with(&approach.var, &(approach.to.clone() + direction * step))
}

fn limit_of(
    inner: Replaced,
    approach: &Approach,
    point: &Expr,
    setting: &Setting,
    call: &mut Call,
) -> Result<ClosedForm, Refusal> {
    let (body, var, side) = (&inner.syntax, &approach.var, approach.side);
    let setting = setting.assuming(&inner.conditions);
    let (sides, setting) = approach::open_sides(body, approach, &setting)?;
    call.judged_over(setting.field);
    let context = setting.context()?;
    let taken = if let [only] = sides[..] {
        only
    } else {
        Side::Both
    };
    let (found, assumed) = limit_with_conditions(
        &Expr::from_syntax(body, &context)?,
        var,
        point,
        taken,
        &context,
    )?;
    let mut conditions: Vec<Syntax> = assumed.iter().map(Expr::to_syntax).collect();
    let tends = |value: &Syntax, side: Side| {
        approach::tends_to(body, value, &approach.on_side(side), &conditions, &setting)
    };
    let (value, checked, mut remark) = match found {
        limit::Limit::Value(value) => {
            let shown = call.show(&value.to_syntax())?;
            let mut checked = tends(&shown.syntax, sides[0])?;
            for side in &sides[1..] {
                checked = checked.and(tends(&shown.syntax, *side)?);
            }
            if context.is_complex(var) && side == Side::Both && !point.has_infinity() {
                let aslant = turned(body, approach);
                let along = approach.on_side(Side::Right);
                checked = checked.and(approach::tends_to(
                    &aslant,
                    &shown.syntax,
                    &along,
                    &conditions,
                    &setting,
                )?);
            }
            (Some(shown), checked, None)
        }
        limit::Limit::Sides(left, right) => {
            let (left, right) = (
                call.show(&left.to_syntax())?,
                call.show(&right.to_syntax())?,
            );
            let checked = tends(&left.syntax, Side::Left)?.and(tends(&right.syntax, Side::Right)?);
            let remark = format!(
                "does not exist: it is {} from the left and {} from the right",
                left.text, right.text
            );
            (None, checked, Some(remark))
        }
        limit::Limit::Oscillates => {
            let mut checked = Checked::failed("no side was tried");
            for side in sides.iter().rev() {
                if !checked.passed() {
                    checked = approach::oscillates(
                        body,
                        &approach.on_side(*side),
                        &conditions,
                        &setting,
                    )?;
                }
            }
            (
                None,
                checked,
                Some("does not exist: the values oscillate".to_owned()),
            )
        }
    };
    if taken != side && value.is_some() {
        let word = if taken == Side::Left { "left" } else { "right" };
        remark = Some(format!(
            "is taken from the {word}: on the other side the expression has no real values, or the assumptions fail"
        ));
    }
    conditions = conditions_of(
        value.as_ref().map(|value| &value.syntax),
        conditions,
        var,
        &setting,
    )?;
    Ok(inner.before(ClosedForm {
        value,
        checked,
        conditions,
        remark,
    }))
}
