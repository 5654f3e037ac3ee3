//! Veracas checks mathematical claims, derivations and its own answers.
//!
//! ```
//! use veracas::{CheckSteps, Verdict};
//!
//! let steps = CheckSteps::new(["(x+1)^2 - 1", "x^2 + 1 - 1", "x^2"]).run().details;
//! assert_eq!(steps.verdict, Some(Verdict::Refuted));
//! assert_eq!(steps.first_invalid, Some(1));
//! assert_eq!(steps.transitions[0].claim.difference.as_deref(), Some("2*x"));
//! ```
//!
//! Each tool is a struct of arguments whose `run` gives a [`Report`]. Rely on an answer only if its
//! status is [`Status::Solved`]. [`registry`] offers the same tools by name, in JSON, with cancellation.
//!
//! Exact values go in and come out as the types of `num-bigint` and `num-rational`:
//!
//! ```
//! use veracas::Evaluate;
//! use veracas::exact::{self, BigRational};
//!
//! let base = BigRational::new((-2).into(), 3.into());
//! let report = Evaluate::new(format!("{}^2 + 1", exact::text(base))).run();
//! assert_eq!(report.rational(), Some(BigRational::new(13.into(), 9.into())));
//! ```
//!
//! A call runs on a thread with a large stack, and returns by its deadline, ten seconds by default.
//! A library cannot count what its host allocates, so here the memory budget stops only what is
//! predicted to be too large, such as a power or an expansion. The `veracas` program counts all of it.

pub use veracas_verify::*;
