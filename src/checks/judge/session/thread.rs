//! One conversation, the main one or a subagent's: which skills are open in it, and what they have done.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Ending, Excerpt, Invocation, PlacedEvent, Session, Span, Start};
use crate::checks::judge::judgment::SkillId;
use crate::checks::judge::transcript::{Clip, Event, Outcome};
use crate::formats::lists::{Lists, WordSet};

const CLOSING_ENTRIES: usize = 12;
const ENTRIES_AFTER_INVOCATION: usize = 3;
const ENTRIES_AT_SPAN_END: usize = 3;
const MOST_OPEN_SKILLS: usize = 64;

#[derive(Default)]
pub struct Thread {
    /// 0 for the main conversation.
    number: usize,
    entries: usize,
    recent: VecDeque<Rc<PlacedEvent>>,
    /// `Skill` calls that wait for their result, by the call's id.
    calls: Vec<(String, SkillId)>,
    /// A slash command that has yet to show whether it is a skill.
    command: Option<(SkillId, Invocation)>,
    /// Invocations whose excerpt is still growing.
    growing: Vec<(SkillId, Invocation)>,
    /// The spans of this turn. Work goes to the last; the others keep the excerpt at which they handed over.
    open: Vec<(Span, Excerpt)>,
    ending: Ending,
}

impl Thread {
    pub fn of_subagent(number: usize) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn follow(&mut self, event: Event, session: &mut Session) {
        let event = match event {
            // Headless output need not mark a skill's instructions, but it shows no prompts either.
            Event::Prompt(text) if !session.shows_prompts && self.has_just_launched() => Event::body(&text),
            event => event,
        };
        self.ending = self.ending.after(&event);
        if matches!(event, Event::TurnEnd) {
            return;
        }
        self.settle_command(&event, session);
        if matches!(event, Event::Prompt(_) | Event::Command { .. }) {
            self.end_turn(session);
        }
        self.entries += 1;
        let entry = Rc::new(PlacedEvent { place: (self.number, self.entries), in_subagent: self.number > 0, event });
        self.grow_excerpts(&entry, session);
        self.act_on(&entry, session);
        if self.recent.len() == CLOSING_ENTRIES {
            self.recent.pop_front();
        }
        self.recent.push_back(Rc::clone(&entry));
        if matches!(entry.event, Event::Finish { .. }) {
            self.end_turn(session);
        }
    }

    /// Claude Code says that the next record follows `name`, though this thread or turn may not show its invocation.
    pub fn attribute(&mut self, name: &str, session: &mut Session) {
        if self.open.last().is_none_or(|(span, _)| span.skill.as_str() != name || span.start != Start::Loaded) {
            let Ok(named) = name.parse::<SkillId>() else { return };
            self.accept_command(false, session);
            let loaded = self.open.iter().rev().map(|(span, _)| span).filter(|span| span.start == Start::Loaded);
            let earlier = session.traces.iter().take(super::MOST_EXCERPTED_SKILLS).map(|trace| &trace.span);
            let known =
                loaded.chain(earlier.filter(|span| span.start >= Start::Loaded)).find(|span| span.skill.may_be(&named));
            let skill = known.map_or(named, |span| span.skill.clone());
            session.trace_mut(&skill).invoked |= !is_built_in(&skill);
            self.load(skill, Start::Loaded, session);
        }
        if let Some((span, _)) = self.open.last_mut() {
            span.attributed = true;
        }
    }

    pub fn finish(mut self, session: &mut Session) {
        self.accept_command(false, session);
        if self.ending == Ending::Spoke && session.skipped.torn > 0 {
            self.ending = Ending::MidWork;
        }
        self.end_turn(session);
        self.growing.into_iter().for_each(|(skill, invocation)| session.add_invocation(&skill, invocation));
        if !self.recent.is_empty() {
            session.closing = self.recent.into();
        }
    }

    fn act_on(&mut self, entry: &Rc<PlacedEvent>, session: &mut Session) {
        let invocation = || Invocation { before: self.recent.back().cloned(), onward: vec![Rc::clone(entry)] };
        match &entry.event {
            Event::Prompt(_) => session.shows_prompts |= !entry.in_subagent,
            Event::Command { name, .. } => {
                session.shows_prompts = true;
                self.command = Some((name.clone(), invocation()));
            }
            Event::SkillCall { id, name, .. } => {
                session.trace_mut(name).invoked = true;
                self.growing.push((name.clone(), invocation()));
                if self.calls.len() == MOST_OPEN_SKILLS {
                    session.add_span(Span::new(self.calls.remove(0).1, Start::Unanswered), Vec::new());
                }
                self.calls.push((id.clone(), name.clone()));
            }
            Event::ToolCall { reads: Some(skill), .. } if self.open.is_empty() => {
                session.trace_mut(skill);
                self.growing.push((skill.clone(), invocation()));
                self.load(skill.clone(), Start::FileRead, session);
                return;
            }
            Event::ToolResult { id, outcome, text } => {
                if let Some(at) = self.calls.iter().position(|(call, _)| call == id) {
                    let skill = self.calls.remove(at).1;
                    match Start::of_result(*outcome, text) {
                        Start::Loaded => self.load(skill, Start::Loaded, session),
                        start => {
                            let span = Span { closing_words: Some(text.clone()), ..Span::new(skill, start) };
                            session.add_span(span, vec![Rc::clone(entry)]);
                        }
                    }
                    return;
                }
                session.done += usize::from(*outcome == Outcome::Done && !entry.in_subagent);
            }
            Event::ToolCall { .. } => session.shows_tool_calls = true,
            Event::Reply { .. } => session.shows_replies = true,
            Event::Finish { effort, text, .. } => {
                (session.ending, session.effort) = (self.ending, *effort);
                session.closing_words = Some(text.clone());
            }
            _ => {}
        }
        if let Some((span, _)) = self.open.last_mut() {
            span.work.count(&entry.event);
        }
    }

    /// What follows a slash command tells what it was: a skill brings instructions, and a built-in only prints.
    fn settle_command(&mut self, next: &Event, session: &mut Session) {
        match next {
            Event::Body { has_skill_header, .. } => self.accept_command(*has_skill_header, session),
            Event::CommandOutput(_) | Event::Prompt(_) | Event::Command { .. }
                if self.command.as_ref().is_some_and(|(name, _)| !name.has_plugin()) =>
            {
                self.command = None;
            }
            _ => self.accept_command(false, session),
        }
    }

    fn accept_command(&mut self, has_skill_header: bool, session: &mut Session) {
        let Some((skill, invocation)) = self.command.take() else { return };
        session.trace_mut(&skill).invoked |= has_skill_header || !is_built_in(&skill);
        self.growing.push((skill.clone(), invocation));
        self.load(skill, Start::Loaded, session);
    }

    /// Makes `skill` the one that work goes to.
    fn load(&mut self, skill: SkillId, start: Start, session: &mut Session) {
        let end = self.latest();
        if let Some((span, excerpt)) = self.open.last_mut() {
            (span.handed_over, *excerpt) = (true, end);
        }
        let again = self.open.iter().position(|(span, _)| span.skill == skill && span.start == start);
        let span = again.map_or(Span::new(skill, start), |at| self.open.remove(at).0);
        if self.open.len() == MOST_OPEN_SKILLS {
            let (oldest, end) = self.open.remove(0);
            session.add_span(oldest, end);
        }
        self.open.push((Span { handed_over: false, in_subagent: self.number > 0, ..span }, Vec::new()));
    }

    fn end_turn(&mut self, session: &mut Session) {
        let ending = std::mem::take(&mut self.ending);
        for (_, skill) in self.calls.drain(..) {
            session.add_span(Span { ending, ..Span::new(skill, Start::Unanswered) }, Vec::new());
        }
        for (span, handover) in std::mem::take(&mut self.open) {
            let end = if span.handed_over { handover } else { self.latest() };
            let done_by_then = (!span.in_subagent).then_some(session.done);
            session.add_span(Span { ending, closing_words: self.closing_words(), done_by_then, ..span }, end);
        }
    }

    fn closing_words(&self) -> Option<Clip> {
        let said = self.recent.iter().rev().map_while(|entry| match &entry.event {
            Event::Reply { text, .. } | Event::Finish { text, .. } => Some(text),
            _ => None,
        });
        said.into_iter().find(|text| !text.is_blank()).cloned()
    }

    fn grow_excerpts(&mut self, entry: &Rc<PlacedEvent>, session: &mut Session) {
        self.growing.iter_mut().for_each(|(_, invocation)| invocation.onward.push(Rc::clone(entry)));
        let grown = self.growing.extract_if(.., |(_, invocation)| invocation.onward.len() > ENTRIES_AFTER_INVOCATION);
        grown.for_each(|(skill, invocation)| session.add_invocation(&skill, invocation));
    }

    fn has_just_launched(&self) -> bool {
        let last = self.recent.back().map(|entry| &entry.event);
        matches!(last, Some(Event::ToolResult { text, .. }) if text.starts_with_any(&["Launching skill:"]))
    }

    fn latest(&self) -> Excerpt {
        self.recent.iter().skip(self.recent.len().saturating_sub(ENTRIES_AT_SPAN_END)).cloned().collect()
    }
}

/// Claude Code's own slash commands, which a transcript writes as it does skills.
/// A newer command that is missing here still prints its output without the model, which gives it away.
static BUILT_IN: WordSet = Lists::new(include_str!("commands.txt")).set("built-in");

fn is_built_in(command: &SkillId) -> bool {
    BUILT_IN.contains(command.as_str())
}
