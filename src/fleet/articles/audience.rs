//! Telling outward articles from reports.

use super::{Article, Audience};
use crate::fleet::Jobs;
use crate::fleet::family::{ArticleName, is_ops, is_ours, is_publication};
use crate::formats::date::find_numeric;
use crate::formats::path::RepoPath;
use crate::formats::text::slug;
use crate::settings::Settings;

/// A name that starts with its date is a daily article's, unless its rest or its folder names a kind of report.
pub fn family_of(path: &RepoPath, stem: &str, jobs: &Jobs) -> String {
    let family = ArticleName::of(stem).family;
    let Some((_, date)) = find_numeric(stem).filter(|_| family.is_empty()) else { return family };
    let is_report = |name: &String| {
        let skill = jobs.named(name).and_then(|name| jobs.get(name));
        is_ours(name) || is_ops(name) || skill.is_some_and(|skill| skill.under_review || skill.is_ops())
    };
    [slug(&stem[date.end..]), slug(path.folder().file_name())].into_iter().find(is_report).unwrap_or(family)
}

pub fn audience(article: &Article, is_declared_output: bool, settings: &Settings, jobs: &Jobs) -> Audience {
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
    } else if is_ops(family) || owner.is_some_and(|skill| skill.is_ops()) && !is_publication(family) {
        Audience::Ops
    } else if articles.outward.is_empty() {
        Audience::Outward
    } else {
        Audience::Excluded
    }
}
