//! A workflow's `on:` block, read by line so that it can be edited in place.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::CRON_SEPARATOR;
use crate::fleet::Schedule;
use crate::formats::text::{Lines, pattern, split_lines};

/// Before each line of a schedule that is paused.
pub const PAUSED: &str = "# paused: ";
/// The trigger that a paused workflow gets if it has no other, since GitHub refuses an empty `on:`.
pub const STAND_IN: &str = "workflow_dispatch: # while paused";

static CRON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"#.*|\bcron["']?\s*:\s*(?:[>|][-+]?\s+)?("[^"\r\n]*"|'[^'\r\n]*'|[^\s#}\]][^#}\]\r\n]*)"#)
});

pub struct Triggers {
    /// That of the first cron.
    pub line: usize,
    pub crons: Vec<String>,
    pub is_paused: bool,
}

impl Triggers {
    /// `None` for a workflow with no schedule.
    pub fn read(text: &str) -> Option<Self> {
        let resumed = resumed(text);
        let text = resumed.as_deref().unwrap_or(text);
        let spans = cron_spans(text);
        Some(Self {
            line: Lines::of(&text[..spans.first()?.end]).number_at(spans[0].start),
            crons: spans.into_iter().map(|span| text[span].trim().to_owned()).collect(),
            is_paused: resumed.is_some(),
        })
    }

    pub fn is(&self, schedule: &Schedule) -> bool {
        self.is_paused != schedule.enabled && self.crons.join(CRON_SEPARATOR) == schedule.text
    }
}

/// Where each cron stands, without its quotes.
pub fn cron_spans(text: &str) -> Vec<Range<usize>> {
    let Some(on) = block(text, 0..text.len(), "on") else { return Vec::new() };
    // In `on: { schedule: … }` the schedule has no line of its own.
    let in_braces = || Some(on.clone()).filter(|on| value_of(&text[on.clone()]).starts_with('{'));
    let Some(within) = schedule_block(text).or_else(in_braces) else { return Vec::new() };
    let values = CRON.captures_iter(&text[within.clone()]).filter_map(|found| found.get(1));
    let span = |value: regex::Match<'_>| {
        let (start, typed) = (within.start + value.start(), value.as_str().trim_end());
        let is_in = |quote: char| typed.strip_prefix(quote).is_some_and(|rest| rest.ends_with(quote));
        let quote = usize::from(is_in('"') || is_in('\''));
        start + quote..start + typed.len() - quote
    };
    values.map(span).collect()
}

pub fn schedule_block(text: &str) -> Option<Range<usize>> {
    block(text, below_first_line(text, block(text, 0..text.len(), "on")?), "schedule")
}

pub fn below_first_line(text: &str, lines: Range<usize>) -> Range<usize> {
    split_lines(&text[lines.clone()]).nth(1).map_or(lines.end, |(at, _)| lines.start + at)..lines.end
}

/// The lines of `key` and its value, where `key` is at the outermost level of the lines `within`.
/// The last line's ending is left out.
pub fn block(text: &str, within: Range<usize>, key: &str) -> Option<Range<usize>> {
    let mut lines = content_lines(text, within).skip_while(|(_, line)| line.starts_with("---")).peekable();
    let level = indent(lines.peek()?.1);
    let is_key =
        |line: &str| line.split_once(':').is_some_and(|(name, _)| name.trim().trim_matches(['"', '\'']) == key);
    let (start, first) = lines.find(|(_, line)| indent(line) == level && is_key(line))?;
    let continues = |line: &str| {
        indent(line) > level
            || indent(line) == level && ["- ", "]", "}"].iter().any(|mark| line[level..].starts_with(mark))
    };
    let (at, last) = lines.take_while(|(_, line)| continues(line)).last().unwrap_or((start, first));
    Some(start..at + last.len())
}

/// The lines that are neither blank nor comments, each with its offset in `text`.
pub fn content_lines(text: &str, within: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let lines = split_lines(&text[within.clone()]).map(move |(at, line)| (within.start + at, line));
    lines.filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn value_of(block: &str) -> &str {
    block.split_once(':').map_or("", |(_, value)| value.trim_start())
}

/// The text as it was before its schedule was paused, if it was.
pub fn resumed(text: &str) -> Option<String> {
    let is_first = |line: &str| {
        line.trim_start()
            .strip_prefix(PAUSED)
            .is_some_and(|rest| rest.trim_start_matches(['"', '\'']).starts_with("schedule"))
    };
    // An owner who wrote a new schedule beside the paused one has resumed it already.
    let (start, _) = split_lines(text).find(|(_, line)| is_first(line)).filter(|_| schedule_block(text).is_none())?;
    let mut resumed = uncomment(text, start, PAUSED);
    let stand_in = split_lines(&resumed).position(|(_, line)| line.trim() == STAND_IN);
    if let Some(index) = stand_in {
        resumed.replace_range(Lines::of(&resumed).span(index + 1, index + 1), "");
    }
    schedule_block(&resumed).is_some().then_some(resumed)
}

/// Takes `marker` off the comments that start at `start`.
pub fn uncomment(text: &str, start: usize, marker: &str) -> String {
    let lines = split_lines(&text[start..]).map(|(at, line)| (start + at + indent(line), line.trim_start_matches(' ')));
    let comments = lines.take_while(|(_, line)| line.is_empty() || line.starts_with('#'));
    let marked: Vec<usize> = comments.filter(|(_, line)| line.starts_with(marker)).map(|(at, _)| at).collect();
    let mut text = text.to_owned();
    marked.into_iter().rev().for_each(|at| text.replace_range(at..at + marker.len(), ""));
    text
}

/// Turns `lines` into comments that [`uncomment`] restores exactly.
pub fn comment_out(text: &str, lines: Range<usize>, marker: &str) -> String {
    let lines: Vec<_> = content_lines(text, lines).collect();
    let level = lines.iter().map(|(_, line)| indent(line)).min().unwrap_or(0);
    let mut edited = text.to_owned();
    lines.into_iter().rev().for_each(|(at, _)| edited.insert_str(at + level, marker));
    edited
}
