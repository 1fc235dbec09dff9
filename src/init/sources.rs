//! The names of the services that jobs ask, and of the repositories that they work on. They recur in a tracker's
//! output, and say nothing about what it found.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::Inventory;
use crate::formats::language::{Id, word_id};
use crate::formats::text::pattern;

/// A repository that this many jobs link to is the fleet's own.
const FEWEST_LINKING_JOBS: usize = 3;

static SERVICE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(?:https?://|\bapi\.)(?:[\w-]+\.)*?([\w-]+)\.[a-z]{2,}(?:[/\s`)]|$)"));
static API: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\b([A-Z]\w+) API\b"));
static REPOSITORY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)github\.com/([\w-]+/[\w-]+)"));

pub fn source_names(inventory: &Inventory<'_>) -> FxHashSet<Id> {
    let (mut names, mut linking_jobs) = (FxHashSet::default(), FxHashMap::<String, usize>::default());
    for job in inventory.jobs.iter() {
        let services = found(&SERVICE, &job.instructions).chain(found(&API, &job.instructions));
        names.extend(services.map(|name| word_id(&name)));
        let texts = inventory.outputs.get(&job.name).into_iter().flat_map(|output| output.texts());
        let linked: FxHashSet<String> = texts.flat_map(|text| found(&REPOSITORY, text)).collect();
        linked.into_iter().for_each(|repository| *linking_jobs.entry(repository).or_default() += 1);
    }
    let own = linking_jobs.iter().filter(|(_, jobs)| **jobs >= FEWEST_LINKING_JOBS);
    names.extend(own.flat_map(|(repository, _)| repository.split(['/', '-', '_'])).map(word_id));
    names
}

fn found<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = String> + 'a {
    pattern.captures_iter(text).map(|found| found[1].to_lowercase())
}
