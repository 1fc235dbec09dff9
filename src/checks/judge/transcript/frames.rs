//! Cutting a stream into JSON records, in bounded memory: one a line, indented objects, or the items of an array.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

const BUFFER: usize = 256 << 10;

pub struct Frame<'a> {
    pub line: usize,
    /// `None` if the record is over the limit.
    pub bytes: Option<&'a [u8]>,
    /// Whether the stream ended before the record's line or bracket did.
    pub unfinished: bool,
}

/// Gives `each` every record, and every stretch of other text. PowerShell saves output as UTF-16, which is read too.
pub fn split(source: impl Read, limit: usize, mut each: impl FnMut(Frame<'_>)) -> io::Result<()> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let reader = BufReader::with_capacity(BUFFER, decoded);
    let mut splitter = Splitter { reader, record: Vec::new(), limit, line: 1, in_array: false };
    while let Some(first) = splitter.skip_space()? {
        let line = splitter.line;
        if let Some(finished) = splitter.read_record(first)? {
            let bytes = Some(splitter.record.as_slice()).filter(|bytes| bytes.len() <= limit);
            each(Frame { line, bytes, unfinished: !finished });
        }
    }
    Ok(())
}

struct Splitter<R> {
    reader: R,
    /// It stops growing one byte past the limit.
    record: Vec<u8>,
    limit: usize,
    line: usize,
    in_array: bool,
}

impl<R: BufRead> Splitter<R> {
    /// Whether the record that starts with `first` came to its end, or `None` if `first` is an array's punctuation.
    fn read_record(&mut self, first: u8) -> io::Result<Option<bool>> {
        self.reader.consume(1);
        self.record.clear();
        self.record.push(first);
        let next = self.reader.fill_buf()?.first().copied();
        match first {
            b'[' if next.is_some_and(|next| next.is_ascii_whitespace() || b"{]".contains(&next)) => {
                self.in_array = true
            }
            b']' if self.in_array => self.in_array = false,
            b',' if self.in_array => {}
            b'{' if self.in_array || next.is_some_and(|next| next.is_ascii_whitespace()) => {
                let mut brackets = Brackets { depth: 1, ..Brackets::default() };
                let finished = self.take_until(|bytes| brackets.end_in(bytes))?;
                self.line += brackets.lines;
                return Ok(Some(finished));
            }
            _ => return self.take_until(|bytes| memchr::memchr(b'\n', bytes)).map(Some),
        }
        Ok(None)
    }

    fn skip_space(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.reader.fill_buf()?.first().copied() {
                Some(byte) if byte.is_ascii_whitespace() => self.line += usize::from(byte == b'\n'),
                other => return Ok(other),
            }
            self.reader.consume(1);
        }
    }

    /// Adds to the record up to where `end_in` says that it ends. False if the stream ends first.
    fn take_until(&mut self, mut end_in: impl FnMut(&[u8]) -> Option<usize>) -> io::Result<bool> {
        loop {
            let bytes = self.reader.fill_buf()?;
            if bytes.is_empty() {
                return Ok(false);
            }
            let end = end_in(bytes);
            let taken = end.unwrap_or(bytes.len());
            let room = self.limit.saturating_add(1).saturating_sub(self.record.len());
            self.record.extend_from_slice(&bytes[..taken.min(room)]);
            self.reader.consume(taken);
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

/// Follows an object across buffers to its closing brace.
#[derive(Default)]
struct Brackets {
    depth: usize,
    in_string: bool,
    escaped: bool,
    at_margin: bool,
    lines: usize,
}

impl Brackets {
    /// A torn object ends where a line breaks inside a string or another object starts at the margin.
    fn end_in(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < bytes.len() {
            if self.in_string && !self.escaped {
                at += memchr::memchr3(b'"', b'\\', b'\n', &bytes[at..])?;
            }
            let (escaped, at_margin) = (std::mem::take(&mut self.escaped), std::mem::take(&mut self.at_margin));
            match bytes[at] {
                b'\n' if self.in_string => return Some(at),
                b'{' if at_margin => return Some(at),
                _ if escaped => {}
                b'\\' => self.escaped = self.in_string,
                b'"' => self.in_string = !self.in_string,
                b'\n' => (self.lines, self.at_margin) = (self.lines + 1, true),
                b'{' => self.depth += 1,
                b'}' if self.depth == 1 => return Some(at + 1),
                b'}' => self.depth -= 1,
                _ => {}
            }
            at += 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte at a time, so that every position is a buffer's edge.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn frames(source: impl Read) -> Vec<String> {
        let mut found = Vec::new();
        split(source, 24, |frame| {
            let text = frame.bytes.map_or("too long".into(), String::from_utf8_lossy);
            found.push(format!("{}:{text}{}", frame.line, if frame.unfinished { "…" } else { "" }));
        })
        .unwrap();
        found
    }

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        assert_eq!(frames(text.as_bytes()), expected);
        assert_eq!(frames(Trickle(text.as_bytes())), expected);
    }

    #[test]
    fn finds_records_in_every_layout() {
        check("\u{feff}{\"a\":1}\n\n[warn] slow\n{\"b\":", &["1:{\"a\":1}", "3:[warn] slow", "4:{\"b\":…"]);
        check(r#"[{"a":"}\"\\"},{"b":{}}]"#, &[r#"1:{"a":"}\"\\"}"#, r#"1:{"b":{}}"#]);
        check("[\n {\n \"a\": 1\n },\n {}\n]\n{\n}", &["2:{\n \"a\": 1\n }", "5:{}", "7:{\n}"]);
    }

    #[test]
    fn a_long_or_torn_record_costs_only_itself() {
        check(&format!("[{{\"a\":\"{}\"}},{{}}]", "x".repeat(30)), &["1:too long", "1:{}"]);
        check("{ \"a\": \"torn\n{ \"b\":\n{\"c\":1}\n", &["1:{ \"a\": \"torn", "2:{ \"b\":\n", "3:{\"c\":1}"]);
    }
}
