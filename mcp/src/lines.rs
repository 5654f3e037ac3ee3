//! Reads JSON Lines without ever holding more than one request's worth.

use std::fmt;
use std::io::{self, BufRead, Read};

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

pub const MAX_LINE_BYTES: usize = 16 << 20;

pub enum Line {
    /// Without its line feed.
    Bytes(Vec<u8>),
    /// Past [`MAX_LINE_BYTES`]. `id` is that of its JSON object, if it has one.
    TooLong { id: Option<Value> },
}

/// The next line, which need not end in a line feed; `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input
        .take(MAX_LINE_BYTES as u64 + 1)
        .read_until(b'\n', &mut bytes)?
        == 0
    {
        return Ok(None);
    }
    bytes.pop_if(|last| *last == b'\n');
    if bytes.len() <= MAX_LINE_BYTES {
        return Ok(Some(Line::Bytes(bytes)));
    }
    let mut rest = RestOfLine {
        input,
        ended: false,
    };
    let id = find_id(io::BufReader::new(bytes.as_slice().chain(&mut rest)));
    io::copy(&mut rest, &mut io::sink())?;
    Ok(Some(Line::TooLong { id }))
}

/// The `id` of a JSON object, if it comes before any fault in the text.
pub fn find_id(text: impl Read) -> Option<Value> {
    let mut id = None;
    // The search stops at the id, which the parser takes for an error.
    let _ = serde_json::Deserializer::from_reader(text).deserialize_map(IdSearch(&mut id));
    id
}

struct IdSearch<'a>(&'a mut Option<Value>);

impl<'de> Visitor<'de> for IdSearch<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut object: M) -> Result<(), M::Error> {
        while let Some(key) = object.next_key::<String>()? {
            if key == "id" {
                *self.0 = Some(object.next_value()?);
                break;
            }
            object.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

/// Reads up to the next line feed, and takes that too.
struct RestOfLine<'a, R> {
    input: &'a mut R,
    ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ended {
            return Ok(0);
        }
        let ready = self.input.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let line_feed = ready.iter().position(|&byte| byte == b'\n');
        let count = line_feed.map_or(ready.len(), |place| place + 1);
        buffer[..count].copy_from_slice(&ready[..count]);
        self.ended = line_feed.is_some();
        self.input.consume(count);
        Ok(count)
    }
}
