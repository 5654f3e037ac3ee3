//! The entries gathered into runs.

use super::chain::Record;
use super::{Entry, Outcome, Request, RunState};

pub enum Event {
    Run(Box<Run>),
    Reset,
    Seal { time: String },
}

pub struct Run {
    pub request: Request,
    pub time: String,
    /// The statements that were started.
    pub cells: Vec<Cell>,
    pub state: RunState,
    /// The hash of its last entry; empty if it has no ledger.
    pub head: String,
}

pub struct Cell {
    pub line: usize,
    pub code: String,
    pub outcome: Option<Outcome>,
}

impl Run {
    pub fn new(request: Request, time: String) -> Self {
        Self {
            request,
            time,
            cells: Vec::new(),
            state: RunState::Running,
            head: String::new(),
        }
    }

    pub fn add(&mut self, entry: Entry) {
        match (entry, self.cells.last_mut()) {
            (Entry::Statement { line, code }, _) => self.cells.push(Cell {
                line,
                code,
                outcome: None,
            }),
            (Entry::Outcome(outcome), Some(cell)) => cell.outcome = Some(outcome),
            (Entry::End { state }, _) => self.state = state,
            _ => {}
        }
    }
}

pub fn add(events: &mut Vec<Event>, record: Record) {
    match (record.entry, events.last_mut()) {
        (Entry::Run(request), _) => {
            events.push(Event::Run(Box::new(Run::new(request, record.time))));
        }
        (Entry::Reset, _) => events.push(Event::Reset),
        (Entry::Seal { .. }, _) => events.push(Event::Seal { time: record.time }),
        (entry, Some(Event::Run(run))) => run.add(entry),
        _ => {}
    }
    if let Some(Event::Run(run)) = events.last_mut() {
        run.head = record.after.hash;
    }
}
