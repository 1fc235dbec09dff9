//! Secrets that their own form gives away, wherever they stand.

use std::borrow::Cow;
use std::ops::Range;

use super::values::{is_base64, is_in_key, is_random, span};
use super::{LISTS, within_reach};
use crate::formats::lists::WordSet;

/// No key has fewer characters.
pub const SHORTEST: usize = 16;
const LONGEST_KEY_BLOCK: usize = 16 * 1024;
static PREFIXES: WordSet = LISTS.set("prefix");
static SECRET_PATHS: WordSet = LISTS.set("secret-path");
static PUBLIC_HASHES: WordSet = LISTS.set("public-hash");

/// A private key in PEM form, whose `BEGIN` is at `at`. It may have lost its end to a cut.
pub fn key_block(text: &str, at: usize) -> Option<Range<usize>> {
    text[at..].starts_with("BEGIN ").then_some(())?;
    let (start, (title, _)) = (text[..at].strip_suffix("-----")?.len(), within_reach(text, at).split_once("-----")?);
    title.contains("PRIVATE KEY").then_some(())?;
    let body = at + title.len() + "-----".len();
    let rest = &text[body..text.ceil_char_boundary(body + LONGEST_KEY_BLOCK)];
    // Prose that only names the title must not take all up to some later block's end.
    let has_key =
        within_reach(text, body).as_bytes().split(|byte| !is_base64(*byte)).any(|run| run.len() >= 2 * SHORTEST);
    let whole = if has_key { rest } else { within_reach(text, body) };
    let whole =
        whole.split_once("-----END ").and_then(|(key, end)| Some(rest.len().min(key.len() + 14 + end.find("-----")?)));
    let torn = || {
        let body = span(rest, |byte| is_base64(byte) || byte.is_ascii_whitespace() || byte == b'\\');
        // It takes its last word whole, which may be another secret.
        let is_inside_a_word = rest[..body].ends_with(|c: char| c.is_ascii_alphanumeric());
        let tail = if is_inside_a_word {
            span(&rest[body..], |byte| byte.is_ascii_graphic() && !b"\"`<|".contains(&byte))
        } else {
            0
        };
        rest[..body + tail].trim_end().len()
    };
    Some(start..body + whole.unwrap_or_else(torn))
}

/// The length of a secret that `rest` starts with, and that its own form gives away.
pub fn by_form(before: &str, rest: &str) -> Option<usize> {
    rest.as_bytes().get(..SHORTEST)?.iter().all(u8::is_ascii_graphic).then_some(())?;
    let path = SECRET_PATHS.words().find_map(|path| rest.strip_prefix(path));
    if let Some((path, length)) = path.map(|path| (path, span(path, |byte| is_in_key(byte) || byte == b'/'))) {
        return is_random(&path[..length])
            .then(|| rest.len() - path.len() + path[..length].trim_end_matches('.').len());
    }
    // Markdown may have escaped its underscores, and a dot at the end is the sentence's.
    let mut length = span(rest, is_in_key);
    while rest[length..].starts_with("\\_") {
        length += 1 + span(&rest[length + 1..], is_in_key);
    }
    let written = rest[..length].trim_end_matches('.');
    let key = if written.contains('\\') { Cow::Owned(written.replace('\\', "")) } else { Cow::Borrowed(written) };
    if key.len() >= SHORTEST && is_key(before, &key) {
        return Some(written.len());
    }
    telegram_token(rest).or_else(|| line_of_key_block(before, rest))
}

fn is_key(before: &str, key: &str) -> bool {
    let parts = || key.split('.').map(str::len);
    match key.as_bytes() {
        _ if PREFIXES.words().filter_map(|prefix| key.strip_prefix(prefix)).any(is_random) => true,
        [b'A', b'K' | b'S', b'I', b'A', id @ ..] => {
            id.len() == 16 && id.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        }
        [b'A', b'I', b'z', b'a', id @ ..] => id.len() >= 30,
        // A signed token, and a Discord bot's.
        [b'e', b'y', b'J', ..] => parts().take(2).filter(|length| *length >= 10).count() == 2,
        [b'M' | b'N' | b'O', ..] => matches!(parts().collect::<Vec<_>>()[..], [24..=28, 6, 27..=64]),
        [b'0', b'x', digits @ ..] if digits.len() == 64 && digits.iter().all(u8::is_ascii_hexdigit) => {
            let words = before[before.floor_char_boundary(before.len().saturating_sub(20))..].to_lowercase();
            !PUBLIC_HASHES.words().any(|word| words.contains(word))
        }
        _ => false,
    }
}

fn telegram_token(rest: &str) -> Option<usize> {
    let id = rest.strip_prefix("bot").unwrap_or(rest);
    let digits = Some(span(id, |byte| byte.is_ascii_digit())).filter(|digits| (8..=12).contains(digits))?;
    let key = id[digits..].strip_prefix(':')?;
    let length = span(key, |byte| is_in_key(byte) && byte != b'.');
    (length >= 30 && is_random(&key[..length])).then_some(rest.len() - key.len() + length)
}

/// A block may be quoted a line at a time, without its title. OpenSSL's lines have 64 characters, and OpenSSH's 70.
fn line_of_key_block(before: &str, rest: &str) -> Option<usize> {
    let line = &rest[..span(rest, is_base64)];
    let is_alone = before.chars().next_back().is_none_or(char::is_whitespace);
    let is_mixed =
        || [u8::is_ascii_uppercase, u8::is_ascii_lowercase].iter().all(|is| line.bytes().filter(is).count() > 12);
    (matches!(line.len(), 64 | 70) && is_alone && is_mixed()).then_some(line.len())
}
