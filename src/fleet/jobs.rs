//! Every job that the repository knows, and which one a file name or log heading means.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use super::{FleetKind, Job, Schedule};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::name::JobName;
use crate::formats::text::{did_you_mean, list_with_more, nearest, shorten, slug};
use crate::problem::Problem;

#[derive(Debug, Default)]
pub struct Jobs {
    by_name: BTreeMap<JobName, Job>,
    by_slug: BTreeMap<String, JobName>,
    by_title: BTreeMap<String, JobName>,
    /// The jobs that an adapter lists.
    listed: BTreeSet<JobName>,
    /// Those that run records name, some of which have been removed since.
    recorded: Vec<(JobName, FleetKind)>,
}

impl Jobs {
    /// Incomplete until [`Self::reviewing`].
    pub(super) fn new(jobs: Vec<Job>, recorded: Vec<(JobName, FleetKind)>) -> Self {
        let titles = jobs.iter().flat_map(|job| job.titles.iter().map(|title| (slug(title), job.name.clone())));
        let by_title = titles.collect();
        let by_name: BTreeMap<_, _> = jobs.into_iter().map(|job| (job.name.clone(), job)).collect();
        Self { listed: by_name.keys().cloned().collect(), by_name, by_slug: BTreeMap::new(), by_title, recorded }
    }

    /// With these trackers and no others.
    pub fn reviewing(mut self, trackers: &[JobName]) -> Self {
        let Self { by_name, by_slug, listed, recorded, .. } = &mut self;
        by_name.retain(|name, _| listed.contains(name));
        by_name.values_mut().for_each(|job| job.under_review = false);
        for name in trackers {
            by_name.entry(name.clone()).or_insert_with(|| Job::new(name.clone(), FleetKind::External)).under_review =
                true;
        }
        *by_slug = by_name.keys().chain(trackers).map(|name| (slug(name.as_str()), name.clone())).collect();
        // These come last, so that no file or heading is guessed to mean a job that was removed.
        for (name, kind) in recorded {
            by_name.entry(name.clone()).or_insert_with(|| Job::new(name.clone(), *kind));
        }
        self
    }

    /// All that the trackers can change about which job a heading means.
    pub(super) fn meanings(&self) -> Vec<(JobName, bool)> {
        self.by_slug.values().map(|name| (name.clone(), self.is_in_use(name))).collect()
    }

    fn is_in_use(&self, name: &JobName) -> bool {
        self.get(name).is_some_and(|job| job.is_enabled() || job.under_review)
    }

    pub(super) fn switch_off(&mut self, is_off: impl Fn(&Job) -> bool) {
        self.by_name
            .values_mut()
            .filter(|job| is_off(job))
            .flat_map(|job| &mut job.schedule)
            .for_each(|schedule| schedule.enabled = false);
    }

    /// The days whose runs the rules need: ninety, or four runs of a monthly job.
    pub fn period(&self, today: Date) -> Period {
        let has_monthly = self.iter().filter_map(Job::leading_schedule).any(|schedule| schedule.runs_a_month() < 4.0);
        Period::new(days_before(today, if has_monthly { 125 } else { 90 }), today)
    }

    pub(super) fn period_with(&self, days: Period) -> Period {
        Period::new(days.from.min(self.period(days.to).from), days.to)
    }

    pub fn get(&self, name: &JobName) -> Option<&Job> {
        self.by_name.get(name)
    }

    /// The job that a user named.
    pub fn find(&self, typed: &str) -> Result<&Job, Problem> {
        let name = typed.parse::<JobName>().ok();
        name.as_ref().and_then(|name| self.get(name)).ok_or_else(|| {
            let names = self.by_name.keys().map(JobName::as_str);
            let suggestion = nearest(name.as_ref().map_or(typed, JobName::as_str), names);
            let in_use: Vec<_> = self
                .iter()
                .filter(|job| job.under_review || job.leading_schedule().is_some())
                .map(|job| &job.name)
                .collect();
            let listed = if in_use.is_empty() {
                "see `signal-verdict report`".to_owned()
            } else {
                format!("name one of {}", list_with_more(&in_use, 10))
            };
            let remedy = did_you_mean(suggestion, &listed);
            Problem::error(format!("there is no job `{}`", shorten(typed, 60)), remedy)
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Job> {
        self.by_name.values()
    }

    pub fn schedule(&self, name: &JobName) -> Option<&Schedule> {
        self.get(name)?.schedule.as_ref()
    }

    /// The job that has this slug as its name or title.
    pub fn named(&self, slug: &str) -> Option<&JobName> {
        self.by_slug.get(slug).or_else(|| self.by_title.get(slug))
    }

    /// As [`Self::named`]; else the one job whose name the slug begins (`star-momentum` for
    /// star-momentum-alert); else the job whose name begins the slug (`last30` for `last30-bitcoin`).
    pub fn meant_by(&self, slug: &str) -> Option<&JobName> {
        let shortened = || slug.rmatch_indices('-').find_map(|(at, _)| self.named(&slug[..at]));
        self.named(slug).or_else(|| self.only_one_begun_by(slug)).or_else(shortened)
    }

    /// Forks ship some hundred skills that are switched off, so those give way to one that runs.
    fn only_one_begun_by(&self, slug: &str) -> Option<&JobName> {
        let start = format!("{slug}-");
        let later = self.by_slug.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
        let mut begun: Vec<&JobName> =
            later.take_while(|(name, _)| name.starts_with(&start)).map(|(_, name)| name).collect();
        if begun.len() > 1 {
            begun.retain(|name| self.is_in_use(name));
        }
        begun.first().copied().filter(|_| begun.len() == 1)
    }
}
