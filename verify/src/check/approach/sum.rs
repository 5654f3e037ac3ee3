//! The checks of an infinite sum: its partial sums, accelerated, and the size of its far terms.
//!
//! Reference: Cohen, Rodriguez Villegas and Zagier, "Convergence acceleration of alternating
//! series" (2000), which also gives van Wijngaarden's transformation of a positive series.

use veracas_numeric::{Ball, ComplexBall, Field, Integer, Outcome, Value};
use veracas_parser::{Constant, Function, Name, Node, Side, Syntax};

use super::{Approach, Path, made};
use crate::answer::Refusal;
use crate::check::Checked;
use crate::claim::shape::all;
use crate::domain::Domain;
use crate::setting::{Setting, mentions_complex};

const BITS: usize = 256;
/// In bits: the agreement that ends the search, and the least that passes at its end.
const CLOSE: f64 = 44.0;
const NEAR: f64 = 20.0;
/// An estimate that stays put to this many bits is final.
const SETTLED: f64 = 110.0;
/// Half the most terms that are added up.
const LONGEST: usize = 2048;
/// The length at which a series that is still far from its sum is taken to be slow.
const SLOW: usize = 128;
const MOST_SLOW_SAMPLES: usize = 4;

/// A sum or a product from `from` to infinity.
pub(crate) struct Endless<'s> {
    pub term: &'s Syntax,
    pub var: &'s Name,
    pub from: &'s Syntax,
    pub is_product: bool,
}

impl Endless<'_> {
    fn approach(&self) -> Approach {
        Approach {
            var: self.var.clone(),
            to: Node::Constant(Constant::Infinity).into(),
            side: Side::Both,
            is_sequence: true,
        }
    }

    /// The term, counted from 0.
    fn counted(&self) -> Syntax {
        self.term.with(
            self.var,
            &(self.from.clone() + Syntax::variable(self.var.clone())),
        )
    }

    /// What is added up: the term, or its logarithm.
    fn addend<'a>(&self, setting: &Setting<'a>) -> (Syntax, Setting<'a>) {
        match self.is_product {
            true => (
                Syntax::call(Function::Log, [self.counted()]),
                setting.over(Field::Complex),
            ),
            false => (self.counted(), setting.clone()),
        }
    }
}

fn term_at(
    path: &Path,
    sample: &[Value],
    index: Integer,
    bits: usize,
) -> Result<Option<ComplexBall>, Refusal> {
    let index = Value::from(veracas_numeric::Rational::from(index));
    Ok(
        match path
            .evaluate(&path.tape, index, sample, bits)?
            .swap_remove(0)
        {
            Outcome::Number(value) => Some(value.enclose(bits)),
            _ => None,
        },
    )
}

pub(crate) fn adds_up_to(
    series: &Endless,
    value: &Syntax,
    conditions: &[Syntax],
    setting: &Setting,
) -> Result<Checked, Refusal> {
    if series.is_product && *value == Syntax::integer(0) {
        return falls_to_zero(series, conditions, setting);
    }
    made(|| {
        let (approach, (addend, setting)) = (series.approach(), series.addend(setting));
        let setting = if mentions_complex(value) {
            setting.over(Field::Complex)
        } else {
            setting
        };
        let path = Path::new(&[addend], &approach, conditions, &setting)?;
        let claimed = path.beside(value)?;
        let stated = path.beside(&all(Domain::of(value, &setting)?.conditions))?;
        let mut slow = 0;
        path.judge(
            "accelerated partial sums",
            "the partial results do not tend to it",
            |sample| {
                let at = |tape| {
                    Ok::<_, Refusal>(
                        path.evaluate(tape, Value::ZERO, sample, BITS)?
                            .swap_remove(0),
                    )
                };
                let claimed = match at(&claimed)? {
                    Outcome::Number(claimed) => claimed,
                    // No condition will tell the caller that the formula fails here.
                    Outcome::Undefined if matches!(at(&stated)?, Outcome::Truth(true)) => {
                        let first = term_at(&path, sample, Integer::ZERO, BITS)?;
                        return Ok(first.map(|_| (false, 0.0)));
                    }
                    _ => return Ok(None),
                };
                if slow == MOST_SLOW_SAMPLES {
                    return Ok(None);
                }
                if keeps_its_size(&path, sample)? {
                    return Ok(Some((false, 0.0)));
                }
                let claimed = claimed.enclose(BITS);
                let verdict = compare(&path, sample, &|a, b| {
                    let total = |sum: &ComplexBall| {
                        if series.is_product {
                            sum.exp()
                        } else {
                            sum.clone()
                        }
                    };
                    let (a, b) = (total(a), b.map_or(claimed.clone(), total));
                    let scale = if claimed.contains_zero() {
                        0.0
                    } else {
                        claimed.abs_upper().log2()
                    };
                    scale - (&a - &b).abs_upper().log2()
                })?;
                slow += usize::from(verdict.is_none());
                Ok(verdict)
            },
        )
    })
}

/// To how many bits an estimate agrees with another, or else with the answer.
type Agreement<'a> = &'a dyn Fn(&ComplexBall, Option<&ComplexBall>) -> f64;

/// Averaging the partial sums with binomial weights removes any oscillation; Richardson's
/// extrapolation of those averages removes a tail in whole, or in half, powers of `1/n`.
fn compare(
    path: &Path,
    sample: &[Value],
    agreement: Agreement,
) -> Result<Option<(bool, f64)>, Refusal> {
    let mut sums = vec![ComplexBall::from_integer(0, BITS)];
    let mut rows: [Vec<ComplexBall>; 2] = Default::default();
    let first_ratios = [
        Ball::from_integer(2, BITS),
        Ball::from_integer(2, BITS).sqrt(),
    ];
    let (mut length, mut best) = (16, (0.0, 0.0));
    while length <= LONGEST {
        while sums.len() <= 2 * length {
            let Some(term) = term_at(path, sample, (sums.len() - 1).into(), BITS)? else {
                return Ok(None);
            };
            sums.push(&sums[sums.len() - 1] + &term);
        }
        let mut weight = ComplexBall::from_integer(1, BITS).scaled(-(length as i128));
        let mut average = ComplexBall::ZERO;
        for (j, sum) in sums[length..].iter().enumerate() {
            average = average + sum * &weight;
            weight = weight * (length - j) as i64 / (j as i64 + 1);
        }
        let mut next = [vec![average.clone()], vec![average]];
        for ((next, row), ratio) in next.iter_mut().zip(&rows).zip(&first_ratios) {
            for (level, before) in row.iter().enumerate() {
                let divisor = ComplexBall::from(ratio.clone().scaled(level as i128) - 1);
                next.push(&next[level] + &((&next[level] - before) / divisor));
            }
        }
        let level = rows[0].len();
        let pairs = [
            (&sums[2 * length], Some(&sums[length])),
            (&next[0][0], rows[0].first()),
            (&next[0][level], rows[0].last()),
            (&next[1][level], rows[1].last()),
        ];
        for (estimate, earlier) in pairs {
            let (right, settled) = (
                agreement(estimate, None),
                earlier.map_or(0.0, |own| agreement(estimate, Some(own))),
            );
            if settled > best.1 {
                best = (right, settled);
            }
        }
        let (right, settled) = best;
        let agrees = right >= settled.min(SETTLED) - 4.0;
        if settled >= SETTLED || (length >= SLOW && agrees && right >= CLOSE) {
            return Ok(Some((agrees, right)));
        }
        if length == SLOW
            && let Some(tail) = condensed(path, sample, 2 * length)?
        {
            let right = agreement(&(&sums[2 * length] + &tail), None);
            if right >= CLOSE {
                return Ok(Some((true, right)));
            }
        }
        (rows, length) = (next, length * 2);
    }
    let (right, settled) = best;
    Ok((settled >= NEAR).then_some((right >= settled - 4.0, right)))
}

/// The sum from `start` on, of terms that keep one sign and fall smoothly.
fn condensed(path: &Path, sample: &[Value], start: usize) -> Result<Option<ComplexBall>, Refusal> {
    const COUNT: usize = 22;
    const MOST_DOUBLINGS: usize = 320;
    let term = |n: usize, doublings: usize| {
        let index = (Integer::from(n) << doublings) + start - 1;
        Ok::<_, Refusal>(
            term_at(path, sample, index, 96 + 3 * doublings)?
                .map(|term| term.scaled(doublings as i128)),
        )
    };
    let mut blocks = vec![ComplexBall::ZERO];
    for n in 1..=COUNT {
        let Some(mut block) = term(if n % 2 == 0 { n / 2 } else { n }, 0)? else {
            return Ok(None);
        };
        if n % 2 == 0 {
            blocks.push((&blocks[n / 2] - &block) / 2);
            continue;
        }
        for doublings in 1.. {
            let Some(next) = term(n, doublings)?.filter(|_| doublings < MOST_DOUBLINGS) else {
                return Ok(None);
            };
            block = block + &next;
            if next.is_exact_zero()
                || next.abs_upper().log2() < block.abs_upper().log2() - CLOSE - 10.0
            {
                break;
            }
        }
        blocks.push(block);
    }
    let growth = (Ball::from_integer(8, BITS).sqrt() + 3).powi(COUNT as i64);
    let scale = (&growth + &growth.recip()) / 2;
    let (mut b, mut c, mut sum) = (Ball::from_integer(-1, BITS), -&scale, ComplexBall::ZERO);
    for (k, block) in (0i64..).zip(&blocks[1..]) {
        let count = COUNT as i64;
        c = &b - &c;
        sum = sum + block * &ComplexBall::from(c.clone());
        b = b * (2 * (k + count) * (k - count)) / ((2 * k + 1) * (k + 1));
    }
    Ok(Some(sum / ComplexBall::from(scale)))
}

/// Consecutive terms near `2^depth`.
fn run(
    path: &Path,
    sample: &[Value],
    depth: u32,
    count: u32,
) -> Result<Option<Vec<ComplexBall>>, Refusal> {
    let terms = (0..count).map(|j| {
        term_at(
            path,
            sample,
            (Integer::ONE << depth as usize) + j,
            BITS + 6 * depth as usize,
        )
    });
    terms.collect()
}

const DEPTHS: [[u32; 2]; 3] = [[16, 96], [5, 10], [2, 4]];

/// Whether the terms do not tend to 0.
fn keeps_its_size(path: &Path, sample: &[Value]) -> Result<bool, Refusal> {
    for [far, near] in DEPTHS {
        if let (Some(far), Some(near)) = (run(path, sample, far, 6)?, run(path, sample, near, 6)?) {
            let largest = |terms: &[ComplexBall]| {
                terms
                    .iter()
                    .map(|term| term.abs_lower().log2())
                    .fold(f64::NEG_INFINITY, f64::max)
            };
            return Ok(largest(&near) > largest(&far) - 0.4);
        }
    }
    Ok(false)
}

/// The sign of the terms, if blocks of them keep one and fall no faster than `1/(k*log(k)*log(log(k)))`.
fn drift(path: &Path, sample: &[Value]) -> Result<Option<std::cmp::Ordering>, Refusal> {
    for depths in DEPTHS {
        let mut blocks = Vec::new();
        for depth in depths {
            let log = f64::from(depth) * std::f64::consts::LN_2;
            let weight = f64::from(depth) + log.log2() + log.ln().log2();
            for block in run(path, sample, depth, 48)?
                .iter()
                .flat_map(|terms| terms.chunks(12))
            {
                let sum = block.iter().fold(Ball::ZERO, |sum, term| sum + &term.re);
                blocks.push((sum.sign(), sum.abs_lower().log2() + weight));
            }
        }
        if let [far, _, _, _, near, _, _, _] = blocks[..] {
            let holds = blocks.iter().all(|block| block.0 == far.0) && near.1 > far.1 - 0.2;
            return Ok(far.0.filter(|sign| holds && sign.is_ne()));
        }
    }
    Ok(None)
}

pub(crate) fn diverges(
    series: &Endless,
    conditions: &[Syntax],
    setting: &Setting,
) -> Result<Checked, Refusal> {
    made(|| {
        let (approach, (addend, setting)) = (series.approach(), series.addend(setting));
        let path = Path::new(&[addend], &approach, conditions, &setting)?;
        path.judge(
            "the size of far terms",
            "the far terms are small enough for it to converge",
            |sample| {
                if term_at(&path, sample, 4.into(), BITS)?.is_none() {
                    return Ok(None);
                }
                Ok(Some((
                    keeps_its_size(&path, sample)? || drift(&path, sample)?.is_some(),
                    0.0,
                )))
            },
        )
    })
}

/// No far term has the other sign.
pub(crate) fn keeps_sign(
    series: &Endless,
    sign: i32,
    conditions: &[Syntax],
    setting: &Setting,
) -> Result<Checked, Refusal> {
    made(|| {
        let (approach, (addend, setting)) = (series.approach(), series.addend(setting));
        let path = Path::new(&[addend], &approach, conditions, &setting)?;
        path.judge(
            "the sign of far terms",
            "the far terms have the other sign",
            |sample| {
                for [_, depth] in DEPTHS {
                    if let Some(terms) = run(&path, sample, depth, 6)? {
                        let is_other = |term: &ComplexBall| term.re.sign() == Some(0.cmp(&sign));
                        return Ok(Some((!terms.iter().any(is_other), 0.0)));
                    }
                }
                Ok(None)
            },
        )
    })
}

/// A product has a factor 0, or its logarithms add up to minus infinity.
fn falls_to_zero(
    series: &Endless,
    conditions: &[Syntax],
    setting: &Setting,
) -> Result<Checked, Refusal> {
    made(|| {
        let (approach, (addend, setting)) = (series.approach(), series.addend(setting));
        let path = Path::new(&[addend], &approach, conditions, &setting)?;
        let factor = path.beside(&series.counted())?;
        path.judge("the size of the factors", "the partial products do not tend to 0", |sample| {
            if drift(&path, sample)?.is_some_and(|sign| sign.is_lt()) {
                return Ok(Some((true, 0.0)));
            }
            for index in 0..LONGEST as i64 {
                if matches!(&path.evaluate(&factor, index.into(), sample, BITS)?[0], Outcome::Number(value) if value.is_zero() == Some(true)) {
                    return Ok(Some((true, 0.0)));
                }
            }
            Ok(Some((false, 0.0)))
        })
    })
}
