//! What parsing a text finds besides its tree: traps and units.

use crate::fault::{Fallible, fault};
use crate::traps::MAX_TRAPS;
use crate::{Function, Node, Span, Syntax, Trap, TrapCode};

#[derive(Default)]
pub(crate) struct Notes {
    traps: Vec<Trap>,
    /// In the order written.
    pub(super) units: Vec<(Span, String)>,
    /// The calls spelled `log`, with no base.
    pub(super) logs: Vec<Syntax>,
    /// The variables of congruences.
    pub integers: Vec<crate::Name>,
    /// The text is canonical, so nothing in it is guessed at.
    pub(super) is_answer: bool,
}

impl Notes {
    pub fn new(traps: Vec<Trap>) -> Self {
        Self {
            traps,
            ..Self::default()
        }
    }

    pub fn for_answer() -> Self {
        Self {
            is_answer: true,
            ..Self::default()
        }
    }

    /// Adds a trap, if there is room. Quiet ones may take only half of it.
    pub(super) fn add(&mut self, quiet: bool, trap: impl FnOnce() -> Trap) {
        if !self.is_answer && self.traps.len() < if quiet { MAX_TRAPS / 2 } else { MAX_TRAPS } {
            self.traps.push(trap().quiet_if(quiet));
        }
    }

    /// The unit of a whole text. `1 m = 100 cm` has none, and is refused.
    pub fn only_unit(&self) -> Fallible<Option<String>> {
        let Some((_, first)) = self.units.first() else {
            return Ok(None);
        };
        match self.units.iter().find(|(_, unit)| unit != first) {
            Some((span, other)) => Err(fault(
                *span,
                format!("the units `{first}` and `{other}` differ, and units are not converted"),
                "write every quantity in one unit",
            )),
            None => Ok(Some(first.clone())),
        }
    }

    pub fn unit_within(&self, span: Span) -> Option<String> {
        let (at, unit) = self
            .units
            .get(self.units.partition_point(|(at, _)| at.start < span.start))?;
        (at.start <= span.end).then(|| unit.clone())
    }

    pub fn into_traps(mut self) -> Vec<Trap> {
        self.traps.extend(log_base(&self.logs));
        self.traps
    }
}

/// One trap for all the logarithms of a text. It is loud if they are all of powers of ten, but
/// `log(10)` is how a base is changed on purpose.
fn log_base(logs: &[Syntax]) -> Option<Trap> {
    let argument = |log: &Syntax| log.children()[0].clone();
    let is_power_of_ten = |log: &Syntax| match argument(log).node() {
        Node::Number(number) => {
            number.digits.trim_end_matches('0') == "1"
                && !matches!(number.digits.len() as i64 + number.exponent, 1 | 2)
        }
        Node::Power(base, _) => *base == Syntax::integer(10),
        _ => false,
    };
    let decimal = |log: &Syntax| {
        (
            log.clone(),
            Syntax::call(Function::Log, [argument(log), Syntax::integer(10)]),
        )
    };
    let (first, meant) = decimal(logs.first()?);
    let message = "`log` is the natural logarithm. For base 10, write `log10(x)`; to confirm base e, write `ln(x)`.";
    let trap = Trap::new(TrapCode::LogBase, first.span, message.into()).or_else(first, meant);
    Some(Trap {
        alike: logs[1..].iter().map(decimal).collect(),
        ..trap.quiet_if(!logs.iter().all(is_power_of_ten))
    })
}
