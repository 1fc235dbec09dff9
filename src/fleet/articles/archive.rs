//! The articles and logs of a period.

use super::audience::{audience, family_of};
use super::dates::dated;
use super::files::candidates;
use super::ownership::{CLAIM_DAYS, Ownership};
use super::{Article, Audience, Unread};
use crate::fleet::{Jobs, Log};
use crate::formats::date::{Date, Period};
use crate::formats::markdown::markdown_stem;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;

/// The articles of a period and its logs, both oldest first. Older files are listed and never read.
pub struct Archive {
    pub articles: Vec<Article>,
    /// These start two weeks before the period, to tell who wrote its first articles.
    pub logs: Vec<Log>,
    /// Files that nothing dates. They are in no week, and stand as of the period's last day.
    pub undated: Vec<Article>,
    /// What may be or hold an outward article of the period, and could not be read. Each has had its warning.
    pub unread: Vec<Unread>,
}

impl Archive {
    pub fn load(
        snapshot: &Snapshot,
        settings: &Settings,
        jobs: &Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Self {
        let logs = Log::load_all(snapshot, jobs, period.with_lead(CLAIM_DAYS), problems);
        let ownership = Ownership::new(jobs, &logs);
        let with_outputs: Vec<_> =
            settings.trackers.iter().filter(|(_, tracker)| !tracker.outputs.is_empty()).collect();
        let describe = |(date, path): (Date, RepoPath)| {
            let stem = markdown_stem(path.file_name()).unwrap_or_default();
            let family = family_of(&path, stem, jobs);
            let declared = with_outputs.iter().find(|(_, tracker)| tracker.outputs.matches(&path));
            let owner = declared.map(|(name, _)| (*name).clone()).or_else(|| ownership.owner(stem, &family, date));
            let mut article = Article { path, date, family, owner, audience: Audience::TrackerReport };
            article.audience = audience(&article, declared.is_some(), settings, jobs);
            article
        };
        let (articles, undated) = dated(snapshot, candidates(snapshot, settings, period, problems), settings, problems);
        let articles = articles.into_iter().filter(|(date, _)| period.contains(*date)).map(describe).collect();
        Self {
            articles,
            undated: undated.into_iter().map(|path| describe((period.to, path))).collect(),
            logs,
            unread: Vec::new(),
        }
    }

    pub fn outward(&self) -> impl Iterator<Item = &Article> {
        self.articles.iter().filter(|article| article.is_outward())
    }
}

/// The day of the oldest article of any kind, up to `today`.
pub fn first_article_date(snapshot: &Snapshot, settings: &Settings, today: Date) -> Option<Date> {
    // Loading the archive reports the same problems.
    let problems = &mut Problems::default();
    let (articles, _) =
        dated(snapshot, candidates(snapshot, settings, Period::until(today), problems), settings, problems);
    articles.first().map(|(date, _)| *date).filter(|date| *date <= today)
}
