//! Numbers as code writes them: `1_000`, `0x1F`, `2.5f`, `1e-3_f64`, `3j`, `1.5*^3`, `1b0`.

use super::operand::{Operand, Sort};
use crate::fault::{Fallible, fault};
use crate::lex::number;
use crate::{Constant, Dialect, Function, Node, Span, Syntax};

pub(super) fn literal(written: &str, dialect: Dialect, span: Span) -> Fallible<Operand> {
    let text = written.to_ascii_lowercase().replace(['_', '\''], "");
    let radix = match (dialect, text.get(..2)) {
        (Dialect::Python | Dialect::C, Some("0x")) => 16,
        (Dialect::Python | Dialect::C, Some("0o")) => 8,
        (Dialect::Python | Dialect::C, Some("0b")) => 2,
        _ => return decimal(&text, dialect, span),
    };
    let digits = text[2..].split(['u', 'l', 'i']).next().unwrap_or_default();
    let value = u128::from_str_radix(digits, radix).map_err(|_| {
        fault(
            span,
            format!("this is not a number of at most 128 bits in base {radix}"),
            "write it in decimal",
        )
    })?;
    Ok(Operand {
        syntax: number(&value.to_string(), span)?,
        sort: Sort::Integer,
    })
}

fn decimal(text: &str, dialect: Dialect, span: Span) -> Fallible<Operand> {
    let text = text.replace("*^", "e").replace(['b', 'd'], "e");
    let (digits, suffix) =
        text.split_at(text.find(['f', 'i', 'u', 'l', 'j']).unwrap_or(text.len()));
    // Wolfram's mark of precision runs up to the exponent.
    let digits = match digits.split_once('`') {
        Some((mantissa, rest)) => format!(
            "{mantissa}{}",
            &rest[rest.find('e').unwrap_or(rest.len())..]
        ),
        None => digits.to_owned(),
    };
    let is_integer = !digits.contains(['.', 'e']) && !suffix.starts_with(['f', 'j']);
    if is_integer
        && dialect == Dialect::C
        && digits.starts_with('0')
        && digits.trim_start_matches('0').len() > usize::from(digits.as_str() < "08")
    {
        return Err(fault(
            span,
            "a leading zero makes this number octal in C, but not in Rust",
            "remove the zero, or write `0o` for octal",
        ));
    }
    let mut syntax = number(&digits, span)?;
    if suffix == "j" {
        let unit = Syntax::from(Node::Constant(Constant::I));
        syntax = if digits == "1" { unit } else { syntax * unit }.at(span);
    }
    Ok(Operand {
        syntax,
        sort: if is_integer {
            Sort::Integer
        } else {
            Sort::Scalar
        },
    })
}

/// The value of a short expression in integer literals, as C computes it.
pub(super) fn integer_value(syntax: &Syntax) -> Option<i128> {
    value_within(syntax, &mut 64)
}

fn value_within(syntax: &Syntax, nodes: &mut u32) -> Option<i128> {
    *nodes = nodes.checked_sub(1)?;
    match syntax.node() {
        Node::Number(number) if number.exponent == 0 => number.digits.parse().ok(),
        Node::Negate(inner) => value_within(inner, nodes)?.checked_neg(),
        Node::Call(Function::Trunc, args) => match args.first()?.node() {
            Node::Product(factors) if factors.len() == 2 && factors[1].divides => {
                value_within(&factors[0].value, nodes)?
                    .checked_div(value_within(&factors[1].value, nodes)?)
            }
            _ => None,
        },
        Node::Power(base, exponent) => {
            value_within(base, nodes)?.checked_pow(value_within(exponent, nodes)?.try_into().ok()?)
        }
        Node::Sum(terms) => terms.iter().try_fold(0i128, |total, term| {
            total.checked_add(value_within(term, nodes)?)
        }),
        Node::Product(factors) => factors.iter().try_fold(1i128, |total, factor| {
            let value = value_within(&factor.value, nodes)?;
            if factor.divides {
                total.checked_div(value).filter(|_| total % value == 0)
            } else {
                total.checked_mul(value)
            }
        }),
        _ => None,
    }
}
