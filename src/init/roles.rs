//! Which skills are trackers.

use std::collections::BTreeMap;

use serde::Serialize;

use super::inventory::{Inventory, JobOutput};
use super::style::Style;
use super::words::{Cue, TAG, Work, cues};
use crate::fleet::{Archive, Job, Jobs};
use crate::formats::name::JobName;
use crate::formats::text::list;
use crate::repo::Snapshot;
use crate::trackers::file::TrackerFile;
use crate::usage::Dependents;

const ESSAYS_WEIGHT: u32 = 3;
/// Enough to tell an essay from a report.
const LATEST_ARTICLES: usize = 3;
const CUES_SHOWN: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Tracker,
    Writer,
    Recap,
    Housekeeping,
    Actor,
    Unknown,
}

#[derive(Debug, Clone)]
pub struct RoleChoice {
    pub role: Role,
    pub reason: String,
}

/// The role of every skill. Those that are switched off count too, since their articles remain.
pub fn choose(inventory: &Inventory<'_>) -> BTreeMap<JobName, RoleChoice> {
    let role = |job: &Job| {
        let cues = cues(job.name.as_str(), &job.description, &job.tags);
        Some((job.name.clone(), RoleChoice::of(cues, inventory.outputs.get(&job.name)?)))
    };
    inventory.jobs.iter().filter(|job| may_be_tracker(job)).filter_map(role).collect()
}

/// A workflow is judged by its use of every kind, and becomes a tracker only if its owner names it as one.
fn may_be_tracker(job: &Job) -> bool {
    job.is_skill() || job.under_review
}

/// The scheduled skills that `init` would add to the tracker file. It reads only the latest articles that
/// those skills wrote. A skill that only its figures would mark as a tracker is not named, nor one that
/// `init` might only offer.
pub fn unreviewed(snapshot: &Snapshot, jobs: &Jobs, archive: &Archive, file: &TrackerFile) -> Vec<JobName> {
    let struck = file.struck_names();
    let is_new =
        |job: &&Job| may_be_tracker(job) && !job.under_review && job.own_runs() > 0.0 && !struck.contains(&job.name);
    let gathers = |job: &Job, style| {
        let cues = cues(job.name.as_str(), &job.description, &job.tags);
        RoleChoice::of(cues, &JobOutput { style, ..JobOutput::default() }).role == Role::Tracker
    };
    let style_of = |job: &Job| {
        let own = archive.articles.iter().filter(|article| article.owner.as_ref() == Some(&job.name));
        let texts: Vec<String> =
            own.rev().take(LATEST_ARTICLES).filter_map(|article| snapshot.content(&article.path).ok()).collect();
        Style::of(texts.iter().map(String::as_str))
    };
    let trackers = jobs.iter().filter(is_new).filter(|job| gathers(job, None) && gathers(job, style_of(job)));
    let trackers = trackers.filter(|job| Dependents::unseen_use(job, jobs, archive).is_none());
    trackers.map(|job| job.name.clone()).collect()
}

impl RoleChoice {
    /// Gathering must outweigh all other work together: a skill that is wrongly left out is only not reviewed,
    /// while one that is wrongly listed can be demoted.
    fn of(mut cues: Vec<Cue>, output: &JobOutput) -> Self {
        if output.style.is_some_and(Style::is_plainly_essay) {
            cues.push(Cue { work: Work::Writes, weight: ESSAYS_WEIGHT, words: "articles of prose".to_owned() });
        }
        let weight = |work: Work| cues.iter().filter(|cue| cue.work == work).map(|cue| cue.weight).sum::<u32>();
        let others = [Work::Acts, Work::Maintains, Work::Writes, Work::Recaps];
        let figures = || output.style.or_else(|| Style::of(output.texts())).filter(|style| style.is_full_of_figures());
        let work = match weight(Work::Gathers).cmp(&others.into_iter().map(weight).sum()) {
            std::cmp::Ordering::Greater => Work::Gathers,
            std::cmp::Ordering::Equal if let Some(style) = figures().filter(|_| weight(Work::Maintains) <= TAG) => {
                let reason = format!("gathers data: {}% of its output is figures", style.figures);
                return Self { role: Role::Tracker, reason };
            }
            _ if cues.is_empty() => {
                let reason = "neither its description nor its output shows that it gathers data".to_owned();
                return Self { role: Role::Unknown, reason };
            }
            _ => others.into_iter().max_by_key(|work| weight(*work)).unwrap_or(Work::Maintains),
        };
        let (role, does) = match work {
            Work::Gathers => (Role::Tracker, "gathers data"),
            Work::Writes => (Role::Writer, "writes for readers"),
            Work::Recaps => (Role::Recap, "recaps work done"),
            Work::Maintains => (Role::Housekeeping, "housekeeping"),
            Work::Acts => (Role::Actor, "takes action"),
        };
        let shown: Vec<_> = cues.iter().filter(|cue| cue.work == work).map(|cue| &cue.words).take(CUES_SHOWN).collect();
        Self { role, reason: format!("{does}: {}", list(&shown)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_role_from_name_description_and_tags() {
        let cases = [
            ("tide-table", "Fetches high and low water for six harbours", "", Role::Tracker),
            ("berth-leaderboard", "Weekly ranking of the busiest berths", "meta", Role::Tracker),
            ("forum-digest", "Monitor the pilots' forum for trending posts", "content", Role::Tracker),
            ("sunday", "Write an article on what the market did", "content", Role::Writer),
            ("commit-recap", "Daily recap of all commits", "", Role::Recap),
            ("goal-tracker", "Compare progress with the goals in memory", "meta", Role::Housekeeping),
            ("skill-scan", "Audit skills for leaked secrets", "", Role::Housekeeping),
            ("shipper", "Deploy the site — after a search for broken links", "", Role::Actor),
            ("zephyr", "", "", Role::Unknown),
        ];
        for (name, description, tag, role) in cases {
            let choice = RoleChoice::of(cues(name, description, &[tag.to_owned()]), &JobOutput::default());
            assert_eq!(choice.role, role, "{name}: {}", choice.reason);
        }
    }
}
