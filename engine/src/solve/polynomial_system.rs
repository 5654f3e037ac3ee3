//! Polynomial systems through lexicographic Gröbner bases (Cox, Little and O'Shea, "Ideals,
//! Varieties, and Algorithms", chapter 3).

use veracas_numeric::{Effort, Outcome, Tape, Value};
use veracas_parser::Name;

use super::kernels::Kernels;
use super::oracle::Oracle;
use super::roots::distinct_roots;
use super::system::Candidate;
use crate::ideal::{Divisors, Order, Ring, certain_ideal, certainly_reordered};
use crate::poly::Poly;
use crate::{Expr, Stop};

const BITS: usize = 256;

pub(super) struct PolynomialSystem<'a> {
    vars: &'a [Name],
    kernels: Kernels,
    generators: Vec<Poly>,
}

impl<'a> PolynomialSystem<'a> {
    /// `None` unless every numerator is a polynomial in the unknowns.
    pub fn read(
        equations: &[Expr],
        vars: &'a [Name],
        oracle: &Oracle,
    ) -> Result<Option<Self>, Stop> {
        let mut kernels = Kernels::starting_with(vars.iter().map(Expr::from));
        let generators = equations
            .iter()
            .map(|f| kernels.numerator(f, oracle.context.budget))
            .collect::<Result<Vec<_>, _>>()?;
        let others = generators
            .iter()
            .flat_map(Poly::variables)
            .filter(|&k| k >= vars.len());
        let hidden = others
            .into_iter()
            .any(|k| vars.iter().any(|var| kernels.get(k).contains(var)));
        Ok((!hidden).then_some(Self {
            vars,
            kernels,
            generators,
        }))
    }

    pub fn has_rational_coefficients(&self) -> bool {
        self.generators
            .iter()
            .flat_map(Poly::variables)
            .all(|k| k < self.vars.len())
    }

    fn ring<'b>(&self, oracle: &Oracle<'b>) -> Ring<'b> {
        let used = self.generators.iter().flat_map(Poly::variables);
        let count = used.fold(self.vars.len(), |count, var| count.max(var + 1));
        Ring::new(count, None, oracle.context.budget)
    }

    /// An equivalent system in which the later unknowns stand alone.
    pub fn triangular(&self, oracle: &Oracle) -> Result<Vec<Expr>, Stop> {
        let ring = self.ring(oracle);
        let graded = certain_ideal(ring, &self.generators)?;
        let basis = certainly_reordered(ring, &graded, &Order::lex(ring.vars))?;
        Ok(basis
            .iter()
            .map(|member| self.kernels.expr(&member.primitive()))
            .collect())
    }

    /// For rational coefficients. `None` if there are infinitely many complex solutions.
    ///
    /// Each coordinate is a root of its own eliminant, which gives it a short form; balls then
    /// discard the combinations that do not fit.
    pub fn finite_solutions(&self, oracle: &Oracle) -> Result<Option<Vec<Candidate>>, Stop> {
        let (budget, count) = (oracle.context.budget, self.vars.len());
        let ring = self.ring(oracle);
        let graded = certain_ideal(ring, &self.generators)?;
        let leads = ring.grevlex().leads(&graded);
        if graded.iter().any(Poly::is_one) {
            return Ok(Some(Vec::new()));
        } else if !(0..count).all(|var| leads.iter().any(|lead| lead.without(var).is_one())) {
            return Ok(None);
        }
        let basis = certainly_reordered(ring, &graded, &Order::lex(count))?;
        let mut points: Vec<Vec<(Expr, Value)>> = vec![Vec::new()];
        for var in (0..count).rev() {
            let mut roots = Vec::new();
            for root in self.coordinates(var, &graded, &basis, oracle)? {
                let value = oracle
                    .value(&root, BITS, false)?
                    .ok_or_else(|| Stop::unsupported("a root could not be evaluated"))?;
                roots.push((root, value));
            }
            let tests = basis
                .iter()
                .filter(|member| member.variables().first() == Some(&var));
            let tests: Vec<_> = tests
                .map(|member| self.kernels.expr(member).to_syntax())
                .collect();
            let tape = Tape::compile(&tests, &self.vars[var..], budget)
                .map_err(|_| Stop::unsupported("a basis could not be evaluated"))?;
            let mut longer = Vec::new();
            for (point, root) in points
                .iter()
                .flat_map(|point| roots.iter().map(move |root| (point, root)))
            {
                let extended = [std::slice::from_ref(root), point].concat();
                let values: Vec<Value> = extended.iter().map(|(_, value)| value.clone()).collect();
                let outcomes = tape
                    .evaluate(
                        &values,
                        oracle.context.field,
                        Effort {
                            bits: BITS,
                            exactness: false,
                        },
                        budget,
                    )?
                    .outcomes;
                if !outcomes.iter().any(|outcome| matches!(outcome, Outcome::Number(value) if value.is_zero() == Some(false))) {
                    longer.push(extended);
                }
            }
            points = longer;
        }
        let candidates = points.into_iter().map(|point| Candidate {
            values: self
                .vars
                .iter()
                .cloned()
                .zip(point.into_iter().map(|(root, _)| root))
                .collect(),
            ..Candidate::default()
        });
        Ok(Some(candidates.collect()))
    }

    fn coordinates(
        &self,
        var: usize,
        graded: &[Poly],
        basis: &[Poly],
        oracle: &Oracle,
    ) -> Result<Vec<Expr>, Stop> {
        let ring = self.ring(oracle);
        let eliminant = match basis.iter().find(|member| member.variables() == [var]) {
            Some(member) => member.clone(),
            None => {
                let found = ring.eliminate(graded, |other| other != var)?;
                match &found[..] {
                    [only] if Divisors::of(ring, graded)?.contains(&found)? => only.clone(),
                    _ => return Err(Stop::unsupported("an unknown could not be eliminated")),
                }
            }
        };
        distinct_roots(&self.kernels.coefficients(&eliminant, var), oracle)
    }
}
