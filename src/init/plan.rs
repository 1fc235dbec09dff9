//! Every choice that `init` makes, each with its reason, and the two files that follow from them.

use std::collections::BTreeMap;

use super::Suggestion;
use super::choices::{AS_TYPED, Choices, FileChoice, LeftOut, Offer, ScheduledJob, TrackerChoice};
use super::essays::{Family, FamilySorter, Patterns};
use super::inventory::Inventory;
use super::keywords::KeywordFinder;
use super::roles::{self, Role, RoleChoice};
use super::rows::{RowChooser, deadline};
use super::settings_file::{self, RollingWindow, Wanted};
use crate::change::Repo;
use crate::evidence::Evidence;
use crate::fleet::{Fleet, Job, Jobs, Schedule, framework_of};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{counted, list};
use crate::ledger::{Ledger, Status, Tracker};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;
use crate::trackers::file::{Enrolment, PATH};
use crate::usage::Dependents;

pub struct Plan {
    /// Without the files, until [`Self::complete`].
    pub choices: Choices,
    enrolment: Enrolment,
    patterns: Patterns,
    /// The new trackers whose output may be used where no article shows it, and how.
    unseen_uses: BTreeMap<JobName, String>,
}

impl Plan {
    /// With the fleet that it is made from, which covers all days.
    pub fn make(repo: &Repo, problems: &mut Problems) -> anyhow::Result<(Self, Fleet)> {
        let &Repo { ref snapshot, ref settings, today, .. } = repo;
        let enrolment = Enrolment::open(snapshot, settings)?;
        let ledger = enrolment.ledger();
        let declared: Vec<JobName> =
            ledger.names().into_iter().chain(settings.trackers().map(|(name, _)| name.clone())).collect();
        let fleet = Fleet::load(repo, &declared, Period::until(today), problems);
        problems.stop_on_error()?;
        let inventory = Inventory::of(&fleet, problems);
        let mut roles = roles::choose(&inventory);
        for name in &declared {
            let reason =
                if settings.trackers().any(|(named, _)| named == name) { "named in the settings" } else { AS_TYPED };
            roles.insert(name.clone(), RoleChoice { role: Role::Tracker, reason: reason.to_owned() });
        }
        let (names, left_out) = pick(&inventory, &roles, &enrolment);
        let guessed = names.iter().filter(|name| !declared.contains(name)).filter_map(|name| inventory.jobs.get(name));
        let unseen_use = |job| Dependents::unseen_use(job, inventory.jobs, inventory.archive);
        let unseen_uses = guessed.filter_map(|job| Some((job.name.clone(), unseen_use(job)?))).collect();
        let sorter = FamilySorter {
            inventory: &inventory,
            roles: &roles,
            unseen_uses: &unseen_uses,
            settings: &settings.articles,
        };
        let families = sorter.families(problems);
        let patterns = sorter.patterns(&families)?;
        let finder = KeywordFinder::new(&inventory, &names, &essay_texts(&inventory, &families, problems));
        let (deadline, deadline_reason) = deadline(ledger, today);
        let chooser = RowChooser { inventory: &inventory, finder, enrolment: &enrolment, deadline, today };
        let trackers = names.iter().filter_map(|name| Some(chooser.tracker(name, roles.get(*name)?))).collect();
        let jobs = scheduled(inventory.jobs, settings);
        let choices = Choices {
            deadline,
            deadline_reason,
            jobs,
            trackers,
            offered: Vec::new(),
            left_out,
            families,
            outward: Vec::new(),
            files: Vec::new(),
        };
        Ok((Self { choices, enrolment, patterns, unseen_uses }, fleet))
    }

    /// A trial by articles alone would call such a job unused, so one that was never cited is left to its owner.
    pub fn offer_the_uncited(&mut self, evidence: &Evidence) {
        let Choices { trackers, offered, .. } = &mut self.choices;
        trackers.retain(|TrackerChoice { name, first_run, .. }| {
            let life = Period::new(first_run.unwrap_or(Date::MIN), Date::MAX);
            let unseen = self.unseen_uses.get(name).filter(|_| evidence.citations(name, life).next().is_none());
            offered.extend(unseen.map(|how| Offer { name: name.clone(), reason: format!("never cited, but {how}") }));
            unseen.is_none()
        });
    }

    /// Sets the files for the trackers that are chosen now, and gives what they would then say.
    pub fn complete(
        &mut self,
        snapshot: &Snapshot,
        settings: &Settings,
        problems: &mut Problems,
    ) -> anyhow::Result<Suggestion> {
        let Self { choices, enrolment, patterns, .. } = self;
        let (ledger, deadline) = (enrolment.ledger(), choices.deadline);
        (choices.files, choices.outward) = Default::default();
        if choices.trackers.is_empty() {
            // Elsewhere, advice becomes pull requests with no setting.
            let propose = framework_of(snapshot).is_some() || snapshot.exists(&RepoPath::fixed(PATH));
            if propose && !choices.jobs.is_empty() {
                let wanted = Wanted { patterns: &Patterns::default(), rolling_window: RollingWindow::Unneeded };
                let (file, keys) = settings_file::completed(snapshot, wanted, problems)?;
                choices.files.push(FileChoice::of(snapshot, file, &list(&keys))?);
            }
            return Ok(Suggestion { ledger: ledger.clone(), settings: settings.clone() });
        }
        let rows: Vec<Tracker> = choices.trackers.iter().map(TrackerChoice::row).collect();
        let (state, enrolled) = enrolment.complete(deadline, &rows, problems)?;
        warn_of_early_verdicts(&choices.trackers, &enrolled, problems);
        let has_passed =
            !ledger.entries.is_empty() && ledger.trackers.iter().any(|tracker| tracker.standing.status == Status::Pass);
        let rolling_window = if has_passed { RollingWindow::Unsafe } else { RollingWindow::Wanted };
        let (settings_file, keys) = settings_file::completed(snapshot, Wanted { patterns, rolling_window }, problems)?;
        let settings =
            Settings::load(&snapshot.clone().with_file(settings_file.path().clone(), settings_file.to_bytes()))?;
        if keys.iter().any(|key| key == "articles.outward") {
            choices.outward.clone_from(&patterns.outward);
        }
        let rows = match choices.trackers.iter().filter(|tracker| tracker.added).count() {
            0 => "what its rows lacked".to_owned(),
            added => counted(added, "tracker"),
        };
        choices.files =
            vec![FileChoice::of(snapshot, state, &rows)?, FileChoice::of(snapshot, settings_file, &list(&keys))?];
        Ok(Suggestion { ledger: enrolled, settings })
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
