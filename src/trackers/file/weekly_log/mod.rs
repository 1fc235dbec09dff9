//! The Weekly Log: one entry a week, with our evidence and notes nested under it.

mod typed;
mod wording;

use std::ops::Range;

use self::typed::TypedEntry;
use super::source::{PATH, Part, Source};
use super::table::Table;
use crate::formats::date::{Date, monday_of, parse_leading};
use crate::formats::markdown::{BlockKind, Splices, plain_text};
use crate::formats::text::split_lines;
use crate::ledger::{Ledger, LoggedWeek};
use crate::problem::{Problem, Problems};

const PLACEHOLDER: &str = "(populated on each run)";

pub struct WeeklyLog {
    /// Oldest first.
    typed: Vec<TypedEntry>,
}

impl WeeklyLog {
    pub(super) fn read(source: &Source, table: &Table, problems: &mut Problems) -> Self {
        let items = source.sections(Part::Log).flat_map(|section| section.items());
        let mut typed: Vec<_> =
            items.filter_map(|item| problems.keep(TypedEntry::read(source.text(), item, table)).flatten()).collect();
        typed.sort_by_key(|typed| (typed.entry.date, typed.line));
        typed.dedup_by_key(|typed| typed.line);
        let latest = typed.last().map(|typed| typed.entry.date);
        problems.extend(unlisted_entries(source).filter(|(date, _)| Some(*date) > latest).map(|(_, line)| {
            Problem::error("this entry is not a list item, so its week would be counted again", "start it with `- `")
                .at(PATH, line)
        }));
        Self { typed }
    }

    /// The line of an entry of that week which does not name all that it counted.
    pub fn incomplete_in_week_of(&self, day: Date) -> Option<usize> {
        let is_in_week = |typed: &&TypedEntry| monday_of(typed.entry.date) == monday_of(day);
        self.typed.iter().filter(is_in_week).find(|typed| typed.is_incomplete).map(|typed| typed.line)
    }

    /// One entry for each week.
    pub fn entries(&self) -> Vec<LoggedWeek> {
        let mut entries: Vec<LoggedWeek> = Vec::new();
        for entry in self.typed.iter().map(|typed| typed.entry.clone()) {
            match entries.last_mut().filter(|last| monday_of(last.date) == monday_of(entry.date)) {
                Some(last) => last.absorb(entry),
                None => entries.push(entry),
            }
        }
        entries
    }

    /// The latest entry's date and line.
    pub fn latest(&self) -> Option<(Date, usize)> {
        self.typed.last().map(|typed| (typed.entry.date, typed.line))
    }

    /// Replaces the entry of that week, or adds one.
    pub(super) fn write(&self, source: &Source, ledger: &Ledger, entry: &LoggedWeek, splices: &mut Splices<'_>) {
        let start = self.typed.partition_point(|typed| monday_of(typed.entry.date) < monday_of(entry.date));
        let end = self.typed.partition_point(|typed| monday_of(typed.entry.date) <= monday_of(entry.date));
        match (&self.typed[..start], &self.typed[start..end]) {
            (_, [only]) if only.entry == *entry => {}
            (_, [first, doubles @ ..]) => {
                first.rewrite(entry, ledger, splices);
                doubles.iter().for_each(|double| double.remove(source.text(), ledger, splices));
            }
            ([.., before, latest], []) if latest.line < before.line => {
                splices.insert_lines(latest.span.start, &typed::lines(entry, &latest.marker))
            }
            ([.., latest], []) => splices.insert_lines(latest.span.end, &typed::lines(entry, &latest.marker)),
            ([], []) => start_log(source, &typed::lines(entry, "- "), splices),
        }
    }
}

/// The date and line of each entry that stands in a paragraph.
fn unlisted_entries(source: &Source) -> impl Iterator<Item = (Date, usize)> {
    let blocks = source.sections(Part::Log).flat_map(|section| section.blocks);
    let paragraphs = blocks.filter(|block| matches!(block.kind, BlockKind::Paragraph));
    let lines = paragraphs.flat_map(|block| (block.line..).zip(split_lines(&source.text()[block.span.clone()])));
    lines.filter_map(|(line, (_, text))| {
        let text = plain_text(text).to_lowercase();
        let (date, rest) = parse_leading(&text).ok()?;
        wording::total_in(rest).map(|_| (date, line))
    })
}

fn start_log(source: &Source, lines: &str, splices: &mut Splices<'_>) {
    let Some(section) = source.sections(Part::Log).next().map(|section| section.lead()) else {
        return splices.insert_block(source.text().len(), &(source.heading(Part::Log) + lines));
    };
    let is_placeholder = |span: &Range<usize>| {
        source.text()[span.clone()].trim().trim_matches(['*', '_']).eq_ignore_ascii_case(PLACEHOLDER)
    };
    match (section.blocks.iter().find(|block| is_placeholder(&block.span)), section.blocks.last()) {
        (Some(placeholder), _) => splices.replace(placeholder.span.clone(), lines),
        (None, Some(last)) if !matches!(last.kind, BlockKind::List(_)) => splices.insert_block(last.span.end, lines),
        (None, _) => splices.insert_lines(section.span().end, lines),
    }
}
