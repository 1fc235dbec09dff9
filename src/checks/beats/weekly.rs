//! The weekly count: inject, search, rate, and close.

use super::file::BeatFile;
use super::findings::{Findings, Outcome, ThreadReport};
use super::log::{self, EarlierSection};
use super::sift::sift;
use super::start::{Start, window};
use super::thread::{Status, Thread};
use super::{NAME, conversion, message, observe};
use crate::change::{ChangeSet, Check, Decision, Given};
use crate::formats::date::Date;
use crate::problem::Problems;
use crate::services::news::{Answer, Replies};

pub struct CountBeats;

impl Check for CountBeats {
    type Observed = Replies;
    type Findings = Findings;

    fn name(&self) -> &'static str {
        NAME
    }

    fn observe(&self, given: Given<'_>, replies: &mut Replies) -> anyhow::Result<()> {
        observe::ask(given, replies)
    }

    fn decide(&self, given: Given<'_>, replies: &Replies) -> anyhow::Result<Decision<Findings>> {
        let (Given { snapshot, settings, today, .. }, mut warnings) = (given, Problems::default());
        let Start { file, mut reports, earlier, questions } = Start::read(given, &mut warnings)?;
        let answers = replies.answers(snapshot, settings, &questions, &mut warnings);
        let mut open: Vec<_> = reports.iter_mut().filter(|report| !report.thread.status.is_closed()).collect();
        open.iter_mut().zip(answers).for_each(|(report, answer)| report.advance(&answer, today));
        convert(open, given, &mut warnings);

        reports.iter_mut().for_each(|report| report.tally(today));
        let is_idle = questions.is_empty() && !reports.iter().any(|report| report.closes_on(today));
        let findings = Findings { outcome: if is_idle { Outcome::Skip } else { Outcome::Ok }, threads: reports };
        let changes = changes(&file, &findings, earlier.as_ref(), given)?;
        Ok(Decision { findings, changes, warnings })
    }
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
    earlier: Option<&EarlierSection>,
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
        subject: format!("chore({NAME}): count beats for {}", given.today),
        edits: if is_untouched { Vec::new() } else { vec![(&document).into()] },
        log: (!is_repeat).then(|| log::section(findings, earlier)),
        message: message::compose(findings, given.today).filter(|_| earlier.is_none() || has_news),
        ..ChangeSet::default()
    })
}
