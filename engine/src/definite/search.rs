//! The order of the methods, and what they learn about the parameters on the way.

use veracas_parser::{Function, Name, Relation, Side};

use super::span::{Span, gap};
use super::{Divergence, Outcome};
use crate::limit::{Limit, limit_with_conditions};
use crate::rational::{coefficients, factor};
use crate::sampling::seems_zero;
use crate::simplify::refine;
use crate::{Context, Expr, Kind, Signs, Stop, simplify};

/// How many integrals one search may take up, and how deep.
const WORK: usize = 24;
const DEEPEST: usize = 4;
const LARGEST_INTEGRAND: usize = 300;

/// `None` if the method does not apply or leads nowhere.
pub(super) type Found<T = Expr> = Result<Option<T>, Stop>;

/// Unwraps an `Option`, or leaves the method with nothing found.
macro_rules! need {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}
pub(super) use need;

/// Whether it has functions that a value is better without.
fn is_exotic(value: &Expr) -> bool {
    use Function::{AppellF1, EllipticE, EllipticF, EllipticK, EllipticPi, Hyp2f1, Polylog};
    let is_rare = |node: &Expr| {
        matches!(
            node.kind(),
            Kind::Call(
                Polylog | Hyp2f1 | AppellF1 | EllipticE | EllipticF | EllipticK | EllipticPi,
                _
            )
        )
    };
    value.has_i() || value.any(|node| is_rare(node) || node.binder().is_some())
}

#[derive(Clone)]
pub(super) struct Search<'a> {
    /// Knows nothing of `x`, and takes in the conditions.
    pub context: Context<'a>,
    pub x: Name,
    pub conditions: Vec<Expr>,
    /// Functions of the parameters that were taken not to be zero.
    pub divisors: Vec<Expr>,
    pub cuts: Vec<Expr>,
    pub antiderivative: Option<Expr>,
    /// Whether methods that need an antiderivative are left out.
    pub is_hasty: bool,
    tried: Vec<(Expr, Span)>,
    depth: usize,
}

impl<'a> Search<'a> {
    pub fn new(x: &Name, context: &Context<'a>) -> Self {
        Self {
            context: context.clone(),
            x: x.clone(),
            conditions: Vec::new(),
            divisors: Vec::new(),
            cuts: Vec::new(),
            antiderivative: None,
            is_hasty: false,
            tried: Vec::new(),
            depth: 0,
        }
    }

    pub fn var(&self) -> Expr {
        (&self.x).into()
    }

    /// Whether it is positive, or can be made so by one more condition.
    pub fn require(&mut self, expr: &Expr) -> bool {
        let signs = self.context.signs(expr);
        if signs.is_positive() {
            return true;
        }
        if !signs.may_be(Signs::POSITIVE) || expr.is_constant() || expr.has_i() {
            return false;
        }
        self.conditions.push(expr.compare(Relation::Greater, 0));
        self.context.assume_signs(expr, Signs::POSITIVE);
        true
    }

    /// 1 or -1; if it is not known, that which its form suggests, as a condition.
    pub fn required_sign(&mut self, expr: &Expr) -> Option<i64> {
        let likely = if expr.looks_negative() { -1 } else { 1 };
        [likely, -likely]
            .into_iter()
            .find(|&sign| self.require(&(expr * sign)))
    }

    /// Notes what `expr` divides by that is free of `x`.
    pub fn note_divisors(&mut self, expr: &Expr) {
        let divides = |node: &Expr| matches!(node.kind(), Kind::Pow(base, by) if by.is_number() && by.looks_negative() && !base.is_constant());
        for power in expr.find_all(divides) {
            if !power.contains(&self.x) {
                self.divisors.push(power.base().clone());
            }
        }
    }

    /// Runs a method, and forgets what it took for granted if it fails.
    pub fn attempt<T>(&mut self, method: impl FnOnce(&mut Self) -> Found<T>) -> Found<T> {
        let mut trial = self.clone();
        let found = Stop::attempt(method(&mut trial))?.flatten();
        match found {
            Some(_) => *self = trial,
            None => self.tried = trial.tried,
        }
        Ok(found)
    }

    pub fn is_zero(&self, expr: &Expr) -> Result<bool, Stop> {
        seems_zero(expr, &self.context)
    }

    pub fn limit(&mut self, expr: &Expr, var: &Name, to: &Expr, side: Side) -> Found<Limit> {
        let found = limit_with_conditions(expr, var, to, side, &self.context);
        let (limit, conditions) = need!(Stop::attempt(found)?);
        for condition in conditions {
            match condition.kind() {
                Kind::Compare(Relation::NotEqual, left, right) => self.divisors.push(left - right),
                _ => {
                    self.context.assume_condition(&condition);
                    self.conditions.push(condition);
                }
            }
        }
        Ok(Some(limit))
    }

    /// The value where `var` is zero, as a limit if need be.
    pub fn at_zero(&mut self, expr: &Expr, var: &Name) -> Found {
        let value = expr.substitute(var, &Expr::zero());
        if !value.is_undefined() {
            return Ok(Some(value));
        }
        Ok(
            match need!(self.limit(expr, var, &Expr::zero(), Side::Right)?) {
                Limit::Value(value) if !value.has_infinity() => Some(value),
                _ => None,
            },
        )
    }

    pub fn simplified(&self, f: &Expr, span: &Span) -> Result<Expr, Stop> {
        let short = Stop::attempt(simplify(f, &span.around(&self.x, &self.context)))?;
        Ok(Expr::mul([short.unwrap_or_else(|| f.clone())]))
    }

    /// The bounds may be in either order.
    pub fn oriented(&mut self, f: &Expr, span: &Span) -> Found<Outcome> {
        let length = gap(&span.low, &span.high);
        let signs = self.context.signs(&length);
        if f.is_zero() || length.is_zero() {
            return Ok(Some(Outcome::Value(Expr::zero())));
        }
        if !signs.is_positive()
            && !signs.is_negative()
            && let Some(value) = self.attempt(|search| search.in_either_order(f, span))?
        {
            return Ok(Some(Outcome::Value(value)));
        }
        if !signs.is_nonpositive() {
            return if self.require(&length) {
                self.outcome(f, span)
            } else {
                Ok(None)
            };
        }
        if !self.require(&-length) {
            return Ok(None);
        }
        Ok(Some(
            match need!(self.outcome(f, &Span::new(&span.high, &span.low))?) {
                Outcome::Value(value) => Outcome::Value(-value),
                Outcome::Diverges(how) => Outcome::Diverges(Divergence {
                    to: how.to.map(|to| -to),
                    ..how
                }),
                Outcome::NotReal => Outcome::NotReal,
            },
        ))
    }

    fn outcome(&mut self, f: &Expr, span: &Span) -> Found<Outcome> {
        let start = self.clone();
        let is_transcendental = f.any(|node| {
            node.contains(&self.x) && (node.as_unary().is_some() || node.as_exp().is_some())
        });
        let has_logarithm = f.any(|node| node.argument_of(Function::Log).is_some());
        // The search for an antiderivative is slow to fail, so it goes last where it often does.
        let is_classical = is_transcendental
            && ([Span::line(), Span::half_line()].contains(span)
                || (has_logarithm && *span == Span::unit()));
        let mut known = self.attempt(|search| search.family(f, span))?;
        if known.is_none() && is_classical {
            self.is_hasty = true;
            known = self.attempt(|search| search.indirectly(f, span))?;
            self.is_hasty = false;
        }
        // An antiderivative allows an exact check, and may need fewer conditions.
        let is_plain = span.is_finite() && !has_logarithm && f.symbols().len() <= 1;
        if known.is_none() || is_plain || self.conditions.len() > start.conditions.len() {
            let mut direct = start;
            match direct.attempt(|search| search.fundamental(f, span))? {
                Some(Outcome::Value(value)) if is_exotic(&value) && !is_exotic(f) => {
                    if known.is_none() {
                        known = self.attempt(|search| search.indirectly(f, span))?;
                    }
                    let is_incomplete =
                        value.any(|node| matches!(node.kind(), Kind::Call(Function::EllipticF, _)));
                    if known
                        .as_ref()
                        .is_none_or(|own| is_exotic(own) && !is_incomplete)
                    {
                        (*self, known) = (direct, Some(value));
                    }
                }
                Some(outcome)
                    if known.is_none()
                        || direct.conditions.len() < self.conditions.len().max(1) =>
                {
                    *self = direct;
                    return Ok(Some(outcome));
                }
                None if known.is_none() => {
                    if let Some(how) = self.attempt(|search| search.divergence(f, span))? {
                        return Ok(Some(Outcome::Diverges(how)));
                    }
                    self.tried = vec![(f.clone(), span.clone())];
                    known = self.transformed(f, span)?;
                }
                _ => {}
            }
        }
        Ok(known.map(Outcome::Value))
    }

    /// By transformations, unless it diverges.
    fn indirectly(&mut self, f: &Expr, span: &Span) -> Found {
        if self.attempt(|search| search.divergence(f, span))?.is_some() {
            return Ok(None);
        }
        self.tried = vec![(f.clone(), span.clone())];
        self.transformed(f, span)
    }

    /// The families that test for convergence themselves.
    fn family(&mut self, f: &Expr, span: &Span) -> Found {
        if f.size() > LARGEST_INTEGRAND {
            return Ok(None);
        }
        let value = match span {
            _ if *span == Span::half_line() => match self.attempt(|search| search.mellin(f))? {
                None => match self.attempt(|search| search.damped_bessel(f))? {
                    None => self.hyperbolic_wave(f)?,
                    value => value,
                },
                value => value,
            },
            _ if *span == Span::line() => self.gaussian(f)?,
            _ if span.is_finite() => match self.attempt(|search| search.on_a_circle(f, span))? {
                None => self.beta(f, span)?,
                mean => mean,
            },
            _ => None,
        };
        let value = need!(value).defined()?;
        self.note_divisors(&value);
        Ok(Some(value))
    }

    /// An integral that another was reduced to. `is_new` if it may have an antiderivative, though that had none.
    pub fn reduced(&mut self, f: &Expr, span: &Span, is_new: bool) -> Found {
        self.context.budget.poll()?;
        let (scale, f) = f.split_factors(&self.x);
        if scale.is_zero() {
            return Ok(Some(scale));
        }
        let key = (f.clone(), span.clone());
        // The methods look inside a sum over roots, and would set its variable free.
        let has_binder = f.any(|node| node.binder().is_some() && node.contains(&self.x));
        if scale.is_undefined()
            || has_binder
            || self.depth >= DEEPEST
            || self.tried.len() >= WORK
            || f.size() > LARGEST_INTEGRAND
            || self.tried.contains(&key)
        {
            return Ok(None);
        }
        self.tried.push(key.clone());
        let (cuts, depth) = (self.cuts.clone(), self.depth);
        self.depth += 1;
        let mut found = self.attempt(|search| search.family(&f, span))?;
        if found.is_none() && is_new && !self.is_hasty {
            match self.attempt(|search| search.fundamental(&f, span))? {
                Some(Outcome::Value(value)) if !is_exotic(&value) => found = Some(value),
                Some(Outcome::Value(value)) => found = self.transformed(&f, span)?.or(Some(value)),
                None if self
                    .attempt(|search| search.divergence(&f, span))?
                    .is_none() => {}
                _ => {
                    self.depth = depth;
                    return Ok(None);
                }
            }
        }
        if found.is_none() {
            found = self.transformed(&f, span)?;
        }
        if found.is_some() {
            self.tried.retain(|other| *other != key);
        }
        (self.cuts, self.depth, self.antiderivative) = (cuts, depth, None);
        self.note_divisors(&scale);
        Ok(found.map(|value| scale * value))
    }

    /// Takes powers and logarithms of products apart, into factors that are positive on `span`.
    /// A factor is taken to keep its sign, which a family must confirm by its shape.
    pub fn separated(&self, f: &Expr, span: &Span) -> Result<Expr, Stop> {
        let context = span.around(&self.x, &self.context);
        refine(f, &context).try_transform(|node| {
            let (base, exponent) = match (node.kind(), node.argument_of(Function::Log)) {
                (Kind::Pow(base, exponent), _) => (base, Some(exponent)),
                (_, Some(argument)) => (argument, None),
                _ => return Ok(node.clone()),
            };
            if !base.contains(&self.x) {
                return Ok(node.clone());
            }
            let (mut parts, mut sign) = (Vec::new(), 1);
            let product = self.without_common_power(base)?;
            let (constant, varying) = product.split_factors(&self.x);
            for factor in varying.factors() {
                let (base, power) = factor.as_power();
                let signs = context.signs(&base);
                if signs.is_nonpositive()
                    && let Some(count) = power.as_i64()
                {
                    sign *= 1 - 2 * (count % 2).abs();
                    parts.push((-base, power));
                } else if signs.is_nonnegative() || power.is_one() {
                    parts.push((base, power));
                } else {
                    return Ok(node.clone());
                }
            }
            let constant = constant * sign;
            let is_whole = exponent.is_some_and(|by| by.as_integer().is_some());
            if !is_whole && !context.signs(&constant).is_positive() {
                return Ok(node.clone());
            }
            parts.push((constant, Expr::one()));
            Ok(match exponent {
                Some(by) => parts
                    .iter()
                    .map(|(base, power)| base.pow(power * by))
                    .product(),
                None => parts.iter().map(|(base, power)| power * base.log()).sum(),
            })
        })
    }

    /// A rational function as a power of `x` times a quotient of two polynomials.
    fn without_common_power(&self, base: &Expr) -> Result<Expr, Stop> {
        if !base.is_sum() || crate::simplify::is_too_big(base) {
            return Ok(base.clone());
        }
        let (above, below) = crate::rational::numerator_denominator(base, &self.context)?;
        let split = |polynomial: &Expr| -> Found {
            let all = need!(coefficients(polynomial, &self.x, &self.context)?);
            let lowest = need!(all.iter().position(|c| !c.is_zero()));
            let rest = (0..)
                .zip(&all[lowest..])
                .map(|(k, c)| c * self.var().pow(k));
            Ok(Some(Expr::factored([self.var().pow(lowest), rest.sum()])))
        };
        Ok(match (split(&above)?, split(&below)?) {
            (Some(above), Some(below)) if below.contains(&self.x) || !above.is_sum() => {
                above / below
            }
            _ => base.clone(),
        })
    }

    /// `(a, k)` for `a*x^k`.
    pub fn monomial(&self, u: &Expr) -> Found<(Expr, Expr)> {
        let product = match u.is_sum() {
            true => need!(Stop::attempt(factor(u, &self.context))?),
            false => u.clone(),
        };
        let (a, power) = product.split_factors(&self.x);
        let (base, k) = power.as_power();
        Ok((base == self.var() && !k.contains(&self.x)).then_some((a, k)))
    }
}
