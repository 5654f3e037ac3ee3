//! Deciding a claim: look for a counterexample, then for a proof, then weigh the evidence.

pub(crate) mod algebra;
mod dependence;
mod divisor;
mod evidence;
mod fractions;
mod implication;
mod line;
pub(crate) mod logic;
pub(crate) mod normal;
pub(crate) mod point;
mod primes;
mod probe;
mod problem;
mod proof;
mod roots;
mod rounding;
mod search;
pub(crate) mod shape;
#[cfg(test)]
mod tests;
mod unknown;
mod witness;

use veracas_numeric::Field;
use veracas_parser::Syntax;

pub(crate) use self::implication::{implies, with_complex_unknowns};
pub(crate) use self::line::{is_algebraic, region_on_line};
use self::probe::{Depth, Finding, Probe};
use self::problem::Problem;
pub(crate) use self::problem::counting;
use self::proof::Proof;
use self::search::{Failure, Goal, Search};
pub(crate) use self::witness::Witness;
use crate::answer::Refusal;
use crate::setting::Setting;

/// Fewer points than this in a continuous region are not evidence.
const FEWEST_POINTS: usize = 6;

/// A formula, for all values of its variables that meet the assumptions.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub formula: Syntax,
    /// A comparison with no value is false, as in a solution set. Otherwise its point does not count.
    pub total: bool,
    /// Further expressions that must have a value for a point to count.
    pub defined: Vec<Syntax>,
}

impl Claim {
    pub fn where_defined(formula: Syntax) -> Self {
        Self {
            formula,
            total: false,
            defined: Vec::new(),
        }
    }

    pub fn everywhere(formula: Syntax) -> Self {
        Self {
            formula,
            total: true,
            defined: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Ruling {
    /// By this method.
    Proved(&'static str),
    /// With no `digits` if every comparison was certain.
    Supported {
        points: usize,
        digits: Option<usize>,
    },
    Refuted(Box<Witness>),
    /// Why, as a clause.
    Undecided(String),
    /// It had no value at any point that was tried.
    Nowhere,
}

impl Ruling {
    pub fn holds(&self) -> bool {
        matches!(self, Self::Proved(_) | Self::Supported { .. })
    }

    /// The ruling on two claims together.
    pub fn and(self, other: Self) -> Self {
        let rank = |ruling: &Self| match ruling {
            Self::Proved(_) => 0,
            Self::Supported { .. } => 1,
            Self::Undecided(_) => 2,
            Self::Nowhere => 3,
            Self::Refuted(_) => 4,
        };
        if rank(&other) > rank(&self) {
            other
        } else {
            self
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub ruling: Ruling,
    pub field: Field,
}

/// Judges a formula where it has a value.
pub(crate) fn decide(formula: &Syntax, setting: &Setting) -> Result<Decision, Refusal> {
    judge(&Claim::where_defined(formula.clone()), setting)
}

/// Turns to complex values if the claim is real on no open region.
pub(crate) fn judge(claim: &Claim, setting: &Setting) -> Result<Decision, Refusal> {
    let mut problem = Problem::new(claim, setting)?;
    loop {
        match rule(&problem) {
            Ok(Some(ruling)) => {
                return Ok(Decision {
                    ruling,
                    field: problem.field,
                });
            }
            Ok(None) => problem.field = Field::Complex,
            Err(Refusal::Declined(why)) => {
                return Ok(Decision {
                    ruling: Ruling::Undecided(crate::text::clause(&why)),
                    field: problem.field,
                });
            }
            Err(refusal) => return Err(refusal),
        }
    }
}

/// `None` if the field is real and the claim is not.
fn rule(problem: &Problem) -> Result<Option<Ruling>, Refusal> {
    let example = unknown::with_examples(problem);
    let probe = Probe::new(example.as_ref().unwrap_or(problem))?;
    let is_constant = probe.problem.variables.is_empty();
    let mut search = Search::new(&probe);
    search.glance()?;
    if !problem.total && !search.finds_region()? {
        return Ok(None);
    }
    if probe.is_unordered.get() && search.tally.failure.is_none() {
        return Ok(Some(Ruling::Undecided(
            "values that are not real have no order".into(),
        )));
    }
    let is_constrained = unknown::is_constrained(problem);
    if is_constrained {
        search.tally.failure = None;
    }
    if search.tally.failure.is_none()
        && let Some(ruling) = argue(problem, &probe, &mut search)?
    {
        return Ok(Some(ruling));
    }
    if is_constrained {
        let why = match problem.has_hidden_ties {
            true => {
                "no proof was found, and its letters may depend on each other in ways that are not stated"
            }
            false => {
                "no proof was found, and no example of the unknown function is known to meet the assumptions"
            }
        };
        return Ok(Some(Ruling::Undecided(why.into())));
    }
    let is_worth_hunting = match &search.tally.failure {
        Some(failure) => failure.faint && !is_constant,
        None => !(is_constant && probe.has_integral() && search.tally.usable == 0),
    };
    if is_worth_hunting {
        search.hunt(
            Goal::Counterexample,
            if is_constant {
                Depth::Only
            } else {
                Depth::Evidence
            },
        )?;
    }
    if search.tally.failure.is_none()
        && let Some(ruling) = try_proof(proof::prove_slowly, problem, &probe, &mut search)?
    {
        return Ok(Some(ruling));
    }
    Ok(Some(match search.tally.failure.take() {
        Some(failure) => Ruling::Refuted(Witness::new(&search.simplest(failure)?, &probe)?.into()),
        None => weigh(&probe, &search),
    }))
}

/// The quick arguments. A counterexample that turns up instead is left in the search.
fn argue(problem: &Problem, probe: &Probe, search: &mut Search) -> Result<Option<Ruling>, Refusal> {
    let is_constant = probe.problem.variables.is_empty();
    let may_be_exact = is_constant && !(probe.has_integral() && probe.claim.is_identity());
    if may_be_exact {
        let finding = probe.at(
            &[],
            if problem.assumptions.is_empty() {
                Depth::Glance
            } else {
                Depth::Certain
            },
        )?;
        if finding == Finding::Holds || (finding == Finding::Outside && problem.total) {
            return Ok(Some(Ruling::Proved("exact arithmetic")));
        }
    }
    if let Some(ruling) = try_proof(proof::prove, problem, probe, search)? {
        return Ok(Some(ruling));
    }
    if is_constant || search.tally.failure.is_some() {
        return Ok(
            (may_be_exact && probe.at(&[], Depth::Only)? == Finding::Holds)
                .then_some(Ruling::Proved("exact algebraic numbers")),
        );
    }
    Ok(match search.enumerate()? {
        _ if search.tally.failure.is_some() || (search.tally.usable == 0 && !problem.total) => None,
        Some(true) => Some(Ruling::Proved("every case, exactly")),
        Some(false) => Some(Ruling::Supported {
            points: search.tally.evidence,
            digits: search.tally.digits,
        }),
        None => None,
    })
}

fn try_proof(
    prove: fn(&Problem) -> Result<Proof, Refusal>,
    problem: &Problem,
    probe: &Probe,
    search: &mut Search,
) -> Result<Option<Ruling>, Refusal> {
    // Anything can be proved of no points at all.
    let is_always_defined = || {
        search.tally.unknown > 0
            && veracas_engine::domain::conditions(&problem.formula, problem.field).is_empty()
    };
    if search.tally.usable == 0 && !problem.total && !is_always_defined() {
        return Ok(None);
    }
    // A prover that runs away must leave time for a verdict of another kind.
    let budget = problem.budget.sooner(0.5);
    match prove(&Problem {
        budget: &budget,
        ..problem.clone()
    }) {
        Ok(Proof::Found(method)) => return Ok(Some(Ruling::Proved(method))),
        Ok(Proof::Broken(point)) if point.len() == probe.problem.variables.len() => {
            if let Finding::Fails { atom, faint } = probe.at(&point, Depth::Certain)? {
                search.tally.failure = Some(Failure { point, atom, faint });
            }
        }
        Ok(_) | Err(Refusal::Exhausted(_) | Refusal::Declined(_)) => problem.budget.poll()?,
        Err(refusal) => return Err(refusal),
    }
    Ok(None)
}

/// The ruling when there is neither a proof nor a counterexample.
fn weigh(probe: &Probe, search: &Search) -> Ruling {
    let (problem, tally) = (probe.problem, &search.tally);
    let fewest = if problem.variables.is_empty() || !problem.equations().is_empty() {
        1
    } else {
        FEWEST_POINTS
    };
    let searched = match tally.usable {
        _ if problem.variables.is_empty() => {
            "the sides could not be told apart, and no proof was found".to_owned()
        }
        count => format!("no proof was found, nor a counterexample among {count} points"),
    };
    if let Some(why) = &tally.doubt {
        Ruling::Undecided(format!("{searched}, but {why}"))
    } else if tally.usable == 0 && tally.unknown == 0 && tally.undefined > 0 && !problem.total {
        Ruling::Nowhere
    } else if tally.usable == 0 {
        Ruling::Undecided(
            "no point was found where the assumptions certainly hold and every value is certain"
                .into(),
        )
    } else if let Some(why) = evidence::obstacle(probe) {
        Ruling::Undecided(format!("{searched}, and {why}"))
    } else if tally.evidence < fewest || 8 * tally.evidence < tally.usable {
        Ruling::Undecided(format!(
            "{searched}, but too little could be evaluated precisely enough to be evidence"
        ))
    } else {
        Ruling::Supported {
            points: tally.evidence,
            digits: tally.digits,
        }
    }
}

/// A point where the claim certainly fails, if the search finds one. No proof is tried.
pub(crate) fn counterexample(claim: &Claim, setting: &Setting) -> Result<Option<Witness>, Refusal> {
    let problem = Problem::new(claim, setting)?;
    let example = unknown::with_examples(&problem);
    let probe = Probe::new(example.as_ref().unwrap_or(&problem))?;
    let mut search = Search::new(&probe);
    search.glance()?;
    if search.tally.failure.is_none() && !problem.variables.is_empty() {
        search.hunt(Goal::Counterexample, Depth::Glance)?;
    }
    match search.tally.failure.take() {
        Some(failure) => Ok(Some(Witness::new(&search.simplest(failure)?, &probe)?)),
        None => Ok(None),
    }
}

/// Whether a few points show no failure, and at least one shows agreement. It is only a filter.
pub(crate) fn seems_to_hold(formula: &Syntax, setting: &Setting) -> Result<bool, Refusal> {
    let problem = Problem::new(&Claim::where_defined(formula.clone()), setting)?;
    let example = unknown::with_examples(&problem);
    let probe = match Probe::new(example.as_ref().unwrap_or(&problem)) {
        Err(Refusal::Declined(_)) => return Ok(false),
        probe => probe?,
    };
    let mut search = Search::new(&probe);
    search.glance()?;
    Ok(search.tally.failure.is_none() && search.tally.usable > 0)
}

/// Whether these numbers are all real on some open region, or have no complex values either.
pub(crate) fn is_real_somewhere(numbers: Vec<Syntax>, setting: &Setting) -> Result<bool, Refusal> {
    let problem = Problem::new(
        &Claim {
            formula: shape::truth(true),
            total: false,
            defined: numbers,
        },
        setting,
    )?;
    let example = unknown::with_examples(&problem);
    let probe = Probe::new(example.as_ref().unwrap_or(&problem))?;
    if Search::new(&probe).seems_real() {
        return Ok(true);
    }
    let mut search = Search::new(&probe);
    search.glance()?;
    Ok(search.finds_region()?)
}
