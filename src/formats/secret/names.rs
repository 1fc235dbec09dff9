//! Secrets that some part of their name gives away, as in `GEMINI_API_KEY_2=…`, or that follow `Authorization:`.

use std::ops::Range;

use super::LISTS;
use super::values::{bare, ends_in, is_among, is_generated, is_on_chain, is_opaque, is_placeholder};
use crate::formats::lists::WordSet;

const LONGEST_NAME: usize = 80;
static SURE: WordSet = LISTS.set("sure");
static TELLING: WordSet = LISTS.set("telling");
static NOUNS: WordSet = LISTS.set("noun");
static ABOUT: WordSet = LISTS.set("about");
static UNGUARDED: WordSet = LISTS.set("unguarded");
pub static QUALIFIERS: WordSet = LISTS.set("qualifier");

/// `openAiKey2` has `open`, `Ai` and `Key`.
pub fn parts(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = name.split(|c: char| !c.is_ascii_alphabetic());
    let humps =
        words.flat_map(|word| word.as_bytes().chunk_by(|a, b| a.is_ascii_uppercase() || b.is_ascii_lowercase()));
    humps.filter_map(|part| str::from_utf8(part).ok())
}

/// How sure a name makes it that its value is a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    Likely,
    Sure,
}

pub fn hint(name: &str) -> Option<Hint> {
    let (mut hint, mut previous) = (None, "");
    for part in parts(name) {
        let noun = NOUNS.words().find(|noun| ends_in(part, noun));
        let stem =
            noun.map(|noun| &part[..part.len() - noun.len()]).map(|it| if it.is_empty() { previous } else { it });
        if is_among(&SURE, part) || stem.is_some_and(|stem| QUALIFIERS.words().any(|it| ends_in(stem, it))) {
            hint = Some(Hint::Sure);
        } else if is_among(&TELLING, part) || noun.is_some() && !part.bytes().any(|byte| byte.is_ascii_lowercase()) {
            hint = hint.max(Some(Hint::Likely));
        }
        previous = part;
    }
    let is_public = is_among(&ABOUT, previous) || parts(name).any(|part| is_among(&UNGUARDED, part));
    hint.filter(|hint| {
        !is_public && (*hint == Hint::Sure || !["id", "ids"].iter().any(|id| previous.eq_ignore_ascii_case(id)))
    })
}

/// What follows the sign of an assignment, without its opening quote.
fn assigned(rest: &str) -> Option<&str> {
    const DRESS: [char; 7] = ['\\', '"', '\'', '`', '*', ' ', '\t'];
    let sign = rest.trim_start_matches(DRESS).trim_start_matches(']').trim_start_matches(' ');
    Some(sign.strip_prefix("=>").or_else(|| sign.strip_prefix([':', '=']))?.trim_start_matches(DRESS))
}

/// The text after the name that `head` ends in, and where the secret is in it.
pub fn value<'a>(head: &str, rest: &'a str) -> Option<(&'a str, Range<usize>)> {
    let value = assigned(rest)?;
    let first = bare(value);
    (is_opaque(first) && !is_placeholder(first) && !first.starts_with(['/', '.', '~'])).then_some(())?;
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-\\".contains(byte);
    let hint = hint(&head[head.len() - head.bytes().rev().take(LONGEST_NAME).take_while(is_in_name).count()..])?;
    let is_secret = |text: &str| match hint {
        _ if text.contains("://") => false,
        Hint::Sure if rest.starts_with('=') => is_opaque(text),
        Hint::Sure => is_generated(text),
        Hint::Likely => is_generated(text) && !is_on_chain(text),
    };
    // A name such as `API_KEYS` may hold several.
    let mut end = is_secret(first).then_some(first.len())?;
    while let Some(next) = value[end..].strip_prefix(',').map(bare).filter(|next| is_generated(next)) {
        end += 1 + next.len();
    }
    Some((value, 0..end))
}

/// The same after `Authorization`, whose value may start with any scheme, or none.
pub fn authorization(rest: &str) -> Option<(&str, Range<usize>)> {
    let value = assigned(rest).or_else(|| rest.strip_prefix(' '))?;
    let after_scheme = value[bare(value).len()..].strip_prefix(' ').map(|it| it.trim_start_matches(['\\', '"', '\'']));
    // Base64 of a short login may have no digit.
    let is_secret =
        |text: &str| is_opaque(text) || text.len() >= 8 && parts(text).count() >= 3 && !text.contains(['-', '_', '/']);
    let is_header = assigned(rest).is_some();
    let is_secret = |text: &&str| if is_header { is_secret(bare(text)) } else { is_generated(bare(text)) };
    let value = Some(value).filter(is_secret).or(after_scheme.filter(is_secret))?;
    Some((value, 0..bare(value).len()))
}
