//! `ideal`: Gröbner bases, and the commutative algebra that they decide.

mod betti;
mod notation;
mod task;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::ideal::{MODULUS_LIMIT, Order, Ring};
use veracas_engine::poly::Poly;
use veracas_numeric::primes::{Primality, primality};
use veracas_numeric::{Natural, Outcome};
use veracas_parser::{Name, Node, Relation, Syntax};

use self::notation::Notation;
use self::task::Task;
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call, variable};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::text::brief;
use crate::{number, worker};

/// Exponent vectors are dense, so every term costs this many words.
const MAX_VARIABLES: usize = 1000;

/// Ideals of a polynomial ring over Q or a prime field.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Ideal {
    pub op: IdealOp,
    /// Polynomials with rational coefficients, or equations.
    pub generators: Vec<String>,
    /// The ring's variables, greatest first. Default: those that occur, alphabetically.
    #[serde(default)]
    pub vars: Vec<String>,
    /// Default grevlex.
    #[serde(default)]
    pub order: MonomialOrder,
    /// A prime below 2^31. Default: over Q.
    #[serde(default)]
    pub modulus: Option<String>,
    /// contains: polynomials. eliminate: variables. intersect, quotient, saturate: the second ideal.
    #[serde(default)]
    pub other: Vec<String>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IdealOp {
    Groebner,
    Contains,
    Eliminate,
    Intersect,
    Quotient,
    Saturate,
    Radical,
    Dimension,
    Degree,
    HilbertSeries,
    HilbertPolynomial,
    Resolution,
    IsPrime,
    PrimaryDecomposition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MonomialOrder {
    #[default]
    Grevlex,
    Lex,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct IdealDetails {
    /// The variables of the ring, if `vars` was left out or a resolution added one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vars: Vec<String>,
    /// For `contains`, if true: for each polynomial, the list that the generators are multiplied by.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cofactors: Vec<String>,
    /// For `contains`, if false: the normal form of each polynomial.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remainders: Vec<String>,
    /// For `is_prime`, if false: two polynomials outside the ideal whose product is in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub zero_divisors: Vec<String>,
    /// The rank of each free module in the resolution of R/I.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub betti_totals: Option<Vec<usize>>,
    /// `betti[r][i]` counts the generators of degree `i + r` of module `i`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub betti: Option<Vec<Vec<usize>>>,
    /// The same, laid out as text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub betti_table: Option<String>,
    /// The matrices of the resolution. Matrix `i` maps module `i + 1` to module `i`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub maps: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub components: Option<Vec<PrimaryComponent>>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PrimaryComponent {
    pub primary: String,
    /// Its radical: an associated prime of the ideal.
    pub prime: String,
    pub dimension: usize,
    /// Whether the prime holds that of another component.
    pub embedded: bool,
}

impl Ideal {
    pub fn new(op: IdealOp, generators: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            op,
            generators: generators.into_iter().map(Into::into).collect(),
            vars: Vec::new(),
            order: MonomialOrder::default(),
            modulus: None,
            other: Vec::new(),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<IdealDetails> {
        worker::run(self)
    }

    fn given_names(&self) -> Result<Vec<Name>, Refusal> {
        let texts = self
            .vars
            .iter()
            .flat_map(|text| text.trim_matches(['[', ']']).split(','));
        let names = texts
            .map(|text| variable("vars", text.trim()))
            .collect::<Result<Vec<_>, _>>()?;
        let mut seen = BTreeSet::new();
        match names.iter().find(|name| !seen.insert(*name)) {
            Some(name) => Err(Refusal::Invalid(format!(
                "`vars` lists `{name}` twice. List each variable once."
            ))),
            None => Ok(names),
        }
    }

    fn validate(&self) -> Result<(), Refusal> {
        use IdealOp::*;
        let wanted = match self.op {
            Contains => Some("the polynomial to look for"),
            Eliminate => Some("the variables to eliminate"),
            Intersect | Quotient | Saturate => Some("the generators of the second ideal"),
            _ => None,
        };
        Err(Refusal::Invalid(match (wanted, self.other.is_empty()) {
            (Some(wanted), true) => format!("This op needs `other`: {wanted}."),
            (None, false) => "This op takes one ideal. Leave `other` out.".into(),
            _ if !self.options.assume.is_empty() => "`assume` does not apply to ideals. Put an equation among the generators, or use `saturate` for a polynomial that is not zero.".into(),
            _ => return Ok(()),
        }))
    }
}

impl Operation for Ideal {
    const NAME: &'static str = "ideal";
    const DESCRIPTION: &'static str = "Gröbner bases and polynomial ideals, over Q or modulo a prime. An ideal comes back as its reduced monic basis. Membership gives cofactors. Dimension (affine), degree, Hilbert series and polynomial (in T) and the minimal free resolution (Betti table) are of R/I. Primary decomposition marks embedded primes. Primality is over the coefficient field, not its closure.";
    const POSITIONAL: &'static [&'static str] = &["op", "generators"];
    const EXAMPLE: &'static str = r#"{"op": "groebner", "generators": ["x^2 + y^2 - 1", "x - y"], "vars": ["x", "y"], "order": "lex"}"#;

    type Details = IdealDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<IdealDetails>, Refusal> {
        self.validate()?;
        let given = self.given_names()?;
        let arguments = [
            Argument::Many("generators", &self.generators),
            Argument::Many("other", &self.other),
            Argument::Optional("modulus", self.modulus.as_deref()),
        ];
        let bound: Vec<&str> = given.iter().map(|name| &**name).collect();
        let ([generators, other, modulus], setting) = call.read(arguments, &bound)?;
        let modulus = modulus
            .items()
            .first()
            .map(|value| prime(value, &setting))
            .transpose()?;

        let mut details = IdealDetails::default();
        let mut names = given.clone();
        if names.is_empty() {
            names.extend(
                generators
                    .syntax
                    .variables()
                    .union(&other.syntax.variables())
                    .cloned(),
            );
            names.sort_by_cached_key(natural_key);
            details.vars = names.iter().map(Name::to_string).collect();
        }
        if !(1..=MAX_VARIABLES).contains(&names.len()) {
            return Err(Refusal::Invalid(format!(
                "The ring has {} variables, but the limit is 1 to 1,000. List them in `vars`.",
                names.len()
            )));
        }
        let ring = Ring::new(names.len(), modulus, call.budget);
        let order = match self.order {
            MonomialOrder::Grevlex => Order::grevlex(ring.vars),
            MonomialOrder::Lex => Order::lex(ring.vars),
        };
        let notation = Notation {
            names,
            order,
            setting: &setting,
        };
        let generators = polynomials(generators.items(), &notation, ring)?;
        let other = polynomials(other.items(), &notation, ring)?;
        Task {
            call,
            ring,
            notation,
            generators,
            details,
        }
        .answer(self.op, &other)
    }
}

/// So that `x2` comes before `x10`.
fn natural_key(name: &Name) -> (String, usize, Name) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.to_owned(), name.len(), name.clone())
}

fn prime(syntax: &Syntax, setting: &Setting) -> Result<u32, Refusal> {
    let outcome = match syntax.variables().is_empty() {
        true => number::outcome(syntax, setting)?,
        false => Outcome::Unknown,
    };
    let value = match &outcome {
        Outcome::Number(value) => value.as_rational().filter(|value| value.is_int()),
        _ => None,
    };
    let value = value.and_then(|value| Natural::try_from(value.numerator().clone()).ok());
    let named = brief(syntax);
    match value {
        Some(value) if primality(&value, setting.budget)? != Primality::NotPrime => {
            let small = u32::try_from(&value)
                .ok()
                .filter(|&prime| prime < MODULUS_LIMIT);
            small.ok_or_else(|| Refusal::Declined(format!("The modulus {named} is beyond the limit of 2^31. Use a smaller prime, such as 2147483647.")))
        }
        _ => Err(Refusal::Invalid(format!(
            "The modulus {named} is not prime. Give a prime, such as 32003, or leave `modulus` out to work over Q."
        ))),
    }
}

/// Lists are spread out, and an equation stands for the difference of its sides.
fn polynomials(items: &[Syntax], notation: &Notation, ring: Ring) -> Result<Vec<Poly>, Refusal> {
    let mut polys = Vec::new();
    for item in items {
        let poly = match item.node() {
            Node::List(inner) | Node::Tuple(inner) | Node::Set(inner) => {
                polys.extend(polynomials(inner, notation, ring)?);
                continue;
            }
            Node::Chain(left, links) => match links.as_slice() {
                [(Relation::Equal, right)] => notation.read(left)? - notation.read(right)?,
                _ => {
                    return Err(Refusal::Invalid(format!(
                        "`{}` is not a polynomial or a single equation. Give one of those.",
                        brief(item)
                    )));
                }
            },
            _ => notation.read(item)?,
        };
        if !ring.admits(&poly) {
            return Err(Refusal::Invalid(format!(
                "`{}` has a denominator that the modulus divides. Clear it, or use another prime.",
                brief(item)
            )));
        }
        polys.push(ring.reduce(poly));
    }
    Ok(polys)
}
