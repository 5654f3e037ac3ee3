//! Veracas checks mathematical claims, derivations and its own answers.
//!
//! Each tool is a struct of arguments whose `run` gives a [`Report`]. A call has a time and a memory
//! budget, and runs on a thread with a large stack. [`registry`] offers the same by name, in JSON.

pub use veracas_verify::*;
