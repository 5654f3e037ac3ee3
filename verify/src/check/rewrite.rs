//! The checks of `rewrite` and `evaluate` that are not a comparison of values.

use veracas_engine::rational::Kernels;
use veracas_engine::{Context, Expr};
use veracas_parser::Syntax;

use super::Checked;
use crate::answer::Refusal;

/// The factors multiply back to the input, modulo `prime`.
pub(crate) fn congruent(
    input: &Syntax,
    factors: &Syntax,
    prime: u64,
    context: &Context,
) -> Result<Checked, Refusal> {
    let gap = Expr::from_syntax(&(input.clone() - factors.clone()), context)?;
    let gap = Kernels::new(&[&gap]).polynomial(&gap, context)?;
    Ok(match gap {
        Some(gap)
            if gap.terms().all(|(_, coefficient)| {
                coefficient.numerator() % veracas_numeric::Integer::from(prime) == 0.into()
            }) =>
        {
            Checked::proved(format!("multiplied back modulo {prime}"))
        }
        _ => Checked::failed(format!(
            "the factors do not multiply back to the input modulo {prime}"
        )),
    })
}

/// For a decimal that was read off a rigorous ball around the input as written, with no algebra.
pub(crate) fn enclosed(decimal: &str) -> Checked {
    let mantissa = decimal.split('e').next().unwrap_or(decimal);
    let digits = mantissa
        .trim_start_matches(['-', '0', '.'])
        .bytes()
        .filter(u8::is_ascii_digit)
        .count();
    Checked::supported(
        "rigorous arithmetic on the input as written; there is no second route",
        None,
        Some(digits),
    )
}
