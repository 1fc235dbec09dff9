//! Which files may be articles.

use std::collections::BTreeSet;

use crate::fleet::family::last_date_in;
use crate::formats::date::Period;
use crate::formats::markdown::markdown_stem;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;

/// The Markdown files that are dated in `period` by name, or not dated by name at all.
pub fn candidates(
    snapshot: &Snapshot,
    settings: &Settings,
    period: Period,
    problems: &mut Problems,
) -> BTreeSet<RepoPath> {
    let wanted = |name: &str| {
        markdown_stem(name).is_some_and(|stem| match last_date_in(stem) {
            Some(date) => period.contains(date),
            None => !stem.eq_ignore_ascii_case("readme"),
        })
    };
    let articles = &settings.articles;
    let mut found = BTreeSet::new();
    for folder in &articles.folders {
        found.extend(problems.keep(snapshot.files(folder, wanted)).into_iter().flatten());
    }
    let outputs = settings.trackers.values().map(|tracker| &tracker.outputs);
    for globs in [&articles.outward, &articles.include].into_iter().chain(outputs) {
        let is_listed =
            |root: &RepoPath| articles.folders.iter().any(|folder| root == folder || root.is_inside(folder));
        for root in globs.roots().filter(|root| !is_listed(root)).collect::<BTreeSet<_>>() {
            found.extend(
                problems.keep(snapshot.files(&root, wanted)).into_iter().flatten().filter(|path| globs.matches(path)),
            );
        }
    }
    found
}
