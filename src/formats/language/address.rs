//! Links and file paths, whose parts are not words.

use super::{Id, id_of};

#[derive(Debug, PartialEq, Eq)]
pub enum Address<'a> {
    /// `account` is the first part of its path, which on most sites names who posted it.
    Link {
        id: Id,
        account: &'a str,
    },
    Path,
}

/// The length of the run at the start of `text` that could be one address, less the punctuation after it.
pub fn extent(text: &str) -> usize {
    let inside = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./\\:?=&%#~+@".contains(byte);
    text[..text.bytes().take_while(inside).count()].trim_end_matches(['.', ':', '?', '_', '~']).len()
}

/// `run` is in lower case, and `rooted` says that a slash stands before it.
pub fn read(run: &str, rooted: bool) -> Option<Address<'_>> {
    let bare = run.split_once("://").map_or(run, |(_, rest)| rest);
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
