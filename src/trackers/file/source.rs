//! The tracker file as typed: its text, and where each of its parts stands.

use crate::formats::limits::Limits;
use crate::formats::markdown::{Block, BlockKind, Outline, Section, Splices};
use crate::formats::text::{Document, slug, split_lines};
use crate::problem::{Problem, Problems};

pub const PATH: &str = "memory/topics/tracked-skills.md";
pub const TEMPLATE: &str = include_str!("template.md");

pub struct Source {
    pub document: Document,
    pub outline: Outline,
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy)]
pub enum Part {
    Bar,
    Trackers,
    Keywords,
    Corrections,
    Log,
    Queue,
}

impl Part {
    fn title(self) -> &'static str {
        match self {
            Self::Bar => "Verdict Bar",
            Self::Trackers => "Trackers Under Review",
            Self::Keywords => "Keyword Map",
            Self::Corrections => "Corrections",
            Self::Log => "Weekly Log",
            Self::Queue => "Demotion Queue",
        }
    }
}

impl Source {
    pub fn text(&self) -> &str {
        self.document.text()
    }

    pub fn sections(&self, part: Part) -> impl Iterator<Item = Section<'_>> {
        let title = slug(part.title());
        // `Weekly Log (newest last)` is the section; `Weekly Log Archive` is another.
        let is_titled = move |lead: &str| {
            let lead = slug(lead.trim_start_matches(|c: char| !c.is_alphabetic()));
            lead.strip_suffix('s').unwrap_or(&lead) == title.trim_end_matches('s')
        };
        self.outline
            .sections()
            .filter(move |section| section.title.split(['(', '—', ':']).next().is_some_and(&is_titled))
    }

    /// Each line of the block with its number. An HTML comment has none.
    pub fn visible_lines<'a>(&'a self, block: &Block) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let text = Some(&self.text()[block.span.clone()]).filter(|text| !text.trim_start().starts_with("<!--"));
        (block.line..).zip(split_lines(text.unwrap_or_default()).map(|(_, line)| line))
    }

    /// A heading for a part that the file lacks, at the level of its others.
    pub fn heading(&self, part: Part) -> String {
        let level = self
            .sections(Part::Keywords)
            .chain(self.sections(Part::Trackers))
            .next()
            .map_or(2, |section| section.level);
        format!("{} {}\n", "#".repeat(level.into()), part.title())
    }

    pub fn check_structure(&self, problems: &mut Problems) {
        for part in [Part::Bar, Part::Trackers, Part::Keywords, Part::Corrections, Part::Log, Part::Queue] {
            problems.extend(self.sections(part).skip(1).map(|twin| {
                Problem::warning(
                    format!("the heading `{}` stands twice, and both are read", part.title()),
                    "join the two sections",
                )
                .at(PATH, twin.heading.line)
            }));
        }
        let open =
            self.outline.blocks.iter().filter(|block| matches!(block.kind, BlockKind::Code { closed: false, .. }));
        problems.extend(open.map(|block| {
            Problem::error("this code fence is never closed", "end it with a line of three backticks")
                .at(PATH, block.line)
        }));
    }

    /// Puts a part that the file lacks before the first of those that follow it in the template.
    pub fn add_section(&self, part: Part, body: &str, splices: &mut Splices<'_>) {
        let later = [Part::Trackers, Part::Keywords, Part::Log, Part::Queue]
            .into_iter()
            .filter(|other| *other as u8 > part as u8);
        let next = later.flat_map(|other| self.sections(other)).map(|section| section.heading.span.start).min();
        let gap = if next.is_some() { "\n" } else { "" };
        splices.insert_block(next.unwrap_or(self.text().len()), &format!("{}\n{body}{gap}", self.heading(part)));
    }
}
