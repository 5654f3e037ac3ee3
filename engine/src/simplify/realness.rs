//! What follows, in the real field, from an expression's having a value.

use veracas_numeric::Field;
use veracas_parser::Function;

use crate::{Context, Expr, Kind, Signs};

const MOST_DOMAIN_FACTS: usize = 32;

/// Adds what must hold for `expr` to be real: radicands and arguments of logarithms have a sign.
pub fn within_domain<'a>(expr: &Expr, context: &Context<'a>) -> Context<'a> {
    let mut narrower = context.clone();
    if context.field != Field::Real || expr.has_i() {
        return narrower;
    }
    let mut facts = Vec::new();
    expr.descend(|node| {
        let own = match node.kind() {
            Kind::Call(Function::Log, args) => vec![(args[0].clone(), Signs::POSITIVE)],
            Kind::Call(Function::Acosh, args) => vec![(&args[0] - 1, Signs::NON_NEGATIVE)],
            Kind::Call(Function::Atanh, args) => vec![
                (1 - &args[0], Signs::POSITIVE),
                (1 + &args[0], Signs::POSITIVE),
            ],
            Kind::Call(Function::Asin | Function::Acos, args) => vec![
                (1 - &args[0], Signs::NON_NEGATIVE),
                (1 + &args[0], Signs::NON_NEGATIVE),
            ],
            Kind::Pow(base, exponent)
                if exponent.is_number() && exponent.as_integer().is_none() =>
            {
                vec![(
                    base.clone(),
                    if exponent.looks_negative() {
                        Signs::POSITIVE
                    } else {
                        Signs::NON_NEGATIVE
                    },
                )]
            }
            _ => Vec::new(),
        };
        for fact in own {
            if facts.len() < MOST_DOMAIN_FACTS && !fact.0.is_constant() && !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        !matches!(node.kind(), Kind::Piecewise(_)) && node.binder().is_none()
    });
    for (part, signs) in facts {
        if context.signs(&part).may_be(signs) {
            narrower.assume_signs(&part, signs);
        }
    }
    narrower
}
