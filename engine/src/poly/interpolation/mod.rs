//! Sparse interpolation of gcds and factors from their images in two variables modulo primes
//! (Zippel, EUROSAM 1979; Chen and Monagan, CASC 2020).
//!
//! Variables join one at a time. The monomials found so far are assumed to be all there are, so a
//! new variable takes one Vandermonde system for each power of the main one. The result is a guess,
//! for the caller to confirm.

mod terms;
mod vandermonde;

use veracas_numeric::{Budget, Exhausted, Integer};

pub(super) use self::terms::{Plane, line};
use self::terms::{Terms, Walk};
use super::integral::{ZPoly, bits, symmetric};
use super::word::{Powers, Prime, Sequence};

/// Coefficients are taken as found once they are this many bits shorter than the modulus.
const SPARE_BITS: u64 = 5;

/// Coefficients, lowest first.
pub(super) type Line = Vec<u64>;

/// For each power of the main variable, a polynomial in the second.
pub(super) type Rows = Vec<Line>;

/// `None` after an unlucky choice, or if there is no answer.
pub(super) type Attempt<T> = Result<Option<T>, Exhausted>;

/// Finds images of the answers from those of the inputs.
pub(super) trait Method {
    /// In the main variable, at the point.
    fn start(&self, inputs: Vec<Line>, prime: Prime) -> Attempt<Vec<Line>>;

    /// In two variables. The answers are `known` where the second is `at`.
    fn extend(
        &self,
        inputs: &[Plane],
        known: Vec<Line>,
        at: u64,
        prime: Prime,
    ) -> Attempt<Vec<Rows>>;
}

pub(super) struct Problem<'a> {
    pub inputs: &'a [&'a ZPoly],
    pub main: usize,
    /// A value for each other variable, by ascending variable.
    pub point: &'a [(usize, Integer)],
    /// No coefficient of an answer is longer.
    pub most_bits: u64,
    pub budget: &'a Budget,
}

impl Problem<'_> {
    pub fn solve(&self, method: &impl Method, sequence: &mut Sequence) -> Attempt<Vec<ZPoly>> {
        let others = self.point.iter().map(|(var, _)| *var);
        let vars: Vec<usize> = std::iter::once(self.main).chain(others).collect();
        let terms: usize = self.inputs.iter().map(|input| input.len()).sum();
        let line_bytes = 32 * u64::from(self.inputs[0].degree(self.main));
        self.budget
            .require((8 * terms * vars.len()) as u64 + line_bytes)?;
        let (mut answers, mut modulus) = (Vec::new(), Integer::ONE);
        loop {
            let prime = Prime::draw(sequence);
            if prime.reduce(&modulus) == 0 {
                continue;
            }
            let Some(images) = self.modulo(prime, &vars, method, sequence)? else {
                return Ok(None);
            };
            answers.resize(images.len(), ZPoly::default());
            let inverse = prime.inverse(prime.reduce(&modulus));
            let next = &modulus * prime.value();
            for (answer, image) in answers.iter_mut().zip(images) {
                let gap = &image.to_poly(&vars) - answer;
                let step = gap.map_coefficients(|c| &modulus * prime.mul(prime.reduce(c), inverse));
                *answer = (&*answer + &step).map_coefficients(|c| symmetric(c, &next));
            }
            modulus = next;
            // The margin grows, so that the chances of stopping early have a small sum.
            let room = bits(&modulus) - SPARE_BITS - u64::from((bits(&modulus) / 30).ilog2());
            if answers.iter().all(|answer| answer.height_bits() <= room) {
                return Ok(Some(answers));
            } else if room > self.most_bits {
                return Ok(None);
            }
        }
    }

    fn modulo(
        &self,
        prime: Prime,
        vars: &[usize],
        method: &impl Method,
        sequence: &mut Sequence,
    ) -> Attempt<Vec<Terms>> {
        let inputs = self.inputs.iter();
        let mut inputs: Vec<Terms> = inputs.map(|poly| Terms::of(poly, vars, prime)).collect();
        let mut stages = Vec::new();
        for (_, at) in self.point.iter().rev() {
            self.budget.poll()?;
            let at = prime.reduce(at);
            let fixed = inputs.iter().map(|poly| poly.with_last_fixed(at, prime));
            let fixed = fixed.collect();
            stages.push((std::mem::replace(&mut inputs, fixed), at));
        }
        let one = Powers::of(1, prime);
        let dense = |poly| line(&Walk::new(poly, &[], prime).advance(prime), &one, prime);
        let Some(lines) = method.start(inputs.iter().map(dense).collect(), prime)? else {
            return Ok(None);
        };
        let sparse = |line: Line| {
            let mut terms = Terms::empty(1);
            (0..).zip(line).for_each(|(e, c)| terms.push(&[], &[e], c));
            terms
        };
        let mut answers: Vec<Terms> = lines.into_iter().map(sparse).collect();
        let mut steps = Vec::new();
        while let Some((inputs, at)) = stages.pop() {
            let stage = Stage {
                steps: &steps,
                prime,
                budget: self.budget,
            };
            match stage.extend(method, &inputs, &answers, at)? {
                Some(wider) => answers = wider,
                None => return Ok(None),
            }
            steps.push(Powers::of(prime.unit(sequence), prime));
        }
        Ok(Some(answers))
    }
}

/// The joining of one variable. Those that joined before take the powers of `steps`.
struct Stage<'a> {
    steps: &'a [Powers],
    prime: Prime,
    budget: &'a Budget,
}

impl Stage<'_> {
    fn extend(
        &self,
        method: &impl Method,
        inputs: &[Terms],
        answers: &[Terms],
        at: u64,
    ) -> Attempt<Vec<Terms>> {
        let prime = self.prime;
        let most_alike = |answer: &Terms| {
            let powers: Vec<u32> = answer.iter().map(|(row, _)| row[0]).collect();
            powers.chunk_by(|a, b| a == b).map(<[_]>::len).max()
        };
        // One image more than is needed tests the monomials.
        let spare = usize::from(!self.steps.is_empty());
        let count = answers.iter().filter_map(most_alike).max().unwrap_or(0) + spare;
        let walks = |polys: &[Terms]| -> Vec<Walk> {
            let walk = |poly| Walk::new(poly, self.steps, prime);
            polys.iter().map(walk).collect()
        };
        let (mut given, mut known) = (walks(inputs), walks(answers));
        let (mut images, one) = (vec![Vec::new(); answers.len()], Powers::of(1, prime));
        for _ in 0..count {
            self.budget.poll()?;
            let planes: Vec<Plane> = given.iter_mut().map(|walk| walk.advance(prime)).collect();
            let lines = known.iter_mut();
            let lines = lines.map(|walk| line(&walk.advance(prime), &one, prime));
            let Some(found) = method.extend(&planes, lines.collect(), at, prime)? else {
                return Ok(None);
            };
            for (list, rows) in images.iter_mut().zip(found) {
                list.push(rows);
            }
        }
        let pairs = answers.iter().zip(&images);
        pairs.map(|(old, images)| self.widen(old, images)).collect()
    }

    fn widen(&self, old: &Terms, images: &[Rows]) -> Attempt<Terms> {
        let ratios = old.ratios(self.steps, self.prime);
        let monomials: Vec<&[u32]> = old.iter().map(|(row, _)| row).collect();
        let mut wider = Terms::empty(self.steps.len() + 2);
        let mut start = 0;
        for power in 0..images.first().map_or(0, Vec::len) {
            let end = monomials.partition_point(|row| row[0] as usize <= power);
            let lines = || images.iter().map(|rows| &rows[power]);
            let sums = |e| {
                lines()
                    .map(|line| line.get(e).copied().unwrap_or(0))
                    .collect()
            };
            let length = lines().map(Vec::len).max().unwrap_or(0);
            let sums: Vec<Vec<u64>> = (0..length).map(sums).collect();
            let nodes = &ratios[start..end];
            let Some(solution) = vandermonde::solve(nodes, &sums, self.prime, self.budget)? else {
                return Ok(None);
            };
            for (monomial, line) in monomials[start..end].iter().zip(solution) {
                for (e, c) in (0..).zip(line).filter(|term| term.1 != 0) {
                    wider.push(monomial, &[e], c);
                }
            }
            start = end;
        }
        Ok(Some(wider))
    }
}
