//! Which workflow opened an item: by its marker, by the run that it links to, or by its title.

use std::collections::BTreeMap;

use super::{GitHubRecords, is_workflow, may_open};
use crate::fleet::agentic::footer;
use crate::fleet::{Fleet, FleetKind, Job, Template};
use crate::formats::name::JobName;
use crate::services::github::{ActorKind, Item, ItemKind};

/// Some fleets post with a person's token. Their titles must say this much, or that person's own would match.
const WEIGHT_FOR_A_USER: usize = 10;

/// Each job's items, oldest first, and those that are no job's.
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
    let (mut items, mut strays) = (BTreeMap::<JobName, Vec<&Item>>::new(), Vec::new());
    let listed = records.listings.values().flatten().flat_map(|listing| &listing.items);
    for item in listed.filter(|item| fleet.period.contains(item.date()) && !item.body.contains("<!-- signal-verdict")) {
        let owner = match footer::workflow_id(&item.body) {
            Some(id) => by_marker(&jobs, id),
            None => by_run(item).or_else(|| by_title(&jobs, item)),
        };
        owner.map_or(&mut strays, |owner| items.entry(owner.clone()).or_default()).push(item);
    }
    items.values_mut().for_each(|items| items.sort_by_key(|item| item.created_at));
    (items, strays)
}

/// An agentic workflow's word that it failed, or had nothing to do. That is no output.
pub fn is_notice(item: &Item) -> bool {
    ["[aw]", "[agentics]"].iter().any(|mark| item.title.trim_start().starts_with(mark))
}

/// Of the last run that the text links to.
pub fn run_id(body: &str) -> Option<u64> {
    body.rsplit_once("/actions/runs/")?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn by_marker<'a>(jobs: &[&'a Job], id: &str) -> Option<&'a JobName> {
    let has_id =
        |job: &Job| job.file.as_ref().is_some_and(|file| file.file_name().strip_suffix(".lock.yml") == Some(id));
    jobs.iter().find(|job| job.fleet == FleetKind::Agentic && has_id(job)).map(|job| &job.name)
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
