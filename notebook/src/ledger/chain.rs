//! Entries as lines: each holds its own hash and that of the one before.

use std::io::{self, BufRead};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::{Entry, VERSION};

/// A place between two entries.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pub entries: u64,
    /// Of the entry before; empty at the start.
    pub hash: String,
    pub offset: u64,
}

pub struct Record {
    pub entry: Entry,
    /// In RFC 3339.
    pub time: String,
    pub before: Link,
    pub after: Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DamageKind {
    EditedCode,
    EditedOutput,
    /// An entry that holds neither code nor output.
    EditedEntry,
    MissingEntries,
    Unreadable,
    NewerFormat,
}

#[derive(Clone, Debug, Serialize)]
pub struct Damage {
    pub kind: DamageKind,
    /// From 1.
    pub entry: u64,
}

impl std::fmt::Display for Damage {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let entry = self.entry;
        match self.kind {
            DamageKind::EditedCode => write!(out, "the code of entry {entry} was edited"),
            DamageKind::EditedOutput => write!(out, "the output of entry {entry} was edited"),
            DamageKind::EditedEntry => write!(out, "entry {entry} was edited"),
            DamageKind::MissingEntries => {
                write!(out, "entries are missing or out of order at entry {entry}")
            }
            DamageKind::Unreadable => write!(out, "entry {entry} cannot be read"),
            DamageKind::NewerFormat => write!(out, "a newer version of Veracas wrote it"),
        }
    }
}

/// The last entry that is known to have been written, kept beside the ledger.
#[derive(Serialize, Deserialize)]
pub struct Head {
    pub version: u32,
    pub entries: u64,
    pub hash: String,
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Of compact JSON with sorted keys, so that only a change of content counts as an edit.
fn hash_of(fields: &Map<String, Value>) -> String {
    let mut sorted = Value::Object(fields.clone());
    sorted.sort_all_objects();
    sha256(sorted.to_string())
}

/// The line for `entry`, with its newline, and the record that reading it gives.
pub fn line(entry: Entry, before: &Link) -> io::Result<(String, Record)> {
    let time = format!("{:.3}", jiff::Timestamp::now());
    let mut fields = Map::new();
    fields.insert("seq".into(), (before.entries + 1).into());
    fields.insert("time".into(), time.as_str().into());
    if let Value::Object(own) = serde_json::to_value(&entry)? {
        fields.extend(own);
    }
    fields.insert("prev".into(), before.hash.as_str().into());
    let hash = hash_of(&fields);
    fields.insert("hash".into(), hash.as_str().into());
    let line = format!("{}\n", Value::Object(fields));
    let after = Link {
        entries: before.entries + 1,
        hash,
        offset: before.offset + line.len() as u64,
    };
    let record = Record {
        entry,
        time,
        before: before.clone(),
        after,
    };
    Ok((line, record))
}

/// Reads the entries that follow a link, and goes on past any damage.
///
/// A last line that is cut short was never acknowledged, and is passed over.
pub struct Reader<R> {
    bytes: R,
    link: Link,
    /// What it would mean if the entry before had been edited and given a new hash.
    last_kind: DamageKind,
    /// After an unreadable line, the next has nothing to be compared with.
    has_lost_chain: bool,
    head: Option<Head>,
}

impl<R: BufRead> Reader<R> {
    /// `bytes` start at `link`. The ledger must reach `head`, and agree with it.
    pub fn new(bytes: R, link: Link, head: Option<Head>) -> Self {
        Self {
            bytes,
            link,
            last_kind: DamageKind::EditedEntry,
            has_lost_chain: false,
            head,
        }
    }

    pub fn next(&mut self) -> io::Result<Option<Result<Record, Damage>>> {
        let (mut line, mut length) = (Vec::new(), 0);
        while line.trim_ascii().is_empty() {
            line.clear();
            match self.bytes.read_until(b'\n', &mut line)? {
                0 => return Ok(self.at_end()),
                read => length += read as u64,
            }
        }
        let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let fields = serde_json::from_slice::<Map<String, Value>>(json).ok();
        if fields.is_none() && !line.ends_with(b"\n") {
            return Ok(self.at_end());
        }
        let before = self.link.clone();
        self.link.entries += 1;
        self.link.offset += length;
        let had_lost_chain = std::mem::replace(&mut self.has_lost_chain, fields.is_none());
        Ok(Some(match fields {
            Some(fields) => self.checked(fields, before, had_lost_chain),
            None => Err(self.damage(DamageKind::Unreadable)),
        }))
    }

    fn checked(
        &mut self,
        mut fields: Map<String, Value>,
        before: Link,
        had_lost_chain: bool,
    ) -> Result<Record, Damage> {
        let text = |value: Option<&Value>| value.and_then(Value::as_str).unwrap_or("").to_owned();
        self.link.hash = text(fields.shift_remove("hash").as_ref());
        let own_kind = match text(fields.get("kind")).as_str() {
            "run" | "statement" => DamageKind::EditedCode,
            "outcome" => DamageKind::EditedOutput,
            _ => DamageKind::EditedEntry,
        };
        let last_kind = std::mem::replace(&mut self.last_kind, own_kind);
        let number = |name: &str| fields.get(name).and_then(Value::as_u64);
        if number("version").is_some_and(|version| version > VERSION.into()) {
            return Err(self.damage(DamageKind::NewerFormat));
        }
        if hash_of(&fields) != self.link.hash {
            return Err(self.damage(own_kind));
        }
        if number("seq") != Some(self.link.entries) {
            let damage = self.damage(DamageKind::MissingEntries);
            self.link.entries = number("seq").unwrap_or(0).min(u64::MAX / 2);
            return Err(damage);
        }
        if text(fields.get("prev")) != before.hash && !had_lost_chain {
            return Err(Damage {
                kind: last_kind,
                entry: before.entries,
            });
        }
        let head = self.head.take_if(|head| head.entries == self.link.entries);
        if head.is_some_and(|head| head.hash != self.link.hash) {
            return Err(self.damage(DamageKind::EditedEntry));
        }
        Ok(Record {
            time: text(fields.get("time")),
            entry: serde_json::from_value(fields.into())
                .map_err(|_| self.damage(DamageKind::Unreadable))?,
            before,
            after: self.link.clone(),
        })
    }

    fn at_end(&mut self) -> Option<Result<Record, Damage>> {
        self.head
            .take()
            .filter(|head| head.entries > self.link.entries)?;
        Some(Err(Damage {
            kind: DamageKind::MissingEntries,
            entry: self.link.entries + 1,
        }))
    }

    fn damage(&self, kind: DamageKind) -> Damage {
        Damage {
            kind,
            entry: self.link.entries,
        }
    }
}
