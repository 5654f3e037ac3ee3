//! One notebook, as its readers see it. They take no lock, so they never wait for a statement.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use serde::de::DeserializeOwned;
use veracas_verify::registry::Cancellation;

use super::locked;
use super::workspace::Workspace;
use crate::ledger::chain::{Damage, Head, Link, Reader, Record};
use crate::ledger::history::{self, Event, Run};
use crate::ledger::state::State;
use crate::ledger::{Entry, RunState};

pub(super) const LEDGER: &str = "ledger.jsonl";
pub(super) const HEAD: &str = "head.json";
pub(super) const LOCK: &str = "lock";
pub(super) const STOP: &str = "stop";
pub(super) const PULSE: &str = "pulse.json";

pub(super) const MOST_BYTES_IN_MEMORY: usize = 512 << 20;
const MOST_DAMAGE: usize = 20;

pub struct Book {
    pub name: String,
    pub(super) home: Home,
    pub(super) cache: Mutex<Cache>,
    /// Stops the work of this process that holds the pen, if any does.
    pub(super) writer: Mutex<Option<Cancellation>>,
}

pub(super) enum Home {
    Disk(Folder),
    /// With the count of the bytes of all such ledgers.
    Memory(Arc<AtomicUsize>),
}

pub(super) struct Folder {
    pub workspace: Arc<Workspace>,
    pub path: PathBuf,
}

pub(super) struct Cache {
    pub state: State,
    /// The length and the time of the file when `state` was last in step with it.
    pub stamp: Option<(u64, SystemTime)>,
    /// The ledger, if it is in memory.
    pub bytes: Vec<u8>,
    last_use: Instant,
}

/// The whole ledger, read afresh.
#[derive(Default)]
pub struct Reading {
    pub events: Vec<Event>,
    pub damage: Vec<Damage>,
    /// Of each entry that is sound.
    pub hashes: Vec<String>,
}

pub(super) fn is_nearly_full(bytes: &AtomicUsize) -> bool {
    bytes.load(Ordering::Relaxed) > MOST_BYTES_IN_MEMORY / 2
}

pub(super) fn stamp(file: &File) -> io::Result<(u64, SystemTime)> {
    let about = file.metadata()?;
    Ok((about.len(), about.modified()?))
}

impl Folder {
    pub fn read(&self, name: &str) -> io::Result<Option<File>> {
        self.workspace.read(&self.path.join(name))
    }

    pub fn update(&self, name: &str) -> io::Result<File> {
        self.workspace.update(&self.path.join(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.workspace.exists(&self.path.join(name))
    }

    /// A small file that may be missing, or empty after a power cut.
    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let file = self.read(name).ok()??;
        serde_json::from_reader(BufReader::new(file.take(1 << 16))).ok()
    }

    pub fn is_locked(&self) -> bool {
        let probe = self.read(LOCK).ok().flatten();
        probe.is_some_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

impl Book {
    pub(super) fn on_disk(name: &str, workspace: Arc<Workspace>, path: PathBuf) -> Self {
        Self::new(name, Home::Disk(Folder { workspace, path }))
    }

    pub(super) fn in_memory(name: &str, all_bytes: Arc<AtomicUsize>) -> Self {
        Self::new(name, Home::Memory(all_bytes))
    }

    fn new(name: &str, home: Home) -> Self {
        let cache = Cache {
            state: State::default(),
            stamp: None,
            bytes: Vec::new(),
            last_use: Instant::now(),
        };
        Self {
            name: name.to_owned(),
            home,
            cache: Mutex::new(cache),
            writer: Mutex::default(),
        }
    }

    pub(super) fn folder(&self) -> Option<&Folder> {
        match &self.home {
            Home::Disk(folder) => Some(folder),
            Home::Memory(_) => None,
        }
    }

    pub(super) fn idle_for(&self) -> Duration {
        locked(&self.cache).last_use.elapsed()
    }

    /// Looks at the state as the ledger now has it. The error is a message, here and below.
    pub fn state<T>(&self, look: impl FnOnce(&State) -> T) -> Result<T, String> {
        let mut cache = locked(&self.cache);
        cache.last_use = Instant::now();
        if let Some(folder) = self.folder() {
            let damage = refresh(&mut cache, folder).map_err(|error| self.unreadable(&error))?;
            damage.map_or(Ok(()), |damage| Err(self.damaged(&damage)))?;
        }
        Ok(look(&cache.state))
    }

    pub fn damaged(&self, damage: &Damage) -> String {
        format!(
            "The ledger of notebook `{}` is not intact: {damage}. Nothing in it is used or changed. Restore it from a copy, or go on under another name.",
            self.name
        )
    }

    fn unreadable(&self, error: &io::Error) -> String {
        format!("Notebook `{}` cannot be read: {error}.", self.name)
    }

    /// Whether any process holds the pen.
    pub fn is_busy(&self) -> bool {
        locked(&self.writer).is_some() || self.folder().is_some_and(Folder::is_locked)
    }

    /// Whether the last run has no end, and is still going on.
    pub fn is_running(&self) -> Result<bool, String> {
        let open_at = || self.state(|state| state.open.as_ref().map(|_| state.link.entries));
        loop {
            let Some(entries) = open_at()? else {
                return Ok(false);
            };
            if self.is_busy() {
                return Ok(true);
            }
            // Unless its writer went on between the two looks, that writer is dead.
            if open_at()? == Some(entries) {
                return Ok(false);
            }
        }
    }

    /// Asks whoever holds the pen to stop.
    pub fn request_stop(&self) -> Result<(), String> {
        match (&*locked(&self.writer), self.folder()) {
            (Some(own), _) => own.cancel(),
            (None, Some(folder)) => {
                let made = folder.update(STOP);
                made.map_err(|error| format!("The request could not be written: {error}."))?;
            }
            (None, None) => {}
        }
        Ok(())
    }

    pub fn is_stop_requested(&self) -> bool {
        let own = locked(&self.writer)
            .as_ref()
            .map(Cancellation::is_cancelled);
        own == Some(true) || self.folder().is_some_and(|folder| folder.has(STOP))
    }

    /// What the holder of the pen last said of its memory and its progress.
    pub fn pulse(&self) -> Option<serde_json::Value> {
        let own = locked(&self.writer).as_ref().map(crate::jobs::pulse);
        own.or_else(|| self.folder()?.note(PULSE))
    }

    /// The run that starts at `link`. One whose process died is `Interrupted`.
    pub fn run_at(&self, link: &Link) -> Result<Run, String> {
        let was_running = self.is_running()?;
        let (mut events, mut damage) = (Vec::new(), None);
        self.scan(link, |next| match next {
            Ok(record) => {
                let is_last = matches!(record.entry, Entry::End { .. });
                history::add(&mut events, record);
                !is_last
            }
            Err(found) => {
                damage = Some(found);
                false
            }
        })?;
        match (damage, events.pop()) {
            (Some(damage), _) => Err(self.damaged(&damage)),
            (None, Some(Event::Run(mut run))) => {
                if run.state == RunState::Running && !was_running {
                    run.state = RunState::Interrupted;
                }
                Ok(*run)
            }
            (None, _) => Err(self.unreadable(&io::Error::other("its ledger has changed"))),
        }
    }

    pub fn read_all(&self) -> Result<Reading, String> {
        let mut reading = Reading::default();
        self.scan(&Link::default(), |next| {
            match next {
                Ok(record) => {
                    reading.hashes.push(record.after.hash.clone());
                    history::add(&mut reading.events, record);
                }
                Err(damage) => reading.damage.push(damage),
            }
            reading.damage.len() < MOST_DAMAGE
        })?;
        if !reading.damage.is_empty() && self.folder().is_some() {
            // An edit can keep a file's length and time, so the cache may not have seen it.
            let mut cache = locked(&self.cache);
            (cache.state, cache.stamp) = (State::default(), None);
        }
        Ok(reading)
    }

    fn scan(&self, from: &Link, visit: impl FnMut(Visited) -> bool) -> Result<(), String> {
        let scanned = match self.folder() {
            Some(folder) => scan_file(folder, from, visit),
            None => {
                let cache = locked(&self.cache);
                let bytes = cache.bytes.get(from.offset as usize..).unwrap_or_default();
                scan(Reader::new(bytes, from.clone(), None), visit)
            }
        };
        scanned.map_err(|error| self.unreadable(&error))
    }
}

impl Drop for Book {
    fn drop(&mut self) {
        if let Home::Memory(all_bytes) = &self.home {
            all_bytes.fetch_sub(locked(&self.cache).bytes.len(), Ordering::Relaxed);
        }
    }
}

type Visited = Result<Record, Damage>;

/// Until `visit` gives false.
fn scan(
    mut reader: Reader<impl BufRead>,
    mut visit: impl FnMut(Visited) -> bool,
) -> io::Result<()> {
    while reader.next()?.is_some_and(&mut visit) {}
    Ok(())
}

fn scan_file(folder: &Folder, from: &Link, visit: impl FnMut(Visited) -> bool) -> io::Result<()> {
    // The head first: it is written after the entry that it names.
    let head = folder.note::<Head>(HEAD);
    let Some(mut file) = folder.read(LEDGER)? else {
        return scan(Reader::new(io::empty(), from.clone(), head), visit);
    };
    file.seek(SeekFrom::Start(from.offset))?;
    scan(Reader::new(BufReader::new(file), from.clone(), head), visit)
}

/// Brings the state up to the end of the file, which another process may have added to.
fn refresh(cache: &mut Cache, folder: &Folder) -> io::Result<Option<Damage>> {
    let now = folder.read(LEDGER)?.as_ref().map(stamp).transpose()?;
    if now.is_some() && now == cache.stamp {
        return Ok(None);
    }
    let has_grown = now.is_some_and(|(length, _)| length > cache.state.link.offset);
    let mut damage = None;
    // If new entries do not follow from the known ones, the file is read again from its start.
    for is_from_start in [!has_grown, true] {
        if is_from_start {
            cache.state = State::default();
        }
        let known = cache.state.link.clone();
        damage = None;
        scan_file(folder, &known, |next| {
            damage = next.map(|record| cache.state.add(record)).err();
            damage.is_none()
        })?;
        if damage.is_none() && (is_from_start || cache.state.link != known) {
            break;
        }
    }
    // A last line that is cut short may yet be replaced by another of its length.
    cache.stamp = now.filter(|(length, _)| damage.is_none() && *length == cache.state.link.offset);
    Ok(damage)
}
