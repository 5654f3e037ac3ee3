//! The check of a formula for a sum or a product with a symbolic bound: induction on that bound,
//! or else the terms added up at many values of it.

use veracas_engine::Expr;
use veracas_parser::{Node, NumberSet, Relation, Syntax};

use super::{Checked, same_value};
use crate::answer::Refusal;
use crate::claim::{self, Ruling};
use crate::domain::Domain;
use crate::setting::Setting;

/// A formula may need up to this many terms before it holds.
const MOST_TERMS_NEEDED: i64 = 3;

/// Also gives the condition on the bounds, if the formula fails for the shortest ranges.
pub(crate) fn partial_sums(
    whole: &Syntax,
    formula: &Syntax,
    setting: &Setting,
) -> Result<(Checked, Vec<Syntax>), Refusal> {
    let Node::Iterated { from, to, .. } = whole.node() else {
        return Ok((same_value(whole, formula, setting)?, Vec::new()));
    };
    let first = Expr::from_syntax(from, &setting.context()?)?;
    let mut failed = None;
    for count in 0..=MOST_TERMS_NEEDED {
        let least = (&first + count - 1).to_syntax();
        let conditions = Vec::from_iter(
            (count > 0).then(|| to.clone().compare(Relation::GreaterEqual, least.clone())),
        );
        if by_induction(whole, formula, &least, setting)? {
            return Ok((Checked::proved("induction on the upper bound"), conditions));
        }
        let checked =
            same_value(whole, formula, &setting.assuming(&conditions))?.by("term by term");
        if checked.passed() {
            return Ok((checked, conditions));
        }
        failed.get_or_insert(checked);
    }
    Ok((
        failed.unwrap_or_else(|| Checked::failed("it was not tried")),
        Vec::new(),
    ))
}

/// Whether it is proved at `least`, and from each bound to the next.
fn by_induction(
    whole: &Syntax,
    formula: &Syntax,
    least: &Syntax,
    setting: &Setting,
) -> Result<bool, Refusal> {
    let Node::Iterated {
        body,
        var,
        from,
        to,
        product,
    } = whole.node()
    else {
        return Ok(false);
    };
    let Node::Variable(n) = to.node() else {
        return Ok(false);
    };
    if body.mentions(n) || !from.variables().is_empty() {
        return Ok(false);
    }
    let mut any = setting.clone();
    any.assumptions.retain(|assumed| !assumed.mentions(n));
    let is_proved = |left: Syntax, right: Syntax, setting: &Setting| match claim::decide(
        &left.compare(Relation::Equal, right),
        setting,
    ) {
        Ok(decision) => Ok(matches!(decision.ruling, Ruling::Proved(_))),
        Err(Refusal::Declined(_)) => Ok(false),
        Err(refusal) => Err(refusal),
    };
    let onwards = any.assuming(&[
        Node::In(to.clone(), Node::NumberSet(NumberSet::Integers).into()).into(),
        to.clone().compare(Relation::GreaterEqual, least.clone()),
    ]);
    let next = to.clone() + Syntax::integer(1);
    let term = body.with(var, &next);
    let grown = if *product {
        formula.clone() * term
    } else {
        formula.clone() + term
    };
    // A bound at which the formula has no value would break the chain.
    if Domain::of(&grown, &onwards)?
        .conditions
        .iter()
        .any(|condition| condition.mentions(n))
    {
        return Ok(false);
    }
    Ok(
        is_proved(whole.with(n, least), formula.with(n, least), &any)?
            && is_proved(formula.with(n, &next), grown, &onwards)?,
    )
}
