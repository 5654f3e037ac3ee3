//! Connectives, relations and operations on sets.

use super::Parser;
use super::arithmetic::{over, times};
use crate::assumption::is_statement;
use crate::callee::{interval, small_integer};
use crate::fault::{Fallible, fault};
use crate::lex::{Bracket, Kind};
use crate::{Function, Node, NumberSet, Relation, Span, Syntax, Trap, TrapCode};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Any,
    Iff,
    Implies,
    Or,
    Xor,
    And,
    Relation,
    Union,
    Intersection,
}

impl Parser<'_> {
    pub(super) fn formula(&mut self) -> Fallible<Syntax> {
        self.tighter_than(Level::Any)
    }

    /// The level of the operator that is next, and how many tokens spell it.
    fn operator(&self) -> Option<(Level, usize)> {
        let level = match self.kind() {
            Kind::Iff => Level::Iff,
            Kind::Implies | Kind::Arrow => Level::Implies,
            Kind::Or => Level::Or,
            Kind::Bar if self.at_double_bar() => return Some((Level::Or, 2)),
            Kind::Xor => Level::Xor,
            Kind::And => Level::And,
            Kind::Not if *self.peek(1) == Kind::In => return Some((Level::Relation, 2)),
            Kind::Relation(_) | Kind::Congruent | Kind::Divides { .. } | Kind::In | Kind::NotIn => {
                Level::Relation
            }
            Kind::Union | Kind::Without => Level::Union,
            Kind::Intersect => Level::Intersection,
            _ => return None,
        };
        Some((level, 1))
    }

    /// Whether `||` is next, as the connective.
    pub(super) fn at_double_bar(&self) -> bool {
        !self.is_latex
            && self.level.bars == 0
            && *self.peek(1) == Kind::Bar
            && !self.token(1).spaced
    }

    fn tighter_than(&mut self, floor: Level) -> Fallible<Syntax> {
        let (start, depth, from) = (self.span(), self.depth, self.at);
        let mut left = if matches!(self.kind(), Kind::Not | Kind::Bang) {
            self.at += 1;
            let inner = self.nested(|parser| parser.tighter_than(Level::And))?;
            self.node(Node::Not(inner), start)
        } else {
            let sum = self.sum()?;
            self.ratio(sum, start)?
        };
        while let Some((level, width)) = self.operator().filter(|(level, _)| *level > floor) {
            left = self.infix(left, level, width, start)?;
            if self.operator().is_some_and(|(next, _)| next == level) {
                self.descend()?;
            }
        }
        self.depth = depth;
        if floor == Level::Any {
            self.doubt_arrows(&left, from);
        }
        Ok(left)
    }

    fn infix(&mut self, left: Syntax, level: Level, width: usize, start: Span) -> Fallible<Syntax> {
        let kind = self.kind();
        let node = match level {
            Level::Relation if matches!(kind, Kind::Relation(_) | Kind::Congruent) => {
                self.chain(left)?
            }
            Level::Relation if matches!(kind, Kind::Divides { .. }) => self.divisibility(left)?,
            Level::Relation => {
                self.at += width;
                let member = self.membership(left, start)?;
                if *kind == Kind::In {
                    return Ok(member);
                }
                Node::Not(member)
            }
            Level::Implies => {
                self.at += width;
                Node::Implies(left, self.nested(|parser| parser.tighter_than(Level::Iff))?)
            }
            Level::Any | Level::Iff => {
                self.at += width;
                Node::Iff(left, self.tighter_than(level)?)
            }
            Level::Union if *kind == Kind::Without => {
                self.at += width;
                Node::Without(as_set(left), as_set(self.tighter_than(level)?))
            }
            Level::Or => Node::Or(with_subjects(self.operands(left, level)?)),
            Level::Xor => Node::Xor(self.operands(left, level)?),
            Level::And => Node::And(self.operands(left, level)?),
            Level::Union => Node::Union(
                self.operands(left, level)?
                    .into_iter()
                    .map(as_set)
                    .collect(),
            ),
            Level::Intersection => Node::Intersection(
                self.operands(left, level)?
                    .into_iter()
                    .map(as_set)
                    .collect(),
            ),
        };
        Ok(self.node(node, start))
    }

    /// `a | b`, from its bar.
    fn divisibility(&mut self, divisor: Syntax) -> Fallible<Node> {
        let relation = match self.kind() {
            Kind::Divides { negated: true } => Relation::NotEqual,
            _ => Relation::Equal,
        };
        let bar = self.span();
        self.at += 1;
        let multiple = self.sum()?;
        if is_statement(&divisor)
            || self
                .operator()
                .is_some_and(|(level, _)| level >= Level::Relation)
        {
            return Err(fault(
                bar,
                "divisibility cannot be chained with another relation",
                "join the statements with `and`; for an absolute value, write `|x|`",
            ));
        }
        let remainder = self.node(Node::Call(Function::Mod, vec![multiple, divisor]), bar);
        Ok(Node::Chain(remainder, vec![(relation, Syntax::integer(0))]))
    }

    /// `3:4` as a quotient, if a colon is next that cannot be a label's, a clock's or a range's.
    fn ratio(&mut self, first: Syntax, start: Span) -> Fallible<Syntax> {
        if *self.kind() != Kind::Colon
            || self.depth > 0
            || self.span().quote(self.text) != ":"
            || self.token(0).spaced != self.token(1).spaced
        {
            return Ok(first);
        }
        let colon = self.at;
        self.at += 1;
        let second = self.sum()?;
        let equals = Kind::Relation(Relation::Equal);
        let in_proportion = self
            .tokens
            .iter()
            .take(64)
            .filter(|token| token.kind == Kind::Colon)
            .count()
            == 2;
        let is_term = |side: &Syntax| {
            !matches!(side.node(), Node::Sum(_) | Node::List(_))
                && (in_proportion || side.variables().is_empty())
        };
        let is_clock = small_integer(&first).is_some_and(|hours| hours <= 24)
            && small_integer(&second).is_some_and(|minutes| minutes < 60)
            && second.span.end - second.span.start == 2;
        if is_term(&first)
            && is_term(&second)
            && (in_proportion || !is_clock)
            && (*self.kind() == Kind::End || *self.kind() == equals)
        {
            return Ok(self.node(Node::Product(vec![times(first), over(second)]), start));
        }
        self.at = colon;
        Err(self.unexpected())
    }

    fn operands(&mut self, first: Syntax, level: Level) -> Fallible<Vec<Syntax>> {
        let mut items = vec![first];
        while let Some((_, width)) = self
            .operator()
            .filter(|(next, _)| *next == level && *self.kind() != Kind::Without)
        {
            self.at += width;
            items.push(self.tighter_than(level)?);
        }
        Ok(items)
    }

    fn chain(&mut self, first: Syntax) -> Fallible<Node> {
        let mut links: Vec<(Relation, Syntax)> = Vec::new();
        let mut modulus: Option<Syntax> = None;
        loop {
            let relation = match self.kind() {
                Kind::Relation(relation) => *relation,
                Kind::Congruent => Relation::Equal,
                _ => break,
            };
            self.doubt_factorial(links.last().map_or(&first, |(_, side)| side));
            self.at += 1;
            links.push((relation, self.tighter_than(Level::Relation)?));
            if self.eat(&Kind::Modulo) {
                let next = self.factor()?;
                if !next.is_small()
                    || modulus.get_or_insert(next.clone()) != &next
                    || !matches!(relation, Relation::Equal | Relation::NotEqual)
                {
                    return Err(fault(
                        next.span,
                        "this modulus does not fit the relations before it",
                        "use one modulus for a chain of congruences, or write `mod(a, n)`",
                    ));
                }
            }
        }
        let is_equality = links
            .iter()
            .all(|(relation, _)| *relation == Relation::Equal);
        let is_remainder = matches!(first.node(), Node::Call(Function::Mod, _));
        if let (None, true, [.., (_, right)]) =
            (&modulus, is_equality && !is_remainder, &mut links[..])
            && let Some((residue, own)) = self.trailing_modulus(right)
        {
            (*right, modulus) = (residue, Some(own));
        }
        if let Some(modulus) = modulus {
            let sides = std::iter::once(&first).chain(links.iter().map(|(_, side)| side));
            self.note_congruence(&sides.collect::<Vec<_>>(), &modulus)?;
            let reduced = |side: Syntax| {
                Syntax::new(
                    Node::Call(Function::Mod, vec![side.clone(), modulus.clone()]),
                    side.span,
                )
            };
            return Ok(Node::Chain(
                reduced(first),
                links
                    .into_iter()
                    .map(|(relation, side)| (relation, reduced(side)))
                    .collect(),
            ));
        }
        self.doubt_remainder(&first, &links);
        if is_interval(&first) || links.iter().any(|(_, side)| is_interval(side)) {
            let links = links
                .into_iter()
                .map(|(relation, side)| (relation, as_set(side)));
            return Ok(Node::Chain(as_set(first), links.collect()));
        }
        Ok(Node::Chain(first, links))
    }

    /// `n!=120` says that `n` is not 120.
    fn doubt_factorial(&mut self, left: &Syntax) {
        let span = self.span();
        if *self.kind() != Kind::Relation(Relation::NotEqual)
            || self.token(0).spaced
            || span.quote(self.text) != "!="
        {
            return;
        }
        let is_factorial =
            |value| matches!(value, 24 | 120 | 720 | 5040 | 40_320 | 362_880 | 3_628_800);
        let is_zero = matches!(self.peek(1), Kind::Value(value) if small_integer(value) == Some(0));
        let is_no_count = |node: &Node| match node {
            Node::Product(factors) => factors.iter().any(|factor| factor.divides),
            _ => !matches!(node, Node::Number(_) | Node::Sum(_) | Node::Negate(_)),
        };
        if (!is_zero && !left.any(is_no_count))
            || matches!(self.peek(1), Kind::Value(value) if small_integer(value).is_some_and(is_factorial))
            || (1..32)
                .any(|ahead| *self.peek(ahead) == Kind::Bang && self.peek(ahead - 1).ends_operand())
        {
            let message = "`!=` was read as \"is not equal to\". For a factorial, put a space before the `=`.";
            self.notes.add(false, || {
                Trap::new(TrapCode::AmbiguousArgument, span, message.into())
            });
        }
    }

    fn membership(&mut self, element: Syntax, start: Span) -> Fallible<Syntax> {
        if element.is_small()
            && let Some((set, relation)) = self.signed_number_set()
        {
            let member = self.node(
                Node::In(element.clone(), Node::NumberSet(set).into()),
                start,
            );
            return Ok(self.node(
                Node::And(vec![member, element.compare(relation, Syntax::integer(0))]),
                start,
            ));
        }
        let set = as_set(self.tighter_than(Level::Relation)?);
        if !is_interval(&set) && !matches!(set.node(), Node::Set(_) | Node::Variable(_)) {
            return Err(fault(
                set.span,
                format!("`{}` is not a set", set.span.quote(self.text)),
                "after `in`, write N, Z, Q, R, C, an interval such as `[0, 1)`, or a set such as `{1, 2}`",
            ));
        }
        Ok(self.node(Node::In(element, set), start))
    }

    /// Reads `Z+`, `R^-`, `R^*` or `Z_{>=0}`: a number set, and how its members compare with 0.
    fn signed_number_set(&mut self) -> Option<(NumberSet, Relation)> {
        let set = match self.kind() {
            Kind::Word(name) | Kind::Letter(name) => NumberSet::from_letter(name)?,
            Kind::Value(value) => match value.node() {
                Node::NumberSet(set) => *set,
                _ => return None,
            },
            _ => return None,
        };
        let mut ahead = 1 + usize::from(matches!(self.peek(1), Kind::Caret | Kind::Underscore));
        let braced = matches!(
            self.peek(ahead),
            Kind::Open(Bracket::Group | Bracket::Curly)
        );
        ahead += usize::from(braced);
        let relation = match (self.peek(ahead), self.peek(ahead + 1)) {
            (Kind::Plus, _) => Relation::Greater,
            (Kind::Minus, _) => Relation::Less,
            (Kind::Times, _) => Relation::NotEqual,
            (Kind::Relation(relation), Kind::Value(zero))
                if braced && *zero == Syntax::integer(0) =>
            {
                ahead += 1;
                *relation
            }
            _ => return None,
        };
        if braced && !matches!(self.peek(ahead + 1), Kind::Close(_)) {
            return None;
        }
        self.at += ahead + 1 + usize::from(braced);
        Some((set, relation))
    }
}

/// Whether this is certainly a set of the kind that makes a pair beside it an interval.
pub(crate) fn is_interval(syntax: &Syntax) -> bool {
    matches!(
        syntax.node(),
        Node::Interval { .. }
            | Node::Union(_)
            | Node::Intersection(_)
            | Node::Without(..)
            | Node::NumberSet(_)
    )
}

/// What `syntax` means where only a set can stand: a pair is an interval, and `Z` the integers.
pub(crate) fn as_set(syntax: Syntax) -> Syntax {
    let node = match syntax.node() {
        Node::Tuple(ends) if ends.len() == 2 => interval(&ends[0], &ends[1], false, false),
        Node::List(ends) if ends.len() == 2 => interval(&ends[0], &ends[1], true, true),
        Node::Variable(name) => match NumberSet::from_letter(name) {
            Some(set) => Node::NumberSet(set),
            None => return syntax,
        },
        _ => return syntax,
    };
    Syntax::new(node, syntax.span)
}

/// `x = 2 or 3` is `x = 2 or x = 3`.
fn with_subjects(mut alternatives: Vec<Syntax>) -> Vec<Syntax> {
    if let Node::Chain(subject, links) = alternatives[0].clone().node()
        && matches!(links.as_slice(), [(Relation::Equal, _)])
        && subject.is_small()
    {
        let is_value = |item: &Syntax| {
            matches!(
                item.node(),
                Node::Number(_)
                    | Node::Negate(_)
                    | Node::Sum(_)
                    | Node::Product(_)
                    | Node::Power(..)
                    | Node::Call(..)
                    | Node::Constant(_)
            )
        };
        for value in alternatives.iter_mut().filter(|item| is_value(item)) {
            *value = subject.clone().compare(Relation::Equal, value.clone());
        }
    }
    alternatives
}
