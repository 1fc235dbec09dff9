//! What a weekly run found: its JSON, and its words for the terminal and the job summary.

use serde::Serialize;

use super::told::{Claim, Telling};
use crate::assess::{Assessment, Todo, Totals, silent_since};
use crate::change::Web;
use crate::document::{Block, Document, codes, phrase, text};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::text::counted;
use crate::ledger::{Ledger, Status};
use crate::proposals::Action;
use crate::report::answer;
use crate::settings;
use crate::trackers::file::PATH;
use crate::trackers::show;
use crate::trackers::week::{OpenWeek, Score};
use crate::verdict::dashboard::Dashboard;
use crate::verdict::{Observed, Verdict};

const MOST_SHOWN: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Ok,
    Seeded,
    NoArticles,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub outcome: Outcome,
    pub date: Date,
    pub articles_scanned: usize,
    pub cited: Vec<JobName>,
    pub uncited: Vec<JobName>,
    /// Every tracker whose status is `demote`.
    pub demoted: Vec<JobName>,
    /// Those whose status became `demote` in this week.
    pub newly_demoted: Vec<JobName>,
    pub skipped: Vec<JobName>,
    pub trackers: Vec<Score>,
    pub todo: Vec<Todo>,
    pub totals: Totals,
    pub jobs: Vec<Assessment>,
    /// The day of the last run of any job, if the whole fleet has stopped.
    pub silent_since: Option<Date>,
    /// Jobs that gather data, and have no row in the tracker file.
    pub unreviewed: Vec<JobName>,
    /// Whether advice for jobs becomes pull requests.
    pub proposes: bool,
    /// The tracker file after the run, if there is one.
    #[serde(skip)]
    pub ledger: Option<Ledger>,
    /// As it was before the run.
    #[serde(skip)]
    pub dashboard: Dashboard,
    /// The table of schedule changes, where the dashboard keeps it.
    #[serde(skip)]
    pub table: Option<String>,
    /// What has been told, where the dashboard keeps that.
    #[serde(skip)]
    pub(super) telling: Option<Telling>,
    /// If the message has news that only the dashboard can record.
    #[serde(skip)]
    pub claim: Option<Claim>,
    #[serde(skip)]
    pub web: Option<Web>,
}

impl Summary {
    pub(super) fn of(
        verdict: Verdict,
        observed: &Observed,
        outcome: Outcome,
        skipped: Vec<JobName>,
        unreviewed: Vec<JobName>,
    ) -> Self {
        let (repo, week) = (verdict.repo(), verdict.week.as_ref());
        let names = |wanted: &dyn Fn(&Score) -> bool| week.map(|week| week.names(wanted)).unwrap_or_default();
        let is_demoted = |score: &Score| score.standing.status == Status::Demote;
        let unscored = || {
            let open = OpenWeek::new(&verdict.ledger, &repo.settings, repo.today);
            open.reviewed(&verdict.evidence).map(Score::unscored).collect()
        };
        Self {
            outcome,
            date: repo.today,
            articles_scanned: week.map_or(0, |week| week.entry.articles_scanned),
            cited: names(&|score| score.cited),
            uncited: names(&|score| !score.cited),
            demoted: names(&is_demoted),
            newly_demoted: names(&|it| {
                is_demoted(it) && week.is_some_and(|week| week.entry.changes.contains_key(&it.name))
            }),
            skipped,
            trackers: week.map_or_else(unscored, |week| week.scores.clone()),
            silent_since: silent_since(&verdict.jobs, repo.today),
            unreviewed,
            proposes: verdict.duties.proposes,
            dashboard: observed.dashboard.clone(),
            table: verdict.edited_table().filter(|_| !verdict.duties.keeps_files).map(|table| table.text().to_owned()),
            telling: None,
            claim: None,
            web: repo.web.clone(),
            ledger: verdict.file.is_some().then_some(verdict.ledger),
            todo: verdict.todo,
            totals: verdict.totals,
            jobs: verdict.jobs,
        }
    }

    pub fn document(&self) -> Document {
        let mut document =
            Document(vec![Block::Title(format!("Signal verdict, {}", self.date))]).then(self.of_trackers());
        document =
            document.then(answer::things_to_do(&self.jobs, &self.todo, MOST_SHOWN, self.date, self.web.as_ref()));
        if !self.unreviewed.is_empty() {
            document.say(phrase![
                "Not in the tracker file: ",
                codes(&self.unreviewed),
                ". `signal-verdict init` adds trackers."
            ]);
        }
        let advice = || self.jobs.iter().filter_map(|job| job.advice.as_ref());
        if !self.proposes && advice().any(|it| it.change.action != Action::Repair && !it.reason.is_of_trial()) {
            document.say(format!(
                "To get these as pull requests, add `verdict: {{ propose: true }}` to `{}`.",
                settings::PATH
            ));
        }
        match answer::scheduled(&self.jobs).count() {
            _ if !self.todo.is_empty() || self.silent_since.is_some() => {}
            0 if self.ledger.is_some() || self.outcome == Outcome::Seeded => {}
            0 => document.say("No job is scheduled here."),
            jobs => document.say(format!(
                "No advice for {}. `signal-verdict report` shows what could not be seen.",
                counted(jobs, "scheduled job")
            )),
        }
        document
    }

    fn of_trackers(&self) -> Document {
        let mut document = Document::default();
        let next_steps = [
            "Under Settings → Actions → General, turn on “Allow GitHub Actions to create and approve pull requests”. Every demotion is one."
                .to_owned(),
            format!(
                "Fill in `{PATH}`, or run `signal-verdict init` (in the action, `command: init`) to have it filled in."
            ),
        ];
        match (self.outcome, &self.ledger) {
            (Outcome::Seeded, _) => document.say(format!("There was no tracker file, so `{PATH}` starts as a template.")),
            (Outcome::NoArticles, _) => document.say(format!(
                "There are no articles yet, so no week was counted. If yours are not in `articles/` or `output/articles/`, \
                 name their folder under `articles.folders` in `{}`.",
                settings::PATH
            )),
            (Outcome::Ok, None) => return document,
            (Outcome::Ok, Some(_)) if self.trackers.is_empty() => document.say("No tracker is under review yet."),
            (Outcome::Ok, Some(ledger)) => {
                let (cited, all, scanned) = (self.cited.len(), self.trackers.len(), counted(self.articles_scanned, "article"));
                let body = show::grid(ledger, &self.trackers).into_iter().chain([show::best_passages(&self.trackers, self.web.as_ref())]);
                document.section(format!("{}: {cited} of {all} cited this week, {scanned} scanned", self.date), body);
            }
        }
        if self.trackers.is_empty() && self.outcome != Outcome::NoArticles {
            document.section("What to do next", [Block::list(next_steps.map(text))]);
        }
        document
    }
}
