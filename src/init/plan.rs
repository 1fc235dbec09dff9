//! Every choice that `init` makes, each with its reason, and the two files that follow from them.

use std::collections::BTreeMap;

use super::Suggestion;
use super::choices::{AS_TYPED, Choices, FileChoice, LeftOut, ScheduledJob, TrackerChoice};
use super::essays::{Family, FamilySorter, Patterns};
use super::inventory::Inventory;
use super::keywords::KeywordFinder;
use super::roles::{self, Role, RoleChoice};
use super::rows::{RowChooser, deadline};
use super::settings_file::{self, RollingWindow, Wanted};
use crate::fleet::{Job, Jobs, Schedule, aeon};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{counted, list};
use crate::ledger::{Ledger, Status, Tracker};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;
use crate::trackers::file::{Enrolment, PATH};

pub struct Plan {
    pub choices: Choices,
    pub suggestion: Suggestion,
}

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
        let jobs = scheduled(&inventory.jobs, settings);
        let mut choices = Choices {
            deadline,
            deadline_reason,
            jobs,
            trackers,
            left_out,
            families,
            outward: Vec::new(),
            files: Vec::new(),
        };
        if choices.trackers.is_empty() {
            // Elsewhere, advice becomes pull requests with no setting.
            let propose = aeon::is_present(snapshot) || snapshot.exists(&RepoPath::fixed(PATH));
            if propose && !choices.jobs.is_empty() {
                let wanted = Wanted { patterns: &Patterns::default(), rolling_window: RollingWindow::Unneeded };
                let (file, keys) = settings_file::completed(snapshot, wanted, problems)?;
                choices.files.push(FileChoice::of(snapshot, file, &list(&keys))?);
            }
            return Ok(Self { choices, suggestion: Suggestion { ledger: ledger.clone(), settings: settings.clone() } });
        }
        let rows: Vec<Tracker> = choices.trackers.iter().map(TrackerChoice::row).collect();
        let (state, enrolled) = enrolment.complete(deadline, &rows, problems)?;
        warn_of_early_verdicts(&choices.trackers, &enrolled, problems);
        let has_passed =
            !ledger.entries.is_empty() && ledger.trackers.iter().any(|tracker| tracker.standing.status == Status::Pass);
        let rolling_window = if has_passed { RollingWindow::Unsafe } else { RollingWindow::Wanted };
        let (settings_file, keys) =
            settings_file::completed(snapshot, Wanted { patterns: &patterns, rolling_window }, problems)?;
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

fn scheduled(jobs: &Jobs, settings: &Settings) -> Vec<ScheduledJob> {
    let is_scheduled = |job: &&Job| job.leading_schedule().is_some() || settings.jobs.contains_key(&job.name);
    let listed = |job: &Job| ScheduledJob {
        name: job.name.clone(),
        fleet: job.fleet,
        schedule: job.leading_schedule().map(Schedule::in_words),
    };
    jobs.iter().filter(is_scheduled).map(listed).collect()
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
        let Some(skill) = inventory.jobs.get(name).filter(|_| enrolment.row(name).is_none()) else { continue };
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
