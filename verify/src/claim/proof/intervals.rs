//! Inequalities in one variable, by subdivision in ball arithmetic.
//!
//! Where a ball cannot show a sign, as beside a point of equality, a derivative may: a monotone
//! function has the sign of its end. On a tail the engine's bounds take the place of the ball.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use veracas_engine::domain::conditions;
use veracas_engine::{Context, Expr};
use veracas_numeric::{Ball, Effort, Exhausted, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Constant, Function, Name, Node, Relation, Syntax};

use super::Proof;
use crate::answer::Refusal;
use crate::claim::algebra::{self, attempt};
use crate::claim::logic::{Atom, Atoms, Logic, admits};
use crate::claim::point::{Coordinate, exactly, float, fraction, guesses, simplest_between};
use crate::claim::probe::{Depth, Finding, Probe};
use crate::claim::problem::{Kind, Problem};
use crate::claim::roots::Formulas;
use crate::claim::shape::all;

const MOST_PIECES: usize = 500;
const MOST_ORDER: usize = 7;
/// A tail that the bounds cannot settle by here is given up.
const FARTHEST: f64 = 1e9;
const EFFORT: Effort = Effort {
    bits: 96,
    exactness: false,
};

/// An open interval. `None` is infinite.
type Piece = [Option<Coordinate>; 2];

pub(super) fn prove(problem: &Problem, goal: &Syntax, facts: &[Syntax]) -> Result<Proof, Refusal> {
    let [variable] = problem.variables.as_slice() else {
        return Ok(Proof::Missing);
    };
    if problem.field != Field::Real
        || variable.kind == Kind::Complex
        || problem.trees().any(|tree| tree.any(may_jump))
    {
        return Ok(Proof::Missing);
    }
    let probe = Probe::new(problem)?;
    let Some(context) = attempt(problem.setting().context())?.filter(|_| probe.cost <= 600) else {
        return Ok(Proof::Missing);
    };
    let mut atoms = Atoms::default();
    let (goal, facts) = (atoms.read(goal), atoms.read(&all(facts.to_vec())));
    let mut functions = Vec::new();
    let mut cuts: Vec<Coordinate> = Vec::new();
    for atom in &atoms.list {
        let Atom::Compare { difference, .. } = atom else {
            return Ok(Proof::Missing);
        };
        cuts.extend(
            Formulas::default()
                .roots(difference, &[0.into()], 0, problem)?
                .into_iter()
                .filter(|cut| cut.approx().is_finite())
                .take(16),
        );
        functions.push(Curve::new(difference, &variable.name, problem));
    }
    cuts.sort_by(|a, b| {
        a.approx()
            .total_cmp(&b.approx())
            .then(a.complexity().cmp(&b.complexity()))
    });
    // Dropping a cut is safe: it only leaves the subdivision more to do.
    cuts.dedup_by(|later, first| later.approx() - first.approx() <= 1e-11 * first.approx().abs());
    // A whole variable's facts say nothing of the reals between, where monotonicity is argued.
    let context = context.forgetting(&variable.name);
    Prover {
        probe: &probe,
        goal,
        facts,
        functions,
        context,
        has_pi: problem.trees().any(|tree| tree.any(turns)),
    }
    .subdivide(cuts)
}

/// All that is left is continuous wherever it is defined.
pub(crate) fn may_jump(node: &Node) -> bool {
    use Function as F;
    match node {
        Node::Call(function, _) => matches!(
            function,
            F::Sign
                | F::Heaviside
                | F::Floor
                | F::Ceiling
                | F::Trunc
                | F::Round
                | F::Mod
                | F::Gcd
                | F::Lcm
                | F::Arg
                | F::Atan2
                | F::Acot
        ),
        Node::Power(base, exponent) => {
            *base == Syntax::integer(0) && !exponent.variables().is_empty()
        }
        Node::Piecewise(_)
        | Node::Unknown { .. }
        | Node::Iterated { .. }
        | Node::Integral { .. }
        | Node::Derivative { .. } => true,
        _ => false,
    }
}

fn turns(node: &Node) -> bool {
    matches!(
        node,
        Node::Constant(Constant::Pi) | Node::Call(Function::Sin | Function::Cos | Function::Tan, _)
    )
}

struct Prover<'r, 'p, 'a> {
    probe: &'r Probe<'p, 'a>,
    goal: Logic,
    facts: Logic,
    /// The difference of each atom.
    functions: Vec<Curve<'p, 'a>>,
    context: Context<'a>,
    has_pi: bool,
}

impl Prover<'_, '_, '_> {
    fn subdivide(&self, mut points: Vec<Coordinate>) -> Result<Proof, Refusal> {
        let ends: Vec<Option<Coordinate>> = [None]
            .into_iter()
            .chain(points.iter().cloned().map(Some))
            .chain([None])
            .collect();
        let mut pieces: std::collections::VecDeque<Piece> = ends
            .windows(2)
            .map(|pair| [pair[0].clone(), pair[1].clone()])
            .collect();
        for _ in 0..MOST_PIECES {
            for point in points.drain(..).map(|at| vec![at]) {
                match self.probe.at(&point, Depth::Certain)? {
                    Finding::Holds | Finding::Outside | Finding::Undefined | Finding::NotReal => {}
                    Finding::Fails { .. } if self.probe.problem.variables[0].admits(&point[0]) => {
                        return Ok(Proof::Broken(point));
                    }
                    _ => return Ok(Proof::Missing),
                }
            }
            let Some(piece) = pieces.pop_front() else {
                return Ok(Proof::Found(
                    "subdivision in ball arithmetic, with monotonicity",
                ));
            };
            if !self.settles(&piece)? {
                let Some(middle) = self.middle(&piece) else {
                    break;
                };
                let [low, high] = piece;
                pieces.extend([[low, Some(middle.clone())], [Some(middle.clone()), high]]);
                points.push(middle);
            }
        }
        Ok(Proof::Missing)
    }

    fn settles(&self, piece: &Piece) -> Result<bool, Exhausted> {
        let var = Syntax::variable(self.probe.problem.variables[0].name.clone());
        let mut inside = self.context.clone();
        for (end, relation) in piece.iter().zip([Relation::Greater, Relation::Less]) {
            if let Some(end) = end {
                attempt(inside.assume(&var.clone().compare(relation, end.syntax())))?;
            }
        }
        let signs = RefCell::new(BTreeMap::new());
        let truth = |atom: usize, relation: Relation| {
            let sign = *signs.borrow_mut().entry(atom).or_insert_with(|| {
                self.functions[atom]
                    .sign_inside(0, piece, &inside)
                    .ok()
                    .flatten()
            });
            sign.map(|sign| admits(relation, sign))
        };
        let is_settled =
            self.facts.truth(&truth) == Some(false) || self.goal.truth(&truth) == Some(true);
        self.context.budget.poll()?;
        Ok(is_settled)
    }

    /// A simple point well inside, since equality is usually at one.
    fn middle(&self, piece: &Piece) -> Option<Coordinate> {
        let outward = |end: &Coordinate, side: f64| {
            Some(end.approx() + side * (1.0 + end.approx().abs()))
                .filter(|far| far.abs() < FARTHEST)
                .and_then(|far| exactly(far.round()))
                .map(Coordinate::Rational)
        };
        match piece {
            [None, None] => Some(0.into()),
            [Some(low), None] => outward(low, 1.0),
            [None, Some(high)] => outward(high, -1.0),
            [Some(low), Some(high)] => {
                let (low, high) = (low.bounds()?.1, high.bounds()?.0);
                let (width, centre) = (float(&(&high - &low)), float(&(&high + &low)) / 2.0);
                if width < 1e-10 * centre.abs().max(1e-3) {
                    return None;
                }
                let margin = (&high - &low) * fraction(1, 4);
                let rational =
                    Coordinate::Rational(simplest_between(&(low + &margin), &(high - margin)));
                let is_angle = |guess: &Coordinate| {
                    self.has_pi
                        && matches!(guess, Coordinate::PiTimes(turns) if (turns * Rational::from(12)).is_int())
                };
                Some(
                    guesses(centre, width / 4.0)
                        .into_iter()
                        .find(is_angle)
                        .filter(|_| rational.complexity() > 2)
                        .unwrap_or(rational),
                )
            }
        }
    }
}

/// A function and its derivatives, each made when it is first needed.
struct Curve<'p, 'a> {
    function: Syntax,
    var: Name,
    problem: &'p Problem<'a>,
    orders: RefCell<BTreeMap<usize, Option<std::rc::Rc<Order>>>>,
}

struct Order {
    syntax: Syntax,
    tape: Tape,
    expr: Option<Expr>,
}

impl<'p, 'a> Curve<'p, 'a> {
    fn new(function: &Syntax, var: &Name, problem: &'p Problem<'a>) -> Self {
        Self {
            function: function.clone(),
            var: var.clone(),
            problem,
            orders: RefCell::default(),
        }
    }

    fn order(&self, order: usize) -> Option<std::rc::Rc<Order>> {
        let make = || {
            let syntax = if order == 0 {
                self.function.clone()
            } else {
                Node::Derivative {
                    body: self.function.clone(),
                    var: self.var.clone(),
                    order: order as u32,
                }
                .into()
            };
            let tape = Tape::compile(
                std::slice::from_ref(&syntax),
                std::slice::from_ref(&self.var),
                self.problem.budget,
            )
            .ok()?;
            let expr = (tape.size() < 200)
                .then(|| {
                    Expr::from_syntax(&syntax, &Context::new(self.problem.budget, Field::Real)).ok()
                })
                .flatten();
            (tape.size() < 3000).then(|| Order { syntax, tape, expr }.into())
        };
        self.orders
            .borrow_mut()
            .entry(order)
            .or_insert_with(make)
            .clone()
    }

    fn value(&self, order: &Order, at: Option<Value>) -> Result<Option<Value>, Exhausted> {
        let Some(at) = at else { return Ok(None) };
        Ok(
            match order
                .tape
                .evaluate(&[at], Field::Real, EFFORT, self.problem.budget)?
                .outcomes
                .pop()
            {
                Some(Outcome::Number(value)) => Some(value),
                _ => None,
            },
        )
    }

    /// The one sign, never zero, that this derivative has wherever it is defined in the piece.
    fn sign_inside(
        &self,
        rank: usize,
        piece: &Piece,
        inside: &Context,
    ) -> Result<Option<Ordering>, Exhausted> {
        let Some(order) = self.order(rank) else {
            return Ok(None);
        };
        let hull = match piece {
            [Some(low), Some(high)] => {
                low.bounds()
                    .zip(high.bounds())
                    .and_then(|((low, _), (_, high))| {
                        Value::from_ball(Ball::between(&low, &high, EFFORT.bits).into())
                    })
            }
            _ => None,
        };
        let enclosure = self.value(&order, hull)?;
        // A derivative tells of the function only if it exists throughout.
        if enclosure.is_none() && rank > 0 && !self.is_defined(&order, inside)? {
            return Ok(None);
        }
        if let Some(sign) = enclosure
            .as_ref()
            .and_then(Value::sign)
            .filter(|sign| sign.is_ne())
        {
            return Ok(Some(sign));
        }
        if enclosure.is_none()
            && let Some(expr) = &order.expr
        {
            let signs = inside.signs(expr);
            if signs.is_positive() != signs.is_negative() {
                return Ok(Some(if signs.is_positive() {
                    Ordering::Greater
                } else {
                    Ordering::Less
                }));
            }
        }
        let [low, high] = [
            self.sign_at(&order, &piece[0])?,
            self.sign_at(&order, &piece[1])?,
        ];
        let has_crossing = low
            .zip(high)
            .is_some_and(|(low, high)| low.is_ne() && low == high.reverse());
        let touches = [low, high].contains(&Some(Ordering::Equal)) || enclosure.is_none();
        if has_crossing || rank >= if touches { MOST_ORDER } else { 2 } || low.or(high).is_none() {
            return Ok(None);
        }
        let Some(slope) = self.sign_inside(rank + 1, piece, inside)? else {
            return Ok(None);
        };
        Ok(match (low, high) {
            (Some(low), _) if low != slope.reverse() => Some(slope),
            (_, Some(high)) if high != slope => Some(slope.reverse()),
            _ => None,
        })
    }

    fn is_defined(&self, order: &Order, inside: &Context) -> Result<bool, Exhausted> {
        // `conditions` is complete for elementary functions only.
        let is_special = |node: &Node| {
            matches!(node, Node::Call(function, _) if *function > Function::Abs)
                || matches!(node, Node::Power(base, exponent) if !exponent.variables().is_empty() && !base.variables().is_empty())
        };
        if self.function.any(is_special) {
            return Ok(false);
        }
        for condition in conditions(&order.syntax, Field::Real) {
            if attempt(Expr::from_syntax(&condition, inside))?
                .and_then(|condition| inside.decide(&condition))
                != Some(true)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn sign_at(
        &self,
        order: &Order,
        end: &Option<Coordinate>,
    ) -> Result<Option<Ordering>, Exhausted> {
        let Some(end) = end else { return Ok(None) };
        let Some(value) = self.value(order, end.value(EFFORT, self.problem.budget)?)? else {
            return Ok(None);
        };
        if value.sign().is_some() {
            return Ok(value.sign());
        }
        let at = BTreeMap::from([(self.var.clone(), end.syntax())]);
        Ok(
            algebra::is_zero_at(&order.syntax, &at, Field::Real, self.problem.budget)?
                .then_some(Ordering::Equal),
        )
    }
}
