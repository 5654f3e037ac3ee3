//! Boolean functions: counting their true rows, and writing them shortly.

mod cover;
mod diagram;

pub use cover::{Cube, cover};
pub use diagram::{Diagram, Id};
