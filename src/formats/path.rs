//! A path that stays inside the repository.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Relative to the root, with `/` between its parts, and with no `..` or `.git` among them.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
pub struct RepoPath(String);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` leads outside the repository's files")]
pub struct Outside(String);

impl RepoPath {
    /// For a path that the program itself spells.
    pub fn fixed(path: impl Into<String>) -> Self {
        Self(path.into())
    }

    /// Follows `relative` from this folder.
    pub fn join(&self, relative: &str) -> Result<Self, Outside> {
        let outside = || Outside(relative.to_owned());
        let has_drive = relative.get(1..3).is_some_and(|mark| mark == ":/" || mark == ":\\");
        if relative.starts_with(['/', '\\']) || has_drive {
            return Err(outside());
        }
        let mut parts: Vec<&str> = self.parts().collect();
        for part in relative.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop().ok_or_else(outside)?),
                _ if part.eq_ignore_ascii_case(".git") => return Err(outside()),
                _ => parts.push(part),
            }
        }
        Ok(Self(parts.join("/")))
    }

    /// The entry of this folder that a listing gave as `name`.
    pub fn child(&self, name: &str) -> Self {
        Self(if self.0.is_empty() { name.to_owned() } else { format!("{}/{name}", self.0) })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('/').filter(|part| !part.is_empty())
    }

    pub fn file_name(&self) -> &str {
        self.parts().next_back().unwrap_or_default()
    }

    pub fn folder(&self) -> Self {
        Self(self.0.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned())
    }

    pub fn is_inside(&self, folder: &Self) -> bool {
        folder.0.is_empty() || self.0.strip_prefix(&folder.0).is_some_and(|rest| rest.starts_with('/'))
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(&self.0)
    }
}

impl TryFrom<String> for RepoPath {
    type Error = Outside;

    fn try_from(typed: String) -> Result<Self, Outside> {
        typed.parse()
    }
}

impl std::str::FromStr for RepoPath {
    type Err = Outside;

    fn from_str(typed: &str) -> Result<Self, Outside> {
        Self::default().join(typed)
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
