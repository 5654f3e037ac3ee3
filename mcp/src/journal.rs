//! The journal: a line of JSON for each tool call and its outcome. `docs/server.md` has the format.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde_json::Value;
use veracas_verify::registry::Arguments;

const VERSION: u32 = 1;

pub struct Journal(Mutex<Sink<File>>);

/// `tool` and `args` are spelled as in `veracas batch`, so that it can replay a journal.
#[derive(Serialize)]
pub(crate) struct Entry<'a> {
    pub time: String,
    pub tool: &'a str,
    pub args: &'a Arguments,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<usize>,
    pub duration_ms: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cancelled: bool,
    pub report: &'a Value,
}

#[derive(Serialize)]
struct Versioned<'a> {
    version: u32,
    #[serde(flatten)]
    entry: &'a Entry<'a>,
}

impl Journal {
    /// Opens the file to append to it. A new one is private, since calls hold the ids of notebooks.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let output = options.append(true).create(true).open(path)?;
        let torn = output.metadata()?.len() > 0 && last_byte(path)? != b'\n';
        Ok(Self(Mutex::new(Sink { output, torn })))
    }

    pub(crate) fn append(&self, entry: &Entry) -> io::Result<()> {
        let line = serde_json::to_vec(&Versioned {
            version: VERSION,
            entry,
        })?;
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write_line(line)
    }
}

fn last_byte(path: &Path) -> io::Result<u8> {
    let (mut file, mut byte) = (File::open(path)?, [0]);
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte)?;
    Ok(byte[0])
}

struct Sink<W> {
    output: W,
    /// The last line was cut short, by a crash or a full disk, and must not spoil the next.
    torn: bool,
}

impl<W: Write> Sink<W> {
    /// One write a line, so that servers that share a file do not mix their lines.
    fn write_line(&mut self, mut line: Vec<u8>) -> io::Result<()> {
        if self.torn {
            line.insert(0, b'\n');
        }
        line.push(b'\n');
        let written = self.output.write(&line)?;
        self.torn = true;
        self.output.write_all(&line[written..])?;
        self.torn = false;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Disk {
        bytes: Vec<u8>,
        size: usize,
    }

    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            match bytes.len().min(self.size - self.bytes.len()) {
                0 => Err(io::ErrorKind::StorageFull.into()),
                count => self.bytes.write(&bytes[..count]),
            }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_line_cut_by_a_full_disk_does_not_spoil_the_next() {
        let mut sink = Sink {
            output: Disk {
                bytes: Vec::new(),
                size: 6,
            },
            torn: false,
        };
        sink.write_line("one".into()).unwrap();
        assert!(sink.write_line("two".into()).is_err());
        assert!(sink.write_line("three".into()).is_err());
        sink.output.size = 100;
        sink.write_line("four".into()).unwrap();
        sink.write_line("five".into()).unwrap();
        assert_eq!(sink.output.bytes, b"one\ntw\nfour\nfive\n");
    }
}
