//! The tracker file: read as people and agents type it, and edited only where a value changes.

pub mod cells;
mod corrections;
mod deadline;
mod demotion_queue;
mod doubts;
mod enrolment;
mod keywords;
mod replayed;
mod source;
mod stanzas;
mod strays;
mod table;
mod weekly_log;

use self::demotion_queue::DemotionQueue;
use self::doubts::Doubts;
pub use self::enrolment::Enrolment;
use self::keywords::KeywordMap;
pub use self::replayed::with_replayed;
use self::source::Source;
pub use self::source::{PATH, TEMPLATE};
use self::table::Table;
use self::weekly_log::WeeklyLog;
use crate::fleet::{Framework, Jobs, framework_of};
use crate::formats::date::Date;
use crate::formats::limits::Limits;
use crate::formats::markdown::{Outline, Splices};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, did_you_mean, nearest};
use crate::ledger::Ledger;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;
use crate::trackers::week::Week;
use crate::usage::citations::FEWEST_OUTPUTS;

/// Each suggestion compares a name with all others.
const MOST_SUGGESTIONS: usize = 100;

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
        let missing = || match framework_of(snapshot).is_some() {
            true => Problem::error("there is no tracker file", "run `signal-verdict init` to write one").in_file(PATH),
            false => Problem::error(
                "this command is for trackers, the jobs that gather data for articles, and none is set up",
                "run `signal-verdict report`, which judges every scheduled job",
            ),
        };
        Ok(Self::load(snapshot, settings, problems)?.ok_or_else(missing)?)
    }

    /// Reads as much as it can, so the result is whole only if `problems` gained no error.
    pub fn parse(document: Document, limits: Limits, problems: &mut Problems) -> Option<Self> {
        let source = Source { outline: problems.keep(Outline::parse(&document, &limits))?, document, limits };
        source.check_structure(problems);
        let deadline = deadline::read(&source, problems);
        let table = Table::read(&source, problems);
        let mut doubts = Doubts::new(problems);
        let keywords = KeywordMap::read(&source, &mut doubts);
        let trackers =
            table.rows.iter().map(|row| row.tracker(deadline, keywords.of(&row.name), &mut doubts)).collect();
        let corrections = corrections::read(&source, &table, &mut doubts);
        if keywords.is_whole {
            strays::find(&source, &table, &keywords, &mut doubts);
        }
        let in_doubt = doubts.trackers;
        let log = WeeklyLog::read(&source, &table, problems);
        let queue = DemotionQueue::read(&source, &table);
        let ledger =
            Ledger { deadline, trackers, entries: log.entries(), queue: queue.demotions(), corrections, in_doubt };
        Some(Self { ledger, source, table, keywords, log, queue })
    }

    /// For a tracker that no citation could be found of. `None` if its keywords have had their own warning.
    pub fn warning_of_skipping(&self, name: &JobName) -> Option<Problem> {
        let row = self.table.row(name).filter(|_| self.keywords.is_whole && !self.ledger.in_doubt.contains(name))?;
        let cause =
            format!("`{name}` is skipped: it has no keywords, and under {FEWEST_OUTPUTS} recent outputs to trace");
        Some(Problem::warning(cause, "list some under its name in the Keyword Map's yaml block").at(PATH, row.line))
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
        self.table.write(&self.source, &week.standings, &mut splices);
        for entry in week.amended.iter().chain([&week.entry]) {
            self.log.write(&self.source, &self.ledger, entry, &mut splices);
        }
        self.queue.write(&self.source, &week.queue, week.entry.date, &mut splices);
        let edited = splices.apply();
        // An open comment or tag at the end would hide the entry, and every re-run would count the week again.
        let limits = self.source.limits;
        let again =
            Outline::parse(&edited, &limits).ok().map(|outline| Source { outline, document: edited.clone(), limits });
        let latest = again.and_then(|source| WeeklyLog::read(&source, &self.table, &mut Problems::default()).latest());
        if latest.is_some_and(|(date, _)| date == week.entry.date) {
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
    /// Without a `framework`, a tracker's schedule may be out of sight and any name may be right.
    pub fn stray_names(&self, jobs: &Jobs, framework: Option<&dyn Framework>) -> Vec<Problem> {
        let scheduled = || jobs.iter().filter(|job| job.schedule.is_some());
        let unscheduled = self
            .table
            .rows
            .iter()
            .filter(|row| jobs.schedule(&row.name).is_none())
            .filter_map(|row| Some((row, framework?.schedule_file())))
            .enumerate()
            .map(|(count, (row, file))| {
                let names = scheduled().map(|job| job.name.as_str());
                let suggestion = (count < MOST_SUGGESTIONS).then(|| nearest(row.name.as_str(), names)).flatten();
                let cause = format!("`{}` is not a skill in {file}", row.name);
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
