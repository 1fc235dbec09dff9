//! `slow`, `gate`, `model`, `pause` and `resume`: one job, changed on request.

use serde::Serialize;

use crate::change::{ChangeSet, Check, Decision, FileEdit, Repo};
use crate::fleet::{
    Chain, Cron, FleetKind, Input, Job, Jobs, OUTSIDE_INPUT, Obstacle, Prices, Schedule, ScheduleEdit, StaleComment,
};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{did_you_mean, list, one_line, shorten};
use crate::problem::{Problem, Problems};

pub struct Reschedule {
    /// As typed.
    pub job: String,
    pub target: Target,
}

#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Target {
    /// To this cron, or else by one stride.
    Slow(Option<String>),
    Gate,
    Model(String),
    Pause,
    Resume,
}

#[derive(Debug, Serialize)]
pub struct Rescheduled {
    pub job: JobName,
    pub action: &'static str,
    pub file: RepoPath,
    pub from: String,
    /// The new cron or model.
    pub to: Option<String>,
    /// The edit in words.
    pub change: String,
    /// What happened, as a sentence.
    #[serde(skip)]
    pub headline: String,
    /// Whether a chain was typed in place of a job.
    #[serde(skip)]
    pub names_a_chain: bool,
    /// The chain whose schedule was changed, and its other members.
    pub chain: Option<JobName>,
    pub also_touches: Vec<JobName>,
    /// The chains that go on running the job.
    pub still_run_by: Vec<JobName>,
    /// The gate to add by hand, where we may not write the file.
    pub lines: Option<String>,
}

/// What a request comes to.
struct Plan {
    edit: ScheduleEdit,
    change: String,
    /// What the job is already, if there turns out to be nothing to do.
    already: &'static str,
}

impl Check for Reschedule {
    type Observed = ();
    type Findings = Rescheduled;

    fn name(&self) -> &'static str {
        "schedule"
    }

    fn request(&self) -> Option<&str> {
        Some(&self.job)
    }

    fn decide(&self, repo: &Repo, _: &()) -> anyhow::Result<Decision<Rescheduled>> {
        let mut warnings = Problems::default();
        let jobs = Jobs::load(&repo.snapshot, &repo.settings, &[], &mut warnings);
        warnings.stop_on_error()?;
        let (member, named_chain) = self.named_chain(&jobs).unzip();
        // A fault in its file may be why a job is unknown.
        let Some(job) = member.or_else(|| warnings.keep(jobs.find(&self.job))) else { return Err(warnings.into()) };
        let name = named_chain.map_or(&job.name, |chain| &chain.name);
        let chain = named_chain.or_else(|| self.chain_of(job));
        let schedule = chain.map(|chain| &chain.schedule).or(job.schedule.as_ref()).ok_or_else(|| {
            let cause = format!("`{}` has no schedule in this repository", job.name);
            Problem::error(cause, "change it where it is started")
        })?;
        let here = |problem: Problem| problem.at(&schedule.file, schedule.line);
        let Plan { edit, change, already } = self.target.plan(name, job, schedule).map_err(here)?;
        let is_asked = edit.schedule.is_some() || edit.enabled.is_some() || edit.gate.is_some() || edit.model.is_some();
        let edit = ScheduleEdit { chain: chain.map(|chain| chain.name.clone()), ..edit };

        let action: &str = (&self.target).into();
        let objection = is_asked.then(|| job.obstacle(&edit)).flatten();
        let lines =
            job.gate_lines().filter(|_| edit.gate == Some(true) && matches!(objection, Some(Obstacle::ByHand(_))));
        let objection = match (objection, job.gate_hint().filter(|_| lines.is_some())) {
            (Some(Obstacle::ByHand(how)), Some(hint)) => {
                Some(Obstacle::ByHand(how.replace(&hint, " Add the lines shown.")))
            }
            (objection, _) => objection,
        };
        if let Some(model) = edit.model.as_ref().filter(|_| objection.is_none()) {
            warnings.extend(doubts(model, job, &Prices::new(&repo.settings.report))?);
        }
        let is_doubtful =
            job.profile.input == Input::Outside || job.profile.input == Input::Unknown && job.signature.commits;
        if edit.gate == Some(true) && objection.is_none() && is_doubtful {
            warnings
                .push(here(Problem::warning(OUTSIDE_INPUT, format!("`signal-verdict resume {name}` undoes the gate"))));
        }
        let attempt = || if is_asked { job.edit(&repo.snapshot, &edit) } else { Ok(Vec::new()) };
        let mut edited = match objection.map(|obstacle| here(self.target.objection(name, &edit, obstacle))) {
            None => attempt()?,
            Some(problem) if lines.is_some() => {
                warnings.push(problem);
                Vec::new()
            }
            // The owner's own choice stands.
            Some(problem) if matches!(self.target, Target::Slow(Some(_))) => {
                warnings.push(problem.into_warning());
                attempt()?
            }
            Some(problem) => return Err(problem.into()),
        };
        edited.retain(|new| {
            !repo.snapshot.document(new.path()).is_ok_and(|old| old.is_some_and(|old| old.text() == new.text()))
        });
        let stale = edit.schedule.as_ref().and_then(|to| StaleComment::beside(to, schedule.line, edited.first()?));
        warnings.extend(stale.map(|StaleComment { file, line, text }| {
            Problem::warning(format!("the comment “{text}” may describe the old schedule"), "reword it").at(&file, line)
        }));

        let headline = match &lines {
            Some(_) => format!("To gate {name}, add these lines by hand."),
            None if edited.is_empty() => format!("{name} {already}."),
            None if matches!(self.target, Target::Slow(_) | Target::Pause) => format!("{name}: from {change}."),
            None => format!("{name}: {change}."),
        };
        let starts = (!edited.is_empty() && edit.model.is_none() && !job.profile.starts.is_empty())
            .then(|| format!("\nThis also changes when it starts {}.", list(&job.profile.starts)));
        let running = job.chains_that_run_it().filter(|chain| chain.schedule.starts_runs() && edit.model.is_none());
        let members = chain.iter().flat_map(|chain| &chain.members);
        let findings = Rescheduled {
            job: job.name.clone(),
            action,
            file: schedule.file.clone(),
            from: one_line(&schedule.text),
            to: edit.schedule.or_else(|| edit.model.clone()),
            change,
            headline: headline + starts.as_deref().unwrap_or_default(),
            names_a_chain: named_chain.is_some(),
            also_touches: members.filter(|name| **name != job.name).cloned().collect(),
            still_run_by: running
                .map(|other| other.name.clone())
                .filter(|other| Some(other) != edit.chain.as_ref())
                .collect(),
            chain: edit.chain,
            lines,
        };
        let subject = format!("chore(signal-verdict): {action} {name}");
        let changes = ChangeSet { subject, edits: edited.iter().map(FileEdit::from).collect(), ..ChangeSet::default() };
        Ok(Decision { findings, changes, warnings })
    }
}

impl Reschedule {
    /// With a member, through which it is moved. A job with a schedule and the same name comes first.
    fn named_chain<'a>(&self, jobs: &'a Jobs) -> Option<(&'a Job, &'a Chain)> {
        let name: JobName = self.job.parse().ok().filter(|_| !matches!(self.target, Target::Model(_)))?;
        let is_taken = jobs.get(&name).is_some_and(|job| job.schedule.is_some());
        let mut members = jobs.iter().flat_map(|job| job.chains_that_run_it().map(move |chain| (job, chain)));
        members.find(|(_, chain)| !is_taken && chain.name == name)
    }

    /// The chain whose schedule stands for the job's.
    fn chain_of<'a>(&self, job: &'a Job) -> Option<&'a Chain> {
        match self.target {
            Target::Model(_) => None,
            // A chain that was paused comes before an entry of the job's own that is off.
            Target::Resume if !job.schedule.as_ref().is_some_and(Schedule::starts_runs) => {
                let paused = job.chains_that_run_it().find(|chain| !chain.schedule.starts_runs());
                paused.or_else(|| job.edited_chain().filter(|_| job.schedule.is_none()))
            }
            _ => job.edited_chain(),
        }
    }
}

impl Target {
    fn plan(&self, name: &JobName, job: &Job, schedule: &Schedule) -> Result<Plan, Problem> {
        let (now, none) = (schedule.in_words(), ScheduleEdit::default());
        let (edit, change, already) = match self {
            Self::Slow(typed) => {
                let to = slower(name, schedule, typed.as_deref())?;
                if to.len() > 1 && !matches!(job.fleet, FleetKind::Workflow | FleetKind::Agentic) {
                    let cause = format!("`{name}` can have only one cron, since it is not a workflow");
                    return Err(Problem::error(cause, "give one, with lists such as '0 6 * * 1,4'"));
                }
                let crons: Vec<_> = to.iter().map(Cron::to_string).collect();
                (
                    ScheduleEdit::to(&crons.join("; ")),
                    format!("{now}, to {}", Cron::all_in_words(&to)),
                    "has that schedule already",
                )
            }
            Self::Gate => {
                let edit = ScheduleEdit { gate: (!job.is_gated()).then_some(true), ..none };
                (
                    edit,
                    "a scheduled run is skipped on unchanged code, except once a week".to_owned(),
                    "is gated already",
                )
            }
            Self::Model(model) => {
                if model.is_empty() || !model.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:@[]".contains(c)) {
                    let cause = format!("`{}` is not a model's name", shorten(model, 60));
                    return Err(Problem::error(cause, "give one such as `claude-sonnet-4-6`"));
                }
                (
                    ScheduleEdit { model: Some(model.clone()), ..none },
                    format!("runs on {model}"),
                    "has that model already",
                )
            }
            Self::Pause => {
                let edit = ScheduleEdit { enabled: schedule.starts_runs().then_some(false), ..none };
                (edit, format!("{now}, to paused"), "is paused already")
            }
            Self::Resume if schedule.starts_runs() => {
                let edit = ScheduleEdit { gate: job.is_gated().then_some(false), ..none };
                (edit, "its gate is gone".to_owned(), "is not paused, and has no gate of ours")
            }
            Self::Resume => (ScheduleEdit::switch(true), "runs on its schedule again".to_owned(), "is not paused"),
        };
        Ok(Plan { edit, change, already })
    }

    fn objection(&self, name: &JobName, edit: &ScheduleEdit, obstacle: Obstacle) -> Problem {
        match (obstacle, self, &edit.schedule) {
            (Obstacle::Breaks(why), Self::Slow(Some(_)), _) => {
                Problem::error(format!("`{name}` may lose work on this schedule. {why}"), "adapt the job to it")
            }
            (Obstacle::Breaks(why), _, Some(to)) => Problem::error(
                format!("`{name}` would lose work on a slower schedule. {why}"),
                format!("adapt the job first, or insist with `signal-verdict slow {name} --to '{to}'`"),
            ),
            (Obstacle::Breaks(why), _, None) => Problem::error(
                format!("this change does not suit `{name}`. {why}"),
                "choose another, or make it by hand",
            ),
            (Obstacle::ByHand(how), ..) => Problem::error(format!("`{name}` must be changed by hand"), how),
        }
    }
}

/// Warnings about a new model. A name that looks like a slip is refused, since every run would fail.
fn doubts(model: &str, job: &Job, prices: &Prices) -> Result<Vec<Problem>, Problem> {
    let (now, mut doubts) = (job.profile.model.as_deref(), Vec::new());
    if prices.get(model).is_none() && now != Some(model) {
        let cause = format!("`{}` is not a model with a known price", shorten(model, 60));
        let remedy = "give it a price under `report.prices` in the settings";
        if let Some(meant) = prices.meant_by(model) {
            return Err(Problem::error(cause, did_you_mean(Some(meant), remedy)));
        }
        doubts.push(Problem::warning(cause, format!("check its spelling, and {remedy}")));
    }
    if let Some((old, new)) =
        now.and_then(Prices::maker_of).zip(Prices::maker_of(model)).filter(|(old, new)| old != new)
    {
        let cause =
            format!("`{}` is a model from {new}, and `{}` runs on one from {old}", shorten(model, 60), job.name);
        doubts.push(Problem::warning(cause, "check that the job's harness and key can reach it"));
    }
    Ok(doubts)
}

fn slower(name: &JobName, schedule: &Schedule, typed: Option<&str>) -> Result<Vec<Cron>, Problem> {
    if typed.is_none() && !schedule.enabled {
        let remedy = format!("switch it on with `signal-verdict resume {name}`");
        return Err(Problem::error(format!("`{name}` is switched off, so it does not run"), remedy));
    }
    let current = schedule.crons.first().ok_or_else(|| {
        let cause = format!("`{name}` has no cron schedule: it is started by hand or by an event");
        Problem::error(cause, "there is nothing to slow; give it a schedule first")
    })?;
    let Some(typed) = typed else {
        let remedy = format!("the next step is `signal-verdict pause {name}`");
        return schedule
            .one_step_slower()
            .map(|cron| vec![cron])
            .ok_or_else(|| Problem::error(format!("`{name}` already runs monthly or less often"), remedy));
    };
    let crons = typed.split(';').map(|one| current.sibling(one).map(|cron| cron.portable()).filter(Cron::is_runnable));
    crons.collect::<Option<_>>().ok_or_else(|| {
        let cause = format!("`{}` is not a cron schedule that this job's scheduler runs", shorten(typed, 60));
        Problem::error(cause, "give minute, hour, day, month and weekday as numbers, such as '0 6 * * 1'")
    })
}
