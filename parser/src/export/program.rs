//! Wraps an exported expression in source that runs as it is: `expr` in SymPy, else a function `f`
//! of the variables in sorted order.

use std::collections::BTreeSet;

use super::Target;
use super::identifiers::Identifiers;
use super::printer::Printed;
use crate::{Name, Node, Syntax};

pub(super) fn program(
    syntax: &Syntax,
    target: Target,
    printed: &Printed,
    identifiers: &Identifiers,
) -> Option<String> {
    let code = &printed.code;
    let truths = boolean_variables(syntax);
    let parameters = |declare: &dyn Fn(&str, bool) -> String| {
        let declared: Vec<String> = syntax
            .variables()
            .iter()
            .map(|name| declare(identifiers.of(name), truths.contains(name)))
            .collect();
        declared.join(", ")
    };
    let (lengths, entry) = shape(syntax);
    let is_truth = entry.is_formula();
    Some(match target {
        Target::Sympy => sympy(syntax, printed, identifiers),
        Target::Python => {
            let modules = ["cmath", "math"].into_iter().filter(|module| {
                printed
                    .library
                    .iter()
                    .any(|name| name.split('.').next() == Some(module))
            });
            let imports: String = modules.map(|module| format!("import {module}\n")).collect();
            let gap = if imports.is_empty() { "" } else { "\n\n" };
            format!(
                "{imports}{gap}def f({}):\n    return {code}\n",
                parameters(&|name, _| name.to_owned())
            )
        }
        Target::C => {
            let type_of = |is_truth| if is_truth { "bool" } else { "double" };
            let (parameters, entry) = (
                parameters(&|name, is_truth| format!("{} {name}", type_of(is_truth))),
                type_of(is_truth),
            );
            let headers = "#define _USE_MATH_DEFINES\n#define _DEFAULT_SOURCE 1\n#include <math.h>\n#include <stdbool.h>\n";
            if lengths.is_empty() {
                let parameters = if parameters.is_empty() {
                    "void"
                } else {
                    &parameters
                };
                format!("{headers}\n{entry} f({parameters}) {{\n    return {code};\n}}\n")
            } else {
                // Canonical names never start with an underscore, so these two are free.
                let lengths: String = lengths.iter().map(|length| format!("[{length}]")).collect();
                let comma = if parameters.is_empty() { "" } else { ", " };
                let body = format!(
                    "    const {entry} _value{lengths} = {code};\n    memcpy(_out, _value, sizeof _value);\n"
                );
                format!(
                    "{headers}#include <string.h>\n\nvoid f({parameters}{comma}{entry} _out{lengths}) {{\n{body}}}\n"
                )
            }
        }
        Target::Rust => {
            let type_of = |is_truth| if is_truth { "bool" } else { "f64" };
            let result = lengths
                .iter()
                .rev()
                .fold(type_of(is_truth).to_owned(), |inner, length| {
                    format!("[{inner}; {length}]")
                });
            format!(
                "pub fn f({}) -> {result} {{\n    {code}\n}}\n",
                parameters(&|name, is_truth| format!("{name}: {}", type_of(is_truth)))
            )
        }
        Target::Latex | Target::Wolfram | Target::Maxima => return None,
    })
}

fn sympy(syntax: &Syntax, printed: &Printed, identifiers: &Identifiers) -> String {
    let (mut symbols, mut functions) = (syntax.variables(), BTreeSet::new());
    syntax.walk(|part| {
        symbols.extend(part.binder().map(|(var, _)| var.clone()));
        if let Node::Unknown { name, .. } = part.node() {
            functions.insert(name.clone());
        }
    });
    let declared = [(symbols, "Symbol"), (functions, "Function")];
    let mut imports: BTreeSet<&str> = printed
        .library
        .iter()
        .copied()
        .filter(|name| !matches!(*name, "True" | "False"))
        .collect();
    let mut declarations = String::new();
    for (names, class) in &declared {
        for name in names {
            imports.insert(class);
            if !identifiers.is_wrapped(name) {
                declarations += &format!("{} = {class}('{name}')\n", identifiers.of(name));
            }
        }
    }
    let imports = if imports.is_empty() {
        String::new()
    } else {
        format!(
            "from sympy import {}\n\n",
            Vec::from_iter(imports).join(", ")
        )
    };
    format!("{imports}{declarations}expr = {}\n", printed.code)
}

/// The lengths of nested lists, and their first entry.
fn shape(mut syntax: &Syntax) -> (Vec<usize>, &Syntax) {
    let mut lengths = Vec::new();
    while let Node::List(items) | Node::Tuple(items) = syntax.node() {
        lengths.push(items.len());
        let Some(first) = items.first() else { break };
        syntax = first;
    }
    (lengths, syntax)
}

fn boolean_variables(syntax: &Syntax) -> BTreeSet<Name> {
    let mut found = BTreeSet::new();
    syntax.walk(|part| {
        let operands = match part.node() {
            Node::Piecewise(pieces) => pieces.iter().map(|(_, when)| when).collect(),
            Node::Chain(..) | Node::In(..) => Vec::new(),
            _ if part.is_formula() => part.children(),
            _ => Vec::new(),
        };
        for operand in operands {
            if let Node::Variable(name) = operand.node() {
                found.insert(name.clone());
            }
        }
    });
    found
}
