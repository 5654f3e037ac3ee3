//! How a prepared expression behaves as its variable tends to infinity: expand in the exponential
//! that varies fastest, then go on with the leading coefficient.
//!
//! Reference: Gruntz, "On computing limits in a symbolic manipulation system" (ETH Zürich, 1996).

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use veracas_parser::{Name, Relation, Side};

use super::oscillation::Waves;
use crate::rational::cancel;
use crate::series::{Expander, Germ, Halt};
use crate::simplify::is_too_big;
use crate::zero::prove_zero;
use crate::{Context, Expr, Kind, Signs, Stop, distribute};

const LENGTHS: [usize; 5] = [2, 4, 8, 16, 32];
const DEEPEST: usize = 48;
/// The total size of the symbolic coefficients that one problem may work on.
const WORK: usize = 1_500_000;

/// A variable that tends to infinity, and what is known of the expressions in it.
pub(crate) struct Scale<'a> {
    pub var: Name,
    pub context: Context<'a>,
    /// What was taken for granted of the parameters.
    pub conditions: Vec<Expr>,
    pub(super) waves: Waves,
    germs: Vec<(Name, Germ)>,
    leads: FxHashMap<Expr, Option<(Expr, Expr)>>,
    zeros: FxHashMap<Expr, bool>,
    signs: FxHashMap<Expr, Ordering>,
    depth: usize,
    work: usize,
}

impl<'a> Scale<'a> {
    /// For a problem in `original`, of which nothing is then assumed.
    pub fn new(original: &Name, context: &Context<'a>) -> Self {
        let var = Name::from("%x");
        let large = Expr::from(&var) - 16;
        Self {
            var,
            context: context
                .forgetting(original)
                .with_signs(&large, Signs::POSITIVE),
            conditions: Vec::new(),
            waves: Waves::default(),
            germs: Vec::new(),
            leads: FxHashMap::default(),
            zeros: FxHashMap::default(),
            signs: FxHashMap::default(),
            depth: 0,
            work: WORK,
        }
    }

    /// `expr` in this variable, as `original` tends to `to`: from the right unless `side` is left.
    pub fn approaching(
        &self,
        expr: &Expr,
        original: &Name,
        to: &Expr,
        side: Side,
    ) -> Result<Expr, Stop> {
        let x = Expr::from(&self.var);
        if expr.has_infinity() || (to.has_infinity() && to.infinite_sign().is_none()) {
            return Err(Stop::unsupported("infinity is used as a number"));
        }
        let path = match (to.infinite_sign(), side) {
            (Some(sign), _) => x * sign,
            (None, Side::Left) => to - x.recip(),
            (None, _) => to + x.recip(),
        };
        expr.substitute(original, &path).defined()
    }

    /// The series `germ` at an argument that tends to 0, as an unknown function.
    pub(super) fn germ(&mut self, germ: Germ, argument: Expr) -> Expr {
        let known = self.germs.iter().position(|(_, own)| *own == germ);
        let index = known.unwrap_or_else(|| {
            self.germs
                .push((format!("%g{}", self.germs.len()).into(), germ));
            self.germs.len() - 1
        });
        Expr::unknown(self.germs[index].0.clone(), vec![0], vec![argument])
    }

    /// The series that `call` stands for, and how often it is differentiated.
    pub fn germ_of(&self, call: &Expr) -> Option<(&Germ, usize)> {
        let Kind::Unknown { name, orders, .. } = call.kind() else {
            return None;
        };
        let (_, germ) = self.germs.iter().find(|(own, _)| own == name)?;
        Some((germ, orders[0] as usize))
    }

    /// A form in which most zeros show.
    pub fn normalise(&mut self, coefficient: Expr) -> Result<Expr, Stop> {
        let coefficient = coefficient.defined()?;
        if coefficient.is_number() {
            return Ok(coefficient);
        }
        self.context.budget.poll()?;
        self.work = (self.work.checked_sub(coefficient.size()))
            .ok_or_else(|| Stop::unsupported("its expansion grows too large"))?;
        let divides_by_sum = |factor: &Expr| {
            factor.base().is_sum() && factor.as_power().1.as_i64().is_some_and(|count| count < 0)
        };
        let terms = coefficient.terms();
        if is_too_big(&coefficient) {
            Ok(coefficient)
        } else if terms.iter().flat_map(Expr::factors).any(divides_by_sum) {
            cancel(&coefficient, &self.context)
        } else {
            distribute(&coefficient, &self.context)
        }
    }

    /// Whether it is 0 for all values of its symbols.
    pub fn is_zero(&mut self, coefficient: &Expr) -> Result<bool, Stop> {
        if coefficient.is_number() {
            return Ok(coefficient.is_zero());
        }
        if let Some(known) = self.zeros.get(coefficient) {
            return Ok(*known);
        }
        let signs = self.context.signs(coefficient);
        let is_zero = !signs.is_nonzero()
            && (signs.is_zero()
                || self.normalise(coefficient.clone())?.is_zero()
                || Stop::attempt(prove_zero(coefficient, &self.context))?
                    .flatten()
                    .is_some());
        if !is_zero && !signs.is_nonzero() && coefficient.is_constant() {
            return Err(Stop::Unsupported(format!(
                "it is not known whether {coefficient} is zero"
            )));
        }
        self.zeros.insert(coefficient.clone(), is_zero);
        Ok(is_zero)
    }

    /// Makes sure that a leading coefficient stays clear of 0, by a condition on the parameters.
    pub fn require_nonzero(&mut self, coefficient: &Expr) -> Result<(), Stop> {
        if coefficient.is_constant() {
            return Ok(());
        }
        let constant = self.constant(coefficient)?;
        for factor in constant.factors() {
            if self.context.signs(factor).is_nonzero() {
                continue;
            }
            if self.waves.occur_in(factor) || factor.is_zero() {
                return Err(Stop::unsupported("a leading term may vanish"));
            }
            let condition = factor.base().compare(Relation::NotEqual, 0);
            if !self.conditions.contains(&condition) {
                self.conditions.push(condition);
            }
        }
        Ok(())
    }

    /// Orders two real quantities that do not hold the variable.
    pub fn compare(&mut self, a: &Expr, b: &Expr) -> Result<Ordering, Stop> {
        if let (Some(a), Some(b)) = (a.as_rational(), b.as_rational()) {
            return Ok(a.cmp(b));
        }
        let gap = a - b;
        if let Some(known) = self.signs.get(&gap) {
            return Ok(*known);
        }
        let mut signs = self.context.signs(&gap);
        if !signs.is_nonzero() && !gap.is_number() {
            signs = signs & self.context.signs(&crate::simplify(&gap, &self.context)?);
        }
        let sign = match signs {
            _ if signs.is_positive() => Ordering::Greater,
            _ if signs.is_negative() => Ordering::Less,
            _ if self.is_zero(&gap)? => Ordering::Equal,
            _ if self.waves.occur_in(&gap) => {
                return Err(Stop::unsupported(
                    "the sign of an oscillating part is not known",
                ));
            }
            _ if gap.has_i() => return Err(Stop::unsupported("it grows in a complex direction")),
            _ => {
                let gap = if gap.looks_negative() { -gap } else { gap };
                return Err(Stop::Unsupported(format!(
                    "it depends on the sign of {gap}, which `assume` can give"
                )));
            }
        };
        self.signs.insert(gap, sign);
        Ok(sign)
    }

    /// The exponent and the coefficient of the leading term; `None` if it is 0 throughout.
    fn lead(&mut self, expr: &Expr) -> Result<Option<(Expr, Expr)>, Stop> {
        if let Some(known) = self.leads.get(expr) {
            return Ok(known.clone());
        }
        self.context.budget.poll()?;
        if self.depth == DEEPEST {
            return Err(Stop::unsupported(
                "its scales of growth are nested too deeply",
            ));
        }
        self.depth += 1;
        let lead = self.find_lead(expr);
        self.depth -= 1;
        let lead = lead?;
        self.leads.insert(expr.clone(), lead.clone());
        Ok(lead)
    }

    fn find_lead(&mut self, expr: &Expr) -> Result<Option<(Expr, Expr)>, Stop> {
        let log_small = self.fastest(expr)?;
        for length in LENGTHS {
            let mut expander = match &log_small {
                Some(log_small) => Expander::in_exponential(self, log_small.clone(), length),
                None => Expander::in_reciprocal(self, length),
            };
            match expander
                .expand(expr)
                .and_then(|series| expander.settled(series))
            {
                Ok(series) if !series.terms.is_empty() || series.order.is_none() => {
                    return Ok(series.terms.into_iter().next());
                }
                Err(Halt::Stop(stop)) => return Err(stop),
                _ if length == LENGTHS[1] && self.is_zero(expr)? => return Ok(None),
                _ => {}
            }
        }
        Err(Stop::unsupported("every term of its expansion cancels"))
    }

    /// The logarithm of the small exponential that varies fastest; `None` if none outruns the powers
    /// of the variable. Of equals the shortest is taken, which holds none of the others.
    fn fastest(&mut self, expr: &Expr) -> Result<Option<Expr>, Stop> {
        let mut powers = expr.find_all(|part| part.as_exp().is_some() && part.contains(&self.var));
        powers.sort_by_key(Expr::size);
        let mut best = None;
        let log = Expr::from(&self.var).log();
        for exponent in powers.iter().filter_map(Expr::as_exp) {
            if self.growth(exponent)?.is_gt()
                && self.growth(&(exponent / best.unwrap_or(&log)))?.is_gt()
            {
                best = Some(exponent);
            }
        }
        let Some(best) = best else {
            return Ok(None);
        };
        Ok(Some(if self.sign(best)?.is_gt() {
            -best
        } else {
            best.clone()
        }))
    }

    /// Whether its size tends to 0, to a constant or to infinity.
    pub fn growth(&mut self, expr: &Expr) -> Result<Ordering, Stop> {
        let mut expr = expr.clone();
        for _ in 0..DEEPEST {
            if !expr.contains(&self.var) {
                return Ok(if expr.is_zero() {
                    Ordering::Less
                } else {
                    Ordering::Equal
                });
            }
            let Some((exponent, coefficient)) = self.lead(&expr)? else {
                return Ok(Ordering::Less);
            };
            match self.compare(&Expr::zero(), &exponent)? {
                Ordering::Equal => expr = coefficient,
                decided => return Ok(decided),
            }
        }
        Err(Stop::unsupported(
            "its scales of growth are nested too deeply",
        ))
    }

    /// The constant factor of its leading term; 0 only if it is 0 throughout.
    pub(super) fn constant(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        let mut expr = expr.clone();
        for level in 0..DEEPEST {
            if !expr.contains(&self.var) {
                return Ok(expr);
            }
            match self.lead(&expr)? {
                Some((_, coefficient)) => expr = coefficient,
                None if level == 0 => return Ok(Expr::zero()),
                None => break,
            }
        }
        Err(Stop::unsupported("its leading term was not found"))
    }

    /// The sign that it has from some point on.
    pub fn sign(&mut self, expr: &Expr) -> Result<Ordering, Stop> {
        let constant = self.constant(expr)?;
        self.compare(&constant, &Expr::zero())
    }

    /// Its limit, which may be infinite or hold oscillating parts.
    pub fn value(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        Ok(match self.growth(expr)? {
            Ordering::Less => Expr::zero(),
            Ordering::Equal => self.constant(expr)?,
            Ordering::Greater => (Expr::infinity() * self.sign(expr)? as i32).defined()?,
        })
    }
}
