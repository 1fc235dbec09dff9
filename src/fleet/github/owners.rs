//! Which workflow opened an item: by its marker, by the run that it links to, or by its title.

use std::collections::BTreeMap;

use super::{GitHubRecords, is_workflow, may_open};
use crate::fleet::agentic::footer;
use crate::fleet::{Fleet, FleetKind, Job, Template};
use crate::formats::name::JobName;
use crate::services::github::{ActorKind, Item, ItemKind};

/// Some fleets post with a person's token. Their titles must say this much, or that person's own would match.
const WEIGHT_FOR_A_USER: usize = 10;

/// The items that bear on one job. Each list is oldest first.
pub struct Opened<'a> {
    pub own: Vec<&'a Item>,
    pub notices: Vec<&'a Item>,
    /// Those that no job is known to have opened, and that this one may have.
    pub strays: &'a [&'a Item],
}

impl<'a> Opened<'a> {
    pub fn of(job: &Job, all: Vec<&'a Item>, strays: &'a [&'a Item]) -> Self {
        let (notices, own) = all.into_iter().partition(|item| is_notice(item));
        // An agentic workflow marks its items.
        let may_be_its = job.fleet != FleetKind::Agentic && ItemKind::ALL.into_iter().any(|kind| may_open(job, kind));
        Self { own, notices, strays: if may_be_its { strays } else { &[] } }
    }
}

/// Each job's items, and those that are no job's. Both are oldest first.
pub fn items_by_job<'a>(
    records: &'a GitHubRecords,
    fleet: &Fleet,
) -> (BTreeMap<JobName, Vec<&'a Item>>, Vec<&'a Item>) {
    let jobs: Vec<&Job> = fleet.jobs.iter().filter(|job| is_workflow(job)).collect();
    let runs = records.runs.iter().filter_map(|(job, runs)| Some((job, runs.as_ref().ok()?)));
    let runs: BTreeMap<u64, _> =
        runs.flat_map(|(job, all)| all.runs.iter().map(move |run| (run.id, (job, run)))).collect();
    let by_run = |item: &Item| {
        let (job, run) = runs.get(&run_id(&item.body)?)?;
        (run.created_at..=run.updated_at).contains(&item.created_at).then_some(*job)
    };
    let listed = records.listings.values().flatten().flat_map(|listing| &listing.items);
    let is_ours = |item: &Item| item.body.contains("<!-- signal-verdict");
    let mut listed: Vec<&Item> = listed.filter(|item| item.date() <= fleet.period.to && !is_ours(item)).collect();
    listed.sort_by_key(|item| item.created_at);
    let (mut items, mut strays) = (BTreeMap::<JobName, Vec<&Item>>::new(), Vec::new());
    for item in listed {
        let owner = by_run(item).or_else(|| by_text(&jobs, item));
        owner.map_or(&mut strays, |owner| items.entry(owner.clone()).or_default()).push(item);
    }
    (items, strays)
}

/// As far as the item alone tells.
pub fn by_text<'a>(jobs: &[&'a Job], item: &Item) -> Option<&'a JobName> {
    match footer::workflow_id(&item.body) {
        Some(id) => by_marker(jobs, id),
        None => by_title(jobs, item),
    }
}

/// An agentic workflow's word that it failed, or had nothing to do. That is no output.
fn is_notice(item: &Item) -> bool {
    ["[aw]", "[agentics]"].iter().any(|mark| item.title.trim_start().starts_with(mark))
}

/// Of the last run that the text links to.
pub fn run_id(body: &str) -> Option<u64> {
    body.rsplit_once("/actions/runs/")?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn by_marker<'a>(jobs: &[&'a Job], id: &str) -> Option<&'a JobName> {
    let has_id =
        |job: &Job| job.file.as_ref().is_some_and(|file| file.file_name().strip_suffix(".lock.yml") == Some(id));
    let mut callers = jobs.iter().filter(|job| job.signature.agents.iter().any(|agent| agent == id));
    let only_caller = || callers.next().filter(|_| callers.next().is_none());
    jobs.iter().find(|job| job.fleet == FleetKind::Agentic && has_id(job)).or_else(only_caller).map(|job| &job.name)
}

/// The job with the most telling template that fits, unless two fit equally.
fn by_title<'a>(jobs: &[&'a Job], item: &Item) -> Option<&'a JobName> {
    let title = Template::fold(&item.title);
    let is_by_user = item.author.as_ref().is_none_or(|author| author.kind != ActorKind::Other);
    let weight = |job: &Job| {
        let subjects = job.signature.subjects.iter().filter(|_| item.kind == ItemKind::PullRequest);
        let fitting = job.signature.item_titles.iter().chain(subjects).filter(|template| template.begins(&title));
        fitting.map(Template::weight).max().filter(|weight| !is_by_user || *weight >= WEIGHT_FOR_A_USER)
    };
    let plain = jobs.iter().filter(|job| job.fleet == FleetKind::Workflow && may_open(job, item.kind));
    let mut fits: Vec<_> = plain.filter_map(|job| Some((weight(job)?, &job.name))).collect();
    fits.sort();
    let (best, name) = fits.pop()?;
    fits.last().is_none_or(|(next, _)| *next < best).then_some(name)
}
