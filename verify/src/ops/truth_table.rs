//! `truth_table`: the rows of a Boolean formula, their count, and a short form.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::Stop;
use veracas_engine::boolean::{Cube, Diagram, Id, cover};
use veracas_parser::{Name, Node, Source, Syntax};

use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::check::{self, Row};
use crate::claim::shape::{all, any};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::worker;

const MOST_VARIABLES_TABULATED: usize = 6;
/// How many values the listed true rows may hold together.
const MOST_VALUES_LISTED: usize = 400;

/// Tabulates, counts and minimises a Boolean formula.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TruthTable {
    /// With and, or, not, xor, => and <=>, or their symbols; also `a & ~b | c` and `A'B + AB'`.
    pub expr: String,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TruthTableDetails {
    /// How many rows are true, in decimal digits; a number in JSON.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_number")]
    pub count: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tautology: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub satisfiable: Option<bool>,
    /// The true rows; only the first few if `count` is large.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub satisfying: Option<Vec<BTreeMap<String, bool>>>,
    /// The whole table, for up to six variables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<TruthRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TruthRow {
    pub at: BTreeMap<String, bool>,
    pub value: bool,
}

fn as_number<S: serde::Serializer>(
    count: &Option<String>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    count
        .as_ref()
        .and_then(|digits| digits.parse::<serde_json::Number>().ok())
        .serialize(serializer)
}

impl TruthTable {
    pub fn new(expr: impl Into<String>) -> Self {
        Self {
            expr: expr.into(),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<TruthTableDetails> {
        worker::run(self)
    }
}

impl Operation for TruthTable {
    const NAME: &'static str = "truth_table";
    const DESCRIPTION: &'static str = "Tabulate and minimise a Boolean formula. Gives the rows, the satisfying ones and their count, whether it is a tautology, and a short equivalent. Counts for dozens of variables.";
    const POSITIONAL: &'static [&'static str] = &["expr"];
    const EXAMPLE: &'static str = r#"{"expr": "(p and q) or (p and not q)"}"#;

    type Details = TruthTableDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<TruthTableDetails>, Refusal> {
        // In a Boolean formula these letters can only be variables.
        let ([expr], _) = call.read_as_written(
            [Argument::Statement("expr", Source::Logic(&self.expr))],
            &["e", "i"],
        )?;
        let input = expr.syntax;
        let mut diagram = Diagram::new(call.budget);
        let function = diagram.read(&input).map_err(|stop| match stop {
            Stop::Undefined(why) => Refusal::Invalid(format!("`expr` must be a Boolean formula, but {}. Join variables with `and`, `or`, `not`, `xor`, `=>` and `<=>`.", crate::text::shortened(why))),
            other => other.into(),
        })?;
        let order = diagram.variables.clone();
        let opposite = diagram.not(function)?;
        let as_sum = cover(&mut diagram, function)?.map(|cubes| {
            any(cubes
                .iter()
                .map(|cube| all(literals(cube, true, &order)))
                .collect())
        });
        let as_product = cover(&mut diagram, opposite)?.map(|cubes| {
            all(cubes
                .iter()
                .map(|cube| any(literals(cube, false, &order)))
                .collect())
        });
        let shortest = [as_sum, as_product, Some(input.clone())]
            .into_iter()
            .flatten()
            .min_by_key(occurrences);
        let shown = call.show(shortest.as_ref().unwrap_or(&input))?;

        let count = diagram.count(function);
        let mut satisfying: Vec<Row> = diagram
            .true_rows(function, (MOST_VALUES_LISTED / order.len().max(1)).max(1))
            .into_iter()
            .map(|row| order.iter().cloned().zip(row).collect())
            .collect();
        satisfying.sort();
        let checked = check::truth_table(&input, &shown.syntax, &count, &satisfying, call.budget)?;
        let names: Vec<Name> = input.variables().into_iter().collect();
        let table = (0..if names.len() <= MOST_VARIABLES_TABULATED {
            1 << names.len()
        } else {
            0
        })
            .map(|number| check::numbered_row(&names, number));
        let named = |row: &Row| {
            row.iter()
                .map(|(name, value)| (name.to_string(), *value))
                .collect()
        };
        let details = TruthTableDetails {
            count: Some(count.to_string()),
            tautology: Some(function == Id::TRUE),
            satisfiable: Some(function != Id::FALSE),
            satisfying: Some(satisfying.iter().map(named).collect()),
            rows: table
                .map(|row| TruthRow {
                    at: named(&row),
                    value: check::truth_in(&input, &row),
                })
                .collect(),
        };
        Ok(Answer::checked(checked, details).result(&shown))
    }
}

/// The variables of a product, or with `as_is` false their negations.
fn literals(cube: &Cube, as_is: bool, names: &[Name]) -> Vec<Syntax> {
    let literal = |(place, value): &(usize, bool)| {
        let variable = Syntax::variable(names[*place].clone());
        if *value == as_is {
            variable
        } else {
            Node::Not(variable).into()
        }
    };
    cube.iter().map(literal).collect()
}

fn occurrences(formula: &Syntax) -> usize {
    usize::from(matches!(formula.node(), Node::Variable(_)))
        + formula
            .children()
            .into_iter()
            .map(occurrences)
            .sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(expr: &str, result: &str, count: &str) {
        let report = TruthTable::new(expr).run();
        assert_eq!(
            (
                report.status,
                report.result.as_deref(),
                report.details.count.as_deref()
            ),
            (crate::Status::Solved, Some(result), Some(count)),
            "{expr}"
        );
    }

    #[test]
    fn minimises_and_counts() {
        check("(p and q) or (p and not q)", "p", "2");
        check("(a => b) or (b => a)", "true", "4");
        check("e and not e", "false", "0");
        check("(a and b) or (a and c)", "a and (b or c)", "3");
        check("AB + AB'", "A", "2");
        check("e ? i : i", "i", "2");
    }

    #[test]
    fn counts_for_many_variables() {
        let parity: Vec<String> = (0..70).map(|k| format!("p_{k}")).collect();
        assert_eq!(
            TruthTable::new(parity.join(" xor "))
                .run()
                .details
                .count
                .as_deref(),
            Some("590295810358705651712")
        );
    }
}
