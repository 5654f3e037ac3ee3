//! The tree of the input as written. Nothing in it is simplified, so `x/x` keeps its denominator.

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
    unfolded_size: u32,
    has_names: bool,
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
        crate::halt::checkpoint();
        let hash = FxBuildHasher.hash_one(&node);
        let (mut unfolded_size, mut has_names) = (1_u32, node.free_variable().is_some());
        node.each_child(|child| {
            unfolded_size = unfolded_size.saturating_add(child.unfolded_size());
            has_names |= child.has_names();
        });
        Self {
            node: Arc::new(Hashed {
                hash,
                unfolded_size,
                has_names,
                node,
            }),
            span,
        }
    }

    /// The count of nodes when it is written out, saturating.
    pub(crate) fn unfolded_size(&self) -> u32 {
        self.node.unfolded_size
    }

    /// Whether a variable occurs in it, free or bound.
    pub(crate) fn has_names(&self) -> bool {
        self.node.has_names
    }

    #[inline]
    pub fn node(&self) -> &Node {
        &self.node.node
    }

    /// Equal for clones of one node while it lives. Trees built by code share subterms, and a walk
    /// that remembers these visits each once.
    #[inline]
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.node) as usize
    }

    /// Whether another tree or handle holds this node too, so that remembering it can pay.
    #[inline]
    pub fn is_shared(&self) -> bool {
        // Every walk asks this of each node.
        crate::halt::checkpoint();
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

    /// The derivative of order 0 is the expression itself.
    pub fn derivative(self, var: &Name, order: u32) -> Self {
        let (body, var) = (self, var.clone());
        match order {
            0 => body,
            _ => Node::Derivative { body, var, order }.into(),
        }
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
