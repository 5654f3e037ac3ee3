//! What no rational sample shows: irrational values, and the ends of a range.

use std::cmp::Ordering;

use veracas_engine::limit::{Limit, limit};
use veracas_engine::{Context, Expr, Signs};
use veracas_numeric::Field;
use veracas_numeric::literal::syntax_of;
use veracas_parser::{Constant, Function, Node, NumberSet, Side, Syntax};

use super::{Origin, Search, Step};
use crate::claim::algebra::attempt;
use crate::claim::logic::admits;
use crate::claim::point::{Coordinate, exactly, moved};
use crate::claim::probe::{Depth, Finding};
use crate::claim::shape::comparison;

impl Search<'_, '_, '_> {
    pub(super) fn irrational_points(&mut self) -> Step {
        let problem = self.problem;
        if !problem
            .formula
            .any(|node| *node == Node::NumberSet(NumberSet::Rationals))
        {
            return Ok(());
        }
        let root = Syntax::call(Function::Sqrt, [Syntax::integer(2)]);
        let root = Coordinate::Constant(root, std::f64::consts::SQRT_2);
        for base in self.bases() {
            for index in 0..base.len().min(8) {
                self.test(
                    &moved(&base, index, root.clone()),
                    Origin::Special,
                    Some(index),
                )?;
            }
        }
        Ok(())
    }

    /// `log(log(x))` passes 100 only beyond any number that can be tried, but its limit shows that it does.
    pub(super) fn beyond_reach(&mut self) -> Step {
        let problem = self.problem;
        let is_due = self.depth == Depth::Evidence
            && problem.field == Field::Real
            && !self.probe.claim.is_identity();
        let (Some((left, relation, right)), Some(base), true) = (
            comparison(&problem.formula),
            self.tally.generic.first().cloned(),
            is_due,
        ) else {
            return Ok(());
        };
        let context = Context::new(problem.budget, Field::Real);
        for (index, variable) in problem.variables.iter().enumerate().take(4) {
            let is_tied = |own: &Syntax| own.mentions(&variable.name) && own.variables().len() > 1;
            if problem.assumptions.iter().any(is_tied) {
                continue;
            }
            let mut others: std::collections::BTreeMap<_, _> = problem
                .names()
                .into_iter()
                .zip(base.iter().map(Coordinate::syntax))
                .collect();
            others.remove(&variable.name);
            let gap = (left.clone() - right.clone()).substitute(&others);
            for (end, inward) in [(variable.high, -1.0), (variable.low, 1.0)] {
                let infinity = Syntax::from(Node::Constant(Constant::Infinity));
                let (to, side, near) = match exactly(end) {
                    Some(exact) if inward < 0.0 => (syntax_of(&exact), Side::Left, end - 1e-6),
                    Some(exact) => (syntax_of(&exact), Side::Right, end + 1e-6),
                    None if inward < 0.0 => (infinity, Side::Both, 1e9),
                    None => (-infinity, Side::Both, -1e9),
                };
                // An end that floats only approximate, or that the claim does not reach, says nothing.
                let near =
                    exactly(near).filter(|_| !end.is_finite() || (end * 1024.0).fract() == 0.0);
                let Some(near) = near.map(|at| moved(&base, index, Coordinate::Rational(at)))
                else {
                    continue;
                };
                if self.probe.has_integral()
                    || self.probe.at(&near, Depth::Glance)? != Finding::Holds
                {
                    continue;
                }
                let found = Expr::from_syntax(&gap, &context).and_then(|gap| {
                    limit(
                        &gap,
                        &variable.name,
                        &Expr::from_syntax(&to, &context)?,
                        side,
                        &context,
                    )
                });
                let Some(Limit::Value(value)) = attempt(found)? else {
                    continue;
                };
                let order = match (value.infinite_sign(), context.signs(&value)) {
                    (Some(sign), _) => sign.cmp(&0),
                    (_, Signs::POSITIVE) => Ordering::Greater,
                    (_, Signs::NEGATIVE) => Ordering::Less,
                    _ => continue,
                };
                if !admits(relation, order) {
                    self.doubt(|| {
                        format!(
                            "by its limit it seems to fail as {} tends to {to}",
                            variable.name
                        )
                    });
                }
            }
        }
        Ok(())
    }
}
