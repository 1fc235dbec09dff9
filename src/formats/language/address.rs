//! Links and file paths, whose parts are not words.

use super::{Id, id_of};
use crate::formats::ascii::AsciiRun;

#[derive(Debug, PartialEq, Eq)]
pub enum Address<'a> {
    /// `account` is the first part of its path, which on most sites names who posted it.
    Link {
        id: Id,
        account: &'a str,
    },
    Path,
}

/// The length of the run at the start of `text` that could be one address, less the punctuation after it, and whether
/// it has any of the marks that join the parts of one.
pub fn extent(text: &str) -> (usize, bool) {
    let (bytes, mut end, mut first_joint) = (text.as_bytes(), 0, usize::MAX);
    loop {
        end = AsciiRun::at(bytes, end).end;
        match bytes.get(end) {
            Some(b'.' | b'/' | b'\\' | b'_') => first_joint = first_joint.min(end),
            Some(b'-' | b':' | b'?' | b'=' | b'&' | b'%' | b'#' | b'~' | b'+' | b'@') => {}
            _ => break,
        }
        end += 1;
    }
    let length = bytes[..end]
        .iter()
        .rposition(|byte| !matches!(byte, b'.' | b':' | b'?' | b'_' | b'~'))
        .map_or(0, |last| last + 1);
    (length, first_joint < length)
}

/// `run` is in lower case, and `rooted` says that a slash stands before it.
pub fn read(run: &str, rooted: bool) -> Option<Address<'_>> {
    let bare = after_scheme(run);
    let (host, path) = bare.split_once('/').unwrap_or((bare, ""));
    let has_ending = |name: &str| {
        name.rsplit_once('.').is_some_and(|(stem, ending)| {
            stem.len() + ending.len() > 2
                && (2..=5).contains(&ending.len())
                && ending.bytes().all(|byte| byte.is_ascii_lowercase())
        })
    };
    if bare.len() < run.len() || has_ending(host) && !path.is_empty() {
        let (page, query) = path.split('#').next().map(|path| path.split_once('?').unwrap_or((path, "")))?;
        let host = match host.trim_start_matches("www.") {
            "twitter.com" => "x.com",
            other => other,
        };
        let names_the_page = |pair: &&str| ["id=", "v=", "p="].iter().any(|key| pair.starts_with(key));
        let id = id_of((host, page.trim_end_matches('/'), query.split('&').find(names_the_page)));
        return Some(Address::Link { id, account: page.split('/').next().unwrap_or_default() });
    }
    (rooted || run.ends_with('/') || run.contains('\\') || has_ending(run)).then_some(Address::Path)
}

/// `address` without its `https://`, if it has such a start.
pub fn after_scheme(address: &str) -> &str {
    let mut colons = memchr::memchr_iter(b':', address.as_bytes());
    colons.find_map(|at| address[at..].strip_prefix("://")).unwrap_or(address)
}
