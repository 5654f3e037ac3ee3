//! Putting trees in the place of variables, without capture.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{Name, Node, Side, Syntax};

impl Syntax {
    /// Replaces the free variables in `values`, all at once, and evaluates nothing.
    ///
    /// A derivative or an indefinite integral in a replaced variable is taken first and then
    /// evaluated there, which is written as its limit at that value.
    pub fn substitute(&self, values: &BTreeMap<Name, Syntax>) -> Syntax {
        if values.is_empty() {
            return self.clone();
        }
        substitute(self, values, &mut FxHashMap::default())
    }

    /// [`Self::substitute`] for one variable.
    pub fn with(&self, var: &Name, value: &Syntax) -> Syntax {
        self.substitute(&BTreeMap::from([(var.clone(), value.clone())]))
    }
}

fn substitute(
    syntax: &Syntax,
    values: &BTreeMap<Name, Syntax>,
    done: &mut FxHashMap<usize, Syntax>,
) -> Syntax {
    if !syntax.has_names() {
        return syntax.clone();
    }
    if let Some(known) = done.get(&syntax.identity()) {
        return known.clone();
    }
    let changed = match (syntax.node(), syntax.binder()) {
        (Node::Variable(name), _) => return values.get(name).unwrap_or(syntax).clone(),
        (
            Node::Derivative { var, .. }
            | Node::Integral {
                var, bounds: None, ..
            },
            _,
        ) if values.contains_key(var) => {
            // The point may hold the variable itself, as in `f'(2*x)`.
            let is_free = |name: &Name| {
                !syntax.mentions(name) && !values.values().any(|value| value.mentions(name))
            };
            let mut fresh = (1..).map(|k| Name::from(format!("t_{k}")));
            let own = (values[var]
                .mentions(var)
                .then(|| fresh.find(is_free))
                .flatten())
            .unwrap_or_else(|| var.clone());
            let at = Node::Limit {
                body: if own == *var {
                    syntax.clone()
                } else {
                    renamed(syntax, var, &own)
                },
                var: own.clone(),
                to: Syntax::variable(var.clone()),
                side: Side::Both,
            };
            under_binder(&at.into(), &own, 1, values)
        }
        (_, Some((var, scoped))) => under_binder(syntax, var, scoped, values),
        _ => syntax.map(|child| substitute(child, values, done)),
    };
    if syntax.is_shared() {
        done.insert(syntax.identity(), changed.clone());
    }
    changed
}

/// `var` is bound in the first `scoped` children. It is renamed if a value mentions it.
fn under_binder(
    syntax: &Syntax,
    var: &Name,
    scoped: usize,
    values: &BTreeMap<Name, Syntax>,
) -> Syntax {
    let free = syntax.variables();
    let mut inner = values.clone();
    inner.retain(|name, _| name != var && free.contains(name));
    let is_taken = |name: &str| inner.values().any(|value| value.mentions(name));
    let fresh = is_taken(var)
        .then(|| {
            (1..)
                .map(|k| Name::from(format!("t_{k}")))
                .find(|name| !is_taken(name) && !free.contains(name) && name != var)
        })
        .flatten();

    let mut place = 0;
    let changed = syntax.map(|child| {
        place += 1;
        match &fresh {
            _ if place > scoped => child.substitute(values),
            Some(fresh) => renamed(child, var, fresh).substitute(&inner),
            None => child.substitute(&inner),
        }
    });
    fresh.map_or_else(
        || changed.clone(),
        |fresh| with_own_variable(&changed, var, &fresh),
    )
}

/// Every `old`, free or bound, becomes `new`, which is not free here.
pub(crate) fn renamed(syntax: &Syntax, old: &Name, new: &Name) -> Syntax {
    if syntax.binder().is_some_and(|(bound, _)| bound == new) {
        return syntax.with(old, &Syntax::variable(new.clone()));
    }
    with_own_variable(&syntax.map(|child| renamed(child, old, new)), old, new)
}

fn with_own_variable(syntax: &Syntax, old: &Name, new: &Name) -> Syntax {
    let mut node = syntax.node().clone();
    match &mut node {
        Node::Variable(var)
        | Node::Derivative { var, .. }
        | Node::Integral { var, .. }
        | Node::Limit { var, .. }
        | Node::Iterated { var, .. }
        | Node::RootOf { var, .. }
        | Node::RootSum { var, .. }
            if var == old =>
        {
            *var = new.clone()
        }
        _ => return syntax.clone(),
    }
    Syntax::new(node, syntax.span)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sum(body: Syntax, var: &str, to: Syntax) -> Syntax {
        Node::Iterated {
            body,
            var: var.into(),
            from: Syntax::integer(1),
            to,
            product: false,
        }
        .into()
    }

    #[test]
    fn replaces_all_at_once() {
        let [x, y] = ["x", "y"].map(Syntax::variable);
        let swap = BTreeMap::from([("x".into(), y.clone()), ("y".into(), x.clone())]);
        assert_eq!((x.clone() - y.clone()).substitute(&swap), y - x);
    }

    #[test]
    fn leaves_bound_variables_and_captures_none() {
        let [k, a, t] = ["k", "a", "t_1"].map(Syntax::variable);
        let written = sum(k.clone() * a.clone(), "k", k.clone());
        assert_eq!(
            written.with(&"k".into(), &Syntax::integer(3)),
            sum(k.clone() * a, "k", Syntax::integer(3))
        );
        assert_eq!(written.with(&"a".into(), &k), sum(t * k.clone(), "t_1", k));
    }
}
