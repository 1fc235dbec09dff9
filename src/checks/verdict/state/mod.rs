//! The tracker file: read as people and agents type it, and edited only where a value changes.

pub(super) mod cells;
mod deadline;
mod demotion_queue;
mod enrolment;
mod keywords;
mod source;
mod stanzas;
mod table;
mod weekly_log;

use std::collections::BTreeMap;

use self::demotion_queue::DemotionQueue;
pub use self::enrolment::Enrolment;
use self::keywords::KeywordMap;
use self::source::Source;
pub use self::source::{PATH, TEMPLATE};
use self::table::Table;
use self::weekly_log::WeeklyLog;
use super::ledger::{Ledger, Tracker};
use super::week::Week;
use crate::fleet::Jobs;
use crate::fleet::aeon::SCHEDULE_FILE;
use crate::formats::date::Date;
use crate::formats::limits::Limits;
use crate::formats::markdown::{Outline, Splices};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, did_you_mean, nearest};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

pub struct TrackerFile {
    pub ledger: Ledger,
    source: Source,
    table: Table,
    keywords: KeywordMap,
    log: WeeklyLog,
    queue: DemotionQueue,
}

impl TrackerFile {
    /// `None` if there is no such file. An error holds every problem found, warnings included.
    pub fn load(snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) -> Result<Option<Self>, Problems> {
        let document = problems.keep(snapshot.document(&RepoPath::fixed(PATH))).flatten();
        let file = document.and_then(|document| Self::parse(document, settings.limits, problems));
        problems.stop_on_error().map(|()| file)
    }

    /// As [`Self::load`], for commands that have nothing to say without the file.
    pub fn require(snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) -> anyhow::Result<Self> {
        let missing =
            || Problem::error("there is no tracker file", "run `signal-verdict init` to write one").in_file(PATH);
        Ok(Self::load(snapshot, settings, problems)?.ok_or_else(missing)?)
    }

    /// Reads as much as it can, so the result is whole only if `problems` gained no error.
    pub fn parse(document: Document, limits: Limits, problems: &mut Problems) -> Option<Self> {
        let source = Source { outline: problems.keep(Outline::parse(&document, &limits))?, document, limits };
        source.check_structure(problems);
        let deadline = deadline::read(&source, problems);
        let table = Table::read(&source, problems);
        let keywords = KeywordMap::read(&source, problems);
        let mut trackers = Vec::new();
        for row in &table.rows {
            let tracker = Tracker {
                name: row.name.clone(),
                first_run: row.first_run,
                bar: row.bar.or(deadline),
                keywords: keywords.of(&row.name),
                standing: row.standing,
            };
            problems.extend(gap_in(&tracker, &keywords, &table).map(|problem| problem.at(PATH, row.line)));
            trackers.push(tracker);
        }
        let log = WeeklyLog::read(&source, &table, problems);
        let queue = DemotionQueue::read(&source, &table);
        let ledger = Ledger { deadline, trackers, entries: log.entries(), queue: queue.demotions() };
        Some(Self { ledger, source, table, keywords, log, queue })
    }

    /// Refuses to count a day that lies before one already counted, or a week again without knowing whom it counted.
    pub fn can_count(&self, today: Date) -> Result<(), Problem> {
        if let Some(line) = self.log.incomplete_in_week_of(today) {
            let cause = "this week's entry counts more trackers than it names, so a re-run could count one twice";
            return Err(Problem::error(cause, "name each under `cited:` or `uncited:`").at(PATH, line));
        }
        let Some((date, line)) = self.log.latest().filter(|(date, _)| *date > today) else { return Ok(()) };
        let cause = format!("the Weekly Log already has an entry for {date}, which is after {today}");
        Err(Problem::error(cause, "use `backtest` to look at earlier weeks, or correct this date").at(PATH, line))
    }

    /// The file once `week` is written into it.
    pub fn with_week(&self, week: &Week) -> Result<Document, Problem> {
        let mut splices = Splices::new(&self.source.document);
        let standings: BTreeMap<_, _> = week.scores.iter().map(|score| (&score.name, score.standing)).collect();
        self.table.write(&self.source, &standings, &mut splices);
        self.log.write(&self.source, &week.entry, &mut splices);
        self.queue.write(&self.source, &week.queue, week.entry.date, &mut splices);
        let edited = splices.apply();
        // An open comment or tag at the end would hide the entry, and every re-run would count the week again.
        let again = Self::parse(edited.clone(), self.source.limits, &mut Problems::default());
        if again.is_some_and(|file| file.ledger.entries.last().is_some_and(|entry| entry.date == week.entry.date)) {
            return Ok(edited);
        }
        let last = self.source.outline.blocks.last().map_or(1, |block| block.line);
        Err(Problem::error(
            "a log entry added here could not be read back",
            "close the HTML comment or tag that is left open",
        )
        .at(PATH, last))
    }

    /// Names that do not match up. A run does without them, so only `check` reports these.
    /// `jobs` is `None` where no schedule can be seen, and any name may be right.
    pub fn stray_names(&self, jobs: Option<&Jobs>) -> Vec<Problem> {
        let scheduled = || jobs.into_iter().flat_map(Jobs::iter).filter(|job| job.schedule.is_some());
        let unscheduled = self
            .table
            .rows
            .iter()
            .filter(|row| jobs.is_some_and(|jobs| jobs.schedule(&row.name).is_none()))
            .map(|row| {
                let suggestion = nearest(row.name.as_str(), scheduled().map(|job| job.name.as_str()));
                let cause = format!("`{}` is not a skill in {SCHEDULE_FILE}", row.name);
                Problem::warning(cause, did_you_mean(suggestion, "correct the name, or no demotion can be proposed"))
                    .at(PATH, row.line)
            });
        let rowless = self.keywords.names().filter(|(name, _)| !self.table.has(name)).map(|(name, line)| {
            Problem::warning(
                format!("`{name}` has keywords but no row in the table"),
                "add its row or delete its keywords",
            )
            .at(PATH, line)
        });
        unscheduled.chain(rowless).collect()
    }
}

/// What keeps a tracker from ever getting a verdict.
fn gap_in(tracker: &Tracker, keywords: &KeywordMap, table: &Table) -> Option<Problem> {
    let name = &tracker.name;
    if tracker.keywords.is_empty() && keywords.is_whole {
        let spare = keywords.names().map(|(name, _)| name).filter(|name| !table.has(name)).map(JobName::as_str);
        let remedy =
            did_you_mean(nearest(name.as_str(), spare), "list some under its name in the Keyword Map's yaml block");
        return Some(Problem::warning(format!("`{name}` is skipped: it has no keywords"), remedy));
    }
    match tracker.bar {
        None => Some(Problem::warning(
            format!("`{name}` stays pending: it has no Verdict Bar, and there is no Deadline"),
            "set one of them",
        )),
        Some(bar) if bar < tracker.start() => Some(Problem::warning(
            format!("`{name}` stays pending: its verdict bar ({bar}) is before its First Run"),
            "give its row a later Verdict Bar",
        )),
        Some(_) => None,
    }
}
