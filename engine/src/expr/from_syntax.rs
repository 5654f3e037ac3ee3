//! From the input as written to its canonical expression.

use rustc_hash::FxHashMap;
use veracas_numeric::{Exhausted, Integer};
use veracas_parser::{Name, Node, Number, NumberSet, Relation, Syntax};

use super::Expr;
use crate::{Context, Stop, derivative};

/// A `sum` or a `product` with more terms than this is not written out.
const MOST_TERMS: i64 = 100_000;

impl Expr {
    /// Derivatives are carried out, and so are sums and products between integers.
    /// A formula becomes a condition. No assumption is used.
    pub fn from_syntax(syntax: &Syntax, context: &Context) -> Result<Self, Stop> {
        let mut reader = Reader {
            context,
            known: FxHashMap::default(),
        };
        reader.read(syntax)?.defined()
    }
}

struct Reader<'a> {
    context: &'a Context<'a>,
    known: FxHashMap<usize, Expr>,
}

impl Reader<'_> {
    fn read(&mut self, syntax: &Syntax) -> Result<Expr, Stop> {
        if let Some(done) = self.known.get(&syntax.identity()) {
            return Ok(done.clone());
        }
        self.context.budget.poll()?;
        let done = self.read_node(syntax)?;
        if syntax.is_shared() {
            self.known.insert(syntax.identity(), done.clone());
        }
        Ok(done)
    }

    fn read_all(&mut self, items: &[Syntax]) -> Result<Vec<Expr>, Stop> {
        items.iter().map(|item| self.read(item)).collect()
    }

    fn read_node(&mut self, syntax: &Syntax) -> Result<Expr, Stop> {
        let budget = self.context.budget;
        let refuse = |what: &str| Err(Stop::Unsupported(format!("{what} cannot be used here")));
        Ok(match syntax.node() {
            Node::Number(number) => self.literal(number)?,
            Node::Constant(constant) => Expr::constant(*constant),
            Node::Boolean(value) => Expr::boolean(*value),
            Node::Variable(name) => name.into(),
            Node::Sum(terms) => self.combine(|r| r.read_all(terms), Expr::add)?,
            Node::Product(factors) => {
                let read = |reader: &mut Self| {
                    let each = factors.iter().map(|factor| {
                        let value = reader.read(&factor.value)?;
                        Ok(if factor.divides { value.recip() } else { value })
                    });
                    each.collect()
                };
                self.combine(read, Expr::mul)?
            }
            Node::Negate(inner) => -self.read(inner)?,
            Node::Power(base, exponent) => {
                self.read(base)?.try_pow(&self.read(exponent)?, budget)?
            }
            Node::Call(function, args) => Expr::try_call(*function, self.read_all(args)?, budget)?,
            Node::Unknown { name, primes, args } => {
                let orders = match args.len() {
                    0 | 1 => vec![*primes],
                    count if *primes == 0 => vec![0; count],
                    _ => return refuse("a prime on a function of several arguments"),
                };
                Expr::unknown(name.clone(), orders, self.read_all(args)?)
            }
            Node::Piecewise(pieces) => {
                let each = pieces
                    .iter()
                    .map(|(value, when)| Ok((self.read(value)?, self.read(when)?)));
                Expr::piecewise(each.collect::<Result<Vec<_>, Stop>>()?)
            }
            Node::Derivative { body, var, order } => {
                derivative::nth_derivative(&self.read(body)?, var, *order, self.context)?
            }
            Node::Iterated {
                body,
                var,
                from,
                to,
                product,
            } => {
                let (body, from, to) = (self.read(body)?, self.read(from)?, self.read(to)?);
                self.write_out(&body, var, (&from, &to), *product)?
            }
            Node::RootOf {
                polynomial,
                var,
                index,
            } => Expr::root_of(self.read(polynomial)?, var.clone(), *index),
            Node::RootSum {
                polynomial,
                var,
                body,
            } => Expr::root_sum(self.read(polynomial)?, var.clone(), self.read(body)?),
            Node::Chain(first, links) => {
                let mut left = self.read(first)?;
                let mut relations = Vec::new();
                for (relation, next) in links {
                    let right = self.read(next)?;
                    relations.push(left.compare(*relation, &right));
                    left = right;
                }
                Expr::and(relations)
            }
            Node::In(element, set) => {
                let element = self.read(element)?;
                self.membership(&element, set)?
            }
            Node::Not(inner) => self.read(inner)?.negation(),
            Node::And(items) => Expr::and(self.read_all(items)?),
            Node::Or(items) => Expr::or(self.read_all(items)?),
            Node::Implies(a, b) => Expr::or([self.read(a)?.negation(), self.read(b)?]),
            Node::Iff(a, b) => differ(&self.read(a)?, &self.read(b)?).negation(),
            Node::Xor(items) => match items.as_slice() {
                [a, b] => differ(&self.read(a)?, &self.read(b)?),
                _ => return refuse("an exclusive or of several operands"),
            },
            Node::PlusMinus(_) => return refuse("a ± sign"),
            Node::Integral { .. } => return refuse("an integral"),
            Node::Limit { .. } => return refuse("a limit"),
            Node::Composite(..) => return refuse("a function of lists or distributions"),
            Node::List(_) | Node::Tuple(_) => return refuse("a list"),
            Node::Set(_)
            | Node::Interval { .. }
            | Node::Union(_)
            | Node::Intersection(_)
            | Node::Without(..)
            | Node::NumberSet(_) => return refuse("a set"),
        })
    }

    /// Joins operands in a balanced tree, so that long runs of big numbers stay under the budget.
    fn combine(
        &mut self,
        operands: impl FnOnce(&mut Self) -> Result<Vec<Expr>, Stop>,
        join: fn(Vec<Expr>) -> Expr,
    ) -> Result<Expr, Stop> {
        const RUN: usize = 16;
        let mut operands = operands(self)?;
        while operands.len() > RUN {
            let runs = operands.chunks(RUN).map(|run| {
                self.context.budget.poll()?;
                Ok(join(run.to_vec()))
            });
            operands = runs.collect::<Result<_, Exhausted>>()?;
        }
        Ok(join(operands))
    }

    fn literal(&self, number: &Number) -> Result<Expr, Stop> {
        let digits: Integer = number
            .digits
            .parse()
            .map_err(|_| Stop::unsupported("a number is malformed"))?;
        if number.exponent == 0 || digits.is_zero() {
            return Ok(digits.into());
        }
        Ok(Expr::from(10).try_pow(&number.exponent.into(), self.context.budget)? * digits)
    }

    fn write_out(
        &mut self,
        body: &Expr,
        var: &Name,
        (from, to): (&Expr, &Expr),
        product: bool,
    ) -> Result<Expr, Stop> {
        let short = |&(from, to): &(i64, i64)| (-1..MOST_TERMS).contains(&to.saturating_sub(from));
        let Some((from, to)) = from.as_i64().zip(to.as_i64()).filter(short) else {
            return Err(Stop::unsupported(
                "a sum or product could not be written out",
            ));
        };
        let terms = |reader: &mut Self| {
            let each = (from..=to).map(|k| {
                reader.context.budget.poll()?;
                Ok(body.substitute(var, &k.into()))
            });
            each.collect()
        };
        self.combine(terms, if product { Expr::mul } else { Expr::add })
    }

    fn membership(&mut self, element: &Expr, set: &Syntax) -> Result<Expr, Stop> {
        let mut in_each = |sets: &[Syntax]| -> Result<Vec<Expr>, Stop> {
            sets.iter()
                .map(|set| self.membership(element, set))
                .collect()
        };
        Ok(match set.node() {
            Node::NumberSet(set) => element.member(*set),
            Node::Union(sets) => Expr::or(in_each(sets)?),
            Node::Intersection(sets) => Expr::and(in_each(sets)?),
            Node::Without(all, but) => Expr::and([
                self.membership(element, all)?,
                self.membership(element, but)?.negation(),
            ]),
            Node::Set(items) => {
                let items = self.read_all(items)?;
                Expr::or(
                    items
                        .iter()
                        .map(|item| element.compare(Relation::Equal, item)),
                )
            }
            Node::Interval {
                low,
                high,
                low_closed,
                high_closed,
            } => {
                let (low, high) = (self.read(low)?, self.read(high)?);
                let above = if *low_closed {
                    Relation::GreaterEqual
                } else {
                    Relation::Greater
                };
                let below = if *high_closed {
                    Relation::LessEqual
                } else {
                    Relation::Less
                };
                match (low.infinite_sign(), high.infinite_sign()) {
                    (Some(-1), Some(1)) => element.member(NumberSet::Reals),
                    (Some(-1), _) => element.compare(below, high),
                    (_, Some(1)) => element.compare(above, low),
                    _ => Expr::and([element.compare(above, low), element.compare(below, high)]),
                }
            }
            _ => return Err(Stop::unsupported("what follows `in` is not a set")),
        })
    }
}

fn differ(a: &Expr, b: &Expr) -> Expr {
    Expr::or([
        Expr::and([a.clone(), b.negation()]),
        Expr::and([a.negation(), b.clone()]),
    ])
}
