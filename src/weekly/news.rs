//! What the weekly message adds about jobs: only what no earlier one told.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::message::LIMIT;
use super::told::{self, Telling, Told, Topic};
use crate::assess::{Advice, Assessment, Todo, UseState, silent_since};
use crate::change::{self, Message, PullLink, Repo, SendWhen, Voiced};
use crate::fleet::State;
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::text::{list, list_with_more, shorten};
use crate::proposals::Action;
use crate::verdict::Verdict;

/// The lines of our log section.
const ADVICE: &str = "Advice";
const STOPPED: &str = "Stopped";
const UNREVIEWED: &str = "Not under review";
const NAMES_SHOWN: usize = 3;
const NAMES_LENGTH: usize = 70;
const REASON_LENGTH: usize = 130;

/// What there is to tell, each list dearest first.
#[derive(Clone, Default)]
pub struct News<'a> {
    /// Each with its first job.
    todo: Vec<(&'a Todo, &'a Assessment)>,
    stopped: Vec<&'a JobName>,
    silent_since: Option<Date>,
    /// Jobs that gather data, and have no row in the tracker file.
    unreviewed: Vec<&'a JobName>,
}

impl<'a> News<'a> {
    /// A tracker's demotion has the seed's own lines.
    pub fn of(verdict: &'a Verdict, unreviewed: &'a [JobName]) -> Self {
        let todo = verdict.todo.iter().filter_map(|todo| Some((todo, verdict.job(&todo.jobs[0])?)));
        Self {
            todo: todo.filter(|(todo, job)| advice(todo, job).is_none_or(|it| !it.reason.is_of_trial())).collect(),
            stopped: verdict.jobs.iter().filter(|job| job.output == State::Stopped).map(|job| &job.name).collect(),
            silent_since: silent_since(&verdict.jobs, verdict.repo().today),
            unreviewed: unreviewed.iter().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.todo.is_empty() && self.stopped.is_empty() && self.unreviewed.is_empty()
    }

    pub fn log_lines(&self) -> Vec<String> {
        let lists = [
            (ADVICE, self.todo.iter().flat_map(|(todo, _)| items(todo)).collect::<Vec<_>>()),
            (STOPPED, self.stopped.iter().map(ToString::to_string).collect()),
            (UNREVIEWED, self.unreviewed.iter().map(ToString::to_string).collect()),
        ];
        lists
            .iter()
            .filter(|(_, items)| !items.is_empty())
            .map(|(label, items)| format!("**{label}:** {}", list(items)))
            .collect()
    }

    /// Where neither a log nor a dashboard is kept, the news is what has no pull request yet.
    pub fn newly_proposed(mut self, repo: &Repo) -> Self {
        self.todo.retain(|(_, job)| {
            let mut open = job.proposals.iter().filter(|it| it.is_open() && it.date == repo.today);
            open.any(|it| repo.reviews.get(&it.key()).is_none_or(|review| review.since != it.date))
        });
        Self { todo: self.todo, ..Self::default() }
    }

    /// What was told where nothing records it: the advice that has had a pull request.
    pub fn proposed(&self, repo: &Repo) -> Told {
        let has_review =
            |job: &Assessment| job.proposals.iter().any(|it| it.is_open() && repo.reviews.contains_key(&it.key()));
        Told(self.todo.iter().filter(|(_, job)| has_review(job)).flat_map(|(todo, _)| topics(todo)).collect())
    }

    /// The record before and after this news is told. What no longer holds is forgotten, so that it is news if it
    /// comes back, but not while its job is merely out of sight.
    pub fn record(&self, told: &Told, verdict: &Verdict) -> Telling {
        let others = [(told::STOPPED, &self.stopped), (told::UNREVIEWED, &self.unreviewed)];
        let others = others.into_iter().flat_map(|(what, jobs)| jobs.iter().map(move |job| Topic::new(what, job)));
        let mut after: BTreeSet<Topic> = self.todo.iter().flat_map(|(todo, _)| topics(todo)).chain(others).collect();
        for job in verdict.jobs.iter().filter(|_| !told.0.is_empty()) {
            let unseen: &[&dyn Display] = match (job.output, job.use_state) {
                (State::Unknown, _) => &[&Action::Repair, &Action::Slow, &Action::Gate, &Action::Pause, &told::STOPPED],
                (_, UseState::Unknown) => &[&Action::Slow],
                _ => &[],
            };
            after.extend(unseen.iter().map(|what| Topic::new(what, &job.name)).filter(|topic| told.0.contains(topic)));
        }
        Telling { before: Told(&after & &told.0), after: Told(after) }
    }

    pub fn without(mut self, told: &Told) -> Self {
        self.todo.retain(|(todo, _)| !topics(todo).all(|topic| told.0.contains(&topic)));
        self.stopped.retain(|job| !told.0.contains(&Topic::new(told::STOPPED, job)));
        self.unreviewed.retain(|job| !told.0.contains(&Topic::new(told::UNREVIEWED, job)));
        self
    }

    /// Empty if there is nothing new.
    pub fn paragraph(&self) -> String {
        let order = |todo: &Todo| {
            let jobs = || names(todo.jobs.iter().map(ToString::to_string).collect());
            format!("{} {}", todo.action, todo.culprit.map_or_else(jobs, str::to_owned))
        };
        let dearest = |(todo, job): &(&Todo, &Assessment)| {
            let effect = advice(todo, job).map_or_else(|| todo.in_dollars(), |advice| advice.change.effect());
            let effect = effect.map(|effect| format!(" ({effect})")).unwrap_or_default();
            format!("{}{effect}: {}", order(todo), todo.why.within(REASON_LENGTH))
        };
        let stopped = match self.silent_since {
            Some(day) => format!("no job has left a trace since {day}. check the scheduler."),
            None => format!("no longer running: {}", names(self.stopped.iter().map(ToString::to_string).collect())),
        };
        let unreviewed = names(self.unreviewed.iter().map(ToString::to_string).collect());
        let lines = [
            self.todo.first().map(dearest),
            self.todo.first().and_then(|(todo, _)| request(todo)),
            (self.todo.len() > 1)
                .then(|| format!("also: {}", names(self.todo[1..].iter().map(|(it, _)| order(it)).collect()))),
            (!self.stopped.is_empty()).then_some(stopped),
            (!self.unreviewed.is_empty())
                .then(|| format!("new tracker, not under review: {unreviewed}. run init to add it.")),
        ];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    /// The whole message, in a week that counts no tracker.
    pub fn message(&self, today: Date) -> Option<Message> {
        let message = Message::new(format!("signal verdict — {today}\n\n{}", self.paragraph()), LIMIT, Voiced::Whole);
        (!self.is_empty()).then_some(Message { when: SendWhen::FilesChangedOrPullOpened, ..message })
    }

    /// The request for the dearest edit gives way to its pull request, once there is one.
    pub fn with_links(&self, mut message: Message, proposals: &[change::PullRequestDraft]) -> Message {
        let link = self.todo.first().and_then(|(todo, job)| {
            Some(PullLink { proposal: advice(todo, job)?.key(&job.name), in_place_of: request(todo)? })
        });
        message.links.extend(link.filter(|link| proposals.iter().any(|proposal| proposal.key == link.proposal)));
        message
    }
}

fn advice<'a>(todo: &Todo, job: &'a Assessment) -> Option<&'a Advice> {
    job.advice.as_ref().filter(|_| todo.is_advice)
}

fn items(todo: &Todo) -> impl Iterator<Item = String> {
    todo.jobs.iter().map(|name| format!("{} {name}", todo.action))
}

fn topics(todo: &Todo) -> impl Iterator<Item = Topic> {
    todo.jobs.iter().map(|job| Topic::new(todo.action, job))
}

fn request(todo: &Todo) -> Option<String> {
    todo.command.as_ref().map(|command| format!("to do it, run: {command}"))
}

/// As many as fit, and a count of the rest.
fn names(names: Vec<String>) -> String {
    let mut lists = (1..=NAMES_SHOWN).rev().map(|shown| list_with_more(&names, shown));
    let fitting = lists.find(|list| list.chars().count() <= NAMES_LENGTH);
    fitting.unwrap_or_else(|| shorten(&list_with_more(&names, 1), NAMES_LENGTH))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_way_before_the_count_of_the_rest_is_cut() {
        let all = (1..=6).map(|n| format!("pause harbour-watch-{n}")).collect();
        assert_eq!(names(all), "pause harbour-watch-1, pause harbour-watch-2, +4 more");
    }
}
