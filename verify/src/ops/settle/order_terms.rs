//! Equalities with `O(x^n)` in them.
//!
//! An order term is given the value that it stands for: the rest of the series of the nearest exact
//! member. The members are then equal just if their series agree below that order.

use veracas_engine::series::Expansion;
use veracas_engine::{Expr, distribute};
use veracas_numeric::Rational;
use veracas_parser::{Constant, Function, Name, Node, Side, Syntax};

use crate::answer::Refusal;
use crate::call::Call;
use crate::check::same_value;
use crate::claim::shape::{fresh_variable, rewrite};
use crate::judgement::Grounds;
use crate::ops::asymptotic::order_term;
use crate::ops::error_terms::require_uniform;
use crate::ops::series::checked_series;
use crate::setting::Setting;
use crate::text::brief;

/// How far a factor beside an order term may raise its order.
const LARGEST_SHIFTS: [i64; 2] = [0, 8];

pub(super) fn unreadable() -> Refusal {
    Refusal::Declined(
        "An order term can be judged only in an equality, as a power of one variable: `O(x^3)` at 0, `O((x - 1)^3)` at 1 or `O(1/x^3)` at infinity.".into(),
    )
}

pub(super) fn has_order_term(member: &Syntax) -> bool {
    member.any(|node| order_term(node).is_some())
}

/// What an order term speaks of.
#[derive(PartialEq)]
struct Place {
    var: Name,
    at: Syntax,
}

/// The place, and the exponent of the distance from it.
fn read(size: &Syntax, setting: &Setting) -> Result<(Place, Rational), Refusal> {
    let context = setting.context()?;
    let (base, power) = Expr::from_syntax(size, &context)?
        .split_coefficient()
        .1
        .as_power();
    let (Some(var), Some(power)) = (base.symbols().pop_first(), power.as_rational()) else {
        return Err(unreadable());
    };
    let centre = Expr::from(&var) - &base;
    if !centre.is_constant() {
        return Err(unreadable());
    }
    // A count tends to infinity, where `O(n)` is a bound on growth.
    let is_count = matches!(&*var, "n" | "N") || context.is_integer(&base);
    Ok(
        match centre.is_zero() && (is_count || *power < Rational::ZERO) {
            true => (
                Place {
                    var,
                    at: Node::Constant(Constant::Infinity).into(),
                },
                -power,
            ),
            false => (
                Place {
                    var,
                    at: centre.to_syntax(),
                },
                power.clone(),
            ),
        },
    )
}

/// The terms that `O(small^order)` does not take in: those before it, and its own with a logarithm.
fn head(
    expansion: &Expansion,
    order: &Rational,
    var: &Name,
    setting: &Setting,
) -> Result<Syntax, Refusal> {
    let mut head = expansion.clone();
    head.terms.retain(|(power, _)| power <= order);
    for (_, by) in head.terms.iter_mut().filter(|(power, _)| power == order) {
        let grows = |term: &&Expr| {
            term.any(|part| {
                part.argument_of(Function::Log)
                    .is_some_and(|u| u.contains(var))
            })
        };
        *by = distribute(by, &setting.context()?)?
            .terms()
            .iter()
            .filter(grows)
            .cloned()
            .sum();
    }
    head.terms.retain(|(_, by)| !by.is_zero());
    Ok(head.to_syntax())
}

pub(super) fn fill(
    members: &mut [Syntax],
    grounds: &mut Grounds,
    setting: &Setting,
    call: &mut Call,
) -> Result<(), Refusal> {
    let written = members.to_vec();
    let bare = |member: &Syntax| {
        rewrite(member, &mut |part| {
            order_term(part.node()).map_or(part.clone(), |_| Syntax::integer(0))
        })
    };
    let mut previous: Option<(Place, Rational)> = None;
    for (index, member) in written
        .iter()
        .enumerate()
        .filter(|(_, own)| has_order_term(own))
    {
        let (mut sizes, mut errors) = (Vec::new(), Vec::new());
        let own = rewrite(member, &mut |part| match order_term(part.node()) {
            Some(size) => {
                let error = fresh_variable(&format!("theta_{}", errors.len() + 1), &[member]);
                sizes.push(size.clone());
                errors.push(error.clone());
                Syntax::variable(error) * size.clone()
            }
            None => part,
        });
        let (place, mut power) = read(&sizes[0], setting)?;
        for size in &sizes[1..] {
            let (_, other) = Some(read(size, setting)?)
                .filter(|(other, _)| *other == place)
                .ok_or_else(unreadable)?;
            power = power.max(other);
        }
        require_uniform(&own, &errors, (&place.var, &place.at, Side::Both), setting)?;
        let mut expand = |body: &Syntax, order: &Rational| {
            let order = Expr::from(order.ceil()).as_i64().ok_or_else(unreadable)?;
            let done = checked_series(body, &place.var, &place.at, order, setting, call)?;
            if !done.checked.passed() {
                return Err(Refusal::Declined(format!(
                    "The series of `{}` could not be checked.",
                    brief(body)
                )));
            }
            grounds.add(done.checked, done.conditions);
            Ok(done.expansion)
        };
        let mut found = None;
        for shift in LARGEST_SHIFTS {
            let expansion = expand(&own, &(&power + Rational::from(shift)))?;
            let unknown = expansion
                .terms
                .iter()
                .find(|(_, by)| errors.iter().any(|error| by.contains(error)));
            if let Some((order, _)) = unknown {
                found = Some((order.clone(), expansion));
                break;
            }
        }
        let (order, expansion) = found.ok_or_else(unreadable)?;
        // With no exact member, each can say no more than the one before.
        if written.iter().all(has_order_term)
            && (previous.as_ref()).is_some_and(|(at, known)| *at != place || *known < order)
        {
            return Err(Refusal::Declined(
                "An order term cannot be made finer than the one before it. Start from the exact expression.".into(),
            ));
        }
        let mut nearest = written[..index].iter().rev().chain(&written[index..]);
        let exact = nearest
            .find(|other| !has_order_term(other))
            .cloned()
            .unwrap_or_else(|| bare(&written[0]));
        let known = head(&expand(&exact, &order)?, &order, &place.var, setting)?;
        let claimed = head(&expansion, &order, &place.var, setting)?;
        if errors.iter().any(|error| claimed.mentions(error)) {
            return Err(unreadable());
        }
        if grounds.mismatch.is_none() && !same_value(&known, &claimed, setting)?.passed() {
            grounds.mismatch = Some(format!(
                "the series of `{}` begins {}, and not {}",
                brief(&exact),
                brief(&known),
                brief(&claimed)
            ));
        }
        members[index] = claimed + (exact - known);
        let fact = format!(
            "`O(...)` stands for the rest of the series as {} tends to {}",
            place.var, place.at
        );
        if !grounds.facts.contains(&fact) {
            grounds.facts.push(fact);
        }
        previous = Some((place, order));
    }
    Ok(())
}
