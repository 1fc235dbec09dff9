//! Every choice that `init` makes, each with its reason, and the two files that follow from them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Suggestion;
use super::essays::{Family, FamilySorter};
use super::inventory::{Inventory, Source};
use super::keywords::{Keyword, KeywordFinder};
use super::roles::{self, Role, RoleChoice};
use super::settings_file::{self, ROLLING_WINDOW_DAYS};
use crate::checks::verdict::ledger::{Ledger, Standing, Status, Tracker};
use crate::checks::verdict::state::{Enrolment, PATH};
use crate::formats::date::{Date, days_after, monday_of};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, counted, list};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::{self, Settings};

/// The time to correct a keyword before the first demotion can be proposed.
pub const GRACE_DAYS: u64 = 14;

pub struct Plan {
    pub choices: Choices,
    pub suggestion: Suggestion,
}

#[derive(Debug, Serialize)]
pub struct Choices {
    pub deadline: Date,
    pub deadline_reason: String,
    pub trackers: Vec<TrackerChoice>,
    /// The other enabled skills.
    pub left_out: Vec<LeftOut>,
    pub families: Vec<Family>,
    /// The patterns that were added to `articles.outward`.
    pub outward: Vec<String>,
    pub files: Vec<FileChoice>,
}

#[derive(Debug, Serialize)]
pub struct TrackerChoice {
    pub name: JobName,
    /// Whether the tracker file gains its row.
    pub added: bool,
    pub reason: String,
    pub first_run: Option<Date>,
    pub first_run_reason: &'static str,
    pub verdict_bar: Option<Date>,
    pub keywords: Vec<Keyword>,
}

#[derive(Debug, Serialize)]
pub struct LeftOut {
    pub name: JobName,
    pub role: Role,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct FileChoice {
    pub path: RepoPath,
    #[serde(rename = "fate")]
    pub state: FileState,
    pub reason: String,
    #[serde(skip)]
    pub document: Document,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileState {
    Created,
    Extended,
    Kept,
    /// Missing, but not ours to write in this run.
    Withheld,
}

const AS_TYPED: &str = "in the tracker file";

impl Plan {
    pub fn make(
        snapshot: &Snapshot,
        settings: &Settings,
        today: Date,
        problems: &mut Problems,
    ) -> anyhow::Result<Self> {
        let enrolment = Enrolment::open(snapshot, settings)?;
        let ledger = enrolment.ledger();
        let declared: Vec<JobName> = ledger.names().into_iter().chain(settings.trackers.keys().cloned()).collect();
        let inventory = Inventory::gather(snapshot, settings, &declared, today, problems)?;
        let mut roles = roles::choose(&inventory);
        for name in &declared {
            let reason = if settings.trackers.contains_key(name) { "named in the settings" } else { AS_TYPED };
            roles.insert(name.clone(), RoleChoice { role: Role::Tracker, reason: reason.to_owned() });
        }
        let sorter = FamilySorter { inventory: &inventory, roles: &roles, settings: &settings.articles };
        let families = sorter.families(problems);
        let patterns = sorter.patterns(&families)?;
        let (names, left_out) = pick(&inventory, &roles, &enrolment);
        let finder = KeywordFinder::new(&inventory, &names, &essay_texts(&inventory, &families, problems));
        let (deadline, deadline_reason) = deadline(ledger, today);
        let chooser = RowChooser { inventory: &inventory, finder, enrolment: &enrolment, deadline, today };
        let trackers = names.iter().filter_map(|name| Some(chooser.tracker(name, roles.get(*name)?))).collect();
        let mut choices =
            Choices { deadline, deadline_reason, trackers, left_out, families, outward: Vec::new(), files: Vec::new() };
        if choices.trackers.is_empty() {
            let remedy = format!("name each under `trackers` in {}, with the paths of its `outputs`", settings::PATH);
            problems.push(Problem::warning("no tracker was found, so there is nothing to set up", remedy));
            return Ok(Self { choices, suggestion: Suggestion { ledger: ledger.clone(), settings: settings.clone() } });
        }
        let rows: Vec<Tracker> = choices.trackers.iter().map(TrackerChoice::row).collect();
        let (state, enrolled) = enrolment.complete(deadline, &rows, problems)?;
        warn_of_early_verdicts(&choices.trackers, &enrolled, problems);
        let has_passed =
            !ledger.entries.is_empty() && ledger.trackers.iter().any(|tracker| tracker.standing.status == Status::Pass);
        let (settings_file, keys) = settings_file::completed(snapshot, &patterns, has_passed, problems)?;
        let settings =
            Settings::load(&snapshot.clone().with_file(settings_file.path().clone(), settings_file.to_bytes()))?;
        if keys.iter().any(|key| key == "articles.outward") {
            choices.outward = patterns.outward;
        }
        let rows = match choices.trackers.iter().filter(|tracker| tracker.added).count() {
            0 => "what its rows lacked".to_owned(),
            added => counted(added, "tracker"),
        };
        choices.files =
            vec![FileChoice::of(snapshot, state, &rows)?, FileChoice::of(snapshot, settings_file, &list(&keys))?];
        Ok(Self { choices, suggestion: Suggestion { ledger: enrolled, settings } })
    }
}

/// The trackers, those of the tracker file first, and the enabled skills that are none.
fn pick<'a>(
    inventory: &Inventory<'_>,
    roles: &'a BTreeMap<JobName, RoleChoice>,
    enrolment: &'a Enrolment,
) -> (Vec<&'a JobName>, Vec<LeftOut>) {
    let mut trackers: Vec<&JobName> = enrolment.ledger().trackers.iter().map(|tracker| &tracker.name).collect();
    let mut left_out = Vec::new();
    for (name, RoleChoice { role, reason }) in roles {
        let Some(skill) = inventory.fleet.jobs.get(name).filter(|_| enrolment.row(name).is_none()) else { continue };
        let reason = match role {
            _ if !(skill.is_enabled() || skill.under_review || inventory.is_scheduled(name)) => continue,
            Role::Tracker if enrolment.is_struck(name) => "its row is struck through",
            Role::Tracker if skill.under_review || inventory.is_scheduled(name) => {
                trackers.push(name);
                continue;
            }
            Role::Tracker => "gathers data, but has no schedule to earn",
            _ => reason,
        };
        left_out.push(LeftOut { name: name.clone(), role: *role, reason: reason.to_owned() });
    }
    left_out.sort_by_key(|skill| skill.role);
    (trackers, left_out)
}

fn essay_texts(inventory: &Inventory<'_>, families: &[Family], problems: &mut Problems) -> Vec<String> {
    let texts = |family: &Family| inventory.sample(&family.members.iter().collect::<Vec<_>>(), problems);
    families.iter().filter(|family| family.outward).flat_map(texts).map(|(_, text)| text).collect()
}

fn deadline(ledger: &Ledger, today: Date) -> (Date, String) {
    let ours = || {
        (
            monday_after(today, GRACE_DAYS),
            format!("the first Monday that leaves {GRACE_DAYS} days to correct a keyword"),
        )
    };
    ledger.deadline.map_or_else(ours, |deadline| (deadline, AS_TYPED.to_owned()))
}

/// The first Monday that lies at least `days` after `date`.
fn monday_after(date: Date, days: u64) -> Date {
    monday_of(days_after(date, days + 6))
}

/// A table with no Verdict Bar column puts a new row under a deadline that may have passed.
fn warn_of_early_verdicts(trackers: &[TrackerChoice], enrolled: &Ledger, problems: &mut Problems) {
    let bars: BTreeMap<_, _> = enrolled.trackers.iter().map(|tracker| (&tracker.name, tracker.bar)).collect();
    for tracker in trackers.iter().filter(|tracker| tracker.added) {
        if let (Some(Some(bar)), Some(wanted)) = (bars.get(&tracker.name), tracker.verdict_bar)
            && *bar < wanted
        {
            let cause =
                format!("`{}` is judged from {bar} on, since the table has no Verdict Bar column", tracker.name);
            problems.push(Problem::warning(cause, format!("add that column, and give it {wanted}")).in_file(PATH));
        }
    }
}

struct RowChooser<'a> {
    inventory: &'a Inventory<'a>,
    finder: KeywordFinder<'a>,
    enrolment: &'a Enrolment,
    deadline: Date,
    today: Date,
}

impl RowChooser<'_> {
    /// Whatever the tracker file says stands.
    fn tracker(&self, name: &JobName, choice: &RoleChoice) -> TrackerChoice {
        let row = self.enrolment.row(name);
        let (first_run, first_run_reason) = match row.filter(|_| !self.enrolment.awaits_first_run(name)) {
            Some(row) => (row.first_run, AS_TYPED),
            None => self.first_run(name),
        };
        let fair = monday_after(first_run.unwrap_or(self.today), ROLLING_WINDOW_DAYS);
        let bar = self.deadline.max(monday_after(self.today, GRACE_DAYS)).max(fair);
        let typed =
            self.enrolment.keywords(name).into_iter().map(|keyword| Keyword { keyword, reason: AS_TYPED.to_owned() });
        let typed = Some(typed.collect::<Vec<_>>()).filter(|typed| !typed.is_empty());
        TrackerChoice {
            name: name.clone(),
            added: row.is_none(),
            reason: choice.reason.clone(),
            first_run,
            first_run_reason,
            verdict_bar: row.map_or(Some(bar), |row| row.bar.or(Some(self.deadline))),
            keywords: typed.unwrap_or_else(|| self.finder.keywords(name)),
        }
    }

    fn first_run(&self, name: &JobName) -> (Option<Date>, &'static str) {
        let first = self.inventory.outputs.get(name).and_then(|output| output.first);
        let reason = match first.map(|(_, source)| source) {
            Some(Source::Log) => "its first log section",
            Some(Source::Article) => "its first report",
            Some(Source::Usage) => "its first recorded run",
            None => "today, since no run is on record",
        };
        (Some(first.map_or(self.today, |(date, _)| date)), reason)
    }
}

impl TrackerChoice {
    fn row(&self) -> Tracker {
        let keywords = self.keywords.iter().map(|chosen| chosen.keyword.clone()).collect();
        let (name, first_run, bar) = (self.name.clone(), self.first_run, self.verdict_bar);
        Tracker { name, first_run, bar, keywords, standing: Standing::default() }
    }
}

impl FileChoice {
    pub fn new(document: Document, state: FileState, reason: &str) -> Self {
        Self { path: document.path().clone(), state, reason: reason.to_owned(), document }
    }

    fn of(snapshot: &Snapshot, document: Document, additions: &str) -> Result<Self, Problem> {
        let (state, reason) = match snapshot.document(document.path())? {
            None => (FileState::Created, additions),
            Some(before) if before.text() == document.text() => (FileState::Kept, "nothing to add"),
            Some(_) => (FileState::Extended, additions),
        };
        Ok(Self::new(document, state, reason))
    }
}
