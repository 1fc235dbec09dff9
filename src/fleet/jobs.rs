//! Every job that the repository knows, and which one a file name or log heading means.

use std::collections::BTreeMap;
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
}

impl Jobs {
    pub(super) fn new(jobs: Vec<Job>, trackers: &[JobName]) -> Self {
        let titles = jobs.iter().flat_map(|job| job.titles.iter().map(|title| (slug(title), job.name.clone())));
        let by_title = titles.collect();
        let mut by_name: BTreeMap<_, _> = jobs.into_iter().map(|job| (job.name.clone(), job)).collect();
        for name in trackers {
            by_name.entry(name.clone()).or_insert_with(|| Job::new(name.clone(), FleetKind::External)).under_review =
                true;
        }
        let by_slug = by_name.keys().chain(trackers).map(|name| (slug(name.as_str()), name.clone())).collect();
        Self { by_name, by_slug, by_title }
    }

    /// Adds the skills that only the run records still know. No file or heading is guessed to mean one of them.
    pub(super) fn with_removed(mut self, names: impl IntoIterator<Item = JobName>) -> Self {
        for name in names {
            self.by_name.entry(name.clone()).or_insert_with(|| Job::new(name, FleetKind::Aeon));
        }
        self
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
            begun.retain(|name| self.get(name).is_some_and(|job| job.is_enabled() || job.under_review));
        }
        begun.first().copied().filter(|_| begun.len() == 1)
    }
}
