//! The points of the plane where an equation or any other formula holds.

use veracas_parser::{Constant, Function, Node, Relation, Syntax};

use super::{Figure, Plotted, Series, Trouble};
use crate::chart::{self, Mark, Panel};
use crate::sample::contour::{Contour, Grid};
use crate::sample::{Evidence, Sampler, nodes};

const CELLS: usize = 240;

/// An equation is drawn as a curve, and any other formula as a region.
pub fn implicit(formulas: &[Syntax], figure: &Figure) -> Result<Plotted, Trouble> {
    let view = [figure.range, figure.y_range.unwrap_or(figure.range)];
    // Unequal overhangs keep the nodes off the axes and diagonals, where so many curves lie.
    let axes = [(view[0], 0.31), (view[1], 0.73)].map(|([low, high], overhang)| {
        let cell = (high - low) / CELLS as f64;
        nodes([low - overhang * cell, high + 0.57 * cell], CELLS, false)
    });
    let mut evidence = Evidence::default();
    let (mut marks, mut series) = (Vec::new(), Vec::new());
    for (number, formula) in formulas.iter().enumerate() {
        let difference = difference(formula);
        let is_curve = difference.is_some();
        let expr = difference.as_ref().unwrap_or(formula);
        let mut function = Sampler::new(expr, &figure.vars, figure.field, true, figure.budget)?;
        let contour = function.checked(|function| {
            Contour::of(function, &Grid::of(function, axes.clone())?, is_curve)
        })?;
        evidence += function.evidence();
        series.push(Series {
            is_absent: contour.lines.is_empty() && (is_curve || contour.inside.is_empty()),
            is_crowded: contour.lines.iter().map(Vec::len).sum::<usize>() > CELLS * CELLS / 2,
            ..Series::default()
        });
        let line = if is_open(formula) {
            Mark::Dashed
        } else {
            Mark::Line
        };
        marks.extend(
            contour
                .lines
                .into_iter()
                .map(|points| (number, line(points))),
        );
        if !is_curve {
            marks.push((number, Mark::Region(contour.inside)));
        }
    }
    let axes = [0, 1].map(|at| figure.axis(at, view[at]));
    Ok(Plotted {
        drawing: chart::flat(figure, &[Panel { axes, marks }], true),
        view: view.into(),
        series,
        evidence,
    })
}

/// For an equation: what changes sign across it. That is `f` for `f^2 = 0` and `abs(f) = 0`.
fn difference(formula: &Syntax) -> Option<Syntax> {
    let Node::Chain(left, links) = formula.node() else {
        return None;
    };
    match &links[..] {
        [(Relation::Equal, right)] if *right == Syntax::integer(0) => {
            Some(with_the_same_zeros(left))
        }
        [(Relation::Equal, right)] => Some(left.clone() - right.clone()),
        _ => None,
    }
}

fn with_the_same_zeros(expr: &Syntax) -> Syntax {
    match expr.node() {
        Node::Power(base, exponent) if matches!(exponent.node(), Node::Number(n) if n.exponent == 0 && n.digits != "0") => {
            with_the_same_zeros(base)
        }
        Node::Call(Function::Abs, args)
            if !args[0].any(|node| *node == Node::Constant(Constant::I)) =>
        {
            with_the_same_zeros(&args[0])
        }
        Node::Product(_) => expr.map(with_the_same_zeros),
        _ => expr.clone(),
    }
}

/// Whether every comparison in it is strict, so that the region has none of its edge.
fn is_open(formula: &Syntax) -> bool {
    match formula.node() {
        Node::Chain(_, links) => links
            .iter()
            .all(|(relation, _)| matches!(relation, Relation::Less | Relation::Greater)),
        Node::And(parts) | Node::Or(parts) => parts.iter().all(is_open),
        _ => false,
    }
}
