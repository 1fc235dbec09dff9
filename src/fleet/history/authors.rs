//! Whose a commit is: by its subject first, then by its author's name, then by its files.

use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MOST_COMMITS_READ, series_of};
use crate::fleet::{Fleet, FleetKind, Job, Signature, Template, Work, workflows};
use crate::formats::date::Period;
use crate::formats::name::JobName;
use crate::formats::text::pattern;
use crate::repo::{Commit, Commits};

/// What a subject must say before it is taken for a job's under a name that no workflow uses.
pub const TELLING_WEIGHT: usize = 10;
/// Commits this close together, in seconds, are one run's.
pub const ONE_RUN: i64 = 10 * 60;
/// GitHub starts a run late, and the run takes time.
const LATEST_COMMIT: i64 = 6 * 60 * 60;

static ACTIONS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^github[ -]actions?\b|<actions?@github\.com>"));
/// These work for a person or on their own schedule, never for a workflow.
static OTHER_TOOL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:dependabot|renovate|copilot|pre-commit-ci)\b"));
static BOT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)\b(?:bot|robot|actions?|automation|agent|ci)\b[ -?A-~]*@|^(?:claude|codex|cursor|jules) <")
});
static PULL_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r" \(#[0-9]+\)$"));

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Author {
    Job(JobName),
    Person,
    /// Some workflow, which may be any that commits under this name.
    UnknownWorkflow,
    /// One of these jobs, which share a subject.
    OneOf(Vec<JobName>),
    /// Another tool, a workflow that is no job, or a person who ran a job's script.
    Other,
}

/// Anything that commits. Workflows that are no jobs take part so that their commits go to no job.
struct Committer<'a> {
    job: Option<&'a Job>,
    signature: &'a Signature,
    /// From the settings.
    typed: Vec<Template>,
}

impl Committer<'_> {
    fn author(&self) -> Author {
        self.job.map_or(Author::Other, |job| Author::Job(job.name.clone()))
    }

    /// A workflow that only tests or lints a job's script seems to commit as the job does.
    fn rank(&self) -> Option<bool> {
        self.job.map(|job| job.work != Work::Automation)
    }

    fn has_no_subject(&self) -> bool {
        self.signature.subjects.is_empty() && self.typed.is_empty()
    }

    /// The weight of its best template for the commit. `subject` is folded.
    fn claim(&self, subject: &str, is_machine: bool) -> Option<usize> {
        if self.typed.iter().any(|template| template.is_in(subject)) {
            return Some(usize::MAX);
        }
        let fits = |template: &&Template| match (is_machine, template.weight() >= TELLING_WEIGHT) {
            (true, true) => template.is_in(subject),
            (true, false) => template.begins(subject),
            (false, is_telling) => is_telling && template.is_all_of(subject),
        };
        self.signature.subjects.iter().filter(fits).map(Template::weight).max()
    }
}

/// Whether a workflow with this signature commits under the name that `commit` bears.
pub fn bears_name(signature: &Signature, commit: &Commit) -> bool {
    match signature.authors.as_slice() {
        [] => ACTIONS.is_match(&commit.author) || ACTIONS.is_match(&commit.committer),
        names => names.iter().any(|name| name == name_in(&commit.author)),
    }
}

fn name_in(identity: &str) -> &str {
    identity.rsplit_once(" <").map_or(identity, |(name, _)| name)
}

pub fn of(commits: &Commits, fleet: &Fleet) -> Vec<Author> {
    let others = workflows::other_signatures(&fleet.repo.snapshot, &fleet.jobs);
    let jobs = fleet.jobs.iter().filter(|job| !job.is_skill()).map(|job| {
        let typed = fleet.repo.settings.jobs.get(&job.name).into_iter().flat_map(|given| &given.commits.0);
        Committer {
            job: Some(job),
            signature: &job.signature,
            typed: typed.map(|text| Template::typed(text)).collect(),
        }
    });
    let others = others.iter().map(|signature| Committer { job: None, signature, typed: Vec::new() });
    let committers: Vec<Committer<'_>> =
        jobs.chain(others).filter(|committer| committer.signature.commits || !committer.typed.is_empty()).collect();
    let names = committers.iter().flat_map(|committer| &committer.signature.authors).map(String::as_str).collect();
    let (mut authors, tied): (Vec<Author>, Vec<Vec<&Committer<'_>>>) =
        commits.all.par_iter().map(|commit| by_subject(commit, &committers, &names)).unzip();

    let is_open = |index: &usize| matches!(authors[*index], Author::UnknownWorkflow | Author::OneOf(_));
    let open: Vec<usize> = (0..authors.len()).filter(is_open).collect();
    if open.is_empty() || committers.iter().all(|committer| committer.job.is_none()) {
        return authors;
    }
    let known = KnownFiles::of(commits, &authors, &open);
    for index in open {
        let commit = &commits.all[index];
        let found = match tied[index].as_slice() {
            [] => by_name_and_files(commit, &committers, &known),
            tied => by_neighbour(index, commits, &authors, tied)
                .or_else(|| known.writer(commit, tied))
                .or_else(|| by_schedule(commit, tied))
                .map(Committer::author),
        };
        if let Some(author) = found {
            authors[index] = author;
        }
    }
    authors
}

/// The author as far as the subject and names tell, and the committers between which they cannot.
fn by_subject<'a>(
    commit: &Commit,
    committers: &'a [Committer<'a>],
    names: &FxHashSet<&str>,
) -> (Author, Vec<&'a Committer<'a>>) {
    let is_workflow = names.contains(name_in(&commit.author)) || ACTIONS.is_match(&commit.author);
    let is_workflow = is_workflow || ACTIONS.is_match(&commit.committer);
    if OTHER_TOOL.is_match(&commit.author) && !is_workflow {
        return (Author::Other, Vec::new());
    }
    let is_machine = is_workflow || BOT.is_match(&commit.author) || commit.author.contains("[bot]");
    let folded = Template::fold(&commit.subject);
    let subject = PULL_NUMBER.replace(&folded, "");
    let claim = |committer: &'a Committer<'a>| {
        Some((
            (committer.claim(&subject, is_machine)?, bears_name(committer.signature, commit), committer.rank()),
            committer,
        ))
    };
    let claims: Vec<_> = committers.iter().filter_map(claim).collect();
    let strongest = claims.iter().map(|(strength, _)| *strength).max();
    let best: Vec<_> = claims.into_iter().filter(|(claim, _)| Some(*claim) == strongest).map(|(_, it)| it).collect();
    // A squash, or an action that signs as whoever last edited the workflow, puts a person's name on a job's work.
    let is_by_hand = |committer: &Committer<'_>| {
        let Signature { authors, opens_pull_requests, .. } = committer.signature;
        !is_machine && !authors.is_empty() && !opens_pull_requests && committer.typed.is_empty()
    };
    match best.as_slice() {
        [] if is_workflow => (Author::UnknownWorkflow, best),
        [] if is_machine => (Author::Other, best),
        [] => (Author::Person, best),
        all if all.iter().all(|committer| committer.job.is_none() || is_by_hand(committer)) => (Author::Other, best),
        [only] => (only.author(), best),
        several => (Author::OneOf(several.iter().filter_map(|it| Some(it.job?.name.clone())).collect()), best),
    }
}

/// For a subject that a model wrote, or that the workflow has since dropped.
fn by_name_and_files(commit: &Commit, committers: &[Committer<'_>], known: &KnownFiles) -> Option<Author> {
    let mut named: Vec<&Committer<'_>> = committers.iter().filter(|it| bears_name(it.signature, commit)).collect();
    let has_own_name = !ACTIONS.is_match(&commit.author) && BOT.is_match(&commit.author);
    let highest = named.iter().map(|committer| committer.rank()).max();
    named.retain(|committer| !has_own_name || Some(committer.rank()) == highest);
    // Every agentic workflow's pull requests look alike, and so do those of one that was deleted.
    let is_plain = |committer: &Committer<'_>| committer.job.is_none_or(|job| job.fleet != FleetKind::Agentic);
    match named.as_slice() {
        [only] if !only.signature.authors.is_empty() && has_own_name => Some(only.author()),
        [only] if only.has_no_subject() && is_plain(only) && only.signature.staged.is_empty() => Some(only.author()),
        named => known.writer(commit, named).map(Committer::author),
    }
}

/// A run that makes two commits may share only the subject of one.
fn by_neighbour<'a>(
    index: usize,
    commits: &Commits,
    authors: &[Author],
    tied: &[&'a Committer<'a>],
) -> Option<&'a Committer<'a>> {
    let is_near =
        |other: &usize| commits.all.get(*other).is_some_and(|it| (it.time - commits.all[index].time).abs() <= ONE_RUN);
    let mut neighbours = [index + 1, index.wrapping_sub(1)].into_iter().filter(is_near);
    neighbours.find_map(|other| tied.iter().copied().find(|it| it.job.is_some() && it.author() == authors[other]))
}

/// The one that was due last before the commit.
fn by_schedule<'a>(commit: &Commit, tied: &[&'a Committer<'a>]) -> Option<&'a Committer<'a>> {
    let lateness = |committer: &Committer<'_>| {
        let schedule = committer.job?.schedule.as_ref()?;
        let days = Period::new(commit.date, commit.date).with_lead(1);
        let due = schedule.crons.iter().chain(&schedule.catch_ups).flat_map(|cron| cron.due_in(days));
        due.map(|due| commit.time - due.timestamp()).filter(|late| (0..LATEST_COMMIT).contains(late)).min()
    };
    only_best(tied.iter().filter_map(|committer| Some((-lateness(committer)?, *committer))))
}

fn only_best<S: Ord + Copy, T>(scored: impl Iterator<Item = (S, T)>) -> Option<T> {
    let mut scored: Vec<(S, T)> = scored.collect();
    scored.sort_by_key(|(score, _)| *score);
    let (best, winner) = scored.pop()?;
    scored.last().is_none_or(|(next, _)| *next < best).then_some(winner)
}

/// The series of files in the commits that a subject gave to a job.
struct KnownFiles(FxHashMap<JobName, FxHashSet<String>>);

impl KnownFiles {
    /// A few commits show what a job writes.
    const SAMPLE: usize = 10;

    fn of(commits: &Commits, authors: &[Author], open: &[usize]) -> Self {
        let mut samples: FxHashMap<&JobName, Vec<&Commit>> = FxHashMap::default();
        for (commit, author) in commits.all.iter().zip(authors) {
            if let Author::Job(name) = author {
                let sample = samples.entry(name).or_default();
                sample.extend((sample.len() < Self::SAMPLE).then_some(commit));
            }
        }
        let open = open.iter().take(MOST_COMMITS_READ).map(|index| &commits.all[*index]);
        commits.read_changes(open.chain(samples.values().flatten().copied()).collect());
        let series = |sample: Vec<&Commit>| {
            sample
                .iter()
                .filter_map(|commit| commit.changes())
                .flatten()
                .map(|change| series_of(&change.path))
                .collect()
        };
        Self(samples.into_iter().map(|(name, sample)| (name.clone(), series(sample))).collect())
    }

    /// The one that is known to write most of the commit's files, or else stages them all.
    fn writer<'a>(&self, commit: &Commit, among: &[&'a Committer<'a>]) -> Option<&'a Committer<'a>> {
        let changes = commit.changes().filter(|changes| !changes.is_empty())?;
        let score = |committer: &&'a Committer<'a>| {
            // An agent edits the same files as everyone else.
            let known =
                committer.job.filter(|job| job.fleet != FleetKind::Agentic).and_then(|job| self.0.get(&job.name));
            let written = changes.iter().filter(|it| known.is_some_and(|known| known.contains(&series_of(&it.path))));
            let written = Some(written.count()).filter(|count| 2 * count > changes.len());
            let is_staged = changes.iter().all(|change| committer.signature.staged.matches(&change.path));
            (written.is_some() || is_staged).then_some(((written, is_staged), *committer))
        };
        only_best(among.iter().filter_map(score))
    }
}
