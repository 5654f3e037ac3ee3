//! The tree of the input as written. Nothing in it is simplified, so `x/x` keeps its denominator.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::{Composite, Function};

/// The name of a variable or an unknown function, in its canonical spelling.
pub type Name = Arc<str>;

/// A range of bytes in the caller's text. Trees built by code have the empty span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// A node and its place in the text. Cheap to clone; equality and hashing ignore spans.
#[derive(Clone, Debug)]
pub struct Syntax {
    node: Arc<Hashed>,
    pub span: Span,
}

/// The hash is kept, so that hashing a tree with shared subterms does not unfold it.
#[derive(Debug, PartialEq)]
struct Hashed {
    hash: u64,
    node: Node,
}

/// An unsigned decimal literal, worth exactly `digits * 10^exponent`.
///
/// Trailing zeros are kept as written: `2.50` is `250e-2`, and `≈` goes by that.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    /// ASCII digits, with no leading zero unless the value is 0.
    pub digits: String,
    pub exponent: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Constant {
    Pi,
    E,
    I,
    EulerGamma,
    Catalan,
    Infinity,
}

/// One operand of a product: it multiplies, or it divides.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Factor {
    pub value: Syntax,
    pub divides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Approx,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum NumberSet {
    /// From 0.
    Naturals,
    Integers,
    Rationals,
    Reals,
    Complexes,
}

/// The side from which a limit is approached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Both,
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(Number),
    Constant(Constant),
    Boolean(bool),
    Variable(Name),
    /// Two or more terms. A subtracted term is a `Negate`.
    Sum(Vec<Syntax>),
    /// Two or more factors, in the order written. The first never divides.
    Product(Vec<Factor>),
    Negate(Syntax),
    /// `±a`; `∓a` is its `Negate`. All the signs of one expression are chosen together.
    PlusMinus(Syntax),
    /// The principal power.
    Power(Syntax, Syntax),
    /// A known function of numbers, with a valid count of arguments.
    Call(Function, Vec<Syntax>),
    /// A known function of lists, matrices or distributions.
    Composite(Composite, Vec<Syntax>),
    /// An unknown function, or its derivative: `f(x, y)`, `f''(x)`. A bare `y'` has no arguments.
    Unknown {
        name: Name,
        primes: u32,
        args: Vec<Syntax>,
    },
    /// `(value, condition)` pairs. The first condition that holds chooses; if none does, no value.
    Piecewise(Vec<(Syntax, Syntax)>),
    /// `var` stays free: this is the derivative at `var`.
    Derivative {
        body: Syntax,
        var: Name,
        order: u32,
    },
    /// Binds `var` if it has bounds.
    Integral {
        body: Syntax,
        var: Name,
        bounds: Option<(Syntax, Syntax)>,
    },
    Limit {
        body: Syntax,
        var: Name,
        to: Syntax,
        side: Side,
    },
    /// `sum(body, var, from, to)`, or `product(...)`.
    Iterated {
        body: Syntax,
        var: Name,
        from: Syntax,
        to: Syntax,
        product: bool,
    },
    /// Counted from 0: real roots first, ascending, then by real and imaginary part.
    RootOf {
        polynomial: Syntax,
        var: Name,
        index: u32,
    },
    RootSum {
        polynomial: Syntax,
        var: Name,
        body: Syntax,
    },
    /// `a < b <= c`: the first operand, then one or more links.
    Chain(Syntax, Vec<(Relation, Syntax)>),
    /// `element in set`.
    In(Syntax, Syntax),
    Not(Syntax),
    And(Vec<Syntax>),
    Or(Vec<Syntax>),
    Xor(Vec<Syntax>),
    Implies(Syntax, Syntax),
    Iff(Syntax, Syntax),
    /// `[a, b]`, or a bare `a, b`. A matrix is a list of lists of one length.
    List(Vec<Syntax>),
    Tuple(Vec<Syntax>),
    Set(Vec<Syntax>),
    Interval {
        low: Syntax,
        high: Syntax,
        low_closed: bool,
        high_closed: bool,
    },
    Union(Vec<Syntax>),
    Intersection(Vec<Syntax>),
    /// The first set without the second.
    Without(Syntax, Syntax),
    NumberSet(NumberSet),
}

impl PartialEq for Syntax {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.node, &other.node) || self.node == other.node
    }
}

impl Eq for Syntax {}

impl Hash for Syntax {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.node.hash);
    }
}

impl From<Node> for Syntax {
    fn from(node: Node) -> Self {
        Self::new(node, Span::default())
    }
}

impl Syntax {
    pub fn new(node: Node, span: Span) -> Self {
        let hash = FxBuildHasher.hash_one(&node);
        Self {
            node: Arc::new(Hashed { hash, node }),
            span,
        }
    }

    pub fn node(&self) -> &Node {
        &self.node.node
    }

    /// Equal for clones of one node while it lives. Trees built by code share subterms, and a walk
    /// that remembers these visits each once.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.node) as usize
    }

    /// Whether another tree or handle holds this node too, so that remembering it can pay.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.node) > 1
    }

    pub fn integer(value: i64) -> Self {
        let digits = value.unsigned_abs().to_string();
        let magnitude = Self::from(Node::Number(Number {
            digits,
            exponent: 0,
        }));
        if value < 0 { -magnitude } else { magnitude }
    }

    pub fn variable(name: impl Into<Name>) -> Self {
        Node::Variable(name.into()).into()
    }

    pub fn call(function: Function, args: impl Into<Vec<Self>>) -> Self {
        Node::Call(function, args.into()).into()
    }

    pub fn pow(self, exponent: Self) -> Self {
        Node::Power(self, exponent).into()
    }

    pub fn compare(self, relation: Relation, right: Self) -> Self {
        Node::Chain(self, vec![(relation, right)]).into()
    }

    /// Whether it is true or false, rather than a value.
    pub fn is_formula(&self) -> bool {
        matches!(
            self.node(),
            Node::Boolean(_)
                | Node::Chain(..)
                | Node::In(..)
                | Node::Not(_)
                | Node::And(_)
                | Node::Or(_)
                | Node::Xor(_)
                | Node::Implies(..)
                | Node::Iff(..)
        )
    }

    /// The direct subtrees, in the order written.
    pub fn children(&self) -> Vec<&Self> {
        match self.node() {
            Node::Number(_)
            | Node::Constant(_)
            | Node::Boolean(_)
            | Node::Variable(_)
            | Node::NumberSet(_) => Vec::new(),
            Node::Sum(items)
            | Node::Call(_, items)
            | Node::Composite(_, items)
            | Node::Unknown { args: items, .. }
            | Node::And(items)
            | Node::Or(items)
            | Node::Xor(items)
            | Node::List(items)
            | Node::Tuple(items)
            | Node::Set(items)
            | Node::Union(items)
            | Node::Intersection(items) => items.iter().collect(),
            Node::Product(factors) => factors.iter().map(|factor| &factor.value).collect(),
            Node::Negate(a)
            | Node::PlusMinus(a)
            | Node::Not(a)
            | Node::Derivative { body: a, .. }
            | Node::Integral {
                body: a,
                bounds: None,
                ..
            }
            | Node::RootOf { polynomial: a, .. } => vec![a],
            Node::Power(a, b)
            | Node::In(a, b)
            | Node::Implies(a, b)
            | Node::Iff(a, b)
            | Node::Without(a, b)
            | Node::Limit { body: a, to: b, .. }
            | Node::RootSum {
                polynomial: a,
                body: b,
                ..
            }
            | Node::Interval {
                low: a, high: b, ..
            } => vec![a, b],
            Node::Integral {
                body,
                bounds: Some((from, to)),
                ..
            }
            | Node::Iterated { body, from, to, .. } => vec![body, from, to],
            Node::Piecewise(pieces) => pieces
                .iter()
                .flat_map(|(value, when)| [value, when])
                .collect(),
            Node::Chain(first, links) => std::iter::once(first)
                .chain(links.iter().map(|(_, next)| next))
                .collect(),
        }
    }

    fn children_mut(node: &mut Node) -> Vec<&mut Self> {
        match node {
            Node::Number(_)
            | Node::Constant(_)
            | Node::Boolean(_)
            | Node::Variable(_)
            | Node::NumberSet(_) => Vec::new(),
            Node::Sum(items)
            | Node::Call(_, items)
            | Node::Composite(_, items)
            | Node::Unknown { args: items, .. }
            | Node::And(items)
            | Node::Or(items)
            | Node::Xor(items)
            | Node::List(items)
            | Node::Tuple(items)
            | Node::Set(items)
            | Node::Union(items)
            | Node::Intersection(items) => items.iter_mut().collect(),
            Node::Product(factors) => factors.iter_mut().map(|factor| &mut factor.value).collect(),
            Node::Negate(a)
            | Node::PlusMinus(a)
            | Node::Not(a)
            | Node::Derivative { body: a, .. }
            | Node::Integral {
                body: a,
                bounds: None,
                ..
            }
            | Node::RootOf { polynomial: a, .. } => vec![a],
            Node::Power(a, b)
            | Node::In(a, b)
            | Node::Implies(a, b)
            | Node::Iff(a, b)
            | Node::Without(a, b)
            | Node::Limit { body: a, to: b, .. }
            | Node::RootSum {
                polynomial: a,
                body: b,
                ..
            }
            | Node::Interval {
                low: a, high: b, ..
            } => vec![a, b],
            Node::Integral {
                body,
                bounds: Some((from, to)),
                ..
            }
            | Node::Iterated { body, from, to, .. } => vec![body, from, to],
            Node::Piecewise(pieces) => pieces
                .iter_mut()
                .flat_map(|(value, when)| [value, when])
                .collect(),
            Node::Chain(first, links) => std::iter::once(first)
                .chain(links.iter_mut().map(|(_, next)| next))
                .collect(),
        }
    }

    /// This node with each direct subtree replaced, in the order of [`Self::children`].
    pub fn try_map<E>(&self, mut change: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        let old = self.children();
        let new = old
            .iter()
            .map(|child| change(child))
            .collect::<Result<Vec<_>, E>>()?;
        if old
            .iter()
            .zip(&new)
            .all(|(a, b)| a.identity() == b.identity())
        {
            return Ok(self.clone());
        }
        let mut node = self.node().clone();
        for (slot, child) in Self::children_mut(&mut node).into_iter().zip(new) {
            *slot = child;
        }
        Ok(Self::new(node, self.span))
    }

    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        let Ok(changed) = self.try_map(|child| Ok::<_, Infallible>(change(child)));
        changed
    }

    /// Visits every distinct node once, parents first.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        let mut seen = BTreeSet::new();
        let mut pending = vec![self];
        while let Some(next) = pending.pop() {
            if !next.is_shared() || seen.insert(next.identity()) {
                visit(next);
                pending.extend(next.children().into_iter().rev());
            }
        }
    }

    /// Whether any node, this one included, passes `test`.
    pub fn any(&self, mut test: impl FnMut(&Node) -> bool) -> bool {
        let mut found = false;
        self.walk(|syntax| found = found || test(syntax.node()));
        found
    }

    /// The variable that this node binds, and in how many of its first children.
    pub fn binder(&self) -> Option<(&Name, usize)> {
        match self.node() {
            Node::Integral {
                var,
                bounds: Some(_),
                ..
            }
            | Node::Limit { var, .. }
            | Node::Iterated { var, .. }
            | Node::RootOf { var, .. } => Some((var, 1)),
            Node::RootSum { var, .. } => Some((var, 2)),
            _ => None,
        }
    }

    /// The free variables, sorted.
    pub fn variables(&self) -> BTreeSet<Name> {
        let mut found = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut pending = vec![self];
        while let Some(next) = pending.pop() {
            if next.is_shared() && !seen.insert(next.identity()) {
                continue;
            }
            if let Node::Variable(var)
            | Node::Derivative { var, .. }
            | Node::Integral {
                var, bounds: None, ..
            } = next.node()
            {
                found.insert(var.clone());
            }
            let mut children = next.children();
            if let Some((bound, count)) = next.binder() {
                for child in children.drain(..count) {
                    found.extend(child.variables().into_iter().filter(|name| name != bound));
                }
            }
            pending.extend(children);
        }
        found
    }
}

impl std::ops::Neg for Syntax {
    type Output = Self;
    fn neg(self) -> Self {
        Node::Negate(self).into()
    }
}

impl std::ops::Add for Syntax {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Node::Sum(vec![self, other]).into()
    }
}

impl std::ops::Sub for Syntax {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Node::Sum(vec![self, -other]).into()
    }
}

impl std::ops::Mul for Syntax {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        product(self, other, false)
    }
}

impl std::ops::Div for Syntax {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        product(self, other, true)
    }
}

fn product(left: Syntax, right: Syntax, divides: bool) -> Syntax {
    Node::Product(vec![
        Factor {
            value: left,
            divides: false,
        },
        Factor {
            value: right,
            divides,
        },
    ])
    .into()
}
