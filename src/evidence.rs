//! What the repository and GitHub show of every job, read once: runs, outputs, uses, and what could not be seen.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use crate::change::Repo;
use crate::fleet::{Activity, Article, Fleet, GitHubRecords, Outcome};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::name::JobName;
use crate::ledger::{Ledger, Tracker};
use crate::problem::Problems;
use crate::usage::citations::{FEWEST_OUTPUTS, Findings, Keep, LEAD_DAYS, Search, Sighting};
use crate::usage::corrections::Act;
use crate::usage::{self, Usage};

pub struct Evidence {
    pub fleet: Fleet,
    /// Where articles may cite the trackers.
    pub findings: Findings,
    /// The trackers with a credit by hand whose article was not found.
    pub lost_credits: BTreeSet<JobName>,
    /// The day of some article, outward or not. It is the first of all, or else before the period.
    pub published_by: Option<Date>,
    /// Every use but citations. Empty unless the extent is every job.
    pub usages: BTreeMap<JobName, Usage>,
    /// Telling the outcome of every run takes time, and a backtest seldom needs it.
    activities: OnceLock<BTreeMap<JobName, Arc<Activity>>>,
}

/// What is read beside the trackers' citations.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Citations,
    /// What every job did, and who used it. Without `acts_on_use`, people's commits are not searched for reuse.
    EveryJob {
        github: &'a GitHubRecords,
        acts_on_use: bool,
    },
}

impl Evidence {
    /// What a fleet must cover for its articles of `period` to be traced, and for its runs from `runs_from` on.
    pub fn days_needed(ledger: &Ledger, period: Period, runs_from: Date) -> Period {
        let scanned = ledger.last_scanned(period.to).map(|scanned| scanned.period);
        let traced = scanned.filter(|late| late.from < period.from).unwrap_or(period).with_lead(LEAD_DAYS);
        Period::new(traced.from.min(runs_from), period.to)
    }

    /// Searches the articles of `period` for the ledger's trackers. The fleet covers [`Self::days_needed`].
    pub fn of(
        fleet: Fleet,
        extent: Extent,
        ledger: &Ledger,
        mut period: Period,
        keep: Keep,
        problems: &mut Problems,
    ) -> Result<Self, Problems> {
        problems.stop_on_error()?;
        let fleet = if let Extent::EveryJob { github, .. } = extent { fleet.with_github(github) } else { fleet };
        let Fleet { repo: Repo { snapshot, settings, .. }, jobs, archive, .. } = &fleet;
        let late = ledger.last_scanned(period.to).filter(|scanned| scanned.period.from < period.from);
        period.from = late.filter(|scanned| scanned.has_grown_in(archive)).map_or(period.from, |it| it.period.from);

        // Which article cites in a week matters if it may be the rejected one. It does too where a rolling window can
        // end the review of a tracker with no keywords.
        let needs_every_citation = ledger.corrections.iter().any(|correction| correction.act == Act::Reject)
            || settings.verdict.rolling_window_days.is_some()
                && ledger.trackers.iter().any(|it| it.keywords.is_empty());
        let keep = if keep == Keep::Weeks && needs_every_citation { Keep::Citations } else { keep };
        let subjects: Vec<_> = ledger.trackers.iter().map(Tracker::subject).collect();
        let search = Search { snapshot, jobs, archive, subjects: &subjects, period, keep };
        let (mut of_jobs, mut lost_credits) = (Problems::default(), BTreeSet::new());
        let (mut findings, mut usages, mut activities) = Default::default();
        // The history is walked from this thread, since a worker that waited for the walk could be asked to take part.
        rayon::in_place_scope(|scope| {
            if let Extent::EveryJob { .. } = extent {
                scope.spawn(|_| jobs.read_ties());
            }
            scope.spawn(|_| findings = search.run(problems));
            if let Extent::EveryJob { acts_on_use, .. } = extent {
                let all = fleet.activity(&mut of_jobs);
                (usages, activities) = (usage::find(&fleet, &all, acts_on_use), shared(all).into());
            }
        });
        for correction in &ledger.corrections {
            let is_lost = problems.keep(correction.apply(&mut findings, snapshot, archive, period)).is_none();
            lost_credits.extend((is_lost && correction.act == Act::Credit).then(|| correction.tracker.clone()));
        }
        // After a first run, nothing depends on the day of the oldest article, which is slow to find.
        let published_by = match archive.articles.first().map(|article| article.date) {
            Some(first) if first <= period.from => Some(first),
            first if !ledger.entries.is_empty() => first,
            _ => crate::fleet::first_article_date(snapshot, settings, period.to),
        };
        problems.extend(of_jobs);
        Ok(Self { fleet, findings, lost_credits, published_by, usages, activities })
    }

    pub fn outward_in(&self, period: Period) -> impl Iterator<Item = &Article> {
        within(&self.fleet.archive.articles, period, |article| article.date)
            .iter()
            .filter(|article| article.is_outward())
    }

    /// The articles of `period` that could have cited `name`.
    pub fn chances(&self, name: &JobName, period: Period) -> impl Iterator<Item = &Article> {
        self.outward_in(period).filter(move |article| article.can_cite(name))
    }

    /// What a job did, from as far back as a citation can be traced.
    pub fn activity(&self, name: &JobName) -> Option<&Arc<Activity>> {
        self.activities.get_or_init(|| shared(self.fleet.activity(&mut Problems::default()))).get(name)
    }

    /// The day of its first output that an article of `period` could be traced to.
    pub fn first_output(&self, name: &JobName, period: Period) -> Option<Date> {
        let Activity { runs, outputs, .. } = &**self.activity(name)?;
        let produced = runs.iter().filter(|run| run.outcome == Outcome::Produced).map(|run| run.date);
        let days = produced.chain(outputs.iter().map(|output| output.date));
        days.filter(|day| period.with_lead(LEAD_DAYS).contains(*day)).min()
    }

    /// Whether a citation in `period` was found without any keyword, or there is enough output to expect one.
    pub fn can_trace(&self, name: &JobName, period: Period) -> bool {
        let has_enough = |activity: &Arc<Activity>| {
            let traced = period.with_lead(LEAD_DAYS);
            let runs = activity.runs.iter().filter(|run| run.outcome == Outcome::Produced && traced.contains(run.date));
            let files = activity.outputs.iter().filter(|output| traced.contains(output.date));
            runs.count().max(files.count()) >= FEWEST_OUTPUTS
        };
        self.citations(name, period).next().is_some() || self.activity(name).is_some_and(has_enough)
    }

    /// Whether an article that we could not judge may have cited `name` in `period`.
    pub fn has_unread_article(&self, name: &JobName, period: Period) -> bool {
        let Findings { unreadable, in_undated, .. } = &self.findings;
        in_undated.contains(name)
            || unreadable.iter().any(|(date, _)| period.contains(*date))
            || self.fleet.archive.unread.iter().any(|unread| unread.may_fall_in(period))
    }

    /// The day of the newest article or log.
    pub fn last_activity(&self) -> Option<Date> {
        self.fleet
            .archive
            .articles
            .last()
            .map(|article| article.date)
            .max(self.fleet.archive.logs.last().map(|log| log.date))
    }

    /// The rolling window, if anything in it could have cited `name`. It ends with the repository's last activity,
    /// so that an old checkout does not make every tracker lapse.
    pub fn last_window(&self, name: &JobName, days: u64) -> Option<Period> {
        let window = self.last_activity().map(|end| Period::new(days_before(end, days - 1), end));
        window.filter(|window| self.chances(name, *window).next().is_some())
    }

    /// Each article's strongest evidence, counted or not.
    pub fn evidence(&self, name: &JobName, period: Period) -> &[Sighting] {
        self.findings.by_tracker.get(name).map_or(&[], |all| within(all, period, |evidence| evidence.date))
    }

    pub fn citations(&self, name: &JobName, period: Period) -> impl Iterator<Item = &Sighting> {
        self.evidence(name, period).iter().filter(|evidence| evidence.counted)
    }
}

fn within<T>(oldest_first: &[T], period: Period, date: impl Fn(&T) -> Date) -> &[T] {
    let from = &oldest_first[oldest_first.partition_point(|item| date(item) < period.from)..];
    &from[..from.partition_point(|item| date(item) <= period.to)]
}

/// The strongest evidence, and of equals the earliest.
pub fn strongest<'a>(evidence: impl IntoIterator<Item = &'a Sighting>) -> Option<&'a Sighting> {
    evidence.into_iter().min_by(|a, b| b.strength.total_cmp(&a.strength))
}

fn shared(activities: BTreeMap<JobName, Activity>) -> BTreeMap<JobName, Arc<Activity>> {
    activities.into_iter().map(|(name, activity)| (name, Arc::new(activity))).collect()
}
