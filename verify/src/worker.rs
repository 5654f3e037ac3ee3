//! Runs an operation on a thread with a large stack, under its budget.

use std::sync::Arc;

use veracas_numeric::Budget;
use veracas_numeric::budget::DEFAULT_MEMORY_BYTES;

use crate::answer::Refusal;
use crate::operation::{self, Operation};
use crate::report::Report;

const STACK_BYTES: usize = 64 << 20;

pub(crate) fn run<O: Operation>(operation: O) -> Report<O::Details> {
    let work = move || {
        let budget = Budget::new(
            operation.options().timeout(),
            DEFAULT_MEMORY_BYTES,
            Arc::default(),
        );
        operation::perform(&operation, &budget)
    };
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(work);
    worker
        .ok()
        .and_then(|worker| worker.join().ok())
        .unwrap_or_else(|| Refusal::Internal("the worker stopped".into()).into_report())
}
