//! Each skill's runs, from its log sections, its files and the run records.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::logs::Entry;
use super::{COUNTS_FILE, LOG_FOLDER, RunRecords};
use crate::fleet::outcome::{self, Account};

use crate::fleet::timetable::Timetable;
use crate::fleet::{Activity, Dollars, Fleet, FleetKind, Job, Log, Outcome, Output, Prices, Run, Work};
use crate::fleet::{Cost, Coverage, Start, TokenRow};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;

/// Also of the trackers that no scheduler here knows, if they leave logs or records.
pub fn read(fleet: &Fleet) -> BTreeMap<JobName, Activity> {
    let (Fleet { jobs, archive, records, period, .. }, settings) = (fleet, &fleet.repo.settings);
    let prices = Prices::new(&settings.report);
    let mut entries = BTreeMap::<&JobName, Vec<Entry<'_>>>::new();
    for entry in archive.logs.iter().filter(|log| log.date <= period.to).flat_map(Log::entries) {
        entries.entry(entry.skill).or_default().push(entry);
    }
    let writers = archive.articles.iter().filter_map(|article| article.owner.as_ref());
    let seen: BTreeSet<&JobName> = records.names().into_iter().chain(entries.keys().copied()).chain(writers).collect();
    // Forks ship some hundred skills that have never run.
    let is_wanted = |job: &&Job| match job.fleet {
        FleetKind::Aeon => seen.contains(&job.name) || job.is_enabled() || job.under_review || !job.chains.is_empty(),
        FleetKind::External => seen.contains(&job.name),
        FleetKind::Workflow | FleetKind::Agentic => false,
    };
    let activity = |job: &Job| {
        let entries = entries.get(&job.name).map_or(&[][..], Vec::as_slice);
        (job.name.clone(), activity_of(job, entries, fleet, &prices))
    };
    jobs.iter().filter(is_wanted).collect::<Vec<_>>().into_par_iter().map(activity).collect()
}

fn activity_of(job: &Job, entries: &[Entry<'_>], fleet: &Fleet, prices: &Prices) -> Activity {
    let (Fleet { archive, records, period, .. }, settings) = (fleet, &fleet.repo.settings);
    let written = archive.articles.iter().filter(|article| article.owner.as_ref() == Some(&job.name));
    let on_record = on_record(&job.name, records, &archive.logs, written.clone().map(|article| article.date));
    let written = written.filter(|article| period.contains(article.date));
    let outputs: Vec<_> = written.map(|article| Output { date: article.date, path: article.path.clone() }).collect();
    let mut runs = logged_runs(job, entries, &outputs, period.from);
    runs.extend(unlogged_runs(&runs, &outputs));
    let is_untold = runs.is_empty() && records.recorded(&job.name).last().is_some_and(|row| period.contains(row.date));
    runs.sort_by_key(|run| run.date);
    let rows: Vec<_> = prices.of_rows(records.recorded(&job.name)).collect();
    add_costs(&mut runs, &rows[rows.partition_point(|(row, _)| row.date < period.from)..]);
    runs.extend(last_failure(&job.name, records).filter(|run| period.contains(run.date)));
    runs.sort_by_key(|run| run.date);
    mark_reruns(&mut runs, &Timetable::of(job));
    let untold =
        || format!("It ran and left nothing in `{LOG_FOLDER}`. A section under its name would show how its runs went.");
    Activity {
        runs,
        outputs,
        coverage: Coverage::Runs,
        usd_ever: Dollars::total(rows.iter().filter_map(|(_, usd)| *usd)),
        usd_a_run: settings.jobs.get(&job.name).and_then(|set| set.usd_a_run).map(|usd| Dollars(usd.0)),
        unseen: is_untold.then(untold).into_iter().collect(),
        ..on_record
    }
}

/// All that its cost depends on, which takes no reading of outcomes.
fn on_record(name: &JobName, records: &RunRecords, logs: &[Log], article_days: impl Iterator<Item = Date>) -> Activity {
    let (today, rows) = (records.today(), records.recorded(name));
    let own_logs = logs.iter().filter(|log| log.sections.iter().any(|section| section.skill.as_ref() == Some(name)));
    let mut days: Vec<Date> = own_logs.map(|log| log.date).chain(article_days).filter(|day| *day <= today).collect();
    let last_told = days.iter().copied().max();
    days.extend([rows.first(), rows.last()].into_iter().flatten().map(|row| row.date));
    days.extend(records.counted_days(name));
    // Nothing records when a skill was switched on, so one that has never run has not missed a run.
    let first_seen = days.iter().copied().min().or((records.kept || !logs.is_empty()).then_some(today));

    Activity {
        // The counter is out of date if the skill has written something since.
        failures: records.failures(name).filter(|failures| failures.last.is_none_or(|last| last_told <= Some(last))),
        last_seen: days.iter().copied().max(),
        watched_since: first_seen.filter(|_| !records.has_undated_runs(name) || last_told.is_some()),
        ..Activity::default()
    }
}

fn logged_runs(job: &Job, entries: &[Entry<'_>], outputs: &[Output], from: Date) -> Vec<Run> {
    let run = |(at, entry): (usize, &Entry<'_>)| {
        let previous = at.checked_sub(1).map(|before| &entries[before]);
        let is_first_of_day = previous.is_none_or(|previous| previous.log.date < entry.log.date);
        let finding = outcome::read(Account {
            text: entry.text,
            previous: previous.map(|previous| previous.text),
            wrote_files: is_first_of_day && outputs.binary_search_by_key(&entry.log.date, |file| file.date).is_ok(),
            job: job.name.as_str(),
            is_watchdog: job.work == Work::Watchdog,
        });
        Run {
            line: Some(entry.line),
            span: Some(entry.span.clone()),
            ..run(entry.log.date, entry.log.path.clone(), finding.outcome, finding.reason)
        }
    };
    entries.par_iter().enumerate().filter(|(_, entry)| entry.log.date >= from).map(run).collect()
}

/// A run does not always leave a log section beside its file.
fn unlogged_runs(logged: &[Run], outputs: &[Output]) -> Vec<Run> {
    let days = outputs.chunk_by(|a, b| a.date == b.date).map(|files| &files[0]);
    let unlogged = days.filter(|file| logged.binary_search_by_key(&file.date, |run| run.date).is_err());
    unlogged.map(|file| run(file.date, file.path.clone(), Outcome::Produced, format!("Wrote {}", file.path))).collect()
}

/// The counter keeps the day of no other.
fn last_failure(name: &JobName, records: &RunRecords) -> Option<Run> {
    let (day, error) = records.last_failure(name)?;
    let reason = error.unwrap_or("The run failed, and its record does not say why.").to_owned();
    Some(run(day, RepoPath::fixed(COUNTS_FILE), Outcome::Failed, reason))
}

fn run(date: Date, path: RepoPath, outcome: Outcome, reason: String) -> Run {
    Run { path: Some(path), ..Run::new(date, outcome, reason) }
}

/// A day's rows and its sections are both in the order of the runs. A row with no section is a run too.
fn add_costs(runs: &mut Vec<Run>, rows: &[(&TokenRow, Option<Dollars>)]) {
    let told = runs.len();
    for day in rows.chunk_by(|a, b| a.0.date == b.0.date) {
        let first = runs[..told].partition_point(|run| run.date < day[0].0.date);
        for (at, (row, usd)) in (first..).zip(day) {
            let cost =
                Cost { model: Some(row.model.clone()), tokens: Some(row.tokens), model_usd: *usd, ..Cost::default() };
            match runs[..told].get_mut(at).filter(|run| run.date == row.date) {
                Some(run) => run.cost = cost,
                None => runs.push(Run { cost, ..Run::new(row.date, Outcome::Unknown, String::new()) }),
            }
        }
    }
}

/// Of a day with more runs than were due, those that did the least are the reruns.
fn mark_reruns(runs: &mut [Run], timetable: &Timetable<'_>) {
    for day in runs.chunk_by_mut(|a, b| a.date == b.date) {
        let allowed = timetable.allows_on(day[0].date);
        let mut by_merit: Vec<&mut Run> = day.iter_mut().collect();
        by_merit.sort_by_key(|run| (run.outcome == Outcome::Unknown, run.outcome));
        by_merit.into_iter().skip(allowed).for_each(|run| run.start = Start::Rerun);
    }
}
