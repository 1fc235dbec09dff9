//! The tracker file: read as people and agents type it, and edited only where a value changes.

mod cells;
mod demotion_queue;
mod enrolment;
mod keywords;
mod stanzas;
mod table;
mod weekly_log;

use std::collections::BTreeMap;

use self::demotion_queue::DemotionQueue;
pub use self::enrolment::Enrolment;
use self::keywords::KeywordMap;
use self::table::Table;
use self::weekly_log::WeeklyLog;
use super::ledger::{Ledger, Tracker};
use super::week::Week;
use crate::fleet::Jobs;
use crate::fleet::aeon::SCHEDULE_FILE;
use crate::formats::date::{Date, parse_leading};
use crate::formats::limits::Limits;
use crate::formats::markdown::{BlockKind, Outline, Section, Splices, plain_text};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, did_you_mean, nearest, slug, split_lines};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

pub const PATH: &str = "memory/topics/tracked-skills.md";
pub const TEMPLATE: &str = include_str!("template.md");

pub struct TrackerFile {
    pub ledger: Ledger,
    source: Source,
    table: Table,
    keywords: KeywordMap,
    log: WeeklyLog,
    queue: DemotionQueue,
}

/// The file and its blocks.
struct Source {
    document: Document,
    outline: Outline,
    limits: Limits,
}

#[derive(Debug, Clone, Copy)]
enum Part {
    Bar,
    Trackers,
    Keywords,
    Log,
    Queue,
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
        let deadline = source.deadline(problems);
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
    pub fn admit(&self, today: Date) -> Result<(), Problem> {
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

impl Part {
    fn title(self) -> &'static str {
        match self {
            Self::Bar => "Verdict Bar",
            Self::Trackers => "Trackers Under Review",
            Self::Keywords => "Keyword Map",
            Self::Log => "Weekly Log",
            Self::Queue => "Demotion Queue",
        }
    }
}

impl Source {
    fn text(&self) -> &str {
        self.document.text()
    }

    fn sections(&self, part: Part) -> impl Iterator<Item = Section<'_>> {
        let title = slug(part.title());
        // `Weekly Log (newest last)` is the section; `Weekly Log Archive` is another.
        let is_titled = move |lead: &str| {
            let lead = slug(lead.trim_start_matches(|c: char| !c.is_alphabetic()));
            lead.strip_suffix('s').unwrap_or(&lead) == title
        };
        self.outline
            .sections()
            .filter(move |section| section.title.split(['(', '—', ':']).next().is_some_and(&is_titled))
    }

    /// A heading for a part that the file lacks, at the level of its others.
    fn heading(&self, part: Part) -> String {
        let level = self
            .sections(Part::Keywords)
            .chain(self.sections(Part::Trackers))
            .next()
            .map_or(2, |section| section.level);
        format!("{} {}\n", "#".repeat(level.into()), part.title())
    }

    fn check_structure(&self, problems: &mut Problems) {
        for part in [Part::Bar, Part::Trackers, Part::Keywords, Part::Log, Part::Queue] {
            problems.extend(self.sections(part).skip(1).map(|twin| {
                Problem::warning(
                    format!("the heading `{}` stands twice, and both are read", part.title()),
                    "join the two sections",
                )
                .at(PATH, twin.heading.line)
            }));
        }
        let open =
            self.outline.blocks.iter().filter(|block| matches!(block.kind, BlockKind::Code { closed: false, .. }));
        problems.extend(open.map(|block| {
            Problem::error("this code fence is never closed", "end it with a line of three backticks")
                .at(PATH, block.line)
        }));
    }

    fn deadline(&self, problems: &mut Problems) -> Option<Date> {
        let mut blocks: Vec<_> = self.sections(Part::Bar).flat_map(|section| section.lead().blocks).collect();
        if blocks.is_empty() {
            blocks.extend(&self.outline.blocks);
        }
        blocks.retain(|block| {
            matches!(block.kind, BlockKind::Paragraph | BlockKind::List(_) | BlockKind::Heading { .. })
        });
        let lines =
            blocks.into_iter().flat_map(|block| (block.line..).zip(split_lines(&self.text()[block.span.clone()])));
        let mut found: Option<Date> = None;
        for (line, (_, source)) in lines.filter(|(_, (_, source))| source.to_lowercase().contains("deadline")) {
            let Some(date) = problems.keep(deadline_in(source).map_err(|problem| problem.at(PATH, line))).flatten()
            else {
                continue;
            };
            match found.replace(date) {
                Some(other) if other != date => problems.push(
                    Problem::error(format!("there are two deadlines, {other} and {date}"), "delete one of them")
                        .at(PATH, line),
                ),
                _ => {}
            }
        }
        found
    }
}

fn deadline_in(source: &str) -> Result<Option<Date>, Problem> {
    let source = cells::unstruck(source).replace(" -> ", " → ");
    // The template's angle brackets often stay around the date, and would be read as a tag.
    let source =
        if source.contains("<!--") { plain_text(&source) } else { plain_text(&source.replace(['<', '>'], "")) };
    let text = source.trim_start_matches(|c: char| !c.is_alphabetic());
    let Some(rest) = text.get(..8).filter(|word| word.eq_ignore_ascii_case("deadline")).map(|_| text[8..].trim_start())
    else {
        return Ok(None);
    };
    match rest.strip_prefix([':', '=', '—', '–', '-', '：']) {
        Some(value) => cells::date(value.split('#').next().unwrap_or_default()),
        None => Ok(parse_leading(rest).ok().map(|(date, _)| date)),
    }
}
