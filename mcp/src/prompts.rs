//! The prompts: each is a task, the user's material, and the calls that settle it.

use rmcp::model::{GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::Value;
use veracas_verify::registry::{Arguments, Registry};

struct Template {
    name: &'static str,
    description: &'static str,
    /// Names and descriptions; the first `required` must be given.
    arguments: &'static [(&'static str, &'static str)],
    required: usize,
    task: &'static str,
    /// Each step is given only if its tool is on offer.
    steps: &'static [(&'static str, &'static str)],
}

const ASSUMPTIONS: (&str, &str) = (
    "assumptions",
    "What is known of the variables, such as x > 0",
);
const CLOSING: &str = "Give any assumptions as `assume`. Say what was proved, what is only supported and what stayed \
    unchecked, and pass on every condition and warning.";

const TEMPLATES: [Template; 5] = [
    Template {
        name: "verify-derivation",
        description: "Check a derivation step by step, and repair the first step that breaks",
        arguments: &[
            ("derivation", "The steps, as plain text or LaTeX"),
            ASSUMPTIONS,
        ],
        required: 1,
        task: "Check this derivation with Veracas, and not by reading it.",
        steps: &[
            (
                "check_steps",
                "Send the steps to `check_steps` exactly as written, and see that `parsed` is what was meant.",
            ),
            (
                "check_steps",
                "If a step is broken, quote it with its counterexample, and explain the slip.",
            ),
            (
                "check_steps",
                "Repair it, redo what follows, and send the whole derivation again until it holds.",
            ),
        ],
    },
    Template {
        name: "check-formula",
        description: "Check a formula, or its code, against a reference and for places where it is undefined",
        arguments: &[
            ("formula", "The formula, in any notation or as code"),
            ("reference", "What it should equal"),
            ASSUMPTIONS,
        ],
        required: 1,
        task: "Check this formula with Veracas.",
        steps: &[
            (
                "parse",
                "Send it to `parse` as written, and look at the warnings for slips of notation.",
            ),
            (
                "verify_equal",
                "Compare it with the reference, or its two sides with each other, using `verify_equal`.",
            ),
            (
                "check_domain",
                "Use `check_domain` to find where it is undefined or not real.",
            ),
            ("evaluate", "Use `evaluate` on a case whose value is known."),
        ],
    },
    Template {
        name: "derive-jacobian",
        description: "Derive a checked Jacobian, and code for it",
        arguments: &[
            ("functions", "The outputs, such as [r*cos(t), r*sin(t)]"),
            ("variables", "The inputs, such as [r, t]"),
            ASSUMPTIONS,
        ],
        required: 2,
        task: "Derive the Jacobian of these functions with Veracas.",
        steps: &[
            (
                "differentiate",
                "Call `differentiate` with the list of functions as `expr` and the list of variables as `var`.",
            ),
            ("simplify", "Tidy the entries with `simplify`."),
            (
                "matrix",
                "If it is square, take `det` with `matrix`, and say where it is singular.",
            ),
            (
                "export",
                "If code is wanted, get it from `export`, and do not retype it.",
            ),
        ],
    },
    Template {
        name: "analyse-approximation",
        description: "Find how far an approximation is from the exact formula over a range",
        arguments: &[
            ("exact", "The exact formula"),
            ("approximation", "The approximation"),
            ("range", "The range of the variable, such as 0 <= x <= 1"),
            ("tolerance", "The error that is allowed"),
        ],
        required: 2,
        task: "Find out with Veracas how good this approximation is.",
        steps: &[
            (
                "compare_numeric",
                "Use `compare_numeric` for the worst error, where it falls, and where the tolerance holds.",
            ),
            (
                "series",
                "Use `series` on the difference for the leading term of the error.",
            ),
            (
                "evaluate",
                "Use `evaluate` on the difference at the ends of the range.",
            ),
            (
                "verify_claim",
                "Check any bound that you state with `verify_claim`, as `abs(exact - approximation) <= bound`, assuming the range.",
            ),
        ],
    },
    Template {
        name: "solve-with-constraints",
        description: "Solve equations, and keep only the solutions that meet the constraints",
        arguments: &[
            ("equations", "The equations"),
            ("unknowns", "What to solve for"),
            ("constraints", "Such as d > 0"),
        ],
        required: 1,
        task: "Solve this with Veracas.",
        steps: &[
            (
                "solve",
                "Send the equations and the inequalities together to `solve`, as `constraints`, with the unknowns as `vars`.",
            ),
            (
                "solve",
                "Say that these are all the solutions only if `complete` is true, and explain any in `rejected`.",
            ),
            (
                "evaluate",
                "Where numbers are wanted, get them from `evaluate`.",
            ),
        ],
    },
];

pub(crate) fn list() -> Vec<Prompt> {
    let describe = |template: &Template| {
        let arguments =
            template
                .arguments
                .iter()
                .enumerate()
                .map(|(place, &(name, description))| {
                    PromptArgument::new(name)
                        .with_description(description)
                        .with_required(place < template.required)
                });
        Prompt::new(
            template.name,
            Some(template.description),
            Some(arguments.collect()),
        )
    };
    TEMPLATES.iter().map(describe).collect()
}

/// The error is a message for the caller.
pub(crate) fn fill(
    name: &str,
    given: &Arguments,
    registry: &Registry,
) -> Result<GetPromptResult, String> {
    let Some(template) = TEMPLATES.iter().find(|template| template.name == name) else {
        return Err(format!(
            "There is no such prompt. There are: {}.",
            TEMPLATES.map(|template| template.name).join(", ")
        ));
    };
    let names: Vec<&str> = template.arguments.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = given.keys().find(|key| !names.contains(&key.as_str())) {
        return Err(format!(
            "`{name}` has no argument `{unknown}`. It takes: {}.",
            names.join(", ")
        ));
    }
    let mut text = format!("{}\n\n", template.task);
    for (place, &argument) in names.iter().enumerate() {
        let value = match given.get(argument) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(value)) => value.trim().to_owned(),
            Some(other) => other.to_string(),
        };
        if !value.is_empty() {
            text += &format!("<{argument}>\n{value}\n</{argument}>\n\n");
        } else if place < template.required {
            return Err(format!("`{name}` needs the argument `{argument}`."));
        }
    }
    let steps = template
        .steps
        .iter()
        .filter(|(tool, _)| registry.tool(tool).is_ok());
    text.extend(
        steps
            .zip(1..)
            .map(|((_, step), number)| format!("{number}. {step}\n")),
    );
    let message = PromptMessage::new_text(Role::User, format!("{text}\n{CLOSING}"));
    Ok(GetPromptResult::new(vec![message]).with_description(template.description))
}
