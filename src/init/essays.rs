//! Telling the essays from the machine reports, which repeat every tracker's figures, and the patterns that say so.

use std::collections::BTreeMap;

use globset::escape;
use serde::Serialize;

use super::inventory::Inventory;
use super::roles::{Role, RoleChoice};
use super::style::Style;
use super::words::{Work, known};
use crate::fleet::{Article, Audience};
use crate::formats::date::find_numeric;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::settings::{ArticleSettings, Globs};

/// Names that are outward by default, and stay so when their first article appears.
const PUBLICATIONS: [&str; 4] = ["[0-9]*.md", "daily-[0-9]*.md", "weekly-[0-9]*.md", "newsletter*.md"];
/// With this many names that occur once and are no skill's, a folder names its articles by their titles.
const FEWEST_TITLES: usize = 3;

/// Articles that share a name.
#[derive(Debug, Serialize)]
pub struct Family {
    pub pattern: String,
    pub articles: usize,
    pub outward: bool,
    pub reason: String,
    #[serde(rename = "look")]
    pub style: Option<Style>,
    #[serde(skip)]
    pub members: Vec<Article>,
    #[serde(skip)]
    shape: NamePattern,
}

/// A pattern, cut where the date or title stands.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct NamePattern {
    lead: String,
    dated: bool,
    extension: String,
}

/// The values for `articles.outward` and `articles.exclude`.
#[derive(Debug, Default)]
pub struct Patterns {
    pub outward: Vec<String>,
    pub exclude: Vec<String>,
}

pub struct FamilySorter<'a> {
    pub inventory: &'a Inventory<'a>,
    pub roles: &'a BTreeMap<JobName, RoleChoice>,
    /// These may not become trackers, and then only a pattern keeps their reports from being outward.
    pub unseen_uses: &'a BTreeMap<JobName, String>,
    pub settings: &'a ArticleSettings,
}

impl FamilySorter<'_> {
    /// The outward ones first.
    pub fn families(&self, problems: &mut Problems) -> Vec<Family> {
        let family = |(shape, members): (NamePattern, Vec<&Article>)| {
            let style = Style::of(self.inventory.sample(&members, problems).iter().map(|(_, text)| text.as_str()));
            let (outward, reason) = self.judge(&members, style);
            let members: Vec<Article> = members.into_iter().cloned().collect();
            Family { pattern: shape.loose(), articles: members.len(), outward, reason, style, members, shape }
        };
        let mut families: Vec<Family> = self.groups().into_iter().map(family).collect();
        // `digest-*` must not take in `digest-prices-*`, now or when that skill first writes.
        let leads: Vec<String> = families.iter().map(|family| family.shape.lead.clone()).collect();
        for Family { shape, pattern, .. } in families.iter_mut().filter(|family| family.shape.dated) {
            let next = leads.get(leads.partition_point(|lead| *lead <= shape.lead));
            let prefix = shape.lead.rsplit('/').next().unwrap_or_default();
            if next.is_some_and(|next| next.starts_with(&shape.lead))
                || prefix.is_empty()
                || self.begins_a_skill(prefix)
            {
                *pattern = format!("{}[0-9]*.{}", shape.lead, shape.extension);
            }
        }
        families.sort_by_key(|family| (!family.outward, std::cmp::Reverse(family.articles)));
        families
    }

    fn groups(&self) -> BTreeMap<NamePattern, Vec<&Article>> {
        let published = self.inventory.archive.articles.iter().filter(|article| article.audience != Audience::Draft);
        let articles: Vec<&Article> = published.collect();
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        articles.iter().for_each(|article| *sizes.entry(&article.family).or_default() += 1);
        let is_stray = |article: &Article| {
            article.owner.is_none() && article.is_outward() && sizes.get(article.family.as_str()) == Some(&1)
        };
        let strays = articles.iter().filter(|article| is_stray(article)).count();
        let are_titles = strays >= FEWEST_TITLES && strays * 2 > articles.iter().filter(|a| a.is_outward()).count();
        let mut groups: BTreeMap<NamePattern, Vec<&Article>> = BTreeMap::new();
        for article in articles {
            let shape = NamePattern::dated(&article.path).filter(|_| !(are_titles && is_stray(article)));
            groups.entry(shape.unwrap_or_else(|| self.undated(article))).or_default().push(article);
        }
        groups
    }

    /// A skill's file stands for itself, and a title for everything in its folder.
    fn undated(&self, article: &Article) -> NamePattern {
        let (path, folder) = (&article.path, article.path.folder());
        let (stem, extension) = path.as_str().rsplit_once('.').unwrap_or_default();
        let lead = match self.settings.folders.iter().find(|root| folder.is_inside(root)) {
            _ if article.owner.is_some() || !article.is_outward() => escape(stem),
            Some(root) => format!("{}**/", folder_pattern(root)),
            None => folder_pattern(&folder),
        };
        NamePattern { lead, dated: false, extension: extension.to_owned() }
    }

    fn begins_a_skill(&self, prefix: &str) -> bool {
        self.roles.iter().any(|(name, choice)| choice.role != Role::Writer && name.as_str().starts_with(prefix))
    }

    fn judge(&self, members: &[&Article], style: Option<Style>) -> (bool, String) {
        let chosen =
            |article: &&Article| article.audience == Audience::Excluded || self.settings.include.matches(&article.path);
        if !self.settings.outward.is_empty() || members.iter().all(chosen) {
            return (members.iter().any(|article| article.is_outward()), "as the settings say".to_owned());
        }
        let family = members.last().map_or("", |article| article.family.as_str());
        let owner = main_owner(members).and_then(|name| Some((name, self.roles.get(name)?.role)));
        let named: Vec<Work> = family.split('-').filter_map(known).map(|(work, _)| work).collect();
        let is_named_for_readers = ["", "daily", "weekly"].contains(&family) || named.contains(&Work::Writes);
        let is_suspect = owner.is_some_and(|(_, role)| role != Role::Unknown)
            || named.iter().any(|work| *work != Work::Gathers)
            || !named.is_empty() && style.is_some_and(Style::is_full_of_figures);
        match (owner, style) {
            (Some((name, Role::Tracker)), _) => (false, format!("the data that {name} gathers")),
            _ if members.iter().all(|article| article.audience == Audience::Ops) => {
                (false, "about the agent's own running".to_owned())
            }
            (Some((name, Role::Writer)), _) => (true, format!("{name} writes them for readers")),
            _ if is_named_for_readers => (true, "named as a publication".to_owned()),
            (_, Some(style)) if style.is_report() || is_suspect && !style.is_plainly_essay() => {
                (false, format!("machine reports: {style}"))
            }
            (_, Some(style)) => (true, format!("essays: {style}")),
            (_, None) => (true, "no text shows them to be reports".to_owned()),
        }
    }

    /// With no essay to go by, the reports are excluded and every other name stays outward.
    pub fn patterns(&self, families: &[Family]) -> anyhow::Result<Patterns> {
        if !self.settings.outward.is_empty() {
            return Ok(Patterns::default());
        }
        let (essays, reports): (Vec<&Family>, Vec<&Family>) = families.iter().partition(|family| family.outward);
        let mut outward: Vec<String> = essays.iter().map(|family| family.pattern.clone()).collect();
        let latest = essays.iter().filter(|family| family.shape.dated).flat_map(|family| &family.members);
        if let Some(latest) = latest.max_by_key(|article| article.date) {
            for pattern in self.awaited(&folder_pattern(&latest.path.folder())) {
                let globs = Globs::new(&[&pattern])?;
                if !self.inventory.archive.articles.iter().any(|article| globs.matches(&article.path)) {
                    outward.push(pattern);
                }
            }
        }
        let globs = Globs::new(&outward)?;
        let would_count = |article: &Article| match article.audience {
            Audience::Excluded => false,
            _ if globs.is_empty() => article.is_outward() && !self.is_under_review(article),
            _ => globs.matches(&article.path),
        };
        let leaking = reports.into_iter().filter(|family| family.members.iter().any(would_count));
        // A pattern for a whole folder would exclude the essays beside its reports.
        let exclude = leaking.filter(|family| !family.shape.lead.ends_with('/') || family.shape.dated);
        Ok(Patterns { exclude: exclude.map(|family| family.pattern.clone()).collect(), outward })
    }

    fn is_under_review(&self, article: &Article) -> bool {
        let is_tracker = |name| self.roles.get(name).is_some_and(|choice| choice.role == Role::Tracker);
        article.owner.as_ref().is_some_and(|name| {
            is_tracker(name) && !self.unseen_uses.contains_key(name) && self.inventory.is_scheduled(name)
        })
    }

    /// Patterns for what has not been published yet.
    fn awaited(&self, folder: &str) -> Vec<String> {
        let is_silent = |name| self.inventory.outputs.get(name).is_none_or(|output| output.style.is_none());
        let writers = self.roles.iter().filter(|(name, choice)| {
            choice.role == Role::Writer && self.inventory.is_scheduled(name) && is_silent(*name)
        });
        let newsletter = if self.begins_a_skill("newsletter") { "newsletter-[0-9]*" } else { "newsletter*" };
        let publications = PUBLICATIONS.into_iter().map(|name| name.replace("newsletter*", newsletter));
        let names = writers.map(|(name, _)| format!("{name}-[0-9]*.md")).chain(publications);
        names.map(|name| format!("{folder}{name}")).collect()
    }
}

impl NamePattern {
    fn dated(path: &RepoPath) -> Option<Self> {
        let name = path.file_name();
        let lead = folder_pattern(&path.folder()) + &escape(&name[..find_numeric(name)?.1.start]);
        Some(Self { lead, dated: true, extension: name.rsplit_once('.')?.1.to_owned() })
    }

    fn loose(&self) -> String {
        format!("{}*.{}", self.lead, self.extension)
    }
}

/// With its last slash, and with `*` for a folder that is a year, month or day.
fn folder_pattern(folder: &RepoPath) -> String {
    let is_date = |part: &str| part.chars().all(|c| c.is_ascii_digit() || c == '-');
    folder.parts().map(|part| if is_date(part) { "*/".to_owned() } else { escape(part) + "/" }).collect()
}

/// The skill that wrote most of them, if it wrote at least half.
fn main_owner<'a>(members: &[&'a Article]) -> Option<&'a JobName> {
    let mut counts: BTreeMap<&JobName, usize> = BTreeMap::new();
    members.iter().filter_map(|article| article.owner.as_ref()).for_each(|name| *counts.entry(name).or_default() += 1);
    let (name, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    (count * 2 >= members.len()).then_some(name)
}
