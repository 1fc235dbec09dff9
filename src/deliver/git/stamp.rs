//! Knowing our commits again, by their trailers. Only a branch that is ours alone is ever rebuilt.

use git2::{Commit, DiffFormat, DiffOptions, Error, ObjectType, Oid};

use super::checkout::Checkout;

const TREE: &str = "Signal-Verdict-Tree: ";
const CHANGE: &str = "Signal-Verdict-Change: ";
const LINES: &str = "Signal-Verdict-Lines: ";
const FOLLOWS: &str = "Signal-Verdict-Follows: ";
const BASE: &str = "Signal-Verdict-Base: ";
/// Presses of "Update branch" in a row. A longer run of merges is taken for a person's.
const MOST_UPDATES: usize = 200;

/// What is known of a commit that holds our change and nobody else's.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    /// The commit of the base branch to which it makes that change.
    pub base: Oid,
    /// See [`Checkout::fingerprint`].
    pub change: Oid,
    /// The branch's earlier commit, whose changes this one repeats.
    pub follows: Option<Oid>,
}

impl Checkout {
    /// The files of `draft` as one stamped commit on `base`.
    pub fn stamped(&self, base: Oid, draft: Oid, message: &str, follows: Option<Oid>) -> Result<Oid, Error> {
        let (tree, change, lines) =
            (self.tree_of(draft)?, self.fingerprint(base, draft)?, self.changed_lines(base, draft)?);
        let follows = follows.map_or_else(String::new, |earlier| format!("{FOLLOWS}{earlier}\n"));
        self.commit_tree(
            tree,
            &[base],
            &format!("{message}\n\n{TREE}{tree}\n{CHANGE}{change}\n{LINES}{lines}\n{follows}"),
        )
    }

    /// A stamped commit again, on top of the `tip` that it was to replace, so that it needs no force.
    pub fn stamped_on_top(&self, tip: Oid, stamped: Oid) -> Result<Oid, Error> {
        let commit = self.git.find_commit(stamped)?;
        let (base, message) = (commit.parent_id(0)?, String::from_utf8_lossy(commit.message_bytes()));
        self.stacked(tip, base, stamped, &format!("{message}{BASE}{base}"))
    }

    /// `None` unless the commit is as we made it.
    pub fn stamp(&self, commit: Oid) -> Option<Stamp> {
        let commit = self.git.find_commit(commit).ok()?;
        trailer(&commit, TREE).filter(|tree| *tree == commit.tree_id())?;
        let base = trailer(&commit, BASE).or_else(|| parents(&commit).first().copied())?;
        Some(Stamp { base, change: trailer(&commit, CHANGE)?, follows: trailer(&commit, FOLLOWS) })
    }

    /// Whether [`Self::stamp_after_updates`] is worth the whole history that it needs.
    pub fn may_be_update(&self, commit: Oid) -> bool {
        self.git
            .find_commit(commit)
            .is_ok_and(|commit| parents(&commit).len() == 2 || trailer(&commit, LINES).is_some())
    }

    /// Sees through GitHub's "Update branch", which merges the base into our commit or rebases it, and adds nothing.
    pub fn stamp_after_updates(&self, commit: Oid, base_tip: Oid) -> Option<Stamp> {
        self.updated_stamp(commit, base_tip, MOST_UPDATES)
    }

    fn updated_stamp(&self, id: Oid, base_tip: Oid, updates: usize) -> Option<Stamp> {
        if let Some(stamp) = self.stamp(id) {
            return Some(stamp);
        }
        let commit = self.git.find_commit(id).ok()?;
        let (base, follows) = match parents(&commit)[..] {
            [ours, base] => {
                let earlier = self.updated_stamp(ours, base_tip, updates.checked_sub(1)?)?;
                (self.merged_tree(earlier.base, ours, base)? == commit.tree_id()).then_some((base, earlier.follows))?
            }
            [base] if trailer(&commit, LINES)? == self.changed_lines(base, id).ok()? => {
                (base, trailer(&commit, FOLLOWS))
            }
            _ => return None,
        };
        self.contains(base_tip, base).then_some(Stamp { base, change: self.fingerprint(base, id).ok()?, follows })
    }

    /// `None` if they conflict, since a person then chose the result.
    fn merged_tree(&self, ancestor: Oid, ours: Oid, theirs: Oid) -> Option<Oid> {
        let tree = |commit| self.git.find_commit(commit).ok()?.tree().ok();
        self.git.merge_trees(&tree(ancestor)?, &tree(ours)?, &tree(theirs)?, None).ok()?.write_tree_to(&self.git).ok()
    }

    /// Equal for two commits that change the same files from the same bytes to the same bytes.
    pub fn fingerprint(&self, from: Oid, to: Oid) -> Result<Oid, Error> {
        let id =
            |commit, path: &str| Ok::<_, Error>(self.entry(commit, path)?.map_or(Oid::ZERO_SHA1, |entry| entry.id));
        let line = |path: &String| Ok(format!("{path} {} {}\n", id(from, path)?, id(to, path)?));
        let lines: String = self.paths_between(from, to)?.iter().map(line).collect::<Result<_, Error>>()?;
        Oid::hash_object(ObjectType::Blob, lines.as_bytes())
    }

    /// Equal for two commits that remove and add the same lines, whatever else their files hold.
    fn changed_lines(&self, from: Oid, to: Oid) -> Result<Oid, Error> {
        let tree = |commit| self.git.find_commit(commit)?.tree();
        let (mut options, mut lines) = (DiffOptions::new(), self.paths_between(from, to)?.join("\n").into_bytes());
        let diff = self.git.diff_tree_to_tree(Some(&tree(from)?), Some(&tree(to)?), Some(options.force_text(true)))?;
        diff.print(DiffFormat::Patch, |_, _, line| {
            if let sign @ ('+' | '-') = line.origin() {
                lines.push(sign as u8);
                lines.extend(line.content());
            }
            true
        })?;
        Oid::hash_object(ObjectType::Blob, &lines)
    }
}

fn trailer(commit: &Commit<'_>, name: &str) -> Option<Oid> {
    String::from_utf8_lossy(commit.message_bytes()).lines().rev().find_map(|line| line.strip_prefix(name))?.parse().ok()
}

/// From the header, since a shallow clone hides the parents of its oldest commits.
fn parents(commit: &Commit<'_>) -> Vec<Oid> {
    let header = String::from_utf8_lossy(commit.raw_header_bytes());
    header.lines().filter_map(|line| line.strip_prefix("parent ")?.parse().ok()).collect()
}
