//! Infinite sums and products with no closed form, in a comparison of constants.
//!
//! Certified digits take their place where the error is far too small to change any comparison.

use veracas_numeric::{Ball, Effort, Magnitude, Outcome, Tape, Value};
use veracas_parser::{Node, Syntax};

use crate::answer::Refusal;
use crate::call::Call;
use crate::check::approach::infinite_sign;
use crate::claim::shape::{is_scalar, rewrite};
use crate::judgement::Grounds;
use crate::ops::closed_form::is_infinite;
use crate::ops::sum::{Range, certified_sum};
use crate::setting::Setting;
use crate::text::brief;

const EFFORT: Effort = Effort {
    bits: 256,
    exactness: false,
};
const DIGITS: usize = 30;
/// In bits: how well each gap must be known, since a tolerance may be held against it.
const MARGIN: f64 = 20.0;

pub(super) fn fill(
    members: &mut [Syntax],
    grounds: &mut Grounds,
    setting: &Setting,
    call: &mut Call,
) -> Result<(), Refusal> {
    let mut sums: Vec<Syntax> = Vec::new();
    for member in members.iter() {
        member.walk(|part| {
            if is_infinite(part.node()) && !sums.contains(part) {
                sums.push(part.clone());
            }
        });
    }
    if sums.is_empty()
        || !members
            .iter()
            .all(|member| is_scalar(member) && member.variables().is_empty())
    {
        return Ok(());
    }
    let (mut centres, mut enclosures, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for sum in &sums {
        let Node::Iterated {
            body,
            var,
            from,
            to,
            product,
        } = sum.node()
        else {
            return Ok(());
        };
        let range = Range {
            var,
            from,
            to,
            is_product: *product,
        };
        let Some([centre, radius]) = certified_sum(body, &range, DIGITS, setting, call)? else {
            return Ok(());
        };
        let name = veracas_parser::Name::from(format!("#{}", names.len()));
        enclosures.push(centre.clone() + radius * Syntax::variable(name.clone()));
        centres.push(centre);
        names.push(name);
    }
    let with = |member: &Syntax, values: &[Syntax]| {
        rewrite(member, &mut |part| {
            sums.iter()
                .position(|sum| *sum == part)
                .map_or(part, |place| values[place].clone())
        })
    };
    let Some(unit) = Value::from_ball(Ball::ZERO.widened(Magnitude::power_of_two(0)).into()) else {
        return Ok(());
    };
    for pair in members
        .windows(2)
        .filter(|pair| pair.iter().any(|member| member.any(is_infinite)))
    {
        let finite = |member: &Syntax| {
            infinite_sign(member).map_or_else(|| with(member, &enclosures), |_| Syntax::integer(0))
        };
        let Ok(tape) = Tape::compile(
            &[finite(&pair[0]) - finite(&pair[1])],
            &names,
            setting.budget,
        ) else {
            return Ok(());
        };
        let gap = tape.evaluate(
            &vec![unit.clone(); names.len()],
            setting.field,
            EFFORT,
            setting.budget,
        )?;
        if !matches!(&gap.outcomes[..], [Outcome::Number(gap)] if gap.log2_radius() < gap.log2_upper() - MARGIN)
        {
            return Ok(());
        }
    }
    for member in members.iter_mut() {
        *member = with(member, &centres);
    }
    for (sum, centre) in sums.iter().zip(&centres) {
        grounds.estimate(format!("`{}` is about {centre}", brief(sum)));
    }
    Ok(())
}
