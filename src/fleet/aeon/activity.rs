//! Each skill's runs, from its log sections, its files and the run records.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::earlier::Versions;
use super::records::endings::{self, Ending};
use super::records::quality;
use super::{Aeon, COUNTS_FILE, pairing};
use crate::fleet::log::RunLog;
use crate::fleet::outcome::{self, Account};
use crate::fleet::{Activity, Cost, Coverage, Dollars, Fleet, FleetKind, Job, Log, Outcome, Output, Prices, Run};
use crate::fleet::{Framework, LOG_FOLDER, RunRecords, Schedule, Start, Work};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;

/// What is read once for all skills.
struct Shared<'a> {
    fleet: &'a Fleet,
    prices: Prices,
    endings: BTreeMap<&'a str, Vec<Ending>>,
    versions: Versions,
    /// The day before which this clone lacks commits.
    cut_off: Option<Date>,
}

/// Also of the trackers that no scheduler here knows, if they leave logs or records.
pub fn read(fleet: &Fleet) -> BTreeMap<JobName, Activity> {
    let (Fleet { jobs, archive, records, period, .. }, settings) = (fleet, &fleet.repo.settings);
    let commits = Aeon.is_present(&fleet.repo.snapshot).then(|| fleet.commits()).flatten();
    let shared = Shared {
        fleet,
        prices: Prices::new(&settings.report),
        endings: commits.map(|commits| endings::by_skill(commits, *period)).unwrap_or_default(),
        versions: commits.map(|commits| Versions::read(commits, &fleet.repo.snapshot, *period)).unwrap_or_default(),
        cut_off: commits.and_then(|commits| commits.cut_off).filter(|day| *day >= period.from),
    };
    let mut entries = BTreeMap::<&JobName, Vec<RunLog<'_>>>::new();
    for entry in archive.logs.iter().filter(|log| log.date <= period.to).flat_map(Log::runs) {
        entries.entry(entry.skill).or_default().push(entry);
    }
    let writers = archive.articles.iter().filter_map(|article| article.owner.as_ref());
    let seen: BTreeSet<&JobName> = records.names().into_iter().chain(entries.keys().copied()).chain(writers).collect();
    // Forks ship some hundred skills that have never run.
    let is_wanted = |job: &&Job| match job.fleet {
        FleetKind::Aeon => {
            seen.contains(&job.name)
                || shared.endings.contains_key(job.name.as_str())
                || job.is_enabled()
                || job.under_review
                || !job.chains.is_empty()
        }
        FleetKind::External => seen.contains(&job.name),
        FleetKind::Workflow | FleetKind::Agentic => false,
    };
    let activity = |job: &Job| {
        let entries = entries.get(&job.name).map_or(&[][..], Vec::as_slice);
        (job.name.clone(), activity_of(job, entries, &shared))
    };
    jobs.iter().filter(is_wanted).collect::<Vec<_>>().into_par_iter().map(activity).collect()
}

fn activity_of(job: &Job, entries: &[RunLog<'_>], shared: &Shared<'_>) -> Activity {
    let Shared { fleet: Fleet { archive, records, period, repo, .. }, prices, versions, .. } = shared;
    let written = archive.articles.iter().filter(|article| article.owner.as_ref() == Some(&job.name));
    let on_record = on_record(&job.name, records, &archive.logs, written.clone().map(|article| article.date));
    let written = written.filter(|article| period.contains(article.date));
    let outputs: Vec<_> =
        written.map(|article| Output { date: article.date, path: article.path.clone(), commit: None }).collect();
    let mut told = logged_runs(job, entries, &outputs, period.from);
    told.extend(unlogged_runs(&told, &outputs));
    let tells_nothing = told.is_empty();

    let rows: Vec<_> = prices.of_rows(records.recorded(&job.name)).collect();
    let costs = rows.iter().filter(|(row, _)| row.date >= period.from).map(|(row, usd)| {
        (
            row.date,
            Cost { model: Some(row.model.clone()), tokens: Some(row.tokens), model_usd: *usd, ..Cost::default() },
        )
    });
    let endings = shared.endings.get(job.name.as_str()).map_or(&[][..], Vec::as_slice);
    let mut runs = pairing::runs(told, costs.collect(), endings);
    add_last_failure(&mut runs, &job.name, records, *period);
    mark_starts(&mut runs, job, versions);
    pairing::mark_runs_by_hand(&mut runs, endings);

    let has = |outcome| runs.iter().any(|run| run.outcome == outcome);
    let untold = (tells_nothing && has(Outcome::Unknown)).then(|| {
        format!("It ran and left nothing in `{LOG_FOLDER}`. A section under its name would show how its runs went.")
    });
    let uncounted = records.is_counted_elsewhere.then(|| {
        format!(
            "`{COUNTS_FILE}` does not follow its runs, so failures cannot be seen. `STATE_BACKEND=dual` would keep it."
        )
    });
    let cut_off = shared.cut_off.filter(|_| has(Outcome::Failed)).map(|day| {
        format!("This clone's history starts on {day}; `git fetch --unshallow` or `fetch-depth: 0` would show its earlier failures.")
    });
    // Where a due run need leave no trace, silence does not show that it has stopped.
    let mut chains = job.chains_that_run_it().filter(|chain| chain.schedule.starts_runs());
    let is_conditional = job.leading_chain().is_some() && chains.all(|chain| chain.conditional.contains(&job.name));
    let first_ending = endings.first().map(|ending| ending.at.date_naive());
    let watched_since = on_record.watched_since.into_iter().chain(first_ending).min();
    // Rows alone miss many runs, and then only the counter shows that there were more.
    let misses_runs =
        tells_nothing && endings.is_empty() && records.successes(&job.name, period.to) > 2 * rows.len() as u64;
    Activity {
        coverage: if misses_runs { Coverage::Deliveries } else { Coverage::Runs },
        earlier_schedule: versions.last_change(job),
        quality: quality::of(&repo.snapshot, &job.name, period.to),
        usd_ever: Dollars::total(rows.iter().filter_map(|(_, usd)| *usd)),
        usd_a_run: repo.settings.jobs.get(&job.name).and_then(|set| set.usd_a_run).map(|usd| Dollars(usd.0)),
        last_seen: on_record.last_seen.max(endings.last().map(|ending| ending.at.date_naive())),
        watched_since: watched_since.filter(|_| !is_conditional && !records.is_counted_elsewhere),
        unseen: [untold, uncounted, cut_off].into_iter().flatten().collect(),
        runs,
        outputs,
        ..on_record
    }
}

/// All that its cost depends on, which takes no reading of outcomes.
fn on_record(name: &JobName, records: &RunRecords, logs: &[Log], article_days: impl Iterator<Item = Date>) -> Activity {
    let (today, rows) = (records.today, records.recorded(name));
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

fn logged_runs(job: &Job, entries: &[RunLog<'_>], outputs: &[Output], from: Date) -> Vec<Run> {
    let read = |(at, entry): (usize, &RunLog<'_>)| {
        let previous = at.checked_sub(1).map(|before| &entries[before]);
        let is_first_of_day = previous.is_none_or(|previous| previous.log.date < entry.log.date);
        outcome::read(Account {
            text: entry.text,
            previous: previous.map(|previous| previous.text),
            wrote_files: is_first_of_day && outputs.binary_search_by_key(&entry.log.date, |file| file.date).is_ok(),
            job: job.name.as_str(),
            is_watchdog: job.work == Work::Watchdog,
        })
    };
    let wanted = entries.par_iter().enumerate().filter(|(_, entry)| entry.log.date >= from);
    let mut found: Vec<_> = wanted.map(|it| (it.1, read(it))).collect();
    outcome::trust_proven_fallbacks(found.iter_mut().map(|(entry, finding)| (entry.log.date, finding)));
    let run = |(entry, finding): (&RunLog<'_>, outcome::Finding)| Run {
        line: Some(entry.line),
        span: Some(entry.span.clone()),
        ..run(entry.log.date, entry.log.path.clone(), finding.outcome, finding.reason)
    };
    found.into_iter().map(run).collect()
}

/// A run does not always leave a log section beside its file.
fn unlogged_runs(logged: &[Run], outputs: &[Output]) -> Vec<Run> {
    let days = outputs.chunk_by(|a, b| a.date == b.date).map(|files| &files[0]);
    let unlogged = days.filter(|file| logged.binary_search_by_key(&file.date, |run| run.date).is_err());
    unlogged.map(|file| run(file.date, file.path.clone(), Outcome::Produced, format!("Wrote {}", file.path))).collect()
}

/// The counter keeps the error of this one alone, and its day where no commit does.
fn add_last_failure(runs: &mut Vec<Run>, name: &JobName, records: &RunRecords, period: Period) {
    let Some((day, counter)) = records.last_failure(name).filter(|(day, ..)| period.contains(*day)) else { return };
    // Its commit may have come just after midnight.
    let listed = runs.iter().rposition(|run| run.outcome == Outcome::Failed && run.date >= day);
    let place = listed.unwrap_or_else(|| {
        let has_recovered = records.failures(name).is_none() && records.counted_days(name).all(|last| last == day);
        let place = runs.partition_point(|run| run.date < day || run.date == day && !has_recovered);
        runs.insert(
            place,
            Run { path: Some(RepoPath::fixed(COUNTS_FILE)), ..pairing::failure(day, counter.failed_at) },
        );
        place
    });
    if let Some(error) = &counter.last_error {
        error.clone_into(&mut runs[place].reason);
    }
}

/// Each run is held against the schedule of its own day, or the fastest if that changed.
fn mark_starts(runs: &mut [Run], job: &Job, versions: &Versions) {
    let due = |day: Date| {
        let running = versions.on(day, job).into_iter().filter(|all| all.iter().any(|schedule| schedule.starts_runs()));
        let moments = |all: Vec<&Schedule>| -> Vec<_> {
            let crons = all.into_iter().filter(|schedule| schedule.enabled).flat_map(|schedule| &schedule.crons);
            crons.flat_map(|cron| cron.due_in(Period::new(day, day))).map(|at| at.time()).collect()
        };
        running.map(moments).max_by_key(Vec::len)
    };
    pairing::mark_reruns(runs, due, |day| versions.is_certain(day, job));
    let had_none = |day| job.fleet == FleetKind::Aeon && versions.reaches(day) && due(day).is_none();
    for day in runs.chunk_by_mut(|a, b| a.date == b.date).filter(|day| had_none(day[0].date)) {
        day.iter_mut().for_each(|run| run.start = Start::Hand);
    }
}

fn run(date: Date, path: RepoPath, outcome: Outcome, reason: String) -> Run {
    Run { path: Some(path), ..Run::new(date, outcome, reason) }
}
