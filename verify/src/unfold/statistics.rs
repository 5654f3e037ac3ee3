//! Exact statistics of a list.

use veracas_numeric::literal::rational_of;
use veracas_numeric::{Budget, Exhausted};
use veracas_parser::{Function, Syntax};

use super::array::{Array, items, require_nodes};
use super::formula::{integer, squared, sum};
use crate::answer::Refusal;

/// The values given to the statistic `name`: one list, or several scalars. Never empty.
pub(super) fn sample(args: &[Syntax], name: &str) -> Result<Vec<Syntax>, Refusal> {
    let array = match args {
        [list] => Array::of(list)?,
        [_, _, ..] if args.iter().all(|value| items(value).is_none()) => return Ok(args.to_vec()),
        _ => None,
    };
    match array {
        Some(array) => Ok(array.components(name)?.to_vec()),
        None => Err(Refusal::Invalid(format!(
            "`{name}` needs one list of values, as in `{name}([2, 3, 5])`, or a distribution."
        ))),
    }
}

pub(super) fn mean(values: &[Syntax]) -> Syntax {
    sum(values.iter().cloned()) / integer(values.len())
}

/// Divides by the count less `lost`, the degrees of freedom that the mean took.
pub(super) fn variance(values: &[Syntax], lost: usize) -> Result<Syntax, Refusal> {
    if values.len() <= lost {
        return Err(Refusal::Invalid(
            "The sample variance needs at least two values.".to_owned(),
        ));
    }
    let mean = mean(values);
    Ok(sum(values
        .iter()
        .map(|value| squared(value.clone() - mean.clone())))
        / integer(values.len() - lost))
}

pub(super) fn median(mut values: Vec<Syntax>, budget: &Budget) -> Result<Syntax, Exhausted> {
    if values.iter().all(|value| rational_of(value).is_some()) {
        values.sort_by_cached_key(rational_of);
    } else {
        sort_by_formula(&mut values, budget)?;
    }
    let middle = values.len() / 2;
    Ok(if values.len().is_multiple_of(2) {
        mean(&values[middle - 1..=middle])
    } else {
        values[middle].clone()
    })
}

/// Batcher's merge exchange (Knuth, TAOCP 5.2.2 M), with `min` and `max` as the comparator.
fn sort_by_formula(values: &mut [Syntax], budget: &Budget) -> Result<(), Exhausted> {
    let rounds = values.len().next_power_of_two().ilog2() as usize;
    require_nodes(&[values.len(), rounds, rounds], budget)?;
    for level in (0..rounds).rev() {
        let bit = 1 << level;
        let merges = (level + 1..rounds)
            .rev()
            .map(|higher| ((1 << higher) - bit, bit));
        for (distance, wanted) in std::iter::once((bit, 0)).chain(merges) {
            budget.poll()?;
            for low in (0..values.len().saturating_sub(distance)).filter(|low| low & bit == wanted)
            {
                let pair = [values[low].clone(), values[low + distance].clone()];
                values[low] = Syntax::call(Function::Min, pair.clone());
                values[low + distance] = Syntax::call(Function::Max, pair);
            }
        }
    }
    Ok(())
}
