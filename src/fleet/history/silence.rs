//! What a lack of commits proves. A run is quiet only where we know where its output would go, and looked there.

use super::authors::{TELLING_WEIGHT, bears_name};
use super::findings::{Delivery, Finding};
use super::versions::Past;
use super::{Author, History};
use crate::fleet::workflows::waits_for_change;
use crate::fleet::{Job, Signature, Template, Work};
use crate::formats::date::{Date, days_after};
use crate::repo::Commit;

const DAY: i64 = 24 * 60 * 60;
/// So many commits show that a job's work lands on this branch, and how often.
const PROOF: usize = 3;
/// A silence is far longer than those before at this many times the longest.
const FAR_LONGER: i64 = 3;
/// GitHub may drop a day's runs, and a clone may be a day old.
const SHORTEST_STOP: i64 = 3 * DAY;
/// GitHub switches off the schedules of a public repository that has had no commit for this long.
const SWITCH_OFF: i64 = 60 * DAY;
/// A silence is compared with the gaps of the thirty days before it, and with at least thirty.
const USUAL: usize = 30;

pub struct Silence<'a> {
    pub job: &'a Job,
    pub history: &'a History,
    pub past: &'a Past,
    /// All that the history holds, oldest first.
    pub deliveries: &'a [Delivery<'a>],
    /// Those of the last deliveries.
    pub findings: &'a [Finding],
}

impl Silence<'_> {
    /// The day from which all that its runs delivered is among its commits, and was read.
    pub fn whole_output_since(&self) -> Option<Date> {
        let (job, signature) = (self.job, &self.job.signature);
        // A step that we cannot see through may deliver. Where the commits hold findings, those are the job's work.
        let has_findings = self.findings.iter().filter(|finding| **finding == Finding::New).count() >= PROOF;
        let only_commits = signature.only_commits() || has_findings && !signature.delivers_beside_commits();
        // The result of a test or a watchdog is whether its run is green.
        let since = self.recognised_since().filter(|_| only_commits && job.work == Work::Content)?;
        let mut read = self.findings.iter().rev().zip(self.deliveries.iter().rev());
        let unread = read.find(|(finding, _)| **finding == Finding::Unread).map(|(_, it)| it.commit.date);
        let since = since
            .max([unread, self.last_doubt(), self.late_start()].into_iter().flatten().max().map_or(since, next_day));
        (since <= self.history.period.to).then_some(since)
    }

    /// The day from which to count the runs that it missed, if missing any shows that it has stopped.
    pub fn stop_shows_since(&self) -> Option<Date> {
        let (job, signature) = (self.job, &self.job.signature);
        let last = self.deliveries.last().map(|delivery| delivery.commit);
        let since = self.recognised_since().filter(|_| self.last_doubt() <= last.map(|commit| commit.date))?;
        let always_writes = job.work == Work::Content && !waits_for_change(job.name.as_str());
        let last_tip = self.history.commits.tips.last().map(|(at, _)| at.timestamp());
        if signature.only_commits() && last_tip.is_some_and(|at| start_of(self.history.period.to) - at > SWITCH_OFF) {
            return Some(since);
        }
        let Some(last) = last else { return (always_writes && signature.only_commits()).then_some(since) };
        // Once its steps change, it may deliver in another way. And a pull request lands only if someone merges it.
        let is_as_before = self.past.rewritten.first().is_none_or(|day| *day <= last.date);
        let would_commit = signature.only_commits() || is_as_before && !signature.opens_pull_requests;
        let times = self.deliveries.iter().rev().map(|delivery| delivery.commit.time).enumerate();
        let times: Vec<i64> = times
            .take_while(|(at, time)| *at <= USUAL || last.time - time <= USUAL as i64 * DAY)
            .map(|it| it.1)
            .collect();
        let silence = start_of(self.history.period.to) - last.time;
        let is_known = times.len() > PROOF || always_writes && signature.only_commits();
        let longest = times.windows(2).map(|pair| pair[0] - pair[1]).max().unwrap_or(0);
        // One that seldom finds anything may have been lucky so far, so it must outlast all its time of finding.
        let is_regular = times.len() > USUAL || self.met_its_schedule(times.len());
        let usual = if is_regular { longest } else { longest.max(last.time - self.first_chance(since)) / 2 };
        (would_commit && is_known && silence >= SHORTEST_STOP.max(FAR_LONGER * usual.max(longest))).then_some(since)
    }

    /// Whether its last `count` commits came on three in four of the days on which it was due.
    fn met_its_schedule(&self, count: usize) -> bool {
        let mut days: Vec<Date> =
            self.deliveries[self.deliveries.len() - count..].iter().map(|it| it.commit.date).collect();
        days.dedup();
        let is_due = |day: &Date| self.job.schedule.iter().flat_map(|it| &it.crons).any(|cron| cron.runs_on(*day) > 0);
        let due = days[0].iter_days().take_while(|day| Some(day) <= days.last()).filter(is_due).count();
        days.len() > 1 && 4 * days.len() >= 3 * due
    }

    fn first_chance(&self, since: Date) -> i64 {
        self.deliveries.first().map_or(i64::MAX, |first| first.commit.time).min(start_of(since))
    }

    /// The day from which it was scheduled, and a commit of its own would have been known for that.
    fn recognised_since(&self) -> Option<Date> {
        let Signature { subjects, authors, .. } = &self.job.signature;
        self.job.schedule.as_ref().filter(|it| it.starts_runs() && self.history.commits.lag.is_none())?;
        let first = self.deliveries.first().map(|delivery| delivery.commit.date);
        let is_telling = |subject: &Template| !authors.is_empty() || subject.weight() >= TELLING_WEIGHT;
        if first.is_none() && !subjects.iter().any(is_telling) {
            return None;
        }
        let scheduled = if self.job.file.is_some() { self.past.scheduled_since } else { first }?;
        // What it did with other steps than those of its first commit is not known.
        let as_it_is = self.past.rewritten.iter().copied().find(|day| first.is_none_or(|first| *day <= first));
        let since = [Some(scheduled), as_it_is, self.history.commits.cut_off].into_iter().flatten().max()?;
        Some(next_day(since).max(self.history.period.from))
    }

    /// The day before its first commit, if the wait for that was far longer than any since: it did not work yet, or
    /// its older commits were dropped.
    fn late_start(&self) -> Option<Date> {
        let (first, since) = (self.deliveries.first()?.commit, self.recognised_since()?);
        let times = || self.deliveries.iter().map(|it| it.commit.time).chain([start_of(self.history.period.to)]);
        let longest = times().zip(times().skip(1)).map(|(time, next)| next - time).max()?;
        let is_late = self.deliveries.len() >= PROOF && first.time - start_of(since) > FAR_LONGER * longest;
        first.date.pred_opt().filter(|_| is_late)
    }

    /// The day of the last commit that could be its own, and is not known to be.
    fn last_doubt(&self) -> Option<Date> {
        let (name, signature) = (&self.job.name, &self.job.signature);
        let is_staged = |commit: &Commit| {
            signature.staged.is_empty()
                || commit.changes().is_none_or(|all| all.iter().any(|it| signature.staged.matches(&it.path)))
        };
        let doubt = self.history.newest_first().find(|(commit, author)| match author {
            Author::OneOf(jobs) => jobs.contains(name),
            Author::UnknownWorkflow => bears_name(signature, commit) && is_staged(commit),
            Author::Job(_) | Author::Person | Author::Other => false,
        });
        doubt.map(|(commit, _)| commit.date)
    }
}

fn next_day(day: Date) -> Date {
    days_after(day, 1)
}

fn start_of(day: Date) -> i64 {
    day.and_time(chrono::NaiveTime::MIN).and_utc().timestamp()
}
