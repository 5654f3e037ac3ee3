//! The tools as functions: which tool a name means, and which argument each place holds.
//!
//! Both come from the registry, so a new tool or a new `op` is a function at once.

use veracas_verify::registry::{Kind, Parameter, Registry, Tool};

const NOT_FUNCTIONS: [&str; 2] = ["batch", "help"];
const BY_NAME_ONLY: [&str; 5] = ["assume", "syntax", "symbols", "digits", "timeout_ms"];
/// The arguments whose choices are functions of their own, as `expand` and `rank` are.
const SELECTORS: [&str; 2] = ["op", "form"];
/// Choices whose names mean something else in an expression.
const TAKEN: [&str; 5] = ["exp", "trig", "power", "gcd", "lcm"];
/// Operations on an ideal whose second argument is `other`, ahead of the ring's.
const TAKE_ANOTHER: [&str; 5] = ["contains", "eliminate", "intersect", "quotient", "saturate"];
const SYNONYMS: [(&str, &str); 11] = [
    ("subs", "evaluate"),
    ("eval", "evaluate"),
    ("dsolve", "solve_ode"),
    ("rsolve", "solve_ode"),
    ("taylor", "series"),
    ("isprime", "is_prime"),
    ("nextprime", "next_prime"),
    ("factorint", "factor"),
    ("eigenvals", "eigenvalues"),
    ("cancel", "simplify"),
    ("product", "sum"),
];

pub(super) struct Signature<'r> {
    pub tool: &'r Tool,
    /// The argument that the function's name stands for.
    pub fixed: Option<(&'r str, &'r str)>,
    pub places: Vec<&'r Parameter>,
}

/// More than one for a name such as `factor`, which two tools know.
pub(super) fn of<'r>(tools: &'r Registry, written: &str) -> Vec<Signature<'r>> {
    let synonym = SYNONYMS.iter().find(|(other, _)| *other == written);
    let name = synonym.map_or(written, |(_, name)| name);
    let signature = |tool: &'r Tool, fixed: Option<(&'r str, &'r str)>| {
        let places = tool.parameters.iter().filter(|parameter| {
            !BY_NAME_ONLY.contains(&&*parameter.name)
                && fixed.is_none_or(|(name, _)| name != parameter.name)
        });
        let mut places: Vec<&Parameter> = places.collect();
        if TAKE_ANOTHER.contains(&name) {
            places.sort_by_key(|place| (!place.required, place.name != "other"));
        }
        Signature {
            tool,
            fixed,
            places,
        }
    };
    if let Some(tool) = functions(tools).find(|tool| tool.name == name) {
        let product = (written == "product").then_some(("product", "true"));
        return vec![signature(tool, product)];
    }
    let choices = choices(tools).filter(|(.., word)| *word == name);
    choices
        .map(|(tool, selector, word)| signature(tool, Some((selector, word))))
        .collect()
}

pub(super) fn names(tools: &Registry) -> impl Iterator<Item = &str> {
    let tools_own = functions(tools).map(|tool| -> &str { tool.name });
    tools_own.chain(choices(tools).map(|(.., word)| word))
}

fn functions(tools: &Registry) -> impl Iterator<Item = &Tool> {
    (tools.tools().iter()).filter(|tool| tool.read_only && !NOT_FUNCTIONS.contains(&tool.name))
}

fn choices(tools: &Registry) -> impl Iterator<Item = (&Tool, &str, &str)> {
    functions(tools).flat_map(|tool| {
        let selector = SELECTORS.iter().find_map(|name| tool.parameter(name));
        let (selector, words) = match selector.map(|found| (&*found.name, &found.kind)) {
            Some((name, Kind::Choice(words))) => (name, words.as_slice()),
            _ => ("", &[][..]),
        };
        let free = words.iter().filter(|word| !TAKEN.contains(&word.as_str()));
        free.map(move |word| (tool, selector, word.as_str()))
    })
}
