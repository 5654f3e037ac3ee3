//! The real binary, end to end. One test program, since each would have to be linked.

#![allow(
    clippy::unwrap_used,
    reason = "a helper that fails is a test that fails"
)]

mod batch;
mod claims;
mod cli;
mod client;
mod fuzz;
mod generated;
mod http;
mod journal;
mod limits;
mod notebooks;
mod pictures;
mod program;
mod protocol;
mod recovery;
#[path = "../../benches/corpus/scoring/mod.rs"]
#[expect(dead_code, reason = "the benchmark uses the rest")]
mod scoring;
mod web;
