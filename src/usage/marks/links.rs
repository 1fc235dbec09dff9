//! Links, without what differs between two copies of one.

use super::{Mark, MarkKind};
use crate::formats::ascii::{Block, places};
use crate::formats::language::{Id, after_scheme, id_of};

/// Parameters that say how a reader came to a page.
const TRACKING: [&str; 12] =
    ["ref", "ref_src", "source", "src", "from", "via", "si", "oc", "mod", "fbclid", "gclid", "feature"];

pub fn find(text: &str) -> impl Iterator<Item = Mark> {
    let mut taken = 0;
    memchr::memmem::find_iter(text.as_bytes(), "://").filter_map(move |at| {
        let scheme = ["https", "http"].into_iter().find(|scheme| at >= taken && text[..at].ends_with(scheme))?;
        taken = at + length_of(&text[at..]);
        let span = at - scheme.len()..taken;
        Some(Mark { id: link_id(&text[span.clone()])?, kind: MarkKind::Link, span })
    })
}

/// `None` for a site's front page.
fn link_id(address: &str) -> Option<Id> {
    let lower = address.to_ascii_lowercase();
    let bare = after_scheme(&lower).split('#').next()?;
    let (page, query) = bare.split_once('?').unwrap_or((bare, ""));
    let (host, path) = page.split_once('/').unwrap_or((page, ""));
    let (host, path) = (host.trim_start_matches("www."), path.trim_end_matches('/'));
    if matches!(host, "x.com" | "twitter.com") {
        // A post is found by its number, whichever account stands before that.
        let post = path.split_once("/status/").and_then(|(_, rest)| rest.split('/').next());
        return (!path.is_empty()).then(|| id_of(("x.com", post.unwrap_or(path))));
    }
    let is_tracking = |key: &str| key.is_empty() || key.starts_with("utm") || TRACKING.contains(&key);
    let pairs = query.split('&').map(|pair| pair.trim_start_matches("amp;"));
    let query =
        pairs.filter(|pair| !pair.split('=').next().is_some_and(is_tracking)).map(id_of).reduce(Id::wrapping_add);
    (!path.is_empty() || query.is_some()).then(|| id_of((host, path, query)))
}

/// Whether it has a number, an id or a headline in it, as one notice or post has and a project's page has not.
pub fn leads_to_an_item(link: &str) -> bool {
    link.split('/').skip(3).any(|part| {
        part.starts_with(|c: char| c.is_ascii_digit())
            || part.bytes().filter(u8::is_ascii_digit).count() > 3
            || part.matches('-').count() > 2
    })
}

/// Of the address that `text` starts with, less the punctuation after it.
pub fn length_of(text: &str) -> usize {
    let may_end = |block: &Block| !block.within(b'!'..=b'~') | block.any_of(b"()<>[]\"`|*");
    let mut brackets = 0;
    let is_past_end = |at: &usize| match text.get(*at..).map(|rest| rest.chars().next()) {
        // Within a character.
        None => false,
        Some(Some(bracket @ ('(' | ')'))) => {
            brackets += if bracket == '(' { 1 } else { -1 };
            brackets < 0
        }
        // Chinese follows a link with no space, but may also name a page.
        Some(next) => {
            !next.is_some_and(char::is_alphanumeric) || text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric())
        }
    };
    text[..places(text.as_bytes(), may_end).find(is_past_end).unwrap_or(text.len())]
        .trim_end_matches(['.', ',', ';', '!', '?', '\'', '_', ':'])
        .len()
}
