//! The checks, and the operations that pair an engine call with its check.
