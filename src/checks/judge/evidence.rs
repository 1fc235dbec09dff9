//! The window of a session that a model is shown: excerpts for each skill, and the closing records.
//!
//! A skill's excerpt has its first and last invocation, its heading and the end of its span. Skills that ran only in
//! subagents get a quarter of the room at most.

use std::collections::BTreeMap;

use super::judgment::SkillId;
use super::session::{PlacedEvent, Session, Trace};
use super::transcript::{Clip, Event, Outcome};

const GAP: &str = "[…]\n";
const CLOSING_CHARS: usize = 3000;
const LONGEST_PAYLOAD: usize = 1500;
/// An excerpt gives up its outer lines before any payload is cut shorter than this.
const SHORTEST_PAYLOAD: usize = 60;
/// What a line may cost besides its label and payload: a gap above it, the mark of a cut, and its end.
const LINE_OVERHEAD: usize = "[…]\n…[+99999999 chars]\n".len();

/// At most `budget` characters, unless that cannot hold the call, heading and end of every skill.
pub fn window(session: &Session, skills: &[SkillId], budget: usize) -> String {
    let traces = skills.iter().filter_map(|skill| session.trace(skill));
    let (delegated, own): (Vec<Excerpt>, Vec<Excerpt>) =
        traces.map(Excerpt::of_skill).partition(Excerpt::is_all_in_subagents);
    let closing = Excerpt::new(session.closing.iter().rev().map(AsRef::as_ref), 1);
    let mut window = Window::default();
    let mut left = budget.saturating_sub(window.admit(closing, CLOSING_CHARS.min(budget / 4)));
    left = left.saturating_sub(window.share(delegated, if own.is_empty() { left } else { left / 4 }));
    window.share(own, left);
    window.render()
}

/// The largest cap under which `needs` fit `budget`: small needs are met in full, and the others share alike.
fn fair_cap(needs: impl Iterator<Item = usize>, mut budget: usize) -> usize {
    let mut needs: Vec<usize> = needs.collect();
    needs.sort_unstable();
    for (met, need) in needs.iter().enumerate() {
        let share = budget / (needs.len() - met);
        if *need > share {
            return share;
        }
        budget -= need;
    }
    usize::MAX
}

/// The lines that one skill asks for, the most telling first.
struct Excerpt {
    lines: Vec<Line>,
    essential: usize,
}

impl Excerpt {
    fn new<'a>(entries: impl Iterator<Item = &'a PlacedEvent>, essential: usize) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for entry in entries {
            if lines.iter().all(|line| line.place != entry.place) {
                lines.push(Line::of(entry));
            }
        }
        Self { lines, essential }
    }

    fn of_skill(trace: &Trace) -> Self {
        let (first, last) = (&trace.first, trace.last.iter());
        let heading = first.onward.iter().find(|entry| matches!(entry.event, Event::Body { .. }));
        let essential: Vec<_> = first.onward.first().into_iter().chain(heading).chain(trace.end.last()).collect();
        let around = trace.end.iter().rev().chain(&first.onward).chain(&first.before);
        let again = last.flat_map(|last| last.onward.iter().chain(&last.before));
        Self::new(essential.iter().copied().chain(around).chain(again).map(AsRef::as_ref), essential.len())
    }

    fn is_all_in_subagents(&self) -> bool {
        self.lines.iter().all(|line| line.in_subagent)
    }

    fn cost(&self, cap: usize) -> usize {
        self.lines.iter().map(|line| line.label.chars().count() + line.length.min(cap) + LINE_OVERHEAD).sum()
    }
}

/// Each chosen line, in the session's order, and how much of its payload is shown.
#[derive(Default)]
struct Window(BTreeMap<(usize, usize), (Line, usize)>);

impl Window {
    /// Returns what the excerpts took.
    fn share(&mut self, excerpts: Vec<Excerpt>, budget: usize) -> usize {
        let share = fair_cap(excerpts.iter().map(|excerpt| excerpt.cost(LONGEST_PAYLOAD)), budget);
        excerpts.into_iter().map(|excerpt| self.admit(excerpt, share)).sum()
    }

    fn admit(&mut self, mut excerpt: Excerpt, budget: usize) -> usize {
        while excerpt.lines.len() > excerpt.essential && excerpt.cost(SHORTEST_PAYLOAD) > budget {
            excerpt.lines.pop();
        }
        let needs = excerpt.lines.iter().map(|line| line.length.min(LONGEST_PAYLOAD));
        let cap = fair_cap(needs, budget.saturating_sub(excerpt.cost(0))).clamp(SHORTEST_PAYLOAD, LONGEST_PAYLOAD);
        let cost = excerpt.cost(cap);
        for line in excerpt.lines {
            let (_, shown) = self.0.entry(line.place).or_insert((line, cap));
            *shown = cap.max(*shown);
        }
        cost
    }

    fn render(&self) -> String {
        let (mut text, mut previous) = (String::new(), (0, 0));
        for (&(thread, number), (line, cap)) in &self.0 {
            if previous != (thread, number - 1) {
                text += GAP;
            }
            text += &line.render(*cap);
            previous = (thread, number);
        }
        text
    }
}

/// An entry as one line, so that nothing in a payload can pass for another entry or a gap.
struct Line {
    place: (usize, usize),
    in_subagent: bool,
    label: String,
    payload: String,
    length: usize,
    dropped: usize,
}

impl Line {
    fn of(entry: &PlacedEvent) -> Self {
        let (label, clip) = describe(&entry.event);
        let (payload, dropped) = clip.map(Clip::safe_line).unwrap_or_default();
        let (label, _) = Clip::of(label.as_bytes()).safe_line();
        let label = format!("{}{label}: ", if entry.in_subagent { "(subagent) " } else { "" });
        Self {
            place: entry.place,
            in_subagent: entry.in_subagent,
            label,
            length: payload.chars().count(),
            payload,
            dropped,
        }
    }

    fn render(&self, cap: usize) -> String {
        let shown: String = self.payload.chars().take(cap).collect();
        match self.length.saturating_sub(cap) + self.dropped {
            0 if shown.is_empty() => format!("{}\n", self.label.trim_end_matches([':', ' '])),
            0 => format!("{}{shown}\n", self.label),
            cut => format!("{}{shown}…[+{cut} chars]\n", self.label),
        }
    }
}

fn describe(event: &Event) -> (String, Option<&Clip>) {
    let (label, clip) = match event {
        Event::Command { name, arguments } => return (format!("user runs /{name}"), Some(arguments)),
        Event::SkillCall { name, input, .. } => return (format!("assistant calls Skill {name}"), Some(input)),
        Event::ToolCall { tool, input, .. } => return (format!("assistant calls {tool}"), Some(input)),
        Event::Interruption => return ("user interrupts".to_owned(), None),
        Event::TurnEnd => return ("turn ends".to_owned(), None),
        Event::Prompt(text) => ("user", text),
        Event::CommandOutput(text) => ("command output", text),
        Event::Body { heading, .. } => ("instructions loaded", heading),
        Event::Reply { text, .. } => ("assistant", text),
        Event::ToolResult { outcome: Outcome::Done, text, .. } => ("result", text),
        Event::ToolResult { outcome: Outcome::Failed, text, .. } => ("error", text),
        Event::ToolResult { outcome: Outcome::Denied, text, .. } => ("denied", text),
        Event::ApiError(text) => ("API error", text),
        Event::Finish { succeeded: true, text, .. } => ("run succeeded", text),
        Event::Finish { succeeded: false, text, .. } => ("run failed", text),
    };
    (label.to_owned(), Some(clip))
}
