//! Where the two sections and their threads are in the file.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::entries::{ListItem, entries};
use super::field::Field;
use super::{PATH, beat_line};
use crate::formats::limits::Limits;
use crate::formats::markdown::{Block, BlockKind, Outline, Section};
use crate::formats::text::{Document, slug};
use crate::problem::{Problem, Problems};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Active,
    Closed,
}

#[derive(Debug, Default)]
pub struct Layout {
    pub blocks: Vec<ThreadBlock>,
    pub parts: Vec<PartBlock>,
    pub last_updated: Vec<ListItem>,
}

#[derive(Debug)]
pub struct PartBlock {
    pub part: Part,
    pub level: u8,
    pub start: usize,
    /// Where a thread is added.
    pub end: usize,
    pub placeholders: Vec<Range<usize>>,
}

#[derive(Debug)]
pub struct ThreadBlock {
    pub name: String,
    pub part: Part,
    pub level: u8,
    pub line: usize,
    pub heading_end: usize,
    pub span: Range<usize>,
    pub entries: Vec<ListItem>,
}

impl Layout {
    pub fn of(document: &Document, limits: &Limits, problems: &mut Problems) -> Result<Self, Problem> {
        // Word processors put a no-break space after a heading's marks. Two spaces have its length in bytes.
        let text = document.text();
        let outline = Outline::parse(&document.with_text(text.replace("#\u{a0}", "#  ")), limits)?;
        if let Some(block) = outline.blocks.iter().find(|block| is_unclosed(block, text)) {
            let cause = "this code block or comment is never closed, so it hides the rest of the file";
            return Err(Problem::error(cause, "close it").at(PATH, block.line));
        }
        let has_active = outline.sections().any(|section| part_named(section.title) == Some(Part::Active));
        let mut walk = Walk { layout: Self::default(), inside: None, has_active, in_thread: false };
        let top = outline.blocks.iter().take_while(|block| !matches!(block.kind, BlockKind::Heading { .. })).count();
        walk.note_loose(entries(text, &outline.blocks[..top]), problems);
        for section in outline.sections().map(Section::lead) {
            walk.visit(section, entries(text, section.blocks), problems);
        }
        Ok(walk.layout)
    }

    pub fn active_keys(&self) -> FxHashSet<String> {
        self.blocks.iter().filter(|block| block.part == Part::Active).map(|block| slug(&block.name)).collect()
    }

    pub fn part(&self, part: Part) -> Option<&PartBlock> {
        self.parts.iter().rfind(|block| block.part == part)
    }
}

fn is_unclosed(block: &Block, text: &str) -> bool {
    let source = text[block.span.clone()].trim_start();
    matches!(block.kind, BlockKind::Code { closed: false, .. }) || source.starts_with("<!--") && !source.contains("-->")
}

/// Whether a heading with this name would be read as a section, and not as a thread.
pub fn is_reserved(name: &str) -> bool {
    part_named(name).is_some()
}

fn part_named(title: &str) -> Option<Part> {
    let title = slug(title);
    let words: Vec<&str> = title.split('-').filter(|word| word.parse::<usize>().is_err()).collect();
    match words[..] {
        ["active"] | ["active" | "open", "threads" | "thread" | "storylines", ..] => Some(Part::Active),
        ["closed"] | ["closed", "threads" | "thread" | "storylines", ..] => Some(Part::Closed),
        _ => None,
    }
}

struct Walk {
    layout: Layout,
    /// The section that is being read, and the level of its heading.
    inside: Option<(Part, u8)>,
    has_active: bool,
    in_thread: bool,
}

impl Walk {
    fn visit(&mut self, section: Section<'_>, entries: Vec<ListItem>, problems: &mut Problems) {
        // A rule or comment at the end belongs to the file, and stays when a thread moves.
        let last = section.blocks.iter().rfind(|block| !matches!(block.kind, BlockKind::Other));
        let span = section.heading.span.start..last.unwrap_or(section.heading).span.end;
        if let Some(part) = part_named(section.title) {
            let placeholders =
                entries.iter().filter(|entry| entry.is_bare_placeholder()).map(|entry| entry.span.clone()).collect();
            self.layout.parts.push(PartBlock {
                part,
                level: section.level,
                start: span.start,
                end: span.end,
                placeholders,
            });
            (self.inside, self.in_thread) = (Some((part, section.level)), false);
            return self.note_loose(entries, problems);
        }
        let has =
            |wanted: &[Field]| entries.iter().any(|entry| entry.field.is_some_and(|field| wanted.contains(&field)));
        let has_fields =
            has(&[Field::Query, Field::Beats, Field::BeatCount, Field::FinalBeatCount, Field::LastChecked]);
        let is_below = self.inside.is_some_and(|(_, level)| section.level > level);
        let is_bare = entries.is_empty()
            || has(&[Field::Status, Field::Topic, Field::Added])
            || entries.iter().any(beat_line::is_dated);
        let is_beats = Field::named(section.title) == Some(Field::Beats);
        let parent = self.layout.blocks.last_mut().filter(|thread| self.in_thread && section.level > thread.level);
        if let Some(thread) = parent.filter(|_| is_beats || !has(&[Field::Query])) {
            thread.span.end = span.end;
            thread.entries.extend(is_beats.then(|| ListItem::heading(section.heading, Field::Beats)));
            thread.entries.extend(entries.into_iter().filter(|_| is_beats || has_fields));
        } else if (has_fields || is_below && is_bare) && (self.inside.is_some() || !self.has_active) {
            self.layout.blocks.push(ThreadBlock {
                name: section.title.to_owned(),
                part: self.inside.map_or(Part::Active, |(part, _)| part),
                level: section.level,
                line: section.heading.line,
                heading_end: section.heading.span.end,
                span: span.clone(),
                entries,
            });
            self.in_thread = true;
        } else {
            (self.inside, self.in_thread) = (self.inside.filter(|_| is_below), false);
            return self.note_loose(entries, problems);
        }
        if let Some(part) = self.layout.parts.last_mut().filter(|_| self.inside.is_some()) {
            part.end = span.end;
        }
    }

    /// Takes the lines that belong to no thread.
    fn note_loose(&mut self, entries: Vec<ListItem>, problems: &mut Problems) {
        for entry in entries {
            match entry.field {
                Some(Field::LastUpdated) => self.layout.last_updated.push(entry),
                Some(Field::Query) => {
                    let remedy = "put it below a `### Name` heading, under `## Active Threads`";
                    problems.push(
                        Problem::warning("this query is in no thread, so it is not searched", remedy)
                            .at(PATH, entry.line),
                    );
                }
                _ => {}
            }
        }
    }
}

impl ThreadBlock {
    pub fn all(&self, field: Field) -> impl Iterator<Item = &ListItem> {
        self.entries.iter().filter(move |entry| entry.field == Some(field))
    }

    /// The lines that list beats: those right below `Beats`, and dated ones that are below no remark.
    pub fn beat_lines(&self) -> Vec<&ListItem> {
        let (mut found, mut above, mut under_remark) = (Vec::new(), Vec::<&ListItem>::new(), false);
        for entry in &self.entries {
            above.truncate(above.partition_point(|outer| outer.indent < entry.indent));
            match above.last().map(|parent| parent.field) {
                _ if entry.field.is_some() && above.iter().all(|outer| outer.field.is_some()) => under_remark = false,
                Some(Some(Field::Beats)) => found.push(entry),
                Some(Some(Field::BeatCount)) if beat_line::is_dated(entry) => found.push(entry),
                Some(_) => {}
                None if beat_line::is_dated(entry) => found.extend((!under_remark).then_some(entry)),
                None => under_remark = entry.text().ends_with(':'),
            }
            above.push(entry);
        }
        found
    }

    /// Where `entry` ends, with everything that is nested below it.
    pub fn end_of(&self, entry: &ListItem) -> usize {
        let later = &self.entries[self.entries.partition_point(|other| other.line <= entry.line)..];
        later.iter().take_while(|other| other.indent > entry.indent).last().unwrap_or(entry).span.end
    }
}
