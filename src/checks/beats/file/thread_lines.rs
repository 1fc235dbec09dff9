//! The lines of one thread: writing them for a new one, and bringing those of a known one up to date.

use rustc_hash::{FxHashMap, FxHashSet};

use super::beat_line::{self, STRIKE};
use super::entries::ListItem;
use super::field::{Field, REMARK};
use super::layout::{Part, ThreadBlock};
use super::read;
use crate::checks::beats::thread::{Beat, READY_BEATS, Status, Thread};
use crate::formats::date::{Date, parse_leading};
use crate::formats::markdown::{Splices, escape};
use crate::formats::text::slug;
use crate::problem::Problems;

pub fn part_for(thread: &Thread) -> Part {
    if thread.status.is_closed() { Part::Closed } else { Part::Active }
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

pub fn render(thread: &Thread, level: u8) -> String {
    let mut text = format!("{} {}\n", "#".repeat(level.into()), escape::text(&thread.name));
    for (field, value) in values(thread) {
        text.extend(value.map(|value| field_line("- ", field, &value)));
        if field == Field::Beats {
            text += &beat_lines("  - ", &thread.beats);
        }
    }
    text
}

pub struct Editor<'a> {
    pub text: &'a str,
    pub splices: Splices<'a>,
}

impl Editor<'_> {
    pub fn update(&mut self, block: &ThreadBlock, thread: &Thread) {
        let before = read::thread(block, &mut Problems::default());
        let moves = block.part != part_for(thread);
        let first_field = block.entries.iter().find(|entry| entry.field.is_some());
        let prefix = first_field.map_or("- ", |entry| &entry.prefix);
        // What stands above the first field stays there. Below one of ours, it could be read as part of that.
        let above = block.entries.iter().take_while(|entry| entry.field.is_none());
        let mut at = above.last().map_or(block.heading_end, |entry| entry.span.end);
        self.mark_struck(block, thread);
        // New beats go straight after the listed ones, ahead of any field that is added at the same place.
        let list_end = (!block.beat_lines().is_empty()).then(|| self.add_beats(block, &before, thread, prefix, at));
        for ((field, value), (_, old)) in values(thread).into_iter().zip(values(&before)) {
            let present = block.all(field).last();
            at = present.map_or(at, |entry| block.end_of(entry));
            let is_same = value == old;
            match value {
                _ if field == Field::Beats => {
                    at = at.max(list_end.unwrap_or_else(|| self.add_beats(block, &before, thread, prefix, at)))
                }
                None if moves => block.all(field).for_each(|entry| self.remove_unless_annotated(block, entry, field)),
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
        let new = lacking(before, thread);
        if new.is_empty() {
            return end;
        }
        lines.iter().filter(|line| line.is_bare_placeholder()).for_each(|line| self.splices.remove(line.span.clone()));
        match label {
            Some(label) if label.is_bare_placeholder() && !label.value.is_empty() => {
                self.splices.remove(self.text[..label.value.start].trim_end().len()..label.value.end);
            }
            None if lines.is_empty() => self.splices.insert_lines(end, &field_line(prefix, Field::Beats, "")),
            _ => {}
        }
        let nested = format!("{}- ", " ".repeat(label.map_or(prefix, |label| &label.prefix).chars().count()));
        let dated: Vec<_> = lines.iter().filter_map(|line| Some((beat_line::parse(line).ok()?.date, *line))).collect();
        let newest_first = dated.first().zip(dated.last()).is_some_and(|((first, _), (last, _))| first > last);
        let new: Vec<&Beat> = if newest_first { new.into_iter().rev().collect() } else { new };
        for beat in new {
            let comes_later = |date: &Date| if newest_first { *date <= beat.date } else { *date > beat.date };
            let next = dated.iter().rev().take_while(|(date, _)| comes_later(date)).last();
            let prefix = next.or(dated.last()).map_or(&nested, |(_, line)| &line.prefix);
            self.splices.insert_lines(next.map_or(end, |(_, line)| line.span.start), &beat_lines(prefix, [beat]));
        }
        end
    }

    /// Strikes through the lines of struck beats, and no others.
    fn mark_struck(&mut self, block: &ThreadBlock, thread: &Thread) {
        let struck: FxHashSet<&Beat> = thread.struck.iter().collect();
        for line in block.beat_lines() {
            let Ok(beat) = beat_line::parse(line) else { continue };
            let (start, typed) = (line.value.start, &self.text[line.value.start..line.span.end]);
            match (beat_line::is_struck(line), struck.contains(&beat)) {
                (false, true) => {
                    let words = typed.split("<!--").next().unwrap_or(typed).trim_end();
                    self.splices.replace(
                        start..start + words.len(),
                        &format!("{STRIKE}{}{STRIKE}", words.replace("\r\n", "\n")),
                    );
                }
                (true, false) if thread.beats.contains(&beat) => {
                    typed
                        .match_indices(STRIKE)
                        .for_each(|(at, _)| self.splices.remove(start + at..start + at + STRIKE.len()));
                }
                _ => {}
            }
        }
    }

    /// A line that a thread no longer needs stays if a person has written on it or below it.
    fn remove_unless_annotated(&mut self, block: &ThreadBlock, entry: &ListItem, field: Field) {
        let value = field.value_in(&entry.source);
        let has_remark =
            [&entry.source[..value.start], &entry.source[value.end..]].concat().contains(char::is_alphanumeric);
        if !has_remark && block.end_of(entry) == entry.span.end {
            self.splices.remove(entry.span.clone());
        }
    }

    pub fn set_value(&mut self, entry: &ListItem, field: Field, value: &str) {
        // A formatter may have wrapped the value, or moved it to the next line.
        let end = if field.is_prose() { entry.value.end } else { entry.span.end };
        let found = field.value_in(&self.text[entry.value.start..end]);
        let span = entry.value.start + found.start..entry.value.start + found.end;
        let typed = &self.text[span.clone()];
        let says_it = match field {
            Field::Status => read::status(entry).is_ok_and(|status| status.to_string() == value),
            Field::ArticleReady => {
                slug(value).starts_with(&slug(typed).replace("-beat-", "-beats-")) && !slug(typed).is_empty()
            }
            _ => typed == value || parse_leading(typed).is_ok_and(|(date, _)| date.to_string() == value),
        };
        if !says_it && field.is_remark(typed) {
            self.splices.replace(span.start..span.start, &format!("{value}{REMARK}"));
        } else if !says_it {
            let space = if span.is_empty() && !self.text[..span.start].ends_with(' ') { " " } else { "" };
            self.splices.replace(span.clone(), &format!("{space}{value}"));
            if field.is_prose() && self.text[span.end..entry.value.end].trim().is_empty() {
                let wrapped = self.text[entry.span.clone()].trim_end_matches(['\r', '\n']);
                self.splices.remove(entry.value.end..entry.span.start + wrapped.len());
            }
        }
    }
}

/// The beats of `thread` that `listed` lacks. Copies of a thread may word one day's beat differently, so each day's
/// number of beats decides.
fn lacking<'a>(listed: &Thread, thread: &'a Thread) -> Vec<&'a Beat> {
    let known: FxHashSet<&Beat> = listed.beats.iter().chain(&listed.struck).collect();
    let mut room = FxHashMap::<Date, isize>::default();
    thread.beats.iter().chain(&thread.struck).for_each(|beat| *room.entry(beat.date).or_default() += 1);
    known.iter().for_each(|beat| *room.entry(beat.date).or_default() -= 1);
    thread.beats.iter().filter(|beat| !known.contains(beat) && room[&beat.date] > 0).collect()
}
