//! Solutions that hold `root_of`. Exact arithmetic on such numbers soon gets out of hand, but with
//! only one of them a remainder settles the matter.

use veracas_parser::{Node, Syntax};

use super::{Question, at_samples};
use crate::answer::Refusal;
use crate::check::{Checked, rational};
use crate::claim::shape::rewrite;
use crate::text::size;

/// No proof is tried with a longer polynomial than this, which is of about degree 8.
const MOST_NODES_COMBINED: usize = 45;

/// For constraints with the solution put in. `None` leaves them to the judge.
pub(super) fn at_roots(substituted: &Question) -> Result<Option<Checked>, Refusal> {
    let mut roots: Vec<Syntax> = Vec::new();
    substituted.formula.walk(|part| {
        if matches!(part.node(), Node::RootOf { .. }) && !roots.contains(part) {
            roots.push(part.clone());
        }
    });
    if roots.is_empty() || !substituted.formula.variables().is_empty() {
        return Ok(None);
    }
    if let [root] = &roots[..]
        && let Node::RootOf {
            polynomial, var, ..
        } = root.node()
    {
        let mut as_variable = |part: Syntax| match part == *root {
            true => Syntax::variable(var.clone()),
            false => part,
        };
        let mut all_vanish = true;
        for residual in substituted.equations_and_bounds().0 {
            let function = rewrite(&residual, &mut as_variable);
            all_vanish &=
                rational::vanishes_at_roots(&function, polynomial, substituted.setting.budget)?;
        }
        // The evaluation shows that the root exists, is real if it must be, and meets the bounds.
        if all_vanish && at_samples(substituted)?.is_some() {
            return Ok(Some(Checked::proved(
                "no remainder on division by the root's polynomial",
            )));
        }
    }
    match roots.iter().any(|root| size(root) > MOST_NODES_COMBINED) {
        true => at_samples(substituted),
        false => Ok(None),
    }
}
