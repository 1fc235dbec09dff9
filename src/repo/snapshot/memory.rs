//! What a snapshot has read, so that no step reads a file again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;

/// Five years of a large fleet's articles and logs fit. A backtest of more must not hold them all.
const ROOM: usize = 96 << 20;

/// `None` is a file that is not there.
type Content = Option<Arc<Vec<u8>>>;

#[derive(Default)]
pub struct Memory(Mutex<Files>);

#[derive(Default)]
struct Files {
    by_real_path: FxHashMap<RepoPath, Content>,
    bytes: usize,
}

impl Memory {
    pub fn recall(&self, path: &RepoPath) -> Option<Content> {
        self.files().by_real_path.get(path).cloned()
    }

    /// A state file is kept whatever the room, since an edit must know the bytes that it replaces.
    pub fn keep(&self, path: RepoPath, bytes: Content, limit: Limit) {
        let (mut files, size) = (self.files(), bytes.as_deref().map_or(0, Vec::len));
        if matches!(limit, Limit::State) || files.bytes + size <= ROOM {
            files.bytes += size;
            files.by_real_path.entry(path).or_insert(bytes);
        }
    }

    pub fn clear(&self) {
        *self.files() = Files::default();
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
