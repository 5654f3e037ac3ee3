//! Plots and typeset formulas, as PNG or SVG.
//!
//! `sample` finds what there is to draw, `figure` chooses the view, `chart` lays it out with its axes
//! and legend, and `drawing` holds the shapes and writes them. All text is drawn as outlines from
//! embedded fonts, so an image is the same on every machine.

mod chart;
mod drawing;
mod figure;
mod sample;

pub use drawing::{Drawing, formula_svg};
pub use figure::{
    Figure, Label, Peak, Plotted, Series, Trouble, curves, errors, formulas, implicit, parametric,
    sequences, surfaces,
};
pub use sample::{Break, BreakKind, Evidence, Place};
