//! What is kept of a session as it streams past: for each skill, one span and a few excerpts.

mod span;
mod thread;

use std::rc::Rc;

use rustc_hash::FxHashMap;
pub use span::{Ending, Span, Start};

use self::thread::Thread;
use super::judgment::SkillId;
use super::transcript::{Clip, Effort, Event, Skipped, Step};

/// These two bound the memory. No evidence budget holds so many skills, and no session runs so many subagents at once.
const MOST_EXCERPTED_SKILLS: usize = 200;
const MOST_OPEN_THREADS: usize = 64;

#[derive(Debug, Default)]
pub struct Session {
    pub id: Option<String>,
    /// In the order of their first appearance.
    pub traces: Vec<Trace>,
    pub closing: Excerpt,
    /// Headless output leaves out the prompt, and with it any slash command.
    pub shows_prompts: bool,
    pub shows_tool_calls: bool,
    pub shows_replies: bool,
    pub ending: Ending,
    pub effort: Effort,
    /// Of a headless run.
    pub closing_words: Option<Clip>,
    pub skipped: Skipped,
    /// The tool calls of the main conversation that succeeded.
    done: usize,
    index: FxHashMap<SkillId, usize>,
}

/// An event and its place: the number of its thread, and its own number there.
#[derive(Debug)]
pub struct PlacedEvent {
    pub place: (usize, usize),
    pub in_subagent: bool,
    pub event: Event,
}

pub type Excerpt = Vec<Rc<PlacedEvent>>;

#[derive(Debug)]
pub struct Trace {
    pub span: Span,
    /// False for a built-in command, and for a skill whose file was only read.
    pub invoked: bool,
    pub first: Invocation,
    pub last: Option<Invocation>,
    pub end: Excerpt,
}

/// A call or command, and what surrounds it.
#[derive(Debug, Default)]
pub struct Invocation {
    pub before: Option<Rc<PlacedEvent>>,
    pub onward: Excerpt,
}

impl Session {
    pub fn invoked_skills(&self) -> Vec<SkillId> {
        self.traces.iter().filter(|trace| trace.invoked).map(|trace| trace.span.skill.clone()).collect()
    }

    /// By the exact name if that was invoked, else the strongest whose name it may stand for.
    pub fn trace(&self, skill: &SkillId) -> Option<&Trace> {
        let exact = self.index.get(skill).map(|at| &self.traces[*at]).filter(|trace| trace.invoked);
        let alike = self.traces.iter().filter(|trace| trace.span.skill.may_be(skill));
        exact.or_else(|| alike.max_by_key(|trace| trace.span.rank()))
    }

    /// Whether the assistant did more work after the span's turn.
    pub fn went_on_after(&self, span: &Span) -> bool {
        span.done_by_then.is_some_and(|done| done < self.done)
    }

    fn trace_mut(&mut self, skill: &SkillId) -> &mut Trace {
        let at = *self.index.entry(skill.clone()).or_insert(self.traces.len());
        if at == self.traces.len() {
            let span = Span::new(skill.clone(), Start::FileRead);
            self.traces.push(Trace { span, invoked: false, first: Invocation::default(), last: None, end: Vec::new() });
        }
        &mut self.traces[at]
    }

    fn excerpted(&mut self, skill: &SkillId) -> Option<&mut Trace> {
        self.index.get(skill).filter(|at| **at < MOST_EXCERPTED_SKILLS).map(|at| &mut self.traces[*at])
    }

    fn add_invocation(&mut self, skill: &SkillId, invocation: Invocation) {
        match self.excerpted(skill) {
            Some(trace) if trace.first.onward.is_empty() => trace.first = invocation,
            Some(trace) => trace.last = Some(invocation),
            None => {}
        }
    }

    fn add_span(&mut self, span: Span, end: Excerpt) {
        let skill = span.skill.clone();
        let trace = self.trace_mut(&skill);
        if span.rank() >= trace.span.rank() {
            trace.span = span;
            if let Some(trace) = self.excerpted(&skill) {
                trace.end = end;
            }
        }
    }
}

/// Builds a [`Session`] from its steps.
#[derive(Default)]
pub struct SessionBuilder {
    session: Session,
    main: Thread,
    subagents: Vec<(String, Thread)>,
    threads_started: usize,
}

impl SessionBuilder {
    pub fn follow(&mut self, step: Step<'_>) {
        // A resumed session starts with its parent's records, so the last name is its own.
        if let Some(id) = step.session.filter(|id| !id.is_empty() && self.session.id.as_deref() != Some(id))
            && (step.subagent.is_none() || self.session.id.is_none())
        {
            self.session.id = Some(id.to_owned());
        }
        if step.events.is_empty() {
            return;
        }
        let at = step.subagent.map(|name| self.subagent(name));
        let thread = at.map_or(&mut self.main, |at| &mut self.subagents[at].1);
        if let Some(skill) = step.attribution {
            thread.attribute(skill, &mut self.session);
        }
        for event in step.events {
            thread.follow(event, &mut self.session);
        }
    }

    fn subagent(&mut self, name: &str) -> usize {
        if let Some(at) = self.subagents.iter().rposition(|(known, _)| known == name) {
            return at;
        }
        if self.subagents.len() == MOST_OPEN_THREADS {
            self.subagents.remove(0).1.finish(&mut self.session);
        }
        self.threads_started += 1;
        self.subagents.push((name.to_owned(), Thread::of_subagent(self.threads_started)));
        self.subagents.len() - 1
    }

    pub fn finish(mut self, skipped: Skipped) -> Session {
        self.session.skipped = skipped;
        let threads = self.subagents.into_iter().map(|(_, thread)| thread).chain([self.main]);
        threads.for_each(|thread| thread.finish(&mut self.session));
        self.session
    }
}
