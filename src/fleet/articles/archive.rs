//! The articles and logs of a period.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::audience::{audience, family_of, name_of};
use super::dates::{Dated, dated};
use super::files::{File, Kind, Listing};
use super::inside::{Inside, OR_EXCLUDE, look_inside};
use super::ownership::{CLAIM_DAYS, Ownership};
use super::{Article, Audience, Unread};
use crate::fleet::{Jobs, Log};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};
use crate::repo::{Gap, Snapshot};
use crate::settings::{Globs, Settings};

/// The articles of a period and its logs, both oldest first. Older files are listed, and opened only for their date.
#[derive(Default)]
pub struct Archive {
    pub articles: Vec<Article>,
    /// These start two weeks before the period, to tell who wrote its first articles.
    pub logs: Vec<Log>,
    /// Files that nothing dates. They are in no week, and stand as of the period's last day.
    pub undated: Vec<Article>,
    /// What may be or hold an outward article of the period, and could not be read. Each has had its warning.
    pub unread: Vec<Unread>,
    /// The days of the logs that could not be read. Each has had its warning.
    pub unread_logs: Vec<Date>,
    /// The outputs that the settings name and whose paths give no day, with their trackers. Runs may overwrite them.
    pub outputs_without_day: BTreeMap<RepoPath, JobName>,
}

impl Archive {
    /// The logs tell who wrote the articles.
    pub fn load(
        snapshot: &Snapshot,
        settings: &Settings,
        jobs: &Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Self {
        let mut of_listing = Problems::default();
        let (listing, (logs, unread_logs)) = rayon::join(
            || Listing::of(snapshot, settings, &mut of_listing),
            || Log::load_all(snapshot, jobs, period.with_lead(CLAIM_DAYS), problems),
        );
        problems.extend(of_listing);
        Self { unread_logs, ..Self::with_logs(logs, listing, snapshot, settings, jobs, period, problems) }
    }

    /// A part of its period, with the same logs and with the articles as other settings and trackers sort them.
    pub(in crate::fleet) fn sorted_again(
        self,
        snapshot: &Snapshot,
        settings: &Settings,
        jobs: &Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Self {
        let (Self { mut logs, mut unread_logs, .. }, logged) = (self, period.with_lead(CLAIM_DAYS));
        logs.retain(|log| logged.contains(log.date));
        unread_logs.retain(|day| logged.contains(*day));
        let listing = Listing::of(snapshot, settings, problems);
        Self { unread_logs, ..Self::with_logs(logs, listing, snapshot, settings, jobs, period, problems) }
    }

    fn with_logs(
        logs: Vec<Log>,
        listing: Listing,
        snapshot: &Snapshot,
        settings: &Settings,
        jobs: &Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Self {
        let Dated { files, undated } = dated(snapshot, &listing.files, settings, period, problems);
        let dated = files.into_iter().map(|(date, file)| (Some(date), file));
        let files: Vec<_> = dated.chain(undated.into_iter().map(|file| (None, file))).collect();
        let describer = Describer::new(snapshot, settings, jobs, &logs);
        let described: Vec<_> =
            files.par_iter().map(|(date, file)| describer.describe(file, date.unwrap_or(period.to))).collect();

        let declared = listing.files.iter().filter_map(|file| Some((file, describer.declared(file)?)));
        let without_day = declared.filter(|(file, _)| !file.has_day() && file.kind != Kind::OtherFormat);
        let outputs_without_day = without_day.map(|(file, name)| (file.path.clone(), name.clone())).collect();
        let mut archive = Self { logs, outputs_without_day, ..Self::default() };
        for ((date, file), (article, doubt)) in files.into_iter().zip(described) {
            let is_in_no_week = date.is_none() && article.is_outward() && !file.is_part_of_site();
            if doubt.is_some() || is_in_no_week {
                archive.unread.push(Unread { path: article.path.clone(), date });
            }
            problems.extend(doubt.map(Problem::into_warning));
            match (file.kind, date) {
                (Kind::OtherFormat, _) => {}
                (Kind::Data, _) if article.audience != Audience::TrackerReport => {}
                (_, Some(_)) => archive.articles.push(article),
                (_, None) if article.audience == Audience::Draft => {}
                (_, None) => {
                    problems.push(no_date().in_file(&article.path));
                    archive.undated.push(article);
                }
            }
        }
        for Gap { path, problem } in listing.gaps {
            archive.unread.push(Unread { path, date: None });
            let cause = format!("{}, so its articles are not read", problem.cause);
            let remedy = format!("{}; {OR_EXCLUDE}", problem.remedy);
            problems.push(Problem { cause, remedy, ..problem.into_warning() });
        }
        archive
    }

    pub fn outward(&self) -> impl Iterator<Item = &Article> {
        self.articles.iter().filter(|article| article.is_outward())
    }
}

/// The day of the oldest article of any kind, up to `today`.
pub fn first_article_date(snapshot: &Snapshot, settings: &Settings, today: Date) -> Option<Date> {
    // Loading the archive reports the same problems.
    let problems = &mut Problems::default();
    let listing = Listing::of(snapshot, settings, problems);
    let dated = dated(snapshot, &listing.files, settings, Period::until(today), problems);
    dated.files.iter().find(|(_, file)| file.kind.is_article()).map(|(date, _)| *date)
}

struct Describer<'a> {
    snapshot: &'a Snapshot,
    settings: &'a Settings,
    jobs: &'a Jobs,
    ownership: Ownership<'a>,
    /// The trackers whose files the settings name.
    outputs: Vec<(&'a JobName, &'a Globs)>,
}

impl<'a> Describer<'a> {
    fn new(snapshot: &'a Snapshot, settings: &'a Settings, jobs: &'a Jobs, logs: &[Log]) -> Self {
        let outputs = settings.trackers().map(|(name, tracker)| (name, &tracker.outputs));
        let outputs = outputs.filter(|(_, globs)| !globs.is_empty()).collect();
        Self { snapshot, settings, jobs, ownership: Ownership::new(jobs, logs), outputs }
    }

    fn declared(&self, file: &File) -> Option<&'a JobName> {
        self.outputs.iter().find(|(_, globs)| file.matches(globs)).map(|(name, _)| *name)
    }

    /// The article, and what keeps us from understanding it if it is outward.
    fn describe(&self, file: &File, date: Date) -> (Article, Option<Problem>) {
        let family = family_of(file, self.jobs);
        let declared = self.declared(file);
        let owner = declared.cloned().or_else(|| self.ownership.owner(name_of(file), &family, date));
        let mut article = Article { path: file.path.clone(), date, family, owner, audience: Audience::TrackerReport };
        article.audience = audience(&article, file, declared.is_some(), self.settings, self.jobs);
        match article.is_outward().then(|| look_inside(self.snapshot, file)) {
            Some(Inside::Draft) if !file.matches(&self.settings.articles.include) => {
                (Article { audience: Audience::Draft, ..article }, None)
            }
            Some(Inside::NotUnderstood(problem)) => (article, Some(problem)),
            _ => (article, None),
        }
    }
}

fn no_date() -> Problem {
    Problem::warning(
        "skipped: its path, its front matter and this clone's history give it no clear date",
        "put a `date` in its front matter, or commit it and fetch the whole history (`fetch-depth: 0`)",
    )
}
