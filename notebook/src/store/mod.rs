//! The notebooks by name, in a workspace or in memory.

mod book;
mod pen;
pub mod workspace;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use book::{Book, Reading};
pub use pen::Pen;
use veracas_verify::registry::{clip, suggestion};
use workspace::Workspace;

use crate::ledger::chain::hex;

const FOLDER: &str = "notebooks";
const LONGEST_NAME: usize = 128;
const ID_DIGITS: usize = 32;
/// Past this many, the state of those that are not in use is read again when it is wanted.
const MOST_CACHED: usize = 256;
const MOST_IN_MEMORY: usize = 4096;
/// Nobody can list a private notebook to delete it, so one in memory may go after this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub struct Store {
    pub workspace: Option<Arc<Workspace>>,
    private: bool,
    books: Mutex<BTreeMap<String, Arc<Book>>>,
    /// Of all the ledgers that are in memory.
    bytes: Arc<AtomicUsize>,
}

/// No lock here guards a change that a panic could leave half made.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn random_id() -> io::Result<String> {
    let mut bytes = [0; ID_DIGITS / 2];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(hex(&bytes))
}

/// Whether it ends as a random id or a UUID does.
pub fn is_unguessable(name: &str) -> bool {
    let digits = name.chars().rev().filter(|symbol| *symbol != '-');
    digits.take_while(char::is_ascii_hexdigit).count() >= ID_DIGITS
}

fn check_name(name: &str) -> Result<(), String> {
    let is_allowed = |symbol: char| symbol.is_alphanumeric() || "-_. ".contains(symbol);
    let is_valid = (1..=LONGEST_NAME).contains(&name.len())
        && name.chars().all(is_allowed)
        && name.trim_matches(['.', ' ']) == name;
    is_valid.then_some(()).ok_or_else(|| {
        format!(
            "`{}` cannot name a notebook. Use up to 128 letters, digits, `-` and `_`; dots and spaces may stand between them.",
            clip(name)
        )
    })
}

impl Store {
    pub fn open(workspace: Option<&Path>, private: bool) -> io::Result<Self> {
        Ok(Self {
            workspace: workspace.map(Workspace::open).transpose()?.map(Arc::new),
            private,
            books: Mutex::default(),
            bytes: Arc::default(),
        })
    }

    /// The error is a message, here and below.
    pub fn find(&self, name: &str) -> Result<Option<Arc<Book>>, String> {
        check_name(name)?;
        let exists = match &self.workspace {
            _ if self.private && !is_unguessable(name) => false,
            Some(workspace) => workspace.exists(&Path::new(FOLDER).join(name)),
            None => return Ok(locked(&self.books).get(name).cloned()),
        };
        exists.then(|| self.cached(name)).transpose()
    }

    pub fn existing(&self, name: &str) -> Result<Arc<Book>, String> {
        self.find(name)?.ok_or_else(|| {
            let names = self.names().unwrap_or_default();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let advice = match self.private {
                true => " Give the whole id that `run` returned in `notebook`.",
                false => " `run` makes one.",
            };
            let near = suggestion(name, &names);
            format!("There is no notebook `{name}`.{near}{advice}")
        })
    }

    /// Among clients that do not trust each other, a name that could be guessed only starts the
    /// id of a new notebook.
    pub fn find_or_make(&self, name: &str) -> Result<Arc<Book>, String> {
        check_name(name)?;
        if !self.private || is_unguessable(name) {
            return self.cached(name);
        }
        let id = random_id().map_err(|error| format!("No id could be made: {error}."))?;
        let start: String = name.chars().take(20).collect();
        self.cached(&format!("{start}-{id}"))
    }

    fn cached(&self, name: &str) -> Result<Arc<Book>, String> {
        let mut books = locked(&self.books);
        if let Some(book) = books.get(name) {
            return Ok(Arc::clone(book));
        }
        let is_in_use = |book: &Arc<Book>| Arc::strong_count(book) > 1;
        if self.workspace.is_some() && books.len() >= MOST_CACHED {
            books.retain(|_, book| is_in_use(book));
        } else if self.workspace.is_none() {
            if self.private && (books.len() >= MOST_IN_MEMORY || book::is_nearly_full(&self.bytes))
            {
                books.retain(|_, book| is_in_use(book) || book.idle_for() < ABANDONED_AFTER);
            }
            if books.len() >= MOST_IN_MEMORY {
                return Err("The server is at its limit of 4,096 notebooks in memory. `delete` some, or start it with `--workspace`.".into());
            }
        }
        let book = Arc::new(match &self.workspace {
            Some(workspace) => {
                Book::on_disk(name, Arc::clone(workspace), Path::new(FOLDER).join(name))
            }
            None => Book::in_memory(name, Arc::clone(&self.bytes)),
        });
        books.insert(name.to_owned(), Arc::clone(&book));
        Ok(book)
    }

    /// Sorted. None, among clients that do not trust each other.
    pub fn names(&self) -> Result<Vec<String>, String> {
        let mut names = match &self.workspace {
            _ if self.private => Vec::new(),
            Some(workspace) => (workspace.names_in(Path::new(FOLDER)))
                .map_err(|error| format!("The workspace cannot be read: {error}."))?,
            None => locked(&self.books).keys().cloned().collect(),
        };
        names.retain(|name| check_name(name).is_ok());
        names.sort();
        Ok(names)
    }

    /// For a notebook in memory.
    pub fn delete(&self, name: &str) {
        locked(&self.books).remove(name);
    }
}
