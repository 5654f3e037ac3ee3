//! What the entries so far come to.

use std::collections::HashMap;

use veracas_parser::Definitions;

use super::Entry;
use super::chain::{Link, Record};
use crate::report::brief;

#[derive(Default)]
pub struct State {
    /// After the last entry.
    pub link: Link,
    pub definitions: Definitions,
    /// Where the run of each key starts.
    pub keys: HashMap<String, Link>,
    pub last_run: Option<Link>,
    /// The last run, if it has no end.
    pub open: Option<OpenRun>,
    pub statements: usize,
    /// Whether the last entry is a seal.
    pub is_sealed: bool,
}

#[derive(Clone)]
pub struct OpenRun {
    pub key: Option<String>,
    pub since: String,
    pub finished: usize,
    /// The line and the first words of the statement that has no outcome.
    pub statement: Option<(usize, String)>,
}

impl State {
    pub fn add(&mut self, record: Record) {
        self.link = record.after;
        self.is_sealed = matches!(record.entry, Entry::Seal { .. });
        match record.entry {
            Entry::Header { .. } | Entry::Seal { .. } => {}
            Entry::Run(request) => {
                let start = record.before;
                (self.keys).extend(request.key.clone().map(|key| (key, start.clone())));
                self.last_run = Some(start);
                self.open = Some(OpenRun {
                    key: request.key,
                    since: record.time,
                    finished: 0,
                    statement: None,
                });
            }
            Entry::Statement { line, code } => {
                self.statements += 1;
                if let Some(open) = &mut self.open {
                    open.statement = Some((line, brief(&code)));
                }
            }
            Entry::Outcome(outcome) => {
                for change in outcome.changes {
                    change.apply(&mut self.definitions);
                }
                if let Some(open) = &mut self.open {
                    (open.finished, open.statement) = (open.finished + 1, None);
                }
            }
            Entry::End { .. } => self.open = None,
            Entry::Reset => self.definitions = Definitions::default(),
        }
    }
}
