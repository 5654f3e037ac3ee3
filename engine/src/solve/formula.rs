//! Constraints as formulas in which every relation carries its own domain.

use veracas_parser::{Function, Node, NumberSet, Relation, Syntax};

use crate::{Context, Expr, Kind, Stop, domain, simplify};

/// Holds exactly where `syntax` has a value and is true. A bare expression means `= 0`.
pub(super) fn read(syntax: &Syntax, context: &Context) -> Result<Expr, Stop> {
    read_signed(syntax, true, context)
}

fn read_signed(syntax: &Syntax, wanted: bool, context: &Context) -> Result<Expr, Stop> {
    let each = |parts: &[Syntax]| {
        parts
            .iter()
            .map(|part| read_signed(part, wanted, context))
            .collect::<Result<Vec<_>, _>>()
    };
    let join = |all: bool, parts| {
        if all == wanted {
            Expr::and(parts)
        } else {
            Expr::or(parts)
        }
    };
    Ok(match syntax.node() {
        Node::And(parts) | Node::List(parts) | Node::Set(parts) | Node::Tuple(parts) => {
            join(true, each(parts)?)
        }
        Node::Or(parts) => join(false, each(parts)?),
        Node::Not(inner) => read_signed(inner, !wanted, context)?,
        Node::Implies(a, b) => join(false, each(&[Node::Not(a.clone()).into(), b.clone()])?),
        Node::Chain(_, links)
            if links
                .iter()
                .any(|(relation, _)| *relation == Relation::Approx) =>
        {
            return Err(Stop::unsupported(
                "an approximate equality has no exact solution set",
            ));
        }
        _ if syntax.any(|node| matches!(node, Node::PlusMinus(_))) => join(
            false,
            each(&[choose_sign(syntax, true), choose_sign(syntax, false)])?,
        ),
        Node::Chain(..) | Node::In(..) | Node::Boolean(_) | Node::Iff(..) | Node::Xor(_) => {
            let relation = Expr::from_syntax(syntax, context)?;
            let relation = if wanted {
                relation
            } else {
                relation.negation()
            };
            Expr::and([
                domain_of(syntax, context)?,
                without_infinity(&through_products(&relation, context)?),
            ])
        }
        _ => read_signed(
            &syntax.clone().compare(Relation::Equal, Syntax::integer(0)),
            wanted,
            context,
        )?,
    })
}

fn choose_sign(syntax: &Syntax, upper: bool) -> Syntax {
    match syntax.node() {
        Node::PlusMinus(inner) if upper => choose_sign(inner, upper),
        Node::PlusMinus(inner) => -choose_sign(inner, upper),
        _ => syntax.map(|child| choose_sign(child, upper)),
    }
}

/// Binomials with a small lower index, and quotients of factorials, as the polynomials that they are.
fn through_products(formula: &Expr, context: &Context) -> Result<Expr, Stop> {
    const MOST_FACTORS: i64 = 30;
    let is_factorial = |node: &Expr| matches!(node.as_unary(), Some((Function::Factorial | Function::Gamma, arg)) if !arg.is_constant());
    formula.try_transform(|node| match node.kind() {
        Kind::Call(Function::Binomial, args) => Ok(match args[1].as_i64() {
            Some(count @ 0..=MOST_FACTORS) => {
                (0..count).map(|k| (&args[0] - k) / (k + 1)).product()
            }
            _ => node.clone(),
        }),
        Kind::Mul(factors)
            if factors
                .iter()
                .filter(|factor| is_factorial(factor.base()))
                .count()
                > 1 =>
        {
            simplify(node, context)
        }
        _ => Ok(node.clone()),
    })
}

/// Every number lies between `-oo` and `oo`.
fn without_infinity(formula: &Expr) -> Expr {
    formula.transform(|node| match node.kind() {
        Kind::Compare(relation, left, right) => match (left.infinite_sign(), right.infinite_sign())
        {
            (None, None) => node.clone(),
            (a, b) => Expr::from(a.unwrap_or(0)).compare(*relation, b.unwrap_or(0)),
        },
        Kind::Member(value, NumberSet::Naturals) => Expr::and([
            value.member(NumberSet::Integers),
            value.compare(Relation::GreaterEqual, 0),
        ]),
        _ => node.clone(),
    })
}

pub(super) fn domain_of(syntax: &Syntax, context: &Context) -> Result<Expr, Stop> {
    let mut parts = Vec::new();
    for condition in domain::conditions(syntax, context.field) {
        parts.push(match Expr::from_syntax(&condition, context) {
            Err(Stop::Undefined(_)) => Expr::boolean(false),
            read => read?,
        });
    }
    Ok(Expr::and(parts))
}

pub(super) fn conjuncts(formula: &Expr) -> &[Expr] {
    match formula.kind() {
        Kind::And(parts) => parts,
        Kind::Boolean(true) => &[],
        _ => std::slice::from_ref(formula),
    }
}

/// `left - right`, of an equation.
pub(super) fn equation(formula: &Expr) -> Option<Expr> {
    match formula.kind() {
        Kind::Compare(Relation::Equal, left, right) => Some(left - right),
        _ => None,
    }
}

/// `left - right` of every relation in it, those inside piecewise expressions too.
pub(super) fn differences(formula: &Expr) -> Vec<Expr> {
    let relations = formula.find_all(|node| matches!(node.kind(), Kind::Compare(..)));
    relations
        .iter()
        .map(|relation| relation.children()[0] - relation.children()[1])
        .collect()
}

/// Formulas whose union it is, split far enough for each to show its equations.
pub(super) fn alternatives(formula: &Expr) -> Result<Vec<Expr>, Stop> {
    const MOST: usize = 256;
    fn pins(formula: &Expr) -> bool {
        match formula.kind() {
            Kind::And(parts) | Kind::Or(parts) => parts.iter().any(pins),
            _ => equation(formula).is_some(),
        }
    }
    let mut found = vec![Expr::boolean(true)];
    for part in conjuncts(formula) {
        let ways = match part.kind() {
            Kind::Or(ways) if pins(part) => ways
                .iter()
                .map(alternatives)
                .collect::<Result<Vec<_>, _>>()?
                .concat(),
            _ => vec![part.clone()],
        };
        if found.len() * ways.len() > MOST {
            return Err(Stop::unsupported(
                "the constraints have too many alternatives",
            ));
        }
        found = found
            .iter()
            .flat_map(|all| {
                ways.iter()
                    .map(move |way| Expr::and([all.clone(), way.clone()]))
            })
            .collect();
    }
    Ok(found)
}

/// With `tan`, `cot`, `sec` and `csc` as quotients, so that their poles show.
pub(super) fn through_sine_and_cosine(expr: &Expr) -> Expr {
    expr.transform(|node| {
        let Some((function, arg)) = node.as_unary() else {
            return node.clone();
        };
        let (sin, cos) = (|| arg.apply(Function::Sin), || arg.apply(Function::Cos));
        match function {
            Function::Tan => sin() / cos(),
            Function::Cot => cos() / sin(),
            Function::Sec => cos().recip(),
            Function::Csc => sin().recip(),
            _ => node.clone(),
        }
    })
}
