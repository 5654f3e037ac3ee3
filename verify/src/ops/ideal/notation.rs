//! Polynomials to and from syntax. Reading uses polynomial arithmetic alone, so nothing is cancelled
//! or simplified on the way.

use rustc_hash::FxHashMap;
use veracas_engine::ideal::Order;
use veracas_engine::poly::{Monomial, Poly};
use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_numeric::{Outcome, Rational};
use veracas_parser::{Factor, Name, Node, Syntax};

use crate::answer::Refusal;
use crate::number;
use crate::setting::Setting;
use crate::text::brief;

#[derive(Clone)]
pub(super) struct Notation<'a> {
    pub names: Vec<Name>,
    /// Of the terms that are written.
    pub order: Order,
    pub setting: &'a Setting<'a>,
}

/// Why something is not a polynomial, as a clause with its fix, or else a refusal to pass on.
enum Fault {
    Clause(String),
    Refused(Refusal),
}

impl<T: Into<Refusal>> From<T> for Fault {
    fn from(refusal: T) -> Self {
        Self::Refused(refusal.into())
    }
}

impl Notation<'_> {
    pub fn read(&self, syntax: &Syntax) -> Result<Poly, Refusal> {
        self.visit(syntax, &mut FxHashMap::default())
            .map_err(|fault| match fault {
                Fault::Refused(refusal) => refusal,
                Fault::Clause(clause) => Refusal::Invalid(format!(
                    "`{}` is not a polynomial in {} with rational coefficients: {clause}.",
                    brief(syntax),
                    crate::text::shortened(self.names.join(", "))
                )),
            })
    }

    pub fn read_list(&self, list: &Syntax) -> Result<Vec<Poly>, Refusal> {
        list.children()
            .into_iter()
            .map(|item| self.read(item))
            .collect()
    }

    /// Unfolded trees, such as determinants, share their subterms.
    fn visit(&self, syntax: &Syntax, known: &mut FxHashMap<usize, Poly>) -> Result<Poly, Fault> {
        if !syntax.is_shared() {
            return self.convert(syntax, known);
        }
        if let Some(poly) = known.get(&syntax.identity()) {
            return Ok(poly.clone());
        }
        let poly = self.convert(syntax, known)?;
        known.insert(syntax.identity(), poly.clone());
        Ok(poly)
    }

    fn convert(&self, syntax: &Syntax, known: &mut FxHashMap<usize, Poly>) -> Result<Poly, Fault> {
        let budget = self.setting.budget;
        match syntax.node() {
            Node::Variable(name) => self.variable(name).map(Poly::variable),
            Node::Negate(inner) => Ok(-self.visit(inner, known)?),
            Node::Sum(terms) => terms.iter().map(|term| self.visit(term, known)).sum(),
            Node::Product(factors) => {
                // A long answer is nearly all plain terms, which need no products of polynomials.
                let (mut powers, mut product) = (Vec::new(), None::<Poly>);
                for Factor { value, divides } in factors {
                    if let Some(power) = self
                        .plain_power(value)
                        .filter(|_| !divides && powers.len() < 1 << 10)
                    {
                        powers.push(power);
                        continue;
                    }
                    let mut factor = self.visit(value, known)?;
                    if *divides {
                        let Some(divisor) = factor.as_constant().filter(|c| !c.is_zero()) else {
                            return Err(Fault::Clause(format!(
                                "it divides by `{}`; clear the denominator",
                                brief(value)
                            )));
                        };
                        factor = Poly::constant(Rational::ONE / divisor);
                    }
                    product = Some(match product {
                        Some(product) => product.times(&factor, budget)?,
                        None => factor,
                    });
                }
                budget.poll()?;
                Ok(product
                    .unwrap_or_else(Poly::one)
                    .times_monomial(&Monomial::new(powers)))
            }
            Node::Power(base, exponent) if !base.variables().is_empty() => {
                let value = self.visit(exponent, known).map(|poly| poly.as_constant());
                let value = match value {
                    Err(Fault::Refused(refusal)) => return Err(refusal.into()),
                    other => other.ok().flatten(),
                };
                let Some(count) = value.filter(|value| value.is_int() && *value >= Rational::ZERO)
                else {
                    return Err(Fault::Clause(format!(
                        "the exponent `{}` is not a natural number",
                        brief(exponent)
                    )));
                };
                let count = u32::try_from(count.numerator()).unwrap_or(u32::MAX);
                Ok(self.visit(base, known)?.pow(count, budget)?)
            }
            _ => self.constant(syntax).map(Poly::constant),
        }
    }

    fn variable(&self, name: &Name) -> Result<usize, Fault> {
        let place = self.names.iter().position(|known| known == name);
        place.ok_or_else(|| Fault::Clause(format!("`{name}` is not among them; add it to `vars`")))
    }

    /// `x` or `x^3`, with an exponent small enough that sums of them cannot overflow.
    fn plain_power(&self, syntax: &Syntax) -> Option<(usize, u32)> {
        let (base, exponent) = match syntax.node() {
            Node::Power(base, exponent) => match exponent.node() {
                Node::Number(number) if number.exponent == 0 => {
                    (base, number.digits.parse::<u8>().ok()?)
                }
                _ => return None,
            },
            _ => (syntax, 1),
        };
        let Node::Variable(name) = base.node() else {
            return None;
        };
        Some((self.variable(name).ok()?, exponent.into()))
    }

    fn constant(&self, syntax: &Syntax) -> Result<Rational, Fault> {
        if let Some(value) = rational_of(syntax) {
            return Ok(value);
        }
        let outcome = match syntax.variables().is_empty() {
            true => number::outcome(syntax, self.setting)?,
            false => Outcome::Unknown,
        };
        if let Outcome::Number(value) = &outcome
            && let Some(value) = value.as_rational()
        {
            return Ok(value.clone());
        }
        let fix = match outcome {
            Outcome::Undefined => ", which is undefined",
            _ if matches!(syntax.node(), Node::Constant(_)) => {
                ", a constant; if it is a variable, list it in `vars` with the others"
            }
            _ => "; give that a variable of its own, and add any equation that it satisfies",
        };
        Err(Fault::Clause(format!("it has `{}`{fix}", brief(syntax))))
    }

    pub fn write(&self, poly: &Poly) -> Syntax {
        let terms = self
            .order
            .terms(poly)
            .into_iter()
            .map(|(m, c)| self.term(&m, c));
        let mut terms: Vec<Syntax> = terms.collect();
        match terms.len() {
            0 => Syntax::integer(0),
            1 => terms.remove(0),
            _ => Node::Sum(terms).into(),
        }
    }

    pub fn write_list(&self, polys: &[Poly]) -> Syntax {
        Node::List(polys.iter().map(|poly| self.write(poly)).collect()).into()
    }

    fn term(&self, monomial: &Monomial, coefficient: Rational) -> Syntax {
        if coefficient < Rational::ZERO {
            return -self.term(monomial, -coefficient);
        }
        let (top, bottom) = coefficient.into_parts();
        let number = (!top.is_one() || monomial.is_one()).then(|| syntax_of(&top.into()));
        let powers = monomial.powers().map(|(var, exponent)| {
            let base = Syntax::variable(self.names[var].clone());
            if exponent == 1 {
                base
            } else {
                base.pow(Syntax::integer(exponent.into()))
            }
        });
        let mut factors: Vec<Factor> = number
            .into_iter()
            .chain(powers)
            .map(|value| Factor {
                value,
                divides: false,
            })
            .collect();
        if !bottom.is_one() {
            factors.push(Factor {
                value: syntax_of(&bottom.into()),
                divides: true,
            });
        }
        match factors.len() {
            1 => factors.remove(0).value,
            _ => Node::Product(factors).into(),
        }
    }
}
