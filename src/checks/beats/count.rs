//! The weekly count: each open thread gets its new beats, its status, and its article if it has one.

use rustc_hash::FxHashMap;

use super::conversion;
use super::file::BeatFile;
use super::findings::{Findings, Outcome, ThreadReport};
use super::log::EarlierSection;
use super::sift::score::Rating;
use super::sift::{Candidate, Reason, Results, Vocabulary, sift};
use super::start::{Start, questions, window};
use super::thread::Status;
use crate::change::Repo;
use crate::formats::date::Date;
use crate::problem::Problems;
use crate::services::news::{Answer, Replies};

pub struct Count {
    pub file: BeatFile,
    pub findings: Findings,
    pub earlier: Option<EarlierSection>,
}

/// Who decides a doubtful headline.
#[derive(Clone, Copy)]
enum Doubts<'a> {
    Rules,
    /// The rules still decide what the model was not asked about.
    Model(&'a Opinions),
    /// In a re-run the model might answer otherwise, and the rules must not overrule what it said.
    NextRun,
}

impl Count {
    pub fn make(repo: &Repo, observed: &Observed, warnings: &mut Problems) -> anyhow::Result<Self> {
        let (&Repo { ref snapshot, ref settings, today, .. }, vocabulary) = (repo, Vocabulary::default());
        let start = Start::read(repo, warnings)?;
        let asked: Vec<_> = start.open().map(|thread| questions(thread, today)).collect();
        let answers = observed.replies.answers(snapshot, settings, &asked, warnings);
        let Start { file, mut reports, earlier } = start;
        let mut open: Vec<_> = reports.iter_mut().filter(|report| !report.thread.status.is_closed()).collect();
        for (report, answer) in open.iter_mut().zip(answers) {
            let doubts = match observed.opinions.get(&report.thread.key()) {
                _ if observed.has_model && earlier.is_some() => Doubts::NextRun,
                Some(opinions) => Doubts::Model(opinions),
                None => Doubts::Rules,
            };
            advance(report, &answer, doubts, &vocabulary, today);
        }
        convert(open, repo, warnings);

        for (at, report) in reports.iter_mut().enumerate() {
            let was_ready = file.threads.get(at).is_some_and(|thread| thread.status == Status::ArticleReady);
            report.just_ready = report.thread.status == Status::ArticleReady && !was_ready;
            report.hook = observed.hooks.get(&report.thread.key()).cloned().flatten();
            (report.beat_count, report.warming) = (report.thread.beat_count(), report.thread.is_warming(today));
        }
        // A re-run so has the outcome of the run that closed the last thread.
        let closed_today = reports.iter().any(|report| report.thread.closed == Some(today));
        let outcome = if asked.is_empty() && !closed_today { Outcome::Skip } else { Outcome::Ok };
        Ok(Self { file, findings: Findings { outcome, threads: reports }, earlier })
    }
}

fn advance(report: &mut ThreadReport, answer: &Answer, doubts: Doubts<'_>, vocabulary: &Vocabulary, today: Date) {
    let ThreadReport { thread, doubtful, .. } = report;
    let (listed, results) = (thread.beats.len(), Results::new(answer.items(), window(thread, today), vocabulary));
    report.rejected = sift(thread, &results, |Candidate { beat, signals, thread }| {
        let rating = Rating::new(signals.log_odds(), thread.status == Status::ArticleReady);
        match doubts {
            _ if !rating.is_doubtful() => rating.by_rules(),
            Doubts::NextRun => Err(Reason::Doubtful),
            Doubts::Model(opinions) => match opinions.get(&beat.summary) {
                Some(true) => Ok(rating.chance),
                Some(false) => Err(Reason::Model),
                None => rating.by_rules(),
            },
            Doubts::Rules => {
                let is_noted = doubtful.iter().any(|other| other.summary == beat.summary);
                doubtful.extend((!is_noted).then(|| (*beat).clone()));
                rating.by_rules()
            }
        }
    });
    (report.new_beats, report.search_failed) = (thread.beats.len() - listed, !answer.is_complete);
    report.searched = Some(results.window);
    if answer.is_complete {
        thread.last_checked = thread.last_checked.max(Some(today));
        // News that could not be dated may be this week's.
        if !(answer.has_unread_dates && report.rejected.iter().any(|result| result.reason == Reason::Undated)) {
            thread.close_if_quiet(today);
        }
        report.just_closed = thread.status.is_closed();
    }
}

fn convert(mut open: Vec<&mut ThreadReport>, repo: &Repo, problems: &mut Problems) {
    open.retain(|report| report.thread.status == Status::ArticleReady);
    let articles = if open.is_empty() { Vec::new() } else { conversion::recent_articles(repo, problems) };
    for report in open {
        if let Some(article) = conversion::covering(&report.thread, &articles) {
            report.thread.convert(article.date, repo.today);
            (report.article, report.just_closed) = (Some(article.path.clone()), true);
        }
    }
}

/// For each doubtful headline, whether the model takes it for a development.
pub type Opinions = FxHashMap<String, bool>;

/// What the count learns from outside the repository.
#[derive(Default)]
pub struct Observed {
    pub replies: Replies,
    pub has_model: bool,
    /// By each thread's key. They are empty where the model was asked in vain.
    pub opinions: FxHashMap<String, Opinions>,
    pub hooks: FxHashMap<String, Option<String>>,
    pub warnings: Problems,
}
