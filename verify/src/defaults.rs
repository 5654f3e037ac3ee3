//! Where the notation says more of a variable than the default, that it is real.

use std::collections::BTreeSet;

use veracas_parser::{Function, Name, Node, Parsed, Syntax};

use crate::claim::shape::whole;

/// That each variable of a congruence is an integer, unless the input says what it is.
pub(crate) fn integers(sources: &[Parsed]) -> Vec<Syntax> {
    let names: BTreeSet<&Name> = sources.iter().flat_map(|source| &source.integers).collect();
    let is_open = |name: &&Name| {
        sources.iter().any(|source| source.syntax.mentions(name))
            && !sources.iter().any(|source| has_kind(name, &source.syntax))
    };
    let variables = names
        .into_iter()
        .filter(is_open)
        .cloned()
        .map(Syntax::variable);
    variables.map(whole).collect()
}

fn has_kind(name: &Name, syntax: &Syntax) -> bool {
    syntax.any(|node| matches!(node, Node::In(element, _) if matches!(element.node(), Node::Variable(own) if own == name)))
}

/// The warning for such as `conjugate(z)` with a real `z`. A call may give its `own` variables other values.
pub(crate) fn doubt_real<'s>(
    inputs: impl Iterator<Item = &'s Syntax>,
    assumptions: &Syntax,
    own: &[&str],
) -> Option<String> {
    let mut doubted = None;
    for input in inputs {
        input.walk(|part| {
            if let Node::Call(
                Function::Conjugate | Function::Re | Function::Im | Function::Arg,
                args,
            ) = part.node()
            {
                let is_doubtful = |name: &Name| {
                    matches!(name.split('_').next(), Some("z" | "w" | "z1" | "z2"))
                        && !own.contains(&&**name)
                        && !assumptions.mentions(name)
                        && !has_kind(name, input)
                };
                let names = args[0].variables();
                if names.iter().all(is_doubtful) {
                    doubted = doubted.take().or(names.into_iter().next());
                }
            }
        });
    }
    doubted.map(|name| format!("`{name}` was taken as real. If it is complex, assume `{name} in C`; if not, `{name} in R`."))
}
