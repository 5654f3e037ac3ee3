//! The body of a limit or a series, with the operations inside it worked out near the point.
//!
//! What has no closed form is replaced by its leading terms and an error term: an order term `O(g)`,
//! an integral over a shrinking range, a Riemann sum. Each error has a factor of its own, a free
//! parameter, and a result counts only if it is the same for all values of those.

use veracas_engine::limit::{Limit, limit};
use veracas_engine::rational::linear;
use veracas_engine::{Expr, simplify};
use veracas_numeric::Rational;
use veracas_parser::{Function, Name, Node, Relation, Syntax};

use super::closed_form::{Replaced, holds_throughout, within};
use super::definite::{closed_integral, integral_of};
use super::error_terms::{require_uniform, too_coarse};
use super::exceptions::Negligible;
use super::series::checked_series;
use crate::answer::Refusal;
use crate::call::Call;
use crate::check::approach::{Approach, infinite_sign};
use crate::check::definite::Integral;
use crate::check::{self, Checked};
use crate::claim::shape::{all, fresh_variable, whole};
use crate::claim::{self, Claim, Ruling};
use crate::domain::Domain;
use crate::setting::Setting;

/// The reciprocal of the distance within which an inner result must hold.
const CLOSE: i64 = 64;

/// The `g` of `O(g)`.
pub(super) fn order_term(node: &Node) -> Option<&Syntax> {
    match node {
        Node::Unknown {
            name,
            primes: 0,
            args,
        } if matches!(&**name, "O" | "O_cal") && args.len() == 1 => args.first(),
        _ => None,
    }
}

/// Taken for an unknown function, `o(x)` would refute what is true.
pub(super) fn refuse_little_o(syntax: &Syntax, setting: &Setting) -> Result<(), Refusal> {
    let has_term = |tree: &Syntax| {
        tree.any(|node| matches!(node, Node::Unknown { name, primes: 0, args } if &**name == "o" && args.len() == 1))
    };
    match has_term(syntax) && !setting.assumptions.iter().any(has_term) {
        true => Err(Refusal::Declined("A term `o(...)` cannot be judged. Write `O(...)` with the next power, or state a limit.".into())),
        false => Ok(()),
    }
}

/// Runs `work` on the body. It also gives the expressions that its result shows.
pub(super) fn near<T>(
    body: &Syntax,
    approach: &Approach,
    order: i64,
    setting: &Setting,
    call: &mut Call,
    mut work: impl FnMut(Replaced, &mut Call) -> Result<(T, Vec<Syntax>), Refusal>,
) -> Result<T, Refusal> {
    refuse_little_o(body, setting)?;
    let mut estimator = Estimator {
        approach,
        order,
        setting,
        whole: body,
        errors: Vec::new(),
        checks: Vec::new(),
    };
    let body = &estimator.without_order_terms(body);
    let place = (&approach.var, &approach.to, approach.side);
    require_uniform(body, &estimator.errors, place, setting)?;
    let exact = worked_out(body, approach, setting, call).and_then(|inner| work(inner, call));
    let has_range = body.any(|node| matches!(node, Node::Iterated { .. } | Node::Integral { .. }));
    let (done, shown) = match exact {
        Err(refusal @ Refusal::Declined(_)) if has_range => {
            let estimated = estimator.visit(body, call)?;
            if estimated == *body {
                return Err(refusal);
            }
            let mut inner = worked_out(&estimated, approach, setting, call)?;
            require_uniform(&inner.syntax, &estimator.errors, place, setting)?;
            inner.checked = inner
                .checked
                .into_iter()
                .chain(estimator.checks)
                .reduce(Checked::and);
            work(inner, call)?
        }
        exact => exact?,
    };
    match estimator
        .errors
        .iter()
        .any(|error| shown.iter().any(|part| part.mentions(error)))
    {
        true => Err(too_coarse()),
        false => Ok(done),
    }
}

fn worked_out(
    body: &Syntax,
    approach: &Approach,
    setting: &Setting,
    call: &mut Call,
) -> Result<Replaced, Refusal> {
    let (var, x) = (&approach.var, Syntax::variable(approach.var.clone()));
    if let Some(sign) = infinite_sign(&approach.to) {
        let far = (x * Syntax::integer(sign)).compare(Relation::Greater, Syntax::integer(2));
        return within(body, var, &[far], Negligible::FinitelyMany, setting, call);
    }
    match within(body, var, &[], Negligible::Isolated, setting, call) {
        Err(Refusal::Declined(_)) if approach.to.variables().is_empty() => {
            let radius = Syntax::integer(1) / Syntax::integer(CLOSE);
            let close = [
                x.clone()
                    .compare(Relation::Greater, approach.to.clone() - radius.clone()),
                x.compare(Relation::Less, approach.to.clone() + radius),
            ];
            within(body, var, &close, Negligible::Isolated, setting, call)
        }
        done => done,
    }
}

struct Estimator<'s> {
    approach: &'s Approach,
    order: i64,
    setting: &'s Setting<'s>,
    whole: &'s Syntax,
    errors: Vec<Name>,
    checks: Vec<Checked>,
}

impl Estimator<'_> {
    fn error(&mut self) -> Syntax {
        let name = fresh_variable(&format!("theta_{}", self.errors.len() + 1), &[self.whole]);
        self.errors.push(name.clone());
        Syntax::variable(name)
    }

    fn without_order_terms(&mut self, syntax: &Syntax) -> Syntax {
        match order_term(syntax.node()) {
            Some(size) => self.error() * size.clone(),
            None => syntax.map(|part| self.without_order_terms(part)),
        }
    }

    fn visit(&mut self, syntax: &Syntax, call: &mut Call) -> Result<Syntax, Refusal> {
        let found = match (integral_of(syntax), syntax.node()) {
            (Some(integral), _) => self.short_integral(&integral, call),
            (
                _,
                Node::Iterated {
                    body,
                    var,
                    from,
                    to,
                    product,
                },
            ) => {
                let sum = Integral {
                    body: if *product {
                        Syntax::call(Function::Log, [body.clone()])
                    } else {
                        body.clone()
                    },
                    var: var.clone(),
                    from: from.clone(),
                    to: to.clone(),
                };
                let undone = |sum: Syntax| {
                    if *product {
                        Syntax::call(Function::Exp, [sum])
                    } else {
                        sum
                    }
                };
                self.riemann_sum(&sum, call).map(|found| found.map(undone))
            }
            _ if syntax.binder().is_some() || matches!(syntax.node(), Node::Derivative { .. }) => {
                Ok(None)
            }
            _ => return syntax.try_map(|part| self.visit(part, call)),
        };
        match found {
            Ok(Some(estimate)) => Ok(estimate),
            Ok(None) | Err(Refusal::Declined(_) | Refusal::Invalid(_)) => Ok(syntax.clone()),
            Err(refusal) => Err(refusal),
        }
    }

    /// Where both bounds tend to one point, the series of the integrand there is integrated.
    fn short_integral(
        &mut self,
        integral: &Integral,
        call: &mut Call,
    ) -> Result<Option<Syntax>, Refusal> {
        let Approach {
            var: x, to, side, ..
        } = self.approach;
        if integral.var != *x && integral.body.mentions(x) {
            return Ok(None);
        }
        let context = self.setting.context()?;
        let read = |part: &Syntax| Expr::from_syntax(part, &context);
        let (low, high, to) = (read(&integral.from)?, read(&integral.to)?, read(to)?);
        let centre = match [&low, &high].map(|end| limit(end, x, &to, *side, &context)) {
            [Ok(Limit::Value(a)), Ok(Limit::Value(b))] if a == b && !a.has_infinity() => a,
            _ => return Ok(None),
        };
        let series = checked_series(
            &integral.body,
            &integral.var,
            &centre.to_syntax(),
            self.order.max(0),
            self.setting,
            call,
        )?;
        let expansion = &series.expansion;
        let is_plain = |(power, by): &(Rational, Expr)| {
            (Expr::from(power) + 1).is_plainly_positive() && !by.contains(&integral.var)
        };
        if !series.conditions.is_empty()
            || expansion.small != Expr::from(&integral.var) - &centre
            || !expansion
                .terms
                .iter()
                .chain(&expansion.remainder)
                .all(is_plain)
        {
            return Ok(None);
        }
        let mut estimate = Expr::zero();
        for (end, sign) in [(high - &centre, 1), (low - &centre, -1)] {
            for (power, by) in &expansion.terms {
                let raised = Expr::from(power) + 1;
                estimate += by * end.pow(&raised) / raised * sign;
            }
            if let Some((power, _)) = &expansion.remainder {
                estimate += read(&self.error())? * end.pow(Expr::from(power) + 1);
            }
        }
        self.checks.push(series.checked);
        Ok(Some(estimate.to_syntax()))
    }

    /// Whether a term has no value, as the last of `1/sqrt(n^2 - k^2)`. The integral would not show it.
    fn lacks_a_term(&self, sum: &Integral) -> Result<bool, Refusal> {
        let [n, k] = [&self.approach.var, &sum.var].map(|name| Syntax::variable(name.clone()));
        let terms = self.setting.assuming(&[
            whole(n.clone()),
            n.compare(Relation::Greater, Syntax::integer(CLOSE)),
            whole(k.clone()),
            k.clone().compare(Relation::GreaterEqual, sum.from.clone()),
            k.compare(Relation::LessEqual, sum.to.clone()),
        ]);
        let needed = Domain::of(&sum.body, &terms)?.conditions;
        Ok(!needed.is_empty()
            && matches!(
                claim::judge(&Claim::everywhere(all(needed)), &terms)?.ruling,
                Ruling::Refuted(_)
            ))
    }

    /// A sum of `h(n)*g(k/n)` between bounds that are linear in `n` is about `n*h(n)` times the integral of `g`.
    fn riemann_sum(&mut self, sum: &Integral, call: &mut Call) -> Result<Option<Syntax>, Refusal> {
        let n = &self.approach.var;
        if infinite_sign(&self.approach.to) != Some(1) || sum.var == *n {
            return Ok(None);
        }
        let (count, t) = (
            Syntax::variable(n.clone()),
            Syntax::variable(sum.var.clone()),
        );
        let positive = self
            .setting
            .assuming(&[count.clone().compare(Relation::Greater, Syntax::integer(0))]);
        let context = positive.context()?;
        let share = |end: &Syntax| -> Result<Option<Expr>, Refusal> {
            let end = Expr::from_syntax(end, &context)?;
            Ok(match end.contains(n) {
                true => linear(&end, n, &context)?
                    .map(|(slope, _)| slope)
                    .filter(Expr::is_number),
                false => (!end.has_infinity()).then(Expr::zero),
            })
        };
        let Some((low, high)) = share(&sum.from)?
            .zip(share(&sum.to)?)
            .filter(|(low, high)| (high - low).is_plainly_positive())
        else {
            return Ok(None);
        };
        let between = |relations: [Relation; 2]| {
            let [above, below] = relations;
            positive.assuming(&[
                t.clone().compare(above, low.to_syntax()),
                t.clone().compare(below, high.to_syntax()),
            ])
        };
        let inside = between([Relation::Greater, Relation::Less]);
        let term = sum.body.with(&sum.var, &(count.clone() * t.clone()));
        let shape = term.with(n, &Syntax::integer(1));
        let inner = &low + (&high - &low) * Expr::ratio(3, 7);
        let scale = Expr::from_syntax(&(term.clone() / shape.clone()), &context)?
            .substitute(&sum.var, &inner);
        let scale = simplify(&scale.defined()?, &context)?.to_syntax();
        let is_scaled = check::same_value(&term, &(scale.clone() * shape.clone()), &inside)?;
        let is_defined =
            |range: &Setting| holds_throughout(&Domain::of(&shape, range)?.conditions, range);
        // Next to an end where it has no value, a function without waves is monotonic, and the sum still converges.
        let has_waves = shape.any(|node| matches!(node, Node::Call(function, _) if !matches!(function, Function::Log | Function::Exp | Function::Sqrt | Function::Cbrt)));
        let range = if has_waves {
            between([Relation::GreaterEqual, Relation::LessEqual])
        } else {
            inside
        };
        if !is_scaled.passed() || !is_defined(&range)? || self.lacks_a_term(sum)? {
            return Ok(None);
        }
        let integral = Integral {
            body: shape,
            var: sum.var.clone(),
            from: low.to_syntax(),
            to: high.to_syntax(),
        };
        let Some(found) =
            closed_integral(&integral, self.setting, call)?.filter(|found| found.remark.is_none())
        else {
            return Ok(None);
        };
        self.checks.push(found.checked.and(is_scaled));
        let error = self.error() / Syntax::call(Function::Log, [count.clone()]);
        Ok(found
            .value
            .map(|area| count * scale * (area.syntax + error)))
    }
}
