//! The changes that an owner could make to one job, each with what its replay saves and loses. Pure.

use chrono::TimeDelta;
use serde::Serialize;

use super::Assessment;
use super::replay::{Basis, Findings, Plan, RARE_RUNS_A_MONTH, Replay, replay};
use super::spending::tenths;
use crate::fleet::{Cron, Dollars, Input, Job, OUTSIDE_INPUT, Obstacle, Price, Prices, Schedule, ScheduleEdit};
use crate::formats::name::JobName;
use crate::formats::text::{counted, counted_in_groups, grouped, list, rounded};
use crate::proposals::{Action, Proposal, Reason};

/// An option, or what advice asks for. Savings are for a month.
#[derive(Debug, Clone, Serialize)]
pub struct Change {
    pub action: Action,
    /// The new cron, for `slow` and `restore`.
    pub schedule: Option<String>,
    pub model: Option<String>,
    /// For `repair`, what the runs that achieve nothing cost.
    pub saves_usd: Option<Dollars>,
    pub saves_runs: Option<f64>,
    pub saves_minutes: Option<f64>,
    pub findings_kept: Option<f64>,
    pub delay_minutes: Option<i64>,
    /// The edit in words, such as `daily at 12:00, to Mondays at 12:00`.
    #[serde(rename = "change")]
    pub words: Option<String>,
    /// What it would have lost, in a sentence.
    pub loses: Option<String>,
    /// Whether the savings count runs that ran, or runs that were due.
    pub basis: Basis,
    pub command: Option<String>,
    /// What to edit, and where, if no command can.
    pub by_hand: Option<String>,
    /// The chain whose schedule the edit changes, and its other members.
    pub chain: Option<JobName>,
    pub also_touches: Vec<JobName>,
    /// The slower schedule in words.
    #[serde(skip)]
    pub pace: Option<String>,
    #[serde(skip)]
    pub edit: ScheduleEdit,
    #[serde(skip)]
    pub plan: Plan,
    #[serde(skip)]
    pub replay: Replay,
}

/// Makes the changes of one job. Each is `Err` with the reason if it would break the job.
pub struct Workshop<'a> {
    pub job: &'a Job,
    pub seen: &'a Assessment,
}

impl<'a> Workshop<'a> {
    /// Every change that would save something, the slower steps in order, and why others are left out.
    pub fn options(&self, prices: &Prices) -> (Vec<Change>, Vec<String>) {
        let Some(schedule) = self.job.leading_schedule().filter(|_| self.seen.spending.pace.runs_a_month > 0.0) else {
            return Default::default();
        };
        let can_skip = schedule.runs_a_month() >= RARE_RUNS_A_MONTH && self.seen.timeline.unchanged().is_some();
        let gate = (can_skip && !self.job.is_gated()).then(|| self.gate());
        let models = self.seen.spending.pace.model.iter().flat_map(|model| prices.cheaper_than(model));
        let all = (schedule.slower_steps().into_iter().map(|step| self.slow(&step, self.job.leading_schedule())))
            .chain(gate)
            .chain(models.map(|(name, price)| self.model(name, price)))
            .chain([self.pause(self.job.leading_schedule())]);
        let (mut options, mut withheld) = (Vec::new(), Vec::new());
        for change in all {
            match change {
                Ok(change) if change.saves_runs > Some(0.0) || change.saves_usd > Some(Dollars(0.0)) => {
                    options.push(change)
                }
                Err(reason) if !withheld.contains(&reason) => withheld.push(reason),
                _ => {}
            }
        }
        (options, withheld)
    }

    /// A demotion is to the tracker's own schedule, whatever chains run it.
    pub fn schedule_for(&self, reason: Reason) -> Option<&'a Schedule> {
        if reason.is_of_trial() { self.job.schedule.as_ref() } else { self.job.edited_schedule() }
    }

    /// `None` if it would break the job.
    pub fn carry_out(&self, proposal: &Proposal) -> Option<Change> {
        let of = self.schedule_for(proposal.reason);
        match (proposal.action, proposal.to.as_deref()) {
            (Action::Restore, Some(to)) => Some(self.restore(to, of)),
            (Action::Gate, _) => self.gate().ok(),
            (_, Some(to)) => self.slow(&of?.crons.first()?.sibling(to)?, of).ok(),
            (_, None) => self.pause(of).ok(),
        }
    }

    /// `of` is the schedule to edit: the job's own, or one of its chains'.
    pub fn slow(&self, to: &Cron, of: Option<&Schedule>) -> Result<Change, String> {
        let change = self.change(Action::Slow, ScheduleEdit::to(&to.to_string()), self.plan(of, Some(to)), of)?;
        let (runs, pace) = (self.seen.timeline.in_words(), to.in_words());
        let loses = change.replay.findings.map(|findings| format!("In {runs}, {pace} {}.", caught(findings)));
        Ok(Change { words: from_to(of, &pace), loses, pace: Some(pace), ..change })
    }

    pub fn restore(&self, to: &str, of: Option<&Schedule>) -> Change {
        let edit = ScheduleEdit { enabled: of.is_some_and(|it| !it.enabled).then_some(true), ..ScheduleEdit::to(to) };
        let words = of.and_then(|it| it.crons.first()?.sibling(to)).and_then(|cron| from_to(of, &cron.in_words()));
        Change { words, ..self.unpriced(Action::Restore, edit, of) }
    }

    pub fn pause(&self, of: Option<&Schedule>) -> Result<Change, String> {
        let change = self.change(Action::Pause, ScheduleEdit::switch(false), self.plan(of, None), of)?;
        let lost = match change.replay.findings {
            _ if !change.plan.crons.is_empty() => "Its chains would go on running it.".to_owned(),
            Some(Findings { all: 0, .. }) => format!("None of {} found anything.", self.seen.timeline.in_words()),
            Some(findings) => format!("It would have lost {} in {}.", found(findings), self.seen.timeline.in_words()),
            None => "All its work stops.".to_owned(),
        };
        let needed = (!self.seen.dependents.is_empty())
            .then(|| format!(" These depend on it: {}.", list(&self.seen.dependents)));
        Ok(Change { words: from_to(of, "paused"), loses: Some(lost + &needed.unwrap_or_default()), ..change })
    }

    pub fn gate(&self) -> Result<Change, String> {
        let (edit, plan) =
            (ScheduleEdit { gate: Some(true), ..ScheduleEdit::default() }, Plan { gate: true, ..Plan::default() });
        let change = self.change(Action::Gate, edit, plan, self.job.leading_schedule())?;
        let loses = match (change.replay.results_changed, change.replay.findings) {
            (changed @ 1.., _) => format!("Its result changed {} on an unchanged commit.", counted(changed, "time")),
            (_, Some(findings)) if findings.apart < findings.all => {
                format!("It would have skipped {} of {}.", findings.all - findings.apart, found(findings))
            }
            _ if self.job.profile.input == Input::Outside => OUTSIDE_INPUT.to_owned(),
            _ if change.basis == Basis::Ran => "No result changed on an unchanged commit.".to_owned(),
            _ => "Whether a result ever changes on an unchanged commit does not show in git.".to_owned(),
        };
        let words = "running whenever it is due, to running on new code and once a week".to_owned();
        Ok(Change { words: Some(words), loses: Some(loses), delay_minutes: None, ..change })
    }

    fn model(&self, name: String, price: Price) -> Result<Change, String> {
        let edit = ScheduleEdit { model: Some(name.clone()), ..ScheduleEdit::default() };
        let change = self.change(Action::Model, edit, Plan { price: Some(price), ..Plan::default() }, None)?;
        let marks = self.seen.quality.map(|mark| format!(" Today's runs score {} of 5.", rounded(mark)));
        Ok(Change {
            words: self.seen.spending.pace.model.as_ref().map(|now| format!("{now}, to {name}")),
            loses: Some(format!("Its quality on {name} is not known.{}", marks.unwrap_or_default())),
            ..change
        })
    }

    /// A repair saves nothing: it buys something for the money.
    pub fn repair(&self) -> Change {
        let (spending, blank) = (&self.seen.spending, self.unpriced(Action::Repair, ScheduleEdit::default(), None));
        // A run that fails before it costs anything wastes nothing.
        let is_free = self.seen.output == crate::fleet::State::Failing && spending.pace.minutes.is_none();
        let runs = Some(spending.pace.runs_a_month).filter(|runs| *runs > 0.0 && !is_free);
        Change {
            saves_usd: spending.usd_a_month,
            saves_runs: runs.map(tenths),
            saves_minutes: runs.zip(spending.pace.minutes).map(|(runs, each)| (runs * each).round()),
            ..blank
        }
    }

    fn plan(&self, replaced: Option<&Schedule>, by: Option<&Cron>) -> Plan {
        let others = self.job.schedules().filter(|it| !replaced.is_some_and(|replaced| std::ptr::eq(*it, replaced)));
        Plan { crons: others.flat_map(|it| &it.crons).chain(by).cloned().collect(), ..Plan::default() }
    }

    fn change(&self, action: Action, edit: ScheduleEdit, plan: Plan, of: Option<&Schedule>) -> Result<Change, String> {
        let mut change = self.unpriced(action, edit, of);
        match self.job.obstacle(&change.edit) {
            Some(Obstacle::Breaks(reason)) => return Err(reason),
            Some(Obstacle::ByHand(how)) => (change.command, change.by_hand) = (None, Some(how)),
            None => {}
        }
        let replay = replay(&self.seen.timeline, &self.seen.spending.pace, &plan);
        Ok(Change {
            saves_usd: replay.saves_usd,
            saves_runs: Some(tenths(replay.saves_runs)),
            saves_minutes: replay.saves_minutes.map(f64::round),
            findings_kept: replay.findings.map(|findings| (findings.kept() * 1e3).round() / 1e3),
            delay_minutes: replay.findings.and_then(|findings| findings.median_delay).map(|delay| delay.num_minutes()),
            plan,
            replay,
            ..change
        })
    }

    fn unpriced(&self, action: Action, edit: ScheduleEdit, of: Option<&Schedule>) -> Change {
        let name = &self.job.name;
        let chain = self.job.chains.iter().find(|chain| of.is_some_and(|of| std::ptr::eq(of, &chain.schedule)));
        let command = match (action, &edit.schedule, &edit.model) {
            (Action::Repair, ..) => None,
            (Action::Restore, ..) if edit.enabled.is_some() && of.map(|it| &it.text) == edit.schedule.as_ref() => {
                Some(format!("resume {name}"))
            }
            (_, Some(cron), _) => shlex::try_quote(cron).ok().map(|cron| format!("slow {name} --to {cron}")),
            (_, _, Some(model)) => shlex::try_quote(model).ok().map(|model| format!("model {name} {model}")),
            _ => Some(format!("{action} {name}")),
        };
        Change {
            action,
            schedule: edit.schedule.clone(),
            model: edit.model.clone(),
            saves_usd: None,
            saves_runs: None,
            saves_minutes: None,
            findings_kept: None,
            delay_minutes: None,
            words: None,
            loses: None,
            pace: None,
            basis: self.seen.timeline.basis,
            command: command.map(|command| format!("signal-verdict {command}")),
            by_hand: None,
            chain: chain.map(|chain| chain.name.clone()),
            also_touches: chain.iter().flat_map(|chain| &chain.members).filter(|it| *it != name).cloned().collect(),
            edit: ScheduleEdit { chain: chain.map(|chain| chain.name.clone()), ..edit },
            plan: Plan::default(),
            replay: Replay::default(),
        }
    }
}

impl Change {
    /// Such as `saves about $9.13 a month`: in dollars where they are known, and else in runs and minutes.
    pub fn effect(&self) -> Option<String> {
        let minutes = self.saves_minutes.map(|minutes| format!(" and {minutes} minutes")).unwrap_or_default();
        let runs = self.saves_runs.filter(|runs| *runs > 0.0).map(|runs| {
            let count = if runs < 1000.0 { rounded(runs) } else { grouped(runs.round() as usize) };
            format!("{count} {}{minutes}", if count == "1" { "run" } else { "runs" })
        });
        let amount = self.saves_usd.filter(|usd| usd.0 > 0.0).map(|usd| usd.to_string()).or(runs)?;
        let verb = if self.action == Action::Repair { "wastes" } else { "saves" };
        Some(format!("{verb} {} {amount} a month", if self.basis == Basis::Due { "up to" } else { "about" }))
    }

    /// With what an estimate in dollars rests on.
    pub fn effect_on(&self, job: &Assessment) -> Option<String> {
        let basis = job.spending.rests_on().filter(|_| self.saves_usd.is_some_and(|usd| usd.0 > 0.0));
        Some([Some(self.effect()?), basis].into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    /// The same for the job alone, where its chain must keep its pace.
    pub fn out_of_its_chain(self) -> Self {
        let how = self.chain.as_ref().map(|chain| {
            format!(
                "The chain {chain} also runs {}, so take the job out of it and give it this schedule.",
                list(&self.also_touches)
            )
        });
        Self { command: None, by_hand: how, ..self }
    }

    pub(super) fn is_same_edit(&self, other: &Self) -> bool {
        (self.action, &self.schedule, &self.model) == (other.action, &other.schedule, &other.model)
    }

    /// By dollars where they are known, and then by minutes and runs.
    pub fn worth(&self) -> [f64; 3] {
        [self.saves_usd.map(|usd| usd.0), self.saves_minutes, self.saves_runs].map(Option::unwrap_or_default)
    }
}

fn from_to(of: Option<&Schedule>, to: &str) -> Option<String> {
    of.map(|schedule| format!("{}, to {to}", schedule.in_words()))
}

pub(super) fn found(findings: Findings) -> String {
    counted_in_groups(findings.all, if findings.unsure > 0 { "possible finding" } else { "finding" })
}

pub(super) fn caught(findings: Findings) -> String {
    let usual = findings.median_delay.filter(|delay| !delay.is_zero());
    let later = (usual.map(|delay| format!(", about {} later", in_words(delay))))
        .or(findings.late.map(|(count, delay)| format!(", and {} about {} later", grouped(count), in_words(delay))));
    match findings {
        Findings { all: 0, .. } => "would have missed nothing".to_owned(),
        Findings { all: 1, .. } => format!("would have caught its one finding{}", later.unwrap_or_default()),
        Findings { all, apart, .. } => {
            let apart = if apart == all { "each".to_owned() } else { grouped(apart) };
            format!("would have caught {apart} of its {} separately{}", found(findings), later.unwrap_or_default())
        }
    }
}

fn in_words(delay: TimeDelta) -> String {
    let units = |minutes: i64| ((delay.num_minutes() + minutes / 2) / minutes).unsigned_abs() as usize;
    match delay.num_minutes() {
        ..120 => counted(units(1), "minute"),
        120..2880 => counted(units(60), "hour"),
        _ => counted(units(1440), "day"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delay_is_told_though_most_findings_have_none() {
        let late = Some((1030, TimeDelta::hours(12)));
        let findings = Findings { all: 2780, unsure: 0, apart: 2710, median_delay: Some(TimeDelta::zero()), late };
        let start = "would have caught 2,710 of its 2,780 findings separately";
        assert_eq!(caught(findings), format!("{start}, and 1,030 about 12 hours later"));
        assert_eq!(caught(Findings { late: None, ..findings }), start);
    }
}
