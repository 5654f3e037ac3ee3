//! The common distributions, by their textbook formulas.
//!
//! A parameter that is a literal out of range is refused. Any other is guarded, so that the
//! formula has no value where the parameter is out of range.

use veracas_numeric::literal::rational_of;
use veracas_parser::Relation::{Equal, Less, LessEqual};
use veracas_parser::{
    Composite, Constant, Distribution, Function, Name, Node, NumberSet, Relation, Syntax,
};

use super::array::items;
use super::formula::{integer, sqrt, squared};
use crate::answer::Refusal;

/// `function(family(parameters), rest)`.
pub(super) fn apply(
    function: Composite,
    family: Distribution,
    parameters: &[Syntax],
    rest: &[Syntax],
) -> Result<Syntax, Refusal> {
    let (name, family_name) = (function.name(), Composite::Distribution(family).name());
    if parameters
        .iter()
        .chain(rest)
        .any(|value| items(value).is_some())
    {
        return Err(Refusal::Invalid(format!(
            "`{name}` of `{family_name}` takes scalars, not lists."
        )));
    }
    let law = Law::new(family, parameters).ok_or_else(|| {
        Refusal::Invalid(format!(
            "`{family_name}` does not take {} parameter(s).",
            parameters.len()
        ))
    })?;
    let (valid, rule) = law.validity();
    if is_known(&valid, false) {
        return Err(Refusal::Invalid(format!(
            "The parameters are out of range: `{family_name}` needs {rule}."
        )));
    }
    let (value, in_range) = match (function, rest) {
        (Composite::Mean, []) => (law.mean(), always()),
        (Composite::Median, []) => (law.quantile(integer(1) / integer(2)), always()),
        (Composite::Variance, []) => (law.variance(), always()),
        (Composite::StandardDeviation, []) => (sqrt(law.variance()), always()),
        (Composite::Pdf, [x]) => (law.density(x.clone()), always()),
        (Composite::Cdf, [x]) => (law.cumulative(x.clone()), always()),
        (Composite::Quantile, [p]) => (
            law.quantile(p.clone()),
            all([less(&integer(0), p), less(p, &integer(1))]),
        ),
        _ => {
            return Err(Refusal::Invalid(format!(
                "`{name}` cannot take this distribution so. Write `mean(D)`, `median(D)`, `variance(D)`, `pdf(D, x)`, `cdf(D, x)` or `quantile(D, p)`."
            )));
        }
    };
    if is_known(&in_range, false) {
        return Err(Refusal::Invalid(
            "`quantile` needs a probability strictly between 0 and 1.".to_owned(),
        ));
    }
    Ok(cases([(value, all([valid, in_range]))]))
}

#[derive(Clone)]
enum Law {
    Normal { mean: Syntax, deviation: Syntax },
    LogNormal { mu: Syntax, sigma: Syntax },
    Uniform { low: Syntax, high: Syntax },
    Exponential { rate: Syntax },
    Bernoulli { p: Syntax },
    Binomial { n: Syntax, p: Syntax },
    Poisson { rate: Syntax },
    Geometric { p: Syntax },
}

impl Law {
    fn new(family: Distribution, parameters: &[Syntax]) -> Option<Self> {
        let (a, b) = (parameters.first()?.clone(), parameters.last()?.clone());
        Some(match (family, parameters.len()) {
            (Distribution::Normal, 2) => Self::Normal {
                mean: a,
                deviation: b,
            },
            (Distribution::LogNormal, 2) => Self::LogNormal { mu: a, sigma: b },
            (Distribution::Uniform, 2) => Self::Uniform { low: a, high: b },
            (Distribution::Exponential, 1) => Self::Exponential { rate: a },
            (Distribution::Bernoulli, 1) => Self::Bernoulli { p: a },
            (Distribution::Binomial, 2) => Self::Binomial { n: a, p: b },
            (Distribution::Poisson, 1) => Self::Poisson { rate: a },
            (Distribution::Geometric, 1) => Self::Geometric { p: a },
            _ => return None,
        })
    }

    /// What the parameters must satisfy, as a formula and in words.
    fn validity(&self) -> (Syntax, &'static str) {
        let (zero, one) = (&integer(0), &integer(1));
        let probability = |p| all([at_most(zero, p), at_most(p, one)]);
        match self {
            Self::Normal { deviation, .. } => {
                (less(zero, deviation), "a positive standard deviation")
            }
            Self::LogNormal { sigma, .. } => (less(zero, sigma), "a positive sigma"),
            Self::Uniform { low, high } => (less(low, high), "its lower end below its upper end"),
            Self::Exponential { rate } | Self::Poisson { rate } => {
                (less(zero, rate), "a positive rate")
            }
            Self::Bernoulli { p } => (probability(p), "a probability from 0 to 1"),
            Self::Binomial { n, p } => (
                all([is_count(n), probability(p)]),
                "a whole number of trials, and a probability from 0 to 1",
            ),
            Self::Geometric { p } => (
                all([less(zero, p), at_most(p, one)]),
                "a probability above 0 and at most 1",
            ),
        }
    }

    fn mean(&self) -> Syntax {
        match self.clone() {
            Self::Normal { mean, .. } => mean,
            Self::LogNormal { mu, sigma } => exp(mu + squared(sigma) / integer(2)),
            Self::Uniform { low, high } => (low + high) / integer(2),
            Self::Exponential { rate } => integer(1) / rate,
            Self::Bernoulli { p } => p,
            Self::Binomial { n, p } => n * p,
            Self::Poisson { rate } => rate,
            Self::Geometric { p } => integer(1) / p,
        }
    }

    fn variance(&self) -> Syntax {
        match self.clone() {
            Self::Normal { deviation, .. } => squared(deviation),
            Self::LogNormal { mu, sigma } => {
                (exp(squared(sigma.clone())) - integer(1)) * exp(integer(2) * mu + squared(sigma))
            }
            Self::Uniform { low, high } => squared(high - low) / integer(12),
            Self::Exponential { rate } => integer(1) / squared(rate),
            Self::Bernoulli { p } => complement(&p) * p,
            Self::Binomial { n, p } => n * complement(&p) * p,
            Self::Poisson { rate } => rate,
            Self::Geometric { p } => complement(&p) / squared(p),
        }
    }

    fn density(&self, x: Syntax) -> Syntax {
        let (zero, one) = (&integer(0), &integer(1));
        let support = match self {
            Self::Normal { .. } => always(),
            Self::LogNormal { .. } => less(zero, &x),
            Self::Uniform { low, high } => all([at_most(low, &x), at_most(&x, high)]),
            Self::Exponential { .. } => at_most(zero, &x),
            Self::Bernoulli { .. } => all([is_count(&x), at_most(&x, one)]),
            Self::Binomial { n, .. } => all([is_count(&x), at_most(&x, n)]),
            Self::Poisson { .. } => is_count(&x),
            Self::Geometric { .. } => all([is_count(&x), at_most(one, &x)]),
        };
        cases([
            (self.density_on_support(x), support),
            (integer(0), always()),
        ])
    }

    fn density_on_support(&self, x: Syntax) -> Syntax {
        let bell = |x, mean, deviation: Syntax| {
            let spread = deviation.clone() * sqrt(integer(2) * Node::Constant(Constant::Pi).into());
            exp(-(squared(x - mean) / (integer(2) * squared(deviation)))) / spread
        };
        match self.clone() {
            Self::Normal { mean, deviation } => bell(x, mean, deviation),
            Self::LogNormal { mu, sigma } => bell(log(x.clone()), mu, sigma) / x,
            Self::Uniform { low, high } => integer(1) / (high - low),
            Self::Exponential { rate } => rate.clone() * exp(-(rate * x)),
            Self::Bernoulli { p } => complement(&p).pow(complement(&x)) * p.pow(x),
            Self::Binomial { n, p } => {
                Syntax::call(Function::Binomial, [n.clone(), x.clone()])
                    * p.clone().pow(x.clone())
                    * complement(&p).pow(n - x)
            }
            Self::Poisson { rate } => {
                rate.clone().pow(x.clone()) * exp(-rate) / Syntax::call(Function::Factorial, [x])
            }
            Self::Geometric { p } => complement(&p).pow(x - integer(1)) * p,
        }
    }

    fn cumulative(&self, x: Syntax) -> Syntax {
        let (zero, one) = (&integer(0), &integer(1));
        let normal = |x, mean, deviation| {
            (integer(1)
                + Syntax::call(Function::Erf, [(x - mean) / (deviation * sqrt(integer(2)))]))
                / integer(2)
        };
        let whole = Syntax::call(Function::Floor, [x.clone()]);
        let never = Syntax::from(Node::Boolean(false));
        let (below, between, above) = match self.clone() {
            Self::Normal { mean, deviation } => return normal(x, mean, deviation),
            Self::LogNormal { mu, sigma } => (at_most(&x, zero), normal(log(x), mu, sigma), never),
            Self::Uniform { low, high } => (
                less(&x, &low),
                (x.clone() - low.clone()) / (high.clone() - low),
                less(&high, &x),
            ),
            Self::Exponential { rate } => (less(&x, zero), complement(&exp(-(rate * x))), never),
            Self::Bernoulli { p } => (less(&x, zero), complement(&p), at_most(one, &x)),
            Self::Binomial { n, .. } => (less(&x, zero), self.mass_up_to(whole), at_most(&n, &x)),
            Self::Poisson { .. } => (less(&x, zero), self.mass_up_to(whole), never),
            Self::Geometric { p } => (less(&x, one), complement(&complement(&p).pow(whole)), never),
        };
        cases([
            (integer(0), below),
            (integer(1), above),
            (between, always()),
        ])
    }

    /// The least `x` whose cumulative probability reaches `level`.
    fn quantile(&self, level: Syntax) -> Syntax {
        let normal = |mean, deviation| {
            mean + deviation
                * sqrt(integer(2))
                * Syntax::call(Function::ErfInv, [integer(2) * level.clone() - integer(1)])
        };
        let ceiling = |x| Syntax::call(Function::Ceiling, [x]);
        // A count's quantile is the number of counts whose cumulative probability falls short.
        let shortfalls = |last| {
            self.sum_up_to(last, &level, |k| {
                cases([
                    (integer(1), less(&self.mass_up_to(k), &level)),
                    (integer(0), always()),
                ])
            })
        };
        match self.clone() {
            Self::Normal { mean, deviation } => normal(mean, deviation),
            Self::LogNormal { mu, sigma } => exp(normal(mu, sigma)),
            Self::Uniform { low, high } => low.clone() + level * (high - low),
            Self::Exponential { rate } => -(log(complement(&level)) / rate),
            Self::Bernoulli { p } => cases([
                (integer(0), at_most(&level, &complement(&p))),
                (integer(1), always()),
            ]),
            Self::Binomial { n, .. } => shortfalls(n),
            // Cantelli's inequality bounds the search.
            Self::Poisson { rate } => shortfalls(ceiling(
                rate.clone() + sqrt(rate * level.clone() / complement(&level)),
            )),
            Self::Geometric { p } => {
                let trials = Syntax::call(Function::Log, [complement(&level), complement(&p)]);
                cases([
                    (integer(1), holds(&p, Equal, &integer(1))),
                    (ceiling(trials), always()),
                ])
            }
        }
    }

    fn mass_up_to(&self, last: Syntax) -> Syntax {
        self.sum_up_to(last.clone(), &last, |k| self.density_on_support(k))
    }

    /// The sum of `term(k)` from 0, with an index that captures no parameter and nothing in `used`.
    fn sum_up_to(&self, last: Syntax, used: &Syntax, term: impl Fn(Syntax) -> Syntax) -> Syntax {
        let taken = (self.variance() + used.clone()).variables();
        let mut var = Name::from("k");
        for number in 1.. {
            if !taken.contains(&var) {
                break;
            }
            var = format!("k_{number}").into();
        }
        Node::Iterated {
            body: term(Syntax::variable(var.clone())),
            var,
            from: integer(0),
            to: last,
            product: false,
        }
        .into()
    }
}

fn exp(x: Syntax) -> Syntax {
    Syntax::call(Function::Exp, [x])
}

fn log(x: Syntax) -> Syntax {
    Syntax::call(Function::Log, [x])
}

fn complement(p: &Syntax) -> Syntax {
    integer(1) - p.clone()
}

fn always() -> Syntax {
    Node::Boolean(true).into()
}

fn is_known(condition: &Syntax, truth: bool) -> bool {
    *condition.node() == Node::Boolean(truth)
}

/// Decided at once between literals. `relation` is `Less`, `LessEqual` or `Equal`.
fn holds(left: &Syntax, relation: Relation, right: &Syntax) -> Syntax {
    match (rational_of(left), rational_of(right)) {
        (Some(a), Some(b)) => {
            Node::Boolean((a < b && relation != Equal) || (a == b && relation != Less)).into()
        }
        _ => left.clone().compare(relation, right.clone()),
    }
}

fn less(left: &Syntax, right: &Syntax) -> Syntax {
    holds(left, Less, right)
}

fn at_most(left: &Syntax, right: &Syntax) -> Syntax {
    holds(left, LessEqual, right)
}

fn is_count(x: &Syntax) -> Syntax {
    match rational_of(x) {
        Some(value) => all([
            Node::Boolean(value.denominator().is_one()).into(),
            at_most(&integer(0), x),
        ]),
        None => Node::In(x.clone(), Node::NumberSet(NumberSet::Naturals).into()).into(),
    }
}

fn all<const N: usize>(conditions: [Syntax; N]) -> Syntax {
    if conditions
        .iter()
        .any(|condition| is_known(condition, false))
    {
        return Node::Boolean(false).into();
    }
    let mut open: Vec<Syntax> = conditions
        .into_iter()
        .filter(|condition| !is_known(condition, true))
        .collect();
    if open.len() > 1 {
        Node::And(open).into()
    } else {
        open.pop().unwrap_or_else(always)
    }
}

/// A piecewise formula, without the pieces that are known never to be chosen.
fn cases<const N: usize>(pieces: [(Syntax, Syntax); N]) -> Syntax {
    let mut open = Vec::new();
    for (value, condition) in pieces
        .into_iter()
        .filter(|(_, condition)| !is_known(condition, false))
    {
        let last = is_known(&condition, true);
        if last && open.is_empty() {
            return value;
        }
        open.push((value, condition));
        if last {
            break;
        }
    }
    Node::Piecewise(open).into()
}
