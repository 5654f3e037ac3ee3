//! Sums, products, powers and calculus, where an operand is a vector or a matrix.

use veracas_numeric::integer::{BitTest, UnsignedAbs};
use veracas_numeric::literal::rational_of;
use veracas_numeric::{Budget, Integer};
use veracas_parser::{Factor, Function, Node, Syntax};

use super::array::{Array, Form, describe, items};
use super::determinant::inverse;
use super::{exact_value, formula};
use crate::answer::Refusal;

/// Repeated squaring nests two levels for each bit of the exponent.
const MAX_EXPONENT_BITS: usize = 256;

/// Applies the operation at the top of `syntax`, which is `written` with its children unfolded.
pub(super) fn apply(written: &Syntax, syntax: Syntax, budget: &Budget) -> Result<Syntax, Refusal> {
    if syntax
        .children()
        .into_iter()
        .all(|child| items(child).is_none())
    {
        return Ok(syntax);
    }
    match syntax.node() {
        Node::Sum(terms) => sum(terms),
        Node::Product(factors) => product(factors, budget),
        Node::Power(base, exponent) => power(base, exponent, budget),
        Node::Call(
            function @ (Function::Min | Function::Max | Function::Gcd | Function::Lcm),
            args,
        ) => spread(*function, args),
        Node::Negate(_)
        | Node::PlusMinus(_)
        | Node::Call(Function::Re | Function::Im | Function::Conjugate, _)
        | Node::Derivative { .. }
        | Node::Integral { .. }
        | Node::Limit { .. }
        | Node::Iterated { product: false, .. } => entrywise(&syntax),
        Node::Iterated { product: true, .. } => syntax
            .try_map(|operand| scalar(operand, "`product`", "Multiply the factors out with `*`.")),
        Node::Call(function, _) => {
            let advice = match function {
                Function::Abs => "Write `norm(v)` for a length, or `det(A)` for a determinant.",
                Function::Exp => "The `matrix` tool has the matrix exponential, as op `exp`.",
                _ => "Apply it to each entry.",
            };
            syntax.try_map(|operand| scalar(operand, &format!("`{}`", function.name()), advice))
        }
        Node::Chain(..) => {
            let mut sides = compared(&written.children(), &syntax.children())?.into_iter();
            Ok(syntax.map(|side| sides.next().unwrap_or_else(|| side.clone())))
        }
        _ => Ok(syntax),
    }
}

/// A scalar, or the entry of a 1×1 array such as `transpose(v)*v`.
fn lone_entry(operand: &Syntax) -> Option<&Syntax> {
    match items(operand) {
        None => Some(operand),
        Some([only]) => lone_entry(only),
        Some(_) => None,
    }
}

fn scalar(operand: &Syntax, user: &str, advice: &str) -> Result<Syntax, Refusal> {
    lone_entry(operand).cloned().ok_or_else(|| {
        Refusal::Invalid(format!(
            "A scalar is needed for {user}, but it was given {}. {advice}",
            describe(operand)
        ))
    })
}

/// `max([a, b])` is `max(a, b)`.
fn spread(function: Function, args: &[Syntax]) -> Result<Syntax, Refusal> {
    let mut entries = Vec::new();
    for operand in args {
        entries.extend(
            Array::of(operand)?.map_or_else(|| vec![operand.clone()], |array| array.entries),
        );
    }
    Ok(Syntax::call(function, entries))
}

/// For a linear operation on its first child. Any others are bounds.
fn entrywise(syntax: &Syntax) -> Result<Syntax, Refusal> {
    let with_body = |body: &Syntax| {
        let mut body = Some(body.clone());
        syntax.try_map(|bound| {
            body.take()
                .map_or_else(|| scalar(bound, "a bound", "Give one value."), Ok)
        })
    };
    let body = syntax.children()[0];
    match Array::of(body)? {
        Some(array) => Ok(array
            .with(
                array
                    .entries
                    .iter()
                    .map(with_body)
                    .collect::<Result<Vec<_>, _>>()?,
            )
            .into()),
        None => with_body(body),
    }
}

fn sum(terms: &[Syntax]) -> Result<Syntax, Refusal> {
    let arrays = terms.iter().map(Array::of).collect::<Result<Vec<_>, _>>()?;
    let mismatch = |a: String, b: String, advice| {
        Refusal::Invalid(format!(
            "The shapes do not match: {a} and {b} cannot be added or subtracted.{advice}"
        ))
    };
    if arrays.iter().any(Option::is_none) {
        let advice = " For a multiple of the identity, write the matrix out.";
        let entries = terms.iter().map(|term| {
            lone_entry(term)
                .cloned()
                .ok_or_else(|| mismatch(describe(term), "a scalar".to_owned(), advice))
        });
        return Ok(formula::sum(entries.collect::<Result<Vec<_>, _>>()?));
    }
    let arrays: Vec<Array> = arrays.into_iter().flatten().collect();
    let first = &arrays[0];
    if let Some(other) = arrays
        .iter()
        .find(|other| (other.rows(), other.columns) != (first.rows(), first.columns))
    {
        return Err(mismatch(first.describe(), other.describe(), ""));
    }
    let entry =
        |place: usize| formula::sum(arrays.iter().map(|array| array.entries[place].clone()));
    Ok(first.with((0..first.entries.len()).map(entry)).into())
}

fn product(factors: &[Factor], budget: &Budget) -> Result<Syntax, Refusal> {
    let (mut multipliers, mut divisors) = (Vec::new(), Vec::new());
    let mut array: Option<Array> = None;
    for factor in factors {
        if factor.divides {
            let value = scalar(
                &factor.value,
                "a divisor",
                "Multiply by `inverse(A)` on the side that you mean.",
            )?;
            divisors.push(Factor {
                value,
                divides: true,
            });
        } else if let Some(next) = Array::of(&factor.value)? {
            array = Some(match array {
                Some(so_far) => so_far.times(&next, budget)?,
                None => next,
            });
        } else {
            multipliers.push(factor.clone());
        }
    }
    let scaled = !(multipliers.is_empty() && divisors.is_empty());
    multipliers.extend(divisors);
    let scale = formula::product(multipliers);
    Ok(match array {
        Some(array) if scaled => array.map(|entry| scale.clone() * entry).into(),
        Some(array) => array.into(),
        None => scale,
    })
}

fn power(base: &Syntax, exponent: &Syntax, budget: &Budget) -> Result<Syntax, Refusal> {
    let exponent = scalar(
        exponent,
        "an exponent",
        "The `matrix` tool has the matrix exponential, as op `exp`.",
    )?;
    let Some(array) = Array::of(base)? else {
        return Ok(base.clone().pow(exponent));
    };
    if matches!(exponent.node(), Node::Variable(name) if &**name == "T") {
        return Ok(array.transpose().into());
    }
    if array.entries.len() == 1 {
        return Ok(array.map(|entry| entry.pow(exponent.clone())).into());
    }
    if array.form != Form::Matrix {
        return Err(Refusal::Invalid(format!(
            "Only a square matrix has powers, but this is {}. For its squared length, write `dot(v, v)`.",
            array.describe()
        )));
    }
    let mut array = array.square("^")?;
    let count = exact_value(&exponent, budget)?.filter(|value| {
        value.denominator().is_one() && value.numerator().bit_len() <= MAX_EXPONENT_BITS
    });
    let Some(count) = count.map(|value| value.into_parts().0) else {
        return Err(Refusal::Declined("Inside an expression, the exponent of a matrix must be a constant integer. For other powers, use the `matrix` tool with op `power`.".to_owned()));
    };
    if count.is_zero() {
        return Ok(Array::identity(array.columns).into());
    }
    if count < Integer::ZERO {
        array = inverse(&array, budget)?;
    }
    let count = count.unsigned_abs();
    let mut power = array.clone();
    for bit in (0..count.bit_len() - 1).rev() {
        power = power.times(&power, budget)?;
        if count.bit(bit) {
            power = power.times(&array, budget)?;
        }
    }
    Ok(power.into())
}

/// Beside a computed array, 0 is the zero array; and beside a scalar, a computed 1×1 is its entry.
fn compared(written: &[&Syntax], sides: &[&Syntax]) -> Result<Vec<Syntax>, Refusal> {
    let computed = written
        .iter()
        .zip(sides)
        .find(|(before, after)| items(before).is_none() && items(after).is_some());
    let array = computed
        .map(|(_, side)| Array::of(side))
        .transpose()?
        .flatten();
    let has_scalar = sides.iter().any(|side| items(side).is_none());
    let fitted = |side: &Syntax| match &array {
        Some(array) if array.entries.len() == 1 && has_scalar => {
            lone_entry(side).unwrap_or(side).clone()
        }
        Some(array) if rational_of(side).is_some_and(|value| value.is_zero()) => {
            array.map(|_| side.clone()).into()
        }
        _ => side.clone(),
    };
    Ok(sides.iter().copied().map(fitted).collect())
}
