//! Everything that the fleet wrote, by whom and in which order: log sections, articles and chain outputs.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use git2::Oid;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fleet::outcome::{self, Account};
use crate::fleet::{Archive, Article, Job, Jobs, Log, Outcome, OutputVersion, frameworks, legible};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::split_lines;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::usage::cues;

#[derive(Debug)]
pub struct Writing<'a> {
    pub author: Option<&'a JobName>,
    /// Its author sums up what other jobs did.
    pub is_recap: bool,
    /// Whether or not that tracker is looked for, so that a search for one agrees with a search for all.
    pub is_of_tracker: bool,
    pub moment: Moment,
    body: Body<'a>,
}

/// Runs append to the day's log, so the order of its sections is the order of the day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub date: Date,
    turn: usize,
}

#[derive(Debug)]
enum Body<'a> {
    Section(&'a Log, Range<usize>),
    Article(&'a Article),
    /// One text of a file that each run overwrites, with the commit that wrote it.
    Version(RepoPath, Option<Oid>, String),
}

/// The writings of `period`, oldest first. What this program wrote quotes the articles, and is left out.
pub fn writings<'a>(
    snapshot: &Snapshot,
    jobs: &'a Jobs,
    archive: &'a Archive,
    period: Period,
    problems: &mut Problems,
) -> Vec<Writing<'a>> {
    let sums_up =
        |job: &&Job| job.is_ops() || job.name.as_str().split(['-', '_']).any(|word| cues::RECAP.contains(word));
    let recaps: FxHashSet<&JobName> = jobs.iter().filter(sums_up).map(|job| &job.name).collect();
    let is_recap = |author: Option<&JobName>| author.is_some_and(|author| recaps.contains(author));
    let is_tracker = |author: Option<&JobName>| author.and_then(|it| jobs.get(it)).is_some_and(|job| job.under_review);
    let mut found = Vec::new();
    // The first and the last turn of each skill on each day.
    let mut turns: FxHashMap<(Date, &JobName), (usize, usize)> = FxHashMap::default();
    for log in archive.logs.iter().filter(|log| period.contains(log.date)) {
        for section in log.sections.iter().filter(|section| !section.bookkeeping) {
            let (author, turn) = (section.skill.as_ref(), found.len() + 1);
            if let Some(author) = author {
                turns.entry((log.date, author)).or_insert((turn, turn)).1 = turn;
            }
            let (moment, body) = (Moment { date: log.date, turn }, Body::Section(log, section.span.clone()));
            found.push(Writing { author, is_recap: is_recap(author), is_of_tracker: is_tracker(author), moment, body });
        }
    }
    // The log of a job that publishes tells what its article said.
    let publishers: FxHashSet<_> = archive.outward().map(|article| (article.date, article.owner.as_ref())).collect();
    for section in found.iter_mut().filter(|section| section.author.is_some()) {
        section.is_recap |= publishers.contains(&(section.moment.date, section.author));
    }
    // Where the log does not tell, an outward article is taken to follow the day's other work.
    let place = |author: Option<&'a JobName>, date, is_outward: bool, body| {
        let (first, last) = author.and_then(|author| turns.get(&(date, author)).copied()).unwrap_or((0, usize::MAX));
        // A recap's file may have been written again after its log section.
        let own = if is_recap(author) { usize::MAX } else { first };
        let moment = Moment { date, turn: if is_outward { last } else { own } };
        Writing { author, is_recap: is_recap(author), is_of_tracker: !is_outward && is_tracker(author), moment, body }
    };
    let overwritten = overwritten(snapshot, archive, period);
    let has_versions: FxHashSet<&RepoPath> = overwritten.iter().map(|output| &output.path).collect();
    let is_read = |it: &&Article| period.contains(it.date) && !it.is_ours() && !has_versions.contains(&it.path);
    for article in archive.articles.iter().filter(is_read) {
        found.push(place(article.owner.as_ref(), article.date, article.is_outward(), Body::Article(article)));
    }
    let chained = frameworks().flat_map(|framework| framework.chain_outputs(snapshot, jobs, period, problems));
    for OutputVersion { author, date, path, commit, text } in chained.chain(overwritten) {
        found.push(place(Some(author), date, false, Body::Version(path, commit, text)));
    }
    found.sort_by_key(|writing| writing.moment);
    found
}

/// Each version of the outputs that the settings name and that runs overwrite.
fn overwritten<'a>(snapshot: &Snapshot, archive: &'a Archive, period: Period) -> Vec<OutputVersion<'a>> {
    let authors = &archive.outputs_without_day;
    if authors.is_empty() {
        return Vec::new();
    }
    let folders = Vec::from_iter(authors.keys().map(RepoPath::folder).collect::<BTreeSet<_>>());
    let names: FxHashSet<&str> = authors.keys().map(RepoPath::file_name).collect();
    let mut versions = snapshot.versions(&folders, |name| names.contains(name), period.from);
    // A file that was written once is dated as an article is.
    let mut times: FxHashMap<RepoPath, usize> = archive.articles.iter().map(|it| (it.path.clone(), 0)).collect();
    versions.iter().for_each(|version| *times.entry(version.path.clone()).or_insert(1) += 1);
    versions.retain(|version| times[&version.path] > 1);
    let outputs = versions.into_iter().filter_map(|version| {
        let (author, date) = (authors.get(&version.path)?, version.committed.filter(|day| period.contains(*day))?);
        let text = legible(&version.path, version.text);
        Some(OutputVersion { author, date, path: version.path, commit: Some(version.commit), text })
    });
    outputs.collect()
}

impl Writing<'_> {
    pub fn path(&self) -> &RepoPath {
        match &self.body {
            Body::Section(log, _) => &log.path,
            Body::Article(article) => &article.path,
            Body::Version(path, ..) => path,
        }
    }

    /// The commit that it was read from, if its file may have been overwritten since.
    pub fn commit(&self) -> Option<String> {
        let Body::Version(_, commit, _) = &self.body else { return None };
        commit.map(|commit| commit.to_string())
    }

    /// Its path, unless it shares the file with other writings.
    pub fn own_file(&self) -> Option<&RepoPath> {
        (!matches!(self.body, Body::Section(..))).then(|| self.path())
    }

    pub fn outward(&self) -> Option<&Article> {
        match self.body {
            Body::Article(article) if article.is_outward() => Some(article),
            _ => None,
        }
    }

    /// Whether it is the log section of a run that could not do its work.
    pub fn is_of_blocked_run(&self) -> bool {
        let (Body::Section(log, span), Some(job)) = (&self.body, self.author) else { return false };
        let account = Account { text: &log.text[below_heading(log, span)], job: job.as_str(), ..Account::default() };
        outcome::read(account).outcome == Outcome::Blocked
    }

    /// The text of its file, and the part of it that is this writing, without a log section's heading.
    pub fn read(&self, snapshot: &Snapshot) -> Result<(Cow<'_, str>, Range<usize>), Problem> {
        let text = match &self.body {
            Body::Section(log, span) => return Ok((Cow::Borrowed(&log.text), below_heading(log, span))),
            Body::Article(article) => Cow::Owned(legible(&article.path, snapshot.content(&article.path)?)),
            Body::Version(.., text) => Cow::Borrowed(text.as_str()),
        };
        let whole = 0..text.len();
        Ok((text, whole))
    }
}

fn below_heading(log: &Log, section: &Range<usize>) -> Range<usize> {
    let heading = split_lines(&log.text[section.clone()]).next().filter(|(_, line)| line.starts_with('#'));
    section.start + heading.map_or(0, |(_, line)| line.len())..section.end
}
