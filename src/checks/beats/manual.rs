//! Adding and closing a thread by command.

use serde::Serialize;

use super::file::BeatFile;
use super::sift::infer_query;
use super::thread::{Status, Thread};
use super::{NAME, PATH};
use crate::change::{ChangeSet, Check, Decision, Repo};
use crate::formats::date::Date;
use crate::formats::text::{did_you_mean, nearest, one_line};
use crate::problem::{Problem, Problems};

pub const BY_HAND: &str = "closed by the operator";

pub enum Edit {
    Add { name: String, query: Option<String>, topic: Option<String> },
    Close { name: String, reason: Option<String>, converted: bool },
}

#[derive(Debug, Serialize)]
pub struct Edited {
    pub thread: Thread,
}

impl Check for Edit {
    type Observed = ();
    type Findings = Edited;

    fn name(&self) -> &'static str {
        NAME
    }

    fn decide(
        &self,
        &Repo { ref snapshot, ref settings, today, .. }: &Repo,
        _: &(),
    ) -> anyhow::Result<Decision<Edited>> {
        let mut warnings = Problems::default();
        let file = BeatFile::open(snapshot, settings, today, &mut warnings)?;
        let mut threads = file.threads.clone();
        let (verb, thread) = match self {
            Self::Add { name, query, topic } => {
                ("add", add(&mut threads, name, query.as_deref(), topic.as_deref(), today)?)
            }
            Self::Close { name, reason, converted } => {
                ("close", close(&mut threads, name, reason.as_deref(), *converted, today)?)
            }
        };
        let edits = file.edits_for(&threads, today)?;
        let changes = ChangeSet { subject: format!("chore({NAME}): {verb} a thread"), edits, ..ChangeSet::default() };
        Ok(Decision { findings: Edited { thread }, changes, warnings })
    }
}

/// A thread that is already there takes the new query and topic, and is reopened if it was closed.
fn add(
    threads: &mut Vec<Thread>,
    name: &str,
    query: Option<&str>,
    topic: Option<&str>,
    today: Date,
) -> Result<Thread, Problem> {
    if super::file::is_reserved(name) {
        return Err(
            Problem::error(format!("`{name}` is a heading of the file itself"), "name the storyline").in_file(PATH)
        );
    }
    let at = position(threads, name).unwrap_or_else(|| {
        threads.push(Thread::new(one_line(name), infer_query(&one_line(name), &[]), today));
        threads.len() - 1
    });
    let thread = &mut threads[at];
    if thread.status.is_closed() {
        thread.reopen(today);
    }
    thread.query = query.map_or_else(|| thread.query.clone(), one_line);
    thread.topic = topic.map(one_line).or(thread.topic.take());
    Ok(thread.clone())
}

fn close(
    threads: &mut [Thread],
    name: &str,
    reason: Option<&str>,
    converted: bool,
    today: Date,
) -> Result<Thread, Problem> {
    let at = find(threads, name)?;
    let thread = &mut threads[at];
    match (thread.status.is_closed(), converted) {
        (true, _) => return Ok(thread.clone()),
        (false, true) => thread.convert(today, today),
        (false, false) => thread.close(Status::Stale, BY_HAND.to_owned(), today),
    }
    thread.reason = reason.map(one_line).or(thread.reason.take());
    Ok(thread.clone())
}

pub fn find(threads: &[Thread], name: &str) -> Result<usize, Problem> {
    position(threads, name).ok_or_else(|| {
        let suggestion = nearest(name, threads.iter().map(|thread| thread.name.as_str()));
        let remedy = did_you_mean(suggestion, "give the name as its heading has it");
        Problem::error(format!("there is no thread `{name}`"), remedy).in_file(PATH)
    })
}

fn position(threads: &[Thread], name: &str) -> Option<usize> {
    threads.iter().position(|thread| thread.key() == Thread::key_of(name))
}
