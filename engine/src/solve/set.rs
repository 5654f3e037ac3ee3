//! Sets of real numbers that are finite unions of points and intervals.

use veracas_numeric::Field;
use veracas_parser::{Name, Node, Relation, Syntax};

use super::chart::{Chart, chart};
use super::formula::{conjuncts, read};
use super::oracle::Oracle;
use super::sample::assumptions;
use crate::{Context, Expr, Stop};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    pub value: Expr,
    pub closed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Point(Expr),
    /// A missing end is infinite.
    Interval {
        low: Option<End>,
        high: Option<End>,
    },
}

#[derive(Clone, Debug)]
pub struct RealSet {
    /// Ascending, and no two can be joined.
    pub pieces: Vec<Piece>,
    /// False if some value was taken to be zero on the evidence of hundreds of digits, or of samples.
    pub proved: bool,
}

/// The real values of `var` at which `formula` has a real value and is true, and the assumed
/// relations on `var` hold. Other variables must have assumptions enough to fix the order of the ends.
pub fn real_set(formula: &Syntax, var: &Name, context: &Context) -> Result<RealSet, Stop> {
    let oracle = Oracle::new(context.over(Field::Real).forgetting(var), 0, true);
    let assumed = assumptions(context)
        .into_iter()
        .filter(|condition| condition.contains(var));
    let formula = Expr::and(assumed.chain([read(formula, &oracle.context)?]));
    let pieces = pieces(&formula, var, &oracle)?;
    if pieces
        .iter()
        .flat_map(Piece::values)
        .any(|value| oracle.approximate(value) != *value)
    {
        return Err(Stop::unsupported(
            "an end of the solution set has no closed form",
        ));
    }
    Ok(RealSet {
        pieces,
        proved: oracle.all_proved(),
    })
}

pub(super) fn pieces(formula: &Expr, var: &Name, oracle: &Oracle) -> Result<Vec<Piece>, Stop> {
    if formula.has_i() {
        return Err(Stop::unsupported("a sign chart needs real expressions"));
    }
    match chart(formula, var, oracle)? {
        Chart::Pieces(pieces) => Ok(pieces),
        Chart::DependsOn(gap) => Err(Stop::unsupported(format!(
            "the solution set depends on the sign of `{gap}`"
        ))),
    }
}

impl RealSet {
    /// As relations on `var` joined by `and` and `or`.
    pub fn to_syntax(&self, var: &Name) -> Syntax {
        ways_to_syntax(&ways(&self.pieces, var))
    }
}

impl Piece {
    /// The point, or the finite ends.
    pub fn values(&self) -> Vec<&Expr> {
        match self {
            Self::Point(value) => vec![value],
            Self::Interval { low, high } => low.iter().chain(high).map(|end| &end.value).collect(),
        }
    }

    pub(super) fn as_point(&self) -> Option<&Expr> {
        match self {
            Self::Point(value) => Some(value),
            Self::Interval { .. } => None,
        }
    }

    pub(super) fn shifted(&self, step: &Expr) -> Self {
        let end = |end: &Option<End>| {
            end.as_ref().map(|end| End {
                value: &end.value + step,
                closed: end.closed,
            })
        };
        match self {
            Self::Point(value) => Self::Point(value + step),
            Self::Interval { low, high } => Self::Interval {
                low: end(low),
                high: end(high),
            },
        }
    }
}

/// A union of intersections of conditions, in the order in which they are shown.
pub(super) type Ways = Vec<Vec<Expr>>;

pub(super) fn ways(pieces: &[Piece], var: &Name) -> Ways {
    let x = Expr::from(var);
    let bound =
        |end: &End, strict, weak| x.compare(if end.closed { weak } else { strict }, &end.value);
    let mut found: Ways = Vec::new();
    let mut last_end: Option<&End> = None;
    for piece in pieces {
        match piece {
            Piece::Point(value) => found.push(vec![x.compare(Relation::Equal, value)]),
            Piece::Interval { low, high } => {
                // Intervals that meet at a missing point read better as one, with a hole.
                match (found.last_mut(), low) {
                    (Some(way), Some(low)) if last_end == Some(low) => {
                        way.pop();
                        way.push(x.compare(Relation::NotEqual, &low.value));
                    }
                    _ => found.push(
                        low.iter()
                            .map(|low| bound(low, Relation::Greater, Relation::GreaterEqual))
                            .collect(),
                    ),
                }
                if let Some(way) = found.last_mut() {
                    way.extend(
                        high.iter()
                            .map(|high| bound(high, Relation::Less, Relation::LessEqual)),
                    );
                }
                last_end = high.as_ref();
            }
        }
    }
    found
}

pub(super) fn ways_to_formula(ways: &Ways) -> Expr {
    Expr::or(ways.iter().map(|way| Expr::and(way.iter().cloned())))
}

pub(super) fn ways_to_syntax(ways: &Ways) -> Syntax {
    let join = |mut parts: Vec<Syntax>, all: bool| match parts.len() {
        0 | 1 => parts.pop().unwrap_or_else(|| Node::Boolean(all).into()),
        _ if all => Node::And(parts).into(),
        _ => Node::Or(parts).into(),
    };
    join(
        ways.iter()
            .map(|way| {
                join(
                    way.iter()
                        .flat_map(conjuncts)
                        .map(Expr::to_syntax)
                        .collect(),
                    true,
                )
            })
            .collect(),
        false,
    )
}
