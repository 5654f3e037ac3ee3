//! Helpers for the tests of this crate.

use veracas_numeric::Budget;
use veracas_parser::Syntax;

use crate::setting::Setting;

pub(crate) fn read(text: &str) -> Syntax {
    veracas_parser::parse(text).unwrap()
}

pub(crate) fn with_setting<T>(assume: &[&str], run: impl FnOnce(&Setting) -> T) -> T {
    let budget = Budget::unhurried();
    let assumptions: Vec<Syntax> = assume.iter().map(|text| read(text)).collect();
    run(&Setting::new(&budget, &assumptions, std::iter::empty()).unwrap())
}
