//! Who used what the jobs made, and how many chances of use there were.

pub mod citations;
pub mod corrections;
mod cues;
pub mod marks;
mod people;
mod readers;
mod reuse;

use std::collections::BTreeMap;

pub use readers::Dependents;
use serde::Serialize;

use crate::fleet::{Activity, Fleet};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;

#[derive(Debug, Clone, Serialize)]
pub struct Use {
    pub date: Date,
    pub kind: UseKind,
    #[serde(flatten)]
    pub place: Place,
    /// One sentence, with enough of the passage to settle a doubt.
    pub why: String,
    /// The job that made this use, if it was no person.
    pub by: Option<JobName>,
    /// The login or name of the person who made it, where that is known.
    pub person: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum UseKind {
    Citation,
    /// A person acted on an issue, pull request or discussion.
    Person,
    Reuse,
    /// Another job reads it. That counts only while the reader is working and not unused.
    Reader,
}

#[derive(Debug, Clone)]
pub enum Place {
    /// With a `commit`, the text and the line are those of that version.
    File {
        path: RepoPath,
        line: Option<usize>,
        commit: Option<String>,
    },
    Url(String),
}

/// What the sources saw of one job.
#[derive(Debug, Clone, Default)]
pub struct Usage {
    pub uses: Vec<Use>,
    /// The days of the outputs whose use we would have seen, and that went unused for long enough to tell.
    pub missed_chances: Vec<Date>,
    /// What could not be seen, each as a sentence that says what would show it. Any of these rules out `unused`.
    pub unseen: Vec<String>,
}

/// Every use but citations, which take a search of the articles.
pub fn find(fleet: &Fleet, activities: &BTreeMap<JobName, Activity>, acts_on_use: bool) -> BTreeMap<JobName, Usage> {
    let mut usages: BTreeMap<JobName, Usage> = BTreeMap::new();
    // Looking for reuse takes longer than all the rest, and can only matter to a job that might be called unused.
    let acts_on_use = acts_on_use || activities.values().any(|activity| !activity.items.is_empty());

    let reuses = if acts_on_use || fleet.history_for_reuse(false).is_some() {
        reuse::find(fleet, activities, acts_on_use)
    } else {
        Vec::new()
    };
    for (name, found) in reuses.into_iter().chain(readers::find(fleet, activities)) {
        usages.entry(name).or_default().uses.push(found);
    }
    for (name, activity) in activities {
        people::add(activity, fleet.period, usages.entry(name.clone()).or_default());
    }
    for job in fleet.jobs.iter().filter(|job| job.signature.delivers_elsewhere) {
        let unseen = "Output goes to chat, mail, a site or a database, where its use cannot be seen.";
        usages.entry(job.name.clone()).or_default().unseen.push(unseen.to_owned());
    }
    usages
}

impl Use {
    pub fn of_citation(found: &citations::Sighting) -> Self {
        Self {
            date: found.date,
            kind: UseKind::Citation,
            place: Place::File { path: found.article.clone(), line: Some(found.line), commit: None },
            why: format!("An article cites it: “{}”", found.excerpt),
            by: found.by.clone(),
            person: None,
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File { path, line: Some(line), .. } => write!(f, "{path}:{line}"),
            Self::File { path, line: None, .. } => write!(f, "{path}"),
            Self::Url(url) => f.write_str(url),
        }
    }
}

impl Serialize for Place {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let commit = if let Self::File { commit, .. } = self { commit.clone() } else { None };
        serializer.collect_map([("place", Some(self.to_string())), ("commit", commit)])
    }
}
