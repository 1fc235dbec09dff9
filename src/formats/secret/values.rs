//! What a value looks like: random, public, or a gap to fill in.

use crate::formats::lists::WordSet;

/// How many bytes at the start are ASCII and wanted.
pub fn span(text: &str, wanted: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !(byte.is_ascii() && wanted(byte))).unwrap_or(text.len())
}

pub fn is_in_key(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn is_in_value(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`,;&<>|\\".contains(&byte)
}

pub fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

pub fn ends_in(text: &str, ending: &str) -> bool {
    text.len().checked_sub(ending.len()).is_some_and(|at| text.as_bytes()[at..].eq_ignore_ascii_case(ending.as_bytes()))
}

pub fn is_among(words: &WordSet, word: &str) -> bool {
    words.words().any(|it| it.eq_ignore_ascii_case(word))
}

fn is_turn(pair: &&[u8]) -> bool {
    pair[0].is_ascii_digit() != pair[1].is_ascii_digit() || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
}

/// Whether a part of it is longer than a word, or turns between digits and cases more often than a name does.
pub fn is_random(text: &str) -> bool {
    let is_random = |part: &str| part.len() >= 16 || part.as_bytes().windows(2).filter(is_turn).count() >= 4;
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
}

/// Stricter: no title, date, number or name in camel case passes.
pub fn is_generated(text: &str) -> bool {
    let parts = || text.split(|c: char| !c.is_ascii_alphanumeric());
    let turns = || parts().map(|part| part.as_bytes().windows(2).filter(is_turn).count()).sum::<usize>();
    let spacing = if text.bytes().any(|byte| byte.is_ascii_digit()) { 5 } else { 4 };
    let is_long_hex = text.len() >= 24 && is_hex(text) && !text.bytes().all(|byte| byte.is_ascii_digit());
    is_long_hex || is_uuid(text) || parts().any(|part| part.len() >= 12) && turns() * spacing >= text.len()
}

pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.split('-').all(is_hex)
}

/// An address or a transaction, on Ethereum or Solana.
pub fn is_on_chain(text: &str) -> bool {
    text.strip_prefix("0x").is_some_and(is_hex) || matches!(text.len(), 43 | 44 | 87 | 88) && is_base58(text)
}

pub fn is_base58(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() && !b"0OIl".contains(&byte))
}

/// A value that no quotes enclose, without the punctuation of its sentence.
pub fn bare(text: &str) -> &str {
    text[..span(text, is_in_value)].trim_end_matches(['.', ')', ':', '*', '}'])
}

/// A variable, a gap to fill in, or what is hidden already.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| name.starts_with(['{', '(']) || !is_generated(name));
    value.is_empty()
        || is_variable
        || value.starts_with(['{', '[', '(', '<', '*', '%', '?', '\\'])
        || value.contains("secrets.")
}

/// No word and no number.
pub fn is_opaque(value: &str) -> bool {
    let has = |is: fn(&u8) -> bool| value.as_bytes().iter().any(is);
    value.len() >= 8 && (has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) || is_random(value))
}

pub fn looks_issued(value: &str) -> bool {
    let is_one_word = !value.contains([' ', ':']) && value.bytes().any(|byte| byte.is_ascii_digit());
    let is_on_solana = matches!(value.len(), 43 | 44) && is_base58(value);
    value.len() >= 20 && is_one_word && is_random(value) && !is_address(value) && !is_on_solana
}

/// A coin's, which is public.
pub fn is_address(value: &str) -> bool {
    value.len() == 42 && value.starts_with("0x")
}
