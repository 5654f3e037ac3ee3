//! The difference of two unequal sides, where it can be simplified quickly.

use veracas_engine::{Expr, Kind, Stop, expand, simplify};
use veracas_parser::{Node, Relation, Syntax};

use super::Comparison;
use super::constant::integration_variables;
use crate::answer::Refusal;
use crate::claim;
use crate::claim::algebra::attempt;
use crate::claim::shape::is_scalar;
use crate::setting::Setting;
use crate::text::size;
use crate::unfold::unfold;

/// Past this many nodes a simplified difference is slow to find and too long to help.
const MOST_NODES_SIMPLIFIED: usize = 160;

impl Comparison {
    /// The shortest checked form of the left side less the right.
    pub(super) fn difference(&self, setting: &Setting) -> Result<Option<Syntax>, Refusal> {
        let has_integral =
            !integration_variables(&(self.left.clone() - self.right.clone())).is_empty();
        let [left, right] = if has_integral {
            self.sides(setting.budget)?
        } else {
            [
                unfold(&self.left, setting.budget)?,
                unfold(&self.right, setting.budget)?,
            ]
        };
        let gap = left.clone() - right.clone();
        if self.relation != Relation::Equal
            || !is_scalar(&left)
            || !is_scalar(&right)
            || size(&gap) > MOST_NODES_SIMPLIFIED
            || has_huge_power(&gap)
        {
            return Ok(None);
        }
        let forms = attempt(setting.context().and_then(|context| {
            let gap = Expr::from_syntax(&gap, &context)?;
            if !is_quick_to_simplify(&gap) {
                return Err(Stop::Unsupported("a long difference".into()));
            }
            let simple = simplify(&gap, &context)?;
            let spread = if simple.size() < 40 {
                expand(&simple, &context)?
            } else {
                simple.clone()
            };
            Ok([spread.to_syntax(), simple.to_syntax()])
        }))?;
        let Some(shortest) = forms
            .into_iter()
            .flatten()
            .min_by_key(|form| form.to_string().len())
        else {
            return Ok(None);
        };
        Ok(
            claim::seems_to_hold(&gap.compare(Relation::Equal, shortest.clone()), setting)?
                .then_some(shortest),
        )
    }
}

/// Each function or root is one more variable to the simplifier, and several make it slow.
pub(super) fn is_quick_to_simplify(expr: &Expr) -> bool {
    let kernels = expr.find_all(|part| {
        !part.is_constant()
            && (matches!(part.kind(), Kind::Call(..))
                || matches!(part.kind(), Kind::Pow(_, exponent) if exponent.as_integer().is_none()))
    });
    expr.size()
        <= match kernels.len() {
            0 => 160,
            1..=2 => 80,
            _ => 50,
        }
}

/// Whether writing it out exactly could take longer than the verdict did.
pub(super) fn has_huge_power(syntax: &Syntax) -> bool {
    let is_large = |node: &Node| match node {
        Node::Power(..) => true,
        Node::Number(number) => number.digits.len() as i64 + number.exponent > 2,
        _ => false,
    };
    syntax.any(|node| matches!(node, Node::Power(_, exponent) if exponent.variables().is_empty() && exponent.any(is_large)))
}
