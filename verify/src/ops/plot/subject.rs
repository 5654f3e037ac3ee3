//! What is to be drawn: the kind, the variables and the expressions, from the input as it was given.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use veracas_parser::{Function, Name, Node, NumberSet, Relation, Syntax};

use super::PlotKind;
use crate::answer::Refusal;
use crate::call::variable;
use crate::claim::shape::{
    all, comparison, fresh_variable, holds_plus_minus, is_formula, is_scalar, with_signs,
};
use crate::setting::Setting;
use crate::text::brief;
use crate::unfold::unfold;

pub(super) struct Subject {
    pub kind: PlotKind,
    /// For the legend: one for each series.
    pub written: Vec<Syntax>,
    pub vars: [Name; 2],
    /// The values that `assume` gives.
    pub parameters: BTreeMap<Name, Syntax>,
    pub shapes: Shapes,
}

/// With the parameters put in, and no value where an assumption fails.
pub(super) enum Shapes {
    Curves(Vec<Syntax>),
    Sequences(Vec<Syntax>),
    Errors(Syntax, Vec<Syntax>),
    Pairs(Vec<[Syntax; 2]>),
    Formulas(Vec<Syntax>),
    Surfaces(Vec<Syntax>),
}

impl Subject {
    pub fn of(
        given: &[Syntax],
        kind: Option<PlotKind>,
        var: Option<&str>,
        setting: &Setting,
    ) -> Result<Self, Refusal> {
        let var = var.map(|text| variable("var", text)).transpose()?;
        let (parameters, conditions) = parameters(&setting.assumptions, var.as_ref());
        let written = series(given, kind);
        let exprs = written
            .iter()
            .map(|expr| Ok(unfold(expr, setting.budget)?.substitute(&parameters)))
            .collect::<Result<Vec<_>, Refusal>>()?;
        let kind = kind.unwrap_or_else(|| kind_of(&exprs, var.as_ref()));
        let upright = exprs.iter().find_map(|expr| match graph(expr)?.0.node() {
            Node::Variable(name) if matches!(kind, PlotKind::Curve | PlotKind::Error) => {
                Some(name.clone())
            }
            _ => None,
        });
        let exprs: Vec<Syntax> = match kind {
            PlotKind::Implicit => exprs,
            _ => exprs.iter().map(|expr| body(expr).clone()).collect(),
        };
        let vars = vars(&exprs, kind, var, upright)?;
        let used = &vars[..if matches!(kind, PlotKind::Implicit | PlotKind::Surface) {
            2
        } else {
            1
        }];
        let conditions: Vec<Syntax> = conditions
            .into_iter()
            .filter(|condition| condition.variables().iter().all(|name| used.contains(name)))
            .collect();
        Ok(Self {
            shapes: shapes(&exprs, kind, &vars, conditions)?,
            kind,
            written,
            vars,
            parameters,
        })
    }

    pub fn usual_range(&self, is_log: bool) -> [f64; 2] {
        match self.shapes {
            Shapes::Sequences(_) => [is_log.into(), 20.0],
            _ if is_log => [0.01, 100.0],
            Shapes::Curves(_) => [-10.0, 10.0],
            Shapes::Errors(..) => [-1.0, 1.0],
            Shapes::Pairs(_) => [0.0, TAU],
            Shapes::Formulas(_) | Shapes::Surfaces(_) => [-5.0, 5.0],
        }
    }
}

/// The assumptions that give a name its value, and the others with those values put in.
fn parameters(assumptions: &[Syntax], var: Option<&Name>) -> (BTreeMap<Name, Syntax>, Vec<Syntax>) {
    let mut values: BTreeMap<Name, Syntax> = BTreeMap::new();
    let mut others = Vec::new();
    for assumption in assumptions {
        let assumption = assumption.substitute(&values);
        match comparison(&assumption).map(|(left, relation, right)| (left.node(), relation, right))
        {
            Some((Node::Variable(name), Relation::Equal, value))
                if Some(name) != var && !value.mentions(name) =>
            {
                values
                    .values_mut()
                    .for_each(|earlier| *earlier = earlier.with(name, value));
                values.insert(name.clone(), value.clone());
            }
            _ => others.push(assumption),
        }
    }
    let others = others
        .iter()
        .map(|other| other.substitute(&values))
        .collect();
    (values, others)
}

/// One entry for each curve: lists are opened, `±` is both its signs, and loose coordinates are paired.
fn series(given: &[Syntax], kind: Option<PlotKind>) -> Vec<Syntax> {
    let is_parametric = kind == Some(PlotKind::Parametric);
    let mut entries: Vec<Syntax> = given
        .iter()
        .flat_map(|entry| match entry.node() {
            Node::List(items) if !items.is_empty() => items.clone(),
            _ => vec![entry.clone()],
        })
        .collect();
    if is_parametric
        && entries.len().is_multiple_of(2)
        && entries.iter().all(|entry| is_scalar(body(entry)))
    {
        let paired = |two: &[Syntax]| Node::Tuple(two.iter().map(body).cloned().collect()).into();
        entries = entries.chunks(2).map(paired).collect();
    }
    let signed = |entry: Syntax| match holds_plus_minus(&entry) {
        true => vec![with_signs(&entry, true), with_signs(&entry, false)],
        false => vec![entry],
    };
    entries.into_iter().flat_map(signed).collect()
}

/// The two sides of `y = ...` or `f(x) = ...`.
fn graph(expr: &Syntax) -> Option<(&Syntax, &Syntax)> {
    let (left, Relation::Equal, right) = comparison(expr)? else {
        return None;
    };
    match left.node() {
        Node::Variable(name) if !right.mentions(name) => Some((left, right)),
        Node::Unknown { .. } => Some((left, right)),
        _ => None,
    }
}

fn body(expr: &Syntax) -> &Syntax {
    graph(expr).map_or(expr, |(_, right)| right)
}

fn variables<'a>(exprs: impl IntoIterator<Item = &'a Syntax>) -> BTreeSet<Name> {
    exprs.into_iter().flat_map(Syntax::variables).collect()
}

fn kind_of(exprs: &[Syntax], var: Option<&Name>) -> PlotKind {
    let gives = |expr: &Syntax, name: &str| {
        graph(expr).is_some_and(|(left, _)| *left == Syntax::variable(name))
    };
    let names = variables(exprs.iter().map(body));
    let is_plane =
        |expr: &Syntax| is_formula(body(expr)) || gives(expr, "x") && !names.contains("t");
    if exprs
        .iter()
        .any(|expr| matches!(body(expr).node(), Node::Tuple(_)))
    {
        PlotKind::Parametric
    } else if exprs.iter().any(is_plane) {
        PlotKind::Implicit
    } else if names.contains("theta") && exprs.iter().all(|expr| gives(expr, "r")) {
        PlotKind::Polar
    } else if names.len() == 2
        && (var.is_none() && !exprs.iter().any(|expr| gives(expr, "y")) || names.contains("y"))
    {
        PlotKind::Surface
    } else {
        PlotKind::Curve
    }
}

/// `upright` is the name of the y axis, if the input gives one.
fn vars(
    exprs: &[Syntax],
    kind: PlotKind,
    var: Option<Name>,
    upright: Option<Name>,
) -> Result<[Name; 2], Refusal> {
    let is_plane = matches!(kind, PlotKind::Implicit | PlotKind::Surface);
    let mut names = variables(exprs);
    let usual = ["x", "t", "theta"]
        .into_iter()
        .find(|name| names.contains(*name));
    let first = var.or(usual.map(Name::from)).unwrap_or_else(|| {
        let other = names.iter().find(|name| !is_plane || &***name != "y");
        other.cloned().unwrap_or("x".into())
    });
    names.remove(&first);
    let second = if is_plane {
        names.take("y").or_else(|| names.pop_first())
    } else {
        upright.filter(|name| *name != first)
    };
    if let Some(loose) = names.first() {
        return Err(Refusal::Invalid(format!(
            "`{loose}` has no value. Give it one in `assume`, such as `{loose} = 1`, or name the variable in `var`."
        )));
    }
    let second = second.unwrap_or_else(|| fresh_variable("y", &[&Syntax::variable(first.clone())]));
    Ok([first, second])
}

fn shapes(
    exprs: &[Syntax],
    kind: PlotKind,
    vars: &[Name; 2],
    conditions: Vec<Syntax>,
) -> Result<Shapes, Refusal> {
    let is_whole = |condition: &Syntax| {
        matches!(condition.node(), Node::In(element, set) if *element == Syntax::variable(vars[0].clone())
            && matches!(set.node(), Node::NumberSet(NumberSet::Integers | NumberSet::Naturals)))
    };
    let is_sequence = conditions.iter().any(is_whole);
    if is_sequence && kind != PlotKind::Curve {
        return Err(Refusal::Invalid(format!(
            "Only the kind `curve` can be drawn at the integers. Leave out the assumption that `{}` is one.",
            vars[0]
        )));
    }
    let within = (!conditions.is_empty()).then(|| all(conditions));
    let number = |expr: &Syntax| {
        if !is_scalar(expr) {
            return Err(Refusal::Invalid(format!(
                "`{}` is not one number at each point, as this `kind` needs. Leave out `kind`, or give each function as an entry of `exprs`.",
                brief(expr)
            )));
        }
        Ok(within.as_ref().map_or(expr.clone(), |within| {
            Node::Piecewise(vec![(expr.clone(), within.clone())]).into()
        }))
    };
    let numbers = || exprs.iter().map(number).collect::<Result<Vec<_>, _>>();
    let pair = |expr: &Syntax| match expr.node() {
        Node::Tuple(items) | Node::List(items) if items.len() == 2 => {
            Ok([number(&items[0])?, number(&items[1])?])
        }
        _ => Err(Refusal::Invalid(format!(
            "A parametric curve is a pair such as `(cos(t), sin(t))`, and `{}` is not.",
            brief(expr)
        ))),
    };
    let [across, up] = vars.clone().map(Syntax::variable);
    let polar = |radius: Syntax| {
        [Function::Cos, Function::Sin]
            .map(|wave| radius.clone() * Syntax::call(wave, [across.clone()]))
    };
    // Beside an equation, a function of the first variable is its graph.
    let has_formula = exprs.iter().any(is_formula);
    let formula = |expr: &Syntax| {
        let equation = |left: &Syntax, right: &Syntax| {
            Ok(number(left)?.compare(Relation::Equal, right.clone()))
        };
        match comparison(expr) {
            Some((left, Relation::Equal, right)) if is_scalar(right) => equation(left, right),
            _ if is_formula(expr) => Ok(all([expr.clone()]
                .into_iter()
                .chain(within.clone())
                .collect())),
            _ if has_formula && !expr.mentions(&vars[1]) => equation(expr, &up),
            _ => equation(expr, &Syntax::integer(0)),
        }
    };
    Ok(match kind {
        PlotKind::Curve | PlotKind::Formula if is_sequence => Shapes::Sequences(numbers()?),
        PlotKind::Curve | PlotKind::Formula => Shapes::Curves(numbers()?),
        PlotKind::Surface => Shapes::Surfaces(numbers()?),
        PlotKind::Parametric => Shapes::Pairs(exprs.iter().map(pair).collect::<Result<_, _>>()?),
        PlotKind::Polar => Shapes::Pairs(numbers()?.into_iter().map(polar).collect()),
        PlotKind::Implicit => {
            Shapes::Formulas(exprs.iter().map(formula).collect::<Result<_, Refusal>>()?)
        }
        PlotKind::Error => match numbers()?.split_first() {
            Some((exact, approximations @ [_, ..])) => {
                Shapes::Errors(exact.clone(), approximations.into())
            }
            _ => {
                return Err(Refusal::Invalid(
                    "The kind `error` needs the function and then its approximations in `exprs`, such as [\"sin(x)\", \"x - x^3/6\"].".into(),
                ));
            }
        },
    })
}
