//! Everything that scoring needs from the repository, read once for a period.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::change::Repo;
use crate::fleet::{Activity, Archive, Article, Fleet, FleetKind, Job, Lifetime, Outcome, Prices};
use crate::fleet::{GitHubRecords, Jobs};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::name::JobName;
use crate::problem::Problems;
use crate::usage::citations::{Findings, Keep, LEAD_DAYS, Search, Sighting, Subject};
use crate::usage::corrections::{Act, Correction};

/// What a survey looks for.
pub struct Scope {
    pub subjects: Vec<Subject>,
    pub period: Period,
    pub keep: Keep,
    pub corrections: Vec<Correction>,
    /// If those days have more articles now, some landed late, and they are searched too.
    pub last_scanned: Option<Scanned>,
    /// After a first run, nothing depends on the day of the oldest article, which is slow to find.
    pub has_run_before: bool,
    pub runs_from: Date,
}

/// How many outward articles a period had when it was counted.
#[derive(Clone, Copy)]
pub struct Scanned {
    pub period: Period,
    pub count: usize,
}

impl Scanned {
    pub fn has_grown_in(self, archive: &Archive) -> bool {
        let articles = within(&archive.articles, self.period, |article| article.date);
        articles.iter().filter(|article| article.is_outward()).count() > self.count
    }
}

pub struct Evidence {
    pub fleet: Fleet,
    pub findings: Findings,

    /// The trackers with a credit by hand whose article was not found.
    pub lost_credits: BTreeSet<JobName>,
    /// The day of some article, outward or not. It is the first of all, or else before the period.
    pub published_by: Option<Date>,

    /// Telling the outcome of every run takes time, and most weeks need none.
    activities: OnceCell<BTreeMap<JobName, Activity>>,
}

impl Evidence {
    pub fn take(repo: &Repo, github: &GitHubRecords, scope: Scope, problems: &mut Problems) -> Result<Self, Problems> {
        let Scope { subjects, mut period, keep, corrections, last_scanned, has_run_before, runs_from } = scope;
        let names: Vec<JobName> = subjects.iter().map(|subject| subject.name.clone()).collect();
        let (Repo { snapshot, settings, .. }, jobs) =
            (repo, Jobs::load(&repo.snapshot, &repo.settings, &names, problems));
        let read = |period: Period| {
            Period::new(period.with_lead(LEAD_DAYS).from.min(runs_from).min(jobs.period(period.to).from), period.to)
        };
        let mut load = |period: Period| Archive::load(snapshot, settings, &jobs, read(period), problems);
        let mut archive = load(period);
        if let Some(late) = last_scanned.filter(|it| it.period.from < period.from && it.has_grown_in(&archive)) {
            period.from = late.period.from;
            archive = load(period);
        }
        problems.stop_on_error()?;
        let search = Search { snapshot, jobs: &jobs, archive: &archive, subjects: &subjects, period, keep };
        let (mut findings, mut lost_credits) = (search.run(problems), BTreeSet::new());
        for correction in corrections {
            let is_lost = problems.keep(correction.apply(&mut findings, snapshot, &archive, period)).is_none();
            lost_credits.extend((is_lost && correction.act == Act::Credit).then_some(correction.tracker));
        }

        let published_by = match archive.articles.first() {
            Some(first) if first.date <= period.from => Some(first.date),
            first if has_run_before => first.map(|article| article.date),
            _ => crate::fleet::first_article_date(snapshot, settings, period.to),
        };
        let period = read(period);
        let fleet = Fleet::new(repo, jobs, archive, github, period, problems);
        Ok(Self { fleet, findings, lost_credits, published_by, activities: OnceCell::new() })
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

    /// What a tracker did, from as far back as a citation can be traced.
    pub fn activity(&self, name: &JobName) -> Option<&Activity> {
        self.activities.get_or_init(|| self.fleet.activity(&mut Problems::default())).get(name)
    }

    /// The day of its first output that an article of `period` could be traced to.
    pub fn first_output(&self, name: &JobName, period: Period) -> Option<Date> {
        let Activity { runs, outputs, .. } = self.activity(name)?;
        let produced = runs.iter().filter(|run| run.outcome == Outcome::Produced).map(|run| run.date);
        let days = produced.chain(outputs.iter().map(|output| output.date));
        days.filter(|day| period.with_lead(LEAD_DAYS).contains(*day)).min()
    }

    /// Whether a citation in `period` could be found without any keyword.
    pub fn can_trace(&self, name: &JobName, period: Period) -> bool {
        self.citations(name, period).next().is_some() || self.first_output(name, period).is_some()
    }

    /// Whether an article that we could not judge may have cited `name` in `period`.
    pub fn has_unread_article(&self, name: &JobName, period: Period) -> bool {
        let Findings { unreadable, in_undated, .. } = &self.findings;
        in_undated.contains(name)
            || unreadable.iter().any(|(date, _)| period.contains(*date))
            || self.fleet.archive.unread.iter().any(|unread| unread.may_fall_in(period))
    }

    pub fn cost(&self, name: &JobName, prices: &Prices) -> Lifetime {
        let unlisted = Job::new(name.clone(), FleetKind::Aeon);
        Lifetime::of(self.fleet.jobs.get(name).unwrap_or(&unlisted), &self.fleet.records, &self.fleet.archive, prices)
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
