//! The files that differ between two trees. Equal folders are not entered.

use std::cmp::Ordering;

use git2::{Odb, Oid};

use crate::formats::path::RepoPath;

const ID_BYTES: usize = 20;

#[derive(Debug, Clone)]
pub struct Change {
    pub path: RepoPath,
    /// `None` for a file that was added.
    pub old: Option<Oid>,
    /// `None` for one that was deleted.
    pub new: Option<Oid>,
}

/// `None` if this clone lacks a tree.
pub fn between(objects: &Odb<'_>, old: Option<Oid>, new: Oid) -> Option<Vec<Change>> {
    let (mut changes, mut folders) = (Vec::new(), vec![(RepoPath::default(), old, Some(new))]);
    while let Some((folder, old, new)) = folders.pop() {
        let read = |tree: Option<Oid>| tree.map(|tree| objects.read(tree)).transpose().ok();
        let (old, new) = (read(old)?, read(new)?);
        let [mut old, mut new] = [&old, &new].map(|tree| tree.as_ref().map_or(&[][..], |tree| tree.data()));
        let equal = equal_entries(old, new);
        (old, new) = (&old[equal..], &new[equal..]);
        loop {
            let (before, after) = (TreeEntry::first_of(old), TreeEntry::first_of(new));
            let (before, after) = match (before, after) {
                (Some(a), Some(b)) if a.name != b.name || a.is_folder() != b.is_folder() => match a.order(b) {
                    Ordering::Less => (before, None),
                    _ => (None, after),
                },
                both => both,
            };
            let Some(entry) = after.or(before) else { break };
            old = &old[before.map_or(0, TreeEntry::len)..];
            new = &new[after.map_or(0, TreeEntry::len)..];
            if before.map(|entry| entry.id) == after.map(|entry| entry.id) {
                continue;
            }
            if old == new {
                (old, new) = (&[], &[]);
            }
            let [old, new] = [before, after].map(|entry| Oid::from_bytes(entry?.id).ok());
            let path = folder.child(&String::from_utf8_lossy(entry.name));
            if entry.is_folder() {
                folders.push((path, old, new));
            } else if entry.mode.starts_with(b"100") {
                changes.push(Change { path, old, new });
            }
        }
    }
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    Some(changes)
}

/// The bytes of entries that both trees start with. In a folder of dated files, that is nearly all.
fn equal_entries(old: &[u8], new: &[u8]) -> usize {
    const BLOCK: usize = 64;
    let equal = BLOCK * old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count();
    let next = |at: &usize| Some(at + memchr::memchr(0, old.get(*at..)?)? + 1 + ID_BYTES).filter(|end| *end <= equal);
    std::iter::successors(Some(0), next).last().unwrap_or(0)
}

/// `MODE NAME\0ID`.
#[derive(Clone, Copy)]
struct TreeEntry<'a> {
    mode: &'a [u8],
    name: &'a [u8],
    id: &'a [u8],
}

impl<'a> TreeEntry<'a> {
    fn first_of(tree: &'a [u8]) -> Option<Self> {
        let (space, end) = (tree.iter().position(|byte| *byte == b' ')?, memchr::memchr(0, tree)?);
        Some(Self { mode: &tree[..space], name: tree.get(space + 1..end)?, id: tree.get(end + 1..=end + ID_BYTES)? })
    }

    fn len(self) -> usize {
        self.mode.len() + self.name.len() + ID_BYTES + 2
    }

    fn is_folder(self) -> bool {
        self.mode == b"40000" || self.mode == b"040000"
    }

    /// Git sorts a folder as if its name ended in a slash.
    fn order(self, other: Self) -> Ordering {
        let key = |entry: Self| entry.name.iter().copied().chain(entry.is_folder().then_some(b'/'));
        key(self).cmp(key(other))
    }
}
