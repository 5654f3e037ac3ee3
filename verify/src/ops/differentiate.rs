//! `differentiate`: derivatives of any order, gradients, Jacobians and Hessians.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::leibniz::differentiate;
use veracas_numeric::Rational;
use veracas_numeric::literal::rational_of;
use veracas_parser::{Function, Name, Node, Relation, Syntax};

use super::entries::{Rewritten, entries, fit, map_entries};
use super::open_integrals::at_bounds;
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call, variable, variable_or_only};
use crate::check::{self, Checked};
use crate::claim::shape::{is_formula, rewrite, whole};
use crate::domain::{self, Domain};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::worker;

const HIGHEST_ORDER: u32 = 10_000;
/// More arguments of `min` or `max` than this are not compared in pairs.
const MOST_COMPARED: usize = 16;

/// Differentiates, and checks the result against automatic differentiation of the input.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Differentiate {
    /// An expression, or several for a Jacobian.
    pub expr: Vec<String>,
    /// The variable, or several for a gradient.
    #[serde(default)]
    pub var: Vec<String>,
    /// Default 1. With several variables, 2 gives the Hessian.
    #[serde(default)]
    pub order: Option<u32>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct DifferentiateDetails {}

impl Differentiate {
    pub fn new(expr: impl Into<String>, var: impl Into<String>) -> Self {
        Self {
            expr: vec![expr.into()],
            var: vec![var.into()],
            order: None,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<DifferentiateDetails> {
        worker::run(self)
    }
}

impl Operation for Differentiate {
    const NAME: &'static str = "differentiate";
    const DESCRIPTION: &'static str = "Differentiate, with the result checked against automatic differentiation. Several variables give the gradient, several expressions the Jacobian, and order 2 with several variables the Hessian. `conditions` says where the result holds.";
    const POSITIONAL: &'static [&'static str] = &["expr", "var"];
    const EXAMPLE: &'static str = r#"{"expr": "x^2*sin(x)", "var": "x"}"#;

    type Details = DifferentiateDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<DifferentiateDetails>, Refusal> {
        // `x, y` and `[x, y]` in one text name several variables too.
        let given: Vec<&str> = self
            .var
            .iter()
            .flat_map(|text| {
                text.trim()
                    .trim_start_matches('[')
                    .trim_end_matches(']')
                    .split(',')
            })
            .map(str::trim)
            .collect();
        let mut vars = given
            .iter()
            .map(|text| variable("var", text))
            .collect::<Result<Vec<_>, _>>()?;
        let argument = match self.expr.as_slice() {
            [] => {
                return Err(Refusal::Invalid(
                    "`expr` is empty. Give an expression to differentiate.".into(),
                ));
            }
            [only] => Argument::One("expr", only),
            several => Argument::Many("expr", several),
        };
        let ([expr], setting) = call.read([argument], &given)?;
        let input = &expr.syntax;
        if vars.is_empty() {
            vars.push(variable_or_only(None, input)?);
        }
        let input = &with_definitions(input, &vars, &setting.assumptions);
        let order = self.order.unwrap_or(1);
        if order > HIGHEST_ORDER || (vars.len() > 1 && !(1..=2).contains(&order)) {
            return Err(Refusal::Invalid(format!(
                "`order` is {order}, but the limit is 10,000, and with several variables it is 1 (gradient) or 2 (Hessian). For a mixed derivative, nest calls: diff(diff(f, x), y)."
            )));
        }
        if is_formula(input) {
            return Err(Refusal::Invalid("`expr` is a relation, which has no derivative. Give its sides as a list, or their difference.".into()));
        }
        if dimensions(input).is_none() {
            return Err(Refusal::Invalid("The entries of `expr` differ in shape. Give numbers, or lists of one length, or make a call for each.".into()));
        }
        let setting = fit(input, &setting, call)?;
        let (mut checked, mut conditions) = (None, Vec::new());
        let answer = map_entries(input, &mut |entry| {
            let mut partial = |steps: &[(Name, u32)]| {
                let result = checked_derivative(entry, steps, &setting, call)?;
                checked = Some(
                    checked
                        .take()
                        .into_iter()
                        .fold(result.checked, Checked::and),
                );
                conditions.extend(result.conditions);
                Ok::<_, Refusal>(result.shown.syntax)
            };
            if let [var] = vars.as_slice() {
                return partial(&[(var.clone(), order)]);
            }
            let mut rows: Vec<Syntax> = Vec::new();
            for (at, x) in vars.iter().enumerate() {
                rows.push(if order == 1 {
                    partial(&[(x.clone(), 1)])?
                } else {
                    let mirrored = rows.iter().map(|row| Ok(entries(row)[at].clone()));
                    let fresh = vars[at..]
                        .iter()
                        .map(|y| partial(&[(x.clone(), 1), (y.clone(), 1)]));
                    Node::List(mirrored.chain(fresh).collect::<Result<_, Refusal>>()?).into()
                });
            }
            Ok(Node::List(rows).into())
        })?;
        let checked = checked.ok_or_else(|| {
            Refusal::Invalid("`expr` has no entries. Give an expression to differentiate.".into())
        })?;
        let conditions = domain::tidy(&conditions, &setting)?;
        Rewritten {
            shown: call.show(&answer)?,
            checked,
            conditions,
        }
        .answer(DifferentiateDetails {}, &setting, call)
    }
}

/// The derivative of `body` in each variable in turn, each to its order.
pub(crate) fn checked_derivative(
    body: &Syntax,
    steps: &[(Name, u32)],
    setting: &Setting,
    call: &Call,
) -> Result<Rewritten, Refusal> {
    let slope = differentiate(body, steps, &setting.context()?)?;
    check_derivative(body, steps, &slope, setting, call)
}

pub(super) fn check_derivative(
    body: &Syntax,
    steps: &[(Name, u32)],
    answer: &Syntax,
    setting: &Setting,
    call: &Call,
) -> Result<Rewritten, Refusal> {
    let shown = call.show(answer)?;
    let steps: Vec<_> = steps
        .iter()
        .filter(|(_, order)| *order > 0)
        .cloned()
        .collect();
    let written = steps
        .iter()
        .cloned()
        .fold(body.clone(), |body, (var, order)| {
            Node::Derivative { body, var, order }.into()
        });
    let written = at_bounds(&written, setting.field).unwrap_or(written);
    let checked = check::same_value(&written, &shown.syntax, setting)?
        .by("against automatic differentiation");
    let mut needed = Domain::of(body, setting)?;
    for (var, _) in &steps {
        needed.conditions.extend(smoothness(body, var));
    }
    let conditions = domain::tidy(
        &needed.beyond(&Domain::of(&shown.syntax, setting)?, setting)?,
        setting,
    )?;
    Ok(Rewritten {
        shown,
        checked,
        conditions,
    })
}

/// Conditions that keep `var` off every corner, jump and branch point of `body`.
fn smoothness(body: &Syntax, var: &Name) -> Vec<Syntax> {
    use Function::*;
    let mut found = Vec::new();
    let differ = |a: &Syntax, b: &Syntax| a.clone().compare(Relation::NotEqual, b.clone());
    let nonzero = |x: &Syntax| differ(x, &Syntax::integer(0));
    let fractional = |x: Syntax| Syntax::from(Node::Not(whole(x)));
    // An even power of `abs` has no corner.
    let is_even = |exponent: &Syntax| {
        rational_of(exponent).is_some_and(|by| (by / Rational::from(2)).denominator().is_one())
    };
    let rounded = rewrite(body, &mut |part| match part.node() {
        Node::Power(base, exponent)
            if matches!(base.node(), Node::Call(Abs, _)) && is_even(exponent) =>
        {
            base.children()[0].clone().pow(exponent.clone())
        }
        _ => part,
    });
    rounded.walk(|part| match part.node() {
        Node::Call(Abs | Sign | Heaviside | Arg | Sqrt | Cbrt | RealRoot, args) => {
            found.push(nonzero(&args[0]))
        }
        Node::Call(Floor | Ceiling | Trunc, args) => found.push(fractional(args[0].clone())),
        Node::Call(Round, args) => found.push(fractional(
            args[0].clone() + Syntax::integer(1) / Syntax::integer(2),
        )),
        Node::Call(Mod, args) => found.push(fractional(args[0].clone() / args[1].clone())),
        Node::Call(Asin | Acos, args) => {
            found.extend([1, -1].map(|end| differ(&args[0], &Syntax::integer(end))))
        }
        Node::Call(Acot, args) => found.push(nonzero(&args[0])),
        Node::Call(Atan2, args) => found.push(
            Node::Or(vec![
                nonzero(&args[0]),
                args[1]
                    .clone()
                    .compare(Relation::Greater, Syntax::integer(0)),
            ])
            .into(),
        ),
        Node::Call(Min | Max, args) if args.len() <= MOST_COMPARED => {
            found.extend((0..args.len()).flat_map(|at| {
                args[..at]
                    .iter()
                    .map(move |earlier| differ(earlier, &args[at]))
            }));
        }
        Node::Power(base, exponent)
            if rational_of(exponent)
                .is_some_and(|by| by.denominator() > &1u8.into() && by < 1.into()) =>
        {
            found.push(nonzero(base));
        }
        Node::Chain(..) => found.extend(
            part.children()
                .windows(2)
                .map(|sides| differ(sides[0], sides[1])),
        ),
        _ => {}
    });
    let free = body.variables();
    found.retain(|condition| condition.mentions(var) && condition.variables().is_subset(&free));
    found
}

/// The lengths of a list, from the innermost out; `None` if it is ragged.
fn dimensions(syntax: &Syntax) -> Option<Vec<usize>> {
    let Node::List(items) = syntax.node() else {
        return Some(Vec::new());
    };
    let mut shapes = items.iter().map(dimensions);
    let mut shape = shapes.next().unwrap_or(Some(Vec::new()))?;
    if shapes.any(|other| other.as_ref() != Some(&shape)) {
        return None;
    }
    shape.push(items.len());
    Some(shape)
}

/// An assumed `y = x^2` makes `y` a function of `x`.
fn with_definitions(input: &Syntax, vars: &[Name], assumptions: &[Syntax]) -> Syntax {
    let equations = assumptions
        .iter()
        .filter_map(crate::claim::shape::comparison);
    equations.fold(input.clone(), |input, (left, relation, value)| {
        match left.node() {
            Node::Variable(name)
                if relation == Relation::Equal
                    && !vars.contains(name)
                    && !value.mentions(name)
                    && vars.iter().any(|var| value.mentions(var)) =>
            {
                input.with(name, value)
            }
            _ => input,
        }
    })
}
