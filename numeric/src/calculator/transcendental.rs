//! Special functions of values: their poles, their exact values, and otherwise their balls.

use veracas_parser::Function;

use super::{Calculator, Computed, Failure};
use crate::integer::BitTest;
use crate::{Integer, Value};

impl Calculator<'_> {
    pub(super) fn gamma(&self, x: &Value) -> Computed {
        if let Some(n) = x.as_integer() {
            if *n <= Integer::ZERO {
                return Err(Failure::Undefined);
            }
            if let Some(count) = self.few(&(n - Integer::ONE), n.bit_len()) {
                return Ok(self
                    .progression(&Integer::ONE, &Integer::ONE, count)?
                    .into());
            }
        }
        Err(Failure::Unknown)
    }

    pub(super) fn transcendental(&self, function: Function, args: &[&Value]) -> Computed {
        match (function, args) {
            (Function::Gamma, [x]) => self.gamma(x),
            _ => Err(Failure::Unknown),
        }
    }
}
