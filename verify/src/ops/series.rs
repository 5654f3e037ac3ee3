//! `series`: an expansion at a point or at infinity, checked by the order of its remainder.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::Expr;
use veracas_engine::series::{Expansion, expansion};
use veracas_numeric::literal::rational_of;
use veracas_parser::{Name, Node, Relation, Side, Syntax};

use super::asymptotic::near;
use super::closed_form::{ClosedForm, Replaced, conditions_of, require_number};
use super::limit::read_point;
use crate::answer::{Answer, Refusal};
use crate::call::{self, Argument, Call, Shown};
use crate::check::Checked;
use crate::check::approach::{self, Approach};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::worker;

const DEFAULT_ORDER: i64 = 5;
const HIGHEST_ORDER: i64 = 1_000;

/// Expands an expression in powers of the distance from a point.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Series {
    /// The expression.
    pub expr: String,
    /// The variable; may be left out if there is only one.
    #[serde(default)]
    pub var: Option<String>,
    /// The point: a value, oo or -oo. Default 0.
    #[serde(default)]
    pub at: Option<String>,
    /// The highest power kept; at infinity, of 1/x. Default 5.
    #[serde(default)]
    pub order: Option<i64>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SeriesDetails {
    /// The order of what is left out, such as `O(x^6)`; `0` if nothing is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remainder: Option<String>,
}

impl Series {
    pub fn new(expr: impl Into<String>, var: impl Into<String>, order: i64) -> Self {
        Self {
            expr: expr.into(),
            var: Some(var.into()),
            at: None,
            order: Some(order),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<SeriesDetails> {
        worker::run(self)
    }
}

impl Operation for Series {
    const NAME: &'static str = "series";
    const DESCRIPTION: &'static str = "Expand in a series at a point or at infinity, checked by the order of the remainder. Gives Taylor, Laurent, Puiseux and logarithmic series. `result` has no O-term; `remainder` has. A series that holds on one side only says so in `conditions`.";
    const POSITIONAL: &'static [&'static str] = &["expr", "var", "at", "order"];
    const EXAMPLE: &'static str = r#"{"expr": "tan(x)", "var": "x", "order": 5}"#;

    type Details = SeriesDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<SeriesDetails>, Refusal> {
        let arguments = [
            Argument::One("expr", &self.expr),
            Argument::Optional("at", self.at.as_deref()),
        ];
        let ([expr, at], setting) = call.read(arguments, self.var.as_deref().as_slice())?;
        let var = call::variable_or_only(self.var.as_deref(), &expr.syntax)?;
        let order = self.order.unwrap_or(DEFAULT_ORDER);
        let at = at
            .items()
            .first()
            .cloned()
            .unwrap_or_else(|| Syntax::integer(0));
        let done = checked_series(&expr.syntax, &var, &at, order, &setting, call)?;
        let details = SeriesDetails {
            remainder: Some(
                done.remainder
                    .map_or("0".to_owned(), |size| format!("O({})", size.text)),
            ),
        };
        Ok(Answer::checked(done.checked, details)
            .result(&done.shown)
            .conditions(call.print_all(&done.conditions)))
    }
}

pub(super) struct Expanded {
    pub expansion: Expansion,
    pub shown: Shown,
    /// What goes inside its `O`.
    pub remainder: Option<Shown>,
    pub checked: Checked,
    pub conditions: Vec<Syntax>,
}

/// Whether it is `series(f, x, at, order)`, where the last two may be left out.
pub(super) fn is_series(node: &Node) -> bool {
    matches!(node, Node::Unknown { name, primes: 0, args } if &**name == "series" && args.len() >= 2)
}

/// The terms of `series(...)`, given its arguments.
pub(super) fn closed_series(
    args: &[Syntax],
    setting: &Setting,
    call: &mut Call,
) -> Result<ClosedForm, Refusal> {
    let order = args.get(3).map_or(Some(DEFAULT_ORDER), |order| {
        Expr::from(rational_of(order)?).as_i64()
    });
    let (Node::Variable(var), Some(order), ..=4) = (args[1].node(), order, args.len()) else {
        return Err(Refusal::Invalid(
            "Write `series(f, x, at, order)`, with a variable for `x` and an integer for `order`, the highest power kept.".into(),
        ));
    };
    let at = args.get(2).cloned().unwrap_or_else(|| Syntax::integer(0));
    let done = checked_series(&args[0], var, &at, order, setting, call)?;
    Ok(ClosedForm {
        value: Some(done.shown),
        checked: done.checked,
        conditions: done.conditions,
        remark: None,
    })
}

pub(super) fn checked_series(
    body: &Syntax,
    var: &Name,
    at: &Syntax,
    order: i64,
    setting: &Setting,
    call: &mut Call,
) -> Result<Expanded, Refusal> {
    if !(-HIGHEST_ORDER..=HIGHEST_ORDER).contains(&order) {
        return Err(Refusal::Invalid(format!(
            "`order` must lie between -{HIGHEST_ORDER} and {HIGHEST_ORDER}."
        )));
    }
    require_number("expr", body)?;
    let (point, to) = read_point("at", at, var, setting)?;
    let approach = Approach {
        var: var.clone(),
        to,
        side: Side::Both,
        is_sequence: false,
    };
    near(body, &approach, order, setting, call, |inner, call| {
        let done = expanded(inner, &approach, &point, order, setting, call)?;
        let shown = [vec![done.shown.syntax.clone()], done.conditions.clone()].concat();
        Ok((done, shown))
    })
}

fn expanded(
    inner: Replaced,
    approach: &Approach,
    point: &Expr,
    order: i64,
    setting: &Setting,
    call: &mut Call,
) -> Result<Expanded, Refusal> {
    let (body, var, at) = (&inner.syntax, &approach.var, &approach.to);
    let (sides, setting) =
        approach::open_sides(body, approach, &setting.assuming(&inner.conditions))?;
    call.judged_over(setting.field);
    let side = sides[sides.len() - 1];
    let context = setting.context()?;
    let found = expansion(
        &Expr::from_syntax(body, &context)?,
        var,
        point,
        side,
        order,
        &context,
    )?;

    let shown = call.show(&found.to_syntax())?;
    let size = found
        .remainder_size()
        .map(|size| call.show(&size.to_syntax()))
        .transpose()?;
    let gauge = match &size {
        Some(size) => size.syntax.clone(),
        None => found.small.pow(order + 1).to_syntax(),
    };
    let assumed: Vec<Syntax> = found.conditions.iter().map(Expr::to_syntax).collect();
    let check_from = |side: Side| {
        let approach = approach.on_side(side);
        approach::remainder_is(
            body,
            &shown.syntax,
            (&gauge, order),
            &approach,
            &assumed,
            &setting,
        )
    };
    let checked = check_from(side)?;
    let mut conditions = conditions_of(Some(&shown.syntax), assumed.clone(), var, &setting)?;
    let beyond = |relation| Syntax::variable(var.clone()).compare(relation, at.clone());
    if side == Side::Left {
        conditions.extend(crate::domain::tidy(&[beyond(Relation::Less)], &setting)?);
    } else if sides.len() == 2 && checked.passed() && !check_from(Side::Left)?.passed() {
        conditions.push(beyond(Relation::Greater));
    }
    conditions.extend(inner.conditions.iter().cloned());
    Ok(Expanded {
        expansion: found,
        shown,
        remainder: size,
        checked: inner.checked.into_iter().fold(checked, Checked::and),
        conditions,
    })
}
