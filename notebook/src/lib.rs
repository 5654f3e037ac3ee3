//! Notebooks: statements, named state, the ledger and jobs. It does no mathematics.
//!
//! A notebook is its ledger. Every process reads its state from there, and only the holder of its
//! lock adds to it.

mod audit;
mod export;
mod interpreter;
mod jobs;
mod ledger;
mod report;
mod runs;
mod script;
mod store;
mod tools;

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use ledger::history::Event;
pub use script::is_unfinished;
use store::Store;
use veracas_verify::registry::Registry;

/// The hidden subcommand of [`Settings::program`] that calls [`Notebooks::carry_on_job`].
pub const JOB_COMMAND: &str = "job";

pub struct Settings {
    /// Where ledgers are kept, and the only place that is read or written. Without one, notebooks
    /// live in memory.
    pub workspace: Option<PathBuf>,
    /// Clients do not trust each other: nothing is listed, and names cannot be guessed.
    pub private: bool,
    /// Runs a background job, as `PROGRAM job --workspace DIR -- NOTEBOOK`. Without one, a job is
    /// a thread of this process.
    pub program: Option<PathBuf>,
    /// From the bytes of a script's file to its text.
    pub decode: fn(&mut dyn Read) -> io::Result<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            workspace: None,
            private: false,
            program: None,
            decode: |bytes| io::read_to_string(bytes),
        }
    }
}

pub struct Notebooks {
    settings: Settings,
    store: Store,
    /// What statements can call: every operation, whichever tools are on offer.
    operations: Registry,
    /// How many background jobs of this process have not ended.
    jobs: AtomicUsize,
}

impl Notebooks {
    /// Makes the workspace if it is not there.
    pub fn open(settings: Settings) -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            store: Store::open(settings.workspace.as_deref(), settings.private)?,
            operations: Registry::default(),
            jobs: AtomicUsize::new(0),
            settings,
        }))
    }

    /// The code of each run in a notebook, oldest first; none if it cannot be read.
    pub fn scripts(&self, notebook: &str) -> Vec<String> {
        let reading = (self.store.existing(notebook)).and_then(|book| book.read_all());
        let events = reading.unwrap_or_default().events.into_iter();
        let scripts = events.filter_map(|event| match event {
            Event::Run(run) => Some(run.request.code),
            _ => None,
        });
        scripts.collect()
    }

    /// Adds the tools `run` and `notebook`, and the argument `notebook` to the others.
    pub fn install(self: &Arc<Self>, registry: Registry) -> Registry {
        let notebooks = Arc::clone(self);
        registry
            .with_notebooks(move |name| {
                let book = notebooks.store.existing(name)?;
                book.state(|state| state.definitions.clone())
            })
            .with_tool(tools::run::tool(Arc::clone(self)))
            .with_tool(tools::notebook::tool(Arc::clone(self)))
    }
}
