//! Taking secrets out of text before it is shown, sent or saved.
//!
//! Every quotation passes through here, so it is one pass over the words, with no pattern to compile.

mod context;
mod forms;
mod links;
mod names;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use self::context::by_context;
use self::forms::{by_form, key_block};
use self::values::{is_generated, is_in_value, is_on_chain, is_random, span};
use crate::formats::ascii::AsciiRun;
use crate::formats::lists::{Lists, WordSet};

pub const MARK: &str = "[redacted]";

/// How far a rule looks from the word that it starts at, which keeps a pass linear.
const REACH: usize = 512;

const LISTS: Lists = Lists::new(include_str!("words.txt"));
static VARIABLES: WordSet = LISTS.set("variable");
static OWN: OnceLock<Vec<String>> = OnceLock::new();

/// From now on, the values of the secret ones among this process's variables go too, whatever their form.
pub fn learn(variables: impl Iterator<Item = (String, String)>) {
    let is_secret = |(name, value): &(String, String)| {
        let is_named = name.rsplit('_').next().is_some_and(|last| VARIABLES.contains(last)) || name.contains("WEBHOOK");
        // A word such as `postgres` or a file's path would vanish from every sentence that has it.
        let is_plain = value.starts_with('/') || value.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_hinted = || names::hint(name).is_some() && !is_plain && is_generated(value) && !is_on_chain(value);
        is_named && value.len() >= 8 && (!is_plain || is_random(value)) || is_hinted()
    };
    OWN.get_or_init(|| variables.filter(is_secret).map(|(_, value)| value).collect());
}

pub fn redact(text: &str) -> Cow<'_, str> {
    Secrets::of(text).cleared(0..text.len())
}

/// The secrets in and near a part of a text, for cuts that may go through a key or lose its name.
pub struct Secrets<'a> {
    text: &'a str,
    found: Vec<Range<usize>>,
}

impl<'a> Secrets<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, found: secrets(text) }
    }

    pub fn around(text: &'a str, part: Range<usize>) -> Self {
        let from = text.floor_char_boundary(part.start.saturating_sub(REACH));
        let found = secrets(&text[from..text.ceil_char_boundary(part.end + REACH)]);
        Self { text, found: found.into_iter().map(|secret| from + secret.start..from + secret.end).collect() }
    }

    /// `text[part]` without them. It lies within the part that was searched.
    pub fn cleared(&self, part: Range<usize>) -> Cow<'a, str> {
        let (text, mut cleared, mut at) = (self.text, String::new(), part.start);
        for secret in &self.found {
            let (start, end) = (secret.start, secret.end.min(part.end));
            if end <= at || start >= part.end {
                continue;
            }
            if start >= at || cleared.is_empty() {
                cleared += &text[at..start.max(at)];
                cleared += MARK;
            }
            at = end;
        }
        if cleared.is_empty() { text[part].into() } else { (cleared + &text[at..part.end]).into() }
    }
}

/// JSON text with each of its strings cleared.
pub fn redact_json(json: &str) -> Cow<'_, str> {
    let (bytes, mut cleared, mut copied, mut at) = (json.as_bytes(), String::new(), 0, 0);
    // Most strings are keys, and values that recur.
    let mut clear = rustc_hash::FxHashSet::default();
    while let Some(start) = memchr::memchr(b'"', &bytes[at..]).map(|offset| at + offset) {
        at = start + 1;
        while let Some(offset) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
            at += offset + 1;
            if bytes[at - 1] == b'"' {
                break;
            }
            at += 1;
        }
        let Some(literal) = json.get(start..at) else { break };
        if clear.contains(literal) {
            continue;
        }
        let decoded = literal.contains('\\').then(|| serde_json::from_str::<String>(literal).ok()).flatten();
        if let Cow::Owned(text) = redact(decoded.as_deref().unwrap_or_else(|| literal.trim_matches('"'))) {
            cleared += &json[copied..start];
            cleared += &serde_json::Value::from(text).to_string();
            copied = at;
        } else {
            clear.insert(literal);
        }
    }
    if cleared.is_empty() { json.into() } else { (cleared + &json[copied..]).into() }
}

/// In the order of their starts. They may overlap.
fn secrets(text: &str) -> Vec<Range<usize>> {
    let own = OWN.get().into_iter().flatten().filter(|value| text.contains(value.as_str()));
    let own = own.flat_map(|value| text.match_indices(value.as_str()).map(|(at, value)| at..at + value.len()));
    let (bytes, mut found, mut at) = (text.as_bytes(), own.collect::<Vec<_>>(), 0);
    let mut address_end = 0;
    while at < bytes.len() {
        if !bytes[at].is_ascii_alphanumeric() {
            at += escape_length(&bytes[at..]);
            continue;
        }
        let word = at..AsciiRun::at(bytes, at).end;
        if is_prose(&bytes[word.clone()], &bytes[word.end..]) {
            at = word.end + 1;
            continue;
        }
        if at >= address_end {
            address_end = links::search(text, &word, &mut found).unwrap_or(address_end);
        }
        let (before, rest) = (&text[..at], within_reach(text, at));
        let secret = (key_block(text, at))
            .or_else(|| by_form(before, rest).map(|length| at..at + length))
            .or_else(|| by_context(&text[..word.end], &text[word.clone()], within_reach(text, word.end)));
        at = word.end;
        if let Some(mut secret) = secret {
            if secret.end >= word.start + REACH {
                secret.end += span(&text[secret.end..], is_in_value);
            }
            at = at.max(secret.end);
            found.push(secret);
        }
    }
    found.sort_by_key(|secret| secret.start);
    found
}

/// Whether no rule can start at `word`, as with most: it is short, it is no cue, and another word simply follows.
fn is_prose(word: &[u8], rest: &[u8]) -> bool {
    let is_followed = matches!(rest, [b' ', next, ..] | [b',' | b'.', b' ', next, ..] if next.is_ascii_alphanumeric());
    is_followed && word.len() < forms::SHORTEST - 1 && !context::may_be_cue(word)
}

/// `\n` in printed JSON, `%20` in an address and a terminal's colour end in a letter or digit, and still end a word.
fn escape_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\\', b'n' | b'r' | b't', ..] => 2,
        [b'%', b'2' | b'3', low, ..] if low.is_ascii_hexdigit() => 3,
        [0x1b, b'[', rest @ ..] => rest.iter().take(16).position(|byte| *byte == b'm').map_or(1, |at| at + 3),
        _ => 1,
    }
}

fn within_reach(text: &str, from: usize) -> &str {
    &text[from..text.ceil_char_boundary(from + REACH)]
}
