//! Helpers for the tests of this crate.

use serde_json::{Value, json};
use veracas_numeric::Budget;
use veracas_parser::Syntax;

use crate::operation::{Operation, perform};
use crate::setting::Setting;

pub(crate) fn read(text: &str) -> Syntax {
    veracas_parser::parse(text).unwrap()
}

pub(crate) fn with_setting<T>(assume: &[&str], run: impl FnOnce(&Setting) -> T) -> T {
    let budget = Budget::unhurried();
    let assumptions: Vec<Syntax> = assume.iter().map(|text| read(text)).collect();
    run(&Setting::new(&budget, &assumptions, std::iter::empty()).unwrap())
}

/// Each field of `expected` is that of the report.
#[track_caller]
pub(crate) fn check_report<O: Operation>(arguments: Value, expected: Value) {
    let operation: O = serde_json::from_value(arguments).unwrap();
    let report = serde_json::to_value(perform(&operation, &Budget::unhurried())).unwrap();
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&report[field], value, "{report}");
    }
}

pub(crate) fn solved(result: &str) -> Value {
    json!({"status": "solved", "result": result})
}
