//! What the weekly message adds about jobs: only what last week's did not say.

use super::rules::Action;
use super::{Advice, Change, FleetVerdict, JobVerdict};
use crate::change::Repo;
use crate::fleet::{Archive, State};
use crate::formats::date::{Date, monday_of};
use crate::formats::name::JobName;
use crate::formats::text::{list, split_lines};

/// A line of our log section, from which the next week learns what was said.
const ADVICE: &str = "Advice";
const STOPPED: &str = "Stopped";
const UNREVIEWED: &str = "Not under review";

/// What there is to tell, each list dearest first.
#[derive(Default)]
pub struct News<'a> {
    pub advice: Vec<(&'a JobVerdict, &'a Advice)>,
    pub stopped: Vec<&'a JobVerdict>,
    /// Jobs that gather data, and have no row in the tracker file.
    pub unreviewed: Vec<&'a JobName>,
}

impl<'a> News<'a> {
    /// A tracker's demotion has the seed's own lines.
    pub fn of(verdict: &'a FleetVerdict, unreviewed: &'a [JobName]) -> Self {
        Self {
            advice: verdict.dearest_first().into_iter().filter(|(_, advice)| !advice.is_demotion()).collect(),
            stopped: verdict.jobs.values().filter(|job| job.condition.state == State::Stopped).collect(),
            unreviewed: unreviewed.iter().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.advice.is_empty() && self.stopped.is_empty() && self.unreviewed.is_empty()
    }

    pub fn log_lines(&self) -> Vec<String> {
        let lists = [
            (ADVICE, self.advice.iter().map(|(job, advice)| item(&job.name, advice.action)).collect::<Vec<_>>()),
            (STOPPED, self.stopped.iter().map(|job| job.name.to_string()).collect()),
            (UNREVIEWED, self.unreviewed.iter().map(ToString::to_string).collect()),
        ];
        lists
            .iter()
            .filter(|(_, items)| !items.is_empty())
            .map(|(label, items)| format!("**{label}:** {}", list(items)))
            .collect()
    }

    /// Where no log is kept, the news is what has no pull request yet.
    pub fn newly_proposed(mut self, verdict: &FleetVerdict, repo: &Repo) -> Self {
        let is_new = |change: &Change| {
            change.date == repo.today
                && repo.reviews.get(&change.key()).is_none_or(|review| review.since != change.date)
        };
        self.advice.retain(|(job, _)| verdict.changes.iter().any(|change| change.job == job.name && is_new(change)));
        Self { advice: self.advice, ..Self::default() }
    }

    /// Without what our section of the log of an earlier week holds.
    pub fn since_last_week(mut self, archive: &Archive, title: &str, today: Date) -> Self {
        let earlier = archive.logs.iter().rev().filter(|log| log.date < monday_of(today));
        let mut sections =
            earlier.flat_map(|log| log.sections.iter().rev().map(|section| &log.text[section.span.clone()]));
        let last = sections.find(|text| text.trim_start_matches(['#', ' ']).starts_with(title)).unwrap_or_default();
        let was_told = |label: &str, wanted: &str| {
            let mut lists = split_lines(last).filter_map(|(_, line)| line.split_once(&format!("{label}:")));
            lists.any(|(_, items)| items.split(',').any(|told| told.trim_matches(['*', '_', ' ']) == wanted))
        };
        self.advice.retain(|(job, advice)| !was_told(ADVICE, &item(&job.name, advice.action)));
        self.stopped.retain(|job| !was_told(STOPPED, job.name.as_str()));
        self.unreviewed.retain(|name| !was_told(UNREVIEWED, name.as_str()));
        self
    }
}

fn item(name: &JobName, action: Action) -> String {
    format!("{action} {name}")
}
