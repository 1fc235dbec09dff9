//! The rules of one weekly run. Pure: a ledger and a survey go in, and the week comes out.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::ledger::{ArticleRef, Entry, Ledger, Proof, Standing, Status, Tracker};
use super::queue::{Circumstances, Demotion, Queue, Step};
use crate::change::Reviews;
use crate::formats::date::{Date, Period, days_before, monday_of};
use crate::formats::name::JobName;
use crate::formats::text::shorten;
use crate::settings::Settings;
use crate::usage::citations::{Evidence, Findings};
use crate::usage::survey::{Survey, strongest};

const FIRST_WINDOW_DAYS: u64 = 7;
const SCANNED_DAYS: u64 = 14;
const FEWEST_RUNS: u64 = 3;
const PROOF_LENGTH: usize = 140;

#[derive(Debug, Clone)]
pub struct Week {
    pub scores: Vec<Score>,
    pub entry: Entry,
    pub queue: Queue,
}

#[derive(Debug, Clone, Serialize)]
pub struct Score {
    pub name: JobName,
    #[serde(flatten)]
    pub standing: Standing,
    pub cited: bool,
    pub verdict_bar: Option<Date>,
    /// Why an uncited tracker past its bar is not demoted.
    pub spared: Option<Spared>,
    pub citations: Vec<Evidence>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spared {
    Pinned,
    NoArticles,
    UnreadableArticle,
    TooFewRuns,
}

/// A run that is about to be scored.
pub struct Run<'a> {
    ledger: &'a Ledger,
    settings: &'a Settings,
    today: Date,
    /// The latest entry of an earlier week.
    earlier: Option<&'a Entry>,
    /// This week's entry, if this is a re-run.
    current: Option<&'a Entry>,
}

impl<'a> Run<'a> {
    pub fn new(ledger: &'a Ledger, settings: &'a Settings, today: Date) -> Self {
        let (earlier, current) =
            ledger.entries.split_at(ledger.entries.partition_point(|entry| entry.date < monday_of(today)));
        Self { ledger, settings, today, earlier: earlier.last(), current: current.last() }
    }

    pub fn trackers(&self) -> impl Iterator<Item = &'a Tracker> {
        self.ledger.trackers.iter().filter(|tracker| tracker.is_reviewed_on(self.today))
    }

    /// The days whose articles the run must read.
    pub fn reach(&self) -> Period {
        let trials = self.trackers().filter_map(|tracker| self.trial(tracker)).map(|period| period.from);
        let proofs =
            self.current.into_iter().flat_map(|entry| entry.cited.iter().filter_map(|name| entry.cited_on(name)));
        let from = trials.chain(proofs).fold(self.window().from, Date::min);
        Period::new(from, self.today)
    }

    /// The first run of all has nothing to say until an article exists.
    pub fn is_too_early(&self, survey: &Survey) -> bool {
        self.ledger.entries.is_empty() && survey.published_by.is_none_or(|date| date > self.today)
    }

    fn window(&self) -> Period {
        let first_week = || {
            self.current.map_or(days_before(self.today, FIRST_WINDOW_DAYS), |entry| {
                entry.from.unwrap_or(days_before(entry.date, FIRST_WINDOW_DAYS))
            })
        };
        Period::new(self.earlier.map_or_else(first_week, |entry| entry.date), self.today)
    }

    fn is_due(&self, tracker: &Tracker) -> bool {
        tracker.bar.is_some_and(|bar| tracker.start() <= bar && bar <= self.today)
    }

    /// The period in which `tracker` needs a citation that the ledger does not show yet.
    pub fn trial(&self, tracker: &Tracker) -> Option<Period> {
        let rolling = self.settings.verdict.rolling_window_days.map(|days| u64::from(days.get()));
        let never_cited = tracker.standing.citation_weeks == 0;
        let from = match tracker.standing.status {
            Status::Pending => Some(tracker.start()).filter(|_| never_cited && self.is_due(tracker)),
            // A verdict stands for the rest of its week.
            Status::Pass if self.current.is_some_and(|entry| entry.changes.contains_key(&tracker.name)) => None,
            Status::Pass => rolling.map(|days| days_before(self.today, days - 1)).filter(|from| {
                let mut recent = self.ledger.entries.iter().rev().take_while(|entry| entry.date >= *from);
                tracker.start() <= *from
                    && self.is_due(tracker)
                    && !recent.any(|entry| entry.cited_on(&tracker.name) >= Some(*from))
            }),
            // Better keywords can still find an old citation, and so undo the demotion.
            Status::Demote if never_cited => Some(tracker.start()),
            Status::Demote => {
                match self.ledger.queue.get(&tracker.name).map_or(Some((Step::Demote, self.today)), Demotion::open_step)
                {
                    Some((Step::Demote, since)) => rolling.map(|days| days_before(since, days - 1)),
                    _ => None,
                }
            }
        };
        from.map(|from| Period::new(from.max(tracker.start()), self.today))
    }

    pub fn score(&self, survey: &Survey, reviews: &Reviews) -> Week {
        let scores: Vec<Score> = self.trackers().map(|tracker| self.score_tracker(tracker, survey)).collect();
        Week { entry: self.entry(&scores, survey), queue: self.queue(&scores, survey, reviews), scores }
    }

    fn score_tracker(&self, tracker: &Tracker, survey: &Survey) -> Score {
        let (name, before) = (&tracker.name, tracker.standing);
        let counted = self.current.is_some_and(|entry| entry.counts(name));
        let credited = self.current.is_some_and(|entry| entry.cited.contains(name));
        let mut citations = self.citations_of_week(tracker, survey);
        // A trial that finds no citation is lost.
        let lost = self.trial(tracker).filter(|_| citations.is_empty() && !credited).filter(|trial| {
            let found = strongest(survey.citations(name, *trial));
            citations.extend(found.filter(|_| before.status != Status::Pass).cloned());
            found.is_none()
        });
        let cited = credited || !citations.is_empty();
        let citation_weeks = before.citation_weeks.saturating_add((cited && !credited).into()).max(cited.into());
        let total_weeks = before.total_weeks.saturating_add((!counted).into()).max(citation_weeks);
        let pinned = self.settings.trackers.get(name).is_some_and(|tracker| tracker.pinned);
        let spared = match lost {
            Some(_) if pinned => Some(Spared::Pinned),
            Some(trial) if before.status != Status::Demote => self.excuse(name, trial, survey),
            _ => None,
        };
        let status = match before.status {
            Status::Demote if cited || pinned && citation_weeks > 0 => Status::Pass,
            Status::Demote if pinned => Status::Pending,
            Status::Pending if citation_weeks > 0 && self.is_due(tracker) => Status::Pass,
            _ if lost.is_some() && spared.is_none() => Status::Demote,
            unchanged => unchanged,
        };
        let standing = Standing { status, citation_weeks, total_weeks };
        Score { name: name.clone(), standing, cited, verdict_bar: tracker.bar, spared, citations }
    }

    /// The window's citations, less those that the last run saw, and the older one that this week was already credited with.
    fn citations_of_week(&self, tracker: &Tracker, survey: &Survey) -> Vec<Evidence> {
        let (name, window) = (&tracker.name, self.window());
        let proof = self.current.and_then(|entry| entry.proofs.get(name));
        let from =
            self.current.and_then(|entry| entry.cited_on(name)).map_or(window.from, |date| date.min(window.from));
        let is_new = |evidence: &Evidence| {
            window.contains(evidence.date) && !self.earlier.is_some_and(|entry| has_seen(entry, name, evidence, survey))
        };
        let is_proof =
            |evidence: &Evidence| proof.is_some_and(|proof| proof.article == ArticleRef::to(&evidence.article));
        let all = survey.citations(name, Period::new(from.max(tracker.start()), self.today));
        all.filter(|evidence| is_new(evidence) || is_proof(evidence)).cloned().collect()
    }

    /// Why silence in `trial` says nothing against the tracker.
    fn excuse(&self, name: &JobName, trial: Period, survey: &Survey) -> Option<Spared> {
        let Findings { unreadable, in_undated, .. } = &survey.findings;
        let is_unread = in_undated.contains(name) || unreadable.iter().any(|(date, _)| trial.contains(*date));
        let excuses = [
            (survey.chances(name, trial).next().is_none(), Spared::NoArticles),
            (is_unread, Spared::UnreadableArticle),
            (survey.runs.kept && survey.runs.successes(name, self.today) < FEWEST_RUNS, Spared::TooFewRuns),
        ];
        excuses.into_iter().find_map(|(holds, excuse)| holds.then_some(excuse))
    }

    fn entry(&self, scores: &[Score], survey: &Survey) -> Entry {
        let names =
            |cited: bool| scores.iter().filter(|score| score.cited == cited).map(|score| score.name.clone()).collect();
        let mut entry = Entry {
            date: self.today,
            cited: names(true),
            uncited: names(false),
            articles_scanned: survey
                .outward_in(Period::new(days_before(self.today, SCANNED_DAYS - 1), self.today))
                .count(),
            proofs: scores.iter().filter_map(|score| Some((score.name.clone(), self.proof(score)?))).collect(),
            changes: self.trackers().zip(scores).filter_map(|(tracker, score)| self.change(tracker, score)).collect(),
            seen: survey
                .outward_in(Period::new(self.today, self.today))
                .map(|article| ArticleRef::to(&article.path))
                .collect(),
            from: Some(self.window().from)
                .filter(|from| self.earlier.is_none() && *from != days_before(self.today, FIRST_WINDOW_DAYS)),
        };
        // A tracker that lost its keywords in midweek was still counted in this week, and must not be again.
        for tracker in self.ledger.trackers.iter().filter(|tracker| !tracker.is_reviewed_on(self.today)) {
            let Some(current) = self.current.filter(|entry| entry.counts(&tracker.name)) else { continue };
            let list = if current.cited.contains(&tracker.name) { &mut entry.cited } else { &mut entry.uncited };
            list.push(tracker.name.clone());
            entry.proofs.extend(current.proofs.get(&tracker.name).map(|proof| (tracker.name.clone(), proof.clone())));
        }
        entry
    }

    fn proof(&self, score: &Score) -> Option<Proof> {
        let quoting = |evidence: &Evidence| Proof {
            article: ArticleRef::to(&evidence.article),
            line: evidence.line,
            excerpt: shorten(&evidence.excerpt, PROOF_LENGTH),
        };
        let typed = self.current.and_then(|entry| entry.proofs.get(&score.name));
        // A person's remark after the excerpt is read as part of it, and stays.
        let has_remark = |typed: &&Proof| {
            let mut ours = score.citations.iter().map(quoting).filter(|ours| ours.article == typed.article);
            ours.any(|ours| typed.excerpt.strip_prefix(&ours.excerpt).is_some_and(|rest| !rest.is_empty()))
        };
        typed
            .filter(has_remark)
            .cloned()
            .or_else(|| strongest(&score.citations).map(quoting))
            .or_else(|| typed.cloned())
    }

    /// The change of status since the week began.
    fn change(&self, tracker: &Tracker, score: &Score) -> Option<(JobName, (Status, Status))> {
        let recorded = self.current.and_then(|entry| entry.changes.get(&tracker.name));
        let from = recorded
            .filter(|(_, to)| *to == tracker.standing.status)
            .map_or(tracker.standing.status, |(from, _)| *from);
        (from != score.standing.status).then(|| (tracker.name.clone(), (from, score.standing.status)))
    }

    fn queue(&self, scores: &[Score], survey: &Survey, reviews: &Reviews) -> Queue {
        let unreviewed = self.ledger.trackers.iter().filter(|tracker| !tracker.is_reviewed_on(self.today));
        let kept = unreviewed
            .filter_map(|tracker| Some((tracker.name.clone(), self.ledger.queue.get(&tracker.name)?.clone())));
        let mut queue = Queue { demotions: kept.collect(), ..Queue::default() };
        for (tracker, Score { name, standing, .. }) in self.trackers().zip(scores) {
            let had_chance = survey.chances(name, self.window()).next().is_some();
            let now = Circumstances {
                name,
                status: standing.status,
                schedule: survey.fleet.jobs.schedule(name),
                reviews,
                today: self.today,
                had_chance,
            };
            queue
                .demotions
                .extend(Demotion::follow(self.ledger.queue.get(name), now).map(|demotion| (name.clone(), demotion)));
            if tracker.standing.status == Status::Demote && standing.status != Status::Demote {
                queue.released.insert(name.clone());
            }
        }
        queue
    }
}

/// Whether the run that wrote `entry` had this article before it already.
fn has_seen(entry: &Entry, name: &JobName, evidence: &Evidence, survey: &Survey) -> bool {
    if evidence.date != entry.date {
        return false;
    }
    let article = ArticleRef::to(&evidence.article);
    let is_gone = |seen: &ArticleRef| {
        survey.outward_in(Period::new(entry.date, entry.date)).all(|other| ArticleRef::to(&other.path) != *seen)
    };
    // The prompt records neither evidence nor what it saw, and may have credited this very article.
    let is_by_prompt = entry.seen.is_empty() && entry.proofs.is_empty();
    is_by_prompt && entry.cited.contains(name)
        || entry.seen.iter().any(|seen| *seen == article || seen.file_name() == article.file_name() && is_gone(seen))
}

impl Score {
    /// The tracker as it stands, in a run that counts no week.
    pub fn unscored(tracker: &Tracker) -> Self {
        let Tracker { name, standing, bar, .. } = tracker.clone();
        Self { name, standing, cited: false, verdict_bar: bar, spared: None, citations: Vec::new() }
    }
}

impl Week {
    pub fn names(&self, wanted: impl Fn(&Score) -> bool) -> Vec<JobName> {
        self.scores.iter().filter(|score| wanted(score)).map(|score| score.name.clone()).collect()
    }

    pub fn with_status(&self, status: Status) -> Vec<JobName> {
        self.names(|score| score.standing.status == status)
    }

    /// The next day on which a pending tracker is judged, else the last day on which any was.
    pub fn bar(&self, ledger: &Ledger) -> Option<Date> {
        let pending = self.scores.iter().filter(|score| score.standing.status == Status::Pending);
        let next = pending.filter_map(|score| score.verdict_bar).filter(|bar| *bar > self.entry.date).min();
        next.or_else(|| self.scores.iter().filter_map(|score| score.verdict_bar).max()).or(ledger.deadline)
    }

    /// The ledger as the tracker file will hold it.
    pub fn advance(&self, ledger: &mut Ledger) {
        let standings: BTreeMap<_, _> = self.scores.iter().map(|score| (&score.name, score.standing)).collect();
        for tracker in &mut ledger.trackers {
            tracker.standing = standings.get(&tracker.name).copied().unwrap_or(tracker.standing);
        }
        if !self.scores.is_empty() {
            ledger.entries.pop_if(|entry| monday_of(entry.date) == monday_of(self.entry.date));
            ledger.entries.push(self.entry.clone());
        }
        ledger.queue.clone_from(&self.queue.demotions);
    }
}

impl fmt::Display for Spared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pinned => "pinned in the settings",
            Self::NoArticles => "no outward article appeared in its time",
            Self::UnreadableArticle => "an article could not be read",
            Self::TooFewRuns => "fewer than 3 successful runs on record",
        })
    }
}
