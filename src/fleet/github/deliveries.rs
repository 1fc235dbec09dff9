//! What a successful run delivered. It was quiet only if we know where its output would go, and saw none there.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use chrono::{DateTime, TimeDelta, Utc};

use super::owners::{Opened, run_id};
use super::{GitHubRecords, own_runs, runs_an_agent};
use crate::fleet::history::novelty::{Difference, between};
use crate::fleet::{Activity, Coverage, Fleet, Job, Outcome, Run, Work};
use crate::formats::date::Date;
use crate::formats::lists::Lists;
use crate::formats::text::shorten;
use crate::services::github::{ActorKind, EventKind, Item, ItemKind, RunList, WorkflowRun};

type Time = DateTime<Utc>;

const LISTS: Lists = Lists::new(include_str!("cues.txt"));
/// A runner's clock, which dates a commit, is not GitHub's.
const SLACK: TimeDelta = TimeDelta::minutes(1);

enum Delivery<'a> {
    Item { item: &'a Item, is_repeat: bool },
    Commit(Box<Run>),
}

pub struct Deliveries<'a> {
    /// Those that no run has been credited with yet.
    open: BTreeMap<(Time, usize), Delivery<'a>>,
    /// When something was delivered that is, or may be, the job's.
    stirrings: BTreeSet<Time>,
    /// An agentic workflow's reports of failure, by their times.
    notices: BTreeMap<Time, &'a Item>,
    /// The runs that may have delivered without our seeing it.
    in_doubt: BTreeSet<u64>,
    seen_from: Option<Date>,
}

impl<'a> Deliveries<'a> {
    /// `commits` are the runs that git shows, from the list's first run on.
    pub fn of(
        job: &Job,
        records: &GitHubRecords,
        opened: &Opened<'a>,
        list: &RunList,
        commits: Vec<Run>,
        activity: &Activity,
        fleet: &Fleet,
    ) -> Self {
        let seen_from = silence_tells_from(job, records, opened, activity);
        let mut in_doubt = BTreeSet::new();
        if seen_from.is_some() {
            in_doubt.extend(beside_a_standing_pull(job, opened, list));
            let is_in_git = matches!(activity.coverage, Coverage::AllDeliveriesSince(_));
            if is_in_git || job.signature.commits && !job.signature.opens_pull_requests {
                in_doubt.extend(beyond_the_clone(list, fleet));
                in_doubt.extend(before_a_loose_commit(list, &commits));
            }
        }
        let commits = commits.into_iter().filter_map(|run| Some((run.at?, Delivery::Commit(Box::new(run)))));
        let items = opened.own.iter().zip(repeats(&opened.own));
        let items = items.map(|(&item, is_repeat)| (item.created_at, Delivery::Item { item, is_repeat }));
        let open: BTreeMap<_, _> = items.chain(commits).zip(0..).map(|((time, it), at)| ((time, at), it)).collect();
        // While a notice is open, each further failure is a comment on it.
        let times = |notice: &'a Item| {
            let by_its_author = notice.events().filter(|it| it.kind == EventKind::Comment && it.actor == notice.author);
            let comments = by_its_author.filter_map(|comment| comment.created_at);
            comments.chain([notice.created_at]).map(move |time| (time, notice))
        };
        Self {
            stirrings: open.keys().map(|(time, _)| *time).collect(),
            notices: opened.notices.iter().copied().filter(|it| tells_of_failure(it)).flat_map(times).collect(),
            open,
            in_doubt,
            seen_from,
        }
    }

    /// Its outcome, the reason and the commit. Each delivery goes to the first run that asks and can have made it.
    pub fn of_run(&mut self, run: &WorkflowRun, strays: &[&Item]) -> Run {
        let (during, date) = (during(run), run.date());
        let keys = (*during.start(), 0)..=(*during.end(), usize::MAX);
        let found = self.open.extract_if(keys, |_, _| true).map(|(_, delivery)| match delivery {
            Delivery::Commit(run) => *run,
            Delivery::Item { item, is_repeat: false } => Run::new(date, Outcome::Produced, opened(item)),
            Delivery::Item { item, .. } => {
                Run::new(date, Outcome::Quiet, format!("{}, with nothing new", opened(item)))
            }
        });
        let best = found.min_by_key(|run| run.outcome);
        let has_produced = best.as_ref().is_some_and(|run| run.outcome == Outcome::Produced);
        let is_its = |(time, notice): &(&Time, &&Item)| {
            **time != notice.created_at || run_id(&notice.body).is_none_or(|id| id == run.id)
        };
        // A run that only missed a tool, and still delivered, has not failed.
        let notice = self.notices.range(during.clone()).find(is_its);
        if notice.is_some_and(|(_, notice)| !has_produced || notice.title.ends_with("failed")) {
            return Run::new(
                date,
                Outcome::Failed,
                "The run ended green, and reported that its agent failed".to_owned(),
            );
        }
        let next_stray = strays.get(strays.partition_point(|it| it.created_at < run.created_at));
        let is_silence_telling = self.seen_from.is_some_and(|from| from <= date)
            && !self.in_doubt.contains(&run.id)
            && next_stray.is_none_or(|stray| !during.contains(&stray.created_at));
        match best {
            Some(run) if has_produced || is_silence_telling => run,
            None if is_silence_telling && self.stirrings.range(during).next().is_none() => {
                Run::new(date, Outcome::Quiet, "It committed and opened nothing".to_owned())
            }
            _ => Run::new(date, Outcome::Unknown, "The run succeeded".to_owned()),
        }
    }
}

pub fn opened(item: &Item) -> String {
    format!("Opened {} {}: {}", item.kind.noun(), item.number, shorten(&item.title, 160))
}

fn during(run: &WorkflowRun) -> RangeInclusive<Time> {
    run.created_at..=run.updated_at.max(run.created_at) + SLACK
}

/// The other notices are standing lists, such as `[aw] No-Op Runs`.
fn tells_of_failure(notice: &Item) -> bool {
    !notice.title.trim_end().to_lowercase().ends_with(" runs")
}

/// The day from which we would have seen, and known for the job's, whatever a run delivered.
fn silence_tells_from(job: &Job, records: &GitHubRecords, opened: &Opened<'_>, activity: &Activity) -> Option<Date> {
    let (signature, instructions) = (&job.signature, job.instructions.to_lowercase());
    if job.work == Work::Automation || LISTS.get("unseen steps").lines().any(|step| instructions.contains(step)) {
        return None;
    }
    if !signature.opens_issues && !signature.opens_pull_requests {
        return if let Coverage::AllDeliveriesSince(day) = activity.coverage { Some(day) } else { None };
    }
    // A pull request needs a branch of its own.
    let leaves_branch = signature.leaves_branch && !signature.opens_pull_requests;
    if signature.delivers_elsewhere || signature.sends || signature.has_unknown_steps || leaves_branch {
        return None;
    }
    let knows_its_items = runs_an_agent(job) || !opened.own.is_empty() || !signature.item_titles.is_empty();
    let commits_directly = signature.commits && !signature.opens_pull_requests;
    let knows_its_commits = !commits_directly || activity.last_seen.is_some() && activity.unseen.is_empty();
    records.items_whole_from(job, opened).filter(|_| knows_its_items && knows_its_commits)
}

/// A plain workflow may push its work to a pull request that is open already. That changes the pull request, so a
/// run after its last change did not.
fn beside_a_standing_pull(job: &Job, opened: &Opened<'_>, list: &RunList) -> Vec<u64> {
    if runs_an_agent(job) || !job.signature.opens_pull_requests {
        return Vec::new();
    }
    let by_actions = opened.strays.iter().filter(|it| it.author.as_ref().is_some_and(|it| it.is_actions()));
    let pulls = opened.own.iter().chain(by_actions).filter(|item| item.kind == ItemKind::PullRequest);
    let end = |pull: &Item| {
        let close = pull.events().filter(|event| pull.closed && event.kind == EventKind::Closed).last();
        close.and_then(|close| close.created_at).unwrap_or(pull.updated_at)
    };
    let mut spans: Vec<(Time, Time)> = pulls.map(|pull| (pull.created_at, end(pull))).collect();
    spans.sort();
    let (mut spans, mut until) = (spans.into_iter().peekable(), None);
    let is_beside_one = |run: &&WorkflowRun| {
        while let Some((_, end)) = spans.next_if(|(start, _)| *start < run.created_at) {
            until = until.max(Some(end));
        }
        until >= Some(run.created_at)
    };
    list.runs.iter().rev().filter(is_beside_one).map(|run| run.id).collect()
}

/// What a run commits lies between the commit that it ran on and the next run's. If the clone lacks either, it is
/// behind, or the history was rewritten.
fn beyond_the_clone(list: &RunList, fleet: &Fleet) -> Vec<u64> {
    let commits = fleet.history().into_iter().flat_map(|history| &history.commits.all).map(|it| it.id.to_string());
    let known: BTreeSet<String> = commits.chain(fleet.tips().iter().map(|(_, id)| id.clone())).collect();
    let mut has_next = !fleet.tips().is_empty();
    let is_beyond = |run: &&WorkflowRun| {
        let has_own = known.contains(&run.head_sha);
        !(std::mem::replace(&mut has_next, has_own) && has_own)
    };
    own_runs(list, fleet.period).into_iter().rev().filter(is_beyond).map(|run| run.id).collect()
}

/// A commit of the job's that no run was there to make may have a wrong date, or be the late work of the run before.
fn before_a_loose_commit(list: &RunList, commits: &[Run]) -> Vec<u64> {
    let before = |time: Time| {
        let run = list.runs.get(list.runs.partition_point(|run| run.created_at > time))?;
        (!during(run).contains(&time)).then_some(run.id)
    };
    commits.iter().filter(|run| run.outcome != Outcome::Quiet).filter_map(|run| before(run.at?)).collect()
}

/// For each item, whether it only repeats the one before or counts zeros, and nobody answered it.
fn repeats(items: &[&Item]) -> Vec<bool> {
    let is_footer =
        |line: &str| line.contains("<!-- gh-aw") || line.starts_with('>') && line.contains("/actions/runs/");
    let words = |item: &Item| {
        let lines: Vec<&str> = item.body.lines().filter(|line| !line.trim().is_empty() && !is_footer(line)).collect();
        // A pull request's work is in its files.
        (item.kind != ItemKind::PullRequest && !lines.is_empty())
            .then(|| format!("{}\n{}\n", item.title, lines.join("\n")))
    };
    let is_answered = |item: &Item| {
        item.events()
            .any(|it| it.kind == EventKind::Comment || it.actor.as_ref().is_some_and(|it| it.kind != ActorKind::Other))
    };
    let mut last = None;
    let is_repeat = |item: &&Item| {
        let before = std::mem::replace(&mut last, words(item));
        let difference =
            before.zip(last.as_ref()).map(|(old, new)| between(old.as_bytes(), new.as_bytes(), item.date()));
        matches!(difference, Some(Difference::Nothing | Difference::Zeros)) && !is_answered(item)
    };
    items.iter().map(is_repeat).collect()
}
