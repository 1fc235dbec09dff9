//! Finding articles, dating them, and telling outward content from the rest.

use std::collections::BTreeSet;

use serde::Serialize;

use super::ownership::{CLAIM_DAYS, Ownership};
use super::{Jobs, Log};
use crate::formats::date::{Date, Period, find_numeric, parse_leading};
use crate::formats::markdown::FrontMatter;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::slug;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

const OPS_FAMILIES: [&str; 5] = ["self-review", "skill-evals", "vuln-scan", "batch-health", "repo-pulse"];
const OUR_FAMILIES: [&str; 3] = ["signal-verdict", "beat-tracker", "testimonial-scan"];

#[derive(Debug, Clone)]
pub struct Article {
    pub path: RepoPath,
    pub date: Date,
    /// The slug before the date in its name; empty for a daily article.
    pub family: String,
    pub owner: Option<JobName>,
    pub audience: Audience,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    Outward,
    Ops,
    TrackerReport,
    /// Left out by the settings.
    Excluded,
}

impl Article {
    pub fn is_outward(&self) -> bool {
        self.audience == Audience::Outward
    }

    /// Whether this program wrote it.
    pub fn is_ours(&self) -> bool {
        is_ours(&self.family)
    }

    /// Whatever the settings say, no tracker cites itself.
    pub fn can_cite(&self, tracker: &JobName) -> bool {
        self.is_outward() && self.owner.as_ref() != Some(tracker)
    }
}

/// The articles of a period and its logs, both oldest first. Older files are listed and never read.
pub struct Archive {
    pub articles: Vec<Article>,
    /// These start two weeks before the period, to tell who wrote its first articles.
    pub logs: Vec<Log>,
    /// Files that nothing dates. They are in no week, and stand as of the period's last day.
    pub undated: Vec<Article>,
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
        Self { articles, undated: undated.into_iter().map(|path| describe((period.to, path))).collect(), logs }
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

/// The Markdown files that are dated in `period` by name, or not dated by name at all.
fn candidates(snapshot: &Snapshot, settings: &Settings, period: Period, problems: &mut Problems) -> BTreeSet<RepoPath> {
    let wanted = |name: &str| {
        markdown_stem(name).is_some_and(|stem| match last_date_in(stem) {
            Some(date) => period.contains(date),
            None => !stem.eq_ignore_ascii_case("readme"),
        })
    };
    let articles = &settings.articles;
    let mut found = BTreeSet::new();
    for folder in &articles.folders {
        found.extend(problems.keep(snapshot.files(folder, wanted)).into_iter().flatten());
    }
    let outputs = settings.trackers.values().map(|tracker| &tracker.outputs);
    for globs in [&articles.outward, &articles.include].into_iter().chain(outputs) {
        let is_listed =
            |root: &RepoPath| articles.folders.iter().any(|folder| root == folder || root.is_inside(folder));
        for root in globs.roots().filter(|root| !is_listed(root)).collect::<BTreeSet<_>>() {
            found.extend(
                problems.keep(snapshot.files(&root, wanted)).into_iter().flatten().filter(|path| globs.matches(path)),
            );
        }
    }
    found
}

/// Dates each file by its name, else its front matter, else the commit that added it. The rest come second.
fn dated(
    snapshot: &Snapshot,
    paths: BTreeSet<RepoPath>,
    settings: &Settings,
    problems: &mut Problems,
) -> (BTreeSet<(Date, RepoPath)>, Vec<RepoPath>) {
    let (mut found, mut undated) = (BTreeSet::new(), Vec::new());
    for path in paths {
        match last_date_in(path.file_name()) {
            Some(date) => found.extend([(date, path)]),
            None if settings.articles.exclude.matches(&path) => {}
            None => match problems.tolerate(front_matter_date(snapshot, &path)).flatten() {
                Some(date) => found.extend([(date, path)]),
                None => undated.push(path),
            },
        }
    }
    let added = snapshot.added_on(&undated, problems);
    undated.retain(|path| !added.contains_key(path));
    found.extend(added.into_iter().map(|(path, date)| (date, path)));
    problems.extend(undated.iter().map(|path| {
        Problem::warning(
            "skipped: neither its name, its front matter nor this clone's history gives it a date",
            "put a date in its name or front matter, or commit it and fetch the whole history (`fetch-depth: 0`)",
        )
        .in_file(path)
    }));
    (found, undated)
}

/// A name that starts with its date is a daily article's, unless its rest or its folder names a kind of report.
fn family_of(path: &RepoPath, stem: &str, jobs: &Jobs) -> String {
    let family = ArticleName::of(stem).family;
    let Some((_, date)) = find_numeric(stem).filter(|_| family.is_empty()) else { return family };
    let is_report = |name: &String| {
        let skill = jobs.named(name).and_then(|name| jobs.get(name));
        is_ours(name)
            || is_among(name, &OPS_FAMILIES)
            || skill.is_some_and(|skill| skill.under_review || skill.is_ops())
    };
    [slug(&stem[date.end..]), slug(path.folder().file_name())].into_iter().find(is_report).unwrap_or(family)
}

fn front_matter_date(snapshot: &Snapshot, path: &RepoPath) -> Result<Option<Date>, Problem> {
    let text = snapshot.content(path)?;
    let Some(front) = FrontMatter::of(&text) else { return Ok(None) };
    let values =
        ["date", "published", "pubDate", "published_at", "created"].into_iter().filter_map(|key| front.value(key));
    let typed = values.into_iter().find(|value| value.contains(|c: char| c.is_ascii_digit()));
    typed
        .map(|typed| parse_leading(typed).map(|(date, _)| date).map_err(|error| Problem::from(error).in_file(path)))
        .transpose()
}

fn audience(article: &Article, is_declared_output: bool, settings: &Settings, jobs: &Jobs) -> Audience {
    let (path, family, articles) = (&article.path, article.family.as_str(), &settings.articles);
    let owner = article.owner.as_ref().and_then(|name| jobs.get(name));
    if is_ours(family) {
        Audience::Ops
    } else if articles.exclude.matches(path) {
        Audience::Excluded
    } else if articles.outward.matches(path) || articles.include.matches(path) {
        Audience::Outward
    } else if is_declared_output || owner.is_some_and(|skill| skill.under_review) {
        Audience::TrackerReport
    } else if is_among(family, &OPS_FAMILIES) || owner.is_some_and(|skill| skill.is_ops()) && !is_publication(family) {
        Audience::Ops
    } else if articles.outward.is_empty() {
        Audience::Outward
    } else {
        Audience::Excluded
    }
}

/// Whether an article's family or a log's title is that of one of this program's checks.
pub(super) fn is_ours(slug: &str) -> bool {
    is_among(slug, &OUR_FAMILIES)
}

fn is_among(slug: &str, families: &[&str]) -> bool {
    families.iter().any(|name| slug.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')))
}

/// Daily articles and newsletters are outward even when a skill tagged `meta` writes them.
pub(super) fn is_publication(family: &str) -> bool {
    family.is_empty() || family == "daily" || family.starts_with("newsletter") || family.starts_with("weekly")
}

pub(super) fn markdown_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    ["md", "markdown", "mdx"].iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

/// A name such as `recap-FROM-to-UNTIL` was published on its last date.
fn last_date_in(name: &str) -> Option<Date> {
    let (date, span) = find_numeric(name)?;
    let rest = &name[span.end..];
    let ends_range = |gap: &str| matches!(slug(gap).as_str(), "" | "to" | "through" | "thru" | "until");
    Some(
        find_numeric(rest).filter(|(_, span)| ends_range(&rest[..span.start])).map_or(date, |(last, _)| last.max(date)),
    )
}

pub(super) struct ArticleName {
    pub family: String,
    pub date: Option<Date>,
}

impl ArticleName {
    pub fn of(stem: &str) -> Self {
        let prefix = find_numeric(stem).map_or(stem, |(_, span)| &stem[..span.start]);
        Self { family: slug(prefix), date: last_date_in(stem) }
    }
}
