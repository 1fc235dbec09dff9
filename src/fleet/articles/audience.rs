//! Telling outward articles from reports.

use super::files::{File, Kind};
use super::{Article, Audience};
use crate::fleet::family::{ArticleName, is_ops, is_ours, is_publication};
use crate::fleet::{Job, Jobs, Work};
use crate::formats::date::find_numeric;
use crate::formats::text::slug;
use crate::settings::Settings;

/// The name that an article goes by: its file's, or its folder's if it is that folder's index.
pub fn name_of(file: &File) -> &str {
    file.path.parts().nth_back(1).filter(|_| file.is_index()).unwrap_or(file.stem())
}

/// A name that starts with its date is a daily article's, unless its rest or its folder names a kind of report.
pub fn family_of(file: &File, jobs: &Jobs) -> String {
    let name = name_of(file);
    let family = ArticleName::of(name).family;
    let has_letters = |text: &&str| text.contains(char::is_alphabetic);
    if has_letters(&family.as_str()) {
        return family;
    }
    let is_report = |name: &String| {
        let skill = jobs.named(name).and_then(|name| jobs.get(name));
        is_ours(name) || is_ops(name) || skill.is_some_and(|skill| skill.under_review || skill.is_ops())
    };
    let rest = find_numeric(name).map(|(_, date)| &name[date.end..]);
    let folder = file.path.parts().rev().skip(1).find(has_letters);
    rest.into_iter().chain(folder).map(slug).find(is_report).unwrap_or(family)
}

pub fn audience(
    article: &Article,
    file: &File,
    is_declared_output: bool,
    settings: &Settings,
    jobs: &Jobs,
) -> Audience {
    let (family, articles) = (article.family.as_str(), &settings.articles);
    let owner = article.owner.as_ref().and_then(|name| jobs.get(name));
    let is_trackers = is_declared_output || owner.is_some_and(|skill| skill.under_review);
    if is_ours(family) {
        Audience::Ops
    } else if file.kind == Kind::Data {
        if is_trackers { Audience::TrackerReport } else { Audience::Excluded }
    } else if file.matches(&articles.exclude) {
        Audience::Excluded
    } else if file.matches(&articles.outward) || file.matches(&articles.include) {
        Audience::Outward
    } else if is_trackers {
        Audience::TrackerReport
    } else if is_ops(family) || owner.is_some_and(|skill| reports_on_the_agent(skill, family)) {
        Audience::Ops
    } else if articles.outward.is_empty() {
        Audience::Outward
    } else {
        Audience::Excluded
    }
}

/// A watchdog may also write for readers, as a security digest does, so the name must be that of a check.
fn reports_on_the_agent(skill: &Job, family: &str) -> bool {
    let is_check = matches!(family.rsplit('-').next(), Some("audit" | "scan" | "health" | "check"));
    (skill.is_ops() || skill.work == Work::Watchdog && is_check) && !is_publication(family)
}
