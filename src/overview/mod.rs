//! One ranked list for many repositories. It is made from their reports' JSON, whether saved or just made.

mod document;
pub mod sources;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::fleet::Dollars;
use crate::formats::date::Date;
use crate::formats::text::list_with_more;
use crate::problem::{Problem, Severity};
use crate::proposals::Action;

/// Of each repository's, so that hundreds of reports fit in memory.
const MOST_PROBLEMS: usize = 50;

#[derive(Serialize)]
pub struct Overview {
    date: Date,
    /// Dearest first.
    todo: Vec<Task>,
    totals: Totals,
    /// Of scheduled jobs.
    job_count: usize,
    /// Dearest first, and those that failed last.
    repositories: Vec<Repository>,
    skipped: Vec<Skipped>,
}

/// What came of one repository.
pub enum Outcome {
    Read(Box<Repository>),
    Skipped(Skipped),
}

#[derive(Default, Serialize)]
pub struct Repository {
    name: String,
    /// As it was typed. It tells two of one name apart.
    #[serde(skip)]
    source: String,
    url: Option<String>,
    /// Of its report.
    date: Option<Date>,
    /// `None` if it has no report.
    totals: Option<Totals>,
    job_count: Option<usize>,
    /// Of those, the ones of which too little is on record.
    unknown_count: Option<usize>,
    /// And the ones that no longer run or deliver.
    stopped_count: Option<usize>,
    /// And the ones of which too few runs show whether they could run less often.
    #[serde(skip)]
    unreplayed_count: usize,
    dearest: Option<PricedJob>,
    problems: Vec<Problem>,
    #[serde(skip)]
    todo: Vec<Task>,
}

#[derive(Serialize)]
struct PricedJob {
    name: String,
    usd_a_month: f64,
    priced_runs: Option<usize>,
}

#[derive(Serialize)]
pub struct Skipped {
    pub name: String,
    pub why: Skip,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Skip {
    Archived,
    NoScheduledRun,
    GivenTwice,
}

/// An entry of a report's `todo`.
#[derive(Serialize, Deserialize)]
struct Task {
    #[serde(default)]
    repository: String,
    action: Action,
    jobs: Vec<String>,
    /// A report saved by an earlier version lacks these two.
    title: Option<String>,
    effect: Option<String>,
    saves_usd: Option<f64>,
    saves_runs: Option<f64>,
    why: String,
    command: Option<String>,
}

/// A report's `totals`, with whatever figures its version had.
#[derive(Default, Serialize, Deserialize)]
struct Totals(Map<String, Value>);

/// What is taken from a report's JSON.
#[derive(Deserialize)]
struct Reported {
    #[serde(rename = "schema_version")]
    _version: u32,
    repository: Option<String>,
    url: Option<String>,
    date: Option<Date>,
    silent_since: Option<Date>,
    #[serde(default)]
    unreplayed: Vec<String>,
    todo: Option<Vec<Task>>,
    totals: Option<Totals>,
    jobs: Option<Vec<ReportedJob>>,
    #[serde(default)]
    problems: Vec<Problem>,
}

#[derive(Deserialize)]
struct ReportedJob {
    #[serde(default)]
    name: String,
    output: Option<String>,
    schedule: Option<ReportedSchedule>,
    usd_a_month: Option<f64>,
    priced_runs: Option<usize>,
}

#[derive(Deserialize)]
struct ReportedSchedule {
    starts_runs: Option<bool>,
}

impl Repository {
    /// `name` stands in where the report has none.
    pub fn from_json(name: &str, source: &str, json: &str) -> Self {
        let remedy = "save it again with `signal-verdict report --out NAME.json`";
        let report: Reported = match serde_json::from_str(json) {
            Ok(report) => report,
            Err(error) => {
                let problem = Problem::error(format!("this is not a report in JSON: {error}"), remedy);
                return Self::failed(name, source, [problem.at(source, error.line().max(1))]);
            }
        };
        let name = report.repository.as_deref().unwrap_or(name);
        let (Some(mut todo), Some(totals), Some(jobs)) = (report.todo, report.totals, report.jobs) else {
            let cause = "it holds no report of this version, as when `report` failed";
            let errors = report.problems.into_iter().filter(|problem| problem.severity == Severity::Error);
            return Self::failed(name, source, errors.chain([Problem::error(cause, remedy).in_file(source)]));
        };
        let scheduled =
            || jobs.iter().filter(|job| job.schedule.as_ref().is_some_and(|it| it.starts_runs != Some(false)));
        let in_state = |state| scheduled().filter(move |job| job.output.as_deref() == Some(state));
        let stopped: Vec<String> = in_state("stopped").map(|job| job.name.clone()).collect();
        let stopped_count = Some(stopped.len());
        if !stopped.is_empty() && (report.silent_since.is_some() || stopped.len() == scheduled().count()) {
            todo.push(Task::restart(stopped, report.silent_since));
        }
        let priced = scheduled().filter_map(|job| {
            let usd_a_month = job.usd_a_month.filter(|usd| *usd > 0.0)?;
            Some(PricedJob { name: job.name.clone(), usd_a_month, priced_runs: job.priced_runs })
        });
        Self {
            dearest: priced.max_by(|a, b| a.usd_a_month.total_cmp(&b.usd_a_month)),
            stopped_count,
            unreplayed_count: report.unreplayed.len(),
            url: report.url,
            date: report.date,
            totals: Some(totals),
            job_count: Some(scheduled().count()),
            unknown_count: Some(in_state("unknown").count()),
            todo,
            ..Self::failed(name, source, report.problems)
        }
    }

    pub fn failed(name: &str, source: &str, problems: impl IntoIterator<Item = Problem>) -> Self {
        let mut problems: Vec<Problem> = problems.into_iter().collect();
        problems.sort_by_key(|problem| problem.severity != Severity::Error);
        problems.truncate(MOST_PROBLEMS);
        let (name, source) = (name.to_owned(), source.to_owned());
        Self { name, source, problems, ..Self::default() }
    }

    fn usd(&self, figure: &str) -> Option<Dollars> {
        self.totals.as_ref()?.usd(figure)
    }

    fn failure(&self) -> Option<&Problem> {
        self.problems.first().filter(|_| self.totals.is_none())
    }
}

impl Task {
    /// A report opens by saying that everything has stopped. Among many, only a thing to do is seen.
    fn restart(jobs: Vec<String>, silent_since: Option<Date>) -> Self {
        let why = match silent_since {
            Some(day) => format!("No job has left a trace since {day}. Check the scheduler and its keys."),
            None => "Every job is still scheduled, and none runs or delivers.".to_owned(),
        };
        Self {
            repository: String::new(),
            action: Action::Repair,
            title: Some(format!("Restart or remove {}", list_with_more(&jobs, 3))),
            jobs,
            effect: None,
            saves_usd: None,
            saves_runs: None,
            why,
            command: None,
        }
    }
}

impl From<Repository> for Outcome {
    fn from(repository: Repository) -> Self {
        Self::Read(Box::new(repository))
    }
}

impl Outcome {
    /// For a line of progress.
    pub fn in_words(&self) -> String {
        match self {
            Self::Read(repository) if repository.totals.is_none() => format!("{} failed", repository.name),
            Self::Read(repository) => repository.name.clone(),
            Self::Skipped(Skipped { name, why }) => format!("{name} skipped: {}", why.in_words()),
        }
    }
}

impl Skip {
    fn in_words(self) -> &'static str {
        match self {
            Self::Archived => "archived",
            Self::NoScheduledRun => "no scheduled run",
            Self::GivenTwice => "given twice",
        }
    }
}

impl Overview {
    pub fn of(outcomes: Vec<Outcome>, date: Date) -> Self {
        let (mut repositories, mut skipped) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Outcome::Read(repository) => repositories.push(*repository),
                Outcome::Skipped(one) => skipped.push(one),
            }
        }
        // Only its address shows that a repository came twice. Its newest report counts.
        repositories.sort_by_key(|repository| std::cmp::Reverse(repository.date));
        let mut seen = FxHashSet::default();
        let again =
            repositories.extract_if(.., |it| it.url.as_ref().is_some_and(|url| !seen.insert(url.to_lowercase())));
        skipped.extend(again.map(|repository| Skipped { name: repository.source, why: Skip::GivenTwice }));

        let mut namesakes = FxHashMap::<String, usize>::default();
        repositories.iter().for_each(|repository| *namesakes.entry(repository.name.clone()).or_default() += 1);
        for repository in repositories.iter_mut().filter(|repository| namesakes[&repository.name] > 1) {
            repository.name.clone_from(&repository.source);
        }
        let cost =
            |it: &Repository| it.totals.as_ref().map_or(-2.0, |_| it.usd("usd_a_month").map_or(-1.0, |usd| usd.0));
        repositories.sort_by(|a, b| cost(b).total_cmp(&cost(a)).then_with(|| a.name.cmp(&b.name)));

        let (mut todo, mut totals) = (Vec::new(), Totals::default());
        for repository in &mut repositories {
            repository.todo.iter_mut().for_each(|task| task.repository.clone_from(&repository.name));
            todo.append(&mut repository.todo);
            repository.totals.iter().for_each(|more| add(&mut totals.0, &more.0));
        }
        // Among what has no price, a broken job comes first, and then what saves the most runs.
        let weight = |it: &Task| {
            it.saves_usd.filter(|usd| *usd > 0.0).unwrap_or(if it.action == Action::Repair { 0.0 } else { -1.0 })
        };
        let runs = |it: &Task| it.saves_runs.unwrap_or_default();
        todo.sort_by(|a, b| weight(b).total_cmp(&weight(a)).then(runs(b).total_cmp(&runs(a))));
        let job_count = repositories.iter().filter_map(|repository| repository.job_count).sum();
        Self { date, todo, totals, job_count, repositories, skipped }
    }

    /// One for each repository that has no report. The others' problems stay in the JSON.
    pub fn failures(&self) -> impl Iterator<Item = Problem> {
        self.repositories.iter().filter_map(|repository| {
            let problem = repository.failure()?;
            Some(Problem::error(format!("{} has no report: {}", repository.name, problem.headline()), &problem.remedy))
        })
    }
}

impl Totals {
    fn usd(&self, figure: &str) -> Option<Dollars> {
        self.0.get(figure)?.as_f64().map(Dollars)
    }
}

/// A figure that no report knows stays null.
fn add(sum: &mut Map<String, Value>, more: &Map<String, Value>) {
    for (name, figure) in more {
        match (sum.entry(name).or_insert(Value::Null), figure) {
            (Value::Object(sum), Value::Object(more)) => add(sum, more),
            (Value::Number(sum), Value::Number(more)) => {
                let count = sum.as_u64().zip(more.as_u64()).map(|(a, b)| a.saturating_add(b).into());
                let amount = || serde_json::Number::from_f64(((sum.as_f64()? + more.as_f64()?) * 1e4).round() / 1e4);
                if let Some(both) = count.or_else(amount) {
                    *sum = both;
                }
            }
            (sum @ Value::Null, Value::Number(_) | Value::Object(_)) => *sum = figure.clone(),
            _ => {}
        }
    }
}
