//! The range of an expression: interval arithmetic, met with what the assumptions say of each part.

use rustc_hash::FxHashMap;
use veracas_numeric::{Field, Rational};
use veracas_parser::{Constant, Function};

use super::enclosure::enclose;
use super::{Context, End, Range, Signs, affine};
use crate::{Expr, Kind};

/// How many assumed relations may be chained: two give `a > 0` from `a > b`, `b > c`, `c > 0`.
const CHAIN: u8 = 2;
/// How many such chains one question may try.
const TRIES: u32 = 200;

pub(super) struct Bounder<'a> {
    pub context: &'a Context<'a>,
    known: FxHashMap<(Expr, u8), Range>,
    chain: u8,
    tries: u32,
}

impl<'a> Bounder<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            known: FxHashMap::default(),
            chain: CHAIN,
            tries: TRIES,
        }
    }

    pub fn range(&mut self, expr: &Expr) -> Range {
        if let Some(value) = expr.as_rational() {
            return Range::point(value);
        }
        let key = (expr.clone(), self.chain);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        if self.context.budget.poll().is_err() {
            return Range::of(Signs::ANY);
        }
        let mut range = self.by_structure(expr);
        if expr.is_constant() && !expr.has_infinity() {
            range = self.with_enclosure(expr, range);
        } else if range.signs == Signs::REAL
            && let Some(square) = self.by_completed_square(expr)
        {
            range = range.meet(square);
        }
        if !expr.is_constant() && !expr.has_infinity() {
            range = self.with_assumptions(expr, range);
            if let Some(narrower) = self.by_comparison(expr, &range) {
                range = range.meet(narrower);
            }
            if self.takes_as_real(expr) && !range.signs.is_non_real() {
                range = range.meet(Range::of(Signs::REAL));
            }
        }
        self.known.insert(key, range.clone());
        range
    }

    /// What follows from an assumed order among parameters, such as `a > b > 0`.
    fn by_comparison(&mut self, expr: &Expr, known: &Range) -> Option<Range> {
        let is_order = |fact: &Expr| fact.is_sum() && fact.symbols().len() > 1;
        let applies = match expr.kind() {
            Kind::Mul(_) => known.signs.is_positive(),
            Kind::Add(_) => known.signs == Signs::REAL,
            _ => false,
        };
        if !applies || self.tries == 0 || !self.context.assumed.ranges.keys().any(is_order) {
            return None;
        }
        match expr.is_sum() {
            true => self.between_crests(expr),
            false => self.against_one(expr),
        }
    }

    /// A positive quotient is above 1 if its numerator is above its positive denominator.
    fn against_one(&mut self, product: &Expr) -> Option<Range> {
        let divides = |factor: &&Expr| matches!(factor.as_power().1.as_i64(), Some(..0));
        let factors = product.factors().iter();
        let below: Expr = factors.filter(divides).map(Expr::recip).product();
        if below.is_constant() || !self.range(&below).signs.is_positive() {
            return None;
        }
        self.tries = self.tries.checked_sub(1)?;
        let gap = self.range(&(product * &below - &below)).signs;
        Some(Range::of(gap).plus(&Range::point(&Rational::ONE)))
    }

    /// `a + b*cos(u)` lies between `a - b` and `a + b`.
    fn between_crests(&mut self, sum: &Expr) -> Option<Range> {
        let (term, wave, angle) = sum.terms().iter().find_map(|term| {
            term.factors()
                .iter()
                .find_map(|wave| match wave.as_unary() {
                    Some((Function::Sin | Function::Cos, angle)) => Some((term, wave, angle)),
                    _ => None,
                })
        })?;
        self.range(angle).signs.is_real().then_some(())?;
        self.tries = self.tries.checked_sub(1)?;
        let (rest, height) = (sum - term, term / wave);
        let [low, high] = [&rest - &height, rest + height].map(|end| self.range(&end));
        // Between two ends of one sign there is no zero; the join of others could skip it.
        let signs = low.signs | high.signs;
        (signs.is_nonnegative() || signs.is_nonpositive()).then(|| low.join(high))
    }

    /// Balls bound the calls, and settle a sign that cancellation hides from short intervals.
    fn with_enclosure(&self, constant: &Expr, range: Range) -> Range {
        let bits = match constant.kind() {
            Kind::Call(..) | Kind::RootOf { .. } | Kind::RootSum { .. } => 64,
            Kind::Pow(_, exponent) if !matches!(exponent.as_ratio(), Some((_, ..=16))) => 64,
            Kind::Add(_) if !range.signs.is_nonzero() => 512,
            _ => return range,
        };
        range.meet(enclose(constant, bits, self.context.budget))
    }

    /// `a*u^2 + b*u + rest` is `a*(u + b/(2*a))^2 + rest - b^2/(4*a)`, where `u` occurs once.
    fn by_completed_square(&mut self, sum: &Expr) -> Option<Range> {
        let terms = sum.terms();
        let (square, linear, u) = terms.iter().take(4).find_map(|square| {
            let [factor] = square.symbolic_factors() else {
                return None;
            };
            let u = Some(factor.base()).filter(|_| factor.as_power().1.as_i64() == Some(2))?;
            let linear = terms
                .iter()
                .find(|term| term.symbolic_factors() == std::slice::from_ref(u))?;
            Some((square, linear, u))
        })?;
        let shift = linear.coefficient() / square.coefficient() / Rational::from(2);
        let rest = sum - square - linear - square.coefficient() * &shift * &shift;
        let shifted = self.range(u).plus(&Range::point(&shift));
        Some(
            shifted
                .power(2)
                .times(&Range::point(square.coefficient()))
                .plus(&self.range(&rest)),
        )
    }

    pub fn takes_as_real(&self, expr: &Expr) -> bool {
        let is_complex = |var: &veracas_parser::Name| expr.contains(var);
        self.context.field == Field::Real
            && !expr.has_i()
            && !expr.is_constant()
            && !self.context.assumed.complex.iter().any(is_complex)
            && !expr.any(|part| {
                part.is_constant() && (part.binder().is_some() || is_root_of_negative(part))
            })
    }

    fn with_assumptions(&mut self, expr: &Expr, mut range: Range) -> Range {
        let assumed = &self.context.assumed;
        if assumed.ranges.is_empty() && assumed.lattices.is_empty() {
            return range;
        }
        let (scale, core, offset) = affine(expr);
        if let Some(known) = assumed.ranges.get(&core) {
            range = range.meet(
                known
                    .times(&Range::point(&scale))
                    .plus(&Range::point(&offset)),
            );
        }
        let negated = -expr;
        for (fact, signs) in &assumed.facts {
            if *fact == *expr || *fact == negated {
                range = range.meet(Range::of(if fact == expr {
                    *signs
                } else {
                    signs.negated()
                }));
            }
        }
        // With `expr = multiple*fact + rest`, the multiple is chosen to cancel a term.
        for (fact, known) in assumed.ranges.iter().filter(|(fact, _)| fact.is_sum()) {
            for own in fact.terms().iter().filter(|term| !term.is_constant()) {
                let like = expr
                    .terms()
                    .iter()
                    .find(|term| term.symbolic_factors() == own.symbolic_factors());
                let Some(like) = like.filter(|_| self.chain > 0 && self.tries > 0) else {
                    continue;
                };
                let multiple = like.coefficient() / own.coefficient();
                self.tries -= 1;
                self.chain -= 1;
                let rest = self.range(&(expr - fact.scale(&multiple)));
                self.chain += 1;
                range = range.meet(known.times(&Range::point(&multiple)).plus(&rest));
            }
        }
        if !assumed.lattices.is_empty() && self.context.is_integer_polynomial(expr) {
            range = range.whole();
        }
        range
    }

    fn by_structure(&mut self, expr: &Expr) -> Range {
        match expr.kind() {
            Kind::Number(value) => Range::point(value),
            Kind::Constant(constant) => of_constant(*constant),
            Kind::Symbol(name) if !self.context.is_complex(name) => Range::of(Signs::REAL),
            Kind::Add(terms) => terms
                .iter()
                .fold(Range::point(&Rational::ZERO), |sum, term| {
                    sum.plus(&self.range(term))
                }),
            Kind::Mul(factors) => factors
                .iter()
                .fold(Range::point(&Rational::ONE), |product, factor| {
                    product.times(&self.range(factor))
                }),
            Kind::Pow(base, exponent) => self.of_power(expr, base, exponent),
            Kind::Call(function, args) => self.of_call(expr, *function, args),
            Kind::Piecewise(pieces) => {
                let each = pieces.iter().map(|(value, _)| self.range(value));
                each.reduce(Range::join)
                    .unwrap_or_else(|| Range::of(Signs::ANY))
            }
            _ => Range::of(Signs::ANY),
        }
    }

    fn of_power(&mut self, power: &Expr, base: &Expr, exponent: &Expr) -> Range {
        let mut below = self.range(base);
        let invert = |range: Range, count: i64| if count < 0 { range.recip() } else { range };
        if let Some(count) = exponent.as_i64() {
            return invert(below.power(count.unsigned_abs()), count);
        }
        let is_fraction = exponent.is_number() && exponent.as_integer().is_none();
        if is_fraction && below.signs.is_negative() {
            return Range::of(Signs::NON_REAL);
        }
        if is_fraction && self.takes_as_real(power) {
            below = below.meet(Range::of(Signs::NON_NEGATIVE));
        }
        let above = self.range(exponent);
        let vanishes = below.signs.may_be(Signs::ZERO) && !above.signs.is_nonpositive();
        let zero = if vanishes { Signs::ZERO } else { Signs::NONE };
        if power.has_infinity() {
            return Range::of(Signs::ANY);
        }
        if !above.signs.is_real() || !below.signs.is_real() {
            return Range::of(Signs::NON_ZERO | zero);
        }
        if below.signs.is_nonnegative() {
            if let Some((count, index @ ..=16)) = exponent.as_ratio() {
                return invert(
                    below.root(index as usize).power(count.unsigned_abs()),
                    count,
                );
            }
            let growth = Range::of(below.against(1)).times(&Range::of(above.signs));
            let near_one = growth.plus(&Range::point(&Rational::ONE));
            return near_one.meet(Range::of(Signs::POSITIVE | zero));
        }
        if self.context.is_integer(exponent) {
            let signs = match exponent {
                _ if self.context.is_even(exponent) => Signs::POSITIVE,
                _ if self.context.is_odd(exponent) => below.signs & Signs::NON_ZERO,
                _ => Signs::NEGATIVE | Signs::POSITIVE,
            };
            let size = if base.as_i64() == Some(-1) {
                Range::closed(-1, 1)
            } else {
                Range::of(Signs::REAL)
            };
            return size.meet(Range::of(signs | zero));
        }
        Range::of(
            if is_fraction {
                Signs::POSITIVE | Signs::NON_REAL
            } else {
                Signs::NON_ZERO
            } | zero,
        )
    }
}

fn is_root_of_negative(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Pow(base, _) if base.as_i64() == Some(-1))
}

pub(super) fn of_constant(constant: Constant) -> Range {
    let decimals: i64 = match constant {
        Constant::Pi => 3_141_592_653_589_793,
        Constant::E => 2_718_281_828_459_045,
        Constant::EulerGamma => 577_215_664_901_532,
        Constant::Catalan => 915_965_594_177_219,
        Constant::I => return Range::of(Signs::NON_REAL),
        Constant::Infinity => return Range::of(Signs::POSITIVE),
    };
    let end = |digits: i64| End::new(Rational::from(digits) / Rational::from(10i64.pow(15)), true);
    Range::real(end(decimals), end(decimals + 1))
}
