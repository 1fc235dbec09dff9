//! The day on which an article was published.

use std::collections::BTreeSet;

use crate::fleet::family::last_date_in;
use crate::formats::date::{Date, parse_leading};
use crate::formats::markdown::FrontMatter;
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

/// Dates each file by its name, else its front matter, else the commit that added it. The rest come second.
pub fn dated(
    snapshot: &Snapshot,
    paths: BTreeSet<RepoPath>,
    settings: &Settings,
    problems: &mut Problems,
) -> (BTreeSet<(Date, RepoPath)>, Vec<RepoPath>) {
    let (mut found, mut undated) = (BTreeSet::new(), Vec::new());
    for path in paths {
        match last_date_in(path.file_name()) {
            Some(date) => found.extend([(date, path)]),
            None if settings.articles.exclude.matches(&path) => {}
            None => match problems.tolerate(front_matter_date(snapshot, &path)).flatten() {
                Some(date) => found.extend([(date, path)]),
                None => undated.push(path),
            },
        }
    }
    let added = snapshot.added_on(&undated, problems);
    undated.retain(|path| !added.contains_key(path));
    found.extend(added.into_iter().map(|(path, date)| (date, path)));
    problems.extend(undated.iter().map(|path| {
        Problem::warning(
            "skipped: neither its name, its front matter nor this clone's history gives it a date",
            "put a date in its name or front matter, or commit it and fetch the whole history (`fetch-depth: 0`)",
        )
        .in_file(path)
    }));
    (found, undated)
}

fn front_matter_date(snapshot: &Snapshot, path: &RepoPath) -> Result<Option<Date>, Problem> {
    let text = snapshot.content(path)?;
    let Some(front) = FrontMatter::of(&text) else { return Ok(None) };
    let values =
        ["date", "published", "pubDate", "published_at", "created"].into_iter().filter_map(|key| front.value(key));
    let typed = values.into_iter().find(|value| value.contains(|c: char| c.is_ascii_digit()));
    typed
        .map(|typed| parse_leading(typed).map(|(date, _)| date).map_err(|error| Problem::from(error).in_file(path)))
        .transpose()
}
