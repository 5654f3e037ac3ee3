//! The tools `run` and `notebook`.

mod inspect;
pub mod notebook;
pub mod run;

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use veracas_verify::registry::{Arguments, failed};

use crate::interpreter::LONGEST_CALL;

const DEFAULT_TIMEOUT_MS: u64 = 10_000;
const LONGEST_KEY: usize = 200;

fn typed<A: DeserializeOwned>(arguments: Arguments) -> Result<A, Value> {
    serde_json::from_value(arguments.into())
        .map_err(|error| failed(format!("An argument does not fit: {error}.")))
}

fn timeout(timeout_ms: Option<u64>) -> Result<Option<Duration>, Value> {
    match timeout_ms.map(|ms| (ms, Duration::from_millis(ms))) {
        Some((ms, time)) if ms == 0 || time > LONGEST_CALL => Err(failed(format!(
            "`timeout_ms` is {ms}, but the limit is 1 to 3,600,000."
        ))),
        valid => Ok(valid.map(|(_, time)| time)),
    }
}
