//! Writing threads back. A line changes only where its value does, and a thread moves whole.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::Entry;
use super::field::Field;
use super::layout::{Layout, Part, ThreadBlock};
use super::{BeatFile, beat_line, read};
use crate::checks::beats::thread::{Beat, READY_BEATS, Status, Thread};
use crate::formats::date::{Date, parse_leading};
use crate::formats::markdown::{Splices, escape};
use crate::formats::text::{Document, slug, split_lines};
use crate::problem::Problems;

/// Brings the lines of each thread that the file already has up to date, where they stand.
pub fn update_lines(file: &BeatFile, threads: &[Thread], today: Date) -> Document {
    let mut editor = Editor { text: file.document.text(), splices: Splices::new(&file.document) };
    for entry in &file.layout.last_updated {
        editor.set_value(entry, Field::LastUpdated, &today.to_string());
    }
    for (block, thread) in live_blocks(&file.layout, threads) {
        editor.update(block, thread);
    }
    editor.splices.apply()
}

/// Moves threads to the section of their status, and adds the new ones.
pub fn place_threads(document: &Document, layout: &Layout, threads: &[Thread]) -> Document {
    let (text, mut splices, mut arrivals) = (document.text(), Splices::new(document), Vec::new());
    for (block, thread) in live_blocks(layout, threads).filter(|(block, thread)| block.part != part_for(thread)) {
        let lines = split_lines(&text[block.span.clone()]).map(|(_, line)| format!("{line}\n"));
        arrivals.push((part_for(thread), lines.collect::<String>()));
        splices.remove(with_blank_lines_before(text, block.span.clone()));
    }
    let part_level = layout.parts.first().map_or(2, |part| part.level);
    let level = layout.blocks.first().map_or(part_level + 1, |block| block.level).min(6);
    let known: FxHashSet<String> = layout.blocks.iter().map(|block| slug(&block.name)).collect();
    let new = threads.iter().filter(|thread| !known.contains(&thread.key()));
    arrivals.extend(new.map(|thread| (part_for(thread), render(thread, level))));
    for (part, title) in [(Part::Active, "Active Threads"), (Part::Closed, "Closed Threads")] {
        let texts: Vec<&str> = arrivals.iter().filter(|(to, _)| *to == part).map(|(_, text)| text.as_str()).collect();
        let heading = format!("{} {title}\n\n", "#".repeat(part_level.into()));
        let last_active =
            layout.blocks.iter().rfind(|block| block.part == Part::Active).filter(|_| part == Part::Active);
        match (layout.part(part), last_active, layout.part(Part::Closed)) {
            _ if texts.is_empty() => {}
            (Some(section), ..) => {
                section
                    .placeholders
                    .iter()
                    .for_each(|span| splices.remove(with_blank_lines_before(text, span.clone())));
                insert_apart(&mut splices, text, section.end, texts.join("\n"));
            }
            (None, Some(last), _) => insert_apart(&mut splices, text, last.span.end, texts.join("\n")),
            (None, None, closed) => {
                insert_apart(
                    &mut splices,
                    text,
                    closed.map_or(text.len(), |closed| closed.start),
                    heading + &texts.join("\n"),
                );
            }
        }
    }
    splices.apply()
}

/// The blocks that follow their thread. A closed one is history, unless its thread is open again and has no other.
fn live_blocks<'a>(layout: &'a Layout, threads: &'a [Thread]) -> impl Iterator<Item = (&'a ThreadBlock, &'a Thread)> {
    let by_name: FxHashMap<String, &Thread> = threads.iter().map(|thread| (thread.key(), thread)).collect();
    let mut placed = layout.active_keys();
    let mut live = Vec::new();
    for block in layout.blocks.iter().rev() {
        let Some(&thread) = by_name.get(&slug(&block.name)) else { continue };
        if block.part == Part::Active || !thread.status.is_closed() && placed.insert(thread.key()) {
            live.push((block, thread));
        }
    }
    live.into_iter().rev()
}

fn part_for(thread: &Thread) -> Part {
    if thread.status.is_closed() { Part::Closed } else { Part::Active }
}

fn with_blank_lines_before(text: &str, span: std::ops::Range<usize>) -> std::ops::Range<usize> {
    let filled = text[..span.start].trim_end().len();
    let next_line = split_lines(&text[filled..]).nth(1).map_or(span.start, |(at, _)| filled + at);
    next_line.min(span.start)..span.end
}

/// Inserts a block with a blank line on each side.
fn insert_apart(splices: &mut Splices<'_>, text: &str, at: usize, block: String) {
    let is_followed = split_lines(&text[at..]).next().is_some_and(|(_, line)| !line.trim().is_empty());
    splices.insert_block(at, &if is_followed { block + "\n" } else { block });
}

/// What each field of `thread` should say, in the order of writing.
fn values(thread: &Thread) -> Vec<(Field, Option<String>)> {
    let (count, is_open) = (thread.beat_count(), !thread.status.is_closed());
    let date = |date: Option<Date>| date.map(|date| date.to_string());
    let ready = match thread.status {
        Status::ArticleReady => format!("YES ({count} beats)"),
        _ => format!("NO ({count} beats, need {READY_BEATS}+)"),
    };
    vec![
        (Field::Query, Some(escape::text(&thread.query))),
        (Field::Topic, thread.topic.as_deref().map(escape::text)),
        (Field::Status, Some(thread.status.to_string())),
        (Field::ArticleReady, is_open.then_some(ready)),
        (Field::Reason, thread.reason.as_deref().map(escape::text)),
        (Field::Added, date(thread.added)),
        (Field::LastChecked, date(thread.last_checked).filter(|_| is_open)),
        (Field::Beats, Some(String::new())),
        (Field::BeatCount, is_open.then(|| count.to_string())),
        (Field::FinalBeatCount, (!is_open).then(|| count.to_string())),
        (Field::Closed, date(thread.closed)),
    ]
}

fn field_line(prefix: &str, field: Field, value: &str) -> String {
    format!("{prefix}**{}:** {value}", field.label()).trim_end().to_owned() + "\n"
}

fn beat_lines<'a>(prefix: &str, beats: impl IntoIterator<Item = &'a Beat>) -> String {
    beats.into_iter().map(|beat| format!("{prefix}{}\n", beat_line::render(beat))).collect()
}

fn render(thread: &Thread, level: u8) -> String {
    let mut text = format!("{} {}\n", "#".repeat(level.into()), escape::text(&thread.name));
    for (field, value) in values(thread) {
        text.extend(value.map(|value| field_line("- ", field, &value)));
        if field == Field::Beats {
            text += &beat_lines("  - ", &thread.beats);
        }
    }
    text
}

struct Editor<'a> {
    text: &'a str,
    splices: Splices<'a>,
}

impl Editor<'_> {
    fn update(&mut self, block: &ThreadBlock, thread: &Thread) {
        let before = read::thread(block, &mut Problems::default());
        let moves = block.part != part_for(thread);
        let prefix = block.entries.iter().find(|entry| entry.field.is_some()).map_or("- ", |entry| &entry.prefix);
        let mut at = block.heading_end;
        for ((field, value), (_, old)) in values(thread).into_iter().zip(values(&before)) {
            let present = block.all(field).last();
            at = present.map_or(at, |entry| block.end_of(entry));
            let is_same = value == old;
            match value {
                _ if field == Field::Beats => at = self.add_beats(block, &before, thread, prefix, at),
                None if moves => block.all(field).for_each(|entry| self.splices.remove(entry.span.clone())),
                // A line that the operator left out is added only when it has something new to say.
                Some(value) if present.is_none() && (!is_same || moves && field > Field::Topic) => {
                    self.splices.insert_lines(at, &field_line(prefix, field, &value));
                }
                Some(value) if !(is_same && field.is_prose()) => {
                    block.all(field).for_each(|entry| self.set_value(entry, field, &value));
                }
                _ => {}
            }
        }
    }

    /// Adds the beats that `block` lacks, and returns where its list ends.
    fn add_beats(&mut self, block: &ThreadBlock, before: &Thread, thread: &Thread, prefix: &str, at: usize) -> usize {
        let (lines, label) = (block.beat_lines(), block.all(Field::Beats).last());
        let end = lines.last().map_or(at, |last| block.end_of(last));
        let days: FxHashSet<Date> = before.beats.iter().map(|beat| beat.date).collect();
        let new: Vec<&Beat> = thread.beats.iter().filter(|beat| !days.contains(&beat.date)).collect();
        if new.is_empty() {
            return end;
        }
        lines.iter().filter(|line| line.is_placeholder()).for_each(|line| self.splices.remove(line.span.clone()));
        match label {
            Some(label) if label.is_placeholder() && !label.value.is_empty() => {
                self.splices.remove(self.text[..label.value.start].trim_end().len()..label.value.end);
            }
            None if lines.is_empty() => self.splices.insert_lines(end, &field_line(prefix, Field::Beats, "")),
            _ => {}
        }
        let nested = format!("{}- ", " ".repeat(label.map_or(prefix, |label| &label.prefix).chars().count()));
        let dated: Vec<_> = lines.iter().filter_map(|line| Some((beat_line::parse(line).ok()?.date, *line))).collect();
        match (dated.first(), dated.last()) {
            (Some((newest, first)), Some((oldest, _))) if newest > oldest => {
                self.splices.insert_lines(first.span.start, &beat_lines(&first.prefix, new.into_iter().rev()));
            }
            (_, last) => {
                self.splices.insert_lines(end, &beat_lines(last.map_or(&nested, |(_, last)| &last.prefix), new))
            }
        }
        end
    }

    fn set_value(&mut self, entry: &Entry, field: Field, value: &str) {
        let found = field.value_in(&self.text[entry.value.clone()]);
        let span = entry.value.start + found.start..entry.value.start + found.end;
        let typed = &self.text[span.clone()];
        let says_it = match field {
            Field::Status => read::status(entry).is_ok_and(|status| status.to_string() == value),
            Field::ArticleReady => {
                slug(value).starts_with(&slug(typed).replace("-beat-", "-beats-")) && !entry.is_placeholder()
            }
            _ => typed == value || parse_leading(typed).is_ok_and(|(date, _)| date.to_string() == value),
        };
        if !says_it {
            let space = if span.is_empty() && !self.text[..span.start].ends_with(' ') { " " } else { "" };
            self.splices.replace(span, &format!("{space}{value}"));
            if field.is_prose() {
                let wrapped = self.text[entry.span.clone()].trim_end_matches(['\r', '\n']);
                self.splices.remove(entry.value.end..entry.span.start + wrapped.len());
            }
        }
    }
}
