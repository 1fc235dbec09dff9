//! Secrets in the path or query of an address.
//!
//! A page's address may hold any random id. So a path is suspect only where programs call it, as a hook or an API.

use std::ops::Range;

use super::LISTS;
use super::names::parts;
use super::values::{ends_in, is_among, is_generated, is_hex, is_in_key, is_on_chain, is_uuid, span};
use crate::formats::lists::WordSet;

const LONGEST_HOST: usize = 253;
static HOOKS: WordSet = LISTS.set("hook");
static SERVICES: WordSet = LISTS.set("service");
static PUBLIC: WordSet = LISTS.set("public");
static PAGE_HOSTS: WordSet = LISTS.set("page-host");
static FILES: WordSet = LISTS.set("file");

/// If `word` ends the host of an address, the secrets after it go to `found`. Returns where the address ends.
pub fn search(text: &str, word: &Range<usize>, found: &mut Vec<Range<usize>>) -> Option<usize> {
    let (host, start) = host(text, word)?;
    let end = start + span(&text[start..], |byte| byte.is_ascii_graphic() && !b"\"'`<>|\\()[]".contains(&byte));
    let address = text[start..end].split('#').next().unwrap_or_default();
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let mut note = |secret: &str| {
        let at = secret.as_ptr().addr() - text.as_ptr().addr();
        found.push(at..at + secret.len());
    };

    let mut is_hook = parts(host).any(|part| is_among(&HOOKS, part));
    let mut is_service = parts(host).any(|part| is_among(&SERVICES, part) || ends_in(part, "api"));
    // A host of one's own, with nothing but a key after it.
    let is_own = host.split('.').count() > 2 && !parts(host).any(|part| is_among(&PAGE_HOSTS, part));
    let mut previous = "";
    for segment in path.split('/').filter(|segment| !segment.is_empty()) {
        let is_version = previous.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
        // An API puts a thing's id after the plural of its kind.
        let is_id =
            is_among(&PUBLIC, previous) || !is_hook && previous.ends_with('s') && !is_among(&SERVICES, previous);
        let is_file = segment.rsplit_once('.').is_some_and(|(_, ending)| is_among(&FILES, ending));
        if !is_id && !is_file && (is_hook || is_service || is_version || is_own && previous.is_empty()) {
            let may_be_commit = !(previous.is_empty() || is_version || is_among(&HOOKS, previous));
            let pieces = segment.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-'));
            pieces.filter(|piece| is_secret(piece) && !(may_be_commit && is_hash(piece))).for_each(&mut note);
        }
        // A title is no sign, whatever its words.
        is_hook |=
            !segment.contains(['-', '_']) && parts(segment).next_back().is_some_and(|last| is_among(&HOOKS, last));
        is_service |= is_among(&SERVICES, segment);
        previous = segment;
    }
    for (name, value) in query.split(['&', ';']).filter_map(|pair| pair.split_once('=')) {
        let value = value[..span(value, |byte| is_in_key(byte) || b"%+=/".contains(&byte))].trim_end_matches('.');
        let is_link = value.starts_with("http") || value.starts_with('/') || value.starts_with("%2F");
        let is_public = is_link || parts(name).any(|part| is_among(&PUBLIC, part)) || is_hash(value);
        if !is_public && is_secret(value) && (is_hook || is_service || !is_uuid(value)) {
            note(value);
        }
    }
    Some(end)
}

/// The host, and where the path starts. An HTTP library's error may give the path alone, after `url: `.
fn host<'a>(text: &'a str, word: &Range<usize>) -> Option<(&'a str, usize)> {
    let (head, rest) = text.split_at(word.end);
    if rest.starts_with(": /") && ends_in(head, "url") {
        return Some(("", word.end + 2));
    }
    rest.starts_with(['/', '?']).then_some(())?;
    let length = head.bytes().rev().take(LONGEST_HOST).take_while(|byte| is_in_key(*byte) || *byte == b':').count();
    let (before, host) = head.split_at(head.len() - length);
    let is_bare_host = || host.contains('.') && !host.starts_with('.') && !before.ends_with('/');
    (before.ends_with("//") || is_bare_host()).then_some((host, word.end))
}

fn is_secret(text: &str) -> bool {
    text.len() >= 20 && is_generated(text) && !is_on_chain(text)
}

/// Of a commit, a file or a transaction.
fn is_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && is_hex(text)
}
