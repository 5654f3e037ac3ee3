//! The right to add to a notebook's ledger, which one thread of one process has at a time.
//!
//! Between processes it is a lock on a file, which the system frees when its holder dies.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;
use veracas_verify::registry::Cancellation;

use super::book::{
    self, Book, Folder, HEAD, Home, LEDGER, LOCK, MOST_BYTES_IN_MEMORY, PULSE, STOP,
};
use super::locked;
use crate::ledger::chain::{self, Head};
use crate::ledger::{self, Entry, RunState};

const RETRY: Duration = Duration::from_millis(5);
/// How often the holder looks for another process's request to stop.
const GLANCE: Duration = Duration::from_millis(50);
const GLANCES_A_PULSE: u32 = 10;

pub struct Pen {
    pub book: Arc<Book>,
    pub cancellation: Cancellation,
    /// Never unlocked, only closed: a job's process may hold a copy.
    lock: Option<File>,
    ledger: Option<File>,
}

impl Pen {
    /// `None` if the notebook is still busy at the deadline. The error is a message.
    pub fn take(
        book: &Arc<Book>,
        cancellation: &Cancellation,
        deadline: Instant,
    ) -> Result<Option<Self>, String> {
        let unwritable = |error| unwritable(book, &error);
        let mut lock = (book.folder().map(open_lock).transpose()).map_err(unwritable)?;
        loop {
            if let Some(mut pen) =
                Self::try_take(book, cancellation, &mut lock).map_err(unwritable)?
            {
                pen.start()?;
                return Ok(Some(pen));
            }
            if Instant::now() >= deadline || cancellation.is_cancelled() {
                return Ok(None);
            }
            thread::sleep(RETRY);
        }
    }

    /// Goes on with the open run, given the lock under which another process began it.
    pub fn inherit(book: &Arc<Book>, lock: File) -> Result<Self, String> {
        let was_locked = book.is_busy();
        let pen = Self::try_take(book, &Cancellation::default(), &mut Some(lock));
        let pen = pen.ok().flatten().filter(|_| was_locked);
        let mut pen = pen.ok_or("Only a server starts a job: this has not been given its lock.")?;
        pen.open_ledger()?;
        Ok(pen)
    }

    fn try_take(
        book: &Arc<Book>,
        cancellation: &Cancellation,
        lock: &mut Option<File>,
    ) -> io::Result<Option<Self>> {
        let mut writer = locked(&book.writer);
        if writer.is_some() {
            return Ok(None);
        }
        match lock.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => return Ok(None),
            Some(Err(TryLockError::Error(error))) => return Err(error),
            Some(Ok(())) | None => {}
        }
        *writer = Some(cancellation.clone());
        Ok(Some(Self {
            book: Arc::clone(book),
            cancellation: cancellation.clone(),
            lock: lock.take(),
            ledger: None,
        }))
    }

    /// Begins a new ledger, or closes what a dead process left open.
    fn start(&mut self) -> Result<(), String> {
        let book = Arc::clone(&self.book);
        if let Some(folder) = book.folder() {
            for stale in [STOP, PULSE] {
                folder.workspace.remove(&folder.path.join(stale));
            }
        }
        self.open_ledger()?;
        match book.state(|state| (state.link.entries, state.open.is_some()))? {
            (0, _) => {
                self.append(Entry::Header {
                    format: ledger::FORMAT.into(),
                    version: ledger::VERSION,
                    notebook: book.name.clone(),
                })?;
                let synced = (book.folder()).map(|own| own.workspace.sync_folder(&own.path));
                (synced.transpose().map(drop)).map_err(|error| unwritable(&book, &error))
            }
            (_, true) => self.append(Entry::End {
                state: RunState::Interrupted,
            }),
            (_, false) => Ok(()),
        }
    }

    /// Cuts off a last line that was never finished.
    fn open_ledger(&mut self) -> Result<(), String> {
        let Some(folder) = self.book.folder() else {
            return Ok(());
        };
        let end = self.book.state(|state| state.link.offset)?;
        let open = || {
            let mut file = folder.update(LEDGER)?;
            if file.metadata()?.len() > end {
                file.set_len(end)?;
            }
            let mut last = *b"\n";
            if end > 0 {
                file.seek(SeekFrom::Start(end - 1))?;
                file.read_exact(&mut last)?;
            }
            if last != *b"\n" {
                file.write_all(b"\n")?;
                locked(&self.book.cache).stamp = None;
            }
            Ok(file)
        };
        self.ledger = Some(open().map_err(|error| unwritable(&self.book, &error))?);
        Ok(())
    }

    /// On an error the entry is not in the ledger.
    ///
    /// It is on the disk when this returns, unless it is one that another always follows at once.
    pub fn append(&mut self, entry: Entry) -> Result<(), String> {
        let is_followed = match &entry {
            Entry::Run(request) => !request.background,
            other => matches!(other, Entry::Header { .. } | Entry::Outcome(_)),
        };
        let is_last = matches!(entry, Entry::End { .. } | Entry::Reset | Entry::Seal { .. });
        let link = self.book.state(|state| state.link.clone())?;
        let write = || {
            let (line, record) = chain::line(entry, &link)?;
            let mut cache = locked(&self.book.cache);
            match (&self.book.home, &self.ledger) {
                (Home::Memory(all_bytes), _) => {
                    if all_bytes.load(Ordering::Relaxed) + line.len() > MOST_BYTES_IN_MEMORY {
                        return Err(io::Error::other(
                            "the notebooks in memory are at their limit of 512 MB, so `delete` some",
                        ));
                    }
                    all_bytes.fetch_add(line.len(), Ordering::Relaxed);
                    cache.bytes.extend(line.as_bytes());
                }
                (Home::Disk(folder), Some(file)) => {
                    write_line(file, link.offset, &line, !is_followed)?;
                    cache.stamp = book::stamp(file).ok();
                    if is_last {
                        write_head(folder, &record.after);
                    }
                }
                (Home::Disk(_), None) => return Err(io::Error::other("it is not open")),
            }
            cache.state.add(record);
            Ok(())
        };
        write().map_err(|error| unwritable(&self.book, &error))
    }

    /// Whether every entry so far is on the disk.
    pub fn sync(&self) -> bool {
        (self.ledger.as_ref()).is_none_or(|file| file.sync_data().is_ok())
    }

    /// A copy of the lock, for the process of a job.
    pub fn copy_of_lock(&self) -> Option<File> {
        self.lock.as_ref()?.try_clone().ok()
    }

    /// Does `work`, and meanwhile lets other processes stop it and see how it is doing.
    pub fn watched<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (book, cancellation) = (Arc::clone(&self.book), self.cancellation.clone());
        let Some(folder) = book.folder() else {
            return work(self);
        };
        let (running, ended) = mpsc::channel::<()>();
        let watch = move || {
            let mut glances = 0;
            while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                if folder.has(STOP) {
                    cancellation.cancel();
                }
                if glances % GLANCES_A_PULSE == 1 {
                    let pulse = crate::jobs::pulse(&cancellation).to_string();
                    // It is only a courtesy.
                    let _ = (folder.workspace).replace(&folder.path.join(PULSE), pulse.as_bytes());
                }
                glances = glances.wrapping_add(1);
            }
            folder.workspace.remove(&folder.path.join(PULSE));
        };
        thread::scope(|scope| {
            // Without a watcher, only this process can stop the work.
            let _ = thread::Builder::new().spawn_scoped(scope, watch);
            let _running = running;
            work(self)
        })
    }
}

impl Drop for Pen {
    fn drop(&mut self) {
        let mut writer = locked(&self.book.writer);
        (self.lock, *writer) = (None, None);
    }
}

fn open_lock(folder: &Folder) -> io::Result<File> {
    folder.workspace.make_folder(&folder.path)?;
    folder.update(LOCK)
}

fn write_line(mut file: &File, known: u64, line: &str, is_synced: bool) -> io::Result<()> {
    let end = file.seek(SeekFrom::End(0))?;
    if end != known {
        return Err(io::Error::other("its ledger was changed while it ran"));
    }
    let written = file.write_all(line.as_bytes());
    written
        .and_then(|()| if is_synced { file.sync_data() } else { Ok(()) })
        // If this fails too, the next writer cuts the line off.
        .inspect_err(|_| drop(file.set_len(end)))
}

/// A head that lags behind is still true, so a failure costs nothing that was acknowledged.
fn write_head(folder: &Folder, link: &chain::Link) {
    let head = json!(Head {
        version: ledger::VERSION,
        entries: link.entries,
        hash: link.hash.clone(),
    });
    let _ = (folder.workspace).replace(&folder.path.join(HEAD), format!("{head}\n").as_bytes());
}

fn unwritable(book: &Book, error: &io::Error) -> String {
    format!("Notebook `{}` cannot be written: {error}.", book.name)
}
