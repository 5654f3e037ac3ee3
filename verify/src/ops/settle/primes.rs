//! A bare `y'` beside `y(x)` or `diff(y^2, x)`, which show what `y` is a function of.

use std::collections::{BTreeMap, BTreeSet};

use veracas_parser::{Name, Node, Syntax};

use crate::claim::shape::rewrite;
use crate::setting::Setting;

/// Gives each such `y` and `y'` its argument. The judge itself relates those that are assumed of.
pub(super) fn give_arguments(parts: &mut [&mut Syntax], setting: &Setting) {
    let mut primed = BTreeSet::new();
    for part in parts.iter() {
        part.walk(|own| {
            if let Node::Unknown { name, args, .. } = own.node()
                && args.is_empty()
            {
                primed.insert(name.clone());
            }
        });
    }
    primed.retain(|name| {
        !setting
            .assumptions
            .iter()
            .any(|own| own.any(|node| is_named(node, name)))
    });
    let mut arguments: BTreeMap<Name, Syntax> = BTreeMap::new();
    for (name, part) in primed
        .iter()
        .flat_map(|name| parts.iter().map(move |part| (name, part)))
    {
        part.walk(|own| {
            let var = match own.node() {
                Node::Derivative { body, var, .. } if body.any(|node| is_named(node, name)) => var,
                Node::Unknown { args, .. } if is_named(own.node(), name) => match &args[..] {
                    [only] => match only.node() {
                        Node::Variable(var) => var,
                        _ => return,
                    },
                    _ => return,
                },
                _ => return,
            };
            if !primed.contains(var) {
                arguments
                    .entry(name.clone())
                    .or_insert_with(|| Syntax::variable(var.clone()));
            }
        });
    }
    for part in parts.iter_mut().filter(|_| !arguments.is_empty()) {
        **part = rewrite(part, &mut |own| {
            let (name, primes) = match own.node() {
                Node::Variable(name) => (name, 0),
                Node::Unknown { name, primes, args } if args.is_empty() => (name, *primes),
                _ => return own,
            };
            match arguments.get(name) {
                Some(at) => Node::Unknown {
                    name: name.clone(),
                    primes,
                    args: vec![at.clone()],
                }
                .into(),
                None => own,
            }
        });
    }
}

fn is_named(node: &Node, wanted: &Name) -> bool {
    matches!(node, Node::Variable(name) | Node::Unknown { name, .. } if name == wanted)
}
