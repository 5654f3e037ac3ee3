//! Simplification as a search: each subject proposes equal forms, and the shortest is kept.
//!
//! Every form is defined wherever the input is. The search goes from the leaves up, repeats while
//! it gains, and stops proposing after a fixed amount of work.

mod complex;
mod constants;
mod cost;
mod forms;
mod gamma;
mod half_angle;
mod identities;
mod powers;
mod realness;
mod refine;
#[cfg(test)]
mod tests;
mod trig;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use veracas_parser::Function;

pub use complex::complex_parts;
pub use cost::{cost, is_too_big};
pub use refine::refine;

use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use crate::rewrite::logs::{combine_logs, expand_logs};
use crate::rewrite::{exp_to_hyperbolic, exp_to_trig, hyperbolic_to_exp, to_exp};
use crate::{Context, Expr, Kind, Stop, distribute, expand, rational};
use forms::{cheapest, common_factor, orient, rational_forms, tidy};
use realness::within_domain;

/// The total size of the expressions for which one call may propose forms.
const WORK: usize = 40_000;
/// What each term adds to that size, when an expression is multiplied out.
const WORK_PER_TERM: usize = 4;
/// Regrouping the terms of a sum stops when this share of the work is left.
const RESERVE: usize = WORK - 10_000;
const MOST_ROUNDS: usize = 4;
/// Above this size, only forms as a rational function are proposed.
const MOST_NODES: usize = 600;
const MOST_PAIRED_TERMS: usize = 5;

/// The shortest equal form that is found. In the real field it may use that the input is real:
/// `log(x) + log(y)` is `log(x*y)`.
pub fn simplify(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let context = within_domain(expr, context);
    let mut simplifier = Simplifier {
        context: &context,
        known: FxHashMap::default(),
        work: WORK,
    };
    let refined = refine(expr, &context).defined()?;
    let upward = simplifier.simplify(&refined)?;
    // A part made shorter may hide what would have cancelled in the whole.
    simplifier.work = simplifier.work.max(WORK / 4);
    let direct = if upward == refined || upward.size() <= 3 {
        upward.clone()
    } else {
        simplifier.improve(&refined)?
    };
    cheapest(upward, [direct]).defined()
}

/// The shortest of the few forms that need no algebra: tangents and secants for quotients of waves,
/// shared factors taken out, and fewer minus signs.
pub fn polish(expr: &Expr) -> Expr {
    let mut best = expr.clone();
    for family in [CIRCULAR, HYPERBOLIC] {
        if family.occurs_in(expr) {
            best = cheapest(best.clone(), [trig::contract(family, &best)]);
        }
    }
    let gathered = if best.is_sum() {
        common_factor(&best)
    } else {
        orient(&best)
    };
    cheapest(best, [gathered])
}

/// A quotient with the factor that its two sides share cancelled, though that may be longer.
/// `None` if they share none.
pub fn lowest_terms(expr: &Expr, context: &Context) -> Result<Option<Expr>, Stop> {
    let is_divisor = |factor: &&Expr| {
        factor.base().is_sum() && factor.as_power().1.as_i64().is_some_and(|by| by < 0)
    };
    let written: Expr = expr
        .factors()
        .iter()
        .filter(is_divisor)
        .map(Expr::recip)
        .product();
    if written.is_constant() || expr.has_infinity() || is_too_big(expr) {
        return Ok(None);
    }
    let cancelled = || {
        let (above, below) = rational::numerator_denominator(expr, context)?;
        let (lost, gained) = rational::numerator_denominator(&(&written / &below), context)?;
        if lost.is_constant() || !lost.is_sum() || gained.is_sum() {
            return Ok(None);
        }
        let quotient = (above / below).defined()?;
        let factored = rational::factor(&quotient, context)?;
        Ok(Some(cheapest(quotient, [factored])))
    };
    Ok(Stop::attempt(cancelled())?.flatten())
}

/// Distinct equal forms that may each suit some purpose, shortest first.
pub fn alternatives(expr: &Expr, context: &Context) -> Result<Vec<Expr>, Stop> {
    let simplest = simplify(expr, context)?;
    let context = &within_domain(expr, context);
    let mut found = vec![simplest.clone()];
    if is_too_big(&simplest) {
        return Ok(found);
    }
    let mut offers = vec![
        expand(&simplest, context),
        rational::factor(&simplest, context),
        rational::together(&simplest, context),
        rational::cancel(&simplest, context),
        expand_logs(&simplest, true, context),
        distribute(&hyperbolic_to_exp(&simplest), context),
    ];
    if let [var] = &Vec::from_iter(simplest.symbols())[..] {
        offers.push(rational::apart(&simplest, var, context));
    }
    for family in [CIRCULAR, HYPERBOLIC]
        .into_iter()
        .filter(|family| trig::is_small(*family, &simplest))
    {
        let plain = family.to_sin_cos(&simplest);
        offers.extend([
            family.linearise(&plain, context),
            family.expand(&plain, context),
        ]);
    }
    for offer in offers {
        found.extend(
            Stop::attempt(offer)?.filter(|form| !found.contains(form) && !form.is_undefined()),
        );
    }
    found[1..].sort_by_cached_key(cost);
    Ok(found)
}

struct Simplifier<'a> {
    context: &'a Context<'a>,
    known: FxHashMap<Expr, Expr>,
    work: usize,
}

/// A product of whole powers of names and numbers.
fn is_monomial(expr: &Expr) -> bool {
    expr.factors()
        .iter()
        .all(|factor| factor.base().size() == 1 && factor.as_power().1.as_integer().is_some())
}

impl Simplifier<'_> {
    fn simplify(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        if is_monomial(expr) || expr.has_infinity() {
            return Ok(expr.clone());
        }
        if let Some(known) = self.known.get(expr) {
            return Ok(known.clone());
        }
        self.context.budget.poll()?;
        // Regrouping may come back to this expression, and must find it settled.
        self.known.insert(expr.clone(), expr.clone());
        let inner = self.simplify_children(expr)?;
        let best = self.improve(&inner)?;
        self.known.insert(expr.clone(), best.clone());
        self.known
            .entry(best.clone())
            .or_insert_with(|| best.clone());
        Ok(best)
    }

    fn simplify_children(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        let rebuilt = match expr.kind() {
            Kind::Piecewise(pieces) => return self.simplify_pieces(pieces),
            Kind::RootOf { .. } | Kind::RootSum { .. } => return Ok(expr.clone()),
            Kind::Mul(factors) => Expr::factored(
                factors
                    .iter()
                    .map(|factor| self.simplify(factor))
                    .collect::<Result<Vec<_>, _>>()?,
            ),
            Kind::Pow(base, exponent) if exponent.is_number() => self.simplify(base)?.pow(exponent),
            // A number stays outside a sum only in a final answer.
            _ => expr.try_map(|child| Ok::<_, Stop>(Expr::mul([self.simplify(child)?])))?,
        };
        let refined = if rebuilt == *expr {
            rebuilt
        } else {
            refine(&rebuilt, self.context)
        };
        Ok(if refined.is_undefined() {
            refined
        } else {
            cheapest(refined, [expr.clone()])
        })
    }

    /// Each piece is simplified under its own condition, and the failure of those before.
    fn simplify_pieces(&mut self, pieces: &[(Expr, Expr)]) -> Result<Expr, Stop> {
        let mut remaining = self.context.clone();
        let mut kept: Vec<(Expr, Expr)> = Vec::new();
        for (value, condition) in pieces {
            let condition = remaining
                .decide(condition)
                .map_or_else(|| condition.clone(), Expr::boolean);
            if condition.as_boolean() == Some(false) {
                continue;
            }
            let mut inside = remaining.clone();
            inside.assume_condition(&condition);
            let mut simplifier = Simplifier {
                context: &inside,
                known: FxHashMap::default(),
                work: self.work,
            };
            let value = simplifier.simplify(&refine(value, &inside))?;
            self.work = simplifier.work;
            remaining.assume_condition(&condition.negation());
            match kept.last_mut() {
                Some((last, when)) if *last == value => *when = Expr::or([when.clone(), condition]),
                _ => kept.push((value, condition)),
            }
        }
        let whole = Expr::piecewise(kept);
        Ok(identities::unsplit(&whole, self.context).unwrap_or(whole))
    }

    fn improve(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        let mut best = expr.clone();
        for _ in 0..MOST_ROUNDS {
            if is_monomial(&best) || best.has_infinity() || best.size() > self.work {
                break;
            }
            self.work = self.work.saturating_sub(
                best.size() + WORK_PER_TERM * cost::expanded_terms(&best).unwrap_or(0),
            );
            let proposals = self.proposals(&best)?;
            let next = cheapest(best.clone(), proposals);
            if next == best {
                break;
            }
            best = refine(&next, self.context);
            best = cheapest(self.simplify_children(&best)?, [next]);
        }
        Ok(best)
    }

    fn proposals(&mut self, expr: &Expr) -> Result<Vec<Expr>, Stop> {
        let context = self.context;
        let mut all = Vec::new();
        let mut offer = |forms: Result<Vec<Expr>, Stop>| {
            all.extend(Stop::attempt(forms)?.into_iter().flatten());
            Ok::<_, Stop>(())
        };
        // The forms of a rewritten expression, if the rewrite changed anything.
        let via = |rewritten: Result<Expr, Stop>| {
            let rewritten = refine(&rewritten?, context).defined()?;
            if rewritten == *expr {
                return Ok(Vec::new());
            }
            let tidied = tidy(&rewritten, context)?;
            let mut forms = vec![powers::join_powers(&tidied, context)?, tidied];
            for family in [CIRCULAR, HYPERBOLIC]
                .into_iter()
                .filter(|family| family.occurs_in(&rewritten) && !family.occurs_in(expr))
            {
                forms.extend(trig::trig_forms(family, &rewritten, context)?);
            }
            Ok(forms)
        };
        let has = |function| expr.any(|node| node.argument_of(function).is_some());
        if expr.factors().iter().any(|factor| factor.base().is_sum()) {
            offer(rational_forms(expr, context).map(|forms| {
                forms
                    .iter()
                    .map(|form| cheapest(form.clone(), [refine(form, context)]))
                    .collect()
            }))?;
            offer(Ok(vec![if expr.is_sum() {
                common_factor(expr)
            } else {
                orient(expr)
            }]))?;
        }
        if expr.size() > MOST_NODES {
            return Ok(all);
        }
        for family in [CIRCULAR, HYPERBOLIC] {
            offer(trig::trig_forms(family, expr, context))?;
        }
        if expr.any(
            |node| matches!(node.kind(), Kind::Pow(_, exponent) if exponent.as_integer().is_none()),
        ) {
            offer(via(powers::split_powers(expr, context)))?;
            offer(powers::join_powers(expr, context).map(|form| vec![form]))?;
        }
        if HYPERBOLIC.occurs_in(expr) {
            offer(via(Ok(hyperbolic_to_exp(expr))))?;
        }
        let exponentials = expr.find_all(|node| node.as_exp().is_some());
        if expr.has_i() || expr.any(|node| node.base().as_i64() == Some(-1) && !node.is_number()) {
            offer(via(exp_to_trig(expr, context)))?;
            if CIRCULAR.occurs_in(expr) && trig::is_small(CIRCULAR, expr) {
                offer(via(to_exp(expr, context)))?;
            }
        }
        if (1..=4).contains(&exponentials.len()) && expr.any(Expr::is_sum) && !expr.has_i() {
            // A hyperbolic function is brought in only if it takes the place of every exponential.
            let forms = via(Ok(exp_to_hyperbolic(expr)));
            offer(forms.map(|forms| forms.into_iter().filter(is_one_hyperbolic).collect()))?;
        }
        if has(Function::Log) {
            offer(via(expand_logs(expr, true, context)))?;
            if !is_too_big(expr) {
                let combined = distribute(expr, context).and_then(|sum| {
                    combine_logs(&sum, context, |x| self.simplify(x).map(|x| Expr::mul([x])))
                });
                offer(combined.map(|form| vec![refine(&form, context)]))?;
            }
        }
        if has(Function::Abs) || has(Function::Sign) {
            offer(Ok(powers::join_absolutes(expr, context)))?;
        }
        for restated in Stop::attempt(identities::restatements(expr, context))?
            .into_iter()
            .flatten()
        {
            offer(via(Ok(restated)))?;
        }
        offer(identities::across_corner(expr, context))?;
        offer(gamma::gamma_forms(expr, context))?;
        if expr.is_constant() {
            offer(constants::constant_forms(expr, context))?;
        }
        if expr.is_sum() && self.work > RESERVE {
            offer(self.regroupings(expr))?;
        }
        Ok(all)
    }

    /// Simplifies parts of a sum on their own: like terms in its functions, and pairs of terms.
    fn regroupings(&mut self, sum: &Expr) -> Result<Vec<Expr>, Stop> {
        let terms = sum.terms();
        let mut forms = Vec::new();
        if terms.iter().all(is_monomial) {
            return Ok(forms);
        }
        let is_function =
            |factor: &Expr| !factor.is_number() && !is_monomial(factor) && !factor.is_sum();
        let by_function = |term: &Expr| {
            term.factors()
                .iter()
                .filter(|factor| is_function(factor))
                .cloned()
                .product()
        };
        let by_cofactor = |term: &Expr| {
            term.symbolic_factors()
                .iter()
                .filter(|factor| !is_function(factor))
                .cloned()
                .product()
        };
        let by_symbols = |term: &Expr| term.symbols().iter().map(Expr::from).product();
        let keys: [&dyn Fn(&Expr) -> Expr; 3] = [&by_function, &by_cofactor, &by_symbols];
        for key in keys {
            let mut groups = BTreeMap::<Expr, Vec<Expr>>::new();
            for term in terms {
                groups.entry(key(term)).or_default().push(term.clone());
            }
            if (2..terms.len()).contains(&groups.len()) {
                forms.push(
                    groups
                        .into_values()
                        .map(|group| self.simplify(&Expr::add(group)))
                        .sum::<Result<Expr, Stop>>()?,
                );
            }
        }
        if (3..=MOST_PAIRED_TERMS).contains(&terms.len()) {
            for (at, first) in terms.iter().enumerate() {
                for second in terms[at + 1..]
                    .iter()
                    .filter(|second| !is_monomial(first) || !is_monomial(second))
                {
                    let pair = first + second;
                    if self.work > RESERVE {
                        forms.push(sum - &pair + self.simplify(&pair)?);
                    }
                }
            }
        }
        Ok(forms)
    }
}

/// Whether it is a multiple of one `sinh`, `cosh` or `tanh`, or has no hyperbolic function.
fn is_one_hyperbolic(form: &Expr) -> bool {
    let mut holders = form
        .factors()
        .iter()
        .filter(|factor| HYPERBOLIC.occurs_in(factor));
    let is_plain = |factor: &Expr| {
        matches!(
            factor.as_unary(),
            Some((Function::Sinh | Function::Cosh | Function::Tanh, _))
        )
    };
    holders.next().is_none_or(is_plain) && holders.next().is_none()
}
