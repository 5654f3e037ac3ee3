//! Searching, rebuilding and substituting. A shared subexpression is visited once.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use veracas_parser::Name;

use super::{Expr, Kind, symbol_bit};

/// Up to this size, visiting a subexpression again is cheaper than remembering it.
const SMALL: usize = 24;
/// Up to this size, a search that builds nothing treats an expression as a plain tree.
const UNSHARED: usize = 200;

impl Kind {
    /// Whether a child passes `test`. It is [`Self::children`] without the list, for the hot paths.
    #[inline]
    pub(super) fn any_child<'a>(&'a self, mut test: impl FnMut(&'a Expr) -> bool) -> bool {
        match self {
            Self::Number(_) | Self::Constant(_) | Self::Symbol(_) => false,
            Self::Add(items) | Self::Mul(items) | Self::Call(_, items) => items.iter().any(test),
            Self::Pow(a, b) => test(a) || test(b),
            _ => self.children().into_iter().any(test),
        }
    }

    pub(super) fn children(&self) -> SmallVec<[&Expr; 4]> {
        match self {
            Self::Number(_)
            | Self::Constant(_)
            | Self::Symbol(_)
            | Self::Boolean(_)
            | Self::Undefined(_) => SmallVec::new(),
            Self::Add(items)
            | Self::Mul(items)
            | Self::Call(_, items)
            | Self::Unknown { args: items, .. }
            | Self::And(items)
            | Self::Or(items) => items.iter().collect(),
            Self::Pow(a, b) | Self::Compare(_, a, b) => smallvec![a, b],
            Self::RootSum {
                polynomial, body, ..
            } => smallvec![polynomial, body],
            Self::RootOf { polynomial: a, .. } | Self::Member(a, _) | Self::Not(a) => smallvec![a],
            Self::Piecewise(pieces) => pieces.iter().flat_map(|(a, b)| [a, b]).collect(),
        }
    }
}

impl Expr {
    pub fn children(&self) -> SmallVec<[&Self; 4]> {
        self.kind().children()
    }

    /// The variable that `root_of` or `root_sum` binds in its children.
    pub fn binder(&self) -> Option<&Name> {
        match self.kind() {
            Kind::RootOf { var, .. } | Kind::RootSum { var, .. } => Some(var),
            _ => None,
        }
    }

    /// This node, constructed afresh from as many new children as it has.
    fn rebuild(&self, new: Vec<Self>, binder: Option<&Name>) -> Self {
        let bound = |own: &Name| binder.unwrap_or(own).clone();
        match self.kind() {
            Kind::Number(_)
            | Kind::Constant(_)
            | Kind::Symbol(_)
            | Kind::Boolean(_)
            | Kind::Undefined(_) => self.clone(),
            Kind::Add(_) => Self::add(new),
            Kind::Mul(_) => Self::mul(new),
            Kind::Pow(..) => new[0].pow(&new[1]),
            Kind::Call(function, _) => Self::call(*function, new),
            Kind::Unknown { name, orders, .. } => Self::unknown(name.clone(), orders.clone(), new),
            Kind::Piecewise(_) => {
                Self::piecewise(new.chunks(2).map(|p| (p[0].clone(), p[1].clone())))
            }
            Kind::RootOf { var, index, .. } => Self::root_of(new[0].clone(), bound(var), *index),
            Kind::RootSum { var, .. } => Self::root_sum(new[0].clone(), bound(var), new[1].clone()),
            Kind::Compare(relation, ..) => new[0].compare(*relation, &new[1]),
            Kind::Member(_, set) => new[0].member(*set),
            Kind::Not(_) => new[0].negation(),
            Kind::And(_) => Self::and(new),
            Kind::Or(_) => Self::or(new),
        }
    }

    /// This node with each child replaced. It goes under binders too.
    pub fn try_map<E>(&self, change: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        let old = self.children();
        let new = old
            .iter()
            .copied()
            .map(change)
            .collect::<Result<Vec<_>, E>>()?;
        if old.iter().copied().eq(&new) {
            return Ok(self.clone());
        }
        Ok(self.rebuild(new, None))
    }

    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        let Ok(changed) = self.try_map(|child| Ok::<_, Infallible>(change(child)));
        changed
    }

    /// Applies `change` to every node, children first. `root_of` and `root_sum` count as leaves,
    /// since what is assumed of free variables does not hold of theirs.
    pub fn try_transform<E>(
        &self,
        mut change: impl FnMut(&Self) -> Result<Self, E>,
    ) -> Result<Self, E> {
        fn visit<E>(
            expr: &Expr,
            change: &mut impl FnMut(&Expr) -> Result<Expr, E>,
            known: &mut FxHashMap<Expr, Expr>,
        ) -> Result<Expr, E> {
            if expr.size() == 1 || expr.binder().is_some() {
                return change(expr);
            }
            if let Some(done) = known.get(expr) {
                return Ok(done.clone());
            }
            let rebuilt = expr.try_map(|child| visit(child, change, known))?;
            let done = change(&rebuilt)?;
            known.insert(expr.clone(), done.clone());
            Ok(done)
        }
        visit(self, &mut change, &mut FxHashMap::default())
    }

    pub fn transform(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        let Ok(changed) = self.try_transform(|node| Ok::<_, Infallible>(change(node)));
        changed
    }

    /// Visits nodes parents first, going below those for which `enter` is true.
    /// A small subexpression that is repeated may be visited again.
    pub fn descend<'a>(&'a self, mut enter: impl FnMut(&'a Self) -> bool) {
        fn visit<'a>(expr: &'a Expr, enter: &mut impl FnMut(&'a Expr) -> bool) -> bool {
            enter(expr) && expr.kind().any_child(|child| visit(child, enter))
        }
        let mut seen = FxHashSet::default();
        let mut pending: SmallVec<[&Self; 16]> = smallvec![self];
        while let Some(next) = pending.pop() {
            veracas_parser::halt::checkpoint();
            if next.size() <= SMALL {
                visit(next, &mut enter);
            } else if seen.insert(next) && enter(next) {
                pending.extend(next.children().into_iter().rev());
            }
        }
    }

    /// Whether any node, this one included, passes `test`.
    pub fn any(&self, mut test: impl FnMut(&Self) -> bool) -> bool {
        fn visit(expr: &Expr, test: &mut impl FnMut(&Expr) -> bool) -> bool {
            test(expr) || expr.kind().any_child(|child| visit(child, test))
        }
        if self.size() <= UNSHARED {
            return visit(self, &mut test);
        }
        let mut found = false;
        self.descend(|node| {
            found = found || test(node);
            !found
        });
        found
    }

    /// The distinct nodes that pass `test`, parents first.
    pub fn find_all(&self, mut test: impl FnMut(&Self) -> bool) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        self.descend(|node| {
            if test(node) && seen.insert(node) {
                found.push(node.clone());
            }
            true
        });
        found
    }

    /// Whether `var` is free in it.
    pub fn contains(&self, var: &str) -> bool {
        fn visit(expr: &Expr, var: &str, bit: u64) -> bool {
            expr.0.symbol_mask & bit != 0
                && match expr.kind() {
                    Kind::Symbol(name) => &**name == var,
                    kind => {
                        expr.binder().is_none_or(|bound| &**bound != var)
                            && kind.any_child(|child| visit(child, var, bit))
                    }
                }
        }
        let bit = symbol_bit(var);
        if self.size() <= UNSHARED {
            return visit(self, var, bit);
        }
        let mut found = false;
        self.descend(|node| {
            found |= node.as_symbol().is_some_and(|name| &**name == var);
            !found && node.0.symbol_mask & bit != 0 && node.binder().is_none_or(|b| &**b != var)
        });
        found
    }

    /// Whether `part` is one of its nodes.
    pub fn has(&self, part: &Self) -> bool {
        self.any(|node| node == part)
    }

    /// Whether it has no free symbol and no unknown function.
    pub fn is_constant(&self) -> bool {
        self.0.symbol_mask == 0
            || (self.0.has_binder
                && self.symbols().is_empty()
                && !self.any(|node| matches!(node.kind(), Kind::Unknown { .. })))
    }

    /// The free symbols, sorted.
    pub fn symbols(&self) -> BTreeSet<Name> {
        let mut found = BTreeSet::new();
        self.descend(|node| {
            found.extend(node.as_symbol().cloned());
            let Some(bound) = node.binder() else {
                return node.0.symbol_mask != 0;
            };
            let inner = node.children().into_iter().flat_map(Self::symbols);
            found.extend(inner.filter(|name| name != bound));
            false
        });
        found
    }

    /// A name that starts with `stem` and occurs in none of `among`, free or bound.
    pub fn fresh_name(stem: &str, among: &[&Self]) -> Name {
        let is_taken = |name: &str| {
            let names = |node: &Self| {
                node.as_symbol()
                    .or(node.binder())
                    .is_some_and(|n| &**n == name)
            };
            among.iter().any(|expr| expr.any(names))
        };
        let mut name = stem.to_owned();
        let mut count = 0;
        while is_taken(&name) {
            count += 1;
            name = format!("{stem}{count}");
        }
        name.into()
    }

    /// Puts `value` for `var`. Where that has no value, the result [is undefined](Self::defined).
    pub fn substitute(&self, var: &str, value: &Self) -> Self {
        self.replace(&Self::symbol(var), value)
    }

    /// Substitutes for several variables at once.
    pub fn substitute_all(&self, values: &BTreeMap<Name, Self>) -> Self {
        let pairs: Vec<_> = values
            .iter()
            .map(|(var, value)| (var.into(), value.clone()))
            .collect();
        self.replace_all(&pairs)
    }

    /// Puts `new` for each node equal to `old`. It does not match a part of a sum or a product.
    pub fn replace(&self, old: &Self, new: &Self) -> Self {
        self.replace_all(&[(old.clone(), new.clone())])
    }

    /// Makes several replacements at once, outermost first.
    pub fn replace_all(&self, pairs: &[(Self, Self)]) -> Self {
        let mask = pairs.iter().try_fold(0, |mask, (old, _)| {
            (old.0.symbol_mask != 0).then_some(mask | old.0.symbol_mask)
        });
        self.replace_within(pairs, mask, &mut pairs.iter().cloned().collect())
    }

    fn replace_within(
        &self,
        pairs: &[(Self, Self)],
        mask: Option<u64>,
        known: &mut FxHashMap<Self, Self>,
    ) -> Self {
        if mask.is_some_and(|mask| mask & self.0.symbol_mask == 0) {
            return self.clone();
        }
        if let Some(done) = known.get(self) {
            return done.clone();
        }
        let done = match self.binder() {
            Some(bound) => self.replace_under(bound, pairs),
            None => self.map(|child| child.replace_within(pairs, mask, known)),
        };
        if self.size() > 1 {
            known.insert(self.clone(), done.clone());
        }
        done
    }

    /// Renames the bound variable if a replacement would be captured by it.
    fn replace_under(&self, bound: &Name, pairs: &[(Self, Self)]) -> Self {
        let applies = |old: &Self| !old.contains(bound) && self.has(old);
        let mut pairs: Vec<_> = pairs
            .iter()
            .filter(|(old, _)| applies(old))
            .cloned()
            .collect();
        let mut name = bound.clone();
        if pairs.iter().any(|(_, new)| new.contains(bound)) {
            let among: Vec<_> = pairs.iter().map(|(_, new)| new).chain([self]).collect();
            name = Self::fresh_name(bound, &among);
            pairs.push((bound.into(), (&name).into()));
        }
        let children = self
            .children()
            .into_iter()
            .map(|child| child.replace_all(&pairs));
        self.rebuild(children.collect(), Some(&name))
    }
}
