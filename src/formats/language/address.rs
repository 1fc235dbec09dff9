//! Links and file paths, whose parts are not words.

use super::{Id, id_of, word_id};
use crate::formats::ascii::Parts;

#[derive(Debug, PartialEq, Eq)]
pub enum Address {
    /// `account` is the first part of its path, which on most sites names who posted it.
    Link {
        id: Id,
        account: Option<Id>,
    },
    Path,
}

/// The length of the run at the start of `text` that could be one address, less the punctuation after it, and whether
/// it has any of the marks that join the parts of one.
pub fn extent(text: &str) -> (usize, bool) {
    type Piece = Parts<2>;
    let (bytes, mut end, mut first_joint) = (text.as_bytes(), 0, usize::MAX);
    loop {
        let block = Piece::at(bytes, end);
        let joints = block.any_of(b"./\\_");
        let length = (block.alphanumerics() | joints | block.any_of(b"-:?=&%#~+@")).trailing_ones() as usize;
        if joints != 0 {
            first_joint = first_joint.min(end + joints.trailing_zeros() as usize);
        }
        end += length;
        if length < Piece::LENGTH {
            break;
        }
    }
    let length = bytes[..end]
        .iter()
        .rposition(|byte| !matches!(byte, b'.' | b':' | b'?' | b'_' | b'~'))
        .map_or(0, |last| last + 1);
    (length, first_joint < length)
}

/// `rooted` says that a slash stands before `run`.
pub fn read(run: &str, rooted: bool) -> Option<Address> {
    let slash = memchr::memchr(b'/', run.as_bytes());
    if slash.is_some_and(|at| has_ending(&run[..at]) && at + 1 < run.len() || after_scheme(run).len() < run.len()) {
        return link(&run.to_ascii_lowercase());
    }
    (rooted || has_ending(run) || run.ends_with('/') || run.contains('\\')).then_some(Address::Path)
}

/// Two to five letters after a dot, as a file or a host has.
fn has_ending(name: &str) -> bool {
    let letters = name.bytes().rev().take(6).take_while(u8::is_ascii_alphabetic).count();
    (2..=5).contains(&letters) && name.len() > 3 && name[..name.len() - letters].ends_with('.')
}

fn link(lower: &str) -> Option<Address> {
    let bare = after_scheme(lower);
    let (host, path) = bare.split_once('/').unwrap_or((bare, ""));
    let (page, query) = path.split('#').next().map(|path| path.split_once('?').unwrap_or((path, "")))?;
    let host = match host.trim_start_matches("www.") {
        "twitter.com" => "x.com",
        other => other,
    };
    let names_the_page = |pair: &&str| ["id=", "v=", "p="].iter().any(|key| pair.starts_with(key));
    let id = id_of((host, page.trim_end_matches('/'), query.split('&').find(names_the_page)));
    Some(Address::Link { id, account: page.split('/').next().filter(|it| !it.is_empty()).map(word_id) })
}

/// `address` without its `https://`, if it has such a start.
pub fn after_scheme(address: &str) -> &str {
    let mut colons = memchr::memchr_iter(b':', address.as_bytes());
    colons.find_map(|at| address[at..].strip_prefix("://")).unwrap_or(address)
}
