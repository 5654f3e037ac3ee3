//! Trying a formula at values of its parameters, where no exact argument decides it.

use std::collections::BTreeMap;

use veracas_numeric::Rational;
use veracas_numeric::algebraic::simplest_between;
use veracas_parser::{Name, NumberSet, Relation};

use super::oracle::{Oracle, allowed};
use super::range::{Range, Ranges};
use crate::{Context, Expr, Stop};

const TRIES: usize = 300;
const POINTS: usize = 24;
const RELATIONS: [Relation; 6] = [
    Relation::Equal,
    Relation::NotEqual,
    Relation::Less,
    Relation::LessEqual,
    Relation::Greater,
    Relation::GreaterEqual,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sampled {
    Always,
    Never,
    /// Both, or too few points to say.
    Unclear,
}

/// The assumed relations, as conditions.
pub(super) fn assumptions(context: &Context) -> Vec<Expr> {
    let each = context.facts().iter().filter_map(|(difference, signs)| {
        RELATIONS
            .into_iter()
            .find(|&relation| allowed(relation) == *signs)
            .map(|relation| difference.compare(relation, 0))
    });
    each.collect()
}

/// How `formula` fares at points where the oracle's assumptions and `given` hold.
pub(super) fn sample(formula: &Expr, given: &Expr, oracle: &Oracle) -> Result<Sampled, Stop> {
    let context = &oracle.context;
    let region = Expr::and(assumptions(context).into_iter().chain([given.clone()]));
    let mut names = [oracle.parameters(&region), oracle.parameters(formula)].concat();
    names.sort();
    names.dedup();
    let ranges = Ranges::default().narrowed(&names, &region);
    let bare = oracle.with(Context::new(context.budget, context.field));
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let (mut held, mut failed) = (0, 0);
    for attempt in 0..TRIES {
        let mut point: BTreeMap<Name, Expr> = BTreeMap::new();
        for name in &names {
            let whole = context.decide(&Expr::from(name).member(NumberSet::Integers)) == Some(true);
            let mut value = draw(ranges.get(name), whole, attempt, &mut state);
            if context.is_complex(name) {
                value += draw(Range::ALL, false, attempt, &mut state) * Expr::i();
            }
            point.insert(name.clone(), value);
        }
        if bare.truth(&region.substitute_all(&point))? == Some(true) {
            match bare.truth(&formula.substitute_all(&point))? {
                Some(true) => held += 1,
                Some(false) => failed += 1,
                None => {}
            }
        }
        if held + failed == POINTS || held.min(failed) > 0 {
            break;
        }
    }
    Ok(match (held, failed) {
        (6.., 0) => Sampled::Always,
        (0, 6..) => Sampled::Never,
        _ => Sampled::Unclear,
    })
}

/// Sizes widen as the attempts go on, from near 1 to between a thousandth and a thousand.
fn draw(range: Range, whole: bool, attempt: usize, state: &mut u64) -> Expr {
    let mut uniform = || {
        *state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (*state >> 11) as f64 / (1u64 << 53) as f64
    };
    let decades = [0.7, 1.5, 3.0][attempt % 3];
    let size =
        10f64.powf(decades * (2.0 * uniform() - 1.0)) + if whole { 6.0 * uniform() } else { 0.0 };
    let value = match (range.low.is_finite(), range.high.is_finite()) {
        (true, true) => range.low + (range.high - range.low) * uniform(),
        (true, false) => range.low + size * range.low.abs().max(1.0),
        (false, true) => range.high - size * range.high.abs().max(1.0),
        (false, false) => size.copysign(uniform() - 0.5),
    };
    let value = Rational::try_from(value).unwrap_or_default();
    let slack =
        Rational::try_from((range.high - range.low).clamp(1e-300, 1e-3) * 1e-3).unwrap_or_default();
    match whole {
        true => value.round().into(),
        false => simplest_between(&value - &slack, value + slack).into(),
    }
}
