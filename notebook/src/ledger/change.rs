//! What a statement did to the definitions, so that they come back without running it again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use veracas_parser::{Definition, Definitions, Name};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum Change {
    Define {
        name: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        parameters: Vec<String>,
        value: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        conditions: Vec<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        symbols: Vec<String>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        calls_operation: bool,
    },
    Forget {
        name: String,
    },
    /// The name stands for any function.
    Declare {
        name: String,
    },
    Assume {
        relation: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        symbols: Vec<String>,
    },
    Withdraw {
        relation: String,
    },
}

impl Change {
    pub fn apply(self, definitions: &mut Definitions) {
        match self {
            Self::Define {
                name,
                parameters,
                value,
                conditions,
                symbols,
                calls_operation,
            } => {
                let definition = Definition {
                    parameters: parameters.into_iter().map(Name::from).collect(),
                    text: value,
                    conditions,
                    symbols,
                    calls_operation,
                    ..Definition::default()
                };
                definitions.remove(&name);
                definitions.define(name.into(), Arc::new(definition));
            }
            Self::Forget { name } => definitions.remove(&name),
            Self::Declare { name } => definitions.declare_arbitrary(name.into()),
            Self::Assume { relation, symbols } => definitions.assume(Arc::new(Definition {
                text: relation,
                symbols,
                ..Definition::default()
            })),
            Self::Withdraw { relation } => definitions.withdraw(&relation),
        }
    }
}

/// The changes that turn `before` into `after`.
pub fn between(before: &Definitions, after: &Definitions) -> Vec<Change> {
    let mut changes = Vec::new();
    let names = before.names().map(|(name, _)| name);
    for name in names.chain(before.arbitrary()) {
        if after.get(name).is_none() && !after.arbitrary().contains(name) {
            let name = name.to_string();
            changes.push(Change::Forget { name });
        }
    }
    for name in after.arbitrary().difference(before.arbitrary()) {
        let name = name.to_string();
        changes.push(Change::Declare { name });
    }
    for (name, new) in after.names() {
        if !before.get(name).is_some_and(|old| Arc::ptr_eq(old, new)) {
            changes.push(Change::Define {
                name: name.to_string(),
                parameters: new.parameters.iter().map(Name::to_string).collect(),
                value: new.text.clone(),
                conditions: new.conditions.clone(),
                symbols: new.symbols.clone(),
                calls_operation: new.calls_operation,
            });
        }
    }
    let only_in = |these: &Definitions, those: &Definitions| -> Vec<Arc<Definition>> {
        let is_in_those = |own| those.assumptions().iter().any(|a| Arc::ptr_eq(a, own));
        let only = these.assumptions().iter().filter(|own| !is_in_those(own));
        only.cloned().collect()
    };
    changes.extend(only_in(before, after).iter().map(|old| Change::Withdraw {
        relation: old.text.clone(),
    }));
    changes.extend(only_in(after, before).iter().map(|new| Change::Assume {
        relation: new.text.clone(),
        symbols: new.symbols.clone(),
    }));
    changes
}
