//! The one change that we recommend for a job, and the evidence for it in words.

use serde::Serialize;

use super::options::{Change, caught, found};
use super::replay::{Basis, replay};
use super::rules::KEPT;
use super::{Assessment, UseState};
use crate::change::ProposalKey;
use crate::fleet::{Dollars, Outcome, State};
use crate::formats::name::JobName;
use crate::formats::text::{counted, list, shorten};
use crate::proposals::{Action, Reason, key};

const QUOTE_LENGTH: usize = 160;

#[derive(Debug, Clone, Serialize)]
pub struct Advice {
    #[serde(flatten)]
    pub change: Change,
    #[serde(rename = "finding")]
    pub reason: Reason,
    pub why: Why,
    pub pull_request: Option<u64>,
}

/// The evidence, in a sentence or two.
#[derive(Debug, Clone)]
pub struct Why {
    /// Without its full stop.
    pub finding: String,
    /// A line of the job's own.
    pub quote: Option<String>,
    pub more: Vec<String>,
}

impl Advice {
    pub fn new(job: &Assessment, reason: Reason, change: Change) -> Self {
        let in_chain = change.chain.as_ref().filter(|_| change.command.is_some()).map(|chain| {
            match change.also_touches.as_slice() {
                [] => format!("The edit is to its chain, {chain}."),
                others => format!(
                    "The edit is to its chain, {chain}, and so also touches {}; or take it out of the chain.",
                    list(others)
                ),
            }
        });
        let may_miss_news = matches!(reason, Reason::Idle | Reason::Sparse) && change.action == Action::Slow;
        let used = "Its output is used, so check that news can wait for the slower schedule.";
        let (finding, loses) = by_replay(job, reason, &change)
            .unwrap_or_else(|| (evidence(job, reason, change.action), change.loses.clone()));
        let more = [
            money_lost(job, reason),
            loses.filter(|_| !reason.is_trouble()),
            (reason.is_trouble() && change.action == Action::Pause)
                .then(|| "If it is worth keeping, repair it instead.".to_owned()),
            in_chain,
            (may_miss_news && job.use_state == UseState::Used).then(|| used.to_owned()),
        ];
        // The subject of a commit does not show that the runs around it were quiet.
        let is_telling = is_shown_now(job, reason) && (reason.is_trouble() || job.timeline.basis == Basis::Ran);
        let quote = job.condition.quote.as_deref().filter(|_| is_telling).map(as_quoted);
        let why = Why { finding, quote, more: more.into_iter().flatten().collect() };
        Self { change, reason, why, pull_request: None }
    }

    /// That of the pull request which would carry it out.
    pub fn key(&self, job: &JobName) -> ProposalKey {
        key(self.change.action, self.reason, job)
    }
}

impl Why {
    pub fn quotes(&self, line: &str) -> bool {
        self.quote == Some(as_quoted(line))
    }

    /// Leaves out the later sentences before it cuts the first.
    pub fn within(&self, length: usize) -> String {
        let mut why = self.clone();
        while why.to_string().chars().count() > length && why.more.pop().is_some() {}
        shorten(&why.to_string(), length)
    }
}

impl std::fmt::Display for Why {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quote = self.quote.as_ref().map(|quote| format!(": “{quote}”")).unwrap_or_default();
        write!(f, "{}{quote}.", self.finding)?;
        self.more.iter().try_for_each(|more| write!(f, " {more}"))
    }
}

impl Serialize for Why {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn as_quoted(line: &str) -> String {
    shorten(line, QUOTE_LENGTH).trim_end_matches('.').to_owned()
}

/// A proposal stays open until the job has clearly recovered, so its runs may show another state by now.
fn is_shown_now(job: &Assessment, reason: Reason) -> bool {
    match job.output {
        State::Blocked | State::Failing => reason.is_trouble(),
        State::Idle => reason == Reason::Idle,
        State::Working | State::Stopped | State::Unknown => false,
    }
}

/// How seldom it finds anything, and what the slower schedule loses, both of the same runs: the last four weeks where
/// the advice rests on those, and else all that were replayed.
fn by_replay(job: &Assessment, reason: Reason, change: &Change) -> Option<(String, Option<String>)> {
    let is_idle = reason == Reason::Idle && is_shown_now(job, reason);
    let (pace, overall) =
        change.pace.as_ref().zip(change.replay.findings).filter(|_| is_idle || reason == Reason::Sparse)?;
    let recent = job.timeline.lately();
    let lately = replay(&recent, &job.spending.pace, &change.plan).findings;
    let lately = lately.filter(|lately| overall.kept() < KEPT && lately.kept() > overall.kept());
    let (runs, findings) = lately.map_or((&job.timeline, overall), |lately| (&recent, lately));
    let finding = match runs.basis {
        Basis::Ran if is_idle => format!("It had nothing to report in {}", runs.share_in_words(Outcome::Quiet)),
        Basis::Ran => format!("It found something in {}", runs.share_in_words(Outcome::Produced)),
        Basis::Due => format!("It committed something new in {}", runs.share_in_words(Outcome::Produced)),
    };
    let before = lately.map(|_| format!(" It had {} in all {}.", found(overall), job.timeline.in_words()));
    Some((finding, Some(format!("In those runs, {pace} {}.{}", caught(findings), before.unwrap_or_default()))))
}

fn evidence(job: &Assessment, reason: Reason, action: Action) -> String {
    let summary = &job.output_why;
    match reason {
        _ if is_shown_now(job, reason) => format!("It {summary}"),
        Reason::Blocked | Reason::Failing | Reason::Idle => {
            format!("It was {reason} when this was proposed. It {summary}")
        }
        Reason::Sparse => format!("It found something in {}", job.timeline.share_in_words(Outcome::Produced)),
        Reason::Unchanged => {
            let (unchanged, all) = job.timeline.unchanged().unwrap_or_default();
            format!(
                "It works on the code, which had not changed before {unchanged} of its last {}",
                job.timeline.counted(all)
            )
        }
        Reason::Unused => {
            let missed = &job.usage.missed_chances;
            // Later ones have not had their chance yet.
            let days = missed.iter().min().zip(missed.iter().max()).map(|(a, b)| format!(" from {a} to {b}"));
            format!("Nobody acted on any of its {}{}", counted(missed.len(), "output"), days.unwrap_or_default())
        }
        Reason::Uncited if action == Action::Pause => "No article has cited it in three more months".to_owned(),
        Reason::Uncited => "No article cited it by its deadline".to_owned(),
        Reason::Cited => "It passes again".to_owned(),
        Reason::Recovered => format!("It has earned its old schedule back. It {summary}"),
    }
}

/// What the runs since the trouble began cost, by their records.
fn money_lost(job: &Assessment, reason: Reason) -> Option<String> {
    let since = job.output_since.filter(|_| reason.is_trouble() && is_shown_now(job, reason))?;
    let lost = || job.activity.runs.iter().filter(|run| run.date >= since && run.outcome >= Outcome::Blocked);
    let at_least =
        if lost().any(|run| run.outcome == Outcome::Blocked && run.cost.usd().is_none()) { "at least " } else { "" };
    let usd = Dollars::total(lost().filter_map(|run| run.cost.usd())).filter(|usd| usd.0 > 0.0)?;
    Some(format!("Its recorded runs since {since} cost {at_least}{usd}."))
}
