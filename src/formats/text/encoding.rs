//! Bytes as text: UTF-8, or what a byte-order mark declares. Nothing is guessed.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::Lines;
use crate::problem::Problem;

/// The text, with U+FFFD for each byte that is not valid, or `None` if it is binary.
pub fn decode_lossy(bytes: impl AsRef<[u8]>) -> Option<String> {
    let text = UTF_8.decode(bytes.as_ref()).0;
    memchr::memchr(0, text.as_bytes()).is_none().then(|| text.into_owned())
}

/// The text of a file in which every letter counts. The problem names the first line that is not valid.
pub fn decode_exact(file: impl std::fmt::Display, bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    decode_as(UTF_8, file, bytes)
}

/// A byte-order mark overrules `unmarked`.
pub(super) fn decode_as<'a>(
    unmarked: &'static Encoding,
    file: impl std::fmt::Display,
    bytes: &'a [u8],
) -> Result<Cow<'a, str>, Problem> {
    let (text, encoding, is_malformed) = unmarked.decode(bytes);
    let flaw = is_malformed
        .then(|| text.find(char::REPLACEMENT_CHARACTER))
        .flatten()
        .or_else(|| memchr::memchr(0, text.as_bytes()));
    let Some(at) = flaw else { return Ok(text) };
    let cause = format!("this line is not valid {} text", encoding.name());
    Err(Problem::error(cause, "save the file as UTF-8").at(file, Lines::of(&text).number_at(at)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_honoured_and_dropped() {
        let marked = "\u{feff}Köln 水位";
        let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.as_bytes().to_vec(), little, big] {
            assert_eq!(decode_exact("a.md", &bytes).unwrap(), "Köln 水位");
            assert_eq!(decode_lossy(bytes).unwrap(), "Köln 水位");
        }
    }

    #[test]
    fn a_byte_that_is_not_valid_is_never_guessed_at() {
        let bytes = [b"Rhine\nK\xf6ln ", "水位".as_bytes()].concat();
        assert_eq!(decode_exact("a.md", &bytes).unwrap_err().line, Some(2));
        assert_eq!(decode_lossy(bytes).unwrap(), "Rhine\nK\u{fffd}ln 水位");
        assert_eq!(decode_lossy(b"\x89PNG\0"), None);
    }
}
