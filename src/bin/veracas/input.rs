//! Reads files as editors save them: UTF-8 or UTF-16, with or without a BOM, and any line ending.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use veracas_mcp::lines::MAX_LINE_BYTES;

use crate::outcome::Failure;

/// The name that stands for the standard input.
pub const STDIN: &str = "-";

pub fn unreadable(path: &str, error: &io::Error) -> Failure {
    let name = if path == STDIN {
        "the standard input".to_owned()
    } else {
        format!("`{path}`")
    };
    Failure::Input(format!("cannot read {name}: {error}"))
}

/// The raw bytes, and how many there are if that is known.
pub fn open(path: &str) -> io::Result<(Box<dyn Read + Send>, Option<u64>)> {
    if path == STDIN {
        if io::stdin().is_terminal() {
            eprintln!("Reading the standard input. Ctrl-D ends it.");
        }
        return Ok((Box::new(io::stdin()), None));
    }
    let file = File::open(path)?;
    let size = file
        .metadata()
        .ok()
        .filter(|about| about.is_file())
        .map(|about| about.len());
    Ok((Box::new(file), size))
}

/// Turns UTF-16 into UTF-8 and drops a BOM. Other bytes pass as they are, for [`text`].
pub fn transcode(bytes: impl Read) -> io::Result<impl BufRead> {
    let mut bytes = BufReader::new(bytes);
    // Without a BOM, UTF-16 shows in the zero byte of a first character that is ASCII.
    let encoding = match bytes.fill_buf()? {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    };
    Ok(BufReader::new(
        DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes),
    ))
}

/// UTF-8 if it is valid as that; else Windows-1252, in which older editors save `×`, `²` and `°`.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(
        |_| WINDOWS_1252.decode_without_bom_handling(bytes).0,
        Cow::Borrowed,
    )
}

/// A whole file, with `\n` for its line endings.
pub fn read(path: &str) -> Result<String, Failure> {
    open(path)
        .and_then(|(mut raw, _)| decode(&mut raw))
        .map_err(|error| unreadable(path, &error))
}

/// The same, of a file that is open.
pub fn decode(raw: &mut dyn Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    transcode(raw)?
        .take(MAX_LINE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    let problem = match () {
        () if bytes.len() > MAX_LINE_BYTES => "it is past the limit of 16 MB",
        () if bytes.contains(&0) || bytes.starts_with(b"%PDF") => {
            "it is not text. Save it as plain text, Markdown or LaTeX"
        }
        () => return Ok(text(&bytes).replace("\r\n", "\n").replace('\r', "\n")),
    };
    Err(io::Error::other(problem))
}
