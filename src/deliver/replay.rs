//! Repeating a change on another commit.

use git2::Oid;

use super::git::{Checkout, TreeEdits, TreeFile};
use super::merge::{Merged, merge};
use crate::problem::Problem;

/// A change to files: each of `paths`, as it is in `from` and as it is in `to`.
pub struct Change {
    pub paths: Vec<String>,
    pub from: Oid,
    pub to: Oid,
}

pub struct Replayed {
    /// A draft that is never pushed. It is the commit replayed onto, if that holds the whole change already.
    pub commit: Oid,
    /// Whether someone else changed one of the files too.
    pub base_changed: bool,
    pub overruled: Vec<Problem>,
}

impl Replayed {
    pub fn nothing(onto: Oid) -> Self {
        Self { commit: onto, base_changed: false, overruled: Vec::new() }
    }
}

impl Change {
    pub fn between(checkout: &Checkout, from: Oid, to: Oid) -> Result<Self, git2::Error> {
        Ok(Self { paths: checkout.paths_between(from, to)?, from, to })
    }

    pub fn replay(&self, checkout: &Checkout, onto: Oid) -> Result<Replayed, git2::Error> {
        let (mut replayed, mut edits) = (Replayed::nothing(onto), TreeEdits::new());
        for path in &self.paths {
            let [base, ours, theirs] = [self.from, self.to, onto].map(|commit| checkout.entry(commit, path));
            let (base, ours, theirs) = (base?, ours?, theirs?);
            replayed.base_changed |= theirs != base;
            let entry = if theirs == base {
                ours
            } else if ours == base || ours == theirs {
                theirs
            } else if let Some(merged) = merge_file(checkout, path, [base, ours, theirs]) {
                replayed.overruled.extend(merged.overruled.map(|line| overruled().at(path, line)));
                Some(checkout.store(merged.text.as_bytes(), theirs)?)
            } else {
                replayed.overruled.push(overruled().in_file(path));
                theirs
            };
            if entry != theirs {
                edits.insert(path.clone(), entry);
            }
        }
        replayed.commit = checkout.commit(onto, &edits, "Replay a change")?;
        Ok(replayed)
    }
}

/// `None` if the file cannot be merged by line.
fn merge_file(checkout: &Checkout, path: &str, entries: [Option<TreeFile>; 3]) -> Option<Merged> {
    let [base, ours, theirs] = entries;
    let text = |entry: TreeFile| String::from_utf8(checkout.git.find_blob(entry.id).ok()?.content().to_vec()).ok();
    let (ours, theirs) = (text(ours?)?, text(theirs?)?);
    // Two files that were begun apart add up only if they are lists of records.
    if base.is_none() && !ours.starts_with(&theirs) && !path.ends_with(".jsonl") {
        return None;
    }
    let merged = merge(&base.map_or(Some(String::new()), text)?, &ours, &theirs);
    let is_broken = path.ends_with(".json") && serde_json::from_str::<serde::de::IgnoredAny>(&merged.text).is_err();
    (!is_broken).then_some(merged)
}

fn overruled() -> Problem {
    Problem::warning(
        "this was edited while a change to it waited for review, and the edit stands",
        "check it in the pull request, and correct it there if need be",
    )
}
