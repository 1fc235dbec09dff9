//! A skill's span: from its invocation to the end of that turn.

use crate::checks::judge::judgment::SkillId;
use crate::checks::judge::transcript::{Clip, Event, Outcome, Stop};

#[derive(Debug, Clone)]
pub struct Span {
    pub skill: SkillId,
    pub start: Start,
    pub work: Work,
    /// Whether Claude Code itself says that a record followed this skill.
    pub attributed: bool,
    /// Whether another skill was loaded before the turn ended.
    pub handed_over: bool,
    pub ending: Ending,
    /// What the assistant said last in the turn, unless work followed.
    pub closing_words: Option<Clip>,
    pub in_subagent: bool,
    /// How many tool calls of the main conversation had succeeded when the turn ended.
    pub done_by_then: Option<usize>,
}

/// From the weakest sign that the skill was used to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// Its file was opened with the `Read` tool, which is how a framework runs a skill and how anyone edits one.
    FileRead,
    Refused,
    /// The call has no result.
    Unanswered,
    Loaded,
    /// It was started in the background, in a context of its own.
    Detached,
    /// It ran in a context of its own, and only its result came back.
    Forked,
}

/// What the assistant did while the skill was the latest one loaded.
#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    pub replies: usize,
    pub calls: usize,
    pub done: usize,
    pub denied: usize,
    pub last: Option<Outcome>,
}

/// How a turn stands, were it to stop here.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    MidWork,
    /// The assistant spoke last, and nothing says whether it had finished.
    Spoke,
    Clean,
    Interrupted,
    Crashed,
}

impl Start {
    /// What the result of a `Skill` call says.
    pub fn of_result(outcome: Outcome, text: &Clip) -> Self {
        let text = text.text();
        let news = text.strip_prefix("Skill \"").and_then(|rest| rest.split_once("\" ")).map_or("", |(_, news)| news);
        match outcome {
            Outcome::Done if news.starts_with("completed (forked") => Self::Forked,
            Outcome::Done if news.starts_with("launched (forked") => Self::Detached,
            Outcome::Done => Self::Loaded,
            Outcome::Failed | Outcome::Denied => Self::Refused,
        }
    }
}

impl Span {
    pub fn new(skill: SkillId, start: Start) -> Self {
        let (work, ending) = Default::default();
        Self {
            skill,
            start,
            work,
            attributed: false,
            handed_over: false,
            ending,
            closing_words: None,
            in_subagent: false,
            done_by_then: None,
        }
    }

    /// Of a skill's spans, the latest that ranks highest speaks for it. A subagent may do only a part.
    pub fn rank(&self) -> (Start, bool, bool) {
        (self.start.min(Start::Loaded), self.start > Start::Loaded || self.work.acted(), !self.in_subagent)
    }
}

impl Work {
    pub fn acted(&self) -> bool {
        self.calls > self.denied
    }

    pub fn count(&mut self, event: &Event) {
        match event {
            Event::Reply { .. } => self.replies += 1,
            Event::ToolCall { .. } => self.calls += 1,
            // A result with no call in the span answers one that was made before it.
            Event::ToolResult { outcome, .. } if self.calls > 0 => {
                self.done += usize::from(*outcome == Outcome::Done);
                self.denied += usize::from(*outcome == Outcome::Denied);
                self.last = Some(*outcome);
            }
            _ => {}
        }
    }
}

impl Ending {
    pub fn after(self, event: &Event) -> Self {
        match (event, self) {
            (Event::Interruption, _) => Self::Interrupted,
            (Event::ApiError(_) | Event::Finish { succeeded: false, .. }, _) => Self::Crashed,
            (Event::Reply { stop: Stop::Ended, .. }, _) => Self::Clean,
            (Event::Reply { stop: Stop::Unstated, .. }, _) => Self::Spoke,
            (Event::Reply { .. } | Event::ToolCall { .. } | Event::SkillCall { .. }, _) => Self::MidWork,
            (Event::TurnEnd | Event::Finish { .. }, Self::Spoke | Self::MidWork) => Self::Clean,
            (Event::Prompt(_) | Event::Command { .. }, Self::Spoke) => Self::Clean,
            _ => self,
        }
    }
}
