//! The one path from a repository to its verdict. `report`, `explain`, `verdict` and `sync` all take it.

mod check;
pub mod dashboard;
mod observe;

use std::collections::BTreeMap;

use chrono::Months;

pub use self::check::check;
use self::dashboard::Dashboard;
pub use self::observe::{Observed, history_needed};
use crate::assess::{Assessment, Todo, Totals, Trial, assess};
use crate::change::Repo;
use crate::evidence::{Evidence, Extent};
use crate::fleet::{Fleet, Jobs, framework_of};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::init;
use crate::ledger::demotion::{Demotion, NoEdit, Stage, Step, ToMonthly};
use crate::ledger::{Ledger, Status};
use crate::problem::Problems;
use crate::proposals::table::{self, Table};
use crate::proposals::{Proposal, Reason, queue};
use crate::trackers::backtest::{Backtest, Span};
use crate::trackers::file::TrackerFile;
use crate::trackers::week::{OpenWeek, Week};
use crate::usage::citations::Keep;

/// How long a demoted tracker may stay uncited before a pause is proposed.
const GRACE: Months = Months::new(3);

/// The dearest proposals with no pull request yet. More would not fit in a dashboard, and each run opens only a few.
const MOST_NEW_ROWS: usize = 120;

pub struct Verdict {
    pub evidence: Evidence,
    pub duties: Duties,
    pub file: Option<TrackerFile>,
    /// The trackers after this week.
    pub ledger: Ledger,
    /// `None` if none can be counted: no article exists yet, or the file has a later week.
    pub week: Option<Week>,
    /// Only where the whole history is asked for.
    pub backtest: Option<Backtest>,
    /// The trackers are those that `init` would set up. They can gain uses, and lose nothing.
    pub is_suggested: bool,
    table: Table,
    /// The rows that the table is to have.
    rows: Vec<Proposal>,
    /// With advice first, dearest first.
    pub jobs: Vec<Assessment>,
    pub todo: Vec<Todo>,
    pub totals: Totals,
}

/// How far back to look.
#[derive(Debug, Clone, Copy)]
pub enum Depth {
    /// As far as this week's decisions need.
    Week,
    /// Every tracker's whole life, and runs from this day on.
    History { runs_from: Date },
}

/// What the weekly run does in this repository.
#[derive(Debug, Clone, Copy)]
pub struct Duties {
    /// It commits its state and a log. Elsewhere it commits nothing.
    pub keeps_files: bool,
    /// It starts a missing tracker file, as the prompt skill does.
    pub seeds: bool,
    /// Advice for any job becomes a pull request. A demotion always does.
    pub proposes: bool,
    pub has_dashboard: bool,
}

impl Duties {
    fn of(repo: &Repo, has_trackers: bool) -> Self {
        let (has_framework, settings) = (framework_of(&repo.snapshot).is_some(), &repo.settings.verdict);
        let is_set_up = has_framework || has_trackers;
        let proposes = settings.propose.unwrap_or(!is_set_up);
        Self {
            keeps_files: is_set_up || repo.snapshot.exists(&RepoPath::fixed(table::PATH)),
            seeds: has_framework && !proposes,
            proposes,
            has_dashboard: settings.dashboard.unwrap_or(!is_set_up),
        }
    }
}

impl Verdict {
    pub fn reach(repo: &Repo, observed: &Observed, depth: Depth, problems: &mut Problems) -> anyhow::Result<Self> {
        let (Repo { snapshot, settings, .. }, mut of_jobs) = (repo, Problems::default());
        // With the whole history, `init` may load them instead.
        let load_jobs = || matches!(depth, Depth::Week).then(|| Jobs::load(snapshot, settings, &[], &mut of_jobs));
        let (jobs, file) = rayon::join(load_jobs, || TrackerFile::load(snapshot, settings, problems));
        let file = file?;
        let mut ledger = file.as_ref().map(|file| file.ledger.clone()).unwrap_or_default();
        let duties = Duties::of(repo, !ledger.trackers.is_empty());
        let file = file.filter(|_| duties.keeps_files);
        let (table, mut rows) = stored_rows(repo, duties, &observed.dashboard, problems);

        let (mut repo, today) = (repo.clone(), repo.today);
        let is_suggested = ledger.trackers.is_empty() && matches!(depth, Depth::History { .. });
        problems.extend(of_jobs);
        let mut loaded = None;
        if is_suggested {
            let (suggestion, fleet) = init::suggest(&repo, problems)?;
            (ledger, repo.settings, loaded) = (suggestion.ledger, suggestion.settings, Some(fleet));
        }
        let open = OpenWeek::new(&ledger, &repo.settings, today);
        let (life, runs_from) = match depth {
            Depth::Week => (None, today),
            Depth::History { runs_from } => (Some(Span::ALL.period(&repo, &ledger)), runs_from),
        };
        let period = Period::new(life.iter().fold(open.period_to_read().from, |from, life| from.min(life.from)), today);
        // `explain --from` may ask for articles from before any tracker's First Run.
        let period = Period::new(period.from.min(if runs_from > Date::MIN { runs_from } else { today }), today);
        let has_trial = ledger.trackers.iter().any(|tracker| open.trial(tracker).is_some());
        let acts_on_use =
            life.is_some() || duties.has_dashboard || has_trial || rows.iter().any(|row| row.reason == Reason::Unused);
        let days = Evidence::days_needed(&ledger, period, runs_from);
        let fleet = match (loaded, jobs) {
            (Some(fleet), _) => fleet.set_up(&repo, &ledger.names(), days, problems),
            (None, Some(jobs)) => Fleet::of_jobs(&repo, jobs.reviewing(&ledger.names()), days, problems),
            (None, None) => Fleet::load(&repo, &ledger.names(), days, problems),
        };
        // An ordinary week shows no near miss: they are for a demotion's pull request, and for credits by hand.
        let may_demote = has_trial || ledger.trackers.iter().any(|tracker| tracker.standing.status == Status::Demote);
        let is_ordinary = life.is_none() && !may_demote && ledger.queue.is_empty() && ledger.corrections.is_empty();
        let keep = if is_ordinary { Keep::Citations } else { Keep::NearMissesToo };
        let extent = Extent::EveryJob { github: &observed.records, acts_on_use };
        let evidence = Evidence::of(fleet, extent, &ledger, period, keep, problems)?;
        let backtest = life.map(|life| Backtest::of(&evidence, &ledger, Span::ALL, life));

        let can_count = !is_suggested && file.as_ref().is_some_and(|file| file.can_count(today).is_ok());
        let mut week = (can_count && !open.is_too_early(&evidence)).then(|| Week::count(&open, &evidence));
        week.iter().for_each(|week| week.advance(&mut ledger));
        let trials = if is_suggested { BTreeMap::new() } else { trials(&ledger, week.as_ref(), &evidence) };

        let schedule = |name: &JobName| evidence.fleet.jobs.schedule(name);
        let queued = ledger.queue.iter().flat_map(|(name, entry)| queue::read(name, entry, schedule(name)));
        let proposals: Vec<Proposal> = rows.iter().cloned().chain(queued).collect();
        let jobs = assess(&evidence, &trials, &proposals, &observed.dashboard.kept());

        for job in jobs.iter().filter(|job| job.trial != Trial::Skipped) {
            let Some(entry) = ledger.queue.remove(&job.name) else { continue };
            let entry =
                queue::write(&entry, &job.proposals, matches!(job.trial, Trial::Lost { .. }), schedule(&job.name));
            ledger.queue.extend(entry.map(|entry| (job.name.clone(), entry)));
        }
        week.iter_mut().for_each(|week| week.queue.demotions.clone_from(&ledger.queue));
        if duties.proposes && !observed.dashboard.may_hide_a_decision() {
            // A decision about a job that is gone may matter again.
            rows.retain(|row| !row.is_open() && evidence.fleet.jobs.get(&row.job).is_none());
            let all = jobs.iter().flat_map(|job| &job.proposals).filter(|it| !it.reason.is_of_trial());
            let mut new = 0..MOST_NEW_ROWS;
            rows.extend(
                all.filter(|it| !it.is_open() || repo.reviews.contains_key(&it.key()) || new.next().is_some()).cloned(),
            );
            rows.sort_by(|a, b| a.job.cmp(&b.job));
        }
        problems.extend(table.stray_names(&evidence.fleet.jobs));
        let todo = Todo::all(&jobs);
        let totals = Totals::of(&jobs, &todo);
        Ok(Self { evidence, duties, file, ledger, week, backtest, is_suggested, table, rows, jobs, todo, totals })
    }

    pub fn repo(&self) -> &Repo {
        &self.evidence.fleet.repo
    }

    /// `None` while there is neither a table nor anything to put in one.
    pub fn edited_table(&self) -> Option<Document> {
        (!(self.table.is_blank() && self.rows.is_empty())).then(|| self.table.with_proposals(&self.rows))
    }

    pub fn job(&self, name: &JobName) -> Option<&Assessment> {
        self.jobs.iter().find(|job| job.name == *name)
    }
}

/// The table is a file where the run keeps files, and else part of the dashboard. A file that has only just been
/// created takes over the dashboard's rows.
fn stored_rows(repo: &Repo, duties: Duties, dashboard: &Dashboard, problems: &mut Problems) -> (Table, Vec<Proposal>) {
    problems.extend(dashboard.problem());
    let table = if duties.keeps_files {
        Table::load(&repo.snapshot, problems)
    } else {
        Table::parse(dashboard.changes(), problems)
    };
    let earlier = || Table::parse(dashboard.changes(), &mut Problems::default()).proposals();
    let rows = Some(table.proposals()).filter(|rows| !rows.is_empty()).unwrap_or_else(earlier);
    (table, rows)
}

fn trials(ledger: &Ledger, week: Option<&Week>, evidence: &Evidence) -> BTreeMap<JobName, Trial> {
    let today = evidence.fleet.period.to;
    let scored: Option<std::collections::BTreeSet<_>> =
        week.map(|week| week.scores.iter().map(|it| &it.name).collect());
    let is_overdue = |name: &JobName, entry: &Demotion| {
        let is_rare = |to: &ToMonthly| *to == ToMonthly::Note(NoEdit::AlreadyRare);
        let done = entry.last(Step::Demote).filter(|event| event.stage == Stage::Done).map(|event| event.date);
        let monthly_since = is_rare(&entry.to_monthly).then_some(entry.since).or(done);
        monthly_since.and_then(|since| since.checked_add_months(GRACE)).is_some_and(|end| end <= today)
            && is_rare(&ToMonthly::of(evidence.fleet.jobs.schedule(name)))
            && week.is_some_and(|week| week.queue.passed_over.contains(name))
    };
    let trial = |name: &JobName, status: Status| match (status, ledger.queue.get(name)) {
        _ if scored.as_ref().is_none_or(|scored| !scored.contains(name)) => Trial::Skipped,
        (Status::Demote, Some(entry)) => Trial::Lost { since: entry.since, is_overdue: is_overdue(name, entry) },
        (Status::Demote | Status::Pending, _) => Trial::Pending,
        (Status::Pass, _) => Trial::Passed,
    };
    ledger
        .trackers
        .iter()
        .map(|tracker| (tracker.name.clone(), trial(&tracker.name, tracker.standing.status)))
        .collect()
}
