//! Reuse: a link, identifier or path that a job brought first turns up in what a person or another job wrote, or a
//! person edits an output. Finding none proves nothing, since reading leaves no trace.

mod edits;
mod writings;

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use self::writings::{Found, Says, Writing, author_of};
use super::marks::{MarkKind, exact, names_file, path_id};
use super::{Place, Use, UseKind};
use crate::fleet::{Activity, Fleet, Work};
use crate::formats::date::Date;
use crate::formats::language::Id;
use crate::formats::name::JobName;
use crate::formats::text::shorten;

/// Two jobs may find the same link on their own, so one must owe another at least one in this many of its links.
const BEYOND_CHANCE: usize = 10;
/// A story may run for a few days.
const FEWEST_REPEATS: usize = 5;

pub fn find(fleet: &Fleet, activities: &BTreeMap<JobName, Activity>, acts_on_use: bool) -> Vec<(JobName, Use)> {
    let has_written =
        |name: &JobName| activities.get(name).is_some_and(|it| it.last_seen.is_some() || !it.runs.is_empty());
    if !fleet.jobs.iter().any(|job| job.work != Work::Automation && has_written(&job.name)) {
        return Vec::new();
    }
    let mut writings = writings::of_skills(fleet);
    let mut uses = Vec::new();
    let history = fleet.history_for_reuse(acts_on_use);
    if let Some(history) = history {
        history.read_changes_by_people();
        writings.extend(writings::of_commits(history, fleet));
        uses.extend(edits::find(history, fleet));
    }
    writings.sort_by_key(|writing| (writing.time, writing.turn));
    // An address in a job's own instructions is where it looks, not what it found.
    let given = fleet.jobs.iter().filter(|job| has_written(&job.name)).flat_map(|job| exact(&job.instructions));
    let mut known: FxHashSet<Id> = given.map(|mark| mark.id).chain(boilerplate(&writings)).collect();
    let mut reuses = reuses(&writings, &known);
    if let Some(history) = history.filter(|_| !reuses.is_empty()) {
        known.extend(writings::marks_before(history, fleet));
        reuses = self::reuses(&writings, &known);
    }
    uses.extend(reuses);
    uses
}

/// The marks that a job has on most of its days, such as a footer's link.
fn boilerplate(writings: &[Writing<'_>]) -> Vec<Id> {
    let mut days: FxHashMap<&JobName, FxHashSet<Date>> = FxHashMap::default();
    let mut repeats: FxHashMap<(&JobName, Id), (Date, usize)> = FxHashMap::default();
    for (writing, job) in writings.iter().filter_map(|writing| Some((writing, *writing.jobs.first()?))) {
        days.entry(job).or_default().insert(writing.date);
        for mark in &writing.marks {
            let (last, count) = repeats.entry((job, mark.id)).or_insert((writing.date, 1));
            *count += usize::from(std::mem::replace(last, writing.date) != writing.date);
        }
    }
    repeats.retain(|(job, _), (_, count)| *count >= FEWEST_REPEATS && 2 * *count > days[job].len());
    repeats.into_keys().map(|(_, id)| id).collect()
}

/// `writings` are oldest first, and `known` are the marks that were there before any of them.
fn reuses(writings: &[Writing<'_>], known: &FxHashSet<Id>) -> Vec<(JobName, Use)> {
    // Each mark's first writing. It has none if its first writer did not find it, or if two may have been first.
    let mut first: FxHashMap<Id, Vec<&Writing<'_>>> = FxHashMap::default();
    let mut created: FxHashMap<Id, Vec<&Writing<'_>>> = FxHashMap::default();
    let mut versions: FxHashMap<_, usize> = FxHashMap::default();
    for writing in writings.iter().filter(|writing| !writing.jobs.is_empty()) {
        *versions.entry(writing.path).or_default() += 1;
    }
    // The name of a file that every run rewrites is how the job is documented, not how its work is cited.
    for writing in writings.iter().filter(|writing| writing.is_new_file && versions.get(writing.path) == Some(&1)) {
        created.entry(path_id(writing.path)).or_default().push(writing);
    }
    let mut uses = Vec::new();
    for writing in writings {
        let mut taken: BTreeMap<&JobName, Vec<(&Found, &Writing<'_>)>> = BTreeMap::new();
        for mark in &writing.marks {
            let is_path = mark.kind == MarkKind::Path;
            let sources = if is_path { &created } else { &first }.get(&mark.id).into_iter().flatten();
            let is_source = |source: &&&Writing<'_>| {
                let is_earlier = source.time < writing.time || is_path && source.time == writing.time;
                let is_anothers = !source.jobs.iter().any(|job| writing.jobs.contains(job));
                let is_use = writing.can_reuse && mark.says != Says::Waste;
                is_use && is_earlier && is_anothers && (!is_path || names_file(&mark.text, source.path))
            };
            for source in sources.filter(is_source) {
                source.jobs.iter().for_each(|job| taken.entry(job).or_default().push((mark, source)));
            }
            match first.entry(mark.id) {
                _ if is_path || known.contains(&mark.id) => {}
                Entry::Occupied(mut first) => {
                    let moment = |it: &Writing<'_>| (it.time, it.turn);
                    first.get_mut().retain(|it| moment(it) < moment(writing) || it.jobs == writing.jobs);
                }
                Entry::Vacant(new) => _ = new.insert(Vec::from_iter((mark.says == Says::Anything).then_some(writing))),
            }
        }
        uses.extend(taken.into_iter().filter_map(|(job, taken)| Some((job.clone(), reuse(writing, taken)?))));
    }
    uses
}

fn reuse(writing: &Writing<'_>, mut taken: Vec<(&Found, &Writing<'_>)>) -> Option<Use> {
    taken.dedup_by_key(|(mark, _)| mark.id);
    let (mark, source) = taken.iter().min_by_key(|(mark, _)| (mark.kind != MarkKind::Path, mark.line))?;
    let by = writing.jobs.first().map(|job| (*job).clone());
    let is_path = mark.kind == MarkKind::Path;
    if by.is_some() && !is_path && taken.len() * BEYOND_CHANCE < writing.marks.len() {
        return None;
    }
    let who = by.as_ref().map_or(if writing.is_by_person { "A person" } else { "An article" }, JobName::as_str);
    let what = match is_path {
        true => format!("named its output {}", source.path),
        false => {
            format!("used {}, which it brought first on {} in {}", shorten(&mark.text, 140), source.date, source.path)
        }
    };
    let more = if taken.len() > 1 { format!(" (and {} more)", taken.len() - 1) } else { String::new() };
    Some(Use {
        date: writing.date,
        kind: UseKind::Reuse,
        place: Place::File {
            path: writing.path.clone(),
            line: Some(mark.line),
            commit: writing.commit.map(|commit| commit.id.to_string()),
        },
        why: format!("{who} {what}{more}."),
        by,
        person: writing.commit.filter(|_| writing.is_by_person).map(author_of),
    })
}
