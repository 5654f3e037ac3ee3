//! Searching and rebuilding a tree. Trees built by code share subterms, and are never unfolded.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::{Name, Node, Syntax};

/// Up to this size, visiting a subtree again is cheaper than remembering it.
const SMALL: u32 = 200;

/// Calls `$visit` on each direct subtree of a node, in the order written, by either kind of reference.
macro_rules! each_child {
    ($node:expr, $visit:ident) => {
        match $node {
            Node::Number(_)
            | Node::Constant(_)
            | Node::Boolean(_)
            | Node::Variable(_)
            | Node::NumberSet(_) => {}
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
            | Node::Intersection(items) => {
                for item in items {
                    $visit(item);
                }
            }
            Node::Product(factors) => {
                for crate::Factor { value, .. } in factors {
                    $visit(value);
                }
            }
            Node::Negate(a)
            | Node::PlusMinus(a)
            | Node::Not(a)
            | Node::Derivative { body: a, .. }
            | Node::Integral {
                body: a,
                bounds: None,
                ..
            }
            | Node::RootOf { polynomial: a, .. } => $visit(a),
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
            } => {
                $visit(a);
                $visit(b);
            }
            Node::Integral {
                body,
                bounds: Some((from, to)),
                ..
            }
            | Node::Iterated { body, from, to, .. } => {
                $visit(body);
                $visit(from);
                $visit(to);
            }
            Node::Piecewise(pieces) => {
                for (value, when) in pieces {
                    $visit(value);
                    $visit(when);
                }
            }
            Node::Chain(first, links) => {
                $visit(first);
                for (_, next) in links {
                    $visit(next);
                }
            }
        }
    };
}

impl Node {
    #[inline]
    pub(crate) fn each_child<'a>(&'a self, mut visit: impl FnMut(&'a Syntax)) {
        each_child!(self, visit)
    }

    fn each_child_mut(&mut self, mut visit: impl FnMut(&mut Syntax)) {
        each_child!(self, visit)
    }

    /// The variable that this node itself leaves free.
    pub(crate) fn free_variable(&self) -> Option<&Name> {
        match self {
            Self::Variable(var)
            | Self::Derivative { var, .. }
            | Self::Integral {
                var, bounds: None, ..
            } => Some(var),
            _ => None,
        }
    }
}

type Pending<'a> = SmallVec<[&'a Syntax; 32]>;

impl Syntax {
    /// The direct subtrees, in the order written.
    pub fn children(&self) -> Vec<&Self> {
        let mut children = Vec::new();
        self.node().each_child(|child| children.push(child));
        children
    }

    /// Stacks the direct subtrees so that the first comes off first.
    fn stack_children<'a>(&'a self, pending: &mut Pending<'a>) {
        let start = pending.len();
        self.node().each_child(|child| pending.push(child));
        pending[start..].reverse();
    }

    /// This node with each direct subtree replaced, in the order of [`Self::children`].
    pub fn try_map<E>(&self, mut change: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        // A walk that changes nothing makes no node, and may visit shared parts without end.
        crate::halt::checkpoint();
        let mut old = SmallVec::<[&Self; 4]>::new();
        self.node().each_child(|child| old.push(child));
        let mut new = SmallVec::<[Self; 4]>::new();
        let mut is_same = true;
        for child in old {
            let changed = change(child)?;
            is_same &= changed.identity() == child.identity();
            new.push(changed);
        }
        Ok(if is_same {
            self.clone()
        } else {
            self.with_children(&mut new)
        })
    }

    fn with_children(&self, children: &mut [Self]) -> Self {
        let (mut node, mut children) = (self.node().clone(), children.iter_mut());
        node.each_child_mut(|slot| {
            if let Some(child) = children.next() {
                std::mem::swap(slot, child);
            }
        });
        Self::new(node, self.span)
    }

    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        let Ok(changed) = self.try_map(|child| Ok::<_, Infallible>(change(child)));
        changed
    }

    /// Visits every distinct node once, parents first.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        let (mut first_seen, mut seen) = (SmallVec::<[usize; 16]>::new(), FxHashSet::default());
        let mut is_new = |identity| match () {
            _ if first_seen.contains(&identity) => false,
            _ if first_seen.len() < first_seen.inline_size() => {
                first_seen.push(identity);
                true
            }
            _ => seen.insert(identity),
        };
        let mut pending = Pending::from_elem(self, 1);
        while let Some(next) = pending.pop() {
            if !next.is_shared() || is_new(next.identity()) {
                visit(next);
                next.stack_children(&mut pending);
            }
        }
    }

    /// Visits nodes parents first, and goes below those for which `enter` gives true. A small
    /// subtree that is shared may be visited again.
    fn descend<'a>(&'a self, enter: &mut dyn FnMut(&'a Self) -> ControlFlow<(), bool>) -> bool {
        fn small<'a>(
            syntax: &'a Syntax,
            enter: &mut dyn FnMut(&'a Syntax) -> ControlFlow<(), bool>,
        ) -> bool {
            let flow = enter(syntax);
            let mut has_ended = flow.is_break();
            if flow == ControlFlow::Continue(true) {
                let node = syntax.node();
                node.each_child(|child| has_ended = has_ended || small(child, enter));
            }
            has_ended
        }
        if self.unfolded_size() <= SMALL {
            return small(self, enter);
        }
        let mut seen = FxHashSet::default();
        let mut pending = Pending::from_elem(self, 1);
        while let Some(next) = pending.pop() {
            if next.is_shared() && next.unfolded_size() > 8 && !seen.insert(next.identity()) {
                continue;
            }
            match enter(next) {
                ControlFlow::Break(()) => return true,
                ControlFlow::Continue(true) => next.stack_children(&mut pending),
                ControlFlow::Continue(false) => {}
            }
        }
        false
    }

    /// Whether any node, this one included, passes `test`.
    pub fn any(&self, mut test: impl FnMut(&Node) -> bool) -> bool {
        self.descend(&mut |syntax| match test(syntax.node()) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(true),
        })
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
        self.descend(&mut |syntax| {
            if let Some(var) = syntax.node().free_variable()
                && !found.contains(var)
            {
                found.insert(var.clone());
            }
            let Some((bound, count)) = syntax.binder() else {
                return ControlFlow::Continue(syntax.has_names());
            };
            for (place, child) in syntax.children().into_iter().enumerate() {
                let names = child.variables().into_iter();
                found.extend(names.filter(|name| place >= count || name != bound));
            }
            ControlFlow::Continue(false)
        });
        found
    }

    /// Whether `var` is free in this tree.
    pub fn mentions(&self, var: &str) -> bool {
        self.descend(&mut |syntax| {
            let is_free = match syntax.binder() {
                Some((bound, _)) if &**bound == var => syntax.variables().contains(var),
                _ if syntax
                    .node()
                    .free_variable()
                    .is_some_and(|own| &**own == var) =>
                {
                    true
                }
                _ => return ControlFlow::Continue(syntax.has_names()),
            };
            match is_free {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(false),
            }
        })
    }
}
