//! What a name applied to arguments means. Every dialect builds its calls here, so that argument
//! counts are checked in one place.

mod binders;

use std::ops::RangeInclusive;

use binders::{derivative, integral, iterated, limit, piecewise};

use crate::fault::{Fallible, fault};
use crate::{Composite, Constant, Function, Name, Node, Relation, Span, Syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Callee {
    Function(Function),
    Composite(Composite),
    LogBase(u8),
    Pow,
    /// `root(x, n)`: the principal root.
    Root,
    Hypot,
    Log1p,
    Expm1,
    Permutations,
    /// The derivative of this function, at its argument.
    Slope(Function),
    Diff,
    Integrate,
    Limit,
    Iterated {
        product: bool,
    },
    Piecewise,
    RootOf,
    RootSum,
    Interval {
        closed: bool,
    },
    Compare(Relation),
    Matrix,
}

const OPERATIONS: &[(&str, Callee)] = &[
    ("log10", Callee::LogBase(10)),
    ("log2", Callee::LogBase(2)),
    ("pow", Callee::Pow),
    ("power", Callee::Pow),
    ("root", Callee::Root),
    ("hypot", Callee::Hypot),
    ("log1p", Callee::Log1p),
    ("expm1", Callee::Expm1),
    ("nPr", Callee::Permutations),
    ("perm", Callee::Permutations),
    ("airyaiprime", Callee::Slope(Function::AiryAi)),
    ("airybiprime", Callee::Slope(Function::AiryBi)),
    ("diff", Callee::Diff),
    ("derivative", Callee::Diff),
    ("integrate", Callee::Integrate),
    ("integral", Callee::Integrate),
    ("limit", Callee::Limit),
    ("lim", Callee::Limit),
    ("sum", Callee::Iterated { product: false }),
    ("summation", Callee::Iterated { product: false }),
    ("product", Callee::Iterated { product: true }),
    ("prod", Callee::Iterated { product: true }),
    ("piecewise", Callee::Piecewise),
    ("root_of", Callee::RootOf),
    ("root_sum", Callee::RootSum),
    ("closed_interval", Callee::Interval { closed: true }),
    ("interval", Callee::Interval { closed: true }),
    ("open_interval", Callee::Interval { closed: false }),
    ("Eq", Callee::Compare(Relation::Equal)),
    ("Ne", Callee::Compare(Relation::NotEqual)),
    ("matrix", Callee::Matrix),
];

impl Callee {
    /// The known function of this name. `Abs` and `SIN` are found too, but `Li` is not `li`: in
    /// short names, case tells functions apart.
    pub fn named(name: &str) -> Option<Self> {
        if name.len() < 2 {
            return None;
        }
        Self::exactly(name).or_else(|| {
            let folds = name.starts_with(|first: char| first.is_ascii_uppercase())
                && (name.len() > 2 || matches!(name, "Re" | "Im" | "Ln" | "Tr"));
            folds.then(|| Self::exactly(&name.to_ascii_lowercase()))?
        })
    }

    /// Every spelling of every known function, the commonest first.
    pub fn spellings() -> impl Iterator<Item = &'static str> {
        let functions = Function::ALL.iter().flat_map(|function| {
            [function.name()]
                .into_iter()
                .chain(function.aliases().iter().copied())
        });
        let composites = Composite::ALL.iter().map(|composite| composite.name());
        functions
            .chain(OPERATIONS.iter().map(|(name, _)| *name))
            .chain(composites)
    }

    fn exactly(name: &str) -> Option<Self> {
        Function::from_name(name)
            .map(Self::Function)
            .or_else(|| Composite::from_name(name).map(Self::Composite))
            .or_else(|| {
                OPERATIONS
                    .iter()
                    .find(|(known, _)| *known == name)
                    .map(|(_, callee)| *callee)
            })
    }

    /// Whether it may be written without brackets, as in `sin x`. The names of the others
    /// (`gamma`, `min`, `sum`) are variables unless a bracket follows.
    pub fn takes_bare_argument(self) -> bool {
        match self {
            Self::Function(function) => {
                function <= Function::Acsch && function.arity().contains(&1)
            }
            Self::LogBase(_) => true,
            _ => false,
        }
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Function(function) => function.arity(),
            Self::Composite(composite) => composite.arity(),
            Self::LogBase(_) | Self::Log1p | Self::Expm1 | Self::Slope(_) | Self::Matrix => 1..=1,
            Self::Pow
            | Self::Root
            | Self::Permutations
            | Self::Interval { .. }
            | Self::Compare(_) => 2..=2,
            Self::Hypot => 2..=usize::MAX,
            Self::Limit => 3..=4,
            Self::RootOf | Self::RootSum => 3..=3,
            Self::Diff | Self::Integrate | Self::Iterated { .. } | Self::Piecewise => {
                1..=usize::MAX
            }
        }
    }

    /// The call of this function, spelled `name`, on `args`.
    pub fn apply(self, name: &str, mut args: Vec<Syntax>, span: Span) -> Fallible<Syntax> {
        let is_listed =
            matches!(&args[..], [only] if matches!(only.node(), Node::List(_) | Node::Set(_)));
        if let (Self::Function(function), [only]) = (self, args.as_slice())
            && *function.arity().end() == usize::MAX
            && let Node::List(items) | Node::Set(items) | Node::Tuple(items) = only.node()
        {
            args = items.clone();
        }
        if let (Self::Function(Function::Round), [x, places]) = (self, args.as_slice())
            && places.is_small()
        {
            let scale = Syntax::integer(10).pow(places.clone());
            return Ok(
                (Syntax::call(Function::Round, [x.clone() * scale.clone()]) / scale).at(span),
            );
        }
        if !self.arity().contains(&args.len()) {
            return Err(self.miscounted(name, args.len(), span));
        }
        let misused = |usage: &str| {
            fault(
                span,
                format!("`{name}` cannot take these arguments"),
                format!("write `{usage}`"),
            )
        };
        let one = || Syntax::integer(1);
        let built = match (self, args.as_slice()) {
            // `max(sin(x))` asks for an extremum, which is not that of one value.
            (Self::Function(Function::Min | Function::Max), [only])
                if !is_listed
                    && !only.variables().is_empty()
                    && !matches!(only.node(), Node::Variable(_)) =>
            {
                return Err(fault(
                    span,
                    format!("`{name}` compares values, and does not search over a variable"),
                    format!("write `{name}(a, b)`, or state the bound as an inequality"),
                ));
            }
            (Self::Function(Function::Min | Function::Max), [only]) => only.clone(),
            (Self::Function(function), _) => {
                return Ok(Syntax::new(Node::Call(function, args), span));
            }
            (Self::Composite(composite), _) => {
                return Ok(Syntax::new(Node::Composite(composite, args), span));
            }
            (Self::LogBase(base), [x]) => {
                Syntax::call(Function::Log, [x.clone(), Syntax::integer(base.into())])
            }
            (Self::Pow, [x, n]) => x.clone().pow(n.clone()),
            (Self::Root, [x, n]) => x.clone().pow(one() / n.clone()),
            (Self::Hypot, _) => {
                let squares = args
                    .into_iter()
                    .map(|x| x.pow(Syntax::integer(2)))
                    .collect();
                Syntax::call(Function::Sqrt, [Node::Sum(squares).into()])
            }
            (Self::Log1p, [x]) => Syntax::call(Function::Log, [one() + x.clone()]),
            (Self::Expm1, _) => Syntax::call(Function::Exp, args) - one(),
            (Self::Permutations, [_, k]) if !k.is_small() => {
                return Err(misused("binomial(n, k)*factorial(k)"));
            }
            (Self::Permutations, [_, k]) => {
                let orders = Syntax::call(Function::Factorial, [k.clone()]);
                Syntax::call(Function::Binomial, args) * orders
            }
            (Self::Slope(function), [x]) => {
                let var = match x.node() {
                    Node::Variable(name) => name.clone(),
                    _ => "t".into(),
                };
                let body = Syntax::call(function, [Syntax::variable(var.clone())]);
                let slope = Syntax::from(Node::Derivative {
                    body,
                    var: var.clone(),
                    order: 1,
                });
                if matches!(x.node(), Node::Variable(_)) {
                    slope
                } else {
                    slope.with(&var, x)
                }
            }
            (Self::Diff, [body, rest @ ..]) => {
                derivative(body, rest).ok_or_else(|| misused("diff(f, x)` or `diff(f, x, 2)"))?
            }
            (Self::Integrate, [body, rest @ ..]) => integral(body, rest)
                .ok_or_else(|| misused("integrate(f, x)` or `integrate(f, x, a, b)"))?,
            (Self::Limit, _) => limit(&args).ok_or_else(|| {
                misused("limit(f, x, a)`, `limit(f, x, a, left)` or `limit(f, x, a, right)")
            })?,
            (Self::Iterated { product }, [body, rest @ ..]) => iterated(body, rest, product)
                .ok_or_else(|| misused(&format!("{name}(f, k, first, last)")))?,
            (Self::Piecewise, _) => piecewise(&args)
                .ok_or_else(|| misused("piecewise((value, condition), (value, true))"))?,
            (Self::RootOf, [polynomial, var, index]) => {
                let (var, index) = bound_name(var)
                    .zip(small_integer(index))
                    .ok_or_else(|| misused("root_of(polynomial, x, 0)"))?;
                Node::RootOf {
                    polynomial: polynomial.clone(),
                    var,
                    index,
                }
                .into()
            }
            (Self::RootSum, [polynomial, var, body]) => Node::RootSum {
                polynomial: polynomial.clone(),
                var: bound_name(var).ok_or_else(|| misused("root_sum(polynomial, t, term)"))?,
                body: body.clone(),
            }
            .into(),
            (Self::Interval { closed }, [low, high]) => interval(low, high, closed, closed).into(),
            (Self::Compare(relation), [left, right]) => {
                left.clone().compare(relation, right.clone())
            }
            (Self::Matrix, [rows]) if matches!(rows.node(), Node::List(_)) => rows.clone(),
            _ => return Err(misused("[[a, b], [c, d]]")),
        };
        Ok(built.at(span))
    }

    fn miscounted(self, name: &str, given: usize, span: Span) -> Box<crate::fault::Fault> {
        let (least, most) = self.arity().into_inner();
        let wanted = match (least, most) {
            (1, 1) => "1 argument".to_owned(),
            (_, usize::MAX) => format!("{least} or more arguments"),
            _ if least == most => format!("{least} arguments"),
            _ => format!("{least} or {most} arguments"),
        };
        let fix = if given > most {
            "remove the extra arguments, or check the commas and brackets"
        } else {
            "add what is missing, or write `*` if a product is meant"
        };
        fault(span, format!("`{name}` takes {wanted}, not {given}"), fix)
    }
}

impl Syntax {
    /// The same node, at another place in the text.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.span = span;
        self
    }

    /// Whether a reading may repeat it. Repeats inside repeats would otherwise grow exponentially.
    pub(crate) fn is_small(&self) -> bool {
        let mut pending = vec![self];
        for _ in 0..256 {
            let Some(next) = pending.pop() else {
                return true;
            };
            pending.extend(next.children());
        }
        false
    }
}

/// The name in a binder's variable slot. There, `i` and `e` are variables.
pub(crate) fn bound_name(syntax: &Syntax) -> Option<Name> {
    match syntax.node() {
        Node::Variable(name) => Some(name.clone()),
        Node::Constant(constant @ (Constant::E | Constant::I | Constant::Pi)) => {
            Some(constant.name().into())
        }
        _ => None,
    }
}

pub(crate) fn small_integer(syntax: &Syntax) -> Option<u32> {
    match syntax.node() {
        Node::Number(number) if number.exponent == 0 => number.digits.parse().ok(),
        _ => None,
    }
}

pub(crate) fn is_infinite(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::Negate(inner) => is_infinite(inner),
        node => *node == Node::Constant(Constant::Infinity),
    }
}

/// An interval; an infinite end is always open.
pub(crate) fn interval(low: &Syntax, high: &Syntax, low_closed: bool, high_closed: bool) -> Node {
    Node::Interval {
        low_closed: low_closed && !is_infinite(low),
        high_closed: high_closed && !is_infinite(high),
        low: low.clone(),
        high: high.clone(),
    }
}
