//! Secrets that the word before them gives away.

use std::ops::Range;
use std::sync::LazyLock;

use super::LISTS;
use super::names::{self, QUALIFIERS};
use super::values::{bare, ends_in, is_address, is_generated, is_in_value, is_opaque, is_placeholder, is_random};
use super::values::{looks_issued, span};
use crate::formats::lists::WordSet;

static STATES: WordSet = LISTS.set("state");
static PASSWORDS: WordSet = LISTS.set("password");
static KEYS: WordSet = LISTS.set("key");

/// Whether `word` ends as one does that can give a secret away although only a space follows it.
pub fn may_be_cue(word: &[u8]) -> bool {
    fn ending(word: &[u8]) -> Option<u32> {
        word.last_chunk().map(|&[a, b, c]| u32::from_le_bytes([a, b, c, 0]) | 0x20_2020)
    }
    static ENDINGS: LazyLock<Vec<u32>> = LazyLock::new(|| {
        let cues = ["authorization", "bearer", "curl", "mysql", "begin"].into_iter();
        cues.chain(PASSWORDS.words()).chain(KEYS.words()).filter_map(|cue| ending(cue.as_bytes())).collect()
    });
    ending(word).is_some_and(|ending| ENDINGS.contains(&ending))
}

/// A secret that `word` gives away. The text up to its end is `head`, and `rest` follows.
pub fn by_context(head: &str, word: &str, rest: &str) -> Option<Range<usize>> {
    let is = |name: &str| word.eq_ignore_ascii_case(name);
    let line = || rest.split(['\n', '|', ';']).next().unwrap_or(rest);
    let up_to_end = |value: &str| 0..span(value, is_in_value);
    let (value, found) = if let Some(address) = rest.strip_prefix("://") {
        let (login, _) =
            address[..span(address, |byte| byte.is_ascii_graphic() && !b"/\"<>".contains(&byte))].rsplit_once('@')?;
        // A token may stand in the user's place.
        let user = login.split(':').next().unwrap_or(login);
        (address, if is_generated(user) { 0 } else { login.find(':')? + 1 }..login.len())
    } else if is("authorization") {
        names::authorization(rest)?
    } else if is("bearer") {
        let value = rest.strip_prefix(' ')?;
        (value, Some(up_to_end(value)).filter(|found| is_opaque(&value[found.clone()]))?)
    } else if is("cookie") {
        let value = rest.strip_prefix(": ").filter(|value| value[up_to_end(value)].contains('='))?;
        (value, 0..value.find(['\n', '"', '\'', '\\', '`', '<']).unwrap_or(value.len()))
    } else if is("curl") {
        let flag = [" -u", " --user"].iter().find_map(|flag| Some(line().find(flag)? + flag.len()))?;
        let login = rest[flag..].trim_start_matches([' ', '\\', '"', '\'']);
        (login, login[up_to_end(login)].find(':')? + 1..up_to_end(login).end)
    } else if is("mysql") {
        let value = &rest[line().find(" -p")? + 3..];
        (value, up_to_end(value))
    } else {
        [may_be_cue(word.as_bytes()).then(|| named_value(head, word, rest)).flatten(), names::value(head, rest)]
            .into_iter()
            .flatten()
            .max_by_key(|(_, it)| it.len())?
    };
    let start = head.len() + rest.len() - value.len();
    (!is_placeholder(&value[found.clone()])).then(|| start + found.start..start + found.end)
}

/// The text after a name such as `API_KEY`, and where the secret is in it. The surer the name, the less the value needs to look like one.
fn named_value<'a>(head: &str, word: &str, rest: &'a str) -> Option<(&'a str, Range<usize>)> {
    let is_password = PASSWORDS.words().any(|name| ends_in(head, name));
    let noun = if is_password { word } else { KEYS.words().find(|name| ends_in(word, name))? };
    let stem = &head[..head.len() - noun.len()];
    let is_variable = stem.ends_with('_') && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_qualified = QUALIFIERS.words().any(|name| ends_in(stem.trim_end_matches([' ', '_', '-', '\\']), name));
    let is_sure = is_password || is_variable || is_qualified || stem.ends_with("--");
    // As in `monkey`.
    (is_sure
        || !stem.ends_with(|c: char| c.is_ascii_lowercase())
        || !word.bytes().all(|byte| byte.is_ascii_lowercase()))
    .then_some(())?;

    let after_name = rest.trim_start_matches(['\\', '"', '\'', '`', '*', ' ', '\t']);
    let assigned = after_name.strip_prefix("=>").or_else(|| after_name.strip_prefix([':', '=']));
    let value = assigned.map(|value| value.trim_start_matches(['*', '`', ' ', '\t']));
    let Some(value) = value.or_else(|| rest.strip_prefix(' ').filter(|_| stem.ends_with("--"))) else {
        // In a sentence: `Incorrect API key provided: …`.
        rest.starts_with(' ').then_some(())?;
        let mut starts =
            rest.match_indices(' ').take(3).map(|(at, _)| at + 1).take_while(|at| !rest[..*at].contains('\n'));
        return starts.find_map(|at| {
            let value = rest[at..].trim_start_matches(['"', '\'', '`', '(']);
            let key = bare(value);
            (!key.contains('/') && looks_issued(key)).then_some((value, 0..key.len()))
        });
    };
    let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| value.starts_with(quote));
    let inside = &value[quote.map_or(0, str::len)..];
    let closed = quote.and_then(|quote| inside.split('\n').next()?.split_once(quote)).map(|(words, _)| words);
    let is_phrase = ends_in(head, "mnemonic") && closed.is_none();
    let phrase = || inside[..span(inside, |byte| byte.is_ascii_lowercase() || byte == b' ')].trim_end();
    let words = closed.unwrap_or_else(|| if is_phrase { phrase() } else { bare(inside) });
    let is_stated =
        STATES.words().any(|state| words.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(state)));
    let is_secret = match () {
        () if is_stated || is_placeholder(words) || is_address(words) => false,
        () if is_password => words.len() >= 4,
        () if is_sure && (rest.starts_with('=') || closed.is_some() && !words.contains(' ')) => words.len() >= 6,
        () if is_sure => is_opaque(words),
        () => looks_issued(words) || rest.starts_with('=') && is_opaque(words) && is_random(words),
    };
    let start = value.len() - inside.len();
    is_secret.then_some((value, start..start + words.len()))
}
