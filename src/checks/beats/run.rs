//! The weekly run: inject, search, rate, and close.

use serde::Serialize;

use super::file::BeatFile;
use super::news::{Rejected, infer_query, sift};
use super::notes::{self, Note, same_storyline};
use super::search::{Answer, Providers, Question};
use super::thread::{Status, Thread};
use super::words::Terms;
use super::{JOB, conversion, log, message};
use crate::change::{ChangeSet, Check, Decision, Given};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::path::RepoPath;
use crate::problem::Problems;

const SHORTEST_SEARCH: u64 = 7;
const LONGEST_SEARCH: u64 = 30;

#[derive(Default)]
pub struct Run {
    providers: Providers,
}

#[derive(Debug, Serialize)]
pub struct Findings {
    pub outcome: Outcome,
    pub threads: Vec<ThreadReport>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Skip,
}

/// A thread, and what this run did to it.
#[derive(Debug, Default, Serialize)]
pub struct ThreadReport {
    #[serde(flatten)]
    pub thread: Thread,
    pub beat_count: usize,
    pub new_beats: usize,
    pub warming: bool,
    pub injected: bool,
    pub just_closed: bool,
    pub search_failed: bool,
    /// The article that converted it in this run.
    pub article: Option<RepoPath>,
    pub rejected: Vec<Rejected>,
}

impl Findings {
    pub fn open(&self) -> impl Iterator<Item = &ThreadReport> {
        self.threads.iter().filter(|report| !report.thread.status.is_closed())
    }
}

impl Check for Run {
    type Observed = ();
    type Findings = Findings;

    fn name(&self) -> &'static str {
        JOB
    }

    fn decide(&self, given: Given<'_>, _: &()) -> anyhow::Result<Decision<Findings>> {
        let (Given { snapshot, settings, today, .. }, mut warnings) = (given, Problems::default());
        let file = BeatFile::open(snapshot, settings, today, &mut warnings)?;
        let mut reports: Vec<_> = file.threads.iter().map(|thread| admit(thread, &file, today)).collect();
        inject(&mut reports, notes::find(snapshot, today, &mut warnings), today);

        let earlier = log::Earlier::find(snapshot, today);
        let mut open: Vec<_> = reports.iter_mut().filter(|report| !report.thread.status.is_closed()).collect();
        let questions: Vec<_> = open.iter().map(|report| question(&report.thread, today, earlier.is_some())).collect();
        let answers = self.providers.search(snapshot, settings, &questions, &mut warnings);
        open.iter_mut().zip(answers).for_each(|(report, answer)| report.advance(&answer, today));
        convert(open, given, &mut warnings);

        reports.iter_mut().for_each(|report| report.tally(today));
        let is_idle = questions.is_empty() && !reports.iter().any(|report| report.closes_on(today));
        let findings = Findings { outcome: if is_idle { Outcome::Skip } else { Outcome::Ok }, threads: reports };
        let changes = changes(&file, &findings, earlier.as_ref(), given)?;
        Ok(Decision { findings, changes, warnings })
    }
}

/// Completes what a person typed by hand.
fn admit(thread: &Thread, file: &BeatFile, today: Date) -> ThreadReport {
    let mut thread = thread.clone();
    let just_closed = thread.status.is_closed() && file.is_listed_as_active(&thread);
    if just_closed {
        thread.close(thread.status, thread.reason.clone().unwrap_or_else(|| super::manual::BY_HAND.to_owned()), today);
    } else if !thread.status.is_closed() && (thread.beats.is_empty() || thread.last_checked.is_none()) {
        thread.added = thread.added.or(thread.last_checked).or(Some(today));
    }
    ThreadReport { thread, just_closed, ..ThreadReport::default() }
}

fn inject(reports: &mut Vec<ThreadReport>, notes: Vec<Note>, today: Date) {
    let mut names: Vec<Terms> = reports.iter().map(|report| Terms::of(&report.thread.name)).collect();
    for Note { name, beats } in notes {
        let (terms, key) = (Terms::of(&name), Thread::key_of(&name));
        let exact = reports.iter().position(|report| report.thread.key() == key);
        let Some(at) = exact.or_else(|| names.iter().position(|known| same_storyline(known, &terms))) else {
            let mut thread = Thread::new(name.clone(), infer_query(&name, &beats), today);
            thread.add_beats(beats);
            names.push(terms);
            reports.push(ThreadReport { thread, injected: true, ..ThreadReport::default() });
            continue;
        };
        let ThreadReport { thread, injected, .. } = &mut reports[at];
        // Only a beat from after its closing shows that a note is not the old one.
        let ended = thread.closed.or(thread.latest()).filter(|_| thread.status.is_closed());
        if ended.is_some_and(|ended| beats.iter().any(|beat| beat.date > ended)) {
            thread.reopen(today);
            *injected = true;
        }
        if *injected {
            thread.add_beats(beats);
        }
    }
}

/// The days in which a result can be a beat.
fn window(thread: &Thread, today: Date) -> Period {
    let (earliest, latest) = (days_before(today, LONGEST_SEARCH), days_before(today, SHORTEST_SEARCH));
    Period::new(thread.last_checked.or(thread.added).unwrap_or(today).clamp(earliest, latest), today)
}

fn question(thread: &Thread, today: Date, is_rerun: bool) -> Question {
    // A re-run must see all that the day's first run may have seen, or it could take a repost for news.
    let period = if is_rerun { Period::new(days_before(today, LONGEST_SEARCH), today) } else { window(thread, today) };
    Question { query: thread.query.clone(), period }
}

impl ThreadReport {
    fn advance(&mut self, answer: &Answer, today: Date) {
        let (listed, window) = (self.thread.beats.len(), window(&self.thread, today));
        self.rejected = sift(&mut self.thread, &answer.items, window);
        (self.new_beats, self.search_failed) = (self.thread.beats.len() - listed, !answer.is_complete);
        self.thread.rate();
        if answer.is_complete {
            self.thread.last_checked = self.thread.last_checked.max(Some(today));
            self.thread.close_if_quiet(today);
            self.just_closed = self.thread.status.is_closed();
        }
    }

    fn tally(&mut self, today: Date) {
        (self.beat_count, self.warming) = (self.thread.beat_count(), self.thread.is_warming(today));
    }

    /// Also true in a re-run, which so has the outcome of the run that closed it.
    fn closes_on(&self, today: Date) -> bool {
        self.thread.status.is_closed() && self.thread.closed == Some(today)
    }
}

fn convert(mut open: Vec<&mut ThreadReport>, given: Given<'_>, problems: &mut Problems) {
    open.retain(|report| report.thread.status == Status::ArticleReady);
    let articles = if open.is_empty() { Vec::new() } else { conversion::recent_articles(given, problems) };
    for report in open {
        if let Some(article) = conversion::covering(&report.thread, &articles) {
            report.thread.convert(article.date, given.today);
            (report.article, report.just_closed) = (Some(article.path.clone()), true);
        }
    }
}

fn changes(
    file: &BeatFile,
    findings: &Findings,
    earlier: Option<&log::Earlier>,
    given: Given<'_>,
) -> anyhow::Result<ChangeSet> {
    let threads: Vec<Thread> = findings.threads.iter().map(|report| report.thread.clone()).collect();
    let document = file.with_threads(&threads, given.today)?;
    let is_repeat = earlier.is_some_and(|earlier| earlier.had(findings.outcome)) && file.holds(&document);
    let became_ready = |(old, new): (&Thread, &Thread)| new.status == Status::ArticleReady && old.status != new.status;
    let has_news = findings.threads.iter().any(|report| report.injected || report.new_beats > 0)
        || file.threads.iter().zip(&threads).any(became_ready);
    // With nothing to track, a new date at the top would be the whole diff.
    let is_untouched = findings.outcome == Outcome::Skip && given.snapshot.exists(document.path());
    Ok(ChangeSet {
        subject: format!("chore({JOB}): count beats for {}", given.today),
        edits: if is_untouched { Vec::new() } else { vec![(&document).into()] },
        log: (!is_repeat).then(|| log::section(findings, earlier)),
        message: message::compose(findings, given.today).filter(|_| earlier.is_none() || has_news),
        ..ChangeSet::default()
    })
}
