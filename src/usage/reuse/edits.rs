//! Outputs whose words a person changed.

use rustc_hash::FxHashMap;

use super::writings::{author_of, is_prose};
use crate::fleet::{Author, Fleet, History};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::shorten;
use crate::repo::Change;
use crate::usage::{Place, Use, UseKind};

/// A commit that changes more is a clean-up or a search and replace.
const MOST_FILES: usize = 3;

pub fn find(history: &History, fleet: &Fleet) -> Vec<(JobName, Use)> {
    let Some(reader) = history.commits.reader() else { return Vec::new() };
    let words = |id| Some(reader.text(id?, usize::MAX)?.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""));
    let changes_words = |change: &Change| words(change.old).zip(words(change.new)).is_some_and(|(old, new)| old != new);
    // An agent may commit its article under the owner's name, so an edit counts from the next day on.
    let articles =
        fleet.archive.articles.iter().filter_map(|it| Some((&it.path, (vec![it.owner.as_ref()?], Some(it.date)))));
    let mut created: FxHashMap<&RepoPath, (Vec<&JobName>, Option<Date>)> = articles.collect();
    let mut uses = Vec::new();
    for (commit, author) in history.newest_first().rev() {
        let changes = commit.changes().unwrap_or_default();
        // With a change to a script beside it, the edit mends the job.
        let is_editing = changes.len() <= MOST_FILES && changes.iter().all(|change| is_prose(&change.path));
        for change in changes {
            let writers = history.writers(author, &change.path, change.old.is_none());
            if change.old.is_none() && !writers.is_empty() {
                created.insert(&change.path, (writers, None));
            } else if *author == Author::Person
                && is_editing
                && let Some((jobs, day)) = created.get(&change.path)
                && *day < Some(commit.date)
                && changes_words(change)
            {
                let edit = Use {
                    date: commit.date,
                    kind: UseKind::Reuse,
                    place: Place::File { path: change.path.clone(), line: None, commit: Some(commit.id.to_string()) },
                    why: format!(
                        "A person edited this output: “{}”.",
                        shorten(&commit.subject, 100).trim_end_matches('.')
                    ),
                    by: None,
                    person: Some(author_of(commit)),
                };
                uses.extend(jobs.iter().map(|job| ((*job).clone(), edit.clone())));
            }
        }
    }
    uses
}
