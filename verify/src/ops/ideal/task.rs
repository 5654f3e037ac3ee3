//! Each op: the engine's answer is printed, read back, and given to its check.

use veracas_engine::ideal::{self as engine, Component, Divisors, HilbertSeries, Map, Order, Ring};
use veracas_engine::poly::Poly;
use veracas_parser::{Name, Node, Syntax};

use super::notation::Notation;
use super::{IdealDetails, IdealOp, PrimaryComponent, betti};
use crate::answer::{Answer, Refusal};
use crate::call::{Call, Shown};
use crate::check::Checked;
use crate::check::ideal::{Audit, Invariant};
use crate::text::brief;

/// Operations on small numbers spent on cofactors: about a second.
const COFACTOR_WORK: u64 = 20_000_000;

type Ending = Result<Answer<IdealDetails>, Refusal>;

pub(super) struct Task<'a> {
    pub call: &'a Call<'a>,
    pub ring: Ring<'a>,
    pub notation: Notation<'a>,
    pub generators: Vec<Poly>,
    pub details: IdealDetails,
}

impl Task<'_> {
    pub fn answer(self, op: IdealOp, other: &[Poly]) -> Ending {
        let (ring, generators, order) = (self.ring, &self.generators, &self.notation.order);
        let audit = Audit::new(ring);
        let (shown, checked) = match op {
            IdealOp::Groebner => {
                let (shown, basis) = self.show_list(&ring.basis(generators, order)?)?;
                let audit = match *order == ring.grevlex() {
                    true => audit.expecting(generators, &basis),
                    false => audit,
                };
                (shown, audit.groebner(generators, order, &basis)?)
            }
            IdealOp::Eliminate => {
                let dropped = other
                    .iter()
                    .map(|poly| self.variable(poly))
                    .collect::<Result<Vec<_>, _>>()?;
                let (shown, basis) =
                    self.show_ideal(&ring.eliminate(generators, |var| dropped.contains(&var))?)?;
                (
                    shown,
                    audit.elimination(generators, &dropped, order, &basis)?,
                )
            }
            IdealOp::Intersect => {
                let (shown, basis) = self.show_ideal(&ring.intersect(generators, other)?)?;
                (shown, audit.intersection(generators, other, order, &basis)?)
            }
            IdealOp::Quotient => {
                let (shown, basis) =
                    self.show_ideal(&ring.quotient(&ring.ideal(generators)?, other)?)?;
                (shown, audit.quotient(generators, other, order, &basis)?)
            }
            IdealOp::Saturate => {
                let (shown, basis) = self.show_ideal(&ring.saturate(generators, other)?)?;
                (shown, audit.saturation(generators, other, order, &basis)?)
            }
            IdealOp::Radical => {
                let primes = engine::minimal_primes(ring, &ring.ideal(generators)?)?;
                let parts: Vec<&[Poly]> =
                    primes.iter().map(|prime| prime.ideal.as_slice()).collect();
                let (shown, basis) = self.show_ideal(&ring.intersect_all(&parts)?)?;
                (shown, audit.radical(generators, &primes, order, &basis)?)
            }
            IdealOp::Contains => return self.contains(other),
            IdealOp::Dimension
            | IdealOp::Degree
            | IdealOp::HilbertSeries
            | IdealOp::HilbertPolynomial => return self.invariant(op),
            IdealOp::Resolution => return self.resolution(),
            IdealOp::IsPrime => return self.primality(),
            IdealOp::PrimaryDecomposition => return self.decomposition(),
        };
        Ok(self.finish(checked, &shown))
    }

    fn finish(self, checked: Checked, shown: &Shown) -> Answer<IdealDetails> {
        Answer::checked(checked, self.details).result(shown)
    }

    fn variable(&self, poly: &Poly) -> Result<usize, Refusal> {
        match poly.variables()[..] {
            [var] if *poly == Poly::variable(var) => Ok(var),
            _ => Err(Refusal::Invalid(format!(
                "`other` must list the variables to eliminate, but it has `{}`.",
                brief(&self.notation.write(poly))
            ))),
        }
    }

    /// The text, and the polynomials that it reads back as.
    fn show_list(&self, polys: &[Poly]) -> Result<(Shown, Vec<Poly>), Refusal> {
        let shown = self.call.show(&self.notation.write_list(polys))?;
        let polys = self.notation.read_list(&shown.syntax)?;
        Ok((shown, polys))
    }

    fn show_each(&self, polys: &[Poly]) -> Result<(Vec<String>, Vec<Poly>), Refusal> {
        let show = |poly: &Poly| {
            let shown = self.call.show(&self.notation.write(poly))?;
            Ok((shown.text, self.notation.read(&shown.syntax)?))
        };
        polys.iter().map(show).collect()
    }

    /// As its basis in the caller's order.
    fn show_ideal(&self, ideal: &[Poly]) -> Result<(Shown, Vec<Poly>), Refusal> {
        match &self.notation.order {
            order if *order == self.ring.grevlex() => self.show_list(ideal),
            order => self.show_list(&self.ring.basis(ideal, order)?),
        }
    }

    fn show_truth(&self, truth: bool) -> Result<Shown, Refusal> {
        self.call.show(&Node::Boolean(truth).into())
    }

    fn contains(mut self, polys: &[Poly]) -> Ending {
        let (ring, order) = (self.ring, &self.notation.order);
        let members = Divisors::new(ring, &ring.basis(&self.generators, order)?, order)?;
        let remainders = polys
            .iter()
            .map(|poly| members.remainder(poly))
            .collect::<Result<Vec<_>, _>>()?;
        let is_inside = remainders.iter().all(Poly::is_zero);
        let shown = self.show_truth(is_inside)?;
        if is_inside {
            let found = polys
                .iter()
                .map(|poly| engine::cofactors(ring, &self.generators, poly, COFACTOR_WORK));
            if let Some(found) = found.collect::<Result<Option<Vec<_>>, _>>()? {
                let (texts, lists): (Vec<_>, Vec<_>) = found
                    .iter()
                    .map(|list| self.show_list(list))
                    .collect::<Result<_, _>>()?;
                self.details.cofactors = texts.into_iter().map(|shown| shown.text).collect();
                let checked = Audit::new(ring).combination(&self.generators, polys, &lists)?;
                return Ok(self.finish(checked, &shown));
            }
        }
        let (texts, remainders) = self.show_each(&remainders)?;
        let checked =
            Audit::new(ring).membership(&self.generators, order, polys, &remainders, is_inside)?;
        if is_inside {
            let summary = "It is in the ideal, but the cofactors are too large to give.";
            return Ok(self.finish(checked, &shown).summary(summary.into()));
        }
        self.details.remainders = texts;
        Ok(self.finish(checked, &shown))
    }

    fn invariant(self, op: IdealOp) -> Ending {
        let ring = self.ring;
        let ideal = ring.ideal(&self.generators)?;
        let series = HilbertSeries::of(&ring.grevlex().leads(&ideal), ring.vars, ring.budget)?;
        let in_t = Notation {
            names: vec!["T".into()],
            order: Order::lex(1),
            ..self.notation
        };
        let show = |poly: &Poly| -> Result<_, Refusal> {
            let shown = self.call.show(&in_t.write(poly))?;
            let poly = in_t.read(&shown.syntax)?;
            Ok((shown, poly))
        };
        let (shown, answer) = match op {
            IdealOp::Dimension => show(&Poly::constant(series.dimension()))
                .map(|(shown, n)| (shown, Invariant::Dimension(n)))?,
            IdealOp::Degree => show(&Poly::constant(series.degree()))
                .map(|(shown, n)| (shown, Invariant::Degree(n)))?,
            IdealOp::HilbertPolynomial => show(&series.polynomial(ring.budget)?)
                .map(|(shown, p)| (shown, Invariant::Polynomial(p)))?,
            _ => {
                let shown = self.call.show(&fraction(
                    &series.numerator(ring.budget)?,
                    series.poles,
                    &in_t,
                ))?;
                let (numerator, denominator) = match shown.syntax.node() {
                    Node::Product(factors) if factors.len() == 2 && factors[1].divides => {
                        (in_t.read(&factors[0].value)?, in_t.read(&factors[1].value)?)
                    }
                    _ => (in_t.read(&shown.syntax)?, Poly::one()),
                };
                (
                    shown,
                    Invariant::Series {
                        numerator,
                        denominator,
                    },
                )
            }
        };
        let audit = Audit::new(ring).expecting(&self.generators, &ideal);
        let checked = audit.invariant(&self.generators, &answer)?;
        let answer = self.finish(checked, &shown);
        let is_hilbert = matches!(op, IdealOp::HilbertSeries | IdealOp::HilbertPolynomial);
        Ok(match is_hilbert && ring.homogenised(&ideal).is_some() {
            true => answer.summary("The ideal is not homogeneous, so this is for the ideal of its highest-degree forms: it counts the standard monomials of each degree, in grevlex.".into()),
            false => answer,
        })
    }

    fn resolution(mut self) -> Ending {
        let (mut ring, mut ideal, mut summary) =
            (self.ring, self.ring.ideal(&self.generators)?, None);
        if ideal == [Poly::one()] {
            (self.details.betti, self.details.betti_totals) = (Some(Vec::new()), Some(Vec::new()));
            let (shown, _) = self.show_list(&[])?;
            let checked = Audit::new(ring).groebner(&self.generators, &ring.grevlex(), &ideal)?;
            return Ok(self.finish(checked, &shown).summary(
                "The ideal is the whole ring, so R/I is zero, and so is its resolution.".into(),
            ));
        }
        if let Some(homogeneous) = ring.homogenised(&ideal) {
            let names = &mut self.notation.names;
            let mut name = Name::from("h");
            for number in 0.. {
                if !names.contains(&name) {
                    break;
                }
                name = format!("h_{number}").into();
            }
            summary = Some(format!(
                "The ideal is not homogeneous, so this resolves its homogenisation by the new variable {name}: the ideal of the projective closure."
            ));
            names.push(name);
            self.details.vars = names.iter().map(Name::to_string).collect();
            (ring, ideal) = (ring.extended(1), homogeneous);
            self.notation.order = ring.grevlex();
        }
        let mut maps = Vec::new();
        for Map { degrees, columns } in engine::resolution(ring, &ideal)? {
            let rows = transposed(&columns)
                .iter()
                .map(|row| self.notation.write_list(row))
                .collect();
            let shown = self.call.show(&Node::List(rows).into())?;
            let rows = shown
                .syntax
                .children()
                .into_iter()
                .map(|row| self.notation.read_list(row));
            maps.push(Map {
                degrees,
                columns: transposed(&rows.collect::<Result<Vec<_>, _>>()?),
            });
            self.details.maps.push(shown.text);
        }
        let checked = Audit::new(self.ring).resolution(&self.generators, &maps)?;
        let totals: Vec<usize> = std::iter::once(1)
            .chain(maps.iter().map(|map| map.degrees.len()))
            .collect();
        let (shown, _) = self.show_list(
            &totals
                .iter()
                .map(|&total| Poly::constant(total))
                .collect::<Vec<_>>(),
        )?;
        let numbers = betti::numbers(&maps, ring.budget)?;
        self.details.betti_table = Some(betti::table(&numbers, &totals));
        (self.details.betti, self.details.betti_totals) = (Some(numbers), Some(totals));
        Ok(summary
            .into_iter()
            .fold(self.finish(checked, &shown), Answer::summary))
    }

    fn primality(mut self) -> Ending {
        let (ring, audit) = (self.ring, Audit::new(self.ring));
        let ideal = ring.ideal(&self.generators)?;
        let (is_prime, checked) = match engine::primality(ring, &ideal)? {
            engine::Primality::WholeRing => (false, audit.whole_ring(&self.generators)?),
            engine::Primality::Prime(prime) => (true, audit.prime(&self.generators, &prime)?),
            engine::Primality::ZeroDivisors(pair) => {
                let (texts, pair) = self.show_each(&pair)?;
                self.details.zero_divisors = texts;
                (false, audit.zero_divisors(&self.generators, &pair)?)
            }
        };
        let shown = self.show_truth(is_prime)?;
        Ok(self.finish(checked, &shown))
    }

    fn decomposition(mut self) -> Ending {
        let ring = self.ring;
        let mut components = engine::primary_decomposition(ring, &ring.ideal(&self.generators)?)?;
        let (mut entries, mut primaries) = (Vec::new(), Vec::new());
        for Component {
            primary,
            prime,
            embedded,
        } in &mut components
        {
            let (primary_shown, prime_shown);
            (primary_shown, *primary) = self.show_ideal(primary)?;
            (prime_shown, prime.ideal) = self.show_ideal(&prime.ideal)?;
            entries.push(PrimaryComponent {
                primary: primary_shown.text,
                prime: prime_shown.text,
                dimension: prime.parameters.len(),
                embedded: *embedded,
            });
            primaries.push(primary_shown.syntax);
        }
        let checked = Audit::new(ring).decomposition(&self.generators, &components)?;
        // The components differ in length, so the list of them is no matrix to read back.
        let syntax: Syntax = Node::List(primaries).into();
        let shown = Shown {
            text: self.call.print(&syntax),
            syntax,
        };
        self.details.components = Some(entries);
        Ok(self.finish(checked, &shown))
    }
}

/// With the numerator's terms ascending, as those of a series do.
fn fraction(numerator: &Poly, poles: usize, in_t: &Notation) -> Syntax {
    let mut numerator = in_t.write(numerator);
    if let Node::Sum(terms) = numerator.node() {
        numerator = Node::Sum(terms.iter().rev().cloned().collect()).into();
    }
    let pole = Syntax::integer(1) - Syntax::variable("T");
    match poles {
        0 => numerator,
        1 => numerator / pole,
        poles => numerator / pole.pow(Syntax::integer(poles as i64)),
    }
}

fn transposed(lines: &[Vec<Poly>]) -> Vec<Vec<Poly>> {
    let length = lines.first().map_or(0, Vec::len);
    (0..length)
        .map(|place| {
            lines
                .iter()
                .filter_map(|line| line.get(place).cloned())
                .collect()
        })
        .collect()
}
