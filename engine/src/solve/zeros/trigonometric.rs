//! Trigonometric equations: equal sines or tangents directly, and otherwise as a polynomial on
//! the circle, through the tangent of the angle or of half of it.

use veracas_parser::Function;

use super::{Attempt, Finder, Unknown, Zeros, common_measure, stuck};
use crate::poly::Poly;
use crate::solve::formula::through_sine_and_cosine;
use crate::solve::kernels::Kernels;
use crate::solve::oracle::Verdict;
use crate::solve::tidy::as_rational;
use crate::{Expr, Stop, expand};

const MOST_MULTIPLE: i64 = 60;
const SINE: usize = 0;
const COSINE: usize = 1;

impl Finder<'_> {
    pub(super) fn by_trigonometry(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        if let Some(zeros) = self.attempt(|finder| finder.by_equal_angles(f, x))? {
            return Ok(Some(zeros));
        }
        let f = through_sine_and_cosine(f);
        let mut kernels = Kernels::default();
        let numerator = kernels.numerator(&f, self.budget)?;
        if numerator.is_zero() {
            return Ok(Some(Zeros::everywhere()));
        }
        let mut waves = Vec::new();
        for var in kernels.dependent(&numerator, &x.name) {
            if let Some((function @ (Function::Sin | Function::Cos), arg)) =
                kernels.get(var).as_unary()
            {
                let (phase, varying) = expand(arg, &self.oracle.context)?.split_terms(&x.name);
                waves.push((var, function, phase, varying));
            }
        }
        let Some((.., first)) = waves.first() else {
            return Ok(None);
        };
        let mut shares = Vec::new();
        for (.., varying) in &waves {
            let Some(share) = as_rational(&(varying / first), self.oracle)? else {
                return Ok(None);
            };
            shares.push(share);
        }
        let unit = common_measure(&shares);
        let angle = first * &unit;
        let mut circle = Kernels::starting_with(
            [Function::Sin, Function::Cos].map(|_| Expr::symbol(self.oracle.fresh())),
        );
        let mut pairs = Vec::new();
        for ((var, function, phase, _), share) in waves.iter().zip(shares) {
            let Some(multiple) = Expr::from(share / &unit)
                .as_i64()
                .filter(|n| n.abs() <= MOST_MULTIPLE)
            else {
                return Ok(None);
            };
            let [sin, cos] = multiple_angle(multiple).map(|poly| circle.expr(&poly));
            let [sin_phase, cos_phase] =
                [Function::Sin, Function::Cos].map(|function| phase.apply(function));
            let value = match function {
                Function::Sin => sin * cos_phase + cos * sin_phase,
                _ => cos * cos_phase - sin * sin_phase,
            };
            pairs.push((*var, value));
        }
        let values = (0..=numerator.variables().into_iter().max().unwrap_or(0)).map(|var| {
            pairs
                .iter()
                .find(|(own, _)| *own == var)
                .map_or_else(|| kernels.get(var).clone(), |(_, value)| value.clone())
        });
        let rewritten = Kernels::starting_with(values).expr(&numerator);
        // A second pass reduces the powers of radicals that came from the phases.
        let once = circle.numerator(&rewritten, self.budget)?;
        let poly = circle.numerator(&circle.expr(&once), self.budget)?;
        self.on_circle(&poly, &circle, &angle, x).map(Some)
    }

    /// For `f(a) = ±g(b)`, where `f` and `g` are both waves or both tangents.
    fn by_equal_angles(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        let [first, second] = f.terms() else {
            return Ok(None);
        };
        let quarter = Expr::pi() / 2;
        // As a multiple of a cosine or of a tangent.
        let standard = |term: &Expr| {
            let (scale, core) = term.split_factors(&x.name);
            let (function, u) = core.as_unary()?;
            match function {
                Function::Cos | Function::Tan => Some((scale, function, u.clone())),
                Function::Sin => Some((scale, Function::Cos, u - &quarter)),
                Function::Cot => Some((scale, Function::Tan, &quarter - u)),
                _ => None,
            }
        };
        let Some(((p, function, a), (q, other, b))) = standard(first).zip(standard(second)) else {
            return Ok(None);
        };
        let opposite = match (p / q).as_i64() {
            Some(sign @ (1 | -1)) if function == other => sign == 1,
            _ => return Ok(None),
        };
        let (angles, start, period) = match (function, opposite) {
            (Function::Tan, true) => (vec![a + b], 0, 1),
            (Function::Tan, false) => (vec![a - b], 0, 1),
            _ => (vec![&a - &b, a + b], i64::from(opposite), 2),
        };
        let mut all = Zeros::default();
        for angle in angles {
            let angle = expand(&angle, &self.oracle.context)?;
            if x.is_in(&angle) {
                all.join(self.family(&angle, &(Expr::pi() * start), &(Expr::pi() * period), x)?);
            } else {
                all.join(self.zeros(
                    &((angle - Expr::pi() * start) / period).apply(Function::Sin),
                    x,
                )?);
            }
        }
        Ok(Some(all))
    }

    fn on_circle(
        &mut self,
        poly: &Poly,
        circle: &Kernels,
        angle: &Expr,
        x: &Unknown,
    ) -> Result<Zeros, Stop> {
        let forms = [
            poly.clone(),
            reduce(poly, SINE, COSINE, self)?,
            reduce(poly, COSINE, SINE, self)?,
        ];
        if forms[1].is_zero() {
            return Ok(Zeros::everywhere());
        }
        for form in &forms {
            let factors = form.factor(self.budget)?.factors;
            if !matches!(factors[..], [(_, 1)]) {
                let mut all = Zeros::default();
                for (factor, _) in factors {
                    all.join(self.on_circle(&factor, circle, angle, x)?);
                }
                return Ok(all);
            }
        }
        if let Some(form) = forms
            .iter()
            .find(|form| !form.contains(SINE) && !form.contains(COSINE))
        {
            return self.zeros(&circle.expr(form), x);
        } else if !circle.dependent(&forms[1], &x.name).is_empty() {
            return Err(stuck());
        }
        for (var, other, function) in [(SINE, COSINE, Function::Sin), (COSINE, SINE, Function::Cos)]
        {
            if let Some(form) = forms.iter().find(|form| !form.contains(other)) {
                return self.each_root(circle.coefficients(form, var), |finder, root| {
                    finder.invert_wave(function, angle, root, x)
                });
            }
        }
        let groups = forms[1].collect_by(|var| var <= COSINE);
        let degree = groups
            .keys()
            .map(|monomial| monomial.total_degree())
            .max()
            .unwrap_or(0);
        let homogeneous = groups
            .keys()
            .all(|monomial| monomial.total_degree() % 2 == degree % 2);
        if self.real && degree == 1 && !homogeneous {
            let [a, b] = [SINE, COSINE].map(|var| circle.expr(&forms[1].coefficient_in(var, 1)));
            let level = -circle.expr(&forms[1].coefficient_in(SINE, 0).coefficient_in(COSINE, 0));
            let size = (a.pow(2) + b.pow(2)).sqrt();
            if !self.vanishes(&size.pow(2))? {
                let phase = match self.oracle.judge(&a)? {
                    Verdict::Positive => (&b / &a).apply(Function::Atan),
                    Verdict::Negative => (&b / &a).apply(Function::Atan) + Expr::pi(),
                    _ => Expr::call(Function::Atan2, vec![b, a]),
                };
                return self.invert_wave(Function::Sin, &(angle + phase), &(level / size), x);
            }
        }
        // With t the tangent of the angle or of its half: the sine, the cosine, and their divisor.
        let t = Poly::variable(SINE);
        let square = &t * &t;
        let (sine, cosine, turn) = match homogeneous {
            true => (t, Poly::one(), 1),
            false => (&t + &t, Poly::one() - &square, 2),
        };
        let mut in_tangent = Poly::zero();
        for (monomial, coefficient) in &groups {
            let missing =
                (degree - monomial.total_degree()) as u32 / if homogeneous { 2 } else { 1 };
            let waves = sine.pow(monomial.degree(SINE), self.budget)?
                * cosine.pow(monomial.degree(COSINE), self.budget)?;
            in_tangent = in_tangent
                + waves * (Poly::one() + &square).pow(missing, self.budget)? * coefficient;
        }
        let period = Expr::pi() * turn;
        let mut all = self.each_root(circle.coefficients(&in_tangent, SINE), |finder, root| {
            finder.family(angle, &(root.apply(Function::Atan) * turn), &period, x)
        })?;
        // The tangent is infinite at a zero exactly if the degree falls short.
        let top = circle.expr(&in_tangent.coefficient_in(SINE, degree as u32 * turn));
        if self.vanishes(&top)? {
            all.join(self.family(angle, &(&period / 2), &period, x)?);
        }
        Ok(all)
    }
}

/// Modulo `sin^2 + cos^2 = 1`, to degree below 2 in `var`.
fn reduce(poly: &Poly, var: usize, other: usize, finder: &Finder) -> Result<Poly, Stop> {
    let square = Poly::one() - Poly::variable(other) * Poly::variable(other);
    let mut reduced = Poly::zero();
    for (power, coefficient) in poly.collect(var) {
        let odd = Poly::variable(var).pow(power % 2, finder.budget)?;
        reduced = reduced + coefficient * odd * square.pow(power / 2, finder.budget)?;
    }
    Ok(reduced)
}

/// The sine and cosine of a multiple of the angle.
fn multiple_angle(multiple: i64) -> [Poly; 2] {
    let (s, c) = (Poly::variable(SINE), Poly::variable(COSINE));
    let (mut sin, mut cos) = (Poly::zero(), Poly::one());
    for _ in 0..multiple.abs() {
        (sin, cos) = (&sin * &c + &cos * &s, &cos * &c - &sin * &s);
    }
    [if multiple < 0 { -sin } else { sin }, cos]
}
