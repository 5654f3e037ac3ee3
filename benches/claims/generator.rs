//! Seeded claims whose truth is known without Veracas: identities built from valid rewrites, and
//! false ones with a slip in one rewrite or a hidden term. Every expression is defined everywhere.

use std::ops::{Add, Div, Mul, Neg, Sub};

const POINTS: [[f64; 2]; 6] = [
    [0.37, 1.21],
    [-0.83, 0.59],
    [1.67, -1.13],
    [-2.29, -0.41],
    [0.11, -2.53],
    [2.71, 1.93],
];

pub struct Claim {
    pub left: String,
    pub right: String,
    pub is_true: bool,
}

/// A text with its values in floats, which tell whether a slip really changed anything.
#[derive(Clone)]
struct Term {
    text: String,
    values: [f64; POINTS.len()],
    /// The largest intermediate value, which bounds the rounding.
    largest: f64,
}

impl Term {
    fn new(text: String, values: [f64; POINTS.len()], parts: &[&Self]) -> Self {
        let sizes = values.iter().map(|value| {
            if value.is_nan() {
                f64::INFINITY
            } else {
                value.abs()
            }
        });
        Self {
            largest: sizes
                .chain(parts.iter().map(|part| part.largest))
                .fold(1.0, f64::max),
            text,
            values,
        }
    }

    fn call(&self, name: &str, function: fn(f64) -> f64) -> Self {
        Self::new(
            format!("{name}({})", self.text),
            self.values.map(function),
            &[self],
        )
    }

    fn pow(&self, power: i32) -> Self {
        Self::new(
            format!("({})^{power}", self.text),
            self.values.map(|value| value.powi(power)),
            &[self],
        )
    }

    fn with(&self, other: &Self, text: String, function: fn(f64, f64) -> f64) -> Self {
        Self::new(
            text,
            std::array::from_fn(|point| function(self.values[point], other.values[point])),
            &[self, other],
        )
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $sign:literal) => {
        impl $name for Term {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.with(
                    &other,
                    format!("({} {} {})", self.text, $sign, other.text),
                    f64::$method,
                )
            }
        }
    };
}
operator!(Add, add, "+");
operator!(Sub, sub, "-");
operator!(Mul, mul, "*");
operator!(Div, div, "/");

impl Neg for Term {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(
            format!("(-{})", self.text),
            self.values.map(f64::neg),
            &[&self],
        )
    }
}

fn int(value: u32) -> Term {
    Term::new(value.to_string(), [value.into(); POINTS.len()], &[])
}

const RULES: u32 = 18;

/// The left side of a rule, its right side, and the right side with a usual slip.
fn rule(number: u32, u: &Term, v: &Term) -> [Term; 3] {
    let (u, v) = (|| u.clone(), || v.clone());
    let [sin, cos, exp, log, sqrt, abs, sinh, cosh, atan] = [
        ("sin", f64::sin as fn(f64) -> f64),
        ("cos", f64::cos),
        ("exp", f64::exp),
        ("log", f64::ln),
        ("sqrt", f64::sqrt),
        ("abs", f64::abs),
        ("sinh", f64::sinh),
        ("cosh", f64::cosh),
        ("atan", f64::atan),
    ]
    .map(|(name, function)| move |term: Term| term.call(name, function));
    let (p, q) = (|| u().pow(2) + int(1), || v().pow(2) + int(2));
    let max = u().with(&v(), format!("max({}, {})", u().text, v().text), f64::max);
    match number {
        0 => [
            (u() + v()).pow(2),
            u().pow(2) + int(2) * u() * v() + v().pow(2),
            u().pow(2) + v().pow(2),
        ],
        1 => [
            (u() - v()) * (u() + v()),
            u().pow(2) - v().pow(2),
            v().pow(2) - u().pow(2),
        ],
        2 => [
            u().pow(3) - v().pow(3),
            (u() - v()) * (u().pow(2) + u() * v() + v().pow(2)),
            (u() - v()) * (u().pow(2) - u() * v() + v().pow(2)),
        ],
        3 => [
            u() / p() + v() / q(),
            (u() * q() + v() * p()) / (p() * q()),
            (u() + v()) / (p() + q()),
        ],
        4 => [-(u() - v()), v() - u(), -u() - v()],
        5 => [
            sin(u() + v()),
            sin(u()) * cos(v()) + cos(u()) * sin(v()),
            sin(u()) * cos(v()) - cos(u()) * sin(v()),
        ],
        6 => [
            cos(int(2) * u()),
            int(1) - int(2) * sin(u()).pow(2),
            int(1) - sin(u()).pow(2),
        ],
        7 => [
            v() * (sin(u()).pow(2) + cos(u()).pow(2)),
            v(),
            v() * cos(int(2) * u()),
        ],
        8 => [exp(u() + v()), exp(u()) * exp(v()), exp(u()) + exp(v())],
        9 => [log(p() * q()), log(p()) + log(q()), log(p()) * log(q())],
        10 => [log(exp(u())), u(), abs(u())],
        11 => [sqrt(u().pow(2)), abs(u()), u()],
        12 => [
            sqrt(u().pow(2) * q()),
            abs(u()) * sqrt(q()),
            u() * sqrt(q()),
        ],
        13 => [int(1) / (sqrt(p()) + u()), sqrt(p()) - u(), sqrt(p()) + u()],
        14 => [
            max,
            (u() + v() + abs(u() - v())) / int(2),
            (u() + v() - abs(u() - v())) / int(2),
        ],
        15 => [cosh(u()) + sinh(u()), exp(u()), exp(-u())],
        16 => [sin(atan(u())), u() / sqrt(p()), abs(u()) / sqrt(p())],
        _ => [abs(u() * v()), abs(u()) * abs(v()), u() * abs(v())],
    }
}

pub struct Generator(u64);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn below(&mut self, count: u32) -> u32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * u64::from(count)) >> 32) as u32
    }

    fn leaf(&mut self) -> Term {
        let which = self.below(2) as usize;
        let variable = Term::new(
            ["x", "y"][which].into(),
            POINTS.map(|point| point[which]),
            &[],
        );
        match self.below(6) {
            0 => int(1 + self.below(5)),
            1 => variable - int(1 + self.below(4)),
            2 => variable / int(2 + self.below(3)),
            _ => variable,
        }
    }

    /// Two equal terms; with `slip`, one rewrite in the second has gone wrong.
    fn pair(&mut self, depth: u32, slip: bool) -> [Term; 2] {
        if depth == 0 {
            let leaf = self.leaf();
            return [leaf.clone(), leaf];
        }
        let slips_here = slip && (depth == 1 || self.below(2) == 0);
        let other_depth = self.below(depth);
        let ([u, new_u], [v, new_v]) = (
            self.pair(depth - 1, slip && !slips_here),
            self.pair(other_depth, false),
        );
        let number = self.below(RULES);
        let ([left, ..], [_, right, wrong]) = (rule(number, &u, &v), rule(number, &new_u, &new_v));
        [left, if slips_here { wrong } else { right }]
    }

    /// A term that is not zero, but only just or only somewhere.
    fn hidden_term(&mut self) -> String {
        let (a, b) = (2 + self.below(30), 1 + self.below(60));
        match self.below(5) {
            0 => format!("1e-{}", 10 + b),
            1 => format!("(1 - sign({a}*x - {b})^2)"),
            2 => format!("max(0, 1e-9 - (x + {b}/{a})^2)"),
            3 => format!("(abs(y - {a}) + y - {a})"),
            _ => format!("exp(-{b}00 - x^2)"),
        }
    }

    pub fn claim(&mut self) -> Claim {
        loop {
            let (kind, depth) = (self.below(8), 1 + self.below(3));
            let has_slip = kind < 3;
            let [left, right] = self.pair(depth, has_slip);
            let margin = 1e-5 * left.largest.max(right.largest);
            let differs = left
                .values
                .iter()
                .zip(right.values)
                .any(|(a, b)| (a - b).abs() > margin);
            if margin < 1.0 && differs == has_slip {
                let right = if kind == 3 {
                    format!("{} + {}", right.text, self.hidden_term())
                } else {
                    right.text
                };
                return Claim {
                    left: left.text,
                    right,
                    is_true: kind > 3,
                };
            }
        }
    }
}
